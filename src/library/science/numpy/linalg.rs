//! `numpy.linalg`. Every element of a result cites all of the operands.

use super::float_scalar;
use crate::library::named_tuple::NamedTuple;
use crate::library::science::columns::matrices::{self, LeastSquares, Matrix};
use crate::library::science::columns::spectra::{self, Singular};
use crate::library::science::columns::unary::Unary;
use crate::library::science::prelude::*;

pub(crate) static MODULE: Module = Module {
    name: "numpy.linalg",
    natives: &[array_natives! {
        /// The norm of a vector or a matrix, or of each along axes.
        "norm(x, ord=None, axis=None, keepdims=False)" => norm;
        /// The inverse.
        "inv(a)" => |vm: &mut Vm, a| inverse(vm, &a);
        /// `x` such that `a @ x` is `b`.
        "solve(a, b)" => |vm: &mut Vm, a, b| solve(vm, &a, &b);
        /// The least-squares solution, the sums of squared residuals, the rank and the singular values.
        "lstsq(a, b, rcond=None)" => lstsq;
        /// The determinant.
        "det(a)" => |vm: &mut Vm, a| log_determinant(vm, &a).and_then(|(sign, log, origin)| float_scalar(vm, sign * log.exp(), origin));
        /// The determinant's sign, and the logarithm of its magnitude.
        "slogdet(a)" => slogdet;
        /// The eigenvalues of a symmetric matrix in ascending order, and its eigenvectors as columns.
        ///
        /// Differs: an eigenvector's sign is arbitrary. It follows numpy's up to 25 rows with `UPLO='L'`, and may differ beyond.
        "eigh(a, UPLO='L')" => |vm: &mut Vm, a, triangle| {
            let [values, vectors] = eigh(vm, &a, triangle)?;
            NamedTuple::create(&EIGH_RESULT, &["eigenvalues", "eigenvectors"], [Value::object(values)?, Value::object(vectors)?])
        };
        /// Only the eigenvalues.
        "eigvalsh(a, UPLO='L')" => |vm: &mut Vm, a, triangle| eigh(vm, &a, triangle).map(|[values, _]| values);
        /// The singular value decomposition.
        ///
        /// Differs: the sign of a pair of singular vectors is arbitrary. Here the largest element of each row of `Vh` is positive.
        "svd(a, full_matrices=True, compute_uv=True)" => svd;
        /// Only the singular values.
        "svdvals(x, /)" => |vm: &mut Vm, x| svd(vm, x, false, false);
        /// The pseudo-inverse.
        "pinv(a, rcond=None)" => pinv;
        /// The number of singular values above a tolerance.
        "matrix_rank(A, tol=None)" => matrix_rank;
        /// The ratio of the largest singular value to the smallest.
        "cond(x)" => |vm: &mut Vm, x| {
            let (Singular { values, .. }, operand) = singular(vm, &x)?;
            let ends = values.first().zip(values.last()).ok_or_else(|| failure("cond is not defined on empty arrays"))?;
            float_scalar(vm, if *ends.1 == 0.0 { f64::INFINITY } else { ends.0 / ends.1 }, operand.origin)
        };
        /// The lower triangular factor of a positive definite matrix.
        "cholesky(a, /)" => |vm: &mut Vm, a| {
            let (matrix, operand) = square(vm, &a)?;
            operand.array(vm, &matrices::cholesky(matrix).ok_or_else(|| failure("Matrix is not positive definite"))?)
        };
        /// A square matrix to an integer power.
        "matrix_power(a, n)" => matrix_power;
        /// Refused, because the eigenvalues can be complex and their order is LAPACK's. Use `eigh`.
        "eig(a)" => general_eigen;
        /// Refused likewise. Use `eigvalsh`.
        "eigvals(a)" => general_eigen;
    }],
    types: &[&[&LIN_ALG_ERROR]],
    lacks: "cross diagonal matmul matrix_norm matrix_transpose multi_dot outer qr tensordot tensorinv tensorsolve trace vecdot vector_norm",
};

pub(crate) static LIN_ALG_ERROR: NativeType =
    NativeType::subclass("numpy.linalg", "LinAlgError", &exceptions::VALUE_ERROR);
