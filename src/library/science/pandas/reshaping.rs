//! Moving labels between the rows and the columns, and between long and wide forms.

use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The same as `DataFrame.melt`.
    "melt(frame, id_vars=None, value_vars=None, var_name=None, value_name='value', *, ignore_index=True)" => melt;
    /// The same as `DataFrame.pivot`.
    "pivot(data, *, columns, index=None, values=None)" => pivot;
    /// A column of flags for each distinct value.
    "get_dummies(data, prefix=None, prefix_sep='_', dummy_na=False, columns=None, *, drop_first=False, dtype=None)" => dummies;
};

pub(super) static METHODS: &[Native] = array_natives! {
    /// Moves levels of the index to the columns.
    "unstack(self, level=-1, fill_value=None)" => |vm: &mut Vm, frame: Frame, level: &Value, fill| match frame.index.level_numbers(vm, level)? {
        numbers if frame.is_series && numbers.len() >= frame.index.levels.len() => Err(Error::value_error("index must be a MultiIndex to unstack")),
        numbers if numbers.len() >= frame.index.levels.len() => frame.transposed(vm)?.stacked(vm, &numbers),
        numbers => frame.unstacked(vm, &numbers, fill),
    };
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// A row for each item of the lists in the cells.
    "explode(self, ignore_index=False)" => |vm: &mut Vm, frame: Frame, renumbers| explode(vm, &frame, &[0])?.renumbered_if(vm, renumbers);
    /// Each cell several times.
    "repeat(self, repeats)" => |vm: &mut Vm, frame: Frame, counts: &Value| {
        let every = Index::range(vm, frame.len())?.into_value(vm)?;
        let rows = crate::library::science::numpy::call(vm, "repeat", &[every, counts.clone()])?;
        frame.index.locate_by_position(vm, &rows)?.positions(vm, 0).and_then(|rows| frame.take_rows(vm, &rows))
    };
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// Moves levels of the columns to the index, missing cells too.
    "stack(self, level=-1, *, future_stack=True)" => |vm: &mut Vm, frame: Frame, level: &Value, is_modern: bool| match is_modern {
        true => frame.columns.level_numbers(vm, level).and_then(|numbers| frame.stacked(vm, &numbers)),
        false => Err(refuse("`future_stack=False`", "Call `dropna()` on the result.")),
    };
    /// A row for each cell of some columns.
    "melt(self, id_vars=None, value_vars=None, var_name=None, value_name='value', *, ignore_index=True)" => melt;
    /// A column for each value of `columns`, with no aggregation.
    "pivot(self, *, columns, index=None, values=None)" => pivot;
    /// A row for each item of the lists in some columns.
    "explode(self, column, ignore_index=False)" => |vm: &mut Vm, frame: Frame, labels: &Value, renumbers| {
        let columns = labels_of(vm, labels).and_then(|labels| try_map(vm, labels.iter(), |vm, label| frame.column_position(vm, label)))?;
        explode(vm, &frame, &columns)?.renumbered_if(vm, renumbers)
    };
};

impl Level {
    /// Once a selection has left some of its labels unused, pandas lays the rest out in the order in which they appear.
    fn without_unused(&self, vm: &mut Vm) -> Result<Self> {
        let mut order = self.order.clone();
        if let Some(source) = &self.source
            && Factors::of(vm, source, false)?.count() > Factors::of(vm, &self.cells, false)?.count()
        {
            let mut firsts = Factors::of(vm, &self.cells, true)?.firsts;
            // A missing label changes places with the first, unless it was given a place.
            if let Some(missing) = firsts.iter().position(|&at| order.is_none() && self.cells.is_missing(at)) {
                firsts.swap(0, missing);
            }
            order = Some(self.cells.take(vm, &firsts)?);
        }
        Ok(Self { order, source: None, ..self.clone() })
    }
}

