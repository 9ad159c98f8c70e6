//! Linear programming by the two-phase simplex method. Bland's rule keeps it from cycling.

use super::{Bounds, Metered, Numbers, Steps, collect, dot, largest};
use crate::budget::MeteredVec;

/// What counts as zero, once each row has been scaled to a largest coefficient of one.
const TINY: f64 = 1e-10;

/// `coefficients . x` is at most `limit`, or equal to it.
pub(crate) struct Constraint<'a> {
    pub(crate) coefficients: &'a [f64],
    pub(crate) limit: f64,
    pub(crate) is_equality: bool,
}

pub(crate) enum Solution {
    Optimal { x: Numbers, has_rivals: bool },
    Infeasible,
    Unbounded,
}

/// A row for each equation, with its right side last. Columns from `real` on are artificial.
struct Tableau {
    cells: Numbers,
    width: usize,
    real: usize,
    basis: MeteredVec<usize>,
}

impl Tableau {
    fn rows(&self) -> impl Iterator<Item = (&[f64], usize)> {
        self.cells.chunks(self.width).zip(self.basis.iter().copied())
    }

    fn pivot(&mut self, row: usize, column: usize) -> Metered<()> {
        let own = &self.cells[row * self.width..][..self.width];
        let scaled = collect(own.iter().map(|cell| cell / own[column]))?;
        for other in self.cells.chunks_mut(self.width) {
            let factor = other[column];
            other.iter_mut().zip(scaled.iter()).for_each(|(cell, part)| *cell -= factor * part);
        }
        self.cells[row * self.width..][..self.width].copy_from_slice(&scaled);
        self.basis[row] = column;
        Ok(())
    }

    /// The row that first stops a column from growing, and how far it can grow.
    fn blocker(&self, column: usize) -> Option<(usize, f64)> {
        let limiting = self.rows().enumerate().filter(|(_, (row, _))| row[column] > TINY);
        let reaches = limiting.map(|(at, (row, basic))| (at, (row[self.width - 1] / row[column]).max(0.0), basic));
        reaches.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2))).map(|(at, reach, _)| (at, reach))
    }

    fn reduced_cost(&self, cost: &dyn Fn(usize) -> f64, column: usize) -> f64 {
        self.rows().fold(cost(column), |total, (row, basic)| total - cost(basic) * row[column])
    }

    /// Whether there is a least cost.
    fn minimise(&mut self, steps: &mut Steps, cost: &dyn Fn(usize) -> f64) -> Metered<bool> {
        loop {
            steps.charge((self.width + self.cells.len()) as u64)?;
            let Some(column) = (0..self.real).find(|&at| self.reduced_cost(cost, at) < -TINY) else { return Ok(true) };
            let Some((row, _)) = self.blocker(column) else { return Ok(false) };
            self.pivot(row, column)?;
        }
    }
}

/// The least `costs . x`. All the numbers are finite but for the bounds.
pub(crate) fn minimise(
    steps: &mut Steps,
    costs: &[f64],
    constraints: &[Constraint],
    bounds: &[Bounds],
) -> Metered<Solution> {
    // Each unknown is a bound plus or minus a column that is not negative, or the difference of two such columns.
    let anchors = collect(bounds.iter().map(|ends| ends.iter().copied().find(|end| end.is_finite()).unwrap_or(0.0)))?;
    let (mut columns, mut spans) = (MeteredVec::new(), MeteredVec::new());
    for (unknown, &[low, high]) in bounds.iter().enumerate() {
        match (low.is_finite(), high.is_finite()) {
            (false, false) => columns.extend_from_slice(&[(unknown, 1.0), (unknown, -1.0)])?,
            (false, true) => columns.push((unknown, -1.0))?,
            (true, false) => columns.push((unknown, 1.0))?,
            (true, true) => spans.push((columns.len(), high - low)).and_then(|()| columns.push((unknown, 1.0)))?,
        }
    }
    let height = constraints.len() + spans.len();
    let (real, width) = (columns.len() + height, columns.len() + height + 1);
    steps.charge((height + 1).saturating_mul(width) as u64)?;
    let (mut cells, mut basis) = (MeteredVec::filled(0.0, height.saturating_mul(width))?, MeteredVec::new());
    for (at, row) in cells.chunks_mut(width).enumerate() {
        if let Some(&Constraint { coefficients, limit, is_equality }) = constraints.get(at) {
            let scale = Some(largest(coefficients.iter().copied())).filter(|&scale| scale > 0.0).unwrap_or(1.0);
            row.iter_mut()
                .zip(columns.iter())
                .for_each(|(cell, &(unknown, sign))| *cell = sign * coefficients[unknown] / scale);
            (row[columns.len() + at], row[real]) =
                (f64::from(!is_equality), (limit - dot(coefficients, &anchors)) / scale);
        } else {
            let (column, span) = spans[at - constraints.len()];
            (row[column], row[columns.len() + at], row[real]) = (1.0, 1.0, span);
        }
        if row[real] < 0.0 {
            row.iter_mut().for_each(|cell| *cell = -*cell);
        }
        basis.push(if row[columns.len() + at] == 1.0 { columns.len() + at } else { real + at })?;
    }
    let sides = collect(cells.chunks(width).map(|row| row[real]))?;
    let mut tableau = Tableau { cells, width, real, basis };
    tableau.minimise(steps, &|column| f64::from(column >= real))?;
    for at in 0..height {
        let (row, basic) = (&tableau.cells[at * width..][..width], tableau.basis[at]);
        if basic >= real && row[real] > 1e-9 * (1.0 + sides[at]) {
            return Ok(Solution::Infeasible);
        } else if let Some(column) = row[..real].iter().position(|cell| basic >= real && cell.abs() > TINY) {
            steps.charge(tableau.cells.len() as u64).and_then(|()| tableau.pivot(at, column))?;
        }
    }
    let scale = largest(costs.iter().copied()).max(f64::MIN_POSITIVE);
    let cost = |column: usize| columns.get(column).map_or(0.0, |&(unknown, sign)| sign * costs[unknown] / scale);
    if !tableau.minimise(steps, &cost)? {
        return Ok(Solution::Unbounded);
    }
    let mut x = anchors;
    for (row, basic) in tableau.rows().filter(|&(_, basic)| basic < columns.len()) {
        x[columns[basic].0] += columns[basic].1 * row[real];
    }
    let unknown = |column: usize| columns.get(column).map_or(costs.len() + column, |own| own.0);
    let is_idle = |column: usize| {
        let is_used = column < columns.len() || tableau.rows().any(|(row, _)| row[column] != 0.0);
        is_used && tableau.basis.iter().all(|&basic| unknown(basic) != unknown(column))
    };
    let is_free_to_grow = |column| {
        tableau.reduced_cost(&cost, column) <= TINY && tableau.blocker(column).is_none_or(|(_, reach)| reach > TINY)
    };
    Ok(Solution::Optimal { x, has_rivals: (0..real).any(|column| is_idle(column) && is_free_to_grow(column)) })
}
