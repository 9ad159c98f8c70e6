//! Evaluates the arithmetic operators. Machine numbers stay in registers on the way.

use crate::runtime::prelude::*;
use crate::runtime::value::{Number, Scratch};
use crate::syntax::tree::{Expr, ExprKind};

impl Vm {
    /// Evaluates an expression. Unless that gives a machine number, the value is in `spare`.
    #[inline(always)]
    pub(super) fn eval_number(&mut self, expr: &Expr, spare: &mut Value) -> Result<Option<Number>> {
        if let ExprKind::Load(variable) = &expr.kind
            && let Some(number) = self.slot(variable.slot).as_number()
        {
            return Ok(Some(number));
        }
        self.eval_node(expr, spare).map_err(|error| self.locate(error, expr.span))?;
        Ok(spare.as_number())
    }

    /// The commonest operators have code of their own, in which the choice of operator costs nothing.
    #[inline(always)]
    pub(super) fn eval_binary(&mut self, op: BinaryOp, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        match op {
            BinaryOp::Add => self.eval_add(operands, out),
            BinaryOp::Subtract => self.eval_subtract(operands, out),
            BinaryOp::Multiply => self.eval_multiply(operands, out),
            _ => self.eval_other_operator(operands, out, op),
        }
    }

    #[inline(never)]
    fn eval_add(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        self.eval_operator(BinaryOp::Add, operands, out)
    }

    #[inline(never)]
    fn eval_subtract(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        self.eval_operator(BinaryOp::Subtract, operands, out)
    }

    #[inline(never)]
    fn eval_multiply(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        self.eval_operator(BinaryOp::Multiply, operands, out)
    }

    #[inline(never)]
    fn eval_other_operator(&mut self, operands: &[Expr; 2], out: &mut Value, op: BinaryOp) -> Result<()> {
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
        let Some(result) = self.quick_binary(op, a, b) else {
            out.put(b.to_value());
            return self.combine_number(op, &a.to_value(), out);
        };
        out.put(result.to_value());
        Ok(())
    }

    /// Replaces `left` with `left <op> right`.
    #[inline(never)]
    fn combine_with(&mut self, op: BinaryOp, right: &Expr, left: &mut Value) -> Result<()> {
        let [operand] = &mut *Scratch::new();
        self.eval_into(right, operand)?;
        self.binary(op, left, operand).map(|result| left.set(result))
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
        self.unary(op, out).map(|result| out.set(result))
    }
}
