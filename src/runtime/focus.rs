//! What a value with no citation of its own takes: the current record, or the conditions that led here.

use crate::origin::Origin;

/// It is one word because every call saves it, and a load across several recent stores would stall.
/// From the low end: two flags, the counter's position plus one, and the record.
#[derive(Clone, Copy, Default)]
pub(super) struct Focus(u64);

const IN_LOOP: u64 = 1;
const AWAITS_INDEX: u64 = 2;
const COUNTER_SHIFT: u32 = 2;

impl Focus {
    /// For a pass of a loop over an item that cites `item`.
    #[inline(always)]
    pub(super) fn of_pass(item: Origin, enclosing: Origin) -> Self {
        if item.is_none() {
            Self(IN_LOOP | AWAITS_INDEX).with_record(enclosing)
        } else {
            Self(IN_LOOP).with_record(item)
        }
    }

    /// In a loop, the current record. Outside loops, the conditions that led here.
    #[inline(always)]
    pub(super) fn record(self) -> Origin {
        Origin::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub(super) fn with_record(self, record: Origin) -> Self {
        Self(u64::from(record.to_bits()) << 32 | u64::from(self.0 as u32))
    }

    #[inline(always)]
    pub(super) fn in_loop(self) -> bool {
        self.0 & IN_LOOP != 0
    }

    #[inline(always)]
    pub(super) fn looping(self) -> Self {
        Self(self.0 | IN_LOOP)
    }

    /// The record that the passes of a loop starting here fall back on. A condition is not one.
    #[inline(always)]
    pub(super) fn enclosing_record(self) -> Origin {
        if self.in_loop() { self.record() } else { Origin::NONE }
    }

    /// The loop's item cites nothing, so the first cited item that this pass indexes becomes the record.
    #[inline(always)]
    pub(super) fn awaits_index(self) -> bool {
        self.0 & AWAITS_INDEX != 0
    }

    /// The pass has indexed an item that cites `record`.
    #[inline(always)]
    pub(super) fn indexed(self, record: Origin) -> Self {
        Self(self.0 & !AWAITS_INDEX).with_record(record)
    }

    /// Where such a loop's variable is on the stack, until the pass indexes with it. That item then
    /// replaces the record, so that `a[i]` does not stand in for `b[j]` in a loop over `j`.
    #[inline(always)]
    pub(super) fn counter(self) -> Option<usize> {
        ((self.0 as u32 >> COUNTER_SHIFT) as usize).checked_sub(1)
    }

    #[inline(always)]
    pub(super) fn with_counter(self, position: Option<usize>) -> Self {
        let counter = position.map_or(0, |position| (position as u32).wrapping_add(1)) << COUNTER_SHIFT;
        Self(self.0 & !u64::from(u32::MAX << COUNTER_SHIFT) | u64::from(counter))
    }

    /// Whether indexing can change the record.
    #[inline(always)]
    pub(super) fn heeds_indexing(self) -> bool {
        u64::from(self.0 as u32) > IN_LOOP
    }

    /// What a value brings to a sum: a constant other than zero stands for the current record.
    #[inline(always)]
    pub(super) fn cited_by_addend(&self, origin: Origin, is_zero: bool) -> Origin {
        if origin.is_none() && !is_zero { self.record() } else { origin }
    }
}
