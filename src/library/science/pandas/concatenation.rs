//! Series and frames one under another, or side by side.

use super::construction::{self, union_of};
use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Joins series and frames along an axis. `keys`, or those of a dict, label the parts.
    "concat(objs, *, axis=0, join='outer', ignore_index=False, keys=None, names=None, sort=False, copy=None)" => concat;
};

pub(super) static METHODS: &[Native] = array_natives! {
    /// With the rows of another after its own. pandas has removed this spelling of `concat`.
    "append(self, other, ignore_index=False, *, sort=False)" => |vm: &mut Vm, frame: Frame, other: &Value, renumbers, sorts| {
        let rows = match Frame::of(other) {
            Some(rows) if frame.is_series || !rows.is_series => rows,
            _ if other.as_list().is_some() => construction::frame(vm, other, None, None, None)?,
            _ => construction::frame(vm, &Value::list(Items::from_slice(std::slice::from_ref(other))?)?, None, None, None)?,
        };
        Stacking { sorts, ..Stacking::ROWS }.apply(vm, &[frame, rows])?.renumbered_if(vm, renumbers)
    };
};

pub(crate) struct Stacking {
    pub(crate) axis: Axis,
    /// A label for each part, which goes before its own.
    pub(crate) keys: Option<Index>,
    /// Whether the other axis keeps only the labels that all parts have.
    pub(crate) is_inner: bool,
    pub(crate) sorts: bool,
}

impl Stacking {
    pub(crate) const ROWS: Self = Self { axis: Axis::Rows, keys: None, is_inner: false, sorts: false };
    pub(crate) const COLUMNS: Self = Self { axis: Axis::Columns, keys: None, is_inner: false, sorts: false };

    fn keyed(&self, vm: &mut Vm, parts: &[Index]) -> Result<Index> {
        let all = Index::concat(vm, parts)?;
        let Some(keys) = &self.keys else { return Ok(all) };
        let mut owners = Positions::with_capacity(all.len())?;
        parts.iter().enumerate().try_for_each(|(at, part)| owners.grow_with(owners.len() + part.len(), || at))?;
        let are_alike = try_map(vm, parts, |vm, part| part.equals(vm, &parts[0]))?;
        keys.in_given_order()?.take(vm, &owners)?.beside(&if are_alike.contains(&false) || all.is_multi() {
            all
        } else {
            all.in_given_order()?
        })
    }

    fn shared_labels(&self, vm: &mut Vm, indexes: &[Index]) -> Result<Index> {
        let mut all = union_of(vm, indexes, false)?;
        for index in indexes.iter().filter(|_| self.is_inner) {
            all = all.positions_shared(vm, index, true).and_then(|kept| all.take(vm, &kept))?;
        }
        let is_changed = indexes.iter().any(|index| index.len() != all.len());
        match self.sorts
            || is_changed && !self.is_inner && all.kind().time().is_some_and(TimeKind::is_datetime) && !all.is_multi()
        {
            true => all.sorted_positions(vm).and_then(|order| all.take(vm, &order)),
            false => Ok(all),
        }
    }

