//! Builds lists, tuples, sets, dicts and f-strings from their displays.

use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Expr, ExprKind, TextPart};

#[inline(always)]
pub(super) fn has_starred(items: &[Expr]) -> bool {
    items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_)))
}

impl Vm {
    fn eval_starred(&mut self, operand: &Expr) -> Result<Value> {
        let iterable = self.eval(operand)?;
        if iterable.as_object().is_none() && Self::iterate_core(&iterable).is_none() {
            return Err(Error::type_error(format!("Value after * must be an iterable, not {}", iterable.type_name())));
        }
        Ok(iterable)
    }

    /// Evaluates items in order, and spreads the starred ones.
    pub(super) fn eval_items(&mut self, exprs: &[Expr]) -> Result<Items> {
        let mut items = Items::with_capacity(exprs.len())?;
        for expr in exprs {
            match &expr.kind {
                ExprKind::Starred(operand) => {
                    self.eval_starred(operand).and_then(|iterable| self.collect_into(&iterable, &mut items))?
                }
                _ => {
                    items.push(Value::UNBOUND)?;
                    let last = items.len() - 1;
                    self.eval_into(expr, &mut items[last])?;
                }
            }
        }
        Ok(items)
    }

    #[inline(never)]
    pub(super) fn eval_list(&mut self, items: &[Expr], out: &mut Value) -> Result<()> {
        Value::list(self.eval_items(items)?).map(|list| out.put(list))
    }

    #[inline(never)]
    pub(super) fn eval_tuple(&mut self, items: &[Expr], out: &mut Value) -> Result<()> {
        if has_starred(items) {
            return out.put_result(Value::tuple_from(self.eval_items(items)?));
        }
        let tuple = Value::filled_tuple(
            items.len(),
            #[inline(always)]
            |places| {
                for (item, place) in items.iter().zip(places) {
                    self.eval_into(item, place)?;
                }
                Ok(())
            },
        );
        tuple.map(|tuple| out.put(tuple))
    }

    pub(super) fn eval_set(&mut self, items: &[Expr], constant: bool) -> Result<Value> {
        let set = Set::new(false)?;
        for item in items {
            match &item.kind {
                ExprKind::Starred(operand) => {
                    self.eval_starred(operand).and_then(|iterable| self.update_set(&set, BinaryOp::BitOr, &iterable))?
                }
                _ => self.eval(item).and_then(|member| set.add(self, member))?,
            }
        }
        if !constant {
            return Ok(set.into_value());
        }
        // CPython freezes the constants, rebuilds the frozen set from its own order, and copies that.
        let members = Value::list(self.collect(&set.into_value())?)?;
        let frozen = self.new_set(true, &members)?.into_value();
        Ok(self.new_set(false, &frozen)?.into_value())
    }

    pub(super) fn eval_dict(&mut self, entries: &[(Option<Expr>, Expr)]) -> Result<Value> {
        Value::dict(entries.len(), |dict| {
            for (key, value) in entries {
                if let Some(key) = key {
                    let [own_key, own_value] = &mut *Scratch::new();
                    self.eval_into(key, own_key)?;
                    self.eval_into(value, own_value)?;
                    self.adopt_in_place(own_value);
                    dict.insert_from(self, own_key, own_value)?;
                    continue;
                }
                let mapping = self.eval(value)?;
                if !dict.become_copy(self, &mapping, |_, _| ())?
                    && !self.for_each_entry(&mapping, |vm, key, value| dict.insert(vm, &key, value))?
                {
                    return Err(Error::type_error(format!("'{}' object is not a mapping", mapping.type_name())));
                }
            }
            Ok(())
        })
    }

    #[inline(never)]
    pub(super) fn eval_formatted(&mut self, parts: &[TextPart]) -> Result<Value> {
        let mut out = TextBuffer::new();
        let origin = self.write_parts(&mut out, parts)?;
        Ok(Value::from_buffer(out)?.with_origin(origin))
    }

    /// Returns what the values cite. Their specs add nothing.
    fn write_parts(&mut self, out: &mut TextBuffer, parts: &[TextPart]) -> Result<Origin> {
        let mut cited = Origin::NONE;
        for part in parts {
            match part {
                TextPart::Literal(text) => self.charge_bytes(text.len()).and_then(|()| Ok(out.push_str(text)?))?,
                TextPart::Field { value: expr, conversion, spec } => {
                    let value = self.eval(expr)?;
                    let mut computed = TextBuffer::new();
                    let spec = match &**spec {
                        [] => "",
                        [TextPart::Literal(spec)] => spec,
                        _ => self.write_parts(&mut computed, spec).map(|_| &*computed)?,
                    };
                    let written = self.write_field(out, &value, *conversion, spec);
                    self.located(written, expr.span)?;
                    let origin = self.cited_by(&value);
                    cited = self.join(cited, origin);
                }
            }
        }
        Ok(cited)
    }
}
