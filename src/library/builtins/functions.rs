//! The built-in functions about single values and their attributes.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::runtime::prelude::*;
use crate::runtime::text::numbers;
use crate::runtime::text::spec::Spec;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The absolute value.
    C "abs(x, /)" => |vm: &mut Vm, number: &Value| vm.unary(UnaryOp::Abs, number), Itself;
    /// The floored quotient and the remainder.
    ///
    /// >>> divmod(-7, 2)
    /// (-4, 1)
    C "divmod(x, y, /)" => |vm: &mut Vm, x: &Value, y: &Value| vm.binary(BinaryOp::DivMod, x, y), Itself;
    /// `base ** exp`, or that modulo `mod`.
    ///
    /// >>> pow(38, -1, 97)
    /// 23
    C "pow(base, exp, mod=None)" => super::int::power;
    /// An integer in binary, with `0b` in front.
    C "bin(number, /)" => |vm: &mut Vm, number: &Value| in_radix(vm, number, 'b');
    /// An integer in octal, with `0o` in front.
    C "oct(number, /)" => |vm: &mut Vm, number: &Value| in_radix(vm, number, 'o');
    /// An integer in hexadecimal, with `0x` in front.
    C "hex(number, /)" => |vm: &mut Vm, number: &Value| in_radix(vm, number, 'x');
    /// The character with a code point.
    ///
    /// Differs: strings cannot hold surrogates, so a code from 0xD800 to 0xDFFF is refused.
    C "chr(i, /)" => chr;
    /// The code point of a character.
    C "ord(character, /)" => ord;
    /// The hash of a value.
    ///
    /// Differs: the hash of text is the same in every run, and so is the order of a set of strings.
    C "hash(obj, /)" => Vm::hash;
    /// A number that tells the value apart from every other.
    ///
    /// Differs: the numbers count up from 1, and equal numbers are one object, so `is` holds for them.
    C "id(obj, /)" => id, Itself;
    /// Whether the value can be called.
    C "callable(obj, /)" => |_: &mut Vm, value: &Value| Ok(Vm::is_callable(value)), Itself;
    /// Whether the value is of a class, or of any in a tuple or a union.
    ///
    /// >>> isinstance(True, int | None)
    /// True
    C "isinstance(obj, class_or_tuple, /)" => is_instance, Itself;
    /// Whether a class extends another, or any in a tuple or a union.
    C "issubclass(class, class_or_tuple, /)" => is_subclass, Itself;
    /// An attribute by name.
    C "getattr(object, name, default=..., /)" => get_attr, Itself;
    /// Whether the value has an attribute.
    C "hasattr(obj, name, /)" => has_attr, Itself;
    /// Sets an attribute by name.
    C "setattr(obj, name, value, /)" => set_attr, Itself;
    /// Deletes an attribute by name.
    C "delattr(obj, name, /)" => |vm: &mut Vm, owner: &Value, name: &Value| vm.set_attr(owner, attribute_name(name)?, None), Itself;
    /// Ends the script, by raising `SystemExit`.
    Def "exit(code=None)" => exit, Itself;
    /// The same as `exit`.
    Def "quit(code=None)" => exit, Itself;
    /// The value of `...`.
    Getter "Ellipsis()" => Vm::ellipsis;
    /// What an operator method returns to pass on an operand.
    Getter "NotImplemented()" => Vm::not_implemented;
    /// Another name for `OSError`.
    Getter "IOError()" => os_error;
    /// Another name for `OSError`.
    Getter "EnvironmentError()" => os_error;
};

fn in_radix(vm: &mut Vm, number: &Value, kind: char) -> Result<TextBuffer> {
    let integer = vm.try_integer(number)?;
    let int = integer.as_ref().and_then(Value::as_int).ok_or_else(|| Vm::not_an_integer(number))?;
    let mut out = TextBuffer::new();
    numbers::write_digits(vm, &mut out, int, &Spec { kind: Some(kind), alternate: true, ..Spec::default() })
        .map(|()| out)
}

