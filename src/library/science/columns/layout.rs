//! Where the elements of an n-dimensional array lie in a flat column.

use smallvec::{SmallVec, smallvec};

use crate::budget::Limit;
use crate::runtime::prelude::*;

pub(crate) type Shape = SmallVec<[usize; 4]>;

pub(crate) const MAX_DIMENSIONS: usize = 64;

/// No shape spans more, even an empty one, so arithmetic on sizes and strides cannot overflow.
const MAX_SPAN: usize = isize::MAX as usize >> 8;

/// The number of elements in a shape that a script has chosen.
pub(crate) fn checked_size(shape: &[usize]) -> Result<usize> {
    if shape.len() > MAX_DIMENSIONS {
        return Err(Error::value_error(format!(
            "maximum supported dimension for an ndarray is currently {MAX_DIMENSIONS}, found {}",
            shape.len()
        )));
    }
    let span = shape.iter().fold(1, |span: usize, &len| span.saturating_mul(len.max(1)));
    if span > MAX_SPAN { Err(Limit::Memory.into()) } else { Ok(shape.iter().product()) }
}

/// A shape as Python writes a tuple, with `separator` between the lengths.
pub(crate) fn shape_text(shape: &[usize], separator: &str) -> String {
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", lengths.join(separator), if shape.len() == 1 { "," } else { "" })
}

pub(crate) fn broadcast_shapes(shapes: &[&[usize]]) -> Result<Shape> {
    let mut common: Shape = smallvec![1; shapes.iter().map(|shape| shape.len()).max().unwrap_or(0)];
    for shape in shapes {
        for (common, &len) in common.iter_mut().rev().zip(shape.iter().rev()) {
            if *common == 1 {
                *common = len;
            } else if len != 1 && len != *common {
                let listed: String = shapes.iter().take(32).map(|shape| shape_text(shape, ",") + " ").collect();
                return Err(Error::value_error(format!(
                    "operands could not be broadcast together with shapes {listed}"
                )));
            }
        }
    }
    checked_size(&common).map(|_| common)
}

/// Strides count elements. The shape has passed [`checked_size`].
#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) shape: Shape,
    pub(crate) strides: SmallVec<[isize; 4]>,
    pub(crate) offset: usize,
}

