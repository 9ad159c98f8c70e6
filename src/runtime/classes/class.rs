//! A class, and what can be done to the class itself.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::lookup::{Cache, STEPS_PER_TABLE};
use super::storage::Keys;
use super::{Closure, Member, Named, Symbol};
use crate::runtime::native::{IntoValue, Receiver};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;

const INSTANCE_CHECK: &str = "__instancecheck__";

pub(crate) struct Class {
    pub(super) name: Value,
    pub(super) qualified_name: Value,
    pub(crate) bases: Items,
    /// The resolution order, without the class itself.
    pub(crate) ancestors: Items,
    pub(crate) layout: &'static NativeType,
    /// A dict. Its keys change only through [`Class::define`], which keeps the caches true.
    pub(super) namespace: Value,
    /// The names in the class's own `__slots__`, if it has any.
    pub(crate) slots: OnceCell<Items>,
    /// Why the class cannot be instantiated, if it is abstract.
    pub(crate) abstract_complaint: OnceCell<TextBuffer>,
    /// A list of the classes that count as its subclasses without deriving from it.
    pub(crate) registered: Stamped<Option<Value>>,
    pub(super) cache: RefCell<Cache>,
    pub(super) keys: Keys,
    pub(super) is_generic: Cell<bool>,
    /// Whether it has ever had a hook for `isinstance`.
    pub(super) may_check_instances: Cell<bool>,
    pub(super) _held: Held,
}

impl Class {
    pub(crate) fn name(&self) -> &str {
        self.name.as_str().unwrap_or_default()
    }

    pub(crate) fn qualified_name(&self) -> &str {
        self.qualified_name.as_str().unwrap_or_default()
    }

    /// How many attributes a new instance should have room for.
    #[inline(always)]
    pub(in crate::runtime) fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// What the class itself defines under a name.
    #[inline]
    pub(crate) fn own(&self, name: &str) -> Option<Value> {
        self.namespace.as_exact_dict()?.get_text(name).ok().flatten()
    }

    /// The names and values that the class itself defines.
    pub(crate) fn entries(&self, vm: &mut Vm) -> Result<MeteredVec<(Value, Value)>> {
        let mut entries = MeteredVec::new();
        vm.for_each_entry(&self.namespace, |_, name, value| Ok(entries.push((name, value))?))?;
        Ok(entries)
    }

    /// This class and the script classes that it derives from, in resolution order.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.ancestors.iter().filter_map(|ancestor| Some(&**ancestor.as_class()?)))
    }

    pub(crate) fn derives_from(&self, base: &'static NativeType) -> bool {
        self.ancestors.iter().any(|ancestor| ancestor.is(&Value::of_type(base)))
    }

    pub(crate) fn define(&self, vm: &mut Vm, name: &str, value: Value) -> Result<()> {
        self.change(vm, name, Some(value)).map(drop)
    }

    /// Sets a name, or with no `value` deletes it. `None` if there was none to delete.
    pub(crate) fn change(&self, vm: &mut Vm, name: &str, value: Option<Value>) -> Hook<()> {
        let Some(namespace) = self.namespace.as_dict() else { return Ok(None) };
        vm.charge(2)?;
        if name == INSTANCE_CHECK {
            self.may_check_instances.set(true);
        }
        if self.own(name).is_none() || value.as_ref().map_or(Ok(true), |value| vm.is_data_descriptor(value))? {
            vm.class_version += 1;
        }
        match value {
            Some(value) => namespace.insert_text(vm, name, value).map(Some),
            None => Ok(namespace.remove(vm, &Value::str(name)?)?.map(drop)),
        }
    }

    /// Calls the row in which a mixin does a metaclass's work, if there is one.
    #[inline(always)]
    fn ask_mixin(&self, vm: &mut Vm, this: &Value, name: Symbol, args: Args) -> Hook<Value> {
        match self.defined(vm, name)? {
            Some(Value::Native(_, row)) => call_row(vm, row, this, args).map(Some),
            _ => Ok(None),
        }
    }

    /// `this(*args)`, where `this` is the class.
    pub(in crate::runtime) fn call(self: &Rc<Self>, vm: &mut Vm, this: &Value, args: Args) -> Result<Value> {
        match self.ask_mixin(vm, this, Symbol::CLASS_CALL, args)? {
            None => vm.instantiate(this, self, args),
            Some(answer) => Ok(answer),
        }
    }

    /// `this.name`, where `this` is the class.
    pub(in crate::runtime) fn read_attr(&self, vm: &mut Vm, this: &Value, name: Symbol) -> Result<Value> {
        if name.is_special()
            && let Some(found) = self.describe(vm, this, name.text)?
        {
            return Ok(found);
        }
        match self.member(vm, name)? {
            Member::Defined(member) => vm.bind_to(member, None, this),
            Member::Inherited(native) => vm.bind_member(native, this, false),
            Member::Missing => vm.type_attr(this, name.text)?.ok_or_else(|| vm.no_such_attribute(this, name.text)),
        }
    }

    /// The attributes that every class has, whatever its namespace holds.
    fn describe(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        Ok(Some(match name {
            "__name__" => self.name.clone(),
            "__qualname__" => self.qualified_name.clone(),
            "__mro__" => Value::tuple_from(vm.resolution_order(this)?)?,
            "__bases__" => vm.charge(self.bases.len()).and_then(|()| Value::tuple(self.bases.iter().cloned()))?,
            "__base__" => self.bases.first().cloned().unwrap_or(Value::NONE),
            "__dict__" => return self.namespace.as_dict().map(|namespace| namespace.copy(vm)).transpose(),
            "__annotations__" => self.own(name).map_or_else(Value::empty_dict, Ok)?,
            _ => return Ok(None),
        }))
    }

    /// `isinstance(value, this)`, where `this` is the class.
    pub(in crate::runtime) fn has_instance(&self, vm: &mut Vm, this: &Value, value: &Value) -> Result<bool> {
        // Only a native can give a class this hook, which is how a protocol checks for its members.
        if self.may_check_instances.get()
            && let Some(check) = self.own(INSTANCE_CHECK).filter(|check| check.downcast::<Closure>().is_some())
        {
            let answer = vm.call_with(&check, value)?;
            return vm.truth(&answer);
        }
        // That the class has no hook is a use of its namespace too.
        if let Value::Dict(_, namespace) = &self.namespace {
            drop(namespace.table.borrow());
        }
        match value.as_instance() {
            Some(instance) if std::ptr::eq(&*instance.info, self) => Ok(true),
            Some(instance) => vm.extends(&instance.class, this),
            None => vm.extends(&value.class(), this),
        }
    }
}

