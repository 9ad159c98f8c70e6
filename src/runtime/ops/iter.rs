//! Iteration. Every item costs a step, so no loop over an iterable goes uncharged.

use std::cell::Cell;
use std::rc::Rc;

use crate::runtime::eval::Truth;
use crate::runtime::prelude::*;
use crate::runtime::value::{DictPart, Elements, Number, Record, Scratch, Stride, Tuple};

/// A position in an iterable. It advances through `&self`, so that it can be re-entered while it runs script code.
pub(crate) struct Iter {
    source: Source,
    cursor: Cell<usize>,
}

enum Source {
    List(Rc<List>, Origin),
    Elements(Elements),
    Tuple(Value),
    /// A list or a tuple from its end. The cursor is the number of items left.
    Backwards(Value),
    Numbers(Stride),
    /// The cursor is a byte offset.
    Text {
        text: Value,
        backwards: bool,
    },
    Dict {
        dict: Value,
        part: DictPart,
        backwards: bool,
        len: usize,
        removals: u32,
    },
    Set {
        set: Rc<Set>,
        origin: Origin,
        len: usize,
    },
    /// An object that is an iterator.
    Object(Value),
}

/// The cursor of an iterator over a list that has ended, and stays ended if the list grows.
const EXHAUSTED: usize = usize::MAX;

/// How many passes ahead of a loop its records are fetched from memory.
const PREFETCHED_AHEAD: usize = 8;

#[inline(always)]
fn prefetch_ahead(items: &[Value], cursor: usize) {
    if let Some(item) = items.get(cursor.wrapping_add(PREFETCHED_AHEAD)) {
        item.prefetch_record();
    }
}

/// So many records are skipped between two charges.
const MOST_SKIPPED: usize = 1 << 10;

/// The last record is never skipped, since a loop's variable is left holding it.
#[inline(always)]
fn count_skipped<'a>(
    records: impl ExactSizeIterator<Item = Option<Record<'a>>>,
    mut is_skipped: impl FnMut(Record) -> Option<bool>,
) -> (usize, bool) {
    let (most, mut skipped) = (records.len().saturating_sub(1).min(MOST_SKIPPED), 0);
    for record in records.take(most) {
        let Some(record) = record else { break };
        match is_skipped(record) {
            Some(true) => skipped += 1,
            answer => return (skipped, answer.is_some()),
        }
    }
    (skipped, false)
}

impl Iter {
    fn at(cursor: usize, source: Source) -> Self {
        Self { source, cursor: Cell::new(cursor) }
    }

    pub(crate) fn numbers(stride: Stride) -> Self {
        Self::at(0, Source::Numbers(stride))
    }

    pub(in crate::runtime) fn elements(elements: Elements) -> Self {
        Self::at(0, Source::Elements(elements))
    }

    pub(crate) fn dict(dict: &Value, part: DictPart, backwards: bool) -> Self {
        let (len, removals) = dict.as_dict().map_or((0, 0), |dict| (dict.len(), dict.removals()));
        Self::at(
            if backwards { usize::MAX } else { 0 },
            Source::Dict { dict: dict.clone(), part, backwards, len, removals },
        )
    }

    /// Iterates by calling an object's [`Object::next`].
    pub(crate) fn object(iterator: Value) -> Self {
        Self::at(0, Source::Object(iterator))
    }

    /// The iterator as a value, which is what `iter()` returns.
    pub(crate) fn into_object(self) -> Result<Value> {
        static NAMES: [NativeType; 10] = {
            const fn named(name: &'static str) -> NativeType {
                NativeType::subclass("builtins", name, &types::ITERATOR)
            }
            [
                named("list_iterator"),
                named("tuple_iterator"),
                named("list_reverseiterator"),
                named("reversed"),
                named("range_iterator"),
                named("str_ascii_iterator"),
                named("set_iterator"),
                named("dict_keyiterator"),
                named("dict_valueiterator"),
                named("dict_itemiterator"),
            ]
        };
        let name = match &self.source {
            Source::Object(iterator) => return Ok(iterator.clone()),
            Source::List(..) | Source::Elements(_) => 0,
            Source::Tuple(_) => 1,
            Source::Backwards(Value::List(..)) => 2,
            Source::Backwards(_) | Source::Text { backwards: true, .. } => 3,
            Source::Numbers(_) => 4,
            Source::Text { .. } => 5,
            Source::Set { .. } => 6,
            Source::Dict { part, .. } => 7 + *part as usize,
        };
        Value::object_of(&NAMES[name], IterObject(self))
    }