static EIGH_RESULT: NativeType = NativeType::subclass("numpy.linalg", "EighResult", &types::TUPLE);
static SVD_RESULT: NativeType = NativeType::subclass("numpy.linalg", "SVDResult", &types::TUPLE);
static SLOGDET_RESULT: NativeType = NativeType::subclass("numpy.linalg", "SlogdetResult", &types::TUPLE);

fn failure(message: impl Into<String>) -> Error {
    Error::new(&LIN_ALG_ERROR, message)
}

fn general_eigen(_: &mut Vm, _: &Value) -> Result<()> {
    Err(refuse(
        "`numpy.linalg.eig` or `eigvals`",
        "For a symmetric matrix, such as a covariance, use `eigh` or `eigvalsh`.",
    ))
}

/// What the results of a decomposition cite, and the charge for its memory.
struct Operand {
    origin: Origin,
    _held: Held,
}

impl Operand {
    fn array(&self, vm: &mut Vm, matrix: &Matrix) -> Result<Array> {
        let elements = gather(vm, matrices::elements(matrix))?;
        Array::of(vm, elements, &[matrix.nrows(), matrix.ncols()], self.origin)
    }

    fn vector(&self, vm: &mut Vm, values: &[f64]) -> Result<Array> {
        Array::of(vm, MeteredVec::from_slice(values)?, &[values.len()], self.origin)
    }
}

fn rectangle(vm: &mut Vm, floats: &Floats) -> Result<(Matrix, Operand)> {
    match *floats.shape {
        [rows, columns] => {
            let operand = Operand { _held: matrices::charge(vm, rows, columns)?, origin: floats.origin(vm) };
            Ok((matrices::matrix(rows, columns, floats), operand))
        }
        [] | [_] => Err(failure(format!(
            "{}-dimensional array given. Array must be at least two-dimensional",
            floats.shape.len()
        ))),
        _ => Err(refuse("linear algebra on a stack of matrices", "Loop over the matrices.")),
    }
}

fn square(vm: &mut Vm, floats: &Floats) -> Result<(Matrix, Operand)> {
    let (matrix, operand) = rectangle(vm, floats)?;
    if matrix.is_square() {
        Ok((matrix, operand))
    } else {
        Err(failure("Last 2 dimensions of the array must be square"))
    }
}

/// The right-hand side of a system with `unknowns`, as columns. Its results cite `origin` too.
fn right_side(vm: &mut Vm, floats: &Floats, unknowns: usize, origin: Origin) -> Result<(Matrix, Operand)> {
    let mut columns = floats.clone();
    columns.shape.extend((floats.shape.len() == 1).then_some(1));
    let (matrix, mut operand) = rectangle(vm, &columns)?;
    operand._held.grow(unknowns.saturating_mul(16 * matrix.ncols()))?;
    charge_pass(vm, matrix.len().saturating_mul(unknowns))?;
    operand.origin = vm.join(origin, operand.origin);
    Ok((matrix, operand))
}

fn solve(vm: &mut Vm, a: &Floats, b: &Floats) -> Result<Array> {
    let (matrix, left) = square(vm, a)?;
    let (targets, operand) = right_side(vm, b, matrix.ncols(), left.origin)?;
    if targets.nrows() != matrix.nrows() {
        let (name, signature) =
            if b.shape.len() == 1 { ("solve1", "(m,m),(m)->(m)") } else { ("solve", "(m,m),(m,n)->(m,n)") };
        return Err(Error::value_error(format!(
            "{name}: Input operand 1 has a mismatch in its core dimension 0, with gufunc signature {signature} (size {} is different from {})",
            targets.nrows(),
            matrix.nrows()
        )));
    }
    let solution = matrices::solve(matrix, &targets).ok_or_else(|| failure("Singular matrix"))?;
    operand.array(vm, &solution)?.reshaped(vm, &b.shape)
}

pub(super) fn inverse(vm: &mut Vm, a: &Floats) -> Result<Array> {
    let (matrix, operand) = square(vm, a)?;
    let identity = Matrix::identity(matrix.nrows(), matrix.nrows());
    operand.array(vm, &matrices::solve(matrix, &identity).ok_or_else(|| failure("Singular matrix"))?)
}

