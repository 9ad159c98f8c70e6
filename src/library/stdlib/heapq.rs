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
        C "heappop(heap, /)" => |vm: &mut Vm, heap| pop(vm, heap).map(|item| vm.taken(item)), Itself;
        /// Pops, and then pushes `item`.
        C "heapreplace(heap, item, /)" => replace, Itself;
        /// Pushes `item`, and then pops.
        C "heappushpop(heap, item, /)" => push_pop, Itself;
        /// Rearranges a list into a heap.
        C "heapify(heap, /)" => |vm: &mut Vm, heap: &Rc<List>| (0..heap.len() / 2).rev().try_for_each(|position| sink(vm, heap, position)), Itself;
        /// The `n` largest items, largest first.
        ///
        /// >>> heapq.nlargest(2, [3, 9, 1, 7])
        /// [9, 7]
        ///
        /// Differs: it and `nsmallest` read every item before they call `key`.
        Def "nlargest(n, iterable, key=None)" => |vm: &mut Vm, count, items, key| first(vm, count, items, key, true), Itself;
        /// The `n` smallest items, smallest first.
        Def "nsmallest(n, iterable, key=None)" => |vm: &mut Vm, count, items, key| first(vm, count, items, key, false), Itself;
        /// The items of sorted iterables, in order.
        Def "merge(*iterables, key=None, reverse=False)" => merge, Itself;
    }],
    types: &[],
    lacks: "",
};

#[inline(always)]
fn is_less(vm: &mut Vm, heap: &List, a: usize, b: usize) -> Result<bool> {
    vm.charge(4)?;
    let quick = |items: &[Value]| {
        let (a, b) = items.get(a).zip(items.get(b))?;
        quick_order(a, b).or_else(|| quick_order_of_rows(a, b))
    };
    let order = quick(&heap.items());
    order.map_or_else(|| is_less_in_general(vm, heap, a, b), |order| Ok(order.is_lt()))
}

#[inline(never)]
fn is_less_in_general(vm: &mut Vm, heap: &List, a: usize, b: usize) -> Result<bool> {
    let len = heap.len();
    let is_less = heap.get(a).zip(heap.get(b)).map(|(a, b)| vm.holds(&a, Comparison::Less, &b)).transpose()?;
    is_less.filter(|_| heap.len() == len).ok_or_else(|| Error::runtime_error("list changed size during iteration"))
}

fn rise(vm: &mut Vm, heap: &List, mut position: usize, top: usize) -> Result<()> {
    while position > top && is_less(vm, heap, position, (position - 1) / 2)? {
        heap.items_in_place().swap(position, (position - 1) / 2);
        position = (position - 1) / 2;
    }
    Ok(())
}

fn sink(vm: &mut Vm, heap: &List, top: usize) -> Result<()> {
    let mut position = top;
    while 2 * position + 1 < heap.len() {
        let left = 2 * position + 1;
        let child = if left + 1 < heap.len() && !is_less(vm, heap, left, left + 1)? { left + 1 } else { left };
        heap.items_in_place().swap(position, child);
        position = child;
    }
    rise(vm, heap, position, top)
}

fn push(vm: &mut Vm, heap: &Rc<List>, item: &Value) -> Result<()> {
    heap.push(vm.adopt(item.clone()))?;
    rise(vm, heap, heap.len() - 1, 0)
}

fn empty() -> Error {
    Error::index_error("index out of range")
}

fn exchange_top(vm: &mut Vm, heap: &Rc<List>, mut item: Value) -> Result<Value> {
    let top = heap.get(0).ok_or_else(empty)?;
    heap.set(0, &mut item)?;
    sink(vm, heap, 0).map(|()| top)
}

fn pop(vm: &mut Vm, heap: &Rc<List>) -> Result<Value> {
    let last = heap.items_in_place().pop().ok_or_else(empty)?;
    if heap.len() == 0 { Ok(last) } else { exchange_top(vm, heap, last) }
}

fn replace(vm: &mut Vm, heap: &Rc<List>, item: &Value) -> Result<Value> {
    exchange_top(vm, heap, vm.adopt(item.clone()))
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

/// The next item of one of the iterables that are being merged.
struct Head {
    source: usize,
    rank: Value,
    item: Value,
}

impl Head {
    /// Of equal items, that of the earlier iterable does.
    fn goes_before(&self, vm: &mut Vm, other: &Self, reverse: bool) -> Result<bool> {
        let is_earlier = self.source < other.source;
        let (a, b) = if is_earlier == reverse { (self, other) } else { (other, self) };
        Ok(vm.holds(&a.rank, Comparison::Less, &b.rank)? != is_earlier)
    }
}

fn merge(vm: &mut Vm, Rest(iterables): Rest, key: Option<&Value>, reverse: bool) -> Result<Value> {
    let (sources, key) = (iterate_each(vm, iterables)?, key.cloned());
    // In order, with the next one last.
    let mut heads = MeteredVec::<Head>::with_capacity(sources.len())?;
    let mut to_refill = 0..sources.len();
    Lazy::create(&types::ITERATOR, move |vm| {
        for source in &mut to_refill {
            let Some(item) = sources[source].next(vm)? else { continue };
            let head = Head { source, rank: key_of(vm, key.as_ref(), &item)?, item };
            let (mut low, mut high) = (0, heads.len());
            while low < high {
                vm.charge(2)?;
                let middle = low.midpoint(high);
                (low, high) =
                    if head.goes_before(vm, &heads[middle], reverse)? { (middle + 1, high) } else { (low, middle) };
            }
            vm.charge_shift(3 * (heads.len() - low))?;
            heads.insert(low, head)?;
        }
        let Some(Head { source, item, .. }) = heads.pop() else { return Ok(None) };
        to_refill = source..source + 1;
        Ok(Some(item))
    })
}
