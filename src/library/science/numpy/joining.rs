//! Functions that join arrays, split them, and add or remove entries.

use super::arguments::{axis_index, count, position};
use super::convert::sequence_len;
use crate::library::science::prelude::*;
use crate::runtime::value::Slice;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Joins arrays along an existing axis.
    "concatenate(arrays, axis=0, *, dtype=None)" => concatenate;
    /// Joins arrays as rows.
    "vstack(tup)" => |vm: &mut Vm, Arrays(arrays)| join_each(vm, &arrays, 0, |vm, array| array.with_ndim(vm, 2));
    /// Joins vectors end to end, and anything larger as columns.
    "hstack(tup)" => |vm: &mut Vm, Arrays(arrays)| join_each(vm, &arrays, arrays.first().is_some_and(|first| first.ndim() > 1).into(), |vm, array| array.with_ndim(vm, 1));
    /// Joins vectors and matrices as columns.
    "column_stack(tup)" => |vm: &mut Vm, Arrays(arrays)| join_each(vm, &arrays, 1, as_columns);
    /// Joins arrays of one shape along a new axis.
    "stack(arrays, axis=0)" => |vm: &mut Vm, Arrays(arrays), axis| stack(vm, &arrays, axis);
    /// A copy with more entries at the end.
    "append(arr, values, axis=None)" => |vm: &mut Vm, a, b, axis| concatenate(vm, Arrays(MeteredVec::from_slice(&[a, b])?), axis, None);
    /// Views of equal parts, or of the parts between indices.
    "split(ary, indices_or_sections, axis=0)" => |vm: &mut Vm, array, cuts: &Value, axis| split(vm, array, cuts, axis, true);
    /// The same, where the parts need not be equal.
    "array_split(ary, indices_or_sections, axis=0)" => |vm: &mut Vm, array, cuts: &Value, axis| split(vm, array, cuts, axis, false);
    /// `split` into groups of rows.
    "vsplit(ary, indices_or_sections)" => |vm: &mut Vm, array, cuts: &Value| split(vm, array, cuts, 0, true);
    /// `split` into groups of columns.
    "hsplit(ary, indices_or_sections)" => |vm: &mut Vm, array: Array, cuts: &Value| split(vm, array.clone(), cuts, (array.ndim() > 1).into(), true);
    /// A copy without the entries at an index, a slice, indices or a mask.
    "delete(arr, obj, axis=None)" => delete;
    /// A copy with values inserted before an index, or before each of several.
    "insert(arr, obj, values, axis=None)" => insert;
    /// A copy with a border: `constant`, `edge`, `reflect`, `symmetric` or `wrap`.
    "pad(array, pad_width, mode='constant', *, constant_values=0)" => pad;
    /// The same as `concatenate`.
    "concat(arrays, axis=0, *, dtype=None)" => concatenate;
};

pub(super) static JOINERS: &[Native] = natives! {
    /// `c_[a, b]` joins vectors and matrices as columns.
    Getter "c_()" => |_: &mut Vm| Ok(Joiner { as_columns: true });
    /// `r_[a, b, 1:4]` joins numbers, arrays and ranges along the first axis.
    Getter "r_()" => |_: &mut Vm| Ok(Joiner { as_columns: false });
};

/// A sequence of arrays.
struct Arrays(MeteredVec<Array>);

impl FromArg<'_> for Arrays {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        if sequence_len(vm, value)?.is_none() {
            return Err(Error::type_error(
                "arrays to stack must be passed as a \"sequence\" type such as list or tuple.",
            ));
        }
        vm.collect(value).and_then(|items| Array::each(vm, &items)).map(|arrays| Some(Self(arrays)))
    }
}

pub(crate) fn join(vm: &mut Vm, arrays: &[Array], axis: i64) -> Result<Array> {
    let first = arrays.first().ok_or_else(|| Error::value_error("need at least one array to concatenate"))?;
    if first.ndim() == 0 {
        return Err(Error::value_error("zero-dimensional arrays cannot be concatenated"));
    }
    let (axis, mut len) = (first.axis(axis)?, 0_usize);
    let columns = generate(vm, arrays.len(), |vm, index| {
        let array = &arrays[index];
        if array.ndim() != first.ndim() {
            return Err(Error::value_error(format!(
                "all the input arrays must have same number of dimensions, but the array at index 0 has {} dimension(s) and the array at index {index} has {} dimension(s)",
                first.ndim(),
                array.ndim()
            )));
        }
        if let Some(other) =
            (0..first.ndim()).find(|&other| other != axis && array.shape()[other] != first.shape()[other])
        {
            return Err(Error::value_error(format!(
                "all the input array dimensions except for the concatenation axis must match exactly, but along dimension {other}, the array at index 0 has size {} and the array at index {index} has size {}",
                first.shape()[other],
                array.shape()[other]
            )));
        }
        len = len.saturating_add(array.shape()[axis]);
        array.move_axis(vm, axis, 0)?.column(vm)
    })?;
    let mut shape = first.move_axis(vm, axis, 0)?.layout.shape;
    shape[0] = len;
    let column = Column::concatenate(vm, &columns)?;
    Array::new(vm, column, &shape)?.move_axis(vm, 0, axis)?.packed(vm)
}

