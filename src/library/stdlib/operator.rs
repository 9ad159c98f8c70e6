//! `operator`.

use crate::runtime::prelude::*;
use BinaryOp::*;

pub(super) static MODULE: Module = Module {
    name: "operator",
    natives: &[natives! {
        /// A function that takes an item from its argument, or a tuple of several.
        ///
        /// >>> operator.itemgetter("b", "a")({"a": 1, "b": 2})
        /// (2, 1)
        C "itemgetter(*items)" => |vm: &mut Vm, Rest(keys)| getter(vm, &ITEM_GETTER, keys), Itself;
        /// A function that takes an attribute from its argument, or a tuple of several. Names may have dots.
        C "attrgetter(*names)" => |vm: &mut Vm, Rest(names)| getter(vm, &ATTRIBUTE_GETTER, names), Itself;
        /// A function that calls a method of its argument.
        C "methodcaller(name, /, *args, **kwargs)" => method_caller, Itself;
        /// `obj(*args, **kwargs)`
        C "call(obj, /, *args, **kwargs)" => |vm: &mut Vm, callee, Rest(args), keywords| vm.call_spreading(callee, args, keywords), Itself;
        /// `a[b]`
        C "getitem(a, b, /)" => Vm::get_item, Itself;
        /// `a[b] = c`
        C "setitem(a, b, c, /)" => |vm: &mut Vm, a, b, c: &Value| vm.set_item(a, b, vm.adopt(c.clone())), Itself;
        /// `del a[b]`
        C "delitem(a, b, /)" => |vm: &mut Vm, a, b| vm.change_item(a, b, None), Itself;
        /// `b in a`
        C "contains(a, b, /)" => |vm: &mut Vm, a, b: &Value| Ok(Value::Bool(b.origin(), vm.contains(a, b)?)), Itself;
        /// How many items of `a` equal `b`.
        C "countOf(a, b, /)" => |vm: &mut Vm, a: Items, b: &Value| vm.call_method(&Value::list(a)?, "count", std::slice::from_ref(b)), Itself;
        /// The position of the first item of `a` that equals `b`.
        C "indexOf(a, b, /)" => index_of;
        /// `a + b` for sequences.
        C "concat(a, b, /)" => |vm: &mut Vm, a, b| sequence(a).and_then(|a| vm.binary(Add, a, b)), Itself;
        /// `a += b` for sequences.
        C "iconcat(a, b, /)" => |vm: &mut Vm, a, b| sequence(a).and_then(|a| vm.in_place(Add, a, b)), Itself;
        /// `bool(a)`
        C "truth(a, /)" => |_: &mut Vm, truth: bool| Ok(truth);
        /// `not a`
        C "not_(a, /)" => |_: &mut Vm, truth: bool| Ok(!truth);
        /// `a is b`
        C "is_(a, b, /)" => |_: &mut Vm, a: &Value, b| Ok(a.is(b));
        /// `a is not b`
        C "is_not(a, b, /)" => |_: &mut Vm, a: &Value, b| Ok(!a.is(b));
        /// The integer that `a` stands for.
        C "index(a, /)" => |vm: &mut Vm, a| vm.try_integer(a)?.ok_or_else(|| Vm::not_an_integer(a));
        /// `a == b`
        C "eq(a, b, /)" => |vm: &mut Vm, a, b| vm.compare(a, Comparison::Equal, b);
        /// `a != b`
        C "ne(a, b, /)" => |vm: &mut Vm, a, b| vm.compare(a, Comparison::NotEqual, b);
        /// `a < b`
        C "lt(a, b, /)" => |vm: &mut Vm, a, b| vm.compare(a, Comparison::Less, b);
        /// `a <= b`
        C "le(a, b, /)" => |vm: &mut Vm, a, b| vm.compare(a, Comparison::LessEqual, b);
        /// `a > b`
        C "gt(a, b, /)" => |vm: &mut Vm, a, b| vm.compare(a, Comparison::Greater, b);
        /// `a >= b`
        C "ge(a, b, /)" => |vm: &mut Vm, a, b| vm.compare(a, Comparison::GreaterEqual, b);
        /// `a + b`
        C "add(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(Add, a, b), Itself;
        /// `a += b`
        C "iadd(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(Add, a, b), Itself;
        /// `a - b`
        C "sub(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(Subtract, a, b), Itself;
        /// `a -= b`
        C "isub(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(Subtract, a, b), Itself;
        /// `a * b`
        C "mul(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(Multiply, a, b), Itself;
        /// `a *= b`
        C "imul(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(Multiply, a, b), Itself;
        /// `a / b`
        C "truediv(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(Divide, a, b), Itself;
        /// `a /= b`
        C "itruediv(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(Divide, a, b), Itself;
        /// `a // b`
        C "floordiv(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(FloorDivide, a, b), Itself;
        /// `a //= b`
        C "ifloordiv(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(FloorDivide, a, b), Itself;
        /// `a % b`
        C "mod(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(Modulo, a, b), Itself;
        /// `a %= b`
        C "imod(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(Modulo, a, b), Itself;
        /// `a ** b`
        C "pow(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(Power, a, b), Itself;
        /// `a **= b`
        C "ipow(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(Power, a, b), Itself;
        /// `a @ b`
        C "matmul(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(MatrixMultiply, a, b), Itself;
        /// `a @= b`
        C "imatmul(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(MatrixMultiply, a, b), Itself;
        /// `a << b`
        C "lshift(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(ShiftLeft, a, b), Itself;
        /// `a <<= b`
        C "ilshift(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(ShiftLeft, a, b), Itself;
        /// `a >> b`
        C "rshift(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(ShiftRight, a, b), Itself;
        /// `a >>= b`
        C "irshift(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(ShiftRight, a, b), Itself;
        /// `a & b`
        C "and_(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(BitAnd, a, b), Itself;
        /// `a &= b`
        C "iand(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(BitAnd, a, b), Itself;
        /// `a | b`
        C "or_(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(BitOr, a, b), Itself;
        /// `a |= b`
        C "ior(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(BitOr, a, b), Itself;
        /// `a ^ b`
        C "xor(a, b, /)" => |vm: &mut Vm, a, b| vm.binary(BitXor, a, b), Itself;
        /// `a ^= b`
        C "ixor(a, b, /)" => |vm: &mut Vm, a, b| vm.in_place(BitXor, a, b), Itself;
        /// `-a`
        C "neg(a, /)" => |vm: &mut Vm, a| vm.unary(UnaryOp::Negate, a), Itself;
        /// `+a`
        C "pos(a, /)" => |vm: &mut Vm, a| vm.unary(UnaryOp::Plus, a), Itself;
        /// `~a`
        C "invert(a, /)" => |vm: &mut Vm, a| vm.unary(UnaryOp::Invert, a), Itself;
        /// `~a`
        C "inv(a, /)" => |vm: &mut Vm, a| vm.unary(UnaryOp::Invert, a), Itself;
        /// `abs(a)`
        C "abs(a, /)" => |vm: &mut Vm, a| vm.unary(UnaryOp::Abs, a), Itself;
    }],
    types: &[],
    lacks: "length_hint",
};

