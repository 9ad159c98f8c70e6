//! `str`.

mod case;
mod editing;
mod searching;
mod splitting;
mod template;

use compact_str::ToCompactString;

use super::bytes::{Bytes, codecs};
use crate::runtime::prelude::*;

pub(super) static STR: Table = Table {
    natives: &[
        CONSTRUCTOR,
        case::METHODS,
        editing::METHODS,
        searching::METHODS,
        splitting::METHODS,
        template::METHODS,
        codecs::STR_METHODS,
    ],
    operators: "len getitem contains iter add mul rmul mod rmod",
    lacks: "",
};

static CONSTRUCTOR: &[Native] = natives! {
    /// The value as text, or with an encoding the text that bytes encode.
    ///
    /// Differs: strings cannot hold surrogates, and character classes and case follow a later Unicode version than 15.1.
    C "str(object=..., encoding=..., errors=...)" => text;
};

fn text(
    vm: &mut Vm,
    Omittable(value): Omittable<&Value>,
    Omittable(encoding): Omittable<&str>,
    Omittable(errors): Omittable<&str>,
) -> Result<Value> {
    match value {
        None => Value::str(""),
        Some(bytes) if encoding.or(errors).is_some() => Value::from_buffer(codecs::decode(
            vm,
            Bytes::required(bytes)?,
            encoding.unwrap_or("utf-8"),
            errors.unwrap_or("strict"),
        )?),
        Some(text) if text.as_exact_str().is_some() => Ok(text.clone()),
        Some(Value::Int(_, int)) => vm.charge(3).and_then(|()| Value::str(&int.to_compact_string())),
        Some(value) => Value::from_buffer(vm.text(value)?),
    }
}

/// Charges for looking at each character of `text`, which costs more than copying it.
fn charge_chars(vm: &mut Vm, text: &str) -> Result<()> {
    vm.charge(if text.is_ascii() { text.len() / 4 } else { text.len() })
}
