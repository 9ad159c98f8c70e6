//! The modules that make and inspect classes.

use crate::runtime::Module;

pub(super) static FUTURE: Module = Module { name: "__future__", natives: &[], types: &[], lacks: "" };
pub(super) static ABC: Module = Module { name: "abc", natives: &[], types: &[], lacks: "" };
pub(super) static COLLECTIONS_ABC: Module = Module { name: "collections.abc", natives: &[], types: &[], lacks: "" };
pub(super) static CONTEXTLIB: Module = Module { name: "contextlib", natives: &[], types: &[], lacks: "" };
pub(super) static COPY: Module = Module { name: "copy", natives: &[], types: &[], lacks: "" };
pub(super) static DATACLASSES: Module = Module { name: "dataclasses", natives: &[], types: &[], lacks: "" };
pub(super) static ENUM: Module = Module { name: "enum", natives: &[], types: &[], lacks: "" };
pub(super) static NUMBERS: Module = Module { name: "numbers", natives: &[], types: &[], lacks: "" };
pub(super) static TYPING: Module = Module { name: "typing", natives: &[], types: &[], lacks: "" };

/// `collections.namedtuple`, which makes a class.
pub(super) static NAMEDTUPLE: &[crate::runtime::native::Native] = &[];
/// The functions of `functools` that work on classes.
pub(super) static FUNCTOOLS: &[crate::runtime::native::Native] = &[];
