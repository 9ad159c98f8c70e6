//! Recognises dates and times in text, and names the `strptime` pattern that reads them.

use smallvec::SmallVec;

const DATES: [&str; 22] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%m-%d-%Y",
    "%d-%m-%Y",
    "%m/%d/%y",
    "%d/%m/%y",
    "%d.%m.%Y",
    "%Y-%m",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%a, %d %b %Y",
    "%b %Y",
    "%B %Y",
    "",
];
const TIMES: [&str; 5] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S.%f", "%H:%M:%S", "%H:%M"];
const ZONES: [&str; 5] = ["", "%z", " %z", " GMT", " UTC"];

pub(crate) const DAY_NAMES: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
pub(crate) const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Year, month, day, hour, minute and second as written, which is enough to find the first and the last.
pub(crate) type Key = [u32; 6];

/// The date, what follows it, the time and the zone. Any may be empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pattern([&'static str; 4]);

impl Pattern {
    /// Those that read all of `texts`.
    pub(crate) fn common_to(texts: &[&str]) -> Vec<Self> {
        let mut patterns: Vec<_> =
            texts.iter().take(1).flat_map(|first| read(first)).map(|(pattern, _)| pattern).collect();
        patterns.retain(|pattern| texts.iter().all(|text| pattern.key_of(text).is_some()));
        patterns
    }

    pub(crate) fn key_of(self, text: &str) -> Option<Key> {
        read(text).into_iter().find_map(|(pattern, key)| (pattern == self).then_some(key))
    }

    pub(crate) fn text(self) -> String {
        self.0.concat()
    }

    pub(super) fn kind(self) -> &'static str {
        match self.0 {
            ["", ..] => "time",
            [_, _, "", _] => "date",
            _ => "datetime",
        }
    }

    /// Whether some text fits both: the day and the month are swapped, or the month is May.
    pub(super) fn is_twin_of(self, other: Self) -> bool {
        let (own, others) = (self.0[0], other.0[0]);
        let swapped = own.replace("%d", "%_").replace("%m", "%d").replace("%_", "%m");
        own != others
            && self.0[1..] == other.0[1..]
            && (swapped == others || own.eq_ignore_ascii_case(others) && !own.contains("%m"))
    }
}

/// Every way to read `text` as a date or a time.
pub(crate) fn read(text: &str) -> SmallVec<[(Pattern, Key); 2]> {
    let mut readings = SmallVec::new();
    // Most text with a digit in it is an id, which has none of these.
    if !text.bytes().any(|byte| b"-/.: ".contains(&byte)) {
        return readings;
    }
    for date in DATES {
        let mut key = Key::default();
        let Some(rest) = take(date, text, &mut key) else { continue };
        if rest.is_empty() {
            readings.push((Pattern([date, "", "", ""]), key));
        }
        for separator in if date.is_empty() { &[""][..] } else { &["T", " ", ", "] } {
            if let Some((time, zone, key)) = rest.strip_prefix(separator).and_then(|rest| read_time(rest, key)) {
                readings.push((Pattern([date, separator, time, zone]), key));
            }
        }
        if date == DATES[0] && !readings.is_empty() {
            break;
        }
    }
    readings
}

fn read_time(text: &str, date: Key) -> Option<(&'static str, &'static str, Key)> {
    TIMES.into_iter().find_map(|time| {
        let mut key = date;
        let rest = take(time, text, &mut key)?;
        Some((time, ZONES.into_iter().find(|zone| take(zone, rest, &mut key) == Some(""))?, key))
    })
}

/// Reads `pattern` from the start of `text` into `key`, and returns the rest.
fn take<'a>(pattern: &str, mut text: &'a str, key: &mut Key) -> Option<&'a str> {
    let mut pattern = pattern.chars();
    while let Some(c) = pattern.next() {
        if c != '%' {
            text = text.strip_prefix(c)?;
            continue;
        }
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let mut number = |place: usize, widths: [usize; 2], [least, most]: [u32; 2]| {
            let fits = (widths[0]..=widths[1]).contains(&digits);
            key[place] = fits.then(|| text[..digits].parse().ok())?.filter(|value| (least..=most).contains(value))?;
            Some(&text[digits..])
        };
        text = match pattern.next()? {
            'Y' => number(0, [4, 4], [1500, 2999])
                .or_else(|| number(0, [4, 4], [9999, 9999]))
                .or_else(|| number(0, [4, 4], [1, 1]))?,
            'y' => number(0, [2, 2], [0, 99])?,
            'm' => number(1, [1, 2], [1, 12])?,
            'd' => number(2, [1, 2], [1, 31])?,
            'H' => number(3, [1, 2], [0, 23])?,
            'I' => number(3, [1, 2], [1, 12])?,
            'M' => number(4, [2, 2], [0, 59])?,
            'S' => number(5, [2, 2], [0, 60])?,
            'f' if digits > 0 => &text[digits..],
            'p' => {
                let (half, rest) =
                    (0..).zip(["AM", "PM"]).find_map(|(half, name)| Some((half, without(name, text)?)))?;
                key[3] = key[3] % 12 + 12 * half;
                rest
            }
            'a' => DAY_NAMES.iter().find_map(|day| without(&day[..3], text))?,
            code @ ('b' | 'B') => {
                let name = |month: &'static str| if code == 'b' { &month[..3] } else { month };
                let rest;
                (key[1], rest) =
                    (1..).zip(MONTH_NAMES).find_map(|(number, month)| Some((number, without(name(month), text)?)))?;
                rest
            }
            'z' => text.strip_prefix('Z').or_else(|| {
                let offset = text.strip_prefix(['+', '-'])?;
                let is_offset = offset.len() <= 5 && offset.bytes().filter(u8::is_ascii_digit).count() == 4;
                is_offset.then_some("")
            })?,
            _ => return None,
        };
    }
    Some(text)
}

/// What follows `word`, in any case, at the start of `text`.
fn without<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}
