//! A compiled script.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::Interpreter;
use crate::report::{Outcome, Report, RunError, problems};
use crate::syntax::tree::{Occupied, Program};
use crate::syntax::{self, Source};

/// A script that has been parsed and checked, to run any number of times on any thread.
///
/// ```
/// use puffadder::{Interpreter, Script};
///
/// let script = Script::compile("sum(numbers)")?;
/// let report = Interpreter::new().input("numbers", "[1, 2, 3]".parse()?).run_script(&script);
/// assert_eq!(report.deserialize::<i64>()?, 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Script(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub(crate) source: Arc<Source>,
    pub(crate) program: Program,
    pub(crate) compile_time: Duration,
}

impl Script {
    /// Compiles Python source, and refuses it if it is too large, is not valid Python, or uses a construct, a module or
    /// a module's member that puffadder lacks. The error's [`problems`](RunError::problems) are all of those at once.
    ///
    /// An import inside a `try` is no problem. [`Interpreter::run`] is more lenient: like Python, it fails on a missing
    /// module or member only if the script gets there.
    pub fn compile(source: &str) -> Result<Self, RunError> {
        let interpreter = Interpreter::new();
        let script = Self::compile_after(source, None, &Occupied::default(), &interpreter)?;
        RunError::catching_panics(|| script.refuse_if_lacking(&interpreter))
    }

    fn refuse_if_lacking(self, interpreter: &Interpreter) -> Result<Self, RunError> {
        let problems = self.problems(interpreter);
        problems.first().cloned().map_or(Ok(self), |first| Err(first.with_problems(problems)))
    }

    pub(crate) fn problems(&self, interpreter: &Interpreter) -> Vec<RunError> {
        problems::find(&self.0.program, &interpreter.allowed_modules())
    }

    /// The report of a run of this script that has just ended.
    pub(crate) fn report(&self, outcome: Outcome, interpreter: &Interpreter, started: Instant) -> Report {
        let times = [self.0.compile_time, started.elapsed()];
        Report::new(outcome, &self.0.program, &interpreter.limits, times, || self.problems(interpreter))
    }

    /// Compiles a script that may use modules and members that are lacking. In a notebook it has a `number`.
    pub(crate) fn compile_after(
        source: &str,
        number: Option<usize>,
        occupied: &Occupied,
        interpreter: &Interpreter,
    ) -> Result<Self, RunError> {
        RunError::catching_panics(|| {
            let started = Instant::now();
            let mut source = Source::new(source);
            source.number = number;
            let source = Arc::new(source);
            let program =
                syntax::compile(&source, occupied).map_err(|refusal| RunError::from_refusal(refusal, &source))?;
            let refusal = program.refusals.iter().min_by_key(|refusal| refusal.span.start).cloned();
            let script = Self(Arc::new(Compiled { source, program, compile_time: started.elapsed() }));
            match refusal {
                Some(first) => {
                    Err(RunError::from_refusal(first, &script.0.source).with_problems(script.problems(interpreter)))
                }
                None => Ok(script),
            }
        })
    }

    /// The source text, with `\n` for every line ending.
    pub fn source(&self) -> &str {
        self.0.source.text()
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Script").field(&self.source()).finish()
    }
}
