//! The built-in functions, and the methods of the core types.

mod aggregates;
mod bytes;
mod classes;
mod complex;
mod dict;
mod files;
mod float;
mod functions;
mod int;
mod iterators;
mod objects;
mod operators;
mod printing;
mod rounding;
mod sequences;
mod set;
mod tables;
mod text;

pub(crate) use aggregates::sum;
pub(crate) use bytes::{Bytes, codecs::decode};
pub(crate) use classes::spread;
pub(crate) use complex::Complex;
pub(crate) use files::BYTES_IO;
pub(crate) use float::parse as parse_float;
pub(crate) use functions::exit;
pub(crate) use functions::id;
pub(crate) use int::parse as parse_int;
pub(super) use operators::OPERATORS;
pub(crate) use rounding::round_with;

use crate::runtime::prelude::*;

pub(super) static LEN: &Native = &aggregates::FUNCTIONS[0];

pub(super) static MODULE: Module = Module {
    name: "builtins",
    natives: &[
        aggregates::FUNCTIONS,
        classes::FUNCTIONS,
        functions::FUNCTIONS,
        iterators::FUNCTIONS,
        printing::FUNCTIONS,
        rounding::FUNCTIONS,
        files::FUNCTIONS,
        tables::FUNCTIONS,
    ],
    types: &[
        &[
            &bytes::BYTES,
            &complex::COMPLEX,
            &types::BOOL,
            &types::DICT,
            &types::FLOAT,
            &types::FROZENSET,
            &types::INT,
            &types::LIST,
            &types::OBJECT,
            &types::RANGE,
            &types::SET,
            &types::SLICE,
            &types::STR,
            &types::TUPLE,
            &types::TYPE,
        ],
        classes::TYPES,
        iterators::TYPES,
        exceptions::ALL,
    ],
    lacks: "__import__ __builtins__ __doc__ __file__ aiter anext breakpoint bytearray compile dir eval exec globals help \
        input locals memoryview BaseExceptionGroup BlockingIOError BrokenPipeError \
        ChildProcessError ConnectionAbortedError ConnectionRefusedError ConnectionResetError EncodingWarning ExceptionGroup \
        InterruptedError ProcessLookupError PythonFinalizationError copyright credits license UnicodeTranslateError",
};

pub(super) static IPYTHON: Module =
    Module { name: "IPython", natives: &[], types: &[], lacks: "core embed get_ipython start_ipython" };

pub(super) static IPYTHON_DISPLAY: Module = Module {
    name: "IPython.display",
    natives: &[tables::FUNCTIONS],
    types: &[],
    lacks: "Audio Code FileLink HTML IFrame Image JSON Javascript Latex Markdown Math SVG Video clear_output",
};

pub(super) fn core_table(class: &'static NativeType) -> &'static Table {
    match class.name {
        "object" => &objects::OBJECT,
        "type" => &objects::TYPE,
        "property" => &classes::PROPERTY,
        "classmethod" => &classes::CLASS_METHOD,
        "staticmethod" => &classes::STATIC_METHOD,
        "super" => &classes::SUPER,
        "BaseException" => &objects::EXCEPTION,
        "generator" => &objects::GENERATOR,
        "function" | "builtin_function_or_method" | "method" => &objects::CALLABLE,
        "iterator" => &Table::ITERATOR,
        "bool" => &int::BOOL,
        "int" => &int::INT,
        "float" => &float::FLOAT,
        "str" => &text::STR,
        "list" => &sequences::LIST,
        "tuple" => &sequences::TUPLE,
        "range" => &sequences::RANGE,
        "slice" => &sequences::SLICE,
        "dict" => &dict::DICT,
        "dict_keys" | "dict_items" => &dict::SET_LIKE_VIEW,
        "dict_values" => &dict::VALUES_VIEW,
        "set" => &set::SET,
        "frozenset" => &set::FROZENSET,
        _ => &Table::EMPTY,
    }
}
