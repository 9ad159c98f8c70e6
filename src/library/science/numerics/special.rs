//! Special functions, accurate to nearly the last digit in the far tails and for large parameters.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::{INFINITY, Metered, NAN, Steps, Tails, polynomial};

pub(crate) const LN_ROOT_TAU: f64 = 0.918_938_533_204_672_8;
/// What one evaluation of a few logarithms and exponentials costs.
pub(crate) const STEPS_PER_FORMULA: u64 = 8;
/// Up to this many trials, binomial coefficients are exact as floats.
pub(super) const FEW_TRIALS: f64 = 50.0;

pub(crate) fn is_whole(x: f64) -> bool {
    x.floor() == x
}

/// `x * ln(y)`, which is zero where `x` is.
pub(crate) fn x_ln_y(x: f64, y: f64) -> f64 {
    if x == 0.0 && !y.is_nan() { 0.0 } else { x * y.ln() }
}

pub(crate) fn expit(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

pub(crate) fn logit(p: f64) -> f64 {
    let centred = 2.0 * (p - 0.5);
    if (0.3..=0.65).contains(&p) { centred.ln_1p() - (-centred).ln_1p() } else { (p / (1.0 - p)).ln() }
}

pub(crate) fn ln_beta(a: f64, b: f64) -> f64 {
    if a.min(b) > 0.0 && a.max(b) > 100.0 {
        let n = a + b;
        let (ln_a, ln_b) = (-(b / a).ln_1p(), -(a / b).ln_1p());
        let errors = stirling_error(a) + stirling_error(b) - stirling_error(n);
        return a * ln_a + b * ln_b + LN_ROOT_TAU + 0.5 * (n / a / b).ln() + errors;
    }
    if a == 0.0 || b == 0.0 { INFINITY } else { libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b) }
}

/// The binomial coefficient of reals with `0 <= k <= n`.
pub(crate) fn choose(n: f64, k: f64) -> f64 {
    let k = if is_whole(n) { k.min(n - k) } else { k };
    if is_whole(k) && k <= 30.0 {
        let product = (1..=k as u32).map(f64::from).fold(1.0, |product, i| product * (n - k + i) / i);
        return if is_whole(n) { product.round() } else { product };
    }
    (-n.ln_1p() - ln_beta(n - k + 1.0, k + 1.0)).exp()
}

pub(crate) fn digamma(x: f64) -> f64 {
    if x <= 0.0 {
        let pi = std::f64::consts::PI;
        return match x {
            0.0 => -1.0 / x,
            _ if is_whole(x) => NAN,
            _ => digamma(1.0 - x) - pi / (pi * x.fract()).tan(),
        };
    }
    let shift = (12.0 - x).ceil().max(0.0);
    let (skipped, x) = ((0..shift as u32).map(|i| 1.0 / (x + f64::from(i))).sum::<f64>(), x + shift);
    let series = [0.0, 1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0, 1.0 / 132.0, -691.0 / 32760.0, 1.0 / 12.0];
    x.ln() - 0.5 / x - polynomial(&series, 1.0 / (x * x)) - skipped
}

pub(crate) fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / TAU.sqrt()
}

pub(crate) fn normal_below(z: f64) -> f64 {
    let x = z * FRAC_1_SQRT_2;
    match x {
        _ if z.abs() < 1.0 => 0.5 + 0.5 * libm::erf(x),
        0.0.. => 1.0 - 0.5 * libm::erfc(x),
        _ => 0.5 * libm::erfc(-x),
    }
}

pub(crate) fn normal_tails(z: f64) -> Tails {
    Tails { lower: normal_below(z), upper: normal_below(-z) }
}

pub(crate) fn ln_normal_below(z: f64) -> f64 {
    match z {
        ..-30.0 => {
            let series = polynomial(&[1.0, -1.0, 3.0, -15.0, 105.0, -945.0, 10395.0], 1.0 / (z * z));
            -z * z / 2.0 - LN_ROOT_TAU + (series / -z).ln()
        }
        0.0.. => (-normal_below(-z)).ln_1p(),
        _ => normal_below(z).ln(),
    }
}

