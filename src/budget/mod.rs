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
    Artifacts,
    Time,
    Cancelled,
    HostCalls,
    HostBytes,
}

/// Python's limit on converting between `int` and decimal text, which is quadratic.
pub(crate) const MAX_INT_DIGITS: usize = 4300;

/// The steps for a lookup in a hash table of this many entries. In a large one it waits for main memory.
#[inline(always)]
pub(crate) const fn steps_to_look_up(entries: usize) -> usize {
    if entries > 1 << 13 { 10 } else { 0 }
}

/// The steps for finding which of so many names a wrong one was meant to be.
pub(crate) fn steps_to_suggest(wanted: &str, candidates: usize) -> usize {
    candidates * (56 + wanted.len().min(64).pow(2) / 2) + wanted.len()
}

/// The steps for preparing to search for `needle`, which takes several slow passes over it.
pub(crate) const fn steps_to_seek(needle: &str) -> usize {
    needle.len() / 4
}

/// How many bytes a native may scan or copy for one step.
pub(crate) const BYTES_PER_STEP: usize = 32;
