//! Printing as pandas does it, space for space.

mod cells;
mod layout;
mod listing;
mod tables;

use super::options::Setting;
use super::prelude::*;
pub(crate) use cells::Format;
use layout::{Side, adjoin, pad_all, widest};
pub(crate) use listing::{write_array, write_index, write_labels};
use tables::{Footer, Style};

pub(super) static SERIES_METHODS: &[Native] = natives! {
    /// Every row as text.
    Subset "to_string(self, *, na_rep='NaN', float_format=None, header=True, index=True, length=False, dtype=False, name=False, max_rows=None, min_rows=None)" => series_text, First;
};

pub(super) static FRAME_METHODS: &[Native] = natives! {
    /// Every row and column as text.
    Subset "to_string(self, *, columns=None, col_space=None, header=True, index=True, na_rep='NaN', formatters=None, float_format=None, sparsify=None, index_names=True, justify=None, max_rows=None, max_cols=None, show_dimensions=False, line_width=None, min_rows=None, max_colwidth=None)" => frame_text, First;
    /// Prints the labels, dtypes and counts.
    ///
    /// Differs: the memory usage is worked out from the dtypes, as pandas would store them.
    Subset "info(self, verbose=None, *, memory_usage=None, show_counts=None)" => info, Itself;
};

pub(super) fn write_frame(vm: &mut Vm, frame: &Frame, out: &mut TextBuffer) -> Result<()> {
    let style = Style {
        max_rows: Setting::MaxRows.limit(vm)?,
        min_rows: Setting::MinRows.limit(vm)?,
        max_columns: Setting::MaxColumns.limit(vm)?,
        line_width: if Setting::ExpandsFrames.is_on(vm)? { Some(line_width(vm)?) } else { None },
        shows_dimensions: None,
        ..Style::new(vm)?
    };
    match frame.series() {
        Some(series) => style.write_series(vm, &series, Footer { name: true, length: None, dtype: true }, out),
        None => style.write_table(vm, frame, out),
    }
}

/// What pandas takes a terminal's width to be when its output is not one.
const TERMINAL_WIDTH: usize = 80;

fn line_width(vm: &mut Vm) -> Result<usize> {
    Ok(Setting::Width.limit(vm)?.filter(|&width| width > 0).unwrap_or(TERMINAL_WIDTH))
}

fn count(number: Option<i64>) -> Option<usize> {
    number.map(|number| usize::try_from(number).unwrap_or(0))
}

