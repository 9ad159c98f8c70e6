//! Any bytes, as a response. One that parses is walked, changed and cited, and must equal what `json.loads` reads.

#![no_main]

use std::sync::LazyLock;

use puffadder::{Interpreter, Response, Script};
use puffadder_fuzz::{check, interpreter};

const SCRIPT: &str = r#"
import json
try:
    agrees = text is None or repr(json.loads(text)) == repr(data)
except ValueError:
    agrees = True
print(agrees)

def leaves(value):
    if isinstance(value, dict):
        for key in list(value):
            yield from leaves(value[key])
            value[key + "!"] = value.pop(key) if len(key) % 2 else value.get("id")
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value[::-1] if isinstance(value, str) else value

[list(leaves(data)), data]
"#;

static WALK: LazyLock<Script> = LazyLock::new(|| Script::compile(SCRIPT).expect("the script is valid"));
static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(interpreter);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let response = Response::from_slice(bytes);
    // Every UTF-16 text that is JSON has a zero byte.
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let Ok(data) = response else {
        // serde_json's own limit on nesting is below ours, so whatever it reads must be read.
        assert!(serde_json::from_slice::<serde_json::Value>(bytes).is_err(), "refused valid JSON: {response:?}");
        return;
    };
    assert!(data.memory_bytes() <= 32 * bytes.len() + 4096, "the response takes {} bytes", data.memory_bytes());
    let text = Response::from_serialize(&text).expect("text serializes");
    let report = check(&INTERPRETER.clone().input("data", data).input("text", text), &WALK);
    assert_ne!(report.stdout(), "False\n", "the response differs from json.loads");
    for record in report.citations().records().take(20) {
        std::hint::black_box((record.pointer(), record.json()));
    }
});