    /// The iterator object being driven, if there is one.
    pub(in crate::runtime) fn as_object(&self) -> Option<&Value> {
        match &self.source {
            Source::Object(iterator) => Some(iterator),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn next(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let [item] = &mut *Scratch::new();
        Ok(if self.next_into(vm, item)? { Some(item.take()) } else { None })
    }

    /// Writes the next item to a place that owns nothing, and tells whether there was one.
    #[inline(always)]
    pub(crate) fn next_into(&self, vm: &mut Vm, out: &mut Value) -> Result<bool> {
        vm.charge(1)?;
        let cursor = self.cursor.get();
        let found = match &self.source {
            Source::List(list, origin) => {
                let items = list.items();
                let item = items.get(cursor);
                if let Some(Value::Record(..)) = item {
                    prefetch_ahead(&items, cursor);
                }
                item.map(|item| out.put_copy(item)).map(|()| out.inherit(*origin))
            }
            Source::Numbers(stride) => (cursor < stride.len).then(|| out.put(Value::int(stride.at(cursor)))),
            Source::Object(iterator) => return next_of_object_into(vm, iterator, out).map(bool::from),
            _ => return self.next_of_other_into(vm, out).map(bool::from),
        };
        self.cursor.set(if found.is_some() { cursor + 1 } else { EXHAUSTED });
        Ok(found.is_some())
    }

    /// Replaces a loop's variable with the next item of a list, a range or a text, if what that cites takes no search, and gives
    /// that. `None`, with nothing done, for any other item and at the end. The caller charges a step.
    #[inline(always)]
    pub(in crate::runtime) fn next_over(&self, variable: &mut Value, ascii_chars: &[Value]) -> Option<Origin> {
        let cursor = self.cursor.get();
        match &self.source {
            Source::List(list, origin) => {
                let items = list.items();
                match items.get(cursor)? {
                    item if variable.turn_to_record(item) => prefetch_ahead(&items, cursor),
                    item if let Some(cited) = item.known_origin() => {
                        variable.vacate();
                        variable.put_copy(item);
                        variable.inherit(*origin);
                        self.cursor.set(cursor + 1);
                        return Some(cited.or(variable.origin()));
                    }
                    _ => return None,
                }
                variable.inherit(*origin);
            }
            Source::Elements(elements) if elements.read_over(cursor, variable) => {}
            Source::Text { text, backwards: false }
                if let Some(&byte) = text.text_bytes().and_then(|bytes| bytes.get(cursor))
                    && let Some(Value::Str(_, known)) = ascii_chars.get(usize::from(byte)) =>
            {
                variable.set(Value::Str(text.origin(), known.clone()))
            }
            Source::Numbers(stride) if cursor < stride.len => variable.set_number(Number::int(stride.at(cursor))),
            _ => return None,
        }
        self.cursor.set(cursor + 1);
        Some(variable.origin())
    }

    /// The next item of a list with the origin on its handle, if it is a tuple of this length that is known to cite something.
    #[inline(always)]
    pub(in crate::runtime) fn next_row(&self, len: usize) -> Option<(Rc<Tuple>, Origin)> {
        let Source::List(list, list_origin) = &self.source else { return None };
        match list.items().get(self.cursor.get())? {
            Value::Tuple(origin, row) if row.len() == len && !row.cited.get().is_none() => {
                self.cursor.update(|cursor| cursor + 1);
                Some((row.clone(), origin.or(*list_origin)))
            }
            _ => None,
        }
    }

    /// Whether the next items look like a run of records that is long enough to be worth a loop of its own.
    #[inline(always)]
    pub(in crate::runtime) fn has_many_records(&self) -> bool {
        let ahead = self.cursor.get().saturating_add(3);
        match &self.source {
            Source::Elements(elements) => matches!(elements.records_from(ahead).next(), Some(Some(_))),
            Source::List(list, _) => matches!(list.items().get(ahead), Some(Value::Record(..))),
            _ => false,
        }
    }

    /// Goes past the records that `is_skipped`, and counts them. It also tells whether it stopped at one that was found not to be.
    #[inline(always)]
    pub(in crate::runtime) fn skip_records(&self, is_skipped: impl FnMut(Record) -> Option<bool>) -> (usize, bool) {
        let cursor = self.cursor.get();
        let (skipped, is_kept) = match &self.source {
            Source::Elements(elements) => count_skipped(elements.records_from(cursor), is_skipped),
            Source::List(list, _) => {
                let items = list.items();
                let rest = items.get(cursor..).unwrap_or_default();
                count_skipped(rest.iter().map(Value::as_record), is_skipped)
            }
            _ => (0, false),
        };
        self.cursor.set(cursor + skipped);
        (skipped, is_kept)
    }

    /// Writes the two halves of the next item, for an iterator that can spare making the pair. `None` for any other.
    #[inline]
    pub(in crate::runtime) fn next_pair_into(&self, vm: &mut Vm, out: &mut [Value; 2]) -> Hook<bool> {
        match &self.source {
            Source::Object(iterator @ Value::Object(_, object)) if iterator.origin().is_none() => {
                object.next_pair(vm, out)
            }
            Source::Dict { part: DictPart::Items, .. } => self.next_entry_into(vm, out).map(Some),
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn next_of_other_into(&self, vm: &mut Vm, out: &mut Value) -> Result<Truth> {
        let cursor = self.cursor.get();
        match &self.source {
            Source::Tuple(Value::Tuple(origin, items)) => {
                let Some(item) = items.get(cursor) else { return Ok(false.into()) };
                out.put_copy(item);
                out.inherit(*origin);
            }
            Source::Text { text, backwards: false }
                if let Some(&byte) = text.text_bytes().and_then(|bytes| bytes.get(cursor))
                    && let Some(Value::Str(_, known)) = vm.ascii_chars.get(usize::from(byte)) =>
            {
                out.put(Value::Str(text.origin(), known.clone()))
            }
            Source::Elements(elements) if !elements.read(cursor, out)? => {
                self.cursor.set(EXHAUSTED);
                return Ok(false.into());
            }
            Source::Elements(_) => {}
            Source::Text { text, backwards } => return self.next_char_into(vm, text, *backwards, out),
            Source::Dict {
                dict: Value::Dict(origin, own),
                part: DictPart::Values,
                backwards: false,
                len,
                removals,
            } if own.read_unchanged(cursor, (*len, *removals), None, out) => out.inherit(*origin),
            Source::Dict { part, .. } => return self.next_of_dict_into(vm, *part, out),
            _ => return self.next_of_rarer_into(vm, out),
        }
        self.cursor.set(cursor + 1);
        Ok(true.into())
    }

    #[inline(never)]
    fn next_char_into(&self, vm: &mut Vm, text: &Value, backwards: bool, out: &mut Value) -> Result<Truth> {
        let cursor = self.cursor.get();
        let (before, after) = text.as_exact_str().and_then(|text| text.split_at_checked(cursor)).unwrap_or_default();
        let Some(c) = (if backwards { before.chars().next_back() } else { after.chars().next() }) else {
            return Ok(false.into());
        };
        vm.put_char(c, out)?;
        out.set_origin(text.origin());
        self.cursor.set(if backwards { cursor - c.len_utf8() } else { cursor + c.len_utf8() });
        Ok(true.into())
    }

    #[inline(never)]
    fn next_of_dict_into(&self, vm: &mut Vm, part: DictPart, out: &mut Value) -> Result<Truth> {
        vm.charge(2)?;
        let entry = &mut *Scratch::new();
        let is_found = self.next_entry_into(vm, entry)?;
        let [key, value] = entry;
        match part {
            _ if !is_found => {}
            DictPart::Keys => out.put_from(key),
            DictPart::Values => out.put_from(value),
            DictPart::Items => out.put(Value::pair(key.take(), value.take())?),
        }
        Ok(is_found.into())
    }

    /// Writes the next key and value of a dict, and tells whether there were any. A view of values may leave out the key.
    #[inline(always)]
    fn next_entry_into(&self, vm: &mut Vm, entry: &mut [Value; 2]) -> Result<bool> {
        if let Source::Dict { dict, part, backwards: false, len, removals } = &self.source
            && let ([key, value], wants_key) = (&mut *entry, *part != DictPart::Values)
            && match (dict, dict.as_record(), wants_key.then_some(&mut *key)) {
                (Value::Dict(_, own), _, key) => own.read_unchanged(self.cursor.get(), (*len, *removals), key, value),
                (_, Some(record), key) => record.read_unedited(self.cursor.get(), key, value)?,
                _ => false,
            }
        {
            if wants_key {
                key.set_origin(vm.cited_by(value).or(key.origin()));
                key.inherit(dict.origin());
            }
            value.inherit(dict.origin());
            self.cursor.update(|cursor| cursor + 1);
            return vm.charge(1).map(|()| true);
        }
        Ok(self.next_entry(vm)?.map(|next| *entry = next).is_some())
    }

    /// The next key and value of a dict.
    #[inline(never)]
    fn next_entry(&self, vm: &mut Vm) -> Result<Option<[Value; 2]>> {
        let Source::Dict { dict, part, backwards, len, removals } = &self.source else { return Ok(None) };
        let Some(entries) = dict.as_dict() else { return Ok(None) };
        if entries.len() != *len {
            return Err(Error::runtime_error("dictionary changed size during iteration"));
        }
        // CPython raises or skips entries here, depending on when its table was last resized.
        if entries.removals() != *removals {
            return Err(Error::unsupported("replacing the keys of a dict while iterating over it"));
        }
        let mut cursor = self.cursor.get();
        let entry = match part {
            _ if *backwards => {
                entries.previous_entry(vm, &mut cursor)?.map(|(key, value)| (vm.label(key, &value), value))
            }
            DictPart::Values => entries.next_entry(vm, &mut cursor)?,
            _ => entries.next_labelled(vm, &mut cursor)?,
        };
        self.cursor.set(cursor);
        Ok(entry.map(|(key, value)| [key.inheriting(dict.origin()), value.inheriting(dict.origin())]))
    }

    #[inline(never)]
    fn next_of_rarer_into(&self, vm: &mut Vm, out: &mut Value) -> Result<Truth> {
        vm.charge(2)?;
        let mut cursor = self.cursor.get();
        let (is_found, origin) = match &self.source {
            Source::Backwards(sequence) => {
                let item = cursor.checked_sub(1).and_then(|index| sequence.item_at(index));
                cursor = if item.is_some() { cursor - 1 } else { 0 };
                (item.map(|item| out.put(item)).is_some(), sequence.origin())
            }
            Source::Set { set, origin, len } => {
                if set.len() != *len {
                    return Err(Error::runtime_error("Set changed size during iteration"));
                }
                (set.read_next(vm, &mut cursor, out)?.is_some(), *origin)
            }
            _ => return Ok(false.into()),
        };
        self.cursor.set(cursor);
        if is_found {
            out.inherit(origin);
        }
        Ok(is_found.into())
    }
}

#[inline(never)]
fn next_of_object_into(vm: &mut Vm, iterator: &Value, out: &mut Value) -> Result<Truth> {
    let Some(object) = iterator.as_object() else { return Ok(false.into()) };
    vm.charge(2)?;
    let is_found = bool::from(vm.nested(|vm| object.next_into(vm, iterator, out))?);
    if is_found {
        out.fill_origin(iterator.origin());
    }
    Ok(is_found.into())
}

struct IterObject(Iter);

impl Object for IterObject {
    fn class() -> &'static NativeType {
        &types::ITERATOR
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        self.0.next(vm)
    }

    fn next_into(&self, vm: &mut Vm, _: &Value, out: &mut Value) -> Result<Truth> {
        self.0.next_into(vm, out).map(Truth::from)
    }
}

impl Vm {
    /// `None` if the value is not iterable.
    #[inline]
    pub(crate) fn try_iterate(&mut self, value: &Value) -> Hook<Iter> {
        match value {
            Value::List(origin, list) => Ok(Some(Iter::at(0, Source::List(list.clone(), *origin)))),
            Value::Object(_, object) if object.as_instance().is_none() && object.is_iterator() => {
                Ok(Some(Iter::object(value.clone())))
            }
            _ => match self.ask(value, |vm, object| object.iter(vm, value))? {
                Some(iter) => Ok(Some(iter)),
                None => Ok(Self::iterate_core(value)),
            },
        }
    }

    /// Iterates over a value of a core type, or the base of an object.
    pub(crate) fn iterate_core(value: &Value) -> Option<Iter> {
        let base = value.base_or_self().clone().or_origin(value.origin());
        let source = match base {
            Value::List(origin, list) => Source::List(list, origin),
            Value::Tuple(..) => Source::Tuple(base),
            Value::Str(..) | Value::InputStr(..) => Source::Text { text: base, backwards: false },
            Value::Dict(..) | Value::Record(..) => return Some(Iter::dict(&base, DictPart::Keys, false)),
            Value::Set(origin, set) => Source::Set { len: set.len(), set, origin },
            _ => return None,
        };
        Some(Iter::at(0, source))
    }

    #[inline]
    pub(crate) fn iterate(&mut self, value: &Value) -> Result<Iter> {
        self.try_iterate(value)?.ok_or_else(|| {
            Error::type_error(format!("'{}' object is not iterable", value.type_name())).blaming([value])
        })
    }

    /// Python's `reversed`.
    pub(crate) fn iterate_backwards(&mut self, value: &Value) -> Result<Iter> {
        if let Some(iter) = self.ask(value, |vm, object| object.reversed(vm, value))? {
            return Ok(iter);
        }
        let base = value.base_or_self().clone().or_origin(value.origin());
        match (base.with_items(<[_]>::len), base.as_str().map(str::len)) {
            (Some(len), _) => Ok(Iter::at(len, Source::Backwards(base))),
            (_, Some(end)) => Ok(Iter::at(end, Source::Text { text: base, backwards: true })),
            _ if base.as_dict().is_some() => Ok(Iter::dict(&base, DictPart::Keys, true)),
            _ => Err(Error::type_error(format!("'{}' object is not reversible", value.type_name()))),
        }
    }
}
