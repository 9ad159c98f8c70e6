//! An n-dimensional view of a column.

use std::cell::Cell;
use std::rc::Rc;

use super::arguments::axis_index;
use super::scalar::Scalar;
use crate::library::science::columns::binary::{Binary, Pair};
use crate::library::science::columns::reduce::Lanes;
use crate::library::science::columns::summaries::Summation;
use crate::library::science::columns::{Element, Spread, broadcast_shapes};
use crate::library::science::prelude::*;
use crate::origin::Unions;
use crate::runtime::value::release::{self, Breakable};

/// The steps and the bytes of an array with no elements.
const STEPS_PER_ARRAY: usize = 24;
const BYTES_PER_BUFFER: usize = 256;
/// A view keeps no union of its origins, and joining one more takes as long as this many visits to a value.
const VISITS_PER_JOIN: usize = 6;

/// The column that an array and its views read and write.
struct Buffer {
    column: Stamped<Column>,
    is_tracked: Cell<bool>,
    _held: Held,
}

impl Breakable for Buffer {
    fn break_cycles(&self) {
        self.column.replace(Column::new(Items::new(), Origin::NONE));
    }
}

/// As the argument of a native, it takes anything that `np.asarray` does. Clones are views.
#[derive(Clone)]
pub(crate) struct Array {
    buffer: Rc<Buffer>,
    pub(crate) layout: Layout,
    pub(crate) dtype: DType,
    /// What the elements cite if none cites anything: the origin on the handle that the array came in.
    pub(super) fallback: Origin,
    pub(super) is_read_only: bool,
    _held: Option<Rc<Held>>,
}

/// Charges for a shape and strides that are too long to be stored inline.
fn hold(layout: &Layout) -> Result<Option<Rc<Held>>> {
    Ok(layout.shape.spilled().then(|| Held::items::<[usize; 4]>(layout.shape.len() + 2).map(Rc::new)).transpose()?)
}

impl Array {
    /// `column` has as many elements as `shape`, row by row.
    pub(crate) fn new(vm: &mut Vm, column: Column, shape: &[usize]) -> Result<Self> {
        vm.charge(STEPS_PER_ARRAY + shape.len())?;
        assert_eq!(checked_size(shape)?, column.len(), "a column must fill its shape");
        let (dtype, layout) = (column.dtype, Layout::packed(shape));
        let buffer =
            Buffer { column: Stamped::new(column), is_tracked: false.into(), _held: Held::new(BYTES_PER_BUFFER)? };
        Ok(Self {
            buffer: Rc::new(buffer),
            _held: hold(&layout)?,
            layout,
            dtype,
            fallback: Origin::NONE,
            is_read_only: false,
        })
    }

    pub(crate) fn vector(vm: &mut Vm, column: Column) -> Result<Self> {
        let len = column.len();
        Self::new(vm, column, &[len])
    }

    /// An array of floats, integers, booleans or objects.
    pub(crate) fn of<T: Element>(
        vm: &mut Vm,
        items: MeteredVec<T>,
        shape: &[usize],
        origins: impl Into<Origins>,
    ) -> Result<Self> {
        Self::new(vm, Column::new(items, origins), shape)
    }

