//! `dateutil.parser`. dateutil guesses at any text; this reads the layouts for which its answer is certain.

use super::date::{Date, days_in_month, moment_of};
use super::moment::Moment;
use super::time_of_day::Time;
use super::zones::{self, Zone};
use super::{Cursor, DAY, DAY_NAMES, HOUR, MINUTE, MONTH_NAMES, clock, iso, quoted};
use crate::runtime::prelude::*;

pub(in super::super) static MODULE: Module = Module {
    name: "dateutil.parser",
    natives: &[natives! {
        /// Reads a date in numbers or with an English month, then an optional time and offset.
        ///
        /// Differs: other layouts, names of zones other than UTC, and `parserinfo` are refused. `fuzzy` skips nothing.
        Def "parse(timestr, parserinfo=None, *, default=None, ignoretz=False, tzinfos=None, dayfirst=False, yearfirst=False, fuzzy=False)" => parse;
        /// Reads ISO 8601.
        ///
        /// Differs: malformed text that starts with a year is refused, where dateutil may raise `ValueError`.
        Def "isoparse(dt_str)" => iso_parse;
    }],
    types: &[&[&PARSER_ERROR]],
    lacks: "parser parserinfo isoparser UnknownTimezoneWarning DEFAULTPARSER DEFAULTTZPARSER",
};

static PARSER_ERROR: NativeType =
    NativeType::subclass("dateutil.parser._parser", "ParserError", &exceptions::VALUE_ERROR);

/// Words that dateutil reads or skips, besides the names of days and months.
const KNOWN_WORDS: &str = "at on and ad m t of st nd rd th h hour hours minute minutes s second seconds am a pm p utc gmt z sept nan inf infinity";

/// How to read a date that is all numbers.
#[derive(Clone, Copy)]
struct Order {
    day_first: bool,
    year_first: bool,
    this_year: i64,
}

fn name_index(names: &[&str], word: &str) -> Option<i64> {
    names
        .iter()
        .position(|name| word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..3]))
        .map(|index| index as i64)
}

impl Cursor<'_> {
    /// Runs `read`, and takes nothing if it fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn spaces(&mut self) -> bool {
        !self.take_while(|c| c == ' ').is_empty()
    }

    /// A comma, spaces or both.
    fn gap(&mut self) -> Option<()> {
        (self.skip(',') | self.spaces()).then_some(())
    }

    fn name(&mut self, names: &[&str]) -> Option<i64> {
        self.attempt(|text| name_index(names, text.take_while(|c| c.is_ascii_alphabetic())))
    }

    fn month(&mut self) -> Option<i64> {
        self.name(&MONTH_NAMES).map(|index| index + 1).or_else(|| self.word("sept").then_some(9))
    }

    /// A whole run of one or two digits.
    fn short(&mut self) -> Option<i64> {
        self.number(Some(self.digits_ahead()).filter(|&width| width <= 2)?)
    }

    fn day(&mut self) -> Option<i64> {
        let day = self.short().filter(|day| (1..=31).contains(day))?;
        let _ = ["st", "nd", "rd", "th"].iter().any(|suffix| self.word(suffix));
        Some(day)
    }

    fn year(&mut self) -> Option<i64> {
        (self.digits_ahead() == 4).then(|| self.number(4))?.filter(|&year| year >= 1000)
    }

    /// The year, the month, and the day if there is one.
    fn worded_date(&mut self) -> Option<(i64, i64, Option<i64>)> {
        let (month, day) = if let Some(month) = self.month() {
            self.skip('.');
            self.spaces().then_some((month, self.attempt(|text| text.day().filter(|_| text.gap().is_some()))))?
        } else {
            let (day, has_dashes) = (self.day()?, self.skip('-'));
            (has_dashes || self.spaces()).then_some(())?;
            let month = self.month()?;
            if has_dashes {
                self.skip('-').then_some(())?
            } else {
                self.gap()?
            }
            (month, Some(day))
        };
        Some((self.year()?, month, day))
    }

    fn numeric_date(&mut self, order: Order) -> Option<(i64, i64, Option<i64>)> {
        let after_year =
            |year, a, b| Some(if order.day_first && b <= 12 { (year, b, Some(a)) } else { (year, a, Some(b)) });
        if self.digits_ahead() == 8 {
            return after_year(self.number(4).filter(|&year| year >= 1000)?, self.number(2)?, self.number(2)?);
        }
        let year = self.year();
        let first = year.or_else(|| self.short())?;
        let separator = ['-', '/', '.'].into_iter().find(|&separator| self.skip(separator))?;
        let second = self.short().filter(|&second| second <= 31)?;
        if !self.skip(separator) {
            return Some((year?, second, None)).filter(|_| separator != '.' && self.is_done());
        }
        if let Some(year) = year {
            return after_year(year, second, self.short()?);
        }
        let year = match self.year() {
            Some(year) => year,
            // The year with these two digits that is within 50 years of the present.
            None => order.this_year - 50 + (self.short()? - order.this_year + 50).rem_euclid(100),
        };
        let is_day_first = first > 12 || order.day_first && second <= 12;
        (first <= 31 && !order.year_first).then_some(if is_day_first {
            (year, second, Some(first))
        } else {
            (year, first, Some(second))
        })
    }

    /// The fields that are given, from the hour to the microsecond.
    fn clock(&mut self) -> Option<[Option<i64>; 4]> {
        let mut fields = [self.short(), None, None, None];
        if self.skip(':') {
            fields[1] = Some(self.number(2)?);
            if self.skip(':') {
                (fields[2], fields[3]) =
                    (Some(self.number(2)?), Some(if self.skip('.') { self.fraction()? } else { 0 }));
            }
        }
        let half = self.attempt(|text| {
            text.spaces();
            let word = text.take_while(|c| c.is_ascii_alphabetic());
            ["am", "pm"].iter().position(|half| word.eq_ignore_ascii_case(half))
        });
        match (half, fields) {
            (Some(half), [Some(hour @ 1..=12), minute, second, fraction]) => {
                Some([Some(hour % 12 + 12 * half as i64), minute, second, fraction])
            }
            (None, [Some(_), Some(_), ..]) => Some(fields),
            _ => None,
        }
    }

    fn offset(&mut self) -> Option<i64> {
        let (sign, hours) = (self.sign()?, self.number(2)?);
        let minutes = if self.skip(':') || !self.is_done() { self.number(2)? } else { 0 };
        (hours < 24 && minutes < 60).then_some(sign * (hours * HOUR + minutes * MINUTE))
    }
}

