//! The way into and out of arrays for natives that are mathematics on plain floats.
//!
//! | To | Use |
//! |---|---|
//! | Take any array-like argument | a [`Floats`] parameter, or [`Floats::from_value`] |
//! | Know what it cites | [`Floats::origin`], or `origins` for each element |
//! | Return a number or an array | [`float_scalar`], [`int_scalar`], [`bool_scalar`], [`Floats::into_result`] |
//! | Summarise along an axis | [`Floats::reduce`] |
//! | Rewrite each lane along an axis | [`Floats::transform`] |
//! | Work element by element, with broadcasting | [`Floats::map`] |
//! | Draw random numbers | [`Stream`](super::random::Stream) |
//!
//! Each charges for its own passes. A callback charges for whatever takes more than a step an element.

use std::ops::Deref;
use std::rc::Rc;

use super::scalar::Scalar;
use crate::library::science::columns::{Shared, Spread, broadcast_shapes};
use crate::library::science::prelude::*;

/// The elements of an array as floats, row by row. It dereferences to them, and is cheap to clone.
#[derive(Clone)]
pub(crate) struct Floats {
    values: Shared<f64>,
    pub(crate) shape: Shape,
    pub(crate) origins: Origins,
}

impl Deref for Floats {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values
    }
}

impl FromArg<'_> for Floats {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Self::from_value(vm, value).map(Some)
    }
}

/// An `np.float64`.
pub(crate) fn float_scalar(vm: &mut Vm, float: f64, origin: Origin) -> Result<Value> {
    Scalar::create(vm, DType::Float64, Value::Float(origin, float))
}

/// An `np.int64`.
pub(crate) fn int_scalar(vm: &mut Vm, int: i64, origin: Origin) -> Result<Value> {
    Scalar::create(vm, DType::Int64, Value::Int(origin, int))
}

/// An `np.bool`.
pub(crate) fn bool_scalar(vm: &mut Vm, flag: bool, origin: Origin) -> Result<Value> {
    Scalar::create(vm, DType::Bool, Value::Bool(origin, flag))
}

impl Array {
    /// Text and `None` are a `TypeError`, as they are in arithmetic.
    pub(crate) fn floats(&self, vm: &mut Vm) -> Result<Floats> {
        let column = self.column(vm)?;
        charge_pass(vm, column.len())?;
        Ok(Floats { values: column.numbers(vm)?, shape: self.shape().into(), origins: column.origins })
    }
}

