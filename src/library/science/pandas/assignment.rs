//! Writing by subscript, `loc` and `iloc`, and the methods that add or remove a column.

use std::rc::Rc;

use super::prelude::*;
use super::selection::{Indexer, subscript_rows};
use crate::runtime::value::Slice;

pub(super) static METHODS: &[Native] = array_natives! {
    /// Removes a column, or a series' cell, and gives it.
    "pop(self, item)" => |vm: &mut Vm, this: &Value, key: &Value| vm.get_item(this, key).and_then(|found| vm.change_item(this, key, None).map(|()| found));
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// A copy with these columns. A function gets the frame so far.
    "assign(self, /, **kwargs)" => |vm: &mut Vm, mut frame: Frame, columns: Dict| {
        for (label, value) in keywords_of(vm, columns)?.iter() {
            let value = frame.clone().into_value(vm).and_then(|so_far| resolved(vm, value, &so_far))?;
            frame = frame.with_column(vm, label, &value)?;
        }
        Ok(frame)
    };
    /// Adds a column at a position.
    "insert(self, loc, column, value, allow_duplicates=False)" => insert;
};

fn insert(
    vm: &mut Vm,
    (frame, this): This,
    at: i64,
    label: &Value,
    value: &Value,
    allows_repeats: bool,
) -> Result<Value> {
    if !allows_repeats && frame.columns.find(vm, label)?.is_some() {
        return Err(Error::value_error(format!("cannot insert {:.80}, already exists", &*vm.text(label)?)));
    }
    let position = usize::try_from(at).ok().filter(|&at| at <= frame.width());
    let position = position.ok_or_else(|| {
        Error::index_error(format!("index {at} is out of bounds for axis 0 with size {}", frame.width()))
    })?;
    let (frame, cells) = frame.fitting(vm, value)?;
    let wider = frame.inserting(vm, position, label, cells)?;
    finish(vm, this, wider, true)
}

impl Frame {
    /// `value` as a column. A frame that has no rows takes them from it.
    fn fitting(&self, vm: &mut Vm, value: &Value) -> Result<(Self, Cells)> {
        if self.len() == 0 && is_list_like(value) {
            let given = super::construction::series(vm, value, None, None, &Value::NONE)?;
            if given.len() > 0 {
                let index =
                    if self.index.has_names() { given.index.with_names(&self.index.names()?)? } else { given.index };
                return Ok((self.reindexed(vm, Axis::Rows, &index, None)?, given.cells));
            }
        }
        let cells = match value.downcast::<Array>().map(Array::shape) {
            Some([_, 1]) => vm.call_method(value, "ravel", &[]).and_then(|flat| cells_for(vm, &flat, &self.index))?,
            _ => cells_for(vm, value, &self.index)?,
        };
        // A constant stands for its row.
        Ok((self.clone(), if cells.origins().is_none() { cells.citing(self.row_origins(vm)?) } else { cells }))
    }

    /// The frame after `frame[label] = value`.
    pub(crate) fn with_column(&self, vm: &mut Vm, label: &Value, value: &Value) -> Result<Self> {
        let found = self.columns.find(vm, label)?.map(|picked| picked.positions(vm, 0)).transpose()?;
        let value = &match Frame::of(value).filter(|source| !source.is_series) {
            Some(source) if source.width() == 1 => source.column_at(vm, 0)?.into_value(vm)?,
            Some(_) if found.as_ref().is_some_and(|found| found.len() > 1) => {
                return Err(refuse("assigning a frame to a label of several columns", "Assign each column."));
            }
            Some(_) if found.is_some() => return Err(Error::value_error("Columns must be same length as key")),
            Some(_) => {
                return Err(Error::value_error(format!(
                    "Cannot set a DataFrame with multiple columns to the single column {:.80}",
                    &*vm.text(label)?
                )));
            }
            None => value.clone(),
        };
        let (frame, new) = self.fitting(vm, value)?;
        let Some(found) = found else { return frame.inserting(vm, frame.width(), label, new) };
        let mut cells = gather(vm, frame.cells.iter().cloned())?;
        found.iter().for_each(|&at| cells[at] = new.clone());
        frame.rebuilt(frame.index.clone(), cells)
    }

