//! `Timestamp`, `Timedelta`, `Period` and `NaT` as objects. The first two stand on the standard library's types.

use super::holder::Times;
use super::kind::{Unit, nanos_of};
use super::offset::Offset;
use super::to_datetime::{Conversion, is_blank};
use super::zone::{Instants, Zone};
use super::{KIND_OF_NAT, arithmetic, texts, to_timedelta, types};
use crate::library::science::numpy::Span;
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::date::Date;
use crate::library::stdlib::dates::delta::Delta;
use crate::library::stdlib::dates::moment::Moment;
use crate::runtime::value::Side;

pub(super) struct Time {
    pub(super) kind: TimeKind,
    pub(super) tick: i64,
    /// The same as a `datetime` or a `timedelta`.
    base: Option<Value>,
}

pub(crate) fn nat(vm: &mut Vm) -> Result<Value> {
    let nat = Time { kind: KIND_OF_NAT, tick: MISSING, base: None };
    vm.constant(std::ptr::from_ref(&types::NAT).addr(), |_| Value::object_of(&types::NAT, nat))
}

pub(crate) fn is_nat(value: &Value) -> bool {
    value.downcast::<Time>().is_some_and(|time| time.tick == MISSING)
}

/// A datetime's tick as the standard library has it, to the microsecond. `tzinfo` is that of the kind's zone.
pub(super) fn moment(kind: TimeKind, tick: i64, tzinfo: &crate::library::stdlib::dates::zones::Zone) -> Result<Moment> {
    use chrono::SubsecRound;
    let wall = kind.wall(tick)?;
    let fold = kind
        .zone()
        .is_some_and(|zone| matches!(zone.instants(wall), Instants::Two(_, second) if second == kind.nanos(tick)));
    Ok(Moment { local: wall.trunc_subsecs(6), zone: tzinfo.clone(), fold })
}

/// A tick, or [`MISSING`], as a `Timestamp`, `Timedelta`, `Period` or `NaT`.
pub(crate) fn scalar(vm: &mut Vm, &kind: &TimeKind, tick: i64) -> Result<Value> {
    vm.charge(if kind.has_zone() { 16 } else { 8 })?;
    let (class, base) = match kind {
        _ if tick == MISSING => return nat(vm),
        TimeKind::Datetime { zone, .. } => {
            (&types::TIMESTAMP, Some(Value::object(moment(kind, tick, &Zone::tzinfo(vm, zone)?)?)?))
        }
        TimeKind::Timedelta { .. } => (&types::TIMEDELTA, Some(Delta::value(kind.nanos(tick).div_euclid(1000))?)),
        TimeKind::Period(frequency) => frequency.last_day(tick).map(|_| (&types::PERIOD, None))?,
    };
    Value::object_of(class, Time { kind, tick, base })
}

/// The kind and the tick of one of these scalars, of a `datetime` or of a `timedelta`.
pub(super) fn read(vm: &mut Vm, value: &Value) -> Hook<(TimeKind, i64)> {
    if let Some(time) = value.downcast::<Time>() {
        return Ok(Some((time.kind, time.tick)));
    }
    let (kind, nanos) = match (value.downcast::<Moment>(), value.downcast::<Delta>()) {
        (Some(moment), _) if moment.zone.0.is_none() => (TimeKind::NAIVE, nanos_of(moment.local)),
        (Some(moment), _) => {
            (TimeKind::NAIVE.with_zone(Zone::of(vm, &moment.zone)?), i128::from(moment.instant(vm)?.0) * 1000)
        }
        (_, Some(delta)) => (TimeKind::Timedelta { unit: Unit::Micro }, delta.0 * 1000),
        _ if let Some((count, length)) = value.downcast().map(Span::parts) => {
            (TimeKind::Timedelta { unit: Unit::holding(length.into()) }, i128::from(count) * i128::from(length))
        }
        _ => return Ok(None),
    };
    Ok(Some((kind, kind.tick_of(nanos)?)))
}

/// The kind of a column that holds this value, if it is a time.
pub(crate) fn kind_of(vm: &mut Vm, value: &Value) -> Hook<TimeKind> {
    Ok(read(vm, value)?.map(|(kind, _)| kind))
}

/// Whatever `Timestamp` takes, other than what is missing.
pub(super) fn timestamp_of(vm: &mut Vm, value: &Value) -> Result<(TimeKind, i64)> {
    if is_blank(value) {
        return Err(Error::value_error("a date is needed here, not NaT"));
    }
    let (kind, nanos) = Conversion::PLAIN.point(vm, value)?;
    Ok((kind, kind.tick_of(nanos)?))
}

/// A `date` as a `Timestamp`. Any other value is left as it is.
pub(super) fn date_as_timestamp(vm: &mut Vm, value: &Value) -> Result<Value> {
    if value.downcast::<Date>().is_none() {
        return Ok(value.clone());
    }
    timestamp_of(vm, value).and_then(|(kind, tick)| scalar(vm, &kind, tick))
}

/// A scalar that is not missing, or the text of one, as a tick. `None` if this kind does not hold it exactly.
pub(crate) fn tick(vm: &mut Vm, &kind: &TimeKind, value: &Value) -> Hook<i64> {
    let Some((own, nanos)) = comparable(vm, kind, value)? else { return Ok(None) };
    Ok(kind.tick_of(nanos).ok().filter(|&tick| kind.is_comparable_with(own) && kind.nanos(tick) == nanos))
}

