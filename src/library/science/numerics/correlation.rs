//! Correlations and straight lines. Paired samples are equally long.

use super::laws::Law;
use super::ranks::{Method, Ties, rank};
use super::special::{beta_tails, normal_quantile, normal_tails};
use super::{Alternative, Metered, NAN, Steps, Tails, collect, dot, is_constant, mean, median, order, sorted, sum_of};
use crate::budget::MeteredVec;

/// The two variances and the covariance, each over `n`.
fn covariances(x: &[f64], y: &[f64]) -> [f64; 3] {
    let (mean_x, mean_y) = (mean(x), mean(y));
    let add = |[xx, yy, xy]: [f64; 3], (x, y): (f64, f64)| [xx + x * x, yy + y * y, xy + x * y];
    x.iter().zip(y).map(|(x, y)| (x - mean_x, y - mean_y)).fold([0.0; 3], add).map(|sum| sum / x.len() as f64)
}

/// NaN if either sample is constant.
pub(crate) fn pearson(x: &[f64], y: &[f64]) -> Metered<f64> {
    if is_constant(x) || is_constant(y) {
        return Ok(NAN);
    }
    // Scaling by the largest deviation keeps the squares from overflowing.
    let direction = |x: &[f64]| {
        let centre = mean(x);
        let largest = x.iter().fold(0.0, |largest: f64, x| largest.max((x - centre).abs()));
        let length = largest * sum_of(x, |x| ((x - centre) / largest).powi(2)).sqrt();
        collect(x.iter().map(|x| (x - centre) / length))
    };
    let r = dot(&direction(x)?, &direction(y)?).clamp(-1.0, 1.0);
    Ok(if x.len() == 2 { r.round() } else { r })
}

/// The p-value of a correlation between `n` pairs.
pub(crate) fn p_value(steps: &mut Steps, r: f64, n: f64, alternative: Alternative) -> Metered<f64> {
    let shape = n / 2.0 - 1.0;
    Ok(beta_tails(steps, shape, shape, (1.0 + r) / 2.0, (1.0 - r) / 2.0)?.p_value(alternative))
}

/// The interval for a correlation, by Fisher's transformation.
pub(crate) fn interval(r: f64, n: f64, confidence: f64, alternative: Alternative) -> [f64; 2] {
    let [low, high] = alternative.left_out(confidence);
    let end = |left_out: Option<f64>, sign: f64| match left_out {
        Some(p) if n > 3.0 || n.is_nan() => (r.atanh() - sign * normal_quantile(p) / (n - 3.0).sqrt()).tanh(),
        _ => sign,
    };
    [end(low, -1.0), end(high, 1.0)]
}

pub(crate) fn spearman(steps: &mut Steps, x: &[f64], y: &[f64], alternative: Alternative) -> Metered<[f64; 2]> {
    let [xx, yy, xy] = covariances(&rank(steps, x, Ties::Average)?.ranks, &rank(steps, y, Ties::Average)?.ranks);
    let (r, n) = ((xy / (xx * yy).sqrt()).clamp(-1.0, 1.0), x.len() as f64);
    Ok([r, p_value(steps, r, n, alternative)?])
}

/// The sum of a function of the size of each group of equal values.
fn over_ties(sorted: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sorted.chunk_by(|a, b| a == b).map(|run| term(run.len() as f64)).sum()
}

fn variance_term(t: f64) -> f64 {
    t * (t - 1.0) * (2.0 * t + 5.0)
}

/// The chance that a random order of `n` things has at most `most` pairs the wrong way round.
fn inversions_below(steps: &mut Steps, n: usize, most: usize) -> Metered<f64> {
    let mut chances = MeteredVec::filled(0.0, most + 1)?;
    chances[0] = 1.0;
    for size in 2..=n {
        steps.charge(1 + most as u64 / 2)?;
        (1..=most).for_each(|at| chances[at] += chances[at - 1]);
        for at in (0..=most).rev() {
            chances[at] = (chances[at] - at.checked_sub(size).map_or(0.0, |before| chances[before])) / size as f64;
        }
    }
    Ok(chances.iter().sum())
}

