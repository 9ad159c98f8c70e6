//! Ranks, and the tests that are made of them.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::descriptive::variance;
use super::laws::Law;
use super::special::{normal_below, normal_quantile, normal_tails};
use super::{Alternative, Metered, NAN, Numbers, Steps, Tails, collect, mean, order, pooled, sum};
use crate::budget::{Held, MeteredVec};

/// What rank equal values get.
#[derive(Clone, Copy)]
pub(crate) enum Ties {
    Average,
    Min,
    Max,
    Dense,
    Ordinal,
}

pub(crate) struct Ranking {
    pub(crate) ranks: Numbers,
    /// The sum of `t^3 - t` over the groups of `t` equal values.
    tied: f64,
}

pub(crate) fn rank(steps: &mut Steps, x: &[f64], ties: Ties) -> Metered<Ranking> {
    let (mut ranks, mut tied, mut before) = (MeteredVec::filled(0.0, x.len())?, 0.0, 0.0);
    for (group, members) in order(steps, x)?.chunk_by(|&a, &b| x[a] == x[b]).enumerate() {
        let size = members.len() as f64;
        for (place, &position) in members.iter().enumerate() {
            ranks[position] = match ties {
                Ties::Average => before + (size + 1.0) / 2.0,
                Ties::Min => before + 1.0,
                Ties::Max => before + size,
                Ties::Dense => group as f64 + 1.0,
                Ties::Ordinal => before + place as f64 + 1.0,
            };
        }
        (tied, before) = (tied + (size * size * size - size), before + size);
    }
    Ok(Ranking { ranks, tied })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// Exact for small samples, by scipy's rule for the test.
    Auto,
    Exact,
    Asymptotic,
}

/// The chance of a U of at most `u` with no ties. The counts are the coefficients of a Gaussian binomial, whose
/// recurrence cancels too much for floats.
fn mann_whitney_below(steps: &mut Steps, u: usize, fewer: usize, more: usize) -> Metered<f64> {
    let words = 1 + fewer * (fewer + more).ilog2() as usize / 64;
    let _held = Held::items::<u64>((u + 1).saturating_mul(words + 4))?;
    let (mut counts, mut total) = (MeteredVec::filled(BigInt::ZERO, u + 1)?, BigInt::from(1));
    counts[0] = 1.into();
    for size in 1..=fewer {
        steps.charge((u as u64 + 1) * (2 + words as u64 / 4))?;
        for at in (more + size..=u).rev() {
            let (earlier, later) = counts.split_at_mut(at);
            later[0] -= &earlier[at - more - size];
        }
        for at in size..=u {
            let (earlier, later) = counts.split_at_mut(at);
            later[0] += &earlier[at - size];
        }
        total = total * (more + size) / size;
    }
    Ok(BigRational::new_raw(counts.iter().sum(), total).to_f64().unwrap_or(NAN))
}

/// U of the first sample, and the p-value. Neither sample is empty.
pub(crate) fn mann_whitney(
    steps: &mut Steps,
    [x, y]: [&[f64]; 2],
    is_corrected: bool,
    alternative: Alternative,
    method: Method,
) -> Metered<[f64; 2]> {
    let (m, n, fewer) = (x.len() as f64, y.len() as f64, x.len().min(y.len()));
    let Ranking { ranks, tied } = rank(steps, &pooled(&[x, y])?, Ties::Average)?;
    let first = sum(&ranks[..x.len()]) - m * (m + 1.0) / 2.0;
    let (u, sides) = match alternative {
        Alternative::Greater => (first, 1.0),
        Alternative::Less => (m * n - first, 1.0),
        Alternative::TwoSided => (first.max(m * n - first), 2.0),
    };
    let tail = if method == Method::Exact || method == Method::Auto && fewer <= 8 && tied == 0.0 {
        mann_whitney_below(steps, (m * n - u.floor()) as usize, fewer, x.len().max(y.len()))?
    } else {
        let spread = (m * n / 12.0 * ((m + n + 1.0) - tied / ((m + n) * (m + n - 1.0)))).sqrt();
        let needs_correction = is_corrected && (sides == 1.0 || u > m * n / 2.0);
        normal_below(-(u - m * n / 2.0 - if needs_correction { 0.5 } else { 0.0 }) / spread)
    };
    Ok([first, (sides * tail).clamp(0.0, 1.0)])
}

