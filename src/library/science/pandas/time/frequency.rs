//! The lengths of periods, and the arithmetic of their ordinals.

use std::fmt;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::kind::{DAY, HOUR, MINUTE, SECOND, nanos_of, out_of_bounds, wall_of};
use super::offset::{Anchor, Offset, Rule};
use crate::library::science::pandas::prelude::*;

pub(super) const MONTH_CODES: [&str; 12] =
    ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
pub(super) const DAY_CODES: [&str; 7] = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];

/// From the longest to the shortest. A year or a quarter has the month, from 1, that ends its year, and a week has
/// its last weekday.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Frequency {
    Year(u8),
    Quarter(u8),
    Month,
    Week(u8),
    Day,
    Hour,
    Minute,
    Second,
}

impl fmt::Display for Frequency {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Year(end) => write!(out, "Y-{}", MONTH_CODES[usize::from(end) - 1]),
            Self::Quarter(end) => write!(out, "Q-{}", MONTH_CODES[usize::from(end) - 1]),
            Self::Month => out.write_str("M"),
            _ => out.write_str(&self.offset().code()),
        }
    }
}

/// Months since 1970 began.
pub(super) fn month_number(date: NaiveDate) -> i64 {
    (i64::from(date.year()) - 1970) * 12 + i64::from(date.month0())
}

pub(super) fn month_start(number: i64) -> Result<NaiveDate> {
    let year = i32::try_from(number.div_euclid(12) + 1970).ok().filter(|year| (0..=10_000).contains(year));
    year.and_then(|year| NaiveDate::from_ymd_opt(year, number.rem_euclid(12) as u32 + 1, 1)).ok_or_else(out_of_bounds)
}

/// Days since 1970 began, which was on a Thursday.
pub(super) fn day_number(date: NaiveDate) -> i64 {
    i64::from(date.num_days_from_ce()) - 719_163
}

pub(super) fn day_numbered(number: i64) -> Result<NaiveDate> {
    wall_of(i128::from(number) * DAY).map(|wall| wall.date())
}

impl Frequency {
    pub(super) fn named(name: &str) -> Result<Self> {
        let (code, _) = name.split_once('-').unwrap_or((name, ""));
        if let Some(plain @ ("M" | "Q" | "Y")) = code.strip_suffix(['E', 'S']) {
            return Err(Error::value_error(format!(
                "Invalid frequency: {name:.40}. For Period, please use '{plain}' instead of '{code}'"
            )));
        }
        Self::of(&Offset::named(name)?)
    }

    /// The periods that the offset steps through.
    pub(super) fn of(offset: &Offset) -> Result<Self> {
        let frequency = match offset.rule {
            Rule::Months(Anchor { months, month, is_end, is_business: false }) => {
                let end = if is_end { month } else { (month + 10) % 12 + 1 };
                Some(match months {
                    1 => Self::Month,
                    3 => Self::Quarter(end),
                    _ => Self::Year(end),
                })
            }
            Rule::Week(end) => end.map(Self::Week),
            Rule::Day => Some(Self::Day),
            Rule::Fixed(HOUR) => Some(Self::Hour),
            Rule::Fixed(MINUTE) => Some(Self::Minute),
            Rule::Fixed(SECOND) => Some(Self::Second),
            _ => None,
        };
        frequency.filter(|_| offset.n == 1).ok_or_else(|| {
            refuse(
                format_args!("periods of `{}`", offset.code()),
                "What works is 'Y', 'Q', 'M', 'W', 'D', 'h', 'min' or 's'.",
            )
        })
    }

    pub(super) fn offset(self) -> Offset {
        let ends = |months, month| Rule::Months(Anchor { months, month, is_end: true, is_business: false });
        let rule = match self {
            Self::Year(end) => ends(12, end),
            Self::Quarter(end) => ends(3, end),
            Self::Month => ends(1, 12),
            Self::Week(end) => Rule::Week(Some(end)),
            Self::Day => Rule::Day,
            Self::Hour => Rule::Fixed(HOUR),
            Self::Minute => Rule::Fixed(MINUTE),
            Self::Second => Rule::Fixed(SECOND),
        };
        Offset { n: 1, rule }
    }

    /// How many months a period has, and how many before 1970 the one with ordinal zero starts.
    fn months(self) -> Option<(i64, i64)> {
        match self {
            Self::Year(end) => Some((12, 12 - i64::from(end))),
            Self::Quarter(end) => Some((3, 12 - i64::from(end))),
            Self::Month => Some((1, 0)),
            _ => None,
        }
    }

    /// The same in nanoseconds, for the periods that are not whole months.
    fn nanos(self) -> (i128, i128) {
        match self {
            Self::Week(end) => (7 * DAY, (16 - i128::from(end)) * DAY),
            _ => (self.offset().length().unwrap_or(DAY), 0),
        }
    }

    pub(super) fn ordinal(self, wall: NaiveDateTime) -> i64 {
        match (self.months(), self.nanos()) {
            (Some((length, lead)), _) => (month_number(wall.date()) + lead).div_euclid(length),
            (_, (length, lead)) => (nanos_of(wall) + lead).div_euclid(length) as i64,
        }
    }

    /// When the period starts, in nanoseconds on the clock. It may be just outside the calendar.
    pub(super) fn start(self, ordinal: i64) -> Result<i128> {
        Ok(match (self.months(), self.nanos()) {
            (Some((length, lead)), _) => {
                let first = month_start(ordinal.saturating_mul(length).saturating_sub(lead))?;
                i128::from(day_number(first)) * DAY
            }
            (_, (length, lead)) => i128::from(ordinal) * length - lead,
        })
    }

    /// The last nanosecond of the period.
    pub(super) fn end(self, ordinal: i64) -> Result<i128> {
        Ok(self.start(ordinal.saturating_add(1))? - 1)
    }

    /// The start of the period's last day, or of a period that is shorter than a day.
    pub(super) fn last_day(self, ordinal: i64) -> Result<NaiveDateTime> {
        if self >= Self::Day {
            return wall_of(self.start(ordinal)?);
        }
        Ok(wall_of(self.end(ordinal)?)?.date().and_time(NaiveTime::MIN))
    }

    /// The fiscal year and the quarter.
    pub(super) fn quarter(self, ordinal: i64) -> Result<(i64, i64)> {
        let wall = self.last_day(ordinal)?;
        let quarters = if let Self::Quarter(_) = self { ordinal } else { Self::Quarter(12).ordinal(wall) };
        Ok((quarters.div_euclid(4) + 1970, quarters.rem_euclid(4) + 1))
    }

    pub(super) fn text(self, ordinal: i64) -> Result<String> {
        let wall = self.last_day(ordinal)?;
        Ok(match self {
            Self::Year(_) => wall.year().to_string(),
            Self::Quarter(_) => self.quarter(ordinal).map(|(year, quarter)| format!("{year}Q{quarter}"))?,
            Self::Month => format!("{}-{:02}", wall.year(), wall.month()),
            Self::Week(_) => format!("{}/{}", wall_of(self.start(ordinal)?)?.date(), wall.date()),
            Self::Day => wall.date().to_string(),
            Self::Hour | Self::Minute => format!("{} {:02}:{:02}", wall.date(), wall.hour(), wall.minute()),
            Self::Second => wall.to_string(),
        })
    }
}

impl FromArg<'_> for Frequency {
    fn expected() -> &'static str {
        "a frequency"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        match <&str>::from_arg(vm, value)? {
            Some(name) => vm.charge(32).and_then(|()| Self::named(name).map(Some)),
            None => value.downcast().map(Self::of).transpose(),
        }
    }
}
