//! Minimisers that learn the curvature from gradients: BFGS, and Byrd, Lu, Nocedal and Zhu's bounded form with a short memory.

use super::line_search::{Outcome, Search, Trial};
use super::{Bounds, confine, dot, largest, moved, norm};
use crate::library::science::columns::matrices::{self, Matrix};

#[derive(Clone)]
pub(crate) struct Sample {
    pub(crate) x: Vec<f64>,
    pub(crate) value: f64,
    pub(crate) gradient: Vec<f64>,
}

pub(crate) type Objective<'a, E> = &'a mut dyn FnMut(Vec<f64>) -> Result<Sample, E>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    SmallGradient,
    SmallGain,
    Iterations,
    NoProgress,
    NotANumber,
}

pub(crate) struct Minimum {
    pub(crate) best: Sample,
    pub(crate) inverse_hessian: Matrix,
    pub(crate) iterations: usize,
    pub(crate) stop: Stop,
}

/// A step, and the change in the gradient over it.
type Lesson = [Vec<f64>; 2];

fn lesson(from: &Sample, to: &Sample) -> Lesson {
    [moved(&to.x, -1.0, &from.x), moved(&to.gradient, -1.0, &from.gradient)]
}

fn times(symmetric: &Matrix, vector: &[f64]) -> Vec<f64> {
    symmetric.as_slice().chunks(vector.len()).map(|column| dot(column, vector)).collect()
}

fn update_inverse(inverse: &Matrix, [s, y]: &Lesson) -> Matrix {
    let (mapped, weight) = (times(inverse, y), if dot(s, y) == 0.0 { 1000.0 } else { dot(s, y).recip() });
    let own = weight * (1.0 + weight * dot(y, &mapped));
    Matrix::from_fn(s.len(), s.len(), |i, j| {
        inverse[(i, j)] - weight * (s[i] * mapped[j] + mapped[i] * s[j]) + own * (s[i] * s[j])
    })
}

fn update_hessian(hessian: &Matrix, [s, y]: &Lesson) -> Matrix {
    let mapped = times(hessian, s);
    let (old, new) = (dot(s, &mapped), dot(s, y));
    Matrix::from_fn(s.len(), s.len(), |i, j| hessian[(i, j)] - mapped[i] * mapped[j] / old + y[i] * y[j] / new)
}

fn search_along<E>(
    f: Objective<E>,
    from: &Sample,
    direction: &[f64],
    first: f64,
    search: &Search,
) -> Result<(Outcome, Sample), E> {
    let (mut last, start) = (from.clone(), Trial { at: 0.0, value: from.value, slope: dot(&from.gradient, direction) });
    let outcome = search.run(start, first, &mut |at| {
        last = f(moved(&from.x, at, direction))?;
        Ok(Trial { at, value: last.value, slope: dot(&last.gradient, direction) })
    })?;
    Ok((outcome, last))
}

/// `start` is not empty.
pub(crate) fn bfgs<E>(
    f: Objective<E>,
    start: Vec<f64>,
    flat_enough: f64,
    most_iterations: usize,
) -> Result<Minimum, E> {
    const SEARCH: Search = Search { decrease: 1e-4, narrowest: 1e-14, longest: 1e100, most_trials: 100 };
    let (mut inverse_hessian, mut best, mut iterations) = (Matrix::identity(start.len(), start.len()), f(start)?, 0);
    let mut last_gain = norm(&best.gradient) / 2.0;
    let stop = loop {
        match largest(best.gradient.iter().copied()) {
            steepest if (steepest + best.value).is_nan() => break Stop::NotANumber,
            _ if iterations >= most_iterations => break Stop::Iterations,
            steepest if steepest <= flat_enough => break Stop::SmallGradient,
            _ => {}
        }
        let direction: Vec<_> = times(&inverse_hessian, &best.gradient).iter().map(|part| -part).collect();
        // The first trial expects to gain as much as the last step did.
        let first = -2.02 * last_gain / dot(&best.gradient, &direction);
        let (Outcome::Met, next) =
            search_along(f, &best, &direction, if first > 0.0 { first.min(1.0) } else { 1.0 }, &SEARCH)?
        else {
            break Stop::NoProgress;
        };
        if largest(next.gradient.iter().copied()) > flat_enough {
            inverse_hessian = update_inverse(&inverse_hessian, &lesson(&best, &next));
        }
        (last_gain, iterations) = (best.value - next.value, iterations + 1);
        best = next;
    };
    Ok(Minimum { best, inverse_hessian, iterations, stop })
}

/// How far `x` can go along `direction`.
fn room(x: f64, direction: f64, bounds: Bounds) -> f64 {
    if direction == 0.0 { f64::INFINITY } else { (bounds[usize::from(direction > 0.0)] - x) / direction }
}

fn least_room(x: &[f64], direction: &[f64], bounds: &[Bounds]) -> f64 {
    (0..x.len()).map(|i| room(x[i], direction[i], bounds[i])).fold(f64::INFINITY, f64::min)
}

