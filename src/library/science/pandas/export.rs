//! Series and frames as lists, dicts and arrays, as a run's result, and row by row.

use super::objects::lazily;
use super::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// The cells in an array.
    ///
    /// Differs: times come as objects, since there is no `datetime64`.
    Getter "values(self)" => |vm: &mut Vm, frame: Frame| match frame.series() {
        Some(series) => series.cells.into_value(vm),
        None => frame.to_array(vm)?.into_value(vm),
    }, Itself;
    /// The cells in one of numpy's arrays.
    Subset "to_numpy(self, dtype=None, copy=False, na_value=...)" => to_numpy, Itself;
    /// Each label with its cell, or of a frame with its column.
    Subset "items(self)" => items, Itself;
    /// The index of a series, or the columns of a frame.
    Subset "keys(self)" => |_: &mut Vm, frame: Frame| Ok(if frame.is_series { frame.index } else { frame.columns }), Itself;
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// The cells as a list.
    "tolist(self)" => |vm: &mut Vm, series: Series| series.cells.to_items(vm);
    /// The same as `tolist`.
    "to_list(self)" => |vm: &mut Vm, series: Series| series.cells.to_items(vm);
    /// A dict of the cells by label.
    "to_dict(self)" => |vm: &mut Vm, series: Series| row_keys(vm, &series.index).and_then(|keys| dict_of(vm, &keys, |vm, at| native(vm, &series.cells, at)));
    /// A frame of one column.
    "to_frame(self, name=...)" => |vm: &mut Vm, series: Series, Omittable(name): Omittable<&Value>| {
        Series { name: name.cloned().unwrap_or(series.name), ..series }.framed()?.as_table(vm)
    };
    /// The only cell.
    "item(self)" => |vm: &mut Vm, series: Series| match series.len() {
        1 => series.cells.get(vm, 0),
        _ => Err(Error::value_error("can only convert an array of size 1 to a Python scalar")),
    };
    /// The same as `items`. pandas has removed this spelling.
    "iteritems(self)" => items;
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// The cells in dicts and lists: `dict`, `records`, `list`, `index`, `series` or `split`.
    "to_dict(self, orient='dict', *, index=True)" => to_dict;
    /// Each label with its row, as a series of the dtype that holds every column.
    "iterrows(self)" => |_: &mut Vm, frame: Frame| lazily(0..frame.len(), move |vm, at| {
        let row = frame.row_at(vm, at)?;
        Value::pair(row.name.clone(), row.into_value(vm)?)
    });
    /// Each row as a named tuple.
    "itertuples(self, index=True, name='Pandas')" => tuples;
};

fn to_numpy(
    vm: &mut Vm,
    frame: Frame,
    dtype: Option<DType>,
    _copy: bool,
    Omittable(fill): Omittable<&Value>,
) -> Result<Array> {
    let frame = frame.map(vm, |vm, cells| match fill {
        Some(fill) if cells.has_missing() => {
            let (flags, fill) = (cells.missing_flags(vm)?, Cells::single(vm, fill)?);
            let kind = if cells.kind.is_number() { Kind::Float } else { Kind::Object };
            cells.cast(vm, &kind)?.replaced(vm, &flags, &fill)
        }
        _ => Ok(cells.clone()),
    })?;
    let array = frame.to_array(vm)?;
    dtype.map_or(Ok(array.clone()), |dtype| array.cast(vm, dtype))
}

fn items(_: &mut Vm, frame: Frame) -> Result<Iter> {
    if let Some(series) = frame.series() {
        return lazily(0..series.len(), move |vm, at| {
            let (label, cell) = (series.index.label(vm, at)?, series.cells.get(vm, at)?);
            Value::pair(vm.label(label, &cell), cell)
        });
    }
    lazily(0..frame.width(), move |vm, at| {
        let column = frame.column_at(vm, at)?;
        Value::pair(column.name.clone(), column.into_value(vm)?)
    })
}

fn tuples(vm: &mut Vm, frame: Frame, has_index: bool, name: Option<&Value>) -> Result<Iter> {
    let mut fields = frame.columns.labels(vm)?;
    if has_index {
        fields.insert(0, Value::str("Index")?)?;
    }
    let class = name.map(|name| {
        let make = imported(vm, "collections", "namedtuple")?;
        let (positional, keywords) =
            ([name.clone(), Value::list(fields)?], [(Value::str("rename")?, Value::bool(true))]);
        let class = vm.call(&make, Args { positional: &positional, keywords: &keywords })?;
        vm.get_attr(&class, "_make")
    });
    let make = class.transpose()?;
    lazily(0..frame.len(), move |vm, at| {
        let mut row = try_map(vm, frame.cells.iter(), |vm, cells| cells.get(vm, at))?;
        if has_index {
            row.insert(0, frame.index.label(vm, at)?)?;
        }
        let row = Value::tuple_from(row)?;
        make.as_ref().map_or(Ok(row.clone()), |make| vm.call_with(make, &row))
    })
}

