//! `minimize`.

use super::super::prelude::*;
use super::{Callback, Outcome, options};
use crate::library::science::columns::matrices;
use crate::library::science::numerics::quasi_newton::{self, Sample, Stop};
use crate::library::science::numerics::{Bounds, confine, nudged, simplex};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A minimum near `x0`, by 'BFGS', 'L-BFGS-B' or 'Nelder-Mead'.
    ///
    /// Differs: the steps are scipy's but for rounding, which finite differences magnify. So `x` agrees to the tolerance of
    /// the search, `hess_inv` and the counts roughly, and `success` can differ where precision runs out.
    "minimize(fun, x0, args=..., method=None, jac=None, *, bounds=None, tol=None, options=None)" => minimize;
};

pub(super) static INVERSE_HESSIAN: NativeType = NativeType::new(
    "scipy.optimize",
    "LbfgsInvHessProduct",
    &Table {
        natives: &[array_natives! {
            /// The estimate as an array.
            "todense(self)" => |vm: &mut Vm, this: &InverseHessian| this.0.clone().into_result(vm);
        }],
        operators: "",
        lacks: "H T adjoint dot dtype matmat matvec ndim rmatmat rmatvec shape transpose",
    },
);

struct InverseHessian(Floats);

impl Object for InverseHessian {
    fn class() -> &'static NativeType {
        &INVERSE_HESSIAN
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "<{0}x{0} LbfgsInvHessProduct with dtype=float64>", self.0.shape[0])?))
    }
}

#[derive(Clone, Copy)]
enum Gradient<'a> {
    Differences,
    /// The function gives a pair.
    WithValue,
    Function(&'a Value),
}

struct Problem<'a> {
    callback: Callback<'a>,
    gradient: Gradient<'a>,
    start: Vec<f64>,
    bounds: MeteredVec<Bounds>,
    tolerance: Option<f64>,
    options: Option<Dict<'a>>,
}

fn read_bounds(vm: &mut Vm, pairs: Option<&[Value]>, count: usize) -> Result<MeteredVec<Bounds>> {
    require(
        pairs.is_none_or(|pairs| [1, count].contains(&pairs.len())),
        "The number of bounds is not compatible with the length of `x0`.",
    )?;
    generate(vm, count, |vm, at| {
        let mut bounds = [f64::NEG_INFINITY, f64::INFINITY];
        let Some(pairs) = pairs else { return Ok(bounds) };
        let pair = vm.collect(&pairs[at % pairs.len()])?;
        require(pair.len() == 2, "Each bound must be a pair.")?;
        for (end, given) in bounds.iter_mut().zip(pair.iter()).filter(|(_, given)| !given.is_none()) {
            *end = vm.to_float(given)?;
        }
        require(bounds[0] <= bounds[1], "An upper bound is less than the corresponding lower bound.").map(|()| bounds)
    })
}

#[allow(clippy::too_many_arguments, reason = "they are scipy's")]
fn minimize(
    vm: &mut Vm,
    function: &Value,
    start: Floats,
    extras: Extras,
    method: Option<&str>,
    gradient: &Value,
    pairs: Option<Items>,
    tolerance: Option<f64>,
    options: Option<Dict>,
) -> Result<Value> {
    require(start.shape.len() <= 1 && !start.is_empty(), "'x0' must only have one dimension.")?;
    let gradient = match gradient.as_str() {
        Some(_) => return Err(refuse("a scheme of differences as `jac`", "Leave it out, or pass a function.")),
        None if Vm::is_callable(gradient) => Gradient::Function(gradient),
        None if vm.truth(gradient)? => Gradient::WithValue,
        None => Gradient::Differences,
    };
    let (_held, bounds) =
        (matrices::charge(vm, start.len(), start.len())?, read_bounds(vm, pairs.as_deref(), start.len())?);
    let start = start.iter().zip(bounds.iter()).map(|(&x, &bounds)| confine(x, bounds)).collect();
    let problem = Problem { callback: Callback::new(function, &extras), gradient, start, bounds, tolerance, options };
    let method = method.unwrap_or(if pairs.is_some() { "L-BFGS-B" } else { "BFGS" });
    match format!("{method:.20}").to_ascii_lowercase().as_str() {
        "nelder-mead" => problem.by_simplex(vm),
        "l-bfgs-b" => problem.by_gradients(vm, true),
        "bfgs" if pairs.is_none() => problem.by_gradients(vm, false),
        "bfgs" => Err(refuse("`bounds` with 'BFGS', which ignores them,", "Use 'L-BFGS-B'.")),
        _ => Err(refuse(
            format_args!("the method '{method:.20}' of `minimize`"),
            "Use 'BFGS', 'L-BFGS-B' or 'Nelder-Mead'.",
        )),
    }
}

