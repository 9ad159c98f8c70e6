//! Subscripts: integers, slices, masks and arrays of indices, read and assigned.

use smallvec::SmallVec;

use super::arguments::position;
use super::convert::sequence_len;
use super::scalar::Scalar;
use crate::library::science::columns::{MAX_DIMENSIONS, broadcast_shapes};
use crate::library::science::prelude::*;
use crate::runtime::value::Slice;

enum Index<'a> {
    Int(i64),
    Slice(&'a Slice),
    NewAxis,
    Ellipsis,
    Mask(Box<Array>),
    Ints(Box<Array>),
}

impl<'a> Index<'a> {
    fn parse(vm: &mut Vm, key: &'a Value) -> Result<Self> {
        let is_bool = matches!(super::scalar::plain(key), Value::Bool(..));
        Ok(match key {
            Value::Int(_, index) => Self::Int(*index),
            Value::None(_) => Self::NewAxis,
            _ if let Some(slice) = key.downcast() => Self::Slice(slice),
            _ if key.native_type().is(&types::ELLIPSIS) => Self::Ellipsis,
            _ if !is_bool
                && key.downcast::<Array>().is_none()
                && let Some(index) = vm.try_index(key)? =>
            {
                Self::Int(index)
            }
            _ => match (Array::from_value(vm, key)?, key.downcast::<Array>()) {
                (mask, _) if mask.dtype == DType::Bool => Self::Mask(mask.into()),
                (ints, _) if ints.dtype.is_integer() => Self::Ints(ints.into()),
                (empty, None) if empty.size() == 0 => Self::Ints(empty.into()),
                (_, Some(_)) => {
                    return Err(Error::index_error("arrays used as indices must be of integer (or boolean) type"));
                }
                _ => {
                    return Err(Error::index_error(
                        "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid indices",
                    ));
                }
            },
        })
    }

    /// How many of the array's axes it uses.
    fn width(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::Mask(mask) => mask.ndim(),
            Self::Int(_) | Self::Slice(_) | Self::Ints(_) => 1,
        }
    }

    fn is_array(&self) -> bool {
        matches!(self, Self::Mask(_) | Self::Ints(_))
    }
}

enum Selection {
    Element(usize),
    View(Layout),
    /// Positions in the buffer, their shape, and what the index of each cites.
    Picked(MeteredVec<usize>, Shape, Origins),
}

/// Each position of `before`, plus each of `offsets`, plus each step of `after`, with the shape that they make.
/// Offsets wrap, since strides can be negative.
pub(super) fn cross(
    vm: &mut Vm,
    before: &Layout,
    offsets: &[usize],
    offsets_shape: &[usize],
    after: Layout,
) -> Result<(MeteredVec<usize>, Shape)> {
    let shape: Shape = before.shape.iter().chain(offsets_shape).chain(&after.shape).copied().collect();
    let size = checked_size(&shape)?;
    let mut positions = MeteredVec::with_capacity(size)?;
    charge_pass(vm, size)?;
    if size > 0 {
        let steps = gather(vm, Layout { offset: 0, ..after }.positions())?;
        for start in before.positions() {
            for offset in offsets.iter().map(|offset| start.wrapping_add(*offset)) {
                steps.iter().try_for_each(|step| positions.push(offset.wrapping_add(*step)))?;
            }
        }
    }
    Ok((positions, shape))
}

