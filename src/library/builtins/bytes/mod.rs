//! `bytes`.

pub(super) mod codecs;
mod methods;

use std::ops::Deref;

use crate::runtime::native::FromArg;
use crate::runtime::ops::hash_bytes;
use crate::runtime::prelude::*;
use crate::runtime::value::{Side, Slice};

pub(super) static BYTES: NativeType = NativeType::new(
    "builtins",
    "bytes",
    &Table {
        natives: &[
            natives! {
                /// Bytes from text and an encoding, from integers, or that many zeros.
                C "bytes(source=..., encoding=..., errors='strict')" => new;
            },
            codecs::BYTES_METHODS,
            methods::METHODS,
        ],
        operators: "len getitem contains iter add mul rmul",
        lacks: "center expandtabs ljust maketrans rjust splitlines translate zfill",
    },
);

pub(crate) struct Bytes(MeteredVec<u8>);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Bytes {
    pub(crate) fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(MeteredVec::from_slice(bytes)?))
    }

    pub(crate) fn collect(bytes: impl IntoIterator<Item = u8>) -> Result<Self> {
        let mut collected = MeteredVec::new();
        bytes.into_iter().try_for_each(|byte| collected.push(byte))?;
        Ok(Self(collected))
    }

    pub(crate) fn required(value: &Value) -> Result<&[u8]> {
        let complaint = || Error::type_error(format!("a bytes-like object is required, not '{}'", value.type_name()));
        value.downcast::<Self>().map(Deref::deref).ok_or_else(complaint)
    }
}

impl<'a> FromArg<'a> for &'a [u8] {
    fn expected() -> &'static str {
        "bytes"
    }

    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        Ok(value.downcast::<Bytes>().map(Deref::deref))
    }
}

fn to_byte(vm: &mut Vm, value: &Value, complaint: &str) -> Result<u8> {
    u8::try_from(vm.try_index(value)?.ok_or_else(|| Vm::not_an_integer(value))?)
        .map_err(|_| Error::value_error(complaint))
}

fn new(
    vm: &mut Vm,
    Omittable(source): Omittable<&Value>,
    Omittable(encoding): Omittable<&str>,
    errors: &str,
) -> Result<Bytes> {
    let Some(source) = source else { return Bytes::new(&[]) };
    match (source.as_str(), encoding, source.as_int()) {
        (Some(text), Some(encoding), _) => codecs::encode(vm, text, encoding, errors),
        (Some(_), None, _) => Err(Error::type_error("string argument without an encoding")),
        (None, Some(_), _) => Err(Error::type_error("encoding without a string argument")),
        (.., Some(count)) => {
            let count = usize::try_from(count.saturated()).map_err(|_| Error::value_error("negative count"))?;
            vm.charge_bytes(count).and_then(|()| Ok(Bytes(MeteredVec::filled(0, count)?)))
        }
        _ if source.as_object().is_none() && Vm::iterate_core(source).is_none() => {
            Err(Error::type_error(format!("cannot convert '{}' object to bytes", source.type_name())))
        }
        _ => {
            let mut bytes = MeteredVec::new();
            vm.for_each(source, |vm, item| Ok(bytes.push(to_byte(vm, &item, "bytes must be in range(0, 256)")?)?))?;
            Ok(Bytes(bytes))
        }
    }
}

impl Object for Bytes {
    fn class() -> &'static NativeType {
        &BYTES
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(self.0.len())?;
        let quote = if self.0.contains(&b'\'') && !self.0.contains(&b'"') { b'"' } else { b'\'' };
        write!(out, "b{}", char::from(quote))?;
        for &byte in self.0.iter() {
            if matches!(byte, b'\'' | b'"') && byte != quote {
                out.push(byte.into())?
            } else {
                write!(out, "{}", byte.escape_ascii())?
            }
        }
        Ok(Some(out.push(quote.into())?))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.charge_bytes(self.0.len()).map(|()| Some(hash_bytes(self)))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        vm.charge_bytes(self.0.len())?;
        Ok(other.downcast::<Self>().map(|other| Value::bool(op.holds_for(Some(self[..].cmp(other))))))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let (times, suffix): (usize, &[u8]) = match (op, side, other.downcast::<Self>(), other.as_int()) {
            (BinaryOp::Add, Side::Left, Some(other), _) => (1, other),
            (BinaryOp::Add, Side::Left, ..) => {
                return Err(Error::type_error(format!("can't concat {} to bytes", other.type_name())));
            }
            (BinaryOp::Multiply, .., Some(count)) => (usize::try_from(count.saturated()).unwrap_or(0), &[]),
            (BinaryOp::Modulo, Side::Left, ..) => return Err(Error::unsupported("`%` formatting of bytes")),
            _ => return Ok(None),
        };
        let repeated = self.0.len().saturating_mul(times);
        let mut bytes = MeteredVec::with_capacity(repeated.saturating_add(suffix.len()))?;
        vm.charge((repeated + suffix.len()) / 32 + times.min(repeated) / 4)?;
        (0..times.min(repeated)).try_for_each(|_| bytes.extend_from_slice(self))?;
        bytes.extend_from_slice(suffix)?;
        Value::object(Self(bytes)).map(Some)
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.0.len()))
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        let Some(slice) = key.downcast::<Slice>() else {
            let index = vm
                .sequence_index(key, self.0.len(), "byte")?
                .ok_or_else(|| Error::index_error("index out of range"))?;
            return Ok(Some(Value::Int(this.origin(), self.0[index].into())));
        };
        let stride = slice.stride(vm, self.0.len())?;
        vm.charge(stride.len / 16)?;
        Value::object(Self(MeteredVec::from_exact(stride.positions().map(|position| self.0[position]))?)).map(Some)
    }

    fn contains(&self, vm: &mut Vm, this: &Value, item: &Value) -> Hook<bool> {
        if item.as_int().is_some() {
            vm.charge_bytes(self.0.len())?;
            return Ok(Some(self.0.contains(&to_byte(vm, item, "byte must be in range(0, 256)")?)));
        }
        Bytes::required(item)?;
        let (text, part) = (methods::to_text(vm, this)?, methods::to_text(vm, item)?);
        vm.contains(&text, &part).map(Some)
    }

    fn iter(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        self.numbers(vm, this).and_then(|numbers| vm.iterate(&numbers)).map(Some)
    }

    fn reversed(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        self.numbers(vm, this).and_then(|numbers| vm.iterate_backwards(&numbers)).map(Some)
    }
}

impl Bytes {
    fn numbers(&self, vm: &mut Vm, this: &Value) -> Result<Value> {
        vm.charge(self.0.len() / 4)?;
        Value::list(Items::from_exact(self.0.iter().map(|&byte| Value::Int(this.origin(), byte.into())))?)
    }
}
