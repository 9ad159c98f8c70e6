//! The diagonals and triangles of matrices.

use super::arguments::{count, results};
use super::creation::zeros;
use super::selecting::{choose, nonzero};
use crate::library::science::prelude::*;
use Comparison::{Equal, GreaterEqual, LessEqual};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A matrix with ones on a diagonal.
    "eye(N, M=None, k=0, dtype=None)" => |vm: &mut Vm, n, m, k, dtype| band(vm, n, m, Equal, k)?.cast(vm, DType::Int64)?.cast(vm, dtype);
    /// The identity matrix.
    "identity(n, dtype=None)" => |vm: &mut Vm, n, dtype| band(vm, n, None, Equal, 0)?.cast(vm, dtype);
    /// A diagonal of a matrix, or a matrix with a vector on its diagonal.
    "diag(v, k=0)" => diag;
    /// Stores a value, or a vector of them, on the diagonal.
    "fill_diagonal(a, val)" => fill_diagonal;
    /// A copy with zeros below a diagonal.
    "triu(m, k=0)" => |vm: &mut Vm, array, k| triangle(vm, array, GreaterEqual, k);
    /// A copy with zeros above a diagonal.
    "tril(m, k=0)" => |vm: &mut Vm, array, k| triangle(vm, array, LessEqual, k);
    /// A matrix with ones on and below a diagonal.
    "tri(N, M=None, k=0, dtype=None)" => |vm: &mut Vm, n, m, k, dtype| band(vm, n, m, LessEqual, k)?.cast(vm, dtype);
    /// The indices on and above a diagonal.
    "triu_indices(n, k=0, m=None)" => |vm: &mut Vm, n, k, m| indices(vm, n, m, GreaterEqual, k);
    /// The indices on and below a diagonal.
    "tril_indices(n, k=0, m=None)" => |vm: &mut Vm, n, k, m| indices(vm, n, m, LessEqual, k);
    /// The indices of the diagonal.
    "diag_indices(n)" => |vm: &mut Vm, n| indices(vm, n, None, Equal, 0);
    /// `triu_indices` for a matrix's shape.
    "triu_indices_from(arr, k=0)" => |vm: &mut Vm, array, k| indices_from(vm, array, GreaterEqual, k);
    /// `tril_indices` for a matrix's shape.
    "tril_indices_from(arr, k=0)" => |vm: &mut Vm, array, k| indices_from(vm, array, LessEqual, k);
    /// `diag_indices` for a matrix's shape.
    "diag_indices_from(arr)" => |vm: &mut Vm, array| indices_from(vm, array, Equal, 0);
};

/// A mask of the elements whose diagonal stands in this relation to diagonal `k`.
pub(super) fn band(vm: &mut Vm, rows: i64, columns: Option<i64>, relation: Comparison, k: i64) -> Result<Array> {
    let complaint = "negative dimensions are not allowed";
    let shape @ [_, width] = [count(rows, complaint)?, count(columns.unwrap_or(rows), complaint)?];
    let is_inside = |at: usize| relation.holds_for(Some(((at % width) as i64 - (at / width) as i64).cmp(&k)));
    let mask = gather(vm, (0..checked_size(&shape)?).map(is_inside))?;
    Array::of(vm, mask, &shape, Origin::NONE)
}

fn indices(vm: &mut Vm, rows: i64, columns: Option<i64>, relation: Comparison, k: i64) -> Result<Value> {
    band(vm, rows, columns, relation, k).and_then(|mask| nonzero(vm, &mask)).and_then(|indices| results(vm, indices))
}

fn indices_from(vm: &mut Vm, array: Array, relation: Comparison, k: i64) -> Result<Value> {
    let &[rows, columns] = array.shape() else { return Err(Error::value_error("input array must be 2-d")) };
    indices(vm, rows as i64, Some(columns as i64), relation, k)
}

fn triangle(vm: &mut Vm, array: Array, relation: Comparison, k: i64) -> Result<Array> {
    let (&[.., rows, columns] | &[rows @ columns]) = array.shape() else {
        return Err(Error::value_error("input array must be 2-d"));
    };
    let (mask, zero) = (band(vm, rows as i64, Some(columns as i64), relation, k)?, zeros(vm, &[], array.dtype)?);
    choose(vm, &mask, &array, &zero)
}

/// A view that can be written to.
fn diagonal_view(vm: &mut Vm, array: &Array, offset: i64) -> Result<Array> {
    if array.ndim() < 2 {
        return Err(Error::value_error("diag requires an array of at least two dimensions"));
    }
    let (mut layout, shifted) = (array.layout.with_axes(2..array.ndim()), usize::from(offset > 0));
    let skipped = array.shape()[shifted].min(offset.unsigned_abs() as usize);
    layout.advance(skipped, array.layout.strides[shifted]);
    layout.push(
        (array.shape()[shifted] - skipped).min(array.shape()[1 - shifted]),
        array.layout.strides[..2].iter().sum(),
    );
    array.view(vm, layout)
}

pub(super) fn diagonal(vm: &mut Vm, array: Array, offset: i64) -> Result<Array> {
    let mut view = diagonal_view(vm, &array, offset)?;
    view.is_read_only = true;
    Ok(view)
}

fn diag(vm: &mut Vm, array: Array, k: i64) -> Result<Array> {
    match *array.shape() {
        [len] => {
            let matrix = zeros(vm, &[len.saturating_add(k.unsigned_abs() as usize); 2], array.dtype)?;
            diagonal_view(vm, &matrix, k)?.assign(vm, &array).map(|()| matrix)
        }
        [_, _] => diagonal(vm, array, k),
        _ => Err(Error::value_error("Input must be 1- or 2-d.")),
    }
}

fn fill_diagonal(vm: &mut Vm, array: &Array, values: &Value) -> Result<()> {
    if array.ndim() > 2 {
        return Err(refuse("`fill_diagonal` of more than two dimensions", "Assign to `a[i, i, i]`."));
    }
    let (target, values) =
        (diagonal_view(vm, array, 0)?, Array::with_dtype(vm, values, Some(array.dtype))?.column(vm)?);
    let sources = (0..if values.len() == 0 { 0 } else { target.size() }).map(|index| index % values.len());
    target.write(vm, &values, target.layout.positions().zip(sources))
}
