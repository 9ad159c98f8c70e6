//! Arithmetic on times, spans, periods and offsets.

use num_integer::Integer;

use super::frequency::Frequency;
use super::kind::{converted, map_ticks};
use super::offset::Offset;
use super::{KIND_OF_NAT, scalar};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::delta::ratio;
use BinaryOp::{Add, Divide, FloorDivide, Modulo, Multiply, Subtract};
use TimeKind::{Datetime, Period, Timedelta};

pub(super) fn different_frequency(own: Frequency, theirs: impl std::fmt::Display) -> Error {
    Error::type_error(format!("Input has different freq={theirs} from Period(freq={own})"))
}

fn offset_in(cells: &Cells) -> Option<&Offset> {
    if let [only] = cells.values() { only.downcast() } else { None }
}

/// Arithmetic in which an operand is a time or an offset, and `None` for any other. Either may be a single cell that
/// stands for all. The caller sets the origins.
pub(crate) fn arithmetic(vm: &mut Vm, op: BinaryOp, a: &Cells, b: &Cells) -> Hook<Cells> {
    match combined(vm, op, a, b)? {
        // Objects are combined one by one.
        None if a.kind.time().or(b.kind.time()).is_some() && !a.kind.is_object() && !b.kind.is_object() => {
            Err(Error::type_error(format!(
                "unsupported operand type(s) for {}: '{}' and '{}'",
                op.symbol(),
                a.kind,
                b.kind
            )))
        }
        result => Ok(result),
    }
}

/// What `make` gives for each pair of positions, and `missing` where either cell is.
fn pairs<T: Clone>(
    vm: &mut Vm,
    [a, b]: [&Cells; 2],
    missing: T,
    mut make: impl FnMut(usize, usize) -> Result<T>,
) -> Result<MeteredVec<T>> {
    let len = if a.len() == 1 { b.len() } else { a.len() };
    vm.charge(16 + 2 * len)?;
    generate(vm, len, |_, at| {
        let (left, right) = (at.min(a.len() - 1), at.min(b.len().saturating_sub(1)));
        if b.len() == 0 || a.is_missing(left) || b.is_missing(right) { Ok(missing.clone()) } else { make(left, right) }
    })
}

/// `None` if the operands have no such operation.
pub(super) fn combined(vm: &mut Vm, op: BinaryOp, a: &Cells, b: &Cells) -> Hook<Cells> {
    match (a.kind.time().copied(), b.kind.time().copied()) {
        (Some(left), Some(right)) => {
            // `NaT` on its own is whichever kind makes sense.
            let is_nat = |cells: &Cells, kind| kind == KIND_OF_NAT && cells.ints() == [MISSING];
            let beside = |other: TimeKind| match other {
                Datetime { unit, .. } | Timedelta { unit } if op != Subtract => Timedelta { unit },
                _ => other,
            };
            let (left, right) = match (is_nat(a, left), is_nat(b, right)) {
                (_, true) => (left, beside(left)),
                (true, _) => (beside(right), right),
                _ => (left, right),
            };
            of_times(vm, op, (a, left), (b, right))
        }
        (Some(kind), None) => with_other(vm, op, (a, kind), b),
        (None, Some(kind)) if matches!(op, Add | Multiply) => with_other(vm, op, (b, kind), a),
        _ => Ok(None),
    }
}

fn of_times(vm: &mut Vm, op: BinaryOp, (a, left): (&Cells, TimeKind), (b, right): (&Cells, TimeKind)) -> Hook<Cells> {
    let nanos = |x: usize, y: usize| (left.nanos(a.ints()[x]), right.nanos(b.ints()[y]));
    let (unit, sign) = (left.unit().max(right.unit()), if op == Subtract { -1 } else { 1 });
    let kind = match (left, op, right) {
        (Datetime { .. }, Subtract, Datetime { .. }) if left.has_zone() != right.has_zone() => {
            return Err(Error::type_error("Cannot subtract tz-naive and tz-aware datetime-like objects")
                .with_hint(Some("Use tz_localize(None) on one, or to_datetime(..., utc=True) on both.".into())));
        }
        (Datetime { .. }, Subtract, Datetime { .. })
        | (Timedelta { .. }, Add | Subtract | Modulo, Timedelta { .. }) => Timedelta { unit },
        (Datetime { .. }, Add | Subtract, Timedelta { .. }) => left.with_unit(unit),
        (Timedelta { .. }, Add, Datetime { .. } | Period(_)) => return of_times(vm, op, (b, right), (a, left)),
        (Timedelta { .. }, Divide | FloorDivide, Timedelta { .. }) => {
            let quotients = pairs(vm, [a, b], f64::NAN, |x, y| {
                Ok(match nanos(x, y) {
                    (dividend, 0) => {
                        if op == Divide {
                            dividend as f64 / 0.0
                        } else {
                            0.0
                        }
                    }
                    (dividend, divisor) if op == Divide => {
                        (dividend / unit.nanos()) as f64 / (divisor / unit.nanos()) as f64
                    }
                    (dividend, divisor) => ratio(Integer::div_floor(&dividend, &divisor), 1),
                })
            })?;
            let quotients = Cells::of(quotients, Origin::NONE);
            return if op == Divide || quotients.has_missing() {
                Ok(Some(quotients))
            } else {
                quotients.cast(vm, &Kind::INT).map(Some)
            };
        }
        (Period(own), Subtract, Period(theirs)) if own != theirs => return Err(different_frequency(own, theirs)),
        (Period(frequency), Subtract, Period(_)) => {
            let step = frequency.offset();
            let nat = scalar::nat(vm)?;
            let steps = pairs(vm, [a, b], nat, |x, y| step.times(a.ints()[x].saturating_sub(b.ints()[y]))?.value())?;
            return Ok(Some(Cells::of(steps, Origin::NONE)));
        }
        (Period(frequency), Add | Subtract, Timedelta { .. }) => {
            let ordinals = pairs(vm, [a, b], MISSING, |x, y| match (frequency.offset().length(), nanos(x, y).1) {
                (Some(length), span) if span % length == 0 => stepped(frequency, a.ints()[x], sign * span / length),
                _ => Err(Error::type_error(format!("Input cannot be converted to Period(freq={frequency})"))),
            })?;
            return Ok(Some(Cells::new(Kind::Time(left), ordinals, Origin::NONE)));
        }
        _ => return Ok(None),
    };
    let ticks = pairs(vm, [a, b], MISSING, |x, y| match nanos(x, y) {
        (_, 0) if op == Modulo => Ok(MISSING),
        (dividend, divisor) if op == Modulo => kind.tick_of(dividend.mod_floor(&divisor)),
        (first, second) => kind.tick_of(first + sign * second),
    })?;
    Ok(Some(Cells::new(Kind::Time(kind), ticks, Origin::NONE)))
}

