//! Probability distributions in their standard forms, with no location or scale.

use std::f64::consts::{LN_2, PI, TAU};

use super::scalar::positive_root;
use super::special::{
    FEW_TRIALS, LN_ROOT_TAU, STEPS_PER_FORMULA, beta_tails, binomial_mass, choose, expit, gamma_tails, is_whole,
    ln_binomial_mass, ln_normal_below, ln_poisson_mass, logit, normal_density, normal_quantile, normal_tails, x_ln_y,
};
use super::{INFINITY, Metered, NAN, Steps, Tails, studentized};

/// The parameters are in scipy's order. With invalid ones, every answer is NaN.
#[derive(Clone, Copy)]
pub(crate) enum Law {
    Normal,
    Uniform,
    Exponential,
    Logistic,
    Laplace,
    StudentT(f64),
    ChiSquared(f64),
    F(f64, f64),
    Beta(f64, f64),
    Gamma(f64),
    LogNormal(f64),
    Weibull(f64),
    Pareto(f64),
    /// Where the peak is, between zero and one.
    Triangular(f64),
    /// The number of groups, and the degrees of freedom. It has only tails and quantiles.
    StudentizedRange(f64, f64),
    /// The degrees of freedom, and the shift. It has only tails and quantiles.
    NoncentralT(f64, f64),
    Poisson(f64),
    Binomial(f64, f64),
    NegativeBinomial(f64, f64),
    Geometric(f64),
    /// The population, how many of it are marked, and how many are drawn.
    Hypergeometric(f64, f64, f64),
}

use Law::*;

impl Law {
    pub(crate) fn is_discrete(self) -> bool {
        matches!(self, Poisson(_) | Binomial(..) | NegativeBinomial(..) | Geometric(_) | Hypergeometric(..))
    }

    pub(crate) fn has_only_tails(self) -> bool {
        matches!(self, StudentizedRange(..) | NoncentralT(..))
    }

    pub(crate) fn is_valid(self) -> bool {
        let is_count = |n: f64| n >= 0.0 && is_whole(n);
        match self {
            Normal | Uniform | Exponential | Logistic | Laplace => true,
            StudentT(a) | ChiSquared(a) | Gamma(a) | LogNormal(a) | Weibull(a) | Pareto(a) => a > 0.0,
            F(a, b) | Beta(a, b) => a > 0.0 && b > 0.0,
            StudentizedRange(count, freedom) => count > 1.0 && count.is_finite() && freedom > 0.0,
            NoncentralT(freedom, shift) => freedom > 0.0 && shift.is_finite(),
            Triangular(peak) => (0.0..=1.0).contains(&peak),
            Poisson(mean) => mean >= 0.0,
            Binomial(n, p) => is_count(n) && (0.0..=1.0).contains(&p),
            NegativeBinomial(n, p) => n > 0.0 && p > 0.0 && p <= 1.0,
            Geometric(p) => p > 0.0 && p <= 1.0,
            Hypergeometric(all, marked, drawn) => {
                all > 0.0 && [all, marked, drawn].into_iter().all(is_count) && marked.max(drawn) <= all
            }
        }
    }

    pub(crate) fn support(self) -> [f64; 2] {
        match self {
            _ if !self.is_valid() => [NAN; 2],
            Normal | Logistic | Laplace | StudentT(_) | NoncentralT(..) => [-INFINITY, INFINITY],
            Uniform | Beta(..) | Triangular(_) => [0.0, 1.0],
            Pareto(_) | Geometric(_) => [1.0, INFINITY],
            Binomial(n, _) => [0.0, n],
            Hypergeometric(all, marked, drawn) => [(drawn - (all - marked)).max(0.0), marked.min(drawn)],
            _ => [0.0, INFINITY],
        }
    }

    fn is_possible(self, x: f64) -> bool {
        let [low, high] = self.support();
        low <= x && x <= high && x.is_finite() && (!self.is_discrete() || is_whole(x))
    }

    /// For a discrete law, the mass.
    pub(crate) fn density(self, x: f64) -> f64 {
        match self {
            _ if !self.is_possible(x) => self.ln_density(x).exp(),
            Normal => normal_density(x),
            Binomial(n, p) => binomial_mass(x, n - x, p, 1.0 - p),
            Geometric(p) => (1.0 - p).powf(x - 1.0) * p,
            _ => self.ln_density(x).exp(),
        }
    }

