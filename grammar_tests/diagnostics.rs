//! A snapshot of how errors read.

use std::fmt::Write;

use crate::{assert_snapshot, project_path, read_cases, with_small_inputs};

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

#[test]
fn faults_in_the_tokens_are_worded_as_by_cpython() {
    #[derive(serde::Deserialize)]
    struct Case {
        script: String,
        error: String,
    }
    for (name, case) in read_cases::<Case>("grammar_tests/syntax_errors.toml") {
        let error = puffadder::Script::compile(&case.script).unwrap_err();
        let (exception, line) = (error.type_name().unwrap(), error.line().unwrap());
        assert_eq!(format!("{exception} {line} {}", error.message()), case.error, "{name}");
    }
}

#[test]
#[cfg(feature = "science")]
fn what_pandas_would_answer_otherwise_is_refused() {
    let setup = "import numpy as np, pandas as pd\nframe = pd.DataFrame({'a': [1, 2], 'b': [3, 4], 'c': [5, 6]})\n\
        times = pd.Series(pd.to_datetime(['2025-01-01', '2025-01-03']))\n";
    for call in [
        "frame.pivot_table('c', ['a', 'b'], dropna=False)",
        "frame.a.astype('category').quantile(0.5)",
        "times.values.astype(str)",
        "times.diff().values.astype(float)",
        "times.to_numpy().astype(int)",
        "times.astype(bool)",
        "times.corr(frame.a)",
        "frame.a.where(frame.a > 1, pd.NaT)",
        "frame.a % (frame.a > 1)",
        "1 // (frame.a - 1).astype('Int64')",
        "np.cumsum(frame.a.astype('Int64'))",
        "np.divide(frame.a, frame.b[::-1], out=np.zeros(2))",
        "np.negative(frame.a, out=frame.b)",
        "frame.assign(t=times).query('t == \"2025-01-01\"')",
        "frame.set_index(times).resample('2D', label='right').ffill()",
        "np.where(frame.a > 1, times.diff(), 0)",
        "frame.rolling(2).corr()",
        "(frame.a > 1).groupby(frame.b).diff()",
        "pd.Series([[1], [1]]).value_counts()",
        "pd.Series([{}, {}]).duplicated()",
    ] {
        let report = puffadder::Interpreter::new().run(&format!("{setup}{call}"));
        assert_eq!(report.error().map(|error| error.kind()), Some(puffadder::ErrorKind::Unsupported), "{call}");
    }
}
