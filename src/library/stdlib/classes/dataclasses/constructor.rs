//! The generated `__init__`.

use super::fields::{FIELD, Field, Kind};
use super::{OPTIONS, Options};
use crate::library::stdlib::classes::{instance, name_of, script_class};
use crate::runtime::classes::{Signature, Symbol, SymbolId, Write};
use crate::runtime::prelude::*;

pub(super) struct Constructor {
    /// Each field, with the position of its parameter after `self` if it has one.
    fields: MeteredVec<(Value, Option<usize>)>,
    /// The names of the first fields, as far as each is stored and has the next parameter.
    leading: MeteredVec<SymbolId>,
    /// A frozen class goes past its own `__setattr__`.
    write: Write,
    has_post_init: bool,
}

impl Constructor {
    /// In the signature, the default of a field that has a factory is the `Field` itself.
    pub(super) fn new(vm: &mut Vm, class: &Value, fields: &[Value], options: Options) -> Result<(Signature, Self)> {
        let class = script_class(class)?;
        let mut signature = Signature::new(class.qualified_name(), "__init__", "self")?;
        let mut fields = MeteredVec::from_exact(fields.iter().map(|field| (field.clone(), None)))?;
        fields.retain(|(field, _)| field.downcast::<Field>().is_some_and(|field| field.kind != Kind::ClassVariable));
        for keyword_only in [false, true] {
            for (value, position) in fields.iter_mut() {
                let is_due = |field: &&Field| field.init && field.kw_only == Some(keyword_only);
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
                *position = Some(signature.parameters.len() - 1);
                signature.parameters.push((field.name.clone(), default.unwrap_or(Value::UNBOUND)))?;
                signature.positional += usize::from(!keyword_only);
            }
        }
        let has_post_init = class.defined(vm, "__post_init__")?.is_some();
        let mut leading = MeteredVec::new();
        while let Some((field, position)) = fields.get(leading.len())
            && let Some(field) = field.downcast::<Field>().filter(|field| field.kind == Kind::Stored)
            && *position == Some(leading.len())
        {
            leading.push(field.symbol)?;
        }
        let write = if options.frozen { Write::PastHook } else { Write::Assignment };
        Ok((signature, Self { fields, leading, write, has_post_init }))
    }

    /// Makes the first of `values` the attributes of a new instance, as many as only have to be stored in that order.
    /// It leaves the others, and tells how many it took.
    #[inline(always)]
    fn fill_row(&self, vm: &mut Vm, this: &Value, values: &mut Items) -> Result<usize> {
        let Some(own) = this.as_instance().filter(|own| own.is_blank()) else { return Ok(0) };
        // Code citations count this as a use of the fields, and whatever uses them uses the first.
        let _ = self.fields.first().and_then(|(first, _)| first.as_object());
        let mut count = 0;
        for (&name, value) in self.leading.iter().zip(values.iter_mut()) {
            if matches!(value, Value::Object(..)) && value.native_type().is(&FIELD) {
                // A factory must not see an instance that lacks the fields before its own.
                match value.downcast::<Field>().and_then(|field| field.factory.as_ref()) {
                    Some(factory) if value.is(&self.fields[count].0) && !this.is_shared() => {
                        *value = vm.call(factory, Args::of(&[]))?
                    }
                    _ => break,
                }
            }
            if own.position_to_write(vm, name, self.write) != Some(count) {
                break;
            }
            count += 1;
        }
        if count > 0 {
            let others = if count < values.len() { Items::from_exact(values.drain_from(count))? } else { Items::new() };
            own.take_row(this, std::mem::replace(values, others))?;
        }
        Ok(count)
    }

    /// Sets the fields after the first `done` one by one, and gives those that are only for `__post_init__`.
    #[inline(never)]
    fn set_others(&self, vm: &mut Vm, this: &Value, done: usize, values: &mut [Value]) -> Result<Items> {
        vm.charge(2 * (self.fields.len() - done))?;
        let mut passed_on = Items::new();
        for (declared, position) in &self.fields[done..] {
            let Some(field) = declared.downcast::<Field>() else { continue };
            let given = position.map(|position| values[position - done].take());
            let mut value = match (given.filter(|given| !given.is(declared)), &field.factory) {
                (Some(given), _) => given,
                (None, Some(factory)) => vm.call(factory, Args::of(&[]))?,
                (None, None) if let Some(default) = &field.default => default.clone(),
                (None, None) => continue,
            };
            match (field.kind, this.as_instance()) {
                (Kind::InitOnly, _) => passed_on.push(value)?,
                (_, Some(own)) if own.store_quickly(vm, this, field.symbol, self.write, &mut value)? => {}
                _ if self.write == Write::PastHook => {
                    instance(this)?.write_attr(vm, this, name_of(&field.name), Some(&value))?
                }
                _ => vm.set_attr(this, name_of(&field.name), Some(&value))?,
            }
        }
        Ok(passed_on)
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

pub(super) fn initialize(vm: &mut Vm, constructor: &Value, this: &Value, mut values: Items) -> Result<Value> {
    let Some(constructor) = constructor.downcast::<Constructor>() else { return Ok(Value::NONE) };
    let done = constructor.fill_row(vm, this, &mut values)?;
    let passed_on =
        (done < constructor.fields.len()).then(|| constructor.set_others(vm, this, done, &mut values)).transpose()?;
    if constructor.has_post_init {
        vm.call_named(this, Symbol::POST_INIT, passed_on.as_deref().unwrap_or_default())?;
    }
    Ok(Value::NONE)
}
