//! Making series and frames of Python values.

use std::iter::repeat_n;

use foldhash::HashMap;

use super::prelude::*;

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// Labelled cells, from a list, a dict, an array or one value for every label.
    "Series(data=None, index=None, dtype=None, name=None, copy=None)" => |vm: &mut Vm, data, index, dtype, name, _: bool| series(vm, data, index, dtype, name);
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// A table, from records, rows, a dict of columns or an array. Each cell cites the record that it came from.
    ///
    /// >>> pandas.DataFrame([{"a": 1, "b": "x"}, {"a": None}]).to_dict("list")
    /// {'a': [1.0, nan], 'b': ['x', nan]}
    "DataFrame(data=None, index=None, columns=None, dtype=None, copy=None)" => |vm: &mut Vm, data, index, columns, dtype, _: bool| frame(vm, data, index, columns, dtype);
    /// The same from rows. `index` may name columns.
    "from_records(data, index=None, exclude=None, columns=None)" => from_records;
    /// The same from a dict of columns, or with `orient="index"` of rows.
    "from_dict(data, orient='columns', dtype=None, columns=None)" => from_dict;
};

/// The values of something list-like, as `dtype` or else in the kind that suits them.
pub(crate) fn typed_cells(vm: &mut Vm, data: &Value, dtype: Option<&Dtype>) -> Result<Cells> {
    match dtype {
        Some(_) if !is_pandas(data) && data.downcast::<Array>().is_none() => {
            vm.collect(data).and_then(|values| Cells::objects(vm, &values))?.typed(vm, dtype)
        }
        Some(dtype) => cells_of(vm, data)?.astype(vm, dtype),
        None => cells_of(vm, data),
    }
}

impl Cells {
    /// Python values as `dtype`, or else in the kind that suits them.
    fn typed(&self, vm: &mut Vm, dtype: Option<&Dtype>) -> Result<Self> {
        let has_fraction =
            |value: &Value| value.as_float().is_some_and(|float| float.is_finite() && float.fract() != 0.0);
        match dtype {
            Some(Dtype::Kind(Kind::Int(_))) if self.values().iter().any(has_fraction) => {
                Err(Error::value_error("Trying to coerce float values to integers"))
            }
            Some(dtype) => self.astype(vm, dtype),
            None => self.inferred(vm),
        }
    }
}

pub(crate) fn series(
    vm: &mut Vm,
    data: &Value,
    index: Option<Index>,
    dtype: Option<Dtype>,
    name: &Value,
) -> Result<Series> {
    vm.hash(name)?;
    let (source, dtype) = (Series::of(data), dtype.as_ref());
    let inherited =
        source.as_ref().map(|series| series.name.clone()).or_else(|| Index::of(data).map(|index| index.name()));
    let name = inherited.filter(|_| name.is_none()).unwrap_or(name.clone());
    let (labels, cells) = match (source, data.as_dict()) {
        (Some(series), _) => (series.index, typed_cells(vm, data, dtype)?),
        (_, Some(dict)) if dict.len() > 0 => {
            let (keys, values) = entries_of(vm, dict)?;
            (Index::of_labels(vm, &keys)?, Cells::objects(vm, &values)?.typed(vm, dtype)?)
        }
        (_, dict) if dict.is_some() || data.is_none() => {
            let index = index.map_or_else(|| Index::range(vm, 0), Ok)?;
            let kind =
                dtype.and_then(Dtype::kind).unwrap_or(if index.len() == 0 { &Kind::Object } else { &Kind::Float });
            let kind = if index.len() == 0 { kind.clone() } else { kind.with_missing() };
            return Ok(Series::new(index.clone(), Cells::missing(vm, &kind, index.len())?.cast(vm, &kind)?, name));
        }
        _ => {
            if data.as_set().is_some() {
                return Err(Error::type_error(format!("'{}' type is unordered", data.type_name())));
            }
            let cells = match is_list_like(data) {
                true => typed_cells(vm, data, dtype)?,
                false => {
                    let single = Cells::objects(vm, std::slice::from_ref(data))?.typed(vm, dtype)?;
                    single.stretched(vm, index.as_ref().map_or(1, Index::len))?
                }
            };
            let index = index.map_or_else(|| Index::range(vm, cells.len()), Ok)?;
            if index.len() != cells.len() {
                return Err(length_mismatch(cells.len(), index.len()));
            }
            return Ok(Series::new(index, cells, name));
        }
    };
    let series = Series::new(labels, cells, name);
    match index {
        Some(index) => Ok(Series { cells: series.cells_for(vm, &index)?, index, ..series }),
        None => Ok(series),
    }
}

