//! The citation rules, by the examples in `citations/`.

use std::collections::BTreeMap;

use puffadder::{CitedRecords, Interpreter, Limits};
use serde::Deserialize;

use crate::{assert_cited_code_gives_the_same, project_path, read_cases, succeeded, with_small_inputs};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    script: String,
    records: Option<String>,
    #[serde(default)]
    parts: BTreeMap<String, String>,
    #[serde(default)]
    lines: BTreeMap<String, String>,
    /// The lines of the cited code.
    code: Option<Vec<usize>>,
}

fn names(records: CitedRecords) -> String {
    records.map(|record| record.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_example_cites_its_records() {
    let interpreter = with_small_inputs();
    for file in std::fs::read_dir(project_path("grammar_tests/citations")).unwrap() {
        for (name, case) in read_cases::<Case>(file.unwrap().path().to_str().unwrap()) {
            let report = succeeded(interpreter.run(&case.script));
            let cited = report.citations();
            let whole = case.records.iter().map(|expected| (cited.records(), expected));
            let parts = case.parts.iter().map(|(pointer, expected)| (cited.of_value(pointer), expected));
            let lines = case.lines.iter().map(|(line, expected)| (cited.of_line(line.parse().unwrap()), expected));
            for (records, expected) in whole.chain(parts).chain(lines) {
                assert_eq!(&names(records), expected, "{name}");
            }
            let code_lines: Vec<_> =
                cited.code().iter().flat_map(|block| block.first_line()..=block.last_line()).collect();
            assert!(case.code.is_none_or(|expected| expected == code_lines), "{name} cites lines {code_lines:?}");
            assert_cited_code_gives_the_same(&interpreter, &report, &name);
        }
    }
}

#[test]
fn cited_code_stays_right_when_the_marks_go_round_and_when_a_script_is_too_long_to_trace() {
    for (statements, most_cited) in [(600, 10), (5000, 5003)] {
        let unused: String = (0..statements).map(|n| format!("unused{} = [x for x in 'ab']\n", n % 50)).collect();
        let report = succeeded(Interpreter::new().run(&format!("rows = []\nrows.append(1)\n{unused}rows")));
        assert!(report.citations().code().len() <= most_cited);
        assert_cited_code_gives_the_same(&Interpreter::new(), &report, "a long script");
    }
}

#[test]
fn a_record_has_an_escaped_pointer_and_its_original_json() {
    let interpreter = Interpreter::new().input("data", r#"{"a/b~": [{"n": 1}]}"#.parse().unwrap());
    let report = succeeded(interpreter.run("row = data['a/b~'][0]\nrow['n'] += 1\n{'x/y': [row['n']]}"));
    let record = report.citations().of_value("/x~1y/0").next().unwrap();
    assert_eq!((record.input(), record.pointer().as_str()), ("data", "/a~1b~0/0"));
    assert_eq!(record.json().to_string(), r#"{"n":1}"#);
    assert_eq!(report.citations().of_value("/missing").len(), 0);
}

#[test]
fn past_its_share_of_memory_tracking_cites_more_and_the_run_goes_on() {
    let script = "total = 0\nfor _ in range(5000):\n    for a in accounts[:4]: total += a['growth']\ntotal";
    let report = succeeded(with_small_inputs().limits(Limits::default().with_memory_bytes(64 << 10)).run(script));
    assert_eq!(report.deserialize::<i64>().unwrap(), 5000 * (10 + 5 + 25 + 12));
    assert!(report.citations().is_approximate());
    assert!(names(report.citations().records()).contains("accounts/0 accounts/1 accounts/2 accounts/3 accounts/4"));
}

#[test]
fn summing_the_same_totals_again_takes_no_more_memory() {
    let script = "g = [a['growth'] for a in accounts]\ntotals = [g[0] + g[1], g[2] + g[3]] * 20\n\
                  for _ in range(500): total = sum(totals[:])\ntotal";
    let report = succeeded(with_small_inputs().limits(Limits::default().with_memory_bytes(256 << 10)).run(script));
    assert!(!report.citations().is_approximate());
}

#[test]
fn a_loop_over_growing_groups_keeps_exact_citations() {
    let rows: Vec<_> = (0..20_000).map(|id| serde_json::json!({"id": id})).collect();
    let interpreter = Interpreter::new().input("rows", serde_json::json!(rows).to_string().parse().unwrap());
    for (empty, add) in [("set()", "add(row['id'])"), ("[]", "append((row['id'], 1))"), ("[]", "append(row)")] {
        let script = format!(
            "groups = {{0: {empty}, 1: {empty}}}
for row in rows:
    for parity in groups:
        if row['id'] % 2 == parity: groups[parity].{add}
len(groups[1])"
        );
        let report = succeeded(interpreter.run(&script));
        assert_eq!((report.citations().records().len(), report.citations().is_approximate()), (10_000, false), "{add}");
    }
}

#[test]
fn counting_the_same_set_again_keeps_its_citation() {
    let script = "sets = [{a['name'] for a in accounts[:2]}] * 1000\nfor _ in range(500): n = sum(map(len, sets))\nn";
    assert_eq!(names(succeeded(with_small_inputs().run(script)).citations().records()), "accounts/0 accounts/1");
}

#[test]
fn a_list_that_is_cut_short_keeps_its_count() {
    let interpreter = with_small_inputs().limits(Limits::default().with_listed_pointers(2).with_listed_places(3));
    let report = serde_json::to_value(interpreter.run("[a['id'] for a in accounts]")).unwrap();
    assert_eq!(report["citations"]["records"], serde_json::json!({"accounts": {"count": 8, "pointers": ["/0", "/1"]}}));
    assert_eq!(report["citations"]["labels"], serde_json::json!({"accounts": {"/0": "Acme (A1)", "/1": "Birch (A2)"}}));
    assert_eq!(report["citations"]["value_parts"].as_object().unwrap().len(), 3);
    assert_eq!(report["citations"]["truncated"], true);
}

#[test]
fn places_that_share_unions_list_their_own_records() {
    let rows = |count: usize| format!(r#"{{"n": [], "rows": [{}]}}"#, vec![r#"{"n": 1}"#; count].join(", "));
    let interpreter = Interpreter::new().input("a", rows(150).parse().unwrap()).input("b", rows(300).parse().unwrap());
    let script = "\
whole, running = sum(row['n'] for row in b['rows'][::2]), 0
for i, row in enumerate(a['rows']):
    running = row['n'] + running
    print(running + whole if i % 3 else row['n'])";
    let report = serde_json::to_value(succeeded(interpreter.run(script))).unwrap();
    let listed = |positions: Vec<usize>| {
        let pointers: Vec<_> = positions.iter().take(100).map(|position| format!("/rows/{position}")).collect();
        serde_json::json!({"count": positions.len(), "pointers": pointers})
    };
    for i in 0..150 {
        let expected = match i % 3 {
            0 => serde_json::json!({"a": listed(vec![i])}),
            _ => serde_json::json!({"a": listed((0..=i).collect()), "b": listed((0..300).step_by(2).collect())}),
        };
        assert_eq!(report["citations"]["stdout_lines"][(i + 1).to_string()], expected, "line {}", i + 1);
    }
}

#[test]
fn a_listed_pointer_leads_past_scalars_and_repeated_keys() {
    let data = r#"{"a/b": [[0]], "c": [1, {"n": 2}, null, [[3], 4]], "a/b": [5, {"n": 6}]}"#;
    let script = "data['a/b'][1]['n'] + data['c'][1]['n'] + data['c'][3][0][0]";
    let report = serde_json::to_value(Interpreter::new().input("data", data.parse().unwrap()).run(script)).unwrap();
    assert_eq!(report["citations"]["records"]["data"]["pointers"], serde_json::json!(["/c/1", "/c/3/0", "/a~1b/1"]));
}
