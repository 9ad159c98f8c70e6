//! `list`, `tuple`, `range` and `slice`.

use std::rc::Rc;

use crate::runtime::ops::quick_equal;
use crate::runtime::prelude::*;
use crate::runtime::value::{Range, Slice};

static SEARCHES: &[Native] = natives! {
    /// The position of the first item equal to `value`.
    C "index(self, value, start=0, stop=..., /)" => index, Itself;
    /// How many items equal `value`. It cites them.
    C "count(self, value, /)" => count, Itself;
};

pub(super) static LIST: Table = Table {
    natives: &[
        natives! {
            /// A new list of the items.
            C "list(iterable=..., /)" => |_: &mut Vm, Omittable(items): Omittable<Items>| Ok(items.unwrap_or_default()), Itself;
            /// Adds an item at the end.
            C "append(self, object, /)" => |vm: &mut Vm, list: &Rc<List>, item: &Value| list.push(vm.adopt(item.clone())), Itself;
            /// Adds all the items at the end.
            C "extend(self, iterable, /)" => Vm::extend_list, Itself;
            /// Adds an item before a position.
            C "insert(self, index, object, /)" => insert, Itself;
            /// Removes an item by position, and returns it.
            C "pop(self, index=-1, /)" => |vm: &mut Vm, list, index| pop(vm, list, index).map(|item| vm.taken(item)), Itself;
            /// Removes the first item equal to `value`.
            C "remove(self, value, /)" => remove, Itself;
            /// Removes every item.
            C "clear(self, /)" => clear, Itself;
            /// A new list of the same items.
            C "copy(self, /)" => |vm: &mut Vm, (_, list): (&Rc<List>, &Value)| vm.collect(list.base_or_self()), Itself;
            /// Reverses the items in place.
            C "reverse(self, /)" => |vm: &mut Vm, list: &Rc<List>| vm.charge(list.len() / 8).map(|()| list.items_in_place().reverse()), Itself;
            /// Sorts the items in place. The sort is stable.
            ///
            /// Differs: when a comparison fails, the list is left as it was, not partly sorted.
            C "sort(self, /, *, key=None, reverse=False)" => sort, Itself;
        },
        SEARCHES,
    ],
    operators: "len getitem setitem delitem contains iter reversed add mul rmul class_getitem match_sequence",
    lacks: "__iadd__ __imul__",
};

pub(super) static TUPLE: Table = Table {
    natives: &[
        natives! {
            /// A tuple of the items.
            C "tuple(iterable=..., /)" => tuple, Itself;
        },
        SEARCHES,
    ],
    operators: "len getitem contains iter add mul rmul class_getitem match_sequence",
    lacks: "",
};

pub(super) static RANGE: Table = Table {
    natives: &[natives! {
        /// Evenly spaced integers: `range(stop)` or `range(start, stop, step)`. They cite nothing.
        ///
        /// Differs: bounds beyond 64 bits are refused.
        C "range(start, stop=..., step=1, /)" => range, Itself;
        /// The first number.
        Getter "start(self)" => |_: &mut Vm, range: &Range| Ok(range.stride.start);
        /// The bound that is not reached.
        Getter "stop(self)" => |_: &mut Vm, range: &Range| Ok(range.stop);
        /// The distance between numbers.
        Getter "step(self)" => |_: &mut Vm, range: &Range| Ok(range.stride.step);
        /// The position of a number.
        C "index(self, value, /)" => range_index;
        /// 1 if the range has the number, and otherwise 0.
        C "count(self, value, /)" => |vm: &mut Vm, (_, range): (&Range, &Value), item: &Value| vm.contains(range, item).map(i64::from);
    }],
    operators: "len getitem contains iter reversed bool match_sequence",
    lacks: "",
};

pub(super) static SLICE: Table = Table {
    natives: &[natives! {
        /// The value of `start:stop:step`: `slice(stop)` or `slice(start, stop, step)`.
        C "slice(start, stop=..., step=None, /)" => slice, Itself;
        /// The first bound, as given.
        Getter "start(self)" => |_: &mut Vm, slice: &Slice| Ok(slice.0[0].clone());
        /// The second bound, as given.
        Getter "stop(self)" => |_: &mut Vm, slice: &Slice| Ok(slice.0[1].clone());
        /// The step, as given.
        Getter "step(self)" => |_: &mut Vm, slice: &Slice| Ok(slice.0[2].clone());
        /// The start, stop and step for a sequence of this length.
        C "indices(self, length, /)" => slice_indices;
    }],
    ..Table::EMPTY
};

/// A position that may count from the end, brought within `0..=len`.
pub(super) fn clamped(index: i64, len: usize) -> usize {
    if index < 0 { len.saturating_sub(index.unsigned_abs() as usize) } else { len.min(index as usize) }
}