pub(crate) fn frame(
    vm: &mut Vm,
    data: &Value,
    index: Option<Index>,
    columns: Option<Index>,
    dtype: Option<Dtype>,
) -> Result<Frame> {
    let dtype = dtype.as_ref();
    let made = if let Some(source) = Frame::of(data) {
        let mut made = source.as_table(vm)?;
        if let Some(index) = index {
            made = made.reindexed(vm, Axis::Rows, &index, None)?;
        }
        match columns {
            Some(columns) if source.is_series && source.name().is_none() => made.with_labels(Axis::Columns, columns)?,
            Some(_)
                if source.is_series
                    && made
                        .columns
                        .positions_shared(vm, columns.as_ref().unwrap_or(&made.columns), true)?
                        .is_empty() =>
            {
                return Err(refuse("`columns` that leave out the name of the series", "Use `series.to_frame(name)`."));
            }
            Some(columns) => made.reindexed(vm, Axis::Columns, &columns, None)?,
            None => made,
        }
    } else if let Some(dict) = data.as_dict() {
        from_columns(vm, dict, index, columns, dtype)?
    } else if data.is_none() {
        assemble(vm, 0, MeteredVec::new(), index, columns)?
    } else if data.downcast::<Array>().is_some() {
        from_array(vm, data, index, columns)?
    } else if is_pandas(data) {
        let cells = MeteredVec::from_slice(&[cells_of(vm, data)?])?;
        let name = Index::of(data).map(|own| own.name()).filter(|name| !name.is_none() && columns.is_none());
        let columns = name.map(|name| Index::of_labels(vm, &[name])).transpose()?.or(columns);
        assemble(vm, cells[0].len(), cells, index, columns)?
    } else if is_list_like(data) {
        let rows = vm.collect(data)?;
        from_rows(vm, &rows, index, columns, dtype)?
    } else if let Some((index, columns)) = index.zip(columns) {
        let cells = Cells::single(vm, data)?.stretched(vm, index.len())?;
        Frame::new(index, columns.clone(), gather(vm, repeat_n(cells, columns.len()))?)?
    } else {
        return Err(Error::value_error("DataFrame constructor not properly called!"));
    };
    dtype.map_or(Ok(made.clone()), |dtype| made.map(vm, |vm, cells| cells.astype(vm, dtype)))
}

/// Columns of `len` cells, with numbers for the labels that are not given.
fn assemble(
    vm: &mut Vm,
    len: usize,
    mut cells: MeteredVec<Cells>,
    index: Option<Index>,
    columns: Option<Index>,
) -> Result<Frame> {
    let index = index.map_or_else(|| Index::range(vm, len), Ok)?;
    let columns = columns.map_or_else(|| Index::range(vm, cells.len()), Ok)?;
    if len == 0 && cells.is_empty() {
        let blank = Cells::missing(vm, &Kind::Object, index.len())?;
        cells = gather(vm, repeat_n(blank, columns.len()))?;
    }
    let cells = try_map(vm, cells.iter(), |vm, cells| cells.stretched(vm, index.len()))?;
    Frame::new(index, columns, cells)
}

fn from_array(vm: &mut Vm, data: &Value, index: Option<Index>, columns: Option<Index>) -> Result<Frame> {
    let array = Array::from_value(vm, data)?;
    let (len, cells) = match *array.shape() {
        [len] => (len, MeteredVec::from_slice(&[cells_of_array(vm, &array)?])?),
        [len, width] => {
            let turned = array.transposed(vm)?;
            (len, generate(vm, width, |vm, at| turned.row(vm, at).and_then(|column| cells_of_array(vm, &column)))?)
        }
        _ => return Err(Error::value_error(format!("Must pass 2-d input. shape={}", shape_text(array.shape(), ", ")))),
    };
    let implied = (index.as_ref().map_or(len, Index::len), columns.as_ref().map_or(cells.len(), Index::len));
    if implied != (len, cells.len()) {
        return Err(Error::value_error(format!(
            "Shape of passed values is {:?}, indices imply {implied:?}",
            (len, cells.len())
        )));
    }
    assemble(vm, len, cells, index, columns)
}

/// The labels of all the indexes. They keep their order if all are the same.
pub(crate) fn union_of(vm: &mut Vm, indexes: &[Index], sorts: bool) -> Result<Index> {
    let Some((first, others)) = indexes.split_first() else { return Index::range(vm, 0) };
    let (mut all, mut names) = (first.clone(), first.names()?);
    for other in others {
        if !all.equals(vm, other)? {
            all = all.union(vm, other, sorts)?;
        }
        for (name, level) in names.iter_mut().zip(other.levels.iter()) {
            *name = shared_name(vm, name, &level.name)?;
        }
    }
    if others.iter().all(|other| other.is(first)) { Ok(all) } else { all.with_names(&names) }
}

