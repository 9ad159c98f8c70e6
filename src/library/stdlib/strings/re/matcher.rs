//! Runs a program by backtracking, on a stack that is charged to the run. Positions are byte offsets.

use std::ops::Range;

use super::classes::{Case, Single, is_word};
use super::parse::{Anchor, Greed};
use super::program::{Instruction, Prefilter, Program, Run};
use crate::runtime::prelude::*;

pub(super) const UNSET: usize = usize::MAX;
/// Enough for most patterns, so that the stack seldom has to grow.
const FIRST_FRAMES: usize = 16;

/// What to do on failure.
#[derive(Clone, Copy)]
enum Frame {
    Restore {
        register: u32,
        value: usize,
    },
    Resume {
        address: u32,
        at: usize,
    },
    /// The greedy run at `address` gives back characters, as long as it stays at or past `floor`.
    Shorten {
        address: u32,
        at: usize,
        floor: usize,
    },
    /// The lazy run at `address` takes characters, of which it may take `left` more.
    Lengthen {
        address: u32,
        at: usize,
        left: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Search,
    Match,
    FullMatch,
}

/// The span of a group, out of the registers.
pub(super) fn span_in(registers: &[usize], group: usize) -> Option<Range<usize>> {
    let (start, end) = (registers[2 * group], registers[2 * group + 1]);
    (end != UNSET && start <= end).then_some(start..end)
}

pub(super) struct Matcher<'a> {
    program: &'a Program,
    text: &'a str,
    pub(super) registers: MeteredVec<usize>,
    stack: MeteredVec<Frame>,
}

impl<'a> Matcher<'a> {
    #[inline(always)]
    pub(super) fn new(program: &'a Program, text: &'a str) -> Result<Self> {
        let (registers, stack) =
            (MeteredVec::filled(UNSET, program.registers)?, MeteredVec::with_capacity(FIRST_FRAMES)?);
        Ok(Self { program, text, registers, stack })
    }

    /// Finds a match, which may not be an empty one at `from` if `must_advance`.
    pub(super) fn find(
        &mut self,
        vm: &mut Vm,
        from: usize,
        mode: Mode,
        must_advance: bool,
    ) -> Result<Option<Range<usize>>> {
        vm.charge(2 + self.registers.len() / 8)?;
        self.registers.fill(UNSET);
        self.stack.drain_from(0);
        let mut start = from;
        while let Some(rest) = self.text.as_bytes().get(start..) {
            if mode == Mode::Search {
                let skipped = match &self.program.prefilter {
                    Prefilter::Anywhere => Some(0),
                    Prefilter::AtStart if start > 0 => break,
                    Prefilter::AtStart => Some(0),
                    Prefilter::Prefix(prefix) => vm.charge(2).map(|()| prefix.find(rest))?,
                    Prefilter::FirstChar(chars) => rest.iter().position(|&byte| chars.admits(byte)),
                };
                vm.charge(skipped.unwrap_or(rest.len()) / 16)?;
                let Some(skipped) = skipped else { break };
                start += skipped;
            }
            let least_end = match mode {
                Mode::FullMatch => self.text.len(),
                _ => from + usize::from(must_advance),
            };
            if let Some(end) = self.attempt(vm, start, least_end)? {
                (self.registers[0], self.registers[1]) = (start, end);
                return Ok(Some(start..end));
            }
            if mode != Mode::Search {
                break;
            }
            start += self.char_at(start).map_or(1, char::len_utf8);
        }
        Ok(None)
    }

    #[inline(always)]
    fn char_at(&self, at: usize) -> Option<char> {
        match *self.text.as_bytes().get(at)? {
            byte if byte.is_ascii() => Some(byte.into()),
            _ => self.text.get(at..)?.chars().next(),
        }
    }

    #[inline]
    fn char_before(&self, at: usize) -> Option<char> {
        match *self.text.as_bytes().get(at.checked_sub(1)?)? {
            byte if byte.is_ascii() => Some(byte.into()),
            _ => self.text.get(..at)?.chars().next_back(),
        }
    }

    #[inline(always)]
    fn take_one(&self, vm: &mut Vm, single: &Single, at: usize) -> Result<Option<usize>> {
        let Some(c) = self.char_at(at) else { return Ok(None) };
        if !c.is_ascii() {
            vm.charge(single.wide_cost())?;
        }
        Ok(single.matches(c).then(|| at + c.len_utf8()))
    }

