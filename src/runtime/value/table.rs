//! The storage of a dict: entries in insertion order, with an index once there are more than a few.
//!
//! The table only compares hashes. Comparing keys can run script code, so that is the caller's job.

use std::cell::Cell;
use std::hash::BuildHasher;

use super::recent::Version;
use crate::runtime::prelude::*;

const UNINDEXED_ENTRIES: usize = 8;
const FREE_TIES: u16 = 8;
const EMPTY: u32 = u32::MAX;

pub(super) struct Entry {
    pub(super) hash: i64,
    /// `Unbound` once the entry is removed.
    pub(super) key: Value,
    pub(super) value: Value,
}

impl Entry {
    /// Its key and its value are then written where they are to stay: see `scratch.rs`.
    #[inline(always)]
    fn empty(hash: i64) -> Self {
        Self { hash, key: Value::UNBOUND, value: Value::UNBOUND }
    }
}

#[derive(Default)]
pub(crate) struct DictTable {
    pub(super) entries: MeteredVec<Entry>,
    /// Positions in `entries`, by linear probing.
    index: MeteredVec<u32>,
    /// Drawn at random for each index.
    seed: u64,
    /// Entries added since the index was built, removed ones included.
    filled: u32,
    len: u32,
    /// No entry before this one is live, which keeps a queue-like dict from rescanning its removed front.
    first: u32,
    pub(super) removals: u32,
    /// The most keys that were found to share a hash. They crowd one part of the index, which slows any other search.
    pub(super) most_ties: Cell<u16>,
    pub(super) version: Version,
}

