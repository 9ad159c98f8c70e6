//! Roots and minima of functions of one number.

use super::super::prelude::*;
use super::{Callback, Outcome, options};
use crate::library::science::numerics::scalar::{self, GOLDEN_SECTION, Patience, Point};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A root between two points at which the signs differ.
    "brentq(f, a, b, args=..., xtol=2e-12, rtol=8.881784197001252e-16, maxiter=100)" => between;
    /// A root near `x0`, by Newton's method or with no `fprime` by secants.
    "newton(func, x0, fprime=None, args=..., tol=1.48e-08, maxiter=50, *, x1=None, rtol=0.0)" => newton;
    /// A minimum by Brent's method: within `bounds`, or downhill from `bracket`.
    ///
    /// Differs: without `bounds`, the wording of `message` and the counts.
    "minimize_scalar(fun, bracket=None, bounds=None, args=..., method=None, tol=None, options=None)" => minimum;
};

#[allow(clippy::too_many_arguments, reason = "they are scipy's")]
fn between(
    vm: &mut Vm,
    function: &Value,
    a: f64,
    b: f64,
    extras: Extras,
    absolute: f64,
    relative: f64,
    most: i64,
) -> Result<Value> {
    require(absolute > 0.0 && relative >= 4.0 * f64::EPSILON && most >= 0, "xtol, rtol or maxiter is too small")?;
    let mut callback = Callback::new(function, &extras);
    let mut f = |x: f64| {
        let value = callback.at(vm, Value::float(x))?;
        require(!value.is_nan(), "The function value is NaN; solver cannot continue.").map(|()| value)
    };
    let ends = [Point::on(&mut f, a)?, Point::on(&mut f, b)?];
    require(
        ends.iter().any(|end| end.value == 0.0) || (ends[0].value < 0.0) != (ends[1].value < 0.0),
        "f(a) and f(b) must have different signs",
    )?;
    match scalar::root(&mut f, ends, Patience(absolute, relative, most as usize))? {
        found if found.has_converged => Ok(Value::Float(callback.origin, found.point.x)),
        _ => Err(Error::runtime_error(format!("Failed to converge after {most} iterations."))),
    }
}

#[allow(clippy::too_many_arguments, reason = "they are scipy's")]
fn newton(
    vm: &mut Vm,
    function: &Value,
    start: Floats,
    derivative: Option<&Value>,
    extras: Extras,
    absolute: f64,
    most: i64,
    second: Option<f64>,
    relative: f64,
) -> Result<Value> {
    let (start, mut callback) = (single(&start, "x0")?, Callback::new(function, &extras));
    let mut f = |vm: &mut Vm, x: f64| {
        float_scalar(vm, x, Origin::NONE).and_then(|x| callback.at(vm, x)).map(|value| Point { x, value })
    };
    let (mut last, mut point) = (f(vm, start)?, None);
    if derivative.is_none() {
        let other = f(vm, second.unwrap_or(start * 1.0001 + 1e-4_f64.copysign(start)))?;
        (last, point) = if other.value.abs() < last.value.abs() { (other, Some(last)) } else { (last, Some(other)) };
    }
    let mut point = point.unwrap_or(last);
    for _ in 0..most {
        let slope = match derivative {
            Some(derivative) => {
                float_scalar(vm, point.x, Origin::NONE).and_then(|x| Callback::new(derivative, &extras).at(vm, x))?
            }
            None => (point.value - last.value) / (point.x - last.x),
        };
        let next = if point.value == 0.0 { point.x } else { point.x - point.value / slope };
        if !next.is_finite() {
            break;
        } else if (next - point.x).abs() <= absolute + relative * point.x.abs() {
            return float_scalar(vm, next, callback.origin);
        }
        (last, point) = (point, f(vm, next)?);
    }
    Err(Error::runtime_error(format!("Failed to converge after {most} iterations, value is {}.", point.x)))
}

#[allow(clippy::too_many_arguments, reason = "they are scipy's")]
fn minimum(
    vm: &mut Vm,
    function: &Value,
    bracket: Option<Floats>,
    bounds: Option<Floats>,
    extras: Extras,
    method: Option<&str>,
    tolerance: Option<f64>,
    given: Option<Dict>,
) -> Result<Value> {
    if method.is_some_and(|method| !method.eq_ignore_ascii_case(if bounds.is_some() { "bounded" } else { "brent" })) {
        return Err(refuse("this `method` of `minimize_scalar`", "Use 'bounded' with `bounds`, or 'brent' without."));
    }
    let [own_tolerance, most] = options(vm, given, [if bounds.is_some() { "xatol" } else { "xtol" }, "maxiter"])?;
    let (tolerance, most, mut callback) =
        (own_tolerance.or(tolerance), most.unwrap_or(500.0) as usize, Callback::new(function, &extras));
    let mut f = |x: f64| float_scalar(vm, x, Origin::NONE).and_then(|x| callback.at(vm, x));
    let found = if let Some(bounds) = bounds.as_deref() {
        require(
            bounds.len() == 2 && bounds[0] <= bounds[1] && sum(bounds).is_finite(),
            "Optimization bounds must be two finite scalars, in order.",
        )?;
        let start = Point::on(&mut f, bounds[0] + GOLDEN_SECTION * (bounds[1] - bounds[0]))?;
        scalar::minimum(
            &mut f,
            [bounds[0], bounds[1]],
            start,
            Patience(tolerance.unwrap_or(1e-5) / 3.0, 2.2e-16_f64.sqrt(), most),
        )?
    } else {
        let points = match *bracket.as_deref().unwrap_or(&[0.0, 1.0]) {
            [a, b] => scalar::bracket(&mut f, [a, b])?,
            [a, b, c] => Some([Point::on(&mut f, a)?, Point::on(&mut f, b)?, Point::on(&mut f, c)?])
                .filter(|[a, b, c]| b.value < a.value.min(c.value)),
            _ => None,
        };
        let [a, b, c] =
            points.ok_or_else(|| Error::value_error("The algorithm terminated without finding a valid bracket."))?;
        scalar::minimum(&mut f, [a.x.min(c.x), a.x.max(c.x)], b, Patience(1e-11, tolerance.unwrap_or(1.48e-8), most))?
    };
    let status = match found.has_converged {
        _ if found.point.value.is_nan() => (2, "NaN result encountered."),
        true if bounds.is_none() => (0, "Optimization terminated successfully."),
        true => (0, "Solution found."),
        false => (1, "Maximum number of function calls reached."),
    };
    let (origin, iterations) = (callback.origin, if bounds.is_some() { callback.calls } else { found.iterations });
    let fields = [
        ("fun", float_scalar(vm, found.point.value, origin)?),
        ("x", float_scalar(vm, found.point.x, origin)?),
        ("nit", Value::int(iterations as i64)),
        ("nfev", Value::int(callback.calls as i64)),
    ];
    Outcome::create(vm, status, origin, &fields)
}
