//! The special methods: each operation on an instance calls the one that its class defines.

use std::cell::Cell;

use super::lookup::Place;
use super::{Instance, Named, Symbol};
use crate::runtime::exceptions::{INDEX_ERROR, STOP_ITERATION};
use crate::runtime::prelude::*;
use crate::runtime::value::{Holder, Scratch, Side};

impl Comparison {
    pub(crate) fn method_name(self) -> Symbol<'static> {
        match self {
            Self::Equal => Symbol::EQ,
            Self::NotEqual => Symbol::NE,
            Self::Less => Symbol::LT,
            Self::LessEqual => Symbol::LE,
            Self::Greater => Symbol::GT,
            Self::GreaterEqual => Symbol::GE,
        }
    }
}

fn binary_method_name(op: BinaryOp, side: Side) -> Symbol<'static> {
    let [left, right, in_place] = match op {
        BinaryOp::Add => &[Symbol::ADD, Symbol::RADD, Symbol::IADD],
        BinaryOp::Subtract => &[Symbol::SUB, Symbol::RSUB, Symbol::ISUB],
        BinaryOp::Multiply => &[Symbol::MUL, Symbol::RMUL, Symbol::IMUL],
        BinaryOp::Divide => &[Symbol::TRUEDIV, Symbol::RTRUEDIV, Symbol::ITRUEDIV],
        BinaryOp::FloorDivide => &[Symbol::FLOORDIV, Symbol::RFLOORDIV, Symbol::IFLOORDIV],
        BinaryOp::Modulo => &[Symbol::MOD, Symbol::RMOD, Symbol::IMOD],
        BinaryOp::Power => &[Symbol::POW, Symbol::RPOW, Symbol::IPOW],
        BinaryOp::ShiftLeft => &[Symbol::LSHIFT, Symbol::RLSHIFT, Symbol::ILSHIFT],
        BinaryOp::ShiftRight => &[Symbol::RSHIFT, Symbol::RRSHIFT, Symbol::IRSHIFT],
        BinaryOp::BitAnd => &[Symbol::AND, Symbol::RAND, Symbol::IAND],
        BinaryOp::BitOr => &[Symbol::OR, Symbol::ROR, Symbol::IOR],
        BinaryOp::BitXor => &[Symbol::XOR, Symbol::RXOR, Symbol::IXOR],
        BinaryOp::MatrixMultiply => &[Symbol::MATMUL, Symbol::RMATMUL, Symbol::IMATMUL],
        BinaryOp::DivMod => &[Symbol::DIVMOD, Symbol::RDIVMOD, Symbol::DIVMOD],
    };
    match side {
        Side::Left => *left,
        Side::Right => *right,
        Side::InPlace => *in_place,
    }
}

impl Value {
    pub(crate) fn is_not_implemented(&self) -> bool {
        self.native_type().is(&types::NOT_IMPLEMENTED)
    }
}