impl Layout {
    /// Row by row, from the start of a column.
    pub(crate) fn packed(shape: &[usize]) -> Self {
        let mut strides: SmallVec<[isize; 4]> = smallvec![1; shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis] * shape[axis].max(1) as isize;
        }
        Self { shape: shape.into(), strides, offset: 0 }
    }

    pub(crate) fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub(crate) fn push(&mut self, len: usize, stride: isize) {
        self.shape.push(len);
        self.strides.push(stride);
    }

    /// Moves the start by `index` strides.
    pub(crate) fn advance(&mut self, index: usize, stride: isize) {
        self.offset = self.offset.wrapping_add_signed((index as isize).wrapping_mul(stride));
    }

    fn moving_axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied()).filter(|&(len, _)| len != 1)
    }

    /// The distance between neighbouring elements, if it is the same all the way through.
    pub(crate) fn even_stride(&self) -> Option<isize> {
        let step = self.moving_axes().next_back().map_or(1, |(_, stride)| stride);
        let follows = |expected: isize, (len, stride): (usize, isize)| {
            (stride == expected).then(|| stride.wrapping_mul(len as isize))
        };
        self.moving_axes().rev().try_fold(step, follows).map(|_| step)
    }

    /// The same elements in the same order under another shape of this size, if strides can express that.
    pub(crate) fn restride(&self, shape: &[usize]) -> Option<Self> {
        let mut layout = Self { offset: self.offset, ..Self::packed(shape) };
        if self.size() == 0 {
            return Some(layout);
        }
        // From the last axis on, each new axis takes its elements from a run of evenly spaced old ones.
        let (mut old, mut run, mut step) = (self.moving_axes().rev(), 1, 1);
        for (&len, stride) in shape.iter().zip(&mut layout.strides).rev() {
            while run % len != 0 {
                let (old_len, old_stride) = old.next()?;
                if run == 1 {
                    step = old_stride;
                } else if old_stride != step * run as isize {
                    return None;
                }
                run *= old_len;
            }
            (*stride, step, run) = (step, step * len as isize, run / len);
        }
        Some(layout)
    }

    /// Whether the elements lie column by column, as those of a transposed array do.
    pub(crate) fn is_column_major(&self) -> bool {
        let strides = || self.moving_axes().map(|(_, stride)| stride.unsigned_abs());
        strides().count() > 1 && strides().is_sorted_by(|&a, &b| 0 < a && a < b)
    }

    /// The layout with only these axes, in this order.
    pub(crate) fn with_axes(&self, axes: impl IntoIterator<Item = usize>) -> Self {
        let mut layout = Self { offset: self.offset, ..Self::default() };
        axes.into_iter().for_each(|axis| layout.push(self.shape[axis], self.strides[axis]));
        layout
    }

    /// The layout with its elements repeated to fill `shape`, if numpy's rules allow that.
    pub(crate) fn broadcast(&self, shape: &[usize]) -> Option<Self> {
        let added = shape.len().checked_sub(self.shape.len())?;
        let mut strides: SmallVec<[isize; 4]> = smallvec![0; shape.len()];
        for (axis, &len) in self.shape.iter().enumerate() {
            if len == shape[added + axis] {
                strides[added + axis] = self.strides[axis];
            } else if len != 1 {
                return None;
            }
        }
        Some(Self { shape: shape.into(), strides, offset: self.offset })
    }

    /// The position of each element, row by row.
    pub(crate) fn positions(&self) -> Positions {
        let mut outer: SmallVec<[Counter; 3]> =
            self.moving_axes().map(|(len, stride)| Counter { index: 0, len, stride }).collect();
        let inner = outer.pop().unwrap_or(Counter { index: 0, len: 1, stride: 0 });
        Positions { inner, outer, next: self.offset, left: self.size() }
    }
}

#[derive(Clone, Copy)]
struct Counter {
    index: usize,
    len: usize,
    stride: isize,
}

impl Counter {
    /// Moves `position` one along this axis. False if that took it back to the axis's start.
    #[inline]
    fn tick(&mut self, position: &mut usize) -> bool {
        self.index += 1;
        let wraps = self.index == self.len;
        let steps = if wraps { 1 - std::mem::take(&mut self.index) as isize } else { 1 };
        *position = position.wrapping_add_signed(self.stride.wrapping_mul(steps));
        !wraps
    }
}

#[derive(Clone)]
pub(crate) struct Positions {
    inner: Counter,
    outer: SmallVec<[Counter; 3]>,
    next: usize,
    left: usize,
}

impl Iterator for Positions {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let position = self.next;
        if !self.inner.tick(&mut self.next) {
            self.outer.iter_mut().rev().any(|counter| counter.tick(&mut self.next));
        }
        Some(position)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Positions {}

/// How an operand's column lines up with the elements of a result.
pub(crate) enum Spread {
    Whole,
    /// One element serves them all.
    Single,
    Strided(Layout),
}

impl Spread {
    /// For a packed operand whose shape broadcasts to `result`.
    pub(crate) fn of(shape: &[usize], result: &[usize]) -> Self {
        match shape.iter().product::<usize>() {
            size if size == result.iter().product::<usize>() => Self::Whole,
            1 => Self::Single,
            _ => Layout::packed(shape).broadcast(result).map_or(Self::Single, Self::Strided),
        }
    }

    /// The operand's position for each of `len` results.
    pub(crate) fn positions(&self, len: usize) -> Positions {
        match self {
            Self::Strided(layout) => layout.positions(),
            _ => {
                let inner = Counter { index: 0, len, stride: matches!(self, Self::Whole).into() };
                Positions { inner, outer: SmallVec::new(), next: 0, left: len }
            }
        }
    }
}