impl Array {
    fn select(&self, vm: &mut Vm, key: &Value) -> Result<Selection> {
        let keys = key.as_tuple().unwrap_or(std::slice::from_ref(key));
        if keys.len() > 2 * MAX_DIMENSIONS {
            return Err(Error::index_error("too many indices for array"));
        }
        vm.charge(keys.len())?;
        let mut indices: SmallVec<[Index; 4]> = keys.iter().map(|key| Index::parse(vm, key)).collect::<Result<_>>()?;
        let (ndim, used) = (self.ndim(), indices.iter().map(Index::width).sum::<usize>());
        if used > ndim {
            return Err(Error::index_error(format!(
                "too many indices for array: array is {ndim}-dimensional, but {used} were indexed"
            )));
        }
        let is_element = used == ndim && indices.iter().all(|index| matches!(index, Index::Int(_)));
        match indices.iter().filter(|index| matches!(index, Index::Ellipsis)).count() {
            0 => indices.push(Index::Ellipsis),
            1 => {}
            _ => return Err(Error::index_error("an index can only have a single ellipsis ('...')")),
        }
        let (mut view, mut axis) = (Layout { offset: self.layout.offset, ..Layout::default() }, 0);
        let (mut picks, mut picked_at) = (Vec::new(), None);
        for index in &indices {
            if index.is_array() || matches!(index, Index::Int(_)) {
                picked_at.get_or_insert(view.shape.len());
            }
            match index {
                Index::Int(index) => {
                    view.advance(position(*index, self.shape()[axis], axis)?, self.layout.strides[axis])
                }
                Index::Slice(slice) => {
                    let (picked, stride) = (slice.stride(vm, self.shape()[axis])?, self.layout.strides[axis]);
                    view.advance(if picked.len > 0 { picked.start as usize } else { 0 }, stride);
                    view.push(picked.len, if picked.len > 1 { stride * picked.step as isize } else { stride });
                }
                Index::NewAxis => view.push(1, 0),
                Index::Ellipsis => {
                    (axis..axis + ndim - used)
                        .for_each(|axis| view.push(self.shape()[axis], self.layout.strides[axis]));
                    axis += ndim - used;
                }
                Index::Mask(mask) => picks.push(self.offsets_under(vm, mask, axis)?),
                Index::Ints(ints) => picks.push(self.offsets_at(vm, ints, axis)?),
            }
            axis += index.width();
        }
        if picks.is_empty() {
            return Ok(if is_element { Selection::Element(view.offset) } else { Selection::View(view) });
        }
        // The picked dimensions stay where their indices stand, unless something stands between those.
        let picks_entries = |index: &Index| index.is_array() || matches!(index, Index::Int(_));
        let runs = indices.split(|index| !picks_entries(index)).filter(|run| !run.is_empty()).count();
        pick(vm, &picks, &view, picked_at.filter(|_| runs == 1).unwrap_or(0))
    }

    /// The offsets in the buffer of the entries where `mask`, which starts at `axis`, is true.
    fn offsets_under(&self, vm: &mut Vm, mask: &Self, axis: usize) -> Result<Self> {
        let covered = Layout { offset: 0, ..self.layout.with_axes(axis..axis + mask.ndim()) };
        if let Some(wrong) = (0..mask.ndim()).find(|&at| covered.shape[at] != mask.shape()[at]) {
            return Err(Error::index_error(format!(
                "boolean index did not match indexed array along axis {}; size of axis is {} but size of corresponding boolean axis is {}",
                axis + wrong,
                covered.shape[wrong],
                mask.shape()[wrong]
            )));
        }
        let mask = mask.column(vm)?;
        let flags = mask.to::<bool>(vm)?;
        let offsets = Column::collect(vm, covered.positions().map(|offset| offset as i64), mask.origins)?;
        offsets.filter(vm, &flags).and_then(|offsets| Self::vector(vm, offsets))
    }

    /// The offsets in the buffer of these indices along `axis`.
    fn offsets_at(&self, vm: &mut Vm, indices: &Self, axis: usize) -> Result<Self> {
        let column = indices.column(vm)?;
        let (ints, len, stride) = (column.to::<i64>(vm)?, self.shape()[axis], self.layout.strides[axis] as i64);
        let offsets = generate(vm, ints.len(), |_, at| Ok(position(ints[at], len, axis)? as i64 * stride))?;
        Self::of(vm, offsets, indices.shape(), column.origins)
    }

    /// The positions in the buffer that `key` selects, their shape, and what the index of each cites.
    pub(super) fn positions_of(&self, vm: &mut Vm, key: &Value) -> Result<(MeteredVec<usize>, Shape, Origins)> {
        Ok(match self.select(vm, key)? {
            Selection::Element(position) => (MeteredVec::from_slice(&[position])?, Shape::new(), key.origin().into()),
            Selection::View(layout) => (gather(vm, layout.positions())?, layout.shape, Origin::NONE.into()),
            Selection::Picked(positions, shape, keys) => (positions, shape, keys),
        })
    }

