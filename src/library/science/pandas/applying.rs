//! Calling the script for each cell, column or row.

use super::construction;
use super::grouping::function_name;
use super::na::is_na;
use super::prelude::*;

pub(super) static METHODS: &[Native] = array_natives! {
    /// Aggregates with a name, a function, a list or a dict of them, or keywords.
    "agg(self, func=None, axis=0, **kwargs)" => aggregate;
    /// The same as `agg`.
    "aggregate(self, func=None, axis=0, **kwargs)" => aggregate;
    /// A result of the same shape, from a name or a function.
    "transform(self, func, axis=0, **kwargs)" => transform;
    /// `func(self, *args, **kwargs)`
    "pipe(self, func, /, *args, **kwargs)" => pipe;
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// Looks each cell up in a dict or a series, or calls a function with it. A constant result cites its cell.
    "map(self, func, na_action=None)" => |vm: &mut Vm, series: Series, mapper: &Value, action| Ok(series.with_cells(series.cells.mapped(vm, mapper, skips_missing(action)?)?));
    /// Calls a function with each cell. Results that are series make a frame.
    "apply(self, func, args=None, **kwargs)" => apply_to_cells;
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// Calls a function with each column, or with `axis=1` each row.
    "apply(self, func, axis=0, raw=False, result_type=None, args=None, **kwargs)" => |vm: &mut Vm, this, function, axis, raw: bool, shape, args, named| match raw {
        true => Err(refuse("`raw=True` of `apply`", "Leave it out.")),
        false => apply(vm, this, function, axis, shape, args, named),
    };
    /// Calls a function with each cell.
    "map(self, func, na_action=None, **kwargs)" => map_cells;
    /// The same as `map`. pandas has removed this spelling.
    "applymap(self, func, na_action=None, **kwargs)" => map_cells;
};

fn skips_missing(action: Option<&str>) -> Result<bool> {
    action.map_or(Ok(false), |action| choice("na_action", action, &[("ignore", true)]))
}

pub(super) fn pipe(
    vm: &mut Vm,
    this: &Value,
    function: &Value,
    Rest(positional): Rest,
    keywords: Dict,
) -> Result<Value> {
    let keywords = keywords_of(vm, keywords)?;
    vm.call_with_receiver(function, this, Args { positional, keywords: &keywords })
}

impl Cells {
    /// What `work` makes of each cell, one pass of a loop for each.
    fn each(
        &self,
        vm: &mut Vm,
        skips_missing: bool,
        mut work: impl FnMut(&mut Vm, &Value) -> Result<Value>,
    ) -> Result<Self> {
        let results = generate(vm, self.len(), |vm, at| match self.get(vm, at)? {
            cell if skips_missing && is_missing(&cell) => Ok(cell),
            cell => vm.as_pass(&cell, |vm| work(vm, &cell)),
        })?;
        match self.kind.is_masked() {
            _ if results.is_empty() => Ok(self.clone()),
            true => Self::objects(vm, &results).and_then(|objects| self.as_nullable(vm, objects)),
            false => Self::infer(vm, &results),
        }?
        .or_citing(vm, self.origins())
    }

    /// What was made of a nullable column stays nullable, if both are numbers or both are text.
    fn as_nullable(&self, vm: &mut Vm, results: Self) -> Result<Self> {
        let present = positions_where(vm, results.len(), |at| !results.is_missing(at))?;
        let mut kind = results.take(vm, &present)?.inferred(vm)?.kind;
        let is_nan_or_none = |cell: &Value| is_missing(cell) && !is_na(cell);
        if kind.is_integer() && results.values().iter().any(is_nan_or_none) {
            kind = Kind::Float;
        }
        match self.kind.is_numeric() {
            true if present.is_empty() => results.cast(vm, &self.kind),
            true if kind.is_numeric() => results.cast(vm, &kind.masked()),
            true if kind.is_text() => results.cast(vm, &kind),
            false if kind.is_text() => results.cast(vm, &self.kind),
            _ => results.inferred(vm),
        }
    }

