//! `strptime`: a backtracking match of a layout, and the date that its fields imply.

use super::date::Date;
use super::moment::Moment;
use super::time_of_day::Time;
use super::zones::{self, Zone};
use super::{Cursor, DAY_NAMES, HOUR, MINUTE, MONTH_NAMES, SECOND, quoted, strftime};
use crate::runtime::prelude::*;
use crate::runtime::text::unicode;

const ZONE_NAMES: [&str; 2] = ["UTC", "GMT"];

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Literal(char),
    Spaces,
    Field(char),
}

/// The fewest and most digits of a numeric directive, and its range.
fn numeric(directive: char) -> Option<(usize, usize, std::ops::RangeInclusive<i64>)> {
    Some(match directive {
        'd' => (1, 2, 1..=31),
        'f' => (1, 6, 0..=999_999),
        'H' => (1, 2, 0..=23),
        'I' | 'm' => (1, 2, 1..=12),
        'j' => (1, 3, 1..=366),
        'M' => (1, 2, 0..=59),
        'S' => (1, 2, 0..=61),
        'U' | 'W' | 'V' => (1, 2, 0..=53),
        'u' => (1, 1, 1..=7),
        'w' => (1, 1, 0..=6),
        'y' => (2, 2, 0..=99),
        'Y' | 'G' => (4, 4, 0..=9999),
        _ => return None,
    })
}

fn compile(format: &str, pieces: &mut MeteredVec<Piece>) -> Result<()> {
    let mut chars = format.chars();
    while let Some(c) = chars.next() {
        let piece = match c {
            // The flags and widths of `strftime` mean nothing here.
            '%' => match chars.find(|c| !matches!(c, '-' | '_' | '^' | '#' | '0'..='9')) {
                Some('%') => Piece::Literal('%'),
                Some('e') => Piece::Field('d'),
                Some('k') => Piece::Field('H'),
                Some('l') => Piece::Field('I'),
                Some('P') => Piece::Field('p'),
                Some(directive) if numeric(directive).is_some() || "aAbBpzZ".contains(directive) => {
                    Piece::Field(directive)
                }
                Some(directive) if "crRTxX".contains(directive) => {
                    compile(strftime::expansion(directive).unwrap_or_default(), pieces)?;
                    continue;
                }
                Some('E' | 'O') => return Err(Error::unsupported("a `strptime` directive with `E` or `O`")),
                Some(directive) => {
                    return Err(Error::value_error(format!("'{directive}' is a bad directive in format '{format}'")));
                }
                None => return Err(Error::value_error(format!("stray % in format '{format}'"))),
            },
            _ if !unicode::is_space(c) => Piece::Literal(c),
            _ if pieces.last() == Some(&Piece::Spaces) => continue,
            _ => Piece::Spaces,
        };
        // This also bounds the depth of the match.
        if matches!(piece, Piece::Field(_)) && pieces.contains(&piece) {
            return Err(Error::unsupported("a `strptime` format that repeats a directive"));
        }
        pieces.push(piece)?;
    }
    Ok(())
}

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

/// What is left of the text after the first way to match. `fields` gains what was read, last first.
fn matched<'a>(vm: &mut Vm, pieces: &[Piece], mut text: Cursor<'a>, fields: &mut Vec<(char, i64)>) -> Hook<&'a str> {
    for (index, piece) in pieces.iter().enumerate() {
        vm.charge(1)?;
        let directive = match *piece {
            Piece::Literal(c) if text.word(c.encode_utf8(&mut [0; 4])) => continue,
            Piece::Spaces if let spaces @ 1.. = text.take_while(unicode::is_space).len() => {
                vm.charge(spaces / 4)?;
                continue;
            }
            Piece::Field(directive) => directive,
            _ => return Ok(None),
        };
        let number = numeric(directive);
        let is_padded = "dHI".contains(directive) && text.skip(' ');
        let widths = number.as_ref().map_or(1..=1 + usize::from(directive == 'z'), |&(fewest, most, _)| {
            fewest..=if is_padded { 1 } else { most }
        });
        for width in widths.rev() {
            let mut rest = text;
            let value = match &number {
                Some(_) if directive == 'f' => rest.number(width).map(|digits| digits * 10_i64.pow(6 - width as u32)),
                Some((.., range)) => rest.number(width).filter(|value| range.contains(value)),
                None if directive == 'z' => take_offset(&mut rest, width == 2),
                None => take_word(&mut rest, directive),
            };
            if let Some(value) = value
                && let Some(left) = matched(vm, &pieces[index + 1..], rest, fields)?
            {
                fields.push((directive, value));
                return Ok(Some(left));
            }
        }
        return Ok(None);
    }
    Ok(Some(text.0))
}

/// The fields that were read, last first.
struct Fields(Vec<(char, i64)>);

impl Fields {
    /// The last to be read of these directives, with its value.
    fn last(&self, directives: &str) -> Option<(char, i64)> {
        self.0.iter().copied().find(|&(directive, _)| directives.contains(directive))
    }

    fn get(&self, directives: &str) -> Option<i64> {
        self.last(directives).map(|(_, value)| value)
    }

    fn date(&self) -> Result<Date> {
        let year = self.last("Yy").map(|read| match read {
            ('y', short) => short + if short <= 68 { 2000 } else { 1900 },
            (_, year) => year,
        });
        let month = self.last("mbB").map_or(1, |(directive, month)| month + i64::from(directive != 'm'));
        let weekday =
            self.last("aAuw").map(|(directive, day)| if "uw".contains(directive) { (day + 6) % 7 } else { day });
        let new_year = || Date::new(year.unwrap_or(1900), 1, 1);
        let complaint = match (self.get("G"), self.get("V"), self.get("j"), weekday, self.last("UW")) {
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
            _ => return Date::new(year.unwrap_or(1900), month, self.get("d").unwrap_or(1)),
        };
        Err(Error::value_error(complaint))
    }
}

pub(crate) fn moment(vm: &mut Vm, text: &str, format: &str) -> Result<Moment> {
    vm.charge(12 + format.len())?;
    let (mut pieces, mut fields) = (MeteredVec::with_capacity(format.len())?, Fields(Vec::new()));
    compile(format, &mut pieces)?;
    match matched(vm, &pieces, Cursor(text), &mut fields.0)? {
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
    let hour = match fields.last("HI") {
        Some(('I', hour)) => hour % 12 + 12 * fields.get("p").unwrap_or(0),
        read => read.map_or(0, |(_, hour)| hour),
    };
    let name = fields.get("Z").map(|index| Value::str(ZONE_NAMES[index as usize])).transpose()?;
    let zone = fields.get("z").map_or(Ok(Value::NONE), |offset| zones::timezone(vm, offset.into(), name))?;
    let [minute, second, microsecond] = ["M", "S", "f"].map(|directive| fields.get(directive).unwrap_or(0));
    Ok(Time::new([hour, minute, second, microsecond], Zone(zone), 0)?.on(date))
}
