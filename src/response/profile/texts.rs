//! Summarises a column of text.

use foldhash::HashMap;

use super::formats::{Format, Formats};
use super::prose::PROSE_CHARS;
use super::summary::Lengths;
use crate::response::quoting::cut;
use crate::response::{Document, Node};

/// Past this many different texts, only the common ones are counted.
const MAX_COUNTED: usize = 1 << 17;
const MAX_LISTED: usize = 60;
/// No view shows more of one text.
pub(super) const MAX_SHOWN_CHARS: usize = 200;

pub(super) struct Texts {
    pub(super) empty: usize,
    pub(super) chars: Lengths,
    pub(super) is_prose: bool,
    pub(super) has_html: bool,
    pub(super) distinct: usize,
    /// There are more than `distinct` different texts.
    pub(super) is_uncounted: bool,
    /// The commonest first, with their counts. Ties are in document order.
    pub(super) common: Vec<(String, usize)>,
    pub(super) formats: Vec<Format>,
    /// The first few texts that have none of the formats.
    pub(super) unformatted: Vec<String>,
    /// For a response that is plain text, how many lines it has, and the first few.
    pub(super) lines: Option<(usize, Vec<String>)>,
}

/// As much of a text as a view needs in order to show it, and to know whether it goes on.
pub(super) fn kept(text: &str) -> String {
    cut(text, MAX_SHOWN_CHARS + 1).0.into()
}

impl Texts {
    pub(super) fn of(document: &Document, nodes: &[Node]) -> Self {
        let texts = || nodes.iter().map(|&node| document.text_of(node).0);
        let chars = Lengths::of(texts().map(|text| text.chars().count()));
        let (counts, is_uncounted) = count(texts);
        let distinct = if is_uncounted { MAX_COUNTED } else { counts.len() };
        let mut common: Vec<_> = counts.into_iter().collect();
        let rank = |&(_, (count, first)): &(&str, (usize, usize))| (std::cmp::Reverse(count), first);
        if common.len() > MAX_LISTED {
            common.select_nth_unstable_by_key(MAX_LISTED, rank);
            common.truncate(MAX_LISTED);
        }
        common.sort_unstable_by_key(rank);
        if common.is_empty() {
            common.extend(texts().take(2).map(|text| (text, (1, 0))));
        }
        let mut formats = Formats::default();
        let mut unformatted: Vec<&str> = Vec::new();
        for text in texts().filter(|text| !text.is_empty() && !formats.add(text)) {
            if unformatted.len() < 3 && !unformatted.contains(&text) {
                unformatted.push(text);
            }
        }
        Self {
            empty: texts().filter(|text| text.is_empty()).count(),
            chars,
            is_prose: chars.max >= PROSE_CHARS,
            has_html: texts().take(100).any(|text| text.contains("</") && text.contains('>')),
            distinct,
            is_uncounted,
            common: common.into_iter().map(|(text, (count, _))| (kept(text), count)).collect(),
            formats: formats.finish(),
            unformatted: unformatted.into_iter().map(kept).collect(),
            lines: None,
        }
    }

    pub(super) fn read_lines(&mut self, text: &str) {
        self.lines = Some((text.lines().count(), text.lines().take(5).map(kept).collect()));
    }
}

/// How often each text occurs and where it first does, and whether rare ones had to be left out.
fn count<'a, I: Iterator<Item = &'a str>>(texts: impl Fn() -> I) -> (HashMap<&'a str, (usize, usize)>, bool) {
    let (mut counts, mut overflowed) = (HashMap::default(), false);
    for (position, text) in texts().enumerate() {
        counts.entry(text).or_insert((0, position)).0 += 1;
        // Misra and Gries: taking one from every count keeps each text that is common, wherever it first occurs.
        if counts.len() > MAX_COUNTED {
            overflowed = true;
            counts.retain(|_, (count, _)| {
                *count -= 1;
                *count > 0
            });
        }
    }
    if overflowed {
        counts.values_mut().for_each(|(count, _)| *count = 0);
        texts().for_each(|text| counts.get_mut(text).into_iter().for_each(|(count, _)| *count += 1));
    }
    (counts, overflowed)
}
