//! `scipy.integrate`.

use super::optimize::Callback;
use super::prelude::*;
use crate::library::science::numerics::quadrature;

pub(crate) static MODULE: Module = Module {
    name: "scipy.integrate",
    natives: &[array_natives! {
        /// The integral of a function between two ends, which may be infinite, and a bound on its error.
        ///
        /// Differs: the bound is scipy's only where one pass is enough. An integral that does not settle is refused, and scipy warns.
        "quad(func, a, b, args=..., *, epsabs=1.49e-08, epsrel=1.49e-08)" => of_function;
        /// The integral of samples by the trapezoidal rule.
        "trapezoid(y, x=None, dx=1.0, axis=-1)" => |vm: &mut Vm, y: &Value, x: &Value, dx: &Value, axis: &Value| {
            numpy::call(vm, "trapezoid", &[y, x, dx, axis].map(Value::clone))
        };
        /// Its running total, for a vector.
        "cumulative_trapezoid(y, x=None, dx=1.0, *, initial=None)" => running;
        /// The integral of a vector of samples by Simpson's rule.
        "simpson(y, x=None, *, dx=1.0)" => |vm: &mut Vm, y: Floats, x: Option<Floats>, dx| {
            let origin = cited(vm, &with(y.clone(), x.clone()));
            let widths = widths(vm, &y, x, dx)?;
            float_scalar(vm, quadrature::simpson(&y, |at| widths[at]), origin)
        };
    }],
    types: &[],
    lacks: super::lacks::INTEGRATE,
};

fn of_function(
    vm: &mut Vm,
    function: &Value,
    a: Floats,
    b: Floats,
    extras: Extras,
    absolute: f64,
    relative: f64,
) -> Result<Value> {
    let (ends, mut callback) = ([single(&a, "a")?, single(&b, "b")?], Callback::new(function, &extras));
    callback.origin = cited(vm, &[a, b]);
    let found = quadrature::integrate(&mut |x| callback.at(vm, Value::float(x)), ends, [absolute, relative])?;
    let found = found.filter(|_| !has_nan(&ends)).ok_or_else(|| {
        refuse("`quad` of an integral that does not settle", "Split it where the function is singular.")
    })?;
    Value::tuple(found.map(|part| Value::Float(callback.origin, part)))
}

/// The distance from each sample to the next.
fn widths(vm: &mut Vm, y: &Floats, x: Option<Floats>, dx: f64) -> Result<Numbers> {
    flat_only(y, "integration")?;
    require(!y.is_empty(), "At least one point is required along `axis`.")?;
    require(x.as_ref().is_none_or(|x| x.shape == y.shape), "If given, length of x along axis must be the same as y.")?;
    gather(vm, (1..y.len()).map(|at| x.as_ref().map_or(dx, |x| x[at] - x[at - 1])))
}

fn running(vm: &mut Vm, y: Floats, x: Option<Floats>, dx: f64, initial: Option<f64>) -> Result<Value> {
    require(initial.is_none_or(|initial| initial == 0.0), "`initial` must be `None` or `0`.")?;
    let (widths, mut total, mut origin) = (widths(vm, &y, x.clone(), dx)?, 0.0, Origin::NONE);
    let totals = gather(
        vm,
        (0..y.len()).map(|at| {
            total += at.checked_sub(1).map_or(0.0, |before| widths[before] * (y[at] + y[before]) / 2.0);
            total
        }),
    )?;
    let own = x.map_or(Ok(y.origins.clone()), |x| x.origins.join(vm, &y.origins, y.len()))?;
    let origins = Origins::from_fn(vm, y.len(), |vm, at| {
        origin = vm.join(origin, own.at(at));
        origin
    })?;
    Floats::vector(totals, origins).filter(vm, |at| at > 0 || initial.is_some())?.into_result(vm)
}
