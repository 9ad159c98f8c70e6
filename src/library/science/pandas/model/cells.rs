//! A column with a pandas dtype and missing values.

use std::iter::repeat_n;
use std::rc::Rc;

use crate::library::science::columns::{Element, Shared};
use crate::library::science::numpy::Scalar;
use crate::library::science::pandas::intervals::Interval;
use crate::library::science::pandas::na::{self, is_na};
use crate::library::science::pandas::prelude::*;

/// A missing cell of a kind that is stored as integers, other than [`Kind::Int`].
pub(crate) const MISSING: i64 = i64::MIN;

/// In place of a position: there is no such row, so the cell is missing.
pub(crate) const ABSENT: usize = usize::MAX;

pub(crate) type Positions = MeteredVec<usize>;

/// The steps that a new column costs, however short.
const STEPS_PER_COLUMN: usize = 12;

#[derive(Clone)]
pub(crate) struct Cells {
    pub(crate) kind: Kind,
    /// Stored as [`Kind`] describes.
    pub(crate) column: Column,
}

/// `pd.isna` of a scalar.
pub(crate) fn is_missing(value: &Value) -> bool {
    match value {
        Value::None(_) => true,
        Value::Float(_, float) => float.is_nan(),
        Value::Object(..) => value.as_float().is_some_and(f64::is_nan) || is_na(value) || time::is_nat(value),
        _ => false,
    }
}

impl Cells {
    pub(crate) fn new<T: Element>(kind: Kind, items: MeteredVec<T>, origins: impl Into<Origins>) -> Self {
        Self { kind, column: Column::new(items, origins) }
    }

    /// Booleans, integers, floats or objects, by the type of the items.
    pub(crate) fn of<T: Element>(items: MeteredVec<T>, origins: impl Into<Origins>) -> Self {
        Self::from_column(Column::new(items, origins))
    }

    pub(crate) fn collect<T: Element>(
        vm: &mut Vm,
        items: impl ExactSizeIterator<Item = T>,
        origins: impl Into<Origins>,
    ) -> Result<Self> {
        Ok(Self::of(gather(vm, items)?, origins))
    }

    /// numpy's elements as they are.
    pub(crate) fn from_column(mut column: Column) -> Self {
        let kind = Kind::of_numpy(column.dtype);
        column.dtype = match column.dtype {
            DType::Int32 => DType::Int64,
            DType::Str(_) => DType::Object,
            other => other,
        };
        Self { kind, column }
    }

    /// `len` missing cells.
    pub(crate) fn missing(vm: &mut Vm, kind: &Kind, len: usize) -> Result<Self> {
        let kind = kind.with_missing();
        let column = match kind {
            Kind::Float | Kind::MaskedFloat => Column::collect(vm, repeat_n(f64::NAN, len), Origin::NONE),
            Kind::Str | Kind::MaskedStr | Kind::Object | Kind::Interval { .. } => {
                Column::collect(vm, repeat_n(Value::float(f64::NAN), len), Origin::NONE)
            }
            _ => Column::collect(vm, repeat_n(MISSING, len), Origin::NONE),
        };
        Ok(Self { kind, column: column? })
    }

    /// Python values as they are, in an `object` column.
    pub(crate) fn objects(vm: &mut Vm, values: &[Value]) -> Result<Self> {
        let origins = Origins::from_fn(vm, values.len(), |vm, at| vm.cited_by(&values[at]))?;
        Self::collect(vm, values.iter().cloned(), origins)
    }

    /// Python values, in the kind that `pd.Series(values)` finds for them.
    pub(crate) fn infer(vm: &mut Vm, values: &[Value]) -> Result<Self> {
        Self::objects(vm, values)?.inferred(vm)
    }

    /// One cell, which kernels stretch to the length of the other operand.
    pub(crate) fn single(vm: &mut Vm, value: &Value) -> Result<Self> {
        Self::infer(vm, std::slice::from_ref(value))
    }

