//! The methods that `dataclass` generates.

use super::by_fields::{Selection, equals, hash, order, repr};
use super::constructor::{Constructor, initialize};
use super::fields::{Field, stored};
use super::{FROZEN_INSTANCE_ERROR, Options};
use crate::library::stdlib::classes::{instance, name_of, script_class};
use crate::runtime::classes::{Closure, MethodBody};
use crate::runtime::prelude::*;

pub(super) fn generate(vm: &mut Vm, this: &Value, fields: &[Value], options: Options) -> Result<()> {
    let class = script_class(this)?;
    vm.charge(16 * fields.len())?;
    let all_names = || {
        let mut names = Items::new();
        stored(fields).try_for_each(|field| names.push(field.name.clone()))?;
        Value::tuple_from(names)
    };
    let select = |is_wanted: fn(&Field) -> bool| {
        let mut selected = MeteredVec::new();
        stored(fields)
            .filter(|field| is_wanted(field))
            .try_for_each(|field| selected.push((field.name.clone(), field.symbol)))?;
        Value::object(Selection(selected))
    };
    let offer = |vm: &mut Vm, name, method| match class.own(name) {
        Some(_) => Ok(()),
        None => class.define(vm, name, method),
    };
    let impose = |vm: &mut Vm, name, method, advice: &str| match class.own(name) {
        Some(_) => {
            Err(Error::type_error(format!("Cannot overwrite attribute {name} in class {}{advice}", class.name())))
        }
        None => class.define(vm, name, method),
    };
    let comparison = |op, body: MethodBody| {
        let mut symbols = MeteredVec::new();
        stored(fields).filter(|field| field.compare).try_for_each(|field| symbols.push(field.symbol))?;
        Closure::comparison(op, symbols, select(|field| field.compare)?, body)
    };

    let (signature, constructor) = Constructor::new(vm, this, fields, options)?;
    if options.match_args && class.own("__match_args__").is_none() {
        let positional = &signature.parameters[1..signature.positional];
        class.define(vm, "__match_args__", Value::tuple(positional.iter().map(|(name, _)| name.clone()))?)?;
    }
    if options.init {
        offer(vm, "__init__", Closure::constructor("__init__", signature, Value::object(constructor)?, initialize)?)?;
    }
    if options.repr {
        offer(vm, "__repr__", Closure::method("__repr__", select(|field| field.repr)?, repr)?)?;
    }
    let has_own_hash = class.own("__hash__").is_some_and(|hash| !hash.is_none() || class.own("__eq__").is_none());
    if options.eq {
        offer(vm, "__eq__", comparison(Comparison::Equal, equals)?)?;
    }
    let orderings: [(_, MethodBody); 4] = [
        (Comparison::Less, |vm, fields, this, args| order(vm, fields, this, args, Comparison::Less)),
        (Comparison::LessEqual, |vm, fields, this, args| order(vm, fields, this, args, Comparison::LessEqual)),
        (Comparison::Greater, |vm, fields, this, args| order(vm, fields, this, args, Comparison::Greater)),
        (Comparison::GreaterEqual, |vm, fields, this, args| order(vm, fields, this, args, Comparison::GreaterEqual)),
    ];
    for (op, body) in orderings.into_iter().filter(|_| options.order) {
        impose(vm, op.method_name().text, comparison(op, body)?, ". Consider using functools.total_ordering")?;
    }
    if options.frozen {
        let guarded = Value::pair(this.clone(), all_names()?)?;
        for name in ["__setattr__", "__delattr__"] {
            impose(vm, name, Closure::method(name, guarded.clone(), guard_frozen)?, "")?;
        }
    }
    if options.unsafe_hash || options.eq && !has_own_hash {
        if !has_own_hash {
            class.change(vm, "__hash__", None)?;
        }
        if options.unsafe_hash || options.frozen {
            let hashed = select(|field| field.hash.unwrap_or(field.compare))?;
            impose(vm, "__hash__", Closure::method("__hash__", hashed, hash)?, "")?;
        } else {
            class.define(vm, "__hash__", Value::NONE)?;
        }
    }
    if options.slots {
        let slots = all_names()?;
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

/// `__setattr__` and `__delattr__`. A subclass that is no dataclass may still have attributes of its own.
fn guard_frozen(vm: &mut Vm, guarded: &Value, this: &Value, args: Args) -> Result<Value> {
    let (Some([class, names]), [name, value @ ..]) = (guarded.as_tuple(), args.positional) else {
        return Err(Error::type_error("expected an instance and the name of an attribute"));
    };
    if this.class().is(class) || vm.contains(names, name)? {
        let verb = if value.is_empty() { "delete" } else { "assign to" };
        return Err(Error::new(&FROZEN_INSTANCE_ERROR, format!("cannot {verb} field {}", &*vm.repr(name)?)));
    }
    instance(this)?.write_attr(vm, this, name_of(name), value.first()).map(|()| Value::NONE)
}
