//! Functions that work element by element and are not ufuncs.

use super::operators::{operands, store_output};
use super::ufuncs::{MAXIMUM, MINIMUM};
use crate::library::science::pandas::is_pandas;
use crate::library::science::prelude::*;

functions_and_methods! {
    /// Scales, rounds half to even, and scales back.
    "round" ", decimals=0" => round;
    /// Limits the elements to a range, of which either end may be `None`.
    "clip" ", a_min=None, a_max=None, out=None, *, min=None, max=None" => clip;
}

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The same as `round`.
    "around(a, decimals=0)" => crate::library::science::pandas::Deferring("round", round);
    /// Whether each pair of elements is within a tolerance.
    "isclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False)" => |vm: &mut Vm, a, b, rtol, atol, nan| close(vm, a, b, rtol, atol, nan)?.into_result(vm);
    /// Whether every pair is.
    "allclose(a, b, rtol=1e-05, atol=1e-08, equal_nan=False)" => |vm: &mut Vm, a, b, rtol, atol, nan| close(vm, a, b, rtol, atol, nan).and_then(|close| all(vm, close));
    /// Whether two arrays have the same shape and elements.
    "array_equal(a1, a2, equal_nan=False)" => array_equal;
    /// A copy with NaN as zero and infinities as the largest floats, or as other numbers.
    "nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None)" => nan_to_num;
    /// The floored quotient and the remainder.
    "divmod(x1, x2, /)" => |vm: &mut Vm, a: &Value, b: &Value| match is_pandas(a) || is_pandas(b) {
        true => vm.binary(BinaryOp::DivMod, a, b),
        false => super::operators::binary(vm, BinaryOp::DivMod, a, b),
    };
    /// The same values, since no dtype is complex.
    "real(val)" => |vm: &mut Vm, array: Array| array.into_result(vm);
};

fn round(vm: &mut Vm, array: Array, decimals: i64) -> Result<Value> {
    array.map(vm, |vm, column| column.round(vm, decimals))?.into_result(vm)
}

type Bound<'a> = Option<&'a Value>;

fn clip(vm: &mut Vm, array: Array, low: Bound, high: Bound, out: Bound, min: Bound, max: Bound) -> Result<Value> {
    let mut clipped = array.cast(vm, array.dtype)?;
    for (bound, kernel) in [(low.or(min), MAXIMUM), (high.or(max), MINIMUM)] {
        if let Some(bound) = bound {
            let [array, bound] = operands(vm, &Value::object(clipped)?, bound)?;
            clipped = array.zip(vm, "clip", kernel, &bound)?;
        }
    }
    let Some(out) = out else { return clipped.into_result(vm) };
    let target = out.downcast::<Array>().ok_or_else(|| Error::type_error("return arrays must be of ArrayType"))?;
    store_output(vm, "clip", target, &clipped).map(|()| out.clone())
}

fn close(vm: &mut Vm, a: Floats, b: Floats, relative: Floats, absolute: Floats, equal_nan: bool) -> Result<Array> {
    let close = Floats::map(vm, [&a, &b, &relative, &absolute], |_, [a, b, relative, absolute]| {
        let is_near = b.is_finite() && (a - b).abs() <= absolute + relative * b.abs();
        Ok(f64::from(is_near || a == b || equal_nan && a.is_nan() && b.is_nan()))
    })?;
    close.into_array(vm)?.cast(vm, DType::Bool)
}

/// A Python `bool`.
fn all(vm: &mut Vm, flags: Array) -> Result<Value> {
    flags.reduce(vm, &Axes::ALL, false, |vm, lanes| lanes.decide(vm, false))?.to_list(vm)
}

fn array_equal(vm: &mut Vm, a: Array, b: Array, equal_nan: bool) -> Result<Value> {
    if a.shape() != b.shape() {
        let (a, b) = (a.origin(vm)?, b.origin(vm)?);
        return Ok(Value::Bool(vm.join(a, b), false));
    }
    let equal = if equal_nan && a.dtype == DType::Float64 {
        let exactly = Array::number(vm, 0.0)?.floats(vm)?;
        let (a, b) = (a.floats(vm)?, b.floats(vm)?);
        close(vm, a, b, exactly.clone(), exactly, true)?
    } else {
        a.compared(vm, Comparison::Equal, &b)?
    };
    all(vm, equal)
}

fn nan_to_num(
    vm: &mut Vm,
    array: Array,
    copy: bool,
    nan: Floats,
    highest: Option<Floats>,
    lowest: Option<Floats>,
) -> Result<Value> {
    if array.dtype != DType::Float64 {
        return array.packed(vm)?.into_result(vm);
    }
    let floats = array.floats(vm)?;
    let mut or = |given: Option<Floats>, default| given.map_or_else(|| Array::number(vm, default)?.floats(vm), Ok);
    let (highest, lowest) = (or(highest, f64::MAX)?, or(lowest, f64::MIN)?);
    let mut finite = Floats::map(vm, [&floats, &nan, &highest, &lowest], |_, [x, nan, highest, lowest]| {
        Ok(match x {
            f64::INFINITY => highest,
            f64::NEG_INFINITY => lowest,
            _ if x.is_nan() => nan,
            _ => x,
        })
    })?;
    if finite.shape == floats.shape {
        // Only what was replaced cites its replacement.
        let origins =
            |_: &mut Vm, at: usize| if floats[at].is_finite() { floats.origins.at(at) } else { finite.origins.at(at) };
        finite.origins = Origins::from_fn(vm, floats.len(), origins)?;
    }
    let finite = finite.into_array(vm)?;
    if copy { finite.into_result(vm) } else { array.assign(vm, &finite).and_then(|()| array.into_result(vm)) }
}