    /// The frame after `frame[labels] = value`. The columns of `value` go by position.
    fn with_columns(&self, vm: &mut Vm, labels: &[Value], value: &Value) -> Result<Self> {
        let parts = match as_table(vm, value)? {
            Some(table) if Frame::of(value).is_some() => {
                generate(vm, table.width(), |vm, at| table.column_at(vm, at)?.into_value(vm))?
            }
            Some(table) => try_map(vm, table.cells.iter(), |vm, cells| cells.clone().into_value(vm))?,
            None if is_list_like(value) => vm.collect(value)?,
            None => gather(vm, labels.iter().map(|_| value.clone()))?,
        };
        if parts.len() != labels.len() {
            return Err(Error::value_error("Columns must be same length as key"));
        }
        labels
            .iter()
            .zip(parts.iter())
            .try_fold(self.clone(), |frame, (label, part)| frame.with_column(vm, label, part))
    }
}

/// The value as a frame, if it has two dimensions.
fn as_table(vm: &mut Vm, value: &Value) -> Hook<Frame> {
    let is_nested = value
        .downcast::<Array>()
        .map_or_else(|| value.item_at(0).is_some_and(|first| is_list_like(&first)), |array| array.ndim() == 2);
    match Frame::of(value) {
        Some(frame) => Ok((!frame.is_series).then_some(frame)),
        None => is_nested.then(|| super::construction::frame(vm, value, None, None, None)).transpose(),
    }
}

/// `this[key] = value`, or with no value `del this[key]`.
pub(super) fn set(vm: &mut Vm, this: &Value, handle: &Handle, key: &Value, value: Option<&Value>) -> Result<()> {
    vm.charge(48)?;
    let (key, frame) = (&resolved(vm, key, this)?, handle.get()?);
    let Some(value) = value else {
        let axis = if frame.is_series { Axis::Rows } else { Axis::Columns };
        let dropped = frame.labels(axis).require(vm, key)?.positions(vm, 0)?;
        let kept = complement(vm, &dropped, frame.labels(axis).len())?;
        return handle.set(frame.take(vm, axis, &kept)?);
    };
    if Frame::of(key).is_some_and(|mask| !mask.is_series) {
        return handle.set(super::missing::choose(vm, &frame, key, value, true, None, false)?);
    }
    match subscript_rows(vm, &frame, key)? {
        Some(rows) => {
            Target { rows, columns: Picked::All, aligns: true, holds_lists: false }.write(vm, handle, frame, value)
        }
        None if frame.is_series => {
            drop(frame);
            set_located(vm, &Indexer { owner: this.clone(), by_position: false, is_single: false }, key, value)
        }
        None if is_label(key) => handle.set(frame.with_column(vm, key, value)?),
        None => vm.collect(key).and_then(|labels| handle.set(frame.with_columns(vm, &labels, value)?)),
    }
}