fn format_for(vm: &mut Vm, missing: &Value, float_format: Option<&Value>, leading_space: bool) -> Result<Format> {
    let usual = Format::new(vm)?;
    let missing = Value::from_buffer(vm.text(missing)?)?;
    Ok(Format { missing, floats: float_format.cloned().or(usual.floats.clone()), leading_space, ..usual })
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn series_text(
    vm: &mut Vm,
    series: Series,
    missing: &Value,
    float_format: Option<&Value>,
    has_header: bool,
    has_index: bool,
    length: bool,
    dtype: bool,
    name: bool,
    max_rows: Option<i64>,
    min_rows: Option<i64>,
) -> Result<TextBuffer> {
    let format = format_for(vm, missing, float_format, has_index)?;
    let style = Style {
        format,
        has_header,
        has_index,
        max_rows: count(max_rows),
        min_rows: count(min_rows),
        ..Style::new(vm)?
    };
    let mut out = TextBuffer::new();
    style.write_series(vm, &series, Footer { name, length: Some(length), dtype }, &mut out).map(|()| out)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn frame_text(
    vm: &mut Vm,
    mut frame: Frame,
    columns: Option<Items>,
    least_width: Option<i64>,
    header: &Value,
    has_index: bool,
    missing: &Value,
    formatters: Option<&Value>,
    float_format: Option<&Value>,
    sparsifies: Option<bool>,
    shows_names: bool,
    justify: Option<&str>,
    max_rows: Option<i64>,
    max_columns: Option<i64>,
    shows_dimensions: bool,
    line_width: Option<i64>,
    min_rows: Option<i64>,
    max_cell_width: Option<i64>,
) -> Result<TextBuffer> {
    if let Some(columns) = columns {
        frame = frame.columns.require_all(vm, &columns).and_then(|positions| frame.take_columns(vm, &positions))?;
    }
    let formatters = generate(vm, frame.width(), |vm, at| match formatters {
        Some(formatters) if let Some(dict) = formatters.as_dict() => {
            frame.columns.label(vm, at).and_then(|label| dict.get(vm, &label))
        }
        Some(formatters) if vm.len(formatters)? != frame.width() => {
            Err(Error::value_error("Formatters length should match DataFrame number of columns"))
        }
        _ => Ok(formatters.and_then(|formatters| formatters.item_at(at))),
    })?;
    let aliases = is_list_like(header).then(|| vm.collect(header)).transpose()?;
    if let Some(aliases) = aliases.as_ref().filter(|aliases| aliases.len() != frame.width()) {
        return Err(Error::value_error(format!("Writing {} cols but got {} aliases", frame.width(), aliases.len())));
    }
    let usual = Style::new(vm)?;
    let style = Style {
        format: format_for(vm, missing, float_format, has_index)?,
        has_header: aliases.is_some() || vm.truth(header)?,
        side: justify.map_or(Ok(usual.side), Side::named)?,
        sparsifies: sparsifies.unwrap_or(usual.sparsifies),
        least_width: count(least_width).unwrap_or(0),
        max_rows: count(max_rows),
        min_rows: count(min_rows),
        max_columns: count(max_columns),
        line_width: count(line_width),
        max_cell_width: count(max_cell_width),
        shows_dimensions: Some(shows_dimensions),
        has_index,
        shows_names,
        formatters,
        aliases,
    };
    let mut out = TextBuffer::new();
    style.write_table(vm, &frame, &mut out).map(|()| out)
}

/// The bytes that pandas takes for a column, without those of the objects in it.
fn bytes_of(cells: &Cells) -> usize {
    let each = match &cells.kind {
        Kind::Bool => 1,
        Kind::MaskedBool => 2,
        Kind::Int(bits) => usize::from(bits / 8),
        Kind::MaskedInt(_) | Kind::MaskedFloat => 9,
        Kind::Category(own) => return usize::from(own.code_bits() / 8) * cells.len() + bytes_of(&own.labels),
        Kind::Interval { .. } => 16,
        _ => 8,
    };
    each * cells.len()
}

fn info(
    vm: &mut Vm,
    (frame, this): This,
    verbose: Option<bool>,
    memory: Option<&Value>,
    shows_counts: Option<bool>,
) -> Result<()> {
    let shows_memory = memory.map_or(Ok(true), |memory| vm.truth(memory))?;
    if frame.width() == 0 || verbose == Some(false) || frame.width() > 100 && verbose.is_none() {
        return Err(refuse("the short form of `info`", "Pass `verbose=True`, or print `dtypes`."));
    }
    if shows_memory && (memory.is_some_and(|memory| memory.as_str().is_some()) || frame.index.is_multi()) {
        return Err(refuse("this memory usage in `info`", "Pass `memory_usage=False`."));
    }
    let (mut out, len) = (TextBuffer::new(), frame.len());
    write!(out, "<class 'pandas.DataFrame'>\n{}: {len} entries", frame.index.class().name)?;
    if len > 0 {
        let ends = frame.index.take(vm, &[0, len - 1])?;
        let texts = match ends.kind().time() {
            Some(time) if !ends.is_multi() && !time.is_datetime() => time::texts(vm, &ends.levels[0].cells)?,
            _ => generate(vm, 2, |vm, at| ends.scalar(vm, at).and_then(|label| Value::from_buffer(vm.text(&label)?)))?,
        };
        write!(out, ", {} to {}", layout::text(&texts[0]), layout::text(&texts[1]))?;
    }
    if let Some(freq) = time::freq_text(vm, &frame.index)? {
        write!(out, "\nFreq: {freq}")?;
    }
    write!(out, "\nData columns (total {} columns):\n", frame.width())?;
    let mut table = MeteredVec::new();
    for title in [" # ", "Column", "Non-Null Count", "Dtype"] {
        let mut lines = generate(vm, frame.width(), |vm, at| match title {
            " # " => Value::str(&format!(" {at}")),
            "Column" => {
                frame.columns.label(vm, at).and_then(|label| Value::from_buffer(cells::pretty(vm, &label, false)?))
            }
            "Dtype" => Value::str(&frame.cells[at].kind.to_string()),
            _ => Value::str(&format!("{} non-null", frame.cells[at].present(vm)?.len())),
        })?;
        lines.splice(0..0, [Value::str(title)?, Value::str(&"-".repeat(title.len()))?].into_iter())?;
        if title != "Non-Null Count" || shows_counts != Some(false) {
            table.push(pad_all(vm, &lines, widest(&lines), Side::Left)?)?;
        }
    }
    layout::write_lines(&adjoin(vm, 2, &table)?, &mut out)?;
    let mut names = try_map(vm, frame.cells.iter(), |_, cells| Value::str(&cells.kind.to_string()))?;
    vm.sort(&mut names, None, false)?;
    for (position, alike) in names.chunk_by(|a, b| a.as_str() == b.as_str()).enumerate() {
        write!(out, "{}{}({})", if position == 0 { "\ndtypes: " } else { ", " }, layout::text(&alike[0]), alike.len())?;
    }
    if shows_memory {
        /// What pandas reports for a `RangeIndex`.
        const RANGE_BYTES: usize = 132;
        let labels = if frame.index.step.is_some() { RANGE_BYTES } else { bytes_of(&frame.index.levels[0].cells) };
        let bytes = (labels + frame.cells.iter().map(bytes_of).sum::<usize>()) as f64;
        let has_objects = frame.index.kind().is_object() || frame.cells.iter().any(|cells| cells.kind.is_object());
        let power = (0..3).find(|&power| bytes < 1024_f64.powi(power + 1)).unwrap_or(3);
        let (size, unit) = (bytes / 1024_f64.powi(power), ["bytes", "KB", "MB", "GB"][power as usize]);
        write!(out, "\nmemory usage: {size:.1}{} {unit}\n", if has_objects { "+" } else { "" })?;
    }
    let origin = vm.cited_by(this);
    vm.print(&out, origin)
}
