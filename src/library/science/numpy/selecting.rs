//! Functions that choose elements, or find where they are.

use super::arguments::{count, position, results};
use super::joining::stack;
use crate::library::science::columns::binary::Pair;
use crate::library::science::columns::{Spread, broadcast_shapes};
use crate::library::science::pandas::refuse_spans_beside_integers;
use crate::library::science::prelude::*;

functions_and_methods! {
    /// The indices of the true elements, as an array for each axis. They cite those elements.
    "nonzero" "" => |vm: &mut Vm, array| nonzero(vm, &array).and_then(|indices| results(vm, indices));
    /// The entries at these indices along an axis.
    "take" ", indices, axis=None" => take;
    /// Each entry repeated, by one count or by its own.
    "repeat" ", repeats, axis=None" => repeat;
}

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// `x` where the condition holds and `y` elsewhere, or with only a condition its `nonzero`.
    /// A chosen element keeps its own citation, and one with none takes the condition's.
    "where(condition, x=..., y=..., /)" => where_;
    /// The choice for the first condition that holds, or the default.
    "select(condlist, choicelist, default=0)" => select;
    /// The positions of the true elements in the flattened array.
    "flatnonzero(a)" => |vm: &mut Vm, array: Array| array.flat(vm).and_then(|flat| Ok(nonzero(vm, &flat)?.remove(0)));
    /// The indices of the true elements, one to a row.
    "argwhere(a)" => |vm: &mut Vm, array: Array| nonzero(vm, &array).and_then(|indices| stack(vm, &indices, 1));
    /// The elements where the condition holds.
    "extract(condition, arr)" => |vm: &mut Vm, mask: Array, array: Array| {
        let mask = Value::object(mask.cast(vm, DType::Bool)?.flat(vm)?)?;
        array.flat(vm)?.get(vm, &mask)
    };
    /// The elements that each lane of `indices` picks from the same lane of `arr`.
    "take_along_axis(arr, indices, axis=-1)" => take_along_axis;
    /// Positions in a flattened array as an index for each axis.
    "unravel_index(indices, shape)" => |vm: &mut Vm, flat: Array, Size(shape)| unravel(vm, &flat, &shape).and_then(|indices| results(vm, indices));
    /// Index arrays that select every combination of the given indices.
    "ix_(*args)" => open_mesh;
};

pub(super) fn nonzero(vm: &mut Vm, array: &Array) -> Result<Vec<Array>> {
    if array.ndim() == 0 {
        return Err(Error::value_error(
            "Calling nonzero on 0d arrays is not allowed. Use np.atleast_1d(scalar).nonzero() instead.",
        ));
    }
    let column = array.column(vm)?;
    let flags = column.to::<bool>(vm)?;
    let positions = positions_where(vm, flags.len(), |position| flags[position])?;
    let origins = column.origins.take(vm, positions.iter().copied())?;
    let flat = Column::of_positions(vm, &positions, origins).and_then(|column| Array::vector(vm, column))?;
    unravel(vm, &flat, array.shape())
}

/// The elements of an argument that must hold integers.
pub(super) fn integers(vm: &mut Vm, array: &Array) -> Result<crate::library::science::columns::Shared<i64>> {
    if array.dtype > DType::Int64 && array.size() > 0 {
        let from = array.dtype.repr();
        return Err(Error::type_error(format!(
            "Cannot cast array data from {from} to dtype('int64') according to the rule 'safe'"
        )));
    }
    array.column(vm)?.to(vm)
}

fn unravel(vm: &mut Vm, flat: &Array, shape: &[usize]) -> Result<Vec<Array>> {
    let (positions, origins, size) =
        (integers(vm, flat)?, flat.column(vm)?.origins, shape.iter().product::<usize>() as i64);
    if let Some(wrong) = positions.iter().find(|position| !(0..size).contains(position)) {
        return Err(Error::value_error(format!("index {wrong} is out of bounds for array with size {size}")));
    }
    let along = |(&len, stride): (&usize, isize)| {
        let indices = gather(vm, positions.iter().map(|position| position / stride as i64 % len as i64))?;
        Array::of(vm, indices, flat.shape(), origins.clone())
    };
    shape.iter().zip(Layout::packed(shape).strides).map(along).collect()
}

pub(crate) fn choose(vm: &mut Vm, condition: &Array, first: &Array, second: &Array) -> Result<Array> {
    let shape = broadcast_shapes(&[condition.shape(), first.shape(), second.shape()])?;
    let mask = condition.broadcast(vm, &shape)?.column(vm)?;
    let (a, b, flags) = (first.column(vm)?, second.column(vm)?, mask.to::<bool>(vm)?);
    let spreads = [first, second].map(|array| Spread::of(array.shape(), &shape));
    let chosen = Pair { len: mask.len(), columns: [&a, &b], spreads }.choose(vm, &flags)?;
    let origins = chosen.origins.or(vm, &mask.origins, mask.len())?;
    Array::new(vm, chosen.citing(origins), &shape)
}