    /// Categories are mapped, rather than cells. They stay categories if they stay distinct.
    fn map_categories(
        &self,
        vm: &mut Vm,
        own: &Categories,
        map: impl FnOnce(&mut Vm, &Self) -> Result<Self>,
    ) -> Result<Self> {
        let mut labels = gather(vm, 0..own.labels.len())?;
        if self.has_missing() {
            labels.push(ABSENT)?;
        }
        let mapped = own.labels.take(vm, &labels).and_then(|labels| map(vm, &labels))?;
        let known = mapped.take(vm, &labels[..own.labels.len()])?;
        let stays_missing = !self.has_missing() || mapped.is_missing(own.labels.len());
        if stays_missing && !known.kind.is_object() && Factors::of(vm, &known, false)?.count() == known.len() {
            return Ok(self.clone().with_kind(Kind::category(known, own.is_ordered)));
        }
        let positions = gather(vm, self.ints().iter().map(|&code| usize::try_from(code).unwrap_or(own.labels.len())))?;
        Ok(mapped.take(vm, &positions)?.citing(self.origins().clone()))
    }

    fn called(&self, vm: &mut Vm, function: &Value, more: Args, skips_missing: bool) -> Result<Self> {
        match self.kind.categories() {
            Some(own) => self.map_categories(vm, own, |vm, labels| labels.called(vm, function, more, skips_missing)),
            None => self.each(vm, skips_missing, |vm, cell| vm.call_with_receiver(function, cell, more)),
        }
    }

    /// `Series.map`
    pub(crate) fn mapped(&self, vm: &mut Vm, mapper: &Value, skips_missing: bool) -> Result<Self> {
        if let Some(own) = self.kind.categories() {
            return self.map_categories(vm, own, |vm, labels| labels.mapped(vm, mapper, skips_missing));
        }
        let has_default = matches!(mapper.native_type().name, "defaultdict" | "Counter");
        if has_default || mapper.as_dict().is_some() && vm.class_has(&mapper.class(), "__missing__")? {
            return self.each(vm, skips_missing, |vm, cell| match cell {
                Value::Float(origin, float) if float.is_nan() => vm.get_item(mapper, &Value::Float(*origin, f64::NAN)),
                _ => vm.get_item(mapper, cell),
            });
        }
        let Some(table) = mapping_of(vm, mapper)? else { return self.called(vm, mapper, Args::of(&[]), skips_missing) };
        if !table.index.is_unique(vm)? {
            return Err(Error::new(&errors::INVALID_INDEX, "Reindexing only valid with uniquely valued Index objects"));
        }
        let keys = table.index.cells(vm)?;
        let mut places = self.positions_in(vm, &keys)?;
        let never_match =
            self.kind.is_numeric() && keys.kind.is_numeric() && self.kind.is_bool() != keys.kind.is_bool();
        (0..self.len())
            .filter(|&at| never_match || skips_missing && self.is_missing(at))
            .for_each(|at| places[at] = ABSENT);
        let cells = if table.len() == 0 { Self::missing(vm, &Kind::Float, 0)? } else { table.cells };
        let found = cells.take(vm, &places)?;
        let is_nullable = self.kind.is_masked_number() && !found.kind.is_text();
        if is_nullable { self.as_nullable(vm, found)? } else { found }.or_citing(vm, self.origins())
    }
}

fn map_cells(vm: &mut Vm, frame: Frame, function: &Value, action: Option<&str>, keywords: Dict) -> Result<Frame> {
    let (skips, keywords) = (skips_missing(action)?, keywords_of(vm, keywords)?);
    frame.map(vm, |vm, cells| cells.called(vm, function, Args { positional: &[], keywords: &keywords }, skips))
}

fn is_ufunc(function: &Value) -> bool {
    function.native_type().name == "ufunc"
}

fn apply_to_cells(
    vm: &mut Vm,
    (series, this): (Series, &Value),
    function: &Value,
    positional: Option<Items>,
    named: Dict,
) -> Result<Value> {
    let (positional, keywords) = (positional.unwrap_or_default(), keywords_of(vm, named)?);
    let more = Args { positional: &positional, keywords: &keywords };
    if is_list_like(function) {
        return Err(refuse("`Series.apply` of several functions", "Use `agg`, or apply each."));
    }
    if is_ufunc(function) || function.as_str().is_some() {
        return whole(vm, this, function, more);
    }
    let cells = series.cells.called(vm, function, more, false)?;
    match cells.values().first().and_then(Series::of) {
        Some(_) => cells
            .to_items(vm)
            .and_then(|rows| construction::from_series(vm, &rows, Some(series.index), None))?
            .into_value(vm),
        None => series.with_cells(cells).into_value(vm),
    }
}

