//! Everything that scripts can reach, as tables of natives, and the allowlist of them.

mod builtins;
#[cfg(any(test, fuzzing))]
pub(crate) mod extremes;
mod iterator;
mod named_tuple;
#[cfg(test)]
mod reference;
mod stdlib;

use crate::runtime::Library;
use crate::runtime::value::Value;

pub(crate) static LIBRARY: Library = Library {
    builtins: &builtins::MODULE,
    modules: stdlib::MODULES,
    core_table: builtins::core_table,
    operators: builtins::OPERATORS,
    len: builtins::LEN,
    bytes: |bytes| Value::object(builtins::Bytes::new(bytes)?),
    complex: |real, imaginary| Value::object(builtins::Complex(real, imaginary)),
};
