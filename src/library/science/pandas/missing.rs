//! Finding, dropping and filling missing cells, and choosing cells by a condition.

use super::operators::pair_up;
use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Whether a value is missing, or which cells are.
    "isna(obj)" => |vm: &mut Vm, value| test(vm, value, true);
    /// The same as `isna`.
    "isnull(obj)" => |vm: &mut Vm, value| test(vm, value, true);
    /// The opposite of `isna`.
    "notna(obj)" => |vm: &mut Vm, value| test(vm, value, false);
    /// The same as `notna`.
    "notnull(obj)" => |vm: &mut Vm, value| test(vm, value, false);
};

/// Indexes and arrays have these too.
pub(super) static TESTS: &[Native] = array_natives! {
    /// Which cells are missing.
    "isna(self)" => |vm: &mut Vm, value| test(vm, value, true);
    /// The same as `isna`.
    "isnull(self)" => |vm: &mut Vm, value| test(vm, value, true);
    /// Which cells are not missing.
    "notna(self)" => |vm: &mut Vm, value| test(vm, value, false);
    /// The same as `notna`.
    "notnull(self)" => |vm: &mut Vm, value| test(vm, value, false);
};

pub(super) static METHODS: &[Native] = array_natives! {
    /// Without the rows or columns that have missing cells.
    "dropna(self, *, axis=0, how=None, thresh=None, subset=None, inplace=False, ignore_index=False)" => drop_missing;
    /// Fills missing cells with a value, or by label from a dict or a series. pandas has removed `method`.
    "fillna(self, value=..., *, method=None, inplace=False, limit=None)" => fill;
    /// Fills each gap with the cell before it.
    "ffill(self, *, axis=None, inplace=False, limit=None)" => |vm: &mut Vm, this, axis, inplace, limit| carry(vm, this, true, axis, inplace, limit);
    /// Fills each gap with the cell after it.
    "bfill(self, *, axis=None, inplace=False, limit=None)" => |vm: &mut Vm, this, axis, inplace, limit| carry(vm, this, false, axis, inplace, limit);
    /// Fills gaps along straight lines, by position (`linear`) or by label (`index`, `values`, `time`).
    "interpolate(self, method='linear', *, axis=0, limit=None, inplace=False, limit_direction=None, limit_area=None)" => interpolate;
    /// Keeps the cells at which the condition holds, and takes `other` elsewhere.
    "where(self, cond, other=..., *, inplace=False, axis=None)" => |vm: &mut Vm, this, condition, other, inplace, axis| select(vm, this, condition, other, false, inplace, axis);
    /// Takes `other` where the condition holds.
    "mask(self, cond, other=..., *, inplace=False, axis=None)" => |vm: &mut Vm, this, condition, other, inplace, axis| select(vm, this, condition, other, true, inplace, axis);
    /// The cells of both, with this one's wherever it has one.
    "combine_first(self, other)" => combine_first;
    /// Overwrites cells with those that `other` has under the same labels.
    "update(self, other)" => |vm: &mut Vm, (frame, this): This, other: &Value| {
        let other = match frame.is_series {
            true => super::construction::series(vm, other, None, None, &Value::NONE)?.into_value(vm)?,
            false => super::construction::frame(vm, other, None, None, None)?.into_value(vm)?,
        };
        let sources = conformed(vm, &frame, &other, Some(Axis::Rows))?;
        let result = frame.map_numbered(vm, |vm, at, cells| {
            let source = &sources[at];
            source.present(vm).and_then(|given| source.take(vm, &given)).and_then(|given| cells.ready_for(vm, &given))?;
            gather(vm, (0..source.len()).map(|row| !source.is_missing(row))).and_then(|replaces| cells.replaced(vm, &replaces, source))
        })?;
        finish(vm, this, result, true)
    };
    /// The label of the first row that has a cell, or `None`.
    "first_valid_index(self)" => |vm: &mut Vm, frame| valid_label(vm, frame, <[_]>::first);
    /// The label of the last row that has a cell, or `None`.
    "last_valid_index(self)" => |vm: &mut Vm, frame| valid_label(vm, frame, <[_]>::last);
};

fn test(vm: &mut Vm, value: &Value, wanted: bool) -> Result<Value> {
    let flags = |vm: &mut Vm, cells: &Cells| {
        Cells::collect(vm, (0..cells.len()).map(|at| cells.is_missing(at) == wanted), cells.origins().clone())
    };
    if let Some(frame) = Frame::of(value) {
        return frame.map(vm, flags)?.into_value(vm);
    }
    if value.as_list().is_none() && value.downcast::<Array>().is_none() && !is_pandas(value) {
        return Ok(Value::Bool(value.origin(), is_missing(value) == wanted));
    }
    let array = Array::with_dtype(vm, value, value.as_list().map(|_| DType::Object))?;
    array.map(vm, |vm, column| Ok(flags(vm, &Cells::from_column(column.clone()))?.column))?.into_result(vm)
}

