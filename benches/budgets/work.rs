//! A statement to measure, and how its time and memory are taken.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use cpu_time::ProcessTime;
use puffadder::{ErrorKind, Interpreter, Limits, Notebook, Report, Response, Script};
use serde_json::json;

use crate::{MAX_HEAP_RATIO, MAX_NANOSECONDS_PER_STEP, section};

/// The size at which work is tried, to see whether it is valid.
pub const SMALL: usize = 6;
/// What a small script's run allocates outside its budget.
const FIXED_BYTES: usize = 64 << 10;
/// Long enough to outweigh starting a script.
const GLANCE_NANOSECONDS: f64 = 400_000.0;
/// Long enough to spread what is paid once, such as the first touch of fresh memory.
const CLOSE_LOOK_NANOSECONDS: f64 = 2_000_000.0;
const LONG_LOOK_NANOSECONDS: f64 = 150_000_000.0;

/// The response `rows`. Values that come from one cost more, because they have origins.
fn rows(size: usize) -> Response {
    static MADE: LazyLock<Mutex<HashMap<usize, Response>>> = LazyLock::new(Mutex::default);
    let row = |position: usize| {
        let i = position * 7919 % size;
        let x = ((position * position) as f64).sin().abs() * 100.0 + 0.1;
        let date = format!("{}-{:02}-{:02} {:02}:{:02}", 2020 + i % 5, 1 + i % 12, 1 + i % 23, i % 19 + 4, i % 59);
        let y = (position % 5 != 1).then_some(x.sqrt());
        json!({"i": i, "x": x, "y": y, "s": format!("Ab é{i}"), "g": format!("g{}", i % 3), "t": date, "b": i.is_multiple_of(2)})
    };
    let make = || Response::from_serialize(&(0..size).map(row).collect::<Vec<_>>()).expect("the rows serialize");
    MADE.lock().unwrap().entry(size).or_insert_with(make).clone()
}

