//! Assignment, augmented assignment and `del`.

use crate::runtime::ops::quick_arithmetic;
use crate::runtime::prelude::*;
use crate::syntax::tree::{Expr, Target, Variable};

impl Vm {
    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Target, value: Value) -> Result<()> {
        match target {
            Target::Store(variable) => {
                self.slot_mut(variable.slot).set(value);
                Ok(())
            }
            _ => self.assign_other(target, value),
        }
    }

    #[inline(never)]
    fn assign_other(&mut self, target: &Target, value: Value) -> Result<()> {
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => {
                self.replace_variable(variable, value).map(Value::discard)
            }
            Target::Item(operands) => {
                let (container, key) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                let result = self.set_item(&container, &key, value);
                key.discard();
                container.discard();
                result
            }
            Target::Attribute(owner, name) => {
                self.eval(owner).and_then(|owner| self.set_attr(&owner, name, Some(&value)))
            }
            Target::Unpack { targets, starred } => match &value {
                Value::Tuple(origin, items) if starred.is_none() && items.len() == targets.len() => {
                    self.charge(items.len() / 2)?;
                    targets
                        .iter()
                        .zip(items.iter())
                        .try_for_each(|(target, item)| self.assign(target, item.clone().inheriting(*origin)))
                }
                _ => self.unpack(targets, starred.map(|position| position as usize), &value),
            },
        }
    }

    /// Stores in a slot, or in the cell that it holds, and returns what was there.
    fn replace_variable(&mut self, variable: &Variable, value: Value) -> Result<Value> {
        match self.slot_mut(variable.slot) {
            Value::Cell(_, cell) => cell.replace(value),
            slot => Ok(std::mem::replace(slot, value)),
        }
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
        targets.iter().zip(items.drain_from(0)).try_for_each(|(target, item)| self.assign(target, item))
    }

    /// `target <op>= operand`
    #[inline(always)]
    pub(super) fn update(&mut self, target: &Target, op: BinaryOp, operand: &Expr) -> Result<()> {
        match target {
            Target::Store(variable) => {
                let current = self.slot(variable.slot).clone();
                if current.is_unbound() {
                    return Err(self.unbound(variable));
                }
                let operand = self.eval(operand)?;
                match quick_arithmetic(op, &current, &operand) {
                    Some(result) => {
                        let origin = self.cited_by_operands(op, &current, &operand);
                        // Both are machine numbers.
                        std::mem::forget((current, operand));
                        self.slot_mut(variable.slot).set(result.with_origin(origin));
                        Ok(())
                    }
                    None => self.update_variable(variable, current, op, operand),
                }
            }
            _ => self.update_other(target, op, operand),
        }
    }

    #[inline(never)]
    fn update_variable(&mut self, variable: &Variable, current: Value, op: BinaryOp, operand: Value) -> Result<()> {
        let result = match (&current, op, operand.as_exact_str()) {
            (Value::Str(..), BinaryOp::Add, Some(suffix)) if self.slot(variable.slot).is(&current) => {
                let origin = self.cited_by_operands(op, &current, &operand);
                self.charge_bytes(suffix.len())?;
                // With this handle gone, the variable's may be the only one.
                drop(current);
                let slot = self.slot_mut(variable.slot);
                if slot.append_in_place(suffix)? {
                    std::mem::replace(slot, Value::UNBOUND).with_origin(origin)
                } else {
                    let current = slot.clone();
                    self.in_place(op, &current, &operand)?
                }
            }
            _ => self.in_place(op, &current, &operand)?,
        };
        self.slot_mut(variable.slot).set(result);
        Ok(())
    }

    #[inline(always)]
    fn updated(&mut self, current: Value, op: BinaryOp, operand: &Expr) -> Result<Value> {
        let operand = self.eval(operand)?;
        let result = match quick_arithmetic(op, &current, &operand) {
            Some(result) => Ok(result.with_origin(self.cited_by_operands(op, &current, &operand))),
            None => self.in_place(op, &current, &operand),
        };
        current.discard();
        operand.discard();
        result
    }

    #[inline(never)]
    fn update_other(&mut self, target: &Target, op: BinaryOp, operand: &Expr) -> Result<()> {
        match target {
            Target::Item(operands) => {
                let (container, key) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                // A running total does not take its key's citation: only what is added to it counts.
                let current = match container.as_exact_dict() {
                    Some(dict) => dict.get(self, &key)?.ok_or_else(|| self.missing_key(dict, &key))?,
                    None => self.get_item(&container, &key.clone().with_origin(Origin::NONE))?,
                };
                let result = self.updated(current, op, operand)?;
                self.set_item(&container, &key, result)?;
                key.discard();
                container.discard();
                Ok(())
            }
            Target::Attribute(owner, name) => {
                let owner = self.eval(owner)?;
                let result = self.get_attr(&owner, name).and_then(|current| self.updated(current, op, operand))?;
                self.set_attr(&owner, name, Some(&result))
            }
            Target::Store(variable) | Target::StoreCell(variable) => {
                let result = self.load_cell(variable).and_then(|current| self.updated(current, op, operand))?;
                self.replace_variable(variable, result).map(Value::discard)
            }
            Target::Unpack { .. } => Ok(()),
        }
    }

    pub(super) fn delete(&mut self, target: &Target) -> Result<()> {
        match target {
            Target::Store(variable) | Target::StoreCell(variable) => {
                // A built-in that the global was hiding shows again.
                let hidden = if variable.slot.is_static() { self.predefined(&variable.name)? } else { Value::UNBOUND };
                let deleted = self.replace_variable(variable, hidden.clone())?;
                if deleted.is_unbound() || deleted.is(&hidden) { Err(self.unbound(variable)) } else { Ok(()) }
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
