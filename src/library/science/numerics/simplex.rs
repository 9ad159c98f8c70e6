//! Nelder and Mead's minimiser, which needs no gradients.

use super::{Bounds, ascending, confine, largest};

pub(crate) struct Vertex {
    pub(crate) x: Vec<f64>,
    pub(crate) value: f64,
}

pub(crate) struct Settings {
    /// How close the vertices and their values must come.
    pub(crate) spreads: [f64; 2],
    pub(crate) most_iterations: usize,
    pub(crate) most_evaluations: usize,
}

/// The last simplex with its best vertex first, and the number of iterations. `start` is not empty.
pub(crate) fn minimise<E>(
    f: &mut dyn FnMut(&[f64]) -> Result<f64, E>,
    start: &[f64],
    bounds: &[Bounds],
    settings: &Settings,
) -> Result<(Vec<Vertex>, usize), E> {
    let (count, evaluations) = (start.len(), std::cell::Cell::new(0));
    let mut vertex = |coordinate: &dyn Fn(usize) -> f64| {
        let x: Vec<_> = (0..count).map(|i| confine(coordinate(i), bounds[i])).collect();
        evaluations.set(evaluations.get() + 1);
        f(&x).map(|value| Vertex { x, value })
    };
    let mut simplex = vec![vertex(&|i| start[i])?];
    for axis in 0..count {
        let out = if start[axis] == 0.0 { 0.00025 } else { 1.05 * start[axis] };
        let out = if out > bounds[axis][1] { 2.0 * bounds[axis][1] - out } else { out };
        simplex.push(vertex(&|i| if i == axis { out } else { start[i] })?);
    }
    let mut iterations = 1;
    loop {
        simplex.sort_by(|a, b| ascending(&a.value, &b.value));
        let (best, worst) = (&simplex[0], &simplex[count]);
        let spread = largest(simplex.iter().flat_map(|vertex| vertex.x.iter().zip(&best.x).map(|(a, b)| a - b)));
        let is_small = spread <= settings.spreads[0] && worst.value - best.value <= settings.spreads[1];
        if is_small || iterations >= settings.most_iterations || evaluations.get() >= settings.most_evaluations {
            return Ok((simplex, iterations));
        }
        let centre: Vec<_> =
            (0..count).map(|i| simplex[..count].iter().map(|vertex| vertex.x[i]).sum::<f64>() / count as f64).collect();
        let mut beyond = |reach: f64| vertex(&|i| (1.0 + reach) * centre[i] - reach * worst.x[i]);
        let reflected = beyond(1.0)?;
        let replacement = if reflected.value < best.value {
            Some(beyond(2.0)?).filter(|expanded| expanded.value < reflected.value).or(Some(reflected))
        } else if reflected.value < simplex[count - 1].value {
            Some(reflected)
        } else if reflected.value < worst.value {
            Some(beyond(0.5)?).filter(|outside| outside.value <= reflected.value)
        } else {
            Some(beyond(-0.5)?).filter(|inside| inside.value < worst.value)
        };
        match replacement {
            Some(better) => simplex[count] = better,
            None => {
                for index in 1..=count {
                    simplex[index] = vertex(&|i| simplex[0].x[i] + 0.5 * (simplex[index].x[i] - simplex[0].x[i]))?;
                }
            }
        }
        iterations += 1;
    }
}
