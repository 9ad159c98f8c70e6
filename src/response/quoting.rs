//! Writes data into text for a model, so that it stays data.

use std::fmt::Write;

use unicode_general_category::{GeneralCategory, get_general_category};

/// The first `most` characters, and whether there were more.
pub(crate) fn cut(text: &str, most: usize) -> (&str, bool) {
    text.char_indices().nth(most).map_or((text, false), |(end, _)| (&text[..end], true))
}

/// A Python string literal on one line. An ellipsis after it tells that the text was cut to `most` characters.
pub(crate) fn quoted(text: &str, most: usize) -> String {
    let (text, is_cut) = cut(text, most);
    let inside = visible(&text.replace('\\', "\\\\").replace('"', "\\\""));
    format!("\"{inside}\"{}", if is_cut { "…" } else { "" })
}

/// Escapes whatever could end a line, hide from a reader, or close a tag or a code fence around the text.
pub(crate) fn visible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        let is_markup = match c {
            '<' => after.starts_with(['/', '|', '!', '?']) || opens_tag(after),
            '`' => after.starts_with("``"),
            _ => false,
        };
        // Writing to a string cannot fail.
        let _ = match c {
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            _ if !is_markup && !is_hidden(c) => out.write_char(c),
            '\u{10000}'.. => write!(out, "\\U{:08x}", u32::from(c)),
            _ => write!(out, "\\u{:04x}", u32::from(c)),
        };
    }
    out
}

/// Whether what follows a `<` is a bare tag, as in `<system>`. `a<b` and `<class 'int'>` are not.
fn opens_tag(after: &str) -> bool {
    let name = after.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-:".contains(byte)).count();
    name > 0 && after[name..].starts_with('>')
}

fn is_hidden(c: char) -> bool {
    use GeneralCategory::*;
    let is_variation_selector = ('\u{e0100}'..='\u{e01ef}').contains(&c);
    is_variation_selector
        || matches!(
            get_general_category(c),
            Control | Format | LineSeparator | ParagraphSeparator | PrivateUse | Unassigned
        )
}