struct Reading {
    date: (i64, i64, Option<i64>),
    clock: [Option<i64>; 4],
    zone: Option<(&'static NativeType, i64)>,
}

fn read(mut text: Cursor, order: Order) -> Option<Reading> {
    let has_weekday = text.attempt(|text| text.name(&DAY_NAMES).and_then(|_| text.gap())).is_some();
    let date = text.attempt(|text| text.numeric_date(order)).or_else(|| text.worded_date())?;
    let mut reading = Reading { date, clock: [None; 4], zone: None };
    if !text.is_done() {
        if !text.skip('T') {
            text.gap()?;
            text.word("at ");
        }
        reading.clock = text.clock()?;
        text.spaces();
        // dateutil takes UTC for the local zone, since that is its name here.
        reading.zone = match text.0 {
            "" => None,
            "Z" | "UTC" => Some((&zones::TZ_LOCAL, 0)),
            "GMT" => Some((&zones::TZ_UTC, 0)),
            _ => text
                .offset()
                .filter(|_| text.is_done())
                .map(|offset| Some((if offset == 0 { &zones::TZ_LOCAL } else { &zones::TZ_OFFSET }, offset)))?,
        };
    }
    (date.2.is_some() || !has_weekday).then_some(reading)
}

/// Whether the text starts with a word that dateutil is sure to stop at.
fn starts_with_unknown_word(text: &str) -> bool {
    let mut rest = Cursor(text);
    let word = rest.take_while(|c| c.is_ascii_alphabetic());
    let is_known = KNOWN_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
        || name_index(&DAY_NAMES, word).or(name_index(&MONTH_NAMES, word)).is_some();
    !word.is_empty() && !is_known && rest.0.is_ascii()
}

fn refusal(vm: &mut Vm, function: &str, text: &str) -> Error {
    let start: String = text.chars().take(60).collect();
    let error =
        quoted(vm, &start).map(|text| Error::unsupported(format_args!("`dateutil.parser.{function}` of {text}")));
    error.map_or_else(|error| error, |error| error.with_hint(Some("Use datetime.strptime with the layout.".into())))
}

#[allow(clippy::too_many_arguments, reason = "Python's signature")]
fn parse(
    vm: &mut Vm,
    text: &Value,
    info: Option<&Value>,
    default: Option<&Value>,
    ignores_zone: bool,
    zone_names: Option<&Value>,
    day_first: bool,
    year_first: bool,
    is_fuzzy: bool,
) -> Result<Moment> {
    let text = text.as_str().ok_or_else(|| {
        Error::type_error(format!("Parser must be a string or character stream, not {}", text.type_name()))
    })?;
    if info.or(zone_names).is_some() || default.is_some_and(|default| default.downcast::<Moment>().is_none()) {
        return Err(Error::unsupported(
            "`dateutil.parser.parse` with `parserinfo`, `tzinfos`, or a `default` that is no datetime",
        ));
    }
    vm.charge(32 + text.len())?;
    let (today, trimmed) = (clock::now(vm)?.date(), text.trim_ascii());
    let default = default.map_or(Ok(today.midnight()), moment_of)?;
    let error = |reason: &str| Error::new(&PARSER_ERROR, format!("{reason}: {text}"));
    let Some(Reading { date: (year, month, day), clock, zone }) =
        read(Cursor(trimmed), Order { day_first, year_first, this_year: today.fields()[0] })
    else {
        return Err(match trimmed {
            "" | "-" => error("String does not contain a date"),
            _ if !is_fuzzy && (starts_with_unknown_word(trimmed)) => error("Unknown string format"),
            _ => refusal(vm, "parse", text),
        });
    };
    let day = day.unwrap_or_else(|| default.date().fields()[2].min(days_in_month(year, month)));
    let zone = zone.filter(|_| !ignores_zone).map(|(class, offset)| zones::parsed(class, offset)).transpose()?;
    let moment = Date::new(year, month, day)
        .and_then(|date| Ok(default.time().replaced(clock.map(Omittable), Omittable(zone), Omittable(None))?.on(date)));
    moment.or_else(|mut cause| Err(error(&vm.text(&cause.exception()?)?)))
}

fn read_iso(mut text: Cursor) -> Option<Result<Moment>> {
    let date = text.attempt(iso::take_date).or_else(|| {
        let (year, has_dash) = (text.number(4)?, text.skip('-'));
        match (text.digits_ahead(), has_dash) {
            (0, false) if text.is_done() => Some(Date::new(year, 1, 1)),
            (2, true) if text.0.len() == 2 => Some(Date::new(year, text.number(2)?, 1)),
            _ => None,
        }
    })?;
    if text.is_done() {
        return Some(date.map(Date::midnight));
    }
    (text.skip('T') || text.skip(' ')).then_some(())?;
    let start = text.0;
    let clock = iso::take_clock(&mut text)?;
    // Python's own reader takes fractions in more places than dateutil does.
    let whole = start[..start.len() - text.0.len()].split(['.', ',']).next()?;
    let digits = whole.bytes().filter(u8::is_ascii_digit).count();
    (digits == 6 || digits < 6 && whole.len() == start.len() - text.0.len()).then_some(())?;
    let offset = match text.0 {
        "" => None,
        "Z" | "z" => Some(0),
        _ => Some(text.offset().filter(|_| text.is_done())?),
    };
    let zone = offset.map_or(Ok(Zone::NONE), |offset| {
        zones::parsed(if offset == 0 { &zones::TZ_UTC } else { &zones::TZ_OFFSET }, offset)
    });
    Some(date.and_then(|date| match clock {
        [24, 0, 0, 0] => Time::new([0; 4], zone?, 0)?.on(date).plus(DAY.into()),
        _ => Ok(Time::new(clock, zone?, 0)?.on(date)),
    }))
}

fn iso_parse(vm: &mut Vm, text: &str) -> Result<Moment> {
    vm.charge(12 + text.len() / 4)?;
    read_iso(Cursor(text)).unwrap_or_else(|| {
        Err(match text.get(..4) {
            _ if !text.is_ascii() => Error::value_error("ISO-8601 strings should only contain ASCII characters"),
            None => Error::value_error("ISO string too short"),
            Some(year) if year.contains(|c: char| c.is_ascii_alphabetic() || c == '/') => {
                Error::value_error(format!("invalid literal for int() with base 10: b'{year}'"))
            }
            Some(_) => refusal(vm, "isoparse", text),
        })
    })
}