/// The solution, the residuals, the rank and the singular values.
pub(super) fn least_squares(vm: &mut Vm, a: &Floats, b: &Floats, cutoff: f64) -> Result<(Array, Array, usize, Array)> {
    let (design, left) = rectangle(vm, a)?;
    let (targets, operand) = right_side(vm, b, design.ncols(), left.origin)?;
    if targets.nrows() != design.nrows() {
        return Err(failure("Incompatible dimensions"));
    }
    let found = matrices::least_squares(design, &targets, if cutoff < 0.0 { f64::EPSILON / 2.0 } else { cutoff });
    let LeastSquares { solution, residuals, rank, singular_values } =
        found.ok_or_else(|| failure("SVD did not converge in Linear Least Squares"))?;
    let solution = operand.array(vm, &solution)?;
    let solution = if b.shape.len() == 1 { solution.flat(vm)? } else { solution };
    Ok((solution, operand.vector(vm, &residuals)?, rank, left.vector(vm, &singular_values)?))
}

pub(super) fn rank_value(vm: &mut Vm, rank: usize, origin: Origin) -> Result<Value> {
    super::scalar::Scalar::create(vm, DType::Int32, Value::Int(origin, rank as i64))
}

fn lstsq(vm: &mut Vm, a: Floats, b: Floats, cutoff: Option<f64>) -> Result<Value> {
    let longest = a.shape.iter().copied().max().unwrap_or(0);
    let (solution, residuals, rank, values) =
        least_squares(vm, &a, &b, cutoff.unwrap_or(f64::EPSILON * longest as f64))?;
    let rank = values.origin(vm).and_then(|origin| rank_value(vm, rank, origin))?;
    Value::tuple([Value::object(solution)?, Value::object(residuals)?, rank, Value::object(values)?])
}

fn log_determinant(vm: &mut Vm, a: &Floats) -> Result<(f64, f64, Origin)> {
    let (matrix, operand) = square(vm, a)?;
    let (sign, log) = matrices::log_determinant(matrix);
    Ok((sign, log, operand.origin))
}

fn slogdet(vm: &mut Vm, a: Floats) -> Result<Value> {
    let (sign, log, origin) = log_determinant(vm, &a)?;
    NamedTuple::create(
        &SLOGDET_RESULT,
        &["sign", "logabsdet"],
        [float_scalar(vm, sign, origin)?, float_scalar(vm, log, origin)?],
    )
}

fn eigh(vm: &mut Vm, a: &Floats, triangle: &str) -> Result<[Array; 2]> {
    let (mut matrix, operand) = square(vm, a)?;
    match triangle {
        "L" | "l" => {}
        "U" | "u" => matrix.transpose_mut(),
        _ => return Err(Error::value_error("UPLO argument must be 'L' or 'U'")),
    }
    let (values, vectors) = spectra::symmetric_eigen(matrix).ok_or_else(|| failure("Eigenvalues did not converge"))?;
    Ok([operand.vector(vm, &values)?, operand.array(vm, &vectors)?])
}

fn singular(vm: &mut Vm, a: &Floats) -> Result<(Singular, Operand)> {
    let (matrix, operand) = rectangle(vm, a)?;
    Ok((Singular::of(matrix).ok_or_else(|| failure("SVD did not converge"))?, operand))
}

fn svd(vm: &mut Vm, a: Floats, is_full: bool, with_vectors: bool) -> Result<Value> {
    let (Singular { mut left, values, mut right }, operand) = singular(vm, &a)?;
    let values_array = Value::object(operand.vector(vm, &values)?)?;
    if !with_vectors {
        return Ok(values_array);
    }
    let longest = if is_full { a.shape[0].max(a.shape[1]) } else { 0 };
    let _held = Held::items::<f64>(longest.saturating_mul(longest))?;
    charge_pass(vm, (longest * longest).saturating_mul(values.len() + 1))?;
    if is_full {
        (left, right) = (matrices::completed(&left), matrices::completed(&right.transpose()).transpose());
    }
    let [left, right] = [left, right].map(|vectors| operand.array(vm, &vectors).and_then(Value::object));
    NamedTuple::create(&SVD_RESULT, &["U", "S", "Vh"], [left?, values_array, right?])
}

