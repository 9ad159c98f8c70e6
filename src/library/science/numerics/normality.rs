//! Tests of whether a sample is normal.

use std::f64::consts::PI;

use super::descriptive::{kurtosis, skewness, variance};
use super::laws::Law;
use super::special::{normal_below, normal_quantile};
use super::{Metered, NAN, Numbers, Steps, collect, dot, mean, polynomial, sorted};

/// Shapiro and Wilk's W and its p-value, by Royston's approximations of 1992. It takes three values or more.
pub(crate) fn shapiro(steps: &mut Steps, x: &[f64]) -> Metered<[f64; 2]> {
    const END_CORRECTIONS: [[f64; 6]; 2] = [
        [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    steps.charge(4 * x.len() as u64)?;
    let (x, n) = (sorted(steps, x)?, x.len() as f64);
    // The weights are antisymmetric, so these are those of the upper half, from the top.
    let mut weights = collect((0..x.len() / 2).map(|at| -normal_quantile((at as f64 + 0.625) / (n + 0.25))))?;
    let length = (2.0 * dot(&weights, &weights)).sqrt();
    let (ends, middle) = weights.split_at_mut(usize::from(n > 3.0) + usize::from(n > 5.0));
    for (end, correction) in ends.iter_mut().zip(&END_CORRECTIONS) {
        *end = *end / length + polynomial(correction, 1.0 / n.sqrt());
    }
    let scale = ((0.5 - dot(ends, ends)) / dot(middle, middle)).sqrt();
    middle.iter_mut().for_each(|weight| *weight *= scale);
    let spread: f64 =
        weights.iter().zip(x.iter().zip(x.iter().rev())).map(|(weight, (low, high))| weight * (high - low)).sum();
    let w = if super::is_constant(&x) { NAN } else { (spread * spread / (n * variance(&x, 0.0))).clamp(0.0, 1.0) };
    let (score, centre, ln_spread) = match x.len() {
        3 => return Ok([w, (6.0 / PI * (w.sqrt().asin() - PI / 3.0)).clamp(0.0, 1.0)]),
        ..12 => (
            -(0.459 * n - 2.273 - (1.0 - w).ln()).ln(),
            polynomial(&[0.5440, -0.39978, 0.025054, -0.0006714], n),
            polynomial(&[1.3822, -0.77857, 0.062767, -0.0020322], n),
        ),
        _ => (
            (1.0 - w).ln(),
            polynomial(&[-1.5861, -0.31082, -0.083751, 0.0038915], n.ln()),
            polynomial(&[-0.4803, -0.082676, 0.0030302], n.ln()),
        ),
    };
    Ok([w, normal_below((centre - score) / ln_spread.exp())])
}

/// D'Agostino's z-score of the skewness.
pub(crate) fn skew_score(x: &[f64]) -> f64 {
    let n = x.len() as f64;
    let y = skewness(x, true) * ((n + 1.0) * (n + 3.0) / (6.0 * (n - 2.0))).sqrt();
    let beta =
        3.0 * (n * n + 27.0 * n - 70.0) * (n + 1.0) * (n + 3.0) / ((n - 2.0) * (n + 5.0) * (n + 7.0) * (n + 9.0));
    let w = (2.0 * (beta - 1.0)).sqrt() - 1.0;
    // scipy scores a skewness of exactly zero as if it were one.
    (if y == 0.0 { 1.0 } else { y } / (2.0 / (w - 1.0)).sqrt()).asinh() / (0.5 * w.ln()).sqrt()
}

/// Anscombe and Glynn's z-score of the kurtosis.
pub(crate) fn kurtosis_score(x: &[f64]) -> f64 {
    let n = x.len() as f64;
    let variance = 24.0 * n * (n - 2.0) * (n - 3.0) / ((n + 1.0) * (n + 1.0) * (n + 3.0) * (n + 5.0));
    let standard = (kurtosis(x, true) - 3.0 * (n - 1.0) / (n + 1.0)) / variance.sqrt();
    let skew = 6.0 * (n * n - 5.0 * n + 2.0) / ((n + 7.0) * (n + 9.0))
        * (6.0 * (n + 3.0) * (n + 5.0) / (n * (n - 2.0) * (n - 3.0))).sqrt();
    let a = 6.0 + 8.0 / skew * (2.0 / skew + (1.0 + 4.0 / (skew * skew)).sqrt());
    let root = ((1.0 - 2.0 / a) / (1.0 + standard * (2.0 / (a - 4.0)).sqrt())).cbrt();
    (1.0 - 2.0 / (9.0 * a) - root) / (2.0 / (9.0 * a)).sqrt()
}

pub(crate) fn jarque_bera(x: &[f64]) -> f64 {
    x.len() as f64 / 6.0 * (skewness(x, true).powi(2) + (kurtosis(x, true) - 3.0).powi(2) / 4.0)
}

/// The percentages at which Anderson and Darling's statistic has critical values.
pub(crate) const ANDERSON_LEVELS: [f64; 5] = [15.0, 10.0, 5.0, 2.5, 1.0];

/// The statistic against a fitted normal law, or else an exponential one, and Stephens's critical values.
pub(crate) fn anderson(steps: &mut Steps, x: &[f64], is_normal: bool) -> Metered<(f64, [f64; 5])> {
    let (n, mut total) = (x.len() as f64, 0.0);
    let (law, location, scale, limits, shrinkage) = match is_normal {
        true => (
            Law::Normal,
            mean(x),
            variance(x, 1.0).sqrt(),
            [0.561, 0.631, 0.752, 0.873, 1.035],
            0.75 / n + 2.25 / n / n,
        ),
        false => (Law::Exponential, 0.0, mean(x), [0.916, 1.062, 1.321, 1.591, 1.959], 0.6 / n),
    };
    for (at, value) in sorted(steps, x)?.iter().enumerate() {
        let (tails, weight) = (law.ln_tails(steps, (value - location) / scale)?, (2 * at + 1) as f64 / n);
        total += weight * tails.lower + (2.0 - weight) * tails.upper;
    }
    Ok((-n - total, limits.map(|limit: f64| (limit / (1.0 + shrinkage) * 1e3).round_ties_even() / 1e3)))
}

/// Filliben's estimates of the medians of `len` ordered uniform values.
pub(crate) fn uniform_order_medians(len: usize) -> Metered<Numbers> {
    let (n, last) = (len as f64, 0.5_f64.powf(1.0 / len as f64));
    collect((1..len + 1).map(|rank| match rank {
        1 => 1.0 - last,
        _ if rank == len => last,
        _ => (rank as f64 - 0.3175) / (n + 0.365),
    }))
}
