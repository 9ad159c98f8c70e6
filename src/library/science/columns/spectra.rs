//! Eigenvalues of symmetric matrices, and singular values.
//!
//! These are not `nalgebra`'s. Its singular vectors of a rank-deficient matrix can be wrong in the third digit,
//! and its eigenvectors have other signs than numpy's, which show in a table of principal components.

use nalgebra::DVector;

use super::matrices::{Matrix, completed, is_finite};

/// Each iteration converges in far fewer sweeps.
const MAX_SWEEPS: usize = 40;

/// Replaces columns `a` and `b` with `cos * a + sin * b` and `cos * b - sin * a`.
fn rotate(matrix: &mut Matrix, a: usize, b: usize, (cos, sin): (f64, f64)) {
    for row in 0..matrix.nrows() {
        let (x, y) = (matrix[(row, a)], matrix[(row, b)]);
        (matrix[(row, a)], matrix[(row, b)]) = (cos * x + sin * y, cos * y - sin * x);
    }
}

/// A power of two near the largest element. Dividing by it is exact, and keeps squares from overflowing.
fn scale_of(matrix: &Matrix) -> f64 {
    f64::from_bits(matrix.amax().to_bits() & 0x7FF << 52).max(f64::MIN_POSITIVE)
}

fn ascending_order(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<_> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// `vectors * T * vectors'` is the original matrix, where `T` has this diagonal and these entries beside it.
struct Tridiagonal {
    diagonal: Vec<f64>,
    beside: Vec<f64>,
    vectors: Matrix,
}

impl Tridiagonal {
    /// Householder's reduction, from the first column on.
    fn of(mut matrix: Matrix) -> Self {
        let size = matrix.nrows();
        let (mut vectors, mut beside) = (Matrix::identity(size, size), Vec::new());
        for first in 1..size {
            let len = size - first;
            let mut normal: DVector<f64> = matrix.column(first - 1).rows(first, len).into_owned();
            let (head, tail) = (normal[0], normal.rows(1, len - 1).norm());
            let image = if tail == 0.0 { head } else { -head.hypot(tail).copysign(head) };
            beside.push(image);
            if tail > 0.0 {
                normal /= head - image;
                normal[0] = 1.0;
                let (weight, mut rest) = ((image - head) / image, matrix.view_mut((first, first), (len, len)));
                let mut update = &rest * &normal * weight;
                update.axpy(-0.5 * weight * update.dot(&normal), &normal, 1.0);
                rest.ger(-1.0, &normal, &update, 1.0);
                rest.ger(-1.0, &update, &normal, 1.0);
                let projection = vectors.columns(first, len) * &normal;
                vectors.columns_mut(first, len).ger(-weight, &projection, &normal, 1.0);
            }
        }
        Self { diagonal: matrix.diagonal().iter().copied().collect(), beside, vectors }
    }

    /// The last index that `start` is coupled to, on the way to `end`.
    fn coupled(&self, start: usize, end: usize) -> usize {
        let is_negligible = |link: usize| {
            let [a, b] = [link, link + 1].map(|index| self.diagonal[index].abs());
            self.beside[link].powi(2) <= (f64::EPSILON / 2.0).powi(2) * a * b + f64::MIN_POSITIVE
        };
        match start < end {
            true => (start..end).find(|&link| is_negligible(link)).unwrap_or(end),
            false => (end..start).rfind(|&link| is_negligible(link)).map_or(end, |link| link + 1),
        }
    }

    /// Diagonalises the pair at `first` and after it, with the eigenvalue of larger magnitude first.
    fn resolve_pair(&mut self, first: usize) {
        let (a, b, c) = (self.diagonal[first], std::mem::take(&mut self.beside[first]), self.diagonal[first + 1]);
        let (radius, [of_sum, of_gap]) =
            ((a - c).hypot(2.0 * b), [a + c, a - c].map(|x| if x < 0.0 { -1.0 } else { 1.0 }));
        let larger = 0.5 * (a + c + of_sum * radius);
        (self.diagonal[first], self.diagonal[first + 1]) = (larger, a / larger * c - b / larger * b);
        let (x, y) = (-2.0 * b, a - c + of_gap * radius);
        let length = x.hypot(y).copysign(if y.abs() > x.abs() { y } else { x });
        let (cos, sin) = (x / length, y / length);
        rotate(&mut self.vectors, first, first + 1, if of_sum == of_gap { (-sin, cos) } else { (cos, sin) });
    }

    /// One implicitly shifted sweep from `far` to `near`, where an eigenvalue emerges.
    fn sweep(&mut self, near: usize, far: usize) {
        let at = |distance: usize| if near < far { near + distance } else { near - distance };
        let link = |distance: usize| at(distance).min(at(distance + 1));
        let (d, e, span) = (&mut self.diagonal, &mut self.beside, near.abs_diff(far));
        let slope = (d[at(1)] - d[near]) / (2.0 * e[link(0)]);
        let mut pivot = d[far] - d[near] + e[link(0)] / (slope + slope.hypot(1.0).copysign(slope));
        let (mut cos, mut sin, mut moved) = (1.0, 1.0, 0.0);
        for distance in (0..span).rev() {
            let (bulge, coupling) = (sin * e[link(distance)], cos * e[link(distance)]);
            let length = pivot.hypot(bulge).copysign(if pivot == 0.0 { 1.0 } else { pivot });
            (cos, sin) = if length == 0.0 { (1.0, 0.0) } else { (pivot / length, bulge / length) };
            if distance + 1 < span {
                e[link(distance + 1)] = length;
            }
            let behind = d[at(distance + 1)] - moved;
            let mixed = (d[at(distance)] - behind) * sin + 2.0 * cos * coupling;
            (moved, pivot) = (sin * mixed, cos * mixed - coupling);
            d[at(distance + 1)] = behind + moved;
            rotate(&mut self.vectors, at(distance), at(distance + 1), (cos, -sin));
        }
        (d[near], e[link(0)]) = (d[near] - moved, pivot);
    }

    /// Works on each coupled block from its smaller end. That and the signs of the rotations are LAPACK's choices.
    fn diagonalise(&mut self) -> Option<()> {
        let (size, mut start, mut sweeps) = (self.diagonal.len(), 0, 0..MAX_SWEEPS * self.diagonal.len());
        while start < size {
            let last = self.coupled(start, size - 1);
            let (mut near, end) =
                if self.diagonal[last].abs() < self.diagonal[start].abs() { (last, start) } else { (start, last) };
            while near != end {
                let far = self.coupled(near, end);
                match near.abs_diff(far) {
                    0 => near = if near < end { near + 1 } else { near - 1 },
                    1 => self.resolve_pair(near.min(far)),
                    _ => sweeps.next().map(|_| self.sweep(near, far))?,
                }
            }
            start = last + 1;
        }
        Some(())
    }
}

/// The eigenvalues in ascending order, and the eigenvectors as columns. Only the lower triangle is read.
pub(crate) fn symmetric_eigen(mut square: Matrix) -> Option<(Vec<f64>, Matrix)> {
    if square.is_empty() {
        return Some((Vec::new(), square));
    }
    square.fill_upper_triangle_with_lower_triangle();
    let scale = is_finite(&square).then(|| scale_of(&square))?;
    let mut form = Tridiagonal::of(square / scale);
    form.diagonalise()?;
    let order = ascending_order(&form.diagonal);
    Some((order.iter().map(|&index| form.diagonal[index] * scale).collect(), form.vectors.select_columns(&order)))
}

/// `left * diag(values) * right`, with the values in descending order.
pub(crate) struct Singular {
    pub(crate) left: Matrix,
    pub(crate) values: Vec<f64>,
    pub(crate) right: Matrix,
}

/// Rotates pairs of columns until all are orthogonal, which is Hestenes's method, and returns the whole rotation.
fn orthogonalise(columns: &mut Matrix, negligible: f64) -> Option<Matrix> {
    let (count, tolerance) = (columns.ncols(), f64::EPSILON * (columns.nrows() as f64).sqrt());
    let mut rotation = Matrix::identity(count, count);
    for _ in 0..MAX_SWEEPS {
        let mut is_done = true;
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let [first, second, inner] =
                [(a, a), (b, b), (a, b)].map(|(x, y)| columns.column(x).dot(&columns.column(y)));
            if first.min(second).sqrt() > negligible && inner.abs() > tolerance * (first * second).sqrt() {
                let cotangent = (first - second) / (2.0 * inner);
                let tangent = 1.0 / (cotangent + cotangent.hypot(1.0).copysign(cotangent));
                let cos = 1.0 / tangent.hypot(1.0);
                rotate(columns, a, b, (cos, cos * tangent));
                rotate(&mut rotation, a, b, (cos, cos * tangent));
                is_done = false;
            }
        }
        if is_done {
            return Some(rotation);
        }
    }
    None
}

