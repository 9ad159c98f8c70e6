//! Tests of a single character.

use std::sync::LazyLock;

use crate::runtime::text::unicode;

/// Which characters count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Exact,
    Ascii,
    Unicode,
}

impl Case {
    /// The simple lowercase, by which back references compare.
    pub(super) fn lower(self, c: char) -> char {
        match self {
            Self::Exact => c,
            Self::Unicode if !c.is_ascii() => c.to_lowercase().next().unwrap_or(c),
            _ => c.to_ascii_lowercase(),
        }
    }

    /// One character for all that match each other.
    pub(super) fn fold(self, c: char) -> char {
        match c {
            _ if self != Self::Unicode || c.is_ascii() => self.lower(c),
            '\u{1fd3}' => '\u{390}',
            '\u{1fe3}' => '\u{3b0}',
            '\u{fb05}' => '\u{fb06}',
            _ => self.lower(upper(self.lower(c))),
        }
    }
}

fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    if upper.len() == 1 { upper.next().unwrap_or(c) } else { c }
}

/// Characters that are neither their own fold nor its uppercase, each after its fold.
static THIRD_FORMS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let forms = "\u{b5}İıſǅǈǋǲ\u{345}ςϐϑϕϖϰϱϴϵᲀᲁᲂᲃᲄᲅᲆᲇᲈẛẞ\u{1fbe}\u{1fd3}\u{1fe3}\u{2126}\u{212a}\u{212b}\u{fb05}";
    // Greek capitals with an iota, whose small letters have an uppercase of two characters.
    let with_iota = ('\u{1f88}'..='\u{1ffc}').filter(|&c| unicode::is_titlecase(c));
    forms.chars().chain(with_iota).map(|c| (Case::Unicode.fold(c), c)).collect()
});

/// `\d`, `\s`, `\w` or an opposite, by its letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Category {
    pub(super) letter: char,
    pub(super) ascii: bool,
}

impl Category {
    fn contains(self, c: char) -> bool {
        let found = match self.letter.to_ascii_lowercase() {
            'w' => is_word(c, self.ascii),
            'd' if self.ascii => c.is_ascii_digit(),
            'd' => unicode::is_decimal(c),
            _ if self.ascii => matches!(c, ' ' | '\t'..='\r'),
            _ => unicode::is_space(c),
        };
        found == self.letter.is_ascii_lowercase()
    }
}

#[inline]
pub(super) fn is_word(c: char, ascii: bool) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !ascii && !c.is_ascii() && unicode::is_alphanumeric(c)
}

/// Some ASCII characters, a bit for each.
#[derive(Clone, Copy)]
pub(super) struct AsciiSet([u64; 2]);

impl AsciiSet {
    pub(super) fn new(bits: u128) -> Self {
        Self([bits as u64, (bits >> 64) as u64])
    }

    #[inline(always)]
    pub(super) fn has(&self, byte: u8) -> bool {
        self.0.get(usize::from(byte / 64)).is_some_and(|bits| bits >> (byte % 64) & 1 == 1)
    }

    /// Whether a character that starts with this byte can be one of these, or is beyond ASCII.
    #[inline(always)]
    pub(super) fn admits(&self, byte: u8) -> bool {
        self.0.get(usize::from(byte / 64)).is_none_or(|bits| bits >> (byte % 64) & 1 == 1)
    }
}

/// What `[...]` stands for.
pub(super) struct CharSet {
    /// The answers for ASCII, worked out in advance.
    ascii: u128,
    /// Sorted and apart.
    ranges: Vec<(u32, u32)>,
    categories: Vec<Category>,
    negated: bool,
    case: Case,
}

impl CharSet {
    pub(super) fn new(mut ranges: Vec<(u32, u32)>, categories: Vec<Category>, negated: bool, case: Case) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let overlaps = next.0 <= kept.1;
            if overlaps {
                kept.1 = kept.1.max(next.1);
            }
            overlaps
        });
        let mut set = Self { ascii: 0, ranges, categories, negated, case };
        set.ascii = (0..128u8).filter(|&byte| set.look_up(byte.into())).fold(0, |bits, byte| bits | 1 << byte);
        set
    }

    fn in_ranges(&self, c: char) -> bool {
        let after = self.ranges.partition_point(|&(first, _)| first <= c.into());
        after > 0 && self.ranges[after - 1].1 >= c.into()
    }

    fn look_up(&self, c: char) -> bool {
        let in_another_case = || match (self.case, self.case.fold(c)) {
            (Case::Exact, _) => false,
            (Case::Ascii, folded) => self.in_ranges(folded) || self.in_ranges(c.to_ascii_uppercase()),
            (Case::Unicode, folded) => {
                self.in_ranges(folded)
                    || self.in_ranges(upper(folded))
                    || THIRD_FORMS.iter().any(|&(fold, form)| fold == folded && self.in_ranges(form))
            }
        };
        self.negated
            != (self.in_ranges(c) || self.categories.iter().any(|category| category.contains(c)) || in_another_case())
    }
}

/// Whatever matches exactly one character.
pub(super) enum Single {
    Char(char),
    Folded(char, Case),
    AnyButNewline,
    Any,
    Set(Box<CharSet>),
}

impl Single {
    #[inline]
    pub(super) fn matches(&self, c: char) -> bool {
        match self {
            Self::Char(wanted) => c == *wanted,
            Self::Folded(wanted, case) => case.fold(c) == *wanted,
            Self::AnyButNewline => c != '\n',
            Self::Any => true,
            Self::Set(set) if c.is_ascii() => set.ascii >> u32::from(c) & 1 == 1,
            Self::Set(set) => set.look_up(c),
        }
    }

    /// The ASCII characters that match, a bit for each.
    pub(super) fn ascii_matches(&self) -> u128 {
        match self {
            Self::Char(c) | Self::Folded(c, _) if !c.is_ascii() => 0,
            Self::Char(c) => 1 << u32::from(*c),
            Self::Folded(c, _) => 1 << u32::from(*c) | 1 << u32::from(c.to_ascii_uppercase()),
            Self::AnyButNewline => !(1 << b'\n'),
            Self::Any => u128::MAX,
            Self::Set(set) => set.ascii,
        }
    }

    /// The steps for testing a character beyond ASCII, which may search Unicode's tables.
    pub(super) fn wide_cost(&self) -> usize {
        match self {
            Self::Set(set) if set.case == Case::Unicode => 8,
            Self::Set(_) | Self::Folded(..) => 3,
            _ => 1,
        }
    }
}
