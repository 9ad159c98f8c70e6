//! The modules that make and inspect classes.

mod abc;
mod containers;
mod contextlib;
mod copy;
mod dataclasses;
mod enums;
mod functools;
mod named_tuple;
mod numbers;
mod sequences;
mod sets;
mod typing;
mod views;
mod wrappers;

pub(super) use abc::MODULE as ABC;
pub(super) use containers::MODULE as COLLECTIONS_ABC;
pub(super) use containers::update;
pub(super) use contextlib::MODULE as CONTEXTLIB;
pub(super) use copy::MODULE as COPY;
pub(super) use dataclasses::MODULE as DATACLASSES;
pub(super) use enums::MODULE as ENUM;
pub(super) use numbers::MODULE as NUMBERS;
pub(super) use typing::MODULE as TYPING;
pub(super) use views::METHODS as VIEW_METHODS;
pub(super) use wrappers::{USER_DICT, USER_LIST};

use crate::runtime::classes::{Class, Instance, Symbol};
use crate::runtime::prelude::*;

pub(super) static FUTURE: Module = Module {
    name: "__future__",
    natives: &[natives! {
        /// Keeps the annotations of classes as text.
        ///
        /// Differs: the name of each feature is bound to `None`.
        Getter "annotations()" => feature;
        /// Always on.
        Getter "absolute_import()" => feature;
        /// Always on.
        Getter "division()" => feature;
        /// Always on.
        Getter "generator_stop()" => feature;
        /// Always on.
        Getter "generators()" => feature;
        /// Always on.
        Getter "nested_scopes()" => feature;
        /// Always on.
        Getter "print_function()" => feature;
        /// Always on.
        Getter "unicode_literals()" => feature;
        /// Always on.
        Getter "with_statement()" => feature;
    }],
    types: &[],
    lacks: "all_feature_names barry_as_FLUFL",
};

/// `collections.namedtuple`, which makes a class.
pub(super) static NAMEDTUPLE: &[Native] = named_tuple::FUNCTIONS;
/// The functions of `functools` that work on classes.
pub(super) static FUNCTOOLS: &[Native] = functools::FUNCTIONS;

fn feature(_: &mut Vm) -> Result<()> {
    Ok(())
}

fn script_class(value: &Value) -> Result<&Class> {
    let class = value.as_class().map(|class| &**class);
    class.ok_or_else(|| {
        Error::type_error(format!("expected a class that the script defines, not {}", value.type_name()))
    })
}

fn instance(value: &Value) -> Result<&Instance> {
    let complaint = || format!("expected an instance of a class that the script defines, not {}", value.type_name());
    value.as_instance().ok_or_else(|| Error::type_error(complaint()))
}

/// A dict or a tuple that a class keeps as an attribute. It is no descriptor, so it needs no binding.
fn class_table(vm: &mut Vm, class: &Value, name: Symbol) -> Result<Value> {
    let Some(own) = class.as_class() else { return vm.get_attr(class, name.text) };
    // Naming the fields moves each by itself: see `value/scratch.rs`.
    match own.defined(vm, name)? {
        Some(Value::Dict(origin, table)) => Ok(Value::Dict(origin, table).inheriting(class.origin())),
        Some(Value::Tuple(origin, table)) => Ok(Value::Tuple(origin, table).inheriting(class.origin())),
        _ => vm.get_attr(class, name.text),
    }
}

/// The arguments of a generated method that takes exactly `N`.
fn exactly<'a, const N: usize>(args: Args<'a>, method: &str) -> Result<&'a [Value; N]> {
    let given = args.positional.try_into().ok().filter(|_| args.keywords.is_empty());
    given.ok_or_else(|| Error::type_error(format!("{method}() takes {N} positional arguments")))
}

/// The text of a name, which has been checked to be a string.
fn name_of(name: &Value) -> &str {
    name.as_str().unwrap_or_default()
}

/// The keys and values of a mapping. Anything else has none.
fn entries_of(vm: &mut Vm, mapping: Option<Value>) -> Result<MeteredVec<(Value, Value)>> {
    let mut entries = MeteredVec::new();
    vm.for_each_entry(&mapping.unwrap_or(Value::NONE), |_, key, value| Ok(entries.push((key, value))?))?;
    Ok(entries)
}

/// Names given as an iterable, or as one string with spaces or commas between them.
fn listed_names(vm: &mut Vm, names: &Value) -> Result<Items> {
    let Some(text) = names.as_str() else { return vm.collect(names) };
    vm.charge(text.len())?;
    let mut split = Items::new();
    for name in text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()) {
        split.push(Value::str(name)?.with_origin(names.origin()))?;
    }
    Ok(split)
}

fn same(_: &mut Vm, value: &Value) -> Result<Value> {
    Ok(value.clone())
}
