//! `dataclasses`

mod by_fields;
mod constructor;
mod fields;
mod helpers;
mod methods;

use super::{entries_of, exactly, script_class};
use crate::runtime::classes::{Closure, Definition};
use crate::runtime::prelude::*;

pub(crate) static MODULE: Module = Module {
    name: "dataclasses",
    natives: &[
        natives! {
            /// Gives a class a constructor, a `repr` and comparisons, from its annotated names.
            ///
            /// Differs: `slots=True` changes the class, where CPython makes a new one. A class with no docstring is not given one.
            Def "dataclass(class=None, /, *, init=True, repr=True, eq=True, order=False, unsafe_hash=False, frozen=False, match_args=True, kw_only=False, slots=False, weakref_slot=False)" => dataclass, Itself;
            /// A dataclass from its fields: each a name, a name and a type, or those and a default. The options are those of `dataclass`.
            Def "make_dataclass(cls_name, fields, *, bases=..., namespace=None, **options)" => make_dataclass, Itself;
        },
        fields::FUNCTIONS,
        helpers::FUNCTIONS,
    ],
    types: &[&[&fields::FIELD, &FROZEN_INSTANCE_ERROR]],
    lacks: "",
};

static FROZEN_INSTANCE_ERROR: NativeType =
    NativeType::subclass("dataclasses", "FrozenInstanceError", &exceptions::ATTRIBUTE_ERROR);
static OPTIONS: NativeType = NativeType::subclass("dataclasses", "_DataclassParams", &types::OBJECT);

#[derive(Clone, Copy)]
struct Options {
    init: bool,
    repr: bool,
    eq: bool,
    order: bool,
    unsafe_hash: bool,
    frozen: bool,
    match_args: bool,
    kw_only: bool,
    slots: bool,
}

impl Object for Options {
    fn class() -> &'static NativeType {
        &OPTIONS
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let Self { init, repr, eq, order, unsafe_hash, frozen, match_args, kw_only, slots } = *self;
        let names = "init repr eq order unsafe_hash frozen match_args kw_only slots".split(' ');
        let mut flags = names.zip([init, repr, eq, order, unsafe_hash, frozen, match_args, kw_only, slots]);
        Ok(flags.find(|&(known, _)| known == name).map(|(_, flag)| Value::bool(flag)))
    }
}

#[allow(clippy::too_many_arguments, reason = "Python's signature")]
fn dataclass(
    vm: &mut Vm,
    class: Option<&Value>,
    init: bool,
    repr: bool,
    eq: bool,
    order: bool,
    unsafe_hash: bool,
    frozen: bool,
    match_args: bool,
    kw_only: bool,
    slots: bool,
    weakref_slot: bool,
) -> Result<Value> {
    if weakref_slot && !slots {
        return Err(Error::type_error("weakref_slot is True but slots is False"));
    }
    let options = Value::object(Options { init, repr, eq, order, unsafe_hash, frozen, match_args, kw_only, slots })?;
    match class {
        Some(class) => decorate(vm, &options, Args::of(std::slice::from_ref(class))),
        None => Closure::create("wrap", options, decorate),
    }
}

fn make_dataclass(
    vm: &mut Vm,
    name: &str,
    fields: Items,
    Omittable(bases): Omittable<Items>,
    namespace: Option<&Value>,
    options: Dict,
) -> Result<Value> {
    if options.get_text("module")?.is_some() {
        return Err(Error::unsupported("the `module` argument of `make_dataclass`"));
    }
    let (mut entries, annotations) = (entries_of(vm, namespace.cloned())?, Value::empty_dict()?);
    for field in fields.iter() {
        let parts = if field.as_str().is_some() {
            Items::from_slice(&[field.clone(), Value::str("typing.Any")?])?
        } else {
            vm.collect(field)?
        };
        let ([name, annotation] | [name, annotation, _]) = &*parts else {
            return Err(Error::type_error(format!("Invalid field: {}", &*vm.repr(field)?)));
        };
        vm.charge(64 + super::name_of(name).len())?;
        if !name.as_str().is_some_and(crate::syntax::is_variable_name) {
            return Err(Error::type_error(format!("Field names must be valid identifiers: {}", &*vm.repr(name)?)));
        }
        if vm.contains(&annotations, name)? {
            return Err(Error::type_error(format!("Field name duplicated: {}", &*vm.repr(name)?)));
        }
        vm.set_item(&annotations, name, annotation.clone())?;
        parts.get(2).map(|default| entries.push((name.clone(), default.clone()))).transpose()?;
    }
    entries.push((Value::str("__annotations__")?, annotations))?;
    let class = vm.create_class(Definition::new(name, &bases.unwrap_or_default(), &entries))?;
    vm.call_spreading(&Value::Native(Origin::NONE, &MODULE.natives[0][0]), &[class], options)
}

fn decorate(vm: &mut Vm, stored: &Value, args: Args) -> Result<Value> {
    let [this] = exactly(args, "wrap")?;
    let (class, Some(&options)) = (script_class(this)?, stored.downcast::<Options>()) else { return Ok(Value::NONE) };
    vm.charge(64 + class.ancestors.len())?;
    let inherited: Vec<bool> = class
        .lineage()
        .skip(1)
        .filter_map(|base| Some(base.own("__dataclass_params__")?.downcast::<Options>()?.frozen))
        .collect();
    match (inherited.contains(&true), options.frozen) {
        (true, false) => return Err(Error::type_error("cannot inherit non-frozen dataclass from a frozen one")),
        (false, true) if !inherited.is_empty() => {
            return Err(Error::type_error("cannot inherit frozen dataclass from a non-frozen one"));
        }
        _ if options.order && !options.eq => return Err(Error::value_error("eq must be true if order is true")),
        _ => {}
    }
    class.define(vm, "__dataclass_params__", stored.clone())?;
    let fields = fields::declare(vm, this, options)?;
    methods::generate(vm, this, &fields, options).map(|()| this.clone())
}
