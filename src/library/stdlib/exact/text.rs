//! Decimal numbers from text and as text.

use compact_str::{CompactString, ToCompactString};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::context::Settings;
use super::number::{Kind, MOST_DIGITS, Number};
use super::words;
use crate::runtime::prelude::*;
use crate::runtime::text::spec::{self, Spec};
use crate::runtime::text::unicode;

/// The text with other scripts' digits as ASCII, and its letters in lower case.
pub(super) fn plain(vm: &mut Vm, text: &str) -> Result<String> {
    vm.charge(2 + text.len() / 4)?;
    memory::check(2 * text.len())?;
    let plain = |c: char| {
        if c.is_ascii() {
            c.to_ascii_lowercase()
        } else {
            unicode::decimal_value(c).and_then(|digit| char::from_digit(digit, 10)).unwrap_or(c)
        }
    };
    Ok(text.chars().map(plain).collect())
}

pub(super) fn without_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// A run of ASCII digits, which may be empty.
pub(super) fn integer(vm: &mut Vm, digits: &str) -> Hook<BigInt> {
    if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Ok(None);
    }
    vm.charge_product(digits.len() / 16, digits.len() / 16)?;
    Ok(Some(digits.parse::<u64>().map(BigInt::from).or_else(|_| digits.parse()).unwrap_or_default()))
}

