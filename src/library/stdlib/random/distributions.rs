//! Draws from the usual distributions, by the published methods that CPython's stream is defined by.

use std::f64::consts::{E, TAU};

use super::Random;
use crate::runtime::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// A float between `a` and `b`.
    Def "uniform(self, a, b)" => |_: &mut Vm, random: &Random, a: f64, b: f64| Ok(a + (b - a) * random.unit());
    /// A float from a triangular distribution.
    Def "triangular(self, low=0.0, high=1.0, mode=None)" => triangular;
    /// A float from a normal distribution.
    Def "gauss(self, mu=0.0, sigma=1.0)" => gauss;
    /// The same by another method, and so with another stream.
    Def "normalvariate(self, mu=0.0, sigma=1.0)" => normal;
    /// A float whose logarithm is normal.
    Def "lognormvariate(self, mu, sigma)" => |vm: &mut Vm, random, mean, deviation| normal(vm, random, mean, deviation).map(f64::exp);
    /// A float from an exponential distribution with this rate.
    Def "expovariate(self, lambd=1.0)" => |_: &mut Vm, random: &Random, rate| Ok(random.exponential() / divisor(rate)?);
    /// A float from a gamma distribution with this shape and scale.
    Def "gammavariate(self, alpha, beta)" => gamma;
    /// A float from a beta distribution.
    Def "betavariate(self, alpha, beta)" => beta;
    /// A float from a Pareto distribution.
    Def "paretovariate(self, alpha)" => |_: &mut Vm, random: &Random, shape| Ok((1.0 - random.unit()).powf(-1.0 / divisor(shape)?));
    /// A float from a Weibull distribution with this scale and shape.
    Def "weibullvariate(self, alpha, beta)" => |_: &mut Vm, random: &Random, scale: f64, shape| Ok(scale * random.exponential().powf(1.0 / divisor(shape)?));
    /// The number of successes in `n` trials.
    Def "binomialvariate(self, n=1, p=0.5)" => binomial;
};

impl Random {
    fn exponential(&self) -> f64 {
        -(1.0 - self.unit()).ln()
    }
}

fn divisor(number: f64) -> Result<f64> {
    if number == 0.0 { Err(Error::zero_division("float division by zero")) } else { Ok(number) }
}

/// Repeats a rejection method until it accepts. Each try is charged, so that a NaN cannot make it hang.
fn until_accepted<T>(vm: &mut Vm, mut attempt: impl FnMut() -> Option<T>) -> Result<T> {
    loop {
        vm.charge(3)?;
        if let Some(accepted) = attempt() {
            return Ok(accepted);
        }
    }
}

fn triangular(_: &mut Vm, random: &Random, low: f64, high: f64, mode: Option<f64>) -> Result<f64> {
    let (draw, peak) = (random.unit(), mode.map_or(0.5, |mode| (mode - low) / (high - low)));
    Ok(match mode {
        Some(_) if high == low => low,
        _ if draw > peak => high + (low - high) * ((1.0 - draw) * (1.0 - peak)).sqrt(),
        _ => low + (high - low) * (draw * peak).sqrt(),
    })
}

/// The Box-Muller transform.
fn gauss(vm: &mut Vm, random: &Random, mean: f64, deviation: f64) -> Result<f64> {
    vm.charge(2)?;
    let standard = random.spare_gauss.take().unwrap_or_else(|| {
        let (angle, radius) = (random.unit() * TAU, (2.0 * random.exponential()).sqrt());
        random.spare_gauss.set(Some(angle.sin() * radius));
        angle.cos() * radius
    });
    Ok(mean + standard * deviation)
}

/// Kinderman and Monahan's ratio of uniforms.
fn normal(vm: &mut Vm, random: &Random, mean: f64, deviation: f64) -> Result<f64> {
    until_accepted(vm, || {
        let (across, up) = (random.unit(), 1.0 - random.unit());
        let standard = 4.0 * (-0.5_f64).exp() / 2_f64.sqrt() * (across - 0.5) / up;
        (standard * standard / 4.0 <= -up.ln()).then_some(mean + standard * deviation)
    })
}

