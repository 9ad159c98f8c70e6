//! Comparisons, `and`, `or` and conditional expressions.
//!
//! Inside a loop a condition cites nothing, so [`Vm::test`] answers it without making a value.

use crate::response::same_text;
use crate::runtime::ops::{QUICK_TEXT_BYTES, quick_equal, quick_order};
use crate::runtime::prelude::*;
use crate::runtime::value::{Glimpse, Scratch};
use crate::syntax::Span;
use crate::syntax::tree::{Branch, CompareOp, Expr, ExprKind, Site};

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

#[inline(always)]
fn is_simple(test: &Expr) -> bool {
    matches!(test.kind, ExprKind::Compare(..) | ExprKind::Field(_) | ExprKind::Load(_))
}

impl Vm {
    /// Evaluates the test of an `if`, a `while` or a conditional expression.
    /// Outside loops, what it cites becomes part of the focus; the caller puts the focus back.
    #[inline(always)]
    pub(super) fn decide(&mut self, test: &Branch) -> Result<bool> {
        let truth = if self.focus.in_loop { self.test(&test.expr) } else { self.decide_and_cite(&test.expr) };
        Ok(self.tally(test.site, truth?))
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
        self.test(&branch.expr).map(|truth| self.tally(branch.site, truth))
    }

    /// A variable, a constant or a field of a record, if it is a scalar that can be seen where it lies.
    #[inline(always)]
    fn glimpse(&self, expr: &Expr) -> Option<Glimpse<'_>> {
        if let ExprKind::Field(field) = &expr.kind {
            return self.peek_record(&field.container)?.glimpse_cached(self.sites[field.site as usize].field);
        }
        match *self.peek(expr)? {
            Value::None(_) => Some(Glimpse::None),
            Value::Bool(_, flag) => Some(Glimpse::Bool(flag)),
            Value::Int(_, int) => i32::try_from(int).ok().map(|int| Glimpse::Number(int.into())),
            Value::Float(_, float) => Some(Glimpse::Number(float)),
            ref other => other.text_bytes().map(Glimpse::Text),
        }
    }

    /// The answer of a test that only looks at scalars, which most filters do.
    #[inline(always)]
    fn quick_test(&self, expr: &Expr) -> Option<bool> {
        let ExprKind::Compare(op, operands, _) = &expr.kind else {
            return Some(match self.glimpse(expr)? {
                Glimpse::None => false,
                Glimpse::Bool(flag) => flag,
                Glimpse::Number(number) => number != 0.0,
                Glimpse::Text(text) => !text.is_empty(),
            });
        };
        let right = self.peek(&operands[1]).filter(|_| !matches!(op, CompareOp::In | CompareOp::NotIn))?;
        match (self.glimpse(&operands[0])?, *op, right) {
            (Glimpse::Text(a), CompareOp::Rich(op), _) => {
                let b = right.text_bytes().filter(|b| b.len() <= QUICK_TEXT_BYTES)?;
                Some(match op {
                    Comparison::Equal => same_text(a, b),
                    Comparison::NotEqual => !same_text(a, b),
                    _ => op.holds_for(Some(a.cmp(b))),
                })
            }
            (Glimpse::Number(a), CompareOp::Rich(op), &Value::Int(_, b)) => {
                Some(op.holds_for(a.partial_cmp(&i32::try_from(b).ok()?.into())))
            }
            (Glimpse::Number(a), CompareOp::Rich(op), Value::Float(_, b)) => Some(op.holds_for(a.partial_cmp(b))),
            (a, CompareOp::Is | CompareOp::IsNot, Value::None(_)) => {
                Some(matches!(a, Glimpse::None) == (*op == CompareOp::Is))
            }
            _ => None,
        }
    }

    /// The truth of an expression.
    #[inline(always)]
    pub(super) fn test(&mut self, expr: &Expr) -> Result<bool> {
        if is_simple(expr) { self.test_simple(expr) } else { self.test_any(expr) }
    }

    #[inline(never)]
    fn test_simple(&mut self, expr: &Expr) -> Result<bool> {
        match (self.quick_test(expr), &expr.kind) {
            (Some(truth), _) => Ok(truth),
            (None, ExprKind::Compare(op, operands, _)) => self.test_comparison(*op, operands, expr.span),
            _ => self.test_any(expr),
        }
    }

    #[inline(never)]
    fn test_any(&mut self, expr: &Expr) -> Result<bool> {
        let truth = match &expr.kind {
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
                let [value] = &mut *Scratch::new();
                self.eval_into(expr, value)?;
                self.truth(value)
            }
        };
        self.located(truth, expr.span)
    }

    #[inline(never)]
    fn test_comparison(&mut self, op: CompareOp, [left, right]: &[Expr; 2], span: Span) -> Result<bool> {
        let [a] = &mut *Scratch::new();
        self.eval_into(left, a)?;
        if let Some(b) = self.peek(right)
            && let Some(truth) = quick_comparison(a, op, b)
        {
            return Ok(truth);
        }
        self.test_against(a, op, right).map_err(|error| self.locate(error, span))
    }

    #[inline(never)]
    fn test_against(&mut self, a: &Value, op: CompareOp, right: &Expr) -> Result<bool> {
        let [b, answer] = &mut *Scratch::new();
        self.eval_into(right, b)?;
        if let CompareOp::In | CompareOp::NotIn = op {
            return Ok(self.contains(b, a)? == (op == CompareOp::In));
        }
        self.apply_comparison(a, op, b, answer)?;
        self.truth(answer)
    }

    #[inline(always)]
    fn apply_comparison(&mut self, a: &Value, op: CompareOp, b: &Value, out: &mut Value) -> Result<()> {
        match (quick_comparison(a, op, b), op) {
            (Some(truth), _) => out.put(Value::bool(truth)),
            (None, CompareOp::Rich(op)) => out.put(self.compare(a, op, b)?),
            (None, _) => out.put(Value::bool(self.contains(b, a)? == (op == CompareOp::In))),
        }
        Ok(())
    }

    #[inline(always)]
    fn cited_by_comparison(&mut self, a: &Value, op: CompareOp, b: &Value) -> Origin {
        let (a, b) = match op {
            CompareOp::Rich(_) => (self.cited_by(a), self.cited_by(b)),
            CompareOp::Is | CompareOp::IsNot => (a.origin(), b.origin()),
            CompareOp::In | CompareOp::NotIn => (self.cited_by(a), self.cited_by_test(b)),
        };
        self.join(a, b)
    }

    #[inline(never)]
    pub(super) fn eval_comparison(
        &mut self,
        op: CompareOp,
        [left, right]: &[Expr; 2],
        site: Site,
        out: &mut Value,
    ) -> Result<()> {
        let [a, b] = &mut *Scratch::new();
        self.eval_into(left, a)?;
        if let Some(b) = self.peek(right)
            && let Some(truth) = quick_comparison(a, op, b)
            && !a.can_hold_values()
            && !b.can_hold_values()
        {
            let origin = self.join(a.origin(), b.origin());
            out.put(Value::Bool(origin, self.tally(site, truth)));
            return Ok(());
        }
        self.eval_into(right, b)?;
        self.apply_comparison(a, op, b, out)?;
        if let Value::Bool(_, truth) = *out {
            self.tally(site, truth);
        }
        out.fill_origin(self.cited_by_comparison(a, op, b));
        Ok(())
    }

    pub(super) fn eval_chain(&mut self, first: &Expr, links: &[(CompareOp, Branch)]) -> Result<Value> {
        let (mut left, mut answer, mut cited) = (self.eval(first)?, Value::bool(true), Origin::NONE);
        for (op, operand) in links {
            if !self.truth(&answer)? {
                break;
            }
            let right = self.eval_branch(operand)?;
            answer.vacate();
            self.apply_comparison(&left, *op, &right, &mut answer)?;
            let origin = self.cited_by_comparison(&left, *op, &right);
            cited = self.join(cited, origin);
            left.set(right);
        }
        Ok(answer.or_origin(cited))
    }

    /// `or` stops at a true operand, and `and` at a false one.
    #[inline(never)]
    pub(super) fn eval_logical(&mut self, operands: &[Branch], stops_at: bool, out: &mut Value) -> Result<()> {
        let mut passed_over = Origin::NONE;
        for (position, operand) in operands.iter().enumerate() {
            self.eval_branch_into(operand, out)?;
            if position + 1 == operands.len()
                || self.truth(out).map(|truth| self.tally(operand.site, truth))? == stops_at
            {
                break;
            }
            passed_over = self.join(passed_over, out.origin());
            out.set(Value::UNBOUND);
        }
        // A truth value was computed from all the operands so far. Any other value was chosen by them.
        match out {
            Value::Bool(origin, _) => *origin = self.join(passed_over, *origin),
            _ => out.fill_origin_unless_zero(passed_over, self.focus.in_loop),
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn eval_conditional(&mut self, [test, chosen, otherwise]: &[Branch; 3], out: &mut Value) -> Result<()> {
        let outer = self.focus;
        let branch = if self.decide(test)? { chosen } else { otherwise };
        self.eval_branch_into(branch, out)?;
        if !outer.in_loop {
            self.adopt_in_place(out);
            self.focus = outer;
        }
        Ok(())
    }
}