/// A scalar, or text as it reads beside times of this kind, with the number that orders it.
pub(super) fn comparable(vm: &mut Vm, kind: TimeKind, value: &Value) -> Hook<(TimeKind, i128)> {
    if value.as_str().is_none() {
        return Ok(read(vm, value)?.map(|(own, tick)| (own, own.nanos(tick))));
    }
    let found = match kind {
        TimeKind::Datetime { zone, .. } => Conversion::PLAIN.point(vm, value).and_then(|(own, nanos)| match zone {
            Some(zone) if !own.has_zone() => {
                Ok((own.with_zone(Some(zone)), zone.only_instant(super::kind::wall_of(nanos)?)?))
            }
            _ => Ok((own, nanos)),
        }),
        TimeKind::Timedelta { .. } => {
            to_timedelta::amount(vm, value, None).map(|(unit, nanos)| (kind.with_unit(unit), nanos))
        }
        TimeKind::Period(frequency) => {
            super::periods::period_of(vm, value, Some(frequency)).map(|(_, ordinal)| (kind, kind.nanos(ordinal)))
        }
    };
    super::to_datetime::coerced(found, true)
}

/// `this <op> other` for scalars, by the arithmetic of columns.
pub(super) fn combine(vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
    let mut operand = |value: &Value| match read(vm, value)? {
        Some((kind, tick)) => Ok(Some(Times::single(kind, tick, Origin::NONE)?.cells)),
        None if value.downcast::<Offset>().is_some() || matches!(plain(value), Value::Int(..) | Value::Float(..)) => {
            Cells::single(vm, value).map(Some)
        }
        None => Ok(None),
    };
    let Some((own, theirs)) = operand(this)?.zip(operand(other)?) else { return Ok(None) };
    let (a, b) = if side == Side::Right { (theirs, own) } else { (own, theirs) };
    if op == BinaryOp::DivMod {
        let parts = combine(vm, this, BinaryOp::FloorDivide, other, side)?.zip(combine(
            vm,
            this,
            BinaryOp::Modulo,
            other,
            side,
        )?);
        return parts.map(|(quotient, remainder)| Value::pair(quotient, remainder)).transpose();
    }
    let divides = matches!(op, BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo);
    if divides && !b.kind.is_object() && b.floats(vm)?[0] == 0.0 && !a.has_missing() {
        return Err(Error::zero_division("division by zero"));
    }
    arithmetic::combined(vm, op, &a, &b)?.map(|result| result.get(vm, 0)).transpose()
}

impl Object for Time {
    fn class() -> &'static NativeType {
        &types::TIMESTAMP
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn base(&self) -> Option<&Value> {
        self.base.as_ref()
    }

    fn contents(&self, _: &mut dyn FnMut(&Value)) {}

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(16)?;
        match self.kind {
            _ if self.tick == MISSING => out.push_str("NaT")?,
            TimeKind::Datetime { zone: None, .. } => write!(out, "Timestamp('{}')", texts::one(self.kind, self.tick)?)?,
            TimeKind::Datetime { zone: Some(zone), .. } => {
                write!(out, "Timestamp('{}', tz='{zone}')", texts::datetime(self.kind, self.tick, ' ', None, "")?)?;
            }
            TimeKind::Timedelta { .. } => write!(out, "Timedelta('{}')", texts::one(self.kind, self.tick)?)?,
            TimeKind::Period(frequency) => write!(out, "Period('{}', '{frequency}')", frequency.text(self.tick)?)?,
        }
        Ok(Some(()))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(12)?;
        Ok(Some(out.push_str(&texts::one(self.kind, self.tick)?)?))
    }

    fn format(&self, vm: &mut Vm, this: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        if spec.is_empty() {
            return self.text(vm, this, out);
        }
        if self.kind.is_timedelta() {
            return Err(Error::type_error("unsupported format string passed to Timedelta.__format__"));
        }
        let text = vm.call_method(this, "strftime", &[Value::str(spec)?])?;
        vm.write_text(out, &text).map(Some)
    }

    fn to_result(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        Ok(Some(match self.kind {
            _ if self.tick == MISSING => Value::NONE,
            TimeKind::Datetime { .. } => Value::str(&texts::datetime(self.kind, self.tick, 'T', None, ":")?)?,
            _ => Value::str(&texts::one(self.kind, self.tick)?)?,
        }))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(self.tick != 0 || !self.kind.is_timedelta()))
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(self.base.is_none().then_some(self.tick))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some((kind, tick)) = read(vm, other)? else { return Ok(None) };
        let order = match (self.kind, kind) {
            _ if self.tick == MISSING || tick == MISSING => None,
            _ if self.kind.is_comparable_with(kind) => Some(self.kind.nanos(self.tick).cmp(&kind.nanos(tick))),
            _ if op.is_equality() => None,
            (TimeKind::Period(own), TimeKind::Period(theirs)) => {
                return Err(arithmetic::different_frequency(own, theirs));
            }
            (TimeKind::Datetime { .. }, TimeKind::Datetime { .. }) => {
                return Err(Error::type_error("Cannot compare tz-naive and tz-aware timestamps"));
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::bool(op.holds_for(order))))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        if let Some(array) = other.downcast::<Array>().filter(|array| array.ndim() == 1) {
            return Err(refuse(
                format_args!("arithmetic of a `{}` with an array of {}", this.type_name(), array.size()),
                "Make the array a Series.",
            ));
        }
        combine(vm, this, op, other, side)
    }

    fn unary(&self, vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
        match op {
            _ if self.tick == MISSING => Ok(Some(this.clone())),
            UnaryOp::Invert => Ok(None),
            _ if !self.kind.is_timedelta() => Ok(None),
            UnaryOp::Negate => scalar(vm, &self.kind, -self.tick).map(Some),
            UnaryOp::Abs => scalar(vm, &self.kind, self.tick.abs()).map(Some),
            UnaryOp::Plus => Ok(Some(this.clone())),
        }
    }
}
