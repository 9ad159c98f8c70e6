//! Decompositions of matrices of plain floats, by `nalgebra`. Callers charge first, through [`charge`].
//!
//! `nalgebra` panics on empty matrices, so each function here looks out for them.

use nalgebra::DMatrix;

use super::spectra::Singular;
use crate::runtime::prelude::*;

pub(crate) type Matrix = DMatrix<f64>;

/// Charges for decomposing a matrix of this shape. Keep the result while its factors are alive.
pub(crate) fn charge(vm: &mut Vm, rows: usize, columns: usize) -> Result<Held> {
    let size = (rows + 1).saturating_mul(columns + 1);
    let held = Held::items::<[f64; 8]>(size)?;
    vm.charge(32 + size.saturating_mul(rows.min(columns) + 2)).map(|()| held)
}

/// `values` lie row by row.
pub(crate) fn matrix(rows: usize, columns: usize, values: &[f64]) -> Matrix {
    Matrix::from_row_slice(rows, columns, values)
}

/// The elements row by row.
pub(crate) fn elements(matrix: &Matrix) -> impl ExactSizeIterator<Item = f64> {
    (0..matrix.len()).map(|at| matrix[(at / matrix.ncols(), at % matrix.ncols())])
}

pub(super) fn is_finite(matrix: &Matrix) -> bool {
    matrix.iter().all(|value| value.is_finite())
}

/// `x` such that `square * x = right`. `None` if the matrix is singular.
pub(crate) fn solve(square: Matrix, right: &Matrix) -> Option<Matrix> {
    if right.is_empty() { Some(right.clone()) } else { square.lu().solve(right) }
}

/// The sign of the determinant, and the logarithm of its magnitude.
pub(crate) fn log_determinant(square: Matrix) -> (f64, f64) {
    if square.is_empty() {
        return (1.0, 0.0);
    }
    let lu = square.lu();
    let pivots = lu.u().diagonal();
    let sign = |pivot: &f64| if *pivot == 0.0 { 0.0 } else { pivot.signum() };
    let swaps: f64 = lu.p().determinant();
    (swaps * pivots.iter().map(sign).product::<f64>() + 0.0, pivots.iter().map(|pivot| pivot.abs().ln()).sum())
}

/// The lower factor. `None` unless the matrix is positive definite.
pub(crate) fn cholesky(square: Matrix) -> Option<Matrix> {
    square.cholesky().map(|factor| factor.l())
}

/// Orthonormal columns, with more added until the matrix is square.
pub(crate) fn completed(columns: &Matrix) -> Matrix {
    let mut square = Matrix::identity(columns.nrows(), columns.nrows());
    if !columns.is_empty() {
        columns.clone().qr().q_tr_mul(&mut square);
        square.transpose_mut();
        square.columns_mut(0, columns.ncols()).copy_from(columns);
    }
    square
}

pub(crate) struct LeastSquares {
    pub(crate) solution: Matrix,
    /// The sum of squared residuals for each column, if the system is overdetermined and has full rank.
    pub(crate) residuals: Vec<f64>,
    pub(crate) rank: usize,
    pub(crate) singular_values: Vec<f64>,
}

/// The smallest `x` that minimises `design * x - targets`. Singular values up to `cutoff` times the largest count as zero.
pub(crate) fn least_squares(design: Matrix, targets: &Matrix, cutoff: f64) -> Option<LeastSquares> {
    let (rows, columns) = design.shape();
    if rows < columns || design.is_empty() || !is_finite(&design) {
        let singular = Singular::of(design)?;
        let rank = singular.rank(cutoff);
        let solution = singular.inverse(rank) * targets;
        return Some(LeastSquares { solution, residuals: Vec::new(), rank, singular_values: singular.values });
    }
    // Reducing to a triangle first is quicker, and back-substitution is more accurate than the pseudo-inverse.
    let (factors, mut rotated) = (design.qr(), targets.clone());
    factors.q_tr_mul(&mut rotated);
    let (triangle, top) = (factors.r(), rotated.rows(0, columns).into_owned());
    let singular = Singular::of(triangle.clone())?;
    let rank = singular.rank(cutoff);
    let exact = if rank == columns { triangle.solve_upper_triangular(&top) } else { None };
    let squares = |column: usize| (columns..rows).map(|row| rotated[(row, column)].powi(2)).sum();
    let residuals =
        if exact.is_some() && rows > columns { (0..targets.ncols()).map(squares).collect() } else { Vec::new() };
    Some(LeastSquares {
        solution: exact.unwrap_or_else(|| singular.inverse(rank) * top),
        residuals,
        rank,
        singular_values: singular.values,
    })
}
