//! `functools`.

mod cache;

use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

pub(super) static MODULE: Module = Module {
    name: "functools",
    natives: &[FUNCTIONS, cache::FUNCTIONS, super::classes::FUNCTOOLS],
    types: &[&[&PARTIAL]],
    lacks: "WRAPPER_ASSIGNMENTS WRAPPER_UPDATES",
};

static FUNCTIONS: &[Native] = natives! {
    /// Combines the items from left to right.
    ///
    /// >>> functools.reduce(max, [3, 9, 1])
    /// 9
    C "reduce(function, iterable, initial=..., /)" => reduce, Itself;
    /// A sort key from a function that compares two items.
    C "cmp_to_key(mycmp)" => |_: &mut Vm, compare: &Value| Ok(ComparedKey { compare: compare.clone(), item: None }), Itself;
    /// A decorator that gives a wrapper the name and the docstring of `wrapped`.
    Def "wraps(wrapped)" => wraps, Itself;
    /// Gives `wrapper` the name and the docstring of `wrapped`, and `__wrapped__`.
    ///
    /// Differs: attributes that the script set on `wrapped` are not copied, and `assigned` and `updated` are not accepted.
    Def "update_wrapper(wrapper, wrapped)" => update_wrapper, Itself;
};

fn reduce(vm: &mut Vm, function: &Value, items: &Value, Omittable(initial): Omittable<&Value>) -> Result<Value> {
    let mut total = initial.cloned();
    vm.for_each(items, |vm, item| {
        let combine = |total| vm.as_pass(&item, |vm| vm.call(function, Args::of(&[total, item.clone()])));
        total = Some(total.take().map(combine).transpose()?.unwrap_or(item));
        Ok(())
    })?;
    total.ok_or_else(|| Error::type_error("reduce() of empty iterable with no initial value"))
}

fn update_wrapper(vm: &mut Vm, wrapper: &Value, wrapped: &Value) -> Result<Value> {
    vm.charge(32)?;
    if matches!(wrapped, Value::Function(..)) || wrapped.downcast::<cache::Cached>().is_some() {
        for name in ["__module__", "__doc__"] {
            vm.find_attr(wrapped, name)?.map(|value| vm.set_attr(wrapper, name, Some(&value))).transpose()?;
        }
    }
    for name in ["__name__", "__qualname__"] {
        vm.find_attr(wrapped, name)?.map(|value| vm.set_attr(wrapper, name, Some(&value))).transpose()?;
    }
    vm.set_attr(wrapper, "__wrapped__", Some(wrapped))?;
    Ok(wrapper.clone())
}

fn wraps(vm: &mut Vm, wrapped: &Value) -> Result<Partial> {
    vm.charge(16)?;
    let keywords = Value::dict(1, |keywords| keywords.insert_text(vm, "wrapped", wrapped.clone()))?;
    partial(vm, &Value::Native(Origin::NONE, &FUNCTIONS[3]), Rest(&[]), &keywords)
}

/// Writes `(a, b, key=c)`. `keywords` is a dict, or `None`.
pub(super) fn write_arguments(vm: &mut Vm, out: &mut TextBuffer, positional: &[Value], keywords: &Value) -> Result<()> {
    vm.write_items(out, "(", positional, "")?;
    vm.for_each_entry(keywords, |vm, name, value| {
        write!(out, ", {}=", name.as_str().unwrap_or_default())?;
        vm.write_repr(out, &value)
    })?;
    Ok(out.push(')')?)
}

static PARTIAL: NativeType = NativeType::new(
    "functools",
    "partial",
    &Table {
        natives: &[natives! {
            /// A function with some of its arguments given in advance.
            C "partial(func, /, *args, **keywords)" => partial, Itself;
            /// The function.
            Getter "func(self)" => |_: &mut Vm, partial: &Partial| Ok(partial.call[0].clone()), Itself;
            /// The positional arguments.
            Getter "args(self)" => |_: &mut Vm, partial: &Partial| Value::tuple(partial.call[1..].iter().cloned()), Itself;
            /// The keyword arguments.
            Getter "keywords(self)" => |_: &mut Vm, partial: &Partial| Ok(partial.keywords.clone()), Itself;
        }],
        operators: "call",
        lacks: "",
    },
);

struct Partial {
    /// The function, and then its arguments.
    call: Items,
    keywords: Value,
    attributes: Attributes,
}

fn partial(vm: &mut Vm, function: &Value, Rest(arguments): Rest, keywords: &Value) -> Result<Partial> {
    if !Vm::is_callable(function) {
        return Err(Error::type_error("the first argument must be callable"));
    }
    let (mut call, keywords) = match function.downcast::<Partial>() {
        Some(inner) => (Items::from_slice(&inner.call)?, vm.binary(BinaryOp::BitOr, &inner.keywords, keywords)?),
        None => (Items::from_slice(std::slice::from_ref(function))?, keywords.clone()),
    };
    call.extend_from_slice(arguments)?;
    vm.charge(call.len())?;
    Ok(Partial { call, keywords, attributes: Attributes::default() })
}

impl Object for Partial {
    fn class() -> &'static NativeType {
        &PARTIAL
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_once(out, this, "...", |vm, out| {
            out.push_str("functools.partial")?;
            write_arguments(vm, out, &self.call, &self.keywords)
        })
        .map(Some)
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let is_plain = self.keywords.as_dict().is_some_and(|keywords| keywords.len() == 0);
        if let ([function, only], true) = (&*self.call, is_plain) {
            return vm.call_with_receiver(function, only, args).map(Some);
        }
        let mut positional = Items::from_slice(&self.call[1..])?;
        positional.extend_from_slice(args.positional)?;
        vm.charge(1 + positional.len() / 2)?;
        let keywords =
            if args.keywords.is_empty() { self.keywords.clone() } else { vm.call_method(&self.keywords, "copy", &[])? };
        let Some(keywords) = keywords.as_dict() else { return Ok(None) };
        args.keywords.iter().try_for_each(|(name, value)| keywords.insert(vm, name, value.clone()))?;
        vm.call_spreading(&self.call[0], &positional, keywords).map(Some)
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok(self.attributes.get(name))
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        self.attributes.set(vm, name, value)
    }
}

static KEY_WRAPPER: NativeType =
    NativeType::new("functools", "KeyWrapper", &Table { operators: "call", ..Table::EMPTY });

/// The key function, and with an item the key that it makes.
struct ComparedKey {
    compare: Value,
    item: Option<Value>,
}

impl Object for ComparedKey {
    fn class() -> &'static NativeType {
        &KEY_WRAPPER
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, _: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let ([item], []) = (args.positional, args.keywords) else {
            return Err(Error::type_error("K() takes exactly one argument"));
        };
        Value::object(Self { compare: self.compare.clone(), item: Some(item.clone()) }).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let (Some(a), Some(Self { item: Some(b), .. })) = (&self.item, other.downcast()) else {
            return Err(Error::type_error("other argument must be K instance"));
        };
        let order = vm.call(&self.compare, Args::of(&[a.clone(), b.clone()]))?;
        match order {
            Value::Int(_, order) => Ok(Some(Value::bool(op.holds_for(Some(order.cmp(&0)))))),
            order => vm.compare(&order, op, &Value::int(0)).map(Some),
        }
    }

    fn hash(&self, _: &mut Vm, this: &Value) -> Hook<i64> {
        Err(Vm::unhashable(this))
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok(self.item.clone().filter(|_| name == "obj"))
    }
}
