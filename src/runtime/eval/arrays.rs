//! Finds the arrays of an input that a loop or an index can read where they lie, without making lists of them.

use crate::runtime::prelude::*;
use crate::runtime::value::{Elements, Record, Scratch};
use crate::syntax::tree::{Expr, ExprKind, Form, Shortcut, Slot};

impl Vm {
    /// Starts a loop.
    pub(super) fn eval_iterable(&mut self, iterable: &Expr) -> Result<Iter> {
        if let Some(elements) = self.unlisted_array(iterable)? {
            return Ok(self.loop_over(iterable, elements));
        }
        let [holder, value] = &mut *Scratch::new();
        match &iterable.kind {
            ExprKind::Field(field) if self.peek_record(&field.container).is_none() => {
                self.eval_into(&field.container, holder)?;
                if let Some(elements) = self.elements_under(holder.as_record(), field.key)? {
                    return Ok(Iter::elements(elements));
                }
                self.read_any_field(field, holder, value).map_err(|error| self.locate(error, iterable.span))?;
            }
            // `record["lines"] or []`
            ExprKind::Or(operands)
                if let [first, ..] = &**operands
                    && let Some(elements) = self.unlisted_array(&first.expr)?
                    && elements.len() > 0 =>
            {
                self.tally(first.site, true);
                return self.charge(first.cost as usize).map(|()| self.loop_over(&first.expr, elements));
            }
            _ => self.eval_into(iterable, value)?,
        }
        let iter = self.iterate(value);
        self.located(iter, iterable.span)
    }

    /// Takes what [`unlisted_array`](Self::unlisted_array) found in place of evaluating `array`.
    #[inline(always)]
    fn loop_over(&mut self, array: &Expr, elements: Elements) -> Iter {
        if let ExprKind::MethodCall(get) = &array.kind {
            self.tally(get.site, true);
        }
        Iter::elements(elements)
    }

    /// The value of a global, a field or a `get`, if it is an array that has not become a list.
    /// A `get` is tallied only by [`loop_over`](Self::loop_over).
    #[inline]
    pub(super) fn unlisted_array(&mut self, array: &Expr) -> Hook<Elements> {
        match (array.form, &array.kind) {
            (Form::Slot(slot), _) if self.slot(slot).is_unbound() => {
                self.waiting_input(slot).map_or(Ok(None), |input| input.elements())
            }
            (_, ExprKind::Field(field)) => {
                if let Form::Slot(slot) = field.container.form
                    && self.slot(slot).is_unbound()
                {
                    self.recall(slot);
                }
                self.elements_under(self.peek_record(&field.container), field.key)
            }
            (_, ExprKind::MethodCall(call))
                if let Shortcut::GetField(key) = call.shortcut
                    && call.arguments.positional.get(1).is_none_or(|default| self.is_idle(default)) =>
            {
                self.elements_under(self.peek_record(&call.receiver), key)
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn elements_under(&self, record: Option<Record>, key: Slot) -> Hook<Elements> {
        let Some(record) = record else { return Ok(None) };
        record.elements(self.slot(key).text_bytes().unwrap_or_default())
    }

    /// Whether evaluating it could neither fail nor be noticed.
    fn is_idle(&self, expr: &Expr) -> bool {
        self.peek(expr).is_some() || matches!(&expr.kind, ExprKind::List(items) if items.is_empty())
    }
}