    pub(crate) fn ln_density(self, x: f64) -> f64 {
        // The density of a beta law at `x`, times `x (1 - x)`.
        let ln_beta_kernel = |a: f64, b: f64, x: f64, y: f64| ln_binomial_mass(a, b, x, y) + (a / (a + b) * b).ln();
        // At the edge of its support a density behaves as a power.
        let at_edge = |power: f64, factor: f64| x_ln_y(power, 0.0) + factor.ln();
        match self {
            _ if !self.is_valid() || x.is_nan() => NAN,
            _ if !self.is_possible(x) => -INFINITY,
            Normal | StudentT(INFINITY) => -x * x / 2.0 - LN_ROOT_TAU,
            Uniform => 0.0,
            Exponential => -x,
            Logistic => -x.abs() - 2.0 * (-x.abs()).exp().ln_1p(),
            Laplace => -x.abs() - LN_2,
            StudentT(n) => {
                -super::special::ln_beta(n / 2.0, 0.5) - 0.5 * n.ln() - (n + 1.0) / 2.0 * (x * x / n).ln_1p()
            }
            ChiSquared(n) => Gamma(n / 2.0).ln_density(x / 2.0) - LN_2,
            F(a, _) if x == 0.0 => at_edge(a / 2.0 - 1.0, 1.0),
            F(a, b) => ln_beta_kernel(a / 2.0, b / 2.0, a * x / (a * x + b), b / (a * x + b)) - x.ln(),
            Beta(a, b) if x == 0.0 => at_edge(a - 1.0, b),
            Beta(a, b) if x == 1.0 => at_edge(b - 1.0, a),
            Beta(a, b) => ln_beta_kernel(a, b, x, 1.0 - x) - x.ln() - (-x).ln_1p(),
            Gamma(a) => ln_poisson_mass(a - 1.0, x),
            LogNormal(_) if x == 0.0 => -INFINITY,
            LogNormal(s) => -x.ln().powi(2) / (2.0 * s * s) - (s * x * TAU.sqrt()).ln(),
            Weibull(c) => c.ln() + x_ln_y(c - 1.0, x) - x.powf(c),
            Pareto(b) => b.ln() - (b + 1.0) * x.ln(),
            Triangular(peak) if x < peak || peak == 1.0 => (2.0 * x / peak).ln(),
            Triangular(peak) => (2.0 * (1.0 - x) / (1.0 - peak)).ln(),
            StudentizedRange(..) | NoncentralT(..) => NAN,
            Poisson(mean) => ln_poisson_mass(x, mean),
            Binomial(n, p) => ln_binomial_mass(x, n - x, p, 1.0 - p),
            NegativeBinomial(n, p) => ln_binomial_mass(n, x, p, 1.0 - p) - (x / n).ln_1p(),
            Geometric(p) => p.ln() + if x == 1.0 { 0.0 } else { (x - 1.0) * (-p).ln_1p() },
            Hypergeometric(all, marked, drawn) => {
                let mass = |hits, trials: f64| ln_binomial_mass(hits, trials - hits, drawn / all, (all - drawn) / all);
                mass(x, marked) + mass(drawn - x, all - marked) - mass(drawn, all)
            }
        }
    }

