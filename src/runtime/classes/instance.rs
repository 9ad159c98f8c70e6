//! Instances: making them, and their attributes.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use super::{Class, Member};
use crate::runtime::exceptions::{ATTRIBUTE_ERROR, BASE_EXCEPTION, Exception};
use crate::runtime::prelude::*;
use crate::runtime::value::{Attributes, release};
use crate::syntax::tree::Site;

pub(crate) struct Instance {
    pub(super) class: Value,
    pub(crate) info: Rc<Class>,
    pub(crate) attributes: Attributes,
    /// The value of the layout that `__new__` made.
    pub(super) base: Option<Value>,
    /// A library type is set up only by its constructor, so its `__init__` makes a base that supersedes the first.
    pub(super) initialized_base: OnceCell<Value>,
}

impl Instance {
    /// An instance with no attributes. `class` was made at run time.
    pub(crate) fn create(class: &Value, base: Option<Value>) -> Result<Value> {
        let info = class.as_class().ok_or_else(|| Error::type_error("expected a class"))?.clone();
        let (class, attributes) = (class.clone(), Attributes::default());
        Value::object_of(info.layout, Self { class, info, attributes, base, initialized_base: OnceCell::new() })
    }

    /// The script function that `self.name(...)` calls with the instance as its first argument, if it is that simple.
    #[inline]
    pub(in crate::runtime) fn plain_method(&self, vm: &mut Vm, name: &str) -> Hook<Value> {
        let member = self.info.defined(vm, name)?;
        Ok(member.filter(|member| matches!(member, Value::Function(..)) && self.attributes.get(name).is_none()))
    }

    /// Reads an attribute of the instance's own, by what a site has cached. False if the name takes more than that.
    #[inline(always)]
    pub(in crate::runtime) fn read_own(&self, vm: &mut Vm, site: Site, name: &str, out: &mut Value) -> Result<bool> {
        let Some(Value::Dict(_, attributes)) = self.attributes.existing() else { return Ok(false) };
        let class = (Rc::as_ptr(&self.info).addr(), vm.class_version);
        if vm.sites[site as usize].plain_class != class {
            match self.info.member(vm, name)? {
                Member::Defined(member) if !vm.is_data_descriptor(&member)? => {}
                Member::Missing if name != "__dict__" => {}
                _ => return Ok(false),
            }
            vm.sites[site as usize].plain_class = class;
        }
        Ok(attributes.read_cached(&mut vm.sites[site as usize].field, name, out))
    }

    /// Moves `value` over an attribute that the instance has, by what a site has cached. False if it takes more than that.
    #[inline(always)]
    pub(in crate::runtime) fn replace_own(
        &self,
        vm: &mut Vm,
        site: Site,
        name: &str,
        value: &mut Value,
    ) -> Result<bool> {
        let (Some(Value::Dict(_, attributes)), None) = (self.attributes.existing(), &self.base) else {
            return Ok(false);
        };
        let class = (Rc::as_ptr(&self.info).addr(), vm.class_version);
        if vm.sites[site as usize].writable_class != class {
            let is_plain = matches!(self.info.member(vm, "__setattr__")?, Member::Missing | Member::Inherited(_))
                && !name.starts_with("__")
                && self.has_room_for(vm, name)?
                && match self.info.member(vm, name)? {
                    Member::Defined(member) => !vm.is_data_descriptor(&member)?,
                    member => matches!(member, Member::Missing),
                };
            if !is_plain {
                return Ok(false);
            }
            vm.sites[site as usize].writable_class = class;
        }
        attributes.replace_text(name, value)
    }

    fn has_dict(&self) -> bool {
        self.info.lineage().any(|class| class.slots.get().is_none()) || self.info.layout.extends(&BASE_EXCEPTION)
    }

    fn has_room_for(&self, vm: &mut Vm, name: &str) -> Result<bool> {
        for class in self.info.lineage() {
            let Some(slots) = class.slots.get() else { return Ok(true) };
            vm.charge(1 + slots.len() * (1 + name.len() / 32) / 8)?;
            if slots.iter().any(|slot| slot.as_str() == Some(name)) {
                return Ok(true);
            }
        }
        Ok(self.has_dict())
    }

