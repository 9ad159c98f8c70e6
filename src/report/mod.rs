//! What a finished run tells the host. A report holds plain data, so it can go to any thread.

mod artifacts;
mod citations;
mod code;
mod error;
mod hints;
mod json;
mod listed;
mod locator;
mod page;
mod places;
pub(crate) mod problems;
mod reading;
mod records;
mod result;
mod warnings;
mod wording;

use std::time::{Duration, Instant};

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::Limits;
use crate::budget::{memory, stack};
use crate::origin::Origin;
use crate::response::InputError;
use crate::runtime::value::Value;
use crate::runtime::{self, Traced, Vm};
use crate::syntax::Span;
use crate::syntax::tree::Program;
pub use artifacts::{Artifact, ArtifactKind};
pub use citations::{Citations, CitedRecord, CitedRecords};
pub use code::CodeBlock;
pub use error::{ErrorKind, RecordName, RunError, TracebackFrame};
pub use json::{Json, JsonObject};
use listed::Listed;
pub(crate) use reading::Carried;
pub use records::Coverage;
pub(crate) use result::convert_argument;
pub use warnings::{Warning, WarningKind};
pub(crate) use wording::size;

/// What is taken from a run before its values are freed.
pub(crate) struct Outcome {
    stdout: String,
    stderr: String,
    error: Option<RunError>,
    /// Where the error happened, and the record at fault.
    fault: Option<(Span, Origin)>,
    citations: Citations,
    remarks: Vec<Warning>,
    traced: Traced,
    /// In a notebook, what the script found in its variables.
    pub(crate) carried: Vec<Carried>,
    steps: u64,
    peak_memory_bytes: usize,
}

impl Outcome {
    pub(crate) fn collect(
        vm: &mut Vm,
        result: runtime::Result<Option<Value>>,
        program: &Program,
        limits: &Limits,
        meter: &memory::Scope,
    ) -> Self {
        let inputs = citations::Inputs::of(vm);
        let answer = result.and_then(|value| value.map(|value| result::convert(vm, &value)).transpose());
        let traced = vm.finish_trace(program);
        let fault = answer.as_ref().err().and_then(|error| error.fault(&program.source));
        let (answer, error) = match answer {
            Ok(answer) => (answer.unwrap_or_default(), None),
            Err(error) => {
                (Default::default(), Some(RunError::from_runtime(error, vm, &program.source, limits, &inputs)))
            }
        };
        let printed = std::mem::take(&mut vm.printed);
        let artifacts = vm.artifacts.made().into_iter().map(Artifact).collect();
        let citations = Citations::new(inputs, std::mem::take(&mut vm.unions), answer, printed.lines, artifacts);
        Self {
            stdout: printed.text,
            stderr: printed.errors,
            remarks: warnings::take_remarks(vm, error.is_none()),
            error,
            fault,
            citations,
            traced,
            carried: Vec::new(),
            steps: vm.steps.used(),
            peak_memory_bytes: meter.peak(),
        }
    }

    /// Gives back what the values of a notebook go on citing.
    pub(crate) fn return_unions(&mut self, vm: &mut Vm) {
        vm.unions = self.citations.detach_unions();
    }
}

/// The outcome of a run: the answer or the error, what was printed, and the records behind both.
///
/// It serializes to the JSON report of `puffadder run --json`.
///
/// ```
/// let deals = r#"[{"stage": "Won", "amount": 120}, {"stage": "Lost", "amount": 40}]"#.parse()?;
/// let script = "print(len(deals), 'deals')\nsum(deal['amount'] for deal in deals if deal['stage'] == 'won')";
/// let report = puffadder::Interpreter::new().input("deals", deals).run(script);
///
/// assert_eq!((report.stdout(), report.deserialize::<u32>()?), ("2 deals\n", 0));
/// assert_eq!(report.warnings()[0].kind(), puffadder::WarningKind::NeverMatched);
/// assert_eq!(serde_json::to_value(&report)?["citations"]["stdout_lines"]["1"]["deals"]["count"], 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report {
    stdout: String,
    stderr: String,
    error: Option<RunError>,
    citations: Citations,
    listed: Listed,
    explanation: Vec<String>,
    warnings: Vec<Warning>,
    usage: Usage,
    /// The script, for the page.
    source: String,
}

/// What a run used. Steps and memory are the same for the same script and data; times are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Steps charged.
    pub steps: u64,
    /// The most memory that the script held at once.
    pub peak_memory_bytes: usize,
    /// Microseconds that parsing the inputs took, whenever that was.
    pub load_us: u64,
    /// Microseconds that compiling the script took, whenever that was.
    pub compile_us: u64,
    /// Microseconds for evaluating, converting the result and freeing the run's values.
    pub run_us: u64,
    /// Microseconds for the rest of the report.
    pub report_us: u64,
}

