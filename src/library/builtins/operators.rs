//! Operator methods such as `__len__`, shared by every type whose table names them.
//!
//! They act on an object's base, so that a subclass can reach what it overrides.

use super::{int, iterators, rounding};
use crate::runtime::prelude::*;
use crate::runtime::value::Side::{self, Left, Right};
use BinaryOp::*;

pub(crate) static OPERATORS: &[Native] = natives! {
    /// `len(self)`
    C "__len__(self, /)" => |vm: &mut Vm, value: &Value| vm.len(value.inherited());
    /// `self[key]`
    C "__getitem__(self, key, /)" => get_item, Itself;
    /// `self[key] = value`
    C "__setitem__(self, key, value, /)" => set_item, Itself;
    /// `del self[key]`
    C "__delitem__(self, key, /)" => |vm: &mut Vm, value: &Value, key: &Value| vm.change_item(value.inherited(), key, None), Itself;
    /// `item in self`
    C "__contains__(self, item, /)" => |vm: &mut Vm, value: &Value, item: &Value| vm.contains(value.inherited(), item), Itself;
    /// `iter(self)`
    C "__iter__(self, /)" => |vm: &mut Vm, value: &Value| vm.iterate(value.inherited()), Itself;
    /// `reversed(self)`
    C "__reversed__(self, /)" => |vm: &mut Vm, value: &Value| vm.iterate_backwards(value.inherited()), Itself;
    /// `next(self)`
    C "__next__(self, /)" => |vm: &mut Vm, value: &Value| iterators::next(vm, value.inherited(), Omittable(None)), Itself;
    /// `self(*args, **kwargs)`
    C "__call__(self, /, *args, **kwargs)" => |vm: &mut Vm, callee: &Value, Rest(args), keywords| vm.call_spreading(callee.inherited(), args, keywords), Itself;
    /// `hash(self)`
    C "__hash__(self, /)" => hash;
    /// `repr(self)`
    C "__repr__(self, /)" => repr;
    /// `str(self)`
    C "__str__(self, /)" => text;
    /// `format(self, format_spec)`
    C "__format__(self, format_spec, /)" => format, First;
    /// `bool(self)`
    C "__bool__(self, /)" => |vm: &mut Vm, value: &Value| vm.truth(value.inherited());
    /// `int(self)`
    C "__int__(self, /)" => int::truncate;
    /// The integer itself.
    C "__index__(self, /)" => int::truncate;
    /// `float(self)`
    C "__float__(self, /)" => |vm: &mut Vm, value: &Value| vm.to_float(value.inherited());
    /// `round(self, ndigits)`
    C "__round__(self, ndigits=None, /)" => rounding::round_core, First;
    /// `self == other`
    C "__eq__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| compare(vm, a, Comparison::Equal, b);
    /// `self != other`
    C "__ne__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| compare(vm, a, Comparison::NotEqual, b);
    /// `self < other`
    C "__lt__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| compare(vm, a, Comparison::Less, b);
    /// `self <= other`
    C "__le__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| compare(vm, a, Comparison::LessEqual, b);
    /// `self > other`
    C "__gt__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| compare(vm, a, Comparison::Greater, b);
    /// `self >= other`
    C "__ge__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| compare(vm, a, Comparison::GreaterEqual, b);
    /// `self + other`
    C "__add__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Add, b, Left), Itself;
    /// `other + self`
    C "__radd__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Add, b, Right), Itself;
    /// `self - other`
    C "__sub__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Subtract, b, Left), Itself;
    /// `other - self`
    C "__rsub__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Subtract, b, Right), Itself;
    /// `self * other`
    C "__mul__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Multiply, b, Left), Itself;
    /// `other * self`
    C "__rmul__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Multiply, b, Right), Itself;
    /// `self / other`
    C "__truediv__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Divide, b, Left), Itself;
    /// `other / self`
    C "__rtruediv__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Divide, b, Right), Itself;
    /// `self // other`
    C "__floordiv__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, FloorDivide, b, Left), Itself;
    /// `other // self`
    C "__rfloordiv__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, FloorDivide, b, Right), Itself;
    /// `self % other`
    C "__mod__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Modulo, b, Left), Itself;
    /// `other % self`
    C "__rmod__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Modulo, b, Right), Itself;
    /// `self ** other`
    C "__pow__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Power, b, Left), Itself;
    /// `other ** self`
    C "__rpow__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, Power, b, Right), Itself;
    /// `self << other`
    C "__lshift__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, ShiftLeft, b, Left), Itself;
    /// `other << self`
    C "__rlshift__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, ShiftLeft, b, Right), Itself;
    /// `self >> other`
    C "__rshift__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, ShiftRight, b, Left), Itself;
    /// `other >> self`
    C "__rrshift__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, ShiftRight, b, Right), Itself;
    /// `self & other`
    C "__and__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, BitAnd, b, Left), Itself;
    /// `other & self`
    C "__rand__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, BitAnd, b, Right), Itself;
    /// `self | other`
    C "__or__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, BitOr, b, Left), Itself;
    /// `other | self`
    C "__ror__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, BitOr, b, Right), Itself;
    /// `self ^ other`
    C "__xor__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, BitXor, b, Left), Itself;
    /// `other ^ self`
    C "__rxor__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, BitXor, b, Right), Itself;
    /// `divmod(self, other)`
    C "__divmod__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, DivMod, b, Left), Itself;
    /// `divmod(other, self)`
    C "__rdivmod__(self, other, /)" => |vm: &mut Vm, a: &Value, b: &Value| binary(vm, a, DivMod, b, Right), Itself;
    /// `-self`
    C "__neg__(self, /)" => |vm: &mut Vm, value: &Value| vm.unary(UnaryOp::Negate, value.inherited());
    /// `+self`
    C "__pos__(self, /)" => |vm: &mut Vm, value: &Value| vm.unary(UnaryOp::Plus, value.inherited());
    /// `~self`
    C "__invert__(self, /)" => |vm: &mut Vm, value: &Value| vm.unary(UnaryOp::Invert, value.inherited());
    /// `abs(self)`
    C "__abs__(self, /)" => |vm: &mut Vm, value: &Value| vm.unary(UnaryOp::Abs, value.inherited());
};

