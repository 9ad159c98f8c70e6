//! The `time` module, and the run's clock.

use std::time::UNIX_EPOCH;

use chrono::{DateTime, Datelike, NaiveDateTime};

use super::date::{Date, checked_year};
use super::moment::Moment;
use super::time_of_day::Time;
use super::zones::{self, Zone};
use super::{DAY, SECOND, delta, strftime, strptime};
use crate::library::named_tuple::NamedTuple;
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

pub(in super::super) static MODULE: Module = Module {
    name: "time",
    natives: &[natives! {
        /// Seconds since 1970 began.
        ///
        /// Differs: every clock stands still during a run, so a script cannot time itself. Local time is UTC.
        C "time()" => seconds;
        /// The same in nanoseconds.
        C "time_ns()" => nanoseconds;
        /// The same as `time`.
        C "monotonic()" => seconds;
        /// The same as `time_ns`.
        C "monotonic_ns()" => nanoseconds;
        /// The same as `time`.
        C "perf_counter()" => seconds;
        /// The same as `time_ns`.
        C "perf_counter_ns()" => nanoseconds;
        /// The fields in UTC of a timestamp, or of the present.
        C "gmtime(seconds=None, /)" => broken_down;
        /// The same as `gmtime`.
        C "localtime(seconds=None, /)" => broken_down;
        /// The timestamp of a time tuple.
        C "mktime(tuple, /)" => |vm: &mut Vm, fields| Ok(timestamp(vm, fields, true)? as f64);
        /// The text that `format` lays out for a time tuple, or for the present.
        C "strftime(format, tuple=..., /)" => formatted;
        /// Reads text that is laid out by `format` into a time tuple.
        C "strptime(string, format='%a %b %d %H:%M:%S %Y', /)" => parsed;
        /// Text such as `Tue Mar  5 14:30:00 2024` for a time tuple.
        C "asctime(tuple=..., /)" => |vm: &mut Vm, fields| formatted(vm, "%c", fields);
        /// The same for a timestamp.
        C "ctime(seconds=None, /)" => |vm: &mut Vm, seconds| { let moment = given_or_now(vm, seconds)?; strftime::of_moment(vm, &moment, "%c") };
        /// How many seconds local time is behind UTC.
        Getter "timezone()" => |_: &mut Vm| Ok(0_i64);
        /// The same during daylight saving.
        Getter "altzone()" => |_: &mut Vm| Ok(0_i64);
        /// Whether local time has daylight saving.
        Getter "daylight()" => |_: &mut Vm| Ok(0_i64);
        /// The names of local time without and with daylight saving.
        Getter "tzname()" => |_: &mut Vm| Ok(("UTC", "UTC"));
    }],
    types: &[&[&STRUCT_TIME]],
    lacks: "sleep process_time process_time_ns thread_time thread_time_ns get_clock_info tzset clock_getres clock_gettime \
        clock_gettime_ns clock_settime clock_settime_ns pthread_getcpuclockid CLOCK_BOOTTIME CLOCK_MONOTONIC \
        CLOCK_MONOTONIC_RAW CLOCK_PROCESS_CPUTIME_ID CLOCK_REALTIME CLOCK_TAI CLOCK_THREAD_CPUTIME_ID",
};

static STRUCT_TIME: NativeType = NativeType::new("time", "struct_time", &STRUCT_TIME_TABLE).extending(&types::TUPLE);
static STRUCT_TIME_TABLE: Table =
    Table { lacks: "tm_zone tm_gmtoff n_fields n_sequence_fields n_unnamed_fields", ..Table::EMPTY };

fn microseconds(vm: &Vm) -> i128 {
    vm.now
        .duration_since(UNIX_EPOCH)
        .map_or_else(|early| -(early.duration().as_micros() as i128), |late| late.as_micros() as i128)
}

fn seconds(vm: &mut Vm) -> Result<f64> {
    Ok(delta::ratio(microseconds(vm), SECOND.into()))
}

fn nanoseconds(vm: &mut Vm) -> Result<Value> {
    Value::wide(microseconds(vm) * 1000)
}

/// The present in UTC, with no zone.
pub(crate) fn now(vm: &mut Vm) -> Result<Moment> {
    Moment::naive(NaiveDateTime::default()).plus(microseconds(vm))
}