pub(crate) fn rank_sums(steps: &mut Steps, [x, y]: [&[f64]; 2], alternative: Alternative) -> Metered<[f64; 2]> {
    let (m, n, ranks) = (x.len() as f64, y.len() as f64, rank(steps, &pooled(&[x, y])?, Ties::Average)?.ranks);
    let z = (sum(&ranks[..x.len()]) - m * (m + n + 1.0) / 2.0) / (m * n * (m + n + 1.0) / 12.0).sqrt();
    Ok([z, normal_tails(z).p_value(alternative)])
}

/// Brunner and Munzel's statistic, and its p-value by Student's t.
pub(crate) fn brunner_munzel(steps: &mut Steps, [x, y]: [&[f64]; 2], alternative: Alternative) -> Metered<[f64; 2]> {
    let (m, n, all) = (x.len() as f64, y.len() as f64, rank(steps, &pooled(&[x, y])?, Ties::Average)?.ranks);
    let (among_x, among_y) = all.split_at(x.len());
    let mut spread = |sample: &[f64], among: &[f64]| {
        let own = rank(steps, sample, Ties::Average)?.ranks;
        collect(among.iter().zip(own.iter()).map(|(among, own)| among - own))
            .map(|places| sample.len() as f64 * variance(&places, 1.0))
    };
    let (u, v) = (spread(x, among_x)?, spread(y, among_y)?);
    let statistic = m * n * (mean(among_y) - mean(among_x)) / ((m + n) * (u + v).sqrt());
    let freedom = (u + v).powi(2) / (u * u / (m - 1.0) + v * v / (n - 1.0));
    Ok([statistic, Law::StudentT(freedom).tails(steps, -statistic)?.p_value(alternative)])
}

/// What the signed-rank test does with differences of zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Zeros {
    Dropped,
    /// Pratt's way: ranked, and then dropped.
    Ranked,
    Split,
}

