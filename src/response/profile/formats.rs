//! Tallies the dates, amounts and numbers that a column holds as text.

use super::dates::{self, Pattern};
use super::numerals::{Meaning, Numeral, Style};

/// No date or amount is longer.
const MAX_BYTES: usize = 48;
const MAX_TALLIES: usize = 16;
const MAX_EXAMPLES: usize = 8;

pub(super) struct Format {
    /// `date`, `datetime`, `time`, `number`, `money`, `percent` or `quantity`.
    pub(super) kind: &'static str,
    /// For `strptime`. There are two if no value tells whether the day or the month comes first.
    pub(super) patterns: Vec<String>,
    pub(super) count: usize,
    /// The texts with the least and the greatest value.
    pub(super) range: Option<[String; 2]>,
    /// One for each way of writing a number, such as each currency.
    pub(super) examples: Vec<String>,
    pub(super) order: Option<&'static str>,
}

/// The least and the greatest text by some key, and whether they came in order.
struct Extent<'a, K> {
    count: usize,
    ends: [(K, &'a str); 2],
    last: K,
    rises: bool,
    falls: bool,
}

impl<'a, K: Copy + PartialOrd> Extent<'a, K> {
    fn new(key: K, text: &'a str) -> Self {
        Self { count: 0, ends: [(key, text); 2], last: key, rises: false, falls: false }
    }

    fn add(&mut self, key: K, text: &'a str) {
        self.count += 1;
        (self.rises, self.falls) = (self.rises || key > self.last, self.falls || key < self.last);
        self.last = key;
        if key < self.ends[0].0 {
            self.ends[0] = (key, text);
        } else if key > self.ends[1].0 {
            self.ends[1] = (key, text);
        }
    }

    fn range(&self) -> Option<[String; 2]> {
        Some(self.ends.map(|(_, text)| text.into()))
    }
}

struct Dates<'a> {
    pattern: Pattern,
    extent: Extent<'a, dates::Key>,
    /// Some date fits no other pattern. `03/04/2025` fits two, and is counted under both.
    is_certain: bool,
}

struct Numerals<'a> {
    meaning: Meaning,
    extent: Extent<'a, f64>,
    styles: Vec<(Style<'a>, &'a str)>,
}

#[derive(Default)]
pub(super) struct Formats<'a> {
    dates: Vec<Dates<'a>>,
    numerals: Vec<Numerals<'a>>,
}

/// The entry that `is_it` picks, which is made if there is room.
fn tally<T>(tallies: &mut Vec<T>, is_it: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> Option<&mut T> {
    let position = tallies.iter().position(is_it).unwrap_or(tallies.len());
    if position == tallies.len() && position < MAX_TALLIES {
        tallies.push(make());
    }
    tallies.get_mut(position)
}

impl<'a> Formats<'a> {
    /// Whether the text has a format.
    pub(super) fn add(&mut self, text: &'a str) -> bool {
        if text.len() > MAX_BYTES || !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return false;
        }
        let readings = dates::read(text);
        for &(pattern, key) in &readings {
            let make = || Dates { pattern, extent: Extent::new(key, text), is_certain: false };
            if let Some(dates) = tally(&mut self.dates, |dates| dates.pattern == pattern, make) {
                dates.extent.add(key, text);
                dates.is_certain |= readings.len() == 1;
            }
        }
        let Some(Numeral { meaning, value, style }) = Numeral::read(text).filter(|_| readings.is_empty()) else {
            return !readings.is_empty();
        };
        let make = || Numerals { meaning, extent: Extent::new(value, text), styles: Vec::new() };
        if let Some(numerals) = tally(&mut self.numerals, |numerals| numerals.meaning == meaning, make) {
            numerals.extent.add(value, text);
            tally(&mut numerals.styles, |(known, _)| *known == style, || (style, text));
        }
        true
    }

    /// The formats, the commonest first.
    pub(super) fn finish(self) -> Vec<Format> {
        let dates = self.dates.iter().filter_map(|dates| self.format_of(dates));
        let mut formats: Vec<_> = dates.chain(self.numerals.iter().map(Numerals::format)).collect();
        formats.sort_by_key(|format| std::cmp::Reverse(format.count));
        formats
    }

    fn format_of(&self, Dates { pattern, extent, is_certain }: &Dates) -> Option<Format> {
        let twin = self.dates.iter().find(|other| !is_certain && other.pattern.is_twin_of(*pattern));
        if twin.is_some_and(|twin| twin.is_certain || twin.pattern.text() > pattern.text()) {
            return None;
        }
        let order = match (extent.rises, extent.falls) {
            (true, false) => Some("ascending"),
            (false, true) => Some("descending"),
            _ => None,
        };
        Some(Format {
            kind: pattern.kind(),
            patterns: [*pattern].into_iter().chain(twin.map(|twin| twin.pattern)).map(Pattern::text).collect(),
            count: extent.count,
            range: extent.range().filter(|_| twin.is_none()),
            examples: twin.map(|_| extent.ends[0].1.into()).into_iter().collect(),
            order: order.filter(|_| twin.is_none() && extent.count > 5),
        })
    }
}

impl Numerals<'_> {
    fn format(&self) -> Format {
        // An example is worth showing if it has a currency, a unit or a way of writing that none before it has.
        let mut shown: Vec<&(Style, &str)> = Vec::new();
        for example in &self.styles {
            if shown.len() < MAX_EXAMPLES && example.0.adds_to(shown.iter().map(|(style, _)| style)) {
                shown.push(example);
            }
        }
        Format {
            kind: self.meaning.name(),
            patterns: Vec::new(),
            count: self.extent.count,
            range: self.extent.range(),
            examples: shown.iter().filter(|_| shown.len() > 1).map(|(_, text)| (*text).into()).collect(),
            order: None,
        }
    }
}