fn join_each(
    vm: &mut Vm,
    arrays: &[Array],
    axis: i64,
    prepare: impl Fn(&mut Vm, &Array) -> Result<Array>,
) -> Result<Array> {
    let prepared = generate(vm, arrays.len(), |vm, index| prepare(vm, &arrays[index]))?;
    join(vm, &prepared, axis)
}

fn as_columns(vm: &mut Vm, array: &Array) -> Result<Array> {
    if array.ndim() < 2 { array.reshaped(vm, &[array.size(), 1]) } else { Ok(array.clone()) }
}

fn concatenate(vm: &mut Vm, Arrays(arrays): Arrays, axis: Option<i64>, dtype: Option<DType>) -> Result<Array> {
    let joined = match axis {
        Some(axis) => join(vm, &arrays, axis)?,
        None => join_each(vm, &arrays, 0, |vm, array| array.flat(vm))?,
    };
    joined.cast(vm, dtype.unwrap_or(joined.dtype))
}

pub(crate) fn stack(vm: &mut Vm, arrays: &[Array], axis: i64) -> Result<Array> {
    let first = arrays.first().ok_or_else(|| Error::value_error("need at least one array to stack"))?;
    if arrays.iter().any(|array| array.shape() != first.shape()) {
        return Err(Error::value_error("all input arrays must have the same shape"));
    }
    let new = axis_index(axis, first.ndim() + 1)?;
    join_each(vm, arrays, axis, |vm, array| array.insert_axis(vm, new))
}

fn split(vm: &mut Vm, array: Array, cuts: &Value, axis: i64, is_even: bool) -> Result<Items> {
    let axis = array.axis(axis)?;
    let len = array.shape()[axis];
    let ends = if sequence_len(vm, cuts)?.is_some() {
        let cuts = vm.collect(cuts)?;
        generate(vm, cuts.len() + 1, |vm, index| {
            let cut = cuts.get(index).map_or(Ok(i64::MAX), |cut| vm.to_index(cut))?;
            Ok((if cut < 0 { cut + len as i64 } else { cut }).clamp(0, len as i64) as usize)
        })?
    } else {
        let parts = vm.to_float(cuts)? as usize;
        if parts == 0 {
            return Err(Error::value_error("number sections must be larger than 0."));
        } else if is_even && !len.is_multiple_of(parts) {
            return Err(Error::value_error("array split does not result in an equal division"));
        }
        gather(vm, (0..parts).map(|part| (part + 1) * (len / parts) + (part + 1).min(len % parts)))?
    };
    generate(vm, ends.len(), |vm, part| {
        let start = part.checked_sub(1).map_or(0, |before| ends[before]);
        Value::object(array.slice(vm, axis, start..ends[part].max(start))?)
    })
}

fn delete(vm: &mut Vm, array: Array, key: &Value, axis: Option<i64>) -> Result<Array> {
    let (array, axis) = array.or_flat(vm, axis)?;
    if matches!(super::scalar::plain(key), Value::Bool(..)) {
        return Err(Error::value_error("boolean array argument obj to delete must be one dimensional"));
    }
    let removed = super::creation::zeros(vm, &[array.shape()[axis]], DType::Bool)?;
    removed.set(vm, &Value::tuple([key.clone()])?, &Value::bool(true))?;
    let removed = removed.column(vm)?.to::<bool>(vm)?;
    let kept = positions_where(vm, removed.len(), |index| !removed[index])?;
    array.take(vm, axis, &kept)
}

