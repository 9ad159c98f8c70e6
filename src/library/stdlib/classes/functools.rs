//! The functions of `functools` that work on classes.

use super::{entries_of, exactly, script_class};
use crate::runtime::classes::Closure;
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;
use crate::runtime::value::types::TypeUnion;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Gives a class the orderings that it lacks, from `__eq__` and one that it has.
    Def "total_ordering(class)" => total_ordering, Itself;
    /// A property that is computed once for each instance.
    Def "cached_property(func)" => |_: &mut Vm, function: &Value| Ok(CachedProperty { function: function.clone(), attributes: Attributes::default() }), Itself;
    /// A function whose `register` gives it a version for each class of its first argument.
    ///
    /// Differs: `register` must be given the class, since the annotations of functions are not kept.
    Def "singledispatch(func)" => |vm: &mut Vm, function: &Value| single_dispatch(vm, function, call_by::<0>), Itself;
    /// The same for a method, by its first argument after `self`.
    ///
    /// Differs: it takes only a plain function, and the method must be called on an instance.
    Def "singledispatchmethod(func)" => |vm: &mut Vm, function: &Value| single_dispatch(vm, plain_function(function, "singledispatchmethod")?, call_by::<1>), Itself;
    /// A method with some arguments already given.
    ///
    /// Differs: it takes only a plain function, and is itself one.
    Def "partialmethod(func, /, *args, **keywords)" => partial_method, Itself;
};

const ORDERINGS: [Comparison; 4] =
    [Comparison::Less, Comparison::LessEqual, Comparison::Greater, Comparison::GreaterEqual];

fn total_ordering(vm: &mut Vm, this: &Value) -> Result<Value> {
    let class = script_class(this)?;
    let mut is_defined = [false; 4];
    for (flag, op) in is_defined.iter_mut().zip(ORDERINGS) {
        *flag = !class.layout.is(&types::OBJECT) || class.defined(vm, op.method_name())?.is_some();
    }
    let root = is_defined.iter().position(|&flag| flag);
    let root = root.ok_or_else(|| Error::value_error("must define at least one ordering operation: < > <= >="))?;
    for wanted in (0..4).filter(|&wanted| !is_defined[wanted]) {
        let name = ORDERINGS[wanted].method_name().text;
        class.define(vm, name, Closure::create(name, Value::int((root * 4 + wanted) as i64), derived_ordering)?)?;
    }
    Ok(this.clone())
}

/// `positions` holds those in [`ORDERINGS`] of the method that the class has, and of the one that is wanted.
fn derived_ordering(vm: &mut Vm, positions: &Value, args: Args) -> Result<Value> {
    let positions = vm.to_index(positions)? as usize;
    let (root, wanted) = (positions / 4, positions % 4);
    let [this, other] = exactly(args, ORDERINGS[wanted].method_name().text)?;
    let answer = vm.call_named(this, ORDERINGS[root].method_name(), std::slice::from_ref(other))?;
    if answer.is_not_implemented() {
        return Ok(answer);
    }
    let is_reversed = root / 2 != wanted / 2;
    // Negating the root turns it around, and swaps whether it holds for equal operands.
    let (holds, holds_if_equal) = (vm.truth(&answer)? != is_reversed, (root % 2 == 1) != is_reversed);
    Ok(Value::bool(match (holds_if_equal, wanted % 2 == 1) {
        (false, true) => holds || vm.holds(this, Comparison::Equal, other)?,
        (true, false) => holds && vm.holds(this, Comparison::NotEqual, other)?,
        _ => holds,
    }))
}

static CACHED_PROPERTY: NativeType = NativeType::new("functools", "cached_property", &CACHED_PROPERTY_TABLE);

static CACHED_PROPERTY_TABLE: Table = Table {
    natives: &[natives! {
        /// Learns the name under which to store the value.
        Def "__set_name__(self, owner, name)" => |vm: &mut Vm, property: &CachedProperty, _: &Value, name: &Value| property.attributes.set(vm, "attrname", Some(name)).map(drop), Itself;
        /// Computes the value, and stores it in the instance, which is where it is found from then on.
        Def "__get__(self, instance, owner=None)" => compute_once, Itself;
    }],
    operators: "",
    lacks: "func attrname",
};

struct CachedProperty {
    function: Value,
    attributes: Attributes,
}

impl Object for CachedProperty {
    fn class() -> &'static NativeType {
        &CACHED_PROPERTY
    }
}

fn compute_once(
    vm: &mut Vm,
    (property, this): (&CachedProperty, &Value),
    instance: Option<&Value>,
    _: &Value,
) -> Result<Value> {
    let Some(instance) = instance else { return Ok(this.clone()) };
    let name = property.attributes.get("attrname");
    let name = name
        .ok_or_else(|| Error::type_error("Cannot use cached_property instance without calling __set_name__ on it."))?;
    // Asking for the `__dict__` would make every attribute of the instance slower.
    if let Some(own) = instance.as_instance().filter(|own| own.has_dict())
        && let (Some(name), None) = (name.as_exact_str(), own.info.defined(vm, "__dict__")?)
    {
        let value = vm.call_with(&property.function, instance)?;
        return own.set_own(vm, instance, name, value.clone()).map(|()| value);
    }
    let Some(attributes) = vm.find_attr(instance, "__dict__")? else {
        let (class, name) = (instance.type_name(), super::name_of(&name));
        return Err(Error::type_error(format!(
            "No '__dict__' attribute on '{class}' instance to cache '{name}' property."
        )));
    };
    let value = vm.call_with(&property.function, instance)?;
    vm.set_item(&attributes, &name, value.clone()).map(|()| value)
}