impl DictTable {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    /// The position after the last entry.
    pub(crate) fn end(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn start(&self) -> usize {
        self.first as usize
    }

    pub(crate) fn pairs_from(&self, position: usize) -> impl Iterator<Item = (&Value, &Value)> {
        let entries = self.entries.get(position..).unwrap_or_default();
        entries.iter().filter(|entry| !entry.key.is_unbound()).map(|entry| (&entry.key, &entry.value))
    }

    pub(super) fn key_mut(&mut self, position: usize) -> Option<&mut Value> {
        self.entries.get_mut(position).map(|entry| &mut entry.key)
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.entries.iter_mut().map(|entry| &mut entry.value)
    }

    /// Scripts can choose hashes but cannot see the seed, so only equal hashes can crowd one part of the index.
    #[inline(always)]
    fn home(&self, hash: i64) -> usize {
        let product = u128::from(hash as u64 ^ self.seed) * 0x9E37_79B9_7F4A_7C15;
        ((product as u64 ^ (product >> 64) as u64).wrapping_mul(self.seed | 1) >> 32) as usize & (self.index.len() - 1)
    }

    /// The first entry with this hash that `accept`s. Entries with one hash are offered in insertion order.
    #[inline(always)]
    pub(super) fn find(&self, hash: i64, mut accept: impl FnMut(&Value) -> bool) -> Option<usize> {
        if self.index.is_empty() {
            return self
                .entries
                .iter()
                .position(|entry| entry.hash == hash && !entry.key.is_unbound() && accept(&entry.key));
        }
        if self.most_ties.get() > FREE_TIES {
            memory::owe_steps(usize::from(self.most_ties.get() / 4));
        }
        let mut slot = self.home(hash);
        loop {
            let position = self.index[slot];
            if position == EMPTY {
                return None;
            }
            if self.entries.get(position as usize).is_some_and(|entry| entry.hash == hash && accept(&entry.key)) {
                return Some(position as usize);
            }
            slot = (slot + 1) & (self.index.len() - 1);
        }
    }

    /// Adds an entry for a key that is not in the table, and moves `value` there.
    pub(super) fn push(&mut self, hash: i64, key: &Value, value: &mut Value) -> Result<()> {
        let is_full = match self.index.len() {
            0 => self.entries.len() >= UNINDEXED_ENTRIES,
            slots => self.filled as usize * 2 >= slots,
        };
        self.version.outdate();
        if is_full {
            self.rebuild()?;
        }
        self.entries.push(Entry::empty(hash))?;
        if let Some(entry) = self.entries.last_mut() {
            entry.key.put_copy(key);
            entry.value.put_from(value);
        }
        self.len += 1;
        self.link(self.entries.len() - 1);
        Ok(())
    }

    #[inline(always)]
    fn link(&mut self, position: usize) {
        if !self.index.is_empty() {
            let slot = self.slot_holding(self.entries[position].hash, EMPTY);
            self.index[slot] = position as u32;
            self.filled += 1;
        }
    }

    fn slot_holding(&self, hash: i64, wanted: u32) -> usize {
        let mut slot = self.home(hash);
        while self.index[slot] != wanted {
            slot = (slot + 1) & (self.index.len() - 1);
        }
        slot
    }

    /// Empties a slot and moves later ones back, in order. A marker in its place would lengthen the search
    /// for a key each time that it is removed and added again.
    fn unlink(&mut self, mut gap: usize) {
        let mask = self.index.len() - 1;
        let mut slot = (gap + 1) & mask;
        while let Some(entry) = self.entries.get(self.index[slot] as usize) {
            if slot.wrapping_sub(self.home(entry.hash)) & mask >= slot.wrapping_sub(gap) & mask {
                self.index[gap] = self.index[slot];
                gap = slot;
            }
            slot = (slot + 1) & mask;
        }
        self.index[gap] = EMPTY;
    }

    /// Drops removed entries and sizes the index for those that are left.
    #[inline(never)]
    fn rebuild(&mut self) -> Result<()> {
        if self.len >= EMPTY / 8 {
            return Err(crate::budget::Limit::Memory.into());
        }
        let slots = if self.len() < UNINDEXED_ENTRIES { 0 } else { (self.len() * 3).next_power_of_two() };
        self.index = MeteredVec::filled(EMPTY, slots)?;
        self.seed = foldhash::fast::RandomState::default().hash_one(slots);
        if self.end() > self.len() {
            self.entries.retain(|entry| !entry.key.is_unbound());
        }
        (self.filled, self.first) = (0, 0);
        (0..self.entries.len()).for_each(|position| self.link(position));
        Ok(())
    }

    pub(super) fn remove(&mut self, position: usize) -> (Value, Value) {
        if !self.index.is_empty() {
            let slot = self.slot_holding(self.entries[position].hash, position as u32);
            self.unlink(slot);
        }
        let entry = &mut self.entries[position];
        let removed =
            (std::mem::replace(&mut entry.key, Value::UNBOUND), std::mem::replace(&mut entry.value, Value::UNBOUND));
        self.len -= 1;
        self.version.outdate();
        self.removals = self.removals.wrapping_add(1);
        while self.entries.last().is_some_and(|entry| entry.key.is_unbound()) {
            self.entries.pop();
        }
        self.first = self.first.min(self.entries.len() as u32);
        while self.entries.get(self.start()).is_some_and(|entry| entry.key.is_unbound()) {
            self.first += 1;
        }
        removed
    }

    /// Whether its size goes with its length, which it does not once most entries have been removed.
    pub(super) fn is_dense(&self) -> bool {
        self.end() <= 2 * self.len() && self.index.len() <= 8 * self.len()
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let mut entries = MeteredVec::from_exact(self.entries.iter().map(|entry| Entry::empty(entry.hash)))?;
        for (copy, entry) in entries.iter_mut().zip(self.entries.iter()) {
            copy.key.put_copy(&entry.key);
            copy.value.put_copy(&entry.value);
        }
        Ok(Self {
            entries,
            index: MeteredVec::from_slice(&self.index)?,
            most_ties: self.most_ties.clone(),
            version: Version::default(),
            ..*self
        })
    }

    pub(super) fn with_capacity(entries: usize) -> Result<Self> {
        Ok(Self { entries: MeteredVec::with_capacity(entries)?, ..Self::default() })
    }
}
