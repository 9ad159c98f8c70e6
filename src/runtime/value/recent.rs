//! Where an input's texts were last found in dicts and sets.
//!
//! A loop groups records by a few texts, and a response stores each of those once. So the place of a text in the
//! response can stand for it, which spares hashing and comparing it, and above all the branches that those mispredict.

use std::cell::{Cell, OnceCell};

const ENTRIES: usize = 1 << 10;
/// A larger table would only push the others' entries out.
const MOST_KEYS: usize = ENTRIES / 2;
/// A smaller document is not worth the entries.
const FEWEST_NODES: usize = 4 * ENTRIES;
const ABSENT: u16 = u16::MAX;

/// Stands for one table as long as its keys stay as they are. Zero until something is remembered of it.
#[derive(Default)]
pub(super) struct Version(Cell<u64>);

impl Version {
    #[inline(always)]
    pub(super) fn outdate(&self) {
        self.0.set(0);
    }
}

/// A text of a document, by its start and its length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TextId(pub(super) u32, pub(super) u16);

#[derive(Clone, Copy)]
struct Entry {
    version: u64,
    text: TextId,
    position: u16,
}

/// It is not charged for: its 16 KiB are less than the smallest document that gets any.
pub(super) struct Recent {
    entries: OnceCell<Box<[Cell<Entry>; ENTRIES]>>,
    /// Zero if nothing is to be remembered.
    next_version: Cell<u64>,
}

impl Recent {
    /// `number` tells this from the others of its run, so that no two give out the same version.
    pub(super) fn new(number: u32, nodes: usize) -> Self {
        let first_version = if nodes < FEWEST_NODES { 0 } else { u64::from(number) << 32 | 1 };
        Self { entries: OnceCell::new(), next_version: Cell::new(first_version) }
    }

    #[inline(always)]
    fn home(TextId(start, _): TextId, version: u64) -> usize {
        (start.wrapping_add((version as u32) << 20).wrapping_mul(0x9E37_79B1) >> (32 - ENTRIES.ilog2())) as usize
    }

    /// The position that the table had for the text, or that it had none. `None` if that is not known.
    #[inline(always)]
    pub(super) fn recall(&self, text: TextId, Version(version): &Version) -> Option<Option<usize>> {
        let entry = self.entries.get()?[Self::home(text, version.get())].get();
        (entry.version == version.get() && entry.text == text)
            .then(|| (entry.position != ABSENT).then_some(entry.position.into()))
    }

    #[inline]
    pub(super) fn remember(&self, text: TextId, Version(version): &Version, keys: usize, position: Option<usize>) {
        // The low half is zero when the versions are used up, too.
        if keys > MOST_KEYS || self.next_version.get() as u32 == 0 {
            return;
        }
        if version.get() == 0 {
            version.set(self.next_version.replace(self.next_version.get() + 1));
        }
        let unused = Entry { version: u64::MAX, text, position: ABSENT };
        let entries = self.entries.get_or_init(|| Box::new(std::array::repeat(Cell::new(unused))));
        let position = position.map_or(ABSENT, |position| position as u16);
        entries[Self::home(text, version.get())].set(Entry { version: version.get(), text, position });
    }
}
