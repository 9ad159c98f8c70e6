//! Turns origins back into lists of records.

use super::{Origin, Unions};

/// The records behind some origins.
pub(crate) enum Listing {
    /// Record numbers, ascending, which is document order.
    Records(Vec<u32>),
    Everything,
}

/// Lists one place after another, reusing its scratch space.
pub(crate) struct Lister<'a> {
    unions: &'a Unions,
    seen_unions: BitSet,
    records: BitSet,
    visited: usize,
}

impl<'a> Lister<'a> {
    pub(crate) fn new(unions: &'a Unions) -> Self {
        Self { unions, seen_unions: BitSet::default(), records: BitSet::default(), visited: 0 }
    }

    /// The number of arena entries read so far, for callers that bound their total work.
    pub(crate) fn visited(&self) -> usize {
        self.visited
    }

    pub(crate) fn list(&mut self, roots: &[Origin]) -> Listing {
        if roots.contains(&Origin::EVERYTHING) {
            return Listing::Everything;
        }
        let mut pending = roots.to_vec();
        while let Some(mut origin) = pending.pop() {
            // A running total is a chain down the first of each pair, so that one is followed at once.
            while let Some(index) = origin.union_index()
                && self.seen_unions.insert(index)
            {
                let [first, second] = self.unions.pairs[index];
                match second.as_record() {
                    Some(number) => drop(self.records.insert(number as usize)),
                    None => pending.push(second),
                }
                (origin, self.visited) = (first, self.visited + 1);
            }
            if let Some(number) = origin.as_record() {
                self.records.insert(number as usize);
            }
        }
        self.seen_unions.drain(drop);
        let mut records = Vec::new();
        self.records.drain(|number| records.push(number as u32));
        Listing::Records(records)
    }
}

/// A set of numbers that takes time to empty only for the words in use.
#[derive(Default)]
struct BitSet {
    words: Vec<u64>,
    in_use: Vec<usize>,
}

impl BitSet {
    /// Whether the number is new.
    #[inline]
    fn insert(&mut self, number: usize) -> bool {
        let (index, bit) = (number / 64, 1 << (number % 64));
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        let before = self.words[index];
        if before == 0 {
            self.in_use.push(index);
        }
        self.words[index] |= bit;
        before & bit == 0
    }

    /// Empties the set, and hands over its numbers in ascending order.
    #[inline]
    fn drain(&mut self, mut visit: impl FnMut(usize)) {
        self.in_use.sort_unstable();
        for index in self.in_use.drain(..) {
            let mut word = std::mem::take(&mut self.words[index]);
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}
