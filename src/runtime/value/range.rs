//! `range` and `slice`, and the positions that they select.

use crate::runtime::prelude::*;

/// Evenly spaced integers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stride {
    pub(crate) start: i64,
    pub(crate) step: i64,
    pub(crate) len: usize,
}

impl Stride {
    /// `step` is not zero.
    pub(crate) fn between(start: i64, stop: i64, step: i64) -> Self {
        let is_empty = if step > 0 { start >= stop } else { start <= stop };
        let len = if is_empty { 0 } else { (start.abs_diff(stop) - 1) / step.unsigned_abs() + 1 };
        Self { start, step, len: usize::try_from(len).unwrap_or(usize::MAX) }
    }

    /// The result fits whenever `index` is below `len`, even where the product does not.
    #[inline(always)]
    pub(crate) fn at(self, index: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub(crate) fn positions(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator {
        (0..self.len).map(move |index| self.at(index) as usize)
    }

    pub(crate) fn reversed(self) -> Self {
        Self { start: self.at(self.len.wrapping_sub(1)), step: self.step.wrapping_neg(), len: self.len }
    }

    pub(crate) fn index_of(self, number: i64) -> Option<usize> {
        let (distance, step) = (i128::from(number) - i128::from(self.start), i128::from(self.step));
        usize::try_from(distance / step).ok().filter(|&index| distance % step == 0 && index < self.len)
    }

    /// Equal ranges have equal keys.
    fn key(self) -> [i64; 3] {
        [self.len as i64, if self.len > 0 { self.start } else { 0 }, if self.len > 1 { self.step } else { 0 }]
    }
}

pub(crate) struct Range {
    pub(crate) stride: Stride,
    pub(crate) stop: i64,
}

impl Range {
    pub(crate) fn new(start: i64, stop: i64, step: i64) -> Self {
        Self { stride: Stride::between(start, stop, step), stop }
    }

    pub(crate) fn too_wide() -> Error {
        Error::unsupported("a `range` beyond 64 bits")
    }
}

impl Object for Range {
    fn class() -> &'static NativeType {
        &types::RANGE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        match self.stride {
            Stride { start, step: 1, .. } => write!(out, "range({start}, {})", self.stop)?,
            Stride { start, step, .. } => write!(out, "range({start}, {}, {step})", self.stop)?,
        }
        Ok(Some(()))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&self.stride.key().map(Value::int)).map(Some)
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast::<Self>().and_then(|other| op.of_equality(self.stride.key() == other.stride.key())))
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.stride.len))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        if i64::try_from(self.stride.len).is_err() {
            return Err(Self::too_wide());
        }
        let Some(slice) = key.downcast::<Slice>() else {
            let index = vm
                .sequence_index(key, self.stride.len, "range")?
                .ok_or_else(|| Error::index_error("range object index out of range"))?;
            return Ok(Some(Value::int(self.stride.at(index))));
        };
        let (start, stop, step) = slice.bounds(vm, self.stride.len)?;
        let number = |index: i64| self.stride.step.checked_mul(index)?.checked_add(self.stride.start);
        match (number(start), number(stop), self.stride.step.checked_mul(step)) {
            (Some(start), Some(stop), Some(step)) => Value::object(Self::new(start, stop, step)).map(Some),
            _ => Err(Self::too_wide()),
        }
    }

    fn contains(&self, _: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        Ok(item.as_int().map(|int| matches!(int, Int::Small(number) if self.stride.index_of(number).is_some())))
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Ok(Some(Iter::numbers(self.stride)))
    }

    fn reversed(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Ok(Some(Iter::numbers(self.stride.reversed())))
    }
}

/// The start, the stop and the step, as the script gave them.
pub(crate) struct Slice(pub(crate) [Value; 3]);

impl Slice {
    /// Python's `slice.indices`.
    pub(crate) fn bounds(&self, vm: &mut Vm, len: usize) -> Result<(i64, i64, i64)> {
        let [start, stop, step] = &self.0;
        let step = vm.slice_bound(step)?.unwrap_or(1).max(-i64::MAX);
        if step == 0 {
            return Err(Error::value_error("slice step cannot be zero"));
        }
        let len = i64::try_from(len).unwrap_or(i64::MAX);
        let (lowest, highest) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let clamp = |index: i64| (if index < 0 { index + len } else { index }).clamp(lowest, highest);
        let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
        Ok((vm.slice_bound(start)?.map_or(first, clamp), vm.slice_bound(stop)?.map_or(last, clamp), step))
    }

    /// The positions that the slice selects from a sequence of `len` items.
    pub(crate) fn stride(&self, vm: &mut Vm, len: usize) -> Result<Stride> {
        self.bounds(vm, len).map(|(start, stop, step)| Stride::between(start, stop, step))
    }
}

impl Object for Slice {
    fn class() -> &'static NativeType {
        &types::SLICE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_items(out, "slice(", &self.0, ")").map(Some)
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&self.0).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        Ok(Some(Value::bool(vm.holds(&Value::tuple(self.0.clone())?, op, &Value::tuple(other.0.clone())?)?)))
    }
}