fn chr(_: &mut Vm, code: Int) -> Result<char> {
    numbers::code_point(code.saturated())?.ok_or_else(|| Error::value_error("chr() arg not in range(0x110000)"))
}

fn ord(vm: &mut Vm, character: &Value) -> Result<i64> {
    if let Some(&[byte]) = character.downcast::<super::Bytes>().map(|bytes| &**bytes) {
        return Ok(byte.into());
    }
    let Some(text) = character.as_indexed_str() else {
        return Err(Error::type_error(format!(
            "ord() expected string of length 1, but {} found",
            character.type_name()
        )));
    };
    match text.parse::<char>() {
        Ok(c) => Ok(u32::from(c).into()),
        Err(_) => Err(Error::type_error(format!(
            "ord() expected a character, but string of length {} found",
            text.char_count(vm)?
        ))),
    }
}

/// The values that have been given an id. Holding them keeps their addresses from being used again.
#[derive(Default)]
struct Identities {
    known: HashMap<(std::mem::Discriminant<Value>, u64), (usize, Value)>,
    held: Held,
}

pub(crate) fn id(vm: &mut Vm, value: &Value) -> Result<usize> {
    const BYTES_PER_ENTRY: usize = 128;
    let bits = match *value {
        Value::Bool(_, flag) => flag.into(),
        Value::Int(_, int) => int as u64,
        Value::Float(_, float) => float.to_bits(),
        _ => value.address() as u64,
    };
    vm.charge(4)?;
    let identities = vm.state::<RefCell<Identities>>();
    let Identities { known, held } = &mut *identities.borrow_mut();
    let key = (std::mem::discriminant(value), bits);
    if !known.contains_key(&key) {
        held.grow(BYTES_PER_ENTRY)?;
    }
    let next = known.len() + 1;
    Ok(known.entry(key).or_insert_with(|| (next, value.clone())).0)
}

fn is_instance(vm: &mut Vm, value: &Value, classes: &Value) -> Result<Value> {
    Ok(Value::Bool(value.origin(), vm.is_instance(value, classes)?))
}

fn is_subclass(vm: &mut Vm, class: &Value, classes: &Value) -> Result<bool> {
    vm.is_subclass(class, classes, "issubclass() arg 2 must be a class, a tuple of classes, or a union")
}

fn attribute_name(name: &Value) -> Result<&str> {
    name.as_str().ok_or_else(|| Error::type_error(format!("attribute name must be string, not '{}'", name.type_name())))
}

fn get_attr(vm: &mut Vm, owner: &Value, name: &Value, Omittable(default): Omittable<&Value>) -> Result<Value> {
    let name = attribute_name(name)?;
    vm.charge_bytes(name.len())?;
    match default {
        Some(default) => Ok(vm.find_attr(owner, name)?.unwrap_or_else(|| default.clone())),
        None => vm.get_attr(owner, name),
    }
}

fn has_attr(vm: &mut Vm, owner: &Value, name: &Value) -> Result<Value> {
    let found = get_attr(vm, owner, name, Omittable(Some(&Value::UNBOUND)))?;
    Ok(Value::Bool(owner.origin(), !found.is_unbound()))
}

fn set_attr(vm: &mut Vm, owner: &Value, name: &Value, value: &Value) -> Result<()> {
    vm.set_attr(owner, attribute_name(name)?, Some(&vm.adopt(value.clone())))
}

pub(crate) fn exit(_: &mut Vm, code: &Value) -> Result<()> {
    Err(Error::with_args(&exceptions::SYSTEM_EXIT, if code.is_none() { &[] } else { std::slice::from_ref(code) }))
}

fn os_error(_: &mut Vm) -> Result<Value> {
    Ok(Value::of_type(&exceptions::OS_ERROR))
}