fn insert(vm: &mut Vm, array: Array, key: &Value, values: &Value, axis: Option<i64>) -> Result<Array> {
    let ((array, axis), indices) = (array.or_flat(vm, axis)?, Array::from_value(vm, key)?);
    if !indices.dtype.is_integer() && indices.size() > 0 || indices.ndim() > 1 {
        return Err(refuse("`insert` at anything but integers", "Pass an index or a list of them."));
    }
    let (mut values, len) =
        (Array::with_dtype(vm, values, Some(array.dtype))?.with_ndim(vm, array.ndim())?, array.shape()[axis]);
    if indices.ndim() == 0 {
        values = values.move_axis(vm, 0, axis)?;
    }
    let mut shape = array.layout.shape.clone();
    shape[axis] = if indices.size() == 1 { values.shape()[axis] } else { indices.size() };
    let (values, indices) = (values.broadcast(vm, &shape)?, indices.column(vm)?.to::<i64>(vm)?);
    // New entries sort before the old one at their index, and otherwise keep their order.
    let places = generate(vm, shape[axis] + len, |_, entry| match entry.checked_sub(shape[axis]) {
        Some(old) => Ok(old as i64),
        None => match indices[entry.min(indices.len() - 1)] {
            end if end == len as i64 => Ok(end),
            index => position(index, len, axis).map(|place| place as i64),
        },
    })?;
    let order = Column::new(places, Origin::NONE).sorted_positions(vm, 0..shape[axis] + len)?;
    join(vm, &[values, array], axis as i64)?.take(vm, axis, &order)
}

fn pad(vm: &mut Vm, mut array: Array, widths: Array, mode: &Value, constants: Array) -> Result<Array> {
    if widths.dtype == DType::Object {
        return Err(refuse("this `pad_width`", "Pass a pair of widths for each axis."));
    } else if !widths.dtype.is_integer() {
        return Err(Error::type_error("`pad_width` must be of integral type."));
    }
    let pairs = [array.ndim(), 2];
    let widths = widths.broadcast(vm, &pairs)?.column(vm)?.to::<i64>(vm)?;
    let constants = constants.cast(vm, array.dtype)?.broadcast(vm, &pairs)?;
    for (axis, widths) in widths.chunks(2).enumerate() {
        let complaint = "index can't contain negative values";
        let (before, after, len) =
            (count(widths[0], complaint)?, count(widths[1], complaint)?, array.shape()[axis] as i64);
        let fold: fn(i64, i64) -> i64 = match mode.as_str() {
            Some("constant") => {
                let mut border = |side, width| {
                    let mut shape = array.layout.shape.clone();
                    shape[axis] = width;
                    constants.row(vm, axis)?.row(vm, side)?.broadcast(vm, &shape)
                };
                let parts = [border(0, before)?, array.clone(), border(1, after)?];
                array = join(vm, &parts, axis as i64)?;
                continue;
            }
            Some("edge") => |index, len| index.clamp(0, len - 1),
            Some("wrap") => |index, len| index.rem_euclid(len),
            Some("reflect") => |index, len| len - 1 - (index.rem_euclid((2 * len - 2).max(1)) - (len - 1)).abs(),
            Some("symmetric") => |index, len| index.rem_euclid(2 * len).min((-1 - index).rem_euclid(2 * len)),
            _ => {
                return Err(refuse(
                    "this `mode` of `pad`",
                    "Use 'constant', 'edge', 'reflect', 'symmetric' or 'wrap'.",
                ));
            }
        };
        if len == 0 {
            return Err(Error::value_error(format!(
                "can't extend empty axis {axis} using modes other than 'constant' or 'empty'"
            )));
        }
        let indices = gather(
            vm,
            (0..before + len as usize + after).map(|index| fold(index as i64 - before as i64, len) as usize),
        )?;
        array = array.take(vm, axis, &indices)?;
    }
    Ok(array)
}

static JOINER: NativeType = NativeType::new("numpy", "AxisConcatenator", &Table::EMPTY);

struct Joiner {
    as_columns: bool,
}

impl Object for Joiner {
    fn class() -> &'static NativeType {
        &JOINER
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let items = key.as_tuple().unwrap_or(std::slice::from_ref(key));
        let arrays = generate(vm, items.len(), |vm, index| {
            let array = match items[index].downcast::<Slice>() {
                _ if items[index].as_str().is_some() => {
                    return Err(refuse("a directive in `r_` or `c_`", "Use `np.concatenate`."));
                }
                Some(Slice(bounds)) => {
                    super::call(vm, "arange", bounds).and_then(|range| Array::from_value(vm, &range))?
                }
                None => Array::from_value(vm, &items[index])?,
            };
            if self.as_columns { as_columns(vm, &array) } else { array.with_ndim(vm, 1) }
        })?;
        Value::object(join(vm, &arrays, -i64::from(self.as_columns))?).map(Some)
    }
}
