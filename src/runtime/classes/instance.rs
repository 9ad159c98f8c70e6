//! Instances: making them, and their attributes.

use std::cell::OnceCell;
use std::rc::Rc;

use super::lookup::{Lookup, Place};
use super::storage::Storage;
use super::{Class, Member, Named, Symbol, Write};
use crate::runtime::exceptions::{ATTRIBUTE_ERROR, BASE_EXCEPTION, Exception};
use crate::runtime::prelude::*;
use crate::runtime::value::release;

pub(crate) struct Instance {
    pub(in crate::runtime) class: Value,
    pub(crate) info: Rc<Class>,
    pub(super) storage: Storage,
    /// The value of the layout that `__new__` made.
    pub(super) base: Option<Value>,
    /// A library type is set up only by its constructor, so its `__init__` makes a base that supersedes the first.
    pub(super) initialized_base: OnceCell<Value>,
}

impl Instance {
    /// An instance with no attributes. `class` was made at run time.
    pub(crate) fn create(class: &Value, base: Option<Value>) -> Result<Value> {
        Self::create_of(class, class.as_class().ok_or_else(|| Error::type_error("expected a class"))?, base)
    }

    #[inline(always)]
    fn create_of(class: &Value, info: &Rc<Class>, base: Option<Value>) -> Result<Value> {
        let (storage, initialized_base) = (Storage::default(), OnceCell::new());
        Value::object_of(
            info.layout,
            Self { class: class.clone(), info: info.clone(), storage, base, initialized_base },
        )
    }

    /// Whether the base is a library object, which may have a say in any operation.
    #[inline(always)]
    pub(super) fn has_object_base(&self) -> bool {
        matches!(self.base, Some(Value::Object(..)))
    }

