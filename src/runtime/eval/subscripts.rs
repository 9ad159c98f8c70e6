//! Evaluates subscripts and slices.

use std::rc::Rc;

use super::tables::rows_of;
use crate::runtime::ops::{copy_item, position_of, read_item};
use crate::runtime::prelude::*;
use crate::runtime::value::{FieldCache, Record, Scratch, Slice};
use crate::syntax::tree::{Expr, ExprKind, Field, Form, Index, Site, Slot, Way};

/// Looks up a constant key in a dict of either kind. False if it is not there, or `container` is no dict.
#[inline(always)]
pub(super) fn read_field(
    stack: &[Value],
    cache: &mut FieldCache,
    container: &Value,
    key: Slot,
    out: &mut Value,
) -> Result<bool> {
    let key = || stack[key.index as usize].as_exact_str().unwrap_or_default();
    match (container.as_record(), container) {
        (Some(record), _) => record.read_cached(cache, key, out),
        (None, Value::Dict(origin, dict)) if dict.read_cached(cache, key(), out) => {
            out.inherit(*origin);
            Ok(true)
        }
        _ => Ok(false),
    }
}

/// A character that takes no counting to find: one of an ASCII text, or the first of any.
#[inline]
fn char_at(text: &Value, index: i64) -> Option<char> {
    let text = text.as_indexed_str().filter(|text| index == 0 || text.is_one_byte_a_char())?;
    text.get(position_of(index, text.len())?..)?.chars().next()
}

impl Vm {
    #[inline(always)]
    pub(super) fn field_cache(&self, site: Site) -> Option<&FieldCache> {
        self.sites.get(site as usize).map(|site| &site.field)
    }

    /// The record that a field is read from, without a handle to it, and where its site last found the key.
    #[inline(always)]
    pub(super) fn peek_holder(&self, field: &Form) -> Option<(Record<'_>, &FieldCache)> {
        match field {
            Form::Field(record, site) => Some((self.peek_slot(*record)?.as_record()?, self.field_cache(*site)?)),
            Form::InnerField(record, way, site) => {
                Some((self.follow(self.peek_slot(*record)?.as_record()?, way)?, self.field_cache(*site)?))
            }
            _ => None,
        }
    }

