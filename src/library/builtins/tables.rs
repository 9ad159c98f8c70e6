//! `display`, which makes a table artifact of records or of a frame.

use indexmap::IndexMap;

use crate::runtime::Form;
use crate::runtime::prelude::*;

/// How much of a table its Markdown and the page show. The CSV has all of it.
const ROWS_SHOWN: usize = 100;
const CELL_CHARS_SHOWN: usize = 200;

pub(crate) static FUNCTIONS: &[Native] = natives! {
    /// Makes a table artifact of a `DataFrame`, a `Series` or a list of dicts, and shows a figure.
    /// Anything else is printed as its `repr`.
    ///
    /// Differs: it comes from IPython, and CPython does not have it.
    Subset "display(*objs)" => |vm: &mut Vm, Rest(values): Rest| values.iter().try_for_each(|value| display(vm, value)), Itself;
};

fn display(vm: &mut Vm, value: &Value) -> Result<()> {
    let origin = vm.cited_by(value).or(vm.current_record());
    let is_records = |items: &[Value]| !items.is_empty() && items.iter().all(|item| item.as_dict().is_some());
    let class = value.native_type();
    let mut table = Writer::default();
    match class.name {
        "DataFrame" => table.frame(vm, value)?,
        "Series" => vm.call_method(value, "to_frame", &[]).and_then(|frame| table.frame(vm, &frame))?,
        "Figure" => return vm.call_method(value, "show", &[]).map(drop),
        _ if value.with_items(is_records) == Some(true) => table.records(vm, value)?,
        _ => {
            let mut line = vm.repr(value)?;
            line.push('\n')?;
            return vm.print(&line, origin);
        }
    }
    table.finish(vm, origin)
}

#[derive(Default)]
struct Writer {
    csv: TextBuffer,
    /// The header, and the first rows.
    shown: Vec<Vec<String>>,
    held: Held,
    lines: usize,
}

impl Writer {
    fn records(&mut self, vm: &mut Vm, records: &Value) -> Result<()> {
        let (records, mut keys) = (vm.collect(records)?, IndexMap::new());
        for record in records.iter().filter_map(Value::as_dict) {
            record.for_each(vm, |vm, key, _| {
                // Keys that differ only in type, as 1 and "1" do, are separate columns.
                let name = vm.repr(&key)?;
                if !keys.contains_key(&*name) {
                    self.held.grow(name.len() + 128)?;
                    keys.insert(name.to_string(), key);
                }
                Ok(())
            })?;
        }
        self.row(vm, keys.values().cloned())?;
        for record in records.iter().filter_map(Value::as_dict) {
            let mut cells = Items::with_capacity(keys.len())?;
            for key in keys.values() {
                cells.push(record.get(vm, key)?.unwrap_or(Value::NONE))?;
            }
            self.row(vm, cells.iter().cloned())?;
        }
        Ok(())
    }

    /// An index gets columns of its own, unless it is only the numbers of the rows.
    fn frame(&mut self, vm: &mut Vm, frame: &Value) -> Result<()> {
        let index = vm.get_attr(frame, "index")?;
        let (labels, mut header) = (vm.collect(&index)?, vm.get_attr(&index, "names").and_then(|n| vm.collect(&n))?);
        let mut is_numbering = header.len() == 1 && header[0].is_none();
        for (position, label) in labels.iter().enumerate() {
            is_numbering = is_numbering && vm.try_index(label)? == Some(position as i64);
        }
        let levels = if is_numbering { header.pop().map_or(0, |_| 0) } else { header.len() };
        let mut columns = MeteredVec::new();
        let pairs = vm.call_method(frame, "items", &[])?;
        vm.for_each(&pairs, |vm, pair| {
            let Some([name, column]) = pair.as_tuple() else { return Ok(()) };
            let mut joined = TextBuffer::new();
            for part in name.as_tuple().unwrap_or(std::slice::from_ref(name)) {
                joined.push_str(if joined.is_empty() { "" } else { " " })?;
                vm.write_text(&mut joined, part)?;
            }
            header.push(Value::str(joined.trim_end())?)?;
            Ok(columns.push(vm.collect(column)?)?)
        })?;
        self.row(vm, header.iter().cloned())?;
        for (position, label) in labels.iter().enumerate() {
            let parts = label.as_tuple().filter(|_| levels > 1).unwrap_or(std::slice::from_ref(label));
            let cells = columns.iter().map(|column| column.get(position).cloned().unwrap_or(Value::NONE));
            self.row(vm, parts.iter().take(levels).cloned().chain(cells))?;
        }
        Ok(())
    }

