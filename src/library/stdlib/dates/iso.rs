//! Reading ISO 8601, as `fromisoformat` does.

use super::date::Date;
use super::moment::Moment;
use super::time_of_day::Time;
use super::zones::{self, Zone};
use super::{Cursor, HOUR, MINUTE, SECOND, quoted};
use crate::runtime::prelude::*;

/// A `reader` gives `None` for text of the wrong shape, and an error for fields that are out of range.
#[inline(always)]
pub(super) fn read<T>(vm: &mut Vm, text: &Value, reader: impl FnOnce(&mut Vm, Cursor) -> Hook<T>) -> Result<T> {
    let text = text.as_str().ok_or_else(|| Error::type_error("fromisoformat: argument must be str"))?;
    vm.charge(3 + text.len() / 8)?;
    match reader(vm, Cursor(text))? {
        Some(read) => Ok(read),
        None => Err(Error::value_error(format!("Invalid isoformat string: {}", quoted(vm, text)?))),
    }
}

/// Takes a calendar date or a week date.
#[inline(always)]
pub(super) fn take_date(text: &mut Cursor) -> Option<Result<Date>> {
    let (year, has_dashes) = (text.number(4)?, text.skip('-'));
    if text.skip('W') {
        return take_week(text, year, has_dashes).map(Ok);
    }
    let month = text.number(2)?;
    if has_dashes && !text.skip('-') {
        return None;
    }
    Some(Date::new(year, month, text.number(2)?))
}

#[cold]
fn take_week(text: &mut Cursor, year: i64, has_dashes: bool) -> Option<Date> {
    let week = text.number(2)?;
    // A digit that could be the weekday may instead be the separator before a time, or start its hour.
    let has_day = match has_dashes {
        true => text.0.starts_with('-') && Cursor(&text.0[1..]).digits_ahead() < 2 && text.skip('-'),
        false => text.digits_ahead() == 1 || text.digits_ahead() > 1 && text.digits_ahead().is_multiple_of(2),
    };
    Date::from_iso_week(year, week, if has_day { text.number(1)? } else { 1 }).ok()
}

/// Takes the hour, and as many of the minute, second and microsecond as there are.
#[inline(always)]
pub(super) fn take_clock(text: &mut Cursor) -> Option<[i64; 4]> {
    let mut fields = [text.number(2)?, 0, 0, 0];
    let has_colons = text.0.starts_with(':');
    for field in &mut fields[1..3] {
        if if has_colons { !text.skip(':') } else { text.digits_ahead() < 2 } {
            break;
        }
        *field = text.number(2)?;
    }
    if text.skip('.') || text.skip(',') || has_colons && text.skip(':') || !has_colons && text.digits_ahead() > 1 {
        fields[3] = text.fraction()?;
    }
    Some(fields)
}

fn clock_and_offset(mut text: Cursor) -> Option<([i64; 4], Option<i64>)> {
    let (whole, clock) = (text.0, take_clock(&mut text)?);
    if text.is_done() {
        return Some((clock, None));
    }
    if !matches!(text.0.as_bytes(), [b'Z' | b'+' | b'-', ..]) {
        // CPython lets one stray character, such as a space, before the offset, unless after a short fraction.
        let fraction_digits = whole.split_once(['.', ',']).map(|(_, fraction)| Cursor(fraction).digits_ahead());
        text.0 = text.0.get(1..).filter(|_| !matches!(fraction_digits, Some(1..6)))?;
    }
    if text.0 == "Z" {
        return Some((clock, Some(0)));
    }
    let (sign, [hours, minutes, seconds, microseconds]) = (text.sign()?, take_clock(&mut text)?);
    text.is_done().then_some((clock, Some(sign * (hours * HOUR + minutes * MINUTE + seconds * SECOND + microseconds))))
}

pub(super) fn date(_: &mut Vm, mut text: Cursor) -> Hook<Date> {
    // CPython checks the length and not the end, so it reads `2024030514` as a date.
    let whole = text.0;
    take_date(&mut text).filter(|_| text.is_done() || whole.len() == 10 && !whole.contains('-')).transpose()
}

pub(super) fn time(vm: &mut Vm, mut text: Cursor) -> Hook<Time> {
    text.skip('T');
    clock_and_offset(text).map(|parts| zoned(vm, parts)).transpose()
}

#[inline(always)]
fn zoned(vm: &mut Vm, (clock, offset): ([i64; 4], Option<i64>)) -> Result<Time> {
    let zone = offset.map_or(Ok(Value::NONE), |offset| zones::timezone(vm, offset.into(), None))?;
    Time::new(clock, Zone(zone), 0)
}

pub(super) fn moment(vm: &mut Vm, mut text: Cursor) -> Hook<Moment> {
    let Some(date) = take_date(&mut text) else { return Ok(None) };
    let mut rest = text.0.chars();
    if rest.next().is_none() {
        return Ok(Some(date?.midnight()));
    }
    let Some(parts) = clock_and_offset(Cursor(rest.as_str())) else { return Ok(None) };
    let date = date?;
    Ok(Some(zoned(vm, parts)?.on(date)))
}
