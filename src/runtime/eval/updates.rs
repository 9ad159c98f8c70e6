//! Augmented assignment, such as `total += amount`.

use crate::runtime::ops::quick_arithmetic;
use crate::runtime::prelude::*;
use crate::runtime::value::{Number, Scratch, Side};
use crate::syntax::tree::{Expr, Form, Target, Variable};

impl Vm {
    /// `target <op>= operand`
    #[inline(always)]
    pub(super) fn update(&mut self, target: &Target, op: BinaryOp, operand: &Expr) -> Result<()> {
        match target {
            Target::Store(variable) => self.update_variable(variable, op, operand),
            Target::Item(operands) => self.update_item(operands, op, operand),
            _ => self.update_other(target, op, operand),
        }
    }

    /// Does what [`quick_binary`](Self::quick_binary) does, with the least delay for a sum.
    #[inline(always)]
    fn quick_update(&mut self, op: BinaryOp, current: Number, operand: &Value) -> Option<Number> {
        match op {
            BinaryOp::Add => self.quick_binary(BinaryOp::Add, current, operand.as_operand(BinaryOp::Add)?),
            _ => self.quick_binary(op, current, operand.as_number()?),
        }
    }

    #[inline(never)]
    fn update_variable(&mut self, variable: &Variable, op: BinaryOp, operand: &Expr) -> Result<()> {
        let Some(current) = self.slot(variable.slot).as_number() else {
            return self.update_any_variable(variable, op, operand);
        };
        let [value] = &mut *Scratch::new();
        self.eval_into(operand, value)?;
        match self.quick_update(op, current, value) {
            Some(result) => self.slot_mut(variable.slot).set_number(result),
            None => *self.slot_mut(variable.slot) = self.in_place(op, &current.to_value(), value)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn update_any_variable(&mut self, variable: &Variable, op: BinaryOp, operand: &Expr) -> Result<()> {
        let [current, result] = &mut *Scratch::new();
        current.put_copy(self.slot(variable.slot));
        if current.is_unbound() {
            self.load_from_empty_slot(variable, current)?;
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

    fn updated(&mut self, current: &Value, op: BinaryOp, operand: &Expr, out: &mut Value) -> Result<()> {
        let [value] = &mut *Scratch::new();
        self.eval_into(operand, value)?;
        match current.as_number() {
            Some(current) if let Some(result) = self.quick_update(op, current, value) => out.put(result.to_value()),
            _ => self.operate(op, Side::InPlace, current, value, out)?,
        }
        Ok(())
    }

    /// `totals[key] += amount`, where no part has a side effect, with one look-up and no handle to the dict.
    #[inline(never)]
    fn update_item(&mut self, operands: &[Expr; 2], op: BinaryOp, operand: &Expr) -> Result<()> {
        let [key, amount] = &mut *Scratch::new();
        if let (Form::Slot(totals), BinaryOp::Add) = (operands[0].form, op)
            && let Some(amount) = self.glance(operand, amount).and_then(Value::as_number)
            && let Some(key) = match operands[1].form {
                Form::Slot(slot) => self.stack.get(slot.position(self.frame_base)),
                Form::Field(..) | Form::InnerField(..) => self.peek_any_field(&operands[1].form, key).then_some(&*key),
                _ => None,
            }
            && let Some(totals) = self.stack.get(totals.position(self.frame_base))
            && let Some(dict) = totals.plain_entries(key)
            && dict.change_number(
                key,
                #[inline(always)]
                |mut total| {
                    if !total.is_zero() {
                        total.origin = total.origin.or(totals.origin());
                    }
                    let [a, b] =
                        [total, amount].map(|addend| self.focus.cited_by_addend(addend.origin, addend.is_zero()));
                    Some(quick_arithmetic(BinaryOp::Add, total, amount)?.with_origin(self.unions.join(a, b)))
                },
            )
        {
            return Ok(());
        }
        self.update_held_item(operands, op, operand)
    }

    #[inline(never)]
    fn update_held_item(&mut self, operands: &[Expr; 2], op: BinaryOp, operand: &Expr) -> Result<()> {
        let [container, key, value] = &mut *Scratch::new();
        self.eval_into(&operands[0], container)?;
        self.eval_into(&operands[1], key)?;
        let (dict, place) = match container.plain_entries(key) {
            Some(dict) if let Some(place @ (_, Some(_))) = dict.locate_quickly(key) => (dict, place),
            _ => return self.update_any_item(container, key, op, operand),
        };
        let Some(mut current) = dict.number_at(place) else {
            dict.read_at(place, value);
            return self.update_entry(container, key, value, op, operand);
        };
        if !current.is_zero() {
            current.origin = current.origin.or(container.origin());
        }
        self.eval_into(operand, value)?;
        // Any other operand may have run script code that moved the entry.
        let is_inert = matches!(operand.form, Form::Slot(_));
        match self.quick_update(op, current, value) {
            Some(result) => match if is_inert { Some(place) } else { dict.locate_quickly(key) } {
                Some(place @ (_, Some(_))) => {
                    dict.replace_number(place, result);
                    Ok(())
                }
                _ => self.set_item(container, key, result.to_value()),
            },
            None => {
                self.in_place(op, &current.to_value(), value).and_then(|result| self.set_item(container, key, result))
            }
        }
    }

    /// The same for an entry whose `current` value is no machine number.
    #[inline(never)]
    fn update_entry(
        &mut self,
        container: &Value,
        key: &Value,
        current: &mut Value,
        op: BinaryOp,
        operand: &Expr,
    ) -> Result<()> {
        let [result] = &mut *Scratch::new();
        current.inherit(container.origin());
        self.updated(current, op, operand, result)?;
        self.move_to_item(container, key, result)
    }

    #[inline(never)]
    fn update_any_item(&mut self, container: &Value, key: &mut Value, op: BinaryOp, operand: &Expr) -> Result<()> {
        let [current, result] = &mut *Scratch::new();
        // A running total does not take its key's citation: only what is added to it counts.
        let key_origin = key.origin();
        key.set_origin(Origin::NONE);
        self.read_any_item(container, key, current)?;
        self.updated(current, op, operand, result)?;
        key.set_origin(key_origin);
        self.move_to_item(container, key, result)
    }

    #[inline(never)]
    fn update_other(&mut self, target: &Target, op: BinaryOp, operand: &Expr) -> Result<()> {
        let [owner, current, result] = &mut *Scratch::new();
        match target {
            Target::Attribute(site, owner_expr, name) => {
                self.eval_into(owner_expr, owner)?;
                self.read_attribute(*site, owner, name, current)?;
                self.updated(current, op, operand, result)?;
                self.move_to_attribute(*site, owner, name, result)
            }
            Target::StoreCell(variable) => {
                self.load_cell(variable, current)?;
                self.updated(current, op, operand, result)?;
                self.set_variable(variable, result)
            }
            _ => Ok(()),
        }
    }
}
