//! Why a run failed, for the host, the model and the person.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;

use super::citations::Inputs;
use super::wording::size;
use crate::Limits;
use crate::budget::Limit;
use crate::response::InputError;
use crate::runtime::{self, Cause, Vm};
use crate::syntax::{Refusal, RefusalKind, Source, Span};

/// A message can quote any amount of a script's data.
const MAX_MESSAGE_CHARS: usize = 2000;
/// How much of a long source line is shown on either side of the error.
const CONTEXT_CHARS: usize = 100;
/// A traceback keeps this many frames from each end.
const FRAMES_AT_EACH_END: usize = 10;

/// The kinds of failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source is not valid Python.
    Syntax,
    /// The script raised an exception. Its type and message are CPython's.
    Exception,
    /// Valid Python that is outside the subset.
    Unsupported,
    /// A response or a setting is wrong.
    Input,
    /// A budget is spent, or the run was cancelled.
    Limit,
    /// A bug in puffadder.
    Internal,
}

/// One active call at the time of an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TracebackFrame {
    function: String,
    line: usize,
    column: usize,
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<usize>,
    /// The characters of `source` to mark.
    #[serde(skip)]
    marked: std::ops::Range<usize>,
}

impl TracebackFrame {
    fn new(function: &str, span: Span, source: &Source) -> Self {
        let ((line, column), (end_line, end_column)) = (source.position(span.start), source.position(span.end));
        let skipped = (column - 1).saturating_sub(CONTEXT_CHARS);
        let text: String = source.line(line).chars().skip(skipped).take(2 * CONTEXT_CHARS).collect();
        let (start, len) = (column - 1 - skipped, text.chars().count());
        let end = if end_line == line { len.min(end_column.saturating_sub(1 + skipped)) } else { len };
        Self {
            function: cut_short(function),
            line,
            column,
            source: text,
            script: None,
            marked: start..end.max(start + 1),
        }
    }

    /// The function's name, or `<module>`.
    pub fn function(&self) -> &str {
        &self.function
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The source line, or the part of a long one that is around the column.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// For a function that an earlier script of a notebook defined, that script's number, counted from 1.
    /// The line and the source are then that script's.
    pub fn script(&self) -> Option<usize> {
        self.script
    }
}

/// Names the record at fault in an error. `Display` gives the input's name and then the pointer: `accounts/records/3`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RecordName {
    input: String,
    pointer: String,
}

impl RecordName {
    /// The name of the input that holds the record.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The JSON Pointer of the record within its input.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }
}

impl fmt::Display for RecordName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.input, self.pointer)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Details {
    kind: ErrorKind,
    #[serde(rename = "type")]
    type_name: Option<String>,
    message: String,
    line: Option<usize>,
    column: Option<usize>,
    hint: Option<String>,
    record: Option<RecordName>,
    traceback: Vec<TracebackFrame>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<RunError>,
}

/// Why a script did not compile or did not finish.
///
/// `Display` gives one line. `{:#}` adds the source line with a marker, the calls that led there, the hint
/// and the other problems.
///
/// ```
/// let deals = r#"[{"amount": 120}, {"amount": null}]"#.parse()?;
/// let report = puffadder::Interpreter::new().input("deals", deals).run("[deal['amount'] * 2 for deal in deals]");
///
/// let error = report.error().unwrap();
/// assert_eq!((error.kind(), error.type_name()), (puffadder::ErrorKind::Exception, Some("TypeError")));
/// assert_eq!(error.record().unwrap().pointer(), "/1");
/// # Ok::<(), puffadder::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct RunError(Box<Details>);

impl RunError {
    fn new(kind: ErrorKind, type_name: Option<&str>, message: &str, traceback: Vec<TracebackFrame>) -> Self {
        let (line, column) =
            traceback.iter().rfind(|frame| frame.script.is_none()).map(|frame| (frame.line, frame.column)).unzip();
        Self(Box::new(Details {
            kind,
            type_name: type_name.map(cut_short),
            message: cut_short(message),
            line,
            column,
            hint: None,
            record: None,
            traceback,
            problems: Vec::new(),
        }))
    }