fn from_columns(
    vm: &mut Vm,
    dict: Dict,
    index: Option<Index>,
    columns: Option<Index>,
    dtype: Option<&Dtype>,
) -> Result<Frame> {
    let (keys, mut values) = entries_of(vm, dict)?;
    if let Some(columns) = &columns {
        values = generate(vm, columns.len(), |vm, at| {
            let label = columns.label(vm, at)?;
            Ok(dict.get(vm, &label)?.unwrap_or(Value::UNBOUND))
        })?;
    }
    let labelled = try_map(vm, values.iter(), mapping_of)?;
    let lists = try_map(vm, values.iter().zip(labelled.iter()), |vm, (value, series)| {
        if value.as_set().is_some() {
            return Err(Error::type_error("'set' type is unordered"));
        }
        (series.is_none() && is_list_like(value)).then(|| typed_cells(vm, value, dtype)).transpose()
    })?;
    let indexes = try_map(vm, labelled.iter().flatten(), |_, series| Ok(series.index.clone()))?;
    let (mut lengths, is_given) = (lists.iter().flatten().map(Cells::len), index.is_some());
    let index = match (index, lengths.next()) {
        (Some(index), _) => index,
        (_, Some(len)) if lengths.any(|other| other != len) => {
            return Err(Error::value_error("All arrays must be of the same length"));
        }
        _ if !indexes.is_empty() => union_of(vm, &indexes, values.iter().any(is_pandas))?,
        (_, None) if !values.iter().all(Value::is_unbound) => {
            return Err(Error::value_error("If using all scalar values, you must pass an index"));
        }
        (_, len) => Index::range(vm, len.unwrap_or(0))?,
    };
    let cells = generate(vm, values.len(), |vm, at| match (&labelled[at], &lists[at]) {
        (Some(series), _) => series.cells_for(vm, &index),
        (_, Some(cells)) if cells.len() != index.len() && !is_given => {
            Err(Error::value_error(format!("array length {} does not match index length {}", cells.len(), index.len())))
        }
        (_, Some(cells))
            if cells.len() == 0
                && cells.kind.is_object()
                && dtype.is_none()
                && values[at].with_items(|_| ()).is_some() =>
        {
            cells.cast(vm, &Kind::Float)
        }
        (_, Some(cells)) => cells.stretched(vm, index.len()),
        _ if values[at].is_unbound() => Cells::missing(vm, &Kind::Object, index.len()),
        _ => Cells::single(vm, &values[at])?.stretched(vm, index.len()),
    })?;
    let columns = match columns {
        Some(columns) => columns,
        None if keys.is_empty() => Index::range(vm, 0)?,
        None => Index::of_labels(vm, &keys)?.without_origins()?,
    };
    Frame::new(index, columns, cells)
}

fn from_rows(
    vm: &mut Vm,
    rows: &[Value],
    index: Option<Index>,
    columns: Option<Index>,
    dtype: Option<&Dtype>,
) -> Result<Frame> {
    let Some(first) = rows.first() else { return assemble(vm, 0, MeteredVec::new(), index, columns) };
    if first.as_dict().is_some() {
        let mut table = RecordTable::new(rows.len())?;
        rows.iter().try_for_each(|row| table.push_record(vm, row))?;
        return table.finish(vm, index, columns, dtype);
    }
    if first.as_instance().is_some() && vm.find_attr(first, "__dataclass_fields__")?.is_some() {
        return Err(refuse("a frame made of dataclass instances", "Pass `[dataclasses.asdict(row) for row in rows]`."));
    }
    if Series::of(first).is_some() {
        return from_series(vm, rows, index, columns);
    }
    if !is_list_like(first) {
        let cells = MeteredVec::from_slice(&[Cells::objects(vm, rows)?.typed(vm, dtype)?])?;
        return assemble(vm, rows.len(), cells, index, columns);
    }
    let fields = if columns.is_none() && first.as_object().is_some() { vm.find_attr(first, "_fields")? } else { None };
    let columns = fields.map(|fields| Index::from_value(vm, &fields)).transpose()?.or(columns);
    let lists = try_map(vm, rows, |vm, row| vm.collect(row))?;
    let origins = Origins::from_fn(vm, rows.len(), |vm, at| vm.cited_by(&rows[at]))?;
    let cells = generate(vm, lists.iter().map(|list| list.len()).max().unwrap_or(0), |vm, column| {
        let values = gather(vm, lists.iter().map(|list| list.get(column).cloned().unwrap_or(Value::NONE)))?;
        Cells::objects(vm, &values)?.or_citing(vm, &origins)?.typed(vm, dtype)
    })?;
    assemble(vm, rows.len(), cells, index, columns)
}

