//! Summaries of one sample, and adjustments of p-values.

use super::laws::Law;
use super::special::{normal_below, normal_quantile, x_ln_y};
use super::{Metered, NAN, Steps, mean, order, sorted, sum, sum_of};

pub(crate) fn moment_about(x: &[f64], centre: f64, order: i32) -> f64 {
    sum_of(x, |x| (x - centre).powi(order)) / x.len() as f64
}

pub(crate) fn variance(x: &[f64], ddof: f64) -> f64 {
    let centre = mean(x);
    sum_of(x, |x| (x - centre) * (x - centre)) / (x.len() as f64 - ddof).max(0.0)
}

/// A central moment over the same power of the spread. NaN if the spread is only rounding.
fn standardised_moment(x: &[f64], order: i32) -> f64 {
    let centre = mean(x);
    let second = moment_about(x, centre, 2);
    if second <= (f64::EPSILON * centre).powi(2) {
        return NAN;
    }
    moment_about(x, centre, order) / second.powf(f64::from(order) / 2.0)
}

pub(crate) fn skewness(x: &[f64], is_biased: bool) -> f64 {
    let (n, skew) = (x.len() as f64, standardised_moment(x, 3));
    if is_biased || n <= 2.0 { skew } else { ((n - 1.0) * n).sqrt() / (n - 2.0) * skew }
}

/// Pearson's, which is 3 for a normal sample.
pub(crate) fn kurtosis(x: &[f64], is_biased: bool) -> f64 {
    let (n, kurtosis) = (x.len() as f64, standardised_moment(x, 4));
    if is_biased || n <= 3.0 {
        return kurtosis;
    }
    1.0 / (n - 2.0) / (n - 3.0) * ((n * n - 1.0) * kurtosis - 3.0 * (n - 1.0).powi(2)) + 3.0
}

/// The mean without a share of each end, which is at most a half.
pub(crate) fn trimmed_mean(steps: &mut Steps, x: &[f64], share: f64) -> Metered<f64> {
    let cut = (share * x.len() as f64) as usize;
    Ok(mean(sorted(steps, x)?.get(cut..x.len().saturating_sub(cut)).unwrap_or_default()))
}

/// The smallest of the commonest values, and its count. NaNs count as equal.
pub(crate) fn mode(steps: &mut Steps, x: &[f64]) -> Metered<[f64; 2]> {
    let sorted = sorted(steps, x)?;
    let commonest = sorted.chunk_by(|a, b| a == b || a.is_nan() && b.is_nan()).rev().max_by_key(|run| run.len());
    Ok(commonest.map_or([NAN, 0.0], |run| [run[0], run.len() as f64]))
}

/// Shannon's entropy, or with `q` the divergence from it. Neither need add up to one.
pub(crate) fn entropy(p: &[f64], q: Option<&[f64]>) -> f64 {
    let total = sum(p);
    let Some(q) = q else {
        return sum_of(p, |p| if p / total < 0.0 { f64::NEG_INFINITY } else { -x_ln_y(p / total, p / total) });
    };
    let other_total = sum(q);
    let divergence = |(p, q): (f64, f64)| match p {
        _ if p < 0.0 || q < 0.0 => f64::INFINITY,
        0.0 => x_ln_y(0.0, q),
        _ => p * (p / q).ln(),
    };
    p.iter().zip(q).map(|(p, q)| (p / total, q / other_total)).map(divergence).sum()
}

/// Benjamini and Hochberg's adjustment, or with `is_dependent` Benjamini and Yekutieli's.
pub(crate) fn control_false_discoveries(steps: &mut Steps, p: &mut [f64], is_dependent: bool) -> Metered<()> {
    let count = p.len() as f64;
    let penalty = if is_dependent { (1..=p.len()).map(|rank| 1.0 / rank as f64).sum() } else { 1.0 };
    let mut least = 1.0_f64;
    for (rank, &position) in order(steps, p)?.iter().enumerate().rev() {
        least = least.min(p[position] * (count / (rank + 1) as f64) * penalty);
        p[position] = least;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Combination {
    Fisher,
    Pearson,
    Tippett,
    Stouffer,
    MudholkarGeorge,
}

/// The statistic and the p-value of independent tests together. Only Stouffer's method has weights.
pub(crate) fn combine(steps: &mut Steps, p: &[f64], weights: Option<&[f64]>, method: Combination) -> Metered<[f64; 2]> {
    steps.charge(8 * p.len() as u64)?;
    let (n, ln_p, ln_q) = (p.len() as f64, sum_of(p, f64::ln), sum_of(p, |p| (-p).ln_1p()));
    Ok(match method {
        Combination::Fisher => [-2.0 * ln_p, Law::ChiSquared(2.0 * n).tails(steps, -2.0 * ln_p)?.upper],
        Combination::Pearson => [2.0 * ln_q, Law::ChiSquared(2.0 * n).tails(steps, -2.0 * ln_q)?.lower],
        Combination::Tippett => {
            let least = p.iter().copied().fold(f64::INFINITY, f64::min);
            [least, Law::Beta(1.0, n).tails(steps, least)?.lower]
        }
        Combination::Stouffer => {
            let weight = |at: usize| weights.map_or(1.0, |weights| weights[at]);
            let total: f64 = (0..p.len()).map(|at| -weight(at) * normal_quantile(p[at])).sum();
            let z = total / (0..p.len()).map(|at| weight(at).powi(2)).sum::<f64>().sqrt();
            [z, normal_below(-z)]
        }
        Combination::MudholkarGeorge => {
            let (statistic, freedom) = (ln_q - ln_p, 5.0 * n + 4.0);
            let scale = (3.0 / n).sqrt() / std::f64::consts::PI * (freedom / (freedom - 2.0)).sqrt();
            [statistic, Law::StudentT(freedom).tails(steps, statistic * scale)?.upper]
        }
    })
}