    /// `object.__getattribute__`. `None` leaves the name to the base and the layout's table.
    #[inline]
    fn plain_attr(&self, vm: &mut Vm, this: &Value, name: &str, member: Member) -> Hook<Value> {
        let own = self.attributes.get(name);
        match member {
            Member::Defined(member) if own.is_none() || vm.is_data_descriptor(&member)? => {
                vm.bind_to(member, Some(this), &self.class).map(Some)
            }
            Member::Missing if name == "__dict__" => {
                vm.charge(self.info.ancestors.len() / 4)?;
                if self.has_dict() {
                    self.attributes.dict().cloned().map(Some)
                } else {
                    Err(vm.no_such_attribute(this, name))
                }
            }
            _ => Ok(own),
        }
    }

    #[inline]
    pub(super) fn read_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        let member = self.info.member(vm, name)?;
        let is_inherited = matches!(member, Member::Inherited(_));
        let failure = match self.plain_attr(vm, this, name, member) {
            Ok(None) if !is_inherited && name != "__class__" => None,
            Err(error) if error.is(&ATTRIBUTE_ERROR) => Some(error),
            found => return found,
        };
        let Some(fallback) = self.info.defined(vm, "__getattr__")? else { return failure.map_or(Ok(None), Err) };
        match self.base().map(|base| vm.own_attr(base, name)).transpose()?.flatten() {
            None => vm.call_member(&fallback, this, Args::of(&[Value::str(name)?])).map(Some),
            found => Ok(found),
        }
    }

    /// `object.__setattr__`, or with no `value` `object.__delattr__`.
    pub(crate) fn write_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Result<()> {
        let (member, key) = self.info.member_and_key(vm, name)?;
        match &member {
            Member::Defined(member) if vm.is_data_descriptor(member)? => {
                return vm.set_through(member, this, name, value);
            }
            _ if matches!(name, "__class__" | "__dict__") => {
                return Err(Error::unsupported(format_args!("changing the `{name}` of an object")));
            }
            _ => {}
        }
        if let Some(base) = self.base()
            && (member.is_inherited_getter() || matches!(member, Member::Missing) && vm.own_attr(base, name)?.is_some())
        {
            return vm.set_attr(base, name, value);
        }
        let class = self.info.name();
        if !self.has_room_for(vm, name)? {
            return Err(Error::attribute_error(match member {
                Member::Missing => {
                    format!("'{class}' object has no attribute '{name}' and no __dict__ for setting new attributes")
                }
                _ => format!("'{class}' object attribute '{name}' is read-only"),
            }));
        }
        let Some(attributes) = self.attributes.dict()?.as_exact_dict() else { return Ok(()) };
        match value {
            Some(value) => attributes.insert(vm, &key, value.clone()),
            None => attributes.remove(vm, &key)?.map(drop).ok_or_else(|| vm.no_such_attribute(this, name)),
        }
    }

    /// `__init__` of the layout.
    pub(crate) fn initialize(&self, vm: &mut Vm, args: Args) -> Result<()> {
        let layout = self.info.layout;
        let is_bare = args.positional.is_empty() && args.keywords.is_empty();
        let Some(base) = self.base().filter(|_| vm.is_filled_by_init(layout)) else {
            if layout.module != "builtins" {
                return Err(Error::unsupported(format_args!("`{}.__init__`", layout.name)));
            }
            let complaint = "object.__init__() takes exactly one argument (the instance to initialize)";
            return if is_bare { Ok(()) } else { Err(Error::type_error(complaint)) };
        };
        if layout.extends(&BASE_EXCEPTION) {
            if !args.keywords.is_empty() {
                return Err(Error::type_error(format!("{}() takes no keyword arguments", self.info.name())));
            }
            return vm.set_attr(base, "args", Some(&Value::tuple(args.positional.iter().cloned())?));
        }
        let fresh = vm.call(&Value::of_type(layout), args)?;
        match base {
            Value::Dict(_, dict) => vm.update_dict(Dict::Own(dict), &fresh),
            Value::List(_, list) => {
                let items = vm.collect(&fresh)?;
                *list.edit()? = items;
                Ok(())
            }
            Value::Set(..) => {
                vm.call_method(base, "clear", &[]).and_then(|_| vm.call_method(base, "update", &[fresh])).map(drop)
            }
            _ if self.initialized_base.get().is_some()
                || vm.class_has(&self.class, "__len__")? && vm.truth(base)? =>
            {
                Err(Error::unsupported(format_args!("`{}.__init__` on an object that is in use", layout.name)))
            }
            _ => {
                // The arguments may refer to the instance, and no write to the new dict has had it tracked.
                if let Some(Dict::Own(dict)) = fresh.as_dict() {
                    release::track(dict)?;
                }
                self.initialized_base.get_or_init(|| fresh);
                Ok(())
            }
        }
    }
}

