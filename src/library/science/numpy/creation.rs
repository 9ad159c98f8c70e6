//! Functions that make arrays from values, from a shape, or from a range.

use super::arguments::{count, results};
use super::convert::natural_dtype;
use super::float_scalar;
use crate::library::science::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A new array from nested sequences. Each element keeps its citation.
    ///
    /// >>> numpy.array([[1, 2.5], [None, 4]], dtype=float)
    /// array([[1. , 2.5],
    ///        [nan, 4. ]])
    "array(object, dtype=None, *, copy=True, ndmin=0)" => array;
    /// The same, except that an array of the right dtype is not copied.
    "asarray(a, dtype=None)" => as_array;
    /// An array of zeros.
    "zeros(shape, dtype=None)" => |vm: &mut Vm, Size(shape), dtype| zeros(vm, &shape, dtype);
    /// An array of ones.
    "ones(shape, dtype=None)" => |vm: &mut Vm, shape, dtype| full(vm, shape, &Value::int(1), Some(dtype));
    /// Evenly spaced numbers from `start` up to `stop`.
    "arange(start=None, stop=None, step=None, dtype=None)" => arange;
    /// `num` evenly spaced numbers from `start` to `stop`.
    "linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None)" => linspace;
    /// An array of one value.
    "full(shape, fill_value, dtype=None)" => full;
    /// An array to be filled in.
    ///
    /// Differs: the elements start as zeros, where numpy leaves whatever was in memory.
    "empty(shape, dtype=None)" => |vm: &mut Vm, Size(shape), dtype| empty(vm, &shape, dtype);
    /// Zeros in the shape and dtype of `a`.
    "zeros_like(a, dtype=None, *, shape=None)" => |vm: &mut Vm, a, dtype, shape| { let (shape, dtype) = like(a, dtype, shape); zeros(vm, &shape, dtype) };
    /// Ones in the shape and dtype of `a`.
    "ones_like(a, dtype=None, *, shape=None)" => |vm: &mut Vm, a, dtype, shape| full_like(vm, a, &Value::int(1), dtype, shape);
    /// One value in the shape and dtype of `a`.
    "full_like(a, fill_value, dtype=None, *, shape=None)" => full_like;
    /// `empty` in the shape and dtype of `prototype`.
    "empty_like(prototype, dtype=None, *, shape=None)" => |vm: &mut Vm, a, dtype, shape| { let (shape, dtype) = like(a, dtype, shape); empty(vm, &shape, dtype) };
    /// Powers of `base` with evenly spaced exponents.
    "logspace(start, stop, num=50, endpoint=True, base=10.0, dtype=None)" => logspace;
    /// A geometric progression from `start` to `stop`.
    "geomspace(start, stop, num=50, endpoint=True, dtype=None)" => geomspace;
    /// A vector of the items of an iterable.
    "fromiter(iter, dtype, count=-1)" => from_iter;
    /// A copy with another dtype.
    "astype(x, dtype, /, *, copy=True)" => super::ndarray::astype;
    /// The same as `asarray`.
    "asanyarray(a, dtype=None)" => as_array;
    /// A copy that lies row by row.
    "ascontiguousarray(a, dtype=None)" => |vm: &mut Vm, a: &Value, dtype| Array::with_dtype(vm, a, dtype)?.with_ndim(vm, 1)?.packed(vm);
    /// Coordinate matrices from coordinate vectors.
    "meshgrid(*xi, sparse=False, indexing='xy')" => meshgrid;
};

fn array(vm: &mut Vm, object: &Value, dtype: Option<DType>, copy: bool, ndmin: i64) -> Result<Array> {
    let array = Array::with_dtype(vm, object, dtype)?.with_ndim(vm, ndmin.max(0) as usize)?;
    if copy && object.downcast::<Array>().is_some() { array.cast(vm, array.dtype) } else { Ok(array) }
}

fn as_array(vm: &mut Vm, value: &Value, dtype: Option<DType>) -> Result<Value> {
    match value.downcast::<Array>() {
        Some(array) if dtype.is_none_or(|dtype| dtype == array.dtype) => Ok(value.clone()),
        _ => Value::object(Array::with_dtype(vm, value, dtype)?),
    }
}

pub(super) fn zeros(vm: &mut Vm, shape: &[usize], dtype: DType) -> Result<Array> {
    let dtype = if dtype == DType::Str(0) { DType::Str(1) } else { dtype };
    Column::zeros(vm, dtype, checked_size(shape)?).and_then(|column| Array::new(vm, column, shape))
}

