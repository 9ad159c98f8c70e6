//! Comparisons, `and`, `or` and conditional expressions.
//!
//! Inside a loop a condition cites nothing, so [`Vm::test`] answers it without making a value.

use crate::runtime::ops::{quick_equal, quick_order};
use crate::runtime::prelude::*;
use crate::syntax::tree::{Branch, CompareOp, Expr, ExprKind};

/// The answer of a comparison that needs no charge and runs no code.
#[inline(always)]
fn quick_comparison(a: &Value, op: CompareOp, b: &Value) -> Option<bool> {
    match op {
        CompareOp::Rich(op) if op.is_equality() && !matches!(a, Value::Float(..)) => {
            Some(quick_equal(a, b)? == (op == Comparison::Equal))
        }
        CompareOp::Rich(op) => Some(op.holds_for(Some(quick_order(a, b)?))),
        CompareOp::Is => Some(a.is(b)),
        CompareOp::IsNot => Some(!a.is(b)),
        CompareOp::In | CompareOp::NotIn => None,
    }
}

impl Vm {
    /// Evaluates the test of an `if`, a `while` or a conditional expression.
    /// Outside loops, what it cites becomes part of the focus; the caller puts the focus back.
    #[inline(always)]
    pub(super) fn decide(&mut self, test: &Expr) -> Result<bool> {
        if self.focus.in_loop { self.test(test) } else { self.decide_and_cite(test) }
    }

    #[inline(never)]
    fn decide_and_cite(&mut self, test: &Expr) -> Result<bool> {
        let value = self.eval(test)?;
        self.note_condition(&value);
        let truth = self.truth(&value);
        self.located(truth, test.span)
    }

    pub(super) fn note_condition(&mut self, value: &Value) {
        if !self.focus.in_loop {
            let origin = self.cited_by_test(value);
            self.focus.record = self.join(self.focus.record, origin);
        }
    }

    /// What the truth of a value cites. A container's contents are left out where looking at them could be quadratic.
    pub(crate) fn cited_by_test(&mut self, value: &Value) -> Origin {
        if self.focus.in_loop || self.is_in_call() { value.origin() } else { self.cited_by(value) }
    }

    #[inline(always)]
    pub(super) fn test_branch(&mut self, branch: &Branch) -> Result<bool> {
        self.charge(branch.cost as usize)?;
        self.test(&branch.expr)
    }

    /// The truth of an expression.
    pub(super) fn test(&mut self, expr: &Expr) -> Result<bool> {
        let truth = match &expr.kind {
            ExprKind::Compare(op, operands) => self.test_comparison(*op, operands),
            ExprKind::Not(operand) => return self.test(operand).map(|truth| !truth),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let stops_at = matches!(expr.kind, ExprKind::Or(_));
                for operand in operands {
                    if self.test_branch(operand)? == stops_at {
                        return Ok(stops_at);
                    }
                }
                return Ok(!stops_at);
            }
            _ => {
                let value = self.eval(expr)?;
                let truth = self.truth(&value);
                value.discard();
                truth
            }
        };
        self.located(truth, expr.span)
    }

    #[inline(always)]
    fn test_comparison(&mut self, op: CompareOp, [left, right]: &[Expr; 2]) -> Result<bool> {
        let a = self.eval(left)?;
        let truth = match self.peek(right).and_then(|b| quick_comparison(&a, op, b)) {
            Some(truth) => Ok(truth),
            None => self.test_against(&a, op, right),
        };
        a.discard();
        truth
    }

    #[inline(never)]
    fn test_against(&mut self, a: &Value, op: CompareOp, right: &Expr) -> Result<bool> {
        let b = self.eval(right)?;
        let answer = self.apply_comparison(a, op, &b)?;
        b.discard();
        let truth = self.truth(&answer);
        answer.discard();
        truth
    }

    #[inline(always)]
    fn apply_comparison(&mut self, a: &Value, op: CompareOp, b: &Value) -> Result<Value> {
        match (quick_comparison(a, op, b), op) {
            (Some(truth), _) => Ok(Value::bool(truth)),
            (None, CompareOp::Rich(op)) => self.compare(a, op, b),
            (None, _) => Ok(Value::bool(self.contains(b, a)? == (op == CompareOp::In))),
        }
    }

    fn cited_by_comparison(&mut self, a: &Value, op: CompareOp, b: &Value) -> Origin {
        let (a, b) = match op {
            CompareOp::Rich(_) => (self.cited_by(a), self.cited_by(b)),
            CompareOp::Is | CompareOp::IsNot => (a.origin(), b.origin()),
            CompareOp::In | CompareOp::NotIn => (self.cited_by(a), self.cited_by_test(b)),
        };
        self.join(a, b)
    }

    #[inline(never)]
    pub(super) fn eval_comparison(&mut self, op: CompareOp, [left, right]: &[Expr; 2]) -> Result<Value> {
        let (a, b) = (self.eval(left)?, self.eval(right)?);
        let answer = self.apply_comparison(&a, op, &b)?.or_origin(self.cited_by_comparison(&a, op, &b));
        a.discard();
        b.discard();
        Ok(answer)
    }

    pub(super) fn eval_chain(&mut self, first: &Expr, links: &[(CompareOp, Branch)]) -> Result<Value> {
        let (mut left, mut answer, mut cited) = (self.eval(first)?, Value::bool(true), Origin::NONE);
        for (op, operand) in links {
            if !self.truth(&answer)? {
                break;
            }
            let right = self.eval_branch(operand)?;
            answer.set(self.apply_comparison(&left, *op, &right)?);
            let origin = self.cited_by_comparison(&left, *op, &right);
            cited = self.join(cited, origin);
            left.set(right);
        }
        Ok(answer.or_origin(cited))
    }

    /// `or` stops at a true operand, and `and` at a false one.
    #[inline(never)]
    pub(super) fn eval_logical(&mut self, operands: &[Branch], stops_at: bool) -> Result<Value> {
        let Some((last, others)) = operands.split_last() else { return Ok(Value::NONE) };
        let mut passed_over = Origin::NONE;
        let mut chosen = None;
        for operand in others {
            let value = self.eval_branch(operand)?;
            if self.truth(&value)? == stops_at {
                chosen = Some(value);
                break;
            }
            passed_over = self.join(passed_over, value.origin());
            value.discard();
        }
        let chosen = chosen.map_or_else(|| self.eval_branch(last), Ok)?;
        Ok(match chosen {
            // A truth value was computed from all the operands so far. Any other value was chosen by them.
            Value::Bool(origin, truth) => Value::Bool(self.join(passed_over, origin), truth),
            _ if chosen.origin().is_none() => chosen.with_origin_unless_zero(passed_over, self.focus.in_loop),
            _ => chosen,
        })
    }

    #[inline(never)]
    pub(super) fn eval_conditional(&mut self, (test, chosen, otherwise): &(Expr, Branch, Branch)) -> Result<Value> {
        let outer = self.focus;
        let branch = if self.decide(test)? { chosen } else { otherwise };
        let value = self.eval_branch(branch)?;
        if outer.in_loop {
            return Ok(value);
        }
        let value = self.adopt(value);
        self.focus = outer;
        Ok(value)
    }
}
