//! Functions that rearrange the elements of one array.

use super::arguments::{Integers, axis_index, count};
use crate::library::science::pandas::{Deferring, reversed_series};
use crate::library::science::prelude::*;

functions_and_methods! {
    /// The elements as a vector, which is a view where it can be.
    "ravel" ", order='C'" => |vm: &mut Vm, array: Array, order| {
        let array = in_order(vm, &array, order)?;
        if array.layout.even_stride() == Some(1) { array } else { array.packed(vm)? }.flat(vm)
    };
    /// A view without the axes of length one.
    "squeeze" ", axis=None" => squeeze;
    /// A view with two axes exchanged.
    "swapaxes" ", axis1, axis2" => swap_axes;
}

pub(super) static OWN_METHODS: &[Native] = array_natives! {
    /// The elements in another shape, of which one length may be -1.
    "reshape(self, *shape, order='C')" => |vm: &mut Vm, array, Rest(shape), order| Integers::from_rest(vm, shape).and_then(|shape| reshape(vm, array, shape, order));
    /// A copy of the elements as a vector.
    "flatten(self, order='C')" => |vm: &mut Vm, array: Array, order| in_order(vm, &array, order)?.packed(vm)?.flat(vm);
    /// A copy.
    "copy(self)" => copy;
    /// A view with the axes in another order, or reversed.
    "transpose(self, *axes)" => |vm: &mut Vm, array, Rest(axes)| match axes {
        [] | [Value::None(_)] => transpose(vm, array, None),
        _ => Integers::from_rest(vm, axes).and_then(|axes| transpose(vm, array, Some(axes))),
    };
    /// `copy.copy(self)`
    "__copy__(self)" => copy;
    /// `copy.deepcopy(self)`. An array of objects is refused.
    "__deepcopy__(self, memo)" => |vm: &mut Vm, this: (Array, &Value), _: &Value| match this.0.dtype {
        DType::Object => Err(refuse("`deepcopy` of an array of objects", "Copy its `tolist()`.")),
        _ => copy(vm, this),
    };
};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The elements in another shape, of which one length may be -1.
    "reshape(a, shape, order='C')" => reshape;
    /// A view with the axes in another order, or reversed.
    "transpose(a, axes=None)" => Deferring("transpose", transpose);
    /// A copy.
    "copy(a)" => |vm: &mut Vm, array: Array| array.cast(vm, array.dtype);
    /// The length of each axis.
    "shape(a)" => super::ndarray::shape;
    /// The number of axes.
    "ndim(a)" => |_: &mut Vm, array: Array| Ok(array.ndim());
    /// The number of elements, or the length of an axis.
    "size(a, axis=None)" => |vm: &mut Vm, array: Array, axes: Axes| {
        let size: usize = axes.resolve(array.ndim())?.iter().map(|&axis| array.shape()[axis]).product();
        Ok(Value::Int(array.origin(vm)?, size as i64))
    };
    /// A view with a new axis of length one.
    "expand_dims(a, axis)" => expand_dims;
    /// A view with one axis moved.
    "moveaxis(a, source, destination)" => move_axis;
    /// A view with at least one axis.
    "atleast_1d(a, /)" => |vm: &mut Vm, array: Array| array.with_ndim(vm, 1);
    /// A view with at least two axes.
    "atleast_2d(a, /)" => |vm: &mut Vm, array: Array| array.with_ndim(vm, 2);
    /// A read-only view with the elements repeated to fill a shape.
    "broadcast_to(array, shape)" => |vm: &mut Vm, array: Array, Size(shape)| array.broadcast(vm, &shape);
    /// A view with the order along the axes reversed.
    "flip(m, axis=None)" => |vm: &mut Vm, (array, given): (Array, &Value), axes| {
        let flipped = flip(vm, array, axes)?;
        reversed_series(vm, given)?.map_or_else(|| Value::object(flipped), Ok)
    };
    /// A view with the rows reversed.
    "flipud(m)" => |vm: &mut Vm, array| flip(vm, array, Axes::one(0));
    /// A view with the columns reversed.
    "fliplr(m)" => |vm: &mut Vm, array| flip(vm, array, Axes::one(1));
    /// The elements shifted along an axis, with those that leave one end coming in at the other.
    "roll(a, shift, axis=None)" => roll;
    /// The whole array repeated along each axis.
    "tile(A, reps)" => tile;
};

pub(super) static STRIDE_TRICKS: &[Native] = array_natives! {
    /// A read-only view of every window of one length along an axis.
    "sliding_window_view(x, window_shape, axis=None)" => sliding_windows;
};

fn copy(vm: &mut Vm, (array, this): (Array, &Value)) -> Result<Value> {
    if this.downcast::<Array>().is_some() { Value::object(array.packed(vm)?) } else { Ok(this.clone()) }
}

/// The array, arranged so that reading it row by row follows `order`.
fn in_order(vm: &mut Vm, array: &Array, order: &str) -> Result<Array> {
    match order {
        "C" => Ok(array.clone()),
        "F" => array.transposed(vm),
        _ => Err(refuse(format_args!("`order={order:.8}`"), "Use 'C' or 'F'.")),
    }
}

