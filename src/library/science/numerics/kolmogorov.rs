//! Kolmogorov and Smirnov's tests. Samples are not empty.

use std::f64::consts::{PI, TAU};

use super::ranks::Method;
use super::special::{STEPS_PER_FORMULA, choose, ln_binomial_mass};
use super::{Alternative, Metered, NAN, Steps, sorted};
use crate::budget::MeteredVec;
use crate::library::science::columns::matrices::Matrix;

/// The largest gap in one direction between two distribution functions, and where it is.
#[derive(Clone, Copy)]
struct Gap {
    size: f64,
    location: f64,
}

impl Gap {
    const NONE: Self = Self { size: f64::NEG_INFINITY, location: NAN };

    fn widen(&mut self, size: f64, location: f64) {
        if size > self.size || size.is_nan() {
            *self = Self { size, location };
        }
    }
}

/// The chance of a one-sided gap of at least `d`, by Birnbaum and Tingey's sum.
fn one_sided(steps: &mut Steps, n: f64, d: f64) -> Metered<f64> {
    if d <= 0.0 || d.is_nan() {
        return Ok(if d.is_nan() { NAN } else { 1.0 });
    }
    steps.charge(STEPS_PER_FORMULA * n as u64)?;
    let points = (0..n as u64).map(|j| (j as f64, d + j as f64 / n, (n - j as f64) / n - d)).filter(|&(.., q)| q > 0.0);
    Ok(points.map(|(j, p, q)| d / p * ln_binomial_mass(j, n - j, p, q).exp()).sum())
}

/// The chance of a two-sided gap below `d`, from a power of Durbin's matrix.
fn durbin(steps: &mut Steps, n: f64, d: f64) -> Metered<f64> {
    let k = (n * d).ceil();
    let (slack, size) = (k - n * d, 2 * k as usize - 1);
    steps.charge(n as u64 + (size.pow(3) as u64 / 4 + 8 * size.pow(2) as u64) * u64::from((n as u64).ilog2() + 1))?;
    let matrix = Matrix::from_fn(size, size, |row, column| {
        let Some(jump) = (row + 1).checked_sub(column) else { return 0.0 };
        let edges = usize::from(column == 0) + usize::from(row + 1 == size);
        let corner = if edges == 2 { (2.0 * slack - 1.0).max(0.0).powi(jump as i32) } else { 0.0 };
        (1.0 - edges as f64 * slack.powi(jump as i32) + corner) / libm::tgamma(jump as f64 + 1.0)
    });
    // Dividing by e for each observation keeps the powers in range, and makes the factor a Poisson mass.
    let (mut square, mut power, mut bits) = (matrix / std::f64::consts::E, Matrix::identity(size, size), n as u64);
    while bits > 0 {
        if bits & 1 == 1 {
            power *= &square;
        }
        (square, bits) = (&square * &square, bits >> 1);
    }
    Ok(power[(size / 2, size / 2)] / super::special::ln_poisson_mass(n, n).exp())
}

/// The same chance for a large sample, by Pelz and Good's expansion.
fn pelz_good(n: f64, d: f64) -> f64 {
    let (z, s) = (n.sqrt() * d, n * d * d);
    let theta = |offset: f64, weight: &dyn Fn(f64) -> f64| {
        let squares = (1..=16).map(|k| (PI * (f64::from(k) - offset)).powi(2));
        TAU.sqrt() * squares.map(|w| weight(w) * (-w / (2.0 * s)).exp()).sum::<f64>()
    };
    let second = [6.0 * s.powi(3) + 2.0 * s * s, 2.0 * s * s - 5.0 * s, 1.0 - 2.0 * s];
    let third = [
        -30.0 * s.powi(3) - 90.0 * s.powi(4),
        135.0 * s * s - 96.0 * s.powi(3),
        212.0 * s * s - 60.0 * s,
        5.0 - 30.0 * s,
    ];
    let terms = [
        theta(0.5, &|_| 1.0) / z,
        theta(0.5, &|w| w - s) / (6.0 * z.powi(4)),
        theta(0.5, &|w| super::polynomial(&second, w)) / (72.0 * z.powi(7)) - theta(0.0, &|w| w) / (36.0 * z.powi(3)),
        theta(0.5, &|w| super::polynomial(&third, w)) / (6480.0 * z.powi(10))
            + theta(0.0, &|w| (3.0 * s - w) * w) / (216.0 * z.powi(6)),
    ];
    super::polynomial(&terms, 1.0 / n.sqrt())
}

/// The chance of a two-sided gap of at least `d`. The choice of method is Simard and L'Ecuyer's, as in scipy.
fn two_sided(steps: &mut Steps, n: f64, d: f64) -> Metered<f64> {
    Ok(match n * d * d {
        square if square.is_nan() || n < 1.0 => NAN,
        _ if n * d <= 0.5 => 1.0,
        square if d >= 0.5 || square > if n <= 140.0 { 4.0 } else { 2.2 } => 2.0 * one_sided(steps, n, d)?,
        _ if n <= 140.0 || n <= 1e5 && n * d.powf(1.5) <= 1.4 => 1.0 - durbin(steps, n, d)?,
        _ => 1.0 - pelz_good(n, d),
    })
}