    /// The record that `way` leads to, if its sites know where their keys are.
    #[inline(always)]
    pub(super) fn follow<'a>(&self, mut record: Record<'a>, way: &Way) -> Option<Record<'a>> {
        let [first, others @ ..] = way.sites() else { return Some(record) };
        record = record.inner_cached(self.field_cache(*first)?)?;
        if others.is_empty() { Some(record) } else { self.follow_further(record, others) }
    }

    #[inline(never)]
    fn follow_further<'a>(&self, record: Record<'a>, sites: &[Site]) -> Option<Record<'a>> {
        sites.iter().try_fold(record, |record, &site| record.inner_cached(self.field_cache(site)?))
    }

    /// A record in a variable, or in a field of one, without a handle to it.
    #[inline(always)]
    pub(super) fn peek_record(&self, expr: &Expr) -> Option<Record<'_>> {
        match expr.form {
            Form::Slot(slot) => self.peek_slot(slot)?.as_record(),
            _ => self.peek_holder(&expr.form).and_then(|(holder, cache)| holder.inner_cached(cache)),
        }
    }

    /// Reads a field of a record where that has no side effect. False if it takes more.
    #[inline(always)]
    fn peek_field(&self, field: &Form, out: &mut Value) -> bool {
        if let Some((record, cache)) = self.peek_holder(field) { record.read_quickly(cache, out) } else { false }
    }

    /// The same, for callers that would grow too large with it.
    #[inline(never)]
    pub(super) fn peek_any_field(&self, field: &Form, out: &mut Value) -> bool {
        self.peek_field(field, out)
    }

    /// Testing the form again lets the compiler leave the other forms' code out of this copy of `peek_field`.
    #[inline(never)]
    pub(super) fn eval_field(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        if matches!(expr.form, Form::Field(..)) && self.peek_field(&expr.form, out) {
            Ok(())
        } else {
            self.eval_own_field(expr, out)
        }
    }

    /// `row["key"]` for a dict of the script's own in a variable.
    #[inline(always)]
    pub(super) fn peek_own_field(&self, field: &Form, key: Slot, out: &mut Value) -> bool {
        if let Form::Field(row, site) = *field
            && let (Some(Value::Dict(origin, dict)), Some(key), Some(cache)) =
                (self.peek_slot(row), self.peek_slot(key).and_then(Value::text_bytes), self.field_cache(site))
            && dict.read_recalled(cache, key, out)
        {
            out.inherit(*origin);
            return true;
        }
        false
    }

    #[inline(never)]
    fn eval_own_field(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match &expr.kind {
            ExprKind::Field(field) if self.peek_own_field(&expr.form, field.key, out) => Ok(()),
            _ => self.eval_any(expr, out),
        }
    }

    #[inline(never)]
    pub(super) fn eval_inner_field(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        if self.peek_field(&expr.form, out) { Ok(()) } else { self.eval_any(expr, out) }
    }

    #[inline(never)]
    pub(super) fn eval_any_field(&mut self, field: &Field, out: &mut Value) -> Result<()> {
        if let Form::Slot(slot) = field.container.form {
            let (stack, cache) = (&self.stack, &mut self.sites[field.site as usize].field);
            if read_field(stack, cache, &stack[slot.position(self.frame_base)], field.key, out)? {
                return Ok(());
            }
        }
        let [container] = &mut *Scratch::new();
        self.eval_into(&field.container, container)?;
        self.read_any_field(field, container, out)
    }

    #[inline(always)]
    pub(super) fn read_any_field(&mut self, field: &Field, container: &Value, out: &mut Value) -> Result<()> {
        if !read_field(&self.stack, &mut self.sites[field.site as usize].field, container, field.key, out)? {
            out.put(self.get_item(container, &self.slot(field.key).clone())?);
        }
        Ok(())
    }

    /// The value of an index, if it is a machine integer, and what it cites.
    #[inline(always)]
    pub(super) fn peek_index(&self, Index { slot, offset }: Index) -> Option<(Origin, i64)> {
        let &Value::Int(origin, int) = self.peek_slot(slot)? else { return None };
        Some((origin, int.checked_add(offset.into())?))
    }

    /// Lends `rows[index]` to `work` if it is a list in a list, with what its handle would cite.
    #[inline(always)]
    pub(super) fn with_row<T>(
        &self,
        rows: Slot,
        index: Index,
        work: impl FnOnce(&Rc<List>, Origin) -> Option<T>,
    ) -> Option<T> {
        let (cited, index) = self.peek_index(index)?;
        let Value::List(rows_origin, rows) = self.peek_slot(rows)? else { return None };
        let rows = rows.items();
        let Value::List(origin, row) = &rows[position_of(index, rows.len())?] else { return None };
        work(row, origin.or(cited).or(*rows_origin))
    }

    /// Reads `rows[index]` from a list or a tuple. False if it takes more.
    #[inline(always)]
    pub(super) fn peek_item(&self, rows: Slot, index: Index, out: &mut Value) -> bool {
        let (Some(position), Some(sequence)) = (self.peek_index(index), self.peek_slot(rows)) else { return false };
        read_item(sequence, sequence.origin(), position, out)
    }

    #[inline(never)]
    pub(super) fn eval_item(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        if let Form::Item(rows, index) = expr.form
            && self.peek_item(rows, index, out)
        {
            return self.after_subscript(expr, out);
        }
        self.eval_entry(expr, out)
    }

    #[inline(never)]
    pub(super) fn eval_item_of_item(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        if let Form::ItemOfItem(rows, row, column) = expr.form
            && let Some((cited, column)) = self.peek_index(column)
            && let Some(handle) = self.with_row(
                rows,
                row,
                #[inline(always)]
                |row, handle| copy_item(&row.items(), column, out).then_some(handle),
            )
        {
            out.mark_selected(handle, cited);
            return self.after_subscript(expr, out);
        }
        self.eval_any(expr, out)
    }

    /// `array[index]` takes one element of an input's array without making a list of them all.
    #[inline(never)]
    pub(super) fn eval_element(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        if let Some(&Value::Int(_, index)) = self.peek(&operands[1])
            // A loop reads a list in a variable faster than it finds a waiting input.
            && !(self.focus.in_loop() && matches!(operands[0].form, Form::Slot(_)))
            && let Some(elements) = self.unlisted_array(&operands[0])?
            && let Some(position) = position_of(index, elements.len())
            && elements.read(position, out)?
        {
            return self.after_indexing(&operands[1], out);
        }
        self.eval_any_item(operands, out)
    }

    /// `own[key]` for a dict or a record in a variable, without a handle to it.
    #[inline(never)]
    pub(super) fn eval_entry(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::Item(operands) = &expr.kind else { return self.eval_any(expr, out) };
        let [spare] = &mut *Scratch::new();
        let Some(container) = self.peek(&operands[0]) else { return self.eval_element(operands, out) };
        if let Some(key) = self.glance(&operands[1], spare)
            && container.read_entry_quickly(key, out)
        {
            out.mark_selected(container.origin(), key.origin());
            return self.after_indexing(&operands[1], out);
        }
        self.eval_any_item(operands, out)
    }

    #[inline(always)]
    fn after_subscript(&mut self, subscript: &Expr, item: &Value) -> Result<()> {
        match &subscript.kind {
            _ if !self.focus.heeds_indexing() => Ok(()),
            ExprKind::Item(operands) => self.note_indexed(&operands[1], item),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn after_indexing(&mut self, index: &Expr, item: &Value) -> Result<()> {
        if self.focus.heeds_indexing() { self.note_indexed(index, item) } else { Ok(()) }
    }

    /// In an index loop, the current record is the item that the loop's variable indexes, or else the first one.
    /// It cannot fail, and returns a `Result` so that it can be a tail call.
    #[inline(never)]
    fn note_indexed(&mut self, index: &Expr, item: &Value) -> Result<()> {
        let is_counter = match (self.focus.counter(), index.form) {
            (Some(counter), Form::Slot(slot)) => counter == slot.position(self.frame_base),
            _ => false,
        };
        let is_constant = || matches!(&index.kind, ExprKind::Load(variable) if variable.name.is_empty());
        match item {
            _ if !is_counter && (!self.focus.awaits_index() || is_constant()) => {}
            _ if !item.can_hold_values() => self.focus_on_indexed(item.origin(), is_counter),
            // A list that is indexed is a row of a table, about to be indexed in its turn.
            Value::List(..) => {}
            _ => return self.note_indexed_container(item, is_counter),
        }
        Ok(())
    }

    #[inline(never)]
    fn note_indexed_container(&mut self, item: &Value, is_counter: bool) -> Result<()> {
        let origin = self.cited_by(item);
        self.focus_on_indexed(origin, is_counter);
        Ok(())
    }

    #[inline(always)]
    fn focus_on_indexed(&mut self, item: Origin, is_counter: bool) {
        if item.is_none() {
            return;
        }
        self.focus = self.focus.indexed(item);
        if let Some(position) =
            self.focus.counter().filter(|_| is_counter).and_then(|counter| self.stack.get_mut(counter))
        {
            self.focus = self.focus.with_counter(None);
            // Position 0 is no constant zero, and would be left out of a count of positions.
            if position.is_zero() {
                position.fill_origin(item);
            }
        }
    }

    #[inline(never)]
    pub(super) fn eval_any_item(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        let [container, key] = &mut *Scratch::new();
        self.eval_into(&operands[0], container)?;
        if let ExprKind::Slice(bounds) = &operands[1].kind {
            out.put_result(self.eval_sliced(container, bounds))?;
            return self.after_indexing(&operands[1], out);
        }
        self.eval_into(&operands[1], key)?;
        self.read_any_item(container, key, out)?;
        if let Some(rows) = rows_of(container) {
            self.note_rows(operands, rows, rows_of(out));
        }
        self.after_indexing(&operands[1], out)
    }

    /// `container[key]`
    #[inline(always)]
    pub(super) fn read_any_item(&mut self, container: &Value, key: &Value, out: &mut Value) -> Result<()> {
        match (container, key) {
            (Value::Dict(_, dict), _) if dict.read(self, key, out)? => {
                out.mark_selected(container.origin(), key.origin())
            }
            // A key that is not there is looked up again by the object, so here only the quick way is tried.
            (Value::Object(..), _) if container.read_entry_quickly(key, out) => {
                out.mark_selected(container.origin(), key.origin())
            }
            (_, Value::Int(cited, index)) if read_item(container, container.origin(), (*cited, *index), out) => {}
            (Value::Str(..) | Value::InputStr(..), Value::Int(cited, index))
                if let Some(c) = char_at(container, *index) =>
            {
                self.put_char(c, out)?;
                out.set_origin(container.origin().or(*cited));
            }
            (_, Value::Str(..) | Value::InputStr(..))
                if let Some(record) = container.as_record()
                    && record.read(self, key, out)? =>
            {
                out.mark_selected(container.origin(), key.origin())
            }
            _ => out.put_result(self.get_item(container, key))?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn eval_slice(&mut self, bounds: &[Option<Expr>; 3]) -> Result<Slice> {
        let mut slice = Slice([Value::NONE; 3]);
        self.eval_bounds(bounds, &mut slice).map(|()| slice)
    }

    #[inline(always)]
    fn eval_bounds(&mut self, bounds: &[Option<Expr>; 3], Slice(places): &mut Slice) -> Result<()> {
        for (bound, place) in bounds.iter().zip(places) {
            if let Some(bound) = bound {
                self.eval_into(bound, place)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn eval_sliced(&mut self, container: &Value, bounds: &[Option<Expr>; 3]) -> Result<Value> {
        let mut slice = Slice([Value::NONE; 3]);
        self.eval_bounds(bounds, &mut slice)?;
        if container.as_object().is_none_or(Object::has_plain_items)
            && let Some(part) = self.slice_of(container, &slice)?
        {
            return Ok(part);
        }
        self.get_item(container, &Value::object(slice)?)
    }
}