/// `indexer[key] = value`. Through `loc`, a label that is not there is added.
pub(super) fn set_located(vm: &mut Vm, indexer: &Indexer, key: &Value, value: &Value) -> Result<()> {
    let handle = indexer
        .owner
        .downcast::<Handle>()
        .ok_or_else(|| Error::type_error("'_IndexSlice' object does not support item assignment"))?;
    let mut frame = handle.get()?;
    let (row_key, column_key) = indexer.split(vm, &frame, key)?;
    let is_new = |vm: &mut Vm, labels: &Index, key: &Value| {
        let is_one = is_label(key) && key.as_tuple().is_none_or(|parts| parts.iter().all(is_label));
        Ok::<_, Error>(!indexer.by_position && is_one && labels.find(vm, key)?.is_none())
    };
    let (mut is_changed, old_width) = (false, frame.width());
    if is_new(vm, &frame.index, &row_key)? {
        if column_key.is_none() {
            return handle.set(with_row(vm, &frame, &row_key, value)?);
        }
        let (index, len) = (frame.index.inserting(vm, frame.len(), &row_key)?, frame.len());
        let rows = gather(vm, (0..len + 1).map(|at| if at < len { at } else { ABSENT }))?;
        (frame, is_changed) = (frame.rows_onto(vm, index, &rows)?, true);
    }
    let rows = indexer.locate(vm, &frame.index, &row_key)?;
    if let Some(key) = column_key
        .as_ref()
        .filter(|key| key.downcast::<Slice>().is_none() && !is_pandas(key) && key.downcast::<Array>().is_none())
    {
        for label in labels_of(vm, key)?.iter().filter(|label| !matches!(label, Value::Bool(..))) {
            if !is_new(vm, &frame.columns, label)? {
                continue;
            }
            if matches!(rows, Picked::All) && is_label(key) {
                return handle.set(frame.with_column(vm, label, value)?);
            }
            let blank = Cells::missing(vm, &Kind::Float, frame.len())?.citing(frame.row_origins(vm)?);
            (frame, is_changed) = (frame.inserting(vm, frame.width(), label, blank)?, true);
        }
    }
    let columns = column_key.map_or(Ok(Picked::All), |key| indexer.locate(vm, &frame.columns, &key))?;
    let target = Target { rows, columns, aligns: !indexer.by_position, holds_lists: indexer.is_single };
    if !is_changed {
        return target.write(vm, handle, frame, value);
    }
    // A new column takes the kind of what is stored in it.
    let (positions, sources) = (target.columns.positions(vm, frame.width())?, target.sources(vm, &frame, value)?);
    let mut cells = gather(vm, frame.cells.iter().cloned())?;
    for (&at, source) in positions.iter().zip(sources.iter()).filter(|(at, _)| **at >= old_width) {
        cells[at] = Cells::missing(vm, &source.kind, frame.len())?.citing(cells[at].origins().clone());
    }
    frame = frame.rebuilt(frame.index.clone(), cells)?;
    let changes = target.changes(vm, &frame, sources)?;
    apply(vm, &mut frame, changes)?;
    // A column that was widened for the new row's gap narrows again if the gap was filled.
    let old = handle.get()?;
    handle.set(frame.map_numbered(vm, |vm, at, cells| {
        match old.cells.get(at).filter(|_| frame.len() > old.len() && old.len() > 0) {
            Some(old) => Ok(cells.fitted(vm, &old.kind)?.unwrap_or(cells.clone())),
            None => Ok(cells.clone()),
        }
    })?)
}

fn with_row(vm: &mut Vm, frame: &Frame, label: &Value, value: &Value) -> Result<Frame> {
    let row = match is_list_like(value) && !frame.is_series {
        true if frame.width() == 0 => return Err(Error::value_error("cannot set a frame with no defined columns")),
        true if mapping_of(vm, value)?.is_none() && vm.len(value)? != frame.width() => {
            return Err(Error::value_error("cannot set a row with mismatched columns"));
        }
        true => cells_for(vm, value, &frame.columns)?,
        false => Cells::single(vm, value)?.stretched(vm, frame.width())?,
    };
    // A frame's levels become tuples, so that one plain label can stand among them.
    let index = match frame.index.is_multi() && !frame.is_series && label.as_tuple().is_none() {
        true => Index::unnamed(frame.index.cells(vm)?)?,
        false => frame.index.clone(),
    };
    let index = index.inserting(vm, frame.len(), label)?;
    let cells = try_map(vm, frame.cells.iter().enumerate(), |vm, (at, own)| {
        let new = row.take(vm, &[at])?.inferred(vm)?;
        match new.fitted(vm, &own.kind)? {
            _ if own.len() == 0 => Ok(new),
            fitted => Cells::concat(vm, &[own.clone(), fitted.unwrap_or(new)]),
        }
    })?;
    frame.rebuilt(index, cells)
}

/// The cells that an assignment writes.
struct Target {
    rows: Picked,
    columns: Picked,
    /// Whether a series or a frame goes by its labels.
    aligns: bool,
    holds_lists: bool,
}

/// What is written to one column.
struct Change {
    column: usize,
    rows: Rc<Positions>,
    /// The column in another kind, if it needs one.
    widened: Option<Cells>,
    /// One for each row.
    cells: Cells,
}

