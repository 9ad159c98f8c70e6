//! Shows that loading and aggregating take linear time: the cost of a byte at each size, relative to the smallest.
//!
//!     cargo bench --bench scaling

use puffadder::{Interpreter, Response};

const SCRIPT: &str = r#"
totals = {}
for a in accounts:
    if a["Type"] == "Customer":
        totals[a["Industry"]] = totals.get(a["Industry"], 0) + a["ARR__c"]
totals
"#;

/// The sample accounts, repeated to about this many megabytes.
fn accounts(megabytes: usize) -> String {
    let sample = include_str!("../examples/responses/accounts.json");
    let records =
        &sample[sample.find('[').expect("the sample has an array") + 1..sample.rfind(']').expect("and its end")];
    format!("[{}]", vec![records; megabytes * 1_000_000 / records.len()].join(","))
}

fn main() {
    println!("{:>6} {:>12} {:>12} {:>18}", "MB", "load", "aggregate", "memory / JSON byte");
    let mut smallest = None;
    for megabytes in [3, 30, 300] {
        let text = accounts(megabytes);
        let (mut best, mut memory) = ([f64::INFINITY; 2], 0);
        for _ in 0..3 {
            let response: Response = text.parse().expect("the sample is JSON");
            memory = response.memory_bytes();
            let report = Interpreter::new().input("accounts", response).run(SCRIPT);
            assert!(report.is_ok() && !report.citations().is_approximate());
            let usage = report.usage();
            let per_byte =
                [usage.load_us, usage.run_us + usage.report_us].map(|micros| micros as f64 / text.len() as f64);
            best = [best[0].min(per_byte[0]), best[1].min(per_byte[1])];
        }
        let [load, aggregate] = *smallest.get_or_insert(best);
        println!(
            "{megabytes:>6} {:>11.2}x {:>11.2}x {:>18.2}",
            best[0] / load,
            best[1] / aggregate,
            memory as f64 / text.len() as f64
        );
    }
}
