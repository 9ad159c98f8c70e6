//! Estimates by maximum likelihood: of a law's parameters, and of Box and Cox's power. Samples are positive.

use super::descriptive::variance;
use super::scalar::{self, Patience, positive_root};
use super::special::digamma;
use super::{Metered, NAN, Numbers, Steps, collect, mean, sum, sum_of};

fn mean_of(x: &[f64], term: impl Fn(f64) -> f64 + Copy) -> f64 {
    sum_of(x, term) / x.len() as f64
}

/// With no `scale`, for the scale that fits best with it.
pub(crate) fn gamma_shape(steps: &mut Steps, x: &[f64], scale: Option<f64>) -> Metered<f64> {
    let (ln_mean, mean_ln) = (mean(x).ln(), mean_of(x, f64::ln));
    positive_root(1.0, |shape| {
        steps.charge(8).map(|()| digamma(shape) - mean_ln + scale.map_or(ln_mean - shape.ln(), f64::ln))
    })
}

/// The shape and the scale.
pub(crate) fn weibull(steps: &mut Steps, x: &[f64]) -> Metered<[f64; 2]> {
    let largest = x.iter().copied().fold(0.0, f64::max);
    let logs = collect(x.iter().map(|x| (x / largest).ln()))?;
    let power_mean = |shape: f64| mean_of(&logs, |ln| (shape * ln).exp());
    let score = |shape: f64| {
        steps.charge(1 + 2 * x.len() as u64)?;
        Ok(mean_of(&logs, |ln| ln * (shape * ln).exp()) / power_mean(shape) - 1.0 / shape - mean(&logs))
    };
    let shape = positive_root(1.0, score)?;
    Ok([shape, largest * power_mean(shape).powf(shape.recip())])
}

/// Both shapes, for values between zero and one.
pub(crate) fn beta(steps: &mut Steps, x: &[f64]) -> Metered<[f64; 2]> {
    let (ln_x, ln_y, centre) = (mean_of(x, f64::ln), mean_of(x, |x| (-x).ln_1p()), mean(x));
    let size = centre * (1.0 - centre) / variance(x, 0.0) - 1.0;
    let best_b = |steps: &mut Steps, a: f64| {
        positive_root(size * (1.0 - centre), |b| steps.charge(16).map(|()| digamma(b) - digamma(a + b) - ln_y))
    };
    let a = positive_root(size * centre, |a| Ok(digamma(a) - digamma(a + best_b(steps, a)?) - ln_x))?;
    Ok([a, best_b(steps, a)?])
}

pub(crate) fn box_cox(x: f64, power: f64) -> f64 {
    if power.abs() < 1e-19 { x.ln() } else { (power * x.ln()).exp_m1() / power }
}

/// The log-likelihood of Box and Cox's power.
pub(crate) struct PowerLikelihood {
    /// Less their mean, which keeps the powers in range.
    logs: Numbers,
    total: f64,
}

impl PowerLikelihood {
    pub(crate) fn of(x: &[f64]) -> Metered<Self> {
        let logs = collect(x.iter().map(|x| x.ln()))?;
        let centre = mean(&logs);
        Ok(Self { total: sum(&logs), logs: collect(logs.iter().map(|ln| ln - centre))? })
    }

    pub(crate) fn at(&self, steps: &mut Steps, power: f64) -> Metered<f64> {
        steps.charge(4 + 2 * self.logs.len() as u64)?;
        let transformed =
            collect(self.logs.iter().map(|&ln| if power == 0.0 { ln } else { (power * ln).exp_m1() / power }))?;
        Ok(-self.total - self.logs.len() as f64 / 2.0 * variance(&transformed, 0.0).ln())
    }

    pub(crate) fn best(&self, steps: &mut Steps) -> Metered<f64> {
        let mut loss = |power| self.at(steps, power).map(|likelihood| -likelihood);
        let Some([a, b, c]) = scalar::bracket(&mut loss, [-2.0, 2.0])? else { return Ok(NAN) };
        Ok(scalar::minimum(&mut loss, [a.x.min(c.x), a.x.max(c.x)], b, Patience(1e-11, 1.48e-8, 500))?.point.x)
    }

    /// The powers on each side of `best` at which the likelihood is lower by `drop`.
    pub(crate) fn interval(&self, steps: &mut Steps, best: f64, drop: f64) -> Metered<[f64; 2]> {
        let target = self.at(steps, best)? - drop;
        let mut reach = |sign: f64| positive_root(0.5, |reach| Ok(target - self.at(steps, best + sign * reach)?));
        Ok([best - reach(-1.0)?, best + reach(1.0)?])
    }
}
