//! Series and frames as rows of text, cut down to what fits.

use std::iter::repeat_n;

use super::cells::{Format, label_texts, pretty};
use super::layout::{Side, adjoin, ends, even, pad, pad_all, text, widest, width, write_lines};
use super::{TERMINAL_WIDTH, listing};
use crate::library::science::pandas::options::Setting;
use crate::library::science::pandas::prelude::*;

/// Stands for the columns that are left out.
const COLUMN_GAP: &str = " ...";

pub(super) struct Style {
    pub(super) format: Format,
    /// For each column, if there are any.
    pub(super) formatters: MeteredVec<Option<Value>>,
    /// Titles in place of the column labels.
    pub(super) aliases: Option<Items>,
    pub(super) has_header: bool,
    pub(super) has_index: bool,
    pub(super) shows_names: bool,
    /// Whether an outer label that repeats is left blank.
    pub(super) sparsifies: bool,
    pub(super) side: Side,
    pub(super) least_width: usize,
    pub(super) max_cell_width: Option<usize>,
    pub(super) max_rows: Option<usize>,
    /// How many rows are shown once there are more than `max_rows`.
    pub(super) min_rows: Option<usize>,
    /// Zero for as many as the terminal holds.
    pub(super) max_columns: Option<usize>,
    pub(super) line_width: Option<usize>,
    /// `None` for only when something is left out.
    pub(super) shows_dimensions: Option<bool>,
}

/// What the line under a series tells.
pub(super) struct Footer {
    pub(super) name: bool,
    /// `None` for only when rows are left out.
    pub(super) length: Option<bool>,
    pub(super) dtype: bool,
}

/// The positions that are shown along an axis, and where among them the dots go.
struct Shown {
    positions: Positions,
    gap: Option<usize>,
}

impl Shown {
    fn at_most(vm: &mut Vm, len: usize, most: Option<usize>) -> Result<Self> {
        Ok(match most.filter(|&most| most > 0 && len > most) {
            Some(1) => Self { positions: gather(vm, 0..1)?, gap: Some(1) },
            Some(most) => Self { positions: ends(vm, len, most / 2)?, gap: Some(most / 2) },
            None => Self { positions: gather(vm, 0..len)?, gap: None },
        })
    }
}

fn blank() -> Result<Value> {
    Value::str("")
}

fn name_text(vm: &mut Vm, name: &Value) -> Result<Value> {
    if name.is_none() { blank() } else { Value::from_buffer(pretty(vm, name, false)?) }
}

impl Style {
    pub(super) fn new(vm: &mut Vm) -> Result<Self> {
        Ok(Self {
            format: Format::new(vm)?,
            formatters: MeteredVec::new(),
            aliases: None,
            has_header: true,
            has_index: true,
            shows_names: true,
            sparsifies: Setting::Sparsifies.is_on(vm)?,
            side: Side::named(text(&Setting::HeaderSide.value(vm)?))?,
            least_width: 0,
            max_cell_width: Setting::MaxColumnWidth.limit(vm)?,
            max_rows: None,
            min_rows: None,
            max_columns: None,
            line_width: None,
            shows_dimensions: Some(false),
        })
    }

    fn shown_rows(&self, vm: &mut Vm, len: usize) -> Result<Shown> {
        let fewer =
            |most: usize| self.min_rows.filter(|&least| least > 0 && len > most).map_or(most, |least| least.min(most));
        Shown::at_most(vm, len, self.max_rows.map(fewer))
    }

    /// The text of the labels, level by level.
    fn label_lines(&self, vm: &mut Vm, index: &Index) -> Result<MeteredVec<Items>> {
        let mut levels = try_map(vm, index.levels.iter(), |vm, level| {
            let mut texts = label_texts(vm, &level.cells)?;
            for at in (0..texts.len()).filter(|&at| index.is_multi() && level.cells.is_missing(at)) {
                texts[at] = Value::str(match &level.cells.kind {
                    Kind::Time(_) => "NaT",
                    Kind::Str | Kind::Category(_) if level.is_from_column => "nan",
                    _ => "NaN",
                })?;
            }
            Ok(texts)
        })?;
        for at in (1..index.len()).rev().filter(|_| self.sparsifies) {
            let outer = levels.len() - 1;
            for texts in levels[..outer].iter_mut().take_while(|texts| text(&texts[at]) == text(&texts[at - 1])) {
                texts[at] = blank()?;
            }
        }
        Ok(levels)
    }

