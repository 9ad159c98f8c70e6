//! The formats of `strptime`, compiled once a run.

use std::cell::RefCell;
use std::rc::Rc;

use super::strftime;
use crate::runtime::prelude::*;
use crate::runtime::text::unicode;

/// Scripts try a few formats in turn. The cache starts again when it has this many, and takes none that is longer.
const CACHED_LAYOUTS: usize = 16;
const LONGEST_CACHED: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Literal(char),
    Spaces,
    Field(Field),
}

/// What a directive tells. Of two that tell the same, the later one counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Year,
    IsoYear,
    Month,
    Week,
    IsoWeek,
    Day,
    DayOfYear,
    Weekday,
    Hour,
    HalfOfDay,
    Minute,
    Second,
    Fraction,
    ZoneName,
    Offset,
}

pub(super) const PARTS: usize = Part::Offset as usize + 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    pub(super) directive: char,
    pub(super) part: Part,
    /// `None` for a word or an offset.
    pub(super) digits: Option<Digits>,
    /// Whether the next piece could match what a shorter reading leaves: a field, a digit, or the colon of an offset.
    pub(super) may_give_back: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Digits {
    pub(super) fewest: u8,
    pub(super) most: u8,
    pub(super) lowest: u32,
    pub(super) highest: u32,
}

impl Field {
    fn of(directive: char) -> Option<Self> {
        let number = |fewest, most, lowest, highest| Some(Digits { fewest, most, lowest, highest });
        let (part, digits) = match directive {
            'a' | 'A' => (Part::Weekday, None),
            'b' | 'B' => (Part::Month, None),
            'd' => (Part::Day, number(1, 2, 1, 31)),
            'f' => (Part::Fraction, number(1, 6, 0, 999_999)),
            'G' => (Part::IsoYear, number(4, 4, 0, 9999)),
            'H' => (Part::Hour, number(1, 2, 0, 23)),
            'I' => (Part::Hour, number(1, 2, 1, 12)),
            'j' => (Part::DayOfYear, number(1, 3, 1, 366)),
            'm' => (Part::Month, number(1, 2, 1, 12)),
            'M' => (Part::Minute, number(1, 2, 0, 59)),
            'p' => (Part::HalfOfDay, None),
            'S' => (Part::Second, number(1, 2, 0, 61)),
            'u' => (Part::Weekday, number(1, 1, 1, 7)),
            'U' | 'W' => (Part::Week, number(1, 2, 0, 53)),
            'V' => (Part::IsoWeek, number(1, 2, 0, 53)),
            'w' => (Part::Weekday, number(1, 1, 0, 6)),
            'y' => (Part::Year, number(2, 2, 0, 99)),
            'Y' => (Part::Year, number(4, 4, 0, 9999)),
            'z' => (Part::Offset, None),
            'Z' => (Part::ZoneName, None),
            _ => return None,
        };
        Some(Self { directive, part, digits, may_give_back: false })
    }
}

/// The directive that differs from this one only in how it is written.
fn plain_form(directive: char) -> char {
    match directive {
        'e' => 'd',
        'k' => 'H',
        'l' => 'I',
        'P' => 'p',
        _ => directive,
    }
}

fn compile(format: &str, pieces: &mut MeteredVec<Piece>) -> Result<()> {
    let mut chars = format.chars();
    while let Some(c) = chars.next() {
        let piece = match c {
            // The flags and widths of `strftime` mean nothing here.
            '%' => match chars.find(|c| !matches!(c, '-' | '_' | '^' | '#' | '0'..='9')).map(plain_form) {
                Some('%') => Piece::Literal('%'),
                Some(directive) if let Some(field) = Field::of(directive) => Piece::Field(field),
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
        if let Piece::Field(field) = piece
            && pieces.iter().any(|known| matches!(known, Piece::Field(known) if known.directive == field.directive))
        {
            return Err(Error::unsupported("a `strptime` format that repeats a directive"));
        }
        if let Some(Piece::Field(before)) = pieces.last_mut() {
            before.may_give_back = matches!(piece, Piece::Field(_) | Piece::Literal('0'..='9'))
                || piece == Piece::Literal(':') && before.part == Part::Offset;
        }
        pieces.push(piece)?;
    }
    Ok(())
}

#[derive(Default)]
struct Cache(RefCell<Vec<(String, Rc<MeteredVec<Piece>>)>>);

pub(super) fn pieces_of(vm: &mut Vm, format: &str) -> Result<Rc<MeteredVec<Piece>>> {
    let cache = vm.unstamped_state::<Cache>();
    let known = &mut *cache.0.borrow_mut();
    if let Some((_, pieces)) = known.iter().find(|(known, _)| known == format) {
        return Ok(pieces.clone());
    }
    let mut pieces = MeteredVec::with_capacity(format.len())?;
    compile(format, &mut pieces)?;
    let pieces = Rc::new(pieces);
    if format.len() <= LONGEST_CACHED {
        if known.len() == CACHED_LAYOUTS {
            known.clear();
        }
        known.push((format.into(), pieces.clone()));
    }
    Ok(pieces)
}
