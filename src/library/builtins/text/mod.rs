//! `str`.

mod case;
mod editing;
mod searching;
mod splitting;
mod template;

use crate::runtime::prelude::*;

pub(super) static STR: Table = Table {
    natives: &[CONSTRUCTOR, case::METHODS, editing::METHODS, searching::METHODS, splitting::METHODS, template::METHODS],
    operators: "len getitem contains iter add mul rmul mod rmod",
    lacks: "encode",
};

static CONSTRUCTOR: &[Native] = natives! {
    /// The value as text.
    ///
    /// Differs: strings cannot hold surrogates, and character classes and case follow a later Unicode version than 15.1.
    C "str(object=...)" => text;
};

fn text(vm: &mut Vm, Omittable(value): Omittable<&Value>) -> Result<Value> {
    match value {
        Some(text) if text.as_exact_str().is_some() => Ok(text.clone()),
        Some(value) => Value::from_buffer(vm.text(value)?),
        None => Value::str(""),
    }
}

/// Charges for looking at each character of `text`, which costs more than copying it.
fn charge_chars(vm: &mut Vm, text: &str) -> Result<()> {
    vm.charge(if text.is_ascii() { text.len() / 16 } else { text.len() })
}
