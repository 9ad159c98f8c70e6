//! The fields of a dataclass, and how its annotations declare them.

use super::Options;
use crate::library::stdlib::classes::typing::special_form;
use crate::library::stdlib::classes::{entries_of, name_of, script_class};
use crate::runtime::classes::{Symbol, SymbolId};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The default and the options of one field.
    ///
    /// Differs: `metadata` is kept as the dict that was given.
    Def "field(*, default=..., default_factory=..., init=True, repr=True, hash=None, compare=True, metadata=None, kw_only=...)" => field, Itself;
    /// What a field has for a default when it has none.
    Getter "MISSING()" => missing;
    /// Annotates a name that is only passed to `__post_init__`.
    Getter "InitVar()" => |_: &mut Vm| special_form("dataclasses.InitVar");
    /// Annotates a name after which the fields are keyword-only.
    Getter "KW_ONLY()" => |_: &mut Vm| special_form("dataclasses.KW_ONLY");
};

pub(super) static FIELD: NativeType = NativeType::subclass("dataclasses", "Field", &types::OBJECT);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Stored,
    ClassVariable,
    InitOnly,
}

#[derive(Clone)]
pub(super) struct Field {
    pub(super) name: Value,
    pub(super) symbol: SymbolId,
    annotation: Value,
    pub(super) kind: Kind,
    pub(super) default: Option<Value>,
    pub(super) factory: Option<Value>,
    pub(super) init: bool,
    pub(super) repr: bool,
    pub(super) hash: Option<bool>,
    pub(super) compare: bool,
    metadata: Value,
    pub(super) kw_only: Option<bool>,
}

impl Object for Field {
    fn class() -> &'static NativeType {
        &FIELD
    }

    fn repr(&self, _: &mut Vm, _: &Value, _: &mut TextBuffer) -> Hook<()> {
        Err(Error::unsupported("the `repr` of a `dataclasses.Field`"))
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let found = match name {
            "name" => Some(self.name.clone()),
            "type" => Some(self.annotation.clone()),
            "default" => self.default.clone(),
            "default_factory" => self.factory.clone(),
            "init" => Some(Value::bool(self.init)),
            "repr" => Some(Value::bool(self.repr)),
            "hash" => Some(self.hash.map_or(Value::NONE, Value::bool)),
            "compare" => Some(Value::bool(self.compare)),
            "metadata" => Some(self.metadata.clone()),
            "kw_only" => self.kw_only.map(Value::bool),
            _ => return Ok(None),
        };
        found.map_or_else(|| missing(vm), Ok).map(Some)
    }
}

fn missing(vm: &mut Vm) -> Result<Value> {
    vm.constant(std::ptr::from_ref(&FIELD).addr(), |_| Value::plain_object())
}

#[allow(clippy::too_many_arguments, reason = "Python's signature")]
fn field(
    vm: &mut Vm,
    Omittable(default): Omittable<&Value>,
    Omittable(factory): Omittable<&Value>,
    init: bool,
    repr: bool,
    hash: Option<bool>,
    compare: bool,
    metadata: Option<&Value>,
    Omittable(kw_only): Omittable<bool>,
) -> Result<Field> {
    let missing = missing(vm)?;
    let [default, factory] = [default, factory].map(|given| given.filter(|given| !given.is(&missing)).cloned());
    if default.is_some() && factory.is_some() {
        return Err(Error::value_error("cannot specify both default and default_factory"));
    }
    let (name, symbol, annotation, kind) = (Value::NONE, SymbolId::default(), Value::NONE, Kind::Stored);
    let metadata = metadata.cloned().map_or_else(Value::empty_dict, Ok)?;
    Ok(Field { name, symbol, annotation, kind, default, factory, init, repr, hash, compare, metadata, kw_only })
}

/// The `Field` objects of a dataclass or of an instance of one, in order. `None` for anything else.
pub(super) fn fields_of(vm: &mut Vm, value: &Value) -> Hook<Items> {
    let class = value.as_class().or(value.as_instance().map(|instance| &instance.info));
    let Some(by_name) = class.map(|class| class.defined(vm, Symbol::DATACLASS_FIELDS)).transpose()?.flatten() else {
        return Ok(None);
    };
    let mut fields = Items::with_capacity(by_name.as_dict().map_or(0, Dict::len))?;
    vm.for_each_entry(&by_name, |_, _, field| Ok(fields.push(field)?))?;
    Ok(Some(fields))
}

