//! The flags that configure an interpreter.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use puffadder::{Interpreter, Limits, Response, RunError};

use crate::inputs::Inputs;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub inputs: Inputs,
    /// The time that the script sees: 2025-06-30, or 2025-06-30T12:00:00Z. UTC unless it has an offset
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<SystemTime>,
    #[command(flatten)]
    modules: Modules,
    /// The step budget [default: 500000000]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// The memory budget, in bytes or with a unit such as MiB [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<usize>,
    /// The budget for printed text and the result [default: 4MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_output: Option<usize>,
    /// The budget for figures, tables and files [default: 32MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_artifacts: Option<usize>,
    /// The wall-clock limit [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

impl Options {
    /// The flags go on top of `limits`.
    pub fn interpreter(&self, limits: Limits) -> Result<Interpreter, RunError> {
        let bind = |interpreter: Interpreter, (name, response)| interpreter.input(name, response);
        Ok(self.inputs.read()?.into_iter().fold(self.without_inputs(limits), bind))
    }

    pub fn without_inputs(&self, mut limits: Limits) -> Interpreter {
        limits = self.max_steps.map_or(limits, |steps| limits.with_steps(steps));
        limits = self.max_memory.map_or(limits, |bytes| limits.with_memory_bytes(bytes));
        limits = self.max_output.map_or(limits, |bytes| limits.with_output_bytes(bytes));
        limits = self.max_artifacts.map_or(limits, |bytes| limits.with_artifact_bytes(bytes));
        limits = self.timeout.map_or(limits, |timeout| limits.with_timeout(timeout));
        self.now.into_iter().fold(self.modules.interpreter().limits(limits), Interpreter::now)
    }
}

#[derive(clap::Args)]
pub struct Modules {
    /// The only modules that a script may import, separated by commas [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    modules: Option<Vec<String>>,
}

impl Modules {
    pub fn interpreter(&self) -> Interpreter {
        let Some(names) = &self.modules else { return Interpreter::new() };
        Interpreter::new().modules(names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()))
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads a file or standard input. It stops just past the largest response, so that an endless stream is refused too.
pub fn read(path: &Path) -> Result<Vec<u8>, RunError> {
    let most = Response::MAX_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    let outcome = if is_stdin(path) {
        std::io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_end(&mut bytes)
        })
    };
    outcome.map(|_| bytes).map_err(|error| RunError::input(format!("cannot read {}: {error}", path.display())))
}

pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let unit: u64 = match unit.trim().to_ascii_lowercase().as_str() {
        "" | "b" => 1,
        "kb" => 1000,
        "mb" => 1000 * 1000,
        "gb" => 1000 * 1000 * 1000,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        _ => return Err("expected a size such as 64MiB"),
    };
    number.parse().map(|number: f64| (number * unit as f64) as usize).map_err(|_| "expected a size such as 64MiB")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let text = text.replacen(' ', "T", 1);
    let without_offset = || {
        let minutes = || NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M");
        text.parse()
            .or_else(|_| minutes())
            .or_else(|_| text.parse().map(|date: NaiveDate| date.and_time(NaiveTime::MIN)))
    };
    let time = DateTime::parse_from_rfc3339(&text)
        .map(|time| time.to_utc())
        .or_else(|_| without_offset().map(|time| time.and_utc()));
    time.map(SystemTime::from).map_err(|_| "expected a date or a time in ISO 8601, such as 2025-06-30T12:00:00Z")
}
