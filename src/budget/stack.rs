//! The native stack. Compiling and running get a stack of a known size, whatever thread the host is on.
//!
//! The stack is secured once, up front, rather than grown on demand: a script that called back and
//! forth across a segment boundary would pay for a mapping on every call.

/// What a run may use. Unoptimised frames are many times larger.
const SIZE: usize = if cfg!(debug_assertions) { 96 << 20 } else { 7 << 20 };

/// Room for the deepest expression that source can hold, which is evaluated with no check on the way.
const RESERVE: usize = SIZE / 8;

/// A thread with this much stack has room to spare, so that [`with_room`] never maps more.
pub(crate) const THREAD_SIZE: usize = SIZE + (1 << 20);

/// Calls `work` with at least [`SIZE`] bytes of stack. Only the pages it touches become real memory.
pub(crate) fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(SIZE, SIZE + (64 << 10), work)
}

/// Tells when the stack that [`with_room`] secured is nearly used up.
pub(crate) struct Guard {
    floor: usize,
}

impl Guard {
    pub(crate) fn new() -> Self {
        Self { floor: stacker::remaining_stack().unwrap_or(0).saturating_sub(SIZE - RESERVE).max(RESERVE) }
    }

    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        stacker::remaining_stack().is_some_and(|remaining| remaining < self.floor)
    }
}
