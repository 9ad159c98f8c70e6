//! Subscripts and slices, read, assigned and deleted.

use std::rc::Rc;

use crate::runtime::prelude::*;
use crate::runtime::value::{Scratch, Slice, Stride};

/// The position that an index, which may count from the end, refers to.
#[inline(always)]
pub(in crate::runtime) fn position_of(index: i64, len: usize) -> Option<usize> {
    let position = if index < 0 { len.wrapping_add(index as usize) } else { index as usize };
    (position < len).then_some(position)
}

/// Reads an item of a list or a tuple. False for anything else, or an index out of range.
#[inline(always)]
pub(in crate::runtime) fn read_item(
    sequence: &Value,
    handle: Origin,
    (cited, index): (Origin, i64),
    out: &mut Value,
) -> bool {
    let is_read = match sequence {
        Value::List(_, list) => copy_item(&list.items(), index, out),
        Value::Tuple(_, tuple) => copy_item(tuple, index, out),
        _ => false,
    };
    if is_read {
        out.mark_selected(handle, cited);
    }
    is_read
}

#[inline(always)]
pub(in crate::runtime) fn copy_item(items: &[Value], index: i64, out: &mut Value) -> bool {
    let Some(position) = position_of(index, items.len()) else { return false };
    out.put_copy_in_line(&items[position]);
    true
}

impl Vm {
    /// The position of `key` in a sequence of `len` items, or `None` if it is out of range.
    pub(crate) fn sequence_index(&mut self, key: &Value, len: usize, sequence: &str) -> Result<Option<usize>> {
        match self.try_index(key)? {
            Some(_) if matches!(key, Value::BigInt(..)) && sequence != "range" => {
                Err(Error::index_error("cannot fit 'int' into an index-sized integer"))
            }
            Some(index) => Ok(position_of(index, len)),
            None if sequence == "string" => {
                Err(Error::type_error(format!("string indices must be integers, not '{}'", key.type_name())))
            }
            None => Err(Error::type_error(format!(
                "{sequence} indices must be integers or slices, not {}",
                key.type_name()
            ))),
        }
    }

    /// Hands on a value that was looked up: with its own citation, or else its key's.
    #[inline]
    pub(crate) fn selected(&mut self, mut found: Value, container: &Value, key: &Value) -> Value {
        found.mark_selected(container.origin(), key.origin());
        found
    }

    /// `container[key]`
    pub(crate) fn get_item(&mut self, container: &Value, key: &Value) -> Result<Value> {
        let [item] = &mut *Scratch::new();
        if matches!(*key, Value::Int(cited, index) if read_item(container, container.origin(), (cited, index), item)) {
            return Ok(item.take());
        }
        if container.as_exact_dict().is_some() && container.read_entry_quickly(key, item) {
            item.mark_selected(container.origin(), key.origin());
            return Ok(item.take());
        }
        let found = match container.as_exact_dict() {
            Some(dict) => dict.get(self, key)?.ok_or_else(|| self.missing_key(dict, key))?,
            None => match self.ask(container, |vm, object| object.get_item(vm, container, key))? {
                Some(found) => found,
                None => self.get_core_item(container, key)?,
            },
        };
        Ok(self.selected(found, container, key))
    }

    /// The same for a value of a core type, or the base of an object.
    pub(crate) fn get_core_item(&mut self, container: &Value, key: &Value) -> Result<Value> {
        let base = container.base_or_self();
        if let Some(dict) = base.as_dict() {
            return dict.get(self, key)?.ok_or_else(|| self.missing_key(dict, key));
        }
        if let Some(slice) = key.downcast::<Slice>()
            && let Some(part) = self.slice_of(base, slice)?
        {
            return Ok(part);
        }
        if let Some(text) = base.as_indexed_str() {
            let len = text.char_count(self)?;
            let index = self
                .sequence_index(key, len, "string")?
                .ok_or_else(|| Error::index_error("string index out of range"))?;
            return Ok(Value::str(text.substring(self, index, index + 1)?)?.with_origin(container.origin()));
        }
        if let Some(len) = base.with_items(<[_]>::len) {
            let found = self.sequence_index(key, len, base.type_name())?.and_then(|index| base.item_at(index));
            return found.ok_or_else(|| Error::index_error(format!("{} index out of range", base.type_name())));
        }
        match base {
            // `list[int]` is an annotation that happens to be evaluated.
            Value::Type(_, class) if self.has_operator(class, "class_getitem") => Ok(base.clone()),
            Value::Type(_, class) => Err(Error::type_error(format!("type '{}' is not subscriptable", class.name))),
            _ => Err(Error::type_error(format!("'{}' object is not subscriptable", container.type_name()))
                .blaming([container])),
        }
    }

