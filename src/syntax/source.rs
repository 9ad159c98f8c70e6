//! A script's text and positions in it.

use rustpython_parser::text_size::{TextRange, TextSize};

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl From<TextRange> for Span {
    fn from(range: TextRange) -> Self {
        Self { start: range.start().into(), end: range.end().into() }
    }
}

impl From<TextSize> for Span {
    fn from(offset: TextSize) -> Self {
        usize::from(offset).into()
    }
}

impl From<usize> for Span {
    fn from(offset: usize) -> Self {
        Self { start: offset as u32, end: offset as u32 }
    }
}

/// Text with no byte order mark and with `\n` for every line ending.
#[derive(Debug)]
pub(crate) struct Source {
    text: String,
    line_starts: Vec<usize>,
    /// Which script of a notebook this is, counted from 1.
    pub(crate) number: Option<usize>,
}

impl Source {
    pub(crate) fn new(text: &str) -> Self {
        // Keep just enough of an oversized script for `compile` to see that it is one.
        let text = &text[..text.ceil_char_boundary(2 * super::MAX_SOURCE_BYTES + 8)];
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect();
        Self { text, line_starts, number: None }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub(crate) fn position(&self, offset: u32) -> (usize, usize) {
        // An error at the very end belongs to the last line that has text.
        let offset = self.text.floor_char_boundary((offset as usize).min(self.text.trim_end().len()));
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line, 1 + self.text[self.line_starts[line - 1]..offset].chars().count())
    }

    pub(crate) fn line_of(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset as usize)
    }

    /// The text of a line, counted from 1.
    pub(crate) fn line(&self, line: usize) -> &str {
        let start = self.line_starts.get(line - 1).copied().unwrap_or(self.text.len());
        self.text[start..].split('\n').next().unwrap_or_default()
    }
}