fn index(vm: &mut Vm, sequence: &Value, wanted: &Value, start: Int, Omittable(stop): Omittable<Int>) -> Result<Value> {
    let len = vm.len(sequence.base_or_self())?;
    let range = clamped(start.saturated(), len)..stop.map_or(usize::MAX, |stop| clamped(stop.saturated(), len));
    match vm.position_in(sequence, wanted, range)? {
        Some(position) => Ok(Value::Int(
            sequence.item_at(position).map_or(Origin::NONE, |item| item.origin()).or(wanted.origin()),
            position as i64,
        )),
        None if sequence.as_list().is_some() => {
            Err(Error::value_error(format!("{} is not in list", &*vm.repr(wanted)?)))
        }
        None => Err(Error::value_error("tuple.index(x): x not in tuple")),
    }
}

fn count(vm: &mut Vm, sequence: &Value, wanted: &Value) -> Result<Value> {
    let (mut count, mut cited, mut start) = (0, Origin::NONE, 0);
    // Items that are plainly the one wanted or plainly not are scalars, and run no code.
    sequence.with_items(|items| {
        for item in items {
            let Some(is_wanted) = quick_equal(item, wanted) else { break };
            if is_wanted {
                (count, cited) = (count + 1, vm.unions.accumulate(cited, item.origin().or(sequence.origin())));
            }
            start += 1;
        }
    });
    vm.charge(start)?;
    while let Some(position) = vm.position_in(sequence, wanted, start..usize::MAX)? {
        let origin = sequence.item_at(position).map_or(Origin::NONE, |item| vm.cited_by(&item));
        (count, cited, start) = (count + 1, vm.join(cited, origin.or(sequence.origin())), position + 1);
    }
    Ok(Value::Int(cited, count))
}

fn insert(vm: &mut Vm, list: &Rc<List>, index: i64, item: &Value) -> Result<()> {
    let position = clamped(index, list.len());
    vm.charge_shift(list.len() - position)?;
    Ok(list.edit()?.insert(position, vm.adopt(item.clone()))?)
}

fn pop(vm: &mut Vm, (list, this): (&Rc<List>, &Value), index: i64) -> Result<Value> {
    match vm.sequence_index(&Value::int(index), list.len(), "list")? {
        Some(position) => Ok(vm.remove_from_list(list, position)?.inheriting(this.origin())),
        None => Err(Error::index_error(if list.len() == 0 { "pop from empty list" } else { "pop index out of range" })),
    }
}

fn remove(vm: &mut Vm, (list, this): (&Rc<List>, &Value), wanted: &Value) -> Result<()> {
    match vm.position_in(this, wanted, 0..usize::MAX)? {
        Some(position) if position < list.len() => vm.remove_from_list(list, position).map(drop),
        // The comparison shortened the list.
        Some(_) => Ok(()),
        None => Err(Error::value_error("list.remove(x): x not in list")),
    }
}

fn clear(_: &mut Vm, list: &Rc<List>) -> Result<()> {
    *list.items_in_place() = Items::new();
    Ok(())
}

fn sort(vm: &mut Vm, list: &Rc<List>, key: Option<&Value>, reverse: bool) -> Result<()> {
    // Script code that runs during the sort sees an empty list, as it does in CPython.
    let mut items = std::mem::take(&mut *list.items_in_place());
    let sorted = vm.sort(&mut items, key, reverse);
    let added = std::mem::replace(&mut *list.edit()?, items);
    if sorted.is_ok() && !added.is_empty() { Err(Error::value_error("list modified during sort")) } else { sorted }
}

fn tuple(vm: &mut Vm, Omittable(iterable): Omittable<&Value>) -> Result<Value> {
    match iterable {
        Some(tuple @ Value::Tuple(..)) => Ok(tuple.clone()),
        _ => Value::tuple_from(iterable.map(|iterable| vm.collect(iterable)).transpose()?.unwrap_or_default()),
    }
}

fn range(vm: &mut Vm, first: &Value, Omittable(second): Omittable<&Value>, step: &Value) -> Result<Range> {
    let mut bound =
        |value: &Value| if matches!(value, Value::BigInt(..)) { Err(Range::too_wide()) } else { vm.to_index(value) };
    let (start, stop) = match second {
        Some(stop) => (bound(first)?, bound(stop)?),
        None => (0, bound(first)?),
    };
    match bound(step)? {
        0 => Err(Error::value_error("range() arg 3 must not be zero")),
        step => Ok(Range::new(start, stop, step)),
    }
}

fn range_index(vm: &mut Vm, range: &Range, wanted: &Value) -> Result<usize> {
    let whole = wanted.as_float().filter(|float| float.fract() == 0.0).map(|float| float as i64);
    match wanted.as_int().map(Int::saturated).or(whole).and_then(|number| range.stride.index_of(number)) {
        Some(position) => Ok(position),
        None => Err(Error::value_error(format!("{} is not in range", &*vm.repr(wanted)?))),
    }
}

fn slice(_: &mut Vm, first: &Value, Omittable(second): Omittable<&Value>, step: &Value) -> Result<Slice> {
    Ok(Slice(second.map_or([&Value::NONE, first, step], |stop| [first, stop, step]).map(Value::clone)))
}

fn slice_indices(vm: &mut Vm, slice: &Slice, len: i64) -> Result<(i64, i64, i64)> {
    slice.bounds(vm, usize::try_from(len).map_err(|_| Error::value_error("length should not be negative"))?)
}
