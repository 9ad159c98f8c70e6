//! Making a class from its name, bases and namespace.

use std::rc::Rc;

use super::class::{Class, ClassObject};
use super::{Descriptor, Super};
use crate::runtime::exceptions::BASE_EXCEPTION;
use crate::runtime::prelude::*;
use crate::runtime::value::Variable;

/// What making a class costs, besides what grows with its size.
const STEPS_TO_CREATE: usize = 64;

/// Some hooks search the ancestors with no `Vm` to charge, so their number is bounded.
const MAX_ANCESTORS: usize = 64;

pub(crate) struct Definition<'a> {
    pub(crate) name: &'a str,
    pub(crate) qualified_name: &'a str,
    pub(crate) bases: &'a [Value],
    pub(crate) entries: &'a [(Value, Value)],
    pub(crate) keywords: &'a [(Value, Value)],
    /// The variable `__class__`, which methods need before any hook calls them.
    pub(crate) cell: Option<&'a Rc<Variable>>,
}

impl<'a> Definition<'a> {
    pub(crate) fn new(name: &'a str, bases: &'a [Value], entries: &'a [(Value, Value)]) -> Self {
        Self { name, qualified_name: name, bases, entries, keywords: &[], cell: None }
    }
}

pub(super) fn refuse_if_unsupported(name: &str) -> Result<()> {
    if is_unsupported_in_class(name) { Err(Error::unsupported(format_args!("defining `{name}`"))) } else { Ok(()) }
}

pub(crate) fn is_unsupported_in_class(name: &str) -> bool {
    matches!(name, "__del__" | "__getattribute__" | "__subclasshook__")
}

impl Vm {
    pub(crate) fn create_class(&mut self, definition: Definition) -> Result<Value> {
        self.charge(STEPS_TO_CREATE + definition.qualified_name.len() / 16)?;
        let mut keywords = MeteredVec::from_slice(definition.keywords)?;
        let metaclass = keywords.iter().position(|(name, _)| name.as_str() == Some("metaclass"));
        let metaclass = metaclass.map(|position| keywords.remove(position).1);
        let bases = self.resolve_bases(definition.bases, metaclass.as_ref())?;
        let ancestors = self.linearize(&bases)?;
        if ancestors.len() > MAX_ANCESTORS {
            return Err(Error::unsupported(format_args!("a class with more than {MAX_ANCESTORS} ancestors")));
        }
        self.has_classes = true;
        let class = Rc::new(Class {
            name: Value::str(definition.name)?,
            qualified_name: Value::str(definition.qualified_name)?,
            layout: self.layout_of(&ancestors)?,
            bases,
            ancestors,
            namespace: Value::empty_dict()?,
            slots: Default::default(),
            abstract_complaint: Default::default(),
            registered: Default::default(),
            cache: Default::default(),
            keys: Default::default(),
            is_generic: Default::default(),
            may_check_instances: Default::default(),
            _held: Held::new(memory::shared::<Class>())?,
        });
        self.fill_namespace(&class, definition.entries)?;
        let this = Value::object(ClassObject(class.clone()))?;
        definition.cell.map(|cell| cell.set(&mut this.clone())).transpose()?;

        for (name, value) in definition.entries.iter().filter(|(_, value)| value.as_object().is_some()) {
            if let Some(hook) = self.find_special(value, "__set_name__")? {
                self.call(&hook, Args::of(&[this.clone(), name.clone()]))?;
            }
        }
        let mut setups: Vec<&Native> = Vec::new();
        for ancestor in class.ancestors.iter() {
            if let Value::Type(_, mixin) = ancestor
                && let Some(setup) = self.own_row(mixin, "__class_setup__")
                && !setups.iter().any(|done| std::ptr::eq(*done, setup))
            {
                setups.push(setup);
                self.call_native(setup, Args::of(std::slice::from_ref(&this)))?;
            }
        }
        let parent = Super::create(self, &this, &this)?;
        let hook = self.get_attr(&parent, "__init_subclass__")?;
        self.call(&hook, Args { positional: &[], keywords: &keywords })?;
        Ok(this)
    }

