//! From the keys of `groupby` to the groups.

use super::GroupBy;
use crate::library::science::pandas::prelude::*;

pub(crate) static GROUPER: NativeType = NativeType::new(
    "pandas",
    "Grouper",
    &Table {
        natives: &[array_natives! {
            /// A key of `groupby`: a column or a level, in bins of time if there is a `freq`.
            "Grouper(key=None, level=None, freq=None, **kwargs)" => |vm: &mut Vm, key: &Value, level: &Value, freq: &Value, options: Dict| {
                if let Some((name, _)) = options.next_entry(vm, &mut 0)?.filter(|_| freq.is_none()) {
                    return Err(Error::unsupported(format_args!("the argument `{:.40}` of `Grouper`", &*vm.text(&name)?)));
                }
                Ok(Grouper { key: key.clone(), level: level.clone(), freq: freq.clone(), options: options.copy(vm)? })
            };
        }],
        operators: "",
        lacks: "freq key level",
    },
);

struct Grouper {
    key: Value,
    level: Value,
    freq: Value,
    options: Value,
}

impl Object for Grouper {
    fn class() -> &'static NativeType {
        &GROUPER
    }

    fn has_unstamped_state() -> bool {
        false
    }
}

/// One key, with a cell for each row.
pub(crate) struct Key {
    pub(crate) level: Level,
    /// The column that it is, which is then not aggregated.
    pub(crate) column: Option<usize>,
    /// For bins of time: the times, the bin of each, and every bin's label.
    bins: Option<(Cells, Positions, Index)>,
}

impl Key {
    pub(crate) fn new(cells: Cells, name: Value) -> Self {
        Self { level: Level::new(cells, name), column: None, bins: None }
    }

    fn of_level(index: &Index, number: usize) -> Self {
        Self::new(index.levels[number].cells.clone(), index.levels[number].name.clone())
    }

    pub(crate) fn of(vm: &mut Vm, frame: &Frame, key: &Value) -> Result<Self> {
        if let Some(grouper) = key.downcast::<Grouper>() {
            return Self::of_grouper(vm, frame, grouper);
        }
        if let Some(series) = Series::of(key) {
            let found =
                if frame.is_series || series.name.is_none() { None } else { frame.columns.find(vm, &series.name)? };
            let column = if let Some(Picked::One(at)) = found {
                Some(at).filter(|&at| frame.cells[at].is(&series.cells))
            } else {
                None
            };
            return Ok(Self { column, ..Self::new(series.cells_for(vm, &frame.index)?, series.name) });
        }
        if Vm::is_callable(key) || key.as_dict().is_some() {
            return Ok(Self::new(frame.index.cells(vm)?.mapped(vm, key, false)?, frame.index.name()));
        }
        if !is_label(key) {
            let cells = cells_of(vm, key)?;
            return match cells.len() == frame.len() {
                true => Ok(Self::new(cells, Index::of(key).map_or(Value::NONE, |index| index.name()))),
                false => Err(Error::value_error("Grouper and axis must be same length")),
            };
        }
        let (cells, is_level) = (frame.column_or_level(vm, key)?, frame.index.level_named(vm, key)?.is_some());
        Ok(Self {
            column: (!is_level).then(|| frame.column_position(vm, key)).transpose()?,
            ..Self::new(cells, key.clone())
        })
    }

    fn of_grouper(vm: &mut Vm, frame: &Frame, grouper: &Grouper) -> Result<Self> {
        let key = match (&grouper.key, &grouper.level) {
            (Value::None(_), Value::None(_)) if frame.index.is_multi() => {
                return Err(refuse("a `Grouper` without a key on several levels", "Pass `level`."));
            }
            (Value::None(_), Value::None(_)) => Self::of_level(&frame.index, 0),
            (Value::None(_), level) => Self::of_level(&frame.index, frame.index.level_number(vm, level)?),
            (key, _) => vm.nested(|vm| Self::of(vm, frame, key))?,
        };
        if grouper.freq.is_none() {
            return Ok(key);
        }
        let (times, name) = (key.level.cells, key.level.name);
        let (codes, labels) = time::bins(vm, &times, &grouper.freq, &grouper.options)?;
        let cells = labels.levels[0].cells.take(vm, &codes)?.citing(times.origins().clone());
        let labels = labels.with_names(std::slice::from_ref(&name))?;
        Ok(Self { level: Level::new(cells, name), column: key.column, bins: Some((times, codes, labels)) })
    }
}

/// How keys are made into groups.
#[derive(Clone, Copy)]
pub(crate) struct Grouping {
    pub(crate) sorts: bool,
    /// Whether categories that no row has are left out.
    pub(crate) observed: bool,
    pub(crate) drops_missing: bool,
}

