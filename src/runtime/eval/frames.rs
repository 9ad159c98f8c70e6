//! The frames on the value stack.
//!
//! The stack never gets shorter while a program runs. The slots from `Vm::top` up are empty, so a call only moves that mark.

use std::sync::Arc;

use crate::runtime::prelude::*;
use crate::runtime::value::Variable;
use crate::syntax::Source;
use crate::syntax::tree::FrameLayout;

impl Vm {
    /// Runs `work` with the slots from `base` up as the frame, and empties them afterwards.
    #[inline(always)]
    pub(super) fn in_frame<T>(
        &mut self,
        base: usize,
        name: &str,
        source: &Arc<Source>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (outer_base, outer_focus) = (std::mem::replace(&mut self.frame_base, base as u32), self.focus);
        let mut result = work(self);
        if let Err(error) = &mut result {
            error.leave_function(name, source);
        }
        // A record that the callee indexed is the record of the caller's pass too.
        if !outer_focus.awaits_index() || result.is_err() {
            self.focus = outer_focus;
        }
        self.frame_base = outer_base;
        self.pop_slots(base);
        result
    }

    /// Puts so many empty slots on top, and tells where they start.
    #[inline(always)]
    pub(super) fn push_slots(&mut self, count: usize) -> Result<usize> {
        let base = self.top;
        if base + count > self.stack.len() {
            self.lengthen_stack(base + count)?;
        }
        self.top = base + count;
        Ok(base)
    }

    #[cold]
    fn lengthen_stack(&mut self, len: usize) -> Result<()> {
        Ok(self.stack.grow_with(len, || Value::UNBOUND)?)
    }

    #[inline(always)]
    pub(super) fn pop_slots(&mut self, base: usize) {
        for slot in &mut self.stack[base..self.top] {
            slot.vacate();
            slot.put(Value::UNBOUND);
        }
        self.top = base;
    }

    /// Moves out the values of the current frame.
    pub(super) fn suspend_frame(&mut self) -> Result<Items> {
        let slots = self.stack[self.frame_base as usize..self.top].iter_mut();
        Ok(Items::from_exact(slots.map(|slot| std::mem::replace(slot, Value::UNBOUND)))?)
    }

    /// Puts a suspended frame on top of the stack while `work` runs.
    #[inline(always)]
    pub(super) fn in_suspended_frame<T>(
        &mut self,
        frame: &mut Items,
        name: &str,
        source: &Arc<Source>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.charge(frame.len() / 4)?;
        let base = self.push_slots(frame.len())?;
        self.in_frame(base, name, source, |vm| {
            vm.stack[base..][..frame.len()].swap_with_slice(frame);
            let result = vm.counted_call(work);
            vm.stack[base..][..frame.len()].swap_with_slice(frame);
            result
        })
    }

    /// Completes the current frame with its cells, and the cells that it captured.
    #[inline(always)]
    pub(super) fn open_frame(&mut self, layout: &FrameLayout, captures: &[Value]) -> Result<()> {
        self.charge(1 + layout.size as usize / 4)?;
        if layout.cells.is_empty() && layout.captures.is_empty() { Ok(()) } else { self.add_cells(layout, captures) }
    }

    #[inline(never)]
    fn add_cells(&mut self, layout: &FrameLayout, captures: &[Value]) -> Result<()> {
        let frame = &mut self.stack[self.frame_base as usize..];
        for &cell in &layout.cells {
            frame[cell as usize] = Variable::create(std::mem::replace(&mut frame[cell as usize], Value::UNBOUND))?;
        }
        for (capture, cell) in layout.captures.iter().zip(captures) {
            frame[capture.inner as usize].put_copy(cell);
        }
        Ok(())
    }

    /// The cells of the current frame that an inner function with this layout captures.
    pub(super) fn captured_cells(&mut self, layout: &FrameLayout) -> Result<Items> {
        self.charge(layout.captures.len() / 2)?;
        Ok(Items::from_exact(
            layout.captures.iter().map(|capture| self.stack[(self.frame_base + capture.outer) as usize].clone()),
        )?)
    }

    /// Runs `work` one level deeper against the call depth limit.
    #[inline(always)]
    pub(super) fn counted_call<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.calls_left == 0 || self.stack_guard.is_spent() {
            return Err(Self::recursion_error());
        }
        self.calls_left -= 1;
        let result = work(self);
        self.calls_left += 1;
        result
    }
}
