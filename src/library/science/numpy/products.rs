//! Products of vectors and matrices.

use crate::library::science::columns::binary::Binary;
use crate::library::science::columns::reduce::Lanes;
use crate::library::science::columns::{Spread, broadcast_shapes};
use crate::library::science::pandas::Frame;
use crate::library::science::prelude::*;

functions_and_methods! {
    /// The inner product of vectors, or the product of matrices.
    ///
    /// Differs: the last digit of a product of floats can differ, as it does between processors.
    "dot" ", b" => dot;
    /// The sum of a diagonal.
    "trace" ", offset=0" => |vm: &mut Vm, array, offset| super::triangles::diagonal(vm, array, offset)?.sum(vm, &Axes::one(-1), false)?.into_result(vm);
    /// A read-only view of a diagonal.
    "diagonal" ", offset=0" => super::triangles::diagonal;
}

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// `x1 @ x2`
    "matmul(x1, x2, /)" => |vm: &mut Vm, (a, left): (Array, &Value), (b, right): (Array, &Value)| match Frame::of(left).or(Frame::of(right)).is_some() {
        true => vm.binary(BinaryOp::MatrixMultiply, left, right),
        false => matmul(vm, a, b),
    };
    /// The product of every pair of an element of each.
    "outer(a, b)" => |vm: &mut Vm, a: Array, b: Array| { let b = b.flat(vm)?; a.reshaped(vm, &[a.size(), 1])?.combine(vm, BinaryOp::Multiply, &b) };
    /// The sum of products along the last axes.
    "inner(a, b, /)" => |vm: &mut Vm, a, b: Array| if b.ndim() > 1 { b.move_axis(vm, b.ndim() - 1, b.ndim() - 2).and_then(|b| dot(vm, a, b)) } else { dot(vm, a, b) };
    /// The inner product of the flattened arrays.
    "vdot(a, b, /)" => |vm: &mut Vm, a: Array, b: Array| { let (a, b) = (a.flat(vm)?, b.flat(vm)?); dot(vm, a, b) };
    /// The cross product of vectors with three elements.
    "cross(a, b)" => cross;
};

