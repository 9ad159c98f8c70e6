//! What every fuzz target asserts of a run.

pub mod grammar;

use std::time::{Duration, SystemTime};

use puffadder::{ErrorKind, Interpreter, Limits, Report, Script};
use serde_json::Value;

/// Enough to reach the deepest call. Any endless loop takes all of it, twice.
const STEPS: u64 = 20_000;
const MEMORY_BYTES: usize = 2 << 20;
const OUTPUT_BYTES: usize = 64 << 10;
/// The most that a run may really allocate. `docs/security.md` states the rule.
const REAL_BYTES: usize = MEMORY_BYTES * 3 / 2 + (2 << 20);

/// The response that scripts know as `rows`.
pub const ROWS: &str = r#"[
    {"id": 1, "name": "Acme", "arr": 120.5, "tags": ["a", "b"], "owner": {"name": "Zoë"}},
    {"id": 2, "name": "Birch", "arr": null, "tags": [], "owner": null},
    {"id": 3, "name": "a b", "arr": -7, "tags": ["b"], "extra": [[1, 2], [3.5]]}
]"#;

/// An interpreter with small budgets, a fixed clock, and no deadline to make two runs differ.
pub fn interpreter() -> Interpreter {
    let limits = Limits::default()
        .with_steps(STEPS)
        .with_memory_bytes(MEMORY_BYTES)
        .with_output_bytes(OUTPUT_BYTES)
        .with_timeout(Duration::MAX);
    let rows = ROWS.parse().expect("the rows are JSON");
    Interpreter::new().limits(limits).now(SystemTime::UNIX_EPOCH).input("rows", rows)
}

/// Compiles `source`, and checks a run of it if it is valid.
pub fn check_source(interpreter: &Interpreter, source: &str) -> Report {
    match Script::compile(source) {
        Ok(script) => check(interpreter, &script),
        Err(error) => {
            assert_ne!(error.kind(), ErrorKind::Internal, "{error:#}\n{source}");
            error.into()
        }
    }
}

/// Runs a script twice. It must have no internal error, keep to its budgets, free all that it
/// allocated, and give the same report both times.
pub fn check(interpreter: &Interpreter, script: &Script) -> Report {
    let (report, source) = (interpreter.run_script(script), script.source());
    if let Some(error) = report.error() {
        // A meter that does not return to zero is an internal error too.
        assert_ne!(error.kind(), ErrorKind::Internal, "{error:#}\n{source}");
    }
    let usage = report.usage();
    assert!(usage.steps <= STEPS && usage.peak_memory_bytes <= MEMORY_BYTES, "over budget: {usage:?}\n{source}");
    assert!(report.stdout().len() + report.stderr().len() <= OUTPUT_BYTES, "printed too much\n{source}");

    let expected = without_times(&report);
    check_heap(source, || {
        let again = interpreter.run_script(script);
        allocation_counter::opt_out(|| assert_eq!(without_times(&again), expected, "two runs differ\n{source}"));
    });
    report
}

/// Counts what a second run really allocates. The first may have filled tables that last for the process.
pub fn check_heap(description: &str, second_run: impl FnOnce()) {
    let heap = allocation_counter::measure(second_run);
    assert!(heap.bytes_max <= REAL_BYTES as u64, "allocated {} bytes\n{description}", heap.bytes_max);
    assert!(heap.bytes_current <= 0, "left {} bytes\n{description}", heap.bytes_current);
}

fn without_times(report: &Report) -> (Value, String) {
    let mut json = serde_json::to_value(report).expect("a report serializes");
    json["usage"].as_object_mut().expect("a report has usage").retain(|name, _| !name.ends_with("_us"));
    // `Value` sorts keys, and the result's order counts.
    (json, report.value().to_string())
}
