//! A merge sort whose comparison may fail or contradict itself.
//!
//! With NaN among the keys, the result depends on which comparisons are made, and so does the
//! `TypeError` for mixed keys. So this is the algorithm that Python specifies: natural runs extended by
//! binary insertion, merged in powersort order, with galloping.

use std::ops::Range;

use crate::runtime::prelude::*;

/// A merge starts galloping when one run has won this many times in a row.
const GALLOP_AFTER: usize = 7;

pub(super) fn sort(items: &mut [u32], less: impl FnMut(u32, u32) -> Result<bool>) -> Result<()> {
    let mut sorter = Sorter { less, gallop_after: GALLOP_AFTER };
    let (len, shortest) = (items.len(), shortest_run(items.len()));
    // Each run is kept with the depth of the boundary after it.
    let mut runs: Vec<(Range<usize>, u32)> = Vec::new();
    let mut start = 0;
    while start < len {
        let natural = sorter.natural_run(&mut items[start..])?;
        let run = start..start + natural.max(shortest).min(len - start);
        sorter.insertion_sort(&mut items[run.clone()], natural)?;
        if let Some((previous, _)) = runs.last() {
            let depth = boundary_depth(previous, &run, len);
            while matches!(runs[..], [.., (_, deeper), _] if deeper > depth) {
                let second_last = runs.len() - 2;
                sorter.merge_at(items, &mut runs, second_last)?;
            }
            runs.iter_mut().rev().take(1).for_each(|last| last.1 = depth);
        }
        start = run.end;
        runs.push((run, 0));
    }
    while runs.len() > 1 {
        let third_last_is_shorter =
            matches!(&runs[..], [.., (third_last, _), _, (last, _)] if third_last.len() < last.len());
        let first = runs.len() - 2 - usize::from(third_last_is_shorter);
        sorter.merge_at(items, &mut runs, first)?;
    }
    Ok(())
}

/// A length from 32 to 64 that splits `len` into a power of two of runs, or just under.
fn shortest_run(len: usize) -> usize {
    len.div_ceil(1 << (usize::BITS - len.leading_zeros()).saturating_sub(6))
}

/// The first binary digit at which the midpoints of two neighbouring runs differ, as fractions of the whole.
fn boundary_depth(left: &Range<usize>, right: &Range<usize>, len: usize) -> u32 {
    let midpoint = |run: &Range<usize>| ((((run.start + run.end) as u128) << 63) / len as u128) as u64;
    (midpoint(left) ^ midpoint(right)).leading_zeros()
}

struct Sorter<F> {
    less: F,
    gallop_after: usize,
}

impl<F: FnMut(u32, u32) -> Result<bool>> Sorter<F> {
    /// Where the ascending stretch that reaches `end` stops.
    fn ascending_from(&mut self, items: &[u32], mut end: usize) -> Result<usize> {
        while end < items.len() && !(self.less)(items[end], items[end - 1])? {
            end += 1;
        }
        Ok(end)
    }

    /// The length of the run at the front, which is turned around if it descends.
    fn natural_run(&mut self, items: &mut [u32]) -> Result<usize> {
        let mut end = self.ascending_from(items, 1)?;
        if end == items.len() || end > 1 && (self.less)(items[0], items[end - 1])? {
            return Ok(end);
        }
        // Each stretch of equal items is reversed twice, which keeps the sort stable.
        items[..end].reverse();
        let mut equal_from = end;
        end += 1;
        while end < items.len() {
            if (self.less)(items[end], items[end - 1])? {
                items[equal_from..end].reverse();
                equal_from = end;
            } else if (self.less)(items[end - 1], items[end])? {
                break;
            }
            end += 1;
        }
        items[equal_from..end].reverse();
        items[..end].reverse();
        self.ascending_from(items, end)
    }

    fn insertion_sort(&mut self, items: &mut [u32], sorted: usize) -> Result<()> {
        for end in sorted..items.len() {
            let place = self.bisect(items[end], items, 0..end, true)?;
            items[place..=end].rotate_right(1);
        }
        Ok(())
    }

    /// Whether `item` belongs before `key`. With `after_equals`, an equal one does.
    fn precedes(&mut self, item: u32, key: u32, after_equals: bool) -> Result<bool> {
        if after_equals { (self.less)(key, item).map(|less| !less) } else { (self.less)(item, key) }
    }

    fn bisect(&mut self, key: u32, run: &[u32], mut within: Range<usize>, after_equals: bool) -> Result<usize> {
        while !within.is_empty() {
            let middle = within.start.midpoint(within.end);
            if self.precedes(run[middle], key, after_equals)? {
                within.start = middle + 1;
            } else {
                within.end = middle;
            }
        }
        Ok(within.end)
    }