    /// Lets the mixins among the bases object to a body that assigns a name twice.
    pub(in crate::runtime) fn check_reassignment(&mut self, bases: &[Value], name: &str, earlier: Value) -> Result<()> {
        for base in bases {
            for ancestor in self.resolution_order(base)?.iter() {
                self.charge(16)?;
                if let Value::Type(_, mixin) = ancestor
                    && let Some(row) = self.own_row(mixin, "__class_reassign__")
                {
                    self.call_native(row, Args::of(&[base.clone(), Value::str(name)?, earlier.clone()]))?;
                }
            }
        }
        Ok(())
    }

    fn fill_namespace(&mut self, class: &Class, entries: &[(Value, Value)]) -> Result<()> {
        class.define(self, "__module__", Value::str("__main__")?)?;
        for (name, value) in entries {
            let name =
                name.as_str().ok_or_else(|| Error::unsupported("a class attribute whose name is not a string"))?;
            self.charge_bytes(name.len())?;
            refuse_if_unsupported(name)?;
            let value = match (name, value) {
                ("__init_subclass__" | "__class_getitem__", Value::Function(..)) => {
                    Descriptor::ClassMethod(value.clone()).into_value()?
                }
                ("__new__", Value::Function(..)) => Descriptor::StaticMethod(value.clone()).into_value()?,
                _ => value.clone(),
            };
            class.define(self, name, value)?;
        }
        if class.own("__doc__").is_none() {
            class.define(self, "__doc__", Value::NONE)?;
        }
        if class.own("__eq__").is_some() && class.own("__hash__").is_none() {
            class.define(self, "__hash__", Value::NONE)?;
        }
        class.is_generic.set(class.own("__type_params__").is_some());
        match class.own("__slots__") {
            Some(slots) => self.declare_slots(class, &slots),
            None => Ok(()),
        }
    }

    fn declare_slots(&mut self, class: &Class, slots: &Value) -> Result<()> {
        let given = if slots.as_str().is_some() { Items::filled(slots.clone(), 1)? } else { self.collect(slots)? };
        let mut names = Items::new();
        for name in given.iter() {
            let name = name.as_str().ok_or_else(|| {
                Error::type_error(format!("__slots__ items must be strings, not '{}'", name.type_name()))
            })?;
            self.charge(2 + (name.len() + class.name().len()) / 16)?;
            if class.own(name).is_some() {
                return Err(Error::value_error(format!("'{name}' in __slots__ conflicts with class variable")));
            }
            names.push(Value::str(&crate::syntax::mangle(class.name(), name))?)?;
        }
        if !names.iter().any(|name| name.as_str() == Some("__dict__")) {
            class.slots.get_or_init(|| names);
        }
        Ok(())
    }

    /// The classes that the written bases stand for.
    fn resolve_bases(&mut self, written: &[Value], metaclass: Option<&Value>) -> Result<Items> {
        let mut bases = Items::new();
        for base in written {
            self.charge(32)?;
            match self.mro_entries(base)? {
                Some(entries) => bases.extend_from_slice(&entries)?,
                None => bases.push(base.clone())?,
            }
        }
        if let Some(metaclass) = metaclass.filter(|metaclass| !metaclass.is(&Value::of_type(&types::TYPE))) {
            let implied = match metaclass {
                Value::Type(_, class) if class.extends(&types::TYPE) => self.mro_entries(metaclass)?,
                _ => None,
            };
            bases.retain(|base| !base.is(&Value::of_type(&types::OBJECT)));
            for base in implied.ok_or_else(|| Error::unsupported("a metaclass"))?.iter() {
                if !bases.iter().any(|known| known.is(base)) {
                    bases.push(base.clone())?;
                }
            }
        }
        if written.iter().any(|base| matches!(base, Value::Type(_, class) if class.extends(&types::TYPE))) {
            return Err(Error::unsupported("a metaclass"));
        }
        for (position, base) in bases.iter().enumerate() {
            self.charge(1 + position / 4)?;
            let Some(name) = base.class_name() else {
                return Err(Error::unsupported(format_args!("a base class that is a `{}`", base.type_name())));
            };
            if bases[..position].iter().any(|earlier| earlier.is(base)) {
                return Err(Error::type_error(format!("duplicate base class {name}")));
            }
            if let Value::Type(_, class) = base {
                self.check_derivable(class)?;
            }
        }
        if bases.is_empty() {
            bases.push(Value::of_type(&types::OBJECT))?;
        }
        Ok(bases)
    }