pub fn mentions(source: &str, name: &str) -> bool {
    source.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

/// A statement to repeat, after some setup that is not counted.
#[derive(Clone)]
pub struct Work {
    pub setup: String,
    pub statement: String,
}

impl Work {
    /// Reads `setup => statement`.
    pub fn parse(line: &str) -> Self {
        let (setup, statement) = line.split_once(" => ").expect("work has a setup and a statement");
        Self { setup: setup.replace("\\n", "\n"), statement: statement.replace("\\n", "\n") }
    }

    /// The inverse of `parse`.
    pub fn line(&self) -> String {
        format!("{} => {}", self.setup, self.statement).replace('\n', "\\n")
    }

    /// The setup, after the imports and definitions that the work mentions.
    fn full_setup(&self) -> String {
        static DEFINITIONS: LazyLock<Vec<&str>> = LazyLock::new(|| section("definitions").collect());
        let mut setup = self.setup.clone();
        let is_mentioned = |setup: &str, name| mentions(setup, name) || mentions(&self.statement, name);
        for definition in DEFINITIONS.iter().rev() {
            let name = definition.split_once(" = ").map_or(definition.rsplit(' ').next().unwrap(), |(name, _)| name);
            if is_mentioned(&setup, name) {
                setup = format!("{definition}\n{setup}");
            }
        }
        let is_named = |module: &&str| setup.contains(module) || self.statement.contains(module);
        let imports = Interpreter::available_modules().filter(is_named).map(|module| format!("import {module}\n"));
        imports.collect::<String>() + &setup
    }

    /// Whether the size makes a difference.
    pub fn grows(&self) -> bool {
        let source = format!("{}\n{}", self.full_setup(), self.statement);
        mentions(&source, "n") || mentions(&source, "rows")
    }

    /// An interpreter for this size, and the script that sets the work up.
    fn prepare(&self, size: usize) -> (Interpreter, String) {
        let setup = format!("n = {size}\n{}\n", self.full_setup());
        let interpreter = Interpreter::new().limits(Self::limits(size));
        let reads_rows = mentions(&setup, "rows") || mentions(&self.statement, "rows");
        (if reads_rows { interpreter.input("rows", rows(size)) } else { interpreter }, setup)
    }

    fn steps(size: usize) -> u64 {
        2_000_000 + 100 * size as u64
    }

    fn limits(size: usize) -> Limits {
        Limits::default().with_steps(Self::steps(size)).with_timeout(Duration::from_secs(5))
    }

    fn repeated(&self, repeats: u64) -> String {
        format!("for _ in range({repeats}):\n {}", self.statement.replace('\n', "\n "))
    }

    /// Runs it once, at a small size.
    pub fn attempt(&self) -> Report {
        let (interpreter, setup) = self.prepare(SMALL);
        // Closing spares drawing the figures.
        let end = if setup.contains("matplotlib") { "\nimport matplotlib.pyplot as plt; plt.close('all')" } else { "" };
        interpreter.run(&format!("{setup}{}{end}", self.repeated(1)))
    }

    /// The real peak as a multiple of the memory budget, under the largest budget that it could break.
    pub fn heap_ratio(&self, size: usize) -> f64 {
        let (interpreter, setup) = self.prepare(size);
        let Ok(script) = Script::compile(&(setup + &self.repeated(1))) else { return 0.0 };
        let peaks = |limits: Limits| {
            let (interpreter, mut metered, mut allowed) = (interpreter.clone().limits(limits), 0, FIXED_BYTES);
            let heap = allocation_counter::measure(|| {
                let report = interpreter.run_script(&script);
                metered = report.usage().peak_memory_bytes;
                allowed += 15 * (report.stdout().len() + report.stderr().len());
                allowed += 2 * report.artifacts().iter().map(|artifact| artifact.content().len()).sum::<usize>();
            });
            ((heap.bytes_max as usize).saturating_sub(allowed) as f64, metered as f64)
        };
        let (real, metered) = peaks(Self::limits(size));
        let budget = real / (MAX_HEAP_RATIO + 0.05);
        if budget <= metered {
            real / metered.max(1.0)
        } else {
            peaks(Self::limits(size).with_memory_bytes(budget as usize)).0 / budget
        }
    }

    /// Nanoseconds for each step, once the statement has been repeated for `enough` of them.
    fn measure(&self, size: usize, enough: f64) -> f64 {
        let (interpreter, setup) = self.prepare(size);
        // A notebook keeps the setup, and counts each script's steps apart.
        let budget = Self::steps(size).max(enough as u64 / 10);
        let mut notebook = Notebook::new(interpreter.limits(Self::limits(size).with_steps(budget)));
        if !notebook.run(&setup).is_ok() {
            return 0.0;
        }
        let mut repeats = 1;
        loop {
            let started = ProcessTime::now();
            let report = notebook.run(&self.repeated(repeats));
            // One includes compiling and reporting, and the other includes waiting for the core.
            let time = (started.elapsed().as_nanos() as f64).min(report.usage().run_us as f64 * 1e3);
            let steps = report.usage().steps;
            match report.error().map(|error| error.kind()) {
                // Under a few thousand steps, those for allocations have not been collected.
                None if time < enough || steps < 10_000 && time < 10.0 * enough => {
                    repeats *= (1.3 * enough / time.max(enough / 50.0)).ceil().max(2.0) as u64;
                }
                // On a fast machine, the steps run out before the time is up.
                Some(ErrorKind::Limit) if steps >= budget => return time / steps as f64,
                // An early end leaves too little to measure.
                Some(kind) if time < enough || kind != ErrorKind::Limit && time < CLOSE_LOOK_NANOSECONDS => return 0.0,
                _ => return time / steps.max(1) as f64,
            }
        }
    }

    /// Nanoseconds for each step. Noise only adds, so a figure over the bound is the lesser of two.
    pub fn cost(&self, size: usize) -> f64 {
        match self.measure(size, GLANCE_NANOSECONDS) {
            cost if cost > MAX_NANOSECONDS_PER_STEP => cost.min(self.measure(size, CLOSE_LOOK_NANOSECONDS)),
            cost => cost,
        }
    }

    /// Each run may spend some milliseconds on citations outside its steps, which outweigh all but a long look.
    pub fn cost_again(&self, size: usize, is_long: bool) -> f64 {
        self.measure(size, if is_long { LONG_LOOK_NANOSECONDS } else { CLOSE_LOOK_NANOSECONDS })
    }
}