impl Index {
    /// The distinct labels, numbered in the order that each level has. A missing one comes first.
    fn laid_out(&self, vm: &mut Vm) -> Result<Factors> {
        let factors = self.factors(vm)?;
        let keys = try_map(vm, self.levels.iter(), |vm, level| {
            let mut cells = level.cells.take(vm, &factors.firsts)?;
            if let Some(order) = &level.order {
                let places = cells.positions_in(vm, order)?;
                cells = Cells::collect(vm, places.iter().map(|&place| place.min(order.len()) as i64), Origin::NONE)?;
            }
            Ok(SortKey { cells, is_ascending: true, missing_first: true })
        })?;
        sorted_positions(vm, &keys, factors.count(), true).and_then(|order| factors.reordered(vm, &order))
    }
}

impl Frame {
    /// `numbers` leaves at least one level to the rows.
    pub(crate) fn unstacked(&self, vm: &mut Vm, numbers: &[usize], fill: Option<&Value>) -> Result<Self> {
        let levels = try_map(vm, self.index.levels.iter(), |vm, level| level.without_unused(vm))?;
        let index = Index::from_levels(levels.iter().cloned())?;
        let (kept, moved) = (index.without_levels(numbers)?, index.only_levels(numbers)?);
        let (rows, columns) =
            (kept.laid_out(vm)?, if moved.is_multi() { moved.factors(vm)? } else { moved.laid_out(vm)? });
        let (height, size) = (rows.count(), checked_size(&[rows.count(), columns.count()])?);
        memory::check(size.saturating_mul(self.width()).saturating_mul(size_of::<f64>()))?;
        let mut sources = gather(vm, std::iter::repeat_n(ABSENT, size))?;
        for (at, (row, column)) in rows.codes.iter().zip(columns.codes.iter()).enumerate() {
            if std::mem::replace(&mut sources[column * height + row], at) != ABSENT {
                return Err(Error::value_error("Index contains duplicate entries, cannot reshape"));
            }
        }
        let mut cells = MeteredVec::new();
        for source in self.cells.iter() {
            let all = source.take_or(vm, &sources, fill)?;
            for column in 0..columns.count() {
                cells.push(gather(vm, column * height..(column + 1) * height).and_then(|rows| all.take(vm, &rows))?)?;
            }
        }
        let (mut index, labels) = (kept.take(vm, &rows.firsts)?, moved.take(vm, &columns.firsts)?.without_origins()?);
        if !index.is_multi() {
            let origins = rows.groups(vm)?.origins(vm, kept.levels[0].cells.origins(), |_| true)?;
            index = Index::new(index.levels[0].cells.clone().citing(origins), index.name())?;
        }
        Self::new(
            index,
            if self.is_series { labels } else { self.columns.in_given_order()?.product(vm, &labels)? },
            cells,
        )
    }

    pub(crate) fn stacked(&self, vm: &mut Vm, numbers: &[usize]) -> Result<Self> {
        let (moved, others) = (self.columns.only_levels(numbers)?, complement(vm, numbers, self.columns.levels.len())?);
        let kept = if others.is_empty() { None } else { Some(self.columns.only_levels(&others)?) };
        let inner = if kept.is_some() {
            moved.factors(vm)?
        } else {
            Factors { codes: gather(vm, 0..self.width())?, firsts: gather(vm, 0..self.width())? }
        };
        let labels = moved.take(vm, &inner.firsts)?;
        let ordered = |index: &Index| if index.is_multi() { Ok(index.clone()) } else { index.in_given_order() };
        let index =
            ordered(&self.index)?.product(vm, &if self.columns.is_multi() { labels } else { ordered(&labels)? })?;
        let outer = Factors::of_rows(
            vm,
            &kept.as_ref().map_or(Ok(MeteredVec::new()), Index::level_cells)?,
            self.width(),
            true,
        )?;
        let groups = outer.groups(vm)?;
        let mut cells = try_map(vm, groups.iter(), |vm, members| {
            let (parts, mut slots) = (
                gather(vm, members.iter().map(|&at| self.cells[at].clone()))?,
                gather(vm, std::iter::repeat_n(ABSENT, inner.count()))?,
            );
            for (slot, &at) in members.iter().enumerate() {
                if std::mem::replace(&mut slots[inner.codes[at]], slot) != ABSENT {
                    return Err(Error::value_error("Columns with duplicate values are not supported in stack"));
                }
            }
            let source = |at: usize| {
                if slots[at % slots.len()] == ABSENT {
                    ABSENT
                } else {
                    slots[at % slots.len()] * self.len() + at / slots.len()
                }
            };
            let sources = gather(vm, (0..index.len()).map(source))?;
            Cells::as_one_block(vm, &parts)?.take(vm, &sources)
        })?;
        match kept {
            Some(kept) => Self::new(index, kept.take(vm, &outer.firsts)?, cells),
            None => {
                Series::new(index, cells.pop().map_or_else(|| Cells::missing(vm, &Kind::Float, 0), Ok)?, Value::NONE)
                    .framed()
            }
        }
    }
}

