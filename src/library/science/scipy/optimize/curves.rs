//! Fits a curve, and solves equations, by least squares.

use super::super::prelude::*;
use super::{Callback, OPTIMIZE_WARNING};
use crate::library::science::columns::matrices;
use crate::library::science::numerics::least_squares::{self, Model, Tolerances};
use crate::library::science::numerics::{Bounds, confine, dot};
use crate::library::stdlib::warnings;
use crate::runtime::native::Parameters;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The parameters of `f(x, ...)` that fit best, and their covariance.
    ///
    /// Differs: the two agree to the tolerance of the search, about five digits. With bounds, `method` 'trf' and 'dogbox'
    /// are one method that takes another path, so where the data do not settle the parameters it can stop elsewhere.
    "curve_fit(f, xdata, ydata, p0=None, sigma=None, absolute_sigma=False, *, bounds=None, method=None, nan_policy=None, maxfev=None, max_nfev=None, ftol=None, xtol=None)" => fit;
    /// A root of as many equations as unknowns, near `x0`.
    ///
    /// Differs: it is found by Levenberg and Marquardt's method. Where that finds no root this raises `RuntimeError`, and scipy warns.
    "fsolve(func, x0, args=..., *, xtol=1.49012e-08, maxfev=0)" => solve;
};

const TOLERANCE: f64 = 1.49012e-8;

type Residuals<'a> = &'a mut dyn FnMut(&mut Vm, &[f64]) -> Result<Vec<f64>>;

struct Problem<'a> {
    vm: &'a mut Vm,
    shape: [usize; 2],
    residuals: Residuals<'a>,
}

impl Model for Problem<'_> {
    type Error = Error;

    fn residuals(&mut self, x: &[f64]) -> Result<Vec<f64>> {
        self.vm.charge(self.shape[0] + x.len())?;
        (self.residuals)(self.vm, x)
    }

    fn charge_decompositions(&mut self, count: usize) -> Result<()> {
        let [rows, columns] = self.shape;
        self.vm.charge((64 + (rows + 8 * columns).saturating_mul(columns * columns) / 2).saturating_mul(count))
    }
}

/// A start of ones, as many as the function has parameters after `x`.
fn default_start(function: &Value) -> Result<usize> {
    let count = match function {
        Value::Function(_, function) => function.arity().positional,
        _ => return Err(refuse("`curve_fit` with no `p0` for this kind of function", "Pass `p0`.")),
    };
    require(count > 1, "Unable to determine number of fit parameters.").map(|()| count - 1)
}

/// The bounds from a pair of lower and upper ones. `None` if they are all infinite.
fn read_bounds(vm: &mut Vm, pair: Option<Items>, count: usize) -> Result<Option<MeteredVec<Bounds>>> {
    let Some(pair) = pair else { return Ok(None) };
    require(pair.len() == 2, "`bounds` must contain 2 elements.")?;
    let ends = groups(vm, &pair, 2)?;
    require(
        ends.iter().all(|ends| ends.shape.is_empty() || ends.len() == count),
        "Inconsistent shapes between bounds and `x0`.",
    )?;
    let bounds = gather(vm, (0..count).map(|at| [0, 1].map(|end| ends[end][at % ends[end].len()])))?;
    require(
        bounds.iter().all(|[low, high]| low < high),
        "Each lower bound must be strictly less than each upper bound.",
    )?;
    Ok(bounds.as_flattened().iter().any(|end| end.is_finite()).then_some(bounds))
}

/// The start of one parameter, which is not on a bound.
fn start_within(given: Option<f64>, [low, high]: Bounds) -> Result<f64> {
    let start = given.unwrap_or(match (low.is_finite(), high.is_finite()) {
        (true, true) => 0.5 * (low + high),
        (true, false) => low + 1.0,
        (false, true) => high - 1.0,
        (false, false) => 1.0,
    });
    require(low <= start && start <= high, "Initial guess is outside of provided bounds")?;
    let margin = |end: f64| if end.is_finite() { (1e-10 * end.abs().max(1.0)).min((high - low) / 2.0) } else { 0.0 };
    Ok(confine(start, [low + margin(low), high - margin(high)]))
}

