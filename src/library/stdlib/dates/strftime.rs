//! `strftime`, as the GNU C library does it in the C locale.

use chrono::Datelike;

use super::moment::Moment;
use super::time_of_day::clock_fields;
use super::{Cursor, DAY_NAMES, MONTH_NAMES, digits, zones};
use crate::runtime::prelude::*;

enum Field {
    /// With its usual width and padding.
    Number(i64, usize, char),
    Text(&'static str),
    /// Stands for other directives.
    Layout(&'static str),
}

/// What a directive that stands for several others stands for.
pub(super) fn expansion(directive: char) -> Option<&'static str> {
    Some(match directive {
        'c' => "%a %b %e %H:%M:%S %Y",
        'D' | 'x' => "%m/%d/%y",
        'F' => "%Y-%m-%d",
        'r' => "%I:%M:%S %p",
        'R' => "%H:%M",
        'T' | 'X' => "%H:%M:%S",
        _ => return None,
    })
}

fn field(moment: &Moment, directive: char) -> Option<Field> {
    let ([year, month, day], [hour, minute, second, _]) = (moment.date().fields(), clock_fields(moment.local.time()));
    let (weekday, days_before) = (moment.date().weekday(), i64::from(moment.local.ordinal0()));
    let two_digits = |number| Field::Number(number, 2, '0');
    Some(match directive {
        'a' => Field::Text(&DAY_NAMES[weekday as usize][..3]),
        'A' => Field::Text(DAY_NAMES[weekday as usize]),
        'b' | 'h' => Field::Text(&MONTH_NAMES[month as usize - 1][..3]),
        'B' => Field::Text(MONTH_NAMES[month as usize - 1]),
        'C' => Field::Number(year / 100, 1, '0'),
        'd' => two_digits(day),
        'e' => Field::Number(day, 2, ' '),
        'g' => two_digits(i64::from(moment.local.iso_week().year()) % 100),
        'G' => Field::Number(moment.local.iso_week().year().into(), 1, '0'),
        'H' => two_digits(hour),
        'I' => two_digits((hour + 11) % 12 + 1),
        'j' => Field::Number(days_before + 1, 3, '0'),
        'k' => Field::Number(hour, 2, ' '),
        'l' => Field::Number((hour + 11) % 12 + 1, 2, ' '),
        'm' => two_digits(month),
        'M' => two_digits(minute),
        'n' => Field::Text("\n"),
        'p' => Field::Text(if hour < 12 { "AM" } else { "PM" }),
        'P' => Field::Text(if hour < 12 { "am" } else { "pm" }),
        's' => Field::Number(moment.local.and_utc().timestamp(), 1, ' '),
        'S' => two_digits(second),
        't' => Field::Text("\t"),
        'u' => Field::Number(weekday + 1, 1, '0'),
        'U' => two_digits((days_before + 7 - (weekday + 1) % 7) / 7),
        'V' => two_digits(moment.local.iso_week().week().into()),
        'w' => Field::Number((weekday + 1) % 7, 1, '0'),
        'W' => two_digits((days_before + 7 - weekday) / 7),
        'y' => two_digits(year % 100),
        'Y' => Field::Number(year, 1, '0'),
        '%' => Field::Text("%"),
        _ => Field::Layout(expansion(directive)?),
    })
}

pub(crate) fn of_moment(vm: &mut Vm, moment: &Moment, format: &str) -> Result<TextBuffer> {
    lay_out(vm, moment, true, format)
}

/// The zone of a bare time of day is not told the date.
pub(super) fn lay_out(vm: &mut Vm, moment: &Moment, has_date: bool, format: &str) -> Result<TextBuffer> {
    let (mut out, mut rest, dated) = (TextBuffer::default(), Cursor(format), has_date.then_some(moment));
    vm.charge(2 + format.len() / 8)?;
    loop {
        out.push_str(rest.take_while(|c| c != '%'))?;
        if !rest.skip('%') {
            return Ok(out);
        }
        vm.charge(5)?;
        if rest.skip('f') {
            write!(out, "{:06}", moment.time().fields()[3])?;
        } else if rest.skip('Z') {
            let name = moment.zone.name(vm, dated)?;
            vm.charge_bytes(name.as_str().map_or(0, str::len))?;
            out.push_str(name.as_str().unwrap_or_default())?;
        } else if rest.0.starts_with('z') || rest.0.starts_with(":z") {
            let separator = if rest.skip(':') { ":" } else { "" };
            rest.skip('z');
            out.push_str(
                &moment.zone.offset(vm, dated)?.map(|offset| zones::offset_text(offset, separator)).unwrap_or_default(),
            )?;
        } else {
            write_directive(vm, &mut out, moment, &mut rest)?;
        }
    }
}

fn write_directive(vm: &mut Vm, out: &mut TextBuffer, moment: &Moment, rest: &mut Cursor) -> Result<()> {
    let flags = rest.take_while(|c| matches!(c, '-' | '_' | '0' | '^' | '#'));
    let width = rest.take_while(|c| c.is_ascii_digit());
    let directive = rest.0.chars().next().unwrap_or_default();
    let refusal = || Error::unsupported(format_args!("the `strftime` directive `%{flags}{width}{directive}`"));
    let is_plain = flags.is_empty() && width.is_empty();
    if flags.len() > 1 || width.len() > 2 || matches!(directive, 'E' | 'O') {
        return Err(refusal());
    }
    match field(moment, directive) {
        Some(Field::Number(number @ 0..100, 2, '0')) if is_plain => {
            digits::<2>(number).into_iter().try_for_each(|digit| out.push(digit))?
        }
        Some(Field::Number(year @ 1000..10_000, 1, _)) if is_plain => {
            digits::<4>(year).into_iter().try_for_each(|digit| out.push(digit))?
        }
        Some(Field::Number(number, usual_width, usual_fill)) if flags != "-" || width.is_empty() => {
            let width = if flags == "-" { 0 } else { width.parse().unwrap_or(0).max(usual_width) };
            if flags == "0" || flags != "_" && usual_fill == '0' {
                write!(out, "{number:0width$}")?
            } else {
                write!(out, "{number:width$}")?
            }
        }
        Some(Field::Text(text)) if width.is_empty() => match (flags, directive) {
            ("#", 'p') | (_, 'P') => out.push_str(&text.to_ascii_lowercase())?,
            ("^" | "#", _) => out.push_str(&text.to_ascii_uppercase())?,
            _ => out.push_str(text)?,
        },
        Some(Field::Layout(layout)) if is_plain => out.push_str(&of_moment(vm, moment, layout)?)?,
        // What is no directive stays as it is.
        None if is_plain => return Ok(out.push('%')?),
        _ => return Err(refusal()),
    }
    rest.skip(directive);
    Ok(())
}