fn empty(vm: &mut Vm, shape: &[usize], dtype: DType) -> Result<Array> {
    if dtype == DType::Object { full(vm, Size(shape.into()), &Value::NONE, None) } else { zeros(vm, shape, dtype) }
}

fn full(vm: &mut Vm, Size(shape): Size, fill: &Value, dtype: Option<DType>) -> Result<Array> {
    let fill = Array::from_value(vm, fill)?;
    let dtype = dtype.map_or(fill.dtype, |dtype| if dtype == DType::Str(0) { DType::Str(1) } else { dtype });
    fill.cast(vm, dtype)?.broadcast(vm, &shape)?.packed(vm)
}

fn like(model: Array, dtype: Option<DType>, shape: Option<Size>) -> (Shape, DType) {
    (shape.map_or(model.layout.shape, |shape| shape.0), dtype.unwrap_or(model.dtype))
}

fn full_like(vm: &mut Vm, model: Array, fill: &Value, dtype: Option<DType>, shape: Option<Size>) -> Result<Array> {
    let (shape, dtype) = like(model, dtype, shape);
    full(vm, Size(shape), fill, Some(dtype))
}

fn arange(
    vm: &mut Vm,
    start: Option<&Value>,
    stop: Option<&Value>,
    step: Option<&Value>,
    dtype: Option<DType>,
) -> Result<Array> {
    let (zero, one) = (Value::int(0), Value::int(1));
    let bounds = match (start, stop) {
        (Some(start), Some(stop)) => [start, stop, step.unwrap_or(&one)],
        (Some(stop), None) | (None, Some(stop)) => [&zero, stop, step.unwrap_or(&one)],
        (None, None) => return Err(Error::type_error("arange() requires stop to be specified.")),
    };
    let natural =
        bounds.iter().try_fold(DType::Int64, |all, bound| natural_dtype(vm, bound).map(|own| all.promote(own)))?;
    if !natural.is_numeric() || !dtype.unwrap_or(natural).is_numeric() {
        return Err(refuse("`arange` of anything but numbers", "Build a list and pass it to `np.array`."));
    }
    let [start, stop, step] = [vm.to_float(bounds[0])?, vm.to_float(bounds[1])?, vm.to_float(bounds[2])?];
    if step == 0.0 {
        return Err(Error::zero_division("division by zero"));
    }
    let span = vm.binary(BinaryOp::Subtract, bounds[1], bounds[0]).and_then(|span| vm.to_float(&span))?;
    let len = match (span / step).ceil() {
        len if len.is_nan() => return Err(Error::value_error("arange: cannot compute length")),
        0.0 if step.is_infinite() => usize::from((start < stop) == (step > 0.0) && start != stop),
        len => checked_size(&[len as usize])?,
    };
    // As in `range`, positions cite nothing. Numbers that run between two data values cite those.
    let origin = match natural {
        DType::Float64 => bounds.iter().fold(Origin::NONE, |all, bound| vm.join(all, bound.origin())),
        _ => bounds[0].origin(),
    };
    let column = match dtype.unwrap_or(natural) {
        DType::Float64 => {
            let step = (start + step) - start;
            Column::collect(
                vm,
                (0..len).map(|index| if index == 0 { start } else { start + index as f64 * step }),
                origin,
            )?
        }
        dtype => {
            let (first, step) = match natural {
                DType::Float64 => (start as i64, ((start + step) as i64).wrapping_sub(start as i64)),
                _ => (vm.to_index(bounds[0])?, vm.to_index(bounds[2])?),
            };
            Column::collect(vm, (0..len).map(|index| first.wrapping_add(step.wrapping_mul(index as i64))), origin)?
                .cast(vm, dtype)?
        }
    };
    Array::vector(vm, column)
}

/// The numbers, and the step between them.
pub(crate) fn evenly_spaced(
    vm: &mut Vm,
    start: f64,
    stop: f64,
    len: usize,
    endpoint: bool,
) -> Result<(MeteredVec<f64>, f64)> {
    let (span, gaps) = (stop - start, len.saturating_sub(endpoint.into()) as f64);
    let step = if gaps > 0.0 { span / gaps } else { f64::NAN };
    let number = |index: usize| match index as f64 {
        index if gaps == 0.0 => index * span + start,
        index if index == gaps => stop,
        index if step == 0.0 => index / gaps * span + start,
        index => index * step + start,
    };
    Ok((gather(vm, (0..len).map(number))?, step))
}

