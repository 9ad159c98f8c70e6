//! Turns origins back into lists of records.
//!
//! The places of an answer, such as its printed lines, often share large unions. So up to 64 are listed together, with
//! a bit for each. A union refers only to earlier ones, so one pass down the arena hands every bit on to its records.

use std::collections::BinaryHeap;

use super::{Origin, Unions};

/// Which of the places that are listed together cite something: bit `n` stands for the place at position `n`.
type Places = u64;

const MARKS_PER_PAGE: usize = 64;
/// What going through a page costs, in unions read. It matters where a place's unions lie far apart.
const VISITS_PER_PAGE: usize = 4;

/// The records behind some places.
pub(crate) struct Listing {
    /// Record numbers with the places that cite each. They ascend, which is document order.
    pub(crate) records: Vec<(u32, Places)>,
    /// The places that cite every record.
    pub(crate) everything: Places,
}

/// Lists one batch of places after another, reusing its scratch space.
pub(crate) struct Lister<'a> {
    unions: &'a Unions,
    pending_unions: Marks,
    records: Marks,
    visited: usize,
}

impl<'a> Lister<'a> {
    pub(crate) const PLACES_AT_ONCE: usize = Places::BITS as usize;

    pub(crate) fn new(unions: &'a Unions) -> Self {
        Self { unions, pending_unions: Marks::default(), records: Marks::default(), visited: 0 }
    }

    /// The work so far in arena entries read, for callers that bound it.
    pub(crate) fn visited(&self) -> usize {
        self.visited
    }

    /// Each place is given as the origins that it cites. There may be up to [`Self::PLACES_AT_ONCE`].
    pub(crate) fn list(&mut self, places: &[&[Origin]]) -> Listing {
        let mut everything = 0;
        for (position, roots) in places.iter().enumerate() {
            if roots.contains(&Origin::EVERYTHING) {
                everything |= 1 << position;
            } else {
                roots.iter().for_each(|&root| self.mark(root, 1 << position));
            }
        }
        while let Some((start, mut page)) = self.pending_unions.take_last_page() {
            self.hand_on(start, &mut page);
        }
        let mut records = Vec::new();
        while let Some((start, page)) = self.records.take_last_page() {
            let marked = page.iter().enumerate().rev().filter(|&(_, &places)| places != 0);
            records.extend(marked.map(|(offset, &places)| ((start + offset) as u32, places)));
        }
        records.reverse();
        Listing { records, everything }
    }

    /// Passes the marks of a page of unions to their members.
    fn hand_on(&mut self, start: usize, page: &mut Page) {
        self.visited += VISITS_PER_PAGE;
        for offset in (0..MARKS_PER_PAGE).rev() {
            let places = page[offset];
            if places == 0 {
                continue;
            }
            self.visited += 1;
            for member in self.unions.pairs[start + offset] {
                match member.union_index() {
                    Some(index) if index >= start => page[index - start] |= places,
                    _ => self.mark(member, places),
                }
            }
        }
    }

    #[inline]
    fn mark(&mut self, origin: Origin, places: Places) {
        if let Some(index) = origin.union_index() {
            self.pending_unions.add(index, places);
        } else if let Some(number) = origin.as_record() {
            self.records.add(number as usize, places);
        }
    }
}

type Page = [Places; MARKS_PER_PAGE];

/// Places by the number of a union or a record. Only the pages that are in use take time and room.
#[derive(Default)]
struct Marks {
    pages: Vec<Option<Box<Page>>>,
    in_use: BinaryHeap<usize>,
}

impl Marks {
    #[inline]
    fn add(&mut self, number: usize, places: Places) {
        let (index, offset) = (number / MARKS_PER_PAGE, number % MARKS_PER_PAGE);
        match self.pages.get_mut(index) {
            Some(Some(page)) => page[offset] |= places,
            _ => self.start_page(index)[offset] = places,
        }
    }

    #[inline(never)]
    fn start_page(&mut self, index: usize) -> &mut Page {
        if index >= self.pages.len() {
            self.pages.resize(index + 1, None);
        }
        self.in_use.push(index);
        self.pages[index].insert(Box::new([0; MARKS_PER_PAGE]))
    }

    /// The page of the highest numbers, and the number that it starts at.
    fn take_last_page(&mut self) -> Option<(usize, Box<Page>)> {
        let index = self.in_use.pop()?;
        Some((index * MARKS_PER_PAGE, self.pages[index].take()?))
    }
}
