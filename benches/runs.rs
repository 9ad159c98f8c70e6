//! What a run costs apart from its script: starting it, and sharing the machine with another.
//!
//!     cargo bench --bench runs

use std::hint::black_box;
use std::thread;
use std::time::Instant;

use puffadder::{Interpreter, Response};

const ROUNDS: usize = 9;
/// The usual stacks of a main thread and of a spawned one. On the second, each run maps a stack of its own.
const MAIN_STACK: usize = 8 << 20;
const SPAWNED_STACK: usize = 2 << 20;
const GROUPING: &str = r#"
totals = {}
for a in accounts:
    totals[a["Industry"]] = totals.get(a["Industry"], 0) + (a["ARR__c"] or 0)
totals
"#;

/// The sample accounts so many times over, bound to `accounts`.
fn with_accounts(copies: usize) -> Interpreter {
    let sample = include_str!("../examples/responses/accounts.json");
    let records =
        &sample[sample.find('[').expect("the sample has an array") + 1..sample.rfind(']').expect("and its end")];
    let accounts: Response = format!("[{}]", vec![records; copies].join(",")).parse().expect("the sample is JSON");
    Interpreter::new().input("accounts", accounts)
}

/// The best time for one `task`, in seconds, when so many threads each do it so many `times`.
fn seconds_each(task: impl Fn() + Sync, threads: usize, stack_bytes: usize, times: usize) -> f64 {
    let work = || (0..times).for_each(|_| task());
    let round = |_| {
        let started = Instant::now();
        thread::scope(|scope| {
            for _ in 0..threads {
                thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, work).expect("a thread starts");
            }
        });
        started.elapsed().as_secs_f64() / (threads * times) as f64
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

fn seconds_a_run(interpreter: &Interpreter, script: &str, threads: usize, stack_bytes: usize, runs: usize) -> f64 {
    seconds_each(|| assert!(black_box(interpreter.run(script)).is_ok()), threads, stack_bytes, runs)
}

fn main() {
    let start = |interpreter: &Interpreter, stack_bytes| seconds_a_run(interpreter, "1 + 1", 1, stack_bytes, 2000);
    // The small stack comes first, because a new thread may be given the larger one of a thread that has ended.
    let [cramped, roomy] = [SPAWNED_STACK, MAIN_STACK].map(|stack_bytes| start(&Interpreter::new(), stack_bytes));
    println!("compiling and running `1 + 1`: {:.1} microseconds", roomy * 1e6);
    println!("the same on a 2 MiB stack: {:.2}x the time", cramped / roomy);
    let first = |copies| seconds_a_run(&with_accounts(copies), "accounts[0]['Name']", 1, MAIN_STACK, 2000);
    let [small, large] = [1, 1000].map(first);
    println!("reading one record of an input that is 1,000 times larger: {:.2}x the time", large / small);
    let medium = with_accounts(25);
    let [one, two] = [1, 2].map(|threads| seconds_a_run(&medium, GROUPING, threads, MAIN_STACK, 200));
    println!("two threads on one response: {:.2}x the throughput", one / two);
    // Two virtual cores may be one real one, or share theirs with a neighbour.
    let count = || (0..500_000).for_each(|number| _ = black_box(number));
    let [one, two] = [1, 2].map(|threads| seconds_each(count, threads, MAIN_STACK, 200));
    println!("two threads that only count, which shows what the machine has: {:.2}x the throughput", one / two);
}
