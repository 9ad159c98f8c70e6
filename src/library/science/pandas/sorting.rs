//! Sorting, and the rows at either end of an order.

use super::prelude::*;

pub(super) static METHODS: &[Native] = array_natives! {
    /// In the order of the labels.
    "sort_index(self, *, axis=0, level=None, ascending=True, inplace=False, kind='quicksort', na_position='last', sort_remaining=True, ignore_index=False, key=None)" => sort_index;
};

pub(super) static SERIES_METHODS: &[Native] = natives! {
    /// In the order of the cells.
    ///
    /// Differs: every `kind` is stable.
    Subset "sort_values(self, *, axis=0, ascending=True, inplace=False, kind='quicksort', na_position='last', ignore_index=False, key=None)" =>
        |vm: &mut Vm, this, axis, ascending, inplace, kind, missing, renumbers, key| sort_values(vm, this, &Value::NONE, axis, ascending, inplace, kind, missing, renumbers, key), Itself;
    /// The `n` greatest cells, greatest first.
    Subset "nlargest(self, n=5, keep='first')" => |vm: &mut Vm, series: Series, n, keep| top(vm, series.framed()?, n, &Value::NONE, keep, false), Itself;
    /// The `n` least cells, least first.
    Subset "nsmallest(self, n=5, keep='first')" => |vm: &mut Vm, series: Series, n, keep| top(vm, series.framed()?, n, &Value::NONE, keep, true), Itself;
    /// The positions that would sort the cells.
    Subset "argsort(self, *, kind=None)" => |vm: &mut Vm, series: Series, _: &Value| {
        let order = sorted_positions(vm, &[SortKey::ascending(series.cells.clone())], series.len(), false)?;
        let origins = series.cells.origins().take(vm, order.iter().copied())?;
        Ok(series.with_cells(Cells::collect(vm, order.iter().map(|&at| at as i64), origins)?))
    }, Itself;
    /// Where values would go among the sorted cells.
    Subset "searchsorted(self, value, side='left')" => |vm: &mut Vm, series: Series, value: &Value, side: &Value| {
        let array = series.cells.to_array(vm)?.into_value(vm)?;
        vm.call_method(&array, "searchsorted", &[value.clone(), side.clone()])
    }, Itself;
    /// Whether no cell is less than the one before.
    Getter "is_monotonic_increasing(self)" => |vm: &mut Vm, frame: Frame| is_monotonic(vm, &frame.cells, true);
    /// Whether no cell is greater than the one before.
    Getter "is_monotonic_decreasing(self)" => |vm: &mut Vm, frame: Frame| is_monotonic(vm, &frame.cells, false);
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// In the order of one or several columns or levels.
    ///
    /// Differs: every `kind` is stable.
    "sort_values(self, by, *, axis=0, ascending=True, inplace=False, kind='quicksort', na_position='last', ignore_index=False, key=None)" => sort_values;
    /// The `n` rows that are greatest in some columns.
    "nlargest(self, n, columns, keep='first')" => |vm: &mut Vm, frame, n, by, keep| top(vm, frame, n, by, keep, false);
    /// The `n` rows that are least in some columns.
    "nsmallest(self, n, columns, keep='first')" => |vm: &mut Vm, frame, n, by, keep| top(vm, frame, n, by, keep, true);
};

pub(super) fn is_monotonic(vm: &mut Vm, columns: &[Cells], is_ascending: bool) -> Result<bool> {
    let keys =
        gather(vm, columns.iter().map(|cells| SortKey { cells: cells.clone(), is_ascending, missing_first: false }))?;
    match sorted_positions(vm, &keys, columns.first().map_or(0, Cells::len), false) {
        Err(error) if error.is(&exceptions::TYPE_ERROR) => Ok(false),
        order => Ok(order?.is_sorted() && !columns.iter().any(Cells::has_missing)),
    }
}

/// The keys for columns, with one direction for all or a list of one for each.
fn directed(vm: &mut Vm, columns: &[Cells], ascending: &Value, missing: &str) -> Result<MeteredVec<SortKey>> {
    let (missing_first, directions) =
        (choice("na_position", missing, &[("last", false), ("first", true)])?, listed(vm, ascending)?);
    if is_list_like(ascending) && directions.len() != columns.len() {
        return Err(Error::value_error(format!(
            "Length of ascending ({}) != length of by ({})",
            directions.len(),
            columns.len()
        )));
    }
    try_map(vm, columns.iter().zip(directions.iter().cycle()), |vm, (cells, direction)| match plain(direction) {
        Value::Bool(..) | Value::Int(..) => {
            Ok(SortKey { cells: cells.clone(), is_ascending: vm.truth(direction)?, missing_first })
        }
        _ => Err(Error::value_error(format!(
            "For argument \"ascending\" expected type bool, received type {}.",
            direction.type_name()
        ))),
    })
}

