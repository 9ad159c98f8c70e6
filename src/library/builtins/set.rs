//! `set` and `frozenset`.

use std::rc::Rc;

use crate::runtime::prelude::*;
use BinaryOp::{BitAnd, BitOr, BitXor, Subtract};

static SHARED: &[Native] = natives! {
    /// The members that are in any of the operands.
    C "union(self, /, *others)" => |vm: &mut Vm, set, Rest(others)| combine(vm, set, BitOr, others), Itself;
    /// The members that are in all the operands.
    C "intersection(self, /, *others)" => |vm: &mut Vm, set, Rest(others)| combine(vm, set, BitAnd, others), Itself;
    /// The members that are in none of the others.
    C "difference(self, /, *others)" => |vm: &mut Vm, set, Rest(others)| combine(vm, set, Subtract, others), Itself;
    /// The members that are in exactly one of the two.
    C "symmetric_difference(self, other, /)" => |vm: &mut Vm, set, other| vm.combine_sets(set, BitXor, other), Itself;
    /// Whether every member is in `other`.
    C "issubset(self, other, /)" => is_subset, Itself;
    /// Whether every item of `other` is a member.
    C "issuperset(self, other, /)" => is_superset, Itself;
    /// Whether no item of `other` is a member.
    C "isdisjoint(self, other, /)" => is_disjoint, Itself;
    /// A new set with the same members.
    C "copy(self, /)" => copy, Itself;
};

const OPERATORS: &str = "len contains iter and rand or ror sub rsub xor rxor class_getitem";

pub(super) static FROZENSET: Table = Table {
    natives: &[
        natives! {
            /// A set that cannot change, and so can be hashed.
            C "frozenset(iterable=..., /)" => |vm: &mut Vm, members| new(vm, true, members), Itself;
        },
        SHARED,
    ],
    operators: OPERATORS,
    lacks: "",
};

pub(super) static SET: Table = Table {
    natives: &[
        natives! {
            /// A new set of the items. A set of numbers iterates in CPython's order.
            ///
            /// >>> list(set([2024, 2021, 2023]))
            /// [2024, 2021, 2023]
            C "set(iterable=..., /)" => |vm: &mut Vm, members| new(vm, false, members), Itself;
            /// Adds a member.
            C "add(self, object, /)" => |vm: &mut Vm, Mutable(set), member: &Value| set.add(vm, vm.adopt(member.clone())), Itself;
            /// Removes a member, if it is there.
            C "discard(self, object, /)" => |vm: &mut Vm, Mutable(set), member| set.discard(vm, member).map(drop), Itself;
            /// Removes a member, which must be there.
            C "remove(self, object, /)" => remove, Itself;
            /// Removes some member and returns it.
            C "pop(self, /)" => pop, Itself;
            /// Removes every member.
            C "clear(self, /)" => clear, Itself;
            /// Adds the items of the others.
            C "update(self, /, *others)" => |vm: &mut Vm, Mutable(set), Rest(others)| update(vm, set, BitOr, others), Itself;
            /// Keeps only the members that are in all the others.
            C "intersection_update(self, /, *others)" => |vm: &mut Vm, Mutable(set), Rest(others)| update(vm, set, BitAnd, others), Itself;
            /// Removes the items of the others.
            C "difference_update(self, /, *others)" => |vm: &mut Vm, Mutable(set), Rest(others)| update(vm, set, Subtract, others), Itself;
            /// Keeps the members that are in exactly one of the two.
            C "symmetric_difference_update(self, other, /)" => |vm: &mut Vm, Mutable(set), other| vm.update_set(set, BitXor, other), Itself;
        },
        SHARED,
    ],
    operators: OPERATORS,
    lacks: "__iand__ __ior__ __isub__ __ixor__",
};

/// A set that is not frozen, so that `set.add(frozen, x)` is refused.
struct Mutable<'a>(&'a Rc<Set>);

impl<'a> crate::runtime::native::FromArg<'a> for Mutable<'a> {
    fn expected() -> &'static str {
        "set"
    }

    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        Ok(value.as_set().filter(|set| !set.is_frozen()).map(Self))
    }
}

fn new(vm: &mut Vm, frozen: bool, Omittable(members): Omittable<&Value>) -> Result<Rc<Set>> {
    match members {
        Some(Value::Set(_, set)) if frozen && set.is_frozen() => Ok(set.clone()),
        Some(members) => vm.new_set(frozen, members),
        None => Set::new(frozen),
    }
}

/// A frozen set is its own copy, which a script can tell from the order.
fn copy(vm: &mut Vm, set: &Rc<Set>) -> Result<Rc<Set>> {
    if set.is_frozen() { Ok(set.clone()) } else { vm.copy_set(set) }
}

fn combine(vm: &mut Vm, set: &Rc<Set>, op: BinaryOp, others: &[Value]) -> Result<Rc<Set>> {
    let first = others.first().map(|first| vm.combine_sets(set, op, first)).transpose()?.flatten();
    let result = first.map_or_else(|| vm.copy_set(set), Ok)?;
    update(vm, &result, op, others.get(1..).unwrap_or_default()).map(|()| result)
}

fn update(vm: &mut Vm, set: &Rc<Set>, op: BinaryOp, others: &[Value]) -> Result<()> {
    others.iter().try_for_each(|other| vm.charge(1).and_then(|()| vm.update_set(set, op, other)))
}

/// Whether no item of `items` has `contained` as the answer to being in `container`.
fn none_with(vm: &mut Vm, items: &Value, contained: bool, container: &Value) -> Result<Value> {
    let witness = vm.find_item(items, |vm, item| Ok(vm.contains(container.base_or_self(), item)? == contained))?;
    let (searched, iterated) = (vm.cited_by_test(container), vm.cited_by_test(items));
    Ok(Value::Bool(vm.join(searched, iterated), witness.is_none()))
}

fn is_subset(vm: &mut Vm, (_, this): (&Rc<Set>, &Value), other: &Value) -> Result<Value> {
    let other = if other.as_set().is_some() { other.clone() } else { vm.new_set(false, other)?.into_value() };
    none_with(vm, this, false, &other)
}

fn is_superset(vm: &mut Vm, (_, this): (&Rc<Set>, &Value), other: &Value) -> Result<Value> {
    none_with(vm, other, false, this)
}

pub(super) fn is_disjoint(vm: &mut Vm, this: &Value, other: &Value) -> Result<Value> {
    match (this.as_set(), other.as_set()) {
        (Some(own), Some(theirs)) if own.len() < theirs.len() => none_with(vm, this, true, other),
        _ => none_with(vm, other, true, this),
    }
}

fn remove(vm: &mut Vm, Mutable(set): Mutable, member: &Value) -> Result<()> {
    if set.discard(vm, member)? { Ok(()) } else { Err(Error::key_error(member)) }
}

fn pop(vm: &mut Vm, Mutable(set): Mutable) -> Result<Value> {
    set.pop(vm)?.ok_or_else(|| Error::new(&exceptions::KEY_ERROR, "pop from an empty set"))
}

fn clear(_: &mut Vm, Mutable(set): Mutable) -> Result<()> {
    set.clear();
    Ok(())
}
