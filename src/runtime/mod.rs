//! Values, the operations on them, and the tree walker.
//!
//! Nothing here names a library type. The library hands over its tables in a [`Library`], and its
//! types take part through the [`Object`] trait.

mod artifacts;
mod citing;
pub(crate) mod classes;
mod error;
mod eval;
pub(crate) mod exceptions;
mod focus;
pub(crate) mod hints;
mod modules;
pub(crate) mod native;
pub(crate) mod ops;
mod output;
pub(crate) mod text;
pub(crate) mod value;
mod vm;

pub(crate) use artifacts::{Form, Made};
pub(crate) use classes::is_unsupported_in_class;
pub(crate) use error::{Cause, Error, Result};
pub(crate) use eval::{Generator, Tally, Traced};
pub(crate) use modules::{Library, Module};
pub(crate) use output::Printed;
pub(crate) use vm::{Settings, Vm};

/// What nearly every file of natives or operations needs.
pub(crate) mod prelude {
    pub(crate) use super::native::{Args, Native, Omittable, Rest, Table, natives};
    pub(crate) use super::ops::Iter;
    pub(crate) use super::value::{Dict, Hook, Int, Items, List, NativeType, Object, Set, Stamped, Str, Value, types};
    pub(crate) use super::{Error, Module, Result, Vm, exceptions};
    pub(crate) use crate::budget::{Held, MeteredVec, TextBuffer, memory};
    pub(crate) use crate::origin::Origin;
    pub(crate) use crate::syntax::tree::{BinaryOp, Comparison, UnaryOp};
}
