//! The digits of integers and floats.

use compact_str::{CompactString, ToCompactString, format_compact};

use super::spec::{Number, Spec};
use crate::budget::MAX_INT_DIGITS;
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

/// No float has more digits than this after the point, so the rest are zeros.
const EXACT_PLACES: usize = 1100;

/// The magnitudes that both Python and `ryu` write with no exponent.
const WITHOUT_EXPONENT: std::ops::Range<f64> = 1e-4..1e15;

/// The digits of an integer's magnitude, in a radix of 2, 8, 10 or 16.
pub(crate) fn int_digits(vm: &mut Vm, int: Int, radix: u32) -> Result<CompactString> {
    let too_long = || {
        Error::value_error(format!(
            "Exceeds the limit ({MAX_INT_DIGITS} digits) for integer string conversion; use sys.set_int_max_str_digits() to increase the limit"
        ))
    };
    match (int, radix) {
        (Int::Small(small), 10) => Ok(small.unsigned_abs().to_compact_string()),
        (_, 10) if int.bits() as usize > 4 * MAX_INT_DIGITS => Err(too_long()),
        _ => {
            memory::check(2 * int.bits() as usize)?;
            vm.charge(8 + int.bits() as usize / 2)?;
            let digits = int.to_big().magnitude().to_str_radix(radix);
            if radix == 10 && digits.len() > MAX_INT_DIGITS { Err(too_long()) } else { Ok(digits.into()) }
        }
    }
}

pub(crate) fn write_int(vm: &mut Vm, out: &mut TextBuffer, int: Int) -> Result<()> {
    if int.is_negative() {
        out.push('-')?;
    }
    Ok(out.push_str(&int_digits(vm, int, 10)?)?)
}

/// Writes the `repr` of a float.
pub(crate) fn write_float(out: &mut TextBuffer, float: f64) -> Result<()> {
    if WITHOUT_EXPONENT.contains(&float.abs()) {
        return Ok(out.push_str(ryu::Buffer::new().format_finite(float))?);
    }
    out.push_str(if float.is_sign_negative() && !float.is_nan() { "-" } else { "" })?;
    Ok(out.push_str(&shortest(float.abs()))?)
}

/// The shortest text that reads back as `magnitude`.
fn shortest(magnitude: f64) -> CompactString {
    if !magnitude.is_finite() {
        return if magnitude.is_nan() { "nan" } else { "inf" }.into();
    }
    let mut buffer = ryu::Buffer::new();
    let text = buffer.format_finite(magnitude);
    // `ryu` has the same digits. It writes exponents differently, and uses one from 1e-5 down rather than from 1e-4.
    match (text.split_once('e'), text.strip_prefix("0.0000")) {
        (Some((mantissa, exponent)), _) => with_exponent(mantissa, exponent.parse().unwrap_or(0)),
        (None, Some(digits)) if digits.len() == 1 => with_exponent(digits, -5),
        (None, Some(digits)) => with_exponent(&format_compact!("{}.{}", &digits[..1], &digits[1..]), -5),
        (None, None) => text.into(),
    }
}

fn with_exponent(mantissa: &str, exponent: i32) -> CompactString {
    format_compact!("{mantissa}e{exponent:+03}")
}

fn pad_with_zeros(text: &mut CompactString, count: usize) {
    text.extend(std::iter::repeat_n('0', count));
}

/// `magnitude` with `places` digits after the point, rounded half to even on its exact value.
pub(crate) fn fixed(magnitude: f64, places: usize) -> CompactString {
    if let Some((whole, _)) = floats::scaled_to_whole(magnitude, places) {
        return with_point(whole as u64, places);
    }
    let mut text = format_compact!("{magnitude:.*}", places.min(EXACT_PLACES));
    pad_with_zeros(&mut text, places.saturating_sub(EXACT_PLACES));
    text
}

/// The digits of a number, with a point before the last `places` of them, which are fewer than 20.
fn with_point(mut number: u64, places: usize) -> CompactString {
    let mut text = [b'.'; 24];
    let (mut start, mut count) = (text.len(), 0);
    while number > 0 || count <= places {
        start -= 1 + usize::from(count == places && places > 0);
        (text[start], number, count) = (b'0' + (number % 10) as u8, number / 10, count + 1);
    }
    CompactString::from_utf8(&text[start..]).unwrap_or_default()
}

/// The mantissa, with `places` digits after the point, and the exponent.
fn scientific(magnitude: f64, places: usize) -> (CompactString, i32) {
    let text = format_compact!("{magnitude:.*e}", places.min(EXACT_PLACES));
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    let mut mantissa = CompactString::new(mantissa);
    pad_with_zeros(&mut mantissa, places.saturating_sub(EXACT_PLACES));
    (mantissa, exponent.parse().unwrap_or(0))
}

