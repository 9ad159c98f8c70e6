//! Comparisons, `and`, `or` and conditional expressions.
//!
//! Inside a loop a condition cites nothing, so [`Vm::test`] answers it without making a value.

use crate::response::same_text;
use crate::runtime::ops::{order_of_numbers, order_of_short_texts, quick_equal, quick_order, same_short_text};
use crate::runtime::prelude::*;
use crate::runtime::value::{Glimpse, Number, Scratch};
use crate::syntax::Span;
use crate::syntax::tree::{Branch, CompareOp, Expr, ExprKind, Form, Site};

/// A variable where it lies, or any other expression's value in `$spare`. As a function it would borrow the `Vm` mutably.
macro_rules! lent_or_evaluated {
    ($vm:ident, $expr:expr, $spare:ident) => {
        match $vm.peek($expr) {
            Some(value) => value,
            None => {
                $vm.eval_node($expr, $spare).map_err(|error| $vm.locate(error, $expr.span))?;
                &*$spare
            }
        }
    };
}

/// The answer of a comparison that needs no charge and runs no code.
#[inline(always)]
fn quick_comparison(vm: &Vm, a: &Value, op: CompareOp, b: &Value) -> Option<bool> {
    match op {
        CompareOp::Rich(op) if a.as_instance().is_some() => vm.compare_as_inherited(a, op, b),
        CompareOp::Rich(op) if op.is_equality() && !matches!(a, Value::Float(..)) => {
            Some(quick_equal(a, b)? == (op == Comparison::Equal))
        }
        CompareOp::Rich(op) => Some(op.holds_for(Some(quick_order(a, b)?))),
        CompareOp::Is => Some(a.is(b)),
        CompareOp::IsNot => Some(!a.is(b)),
        CompareOp::In | CompareOp::NotIn => {
            let is_in = match b {
                Value::Dict(_, dict) => dict.locate_quickly(a)?.1.is_some(),
                Value::Set(_, set) => set.contains_quickly(a)?,
                Value::Object(..) => b.plain_entries(a)?.locate_quickly(a)?.1.is_some(),
                _ => b.as_record()?.has_key_quickly(a)?,
            };
            Some(is_in == (op == CompareOp::In))
        }
    }
}

/// The same for two numbers or two texts, or for the equality of `None` with either.
#[inline(always)]
pub(super) fn compare_glimpses(a: Glimpse, op: Comparison, b: Glimpse) -> Option<bool> {
    match (a, b) {
        (Glimpse::Text(a), Glimpse::Text(b)) if op.is_equality() => {
            Some(same_short_text(b, a)? == (op == Comparison::Equal))
        }
        (Glimpse::Text(a), Glimpse::Text(b)) => Some(op.holds_for(Some(order_of_short_texts(a, b)?))),
        (Glimpse::Number(a), Glimpse::Number(b)) => Some(op.holds_for(Some(order_of_numbers(a, b)?))),
        (Glimpse::None, Glimpse::Text(_) | Glimpse::Number(_)) if op.is_equality() => Some(op == Comparison::NotEqual),
        _ => None,
    }
}

