//! `strptime`: a backtracking match of a layout, and the date that its fields imply.

use super::date::Date;
use super::layout::{self, Digits, Field, PARTS, Part, Piece};
use super::moment::Moment;
use super::time_of_day::Time;
use super::zones::{self, Zone};
use super::{Cursor, DAY_NAMES, HOUR, LAST_PLACE, MINUTE, MONTH_NAMES, SECOND, quoted};
use crate::runtime::prelude::*;
use crate::runtime::text::unicode;

const ZONE_NAMES: [&str; 2] = ["UTC", "GMT"];

fn take_offset(text: &mut Cursor, may_have_seconds: bool) -> Option<i64> {
    if text.skip('Z') {
        return Some(0);
    }
    let (sign, hours, has_colons) = (text.sign()?, text.number(2)?, text.skip(':'));
    let mut size = hours * HOUR + text.number(2).filter(|&minutes| minutes < 60)? * MINUTE;
    let mut ahead = *text;
    if may_have_seconds
        && ahead.skip(':') == has_colons
        && let Some(seconds @ ..60) = ahead.number(2)
    {
        *text = ahead;
        size += seconds * SECOND;
        if ahead.skip('.') && (1..=6).contains(&ahead.digits_ahead()) {
            size += ahead.fraction()?;
            *text = ahead;
        }
    }
    Some(sign * size)
}

/// Takes a field that can be read in only one way.
fn take_word(text: &mut Cursor, directive: char) -> Option<i64> {
    let (names, is_short): (&[&str], _) = match directive {
        'a' | 'A' => (&DAY_NAMES, directive == 'a'),
        'b' | 'B' => (&MONTH_NAMES, directive == 'b'),
        'p' => (&["AM", "PM"], false),
        _ => (&ZONE_NAMES, false),
    };
    names.iter().position(|name| text.word(if is_short { &name[..3] } else { name })).map(|index| index as i64)
}

/// Takes the longest number that is in range and has at most `most` digits. Returns its width too.
#[inline(always)]
fn take_number(text: &mut Cursor, digits: Digits, most: usize) -> Option<(u32, usize)> {
    let (mut number, mut width) = (0, 0);
    while width < most
        && let Some(digit @ ..10) = text.0.as_bytes().get(width).map(|byte| byte.wrapping_sub(b'0'))
        && let longer = 10 * number + u32::from(digit)
        && longer <= digits.highest
    {
        (number, width) = (longer, width + 1);
    }
    text.0 = text.0.get(width..)?;
    (width >= digits.fewest.into() && number >= digits.lowest).then_some((number, width))
}

/// Takes a field in the longest way whose rank is below `limit`, and returns its value and that rank.
/// A number's rank is its width. The other ways to read an offset have lower ranks too.
#[inline(always)]
fn take_field(text: &mut Cursor, field: &Field, limit: usize) -> Option<(i64, usize)> {
    let Some(digits) = field.digits else {
        // A copy is lent, so that the cursor itself can stay in registers.
        let mut rest = *text;
        let read = match field.part {
            Part::Offset => (take_offset(&mut rest, limit > 2)?, (limit - 1).min(2)),
            _ => (take_word(&mut rest, field.directive)?, 1),
        };
        *text = rest;
        return Some(read);
    };
    let is_padded = text.0.starts_with(' ') && matches!(field.part, Part::Day | Part::Hour) && text.skip(' ');
    let (number, width) = take_number(text, digits, if is_padded { 1 } else { (limit - 1).min(digits.most.into()) })?;
    Some((i64::from(number) * if field.part == Part::Fraction { LAST_PLACE[width] } else { 1 }, width))
}

