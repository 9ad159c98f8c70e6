//! Random integers, choices and orders.

use foldhash::HashSet;

use super::Stream;
use crate::library::science::columns::broadcast_shapes;
use crate::library::science::prelude::*;

pub(super) static LEGACY: &[Native] = array_natives! {
    /// Integers from `low` up to `high`, or from zero up to `low`.
    "randint(self, low, high=None, size=None, dtype='int64')" => |vm: &mut Vm, this, low, high, size: Option<Size>, dtype| {
        let is_single = size.is_none();
        let drawn = integers(vm, this, low, high, size, dtype, false)?;
        if is_single && drawn.ndim() == 0 && dtype == DType::Int64 { drawn.to_list(vm) } else { drawn.into_result(vm) }
    };
    /// A sample of a vector's elements, which keep their citations, or of the integers below `a`.
    "choice(self, a, size=None, replace=True, p=None)" => |vm: &mut Vm, this, a: Array, size, replace, p| match a.ndim() {
        0 | 1 => choice(vm, this, a, size, replace, p, 0, true),
        _ => Err(Error::value_error("a must be 1-dimensional")),
    };
    /// Shuffles a list, or an array's first axis, in place.
    "shuffle(self, x)" => |vm: &mut Vm, this, x| shuffle(vm, this, x, 0);
    /// A shuffled copy, or the integers below `x` shuffled.
    "permutation(self, x)" => |vm: &mut Vm, this, x| permutation(vm, this, x, 0);
};

pub(super) static MODERN: &[Native] = array_natives! {
    /// Integers from `low` up to `high`, or from zero up to `low`.
    "integers(self, low, high=None, size=None, dtype='int64', endpoint=False)" => |vm: &mut Vm, this, low, high, size, dtype, endpoint| integers(vm, this, low, high, size, dtype, endpoint)?.into_result(vm);
    /// A sample of an array's entries, which keep their citations, or of the integers below `a`.
    "choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True)" => choice;
    /// Shuffles a list, or an axis of an array, in place.
    "shuffle(self, x, axis=0)" => shuffle;
    /// A shuffled copy, or the integers below `x` shuffled.
    "permutation(self, x, axis=0)" => permutation;
    /// A copy with each lane along an axis shuffled on its own.
    "permuted(self, x, *, axis=None)" => permuted;
};

fn integers(
    vm: &mut Vm,
    stream: &Stream,
    low: Array,
    high: Option<Array>,
    size: Option<Size>,
    dtype: DType,
    endpoint: bool,
) -> Result<Array> {
    if !dtype.is_integer() {
        return Err(refuse(format_args!("random integers of `dtype={dtype}`"), "Call `astype` on the result."));
    }
    let complaint = match (&high, endpoint) {
        (None, false) => "high <= 0",
        (None, true) => "high < 0",
        (Some(_), false) => "low >= high",
        (Some(_), true) => "low > high",
    };
    let (low, high) = match high {
        Some(high) => (low, high),
        None => (Array::number(vm, 0.0)?, low),
    };
    let shape = size.map_or_else(|| broadcast_shapes(&[low.shape(), high.shape()]), |size| Ok(size.0))?;
    let mut bounds = |bound: Array| bound.cast(vm, DType::Int64)?.broadcast(vm, &shape)?.column(vm)?.to::<i64>(vm);
    let (lows, highs) = (bounds(low)?, bounds(high)?);
    let drawn = generate(vm, lows.len(), |_, at| {
        let most = u64::try_from(i128::from(highs[at]) - i128::from(lows[at]) - i128::from(!endpoint));
        let most = most.map_err(|_| Error::value_error(complaint))?;
        Ok(lows[at].wrapping_add_unsigned(stream.with(|engine| engine.up_to(most))))
    })?;
    Array::of(vm, drawn, &shape, Origin::NONE)?.cast(vm, dtype)
}

impl Stream {
    /// The integers below `len` in a random order.
    pub(crate) fn permutation(&self, vm: &mut Vm, len: usize) -> Result<MeteredVec<usize>> {
        let mut order = gather(vm, 0..len)?;
        vm.charge(len)?;
        self.with(|engine| engine.shuffle(&mut order));
        Ok(order)
    }

