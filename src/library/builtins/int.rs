//! `int` and `bool`.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::budget::MAX_INT_DIGITS;
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;
use crate::runtime::text::unicode;

pub(super) static BOOL: Table = Table {
    natives: &[natives! {
        /// The truth of a value.
        C "bool(object=False, /)" => |vm: &mut Vm, (truth, value): (bool, &Value)| Ok(Value::Bool(vm.cited_by_test(value), truth)), Itself;
    }],
    ..Table::EMPTY
};

pub(super) static INT: Table = Table {
    natives: &[
        natives! {
            /// An integer from text, or from a number with its fraction dropped.
            ///
            /// >>> int(" -1_000 "), int("ff", 16), int(-2.7)
            /// (-1000, 255, -2)
            C "int(x=..., /, base=...)" => int, First;
            /// The number of binary digits, without the sign.
            C "bit_length(self, /)" => |_: &mut Vm, int: Int| Ok(int.bits() as usize);
            /// The number of ones in the binary digits.
            C "bit_count(self, /)" => |vm: &mut Vm, int: Int| vm.charge_words(int.words()).map(|()| int.to_big().magnitude().count_ones() as usize);
            /// The integer and 1.
            C "as_integer_ratio(self, /)" => |vm: &mut Vm, int: &Value| Ok((truncate(vm, int)?, 1_i64));
            /// Always true.
            C "is_integer(self, /)" => |_: &mut Vm, _: Int| Ok(true);
            /// The integer itself.
            C "conjugate(self, /)" => truncate;
            /// The integer itself.
            Getter "real(self)" => truncate;
            /// Always 0.
            Getter "imag(self)" => |_: &mut Vm, _: Int| Ok(0_i64);
            /// The integer itself.
            Getter "numerator(self)" => truncate;
            /// Always 1.
            Getter "denominator(self)" => |_: &mut Vm, _: Int| Ok(1_i64);
        },
        super::bytes::codecs::INT_METHODS,
    ],
    operators: "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod divmod rdivmod pow rpow lshift rlshift \
        rshift rrshift and rand or ror xor rxor neg pos invert abs bool int index float round",
    lacks: " __ceil__ __floor__ __trunc__",
};

fn int(vm: &mut Vm, Omittable(value): Omittable<&Value>, Omittable(base): Omittable<i64>) -> Result<Value> {
    match (value, value.and_then(numeric_text), base) {
        (None, _, None) => Ok(Value::int(0)),
        (None, _, Some(_)) => Err(Error::type_error("int() missing string argument")),
        (.., Some(..=-1 | 1 | 37..)) => Err(Error::value_error("int() base must be >= 2 and <= 36, or 0")),
        (Some(value), Some(text), base) => match parse(vm, text, base.unwrap_or(10) as u32)? {
            Some(int) => Ok(int),
            None => Err(Error::value_error(format!(
                "invalid literal for int() with base {}: {:.200}",
                base.unwrap_or(10),
                &*vm.repr(value)?
            ))),
        },
        (_, None, Some(_)) => Err(Error::type_error("int() can't convert non-string with explicit base")),
        (Some(value), None, None)
            if value.as_object().is_some()
                && let Some(method) = vm.find_attr(value, "__int__")? =>
        {
            vm.call(&method, Args::of(&[]))
        }
        (Some(value), None, None) => truncate(vm, value),
    }
}

/// The text of a `str` or of `bytes`, which the number types both parse.
pub(super) fn numeric_text(value: &Value) -> Option<&str> {
    value.as_str().or_else(|| {
        Some(
            std::str::from_utf8(value.downcast::<super::Bytes>()?)
                .ok()
                .filter(|text| text.is_ascii())
                .unwrap_or_default(),
        )
    })
}

/// The integer part of a float or an integer.
pub(super) fn truncate(vm: &mut Vm, number: &Value) -> Result<Value> {
    match number.as_float() {
        Some(float) => floats::to_int(float),
        None => vm.try_integer(number)?.ok_or_else(|| {
            Error::type_error(format!(
                "int() argument must be a string, a bytes-like object or a real number, not '{}'",
                number.type_name()
            ))
        }),
    }
}