/// `text` is [`plain`]. An exponent beyond every context's range is brought nearer, though not within it.
pub(super) fn parse(vm: &mut Vm, text: &str) -> Hook<Number> {
    let (negative, text) = without_sign(text);
    if text == "inf" || text == "infinity" {
        return Ok(Some(Number::special(Kind::Infinite, negative)));
    }
    for (name, kind) in [("nan", Kind::QuietNan), ("snan", Kind::SignalingNan)] {
        if let Some(payload) = text.strip_prefix(name) {
            return Ok(integer(vm, payload)?.map(|coefficient| Number { kind, negative, coefficient, exponent: 0 }));
        }
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let ((whole, fraction), (is_small, exponent)) =
        (mantissa.split_once('.').unwrap_or((mantissa, "")), without_sign(exponent));
    if exponent.is_empty() || whole.is_empty() && fraction.is_empty() {
        return Ok(None);
    }
    let (Some(coefficient), Some(exponent)) = (integer(vm, &[whole, fraction].concat())?, integer(vm, exponent)?)
    else {
        return Ok(None);
    };
    let exponent = exponent.to_i64().unwrap_or(i64::MAX).min(3 * MOST_DIGITS);
    Ok(Some(Number::new(negative, coefficient, if is_small { -exponent } else { exponent } - fraction.len() as i64)))
}

impl Number {
    pub(super) fn digit_text(&self, vm: &mut Vm) -> Result<CompactString> {
        vm.charge_product(words(&self.coefficient) + 2, 2 * words(&self.coefficient) + 16)?;
        Ok(match self.coefficient.to_u64() {
            Some(small) => small.to_compact_string(),
            None => self.coefficient.to_string().into(),
        })
    }

    /// Writes the digits of a finite number with the point after `point` of them. The exponent that is left over is returned.
    pub(super) fn write_mantissa(&self, vm: &mut Vm, out: &mut TextBuffer, point: i64) -> Result<i64> {
        let digits = self.digit_text(vm)?;
        let (whole, fraction) = digits.split_at(point.clamp(0, digits.len() as i64) as usize);
        memory::check(point.unsigned_abs() as usize)?;
        vm.charge_bytes(point.unsigned_abs() as usize)?;
        out.push_str(if whole.is_empty() { "0" } else { whole })?;
        out.push_fill('0', (point - digits.len() as i64).max(0) as usize)?;
        if !fraction.is_empty() {
            out.push('.')?;
            out.push_fill('0', (-point).max(0) as usize)?;
            out.push_str(fraction)?;
        }
        Ok(self.exponent + digits.len() as i64 - point)
    }

    /// Without the sign. `style` is `f`, `e`, `g` as in `str`, or `n` for engineering notation.
    fn write_magnitude(&self, vm: &mut Vm, out: &mut TextBuffer, style: char, capitals: bool) -> Result<()> {
        if !self.is_finite() {
            out.push_str(match self.kind {
                Kind::QuietNan => "NaN",
                Kind::SignalingNan => "sNaN",
                _ => "Infinity",
            })?;
            return if self.coefficient.is_zero() { Ok(()) } else { Ok(out.push_str(&self.digit_text(vm)?)?) };
        }
        let whole_digits = self.adjusted(vm)? + 1;
        let point = match style {
            'f' => whole_digits,
            'g' | 'n' if self.exponent <= 0 && whole_digits > -6 => whole_digits,
            'n' if self.is_zero() => (whole_digits + 1).rem_euclid(3) - 1,
            'n' => (whole_digits - 1).rem_euclid(3) + 1,
            _ => 1,
        };
        let exponent = self.write_mantissa(vm, out, point)?;
        if exponent != 0 || style == 'e' {
            write!(out, "{}{exponent:+}", if capitals { 'E' } else { 'e' })?;
        }
        Ok(())
    }

    pub(super) fn write_text(
        &self,
        vm: &mut Vm,
        out: &mut TextBuffer,
        is_engineering: bool,
        capitals: bool,
    ) -> Result<()> {
        out.push_str(if self.negative { "-" } else { "" })?;
        self.write_magnitude(vm, out, if is_engineering { 'n' } else { 'g' }, capitals)
    }

    pub(super) fn to_text(&self, vm: &mut Vm, is_engineering: bool, capitals: bool) -> Result<TextBuffer> {
        let mut out = TextBuffer::default();
        self.write_text(vm, &mut out, is_engineering, capitals).map(|()| out)
    }

    pub(super) fn write_formatted(
        mut self,
        vm: &mut Vm,
        out: &mut TextBuffer,
        spec: &str,
        settings: Settings,
    ) -> Result<()> {
        let invalid = || Error::value_error("invalid format string");
        let mut spec = Spec::parse(spec, "Decimal").map_err(|_| invalid())?;
        let kind = spec.kind.unwrap_or(if settings.capitals { 'G' } else { 'g' });
        let precision = spec.precision.map(|precision| precision as i64);
        if !"eEfFgGn%".contains(kind) || spec.zero_pad && spec.align.is_some() || precision > Some(MOST_DIGITS) {
            return Err(invalid());
        } else if spec.alternate {
            return Err(Error::unsupported("`#` in the format of a `Decimal`"));
        }
        let style = match kind.to_ascii_lowercase() {
            '%' => 'f',
            'n' => 'g',
            style => style,
        };
        let (mut text, rounding) = (TextBuffer::default(), settings.rounding);
        spec.zero_pad &= self.is_finite();
        if self.is_finite() {
            self.exponent += if kind == '%' { 2 } else { 0 };
            match (style, precision) {
                ('f', Some(places)) => (self, _) = self.rescaled(vm, -places, rounding)?,
                ('f', None) if self.is_zero() => self.exponent = self.exponent.min(0),
                ('e', Some(places)) if !self.is_zero() => self = self.with_digits(vm, places + 1, rounding)?,
                ('g', Some(digits)) if self.digits(vm)? > digits.max(1) => {
                    self = self.with_digits(vm, digits.max(1), rounding)?
                }
                _ => {}
            }
        }
        match precision {
            Some(places) if style == 'e' && self.is_zero() => {
                let exponent = self.write_mantissa(vm, &mut text, 1 - places)?;
                write!(text, "{kind}{exponent:+}")?;
            }
            _ => self.write_magnitude(vm, &mut text, style, kind.is_ascii_uppercase())?,
        }
        text.push_str(if kind == '%' { "%" } else { "" })?;
        spec.write_number(
            vm,
            out,
            &spec::Number::decimal(self.negative && !(spec.no_negative_zero && self.is_zero()), &text),
        )
    }
}