fn get_item(vm: &mut Vm, container: &Value, key: &Value) -> Result<Value> {
    let found = container.as_instance().map(|instance| instance.get_or_missing(vm, container, key)).transpose()?;
    found.flatten().map_or_else(|| vm.get_item(container.inherited(), key), Ok)
}

fn hash(vm: &mut Vm, value: &Value) -> Result<i64> {
    match value.inherited() {
        plain @ Value::Object(_, object) if plain.as_instance().is_some() => Ok(object.identity(vm)),
        base => vm.hash(base),
    }
}

fn repr(vm: &mut Vm, value: &Value) -> Result<TextBuffer> {
    let (base, mut out) = (value.inherited(), TextBuffer::new());
    match base.as_instance() {
        Some(plain) => plain.write_plain_repr(&mut out)?,
        None if vm.ask(base, |vm, object| object.repr(vm, value, &mut out))?.is_some() => {}
        None => vm.write_core_repr(&mut out, value)?,
    }
    Ok(out)
}

fn text(vm: &mut Vm, value: &Value) -> Result<TextBuffer> {
    let (base, mut out) = (value.inherited(), TextBuffer::new());
    match base.as_instance() {
        None if vm.ask(base, |vm, object| object.text(vm, value, &mut out))?.is_some() => Ok(out),
        None if base.as_str().is_some() => vm.text(base.base_or_self()),
        _ => vm.repr(value),
    }
}

fn format(vm: &mut Vm, value: &Value, spec: &str) -> Result<TextBuffer> {
    let (base, mut out) = (value.inherited(), TextBuffer::new());
    if base.as_instance().is_some() || vm.ask(base, |vm, object| object.format(vm, value, spec, &mut out))?.is_none() {
        vm.write_core_formatted(&mut out, value, spec)?;
    }
    Ok(out)
}

fn set_item(vm: &mut Vm, container: &Value, key: &Value, value: &Value) -> Result<()> {
    vm.set_item(container.inherited(), key, vm.adopt(value.clone()))
}

/// An `int` leaves it to a `float` to combine the two.
fn defers_to(this: &Value, other: &Value) -> bool {
    this.as_int().is_some() && other.as_float().is_some()
}

fn compare(vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Result<Value> {
    let base = this.inherited();
    let answer = match base.as_instance() {
        Some(plain) if op == Comparison::NotEqual => plain.differs(vm, this, other)?,
        Some(_) => None,
        None => match vm.ask(base, |vm, object| object.compare(vm, base, op, other))? {
            None if !defers_to(this, other) => {
                vm.compare_core(base.base_or_self(), op, other.base_or_self())?.map(Value::bool)
            }
            answer => answer,
        },
    };
    answer.or_else(|| this.is(other).then(|| op.of_equality(true)).flatten()).map_or_else(|| vm.not_implemented(), Ok)
}

fn binary(vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Result<Value> {
    let base = this.inherited();
    let result = match vm.ask(base, |vm, object| object.binary(vm, base, op, other, side))? {
        None if defers_to(this, other) => None,
        None if side == Left => vm.binary_core(op, base.base_or_self(), other)?,
        None => vm.binary_core(op, other.base_or_self(), base)?,
        result => result,
    };
    let origin = vm.join(this.origin(), other.origin());
    result.map_or_else(|| vm.not_implemented(), |result| Ok(result.or_origin(origin)))
}