    /// The chances of at most `x`, and of more.
    pub(crate) fn tails(self, steps: &mut Steps, x: f64) -> Metered<Tails> {
        steps.charge(STEPS_PER_FORMULA)?;
        let (x, [low, high]) = (if self.is_discrete() { x.floor() } else { x }, self.support());
        let decayed = |hazard: f64| Tails { lower: -(-hazard).exp_m1(), upper: (-hazard).exp() };
        let symmetric = |beyond: f64| if x < 0.0 { Tails::below(beyond) } else { Tails::above(beyond) };
        Ok(match self {
            _ if low.is_nan() || x.is_nan() => Tails::below(NAN),
            _ if x >= high => Tails::below(1.0),
            _ if x < low || x == low && !self.is_discrete() => Tails::below(0.0),
            Normal | StudentT(INFINITY) => normal_tails(x),
            Uniform => Tails::below(x),
            Exponential => decayed(x),
            Logistic => Tails { lower: expit(x), upper: expit(-x) },
            Laplace => symmetric(0.5 * (-x.abs()).exp()),
            StudentT(1.0) => symmetric(x.abs().recip().atan() / PI),
            StudentT(n) => symmetric(0.5 * F(1.0, n).tails(steps, x * x)?.upper),
            ChiSquared(n) => gamma_tails(steps, n / 2.0, x / 2.0)?,
            F(a, b) => beta_tails(steps, a / 2.0, b / 2.0, x / (x + b / a), b / a / (x + b / a))?,
            Beta(a, b) => beta_tails(steps, a, b, x, 1.0 - x)?,
            Gamma(a) => gamma_tails(steps, a, x)?,
            LogNormal(s) => normal_tails(x.ln() / s),
            Weibull(c) => decayed(x.powf(c)),
            Pareto(b) => decayed(b * x.ln()),
            Triangular(peak) if x < peak => Tails::below(x * x / peak),
            Triangular(peak) => Tails::above((1.0 - x).powi(2) / (1.0 - peak)),
            StudentizedRange(count, freedom) => studentized::range_tails(steps, x, count, freedom)?,
            NoncentralT(freedom, shift) => studentized::noncentral_t_tails(steps, x, freedom, shift)?,
            Poisson(mean) => gamma_tails(steps, x + 1.0, mean)?.swapped(),
            Binomial(n, p) => beta_tails(steps, n - x, x + 1.0, 1.0 - p, p)?,
            NegativeBinomial(n, p) => beta_tails(steps, n, x + 1.0, p, 1.0 - p)?,
            Geometric(p) => decayed(-x * (-p).ln_1p()),
            // The counts of ways are exact here, so that a chance of one in twenty is not a little over or under it.
            Hypergeometric(all, marked, drawn) if all <= FEW_TRIALS => {
                steps.charge(4 * all as u64)?;
                let ways = |k: u32| choose(marked, k.into()) * choose(all - marked, drawn - f64::from(k));
                let (within, total) = ((low as u32..=x as u32).map(ways).sum::<f64>(), choose(all, drawn));
                Tails { lower: within / total, upper: (total - within) / total }
            }
            Hypergeometric(all, marked, drawn) => match hypergeometric_tail(steps, [all, marked, drawn], x)? {
                (ln_tail, true) => Tails::above(ln_tail.exp()),
                (ln_tail, false) => Tails::below(ln_tail.exp()),
            },
        })
    }

    /// The logarithms of the tails. Where a formula allows, they go on after the tails have underflowed.
    pub(crate) fn ln_tails(self, steps: &mut Steps, x: f64) -> Metered<Tails> {
        let (Tails { lower, upper }, [low, high]) = (self.tails(steps, x)?, self.support());
        let ln = |tail: f64, other: f64| if tail > 0.5 { (-other).ln_1p() } else { tail.ln() };
        let (plain, normal) = (Tails { lower: ln(lower, upper), upper: ln(upper, lower) }, |z: f64| Tails {
            lower: ln_normal_below(z),
            upper: ln_normal_below(-z),
        });
        Ok(match self {
            _ if !(lower.min(upper) < 1e-300 && low <= x && x < high) => plain,
            Normal => normal(x),
            LogNormal(s) => normal(x.ln() / s),
            Logistic if x < 0.0 => Tails { lower: x, ..plain },
            Logistic => Tails { upper: -x, ..plain },
            Exponential => Tails { upper: -x, ..plain },
            Weibull(c) => Tails { upper: -x.powf(c), ..plain },
            Geometric(p) => Tails { upper: x.floor() * (-p).ln_1p(), ..plain },
            Hypergeometric(all, marked, drawn) => match hypergeometric_tail(steps, [all, marked, drawn], x.floor())? {
                (upper, true) => Tails { upper, ..plain },
                (lower, false) => Tails { lower, ..plain },
            },
            _ => plain,
        })
    }

