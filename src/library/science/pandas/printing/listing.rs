//! Indexes, arrays and categories, which are listed in brackets and wrapped.

use super::cells::{Format, pretty, quoted_texts};
use super::layout::{Side, ends, pad_all, text, widest, width};
use super::line_width;
use crate::library::science::pandas::options::Setting;
use crate::library::science::pandas::prelude::*;

/// The positions that a list of `len` shows, and whether it leaves out the middle.
fn shown(vm: &mut Vm, len: usize) -> Result<(Positions, bool)> {
    match Setting::MaxItems.limit(vm)?.filter(|&most| most > 0 && len > most.max(2)) {
        Some(most) => Ok((ends(vm, len, (most / 2).clamp(1, 10))?, true)),
        None => Ok((gather(vm, 0..len)?, false)),
    }
}

struct Listing {
    words: Items,
    is_cut: bool,
    /// The column of the opening bracket.
    indent: usize,
    /// Whether the words are made as wide as each other when they take several lines.
    aligns: bool,
    one_a_line: bool,
}

impl Listing {
    fn of(vm: &mut Vm, cells: &Cells, indent: usize) -> Result<Self> {
        let (positions, is_cut) = shown(vm, cells.len())?;
        let words = cells.take(vm, &positions).and_then(|cells| quoted_texts(vm, &cells))?;
        let labels = cells.kind.categories().map_or(cells, |own| &own.labels);
        charge_pass(vm, labels.len())?;
        let is_text = labels.kind.is_text()
            || labels.kind.is_object() && labels.values().iter().all(|label| label.as_str().is_some());
        Ok(Self { words, is_cut, indent, aligns: !is_text, one_a_line: false })
    }

    /// Writes the list and the comma after it. True if what follows goes on a new line.
    fn write(mut self, vm: &mut Vm, out: &mut TextBuffer) -> Result<bool> {
        let (limit, count) = (line_width(vm)?, self.words.len());
        let is_short = count == 0 || count <= 2 && !self.is_cut && !self.one_a_line;
        let joined = self.words.iter().map(|word| width(word) + 2).sum::<usize>();
        if self.aligns && !is_short && (self.is_cut || joined - 2 >= limit) {
            self.words = pad_all(vm, &self.words, widest(&self.words), Side::Right)?;
        }
        let (start, mut column) = (out.len(), self.indent + 1);
        let new_line = |out: &mut TextBuffer| out.push('\n').and_then(|()| out.push_fill(' ', self.indent + 1));
        out.push('[')?;
        for (at, word) in self.words.iter().enumerate() {
            let follows_gap = self.is_cut && at == count / 2;
            if follows_gap {
                new_line(out)?;
                out.push_str("...")?;
            }
            let needed = column + 1 + width(word) + if at + 1 == count { 2 } else { 1 };
            if at > 0 && !is_short && (follows_gap || self.one_a_line || needed >= limit) {
                new_line(out)?;
                column = self.indent + 1;
            } else if at > 0 {
                out.push(' ')?;
                column += 1;
            }
            write!(out, "{}{}", text(word), if at + 1 == count { "" } else { "," })?;
            column += width(word) + 1;
        }
        out.push_str("],")?;
        Ok(!is_short && (self.one_a_line || out[start..].chars().count() + self.indent + 1 > limit))
    }

    fn write_before_more(self, vm: &mut Vm, out: &mut TextBuffer) -> Result<()> {
        let indent = self.indent;
        match self.write(vm, out)? {
            true => Ok(out.push('\n').and_then(|()| out.push_fill(' ', indent))?),
            false => Ok(out.push(' ')?),
        }
    }
}

pub(crate) fn write_labels(vm: &mut Vm, labels: &Cells, indent: usize, out: &mut TextBuffer) -> Result<()> {
    Listing::of(vm, labels, indent)?.write_before_more(vm, out)
}

pub(crate) fn write_index(vm: &mut Vm, index: &Index, out: &mut TextBuffer) -> Result<()> {
    let (class, cells, start) = (index.class().name, &index.levels[0].cells, out.len());
    let ((positions, is_cut), mut attributes) = (shown(vm, index.len())?, Items::new());
    let mut add = |name: &str, value: &str| Ok::<_, Error>(attributes.push(Value::concatenated(name, value)?)?);
    write!(out, "{class}(")?;
    if let Some(step) = index.step {
        let (first, last) = (cells.ints().first().copied(), cells.ints().last().map(|last| last.saturating_add(step)));
        add("start=", &format!("{}, stop={}, step={step}", first.unwrap_or(0), last.unwrap_or(0)))?;
    } else if index.is_multi() {
        let words = index.take(vm, &positions).and_then(|shown| tuples(vm, &shown))?;
        Listing { words, is_cut, indent: class.len() + 1, aligns: false, one_a_line: true }
            .write_before_more(vm, out)?;
        if index.has_names() {
            add("names=", &pretty(vm, &Value::list(index.names()?)?, true)?)?;
        }
    } else {
        write_labels(vm, cells, class.len() + 1, out)?;
        if let Some(own) = cells.kind.categories() {
            let words = Value::list(category_words(vm, &own.labels)?)?;
            add("categories=", &pretty(vm, &words, false)?)?;
            add("ordered=", if own.is_ordered { "True" } else { "False" })?;
        }
        add("dtype=", &format!("'{}'", cells.kind))?;
    }
    if !index.name().is_none() {
        add("name=", &pretty(vm, &index.name(), true)?)?;
    }
    if is_cut && index.step.is_none() {
        add("length=", &index.len().to_string())?;
    }
    if !index.is_multi() && cells.kind.time().is_some_and(|time| time.span().is_some()) {
        add("freq=", &time::freq_text(vm, index)?.map_or("None".into(), |freq| format!("'{freq}'")))?;
    }
    let limit = line_width(vm)?;
    for (at, attribute) in attributes.iter().enumerate() {
        out.push_str(if at > 0 { ", " } else { "" })?;
        let line = out[start..].rsplit('\n').next().unwrap_or_default();
        let comma = usize::from(at + 1 < attributes.len());
        if line.ends_with(", ") && line.chars().count() + width(attribute) + comma > limit {
            out.truncate(out.len() - 1);
            out.push('\n')?;
            out.push_fill(' ', class.len() + 1)?;
        }
        out.push_str(text(attribute))?;
    }
    Ok(out.push(')')?)
}

