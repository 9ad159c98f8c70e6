//! Union, intersection and the differences. Which operand is iterated decides the order of the
//! result, so each makes the choice that CPython makes.

use std::rc::Rc;

use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;

impl Vm {
    pub(crate) fn new_set(&mut self, frozen: bool, members: &Value) -> Result<Rc<Set>> {
        let set = Set::new(frozen)?;
        self.update_set(&set, BinaryOp::BitOr, members)?;
        Ok(set)
    }

    pub(crate) fn copy_set(&mut self, set: &Rc<Set>) -> Result<Rc<Set>> {
        let copy = Set::new(set.is_frozen())?;
        copy.merge(self, set)?;
        Ok(copy)
    }

    /// `set <op>= other`, where `other` is any iterable and `op` is one of `|`, `&`, `-` and `^`.
    pub(crate) fn update_set(&mut self, set: &Rc<Set>, op: BinaryOp, other: &Value) -> Result<()> {
        let is_itself = other.as_set().is_some_and(|other| Rc::ptr_eq(set, other));
        match op {
            BinaryOp::Subtract | BinaryOp::BitXor if is_itself => set.clear(),
            BinaryOp::BitAnd => set.swap(&*self.intersection(set, other)?)?,
            BinaryOp::Subtract => {
                self.for_each(other, |vm, item| set.discard(vm, &item).map(drop))?;
                set.tidy(self)?;
            }
            BinaryOp::BitXor => {
                let distinct = if other.as_set().is_some() || other.as_exact_dict().is_some() {
                    other.clone()
                } else {
                    self.new_set(false, other)?.into_value()
                };
                self.for_each(&distinct, |vm, item| if set.discard(vm, &item)? { Ok(()) } else { set.add(vm, item) })?;
            }
            _ => {
                if let Some(other) = other.as_set() {
                    return set.merge(self, other);
                }
                if let Some(dict) = other.as_exact_dict() {
                    set.reserve(self, dict.len())?;
                }
                self.for_each_while(other, |vm, item| {
                    vm.adopt_in_place(item);
                    set.add_from(vm, item).map(|()| true)
                })?;
            }
        }
        Ok(())
    }

    /// `set <op> other`, where `other` is any iterable. `None` for an operator that sets do not have.
    pub(crate) fn combine_sets(&mut self, set: &Rc<Set>, op: BinaryOp, other: &Value) -> Hook<Rc<Set>> {
        let is_indexed = other.as_set().is_some() || other.as_exact_dict().is_some();
        let result = match op {
            BinaryOp::BitAnd => self.intersection(set, other)?,
            BinaryOp::BitXor => {
                let result = self.new_set(set.is_frozen(), other)?;
                self.update_set(&result, op, &set.clone().into_value())?;
                result
            }
            BinaryOp::Subtract if is_indexed && set.len() / 4 <= self.len(other)? => {
                self.select_members(set.is_frozen(), set, |vm, _, member| {
                    vm.contains(other, member).map(|found| !found)
                })?
            }
            BinaryOp::BitOr if other.as_set().is_some_and(|other| Rc::ptr_eq(set, other)) => self.copy_set(set)?,
            BinaryOp::BitOr | BinaryOp::Subtract => {
                let result = self.copy_set(set)?;
                self.update_set(&result, op, other)?;
                result
            }
            _ => return Ok(None),
        };
        Ok(Some(result))
    }

    fn intersection(&mut self, set: &Rc<Set>, other: &Value) -> Result<Rc<Set>> {
        match other.as_set() {
            Some(other) if Rc::ptr_eq(set, other) => self.copy_set(set),
            Some(other) => {
                let (searched, iterated) = if other.len() > set.len() { (other, set) } else { (set, other) };
                self.select_members(set.is_frozen(), iterated, |vm, hash, member| {
                    searched.contains_hashed(vm, hash, member)
                })
            }
            None => {
                let result = Set::new(set.is_frozen())?;
                self.for_each(other, |vm, mut item| {
                    let hash = vm.hash(&item)?;
                    if set.contains_hashed(vm, hash, &item)? { result.add_hashed(vm, hash, &mut item) } else { Ok(()) }
                })?;
                Ok(result)
            }
        }
    }

    fn select_members(
        &mut self,
        frozen: bool,
        set: &Set,
        mut keep: impl FnMut(&mut Self, i64, &Value) -> Result<bool>,
    ) -> Result<Rc<Set>> {
        let (result, mut cursor, [member]) = (Set::new(frozen)?, 0, &mut *Scratch::new());
        while let Some(hash) = set.read_next(self, &mut cursor, member)? {
            if keep(self, hash, member)? {
                result.add_hashed(self, hash, member)?;
            }
            member.vacate();
        }
        Ok(result)
    }
}
