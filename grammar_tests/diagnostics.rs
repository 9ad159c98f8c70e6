//! A snapshot of how errors read.

use std::fmt::Write;

use crate::{assert_snapshot, project_path, with_small_inputs};

/// `diagnostics.txt` has the scripts, with a line of dashes between them.
#[test]
fn errors_read_as_in_the_snapshot() {
    let scripts = std::fs::read_to_string(project_path("grammar_tests/diagnostics.txt")).unwrap();
    let (interpreter, mut rendered) = (with_small_inputs(), String::new());
    for script in scripts.split("\n----\n") {
        let report = interpreter.run(script);
        let error = report.error().unwrap_or_else(|| panic!("no error from:\n{script}"));
        assert_ne!(error.kind(), puffadder::ErrorKind::Internal, "{script}");
        writeln!(rendered, "[{:?}] {error:#}\n", error.kind()).unwrap();
    }
    assert_snapshot("grammar_tests/diagnostics.snap", &rendered);
}
