//! Scripts that overreach end cleanly, on a small stack and within their real memory. The cases are in `budgets/`.

use std::time::Duration;

use puffadder::{CancelHandle, ErrorKind, Interpreter, Limits, RunError, Script};
use serde::Deserialize;

use crate::host_safety::{check_heap, on_a_small_stack};
use crate::{project_path, read_cases, succeeded};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    script: String,
    ends: String,
    #[serde(default)]
    repeat: Vec<String>,
    #[serde(default)]
    times: usize,
}

fn check(name: &str, case: Case) {
    const MEMORY_BYTES: usize = 32 << 20;
    let limits = Limits::default().with_steps(8_000_000).with_memory_bytes(MEMORY_BYTES).with_timeout(Duration::MAX);
    let look = |error: Option<&RunError>| {
        let ended = match error.map(|error| error.kind()) {
            None => "ok",
            Some(ErrorKind::Limit) => "limit",
            Some(ErrorKind::Internal) => panic!("{name}: {error:?}"),
            Some(_) => "refused",
        };
        assert!(case.ends == ended || case.ends == "any", "{name} ended as {ended}: {error:?}");
    };
    let source =
        case.repeat.iter().fold(case.script, |script, text| script.replacen("{times}", &text.repeat(case.times), 1));
    match Script::compile(&source) {
        Ok(script) => {
            check_heap(&Interpreter::new().limits(limits), &script, MEMORY_BYTES, |report| look(report.error()))
        }
        Err(error) => look(Some(&error)),
    }
}

#[test]
fn each_overreaching_script_ends_as_it_should() {
    for file in std::fs::read_dir(project_path("grammar_tests/budgets")).unwrap() {
        for (name, case) in read_cases::<Case>(file.unwrap().path().to_str().unwrap()) {
            on_a_small_stack(|| check(&name, case));
        }
    }
}

fn spent_budget(interpreter: Interpreter, script: &str) -> String {
    let report = interpreter.run(script);
    let error = report.error().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
    error.type_name().unwrap().into()
}

#[test]
fn the_error_names_the_budget() {
    let with = |limits| Interpreter::new().limits(limits);
    assert_eq!(spent_budget(with(Limits::default().with_steps(100)), "while True: pass"), "steps");
    assert_eq!(spent_budget(with(Limits::default().with_memory_bytes(4096)), "x = [0] * 1000"), "memory");
    assert_eq!(spent_budget(with(Limits::default().with_output_bytes(10)), "print('abcdef')\n'ghijkl'"), "output");
    assert_eq!(spent_budget(with(Limits::default().with_timeout(Duration::ZERO)), "while True: pass"), "time");
    assert_eq!(spent_budget(Interpreter::new(), &"x = 1\n".repeat(50_000)), "source");
    let handle = CancelHandle::new();
    handle.cancel();
    assert_eq!(spent_budget(Interpreter::new().cancel_handle(handle), "while True: pass"), "cancelled");
}

#[test]
fn no_finally_runs_after_a_spent_budget() {
    let interpreter = Interpreter::new().limits(Limits::default().with_memory_bytes(1 << 20));
    let report = interpreter
        .run("try:\n    'x' * 10**9\nexcept BaseException:\n    print('caught')\nfinally:\n    print('finally')");
    assert_eq!((report.stdout(), report.error().unwrap().line()), ("", Some(2)));
}

#[test]
fn the_call_depth_is_a_catchable_recursion_error() {
    let script = "def f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nf(1)";
    let report = succeeded(Interpreter::new().limits(Limits::default().with_call_depth(25)).run(script));
    assert_eq!(report.deserialize::<u32>().unwrap(), 25);
}

#[test]
fn building_text_piece_by_piece_is_linear() {
    let steps = |count: u64| {
        succeeded(Interpreter::new().run(&format!("s = ''\nfor _ in range({count}): s += 'piece'"))).usage().steps
    };
    assert!(steps(40_000) < 5 * steps(10_000));
}
