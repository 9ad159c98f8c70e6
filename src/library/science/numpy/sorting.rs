//! Sorting, and searching in what is sorted.

use super::arguments::{Integers, position};
use crate::library::science::columns::reduce::Lanes;
use crate::library::science::prelude::*;

functions_and_methods! {
    /// The indices that would sort the array. Each cites its element.
    ///
    /// Differs: the sort is always stable. numpy's default orders ties in a way that depends on the processor.
    "argsort" ", axis=-1, kind=None, *, stable=None, descending=None" => argsort;
    /// Where each of `v` would go in a sorted vector.
    "searchsorted" ", v, side='left', sorter=None" => searchsorted;
    /// Indices that put the `kth` element in its sorted place.
    ///
    /// Differs: they sort the whole array. numpy leaves each side in an order that depends on the processor.
    "argpartition" ", kth, axis=-1" => |vm: &mut Vm, array, kth, axis| check_kth(vm, &array, kth, axis).and_then(|()| argsort(vm, array, axis, None, false, false));
}

pub(super) static OWN_METHODS: &[Native] = array_natives! {
    /// Sorts in place, with NaN last.
    "sort(self, axis=-1, kind=None, *, stable=None, descending=None)" => |vm: &mut Vm, array: &Array, axis, kind, stable, descending| {
        sort(vm, array.clone(), Some(axis), kind, stable, descending).and_then(|sorted| array.assign(vm, &sorted))
    };
};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A sorted copy, with NaN last.
    "sort(a, axis=-1, kind=None, *, stable=None, descending=None)" => sort;
    /// A copy with the `kth` element in its sorted place.
    ///
    /// Differs: the whole array is sorted. numpy leaves each side in an order that depends on the processor.
    "partition(a, kth, axis=-1)" => |vm: &mut Vm, array, kth, axis| check_kth(vm, &array, kth, axis).and_then(|()| sort(vm, array, axis, None, false, false));
    /// The indices that sort by the last key, then by the one before it, and so on.
    "lexsort(keys)" => lexsort;
    /// The bin that each element falls in.
    "digitize(x, bins, right=False)" => digitize;
};

/// The positions in the column that put each lane in order.
fn sorted_positions(vm: &mut Vm, lanes: &Lanes, descending: bool) -> Result<MeteredVec<usize>> {
    let mut positions = MeteredVec::with_capacity(lanes.column.len())?;
    for lane in 0..lanes.count.min(lanes.column.len()) {
        let mut order = lanes.column.sorted_positions(vm, lanes.range(lane))?;
        if descending {
            // NaN stays last, and ties keep their order.
            let numbers = order.partition_point(|&position| !lanes.column.is_nan(position));
            let (order, mut start) = (&mut order[..numbers], 0);
            for end in 1..=numbers {
                if end == numbers || lanes.column.order(vm, order[start], &lanes.column, order[end])?.is_ne() {
                    order[std::mem::replace(&mut start, end)..end].reverse();
                }
            }
            order.reverse();
        }
        positions.extend_from_slice(&order)?;
    }
    Ok(positions)
}

fn check_kind(kind: Option<&str>) -> Result<()> {
    match kind {
        None | Some("quicksort" | "mergesort" | "heapsort" | "stable") => Ok(()),
        Some(kind) => {
            Err(Error::value_error(format!("sort kind must be one of 'quick', 'heap', or 'stable' (got '{kind:.40}')")))
        }
    }
}

fn check_kth(vm: &mut Vm, array: &Array, Integers(ranks): Integers, axis: Option<i64>) -> Result<()> {
    let (array, axis) = array.or_flat(vm, axis)?;
    let len = array.shape()[axis];
    match ranks.iter().find(|&&rank| position(rank, len, axis).is_err()) {
        Some(rank) => Err(Error::value_error(format!("kth(={rank}) out of bounds ({len})"))),
        None => Ok(()),
    }
}

