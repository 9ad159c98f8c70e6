//! Steps through the calendar, such as "the next month's end", and their codes.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::frequency::{DAY_CODES, MONTH_CODES, day_number, day_numbered, month_number, month_start};
use super::kind::{DAY, HOUR, MINUTE, SECOND, Unit, nanos_of, out_of_bounds, wall_of};
use crate::library::science::pandas::prelude::*;

/// The fixed steps from the longest, with their codes and the names of their types.
pub(super) const FIXED: [(i128, &str, &str); 6] = [
    (HOUR, "h", "Hour"),
    (MINUTE, "min", "Minute"),
    (SECOND, "s", "Second"),
    (1_000_000, "ms", "Milli"),
    (1000, "us", "Micro"),
    (1, "ns", "Nano"),
];

/// The keywords of `DateOffset`: those that add, from `years` to `nanoseconds`, and then those that replace.
pub(super) const KEYWORDS: [&str; 18] = [
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
    "year",
    "month",
    "day",
    "hour",
    "minute",
    "second",
    "microsecond",
    "weekday",
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Offset {
    pub(super) n: i64,
    pub(super) rule: Rule,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    /// A length among [`FIXED`]. It alone counts elapsed time, where the others move the clock.
    Fixed(i128),
    Day,
    BusinessDay,
    Week(Option<u8>),
    Months(Anchor),
    /// The amount of each of the [`KEYWORDS`].
    Relative([Option<i32>; 18]),
}

/// The first or last day of every first, third or twelfth month, counting from `month`, which is from 1.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Anchor {
    pub(super) months: u8,
    pub(super) month: u8,
    pub(super) is_end: bool,
    pub(super) is_business: bool,
}

impl Anchor {
    fn date(self, number: i64) -> Result<NaiveDate> {
        let month = number
            .saturating_mul(self.months.into())
            .saturating_add(i64::from(self.month) - 1 + i64::from(self.is_end));
        let day = day_number(month_start(month)?) - i64::from(self.is_end);
        day_numbered(match (day + 3).rem_euclid(7) {
            weekday @ 5.. if self.is_business => day - weekday + if self.is_end { 4 } else { 7 },
            _ => day,
        })
    }
}

impl Rule {
    /// The number of the last anchor on or before a date, for a rule that steps from anchor to anchor.
    pub(super) fn anchor_before(self, date: NaiveDate) -> Hook<i64> {
        let since_monday = day_number(date) + 3;
        Ok(Some(match self {
            Self::BusinessDay => since_monday.div_euclid(7) * 5 + since_monday.rem_euclid(7).min(4),
            Self::Week(Some(weekday)) => (since_monday - i64::from(weekday)).div_euclid(7),
            Self::Months(anchor) => {
                let number = (month_number(date) + 1 - i64::from(anchor.month)).div_euclid(anchor.months.into());
                number - i64::from(anchor.date(number)? > date)
            }
            _ => return Ok(None),
        }))
    }

    fn anchor(self, number: i64) -> Result<NaiveDate> {
        let number = number.clamp(-1 << 32, 1 << 32);
        match self {
            Self::Months(anchor) => anchor.date(number),
            Self::Week(weekday) => day_numbered(7 * number + i64::from(weekday.unwrap_or(0)) - 3),
            _ => day_numbered(number.div_euclid(5) * 7 + number.rem_euclid(5) - 3),
        }
    }

    /// The rule of a code such as `QE-JAN`. The spellings that pandas has removed still work.
    fn named(name: &str) -> Option<Self> {
        let (code, suffix) = name.split_once('-').map_or((name, None), |(code, suffix)| (code, Some(suffix)));
        let suffix_among = |codes: &[&str], default| {
            suffix.map_or(Some(default), |suffix| {
                codes.iter().position(|code| code.eq_ignore_ascii_case(suffix)).map(|at| at as u8)
            })
        };
        let plain = match code {
            "W" | "w" => return suffix_among(&DAY_CODES, 6).map(|weekday| Self::Week(Some(weekday))),
            "D" | "d" => Some(Self::Day),
            "B" | "b" => Some(Self::BusinessDay),
            "H" => Some(Self::Fixed(HOUR)),
            "T" | "Min" | "MIN" => Some(Self::Fixed(MINUTE)),
            "S" => Some(Self::Fixed(SECOND)),
            "L" => Some(Self::Fixed(1_000_000)),
            _ => FIXED.iter().find(|fixed| fixed.1 == code).map(|fixed| Self::Fixed(fixed.0)),
        };
        if plain.is_some() {
            return plain.filter(|_| suffix.is_none());
        }
        let (is_business, code) = code.strip_prefix('B').map_or((false, code), |code| (true, code));
        let (span, is_end) =
            code.strip_suffix('S').map_or((code.strip_suffix('E').unwrap_or(code), true), |span| (span, false));
        let months = match span {
            "M" | "m" if suffix.is_none() => 1,
            "Q" | "q" => 3,
            "Y" | "y" | "A" => 12,
            _ => return None,
        };
        let month = suffix_among(&MONTH_CODES, if is_end { 11 } else { 0 })? + 1;
        Some(Self::Months(Anchor { months, month, is_end, is_business }))
    }
}

