//! Nonlinear least squares by Levenberg and Marquardt's method, in Moré's trust-region form.
//!
//! With bounds, the region is shaped by Coleman and Li's scaling, and every point tried is inside them.

use super::{Bounds, dot, moved, norm, nudged};
use crate::library::science::columns::matrices::Matrix;
use crate::library::science::columns::spectra::Singular;

pub(crate) trait Model {
    type Error;

    /// Always the same number of them.
    fn residuals(&mut self, x: &[f64]) -> Result<Vec<f64>, Self::Error>;

    /// Charges for so many decompositions of the Jacobian.
    fn charge_decompositions(&mut self, count: usize) -> Result<(), Self::Error>;
}

pub(crate) struct Fit {
    pub(crate) x: Vec<f64>,
    pub(crate) residuals: Vec<f64>,
    pub(crate) jacobian: Matrix,
    pub(crate) has_converged: bool,
}

/// Relative tolerances on the sum of squares and on the parameters, and the most evaluations.
pub(crate) struct Tolerances {
    pub(crate) squares: f64,
    pub(crate) x: f64,
    pub(crate) evaluations: usize,
}

fn jacobian<M: Model>(model: &mut M, x: &[f64], at_x: &[f64], bounds: Option<&[Bounds]>) -> Result<Matrix, M::Error> {
    let (mut jacobian, mut near) = (Matrix::zeros(at_x.len(), x.len()), x.to_vec());
    for column in 0..x.len() {
        let size = if bounds.is_some() || x[column] == 0.0 { x[column].abs().max(1.0) } else { x[column].abs() };
        let step = f64::EPSILON.sqrt() * size;
        near[column] = bounds.map_or(x[column] + step, |bounds| nudged(x[column], step, bounds[column]));
        let step = if bounds.is_some() { near[column] - x[column] } else { step };
        for (row, (there, here)) in model.residuals(&near)?.iter().zip(at_x).enumerate() {
            jacobian[(row, column)] = (there - here) / step;
        }
        near[column] = x[column];
    }
    Ok(jacobian)
}

