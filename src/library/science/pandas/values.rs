//! Changing or testing each cell by itself: conversion, rounding, bounds, membership and replacement.

use super::operators::{operate, pair_up};
use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Reads numbers from text. With `errors="coerce"`, what is no number goes missing.
    "to_numeric(arg, errors='raise', downcast=None)" => to_numeric;
};

pub(super) static METHODS: &[Native] = array_natives! {
    /// The cells in another dtype, or by a dict some columns in theirs.
    "astype(self, dtype, copy=None, errors='raise')" => astype;
    /// Rounds floats, by a dict each column to its own places.
    "round(self, decimals=0)" => round;
    /// `round(self, decimals)`
    "__round__(self, decimals=0)" => round;
    /// Keeps the cells between two bounds.
    "clip(self, lower=None, upper=None, *, axis=None, inplace=False)" => clip;
    /// Which cells are among the values.
    "isin(self, values)" => is_in;
    /// Replaces values, given singly, in lists or in dicts, or with `regex` the matches in text.
    "replace(self, to_replace=None, value=..., *, inplace=False, regex=False)" => replace;
    /// Columns of objects in the dtypes that suit them.
    "infer_objects(self, copy=None)" => |vm: &mut Vm, frame: Frame, _: bool| frame.map(vm, |vm, cells| cells.inferred(vm));
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// Which cells lie between two bounds.
    "between(self, left, right, inclusive='both')" => |vm: &mut Vm, (_, this): (Series, &Value), low: &Value, high: &Value, ends: &str| {
        use Comparison::*;
        let tests = [("both", (GreaterEqual, LessEqual)), ("left", (GreaterEqual, Less)), ("right", (Greater, LessEqual)), ("neither", (Greater, Less))];
        let (above, below) = choice("inclusive", ends, &tests)?;
        let (above, below) = (operate(vm, Operation::Compare(above), this, low)?, operate(vm, Operation::Compare(below), this, high)?);
        operate(vm, Operation::Arithmetic(BinaryOp::BitAnd), &above, &below)
    };
};

/// For each column, its entry in a dict or a series. Any other argument serves for all.
fn for_each_column(vm: &mut Vm, frame: &Frame, argument: &Value) -> Result<MeteredVec<Option<Value>>> {
    let Some((keys, values)) = pairs_of(vm, argument)? else {
        return gather(vm, std::iter::repeat_n(Some(argument.clone()), frame.width()));
    };
    let positions = Index::of_labels(vm, &keys)?.positions_of(vm, &frame.columns)?;
    gather(vm, positions.iter().map(|&at| values.get(at).cloned()))
}

fn astype(vm: &mut Vm, frame: Frame, dtype: &Value, _copy: bool, errors: &str) -> Result<Frame> {
    let (raises, dtypes) =
        (choice("errors", errors, &[("raise", true), ("ignore", false)])?, for_each_column(vm, &frame, dtype)?);
    for key in pairs_of(vm, dtype)?.unwrap_or_default().0.iter() {
        frame.columns.require(vm, key)?;
    }
    frame.map_numbered(vm, |vm, at, cells| {
        match dtypes[at].as_ref().map(|dtype| Dtype::from_arg(vm, dtype)).transpose()?.flatten() {
            Some(dtype) => cells
                .astype(vm, &dtype)
                .or_else(|error| if raises || !error.is_catchable() { Err(error) } else { Ok(cells.clone()) }),
            None => Ok(cells.clone()),
        }
    })
}

fn round(vm: &mut Vm, frame: Frame, decimals: &Value) -> Result<Frame> {
    let places = for_each_column(vm, &frame, decimals)?;
    frame.map_numbered(vm, |vm, at, cells| {
        match (places[at].as_ref().map(|places| vm.to_index(places)).transpose()?, &cells.kind) {
            (Some(places), Kind::Float | Kind::MaskedFloat | Kind::Int(_)) => {
                Ok(Cells { kind: cells.kind.clone(), column: cells.column.round(vm, places)? })
            }
            (Some(places @ ..0), Kind::MaskedInt(_)) => {
                Cells::from_column(cells.cast(vm, &Kind::Float)?.column.round(vm, places)?).cast(vm, &cells.kind)
            }
            (Some(places), Kind::Object) if frame.is_series => {
                let round = imported(vm, "builtins", "round")?;
                let rounded = try_map(vm, cells.values(), |vm, cell| {
                    vm.call(&round, Args::of(&[cell.clone(), Value::int(places)]))
                })?;
                Ok(Cells::of(rounded, cells.origins().clone()))
            }
            _ => Ok(cells.clone()),
        }
    })
}

