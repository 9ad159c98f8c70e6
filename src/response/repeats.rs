//! Stores once the short texts that a response repeats, such as a stage or a country.
//!
//! That saves memory, but chiefly it keeps them in the cache: a loop that tests `r["stage"]` then reads the same few
//! lines of text again and again, where it would wait for a new one with each record.

use super::document::{Document, Node};

const LONGEST: usize = 32;
const MOST_SLOTS: usize = 2048;

/// The length of a text, and words from its two ends. Up to 16 bytes, they are the whole of it.
type Print = (usize, u64, u64);

/// The texts that came lately, each in the one slot that its print picks. A collision only costs a second copy.
pub(super) struct Repeats(Vec<(Print, Node)>);

fn print_of(text: &[u8]) -> Print {
    let ends = match (text.first_chunk().zip(text.last_chunk()), text.first_chunk().zip(text.last_chunk()), text) {
        (Some((first, last)), ..) => [*first, *last].map(u64::from_le_bytes),
        (_, Some((first, last)), _) => [*first, *last].map(|end| u32::from_le_bytes(end).into()),
        (.., [first, .., last]) => [u64::from(*first) << 8 | u64::from(text[1]), u64::from(*last)],
        (.., short) => [short.first().map_or(0, |&only| only.into()), 0],
    };
    (text.len(), ends[0], ends[1])
}

impl Repeats {
    pub(super) fn for_response_of(bytes: usize) -> Self {
        Self(vec![((usize::MAX, 0, 0), Node::Null); (bytes / 256).next_power_of_two().min(MOST_SLOTS)])
    }

    #[inline]
    pub(super) fn add_text(&mut self, document: &mut Document, text: &str) -> Node {
        if text.len() > LONGEST {
            return document.add_text(text);
        }
        let print = print_of(text.as_bytes());
        let mixed = (print.1 ^ print.2.rotate_left(29) ^ print.0 as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (mixed >> 48) as usize & (self.0.len() - 1);
        let (known, node) = &mut self.0[slot];
        if *known != print || text.len() > 16 && document.text_of(*node).0 != text {
            (*known, *node) = (print, document.add_text(text));
        }
        *node
    }
}