/// The inner product, added in the order of a vectorised BLAS: sixteen fused partial sums, and then the rest.
pub(crate) fn inner_product(a: &[f64], b: &[f64]) -> f64 {
    let ((a_rows, a_rest), (b_rows, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let sums =
        a_rows.iter().zip(b_rows).fold([0.0; 16], |sums, (a, b)| std::array::from_fn(|i| a[i].mul_add(b[i], sums[i])));
    let [even, odd] = [0, 1].map(|lane| {
        let [w, x, y, z] = [0, 4, 8, 12].map(|start| sums[start + lane] + sums[start + lane + 2]);
        (w + x) + (y + z)
    });
    fused(even + odd, a_rest, b_rest)
}

/// Adds the products to `start` one by one, as a matrix product does.
fn fused(start: f64, a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(start, |sum, (a, b)| a.mul_add(*b, sum))
}

/// The inner product of each pair of a lane of `rows` and one of `columns`. It cites both lanes.
fn contract(
    vm: &mut Vm,
    rows: &Lanes,
    columns: &Lanes,
    len: usize,
    pair: impl Fn(usize) -> (usize, usize),
) -> Result<Column> {
    let dtype = rows.column.dtype.promote(columns.column.dtype);
    memory::check(len.saturating_mul(8))?;
    charge_pass(vm, len.saturating_mul(rows.len))?;
    let ranges = |at| (rows.range(pair(at).0), columns.range(pair(at).1));
    let products = match dtype {
        DType::Str(_) | DType::Object => return Err(crate::library::science::columns::unary::on_objects("dot")),
        DType::Float64 => {
            let (a, b) = (rows.column.to::<f64>(vm)?, columns.column.to::<f64>(vm)?);
            let product = |(row, column)| {
                if len == 1 { inner_product(&a[row], &b[column]) } else { fused(0.0, &a[row], &b[column]) }
            };
            Column::collect(vm, (0..len).map(ranges).map(product), Origin::NONE)?
        }
        _ => {
            let (a, b) = (rows.column.to::<i64>(vm)?, columns.column.to::<i64>(vm)?);
            let product = |(row, column): (std::ops::Range<usize>, std::ops::Range<usize>)| {
                a[row].iter().zip(&b[column]).fold(0_i64, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
            };
            Column::collect(vm, (0..len).map(ranges).map(product), Origin::NONE)?.cast(vm, dtype)?
        }
    };
    let (of_rows, of_columns) = (rows.origins(vm)?, columns.origins(vm)?);
    Ok(products.citing(Origins::from_fn(vm, len, |vm, at| vm.join(of_rows.at(pair(at).0), of_columns.at(pair(at).1)))?))
}

impl Array {
    /// `np.dot`
    pub(crate) fn dot(&self, vm: &mut Vm, other: &Self) -> Result<Self> {
        if self.ndim() == 0 || other.ndim() == 0 {
            return self.combine(vm, BinaryOp::Multiply, other);
        }
        let (own_axis, other_axis) = (self.ndim() - 1, other.ndim().saturating_sub(2));
        let (rows, mut shape) = self.lanes(vm, &Axes::one(own_axis as i64), false)?;
        let (columns, rest) = other.lanes(vm, &Axes::one(other_axis as i64), false)?;
        if rows.len != columns.len {
            let [a, b] = [self, other].map(|array| shape_text(array.shape(), ","));
            return Err(Error::value_error(format!(
                "shapes {a} and {b} not aligned: {} (dim {own_axis}) != {} (dim {other_axis})",
                rows.len, columns.len
            )));
        }
        shape.extend(rest);
        let products =
            contract(vm, &rows, &columns, checked_size(&shape)?, |at| (at / columns.count, at % columns.count))?;
        Self::new(vm, products, &shape)
    }
}

fn dot(vm: &mut Vm, a: Array, b: Array) -> Result<Value> {
    a.dot(vm, &b)?.into_result(vm)
}

pub(super) fn matmul(vm: &mut Vm, a: Array, b: Array) -> Result<Value> {
    const SIGNATURE: &str = "(n?,k),(k,m?)->(n?,m?)";
    if let Some(operand) = [&a, &b].iter().position(|array| array.ndim() == 0) {
        return Err(Error::value_error(format!(
            "matmul: Input operand {operand} does not have enough dimensions (has 0, gufunc core with signature {SIGNATURE} requires 1)"
        )));
    }
    let (own, other) = (a.shape()[a.ndim() - 1], b.shape()[b.ndim().saturating_sub(2)]);
    if own != other {
        return Err(Error::value_error(format!(
            "matmul: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature {SIGNATURE} (size {other} is different from {own})"
        )));
    }
    if a.ndim() == 1 || b.ndim() <= 2 {
        return dot(vm, a, b);
    }
    // Stacks of matrices: every row of each meets every column of its counterpart.
    let (rows, mut of_rows) = a.lanes(vm, &Axes::one(-1), false)?;
    let (columns, mut of_columns) = b.lanes(vm, &Axes::one(-2), false)?;
    of_rows.push(1);
    of_columns.insert(of_columns.len() - 1, 1);
    let shape = broadcast_shapes(&[&of_rows, &of_columns])?;
    let [left, right] = [of_rows, of_columns].map(|own| Spread::of(&own, &shape).positions(shape.iter().product()));
    let pairs = gather(vm, left.zip(right))?;
    let products = contract(vm, &rows, &columns, pairs.len(), |at| pairs[at])?;
    Value::object(Array::new(vm, products, &shape)?)
}

fn cross(vm: &mut Vm, a: Array, b: Array) -> Result<Array> {
    if [&a, &b].iter().any(|array| array.shape().last() != Some(&3)) {
        return Err(Error::value_error("Both input arrays must be (arrays of) 3-dimensional vectors"));
    }
    let mut product = |first: &[usize], second: &[usize]| {
        let (a, b) = (a.take(vm, a.ndim() - 1, first)?, b.take(vm, b.ndim() - 1, second)?);
        a.zip(vm, "multiply", Binary::Operator(BinaryOp::Multiply), &b)
    };
    let (forward, backward) = (product(&[1, 2, 0], &[2, 0, 1])?, product(&[2, 0, 1], &[1, 2, 0])?);
    forward.combine(vm, BinaryOp::Subtract, &backward)
}
