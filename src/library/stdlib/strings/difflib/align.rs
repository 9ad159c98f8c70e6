//! Finds what two sequences share, after Ratcliff and Obershelp: the longest block, and then the same on each side of it.

use std::ops::Range;

use super::target::Target;
use crate::runtime::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Block {
    pub(super) a: usize,
    pub(super) b: usize,
    pub(super) len: usize,
}

/// Turns `a` of the first sequence into `b` of the second.
#[derive(Clone)]
pub(super) struct Edit {
    pub(super) tag: &'static str,
    pub(super) a: Range<usize>,
    pub(super) b: Range<usize>,
}

pub(super) const EQUAL: &str = "equal";

pub(super) fn ratio(matches: usize, total: usize) -> f64 {
    if total == 0 { 1.0 } else { 2.0 * matches as f64 / total as f64 }
}

impl Target {
    pub(super) fn against(&self, vm: &mut Vm, first: &Value) -> Result<Alignment<'_>> {
        let a = self.kinds_of(vm, first)?;
        vm.charge(2 + self.len() / 8)?;
        Ok(Alignment { a, b: self, runs: MeteredVec::new(), row: 1 })
    }
}

pub(super) struct Alignment<'a> {
    a: MeteredVec<usize>,
    b: &'a Target,
    /// For each end in the second sequence, the row in which a block last ended there, and its length.
    runs: MeteredVec<(usize, usize)>,
    /// Counts elements of the first sequence across searches, so that `runs` never needs clearing.
    row: usize,
}