/// Why [`Report::deserialize`] has no value to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeserializeError {
    /// The run failed.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The result does not fit the type.
    #[error("the result does not fit the type: {0}")]
    Shape(String),
}

impl Report {
    /// `problems` finds what the script uses and the interpreter lacks, which only a failed run lists.
    pub(crate) fn new(
        outcome: Outcome,
        program: &Program,
        limits: &Limits,
        [compile_time, run_time]: [Duration; 2],
        problems: impl FnOnce() -> Vec<RunError>,
    ) -> Self {
        let started = Instant::now();
        let Outcome { stdout, stderr, error, fault, mut citations, remarks, traced, carried, steps, peak_memory_bytes } =
            outcome;
        citations.code = code::blocks(program, &traced.cited);
        let (listed, inputs) = (Listed::of(&citations, limits), &citations.inputs);
        let search = places::Search::new(inputs);
        let reading = stack::with_room(|| reading::read(program, &traced, &carried, &search));
        let error = error.map(|error| {
            let hint = fault.and_then(|fault| hints::hint(&error, fault, &reading, &search, &program.source));
            error.with_hint(hint).with_problems(problems())
        });
        let warnings =
            warnings::find(&reading, &search, &program.source, remarks, |input| listed.cites(&inputs.0[input].name));
        let explanation = reading.explanation;
        let [load_us, compile_us, run_us, report_us] =
            [citations.inputs.load_time(), compile_time, run_time, started.elapsed()]
                .map(|time| time.as_micros() as u64);
        Self {
            stdout,
            stderr,
            error,
            citations,
            listed,
            explanation,
            warnings,
            source: program.source.text().into(),
            usage: Usage { steps, peak_memory_bytes, load_us, compile_us, run_us, report_us },
        }
    }

    /// Whether the script ran to its end.
    pub fn is_ok(&self) -> bool {
        self.error.is_none()
    }

    /// The result: the value of the last statement if that is an expression; otherwise the global
    /// `result` if the script printed nothing; otherwise null.
    pub fn value(&self) -> &Json {
        &self.citations.answer.value
    }

    /// The result as a Rust type. For a failed run this is the run's error, never a null in its place.
    pub fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> Result<T, DeserializeError> {
        match &self.error {
            Some(error) => Err(error.clone().into()),
            None => T::deserialize(self.value()).map_err(|error| DeserializeError::Shape(error.to_string())),
        }
    }

    /// What the script printed, up to any error.
    pub fn stdout(&self) -> &str {
        &self.stdout
    }

    /// What the script wrote to `sys.stderr`, and the warnings that it issued.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    /// Why the run failed, if it did.
    pub fn error(&self) -> Option<&RunError> {
        self.error.as_ref()
    }

    /// The figures, tables and files that the script made, up to any error.
    pub fn artifacts(&self) -> &[Artifact] {
        &self.citations.artifacts
    }

    /// The records that the result, the printed text and the artifacts came from.
    pub fn citations(&self) -> &Citations {
        &self.citations
    }

    /// A few plain sentences on what the cited code did, with this run's counts and the code's assumptions.
    /// They quote names and text from the script and the responses: escape them like any other.
    pub fn explanation(&self) -> &[String] {
        &self.explanation
    }

    /// Reasons to think that the script answered another question than was meant. There are at most 10.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Steps, memory and time.
    pub fn usage(&self) -> &Usage {
        &self.usage
    }
}

/// A report of a run that never started.
impl From<RunError> for Report {
    fn from(error: RunError) -> Self {
        Self {
            stdout: String::new(),
            stderr: String::new(),
            error: Some(error),
            citations: Citations::of_nothing(),
            listed: Listed::default(),
            explanation: Vec::new(),
            warnings: Vec::new(),
            usage: Usage::default(),
            source: String::new(),
        }
    }
}

impl From<InputError> for Report {
    fn from(error: InputError) -> Self {
        RunError::from(error).into()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(10))?;
        map.serialize_entry("ok", &self.is_ok())?;
        map.serialize_entry("value", self.value())?;
        map.serialize_entry("stdout", &self.stdout)?;
        map.serialize_entry("stderr", &self.stderr)?;
        map.serialize_entry("error", &self.error)?;
        map.serialize_entry("citations", &self.listed)?;
        map.serialize_entry("explanation", &self.explanation)?;
        map.serialize_entry("warnings", &self.warnings)?;
        map.serialize_entry("artifacts", self.artifacts())?;
        map.serialize_entry("usage", &self.usage)?;
        map.end()
    }
}