/// The text of a finite magnitude for a presentation type, in lower case. No type is `None`.
fn float_digits(magnitude: f64, kind: Option<char>, precision: Option<usize>, alternate: bool) -> CompactString {
    let places = precision.unwrap_or(6);
    let (mut mantissa, exponent) = match kind {
        Some('f' | '%') => (fixed(magnitude, places), None),
        Some('e') => {
            let (mantissa, exponent) = scientific(magnitude, places);
            (mantissa, Some(exponent))
        }
        None if precision.is_none() => {
            let text = shortest(magnitude);
            return if alternate && !text.contains('.') { text.replace('e', ".e").into() } else { text };
        }
        _ => {
            let digits = places.max(1);
            let (mantissa, exponent) = scientific(magnitude, digits - 1);
            // With no type there is always a digit after the point, so the exponent starts one place sooner.
            let is_plain = (-4..digits as i64 - i64::from(kind.is_none())).contains(&i64::from(exponent));
            let mut mantissa =
                if is_plain { fixed(magnitude, (digits as i64 - 1 - i64::from(exponent)) as usize) } else { mantissa };
            if !alternate && mantissa.contains('.') {
                mantissa.truncate(mantissa.trim_end_matches('0').trim_end_matches('.').len());
            }
            if is_plain && kind.is_none() && !mantissa.contains('.') {
                mantissa.push_str(".0");
            }
            (mantissa, (!is_plain).then_some(exponent))
        }
    };
    if alternate && !mantissa.contains('.') {
        mantissa.push('.');
    }
    exponent.map(|exponent| with_exponent(&mantissa, exponent)).unwrap_or(mantissa)
}

pub(crate) fn format_float(vm: &mut Vm, out: &mut TextBuffer, float: f64, spec: &Spec, type_name: &str) -> Result<()> {
    if let Some(kind) = spec.kind.filter(|kind| !matches!(kind, 'e'..='g' | 'E'..='G' | 'n' | '%')) {
        return Err(Spec::unknown_code(kind, type_name));
    }
    let places = spec.precision.unwrap_or(0);
    if places > i32::MAX as usize {
        return Err(Error::value_error("precision too big"));
    }
    memory::check(4 * places)?;
    let magnitude = if spec.kind == Some('%') { float.abs() * 100.0 } else { float.abs() };
    // Exact digits take big-number arithmetic, whose size grows with the exponent.
    let exact_digits = places.min(EXACT_PLACES) + if magnitude < 1e15 { 0 } else { 300 };
    vm.charge(18 + places / 8 + exact_digits * (1 + floats::decompose(magnitude).1.unsigned_abs() as usize / 256))?;
    let mut text = match magnitude.is_finite() {
        true => {
            float_digits(magnitude, spec.kind.map(|kind| kind.to_ascii_lowercase()), spec.precision, spec.alternate)
        }
        false => shortest(magnitude),
    };
    let shows_zero = || {
        magnitude.is_finite() && text.bytes().take_while(|&byte| byte != b'e').all(|byte| matches!(byte, b'0' | b'.'))
    };
    let negative = float.is_sign_negative() && !float.is_nan() && !(spec.no_negative_zero && shows_zero());
    match spec.kind {
        Some('%') => text.push('%'),
        Some('E' | 'F' | 'G') => text.make_ascii_uppercase(),
        _ => {}
    }
    spec.write_number(vm, out, &Number::decimal(negative, &text))
}

pub(crate) fn format_int(vm: &mut Vm, out: &mut TextBuffer, int: Int, spec: &Spec, type_name: &str) -> Result<()> {
    let refusal = match *spec {
        Spec { kind: Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), .. } => {
            return format_float(vm, out, int.to_float()?, spec, type_name);
        }
        Spec { kind: Some(kind), .. } if !matches!(kind, 'b'..='d' | 'n' | 'o' | 'x' | 'X') => {
            return Err(Spec::unknown_code(kind, type_name));
        }
        Spec { precision: Some(_), .. } => "Precision not allowed in integer format specifier",
        Spec { no_negative_zero: true, .. } => "Negative zero coercion (z) not allowed in integer format specifier",
        Spec { kind: Some('c'), sign: Some(_), .. } => "Sign not allowed with integer format specifier 'c'",
        Spec { kind: Some('c'), alternate: true, .. } => {
            "Alternate form (#) not allowed with integer format specifier 'c'"
        }
        Spec { kind: Some('c'), .. } => {
            let c = code_point(int.saturated())?.ok_or_else(|| Error::overflow("%c arg not in range(0x110000)"))?;
            return spec.write_number(
                vm,
                out,
                &Number { negative: false, prefix: "", whole: "", rest: c.encode_utf8(&mut [0; 4]) },
            );
        }
        _ => return write_digits(vm, out, int, spec),
    };
    Err(Error::value_error(refusal))
}

/// Lays out an integer in the radix of the spec's type, with at least `precision` digits.
pub(crate) fn write_digits(vm: &mut Vm, out: &mut TextBuffer, int: Int, spec: &Spec) -> Result<()> {
    let (radix, prefix) = match spec.kind {
        Some('b') => (2, "0b"),
        Some('o') => (8, "0o"),
        Some('x') => (16, "0x"),
        Some('X') => (16, "0X"),
        _ => (10, ""),
    };
    let mut digits = int_digits(vm, int, radix)?;
    if spec.kind == Some('X') {
        digits.make_ascii_uppercase();
    }
    if let Some(zeros) = spec.precision.and_then(|precision| precision.checked_sub(digits.len())) {
        memory::check(zeros.saturating_mul(3))?;
        digits.insert_str(0, &"0".repeat(zeros));
    }
    spec.write_number(
        vm,
        out,
        &Number {
            negative: int.is_negative(),
            prefix: if spec.alternate { prefix } else { "" },
            whole: &digits,
            rest: "",
        },
    )
}

/// The character with this code, or `None` if the code is out of range.
pub(crate) fn code_point(code: i64) -> Hook<char> {
    match code {
        0xD800..=0xDFFF => Err(Error::unsupported("a surrogate code point in a string")),
        _ => Ok(u32::try_from(code).ok().and_then(char::from_u32)),
    }
}