    /// `count` integers below `len`, which is above zero, with replacement.
    pub(crate) fn indices(&self, vm: &mut Vm, len: usize, count: usize) -> Result<MeteredVec<usize>> {
        generate(vm, count, |_, _| Ok(self.with(|engine| engine.up_to(len as u64 - 1)) as usize))
    }

    /// `count` distinct integers below `len`, which is no smaller.
    pub(crate) fn distinct_indices(
        &self,
        vm: &mut Vm,
        len: usize,
        count: usize,
        shuffles: bool,
    ) -> Result<MeteredVec<usize>> {
        if self.with(|engine| engine.is_legacy()) {
            return Ok(MeteredVec::from_slice(&self.permutation(vm, len)?[..count])?);
        }
        let up_to = |most: usize| self.with(|engine| engine.up_to(most as u64)) as usize;
        let shuffle_from = |items: &mut [usize], first: usize| {
            (first.max(1)..items.len()).rev().for_each(|last| items.swap(last, up_to(last)))
        };
        vm.charge(2 * count)?;
        // A large share of a large population is the shuffled tail of all of it. Otherwise it is Floyd's method.
        if len > 10_000 && count > len / if shuffles { 50 } else { 20 } {
            let mut all = gather(vm, 0..len)?;
            shuffle_from(&mut all, len - count);
            return gather(vm, all[len - count..].iter().copied());
        }
        let (_held, mut seen) = (Held::items::<[usize; 4]>(count)?, HashSet::default());
        let mut chosen = generate(vm, count, |_, at| {
            let (newest, drawn) = (len - count + at, up_to(len - count + at));
            let index = if seen.contains(&drawn) { newest } else { drawn };
            seen.insert(index);
            Ok(index)
        })?;
        if shuffles {
            shuffle_from(&mut chosen, 1);
        }
        Ok(chosen)
    }

    /// `count` indices with these weights, which add up to more than zero.
    fn weighted_indices(&self, vm: &mut Vm, weights: &[f64], count: usize) -> Result<MeteredVec<usize>> {
        let mut total = 0.0;
        let cumulative = gather(
            vm,
            weights.iter().map(|weight| {
                total += weight;
                total
            }),
        )?;
        vm.charge(count.saturating_mul(weights.len().ilog2() as usize) / 4)?;
        generate(vm, count, |_, _| {
            let u = self.with(|engine| engine.unit());
            Ok(cumulative.partition_point(|sum| sum / total <= u))
        })
    }

    /// The same without replacement: draws what is missing, drops the repeats, and goes again.
    fn distinct_weighted_indices(&self, vm: &mut Vm, weights: &[f64], count: usize) -> Result<MeteredVec<usize>> {
        if weights.iter().filter(|&&weight| weight > 0.0).count() < count {
            return Err(Error::value_error("Fewer non-zero entries in p than size"));
        }
        let (mut weights, mut chosen) = (gather(vm, weights.iter().copied())?, MeteredVec::with_capacity(count)?);
        while chosen.len() < count {
            for &index in self.weighted_indices(vm, &weights, count - chosen.len())?.iter() {
                if std::mem::take(&mut weights[index]) > 0.0 {
                    chosen.push(index)?;
                }
            }
        }
        Ok(chosen)
    }
}

fn check_weights(weights: &Floats, len: usize) -> Result<()> {
    let total: f64 = weights.iter().sum();
    let faults = [
        (weights.shape.len() != 1, "'p' must be 1-dimensional"),
        (weights.len() != len, "'a' and 'p' must have same size"),
        (total.is_nan(), "probabilities contain NaN"),
        (weights.iter().any(|&weight| weight < 0.0), "probabilities are not non-negative"),
        ((total - 1.0).abs() > f64::EPSILON.sqrt(), "probabilities do not sum to 1"),
    ];
    faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |(_, complaint)| Err(Error::value_error(complaint)))
}

