//! Evaluates expressions: the dispatch, variables, arithmetic and attributes.
//!
//! The common nodes write their result to `out`, which owns nothing when they are called.

use crate::runtime::ops::quick_arithmetic;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Branch, Expr, ExprKind, Site, Target, Variable};

impl Vm {
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        let mut value = Value::UNBOUND;
        self.eval_into(expr, &mut value).map(|()| value)
    }

    #[inline(always)]
    pub(super) fn eval_into(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match self.peek(expr) {
            Some(value) => {
                out.put_copy(value);
                Ok(())
            }
            None => self.eval_node(expr, out).map_err(|error| self.locate(error, expr.span)),
        }
    }

    pub(super) fn eval_branch(&mut self, branch: &Branch) -> Result<Value> {
        let mut value = Value::UNBOUND;
        self.eval_branch_into(branch, &mut value).map(|()| value)
    }

    #[inline(always)]
    pub(super) fn eval_branch_into(&mut self, branch: &Branch, out: &mut Value) -> Result<()> {
        self.charge(branch.cost as usize).map_err(|error| self.locate(error, branch.expr.span))?;
        self.eval_into(&branch.expr, out)
    }

    /// The value of a bound variable or a constant, without a copy.
    #[inline(always)]
    pub(super) fn peek(&self, expr: &Expr) -> Option<&Value> {
        match &expr.kind {
            ExprKind::Load(variable) => Some(self.slot(variable.slot)).filter(|value| !value.is_unbound()),
            _ => None,
        }
    }

    /// Every arm is a tail call, so this needs no frame of its own.
    #[inline(never)]
    fn eval_node(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        match &expr.kind {
            ExprKind::Field(field) => self.eval_field(field, out),
            ExprKind::Binary(op, operands) => self.eval_binary(*op, operands, out),
            ExprKind::Item(operands) => self.eval_item(operands, out),
            ExprKind::Call(call) => self.eval_call(call, out),
            ExprKind::MethodCall(call) => self.eval_method_call(call, out),
            ExprKind::LoadCell(variable) => self.load_cell(variable, out),
            ExprKind::Compare(op, operands, site) => self.eval_comparison(*op, operands, *site, out),
            ExprKind::And(operands) => self.eval_logical(operands, false, out),
            ExprKind::Or(operands) => self.eval_logical(operands, true, out),
            ExprKind::Conditional(parts) => self.eval_conditional(parts, out),
            ExprKind::Tuple(items) => self.eval_tuple(items, out),
            ExprKind::Attribute(site, owner, name) => self.eval_attribute(*site, owner, name, out),
            ExprKind::UncitedLen(call) => self.eval_uncited_len(call, out),
            kind => self.eval_rarer(kind, out),
        }
    }

    #[inline(never)]
    fn eval_rarer(&mut self, kind: &ExprKind, out: &mut Value) -> Result<()> {
        let value = match kind {
            ExprKind::Load(variable) => self.load_from_empty_slot(variable),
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
            ExprKind::FormattedText(parts) => self.eval_formatted(parts),
            ExprKind::Comprehension(node) => self.eval_comprehension(node),
            ExprKind::Generator(iterable, code) => self.eval_generator(iterable, code),
            ExprKind::Function(definition) => self.eval_function(definition),
            ExprKind::Class(definition) => self.eval_class(definition),
            ExprKind::ClassVariable(variables) => self.eval_class_variable(variables),
            _ => Err(Error::unsupported("`yield` in this position")),
        };
        value.map(|value| out.put(value))
    }

    #[inline(never)]
    pub(super) fn load_cell(&mut self, variable: &Variable, out: &mut Value) -> Result<()> {
        if let Value::Cell(_, cell) = self.slot(variable.slot) {
            cell.read(out);
        }
        if out.is_unbound() { Err(self.unbound_cell(variable)) } else { Ok(()) }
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
        self.assign(target, &mut self.adopt(value.clone()))?;
        Ok(value)
    }

    #[inline(never)]
    fn eval_binary(&mut self, op: BinaryOp, [left, right]: &[Expr; 2], out: &mut Value) -> Result<()> {
        self.eval_into(left, out)?;
        match self.peek(right) {
            Some(&Value::Int(origin, int)) => self.combine(op, out, &Value::Int(origin, int)),
            Some(&Value::Float(origin, float)) => self.combine(op, out, &Value::Float(origin, float)),
            _ => {
                let [operand] = &mut *Scratch::new();
                self.eval_into(right, operand)?;
                self.combine(op, out, operand)
            }
        }
    }

    /// Replaces `left` with `left <op> right`.
    #[inline(always)]
    fn combine(&mut self, op: BinaryOp, left: &mut Value, right: &Value) -> Result<()> {
        let is_done = match *left {
            Value::Int(origin, int) => self.quick_binary(op, &Value::Int(origin, int), right, left),
            Value::Float(origin, float) => self.quick_binary(op, &Value::Float(origin, float), right, left),
            _ => false,
        };
        if is_done { Ok(()) } else { self.combine_any(op, left, right) }
    }

    /// Does arithmetic on machine numbers. False if it takes more than that.
    #[inline(always)]
    pub(in crate::runtime) fn quick_binary(&mut self, op: BinaryOp, a: &Value, b: &Value, out: &mut Value) -> bool {
        let done = quick_arithmetic(op, a, b, out);
        if done {
            out.set_origin(self.cited_by_operands(op, a, b));
        }
        done
    }

    #[inline(never)]
    fn combine_any(&mut self, op: BinaryOp, left: &mut Value, right: &Value) -> Result<()> {
        self.binary(op, left, right).map(|result| left.set(result))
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
    fn eval_attribute(&mut self, site: Site, owner_expr: &Expr, name: &str, out: &mut Value) -> Result<()> {
        let [owner] = &mut *Scratch::new();
        self.eval_into(owner_expr, owner)?;
        if let Some(instance) = owner.as_instance()
            && instance.read_own(self, site, name, out)?
        {
            out.inherit(owner.origin());
            return self.charge(1);
        }
        let found = match self.own_attr(owner, name)? {
            Some(found) => found,
            None => match self.cached_member(site, owner, name) {
                Some(native) => self.bind_member(native, owner, true)?,
                None => self.type_attr(owner, name)?.ok_or_else(|| self.no_such_attribute(owner, name))?,
            },
        };
        out.put(found);
        Ok(())
    }
}