/// A `bool` as wide as an error's pointer, so that a `Result` of it comes back in registers.
#[derive(Clone, Copy)]
pub(crate) struct Truth(usize);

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
        let truth = if self.focus.in_loop() { self.test(&test.expr) } else { self.decide_and_cite(&test.expr) };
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
        if !self.focus.in_loop() {
            let origin = self.cited_by_test(value);
            self.focus = self.focus.with_record(self.join(self.focus.record(), origin));
        }
    }

    /// What the truth of a value cites. A container's contents are left out where looking at them could be quadratic.
    pub(crate) fn cited_by_test(&mut self, value: &Value) -> Origin {
        if self.focus.in_loop() || self.is_in_call() { value.origin() } else { self.cited_by(value) }
    }

    #[inline(always)]
    pub(super) fn test_branch(&mut self, branch: &Branch) -> Result<bool> {
        self.charge(branch.cost as usize)?;
        self.test(&branch.expr).map(|truth| self.tally(branch.site, truth))
    }

    /// A variable, a constant or a field of a record, if it is a scalar that can be seen where it lies, and what it cites.
    #[inline(always)]
    fn glimpse(&self, expr: &Expr) -> Option<(Glimpse<'_>, Origin)> {
        match expr.form {
            Form::Slot(slot) => Glimpse::of(self.peek_slot(slot)?),
            _ => {
                let (record, cache) = self.peek_holder(&expr.form)?;
                record.glimpse_cached(cache)
            }
        }
    }

    /// The answer of a comparison of scalars whose form gives its right operand, and what that operand cites.
    #[inline(always)]
    pub(super) fn judge(&self, left: Glimpse, form: &Form) -> Option<(bool, Origin)> {
        let truth = match (form, left) {
            (Form::NoneTest(is_wanted), _) => matches!(left, Glimpse::None) == *is_wanted,
            (Form::TextTest(is_wanted, b), Glimpse::Text(a)) => same_text(b.as_bytes(), a) == *is_wanted,
            (Form::TextTest(is_wanted, _), _) => !is_wanted,
            (Form::NumberTest(op, b), Glimpse::Number(a)) => op.holds_for(a.to_exact_float()?.partial_cmp(b)),
            (Form::SlotTest(op, right), _) => {
                let (right, origin) = Glimpse::of(self.peek_slot(*right)?)?;
                return Some((compare_glimpses(left, *op, right)?, origin));
            }
            (Form::MemberTest(is_wanted, members), Glimpse::Text(a)) => {
                let Value::Tuple(_, members) = self.peek_slot(*members)? else { return None };
                members.iter().any(|member| member.text_bytes().is_some_and(|b| same_text(b, a))) == *is_wanted
            }
            (Form::MemberTest(is_wanted, _), _) => !is_wanted,
            _ => return None,
        };
        Some((truth, Origin::NONE))
    }

    /// The truth of an expression.
    #[inline(always)]
    pub(super) fn test(&mut self, expr: &Expr) -> Result<bool> {
        self.test_node(expr).map(bool::from)
    }

    /// Every arm is a tail call.
    #[inline(never)]
    fn test_node(&mut self, expr: &Expr) -> Result<Truth> {
        match expr.form {
            Form::Slot(_) | Form::Field(..) | Form::InnerField(..) => self.test_scalar(expr),
            Form::TextTest(..) => self.test_text(expr),
            Form::NumberTest(..) => self.test_number(expr),
            Form::NoneTest(_) => self.test_none(expr),
            Form::SlotTest(..) => self.test_against_slot(expr),
            Form::MemberTest(..) => self.test_member(expr),
            Form::Other | Form::Fallback(_) => self.test_any(expr),
            _ => self.test_value(expr),
        }
    }

    #[inline(never)]
    fn test_scalar(&mut self, expr: &Expr) -> Result<Truth> {
        match self.glimpse(expr) {
            Some((scalar, _)) => Ok(scalar.is_true().into()),
            None => self.test_value(expr),
        }
    }

    #[inline(never)]
    fn test_text(&mut self, expr: &Expr) -> Result<Truth> {
        self.test_form(expr, matches!(expr.form, Form::TextTest(..)))
    }

    #[inline(never)]
    fn test_number(&mut self, expr: &Expr) -> Result<Truth> {
        self.test_form(expr, matches!(expr.form, Form::NumberTest(..)))
    }

    #[inline(never)]
    fn test_none(&mut self, expr: &Expr) -> Result<Truth> {
        if let (Form::NoneTest(is_wanted), ExprKind::Compare(_, operands, _)) = (expr.form, &expr.kind)
            && let Some(value) = self.peek(&operands[0])
        {
            return Ok((value.is_none() == is_wanted).into());
        }
        self.test_field_for_none(expr)
    }

    #[inline(never)]
    fn test_field_for_none(&mut self, expr: &Expr) -> Result<Truth> {
        self.test_form(expr, matches!(expr.form, Form::NoneTest(_)))
    }

    #[inline(never)]
    fn test_against_slot(&mut self, expr: &Expr) -> Result<Truth> {
        self.test_form(expr, matches!(expr.form, Form::SlotTest(..)))
    }

    #[inline(never)]
    fn test_member(&mut self, expr: &Expr) -> Result<Truth> {
        self.test_form(expr, matches!(expr.form, Form::MemberTest(..)))
    }

    /// `has_form` lets the compiler leave the other forms out of each copy.
    #[inline(always)]
    fn test_form(&mut self, expr: &Expr, has_form: bool) -> Result<Truth> {
        if let (true, ExprKind::Compare(_, operands, _)) = (has_form, &expr.kind)
            && let Some((left, _)) = self.glimpse(&operands[0])
            && let Some((truth, _)) = self.judge(left, &expr.form)
        {
            return Ok(truth.into());
        }
        self.test_comparison(expr)
    }

    /// Every arm is a tail call.
    #[inline(never)]
    fn test_any(&mut self, expr: &Expr) -> Result<Truth> {
        match &expr.kind {
            ExprKind::Compare(..) => self.test_comparison(expr),
            ExprKind::CompareChain(first, links) => self.test_chain(first, links, expr.span),
            ExprKind::Not(operand) => self.test_not(operand),
            ExprKind::And(operands) => self.test_each(operands, false),
            ExprKind::Or(operands) => self.test_each(operands, true),
            _ => self.test_value(expr),
        }
    }

    #[inline(never)]
    fn test_chain(&mut self, first: &Expr, links: &[(CompareOp, Branch)], span: Span) -> Result<Truth> {
        let [left, right] = &mut *Scratch::new();
        self.eval_into(first, left)?;
        for (op, operand) in links {
            self.eval_branch_into(operand, right)?;
            if !self.test_values(left, *op, right).map_err(|error| self.locate(error, span))? {
                return Ok(false.into());
            }
            left.set_from(right);
        }
        Ok(true.into())
    }

    #[inline(always)]
    fn test_values(&mut self, a: &Value, op: CompareOp, b: &Value) -> Result<bool> {
        match (quick_comparison(self, a, op, b), op) {
            (Some(truth), _) => Ok(truth),
            (None, CompareOp::Rich(op)) => self.holds_in_general(a, op, b),
            (None, _) => self.contains(b, a).map(|found| found == (op == CompareOp::In)),
        }
    }

    #[inline(never)]
    fn test_not(&mut self, operand: &Expr) -> Result<Truth> {
        self.test(operand).map(|truth| Truth::from(!truth))
    }

    #[inline(never)]
    pub(super) fn test_each(&mut self, operands: &[Branch], stops_at: bool) -> Result<Truth> {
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
        let ExprKind::Compare(op, operands, _) = &expr.kind else { return self.test_value(expr) };
        let [spare] = &mut *Scratch::new();
        let left = lent_or_evaluated!(self, &operands[0], spare);
        let quick = match expr.form {
            Form::NoneTest(is_wanted) => Some(left.is_none() == is_wanted),
            Form::NumberTest(op, b) if let Some(a) = left.as_number().and_then(Number::to_exact_float) => {
                Some(op.holds_for(a.partial_cmp(&b)))
            }
            _ if let Some(right) = self.peek(&operands[1]) => quick_comparison(self, left, *op, right),
            _ => None,
        };
        if let Some(truth) = quick {
            return Ok(truth.into());
        }
        self.copy_if_lent(&operands[0], spare);
        self.test_against(spare, *op, &operands[1], expr.span)
    }

    /// Completes [`lent_or_evaluated`], for a value that must outlast other code.
    #[inline(always)]
    fn copy_if_lent(&self, expr: &Expr, spare: &mut Value) {
        if spare.is_unbound()
            && let Some(value) = self.peek(expr)
        {
            spare.put_copy(value);
        }
    }

    #[inline(never)]
    fn test_against(&mut self, a: &Value, op: CompareOp, right: &Expr, span: Span) -> Result<Truth> {
        let [b] = &mut *Scratch::new();
        self.eval_into(right, b)?;
        let truth = self.test_values(a, op, b);
        self.located(truth.map(Truth::from), span)
    }

    /// The value of a comparison that has the form of a test.
    #[inline(never)]
    pub(super) fn eval_test(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        if let ExprKind::Compare(_, operands, site) = &expr.kind
            && let Some((left, left_origin)) = self.glimpse(&operands[0])
            && let Some((truth, right_origin)) = self.judge(left, &expr.form)
        {
            out.put(Value::Bool(self.join(left_origin, right_origin), self.tally(*site, truth)));
            return Ok(());
        }
        self.eval_any(expr, out)
    }

    #[inline(always)]
    fn apply_comparison(&mut self, a: &Value, op: CompareOp, b: &Value, out: &mut Value) -> Result<()> {
        match (quick_comparison(self, a, op, b), op) {
            (Some(truth), _) => out.put(Value::bool(truth)),
            (None, CompareOp::Rich(op)) => out.put_result(self.compare(a, op, b))?,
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
        let [spare] = &mut *Scratch::new();
        let a = lent_or_evaluated!(self, left, spare);
        if let Some(b) = self.peek(right)
            && (matches!(op, CompareOp::Rich(_)) || !a.can_hold_values() && !b.can_hold_values())
            && let Some(truth) = quick_comparison(self, a, op, b)
            && let Some((a, b)) = a.known_origin().zip(b.known_origin())
        {
            out.put(Value::Bool(self.join(a, b), self.tally(site, truth)));
            return Ok(());
        }
        self.copy_if_lent(left, spare);
        self.compare_with(spare, op, right, site, out)
    }

    #[inline(never)]
    fn compare_with(&mut self, a: &Value, op: CompareOp, right: &Expr, site: Site, out: &mut Value) -> Result<()> {
        let [b] = &mut *Scratch::new();
        self.eval_into(right, b)?;
        self.apply_comparison(a, op, b, out)?;
        if let Value::Bool(_, truth) = *out {
            self.tally(site, truth);
        }
        out.fill_origin(self.cited_by_comparison(a, op, b));
        Ok(())
    }

    #[inline(never)]
    pub(super) fn eval_chain(&mut self, first: &Expr, links: &[(CompareOp, Branch)], out: &mut Value) -> Result<()> {
        let ([left, right], mut cited) = (&mut *Scratch::new(), Origin::NONE);
        self.eval_into(first, left)?;
        for (position, (op, operand)) in links.iter().enumerate() {
            if position > 0 && !self.truth(out)? {
                break;
            }
            self.eval_branch_into(operand, right)?;
            out.vacate();
            self.apply_comparison(left, *op, right, out)?;
            let origin = self.cited_by_comparison(left, *op, right);
            cited = self.join(cited, origin);
            left.set_from(right);
        }
        out.fill_origin(cited);
        Ok(())
    }

    /// `value or default`
    #[inline(never)]
    pub(super) fn eval_fallback(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let (Form::Fallback(default), ExprKind::Or(operands)) = (expr.form, &expr.kind) else {
            return self.eval_any(expr, out);
        };
        self.eval_branch_into(&operands[0], out)?;
        if self.truth(out).map(|truth| self.tally(operands[0].site, truth))? {
            return Ok(());
        }
        let passed_over = out.origin();
        out.vacate();
        out.put_copy(self.slot(default));
        self.cite_choice(out, passed_over);
        self.charge(1)
    }

    /// A truth value was computed from all the operands so far. Any other value was chosen by them.
    #[inline(always)]
    fn cite_choice(&mut self, chosen: &mut Value, passed_over: Origin) {
        match chosen {
            Value::Bool(origin, _) => *origin = self.join(passed_over, *origin),
            _ => chosen.fill_origin_unless_zero(passed_over, self.focus.in_loop()),
        }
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
        self.cite_choice(out, passed_over);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn eval_conditional(&mut self, [test, chosen, otherwise]: &[Branch; 3], out: &mut Value) -> Result<()> {
        let outer = self.focus;
        let branch = if self.decide(test)? { chosen } else { otherwise };
        self.eval_branch_into(branch, out)?;
        if !outer.in_loop() {
            self.adopt_in_place(out);
            self.focus = outer;
        }
        Ok(())
    }
}
