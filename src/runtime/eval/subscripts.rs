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
    let borrowed;
    let items: &[Value] = match sequence {
        Value::List(_, list) => {
            borrowed = list.items();
            &borrowed
        }
        Value::Tuple(_, tuple) => tuple,
        _ => return false,
    };
    let Some(position) = position_of(index, items.len()) else { return false };
    out.put_copy(&items[position]);
    out.mark_selected(handle, cited);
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

    /// An index such as `i` or `i - 1`, which can be worked out with no side effect, and what it cites.
    #[inline(always)]
    fn peek_index(&self, index: &Expr) -> Option<(Origin, i64)> {
        let ExprKind::Binary(op, operands) = &index.kind else {
            return if let Value::Int(origin, index) = self.peek(index)? { Some((*origin, *index)) } else { None };
        };
        let (&Value::Int(origin, base), &Value::Int(other, offset)) =
            (self.peek(&operands[0])?, self.peek(&operands[1])?)
        else {
            return None;
        };
        match op {
            BinaryOp::Add => Some((origin.or(other), base.checked_add(offset)?)),
            BinaryOp::Subtract => Some((origin.or(other), base.checked_sub(offset)?)),
            _ => None,
        }
    }

    /// Reads `rows[i][j]` without taking a handle to either list.
    #[inline(always)]
    fn peek_cell(&self, [table, row]: &[Expr; 2], column: &Expr, out: &mut Value) -> Option<bool> {
        let Value::List(table_origin, rows) = self.peek(table)? else { return None };
        let (rows, (cited, row)) = (rows.items(), self.peek_index(row)?);
        let row @ Value::List(..) = &rows[position_of(row, rows.len())?] else { return None };
        Some(read_item(row, row.origin().or(cited).or(*table_origin), self.peek_index(column)?, out))
    }

    #[inline(never)]
    pub(super) fn eval_item(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        let [container, index] = operands;
        let is_read = match (&container.kind, self.peek(container)) {
            (ExprKind::Item(outer), _) => self.peek_cell(outer, index, out),
            (_, Some(Value::Dict(..))) => return self.eval_entry(operands, out),
            (_, sequence) => {
                sequence.and_then(|sequence| Some(read_item(sequence, sequence.origin(), self.peek_index(index)?, out)))
            }
        };
        if is_read == Some(true) { self.after_indexing(index, out) } else { self.eval_any_item(operands, out) }
    }

    /// `own[key]` for a dict in a variable, without a handle to it.
    #[inline(never)]
    fn eval_entry(&mut self, operands: &[Expr; 2], out: &mut Value) -> Result<()> {
        let [spare] = &mut *Scratch::new();
        if let Some(Value::Dict(origin, dict)) = self.peek(&operands[0])
            && let Some(key) = self.glance(&operands[1], spare)
            && dict.locate_quickly(key).is_some_and(|place| dict.read_at(place, out))
        {
            out.mark_selected(*origin, key.origin());
            return self.after_indexing(&operands[1], out);
        }
        self.eval_any_item(operands, out)
    }

    #[inline(always)]
    fn after_indexing(&mut self, index: &Expr, item: &Value) -> Result<()> {
        let may_be_counter = self.focus.counter.is_some() && matches!(index.kind, ExprKind::Load(_));
        // A list that is indexed is a row of a table, about to be indexed in its turn.
        if (self.focus.awaits_index || may_be_counter)
            && !matches!(item, Value::List(..))
            && (item.can_hold_values() || !item.origin().is_none())
        {
            self.note_indexed(index, item);
        }
        Ok(())
    }

    /// In an index loop, the current record is the item that the loop's variable indexes, or else the first one.
    #[inline(never)]
    fn note_indexed(&mut self, index: &Expr, item: &Value) {
        let position = match &index.kind {
            ExprKind::Load(constant) if constant.name.is_empty() => return,
            ExprKind::Load(variable) => Some(variable.slot.position(self.frame_base)),
            _ => None,
        };
        let counter = position
            .filter(|&position| self.focus.counter.is_some_and(|counter| counter.get() as usize == position + 1));
        if (counter.is_some() || self.focus.awaits_index)
            && self.focus_on(item)
            && let Some(counter) = counter
        {
            self.focus.counter = None;
            // Position 0 is no constant zero, and would be left out of a count of positions.
            if self.stack[counter].is_zero() {
                self.stack[counter].fill_origin(self.focus.record);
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
