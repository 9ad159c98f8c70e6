//! Functions that scripts define, the variables they capture, and bound methods.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::Attributes;
use super::release::{self, Breakable};
use crate::runtime::prelude::*;
use crate::syntax::tree::{Arity, Code};

pub(crate) struct Function {
    pub(crate) code: Arc<Code>,
    /// One for each named parameter, `Unbound` where there is none. Empty if there are none at all.
    pub(crate) defaults: Items,
    /// Cells and settled values, in the order of the code's captures.
    pub(in crate::runtime) captures: Items,
    pub(crate) attributes: Attributes,
    /// So many positional arguments and the defaults fill the parameters, so that nothing needs binding.
    pub(in crate::runtime) unbound_counts: Range<usize>,
}

impl Function {
    pub(in crate::runtime) fn create(code: Arc<Code>, defaults: Items, captures: Items) -> Result<Value> {
        memory::charge(memory::shared::<Self>())?;
        let Arity { positional, named, .. } = code.arity;
        let fewest = named - defaults.iter().rev().take_while(|default| !default.is_unbound()).count();
        let unbound_counts = if code.parameters.len() == named { fewest..positional + 1 } else { 0..0 };
        let function = Self { code, defaults, captures, attributes: Attributes::default(), unbound_counts };
        Ok(Value::Function(Origin::NONE, Rc::new(function)))
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        memory::refund(memory::shared::<Self>());
        release::drop_nested((std::mem::take(&mut self.defaults), std::mem::take(&mut self.captures)));
    }
}

/// A variable that outlives its frame.
pub(crate) struct Variable {
    value: Stamped<Value>,
    is_tracked: Cell<bool>,
}

impl Variable {
    pub(in crate::runtime) fn create(value: Value) -> Result<Value> {
        memory::charge(memory::shared::<Self>())?;
        Ok(Value::Cell(Origin::NONE, Rc::new(Self { value: Stamped::new(value), is_tracked: Cell::new(false) })))
    }

    #[inline(always)]
    pub(in crate::runtime) fn read(&self, out: &mut Value) {
        out.put_copy(&self.value.borrow());
    }

    #[inline]
    pub(in crate::runtime) fn set(self: &Rc<Self>, value: &mut Value) -> Result<()> {
        if value.can_hold_values() {
            release::track_once(self, &self.is_tracked)?;
        }
        self.value.borrow_mut().set_from(value);
        Ok(())
    }
}

impl Breakable for Variable {
    fn break_cycles(&self) {
        drop(self.value.replace(Value::UNBOUND));
    }
}

impl Drop for Variable {
    fn drop(&mut self) {
        memory::refund(memory::shared::<Self>());
    }
}

/// A function together with its first argument.
pub(crate) struct BoundMethod {
    pub(crate) receiver: Value,
    pub(crate) function: Value,
}

impl BoundMethod {
    pub(crate) fn create(receiver: Value, function: Value) -> Result<Value> {
        let class = if matches!(function, Value::Native(..)) { &types::BUILTIN_FUNCTION } else { &types::METHOD };
        Value::object_of(class, Self { receiver, function })
    }
}

impl Value {
    /// A method of a native type, with its receiver.
    #[inline]
    pub(in crate::runtime) fn as_bound_method(&self) -> Option<&BoundMethod> {
        self.native_type().is(&types::BUILTIN_FUNCTION).then(|| self.downcast())?
    }
}

impl Object for BoundMethod {
    fn class() -> &'static NativeType {
        &types::METHOD
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        if let Value::Native(_, native) = &self.function {
            return Ok(Some(write!(out, "<built-in method {} of {} object>", native.name, self.receiver.type_name())?));
        }
        let name = vm.get_attr(&self.function, "__qualname__")?;
        write!(out, "<bound method {} of ", name.as_str().unwrap_or("?"))?;
        vm.write_repr(out, &self.receiver)?;
        Ok(Some(out.push('>')?))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash(&self.function).map(Some)
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other
            .downcast::<Self>()
            .and_then(|other| op.of_equality(self.receiver.is(&other.receiver) && self.function.is(&other.function))))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        vm.call_with_receiver(&self.function, &self.receiver, args).map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match name {
            "__class__" => Ok(None),
            "__func__" if !matches!(self.function, Value::Native(..)) => Ok(Some(self.function.clone())),
            _ => vm.find_attr(&self.function, name),
        }
    }
}