/// A row for each series, labelled by its name if any has one.
pub(crate) fn from_series(vm: &mut Vm, rows: &[Value], index: Option<Index>, columns: Option<Index>) -> Result<Frame> {
    let rows = try_map(vm, rows, |vm, row| series(vm, row, None, None, &Value::NONE))?;
    let indexes = gather(vm, rows.iter().map(|row| row.index.clone()))?;
    let columns = columns.map_or_else(|| union_of(vm, &indexes, false), Ok)?;
    let aligned = try_map(vm, rows.iter(), |vm, row| row.cells_for(vm, &columns))?;
    let (all, width) = (Cells::concat(vm, &aligned)?, columns.len());
    let cells = generate(vm, width, |vm, column| {
        let positions = gather(vm, (0..rows.len()).map(|row| row * width + column))?;
        all.take(vm, &positions)?.inferred(vm)
    })?;
    let mut unnamed = 0..;
    let names = try_map(vm, rows.iter(), |_, row| match &row.name {
        Value::None(_) => Value::str(&format!("Unnamed {}", unnamed.next().unwrap_or(0))),
        name => Ok(name.clone()),
    })?;
    let has_names = index.is_none() && rows.iter().any(|row| !row.name.is_none());
    let index = if has_names { Some(Index::of_labels(vm, &names)?) } else { index };
    assemble(vm, rows.len(), cells, index, Some(columns))
}

/// Columns that are filled a record at a time. A key gets its column when it is first met.
pub(crate) struct RecordTable {
    /// The number of each key's column.
    numbers: Value,
    keys: Items,
    /// One that is too short is missing the rest.
    columns: MeteredVec<Items>,
    rows: MeteredVec<Origin>,
    /// The columns for each shape of input record.
    shapes: HashMap<u32, Positions>,
    expected_rows: usize,
    held: Held,
}

impl RecordTable {
    pub(crate) fn new(expected_rows: usize) -> Result<Self> {
        let (keys, columns, rows, shapes, held) = Default::default();
        Ok(Self { numbers: Value::empty_dict()?, keys, columns, rows, shapes, expected_rows, held })
    }

    pub(crate) fn column_for(&mut self, vm: &mut Vm, key: &Value) -> Result<usize> {
        let numbers = self.numbers.as_dict().ok_or_else(|| Error::runtime_error("the columns are gone"))?;
        if let Some(Value::Int(_, number)) = numbers.get(vm, key)? {
            return Ok(number as usize);
        }
        numbers.insert(vm, key, Value::int(self.keys.len() as i64))?;
        self.keys.push(key.clone().with_origin(Origin::NONE))?;
        charge_pass(vm, self.expected_rows)?;
        self.columns.push(Items::with_capacity(self.expected_rows)?)?;
        Ok(self.keys.len() - 1)
    }

    pub(crate) fn start_row(&mut self, origin: Origin) -> Result<()> {
        Ok(self.rows.push(origin)?)
    }

    /// Stores a cell of the newest row.
    pub(crate) fn put(&mut self, column: usize, value: Value) -> Result<()> {
        store(&mut self.columns[column], self.rows.len() - 1, value)
    }

    pub(crate) fn push_record(&mut self, vm: &mut Vm, row: &Value) -> Result<()> {
        let Some(dict) = row.as_dict() else {
            return Err(Error::attribute_error(format!("'{}' object has no attribute 'keys'", row.type_name())));
        };
        vm.charge(1 + dict.len() / 2)?;
        let Some(shape) = row.record_shape() else {
            self.start_row(vm.cited_by(row))?;
            return dict
                .for_each(vm, |vm, key, value| self.column_for(vm, &key).and_then(|column| self.put(column, value)));
        };
        self.start_row(row.origin())?;
        if !self.shapes.contains_key(&shape) {
            let (keys, _) = entries_of(vm, dict)?;
            let columns = try_map(vm, keys.iter(), |vm, key| self.column_for(vm, key))?;
            self.held.grow(4 * size_of::<Positions>())?;
            self.shapes.insert(shape, columns);
        }
        for (position, &column) in self.shapes[&shape].iter().enumerate() {
            store(&mut self.columns[column], self.rows.len() - 1, row.record_field(position)?)?;
        }
        Ok(())
    }

