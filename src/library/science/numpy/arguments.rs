//! The kinds of argument that many functions take: axes, shapes and choices among words.

use smallvec::SmallVec;

use super::AXIS_ERROR;
use crate::library::science::columns::MAX_DIMENSIONS;
use crate::library::science::prelude::*;

pub(crate) fn axis_index(axis: i64, ndim: usize) -> Result<usize> {
    let index = usize::try_from(if axis < 0 { axis + ndim as i64 } else { axis });
    index
        .ok()
        .filter(|&index| index < ndim)
        .ok_or_else(|| Error::new(&AXIS_ERROR, format!("axis {axis} is out of bounds for array of dimension {ndim}")))
}

/// One integer, or a sequence with one for each dimension.
pub(super) struct Integers(pub(super) SmallVec<[i64; 4]>);

impl Integers {
    /// From `f(2, 3)` or `f((2, 3))`.
    pub(super) fn from_rest(vm: &mut Vm, arguments: &[Value]) -> Result<Self> {
        match arguments {
            [only] if super::convert::sequence_len(vm, only)?.is_some() => Self::of(vm, only),
            _ if arguments.len() > MAX_DIMENSIONS => Err(Error::value_error("too many dimensions")),
            _ => arguments.iter().map(|argument| vm.to_index(argument)).collect::<Result<_>>().map(Self),
        }
    }

    pub(super) fn of(vm: &mut Vm, value: &Value) -> Result<Self> {
        match super::convert::sequence_len(vm, value)? {
            None => Ok(Self([vm.to_index(value)?].into_iter().collect())),
            Some(len) if len > MAX_DIMENSIONS => Err(Error::value_error("too many dimensions")),
            Some(_) => vm.collect(value)?.iter().map(|item| vm.to_index(item)).collect::<Result<_>>().map(Self),
        }
    }

    pub(super) fn into_shape(self) -> Result<Shape> {
        let lengths = self.0.into_iter().map(usize::try_from).collect::<std::result::Result<Shape, _>>();
        let shape = lengths.map_err(|_| Error::value_error("negative dimensions are not allowed"))?;
        checked_size(&shape).map(|_| shape)
    }
}

impl FromArg<'_> for Integers {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Self::of(vm, value).map(Some)
    }
}

/// A `shape` or `size` argument.
pub(crate) struct Size(pub(crate) Shape);

impl FromArg<'_> for Size {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Ok(Some(Self(Integers::of(vm, value)?.into_shape()?)))
    }
}

/// An `axis` argument: `None` for all of them, an integer, or a tuple.
pub(crate) struct Axes(Option<SmallVec<[i64; 4]>>);

impl Axes {
    pub(crate) const ALL: Self = Self(None);

    pub(crate) fn one(axis: i64) -> Self {
        Self(Some([axis].into_iter().collect()))
    }

    pub(crate) fn is_all(&self) -> bool {
        self.0.is_none()
    }

    /// The axes of an array with `ndim` of them, in the order given.
    pub(crate) fn resolve(&self, ndim: usize) -> Result<Shape> {
        let axes: Shape = match self.0.as_deref() {
            None => (0..ndim).collect(),
            Some([0 | -1]) if ndim == 0 => Shape::new(),
            Some(axes) => axes.iter().map(|&axis| axis_index(axis, ndim)).collect::<Result<_>>()?,
        };
        match (1..axes.len()).any(|later| axes[..later].contains(&axes[later])) {
            true => Err(Error::value_error("duplicate value in 'axis'")),
            false => Ok(axes),
        }
    }
}

impl From<Option<i64>> for Axes {
    fn from(axis: Option<i64>) -> Self {
        axis.map_or(Self::ALL, Self::one)
    }
}

impl From<Integers> for Axes {
    fn from(axes: Integers) -> Self {
        Self(Some(axes.0))
    }
}

impl FromArg<'_> for Axes {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Ok(Some(if value.is_none() { Self::ALL } else { Integers::of(vm, value)?.into() }))
    }
}

/// The position that an index refers to, along an axis of `len` entries.
pub(super) fn position(index: i64, len: usize, axis: usize) -> Result<usize> {
    let position = usize::try_from(if index < 0 { index + len as i64 } else { index });
    position
        .ok()
        .filter(|&position| position < len)
        .ok_or_else(|| Error::index_error(format!("index {index} is out of bounds for axis {axis} with size {len}")))
}

/// A count that may not be negative.
pub(super) fn count(number: i64, complaint: &str) -> Result<usize> {
    let count = usize::try_from(number).map_err(|_| Error::value_error(complaint))?;
    checked_size(&[count])
}

/// A tuple of lengths, each of which cites `origin`.
pub(super) fn shape_value(shape: &[usize], origin: Origin) -> Result<Value> {
    Value::tuple(shape.iter().map(|&len| Value::Int(origin, len as i64)))
}

/// A tuple of arrays, with scalars for those that have no dimensions.
pub(super) fn results(vm: &mut Vm, arrays: impl IntoIterator<Item = Array>) -> Result<Value> {
    let mut items = Items::new();
    arrays.into_iter().try_for_each(|array| Ok::<_, Error>(items.push(array.into_result(vm)?)?))?;
    Value::tuple_from(items)
}