fn clip(
    vm: &mut Vm,
    (mut frame, this): This,
    low: &Value,
    high: &Value,
    axis: Option<Axis>,
    inplace: bool,
) -> Result<Value> {
    let are_scalars = [low, high].iter().all(|bound| !is_list_like(bound) && !is_missing(bound));
    let (low, high) = if are_scalars && vm.holds(low, Comparison::Greater, high)? { (high, low) } else { (low, high) };
    for (bound, beyond) in
        [(low, Comparison::Less), (high, Comparison::Greater)].into_iter().filter(|(bound, _)| !is_missing(bound))
    {
        let clipped = pair_up(vm, &frame, bound, axis.unwrap_or(Axis::Columns), |vm, cells, bound| {
            let flags = Operation::Compare(beyond).apply(vm, cells, bound)?.mask(vm)?.unwrap_or_default();
            cells.replaced(vm, &flags, bound)
        })?;
        let clipped = clipped.reindexed(vm, Axis::Rows, &frame.index, None)?;
        frame = if frame.is_series {
            Frame { columns: frame.columns, ..clipped }
        } else {
            clipped.reindexed(vm, Axis::Columns, &frame.columns, None)?
        };
    }
    finish_with_self(vm, this, frame, inplace)
}

impl Cells {
    pub(crate) fn is_in(&self, vm: &mut Vm, values: &Value) -> Result<Self> {
        if !is_list_like(values) {
            let complaint = "only list-like objects are allowed to be passed to isin(), you passed a";
            return Err(Error::type_error(format!("{complaint} `{}`", values.type_name())));
        }
        let values = &listed_if_iterator(vm, values)?;
        let wanted = cells_of(vm, values)?.decoded(vm)?;
        let mut places = self.decoded(vm)?.positions_in(vm, &wanted)?;
        // Only text, categories and times take one kind of missing value for another.
        let takes_any = self.kind.is_text()
            || self.kind.categories().is_some()
            || self.kind.time().is_some() && wanted.kind.time().is_some();
        if !takes_any && self.has_missing() {
            let mut gaps = Items::new();
            for item in vm.collect(values)?.iter().filter(|item| is_missing(item)) {
                if !gaps.iter().any(|known| is_same_gap(known, item)) {
                    gaps.push(item.clone())?;
                }
            }
            for at in (0..self.len()).filter(|&at| self.is_missing(at)) {
                let own = self.get(vm, at)?;
                if !gaps.iter().any(|gap| is_same_gap(gap, &own)) {
                    places[at] = ABSENT;
                }
            }
        }
        let flags = Self::collect(vm, places.iter().map(|&place| place != ABSENT), self.origins().clone())?;
        if self.kind.is_masked_number() { flags.cast(vm, &Kind::MaskedBool) } else { Ok(flags) }
    }
}

/// Whether two missing values are both `None`, NaN, `NA` or `NaT`.
fn is_same_gap(a: &Value, b: &Value) -> bool {
    plain(a).native_type().is(plain(b).native_type())
}

fn listed_if_iterator(vm: &mut Vm, values: &Value) -> Result<Value> {
    let is_iterator = values.as_object().is_some_and(|object| object.is_iterator());
    if is_iterator { Value::list(vm.collect(values)?) } else { Ok(values.clone()) }
}

fn is_in(vm: &mut Vm, frame: Frame, values: &Value) -> Result<Frame> {
    if frame.is_series || values.as_dict().is_none() && Frame::of(values).is_none() {
        let values = listed_if_iterator(vm, values)?;
        return frame.map(vm, |vm, cells| cells.is_in(vm, &values));
    }
    if values.as_dict().is_none() {
        return Err(refuse(
            "`DataFrame.isin` of a series or a frame, which matches by label,",
            "Pass a list or a dict.",
        ));
    }
    let (lists, nothing) = (for_each_column(vm, &frame, values)?, Value::list(Items::new())?);
    frame.map_numbered(vm, |vm, at, cells| cells.is_in(vm, lists[at].as_ref().unwrap_or(&nothing)))
}

