//! `gaussian_kde`: a density that is a sum of normal bumps.

use super::prelude::*;
use crate::library::science::columns::matrices::{self, Matrix};
use crate::library::science::numerics::dot;
use crate::library::science::numerics::special::{LN_ROOT_TAU, normal_below};

pub(super) static KDE: NativeType = NativeType::new(
    "scipy.stats",
    "gaussian_kde",
    &Table {
        natives: &[
            array_natives! {
                /// An estimate from a sample with a row for each variable. `bw_method` is "scott", "silverman" or a factor.
                "gaussian_kde(dataset, bw_method=None, weights=None)" => Density::estimate;
                /// The density at each point. Calling the estimate does the same.
                "evaluate(self, points)" => |vm: &mut Vm, this: &Density, points| this.at(vm, points);
                /// The same.
                "pdf(self, x)" => |vm: &mut Vm, this: &Density, points| this.at(vm, points);
                /// The chance of a value between two ends.
                "integrate_box_1d(self, low, high)" => |vm: &mut Vm, this: &Density, low: f64, high: f64| {
                    require(this.variables == 1, "integrate_box_1d() only handles 1D pdfs")?;
                    vm.charge(4 * this.weights.len())?;
                    let below = |end: f64, centre: f64| normal_below(end * this.whitening[0] - centre);
                    let chances = this.centres.iter().zip(this.weights.iter()).map(|(&centre, weight)| weight * (below(high, centre) - below(low, centre)));
                    float_scalar(vm, chances.sum(), this.origin)
                };
            },
            natives! {
                /// The effective number of points.
                Getter "neff(self)" => |vm: &mut Vm, this: &Density| {
                    charge_pass(vm, this.weights.len())?;
                    float_scalar(vm, dot(&this.weights, &this.weights).recip(), this.origin)
                }, Itself;
            },
        ],
        operators: "",
        lacks: "cho_cov covariance_factor dataset integrate_box integrate_gaussian integrate_kde inv_cov log_det logpdf marginal resample \
            scotts_factor set_bandwidth silverman_factor weights",
    },
);

struct Density {
    variables: usize,
    /// The sample point by point, in coordinates in which each bump is a standard normal one.
    centres: Numbers,
    /// The triangular matrix that gives those coordinates, row by row.
    whitening: Numbers,
    /// They add up to one.
    weights: Numbers,
    covariance: Floats,
    factor: f64,
    origin: Origin,
}

/// `points` has a row for each variable, and the result a row for each point.
fn whitened(vm: &mut Vm, whitening: &[f64], variables: usize, points: &[f64]) -> Result<Numbers> {
    let count = points.len() / variables;
    vm.charge(points.len().saturating_mul(variables))?;
    let coordinate = |point, row| {
        (0..variables).map(|column| whitening[row * variables + column] * points[column * count + point]).sum()
    };
    gather(vm, (0..points.len()).map(|at| coordinate(at / variables, at % variables)))
}

impl Density {
    fn estimate(vm: &mut Vm, sample: Floats, bandwidth: &Value, weights: Option<Floats>) -> Result<Self> {
        require(sample.len() > 1 && sample.shape.len() <= 2, "`dataset` input should have multiple elements.")?;
        let count = sample.shape[sample.shape.len() - 1];
        let (variables, origin) = (sample.len() / count, cited(vm, &with(sample.clone(), weights.clone())));
        require(variables <= count, "Number of dimensions is greater than number of samples.")?;
        require(
            weights.as_ref().is_none_or(|weights| *weights.shape == [count]),
            "`weights` input should be of length n",
        )?;
        let total = weights.as_deref().map_or(count as f64, sum);
        let weights = collect((0..count).map(|at| weights.as_ref().map_or(1.0, |weights| weights[at]) / total))?;
        let (effective, power) = (dot(&weights, &weights).recip(), -1.0 / (variables as f64 + 4.0));
        let factor = match bandwidth.as_str().or(bandwidth.is_none().then_some("scott")) {
            Some("scott") => effective.powf(power),
            Some("silverman") => (effective * (variables as f64 + 2.0) / 4.0).powf(power),
            Some(_) => return Err(not_one_of("bw_method", &["scott", "silverman"])),
            None if Vm::is_callable(bandwidth) => return Err(refuse("a function as `bw_method`", "Pass the factor.")),
            None => vm.to_float(bandwidth)?,
        };
        let _held = matrices::charge(vm, count, variables)?;
        let rows: Vec<_> =
            sample.chunks(count).map(|row| (row, if is_constant(row) { row[0] } else { dot(row, &weights) })).collect();
        let covariance = Matrix::from_fn(variables, variables, |a, b| {
            let products = (0..count).map(|at| weights[at] * (rows[a].0[at] - rows[a].1) * (rows[b].0[at] - rows[b].1));
            products.sum::<f64>() / (1.0 - effective.recip()) * factor * factor
        });
        require(covariance.iter().all(|entry| entry.is_finite()), "array must not contain infs or NaNs")?;
        let inverse = matrices::cholesky(covariance.clone())
            .and_then(|lower| matrices::solve(lower, &Matrix::identity(variables, variables)));
        let singular = || {
            Error::new(
                &numpy::linalg::LIN_ALG_ERROR,
                "The data appears to lie in a lower-dimensional subspace of the space in which it is expressed.",
            )
        };
        let whitening = collect(matrices::elements(&inverse.ok_or_else(singular)?))?;
        let covariance = Floats::new(collect(matrices::elements(&covariance))?, &[variables, variables], origin);
        Ok(Self {
            variables,
            centres: whitened(vm, &whitening, variables, &sample)?,
            whitening,
            weights,
            covariance,
            factor,
            origin,
        })
    }

    fn at(&self, vm: &mut Vm, points: Floats) -> Result<Value> {
        let (variables, rows) = (self.variables, if points.shape.len() == 2 { points.shape[0] } else { 1 });
        let fits = points.shape.len() <= 2 && (rows == variables || rows == 1 && points.len() == variables);
        require(fits, &format!("points have dimension {rows}, dataset has dimension {variables}"))?;
        let height =
            self.whitening.iter().step_by(variables + 1).product::<f64>() * (-LN_ROOT_TAU * variables as f64).exp();
        let places = whitened(vm, &self.whitening, variables, &points)?;
        let densities = generate(vm, places.len() / variables, |vm, point| {
            vm.charge(self.centres.len() / 2)?;
            let bump = |centre: &[f64]| {
                (-0.5 * centre.iter().zip(&places[point * variables..]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>())
                    .exp()
            };
            Ok(height
                * self
                    .centres
                    .chunks(variables)
                    .zip(self.weights.iter())
                    .map(|(centre, weight)| weight * bump(centre))
                    .sum::<f64>())
        })?;
        let own = points.origin(vm);
        Floats::vector(densities, vm.join(self.origin, own)).into_result(vm)
    }
}

impl Object for Density {
    fn class() -> &'static NativeType {
        &KDE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        vm.get_attr(this, "evaluate").and_then(|evaluate| vm.call(&evaluate, args)).map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok(Some(match name {
            "factor" => float_scalar(vm, self.factor, self.origin)?,
            "covariance" => self.covariance.clone().into_result(vm)?,
            "n" => Value::Int(self.origin, self.weights.len() as i64),
            "d" => Value::int(self.variables as i64),
            _ => return Ok(None),
        }))
    }

    fn set_attr(&self, _: &mut Vm, _: &Value, _: &str, _: Option<&Value>) -> Hook<()> {
        Err(refuse("changing a `gaussian_kde`", "Pass the factor as `bw_method`."))
    }
}
