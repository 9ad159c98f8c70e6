//! What a run costs apart from its script: starting it, and sharing the machine with another.
//!
//!     cargo bench --bench runs

use std::hint::black_box;
use std::time::Instant;

use puffadder::{Interpreter, Response};

const ROUNDS: usize = 9;
const GROUPING: &str = r#"
totals = {}
for a in accounts:
    totals[a["Industry"]] = totals.get(a["Industry"], 0) + a["ARR__c"]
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

/// The best time for one run, in seconds, when so many threads each make `runs` of them.
fn seconds_a_run(interpreter: &Interpreter, script: &str, threads: usize, runs: usize) -> f64 {
    let work = || (0..runs).for_each(|_| assert!(black_box(interpreter.run(script)).is_ok()));
    let round = |_| {
        let started = Instant::now();
        std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
        started.elapsed().as_secs_f64() / (threads * runs) as f64
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

fn main() {
    let (small, large) = (with_accounts(1), with_accounts(1000));
    let start = |interpreter: &Interpreter| seconds_a_run(interpreter, "1 + 1", 1, 2000);
    println!("compiling and running `1 + 1`: {:.1} microseconds", start(&Interpreter::new()) * 1e6);
    println!("the same with an input 1,000 times larger: {:.2}x the time", start(&large) / start(&small));
    let medium = with_accounts(25);
    let [one, two] = [1, 2].map(|threads| seconds_a_run(&medium, GROUPING, threads, 200));
    println!("two threads on one response: {:.2}x the throughput", one / two);
}