impl Alignment<'_> {
    pub(super) fn lens(&self) -> (usize, usize) {
        (self.a.len(), self.b.len())
    }

    /// The earliest of the longest blocks without junk, stretched over whatever else is equal at its ends.
    pub(super) fn longest(&mut self, vm: &mut Vm, a: Range<usize>, b: Range<usize>) -> Result<Block> {
        if self.runs.is_empty() {
            self.runs = MeteredVec::filled((0, 0), self.b.len() + 1)?;
        }
        let mut best = Block { a: a.start, b: b.start, len: 0 };
        vm.charge(8 + 2 * a.len())?;
        let (runs, first_row) = (&mut *self.runs, self.row + 1);
        self.row += 1 + a.len();
        for i in a.clone() {
            let (positions, row) = (self.b.starts(self.a[i], &b), first_row + 1 + i - a.start);
            vm.charge(positions.len() / 4)?;
            // Backwards, so that each entry of the row before is read before it is replaced.
            for &j in positions.iter().rev().filter(|j| b.contains(j)) {
                let len = 1 + if runs[j].0 == row - 1 { runs[j].1 } else { 0 };
                runs[j + 1] = (row, len);
                // Within a row the earliest block comes last, so it wins a tie.
                if len > best.len || len == best.len && best.a + len == i + 1 {
                    best = Block { a: i + 1 - len, b: j + 1 - len, len };
                }
            }
        }
        for &is_junk in &[false, true][..1 + usize::from(self.b.has_junk)] {
            let joins =
                |i: usize, j: usize| self.a[i] == self.b.elements[j] && self.b.kinds[self.a[i]].is_junk == is_junk;
            while best.a > a.start && best.b > b.start && joins(best.a - 1, best.b - 1) {
                best = Block { a: best.a - 1, b: best.b - 1, len: best.len + 1 };
            }
            while best.a + best.len < a.end && best.b + best.len < b.end && joins(best.a + best.len, best.b + best.len)
            {
                best.len += 1;
            }
        }
        Ok(best)
    }

    /// Visits the blocks in no order.
    fn each_block(&mut self, vm: &mut Vm, mut visit: impl FnMut(Block) -> Result<()>) -> Result<()> {
        let mut pending = MeteredVec::with_capacity(8)?;
        pending.push((0..self.a.len(), 0..self.b.len()))?;
        while let Some((a, b)) = pending.pop() {
            if !a.is_empty()
                && !b.is_empty()
                && let block @ Block { len: 1.., .. } = self.longest(vm, a.clone(), b.clone())?
            {
                vm.charge(4)?;
                visit(block)?;
                pending.push((a.start..block.a, b.start..block.b))?;
                pending.push((block.a + block.len..a.end, block.b + block.len..b.end))?;
            }
        }
        Ok(())
    }

    /// The blocks in order, and then an empty one at the ends of both sequences.
    pub(super) fn blocks(&mut self, vm: &mut Vm) -> Result<MeteredVec<Block>> {
        let mut found = MeteredVec::new();
        self.each_block(vm, |block| Ok(found.push(block)?))?;
        found.sort_unstable();
        let mut blocks = MeteredVec::new();
        for touching in found.chunk_by(|first, next| (first.a + first.len, first.b + first.len) == (next.a, next.b)) {
            blocks.push(Block { len: touching.iter().map(|block| block.len).sum(), ..touching[0] })?;
        }
        blocks.push(Block { a: self.a.len(), b: self.b.len(), len: 0 })?;
        Ok(blocks)
    }

    pub(super) fn ratio(&mut self, vm: &mut Vm) -> Result<f64> {
        let mut matches = 0;
        self.each_block(vm, |block| {
            matches += block.len;
            Ok(())
        })?;
        Ok(ratio(matches, self.a.len() + self.b.len()))
    }

    /// A bound on the ratio, from the elements in common whatever their order.
    pub(super) fn quick_ratio(&self) -> Result<f64> {
        let mut left = MeteredVec::from_exact(self.b.kinds.iter().map(|kind| kind.count))?;
        let shared = self
            .a
            .iter()
            .filter(|&&kind| left.get_mut(kind).filter(|left| **left > 0).map(|left| *left -= 1).is_some());
        Ok(ratio(shared.count(), self.a.len() + self.b.len()))
    }

    pub(super) fn edits(&mut self, vm: &mut Vm) -> Result<MeteredVec<Edit>> {
        let (mut edits, mut i, mut j) = (MeteredVec::new(), 0, 0);
        for block in self.blocks(vm)?.iter() {
            let tag = if i == block.a {
                "insert"
            } else if j == block.b {
                "delete"
            } else {
                "replace"
            };
            let gap = Edit { tag, a: i..block.a, b: j..block.b };
            (i, j) = (block.a + block.len, block.b + block.len);
            let shared = Edit { tag: EQUAL, a: block.a..i, b: block.b..j };
            [gap, shared]
                .into_iter()
                .filter(|edit| edit.a.len() + edit.b.len() > 0)
                .try_for_each(|edit| edits.push(edit))?;
        }
        Ok(edits)
    }

    /// Runs of changes, each with up to `context` equal elements on either side.
    pub(super) fn hunks(&mut self, vm: &mut Vm, context: i64) -> Result<MeteredVec<MeteredVec<Edit>>> {
        let context = usize::try_from(context).map_err(|_| Error::unsupported("a negative `n` in `difflib`"))?;
        let (edits, mut hunks, mut hunk) = (self.edits(vm)?, MeteredVec::new(), MeteredVec::new());
        for (index, edit) in edits.iter().enumerate() {
            let (is_first, is_last, kept) = (index == 0, index + 1 == edits.len(), context.min(edit.a.len()));
            if edit.tag != EQUAL || !is_first && !is_last && edit.a.len() <= 2 * kept {
                hunk.push(edit.clone())?;
                continue;
            }
            if !is_first {
                hunk.push(Edit {
                    tag: EQUAL,
                    a: edit.a.start..edit.a.start + kept,
                    b: edit.b.start..edit.b.start + kept,
                })?;
                hunks.push(std::mem::take(&mut hunk))?;
            }
            if !is_last {
                hunk.push(Edit { tag: EQUAL, a: edit.a.end - kept..edit.a.end, b: edit.b.end - kept..edit.b.end })?;
            }
        }
        if !hunk.is_empty() {
            hunks.push(hunk)?;
        }
        Ok(hunks)
    }
}