fn pinv(vm: &mut Vm, a: Floats, cutoff: Option<f64>) -> Result<Array> {
    let (singular, operand) = singular(vm, &a)?;
    vm.charge(a.len().saturating_mul(a.len().isqrt()) / 2)?;
    operand.array(vm, &singular.inverse(singular.rank(cutoff.unwrap_or(1e-15))))
}

fn matrix_rank(vm: &mut Vm, a: Floats, tolerance: Option<f64>) -> Result<Value> {
    if a.shape.len() < 2 {
        return Ok(Value::Int(a.origin(vm), a.iter().any(|&value| value != 0.0).into()));
    }
    let (singular, operand) = singular(vm, &a)?;
    let rank = match tolerance {
        Some(tolerance) => singular.values.iter().filter(|&&value| value > tolerance).count(),
        None => singular.rank(f64::EPSILON * a.shape[0].max(a.shape[1]) as f64),
    };
    super::int_scalar(vm, rank as i64, operand.origin)
}

fn matrix_power(vm: &mut Vm, array: Array, exponent: i64) -> Result<Array> {
    let floats = array.floats(vm)?;
    square(vm, &floats)?;
    let base = if exponent < 0 { inverse(vm, &floats)? } else { array };
    let identity =
        super::triangles::band(vm, base.shape()[0] as i64, None, Comparison::Equal, 0)?.cast(vm, base.dtype)?;
    let (mut power, mut squared, mut bits) = (identity, base, exponent.unsigned_abs());
    while bits > 0 {
        if bits & 1 == 1 {
            power = power.dot(vm, &squared)?;
        }
        (squared, bits) = (squared.dot(vm, &squared)?, bits >> 1);
    }
    Ok(power)
}

fn norm(vm: &mut Vm, array: Array, order: &Value, axes: Axes, keepdims: bool) -> Result<Value> {
    let floats = array.floats(vm)?;
    let (named, is_frobenius) = (axes.resolve(array.ndim())?, order.is_none() || order.as_str() == Some("fro"));
    let power = if is_frobenius {
        2.0
    } else {
        vm.try_float(order)?.ok_or_else(|| refuse("this `ord` of `norm`", "Use a number or 'fro'."))?
    };
    let magnitudes = floats.clone().into_array(vm)?.apply(vm, "absolute", Unary::Operator(UnaryOp::Abs))?;
    let beats = if power > 0.0 { Comparison::Greater } else { Comparison::Less };
    let result = match (&*named, power.abs()) {
        _ if axes.is_all() && (order.is_none() || power == 2.0 && (named.len() == 1 || is_frobenius)) => {
            let [length] =
                floats.reduce(vm, &axes, keepdims, false, |_, x| Ok([super::products::inner_product(x, x).sqrt()]))?;
            return length.into_result(vm);
        }
        ([_], f64::INFINITY) => magnitudes.extreme(vm, beats, false, &axes, keepdims)?,
        ([_], 0.0) => {
            magnitudes.reduce(vm, &axes, keepdims, |vm, lanes| lanes.count_true(vm))?.cast(vm, DType::Float64)?
        }
        ([_] | [_, _], _) if named.len() == 1 || is_frobenius => {
            let exponent = Array::number(vm, power)?;
            let total = magnitudes.combine(vm, BinaryOp::Power, &exponent)?.sum(vm, &axes, keepdims)?.floats(vm)?;
            Floats::map(vm, [&total], |_, [total]| {
                Ok(if power == 2.0 { total.sqrt() } else { total.powf(power.recip()) })
            })?
            .into_array(vm)?
        }
        (&[rows, columns], 1.0 | f64::INFINITY) => {
            let sums = magnitudes.sum(vm, &Axes::one((if power.is_finite() { rows } else { columns }) as i64), true)?;
            sums.extreme(vm, beats, false, &axes, keepdims)?
        }
        ([_, _], 2.0) if !keepdims => {
            let (singular, operand) = singular(vm, &floats)?;
            operand.vector(vm, &singular.values)?.extreme(vm, beats, false, &Axes::ALL, false)?
        }
        ([_, _], _) => return Err(Error::value_error("Invalid norm order for matrices.")),
        _ => return Err(Error::value_error("Improper number of dimensions to norm.")),
    };
    result.into_result(vm)
}
