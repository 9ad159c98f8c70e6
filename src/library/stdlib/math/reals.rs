//! The constants of `math`, and its functions of one or two floats.

use std::f64::consts;

use num_traits::ToPrimitive;

use super::{domain_error, range_error};
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The ratio of a circle's circumference to its diameter.
    Getter "pi()" => |_: &mut Vm| Ok(consts::PI);
    /// Twice `pi`.
    Getter "tau()" => |_: &mut Vm| Ok(consts::TAU);
    /// The base of the natural logarithm.
    Getter "e()" => |_: &mut Vm| Ok(consts::E);
    /// Positive infinity.
    Getter "inf()" => |_: &mut Vm| Ok(f64::INFINITY);
    /// Not a number.
    Getter "nan()" => |_: &mut Vm| Ok(f64::NAN);
    /// The arc cosine, in radians.
    C "acos(x, /)" => |_: &mut Vm, x| checked(x, f64::acos(x), domain_error);
    /// The arc sine, in radians.
    C "asin(x, /)" => |_: &mut Vm, x| checked(x, f64::asin(x), domain_error);
    /// The arc tangent, in radians.
    C "atan(x, /)" => |_: &mut Vm, x| checked(x, f64::atan(x), domain_error);
    /// The inverse hyperbolic cosine.
    C "acosh(x, /)" => |_: &mut Vm, x| checked(x, libm::acosh(x), domain_error);
    /// The inverse hyperbolic sine.
    C "asinh(x, /)" => |_: &mut Vm, x| checked(x, libm::asinh(x), domain_error);
    /// The inverse hyperbolic tangent.
    C "atanh(x, /)" => |_: &mut Vm, x| checked(x, libm::atanh(x), domain_error);
    /// The cosine of an angle in radians.
    C "cos(x, /)" => |_: &mut Vm, x| checked(x, f64::cos(x), domain_error);
    /// The sine of an angle in radians.
    C "sin(x, /)" => |_: &mut Vm, x| checked(x, f64::sin(x), domain_error);
    /// The tangent of an angle in radians.
    C "tan(x, /)" => |_: &mut Vm, x| checked(x, f64::tan(x), domain_error);
    /// The hyperbolic cosine.
    C "cosh(x, /)" => |_: &mut Vm, x| checked(x, f64::cosh(x), range_error);
    /// The hyperbolic sine.
    C "sinh(x, /)" => |_: &mut Vm, x| checked(x, f64::sinh(x), range_error);
    /// The hyperbolic tangent.
    C "tanh(x, /)" => |_: &mut Vm, x| checked(x, f64::tanh(x), domain_error);
    /// e to the power `x`.
    C "exp(x, /)" => |_: &mut Vm, x| checked(x, f64::exp(x), range_error);
    /// 2 to the power `x`.
    C "exp2(x, /)" => |_: &mut Vm, x| checked(x, f64::exp2(x), range_error);
    /// `exp(x) - 1`, accurate for small `x`.
    C "expm1(x, /)" => |_: &mut Vm, x| checked(x, f64::exp_m1(x), range_error);
    /// `log(1 + x)`, accurate for small `x`.
    C "log1p(x, /)" => |_: &mut Vm, x| checked(x, f64::ln_1p(x), domain_error);
    /// The square root.
    C "sqrt(x, /)" => |_: &mut Vm, x| checked(x, f64::sqrt(x), domain_error);
    /// The cube root.
    C "cbrt(x, /)" => |_: &mut Vm, x| checked(x, f64::cbrt(x), domain_error);
    /// The absolute value, as a float.
    C "fabs(x, /)" => |_: &mut Vm, x| checked(x, f64::abs(x), domain_error);
    /// The error function.
    ///
    /// Differs: `erf`, `erfc`, `cbrt` and the inverse hyperbolic functions come from a portable library, where
    /// CPython uses the platform's, so their last digit can differ.
    C "erf(x, /)" => |_: &mut Vm, x| checked(x, libm::erf(x), domain_error);
    /// `1 - erf(x)`, accurate for large `x`.
    C "erfc(x, /)" => |_: &mut Vm, x| checked(x, libm::erfc(x), domain_error);
    /// The natural logarithm, or the logarithm to a base.
    ///
    /// >>> math.log(8, 2)
    /// 3.0
    C "log(x, base=..., /)" => log;
    /// The logarithm to base 2.
    C "log2(x, /)" => |vm: &mut Vm, x| logarithm(vm, x, f64::log2);
    /// The logarithm to base 10.
    C "log10(x, /)" => |vm: &mut Vm, x| logarithm(vm, x, f64::log10);
    /// `x` to the power `y`, as a float.
    C "pow(x, y, /)" => pow;
    /// The angle of the point (`x`, `y`), in radians.
    C "atan2(y, x, /)" => |_: &mut Vm, y: f64, x: f64| Ok(y.atan2(x));
    /// An angle in radians as degrees.
    C "degrees(x, /)" => |_: &mut Vm, x: f64| Ok(x * (180.0 / consts::PI));
    /// An angle in degrees as radians.
    C "radians(x, /)" => |_: &mut Vm, x: f64| Ok(x * (consts::PI / 180.0));
    /// The largest integer that is not above `x`.
    C "floor(x, /)" => |vm: &mut Vm, x| to_integer(vm, x, "__floor__", f64::floor);
    /// The smallest integer that is not below `x`.
    C "ceil(x, /)" => |vm: &mut Vm, x| to_integer(vm, x, "__ceil__", f64::ceil);
    /// The integer part of `x`.
    C "trunc(x, /)" => |vm: &mut Vm, x| to_integer(vm, x, "__trunc__", f64::trunc);
    /// The fractional and the integer part, both with the sign of `x`.
    C "modf(x, /)" => |_: &mut Vm, x| Ok(libm::modf(x));
    /// The remainder of `x / y` with the sign of `x`.
    C "fmod(x, y, /)" => |vm: &mut Vm, x, y| remainder(vm, x, y, libm::fmod);
    /// The difference between `x` and the nearest multiple of `y`.
    C "remainder(x, y, /)" => |vm: &mut Vm, x, y| remainder(vm, x, y, libm::remainder);
    /// The magnitude of `x` with the sign of `y`.
    C "copysign(x, y, /)" => |_: &mut Vm, x: f64, y: f64| Ok(x.copysign(y));
    /// `x * y + z` with one rounding.
    C "fma(x, y, z, /)" => fma;
    /// The mantissa, from 0.5 up to 1, and the binary exponent.
    C "frexp(x, /)" => |_: &mut Vm, x| Ok((libm::frexp(x).0, i64::from(libm::frexp(x).1)));
    /// `x * 2 ** i`
    C "ldexp(x, i, /)" => |_: &mut Vm, x, i: Int| checked(x, libm::ldexp(x, i.saturated().clamp(-5000, 5000) as i32), range_error);
    /// The float that is `steps` floats from `x` towards `y`.
    C "nextafter(x, y, /, *, steps=None)" => next_after;
    /// The gap between `x` and the next larger float.
    C "ulp(x, /)" => ulp;
    /// Whether `x` is neither infinite nor NaN.
    C "isfinite(x, /)" => |_: &mut Vm, x: f64| Ok(x.is_finite());
    /// Whether `x` is infinite.
    C "isinf(x, /)" => |_: &mut Vm, x: f64| Ok(x.is_infinite());
    /// Whether `x` is NaN.
    C "isnan(x, /)" => |_: &mut Vm, x: f64| Ok(x.is_nan());
    /// Whether two numbers are within a relative or an absolute tolerance.
    C "isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)" => is_close;
};

