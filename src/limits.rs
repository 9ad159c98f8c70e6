//! The budgets that a host sets.

use std::time::Duration;

/// The budgets of one run. A spent one ends the run with a `limit` error that no script can catch.
///
/// ```
/// let limits = puffadder::Limits::default().with_steps(100_000).with_memory_bytes(64 << 20);
///
/// let report = puffadder::Interpreter::new().limits(limits).run("while True: pass");
///
/// assert_eq!(report.error().unwrap().type_name(), Some("steps"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) steps: u64,
    pub(crate) memory_bytes: usize,
    pub(crate) call_depth: u32,
    pub(crate) output_bytes: usize,
    pub(crate) artifact_bytes: usize,
    pub(crate) timeout: Duration,
    pub(crate) host_calls: usize,
    pub(crate) host_bytes: usize,
    pub(crate) listed_pointers: usize,
    pub(crate) listed_places: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 500_000_000,
            memory_bytes: 256 << 20,
            call_depth: 1000,
            output_bytes: 4 << 20,
            artifact_bytes: 32 << 20,
            timeout: Duration::from_secs(30),
            host_calls: 1000,
            host_bytes: 64 << 20,
            listed_pointers: 100,
            listed_places: 200,
        }
    }
}

impl Limits {
    /// Steps: one for each node evaluated, and natives in proportion to their work. The default is 500 million.
    #[must_use]
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Memory that the script may hold at once. Inputs do not count, but what host functions return does.
    /// The scripts of a [`Notebook`](crate::Notebook) share it. The default is 256 MiB.
    #[must_use]
    pub fn with_memory_bytes(self, memory_bytes: usize) -> Self {
        Self { memory_bytes, ..self }
    }

    /// How deep calls may go before a `RecursionError`, which a script can catch. The default is 1,000.
    #[must_use]
    pub fn with_call_depth(self, call_depth: u32) -> Self {
        Self { call_depth, ..self }
    }

    /// Printed text and the result together. The default is 4 MiB.
    #[must_use]
    pub fn with_output_bytes(self, output_bytes: usize) -> Self {
        Self { output_bytes, ..self }
    }

    /// Figures, tables and files together. Each counts as 4 KiB more than it holds. The default is 32 MiB.
    #[must_use]
    pub fn with_artifact_bytes(self, artifact_bytes: usize) -> Self {
        Self { artifact_bytes, ..self }
    }

    /// Wall-clock time, as a backstop to the step budget. The default is 30 seconds.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Calls to [host functions](crate::HostFunction), failed ones included. The default is 1,000.
    #[must_use]
    pub fn with_host_calls(self, host_calls: usize) -> Self {
        Self { host_calls, ..self }
    }

    /// What host functions may return in all, in bytes of JSON or text. The default is 64 MiB.
    #[must_use]
    pub fn with_host_bytes(self, host_bytes: usize) -> Self {
        Self { host_bytes, ..self }
    }

    /// How many pointers a serialized report lists for each input in one place. The default is 100.
    /// [`Citations`](crate::Citations) always gives them all.
    #[must_use]
    pub fn with_listed_pointers(self, listed_pointers: usize) -> Self {
        Self { listed_pointers, ..self }
    }

    /// How many members of the value a serialized report lists the citations of, and likewise how many printed lines
    /// and artifacts. The default is 200.
    #[must_use]
    pub fn with_listed_places(self, listed_places: usize) -> Self {
        Self { listed_places, ..self }
    }
}
