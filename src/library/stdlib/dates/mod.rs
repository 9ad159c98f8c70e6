//! The modules about dates and times. Local time is UTC, and the clock stands still.

mod calendar;
pub(crate) mod clock;
pub(crate) mod date;
pub(crate) mod delta;
mod free_text;
mod iso;
mod layout;
pub(crate) mod moment;
mod relative;
pub(crate) mod strftime;
pub(crate) mod strptime;
mod time_of_day;
pub(crate) mod zones;

pub(super) use calendar::MODULE as CALENDAR;
pub(super) use clock::MODULE as TIME;
pub(super) use free_text::MODULE as DATEUTIL_PARSER;
pub(super) use relative::MODULE as DATEUTIL_RELATIVEDELTA;
pub(super) use zones::MODULE as ZONEINFO;

pub(crate) use crate::response::dates::{DAY_NAMES, MONTH_NAMES};
use crate::runtime::prelude::*;

pub(super) static DATETIME: Module = Module {
    name: "datetime",
    natives: &[natives! {
        /// The first year that a date can have.
        Getter "MINYEAR()" => |_: &mut Vm| Ok(1_i64);
        /// The last year that a date can have.
        Getter "MAXYEAR()" => |_: &mut Vm| Ok(9999_i64);
        /// The same as `timezone.utc`.
        Getter "UTC()" => zones::utc;
    }],
    types: &[&[
        &date::DATE,
        &moment::DATETIME,
        &time_of_day::TIME,
        &delta::TIMEDELTA,
        &zones::TIMEZONE,
        &zones::TZINFO,
    ]],
    lacks: "datetime_CAPI",
};

pub(super) static DATEUTIL: Module =
    Module { name: "dateutil", natives: &[], types: &[], lacks: "easter rrule tz utils zoneinfo" };

// Spans of time are counted in microseconds.
const SECOND: i64 = 1_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// By the number of digits after the point, what the last of them is worth.
const LAST_PLACE: [i64; 7] = [SECOND, 100_000, 10_000, 1000, 100, 10, 1];

/// The text in quotes, for an error message.
fn quoted(vm: &mut Vm, text: &str) -> Result<String> {
    Ok(vm.repr(&Value::str(text)?)?.into_string())
}

#[inline]
fn in_range(name: &str, value: i64, last: u32) -> Result<u32> {
    #[cold]
    fn complaint(name: &str, last: u32) -> Error {
        Error::value_error(format!("{name} must be in 0..{last}"))
    }
    u32::try_from(value).ok().filter(|&value| value <= last).ok_or_else(|| complaint(name, last))
}

/// The last `N` digits of a number that is not negative. `format!` takes ten times as long.
#[inline]
fn digits<const N: usize>(number: i64) -> [char; N] {
    let (mut digits, mut rest) = (['0'; N], number as u32);
    for digit in digits.iter_mut().rev() {
        (*digit, rest) = (char::from(b'0' + (rest % 10) as u8), rest / 10);
    }
    digits
}

/// The unread part of a text.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn is_done(self) -> bool {
        self.0.is_empty()
    }

    /// Takes `word` if it is next, in either case.
    fn word(&mut self, word: &str) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.0 = &self.0[if found { word.len() } else { 0 }..];
        found
    }

    /// Takes an ASCII character if it is next.
    #[inline(always)]
    fn skip(&mut self, wanted: char) -> bool {
        let is_next = wanted.is_ascii() && self.0.as_bytes().first() == Some(&(wanted as u8));
        if is_next {
            self.0 = &self.0[1..];
        }
        is_next
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn digits_ahead(self) -> usize {
        self.0.bytes().take_while(u8::is_ascii_digit).count()
    }

    /// A number of exactly this many digits, which is from 1 to 18.
    #[inline(always)]
    fn number(&mut self, width: usize) -> Option<i64> {
        let (digits, rest) = self.0.split_at_checked(width).filter(|_| width > 0)?;
        let mut number = 0;
        for digit in digits.bytes().map(|byte| byte.wrapping_sub(b'0')) {
            number = 10 * number + i64::from(Some(digit).filter(|&digit| digit < 10)?);
        }
        self.0 = rest;
        Some(number)
    }

    /// The digits after a decimal point, cut to microseconds.
    #[inline]
    fn fraction(&mut self) -> Option<i64> {
        let (digits, rest) = self.0.split_at(self.digits_ahead());
        self.0 = rest;
        let width = digits.len().min(6);
        Some(Self(digits).number(width)? * LAST_PLACE[width])
    }

    #[inline]
    fn sign(&mut self) -> Option<i64> {
        if self.skip('+') { Some(1) } else { self.skip('-').then_some(-1) }
    }
}