impl Cells {
    /// With `source`, which is as long or a single cell, in place of what is missing.
    pub(crate) fn filled(&self, vm: &mut Vm, source: &Self) -> Result<Self> {
        let gaps = self.missing_flags(vm)?;
        self.replaced(vm, &gaps, source)
    }
}

impl Frame {
    /// Without the rows or columns that have fewer than `least` cells among `looked_at`.
    pub(crate) fn with_enough(&self, vm: &mut Vm, axis: Axis, looked_at: &Self, least: usize) -> Result<Self> {
        charge_pass(vm, 4 * looked_at.len() * looked_at.width())?;
        let kept = positions_where(vm, self.labels(axis).len(), |at| match axis {
            Axis::Rows => looked_at.cells.iter().filter(|cells| !cells.is_missing(at)).count() >= least,
            Axis::Columns => (0..looked_at.len()).filter(|&row| !looked_at.cells[at].is_missing(row)).count() >= least,
        })?;
        if kept.len() == self.labels(axis).len() { Ok(self.clone()) } else { self.take(vm, axis, &kept) }
    }
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn drop_missing(
    vm: &mut Vm,
    (frame, this): This,
    axis: Axis,
    how: Option<&str>,
    least: Option<i64>,
    subset: Option<&Value>,
    inplace: bool,
    renumbers: bool,
) -> Result<Value> {
    let (axis, mut looked_at) = (frame.checked(axis)?, frame.clone());
    if let Some(subset) = subset {
        let (labels, across) = (listed(vm, subset)?, frame.labels(frame.checked(axis.other())?));
        looked_at = across.require_all(vm, &labels).and_then(|positions| frame.take(vm, axis.other(), &positions))?;
    }
    let least = match (how, least) {
        (Some(_), Some(_)) => {
            return Err(Error::type_error("You cannot set both the how and thresh arguments at the same time."));
        }
        (_, Some(least)) => usize::try_from(least).unwrap_or(0),
        _ => choice("how", how.unwrap_or("any"), &[("any", looked_at.labels(axis.other()).len()), ("all", 1)])?,
    };
    let result = frame.with_enough(vm, axis, &looked_at, least)?.renumbered_if(vm, renumbers)?;
    finish(vm, this, result, inplace)
}

fn fill(
    vm: &mut Vm,
    (frame, this): This,
    Omittable(value): Omittable<&Value>,
    method: Option<&str>,
    inplace: bool,
    limit: Option<i64>,
) -> Result<Value> {
    if let Some(method) = method {
        let forwards =
            choice("method", method, &[("ffill", true), ("pad", true), ("bfill", false), ("backfill", false)])?;
        return carry(vm, (frame, this), forwards, None, inplace, limit);
    }
    let value =
        value.ok_or_else(|| Error::type_error("NDFrame.fillna() missing 1 required positional argument: 'value'"))?;
    let is_by_label =
        value.as_dict().is_some() || Frame::of(value).is_some_and(|other| other.is_series || !frame.is_series);
    if !is_by_label && is_list_like(value) {
        return Err(Error::type_error(format!(
            "\"value\" parameter must be a scalar or dict, but you passed a \"{}\"",
            value.type_name()
        )));
    }
    let result = frame.map_numbered(vm, |vm, at, cells| {
        let own = match frame.is_series || !is_by_label {
            true => value.clone(),
            false => match frame.columns.label(vm, at).and_then(|label| vm.call_method(value, "get", &[label]))? {
                Value::None(_) => return Ok(cells.clone()),
                own => own,
            },
        };
        let (source, is_aligned) = match mapping_of(vm, &own)? {
            Some(series) => (series.cells_for(vm, &frame.index)?, true),
            None => (Cells::single(vm, &own)?, false),
        };
        let (mut gaps, mut left) = (cells.missing_flags(vm)?, limit.unwrap_or(i64::MAX));
        for (row, gap) in gaps.iter_mut().enumerate() {
            left -= i64::from(*gap && left >= 0);
            *gap &= left >= 0 && !(is_aligned && source.is_missing(row));
        }
        cells.replaced(vm, &gaps, &source)
    })?;
    finish_with_self(vm, this, result, inplace)
}

fn carry(
    vm: &mut Vm,
    (frame, this): This,
    forwards: bool,
    axis: Option<Axis>,
    inplace: bool,
    limit: Option<i64>,
) -> Result<Value> {
    let result =
        frame.transformed(vm, axis.unwrap_or(Axis::Rows), |vm, cells, all| cells.carried(vm, all, forwards, limit))?;
    finish_with_self(vm, this, result, inplace)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn interpolate(
    vm: &mut Vm,
    (frame, this): This,
    method: &str,
    axis: Axis,
    limit: Option<i64>,
    inplace: bool,
    direction: Option<&str>,
    area: Option<&str>,
) -> Result<Value> {
    let by_label = choice("method", method, &[("linear", false), ("index", true), ("values", true), ("time", true)])?;
    let (forwards, backwards) = choice(
        "limit_direction",
        direction.unwrap_or("forward"),
        &[("forward", (true, false)), ("backward", (false, true)), ("both", (true, true))],
    )?;
    let inside = area.map(|area| choice("limit_area", area, &[("inside", true), ("outside", false)])).transpose()?;
    let labels = if by_label { frame.labels(axis).clone() } else { Index::range(vm, frame.labels(axis).len())? };
    if by_label && (labels.is_multi() || !super::sorting::is_monotonic(vm, &labels.level_cells()?, true)?) {
        return Err(refuse("`interpolate` by labels that do not ascend", "Call `sort_index()` first."));
    }
    let (places, reach) = (labels.levels[0].cells.floats(vm)?, limit.map_or(usize::MAX, |limit| limit.max(0) as usize));
    let result = frame.transformed(vm, axis, |vm, cells, _| {
        if cells.kind.time().is_some() && cells.has_missing() {
            return Err(refuse("`interpolate` of times", "Select the numeric columns."));
        }
        if !cells.kind.is_numeric() && cells.kind.time().is_none() {
            return Err(Error::type_error(format!("Cannot interpolate with {} dtype", cells.kind)));
        }
        if !cells.has_missing() {
            return Ok(cells.clone());
        }
        let (known, floats) = (cells.present(vm)?, cells.floats(vm)?);
        let mut origins = gather(vm, (0..cells.len()).map(|at| cells.origins().at(at)))?;
        let filled = generate(vm, cells.len(), |vm, at| {
            let next = known.partition_point(|&row| row < at);
            let (before, after) = (next.checked_sub(1).map(|last| known[last]), known.get(next).copied());
            let is_reached = forwards && before.is_some_and(|row| at - row <= reach)
                || backwards && after.is_some_and(|row| row - at <= reach);
            if !floats[at].is_nan() || !is_reached || inside.is_some_and(|inside| inside != before.and(after).is_some())
            {
                return Ok(floats[at]);
            }
            let (first, last) = (before.or(after).unwrap_or(at), after.or(before).unwrap_or(at));
            origins[at] = vm.join(cells.origins().at(first), cells.origins().at(last));
            let slope =
                if first == last { 0.0 } else { (floats[last] - floats[first]) / (places[last] - places[first]) };
            Ok(slope * (places[at] - places[first]) + floats[first])
        })?;
        Ok(Cells::new(if cells.kind.is_masked() { Kind::MaskedFloat } else { Kind::Float }, filled, origins))
    })?;
    finish_with_self(vm, this, result, inplace)
}

/// `value` under exactly the labels of `frame`: for each column, as many cells or a single one.
fn conformed(vm: &mut Vm, frame: &Frame, value: &Value, axis: Option<Axis>) -> Result<MeteredVec<Cells>> {
    let Some(other) = Frame::of(value) else {
        let mut columns = MeteredVec::new();
        pair_up(vm, frame, value, axis.unwrap_or(Axis::Columns), |_, own, theirs| {
            Ok(columns.push(theirs.clone()).map(|()| own.clone())?)
        })?;
        return Ok(columns);
    };
    match (other.series(), axis) {
        (None, _) if frame.is_series => Err(Error::value_error("cannot align with a higher dimensional NDFrame")),
        (None, _) => {
            let table = other.reindexed(vm, Axis::Rows, &frame.index, None)?.reindexed(
                vm,
                Axis::Columns,
                &frame.columns,
                None,
            )?;
            gather(vm, table.cells.iter().cloned())
        }
        (Some(series), Some(Axis::Columns)) => series
            .cells_for(vm, &frame.columns)
            .and_then(|row| generate(vm, frame.width(), |vm, at| row.take(vm, &[at]))),
        (Some(_), None) if !frame.is_series => Err(Error::value_error("Must specify axis=0 or 1")),
        (Some(series), _) => {
            series.cells_for(vm, &frame.index).and_then(|cells| gather(vm, std::iter::repeat_n(cells, frame.width())))
        }
    }
}

/// The frame with `other` wherever the condition is `taken`. A label that the condition lacks takes `other` if `widens`.
pub(super) fn choose(
    vm: &mut Vm,
    frame: &Frame,
    condition: &Value,
    other: &Value,
    taken: bool,
    axis: Option<Axis>,
    widens: bool,
) -> Result<Frame> {
    let (conditions, others) = (conformed(vm, frame, condition, Some(Axis::Rows))?, conformed(vm, frame, other, axis)?);
    let fits = |columns: &[Cells]| {
        columns.len() == frame.width() && columns.iter().all(|cells| [1, frame.len()].contains(&cells.len()))
    };
    if !fits(&conditions) || !fits(&others) {
        return Err(Error::value_error("Array conditional must be same shape as self"));
    }
    frame.map_numbered(vm, |vm, at, cells| {
        let condition = conditions[at].stretched(vm, cells.len())?;
        let replaces = generate(vm, condition.len(), |vm, row| match plain(&condition.get(vm, row)?) {
            Value::Bool(_, flag) => Ok(*flag == taken),
            gap if is_missing(gap) => Ok(widens),
            _ => Err(Error::type_error(format!("Boolean array expected for the condition, not {}", condition.kind))),
        })?;
        if !widens && replaces.contains(&true) && others[at].len() == 1 {
            cells.ready_for(vm, &others[at])?;
        }
        cells.replaced(vm, &replaces, &others[at])
    })
}

fn select(
    vm: &mut Vm,
    (frame, this): This,
    condition: &Value,
    Omittable(other): Omittable<&Value>,
    taken: bool,
    inplace: bool,
    axis: Option<Axis>,
) -> Result<Value> {
    let (condition, other) =
        (resolved(vm, condition, this)?, resolved(vm, other.unwrap_or(&Value::float(f64::NAN)), this)?);
    let result = choose(vm, &frame, &condition, &other, taken, axis, true)?;
    finish_with_self(vm, this, result, inplace)
}

fn combine_first(vm: &mut Vm, own: Frame, other: Frame) -> Result<Frame> {
    if own.is_series != other.is_series {
        return Err(Error::type_error("combine_first takes a series for a series, and a frame for a frame"));
    }
    let (index, matches) = match own.index.equals(vm, &other.index)? {
        true => (own.index.clone(), Matches { left: gather(vm, 0..own.len())?, right: gather(vm, 0..own.len())? }),
        false => own.index.joined(vm, &other.index, Join::Outer, true)?,
    };
    let merge = |vm: &mut Vm, first: &Cells, second: &Cells| {
        let chosen = matches
            .left
            .iter()
            .zip(matches.right.iter())
            .map(|(&a, &b)| if b == ABSENT || a != ABSENT && !first.is_missing(a) { a } else { first.len() + b });
        let chosen = gather(vm, chosen)?;
        Cells::concat(vm, &[first.clone(), second.clone()])?.take(vm, &chosen)
    };
    if own.is_series {
        let is_renamed = !index.is_multi() && !index.is(&own.index);
        let name = is_renamed.then(|| shared_name(vm, &own.index.name(), &other.index.name())).transpose()?;
        let index = name.map_or(Ok(index.clone()), |name| index.with_names(&[name]))?;
        return own.rebuilt(index, MeteredVec::from_slice(&[merge(vm, &own.cells[0], &other.cells[0])?])?);
    }
    let columns = super::construction::union_of(vm, &[own.columns.clone(), other.columns.clone()], false)?;
    let (firsts, seconds) = (own.columns.positions_of(vm, &columns)?, other.columns.positions_of(vm, &columns)?);
    let cells =
        try_map(vm, firsts.iter().zip(seconds.iter()), |vm, (&a, &b)| match (own.cells.get(a), other.cells.get(b)) {
            (Some(first), Some(second)) => merge(vm, first, second),
            (Some(first), None) => first.take(vm, &matches.left),
            (None, Some(second)) => second.take(vm, &matches.right),
            (None, None) => Cells::missing(vm, &Kind::Float, index.len()),
        })?;
    Frame::new(index, columns, cells)
}

fn valid_label(vm: &mut Vm, frame: Frame, end: fn(&[usize]) -> Option<&usize>) -> Hook<Value> {
    charge_pass(vm, frame.len() * frame.width())?;
    let rows = positions_where(vm, frame.len(), |row| frame.cells.iter().any(|cells| !cells.is_missing(row)))?;
    end(&rows).map(|&row| frame.index.scalar(vm, row)).transpose()
}
