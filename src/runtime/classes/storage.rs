//! An instance's own attributes.
//!
//! The instances of a class nearly always set the same names in the same order. So the class keeps the names, as its
//! [`Keys`], and an instance only a row of values. An instance moves its attributes to a dict, for good, when it sets
//! a name out of that order or deletes one, or when its `__dict__` is asked for.

use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Ordering;

use super::lookup::Lookup;
use super::{Instance, Named, Symbol, SymbolId, Write};
use crate::response::same_text;
use crate::runtime::citing::{ROW_MEMBERS, is_lasting};
use crate::runtime::ops::quick_order;
use crate::runtime::prelude::*;

/// Every new instance makes room for all the keys, and they are searched one by one.
const MAX_KEYS: usize = 32;

/// The names that the instances of a class have set, in order. None is ever removed.
#[derive(Default)]
pub(super) struct Keys(RefCell<Items>);

impl Keys {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub(super) fn position_of(&self, name: &str) -> Option<u8> {
        let is_name = |key: &Value| key.text_bytes().is_some_and(|key| same_text(key, name.as_bytes()));
        self.0.borrow().iter().position(is_name).map(|position| position as u8)
    }

    /// The position of a new key, if the name can be one.
    fn add(&self, name: Symbol) -> Hook<u8> {
        let mut keys = self.0.borrow_mut();
        // A special name has a second number, whose entry in the cache would not learn of the key.
        if keys.len() >= MAX_KEYS || name.id == SymbolId::NONE || name.is_special() {
            return Ok(None);
        }
        keys.push(Value::str(name.text)?)?;
        Ok(Some(keys.len() as u8 - 1))
    }
}

#[derive(Default)]
pub(super) struct Storage {
    /// By the position of the key, and unbound for a key that the instance has skipped. Empty once there is a dict.
    row: Stamped<Items>,
    dict: OnceCell<Value>,
    /// What the instance cites, while only a write to the row can change that.
    cited: Cell<Option<Origin>>,
    is_tracked: Cell<bool>,
}

impl Storage {
    /// Whether the instance has no attribute for a key, and no dict that might have one.
    #[inline(always)]
    pub(super) fn plainly_lacks(&self, key: Option<u8>) -> bool {
        let row = self.row.borrow();
        self.dict.get().is_none() && key.is_none_or(|key| row.get(usize::from(key)).is_none_or(Value::is_unbound))
    }