fn reshape(vm: &mut Vm, array: Array, Integers(lengths): Integers, order: &str) -> Result<Array> {
    if lengths.iter().filter(|&&len| len < 0).count() > 1 {
        return Err(Error::value_error("can only specify one unknown dimension"));
    }
    let known = lengths.iter().filter_map(|&len| usize::try_from(len).ok()).fold(1, usize::saturating_mul);
    let unknown = array.size().checked_div(known).unwrap_or(usize::MAX);
    let mut shape: Shape = lengths.iter().map(|&len| usize::try_from(len).unwrap_or(unknown)).collect();
    if shape.contains(&usize::MAX) || shape.iter().copied().fold(1, usize::saturating_mul) != array.size() {
        let words = lengths
            .iter()
            .skip_while(|&&len| len < 0)
            .map(|&len| if len < 0 { "newaxis".into() } else { len.to_string() });
        let comma = if lengths.len() == 1 { "," } else { "" };
        let (size, wanted) = (array.size(), words.collect::<Vec<_>>().join(","));
        return Err(Error::value_error(format!("cannot reshape array of size {size} into shape ({wanted}{comma})")));
    }
    if order == "F" {
        shape.reverse();
    }
    let reshaped = in_order(vm, &array, order)?.reshaped(vm, &shape)?;
    in_order(vm, &reshaped, order)
}

fn transpose(vm: &mut Vm, array: Array, axes: Option<Integers>) -> Result<Array> {
    match axes {
        None => array.transposed(vm),
        Some(axes) if axes.0.len() != array.ndim() => Err(Error::value_error("axes don't match array")),
        Some(axes) => array.view(vm, array.layout.with_axes(Axes::from(axes).resolve(array.ndim())?)),
    }
}

fn squeeze(vm: &mut Vm, array: Array, axes: Axes) -> Result<Array> {
    let named = axes.resolve(array.ndim())?;
    if !axes.is_all() && named.iter().any(|&axis| array.shape()[axis] != 1) {
        return Err(Error::value_error("cannot select an axis to squeeze out which has size not equal to one"));
    }
    array.view(
        vm,
        array.layout.with_axes((0..array.ndim()).filter(|axis| array.shape()[*axis] != 1 || !named.contains(axis))),
    )
}

fn swap_axes(vm: &mut Vm, array: Array, first: i64, second: i64) -> Result<Array> {
    let mut axes: Shape = (0..array.ndim()).collect();
    axes.swap(array.axis(first)?, array.axis(second)?);
    array.view(vm, array.layout.with_axes(axes))
}

fn expand_dims(vm: &mut Vm, array: Array, axes: Integers) -> Result<Array> {
    let ndim = array.ndim() + axes.0.len();
    let mut axes = Axes::from(axes).resolve(ndim)?;
    axes.sort_unstable();
    axes.into_iter().try_fold(array, |array, axis| array.insert_axis(vm, axis))
}

/// The one integer of an argument for which numpy also takes several.
fn only(integers: Integers, name: &str) -> Result<i64> {
    match *integers.0 {
        [only] => Ok(only),
        _ => Err(refuse(format_args!("several values of `{name}`"), "Call the function once for each.")),
    }
}

fn move_axis(vm: &mut Vm, array: Array, from: Integers, to: Integers) -> Result<Array> {
    array.move_axis(vm, array.axis(only(from, "source")?)?, array.axis(only(to, "destination")?)?)
}

pub(super) fn flip(vm: &mut Vm, array: Array, axes: Axes) -> Result<Array> {
    let mut layout = array.layout.clone();
    for axis in axes.resolve(array.ndim())? {
        layout.advance(layout.shape[axis].saturating_sub(1), layout.strides[axis]);
        layout.strides[axis] *= -1;
    }
    array.view(vm, layout)
}

fn roll(vm: &mut Vm, array: Array, shift: Integers, axis: Option<Integers>) -> Result<Array> {
    let (source, axis) = array.or_flat(vm, axis.map(|axis| only(axis, "axis")).transpose()?)?;
    let len = source.shape()[axis];
    let shift = only(shift, "shift")?.rem_euclid(len.max(1) as i64) as usize;
    let indices = gather(vm, (0..len).map(|index| (index + len - shift) % len))?;
    source.take(vm, axis, &indices)?.reshaped(vm, array.shape())
}

fn tile(vm: &mut Vm, array: Array, Size(repeats): Size) -> Result<Array> {
    let array = array.with_ndim(vm, repeats.len())?;
    let repeats = std::iter::repeat_n(1, array.ndim() - repeats.len()).chain(repeats);
    let (mut layout, mut shape) = (Layout { offset: array.layout.offset, ..Layout::default() }, Shape::new());
    for ((times, &len), &stride) in repeats.zip(array.shape()).zip(&array.layout.strides) {
        layout.push(times, 0);
        layout.push(len, stride);
        shape.push(times.saturating_mul(len));
    }
    array.view(vm, layout)?.packed(vm)?.reshaped(vm, &shape)
}

fn sliding_windows(vm: &mut Vm, array: Array, window: Integers, axis: Option<Integers>) -> Result<Array> {
    let window = count(only(window, "window_shape")?, "`window_shape` cannot contain negative values")?;
    let axis = match axis {
        Some(axis) => axis_index(only(axis, "axis")?, array.ndim())?,
        None if array.ndim() == 1 => 0,
        None => {
            return Err(Error::value_error(
                "Since axis is `None`, must provide window_shape for all dimensions of `x`",
            ));
        }
    };
    let mut layout = array.layout.clone();
    let spare = layout.shape[axis].checked_sub(window);
    layout.shape[axis] =
        1 + spare.ok_or_else(|| Error::value_error("window shape cannot be larger than input array shape"))?;
    layout.push(window, layout.strides[axis]);
    let mut view = array.view(vm, layout)?;
    view.is_read_only = true;
    Ok(view)
}
