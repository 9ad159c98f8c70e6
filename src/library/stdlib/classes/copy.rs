//! `copy`

use crate::library::builtins::spread;
use crate::library::stdlib::dates::date::ISO_CALENDAR_DATE;
use crate::runtime::classes::Instance;
use crate::runtime::exceptions::Exception;
use crate::runtime::prelude::*;
use crate::runtime::value::BoundMethod;

pub(crate) static MODULE: Module = Module {
    name: "copy",
    natives: &[natives! {
        /// A copy that shares its contents with the original.
        Def "copy(x)" => shallow, Itself;
        /// A copy of a value and of everything in it.
        ///
        /// >>> copy.deepcopy({"a": [1, (2, [3])]})
        /// {'a': [1, (2, [3])]}
        Def "deepcopy(x, memo=None)" => deep, Itself;
        /// A copy of a dataclass, a named tuple or a date with some fields changed.
        Def "replace(obj, /, **changes)" => replace, Itself;
    }],
    types: &[&[&ERROR]],
    lacks: "",
};

static ERROR: NativeType = NativeType::subclass("copy", "Error", &exceptions::EXCEPTION);

fn replace(vm: &mut Vm, value: &Value, changes: Dict) -> Result<Value> {
    let method = match vm.find_special(value, "__replace__")? {
        None if value.native_type().module == "datetime" => vm.find_special(value, "replace")?,
        method => method,
    };
    let method =
        method.ok_or_else(|| Error::type_error(format!("replace() does not support {} objects", value.type_name())))?;
    spread(vm, &[], changes, |vm, args| vm.call(&method, args))
}

fn shallow(vm: &mut Vm, value: &Value) -> Result<Value> {
    if let Some(instance) = value.as_instance() {
        if let Some(copy) = instance.special(vm, value, "__copy__", &[])? {
            return Ok(copy);
        }
        return same_attributes(vm, value, instance);
    }
    let copy = match value {
        Value::List(..) => Value::list(vm.collect(value)?)?,
        Value::Set(_, set) if !set.is_frozen() => vm.call_method(value, "copy", &[])?,
        Value::Object(..) => copy_object(vm, value)?,
        _ => value.as_dict().map_or_else(|| Ok(value.clone()), |dict| dict.copy(vm))?,
    };
    Ok(copy.or_origin(value.origin()))
}

fn copy_object(vm: &mut Vm, value: &Value) -> Result<Value> {
    if let Some(exception) = value.downcast::<Exception>() {
        return Exception::create(value.native_type(), exception.args().as_tuple().unwrap_or_default());
    }
    for name in ["__copy__", "copy"] {
        if let Some(method) = vm.find_special(value, name)? {
            return vm.call(&method, Args::of(&[]));
        }
    }
    match value.native_type() {
        class
            if class.is(&types::GENERATOR)
                || class.is(&types::MODULE)
                || class.name.starts_with("dict_") && !vm.has_operator(class, "next") =>
        {
            Err(Error::type_error(format!("cannot pickle '{}' object", class.name)))
        }
        class if class.is(&types::OBJECT) => Value::plain_object(),
        // CPython rebuilds it as a plain tuple.
        class if class.is(&ISO_CALENDAR_DATE) => Ok(value.base_or_self().clone()),
        class if vm.has_operator(class, "next") || vm.has_operator(class, "setitem") => {
            Err(Error::unsupported(format_args!("copying a `{}`", class.name)))
        }
        _ => Ok(value.clone()),
    }
}

/// A shallow copy of an instance, past its `__copy__`.
pub(super) fn same_attributes(vm: &mut Vm, value: &Value, instance: &Instance) -> Result<Value> {
    let base = instance.base().map(|base| vm.nested(|vm| shallow(vm, base))).transpose()?;
    let copy = blank_copy(vm, value, instance, base)?;
    instance.copy_attributes(vm, &copy, |_, value| Ok(value)).map(|()| copy)
}

fn blank_copy(vm: &mut Vm, value: &Value, instance: &Instance, base: Option<Value>) -> Result<Value> {
    for hook in ["__getstate__", "__setstate__", "__reduce__", "__reduce_ex__", "__getnewargs__"] {
        if instance.info.defined(vm, hook)?.is_some() {
            return Err(Error::unsupported(format_args!("copying an object that has `{hook}`")));
        }
    }
    Ok(Instance::create(&value.class(), base)?.with_origin(value.origin()))
}

pub(super) fn deep(vm: &mut Vm, value: &Value, memo: Option<&Value>) -> Result<Value> {
    if !value.can_hold_values() {
        return Ok(value.clone());
    }
    let memo = memo.cloned().map_or_else(Value::empty_dict, Ok)?;
    let copies = memo.as_dict().ok_or_else(|| Error::type_error("memo must be a dict"))?;
    DeepCopy { memo: &memo, copies }.copy(vm, value)
}