    /// Takes as many characters as match, up to `most`. Returns the new position and the count.
    #[inline(always)]
    fn take_run(&self, vm: &mut Vm, run: &Run, mut at: usize, most: usize) -> Result<(usize, usize)> {
        let mut count = 0;
        loop {
            let rest = &self.text.as_bytes()[at..];
            let rest = &rest[..rest.len().min(most - count)];
            let plain = rest.iter().position(|&byte| !run.ascii.has(byte)).unwrap_or(rest.len());
            (at, count) = (at + plain, count + plain);
            match rest.get(plain) {
                Some(0x80..) if let Some(next) = self.take_one(vm, &run.single, at)? => (at, count) = (next, count + 1),
                _ => return vm.charge(count / 8).map(|()| (at, count)),
            }
        }
    }

    /// The position after a run, which leaves a frame if it has other lengths to try.
    #[inline(always)]
    fn enter_run(&mut self, vm: &mut Vm, run: &Run, address: u32, start: usize) -> Result<Option<usize>> {
        let times = run.times;
        let (at, count) =
            self.take_run(vm, run, start, if times.greed == Greed::Lazy { times.min } else { times.max })?;
        match times.greed {
            _ if count < times.min => return Ok(None),
            Greed::Lazy if count < times.max => {
                self.stack.push(Frame::Lengthen { address, at, left: times.max - count })?
            }
            Greed::Greedy if count > times.min => {
                let floor =
                    if at - start == count { start + times.min } else { self.take_run(vm, run, start, times.min)?.0 };
                self.stack.push(Frame::Shorten { address, at, floor })?
            }
            _ => {}
        }
        Ok(Some(at))
    }

    /// The last position before `at`, down to `floor`, from which what follows a run may match.
    fn shortened(&self, vm: &mut Vm, run: &Run, at: usize, floor: usize) -> Result<Option<usize>> {
        let found = self.text.as_bytes()[floor..at].iter().rposition(|&byte| run.followers.admits(byte));
        vm.charge((at - floor - found.unwrap_or(0)) / 8)?;
        Ok(found.map(|offset| self.text.floor_char_boundary(floor + offset)))
    }

    /// The same after `at`, with how many more characters the run may then take.
    fn lengthened(&self, vm: &mut Vm, run: &Run, at: usize, left: usize) -> Result<Option<(usize, usize)>> {
        let Some(at) = self.take_one(vm, &run.single, at)? else { return Ok(None) };
        let rest = self.text.as_bytes()[at..].iter().take(left - 1);
        let passed = rest.take_while(|&&byte| run.ascii.has(byte) && !run.followers.has(byte)).count();
        vm.charge(passed / 8).map(|()| Some((at + passed, left - 1 - passed)))
    }

    #[inline(always)]
    fn set(&mut self, register: usize, value: usize) -> Result<()> {
        let value = std::mem::replace(&mut self.registers[register], value);
        Ok(self.stack.push(Frame::Restore { register: register as u32, value })?)
    }

    fn holds(&self, anchor: Anchor, at: usize) -> bool {
        let (before, after) = self.text.as_bytes().split_at(at);
        match anchor {
            Anchor::Start => at == 0,
            Anchor::LineStart => matches!(before, [] | [.., b'\n']),
            Anchor::End => after.is_empty(),
            Anchor::EndOrFinalNewline => matches!(after, [] | [b'\n']),
            Anchor::LineEnd => matches!(after, [] | [b'\n', ..]),
            Anchor::Boundary { wanted, ascii } => {
                let left = self.char_before(at).is_some_and(|c| is_word(c, ascii));
                let right = self.char_at(at).is_some_and(|c| is_word(c, ascii));
                !self.text.is_empty() && (left != right) == wanted
            }
        }
    }

    fn take_again(&self, vm: &mut Vm, group: usize, case: Case, mut at: usize) -> Result<Option<usize>> {
        let Some(span) = span_in(&self.registers, group) else { return Ok(None) };
        for wanted in self.text[span].chars() {
            vm.charge(if wanted.is_ascii() { 1 } else { 2 })?;
            match self.char_at(at) {
                Some(c) if case.lower(c) == case.lower(wanted) => at += c.len_utf8(),
                _ => return Ok(None),
            }
        }
        Ok(Some(at))
    }

    /// Drops the choices above `height`. What restores registers stays, for a failure further on.
    fn commit(&mut self, vm: &mut Vm, height: usize) -> Result<()> {
        vm.charge(self.stack.len().saturating_sub(height) / 8)?;
        let mut kept = height.min(self.stack.len());
        for index in height..self.stack.len() {
            if let frame @ Frame::Restore { .. } = self.stack[index] {
                self.stack[kept] = frame;
                kept += 1;
            }
        }
        self.stack.drain_from(kept);
        Ok(())
    }

