//! Assignment and `del`.

use super::displays::has_starred;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Expr, ExprKind, Form, Target, Variable};

/// The two sides of an assignment of `N` values to as many targets.
#[inline(always)]
fn in_parallel<'a, const N: usize>(target: &'a Target, value: &'a Expr) -> Option<(&'a [Target; N], &'a [Expr; N])> {
    let (Target::Unpack { targets, starred: None }, ExprKind::Tuple(items)) = (target, &value.kind) else {
        return None;
    };
    targets.as_array().zip(items.as_array().filter(|items| !has_starred(*items)))
}

impl Vm {
    /// `target = expr`
    #[inline(always)]
    pub(super) fn eval_and_assign(&mut self, target: &Target, expr: &Expr) -> Result<()> {
        let [value] = &mut *Scratch::new();
        self.eval_into(expr, value)?;
        self.adopt_in_place(value);
        self.assign(target, value)
    }

    /// The same for a target that unpacks.
    #[inline(never)]
    pub(super) fn assign_to_several(&mut self, target: &Target, expr: &Expr) -> Result<()> {
        if let Some((targets, items)) = in_parallel::<2>(target, expr) {
            self.assign_in_parallel(targets, items)
        } else if let Some((targets, items)) = in_parallel::<3>(target, expr) {
            self.assign_in_parallel(targets, items)
        } else {
            self.eval_and_assign(target, expr)
        }
    }

