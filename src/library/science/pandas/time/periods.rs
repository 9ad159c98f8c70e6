//! Periods: making them, and going between them and datetimes.

use chrono::NaiveDate;

use super::frequency::Frequency;
use super::holder::{Holder, Times};
use super::kind::{converted, out_of_bounds, wall_of};
use super::offset::{Anchor, Offset, Rule};
use super::to_datetime::is_blank;
use super::{layouts, ranges, scalar};
use crate::library::science::pandas::prelude::*;

pub(super) static CONSTRUCTOR: &[Native] = natives! {
    /// A year, quarter, month, week, day, hour, minute or second.
    ///
    /// >>> pandas.Period("2025-11") + 2
    /// Period('2026-01', 'M')
    Subset "Period(value=None, freq=None, ordinal=None, year=None, month=None, quarter=None, day=None)" => create;
};

pub(super) static METHODS: &[Native] = natives! {
    /// The quarter, from 1.
    Getter "quarter(self)" => |vm: &mut Vm, times| fiscal(vm, times, |(_, quarter)| quarter), Itself;
    /// The fiscal year of the quarter.
    Getter "qyear(self)" => |vm: &mut Vm, times| fiscal(vm, times, |(year, _)| year), Itself;
    /// When it starts.
    Getter "start_time(self)" => |vm: &mut Vm, times| edge(vm, times, false), Itself;
    /// Its last microsecond.
    Getter "end_time(self)" => |vm: &mut Vm, times| edge(vm, times, true), Itself;
    /// When it starts or ends.
    Subset "to_timestamp(self, freq=None, how='start')" => to_timestamp, Itself;
    /// The period of another length in which it ends or starts.
    Subset "asfreq(self, freq, how='end')" => |vm: &mut Vm, times: Times, frequency, how| { let cells = as_frequency(vm, &times.cells, frequency, is_end(how)?)?; times.holder.wrap(vm, cells) }, Itself;
};

pub(super) static TO_PERIOD: &[Native] = array_natives! {
    /// The period that holds it: `"Y"`, `"Q"`, `"M"`, `"W"`, `"D"` and so on.
    "to_period(self, freq=None)" => to_period;
};

fn is_end(how: &str) -> Result<bool> {
    match how.to_ascii_uppercase().as_str() {
        "E" | "END" | "FINISH" => Ok(true),
        "S" | "START" | "BEGIN" => Ok(false),
        _ => Err(Error::value_error("How must be one of S or E")),
    }
}

