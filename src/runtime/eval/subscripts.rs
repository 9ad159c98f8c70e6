//! Evaluates subscripts and slices.

use super::tables::rows_of;
use crate::runtime::ops::position_of;
use crate::runtime::prelude::*;
use crate::runtime::value::{FieldCache, Record, Scratch, Slice};
use crate::syntax::tree::{Expr, ExprKind, Field, Site, Slot};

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

/// Reads an item of a list or a tuple. False for anything else, or an index out of range.
#[inline(always)]
fn read_item(sequence: &Value, handle: Origin, (cited, index): (Origin, i64), out: &mut Value) -> bool {
    let is_read = match sequence {
        Value::List(_, list) => copy_item(&list.items(), index, out),
        Value::Tuple(_, tuple) => copy_item(tuple, index, out),
        _ => false,
    };
    if is_read {
        out.mark_selected(handle, cited);
    }
    is_read
}

#[inline(always)]
fn copy_item(items: &[Value], index: i64, out: &mut Value) -> bool {
    let Some(position) = position_of(index, items.len()) else { return false };
    out.put_copy(&items[position]);
    true
}

impl Vm {
    /// A record in a variable, or in a field of one, without a handle to it.
    #[inline(always)]
    pub(super) fn peek_record(&self, expr: &Expr) -> Option<Record<'_>> {
        match &expr.kind {
            ExprKind::Field(field) => {
                self.peek(&field.container)?.as_record()?.inner_cached(&self.sites.get(field.site as usize)?.field)
            }
            _ => self.peek(expr)?.as_record(),
        }
    }

    /// Reads a field of a record where that has no side effect. False if it takes more.
    #[inline(always)]
    pub(super) fn peek_field(&self, container: &Expr, site: Site, out: &mut Value) -> bool {
        let (Some(record), Some(site)) = (self.peek_record(container), self.sites.get(site as usize)) else {
            return false;
        };
        record.read_quickly(&site.field, out)
    }

    /// The same, for callers that would grow too large with it.
    #[inline(never)]
    pub(super) fn peek_any_field(&self, container: &Expr, site: Site, out: &mut Value) -> bool {
        self.peek_field(container, site, out)
    }

    #[inline(never)]
    pub(super) fn eval_field(&mut self, field: &Field, out: &mut Value) -> Result<()> {
        if self.peek_field(&field.container, field.site, out) { Ok(()) } else { self.eval_any_field(field, out) }
    }

    #[inline(never)]
    fn eval_any_field(&mut self, field: &Field, out: &mut Value) -> Result<()> {
        if let ExprKind::Load(variable) = &field.container.kind {
            let (stack, cache) = (&self.stack, &mut self.sites[field.site as usize].field);
            if read_field(stack, cache, &stack[variable.slot.position(self.frame_base)], field.key, out)? {
                return Ok(());
            }
        }
        let [container] = &mut *Scratch::new();
        self.eval_into(&field.container, container)?;
        if !read_field(&self.stack, &mut self.sites[field.site as usize].field, container, field.key, out)? {
            out.put(self.get_item(container, &self.slot(field.key).clone())?);
        }
        Ok(())
    }

    #[inline(always)]
    fn peek_int(&self, expr: &Expr) -> Option<(Origin, i64)> {
        let ExprKind::Load(variable) = &expr.kind else { return None };
        if let &Value::Int(origin, int) = self.slot(variable.slot) { Some((origin, int)) } else { None }
    }

    /// An index such as `i` or `i - 1`, which can be worked out with no side effect, and what it cites.
    #[inline(always)]
    fn peek_index(&self, index: &Expr) -> Option<(Origin, i64)> {
        let ExprKind::Binary(op, operands) = &index.kind else { return self.peek_int(index) };
        let ((origin, base), (other, offset)) = (self.peek_int(&operands[0])?, self.peek_int(&operands[1])?);
        match op {
            BinaryOp::Add => Some((origin.or(other), base.checked_add(offset)?)),
            BinaryOp::Subtract => Some((origin.or(other), base.checked_sub(offset)?)),
            _ => None,
        }
    }

    /// Reads `rows[i][j]` without taking a handle to either list.
    #[inline(always)]
    fn peek_cell(&self, [table, row]: &[Expr; 2], column: &Expr, out: &mut Value) -> Option<()> {
        let ((row_cited, row), (cited, column)) = (self.peek_index(row)?, self.peek_index(column)?);
        let Value::List(table_origin, rows) = self.peek(table)? else { return None };
        let rows = rows.items();
        let Value::List(row_origin, row) = &rows[position_of(row, rows.len())?] else { return None };
        copy_item(&row.items(), column, out).then_some(())?;
        out.mark_selected(row_origin.or(row_cited).or(*table_origin), cited);
        Some(())
    }

    /// Every arm is a tail call.
    #[inline(always)]
    pub(super) fn eval_item(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        match operands[0].kind {
            ExprKind::Load(_) => self.eval_item_of_variable(operands, out),
            ExprKind::Item(_) => self.eval_item_of_item(operands, out),
            ExprKind::Field(_) => self.eval_item_of_field(operands, out),
            _ => self.eval_any_item(operands, out),
        }
    }

    #[inline(never)]
    fn eval_item_of_variable(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        match self.peek(&operands[0]) {
            Some(Value::Dict(..)) => self.eval_entry(operands, out),
            Some(sequence)
                if let Some(index) = self.peek_index(&operands[1])
                    && read_item(sequence, sequence.origin(), index, out) =>
            {
                self.after_indexing(&operands[1], out)
            }
            _ => self.eval_any_item(operands, out),
        }
    }

    #[inline(never)]
    fn eval_item_of_item(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        match &operands[0].kind {
            ExprKind::Item(outer) if self.peek_cell(outer, &operands[1], out).is_some() => {
                self.after_indexing(&operands[1], out)
            }
            _ => self.eval_any_item(operands, out),
        }
    }

    /// `record["key"][index]` takes one element of an input's array without making a list of them all.
    #[inline(never)]
    fn eval_item_of_field(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        let ExprKind::Field(field) = &operands[0].kind else { return self.eval_any_item(operands, out) };
        if let ExprKind::Load(variable) = &field.container.kind
            && self.slot(variable.slot).is_unbound()
        {
            self.recall(variable.slot);
        }
        if let Some((_, index)) = self.peek_int(&operands[1])
            && let Some(record) = self.peek_record(&field.container)
            && record.read_element(self.slot(field.key).as_exact_str().unwrap_or_default(), index, out)?
        {
            return self.after_indexing(&operands[1], out);
        }
        self.eval_any_item(operands, out)
    }

    /// `own[key]` for a dict in a variable, without a handle to it.
    #[inline(never)]
    fn eval_entry(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        let [spare] = &mut *Scratch::new();
        if let Some(Value::Dict(origin, dict)) = self.peek(&operands[0])
            && let Some(key) = self.glance(&operands[1], spare)
            && let Some(place) = dict.locate_quickly(key)
            && dict.read_at(place, out)
        {
            out.mark_selected(*origin, key.origin());
            return self.after_indexing(&operands[1], out);
        }
        self.eval_any_item(operands, out)
    }

    #[inline(always)]
    fn after_indexing(&mut self, index: &Expr, item: &Value) -> Result<()> {
        let is_counter = match (self.focus.counter, &index.kind) {
            (Some(counter), ExprKind::Load(variable)) => {
                counter.get() as usize == variable.slot.position(self.frame_base) + 1
            }
            _ => false,
        };
        // A list that is indexed is a row of a table, about to be indexed in its turn.
        if (self.focus.awaits_index || is_counter)
            && !matches!(item, Value::List(..))
            && (item.can_hold_values() || !item.origin().is_none())
        {
            self.note_indexed(index, item, is_counter);
        }
        Ok(())
    }

    /// In an index loop, the current record is the item that the loop's variable indexes, or else the first one.
    #[inline(never)]
    fn note_indexed(&mut self, index: &Expr, item: &Value, is_counter: bool) {
        let is_constant = matches!(&index.kind, ExprKind::Load(variable) if variable.name.is_empty());
        if !is_constant
            && self.focus_on(item)
            && let Some(counter) = self.focus.counter.take_if(|_| is_counter)
        {
            // Position 0 is no constant zero, and would be left out of a count of positions.
            let position = &mut self.stack[counter.get() as usize - 1];
            if position.is_zero() {
                position.fill_origin(self.focus.record);
            }
        }
    }

    #[inline(never)]
    fn eval_any_item(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        let [container, key] = &mut *Scratch::new();
        self.eval_into(&operands[0], container)?;
        if let ExprKind::Slice(bounds) = &operands[1].kind {
            out.put(self.eval_sliced(container, bounds)?);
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
            _ if let Some(dict) = container.plain_entries(key)
                && dict.read(self, key, out)? =>
            {
                out.mark_selected(container.origin(), key.origin())
            }
            (_, Value::Int(cited, index)) if read_item(container, container.origin(), (*cited, *index), out) => {}
            (_, Value::Str(..) | Value::InputStr(..))
                if let Some(record) = container.as_record()
                    && record.read(self, key, out)? =>
            {
                out.mark_selected(container.origin(), key.origin())
            }
            _ => out.put(self.get_item(container, key)?),
        }
        Ok(())
    }

    pub(super) fn eval_slice(&mut self, [start, stop, step]: &[Option<Expr>; 3]) -> Result<Slice> {
        let mut bound = |bound: &Option<Expr>| bound.as_ref().map_or(Ok(Value::NONE), |bound| self.eval(bound));
        Ok(Slice([bound(start)?, bound(stop)?, bound(step)?]))
    }

    #[inline(never)]
    fn eval_sliced(&mut self, container: &Value, bounds: &[Option<Expr>; 3]) -> Result<Value> {
        let slice = self.eval_slice(bounds)?;
        if container.as_object().is_none()
            && let Some(part) = self.slice_of(container, &slice)?
        {
            return Ok(part);
        }
        self.get_item(container, &Value::object(slice)?)
    }
}