    /// Where `key` belongs in `run`, searching in doubling strides from one end.
    fn gallop(&mut self, key: u32, run: &[u32], from_back: bool, after_equals: bool) -> Result<usize> {
        let (mut passed, mut offset) = (0, 0);
        while offset < run.len() {
            let item = run[if from_back { run.len() - 1 - offset } else { offset }];
            if self.precedes(item, key, after_equals)? == from_back {
                break;
            }
            (passed, offset) = (offset + 1, offset * 2 + 1);
        }
        let limit = offset.min(run.len());
        self.bisect(
            key,
            run,
            if from_back { run.len() - limit..run.len() - passed } else { passed..limit },
            after_equals,
        )
    }

    fn merge_at(&mut self, items: &mut [u32], runs: &mut Vec<(Range<usize>, u32)>, first: usize) -> Result<()> {
        let (right, _) = runs.remove(first + 1);
        let mut start = runs[first].0.start;
        runs[first].0.end = right.end;
        // What is already in place at either end takes no part.
        start += self.gallop(items[right.start], &items[start..right.start], false, true)?;
        if start == right.start {
            return Ok(());
        }
        let end = right.start + self.gallop(items[right.start - 1], &items[right.clone()], true, false)?;
        if end == right.start {
            return Ok(());
        }
        let copy = MeteredVec::from_slice(&items[start..end])?;
        let (left, right) = copy.split_at(right.start - start);
        let mut merge =
            Merge { runs: [left, right], output: &mut items[start..end], from_back: left.len() > right.len() };
        self.merge(&mut merge)?;
        let [left, right] = merge.runs;
        merge.output[..right.len()].copy_from_slice(right);
        merge.output[right.len()..].copy_from_slice(left);
        Ok(())
    }

    /// Goes on until the rest is known to be the right run followed by the left.
    fn merge(&mut self, merge: &mut Merge) -> Result<()> {
        // The run that gives the next item when the right run's is the smaller.
        let leader = usize::from(!merge.from_back);
        if merge.take(leader, 1) {
            return Ok(());
        }
        loop {
            let (mut last_winner, mut streak) = (leader, 0);
            while streak < self.gallop_after {
                let winner = if (self.less)(merge.next(1), merge.next(0))? { leader } else { 1 - leader };
                if merge.take(winner, 1) {
                    return Ok(());
                }
                (last_winner, streak) = (winner, if winner == last_winner { streak + 1 } else { 1 });
            }
            self.gallop_after += 1;
            let mut longest = GALLOP_AFTER;
            while longest >= GALLOP_AFTER {
                self.gallop_after = (self.gallop_after - 1).max(1);
                longest = 0;
                for side in [0, 1] {
                    let place = self.gallop(merge.next(1 - side), merge.runs[side], merge.from_back, side == 0)?;
                    let count = if merge.from_back { merge.runs[side].len() - place } else { place };
                    if merge.take(side, count) || merge.take(1 - side, 1) {
                        return Ok(());
                    }
                    longest = longest.max(count);
                }
            }
            self.gallop_after += 1;
        }
    }
}

/// What is left of two runs, and of the place that they are being merged into.
struct Merge<'a> {
    runs: [&'a [u32]; 2],
    output: &'a mut [u32],
    from_back: bool,
}

impl Merge<'_> {
    fn next(&self, side: usize) -> u32 {
        let run = self.runs[side];
        run[if self.from_back { run.len() - 1 } else { 0 }]
    }

    /// Moves items from a run to the output, and tells whether the merge is over.
    fn take(&mut self, side: usize, count: usize) -> bool {
        let (run, output) = (self.runs[side], std::mem::take(&mut self.output));
        if self.from_back {
            let (rest, taken) = run.split_at(run.len() - count);
            let (unfilled, filled) = output.split_at_mut(output.len() - count);
            filled.copy_from_slice(taken);
            (self.runs[side], self.output) = (rest, unfilled);
        } else {
            let (taken, rest) = run.split_at(count);
            let (filled, unfilled) = output.split_at_mut(count);
            filled.copy_from_slice(taken);
            (self.runs[side], self.output) = (rest, unfilled);
        }
        // The far end of one run is known to come last, so that run is done when one item is left.
        let trailer = usize::from(self.from_back);
        self.runs[trailer].len() <= 1 || self.runs[1 - trailer].is_empty()
    }
}