/// The point that the quadratic model favours: down the gradient as the bounds bend it, and then by Newton's method
/// in the parameters that have not met a bound.
fn target(from: &Sample, hessian: &Matrix, bounds: &[Bounds]) -> Vec<f64> {
    let (mut x, mut free): (_, Vec<_>) = (from.x.clone(), (0..bounds.len()).collect());
    let mut downhill: Vec<_> = from.gradient.iter().map(|slope| -slope).collect();
    let slopes_at = |x: &[f64]| moved(&from.gradient, 1.0, &times(hessian, &moved(x, -1.0, &from.x)));
    while let Some(place) = (0..free.len()).min_by(|&a, &b| {
        let [a, b] = [free[a], free[b]].map(|i| room(x[i], downhill[i], bounds[i]));
        a.total_cmp(&b)
    }) {
        let (i, ideal) = (free[place], -dot(&slopes_at(&x), &downhill) / dot(&downhill, &times(hessian, &downhill)));
        let (ideal, room) = (ideal.max(0.0), room(x[i], downhill[i], bounds[i]));
        x = moved(&x, ideal.min(room), &downhill);
        if ideal < room {
            break;
        }
        (x[i], downhill[i]) = (bounds[i][usize::from(downhill[i] > 0.0)], 0.0);
        free.remove(place);
    }
    let (slopes, mut newton) = (slopes_at(&x), vec![0.0; x.len()]);
    let reduced = Matrix::from_fn(free.len(), free.len(), |a, b| hessian[(free[a], free[b])]);
    if let Some(step) = matrices::solve(reduced, &Matrix::from_fn(free.len(), 1, |a, _| -slopes[free[a]])) {
        free.iter().zip(step.as_slice()).for_each(|(&i, &part)| newton[i] = part);
    }
    let projected: Vec<_> = (0..x.len()).map(|i| confine(x[i] + newton[i], bounds[i])).collect();
    match dot(&moved(&projected, -1.0, &from.x), &from.gradient) > 0.0 {
        true => moved(&x, least_room(&x, &newton, bounds).min(1.0), &newton),
        false => projected,
    }
}

pub(crate) struct Settings {
    pub(crate) flat_enough: f64,
    /// The relative gain at which to stop.
    pub(crate) least_gain: f64,
    pub(crate) most_iterations: usize,
}

/// `start` is not empty, and is within the bounds. The model is kept as a full matrix, since there are few parameters.
pub(crate) fn bounded<E>(
    f: Objective<E>,
    start: Vec<f64>,
    bounds: &[Bounds],
    settings: &Settings,
) -> Result<Minimum, E> {
    const MEMORY: usize = 10;
    let (count, mut best, mut lessons, mut iterations) = (start.len(), f(start)?, Vec::<Lesson>::new(), 0);
    let finite_ends = bounds.as_flattened().iter().filter(|end| end.is_finite()).count();
    let (mut has_levelled, mut forgotten) = (false, 0);
    let stop = loop {
        let pull = (0..count).map(|i| confine(-best.gradient[i], bounds[i].map(|end| end - best.x[i])));
        match largest(pull) {
            _ if iterations >= settings.most_iterations => break Stop::Iterations,
            steepest if steepest <= settings.flat_enough => break Stop::SmallGradient,
            _ if has_levelled => break Stop::SmallGain,
            _ => {}
        }
        let scale = lessons.last().map_or(1.0, |[s, y]| dot(y, y) / dot(s, y));
        let diagonal = Matrix::from_fn(count, count, |i, j| if i == j { scale } else { 0.0 });
        let hessian = lessons.iter().fold(diagonal, |hessian, lesson| update_hessian(&hessian, lesson));
        let direction = moved(&target(&best, &hessian, bounds), -1.0, &best.x);
        let longest =
            if iterations == 0 && finite_ends > 0 { 1.0 } else { least_room(&best.x, &direction, bounds).min(1e10) };
        let first = if iterations == 0 && finite_ends < 2 * count { norm(&direction).recip() } else { 1.0 };
        let search = Search { decrease: 1e-3, narrowest: 0.1, longest, most_trials: 20 };
        let mut inside = |x: Vec<f64>| f(x.iter().zip(bounds).map(|(&x, &bounds)| confine(x, bounds)).collect());
        let next = match search_along(&mut inside, &best, &direction, first.min(longest), &search)? {
            (Outcome::Failed, _) if lessons.is_empty() => break Stop::NoProgress,
            (Outcome::Failed, _) => {
                (lessons, forgotten) = (Vec::new(), 0);
                continue;
            }
            (_, next) => next,
        };
        has_levelled = best.value - next.value <= settings.least_gain * best.value.abs().max(next.value.abs()).max(1.0);
        let [s, y] = lesson(&best, &next);
        let is_last = has_levelled || largest(next.gradient.iter().copied()) <= settings.flat_enough;
        if !is_last && dot(&s, &y) > -f64::EPSILON * dot(&s, &best.gradient) {
            forgotten += lessons.drain(..lessons.len().saturating_sub(MEMORY - 1)).count();
            lessons.push([s, y]);
        }
        (best, iterations) = (next, iterations + 1);
    };
    // scipy keeps the lessons in a ring, and builds its estimate from them in the order of their places there.
    lessons.rotate_right(forgotten % MEMORY);
    let inverse_hessian =
        lessons.iter().fold(Matrix::identity(count, count), |inverse, lesson| update_inverse(&inverse, lesson));
    Ok(Minimum { best, inverse_hessian, iterations, stop })
}
