//! The budgets of a run: steps, memory, native stack and the clock.
//!
//! Work is charged before it is done, and memory before it is allocated.

mod buffers;
pub(crate) mod memory;
pub(crate) mod stack;
mod steps;

pub(crate) use buffers::{MeteredVec, TextBuffer};
pub(crate) use memory::Held;
pub use steps::CancelHandle;
pub(crate) use steps::Steps;

/// A budget that can be spent. No script can catch the error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Steps,
    Memory,
    Output,
    Time,
    Cancelled,
    HostCalls,
    HostBytes,
}

/// How many bytes a native may scan or copy for one step.
pub(crate) const BYTES_PER_STEP: usize = 32;
