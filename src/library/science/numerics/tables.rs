//! Tests and estimates on counts.

use super::laws::{Law, first_where};
use super::scalar::positive_root;
use super::special::{STEPS_PER_FORMULA, normal_quantile, x_ln_y};
use super::{Alternative, INFINITY, Metered, NAN, Numbers, Steps, Tails, collect, sum};
use crate::budget::MeteredVec;

/// Cressie and Read's statistic. A `power` of one gives Pearson's, and zero the G-test's.
pub(crate) fn divergence(observed: &[f64], expected: &[f64], power: f64) -> Metered<f64> {
    let terms = observed.iter().zip(expected).map(|(&o, &e)| match power {
        1.0 => (o - e) * (o - e) / e,
        0.0 => 2.0 * x_ln_y(o, o / e),
        -1.0 => 2.0 * x_ln_y(e, e / o),
        _ => o * ((o / e).powf(power) - 1.0) / (0.5 * power * (power + 1.0)),
    });
    Ok(sum(&collect(terms)?))
}

/// The counts that a table of any number of dimensions would have if they were independent.
pub(crate) fn expected_counts(steps: &mut Steps, observed: &[f64], shape: &[usize]) -> Metered<Numbers> {
    let (mut expected, mut stride) = (MeteredVec::filled(1.0, observed.len())?, observed.len());
    for &len in shape.iter().filter(|_| !observed.is_empty()) {
        steps.charge(observed.len() as u64)?;
        stride /= len;
        let mut margin = MeteredVec::filled(0.0, len)?;
        observed.iter().enumerate().for_each(|(at, count)| margin[at / stride % len] += count);
        expected.iter_mut().enumerate().for_each(|(at, product)| *product *= margin[at / stride % len]);
    }
    let scale = sum(observed).powi(shape.len() as i32 - 1);
    expected.iter_mut().for_each(|product| *product /= scale);
    Ok(expected)
}

/// Moves each count half a unit towards what is expected.
pub(crate) fn yates(observed: &[f64], expected: &[f64]) -> Metered<Numbers> {
    collect(observed.iter().zip(expected).map(|(o, e)| o + (e - o).clamp(-0.5, 0.5)))
}