/// Turns a NaN or an infinity that the argument did not bring into an error.
#[inline]
fn checked(argument: f64, result: f64, on_infinity: fn() -> Error) -> Result<f64> {
    match result {
        _ if result.is_nan() && !argument.is_nan() => Err(domain_error()),
        _ if result.is_infinite() && argument.is_finite() => Err(on_infinity()),
        _ => Ok(result),
    }
}

fn logarithm(vm: &mut Vm, number: &Value, log: fn(f64) -> f64) -> Result<f64> {
    if let Some(int @ Int::Big(big)) = number.as_int()
        && int.to_float().is_err()
        && !int.is_negative()
    {
        // Too large for a float, so take the mantissa and the exponent apart. The lowest bit stands for all those dropped.
        vm.charge_words(int.words())?;
        let dropped = big.bits() - 64;
        let top = (big >> dropped).to_u64().unwrap_or(0) | u64::from(big.trailing_zeros() < Some(dropped));
        let (mantissa, exponent) = libm::frexp(top as f64);
        return Ok(log(mantissa) + log(2.0) * (dropped as f64 + f64::from(exponent)));
    }
    let x = if number.as_int().is_some_and(Int::is_negative) { -1.0 } else { vm.to_float(number)? };
    checked(x, log(x), domain_error)
}

