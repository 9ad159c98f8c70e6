//! Small pieces of the sentences in a report. Text from a script or a response is quoted and cut short.

const LONGEST_QUOTE: usize = 60;

pub(super) fn cut_to(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(cut_to(text, LONGEST_QUOTE)).to_string()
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

/// `a, b or c`
pub(super) fn series(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        _ => items.concat(),
    }
}
