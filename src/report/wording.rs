//! Small pieces of the sentences in a report. Text from a script or a response is quoted and cut short.

use crate::response::quoting;

const LONGEST_QUOTE: usize = 60;

pub(super) fn cut_to(text: &str, chars: usize) -> String {
    let (text, is_cut) = quoting::cut(text, chars);
    format!("{text}{}", if is_cut { "..." } else { "" })
}

pub(super) fn quoted(text: &str) -> String {
    quoting::quoted(text, LONGEST_QUOTE)
}

/// A key, which is quoted unless it is one plain word.
pub(super) fn field(key: &str) -> String {
    let is_word = (1..=LONGEST_QUOTE).contains(&key.len()) && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word { key.into() } else { quoted(key) }
}

/// With commas between the thousands.
pub(super) fn number(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// In the largest unit that gives a whole number.
pub(crate) fn size(bytes: usize) -> String {
    let unit = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")]
        .into_iter()
        .find(|&(unit, _)| bytes >= unit && bytes.is_multiple_of(unit));
    unit.map_or_else(|| format!("{bytes} bytes"), |(unit, name)| format!("{} {name}", bytes / unit))
}

/// `a, b or c`
pub(super) fn series(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `1 account`, `3,500 accounts`. The noun is a plural, perhaps with more after an `of`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    let (head, rest) = noun.split_at(noun.find(" of ").unwrap_or(noun.len()));
    match (head.strip_suffix("ies"), head.strip_suffix('s')) {
        (Some(stem), _) if count == 1 => format!("1 {stem}y{rest}"),
        (_, Some(stem)) if count == 1 && !stem.ends_with("se") && !stem.ends_with("che") => format!("1 {stem}{rest}"),
        _ if count == 1 => format!("1 of the {noun}"),
        _ => format!("{} {noun}", number(count)),
    }
}

/// What to call the items of a list that has this name.
pub(super) fn plural(name: String, kind: &str) -> String {
    if name.ends_with(['s', 'S']) { name } else { format!("{name} {kind}") }
}
