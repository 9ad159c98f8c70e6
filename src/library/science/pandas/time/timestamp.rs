//! What only a `Timestamp` has.

use chrono::Timelike;

use super::holder::Times;
use super::kind::{Unit, nanos_of, wall_of};
use super::scalar::{self, Time};
use super::to_datetime::{Conversion, is_blank};
use super::zone::Zone;
use super::{moving, texts, to_timedelta};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::clock;
use crate::library::stdlib::dates::moment::DATETIME;

pub(super) static METHODS: &[Native] = natives! {
    /// A `datetime` that can have nanoseconds, from text, a number of a unit, another date, or the fields of one.
    ///
    /// >>> pandas.Timestamp("2025-03-05 14:30") + pandas.DateOffset(months=1)
    /// Timestamp('2025-04-05 14:30:00')
    ///
    /// Differs: the methods that come from `datetime`, such as `replace`, give microseconds.
    Subset "Timestamp(ts_input=..., *fields, tz=None, unit=None, **kwargs)" => create;
    /// The run's clock.
    Def "now(cls, tz=None)" => now;
    /// The same as `now`.
    Def "today(cls, tz=None)" => now;
    /// The run's clock in UTC.
    Def "utcnow(cls)" => |vm: &mut Vm, class| now(vm, class, Some(Zone::UTC));
    /// The same as `tz_convert`.
    Def "astimezone(self, tz)" => moving::convert;
    /// The moment as ISO 8601 text.
    Def "isoformat(self, sep='T', timespec='auto')" => iso_format, First;
    /// The earliest that counts in nanoseconds.
    Getter "min()" => |vm: &mut Vm| scalar::scalar(vm, &TimeKind::NAIVE.with_unit(Unit::Nano), i64::MIN + 1);
    /// The latest that counts in nanoseconds.
    Getter "max()" => |vm: &mut Vm| scalar::scalar(vm, &TimeKind::NAIVE.with_unit(Unit::Nano), i64::MAX);
};

/// Puts a datetime in a zone: one that has none keeps its clock's reading, and any other its instant.
pub(super) fn in_zone(kind: TimeKind, nanos: i128, zone: Option<Zone>) -> Result<(TimeKind, i64)> {
    let target = kind.with_zone(zone.or(kind.zone()));
    Ok((target, if kind.has_zone() { target.tick_of(nanos)? } else { target.tick_at(wall_of(nanos)?)? }))
}

fn create(
    vm: &mut Vm,
    first: Omittable<&Value>,
    Rest(fields): Rest,
    zone: Option<Zone>,
    unit: Option<&str>,
    keywords: Dict,
) -> Result<Value> {
    let (kind, nanos) = match first.0 {
        Some(only) if fields.is_empty() && keywords.len() == 0 => {
            if is_blank(only) {
                return scalar::nat(vm);
            }
            let numbers = (unit.map_or(Ok(1), to_timedelta::unit_length)?, 0);
            let (kind, nanos) = Conversion { numbers, ..Conversion::PLAIN }.point(vm, only)?;
            // A number counts in UTC.
            (if matches!(plain(only), Value::Int(..) | Value::Float(..)) { kind.with_zone(zone) } else { kind }, nanos)
        }
        _ => {
            let fields = try_map(vm, first.0.into_iter().chain(fields), |_, field| Ok(field.clone()))?;
            let moment = vm.call_spreading(&Value::of_type(&DATETIME), &fields, keywords)?;
            Conversion::PLAIN.point(vm, &moment)?
        }
    };
    let (kind, tick) = in_zone(kind, nanos, zone)?;
    scalar::scalar(vm, &kind, tick)
}

fn now(vm: &mut Vm, _class: &Value, zone: Option<Zone>) -> Result<Value> {
    let (kind, nanos) = (TimeKind::NAIVE.with_zone(zone), nanos_of(clock::now(vm)?.local));
    scalar::scalar(vm, &kind, kind.tick_of(nanos)?)
}

fn iso_format(vm: &mut Vm, (times, this): (Times, &Value), separator: &Value, precision: &Value) -> Result<Value> {
    let (tick, base) = (times.cells.ints()[0], this.downcast::<Time>().and_then(Time::base));
    let Some(base) = base else { return Value::str("NaT") };
    let has_nanos = !times.kind.wall(tick)?.nanosecond().is_multiple_of(1000);
    match (precision.as_str(), separator.as_str().and_then(|text| text.chars().next())) {
        (Some(precision @ ("auto" | "nanoseconds")), Some(separator)) if has_nanos || precision != "auto" => {
            Value::str(&texts::datetime(times.kind, tick, separator, Some(9), ":")?)
        }
        _ => vm.call_method(base, "isoformat", &[separator.clone(), precision.clone()]),
    }
}