/// `getattr(object, name)`, for a field's name and the number of that.
#[inline]
pub(super) fn read(vm: &mut Vm, object: &Value, name: &Value, symbol: SymbolId) -> Result<Value> {
    let mut value = Value::UNBOUND;
    match object.as_instance() {
        Some(own) if own.read_quickly(vm, symbol, &mut value) => {
            vm.charge(1).map(|()| value.inheriting(object.origin()))
        }
        _ => vm.get_attr(object, name_of(name)),
    }
}

/// The fields that instances store.
pub(super) fn stored(fields: &[Value]) -> impl Iterator<Item = &Field> {
    fields.iter().filter_map(Value::downcast::<Field>).filter(|field| field.kind == Kind::Stored)
}

/// Records the fields of a new dataclass, those of its bases first, and leaves their defaults as its attributes.
pub(super) fn declare(vm: &mut Vm, this: &Value, options: Options) -> Result<Items> {
    let class = script_class(this)?;
    let by_name = Value::empty_dict()?;
    for base in class.ancestors.iter().rev().filter_map(Value::as_class) {
        let inherited = base.defined(vm, Symbol::DATACLASS_FIELDS)?;
        entries_of(vm, inherited)?.drain_from(0).try_for_each(|(name, field)| vm.set_item(&by_name, &name, field))?;
    }
    let mut kw_only = options.kw_only;
    for (name, annotation) in entries_of(vm, class.own("__annotations__"))?.drain_from(0) {
        vm.charge(16)?;
        let text = vm.text(&annotation)?;
        let kind = match text
            .split('[')
            .next()
            .and_then(|head| head.rsplit('.').next())
            .map(|head| head.trim_matches(['"', '\'']))
        {
            Some("KW_ONLY") => {
                kw_only = true;
                continue;
            }
            Some("ClassVar") => Kind::ClassVariable,
            Some("InitVar") => Kind::InitOnly,
            _ => Kind::Stored,
        };
        // A descriptor gives the default through its `__get__`, and has none if that raises `AttributeError`.
        let given = match class.defined(vm, name_of(&name))? {
            Some(member) if member.as_instance().is_some() => vm.find_attr(this, name_of(&name))?,
            given => given,
        };
        let mut field = match given.as_ref().and_then(Value::downcast::<Field>) {
            Some(field) => {
                if let Some(default) = &field.default
                    && let Some(hook) = vm.find_special(default, "__set_name__")?
                {
                    vm.call(&hook, Args::of(&[this.clone(), name.clone()]))?;
                }
                class.change(vm, name_of(&name), field.default.clone()).map(|_| field.clone())?
            }
            None => {
                field(vm, Omittable(given.as_ref()), Omittable(None), true, true, None, true, None, Omittable(None))?
            }
        };
        if let Some(default) = field.default.as_ref().filter(|_| kind == Kind::Stored)
            && !vm.is_instance(default, &Value::of_type(&crate::library::stdlib::classes::containers::HASHABLE))?
        {
            let (class, name) = (vm.repr(&default.class())?, name_of(&name));
            let complaint = format!("mutable default {} for field {name} is not allowed: use default_factory", &*class);
            return Err(Error::value_error(complaint));
        }
        (field.name, field.annotation, field.kind) = (name.clone(), annotation, kind);
        field.symbol = vm.declare_symbol(name_of(&name))?;
        field.kw_only.get_or_insert(kw_only);
        vm.set_item(&by_name, &name, Value::object(field)?)?;
    }
    if let Some((name, _)) = class.entries(vm)?.iter().find(|(_, value)| value.downcast::<Field>().is_some()) {
        return Err(Error::type_error(format!("'{}' is a field but has no type annotation", name_of(name))));
    }
    class.define(vm, Symbol::DATACLASS_FIELDS.text, by_name.clone())?;
    Ok(Items::from_exact(entries_of(vm, Some(by_name))?.drain_from(0).map(|(_, field)| field))?)
}