impl Singular {
    /// The sign of a pair of vectors is arbitrary. Here the largest element of each row of `right` is positive.
    pub(crate) fn of(matrix: Matrix) -> Option<Self> {
        let (rows, columns) = matrix.shape();
        if matrix.is_empty() || !is_finite(&matrix) {
            return matrix.is_empty().then(|| Self {
                left: Matrix::zeros(rows, 0),
                values: Vec::new(),
                right: Matrix::zeros(0, columns),
            });
        }
        let scale = scale_of(&matrix);
        let tall = if rows < columns { matrix.transpose() / scale } else { matrix / scale };
        let (basis, mut triangle) = tall.qr().unpack();
        let negligible = f64::EPSILON.powi(2);
        let rotation = orthogonalise(&mut triangle, negligible)?;
        let lengths: Vec<_> = triangle.column_iter().map(|column| column.norm()).collect();
        let order: Vec<_> = ascending_order(&lengths).into_iter().rev().collect();
        let rank = lengths.iter().filter(|&&length| length > negligible).count();
        let directions = Matrix::from_fn(lengths.len(), rank, |row, k| triangle[(row, order[k])] / lengths[order[k]]);
        let (long, short) = (basis * completed(&directions), rotation.select_columns(&order));
        let (mut left, mut right) = if rows < columns { (short, long) } else { (long, short) };
        for k in 0..order.len() {
            let larger =
                |largest: f64, &value: &f64| if value.abs() > largest.abs() * (1.0 + 1e-9) { value } else { largest };
            if right.column(k).iter().fold(0.0, larger) < 0.0 {
                left.column_mut(k).neg_mut();
                right.column_mut(k).neg_mut();
            }
        }
        let values =
            order.iter().enumerate().map(|(k, &index)| if k < rank { lengths[index] * scale } else { 0.0 }).collect();
        Some(Self { left, values, right: right.transpose() })
    }

    /// How many values are above `cutoff` times the largest.
    pub(crate) fn rank(&self, cutoff: f64) -> usize {
        self.values.iter().take_while(|&&value| value > cutoff * self.values[0]).count()
    }

    /// The pseudo-inverse, from the first `rank` values.
    pub(crate) fn inverse(&self, rank: usize) -> Matrix {
        let entry = |row, column| {
            (0..rank).fold(0.0, |sum, k| sum + self.right[(k, row)] * self.left[(column, k)] / self.values[k])
        };
        Matrix::from_fn(self.right.ncols(), self.left.nrows(), entry)
    }
}
