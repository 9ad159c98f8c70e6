//! `float`.

use num_bigint::BigInt;

use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

pub(super) static FLOAT: Table = Table {
    natives: &[natives! {
        /// A float from text or from a number.
        C "float(x=0, /)" => float;
        /// Whether the float is a whole number.
        C "is_integer(self, /)" => |_: &mut Vm, float: f64| Ok(float.fract() == 0.0);
        /// The exact value as a fraction in lowest terms.
        C "as_integer_ratio(self, /)" => as_integer_ratio;
        /// The exact value in hexadecimal.
        ///
        /// >>> (0.1).hex()
        /// '0x1.999999999999ap-4'
        C "hex(self, /)" => hex;
        /// Reads what `hex` writes.
        C "fromhex(cls, string, /)" => |vm: &mut Vm, class, text| from_hex(vm, text).and_then(|float| vm.made_for(class, float));
        /// The float itself.
        C "conjugate(self, /)" => |_: &mut Vm, float: f64| Ok(Value::float(float));
        /// The float itself.
        Getter "real(self)" => |_: &mut Vm, float: f64| Ok(Value::float(float));
        /// Always 0.0.
        Getter "imag(self)" => |_: &mut Vm, _: f64| Ok(0.0);
    }],
    operators: "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod divmod rdivmod pow rpow neg pos abs bool int float round",
    lacks: "__ceil__ __floor__ __trunc__",
};

fn float(vm: &mut Vm, value: &Value) -> Result<Value> {
    if let Value::Float(_, same) = value {
        return Ok(Value::float(*same));
    }
    let Some(text) = super::int::numeric_text(value) else {
        let complaint = || format!("float() argument must be a string or a real number, not '{}'", value.type_name());
        let float = vm.try_float(value)?.ok_or_else(|| Error::type_error(complaint()))?;
        return Ok(vm.new_float(float));
    };
    let Some(float) = parse(vm, text)? else {
        return Err(Error::value_error(format!("could not convert string to float: {}", &*vm.repr(value)?)));
    };
    Ok(vm.new_float(float))
}

/// Reads a float as `float(text)` does. `None` if it is not one.
pub(crate) fn parse(vm: &mut Vm, text: &str) -> Hook<f64> {
    if text.len() < 32
        && let Ok(float) = text.parse()
    {
        return vm.charge(text.len() / 8).map(|()| Some(float));
    }
    Ok(super::int::normalize(vm, text, u8::is_ascii_digit)?.and_then(|text| text.parse().ok()))
}

fn as_integer_ratio(vm: &mut Vm, float: f64) -> Result<(BigInt, BigInt)> {
    vm.charge(12)?;
    match float {
        _ if float.is_nan() => Err(Error::value_error("cannot convert NaN to integer ratio")),
        _ if float.is_infinite() => Err(Error::overflow("cannot convert Infinity to integer ratio")),
        _ => Ok(floats::to_ratio(float)),
    }
}

fn hex(vm: &mut Vm, float: f64) -> Result<String> {
    vm.charge(12)?;
    let sign = if float.is_sign_negative() { "-" } else { "" };
    let (mantissa, exponent) = floats::decompose(float.abs());
    Ok(match float {
        _ if float.is_nan() => "nan".into(),
        _ if float.is_infinite() => format!("{sign}inf"),
        0.0 => format!("{sign}0x0.0p+0"),
        _ => format!("{sign}0x{}.{:013x}p{:+}", mantissa >> 52, mantissa & ((1 << 52) - 1), exponent + 52),
    })
}

fn from_hex(vm: &mut Vm, text: &str) -> Result<f64> {
    vm.charge_words(16 + text.len())?;
    let text = text.trim().to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    if let ("inf" | "infinity" | "nan", Ok(special)) = (unsigned, text.parse()) {
        return Ok(special);
    }
    let unprefixed = unsigned.strip_prefix("0x").unwrap_or(unsigned);
    let (mantissa, exponent) = unprefixed.split_once('p').unwrap_or((unprefixed, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits =
        Some([whole, fraction].concat()).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let (Some(mantissa), Ok(exponent)) =
        (digits.and_then(|digits| BigInt::parse_bytes(digits.as_bytes(), 16)), exponent.parse::<i64>())
    else {
        return Err(Error::value_error("invalid hexadecimal floating-point string"));
    };
    // Beyond these the value is zero or infinite whatever the digits are.
    let exponent = exponent.saturating_sub(4 * fraction.len() as i64).clamp(-1100 - mantissa.bits() as i64, 1100);
    let magnitude = floats::from_ratio(mantissa << exponent.max(0), BigInt::from(1) << (-exponent).max(0));
    if magnitude.is_infinite() {
        return Err(Error::overflow("hexadecimal value too large to represent as a float"));
    }
    Ok(if text.starts_with('-') { -magnitude } else { magnitude })
}
