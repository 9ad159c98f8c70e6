//! `scipy.signal`.

use super::prelude::*;
use crate::library::science::columns::matrices::{self, Matrix};
use crate::library::science::columns::spectra::Singular;
use crate::library::science::numerics::{Bounds, dot, series};

pub(crate) static MODULE: Module = Module {
    name: "scipy.signal",
    natives: &[array_natives! {
        /// The positions of the peaks that pass some limits, and what was measured. Each cites its own peak.
        "find_peaks(x, height=None, threshold=None, distance=None, prominence=None, width=None)" => find_peaks;
        /// Savitzky and Golay's smoothing, by a polynomial through a window of odd length. Each result cites its whole lane.
        "savgol_filter(x, window_length, polyorder, deriv=0, delta=1.0, axis=-1)" => smooth;
    }],
    types: &[],
    lacks: super::lacks::SIGNAL,
};

/// A least value, or a pair of the least and the most.
struct Limits(Bounds);

impl FromArg<'_> for Limits {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let pair = value.with_items(|items| <&[Value; 2]>::try_from(items).ok().cloned()).flatten();
        let mut bounds = [f64::NEG_INFINITY, f64::INFINITY];
        for (end, given) in
            bounds.iter_mut().zip(pair.unwrap_or([value.clone(), Value::NONE])).filter(|(_, given)| !given.is_none())
        {
            *end = single(&Floats::from_value(vm, &given)?, "a limit of find_peaks")?;
        }
        Ok(Some(Self(bounds)))
    }
}

fn passes(limits: &Option<Limits>, value: f64) -> bool {
    limits.as_ref().is_none_or(|Limits([low, high])| (*low..=*high).contains(&value))
}

const PROPERTIES: [&str; 10] = [
    "peak_heights",
    "left_thresholds",
    "right_thresholds",
    "prominences",
    "left_bases",
    "right_bases",
    "widths",
    "width_heights",
    "left_ips",
    "right_ips",
];

fn find_peaks(
    vm: &mut Vm,
    x: Floats,
    height: Option<Limits>,
    threshold: Option<Limits>,
    distance: Option<f64>,
    prominence: Option<Limits>,
    width: Option<Limits>,
) -> Result<Value> {
    require(x.shape.len() == 1, "`x` must be a 1-D array")?;
    require(distance.is_none_or(|distance| distance >= 1.0), "`distance` must be greater or equal to 1")?;
    vm.charge(x.len())?;
    let (mut peaks, drops) = (series::peaks(&x)?, |at: usize| [x[at] - x[at - 1], x[at] - x[at + 1]]);
    peaks.retain(|&at| passes(&height, x[at]) && drops(at).iter().all(|&drop| passes(&threshold, drop)));
    series::spread_out(&mut vm.steps, &x, &mut peaks, distance.map_or(1, |distance| distance.ceil() as usize))?;
    let (has_bases, mut rows) = (prominence.is_some() || width.is_some(), MeteredVec::new());
    for &at in peaks.iter() {
        let (rise, bases) = if has_bases { series::prominence(&mut vm.steps, &x, at)? } else { (0.0, [at; 2]) };
        let (level, [before, after]) = (x[at] - rise / 2.0, drops(at));
        let [left, right] = series::crossings(&x, at, bases, level);
        if passes(&prominence, rise) && passes(&width, right - left) {
            rows.push((
                at,
                [x[at], before, after, rise, bases[0] as f64, bases[1] as f64, right - left, level, left, right],
            ))?;
        }
    }
    let origins = x.origins.take(vm, rows.iter().map(|row| row.0))?;
    let is_wanted = |field: usize| match field {
        0 => height.is_some(),
        1..3 => threshold.is_some(),
        3..6 => has_bases,
        _ => width.is_some(),
    };
    let properties = Value::dict(PROPERTIES.len(), |dict| {
        PROPERTIES.iter().enumerate().filter(|&(field, _)| is_wanted(field)).try_for_each(|(field, name)| {
            let values = Floats::vector(gather(vm, rows.iter().map(|row| row.1[field]))?, origins.clone());
            let values = if name.ends_with("bases") { whole(vm, values) } else { values.into_result(vm) }?;
            dict.insert_text(vm, name, values)
        })
    })?;
    let positions = Floats::vector(gather(vm, rows.iter().map(|row| row.0 as f64))?, origins);
    Value::pair(whole(vm, positions)?, properties)
}

fn smooth(vm: &mut Vm, x: Floats, window: i64, degree: i64, derivative: i64, spacing: f64, axis: i64) -> Result<Value> {
    require((0..window).contains(&degree) && derivative >= 0, "polyorder must be less than window_length.")?;
    if window % 2 == 0 || !x.iter().all(|x| x.is_finite()) {
        return Err(refuse(
            "`savgol_filter` with an even `window_length` or with NaN",
            "Use an odd length, and fill the gaps.",
        ));
    }
    let (window, terms, derivative) = (window as usize, degree as usize + 1, derivative.min(degree + 1) as usize);
    let (_held, half) = (matrices::charge(vm, window, terms)?, (window / 2).max(1) as f64);
    // The window is scaled to run from minus one to one, which keeps the fit well conditioned.
    let place = |offset: usize| (offset as f64 - (window / 2) as f64) / half;
    let singular = Singular::of(Matrix::from_fn(window, terms, |offset, power| place(offset).powi(power as i32)));
    let fit = singular.ok_or_else(|| Error::value_error("SVD did not converge"))?.inverse(terms).transpose();
    let factors: Vec<f64> = (derivative..terms)
        .map(|power| (0..derivative).map(|taken| (power - taken) as f64 / half / spacing).product())
        .collect();
    let smoothed = x.transform(vm, Some(axis), |vm, lane| {
        require(
            window <= lane.len(),
            "If mode is 'interp', window_length must be less than or equal to the size of x.",
        )?;
        vm.charge(lane.len().saturating_mul(terms * (2 + window / 8)))?;
        let given = MeteredVec::from_slice(lane)?;
        for (at, result) in lane.iter_mut().enumerate() {
            let start = at.saturating_sub(window / 2).min(given.len() - window);
            let coefficients =
                fit.as_slice().chunks(window).skip(derivative).map(|weights| dot(weights, &given[start..]));
            *result = coefficients
                .zip(&factors)
                .rev()
                .fold(0.0, |total, (coefficient, factor)| total * place(at - start) + coefficient * factor);
        }
        Ok(())
    })?;
    smoothed.into_result(vm)
}
