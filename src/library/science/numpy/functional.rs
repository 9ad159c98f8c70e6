//! Functions that call back into the script for each element or lane, or iterate for it.

use super::arguments::{Integers, shape_value};
use super::scalar::Scalar;
use crate::library::iterator::Lazy;
use crate::library::science::columns::broadcast_shapes;
use crate::library::science::prelude::*;
use crate::runtime::classes::Closure;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A function that calls `pyfunc` for each element of its broadcast arguments. The first result fixes the dtype.
    "vectorize(pyfunc, otypes=None)" => vectorize;
    /// Calls a function with each lane along an axis.
    "apply_along_axis(func1d, axis, arr, *args, **kwargs)" => apply_along_axis;
    /// Each index of an array, with its element.
    "ndenumerate(arr)" => |vm: &mut Vm, array: Array| {
        let column = array.column(vm)?;
        each_index(array.layout.shape, move |vm, position, index| Value::pair(index, Scalar::create(vm, column.dtype, column.get(position))?))
    };
    /// Each index of a shape.
    "ndindex(*shape)" => |vm: &mut Vm, Rest(shape)| each_index(Integers::from_rest(vm, shape)?.into_shape()?, |_, _, index| Ok(index));
};

fn each_index(shape: Shape, item: impl Fn(&mut Vm, usize, Value) -> Result<Value> + 'static) -> Result<Value> {
    let (layout, held) = (Layout::packed(&shape), Held::items::<[usize; 4]>(shape.len() + 4)?);
    let mut positions = 0..layout.size();
    Lazy::create(&types::ITERATOR, move |vm| {
        let (Some(position), _) = (positions.next(), &held) else { return Ok(None) };
        vm.charge(layout.shape.len())?;
        let index: Shape =
            layout.shape.iter().zip(&layout.strides).map(|(len, &stride)| position / stride as usize % len).collect();
        item(vm, position, shape_value(&index, Origin::NONE)?).map(Some)
    })
}

fn vectorize(_: &mut Vm, function: &Value, dtypes: Option<Items>) -> Result<Value> {
    let dtype = match dtypes.as_deref() {
        None => Value::NONE,
        Some([only]) => only.clone(),
        Some(_) => return Err(several_outputs()),
    };
    Closure::create("vectorize", Value::pair(function.clone(), dtype)?, |vm, captured, args| {
        let [function, dtype] = [0, 1].map(|index| captured.item_at(index).unwrap_or(Value::NONE));
        let dtype = <Option<DType>>::from_arg(vm, &dtype)?.flatten();
        call_for_each(vm, &function, dtype, args)
    })
}

fn several_outputs() -> Error {
    refuse("`vectorize` of a function with several results", "Use a list comprehension.")
}

fn call_for_each(vm: &mut Vm, function: &Value, dtype: Option<DType>, args: Args) -> Result<Value> {
    let mut given = Items::from_slice(args.positional)?;
    args.keywords.iter().try_for_each(|(_, value)| given.push(value.clone()))?;
    let arrays = Array::each(vm, &given)?;
    let shape = broadcast_shapes(&arrays.iter().map(Array::shape).collect::<Vec<_>>())?;
    let columns = generate(vm, arrays.len(), |vm, at| arrays[at].broadcast(vm, &shape)?.column(vm))?;
    let results = generate(vm, shape.iter().product(), |vm, position| {
        let row = Value::tuple_from(gather(vm, columns.iter().map(|column| column.get(position)))?)?;
        let (positional, named) = row.as_tuple().unwrap_or_default().split_at(args.positional.len());
        let keywords =
            gather(vm, args.keywords.iter().zip(named).map(|((name, _), value)| (name.clone(), value.clone())))?;
        vm.as_pass(&row, |vm| vm.call(function, Args { positional, keywords: &keywords }))
    })?;
    let dtype = match (dtype, results.first()) {
        (_, Some(Value::Tuple(..))) => return Err(several_outputs()),
        (Some(dtype), _) => dtype,
        (None, Some(first)) => super::convert::natural_dtype(vm, first)?,
        (None, None) => {
            return Err(Error::value_error("cannot call `vectorize` on size 0 inputs unless `otypes` is set"));
        }
    };
    let column = Column::from_values(vm, &results, if dtype.is_text() { DType::Str(0) } else { dtype })?;
    Value::object(Array::new(vm, column, &shape)?)
}

fn apply_along_axis(
    vm: &mut Vm,
    function: &Value,
    axis: i64,
    array: Array,
    Rest(more): Rest,
    keywords: Dict,
) -> Result<Array> {
    let (along, (lanes, outer)) = (array.axis(axis)?, array.lanes(vm, &Axes::one(axis), false)?);
    let rows = Array::new(vm, lanes.column, &[lanes.count, lanes.len])?;
    let mut results = generate(vm, lanes.count, |vm, lane| {
        let mut arguments = Items::from_slice(&[Value::object(rows.row(vm, lane)?)?])?;
        arguments.extend_from_slice(more)?;
        let result = vm.as_pass(&arguments[0], |vm| vm.call_spreading(function, &arguments, keywords))?;
        Array::from_value(vm, &result)
    })?;
    let first = results
        .first()
        .cloned()
        .ok_or_else(|| Error::value_error("Cannot apply_along_axis when any iteration dimensions are 0"))?;
    for result in results.iter_mut() {
        *result = result.cast(vm, first.dtype)?.broadcast(vm, first.shape())?;
    }
    let stacked = super::joining::stack(vm, &results, 0)?.reshaped(vm, &[&outer, first.shape()].concat())?;
    // The axes of each result stand where the lanes' axis stood.
    stacked
        .view(vm, stacked.layout.with_axes((0..along).chain(outer.len()..stacked.ndim()).chain(along..outer.len())))?
        .packed(vm)
}