    /// An `input` error, for a host that reports its own failure to get a response in the same form.
    pub fn input(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Input, None, message.as_ref(), Vec::new())
    }

    pub(crate) fn internal(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Internal, None, message.as_ref(), Vec::new())
    }

    pub(crate) fn catching_panics<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
            Err(Self::internal(format!("puffadder panicked: {}", message.unwrap_or("no message"))))
        })
    }

    pub(crate) fn from_refusal(refusal: Refusal, source: &Source) -> Self {
        let (kind, type_name) = match refusal.kind {
            RefusalKind::Invalid(exception) => (ErrorKind::Syntax, Some(exception)),
            RefusalKind::Unsupported => (ErrorKind::Unsupported, None),
            RefusalKind::TooLarge => (ErrorKind::Limit, Some("source")),
        };
        let is_fenced = kind == ErrorKind::Syntax && source.text().trim_start().starts_with("```");
        let hint = is_fenced.then(|| "Send the script without the Markdown fence around it.".into());
        Self::located(kind, type_name, &refusal.message, refusal.span, source).with_hint(hint)
    }

    pub(super) fn located(
        kind: ErrorKind,
        type_name: Option<&str>,
        message: &str,
        span: Span,
        source: &Source,
    ) -> Self {
        Self::new(kind, type_name, message, vec![TracebackFrame::new("<module>", span, source)])
    }

    pub(super) fn with_hint(mut self, hint: Option<String>) -> Self {
        self.0.hint = hint.map(|hint| cut_short(&hint)).or(self.0.hint);
        self
    }

    pub(crate) fn with_problems(mut self, problems: Vec<Self>) -> Self {
        self.0.problems = problems;
        self
    }

    pub(super) fn from_runtime(
        error: runtime::Error,
        vm: &mut Vm,
        source: &Source,
        limits: &Limits,
        inputs: &Inputs,
    ) -> Self {
        let details = error.into_details();
        let is_shown =
            |&(index, _): &(usize, _)| index < FRAMES_AT_EACH_END || index + FRAMES_AT_EACH_END >= details.frames.len();
        let frames = details.frames.iter().rev().enumerate().filter(is_shown);
        let traceback = frames
            .map(|(_, (function, span, own))| TracebackFrame {
                script: own.number.filter(|_| own.number != source.number),
                ..TracebackFrame::new(function, *span, own)
            })
            .collect();
        let mut error = match &details.cause {
            Cause::Message(class, message) if class.is(&runtime::exceptions::KEY_ERROR) => {
                Self::new(ErrorKind::Exception, Some(class.name), &format!("'{message}'"), traceback)
            }
            Cause::Message(class, message) => Self::new(ErrorKind::Exception, Some(class.name), message, traceback),
            Cause::Raised(exception) => {
                let message = vm.text(exception).ok();
                Self::new(
                    ErrorKind::Exception,
                    Some(exception.type_name()),
                    message.as_deref().unwrap_or("<exception str() failed>"),
                    traceback,
                )
            }
            Cause::Unsupported(message) => Self::new(ErrorKind::Unsupported, None, message, traceback),
            Cause::Limit(limit) => {
                let (name, message) = describe_limit(*limit, limits);
                Self::new(ErrorKind::Limit, Some(name), &message, traceback)
            }
        };
        error.0.hint = details.hint;
        let record = details.origin.as_record().and_then(|number| inputs.record(number));
        error.0.record = record.map(|record| RecordName { input: record.input().into(), pointer: record.pointer() });
        error
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The exception's class, such as `KeyError`. For a `limit`, the budget: `steps`, `memory`,
    /// `output`, `artifacts`, `time`, `source`, `host_calls`, `host_bytes` or `cancelled`.
    pub fn type_name(&self) -> Option<&str> {
        self.0.type_name.as_deref()
    }

    /// What went wrong. For an exception, what `str(error)` gives.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line of the script, counted from 1. For an error in a function from an earlier script of a
    /// notebook, the line of this script that called it.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column of the script, in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// What to try instead.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The record that was being worked on.
    pub fn record(&self) -> Option<&RecordName> {
        self.0.record.as_ref()
    }

    /// All that the script uses and puffadder lacks, in the order of the source, whether or not the run got there.
    /// It includes this error if that is one of them, and has at most 50.
    pub fn problems(&self) -> &[Self] {
        &self.0.problems
    }

    pub(crate) fn other_problems(&self) -> impl Iterator<Item = &Self> {
        self.problems().iter().filter(|problem| (problem.line(), problem.message()) != (self.line(), self.message()))
    }

    /// The active calls, outermost first. A deep one keeps only its two ends.
    pub fn traceback(&self) -> &[TracebackFrame] {
        &self.0.traceback
    }
}