fn pivot(vm: &mut Vm, frame: Frame, columns: &Value, index: Option<&Value>, values: Option<&Value>) -> Result<Frame> {
    let (across, mut keys) = (labels_of(vm, columns)?, index.map_or(Ok(Items::new()), |index| labels_of(vm, index))?);
    keys.extend_from_slice(&across)?;
    let mut levels = MeteredVec::from_slice(if index.is_none() { &frame.index.levels } else { &[] })?;
    let used = try_map(vm, keys.iter(), |vm, key| frame.column_position(vm, key))?;
    used.iter()
        .zip(keys.iter())
        .try_for_each(|(&at, key)| levels.push(Level::new(frame.cells[at].clone(), key.clone())))?;
    let source = match values {
        None => frame.without_columns(vm, &used)?,
        Some(label) if is_label(label) => {
            frame.column_position(vm, label).and_then(|at| frame.column_at(vm, at))?.framed()?
        }
        Some(labels) => {
            let chosen = vm
                .collect(labels)
                .and_then(|labels| frame.columns.require_all(vm, &labels))
                .and_then(|at| frame.take_columns(vm, &at))?;
            let kind = Kind::common_to(chosen.cells.iter());
            chosen.map(vm, |vm, cells| cells.cast(vm, &kind))?
        }
    };
    let numbers = gather(vm, levels.len() - across.len()..levels.len())?;
    source.with_labels(Axis::Rows, Index::from_levels(levels.iter().cloned())?)?.unstacked(vm, &numbers, None)
}

fn melt(
    vm: &mut Vm,
    frame: Frame,
    ids: Option<&Value>,
    values: Option<&Value>,
    name: Option<&Value>,
    value_name: &Value,
    renumbers: bool,
) -> Result<Frame> {
    if frame.columns.is_multi() || frame.is_series {
        return Err(refuse("`melt` of columns with several levels", "Use `stack`."));
    }
    if frame.columns.find(vm, value_name)?.is_some() {
        return Err(Error::value_error(format!(
            "value_name ({:.80}) cannot match an element in the DataFrame columns.",
            &*vm.text(value_name)?
        )));
    }
    let positions =
        |vm: &mut Vm, labels: &Value| listed(vm, labels).and_then(|labels| frame.columns.require_all(vm, &labels));
    let ids = ids.map_or(Ok(Positions::new()), |ids| positions(vm, ids))?;
    let mut melted = match values {
        Some(values) => positions(vm, values)?,
        None => gather(vm, 0..frame.width())?,
    };
    charge_pass(vm, melted.len().saturating_mul(ids.len()))?;
    melted.retain(|at| !ids.contains(at));
    let (len, size) = (frame.len(), checked_size(&[frame.len(), melted.len()])?);
    let (rows, sources) =
        (gather(vm, (0..size).map(|at| at % len))?, gather(vm, (0..size).map(|at| melted[at / len]))?);
    let cells = frame.take_columns(vm, &melted).and_then(|chosen| Cells::concat(vm, &chosen.cells))?;
    let name = name
        .cloned()
        .or(Some(frame.columns.name()).filter(|name| !name.is_none()))
        .map_or_else(|| Value::str("variable"), Ok)?;
    let variables = frame.columns.levels[0].cells.take(vm, &sources)?.citing(cells.origins().clone());
    let long = frame
        .take_columns(vm, &ids)?
        .take_rows(vm, &rows)?
        .inserting(vm, ids.len(), &name, variables)?
        .inserting(vm, ids.len() + 1, value_name, cells)?;
    long.with_labels(Axis::Columns, long.columns.with_names(&[Value::NONE])?)?.renumbered_if(vm, renumbers)
}

