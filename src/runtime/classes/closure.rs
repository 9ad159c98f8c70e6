//! Functions that natives make, such as the methods of a dataclass.

use super::{Signature, SymbolId};
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

/// It takes the closure's value and the arguments.
type FunctionBody = fn(&mut Vm, &Value, Args) -> Result<Value>;

/// It takes the receiver apart from the other arguments, which spares copying them to follow it.
/// The receiver is unbound if the call has no positional argument.
pub(crate) type MethodBody = fn(&mut Vm, &Value, &Value, Args) -> Result<Value>;

/// It takes the closure's value, the receiver, and one value for each further parameter.
type ConstructorBody = fn(&mut Vm, &Value, &Value, Items) -> Result<Value>;

enum Body {
    Function(FunctionBody),
    Method(MethodBody),
    /// With its [`Signature`].
    Constructor(ConstructorBody, Value),
}

/// A function that a native made, with a value of its own. In a class it binds as a script's function does.
pub(crate) struct Closure {
    name: &'static str,
    data: Value,
    body: Body,
    /// For a method that compares instances of one class as tuples of these attributes, so that plain ones need no call.
    pub(super) compares: Option<(Comparison, MeteredVec<SymbolId>)>,
    attributes: Attributes,
}

impl Closure {
    fn new(name: &'static str, data: Value, body: Body) -> Self {
        Self { name, data, body, compares: None, attributes: Attributes::default() }
    }

    pub(crate) fn create(name: &'static str, data: Value, body: FunctionBody) -> Result<Value> {
        Value::object(Self::new(name, data, Body::Function(body)))
    }

    pub(crate) fn method(name: &'static str, data: Value, body: MethodBody) -> Result<Value> {
        Value::object(Self::new(name, data, Body::Method(body)))
    }

    /// The method for `op`, whose `body` compares instances of one class as tuples of these attributes.
    pub(crate) fn comparison(
        op: Comparison,
        attributes: MeteredVec<SymbolId>,
        data: Value,
        body: MethodBody,
    ) -> Result<Value> {
        Value::object(Self {
            compares: Some((op, attributes)),
            ..Self::new(op.method_name().text, data, Body::Method(body))
        })
    }

    /// An `__init__` or a `__new__`.
    pub(crate) fn constructor(
        name: &'static str,
        signature: Signature,
        data: Value,
        body: ConstructorBody,
    ) -> Result<Value> {
        Value::object(Self::new(name, data, Body::Constructor(body, Value::object(signature)?)))
    }

    #[inline(always)]
    pub(in crate::runtime) fn signature(&self) -> Option<&Signature> {
        if let Body::Constructor(_, signature) = &self.body { signature.downcast() } else { None }
    }

    /// Calls a constructor with its arguments bound. A value with no citation takes the current record's,
    /// as it does when it is stored.
    #[inline(always)]
    pub(in crate::runtime) fn construct(&self, vm: &mut Vm, receiver: &Value, mut values: Items) -> Result<Value> {
        let Body::Constructor(body, _) = self.body else { return Ok(Value::NONE) };
        vm.charge(2 + values.len())?;
        values.iter_mut().for_each(|value| vm.adopt_in_place(value));
        body(vm, &self.data, receiver, values)
    }
}

impl Object for Closure {
    fn class() -> &'static NativeType {
        &types::FUNCTION
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        vm.charge(2)?;
        match self.body {
            Body::Function(body) => body(vm, &self.data, args).map(Some),
            Body::Method(body) => {
                let (receiver, positional) = args.positional.split_first().unwrap_or((const { &Value::UNBOUND }, &[]));
                body(vm, &self.data, receiver, Args { positional, ..args }).map(Some)
            }
            Body::Constructor(..) => {
                let Some(signature) = self.signature() else { return Ok(None) };
                let mut values = signature.bind(vm, args)?;
                let receiver = values.remove(0);
                self.construct(vm, &receiver, values).map(Some)
            }
        }
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match (self.attributes.get(name), name) {
            (None, "__name__" | "__qualname__") => Value::str(self.name).map(Some),
            (None, "__doc__") => Ok(Some(Value::NONE)),
            (found, _) => Ok(found),
        }
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        self.attributes.set(vm, name, value)
    }
}

impl Vm {
    /// Calls a member of a class with `receiver` before the arguments.
    #[inline(always)]
    pub(super) fn call_on(&mut self, function: &Value, receiver: &Value, args: Args) -> Result<Value> {
        match function {
            Value::Function(_, function) => self.call_function_on(function, receiver, args),
            _ if let Some(Closure { data, body: Body::Method(body), .. }) = function.downcast() => {
                self.charge(3)?;
                self.nested(|vm| body(vm, data, receiver, args)).map(|result| result.or_origin(function.origin()))
            }
            _ => self.call_with_receiver(function, receiver, args),
        }
    }
}