fn column(matrix: &Matrix, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

/// The linear model's residuals after a step.
fn predicted(jacobian: &Matrix, residuals: &[f64], step: &[f64]) -> Vec<f64> {
    (0..step.len()).fold(residuals.to_vec(), |total, index| moved(&total, step[index], column(jacobian, index)))
}

/// The best step of the linear model whose scaled length is within a tenth of `radius`, or less.
/// A parameter with an infinite scale stays where it is. `damping` comes in as a guess.
fn damped_step(
    jacobian: &Matrix,
    residuals: &[f64],
    scales: &[f64],
    radius: f64,
    damping: &mut f64,
) -> Option<Vec<f64>> {
    let scaled =
        Matrix::from_fn(jacobian.nrows(), scales.len(), |row, column| jacobian[(row, column)] / scales[column]);
    let singular = Singular::of(scaled)?;
    let values = &singular.values[..singular.rank(f64::EPSILON)];
    let gradient: Vec<_> = (0..values.len()).map(|k| values[k] * dot(column(&singular.left, k), residuals)).collect();
    // The step along each singular vector, how much too long it is, and Newton's correction to the damping.
    let attempt = |damping: f64| {
        let curvatures = || values.iter().map(|value| value * value + damping);
        let step: Vec<_> = gradient.iter().zip(curvatures()).map(|(slope, curvature)| -slope / curvature).collect();
        let length = norm(&step);
        let rate: f64 =
            step.iter().zip(curvatures()).map(|(part, curvature)| (part / length).powi(2) / curvature).sum();
        (step, length - radius, (length - radius) / radius / rate)
    };
    let (mut step, excess, correction) = attempt(0.0);
    if excess > 0.1 * radius {
        let (mut low, mut high) =
            (if values.len() == scales.len() { correction } else { 0.0 }, norm(&gradient) / radius);
        let mut next = damping.max(low).min(high);
        if next == 0.0 {
            next = norm(&gradient) / (excess + radius);
        }
        for _ in 0..10 {
            *damping = if next == 0.0 { 0.001 * high } else { next };
            let (tried, excess, correction) = attempt(*damping);
            step = tried;
            if excess.abs() <= 0.1 * radius {
                break;
            }
            (low, high) = if excess > 0.0 { (low.max(*damping), high) } else { (low, high.min(*damping)) };
            next = low.max(*damping + correction);
        }
    } else {
        *damping = 0.0;
    }
    Some((0..scales.len()).map(|index| dot(column(&singular.right, index), &step) / scales[index]).collect())
}

impl Fit {
    /// The same, but a parameter that would cross a bound stops just short of it, and the others adapt.
    fn step_within(&self, bounds: &[Bounds], scales: &[f64], radius: f64, damping: &mut f64) -> Option<Vec<f64>> {
        let (mut scales, mut stopped) = (scales.to_vec(), vec![0.0; scales.len()]);
        loop {
            let residuals = predicted(&self.jacobian, &self.residuals, &stopped);
            let step = damped_step(&self.jacobian, &residuals, &scales, radius, damping)?;
            let room = |index: usize| 0.995 * (bounds[index][usize::from(step[index] > 0.0)] - self.x[index]);
            let crossing =
                (0..bounds.len()).filter(|&index| scales[index].is_finite() && step[index].abs() > room(index).abs());
            match crossing.min_by(|&a, &b| (room(a) / step[a]).total_cmp(&(room(b) / step[b]))) {
                Some(first) => (stopped[first], scales[first]) = (room(first), f64::INFINITY),
                None => return Some(moved(&step, 1.0, &stopped)),
            }
        }
    }

    /// Without bounds a scale is the largest effect that the parameter has had.
    /// With them it grows as the parameter nears the bound that it is heading for.
    fn rescale(&self, scales: &mut [f64], bounds: Option<&[Bounds]>) {
        for (index, scale) in scales.iter_mut().enumerate() {
            let effect = column(&self.jacobian, index);
            let room =
                bounds.map(|bounds| bounds[index][usize::from(dot(effect, &self.residuals) < 0.0)] - self.x[index]);
            let wanted = room.map_or(scale.max(norm(effect)), |room| room.abs().max(1e-12).sqrt().recip());
            *scale = if wanted == 0.0 { 1.0 } else { wanted };
        }
    }

    /// The inverse of `J'J`. With `is_lenient` it leaves out what the data do not determine, and otherwise that gives `None`.
    pub(crate) fn covariance(&self, is_lenient: bool) -> Option<Matrix> {
        let (rows, count) = self.jacobian.shape();
        let singular = Singular::of(self.jacobian.clone())?;
        let rank = singular.rank(if is_lenient { f64::EPSILON * rows.max(count) as f64 } else { 0.0 });
        let term = |k, a, b| singular.right[(k, a)] * singular.right[(k, b)] / singular.values[k].powi(2);
        (is_lenient || rank == count)
            .then(|| Matrix::from_fn(count, count, |a, b| (0..rank).map(|k| term(k, a, b)).sum()))
    }
}

pub(crate) fn solve<M: Model>(
    model: &mut M,
    x: Vec<f64>,
    bounds: Option<&[Bounds]>,
    most: &Tolerances,
) -> Result<Fit, M::Error> {
    let count = x.len();
    let mut fit = Fit { residuals: model.residuals(&x)?, x, jacobian: Matrix::zeros(0, 0), has_converged: true };
    let (mut scales, mut radius, mut damping, mut evaluations) = (vec![0.0; count], None, 0.0, 1);
    let scaled_norm =
        |x: &[f64], scales: &[f64]| x.iter().zip(scales).map(|(x, scale)| (x * scale).powi(2)).sum::<f64>().sqrt();
    loop {
        fit.jacobian = jacobian(model, &fit.x, &fit.residuals, bounds)?;
        evaluations += if bounds.is_none() { count } else { 0 };
        fit.rescale(&mut scales, bounds);
        let (is_first, size, error) = (radius.is_none(), scaled_norm(&fit.x, &scales), norm(&fit.residuals));
        let radius =
            radius.get_or_insert(if size == 0.0 { 1.0 } else { size } * if bounds.is_none() { 100.0 } else { 1.0 });
        loop {
            model.charge_decompositions(1 + bounds.map_or(0, <[_]>::len))?;
            let step = fit.step_within(bounds.unwrap_or_default(), &scales, *radius, &mut damping);
            let Some(step) = step.filter(|step| error > 0.0 && step.iter().any(|&part| part != 0.0)) else {
                return Ok(fit);
            };
            let (x, length) = (moved(&fit.x, 1.0, &step), scaled_norm(&step, &scales));
            let residuals = model.residuals(&x)?;
            evaluations += 1;
            let change = predicted(&fit.jacobian, &vec![0.0; residuals.len()], &step);
            let slope = dot(&change, &fit.residuals) / error / error;
            let (expected, growth) = (-2.0 * slope - (norm(&change) / error).powi(2), norm(&residuals) / error);
            let gained = if growth < 10.0 { 1.0 - growth * growth } else { -1.0 };
            let ratio = if expected > 0.0 { gained / expected } else { 0.0 };
            if is_first {
                *radius = radius.min(length);
            }
            if ratio <= 0.25 {
                let factor = if gained >= 0.0 { 0.5 } else { 0.5 * slope / (slope + 0.5 * gained) };
                let factor = if growth < 10.0 && (0.1..=0.5).contains(&factor) { factor } else { 0.1 };
                (*radius, damping) = (factor * radius.min(10.0 * length), damping / factor);
            } else if damping == 0.0 || ratio >= 0.75 {
                (*radius, damping) =
                    (if bounds.is_some() { radius.max(2.0 * length) } else { 2.0 * length }, damping / 2.0);
            }
            let is_better = ratio >= 1e-4;
            if is_better {
                (fit.x, fit.residuals) = (x, residuals);
            }
            let is_flat = gained.abs().max(expected.abs()) <= most.squares.max(f64::EPSILON) && ratio <= 2.0;
            fit.has_converged = is_flat || *radius <= most.x.max(f64::EPSILON) * scaled_norm(&fit.x, &scales);
            if fit.has_converged || evaluations >= most.evaluations {
                return Ok(fit);
            }
            fit.has_converged = true;
            if is_better {
                break;
            }
        }
    }
}