/// Kendall's tau-b or else tau-c, and the p-value. `None` if the exact method is asked for and there are ties.
pub(crate) fn kendall(
    steps: &mut Steps,
    x: &[f64],
    y: &[f64],
    is_tau_b: bool,
    method: Method,
    alternative: Alternative,
) -> Metered<Option<[f64; 2]>> {
    let (levels, n) = (rank(steps, y, Ties::Dense)?.ranks, x.len() as f64);
    // A Fenwick tree counts the levels of `y` that have been seen at smaller `x`.
    let (mut tree, mut seen, mut concordant, mut discordant) = (MeteredVec::filled(0.0, x.len() + 1)?, 0.0, 0.0, 0.0);
    super::charge_sort(steps, 2 * x.len())?;
    for group in order(steps, x)?.chunk_by(|&a, &b| x[a] == x[b]) {
        let up_to = |level: usize| {
            std::iter::successors(Some(level), |&at| (at > 0).then(|| at & (at - 1))).map(|at| tree[at]).sum::<f64>()
        };
        for level in group.iter().map(|&position| levels[position] as usize) {
            (concordant, discordant) = (concordant + up_to(level - 1), discordant + seen - up_to(level));
        }
        for level in group.iter().map(|&position| levels[position] as usize) {
            let nodes = std::iter::successors(Some(level), |&at| Some(at + (at & at.wrapping_neg())));
            nodes.take_while(|&at| at <= x.len()).for_each(|at| tree[at] += 1.0);
            seen += 1.0;
        }
    }
    let samples = [sorted(steps, x)?, sorted(steps, y)?];
    let ties = |term: fn(f64) -> f64| samples.each_ref().map(|sample| over_ties(sample, term));
    let ([tied_x, tied_y], pairs, score) =
        (ties(|t| t * (t - 1.0) / 2.0), n * (n - 1.0) / 2.0, concordant - discordant);
    if tied_x == pairs || tied_y == pairs {
        return Ok(Some([NAN; 2]));
    }
    let classes = ties(|_| 1.0).into_iter().fold(n, f64::min);
    let tau = match is_tau_b {
        true => score / (pairs - tied_x).sqrt() / (pairs - tied_y).sqrt(),
        false => 2.0 * score / (n * n * (classes - 1.0) / classes),
    };
    let (is_untied, rarer) = (tied_x + tied_y == 0.0, f64::min(concordant, discordant) as usize);
    let tails = if method == Method::Exact && !is_untied {
        return Ok(None);
    } else if method == Method::Exact || method == Method::Auto && is_untied && (n <= 33.0 || rarer <= 1) {
        let beyond = if rarer == 0 { 0.0 } else { inversions_below(steps, x.len(), rarer - 1)? };
        let tails = Tails { lower: inversions_below(steps, x.len(), rarer)?, upper: 1.0 - beyond };
        if score > 0.0 { tails.swapped() } else { tails }
    } else {
        let ([triples_x, triples_y], [own_x, own_y]) = (ties(|t| t * (t - 1.0) * (t - 2.0)), ties(variance_term));
        let shared = tied_x * tied_y / pairs + triples_x * triples_y / (18.0 * pairs * (n - 2.0));
        normal_tails(score / ((variance_term(n) - own_x - own_y) / 18.0 + shared).sqrt())
    };
    Ok(Some([tau.clamp(-1.0, 1.0), tails.p_value(alternative)]))
}

/// The slope, the intercept, r, the p-value, and the standard errors of the slope and the intercept.
pub(crate) fn regression(steps: &mut Steps, x: &[f64], y: &[f64], alternative: Alternative) -> Metered<[f64; 6]> {
    let ([xx, yy, xy], freedom) = (covariances(x, y), x.len() as f64 - 2.0);
    let (slope, r) = (xy / xx, (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0));
    // As in scipy, a perfect fit has a tiny p-value and not zero.
    let t = r * (freedom / ((1.0 - r + 1e-20) * (1.0 + r + 1e-20))).sqrt();
    let error = if freedom > 0.0 { ((1.0 - r * r) * yy / xx / freedom).sqrt() } else { NAN };
    let p = Law::StudentT(freedom).tails(steps, t)?.p_value(alternative);
    Ok([slope, mean(y) - slope * mean(x), r, p, error, error * (xx + mean(x).powi(2)).sqrt()])
}

/// The median of the slopes between pairs, the intercept, and Sen's interval for the slope.
pub(crate) fn theil_sen(steps: &mut Steps, x: &[f64], y: &[f64], confidence: f64, is_joint: bool) -> Metered<[f64; 4]> {
    let mut slopes = MeteredVec::with_capacity(x.len().saturating_mul(x.len().saturating_sub(1)) / 2)?;
    for i in 0..x.len() {
        steps.charge(x.len() as u64 / 2)?;
        (0..x.len()).filter(|&j| x[i] > x[j]).try_for_each(|j| slopes.push((y[i] - y[j]) / (x[i] - x[j])))?;
    }
    super::charge_sort(steps, slopes.len())?;
    slopes.sort_unstable_by(super::ascending);
    let (slope, count, sorted_x, sorted_y) =
        (median(&slopes), slopes.len() as f64, sorted(steps, x)?, sorted(steps, y)?);
    let intercept = match is_joint {
        true => median(&sorted(steps, &collect(x.iter().zip(y).map(|(x, y)| y - slope * x))?)?),
        false => median(&sorted_y) - slope * median(&sorted_x),
    };
    let variance =
        variance_term(x.len() as f64) - over_ties(&sorted_x, variance_term) - over_ties(&sorted_y, variance_term);
    let reach = -normal_quantile(confidence.min(1.0 - confidence) / 2.0) * (variance / 18.0).sqrt();
    let at = |rank: f64| slopes.get(rank.min(count - 1.0) as usize).copied().filter(|_| !reach.is_nan()).unwrap_or(NAN);
    let [low, high] = [count - reach, count + reach].map(|rank| (rank / 2.0).round_ties_even());
    Ok([slope, intercept, at(low - 1.0), at(high)])
}
