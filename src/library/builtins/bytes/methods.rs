//! The methods that `bytes` shares with `str`, done by `str` on a stand-in for the bytes.

use super::Bytes;
use crate::runtime::prelude::*;

macro_rules! like_text {
    ($($signature:literal)*) => {
        natives! {$(
            /// Like the method of `str`, for ASCII.
            C $signature => |vm: &mut Vm, (_, this): (&Bytes, &Value), Rest(args), keywords| call(vm, $signature, this, args, keywords);
        )*}
    };
}

pub(super) static METHODS: &[Native] = like_text! {
    "split(self, /, *args, **kwargs)" "rsplit(self, /, *args, **kwargs)" "partition(self, /, *args, **kwargs)"
    "rpartition(self, /, *args, **kwargs)" "join(self, /, *args, **kwargs)" "strip(self, /, *args, **kwargs)"
    "lstrip(self, /, *args, **kwargs)" "rstrip(self, /, *args, **kwargs)" "removeprefix(self, /, *args, **kwargs)"
    "removesuffix(self, /, *args, **kwargs)" "replace(self, /, *args, **kwargs)" "find(self, /, *args, **kwargs)"
    "rfind(self, /, *args, **kwargs)" "index(self, /, *args, **kwargs)" "rindex(self, /, *args, **kwargs)"
    "count(self, /, *args, **kwargs)" "startswith(self, /, *args, **kwargs)" "endswith(self, /, *args, **kwargs)"
    "lower(self, /, *args, **kwargs)" "upper(self, /, *args, **kwargs)" "title(self, /, *args, **kwargs)"
    "capitalize(self, /, *args, **kwargs)" "swapcase(self, /, *args, **kwargs)" "isalpha(self, /, *args, **kwargs)"
    "isalnum(self, /, *args, **kwargs)" "isdigit(self, /, *args, **kwargs)" "isspace(self, /, *args, **kwargs)"
    "islower(self, /, *args, **kwargs)" "isupper(self, /, *args, **kwargs)" "istitle(self, /, *args, **kwargs)"
    "isascii(self, /, *args, **kwargs)"
};

/// Bytes that `str` would take for letters or blanks stand as private-use characters from here on.
const STAND_INS: u32 = 0xE000;

pub(super) fn to_text(vm: &mut Vm, value: &Value) -> Result<Value> {
    if let Some(Bytes(bytes)) = value.downcast() {
        vm.charge(12 + bytes.len() / 3)?;
        let stand_in = |byte: u8| {
            char::from_u32(STAND_INS + u32::from(byte))
                .filter(|_| matches!(byte, 0x1C..=0x1F | 0x80..))
                .unwrap_or(byte.into())
        };
        let mut text = TextBuffer::new();
        bytes.iter().try_for_each(|&byte| text.push(stand_in(byte)))?;
        return Value::from_buffer(text);
    }
    match value.as_str() {
        Some(_) => Err(Error::type_error("a bytes-like object is required, not 'str'")),
        None if value.can_hold_values() => each(vm, value, to_text),
        None => Ok(value.clone()),
    }
}

fn from_text(vm: &mut Vm, value: &Value) -> Result<Value> {
    match value.as_str() {
        Some(text) => {
            vm.charge(text.len() / 4).and_then(|()| Value::object(Bytes::collect(text.chars().map(|c| c as u8))?))
        }
        None if value.can_hold_values() => each(vm, value, from_text),
        None => Ok(value.clone()),
    }
}

fn each(vm: &mut Vm, container: &Value, convert: fn(&mut Vm, &Value) -> Result<Value>) -> Result<Value> {
    let mut items = vm.collect(container)?;
    items.iter_mut().try_for_each(|item| vm.nested(|vm| convert(vm, item)).map(|converted| *item = converted))?;
    container.same_kind_with(items)
}

fn call(vm: &mut Vm, signature: &str, this: &Value, args: &[Value], keywords: Dict) -> Result<Value> {
    let name = signature.split('(').next().unwrap_or_default();
    if name == "isascii" {
        return Bytes::required(this)
            .and_then(|bytes| vm.charge_bytes(bytes.len()).map(|()| Value::bool(bytes.is_ascii())));
    }
    let mut args = Items::from_slice(args)?;
    // A search takes a number for a single byte.
    if let ("find" | "rfind" | "index" | "rindex" | "count", Some(number @ Value::Int(..))) = (name, args.first_mut()) {
        *number = Value::object(Bytes::new(&[super::to_byte(vm, number, "byte must be in range(0, 256)")?])?)?;
    }
    args.iter_mut().try_for_each(|argument| to_text(vm, argument).map(|text| *argument = text))?;
    let mut named = MeteredVec::new();
    keywords.for_each(vm, |vm, name, value| Ok(named.push((name, to_text(vm, &value)?))?))?;
    let method = to_text(vm, this).and_then(|text| vm.get_attr(&text, name))?;
    vm.call(&method, Args { positional: &args, keywords: &named }).and_then(|result| from_text(vm, &result))
}