const CALLABLE: Table = Table { operators: "call", ..Table::EMPTY };
static ITEM_GETTER: NativeType = NativeType::new("operator", "itemgetter", &CALLABLE);
static ATTRIBUTE_GETTER: NativeType = NativeType::new("operator", "attrgetter", &CALLABLE);
static METHOD_CALLER: NativeType = NativeType::new("operator", "methodcaller", &CALLABLE);

fn sequence(value: &Value) -> Result<&Value> {
    let is_number = value.as_int().is_some() || value.as_float().is_some();
    if is_number {
        Err(Error::type_error(format!("'{}' object can't be concatenated", value.type_name())))
    } else {
        Ok(value)
    }
}

fn index_of(vm: &mut Vm, items: &Value, wanted: &Value) -> Result<usize> {
    let mut passed = 0;
    let found = vm.find_item(items, |vm, item| {
        vm.same_or_equal(item, wanted).inspect(|&is_equal| passed += usize::from(!is_equal))
    })?;
    found.map(|_| passed).ok_or_else(|| Error::value_error("sequence.index(x): x not in sequence"))
}

/// Its class tells what it does with `arguments`.
struct Getter {
    arguments: Items,
    keywords: Value,
}

fn getter(vm: &mut Vm, class: &'static NativeType, arguments: &[Value]) -> Result<Value> {
    vm.charge(arguments.len())?;
    if arguments.is_empty() {
        return Err(Error::type_error(format!("{} expected 1 argument, got 0", class.name)));
    }
    if class.is(&ATTRIBUTE_GETTER) && arguments.iter().any(|name| name.as_str().is_none()) {
        return Err(Error::type_error("attribute name must be a string"));
    }
    Value::object_of(class, Getter { arguments: Items::from_slice(arguments)?, keywords: Value::NONE })
}

fn method_caller(vm: &mut Vm, name: &Value, Rest(rest): Rest, keywords: &Value) -> Result<Value> {
    name.as_str().ok_or_else(|| Error::type_error("method name must be a string"))?;
    vm.charge(rest.len())?;
    let mut arguments = Items::from_slice(rest)?;
    arguments.insert(0, name.clone())?;
    Value::object_of(&METHOD_CALLER, Getter { arguments, keywords: keywords.clone() })
}

impl Object for Getter {
    fn class() -> &'static NativeType {
        &ITEM_GETTER
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        write!(out, "operator.{}", this.type_name())?;
        super::functools::write_arguments(vm, out, &self.arguments, &self.keywords).map(Some)
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        let ([subject], []) = (args.positional, args.keywords) else {
            return Err(Error::type_error(format!(
                "{} expected 1 argument, got {}",
                this.type_name(),
                args.positional.len()
            )));
        };
        let mut get = |argument: &Value| match argument.as_str() {
            Some(path) if !this.native_type().is(&ITEM_GETTER) => {
                path.split('.').try_fold(subject.clone(), |owner, name| vm.get_attr(&owner, name))
            }
            _ => vm.charge(1).and_then(|()| vm.get_item(subject, argument)),
        };
        match (&*self.arguments, self.keywords.as_dict()) {
            ([name, arguments @ ..], Some(keywords)) => {
                get(name).and_then(|method| vm.call_spreading(&method, arguments, keywords))
            }
            ([only], _) => get(only),
            (several, _) => {
                let mut items = Items::with_capacity(several.len())?;
                several.iter().try_for_each(|argument| Ok::<_, Error>(items.push(get(argument)?)?))?;
                Value::tuple_from(items)
            }
        }
        .map(Some)
    }
}