impl Instance {
    /// Calls a special method, if the class defines it.
    #[inline(always)]
    pub(crate) fn special<'a>(
        &self,
        vm: &mut Vm,
        this: &Value,
        name: impl Named<'a>,
        arguments: &[Value],
    ) -> Hook<Value> {
        let name = name.to_symbol(vm)?;
        let place = self.info.place_of(vm, name)?;
        if place.is_defined() { self.call_defined(vm, this, place, arguments).map(Some) } else { Ok(None) }
    }

    #[inline(never)]
    fn call_defined(&self, vm: &mut Vm, this: &Value, place: Place, arguments: &[Value]) -> Result<Value> {
        let [method] = &mut *Scratch::new();
        match self.info.peek_at(place) {
            Some(member) => method.put_copy(&member),
            None => method.put(self.info.defined_at(place).unwrap_or(Value::NONE)),
        }
        vm.call_member(method, this, Args::of(arguments))
    }

    /// The same for a method that may decline its operand.
    #[inline(always)]
    fn operator(&self, vm: &mut Vm, this: &Value, name: Symbol, other: &Value) -> Hook<Value> {
        Ok(self.special(vm, this, name, std::slice::from_ref(other))?.filter(|answer| !answer.is_not_implemented()))
    }

    fn write_special(
        &self,
        vm: &mut Vm,
        this: &Value,
        name: Symbol,
        arguments: &[Value],
        out: &mut TextBuffer,
    ) -> Hook<()> {
        let Some(result) = self.special(vm, this, name, arguments)? else { return Ok(None) };
        let Some(text) = result.as_str() else {
            return Err(Error::type_error(match name.text {
                "__format__" => format!("__format__ must return a str, not {}", result.type_name()),
                name => format!("{name} returned non-string (type {})", result.type_name()),
            }));
        };
        vm.charge_bytes(text.len())?;
        Ok(Some(out.push_str(text)?))
    }

    /// Whether a script class defines the name, for the hooks that have no `Vm`.
    fn has(&self, name: &str) -> bool {
        self.info.lineage().any(|class| class.own(name).is_some())
    }

    /// The other operand, if its class derives from this one's, which gives it the first say.
    #[inline(always)]
    fn derived<'a>(&self, vm: &mut Vm, other: &'a Value) -> Hook<&'a Self> {
        Ok(match other.as_instance() {
            Some(other) if !self.has_class_of(other) && vm.extends(&other.class, &self.class)? => Some(other),
            _ => None,
        })
    }

    /// `object.__repr__`
    pub(crate) fn write_plain_repr(&self, out: &mut TextBuffer) -> Result<()> {
        Ok(write!(out, "<__main__.{} object>", self.info.qualified_name())?)
    }

    /// `object.__ne__`
    pub(crate) fn differs(&self, vm: &mut Vm, this: &Value, other: &Value) -> Hook<Value> {
        self.operator(vm, this, Symbol::EQ, other)?.map(|equal| Ok(Value::bool(!vm.truth(&equal)?))).transpose()
    }

    /// The lookup of a dict whose class has `__missing__`. `None` for any other object.
    pub(crate) fn get_or_missing(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        let Some(missing) = self.info.defined(vm, Symbol::MISSING)? else { return Ok(None) };
        let Some(dict) = this.as_dict() else { return Ok(None) };
        match dict.get(vm, key)? {
            None => vm.call_member(&missing, this, Args::of(std::slice::from_ref(key))).map(Some),
            found => Ok(found),
        }
    }

    /// Iteration by `__getitem__`, for an object that has nothing better.
    fn by_index(&self, vm: &mut Vm, this: &Value, backwards: bool) -> Hook<Iter> {
        if self.base.is_some() || self.info.defined(vm, Symbol::GET_ITEM)?.is_none() {
            return Ok(None);
        }
        let (next, step) = if backwards { (vm.len(this)? as i64 - 1, -1) } else { (0, 1) };
        Ok(Some(Iter::object(Value::object(ByIndex { sequence: this.clone(), next: Cell::new(next), step })?)))
    }
}

impl Object for Instance {
    fn class() -> &'static NativeType {
        &types::OBJECT
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn held(self: Box<Self>) -> Holder {
        Holder::Instance(self)
    }

    fn type_name(&self) -> Option<&str> {
        Some(self.info.name())
    }

    fn base(&self) -> Option<&Value> {
        self.initialized_base.get().or(self.base.as_ref())
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        self.base().into_iter().for_each(&mut *visit);
        self.storage.visit(visit);
    }

    /// The instance is tracked only once it is given a value that could refer back to it.
    fn release(&self) {
        self.storage.release();
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        match self.write_special(vm, this, Symbol::REPR, &[], out)? {
            None if self.base.is_none() => self.write_plain_repr(out).map(Some),
            done => Ok(done),
        }
    }

    fn text(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        self.write_special(vm, this, Symbol::STR, &[], out)
    }

    fn format(&self, vm: &mut Vm, this: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        self.write_special(vm, this, Symbol::FORMAT, &[Value::str(spec)?], out)
    }

    fn truth(&self, vm: &mut Vm, this: &Value) -> Hook<bool> {
        match self.special(vm, this, Symbol::BOOL, &[])? {
            None => Ok(None),
            Some(Value::Bool(_, truth)) => Ok(Some(truth)),
            Some(other) => {
                Err(Error::type_error(format!("__bool__ should return bool, returned {}", other.type_name())))
            }
        }
    }