/// A value that is not blank as a period. Without a frequency, text has the one that its precision suggests.
pub(super) fn period_of(vm: &mut Vm, value: &Value, frequency: Option<Frequency>) -> Result<(Frequency, i64)> {
    let (own, wall) = match scalar::read(vm, value)? {
        Some((TimeKind::Period(own), ordinal)) => (Some(own), wall_of(own.end(ordinal)?)?),
        _ if value.as_str().is_some() || matches!(plain(value), Value::Int(..)) => {
            let text = vm.text(value)?;
            let (reading, layout) = layouts::read(vm, &text, false)?;
            // A quarter that is written out is one of the fiscal year.
            if let (Some(Frequency::Quarter(_)), Some(fiscal @ Frequency::Quarter(_))) = (layout.precision(), frequency)
            {
                return Ok((fiscal, Frequency::Quarter(12).ordinal(reading.wall)));
            }
            (layout.precision(), reading.wall)
        }
        _ => scalar::timestamp_of(vm, value).and_then(|(kind, tick)| Ok((None, kind.wall(tick)?)))?,
    };
    let frequency = frequency.or(own).ok_or_else(|| Error::value_error("Must supply freq for datetime value"))?;
    Ok((frequency, frequency.ordinal(wall)))
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn create(
    vm: &mut Vm,
    value: &Value,
    frequency: Option<Frequency>,
    ordinal: Option<i64>,
    year: Option<i64>,
    month: Option<i64>,
    quarter: Option<i64>,
    day: Option<i64>,
) -> Result<Value> {
    let (frequency, ordinal) = match (frequency, ordinal, year, quarter) {
        (_, None, None, _) if is_blank(value) => return scalar::nat(vm),
        _ if !value.is_none() => period_of(vm, value, frequency)?,
        (Some(frequency), Some(ordinal), ..) => (frequency, ordinal),
        (Some(frequency @ Frequency::Quarter(_)), _, Some(year @ 1..=9999), Some(quarter @ 1..=4)) => {
            (frequency, (year - 1970) * 4 + quarter - 1)
        }
        (Some(frequency), _, Some(year @ 1..=9999), None) => {
            let [month, day] = [month, day].map(|field| field.unwrap_or(1).clamp(0, 32) as u32);
            (
                frequency,
                frequency.ordinal(NaiveDate::from_ymd_opt(year as i32, month, day).ok_or_else(out_of_bounds)?.into()),
            )
        }
        _ => return Err(Error::value_error("a Period needs a value, or a freq and fields that suit it")),
    };
    scalar::scalar(vm, &TimeKind::Period(frequency), ordinal)
}

/// Any cells as periods. With no frequency, the first of them sets it.
pub(super) fn column(vm: &mut Vm, cells: &Cells, mut frequency: Option<Frequency>) -> Result<Cells> {
    if let Some(frequency) = frequency.filter(|_| cells.kind.time().is_some_and(|kind| !kind.is_timedelta())) {
        return as_frequency(vm, cells, frequency, true);
    }
    let ordinals = generate(vm, cells.len(), |vm, at| match cells.get(vm, at)? {
        value if is_blank(&value) => Ok(MISSING),
        value => period_of(vm, &value, frequency).map(|(found, ordinal)| (frequency = Some(found), ordinal).1),
    })?;
    let frequency = frequency.ok_or_else(|| Error::value_error("freq not specified and cannot be inferred"))?;
    Ok(Cells::new(Kind::Time(TimeKind::Period(frequency)), ordinals, cells.origins().clone()))
}

/// Datetimes or periods as periods of this length.
pub(super) fn as_frequency(vm: &mut Vm, cells: &Cells, frequency: Frequency, from_end: bool) -> Result<Cells> {
    let own = cells.kind.time().copied().unwrap_or(TimeKind::NAIVE);
    vm.charge(2 * cells.len())?;
    converted(vm, cells, TimeKind::Period(frequency), |tick| {
        Ok(frequency.ordinal(match own {
            TimeKind::Period(own) => wall_of(if from_end { own.end(tick)? } else { own.start(tick)? })?,
            _ => own.wall(tick)?,
        }))
    })
}

pub(super) fn to_period(vm: &mut Vm, times: Times, frequency: Option<Frequency>) -> Result<Value> {
    let step = match times.freq() {
        None if frequency.is_none() => ranges::found_freq(vm, &times.cells)?,
        step => step,
    };
    let frequency = match (frequency, step) {
        (Some(given), _) => given,
        (_, Some(step)) => Frequency::of(&step)?,
        _ => return Err(Error::value_error("You must pass a freq argument as current index has none.")),
    };
    let periods = as_frequency(vm, &times.cells, frequency, false)?;
    times.holder.wrap(vm, periods)
}

/// When each period starts, or its last tick.
pub(super) fn as_datetimes(vm: &mut Vm, cells: &Cells, kind: TimeKind, at_end: bool) -> Result<Cells> {
    let frequency = cells.kind.time().and_then(|kind| kind.frequency()).unwrap_or(Frequency::Day);
    vm.charge(2 * cells.len())?;
    converted(vm, cells, kind, |ordinal| {
        kind.tick_at(wall_of(if at_end { frequency.end(ordinal)? } else { frequency.start(ordinal)? })?)
    })
}

pub(super) fn to_timestamp(vm: &mut Vm, times: Times, through: Option<Frequency>, how: &str) -> Result<Value> {
    let at_end = is_end(how)?;
    let datetimes = match through.filter(|_| !at_end) {
        // It gives the last day of the period of that length in which each starts.
        Some(frequency) => {
            let periods = as_frequency(vm, &times.cells, frequency, false)?;
            converted(vm, &periods, TimeKind::NAIVE, |ordinal| TimeKind::NAIVE.tick_at(frequency.last_day(ordinal)?))?
        }
        None => as_datetimes(vm, &times.cells, TimeKind::NAIVE, at_end)?,
    };
    let (Holder::Index(index), false) = (&times.holder, at_end) else { return times.holder.wrap(vm, datetimes) };
    let mut step = ranges::found_freq(vm, &datetimes)?;
    if let (Some(Offset { rule: Rule::Months(anchor @ Anchor { months: 3, .. }), .. }), Some(Frequency::Quarter(end))) =
        (&mut step, times.kind.frequency().filter(|_| through.is_none()))
    {
        anchor.month = end % 12 + 1;
    }
    Index::new(datetimes, index.name())?.with_freq(step.map(Offset::value).transpose()?)?.into_value(vm)
}

fn edge(vm: &mut Vm, times: Times, at_end: bool) -> Result<Value> {
    let datetimes = as_datetimes(vm, &times.cells, TimeKind::NAIVE, at_end)?;
    times.holder.wrap(vm, datetimes)
}

fn fiscal(vm: &mut Vm, times: Times, pick: fn((i64, i64)) -> i64) -> Result<Value> {
    let frequency = times.kind.frequency().unwrap_or(Frequency::Day);
    vm.charge(2 * times.cells.len())?;
    let numbers = times.integers(vm, Kind::INT, |ordinal| frequency.quarter(ordinal).map(pick))?;
    times.holder.wrap(vm, numbers)
}