impl Floats {
    pub(crate) fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        Array::from_value(vm, value)?.floats(vm)
    }

    /// `values` fill `shape`. `origins` is one [`Origin`] for all, or [`Origins`] for each.
    pub(crate) fn new(values: MeteredVec<f64>, shape: &[usize], origins: impl Into<Origins>) -> Self {
        Self { values: Rc::new(values), shape: shape.into(), origins: origins.into() }
    }

    pub(crate) fn vector(values: MeteredVec<f64>, origins: impl Into<Origins>) -> Self {
        let len = values.len();
        Self::new(values, &[len], origins)
    }

    /// What all the elements cite together.
    pub(crate) fn origin(&self, vm: &mut Vm) -> Origin {
        self.column().cited(vm)
    }

    pub(crate) fn column(&self) -> Column {
        Column { dtype: DType::Float64, data: Data::Floats(self.values.clone()), origins: self.origins.clone() }
    }

    pub(crate) fn into_array(self, vm: &mut Vm) -> Result<Array> {
        Array::new(vm, self.column(), &self.shape)
    }

    /// An `np.float64` if there are no dimensions, and otherwise an array.
    pub(crate) fn into_result(self, vm: &mut Vm) -> Result<Value> {
        self.into_array(vm)?.into_result(vm)
    }

    /// A vector of the elements whose positions pass a test, with their origins.
    pub(crate) fn filter(&self, vm: &mut Vm, keeps: impl Fn(usize) -> bool) -> Result<Self> {
        let positions = positions_where(vm, self.len(), keeps)?;
        let kept = self.column().pick(vm, &positions)?;
        Array::vector(vm, kept)?.floats(vm)
    }

    /// The lanes along `axes` as vectors with their own origins, and the shape that a result for each would have.
    pub(crate) fn lanes(&self, vm: &mut Vm, axes: &Axes, keepdims: bool) -> Result<(MeteredVec<Self>, Shape)> {
        let (lanes, shape) = self.clone().into_array(vm)?.lanes(vm, axes, keepdims)?;
        let rows = Array::new(vm, lanes.column, &[lanes.count, lanes.len])?;
        // A lane's vectors and counts take this much beyond their elements.
        memory::check(lanes.count.saturating_mul(256))?;
        Ok((generate(vm, lanes.count, |vm, lane| rows.row(vm, lane)?.floats(vm))?, shape))
    }

    /// `N` summaries of each lane along `axes`, which cite that lane.
    /// With `skips_nan`, the lanes come without their NaNs, and those are not cited.
    pub(crate) fn reduce<const N: usize>(
        &self,
        vm: &mut Vm,
        axes: &Axes,
        keepdims: bool,
        skips_nan: bool,
        mut summarise: impl FnMut(&mut Vm, &[f64]) -> Result<[f64; N]>,
    ) -> Result<[Self; N]> {
        let (mut lanes, shape) = self.clone().into_array(vm)?.lanes(vm, axes, keepdims)?;
        lanes.skips_nan = skips_nan;
        let (values, mut members) = (lanes.column.numbers(vm)?, MeteredVec::new());
        let rows = generate(vm, lanes.count, |vm, lane| {
            vm.charge(lanes.len)?;
            members.drain_from(0);
            lanes.members(lane).try_for_each(|position| members.push(values[position]))?;
            summarise(vm, &members)
        })?;
        let empty = Self::new(MeteredVec::new(), &shape, lanes.origins(vm)?);
        let mut summaries = std::array::from_fn(|_| empty.clone());
        for (field, summary) in summaries.iter_mut().enumerate() {
            summary.values = Rc::new(gather(vm, rows.iter().map(|row| row[field]))?);
        }
        Ok(summaries)
    }

    /// Rewrites each lane along `axis`, or with none the flattened array. The shape stays, and each result cites its whole lane.
    pub(crate) fn transform(
        &self,
        vm: &mut Vm,
        axis: Option<i64>,
        mut rewrite: impl FnMut(&mut Vm, &mut [f64]) -> Result<()>,
    ) -> Result<Self> {
        let (array, axis) = self.clone().into_array(vm)?.or_flat(vm, axis)?;
        let rewritten = array.along(vm, axis, array.shape()[axis], |vm, lanes| {
            let (values, cited) = (lanes.column.numbers(vm)?, lanes.origins(vm)?);
            let mut values = gather(vm, values.iter().copied())?;
            for lane in values.chunks_mut(lanes.len.max(1)) {
                vm.charge(lane.len()).and_then(|()| rewrite(vm, lane))?;
            }
            let origins = Origins::from_fn(vm, values.len(), |_, position| cited.at(position / lanes.len))?;
            Ok(Column::new(values, origins))
        })?;
        Ok(Self { shape: self.shape.clone(), ..rewritten.floats(vm)? })
    }

    /// Applies a function to the operands' elements, broadcast together. Each result cites its own operands.
    pub(crate) fn map<const N: usize>(
        vm: &mut Vm,
        operands: [&Self; N],
        mut function: impl FnMut(&mut Vm, [f64; N]) -> Result<f64>,
    ) -> Result<Self> {
        Self::map_any(vm, &operands, |vm, values| function(vm, std::array::from_fn(|operand| values[operand])))
    }

    /// The same for a number of operands that is known only at run time.
    pub(crate) fn map_any(
        vm: &mut Vm,
        operands: &[&Self],
        mut function: impl FnMut(&mut Vm, &[f64]) -> Result<f64>,
    ) -> Result<Self> {
        let shape = broadcast_shapes(&operands.iter().map(|operand| &*operand.shape).collect::<Vec<_>>())?;
        let (len, mut origins, mut cursors) = (shape.iter().product(), Origins::from(Origin::NONE), Vec::new());
        for operand in operands {
            let spread = Spread::of(&operand.shape, &shape);
            let own = operand.origins.spread(vm, &spread)?;
            origins = origins.join(vm, &own, len)?;
            cursors.push(spread.positions(len));
        }
        let mut row = vec![0.0; operands.len()];
        let values = generate(vm, len, |vm, _| {
            for ((value, cursor), operand) in row.iter_mut().zip(&mut cursors).zip(operands) {
                *value = operand[cursor.next().unwrap_or(0)];
            }
            function(vm, &row)
        })?;
        Ok(Self::new(values, &shape, origins))
    }
}
