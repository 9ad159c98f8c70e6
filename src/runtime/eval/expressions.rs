//! Evaluates expressions: the dispatch, arithmetic, subscripts and attributes.

use crate::runtime::ops::quick_arithmetic;
use crate::runtime::prelude::*;
use crate::runtime::value::Slice;
use crate::syntax::tree::{Branch, Expr, ExprKind, Field, Site, Slot, Target, Variable};

impl Vm {
    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match self.peek(expr) {
            Some(value) => Ok(value.clone()),
            None => self.eval_node(expr),
        }
    }

    #[inline(always)]
    pub(super) fn eval_branch(&mut self, branch: &Branch) -> Result<Value> {
        let charged = self.charge(branch.cost as usize);
        self.located(charged, branch.expr.span)?;
        self.eval(&branch.expr)
    }

    /// The value of a bound variable or a constant, without a copy.
    #[inline(always)]
    pub(super) fn peek(&self, expr: &Expr) -> Option<&Value> {
        match &expr.kind {
            ExprKind::Load(variable) => Some(self.slot(variable.slot)).filter(|value| !value.is_unbound()),
            _ => None,
        }
    }

    fn eval_node(&mut self, expr: &Expr) -> Result<Value> {
        let result = match &expr.kind {
            ExprKind::Field(field) => self.eval_field(field),
            ExprKind::Binary(op, operands) => self.eval_binary(*op, operands),
            ExprKind::Item(operands) => self.eval_item(operands),
            ExprKind::Call(call) => self.eval_call(call),
            ExprKind::MethodCall(call) => self.eval_method_call(call),
            ExprKind::LoadCell(variable) => self.load_cell(variable),
            ExprKind::Compare(op, operands) => self.eval_comparison(*op, operands),
            ExprKind::And(operands) => self.eval_logical(operands, false),
            ExprKind::Or(operands) => self.eval_logical(operands, true),
            ExprKind::Conditional(parts) => self.eval_conditional(parts),
            ExprKind::Tuple(items) => self.eval_tuple(items),
            ExprKind::Attribute(site, owner, name) => self.eval_attribute(*site, owner, name),
            ExprKind::FormattedText(parts) => self.eval_formatted(parts),
            ExprKind::UncitedLen(call) => self.eval_uncited_len(call),
            kind => self.eval_rarer(kind),
        };
        self.located(result, expr.span)
    }

    #[inline(never)]
    fn eval_rarer(&mut self, kind: &ExprKind) -> Result<Value> {
        match kind {
            ExprKind::Load(variable) => Err(self.unbound(variable)),
            ExprKind::Unary(op, operand) => self.eval(operand).and_then(|operand| self.unary(*op, &operand)),
            ExprKind::Not(operand) => {
                let operand = self.eval(operand)?;
                Ok(Value::Bool(self.cited_by_test(&operand), !self.truth(&operand)?))
            }
            ExprKind::CompareChain(first, links) => self.eval_chain(first, links),
            ExprKind::Walrus(parts) => self.eval_walrus(&parts.0, &parts.1),
            ExprKind::Slice(bounds) => Value::object(self.eval_slice(bounds)?),
            ExprKind::List(items) => Value::list(self.eval_items(items)?),
            ExprKind::Set { items, constant } => self.eval_set(items, *constant),
            ExprKind::Dict(entries) => self.eval_dict(entries),
            ExprKind::Comprehension(node) => self.eval_comprehension(node),
            ExprKind::Generator(iterable, code) => self.eval_generator(iterable, code),
            ExprKind::Function(definition) => self.eval_function(definition),
            _ => Err(Error::unsupported("`yield` in this position")),
        }
    }

    #[inline(never)]
    pub(super) fn load_cell(&mut self, variable: &Variable) -> Result<Value> {
        match self.slot(variable.slot) {
            Value::Cell(_, cell)
                if let value = cell.get()
                    && !value.is_unbound() =>
            {
                Ok(value)
            }
            _ => Err(self.unbound_cell(variable)),
        }
    }

    #[cold]
    fn unbound_cell(&self, variable: &Variable) -> Error {
        if variable.is_free {
            let message = format!(
                "cannot access free variable '{}' where it is not associated with a value in enclosing scope",
                variable.name
            );
            return Error::new(&exceptions::NAME_ERROR, message);
        }
        self.unbound(variable)
    }

    fn eval_walrus(&mut self, target: &Target, value: &Expr) -> Result<Value> {
        let value = self.eval(value)?;
        self.assign(target, self.adopt(value.clone()))?;
        Ok(value)
    }

    #[inline(never)]
    fn eval_binary(&mut self, op: BinaryOp, [left, right]: &[Expr; 2]) -> Result<Value> {
        let a = self.eval(left)?;
        let b = self.eval(right)?;
        if let Some(result) = quick_arithmetic(op, &a, &b) {
            let origin = self.cited_by_operands(op, &a, &b);
            // Both are machine numbers.
            std::mem::forget((a, b));
            return Ok(result.with_origin(origin));
        }
        self.binary_on_owned(op, a, b)
    }

    #[inline(never)]
    fn binary_on_owned(&mut self, op: BinaryOp, a: Value, b: Value) -> Result<Value> {
        self.binary(op, &a, &b)
    }

    /// Looks up a constant key in a dict of either kind. `None` if `container` is not one.
    #[inline(always)]
    pub(super) fn look_up_field(
        stack: &[Value],
        cache: &mut [u32; 2],
        container: &Value,
        key: Slot,
    ) -> Hook<Option<Value>> {
        let key = || stack[key.index as usize].as_exact_str().unwrap_or_default();
        match (container.as_record(), container) {
            (Some(record), _) => record.get_cached(cache, key).map(Some),
            (None, Value::Dict(origin, dict)) => {
                Ok(Some(dict.get_cached(cache, key()).map(|found| found.inheriting(*origin))))
            }
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn eval_field(&mut self, Field { container, key, site }: &Field) -> Result<Value> {
        if let ExprKind::Load(variable) = &container.kind {
            let (stack, cache) = (&self.stack, &mut self.sites[*site as usize].field);
            if let Some(Some(found)) =
                Self::look_up_field(stack, cache, &stack[variable.slot.position(self.frame_base)], *key)?
            {
                return Ok(found);
            }
        }
        let container = self.eval(container)?;
        let found = match Self::look_up_field(&self.stack, &mut self.sites[*site as usize].field, &container, *key)? {
            Some(Some(found)) => found,
            _ => self.get_item(&container, &self.slot(*key).clone())?,
        };
        container.discard();
        Ok(found)
    }

    #[inline(never)]
    fn eval_item(&mut self, [container, key]: &[Expr; 2]) -> Result<Value> {
        let found = match self
            .peek(container)
            .zip(self.peek(key))
            .and_then(|(container, key)| Self::quick_item(container, key))
        {
            Some(found) => found,
            None => {
                let container = self.eval(container)?;
                if let ExprKind::Slice(bounds) = &key.kind {
                    return self.eval_sliced(&container, bounds);
                }
                let key = self.eval(key)?;
                let found = Self::quick_item(&container, &key).map_or_else(|| self.get_item(&container, &key), Ok)?;
                key.discard();
                container.discard();
                found
            }
        };
        if self.focus.awaits_index && !matches!(&key.kind, ExprKind::Load(variable) if variable.name.is_empty()) {
            self.note_indexed(&found);
        }
        Ok(found)
    }

    /// In an index loop, the first cited item that a pass indexes is the current record.
    #[inline]
    fn note_indexed(&mut self, item: &Value) {
        // A list that is indexed is a row of a table, about to be indexed in its turn.
        if !matches!(item, Value::List(..)) {
            let origin = self.cited_by(item);
            if !origin.is_none() {
                (self.focus.record, self.focus.awaits_index) = (origin, false);
            }
        }
    }

    fn eval_slice(&mut self, [start, stop, step]: &[Option<Expr>; 3]) -> Result<Slice> {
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

    /// The member of the value's type with this name, if the value is an instance and the type has one.
    #[inline(always)]
    pub(super) fn cached_member(&mut self, site: Site, value: &Value, name: &str) -> Option<&'static Native> {
        let class = value.native_type();
        match self.sites[site as usize].member {
            Some((cached, native)) if cached.is(class) => Some(native),
            _ if matches!(value, Value::Type(..) | Value::Function(..)) => None,
            _ => self
                .find_member(class, name)
                .inspect(|&native| self.sites[site as usize].member = Some((class, native))),
        }
    }

    #[inline(never)]
    fn eval_attribute(&mut self, site: Site, owner: &Expr, name: &str) -> Result<Value> {
        let owner = self.eval(owner)?;
        if let Some(found) = self.own_attr(&owner, name)? {
            return Ok(found);
        }
        match self.cached_member(site, &owner, name) {
            Some(native) => self.bind_member(native, &owner, true),
            None => self.type_attr(&owner, name)?.ok_or_else(|| self.no_such_attribute(&owner, name)),
        }
    }
}
