//! A class: looking names up along its resolution order, and what can be done to the class itself.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use hashbrown::HashTable;

use crate::response::same_text;
use crate::runtime::native::Style;
use crate::runtime::ops::hash_bytes;
use crate::runtime::prelude::*;

/// Scripts can look up any name, so the cache takes only so many, and only short ones.
const CACHED_NAMES: usize = 256;
const CACHED_NAME_BYTES: usize = 64;
const BYTES_PER_CACHED_NAME: usize = 192;

/// What searching one native table costs.
const STEPS_PER_TABLE: usize = 16;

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
    pub(super) is_generic: Cell<bool>,
    pub(super) _held: Held,
}

/// Where names were found. It holds no values, so assigning to an existing class attribute leaves it true.
#[derive(Default)]
pub(super) struct Cache {
    /// Each with its name, by the hash of that.
    places: HashTable<(Place, Value)>,
    inherits_comparisons: Option<bool>,
    version: u64,
    held: Held,
}

#[derive(Clone, Copy)]
enum Place {
    Nowhere,
    /// A position in the namespace.
    Own(usize),
    /// An ancestor's index, and a position in its namespace.
    Ancestor(usize, usize),
    Mixin(&'static Native),
    Layout(&'static Native),
}

/// What a class has under a name.
pub(crate) enum Member {
    Missing,
    /// By a script or a mixin.
    Defined(Value),
    /// From the layout or from `object`.
    Inherited(&'static Native),
}

impl Class {
    pub(crate) fn name(&self) -> &str {
        self.name.as_str().unwrap_or_default()
    }

    pub(crate) fn qualified_name(&self) -> &str {
        self.qualified_name.as_str().unwrap_or_default()
    }

    /// What the class itself defines under a name.
    #[inline]
    pub(crate) fn own(&self, name: &str) -> Option<Value> {
        self.namespace.as_exact_dict()?.get_text(name).ok().flatten()
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        if let Value::Dict(_, namespace) = &self.namespace { namespace.position_of_text(name) } else { None }
    }

    #[inline]
    fn own_at(&self, position: usize) -> Option<Value> {
        if let Value::Dict(_, namespace) = &self.namespace { namespace.value_at(position) } else { None }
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
        if self.own(name).is_none() || value.as_ref().map_or(Ok(true), |value| vm.is_data_descriptor(value))? {
            vm.class_version += 1;
        }
        match value {
            Some(value) => namespace.insert_text(vm, name, value).map(Some),
            None => Ok(namespace.remove(vm, &Value::str(name)?)?.map(drop)),
        }
    }

    #[inline]
    pub(crate) fn member(&self, vm: &mut Vm, name: &str) -> Result<Member> {
        let place = self.with_place(vm, name, |place, _| place)?;
        Ok(self.member_at(place))
    }

    /// The member, and the name as a value that every instance can share as its key.
    #[inline]
    pub(super) fn member_and_key(&self, vm: &mut Vm, name: &str) -> Result<(Member, Value)> {
        let (place, key) = self.with_place(vm, name, |place, key| (place, key.clone()))?;
        Ok((self.member_at(place), key))
    }

    /// A member that a script or a mixin defines.
    #[inline]
    pub(crate) fn defined(&self, vm: &mut Vm, name: &str) -> Hook<Value> {
        Ok(match self.member(vm, name)? {
            Member::Defined(member) => Some(member),
            _ => None,
        })
    }

    pub(super) fn inherits_comparisons(&self, vm: &mut Vm) -> Result<bool> {
        let known = Some(self.cache.borrow()).filter(|cache| cache.version == vm.class_version);
        if let Some(inherits) = known.and_then(|cache| cache.inherits_comparisons) {
            return Ok(inherits);
        }
        let mut inherits = true;
        for name in ["__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"] {
            inherits &= self.defined(vm, name)?.is_none();
        }
        self.cache.borrow_mut().inherits_comparisons = Some(inherits);
        Ok(inherits)
    }

    /// The member among the ancestors from `start` on.
    pub(super) fn member_from(&self, vm: &mut Vm, start: usize, name: &str) -> Result<Member> {
        Ok(self.member_at(self.search_ancestors(vm, start, name)?))
    }

    #[inline]
    fn member_at(&self, place: Place) -> Member {
        let found = match place {
            Place::Nowhere => None,
            Place::Own(position) => self.own_at(position),
            Place::Ancestor(index, position) => {
                self.ancestors[index].as_class().and_then(|ancestor| ancestor.own_at(position))
            }
            Place::Mixin(native) => Some(Value::Native(Origin::NONE, native)),
            Place::Layout(native) => return Member::Inherited(native),
        };
        found.map_or(Member::Missing, Member::Defined)
    }

    #[inline]
    fn with_place<T>(&self, vm: &mut Vm, name: &str, read: impl FnOnce(Place, &Value) -> T) -> Result<T> {
        vm.charge(1)?;
        {
            let cache = self.cache.borrow();
            let is_name = |(_, key): &(Place, Value)| same_text(name_bytes(key), name.as_bytes());
            if cache.version == vm.class_version
                && let Some((place, key)) = cache.places.find(hash_bytes(name.as_bytes()) as u64, is_name)
            {
                return Ok(read(*place, key));
            }
        }
        self.search_and_cache(vm, name).map(|(place, key)| read(place, &key))
    }

    #[inline(never)]
    fn search_and_cache(&self, vm: &mut Vm, name: &str) -> Result<(Place, Value)> {
        vm.charge(4 + name.len() / 16)?;
        let place = match self.position_of(name) {
            Some(position) => Place::Own(position),
            None => self.search_ancestors(vm, 0, name)?,
        };
        let (key, mut cache) = (Value::str(name)?, self.cache.borrow_mut());
        if cache.version != vm.class_version {
            *cache = Cache { version: vm.class_version, ..Cache::default() };
        }
        if cache.places.len() < CACHED_NAMES && name.len() <= CACHED_NAME_BYTES {
            cache.held.grow(BYTES_PER_CACHED_NAME)?;
            let hash = |(_, key): &(Place, Value)| hash_bytes(name_bytes(key)) as u64;
            cache.places.insert_unique(hash_bytes(name.as_bytes()) as u64, (place, key.clone()), hash);
        }
        Ok((place, key))
    }

    fn search_ancestors(&self, vm: &mut Vm, start: usize, name: &str) -> Result<Place> {
        for (index, ancestor) in self.ancestors.iter().enumerate().skip(start) {
            vm.charge(1 + name.len() / 32)?;
            let Value::Type(_, class) = ancestor else {
                if let Some(position) = ancestor.as_class().and_then(|ancestor| ancestor.position_of(name)) {
                    return Ok(Place::Ancestor(index, position));
                }
                continue;
            };
            vm.charge(STEPS_PER_TABLE)?;
            let table = class.table(vm.library);
            let row = vm.own_row(class, name);
            if vm.is_mixin(class) {
                if let Some(native) = row {
                    return Ok(Place::Mixin(native));
                }
                if table.lacks.split_ascii_whitespace().any(|lacking| lacking == name) {
                    return Err(Error::unsupported(format_args!("`{}.{name}`", class.name)));
                }
            } else if (row.is_some() || table.has_operator(name.trim_matches('_')) || overrides_object(class, name))
                && let Some(native) = vm.find_member(class, name)
            {
                return Ok(Place::Layout(native));
            }
        }
        Ok(Place::Nowhere)
    }

    /// Calls the row in which a mixin does a metaclass's work, if there is one.
    fn ask_mixin(&self, vm: &mut Vm, this: &Value, name: &str, args: Args) -> Hook<Value> {
        match self.defined(vm, name)? {
            Some(row @ Value::Native(..)) => vm.call_with_receiver(&row, this, args).map(Some),
            _ => Ok(None),
        }
    }
}

#[inline(always)]
fn name_bytes(name: &Value) -> &[u8] {
    if let Value::Str(_, text) = name { text.as_bytes() } else { &[] }
}

/// Whether the real type has a version of its own of a method that our tables list only for `object`.
fn overrides_object(class: &'static NativeType, name: &str) -> bool {
    let is_exception = || class.extends(&exceptions::BASE_EXCEPTION);
    match name {
        "__new__" | "__repr__" => true,
        "__init__" => ![&types::INT, &types::FLOAT, &types::STR, &types::TUPLE].iter().any(|plain| class.is(plain)),
        "__str__" => is_exception() || class.is(&types::STR),
        "__format__" => [&types::INT, &types::FLOAT, &types::STR].iter().any(|own| class.is(own)),
        "__eq__" | "__ne__" | "__lt__" | "__le__" | "__gt__" | "__ge__" | "__hash__" => !is_exception(),
        _ => false,
    }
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
        match self.0.ask_mixin(vm, this, "__class_repr__", Args::of(&[]))? {
            Some(text) => vm.write_text(out, &text)?,
            None => write!(out, "<class '__main__.{}'>", self.0.qualified_name())?,
        }
        Ok(Some(()))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(true))
    }

    fn len(&self, vm: &mut Vm, this: &Value) -> Hook<usize> {
        let len = self.0.ask_mixin(vm, this, "__class_len__", Args::of(&[]))?;
        len.map(|len| Ok(vm.to_index(&len)? as usize)).transpose()
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        if let Some(member) = self.0.defined(vm, "__class_getitem__")? {
            let bound = vm.bind_to(member, None, this)?;
            return vm.call_with(&bound, key).map(Some);
        }
        vm.charge(STEPS_PER_TABLE * self.0.ancestors.len())?;
        let allows = |ancestor: &Value| matches!(ancestor, Value::Type(_, class) if class.table(vm.library).has_operator("class_getitem"));
        if self.0.lineage().any(|class| class.is_generic.get()) || self.0.ancestors.iter().any(allows) {
            return Ok(Some(this.clone()));
        }
        Err(Error::type_error(format!("type '{}' is not subscriptable", self.0.name())))
    }

    fn contains(&self, vm: &mut Vm, this: &Value, item: &Value) -> Hook<bool> {
        let found = self.0.ask_mixin(vm, this, "__class_contains__", Args::of(std::slice::from_ref(item)))?;
        found.map(|found| vm.truth(&found)).transpose()
    }

    fn iter(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        self.0.ask_mixin(vm, this, "__class_iter__", Args::of(&[]))?.map(|items| vm.iterate(&items)).transpose()
    }

    fn reversed(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        let items = self.0.ask_mixin(vm, this, "__class_iter__", Args::of(&[]))?;
        items.map(|items| vm.iterate_backwards(&items)).transpose()
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        match self.0.ask_mixin(vm, this, "__class_call__", args)? {
            None => vm.instantiate(this, &self.0, args).map(Some),
            answer => Ok(answer),
        }
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        let class = &self.0;
        let found = match name {
            "__name__" => class.name.clone(),
            "__qualname__" => class.qualified_name.clone(),
            "__mro__" => Value::tuple_from(vm.resolution_order(this)?)?,
            "__bases__" => vm.charge(class.bases.len()).and_then(|()| Value::tuple(class.bases.iter().cloned()))?,
            "__base__" => class.bases.first().cloned().unwrap_or(Value::NONE),
            "__dict__" => return class.namespace.as_dict().map(|namespace| namespace.copy(vm)).transpose(),
            "__annotations__" => class.own(name).map_or_else(Value::empty_dict, Ok)?,
            _ => match class.member(vm, name)? {
                Member::Defined(member) => vm.bind_to(member, None, this)?,
                Member::Inherited(native) => vm.bind_member(native, this, false)?,
                Member::Missing => vm.type_attr(this, name)?.ok_or_else(|| vm.no_such_attribute(this, name))?,
            },
        };
        Ok(Some(found))
    }

    fn set_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        if matches!(name, "__name__" | "__qualname__" | "__bases__" | "__mro__" | "__dict__" | "__class__") {
            return Err(Error::unsupported(format_args!("changing the `{name}` of a class")));
        }
        super::creation::refuse_if_unsupported(name)?;
        self.0.ask_mixin(vm, this, "__class_setattr__", Args::of(&[Value::str(name)?]))?;
        self.0.change(vm, name, value.cloned())?.map(Some).ok_or_else(|| vm.no_such_attribute(this, name))
    }
}

impl Value {
    /// A class that was made at run time.
    #[inline]
    pub(crate) fn as_class(&self) -> Option<&Rc<Class>> {
        self.downcast::<ClassObject>().map(|class| &class.0)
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

impl Member {
    /// Whether it is a property of the layout, which the instance's base answers for.
    pub(super) fn is_inherited_getter(&self) -> bool {
        matches!(self, Self::Inherited(native) if native.style == Style::Getter)
    }
}
