//! Any text, as a script.

#![no_main]

use std::sync::LazyLock;

use puffadder::Interpreter;
use puffadder_fuzz::{check_source, interpreter};

static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(interpreter);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_source(&INTERPRETER, &String::from_utf8_lossy(bytes));
});
