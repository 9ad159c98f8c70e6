//! JSON as it really arrives is read, or refused with its cause and position.

use puffadder::{Interpreter, Response};

use crate::{project_path, succeeded};

#[track_caller]
fn printed(bytes: &[u8]) -> String {
    let interpreter = Interpreter::new().input("data", Response::from_slice(bytes).unwrap());
    succeeded(interpreter.run("print(data, end='')")).stdout().into()
}

#[test]
fn values_are_those_that_python_reads() {
    let cases = [
        (
            "[12345678901234567890123, -9223372036854775809, 4294967296]",
            "[12345678901234567890123, -9223372036854775809, 4294967296]",
        ),
        ("[NaN, Infinity, -Infinity, 1e999]", "[nan, inf, -inf, inf]"),
        ("[1e2, -0.0, -0, 2.2250738585072011e-308]", "[100.0, -0.0, 0, 2.225073858507201e-308]"),
        (
            r#"[{"a": [1], "b": 2, "a": {"c": 3}}, {"a": 4, "b": 5, "a": 6}]"#,
            "[{'a': {'c': 3}, 'b': 2}, {'a': 6, 'b': 5}]",
        ),
        (r#"["\ud83d\ude00", "cut \ud83d", "\ude00\\ud83d"]"#, "['😀', 'cut \u{fffd}', '\u{fffd}\\\\ud83d']"),
        ("{\"a\": 1}\r\n\r\n[2]\n3", "[{'a': 1}, [2], 3]"),
        (" 42 ", "42"),
    ];
    for (json, expected) in cases {
        assert_eq!(printed(json.as_bytes()), expected);
    }
    assert_eq!(printed(format!("[\"{}\"]", "é".repeat(40_000)).as_bytes()).chars().count(), 40_004);
}

#[test]
fn every_usual_encoding_is_read() {
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}[\"Zoë 😀\"]");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(printed(&bytes), "['Zoë 😀']");
        }
    }
}

#[test]
fn anything_else_is_refused_with_its_cause() {
    let too_deep = "[".repeat(257) + &"]".repeat(257);
    let cases: [(&[u8], &str); 10] = [
        (b" \n", "the response is empty"),
        (b"[{\"a\": 1},\n {\"a\"", "cut short at line 2"),
        (b"[1,\n]", "trailing comma at line 2, column 1"),
        (b"<!DOCTYPE html>", "HTML"),
        (b"[\"Zo\xeb\"]", "not valid UTF-8: byte 0xEB at line 1, column 5"),
        (b"{'a': 1}", "double quotes"),
        (b"[1] [2]", "more text follows the JSON value at line 1, column 5"),
        (b"{\"a\": 1}\n{\"a\": oops}", "line 2, column 7"),
        (b"\x1f\x8b\x08", "gzip"),
        (too_deep.as_bytes(), "nested more than 256 deep"),
    ];
    for (bytes, cause) in cases {
        let message = Response::from_slice(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_lines_of_json_lines_are_records() {
    let interpreter = Interpreter::new().input("data", "{\"a\": {\"n\": 1}}\n{\"a\": {\"n\": 2}}\n".parse().unwrap());
    let report = succeeded(interpreter.run("data[1]['a']['n']"));
    assert_eq!(report.citations().records().map(|record| record.pointer()).collect::<Vec<_>>(), ["/1"]);
}

#[test]
fn the_samples_take_little_more_memory_than_their_text() {
    for entry in std::fs::read_dir(project_path("examples/responses")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = std::fs::read(&path).unwrap();
        let ratio = Response::from_slice(&bytes).unwrap().memory_bytes() as f64 / bytes.len() as f64;
        assert!(ratio <= 1.3, "{}: {ratio:.2}", path.display());
    }
}

#[test]
fn a_script_pays_only_for_an_array_that_it_takes_hold_of() {
    let peak = |script, items: usize| {
        let numbers = Response::from_serialize(&vec![0; items]).unwrap();
        succeeded(Interpreter::new().input("numbers", numbers).run(script)).usage().peak_memory_bytes
    };
    for script in ["1 + 1", "numbers[-1]", "sum(n for n in numbers)", "def unused():\n    return numbers"] {
        assert_eq!(peak(script, 1), peak(script, 100_000), "{script}");
    }
    assert!(peak("held = numbers", 1) < peak("held = numbers", 10_000));
}

#[test]
fn a_long_integer_is_itself_each_time_that_it_is_read() {
    let numbers =
        Response::from_slice(br#"[1000000000000000000000000000000, {"n": -1000000000000000000000000000000}]"#);
    let script = "print(numbers[0] is numbers[0], numbers[1]['n'] is numbers[1]['n'], numbers[0] is numbers[1]['n'])";
    assert_eq!(
        succeeded(Interpreter::new().input("numbers", numbers.unwrap()).run(script)).stdout(),
        "True True False\n"
    );
}

#[test]
fn citing_one_record_takes_no_more_memory_among_many() {
    let allocated = |count: usize| {
        let rows: Response = format!("[{}]", vec![r#"{"n": 1}"#; count].join(",")).parse().unwrap();
        let interpreter = Interpreter::new().input("rows", rows);
        allocation_counter::measure(|| drop(succeeded(interpreter.run("rows[1]['n']")))).bytes_total
    };
    assert!(allocated(50_000) < allocated(2) + 1000);
}

#[test]
fn a_record_is_found_among_scalars() {
    for mix in 0..1_u32 << 7 {
        let is_record = |position: &usize| mix >> position & 1 == 1;
        let elements: Vec<_> =
            (0..7).map(|position| if is_record(&position) { r#"{"n": [1]}"# } else { "0" }).collect();
        let rows: Response = format!("[{}]", elements.join(",")).parse().unwrap();
        let report = succeeded(Interpreter::new().input("rows", rows).run("[row['n'][0] for row in rows if row]"));
        let listed = &serde_json::to_value(&report).unwrap()["citations"]["records"]["rows"]["pointers"];
        let expected: Vec<_> = (0..7).filter(is_record).map(|position| format!("/{position}")).collect();
        assert!(mix == 0 || *listed == serde_json::json!(expected), "{elements:?}: {listed}");
    }
}
