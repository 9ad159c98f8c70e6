//! Ticks on the calendar.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use crate::library::charts::datetime_at;
use crate::library::charts::model::{DateUnit, Numbers, Words, day_number, moment, numbers};
use crate::runtime::prelude::*;

const MAX_CANDIDATES: f64 = 20_000.0;

impl DateUnit {
    /// About how long it is. Weekdays are picked from all days.
    fn days(self) -> f64 {
        match self {
            Self::Second => 1.0 / 86_400.0,
            Self::Minute => 1.0 / 1440.0,
            Self::Hour => 1.0 / 24.0,
            Self::Day | Self::Weekday => 1.0,
            Self::Month => 30.436_875,
            Self::Year => 365.2425,
        }
    }

    /// The start of the unit with this number, counted from 1970.
    fn start(self, number: i64) -> Option<NaiveDateTime> {
        let months = match self {
            Self::Year => number.checked_mul(12)?,
            Self::Month => number,
            _ => return moment(number as f64 * self.days()),
        };
        let year = i32::try_from(1970 + months.div_euclid(12)).ok()?;
        NaiveDate::from_ymd_opt(year, 1 + months.rem_euclid(12) as u32, 1).map(NaiveDateTime::from)
    }

    /// The bit that stands for a moment among those chosen.
    fn field(self, at: NaiveDateTime) -> u32 {
        match self {
            Self::Second => at.second(),
            Self::Minute => at.minute(),
            Self::Hour => at.hour(),
            Self::Day => at.day(),
            Self::Weekday => at.weekday().num_days_from_monday(),
            Self::Month => at.month(),
            Self::Year => 0,
        }
    }
}

/// Every so many units, among those whose bit is set.
pub(super) fn dates_at(vm: &mut Vm, [low, high]: [f64; 2], unit: DateUnit, every: i64, chosen: u64) -> Result<Numbers> {
    if (high - low) / unit.days() > MAX_CANDIDATES {
        vm.artifacts.remark("A date locator would make too many ticks, so they were chosen automatically.".into());
        return round_dates(vm, [low, high], 7, false);
    }
    let [first, last] =
        [low / unit.days() - 2.0, high / unit.days() + 2.0].map(|number| number.clamp(-1e15, 1e15) as i64);
    vm.charge(4 * first.abs_diff(last) as usize)?;
    let is_due = |number: &i64| match unit {
        // 1970 began on a Thursday.
        DateUnit::Weekday => (number + 3).div_euclid(7) % every == 0,
        DateUnit::Year => (number + 1970) % every == 0,
        _ => number % every == 0,
    };
    let starts = (first..=last).filter(is_due).filter_map(|number| unit.start(number));
    let days = starts.filter(|&at| chosen >> unit.field(at) & 1 == 1).map(day_number);
    numbers(days.filter(|day| (low - 1e-9..=high + 1e-9).contains(day)))
}

pub(super) fn round_dates(vm: &mut Vm, range: [f64; 2], room: usize, are_whole_days: bool) -> Result<Numbers> {
    use DateUnit::{Day, Hour, Minute, Month, Second, Weekday, Year};
    let least = (range[1] - range[0]) / (room + 1).max(3) as f64;
    let choices: [(DateUnit, &[i64]); 6] = [
        (Second, &[1, 5, 15, 30]),
        (Minute, &[1, 5, 15, 30]),
        (Hour, &[1, 3, 6, 12]),
        (Day, &[1, 2, 4, 7, 15]),
        (Month, &[1, 2, 3, 6]),
        (Year, &[1, 2, 5, 10, 20, 50, 100, 500, 1000, 5000]),
    ];
    let mut choices = choices.iter().flat_map(|&(unit, counts)| counts.iter().map(move |&count| (unit, count)));
    match choices.find(|&(unit, count)| unit.days() * count as f64 >= least && (unit >= Day || !are_whole_days)) {
        Some((Day, 7)) => dates_at(vm, range, Weekday, 1, 1),
        Some((Day, 15)) => dates_at(vm, range, Day, 1, 1 << 1 | 1 << 15),
        Some((unit, count)) if (range[1] - range[0]) / unit.days() <= MAX_CANDIDATES => {
            dates_at(vm, range, unit, count, u64::MAX)
        }
        _ => numbers([]),
    }
}

/// As short as the ticks allow. Level labels give the year or the day on a second line, where it changes.
pub(super) fn labels(ticks: &[f64], is_slanted: bool) -> Result<MeteredVec<Words>> {
    let all = |test: fn(NaiveDateTime) -> bool| ticks.iter().filter_map(|&tick| moment(tick)).all(test);
    let are_days = all(|at| at.time() == NaiveTime::MIN);
    let are_months = are_days && all(|at| at.day() == 1);
    let (are_years, are_minutes) = (are_months && all(|at| at.month() == 1), all(|at| at.second() == 0));
    let (mut labels, mut previous) = (MeteredVec::new(), String::new());
    for &tick in ticks {
        let Some(at) = moment(tick) else {
            labels.push(Words::default())?;
            continue;
        };
        let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * at.month0() as usize..][..3];
        let (own, context) = match () {
            () if are_years => (at.year().to_string(), String::new()),
            () if are_months => (month.into(), at.year().to_string()),
            () if are_days => (format!("{month} {}", at.day()), at.year().to_string()),
            () => (format!("{:.1$}", at.time().to_string(), if are_minutes { 5 } else { 8 }), at.date().to_string()),
        };
        let text = match () {
            () if is_slanted && !are_days => format!("{context} {own}"),
            () if is_slanted && !are_months => at.date().to_string(),
            () if is_slanted => format!("{own} {context}"),
            () if context == previous => own,
            () => format!("{own}\n{context}"),
        };
        labels.push(Words::new(text.trim_end())?)?;
        previous = context;
    }
    Ok(labels)
}

pub(super) fn formatted(vm: &mut Vm, days: f64, format: &str) -> Result<Words> {
    let at = datetime_at(vm, days, Value::NONE)?;
    let text = vm.call_method(&at, "strftime", &[Value::str(format)?])?;
    Words::new(text.as_str().unwrap_or_default())
}
