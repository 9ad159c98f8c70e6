//! `pivot_table` and `crosstab`: a group-by, unstacked, with totals.

use super::concatenation::Stacking;
use super::grouping::{GroupBy, Grouping, Key, function_name};
use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The same as `DataFrame.pivot_table`.
    "pivot_table(data, values=None, index=None, columns=None, aggfunc='mean', fill_value=None, margins=False, dropna=True, margins_name='All', observed=True, sort=True)" => pivot_table;
    /// Counts each pair of values, or aggregates `values` by them.
    "crosstab(index, columns, values=None, rownames=None, colnames=None, aggfunc=None, margins=False, margins_name='All', dropna=True, normalize=False)" => crosstab;
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// Aggregates `values` with a row for each value of `index` and a column for each of `columns`.
    "pivot_table(self, values=None, index=None, columns=None, aggfunc='mean', fill_value=None, margins=False, dropna=True, margins_name='All', observed=True, sort=True)" => pivot_table;
};

struct Pivot<'a> {
    /// The columns to aggregate, labelled by the keys.
    data: Frame,
    /// How many of the keys are for the rows.
    depth: usize,
    /// Whether `values` was one label, which the result does not show.
    is_single: bool,
    fill: Option<&'a Value>,
    /// The label of the totals, if there are any.
    margins: Option<&'a Value>,
    grouping: Grouping,
}

impl Pivot<'_> {
    /// The columns of `data`, aggregated by a range of the keys. By none, they are one group.
    fn aggregated(&self, vm: &mut Vm, data: &Frame, by: std::ops::Range<usize>, function: &Value) -> Result<Frame> {
        let keys =
            gather(vm, data.index.levels[by].iter().map(|level| Key::new(level.cells.clone(), level.name.clone())))?;
        let data = data.clone().renumbered_if(vm, true)?;
        let grouped = if keys.is_empty() {
            let (codes, labels) = (gather(vm, std::iter::repeat_n(0, data.len()))?, Index::range(vm, 1)?);
            GroupBy::new(vm, data, codes, labels)?
        } else {
            self.grouping.apply(vm, &data, keys.iter())?
        };
        grouped.aggregated(vm, function, Args::of(&[]))
    }

    fn table(&self, vm: &mut Vm, function: &Value) -> Result<Frame> {
        let (count, drops) = (self.data.index.levels.len(), self.grouping.drops_missing);
        let mut long = self.aggregated(vm, &self.data, 0..count, function)?;
        if drops && long.width() > 0 {
            long = long.with_enough(vm, Axis::Rows, &long, 1)?;
        }
        let is_spread = self.depth > 0 && self.depth < count;
        // pandas would add every combination of the keys on one axis.
        if !drops && (count > 2 || !is_spread && !has_every_combination(vm, &long.index)?) {
            return Err(refuse(
                "`dropna=False` with several keys on one axis",
                "Leave it out, and `reindex` the result.",
            ));
        }
        let mut table = if is_spread {
            gather(vm, self.depth..count).and_then(|moved| long.unstacked(vm, &moved, self.fill))?
        } else {
            long.clone()
        };
        if self.grouping.sorts && !table.is_series {
            table = table.columns.sorted_positions(vm).and_then(|order| table.take_columns(vm, &order))?;
        }
        if let Some(fill) = self.fill.map(|fill| Cells::single(vm, fill)).transpose()? {
            table = table.map(vm, |vm, cells| cells.filled(vm, &fill))?;
        }
        if let Some(label) = self.margins.filter(|_| table.len() + table.width() > 0) {
            if self.depth == 0 || long.is_series {
                return Err(refuse(
                    "`margins` without `index`, or with `aggfunc='size'`,",
                    "Use `aggfunc='count'`, or add the totals with `sum`.",
                ));
            }
            table = self.with_totals(vm, &table, long.columns.levels.len(), function, label)?;
        }
        if self.is_single && is_spread && !long.is_series {
            table = table.with_labels(Axis::Columns, table.columns.without_levels(&[0])?)?;
        }
        if self.depth == 0 {
            table = table.transposed(vm)?;
        }
        if drops && !table.is_series { table.with_enough(vm, Axis::Columns, &table, 1) } else { Ok(table) }
    }

    /// The first `outer` levels of the columns say what was aggregated.
    fn with_totals(&self, vm: &mut Vm, table: &Frame, outer: usize, function: &Value, label: &Value) -> Result<Frame> {
        let columns = || self.data.cells.iter().chain(self.data.index.levels.iter().map(|level| &level.cells));
        charge_pass(vm, 2 * self.data.len() * columns().count())?;
        let complete = positions_where(vm, self.data.len(), |row| {
            !self.grouping.drops_missing || columns().all(|cells| !cells.is_missing(row))
        })?;
        let data = self.data.take_rows(vm, &complete)?;
        let (count, numbers) = (self.data.index.levels.len(), gather(vm, 0..outer)?);
        let grand = self.aggregated(vm, &data, 0..0, function)?;
        let sources = table.columns.only_levels(&numbers).and_then(|labels| grand.columns.positions_of(vm, &labels))?;
        let with_total = |vm: &mut Vm, cells: &Cells, total: Cells| {
            cells.widened_for(vm, &total).and_then(|both| Cells::concat(vm, &both))
        };
        let (mut cells, mut labels) = (MeteredVec::new(), table.columns.clone());
        if self.depth == count {
            for (own, &source) in table.cells.iter().zip(sources.iter()) {
                cells.push(with_total(vm, own, grand.cells[source].clone())?)?;
            }
        } else {
            let (of_rows, of_columns) = (
                self.aggregated(vm, &data, 0..self.depth, function)?,
                self.aggregated(vm, &data, self.depth..count, function)?,
            );
            let of_rows = of_rows.reindexed(vm, Axis::Rows, &table.index, None)?;
            let places =
                table.columns.without_levels(&numbers).and_then(|labels| of_columns.index.positions_of(vm, &labels))?;
            for (at, &source) in sources.iter().enumerate() {
                let total = match self.fill {
                    Some(fill) if places[at] == ABSENT => Cells::single(vm, fill)?,
                    _ => of_columns.cells[source].take(vm, &places[at..=at])?,
                };
                cells.push(with_total(vm, &table.cells[at], total)?)?;
                if sources.get(at + 1) != Some(&source) {
                    let mut parts = try_map(vm, &table.columns.levels[..outer], |vm, level| level.cells.get(vm, at))?;
                    parts.push(label.clone())?;
                    labels = labels.inserting(vm, cells.len(), &Value::tuple_from(parts)?)?;
                    cells.push(with_total(vm, &of_rows.cells[source], grand.cells[source].clone())?)?;
                }
            }
        }
        Frame::new(table.index.inserting(vm, table.len(), label)?, labels, cells)
    }

    fn run(&self, vm: &mut Vm, function: &Value) -> Result<Frame> {
        if function.as_list().is_none() {
            return self.table(vm, function);
        }
        let functions = vm.collect(function)?;
        let (tables, names) = (
            try_map(vm, functions.iter(), |vm, function| self.table(vm, function))?,
            try_map(vm, functions.iter(), function_name)?,
        );
        Stacking { keys: Some(Index::of_labels(vm, &names)?), ..Stacking::COLUMNS }.apply(vm, &tables)
    }
}