fn sort(
    vm: &mut Vm,
    array: Array,
    axis: Option<i64>,
    kind: Option<&str>,
    _stable: bool,
    descending: bool,
) -> Result<Array> {
    check_kind(kind)?;
    axis.map(|axis| array.axis(axis)).transpose()?;
    let (array, axis) = array.or_flat(vm, axis)?;
    array.along(vm, axis, array.shape()[axis], |vm, lanes| {
        sorted_positions(vm, &lanes, descending).and_then(|positions| lanes.column.pick(vm, &positions))
    })
}

fn argsort(
    vm: &mut Vm,
    array: Array,
    axis: Option<i64>,
    kind: Option<&str>,
    _stable: bool,
    descending: bool,
) -> Result<Array> {
    check_kind(kind)?;
    let (array, axis) = array.or_flat(vm, axis)?;
    array.along(vm, axis, array.shape()[axis], |vm, lanes| {
        let positions = sorted_positions(vm, &lanes, descending)?;
        let origins = lanes.column.origins.take(vm, positions.iter().copied())?;
        Column::collect(vm, positions.iter().map(|position| (position % lanes.len) as i64), origins)
    })
}

fn lexsort(vm: &mut Vm, keys: Items) -> Result<Array> {
    let keys = Array::each(vm, &keys)?;
    let last = keys.last().ok_or_else(|| Error::type_error("need sequence of keys with len > 0 in lexsort"))?;
    if keys.iter().any(|key| key.shape() != last.shape()) {
        return Err(Error::value_error("all keys need to be the same shape"));
    } else if last.ndim() != 1 {
        return Err(refuse("`lexsort` of keys that are not vectors", "Sort one row at a time."));
    }
    let mut order = gather(vm, 0..last.size())?;
    for key in keys.iter() {
        let ranks = key.column(vm)?.pick(vm, &order)?.sorted_positions(vm, 0..order.len())?;
        order = gather(vm, ranks.iter().map(|&rank| order[rank]))?;
    }
    let origins = last.column(vm)?.origins.take(vm, order.iter().copied())?;
    Column::of_positions(vm, &order, origins).and_then(|column| Array::vector(vm, column))
}

fn searchsorted(vm: &mut Vm, sorted: Array, needles: Array, side: &str, sorter: Option<Array>) -> Result<Value> {
    if sorted.ndim() != 1 {
        return Err(Error::value_error("object too deep for desired array"));
    } else if !matches!(side, "left" | "right") {
        return Err(Error::value_error(format!("search side must be 'left' or 'right' (got '{side:.40}')")));
    }
    let sorted = match sorter {
        Some(sorter) => sorted.get(vm, &Value::object(sorter)?).and_then(|sorted| Array::from_value(vm, &sorted))?,
        None => sorted,
    };
    let sorted = sorted.column(vm)?;
    let places = needles.map(vm, |vm, needles| {
        let places = sorted.search(vm, needles, side == "right")?;
        // The place of a constant is a count of the elements before it.
        let cited = sorted.cited(vm);
        let origins = needles.origins.or(vm, &cited.into(), places.len())?;
        Column::of_positions(vm, &places, origins)
    });
    places?.into_result(vm)
}

fn digitize(vm: &mut Vm, values: Array, edges: Floats, right: bool) -> Result<Value> {
    let is_ascending = edges.is_sorted();
    if edges.shape.len() != 1 || !is_ascending && !edges.iter().rev().is_sorted() {
        return Err(Error::value_error("bins must be monotonically increasing or decreasing"));
    }
    let ascending =
        edges.column().take(vm, (0..edges.len()).map(|at| if is_ascending { at } else { edges.len() - 1 - at }))?;
    let bins = values.floats(vm)?.into_array(vm)?.map(vm, |vm, values| {
        let places = ascending.search(vm, values, !right)?;
        let bins = places.iter().map(|&place| (if is_ascending { place } else { edges.len() - place }) as i64);
        Column::collect(vm, bins, values.origins.clone())
    });
    bins?.into_result(vm)
}
