//! `json_normalize`

use foldhash::HashMap;

use super::construction::RecordTable;
use super::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// A frame of nested records, with a column for each path. `record_path` leads to the rows, and `meta` adds fields from above.
    "json_normalize(data, record_path=None, meta=None, meta_prefix=None, record_prefix=None, errors='raise', sep='.', max_level=None)" => normalize;
};

/// What a key of an input record stands for under one path.
#[derive(Clone, Copy)]
struct Field {
    /// The path with the key, among [`Flattener::paths`].
    path: usize,
    /// Its column, once it has had a value that is not opened.
    column: Option<usize>,
}

struct Flattener<'a> {
    table: RecordTable,
    separator: &'a str,
    deepest: usize,
    paths: Items,
    /// For each path and shape of input record, where its fields start.
    shapes: HashMap<(usize, u32), usize>,
    fields: MeteredVec<Field>,
    held: Held,
}

impl Flattener<'_> {
    fn label(&self, vm: &mut Vm, prefix: &Value, key: &Value) -> Result<Value> {
        let mut label = TextBuffer::new();
        if let Some(prefix) = prefix.as_str() {
            write!(label, "{prefix}{}", self.separator)?;
        }
        vm.write_text(&mut label, key)?;
        label.into_value(vm)
    }

    fn flatten(&mut self, vm: &mut Vm, record: &Value, path: usize, depth: usize) -> Result<()> {
        let Some(dict) = record.as_dict() else { return Ok(()) };
        let (shape, known) = (record.record_shape(), self.fields.len());
        let (mut start, mut values) = (shape.and_then(|shape| self.shapes.get(&(path, shape)).copied()), Items::new());
        if start.is_none() {
            let (keys, own) = entries_of(vm, dict)?;
            for key in keys.iter() {
                let label = self.label(vm, &self.paths[path].clone(), key)?;
                self.paths.push(label)?;
                self.fields.push(Field { path: self.paths.len() - 1, column: None })?;
            }
            self.held.grow(4 * size_of::<(usize, u32, usize)>())?;
            self.shapes.extend(shape.map(|shape| ((path, shape), known)));
            (start, values) = (Some(known), own);
        }
        let (start, len) = (start.unwrap_or(known), if shape.is_some() { dict.len() } else { values.len() });
        vm.charge(1 + len)?;
        let mut nested = MeteredVec::new();
        for at in 0..len {
            let (value, field) =
                (values.get(at).cloned().map_or_else(|| record.record_field(at), Ok)?, self.fields[start + at]);
            if value.as_dict().is_none() || depth >= self.deepest {
                let column = field.column.map_or_else(|| self.table.column_for(vm, &self.paths[field.path]), Ok)?;
                self.fields[start + at].column = Some(column);
                self.table.put(column, value)?;
            } else if depth == 0 {
                // At the top, what is opened comes after the rest.
                nested.push((value, field.path))?;
            } else {
                vm.nested(|vm| self.flatten(vm, &value, field.path, depth + 1))?;
            }
        }
        nested.iter().try_for_each(|(value, path)| vm.nested(|vm| self.flatten(vm, value, *path, depth + 1)))
    }

    fn push(&mut self, vm: &mut Vm, record: &Value) -> Result<()> {
        self.table.start_row(if record.origin().is_none() { vm.cited_by(record) } else { record.origin() })?;
        if record.as_dict().is_some() || is_missing(record) {
            return self.flatten(vm, record, 0, 0);
        }
        self.table.column_for(vm, &Value::int(0)).and_then(|column| self.table.put(column, record.clone()))
    }
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn normalize(
    vm: &mut Vm,
    data: &Value,
    path: Option<&Value>,
    meta: Option<&Value>,
    meta_prefix: Option<&str>,
    prefix: Option<&Value>,
    errors: &str,
    separator: &str,
    deepest: Option<i64>,
) -> Result<Frame> {
    let raises = choice("errors", errors, &[("raise", true), ("ignore", false)])?;
    let records =
        if data.as_dict().is_some() { Items::from_slice(std::slice::from_ref(data))? } else { vm.collect(data)? };
    if let Some(odd) = records.iter().find(|record| record.as_dict().is_none() && !is_missing(record)) {
        return Err(Error::type_error(format!(
            "All items in data must be of type dict or NA-like, found {}",
            odd.type_name()
        )));
    }
    let path = path.map_or(Ok(Items::new()), |path| listed(vm, path))?;
    let fields = meta
        .filter(|_| !path.is_empty())
        .map_or(Ok(Items::new()), |meta| listed(vm, meta))
        .and_then(|meta| try_map(vm, meta.iter(), listed))?;
    // Each row, and for each field of `meta` its value for each row.
    let (mut rows, mut values) = (records, generate(vm, fields.len(), |_, _| Ok(Items::new()))?);
    for (depth, key) in path.iter().enumerate() {
        let (mut inner, mut parents) = (Items::new(), Positions::new());
        for (at, row) in rows.iter().enumerate() {
            match vm.get_item(row, key)? {
                list if list.as_list().is_some() => inner.extend_from_slice(&vm.collect(&list)?)?,
                one if one.as_dict().is_some() && depth + 1 < path.len() => inner.push(one)?,
                none if is_missing(&none) => {}
                other => {
                    return Err(Error::type_error(format!(
                        "Path must contain list or null, but got {} at {:.80}",
                        other.type_name(),
                        &*vm.repr(key)?
                    )));
                }
            }
            vm.charge(2)?;
            parents.grow_with(inner.len(), || at)?;
        }
        for (field, found) in fields.iter().zip(values.iter_mut()).filter(|(field, _)| !field.is_empty()) {
            if depth + 1 == field.len().min(path.len()) {
                *found = try_map(vm, rows.iter(), |vm, row| pull(vm, row, &field[depth..], raises))?;
            }
            if depth + 1 >= field.len().min(path.len()) {
                *found = gather(vm, parents.iter().map(|&at| found[at].clone()))?;
            }
        }
        rows = inner;
    }
    let deepest = deepest.map_or(usize::MAX, |deepest| deepest.max(0) as usize);
    let (table, paths, (shapes, known, held)) =
        (RecordTable::new(rows.len())?, Items::from_slice(&[Value::NONE])?, Default::default());
    let mut flattener = Flattener { table, separator, deepest, paths, shapes, fields: known, held };
    rows.iter().try_for_each(|row| flattener.push(vm, row))?;
    let index = Series::of(data).filter(|_| path.is_empty()).map(|series| series.index);
    let mut frame = flattener.table.finish(vm, index, None, None)?;
    if let Some(prefix) = prefix {
        frame = frame
            .into_value(vm)
            .and_then(|frame| vm.call_method(&frame, "add_prefix", std::slice::from_ref(prefix)))
            .and_then(|frame| super::construction::frame(vm, &frame, None, None, None))?;
    }
    for (field, found) in fields.iter().zip(values.iter()) {
        let name = vm.call_method(&Value::str(separator)?, "join", &[Value::list(Items::from_slice(field)?)?])?;
        let name = Value::concatenated(meta_prefix.unwrap_or_default(), name.as_str().unwrap_or_default())?;
        if frame.columns.find(vm, &name)?.is_some() {
            return Err(Error::value_error(format!(
                "Conflicting metadata name {:.80}, need distinguishing prefix ",
                &*vm.text(&name)?
            )));
        }
        let objects = Cells::objects(vm, found)?;
        let inferred = objects.inferred(vm)?;
        frame =
            frame.inserting(vm, frame.width(), &name, if inferred.kind.is_numeric() { objects } else { inferred })?;
    }
    Ok(frame)
}

/// The value at the end of a path of keys.
fn pull(vm: &mut Vm, record: &Value, keys: &[Value], raises: bool) -> Result<Value> {
    match keys.iter().try_fold(record.clone(), |value, key| {
        if value.is_none() { Err(Error::key_error(key)) } else { vm.get_item(&value, key) }
    }) {
        Err(error) if !raises && error.is(&exceptions::KEY_ERROR) => Ok(Value::Float(record.origin(), f64::NAN)),
        found => found,
    }
}
