//! A compiled script.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::report::RunError;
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
    /// Compiles Python source. The error's kind is `syntax`, `unsupported`, or `limit` for source that is too large.
    pub fn compile(source: &str) -> Result<Self, RunError> {
        Self::compile_after(source, None, &Occupied::default())
    }

    /// Compiles the script of a notebook that has this `number`.
    pub(crate) fn compile_after(source: &str, number: Option<usize>, occupied: &Occupied) -> Result<Self, RunError> {
        RunError::catching_panics(|| {
            let started = Instant::now();
            let mut source = Source::new(source);
            source.number = number;
            let source = Arc::new(source);
            let program =
                syntax::compile(&source, occupied).map_err(|refusal| RunError::from_refusal(refusal, &source))?;
            Ok(Self(Arc::new(Compiled { source, program, compile_time: started.elapsed() })))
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
