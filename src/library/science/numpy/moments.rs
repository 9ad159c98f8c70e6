//! Weighted means, covariances and correlations.

use super::joining::join;
use super::triangles::diagonal;
use crate::library::science::columns::faults;
use crate::library::science::columns::unary::Unary;
use crate::library::science::prelude::*;
use BinaryOp::{Divide, Multiply, Subtract};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The mean, with weights.
    "average(a, axis=None, weights=None, returned=False, *, keepdims=False)" => average;
    /// The covariance matrix of the rows, for a sample unless `bias` or `ddof` says otherwise.
    "cov(m, y=None, rowvar=True, bias=False, ddof=None)" => |vm: &mut Vm, m, y, rowvar, bias: bool, ddof: Option<f64>| {
        covariance(vm, m, y, rowvar, ddof.unwrap_or(f64::from(!bias))).and_then(|matrix| squeezed(vm, matrix))
    };
    /// The matrix of Pearson correlations between the rows.
    "corrcoef(x, y=None, rowvar=True)" => |vm: &mut Vm, x, y, rowvar| correlation(vm, x, y, rowvar).and_then(|matrix| squeezed(vm, matrix))?.into_result(vm);
};

fn average(
    vm: &mut Vm,
    array: Array,
    axes: Axes,
    weights: Option<Array>,
    returned: bool,
    keepdims: bool,
) -> Result<Value> {
    let (mean, total) = match weights {
        None => {
            let mean = array.mean(vm, &axes, keepdims)?;
            let count = Array::number(vm, array.size() as f64 / mean.size() as f64)?;
            (mean, count)
        }
        Some(weights) => {
            let weights = aligned_weights(vm, &array, &axes, weights)?.floats(vm)?.into_array(vm)?;
            let total = weights.sum(vm, &axes, keepdims)?;
            if total.floats(vm)?.contains(&0.0) {
                return Err(Error::zero_division("Weights sum to zero, can't be normalized"));
            }
            (array.combine(vm, Multiply, &weights)?.sum(vm, &axes, keepdims)?.combine(vm, Divide, &total)?, total)
        }
    };
    if !returned {
        return mean.into_result(vm);
    }
    let total = total.broadcast(vm, mean.shape())?.packed(vm)?;
    super::arguments::results(vm, [mean, total])
}

fn aligned_weights(vm: &mut Vm, array: &Array, axes: &Axes, weights: Array) -> Result<Array> {
    if weights.shape() == array.shape() {
        return Ok(weights);
    } else if axes.is_all() {
        return Err(Error::type_error("Axis must be specified when shapes of a and weights differ."));
    }
    let axes = axes.resolve(array.ndim())?;
    if weights.shape() != &*array.layout.with_axes(axes.clone()).shape {
        return Err(Error::value_error("Shape of weights must be consistent with shape of a along specified axis."));
    }
    let mut layout = Layout { offset: weights.layout.offset, ..Layout::default() };
    for axis in 0..array.ndim() {
        match axes.iter().position(|&weighted| weighted == axis) {
            Some(own) => layout.push(weights.shape()[own], weights.layout.strides[own]),
            None => layout.push(1, 0),
        }
    }
    weights.view(vm, layout)
}

fn squeezed(vm: &mut Vm, matrix: Array) -> Result<Array> {
    if matrix.size() == 1 { matrix.reshaped(vm, &[]) } else { Ok(matrix) }
}

fn covariance(vm: &mut Vm, first: Array, second: Option<Array>, by_rows: bool, ddof: f64) -> Result<Array> {
    let mut variables = Vec::new();
    for (array, name) in [first].into_iter().chain(second).zip(["m", "y"]) {
        if array.ndim() > 2 {
            return Err(Error::value_error(format!("{name} has more than 2 dimensions")));
        }
        let rows = array.floats(vm)?.into_array(vm)?.with_ndim(vm, 2)?;
        variables.push(if by_rows || array.ndim() < 2 { rows } else { rows.transposed(vm)? });
    }
    let rows = if let [only] = &variables[..] { only.clone() } else { join(vm, &variables, 0)? };
    let freedom = rows.shape()[1] as f64 - ddof;
    if freedom <= 0.0 {
        faults::warn(vm, "Degrees of freedom <= 0 for slice")?;
    }
    // Each entry cites two whole rows, so the elements' own origins would only make work.
    let means = rows.mean(vm, &Axes::one(1), true)?;
    let centred = rows.map(vm, |_, column| Ok(column.clone().citing(Origin::NONE)))?.combine(vm, Subtract, &means)?;
    let (transposed, scale) = (centred.transposed(vm)?, Array::number(vm, 1.0 / freedom.max(0.0))?);
    centred.dot(vm, &transposed)?.combine(vm, Multiply, &scale)
}

/// `np.corrcoef`, always as a matrix.
pub(crate) fn correlation(vm: &mut Vm, first: Array, second: Option<Array>, by_rows: bool) -> Result<Array> {
    let covariances = covariance(vm, first, second, by_rows, 1.0)?;
    let deviations = diagonal(vm, covariances.clone(), 0)?.apply(vm, "sqrt", Unary::Real(f64::sqrt))?;
    let of_rows = deviations.insert_axis(vm, 1)?;
    let ratios = covariances.combine(vm, Divide, &of_rows)?.combine(vm, Divide, &deviations)?;
    ratios.apply(vm, "clip", Unary::Real(|ratio| ratio.clamp(-1.0, 1.0)))
}