    fn mro_entries(&mut self, base: &Value) -> Hook<Items> {
        let row = match base {
            Value::Type(_, class) => self.own_row(class, "__mro_entries__"),
            _ => self.own_row(base.native_type(), "__mro_entries__"),
        };
        let entries = row.map(|row| self.call_native(row, Args::of(std::slice::from_ref(base)))).transpose()?;
        entries.map(|entries| self.collect(&entries)).transpose()
    }

    fn check_derivable(&self, class: &'static NativeType) -> Result<()> {
        let is_final = [&types::BOOL, &types::RANGE, &types::SLICE, &types::NONE, &types::FUNCTION];
        if is_final.iter().any(|known| class.is(known)) {
            return Err(Error::type_error(format!("type '{}' is not an acceptable base type", class.name)));
        }
        let is_wrapper = [&super::PROPERTY, &super::CLASS_METHOD, &super::STATIC_METHOD, &super::SUPER];
        let can_be_made = self.find_constructor(class).is_some() || class.extends(&BASE_EXCEPTION);
        if self.is_mixin(class) || can_be_made && !is_wrapper.iter().any(|known| class.is(known)) {
            return Ok(());
        }
        Err(Error::unsupported(format_args!("deriving from `{}`", class.name)))
    }

    /// Merges the orders of the bases, by the C3 rule: take the first head that is in no tail.
    fn linearize(&mut self, bases: &[Value]) -> Result<Items> {
        if let [only] = bases {
            return self.resolution_order(only);
        }
        let mut orders = MeteredVec::new();
        for base in bases {
            orders.push(self.resolution_order(base)?)?;
        }
        let mut rests = MeteredVec::from_exact(orders.iter().map(|order| &order[..]))?;
        rests.push(bases)?;
        let mut merged = Items::new();
        'merging: while !rests.is_empty() {
            let size: usize = rests.iter().map(|rest| rest.len()).sum();
            for position in 0..rests.len() {
                self.charge(1 + size / 2)?;
                let head = &rests[position][0];
                if !rests.iter().any(|rest| rest[1..].iter().any(|later| later.is(head))) {
                    merged.push(head.clone())?;
                    rests.iter_mut().filter(|rest| rest[0].is(head)).for_each(|rest| *rest = &rest[1..]);
                    rests.retain(|rest| !rest.is_empty());
                    continue 'merging;
                }
            }
            let mut names = TextBuffer::new();
            for (position, rest) in rests.iter().enumerate() {
                if !rests[..position].iter().any(|earlier| earlier[0].is(&rest[0])) {
                    write!(names, "{}{}", if position > 0 { ", " } else { "" }, rest[0].class_name().unwrap_or("?"))?;
                }
            }
            return Err(Error::type_error(format!(
                "Cannot create a consistent method resolution order (MRO) for bases {}",
                &*names
            )));
        }
        Ok(merged)
    }

    fn layout_of(&self, ancestors: &[Value]) -> Result<&'static NativeType> {
        let mut natives = ancestors.iter().filter_map(|ancestor| match ancestor {
            Value::Type(_, class) if !self.is_mixin(class) => Some(*class),
            _ => None,
        });
        let layout = natives.next().unwrap_or(&types::OBJECT);
        // Their arithmetic and their other constructors would have to give instances of the subclass.
        if layout.module == "datetime" {
            return Err(Error::unsupported(format_args!(
                "deriving from `datetime.{}`",
                layout.name.trim_start_matches("datetime.")
            )));
        }
        let fits = |other: &'static NativeType| {
            layout.extends(other) || layout.extends(&BASE_EXCEPTION) && other.extends(&BASE_EXCEPTION)
        };
        match natives.find(|other| !fits(other)) {
            None => Ok(layout),
            Some(other) if other.module == "builtins" && layout.module == "builtins" => {
                Err(Error::type_error("multiple bases have instance lay-out conflict"))
            }
            Some(other) => {
                Err(Error::unsupported(format_args!("deriving from both `{}` and `{}`", layout.name, other.name)))
            }
        }
    }
}