/// The ordinal so many periods later, if it is within the calendar.
fn stepped(frequency: Frequency, ordinal: i64, steps: i128) -> Result<i64> {
    let later = i64::try_from(i128::from(ordinal) + steps).map_err(|_| super::kind::out_of_bounds())?;
    frequency.last_day(later).map(|_| later)
}

/// The times after a step. The result keeps their origins.
pub(super) fn shifted(vm: &mut Vm, times: &Cells, kind: TimeKind, offset: &Offset) -> Result<Cells> {
    vm.charge(4 * times.len())?;
    let finer = kind.at_least(offset.unit());
    match kind {
        Datetime { .. } => converted(vm, times, finer, |tick| offset.applied(finer, finer.tick_of(kind.nanos(tick))?)),
        Timedelta { .. } => {
            converted(vm, times, finer, |tick| finer.tick_of(kind.nanos(tick) + offset.fixed_length()?))
        }
        Period(frequency) if offset.rule == frequency.offset().rule => {
            converted(vm, times, kind, |ordinal| stepped(frequency, ordinal, offset.n.into()))
        }
        Period(frequency) => Err(different_frequency(frequency, offset.code())),
    }
}

/// Times with numbers or an offset.
fn with_other(vm: &mut Vm, op: BinaryOp, (times, kind): (&Cells, TimeKind), other: &Cells) -> Hook<Cells> {
    let sign = if op == Subtract { -1 } else { 1 };
    let ticks = match (kind, op) {
        (_, Add | Subtract) if let Some(offset) = offset_in(other) => {
            return shifted(vm, times, kind, &offset.times(sign)?).map(Some);
        }
        _ if !other.kind.is_numeric() => return Ok(None),
        (Period(frequency), Add | Subtract) if other.kind.is_integer() => {
            vm.charge(2 * times.len().max(other.len()))?;
            pairs(vm, [times, other], MISSING, |x, y| {
                stepped(frequency, times.ints()[x], i128::from(sign) * i128::from(other.ints()[y]))
            })?
        }
        _ if kind == KIND_OF_NAT && times.ints() == [MISSING] => map_ticks(vm, times, MISSING, |_, tick| Ok(tick))?,
        (_, Add | Subtract) if other.kind.is_integer() => {
            return Err(Error::type_error(
                "Addition/subtraction of integers and integer-arrays with times is no longer supported.",
            )
            .with_hint(Some("Add a pd.Timedelta(days=n), or pd.to_timedelta(column, unit='D').".into())));
        }
        (Timedelta { .. }, Multiply | Divide | FloorDivide) => {
            let factors = other.floats(vm)?;
            pairs(vm, [times, other], MISSING, |x, y| {
                let (tick, whole) = (i128::from(times.ints()[x]), other.ints().get(y).copied().map(i128::from));
                let scaled = match (op, whole) {
                    (Multiply, Some(factor)) => tick * factor,
                    (Multiply, None) => (tick as f64 * factors[y]) as i128,
                    _ if factors[y] == 0.0 => return Ok(MISSING),
                    (Divide, Some(divisor)) => tick / divisor,
                    (_, Some(divisor)) => Integer::div_floor(&tick, &divisor),
                    (_, None) => (tick as f64 / factors[y]) as i128,
                };
                kind.tick_of(scaled.saturating_mul(kind.unit().nanos()))
            })?
        }
        _ => return Ok(None),
    };
    Ok(Some(Cells::new(Kind::Time(kind), ticks, Origin::NONE)))
}
