//! A row for each group: the reductions, and `agg`.

use super::{GroupBy, Grouping};
use crate::library::named_tuple::NamedTuple;
use crate::library::science::pandas::prelude::*;
use crate::library::science::pandas::{reductions, statistics};

macro_rules! of_groups {
    (
        $($(#[doc = $doc:literal])+ $name:literal => $what:ident;)* ---
        $($(#[doc = $counted_doc:literal])+ $counted:literal => $of_counted:ident;)* ---
        $($(#[doc = $spread_doc:literal])+ $spread:literal => $of_spread:ident;)*
    ) => {
        natives! {
            $($(#[doc = $doc])+ Subset concat!($name, "(self, numeric_only=False, skipna=True)") =>
                |vm: &mut Vm, this: &GroupBy, numeric, skips| this.reduce(vm, Reduction::$what, numeric, skips, 0), Itself;)*
            $($(#[doc = $counted_doc])+ Subset concat!($counted, "(self, numeric_only=False, min_count=0, skipna=True)") =>
                |vm: &mut Vm, this: &GroupBy, numeric, least, skips| this.reduce(vm, Reduction::$of_counted, numeric, skips, least), Itself;)*
            $($(#[doc = $spread_doc])+ Subset concat!($spread, "(self, ddof=1, *, numeric_only=False, skipna=True)") =>
                |vm: &mut Vm, this: &GroupBy, ddof, numeric, skips| this.reduce(vm, Reduction::$of_spread(ddof), numeric, skips, 0), Itself;)*
        }
    };
}

pub(super) static REDUCTIONS: &[Native] = of_groups! {
    /// Each group's mean.
    "mean" => Mean;
    /// Each group's median.
    "median" => Median;
    ---
    /// Each group's sum, which cites the cells that were added.
    "sum" => Sum;
    /// Each group's product.
    "prod" => Product;
    /// Each group's least cell.
    "min" => Min;
    /// Each group's greatest cell.
    "max" => Max;
    /// Each group's first cell that is not missing.
    "first" => First;
    /// Each group's last cell that is not missing.
    "last" => Last;
    ---
    /// Each group's standard deviation.
    "std" => Deviation;
    /// Each group's variance.
    "var" => Variance;
    /// The standard error of each group's mean.
    "sem" => StandardError;
};

pub(super) static METHODS: &[Native] = array_natives! {
    /// Aggregates with a name, a function, a list or a dict of them, or keywords of `(column, function)`.
    "agg(self, func=None, *args, **kwargs)" => aggregate;
    /// The same as `agg`.
    "aggregate(self, func=None, *args, **kwargs)" => aggregate;
    /// The number of rows in each group.
    "size(self)" => |vm: &mut Vm, this: &GroupBy| {
        let name = if this.as_index { this.frame.name() } else { Value::str("size")? };
        let sizes = Series::new(this.labels.clone(), this.sizes(vm)?, name).framed()?;
        this.finished(vm, sizes)
    };
    /// The number of each group's cells that are not missing.
    "count(self)" => |vm: &mut Vm, this: &GroupBy| this.reduce(vm, Reduction::Count, false, true, 0);
    /// The number of each group's distinct cells.
    "nunique(self, dropna=True)" => |vm: &mut Vm, this: &GroupBy, skips| this.reduce(vm, Reduction::Distinct, false, skips, 0);
    /// Whether some cell of each group is true.
    "any(self, skipna=True)" => |vm: &mut Vm, this: &GroupBy, skips| this.reduce(vm, Reduction::Any, false, skips, 0);
    /// Whether every cell of each group is true.
    "all(self, skipna=True)" => |vm: &mut Vm, this: &GroupBy, skips| this.reduce(vm, Reduction::All, false, skips, 0);
    /// Each group's skew.
    "skew(self, skipna=True, numeric_only=False)" => |vm: &mut Vm, this: &GroupBy, skips, numeric| this.reduce(vm, Reduction::Skew, numeric, skips, 0);
    /// Each group's excess kurtosis.
    "kurt(self, skipna=True, numeric_only=False)" => |vm: &mut Vm, this: &GroupBy, skips, numeric| this.reduce(vm, Reduction::Kurtosis, numeric, skips, 0);
    /// The label of each group's least cell.
    "idxmin(self, skipna=True, numeric_only=False)" => |vm: &mut Vm, this: &GroupBy, skips, numeric| this.extreme_labels(vm, Reduction::Min, skips, numeric);
    /// The label of each group's greatest cell.
    "idxmax(self, skipna=True, numeric_only=False)" => |vm: &mut Vm, this: &GroupBy, skips, numeric| this.extreme_labels(vm, Reduction::Max, skips, numeric);
    /// One quantile of each group, or several under a new level.
    "quantile(self, q=0.5, interpolation='linear', numeric_only=False)" => quantile;
    /// `describe` of each group, in a row.
    "describe(self, percentiles=None, include=None, exclude=None)" => describe;
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// How often each cell occurs in each group.
    "value_counts(self, normalize=False, sort=True, ascending=False, *, dropna=True)" => |vm: &mut Vm, this, shares, sorts, ascending, drops| value_counts(vm, this, None, shares, sorts, ascending, drops);
    /// Each group's first, greatest, least and last cell.
    "ohlc(self)" => |vm: &mut Vm, this: &GroupBy| {
        let parts = [("open", Reduction::First), ("high", Reduction::Max), ("low", Reduction::Min), ("close", Reduction::Last)];
        let cells = this.frame.cells.first().ok_or_else(|| Error::type_error("ohlc() takes a column"))?;
        let columns = try_map(vm, parts, |vm, (name, what)| Ok((Value::str(name)?, what.apply(vm, cells, &this.groups)?)))?;
        Frame::of_columns(vm, this.labels.clone(), &columns)
    };
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// How often each row occurs in each group.
    "value_counts(self, subset=None, normalize=False, sort=True, ascending=False, dropna=True)" => value_counts;
};

pub(crate) static NAMED_AGG: NativeType = NativeType::new(
    "pandas",
    "NamedAgg",
    &Table {
        natives: &[array_natives! {
            /// A column and what to make of it, for the keywords of `agg`.
            "NamedAgg(column, aggfunc)" => |_: &mut Vm, column: &Value, function: &Value| NamedTuple::create(&NAMED_AGG, &["column", "aggfunc"], [column.clone(), function.clone()]);
        }],
        ..Table::EMPTY
    },
)
.extending(&types::TUPLE);

/// The label that a result gets from the function that made it.
pub(crate) fn function_name(vm: &mut Vm, function: &Value) -> Result<Value> {
    if function.as_str().is_some() {
        return Ok(function.clone());
    }
    match vm.find_attr(function, "__name__")? {
        Some(name) => Ok(name),
        None => vm
            .find_attr(function, "func")?
            .map_or_else(|| Value::str(function.type_name()), |inner| vm.get_attr(&inner, "__name__")),
    }
}

/// The functions of a list, each with its label. Several lambdas are numbered.
fn labelled_functions(vm: &mut Vm, list: &Value) -> Result<MeteredVec<(Value, Value)>> {
    let (functions, mut lambdas) = (listed(vm, list)?, 0..);
    try_map(vm, functions.iter(), |vm, function| match function.as_tuple() {
        Some([name, function]) => Ok((name.clone(), function.clone())),
        _ => match function_name(vm, function)? {
            name if name.as_str() == Some("<lambda>") && functions.len() > 1 => {
                Ok((Value::str(&format!("<lambda_{}>", lambdas.next().unwrap_or(0)))?, function.clone()))
            }
            name => Ok((name, function.clone())),
        },
    })
}

impl GroupBy {
    fn each_column(
        &self,
        vm: &mut Vm,
        numeric_only: bool,
        kernel: impl FnMut(&mut Vm, &Cells) -> Result<Cells>,
    ) -> Result<Frame> {
        let result = self.frame.numeric_if(vm, numeric_only)?.map_onto(vm, self.labels.clone(), kernel)?;
        self.finished(vm, result)
    }

    fn reduce(&self, vm: &mut Vm, what: Reduction, numeric_only: bool, skips: bool, min_count: i64) -> Result<Frame> {
        self.each_column(vm, numeric_only, |vm, cells| {
            match what.apply_with(vm, cells, &self.groups, skips, min_count)? {
                counts if what == Reduction::Count && cells.kind.is_masked_number() => {
                    counts.cast(vm, &Kind::MASKED_INT)
                }
                result => Ok(result),
            }
        })
    }

    fn extreme_labels(&self, vm: &mut Vm, what: Reduction, skips: bool, numeric_only: bool) -> Result<Frame> {
        self.each_column(vm, numeric_only, |vm, cells| {
            let rows = reductions::extreme_rows(vm, what, cells, &self.groups, skips)?;
            reductions::labels_at(vm, &self.frame.index, &rows, 1)
        })
    }

    pub(crate) fn sizes(&self, vm: &mut Vm) -> Result<Cells> {
        let origins = self.shown().row_origins(vm).and_then(|rows| self.groups.origins(vm, &rows, |_| true))?;
        let sizes = Cells::collect(vm, self.groups.iter().map(|rows| rows.len() as i64), origins)?;
        let is_masked = self.frame.is_series && self.frame.cells[0].kind.is_masked_number();
        if is_masked { sizes.cast(vm, &Kind::MASKED_INT) } else { Ok(sizes) }
    }

    /// What a name or a function makes of each group of one column.
    fn aggregate_column(&self, vm: &mut Vm, column: Series, function: &Value, more: Args) -> Result<Cells> {
        let own = Self { as_index: true, ..self.over(column.framed()?) };
        if let Some(name) = function.as_str() {
            let result = own.into_value(vm).and_then(|own| call_method_with(vm, &own, name, more))?;
            return match Series::of(&result).filter(|series| series.index.is(&self.labels)) {
                Some(series) => Ok(series.cells),
                None => Err(refuse(format_args!("`{name:.40}` among several aggregations"), "Call it by itself.")),
            };
        }
        let results = try_map(vm, self.groups.iter(), |vm, rows| {
            let group = own.frame.take_rows(vm, rows)?.into_value(vm)?;
            let result = vm.as_pass(&group, |vm| vm.call_with_receiver(function, &group, more))?;
            match Series::of(&result) {
                Some(series) if series.len() == 1 => series.cells.get(vm, 0),
                Some(series) => series.cells.into_value(vm),
                None => Ok(result),
            }
        })?;
        let source = &own.frame.cells[0];
        if results.first().is_some_and(|first| first.downcast::<Array>().is_some()) && !source.kind.is_object() {
            return Err(Error::value_error("Must produce aggregated value"));
        }
        let cells = Cells::infer(vm, &results)?;
        match &source.kind {
            _ if results.is_empty() => source.take(vm, &[]),
            kind if kind.is_masked() => cells.cast(vm, &cells.kind.masked()),
            _ => Ok(cells),
        }
    }

    /// `agg(function)`, with the labels of the groups as its index.
    pub(crate) fn aggregated(&self, vm: &mut Vm, function: &Value, more: Args) -> Result<Frame> {
        let mut columns = MeteredVec::new();
        if let Some(name) = function.as_str() {
            let result = Self { as_index: true, ..self.clone() }
                .into_value(vm)
                .and_then(|own| call_method_with(vm, &own, name, more))?;
            return Frame::of(&result).ok_or_else(|| Error::type_error(format!("'{name:.40}' is not an aggregation")));
        } else if let Some(dict) = function.as_dict() {
            if self.frame.is_series {
                return Err(Error::new(&errors::SPECIFICATION, "nested renamer is not supported"));
            }
            let (labels, functions) = entries_of(vm, dict)?;
            let is_nested = functions.iter().any(is_list_like);
            for (label, function) in labels.iter().zip(functions.iter()) {
                let column = self.column_to_aggregate(vm, label)?;
                for (name, function) in labelled_functions(vm, function)?.iter() {
                    let label = if is_nested { Value::pair(label.clone(), name.clone())? } else { label.clone() };
                    columns.push((label, self.aggregate_column(vm, column.clone(), function, more)?))?;
                }
            }
        } else if is_list_like(function) {
            let functions = labelled_functions(vm, function)?;
            for at in 0..self.frame.width() {
                let column = self.frame.column_at(vm, at)?;
                for (name, function) in functions.iter() {
                    let label = if self.frame.is_series {
                        name.clone()
                    } else {
                        Value::pair(column.name.clone(), name.clone())?
                    };
                    columns.push((label, self.aggregate_column(vm, column.clone(), function, more)?))?;
                }
            }
        } else {
            let cells = generate(vm, self.frame.width(), |vm, at| {
                self.frame.column_at(vm, at).and_then(|column| self.aggregate_column(vm, column, function, more))
            })?;
            return self.frame.rebuilt(self.labels.clone(), cells);
        }
        Frame::of_columns(vm, self.labels.clone(), &columns)
    }

    fn column_to_aggregate(&self, vm: &mut Vm, label: &Value) -> Result<Series> {
        if self.shown().columns.find(vm, label)?.is_none() {
            return Err(text_key_error(&format!("Label(s) [{:.80}] do not exist", &*vm.repr(label)?)));
        }
        self.shown().column_position(vm, label).and_then(|at| self.shown().column_at(vm, at))
    }
}

fn aggregate(
    vm: &mut Vm,
    (this, receiver): (&GroupBy, &Value),
    function: Option<&Value>,
    Rest(positional): Rest,
    keywords: Dict,
) -> Result<Value> {
    let (keywords, complaint) = (keywords_of(vm, keywords)?, "Must provide 'func' or tuples of '(column, aggfunc).");
    let result = match function {
        Some(name) if let Some(name) = name.as_str() => {
            return call_method_with(vm, receiver, name, Args { positional, keywords: &keywords });
        }
        Some(function) => this.aggregated(vm, function, Args { positional, keywords: &keywords })?,
        None if keywords.is_empty() => return Err(Error::type_error(complaint)),
        None => {
            let columns = try_map(vm, keywords.iter(), |vm, (name, how)| {
                let (column, function) = match (this.frame.series(), how.as_tuple()) {
                    (Some(series), None) => (series, how),
                    (None, Some([label, function])) => (this.column_to_aggregate(vm, label)?, function),
                    _ => return Err(Error::type_error(complaint)),
                };
                Ok((name.clone(), this.aggregate_column(vm, column, function, Args::of(&[]))?))
            })?;
            Frame::of_columns(vm, this.labels.clone(), &columns)?
        }
    };
    this.finished(vm, result)?.into_value(vm)
}

fn quantile(vm: &mut Vm, this: &GroupBy, q: &Value, method: &str, numeric_only: bool) -> Result<Frame> {
    let (each, shares) = reductions::quantiles(vm, q, method)?;
    if !is_list_like(q) {
        return this.reduce(vm, each[0], numeric_only, true, 0);
    }
    let (labels, count) = (this.labels.product(vm, &shares.in_given_order()?)?, this.groups.len());
    let order = gather(vm, (0..labels.len()).map(|at| at % each.len() * count + at / each.len()))?;
    let result = this.frame.numeric_if(vm, numeric_only)?.map_onto(vm, labels, |vm, cells| {
        try_map(vm, each.iter(), |vm, what| what.apply(vm, cells, &this.groups))
            .and_then(|parts| Cells::concat(vm, &parts))?
            .take(vm, &order)
    })?;
    if this.as_index {
        Ok(result)
    } else {
        Err(refuse("several quantiles with `as_index=False`", "Call `reset_index()` on the result."))
    }
}

fn describe(
    vm: &mut Vm,
    this: &GroupBy,
    given: Option<&Value>,
    include: Option<&Value>,
    exclude: Option<&Value>,
) -> Result<Frame> {
    let (frame, percentiles) =
        (statistics::described(vm, &this.frame, include, exclude)?, statistics::percentiles(vm, given)?);
    if frame.cells.iter().any(|cells| cells.kind.is_number() != frame.cells[0].kind.is_number()) {
        return Err(refuse(
            "`describe` of groups with columns of different sorts",
            "Select the numeric columns first.",
        ));
    }
    let mut columns = MeteredVec::new();
    // pandas describes each group as a series of its own, and so adds pairwise.
    let mut groups =
        this.groups.codes(vm, frame.len()).and_then(|codes| Groups::from_codes(vm, &codes, this.groups.len()))?;
    groups.addition = Addition::Pairwise;
    for (at, cells) in frame.cells.iter().enumerate() {
        let column = frame.columns.label(vm, at)?;
        for (name, line) in statistics::description(vm, cells, &groups, &percentiles)?.iter() {
            columns.push((
                if frame.is_series { name.clone() } else { Value::pair(column.clone(), name.clone())? },
                line.clone(),
            ))?;
        }
    }
    let table = Frame::of_columns(vm, this.labels.clone(), &columns)?;
    this.finished(vm, table)
}

fn value_counts(
    vm: &mut Vm,
    this: &GroupBy,
    subset: Option<&Value>,
    as_shares: bool,
    sorts: bool,
    is_ascending: bool,
    drops_missing: bool,
) -> Result<Frame> {
    let frame = match subset {
        Some(subset) => listed(vm, subset)
            .and_then(|labels| this.frame.columns.require_all(vm, &labels))
            .and_then(|at| this.frame.take_columns(vm, &at))?,
        None => this.frame.clone(),
    };
    let codes = this.groups.codes(vm, frame.len())?;
    let rows = positions_where(vm, codes.len(), |row| codes[row] != ABSENT)?;
    let (whole, frame) = (frame.clone(), frame.take_rows(vm, &rows)?);
    let mut levels =
        generate(vm, frame.width(), |vm, at| Ok(Level::new(frame.cells[at].clone(), frame.columns.label(vm, at)?)))?;
    let mut numbers = Cells::collect(vm, rows.iter().map(|&row| codes[row] as i64), Origin::NONE)?;
    if this.has_unobserved {
        // As categories, the groups are each paired with every value.
        let every = Cells::collect(vm, (0..this.groups.len()).map(|group| group as i64), Origin::NONE)?;
        numbers = numbers.with_kind(Kind::category(every, false));
    }
    levels.insert(0, Level::new(numbers, Value::NONE))?;
    let (codes, pairs) = Grouping { sorts: false, observed: false, drops_missing }
        .divide(vm, &Index::from_levels(levels.iter().cloned())?)?;
    let (groups, owners) = (Groups::from_codes(vm, &codes, pairs.len())?, pairs.levels[0].cells.clone());
    let origins = frame.row_origins(vm).and_then(|rows| groups.origins(vm, &rows, |_| true))?;
    let mut counts = Cells::collect(vm, groups.iter().map(|rows| rows.len() as i64), origins)?;
    let keys = [(&owners, true, this.sorts), (&counts, is_ascending, sorts)].into_iter().filter(|key| key.2);
    let keys = try_map(vm, keys, |_, (cells, is_ascending, _)| {
        Ok(SortKey { cells: cells.clone(), is_ascending, missing_first: false })
    })?;
    let owners = gather(vm, owners.ints().iter().map(|&group| group as usize))?;
    if as_shares {
        let totals = Groups::from_codes(vm, &owners, this.groups.len())
            .and_then(|groups| Reduction::Sum.apply(vm, &counts, &groups))?
            .take(vm, &owners)?;
        let zero = Cells::single(vm, &Value::float(0.0))?;
        counts = Operation::Arithmetic(BinaryOp::Divide).apply(vm, &counts, &totals)?.filled(vm, &zero)?;
    }
    let counted = try_map(vm, pairs.levels[1..].iter().zip(whole.cells.iter()), |vm, (level, keys)| {
        let grouping = Grouping { sorts: this.sorts, observed: true, drops_missing };
        Ok(Level { order: grouping.layout_order(vm, keys, &level.cells)?, ..level.clone() })
    })?;
    let (order, labels) = (
        sorted_positions(vm, &keys, pairs.len(), false)?,
        this.labels.take(vm, &owners)?.beside(&Index::from_levels(counted.iter().cloned())?)?,
    );
    let result = Series::new(labels, counts, Value::str(if as_shares { "proportion" } else { "count" })?)
        .take(vm, &order)?
        .framed()?;
    this.finished(vm, result)
}
