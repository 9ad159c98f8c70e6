//! Well-formed programs, generated from the grammar.

#![no_main]

use std::sync::LazyLock;

use puffadder::Interpreter;
use puffadder_fuzz::{check_source, grammar, interpreter};

static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(interpreter);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = grammar::program(bytes);
    if let Some(error) = check_source(&INTERPRETER, &source).error() {
        assert_ne!(error.kind(), puffadder::ErrorKind::Syntax, "{error:#}\n{source}");
    }
});