impl Grouping {
    pub(crate) fn apply<'a>(
        self,
        vm: &mut Vm,
        frame: &Frame,
        keys: impl Iterator<Item = &'a Key> + Clone,
    ) -> Result<GroupBy> {
        let first = keys.clone().next().ok_or_else(|| Error::value_error("No group keys passed!"))?;
        let rows = Index::from_levels(keys.clone().map(|key| key.level.clone()))?;
        let mut grouped = if let Some((times, codes, labels)) = first.bins.as_ref().filter(|_| !rows.is_multi()) {
            // The rows of a bin come in the order of their times.
            let order = sorted_positions(vm, &[SortKey::ascending(times.clone())], frame.len(), false)?;
            let (frame, codes) = (frame.take_rows(vm, &order)?, gather(vm, order.iter().map(|&row| codes[row]))?);
            GroupBy::new(vm, frame, codes, labels.clone())?
        } else {
            let (codes, labels) = self.divide(vm, &rows)?;
            let mut grouped = GroupBy::new(vm, frame.clone(), codes, labels)?;
            // A label cites its whole group.
            let levels = try_map(vm, grouped.labels.levels.iter().zip(rows.levels.iter()), |vm, (level, source)| {
                let cells = level.cells.clone().citing(grouped.groups.origins(vm, source.cells.origins(), |_| true)?);
                Ok(Level {
                    order: self.layout_order(vm, &source.cells, &cells)?,
                    source: (rows.is_multi() && self.drops_missing).then(|| source.cells.clone()),
                    ..Level::new(cells, level.name.clone())
                })
            })?;
            grouped.labels = Index::from_levels(levels.iter().cloned())?;
            grouped
        };
        let used = try_map(vm, keys.filter_map(|key| key.column), |_, column| Ok(column))?;
        if !used.is_empty() {
            grouped.frame = grouped.whole.without_columns(vm, &used)?;
        }
        let has_unobserved = !self.observed && rows.levels.iter().any(|level| level.cells.kind.categories().is_some());
        Ok(GroupBy { sorts: self.sorts, has_unobserved, ..grouped })
    }

    /// The order for `unstack`. A missing label that names a group goes last, where any other goes first.
    pub(super) fn layout_order(self, vm: &mut Vm, keys: &Cells, labels: &Cells) -> Result<Option<Cells>> {
        if !self.sorts {
            return Ok(Some(keys.clone()));
        }
        if self.drops_missing || !labels.has_missing() {
            return Ok(None);
        }
        let distinct = self.divide(vm, &Index::unnamed(labels.clone())?)?.1;
        Ok(Some(distinct.levels[0].cells.clone()))
    }

    /// Each row's group, and the labels of the groups.
    pub(crate) fn divide(self, vm: &mut Vm, rows: &Index) -> Result<(Positions, Index)> {
        if self.observed || rows.levels.iter().all(|level| level.cells.kind.categories().is_none()) {
            let columns = rows.level_cells()?;
            let factors = Factors::of_rows(vm, &columns, rows.len(), !self.drops_missing)?;
            let factors = if self.sorts { factors.sorted_if_possible(vm, &columns)? } else { factors };
            let levels = try_map(vm, rows.levels.iter(), |vm, level| {
                let mut labels = level.cells.take(vm, &factors.firsts)?.inferred(vm)?;
                if labels.kind.is_object() {
                    labels = Cells::single(vm, &Value::float(f64::NAN)).and_then(|nan| labels.filled(vm, &nan))?;
                }
                Ok(Level::new(labels, level.name.clone()))
            })?;
            return Ok((factors.codes, Index::from_levels(levels.iter().cloned())?));
        }
        let mut all: Option<Index> = None;
        for level in rows.levels.iter() {
            let mut cells = level.cells.clone();
            if let Some(categories) = cells.kind.categories() {
                let every = Cells::new(
                    cells.kind.clone(),
                    gather(vm, (0..categories.labels.len()).map(|code| code as i64))?,
                    Origin::NONE,
                );
                cells = Cells::concat(vm, &[cells.clone(), every])?;
            }
            let own = Self { observed: true, ..self }.divide(vm, &Index::new(cells, level.name.clone())?)?.1;
            all = Some(all.map_or(Ok(own.clone()), |outer| outer.product(vm, &own))?);
        }
        let all = all.unwrap_or(rows.clone());
        Ok((all.positions_of(vm, rows)?, all))
    }
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
pub(super) fn group_by(
    vm: &mut Vm,
    frame: Frame,
    by: Option<&Value>,
    level: Option<&Value>,
    as_index: bool,
    sorts: bool,
    adds_keys: bool,
    observed: bool,
    drops_missing: bool,
) -> Result<Value> {
    if frame.is_series && !as_index {
        return Err(Error::type_error("as_index=False only valid with DataFrame"));
    }
    let (keys, is_listed) = match (by, level) {
        (None, None) => return Err(Error::type_error("You have to supply one of 'by' and 'level'")),
        (Some(_), Some(_)) => return Err(refuse("`groupby` with both `by` and `level`", "Name the levels in `by`.")),
        (None, Some(level)) => {
            let numbers = frame.index.level_numbers(vm, level)?;
            (gather(vm, numbers.iter().map(|&number| Key::of_level(&frame.index, number)))?, level.as_list().is_some())
        }
        (Some(by), None) if by.as_list().is_some() && !is_column_of_keys(vm, &frame, by)? => {
            (vm.collect(by).and_then(|keys| try_map(vm, keys.iter(), |vm, key| Key::of(vm, &frame, key)))?, true)
        }
        (Some(by), None) => (MeteredVec::from_exact([Key::of(vm, &frame, by)?].into_iter())?, false),
    };
    GroupBy {
        as_index,
        adds_keys,
        is_listed,
        ..Grouping { sorts, observed, drops_missing }.apply(vm, &frame, keys.iter())?
    }
    .into_value(vm)
}

/// Whether a list has a value for each row, rather than the names of keys.
fn is_column_of_keys(vm: &mut Vm, frame: &Frame, list: &Value) -> Result<bool> {
    let items = vm.collect(list)?;
    let is_value = |item: &Value| is_label(item) && !Vm::is_callable(item) && item.downcast::<Grouper>().is_none();
    if items.len() != frame.len() || !items.iter().all(is_value) {
        return Ok(false);
    }
    for item in items.iter() {
        if frame.index.level_named(vm, item)?.is_none() && (frame.is_series || frame.columns.find(vm, item)?.is_none())
        {
            return Ok(true);
        }
    }
    Ok(false)
}