    /// The point with these tails. For a discrete law, the first that has at least so much at or below it.
    pub(crate) fn quantile(self, steps: &mut Steps, wanted: Tails) -> Metered<f64> {
        steps.charge(2 * STEPS_PER_FORMULA)?;
        let (Tails { lower, upper }, [low, high]) = (wanted, self.support());
        let (is_lower, smaller) = (lower <= upper, lower.min(upper));
        let signed = |distance: f64| if is_lower { 0.0 - distance } else { distance };
        let hazard = if is_lower { -(-lower).ln_1p() } else { -upper.ln() };
        // It rises with `x`, and is nearly straight in the tails.
        let overshoot = |steps: &mut Steps, x: f64| {
            let tails = self.tails(steps, x)?;
            Ok(if is_lower { tails.lower / lower } else { upper / tails.upper }.ln().clamp(-1e3, 1e3))
        };
        Ok(match self {
            _ if low.is_nan() || !(lower >= 0.0 && upper >= 0.0) => NAN,
            _ if lower == 0.0 => low - f64::from(self.is_discrete()),
            _ if upper == 0.0 => high,
            Normal | StudentT(INFINITY) => signed(-normal_quantile(smaller)),
            Uniform => lower,
            Exponential => hazard,
            Logistic => signed(-logit(smaller)),
            Laplace => signed(-(2.0 * smaller).ln()),
            LogNormal(s) => (s * signed(-normal_quantile(smaller))).exp(),
            Weibull(c) => hazard.powf(c.recip()),
            Pareto(b) => (hazard / b).exp(),
            Triangular(peak) if lower < peak => (peak * lower).sqrt(),
            Triangular(peak) => 1.0 - ((1.0 - peak) * upper).sqrt(),
            StudentT(1.0) if smaller < 0.5 => signed((PI * smaller).tan().recip()),
            StudentT(n) => signed(F(1.0, n).quantile(steps, Tails::above(2.0 * smaller))?.sqrt()),
            NoncentralT(_, shift) => {
                let sign = -overshoot(steps, 0.0)?.signum();
                sign * positive_root(shift, |x| Ok(sign * overshoot(steps, sign * x)?))?
            }
            StudentizedRange(..) => positive_root(3.5, |x| overshoot(steps, x))?,
            ChiSquared(_) | F(..) | Beta(..) | Gamma(_) => {
                positive_root(self.moments()[0], |x| overshoot(steps, x))?.min(high)
            }
            // A tail that equals what is wanted but for rounding has reached it.
            _ => first_where(low, high, |k| Ok(overshoot(steps, k)? >= -1e-14))?,
        })
    }