/// Numeric text with its blanks trimmed, its digits in ASCII and its underscores removed.
/// `None` if an underscore is not between two characters that are `is_digit`.
pub(super) fn normalize<'a>(vm: &mut Vm, text: &'a str, is_digit: fn(&u8) -> bool) -> Hook<Cow<'a, str>> {
    vm.charge(text.len() / 8)?;
    let text = text.trim_matches(unicode::is_space);
    if text.is_ascii() && !text.contains('_') {
        return Ok(Some(text.into()));
    }
    memory::check(2 * text.len())?;
    vm.charge(2 * text.len())?;
    let ascii: String = text
        .chars()
        .map(|c| unicode::decimal_value(c).and_then(|digit| char::from_digit(digit, 10)).unwrap_or(c))
        .collect();
    let is_digit_at = |at: usize| ascii.as_bytes().get(at).is_some_and(is_digit);
    let is_well_placed = ascii.match_indices('_').all(|(at, _)| is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1));
    Ok(is_well_placed.then(|| ascii.replace('_', "").into()))
}

/// Reads an integer as `int(text, base)` does. `None` if it is not one.
pub(crate) fn parse(vm: &mut Vm, text: &str, base: u32) -> Hook<Value> {
    if base == 10
        && text.len() < 20
        && let Ok(small) = text.parse()
    {
        return Ok(Some(Value::int(small)));
    }
    let Some(text) = normalize(vm, text, u8::is_ascii_alphanumeric)? else { return Ok(None) };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = match (unsigned.as_bytes(), base) {
        ([b'0', b'x' | b'X', ..], 0 | 16) => (16, &unsigned[2..]),
        ([b'0', b'o' | b'O', ..], 0 | 8) => (8, &unsigned[2..]),
        ([b'0', b'b' | b'B', ..], 0 | 2) => (2, &unsigned[2..]),
        ([b'0', rest @ ..], 0) if rest.iter().any(|&digit| digit != b'0') => return Ok(None),
        (_, 0) => (10, unsigned),
        _ => (base, unsigned),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Ok(None);
    }
    if !radix.is_power_of_two() && digits.len() > MAX_INT_DIGITS {
        return Err(Error::value_error(format!(
            "Exceeds the limit ({MAX_INT_DIGITS} digits) for integer string conversion: value has {} digits; \
             use sys.set_int_max_str_digits() to increase the limit",
            digits.len()
        )));
    }
    vm.charge_words(digits.len() / 2)?;
    let magnitude = BigInt::parse_bytes(digits.as_bytes(), radix);
    magnitude.map(|magnitude| Value::big(if text.starts_with('-') { -magnitude } else { magnitude })).transpose()
}

pub(super) fn power(vm: &mut Vm, base: &Value, exponent: &Value, modulus: Option<&Value>) -> Result<Value> {
    let Some(modulus) = modulus else { return vm.binary(BinaryOp::Power, base, exponent) };
    let [Some(base), Some(exponent), Some(modulus)] = [base, exponent, modulus].map(Value::as_int) else {
        if [base, exponent, modulus].iter().any(|operand| operand.as_object().is_some()) {
            return Err(Error::unsupported("`pow` with a modulus on anything but integers"));
        }
        return Err(Error::type_error("pow() 3rd argument not allowed unless all arguments are integers"));
    };
    let rounds = exponent.bits() as usize + if exponent.is_negative() { 4 * modulus.bits() as usize } else { 1 };
    vm.charge_product(base.words(), modulus.words())?;
    vm.charge(rounds.saturating_mul(4 + modulus.words().saturating_pow(2) / 4))?;
    let modulus = modulus.to_big();
    if modulus.is_zero() {
        return Err(Error::value_error("pow() 3rd argument cannot be 0"));
    }
    let mut base = base.to_big().mod_floor(&modulus.abs());
    if exponent.is_negative() && !modulus.abs().is_one() {
        base = base
            .modinv(&modulus.abs())
            .ok_or_else(|| Error::value_error("base is not invertible for the given modulus"))?;
    }
    Value::big(base.modpow(&exponent.to_big().abs(), &modulus))
}
