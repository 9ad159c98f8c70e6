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

/// Runs one level of a walk that the host starts on its own stack, outside any run.
pub(crate) fn with_margin<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(32 << 10, 1 << 20, level)
}

/// Tells when the stack that [`with_room`] secured is nearly used up.
pub(crate) struct Guard {
    /// How much stack must remain.
    floor: usize,
    /// The address at which that much remains. The stack grows downwards.
    floor_address: usize,
}

#[inline(always)]
fn address_on_stack() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(&local).addr()
}

impl Guard {
    pub(crate) fn new() -> Self {
        let remaining = stacker::remaining_stack().unwrap_or(0);
        let floor = remaining.saturating_sub(SIZE - RESERVE).max(RESERVE);
        Self { floor, floor_address: address_on_stack().saturating_sub(remaining.saturating_sub(floor)) }
    }

    #[inline(always)]
    pub(crate) fn is_spent(&self) -> bool {
        address_on_stack() < self.floor_address && self.is_really_spent()
    }

    /// A sanitizer may keep locals somewhere else, so their addresses only tell when to look.
    #[cold]
    fn is_really_spent(&self) -> bool {
        stacker::remaining_stack().is_some_and(|remaining| remaining < self.floor)
    }
}