/// Calls a native with the class before the arguments. Enums look their members up so, by one argument.
fn call_row(vm: &mut Vm, row: &'static Native, class: &Value, args: Args) -> Result<Value> {
    let ([argument], []) = (args.positional, args.keywords) else {
        return vm.call_with_receiver(&Value::Native(Origin::NONE, row), class, args);
    };
    let both = &mut *Scratch::<2>::new();
    both[0].put_copy(class);
    both[1].put_copy(argument);
    vm.charge(1).and_then(|()| vm.call_native(row, Args::of(both)))
}

/// Instances hold the [`Class`] directly, which spares them a downcast on every lookup.
pub(super) struct ClassObject(pub(super) Rc<Class>);

impl Object for ClassObject {
    fn class() -> &'static NativeType {
        &types::TYPE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        match self.0.ask_mixin(vm, this, Symbol::CLASS_REPR, Args::of(&[]))? {
            Some(text) => vm.write_text(out, &text)?,
            None => write!(out, "<class '__main__.{}'>", self.0.qualified_name())?,
        }
        Ok(Some(()))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(true))
    }

    fn len(&self, vm: &mut Vm, this: &Value) -> Hook<usize> {
        let len = self.0.ask_mixin(vm, this, Symbol::CLASS_LEN, Args::of(&[]))?;
        len.map(|len| Ok(vm.to_index(&len)? as usize)).transpose()
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        match self.0.defined(vm, Symbol::CLASS_GET_ITEM)? {
            Some(Value::Native(_, row)) if row.receiver == Receiver::Class => {
                return call_row(vm, row, this, Args::of(std::slice::from_ref(key))).map(Some);
            }
            Some(member) => {
                return vm.bind_to(member, None, this).and_then(|bound| vm.call_with(&bound, key)).map(Some);
            }
            None => {}
        }
        vm.charge(STEPS_PER_TABLE * self.0.ancestors.len())?;
        let allows = |ancestor: &Value| matches!(ancestor, Value::Type(_, class) if class.table(vm.library).has_operator("class_getitem"));
        if self.0.lineage().any(|class| class.is_generic.get()) || self.0.ancestors.iter().any(allows) {
            return Ok(Some(this.clone()));
        }
        Err(Error::type_error(format!("type '{}' is not subscriptable", self.0.name())))
    }

    fn contains(&self, vm: &mut Vm, this: &Value, item: &Value) -> Hook<bool> {
        let found = self.0.ask_mixin(vm, this, Symbol::CLASS_CONTAINS, Args::of(std::slice::from_ref(item)))?;
        found.map(|found| vm.truth(&found)).transpose()
    }

    fn iter(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        self.0.ask_mixin(vm, this, Symbol::CLASS_ITER, Args::of(&[]))?.map(|items| vm.iterate(&items)).transpose()
    }

    fn reversed(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        let items = self.0.ask_mixin(vm, this, Symbol::CLASS_ITER, Args::of(&[]))?;
        items.map(|items| vm.iterate_backwards(&items)).transpose()
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        self.0.call(vm, this, args).map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        name.to_symbol(vm).and_then(|name| self.0.read_attr(vm, this, name)).map(Some)
    }

    fn set_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        if matches!(name, "__name__" | "__qualname__" | "__bases__" | "__mro__" | "__dict__" | "__class__") {
            return Err(Error::unsupported(format_args!("changing the `{name}` of a class")));
        }
        super::creation::refuse_if_unsupported(name)?;
        self.0.ask_mixin(vm, this, Symbol::CLASS_SET_ATTR, Args::of(&[Value::str(name)?]))?;
        self.0.change(vm, name, value.cloned())?.map(Some).ok_or_else(|| vm.no_such_attribute(this, name))
    }
}