    fn row(&mut self, vm: &mut Vm, cells: impl Iterator<Item = Value>) -> Result<()> {
        let mut shown = Vec::new();
        for (position, cell) in cells.enumerate() {
            let is_missing = cell.is_none()
                || cell.as_float().is_some_and(f64::is_nan)
                || matches!(cell.type_name(), "NaTType" | "NAType");
            let text = if is_missing { TextBuffer::new() } else { vm.text(&cell)? };
            vm.charge(4 + text.len() / 4)?;
            self.csv.push_str(if position > 0 { "," } else { "" })?;
            write_csv_field(&mut self.csv, &text)?;
            if self.lines <= ROWS_SHOWN {
                let end = text.char_indices().nth(CELL_CHARS_SHOWN).map_or(text.len(), |(at, _)| at);
                self.held.grow(end + 64)?;
                shown.push(format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" }));
            }
        }
        self.shown.extend((self.lines <= ROWS_SHOWN).then_some(shown));
        self.lines += 1;
        Ok(self.csv.push_str("\r\n")?)
    }

    fn finish(mut self, vm: &mut Vm, origin: Origin) -> Result<()> {
        let (mut markdown, rows) = (TextBuffer::new(), self.lines - 1);
        for (line, cells) in self.shown.iter().enumerate() {
            for cell in cells {
                markdown.push_str("| ")?;
                write_markdown_text(&mut markdown, cell)?;
                markdown.push(' ')?;
            }
            markdown.push_str("|\n")?;
            if line == 0 {
                markdown.push_repeated("|---", cells.len())?;
                markdown.push_str("|\n")?;
            }
        }
        if rows > ROWS_SHOWN {
            writeln!(markdown, "\nThe first {ROWS_SHOWN} of {rows} rows.")?;
        }
        let header = self.shown.remove(0);
        let form_bytes = 2 * markdown.len() + 48 * header.len() * (self.shown.len() + 1);
        let form = Form::Table { markdown: markdown.into_string(), header, first_rows: self.shown, rows };
        let path = vm.artifacts.next_path("table", "csv");
        vm.write_artifact(&path, self.csv.as_bytes(), origin, form, form_bytes)
    }
}

/// An apostrophe goes before whatever a spreadsheet would run as a formula. A negative number is not one.
fn write_csv_field(out: &mut TextBuffer, text: &str) -> Result<()> {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
            && !text.parse().is_ok_and(f64::is_finite);
    let quote = if text.contains([',', ';', '\t', '"', '\r', '\n']) { "\"" } else { "" };
    write!(out, "{quote}{}", if is_formula { "'" } else { "" })?;
    for piece in text.split_inclusive('"') {
        write!(out, "{piece}{}", if piece.ends_with('"') { "\"" } else { "" })?;
    }
    Ok(out.push_str(quote)?)
}

/// Escapes markup, and what would turn into a link by itself.
fn write_markdown_text(out: &mut TextBuffer, text: &str) -> Result<()> {
    for (at, c) in text.char_indices() {
        let starts_link = text[at..].starts_with("://") || c == '.' && text[..at].ends_with("www");
        if starts_link || "\\`*_[]<>|~&$@".contains(c) {
            out.push('\\')?;
        }
        out.push(if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c })?;
    }
    Ok(())
}
