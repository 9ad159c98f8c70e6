//! The gamma function. CPython does not use the platform's, but the 13-term Lanczos approximation
//! that Boost published, so its digits take the same approximation.

use std::f64::consts::PI;

use super::{domain_error, range_error};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The gamma function.
    ///
    /// >>> math.gamma(5), math.gamma(0.5)
    /// (24.0, 1.7724538509055159)
    C "gamma(x, /)" => gamma;
    /// The natural logarithm of the magnitude of the gamma function.
    C "lgamma(x, /)" => log_gamma;
};

const G: f64 = 6.024_680_040_776_73;

/// The numerator and denominator coefficients, by ascending power.
const TERMS: [(f64, f64); 13] = [
    (23531376880.41076, 0.0),
    (42919803642.6491, 39916800.0),
    (35711959237.35567, 120543840.0),
    (17921034426.03721, 150917976.0),
    (6039542586.352028, 105258076.0),
    (1439720407.3117216, 45995730.0),
    (248874557.86205417, 13339535.0),
    (31426415.585400194, 2637558.0),
    (2876370.6289353725, 357423.0),
    (186056.26539522348, 32670.0),
    (8071.672002365816, 1925.0),
    (210.82427775157936, 66.0),
    (2.5066282746310002, 1.0),
];

fn lanczos_sum(x: f64) -> f64 {
    // For large arguments the polynomials are evaluated in 1/x, so that they cannot overflow.
    let (numerator, denominator) = if x < 5.0 {
        TERMS.iter().rev().fold((0.0, 0.0), |(n, d), term| (n * x + term.0, d * x + term.1))
    } else {
        TERMS.iter().fold((0.0, 0.0), |(n, d), term| (n / x + term.0, d / x + term.1))
    };
    numerator / denominator
}

/// `sin(pi * x)` for `x` that is not negative, reduced exactly to the nearest quarter turn.
fn sin_pi(x: f64) -> f64 {
    let turns = x % 2.0;
    match (2.0 * turns).round() {
        0.0 => (PI * turns).sin(),
        1.0 => (PI * (turns - 0.5)).cos(),
        2.0 => (PI * (1.0 - turns)).sin(),
        3.0 => -(PI * (turns - 1.5)).cos(),
        _ => (PI * (turns - 2.0)).sin(),
    }
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x == x.floor()
}

fn finite(result: f64) -> Result<f64> {
    if result.is_finite() { Ok(result) } else { Err(range_error()) }
}

fn gamma(vm: &mut Vm, x: f64) -> Result<f64> {
    vm.charge(4)?;
    let size = x.abs();
    match x {
        _ if is_pole(x) => return Err(domain_error()),
        _ if !x.is_finite() => return Ok(x),
        ..=23.0 if x == x.floor() => return Ok((2..x as u32).map(f64::from).product()),
        _ if size < 1e-20 => return finite(1.0 / x),
        ..-200.0 => return Ok(0.0 / -sin_pi(size)),
        200.0.. => return Err(range_error()),
        _ => {}
    }
    let shifted = size + (G - 0.5);
    let rounding = if size > G - 0.5 { shifted - size - (G - 0.5) } else { shifted - (G - 0.5) - size };
    let correction = rounding * G / shifted;
    // The power is applied in two halves where the whole would overflow.
    let powers = if size < 140.0 { [shifted.powf(size - 0.5), 1.0] } else { [shifted.powf(size / 2.0 - 0.25); 2] };
    finite(if x < 0.0 {
        let reflected = -PI / sin_pi(size) / size * shifted.exp() / lanczos_sum(size);
        (reflected - correction * reflected) / powers[0] / powers[1]
    } else {
        let scaled = lanczos_sum(size) / shifted.exp();
        (scaled + correction * scaled) * powers[0] * powers[1]
    })
}

fn log_gamma(vm: &mut Vm, x: f64) -> Result<f64> {
    vm.charge(4)?;
    let size = x.abs();
    match x {
        _ if !x.is_finite() => Ok(size),
        _ if is_pole(x) => Err(domain_error()),
        1.0 | 2.0 => Ok(0.0),
        _ if size < 1e-20 => Ok(-size.ln()),
        _ => {
            let log = lanczos_sum(size).ln() - G + (size - 0.5) * ((size + G - 0.5).ln() - 1.0);
            finite(if x < 0.0 { PI.ln() - sin_pi(size).abs().ln() - size.ln() - log } else { log })
        }
    }
}
