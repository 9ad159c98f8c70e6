//! The methods that `dataclass` generates.

use super::fields::{Field, Kind, stored};
use super::{FROZEN_INSTANCE_ERROR, OPTIONS, Options};
use crate::library::stdlib::classes::signature::Signature;
use crate::library::stdlib::classes::{exactly, instance, name_of, script_class};
use crate::runtime::classes::Closure;
use crate::runtime::prelude::*;

type Body = fn(&mut Vm, &Value, Args) -> Result<Value>;

pub(super) fn generate(vm: &mut Vm, this: &Value, fields: &[Value], options: Options) -> Result<()> {
    let class = script_class(this)?;
    vm.charge(8 * fields.len())?;
    let names = |is_wanted: fn(&Field) -> bool| {
        let mut names = Items::new();
        stored(fields).filter(|field| is_wanted(field)).try_for_each(|field| names.push(field.name.clone()))?;
        Value::tuple_from(names)
    };
    let offer = |vm: &mut Vm, name, data, body: Body| match class.own(name) {
        Some(_) => Ok(()),
        None => class.define(vm, name, Closure::create(name, data, body)?),
    };
    let impose = |vm: &mut Vm, name, data, body: Body, advice: &str| match class.own(name) {
        Some(_) => {
            Err(Error::type_error(format!("Cannot overwrite attribute {name} in class {}{advice}", class.name())))
        }
        None => offer(vm, name, data, body),
    };

    let constructor = Constructor::new(vm, this, fields, options)?;
    if options.match_args && class.own("__match_args__").is_none() {
        let positional = &constructor.signature.parameters[1..constructor.signature.positional];
        class.define(vm, "__match_args__", Value::tuple(positional.iter().map(|(name, _)| name.clone()))?)?;
    }
    if options.init {
        offer(vm, "__init__", Value::object(constructor)?, initialize)?;
    }
    if options.repr {
        offer(vm, "__repr__", names(|field| field.repr)?, repr)?;
    }
    let has_own_hash = class.own("__hash__").is_some_and(|hash| !hash.is_none() || class.own("__eq__").is_none());
    let compared = names(|field| field.compare)?;
    if options.eq {
        offer(vm, "__eq__", compared.clone(), equals)?;
    }
    let orderings: [(_, Body); 4] = [
        ("__lt__", |vm, names, args| order(vm, names, args, Comparison::Less)),
        ("__le__", |vm, names, args| order(vm, names, args, Comparison::LessEqual)),
        ("__gt__", |vm, names, args| order(vm, names, args, Comparison::Greater)),
        ("__ge__", |vm, names, args| order(vm, names, args, Comparison::GreaterEqual)),
    ];
    for (name, body) in orderings.into_iter().filter(|_| options.order) {
        impose(vm, name, compared.clone(), body, ". Consider using functools.total_ordering")?;
    }
    if options.frozen {
        let guarded = Value::pair(this.clone(), names(|_| true)?)?;
        impose(vm, "__setattr__", guarded.clone(), guard_frozen, "")?;
        impose(vm, "__delattr__", guarded, guard_frozen, "")?;
    }
    if options.unsafe_hash || options.eq && !has_own_hash {
        if !has_own_hash {
            class.change(vm, "__hash__", None)?;
        }
        if options.unsafe_hash || options.frozen {
            impose(vm, "__hash__", names(|field| field.hash.unwrap_or(field.compare))?, hash, "")?;
        } else {
            class.define(vm, "__hash__", Value::NONE)?;
        }
    }
    if options.slots {
        let slots = names(|_| true)?;
        if class.slots.set(vm.collect(&slots)?).is_err() {
            return Err(Error::type_error(format!("{} already specifies __slots__", class.name())));
        }
        class.define(vm, "__slots__", slots)?;
    }
    match class.own("__replace__") {
        None => class.define(vm, "__replace__", Value::Native(Origin::NONE, &super::helpers::METHODS[0])),
        Some(_) => Ok(()),
    }
}

struct Constructor {
    /// The default of a field that has a factory is the `Field` itself.
    signature: Signature,
    /// Each field, with the position of its parameter if it has one.
    fields: MeteredVec<(Value, Option<usize>)>,
    is_frozen: bool,
    has_post_init: bool,
}

impl Constructor {
    fn new(vm: &mut Vm, class: &Value, fields: &[Value], options: Options) -> Result<Self> {
        let class = script_class(class)?;
        let mut signature = Signature::new(class.qualified_name(), "__init__", "self")?;
        let mut fields = MeteredVec::from_exact(fields.iter().map(|field| (field.clone(), None)))?;
        for keyword_only in [false, true] {
            for (value, position) in fields.iter_mut() {
                let is_due = |field: &&Field| {
                    field.init && field.kind != Kind::ClassVariable && field.kw_only == Some(keyword_only)
                };
                let Some(field) = value.downcast::<Field>().filter(is_due) else { continue };
                let default = field.factory.as_ref().map(|_| &*value).or(field.default.as_ref()).cloned();
                if let Some((earlier, _)) = signature.parameters.last().filter(|(_, default)| !default.is_unbound())
                    && default.is_none()
                    && !keyword_only
                    && options.init
                {
                    let (name, earlier) = (name_of(&field.name), name_of(earlier));
                    return Err(Error::type_error(format!(
                        "non-default argument '{name}' follows default argument '{earlier}'"
                    )));
                }
                *position = Some(signature.parameters.len());
                signature.parameters.push((field.name.clone(), default.unwrap_or(Value::UNBOUND)))?;
                signature.positional += usize::from(!keyword_only);
            }
        }
        Ok(Self {
            signature,
            fields,
            is_frozen: options.frozen,
            has_post_init: class.defined(vm, "__post_init__")?.is_some(),
        })
    }
}

