//! The dicts that a script makes.

use std::cell::{Cell, Ref};
use std::rc::Rc;

use prefetch_index::prefetch_index;

use super::plain_keys::{self, Place, UNHASHED};
use super::release::{self, Breakable};
use super::table::DictTable;
use super::{FieldCache, Number};
use crate::budget::steps_to_look_up;
use crate::response::same_text;
use crate::runtime::citing::Counted;
use crate::runtime::ops::{hash_bytes, hash_text, is_plainly_same};
use crate::runtime::prelude::*;

/// How many passes ahead of a loop its keys are fetched from memory.
const KEYS_AHEAD: usize = 4;

pub(crate) struct OwnDict {
    pub(in crate::runtime) table: Stamped<DictTable>,
    pub(in crate::runtime) counted: Cell<Counted>,
    pub(super) is_tracked: Cell<bool>,
}

impl OwnDict {
    pub(super) fn new(table: DictTable) -> Result<Rc<Self>> {
        memory::charge(memory::shared::<Self>())?;
        Ok(Rc::new(Self { table: Stamped::new(table), counted: Cell::default(), is_tracked: Cell::new(false) }))
    }

    #[inline(always)]
    pub(in crate::runtime) fn locate(&self, vm: &mut Vm, key: &Value) -> Result<Place> {
        match self.locate_quickly(key) {
            Some(place) => Ok(place),
            None => self.locate_any(vm, key),
        }
    }

    /// The same where that needs no charge and runs no code, as for short text and integers in most dicts.
    #[inline(always)]
    pub(in crate::runtime) fn locate_quickly(&self, key: &Value) -> Option<Place> {
        plain_keys::locate(&self.table.borrow(), key)
    }

    #[inline(never)]
    fn locate_any(&self, vm: &mut Vm, key: &Value) -> Result<Place> {
        vm.charge(steps_to_look_up(self.table.borrow().len()))?;
        let hash = vm.hash(key)?;
        let table = self.table.borrow();
        match table.find(hash, |_| true) {
            None => Ok((hash, None)),
            Some(position) if is_plainly_same(&table.entries[position].key, key) => Ok((hash, Some(position))),
            Some(_) => {
                drop(table);
                Ok((hash, self.locate_by_comparing(vm, hash, key)?))
            }
        }
    }

    #[inline(never)]
    fn locate_by_comparing(&self, vm: &mut Vm, hash: i64, key: &Value) -> Result<Option<usize>> {
        let mut rejected = 0;
        loop {
            vm.charge(1 + rejected / 4)?;
            let mut to_skip = 0..rejected;
            let Some(position) = self.table.borrow().find(hash, |_| to_skip.next().is_none()) else { return Ok(None) };
            let candidate = self.table.borrow().entries[position].key.clone();
            if !vm.same_or_equal(&candidate, key)? {
                rejected += 1;
                let ties = u16::try_from(rejected).unwrap_or(u16::MAX);
                self.table.borrow_unnoted().most_ties.update(|most| most.max(ties));
            } else if self.table.borrow().entries.get(position).is_some_and(|entry| entry.key.is(&candidate)) {
                return Ok(Some(position));
            } else {
                // The comparison changed the dict.
                rejected = 0;
            }
        }
    }

    /// Copies the value of `key` to `out`, and tells whether there is one.
    #[inline(always)]
    pub(in crate::runtime) fn read(&self, vm: &mut Vm, key: &Value, out: &mut Value) -> Result<bool> {
        Ok(self.read_at(self.locate(vm, key)?, out))
    }

    /// The same for what [`locate`](Self::locate) returned.
    #[inline(always)]
    pub(in crate::runtime) fn read_at(&self, (_, position): Place, out: &mut Value) -> bool {
        position.map(|position| out.put_copy(&self.table.borrow_unnoted().entries[position].value)).is_some()
    }

    #[inline(always)]
    pub(in crate::runtime) fn number_at(&self, (_, position): Place) -> Option<Number> {
        self.table.borrow_unnoted().entries.get(position?)?.value.as_number()
    }

    /// Replaces the number at what [`locate`](Self::locate) returned, with no script code run in between.
    #[inline(always)]
    pub(in crate::runtime) fn replace_number(&self, (_, position): Place, number: Number) {
        if let Some(position) = position {
            self.table.borrow_mut().entries[position].value.set_number(number);
        }
    }

    /// Replaces the number of a key with what `change` makes of it. False, with nothing done, if that takes a closer look.
    #[inline(always)]
    pub(in crate::runtime) fn change_number(&self, key: &Value, change: impl FnOnce(Number) -> Option<Number>) -> bool {
        let mut table = self.table.borrow_mut();
        let Some((_, Some(position))) = plain_keys::locate(&table, key) else { return false };
        let Some(entry) = table.entries.get_mut(position) else { return false };
        let Some(number) = entry.value.as_number() else { return false };
        change(number).map(|number| entry.value.put(number.to_value())).is_some()
    }

    /// Moves `value` to what [`locate`](Self::locate) returned, with no script code run in between.
    #[inline(always)]
    pub(in crate::runtime) fn store(
        self: &Rc<Self>,
        (hash, position): Place,
        key: &Value,
        value: &mut Value,
    ) -> Result<()> {
        if !self.is_tracked.get() && (value.can_nest() || key.can_nest()) {
            release::track_once(self, &self.is_tracked)?;
        }
        let mut table = self.table.borrow_mut();
        match position {
            Some(position) => table.entries[position].value.set_from(value),
            None if hash == UNHASHED => table.push(hash_bytes(key.text_bytes().unwrap_or_default()), key, value)?,
            None => table.push(hash, key, value)?,
        }
        Ok(())
    }