    /// The mean, the variance, the skewness and the excess kurtosis.
    pub(crate) fn moments(self) -> [f64; 4] {
        let given = |holds: bool, value: f64, otherwise: f64| if holds { value } else { otherwise };
        match self {
            _ if !self.is_valid() => [NAN; 4],
            Normal | StudentT(INFINITY) => [0.0, 1.0, 0.0, 0.0],
            Uniform => [0.5, 1.0 / 12.0, 0.0, -1.2],
            Exponential => [1.0, 1.0, 2.0, 6.0],
            Logistic => [0.0, PI * PI / 3.0, 0.0, 1.2],
            Laplace => [0.0, 2.0, 0.0, 3.0],
            StudentT(n) => [
                given(n > 1.0, 0.0, INFINITY),
                given(n > 2.0, n / (n - 2.0), given(n > 1.0, INFINITY, NAN)),
                given(n > 3.0, 0.0, NAN),
                given(n > 4.0, 6.0 / (n - 4.0), given(n > 2.0, INFINITY, NAN)),
            ],
            ChiSquared(n) => [n, 2.0 * n, 2.0 * (2.0 / n).sqrt(), 12.0 / n],
            F(a, b) => {
                let skew = (2.0 * a + b - 2.0) / (b - 6.0) * (8.0 * (b - 4.0) / (a * (a + b - 2.0))).sqrt();
                [
                    given(b > 2.0, b / (b - 2.0), INFINITY),
                    given(b > 4.0, 2.0 * b * b * (a + b - 2.0) / (a * (b - 2.0).powi(2) * (b - 4.0)), INFINITY),
                    given(b > 6.0, skew, NAN),
                    given(b > 8.0, 1.5 * (8.0 + skew * skew * (b - 6.0)) / (b - 8.0), NAN),
                ]
            }
            Beta(a, b) => {
                let n = a + b;
                let kurtosis =
                    6.0 * ((a - b).powi(2) * (n + 1.0) - a * b * (n + 2.0)) / (a * b * (n + 2.0) * (n + 3.0));
                let skew = 2.0 * (b - a) * (n + 1.0).sqrt() / ((n + 2.0) * (a * b).sqrt());
                [a / n, a * b / (n * n * (n + 1.0)), skew, kurtosis]
            }
            Gamma(a) => [a, a, 2.0 / a.sqrt(), 6.0 / a],
            LogNormal(s) => {
                let w = (s * s).exp();
                [
                    w.sqrt(),
                    w * (w - 1.0),
                    (w - 1.0).sqrt() * (2.0 + w),
                    super::polynomial(&[-6.0, 0.0, 3.0, 2.0, 1.0], w),
                ]
            }
            Weibull(c) => {
                let [m, second, third, fourth] = [1.0, 2.0, 3.0, 4.0].map(|order| libm::tgamma(1.0 + order / c));
                let variance = second - m * m;
                let third = third - 3.0 * m * variance - m.powi(3);
                let fourth = fourth - 4.0 * m * third - 6.0 * m * m * variance - m.powi(4);
                [m, variance, third / variance.powf(1.5), fourth / (variance * variance) - 3.0]
            }
            Pareto(b) => [
                given(b > 1.0, b / (b - 1.0), INFINITY),
                given(b > 2.0, b / (b - 2.0) / (b - 1.0).powi(2), INFINITY),
                given(b > 3.0, 2.0 * (b + 1.0) * (b - 2.0).sqrt() / ((b - 3.0) * b.sqrt()), NAN),
                given(b > 4.0, 6.0 * (b.powi(3) + b * b - 6.0 * b - 2.0) / (b * (b - 3.0) * (b - 4.0)), NAN),
            ],
            Triangular(c) => {
                let spread = 1.0 - c + c * c;
                let skew = 2.0_f64.sqrt() * (2.0 * c - 1.0) * (c + 1.0) * (c - 2.0) / (5.0 * spread.powf(1.5));
                [(c + 1.0) / 3.0, spread / 18.0, skew, -0.6]
            }
            StudentizedRange(..) | NoncentralT(..) => [NAN; 4],
            Poisson(mean) => [mean, mean, mean.recip().sqrt(), mean.recip()],
            Binomial(n, p) => {
                let variance = n * p - n * (p * p);
                [n * p, variance, (1.0 - 2.0 * p) / variance.sqrt(), 1.0 / variance - 6.0 / n]
            }
            NegativeBinomial(n, p) => {
                let failures = n * (1.0 - p);
                [failures / p, failures / (p * p), (2.0 - p) / failures.sqrt(), 6.0 / n + p * p / failures]
            }
            Geometric(p) => [1.0 / p, (1.0 - p) / p / p, (2.0 - p) / (1.0 - p).sqrt(), 6.0 + p * p / (1.0 - p)],
            Hypergeometric(all, marked, drawn) => {
                let (by_mark, by_draw) = (marked * (all - marked), drawn * (all - drawn));
                let both = by_mark * by_draw;
                let skew =
                    (all - 2.0 * marked) * (all - 2.0 * drawn) * (all - 1.0).sqrt() / (both.sqrt() * (all - 2.0));
                let peak = (all - 1.0) * all * all * (all * (all + 1.0) - 6.0 * (by_mark + by_draw));
                let kurtosis = (peak + 6.0 * both * (5.0 * all - 6.0)) / (both * (all - 2.0) * (all - 3.0));
                [drawn * marked / all, both / (all * all * (all - 1.0)), skew, kurtosis]
            }
        }
    }
}

/// The first whole number from `low` at which something holds that goes on holding, or else `high`.
pub(super) fn first_where(low: f64, high: f64, mut holds: impl FnMut(f64) -> Metered<bool>) -> Metered<f64> {
    let (mut failing, mut holding, mut stride) = (low - 1.0, low, 1.0);
    while holding < high && !holds(holding)? {
        (failing, holding, stride) = (holding, (holding + stride).min(high), stride * 2.0);
    }
    loop {
        let middle = (failing / 2.0 + holding / 2.0).floor();
        if !(failing < middle && middle < holding) {
            return Ok(holding);
        }
        *if holds(middle)? { &mut holding } else { &mut failing } = middle;
    }
}

/// The logarithm of the tail that leads away from the mean, and whether that is the upper one.
fn hypergeometric_tail(steps: &mut Steps, [all, marked, drawn]: [f64; 3], k: f64) -> Metered<(f64, bool)> {
    steps.charge(4 * STEPS_PER_FORMULA)?;
    let is_upper = k + 0.5 > drawn * marked / all;
    let first = k + f64::from(is_upper);
    let rise = |k: f64| (marked - k) * (drawn - k) / ((k + 1.0) * (all - marked - drawn + k + 1.0));
    let (mut total, mut term, mut k) = (1.0, 1.0, first);
    while term > total * 1e-17 {
        steps.charge(1)?;
        (term, k) = if is_upper { (term * rise(k), k + 1.0) } else { (term / rise(k - 1.0), k - 1.0) };
        total += term;
    }
    Ok(((Hypergeometric(all, marked, drawn).ln_density(first) + total.ln()).min(0.0), is_upper))
}