fn keyed(vm: &mut Vm, key: &Value, argument: impl IntoValue, len: usize) -> Result<Cells> {
    let result = argument.into_value(vm).and_then(|argument| vm.call_with(key, &argument))?;
    let cells = is_list_like(&result).then(|| cells_of(vm, &result)).transpose()?.filter(|cells| cells.len() == len);
    cells.ok_or_else(|| Error::value_error("User-provided `key` function must not change the shape of the array."))
}

fn columns_by(vm: &mut Vm, frame: &Frame, by: &Value, key: Option<&Value>) -> Result<MeteredVec<Cells>> {
    let labels = if frame.is_series { Items::from_slice(&[frame.name()])? } else { labels_of(vm, by)? };
    try_map(vm, labels.iter(), |vm, label| {
        let cells = if frame.is_series { frame.cells[0].clone() } else { frame.column_or_level(vm, label)? };
        key.map_or(Ok(cells.clone()), |key| {
            keyed(vm, key, Series::new(frame.index.clone(), cells, label.clone()), frame.len())
        })
    })
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn sort_values(
    vm: &mut Vm,
    (frame, this): This,
    by: &Value,
    axis: Axis,
    ascending: &Value,
    inplace: bool,
    _kind: &Value,
    missing: &str,
    renumbers: bool,
    key: Option<&Value>,
) -> Result<Value> {
    let keyed = if frame.checked(axis)? == Axis::Rows { frame.clone() } else { frame.transposed(vm)? };
    let columns = columns_by(vm, &keyed, by, key)?;
    let keys = directed(vm, &columns, ascending, missing)?;
    let order = sorted_positions(vm, &keys, keyed.len(), keys.len() > 1)?;
    let mut result = frame.take(vm, axis, &order)?;
    if renumbers {
        result = result.with_labels(axis, Index::range(vm, order.len())?)?;
    }
    finish(vm, this, result, inplace)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn sort_index(
    vm: &mut Vm,
    (frame, this): This,
    axis: Axis,
    level: Option<&Value>,
    ascending: &Value,
    inplace: bool,
    _kind: &Value,
    missing: &str,
    sorts_others: bool,
    renumbers: bool,
    key: Option<&Value>,
) -> Result<Value> {
    let labels = frame.labels(frame.checked(axis)?);
    let mut numbers = level.map_or(Ok(Positions::new()), |level| labels.level_numbers(vm, level))?;
    let named = numbers.len();
    if level.is_none() || sorts_others && !is_list_like(ascending) {
        numbers.extend_from_slice(&complement(vm, &numbers, labels.levels.len())?)?;
    }
    let columns = try_map(vm, numbers.iter().enumerate(), |vm, (place, &number)| {
        match key.filter(|_| level.is_none() || place < named) {
            Some(key) => keyed(vm, key, labels.only_levels(&[number])?, labels.len()),
            None => Ok(labels.levels[number].cells.clone()),
        }
    })?;
    let keys = directed(vm, &columns, ascending, missing)?;
    let order = sorted_positions(vm, &keys, labels.len(), labels.is_multi())?;
    let mut result = frame.take(vm, axis, &order)?;
    if renumbers {
        result = result.with_labels(axis, Index::range(vm, order.len())?)?;
    } else if labels.levels.len() > 1 {
        result = result.with_labels(
            axis,
            Index::from_levels(result.labels(axis).levels.iter().map(|level| Level { order: None, ..level.clone() }))?,
        )?;
    }
    finish(vm, this, result, inplace)
}

fn top(vm: &mut Vm, frame: Frame, count: i64, by: &Value, keep: &str, is_ascending: bool) -> Result<Frame> {
    let (prefers_last, keeps_ties) =
        choice("keep", keep, &[("first", (false, false)), ("last", (true, false)), ("all", (false, true))])?;
    let (columns, name) = (columns_by(vm, &frame, by, None)?, if is_ascending { "nsmallest" } else { "nlargest" });
    if let Some(odd) = columns.iter().find(|cells| !cells.kind.is_numeric() && cells.kind.time().is_none()) {
        return Err(Error::type_error(format!("Cannot use method '{name}' with dtype {}", odd.kind)));
    }
    let mut keys = directed(vm, &columns, &Value::bool(is_ascending), "last")?;
    if prefers_last {
        keys.push(SortKey { is_ascending: false, ..SortKey::ascending(Index::range(vm, frame.len())?.cells(vm)?) })?;
    }
    let order = sorted_positions(vm, &keys, frame.len(), false)?;
    let mut end = usize::try_from(count).unwrap_or(0).min(order.len());
    if keeps_ties && end > 0 {
        let codes = Factors::of_rows(vm, &columns, frame.len(), true)?.codes;
        end += order[end..].iter().take_while(|&&row| codes[row] == codes[order[end - 1]]).count();
    }
    frame.take_rows(vm, &order[..end])
}
