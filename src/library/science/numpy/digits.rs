//! The floats of an array as text, all in one notation and with their points lined up.

use super::settings::PrintOptions;
use crate::library::science::prelude::*;

/// A finite float in pieces.
struct Parts {
    /// With the sign.
    whole: String,
    fraction: String,
    exponent: i32,
}

impl Parts {
    /// With exactly `places` digits after the point, or with none the fewest that identify the float.
    fn new(float: f64, is_scientific: bool, places: Option<usize>) -> Self {
        let text = match (is_scientific, places) {
            (false, None) => format!("{float}"),
            (false, Some(places)) => format!("{float:.places$}"),
            (true, None) => format!("{float:e}"),
            (true, Some(places)) => format!("{float:.places$e}"),
        };
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        Self { whole: whole.into(), fraction: fraction.into(), exponent: exponent.parse().unwrap_or(0) }
    }

    /// The fewest digits that identify the float, rounded to at most `precision` places.
    fn at_most(float: f64, is_scientific: bool, precision: usize) -> Self {
        let mut parts = Self::new(float, is_scientific, None);
        if parts.fraction.len() > precision {
            parts = Self::new(float, is_scientific, Some(precision));
            parts.fraction.truncate(parts.fraction.trim_end_matches('0').len());
        }
        parts
    }
}

pub(super) fn aligned(vm: &mut Vm, floats: &[f64], options: &PrintOptions) -> Result<Items> {
    vm.charge(floats.len() * (56 + options.precision))?;
    let finite = || floats.iter().copied().filter(|float| float.is_finite());
    let magnitudes = finite().map(f64::abs).filter(|&magnitude| magnitude > 0.0);
    let (least, most) = magnitudes.fold((f64::INFINITY, 0.0_f64), |(least, most), x| (least.min(x), most.max(x)));
    let is_scientific = most >= 1e8 || !options.suppress && (least < 1e-4 || most / least > 1000.0);
    let natural = |float| match options.is_fixed {
        true => Parts::new(float, is_scientific, Some(options.precision)),
        false => Parts::at_most(float, is_scientific, options.precision),
    };
    let (mut left, mut places, mut exponent_digits) = (0, 0, 2);
    for parts in finite().map(natural) {
        (left, places) = (parts.whole.len().max(left), parts.fraction.len().max(places));
        exponent_digits = exponent_digits.max(parts.exponent.unsigned_abs().to_string().len());
    }
    let right = 1 + places + if is_scientific { 2 + exponent_digits } else { 0 };
    let special = |float: f64| {
        if float.is_nan() {
            "nan"
        } else if float > 0.0 {
            "inf"
        } else {
            "-inf"
        }
    };
    let specials = floats.iter().filter(|float| !float.is_finite()).map(|&float| special(float).len());
    let width = specials.fold(left + right, usize::max);
    generate(vm, floats.len(), |_, position| {
        let float = floats[position];
        let text = if !float.is_finite() {
            special(float).into()
        } else if is_scientific {
            let Parts { whole, fraction, exponent } = Parts::new(float, true, Some(places));
            format!("{whole}.{fraction}e{exponent:+0digits$}", digits = exponent_digits + 1)
        } else {
            let Parts { whole, fraction, .. } = natural(float);
            format!("{whole}.{fraction:places$}")
        };
        Value::str(&format!("{text:>width$}"))
    })
}
