//! Fits a distribution to a sample, where the likelihood has one maximum that can be found exactly.

use super::distributions::Distribution;
use super::prelude::*;
use crate::library::science::numerics::descriptive::moment_about;
use crate::library::science::numerics::fitting;

pub(super) static METHODS: &[Native] = array_natives! {
    /// The likeliest shapes, location and scale. It works for `norm`, `expon`, `uniform` and `laplace`, with `floc`
    /// for `lognorm`, `gamma`, `weibull_min` and `pareto`, and with `floc` and `fscale` for `beta`.
    ///
    /// Differs: for `weibull_min` scipy stops searching at about four digits, and this goes on.
    "fit(self, data, *, floc=None, fscale=None)" => fit;
};

fn fit(
    vm: &mut Vm,
    this: &Distribution,
    data: Floats,
    location: Option<(f64, &Value)>,
    scale: Option<(f64, &Value)>,
) -> Result<Value> {
    require(!data.is_empty() && data.iter().all(|x| x.is_finite()), "The data contains non-finite values.")?;
    let (name, origin) = (this.family.name, data.origin(vm));
    require(
        location.is_none() || scale.is_none() || !this.family.shapes.is_empty(),
        "All parameters fixed. There is nothing to optimize.",
    )?;
    vm.charge(4 * data.len())?;
    let (fixed_location, fixed_scale) = (location.map(|given| given.0), scale.map(|given| given.0));
    let estimates = match this.family.shapes {
        [] => without_shapes(&mut vm.steps, name, &data, fixed_location, fixed_scale)?,
        _ => fixed_location
            .map(|location| with_shapes(&mut vm.steps, name, &data, location, fixed_scale))
            .transpose()?
            .flatten(),
    };
    let hint = "Pass `floc=0` for lognorm, gamma, weibull_min and pareto, and `fscale=1` too for beta. Or use `optimize.minimize` on `logpdf`.";
    let estimates = estimates.ok_or_else(|| refuse(format_args!("`{name}.fit` with these parameters free"), hint))?;
    let fixed = this.family.shapes.iter().map(|_| None).chain([location, scale]);
    let results = estimates.iter().zip(fixed).map(|(&estimate, fixed)| match fixed {
        _ if matches!(name, "expon" | "uniform") => Ok(Value::Float(origin, estimate)),
        None if name == "gamma" && estimate == estimates[0] => Ok(Value::Float(origin, estimate)),
        Some((_, given)) => Ok(given.clone()),
        None => float_scalar(vm, estimate, origin),
    });
    Value::tuple(results.collect::<Result<Vec<_>>>()?)
}

const OUTSIDE: &str = "Invalid values in `data`. Maximum likelihood estimation requires them to be inside the support.";

fn without_shapes(
    steps: &mut Steps,
    name: &str,
    x: &[f64],
    location: Option<f64>,
    scale: Option<f64>,
) -> Result<Option<Vec<f64>>> {
    let ordered = sorted(steps, x)?;
    let (least, most) = (ordered[0], ordered[x.len() - 1]);
    let centre = location.unwrap_or(match name {
        "norm" => mean(x),
        "laplace" => median(&ordered),
        _ => least,
    });
    let spread = match name {
        "norm" => moment_about(x, centre, 2).sqrt(),
        "laplace" => sum_of(x, |x| (x - centre).abs()) / x.len() as f64,
        "expon" => require(centre <= least, OUTSIDE).map(|()| mean(x) - centre)?,
        "uniform" if scale.is_none() => require(centre <= least, OUTSIDE).map(|()| most - centre)?,
        _ => return Ok(None),
    };
    Ok(Some(vec![centre, scale.unwrap_or(spread)]))
}

fn with_shapes(
    steps: &mut Steps,
    name: &str,
    x: &[f64],
    location: f64,
    scale: Option<f64>,
) -> Result<Option<Vec<f64>>> {
    let x = collect(x.iter().map(|x| x - location))?;
    if matches!(name, "lognorm" | "gamma" | "weibull_min" | "pareto" | "beta") {
        require(x.iter().all(|&x| x > 0.0 && (name != "beta" || scale.is_none_or(|scale| x < scale))), OUTSIDE)?;
    }
    let logs = collect(x.iter().map(|x| x.ln()))?;
    let [shape, scale] = match (name, scale) {
        ("lognorm", _) => {
            let scale = scale.unwrap_or(mean(&logs).exp());
            [moment_about(&logs, scale.ln(), 2).sqrt(), scale]
        }
        ("gamma", _) => {
            fitting::gamma_shape(steps, &x, scale).map(|shape| [shape, scale.unwrap_or(mean(&x) / shape)])?
        }
        ("weibull_min", None) => fitting::weibull(steps, &x)?,
        ("pareto", None) => {
            let least = x.iter().copied().fold(f64::INFINITY, f64::min);
            [(mean(&logs) - least.ln()).recip(), least]
        }
        ("beta", Some(scale)) => {
            let [a, b] = fitting::beta(steps, &collect(x.iter().map(|x| x / scale))?)?;
            return Ok(Some(vec![a, b, location, scale]));
        }
        _ => return Ok(None),
    };
    Ok(Some(vec![shape, location, scale]))
}
