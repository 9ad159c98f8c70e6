//! Columns of text, padded and set side by side.

use crate::library::science::pandas::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
    Center,
}

impl Side {
    pub(super) fn named(name: &str) -> Result<Self> {
        choice("justify", name, &[("left", Self::Left), ("right", Self::Right), ("center", Self::Center)])
    }
}

pub(super) fn text(line: &Value) -> &str {
    line.as_str().unwrap_or_default()
}

pub(super) fn width(line: &Value) -> usize {
    text(line).chars().count()
}

pub(super) fn widest(lines: &[Value]) -> usize {
    lines.iter().map(width).max().unwrap_or(0)
}

pub(super) fn pad(vm: &mut Vm, line: &str, width: usize, side: Side) -> Result<Value> {
    let spare = width.saturating_sub(line.chars().count());
    let before = match side {
        Side::Left => 0,
        Side::Right => spare,
        // Python's `center` puts an odd space first only in an odd width.
        Side::Center => spare / 2 + (spare & width & 1),
    };
    vm.charge(2 + line.len().saturating_add(spare) / 16)?;
    let mut padded = TextBuffer::new();
    padded.push_fill(' ', before)?;
    padded.push_str(line)?;
    padded.push_fill(' ', spare - before)?;
    Value::str(&padded)
}

pub(super) fn pad_all(vm: &mut Vm, lines: &[Value], width: usize, side: Side) -> Result<Items> {
    try_map(vm, lines, |vm, line| pad(vm, text(line), width, side))
}

/// The lines at one width of at least `least`. Any that is longer than `most` ends in dots.
pub(super) fn even(vm: &mut Vm, lines: &[Value], least: usize, most: Option<usize>, side: Side) -> Result<Items> {
    let limit = widest(lines).max(least).min(most.unwrap_or(usize::MAX));
    try_map(vm, lines, |vm, line| match width(line) > limit && limit > 3 {
        true => {
            let end = text(line).char_indices().nth(limit - 3).map_or(0, |(end, _)| end);
            Value::concatenated(&text(line)[..end], "...")
        }
        false => pad(vm, text(line), limit, side),
    })
}

/// The columns side by side, each as wide as its widest line. A short one is padded at the top.
pub(super) fn adjoin(vm: &mut Vm, gap: usize, columns: &[Items]) -> Result<Items> {
    let widths = gather(vm, columns.iter().map(|lines| widest(lines)))?;
    let height = columns.iter().map(|lines| lines.len()).max().unwrap_or(0);
    generate(vm, height, |vm, row| {
        let mut line = TextBuffer::new();
        for (at, lines) in columns.iter().enumerate() {
            let cell = (row + lines.len()).checked_sub(height).map_or("", |row| text(&lines[row]));
            vm.charge(4 + widths[at] / 16)?;
            line.push_fill(' ', if at > 0 { gap } else { 0 })?;
            line.push_str(cell)?;
            line.push_fill(' ', widths[at] - cell.chars().count())?;
        }
        Value::str(&line)
    })
}

pub(super) fn write_lines(lines: &[Value], out: &mut TextBuffer) -> Result<()> {
    for (position, line) in lines.iter().enumerate() {
        out.push_str(if position > 0 { "\n" } else { "" })?;
        out.push_str(text(line))?;
    }
    Ok(())
}

/// The positions that are shown of `len`, if only `each` at either end are.
pub(super) fn ends(vm: &mut Vm, len: usize, each: usize) -> Result<Positions> {
    gather(vm, (0..2 * each).map(|at| if at < each { at } else { len - 2 * each + at }))
}
