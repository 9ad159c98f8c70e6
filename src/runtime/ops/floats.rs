//! Float arithmetic with Python's errors, and exact conversions.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::runtime::prelude::*;

impl Vm {
    /// A float that Python would have made anew. Containers find a NaN by its identity, and floats have none here, so each
    /// new NaN gets bits of its own.
    #[inline(always)]
    pub(crate) fn new_float(&mut self, float: f64) -> Value {
        const PAYLOAD: u64 = (1 << 51) - 1;
        if !float.is_nan() {
            return Value::float(float);
        }
        self.identities += 1;
        Value::float(f64::from_bits(float.to_bits() & !PAYLOAD | f64::NAN.to_bits() | self.identities as u64 & PAYLOAD))
    }
}

/// `None` for an operator that floats do not have.
pub(super) fn binary(vm: &mut Vm, op: BinaryOp, a: f64, b: f64) -> Hook<Value> {
    if matches!(op, BinaryOp::FloorDivide | BinaryOp::Modulo | BinaryOp::DivMod) {
        vm.charge(division_steps(a, b))?;
    }
    let divisor = |message| if b == 0.0 { Err(Error::zero_division(message)) } else { Ok(b) };
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / divisor("float division by zero")?,
        BinaryOp::FloorDivide => floor_divide(a, divisor("float floor division by zero")?).0,
        BinaryOp::Modulo => floor_divide(a, divisor("float modulo by zero")?).1,
        BinaryOp::DivMod => {
            let (quotient, remainder) = floor_divide(a, divisor("float divmod()")?);
            return Value::pair(vm.new_float(quotient), vm.new_float(remainder)).map(Some);
        }
        BinaryOp::Power if a.is_finite() && b.is_finite() && a < 0.0 && b.fract() != 0.0 => {
            return vm.binary(op, &(vm.library.complex)(a, 0.0)?, &Value::float(b)).map(Some);
        }
        BinaryOp::Power => power(a, b)?,
        _ => return Ok(None),
    };
    Ok(Some(vm.new_float(result)))
}

/// An exact remainder takes a round for each bit by which the operands differ in size.
pub(crate) fn division_steps(a: f64, b: f64) -> usize {
    (decompose(a).1 - decompose(b).1).max(0) as usize / 16
}

/// The floored quotient, and the remainder with the divisor's sign.
pub(crate) fn floor_divide(a: f64, b: f64) -> (f64, f64) {
    let truncated = a % b;
    let quotient = (a - truncated) / b;
    let (quotient, remainder) = match truncated {
        0.0 => (quotient, 0.0_f64.copysign(b)),
        _ if (truncated < 0.0) != (b < 0.0) => (quotient - 1.0, truncated + b),
        _ => (quotient, truncated),
    };
    // The quotient is a whole number but for the rounding of the division.
    let floor = quotient.floor();
    let whole = if quotient - floor > 0.5 { floor + 1.0 } else { floor };
    (if quotient == 0.0 { 0.0_f64.copysign(a / b) } else { whole }, remainder)
}

pub(super) fn power(base: f64, exponent: f64) -> Result<f64> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        Err(Error::zero_division("0.0 cannot be raised to a negative power"))
    } else {
        Err(Error::with_args(
            &exceptions::OVERFLOW_ERROR,
            &[Value::int(34), Value::str("Numerical result out of range")?],
        ))
    }
}

/// A finite float as `mantissa * 2 ** exponent`.
#[inline]
pub(crate) fn decompose(float: f64) -> (i64, i32) {
    let bits = float.to_bits();
    let (biased, fraction) = ((bits >> 52 & 0x7FF) as i32, (bits & ((1 << 52) - 1)) as i64);
    let mantissa = if biased == 0 { fraction } else { fraction | 1 << 52 };
    (if float < 0.0 { -mantissa } else { mantissa }, biased.max(1) - 1075)
}

/// A finite float as a fraction in lowest terms.
pub(crate) fn to_ratio(float: f64) -> (BigInt, BigInt) {
    let (mantissa, exponent) = decompose(float);
    if mantissa == 0 {
        return (0.into(), 1.into());
    }
    let zeros = mantissa.trailing_zeros();
    let (odd, exponent) = (BigInt::from(mantissa >> zeros), exponent + zeros as i32);
    (odd << exponent.max(0), BigInt::from(1) << (-exponent).max(0))
}

/// The float nearest to a fraction, which may be infinite. The denominator is not zero.
pub(crate) fn from_ratio(numerator: BigInt, denominator: BigInt) -> f64 {
    num_rational::BigRational::new_raw(numerator, denominator).to_f64().unwrap_or(f64::NAN)
}

/// Python's `int(float)`.
#[inline]
pub(crate) fn to_int(float: f64) -> Result<Value> {
    if float.abs() < 9e18 {
        return Ok(Value::int(float as i64));
    }
    match BigInt::from_f64(float) {
        Some(big) => Value::big(big),
        None if float.is_nan() => Err(Error::value_error("cannot convert float NaN to integer")),
        None => Err(Error::overflow("cannot convert float infinity to integer")),
    }
}

/// `float * 10 ** places` rounded to a whole number, with that power of ten, where float arithmetic is
/// sure to get it right: the product is small, and not close to a tie.
#[inline]
pub(crate) fn scaled_to_whole(float: f64, places: usize) -> Option<(f64, f64)> {
    let scale = 10_u64.checked_pow(u32::try_from(places).ok()?)? as f64;
    let scaled = float.abs() * scale;
    let whole = (scaled + 0.5) as i64 as f64;
    (scaled < 1e13 && (scaled - whole).abs() < 0.49).then_some((whole.copysign(float), scale))
}
