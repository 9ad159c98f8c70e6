//! Comparisons, `and`, `or` and conditional expressions.
//!
//! Inside a loop a condition cites nothing, so [`Vm::test`] answers it without making a value.

use crate::runtime::ops::{order_of_numbers, order_of_short_texts, quick_equal, quick_order, same_short_text};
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
        CompareOp::In | CompareOp::NotIn => {
            let Value::Dict(_, dict) = b else { return None };
            Some(dict.locate_quickly(a)?.1.is_some() == (op == CompareOp::In))
        }
    }
}

/// A `bool` as wide as an error's pointer, so that a `Result` of it comes back in registers.
#[derive(Clone, Copy)]
pub(super) struct Truth(usize);

impl From<bool> for Truth {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

impl From<Truth> for bool {
    #[inline(always)]
    fn from(Truth(word): Truth) -> Self {
        word != 0
    }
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
            return self.peek_record(&field.container)?.glimpse_cached(&self.sites.get(field.site as usize)?.field);
        }
        match self.peek(expr)? {
            Value::None(_) => Some(Glimpse::None),
            Value::Bool(_, flag) => Some(Glimpse::Bool(*flag)),
            value => match value.as_number() {
                Some(number) => Some(Glimpse::Number(number)),
                None => value.text_bytes().map(Glimpse::Text),
            },
        }
    }

    /// The answer of a comparison that only looks at scalars, which most filters do.
    #[inline(always)]
    fn quick_test(&self, op: CompareOp, [left, right]: &[Expr; 2]) -> Option<bool> {
        let CompareOp::Rich(op) = op else {
            let asks_if_none = matches!(op, CompareOp::Is | CompareOp::IsNot) && self.peek(right)?.is_none();
            let left = if asks_if_none { self.glimpse(left)? } else { return None };
            return Some(matches!(left, Glimpse::None) == matches!(op, CompareOp::Is));
        };
        match self.glimpse(left)? {
            Glimpse::Number(a) => Some(op.holds_for(Some(order_of_numbers(a, self.peek(right)?.as_number()?)?))),
            Glimpse::Text(a) => {
                let b = self.peek(right)?.text_bytes()?;
                Some(match op {
                    Comparison::Equal => same_short_text(a, b)?,
                    Comparison::NotEqual => !same_short_text(a, b)?,
                    _ => op.holds_for(Some(order_of_short_texts(a, b)?)),
                })
            }
            _ => None,
        }
    }

    /// The truth of an expression.
    #[inline(always)]
    pub(super) fn test(&mut self, expr: &Expr) -> Result<bool> {
        let truth = match expr.kind {
            ExprKind::Compare(..) => self.test_comparison(expr),
            _ => self.test_other(expr),
        };
        truth.map(bool::from)
    }

    #[inline(never)]
    fn test_other(&mut self, expr: &Expr) -> Result<Truth> {
        let truth = match (&expr.kind, self.glimpse(expr)) {
            (_, Some(Glimpse::None)) => false,
            (_, Some(Glimpse::Bool(flag))) => flag,
            (_, Some(Glimpse::Number(number))) => !number.is_zero(),
            (_, Some(Glimpse::Text(text))) => !text.is_empty(),
            (ExprKind::Not(operand), _) => return self.test_not(operand),
            (ExprKind::And(operands), _) => return self.test_each(operands, false),
            (ExprKind::Or(operands), _) => return self.test_each(operands, true),
            _ => return self.test_value(expr),
        };
        Ok(truth.into())
    }

    #[inline(never)]
    fn test_not(&mut self, operand: &Expr) -> Result<Truth> {
        self.test(operand).map(|truth| Truth::from(!truth))
    }

    #[inline(never)]
    fn test_each(&mut self, operands: &[Branch], stops_at: bool) -> Result<Truth> {
        for operand in operands {
            if self.test_branch(operand)? == stops_at {
                return Ok(stops_at.into());
            }
        }
        Ok(Truth::from(!stops_at))
    }

    #[inline(never)]
    fn test_value(&mut self, expr: &Expr) -> Result<Truth> {
        let [value] = &mut *Scratch::new();
        self.eval_into(expr, value)?;
        let truth = self.truth(value).map(Truth::from);
        self.located(truth, expr.span)
    }

    #[inline(never)]
    fn test_comparison(&mut self, expr: &Expr) -> Result<Truth> {
        match &expr.kind {
            ExprKind::Compare(op, operands, _) => match self.quick_test(*op, operands) {
                Some(truth) => Ok(truth.into()),
                None => self.test_any_comparison(*op, operands, expr.span),
            },
            _ => self.test_value(expr),
        }
    }

    #[inline(never)]
    fn test_any_comparison(&mut self, op: CompareOp, [left, right]: &[Expr; 2], span: Span) -> Result<Truth> {
        let [a, b] = &mut *Scratch::new();
        self.eval_into(left, a)?;
        if let Some(truth) = self.peek(right).and_then(|b| quick_comparison(a, op, b)) {
            return Ok(truth.into());
        }
        self.eval_into(right, b)?;
        let truth = match (quick_comparison(a, op, b), op) {
            (Some(truth), _) => Ok(truth),
            (None, CompareOp::Rich(op)) => self.compare(a, op, b).and_then(|answer| self.truth(&answer)),
            (None, _) => self.contains(b, a).map(|found| found == (op == CompareOp::In)),
        };
        self.located(truth.map(Truth::from), span)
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
        self.eval_into(left, out)?;
        if let Some(b) = self.peek(right).filter(|b| !b.can_hold_values() && !out.can_hold_values())
            && let Some(truth) = quick_comparison(out, op, b)
        {
            let origin = self.join(out.origin(), b.origin());
            out.vacate();
            out.put(Value::Bool(origin, self.tally(site, truth)));
            return Ok(());
        }
        self.compare_with(op, right, site, out)
    }

    /// Replaces `out` with `out <op> right`.
    #[inline(never)]
    fn compare_with(&mut self, op: CompareOp, right: &Expr, site: Site, out: &mut Value) -> Result<()> {
        let [a, b] = &mut *Scratch::new();
        a.put(out.take());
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
            out.vacate();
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
