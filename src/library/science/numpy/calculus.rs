//! Differences, integrals, interpolation and convolution of sampled values.

use super::arguments::{count, results};
use super::joining::join;
use super::products::inner_product;
use crate::library::science::prelude::*;
use BinaryOp::{Add, Divide, Multiply, Subtract};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Each element less the one before, `n` times over.
    "diff(a, n=1, axis=-1, prepend=None, append=None)" => diff;
    /// The differences of the flattened array.
    "ediff1d(ary)" => |vm: &mut Vm, array: Array| array.flat(vm).and_then(|flat| differences(vm, &flat, 0));
    /// The integral by the trapezoidal rule.
    "trapezoid(y, x=None, dx=1.0, axis=-1)" => trapezoid;
    /// The same. numpy has removed this spelling.
    "trapz(y, x=None, dx=1.0, axis=-1)" => trapezoid;
    /// Linear interpolation between points in ascending order. A result cites the points on either side.
    "interp(x, xp, fp, left=None, right=None)" => interpolate;
    /// The convolution of two vectors: `full`, `same` or `valid`.
    "convolve(a, v, mode='full')" => |vm: &mut Vm, a, v, mode| convolve(vm, &a, &v, mode, false);
    /// The cross-correlation of two vectors.
    "correlate(a, v, mode='valid')" => |vm: &mut Vm, a, v, mode| super::shapes::flip(vm, v, Axes::ALL).and_then(|v| convolve(vm, &a, &v, mode, true));
    /// Central differences inside, and one-sided ones at the ends.
    "gradient(f, *varargs, axis=None)" => gradient;
};

/// Views without the last entry along `axis`, and without the first.
fn neighbours(vm: &mut Vm, array: &Array, axis: usize) -> Result<(Array, Array)> {
    let len = array.shape()[axis];
    Ok((array.slice(vm, axis, 0..len.saturating_sub(1))?, array.slice(vm, axis, len.min(1)..len)?))
}

pub(super) fn differences(vm: &mut Vm, array: &Array, axis: usize) -> Result<Array> {
    let (earlier, later) = neighbours(vm, array, axis)?;
    later.combine(vm, if array.dtype == DType::Bool { BinaryOp::BitXor } else { Subtract }, &earlier)
}

fn diff(
    vm: &mut Vm,
    array: Array,
    order: i64,
    axis: i64,
    before: Option<Array>,
    after: Option<Array>,
) -> Result<Array> {
    let order = count(order, &format!("order must be non-negative but got {order}"))?;
    if order == 0 {
        return Ok(array);
    } else if array.ndim() == 0 {
        return Err(Error::value_error("diff requires input that is at least one dimensional"));
    }
    let (along, mut edge) = (array.axis(axis)?, array.layout.shape.clone());
    edge[along] = 1;
    let parts = [before, Some(array), after].into_iter().flatten();
    let parts = parts
        .map(|part| if part.ndim() == 0 { part.broadcast(vm, &edge) } else { Ok(part) })
        .collect::<Result<Vec<_>>>()?;
    let whole = if let [only] = &parts[..] { only.clone() } else { join(vm, &parts, axis)? };
    (0..order).try_fold(whole, |array, _| differences(vm, &array, along))
}

/// A vector, standing along `axis` of an array with `ndim` axes.
fn along_axis(vm: &mut Vm, vector: Array, axis: usize, ndim: usize) -> Result<Array> {
    (axis + 1..ndim).try_fold(vector, |array, _| array.insert_axis(vm, 1))
}

fn trapezoid(vm: &mut Vm, heights: Array, places: Option<Array>, spacing: Array, axis: i64) -> Result<Value> {
    let along = heights.axis(axis)?;
    let widths = match places {
        None => spacing,
        Some(places) if places.ndim() == 1 => {
            differences(vm, &places, 0).and_then(|widths| along_axis(vm, widths, along, heights.ndim()))?
        }
        Some(places) => differences(vm, &places, places.axis(axis)?)?,
    };
    let ((left, right), two) = (neighbours(vm, &heights, along)?, Array::number(vm, 2.0)?);
    let areas = right.combine(vm, Add, &left)?.combine(vm, Multiply, &widths)?.combine(vm, Divide, &two)?;
    areas.sum(vm, &Axes::one(axis), false)?.into_result(vm)
}