    /// The end of a match that starts at `at`. A failure leaves the registers as they were.
    fn attempt(&mut self, vm: &mut Vm, mut at: usize, least_end: usize) -> Result<Option<usize>> {
        let (program, mut next) = (self.program, 0);
        loop {
            vm.charge(1)?;
            let address = next as u32;
            next += 1;
            let reached = match program.instructions[address as usize] {
                Instruction::One(ref single) => self.take_one(vm, single, at)?,
                Instruction::Literal(ref literal) => {
                    let same =
                        self.text.as_bytes()[at..].iter().zip(literal.bytes()).take_while(|(a, b)| *a == b).count();
                    vm.charge(same / 8)?;
                    (same == literal.len()).then_some(at + same)
                }
                Instruction::Run(ref run) => self.enter_run(vm, run, address, at)?,
                Instruction::Anchor(anchor) => self.holds(anchor, at).then_some(at),
                Instruction::Reference(group, case) => self.take_again(vm, group, case, at)?,
                Instruction::Rewind(mark) => Some(self.registers[mark + 1]),
                Instruction::StepBack(count) => {
                    vm.charge(count.min(at) / 8)?;
                    (0..count).try_fold(at, |at, _| Some(at - self.char_before(at)?.len_utf8()))
                }
                Instruction::Accept if at >= least_end => return Ok(Some(at)),
                Instruction::Accept | Instruction::Fail => None,
                ref instruction => {
                    next = self.steer(vm, instruction, next, at)?;
                    continue;
                }
            };
            match reached {
                Some(reached) => at = reached,
                None => match self.backtrack(vm)? {
                    Some(resumed) => (next, at) = resumed,
                    None => return Ok(None),
                },
            }
        }
    }

    /// Runs an instruction that neither moves nor fails, and returns the address to go on from.
    #[inline(always)]
    fn steer(&mut self, vm: &mut Vm, instruction: &Instruction, next: usize, at: usize) -> Result<usize> {
        match *instruction {
            Instruction::Fork(other) => self.stack.push(Frame::Resume { address: other as u32, at })?,
            Instruction::Jump(to) => return Ok(to),
            Instruction::JumpUnlessMatched { group, to } if span_in(&self.registers, group).is_none() => return Ok(to),
            Instruction::OpenGroup(group) => self.set(2 * group, at)?,
            Instruction::CloseGroup(group) => {
                self.set(2 * group + 1, at)?;
                self.set(self.program.last_group_register(), group)?;
            }
            Instruction::EnterLoop(registers) => {
                self.set(registers, 0)?;
                self.set(registers + 1, UNSET)?;
            }
            Instruction::Loop { registers, times, exit } if self.registers[registers] >= times.min => {
                // A pass that matched nothing is the last.
                if self.registers[registers] >= times.max || self.registers[registers + 1] == at {
                    return Ok(exit);
                }
                let (first, second) = if times.greed == Greed::Lazy { (exit, next) } else { (next, exit) };
                self.stack.push(Frame::Resume { address: second as u32, at })?;
                return Ok(first);
            }
            Instruction::Pass { registers, min } => {
                let count = self.registers[registers];
                self.set(registers, count + 1)?;
                if count >= min {
                    self.set(registers + 1, at)?;
                }
            }
            // Nothing backtracks into a marked stretch once it is left, so marks need no restoring.
            Instruction::Mark(mark) => (self.registers[mark], self.registers[mark + 1]) = (self.stack.len(), at),
            Instruction::Commit(mark) => self.commit(vm, self.registers[mark])?,
            _ => {}
        }
        Ok(next)
    }

    /// Undoes work up to the latest choice, and returns the address and the position of its next option.
    fn backtrack(&mut self, vm: &mut Vm) -> Result<Option<(usize, usize)>> {
        while let Some(frame) = self.stack.pop() {
            match frame {
                Frame::Restore { register, value } => self.registers[register as usize] = value,
                Frame::Resume { address, at } => return Ok(Some((address as usize, at))),
                Frame::Shorten { address, at, floor } => {
                    if let Instruction::Run(run) = &self.program.instructions[address as usize]
                        && let Some(at) = self.shortened(vm, run, at, floor)?
                    {
                        if at > floor {
                            self.stack.push(Frame::Shorten { address, at, floor })?;
                        }
                        return Ok(Some((address as usize + 1, at)));
                    }
                }
                Frame::Lengthen { address, at, left } => {
                    if let Instruction::Run(run) = &self.program.instructions[address as usize]
                        && let Some((at, left)) = self.lengthened(vm, run, at, left)?
                    {
                        if left > 0 {
                            self.stack.push(Frame::Lengthen { address, at, left })?;
                        }
                        return Ok(Some((address as usize + 1, at)));
                    }
                }
            }
        }
        Ok(None)
    }
}