pub(super) fn since_epoch(seconds: i64, microseconds: i64) -> Result<Moment> {
    let seconds = seconds.saturating_add(microseconds.div_euclid(SECOND));
    // The calendar repeats every 400 years, which gives the year of a timestamp far beyond what a date can hold.
    const CYCLE: i64 = 146_097 * (DAY / SECOND);
    let utc = DateTime::from_timestamp(seconds.rem_euclid(CYCLE), microseconds.rem_euclid(SECOND) as u32 * 1000)
        .unwrap_or_default();
    let year = checked_year(i64::from(utc.year()) + seconds.div_euclid(CYCLE) * 400)?;
    Ok(Moment::naive(utc.naive_utc().with_year(year).unwrap_or_default()))
}

/// The moment of a timestamp that is rounded down to a second.
pub(super) fn whole_seconds(vm: &mut Vm, timestamp: &Value) -> Result<Moment> {
    let whole = match timestamp.as_float() {
        Some(float) if float.is_nan() => return Err(Error::value_error("Invalid value NaN (not a number)")),
        Some(float) => floats::to_int(float.floor())?,
        None => timestamp.clone(),
    };
    vm.charge(3)?;
    since_epoch(vm.to_index(&whole)?, 0)
}

fn given_or_now(vm: &mut Vm, timestamp: Option<&Value>) -> Result<Moment> {
    match timestamp {
        Some(timestamp) => whole_seconds(vm, timestamp),
        None => now(vm),
    }
}

fn broken_down(vm: &mut Vm, timestamp: Option<&Value>) -> Result<Value> {
    let moment = given_or_now(vm, timestamp)?;
    struct_time(vm, moment.local, 0)
}

pub(super) fn struct_time(vm: &mut Vm, local: NaiveDateTime, is_saving: i64) -> Result<Value> {
    const NAMES: [&str; 9] =
        ["tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"];
    vm.charge(24)?;
    let moment = Moment::naive(local);
    let ([year, month, day], [hour, minute, second, _]) = (moment.date().fields(), moment.time().fields());
    NamedTuple::qualified(
        &STRUCT_TIME,
        &NAMES,
        [year, month, day, hour, minute, second, moment.date().weekday(), local.ordinal().into(), is_saving],
    )
}

pub(super) fn time_tuple(vm: &mut Vm, moment: &Moment) -> Result<Value> {
    let saving = moment.zone.saving(vm, Some(moment))?;
    struct_time(vm, moment.local, saving.map_or(-1, |saving| (saving != 0).into()))
}

fn parsed(vm: &mut Vm, text: &str, format: &str) -> Result<Value> {
    let moment = strptime::moment(vm, text, format)?;
    struct_time(vm, moment.local, if format.contains("%Z") { 0 } else { -1 })
}

fn integers<const N: usize>(vm: &mut Vm, fields: &[Value]) -> Result<[i64; N]> {
    vm.charge(N)?;
    let integers = fields.iter().take(N).map(|field| vm.to_index(field)).collect::<Result<Vec<_>>>()?;
    integers.try_into().map_err(|_| Error::type_error("illegal time tuple argument"))
}

/// Seconds since 1970 began. Fields beyond their range carry over, the month only if `months_carry`.
pub(super) fn timestamp(vm: &mut Vm, fields: &[Value], months_carry: bool) -> Result<i128> {
    let [mut year, mut month, day, hour, minute, second] = integers(vm, fields)?;
    if months_carry {
        (year, month) =
            (year.saturating_add(month.saturating_sub(1).div_euclid(12)), month.saturating_sub(1).rem_euclid(12) + 1);
    }
    let start = i128::from(Date::new(year, month, 1)?.midnight().local.and_utc().timestamp());
    Ok(start + (((i128::from(day) - 1) * 24 + i128::from(hour)) * 60 + i128::from(minute)) * 60 + i128::from(second))
}

fn formatted(vm: &mut Vm, format: &str, Omittable(fields): Omittable<&[Value]>) -> Result<TextBuffer> {
    let zone = Zone(zones::utc(vm)?);
    let moment = match fields {
        None => Moment { zone, ..now(vm)? },
        Some(fields) => {
            let [year, month, day, hour, minute, second, weekday, year_day, _] = integers(vm, fields)?;
            let moment = Time::new([hour, minute, second, 0], zone, 0)?.on(Date::new(year, month, day)?);
            // C takes the weekday and the day of the year from the tuple, right or wrong.
            let uses =
                |directives: &str| format.split('%').skip(1).any(|rest| rest.starts_with(|c| directives.contains(c)));
            if (weekday, year_day) != (moment.date().weekday(), moment.local.ordinal().into()) && uses("aAcgGjuUVwW")
                || uses("Zf")
            {
                return Err(Error::unsupported(
                    "`time.strftime` of a zone's name, or of a weekday that is not the date's",
                ));
            }
            moment
        }
    };
    strftime::of_moment(vm, &moment, format)
}
