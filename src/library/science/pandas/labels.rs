//! Renaming, dropping and rearranging labels, and moving them between the index and the columns.

use super::prelude::*;

pub(super) static METHODS: &[Native] = array_natives! {
    /// Without the rows or columns that have these labels.
    "drop(self, labels=None, *, axis=0, index=None, columns=None, level=None, inplace=False, errors='raise')" => drop_labels;
    /// With labels changed by a dict or a function. Given one label, a series takes it as its name.
    "rename(self, mapper=..., *, index=None, columns=None, axis=None, inplace=False, level=None)" => rename;
    /// With other names for the levels.
    "rename_axis(self, mapper=..., *, index=..., columns=..., axis=0, inplace=False)" => rename_axis;
    /// With other labels along an axis.
    "set_axis(self, labels, *, axis=0)" => |_: &mut Vm, frame: Frame, labels, axis| frame.with_labels(axis, labels);
    /// Under these labels, with `fill_value` or the nearest row by `method` for those that are new.
    "reindex(self, labels=None, *, index=None, columns=None, axis=None, method=None, level=None, fill_value=None)" => reindex;
    /// With text before each column's label, or a series' labels.
    "add_prefix(self, prefix, axis=None)" => |vm: &mut Vm, frame, prefix, axis| affixed(vm, frame, prefix, "", axis);
    /// With text after each column's label, or a series' labels.
    "add_suffix(self, suffix, axis=None)" => |vm: &mut Vm, frame, suffix, axis| affixed(vm, frame, "", suffix, axis);
    /// Without some levels.
    "droplevel(self, level, axis=0)" => |vm: &mut Vm, frame: Frame, level: &Value, axis| frame.with_labels(axis, frame.labels(axis).dropping(vm, level)?);
    /// With two levels exchanged.
    "swaplevel(self, i=-2, j=-1, axis=0)" => |vm: &mut Vm, frame: Frame, i: &Value, j: &Value, axis| frame.with_labels(axis, frame.labels(axis).swapping(vm, i, j)?);
    /// With the levels in another order.
    "reorder_levels(self, order, axis=0)" => |vm: &mut Vm, frame: Frame, order: &Value, axis| match frame.labels(axis).level_numbers(vm, order)? {
        numbers if numbers.len() == frame.labels(axis).levels.len() => frame.with_labels(axis, frame.labels(axis).only_levels(&numbers)?),
        _ => Err(Error::value_error("Length of order must be same as number of levels")),
    };
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// A frame with the labels as columns, or with `drop` a series that is numbered afresh.
    "reset_index(self, level=None, *, drop=False, name=..., inplace=False)" => |vm: &mut Vm, (series, this): (Series, &Value), level, drops: bool, Omittable(name): Omittable<&Value>, inplace: bool| {
        if inplace && !drops {
            return Err(Error::type_error("Cannot reset_index inplace on a Series to create a DataFrame"));
        }
        let frame = if drops { series.framed()? } else { Series { name: name.cloned().unwrap_or(series.name), ..series }.framed()?.as_table(vm)? };
        reset_index(vm, (frame, this), level, drops, inplace, None)
    };
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// With the labels, or some levels, as columns.
    "reset_index(self, level=None, *, drop=False, inplace=False, names=None)" => reset_index;
    /// With columns, series or arrays as the labels.
    "set_index(self, keys, *, drop=True, append=False, inplace=False)" => set_index;
};

impl Index {
    pub(super) fn dropping(&self, vm: &mut Vm, levels: &Value) -> Result<Self> {
        let (numbers, count) = (self.level_numbers(vm, levels)?, self.levels.len());
        if complement(vm, &numbers, count)?.is_empty() {
            return Err(Error::value_error(format!(
                "Cannot remove {} levels from an index with {count} levels: at least one level must be left.",
                numbers.len()
            )));
        }
        self.without_levels(&numbers)
    }

    pub(super) fn swapping(&self, vm: &mut Vm, first: &Value, second: &Value) -> Result<Self> {
        let mut numbers = gather(vm, 0..self.levels.len())?;
        numbers.swap(self.level_number(vm, first)?, self.level_number(vm, second)?);
        self.only_levels(&numbers)
    }

