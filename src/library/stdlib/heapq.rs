//! `heapq`. Scripts can see a heap's list, so items move as they do in CPython: down to a leaf, then back up.

use std::rc::Rc;

use crate::library::iterator::{Lazy, iterate_each, key_of};
use crate::runtime::ops::{quick_order, quick_order_of_rows};
use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "heapq",
    natives: &[natives! {
        /// Adds an item to a heap.
        C "heappush(heap, item, /)" => push, Itself;
        /// Removes the smallest item and returns it.
        C "heappop(heap, /)" => |vm: &mut Vm, heap| pop::<false>(vm, heap).map(|item| vm.taken(item)), Itself;
        /// Pops, and then pushes `item`.
        C "heapreplace(heap, item, /)" => replace, Itself;
        /// Pushes `item`, and then pops.
        C "heappushpop(heap, item, /)" => push_pop, Itself;
        /// Rearranges a list into a heap.
        C "heapify(heap, /)" => arrange::<false>, Itself;
        /// The `n` largest items, largest first.
        ///
        /// >>> heapq.nlargest(2, [3, 9, 1, 7])
        /// [9, 7]
        ///
        /// Differs: it and `nsmallest` read every item before they call `key`, and sort them all. That gives another
        /// answer for items that have no order, as with NaN.
        Def "nlargest(n, iterable, key=None)" => |vm: &mut Vm, count, items, key| first(vm, count, items, key, true), Itself;
        /// The `n` smallest items, smallest first.
        Def "nsmallest(n, iterable, key=None)" => |vm: &mut Vm, count, items, key| first(vm, count, items, key, false), Itself;
        /// The items of sorted iterables, in order.
        Def "merge(*iterables, key=None, reverse=False)" => |vm: &mut Vm, Rest(iterables), key, reverse: bool| if reverse { merge::<true>(vm, iterables, key) } else { merge::<false>(vm, iterables, key) }, Itself;
    }],
    types: &[],
    lacks: "",
};

/// Whether the item at `a` belongs above that at `b`. With `MAX`, here and below, the largest item is on top.
#[inline(always)]
fn is_above<const MAX: bool>(vm: &mut Vm, heap: &List, a: usize, b: usize) -> Result<bool> {
    let (a, b) = if MAX { (b, a) } else { (a, b) };
    let quick = |items: &[Value]| {
        let (a, b) = items.get(a).zip(items.get(b))?;
        quick_order(a, b).map(|order| (order, 4)).or_else(|| quick_order_of_rows(a, b).map(|order| (order, 8)))
    };
    let Some((order, steps)) = quick(&heap.items()) else { return is_less(vm, heap, a, b) };
    vm.charge(steps).map(|()| order.is_lt())
}

#[inline(never)]
fn is_less(vm: &mut Vm, heap: &List, a: usize, b: usize) -> Result<bool> {
    vm.charge(4)?;
    let len = heap.len();
    let is_less = heap.get(a).zip(heap.get(b)).map(|(a, b)| vm.holds(&a, Comparison::Less, &b)).transpose()?;
    is_less.filter(|_| heap.len() == len).ok_or_else(|| Error::runtime_error("list changed size during iteration"))
}

fn rise<const MAX: bool>(vm: &mut Vm, heap: &List, mut position: usize, top: usize) -> Result<()> {
    while position > top && is_above::<MAX>(vm, heap, position, (position - 1) / 2)? {
        heap.items_in_place().swap(position, (position - 1) / 2);
        position = (position - 1) / 2;
    }
    Ok(())
}

fn sink<const MAX: bool>(vm: &mut Vm, heap: &List, top: usize) -> Result<()> {
    let mut position = top;
    while 2 * position + 1 < heap.len() {
        let left = 2 * position + 1;
        let child = if left + 1 < heap.len() && !is_above::<MAX>(vm, heap, left, left + 1)? { left + 1 } else { left };
        heap.items_in_place().swap(position, child);
        position = child;
    }
    rise::<MAX>(vm, heap, position, top)
}