    fn hash(&self, vm: &mut Vm, this: &Value) -> Hook<i64> {
        match self.info.defined(vm, Symbol::HASH)? {
            None if self.base().is_some_and(|base| base.as_dict().is_some() || base.as_list().is_some()) => {
                Err(Vm::unhashable(this))
            }
            None => Ok(None),
            Some(Value::None(_)) => Err(Vm::unhashable(this)),
            Some(method) => {
                let hash = vm.call_member(&method, this, Args::of(&[]))?;
                match hash.as_int() {
                    Some(Int::Small(hash)) => Ok(Some(hash)),
                    Some(Int::Big(_)) => vm.hash(hash.base_or_self()).map(Some),
                    None => Err(Error::type_error("__hash__ method should return an integer")),
                }
            }
        }
    }

    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if let Some(derived) = self.derived(vm, other)?
            && let Some(answer) = derived.operator(vm, other, op.swapped().method_name(), this)?
        {
            return Ok(Some(answer));
        }
        if op == Comparison::NotEqual && self.base.is_none() && self.info.defined(vm, Symbol::NE)?.is_none() {
            return self.differs(vm, this, other);
        }
        self.operator(vm, this, op.method_name(), other)
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        match side {
            Side::Right if other.as_instance().is_some_and(|other| self.has_class_of(other)) => return Ok(None),
            Side::Left if let Some(derived) = self.derived(vm, other)? => {
                let reflected = binary_method_name(op, Side::Right);
                let (own, theirs) = (self.info.defined(vm, reflected)?, derived.info.defined(vm, reflected)?);
                if theirs.is_some_and(|theirs| own.is_none_or(|own| !own.is(&theirs)))
                    && let Some(answer) = derived.operator(vm, other, reflected, this)?
                {
                    return Ok(Some(answer));
                }
            }
            _ => {}
        }
        self.operator(vm, this, binary_method_name(op, side), other)
    }

    fn unary(&self, vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
        let name = match op {
            UnaryOp::Negate => Symbol::NEG,
            UnaryOp::Plus => Symbol::POS,
            UnaryOp::Invert => Symbol::INVERT,
            UnaryOp::Abs => Symbol::ABS,
        };
        self.special(vm, this, name, &[])
    }

    fn index(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        match self.special(vm, this, Symbol::INDEX, &[])? {
            Some(other) if other.as_int().is_none() => {
                Err(Error::type_error(format!("__index__ returned non-int (type {})", other.type_name())))
            }
            index => Ok(index),
        }
    }

    fn float(&self, vm: &mut Vm, this: &Value) -> Hook<f64> {
        let Some(float) = self.special(vm, this, Symbol::FLOAT, &[])? else { return Ok(None) };
        float.as_float().map(Some).ok_or_else(|| {
            Error::type_error(format!("{}.__float__ returned non-float (type {})", self.info.name(), float.type_name()))
        })
    }

    fn len(&self, vm: &mut Vm, this: &Value) -> Hook<usize> {
        let Some(len) = self.special(vm, this, Symbol::LEN, &[])? else { return Ok(None) };
        usize::try_from(vm.to_index(&len)?).map(Some).map_err(|_| Error::value_error("__len__() should return >= 0"))
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        match self.special(vm, this, Symbol::GET_ITEM, std::slice::from_ref(key))? {
            None => self.get_or_missing(vm, this, key),
            found => Ok(found),
        }
    }

    fn set_item(&self, vm: &mut Vm, this: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        let done = match value {
            Some(value) => self.special(vm, this, Symbol::SET_ITEM, &[key.clone(), value.clone()])?,
            None => self.special(vm, this, Symbol::DEL_ITEM, std::slice::from_ref(key))?,
        };
        Ok(done.map(drop))
    }

    fn contains(&self, vm: &mut Vm, this: &Value, item: &Value) -> Hook<bool> {
        self.special(vm, this, Symbol::CONTAINS, std::slice::from_ref(item))?.map(|found| vm.truth(&found)).transpose()
    }

    fn iter(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        match self.special(vm, this, Symbol::ITER, &[])? {
            Some(iterator) if iterator.as_object().is_some_and(Object::is_iterator) => Ok(Some(Iter::object(iterator))),
            Some(other) => {
                Err(Error::type_error(format!("iter() returned non-iterator of type '{}'", other.type_name())))
            }
            None if self.base.is_some()
                && (self.has_object_base() && self.is_iterator()
                    || self.info.place_of(vm, Symbol::NEXT)?.is_defined()) =>
            {
                Ok(Some(Iter::object(this.clone())))
            }
            None => self.by_index(vm, this, false),
        }
    }

    fn reversed(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        match self.special(vm, this, Symbol::REVERSED, &[])? {
            Some(items) => vm.iterate(&items).map(Some),
            None => self.by_index(vm, this, true),
        }
    }

    fn is_iterator(&self) -> bool {
        self.has("__next__") || self.base().and_then(Value::as_object).is_some_and(Object::is_iterator)
    }

    fn next(&self, vm: &mut Vm, this: &Value) -> Result<Option<Value>> {
        match self.special(vm, this, Symbol::NEXT, &[]) {
            Err(error) if error.is(&STOP_ITERATION) => Ok(None),
            Ok(None) => self.base().and_then(Value::as_object).map_or(Ok(None), |base| base.next(vm, this)),
            item => item,
        }
    }

    fn is_callable(&self) -> bool {
        self.has("__call__") || self.base().is_some_and(Vm::is_callable)
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        self.info.defined(vm, Symbol::CALL)?.map(|method| vm.call_member(&method, this, args)).transpose()
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        name.to_symbol(vm).and_then(|name| self.read_attr(vm, this, name))
    }

    fn set_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        match (self.info.defined(vm, if value.is_some() { Symbol::SET_ATTR } else { Symbol::DEL_ATTR })?, value) {
            (Some(hook), Some(value)) => {
                drop(vm.call_member(&hook, this, Args::of(&[Value::str(name)?, value.clone()]))?)
            }
            (Some(hook), None) => drop(vm.call_member(&hook, this, Args::of(&[Value::str(name)?]))?),
            (None, _) => self.write_attr(vm, this, name, value)?,
        }
        Ok(Some(()))
    }
}

