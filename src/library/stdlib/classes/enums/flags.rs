//! The members of a `Flag`, which combine bit by bit.

use super::{BY_NAME, LISTED, attribute, members};
use crate::library::stdlib::classes::{entries_of, name_of, script_class};
use crate::runtime::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// The combination with these bits.
    Def "_missing_(cls, value)" => combination, Itself;
    /// The flags that either has.
    Def "__or__(self, other)" => either;
    /// The same.
    Def "__ror__(self, other)" => either;
    /// The flags that both have.
    Def "__and__(self, other)" => both;
    /// The same.
    Def "__rand__(self, other)" => both;
    /// The flags that only one has.
    Def "__xor__(self, other)" => only_one;
    /// The same.
    Def "__rxor__(self, other)" => only_one;
    /// The flags that it does not have.
    Def "__invert__(self)" => invert;
    /// Whether it has all the flags of `other`.
    Def "__contains__(self, other)" => contains;
    /// Its flags, one by one.
    Def "__iter__(self)" => |vm: &mut Vm, this: &Value| singles(vm, &this.class(), bits_of(this)?).and_then(|flags| vm.iterate(&Value::list(flags)?)), Itself;
    /// How many flags it has.
    Def "__len__(self)" => |_: &mut Vm, this: &Value| Ok(bits_of(this)?.count_ones() as usize);
    /// Whether it has any.
    Def "__bool__(self)" => |_: &mut Vm, this: &Value| Ok(bits_of(this)? != 0);
};

pub(super) fn bits(value: &Value) -> Result<u64> {
    match value.as_int() {
        Some(Int::Small(bits @ 0..0x4000_0000_0000_0000)) => Ok(bits as u64),
        _ => Err(Error::unsupported("a flag that is not an integer from 0 to 2**62")),
    }
}

fn bits_of(member: &Value) -> Result<u64> {
    bits(&attribute(member, "_value_")?)
}

/// The members of one bit that are among `wanted`.
fn singles(vm: &mut Vm, class: &Value, wanted: u64) -> Result<Items> {
    let mut members = vm.get_attr(class, LISTED).and_then(|members| vm.collect(&members))?;
    vm.charge(members.len())?;
    members.retain(|member| bits_of(member).is_ok_and(|bit| bit & wanted != 0));
    Ok(members)
}

fn known_bits(vm: &mut Vm, class: &Value) -> Result<u64> {
    let members = vm.get_attr(class, BY_NAME)?;
    entries_of(vm, Some(members))?.iter().try_fold(0, |all, (_, member)| Ok(all | bits_of(member)?))
}

fn combination(vm: &mut Vm, class: &Value, value: &Value) -> Result<Value> {
    let Some(number) = value.as_int().map(Int::saturated) else { return Ok(Value::NONE) };
    let (known, keeps_unknown) = (known_bits(vm, class)?, script_class(class)?.derives_from(&super::INT_FLAG));
    let wanted = if number < 0 {
        let size = known.max(bits(&Value::int(!number))?);
        number as u64 & ((size + 1).next_power_of_two() - 1)
    } else {
        bits(value)?
    };
    if wanted & !known != 0 && !keeps_unknown {
        let width = 64 - (wanted | known).leading_zeros() as usize;
        return Err(Error::value_error(format!(
            "{} invalid value {number}\n    given 0b0 {wanted:0width$b}\n  allowed 0b0 {known:0width$b}",
            &*vm.repr(class)?
        )));
    }
    let value = Value::int(wanted as i64);
    if let Some(member) = members::find(vm, class, &value)? {
        return Ok(member);
    }
    let (mut name, mut unnamed) = (TextBuffer::new(), wanted);
    for single in singles(vm, class, wanted)?.iter() {
        let separator = if name.is_empty() { "" } else { "|" };
        write!(name, "{separator}{}", name_of(&attribute(single, "_name_")?))?;
        unnamed &= !bits_of(single)?;
    }
    if unnamed != 0 && !name.is_empty() {
        write!(name, "|{unnamed}")?;
    }
    vm.charge(32 + name.len() / 16)?;
    let name = if name.is_empty() { Value::NONE } else { Value::from_buffer(name)? };
    let member = vm.allocate(class, Args::of(std::slice::from_ref(&value)))?;
    members::label(vm, &member, &name, &value)?;
    members::remember(vm, class, &value, &member).map(|()| member)
}

fn combine(vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value) -> Result<Value> {
    let other = match other.as_int() {
        _ if other.class().is(&this.class()) => attribute(other, "_value_")?,
        Some(_) if this.as_int().is_some() => other.base_or_self().clone(),
        _ => return vm.not_implemented(),
    };
    let combined = vm.binary(op, &attribute(this, "_value_")?, &other)?;
    vm.call_with(&this.class(), &combined)
}

fn either(vm: &mut Vm, this: &Value, other: &Value) -> Result<Value> {
    combine(vm, this, BinaryOp::BitOr, other)
}

fn both(vm: &mut Vm, this: &Value, other: &Value) -> Result<Value> {
    combine(vm, this, BinaryOp::BitAnd, other)
}

fn only_one(vm: &mut Vm, this: &Value, other: &Value) -> Result<Value> {
    combine(vm, this, BinaryOp::BitXor, other)
}

fn invert(vm: &mut Vm, this: &Value) -> Result<Value> {
    let class = this.class();
    let mask = if this.as_int().is_some() { u64::MAX } else { known_bits(vm, &class)? };
    vm.call_with(&class, &Value::int((mask & !bits_of(this)?) as i64))
}

fn contains(_: &mut Vm, this: &Value, other: &Value) -> Result<bool> {
    if !other.class().is(&this.class()) {
        let (other, own) = (other.type_name(), this.type_name());
        return Err(Error::type_error(format!("unsupported operand type(s) for 'in': '{other}' and '{own}'")));
    }
    Ok(bits_of(other)? & !bits_of(this)? == 0)
}