fn arrange<const MAX: bool>(vm: &mut Vm, heap: &Rc<List>) -> Result<()> {
    (0..heap.len() / 2).rev().try_for_each(|position| sink::<MAX>(vm, heap, position))
}

fn push(vm: &mut Vm, heap: &Rc<List>, item: &Value) -> Result<()> {
    heap.push(vm.adopt(item.clone()))?;
    rise::<false>(vm, heap, heap.len() - 1, 0)
}

fn empty() -> Error {
    Error::index_error("index out of range")
}

fn exchange_top<const MAX: bool>(vm: &mut Vm, heap: &Rc<List>, mut item: Value) -> Result<Value> {
    let top = heap.get(0).ok_or_else(empty)?;
    heap.set(0, &mut item)?;
    sink::<MAX>(vm, heap, 0).map(|()| top)
}

fn pop<const MAX: bool>(vm: &mut Vm, heap: &Rc<List>) -> Result<Value> {
    let last = heap.items_in_place().pop().ok_or_else(empty)?;
    if heap.len() == 0 { Ok(last) } else { exchange_top::<MAX>(vm, heap, last) }
}

fn replace(vm: &mut Vm, heap: &Rc<List>, item: &Value) -> Result<Value> {
    exchange_top::<false>(vm, heap, vm.adopt(item.clone()))
}

fn push_pop(vm: &mut Vm, heap: &Rc<List>, item: &Value) -> Result<Value> {
    match heap.get(0) {
        Some(top) if vm.holds(&top, Comparison::Less, item)? => replace(vm, heap, item),
        _ => Ok(item.clone()),
    }
}

fn first(vm: &mut Vm, count: Int, items: &Value, key: Option<&Value>, largest: bool) -> Result<Items> {
    // Asking for none must leave an iterator unread.
    let Ok(count @ 1..) = usize::try_from(count.saturated()) else { return Ok(Items::new()) };
    let mut items = vm.collect(items)?;
    vm.sort(&mut items, key, largest)?;
    Ok(Items::from_slice(&items[..count.min(items.len())])?)
}

/// The heap has a rank, a turn and an item for each iterable that has not ended. The turn settles ties.
fn merge<const MAX: bool>(vm: &mut Vm, iterables: &[Value], key: Option<&Value>) -> Result<Value> {
    let (sources, key, heap) = (iterate_each(vm, iterables)?, key.cloned(), List::create(Items::new())?);
    let mut unopened = 0..sources.len();
    Lazy::create(&types::ITERATOR, move |vm| {
        let next_of = |vm: &mut Vm, source: usize, key| {
            let Some(item) = sources[source].next(vm)? else { return Ok(None) };
            let turn = Value::int(if MAX { -(source as i64) } else { source as i64 });
            vm.charge(4)?;
            Value::tuple([key_of(vm, key, &item)?, turn, item]).map(Some)
        };
        let mut advance = || match heap.get(0).and_then(|top| top.item_at(1)) {
            // The last iterable has nothing to be ranked against.
            Some(Value::Int(_, turn)) => {
                match next_of(vm, turn.unsigned_abs() as usize, key.as_ref().filter(|_| heap.len() > 1))? {
                    Some(entry) => exchange_top::<MAX>(vm, &heap, entry).map(drop),
                    None => pop::<MAX>(vm, &heap).map(drop),
                }
            }
            _ => {
                for source in std::mem::take(&mut unopened) {
                    next_of(vm, source, key.as_ref())?.map(|entry| heap.push(entry)).transpose()?;
                }
                arrange::<MAX>(vm, &heap)
            }
        };
        // As for a generator, an error is the end.
        advance().inspect_err(|_| *heap.items_in_place() = Items::new())?;
        Ok(heap.get(0).and_then(|top| top.item_at(2)))
    })
}
