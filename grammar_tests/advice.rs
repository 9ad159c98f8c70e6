//! Warnings, hints and explanations, by the examples in `advice/`.

use std::fmt::Write;

use puffadder::{ErrorKind, Interpreter, Report, Script};
use serde::Deserialize;

use crate::{assert_snapshot, project_path, read_cases, succeeded, with_small_inputs};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    script: String,
    /// JSON that is bound to `data`.
    data: Option<String>,
    /// The kind, the line and some of the message of each warning, as `never_matched 1 Telecom`.
    #[serde(default)]
    warnings: Vec<String>,
    /// Some of the hint.
    hint: Option<String>,
    record: Option<String>,
}

impl Case {
    fn run(&self) -> Report {
        let data = self.data.iter().map(|data| data.parse().unwrap());
        data.fold(with_small_inputs(), |interpreter, data| interpreter.input("data", data)).run(&self.script)
    }
}

#[test]
fn each_example_gets_its_warnings_and_no_others() {
    let files = ["grammar_tests/advice/warnings.toml", "grammar_tests/advice/science_warnings.toml"];
    for (name, case) in files.into_iter().flat_map(read_cases::<Case>) {
        let report = succeeded(case.run());
        assert_eq!(report.warnings().len(), case.warnings.len(), "{name}: {:#?}", report.warnings());
        for (warning, expected) in report.warnings().iter().zip(&case.warnings) {
            let [kind, line, words] = expected.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{name}") };
            assert_eq!(serde_json::to_value(warning.kind()).unwrap(), kind, "{name}");
            assert_eq!(warning.line(), line.parse().ok(), "{name}");
            assert!(warning.message().contains(words), "{name}: {}", warning.message());
        }
    }
}

#[test]
fn each_error_has_its_hint_and_its_record() {
    for (name, case) in read_cases::<Case>("grammar_tests/advice/hints.toml") {
        let report = case.run();
        let error = report.error().unwrap_or_else(|| panic!("{name} did not fail"));
        assert!(error.hint().zip(case.hint).is_some_and(|(hint, words)| hint.contains(&words)), "{name}: {error:#}");
        if let Some(record) = case.record {
            assert_eq!(error.record().map(ToString::to_string), Some(record), "{name}");
        }
    }
}

/// `explanations.txt` has the scripts, with a line of dashes between them.
#[test]
fn explanations_read_as_in_the_snapshot() {
    assert_explanations("explanations");
}

#[test]
#[cfg(feature = "science")]
fn explanations_of_pandas_read_as_in_the_snapshot() {
    assert_explanations("science_explanations");
}

fn assert_explanations(name: &str) {
    let scripts = std::fs::read_to_string(project_path(&format!("grammar_tests/advice/{name}.txt"))).unwrap();
    let (interpreter, mut rendered) = (with_small_inputs(), String::new());
    for script in scripts.trim_end().split("\n----\n") {
        let report = succeeded(interpreter.run(script));
        writeln!(rendered, "{script}\n  > {}\n", report.explanation().join("\n  > ")).unwrap();
    }
    assert_snapshot(&format!("grammar_tests/advice/{name}.snap"), &rendered);
}

#[test]
fn a_record_has_a_label_and_an_input_its_coverage() {
    let data = r#"{"total": 4, "issues": [
        {"key": "PA-1", "fields": {"summary": "Slow\nsearch"}},
        {"attributes": {"url": "/a/2"}, "n": 1},
        {"Employee_ID": 7, "Manager_ID": 9},
        {"n": 2}
    ]}"#;
    let interpreter = with_small_inputs().input("data", data.parse().unwrap());
    let report = succeeded(interpreter.run("data['issues']"));
    let labels: Vec<_> = report.citations().records().map(|record| record.label()).collect();
    assert_eq!(labels, [Some("Slow search (PA-1)".into()), Some("/a/2".into()), Some("7".into()), None]);

    let script = "accounts[0]['arr'], data['total'], data['issues'][1]['n'], invoices[0]['lines'][1], users['u2']";
    let coverage = succeeded(interpreter.run(script)).citations().coverage();
    let lines: Vec<_> = coverage.iter().map(ToString::to_string).collect();
    let expected = [
        "1 of 8 records in accounts",
        "1 of 5 records in invoices",
        "1 of 3 records in users",
        "1 of 4 records in data",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn the_coverage_of_an_envelope_does_not_count_it_as_a_record() {
    let coverage = |script| succeeded(with_small_inputs().run(script)).citations().coverage()[0].to_string();
    assert_eq!(coverage("len(deals)"), "the outer fields of deals, not its 6 records");
    assert_eq!(coverage("deals['total']"), "the outer fields of deals, not its 6 records");
    assert_eq!(coverage("len(deals['records'])"), "6 of 6 records in deals");
    let report = Interpreter::new().input("rate", r#"{"usd": 1.1}"#.parse().unwrap()).run("rate['usd']");
    assert_eq!(report.citations().coverage()[0].to_string(), "1 of 1 record in rate");
}

const LACKING: &str = "\
import requests, statistics as st
from json import JSONDecoder, lods
try:
    import yaml
except ImportError:
    yaml = None
async def fetch(input):
    return await input()
class Row(metaclass=Registry):
    def __del__(self): pass
print(st.average([1]), eval('x'), st.mean([1]))
type Id = int
";

#[test]
fn compiling_lists_all_that_is_lacking_at_once() {
    let error = Script::compile(LACKING).unwrap_err();
    let found: Vec<_> = error.problems().iter().map(|problem| (problem.line().unwrap(), problem.message())).collect();
    let expected = [
        (1, "No module named 'requests'"),
        (2, "`json.JSONDecoder` is not supported"),
        (2, "cannot import name 'lods' from 'json'"),
        (7, "`async` is not supported"),
        (8, "`await` is not supported"),
        (9, "a metaclass is not supported"),
        (9, "defining `__del__` is not supported"),
        (11, "module 'statistics' has no attribute 'average'"),
        (11, "`eval` is not supported"),
        (12, "the `type` statement is not supported"),
    ];
    assert_eq!(found, expected);
    assert_eq!(Interpreter::new().check(LACKING), error.problems());
}

#[test]
fn a_run_goes_as_far_as_python_would_and_then_lists_the_rest() {
    let script = "print(1)\nif False:\n    import requests\n{}['a']\neval('x')";
    let report = Interpreter::new().run(script);
    let error = report.error().unwrap();
    assert_eq!((report.stdout(), error.kind(), error.problems().len()), ("1\n", ErrorKind::Exception, 2));
    assert!(Script::compile(script).is_err());
    assert_eq!(Interpreter::new().modules(["math"]).check("import math, json").len(), 1);
    assert_eq!(Interpreter::new().check("def eval(x): return x\nimport math\nmath = eval(1)\nmath.real"), []);
}

#[test]
fn advice_on_a_huge_script_is_bounded() {
    let doubling = format!("x = accounts[0]['arr']\n{}x", "x = x * 1 - x + x\n".repeat(5000));
    let filters = "print(len([a for a in accounts if a['type'] == 'customer']))\n".repeat(3000);
    for script in [doubling, filters] {
        let report = succeeded(with_small_inputs().run(&script));
        assert!(report.explanation().len() <= 13 && report.explanation().concat().len() < 8000);
        assert!(report.warnings().len() <= 10);
    }
}
