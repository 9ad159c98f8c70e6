//! What a host relies on whatever a script does: its heap, its stack, its threads and its responses.

use std::sync::Barrier;
use std::time::{Duration, SystemTime};

use puffadder::{CancelHandle, ErrorKind, Interpreter, Limits, Report, Response, Script};

use crate::{sample_response, succeeded, with_small_inputs};

/// What a run may allocate beyond 1.5 times its memory budget, not counting its output.
const FIXED_BYTES: usize = 1 << 20;

/// Runs a script under a counting allocator, and checks its real peak and that it leaves nothing behind.
/// `look` is given the report, which is then dropped.
#[track_caller]
pub(crate) fn check_heap(interpreter: &Interpreter, script: &Script, budget: usize, mut look: impl FnMut(&Report)) {
    let mut measure = || {
        allocation_counter::measure(|| {
            let report = interpreter.run_script(script);
            allocation_counter::opt_out(|| look(&report));
        })
    };
    // Only what is left a second time is a leak: some tables are filled once for the whole process.
    let heap = Some(measure()).filter(|heap| heap.bytes_current <= 0).unwrap_or_else(measure);
    let source = script.source();
    assert!(heap.bytes_current <= 0, "{} bytes were left by\n{source:.500}", heap.bytes_current);
    assert!(
        heap.bytes_max as usize <= budget * 3 / 2 + FIXED_BYTES,
        "{} bytes were taken by\n{source:.500}",
        heap.bytes_max
    );
}

pub(crate) fn on_a_small_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, work).unwrap();
    });
}

fn without_times(report: &Report) -> String {
    let mut json = serde_json::to_value(report).unwrap();
    json["usage"].as_object_mut().unwrap().retain(|name, _| !name.ends_with("_us"));
    format!("{json} {}", report.value())
}

#[test]
fn the_real_peak_follows_the_budget_whatever_fills_it() {
    const BUDGET: usize = 4 << 20;
    let fillers = [
        "keep.append(i)",
        "text += 'piece' * 20",
        "table[i] = i",
        "members.add(i)",
        "queue.append(i)",
        "stream.write('piece' * 20)",
        "cached(i)",
        "keep.append(str(i))",
        "keep.append(7**200 + i)",
        "keep = [keep, {'a': i}, {i}, (i,)]",
        "keep.append(lambda i=i: i)",
        "keep.append(Plain()); keep[-1].a = keep",
        "keep.append(type('C', (Plain,), {}))",
        "keep.append(suspended()); next(keep[-1])",
        "keep.append(zip(map(abs, keep), (x for x in keep)))",
        "keep.append(ValueError(i))",
        "keep.append(decimal.Decimal(i) / 7); keep.append(fractions.Fraction(i, 7**50))",
        "keep.append(re.compile(f'(a|b)+[c-e]{i}').match(f'ac{i}'))",
        "keep.append(accounts[i % 8]['id'] + accounts[i % 7]['id'])",
    ];
    let interpreter =
        with_small_inputs().limits(Limits::default().with_memory_bytes(BUDGET).with_timeout(Duration::MAX));
    for filler in fillers {
        let source = format!(
            "import collections, decimal, fractions, functools, io, itertools, re
class Plain: pass
def suspended():
    for x in [1]:
        try: yield x
        finally: pass
keep, text, table, members, queue = [], '', {{}}, set(), collections.deque()
stream, cached = io.StringIO(), functools.cache(abs)
for i in itertools.count(): {filler}"
        );
        check_heap(&interpreter, &Script::compile(&source).unwrap(), BUDGET, |report| {
            assert_eq!(report.error().unwrap().type_name(), Some("memory"), "{filler}: {:?}", report.error());
        });
    }
}

/// Makes cycles of many kinds, suspends generators, changes its inputs and handles an error.
const BUSY: &str = r#"
import collections, functools, re
class Node:
    def walk(self):
        try:
            for account in accounts:
                yield self, account
        finally:
            self.done = True
node = Node()
node.walker, node.method, Node.own = node.walk(), node.walk, node
next(node.walker)
def recursive(): return recursive
queue = collections.deque([functools.partial(recursive)])
queue.append(queue)
totals = collections.defaultdict(list)
for account in sorted(accounts, key=lambda account: account["id"])[:3]:
    account["self"] = account
    totals[re.sub("[aeiou]", "", account.pop("name"))].append(account["arr"])
accounts.append(accounts)
try:
    accounts[0]["missing"]
except KeyError as error:
    error.itself = error
    print(f"{error!r:>20}")
totals
"#;

#[test]
fn a_run_stopped_anywhere_leaves_everything_as_good_as_new() {
    let (interpreter, script) = (with_small_inputs(), Script::compile(BUSY).unwrap());
    let first = succeeded(interpreter.run_script(&script));
    let (usage, expected) = (first.usage(), without_times(&first));
    let steps = (0..usage.steps).map(|steps| (Limits::default().with_steps(steps), "steps"));
    // No charge is smaller than a value, so this stops at every one that raises the peak.
    let sizes =
        (0..usage.peak_memory_bytes).step_by(16).map(|bytes| (Limits::default().with_memory_bytes(bytes), "memory"));
    for (attempt, (limits, spent)) in steps.chain(sizes).enumerate() {
        check_heap(&interpreter.clone().limits(limits), &script, usage.peak_memory_bytes, |report| {
            match report.error() {
                Some(error) => {
                    assert_eq!((error.kind(), error.type_name()), (ErrorKind::Limit, Some(spent)), "{limits:?}")
                }
                // Buffers grow more gently when memory is short.
                None => assert_eq!((spent, report.value()), ("memory", first.value()), "{limits:?}"),
            }
        });
        if attempt % 8 == 0 {
            assert_eq!(without_times(&interpreter.run_script(&script)), expected, "after {limits:?}");
        }
    }
    check_heap(&interpreter, &script, usage.peak_memory_bytes, |report| assert_eq!(without_times(report), expected));
}

