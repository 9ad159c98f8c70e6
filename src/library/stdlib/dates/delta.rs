//! `timedelta`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{DAY, HOUR, MINUTE, SECOND};
use crate::library::builtins::round_with;
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;
use crate::runtime::value::{Scale, Side};

const MOST_DAYS: i128 = 999_999_999;
/// In the order that CPython adds them.
const UNITS: [(&str, i64); 7] = [
    ("microseconds", 1),
    ("milliseconds", 1000),
    ("seconds", SECOND),
    ("minutes", MINUTE),
    ("hours", HOUR),
    ("days", DAY),
    ("weeks", 7 * DAY),
];

pub(crate) static TIMEDELTA: NativeType = NativeType::new("datetime", "timedelta", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A span of time, to the microsecond.
        ///
        /// >>> str(datetime.timedelta(hours=36.5))
        /// '1 day, 12:30:00'
        C "timedelta(days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)" => create;
        /// The whole days, rounded down.
        Getter "days(self)" => |_: &mut Vm, delta: &Delta| Ok(delta.parts()[0]);
        /// The seconds beyond the whole days.
        Getter "seconds(self)" => |_: &mut Vm, delta: &Delta| Ok(delta.parts()[1]);
        /// The microseconds beyond the whole seconds.
        Getter "microseconds(self)" => |_: &mut Vm, delta: &Delta| Ok(delta.parts()[2]);
        /// The whole span in seconds.
        C "total_seconds(self, /)" => |_: &mut Vm, delta: &Delta| Ok(ratio(delta.0, SECOND.into()));
        /// The most negative span.
        Getter "min()" => |_: &mut Vm| Delta::new(-MOST_DAYS * DAY as i128);
        /// The longest span.
        Getter "max()" => |_: &mut Vm| Delta::new((MOST_DAYS + 1) * DAY as i128 - 1);
        /// One microsecond.
        Getter "resolution()" => |_: &mut Vm| Ok(Delta(1));
    }],
    operators: "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod divmod rdivmod neg pos abs bool",
    lacks: "",
};

/// In microseconds.
#[derive(Clone, Copy)]
pub(crate) struct Delta(pub(crate) i128);

/// The float nearest to the quotient. The divisor is not zero.
pub(crate) fn ratio(dividend: i128, divisor: i128) -> f64 {
    if dividend.abs().max(divisor.abs()) < 1 << 53 || dividend == 0 {
        // Converting 128 bits takes a call.
        return dividend as i64 as f64 / divisor.clamp(i64::MIN.into(), i64::MAX.into()) as i64 as f64;
    }
    floats::from_ratio((dividend * divisor.signum()).into(), divisor.abs().into())
}

fn too_large() -> Error {
    Error::overflow("Python int too large to convert to C int")
}

#[cold]
fn beyond_range(microseconds: i128) -> Error {
    match i32::try_from(microseconds.div_euclid(DAY.into())) {
        Ok(days) => Error::overflow(format!("days={days}; must have magnitude <= {MOST_DAYS}")),
        Err(_) => too_large(),
    }
}

impl Delta {
    #[inline]
    pub(super) fn new(microseconds: i128) -> Result<Self> {
        const RANGE: std::ops::Range<i128> = -MOST_DAYS * DAY as i128..(MOST_DAYS + 1) * DAY as i128;
        if RANGE.contains(&microseconds) { Ok(Self(microseconds)) } else { Err(beyond_range(microseconds)) }
    }

    pub(crate) fn value(microseconds: i128) -> Result<Value> {
        Value::object(Self::new(microseconds)?)
    }

    /// Days, seconds and microseconds.
    #[inline]
    pub(super) fn parts(self) -> [i64; 3] {
        // A day is a multiple of this power of two, and without it any span fits 64 bits, which divide far faster.
        const ZEROS: u32 = DAY.trailing_zeros();
        let days = ((self.0 >> ZEROS) as i64).div_euclid(DAY >> ZEROS);
        let rest = (self.0 as i64).wrapping_sub(days.wrapping_mul(DAY));
        [days, rest / SECOND, rest % SECOND]
    }

    /// Python's `repr`.
    pub(super) fn source(self) -> String {
        let named = ["days", "seconds", "microseconds"].into_iter().zip(self.parts());
        let parts: Vec<_> = named.filter(|&(_, part)| part != 0).map(|(name, part)| format!("{name}={part}")).collect();
        format!("datetime.timedelta({}{})", parts.join(", "), if parts.is_empty() { "0" } else { "" })
    }

    fn with_span(self, op: BinaryOp, other: Self) -> Hook<Value> {
        let (a, b) = (self.0, other.0);
        Ok(Some(match op {
            BinaryOp::Add => Self::value(a + b)?,
            BinaryOp::Subtract => Self::value(a - b)?,
            BinaryOp::Divide if b == 0 => return Err(Error::zero_division("division by zero")),
            BinaryOp::Modulo if b == 0 => return Err(Error::zero_division("integer modulo by zero")),
            BinaryOp::FloorDivide | BinaryOp::DivMod if b == 0 => return Err(by_zero()),
            BinaryOp::Divide => Value::float(ratio(a, b)),
            BinaryOp::FloorDivide => Value::wide(Integer::div_floor(&a, &b))?,
            BinaryOp::Modulo => Self::value(a.mod_floor(&b))?,
            BinaryOp::DivMod => Value::pair(Value::wide(Integer::div_floor(&a, &b))?, Self::value(a.mod_floor(&b))?)?,
            _ => return Ok(None),
        }))
    }