impl Target {
    /// For each column, a cell for each row or one for all.
    fn sources(&self, vm: &mut Vm, frame: &Frame, value: &Value) -> Result<MeteredVec<Cells>> {
        let (rows, columns) = (self.rows.positions(vm, frame.len())?, self.columns.positions(vm, frame.width())?);
        let (is_row, is_column) =
            (matches!(self.rows, Picked::One(_)), frame.is_series || matches!(self.columns, Picked::One(_)));
        if !is_list_like(value)
            || is_row
                && is_column
                && (self.holds_lists || frame.cells[columns[0]].kind.is_object() && Series::of(value).is_none())
        {
            let single = Cells::single(vm, &vm.adopt(value.clone()))?;
            return gather(vm, std::iter::repeat_n(single, columns.len()));
        }
        let unequal = || Error::value_error("Must have equal len keys and value when setting with an iterable");
        if let Some(mut table) = as_table(vm, value)? {
            if self.aligns && Frame::of(value).is_some() {
                let (index, labels) = (frame.index.take(vm, &rows)?, frame.columns.take(vm, &columns)?);
                table = table.reindexed(vm, Axis::Rows, &index, None)?.reindexed(vm, Axis::Columns, &labels, None)?;
            }
            let fits = table.width() == columns.len() && table.len() == rows.len();
            return if fits { gather(vm, table.cells.iter().cloned()) } else { Err(unequal()) };
        }
        let (cells, goes_down) = match mapping_of(vm, value)?.filter(|_| self.aligns) {
            Some(series) if is_row && !is_column => {
                (frame.columns.take(vm, &columns).and_then(|labels| series.cells_for(vm, &labels))?, false)
            }
            Some(series) if series.index.equals(vm, &frame.index)? => (series.cells.take(vm, &rows)?, true),
            Some(series) => (frame.index.take(vm, &rows).and_then(|labels| series.cells_for(vm, &labels))?, true),
            None if value.as_dict().is_some() => return Err(refuse("assigning a dict by position", "Use `.loc`.")),
            None if columns.len() == 1 => (cells_of(vm, value)?, true),
            None => (vm.collect(value).and_then(|values| Cells::objects(vm, &values))?, false),
        };
        match goes_down {
            true if cells.len() == rows.len() || cells.len() == 1 => {
                gather(vm, std::iter::repeat_n(cells, columns.len()))
            }
            false if cells.len() == columns.len() => {
                generate(vm, columns.len(), |vm, at| cells.take(vm, &[at])?.inferred(vm))
            }
            _ => Err(unequal()),
        }
    }

    fn changes(&self, vm: &mut Vm, frame: &Frame, sources: MeteredVec<Cells>) -> Result<MeteredVec<Change>> {
        let (rows, columns) =
            (Rc::new(self.rows.positions(vm, frame.len())?), self.columns.positions(vm, frame.width())?);
        try_map(vm, columns.iter().zip(sources.iter()).filter(|_| !rows.is_empty()), |vm, (&column, source)| {
            let old = &frame.cells[column];
            let [own, cells] = old.ready_for(vm, source)?;
            // A constant stands for the cell that it replaces.
            let replaced = old.origins().take(vm, rows.iter().copied())?;
            let cells = cells.stretched(vm, rows.len())?.or_citing(vm, &replaced)?;
            Ok(Change { column, rows: rows.clone(), widened: (own.kind != old.kind).then_some(own), cells })
        })
    }

    /// `frame` is let go of first, so that a cell can be written without copying its column.
    fn write(&self, vm: &mut Vm, handle: &Handle, frame: Frame, value: &Value) -> Result<()> {
        let sources = self.sources(vm, &frame, value)?;
        let changes = self.changes(vm, &frame, sources)?;
        if !Rc::ptr_eq(&handle.get()?.cells, &frame.cells) {
            return Err(Error::unsupported("changing a frame in the middle of an assignment to it"));
        }
        drop(frame);
        handle.edit(|frame| apply(vm, frame, changes))
    }
}

fn apply(vm: &mut Vm, frame: &mut Frame, mut changes: MeteredVec<Change>) -> Result<()> {
    if Rc::strong_count(&frame.cells) > 1 {
        frame.cells = Rc::new(gather(vm, frame.cells.iter().cloned())?);
    }
    let Some(columns) = Rc::get_mut(&mut frame.cells) else { return Ok(()) };
    for Change { column, rows, widened, cells } in changes.drain_from(0) {
        if let Some(widened) = widened {
            columns[column] = widened;
        }
        columns[column].column.put(vm, &cells.column, rows.iter().enumerate().map(|(from, &to)| (to, from)))?;
    }
    Ok(())
}