fn apply(
    vm: &mut Vm,
    (frame, this): This,
    function: &Value,
    axis: Axis,
    shape: Option<&str>,
    positional: Option<Items>,
    named: Dict,
) -> Result<Value> {
    let expands =
        shape.map(|shape| choice("result_type", shape, &[("expand", true), ("reduce", false)])).transpose()?;
    let (positional, keywords) = (positional.unwrap_or_default(), keywords_of(vm, named)?);
    let more = Args { positional: &positional, keywords: &keywords };
    if is_list_like(function) || function.as_str().is_some() {
        return aggregate(vm, (frame, this), Some(function), axis, named);
    }
    if is_ufunc(function) {
        return vm.call_with_receiver(function, this, more);
    }
    let (labels, kind) = (frame.labels(axis.other()), Kind::common_to(frame.cells.iter()));
    if labels.len() == 0 {
        // With no line to call the function with, pandas tries it on a blank one to see whether it reduces.
        let across = frame.labels(axis).clone();
        let blank =
            Series::new(across.clone(), Cells::missing(vm, &Kind::Float, across.len())?, Value::NONE).into_value(vm)?;
        return match vm.call_with_receiver(function, &blank, more) {
            Err(error) if !error.is_catchable() => Err(error),
            Ok(result) if Series::of(&result).is_none() => {
                Series::new(labels.clone(), Cells::missing(vm, &Kind::Float, 0)?, Value::NONE).into_value(vm)
            }
            _ => frame.into_value(vm),
        };
    }
    let results = generate(vm, labels.len(), |vm, at| {
        let line = match axis {
            Axis::Rows => frame.column_at(vm, at)?,
            Axis::Columns => {
                Series::new(frame.columns.clone(), frame.row_cells(vm, at, &kind, false)?, frame.index.label(vm, at)?)
            }
        };
        let line = line.into_value(vm)?;
        vm.as_pass(&line, |vm| vm.call_with_receiver(function, &line, more))
    })?;
    let is_series = Series::of(&results[0]).is_some() && expands != Some(false);
    let is_list = is_list_like(&results[0]) && expands != Some(false);
    if axis == Axis::Columns && (is_series || is_list && expands == Some(true)) {
        return construction::from_series(vm, &results, Some(labels.clone()), None)?.into_value(vm);
    }
    let has_even_lists =
        axis == Axis::Rows && is_list && results[0].as_dict().is_none() && results[0].as_set().is_none() && {
            let lengths = try_map(
                vm,
                results.iter(),
                |vm, result| if is_list_like(result) { vm.len(result) } else { Ok(ABSENT) },
            )?;
            lengths.iter().all(|&len| len == lengths[0])
        };
    if !is_series && !has_even_lists {
        let origins = if axis == Axis::Columns { frame.row_origins(vm)? } else { Origin::NONE.into() };
        return Series::new(labels.clone(), Cells::infer(vm, &results)?.or_citing(vm, &origins)?, Value::NONE)
            .into_value(vm);
    }
    let numbers = gather(vm, (0..results.len()).map(|at| Value::int(at as i64)))?;
    let columns = super::export::dict_of(vm, &numbers, |_, at| Ok(results[at].clone()))?;
    let table = construction::frame(vm, &columns, None, None, None)?.with_labels(Axis::Columns, labels.clone())?;
    if !is_series && table.len() == frame.len() { table.with_labels(Axis::Rows, frame.index)? } else { table }
        .into_value(vm)
}

/// What a name or a function makes of a whole series or frame.
fn whole(vm: &mut Vm, series: &Value, function: &Value, more: Args) -> Result<Value> {
    let Some(name) = function.as_str() else { return vm.call_with_receiver(function, series, more) };
    match vm.find_attr(series, name)? {
        Some(method) if Vm::is_callable(&method) => vm.call(&method, more),
        Some(property) => Ok(property),
        None => match vm.module_member(&crate::library::science::numpy::MODULE, name)? {
            Some(function) => vm.call_with_receiver(&function, series, more),
            None => Err(Error::attribute_error(format!(
                "'{name:.40}' is not a valid function for '{}' object",
                series.type_name()
            ))),
        },
    }
}

/// A series of what each function makes of a column, under the labels.
fn summaries(vm: &mut Vm, column: Series, labels: &[Value], functions: &[Value], more: Args) -> Result<Frame> {
    let (name, column) = (column.name.clone(), column.into_value(vm)?);
    let results = try_map(vm, functions, |vm, function| whole(vm, &column, function, more))?;
    if results.iter().any(is_pandas) {
        return Err(refuse("`agg` of several functions that do not aggregate", "Call each by itself."));
    }
    Series::new(Index::of_labels(vm, labels)?, Cells::infer(vm, &results)?, name).framed()
}