fn cut_short(text: &str) -> String {
    super::wording::cut_to(text, MAX_MESSAGE_CHARS)
}

fn describe_limit(limit: Limit, limits: &Limits) -> (&'static str, String) {
    match limit {
        Limit::Steps => ("steps", format!("the script needs more than its budget of {} steps", limits.steps)),
        Limit::Memory => {
            ("memory", format!("the script needs more than its memory budget of {}", size(limits.memory_bytes)))
        }
        Limit::Output => (
            "output",
            format!("the printed text and the result are over the output budget of {}", size(limits.output_bytes)),
        ),
        Limit::Artifacts => (
            "artifacts",
            format!("the figures, tables and files are over the artifact budget of {}", size(limits.artifact_bytes)),
        ),
        Limit::Time => ("time", format!("the script ran past its time limit of {:?}", limits.timeout)),
        Limit::HostCalls => (
            "host_calls",
            format!("the script needs more than its budget of {} calls to the host's functions", limits.host_calls),
        ),
        Limit::HostBytes => (
            "host_bytes",
            format!("the host's functions returned more than the script's budget of {}", size(limits.host_bytes)),
        ),
        Limit::Cancelled => ("cancelled", "the run was cancelled".into()),
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match (self.kind(), self.type_name()) {
            (ErrorKind::Syntax | ErrorKind::Exception, Some(class)) => class,
            (ErrorKind::Unsupported, _) => "unsupported",
            (ErrorKind::Input, _) => "input error",
            (ErrorKind::Limit, _) => "limit",
            _ => "internal error",
        };
        write!(out, "{label}{}{}", if self.message().is_empty() { "" } else { ": " }, self.message())?;
        if !out.alternate() {
            return self.line().map_or(Ok(()), |line| write!(out, " (line {line})"));
        }
        if let Some((innermost, callers)) = self.traceback().split_last() {
            // Tabs stay tabs, so that the marker lines up however wide they are shown.
            let indent: String = innermost
                .source
                .chars()
                .take(innermost.marked.start)
                .map(|c| if c == '\t' { c } else { ' ' })
                .collect();
            write!(
                out,
                "\n{:>5} | {}\n      | {indent}{}",
                innermost.line,
                innermost.source,
                "^".repeat(innermost.marked.len())
            )?;
            if let Some(script) = innermost.script {
                write!(out, "\n  in {}, which script {script} defined", innermost.function)?;
            }
            for caller in callers.iter().rev() {
                let script = caller.script.map(|script| format!(" of script {script}")).unwrap_or_default();
                write!(
                    out,
                    "\n  called from line {}{script} in {}: {}",
                    caller.line,
                    caller.function,
                    caller.source.trim()
                )?;
            }
        }
        self.record().map_or(Ok(()), |record| write!(out, "\n  record: {record}"))?;
        self.hint().map_or(Ok(()), |hint| write!(out, "\n  hint: {hint}"))?;
        self.other_problems().try_for_each(|problem| write!(out, "\n  also: {problem}"))
    }
}

impl std::error::Error for RunError {}

impl From<InputError> for RunError {
    fn from(error: InputError) -> Self {
        Self::input(error.to_string())
    }
}
