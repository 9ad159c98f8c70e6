//! Functions of the host's, and plain text as an input.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use puffadder::{CancelHandle, ErrorKind, HostError, HostFunction, Interpreter, Limits, Response};
use serde_json::json;

use crate::{cited, failure, succeeded};

/// Three pages of two rows each.
fn pages() -> HostFunction {
    HostFunction::new("pages", |call| {
        let page = call.argument::<Option<u32>>("cursor")?.unwrap_or(0);
        let rows = [json!({"n": 2 * page + 1}), json!({"n": 2 * page + 2})];
        Ok(Response::from_serialize(&json!({"rows": rows, "next": (page < 2).then_some(page + 1)}))?)
    })
    .optional_parameter("cursor")
}

fn echo() -> HostFunction {
    HostFunction::new("echo", |call| Ok(Response::from_serialize(call.arguments())?))
        .parameter("a")
        .optional_parameter("b")
}

#[test]
fn a_script_pages_through_a_plugin_and_cites_each_page() {
    let script = "
rows, cursor = [], None
while True:
    page = pages(cursor=cursor)
    rows += page['rows']
    if (cursor := page['next']) is None:
        break
sum(row['n'] for row in rows if row['n'] % 2 == 0)";
    let report = succeeded(Interpreter::new().function(pages()).run(script));
    assert_eq!(report.deserialize::<u32>().unwrap(), 12);
    assert_eq!(cited(&report), ["pages#1/rows/1", "pages#2/rows/1", "pages#3/rows/1"]);
    assert_eq!(report.citations().records().last().unwrap().json().to_string(), r#"{"n":6}"#);
    let listed = serde_json::to_value(&report).unwrap();
    assert_eq!(listed["citations"]["records"]["pages#2"]["pointers"], json!(["/rows/1"]));
}

#[test]
fn a_label_cites_the_record_that_it_was_given_for() {
    let label = HostFunction::new("label", |call| Ok(Response::from_text(&call.argument::<&str>("text")?[..1])?));
    let notes = r#"[{"text": "apple"}, {"text": "bean"}, {"text": "acorn"}]"#.parse().unwrap();
    let interpreter = Interpreter::new().input("notes", notes).function(label.parameter("text"));
    let report = interpreter.run("from collections import Counter\nCounter(map(label, (n['text'] for n in notes)))");
    assert_eq!(report.value().to_string(), r#"{"a":2,"b":1}"#);
    let cited: Vec<_> = report.citations().of_value("/a").map(|record| record.to_string()).collect();
    assert_eq!(cited, ["notes/0", "notes/2", "label#1", "label#3"]);
}

#[test]
fn arguments_are_bound_as_python_binds_them_and_arrive_as_json() {
    let interpreter = Interpreter::new().function(echo()).function(pages());
    let report = succeeded(interpreter.run("import datetime\necho({'z': (1, 2.5), 'on': datetime.date(2025, 1, 2)})"));
    assert_eq!(report.value().to_string(), r#"{"a":{"z":[1,2.5],"on":"2025-01-02"},"b":null}"#);
    for (script, class, message) in [
        ("echo()", "TypeError", "echo() missing 1 required positional argument: 'a'"),
        ("echo(1, 2, 3)", "TypeError", "echo() takes from 1 to 2 positional arguments but 3 were given"),
        ("echo(1, c=2)", "TypeError", "echo() got an unexpected keyword argument 'c'"),
        ("echo([(x for x in 'ab')])", "TypeError", "Object of type generator is not JSON serializable"),
        ("echo(float('nan'))", "ValueError", "Out of range float values are not JSON compliant"),
        ("a = []\na.append(a)\necho(a)", "ValueError", "the argument contains itself"),
        ("pages('two')", "TypeError", "pages() argument 'cursor': invalid type"),
    ] {
        let report = interpreter.run(script);
        assert_eq!(failure(&report), (ErrorKind::Exception, class), "{script}");
        assert!(report.error().unwrap().message().starts_with(message), "{:?}", report.error());
    }
}

#[test]
fn a_failure_or_a_panic_of_the_host_is_an_exception_that_a_script_can_catch() {
    let fail = HostFunction::new("fail", |call| match call.argument("how")? {
        0 => Err(HostError::permission_denied("not yours")),
        1 => Err(HostError::not_found("gone")),
        2 => Ok("<html>".parse()?),
        _ => panic!("a secret"),
    });
    let script = "
for how in range(4):
    try:
        fail(how)
    except Exception as error:
        print(type(error).__name__, error)";
    assert_eq!(
        succeeded(Interpreter::new().function(fail.parameter("how")).run(script)).stdout(),
        "PermissionError not yours\nLookupError gone\n\
         RuntimeError expected JSON but found HTML or XML at line 1, column 1\n\
         RuntimeError the host's function fail() panicked\n"
    );
}

#[test]
fn calls_and_returned_bytes_have_budgets_that_no_script_can_catch() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let fetch = HostFunction::new("fetch", move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(Response::from_text(&"x".repeat(100_000))?)
    });
    let script = "while True:\n    try: fetch()\n    except BaseException: pass";
    for (limits, budget, expected_calls) in [
        (Limits::default().with_host_calls(5), "host_calls", 5),
        (Limits::default().with_host_bytes(300_000), "host_bytes", 4),
        (Limits::default().with_memory_bytes(250_000), "memory", 3),
    ] {
        let report = Interpreter::new().function(fetch.clone()).limits(limits).run(script);
        assert_eq!((failure(&report), calls.swap(0, Ordering::Relaxed)), ((ErrorKind::Limit, budget), expected_calls));
    }
}

#[test]
fn the_clock_and_the_cancel_handle_are_read_after_each_call() {
    let wait = HostFunction::new("wait", |call| {
        std::thread::sleep(call.time_left());
        Ok("1".parse()?)
    });
    let limits = Limits::default().with_timeout(Duration::from_millis(20));
    assert_eq!(failure(&Interpreter::new().function(wait).limits(limits).run("wait()")), (ErrorKind::Limit, "time"));

    let handle = CancelHandle::new();
    let own = handle.clone();
    let stop = HostFunction::new("stop", move |call| {
        own.cancel();
        Ok(Response::from_serialize(&call.is_cancelled())?)
    });
    let report = Interpreter::new().function(stop).cancel_handle(handle).run("stop()");
    assert_eq!(failure(&report), (ErrorKind::Limit, "cancelled"));
}

#[test]
fn a_host_function_can_run_a_script_of_its_own() {
    let inner = HostFunction::new("inner", |_| {
        Ok(Response::from_serialize(Interpreter::new().run("a = [[2]]\na.append(a)\na[0]").value())?)
    });
    let report = Interpreter::new().function(inner).run("b = [1]\nb.append(b)\ninner() + [len(b)]");
    assert_eq!(succeeded(report).value().to_string(), "[2,2]");
}

#[test]
fn a_wrong_declaration_is_an_input_error() {
    let named = |name: &str| HostFunction::new(name, |_| Ok("1".parse()?));
    for interpreter in [
        Interpreter::new().function(named("get-quote")),
        Interpreter::new().function(named("f").parameter("class")),
        Interpreter::new().function(named("f").parameter("a").parameter("a")),
        Interpreter::new().function(named("f").optional_parameter("a").parameter("b")),
        Interpreter::new().function(named("f")).input("f", "1".parse().unwrap()),
    ] {
        assert_eq!(failure(&interpreter.run("1")).0, ErrorKind::Input, "{interpreter:?}");
    }
}

#[test]
fn plain_text_is_one_string_that_is_cited_whole() {
    let table = Response::from_text(&format!("name,n\n{}", "é,2\n".repeat(20_000))).unwrap();
    let script = "import csv\nsum(int(row['n']) for row in csv.DictReader(table.splitlines()))";
    let report = succeeded(Interpreter::new().input("table", table).run(script));
    assert_eq!((report.deserialize::<u32>().unwrap(), cited(&report)), (40_000, vec!["table".to_owned()]));
    let report = Interpreter::new().input("empty", Response::from_text("").unwrap()).run("empty");
    assert_eq!(report.deserialize::<&str>().unwrap(), "");
}