fn log(vm: &mut Vm, x: &Value, Omittable(base): Omittable<&Value>) -> Result<f64> {
    let log = logarithm(vm, x, f64::ln)?;
    match base.map(|base| logarithm(vm, base, f64::ln)).transpose()? {
        Some(0.0) => Err(Error::zero_division("float division by zero")),
        divisor => Ok(divisor.map_or(log, |divisor| log / divisor)),
    }
}

fn pow(_: &mut Vm, x: f64, y: f64) -> Result<f64> {
    let power = x.powf(y);
    if x.is_finite() && y.is_finite() {
        checked(x, power, if x == 0.0 { domain_error } else { range_error })
    } else {
        Ok(power)
    }
}

fn to_integer(vm: &mut Vm, number: &Value, method: &str, round: fn(f64) -> f64) -> Result<Value> {
    if let Some(float) = number.as_float() {
        return floats::to_int(round(float));
    }
    if number.as_int().is_none()
        && let Some(method) = vm.find_attr(number, method)?
    {
        return vm.call(&method, Args::of(&[]));
    }
    match vm.try_integer(number)? {
        Some(integer) => Ok(integer),
        None if method == "__trunc__" => {
            Err(Error::type_error(format!("type {} doesn't define __trunc__ method", number.type_name())))
        }
        None => floats::to_int(round(vm.to_float(number)?)),
    }
}

fn remainder(vm: &mut Vm, x: f64, y: f64, divide: fn(f64, f64) -> f64) -> Result<f64> {
    vm.charge(floats::division_steps(x, y))?;
    checked(if y.is_nan() { y } else { x }, divide(x, y), domain_error)
}

fn fma(_: &mut Vm, x: f64, y: f64, z: f64) -> Result<f64> {
    match x.mul_add(y, z) {
        result if result.is_nan() && ![x, y, z].iter().any(|operand| operand.is_nan()) => {
            Err(Error::value_error("invalid operation in fma"))
        }
        result if result.is_infinite() && [x, y, z].iter().all(|operand| operand.is_finite()) => {
            Err(Error::overflow("overflow in fma"))
        }
        result => Ok(result),
    }
}

fn next_after(_: &mut Vm, x: f64, y: f64, steps: Option<Int>) -> Result<f64> {
    let steps = i128::from(steps.map_or(1, Int::saturated));
    // Floats are in the order of these integers.
    let rank = |float: f64| i128::from(float.abs().to_bits()) * if float < 0.0 { -1 } else { 1 };
    let distance = rank(y) - rank(x);
    match steps {
        ..0 => Err(Error::value_error("steps must be a non-negative integer")),
        0 => Ok(x),
        _ if x.is_nan() || y.is_nan() => Ok(f64::NAN),
        _ if steps >= distance.abs() && rank(y) != 0 || distance == 0 => Ok(y),
        _ => {
            let reached = rank(x) + steps.min(distance.abs()) * distance.signum();
            Ok(f64::from_bits(reached.unsigned_abs() as u64).copysign(if reached == 0 { x } else { reached as f64 }))
        }
    }
}

fn ulp(_: &mut Vm, x: f64) -> Result<f64> {
    Ok(match x.abs() {
        f64::MAX => f64::MAX - f64::MAX.next_down(),
        f64::INFINITY => f64::INFINITY,
        magnitude => magnitude.next_up() - magnitude,
    })
}

fn is_close(_: &mut Vm, a: f64, b: f64, relative: f64, absolute: f64) -> Result<bool> {
    if relative < 0.0 || absolute < 0.0 {
        return Err(Error::value_error("tolerances must be non-negative"));
    }
    let gap = (a - b).abs();
    Ok(a == b || a.is_finite() && b.is_finite() && (gap <= relative * a.abs().max(b.abs()) || gap <= absolute))
}