/// The point with probability `p` below it: Hastings's approximation, polished by Newton's method.
pub(crate) fn normal_quantile(p: f64) -> f64 {
    match p {
        0.0 => return -INFINITY,
        0.5 => return 0.0,
        0.5..=1.0 => return -normal_quantile(1.0 - p),
        0.0..0.5 => {}
        _ => return NAN,
    }
    let t = (-2.0 * p.ln()).sqrt();
    let guess =
        polynomial(&[2.515517, 0.802853, 0.010328], t) / polynomial(&[1.0, 1.432788, 0.189269, 0.001308], t) - t;
    (0..3).fold(guess, |z, _| {
        z - match p {
            0.1.. => (0.5 * libm::erf(z * FRAC_1_SQRT_2) + (0.5 - p)) / normal_density(z),
            1e-10.. => (normal_below(z) - p) / normal_density(z),
            _ => (ln_normal_below(z) - p.ln()) * (ln_normal_below(z) + z * z / 2.0 + LN_ROOT_TAU).exp(),
        }
    })
}

/// What Stirling's formula leaves out of `ln(n!)`.
fn stirling_error(n: f64) -> f64 {
    if n < 12.0 {
        return libm::lgamma(n + 1.0) - (n + 0.5) * n.ln() + n - LN_ROOT_TAU;
    }
    polynomial(
        &[1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0, -691.0 / 360_360.0],
        1.0 / (n * n),
    ) / n
}

/// `k ln(k / mean) - excess`, where `excess` is `k - mean`. Near the mean the two parts cancel, so it is a series there.
fn deviance(k: f64, mean: f64, excess: f64) -> f64 {
    let v = excess / (k + mean);
    if v.abs() < 0.2 {
        let odd_powers = (1..=12).rev().fold(0.0, |total, j| (total + 1.0 / f64::from(2 * j + 1)) * v * v);
        return v * (excess + 2.0 * k * odd_powers);
    }
    k * if (k / mean).is_normal() { (k / mean).ln() } else { k.ln() - mean.ln() } - excess
}

/// `ln(mean^k e^-mean / k!)` for a real `k`, by Loader's saddle-point form.
pub(crate) fn ln_poisson_mass(k: f64, mean: f64) -> f64 {
    if k < 12.0 || mean == 0.0 {
        return x_ln_y(k, mean) - libm::lgamma(k + 1.0) - mean;
    }
    -stirling_error(k) - deviance(k, mean, k - mean) - LN_ROOT_TAU - 0.5 * k.ln()
}

/// The logarithm of the chance of so many real `hits` and `misses`, where `q` is `1 - p`.
pub(crate) fn ln_binomial_mass(hits: f64, misses: f64, p: f64, q: f64) -> f64 {
    let ln_power = |count: f64, p: f64, q: f64| if q < 0.5 { count * (-q).ln_1p() } else { x_ln_y(count, p) };
    if hits == 0.0 || misses == 0.0 || p == 0.0 || q == 0.0 {
        return ln_power(hits, p, q) + ln_power(misses, q, p);
    }
    let (n, excess) = (hits + misses, hits * q - misses * p);
    let errors = stirling_error(n) - stirling_error(hits) - stirling_error(misses);
    errors - deviance(hits, n * p, excess) - deviance(misses, n * q, -excess) - LN_ROOT_TAU
        + 0.5 * (n / hits / misses).ln()
}

/// With few trials it multiplies out, so that a fair coin's chances are exact.
pub(crate) fn binomial_mass(hits: f64, misses: f64, p: f64, q: f64) -> f64 {
    if hits + misses <= FEW_TRIALS && is_whole(hits) && is_whole(misses) {
        return choose(hits + misses, hits) * p.powf(hits) * q.powf(misses);
    }
    ln_binomial_mass(hits, misses, p, q).exp()
}