    #[cold]
    pub(crate) fn missing_key(&mut self, dict: Dict, key: &Value) -> Error {
        Error::key_error(key).with_hint(self.hint_for_key(dict, key)).blaming([key])
    }

    /// A slice of a string, a list or a tuple. `None` for anything else.
    pub(in crate::runtime) fn slice_of(&mut self, sequence: &Value, slice: &Slice) -> Hook<Value> {
        if let Some(text) = sequence.as_indexed_str() {
            let len = text.char_count(self)?;
            let stride = slice.stride(self, len)?;
            return Ok(Some(self.slice_text(text, stride)?.with_origin(sequence.origin())));
        }
        let Some(len) = sequence.with_items(<[_]>::len) else { return Ok(None) };
        let stride = slice.stride(self, len)?;
        self.charge(1 + stride.len)?;
        let pick = |items: &[Value]| {
            sequence.filled_alike(stride.len, |places| {
                for (place, position) in places.iter_mut().zip(stride.positions()) {
                    place.put_copy(items.get(position).unwrap_or(const { &Value::NONE }));
                }
            })
        };
        sequence.with_items(pick).map(|part| Ok(part?.with_origin(sequence.origin()))).transpose()
    }

    fn slice_text(&mut self, text: Str, stride: Stride) -> Result<Value> {
        if stride.len == 0 {
            return Value::str("");
        }
        let (first, last) = (stride.start as usize, stride.at(stride.len - 1) as usize);
        let covered = text.substring(self, first.min(last), first.max(last) + 1)?;
        if stride.step == 1 {
            return self.charge_bytes(covered.len()).and_then(|()| Value::str(covered));
        }
        self.charge(covered.len() / 4)?;
        let (mut picked, step) = (TextBuffer::new(), stride.step.unsigned_abs() as usize);
        if stride.step > 0 {
            covered.chars().step_by(step).try_for_each(|c| picked.push(c))?;
        } else {
            covered.chars().rev().step_by(step).try_for_each(|c| picked.push(c))?;
        }
        Value::from_buffer(picked)
    }

    /// `container[key] = value`
    pub(crate) fn set_item(&mut self, container: &Value, key: &Value, mut value: Value) -> Result<()> {
        self.move_to_item(container, key, &mut value)
    }

    #[inline(always)]
    pub(in crate::runtime) fn move_to_item(&mut self, container: &Value, key: &Value, value: &mut Value) -> Result<()> {
        match (container, key) {
            _ if let Some(dict) = container.plain_entries(key) => dict.store(dict.locate(self, key)?, key, value),
            (Value::List(_, list), Value::Int(_, index)) if list.set(*index, value)? => Ok(()),
            _ => self.change_item(container, key, Some(value.take())),
        }
    }

    /// `container[key] = value`, or with no value `del container[key]`.
    pub(crate) fn change_item(&mut self, container: &Value, key: &Value, value: Option<Value>) -> Result<()> {
        match self.ask(container, |vm, object| object.set_item(vm, container, key, value.as_ref()))? {
            Some(()) => Ok(()),
            None => self.change_core_item(container, key, value),
        }
    }

    /// The same for a value of a core type, or the base of an object.
    pub(crate) fn change_core_item(&mut self, container: &Value, key: &Value, value: Option<Value>) -> Result<()> {
        if let Some(dict) = container.as_dict() {
            return match value {
                Some(value) => dict.insert(self, key, value),
                None => dict.remove(self, key)?.map(drop).ok_or_else(|| Error::key_error(key)),
            };
        }
        let Some(list) = container.as_list() else {
            let refused =
                if value.is_some() { "does not support item assignment" } else { "doesn't support item deletion" };
            return Err(Error::type_error(format!("'{}' object {refused}", container.type_name())));
        };
        if let Some(slice) = key.downcast::<Slice>() {
            return self.change_slice(list, slice, value);
        }
        match (self.sequence_index(key, list.len(), "list")?.filter(|&index| index < list.len()), value) {
            (Some(index), Some(mut value)) => list.set(index as i64, &mut value).map(drop),
            (Some(index), None) => self.remove_from_list(list, index).map(drop),
            (None, _) => Err(Error::index_error("list assignment index out of range")),
        }
    }

    /// Charges for shifting this many items of a list along.
    pub(crate) fn charge_shift(&mut self, items: usize) -> Result<()> {
        self.charge(items / 16)
    }

    /// `index` is in range.
    pub(crate) fn remove_from_list(&mut self, list: &Rc<List>, index: usize) -> Result<Value> {
        self.charge_shift(list.len() - index)?;
        Ok(list.items_in_place().remove(index))
    }