    /// The positions that are left without these labels.
    pub(super) fn positions_without(&self, vm: &mut Vm, labels: &Value, must_exist: bool) -> Result<Positions> {
        let (labels, mut dropped, mut lacking) = (labels_of(vm, labels)?, Positions::new(), Items::new());
        for label in labels.iter() {
            match self.find(vm, label)? {
                Some(picked) => dropped.extend_from_slice(&picked.positions(vm, 0)?)?,
                None => lacking.push(label.clone())?,
            }
        }
        if must_exist && !lacking.is_empty() {
            return Err(text_key_error(&format!("{} not found in axis", &*vm.repr(&Value::list(lacking)?)?)));
        }
        complement(vm, &dropped, self.len())
    }

    /// With the labels of one level, or of all, changed by `change`.
    fn relabelled(
        &self,
        vm: &mut Vm,
        only: Option<usize>,
        mut change: impl FnMut(&mut Vm, &Value) -> Result<Value>,
    ) -> Result<Self> {
        let levels = try_map(vm, self.levels.iter().enumerate(), |vm, (number, level)| {
            if only.is_some_and(|only| only != number) || self.len() == 0 {
                return Ok(level.clone());
            }
            let labels =
                generate(vm, self.len(), |vm, at| level.cells.get(vm, at).and_then(|label| change(vm, &label)))?;
            Ok(Level::new(Cells::infer(vm, &labels)?.or_citing(vm, level.cells.origins())?, level.name.clone()))
        })?;
        Self::from_levels(levels.iter().cloned())
    }
}

type Labels<'a> = Option<&'a Value>;

