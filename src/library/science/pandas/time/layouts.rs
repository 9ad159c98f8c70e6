//! Reading dates from text: by a `strptime` format, and by guessing the format.

use chrono::{Datelike, NaiveDate, NaiveDateTime, Timelike};

use super::frequency::Frequency;
use super::kind::{Unit, out_of_bounds};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::{DAY_NAMES, MONTH_NAMES, clock, strptime};

/// No date is written longer.
const LONGEST: usize = 80;

/// Words that dateutil, which pandas falls back on, reads or skips in ways that are not followed here.
const DOUBTFUL_WORDS: &str = "on and ad m of h hour hours minute minutes s second seconds a p sept";

#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) wall: NaiveDateTime,
    /// Seconds ahead of UTC.
    pub(super) offset: Option<i32>,
    pub(super) unit: Unit,
}

impl Reading {
    pub(super) fn naive(wall: NaiveDateTime) -> Self {
        Self { wall, offset: None, unit: Unit::Micro }
    }
}

/// A guess at how a date is written.
pub(super) struct Layout {
    pub(super) format: String,
    /// Whether pandas holds the rest of a column to this format, rather than guessing at each value.
    pub(super) binds: bool,
}

impl Layout {
    /// The period that a date in this layout names, unless it has a fraction of a second.
    pub(super) fn precision(&self) -> Option<Frequency> {
        let has = |directives: &[&str]| directives.iter().any(|directive| self.format.contains(directive));
        Some(match () {
            () if has(&["%f"]) => return None,
            () if has(&["%S"]) => Frequency::Second,
            () if has(&["%M"]) => Frequency::Minute,
            () if has(&["%H", "%I"]) => Frequency::Hour,
            () if has(&["%d"]) => Frequency::Day,
            () if has(&["%q"]) => Frequency::Quarter(12),
            () if has(&["%m", "%b", "%B"]) => Frequency::Month,
            () => Frequency::Year(12),
        })
    }
}