/// Kolmogorov's limit of that chance, where `z` is `d` times the root of `n`.
fn limiting(z: f64) -> f64 {
    let terms = (1..=10).map(f64::from);
    match z {
        ..=0.0 => 1.0,
        ..1.0 => 1.0 - TAU.sqrt() / z * terms.map(|k| (-(PI * (k - 0.5) / z).powi(2) / 2.0).exp()).sum::<f64>(),
        _ => -2.0 * terms.map(|k| (-1.0_f64).powf(k) * (-2.0 * (k * z).powi(2)).exp()).sum::<f64>(),
    }
}

/// The statistic, the p-value, and the gap's location and sign. `expected` is the distribution function at each sorted value.
pub(crate) fn one_sample(
    steps: &mut Steps,
    sorted: &[f64],
    expected: &[f64],
    alternative: Alternative,
    method: Method,
) -> Metered<[f64; 4]> {
    let (n, mut above, mut below) = (sorted.len() as f64, Gap::NONE, Gap::NONE);
    for (at, (&x, &chance)) in sorted.iter().zip(expected).enumerate() {
        above.widen((at + 1) as f64 / n - chance, x);
        below.widen(chance - at as f64 / n, x);
    }
    let is_above =
        alternative == Alternative::Greater || alternative == Alternative::TwoSided && above.size > below.size;
    let (Gap { size, location }, sign) = if is_above { (above, 1.0) } else { (below, -1.0) };
    let p = match (alternative, method) {
        (Alternative::TwoSided, Method::Asymptotic) => limiting(size * n.sqrt()),
        (Alternative::TwoSided, _) => two_sided(steps, n, size)?,
        _ => one_sided(steps, n, size)?,
    };
    Ok([size, p.clamp(0.0, 1.0) + 0.0, location, sign])
}

/// The chance that a random merge of `m` and `n` values has a gap of `gap / (m n)` or more.
fn lattice(steps: &mut Steps, m: usize, n: usize, gap: f64, is_two_sided: bool) -> Metered<f64> {
    // Each cell has the share of the paths to it that have left the band. Outside the band that is all of them.
    let mut row = MeteredVec::filled(1.0, n + 1)?;
    for i in 0..=m {
        let centre = i as f64 * n as f64;
        let first = (((centre - gap) / m as f64).floor() + 1.0) as usize;
        let end = if is_two_sided { (((centre + gap) / m as f64).ceil() as usize).min(n + 1) } else { n + 1 };
        if first >= end {
            return Ok(1.0);
        }
        steps.charge(2 + (end - first) as u64 / 4)?;
        let mut left = 1.0;
        for (j, cell) in row.iter_mut().enumerate().take(end).skip(first) {
            left = if i + j == 0 { 0.0 } else { (i as f64 * *cell + j as f64 * left) / (i + j) as f64 };
            *cell = left;
        }
    }
    Ok(row[n])
}

/// The same four results for two samples.
pub(crate) fn two_samples(
    steps: &mut Steps,
    [x, y]: [&[f64]; 2],
    alternative: Alternative,
    method: Method,
) -> Metered<[f64; 4]> {
    let (x, y, m, n) = (sorted(steps, x)?, sorted(steps, y)?, x.len() as f64, y.len() as f64);
    let (mut above, mut below) = (Gap::NONE, Gap::NONE);
    super::charge_sort(steps, 2 * (x.len() + y.len()))?;
    for &value in x.iter().chain(y.iter()) {
        let share = |sample: &[f64]| sample.partition_point(|&other| other <= value) as f64 / sample.len() as f64;
        above.widen(share(&x) - share(&y), value);
        below.widen(share(&y) - share(&x), value);
    }
    let is_two_sided = alternative == Alternative::TwoSided;
    let is_below = alternative == Alternative::Less || is_two_sided && below.size > above.size;
    let (Gap { size, location }, sign) = if is_below { (below, -1.0) } else { (above, 1.0) };
    // scipy counts the one-sided paths, and falls back when a float cannot hold their number.
    let can_count = is_two_sided || m == n || choose(m + n, m).is_finite();
    let effective = m * n / (m + n);
    let p = if can_count && (method == Method::Exact || method == Method::Auto && m.max(n) <= 10_000.0) {
        lattice(steps, x.len(), y.len(), (size * m * n).round(), is_two_sided)?
    } else if is_two_sided {
        two_sided(steps, effective.round_ties_even(), size)?
    } else {
        let z = effective.sqrt() * size;
        (-2.0 * z * z - 2.0 * z * (m.max(n) + 2.0 * m.min(n)) / (m * n * (m + n)).sqrt() / 3.0).exp()
    };
    Ok([size, p.clamp(0.0, 1.0) + 0.0, location, sign])
}
