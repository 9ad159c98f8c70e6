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
    /// One bit for each union, cleared after each listing.
    seen: Vec<u64>,
    visited: usize,
}

impl<'a> Lister<'a> {
    pub(crate) fn new(unions: &'a Unions) -> Self {
        Self { unions, seen: vec![0; unions.pairs.len().div_ceil(64)], visited: 0 }
    }

    /// The number of arena entries read so far, for callers that bound their total work.
    pub(crate) fn visited(&self) -> usize {
        self.visited
    }

    pub(crate) fn list(&mut self, roots: &[Origin]) -> Listing {
        if roots.contains(&Origin::EVERYTHING) {
            return Listing::Everything;
        }
        let mut records = Vec::new();
        let mut touched_words = Vec::new();
        let mut pending = roots.to_vec();
        while let Some(origin) = pending.pop() {
            let Some(index) = origin.union_index() else {
                if !origin.is_none() && records.last() != Some(&origin.0) {
                    records.push(origin.0);
                }
                continue;
            };
            let (word, bit) = (&mut self.seen[index / 64], 1 << (index % 64));
            if *word & bit == 0 {
                if *word == 0 {
                    touched_words.push(index / 64);
                }
                *word |= bit;
                self.visited += 1;
                pending.extend(self.unions.pairs[index]);
            }
        }
        for word in touched_words {
            self.seen[word] = 0;
        }
        records.sort_unstable();
        records.dedup();
        Listing::Records(records)
    }
}