/// The two ends of a range, what they cite, and how many numbers it has.
fn ends(vm: &mut Vm, start: Floats, stop: Floats, num: i64) -> Result<(f64, f64, Origin, usize)> {
    if !start.shape.is_empty() || !stop.shape.is_empty() {
        return Err(refuse("an array as `start` or `stop`", "Make one range for each pair, and `np.stack` them."));
    }
    let len = count(num, &format!("Number of samples, {num}, must be non-negative."))?;
    Ok((start[0], stop[0], vm.join(start.origins.at(0), stop.origins.at(0)), len))
}

fn finish(vm: &mut Vm, numbers: MeteredVec<f64>, origin: Origin, dtype: DType) -> Result<Array> {
    Column::new(numbers, origin).cast(vm, dtype).and_then(|column| Array::vector(vm, column))
}

fn linspace(
    vm: &mut Vm,
    start: Floats,
    stop: Floats,
    num: i64,
    endpoint: bool,
    retstep: bool,
    dtype: DType,
) -> Result<Value> {
    let (start, stop, origin, len) = ends(vm, start, stop, num)?;
    let (mut numbers, step) = evenly_spaced(vm, start, stop, len, endpoint)?;
    if dtype.is_integer() {
        numbers.iter_mut().for_each(|number| *number = number.floor());
    }
    let array = Value::object(finish(vm, numbers, origin, dtype)?)?;
    if retstep { Value::pair(array, float_scalar(vm, step, origin)?) } else { Ok(array) }
}

fn logspace(
    vm: &mut Vm,
    start: Floats,
    stop: Floats,
    num: i64,
    endpoint: bool,
    base: f64,
    dtype: DType,
) -> Result<Array> {
    let (start, stop, origin, len) = ends(vm, start, stop, num)?;
    let (exponents, _) = evenly_spaced(vm, start, stop, len, endpoint)?;
    let numbers = generate(vm, len, |_, index| Ok(base.powf(exponents[index])))?;
    finish(vm, numbers, origin, dtype)
}

fn geomspace(vm: &mut Vm, start: Floats, stop: Floats, num: i64, endpoint: bool, dtype: DType) -> Result<Array> {
    let (start, stop, origin, len) = ends(vm, start, stop, num)?;
    if start == 0.0 || stop == 0.0 {
        return Err(Error::value_error("Geometric sequence cannot include zero"));
    }
    let sign = start.signum();
    let (exponents, _) = evenly_spaced(vm, (start * sign).log10(), (stop * sign).log10(), len, endpoint)?;
    let numbers = generate(vm, len, |_, index| {
        Ok(if index == 0 {
            start
        } else if endpoint && index == len - 1 {
            stop
        } else {
            sign * 10_f64.powf(exponents[index])
        })
    })?;
    finish(vm, numbers, origin, dtype)
}

fn from_iter(vm: &mut Vm, items: Iter, dtype: DType, count: i64) -> Result<Array> {
    let (wanted, mut values) = (usize::try_from(count).ok(), Items::new());
    while Some(values.len()) != wanted
        && let Some(item) = items.next(vm)?
    {
        values.push(item)?;
    }
    if wanted.is_some_and(|wanted| values.len() < wanted) {
        return Err(Error::value_error(format!(
            "iterator too short: Expected {count} but iterator had only {} items.",
            values.len()
        )));
    }
    Column::from_values(vm, &values, dtype).and_then(|column| Array::vector(vm, column))
}

fn meshgrid(vm: &mut Vm, Rest(vectors): Rest, sparse: bool, indexing: &str) -> Result<Value> {
    if !matches!(indexing, "xy" | "ij") {
        return Err(Error::value_error("Valid values for `indexing` are 'xy' and 'ij'."));
    }
    let vectors = Array::each(vm, vectors)?;
    let axis_of = |index: usize| if indexing == "xy" && vectors.len() > 1 && index < 2 { 1 - index } else { index };
    let shape: Shape = (0..vectors.len()).map(|axis| vectors[axis_of(axis)].size()).collect();
    checked_size(&shape)?;
    let mut grids = generate(vm, vectors.len(), |vm, index| {
        let own: Shape = (0..shape.len()).map(|axis| if axis == axis_of(index) { shape[axis] } else { 1 }).collect();
        vectors[index].reshaped(vm, &own)?.broadcast(vm, if sparse { &own } else { &shape })?.packed(vm)
    })?;
    results(vm, grids.drain_from(0))
}