impl Value {
    /// A class that was made at run time.
    #[inline]
    pub(crate) fn as_class(&self) -> Option<&Rc<Class>> {
        match self {
            Self::Object(_, boxed) if self.native_type().is(&types::TYPE) => {
                (&***boxed as &dyn Any).downcast_ref().map(|ClassObject(class)| class)
            }
            _ => None,
        }
    }

    /// The name of a class of either kind.
    pub(crate) fn class_name(&self) -> Option<&str> {
        match self {
            Self::Type(_, class) => Some(class.name),
            _ => self.as_class().map(|class| class.name()),
        }
    }
}

impl Vm {
    pub(crate) fn is_mixin(&self, class: &'static NativeType) -> bool {
        class.table(self.library).operators.starts_with("mixin")
    }

    /// What a class method such as `int.from_bytes` returns, once it has made an instance of the type that defines it.
    pub(crate) fn made_for(&mut self, class: &Value, made: impl IntoValue) -> Result<Value> {
        let made = made.into_value(self)?;
        if made.class().is(class) { Ok(made) } else { self.call_with(class, &made) }
    }

    /// Whether a native type or one of its bases names an operator.
    pub(crate) fn has_operator(&self, class: &'static NativeType, operator: &str) -> bool {
        class.lineage().any(|class| class.table(self.library).has_operator(operator))
    }

    /// A row of the type's own table, other than its constructor.
    pub(super) fn own_row(&self, class: &'static NativeType, name: &str) -> Option<&'static Native> {
        class.table(self.library).all_natives().find(|native| native.name == name && name != class.name)
    }

    /// Python's `__mro__`, for a class of either kind.
    pub(crate) fn resolution_order(&mut self, class: &Value) -> Result<Items> {
        let mut order = Items::new();
        match (class, class.as_class()) {
            (Value::Type(_, class), _) => class.lineage().try_for_each(|class| order.push(Value::of_type(class)))?,
            (_, Some(own)) => {
                order.push(class.clone())?;
                order.extend_from_slice(&own.ancestors)?;
            }
            _ => {}
        }
        self.charge(order.len()).map(|()| order)
    }

    /// Whether `class` derives from `base`, or counts as doing so. Both are classes, of either kind.
    pub(crate) fn extends(&mut self, class: &Value, base: &Value) -> Result<bool> {
        let derives = match (class, base, class.as_class()) {
            (Value::Type(_, class), Value::Type(_, base), _) => class.extends(base),
            (.., Some(own)) => {
                self.charge(own.ancestors.len() / 4)?;
                class.is(base) || own.ancestors.iter().any(|ancestor| ancestor.is(base))
            }
            _ => false,
        };
        match base {
            Value::Type(_, abstract_base) if !derives && self.is_mixin(abstract_base) => {
                let Some(hook) = self.own_row(abstract_base, "__subclasshook__") else { return Ok(false) };
                let answer = self.call_native(hook, Args::of(&[base.clone(), class.clone()]))?;
                self.truth(&answer)
            }
            _ if !derives
                && let Some(registered) = base.as_class().and_then(|base| base.registered.borrow().clone()) =>
            {
                Ok(self.find_item(&registered, |vm, other| vm.nested(|vm| vm.extends(class, other)))?.is_some())
            }
            _ => Ok(derives),
        }
    }

    /// Whether instances of a class of either kind have a method that is not set to `None`.
    pub(crate) fn class_has(&mut self, class: &Value, name: &str) -> Result<bool> {
        Ok(match (class, class.as_class()) {
            (Value::Type(_, class), _) => {
                self.charge(2 * STEPS_PER_TABLE)?;
                self.find_member(class, name).is_some()
            }
            (_, Some(class)) => !matches!(class.member(self, name)?, Member::Missing | Member::Defined(Value::None(_))),
            _ => false,
        })
    }
}
