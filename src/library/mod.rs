//! Everything that scripts can reach, as tables of natives, and the allowlist of them.

mod builtins;
#[cfg(feature = "charts")]
mod charts;
#[cfg(not(feature = "charts"))]
mod charts {
    pub(super) static MODULES: &[&crate::runtime::Module] = &[];
}
#[cfg(any(test, fuzzing))]
pub(crate) mod extremes;
mod iterator;
mod named_tuple;
#[cfg(test)]
mod reference;
#[cfg(feature = "science")]
mod science;
#[cfg(not(feature = "science"))]
mod science {
    pub(super) static MODULES: &[&crate::runtime::Module] = &[];
}
mod stdlib;

use crate::runtime::value::Value;
use crate::runtime::{Library, Module};

/// The allowlist: the standard library, and then the packages.
static MODULES: [&Module; stdlib::MODULES.len() + science::MODULES.len() + charts::MODULES.len()] = {
    let mut modules = [&builtins::MODULE; _];
    let (standard, packages) = modules.split_at_mut(stdlib::MODULES.len());
    let (scientific, drawing) = packages.split_at_mut(science::MODULES.len());
    standard.copy_from_slice(stdlib::MODULES);
    scientific.copy_from_slice(science::MODULES);
    drawing.copy_from_slice(charts::MODULES);
    modules
};

pub(crate) static LIBRARY: Library = Library {
    builtins: &builtins::MODULE,
    modules: &MODULES,
    core_table: builtins::core_table,
    operators: builtins::OPERATORS,
    len: builtins::LEN,
    bytes: |bytes| Value::object(builtins::Bytes::new(bytes)?),
    complex: |real, imaginary| Value::object(builtins::Complex(real, imaginary)),
};