/// Takes the leading pieces that the text has as `strftime` writes them, which is mostly all, and returns the others.
#[inline(always)]
fn take_as_written<'a>(mut pieces: &'a [Piece], text: &mut Cursor, fields: &mut Fields) -> &'a [Piece] {
    let mut rest = text.0.as_bytes();
    while let [piece, later @ ..] = pieces {
        rest = match (piece, rest) {
            (Piece::Literal(c), [byte, rest @ ..]) if c.is_ascii() && *c as u8 == *byte => rest,
            (Piece::Spaces, [b' ', rest @ ..]) if rest.first().is_some_and(u8::is_ascii_digit) => rest,
            (Piece::Field(field @ Field { digits: Some(digits), may_give_back: false, .. }), _)
                if let Some((number, rest)) = at_full_width(rest, digits.most)
                    && (digits.lowest..=digits.highest).contains(&number) =>
            {
                fields.set(field, number.into());
                rest
            }
            _ => break,
        };
        pieces = later;
    }
    text.0 = &text.0[text.0.len() - rest.len()..];
    pieces
}

#[inline(always)]
fn at_full_width(text: &[u8], width: u8) -> Option<(u32, &[u8])> {
    let pair = |digits: [u8; 2]| match digits.map(|digit| u32::from(digit.wrapping_sub(b'0'))) {
        [tens @ ..10, ones @ ..10] => Some(10 * tens + ones),
        _ => None,
    };
    match (width, text) {
        (2, [a, b, rest @ ..]) => Some((pair([*a, *b])?, rest)),
        (4, [a, b, c, d, rest @ ..]) => Some((100 * pair([*a, *b])? + pair([*c, *d])?, rest)),
        _ => None,
    }
}

/// What is left of the text after the first way to match. `fields` gains what was read.
fn matched<'a>(vm: &mut Vm, pieces: &[Piece], mut text: Cursor<'a>, fields: &mut Fields) -> Hook<&'a str> {
    let mut pieces = pieces.iter();
    while let Some(piece) = pieces.next() {
        vm.charge(1)?;
        match piece {
            Piece::Literal(c) if text.skip(*c) => {}
            Piece::Literal(c) if let Some(rest) = after_any_case(text, *c) => text = rest,
            Piece::Spaces if let spaces @ 1.. = text.take_while(unicode::is_space).len() => vm.charge(spaces / 4)?,
            Piece::Field(field) if field.may_give_back => {
                return each_reading(vm, field, pieces.as_slice(), text, fields);
            }
            Piece::Field(field) if let Some((value, _)) = take_field(&mut text, field, usize::MAX) => {
                fields.set(field, value)
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(text.0))
}

#[cold]
fn after_any_case(mut text: Cursor, wanted: char) -> Option<Cursor> {
    text.word(wanted.encode_utf8(&mut [0; 4])).then_some(text)
}

/// Reads a field in ever shorter ways, until the `later` pieces match what is left.
#[inline(never)]
fn each_reading<'a>(
    vm: &mut Vm,
    field: &Field,
    later: &[Piece],
    text: Cursor<'a>,
    fields: &mut Fields,
) -> Hook<&'a str> {
    let mut limit = usize::MAX;
    while limit > 1
        && let mut rest = text
        && let Some((value, rank)) = take_field(&mut rest, field, limit)
    {
        fields.set(field, value);
        if let left @ Some(_) = matched(vm, later, rest, fields)? {
            return Ok(left);
        }
        limit = rank;
    }
    Ok(None)
}

/// For each [`Part`], the directive that told it and what was read. The directive is null if none did.
#[derive(Default)]
struct Fields([(char, i64); PARTS]);

impl Fields {
    fn set(&mut self, field: &Field, value: i64) {
        self.0[field.part as usize] = (field.directive, value);
    }

    fn last(&self, part: Part) -> Option<(char, i64)> {
        Some(self.0[part as usize]).filter(|&(directive, _)| directive != '\0')
    }

    fn get(&self, part: Part) -> Option<i64> {
        self.last(part).map(|(_, value)| value)
    }