    /// Moves `value` to a target.
    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Target, value: &mut Value) -> Result<()> {
        match target {
            Target::Store(variable) => {
                self.slot_mut(variable.slot).set_from(value);
                Ok(())
            }
            _ => self.assign_other(target, value),
        }
    }

    /// Every arm is a tail call.
    #[inline(never)]
    fn assign_other(&mut self, target: &Target, value: &mut Value) -> Result<()> {
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => self.set_variable(variable, value),
            Target::Item(operands) => self.assign_item(operands, value),
            Target::Attribute(site, owner, name) => self.assign_attribute(*site, owner, name, value),
            Target::Unpack { targets, starred } => self.assign_each(targets, *starred, value),
        }
    }

    #[inline(never)]
    fn assign_item(&mut self, operands: &[Expr; 2], value: &mut Value) -> Result<()> {
        if let Some((_, index)) = operands[1].form.as_index().and_then(|index| self.peek_index(index)) {
            let is_done = match operands[0].form {
                Form::Slot(rows) if let Some(Value::List(_, list)) = self.peek_slot(rows) => list.set(index, value)?,
                // A list can be its own row, and cannot be changed while it is lent.
                Form::Item(rows, row) if let Some(row) = self.with_row(rows, row, |row, _| Some(row.clone())) => {
                    row.set(index, value)?
                }
                _ => false,
            };
            if is_done {
                return Ok(());
            }
        }
        self.assign_any_item(operands, value)
    }

    #[inline(never)]
    fn assign_any_item(&mut self, [container, key]: &[Expr; 2], value: &mut Value) -> Result<()> {
        let [owner, spare] = &mut *Scratch::new();
        if let Some(Value::Dict(_, dict)) = self.peek(container)
            && let Some(key) = self.glance(key, spare)
            && let Some(place) = dict.locate_quickly(key)
        {
            return dict.store(place, key, value);
        }
        spare.vacate();
        self.eval_into(container, owner)?;
        self.eval_into(key, spare)?;
        self.move_to_item(owner, spare, value)
    }

    /// `a, b = x, y` without the tuple.
    #[inline(always)]
    fn assign_in_parallel<const N: usize>(&mut self, targets: &[Target; N], items: &[Expr; N]) -> Result<()> {
        let values = &mut *Scratch::<N>::new();
        for (item, value) in items.iter().zip(&mut *values) {
            self.eval_into(item, value)?;
        }
        let current = self.focus.record();
        for (target, value) in targets.iter().zip(values) {
            value.inherit(current);
            self.assign(target, value)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn assign_each(&mut self, targets: &[Target], starred: Option<u32>, value: &mut Value) -> Result<()> {
        match &*value {
            Value::Tuple(origin, items) if starred.is_none() && items.len() == targets.len() => {
                self.assign_copies(targets, items, *origin)?
            }
            // Storing in a variable runs no code, so the list can stay borrowed.
            Value::List(origin, list)
                if starred.is_none()
                    && list.len() == targets.len()
                    && targets.iter().all(|target| matches!(target, Target::Store(_))) =>
            {
                self.assign_copies(targets, &list.items(), *origin)?
            }
            _ if let Some(base @ Value::Tuple(_, items)) = self.iterated_base(value)?
                && starred.is_none()
                && items.len() == targets.len() =>
            {
                self.assign_copies(targets, items, base.origin().or(value.origin()))?
            }
            _ => self.unpack(targets, starred.map(|position| position as usize), value)?,
        }
        value.vacate();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn assign_copies(&mut self, targets: &[Target], items: &[Value], handle: Origin) -> Result<()> {
        self.charge(items.len() / 2)?;
        let [copy] = &mut *Scratch::new();
        for (target, item) in targets.iter().zip(items) {
            if let Target::Store(variable) = target {
                let place = self.slot_mut(variable.slot);
                place.vacate();
                place.put_copy(item);
                place.inherit(handle);
                continue;
            }
            copy.put_copy(item);
            copy.inherit(handle);
            self.assign_other(target, copy)?;
        }
        Ok(())
    }

    /// Moves a value to a slot, or to the cell that the slot holds.
    #[inline(never)]
    pub(super) fn set_variable(&mut self, variable: &Variable, value: &mut Value) -> Result<()> {
        match self.slot_mut(variable.slot) {
            Value::Cell(_, cell) => cell.set(value)?,
            slot => slot.set_from(value),
        }
        Ok(())
    }

    #[inline(never)]
    fn unpack(&mut self, targets: &[Target], starred: Option<usize>, value: &Value) -> Result<()> {
        let mut items = self.unpacked(value, targets.len(), starred)?;
        targets.iter().zip(items.iter_mut()).try_for_each(|(target, item)| self.assign(target, item))
    }

    /// Exactly `count` values, one for each target of an assignment.
    #[inline(always)]
    pub(crate) fn unpacked(&mut self, value: &Value, count: usize, starred: Option<usize>) -> Result<Items> {
        let Some(iter) = self.try_iterate(value)? else {
            return Err(Error::type_error(format!("cannot unpack non-iterable {} object", value.type_name())));
        };
        let expected = count - usize::from(starred.is_some());
        let mut items = Items::with_capacity(count)?;
        let [item] = &mut *Scratch::new();
        while iter.next_into(self, item)? {
            if starred.is_none() && items.len() == expected {
                return Err(Error::value_error(format!("too many values to unpack (expected {expected})")));
            }
            items.append_from(item)?;
        }
        if items.len() < expected {
            let at_least = if starred.is_some() { "at least " } else { "" };
            return Err(Error::value_error(format!(
                "not enough values to unpack (expected {at_least}{expected}, got {})",
                items.len()
            )));
        }
        if let Some(position) = starred {
            gather_starred(&mut items, position, expected)?;
        }
        Ok(items)
    }

    pub(super) fn delete(&mut self, target: &Target) -> Result<()> {
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => {
                self.take_hold(variable.slot)?;
                // A built-in that the global was hiding shows again.
                let mut hidden =
                    if variable.slot.is_static() { self.predefined(&variable.name)? } else { Value::UNBOUND };
                match target {
                    Target::StoreCell(_) => self.load_cell(variable, &mut Value::UNBOUND.clone())?,
                    _ if self.slot(variable.slot).is(&hidden) => return Err(self.unbound(variable)),
                    _ => {}
                }
                self.set_variable(variable, &mut hidden)
            }
            Target::Item(operands) => {
                let (container, key) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                self.change_item(&container, &key, None)
            }
            Target::Attribute(_, owner, name) => self.eval(owner).and_then(|owner| self.set_attr(&owner, name, None)),
            Target::Unpack { targets, .. } => targets.iter().try_for_each(|target| self.delete(target)),
        }
    }
}

/// Replaces the items that a starred target takes with a list of them, leaving `others` items besides.
pub(super) fn gather_starred(items: &mut Items, position: usize, others: usize) -> Result<()> {
    let taken = position..position + items.len() - others;
    let list = Value::list(Items::from_slice(&items[taken.clone()])?)?;
    Ok(items.splice(taken, [list].into_iter())?)
}
