//! Evaluates the arithmetic operators. Machine numbers stay in registers on the way.

use crate::runtime::ops::quick_arithmetic;
use crate::runtime::prelude::*;
use crate::runtime::value::{Number, Scratch, Side};
use crate::syntax::tree::{Expr, ExprKind, Form};

impl Vm {
    /// Evaluates an expression. Unless that gives a machine number, the value is in `spare`.
    #[inline(always)]
    pub(super) fn eval_number(&mut self, expr: &Expr, spare: &mut Value) -> Result<Option<Number>> {
        if let Form::Slot(slot) = expr.form
            && let Some(number) = self.peek_slot(slot).and_then(Value::as_number)
        {
            return Ok(Some(number));
        }
        self.eval_node(expr, spare).map_err(|error| self.locate(error, expr.span))?;
        Ok(spare.as_number())
    }

    /// `i + 1` for an integer that cites no more than the constant does.
    #[inline(never)]
    pub(super) fn eval_offset(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let Form::Offset(slot, amount) = expr.form else { return self.eval_any(expr, out) };
        let current = self.focus.record();
        match self.peek_slot(slot) {
            Some(&Value::Int(origin, int))
                if (origin.is_none() || current.is_none() || origin == current)
                    && let Some(sum) = int.checked_add(amount.into()) =>
            {
                out.put(Value::Int(origin.or(current), sum));
                Ok(())
            }
            _ => self.eval_any(expr, out),
        }
    }

    #[inline(never)]
    pub(super) fn eval_add(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        self.eval_known_operator(BinaryOp::Add, expr, out)
    }

    #[inline(never)]
    pub(super) fn eval_subtract(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        self.eval_known_operator(BinaryOp::Subtract, expr, out)
    }

    #[inline(never)]
    pub(super) fn eval_multiply(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        self.eval_known_operator(BinaryOp::Multiply, expr, out)
    }

    #[inline(never)]
    pub(super) fn eval_divide(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        self.eval_known_operator(BinaryOp::Divide, expr, out)
    }

    /// The commonest operators have code of their own, in which the choice of operator costs nothing.
    #[inline(always)]
    fn eval_known_operator(&mut self, op: BinaryOp, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::Binary(_, operands) = &expr.kind else { return self.eval_any(expr, out) };
        self.eval_operator(op, operands, out)
    }

    #[inline(never)]
    pub(super) fn eval_any_operator(&mut self, operands: &[Expr; 2], out: &mut Value, op: BinaryOp) -> Result<()> {
        self.eval_operator(op, operands, out)
    }

    #[inline(always)]
    fn eval_operator(&mut self, op: BinaryOp, [left, right]: &[Expr; 2], out: &mut Value) -> Result<()> {
        let Some(a) = self.eval_number(left, out)? else { return self.combine_with(op, right, out) };
        let b = match self.eval_number(right, out)? {
            Some(b) => b,
            None if let Some(b) = out.as_operand(op) => b,
            None => return self.combine_number(op, &a.to_value(), out),
        };
        let Some(result) = quick_arithmetic(op, a, b) else {
            out.put(b.to_value());
            return self.combine_number(op, &a.to_value(), out);
        };
        let (a, b) = (self.cited_by_number(op, a), self.cited_by_number(op, b));
        out.put(result.with_origin(a.or(b)).to_value());
        if a.is_none() || b.is_none() || a == b { Ok(()) } else { self.cite_also(out, b) }
    }

    /// A call of its own, so that the caller need keep nothing across it.
    #[inline(never)]
    fn cite_also(&mut self, value: &mut Value, origin: Origin) -> Result<()> {
        value.set_origin(self.unions.join_distinct_in_line(value.origin(), origin));
        Ok(())
    }

    /// Replaces `left` with `left <op> right`.
    #[inline(never)]
    fn combine_with(&mut self, op: BinaryOp, right: &Expr, left: &mut Value) -> Result<()> {
        let [a, b] = &mut *Scratch::new();
        a.put_from(left);
        self.eval_into(right, b)?;
        self.operate(op, Side::Left, a, b, left)
    }

    /// Replaces `right` with `left <op> right`.
    #[cold]
    #[inline(never)]
    fn combine_number(&mut self, op: BinaryOp, left: &Value, right: &mut Value) -> Result<()> {
        self.binary(op, left, right).map(|result| right.set(result))
    }

    #[inline(never)]
    pub(super) fn eval_unary(&mut self, op: UnaryOp, operand: &Expr, out: &mut Value) -> Result<()> {
        self.eval_into(operand, out)?;
        let result = self.unary(op, out);
        out.vacate();
        out.put_result(result)
    }
}
