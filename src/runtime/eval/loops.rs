//! `for` and `while`, and the passes that they share with comprehensions.

use super::conditions::Truth;
use super::{Flow, Generator, Position};
use crate::runtime::focus::Focus;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::sieves::guard_of;
use crate::syntax::tree::{For, Target, While};

impl Vm {
    #[inline(never)]
    pub(super) fn for_loop<const RESUMABLE: bool>(&mut self, node: &For) -> Result<Flow> {
        let (mut kept, mut resumed_focus) = match self.resumed::<RESUMABLE>() {
            Some(Position::Loop(Some(iter), focus)) => (Some(iter), Some(focus)),
            Some(_) => return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0)),
            None => (None, None),
        };
        let own;
        let iter: &Iter = match &mut kept {
            Some(iter) => iter,
            empty => {
                self.tally(node.site, false);
                let fresh = self.eval_iterable(&node.iterable)?;
                if RESUMABLE {
                    empty.insert(Box::new(fresh))
                } else {
                    own = fresh;
                    &own
                }
            }
        };
        let (outer, enclosing) = (self.focus, self.focus.enclosing_record());
        // A generator finds its way back by positions in the whole body.
        let guard = node.sieve.as_deref().zip(guard_of(&node.body)).filter(|_| !RESUMABLE);
        let body = guard.map_or(&*node.body, |(_, (.., guarded))| guarded);
        let flow = loop {
            if RESUMABLE && let Some(focus) = resumed_focus.take() {
                self.focus = focus;
            } else {
                let got_through = match guard {
                    Some((sieve, _)) => self.sift(iter, sieve, node.site)?,
                    None => false,
                };
                let found = self.next_pass(iter, &node.target, &outer, enclosing);
                if !self.located(found, node.iterable.span)? {
                    return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0));
                }
                self.tally(node.site, true);
                if let Some((sieve, (test, wanted, _))) = guard
                    && self.test_guard(test, sieve, got_through)? != wanted
                {
                    continue;
                }
            }
            match self.statements::<RESUMABLE>(body)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break Flow::Next,
                Flow::Return => break Flow::Return,
                Flow::Yield => {
                    self.suspend_at(Position::Loop(kept, self.focus));
                    return Ok(Flow::Yield);
                }
            }
        };
        self.focus = outer;
        Generator::close_if_abandoned(self, iter)?;
        Ok(flow)
    }

    #[inline(never)]
    pub(super) fn while_loop<const RESUMABLE: bool>(&mut self, node: &While) -> Result<Flow> {
        let mut resumed_focus = match self.resumed::<RESUMABLE>() {
            Some(Position::Loop(_, focus)) => Some(focus),
            Some(_) => return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0)),
            None => None,
        };
        let outer = self.focus;
        let flow = loop {
            if RESUMABLE && let Some(focus) = resumed_focus.take() {
                self.focus = focus;
            } else {
                self.begin_pass(Origin::NONE, outer.enclosing_record());
                if !self.test_branch(&node.test)? {
                    self.focus = outer;
                    return self.block_at::<RESUMABLE>(&node.otherwise, || Position::Index(0));
                }
            }
            match self.block::<RESUMABLE>(&node.body)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break Flow::Next,
                Flow::Return => break Flow::Return,
                Flow::Yield => {
                    self.suspend_at(Position::Loop(None, self.focus));
                    return Ok(Flow::Yield);
                }
            }
        };
        self.focus = outer;
        Ok(flow)
    }

    /// Starts the next pass of a loop, with its item assigned to `target`. False if there is none.
    /// `outer` is the focus around the loop, in which an iterator's own code runs.
    #[inline(always)]
    pub(super) fn next_pass(&mut self, iter: &Iter, target: &Target, outer: &Focus, enclosing: Origin) -> Result<bool> {
        if let Target::Store(variable) = target {
            let position = variable.slot.position(self.frame_base);
            if let Some(origin) = iter.next_over(&mut self.stack[position], &self.ascii_chars) {
                self.begin_pass(origin, enclosing);
                if origin.is_none() {
                    self.focus = self.focus.with_counter(Some(position));
                }
                return self.charge(1).map(|()| true);
            }
        }
        self.focus = *outer;
        match target {
            Target::Unpack { .. } => self.next_pass_over_pairs(iter, target, enclosing),
            _ => self.next_pass_over_any(iter, target, enclosing),
        }
        .map(bool::from)
    }

    #[inline(never)]
    fn next_pass_over_pairs(&mut self, iter: &Iter, target: &Target, enclosing: Origin) -> Result<Truth> {
        if let Target::Unpack { targets, starred: None } = target
            && let Some((row, handle)) = iter.next_row(targets.len())
        {
            self.begin_pass(row.cited.get(), enclosing);
            return self.charge(1).and_then(|()| self.assign_copies(targets, &row, handle)).map(|()| true.into());
        }
        let items = &mut *Scratch::new();
        if let Target::Unpack { targets, starred: None } = target
            && let [first, second] = &**targets
            && let Some(found) = iter.next_pair_into(self, items)?
        {
            if found {
                let cited = [self.cited_by(&items[0]), self.cited_by(&items[1])];
                let origin = self.join(cited[0], cited[1]);
                self.begin_pass(origin, enclosing);
                self.assign(first, &mut items[0])?;
                self.assign(second, &mut items[1])?;
            }
            return Ok(found.into());
        }
        self.next_pass_over_any(iter, target, enclosing)
    }

    #[inline(never)]
    fn next_pass_over_any(&mut self, iter: &Iter, target: &Target, enclosing: Origin) -> Result<Truth> {
        let [item] = &mut *Scratch::new();
        let found = iter.next_into(self, item)?;
        if found {
            self.focus = self.focus.looping();
            let origin = self.cited_by(item);
            self.begin_pass(origin, enclosing);
            if origin.is_none()
                && let Target::Store(variable) = target
            {
                self.focus = self.focus.with_counter(Some(variable.slot.position(self.frame_base)));
            }
            self.assign(target, item)?;
        }
        Ok(found.into())
    }
}
