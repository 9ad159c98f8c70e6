//! One view over a script's own dicts and input records.

use std::cell::OnceCell;
use std::rc::Rc;

use super::release::{self, Breakable};
use super::table::DictTable;
use super::{Number, OwnDict, Record, Scratch};
use crate::runtime::prelude::*;

/// Marking the members of a tuple key is not charged for, so it is done only for short ones.
const MAX_LABEL_PARTS: usize = 16;

/// A borrowed dict of either representation. Keys and values come back as they were stored;
/// the citation rules for looking up and for labels are applied by the operators.
#[derive(Clone, Copy)]
pub(crate) enum Dict<'a> {
    Own(&'a Rc<OwnDict>),
    Record(Record<'a>),
}

impl Dict<'_> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Own(own) => own.table.borrow().len(),
            Self::Record(record) => record.len(),
        }
    }

    /// Changes whenever a key is removed.
    pub(in crate::runtime) fn removals(self) -> u32 {
        match self {
            Self::Own(own) => own.table.borrow().removals,
            Self::Record(record) => record.written().map_or(0, |written| written.table.borrow().removals),
        }
    }

    #[inline]
    pub(crate) fn get(self, vm: &mut Vm, key: &Value) -> Result<Option<Value>> {
        match self {
            Self::Own(own) => {
                Ok(own.locate(vm, key)?.1.map(|position| own.table.borrow().entries[position].value.clone()))
            }
            Self::Record(record) => record.get(vm, key),
        }
    }

    pub(crate) fn get_text(self, key: &str) -> Result<Option<Value>> {
        match self {
            Self::Own(own) => Ok(own.get_text(key)),
            Self::Record(record) => record.get_text(key),
        }
    }

    pub(crate) fn insert(self, vm: &mut Vm, key: &Value, mut value: Value) -> Result<()> {
        self.insert_from(vm, key, &mut value)
    }

    /// The same, moving the value from where it lies.
    #[inline(always)]
    pub(in crate::runtime) fn insert_from(self, vm: &mut Vm, key: &Value, value: &mut Value) -> Result<()> {
        match self {
            Self::Own(own) => {
                vm.charge(4)?;
                own.store(own.locate(vm, key)?, key, value)
            }
            Self::Record(record) => record.insert(vm, key, value.take()),
        }
    }

    /// `self[key] <op>= amount` with one lookup, if both are machine numbers. False, with nothing done, otherwise.
    #[inline(always)]
    pub(crate) fn update_number(self, vm: &mut Vm, key: &Value, op: BinaryOp, amount: Number) -> Result<bool> {
        if let (Self::Own(own), None) = (self, key.as_object())
            && let place = own.locate(vm, key)?
            && let Some(current) = own.number_at(place)
            && let Some(result) = vm.quick_binary(op, current, amount)
        {
            own.replace_number(place, result);
            return Ok(true);
        }
        Ok(false)
    }

    /// Adds one, which cites `origin`, to a count that is missing or plainly a small integer. False, with nothing done, otherwise.
    #[inline(always)]
    pub(crate) fn increment(self, vm: &mut Vm, key: &Value, origin: Origin) -> Result<bool> {
        let Self::Own(own) = self else { return Ok(false) };
        let Some(place) = own.locate_quickly(key) else { return Ok(false) };
        let one = Number::int(1).with_origin(origin);
        match own.number_at(place) {
            Some(count) if let Some(count) = vm.quick_binary(BinaryOp::Add, count, one) => {
                own.replace_number(place, count)
            }
            None if place.1.is_none() => vm.charge(6).and_then(|()| own.store(place, key, &mut one.to_value()))?,
            _ => return Ok(false),
        }
        vm.charge(1).map(|()| true)
    }

    pub(crate) fn insert_text(self, vm: &mut Vm, key: &str, value: Value) -> Result<()> {
        self.insert(vm, &Value::str(key)?, value)
    }

    /// The value of a key, which is first set to what `make` gives if it is missing.
    #[inline]
    pub(crate) fn get_or_insert(
        self,
        vm: &mut Vm,
        key: &Value,
        make: impl FnOnce(&mut Vm) -> Result<Value>,
    ) -> Result<Value> {
        let Self::Own(own) = self else {
            return self.get(vm, key)?.map_or_else(|| make(vm).and_then(|value| self.set_default(vm, key, value)), Ok);
        };
        let (place, [value]) = (own.locate(vm, key)?, &mut *Scratch::new());
        if !own.read_at(place, value) {
            let before = (self.len(), self.removals());
            value.put_result(make(vm))?;
            vm.charge(4)?;
            if before != (self.len(), self.removals()) {
                return self.set_default(vm, key, value.take());
            }
            own.store(place, key, &mut value.clone())?;
        }
        Ok(value.take())
    }

    /// The same for a value that is already made.
    #[inline(never)]
    pub(crate) fn set_default(self, vm: &mut Vm, key: &Value, value: Value) -> Result<Value> {
        match self.get(vm, key)? {
            Some(found) => Ok(found),
            None => self.insert(vm, key, value.clone()).map(|()| value),
        }
    }

    /// The table that holds every entry. A record gets one by being copied.
    fn whole(self, vm: &mut Vm) -> Result<Rc<OwnDict>> {
        match self {
            Self::Own(own) => Ok(own.clone()),
            Self::Record(record) => record.detach(vm),
        }
    }

    pub(crate) fn remove(self, vm: &mut Vm, key: &Value) -> Result<Option<Value>> {
        if matches!(self, Self::Record(_)) && self.get(vm, key)?.is_none() {
            return Ok(None);
        }
        let own = self.whole(vm)?;
        Ok(own.locate(vm, key)?.1.map(|position| own.remove_at(position).1))
    }

    /// Removes the newest entry, or the oldest.
    pub(crate) fn pop_entry(self, vm: &mut Vm, newest: bool) -> Result<Option<(Value, Value)>> {
        let own = self.whole(vm)?;
        let entry = if newest { own.entry_before(usize::MAX) } else { own.entry_from(0) };
        Ok(entry.map(|(position, ..)| own.remove_at(position)))
    }

    pub(crate) fn clear(self, vm: &mut Vm) -> Result<()> {
        let own = self.whole(vm)?;
        own.counted.take();
        // Whoever holds a position in the old table must notice, even if as many keys come back.
        let removals = self.removals().wrapping_add(1);
        own.break_cycles();
        own.table.borrow_mut().removals = removals;
        Ok(())
    }

    /// The next key and value. Start `cursor` at zero. It charges a step.
    #[inline]
    pub(crate) fn next_entry(self, vm: &mut Vm, cursor: &mut usize) -> Result<Option<(Value, Value)>> {
        let (entry, start) = match self {
            Self::Own(own) => (own.entry_from(*cursor), own.table.borrow().start()),
            Self::Record(record) => (record.entry_from(*cursor)?, 0),
        };
        let Some((position, key, value)) = entry else { return Ok(None) };
        vm.charge(1 + (position - start.max(*cursor)) / 8)?;
        *cursor = position + 1;
        Ok(Some((key, value)))
    }

    /// The same, with the key as a label: it cites what its value cites.
    #[inline]
    pub(crate) fn next_labelled(self, vm: &mut Vm, cursor: &mut usize) -> Result<Option<(Value, Value)>> {
        let Some((key, value)) = self.next_entry(vm, cursor)? else { return Ok(None) };
        let mut label = vm.label(key, &value);
        if let (Self::Own(own), &Value::Tuple(origin, _)) = (self, &label)
            && !origin.is_none()
            && let Some(mut table) = own.table.try_borrow_mut_unnoted()
            && let Some(stored) = table.key_mut(*cursor - 1)
        {
            // A copy would change what `is` says, so the members are marked in place, if only the dict holds them.
            drop(label);
            if let Value::Tuple(_, tuple) = stored
                && tuple.len() <= MAX_LABEL_PARTS
            {
                Rc::get_mut(tuple)
                    .into_iter()
                    .flat_map(|tuple| tuple.items_mut())
                    .for_each(|part| part.set_origin(origin));
            }
            label = stored.clone().with_origin(origin);
        }
        Ok(Some((label, value)))
    }

    /// `next_entry` from the other end. Start `cursor` at `usize::MAX`.
    pub(crate) fn previous_entry(self, vm: &mut Vm, cursor: &mut usize) -> Result<Option<(Value, Value)>> {
        let own = self.whole(vm)?;
        let Some((position, key, value)) = own.entry_before(*cursor) else { return Ok(None) };
        vm.charge(1 + (own.table.borrow().end().min(*cursor) - position) / 8)?;
        *cursor = position;
        Ok(Some((key, value)))
    }

    /// Calls `visit` with each key and value. It may change the dict.
    pub(crate) fn for_each(
        self,
        vm: &mut Vm,
        mut visit: impl FnMut(&mut Vm, Value, Value) -> Result<()>,
    ) -> Result<()> {
        let mut cursor = 0;
        while let Some((key, value)) = self.next_entry(vm, &mut cursor)? {
            visit(vm, key, value)?;
        }
        Ok(())
    }

    /// The entries of a script's own dict whose values can hold values. `None` if a key can too.
    pub(crate) fn nested_entries(self) -> Hook<MeteredVec<(Value, Value)>> {
        let (Self::Own(own), mut nested) = (self, MeteredVec::new()) else { return Ok(None) };
        for (key, value) in own.table.borrow().pairs_from(0) {
            if key.can_hold_values() {
                return Ok(None);
            } else if value.can_hold_values() {
                nested.push((key.clone(), value.clone()))?;
            }
        }
        Ok(Some(nested))
    }

    /// A new `dict` with the same entries.
    pub(crate) fn copy(self, vm: &mut Vm) -> Result<Value> {
        Ok(Value::Dict(Origin::NONE, self.copy_entries(vm)?))
    }

    /// Takes all the entries of `source` at once, if this dict is empty and nothing was ever removed. False, with nothing done, otherwise.
    /// Each value is marked as one that was read from `source`, and then by `mark`.
    pub(in crate::runtime) fn become_copy(
        self,
        vm: &mut Vm,
        source: &Value,
        mark: impl Fn(&Vm, &mut Value),
    ) -> Result<bool> {
        let (Self::Own(own), 0, 0) = (self, self.len(), self.removals()) else { return Ok(false) };
        let Some(entries) = vm.entries_as_stored(source)?.filter(|entries| entries.len() > 0) else { return Ok(false) };
        let mut table = entries.copy_entries(vm)?.table.take();
        for value in table.values_mut().filter(|value| !value.is_unbound()) {
            value.inherit(source.origin());
            mark(vm, value);
        }
        table.removals = 0;
        release::track_once(own, &own.is_tracked)?;
        own.table.replace(table);
        Ok(true)
    }

    pub(super) fn copy_entries(self, vm: &mut Vm) -> Result<Rc<OwnDict>> {
        if let Self::Own(own) = self
            && own.table.borrow().is_dense()
        {
            vm.charge(6 * own.table.borrow().end())?;
            return OwnDict::new(own.table.borrow().try_clone()?);
        }
        if let Self::Record(record) = self
            && let Some(copy) = record.copy_unedited(vm)?
        {
            return Ok(copy);
        }
        let copy = OwnDict::new(DictTable::with_capacity(self.len())?)?;
        self.for_each(vm, |vm, key, value| Dict::Own(&copy).insert(vm, &key, value))?;
        Ok(copy)
    }
}