/// The memo maps the `id` of each original to its copy, as a script's `__deepcopy__` expects.
struct DeepCopy<'a> {
    memo: &'a Value,
    copies: Dict<'a>,
}

impl DeepCopy<'_> {
    fn copy(&self, vm: &mut Vm, value: &Value) -> Result<Value> {
        if !value.can_hold_values() {
            return Ok(value.clone());
        }
        let key = Value::int(crate::library::builtins::id(vm, value)? as i64);
        if let Some(copy) = self.copies.get(vm, &key)? {
            return Ok(copy);
        }
        let copy = vm.nested(|vm| self.copy_new(vm, value, &key))?.or_origin(value.origin());
        self.copies.insert(vm, &key, copy.clone()).map(|()| copy)
    }

    fn copy_all(&self, vm: &mut Vm, iterable: &Value) -> Result<Items> {
        let mut items = vm.collect(iterable)?;
        vm.charge(items.len())?;
        items.iter_mut().try_for_each(|item| self.copy(vm, item).map(|copy| *item = copy))?;
        Ok(items)
    }

    fn copy_new(&self, vm: &mut Vm, value: &Value, key: &Value) -> Result<Value> {
        vm.charge(64)?;
        if value.as_object().is_some()
            && let Some(method) = vm.find_special(value, "__deepcopy__")?
        {
            return vm.call_with(&method, self.memo);
        }
        if let Some(BoundMethod { receiver, function: function @ Value::Function(..) }) = value.downcast() {
            return BoundMethod::create(self.copy(vm, receiver)?, function.clone());
        }
        let instance = value.as_instance();
        let source = instance.map_or(Some(value), Object::base);
        // A mutable container is remembered before it is filled, since it may contain itself.
        let base = match source {
            Some(tuple @ Value::Tuple(_, items)) => {
                let copies = self.copy_all(vm, tuple)?;
                let is_same = items.iter().zip(copies.iter()).all(|(item, copy)| item.is(copy));
                Some(if is_same { tuple.clone() } else { Value::tuple_from(copies)? })
            }
            Some(set @ Value::Set(..)) => {
                let members = Value::list(self.copy_all(vm, set)?)?;
                Some(vm.call_with(&set.class(), &members)?)
            }
            Some(source) => Some(shallow(vm, source)?),
            None => None,
        };
        if let Some(made_meanwhile) = self.copies.get(vm, key)? {
            return Ok(made_meanwhile);
        }
        let copy = match instance {
            Some(instance) => blank_copy(vm, value, instance, base.clone())?,
            None => base.clone().unwrap_or(Value::NONE),
        };
        self.copies.insert(vm, key, copy.clone().or_origin(value.origin()))?;
        source.zip(base).map(|(source, base)| self.refill(vm, source, &base)).transpose()?;
        instance.map(|instance| instance.copy_attributes(vm, &copy, |vm, value| self.copy(vm, &value))).transpose()?;
        Ok(copy)
    }

    /// Replaces the contents of a shallow copy with deep copies.
    fn refill(&self, vm: &mut Vm, source: &Value, copy: &Value) -> Result<()> {
        if let (Some(entries), Some(target)) = (source.as_dict(), copy.as_dict()) {
            // The shallow copy of a plain dict is right already, but for the containers in it.
            // A `__deepcopy__` could see that it has entries too early.
            if !vm.has_classes
                && source.as_object().is_none()
                && let Some(nested) = target.nested_entries()?
            {
                return nested
                    .iter()
                    .try_for_each(|(key, value)| self.copy(vm, value).and_then(|value| target.insert(vm, key, value)));
            }
            target.clear(vm)?;
            return entries.for_each(vm, |vm, key, value| {
                let (key, value) = (self.copy(vm, &key)?, self.copy(vm, &value)?);
                target.insert(vm, &key, value)
            });
        }
        let class = copy.native_type();
        if let Some(list) = copy.as_list() {
            let shared = std::mem::take(&mut *list.edit()?);
            vm.charge(shared.len())?;
            shared.iter().try_for_each(|item| list.push(self.copy(vm, item)?))?;
        } else if class.name == "deque" {
            let shared = vm.collect(copy)?;
            vm.call_method(copy, "clear", &[])?;
            for item in shared.iter() {
                let item = self.copy(vm, item)?;
                vm.call_method(copy, "append", &[item])?;
            }
        } else if copy.as_object().is_some() && vm.has_operator(class, "setitem") {
            return Err(Error::unsupported(format_args!("`deepcopy` of a `{}`", class.name)));
        }
        Ok(())
    }
}
