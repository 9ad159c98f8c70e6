//! The memory meter. It is thread-local so that `Drop` can refund without a handle to the run.

use std::cell::Cell;

use super::Limit;

/// What the allocator is assumed to add to each block.
const BLOCK_OVERHEAD: usize = 16;

struct Meter {
    held: Cell<usize>,
    peak: Cell<usize>,
    budget: Cell<usize>,
    /// Charges that have not been paid for in steps yet.
    allocations: Cell<usize>,
}

thread_local! {
    static METER: Meter = const {
        Meter { held: Cell::new(0), peak: Cell::new(0), budget: Cell::new(usize::MAX), allocations: Cell::new(0) }
    };
}

/// Gives this thread a fresh meter, and puts back the one before it on drop, so runs can nest.
pub(crate) struct Scope {
    outer: [usize; 4],
}

impl Scope {
    pub(crate) fn enter(budget: usize) -> Self {
        // No allocation may exceed `isize::MAX`, and growth by doubling must not overflow either.
        let budget = budget.min(usize::MAX / 8);
        Self {
            outer: METER.with(|meter| {
                [meter.held.replace(0), meter.peak.replace(0), meter.budget.replace(budget), meter.allocations.take()]
            }),
        }
    }

    /// Sets the budget for the next script of a notebook, whose peak starts from what is held now.
    pub(crate) fn renew(&self, budget: usize) {
        METER.with(|meter| {
            meter.peak.set(meter.held.get());
            meter.budget.set(budget.min(usize::MAX / 8).max(meter.held.get()));
        });
    }

    pub(crate) fn peak(&self) -> usize {
        METER.with(|meter| meter.peak.get())
    }

    pub(crate) fn held(&self) -> usize {
        METER.with(|meter| meter.held.get())
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let [held, peak, budget, allocations] = self.outer;
        METER.with(|meter| {
            meter.held.set(held);
            meter.peak.set(peak);
            meter.budget.set(budget);
            meter.allocations.set(allocations);
        });
    }
}

#[inline]
pub(crate) fn charge(bytes: usize) -> Result<(), Limit> {
    METER.with(|meter| {
        let held = meter.held.get().saturating_add(bytes);
        // The peak never passes the budget, so one comparison settles the common case.
        if held > meter.peak.get() {
            if held > meter.budget.get() {
                return Err(Limit::Memory);
            }
            meter.peak.set(held);
        }
        meter.held.set(held);
        meter.allocations.set(meter.allocations.get().wrapping_add(1));
        Ok(())
    })
}

/// Charges steps for work that has no `Vm` at hand. They are collected with those for allocations.
pub(crate) fn owe_steps(steps: usize) {
    let allocations = steps / super::steps::STEPS_PER_ALLOCATION as usize;
    METER.with(|meter| meter.allocations.set(meter.allocations.get().wrapping_add(allocations)));
}

/// How many charges there have been since this was last asked.
pub(super) fn take_allocations() -> usize {
    METER.with(|meter| meter.allocations.take())
}

#[inline]
pub(crate) fn refund(bytes: usize) {
    METER.with(|meter| meter.held.set(meter.held.get().wrapping_sub(bytes)));
}

/// Fails unless `bytes` more would fit. For an allocation that is charged as soon as it is made.
pub(crate) fn check(bytes: usize) -> Result<(), Limit> {
    if bytes > available() { Err(Limit::Memory) } else { Ok(()) }
}

/// Fails unless a buffer can move to a new block of `bytes`. Both blocks exist during the move, and
/// may pass the budget by a quarter.
pub(super) fn check_move(bytes: usize) -> Result<(), Limit> {
    check(bytes.saturating_sub(METER.with(|meter| meter.budget.get() / 4)))
}

pub(crate) fn available() -> usize {
    METER.with(|meter| meter.budget.get().saturating_sub(meter.held.get()))
}

/// The cost of a heap block with this payload.
pub(crate) const fn block(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { bytes.saturating_add(BLOCK_OVERHEAD) }
}

/// The cost of an `Rc<T>`.
pub(crate) const fn shared<T>() -> usize {
    block(size_of::<T>() + 2 * size_of::<usize>())
}

/// A charge that is refunded on drop. Keep one beside any allocation whose size a script controls.
#[derive(Debug, Default)]
pub(crate) struct Held(usize);

impl Held {
    #[inline]
    pub(crate) fn new(bytes: usize) -> Result<Self, Limit> {
        charge(bytes)?;
        Ok(Self(bytes))
    }

    /// The charge for `count` items of type `T`.
    pub(crate) fn items<T>(count: usize) -> Result<Self, Limit> {
        Self::new(count.saturating_mul(size_of::<T>()))
    }

    pub(crate) fn grow(&mut self, bytes: usize) -> Result<(), Limit> {
        charge(bytes)?;
        self.0 += bytes;
        Ok(())
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        refund(self.0);
    }
}
