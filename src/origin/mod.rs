//! Which input records a value came from.
//!
//! An [`Origin`] is four bytes: nothing, one record, or a union of two origins in an append-only arena.

mod listing;

pub(crate) use listing::{Lister, Listing};

const UNION_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Origin(u32);

impl Origin {
    pub(crate) const NONE: Self = Self(0);
    /// The fallback when tracking has used up its share: every record of every input.
    pub(crate) const EVERYTHING: Self = Self(u32::MAX);
    /// Records are numbered from 1 up to this, across all the inputs of a run.
    pub(crate) const LAST_RECORD: u32 = UNION_BIT - 1;

    #[inline(always)]
    pub(crate) fn record(number: u32) -> Self {
        Self(number)
    }

    #[inline(always)]
    pub(crate) fn is_none(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn or(self, fallback: Self) -> Self {
        if self.is_none() { fallback } else { self }
    }

    /// The record's number, if this is exactly one record.
    #[inline(always)]
    pub(crate) fn as_record(self) -> Option<u32> {
        (1..UNION_BIT).contains(&self.0).then_some(self.0)
    }

    #[inline(always)]
    fn union_index(self) -> Option<usize> {
        self.0.checked_sub(UNION_BIT).map(|index| index as usize)
    }
}

/// The arena of unions. It is outside the script's memory budget, so keeping origins never fails a run.
#[derive(Debug, Default)]
pub(crate) struct Unions {
    pairs: Vec<[Origin; 2]>,
    capacity: usize,
}

impl Unions {
    pub(crate) fn within(bytes: usize) -> Self {
        Self { pairs: Vec::new(), capacity: (bytes / size_of::<[Origin; 2]>()).min(UNION_BIT as usize - 2) }
    }

    /// An arena of only the unions behind `origins`, which are changed to refer to it.
    pub(crate) fn extract(&self, origins: &mut [&mut Origin]) -> Self {
        const UNUSED: u32 = 0;
        let index_of = |origin: Origin| origin.union_index().filter(|_| origin != Origin::EVERYTHING);
        let end = origins.iter().filter_map(|origin| index_of(**origin)).max().map_or(0, |last| last + 1);
        let mut moved_to = vec![UNUSED; end];
        origins.iter().filter_map(|origin| index_of(**origin)).for_each(|index| moved_to[index] = UNION_BIT);
        // A union refers only to earlier ones, so one pass down finds them all, and one pass up moves them.
        for index in (0..end).rev() {
            if moved_to[index] != UNUSED {
                self.pairs[index].into_iter().filter_map(index_of).for_each(|member| moved_to[member] = UNION_BIT);
            }
        }
        let moved = |origin, moved_to: &[u32]| index_of(origin).map_or(origin, |index| Origin(moved_to[index]));
        let mut pairs = Vec::new();
        for index in 0..end {
            if moved_to[index] != UNUSED {
                moved_to[index] = UNION_BIT | pairs.len() as u32;
                pairs.push(self.pairs[index].map(|member| moved(member, &moved_to)));
            }
        }
        origins.iter_mut().for_each(|origin| **origin = moved(**origin, &moved_to));
        Self { capacity: pairs.len(), pairs }
    }

    #[inline(always)]
    pub(crate) fn join(&mut self, a: Origin, b: Origin) -> Origin {
        if b.is_none() || a == b {
            a
        } else if a.is_none() {
            b
        } else {
            self.join_distinct(a, b)
        }
    }

    /// The same as [`join`](Self::join), and quicker in a loop that adds one record after another to a running total.
    #[inline(always)]
    pub(crate) fn accumulate(&mut self, total: Origin, more: Origin) -> Origin {
        let count = self.pairs.len();
        match self.pairs.last() {
            Some(&[_, last])
                if total.0.wrapping_add(1) == UNION_BIT | count as u32
                    && more.as_record().is_some()
                    && count < self.pairs.capacity() =>
            {
                if last == more {
                    return total;
                }
                self.pairs.push([total, more]);
                Origin(total.0 + 1)
            }
            _ => self.join(total, more),
        }
    }

    /// The union of many origins, most of which are one record after another.
    #[inline(always)]
    pub(crate) fn join_all(&mut self, mut origins: impl ExactSizeIterator<Item = Origin>) -> Origin {
        let count = self.pairs.len();
        if origins.len() < 16 || count + origins.len() > self.capacity {
            return origins.fold(Origin::NONE, |total, more| self.accumulate(total, more));
        }
        let Some(mut total) = origins.find(|origin| !origin.is_none()) else { return Origin::NONE };
        self.pairs.reserve_exact(self.growth_for(origins.len()));
        let mut last = total;
        for more in origins {
            if more.as_record().is_none() || total == Origin::EVERYTHING {
                total = self.join(total, more);
            } else if more != last {
                self.pairs.push([total, more]);
                (total, last) = (Origin(UNION_BIT | (self.pairs.len() - 1) as u32), more);
            }
        }
        total
    }

    /// The room to ask for when `needed` more unions are to come, which are within the capacity.
    fn growth_for(&self, needed: usize) -> usize {
        let count = self.pairs.len();
        if count + needed <= self.pairs.capacity() {
            0
        } else {
            (3 * count).max(256).max(needed).min(self.capacity - count)
        }
    }

    #[inline(never)]
    fn join_distinct(&mut self, a: Origin, b: Origin) -> Origin {
        self.join_distinct_in_line(a, b)
    }

    /// Joins two origins that differ, neither of which is none.
    #[inline(always)]
    pub(crate) fn join_distinct_in_line(&mut self, a: Origin, b: Origin) -> Origin {
        // Numeric loops combine the same few origins over and over. One level of lookup absorbs most of that.
        // For an origin that is no union, the index is past the arena's end.
        let holds = |union: Origin, member| {
            self.pairs.get((union.0 ^ UNION_BIT) as usize).is_some_and(|&[x, y]| x == member || y == member)
        };
        if holds(a, b) || a == Origin::EVERYTHING {
            return a;
        }
        if b.union_index().is_some() && (holds(b, a) || b == Origin::EVERYTHING) {
            return b;
        }
        let count = self.pairs.len();
        if self.pairs.last().is_some_and(|&[x, y]| y == b && x == a) {
            return Origin(UNION_BIT | (count - 1) as u32);
        }
        if count == self.pairs.capacity() {
            return self.grow_and_join(a, b);
        }
        self.pairs.push([a, b]);
        Origin(UNION_BIT | count as u32)
    }

    #[cold]
    #[inline(never)]
    fn grow_and_join(&mut self, a: Origin, b: Origin) -> Origin {
        let count = self.pairs.len();
        if count >= self.capacity {
            return Origin::EVERYTHING;
        }
        self.pairs.reserve_exact(self.growth_for(1));
        self.join_distinct(a, b)
    }
}