/// The arguments for the rows and for the columns, given either one with its axis or each by name.
fn by_axis<'a>(
    given: Labels<'a>,
    axis: Axis,
    index: Labels<'a>,
    columns: Labels<'a>,
) -> Result<[(Axis, Labels<'a>); 2]> {
    let own = |along: Axis, named: Labels<'a>| match given.filter(|_| axis == along) {
        Some(_) if named.is_some() => Err(Error::value_error("Cannot specify both 'labels' and 'index'/'columns'")),
        given => Ok((along, given.or(named))),
    };
    Ok([own(Axis::Rows, index)?, own(Axis::Columns, columns)?])
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn drop_labels(
    vm: &mut Vm,
    (mut frame, this): This,
    labels: Labels,
    axis: Axis,
    index: Labels,
    columns: Labels,
    level: Labels,
    inplace: bool,
    errors: &str,
) -> Result<Value> {
    let must_exist = choice("errors", errors, &[("raise", true), ("ignore", false)])?;
    if labels.or(index).or(columns).is_none() {
        return Err(Error::value_error("Need to specify at least one of 'labels', 'index' or 'columns'"));
    }
    for (axis, labels) in by_axis(labels, axis, index, columns.filter(|_| !frame.is_series))? {
        let (Some(labels), own) = (labels, frame.labels(axis)) else { continue };
        let keys = level.map_or(Ok(own.clone()), |level| own.only_levels(&[own.level_number(vm, level)?]))?;
        frame = keys.positions_without(vm, labels, must_exist).and_then(|kept| frame.take(vm, axis, &kept))?;
    }
    finish(vm, this, frame, inplace)
}

/// What a dict, a series or a function makes of a label. One that it lacks stays.
fn renamed(vm: &mut Vm, mapper: &Value, label: &Value) -> Result<Value> {
    match mapper.as_dict().is_some() || Series::of(mapper).is_some() {
        true if vm.contains(mapper, label)? => vm.get_item(mapper, label),
        true => Ok(label.clone()),
        false => vm.call_with(mapper, label),
    }
}

fn is_mapper(value: &Value) -> bool {
    Vm::is_callable(value) || value.as_dict().is_some() || Series::of(value).is_some()
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn rename(
    vm: &mut Vm,
    (mut frame, this): This,
    Omittable(mapper): Omittable<&Value>,
    index: Labels,
    columns: Labels,
    axis: Option<Axis>,
    inplace: bool,
    level: Labels,
) -> Result<Value> {
    let mapper = mapper.filter(|mapper| !mapper.is_none());
    if let Some(series) = frame.series() {
        if columns.is_some() {
            return Err(Error::type_error("Series.rename() got an unexpected keyword argument 'columns'"));
        }
        let name = mapper.or(index).cloned().unwrap_or(Value::NONE);
        if !is_mapper(&name) {
            vm.hash(&name)?;
            return finish_with_self(vm, this, Series { name, ..series }.framed()?, inplace);
        }
    } else if mapper.or(index).or(columns).is_none() {
        return Err(Error::type_error("must pass an index to rename"));
    }
    for (axis, mapper) in by_axis(mapper, axis.unwrap_or(Axis::Rows), index, columns)? {
        let (Some(mapper), own) = (mapper, frame.labels(axis)) else { continue };
        let only = level.map(|level| own.level_number(vm, level)).transpose()?;
        frame = frame.with_labels(axis, own.relabelled(vm, only, |vm, label| renamed(vm, mapper, label))?)?;
    }
    finish(vm, this, frame, inplace)
}

fn rename_axis(
    vm: &mut Vm,
    (mut frame, this): This,
    names: Omittable<&Value>,
    index: Omittable<&Value>,
    columns: Omittable<&Value>,
    axis: Axis,
    inplace: bool,
) -> Result<Value> {
    for (axis, names) in by_axis(names.0, axis, index.0, columns.0)? {
        let (Some(names), own) = (names, frame.labels(axis)) else { continue };
        let labels = match is_mapper(names) {
            true => own.with_names(&try_map(vm, own.levels.iter(), |vm, level| renamed(vm, names, &level.name))?)?,
            false => own.clone().named(vm, Some(names))?,
        };
        frame = frame.with_labels(axis, labels)?;
    }
    finish(vm, this, frame, inplace)
}

fn affixed(vm: &mut Vm, frame: Frame, prefix: &str, suffix: &str, axis: Option<Axis>) -> Result<Frame> {
    let axis = axis.unwrap_or(if frame.is_series { Axis::Rows } else { Axis::Columns });
    let labels = frame.labels(axis).relabelled(vm, None, |vm, label| {
        let mut text = TextBuffer::new();
        write!(text, "{prefix}{}{suffix}", &*vm.text(label)?)?;
        text.into_value(vm)
    })?;
    frame.with_labels(axis, labels)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn reindex(
    vm: &mut Vm,
    mut frame: Frame,
    labels: Labels,
    index: Labels,
    columns: Labels,
    axis: Option<Axis>,
    method: Option<&str>,
    level: Labels,
    fill: Option<&Value>,
) -> Result<Frame> {
    let forwards = method
        .map(|method| {
            choice("method", method, &[("ffill", true), ("pad", true), ("bfill", false), ("backfill", false)])
        })
        .transpose()?;
    for (axis, given) in by_axis(labels, axis.unwrap_or(Axis::Rows), index, columns)? {
        let (Some(given), own) = (given, frame.labels(axis)) else { continue };
        let mut wanted = Index::from_value(vm, given)?;
        if Index::of(given).is_none() && Series::of(given).is_none() && wanted.levels.len() == own.levels.len() {
            wanted = wanted.with_names(&own.names()?)?;
        }
        frame = match (level, forwards) {
            (Some(level), None) if own.is_multi() && !wanted.is_multi() => {
                own.level_number(vm, level).and_then(|level| by_level(vm, &frame, axis, level, &wanted))?
            }
            (None, Some(forwards)) => nearest(vm, own, &wanted, forwards)
                .and_then(|positions| frame.spread_onto(vm, axis, wanted, &positions, fill))?,
            (None, None) if own.is_multi() == wanted.is_multi() || own.len() == 0 || wanted.len() == 0 => {
                frame.reindexed(vm, axis, &wanted, fill)?
            }
            _ => return Err(refuse("this `reindex` between different levels", "Pass labels with the same levels.")),
        };
    }
    Ok(frame)
}

/// Keeps the labels of one level that are `wanted`, in that order under each outer label.
fn by_level(vm: &mut Vm, frame: &Frame, axis: Axis, level: usize, wanted: &Index) -> Result<Frame> {
    let own = frame.labels(axis);
    let places = wanted.positions_of(vm, &own.only_levels(&[level])?)?;
    let outer = Factors::of_rows(vm, &own.level_cells()?[..level], own.len(), true)?.codes;
    let mut kept = positions_where(vm, own.len(), |at| places[at] != ABSENT)?;
    crate::library::science::columns::order::charge_sort(vm, kept.len())?;
    kept.sort_unstable_by_key(|&at| (outer[at], places[at], at));
    frame.take(vm, axis, &kept)
}

/// For each wanted label, the last of `own` that is not after it, or the first that is not before it.
fn nearest(vm: &mut Vm, own: &Index, wanted: &Index, forwards: bool) -> Result<Positions> {
    if own.is_multi() || wanted.is_multi() || !super::sorting::is_monotonic(vm, &own.level_cells()?, true)? {
        return Err(refuse("`method` of `reindex` on labels that do not ascend", "Call `sort_index()` first."));
    }
    let wanted = own.comparable(vm, wanted)?;
    let keys =
        Cells::concat(vm, &[own.levels[0].cells.clone(), wanted.levels[0].cells.clone()])?.order_keys(vm, false)?;
    let (known, asked) = keys.split_at(own.len());
    try_map(vm, asked, |_, key| {
        let found = if forwards {
            known.partition_point(|own| own <= key).checked_sub(1)
        } else {
            Some(known.partition_point(|own| own < key))
        };
        Ok(found.filter(|&at| at < known.len()).unwrap_or(ABSENT))
    })
}

/// The label of the column that a level becomes.
pub(super) fn level_title(index: &Index, number: usize, unnamed: &str) -> Result<Value> {
    match &index.levels[number].name {
        Value::None(_) if index.is_multi() => Value::str(&format!("level_{number}")),
        Value::None(_) => Value::str(unnamed),
        name => Ok(name.clone()),
    }
}

fn reset_index(
    vm: &mut Vm,
    (mut frame, this): This,
    level: Labels,
    drops: bool,
    inplace: bool,
    names: Labels,
) -> Result<Value> {
    let (old, count) = (frame.index.clone().named(vm, names)?, frame.index.levels.len());
    let kept = level.map_or(Ok(Positions::new()), |level| {
        frame.index.level_numbers(vm, level).and_then(|numbers| complement(vm, &numbers, count))
    })?;
    let unnamed = if frame.columns.find(vm, &Value::str("index")?)?.is_some() { "level_0" } else { "index" };
    for &number in complement(vm, &kept, count)?.iter().rev().filter(|_| !drops) {
        let (title, cells) = (level_title(&old, number, unnamed)?, old.levels[number].cells.inferred(vm)?);
        if matches!(frame.columns.find(vm, &title)?, Some(Picked::One(_) | Picked::Many(_, 0))) {
            return Err(Error::value_error(format!("cannot insert {:.80}, already exists", &*vm.text(&title)?)));
        }
        frame = frame.inserting(vm, 0, &title, cells)?;
    }
    let index = if kept.is_empty() { Index::range(vm, frame.len())? } else { frame.index.only_levels(&kept)? };
    finish(vm, this, frame.with_labels(Axis::Rows, index)?, inplace)
}

fn set_index(
    vm: &mut Vm,
    (frame, this): This,
    keys: &Value,
    drops: bool,
    appends: bool,
    inplace: bool,
) -> Result<Value> {
    let keys =
        if keys.as_list().is_some() { vm.collect(keys)? } else { Items::from_slice(std::slice::from_ref(keys))? };
    let (mut levels, mut used) =
        (MeteredVec::from_slice(if appends { &frame.index.levels } else { &[] })?, Positions::new());
    for key in keys.iter() {
        if !is_label(key) {
            levels.extend_from_slice(&Index::from_value(vm, key)?.levels)?;
        } else if frame.columns.find(vm, key)?.is_none() {
            return Err(text_key_error(&format!("None of [{:.80}] are in the columns", &*vm.repr(key)?)));
        } else {
            used.push(frame.column_position(vm, key)?)?;
            levels.push(Level {
                is_from_column: true,
                ..Level::new(frame.cells[used[used.len() - 1]].clone(), key.clone())
            })?;
        }
    }
    let index = match &keys[..] {
        [only] if let Some(index) = Index::of(only).filter(|_| !appends) => index,
        _ => Index::from_levels(levels.iter().cloned())?,
    };
    let result = if drops { frame.without_columns(vm, &used)? } else { frame }.with_labels(Axis::Rows, index)?;
    finish(vm, this, result, inplace)
}