fn interpolate(
    vm: &mut Vm,
    places: Floats,
    xs: Floats,
    ys: Floats,
    left: Option<f64>,
    right: Option<f64>,
) -> Result<Value> {
    if xs.shape.len() != 1 || ys.shape.len() != 1 {
        return Err(Error::value_error("object too deep for desired array"));
    } else if xs.len() != ys.len() {
        return Err(Error::value_error("fp and xp are not of the same length."));
    }
    let last = xs.len().checked_sub(1).ok_or_else(|| Error::value_error("array of sample points is empty"))?;
    charge_pass(vm, xs.len())?;
    if !xs.is_sorted() {
        return Err(refuse(
            "`interp` with `xp` out of order, where numpy's answer is meaningless,",
            "Sort the points by `xp` first.",
        ));
    }
    let after = xs.column().search(vm, &places.column(), true)?;
    // The points on either side, which are one and the same at a point or beyond the ends.
    let sides = |at: usize| {
        let below = after[at].saturating_sub(1);
        (below, if xs[below] == places[at] { below } else { after[at].min(last) })
    };
    let values = generate(vm, places.len(), |_, at| {
        let (x, (below, above)) = (places[at], sides(at));
        let slope = (ys[above] - ys[below]) / (xs[above] - xs[below]);
        let estimates = [below, above].map(|side| slope * (x - xs[side]) + ys[side]);
        Ok(match estimates.into_iter().find(|estimate| !estimate.is_nan()) {
            _ if x.is_nan() => x,
            _ if x < xs[0] => left.unwrap_or(ys[0]),
            _ if x > xs[last] => right.unwrap_or(ys[last]),
            Some(estimate) => estimate,
            None if below == above || ys[below] == ys[above] => ys[below],
            None => f64::NAN,
        })
    })?;
    let points = xs.origins.join(vm, &ys.origins, xs.len())?;
    let origins = Origins::from_fn(vm, places.len(), |vm, at| {
        let used = points.among(&mut vm.unions, <[usize; 2]>::from(sides(at)).into_iter());
        vm.join(places.origins.at(at), used)
    })?;
    Floats::new(values, &places.shape, origins).into_result(vm)
}

/// A correlation with the longer vector second is centred on the other side.
pub(super) fn convolve(vm: &mut Vm, a: &Array, b: &Array, mode: &str, is_correlation: bool) -> Result<Array> {
    if a.ndim() > 1 || b.ndim() > 1 {
        return Err(Error::value_error("object too deep for desired array"));
    } else if a.size() == 0 || b.size() == 0 {
        return Err(Error::value_error(if a.size() == 0 { "a cannot be empty" } else { "v cannot be empty" }));
    }
    let (dtype, is_swapped) = (a.dtype.promote(b.dtype), b.size() > a.size());
    let (signal, kernel) = if is_swapped { (b, a) } else { (a, b) };
    let (signal, kernel) = (signal.floats(vm)?, super::shapes::flip(vm, kernel.clone(), Axes::ALL)?.floats(vm)?);
    let (len, reach) = (signal.len(), kernel.len() - 1);
    let centre = (reach + usize::from(is_swapped && is_correlation)) / 2;
    let outputs = match mode {
        "full" => 0..len + reach,
        "same" => centre..centre + len,
        "valid" => reach..len,
        _ => {
            return Err(Error::value_error(format!(
                "mode must be one of 'valid', 'same', or 'full' (got '{mode:.40}')"
            )));
        }
    };
    charge_pass(vm, outputs.len().saturating_mul(4 * kernel.len()))?;
    let overlap = |at: usize| {
        let end = outputs.start + at;
        let window = end.saturating_sub(reach)..len.min(end + 1);
        (window.clone(), window.start + reach - end..window.end + reach - end)
    };
    let sums = gather(
        vm,
        (0..outputs.len()).map(overlap).map(|(window, taps)| match taps.len() {
            // numpy has a loop of its own for short kernels.
            taps_used @ ..12 if taps_used == kernel.len() => {
                signal[window].iter().zip(kernel.iter()).fold(0.0, |sum, (a, b)| sum + a * b)
            }
            _ => inner_product(&signal[window], &kernel[taps]),
        }),
    )?;
    if dtype.is_integer() && sums.iter().any(|sum| sum.abs() >= 2_f64.powi(53)) {
        return Err(refuse("a convolution of integers beyond 2**53", "Convert them with `astype(float)`."));
    }
    let origins = Origins::from_fn(vm, sums.len(), |vm, at| {
        let (window, taps) = overlap(at);
        let cited = [signal.origins.within(&mut vm.unions, window), kernel.origins.within(&mut vm.unions, taps)];
        vm.join(cited[0], cited[1])
    })?;
    Column::new(sums, origins).cast(vm, dtype).and_then(|column| Array::vector(vm, column))
}