/// Labels of several levels as tuples whose parts line up.
fn tuples(vm: &mut Vm, index: &Index) -> Result<Items> {
    let levels = try_map(vm, index.levels.iter(), |vm, level| {
        let words = quoted_texts(vm, &level.cells)?;
        pad_all(vm, &words, widest(&words), Side::Right)
    })?;
    generate(vm, index.len(), |_, at| {
        let mut word = TextBuffer::new();
        for (number, words) in levels.iter().enumerate() {
            write!(word, "{}{}", if number == 0 { "(" } else { ", " }, text(&words[at]))?;
        }
        Value::concatenated(&word, if levels.len() == 1 { ",)" } else { ")" })
    })
}

pub(crate) fn write_array(vm: &mut Vm, cells: &Cells, out: &mut TextBuffer) -> Result<()> {
    let Some(categories) = cells.kind.categories() else {
        writeln!(out, "<{}>", cells.kind.array_name().unwrap_or("NumpyExtensionArray"))?;
        let mut listing = Listing { aligns: true, ..Listing::of(vm, cells, 0)? };
        if cells.kind.time().is_some_and(TimeKind::is_datetime) {
            let (positions, _) = shown(vm, cells.len())?;
            listing.words = try_map(vm, positions.iter(), |vm, &at| {
                let cell = cells.get(vm, at)?;
                Value::str(&format!("'{}'", &*vm.text(&cell)?))
            })?;
        }
        listing.write(vm, out)?;
        out.truncate(out.len() - 1);
        return Ok(write!(out, "\nLength: {}, dtype: {}", cells.len(), cells.kind)?);
    };
    let (is_cut, labels) = (cells.len() > 10, cells.cast(vm, &Kind::Object)?);
    let positions = if is_cut { ends(vm, cells.len(), 5)? } else { gather(vm, 0..cells.len())? };
    let labels = if cells.has_missing() && categories.labels.kind.is_integer() { labels } else { cells.decoded(vm)? };
    out.push('[')?;
    for (at, word) in labels.take(vm, &positions).and_then(|shown| bare_words(vm, &shown))?.iter().enumerate() {
        write!(
            out,
            "{}{}{}",
            if at > 0 { ", " } else { "" },
            if is_cut && at == 5 { "..., " } else { "" },
            text(word)
        )?;
    }
    match cells.len() {
        0 => out.push_str("], ")?,
        len if is_cut => write!(out, "]\nLength: {len}\n")?,
        _ => out.push_str("]\n")?,
    }
    write_categories(vm, categories, out)
}

/// The cells as a table shows them, but with quotes and no padding.
fn bare_words(vm: &mut Vm, cells: &Cells) -> Result<Items> {
    let texts = Format::new(vm)?.texts(vm, cells)?;
    generate(vm, texts.len(), |vm, at| match cells.values().get(at).filter(|cell| cell.as_str().is_some()) {
        Some(cell) => Value::from_buffer(pretty(vm, cell, true)?),
        None => Value::str(text(&texts[at]).trim()),
    })
}

fn category_words(vm: &mut Vm, labels: &Cells) -> Result<Items> {
    if labels.len() <= 8 {
        return bare_words(vm, labels);
    }
    let mut words = Items::new();
    for first in [0, labels.len() - 4] {
        let part = labels.take(vm, &[first, first + 1, first + 2, first + 3])?;
        words.extend_from_slice(&bare_words(vm, &part)?)?;
    }
    words.insert(4, Value::str("...")?)?;
    Ok(words)
}

pub(super) fn write_categories(vm: &mut Vm, categories: &Categories, out: &mut TextBuffer) -> Result<()> {
    let title = format!("Categories ({}, {}): [", categories.labels.len(), categories.labels.kind);
    let (separator, limit) = (if categories.is_ordered { " < " } else { ", " }, line_width(vm)?);
    let (mut list, mut column) = (TextBuffer::new(), title.len() - 1);
    for (at, word) in category_words(vm, &categories.labels)?.iter().enumerate() {
        if column + separator.len() + width(word) > limit {
            writeln!(list, "{}", separator.trim_end())?;
            list.push_fill(' ', title.len())?;
            column = title.len();
        } else if at > 0 {
            list.push_str(separator)?;
            column += separator.len();
        }
        column += width(word);
        list.push_str(text(word))?;
    }
    match list.split_once(" < ... < ") {
        Some((head, tail)) => Ok(write!(out, "{title}{head} ... {tail}]")?),
        None => Ok(write!(out, "{title}{}]", &*list)?),
    }
}
