//! Shows that the budgets bound time: what a step costs at worst, and what compiling the largest source costs.
//!
//!     cargo bench --bench budgets [-- compile | loops | natives [PREFIX ...]]
//!
//! Times are this thread's CPU time, so other work on the machine matters little. It fails if a bound is passed.

mod compiling;
mod natives;

use std::process::ExitCode;
use std::time::Duration;

use cpu_time::ThreadTime;
use puffadder::{ErrorKind, Interpreter, Limits, Report};

const MAX_NANOSECONDS_PER_STEP: f64 = 50.0;

/// The lines of a section of `work.txt`.
fn section(name: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("[{name}]");
    let lines = include_str!("work.txt").lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with('#'))
}

/// A statement to repeat, after some setup that is not counted.
#[derive(Clone)]
struct Work {
    setup: String,
    statement: String,
}

impl Work {
    fn run(&self, size: usize, repeats: u64) -> (Report, f64) {
        let Self { setup, statement } = self;
        let is_named = |module: &&str| setup.contains(module) || statement.contains(module);
        let imports: String =
            Interpreter::available_modules().filter(is_named).map(|module| format!("import {module}\n")).collect();
        let script = format!("{imports}n = {size}\n{setup}\nfor _ in range({repeats}):\n {}", statement.replace('\n', "\n "));
        let limits = Limits::default().with_steps(60_000_000).with_timeout(Duration::from_secs(5));
        let started = ThreadTime::now();
        let report = Interpreter::new().limits(limits).run(&script);
        (report, started.elapsed().as_nanos() as f64)
    }

    /// Nanoseconds for each step. The statement is repeated until it outweighs the setup.
    fn measure(&self, size: usize) -> f64 {
        let (setup, setup_time) = self.run(size, 0);
        let (mut repeats, enough) = (1, setup_time.max(500_000.0));
        loop {
            let (report, time) = self.run(size, repeats);
            let (time, steps) = (time - setup_time, report.usage().steps - setup.usage().steps);
            match report.error().map(|error| error.kind()) {
                None if time < enough => repeats *= (1.5 * enough / time.max(enough / 20.0)).ceil() as u64,
                // An early end leaves too little to measure.
                Some(kind) if time < enough || kind != ErrorKind::Limit && time < 10.0 * enough => return 0.0,
                _ => return time / steps.max(1) as f64,
            }
        }
    }

    /// Noise only adds, so a figure that is near the bound is the least of three.
    fn cost(&self, size: usize) -> f64 {
        let again = |least: f64, _| if least > 0.7 * MAX_NANOSECONDS_PER_STEP { least.min(self.measure(size)) } else { least };
        (0..2).fold(self.measure(size), again)
    }
}

/// Prints the dearest, and returns whether all are within the bound.
fn report(title: &str, mut costs: Vec<(f64, String)>) -> bool {
    costs.retain(|(cost, _)| *cost > 0.0);
    costs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let over = costs.iter().filter(|(cost, _)| *cost > MAX_NANOSECONDS_PER_STEP).count();
    let median = costs.get(costs.len() / 2).map_or(0.0, |(cost, _)| *cost);
    println!("\n{title}: {} measured, {over} over the bound, median {median:.1} ns a step", costs.len());
    costs.iter().take(over + 10).for_each(|(cost, work)| println!("{cost:>9.1}  {work:.170}"));
    over == 0
}

fn loops() -> bool {
    let cost = |line: &str| {
        let (setup, statement) = line.split_once(" => ").expect("a loop has a setup and a statement");
        let work = Work { setup: setup.replace("\\n", "\n"), statement: statement.replace("\\n", "\n") };
        assert_eq!(work.run(5, 1).0.error(), None, "{line}");
        let costs = [2_000, 500_000].map(|size| (work.cost(size), format!("n = {size}; {line}")));
        costs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
    };
    report("Loops", section("loops").filter_map(cost).collect())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let skips = |part: &str| arguments.first().is_some_and(|chosen| chosen != part);
    let results = [
        skips("compile") || compiling::is_bounded(),
        skips("loops") || loops(),
        skips("natives") || report("Natives", natives::costs(arguments.get(1..).unwrap_or_default())),
    ];
    ExitCode::from(u8::from(results.contains(&false)))
}
