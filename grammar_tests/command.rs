//! The `puffadder` command.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::project_path;

/// The exit code, standard output and standard error.
pub fn puffadder(arguments: &[&str], stdin: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puffadder"));
    command.args(arguments).current_dir(project_path("grammar_tests/small"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn the_answer_goes_to_stdout_and_the_citations_to_stderr() {
    let (code, stdout, stderr) = puffadder(&["run", "-", "-i", "a=accounts.json"], "print('top')\na[2]['arr']");
    assert_eq!((code, stdout.as_str()), (0, "top\n300\n"));
    assert!(stderr.ends_with("a/2  Cobalt (A3)\nBased on 1 of 8 records in a\n"), "{stderr}");
}

#[test]
fn check_lists_each_problem_and_runs_nothing() {
    let (code, stdout, _) = puffadder(&["check", "--json", "-"], "print(1)\nimport os\neval('1')");
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((code, &report["ok"], &report["problems"][1]["line"]), (1, &json!(false), &json!(3)));
    assert_eq!(puffadder(&["check", "-c", "import math"], "").0, 0);
    assert_eq!(puffadder(&["check", "--modules", "json", "-c", "import math"], "").0, 1);
}

#[test]
fn run_and_check_read_a_list_of_modules_alike() {
    for command in ["run", "check"] {
        assert_eq!(puffadder(&[command, "--modules", "json, math", "-c", "import math"], "").0, 0, "{command}");
    }
}

#[test]
fn the_json_report_has_the_documented_shape() {
    let (_, stdout, stderr) = puffadder(
        &["run", "--json", "-i", "d=-", "-c", "print(d[0]['n'])\n{'n': d[1]['n']}"],
        r#"[{"n": 1}, {"n": 2}]"#,
    );
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(
        (&report["ok"], &report["value"], &report["stdout"], &report["error"]),
        (&json!(true), &json!({"n": 2}), &json!("1\n"), &Value::Null)
    );
    assert_eq!(report["citations"]["records"], json!({"d": {"count": 2, "pointers": ["/0", "/1"]}}));
    assert_eq!(report["citations"]["value_parts"], json!({"/n": {"d": {"count": 1, "pointers": ["/1"]}}}));
    assert_eq!(report["citations"]["stdout_lines"], json!({"1": {"d": {"count": 1, "pointers": ["/0"]}}}));
    assert!(report["usage"]["steps"].as_u64().unwrap() > 0 && stderr.is_empty());
}

#[test]
fn each_kind_of_failure_has_its_exit_code_and_a_report() {
    let cases: [(&[&str], i32, &str); 8] = [
        (&["-c", "1 +"], 1, "syntax"),
        (&["-c", "1 / 0"], 1, "exception"),
        (&["-c", "eval('x')"], 1, "unsupported"),
        (&["missing.py"], 2, "input"),
        (&["-c", "1", "-i", "a=quote.json", "-i", "a=users.json"], 2, "input"),
        (&["-c", "1", "--max-memory", "lots"], 2, "input"),
        (&["-c", "1", "--now", "yesterday"], 2, "input"),
        (&["-c", "[0] * 9999", "--max-memory", "64KiB"], 3, "limit"),
    ];
    for (arguments, expected_code, kind) in cases {
        let (code, stdout, _) = puffadder(&[&["run", "--json"], arguments].concat(), "");
        assert_eq!(
            (code, &serde_json::from_str::<Value>(&stdout).unwrap()["error"]["kind"]),
            (expected_code, &json!(kind)),
            "{arguments:?}"
        );
    }
}
