//! The modules that work on text.

use crate::runtime::Module;

pub(super) static CSV: Module = Module { name: "csv", natives: &[], types: &[], lacks: "" };
pub(super) static DIFFLIB: Module = Module { name: "difflib", natives: &[], types: &[], lacks: "" };
pub(super) static IO: Module = Module { name: "io", natives: &[], types: &[], lacks: "" };
pub(super) static PPRINT: Module = Module { name: "pprint", natives: &[], types: &[], lacks: "" };
pub(super) static RE: Module = Module { name: "re", natives: &[], types: &[], lacks: "" };
pub(super) static STRING: Module = Module { name: "string", natives: &[], types: &[], lacks: "" };
pub(super) static TEXTWRAP: Module = Module { name: "textwrap", natives: &[], types: &[], lacks: "" };
pub(super) static UNICODEDATA: Module = Module { name: "unicodedata", natives: &[], types: &[], lacks: "" };
