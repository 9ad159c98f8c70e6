//! Tests of means and variances that assume normal samples.

use super::descriptive::{moment_about, variance};
use super::laws::Law;
use super::{Alternative, Metered, NAN, Numbers, Steps, collect, is_constant, mean, pooled, sum_of};

/// What the tests need of a sample.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub(crate) count: f64,
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

impl Summary {
    pub(crate) fn of(x: &[f64]) -> Self {
        let (count, mean) = (x.len() as f64, mean(x));
        Self { count, mean, variance: moment_about(x, mean, 2) * (count / (count - 1.0)) }
    }
}

/// An estimate whose error follows Student's t.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub(crate) value: f64,
    pub(crate) error: f64,
    pub(crate) freedom: f64,
}

impl Estimate {
    pub(crate) fn of_mean(x: Summary) -> Self {
        Self { value: x.mean, error: (x.variance / x.count).sqrt(), freedom: x.count - 1.0 }
    }

    /// With a pooled variance, or else by Welch's method.
    pub(crate) fn of_difference(a: Summary, b: Summary, is_pooled: bool) -> Self {
        let value = a.mean - b.mean;
        if is_pooled {
            let squares = |x: Summary| if x.count == 1.0 { 0.0 } else { (x.count - 1.0) * x.variance };
            let freedom = a.count + b.count - 2.0;
            let variance = (squares(a) + squares(b)) / freedom;
            return Self { value, error: (variance * (1.0 / a.count + 1.0 / b.count)).sqrt(), freedom };
        }
        let (u, v) = (a.variance / a.count, b.variance / b.count);
        let freedom = (u + v).powi(2) / (u * u / (a.count - 1.0) + v * v / (b.count - 1.0));
        // With no spread at all, any number of degrees gives the same answer.
        Self { value, error: (u + v).sqrt(), freedom: if freedom.is_nan() { 1.0 } else { freedom } }
    }

    /// The statistic and the p-value against a true value of `null`.
    pub(crate) fn test(self, steps: &mut Steps, null: f64, alternative: Alternative) -> Metered<[f64; 2]> {
        let t = (self.value - null) / self.error;
        Ok([t, Law::StudentT(self.freedom).tails(steps, t)?.p_value(alternative)])
    }
}

fn count_all(samples: &[&[f64]]) -> f64 {
    samples.iter().map(|sample| sample.len() as f64).sum()
}

pub(crate) fn anova(steps: &mut Steps, samples: &[&[f64]]) -> Metered<[f64; 2]> {
    let (all, groups) = (pooled(samples)?, samples.len() as f64);
    let (centre, freedom) = (mean(&all), all.len() as f64 - groups);
    let between: f64 = samples.iter().map(|x| sum_of(x, |x| x - centre).powi(2) / x.len() as f64).sum();
    let within: f64 = samples.iter().filter(|x| !is_constant(x)).map(|x| variance(x, 0.0) * x.len() as f64).sum();
    // With only constant groups, `within` is an empty sum, which is a negative zero.
    let f = if is_constant(&all) { NAN } else { (between / (groups - 1.0)) / (within.abs() / freedom) };
    Ok([f, Law::F(groups - 1.0, freedom).tails(steps, f)?.upper])
}

pub(crate) fn welch_anova(steps: &mut Steps, samples: &[&[f64]]) -> Metered<[f64; 2]> {
    let (groups, summaries) = (samples.len() as f64, || samples.iter().map(|x| Summary::of(x)));
    let weight = |x: Summary| x.count / x.variance;
    let total: f64 = summaries().map(weight).sum();
    let centre = summaries().map(|x| weight(x) * x.mean).sum::<f64>() / total;
    let between = summaries().map(|x| weight(x) * (x.mean - centre).powi(2)).sum::<f64>() / (groups - 1.0);
    let imbalance =
        summaries().map(|x| (1.0 - weight(x) / total).powi(2) / (x.count - 1.0)).sum::<f64>() / (groups * groups - 1.0);
    let f = match samples.iter().all(|x| is_constant(x)) {
        true => anova(steps, samples)?[0],
        false => between / (1.0 + 2.0 * (groups - 2.0) * imbalance),
    };
    Ok([f, if f == f64::INFINITY { 0.0 } else { Law::F(groups - 1.0, 1.0 / (3.0 * imbalance)).tails(steps, f)?.upper }])
}

/// How far each value is from the centre of its sample.
pub(crate) fn distances(x: &[f64], centre: f64) -> Metered<Numbers> {
    collect(x.iter().map(|x| (x - centre).abs()))
}

pub(crate) fn bartlett(steps: &mut Steps, samples: &[&[f64]]) -> Metered<[f64; 2]> {
    let (groups, freedom) = (samples.len() as f64, count_all(samples) - samples.len() as f64);
    let total =
        |term: fn(f64, f64) -> f64| samples.iter().map(|x| term(x.len() as f64 - 1.0, variance(x, 1.0))).sum::<f64>();
    let excess = freedom * (total(|n, v| n * v) / freedom).ln() - total(|n, v| n * v.ln());
    let statistic = excess / (1.0 + (total(|n, _| 1.0 / n) - 1.0 / freedom) / (3.0 * (groups - 1.0)));
    let statistic = statistic.clamp(0.0, f64::INFINITY);
    Ok([statistic, Law::ChiSquared(groups - 1.0).tails(steps, statistic)?.upper])
}

/// The difference for each ordered pair of groups, with the error by which Tukey, or else Games and Howell, divide it.
pub(crate) fn pairwise(groups: &[Summary], is_pooled: bool) -> impl Fn(usize, usize) -> Estimate {
    let freedom: f64 = groups.iter().map(|x| x.count - 1.0).sum();
    let variance = groups.iter().map(|x| x.variance * (x.count - 1.0)).sum::<f64>() / freedom;
    move |i, j| {
        let (a, b) = (groups[i], groups[j]);
        if is_pooled {
            let error = ((1.0 / a.count + 1.0 / b.count) * variance / 2.0).sqrt();
            return Estimate { value: a.mean - b.mean, error, freedom };
        }
        let welch = Estimate::of_difference(a, b, false);
        Estimate { error: welch.error / std::f64::consts::SQRT_2, ..welch }
    }
}