impl Offset {
    pub(super) const DAY: Self = Self { n: 1, rule: Rule::Day };

    /// This length, in the longest step that divides it and is no longer than `longest`.
    pub(super) fn fixed(nanos: i128, longest: i128) -> Result<Self> {
        let step = FIXED.iter().map(|fixed| fixed.0).find(|&step| step <= longest && nanos % step == 0).unwrap_or(1);
        Ok(Self { n: (nanos / step).try_into().map_err(|_| out_of_bounds())?, rule: Rule::Fixed(step) })
    }

    /// The offset of a code such as `2W-MON` or `1h30min`.
    pub(super) fn named(name: &str) -> Result<Self> {
        let invalid = || Error::value_error(format!("Invalid frequency: {name:.40}"));
        let (sign, mut rest) = name.trim().strip_prefix('-').map_or((1, name.trim()), |rest| (-1, rest));
        let (mut total, mut shortest, mut is_first) = (0_i128, HOUR, true);
        loop {
            let (count, after) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
            let (code, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
            let count =
                if count.is_empty() { Some(1.0) } else { count.parse::<f64>().ok().filter(|&count| count < 1e15) };
            let Some((count, rule)) = count.zip(Rule::named(code.trim())) else {
                let is_real =
                    ["SM", "SME", "SMS", "C", "CBME", "CBMS", "bh", "cbh"].contains(&code) || code.starts_with("WOM");
                return Err(if is_real {
                    Error::unsupported(format_args!("the frequency `{name:.40}`"))
                } else {
                    invalid()
                });
            };
            if is_first && after.is_empty() && count.fract() == 0.0 {
                return Ok(Self { n: sign * count as i64, rule });
            }
            let length = Self { n: 1, rule }.length().ok_or_else(invalid)?;
            total = total.saturating_add((count * length as f64).round() as i128);
            (shortest, is_first, rest) = (shortest.min(length), false, after);
            if rest.is_empty() {
                return Self::fixed(i128::from(sign) * total, shortest);
            }
        }
    }

    /// The code of one step.
    pub(super) fn rule_code(&self) -> String {
        match self.rule {
            Rule::Fixed(step) => FIXED.iter().find(|fixed| fixed.0 == step).map_or("", |fixed| fixed.1).into(),
            Rule::Day => "D".into(),
            Rule::BusinessDay => "B".into(),
            Rule::Week(None) => "W".into(),
            Rule::Week(Some(weekday)) => format!("W-{}", DAY_CODES[usize::from(weekday)]),
            Rule::Months(Anchor { months, month, is_end, is_business }) => {
                let (business, side) = (if is_business { "B" } else { "" }, if is_end { 'E' } else { 'S' });
                match (months, MONTH_CODES[usize::from(month) - 1]) {
                    (1, _) => format!("{business}M{side}"),
                    (3, month) => format!("{business}Q{side}-{month}"),
                    (_, month) => format!("{business}Y{side}-{month}"),
                }
            }
            Rule::Relative(_) => self.source(),
        }
    }

    /// pandas' `freqstr`.
    pub(super) fn code(&self) -> String {
        if self.n == 1 || matches!(self.rule, Rule::Relative(_)) {
            self.rule_code()
        } else {
            format!("{}{}", self.n, self.rule_code())
        }
    }

    /// In nanoseconds, if it is always the same on the clock.
    pub(super) fn length(&self) -> Option<i128> {
        match self.rule {
            Rule::Fixed(step) => Some(step * i128::from(self.n)),
            Rule::Day => Some(DAY * i128::from(self.n)),
            _ => None,
        }
    }

    pub(crate) fn fixed_length(&self) -> Result<i128> {
        self.length().ok_or_else(|| Error::value_error(format!("{} is a non-fixed frequency", self.source())))
    }

    pub(super) fn times(&self, factor: i64) -> Result<Self> {
        Ok(Self { n: self.n.checked_mul(factor).ok_or_else(out_of_bounds)?, rule: self.rule })
    }

    /// The coarsest unit that can take the step.
    pub(super) fn unit(&self) -> Unit {
        match self.rule {
            Rule::Fixed(step) => Unit::holding(step),
            Rule::Relative(given) if given[9].is_some() => Unit::Nano,
            Rule::Relative(given) if given[8].or(given[16]).is_some() => Unit::Micro,
            Rule::Relative(given) if given[7].is_some() => Unit::Milli,
            _ => Unit::Second,
        }
    }

    pub(super) fn is_on(&self, wall: NaiveDateTime) -> Result<bool> {
        Ok(self.rolled_back(wall)? == wall)
    }

    pub(super) fn rolled_back(&self, wall: NaiveDateTime) -> Result<NaiveDateTime> {
        self.rule
            .anchor_before(wall.date())?
            .map_or(Ok(wall), |number| Ok(self.rule.anchor(number)?.and_time(wall.time())))
    }

    pub(super) fn rolled_forward(&self, wall: NaiveDateTime) -> Result<NaiveDateTime> {
        if self.is_on(wall)? { Ok(wall) } else { Self { n: 1, rule: self.rule }.moved(wall) }
    }

    /// What the clock reads after the step.
    pub(super) fn moved(&self, wall: NaiveDateTime) -> Result<NaiveDateTime> {
        if let Some(before) = self.rule.anchor_before(wall.date())? {
            // From between two anchors, the first step back reaches the earlier one, and no step reaches the later.
            let is_between = self.n <= 0 && self.rule.anchor(before)? != wall.date();
            return Ok(self.rule.anchor(before.saturating_add(self.n + i64::from(is_between)))?.and_time(wall.time()));
        }
        let length = match self.rule {
            Rule::Relative(given) if given.iter().any(Option::is_some) => return moved_by(wall, given, self.n),
            Rule::Week(_) => 7 * DAY * i128::from(self.n),
            _ => self.length().unwrap_or(DAY * i128::from(self.n)),
        };
        wall_of(nanos_of(wall) + length)
    }

    /// A datetime's tick after the step. The kind has at least the step's [`unit`](Self::unit).
    pub(super) fn applied(&self, kind: TimeKind, tick: i64) -> Result<i64> {
        match self.rule {
            Rule::Fixed(step) => kind.tick_of(kind.nanos(tick) + step * i128::from(self.n)),
            Rule::Relative(given)
                if given.iter().enumerate().any(|(at, amount)| amount.is_some() && (4..10).contains(&at))
                    && given.iter().enumerate().all(|(at, amount)| amount.is_none() || (4..10).contains(&at)) =>
            {
                // Hours and less, on their own, are elapsed time.
                kind.tick_of(nanos_of(self.moved(wall_of(kind.nanos(tick))?)?))
            }
            _ => kind.tick_at(self.moved(kind.wall(tick)?)?),
        }
    }
}

/// `DateOffset`: fields are replaced, the months are added, the day is held within the month, and the rest is added.
fn moved_by(wall: NaiveDateTime, given: [Option<i32>; 18], times: i64) -> Result<NaiveDateTime> {
    let added = |at: usize| i128::from(given[at].unwrap_or(0)) * i128::from(times.clamp(-1 << 40, 1 << 40));
    let replaced = |at: usize, own: u32| given[at].map_or(own, |new| new as u32);
    let months = (i128::from(given[10].unwrap_or(wall.year())) - 1970 + added(0)) * 12
        + i128::from(replaced(11, wall.month()))
        - 1
        + added(1);
    let first = month_start(months.try_into().map_err(|_| out_of_bounds())?)?;
    let date = first.with_day(replaced(12, wall.day()).min(first.num_days_in_month().into()));
    let fraction = given[16].map_or(wall.nanosecond(), |micros| (micros as u32).saturating_mul(1000));
    let clock = NaiveTime::from_hms_nano_opt(
        replaced(13, wall.hour()),
        replaced(14, wall.minute()),
        replaced(15, wall.second()),
        fraction,
    );
    let (date, clock) =
        date.zip(clock).ok_or_else(|| Error::value_error("a field of the DateOffset is out of range"))?;
    let lengths = [7 * DAY, DAY].into_iter().chain(FIXED.map(|fixed| fixed.0));
    let moved = wall_of(
        nanos_of(date.and_time(clock)) + lengths.zip(2..).map(|(length, at)| length * added(at)).sum::<i128>(),
    )?;
    let to_weekday = given[17]
        .map_or(0, |weekday| (i128::from(weekday) - i128::from(moved.weekday().num_days_from_monday())).rem_euclid(7));
    wall_of(nanos_of(moved) + to_weekday * DAY)
}

/// Takes a code, an offset or a span of time.
impl FromArg<'_> for Offset {
    fn expected() -> &'static str {
        "a frequency"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        if let Some(name) = value.as_str() {
            return vm.charge(32 + name.len()).and_then(|()| Self::named(name).map(Some));
        }
        match super::scalar::read(vm, value)? {
            Some((kind @ TimeKind::Timedelta { .. }, tick)) => Self::fixed(kind.nanos(tick), HOUR).map(Some),
            _ => Ok(value.downcast().copied()),
        }
    }
}