    pub(crate) fn texts<'a>(vm: &mut Vm, texts: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        Ok(Self::new(Kind::Str, try_map(vm, texts, |_, text| Value::str(text))?, Origin::NONE))
    }

    /// An `object` column in the narrowest kind that holds its values. Any other is left as it is.
    pub(crate) fn inferred(&self, vm: &mut Vm) -> Result<Self> {
        let (Kind::Object, Data::Values(values)) = (&self.kind, &self.column.data) else { return Ok(self.clone()) };
        vm.charge(STEPS_PER_COLUMN + values.len() / 2)?;
        if let Some(cells) = self.of_plain_values(vm, values)? {
            return Ok(cells);
        }
        let (mut found, mut has_nan, mut has_none, mut has_na, mut has_nat) = (None, false, false, false, false);
        for value in values.iter() {
            let kind = match plain(value) {
                Value::Float(_, float) if float.is_nan() => {
                    has_nan = true;
                    continue;
                }
                Value::None(_) => {
                    has_none = true;
                    continue;
                }
                Value::Bool(..) => Kind::Bool,
                Value::Int(..) => Kind::INT,
                Value::Float(..) => Kind::Float,
                Value::Str(..) | Value::InputStr(..) => Kind::Str,
                Value::BigInt(_, big) if u64::try_from(&big.value).is_ok() => {
                    return Err(refuse(
                        "the dtype `uint64`, which this integer needs,",
                        "Convert it to text or a float.",
                    ));
                }
                other if other.native_type().name == "complex" => {
                    return Err(refuse("a column of `complex`", "Use floats."));
                }
                other if is_missing(other) => {
                    *(if time::is_nat(other) { &mut has_nat } else { &mut has_na }) = true;
                    continue;
                }
                other if let Some(interval) = other.downcast::<Interval>() => interval.kind(),
                other if let Some(time) = time::kind_of(vm, other)? => Kind::Time(time),
                _ => return Ok(self.clone()),
            };
            found = match found {
                Some(known) if known != kind => Some(kind.common(&known)),
                _ => Some(kind),
            };
            if matches!(found, Some(Kind::Object)) {
                return Ok(self.clone());
            }
        }
        let kind = match found {
            None if has_nat && !has_na => Kind::Time(time::KIND_OF_NAT),
            None if has_nan && !has_na => Kind::Float,
            Some(kind @ Kind::Time(_)) => kind,
            Some(Kind::Str) if !has_nat => Kind::Str,
            Some(kind) if !has_na && !has_nat => {
                if has_nan || has_none {
                    kind.with_missing()
                } else {
                    kind
                }
            }
            _ => Kind::Object,
        };
        self.cast(vm, &kind)
    }

    /// A shortcut for what JSON mostly has: text or numbers, with or without nulls.
    fn of_plain_values(&self, vm: &mut Vm, values: &[Value]) -> Hook<Self> {
        const TEXT: u8 = 1;
        const INT: u8 = 2;
        const FLOAT: u8 = 4;
        const NULL: u8 = 8;
        const OTHER: u8 = 16;
        let seen = values.iter().fold(0, |seen, value| {
            seen | match value {
                Value::Str(..) | Value::InputStr(..) => TEXT,
                Value::Int(..) => INT,
                Value::Float(_, float) if !float.is_nan() => FLOAT,
                Value::Float(..) | Value::None(_) => NULL,
                _ => OTHER,
            }
        });
        let float = |value: &Value| {
            if let Value::Int(_, int) = value { *int as f64 } else { value.as_float().unwrap_or(f64::NAN) }
        };
        let origins = self.origins().clone();
        Ok(Some(match seen & !NULL {
            TEXT if seen == TEXT => self.clone().with_kind(Kind::Str),
            TEXT => {
                let texts =
                    values.iter().map(|value| if value.is_none() { Value::float(f64::NAN) } else { value.clone() });
                Self::new(Kind::Str, gather(vm, texts)?, origins)
            }
            INT if seen == INT => Self::collect(
                vm,
                values.iter().map(|value| if let Value::Int(_, int) = value { *int } else { 0 }),
                origins,
            )?,
            numbers if numbers != 0 && numbers & !(INT | FLOAT) == 0 => {
                Self::collect(vm, values.iter().map(float), origins)?
            }
            _ => return Ok(None),
        }))
    }

    pub(crate) fn len(&self) -> usize {
        self.column.len()
    }

    pub(crate) fn origins(&self) -> &Origins {
        &self.column.origins
    }

    pub(crate) fn citing(self, origins: impl Into<Origins>) -> Self {
        Self { kind: self.kind, column: self.column.citing(origins) }
    }

    /// Each cell keeps its own origin, or else takes its fallback.
    pub(crate) fn or_citing(self, vm: &mut Vm, fallback: &Origins) -> Result<Self> {
        let origins = self.origins().or(vm, fallback, self.len())?;
        Ok(self.citing(origins))
    }

    /// The same storage, read as another kind.
    pub(crate) fn with_kind(self, kind: Kind) -> Self {
        Self { kind, column: self.column }
    }

    /// The storage of a kind that is stored as integers: numbers, codes or ticks. Empty for any other.
    pub(crate) fn ints(&self) -> &[i64] {
        if let Data::Ints(ints) = &self.column.data { ints } else { &[] }
    }

    /// The storage of text, intervals and objects, without origins. Empty for any other kind.
    pub(crate) fn values(&self) -> &[Value] {
        if let Data::Values(values) = &self.column.data { values } else { &[] }
    }

    /// The cells as floats, with NaN for the missing. Text is a `TypeError`.
    pub(crate) fn floats(&self, vm: &mut Vm) -> Result<Shared<f64>> {
        match (&self.kind, &self.column.data) {
            (Kind::Category(_), _) => self.decoded(vm)?.floats(vm),
            (Kind::Int(_), _) | (_, Data::Floats(_) | Data::Bools(_)) => self.column.to(vm),
            (_, Data::Ints(ints)) => {
                Ok(Rc::new(gather(vm, ints.iter().map(|&int| if int == MISSING { f64::NAN } else { int as f64 }))?))
            }
            (_, Data::Values(values)) => Ok(Rc::new(try_map(vm, values.iter(), |vm, value| {
                if is_missing(value) { Ok(f64::NAN) } else { vm.to_float(value) }
            })?)),
        }
    }

    /// The cells as a mask, if they are booleans. A missing one of a nullable column is false.
    pub(crate) fn mask(&self, vm: &mut Vm) -> Hook<Shared<bool>> {
        let is_flag = |value: &Value| matches!(plain(value), Value::Bool(..));
        Ok(Some(match &self.kind {
            Kind::Bool => self.column.to(vm)?,
            Kind::MaskedBool => Rc::new(gather(vm, self.ints().iter().map(|&flag| flag == 1))?),
            Kind::Object if self.values().iter().any(is_flag) => {
                charge_pass(vm, self.len())?;
                if !self.values().iter().all(|value| is_flag(value) || is_missing(value)) {
                    return Ok(None);
                }
                if self.has_missing() {
                    return Err(Error::value_error("Cannot mask with non-boolean array containing NA / NaN values"));
                }
                self.column.to(vm)?
            }
            _ => return Ok(None),
        }))
    }

    #[inline]
    pub(crate) fn is_missing(&self, at: usize) -> bool {
        match &self.column.data {
            Data::Bools(_) => false,
            Data::Ints(ints) => ints[at] == MISSING && !matches!(self.kind, Kind::Int(_)),
            Data::Floats(floats) => floats[at].is_nan(),
            Data::Values(values) => is_missing(&values[at]),
        }
    }

    pub(crate) fn has_missing(&self) -> bool {
        let len = if matches!(self.kind, Kind::Bool | Kind::Int(_)) { 0 } else { self.len() };
        let first = (0..len).position(|at| self.is_missing(at));
        memory::owe_steps(first.unwrap_or(len) / 4);
        first.is_some()
    }

    pub(crate) fn missing_flags(&self, vm: &mut Vm) -> Result<MeteredVec<bool>> {
        vm.charge(2 * self.values().len())?;
        gather(vm, (0..self.len()).map(|at| self.is_missing(at)))
    }

    /// The positions of the cells that are not missing.
    pub(crate) fn present(&self, vm: &mut Vm) -> Result<Positions> {
        positions_where(vm, self.len(), |at| !self.is_missing(at))
    }

    /// A cell as `tolist` gives it, with its origin.
    pub(crate) fn get(&self, vm: &mut Vm, at: usize) -> Result<Value> {
        let value = match &self.kind {
            Kind::Time(kind) => time::scalar(vm, kind, self.ints()[at])?,
            kind if kind.is_masked() && self.is_missing(at) => na::value(vm)?,
            Kind::MaskedBool => Value::bool(self.ints()[at] == 1),
            Kind::Float if self.is_missing(at) => vm.new_float(self.column.get(at).as_float().unwrap_or(f64::NAN)),
            Kind::Category(_) if self.is_missing(at) => Value::float(f64::NAN),
            Kind::Category(categories) => categories.labels.get(vm, self.ints()[at] as usize)?,
            _ => return Ok(self.column.get(at)),
        };
        Ok(value.with_origin(self.origins().at(at)))
    }

    /// The same, but a NaN is `np.nan` itself, which a dict finds again.
    pub(crate) fn key(&self, vm: &mut Vm, at: usize) -> Result<Value> {
        match self.kind {
            Kind::Float if self.is_missing(at) => Ok(Value::Float(self.origins().at(at), f64::NAN)),
            _ => self.get(vm, at),
        }
    }

    /// A cell as indexing gives it: a number is numpy's.
    pub(crate) fn scalar(&self, vm: &mut Vm, at: usize) -> Result<Value> {
        let value = self.get(vm, at)?;
        let dtype = match (self.kind.categories().map_or(&self.kind, |categories| &categories.labels.kind), &value) {
            (kind, _) if !kind.is_numeric() => return Ok(value),
            (Kind::Int(32), Value::Int(..)) => DType::Int32,
            (_, Value::Int(..)) => DType::Int64,
            (_, Value::Bool(..)) => DType::Bool,
            (_, Value::Float(..)) if self.kind.is_float() || !self.is_missing(at) => DType::Float64,
            _ => return Ok(value),
        };
        Scalar::create(vm, dtype, value)
    }

    pub(crate) fn to_items(&self, vm: &mut Vm) -> Result<Items> {
        let cells = self.with_bins_as_shown(vm)?;
        generate(vm, cells.len(), |vm, at| cells.get(vm, at))
    }

    /// The cells at these positions. One that is [`ABSENT`] is missing, which may widen the kind.
    pub(crate) fn take(&self, vm: &mut Vm, positions: &[usize]) -> Result<Self> {
        vm.charge(STEPS_PER_COLUMN)?;
        if !positions.contains(&ABSENT) {
            return Ok(Self { kind: self.kind.clone(), column: self.column.pick(vm, positions)? });
        }
        let source = self.cast(vm, &self.kind.with_missing())?;
        let mut taken = Self::missing(vm, &source.kind, positions.len())?;
        let found = positions_where(vm, positions.len(), |at| positions[at] != ABSENT)?;
        taken.column.put(vm, &source.column, found.iter().map(|&at| (at, positions[at])))?;
        Ok(taken)
    }

    /// The same, with `fill` in place of what is absent.
    pub(crate) fn take_or(&self, vm: &mut Vm, positions: &[usize], fill: Option<&Value>) -> Result<Self> {
        let Some(fill) = fill.filter(|fill| !is_missing(fill) && positions.contains(&ABSENT)) else {
            return self.take(vm, positions);
        };
        let fill = Self::single(vm, fill)?;
        let both = self.widened_for(vm, &fill)?;
        let positions = gather(vm, positions.iter().map(|&at| at.min(self.len())))?;
        Self::concat(vm, &both)?.take(vm, &positions)
    }

    /// A single cell `len` times. Any other column is left as it is.
    pub(crate) fn stretched(&self, vm: &mut Vm, len: usize) -> Result<Self> {
        if self.len() != 1 || len == 1 {
            return Ok(self.clone());
        }
        let column = self.column.clone().citing(self.origins().at(0)).take(vm, repeat_n(0, len))?;
        Ok(Self { kind: self.kind.clone(), column })
    }

    /// The columns one after another, in the kind that holds them all.
    pub(crate) fn concat(vm: &mut Vm, parts: &[Self]) -> Result<Self> {
        let mut kind = Kind::common_to(parts);
        if matches!(kind, Kind::Int(_) | Kind::Bool) && parts.iter().any(Self::has_missing) {
            kind = kind.with_missing();
        }
        let columns = try_map(vm, parts, |vm, part| Ok(part.cast(vm, &kind)?.column))?;
        if columns.is_empty() {
            return Self::missing(vm, &kind, 0);
        }
        Ok(Self { kind, column: Column::concatenate(vm, &columns)? })
    }

    /// The same for the columns of one frame, where a nullable kind beside another makes objects.
    pub(crate) fn as_one_block(vm: &mut Vm, parts: &[Self]) -> Result<Self> {
        let is_mixed =
            parts.iter().any(|part| part.kind.is_masked()) && parts.iter().any(|part| part.kind != parts[0].kind);
        let parts =
            try_map(vm, parts, |vm, part| if is_mixed { part.cast(vm, &Kind::Object) } else { Ok(part.clone()) })?;
        Self::concat(vm, &parts)
    }

    /// A copy with `source`, which is as long or a single cell, wherever `replaces`. The kind widens if it must.
    pub(crate) fn replaced(&self, vm: &mut Vm, replaces: &[bool], source: &Self) -> Result<Self> {
        let targets = positions_where(vm, self.len(), |at| replaces[at])?;
        if targets.is_empty() {
            return Ok(self.clone());
        }
        let source =
            if source.len() == 1 { source.stretched(vm, targets.len())? } else { source.take(vm, &targets)? };
        // A constant stands for the cell that it replaces.
        let replaced = self.origins().take(vm, targets.iter().copied())?;
        let source = source.or_citing(vm, &replaced)?;
        let [mut own, source] = self.widened_for(vm, &source)?;
        own.column.put(vm, &source.column, targets.iter().enumerate().map(|(from, &to)| (to, from)))?;
        Ok(own)
    }

    /// The labels of a categorical column, in their own kind. Any other column is left as it is.
    pub(crate) fn decoded(&self, vm: &mut Vm) -> Result<Self> {
        let Some(categories) = self.kind.categories() else { return Ok(self.clone()) };
        let positions = gather(vm, self.ints().iter().map(|&code| usize::try_from(code).unwrap_or(ABSENT)))?;
        Ok(categories.labels.take(vm, &positions)?.citing(self.origins().clone()))
    }

    /// Whether the columns share their storage.
    pub(crate) fn is(&self, other: &Self) -> bool {
        match (&self.column.data, &other.column.data) {
            (Data::Bools(a), Data::Bools(b)) => Rc::ptr_eq(a, b),
            (Data::Ints(a), Data::Ints(b)) => Rc::ptr_eq(a, b),
            (Data::Floats(a), Data::Floats(b)) => Rc::ptr_eq(a, b),
            (Data::Values(a), Data::Values(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Whether the columns are the same in a way that takes no script code to see.
    pub(crate) fn is_plainly(&self, other: &Self) -> bool {
        use crate::runtime::ops::quick_equal;
        let same = |(a, b): (&Value, &Value)| match (a.downcast::<Interval>(), b.downcast::<Interval>()) {
            (Some(a), Some(b)) => a == b,
            _ => a.is(b) || quick_equal(a, b) == Some(true) || a.as_str().is_some() && a.as_str() == b.as_str(),
        };
        // Comparing two kinds comes here for their categories, which may be far more than their cells.
        memory::owe_steps(if self.is(other) { 0 } else { 2 * self.len().min(other.len()) });
        self.kind == other.kind
            && match (&self.column.data, &other.column.data) {
                (Data::Bools(a), Data::Bools(b)) => a[..] == b[..],
                (Data::Ints(a), Data::Ints(b)) => Rc::ptr_eq(a, b) || a[..] == b[..],
                (Data::Floats(a), Data::Floats(b)) => {
                    let bits = |float: &f64| (!float.is_nan()).then(|| float.to_bits());
                    a.iter().map(bits).eq(b.iter().map(bits))
                }
                (Data::Values(a), Data::Values(b)) => {
                    Rc::ptr_eq(a, b) || a.len() == b.len() && a.iter().zip(b.iter()).all(same)
                }
                _ => false,
            }
    }

    /// The cells as `np.asarray` gives them.
    pub(crate) fn to_column(&self, vm: &mut Vm) -> Result<Column> {
        Ok(match &self.kind {
            Kind::Int(32) => Column { dtype: DType::Int32, ..self.column.clone() },
            Kind::Category(_) => self.decoded(vm)?.to_column(vm)?,
            Kind::Time(_) | Kind::MaskedStr => self.cast(vm, &Kind::Object)?.column,
            Kind::MaskedBool if self.has_missing() => self.cast(vm, &Kind::Object)?.column,
            Kind::MaskedInt(_) if self.has_missing() => self.cast(vm, &Kind::Float)?.column,
            Kind::MaskedBool => self.cast(vm, &Kind::Bool)?.column,
            _ => self.column.clone(),
        })
    }
}