    pub(crate) fn apply(&self, vm: &mut Vm, parts: &[Frame]) -> Result<Frame> {
        let first = parts.first().ok_or_else(|| Error::value_error("No objects to concatenate"))?;
        let are_series = parts.iter().all(|part| part.is_series);
        if are_series && self.axis == Axis::Rows {
            let (indexes, cells) = (
                gather(vm, parts.iter().map(|part| part.index.clone()))?,
                gather(vm, parts.iter().map(|part| part.cells[0].clone()))?,
            );
            let name = parts.iter().try_fold(first.name(), |name, part| shared_name(vm, &name, &part.name()))?;
            return Series::new(self.keyed(vm, &indexes)?, Cells::concat(vm, &cells)?, name).framed();
        }
        let mut unnamed = 0..;
        let tables = try_map(vm, parts, |vm, part| {
            match part.series().filter(|series| series.name.is_none() && self.axis == Axis::Columns) {
                Some(series) => {
                    Series { name: Value::int(unnamed.next().unwrap_or(0)), ..series }.framed()?.as_table(vm)
                }
                None => part.as_table(vm),
            }
        })?;
        // A frame with no labels at all takes no part.
        let is_counted = |table: &&Frame| self.is_inner || table.len() + table.width() > 0;
        let others =
            try_map(vm, tables.iter().filter(is_counted), |_, table| Ok(table.labels(self.axis.other()).clone()))?;
        let (shared, own) =
            (self.shared_labels(vm, &others)?, gather(vm, tables.iter().map(|table| table.labels(self.axis).clone()))?);
        let labels = match &self.keys {
            Some(keys) if are_series => keys.clone(),
            _ => self.keyed(vm, &own)?,
        };
        let mut cells = MeteredVec::new();
        if self.axis == Axis::Columns {
            for table in tables.iter() {
                cells.extend_from_slice(&table.reindexed(vm, Axis::Rows, &shared, None)?.cells)?;
            }
            return Frame::new(shared, labels, cells);
        }
        let places = try_map(vm, tables.iter(), |vm, table| table.columns.positions_of(vm, &shared))?;
        for column in 0..shared.len() {
            let (mut present, mut rows, mut len) = (MeteredVec::new(), Positions::with_capacity(labels.len())?, 0);
            vm.charge(tables.len() + labels.len() / 4)?;
            for (table, places) in tables.iter().zip(places.iter()) {
                let found = table.cells.get(places[column]);
                (0..table.len()).try_for_each(|row| rows.push(if found.is_some() { len + row } else { ABSENT }))?;
                len += found.map_or(0, Cells::len);
                found.map(|cells| present.push(cells.clone())).transpose()?;
            }
            let all = Cells::concat(vm, &present)?;
            cells.push(if len == rows.len() { all } else { all.take(vm, &rows)? })?;
        }
        Frame::new(labels, shared, cells)
    }
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn concat(
    vm: &mut Vm,
    objects: &Value,
    axis: Axis,
    join: &str,
    renumbers: bool,
    mut keys: Option<Index>,
    names: Option<Items>,
    sorts: bool,
    _copy: bool,
) -> Result<Frame> {
    if Frame::of(objects).is_some() || objects.as_str().is_some() {
        return Err(Error::type_error(format!(
            "first argument must be an iterable of pandas objects, you passed an object of type \"{}\"",
            objects.type_name()
        )));
    }
    let given = match objects.as_dict() {
        Some(_) => {
            // The dict's own keys, since a label that has been through an index is no longer the same NaN.
            let labels = match &keys {
                Some(keys) => keys.labels(vm)?,
                None => {
                    keys = Some(Index::from_value(vm, objects)?);
                    vm.collect(objects)?
                }
            };
            try_map(vm, labels.iter(), |vm, label| vm.get_item(objects, label))?
        }
        None => vm.collect(objects)?,
    };
    if let Some(keys) = keys.as_ref().filter(|keys| keys.len() != given.len()) {
        return Err(Error::value_error(format!(
            "The length of the keys ({}) must match the length of the objects to concatenate ({})",
            keys.len(),
            given.len()
        )));
    }
    let present = positions_where(vm, given.len(), |at| !given[at].is_none())?;
    let parts = try_map(vm, present.iter(), |_, &at| {
        Frame::of(&given[at]).ok_or_else(|| {
            Error::type_error(format!(
                "cannot concatenate object of type '<class '{}'>'; only Series and DataFrame objs are valid",
                given[at].type_name()
            ))
        })
    })?;
    let (is_inner, keys) = (
        choice("join", join, &[("outer", false), ("inner", true)])?,
        keys.map(|keys| keys.take(vm, &present)).transpose()?,
    );
    let stacking = Stacking { axis, keys, is_inner, sorts };
    let all = stacking.apply(vm, &parts)?;
    match names.filter(|_| stacking.keys.is_some()) {
        _ if renumbers => all.with_labels(axis, Index::range(vm, all.labels(axis).len())?),
        Some(names) => all.with_labels(axis, all.labels(axis).with_names(&names)?),
        None => Ok(all),
    }
}
