//! Sets and frozen sets.
//!
//! Scripts print `list(set(years))`, so a set of numbers must iterate in CPython's order. That fixes the
//! hash values, the probe sequence and the moments at which the table grows. Scripts can therefore make
//! keys collide, and all but the first few probes are charged.

use std::cell::{Cell, Ref};
use std::rc::Rc;

use super::Scratch;
use super::recent::Version;
use super::release::{self, Breakable};
use crate::budget::steps_to_look_up;
use crate::runtime::citing::Counted;
use crate::runtime::ops::{hash_plain_key, is_plainly_same};
use crate::runtime::prelude::*;

const MIN_SLOTS: usize = 8;
/// Neighbouring slots that are tried before each jump.
const LINEAR_PROBES: usize = 9;
const FREE_PROBES: usize = 4;
/// No value hashes to this, so it marks a slot whose member was removed.
const REMOVED: i64 = -1;

#[derive(Clone)]
struct Slot {
    hash: i64,
    member: Value,
}

impl Slot {
    const EMPTY: Self = Self { hash: 0, member: Value::UNBOUND };

    fn is_live(&self) -> bool {
        !self.member.is_unbound()
    }
}

/// The slots that a hash visits, in order and without end.
struct Probes {
    start: usize,
    offset: usize,
    perturbation: u64,
    mask: usize,
}

impl Probes {
    #[inline(always)]
    fn new(hash: i64, slots: usize) -> Self {
        Self { start: hash as usize & (slots - 1), offset: 0, perturbation: hash as u64, mask: slots - 1 }
    }

    #[inline(always)]
    fn next(&mut self) -> usize {
        let run = if self.start + LINEAR_PROBES <= self.mask { LINEAR_PROBES } else { 0 };
        if self.offset > run {
            self.perturbation >>= 5;
            self.start = (self.start * 5 + 1).wrapping_add(self.perturbation as usize) & self.mask;
            self.offset = 0;
        }
        self.offset += 1;
        self.start + self.offset - 1
    }
}

#[derive(Default)]
pub(crate) struct SetTable {
    /// Empty until the first member arrives.
    slots: MeteredVec<Slot>,
    /// Live and removed slots.
    filled: usize,
    len: usize,
    /// Where `pop` resumes its search.
    finger: usize,
    version: Version,
}

impl SetTable {
    pub(crate) fn members(&self) -> impl Iterator<Item = &Value> {
        self.slots.iter().filter(|slot| slot.is_live()).map(|slot| &slot.member)
    }

    pub(in crate::runtime) fn hashes(&self) -> impl Iterator<Item = i64> {
        self.slots.iter().filter(|slot| slot.is_live()).map(|slot| slot.hash)
    }

    fn mask(&self) -> usize {
        self.slots.len().max(MIN_SLOTS) - 1
    }

    /// Adds a member that is not there to a table with no removed slots.
    #[inline(always)]
    fn place(&mut self, vm: &mut Vm, slot: &Slot) -> Result<()> {
        let mut probes = Probes::new(slot.hash, self.slots.len());
        loop {
            vm.charge(1)?;
            let free = &mut self.slots[probes.next()];
            if !free.is_live() {
                free.hash = slot.hash;
                free.member.put_copy(&slot.member);
                self.filled += 1;
                self.len += 1;
                return Ok(());
            }
        }
    }

    #[inline(never)]
    fn resize(&mut self, vm: &mut Vm, more_than: usize) -> Result<()> {
        let count = (more_than + 1).next_power_of_two().max(MIN_SLOTS);
        vm.charge((count + self.slots.len()) / 4)?;
        let mut resized = Self {
            slots: MeteredVec::from_exact((0..count).map(|_| Slot::EMPTY))?,
            finger: self.finger,
            ..Self::default()
        };
        for slot in self.slots.iter().filter(|slot| slot.is_live()) {
            resized.place(vm, slot)?;
        }
        *self = resized;
        Ok(())
    }

    fn resize_for_growth(&mut self, vm: &mut Vm) -> Result<()> {
        self.resize(vm, if self.len > 50_000 { self.len * 2 } else { self.len * 4 })
    }

    fn take(&mut self, position: usize) -> Value {
        self.len -= 1;
        self.version.outdate();
        std::mem::replace(&mut self.slots[position], Slot { hash: REMOVED, member: Value::UNBOUND }).member
    }
}