#[allow(clippy::too_many_arguments, reason = "numpy's signature")]
fn choice(
    vm: &mut Vm,
    stream: &Stream,
    pool: Array,
    size: Option<Size>,
    replace: bool,
    weights: Option<Floats>,
    axis: i64,
    shuffles: bool,
) -> Result<Value> {
    let (axis, len) = match pool.ndim() {
        0 if pool.dtype.is_integer() => (0, pool.column(vm)?.to::<i64>(vm)?[0].max(0) as usize),
        0 => return Err(Error::value_error("a must be 1-dimensional or an integer")),
        _ => pool.axis(axis).map(|axis| (axis, pool.shape()[axis]))?,
    };
    let drawn_shape = size.as_ref().map(|size| size.0.clone()).unwrap_or_default();
    let count = drawn_shape.iter().product();
    weights.iter().try_for_each(|weights| check_weights(weights, len))?;
    let indices = match (replace, &weights) {
        _ if len == 0 && count > 0 => {
            return Err(Error::value_error("'a' cannot be empty unless no samples are taken"));
        }
        (false, _) if count > len => {
            return Err(Error::value_error("Cannot take a larger sample than population when 'replace=False'"));
        }
        (true, None) => stream.indices(vm, len, count)?,
        (true, Some(weights)) => stream.weighted_indices(vm, weights, count)?,
        (false, None) => stream.distinct_indices(vm, len, count, shuffles)?,
        (false, Some(weights)) => stream.distinct_weighted_indices(vm, weights, count)?,
    };
    if pool.ndim() == 0 {
        let drawn =
            Column::of_positions(vm, &indices, Origin::NONE).and_then(|column| Array::new(vm, column, &drawn_shape))?;
        return if size.is_none() { drawn.to_list(vm) } else { Value::object(drawn) };
    }
    let shape = [&pool.shape()[..axis], &drawn_shape, &pool.shape()[axis + 1..]].concat();
    pool.take(vm, axis, &indices)?.reshaped(vm, &shape)?.into_result(vm)
}

fn permutation(vm: &mut Vm, stream: &Stream, array: Array, axis: i64) -> Result<Array> {
    if array.ndim() == 0 && array.dtype.is_integer() {
        let len = array.column(vm)?.to::<i64>(vm)?[0].max(0) as usize;
        let order = stream.permutation(vm, len)?;
        return Column::of_positions(vm, &order, Origin::NONE).and_then(|column| Array::vector(vm, column));
    }
    let axis = array.axis(axis)?;
    stream.permutation(vm, array.shape()[axis]).and_then(|order| array.take(vm, axis, &order))
}

fn shuffle(vm: &mut Vm, stream: &Stream, target: &Value, axis: i64) -> Result<()> {
    let len = vm.len(target)?;
    if let Some(array) = target.downcast::<Array>() {
        return permutation(vm, stream, array.clone(), axis).and_then(|shuffled| array.assign(vm, &shuffled));
    } else if axis != 0 {
        return Err(Error::new(
            &exceptions::NOT_IMPLEMENTED_ERROR,
            "Axis argument is only supported on ndarray objects",
        ));
    }
    let order = stream.permutation(vm, len)?;
    let mut items = generate(vm, len, |vm, at| vm.get_item(target, &Value::int(order[at] as i64)))?;
    items.drain_from(0).zip(0..).try_for_each(|(item, index)| vm.set_item(target, &Value::int(index), item))
}

fn permuted(vm: &mut Vm, stream: &Stream, array: Array, axis: Option<i64>) -> Result<Array> {
    let (source, axis) = array.or_flat(vm, axis)?;
    let shuffled = source.along(vm, axis, source.shape()[axis], |vm, lanes| {
        let mut positions = gather(vm, 0..lanes.column.len())?;
        vm.charge(positions.len())?;
        stream.with(|engine| positions.chunks_mut(lanes.len.max(1)).for_each(|lane| engine.shuffle(lane)));
        lanes.column.pick(vm, &positions)
    });
    shuffled?.reshaped(vm, array.shape())
}