fn gradient(vm: &mut Vm, array: Array, Rest(spacings): Rest, axes: Axes) -> Result<Value> {
    let (array, axes) = (array.floats(vm)?.into_array(vm)?, axes.resolve(array.ndim())?);
    let mut slopes = Vec::new();
    for (index, &axis) in axes.iter().enumerate() {
        let spacing = match spacings {
            [] => Array::number(vm, 1.0)?,
            [only] => Array::from_value(vm, only)?,
            _ if spacings.len() == axes.len() => Array::from_value(vm, &spacings[index])?,
            _ => return Err(Error::type_error("invalid number of arguments")),
        };
        let spacing = spacing.floats(vm)?;
        slopes.push(slope_along(vm, &array, axis, &spacing)?);
    }
    if slopes.len() == 1 { Value::object(slopes.remove(0)) } else { results(vm, slopes) }
}

/// `spacing` is one distance, or a coordinate for each entry.
fn slope_along(vm: &mut Vm, array: &Array, axis: usize, spacing: &Floats) -> Result<Array> {
    let len = array.shape()[axis];
    if len < 2 {
        return Err(Error::value_error(
            "Shape of array too small to calculate a numerical gradient, at least (edge_order + 1) elements are required.",
        ));
    } else if !spacing.shape.is_empty() && *spacing.shape != [len] {
        return Err(Error::value_error("when 1d, distances must match the length of the corresponding dimension"));
    }
    let gap = |at: usize| if spacing.shape.is_empty() { spacing[0] } else { spacing[at + 1] - spacing[at] };
    let is_even = (1..spacing.len().saturating_sub(1)).all(|at| gap(at) == gap(0));
    array.along(vm, axis, len, |vm, lanes| {
        let y = lanes.column.numbers(vm)?;
        let window = |at: usize| at - usize::from(!at.is_multiple_of(len))..at + 1 + usize::from(at % len < len - 1);
        let slopes = generate(vm, y.len(), |_, at| {
            Ok(match y[window(at)] {
                [before, _, after] if is_even => (after - before) / (2.0 * gap(0)),
                [before, here, after] => {
                    let (back, ahead) = (gap(at % len - 1), gap(at % len));
                    -ahead / (back * (back + ahead)) * before
                        + (ahead - back) / (back * ahead) * here
                        + back / (ahead * (back + ahead)) * after
                }
                _ => (y[window(at).end - 1] - y[window(at).start]) / gap(window(at).start % len),
            })
        })?;
        let origins = Origins::from_fn(vm, y.len(), |vm, at| {
            let places = window(at).map(|near| near % len % spacing.len());
            let cited = [
                lanes.column.origins.within(&mut vm.unions, window(at)),
                spacing.origins.among(&mut vm.unions, places),
            ];
            vm.join(cited[0], cited[1])
        })?;
        Ok(Column::new(slopes, origins))
    })
}
