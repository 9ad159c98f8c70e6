//! The modules of exact numbers.

use crate::runtime::Module;

pub(super) static DECIMAL: Module = Module { name: "decimal", natives: &[], types: &[], lacks: "" };
pub(super) static FRACTIONS: Module = Module { name: "fractions", natives: &[], types: &[], lacks: "" };
