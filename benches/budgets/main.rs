//! Shows that the budgets hold: the worst time for a step, the worst real memory, and the worst time to compile.
//!
//!     cargo bench --bench budgets [-- compile | loops [TEXT ...] | grids [TEXT ...] | natives [PREFIX ...]]
//!     cargo bench --bench budgets -- try 'SIZE: SETUP => STATEMENT' ...
//!
//! Times are CPU time, so other work on the machine matters little. It fails if a bound is passed.
//! Work that is over the bound is shown as it is found, in the form that `try` takes.

mod compiling;
mod natives;
mod work;

use std::process::ExitCode;
use std::sync::LazyLock;

use work::{SMALL, Work, mentions};

const MAX_NANOSECONDS_PER_STEP: f64 = 50.0;
const MAX_HEAP_RATIO: f64 = 1.5;
const RETRIES: usize = 4;
const LARGE: usize = 8_000;
/// For work that is charged as quadratic, and so is refused at once at the large size.
const MEDIUM: usize = 400;
/// The larger does not fit the processor's caches.
const LOOP_SIZES: [usize; 2] = [2_000, 500_000];

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).expect(path)
}

/// The lines of a section of `work.txt`.
fn section(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    static WORK: LazyLock<String> = LazyLock::new(|| read("benches/budgets/work.txt"));
    let heading = format!("[{name}]");
    let lines = WORK.lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with('#'))
}

/// What was measured of one native or statement.
#[derive(Default)]
struct Figures {
    /// Nanoseconds for a step, each with the size and the work that gave it.
    times: Vec<(f64, usize, Work)>,
    heaps: Vec<(f64, usize, Work)>,
}

impl Figures {
    fn try_time(&mut self, work: &Work, size: usize) -> f64 {
        let cost = work.cost(size);
        if cost > MAX_NANOSECONDS_PER_STEP {
            eprintln!("{cost:>9.2}  {size}: {}", work.line());
        }
        self.times.push((cost, size, work.clone()));
        cost
    }

    fn try_heap(&mut self, work: &Work, size: usize) {
        // At a larger size, what does not grow with the budget no longer counts.
        let (ratio, size) = match work.heap_ratio(size) {
            ratio if ratio > MAX_HEAP_RATIO => (work.heap_ratio(5 * size), 5 * size),
            ratio => (ratio, size),
        };
        self.heaps.push((ratio, size, work.clone()));
    }

    fn try_sizes(&mut self, work: &Work) {
        self.try_time(work, SMALL);
        if work.grows() {
            if self.try_time(work, LARGE) < 2.0 {
                self.try_time(work, MEDIUM);
            }
            self.try_heap(work, LARGE);
        }
    }
}

/// Prints the highest of each one's worst figure, and returns whether all are within the bound.
fn print_highest<'a>(title: &str, bound: f64, all: impl Iterator<Item = &'a Vec<(f64, usize, Work)>>) -> bool {
    let worst = all.filter_map(|figures| figures.iter().max_by(|a, b| a.0.total_cmp(&b.0)));
    let mut figures: Vec<_> = worst.filter(|(figure, ..)| *figure > 0.0).collect();
    figures.sort_by(|a, b| b.0.total_cmp(&a.0));
    let over = figures.iter().filter(|(figure, ..)| *figure > bound).count();
    let median = figures.get(figures.len() / 2).map_or(0.0, |(figure, ..)| *figure);
    println!("\n{title}: {} measured, {over} over {bound}, median {median:.1}", figures.len());
    figures.iter().take(over + 5).for_each(|(figure, size, work)| println!("{figure:>9.2}  {size}: {}", work.line()));
    over == 0
}

fn report(title: &str, mut results: Vec<Figures>) -> bool {
    // A shared machine is slow for seconds at a time, so what is over the bound is measured again later.
    for retry in 1..=RETRIES {
        for (cost, size, work) in results.iter_mut().flat_map(|figures| &mut figures.times) {
            if *cost > MAX_NANOSECONDS_PER_STEP {
                // Zero means that it could not be measured this time.
                let again = work.cost_again(*size, retry > RETRIES - 2);
                *cost = if again > 0.0 { cost.min(again) } else { *cost };
            }
        }
    }
    let (times, heaps) = (results.iter().map(|figures| &figures.times), results.iter().map(|figures| &figures.heaps));
    print_highest(&format!("{title}, nanoseconds a step"), MAX_NANOSECONDS_PER_STEP, times)
        & print_highest(&format!("{title}, real peak over the budget"), MAX_HEAP_RATIO, heaps)
}

fn measure_loop(line: &str) -> Figures {
    let (work, mut figures) = (Work::parse(line), Figures::default());
    assert_eq!(work.attempt().error(), None, "{line}");
    for size in LOOP_SIZES {
        figures.try_time(&work, size);
    }
    figures.try_heap(&work, 100_000);
    figures
}

/// Measures each chosen statement of a grid on each of its samples that it accepts.
fn measure_grid(line: &str, is_chosen: impl Fn(&str) -> bool) -> Vec<Figures> {
    let (samples, statements) = line.split_once(" => ").expect("a grid has samples and statements");
    let expand = |sample| match str::strip_prefix(sample, '@') {
        Some(name) => section(name).collect(),
        None => vec![sample],
    };
    let samples: Vec<_> = samples.split(" ¦ ").flat_map(expand).collect();
    let measure = |statement: &str| {
        let mut figures = Figures::default();
        for sample in &samples {
            let twin = if mentions(statement, "B") { format!("; B = {sample}") } else { String::new() };
            let work = Work { setup: format!("A = {sample}{twin}"), statement: statement.replace("\\n", "\n") };
            if is_chosen(&work.line()) && work.attempt().is_ok() {
                figures.try_sizes(&work);
            }
        }
        figures
    };
    statements.split(" ¦ ").map(measure).collect()
}

fn measure_given(argument: &str) -> bool {
    let (size, line) = argument.split_once(": ").expect("the size comes first");
    let (size, work) = (size.parse().expect("the size is a number"), Work::parse(line));
    let (cost, ratio) = (work.cost(size), work.heap_ratio(size));
    println!("{cost:>9.2} {ratio:>5.2}  {argument}");
    cost <= MAX_NANOSECONDS_PER_STEP && ratio <= MAX_HEAP_RATIO
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let skips = |part: &str| arguments.first().is_some_and(|chosen| chosen != part);
    let choices = arguments.get(1..).unwrap_or_default();
    let starts = |name: &str| choices.is_empty() || choices.iter().any(|prefix| name.starts_with(prefix));
    let contains = |line: &str| choices.is_empty() || choices.iter().any(|text| line.contains(text));
    let results = [
        skips("try") || choices.iter().filter(|argument| !measure_given(argument)).count() == 0,
        skips("compile") || compiling::is_bounded(),
        skips("loops") || report("Loops", section("loops").filter(|line| contains(line)).map(measure_loop).collect()),
        skips("grids") || report("Grids", section("grids").flat_map(|line| measure_grid(line, contains)).collect()),
        skips("natives") || report("Natives", natives::measure(starts)),
    ];
    ExitCode::from(u8::from(results.contains(&false)))
}
