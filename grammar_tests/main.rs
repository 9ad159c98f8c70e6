//! Every test that goes through the public API or the command.

mod advice;
mod api;
mod artifacts;
mod budgets;
#[cfg(feature = "charts")]
mod charts;
mod citations;
#[cfg(feature = "cli")]
mod command;
mod conformance;
// Its hints list the modules that there are.
#[cfg(feature = "charts")]
mod diagnostics;
mod docs;
mod host_functions;
mod host_safety;
#[cfg(feature = "cli")]
mod mcp;
mod notebooks;
mod profiles;
mod prompts;
mod properties;
mod responses;

use std::path::{Path, PathBuf};

use puffadder::{ErrorKind, Interpreter, Report, Response};

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn read_response(path: &str) -> Response {
    Response::from_slice(&std::fs::read(project_path(path)).unwrap()).unwrap()
}

fn sample_response(file: &str) -> Response {
    read_response(&format!("examples/responses/{file}"))
}

/// An interpreter with each response in `small/` bound to its own name.
fn with_small_inputs() -> Interpreter {
    let names = ["accounts", "deals", "invoices", "leads", "quote", "users"];
    names.into_iter().fold(Interpreter::new(), |interpreter, name| {
        interpreter.input(name, read_response(&format!("grammar_tests/small/{name}.json")))
    })
}

#[track_caller]
fn succeeded(report: Report) -> Report {
    if let Some(error) = report.error() {
        panic!("{error:#}");
    }
    report
}

#[track_caller]
fn assert_cited_code_gives_the_same(interpreter: &Interpreter, whole: &Report, name: &str) {
    let blocks: Vec<_> = whole.citations().code().iter().map(|block| block.text()).collect();
    let alone = interpreter.run(&blocks.join("\n"));
    assert_eq!(alone.error(), None, "the cited code of {name}");
    assert!(
        (alone.value(), alone.stdout()) == (whole.value(), whole.stdout()),
        "the cited code of {name} gives another answer"
    );
}

/// Files and folders of cases whose names start with `science` or `charts` need that feature.
fn is_runnable(path: &Path) -> bool {
    let name = path.file_name().unwrap().to_string_lossy();
    (cfg!(feature = "science") || !name.starts_with("science"))
        && (cfg!(feature = "charts") || !name.starts_with("charts"))
}

/// The tables of a TOML file of cases.
fn read_cases<T: serde::de::DeserializeOwned>(path: &str) -> std::collections::BTreeMap<String, T> {
    if !is_runnable(Path::new(path)) {
        return Default::default();
    }
    toml::from_str(&std::fs::read_to_string(project_path(path)).unwrap()).unwrap()
}

/// Compares `text` with a stored file. `UPDATE_SNAPSHOTS=1` stores it first.
#[track_caller]
fn assert_snapshot(path: &str, text: &str) {
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(project_path(path), text).unwrap();
    }
    let stored = std::fs::read_to_string(project_path(path)).unwrap_or_default();
    let first_difference = stored.lines().zip(text.lines()).find(|(stored, new)| stored != new);
    assert!(
        stored == text,
        "{path} differs: {first_difference:#?}\nIf that is intended, run `UPDATE_SNAPSHOTS=1 cargo test`."
    );
}

/// The names of the records behind a report.
fn cited(report: &Report) -> Vec<String> {
    report.citations().records().map(|record| record.to_string()).collect()
}

/// The kind of a report's error, and its class or budget.
#[track_caller]
fn failure(report: &Report) -> (ErrorKind, &str) {
    let error = report.error().expect("the script fails");
    (error.kind(), error.type_name().unwrap_or_default())
}