/// Each value to replace, with its replacement.
fn replacements(vm: &mut Vm, old: &Value, new: Option<&Value>) -> Result<(Items, Items)> {
    let Some(new) = new else {
        let complaint = "replace must specify either 'value', a dict-like 'to_replace', or dict-like 'regex'.";
        return pairs_of(vm, old)?.ok_or_else(|| Error::value_error(complaint));
    };
    let olds = listed(vm, old)?;
    let news = if is_list_like(new) { vm.collect(new)? } else { gather(vm, olds.iter().map(|_| new.clone()))? };
    if olds.len() != news.len() {
        return Err(Error::value_error(format!(
            "Replacement lists must match in length. Expecting {} got {} ",
            olds.len(),
            news.len()
        )));
    }
    Ok((olds, news))
}

fn replace(
    vm: &mut Vm,
    (frame, this): This,
    old: &Value,
    Omittable(new): Omittable<&Value>,
    inplace: bool,
    regex: &Value,
) -> Result<Value> {
    let (old, is_regex) = if let Value::Bool(_, flag) = regex { (old, *flag) } else { (regex, true) };
    let is_nested = pairs_of(vm, old)?
        .is_some_and(|(_, values)| new.is_some() || values.iter().any(|value| value.as_dict().is_some()));
    if is_nested && frame.is_series {
        return Err(Error::value_error("Series.replace cannot use dict-like to_replace and non-None value"));
    }
    let olds = if is_nested {
        for_each_column(vm, &frame, old)?
    } else {
        gather(vm, std::iter::repeat_n(Some(old.clone()), frame.width()))?
    };
    let news = new.map(|new| for_each_column(vm, &frame, new)).transpose()?;
    let result =
        frame.map_numbered(vm, |vm, at, cells| match (&olds[at], news.as_ref().map(|news| news[at].as_ref())) {
            (None, _) | (_, Some(None)) => Ok(cells.clone()),
            (Some(old), new) => {
                let (olds, news) = replacements(vm, old, new.flatten())?;
                let keeps_none = is_list_like(old);
                olds.iter().zip(news.iter()).try_fold(cells.clone(), |so_far, (old, new)| {
                    match old.as_str().is_some() && is_regex || old.native_type().name == "Pattern" {
                        true => replace_matches(vm, cells, &so_far, old, new),
                        false => replace_equal(vm, cells, &so_far, [old, new], keeps_none),
                    }
                })
            }
        })?;
    finish_with_self(vm, this, result, inplace)
}

/// Writes `new` into `so_far` wherever the `original` cell is `old`.
fn replace_equal(
    vm: &mut Vm,
    original: &Cells,
    so_far: &Cells,
    [old, new]: [&Value; 2],
    keeps_none: bool,
) -> Result<Cells> {
    let single = Cells::single(vm, old)?;
    let flags = match is_missing(old) {
        true => original.missing_flags(vm)?.into(),
        false if original.kind.is_numeric() && original.kind.is_bool() != single.kind.is_bool() => {
            return Ok(so_far.clone());
        }
        false => Operation::Compare(Comparison::Equal).apply(vm, original, &single)?.mask(vm)?.unwrap_or_default(),
    };
    write(vm, so_far, &flags, new, keeps_none)
}

/// Plain numbers become objects to hold a missing value other than NaN. Other dtypes take it for their own, except
/// that pandas keeps a `None` that came with a list or a dict.
fn write(vm: &mut Vm, cells: &Cells, flags: &[bool], new: &Value, keeps_none: bool) -> Result<Cells> {
    let are_plain_numbers = cells.kind.is_numeric() && !cells.kind.is_masked();
    let is_foreign = are_plain_numbers && is_missing(new) && plain(new).as_float().is_none();
    let needs_objects = (is_foreign || keeps_none && new.is_none()) && flags.contains(&true);
    let cells = if needs_objects { cells.cast(vm, &Kind::Object)? } else { cells.clone() };
    Cells::single(vm, new).and_then(|new| cells.replaced(vm, flags, &new))
}