    /// This is no use of the dict: a record's own fields do not depend on whoever wrote others into it.
    pub(super) fn has_text(&self, key: &str) -> bool {
        position_of_text(&self.table.borrow_unnoted(), key).is_some()
    }

    /// Where a key is among the entries. That holds until a key is added or removed.
    pub(in crate::runtime) fn position_of_text(&self, key: &str) -> Option<usize> {
        position_of_text(&self.table.borrow(), key)
    }

    #[inline]
    pub(in crate::runtime) fn value_at(&self, position: usize) -> Option<Value> {
        self.table.borrow().entries.get(position).map(|entry| entry.value.clone())
    }

    #[inline(always)]
    pub(in crate::runtime) fn peek_at(&self, position: usize) -> Option<Ref<'_, Value>> {
        Ref::filter_map(self.table.borrow(), |table| Some(&table.entries.get(position)?.value)).ok()
    }

    pub(super) fn get_text(&self, key: &str) -> Option<Value> {
        self.value_at(self.position_of_text(key)?)
    }

    /// Moves `value` over that of a key, and tells whether there was one.
    pub(in crate::runtime) fn replace_text(self: &Rc<Self>, key: &str, value: &mut Value) -> Result<bool> {
        let Some(position) = self.position_of_text(key) else { return Ok(false) };
        self.store((0, Some(position)), &Value::NONE, value).map(|()| true)
    }

    /// Looks up a constant key. Dicts built by one display keep it at one position, which `cache` remembers.
    #[inline(never)]
    pub(in crate::runtime) fn read_cached(&self, cache: &mut FieldCache, key: &str, out: &mut Value) -> bool {
        if self.read_recalled(cache, key.as_bytes(), out) {
            return true;
        }
        let Some(position) = self.position_of_text(key) else { return false };
        cache.own_position = position as u32;
        out.put_copy(&self.table.borrow().entries[position].value);
        true
    }

    /// The same if `key` is where `cache` last found it.
    #[inline(always)]
    pub(in crate::runtime) fn read_recalled(&self, cache: &FieldCache, key: &[u8], out: &mut Value) -> bool {
        let table = self.table.borrow();
        if let Some(entry) = table.entries.get(cache.own_position as usize)
            && let Some(other) = entry.key.text_bytes()
            && (std::ptr::eq(other, key) || same_text(other, key))
        {
            out.put_copy(&entry.value);
            return true;
        }
        false
    }

    /// Copies the entry at `position`, if the dict still has this length and so many removals. False if it takes more.
    #[inline(always)]
    pub(in crate::runtime) fn read_unchanged(
        &self,
        position: usize,
        size: (usize, u32),
        key: Option<&mut Value>,
        value: &mut Value,
    ) -> bool {
        let table = self.table.borrow();
        let Some(entry) = table.entries.get(position).filter(|_| (table.len(), table.removals) == size) else {
            return false;
        };
        // The members of a tuple are marked when it is read as a label.
        if matches!(entry.key, Value::Unbound(_) | Value::Tuple(..)) {
            return false;
        }
        if let Some(key) = key {
            // A script's own texts lie scattered, and a pass takes too long for the processor to reach the next by itself.
            if let Some(Value::Str(_, later)) = table.entries.get(position + KEYS_AHEAD).map(|entry| &entry.key) {
                prefetch_index(std::slice::from_ref(&**later), 0);
            }
            key.put_copy(&entry.key);
        }
        value.put_copy(&entry.value);
        true
    }

    pub(super) fn remove_at(&self, position: usize) -> (Value, Value) {
        self.counted.take();
        self.table.borrow_mut().remove(position)
    }

    /// The first entry at or after `position`, with its own position.
    pub(super) fn entry_from(&self, position: usize) -> Option<(usize, Value, Value)> {
        let table = self.table.borrow();
        let (position, entry) = table
            .entries
            .iter()
            .enumerate()
            .skip(position.max(table.start()))
            .find(|(_, entry)| !entry.key.is_unbound())?;
        Some((position, entry.key.clone(), entry.value.clone()))
    }

    pub(super) fn entry_before(&self, end: usize) -> Option<(usize, Value, Value)> {
        let table = self.table.borrow();
        let position = table.entries[..end.min(table.end())].iter().rposition(|entry| !entry.key.is_unbound())?;
        Some((position, table.entries[position].key.clone(), table.entries[position].value.clone()))
    }
}

#[inline]
fn position_of_text(table: &DictTable, key: &str) -> Option<usize> {
    let is_key =
        |other: &Value| other.base_or_self().text_bytes().is_some_and(|other| same_text(other, key.as_bytes()));
    table.find(hash_text(key), is_key)
}

impl Breakable for OwnDict {
    fn break_cycles(&self) {
        drop(self.table.take());
    }
}

impl Drop for OwnDict {
    fn drop(&mut self) {
        memory::refund(memory::shared::<Self>());
        let entries = &mut self.table.get_mut().entries;
        if entries.iter_mut().all(|entry| entry.key.vacate_if_shallow() && entry.value.vacate_if_shallow()) {
            // They own nothing now.
            std::mem::forget(entries.drain_from(0));
        } else {
            release::drop_nested(std::mem::take(entries));
        }
    }
}