struct ByIndex {
    sequence: Value,
    /// Negative once it has ended.
    next: Cell<i64>,
    step: i64,
}

impl Object for ByIndex {
    fn class() -> &'static NativeType {
        &types::ITERATOR
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        let index = self.next.get();
        if index < 0 {
            return Ok(None);
        }
        self.next.set(index.saturating_add(self.step));
        match vm.get_item(&self.sequence, &Value::int(index)) {
            Err(error) if error.is(&INDEX_ERROR) || error.is(&STOP_ITERATION) => {
                self.next.set(-1);
                Ok(None)
            }
            item => item.map(Some),
        }
    }
}

impl Vm {
    /// The right operand, if it derives from the library type of the left one, which gives it the first say.
    #[inline]
    pub(in crate::runtime) fn overriding<'a>(left: &Value, right: &'a Value) -> Option<&'a dyn Object> {
        let is_derived = || {
            let (own, theirs) = (left.native_type(), right.native_type());
            (!theirs.is(own) || right.as_instance().is_some()) && theirs.extends(own)
        };
        let (Value::Object(_, first), Value::Object(_, object)) = (left, right) else { return None };
        let is_alike = object.as_instance().is_none() && left.native_type().is(right.native_type());
        (first.as_instance().is_none() && !is_alike && is_derived()).then(|| &***object)
    }

    /// Whether the left operand's core type answers before a method of the right one is tried.
    #[inline]
    pub(in crate::runtime) fn core_goes_first(&mut self, left: &Value, right: &Value) -> Result<bool> {
        let Some(instance) = right.as_instance().filter(|instance| instance.base.is_some()) else {
            // No library type derives from a script's subclass of `dict`, so the `|` that this inherits comes first.
            return match left.as_instance() {
                Some(Instance { base: Some(Value::Dict(..)), info, .. }) if right.as_dict().is_some() => {
                    Ok(info.defined(self, "__or__")?.is_none())
                }
                _ => Ok(false),
            };
        };
        // An integer declines a float.
        let declines = left.as_int().is_some() && right.as_int().is_none();
        let own_class = left.class();
        Ok(!declines && (instance.class.is(&own_class) || !self.extends(&instance.class, &own_class)?))
    }
}
