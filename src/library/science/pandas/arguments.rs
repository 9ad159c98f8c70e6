//! Reading the arguments that pandas' methods share, and small helpers for lists of labels.

use super::arrays::ExtensionArray;
use super::prelude::*;
use crate::library::science::columns::STEPS_PER_OBJECT;
use crate::runtime::value::{DictView, Range, Slice};

/// The receiver of a method that takes `inplace`: its value, and the object that holds it.
pub(crate) type This<'a> = (Frame, &'a Value);

/// Collects what `make` gives for each item, charging for each.
pub(crate) fn try_map<I, T>(
    vm: &mut Vm,
    items: impl IntoIterator<Item = I>,
    mut make: impl FnMut(&mut Vm, I) -> Result<T>,
) -> Result<MeteredVec<T>> {
    let items = items.into_iter();
    let mut made = MeteredVec::with_capacity(items.size_hint().0)?;
    for item in items {
        vm.charge(STEPS_PER_OBJECT)?;
        made.push(make(vm, item)?)?;
    }
    Ok(made)
}

/// The positions below `len` that are not among `taken`.
pub(crate) fn complement(vm: &mut Vm, taken: &[usize], len: usize) -> Result<Positions> {
    let mut is_left = gather(vm, std::iter::repeat_n(true, len))?;
    taken.iter().for_each(|&at| is_left[at] = false);
    positions_where(vm, len, |at| is_left[at])
}

/// A position that may count from the end.
pub(crate) fn position_among(at: i64, len: usize) -> Option<usize> {
    usize::try_from(if at < 0 { at + len as i64 } else { at }).ok().filter(|&at| at < len)
}

/// Whether pandas takes the value for several. Text is one.
pub(crate) fn is_list_like(value: &Value) -> bool {
    match value.base_or_self() {
        Value::List(..) | Value::Tuple(..) | Value::Set(..) | Value::Dict(..) | Value::Record(..) => true,
        Value::Object(_, object) => {
            is_pandas(value)
                || object.is_iterator()
                || value.downcast::<Array>().is_some_and(|array| array.ndim() > 0)
                || value.downcast::<Range>().is_some()
                || value.downcast::<DictView>().is_some()
                || matches!(value.native_type().name, "deque" | "KeysView" | "ValuesView" | "ItemsView")
        }
        _ => false,
    }
}

/// Whether the value is a frame, a series, an index or one of pandas' arrays.
pub(crate) fn is_pandas(value: &Value) -> bool {
    value.downcast::<Handle>().is_some() || Index::of(value).is_some() || value.downcast::<ExtensionArray>().is_some()
}

/// Whether the value is one label. A tuple is.
pub(crate) fn is_label(value: &Value) -> bool {
    value.as_tuple().is_some() || !is_list_like(value) && value.downcast::<Slice>().is_none()
}

/// The labels of an argument that is one label or a list of them.
pub(crate) fn labels_of(vm: &mut Vm, value: &Value) -> Result<Items> {
    if is_label(value) { Ok(Items::from_slice(std::slice::from_ref(value))?) } else { vm.collect(value) }
}

/// The same where a tuple is a list too.
pub(crate) fn listed(vm: &mut Vm, value: &Value) -> Result<Items> {
    if is_list_like(value) { vm.collect(value) } else { labels_of(vm, value) }
}

pub(crate) fn same_label(vm: &mut Vm, a: &Value, b: &Value) -> Result<bool> {
    vm.charge(1)?;
    if is_missing(a) || is_missing(b) {
        return Ok(is_missing(a) && is_missing(b));
    }
    Ok(is_label(a) && is_label(b) && vm.same_or_equal(a, b)?)
}

/// The name of a result that was made from two named things.
pub(crate) fn shared_name(vm: &mut Vm, a: &Value, b: &Value) -> Result<Value> {
    Ok(if same_label(vm, a, b)? { a.clone() } else { Value::NONE })
}

/// The values of anything that is list-like and flat.
pub(crate) fn cells_of(vm: &mut Vm, value: &Value) -> Result<Cells> {
    if let Some(frame) = Frame::of(value) {
        return if frame.is_series { Ok(frame.cells[0].clone()) } else { Err(not_flat(&[frame.len(), frame.width()])) };
    }
    if let Some(index) = Index::of(value) {
        return index.cells(vm);
    }
    if let Some(array) = value.downcast::<ExtensionArray>() {
        return Ok(array.0.clone());
    }
    if value.downcast::<Array>().is_some() {
        let array = Array::from_value(vm, value)?;
        return if array.ndim() == 1 { cells_of_array(vm, &array) } else { Err(not_flat(array.shape())) };
    }
    let items = vm.collect(value)?;
    if items.is_empty() && value.downcast::<Range>().is_some() {
        return Ok(Cells::of(MeteredVec::<i64>::new(), Origin::NONE));
    }
    Cells::infer(vm, &items)
}

/// Of objects, only text and times are given a kind of their own.
pub(crate) fn cells_of_array(vm: &mut Vm, array: &Array) -> Result<Cells> {
    let cells = Cells::from_column(array.column(vm)?);
    let inferred = cells.inferred(vm)?;
    Ok(if inferred.kind.is_numeric() { cells } else { inferred })
}

