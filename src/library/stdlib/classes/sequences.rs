//! The methods that subclasses of the abstract `MutableSequence` inherit.

use crate::runtime::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// Inserts an item at the end.
    Def "append(self, value)" => append, Itself;
    /// Appends each item.
    Def "extend(self, values)" => extend, Itself;
    /// `self += values`
    Def "__iadd__(self, values)" => |vm: &mut Vm, this: &Value, values: &Value| vm.call_method(this, "extend", std::slice::from_ref(values)).map(|_| this.clone()), Itself;
    /// Removes an item and returns it.
    Def "pop(self, index=-1)" => pop, Itself;
    /// Removes the first item equal to `value`.
    Def "remove(self, value)" => |vm: &mut Vm, this: &Value, value: &Value| vm.call_method(this, "index", std::slice::from_ref(value)).and_then(|index| vm.change_item(this, &index, None)), Itself;
    /// Pops every item.
    Def "clear(self)" => |vm: &mut Vm, this: &Value| pop_until(vm, this, &exceptions::INDEX_ERROR), Itself;
    /// Reverses the items in place.
    Def "reverse(self)" => reverse, Itself;
};

fn append(vm: &mut Vm, this: &Value, value: &Value) -> Result<()> {
    let end = Value::int(vm.len(this)? as i64);
    vm.call_method(this, "insert", &[end, value.clone()]).map(drop)
}

fn extend(vm: &mut Vm, this: &Value, values: &Value) -> Result<()> {
    let values = if values.is(this) { Value::list(vm.collect(this)?)? } else { values.clone() };
    vm.for_each(&values, |vm, value| vm.charge(8).and_then(|()| vm.call_method(this, "append", &[value])).map(drop))
}

fn pop(vm: &mut Vm, this: &Value, index: &Value) -> Result<Value> {
    let item = vm.get_item(this, index)?;
    vm.change_item(this, index, None).map(|()| item)
}

/// Calls `pop` until it raises `end`.
pub(super) fn pop_until(vm: &mut Vm, this: &Value, end: &'static NativeType) -> Result<()> {
    loop {
        match vm.charge(8).and_then(|()| vm.call_method(this, "pop", &[])) {
            Err(error) if error.is(end) => return Ok(()),
            popped => drop(popped?),
        }
    }
}

fn reverse(vm: &mut Vm, this: &Value) -> Result<()> {
    let len = vm.len(this)? as i64;
    for position in 0..len / 2 {
        vm.charge(8)?;
        let (front, back) = (Value::int(position), Value::int(len - 1 - position));
        let (last, first) = (vm.get_item(this, &back)?, vm.get_item(this, &front)?);
        vm.set_item(this, &front, last)?;
        vm.set_item(this, &back, first)?;
    }
    Ok(())
}
