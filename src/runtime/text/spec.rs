//! The format mini-language: parsing a spec, and laying out text and digits by it.

use crate::runtime::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
    Center,
    AfterSign,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spec {
    pub(crate) fill: Option<char>,
    pub(crate) align: Option<Align>,
    pub(crate) sign: Option<char>,
    pub(crate) no_negative_zero: bool,
    pub(crate) alternate: bool,
    pub(crate) zero_pad: bool,
    pub(crate) width: usize,
    pub(crate) grouping: Option<char>,
    pub(crate) precision: Option<usize>,
    pub(crate) kind: Option<char>,
}

/// A number that is ready to be laid out.
pub(crate) struct Number<'a> {
    pub(crate) negative: bool,
    /// Such as `0x`.
    pub(crate) prefix: &'a str,
    /// The ASCII digits before the point, which are the ones that get grouped.
    pub(crate) whole: &'a str,
    pub(crate) rest: &'a str,
}

impl<'a> Number<'a> {
    /// Splits unsigned decimal text such as `1234.5e+10` or `inf`.
    pub(crate) fn decimal(negative: bool, text: &'a str) -> Self {
        let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Self { negative, prefix: "", whole, rest }
    }
}

fn align_of(c: char) -> Option<Align> {
    match c {
        '<' => Some(Align::Left),
        '>' => Some(Align::Right),
        '^' => Some(Align::Center),
        '=' => Some(Align::AfterSign),
        _ => None,
    }
}

#[inline]
fn char_count(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// Takes the next character if it is one of `wanted`.
fn take<const N: usize>(rest: &mut &str, wanted: [u8; N]) -> Option<char> {
    let first = rest.bytes().next().filter(|first| wanted.contains(first))?;
    *rest = &rest[1..];
    Some(first.into())
}

pub(super) fn take_number(rest: &mut &str) -> Result<Option<usize>> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    if digits.is_empty() {
        return Ok(None);
    }
    digits
        .parse::<i64>()
        .map(|number| Some(number as usize))
        .map_err(|_| Error::value_error("Too many decimal digits in format string"))
}

impl Spec {
    pub(crate) fn parse(text: &str, type_name: &str) -> Result<Self> {
        let mut spec = Self::default();
        let mut chars = text.chars();
        let mut rest = text;
        match (chars.next(), chars.next().and_then(align_of)) {
            (fill, Some(align)) => (spec.fill, spec.align, rest) = (fill, Some(align), chars.as_str()),
            _ => spec.align = take(&mut rest, *b"<>^=").and_then(align_of),
        }
        spec.sign = take(&mut rest, *b"+- ");
        spec.no_negative_zero = take(&mut rest, *b"z").is_some();
        spec.alternate = take(&mut rest, *b"#").is_some();
        spec.zero_pad = take(&mut rest, *b"0").is_some();
        spec.width = take_number(&mut rest)?.unwrap_or(0);
        spec.grouping = take(&mut rest, *b",_");
        if spec.grouping.is_some() && rest.starts_with(if spec.grouping == Some(',') { '_' } else { ',' }) {
            return Err(Error::value_error("Cannot specify both ',' and '_'."));
        }
        if take(&mut rest, *b".").is_some() {
            spec.precision =
                Some(take_number(&mut rest)?.ok_or_else(|| Error::value_error("Format specifier missing precision"))?);
        }
        let mut chars = rest.chars();
        spec.kind = chars.next();
        match (chars.next(), spec.grouping, spec.kind) {
            (Some(_), ..) => {
                Err(Error::value_error(format!("Invalid format specifier '{text}' for object of type '{type_name}'")))
            }
            (_, Some(separator), Some(kind))
                if !(matches!(kind, 'd'..='g' | 'E'..='G' | '%') || separator == '_' && "boxX".contains(kind)) =>
            {
                Err(Error::value_error(format!("Cannot specify '{separator}' with '{kind}'.")))
            }
            _ => Ok(spec),
        }
    }

    pub(crate) fn unknown_code(kind: char, type_name: &str) -> Error {
        let code = if kind.is_ascii_graphic() { kind.to_string() } else { format!("\\x{:x}", u32::from(kind)) };
        Error::value_error(format!("Unknown format code '{code}' for object of type '{type_name}'"))
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.zero_pad { '0' } else { ' ' })
    }

    #[inline(always)]
    fn pad(&self, out: &mut TextBuffer, count: usize) -> Result<()> {
        const BLANKS: &str = "                                                ";
        match BLANKS.get(..count) {
            Some("") => Ok(()),
            Some(blanks) if self.fill() == ' ' => Ok(out.push_str(blanks)?),
            _ => Ok(out.push_fill(self.fill(), count)?),
        }
    }

    /// The padding before and after `len` characters. It charges for writing the whole field.
    fn padding(&self, vm: &mut Vm, len: usize, align: Align) -> Result<(usize, usize)> {
        let padding = self.width.saturating_sub(len);
        memory::check(padding)?;
        vm.charge_bytes(padding + len)?;
        Ok(match align {
            Align::Left => (0, padding),
            Align::Center => (padding / 2, padding - padding / 2),
            Align::Right | Align::AfterSign => (padding, 0),
        })
    }

    /// Writes text cut to the precision and padded to the width.
    pub(crate) fn write_text(&self, vm: &mut Vm, out: &mut TextBuffer, text: &str) -> Result<()> {
        let cut = self.precision.and_then(|precision| text.char_indices().nth(precision));
        let text = cut.map_or(text, |(end, _)| &text[..end]);
        let (before, after) = self.padding(vm, char_count(text), self.align.unwrap_or(Align::Left))?;
        self.pad(out, before)?;
        out.push_str(text)?;
        self.pad(out, after)
    }

    pub(crate) fn write_number(&self, vm: &mut Vm, out: &mut TextBuffer, number: &Number) -> Result<()> {
        let sign = if number.negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let align = self.align.unwrap_or(if self.zero_pad { Align::AfterSign } else { Align::Right });
        let group = if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 };
        let separator = self.grouping.filter(|_| !number.whole.is_empty());
        let others = usize::from(sign.is_some()) + number.prefix.len() + char_count(number.rest);
        let mut digits = number.whole.len();
        if separator.is_some() && align == Align::AfterSign && self.fill() == '0' {
            // Leading zeros are grouped like the digits that they lead.
            let room = self.width.saturating_sub(others);
            digits = digits.max(room - room.saturating_sub(1) / (group + 1));
        }
        let len = others + digits + separator.map_or(0, |_| (digits - 1) / group);
        memory::check(len)?;
        let (before, after) = self.padding(vm, len, align)?;
        self.pad(out, if align == Align::AfterSign { 0 } else { before })?;
        sign.map(|sign| out.push(sign)).transpose()?;
        out.push_str(number.prefix)?;
        self.pad(out, if align == Align::AfterSign { before } else { 0 })?;
        if let Some(separator) = separator {
            vm.charge(digits / 8)?;
            let mut left_in_group = (digits - 1) % group + 1;
            for digit in std::iter::repeat_n(b'0', digits - number.whole.len()).chain(number.whole.bytes()) {
                if left_in_group == 0 {
                    out.push(separator)?;
                    left_in_group = group;
                }
                out.push(digit.into())?;
                left_in_group -= 1;
            }
        } else {
            out.push_str(number.whole)?;
        }
        out.push_str(number.rest)?;
        self.pad(out, after)
    }
}