    fn with_number(self, vm: &mut Vm, op: BinaryOp, number: &Value) -> Hook<Value> {
        if let (&Value::Int(_, factor), BinaryOp::Multiply) = (number, op) {
            return Self::value(self.0.checked_mul(factor.into()).ok_or_else(too_large)?).map(Some);
        }
        let (numerator, denominator) = match (number.as_int(), number.as_float(), op) {
            (Some(int), _, BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::FloorDivide) => {
                vm.charge_words(8 * int.words())?;
                (int.to_big().into_owned(), 1.into())
            }
            (_, Some(float), BinaryOp::Multiply | BinaryOp::Divide) if float.is_nan() => {
                return Err(Error::value_error("cannot convert NaN to integer ratio"));
            }
            (_, Some(float), BinaryOp::Multiply | BinaryOp::Divide) if float.is_infinite() => {
                return Err(Error::overflow("cannot convert Infinity to integer ratio"));
            }
            (_, Some(float), BinaryOp::Multiply | BinaryOp::Divide) => floats::to_ratio(float),
            _ => return Ok(None),
        };
        vm.charge(12)?;
        let span = BigInt::from(self.0);
        let result = match op {
            BinaryOp::Multiply => round_with(&(span * numerator), &denominator),
            _ if numerator.is_zero() => return Err(by_zero()),
            BinaryOp::Divide => round_with(&(span * denominator * numerator.signum()), &numerator.abs()),
            _ => span.div_floor(&numerator),
        };
        Self::value(result.to_i128().ok_or_else(too_large)?).map(Some)
    }
}

fn by_zero() -> Error {
    Error::zero_division("integer division or modulo by zero")
}

#[allow(clippy::too_many_arguments, reason = "Python's signature")]
fn create(
    vm: &mut Vm,
    days: &Value,
    seconds: &Value,
    microseconds: &Value,
    milliseconds: &Value,
    minutes: &Value,
    hours: &Value,
    weeks: &Value,
) -> Result<Delta> {
    vm.charge(2)?;
    let amounts = [microseconds, milliseconds, seconds, minutes, hours, days, weeks];
    let mut total = 0;
    for (amount, (_, unit)) in amounts.iter().zip(UNITS) {
        let Value::Int(_, amount) = amount else { return sum_of_any(&amounts) };
        total += i128::from(*amount) * i128::from(unit);
    }
    Delta::new(total)
}

/// There is an amount for each of the [`UNITS`].
fn sum_of_any(amounts: &[&Value]) -> Result<Delta> {
    // Fractions of a microsecond add up across the components, and are rounded once.
    let (mut total, mut leftover) = (0_i128, 0.0);
    for (amount, (name, unit)) in amounts.iter().zip(UNITS) {
        let whole = match (amount.as_int(), amount.as_float()) {
            (Some(Int::Small(small)), _) => Some(small.into()),
            (Some(Int::Big(big)), _) => big.to_i128(),
            (_, Some(float)) => {
                if !float.is_finite() {
                    floats::to_int(float)?;
                }
                let scaled = float.fract() * unit as f64;
                total = total.saturating_add(scaled as i128);
                leftover += scaled.fract();
                float.to_i128()
            }
            _ => {
                return Err(Error::type_error(format!(
                    "unsupported type for timedelta {name} component: {}",
                    amount.type_name()
                )));
            }
        };
        total = whole.and_then(|whole| whole.checked_mul(unit.into())?.checked_add(total)).ok_or_else(too_large)?;
    }
    let parity = (total & 1) as f64;
    let rounded =
        if leftover.fract().abs() == 0.5 { (leftover + parity).round_ties_even() - parity } else { leftover.round() };
    Delta::new(total.saturating_add(rounded as i128))
}

impl Object for Delta {
    fn class() -> &'static NativeType {
        &TIMEDELTA
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    #[inline]
    fn rank(&self) -> Option<(Scale, i64)> {
        Some((Scale::Span, self.0.try_into().ok()?))
    }

    fn type_name(&self) -> Option<&str> {
        Some("datetime.timedelta")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(8)?;
        Ok(Some(out.push_str(&self.source())?))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(6)?;
        let [days, seconds, microseconds] = self.parts();
        if days != 0 {
            write!(out, "{days} day{}, ", if days.abs() == 1 { "" } else { "s" })?;
        }
        write!(out, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        if microseconds != 0 {
            write!(out, ".{microseconds:06}")?;
        }
        Ok(Some(()))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(self.0 != 0))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&self.parts().map(Value::int)).map(Some)
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast::<Self>().map(|other| Value::bool(op.holds_for(Some(self.0.cmp(&other.0))))))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        vm.charge(2)?;
        match (other.downcast::<Self>(), side) {
            (Some(other), Side::Right) => other.with_span(op, *self),
            (Some(other), _) => self.with_span(op, *other),
            (None, Side::Right) if op != BinaryOp::Multiply => Ok(None),
            (None, _) => self.with_number(vm, op, other),
        }
    }

    fn unary(&self, _: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        match op {
            UnaryOp::Negate => Self::value(-self.0).map(Some),
            UnaryOp::Plus => Self::value(self.0).map(Some),
            UnaryOp::Abs => Self::value(self.0.abs()).map(Some),
            UnaryOp::Invert => Ok(None),
        }
    }
}
