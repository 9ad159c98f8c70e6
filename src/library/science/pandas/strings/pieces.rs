//! The methods of `.str` that split text and put it together.

use super::patterns::compiled;
use super::{Holder, Output, Strings};
use crate::library::science::pandas::prelude::*;

pub(super) static METHODS: &[Native] = array_natives! {
    /// A list of the pieces of each, or with `expand` a column for each piece. A separator of several characters is a pattern.
    "split(self, pat=None, *, n=-1, expand=False, regex=None)" => split;
    /// The same from the right, where the separator is never a pattern.
    "rsplit(self, pat=None, *, n=-1, expand=False)" => |vm: &mut Vm, strings: &Strings, separator, most, expands| strings.in_pieces(vm, "rsplit", &[separator, &limit(most)], expands);
    /// What comes before the first separator, the separator, and what comes after.
    "partition(self, sep=' ', expand=True)" => |vm: &mut Vm, strings: &Strings, separator, expands| strings.in_pieces(vm, "partition", &[separator], expands);
    /// The same for the last separator.
    "rpartition(self, sep=' ', expand=True)" => |vm: &mut Vm, strings: &Strings, separator, expands| strings.in_pieces(vm, "rpartition", &[separator], expands);
    /// A column of 0 and 1 for each distinct piece.
    "get_dummies(self, sep='|', dtype=None)" => dummies;
    /// All the cells as one text, or each joined to the cells of `others`.
    "cat(self, others=None, sep=None, na_rep=None)" => concatenate;
};

fn limit(most: Option<i64>) -> Value {
    Value::int(most.filter(|&most| most > 0).unwrap_or(-1))
}

impl Strings {
    fn in_pieces(&self, vm: &mut Vm, method: &str, arguments: &[&Value], expands: bool) -> Result<Value> {
        let rows = self.called(vm, method, arguments)?;
        self.laid_out(vm, rows, expands)
    }

    fn laid_out(&self, vm: &mut Vm, rows: Items, expands: bool) -> Result<Value> {
        if !expands {
            return self.finished(vm, Output::Objects, rows, None);
        }
        let width = rows.iter().map(|row| row.with_items(<[_]>::len).unwrap_or(1)).max().unwrap_or(0);
        let labels = gather(vm, (0..width).map(|at| Value::int(at as i64)))?;
        let table = self.table(vm, &rows, &labels, &Value::NONE)?;
        match self.holder {
            Holder::Index(_) => {
                Index::from_levels(table.cells.iter().map(|cells| Level::new(cells.clone(), Value::NONE)))?
                    .into_value(vm)
            }
            _ => table.into_value(vm),
        }
    }
}

fn split(
    vm: &mut Vm,
    strings: &Strings,
    separator: &Value,
    most: Option<i64>,
    expands: bool,
    is_regex: Option<bool>,
) -> Result<Value> {
    let is_pattern = separator.as_str().is_none_or(|text| is_regex.unwrap_or(text.chars().count() != 1));
    if separator.is_none() || !is_pattern {
        return strings.in_pieces(vm, "split", &[separator, &limit(most)], expands);
    }
    let (split, most) = (compiled(vm, separator, 0, "split")?, Value::int(most.unwrap_or(0).max(0)));
    let rows = strings.values(vm, |vm, cell| vm.call(&split, Args::of(&[cell.clone(), most.clone()])))?;
    strings.laid_out(vm, rows, expands)
}

fn dummies(vm: &mut Vm, strings: &Strings, separator: &Value, dtype: Option<Dtype>) -> Result<Frame> {
    let (mut pieces, mut rows) = (Items::new(), Positions::new());
    let lists = strings.values(vm, |vm, cell| {
        let text = Value::from_buffer(vm.text(cell)?)?;
        vm.call_method(&text, "split", std::slice::from_ref(separator))
    })?;
    for (row, list) in lists.iter().enumerate().filter(|(_, list)| !is_missing(list)) {
        for piece in vm.collect(list)?.iter().filter(|piece| piece.as_str() != Some("")) {
            pieces.push(piece.clone())?;
            rows.push(row)?;
        }
    }
    let pieces = Cells::new(Kind::Str, pieces, Origin::NONE);
    let factors = Factors::of(vm, &pieces, false)?.sorted(vm, std::slice::from_ref(&pieces))?;
    memory::check(checked_size(&[factors.count(), lists.len(), size_of::<i64>()])?)?;
    let groups = factors.groups(vm)?;
    let columns = try_map(vm, groups.iter(), |vm, members| {
        let mut flags = gather(vm, std::iter::repeat_n(0_i64, lists.len()))?;
        members.iter().for_each(|&piece| flags[rows[piece]] = 1);
        let flags = Cells::of(flags, strings.cells.origins().clone());
        dtype.as_ref().map_or(Ok(flags.clone()), |dtype| flags.astype(vm, dtype))
    })?;
    let Holder::Series(series) = &strings.holder else {
        return Err(refuse("`get_dummies` of an index", "Use to_series() first."));
    };
    Frame::new(series.index.clone(), Index::unnamed(pieces.take(vm, &factors.firsts)?)?, columns)
}

fn concatenate(
    vm: &mut Vm,
    strings: &Strings,
    others: Option<&Value>,
    separator: Option<&str>,
    stand_in: Option<&str>,
) -> Result<Value> {
    let joined = |vm: &mut Vm, parts: &mut dyn Iterator<Item = Value>| {
        let mut text = TextBuffer::new();
        for (at, part) in parts.enumerate() {
            let Some(part) = part.as_str().or(stand_in.filter(|_| is_missing(&part))) else {
                return match is_missing(&part) {
                    true => Ok(Value::float(f64::NAN)),
                    false => Err(Error::type_error(
                        "Concatenation requires list-likes containing only strings (or missing values).",
                    )),
                };
            };
            vm.charge(2 + part.len() / 16)?;
            write!(text, "{}{part}", separator.filter(|_| at > 0).unwrap_or(""))?;
        }
        text.into_value(vm)
    };
    let Some(others) = others else {
        let mut present = strings.cells.values().iter().filter(|cell| stand_in.is_some() || !is_missing(cell)).cloned();
        return Ok(joined(vm, &mut present)?.with_origin(strings.cells.column.cited(vm)));
    };
    if !is_list_like(others) {
        return Err(Error::value_error("Did you mean to supply a `sep` keyword?"));
    }
    let others = match Frame::of(others) {
        Some(frame) if !frame.is_series => {
            generate(vm, frame.width(), |vm, at| frame.column_at(vm, at)?.into_value(vm))?
        }
        _ if others.with_items(|items| items.first().is_some_and(is_list_like)) == Some(true) => vm.collect(others)?,
        _ => Items::from_slice(std::slice::from_ref(others))?,
    };
    let (index, mut origins) = (strings.holder.rows(vm)?, strings.cells.origins().clone());
    let columns = try_map(vm, others.iter(), |vm, other| {
        let cells = cells_for(vm, other, &index)?.cast(vm, &Kind::Object)?;
        origins = origins.join(vm, cells.origins(), index.len())?;
        Ok(cells)
    })?;
    let rows = generate(vm, index.len(), |vm, row| {
        joined(vm, &mut [&strings.cells].into_iter().chain(columns.iter()).map(|cells| cells.values()[row].clone()))
    })?;
    let cells = Cells::new(strings.cells.kind.clone(), rows, origins);
    strings.holder.wrap(vm, cells)
}
