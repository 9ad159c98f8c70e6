//! The host's side: results, sharing, and the shape of the report.

use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use puffadder::{DeserializeError, ErrorKind, HostFunction, Interpreter, Limits, Notebook, Response, Script};

use crate::{succeeded, with_small_inputs};

#[track_caller]
fn result_of(script: &str) -> String {
    succeeded(Interpreter::new().run(script)).value().to_string()
}

#[test]
fn the_result_is_the_last_expression_or_else_the_global_result() {
    assert_eq!(result_of("result = 1\nprint('a')\n2"), "2");
    assert_eq!(result_of("result = 1"), "1");
    assert_eq!(result_of("result = 1\nprint('a')\nx = 2"), "null");
    assert_eq!(result_of("result = 1\nexit()\n2"), "1");
    assert_eq!(result_of(""), "null");
    let named_result = Interpreter::new().input("result", "[1]".parse().unwrap());
    for (script, value) in [("x = result[0]", "null"), ("x = result", "null"), ("result = result + [2]", "[1,2]")] {
        assert_eq!(named_result.run(script).value().to_string(), value, "{script}");
    }
}

#[test]
fn values_that_json_lacks_become_arrays_text_or_null() {
    assert_eq!(result_of("{'b': (1, {2}), 'a': {'k': 1}.keys()}"), r#"{"b":[1,[2]],"a":["k"]}"#);
    assert_eq!(
        result_of("[float('nan'), float('-inf'), 2**64 - 1, 2**64, range(2)]"),
        r#"[null,"-inf",18446744073709551615,"18446744073709551616","range(0, 2)"]"#
    );
    assert_eq!(
        result_of("{1: 0, None: 0, False: 0, (1, 'a'): 0, 2.5: 0}"),
        r#"{"1":0,"null":0,"false":0,"(1, 'a')":0,"2.5":0}"#
    );
    assert!(Interpreter::new().run("{1: 0, '1': 0}").error().unwrap().message().contains("two keys"));
}

#[test]
fn the_result_deserializes_and_a_failure_does_not() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    enum Trend {
        Up,
    }
    let report = Interpreter::new().run("{2024: (1, None, 'Up'), 2025: (0.1 + 0.2, 'x', 'Up')}");
    let expected = BTreeMap::from([(2024, (1.0, None, Trend::Up)), (2025, (0.1 + 0.2, Some("x"), Trend::Up))]);
    assert_eq!(report.deserialize::<BTreeMap<u16, (f64, Option<&str>, Trend)>>().unwrap(), expected);
    assert!(matches!(report.deserialize::<Vec<u8>>(), Err(DeserializeError::Shape(_))));
    assert!(matches!(Interpreter::new().run("1 / 0").deserialize::<Option<u8>>(), Err(DeserializeError::Run(_))));
}

#[test]
fn a_script_may_change_its_inputs_and_no_other_run_sees_it() {
    let interpreter = with_small_inputs();
    let script = Script::compile("accounts[0]['arr'] += 1\ndel accounts[1]['id']\naccounts.pop()\n[accounts[0]['arr'], len(accounts[1]), len(accounts)]").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(interpreter.run_script(&script).deserialize::<[u8; 3]>().unwrap(), [121, 5, 7]));
        }
    });
}

#[test]
fn a_response_comes_from_anything_that_serializes() {
    let response = Response::from_serialize(&serde_json::json!({"rate": 0.1, "ids": [u64::MAX]})).unwrap();
    let report = succeeded(Interpreter::new().input("data", response).run("print(data['rate'], data['ids'][0] + 1)"));
    assert_eq!(report.stdout(), "0.1 18446744073709551616\n");
}

#[test]
fn an_input_name_must_be_a_variable_name() {
    for name in ["my-data", "class", "", "a b"] {
        let report = Interpreter::new().input(name, "1".parse().unwrap()).run("1");
        assert_eq!(report.error().unwrap().kind(), ErrorKind::Input, "{name}");
    }
}

#[test]
fn the_public_types_cross_threads() {
    use puffadder::*;
    fn assert_shareable<T: Send + Sync + Clone + std::fmt::Debug + 'static>() {}
    fn assert_error<T: std::error::Error + Send + Sync + Clone + 'static>() {}
    fn assert_movable<T: Send + Sync + std::fmt::Debug + 'static>() {}
    assert_shareable::<(CancelHandle, HostFunction, Interpreter, Limits, Profile, Report, Response, Script, Tool)>();
    assert_shareable::<(Artifact, Citations, CitedRecords<'static>, CitedRecord<'static>, Coverage, Json)>();
    assert_movable::<(HostCall, Notebook)>();
    assert_error::<DeserializeError>();
    assert_error::<HostError>();
    assert_error::<InputError>();
    assert_error::<RunError>();
}

#[test]
fn no_setting_is_too_large_or_too_small_to_report_on() {
    for (count, timeout) in [(0, Duration::ZERO), (1, Duration::from_secs(60)), (usize::MAX, Duration::MAX)] {
        let default = Limits::default();
        let each_limit = [
            default.with_steps(count as u64),
            default.with_memory_bytes(count),
            default.with_call_depth(count as u32),
            default.with_output_bytes(count),
            default.with_artifact_bytes(count),
            default.with_timeout(timeout),
            default.with_host_calls(count),
            default.with_host_bytes(count),
            default.with_listed_pointers(count),
            default.with_listed_places(count),
        ];
        for limits in each_limit {
            let one = HostFunction::new("one", |_| Ok("1".parse()?));
            let interpreter = with_small_inputs().function(one).limits(limits);
            let script = "display(accounts)\nprint(one())\n[(lambda: a['id'])() for a in accounts]";
            assert!(interpreter.tool().description().contains("Limits"));
            for report in [interpreter.run(script), Notebook::new(interpreter).run(script)] {
                let kind = report.error().map(|error| error.kind());
                assert!(kind.is_none() || kind != Some(ErrorKind::Internal) && count <= 1, "{limits:?}: {report:?}");
                assert!(report.render(count).len() <= count && report.to_html().contains("</html>"));
            }
        }
    }
}

#[test]
fn a_clock_beyond_any_calendar_is_no_internal_error() {
    let far = Duration::from_secs(1 << 62);
    for now in [UNIX_EPOCH.checked_add(far), UNIX_EPOCH.checked_sub(far)].into_iter().flatten() {
        let interpreter = Interpreter::new().now(now);
        assert!(!interpreter.tool().description().contains("current time"));
        for script in ["import datetime\ndatetime.datetime.now()", "import time\ntime.time_ns(), time.gmtime()"] {
            assert_ne!(
                interpreter.run(script).error().map(|error| error.kind()),
                Some(ErrorKind::Internal),
                "{script}"
            );
        }
    }
}

#[test]
fn the_host_can_narrow_the_modules() {
    let narrow = Interpreter::new().modules(["collections"]);
    succeeded(narrow.run("import collections.abc"));
    assert_eq!(narrow.run("import math").error().unwrap().type_name(), Some("ModuleNotFoundError"));
    assert_eq!(Interpreter::new().modules(["maths"]).run("1").error().unwrap().kind(), ErrorKind::Input);
}

#[test]
fn stderr_and_warnings_are_kept_apart_from_the_answer() {
    let script =
        "import sys, warnings\nprint('note', file=sys.stderr)\nfor _ in range(2): warnings.warn('careful')\nresult = 1";
    let report = succeeded(Interpreter::new().run(script));
    assert_eq!(
        (report.stdout(), report.stderr(), report.value().to_string().as_str()),
        ("", "note\nUserWarning: careful\n", "1")
    );
}