fn not_flat(shape: &[usize]) -> Error {
    Error::value_error(format!("Data must be 1-dimensional, got ndarray of shape {} instead", shape_text(shape, ", ")))
}

/// A column for `index`: a series is aligned, a list must be as long, and anything else is repeated.
pub(crate) fn cells_for(vm: &mut Vm, value: &Value, index: &Index) -> Result<Cells> {
    if let Some(series) = mapping_of(vm, value)? {
        return series.cells_for(vm, index);
    }
    if !is_list_like(value) {
        return Cells::single(vm, value)?.stretched(vm, index.len());
    }
    if value.as_set().is_some() {
        return Err(Error::type_error("'set' type is unordered"));
    }
    let cells = cells_of(vm, value)?;
    if cells.len() == index.len() { Ok(cells) } else { Err(length_mismatch(cells.len(), index.len())) }
}

/// The keys and the values of a dict.
pub(crate) fn entries_of(vm: &mut Vm, dict: Dict) -> Result<(Items, Items)> {
    let (mut keys, mut values, mut cursor) = (Items::with_capacity(dict.len())?, Items::with_capacity(dict.len())?, 0);
    while let Some((key, value)) = dict.next_entry(vm, &mut cursor)? {
        vm.charge(1)?;
        keys.push(key)?;
        values.push(value)?;
    }
    Ok((keys, values))
}

/// A series, or a dict as one.
pub(crate) fn mapping_of(vm: &mut Vm, value: &Value) -> Hook<Series> {
    let Some(dict) = value.as_dict() else { return Ok(Series::of(value)) };
    let (keys, values) = entries_of(vm, dict)?;
    Ok(Some(Series::new(Index::of_labels(vm, &keys)?, Cells::infer(vm, &values)?, Value::NONE)))
}

/// The keys and the values of a dict or a series.
pub(crate) fn pairs_of(vm: &mut Vm, value: &Value) -> Hook<(Items, Items)> {
    match (value.as_dict(), Series::of(value)) {
        (Some(dict), _) => entries_of(vm, dict).map(Some),
        (_, Some(series)) => Ok(Some((series.index.labels(vm)?, series.cells.to_items(vm)?))),
        _ => Ok(None),
    }
}

/// A callable argument stands for what it makes of the receiver.
pub(crate) fn resolved(vm: &mut Vm, argument: &Value, receiver: &Value) -> Result<Value> {
    if Vm::is_callable(argument) { vm.call_with(argument, receiver) } else { Ok(argument.clone()) }
}

/// The result of a method, or `None` having stored it in the receiver.
pub(crate) fn finish(vm: &mut Vm, receiver: &Value, result: Frame, inplace: bool) -> Result<Value> {
    match receiver.downcast::<Handle>() {
        Some(handle) if inplace => handle.set(result).map(|()| Value::NONE),
        _ => result.into_value(vm),
    }
}

/// The same for the methods that give the receiver back when they work in place.
pub(crate) fn finish_with_self(vm: &mut Vm, receiver: &Value, result: Frame, inplace: bool) -> Result<Value> {
    finish(vm, receiver, result, inplace).map(|result| if inplace { receiver.clone() } else { result })
}

/// Which of the `choices` an argument is.
pub(crate) fn choice<T: Copy>(parameter: &str, given: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0 == given).map(|choice| choice.1);
    found.ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| format!("'{}'", choice.0)).collect();
        refuse(format_args!("`{parameter}='{given:.40}'`"), &format!("What works is {}.", names.join(", ")))
    })
}

pub(crate) fn text_key_error(message: &str) -> Error {
    Value::str(message).map_or_else(|error| error, |message| Error::key_error(&message))
}

impl FromArg<'_> for Axis {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        match (plain(value), value.as_str()) {
            (Value::Int(_, 0), _) | (_, Some("index" | "rows")) => Ok(Some(Self::Rows)),
            (Value::Int(_, 1), _) | (_, Some("columns")) => Ok(Some(Self::Columns)),
            _ => Err(Error::value_error(format!("No axis named {:.80} for object type DataFrame", &*vm.text(value)?))),
        }
    }
}

/// How far `shift` moves the cells.
pub(crate) struct Periods(pub(crate) i64);

impl FromArg<'_> for Periods {
    fn expected() -> &'static str {
        i64::expected()
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        if is_list_like(value) {
            return Err(refuse(
                "`shift` by several `periods`",
                "Shift by each, and join the results with `pd.concat`.",
            ));
        }
        Ok(i64::from_arg(vm, value)?.map(Self))
    }
}

impl FromArg<'_> for Join {
    fn from_arg(_: &mut Vm, value: &Value) -> Hook<Self> {
        let ways = [("left", Self::Left), ("right", Self::Right), ("inner", Self::Inner), ("outer", Self::Outer)];
        value.as_str().map(|how| choice("how", how, &ways)).transpose()
    }
}

impl FromArg<'_> for Cells {
    fn expected() -> &'static str {
        "list-like"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        is_list_like(value).then(|| cells_of(vm, value)).transpose()
    }
}