/// For labels that are distinct.
fn has_every_combination(vm: &mut Vm, labels: &Index) -> Result<bool> {
    let counts = generate(vm, labels.levels.len(), |vm, level| Ok(labels.only_levels(&[level])?.factors(vm)?.count()))?;
    Ok(counts.iter().copied().fold(1, usize::saturating_mul) == labels.len())
}

/// One key, or a list of them.
fn keys_of(vm: &mut Vm, given: Option<&Value>) -> Result<Items> {
    match given {
        Some(keys) if keys.with_items(|_| ()).is_some() => vm.collect(keys),
        _ => Ok(Items::from_exact(given.into_iter().cloned())?),
    }
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn pivot_table(
    vm: &mut Vm,
    data: Frame,
    values: Option<&Value>,
    index: Option<&Value>,
    columns: Option<&Value>,
    function: &Value,
    fill: Option<&Value>,
    has_margins: bool,
    drops_missing: bool,
    total: &Value,
    observed: bool,
    sorts: bool,
) -> Result<Frame> {
    let mut keys = keys_of(vm, index)?;
    let depth = keys.len();
    keys.extend_from_slice(&keys_of(vm, columns)?)?;
    let keys = try_map(vm, keys.iter(), |vm, key| Key::of(vm, &data, key))?;
    if keys.is_empty() || function.as_str().is_some_and(|name| name.starts_with("idx")) {
        return Err(refuse("`pivot_table` without keys, or of labels", "Use `groupby`."));
    }
    let chosen = match values {
        Some(values) => labels_of(vm, values)
            .and_then(|labels| try_map(vm, labels.iter(), |vm, label| data.column_position(vm, label)))?,
        None => try_map(vm, keys.iter().filter_map(|key| key.column), |_, at| Ok(at))
            .and_then(|used| complement(vm, &used, data.width()))?,
    };
    let data = data
        .take_columns(vm, &chosen)?
        .with_labels(Axis::Rows, Index::from_levels(keys.iter().map(|key| key.level.clone()))?)?;
    let grouping = Grouping { sorts, observed, drops_missing };
    Pivot {
        data,
        depth,
        is_single: values.is_some_and(is_label),
        fill,
        margins: has_margins.then_some(total),
        grouping,
    }
    .run(vm, function)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn crosstab(
    vm: &mut Vm,
    index: &Value,
    columns: &Value,
    values: Option<&Value>,
    row_names: Option<Items>,
    column_names: Option<Items>,
    function: Option<&Value>,
    has_margins: bool,
    total: &Value,
    drops_missing: bool,
    normalize: &Value,
) -> Result<Frame> {
    if values.is_some() != function.is_some() {
        return Err(Error::value_error(if values.is_some() {
            "values cannot be used without an aggfunc."
        } else {
            "aggfunc cannot be used without values."
        }));
    }
    let (mut arrays, mut names, mut depth) = (Items::new(), Items::new(), 0);
    for (given, own_names, prefix) in [(index, row_names, "row"), (columns, column_names, "col")] {
        let own = if given.item_at(0).is_some_and(|first| is_list_like(&first)) {
            vm.collect(given)?
        } else {
            Items::from_slice(std::slice::from_ref(given))?
        };
        for (at, array) in own.iter().enumerate() {
            let name = own_names
                .as_ref()
                .and_then(|names| names.get(at).cloned())
                .or_else(|| Series::of(array).map(|series| series.name).filter(|name| !name.is_none()));
            names.push(name.map_or_else(|| Value::str(&format!("{prefix}_{at}")), Ok)?)?;
        }
        depth = arrays.len();
        arrays.extend_from_slice(&own)?;
    }
    let mut labelled = arrays.iter().filter_map(Series::of).map(|series| series.index);
    let mut shared = labelled.next().map_or_else(|| vm.len(&arrays[0]).and_then(|len| Index::range(vm, len)), Ok)?;
    for other in labelled {
        if !shared.equals(vm, &other)? {
            shared = shared.positions_shared(vm, &other, true).and_then(|kept| shared.take(vm, &kept))?;
        }
    }
    let levels = try_map(vm, arrays.iter().zip(names.iter()), |vm, (array, name)| {
        Ok(Level::new(cells_for(vm, array, &shared)?, name.clone()))
    })?;
    let (keys, zero, count) = (Index::from_levels(levels.iter().cloned())?, Value::int(0), Value::str("count")?);
    let rows = levels
        .iter()
        .try_fold(Origins::from(Origin::NONE), |all, level| all.join(vm, level.cells.origins(), keys.len()))?;
    let cells = cells_for(vm, values.unwrap_or(&zero), &shared)?.or_citing(vm, &rows)?;
    let (data, grouping) = (
        Frame::of_columns(vm, keys, &[(zero.clone(), cells)])?,
        Grouping { sorts: true, observed: drops_missing, drops_missing },
    );
    let pivot = Pivot {
        data,
        depth,
        is_single: true,
        fill: values.is_none().then_some(&zero),
        margins: has_margins.then_some(total),
        grouping,
    };
    let table = pivot.run(vm, function.unwrap_or(&count))?;
    match (normalize, normalize.as_str()) {
        (Value::Bool(_, false), _) => Ok(table),
        (Value::Bool(_, true), _) | (_, Some("all")) => normalized(vm, &table, None, has_margins),
        _ => Axis::from_arg(vm, normalize).and_then(|axis| normalized(vm, &table, axis, has_margins)),
    }
}

/// Each cell as a share of its row, its column or the whole. Totals that would all be 1 are left out.
fn normalized(vm: &mut Vm, table: &Frame, axis: Option<Axis>, has_margins: bool) -> Result<Frame> {
    let counted = |vm: &mut Vm, frame: &Frame, along: Axis| {
        let kept = gather(vm, 0..frame.labels(along).len().saturating_sub(usize::from(has_margins)))?;
        frame.take(vm, along, &kept)
    };
    let (narrow, short) = (counted(vm, table, Axis::Columns)?, counted(vm, table, Axis::Rows)?);
    let (shown, summed, along) = match axis {
        Some(Axis::Rows) => (narrow.clone(), narrow, Value::int(1)),
        Some(Axis::Columns) => (short.clone(), short, Value::int(0)),
        None => (table.clone(), counted(vm, &short, Axis::Columns)?, Value::NONE),
    };
    let (totals, zero) = (
        summed.into_value(vm).and_then(|summed| vm.call_method(&summed, "sum", &[along]))?,
        Cells::single(vm, &Value::float(0.0))?,
    );
    super::operators::pair_up(vm, &shown, &totals, axis.unwrap_or(Axis::Rows), |vm, cells, totals| {
        Operation::Arithmetic(BinaryOp::Divide).apply(vm, cells, totals)?.filled(vm, &zero)
    })
}