    pub(super) fn write_series(
        &self,
        vm: &mut Vm,
        series: &Series,
        footer: Footer,
        out: &mut TextBuffer,
    ) -> Result<()> {
        let shown = self.shown_rows(vm, series.len())?;
        let footer = footer.text(vm, series, shown.gap.is_some())?;
        if series.len() == 0 {
            return Ok(write!(out, "Series([], {})", &*footer)?);
        }
        let series = series.take(vm, &shown.positions)?;
        let mut levels = self.label_lines(vm, &series.index)?;
        for (lines, level) in levels.iter_mut().zip(series.index.levels.iter()) {
            lines.insert(0, name_text(vm, &level.name)?)?;
        }
        let mut labels = if series.index.is_multi() { adjoin(vm, 2, &levels)? } else { levels.remove(0) };
        let (header, texts) = (labels.remove(0), self.format.texts(vm, &series.cells)?);
        let mut cells = even(vm, &texts, 0, self.max_cell_width, Side::Right)?;
        if let Some(gap) = shown.gap {
            let width = width(&cells[gap - 1]);
            cells.insert(gap, pad(vm, if width > 3 { "..." } else { ".." }, width, Side::Center)?)?;
            labels.insert(gap, blank()?)?;
        }
        if self.has_header && series.index.has_names() {
            writeln!(out, "{}", text(&header))?;
        }
        write_lines(&adjoin(vm, 3, &[labels, cells][usize::from(!self.has_index)..])?, out)?;
        Ok(write!(out, "{}{}", if footer.is_empty() { "" } else { "\n" }, &*footer)?)
    }

    pub(super) fn write_table(&self, vm: &mut Vm, frame: &Frame, out: &mut TextBuffer) -> Result<()> {
        let (rows, fits_terminal) = (self.shown_rows(vm, frame.len())?, self.max_columns == Some(0));
        let mut columns =
            Shown::at_most(vm, frame.width(), if fits_terminal { Some(TERMINAL_WIDTH) } else { self.max_columns })?;
        if frame.len() == 0 || frame.width() == 0 {
            let [columns, index] = [frame.columns.clone().into_value(vm)?, frame.index.clone().into_value(vm)?];
            write!(
                out,
                "Empty DataFrame\nColumns: {}\nIndex: {}",
                &*pretty(vm, &columns, false)?,
                &*pretty(vm, &index, false)?
            )?;
        } else {
            let mut blocks = self.blocks(vm, frame, &rows, &columns)?;
            if fits_terminal && self.line_width.is_some() {
                let most = self.columns_that_fit(vm, &blocks)?;
                if most < frame.width() {
                    columns = Shown::at_most(vm, frame.width(), Some(most))?;
                    // The columns that stay are not laid out again, so one may lose the upper label that it shared.
                    let middle = usize::from(self.has_index) + most / 2..blocks.len() - most / 2;
                    let gap = gather(vm, repeat_n(Value::str(COLUMN_GAP)?, blocks[middle.start].len()))?;
                    blocks.splice(middle, [gap].into_iter())?;
                }
            }
            match self.line_width {
                Some(width) if !fits_terminal => self.write_wrapped(vm, &blocks, width, out)?,
                _ => write_lines(&adjoin(vm, 1, &blocks)?, out)?,
            }
        }
        if self.shows_dimensions.unwrap_or(rows.gap.or(columns.gap).is_some()) {
            write!(out, "\n\n[{} rows x {} columns]", frame.len(), frame.width())?;
        }
        Ok(())
    }

    /// How many columns are left once enough have gone from the middle.
    fn columns_that_fit(&self, vm: &mut Vm, blocks: &[Items]) -> Result<usize> {
        let mut widths = gather(vm, blocks.iter().map(|lines| widest(lines) + 1))?;
        let room =
            TERMINAL_WIDTH - if widths.iter().sum::<usize>() > TERMINAL_WIDTH { COLUMN_GAP.len() + 1 } else { 0 };
        while widths.len() > 1 && widths.iter().sum::<usize>() > room {
            widths.remove((widths.len() as f64 / 2.0).round_ties_even() as usize);
        }
        Ok((widths.len() - usize::from(self.has_index)).max(2))
    }

    /// As many columns at a time as fit in `limit`, each time with the index.
    fn write_wrapped(&self, vm: &mut Vm, blocks: &[Items], limit: usize, out: &mut TextBuffer) -> Result<()> {
        let (index, blocks) = blocks.split_at(usize::from(self.has_index));
        let room = limit.saturating_sub(index.first().map_or(0, |lines| widest(lines) + 1));
        let (mut starts, mut used) = (Positions::from_slice(&[0])?, 0);
        for (at, lines) in blocks.iter().enumerate() {
            used += widest(lines) + 1;
            if at > 0 && used + if at + 1 == blocks.len() { 1 } else { 2 } > room {
                starts.push(at)?;
                used = widest(lines) + 1;
            }
        }
        for (part, &start) in starts.iter().enumerate() {
            let end = starts.get(part + 1).copied();
            let shown = index.iter().chain(&blocks[start..end.unwrap_or(blocks.len())]);
            let mut shown = try_map(vm, shown, |vm, lines| gather(vm, lines.iter().cloned()))?;
            if starts.len() > 1 {
                let mut marks = gather(vm, repeat_n(Value::str(" ")?, blocks[start].len()))?;
                marks[0] = Value::str(if end.is_some() { " \\" } else { " " })?;
                shown.push(marks)?;
            }
            out.push_str(if part > 0 { "\n\n" } else { "" })?;
            write_lines(&adjoin(vm, 1, &shown)?, out)?;
        }
        Ok(())
    }

