//! `collections`.

mod chain_map;
mod counter;
mod default_dict;
mod deque;
mod ordered_dict;

use crate::runtime::prelude::*;
use crate::runtime::value::Side;

pub(super) static MODULE: Module = Module {
    name: "collections",
    natives: &[super::classes::NAMEDTUPLE],
    types: &[&[
        &chain_map::CHAIN_MAP,
        &counter::COUNTER,
        &default_dict::DEFAULT_DICT,
        &deque::DEQUE,
        &ordered_dict::ORDERED_DICT,
        &super::classes::USER_DICT,
        &super::classes::USER_LIST,
    ]],
    lacks: "UserString",
};

/// A new dict from what `dict()` accepts.
fn new_dict(vm: &mut Vm, source: Option<&Value>, keywords: Option<Dict>) -> Result<Value> {
    Value::dict(0, |dict| {
        source.map(|source| vm.update_dict(dict, source)).transpose()?;
        keywords
            .map_or(Ok(()), |keywords| keywords.for_each(vm, |vm, key, value| dict.insert(vm, &key, vm.adopt(value))))
    })
}

/// The plain dict that `|` makes, for a subclass of `dict` to wrap.
fn merged(vm: &mut Vm, dict: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
    match side {
        _ if op != BinaryOp::BitOr => Ok(None),
        Side::Left => vm.binary_core(op, dict, other),
        Side::Right => vm.binary_core(op, other.base_or_self(), dict),
        Side::InPlace => Ok(None),
    }
}

/// `type(this)(*arguments)`, which is how a copy comes to be of the same subclass.
fn alike(vm: &mut Vm, this: &Value, arguments: &[Value]) -> Result<Value> {
    vm.call(&this.class(), Args::of(arguments))
}

/// `setdefault`, through the methods that a subclass may have replaced.
fn get_or_set(vm: &mut Vm, this: &Value, key: &Value, default: &Value) -> Result<Value> {
    if !vm.contains(this, key)? {
        let value = vm.adopt(default.clone());
        return vm.set_item(this, key, value.clone()).map(|()| value);
    }
    vm.get_item(this, key)
}