    pub(crate) fn finish(
        mut self,
        vm: &mut Vm,
        index: Option<Index>,
        wanted: Option<Index>,
        dtype: Option<&Dtype>,
    ) -> Result<Frame> {
        let (len, rows) = (self.rows.len(), Origins::from(std::mem::take(&mut self.rows)));
        let mut cells = try_map(vm, self.columns.iter_mut(), |vm, values| {
            let mut values = std::mem::take(values);
            values.grow_with(len, || Value::float(f64::NAN))?;
            // Most columns cite just their rows, and so can share one list of origins.
            let cites_row = |(at, value): (usize, &Value)| {
                value.origin() == rows.at(at) || value.origin().is_none() && !value.can_hold_values()
            };
            let origins = match values.iter().enumerate().all(cites_row) {
                true => rows.clone(),
                false => Origins::from_fn(vm, len, |vm, at| vm.cited_by(&values[at]).or(rows.at(at)))?,
            };
            Cells::of(values, origins).typed(vm, dtype)
        })?;
        let mut columns = if self.keys.is_empty() { Index::range(vm, 0)? } else { Index::of_labels(vm, &self.keys)? };
        if let Some(wanted) = wanted {
            let (blank, positions) =
                (Cells::missing(vm, &Kind::Float, len)?.citing(rows), columns.positions_of(vm, &wanted)?);
            (cells, columns) =
                (gather(vm, positions.iter().map(|&at| cells.get(at).unwrap_or(&blank).clone()))?, wanted);
        }
        assemble(vm, len, cells, index, Some(columns))
    }
}

#[inline]
fn store(column: &mut Items, row: usize, value: Value) -> Result<()> {
    if column.len() > row {
        column[row] = value;
        return Ok(());
    }
    column.grow_with(row, || Value::float(f64::NAN))?;
    Ok(column.push(value)?)
}

fn from_records(
    vm: &mut Vm,
    data: &Value,
    index: Option<&Value>,
    exclude: Option<&Value>,
    columns: Option<Index>,
) -> Result<Frame> {
    let mut made = frame(vm, data, None, columns, None)?;
    if data.as_dict().is_some() {
        return Err(refuse("`from_records` of a dict", "Call `DataFrame`."));
    }
    if let Some(index) = index {
        let keys = labels_of(vm, index)?;
        made = match made.columns.require_all(vm, &keys) {
            Ok(positions) => {
                let levels =
                    positions.iter().zip(keys.iter()).map(|(&at, key)| Level::new(made.cells[at].clone(), key.clone()));
                made.without_columns(vm, &positions)?.with_labels(Axis::Rows, Index::from_levels(levels)?)?
            }
            Err(error) if error.is_catchable() && !is_label(index) => {
                made.with_labels(Axis::Rows, Index::from_value(vm, index)?)?
            }
            Err(error) => return Err(error),
        };
    }
    let excluded = exclude.map_or(Ok(Items::new()), |labels| listed(vm, labels))?;
    let positions = made.columns.require_all(vm, &excluded)?;
    made.without_columns(vm, &positions)
}

fn from_dict(vm: &mut Vm, data: &Value, orient: &str, dtype: Option<Dtype>, columns: Option<Index>) -> Result<Frame> {
    let is_of_rows = choice("orient", orient, &[("columns", false), ("index", true)])?;
    if !is_of_rows {
        return match columns {
            Some(_) => Err(Error::value_error("cannot use columns parameter with orient='columns'")),
            None => frame(vm, data, None, None, dtype),
        };
    }
    let (keys, rows) = pairs_of(vm, data)?.ok_or_else(|| Error::type_error("from_dict() takes a dict"))?;
    let index = Index::of_labels(vm, &keys)?;
    if !rows.first().is_some_and(|first| first.as_dict().is_some() || Series::of(first).is_some()) {
        return frame(vm, &Value::list(rows)?, Some(index), columns, dtype);
    }
    // Rows go by way of a dict of columns, so their order is that in which the columns list them.
    let turned = Value::empty_dict()?;
    for (key, row) in keys.iter().zip(rows.iter()) {
        let (labels, cells) = pairs_of(vm, row)?.ok_or_else(|| vm.no_such_attribute(row, "items"))?;
        for (label, cell) in labels.iter().zip(cells.iter()) {
            let column = vm.call_method(&turned, "setdefault", &[label.clone(), Value::empty_dict()?])?;
            vm.set_item(&column, key, cell.clone())?;
        }
    }
    frame(vm, &turned, None, columns, dtype)
}