/// The p-value of a count `k` under a binomial or hypergeometric law.
/// On two sides it is the chance of all outcomes that are no likelier.
pub(crate) fn exact_test(steps: &mut Steps, law: Law, k: f64, alternative: Alternative) -> Metered<f64> {
    let [low, high] = law.support();
    let (at_most, at_least) = (law.tails(steps, k)?.lower, law.tails(steps, k - 1.0)?.upper);
    let mean = law.moments()[0];
    let (mode, tolerance) = match law {
        Law::Hypergeometric(all, marked, drawn) => (((marked + 1.0) * (drawn + 1.0) / (all + 2.0)).floor(), 1e-11),
        _ => (mean, 1e-7),
    };
    let threshold = law.ln_density(k) + tolerance;
    let mut is_rare = |k: f64| steps.charge(4 * STEPS_PER_FORMULA).map(|()| law.ln_density(k) <= threshold);
    let p = match alternative {
        Alternative::Less => at_most,
        Alternative::Greater => at_least,
        Alternative::TwoSided if k == mode => 1.0,
        Alternative::TwoSided if k < mode => {
            let first = first_where(mode.ceil(), high + 1.0, is_rare)?;
            at_most + law.tails(steps, first - 1.0)?.upper
        }
        Alternative::TwoSided => {
            let likelier = first_where(low, mode.floor() + 1.0, |k| Ok(!is_rare(k)?))?;
            at_least + law.tails(steps, likelier - 1.0)?.lower
        }
    };
    Ok(if p > 1.0 - 1e-14 { 1.0 } else { p })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProportionMethod {
    ClopperPearson,
    Wilson,
    CorrectedWilson,
}

pub(crate) fn proportion_interval(
    steps: &mut Steps,
    k: f64,
    n: f64,
    left_out: [Option<f64>; 2],
    method: ProportionMethod,
) -> Metered<[f64; 2]> {
    let wilson = |chance: f64, sign: f64| {
        let (z, k) = (-normal_quantile(chance), k + if method == ProportionMethod::Wilson { 0.0 } else { sign / 2.0 });
        (2.0 * k + z * z + sign * z * (4.0 * k * (n - k) / n + z * z).sqrt()) / (2.0 * (n + z * z))
    };
    let is_exact = method == ProportionMethod::ClopperPearson;
    let low = match left_out[0].filter(|_| k != 0.0) {
        Some(chance) if is_exact => Law::Beta(k, n - k + 1.0).quantile(steps, Tails::below(chance))?,
        chance => chance.map_or(0.0, |chance| wilson(chance, -1.0)),
    };
    let high = match left_out[1].filter(|_| k != n) {
        Some(chance) if is_exact => Law::Beta(k + 1.0, n - k).quantile(steps, Tails::above(chance))?,
        chance => chance.map_or(1.0, |chance| wilson(chance, 1.0)),
    };
    Ok([low, high])
}

/// A two-by-two table, row by row.
#[derive(Clone, Copy)]
pub(crate) struct FourCells(pub(crate) [f64; 4]);

impl FourCells {
    pub(crate) fn has_empty_margin(self) -> bool {
        let [a, b, c, d] = self.0;
        [a + b, c + d, a + c, b + d].contains(&0.0)
    }

    /// The law of the first cell, given the margins.
    pub(crate) fn law(self) -> Law {
        let [a, b, c, d] = self.0;
        Law::Hypergeometric(a + b + c + d, a + b, a + c)
    }

    pub(crate) fn sample_odds_ratio(self) -> f64 {
        let [a, b, c, d] = self.0;
        a * d / (b * c)
    }

    /// The mean of a function of how far the first cell is above what was seen, given the margins and an odds ratio.
    fn expectation(self, steps: &mut Steps, odds: f64, of: impl Fn(f64) -> f64) -> Metered<f64> {
        let [a, b, c, d] = self.0;
        let rise = |shift: f64| odds * ((b - shift) * (c - shift) / ((a + shift + 1.0) * (d + shift + 1.0)));
        let peak = first_where(-a.min(d), b.min(c), |shift| steps.charge(1).map(|()| rise(shift) <= 1.0))?;
        let (mut total, mut weighted) = (1.0, of(peak));
        for direction in [-1.0, 1.0] {
            let (mut shift, mut weight) = (peak, 1.0);
            while weight > 1e-40 && (-a.min(d)..=b.min(c)).contains(&(shift + direction)) {
                steps.charge(1)?;
                weight *= if direction > 0.0 { rise(shift) } else { rise(shift - 1.0).recip() };
                shift += direction;
                (total, weighted) = (total + weight, weighted + weight * of(shift));
            }
        }
        Ok(weighted / total)
    }

    /// The odds ratio under which the table is likeliest, given its margins.
    pub(crate) fn conditional_odds_ratio(self, steps: &mut Steps) -> Metered<f64> {
        let sample = self.sample_odds_ratio();
        if sample.is_normal() {
            positive_root(sample, |odds| self.expectation(steps, odds, |shift| shift))
        } else {
            Ok(sample)
        }
    }

    pub(crate) fn odds_interval(
        self,
        steps: &mut Steps,
        left_out: [Option<f64>; 2],
        is_conditional: bool,
    ) -> Metered<[f64; 2]> {
        let (sample, mut ends) = (self.sample_odds_ratio(), [0.0, INFINITY]);
        for ((end, chance), sign) in ends.iter_mut().zip(left_out).zip([1.0, -1.0]) {
            let Some(chance) = chance.filter(|_| !self.has_empty_margin()) else { continue };
            if !is_conditional {
                let error = self.0.iter().map(|count| count.recip()).sum::<f64>().sqrt();
                *end = (sample.ln() + sign * normal_quantile(chance) * error).exp();
            } else if sample != *end {
                let as_extreme = |shift: f64| f64::from(sign * shift >= 0.0);
                *end = positive_root(sample, |odds| Ok(sign * (self.expectation(steps, odds, as_extreme)? - chance)))?;
            }
        }
        Ok(ends)
    }
}

/// Katz's interval for a relative risk, from the cases and the total of the exposed and then of the controls.
pub(crate) fn risk_interval([a, m, b, n]: [f64; 4], confidence: f64) -> [f64; 2] {
    let (risk, reach) = (
        (a / m) / (b / n),
        -normal_quantile((1.0 - confidence) / 2.0) * (1.0 / a - 1.0 / m + 1.0 / b - 1.0 / n).sqrt(),
    );
    match (a, b) {
        (0.0, 0.0) => [NAN, NAN],
        (0.0, _) => [0.0, NAN],
        (_, 0.0) => [NAN, INFINITY],
        _ => [risk * (-reach).exp(), risk * reach.exp()],
    }
}
