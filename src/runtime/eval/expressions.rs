//! Evaluates expressions: the dispatch, and variables.
//!
//! The common nodes write their result to `out`, which owns nothing when they are called.

use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Branch, Expr, ExprKind, Form, Slot, Target, Variable};

impl Vm {
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        let [value] = &mut *Scratch::new();
        self.eval_into(expr, value).map(|()| value.take())
    }

    #[inline(always)]
    pub(super) fn eval_into(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match self.peek(expr) {
            Some(value) => {
                out.put_copy(value);
                Ok(())
            }
            None => self.eval_node(expr, out).map_err(|error| self.locate(error, expr.span)),
        }
    }

    pub(super) fn eval_branch(&mut self, branch: &Branch) -> Result<Value> {
        let [value] = &mut *Scratch::new();
        self.eval_branch_into(branch, value).map(|()| value.take())
    }

    #[inline(always)]
    pub(super) fn eval_branch_into(&mut self, branch: &Branch, out: &mut Value) -> Result<()> {
        self.charge(branch.cost as usize).map_err(|error| self.locate(error, branch.expr.span))?;
        self.eval_into(&branch.expr, out)
    }

    /// The value of a bound variable or a constant, without a copy.
    #[inline(always)]
    pub(super) fn peek(&self, expr: &Expr) -> Option<&Value> {
        match expr.form {
            Form::Slot(slot) => self.peek_slot(slot).filter(|value| !value.is_unbound()),
            _ => None,
        }
    }

    /// Unlike [`slot`](Self::slot) it cannot panic, which lets its callers do without a stack frame.
    #[inline(always)]
    pub(super) fn peek_slot(&self, slot: Slot) -> Option<&Value> {
        self.stack.get(slot.position(self.frame_base))
    }

    /// The same as [`peek`](Self::peek), or else a field that a site has cached, which is read into `spare`.
    #[inline(always)]
    pub(super) fn glance<'a>(&'a self, expr: &Expr, spare: &'a mut Value) -> Option<&'a Value> {
        match expr.form {
            Form::Field(..) | Form::InnerField(..) => self.peek_any_field(&expr.form, spare).then_some(spare),
            _ => self.peek(expr),
        }
    }

    /// Every arm is a tail call, so this needs no frame of its own.
    #[inline(never)]
    pub(super) fn eval_node(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match expr.form {
            Form::Captured(_) => self.eval_captured(expr, out),
            Form::Field(..) => self.eval_field(expr, out),
            Form::InnerField(..) => self.eval_inner_field(expr, out),
            Form::Offset(..) => self.eval_offset(expr, out),
            Form::Item(..) => self.eval_item(expr, out),
            Form::ItemOfItem(..) => self.eval_item_of_item(expr, out),
            Form::Entry => self.eval_entry(expr, out),
            Form::TextTest(..)
            | Form::NumberTest(..)
            | Form::NoneTest(_)
            | Form::SlotTest(..)
            | Form::MemberTest(..) => self.eval_test(expr, out),
            Form::Add => self.eval_add(expr, out),
            Form::Subtract => self.eval_subtract(expr, out),
            Form::Multiply => self.eval_multiply(expr, out),
            Form::Divide => self.eval_divide(expr, out),
            Form::Fallback(_) => self.eval_fallback(expr, out),
            Form::Derived(_) => self.eval_derived(expr, out),
            Form::Call => self.eval_call(expr, out),
            Form::MethodCall => self.eval_method_call(expr, out),
            Form::GetField => self.eval_get_field(expr, out),
            Form::Get => self.eval_get(expr, out),
            Form::Append => self.eval_append(expr, out),
            Form::Slot(_) | Form::Other => self.eval_any(expr, out),
        }
    }

    /// Evaluates any expression, whatever its form. Every arm is a tail call here too.
    #[inline(never)]
    pub(super) fn eval_any(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match &expr.kind {
            ExprKind::Load(variable) => self.load_variable(variable, out),
            ExprKind::LoadCell(variable) => self.load_cell(variable, out),
            ExprKind::Field(field) => self.eval_any_field(field, out),
            ExprKind::Binary(op, operands) => self.eval_any_operator(operands, out, *op),
            ExprKind::Item(operands) if matches!(operands[0].kind, ExprKind::Field(_)) => {
                self.eval_element(operands, out)
            }
            ExprKind::Item(operands) => self.eval_any_item(operands, out),
            ExprKind::Call(call) => self.eval_any_call(call, out),
            ExprKind::MethodCall(call) => self.eval_any_method_call(call, out),
            ExprKind::Compare(op, operands, site) => self.eval_comparison(*op, operands, *site, out),
            ExprKind::And(operands) => self.eval_logical(operands, false, out),
            ExprKind::Or(operands) => self.eval_logical(operands, true, out),
            ExprKind::Conditional(parts) => self.eval_conditional(parts, out),
            ExprKind::Tuple(items) => self.eval_tuple(items, out),
            ExprKind::Attribute(site, owner, name) => self.eval_attribute(*site, owner, name, out),
            ExprKind::UncitedLen(call) => self.eval_uncited_len(call, out),
            ExprKind::Unary(op, operand) => self.eval_unary(*op, operand, out),
            ExprKind::Walrus(parts) => self.eval_walrus(parts, out),
            ExprKind::List(items) => self.eval_list(items, out),
            ExprKind::Comprehension(node) => self.eval_comprehension(node, out),
            ExprKind::Generator(iterable, code) => self.eval_generator(iterable, code, out),
            ExprKind::CompareChain(first, links) => self.eval_chain(first, links, out),
            kind => self.eval_rarer(kind, out),
        }
    }

    #[inline(never)]
    fn eval_rarer(&mut self, kind: &ExprKind, out: &mut Value) -> Result<()> {
        let value = match kind {
            ExprKind::Not(operand) => {
                let operand = self.eval(operand)?;
                Ok(Value::Bool(self.cited_by_test(&operand), !self.truth(&operand)?))
            }
            ExprKind::Slice(bounds) => Value::object(self.eval_slice(bounds)?),
            ExprKind::Set { items, constant } => self.eval_set(items, *constant),
            ExprKind::Dict(entries) => self.eval_dict(entries),
            ExprKind::FormattedText(parts) => self.eval_formatted(parts),
            ExprKind::Function(definition) => self.eval_function(definition),
            ExprKind::Class(definition) => self.eval_class(definition),
            ExprKind::ClassVariable(variables) => self.eval_class_variable(variables),
            _ => Err(Error::unsupported("`yield` in this position")),
        };
        out.put_result(value)
    }

    #[inline(never)]
    fn load_variable(&mut self, variable: &Variable, out: &mut Value) -> Result<()> {
        match self.slot(variable.slot) {
            Value::Unbound(_) => self.load_from_empty_slot(variable, out),
            value => {
                out.put_copy(value);
                Ok(())
            }
        }
    }

    /// Reads a variable that lives in a cell. False if it is unbound.
    #[inline(always)]
    pub(super) fn peek_captured(&self, slot: Slot, out: &mut Value) -> bool {
        let Some(Value::Cell(_, cell)) = self.peek_slot(slot) else { return false };
        cell.read(out);
        !out.is_unbound()
    }

    #[inline(never)]
    fn eval_captured(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match expr.form {
            Form::Captured(slot) if self.peek_captured(slot, out) => Ok(()),
            _ => self.eval_any(expr, out),
        }
    }

    #[inline(never)]
    pub(super) fn load_cell(&mut self, variable: &Variable, out: &mut Value) -> Result<()> {
        if let Value::Cell(_, cell) = self.slot(variable.slot) {
            cell.read(out);
        }
        if out.is_unbound() { Err(self.unbound(variable)) } else { Ok(()) }
    }

    #[inline(never)]
    fn eval_walrus(&mut self, (target, value): &(Target, Expr), out: &mut Value) -> Result<()> {
        let [copy] = &mut *Scratch::new();
        self.eval_into(value, out)?;
        copy.put_copy(out);
        self.adopt_in_place(copy);
        self.assign(target, copy)
    }
}
