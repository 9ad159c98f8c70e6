//! `to_timedelta`: spans of time from text and numbers.

use super::holder::Holder;
use super::kind::{DAY, HOUR, MINUTE, SECOND, Unit};
use super::offset::{Offset, Rule};
use super::scalar;
use super::to_datetime::{coerced, coerces, is_blank};
use crate::library::science::pandas::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Spans of time from text, or from numbers of a unit.
    ///
    /// >>> pandas.to_timedelta("1 days 6h")
    /// Timedelta('1 days 06:00:00')
    "to_timedelta(arg, unit=None, errors='raise')" => to_timedelta;
};

const UNITS: [(i128, &str); 8] = [
    (7 * DAY, "w weeks"),
    (DAY, "d day days"),
    (HOUR, "h hr hour hours"),
    (MINUTE, "m t min minute minutes"),
    (SECOND, "s sec second seconds"),
    (1_000_000, "ms l milli millis millisecond milliseconds"),
    (1000, "us u micro micros microsecond microseconds"),
    (1, "ns n nano nanos nanosecond nanoseconds"),
];

/// An amount in nanoseconds, with the unit that pandas keeps it in.
pub(super) type Amount = (Unit, i128);

pub(super) fn unit_length(name: &str) -> Result<i128> {
    if matches!(name, "M" | "Y" | "y") {
        return Err(Error::value_error(
            "Units 'M', 'Y', and 'y' are no longer supported, as they do not represent unambiguous timedelta values durations.",
        ));
    }
    let found = UNITS.iter().find(|unit| unit.1.split(' ').any(|known| known.eq_ignore_ascii_case(name)));
    found.map(|unit| unit.0).ok_or_else(|| Error::value_error(format!("invalid unit abbreviation: {name:.40}")))
}

/// A float of a unit in nanoseconds. The fraction is rounded to the digits that the unit can tell apart.
fn scaled(float: f64, length: i128) -> Result<i128> {
    if float.is_nan() || float.abs() > 1e22 {
        return Err(Error::overflow("cannot convert input with this unit"));
    }
    let places = 10_f64.powi(length.ilog10() as i32);
    let fraction = if length == 1 { 0.0 } else { (float.fract() * places).round_ties_even() / places };
    Ok(float as i128 * length + (fraction * length as f64) as i128)
}

/// A number of some unit. `None` if the value is no number.
pub(super) fn of_number(value: &Value, length: i128) -> Hook<Amount> {
    let (is_whole, nanos) = match *plain(value) {
        Value::Int(_, int) => (true, i128::from(int) * length),
        Value::Float(_, float) => (float.fract() == 0.0, scaled(float, length)?),
        _ => return Ok(None),
    };
    Ok(Some((if is_whole && length > 1 { Unit::Micro } else { Unit::Nano }, nanos)))
}

/// Such as `1 days 02:03:04.5`, `1h 30min` or `P1DT2H`.
fn of_text(text: &str) -> Result<Amount> {
    let invalid = || Error::value_error(format!("Could not convert '{text:.80}' to a timedelta"));
    let (mut sign, rest) = text.trim().strip_prefix('-').map_or((1, text.trim()), |rest| (-1, rest));
    let (is_iso, mut rest) = rest.strip_prefix('P').map_or((false, rest), |rest| (true, rest));
    let (mut total, mut unit, mut is_first) = (0_i128, Unit::Micro, true);
    loop {
        rest = rest.trim_start_matches([' ', ',', '+', 'T']);
        let (number, after) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ':').unwrap_or(rest.len()));
        let after = after.trim_start();
        let (name, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphabetic() || is_iso && c == 'T').unwrap_or(after.len()));
        let amount = |number: &str, length| scaled(number.parse().map_err(|_| invalid())?, length);
        let nanos = match number.splitn(4, ':').collect::<Vec<_>>()[..] {
            [hours, minutes, seconds] if name.is_empty() => {
                // In `-1 days +02:00:00` only the days are negative.
                sign = if is_first { sign } else { 1 };
                let (whole, fraction) = seconds.split_once('.').unwrap_or((seconds, ""));
                let fraction = format!("{fraction:0<9.9}").parse::<i128>().map_err(|_| invalid())?;
                amount(hours, HOUR)? + amount(minutes, MINUTE)? + amount(whole, SECOND)? + fraction
            }
            [_, _] => return Err(Error::value_error("expected hh:mm:ss format")),
            [_] if name.is_empty() && is_first && after.is_empty() => amount(number, 1)?,
            [_] if is_iso && name == "M" && text[..text.len() - rest.len()].contains('T') => amount(number, MINUTE)?,
            [_] if !number.is_empty() => amount(number, unit_length(name)?)?,
            _ => return Err(invalid()),
        };
        unit = unit.max(Unit::holding(nanos));
        (total, is_first, rest) = (total.saturating_add(sign * nanos), false, after);
        if rest.is_empty() {
            return Ok((unit, total));
        }
    }
}

/// A value that is not blank as a span. A number counts `length`s, which is nanoseconds by default.
pub(super) fn amount(vm: &mut Vm, value: &Value, length: Option<i128>) -> Result<Amount> {
    match (value.as_str(), scalar::read(vm, value)?, value.downcast::<Offset>()) {
        (Some(_), ..) if length.is_some() => {
            Err(Error::value_error("unit must not be specified if the input contains a str"))
        }
        (Some(text), ..) => vm.charge(8 + 2 * text.len()).and_then(|()| of_text(text)),
        (_, Some((kind @ TimeKind::Timedelta { unit }, tick)), _) => Ok((unit, kind.nanos(tick))),
        (.., Some(offset @ Offset { rule: Rule::Fixed(_), .. })) => Ok((offset.unit(), offset.fixed_length()?)),
        _ => of_number(value, length.unwrap_or(1))?.ok_or_else(|| {
            Error::value_error(format!(
                "Value must be Timedelta, string, integer, float, timedelta or convertible, not {}",
                value.type_name()
            ))
        }),
    }
}

pub(super) fn column(vm: &mut Vm, cells: &Cells, length: Option<i128>, coerces: bool) -> Result<Cells> {
    if cells.kind.time().is_some_and(TimeKind::is_timedelta) {
        return Ok(cells.clone());
    }
    let amounts = generate(vm, cells.len(), |vm, at| {
        let value = vm.charge(2).and_then(|()| cells.get(vm, at))?;
        if is_blank(&value) { Ok(None) } else { coerced(amount(vm, &value, length), coerces) }
    })?;
    let kind =
        TimeKind::Timedelta { unit: amounts.iter().flatten().map(|amount| amount.0).max().unwrap_or(Unit::Second) };
    let ticks = try_map(vm, amounts.iter(), |_, amount| amount.map_or(Ok(MISSING), |amount| kind.tick_of(amount.1)))?;
    Ok(Cells::new(Kind::Time(kind), ticks, cells.origins().clone()))
}

fn to_timedelta(vm: &mut Vm, values: &Value, unit: Option<&str>, errors: &str) -> Result<Value> {
    let (holder, cells) = Holder::of(vm, values)?;
    let spans = column(vm, &cells, unit.map(unit_length).transpose()?, coerces(errors)?)?;
    holder.wrap_keeping_freq(vm, spans)
}
