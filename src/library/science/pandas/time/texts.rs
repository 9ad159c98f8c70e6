//! Times as text.

use chrono::{NaiveTime, Timelike};

use super::kind::{DAY, SECOND, Unit, map_ticks, nanos_of};
use super::scalar;
use super::zone::offset_text;
use crate::library::science::pandas::prelude::*;

/// A fraction of a second to so many digits. By default, that is none, six or nine.
fn fraction(nanos: u32, digits: Option<usize>) -> String {
    match digits.unwrap_or(if !nanos.is_multiple_of(1000) { 9 } else { 6 * usize::from(nanos != 0) }) {
        0 => String::new(),
        digits => format!(".{nanos:09}")[..=digits].into(),
    }
}

pub(super) fn datetime(
    kind: TimeKind,
    tick: i64,
    separator: char,
    digits: Option<usize>,
    in_offset: &str,
) -> Result<String> {
    let wall = kind.wall(tick)?;
    let offset = kind.zone().map(|_| offset_text(((nanos_of(wall) - kind.nanos(tick)) / SECOND) as i32, in_offset));
    let (date, hour, minute, second) = (wall.date(), wall.hour(), wall.minute(), wall.second());
    Ok(format!(
        "{date}{separator}{hour:02}:{minute:02}:{second:02}{}{}",
        fraction(wall.nanosecond(), digits),
        offset.unwrap_or_default()
    ))
}

/// Days, hours, minutes, seconds and nanoseconds. Only the days can be negative.
pub(super) fn components(nanos: i128) -> [i64; 5] {
    let (days, rest) = (nanos.div_euclid(DAY) as i64, nanos.rem_euclid(DAY) as i64);
    let seconds = rest / SECOND as i64;
    [days, seconds / 3600, seconds / 60 % 60, seconds % 60, rest % SECOND as i64]
}

fn span(nanos: i128, digits: Option<usize>) -> String {
    let [days, hours, minutes, seconds, rest] = components(nanos);
    let sign = if days < 0 { "+" } else { "" };
    format!("{days} days {sign}{hours:02}:{minutes:02}:{seconds:02}{}", fraction(rest as u32, digits))
}

/// A span in ISO 8601.
pub(super) fn duration(nanos: i128) -> String {
    let [days, hours, minutes, seconds, rest] = components(nanos);
    format!("P{days}DT{hours}H{minutes}M{seconds}{}S", fraction(rest as u32, None).trim_end_matches('0'))
}

/// Python's `str` of a scalar.
pub(super) fn one(kind: TimeKind, tick: i64) -> Result<String> {
    match kind {
        _ if tick == MISSING => Ok("NaT".into()),
        TimeKind::Datetime { .. } => datetime(kind, tick, ' ', None, ":"),
        TimeKind::Timedelta { .. } => Ok(span(kind.nanos(tick), None)),
        TimeKind::Period(frequency) => frequency.text(tick),
    }
}

/// The printed text of each cell, `NaT` included, without padding. All have the precision that any of them needs.
pub(crate) fn texts(vm: &mut Vm, cells: &Cells) -> Result<Items> {
    let Some(&kind) = cells.kind.time() else { return Ok(Items::new()) };
    vm.charge(20 * cells.len())?;
    let amounts = || cells.ints().iter().filter(|&&tick| tick != MISSING).map(|&tick| kind.nanos(tick));
    let are_days = !kind.has_zone() && amounts().all(|nanos| nanos % DAY == 0);
    let finest = amounts().map(Unit::holding).max().unwrap_or(Unit::Second);
    map_ticks(vm, cells, Value::str("NaT")?, |_, tick| {
        Value::str(&match kind {
            TimeKind::Period(frequency) => frequency.text(tick)?,
            TimeKind::Datetime { .. } if are_days => kind.wall(tick)?.date().to_string(),
            TimeKind::Datetime { .. } => datetime(kind, tick, ' ', Some(3 * finest as usize), ":")?,
            TimeKind::Timedelta { .. } if are_days => format!("{} days", kind.nanos(tick) / DAY),
            TimeKind::Timedelta { .. } => span(kind.nanos(tick), Some([0, 6, 6, 9][finest as usize])),
        })
    })
}

pub(super) fn is_midnight(wall: chrono::NaiveDateTime) -> bool {
    wall.time() == NaiveTime::MIN
}

/// A date, a datetime or a span as `to_json` writes it: as ISO 8601 text, or as a count of `unit`.
pub(crate) fn in_json(vm: &mut Vm, value: &Value, is_iso: bool, unit: Unit) -> Hook<Value> {
    let value = scalar::date_as_timestamp(vm, value)?;
    let Some((kind, tick)) = scalar::read(vm, &value)?.filter(|(kind, _)| kind.frequency().is_none()) else {
        return Ok(None);
    };
    vm.charge(16)?;
    let (nanos, utc) = (kind.nanos(tick), kind.with_zone(None));
    Ok(Some(match kind {
        _ if tick == MISSING => Value::NONE,
        _ if !is_iso => Value::wide(nanos / unit.nanos())?,
        TimeKind::Timedelta { .. } => Value::str(&duration(nanos))?,
        _ => Value::concatenated(
            &datetime(utc, tick, 'T', Some(3 * unit as usize), "")?,
            if kind.has_zone() { "Z" } else { "" },
        )?,
    }))
}