    /// `self[key]`
    pub(crate) fn get(&self, vm: &mut Vm, key: &Value) -> Result<Value> {
        match self.select(vm, key)? {
            Selection::Element(position) => Scalar::create(vm, self.dtype, self.plain(position)),
            Selection::View(layout) => Value::object(self.view(vm, layout)?),
            Selection::Picked(positions, shape, keys) => {
                let found = self.read(vm, &positions)?;
                let origins = found.origins.or(vm, &keys, found.len())?;
                Self::new(vm, found.citing(origins), &shape)?.into_result(vm)
            }
        }
    }

    /// `self[key] = value`
    pub(crate) fn set(&self, vm: &mut Vm, key: &Value, value: &Value) -> Result<()> {
        match self.select(vm, key)? {
            Selection::Element(position) => {
                if self.dtype != DType::Object
                    && !(self.dtype.is_integer() && value.as_list().is_some())
                    && sequence_len(vm, value)?.is_some()
                {
                    return Err(Error::value_error("setting an array element with a sequence."));
                }
                let element = Column::from_values(vm, std::slice::from_ref(value), self.dtype)?;
                vm.charge(4).and_then(|()| self.write(vm, &element, std::iter::once((position, 0))))
            }
            Selection::View(layout) => {
                let source = Self::with_dtype(vm, value, Some(self.dtype))?;
                self.view(vm, layout)?.assign(vm, &source)
            }
            Selection::Picked(positions, shape, keys) => {
                let source = Self::with_dtype(vm, value, Some(self.dtype))?.fitted(vm, &shape).map_err(|error| {
                    let Some(source) = value.downcast::<Self>().filter(|_| error.is_catchable()) else { return error };
                    let [from, to] = [source.shape(), &shape].map(|shape| shape_text(shape, ","));
                    Error::value_error(format!(
                        "shape mismatch: value array of shape {from} could not be broadcast to indexing result of shape {to}"
                    ))
                })?;
                // A constant stored under a mask was chosen by the mask.
                let source = source.column(vm)?;
                let origins = source.origins.or(vm, &keys, source.len())?;
                self.write(vm, &source.citing(origins), positions.iter().copied().zip(0..positions.len()))
            }
        }
    }

    /// Broadcast to `shape`, without the leading axes of length one that `shape` has no room for.
    fn fitted(&self, vm: &mut Vm, shape: &[usize]) -> Result<Self> {
        let extra = self.ndim().saturating_sub(shape.len());
        match self.shape()[..extra].iter().all(|&len| len == 1) {
            true => self.view(vm, self.layout.with_axes(extra..self.ndim()))?.broadcast(vm, shape),
            false => self.broadcast(vm, shape),
        }
    }

    /// `self[...] = source`
    pub(crate) fn assign(&self, vm: &mut Vm, source: &Self) -> Result<()> {
        let source = source.packed(vm)?.cast(vm, self.dtype)?;
        let (sources, column) = (source.fitted(vm, self.shape())?.layout.positions(), source.column(vm)?);
        self.write(vm, &column, self.layout.positions().zip(sources))
    }
}

/// Adds up the offsets of the index arrays, and puts their dimensions before axis `at` of `view`.
fn pick(vm: &mut Vm, picks: &[Array], view: &Layout, at: usize) -> Result<Selection> {
    let shapes: Vec<_> = picks.iter().map(Array::shape).collect();
    broadcast_shapes(&shapes).map_err(|error| {
        let listed: String = shapes.iter().map(|shape| shape_text(shape, ",") + " ").collect();
        let message = format!("shape mismatch: indexing arrays could not be broadcast together with shapes {listed}");
        if error.is_catchable() { Error::index_error(message) } else { error }
    })?;
    let total = picks[1..].iter().try_fold(picks[0].clone(), |total, pick| total.combine(vm, BinaryOp::Add, pick))?;
    let column = total.column(vm)?;
    let offsets = column.to::<i64>(vm)?;
    let offsets = gather(vm, offsets.iter().map(|&offset| offset as usize))?;
    let after = view.with_axes(at..view.shape.len());
    let run = after.size();
    let (positions, shape) = cross(vm, &view.with_axes(0..at), &offsets, total.shape(), after)?;
    let keys = match positions.len() == offsets.len() {
        true => column.origins,
        false => column.origins.take(vm, (0..positions.len()).map(|position| position / run % offsets.len()))?,
    };
    Ok(Selection::Picked(positions, shape, keys))
}
