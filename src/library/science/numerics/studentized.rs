//! Distributions of something normal divided by an estimate of its spread.
//!
//! The integrands are smooth and die away fast, so the trapezoid rule is accurate to the last digits.

use super::special::{STEPS_PER_FORMULA, ln_poisson_mass, normal_below, normal_density};
use super::{INFINITY, Metered, Steps, Tails};

/// The mean of a `chance` that depends on the estimated spread, sampled at most `finest` apart in its logarithm.
fn over_spread(
    steps: &mut Steps,
    freedom: f64,
    finest: f64,
    mut chance: impl FnMut(&mut Steps, f64) -> Metered<f64>,
) -> Metered<f64> {
    if freedom == INFINITY {
        return chance(steps, 1.0);
    }
    let (width, mut total) = (finest.min(0.35 / freedom.sqrt()), 0.0);
    for (first, direction) in [(0, -1.0), (1, 1.0)] {
        for node in first..u32::MAX {
            steps.charge(2 * STEPS_PER_FORMULA)?;
            let spread = (direction * f64::from(node) * width).exp();
            let weight = width * freedom * ln_poisson_mass(freedom / 2.0, freedom / 2.0 * spread * spread).exp();
            if weight <= total * 1e-16 || (weight + total).is_nan() {
                break;
            }
            total += weight * chance(steps, spread)?;
        }
    }
    Ok(total.clamp(0.0, 1.0))
}

/// Computes the upper tail, and the lower one too if that is the smaller.
fn smaller_tail(mut tail: impl FnMut(bool) -> Metered<f64>) -> Metered<Tails> {
    let upper = tail(true)?;
    Ok(if upper < 0.999 { Tails::above(upper) } else { Tails::below(tail(false)?) })
}

/// The chance that the range of `count` standard normal values is above `range`, or else below it.
fn normal_range(steps: &mut Steps, count: f64, range: f64, is_upper: bool) -> Metered<f64> {
    if range > 60.0 {
        return Ok(if is_upper { 0.0 } else { 1.0 });
    }
    let (width, first) = (0.7 / count.sqrt().min(2.0 + count.ln()), -9.0 - range / 2.0);
    let nodes = ((8.0 - first) / width) as u32;
    steps.charge(u64::from(nodes) * STEPS_PER_FORMULA)?;
    let given_least = |least: f64| {
        let above = normal_below(-least);
        let ln_within = (count - 1.0) * (-(normal_below(-least - range) / above).min(1.0)).ln_1p();
        normal_density(least) * above.powf(count - 1.0) * if is_upper { -ln_within.exp_m1() } else { ln_within.exp() }
    };
    Ok(count * width * (0..nodes).map(|node| given_least(first + f64::from(node) * width)).sum::<f64>())
}

pub(super) fn range_tails(steps: &mut Steps, q: f64, count: f64, freedom: f64) -> Metered<Tails> {
    let finest = 0.25 / (1.0 + count.ln());
    smaller_tail(|is_upper| {
        over_spread(steps, freedom, finest, |steps, spread| normal_range(steps, count, q * spread, is_upper))
    })
}

pub(super) fn noncentral_t_tails(steps: &mut Steps, t: f64, freedom: f64, shift: f64) -> Metered<Tails> {
    smaller_tail(|is_upper| {
        let sign = if is_upper { -1.0 } else { 1.0 };
        over_spread(steps, freedom, 0.5 / (5.0 + shift.abs()), |_, spread| {
            Ok(normal_below(sign * (t * spread - shift)))
        })
    })
}
