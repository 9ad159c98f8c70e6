//! Distinct cells and rows: listing, counting and dropping them.

use super::grouping::{Grouping, Key};
use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The distinct values in order of appearance.
    "unique(values)" => |vm: &mut Vm, (cells, source): (Cells, &Value)| cells.distinct(vm).and_then(|distinct| held_like(vm, distinct, source));
    /// The number of each value, and the distinct values.
    "factorize(values, sort=False)" => factorize;
};

pub(super) static SERIES_METHODS: &[Native] = natives! {
    /// How often each cell occurs, the commonest first. A count cites what it counted.
    Subset "value_counts(self, normalize=False, sort=True, ascending=False, bins=None, dropna=True)" => value_counts, Itself;
    /// The distinct cells in order of appearance.
    Subset "unique(self)" => |vm: &mut Vm, series: Series| series.cells.distinct(vm), Itself;
    /// The commonest cells, in ascending order.
    Subset "mode(self, dropna=True)" => |vm: &mut Vm, series: Series, drops| {
        let modes = modes(vm, &series.cells, drops)?;
        Ok(Series::new(Index::range(vm, modes.len())?, modes, series.name))
    }, Itself;
    /// Which cells repeat another.
    Subset "duplicated(self, keep='first')" => |vm: &mut Vm, frame, keep| duplicated(vm, frame, None, keep), Itself;
    /// Without the cells that repeat another.
    Subset "drop_duplicates(self, *, keep='first', inplace=False, ignore_index=False)" => |vm: &mut Vm, this, keep, inplace, renumbers| drop_duplicates(vm, this, None, keep, inplace, renumbers), Itself;
    /// The number of each cell, and the distinct cells.
    Subset "factorize(self, sort=False)" => factorize, Itself;
    /// Whether no cell repeats another.
    Getter "is_unique(self)" => |vm: &mut Vm, series: Series| Ok(Factors::of(vm, &series.cells, true)?.count() == series.len());
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// How often each row occurs, the commonest first.
    "value_counts(self, subset=None, normalize=False, sort=True, ascending=False, dropna=True)" => count_rows;
    /// The commonest cells of each column.
    "mode(self, axis=0, numeric_only=False, dropna=True)" => |vm: &mut Vm, frame: Frame, axis, numeric, drops| frame.numeric_if(vm, numeric)?.along(vm, axis, |vm, frame| {
        let columns = try_map(vm, frame.cells.iter(), |vm, cells| modes(vm, cells, drops))?;
        let len = columns.iter().map(Cells::len).max().unwrap_or(0);
        let padded = try_map(vm, columns.iter(), |vm, cells| gather(vm, (0..len).map(|at| if at < cells.len() { at } else { ABSENT })).and_then(|rows| cells.take(vm, &rows)))?;
        frame.rebuilt(Index::range(vm, len)?, padded)
    });
    /// Which rows repeat another.
    "duplicated(self, subset=None, keep='first')" => duplicated;
    /// Without the rows that repeat another.
    "drop_duplicates(self, subset=None, *, keep='first', inplace=False, ignore_index=False)" => drop_duplicates;
};

impl Cells {
    /// Each distinct cell cites all that equal it.
    pub(crate) fn distinct(&self, vm: &mut Vm) -> Result<Self> {
        let factors = Factors::of(vm, self, true)?;
        let origins = factors.groups(vm)?.origins(vm, self.origins(), |_| true)?;
        Ok(self.take(vm, &factors.firsts)?.citing(origins))
    }
}

fn factorize(vm: &mut Vm, (cells, source): (Cells, &Value), sorts: bool) -> Result<(Cells, Value)> {
    let factors = Factors::of(vm, &cells, false)?;
    let factors = if sorts { factors.sorted(vm, std::slice::from_ref(&cells))? } else { factors };
    let codes = Cells::collect(
        vm,
        factors.codes.iter().map(|&code| if code == ABSENT { -1 } else { code as i64 }),
        cells.origins().clone(),
    )?;
    let distinct = cells.take(vm, &factors.firsts)?;
    Ok((
        codes,
        if Frame::of(source).is_some() {
            Index::unnamed(distinct)?.into_value(vm)?
        } else {
            held_like(vm, distinct, source)?
        },
    ))
}

/// Cells in an index if they came from one, and in one of numpy's arrays if they came from that.
fn held_like(vm: &mut Vm, cells: Cells, source: &Value) -> Result<Value> {
    match Index::of(source) {
        Some(index) => Index::new(cells, index.name())?.into_value(vm),
        None if is_pandas(source) => cells.into_value(vm),
        None => cells.to_array(vm)?.into_value(vm),
    }
}

/// How often each cell occurs, in order of appearance or of the categories.
pub(super) fn tally(vm: &mut Vm, cells: &Cells, drops_missing: bool) -> Result<Series> {
    let (groups, labels) = if cells.kind.categories().is_some() {
        let (codes, labels) =
            Grouping { sorts: true, observed: false, drops_missing }.divide(vm, &Index::unnamed(cells.clone())?)?;
        (Groups::from_codes(vm, &codes, labels.len())?, labels.cells(vm)?)
    } else {
        let mut factors = Factors::of(vm, cells, !drops_missing)?;
        // Nullable numbers count their gaps last.
        if cells.kind.is_masked_number()
            && let Some(gap) = factors.firsts.iter().position(|&at| cells.is_missing(at))
        {
            let mut order = gather(vm, 0..factors.count())?;
            order[gap..].rotate_left(1);
            factors = factors.reordered(vm, &order)?;
        }
        (factors.groups(vm)?, cells.take(vm, &factors.firsts)?)
    };
    let counts = Reduction::Size.apply(vm, cells, &groups)?;
    Ok(Series::new(Index::unnamed(labels.citing(counts.origins().clone()))?, counts, Value::NONE))
}