/// What a host does with a report, on its own stack.
fn use_fully(report: &Report) {
    assert!(serde_json::to_string(report).unwrap().contains(&report.value().to_string()));
    report.citations().records().for_each(|record| drop((record.pointer(), record.json().to_string())));
}

#[test]
fn the_deepest_source_runs_at_the_deepest_call_on_a_small_stack() {
    let expressions = [
        ("[", "]"),
        ("{0: ", "}"),
        ("-", ""),
        ("not ", ""),
        ("1 ** ", ""),
        ("", " + 1"),
        ("", ".real"),
        ("abs(", ")"),
        ("lambda: ", ""),
        ("0 if 0 else ", ""),
        ("[", " for _ in 'a']"),
        ("sum(", " for _ in 'a')"),
        ("f'{", "}'"),
    ];
    let nest_expression =
        |(open, close): (&str, &str), depth| format!(" y = {}x{}", open.repeat(depth), close.repeat(depth));
    let nest_block = |header: &str, depth: usize| {
        let headers: String = (1..=depth).map(|level| format!("{}{header}\n", " ".repeat(level))).collect();
        format!("{headers}{} pass", " ".repeat(depth))
    };
    let check = |body: &dyn Fn(usize) -> String| {
        let source = |depth| {
            let dive = "def dive():\n try: dive()\n except RecursionError: deepest(1)\ndive()";
            format!("def deepest(x):\n{}\n{dive}", body(depth))
        };
        let depths: Vec<_> = (1..600).collect();
        let deepest = depths.partition_point(|&depth| Script::compile(&source(depth)).is_ok());
        assert!((15..599).contains(&deepest), "{} nests {deepest} deep", body(1));
        // With no limit on calls, only the guard on the stack ends the dive.
        let interpreter = Interpreter::new().limits(Limits::default().with_call_depth(u32::MAX));
        use_fully(&succeeded(interpreter.run(&source(deepest))));
    };
    on_a_small_stack(|| {
        expressions.into_iter().for_each(|pair| check(&|depth| nest_expression(pair, depth)));
        for header in ["if x:", "for _ in 'a':", "class A:", "def f():"] {
            check(&|depth| nest_block(header, depth));
        }
        check(&|depth| format!(" {}y{} = {0}x{1}", "[".repeat(depth), "]".repeat(depth)));
        check(&|depth| format!(" match x:\n  case {}y{}: pass", "[".repeat(depth), "]".repeat(depth)));
    });
}

#[test]
fn the_deepest_values_are_used_and_freed_on_a_small_stack() {
    on_a_small_stack(|| {
        for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
            let nested = |depth: usize| format!("{}1{}", open.repeat(depth), close.repeat(depth)).parse::<Response>();
            assert!(nested(257).is_err());
            use_fully(&succeeded(Interpreter::new().input("data", nested(256).unwrap()).run("print(data)")));
            use_fully(&Interpreter::new().input("data", nested(256).unwrap()).run("data"));
        }
        for wrap in ["[x]", "{'a': x}"] {
            let run = |depth| Interpreter::new().run(&format!("x = 1\nfor _ in range({depth}): x = {wrap}\nx"));
            let deepest = (1..20_000).collect::<Vec<_>>().partition_point(|&depth| run(depth).is_ok());
            use_fully(&succeeded(run(deepest)));
            assert_ne!(run(deepest + 1).error().unwrap().kind(), ErrorKind::Internal);
        }
    });
}

#[test]
fn eight_threads_sharing_a_script_and_a_response_get_one_report() {
    let source = r#"
import collections, random, re
totals = collections.Counter()
for account in accounts["records"][:200]:
    account["ARR__c"] = (account["ARR__c"] or 0) + random.randrange(9)
    totals[re.sub(r"\W", "", str(account.pop("Industry")))] += account["ARR__c"]
print(set(totals), hash("text"), hash(object()))
totals"#;
    let interpreter =
        Interpreter::new().now(SystemTime::UNIX_EPOCH).input("accounts", sample_response("accounts.json"));
    let (script, start) = (Script::compile(source).unwrap(), Barrier::new(8));
    let reports: Vec<_> = std::thread::scope(|scope| {
        let run = || {
            start.wait();
            [(); 3].map(|()| without_times(&succeeded(interpreter.run_script(&script))))
        };
        [(); 8].map(|()| scope.spawn(run)).into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let alone = succeeded(interpreter.run_script(&script));
    assert!(alone.citations().records().next().is_some());
    assert_eq!(reports, vec![without_times(&alone); 24]);
}

#[test]
fn another_thread_can_cancel_a_run() {
    let endless = Limits::default().with_steps(u64::MAX).with_timeout(Duration::from_secs(120));
    for source in ["while True: pass", "max(iter(int, 1))", "import re\nre.match('(a*)*b', 'a' * 99)"] {
        let handle = CancelHandle::new();
        let interpreter = Interpreter::new().limits(endless).cancel_handle(handle.clone());
        let report = std::thread::scope(|scope| {
            let run = scope.spawn(|| interpreter.run(source));
            std::thread::sleep(Duration::from_millis(50));
            handle.cancel();
            run.join().unwrap()
        });
        assert_eq!(report.error().unwrap().type_name(), Some("cancelled"), "{source}");
    }
}