    fn date(&self) -> Result<Date> {
        let year = self.last(Part::Year).map(|read| match read {
            ('y', short) => short + if short <= 68 { 2000 } else { 1900 },
            (_, year) => year,
        });
        let month = self.last(Part::Month).map_or(1, |(directive, month)| month + i64::from(directive != 'm'));
        let weekday = self
            .last(Part::Weekday)
            .map(|(directive, day)| if matches!(directive, 'u' | 'w') { (day + 6) % 7 } else { day });
        let new_year = || Date::new(year.unwrap_or(1900), 1, 1);
        let complaint = match (
            self.get(Part::IsoYear),
            self.get(Part::IsoWeek),
            self.get(Part::DayOfYear),
            weekday,
            self.last(Part::Week),
        ) {
            (Some(_), _, Some(_), ..) => {
                "Day of the year directive '%j' is not compatible with ISO year directive '%G'. Use '%Y' instead."
            }
            (Some(year), Some(week), _, Some(day), None) => return Date::from_iso_week(year, week, day + 1),
            (Some(_), None, ..) | (Some(_), _, _, None, _) => {
                "ISO year directive '%G' must be used with the ISO week directive '%V' and a weekday directive ('%A', '%a', '%w', or '%u')."
            }
            (None, Some(_), ..) if year.is_none() || weekday.is_none() => {
                "ISO week directive '%V' must be used with the ISO year directive '%G' and a weekday directive ('%A', '%a', '%w', or '%u')."
            }
            (None, Some(_), ..) => {
                "ISO week directive '%V' is incompatible with the year directive '%Y'. Use the ISO year '%G' instead."
            }
            (_, _, Some(day), ..) => return Date::from_ordinal(new_year()?.ordinal() + day - 1),
            (.., Some(day), Some((directive, week))) => {
                let (first, shift) = (new_year()?, i64::from(directive == 'U'));
                let (first_day, day) = ((first.weekday() + shift) % 7, (day + shift) % 7);
                let week_start = if week == 0 { -first_day } else { (7 - first_day) % 7 + 7 * (week - 1) };
                return Date::from_ordinal(first.ordinal() + week_start + day);
            }
            _ => return Date::new(year.unwrap_or(1900), month, self.get(Part::Day).unwrap_or(1)),
        };
        Err(Error::value_error(complaint))
    }
}

pub(crate) fn moment(vm: &mut Vm, text: &str, format: &str) -> Result<Moment> {
    vm.charge(12 + format.len())?;
    let (pieces, mut fields) = (layout::pieces_of(vm, format)?, Fields::default());
    let mut rest = Cursor(text);
    match matched(vm, take_as_written(&pieces, &mut rest, &mut fields), rest, &mut fields)? {
        Some("") => {}
        Some(left) => return Err(Error::value_error(format!("unconverted data remains: {left}"))),
        None if text.chars().any(|c| !c.is_ascii() && unicode::is_decimal(c)) => {
            return Err(Error::unsupported("`strptime` of digits that are not ASCII"));
        }
        None => {
            return Err(Error::value_error(format!(
                "time data {} does not match format {}",
                quoted(vm, text)?,
                quoted(vm, format)?
            )));
        }
    }
    let date = fields.date()?;
    let hour = match fields.last(Part::Hour) {
        Some(('I', hour)) => hour % 12 + 12 * fields.get(Part::HalfOfDay).unwrap_or(0),
        read => read.map_or(0, |(_, hour)| hour),
    };
    let name = fields.get(Part::ZoneName).map(|index| Value::str(ZONE_NAMES[index as usize])).transpose()?;
    let zone = fields.get(Part::Offset).map_or(Ok(Value::NONE), |offset| zones::timezone(vm, offset.into(), name))?;
    let [minute, second, microsecond] =
        [Part::Minute, Part::Second, Part::Fraction].map(|part| fields.0[part as usize].1);
    Ok(Time::new([hour, minute, second, microsecond], Zone(zone), 0)?.on(date))
}