    /// Moves `value` to the row of the instance `this`. False, with nothing done, if the key is out of order.
    #[inline(always)]
    fn write(&self, this: &Value, keys: &Keys, position: usize, value: &mut Value) -> Result<bool> {
        if self.dict.get().is_some() {
            return Ok(false);
        }
        self.track_for(this, value)?;
        self.cited.set(None);
        let mut row = self.row.borrow_mut();
        match row.get_mut(position) {
            Some(Value::Unbound(_)) => return Ok(false),
            Some(place) => place.set_from(value),
            None => {
                if position == 0 || row.len() < position {
                    make_room(&mut row, keys, position)?;
                }
                row.push(value.take())?;
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn track_for(&self, this: &Value, value: &Value) -> Result<()> {
        // What is written into a record is freed with its input, so a record closes no cycle.
        if value.can_hold_values() && !self.is_tracked.get() && value.as_record().is_none() {
            this.track_object()?;
            self.is_tracked.set(true);
        }
        Ok(())
    }

    pub(super) fn release(&self) {
        drop(self.row.take());
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.row.borrow_unnoted().iter().chain(self.dict.get()).for_each(visit);
    }
}

impl Instance {
    /// Reads an attribute in the row by what the class has cached. False, with nothing done, if the name takes more than that.
    #[inline(always)]
    pub(crate) fn read_quickly(&self, vm: &Vm, name: SymbolId, out: &mut Value) -> bool {
        let Some(position) = self.position_to_read(vm, name) else { return false };
        let row = self.storage.row.borrow();
        let Some(value) = row.get(position).filter(|value| !value.is_unbound()) else { return false };
        out.put_copy(value);
        true
    }

    #[inline(always)]
    fn position_to_read(&self, vm: &Vm, name: SymbolId) -> Option<usize> {
        let Lookup { reads_own: true, key: Some(key), .. } = self.info.recall(vm, name)? else { return None };
        Some(usize::from(key))
    }

    /// Compares attributes with those of another instance of the same class, as tuples of them would compare.
    /// `None` unless all of them are in the rows, and those that decide are plain.
    #[inline(always)]
    pub(super) fn compare_quickly(&self, vm: &Vm, op: Comparison, other: &Self, names: &[SymbolId]) -> Option<bool> {
        let (own, theirs, mut order) = (self.storage.row.borrow(), other.storage.row.borrow(), Ordering::Equal);
        for &name in names {
            let position = self.position_to_read(vm, name)?;
            match (own.get(position)?, theirs.get(position)?) {
                (Value::Unbound(_), _) | (_, Value::Unbound(_)) => return None,
                _ if order.is_ne() => {}
                (Value::None(_), Value::None(_)) => {}
                (Value::Bool(_, own), Value::Bool(_, theirs)) => order = own.cmp(theirs),
                (own, theirs) => order = quick_order(own, theirs)?,
            }
        }
        Some(op.holds_for(Some(order)))
    }

    /// Where in the row a write would put an attribute, if the cache says that it would do no more.
    #[inline(always)]
    pub(crate) fn position_to_write(&self, vm: &Vm, name: SymbolId, write: Write) -> Option<usize> {
        let Lookup { writes_own, key, .. } = self.info.recall(vm, name)?;
        key.filter(|_| writes_own >= Some(write)).map(usize::from)
    }

    /// Moves `value` to an attribute by what the class has cached. False, with nothing done, if the name takes more than that.
    #[inline(always)]
    pub(crate) fn store_quickly(
        &self,
        vm: &Vm,
        this: &Value,
        name: SymbolId,
        write: Write,
        value: &mut Value,
    ) -> Result<bool> {
        match self.position_to_write(vm, name, write) {
            Some(position) => self.storage.write(this, &self.info.keys, position, value),
            None => Ok(false),
        }
    }

    /// Whether the instance has never had an attribute.
    #[inline(always)]
    pub(crate) fn is_blank(&self) -> bool {
        self.storage.dict.get().is_none() && self.storage.row.borrow_unnoted().is_empty()
    }

    /// Gives a [blank](Self::is_blank) instance its first attributes, each at its [position](Self::position_to_write).
    /// The handle `this` must be the caller's own, not one that a container lends.
    #[inline(always)]
    pub(crate) fn take_row(&self, this: &Value, row: Items) -> Result<()> {
        // If nothing refers to the instance yet, filling it closes no cycle.
        if this.is_shared() {
            row.iter().try_for_each(|value| self.storage.track_for(this, value))?;
        }
        self.storage.cited.set(None);
        *self.storage.row.borrow_mut() = row;
        Ok(())
    }

    /// An attribute of the instance's own, whatever its class has under the name.
    pub(crate) fn own(&self, name: &str) -> Option<Value> {
        self.own_at(self.info.keys.position_of(name), name)
    }

    /// The same, given the position of the name among the keys.
    #[inline(always)]
    pub(super) fn own_at(&self, key: Option<u8>, name: &str) -> Option<Value> {
        match self.storage.dict.get() {
            Some(dict) => dict.as_exact_dict()?.get_text(name).ok().flatten(),
            None => self.storage.row.borrow().get(usize::from(key?)).filter(|value| !value.is_unbound()).cloned(),
        }
    }

    /// Sets an attribute of the instance's own, whatever its class has under the name.
    pub(crate) fn set_own<'a>(&self, vm: &mut Vm, this: &Value, name: impl Named<'a>, mut value: Value) -> Result<()> {
        let name = name.to_symbol(vm)?;
        vm.charge(4)?;
        if self.storage.dict.get().is_none() {
            let mut key = self.info.keys.position_of(name.text);
            if key.is_none() {
                key = self.info.keys.add(name)?;
                self.info.learn(name.id, |lookup| lookup.key = key);
            }
            if let Some(key) = key
                && self.storage.write(this, &self.info.keys, usize::from(key), &mut value)?
            {
                return Ok(());
            }
        }
        match self.dict(vm)? {
            Value::Dict(_, dict) if !dict.replace_text(name.text, &mut value)? => {
                Dict::Own(dict).insert_text(vm, name.text, value)
            }
            _ => Ok(()),
        }
    }

    /// Deletes an attribute of the instance's own, and tells whether there was one.
    pub(super) fn delete_own(&self, vm: &mut Vm, name: &str) -> Result<bool> {
        let Some(dict) = self.dict(vm)?.as_exact_dict() else { return Ok(false) };
        Ok(dict.remove(vm, &Value::str(name)?)?.is_some())
    }

    /// The instance's `__dict__`.
    pub(super) fn dict(&self, vm: &mut Vm) -> Result<&Value> {
        if let Some(dict) = self.storage.dict.get() {
            return Ok(dict);
        }
        let (dict, entries) = (Value::empty_dict()?, self.entries_of_row(&self.storage.row.borrow_unnoted())?);
        if let Value::Dict(_, own) = &dict {
            entries.iter().try_for_each(|(name, value)| Dict::Own(own).insert(vm, name, value.clone()))?;
            // For code citations, nothing has changed.
            own.table.copy_stamp(&self.storage.row);
        }
        drop(self.storage.row.try_borrow_mut_unnoted().map(|mut row| std::mem::take(&mut *row)));
        self.storage.cited.set(None);
        Ok(self.storage.dict.get_or_init(|| dict))
    }

    fn entries_of_row(&self, row: &[Value]) -> Result<MeteredVec<(Value, Value)>> {
        let keys = self.info.keys.0.borrow();
        let mut entries = MeteredVec::from_exact(keys.iter().cloned().zip(row.iter().cloned()))?;
        entries.retain(|(_, value)| !value.is_unbound());
        Ok(entries)
    }

    /// Gives a new instance the attributes of this one, each passed through `convert`.
    pub(crate) fn copy_attributes(
        &self,
        vm: &mut Vm,
        copy: &Value,
        mut convert: impl FnMut(&mut Vm, Value) -> Result<Value>,
    ) -> Result<()> {
        let Some(target) = copy.as_instance() else { return Ok(()) };
        if let Some(dict) = self.storage.dict.get().and_then(Value::as_dict) {
            let target = target.dict(vm)?;
            return dict.for_each(vm, |vm, name, value| {
                convert(vm, value).and_then(|value| vm.set_item(target, &name, value))
            });
        }
        let mut entries = self.entries_of_row(&self.storage.row.borrow())?;
        for (name, value) in entries.drain_from(0) {
            let value = convert(vm, value)?;
            target.set_own(vm, copy, name.as_str().unwrap_or_default(), value)?;
        }
        Ok(())
    }

    /// What a small, flat instance cites. A loop over instances asks this on every pass.
    #[inline(always)]
    pub(in crate::runtime) fn cited_as_row(&self, vm: &mut Vm) -> Option<Origin> {
        self.known_origin().or_else(|| self.join_origins(vm))
    }

    #[inline(always)]
    pub(in crate::runtime) fn known_origin(&self) -> Option<Origin> {
        self.storage.cited.get()
    }

    #[inline(never)]
    fn join_origins(&self, vm: &mut Vm) -> Option<Origin> {
        let row = Some(self.storage.row.borrow_unnoted()).filter(|row| row.len() <= ROW_MEMBERS)?;
        let (mut all, mut is_settled) = (Origin::NONE, true);
        for part in [self.base(), self.storage.dict.get()].into_iter().flatten() {
            let origin = part.whole_origin().or_else(|| vm.cited_by_members(part))?;
            all = vm.join(all, origin.or(part.origin()));
            is_settled &= has_settled_origin(part);
        }
        for value in row.iter() {
            // An enum member, say, knows what it cites.
            all = vm.join(all, value.known_origin()?);
            is_settled &= has_settled_origin(value);
        }
        self.storage.cited.set(is_settled.then_some(all));
        Some(all)
    }
}

/// Readies a row for a value at `position`, which is past its end.
#[inline(never)]
fn make_room(row: &mut Items, keys: &Keys, position: usize) -> Result<()> {
    if row.is_empty() {
        *row = Items::with_capacity(keys.len())?;
    }
    if row.len() < position {
        row.grow_with(position, || Value::UNBOUND)?;
    }
    Ok(())
}

/// Whether the value will always cite the same.
#[inline(always)]
fn has_settled_origin(value: &Value) -> bool {
    is_lasting(value) && value.whole_origin().is_some()
}