impl Value {
    /// A new dict, which `fill` gives its entries.
    pub(crate) fn dict(capacity: usize, fill: impl FnOnce(Dict) -> Result<()>) -> Result<Self> {
        let own = OwnDict::new(DictTable::with_capacity(capacity)?)?;
        // Nothing can refer to the dict yet, so filling it closes no cycle.
        own.is_tracked.set(true);
        fill(Dict::Own(&own))?;
        own.is_tracked.set(false);
        Ok(Self::Dict(Origin::NONE, own))
    }

    pub(crate) fn empty_dict() -> Result<Self> {
        Self::dict(0, |_| Ok(()))
    }

    /// A `dict` itself, not an instance of a subclass.
    #[inline(always)]
    pub(crate) fn as_exact_dict(&self) -> Option<Dict<'_>> {
        match self {
            Self::Dict(_, own) => Some(Dict::Own(own)),
            _ => self.as_record().map(Dict::Record),
        }
    }

    /// The table in which `self[key]` is, if it is anywhere. For an object, looking twice must not show.
    #[inline(always)]
    pub(in crate::runtime) fn plain_entries(&self, key: &Self) -> Option<&Rc<OwnDict>> {
        match self {
            Self::Dict(_, own) => Some(own),
            Self::Object(_, object) if key.as_object().is_none() && object.has_plain_items() => match object.base()? {
                Self::Dict(_, own) => Some(own),
                _ => None,
            },
            _ => None,
        }
    }

    /// Copies `self[key]` to `out`, if that is there and takes no charge and no code. False otherwise.
    #[inline(always)]
    pub(in crate::runtime) fn read_entry_quickly(&self, key: &Self, out: &mut Value) -> bool {
        match (self.as_record(), self.plain_entries(key)) {
            (Some(record), _) => record.read_key_quickly(key, out),
            (_, Some(dict)) if let Some(place) = dict.locate_quickly(key) => dict.read_at(place, out),
            _ => false,
        }
    }

    /// A `dict`, or an instance of a subclass.
    #[inline]
    pub(crate) fn as_dict(&self) -> Option<Dict<'_>> {
        self.base_or_self().as_exact_dict()
    }
}

/// The attributes that a script has set on an object. The dict is made on first use.
#[derive(Default)]
pub(crate) struct Attributes(OnceCell<Value>);

impl Attributes {
    pub(crate) fn get(&self, name: &str) -> Option<Value> {
        match self.0.get()? {
            Value::Dict(_, own) => own.get_text(name),
            _ => None,
        }
    }

    /// The object's `__dict__`.
    pub(crate) fn dict(&self) -> Result<&Value> {
        match self.0.get() {
            Some(dict) => Ok(dict),
            None => Value::empty_dict().map(|dict| self.0.get_or_init(|| dict)),
        }
    }

    /// Sets an attribute, or with no `value` deletes it. `None` if there was none to delete.
    pub(crate) fn set(&self, vm: &mut Vm, name: &str, value: Option<&Value>) -> Hook<()> {
        let Some(dict) = self.dict()?.as_dict() else { return Ok(None) };
        match value {
            Some(value) => dict.insert_text(vm, name, value.clone()).map(Some),
            None => Ok(dict.remove(vm, &Value::str(name)?)?.map(drop)),
        }
    }
}
