//! Assignment, augmented assignment and `del`.

use std::num::NonZeroU32;

use crate::runtime::citing::Focus;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Expr, ExprKind, Target, Variable};

impl Vm {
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

    #[inline(never)]
    fn assign_other(&mut self, target: &Target, value: &mut Value) -> Result<()> {
        let [container, key] = &mut *Scratch::new();
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => self.set_variable(variable, value)?,
            Target::Item(operands) => {
                self.eval_into(&operands[0], container)?;
                self.eval_into(&operands[1], key)?;
                self.move_to_item(container, key, value)?;
            }
            Target::Attribute(owner, name) => {
                self.eval_into(owner, container)?;
                self.set_attr(container, name, Some(value))?;
            }
            Target::Unpack { targets, starred } => match &*value {
                Value::Tuple(origin, items) if starred.is_none() && items.len() == targets.len() => {
                    self.charge(items.len() / 2)?;
                    for (target, item) in targets.iter().zip(items.iter()) {
                        key.put_copy(item);
                        key.inherit(*origin);
                        self.assign(target, key)?;
                    }
                }
                _ => self.unpack(targets, starred.map(|position| position as usize), value)?,
            },
        }
        value.vacate();
        Ok(())
    }

    /// Moves a value to a slot, or to the cell that the slot holds.
    #[inline]
    fn set_variable(&mut self, variable: &Variable, value: &mut Value) -> Result<()> {
        match self.slot_mut(variable.slot) {
            Value::Cell(_, cell) => cell.set(value)?,
            slot => slot.set_from(value),
        }
        Ok(())
    }

    /// Starts the next pass of a loop, with its item assigned to `target`. False if there is none.
    #[inline(always)]
    pub(super) fn next_pass(&mut self, iter: &Iter, target: &Target, outer: Focus, enclosing: Origin) -> Result<bool> {
        if let Target::Store(variable) = target {
            let position = variable.slot.position(self.frame_base);
            let item = &mut self.stack[position];
            if iter.next_over(item) {
                let origin = item.origin();
                self.begin_pass(origin, enclosing);
                if origin.is_none() {
                    self.focus.counter = NonZeroU32::new(position as u32 + 1);
                }
                return self.charge(1).map(|()| true);
            }
        }
        self.next_pass_over_any(iter, target, outer, enclosing)
    }

    /// `outer` is the focus around the loop, in which an iterator's own code runs.
    #[inline(never)]
    fn next_pass_over_any(&mut self, iter: &Iter, target: &Target, outer: Focus, enclosing: Origin) -> Result<bool> {
        self.focus = outer;
        let items = &mut *Scratch::new();
        if let Target::Unpack { targets, starred: None } = target
            && let [first, second] = &**targets
            && let Some(found) = iter.next_pair_into(self, items)?
        {
            if found {
                let origin = self.cited_by_all(items);
                self.begin_pass(origin, enclosing);
                self.assign(first, &mut items[0])?;
                self.assign(second, &mut items[1])?;
            }
            return Ok(found);
        }
        let item = &mut items[0];
        let found = iter.next_into(self, item)?;
        if found {
            self.focus.in_loop = true;
            let origin = self.cited_by(item);
            self.begin_pass(origin, enclosing);
            if origin.is_none()
                && let Target::Store(variable) = target
            {
                self.focus.counter = NonZeroU32::new(variable.slot.position(self.frame_base) as u32 + 1);
            }
            self.assign(target, item)?;
        }
        Ok(found)
    }

    #[inline(never)]
    fn unpack(&mut self, targets: &[Target], starred: Option<usize>, value: &Value) -> Result<()> {
        let Some(iter) = self.try_iterate(value)? else {
            return Err(Error::type_error(format!("cannot unpack non-iterable {} object", value.type_name())));
        };
        let expected = targets.len() - usize::from(starred.is_some());
        let mut items = Items::with_capacity(targets.len())?;
        while let Some(item) = iter.next(self)? {
            if starred.is_none() && items.len() == expected {
                return Err(Error::value_error(format!("too many values to unpack (expected {expected})")));
            }
            items.push(item)?;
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
        targets.iter().zip(items.iter_mut()).try_for_each(|(target, item)| self.assign(target, item))
    }

    /// `target <op>= operand`
    #[inline(never)]
    pub(super) fn update(&mut self, target: &Target, op: BinaryOp, operand: &Expr) -> Result<()> {
        let [current, result] = &mut *Scratch::new();
        let Target::Store(variable) = target else { return self.update_other(target, op, operand) };
        current.put_copy(self.slot(variable.slot));
        if current.is_unbound() {
            current.put(self.load_from_empty_slot(variable)?);
        }
        match current {
            Value::Str(..) if op == BinaryOp::Add => return self.append_to_variable(variable, current, operand),
            _ => self.updated(current, op, operand, result)?,
        }
        self.slot_mut(variable.slot).set_from(result);
        Ok(())
    }

    /// `text += operand`, in place if nothing else refers to the text, which keeps a loop of them linear.
    #[inline(never)]
    fn append_to_variable(&mut self, variable: &Variable, current: &mut Value, operand: &Expr) -> Result<()> {
        let operand = self.eval(operand)?;
        if let Some(suffix) = operand.as_exact_str().filter(|_| self.slot(variable.slot).is(current)) {
            let origin = self.cited_by_operands(BinaryOp::Add, current, &operand);
            self.charge_bytes(suffix.len())?;
            // With this handle gone, the variable's may be the only one.
            current.vacate();
            let text = self.slot_mut(variable.slot);
            if text.append_in_place(suffix)? {
                text.set_origin(origin);
                return Ok(());
            }
            current.put_copy(text);
        }
        let result = self.in_place(BinaryOp::Add, current, &operand)?;
        self.slot_mut(variable.slot).set(result);
        Ok(())
    }

    #[inline(always)]
    fn updated(&mut self, current: &Value, op: BinaryOp, operand: &Expr, out: &mut Value) -> Result<()> {
        let [value] = &mut *Scratch::new();
        self.eval_into(operand, value)?;
        if !self.quick_binary(op, current, value, out) {
            out.put(self.in_place(op, current, value)?);
        }
        Ok(())
    }

    /// `totals[key] += amount` with one lookup, where `amount` is a number in a variable, a constant or a field.
    #[inline(always)]
    fn update_entry(&mut self, container: &Value, key: &Value, op: BinaryOp, operand: &Expr) -> Result<bool> {
        let [amount] = &mut *Scratch::new();
        let Some(dict) = container.plain_entries(key) else { return Ok(false) };
        match (self.peek(operand), &operand.kind) {
            (Some(number @ (Value::Int(..) | Value::Float(..))), _) => amount.put_copy(number),
            (_, ExprKind::Field(field)) if self.peek_field(&field.container, field.site, amount) => {}
            _ => return Ok(false),
        }
        Dict::Own(dict).update_number(self, key, op, amount)
    }

    #[inline(never)]
    fn update_other(&mut self, target: &Target, op: BinaryOp, operand: &Expr) -> Result<()> {
        let [container, key, current, result] = &mut *Scratch::new();
        let mut key_origin = Origin::NONE;
        match target {
            Target::Item(operands) => {
                self.eval_into(&operands[0], container)?;
                self.eval_into(&operands[1], key)?;
                if self.update_entry(container, key, op, operand)? {
                    return Ok(());
                }
                // A running total does not take its key's citation: only what is added to it counts.
                key_origin = key.origin();
                key.set_origin(Origin::NONE);
                self.read_any_item(container, key, current)?;
            }
            Target::Attribute(owner, name) => {
                self.eval_into(owner, container)?;
                current.put(self.get_attr(container, name)?);
            }
            Target::Store(variable) | Target::StoreCell(variable) => self.load_cell(variable, current)?,
            Target::Unpack { .. } => return Ok(()),
        }
        self.updated(current, op, operand, result)?;
        key.set_origin(key_origin);
        match target {
            Target::Attribute(_, name) => self.set_attr(container, name, Some(result)),
            Target::Store(variable) | Target::StoreCell(variable) => self.set_variable(variable, result),
            _ => self.move_to_item(container, key, result),
        }
    }

    pub(super) fn delete(&mut self, target: &Target) -> Result<()> {
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => {
                self.recall(variable.slot);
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
            Target::Attribute(owner, name) => self.eval(owner).and_then(|owner| self.set_attr(&owner, name, None)),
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