pub(crate) struct Set {
    table: Stamped<SetTable>,
    frozen: bool,
    /// That of a frozen set. Zero until it is asked for.
    pub(in crate::runtime) hash: Cell<i64>,
    pub(in crate::runtime) counted: Cell<Counted>,
    is_tracked: Cell<bool>,
}

/// Where a member is, or else where it would go.
enum Found {
    At(usize),
    Vacancy(usize),
}

impl Set {
    pub(crate) fn new(frozen: bool) -> Result<Rc<Self>> {
        memory::charge(memory::shared::<Self>())?;
        Ok(Rc::new(Self {
            table: Stamped::default(),
            frozen,
            hash: Cell::new(0),
            counted: Cell::default(),
            is_tracked: Cell::new(false),
        }))
    }

    pub(crate) fn into_value(self: Rc<Self>) -> Value {
        Value::Set(Origin::NONE, self)
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen
    }

    pub(crate) fn len(&self) -> usize {
        self.table.borrow().len
    }

    /// Whether it is known to have no member that can hold values.
    pub(in crate::runtime) fn has_only_scalars(&self) -> bool {
        !self.is_tracked.get()
    }

    pub(in crate::runtime) fn capacity(&self) -> usize {
        self.table.borrow().slots.len()
    }

    pub(in crate::runtime) fn table(&self) -> Ref<'_, SetTable> {
        self.table.borrow()
    }

    #[inline(always)]
    fn find(&self, vm: &mut Vm, hash: i64, key: &Value) -> Result<Found> {
        vm.charge(2)?;
        let table = self.table.borrow();
        let home = hash as usize & table.slots.len().wrapping_sub(1);
        match table.slots.get(home).filter(|_| steps_to_look_up(table.slots.len() / 2) == 0) {
            Some(slot) if slot.hash == hash && is_plainly_same(&slot.member, key) => Ok(Found::At(home)),
            _ => {
                drop(table);
                self.probe(vm, hash, key)
            }
        }
    }

    #[inline(never)]
    fn probe(&self, vm: &mut Vm, hash: i64, key: &Value) -> Result<Found> {
        'search: loop {
            let mut table = self.table.borrow();
            let slot_count = table.slots.len();
            if slot_count == 0 {
                return Ok(Found::Vacancy(hash as usize & (MIN_SLOTS - 1)));
            }
            vm.charge(3 + steps_to_look_up(slot_count / 2))?;
            let (mut probes, mut reusable) = (Probes::new(hash, slot_count), None);
            loop {
                let position = probes.next();
                let slot = &table.slots[position];
                if !slot.is_live() {
                    if slot.hash != REMOVED {
                        return Ok(Found::Vacancy(
                            reusable.filter(|&removed: &usize| !table.slots[removed].is_live()).unwrap_or(position),
                        ));
                    }
                    reusable = Some(position);
                } else if slot.hash == hash {
                    if is_plainly_same(&slot.member, key) {
                        return Ok(Found::At(position));
                    }
                    let candidate = slot.member.clone();
                    drop(table);
                    vm.charge(1)?;
                    let is_equal = vm.same_or_equal(&candidate, key)?;
                    table = self.table.borrow();
                    if table.slots.len() != slot_count || !table.slots[position].member.is(&candidate) {
                        // The comparison changed the set.
                        continue 'search;
                    }
                    if is_equal {
                        return Ok(Found::At(position));
                    }
                }
                vm.charge(1)?;
            }
        }
    }

    /// A `set` is looked up as the frozen set that it equals.
    fn hash_for_lookup(vm: &mut Vm, key: &Value) -> Result<i64> {
        match key {
            Value::Set(_, set) => vm.hash_set(set),
            _ => vm.hash(key),
        }
    }

    pub(crate) fn contains(&self, vm: &mut Vm, key: &Value) -> Result<bool> {
        if let Some(is_member) = self.contains_quickly(key) {
            return Ok(is_member);
        }
        let hash = Self::hash_for_lookup(vm, key)?;
        self.contains_hashed(vm, hash, key).inspect(|&is_member| self.remember(key, is_member))
    }

    /// The same for a short text or a machine integer, where a few probes tell with no charge and no script code.
    #[inline(never)]
    pub(in crate::runtime) fn contains_quickly(&self, key: &Value) -> Option<bool> {
        if let known @ Some(_) = self.recall(key) {
            return known;
        }
        let (hash, table) = (hash_plain_key(key)?, self.table.borrow());
        if table.slots.is_empty() || steps_to_look_up(table.slots.len() / 2) > 0 {
            return (table.len == 0).then_some(false);
        }
        let mut probes = Probes::new(hash, table.slots.len());
        let is_last = |slot: &&Slot| if slot.is_live() { slot.hash == hash } else { slot.hash != REMOVED };
        let slot = (0..FREE_PROBES).map(|_| &table.slots[probes.next()]).find(is_last)?;
        let is_member = slot.is_live();
        (!is_member || is_plainly_same(&slot.member, key)).then(|| {
            self.remember(key, is_member);
            is_member
        })
    }

    /// Whether an input's text is a member, if that was found out lately.
    #[inline(always)]
    pub(in crate::runtime) fn recall(&self, key: &Value) -> Option<bool> {
        let (recent, text) = key.recent_text()?;
        Some(recent.recall(text, &self.table.borrow().version)?.is_some())
    }

    #[inline]
    fn remember(&self, key: &Value, is_member: bool) {
        // Comparing with a member that holds values can run script code, which may answer otherwise next time.
        if let Some((recent, text)) = key.recent_text().filter(|_| self.has_only_scalars()) {
            let table = self.table.borrow();
            recent.remember(text, &table.version, table.len, is_member.then_some(0));
        }
    }

    pub(crate) fn contains_hashed(&self, vm: &mut Vm, hash: i64, key: &Value) -> Result<bool> {
        Ok(matches!(self.find(vm, hash, key)?, Found::At(_)))
    }

    pub(crate) fn add(self: &Rc<Self>, vm: &mut Vm, mut member: Value) -> Result<()> {
        self.add_from(vm, &mut member)
    }

    /// The same, moving the member from where it lies if it is new.
    #[inline(always)]
    pub(in crate::runtime) fn add_from(self: &Rc<Self>, vm: &mut Vm, member: &mut Value) -> Result<()> {
        vm.charge(1)?;
        if self.recall(member) == Some(true) { Ok(()) } else { self.find_or_add(vm, member) }
    }

    #[inline(never)]
    fn find_or_add(self: &Rc<Self>, vm: &mut Vm, member: &mut Value) -> Result<()> {
        let hash = vm.hash(member)?;
        match self.find(vm, hash, member)? {
            Found::At(_) => self.remember(member, true),
            Found::Vacancy(position) => self.fill(vm, position, hash, member)?,
        }
        Ok(())
    }

    /// Moves the member from where it lies if it is new.
    pub(crate) fn add_hashed(self: &Rc<Self>, vm: &mut Vm, hash: i64, member: &mut Value) -> Result<()> {
        let Found::Vacancy(position) = self.find(vm, hash, member)? else { return Ok(()) };
        self.fill(vm, position, hash, member)
    }

    fn fill(self: &Rc<Self>, vm: &mut Vm, position: usize, hash: i64, member: &mut Value) -> Result<()> {
        if member.can_hold_values() {
            release::track_once(self, &self.is_tracked)?;
        }
        let counted = self.counted.get();
        if counted.len > 0 && counted.len as usize == self.len() {
            let origin = vm.cited_by(member);
            self.counted.set(Counted { origin: vm.join(counted.origin, origin), len: counted.len + 1 });
        }
        let mut table = self.table.borrow_mut();
        if table.slots.is_empty() {
            table.resize(vm, 0)?;
        }
        let slot = &mut table.slots[position];
        let was_empty = std::mem::replace(&mut slot.hash, hash) != REMOVED;
        slot.member.set_from(member);
        table.len += 1;
        table.version.outdate();
        table.filled += usize::from(was_empty);
        if was_empty && table.filled * 5 >= table.mask() * 3 {
            table.resize_for_growth(vm)?;
        }
        Ok(())
    }

    /// Removes a member, and tells whether it was there.
    pub(crate) fn discard(&self, vm: &mut Vm, key: &Value) -> Result<bool> {
        let hash = Self::hash_for_lookup(vm, key)?;
        let Found::At(position) = self.find(vm, hash, key)? else { return Ok(false) };
        self.counted.take();
        self.table.borrow_mut().take(position);
        Ok(true)
    }

    pub(crate) fn pop(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let mut table = self.table.borrow_mut();
        if table.len == 0 {
            return Ok(None);
        }
        let mut position = table.finger & table.mask();
        while !table.slots[position].is_live() {
            vm.charge(1)?;
            position = (position + 1) & table.mask();
        }
        table.finger = position + 1;
        self.counted.take();
        Ok(Some(table.take(position)))
    }

    pub(crate) fn clear(&self) {
        self.counted.take();
        let finger = self.table.take().finger;
        self.table.borrow_mut().finger = finger;
    }

    /// Takes over the members of `other`, which is left with this set's.
    pub(crate) fn swap(self: &Rc<Self>, other: &Self) -> Result<()> {
        release::track_once(self, &self.is_tracked)?;
        self.counted.take();
        if !std::ptr::eq(&**self, other) {
            self.table.replace(other.table.replace(self.table.take()));
        }
        Ok(())
    }

    /// Copies the next member to `out`, and gives its hash. Start `cursor` at zero. It charges a step.
    #[inline(always)]
    pub(crate) fn read_next(&self, vm: &mut Vm, cursor: &mut usize, out: &mut Value) -> Result<Option<i64>> {
        let table = self.table.borrow();
        let rest = table.slots.get(*cursor..).unwrap_or_default();
        let skipped = rest.iter().position(Slot::is_live);
        vm.charge(1 + skipped.unwrap_or(rest.len()) / 8)?;
        *cursor += skipped.map_or(rest.len(), |skipped| skipped + 1);
        let Some(slot) = skipped.and_then(|skipped| rest.get(skipped)) else { return Ok(None) };
        out.put_copy(&slot.member);
        Ok(Some(slot.hash))
    }

    /// Grows once, ahead of adding `count` members whose number is known.
    pub(crate) fn reserve(&self, vm: &mut Vm, count: usize) -> Result<()> {
        let mut table = self.table.borrow_mut();
        let wanted = (table.len + count) * 2;
        if (table.filled + count) * 5 >= table.mask() * 3 { table.resize(vm, wanted) } else { Ok(()) }
    }

    /// Adds all the members of another set.
    pub(crate) fn merge(self: &Rc<Self>, vm: &mut Vm, other: &Rc<Self>) -> Result<()> {
        if Rc::ptr_eq(self, other) || other.len() == 0 {
            return Ok(());
        }
        self.reserve(vm, other.len())?;
        let (own, theirs) = (self.table.borrow(), other.table.borrow());
        if own.filled == 0 && own.mask() == theirs.mask() && theirs.filled == theirs.len {
            vm.charge(theirs.slots.len())?;
            let copy = SetTable {
                slots: MeteredVec::from_slice(&theirs.slots)?,
                finger: own.finger,
                version: Version::default(),
                ..*theirs
            };
            drop(own);
            self.table.replace(copy);
            return if other.is_tracked.get() { release::track_once(self, &self.is_tracked) } else { Ok(()) };
        }
        drop((own, theirs));
        let (mut cursor, [member]) = (0, &mut *Scratch::new());
        while let Some(hash) = other.read_next(vm, &mut cursor, member)? {
            self.add_hashed(vm, hash, member)?;
            member.vacate();
        }
        Ok(())
    }

    /// Rebuilds the table if more than a quarter of its slots are removed ones.
    pub(crate) fn tidy(&self, vm: &mut Vm) -> Result<()> {
        let mut table = self.table.borrow_mut();
        if table.filled - table.len > table.mask() / 4 { table.resize_for_growth(vm) } else { Ok(()) }
    }
}

impl Breakable for Set {
    fn break_cycles(&self) {
        self.clear();
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        memory::refund(memory::shared::<Self>());
        let slots = &mut self.table.get_mut().slots;
        if self.is_tracked.get() {
            return release::drop_nested(std::mem::take(slots));
        }
        // No member holds values, and most slots are empty.
        slots.iter_mut().for_each(|slot| slot.member.vacate());
        std::mem::forget(slots.drain_from(0));
    }
}

impl Value {
    /// A `set`, a `frozenset`, or an instance of a subclass.
    pub(crate) fn as_set(&self) -> Option<&Rc<Set>> {
        match self.base_or_self() {
            Self::Set(_, set) => Some(set),
            _ => None,
        }
    }
}