fn ordered(
    vm: &mut Vm,
    mut counts: Series,
    total: usize,
    as_shares: bool,
    sorts: bool,
    is_ascending: bool,
) -> Result<Series> {
    if sorts {
        let order = sorted_positions(
            vm,
            &[SortKey { cells: counts.cells.clone(), is_ascending, missing_first: false }],
            counts.len(),
            false,
        )?;
        counts = counts.take(vm, &order)?;
    }
    if as_shares {
        let origin = counts.cells.column.cited(vm);
        let total = Cells::collect(vm, [total as i64].into_iter(), origin)?;
        counts.cells = Operation::Arithmetic(BinaryOp::Divide).apply(vm, &counts.cells, &total)?;
    }
    Ok(Series { name: Value::str(if as_shares { "proportion" } else { "count" })?, ..counts })
}

fn value_counts(
    vm: &mut Vm,
    series: Series,
    as_shares: bool,
    sorts: bool,
    is_ascending: bool,
    bins: Option<&Value>,
    drops_missing: bool,
) -> Result<Series> {
    let cells = match bins {
        Some(bins) => {
            let arguments = [series.clone().into_value(vm)?, bins.clone()];
            call_pandas(vm, "cut", &arguments, &[("include_lowest", Value::bool(true))])
                .and_then(|binned| cells_of(vm, &binned))?
        }
        None => series.cells.clone(),
    };
    let mut counts = tally(vm, &cells, drops_missing || bins.is_some())?;
    let total = if bins.is_some() { series.len() } else { counts.cells.ints().iter().sum::<i64>() as usize };
    counts.index = match bins {
        Some(_) => Index::unnamed(counts.index.levels[0].cells.decoded(vm)?)?,
        None => counts.index.with_names(&[series.name])?,
    };
    if cells.kind.is_masked() {
        counts.cells = counts.cells.cast(vm, &Kind::MASKED_INT)?;
    }
    ordered(vm, counts, total, as_shares, sorts, is_ascending)
}

fn count_rows(
    vm: &mut Vm,
    frame: Frame,
    subset: Option<&Value>,
    as_shares: bool,
    sorts: bool,
    is_ascending: bool,
    drops_missing: bool,
) -> Result<Series> {
    let labels = match subset {
        Some(subset) => labels_of(vm, subset)?,
        None => frame.columns.labels(vm)?,
    };
    let keys = try_map(vm, labels.iter(), |vm, label| Key::of(vm, &frame, label))?;
    let grouped = Grouping { sorts: false, observed: false, drops_missing }.apply(vm, &frame, keys.iter())?;
    let index = if subset.is_some_and(is_label) { grouped.labels.clone() } else { grouped.labels.as_multi()? };
    let sizes = Series::new(index, grouped.sizes(vm)?, Value::NONE);
    ordered(vm, sizes, grouped.groups.rows.len(), as_shares, sorts, is_ascending)
}

fn modes(vm: &mut Vm, cells: &Cells, drops_missing: bool) -> Result<Cells> {
    let counts = tally(vm, cells, drops_missing)?;
    let most = counts.cells.ints().iter().copied().max().unwrap_or(0).max(1);
    let commonest = positions_where(vm, counts.len(), |at| counts.cells.ints()[at] == most)?;
    let modes = counts.index.take(vm, &commonest)?;
    modes.sorted_positions(vm).and_then(|order| modes.levels[0].cells.take(vm, &order))
}

fn repeats(vm: &mut Vm, frame: &Frame, subset: Option<&Value>, keep: &Value) -> Result<MeteredVec<bool>> {
    let mut columns = gather(vm, frame.cells.iter().cloned())?;
    if let Some(subset) = subset {
        let labels = if frame.columns.is_multi() { labels_of(vm, subset)? } else { listed(vm, subset)? };
        columns = try_map(vm, labels.iter(), |vm, label| Ok(frame.cells[frame.column_position(vm, label)?].clone()))?;
    }
    let factors = Factors::of_rows(vm, &columns, frame.len(), true)?;
    let groups = factors.groups(vm)?;
    let kept: fn(&[usize]) -> Option<&usize> = match (keep, keep.as_str()) {
        (_, Some("first")) => <[_]>::first,
        (_, Some("last")) => <[_]>::last,
        (Value::Bool(_, false), _) => |rows| rows.first().filter(|_| rows.len() == 1),
        _ => return Err(Error::value_error("keep must be either \"first\", \"last\" or False")),
    };
    gather(vm, factors.codes.iter().enumerate().map(|(row, &code)| kept(groups.members(code)) != Some(&row)))
}

fn duplicated(vm: &mut Vm, frame: Frame, subset: Option<&Value>, keep: &Value) -> Result<Series> {
    let cells = Cells::of(repeats(vm, &frame, subset, keep)?, frame.row_origins(vm)?);
    Ok(Series::new(frame.index.clone(), cells, frame.name()))
}

fn drop_duplicates(
    vm: &mut Vm,
    (frame, this): This,
    subset: Option<&Value>,
    keep: &Value,
    inplace: bool,
    renumbers: bool,
) -> Result<Value> {
    let flags = repeats(vm, &frame, subset, keep)?;
    let result = positions_where(vm, flags.len(), |row| !flags[row])
        .and_then(|rows| frame.take_rows(vm, &rows))?
        .renumbered_if(vm, renumbers)?;
    finish(vm, this, result, inplace)
}