/// Cheng's method for a shape above 1, and Ahrens and Dieter's for one below.
fn gamma(vm: &mut Vm, random: &Random, shape: f64, scale: f64) -> Result<f64> {
    if shape <= 0.0 || scale <= 0.0 {
        return Err(Error::value_error("gammavariate: alpha and beta must be > 0.0"));
    }
    let above_one = || {
        let root = (2.0 * shape - 1.0).sqrt();
        let first = Some(random.unit()).filter(|&draw| 1e-7 < draw && draw < 0.999_999_9)?;
        let (area, log_odds) = (first * first * (1.0 - random.unit()), (first / (1.0 - first)).ln() / root);
        let candidate = shape * log_odds.exp();
        let margin = shape - 4_f64.ln() + (shape + root) * log_odds - candidate;
        (margin + (1.0 + 4.5_f64.ln()) - 4.5 * area >= 0.0 || margin >= area.ln()).then_some(candidate)
    };
    let below_one = || {
        let reach = (E + shape) / E;
        let point = reach * random.unit();
        let candidate = if point <= 1.0 { point.powf(1.0 / shape) } else { -((reach - point) / shape).ln() };
        (random.unit() <= if point > 1.0 { candidate.powf(shape - 1.0) } else { (-candidate).exp() })
            .then_some(candidate)
    };
    let standard = match shape {
        1.0 => random.exponential(),
        1.0.. => until_accepted(vm, above_one)?,
        _ => until_accepted(vm, below_one)?,
    };
    Ok(standard * scale)
}

fn beta(vm: &mut Vm, random: &Random, a: f64, b: f64) -> Result<f64> {
    let first = gamma(vm, random, a, 1.0)?;
    Ok(if first == 0.0 { 0.0 } else { first / (first + gamma(vm, random, b, 1.0)?) })
}

/// Devroye's geometric method where few successes are expected, and Hörmann's BTRS otherwise.
fn binomial(vm: &mut Vm, random: &Random, trials: i64, p: f64) -> Result<i64> {
    let n = trials as f64;
    match p {
        _ if trials < 0 => return Err(Error::value_error("n must be non-negative")),
        0.0 | 1.0 => return Ok(trials * p as i64),
        _ if !(0.0..1.0).contains(&p) => return Err(Error::value_error("p must be in the range 0.0 <= p <= 1.0")),
        _ if trials == 1 => return Ok((random.unit() < p).into()),
        _ if p > 0.5 => return Ok(trials - binomial(vm, random, trials, 1.0 - p)?),
        _ if 1.0 - p == 1.0 && n * p < 10.0 => return Ok(0),
        _ => {}
    }
    if n * p < 10.0 {
        let (mut used, mut successes) = (0.0, -1);
        return until_accepted(vm, || {
            (used, successes) = (used + (random.unit().log2() / (1.0 - p).log2()).floor() + 1.0, successes + 1);
            (used > n).then_some(successes)
        });
    }
    let (deviation, mode) = ((n * p * (1.0 - p)).sqrt(), ((n + 1.0) * p).floor());
    let b = 1.15 + 2.53 * deviation;
    let a = -0.0873 + 0.0248 * b + 0.01 * p;
    let log_orderings = |k: f64| libm::lgamma(k + 1.0) + libm::lgamma(n - k + 1.0);
    until_accepted(vm, || {
        let offset = random.unit() - 0.5;
        let slack = 0.5 - offset.abs();
        let k = Some(((2.0 * a / slack + b) * offset + (n * p + 0.5)).floor()).filter(|k| (0.0..=n).contains(k))?;
        let height = random.unit();
        let scaled = height * ((2.83 + 5.1 / b) * deviation / (a / (slack * slack) + b));
        let is_under = || scaled.ln() <= log_orderings(mode) - log_orderings(k) + (k - mode) * (p / (1.0 - p)).ln();
        (slack >= 0.07 && height <= 0.92 - 4.2 / b || is_under()).then_some(k as i64)
    })
}
