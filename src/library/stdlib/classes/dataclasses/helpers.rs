//! The functions that work on any dataclass.

use super::fields::{Field, Kind, fields_of, read, stored};
use crate::library::stdlib::classes::{copy, name_of};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The fields of a dataclass or of an instance.
    Def "fields(class_or_instance)" => fields, Itself;
    /// Whether the value is a dataclass or an instance of one.
    Def "is_dataclass(obj)" => |vm: &mut Vm, value: &Value| Ok(fields_of(vm, value)?.is_some()), Itself;
    /// A deep copy in which each dataclass is a dict.
    Def "asdict(obj, *, dict_factory=...)" => |vm: &mut Vm, value: &Value, Omittable(factory)| Flattening { factory, keeps_names: true }.start(vm, value), Itself;
    /// A deep copy in which each dataclass is a tuple.
    Def "astuple(obj, *, tuple_factory=...)" => |vm: &mut Vm, value: &Value, Omittable(factory)| Flattening { factory, keeps_names: false }.start(vm, value), Itself;
    /// A new instance with some fields changed.
    Def "replace(obj, /, **changes)" => replace, Itself;
};

pub(super) static METHODS: &[Native] = natives! {
    /// What `copy.replace` calls.
    Def "__replace__(self, /, **changes)" => replace, Itself;
};

fn fields(vm: &mut Vm, value: &Value) -> Result<Value> {
    let fields = fields_of(vm, value)?;
    let mut fields = fields.ok_or_else(|| Error::type_error("must be called with a dataclass type or instance"))?;
    fields.retain(|field| stored(std::slice::from_ref(field)).next().is_some());
    Value::tuple_from(fields)
}

fn instance_fields(vm: &mut Vm, value: &Value, function: &str) -> Result<Items> {
    let fields = fields_of(vm, value)?.filter(|_| value.as_instance().is_some());
    fields.ok_or_else(|| Error::type_error(format!("{function}() should be called on dataclass instances")))
}

fn replace(vm: &mut Vm, value: &Value, changes: Dict) -> Result<Value> {
    let fields = instance_fields(vm, value, "replace")?;
    let mut keywords = MeteredVec::with_capacity(fields.len())?;
    changes.for_each(vm, |_, name, change| Ok(keywords.push((name, change))?))?;
    for field in fields.iter().filter_map(Value::downcast::<Field>) {
        let (name, is_changed) = (name_of(&field.name), changes.get(vm, &field.name)?.is_some());
        match field.kind {
            Kind::ClassVariable => {}
            _ if !field.init && is_changed => {
                let complaint =
                    format!("field {name} is declared with init=False, it cannot be specified with replace()");
                return Err(Error::type_error(complaint));
            }
            _ if !field.init || is_changed => {}
            Kind::InitOnly if field.default.is_none() => {
                return Err(Error::type_error(format!("InitVar '{name}' must be specified with replace()")));
            }
            _ => keywords.push((field.name.clone(), read(vm, value, &field.name, field.symbol)?))?,
        }
    }
    vm.call(&value.class(), Args { positional: &[], keywords: &keywords })
}

struct Flattening<'a> {
    factory: Option<&'a Value>,
    keeps_names: bool,
}

impl Flattening<'_> {
    fn start(&self, vm: &mut Vm, value: &Value) -> Result<Value> {
        let fields = instance_fields(vm, value, if self.keeps_names { "asdict" } else { "astuple" })?;
        Ok(self.flatten_instance(vm, value, &fields)?.or_origin(value.origin()))
    }

    fn flatten(&self, vm: &mut Vm, value: &Value) -> Result<Value> {
        if !value.can_hold_values() {
            return Ok(value.clone());
        }
        vm.charge(4)?;
        Ok(vm.nested(|vm| self.flatten_container(vm, value))?.or_origin(value.origin()))
    }

    fn flatten_instance(&self, vm: &mut Vm, value: &Value, fields: &[Value]) -> Result<Value> {
        let member = |vm: &mut Vm, field: &Field| {
            read(vm, value, &field.name, field.symbol).and_then(|member| self.flatten(vm, &member))
        };
        if self.keeps_names && self.factory.is_none() {
            return Value::dict(fields.len(), |dict| {
                stored(fields).try_for_each(|field| {
                    member(vm, field).and_then(|member| dict.insert(vm, &field.name, vm.adopt(member)))
                })
            });
        }
        let mut items = Items::with_capacity(fields.len())?;
        for field in stored(fields) {
            let member = member(vm, field)?;
            items.push(if self.keeps_names { Value::pair(field.name.clone(), member)? } else { member })?;
        }
        vm.call_with(self.factory.unwrap_or(&Value::of_type(&types::TUPLE)), &Value::list(items)?)
    }

    fn flatten_container(&self, vm: &mut Vm, value: &Value) -> Result<Value> {
        if let Some(fields) = fields_of(vm, value)?.filter(|_| value.as_instance().is_some()) {
            return self.flatten_instance(vm, value, &fields);
        }
        let mut items = Items::new();
        if value.as_dict().is_some() {
            vm.for_each_entry(value, |vm, key, member| {
                Ok(items.push(Value::pair(self.flatten(vm, &key)?, self.flatten(vm, &member)?)?)?)
            })?;
            let factory = if value.as_object().is_some() { vm.find_attr(value, "default_factory")? } else { None };
            let arguments: Vec<_> = factory.into_iter().chain([Value::list(items)?]).collect();
            return vm.call(&value.class(), Args::of(&arguments));
        }
        if value.with_items(|_| ()).is_none() {
            return copy::deep(vm, value, None);
        }
        vm.for_each(value, |vm, item| Ok(items.push(self.flatten(vm, &item)?)?))?;
        if value.as_instance().is_some() && vm.find_attr(value, "_fields")?.is_some() {
            return vm.call(&value.class(), Args::of(&items));
        }
        vm.call_with(&value.class(), &Value::list(items)?)
    }
}
