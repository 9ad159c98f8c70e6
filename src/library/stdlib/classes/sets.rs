//! The methods that subclasses of the abstract `Set` and `MutableSet` inherit.

use super::containers::{ITERABLE, SET};
use super::sequences::pop_until;
use crate::runtime::exceptions::KEY_ERROR;
use crate::runtime::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// Makes the result of an operator.
    ///
    /// Differs: the operators pass it a list, where CPython passes a generator.
    Def "_from_iterable(cls, it)" => |vm: &mut Vm, class: &Value, items: &Value| vm.call_with(class, items), Itself;
    /// Whether the two have no item in common.
    Def "isdisjoint(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| Ok(vm.find_item(other, |vm, item| vm.contains(this, item))?.is_none()), Itself;
    /// A set is unhashable.
    Def "__hash__(self)" => |_: &mut Vm, this: &Value| Err::<(), _>(Vm::unhashable(this)), Itself;
    /// `self == other`
    Def "__eq__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::Equal, other), Itself;
    /// `self < other`
    Def "__lt__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::Less, other), Itself;
    /// `self <= other`
    Def "__le__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::LessEqual, other), Itself;
    /// `self > other`
    Def "__gt__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::Greater, other), Itself;
    /// `self >= other`
    Def "__ge__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| compare(vm, this, Comparison::GreaterEqual, other), Itself;
    /// `self & other`
    Def "__and__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, common), Itself;
    /// `other & self`
    Def "__rand__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, common), Itself;
    /// `self | other`
    Def "__or__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, both), Itself;
    /// `other | self`
    Def "__ror__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, both), Itself;
    /// `self - other`
    Def "__sub__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, only_own), Itself;
    /// `other - self`
    Def "__rsub__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, only_other), Itself;
    /// `self ^ other`
    Def "__xor__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, unshared), Itself;
    /// `other ^ self`
    Def "__rxor__(self, other)" => |vm: &mut Vm, this: &Value, other: &Value| operate(vm, this, other, unshared), Itself;
};

pub(super) static MUTABLE_METHODS: &[Native] = natives! {
    /// Discards an item, which must be there.
    Def "remove(self, value)" => remove, Itself;
    /// Discards the first item and returns it.
    Def "pop(self)" => pop, Itself;
    /// Pops every item.
    Def "clear(self)" => |vm: &mut Vm, this: &Value| pop_until(vm, this, &KEY_ERROR), Itself;
    /// `self |= it`
    Def "__ior__(self, it)" => |vm: &mut Vm, this: &Value, other: &Value| apply(vm, this, other, |_, _| Ok("add")), Itself;
    /// `self &= it`
    Def "__iand__(self, it)" => |vm: &mut Vm, this: &Value, other: &Value| vm.binary(BinaryOp::Subtract, this, other).and_then(|extra| apply(vm, this, &extra, |_, _| Ok("discard"))), Itself;
    /// `self -= it`
    Def "__isub__(self, it)" => |vm: &mut Vm, this: &Value, other: &Value| apply(vm, this, other, |_, _| Ok("discard")), Itself;
    /// `self ^= it`
    Def "__ixor__(self, it)" => |vm: &mut Vm, this: &Value, other: &Value| as_set(vm, this, other).and_then(|other| apply(vm, this, &other, |vm, item| Ok(if vm.contains(this, item)? { "discard" } else { "add" }))), Itself;
};

pub(super) fn compare(vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Result<Value> {
    if !vm.is_instance(other, &Value::of_type(&SET))? {
        return vm.not_implemented();
    }
    vm.compare_as_sets(this, op, other).map(Value::bool)
}

fn operate(
    vm: &mut Vm,
    this: &Value,
    other: &Value,
    choose: fn(&mut Vm, &Value, &Value) -> Result<Items>,
) -> Result<Value> {
    if !vm.is_instance(other, &Value::of_type(&ITERABLE))? {
        return vm.not_implemented();
    }
    let items = Value::list(choose(vm, this, other)?)?;
    vm.call_method(this, "_from_iterable", &[items])
}

fn as_set(vm: &mut Vm, this: &Value, other: &Value) -> Result<Value> {
    if vm.is_instance(other, &Value::of_type(&SET))? {
        return Ok(other.clone());
    }
    vm.call_method(this, "_from_iterable", std::slice::from_ref(other))
}

/// The items that are in `set`, or those that are not.
fn sift(vm: &mut Vm, items: &Value, set: &Value, is_in: bool) -> Result<Items> {
    let mut kept = Items::new();
    vm.for_each(items, |vm, item| if vm.contains(set, &item)? == is_in { Ok(kept.push(item)?) } else { Ok(()) })?;
    Ok(kept)
}

fn common(vm: &mut Vm, this: &Value, other: &Value) -> Result<Items> {
    sift(vm, other, this, true)
}

fn both(vm: &mut Vm, this: &Value, other: &Value) -> Result<Items> {
    let mut items = vm.collect(this)?;
    items.extend_from_slice(&vm.collect(other)?)?;
    Ok(items)
}

fn only_own(vm: &mut Vm, this: &Value, other: &Value) -> Result<Items> {
    as_set(vm, this, other).and_then(|other| sift(vm, this, &other, false))
}

fn only_other(vm: &mut Vm, this: &Value, other: &Value) -> Result<Items> {
    as_set(vm, this, other).and_then(|other| sift(vm, &other, this, false))
}

fn unshared(vm: &mut Vm, this: &Value, other: &Value) -> Result<Items> {
    let other = as_set(vm, this, other)?;
    let mut items = only_own(vm, this, &other)?;
    items.extend_from_slice(&only_other(vm, this, &other)?)?;
    Ok(items)
}

/// Calls, with each item, the method that `method` names for it.
fn apply(
    vm: &mut Vm,
    this: &Value,
    items: &Value,
    method: impl Fn(&mut Vm, &Value) -> Result<&'static str>,
) -> Result<Value> {
    for item in vm.collect(items)?.iter() {
        let name = vm.charge(8).and_then(|()| method(vm, item))?;
        vm.call_method(this, name, std::slice::from_ref(item))?;
    }
    Ok(this.clone())
}

fn remove(vm: &mut Vm, this: &Value, item: &Value) -> Result<()> {
    if !vm.contains(this, item)? {
        return Err(Error::key_error(item));
    }
    vm.call_method(this, "discard", std::slice::from_ref(item)).map(drop)
}

fn pop(vm: &mut Vm, this: &Value) -> Result<Value> {
    let item = vm.iterate(this)?.next(vm)?.ok_or_else(|| Error::with_args(&KEY_ERROR, &[]))?;
    vm.call_method(this, "discard", std::slice::from_ref(&item)).map(|_| item)
}
