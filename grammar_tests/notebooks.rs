//! Scripts that build on each other.

use std::sync::Arc;

use puffadder::{CancelHandle, ErrorKind, HostFunction, Interpreter, Limits, Notebook, Response};

use crate::{cited, failure, succeeded};

const DEALS: &str = r#"[{"amount": 120, "won": true}, {"amount": 40, "won": false}, {"amount": 5, "won": true}]"#;

fn notebook(limits: Limits) -> Notebook {
    Notebook::new(Interpreter::new().input("deals", DEALS.parse().unwrap()).limits(limits))
}

#[track_caller]
fn answer(notebook: &mut Notebook, script: &str) -> String {
    succeeded(notebook.run(script)).value().to_string()
}

#[test]
fn functions_classes_generators_and_imports_outlive_their_script() {
    let mut notebook = notebook(Limits::default());
    let definitions = "
from math import *
from dataclasses import dataclass
def scaled(deal): return deal['amount'] * rate
@dataclass
class Box:
    n: int
    def twice(self): return f'{self.n * 2} items'
def counting():
    yield from (10, 20)
    yield 'end'
ticks, lazy = counting(), (deal['amount'] + 0.5 for deal in deals)
next(ticks), next(lazy)";
    assert_eq!(answer(&mut notebook, definitions), "[10,120.5]");
    assert_eq!(answer(&mut notebook, "rate = 2\n[deal['won'] for deal in deals]"), "[true,false,true]");
    assert_eq!(answer(&mut notebook, "'unrelated', 7.25, (1, 2)"), r#"["unrelated",7.25,[1,2]]"#);
    assert_eq!(
        answer(&mut notebook, "scaled(deals[1]), Box(4).twice(), list(ticks), list(lazy), sqrt(16), pow(2, 2)"),
        r#"[80,"8 items",[20,"end"],[40.5,5.5],4.0,4.0]"#
    );
}

#[test]
fn citations_reach_back_and_old_reports_stay_true() {
    let mut notebook = notebook(Limits::default());
    let everything = notebook.run("sum(d['amount'] for d in deals)");
    assert!(cited(&notebook.run("total = sum(d['amount'] for d in deals if d['won'])")).is_empty());
    let report = notebook.run("print(total)\n{'won': total * 2, 'lost': deals[1]['amount'] + total - total}");
    let part = |pointer| report.citations().of_value(pointer).map(|record| record.pointer()).collect::<Vec<_>>();
    assert_eq!(part("/won"), ["/0", "/2"]);
    assert_eq!(part("/lost"), ["/0", "/1", "/2"]);
    assert_eq!(report.citations().of_line(1).len(), 2);
    drop(notebook);
    assert_eq!(cited(&everything), ["deals/0", "deals/1", "deals/2"]);
}

#[test]
fn a_traceback_shows_the_source_of_the_script_that_defined_each_function() {
    let mut notebook = notebook(Limits::default());
    notebook.run("import math\n\ndef share(deal):\n    return deal['amount'] / 0");
    notebook.run("def shares():\n    return list(share(deal) for deal in deals)");
    let report = notebook.run("shares()");
    let error = report.error().unwrap();
    let frames: Vec<_> =
        error.traceback().iter().map(|frame| (frame.script(), frame.line(), frame.source().trim())).collect();
    assert_eq!(frames[0], (None, 1, "shares()"));
    assert_eq!(frames[1], (Some(2), 2, "return list(share(deal) for deal in deals)"));
    assert_eq!(frames[3], (Some(1), 4, "return deal['amount'] / 0"));
    assert_eq!((error.line(), error.record().unwrap().to_string()), (Some(1), "deals/0".into()));
    assert!(format!("{error:#}").contains("in share, which script 1 defined"), "{error:#}");
}

#[test]
fn output_and_results_are_never_repeated() {
    let mut notebook = notebook(Limits::default());
    assert_eq!(notebook.run("import sys\nprint('a', end='')\nprint('b', file=sys.stderr)").stdout(), "a");
    assert_eq!(answer(&mut notebook, "result = 5"), "5");
    let report = notebook.run("x = result");
    assert_eq!((report.stdout(), report.stderr(), report.value().to_string().as_str()), ("", "", "null"));
    assert_eq!(answer(&mut notebook, "if x > 9:\n    result = 6"), "null");
    assert_eq!(answer(&mut notebook, "if x < 9:\n    result = 5"), "5");
    assert_eq!(answer(&mut notebook, "def again():\n    global result\n    result = 5"), "null");
    assert_eq!(answer(&mut notebook, "y = again()"), "5");
}

#[test]
fn it_goes_on_after_every_kind_of_failure() {
    let limits = Limits::default().with_steps(100_000).with_output_bytes(1000).with_call_depth(50);
    let mut notebook = notebook(limits);
    notebook.run("import decimal\nkept = 41");
    for (script, kind) in [
        ("1 +", ErrorKind::Syntax),
        ("kept += 1\n1 / 0", ErrorKind::Exception),
        ("def f(): f()\nf()", ErrorKind::Exception),
        ("eval('1')", ErrorKind::Unsupported),
        ("print('x' * 2000)", ErrorKind::Limit),
        ("with decimal.localcontext(prec=2):\n    while True: pass", ErrorKind::Limit),
    ] {
        assert_eq!(failure(&notebook.run(script)).0, kind, "{script}");
        assert_eq!(answer(&mut notebook, "for _ in range(20_000): pass\nkept > 40"), "true");
    }
    assert_eq!(answer(&mut notebook, "kept, decimal.Decimal(1) / 8"), r#"[42,"0.125"]"#);

    let handle = CancelHandle::new();
    handle.cancel();
    notebook.set_cancel_handle(handle);
    assert_eq!(failure(&notebook.run("kept = 0")), (ErrorKind::Limit, "cancelled"));
    notebook.set_cancel_handle(CancelHandle::new());
    assert_eq!(answer(&mut notebook, "kept"), "42");
}

#[test]
fn memory_is_for_the_whole_and_can_be_won_back() {
    let mut notebook = notebook(Limits::default().with_memory_bytes(1 << 20));
    succeeded(notebook.run("a = 'a' * 400_000"));
    succeeded(notebook.run("b = 'b' * 400_000"));
    assert_eq!(failure(&notebook.run("c = 'c' * 400_000")), (ErrorKind::Limit, "memory"));
    for _ in 0..3 {
        let report = notebook.run("chain = None\nwhile True: chain = [chain]");
        assert_eq!(failure(&report), (ErrorKind::Limit, "memory"));
        assert!(report.usage().peak_memory_bytes <= 1 << 20);
        assert_eq!(answer(&mut notebook, "[len(text) for text in (a, b)]"), "[400000,400000]");
    }
    succeeded(notebook.run("del a, chain"));
    succeeded(notebook.run("c = 'c' * 400_000"));
}

#[test]
fn finished_scripts_leave_nothing_behind() {
    let mut notebook = notebook(Limits::default());
    let mut peak_of = |n: usize| {
        let script = format!("text = '{n:0>500}'\nsum(deal['amount'] + {n} for deal in deals)");
        succeeded(notebook.run(&script)).usage().peak_memory_bytes
    };
    let peaks: Vec<_> = (100..300).map(&mut peak_of).collect();
    assert_eq!(peaks[2], peaks[199]);
}

#[test]
fn a_script_does_not_recall_what_an_earlier_one_made_of_a_text() {
    let mut notebook = notebook(Limits::default());
    answer(&mut notebook, "text = 'aB' + str(deals[0]['amount'])[:0]");
    for (method, expected) in [("upper", "AB"), ("lower", "ab"), ("title", "Ab")] {
        let script = format!("[text.strip().{method}() for deal in deals * 20][-1]");
        assert_eq!(answer(&mut notebook, &script), format!("{expected:?}"));
    }
}

#[test]
fn inputs_can_be_added_and_replaced() {
    let mut notebook = notebook(Limits::default());
    notebook.run("old = deals[0]['amount']\ndeals[0]['note'] = 'seen'");
    assert_eq!(answer(&mut notebook, "deals[0]['note']"), r#""seen""#);
    notebook.add_input("deals", r#"[{"amount": 1}]"#.parse().unwrap()).unwrap();
    notebook.add_input("later", "[3]".parse().unwrap()).unwrap();
    assert!(notebook.add_input("not a name", "1".parse().unwrap()).is_err());
    notebook.run("(");
    assert_eq!(cited(&notebook.run("old + deals[0]['amount']")), ["deals@1/0", "deals/0"]);
    assert_eq!(answer(&mut notebook, "later"), "[3]");
}

#[test]
fn host_calls_are_budgeted_for_each_script_and_numbered_through_all() {
    let token = Arc::new(());
    let held = token.clone();
    let fetch = HostFunction::new("fetch", move |_| Ok(Response::from_serialize(&[Arc::strong_count(&held)])?));
    let mut notebook = Notebook::new(Interpreter::new().function(fetch).limits(Limits::default().with_host_calls(1)));
    assert_eq!(failure(&notebook.run("first = fetch()\nfetch()")), (ErrorKind::Limit, "host_calls"));
    let mut notebook = std::thread::spawn(move || notebook).join().unwrap();
    assert_eq!(cited(&notebook.run("cycle = [fetch]\ncycle.append(cycle)\nfirst + fetch()")), ["fetch#1", "fetch#2"]);
    drop(notebook);
    assert_eq!(Arc::strong_count(&token), 1);
}
