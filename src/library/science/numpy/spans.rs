//! `timedelta64`, as far as scripts use it with pandas: `spans / np.timedelta64(1, "D")`.

use crate::library::science::prelude::*;
use crate::runtime::value::Side;

const UNITS: [(&str, &str, i64); 8] = [
    ("W", "weeks", 604_800_000_000_000),
    ("D", "days", 86_400_000_000_000),
    ("h", "hours", 3_600_000_000_000),
    ("m", "minutes", 60_000_000_000),
    ("s", "seconds", 1_000_000_000),
    ("ms", "milliseconds", 1_000_000),
    ("us", "microseconds", 1000),
    ("ns", "nanoseconds", 1),
];

pub(super) static TIMEDELTA64: NativeType = NativeType::new("numpy", "timedelta64", &Table {
    natives: &[natives! {
        /// A number of weeks, days or shorter units, for arithmetic with the times of pandas. Any other use is refused.
        Subset "timedelta64(value, unit, /)" => |_: &mut Vm, count, name: &str| match UNITS.iter().position(|unit| unit.0 == name) {
            Some(unit) if count != i64::MIN => Ok(Span { count, unit }),
            _ => Err(refuse(format_args!("a `timedelta64` of `{name:.20}`"), "Months and years have no fixed length: use days.")),
        };
    }],
    operators: "",
    lacks: "astype dtype item",
}).extending(&super::scalar::SIGNED);

pub(crate) struct Span {
    count: i64,
    unit: usize,
}

impl Span {
    /// How many units it has, and the nanoseconds in one.
    pub(crate) fn parts(&self) -> (i64, i64) {
        (self.count, UNITS[self.unit].2)
    }
}

/// Leaves an operation to the other operand if that is pandas'.
fn left_to(other: &Value) -> Hook<Value> {
    match other.native_type().module.starts_with("pandas") {
        true => Ok(None),
        false => Err(refuse("this use of a `timedelta64`", "Use pd.Timedelta.")),
    }
}

impl Object for Span {
    fn class() -> &'static NativeType {
        &TIMEDELTA64
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "np.timedelta64({},'{}')", self.count, UNITS[self.unit].0)?))
    }

    fn text(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "{} {}", self.count, UNITS[self.unit].1)?))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(self.count != 0))
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Err(refuse("a `timedelta64` as a key", "Use pd.Timedelta."))
    }

    fn compare(&self, _: &mut Vm, _: &Value, _: Comparison, other: &Value) -> Hook<Value> {
        left_to(other)
    }

    fn binary(&self, _: &mut Vm, _: &Value, _: BinaryOp, other: &Value, _: Side) -> Hook<Value> {
        left_to(other)
    }
}