impl Object for Constructor {
    fn class() -> &'static NativeType {
        &OPTIONS
    }

    fn has_unstamped_state() -> bool {
        false
    }
}

fn initialize(vm: &mut Vm, constructor: &Value, args: Args) -> Result<Value> {
    let Some(constructor) = constructor.downcast::<Constructor>() else { return Ok(Value::NONE) };
    let values = constructor.signature.bind(vm, args)?;
    let (this, mut passed_on) = (&values[0], Items::new());
    for (declared, position) in constructor.fields.iter() {
        let Some(field) = declared.downcast::<Field>().filter(|field| field.kind != Kind::ClassVariable) else {
            continue;
        };
        let value =
            match (position.map(|position| &values[position]).filter(|given| !given.is(declared)), &field.factory) {
                (Some(given), _) => given.clone(),
                (None, Some(factory)) => vm.call(factory, Args::of(&[]))?,
                (None, None) if let Some(default) = &field.default => default.clone(),
                (None, None) => continue,
            };
        match field.kind {
            Kind::InitOnly => passed_on.push(value)?,
            _ if constructor.is_frozen => instance(this)?.write_attr(vm, this, name_of(&field.name), Some(&value))?,
            _ => vm.set_attr(this, name_of(&field.name), Some(&value))?,
        }
    }
    if constructor.has_post_init {
        vm.call_method(this, "__post_init__", &passed_on)?;
    }
    Ok(Value::NONE)
}

fn each(names: &Value) -> impl Iterator<Item = &str> {
    names.as_tuple().unwrap_or_default().iter().map(name_of)
}

/// The fields of each of `objects` in turn.
fn values(vm: &mut Vm, names: &Value, objects: &[Value]) -> Result<Items> {
    let mut values = Items::with_capacity(objects.len() * names.as_tuple().map_or(0, <[_]>::len))?;
    for object in objects {
        for name in each(names) {
            values.push(vm.get_attr(object, name)?)?;
        }
    }
    Ok(values)
}

fn repr(vm: &mut Vm, names: &Value, args: Args) -> Result<Value> {
    let ([this], mut out) = (exactly(args, "__repr__")?, TextBuffer::new());
    vm.write_once(&mut out, this, "...", |vm, out| {
        write!(out, "{}(", instance(this)?.info.qualified_name())?;
        for (position, name) in each(names).enumerate() {
            write!(out, "{}{name}=", if position > 0 { ", " } else { "" })?;
            vm.get_attr(this, name).and_then(|value| vm.write_repr(out, &value))?;
        }
        Ok(out.push(')')?)
    })?;
    vm.charge_bytes(out.len())?;
    Ok(Value::from_buffer(out)?.with_origin(vm.cited_by(this)))
}

fn equals(vm: &mut Vm, names: &Value, args: Args) -> Result<Value> {
    let [this, other] = exactly(args, "__eq__")?;
    if !this.class().is(&other.class()) {
        return vm.not_implemented();
    }
    for name in each(names).filter(|_| !this.is(other)) {
        let (own, theirs) = (vm.get_attr(this, name)?, vm.get_attr(other, name)?);
        if !vm.holds(&own, Comparison::Equal, &theirs)? {
            return Ok(Value::bool(false));
        }
    }
    Ok(Value::bool(true))
}

fn order(vm: &mut Vm, names: &Value, args: Args, op: Comparison) -> Result<Value> {
    let [this, other] = exactly(args, op.method_name())?;
    if !this.class().is(&other.class()) {
        return vm.not_implemented();
    }
    let values = values(vm, names, args.positional)?;
    let (own, theirs) = values.split_at(values.len() / 2);
    vm.compare_as_tuples(own, op, theirs).map(Value::bool)
}

fn hash(vm: &mut Vm, names: &Value, args: Args) -> Result<Value> {
    let values = values(vm, names, exactly::<1>(args, "__hash__")?)?;
    vm.hash_items(&values).map(Value::int)
}

/// `__setattr__` and `__delattr__`. A subclass that is no dataclass may still have attributes of its own.
fn guard_frozen(vm: &mut Vm, guarded: &Value, args: Args) -> Result<Value> {
    let (Some([class, names]), [this, name, value @ ..]) = (guarded.as_tuple(), args.positional) else {
        return Err(Error::type_error("expected an instance and the name of an attribute"));
    };
    if this.class().is(class) || vm.contains(names, name)? {
        let verb = if value.is_empty() { "delete" } else { "assign to" };
        return Err(Error::new(&FROZEN_INSTANCE_ERROR, format!("cannot {verb} field {}", &*vm.repr(name)?)));
    }
    instance(this)?.write_attr(vm, this, name_of(name), value.first()).map(|()| Value::NONE)
}