/// A number of so many digits, with how many it has and the rest of the text.
fn digits(text: &[u8], fewest: usize, most: usize) -> Option<(u32, usize, &[u8])> {
    let width = Some(text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count())
        .filter(|&width| width >= fewest)?;
    Some((text[..width].iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')), width, &text[width..]))
}

/// `Z`, `+01`, `+0100` or `+01:00` in seconds, with the rest of the text.
pub(super) fn read_offset(text: &[u8]) -> Option<(i32, &[u8])> {
    let (sign, (hours, _, rest)) = match text {
        [b'Z', rest @ ..] => return Some((0, rest)),
        [b'+', rest @ ..] => (1, digits(rest, 2, 2)?),
        [b'-', rest @ ..] => (-1, digits(rest, 2, 2)?),
        _ => return None,
    };
    let (minutes, _, rest) = digits(rest.strip_prefix(b":").unwrap_or(rest), 2, 2).unwrap_or((0, 0, rest));
    (hours < 24 && minutes < 60).then_some((sign * (hours * 3600 + minutes * 60) as i32, rest))
}

/// Reads a date that is all numbers, quickly and to the nanosecond. `%q` is a quarter.
fn read_numbers(mut text: &[u8], mut format: &[u8]) -> Option<Reading> {
    let (mut fields, mut fraction, mut offset, mut unit) = ([1900, 1, 1, 0, 0, 0], 0, None, Unit::Micro);
    loop {
        (text, format) = match format {
            [] => break,
            [b'%', b'z', format @ ..] => {
                read_offset(text).map(|(seconds, rest)| (offset = Some(seconds), (rest, format)).1)?
            }
            [b'%', b'f', format @ ..] => {
                let (number, width, rest) = digits(text, 1, 9)?;
                (fraction, unit) = (number * 10_u32.pow(9 - width as u32), if width > 6 { Unit::Nano } else { unit });
                (rest, format)
            }
            [b'%', b'q', format @ ..] => {
                let (quarter, _, rest) = digits(text, 1, 1)?;
                fields[1] = (quarter * 3).checked_sub(2)?;
                (rest, format)
            }
            [b'%', directive, format @ ..] => {
                let at = b"YmdHMS".iter().position(|known| known == directive)?;
                let (number, _, rest) = if at == 0 { digits(text, 4, 4)? } else { digits(text, 1, 2)? };
                fields[at] = number;
                (rest, format)
            }
            [literal, format @ ..] => (text.strip_prefix(&[*literal])?, format),
        };
    }
    let [year, month, day, hour, minute, second] = fields;
    let date = NaiveDate::from_ymd_opt(year as i32, month, day).filter(|_| text.is_empty() && year > 0)?;
    Some(Reading { wall: date.and_hms_nano_opt(hour, minute, second, fraction)?, offset, unit })
}

pub(super) fn read_as(vm: &mut Vm, text: &str, format: &str) -> Result<Reading> {
    vm.charge(3 + format.len() / 8)?;
    if let Some(reading) = read_numbers(text.as_bytes(), format.as_bytes()) {
        return Ok(reading);
    }
    let complaint = match strptime::moment(vm, text, format) {
        Ok(moment) => {
            let offset = moment.offset(vm)?.map(|microseconds| (microseconds / 1_000_000) as i32);
            return Ok(Reading {
                offset: offset.or(format.contains("%Z").then_some(0)),
                ..Reading::naive(moment.local)
            });
        }
        Err(mut error) if error.is(&exceptions::VALUE_ERROR) => vm.text(&error.exception()?)?,
        Err(error) => return Err(error),
    };
    if format.contains("%Z") && text.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return Err(refuse("`%Z` for a zone other than UTC", "Remove the zone's name, and use tz_localize."));
    }
    Err(Error::value_error(match complaint.strip_prefix("unconverted data remains: ") {
        Some(rest) => format!("unconverted data remains when parsing with format \"{format:.80}\": \"{rest:.80}\""),
        None if complaint.starts_with("time data") => {
            format!("time data \"{text:.80}\" doesn't match format \"{format:.80}\"")
        }
        None => format!("{:.200}", &*complaint),
    }))
}

/// Reads a date in whatever layout it has.
pub(super) fn read(vm: &mut Vm, text: &str, day_first: bool) -> Result<(Reading, Layout)> {
    vm.charge(16 + text.len().min(LONGEST))?;
    let trimmed = text.trim();
    if matches!(trimmed, "now" | "today") {
        return Ok((Reading::naive(clock::now(vm)?.local), Layout { format: "%f".into(), binds: false }));
    }
    let mut layout = guess(trimmed, day_first)?;
    let mut reading =
        read_as(vm, trimmed, &layout.format).map_err(|error| match error.is(&exceptions::VALUE_ERROR) {
            true => Error::value_error(format!("a field of the date is out of range: {trimmed}")),
            false => error,
        })?;
    if layout.format.contains("%y") {
        // The year with these two digits that is within 50 years of the present.
        let earliest = clock::now(vm)?.local.year() - 50;
        reading.wall = reading
            .wall
            .with_year(earliest + (reading.wall.year() - earliest).rem_euclid(100))
            .ok_or_else(out_of_bounds)?;
    }
    // pandas finds the hour's place by its number on a 24-hour clock.
    layout.binds &=
        trimmed.len() == text.len() && (!layout.format.contains("%I") || (1..=12).contains(&reading.wall.hour()));
    Ok((reading, layout))
}

/// Reads one of the layouts of ISO 8601.
pub(super) fn read_iso(vm: &mut Vm, text: &str) -> Result<Reading> {
    match read(vm, text, false) {
        Ok((reading, Layout { format, .. }))
            if format.starts_with("%Y") && !format.contains(['b', 'B', 'p', 'q', 'Z']) =>
        {
            Ok(reading)
        }
        Err(error) if !error.is(&exceptions::VALUE_ERROR) => Err(error),
        _ => Err(Error::value_error(format!("Time data {text:.80} is not ISO8601 format"))),
    }
}

/// Runs of digits, runs of letters, and single other characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let continues =
            |c: char| c.is_ascii_digit() && first.is_ascii_digit() || c.is_alphabetic() && first.is_alphabetic();
        let end = text.find(|c| !continues(c)).unwrap_or(text.len()).max(first.len_utf8());
        found.push(&text[..end]);
        text = &text[end..];
    }
    found
}