/// numpy lets text meet numbers in an array, and not as a Python number beside one.
fn check_choices(choices: &[&Array], complaint: &str) -> Result<()> {
    let mixes = choices.iter().any(|choice| choice.dtype.is_text())
        && choices.iter().any(|choice| choice.dtype.is_numeric() && choice.ndim() == 0);
    if mixes { Err(Error::type_error(complaint)) } else { Ok(()) }
}

fn where_(vm: &mut Vm, condition: Array, first: Omittable<&Value>, second: Omittable<&Value>) -> Result<Value> {
    match (first.0, second.0) {
        (Some(first), Some(second)) => {
            let given = [first.clone(), second.clone()];
            let [first, second] = super::operators::operands(vm, first, second)?;
            check_choices(&[&first, &second], "text and a number do not have a common dtype")?;
            let chosen = choose(vm, &condition, &first, &second)?;
            refuse_spans_beside_integers(vm, &given, &chosen)?;
            Value::object(chosen)
        }
        (None, None) => nonzero(vm, &condition).and_then(|indices| results(vm, indices)),
        _ => Err(Error::value_error("either both or neither of x and y should be given")),
    }
}

fn select(vm: &mut Vm, conditions: Items, given: Items, default: Array) -> Result<Array> {
    if conditions.len() != given.len() {
        return Err(Error::value_error("list of cases must be same length as list of conditions"));
    } else if conditions.is_empty() {
        return Err(Error::value_error("select with an empty condition list is not possible"));
    }
    let (conditions, choices) = (Array::each(vm, &conditions)?, Array::each(vm, &given)?);
    if let Some(wrong) = conditions.iter().position(|condition| condition.dtype != DType::Bool) {
        return Err(Error::type_error(format!("invalid entry {wrong} in condlist: should be boolean ndarray")));
    }
    let chosen = conditions.iter().zip(choices.iter()).rev().try_fold(default, |rest, (condition, choice)| {
        check_choices(&[choice, &rest], "Choicelist and default value do not have a common dtype")?;
        choose(vm, condition, choice, &rest)
    })?;
    refuse_spans_beside_integers(vm, &given, &chosen).map(|()| chosen)
}

fn take(vm: &mut Vm, array: Array, indices: Array, axis: Option<i64>) -> Result<Value> {
    let (array, axis) = array.or_flat(vm, axis)?;
    integers(vm, &indices)?;
    let everything = Value::object(crate::runtime::value::Slice([Value::NONE; 3]))?;
    let mut key = Items::filled(everything, axis)?;
    key.push(Value::object(indices.cast(vm, DType::Int64)?)?)?;
    array.get(vm, &Value::tuple_from(key)?)
}

fn repeat(vm: &mut Vm, array: Array, repeats: Array, axis: Option<i64>) -> Result<Array> {
    let (array, axis) = array.or_flat(vm, axis)?;
    let is_single_number = repeats.ndim() == 0 && repeats.dtype == DType::Float64;
    let repeats = if is_single_number { repeats.cast(vm, DType::Int64)? } else { repeats }
        .broadcast(vm, &[array.shape()[axis]])?;
    let (counts, mut indices) = (integers(vm, &repeats)?, MeteredVec::new());
    for (index, &times) in counts.iter().enumerate() {
        let times = count(times, "repeats may not contain negative values.")?;
        charge_pass(vm, times)?;
        indices.grow_with(indices.len() + times, || index)?;
    }
    array.take(vm, axis, &indices)
}

fn take_along_axis(vm: &mut Vm, array: Array, indices: Array, axis: Option<i64>) -> Result<Array> {
    let (array, axis) = array.or_flat(vm, axis)?;
    if indices.ndim() != array.ndim() {
        return Err(Error::value_error("`indices` and `arr` must have the same number of dimensions"));
    }
    let mut shape = array.layout.shape.clone();
    shape[axis] = indices.shape()[axis];
    let indices = indices.broadcast(vm, &shape)?.move_axis(vm, axis, shape.len() - 1)?;
    let indices = integers(vm, &indices)?;
    array.along(vm, axis, shape[axis], |vm, lanes| {
        let positions = generate(vm, indices.len(), |_, at| {
            Ok(at / shape[axis] * lanes.len + position(indices[at], lanes.len, axis)?)
        })?;
        lanes.column.pick(vm, &positions)
    })
}

fn open_mesh(vm: &mut Vm, Rest(vectors): Rest) -> Result<Value> {
    let vectors = Array::each(vm, vectors)?;
    let mut axes = generate(vm, vectors.len(), |vm, axis| {
        let indices = match &vectors[axis] {
            vector if vector.ndim() != 1 => return Err(Error::value_error("Cross index must be 1 dimensional")),
            mask if mask.dtype == DType::Bool => nonzero(vm, mask)?.remove(0),
            empty if empty.size() == 0 => empty.cast(vm, DType::Int64)?,
            indices => indices.clone(),
        };
        let shape: Shape = (0..vectors.len()).map(|other| if other == axis { indices.size() } else { 1 }).collect();
        indices.reshaped(vm, &shape)
    })?;
    results(vm, axes.drain_from(0))
}