/// The chances that the weights which fair coins pick add up to at most `most`, and to at least `least`.
fn subset_sum_tails(
    steps: &mut Steps,
    weights: impl Iterator<Item = usize> + Clone,
    most: usize,
    least: usize,
) -> Metered<Tails> {
    let mut chances = MeteredVec::filled(0.0, weights.clone().sum::<usize>() + 1)?;
    chances[0] = 1.0;
    for weight in weights {
        steps.charge(1 + chances.len() as u64 / 4)?;
        for total in (0..chances.len()).rev() {
            chances[total] = (chances[total] + total.checked_sub(weight).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    Ok(Tails { lower: chances.iter().take(most + 1).sum(), upper: chances.iter().skip(least).sum() })
}

/// Wilcoxon's statistic, its p-value, and its z-score.
pub(crate) fn signed_rank(
    steps: &mut Steps,
    differences: &[f64],
    zeros: Zeros,
    is_corrected: bool,
    alternative: Alternative,
    method: Method,
) -> Metered<[f64; 3]> {
    let mut kept = MeteredVec::from_slice(differences)?;
    kept.retain(|&difference| difference != 0.0 || zeros != Zeros::Dropped);
    let Ranking { ranks, mut tied } =
        rank(steps, &collect(kept.iter().map(|difference| difference.abs()))?, Ties::Average)?;
    let ranks_where =
        |test: fn(f64) -> bool| kept.iter().zip(ranks.iter()).filter(move |(d, _)| test(**d)).map(|(_, rank)| *rank);
    let shared = if zeros == Zeros::Split { ranks_where(|d| d == 0.0).sum::<f64>() / 2.0 } else { 0.0 };
    let [positive, negative] = [|d| d > 0.0, |d| d < 0.0].map(|test| 0.0 + shared + ranks_where(test).sum::<f64>());
    let (n, zero_count) = (kept.len() as f64, differences.iter().filter(|&&d| d == 0.0).count() as f64);
    let is_plain = tied == 0.0 && zero_count == 0.0;

    let unranked = if zeros == Zeros::Ranked { zero_count } else { 0.0 };
    let squares = |n: f64| n * (n + 1.0) * (2.0 * n + 1.0);
    tied -= unranked.powi(3) - unranked;
    let spread = ((squares(n) - squares(unranked) - tied / 2.0) / 24.0).sqrt();
    let mut z = (positive - (n * (n + 1.0) - unranked * (unranked + 1.0)) / 4.0) / spread;
    if is_corrected {
        z -= match alternative {
            Alternative::Greater => 0.5,
            Alternative::Less => -0.5,
            Alternative::TwoSided => 0.5 * (f64::from(z > 0.0) - f64::from(z < 0.0)),
        } / spread;
    }

    let tails = if method == Method::Exact || method == Method::Auto && is_plain && differences.len() <= 50 {
        subset_sum_tails(steps, 1..=kept.len(), positive.ceil() as usize, positive as usize)?
    } else if method == Method::Auto && differences.len() <= 13 {
        // Every flip of the signs. Tied ranks are whole once they are doubled.
        let observed = (2.0 * (positive - shared)) as usize;
        subset_sum_tails(steps, ranks_where(|d| d != 0.0).map(|rank| (2.0 * rank) as usize), observed, observed)?
    } else {
        normal_tails(z)
    };
    let p = tails.p_value(alternative);
    Ok(if alternative == Alternative::TwoSided { [positive.min(negative), p, -z.abs()] } else { [positive, p, z] })
}

/// The scores of the pooled samples, split up again.
fn by_sample<'a>(mut scores: &'a [f64], samples: &'a [&[f64]]) -> impl Iterator<Item = &'a [f64]> {
    samples.iter().filter_map(move |sample| scores.split_off(..sample.len()))
}

fn chi_squared_test(steps: &mut Steps, statistic: f64, groups: usize) -> Metered<[f64; 2]> {
    Ok([statistic, Law::ChiSquared(groups as f64 - 1.0).tails(steps, statistic)?.upper])
}

pub(crate) fn kruskal(steps: &mut Steps, samples: &[&[f64]]) -> Metered<[f64; 2]> {
    let Ranking { ranks, tied } = rank(steps, &pooled(samples)?, Ties::Average)?;
    let (n, squares) =
        (ranks.len() as f64, by_sample(&ranks, samples).map(|ranks| sum(ranks).powi(2) / ranks.len() as f64));
    let h = 12.0 / (n * (n + 1.0)) * squares.sum::<f64>() - 3.0 * (n + 1.0);
    let untied = 1.0 - tied / (n * n * n - n);
    chi_squared_test(steps, if untied > 0.0 { h / untied } else { NAN }, samples.len())
}

/// Fligner and Killeen's test, on each sample's distances from its centre.
pub(crate) fn fligner(steps: &mut Steps, distances: &[&[f64]]) -> Metered<[f64; 2]> {
    let ranks = rank(steps, &pooled(distances)?, Ties::Average)?.ranks;
    steps.charge(8 * ranks.len() as u64)?;
    let scores = collect(ranks.iter().map(|rank| normal_quantile(rank / (2.0 * (ranks.len() as f64 + 1.0)) + 0.5)))?;
    let centre = mean(&scores);
    let between: f64 = by_sample(&scores, distances).map(|own| own.len() as f64 * (mean(own) - centre).powi(2)).sum();
    chi_squared_test(steps, between / variance(&scores, 1.0), distances.len())
}

/// The samples are treatments of the same subjects.
pub(crate) fn friedman(steps: &mut Steps, samples: &[&[f64]]) -> Metered<[f64; 2]> {
    let (k, subjects) = (samples.len() as f64, samples.first().map_or(0, |sample| sample.len()));
    let (mut totals, mut tied, n) = (MeteredVec::filled(0.0, samples.len())?, 0.0, subjects as f64);
    for subject in 0..subjects {
        steps.charge(8)?;
        let ranking = rank(steps, &collect(samples.iter().map(|sample| sample[subject]))?, Ties::Average)?;
        totals.iter_mut().zip(ranking.ranks.iter()).for_each(|(total, rank)| *total += rank);
        tied += ranking.tied;
    }
    let statistic = 12.0 / (k * n * (k + 1.0)) * super::dot(&totals, &totals) - 3.0 * n * (k + 1.0);
    chi_squared_test(steps, statistic / (1.0 - tied / (k * (k * k - 1.0) * n)), samples.len())
}