/// The directive for a name or for its abbreviation.
fn named(names: &[&str], word: &str, [long, short]: [&'static str; 2]) -> Option<&'static str> {
    let is_among =
        |length: fn(&str) -> usize| names.iter().any(|name| word.eq_ignore_ascii_case(&name[..length(name)]));
    is_among(str::len).then_some(long).or_else(|| is_among(|_| 3).then_some(short))
}

fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

fn is_half_day(token: &str) -> bool {
    token.eq_ignore_ascii_case("am") || token.eq_ignore_ascii_case("pm")
}

fn guess(text: &str, day_first: bool) -> Result<Layout> {
    let unknown = || Error::value_error(format!("Unknown datetime string format, unable to parse: {text:.80}"));
    let mut parts = tokens(Some(text).filter(|text| text.len() <= LONGEST).ok_or_else(unknown)?);
    let is_known = |word: &str| {
        let mut known = DOUBTFUL_WORDS.split(' ').chain("at t q z utc gmt am pm st nd rd th".split(' '));
        known.any(|known| known.eq_ignore_ascii_case(word))
            || named(&DAY_NAMES, word, [""; 2]).or(named(&MONTH_NAMES, word, [""; 2])).is_some()
    };
    let has_unknown_word = parts.iter().any(|part| part.starts_with(char::is_alphabetic) && !is_known(part));
    if has_unknown_word || !parts.iter().any(|part| is_number(part) || named(&MONTH_NAMES, part, [""; 2]).is_some()) {
        return Err(unknown());
    }
    let binds = name_fields(&mut parts, day_first).ok_or_else(|| {
        refuse(format_args!("guessing the layout of the date {text:?}"), "Give to_datetime a format.")
    })?;
    Ok(Layout { format: parts.concat(), binds })
}

/// Replaces the fields among the tokens with directives, and says whether the layout binds. `None` if it is doubtful.
fn name_fields(parts: &mut Vec<&str>, day_first: bool) -> Option<bool> {
    let (mut date, mut binds, mut at) = (Vec::new(), true, 0);
    while let Some(&part) = parts.get(at) {
        let next = parts[at + 1..].iter().find(|&&next| next != " ").copied().unwrap_or("");
        let is_complete = date.len() == 3
            || date.first().is_some_and(|&first: &usize| parts[first].len() == 8 && is_number(parts[first]));
        if is_number(part) && (is_complete || next == ":" || is_half_day(next)) {
            break;
        }
        match part {
            _ if is_number(part) || named(&MONTH_NAMES, part, [""; 2]).is_some() => date.push(at),
            _ if let Some(weekday) = named(&DAY_NAMES, part, ["%A", "%a"]) => parts[at] = weekday,
            " " | "," | "-" | "/" | "." | "T" | "Q" | "q" | "at" | "st" | "nd" | "rd" | "th" => {}
            _ => return None,
        }
        at += 1;
    }
    let fields: Vec<_> = date.iter().map(|&at| parts[at]).collect();
    let month = |word| named(&MONTH_NAMES, word, ["%B", "%b"]);
    let number = |field: &str| field.parse::<u32>().unwrap_or(0);
    let year = |field: &str| if field.len() == 4 { "%Y" } else { "%y" };
    let widths: Vec<_> = fields.iter().map(|field| if is_number(field) { field.len() } else { 0 }).collect();
    let has_quarter = parts.iter().any(|part| part.eq_ignore_ascii_case("q"));
    let directives = match (&fields[..], &widths[..]) {
        (_, [4, 1]) if has_quarter && parts[date[1] - 1].eq_ignore_ascii_case("q") => vec!["%Y", "%q"],
        (_, [1, 4]) if has_quarter && parts[1].eq_ignore_ascii_case("q") => vec!["%q", "%Y"],
        _ if has_quarter => return None,
        (_, [4]) => vec!["%Y"],
        (&[all], [8]) => vec![if day_first && number(&all[6..]) <= 12 { "%Y%d%m" } else { "%Y%m%d" }],
        (_, [14]) => vec!["%Y%m%d%H%M%S"],
        (_, [4, 1 | 2]) => vec!["%Y", "%m"],
        (_, [1 | 2, 4]) => vec!["%m", "%Y"],
        (&[name, _], [0, 4]) => vec![month(name)?, "%Y"],
        (&[_, name], [4, 0]) => vec!["%Y", month(name)?],
        (&[_, _, last], [4, 1 | 2, 1 | 2]) if day_first && number(last) <= 12 => vec!["%Y", "%d", "%m"],
        (_, [4, 1 | 2, 1 | 2]) => vec!["%Y", "%m", "%d"],
        (&[first, ..], [2, 1 | 2, 1 | 2]) if number(first) > 31 => vec!["%y", "%m", "%d"],
        (&[first, second, last], [1 | 2, 1 | 2, 2 | 4]) if number(first) > 12 || day_first && number(second) <= 12 => {
            vec!["%d", "%m", year(last)]
        }
        (&[.., last], [1 | 2, 1 | 2, 2 | 4]) => vec!["%m", "%d", year(last)],
        (&[name, _, last], [0, 1 | 2, 2 | 4]) => vec![month(name)?, "%d", year(last)],
        (&[first, name, last], [1 | 2, 0, 2 | 4]) if number(first) <= 31 => vec!["%d", month(name)?, year(last)],
        (&[_, name, _], [4, 0, 1 | 2]) => vec!["%Y", month(name)?, "%d"],
        _ => return None,
    };
    let is_month_first = matches!(widths[..], [_, 4]) && parts.iter().any(|part| matches!(*part, "-" | "/" | "."));
    binds &= !has_quarter && !directives.contains(&"%y") && !is_month_first;
    date.iter().zip(directives).for_each(|(&at, directive)| parts[at] = directive);
    if at < parts.len() {
        binds &= !parts.iter().any(|part| matches!(*part, "am" | "pm"));
        let clock = name_clock(&parts[at..]).filter(|_| widths.len() == 3 || widths == [8])?;
        parts.splice(at.., clock);
    }
    Some(binds)
}

/// The directives for a time of day and its zone.
fn name_clock<'a>(mut parts: &[&'a str]) -> Option<Vec<&'a str>> {
    let hour = if parts.iter().any(|part| is_half_day(part)) { "%I" } else { "%H" };
    let (mut named, mut next_fields) = (Vec::new(), ["%M", "%S"].into_iter());
    named.push(match parts.split_off_first()?.len() {
        1 | 2 => hour,
        4 => next_fields.next().map(|_| "%H%M")?,
        6 => next_fields.nth(1).map(|_| "%H%M%S")?,
        _ => return None,
    });
    loop {
        let (directives, taken): (&[&str], _) = match *parts {
            [] => return Some(named),
            [":", field, ..] if is_number(field) => (&[":", next_fields.next()?], 2),
            [".", field, ..] if is_number(field) && field.len() <= 9 && next_fields.len() == 0 => (&[".", "%f"], 2),
            [" ", ..] => (&[" "], 1),
            [half, ..] if is_half_day(half) => (&["%p"], 1),
            ["UTC" | "GMT"] => (&["%Z"], 1),
            ["Z"] | ["+" | "-", _] | ["+" | "-", _, ":", _] => (&["%z"], parts.len()),
            _ => return None,
        };
        named.extend(directives);
        parts = &parts[taken..];
    }
}