fn explode(vm: &mut Vm, frame: &Frame, columns: &[usize]) -> Result<Frame> {
    let (mut rows, mut opened) = (None::<Positions>, MeteredVec::new());
    for &column in columns {
        let (cells, mut own_rows, mut items) = (&frame.cells[column], Positions::new(), Items::new());
        for row in 0..cells.len() {
            let cell = cells.get(vm, row)?;
            vm.charge(1)?;
            if !is_list_like(&cell) {
                items.push(cell)?;
            } else {
                vm.for_each(&cell, |_, item| Ok(items.push(item.or_origin(cell.origin()))?))?;
                items.grow_with(items.len().max(own_rows.len() + 1), || Value::Float(cell.origin(), f64::NAN))?;
            }
            own_rows.grow_with(items.len(), || row)?;
        }
        if rows.as_ref().is_some_and(|rows| rows[..] != own_rows[..]) {
            return Err(Error::value_error("columns must have matching element counts"));
        }
        let objects = Cells::objects(vm, &items)?;
        let inferred = objects.inferred(vm)?;
        opened.push(if !cells.kind.is_object() {
            cells.clone()
        } else if inferred.kind.is_numeric() {
            objects
        } else {
            inferred
        })?;
        rows = Some(own_rows);
    }
    let longer = frame.take_rows(vm, &rows.ok_or_else(|| Error::value_error("column must be nonempty"))?)?;
    let mut cells = gather(vm, longer.cells.iter().cloned())?;
    columns.iter().zip(opened.iter()).for_each(|(&at, new)| cells[at] = new.clone());
    longer.rebuilt(longer.index.clone(), cells)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn dummies(
    vm: &mut Vm,
    data: &Value,
    prefix: Option<&Value>,
    separator: &str,
    flags_missing: bool,
    columns: Option<Items>,
    drops_first: bool,
    dtype: Option<Dtype>,
) -> Result<Frame> {
    let frame = Frame::of(data)
        .map_or_else(|| super::construction::series(vm, data, None, None, &Value::NONE)?.framed(), Ok)?;
    let encoded = match columns {
        Some(columns) if !frame.is_series => frame.columns.require_all(vm, &columns)?,
        _ => positions_where(vm, frame.width(), |at| {
            frame.is_series
                || matches!(frame.cells[at].kind, Kind::Object | Kind::Str | Kind::MaskedStr | Kind::Category(_))
        })?,
    };
    let kept = complement(vm, &encoded, frame.width())?;
    let mut result = try_map(vm, kept.iter(), |vm, &at| Ok((frame.columns.label(vm, at)?, frame.cells[at].clone())))?;
    for (number, &at) in encoded.iter().enumerate() {
        let (coded, name) = (frame.cells[at].categorized(vm, false)?, frame.columns.label(vm, at)?);
        let prefix = match prefix {
            Some(prefixes) if is_list_like(prefixes) => Some(
                vm.get_item(prefixes, &if prefixes.as_dict().is_some() { name } else { Value::int(number as i64) })?,
            ),
            _ => prefix.cloned().or((!frame.is_series).then_some(name)),
        };
        let mut labels = coded.kind.categories().map_or(Ok(Items::new()), |own| own.labels.to_items(vm))?;
        let known = labels.len();
        labels.grow_with(known + usize::from(flags_missing), || Value::float(f64::NAN))?;
        for (code, label) in labels.iter().enumerate().skip(usize::from(drops_first)) {
            let wanted = if code < known { code as i64 } else { MISSING };
            let flags = Cells::collect(vm, coded.ints().iter().map(|&own| own == wanted), coded.origins().clone())?;
            let label = match &prefix {
                Some(prefix) => {
                    let mut text = vm.text(prefix)?;
                    text.push_str(separator)?;
                    vm.write_text(&mut text, label)?;
                    text.into_value(vm)?
                }
                None => label.clone(),
            };
            result.push((label, dtype.as_ref().map_or(Ok(flags.clone()), |dtype| flags.astype(vm, dtype))?))?;
        }
    }
    Frame::of_columns(vm, frame.index.clone(), &result)
}