    /// `layout` stays within this array's buffer.
    pub(crate) fn view(&self, vm: &mut Vm, layout: Layout) -> Result<Self> {
        vm.charge(8 + layout.shape.len())?;
        checked_size(&layout.shape)?;
        Ok(Self { buffer: self.buffer.clone(), _held: hold(&layout)?, layout, ..*self })
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    pub(crate) fn ndim(&self) -> usize {
        self.layout.shape.len()
    }

    pub(crate) fn size(&self) -> usize {
        self.layout.size()
    }

    pub(crate) fn axis(&self, axis: i64) -> Result<usize> {
        axis_index(axis, self.ndim())
    }

    fn with_fallback(&self, column: Column) -> Column {
        if column.origins.is_none() { column.citing(self.fallback) } else { column }
    }

    fn covers(&self, buffer: &Column) -> bool {
        self.size() == buffer.len() && self.layout.even_stride() == Some(1)
    }

    /// The elements row by row. It copies nothing if that is how the whole buffer lies.
    pub(crate) fn column(&self, vm: &mut Vm) -> Result<Column> {
        let buffer = self.buffer.column.borrow();
        let column = if self.covers(&buffer) { buffer.clone() } else { buffer.take(vm, self.layout.positions())? };
        Ok(self.with_fallback(column))
    }

    /// The elements at these positions of the buffer.
    pub(super) fn read(&self, vm: &mut Vm, positions: &[usize]) -> Result<Column> {
        Ok(self.with_fallback(self.buffer.column.borrow().pick(vm, positions)?))
    }

    /// The element at a position of the buffer, as a plain Python value.
    pub(super) fn plain(&self, position: usize) -> Value {
        self.buffer.column.borrow().get(position).inheriting(self.fallback)
    }

    /// Copies `source`, which has this dtype, for each pair of a position in the buffer and one in `source`.
    pub(super) fn write(
        &self,
        vm: &mut Vm,
        source: &Column,
        moves: impl ExactSizeIterator<Item = (usize, usize)> + Clone,
    ) -> Result<()> {
        if self.is_read_only {
            return Err(Error::value_error("assignment destination is read-only"));
        }
        if self.dtype == DType::Object && !self.buffer.is_tracked.replace(true) {
            release::track(&self.buffer)?;
        }
        self.buffer.column.borrow_mut().put(vm, source, moves)
    }

    pub(super) fn cited_by_elements(&self, unions: &mut Unions) -> (Origin, usize) {
        let buffer = self.buffer.column.borrow_unnoted();
        match &buffer.origins {
            _ if self.size() == 0 => (Origin::NONE, 1),
            Origins::Same(origin) => (*origin, 1),
            // A broadcast view can be far larger than its buffer.
            origins if self.size() >= buffer.len() => {
                let visited = if origins.is_summarised() { 1 } else { buffer.len() };
                (origins.all(unions), visited)
            }
            origins => (origins.among(unions, self.layout.positions()), VISITS_PER_JOIN * self.size()),
        }
    }

    /// What all the elements cite together.
    pub(crate) fn origin(&self, vm: &mut Vm) -> Result<Origin> {
        let (origin, visited) = self.cited_by_elements(&mut vm.unions);
        charge_pass(vm, visited).map(|()| origin.or(self.fallback))
    }

    /// What numpy's functions return: a scalar if there are no dimensions, and otherwise the array.
    pub(crate) fn into_result(self, vm: &mut Vm) -> Result<Value> {
        if self.ndim() == 0 {
            Scalar::create(vm, self.dtype, self.plain(self.layout.offset))
        } else {
            Value::object(self)
        }
    }

    /// A new array of this shape, from what `kernel` makes of the elements.
    pub(crate) fn map(&self, vm: &mut Vm, kernel: impl FnOnce(&mut Vm, &Column) -> Result<Column>) -> Result<Self> {
        // As in numpy the result lies as its operand does, which decides the order of later sums.
        let is_flipped = self.layout.is_column_major();
        let source = if is_flipped { &self.transposed(vm)? } else { self };
        let column = source.column(vm).and_then(|column| kernel(vm, &column))?;
        let result = Self::new(vm, column, source.shape())?;
        if is_flipped { result.transposed(vm) } else { Ok(result) }
    }

    /// A copy of another dtype, or of the same.
    pub(crate) fn cast(&self, vm: &mut Vm, dtype: DType) -> Result<Self> {
        self.map(vm, |vm, column| column.cast(vm, dtype))
    }

    /// A copy that lies row by row.
    pub(crate) fn packed(&self, vm: &mut Vm) -> Result<Self> {
        self.column(vm).and_then(|column| Self::new(vm, column, self.shape()))
    }

    /// Applies a binary kernel, broadcasting the operands.
    pub(crate) fn zip(&self, vm: &mut Vm, name: &str, kernel: Binary, other: &Self) -> Result<Self> {
        vm.charge(24)?;
        let shape = broadcast_shapes(&[self.shape(), other.shape()])?;
        let [mine, theirs] = [self, other].map(|array| array.layout.is_column_major());
        let is_vector = |array: &Self| array.shape().iter().filter(|&&len| len != 1).count() < 2;
        if mine && (theirs || is_vector(other)) || theirs && is_vector(self) {
            let mut flip = |array: &Self| array.with_ndim(vm, shape.len())?.transposed(vm);
            let (a, b) = (flip(self)?, flip(other)?);
            return a.zip(vm, name, kernel, &b)?.transposed(vm);
        }
        let (a, b) = (self.column(vm)?, other.column(vm)?);
        let spreads = [self, other].map(|array| Spread::of(array.shape(), &shape));
        let column = kernel.apply(vm, name, &Pair { len: shape.iter().product(), columns: [&a, &b], spreads })?;
        Self::new(vm, column, &shape)
    }

    /// `self <op> other`
    pub(crate) fn combine(&self, vm: &mut Vm, op: BinaryOp, other: &Self) -> Result<Self> {
        self.zip(vm, crate::library::science::columns::binary::operator_name(op), Binary::Operator(op), other)
    }

    /// A read-only view with the elements repeated to fill `shape`.
    pub(crate) fn broadcast(&self, vm: &mut Vm, shape: &[usize]) -> Result<Self> {
        let layout = self.layout.broadcast(shape).ok_or_else(|| {
            let [from, to] = [self.shape(), shape].map(|shape| shape_text(shape, ","));
            Error::value_error(format!("could not broadcast input array from shape {from} into shape {to}"))
        })?;
        Ok(Self { is_read_only: true, ..self.view(vm, layout)? })
    }

    pub(crate) fn transposed(&self, vm: &mut Vm) -> Result<Self> {
        self.view(vm, self.layout.with_axes((0..self.ndim()).rev()))
    }

    pub(crate) fn move_axis(&self, vm: &mut Vm, from: usize, to: usize) -> Result<Self> {
        let mut axes: Shape = (0..self.ndim()).filter(|&axis| axis != from).collect();
        axes.insert(to, from);
        self.view(vm, self.layout.with_axes(axes))
    }

    /// A view with an axis of length one at `axis`.
    pub(crate) fn insert_axis(&self, vm: &mut Vm, axis: usize) -> Result<Self> {
        let mut layout = self.layout.clone();
        layout.shape.insert(axis, 1);
        layout.strides.insert(axis, 0);
        self.view(vm, layout)
    }

    /// A view with leading axes of length one, until there are at least `ndim`.
    pub(crate) fn with_ndim(&self, vm: &mut Vm, ndim: usize) -> Result<Self> {
        (self.ndim()..ndim).try_fold(self.clone(), |array, _| array.insert_axis(vm, 0))
    }

    /// A view of `range`, which is in bounds, along `axis`.
    pub(crate) fn slice(&self, vm: &mut Vm, axis: usize, range: std::ops::Range<usize>) -> Result<Self> {
        let mut layout = self.layout.clone();
        layout.advance(range.start, layout.strides[axis]);
        layout.shape[axis] = range.len();
        self.view(vm, layout)
    }

    /// A view of what lies at `index`, which is in bounds, on the first axis.
    pub(crate) fn row(&self, vm: &mut Vm, index: usize) -> Result<Self> {
        let mut layout = self.layout.with_axes(1..self.ndim());
        layout.advance(index, self.layout.strides[0]);
        self.view(vm, layout)
    }

    /// The elements in another shape of the same size: a view if strides can express it, and otherwise a copy.
    pub(crate) fn reshaped(&self, vm: &mut Vm, shape: &[usize]) -> Result<Self> {
        checked_size(shape)?;
        match self.layout.restride(shape) {
            Some(layout) => self.view(vm, layout),
            None => self.column(vm).and_then(|column| Self::new(vm, column, shape)),
        }
    }

    pub(crate) fn flat(&self, vm: &mut Vm) -> Result<Self> {
        self.reshaped(vm, &[self.size()])
    }

    /// The array and the axis that a function works along. With no axis it works on the flattened array.
    pub(crate) fn or_flat(&self, vm: &mut Vm, axis: Option<i64>) -> Result<(Self, usize)> {
        match axis {
            Some(axis) if self.ndim() > 0 => Ok((self.clone(), self.axis(axis)?)),
            _ => Ok((self.flat(vm)?, axis_index(axis.unwrap_or(0), 1)?)),
        }
    }

    /// One lane for each combination of the other axes, and the shape that those make.
    pub(crate) fn lanes(&self, vm: &mut Vm, axes: &Axes, keepdims: bool) -> Result<(Lanes, Shape)> {
        let reduced = axes.resolve(self.ndim())?;
        let kept = || (0..self.ndim()).filter(|axis| !reduced.contains(axis));
        let moving = (0..self.ndim()).filter(|&axis| self.shape()[axis] > 1);
        let innermost = moving.rev().min_by_key(|&axis| self.layout.strides[axis].unsigned_abs());
        let is_pairwise = innermost.is_none_or(|axis| reduced.contains(&axis));
        let lengths = |axes: &mut dyn Iterator<Item = usize>| axes.map(|axis| self.shape()[axis]).collect::<Shape>();
        let shape = match keepdims {
            true => (0..self.ndim()).map(|axis| if reduced.contains(&axis) { 1 } else { self.shape()[axis] }).collect(),
            false => lengths(&mut kept()),
        };
        let lanes = Lanes {
            column: self.view(vm, self.layout.with_axes(kept().chain(reduced.iter().copied())))?.column(vm)?,
            count: shape.iter().product(),
            len: lengths(&mut reduced.iter().copied()).iter().product(),
            summation: if is_pairwise { Summation::Pairwise } else { Summation::InOrder },
            skips_nan: false,
        };
        Ok((lanes, shape))
    }

    /// Reduces `axes` with a kernel that gives one element for each lane.
    pub(crate) fn reduce(
        &self,
        vm: &mut Vm,
        axes: &Axes,
        keepdims: bool,
        kernel: impl FnOnce(&mut Vm, Lanes) -> Result<Column>,
    ) -> Result<Self> {
        let (lanes, shape) = self.lanes(vm, axes, keepdims)?;
        kernel(vm, lanes).and_then(|column| Self::new(vm, column, &shape))
    }

    /// Replaces each lane along `axis` with the `len` elements that `kernel` gives for it.
    pub(crate) fn along(
        &self,
        vm: &mut Vm,
        axis: usize,
        len: usize,
        kernel: impl FnOnce(&mut Vm, Lanes) -> Result<Column>,
    ) -> Result<Self> {
        let (lanes, mut shape) = self.lanes(vm, &Axes::one(axis as i64), false)?;
        shape.push(len);
        checked_size(&shape)?;
        let column = kernel(vm, lanes)?;
        Self::new(vm, column, &shape)?.move_axis(vm, shape.len() - 1, axis)?.packed(vm)
    }

    /// The entries at these indices along `axis`. They are in bounds.
    pub(crate) fn take(&self, vm: &mut Vm, axis: usize, indices: &[usize]) -> Result<Self> {
        let (before, after) = (self.layout.with_axes(0..axis), self.layout.with_axes(axis + 1..self.ndim()));
        let offsets = gather(vm, indices.iter().map(|&index| (index as isize * self.layout.strides[axis]) as usize))?;
        let (positions, shape) = super::indexing::cross(vm, &before, &offsets, &[indices.len()], after)?;
        self.read(vm, &positions).and_then(|column| Self::new(vm, column, &shape))
    }

    /// Nested lists of plain Python values, each with its origin.
    pub(crate) fn to_list(&self, vm: &mut Vm) -> Result<Value> {
        match *self.shape() {
            [] => Ok(self.plain(self.layout.offset)),
            [_] => {
                let mut items = gather(vm, self.layout.positions().map(|position| self.plain(position)))?;
                if self.dtype == DType::Float64 {
                    for item in items.iter_mut() {
                        if let Value::Float(origin, float) = *item {
                            *item = vm.new_float(float).with_origin(origin);
                        }
                    }
                }
                Value::list(items)
            }
            [rows, ..] => Value::list(generate(vm, rows, |vm, index| self.row(vm, index)?.to_list(vm))?),
        }
    }
}