/// `first + a1 / (b1 + a2 / (b2 + ...))` by Lentz's method, where `terms` gives each `(a, b)`.
fn continued_fraction(steps: &mut Steps, first: f64, terms: impl Fn(f64) -> (f64, f64)) -> Metered<f64> {
    let nonzero = |x: f64| if x == 0.0 { 1e-300 } else { x };
    let (mut value, mut c, mut d, mut m) = (nonzero(first), nonzero(first), 0.0, 1.0);
    loop {
        steps.charge(2)?;
        let (a, b) = terms(m);
        (c, d, m) = (nonzero(b + a / c), 1.0 / nonzero(b + a * d), m + 1.0);
        value *= c * d;
        if (c * d - 1.0).abs() <= f64::EPSILON || value.is_nan() {
            return Ok(value);
        }
    }
}

/// The regularised incomplete gamma functions.
pub(crate) fn gamma_tails(steps: &mut Steps, a: f64, x: f64) -> Metered<Tails> {
    steps.charge(STEPS_PER_FORMULA)?;
    match (a > 0.0 && x >= 0.0, x) {
        (false, _) => return Ok(Tails::below(if a == 0.0 && x > 0.0 { 1.0 } else { NAN })),
        (_, INFINITY) => return Ok(Tails::below(1.0)),
        _ if x == 0.0 || a == INFINITY => return Ok(Tails::below(0.0)),
        _ => {}
    }
    let mass = ln_poisson_mass(a, x).exp();
    if x >= a + 1.0 {
        let fraction = continued_fraction(steps, x + 1.0 - a, |m| (m * (a - m), x - a + 2.0 * m + 1.0))?;
        return Ok(Tails::above(if mass == 0.0 { 0.0 } else { a * mass / fraction }));
    }
    let (mut total, mut term, mut n) = (1.0, 1.0, 1.0);
    while term > total * 1e-17 {
        steps.charge(1)?;
        term *= x / (a + n);
        (total, n) = (total + term, n + 1.0);
    }
    Ok(Tails::below((mass * total).min(1.0)))
}

/// The regularised incomplete beta functions at `x`, where `y` is `1 - x`.
pub(crate) fn beta_tails(steps: &mut Steps, a: f64, b: f64, x: f64, y: f64) -> Metered<Tails> {
    steps.charge(2 * STEPS_PER_FORMULA)?;
    if !(a > 0.0 && b > 0.0 && x >= 0.0 && y >= 0.0) {
        return Ok(Tails::below(NAN));
    } else if (a + 1.0) * y < (b + 1.0) * x {
        return beta_tails(steps, b, a, y, x).map(Tails::swapped);
    } else if a + b <= FEW_TRIALS && is_whole(a) && is_whole(b) {
        steps.charge(STEPS_PER_FORMULA * b as u64)?;
        let masses = (0..b as u32).map(f64::from).map(|misses| binomial_mass(a + b - 1.0 - misses, misses, x, y));
        return Ok(Tails::below(masses.sum()));
    }
    let front = ln_binomial_mass(a, b, x, y).exp() * (a / (a + b) * b);
    if front == 0.0 {
        return Ok(Tails::below(0.0));
    }
    // DiDonato and Morris's form of the fraction, which does not cancel when `x` is near one.
    let excess = a * y - b * x + 1.0;
    let fraction = continued_fraction(steps, a / (a + 1.0) * excess, |m| {
        let shared = m * (b - m) * x / (a + 2.0 * m - 1.0);
        let numerator = (a + m - 1.0) / (a + 2.0 * m - 1.0) * (a + b + m - 1.0) * x * shared;
        (numerator, m + shared + (a + m) / (a + 2.0 * m + 1.0) * (excess + m * (1.0 + y)))
    })?;
    Ok(Tails::below((front / fraction).clamp(0.0, 1.0)))
}
