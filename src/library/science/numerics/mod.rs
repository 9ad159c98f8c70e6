//! Statistics and optimisation as mathematics on plain floats. Nothing here knows the interpreter.
//!
//! A function whose work is not a few passes over its input takes the run's [`Steps`], and charges as it loops.
//! The optimisers charge nothing: the objective that they are given pays for the algebra between two evaluations.
//! Any float may come in, NaN included. Nonsense gives NaN, and never a panic.

pub(super) mod clustering;
pub(super) mod correlation;
pub(super) mod descriptive;
pub(super) mod fitting;
pub(super) mod kolmogorov;
pub(super) mod laws;
pub(super) mod least_squares;
mod line_search;
pub(super) mod linear;
pub(super) mod means;
pub(super) mod normality;
pub(super) mod quadrature;
pub(super) mod quasi_newton;
pub(super) mod ranks;
pub(super) mod scalar;
pub(super) mod series;
pub(super) mod simplex;
pub(super) mod special;
mod studentized;
pub(super) mod tables;

use super::columns::summaries::{Summation, ascending};
pub(super) use super::columns::summaries::{mean, median, sum};
pub(super) use crate::budget::Steps;
use crate::budget::{Limit, MeteredVec};

/// The result of work that can only fail by spending a budget.
pub(super) type Metered<T> = Result<T, Limit>;
pub(super) type Numbers = MeteredVec<f64>;

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;

/// The probabilities below and above a point. Each is accurate when it is small, which `1 - other` would not be.
#[derive(Clone, Copy)]
pub(crate) struct Tails {
    pub(super) lower: f64,
    pub(super) upper: f64,
}

impl Tails {
    pub(super) fn below(lower: f64) -> Self {
        Self { lower, upper: 1.0 - lower }
    }

    pub(super) fn above(upper: f64) -> Self {
        Self { lower: 1.0 - upper, upper }
    }

    fn swapped(self) -> Self {
        Self { lower: self.upper, upper: self.lower }
    }

    pub(super) fn p_value(self, alternative: Alternative) -> f64 {
        let p = match alternative {
            Alternative::Less => self.lower,
            Alternative::Greater => self.upper,
            Alternative::TwoSided => 2.0 * self.lower.min(self.upper),
        };
        // An empty sum is a negative zero.
        p.clamp(0.0, 1.0) + 0.0
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Alternative {
    TwoSided,
    Less,
    Greater,
}

impl Alternative {
    /// The probability that an interval leaves out at its low end and at its high end. An open end leaves out nothing.
    pub(super) fn left_out(self, confidence: f64) -> [Option<f64>; 2] {
        match self {
            Self::TwoSided => [Some((1.0 - confidence) / 2.0); 2],
            Self::Less => [None, Some(1.0 - confidence)],
            Self::Greater => [Some(1.0 - confidence), None],
        }
    }
}

pub(super) fn collect(values: impl ExactSizeIterator<Item = f64>) -> Metered<Numbers> {
    MeteredVec::from_exact(values)
}

/// The sum of a function of each value, added in numpy's order.
pub(super) fn sum_of(values: &[f64], term: impl Fn(f64) -> f64 + Copy) -> f64 {
    Summation::Pairwise.sum_by(values, term)
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn charge_sort(steps: &mut Steps, len: usize) -> Metered<()> {
    steps.charge(1 + len as u64 * u64::from(len.max(2).ilog2()) / 4)
}

/// A copy in ascending order, with NaN last.
pub(super) fn sorted(steps: &mut Steps, values: &[f64]) -> Metered<Numbers> {
    charge_sort(steps, values.len())?;
    let mut values = MeteredVec::from_slice(values)?;
    values.sort_unstable_by(ascending);
    Ok(values)
}

/// The positions of the values in ascending order. Equal values keep theirs.
pub(super) fn order(steps: &mut Steps, values: &[f64]) -> Metered<MeteredVec<usize>> {
    charge_sort(steps, 2 * values.len())?;
    let mut order = MeteredVec::from_exact(0..values.len())?;
    order.sort_unstable_by(|&a, &b| ascending(&values[a], &values[b]).then(a.cmp(&b)));
    Ok(order)
}

/// The samples one after another.
pub(super) fn pooled(samples: &[&[f64]]) -> Metered<Numbers> {
    let mut all = MeteredVec::new();
    samples.iter().try_for_each(|sample| all.extend_from_slice(sample)).map(|()| all)
}

pub(super) fn is_constant(values: &[f64]) -> bool {
    values.iter().all(|&value| value == values[0])
}

/// The coefficients are in ascending powers.
fn polynomial(coefficients: &[f64], x: f64) -> f64 {
    coefficients.iter().rev().fold(0.0, |total, coefficient| total * x + coefficient)
}

/// The lowest and the highest value of one parameter.
pub(super) type Bounds = [f64; 2];

/// It leaves NaN alone, and does not mind bounds that are NaN or the wrong way round.
pub(super) fn confine(x: f64, [low, high]: Bounds) -> f64 {
    match x {
        _ if x < low => low,
        _ if x > high => high,
        _ => x,
    }
}

fn norm(x: &[f64]) -> f64 {
    dot(x, x).sqrt()
}

/// The largest magnitude, or NaN if there is one.
fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |largest, value| if value.abs() > largest || value.is_nan() { value.abs() } else { largest })
}

/// `x + length * direction`
fn moved(x: &[f64], length: f64, direction: &[f64]) -> Vec<f64> {
    x.iter().zip(direction).map(|(x, direction)| x + length * direction).collect()
}

/// A point near `x` for a finite difference, which is backwards if forwards would leave the bounds.
pub(super) fn nudged(x: f64, step: f64, bounds: Bounds) -> f64 {
    let step = if x + step == x { f64::EPSILON.sqrt() * x } else { step };
    let inside = [x + step, x - step].into_iter().find(|&near| confine(near, bounds) == near);
    inside.unwrap_or(if bounds[1] - x >= x - bounds[0] { bounds[1] } else { bounds[0] })
}
