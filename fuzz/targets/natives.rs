//! A series of calls of any natives in the tables, with extreme and made-up arguments.

#![no_main]

use puffadder::call_natives;
use puffadder_fuzz::check_heap;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let transcript = call_natives(bytes);
    check_heap(&transcript, || assert_eq!(call_natives(bytes), transcript, "two runs differ"));
});