fn listed_summaries(vm: &mut Vm, column: Series, functions: &Value, more: Args) -> Result<Frame> {
    let functions = listed(vm, functions)?;
    let labels = try_map(vm, functions.iter(), function_name)?;
    summaries(vm, column, &labels, &functions, more)
}

fn aggregate(vm: &mut Vm, (frame, this): This, function: Option<&Value>, axis: Axis, named: Dict) -> Result<Value> {
    use super::concatenation::Stacking;
    if frame.checked(axis)? == Axis::Columns {
        let turned = frame.transposed(vm)?;
        let result = turned
            .clone()
            .into_value(vm)
            .and_then(|this| aggregate(vm, (turned, &this), function, Axis::Rows, named))?;
        return Frame::of(&result).map_or(Ok(result), |result| result.transposed(vm)?.into_value(vm));
    }
    let keywords = keywords_of(vm, named)?;
    let more = if function.is_some() { Args { positional: &[], keywords: &keywords } } else { Args::of(&[]) };
    let pairs = function.map_or(Some(named), Value::as_dict).map(|dict| entries_of(vm, dict)).transpose()?;
    let column = |vm: &mut Vm, label: &Value| frame.column_position(vm, label).and_then(|at| frame.column_at(vm, at));
    let parts = match (frame.series(), function, pairs) {
        (Some(series), _, Some((labels, functions))) => {
            return summaries(vm, series, &labels, &functions, more)?.into_value(vm);
        }
        (Some(series), Some(list), _) if is_list_like(list) => {
            return listed_summaries(vm, series, list, more)?.into_value(vm);
        }
        (None, Some(list), None) if is_list_like(list) => generate(vm, frame.width(), |vm, at| {
            frame.column_at(vm, at).and_then(|column| listed_summaries(vm, column, list, more))
        })?,
        (None, Some(function), None) if function.as_str().is_none() => {
            return apply(vm, (frame.clone(), this), function, axis, None, None, named);
        }
        (_, Some(function), None) => return whole(vm, this, function, more),
        (None, Some(_), Some((labels, functions))) if !functions.iter().any(is_list_like) => {
            let by_label = super::export::dict_of(vm, &labels, |vm, at| {
                column(vm, &labels[at])?.into_value(vm).and_then(|column| whole(vm, &column, &functions[at], more))
            })?;
            return match pairs_of(vm, &by_label)?.unwrap_or_default().1.iter().any(is_pandas) {
                true => construction::frame(vm, &by_label, None, None, None)?.into_value(vm),
                false => construction::series(vm, &by_label, None, None, &Value::NONE)?.into_value(vm),
            };
        }
        (None, Some(_), Some((labels, functions))) => {
            try_map(vm, labels.iter().zip(functions.iter()), |vm, (label, list)| {
                column(vm, label).and_then(|column| listed_summaries(vm, column, list, more))
            })?
        }
        _ => {
            let rows = try_map(vm, keywords.iter(), |vm, (name, how)| {
                let Some([label, function]) = how.as_tuple() else {
                    return Err(Error::type_error("Must provide 'func' or tuples of '(column, aggfunc)."));
                };
                column(vm, label)
                    .and_then(|column| {
                        summaries(vm, column, std::slice::from_ref(name), std::slice::from_ref(function), more)
                    })?
                    .as_table(vm)
            })?;
            return Stacking::ROWS.apply(vm, &rows)?.into_value(vm);
        }
    };
    Stacking::COLUMNS.apply(vm, &parts)?.into_value(vm)
}

fn transform(vm: &mut Vm, (frame, this): This, function: &Value, axis: Axis, named: Dict) -> Result<Value> {
    if is_list_like(function) {
        return Err(refuse("`transform` of several functions", "Call each by itself."));
    }
    let result = match frame.series() {
        Some(series) => match apply_to_cells(vm, (series, this), function, None, named) {
            Err(error) if error.is_catchable() && Vm::is_callable(function) => {
                pipe(vm, this, function, Rest(&[]), named)
            }
            result => result,
        },
        None => apply(vm, (frame.clone(), this), function, axis, None, None, named),
    }?;
    match Frame::of(&result) {
        Some(table) if table.index.equals(vm, &frame.index)? => Ok(result),
        _ => Err(Error::value_error("Function did not transform")),
    }
}