/// A cell as `to_dict` gives it: nothing of numpy's, and `None` for `pd.NA`.
fn native(vm: &mut Vm, cells: &Cells, at: usize) -> Result<Value> {
    let cell = cells.get(vm, at)?;
    let bare = if super::na::is_na(&cell) { Value::NONE } else { plain(&cell).clone() };
    Ok(bare.with_origin(cell.origin()))
}

pub(crate) fn dict_of(
    vm: &mut Vm,
    keys: &[Value],
    mut value: impl FnMut(&mut Vm, usize) -> Result<Value>,
) -> Result<Value> {
    vm.charge(2 + 2 * keys.len())?;
    Value::dict(keys.len(), |dict| {
        keys.iter().enumerate().try_for_each(|(at, key)| value(vm, at).and_then(|value| dict.insert(vm, key, value)))
    })
}

/// The labels as keys of a dict, where each NaN of a float index is a key of its own.
fn row_keys(vm: &mut Vm, index: &Index) -> Result<Items> {
    match index.is_multi() {
        true => index.labels(vm),
        false => generate(vm, index.len(), |vm, at| index.levels[0].cells.get(vm, at)),
    }
}

fn records(vm: &mut Vm, frame: &Frame, keys: &[Value]) -> Result<Items> {
    generate(vm, frame.len(), |vm, row| dict_of(vm, keys, |vm, column| native(vm, &frame.cells[column], row)))
}

fn to_dict(vm: &mut Vm, frame: Frame, orient: &str, has_index: bool) -> Result<Value> {
    let columns = frame.columns.labels(vm)?;
    if !has_index && orient != "split" {
        return Err(Error::value_error("'index=False' is only valid when 'orient' is 'split' or 'tight'"));
    }
    match orient {
        "records" => Value::list(records(vm, &frame, &columns)?),
        "list" => dict_of(vm, &columns, |vm, column| {
            Value::list(generate(vm, frame.len(), |vm, row| native(vm, &frame.cells[column], row))?)
        }),
        "series" => dict_of(vm, &columns, |vm, column| frame.column_at(vm, column)?.into_value(vm)),
        "dict" => {
            let rows = row_keys(vm, &frame.index)?;
            dict_of(vm, &columns, |vm, column| dict_of(vm, &rows, |vm, row| native(vm, &frame.cells[column], row)))
        }
        "index" if !frame.index.is_unique(vm)? => {
            Err(Error::value_error("DataFrame index must be unique for orient='index'."))
        }
        "index" => {
            let (rows, records) = (frame.index.labels(vm)?, records(vm, &frame, &columns)?);
            dict_of(vm, &rows, |_, row| Ok(records[row].clone()))
        }
        "split" => {
            let data = generate(vm, frame.len(), |vm, row| {
                Value::list(try_map(vm, frame.cells.iter(), |vm, cells| native(vm, cells, row))?)
            })?;
            let parts = [("index", frame.index.labels(vm)?), ("columns", columns), ("data", data)];
            let mut parts = parts.into_iter().skip(usize::from(!has_index));
            Value::dict(3, |dict| parts.try_for_each(|(key, list)| dict.insert_text(vm, key, Value::list(list)?)))
        }
        "tight" => Err(refuse("`orient='tight'`", "Use `orient='split'`.")),
        _ => Err(Error::value_error(format!("orient '{orient:.40}' not understood"))),
    }
}

/// A record for each row. It starts with the row's labels, unless they only number the rows.
pub(super) fn as_result(vm: &mut Vm, frame: &Frame) -> Result<Value> {
    let (mut keys, mut cells) = (Items::new(), MeteredVec::new());
    let columns = generate(vm, frame.width(), |vm, at| match frame.columns.label(vm, at)? {
        Value::None(_) if frame.is_series => Value::str("value"),
        label => flat_key(vm, label),
    })?;
    for (number, level) in frame.index.levels.iter().enumerate() {
        let mut key = match &level.name {
            Value::None(_) if level.counts_rows => continue,
            Value::None(_) if frame.index.is_multi() => Value::str(&format!("level_{number}"))?,
            Value::None(_) => Value::str("index")?,
            name => flat_key(vm, name.clone())?,
        };
        let list = Value::list(Items::from_slice(&columns)?)?;
        if vm.contains(&list, &key)? {
            key = Value::concatenated("index.", &vm.text(&key)?)?;
        }
        keys.push(key)?;
        cells.push(level.cells.clone())?;
    }
    keys.extend_from_slice(&columns)?;
    cells.extend_from_slice(&frame.cells)?;
    let labels = Index::unnamed(Cells::objects(vm, &keys)?)?;
    if !labels.is_unique(vm)? {
        return Err(Error::value_error("the result has two columns with the same label"));
    }
    Value::list(records(vm, &Frame::new(frame.index.clone(), labels, cells)?, &keys)?)
}

/// A label of several levels as its parts with dots between.
fn flat_key(vm: &mut Vm, label: Value) -> Result<Value> {
    let Some(parts) = label.as_tuple() else { return Ok(label) };
    let mut text = TextBuffer::new();
    for part in parts.iter().filter(|part| part.as_str() != Some("")) {
        text.push_str(if text.is_empty() { "" } else { "." })?;
        vm.write_text(&mut text, part)?;
    }
    Value::from_buffer(text)
}
