//! `property`, `classmethod`, `staticmethod`, `super`, `vars`, and the methods that every class inherits.

use crate::runtime::classes::{self, Definition, Descriptor, Instance, Super};
use crate::runtime::prelude::*;

pub(super) static TYPES: &[&NativeType] =
    &[&classes::CLASS_METHOD, &classes::PROPERTY, &classes::STATIC_METHOD, &classes::SUPER];

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The `__dict__` of an object or a class.
    ///
    /// Differs: that of a class is a plain copy. With no argument it is refused.
    C "vars(object=..., /)" => vars, Itself;
};

pub(super) static OBJECT_METHODS: &[Native] = natives! {
    /// A new instance of a class that the script defines.
    C "__new__(class, /, *args, **kwargs)" => |vm: &mut Vm, class: &Value, Rest(args), keywords| spread(vm, args, keywords, |vm, args| vm.allocate(class, args)), Itself;
    /// Fills an instance, as the built-in type that it derives from would.
    C "__init__(self, /, *args, **kwargs)" => initialize, Itself;
    /// Sets an attribute, whatever `__setattr__` the class defines.
    C "__setattr__(self, name, value, /)" => |vm: &mut Vm, this: &Value, name: &str, value: &Value| instance(this, "__setattr__")?.write_attr(vm, this, name, Some(value)), Itself;
    /// Deletes an attribute, whatever `__delattr__` the class defines.
    C "__delattr__(self, name, /)" => |vm: &mut Vm, this: &Value, name: &str| instance(this, "__delattr__")?.write_attr(vm, this, name, None), Itself;
    /// Called for each new subclass. This one does nothing.
    C "__init_subclass__(cls, /, **kwargs)" => init_subclass, Itself;
};

pub(super) static PROPERTY: Table = Table {
    natives: &[natives! {
        /// An attribute that functions read, set and delete.
        C "property(fget=None, fset=None, fdel=None, doc=None)" => |_: &mut Vm, get: &Value, set: &Value, delete: &Value, doc: &Value| Descriptor::Property([get, set, delete, doc].map(Value::clone)).into_value(), Itself;
        /// A copy with another getter.
        C "getter(self, fget, /)" => |_: &mut Vm, property, function| with_function(property, 0, function), Itself;
        /// A copy with another setter.
        C "setter(self, fset, /)" => |_: &mut Vm, property, function| with_function(property, 1, function), Itself;
        /// A copy with another deleter.
        C "deleter(self, fdel, /)" => |_: &mut Vm, property, function| with_function(property, 2, function), Itself;
    }],
    operators: "",
    lacks: "__get__ __set__ __delete__",
};

pub(super) static CLASS_METHOD: Table = Table {
    natives: &[natives! {
        /// A method that takes the class as its first argument.
        C "classmethod(function, /)" => |_: &mut Vm, function: &Value| Descriptor::ClassMethod(function.clone()).into_value(), Itself;
    }],
    operators: "",
    lacks: "__get__",
};

pub(super) static STATIC_METHOD: Table = Table {
    natives: &[natives! {
        /// A method that takes neither the instance nor the class.
        C "staticmethod(function, /)" => |_: &mut Vm, function: &Value| Descriptor::StaticMethod(function.clone()).into_value(), Itself;
    }],
    operators: "call",
    lacks: "__get__",
};

pub(super) static SUPER: Table = Table {
    natives: &[natives! {
        /// The methods that come after a class in the resolution order of an object.
        ///
        /// Differs: without arguments it must be written `super()`, directly in a method.
        C "super(type=..., object_or_type=..., /)" => create_super, Itself;
    }],
    ..Table::EMPTY
};

/// Hands `*args` and `**kwargs` on as the arguments of a call.
pub(crate) fn spread<T>(
    vm: &mut Vm,
    positional: &[Value],
    keywords: Dict,
    call: impl FnOnce(&mut Vm, Args) -> Result<T>,
) -> Result<T> {
    let mut pairs = MeteredVec::with_capacity(keywords.len())?;
    keywords.for_each(vm, |_, name, value| Ok(pairs.push((name, value))?))?;
    call(vm, Args { positional, keywords: &pairs })
}

fn instance<'a>(value: &'a Value, method: &str) -> Result<&'a Instance> {
    value.as_instance().ok_or_else(|| Error::unsupported(format_args!("`{}.{method}`", value.type_name())))
}

fn initialize(vm: &mut Vm, this: &Value, Rest(args): Rest, keywords: Dict) -> Result<()> {
    spread(vm, args, keywords, |vm, args| instance(this, "__init__")?.initialize(vm, args))
}

fn init_subclass(_: &mut Vm, class: &Value, keywords: Dict) -> Result<()> {
    if keywords.len() == 0 {
        return Ok(());
    }
    let name = class.class_name().unwrap_or_default();
    Err(Error::type_error(format!("{name}.__init_subclass__() takes no keyword arguments")))
}

fn with_function(property: &Descriptor, position: usize, function: &Value) -> Result<Value> {
    let Descriptor::Property(parts) = property else { return Err(Error::type_error("expected a property")) };
    let mut parts = parts.clone();
    parts[position] = function.clone();
    Descriptor::Property(parts).into_value()
}

fn create_super(
    vm: &mut Vm,
    Omittable(class): Omittable<&Value>,
    Omittable(receiver): Omittable<&Value>,
) -> Result<Value> {
    match class.zip(receiver) {
        Some((class, receiver)) => Super::create(vm, class, receiver),
        None => Err(Error::unsupported("`super` with fewer than two arguments outside a method")),
    }
}

fn vars(vm: &mut Vm, Omittable(object): Omittable<&Value>) -> Result<Value> {
    let object = object.ok_or_else(|| Error::unsupported("`vars` with no argument"))?;
    let dict = if object.as_object().is_some() { vm.find_attr(object, "__dict__")? } else { None };
    match (dict, object) {
        (Some(dict), _) => Ok(dict),
        (None, Value::Type(..) | Value::Function(..)) => vm.get_attr(object, "__dict__"),
        _ => Err(Error::type_error("vars() argument must have __dict__ attribute")),
    }
}

/// `type(name, bases, namespace)`
pub(super) fn create_class(vm: &mut Vm, name: &Value, bases: &Value, namespace: &Value) -> Result<Value> {
    let mismatch = |position: u8, expected: &str, value: &Value| {
        Error::type_error(format!("type.__new__() argument {position} must be {expected}, not {}", value.type_name()))
    };
    let name = name.as_str().ok_or_else(|| mismatch(1, "str", name))?;
    let bases = bases.as_tuple().ok_or_else(|| mismatch(2, "tuple", bases))?;
    let namespace = namespace.as_dict().ok_or_else(|| mismatch(3, "dict", namespace))?;
    spread(vm, &[], namespace, |vm, entries| vm.create_class(Definition::new(name, bases, entries.keywords)))
}