impl Problem<'_> {
    /// The value, and the gradient if it comes with it.
    fn evaluate(&mut self, vm: &mut Vm, x: &[f64]) -> Result<(f64, Option<Value>)> {
        let found = vector(vm, x, Origin::NONE).and_then(|x| self.callback.call(vm, x))?;
        match self.gradient {
            Gradient::WithValue => {
                let (value, gradient) = (vm.get_item(&found, &Value::int(0))?, vm.get_item(&found, &Value::int(1))?);
                Ok((self.callback.number(vm, &value)?, Some(gradient)))
            }
            _ => Ok((self.callback.number(vm, &found)?, None)),
        }
    }

    fn sample(&mut self, vm: &mut Vm, mut x: Vec<f64>, step: f64) -> Result<Sample> {
        let (value, mut given) = self.evaluate(vm, &x)?;
        if let Gradient::Function(function) = self.gradient {
            given = Some(vector(vm, &x, Origin::NONE).and_then(|x| self.callback.extras.call(vm, function, x))?);
        }
        if let Some(given) = given {
            let gradient = self.callback.numbers(vm, &given)?;
            require(gradient.len() == x.len(), "The gradient must have one entry for each parameter.")?;
            return Ok(Sample { x, value, gradient: gradient.to_vec() });
        }
        let mut gradient = vec![0.0; x.len()];
        for at in 0..x.len() {
            let (here, near) = (x[at], nudged(x[at], step, self.bounds[at]));
            if near != here {
                x[at] = near;
                gradient[at] = (self.evaluate(vm, &x)?.0 - value) / (near - here);
                x[at] = here;
            }
        }
        Ok(Sample { x, value, gradient })
    }

    fn by_gradients(mut self, vm: &mut Vm, is_limited: bool) -> Result<Value> {
        let [flat_enough, most, step, least_gain] = options(vm, self.options, ["gtol", "maxiter", "eps", "ftol"])?;
        let (start, bounds, count) = (self.start.clone(), self.bounds.to_vec(), self.start.len());
        let settings = quasi_newton::Settings {
            flat_enough: flat_enough.or(self.tolerance).unwrap_or(1e-5),
            least_gain: least_gain.or(self.tolerance).unwrap_or(1e7 * f64::EPSILON),
            most_iterations: most.map_or(if is_limited { 15_000 } else { 200 * count }, |most| most as usize),
        };
        let (step, mut samples) = (step.unwrap_or(if is_limited { 1e-8 } else { f64::EPSILON.sqrt() }), 0);
        let mut objective = |x| {
            // This pays for the algebra of a whole iteration.
            vm.charge(64 + (count * count).saturating_mul(if is_limited { 4 + count / 4 } else { 1 }))?;
            samples += 1;
            self.sample(vm, x, step)
        };
        let found = match is_limited {
            true => quasi_newton::bounded(&mut objective, start, &bounds, &settings)?,
            false => quasi_newton::bfgs(&mut objective, start, settings.flat_enough, settings.most_iterations)?,
        };
        let status = match (found.stop, is_limited) {
            (Stop::SmallGradient, true) => (0, "CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL"),
            (Stop::SmallGain, _) => (0, "CONVERGENCE: RELATIVE REDUCTION OF F <= FACTR*EPSMCH"),
            (Stop::Iterations, true) => (1, "STOP: TOTAL NO. OF ITERATIONS REACHED LIMIT"),
            (_, true) => (2, "ABNORMAL: "),
            (Stop::SmallGradient, _) => (0, SUCCESS),
            (Stop::Iterations, _) => (1, TOO_MANY_ITERATIONS),
            (Stop::NoProgress, _) => (2, "Desired error not necessarily achieved due to precision loss."),
            (Stop::NotANumber, _) => (3, "NaN result encountered."),
        };
        let origin = self.callback.origin;
        let inverse = Floats::new(collect(matrices::elements(&found.inverse_hessian))?, &[count, count], origin);
        let mut fields = [
            ("fun", float_scalar(vm, found.best.value, origin)?),
            ("x", vector(vm, &found.best.x, origin)?),
            ("nit", Value::int(found.iterations as i64)),
            ("jac", vector(vm, &found.best.gradient, origin)?),
            ("hess_inv", if is_limited { Value::object(InverseHessian(inverse)) } else { inverse.into_result(vm) }?),
            ("nfev", Value::int(self.callback.calls as i64)),
            ("njev", Value::int(samples)),
        ];
        fields[4..].rotate_left(usize::from(is_limited));
        Outcome::create(vm, status, origin, &fields)
    }

    fn by_simplex(mut self, vm: &mut Vm) -> Result<Value> {
        let [x_spread, value_spread, iterations, evaluations] =
            options(vm, self.options, ["xatol", "fatol", "maxiter", "maxfev"])?;
        let (start, bounds, count) = (self.start.clone(), self.bounds.to_vec(), self.start.len());
        // Giving one limit lifts the other.
        let usual = if iterations.or(evaluations).is_some() { usize::MAX } else { 200 * count };
        let [most_iterations, most_evaluations] =
            [iterations, evaluations].map(|most| most.map_or(usual, |most| most as usize));
        let spreads = [x_spread, value_spread].map(|spread| spread.or(self.tolerance).unwrap_or(1e-4));
        let mut objective =
            |x: &[f64]| vm.charge(count * count / 2).and_then(|()| self.evaluate(vm, x)).map(|found| found.0);
        let (simplex, iterations) = simplex::minimise(
            &mut objective,
            &start,
            &bounds,
            &simplex::Settings { spreads, most_iterations, most_evaluations },
        )?;
        let (origin, calls) = (self.callback.origin, self.callback.calls);
        let status = match () {
            () if calls >= most_evaluations => (1, "Maximum number of function evaluations has been exceeded."),
            () if iterations >= most_iterations => (2, TOO_MANY_ITERATIONS),
            () => (0, SUCCESS),
        };
        let vertices = collect((0..(count + 1) * count).map(|at| simplex[at / count].x[at % count]))?;
        let values = vector(vm, &collect(simplex.iter().map(|vertex| vertex.value))?, origin)?;
        let fields = [
            ("fun", float_scalar(vm, simplex[0].value, origin)?),
            ("x", vector(vm, &simplex[0].x, origin)?),
            ("nit", Value::int(iterations as i64)),
            ("nfev", Value::int(calls as i64)),
            (
                "final_simplex",
                Value::pair(Floats::new(vertices, &[count + 1, count], origin).into_result(vm)?, values)?,
            ),
        ];
        Outcome::create(vm, status, origin, &fields)
    }
}

const SUCCESS: &str = "Optimization terminated successfully.";
const TOO_MANY_ITERATIONS: &str = "Maximum number of iterations has been exceeded.";
