//! Runs generated programs in puffadder and in CPython 3.13, and shows where their output differs.
//!
//!     cargo run --manifest-path fuzz/Cargo.toml --example differential -- PYTHON [COUNT] [FIRST_SEED]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, ExitCode, Stdio};

use puffadder_fuzz::{ROWS, grammar, interpreter};

const CHOICES_PER_PROGRAM: usize = 300;

/// One CPython process, which answers each line of JSON with another.
struct Oracle(Child);

impl Oracle {
    fn start(python: &str) -> Self {
        let mut command = Command::new(python);
        command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/oracle.py"), ROWS]);
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Python starts"))
    }

    fn output_of(&mut self, source: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{}", serde_json::Value::from(source)).expect("Python is running");
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).expect("Python is running");
        serde_json::from_str(&answer).expect("Python answers")
    }

    /// The first line that differs, ours and then CPython's. `None` for a program that puffadder does not finish.
    fn compare(&mut self, statements: &[String]) -> Option<Option<[String; 2]>> {
        let source = format!("{}{}", grammar::prelude(), statements.concat());
        let report = interpreter().run(&source);
        if let Some(error) = report.error() {
            assert_ne!(error.kind(), puffadder::ErrorKind::Internal, "{error:#}\n{source}");
            return None;
        }
        let theirs = self.output_of(&source);
        let lines = |text| str::split(text, '\n').chain(["(the end)"]);
        let difference = lines(report.stdout()).zip(lines(&theirs)).find(|(ours, theirs)| !agree(ours, theirs));
        Some(difference.map(|(ours, theirs)| [ours.into(), theirs.into()]))
    }
}

/// Two exceptions of one type agree however they are worded, unless `WORDING` is set.
fn agree(ours: &str, theirs: &str) -> bool {
    let exception = |line| str::split_once(line, "Error").map(|(before, _)| before);
    ours == theirs
        || exception(ours).is_some() && exception(ours) == exception(theirs) && std::env::var_os("WORDING").is_none()
}

/// The bytes of SplitMix64.
fn choices(seed: u64) -> Vec<u8> {
    let mix = |index: u64| {
        let state = (seed << 16 | index).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 56) as u8
    };
    (0..CHOICES_PER_PROGRAM as u64).map(mix).collect()
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().collect();
    let number =
        |position: usize, default| arguments.get(position).map_or(default, |text| text.parse().expect("a number"));
    let mut oracle = Oracle::start(arguments.get(1).expect("the first argument is the path of CPython 3.13"));
    let (count, first_seed, mut compared, mut different) = (number(2, 1000), number(3, 0), 0, 0);
    for seed in first_seed..first_seed + count {
        let mut statements = grammar::statements(&choices(seed));
        let Some(outcome) = oracle.compare(&statements) else { continue };
        compared += 1;
        let Some(mut difference) = outcome else { continue };
        different += 1;
        // Leave out every statement that the difference does not need.
        for position in (0..statements.len()).rev() {
            let statement = statements.remove(position);
            match oracle.compare(&statements).flatten() {
                Some(smaller) => difference = smaller,
                None => statements.insert(position, statement),
            }
        }
        let [ours, theirs] = difference;
        println!("# seed {seed}\n{}# puffadder: {ours:.300}\n# CPython:   {theirs:.300}\n", statements.concat());
    }
    println!("{different} of {compared} programs differ; puffadder refused or stopped {} more", count - compared);
    ExitCode::from(u8::from(different > 0))
}
