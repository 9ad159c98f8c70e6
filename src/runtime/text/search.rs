//! Finding text in text. The standard library's searcher takes longer to set up than most searches take.

use memchr::memmem::Finder;

use crate::budget::memory;

/// Up to this length, looking at each byte is quicker than a call.
const SHORT: usize = 12;
/// How often the needle's first byte may mislead before a searcher is set up, which keeps the work linear.
const FREE_MISSES: u8 = 4;
const STEPS_TO_SET_UP: usize = 8;

/// The offsets at which a needle occurs without overlapping. An empty one occurs around every character.
pub(crate) struct Occurrences<'a> {
    text: &'a str,
    needle: &'a [u8],
    from: usize,
    misses: u8,
    finder: Option<Box<Finder<'a>>>,
}

#[inline(always)]
pub(crate) fn occurrences<'a>(text: &'a str, needle: &'a str) -> Occurrences<'a> {
    Occurrences { text, needle: needle.as_bytes(), from: 0, misses: 0, finder: None }
}

#[inline(always)]
fn position_of_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    if bytes.len() <= SHORT { bytes.iter().position(|&byte| byte == wanted) } else { memchr::memchr(wanted, bytes) }
}

/// The offset of the first character that is not ASCII.
#[inline]
pub(crate) fn first_beyond_ascii(text: &str) -> Option<usize> {
    let skipped = 16 * text.as_bytes().as_chunks::<16>().0.iter().take_while(|block| block.is_ascii()).count();
    text.as_bytes()[skipped..].iter().position(|byte| !byte.is_ascii()).map(|offset| skipped + offset)
}

impl Occurrences<'_> {
    #[inline(never)]
    fn seek_long_needle(&mut self, rest: &[u8]) -> Option<usize> {
        let mut at = 0;
        while self.misses < FREE_MISSES {
            at += position_of_byte(&rest[at..], self.needle[0])?;
            if rest[at..].starts_with(self.needle) {
                return Some(at);
            }
            (at, self.misses) = (at + 1, self.misses + 1);
        }
        let finder = self.finder.get_or_insert_with(|| {
            memory::owe_steps(STEPS_TO_SET_UP);
            Box::new(Finder::new(self.needle))
        });
        Some(at + finder.find(&rest[at..])?)
    }
}

impl Iterator for Occurrences<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let rest = self.text.as_bytes().get(self.from..)?;
        let (skipped, taken) = match *self.needle {
            [] => (0, self.text[self.from..].chars().next().map_or(1, char::len_utf8)),
            [byte] => (position_of_byte(rest, byte)?, 1),
            _ => (self.seek_long_needle(rest)?, self.needle.len()),
        };
        self.from += skipped + taken;
        Some(self.from - taken)
    }

    fn count(self) -> usize {
        match (self.needle, self.text.as_bytes().get(self.from..)) {
            (&[byte], Some(rest)) => memchr::memchr_iter(byte, rest).count(),
            _ => self.fold(0, |count, _| count + 1),
        }
    }
}