    /// The lines of the index and of each column that is shown, with headers and dots.
    fn blocks(&self, vm: &mut Vm, whole: &Frame, rows: &Shown, columns: &Shown) -> Result<MeteredVec<Items>> {
        let frame = whole.take_columns(vm, &columns.positions)?.take_rows(vm, &rows.positions)?;
        let names_rows = self.has_index && self.shows_names && frame.index.has_names();
        let titles = self.label_lines(vm, &frame.columns)?;
        let mut blocks = generate(vm, frame.width(), |vm, at| {
            let (cells, formatter) = (&frame.cells[at], self.formatters.get(columns.positions[at]).cloned().flatten());
            let is_spaced = cells.kind.is_numeric() && formatter.is_none() && !frame.columns.is_multi();
            let mut lines = match &self.aliases {
                _ if !self.has_header => Items::new(),
                Some(aliases) => Items::from_slice(&[Value::from_buffer(vm.text(&aliases[columns.positions[at]])?)?])?,
                None => try_map(vm, titles.iter(), |_, level| {
                    Value::concatenated(if is_spaced { " " } else { "" }, text(&level[at]))
                })?,
            };
            if names_rows && self.has_header {
                lines.push(blank()?)?;
            }
            let (least, mut texts) =
                (widest(&lines).max(self.least_width), Format { formatter, ..self.format.clone() }.texts(vm, cells)?);
            // `justify` moves a column's cells as one block.
            if self.side != Side::Right {
                texts = even(vm, &texts, 0, self.max_cell_width, Side::Right)?;
            }
            let texts = even(vm, &texts, least, self.max_cell_width, self.side)?;
            lines = pad_all(vm, &lines, widest(&texts).max(least), self.side)?;
            lines.extend_from_slice(&texts)?;
            Ok(lines)
        })?;
        let height = blocks[0].len();
        if let Some(gap) = columns.gap {
            blocks.insert(gap, gather(vm, repeat_n(Value::str(COLUMN_GAP)?, height))?)?;
        }
        if self.has_index {
            blocks.insert(0, self.index_block(vm, &frame, names_rows)?)?;
        }
        let Some(gap) = rows.gap else { return Ok(blocks) };
        for (at, lines) in blocks.iter_mut().enumerate() {
            let (own, side) = (
                width(&lines[gap.min(lines.len() - 1)]),
                if at == 0 && self.has_index { Side::Left } else { Side::Right },
            );
            lines.insert(lines.len() - frame.len() + gap, pad(vm, if own > 3 { "..." } else { ".." }, own, side)?)?;
        }
        Ok(blocks)
    }

    fn index_block(&self, vm: &mut Vm, frame: &Frame, names_rows: bool) -> Result<Items> {
        let mut levels = self.label_lines(vm, &frame.index)?;
        for (lines, level) in levels.iter_mut().zip(frame.index.levels.iter()) {
            if names_rows {
                lines.insert(0, name_text(vm, &level.name)?)?;
            }
            *lines = even(vm, lines, self.least_width, self.max_cell_width, Side::Left)?;
        }
        let named = frame.columns.levels.iter().filter(|_| self.has_header);
        let mut lines =
            try_map(vm, named, |vm, level| if self.shows_names { name_text(vm, &level.name) } else { blank() })?;
        lines.extend_from_slice(&adjoin(vm, 1, &levels)?)?;
        Ok(lines)
    }
}

impl Footer {
    fn text(&self, vm: &mut Vm, series: &Series, is_cut: bool) -> Result<TextBuffer> {
        let mut out = TextBuffer::new();
        let mut add = |title: &str, text: &str| {
            let separator = if out.is_empty() { "" } else { ", " };
            write!(out, "{separator}{title}: {text}")
        };
        if let Some(freq) = time::freq_text(vm, &series.index)? {
            add("Freq", &freq)?;
        }
        if self.name && !series.name.is_none() {
            add("Name", &pretty(vm, &series.name, false)?)?;
        }
        if self.length.unwrap_or(is_cut) {
            add("Length", &series.len().to_string())?;
        }
        if self.dtype {
            match &series.cells.kind {
                Kind::Interval { .. } => add("dtype", "interval")?,
                kind => add("dtype", &kind.to_string())?,
            }
        }
        if let Some(categories) = series.cells.kind.categories() {
            out.push_str(if out.is_empty() { "" } else { "\n" })?;
            listing::write_categories(vm, categories, &mut out)?;
        }
        Ok(out)
    }
}