/// Makes `wrapper` pass for the function that it wraps.
pub(super) fn copy_names(vm: &mut Vm, function: &Value, wrapper: Value) -> Result<Value> {
    for name in ["__name__", "__qualname__", "__doc__"] {
        if let Some(value) = vm.find_attr(function, name)? {
            vm.set_attr(&wrapper, name, Some(&value))?;
        }
    }
    vm.set_attr(&wrapper, "__wrapped__", Some(function)).map(|()| wrapper)
}

fn plain_function<'a>(function: &'a Value, user: &str) -> Result<&'a Value> {
    let refusal = || Error::unsupported(format_args!("`{user}` of a `{}`", function.type_name()));
    Some(function).filter(|function| function.native_type().is(&types::FUNCTION)).ok_or_else(refusal)
}

fn partial_method(vm: &mut Vm, function: &Value, Rest(given): Rest, keywords: Dict) -> Result<Value> {
    vm.charge(given.len())?;
    let parts =
        [plain_function(function, "partialmethod")?.clone(), Value::tuple(given.iter().cloned())?, keywords.copy(vm)?];
    Closure::create("_method", Value::tuple(parts)?, |vm, parts, args| {
        let (Some([function, given, keywords]), [this, others @ ..]) = (parts.as_tuple(), args.positional) else {
            return Err(Error::type_error("_method() missing 1 required positional argument: 'cls_or_self'"));
        };
        let mut positional = vm.collect(given)?;
        vm.charge(8 + others.len())?;
        positional.insert(0, this.clone())?;
        positional.extend_from_slice(others)?;
        let merged = Value::dict(0, |merged| {
            vm.update_dict(merged, keywords)?;
            args.keywords.iter().try_for_each(|(name, value)| merged.insert(vm, name, value.clone()))
        })?;
        let keywords = entries_of(vm, Some(merged))?;
        vm.call(function, Args { positional: &positional, keywords: &keywords })
    })
}

/// Calls the version for the class of the argument at `POSITION`.
fn call_by<const POSITION: usize>(vm: &mut Vm, registry: &Value, args: Args) -> Result<Value> {
    let chooser = args.positional.get(POSITION);
    let chooser =
        chooser.ok_or_else(|| Error::type_error("singledispatch function requires at least 1 positional argument"))?;
    dispatch(vm, registry, &chooser.class()).and_then(|function| vm.call(&function, args))
}

fn single_dispatch(vm: &mut Vm, function: &Value, call: fn(&mut Vm, &Value, Args) -> Result<Value>) -> Result<Value> {
    let registry = Value::empty_dict()?;
    vm.set_item(&registry, &Value::of_type(&types::OBJECT), function.clone())?;
    let wrapper = Closure::create("wrapper", registry.clone(), call)?;
    let look_up = Closure::create("dispatch", registry.clone(), |vm, registry, args| {
        exactly(args, "dispatch").and_then(|[class]| dispatch(vm, registry, class))
    })?;
    vm.set_attr(&wrapper, "dispatch", Some(&look_up))?;
    vm.set_attr(&wrapper, "register", Some(&Closure::create("register", registry.clone(), register)?))?;
    vm.set_attr(&wrapper, "registry", Some(&registry))?;
    copy_names(vm, function, wrapper)
}

fn register(vm: &mut Vm, registry: &Value, args: Args) -> Result<Value> {
    match args.positional {
        [first, ..] if first.class_name().is_none() && first.downcast::<TypeUnion>().is_none() => {
            Err(Error::unsupported("`register` without a class as its first argument"))
        }
        [classes] if args.keywords.is_empty() => {
            Closure::create("register", Value::pair(registry.clone(), classes.clone())?, |vm, pending, args| {
                let [function] = exactly(args, "register")?;
                let [registry, classes] = [0, 1].map(|position| pending.item_at(position).unwrap_or(Value::NONE));
                register(vm, &registry, Args::of(&[classes, function.clone()]))
            })
        }
        _ => {
            let [classes, function] = exactly(args, "register")?;
            let classes = classes.downcast::<TypeUnion>().map_or(std::slice::from_ref(classes), |union| &union.0);
            classes.iter().try_for_each(|class| vm.set_item(registry, class, function.clone()))?;
            Ok(function.clone())
        }
    }
}

/// The version for the nearest class that `class` derives from, or else for the narrowest that it counts as.
fn dispatch(vm: &mut Vm, registry: &Value, class: &Value) -> Result<Value> {
    let (versions, mut best) = (entries_of(vm, Some(registry.clone()))?, Value::of_type(&types::OBJECT));
    for ancestor in vm.resolution_order(class)?.iter().filter(|ancestor| !ancestor.is(&best)) {
        if vm.contains(registry, ancestor)? {
            return vm.get_item(registry, ancestor);
        }
    }
    for (candidate, _) in versions.iter() {
        if vm.is_subclass(class, candidate, "")? && vm.is_subclass(candidate, &best, "")? {
            best = candidate.clone();
        }
    }
    vm.get_item(registry, &best)
}