    fn change_slice(&mut self, list: &Rc<List>, slice: &Slice, value: Option<Value>) -> Result<()> {
        let is_assignment = value.is_some();
        let mut new = match value {
            Some(value) if self.try_iterate(&value)?.is_none() => {
                return Err(Error::type_error("must assign iterable to extended slice"));
            }
            Some(value) => self.collect(&value)?,
            None => Items::new(),
        };
        let len = list.len();
        let stride = slice.stride(self, len)?;
        if list.len() != len {
            return Err(Error::runtime_error("list changed size while it was being sliced"));
        }
        self.charge(stride.len / 2)?;
        let mut items = list.edit()?;
        if stride.step == 1 {
            let start = stride.start as usize;
            self.charge_shift(if new.len() == stride.len { 0 } else { len - start })?;
            items.splice(start..start + stride.len, new.drain_from(0))?;
        } else if !is_assignment {
            self.charge(len / 4)?;
            stride.positions().for_each(|position| items[position] = Value::UNBOUND);
            items.retain(|item| !item.is_unbound());
        } else if new.len() == stride.len {
            stride.positions().zip(new.drain_from(0)).for_each(|(position, item)| items[position] = item);
        } else {
            return Err(Error::value_error(format!(
                "attempt to assign sequence of size {} to extended slice of size {}",
                new.len(),
                stride.len
            )));
        }
        Ok(())
    }

    pub(crate) fn extend_list(&mut self, list: &Rc<List>, iterable: &Value) -> Result<()> {
        if iterable.as_list().is_some_and(|other| Rc::ptr_eq(list, other)) {
            return self.collect(iterable)?.drain_from(0).try_for_each(|item| list.push(item));
        }
        self.for_each_while(iterable, |vm, item| {
            vm.charge(1)?;
            vm.adopt_in_place(item);
            list.push_from(item).map(|()| true)
        })
    }

    /// A dict, or the base of an instance that leaves iterating to it. Copying one asks it nothing.
    #[inline]
    pub(in crate::runtime) fn entries_as_stored<'a>(&mut self, mapping: &'a Value) -> Hook<Dict<'a>> {
        let has_no_say = mapping.as_instance().is_none() || self.iterated_base(mapping)?.is_some();
        Ok(mapping.as_dict().filter(|_| has_no_say))
    }

    /// Calls `visit` with each key and value of a dict, or of anything with `keys()`. False for anything else.
    pub(crate) fn for_each_entry(
        &mut self,
        mapping: &Value,
        mut visit: impl FnMut(&mut Self, Value, Value) -> Result<()>,
    ) -> Result<bool> {
        let Some(dict) = self.entries_as_stored(mapping)? else { return self.ask_for_entries(mapping, visit) };
        dict.for_each(self, |vm, key, value| visit(vm, key, value.inheriting(mapping.origin()))).map(|()| true)
    }

    /// The same through the `keys()` and the `__getitem__` of an object, even one that is a dict.
    pub(crate) fn ask_for_entries(
        &mut self,
        mapping: &Value,
        mut visit: impl FnMut(&mut Self, Value, Value) -> Result<()>,
    ) -> Result<bool> {
        let Some(keys) = mapping.as_object().map_or(Ok(None), |_| self.find_attr(mapping, "keys"))? else {
            return Ok(false);
        };
        let keys = self.call(&keys, Args::of(&[]))?;
        self.for_each(&keys, |vm, key| vm.get_item(mapping, &key).and_then(|value| visit(vm, key, value)))?;
        Ok(true)
    }

    /// Calls `visit` with each entry of a mapping, or each pair of an iterable: what `dict()` accepts.
    pub(crate) fn for_each_pair(
        &mut self,
        source: &Value,
        mut visit: impl FnMut(&mut Self, Value, Value) -> Result<()>,
    ) -> Result<()> {
        if self.for_each_entry(source, &mut visit)? {
            return Ok(());
        }
        let mut number = 0;
        self.for_each(source, |vm, pair| {
            let collected;
            let items = match &pair {
                Value::Tuple(_, items) => &items[..],
                _ if vm.try_iterate(&pair)?.is_none() => {
                    return Err(Error::type_error(format!(
                        "cannot convert dictionary update sequence element #{number} to a sequence"
                    )));
                }
                _ => {
                    collected = vm.collect(&pair)?;
                    &collected[..]
                }
            };
            let [key, value] = items else {
                return Err(Error::value_error(format!(
                    "dictionary update sequence element #{number} has length {}; 2 is required",
                    items.len()
                )));
            };
            number += 1;
            visit(vm, key.clone().inheriting(pair.origin()), value.clone().inheriting(pair.origin()))
        })
    }

    pub(crate) fn update_dict(&mut self, dict: Dict, source: &Value) -> Result<()> {
        let adopt = |vm: &Self, value: &mut Value| vm.adopt_in_place(value);
        if dict.become_copy(self, source, adopt)? {
            return Ok(());
        }
        self.for_each_pair(source, |vm, key, value| dict.insert(vm, &key, vm.adopt(value)))
    }
}