#[allow(clippy::too_many_arguments, reason = "they are scipy's")]
fn fit(
    vm: &mut Vm,
    function: &Value,
    x: Floats,
    y: Floats,
    start: Option<Floats>,
    sigma: Option<Floats>,
    is_absolute: bool,
    bounds: Option<Items>,
    method: Option<&str>,
    policy: Option<NanPolicy>,
    most: Option<f64>,
    also_most: Option<f64>,
    ftol: Option<f64>,
    xtol: Option<f64>,
) -> Result<Value> {
    let (mut x, mut y, mut sigma) = (x, y, sigma.map_or_else(|| number(1.0, Origin::NONE), Ok)?);
    flat_only(&y, "curve_fit")?;
    if sigma.shape.len() > 1 {
        return Err(refuse("a matrix as `sigma`", "Pass a standard deviation for each point."));
    }
    require(sigma.len() == 1 || sigma.len() == y.len(), "`sigma` has incorrect shape.")?;
    if policy == Some(NanPolicy::Omit) && x.len() == y.len() {
        let is_kept = gather(vm, (0..y.len()).map(|at| !x[at].is_nan() && !y[at].is_nan()))?;
        for sample in [&mut x, &mut y, &mut sigma].into_iter().filter(|sample| sample.len() == is_kept.len()) {
            *sample = sample.filter(vm, |at| is_kept[at])?;
        }
    }
    require(x.iter().chain(y.iter()).all(|value| value.is_finite()), "array must not contain infs or NaNs")?;
    require(!y.is_empty(), "`ydata` must not be empty!")?;
    let count = start.as_ref().map_or_else(|| default_start(function), |start| Ok(start.len()))?;
    let (_held, mut bounds) = (matrices::charge(vm, y.len().max(count), count)?, read_bounds(vm, bounds, count)?);
    match method {
        Some("lm") => require(
            bounds.is_none(),
            "Method 'lm' only works for unconstrained problems. Use 'trf' or 'dogbox' instead.",
        )?,
        Some("trf" | "dogbox") if bounds.is_none() => {
            bounds = Some(MeteredVec::filled([f64::NEG_INFINITY, f64::INFINITY], count)?)
        }
        Some("trf" | "dogbox") | None => {}
        Some(_) => return Err(not_one_of("method", &["trf", "dogbox", "lm"])),
    }
    if count == 0 || bounds.is_none() && count > y.len() {
        return Err(Error::type_error(format!(
            "The number of func parameters={count} must not exceed the number of data points={}",
            y.len()
        )));
    }
    let given = |at: usize| start.as_ref().map(|start| start[at]);
    let start = (0..count)
        .map(|at| bounds.as_ref().map_or(Ok(given(at).unwrap_or(1.0)), |bounds| start_within(given(at), bounds[at])));
    let start = start.collect::<Result<Vec<_>>>()?;
    let origin = cited(vm, &[x.clone(), y.clone(), sigma.clone()]);
    // The result cites all the data, so the many evaluations need not track them.
    x.origins = Origin::NONE.into();
    let (x, mut captured, mut is_first) = (x.into_result(vm)?, Origin::NONE, true);
    let mut residuals = |vm: &mut Vm, parameters: &[f64]| {
        let parameters = Extras(generate(vm, count, |vm, at| float_scalar(vm, parameters[at], Origin::NONE))?);
        let curve = parameters.call(vm, function, x.clone()).and_then(|curve| Floats::from_value(vm, &curve))?;
        require(
            curve.shape.len() <= 1 && [1, y.len()].contains(&curve.len()),
            "operands could not be broadcast together: `f` must give one value for each of `ydata`",
        )?;
        let residuals: Vec<_> =
            (0..y.len()).map(|at| (curve[at % curve.len()] - y[at]) / sigma[at % sigma.len()]).collect();
        if std::mem::take(&mut is_first) {
            captured = curve.origin(vm);
            require(
                bounds.is_none() || residuals.iter().all(|residual| residual.is_finite()),
                "Residuals are not finite in the initial point.",
            )?;
        }
        Ok(residuals)
    };
    let (tolerance, usual) = if bounds.is_some() { (1e-11, 100 * count + 200) } else { (TOLERANCE, 200 * (count + 1)) };
    let evaluations = most.or(also_most).filter(|&most| most > 0.0).map_or(usual, |most| most as usize);
    let tolerances = Tolerances { squares: ftol.unwrap_or(tolerance), x: xtol.unwrap_or(tolerance), evaluations };
    let mut problem = Problem { vm, shape: [y.len(), count], residuals: &mut residuals };
    let fit = least_squares::solve(&mut problem, start, bounds.as_deref(), &tolerances)?;
    if !fit.has_converged {
        return Err(Error::runtime_error(format!(
            "Optimal parameters not found: Number of calls to function has reached maxfev = {evaluations}."
        )));
    }
    let (origin, scale) =
        (vm.join(origin, captured), dot(&fit.residuals, &fit.residuals) / (y.len() as f64 - count as f64));
    let covariance = match fit.covariance(bounds.is_some()).filter(|_| is_absolute || y.len() > count) {
        Some(covariance) => {
            collect(matrices::elements(&covariance).map(|entry| if is_absolute { entry } else { entry * scale }))?
        }
        None => {
            let message = Value::str("Covariance of the parameters could not be estimated")?;
            warnings::warn(vm, &message, Some(&Value::of_type(&OPTIMIZE_WARNING)), 1)?;
            MeteredVec::filled(f64::INFINITY, count * count)?
        }
    };
    Value::pair(vector(vm, &fit.x, origin)?, Floats::new(covariance, &[count, count], origin).into_result(vm)?)
}

fn solve(vm: &mut Vm, function: &Value, start: Floats, extras: Extras, tolerance: f64, most: i64) -> Result<Value> {
    let (count, mut callback) = (start.len(), Callback::new(function, &extras));
    let _held = matrices::charge(vm, count, count)?;
    let mut residuals = |vm: &mut Vm, x: &[f64]| {
        let found = vector(vm, x, Origin::NONE).and_then(|x| callback.call(vm, x))?;
        match callback.numbers(vm, &found)? {
            found if found.len() == count => Ok(found.to_vec()),
            _ => Err(Error::type_error(
                "fsolve: there is a mismatch between the input and output shape of the 'func' argument",
            )),
        }
    };
    let evaluations = if most > 0 { most as usize } else { 200 * (count + 1) };
    let mut problem = Problem { vm, shape: [count, count], residuals: &mut residuals };
    let fit = least_squares::solve(
        &mut problem,
        start.to_vec(),
        None,
        &Tolerances { squares: 0.0, x: tolerance, evaluations },
    )?;
    // At a root, what is left is no more than a tiny move of the unknowns would explain.
    let reach = |row: usize| {
        (0..count).map(|column| (fit.jacobian[(row, column)] * fit.x[column].abs().max(1.0)).abs()).sum::<f64>()
    };
    if !(0..count).all(|row| fit.residuals[row].abs() <= 1e-12 + tolerance.max(1e-7) * reach(row)) {
        return Err(Error::runtime_error("The iteration is not making good progress: there is no root near `x0`."));
    }
    vector(vm, &fit.x, callback.origin)
}
