//! Shows that the budgets hold: the worst time for a step, the worst real memory, and the worst time to compile.
//!
//!     cargo bench --bench budgets [-- compile | loops [PREFIX ...] | natives [PREFIX ...]]
//!
//! Times are this thread's CPU time, so other work on the machine matters little. It fails if a bound is passed.

mod compiling;
mod natives;

use std::process::ExitCode;
use std::time::Duration;

use cpu_time::ThreadTime;
use puffadder::{ErrorKind, Interpreter, Limits, Report, Script};

const MAX_NANOSECONDS_PER_STEP: f64 = 50.0;
const MAX_HEAP_RATIO: f64 = 1.5;
/// What a small script's run allocates outside its budget.
const FIXED_BYTES: usize = 64 << 10;

fn limits() -> Limits {
    Limits::default().with_steps(20_000_000).with_timeout(Duration::from_secs(5))
}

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
    fn script(&self, size: usize, repeats: u64) -> String {
        let Self { setup, statement } = self;
        let is_named = |module: &&str| setup.contains(module) || statement.contains(module);
        let imports: String =
            Interpreter::available_modules().filter(is_named).map(|module| format!("import {module}\n")).collect();
        // The steps for allocations are collected every few thousand steps.
        let settle = if size > 5 { "for _ in range(4100): pass" } else { "" };
        let statement = statement.replace('\n', "\n ");
        format!("{imports}n = {size}\n{setup}\n{settle}\nfor _ in range({repeats}):\n {statement}\n{settle}")
    }

    fn run(&self, size: usize, repeats: u64) -> (Report, f64) {
        let (script, started) = (self.script(size, repeats), ThreadTime::now());
        let report = Interpreter::new().limits(limits()).run(&script);
        (report, started.elapsed().as_nanos() as f64)
    }

    /// The real peak as a multiple of the memory budget, under the largest budget that it could break.
    fn heap_ratio(&self, size: usize) -> f64 {
        let Ok(script) = Script::compile(&self.script(size, 1)) else { return 0.0 };
        let peaks = |limits: Limits| {
            let (interpreter, mut metered, mut printed) = (Interpreter::new().limits(limits), 0, 0);
            let heap = allocation_counter::measure(|| {
                let report = interpreter.run_script(&script);
                (metered, printed) = (report.usage().peak_memory_bytes, report.stdout().len() + report.stderr().len());
            });
            ((heap.bytes_max as usize).saturating_sub(FIXED_BYTES + 15 * printed) as f64, metered as f64)
        };
        let (real, metered) = peaks(limits());
        let budget = real / (MAX_HEAP_RATIO + 0.05);
        if budget <= metered {
            real / metered.max(1.0)
        } else {
            peaks(limits().with_memory_bytes(budget as usize)).0 / budget
        }
    }

    /// Nanoseconds for each step. The statement is repeated until it outweighs the setup.
    fn measure(&self, size: usize) -> f64 {
        let (setup, setup_time) = self.run(size, 0);
        let (mut repeats, enough) = (1, setup_time.max(1_500_000.0));
        loop {
            let (report, time) = self.run(size, repeats);
            let (time, steps) = (time - setup_time, report.usage().steps.saturating_sub(setup.usage().steps));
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
        let again =
            |least: f64, _| if least > 0.7 * MAX_NANOSECONDS_PER_STEP { least.min(self.measure(size)) } else { least };
        (0..2).fold(self.measure(size), again)
    }
}

/// The worst figures of one native or loop, each with the work that gave it.
#[derive(Default)]
struct Worst {
    time: (f64, String),
    heap: (f64, String),
}

impl Worst {
    fn note(worst: &mut (f64, String), figure: f64, size: usize, description: &str) {
        if figure > worst.0 {
            *worst = (figure, format!("n = {size}; {description}"));
        }
    }

    fn try_time(&mut self, work: &Work, sizes: [usize; 2], description: &str) {
        sizes.into_iter().for_each(|size| Self::note(&mut self.time, work.cost(size), size, description));
    }

    fn try_heap(&mut self, work: &Work, size: usize, description: &str) {
        Self::note(&mut self.heap, work.heap_ratio(size), size, description);
    }
}

/// Prints the highest figures, and returns whether all are within the bound.
fn print_highest(title: &str, bound: f64, mut figures: Vec<(f64, String)>) -> bool {
    figures.retain(|(figure, _)| *figure > 0.0);
    figures.sort_by(|a, b| b.0.total_cmp(&a.0));
    let over = figures.iter().filter(|(figure, _)| *figure > bound).count();
    let median = figures.get(figures.len() / 2).map_or(0.0, |(figure, _)| *figure);
    println!("\n{title}: {} measured, {over} over {bound}, median {median:.1}", figures.len());
    figures.iter().take(over + 5).for_each(|(figure, work)| println!("{figure:>9.2}  {work:.170}"));
    over == 0
}

fn report(title: &str, results: Vec<Worst>) -> bool {
    let (times, heaps) = results.into_iter().map(|worst| (worst.time, worst.heap)).unzip();
    print_highest(&format!("{title}, nanoseconds a step"), MAX_NANOSECONDS_PER_STEP, times)
        & print_highest(&format!("{title}, real peak over the budget"), MAX_HEAP_RATIO, heaps)
}

fn measure_loop(line: &str) -> Worst {
    let (setup, statement) = line.split_once(" => ").expect("a loop has a setup and a statement");
    let work = Work { setup: setup.replace("\\n", "\n"), statement: statement.replace("\\n", "\n") };
    assert_eq!(work.run(5, 1).0.error(), None, "{line}");
    let mut worst = Worst::default();
    worst.try_time(&work, [2_000, 500_000], line);
    worst.try_heap(&work, 100_000, line);
    worst
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let skips = |part: &str| arguments.first().is_some_and(|chosen| chosen != part);
    let prefixes = arguments.get(1..).unwrap_or_default();
    let is_chosen = |name: &str| prefixes.is_empty() || prefixes.iter().any(|prefix| name.starts_with(prefix));
    let results = [
        skips("compile") || compiling::is_bounded(),
        skips("loops") || report("Loops", section("loops").filter(|line| is_chosen(line)).map(measure_loop).collect()),
        skips("natives") || report("Natives", natives::measure(is_chosen)),
    ];
    ExitCode::from(u8::from(results.contains(&false)))
}
