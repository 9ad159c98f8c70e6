//! Times. The rest of pandas treats a column of them as ordered integers, and asks here for whatever else it needs.

use std::fmt;

use super::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code)]
pub(crate) enum Unit {
    Second,
    Milli,
    Micro,
    Nano,
}

#[derive(Clone, PartialEq)]
#[allow(dead_code)]
pub(crate) enum TimeKind {
    Datetime { unit: Unit, zone: Option<chrono_tz::Tz> },
    Timedelta { unit: Unit },
    Period { freq: &'static str },
}

/// The name of the dtype.
impl fmt::Display for TimeKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("datetime64[us]")
    }
}

impl TimeKind {
    pub(crate) fn is_datetime(&self) -> bool {
        matches!(self, Self::Datetime { .. })
    }

    pub(crate) fn is_timedelta(&self) -> bool {
        matches!(self, Self::Timedelta { .. })
    }

    pub(crate) fn has_zone(&self) -> bool {
        matches!(self, Self::Datetime { zone: Some(_), .. })
    }

    /// The kind of a standard deviation of these.
    pub(crate) fn span(&self) -> Option<Self> {
        match self {
            Self::Datetime { unit, .. } | Self::Timedelta { unit } => Some(Self::Timedelta { unit: *unit }),
            Self::Period { .. } => None,
        }
    }
}

/// The kind of a column of nothing but `NaT`.
pub(crate) const KIND_OF_NAT: TimeKind = TimeKind::Datetime { unit: Unit::Second, zone: None };

fn refusal<T>() -> Result<T> {
    Err(Error::unsupported("times in pandas"))
}

pub(crate) fn is_nat(_value: &Value) -> bool {
    false
}

/// The kind of a column that holds this value, if it is a time.
pub(crate) fn kind_of(_vm: &mut Vm, value: &Value) -> Hook<TimeKind> {
    if matches!(value.native_type().name, "datetime" | "timedelta") { refusal() } else { Ok(None) }
}

/// The kind that a dtype's name stands for, if it is one of times.
pub(crate) fn kind_named(name: &str) -> Hook<TimeKind> {
    if ["datetime", "timedelta", "period"].iter().any(|start| name.starts_with(start)) { refusal() } else { Ok(None) }
}

/// The kind that holds both, if there is one.
pub(crate) fn common(a: &TimeKind, b: &TimeKind) -> Option<TimeKind> {
    (a == b).then(|| a.clone())
}

/// A tick, or [`MISSING`], as a `Timestamp`, `Timedelta`, `Period` or `NaT`.
pub(crate) fn scalar(_vm: &mut Vm, _kind: &TimeKind, _tick: i64) -> Result<Value> {
    refusal()
}

/// A scalar that is not missing, or the text of one, as a tick. `None` if it is not of this kind.
pub(crate) fn tick(_vm: &mut Vm, _kind: &TimeKind, _value: &Value) -> Hook<i64> {
    refusal()
}

/// `astype`, where the cells or the target are times, and the target is neither `object` nor a category.
pub(crate) fn cast(_vm: &mut Vm, _cells: &Cells, _target: &Kind) -> Result<Cells> {
    refusal()
}

/// The printed text of each cell, `NaT` included, without padding.
pub(crate) fn texts(_vm: &mut Vm, _cells: &Cells) -> Result<Items> {
    refusal()
}

/// Arithmetic in which an operand is a time or an offset, and `None` for any other. Either may be a single cell that
/// stands for all. The caller sets the origins.
pub(crate) fn arithmetic(_vm: &mut Vm, _op: BinaryOp, a: &Cells, b: &Cells) -> Hook<Cells> {
    if a.kind.time().or(b.kind.time()).is_some() { refusal() } else { Ok(None) }
}

/// The first and the last tick of a label that is coarser than the index, such as `"2025-03"`.
pub(crate) fn partial_label(_vm: &mut Vm, _kind: &TimeKind, _label: &Value) -> Hook<(i64, i64)> {
    refusal()
}

/// The Python type of an index of these.
pub(crate) fn index_class(_kind: &TimeKind) -> &'static NativeType {
    &super::indexes::INDEX
}

/// What follows `Freq: ` under a series, and `freq=` in the `repr` of its index.
pub(crate) fn freq_text(_vm: &mut Vm, _index: &Index) -> Hook<String> {
    Ok(None)
}

/// The frequency of the labels at these positions of an index that has one.
pub(crate) fn freq_after_take(_vm: &mut Vm, freq: &Value, positions: &[usize]) -> Hook<Value> {
    Ok(positions.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])).then(|| freq.clone()))
}

/// The bins of `Grouper(freq=...)`: the bin of each cell or [`ABSENT`], and the label of every bin, empty ones too.
/// `options` is a dict of the grouper's other keywords.
#[allow(dead_code)]
pub(crate) fn bins(_vm: &mut Vm, _cells: &Cells, _freq: &Value, _options: &Value) -> Result<(Positions, Index)> {
    refusal()
}