fn replace_matches(vm: &mut Vm, original: &Cells, so_far: &Cells, pattern: &Value, new: &Value) -> Result<Cells> {
    if original.kind.categories().is_some() {
        return Err(refuse("`replace` with `regex` on categories", "Convert them with `astype(str)`."));
    }
    if original.values().is_empty() {
        return Ok(so_far.clone());
    }
    let pattern = imported(vm, "re", "compile").and_then(|compile| vm.call_with(&compile, pattern))?;
    let flags = try_map(vm, original.values(), |vm, cell| {
        Ok(cell.as_str().is_some() && !vm.call_method(&pattern, "search", std::slice::from_ref(cell))?.is_none())
    })?;
    if new.as_str().is_none() {
        return write(vm, so_far, &flags, new, false);
    }
    let texts = try_map(vm, so_far.values().iter().zip(flags.iter()), |vm, (cell, &matches)| {
        match matches && cell.as_str().is_some() {
            true => vm.call_method(&pattern, "sub", &[new.clone(), cell.clone()]),
            false => Ok(cell.clone()),
        }
    })?;
    Ok(Cells::new(so_far.kind.clone(), texts, so_far.origins().clone()))
}

/// The number that text spells, as pandas reads one. Empty text is missing.
fn read_number(text: &str) -> Hook<Value> {
    let digits = text.trim_matches(|c: char| c.is_ascii_whitespace());
    if let Ok(int) = digits.parse() {
        return Ok(Some(Value::int(int)));
    }
    if digits.parse::<u64>().is_ok() {
        return Err(refuse("the dtype `uint64`, which this integer needs,", "Convert it with `astype(float)`."));
    }
    Ok(if text.is_empty() { Some(f64::NAN) } else { digits.parse().ok().filter(|float: &f64| !float.is_nan()) }
        .map(Value::float))
}

fn to_numeric(vm: &mut Vm, data: &Value, errors: &str, downcast: Option<&str>) -> Result<Value> {
    let raises = choice("errors", errors, &[("raise", true), ("coerce", false)])?;
    if Frame::of(data).is_some_and(|frame| !frame.is_series) {
        return Err(Error::type_error("arg must be a list, tuple, 1-d array, or Series"));
    }
    let mut cells = if is_list_like(data) { cells_of(vm, data)? } else { Cells::single(vm, data)? }.decoded(vm)?;
    if cells.kind.time().is_some() {
        cells = cells.with_kind(Kind::INT);
    } else if !cells.kind.is_numeric() {
        let are_flags = cells.values().iter().all(|cell| matches!(plain(cell), Value::Bool(..)));
        let numbers = try_map(vm, cells.values().iter().enumerate(), |vm, (at, cell)| {
            vm.charge(1 + cell.as_str().map_or(0, str::len) / 8)?;
            let number = match (plain(cell), cell.as_str()) {
                (_, Some(text)) => read_number(text)?,
                (cell, _) if is_missing(cell) => Some(Value::float(f64::NAN)),
                (Value::Bool(_, flag), _) if !are_flags => Some(Value::int((*flag).into())),
                (Value::Bool(..) | Value::Int(..), _) => Some(plain(cell).clone()),
                _ => (!is_list_like(cell)).then(|| vm.try_float(cell)).transpose()?.flatten().map(Value::float),
            };
            match (number, cell.as_str()) {
                (Some(number), _) => Ok(number),
                _ if !raises => Ok(Value::float(f64::NAN)),
                (_, Some(text)) => {
                    Err(Error::value_error(format!("Unable to parse string \"{text:.80}\" at position {at}")))
                }
                _ => Err(Error::type_error(format!("Invalid object type at position {at}"))),
            }
        })?;
        let read = Cells::of(numbers, cells.origins().clone()).inferred(vm)?;
        let kind = if read.len() == 0 { Kind::INT } else { read.kind.clone() };
        cells = read.cast(vm, &if cells.kind.is_masked() { kind.masked() } else { kind })?;
    }
    if let Some(downcast) = downcast.filter(|_| !cells.kind.is_masked()) {
        choice("downcast", downcast, &[("integer", ()), ("signed", ())])?;
        let fits = try_map(vm, [8, 16, 32, 64], |vm, bits| cells.fitted(vm, &Kind::Int(bits)))?;
        cells = fits.iter().flatten().next().cloned().unwrap_or(cells);
    } else if downcast.is_some() {
        return Err(refuse("`downcast` of a nullable dtype", "Leave it out."));
    }
    match (Series::of(data), Index::of(data)) {
        (Some(series), _) => series.with_cells(cells).into_value(vm),
        (_, Some(index)) => Index::new(cells, index.name())?.into_value(vm),
        _ if is_list_like(data) => cells.into_value(vm),
        _ if data.as_str().is_some() || data.is_none() => cells.scalar(vm, 0),
        _ => cells.key(vm, 0),
    }
}