impl Value {
    /// An instance of a class that was made at run time.
    #[inline]
    pub(crate) fn as_instance(&self) -> Option<&Instance> {
        (self.as_object()? as &dyn Any).downcast_ref()
    }

    /// What is left of a value without the methods that scripts gave it: the base of an instance, or else itself.
    pub(crate) fn inherited(&self) -> &Self {
        self.as_instance().and_then(Object::base).unwrap_or(self)
    }
}

impl Vm {
    /// Whether values of the type are mutable, so that `__new__` makes an empty one and `__init__` fills it.
    fn is_filled_by_init(&self, layout: &'static NativeType) -> bool {
        layout.extends(&BASE_EXCEPTION)
            || layout.extends(&types::SET)
            || self.has_operator(layout, "setitem")
            || self.has_operator(layout, "next")
    }

    /// `__new__` of the layout.
    pub(crate) fn allocate(&mut self, class: &Value, args: Args) -> Result<Value> {
        let Some(info) = class.as_class() else {
            return Err(Error::unsupported("`__new__` of anything but a class that the script defines"));
        };
        if let Some(complaint) = info.abstract_complaint.get() {
            return Err(Error::type_error(&**complaint));
        }
        let layout = info.layout;
        self.charge(if layout.is(&types::OBJECT) { 4 } else { 12 + args.positional.len() })?;
        let base = match layout {
            _ if layout.is(&types::OBJECT) => None,
            _ if layout.extends(&BASE_EXCEPTION) => Some(Exception::create(layout, args.positional)?),
            _ if self.is_filled_by_init(layout) => Some(self.call(&Value::of_type(layout), Args::of(&[]))?),
            _ => Some(self.call(&Value::of_type(layout), args)?),
        };
        let origin = base.as_ref().map_or(Origin::NONE, Value::origin);
        Ok(Instance::create(class, base)?.with_origin(origin))
    }

    /// `class(*args)`
    pub(super) fn instantiate(&mut self, class: &Value, info: &Class, args: Args) -> Result<Value> {
        let new = info.defined(self, "__new__")?;
        let this = match &new {
            Some(new) => {
                let new = self.bind_to(new.clone(), None, class)?;
                self.call_with_receiver(&new, class, args)?
            }
            None => self.allocate(class, args)?,
        };
        let Some(instance) = this.as_instance() else { return Ok(this) };
        if !instance.class.is(class) && !self.extends(&instance.class, class)? {
            return Ok(this);
        }
        match instance.info.defined(self, "__init__")? {
            Some(init) => {
                let result = self.call_member(&init, &this, args)?;
                if !result.is_none() {
                    return Err(Error::type_error(format!(
                        "__init__() should return None, not '{}'",
                        result.type_name()
                    )));
                }
            }
            None if instance.base.is_some() && self.is_filled_by_init(info.layout) => {
                match self.own_row(info.layout, "__init__") {
                    Some(row) => drop(self.call_with_receiver(&Value::Native(Origin::NONE, row), &this, args)?),
                    None => instance.initialize(self, args)?,
                }
            }
            None if instance.base.is_none() && new.is_none() && args.positional.len() + args.keywords.len() > 0 => {
                return Err(Error::type_error(format!("{}() takes no arguments", info.name())));
            }
            None => {}
        }
        Ok(this)
    }
}
