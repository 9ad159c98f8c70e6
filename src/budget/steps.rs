//! The step counter, which also polls the deadline and the cancel handle.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Limit, memory};

/// Steps between two looks at the clock.
const POLL_INTERVAL: u64 = 1 << 12;

/// What allocating and freeing a block costs. It is collected at each poll, so no native need charge for it.
pub(super) const STEPS_PER_ALLOCATION: u64 = 4;

/// Stops runs from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(Arc<AtomicBool>);

impl CancelHandle {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every run that uses this handle, now or later, with a `limit` error.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// `fuel` stays first, because the evaluator lays out the fields that every node uses together.
#[repr(C)]
pub(crate) struct Steps {
    /// What may be spent before the next poll.
    fuel: u64,
    /// The rest of the budget.
    reserve: u64,
    budget: u64,
    pub(crate) deadline: Option<Instant>,
    pub(crate) cancel: Option<CancelHandle>,
}

impl Steps {
    pub(crate) fn new(budget: u64, timeout: Duration, cancel: Option<CancelHandle>) -> Self {
        Self { fuel: 0, reserve: budget, budget, deadline: Instant::now().checked_add(timeout), cancel }
    }

    pub(crate) fn used(&self) -> u64 {
        self.budget - self.reserve - self.fuel
    }

    #[inline(always)]
    pub(crate) fn charge(&mut self, steps: u64) -> Result<(), Limit> {
        let is_short;
        (self.fuel, is_short) = self.fuel.overflowing_sub(steps);
        if is_short { self.refuel(steps) } else { Ok(()) }
    }

    /// The steps have just been taken from fuel that did not cover them.
    #[cold]
    fn refuel(&mut self, steps: u64) -> Result<(), Limit> {
        self.reserve += std::mem::take(&mut self.fuel).wrapping_add(steps);
        let steps = steps.saturating_add(STEPS_PER_ALLOCATION * memory::take_allocations() as u64);
        let Some(left) = self.reserve.checked_sub(steps) else {
            self.reserve = 0;
            return Err(Limit::Steps);
        };
        self.poll()?;
        self.fuel = left.min(POLL_INTERVAL);
        self.reserve = left - self.fuel;
        Ok(())
    }

    /// Looks at the cancel handle and the clock.
    pub(crate) fn poll(&self) -> Result<(), Limit> {
        if self.cancel.as_ref().is_some_and(CancelHandle::is_cancelled) {
            return Err(Limit::Cancelled);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Limit::Time);
        }
        Ok(())
    }
}
