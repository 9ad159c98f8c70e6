//! The generated methods that go through an instance's fields: `repr`, the comparisons and the hash.

use super::OPTIONS;
use super::fields::read;
use crate::library::stdlib::classes::{instance, name_of};
use crate::runtime::classes::{Symbol, SymbolId};
use crate::runtime::prelude::*;

/// The fields that a method goes by, each as its name and the number of that.
pub(super) struct Selection(pub(super) MeteredVec<(Value, SymbolId)>);

impl Object for Selection {
    fn class() -> &'static NativeType {
        &OPTIONS
    }

    fn has_unstamped_state() -> bool {
        false
    }
}

#[inline(always)]
fn selected(selection: &Value) -> &[(Value, SymbolId)] {
    selection.downcast::<Selection>().map_or(&[], |selection| &selection.0)
}

/// The arguments of a method that takes exactly `N` after its receiver.
#[inline(always)]
fn others<'a, const N: usize>(this: &Value, args: Args<'a>, method: Symbol) -> Result<&'a [Value; N]> {
    let given = args.positional.try_into().ok().filter(|_| args.keywords.is_empty() && !this.is_unbound());
    given.ok_or_else(|| Error::type_error(format!("{}() takes {} positional arguments", method.text, N + 1)))
}

/// The fields of each of `objects` in turn.
fn values(vm: &mut Vm, fields: &[(Value, SymbolId)], objects: &[&Value]) -> Result<Items> {
    let mut values = Items::with_capacity(objects.len() * fields.len())?;
    for object in objects {
        for (name, symbol) in fields {
            values.push(read(vm, object, name, *symbol)?)?;
        }
    }
    Ok(values)
}

pub(super) fn repr(vm: &mut Vm, selection: &Value, this: &Value, args: Args) -> Result<Value> {
    let ([], mut out) = (others(this, args, Symbol::REPR)?, TextBuffer::new());
    vm.write_once(&mut out, this, "...", |vm, out| {
        write!(out, "{}(", instance(this)?.info.qualified_name())?;
        for (position, (name, symbol)) in selected(selection).iter().enumerate() {
            write!(out, "{}{}=", if position > 0 { ", " } else { "" }, name_of(name))?;
            vm.charge(2)?;
            read(vm, this, name, *symbol).and_then(|value| vm.write_repr(out, &value))?;
        }
        Ok(out.push(')')?)
    })?;
    vm.charge_bytes(out.len())?;
    Ok(Value::from_buffer(out)?.with_origin(vm.cited_by(this)))
}

pub(super) fn equals(vm: &mut Vm, selection: &Value, this: &Value, args: Args) -> Result<Value> {
    let ([other], fields) = (others(this, args, Symbol::EQ)?, selected(selection));
    if this.is(other) {
        return Ok(Value::bool(true));
    }
    if !this.has_class_of(other) {
        return vm.not_implemented();
    }
    for (name, symbol) in fields {
        let (own, theirs) = (read(vm, this, name, *symbol)?, read(vm, other, name, *symbol)?);
        if !vm.holds(&own, Comparison::Equal, &theirs)? {
            return Ok(Value::bool(false));
        }
    }
    Ok(Value::bool(true))
}

pub(super) fn order(vm: &mut Vm, selection: &Value, this: &Value, args: Args, op: Comparison) -> Result<Value> {
    let ([other], fields) = (others(this, args, op.method_name())?, selected(selection));
    if !this.has_class_of(other) {
        return vm.not_implemented();
    }
    let values = values(vm, fields, &[this, other])?;
    let (own, theirs) = values.split_at(values.len() / 2);
    vm.compare_as_tuples(own, op, theirs).map(Value::bool)
}

pub(super) fn hash(vm: &mut Vm, selection: &Value, this: &Value, args: Args) -> Result<Value> {
    let [] = others(this, args, Symbol::HASH)?;
    let values = values(vm, selected(selection), &[this])?;
    vm.hash_items(&values).map(Value::int)
}
