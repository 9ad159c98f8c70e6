//! Each file under `cases/` must print what CPython printed. `record.py` describes the format and records the output.

use std::path::{Path, PathBuf};

use puffadder::Interpreter;

use crate::{assert_cited_code_gives_the_same, project_path, sample_response};

const MARKER: &str = "# Each line is an expression.\n";

fn expand(case: &str) -> String {
    let (script, expressions) = case.split_once(MARKER).unwrap_or((case, ""));
    let numbered = (script.matches('\n').count() + 2..).zip(expressions.split('\n'));
    let attempts = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(|(number, expression)| {
        format!("try:\n    print({number}, repr(({expression})))\nexcept Exception as error:\n    print({number}, type(error).__name__, error)\n")
    });
    [script.to_owned()].into_iter().chain(attempts).collect()
}

fn cases_under(folder: &Path) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| crate::is_runnable(path));
    let paths = entries.flat_map(|path| if path.is_dir() { cases_under(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "py")).collect()
}

fn fault_in(path: &Path) -> Option<String> {
    let case = std::fs::read_to_string(path).unwrap();
    let expected = std::fs::read_to_string(path.with_extension("out")).expect("every case has a recorded output");
    let inputs = case.lines().filter_map(|line| line.strip_prefix("# input: ")?.split_once('='));
    let interpreter =
        inputs.fold(Interpreter::new(), |interpreter, (name, file)| interpreter.input(name, sample_response(file)));
    let report = interpreter.run(&expand(&case));
    let different = report.stdout().lines().zip(expected.lines()).find(|(got, want)| got != want);
    let fault = match (different, report.error()) {
        (Some((got, want)), _) => format!("  got:  {got}\n  want: {want}"),
        (_, Some(error)) => format!("{error:#}"),
        _ if report.stdout() != expected => "the output has another length".into(),
        _ => {
            assert_cited_code_gives_the_same(&interpreter, &report, &path.to_string_lossy());
            return None;
        }
    };
    Some(format!("{}\n{fault}", path.display()))
}

#[test]
fn every_case_prints_what_cpython_printed() {
    let cases = cases_under(&project_path("grammar_tests/cases"));
    assert!(!cases.is_empty());
    let faults: Vec<_> = cases.iter().filter_map(|path| fault_in(path)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