    #[inline(always)]
    pub(crate) fn has_class_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.info, &other.info)
    }

    pub(crate) fn has_dict(&self) -> bool {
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
    fn plain_attr(&self, vm: &mut Vm, this: &Value, name: Symbol, lookup: Lookup) -> Hook<Value> {
        let own = self.own_at(lookup.key, name.text);
        match self.info.member_at(lookup.place) {
            Member::Defined(member) if own.is_none() || vm.is_data_descriptor(&member)? => {
                vm.bind_to(member, Some(this), &self.class).map(Some)
            }
            Member::Missing if name.text == "__dict__" => {
                vm.charge(self.info.ancestors.len() / 4)?;
                if self.has_dict() {
                    self.dict(vm).cloned().map(Some)
                } else {
                    Err(vm.no_such_attribute(this, name.text))
                }
            }
            _ => Ok(own.inspect(|_| self.info.learn(name.id, |lookup| lookup.reads_own = true))),
        }
    }

    /// `this.name`. `None`, with no script code run, leaves the name to the base and the layout's table.
    pub(in crate::runtime) fn read_attr(&self, vm: &mut Vm, this: &Value, name: Symbol) -> Hook<Value> {
        let lookup = self.info.look_up(vm, name)?;
        if lookup.place.is_defined() {
            // A property gets its shortcut only once the cache says that there is no fallback.
            self.info.place_of(vm, Symbol::GET_ATTR)?;
        }
        let failure = match self.plain_attr(vm, this, name, lookup) {
            Ok(None) if !matches!(lookup.place, Place::Layout(_)) && name.text != "__class__" => None,
            Err(error) if error.is(&ATTRIBUTE_ERROR) => Some(error),
            found => return found,
        };
        let Some(fallback) = self.info.defined(vm, Symbol::GET_ATTR)? else { return failure.map_or(Ok(None), Err) };
        match self.base().map(|base| vm.own_attr(base, name.text)).transpose()?.flatten() {
            None => vm.call_member(&fallback, this, Args::of(&[Value::str(name.text)?])).map(Some),
            found => Ok(found),
        }
    }

    /// `object.__setattr__`, or with no `value` `object.__delattr__`.
    pub(crate) fn write_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Result<()> {
        let symbol = name.to_symbol(vm)?;
        if let Some(value) = value
            && self.store_quickly(vm, this, symbol.id, Write::PastHook, &mut value.clone())?
        {
            return vm.charge(1);
        }
        let member = self.info.member(vm, symbol)?;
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
        match value {
            Some(value) => {
                if self.base.is_none() {
                    let has_hook = self.info.place_of(vm, Symbol::SET_ATTR)?.is_defined();
                    let write = if has_hook { Write::PastHook } else { Write::Assignment };
                    self.info.learn(symbol.id, |lookup| lookup.writes_own = Some(write));
                }
                self.set_own(vm, this, symbol, value.clone())
            }
            None if self.delete_own(vm, name)? => Ok(()),
            None => Err(vm.no_such_attribute(this, name)),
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

#[inline(always)]
fn refuse_if_abstract(class: &Class) -> Result<()> {
    class.abstract_complaint.get().map_or(Ok(()), |complaint| Err(Error::type_error(&**complaint)))
}

impl Value {
    /// An instance of a class that was made at run time.
    #[inline(always)]
    pub(crate) fn as_instance(&self) -> Option<&Instance> {
        if let Self::Object(_, boxed) = self { boxed.as_instance() } else { None }
    }

    /// Whether the value looks like a class that was made at run time, or an instance of one. It takes no call to tell.
    #[inline(always)]
    pub(in crate::runtime) fn involves_script_class(&self) -> bool {
        matches!(self, Self::Object(_, boxed) if boxed.as_instance().is_some() || self.native_type().is(&types::TYPE))
    }

    /// Whether `type(self) is class`, for a class that was made at run time.
    #[inline]
    pub(crate) fn is_instance_of_exactly(&self, class: &Self) -> bool {
        self.as_instance().is_some_and(|instance| instance.class.is(class))
    }

    /// Whether `type(self) is type(other)`.
    #[inline]
    pub(crate) fn has_class_of(&self, other: &Self) -> bool {
        match (self.as_instance(), other.as_instance()) {
            (Some(own), Some(theirs)) => own.has_class_of(theirs),
            _ => self.class().is(&other.class()),
        }
    }

    /// What is left of a value without the methods that scripts gave it: the base of an instance, or else itself.
    pub(crate) fn inherited(&self) -> &Self {
        self.as_instance().and_then(Object::base).unwrap_or(self)
    }
}

impl Vm {
    /// Whether values of the type are mutable, so that `__new__` makes an empty one and `__init__` fills it.
    fn is_filled_by_init(&self, layout: &'static NativeType) -> bool {
        // Named tuples are made in their thousands, and need not search the tables.
        !layout.is(&types::TUPLE)
            && (layout.extends(&BASE_EXCEPTION)
                || layout.extends(&types::SET)
                || self.has_operator(layout, "setitem")
                || self.has_operator(layout, "next"))
    }

    /// `__new__` of the layout.
    pub(crate) fn allocate(&mut self, class: &Value, args: Args) -> Result<Value> {
        let Some(info) = class.as_class() else {
            return Err(Error::unsupported("`__new__` of anything but a class that the script defines"));
        };
        self.allocate_of(class, info, args)
    }

    /// The same for a class whose layout is `object`.
    #[inline(always)]
    pub(in crate::runtime) fn allocate_plain(&mut self, class: &Value, info: &Rc<Class>) -> Result<Value> {
        refuse_if_abstract(info)?;
        self.charge(4).and_then(|()| Instance::create_of(class, info, None))
    }

    fn allocate_of(&mut self, class: &Value, info: &Rc<Class>, args: Args) -> Result<Value> {
        let layout = info.layout;
        if layout.is(&types::OBJECT) {
            return self.allocate_plain(class, info);
        }
        refuse_if_abstract(info)?;
        self.charge(12 + args.positional.len())?;
        let base = match layout {
            _ if layout.extends(&BASE_EXCEPTION) => Exception::create(layout, args.positional)?,
            _ if self.is_filled_by_init(layout) => self.call(&Value::of_type(layout), Args::of(&[]))?,
            _ => self.call(&Value::of_type(layout), args)?,
        };
        let origin = base.origin();
        Ok(Instance::create_of(class, info, Some(base))?.with_origin(origin))
    }

    #[inline(always)]
    pub(in crate::runtime) fn check_result_of_init(result: &Value) -> Result<()> {
        match result {
            Value::None(_) => Ok(()),
            _ => Err(Error::type_error(format!("__init__() should return None, not '{}'", result.type_name()))),
        }
    }

    /// `class(*args)`
    pub(super) fn instantiate(&mut self, class: &Value, info: &Rc<Class>, args: Args) -> Result<Value> {
        let new = info.defined(self, Symbol::NEW)?;
        let this = match &new {
            Some(new) => {
                let new = self.bind_to(new.clone(), None, class)?;
                self.call_on(&new, class, args)?
            }
            None => self.allocate_of(class, info, args)?,
        };
        let Some(instance) = this.as_instance() else { return Ok(this) };
        if !Rc::ptr_eq(&instance.info, info) && !self.extends(&instance.class, class)? {
            return Ok(this);
        }
        match instance.info.defined(self, Symbol::INIT)? {
            Some(init) => Self::check_result_of_init(&self.call_member(&init, &this, args)?)?,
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
