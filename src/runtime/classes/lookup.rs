//! Looking a name up along a class's resolution order, and the cache of that.
//!
//! The cache says where a member is and holds no values, so assigning to an existing class attribute leaves it true.
//! Any other change to any class raises `Vm::class_version`, which outdates every cache.

use std::cell::Ref;

use super::{Class, Named, Symbol, SymbolId};
use crate::runtime::native::Style;
use crate::runtime::prelude::*;

/// What searching one native table costs.
pub(super) const STEPS_PER_TABLE: usize = 16;

#[derive(Default)]
pub(super) struct Cache {
    version: u64,
    /// By the number of the name.
    lookups: MeteredVec<Option<Lookup>>,
    inherits_comparisons: Option<bool>,
}

/// What a class knows of a name.
#[derive(Clone, Copy)]
pub(super) struct Lookup {
    pub(super) place: Place,
    /// Where instances keep an attribute of this name, if it is among the class's keys.
    pub(super) key: Option<u8>,
    /// A read has shown that an instance's own attribute comes before whatever the class has.
    pub(super) reads_own: bool,
    /// A write has shown that one of this kind has nothing to do but to store the value.
    pub(super) writes_own: Option<Write>,
}

/// How an attribute is written. If the later kind only stores a value, so does the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Write {
    /// By `object.__setattr__`.
    PastHook,
    /// By an assignment, which the class's `__setattr__` may intercept.
    Assignment,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Nowhere,
    /// A position in the namespace.
    Own(u32),
    /// An ancestor's index, and a position in its namespace.
    Ancestor(u8, u32),
    Mixin(&'static Native),
    Layout(&'static Native),
}

impl Place {
    /// Whether a script or a mixin defines the member.
    #[inline(always)]
    pub(super) fn is_defined(self) -> bool {
        !matches!(self, Self::Nowhere | Self::Layout(_))
    }
}

/// What a class has under a name.
pub(crate) enum Member {
    Missing,
    /// By a script or a mixin.
    Defined(Value),
    /// From the layout or from `object`.
    Inherited(&'static Native),
}

impl Member {
    /// Whether it is a property of the layout, which the instance's base answers for.
    pub(super) fn is_inherited_getter(&self) -> bool {
        matches!(self, Self::Inherited(native) if native.style == Style::Getter)
    }
}

impl Class {
    pub(crate) fn member<'a>(&self, vm: &mut Vm, name: impl Named<'a>) -> Result<Member> {
        let name = name.to_symbol(vm)?;
        Ok(self.member_at(self.place_of(vm, name)?))
    }

    /// A member that a script or a mixin defines.
    #[inline(always)]
    pub(crate) fn defined<'a>(&self, vm: &mut Vm, name: impl Named<'a>) -> Hook<Value> {
        let name = name.to_symbol(vm)?;
        let place = self.place_of(vm, name)?;
        Ok(if place.is_defined() { self.defined_at(place) } else { None })
    }

    /// The member among the ancestors from `start` on.
    pub(super) fn member_from(&self, vm: &mut Vm, start: usize, name: &str) -> Result<Member> {
        Ok(self.member_at(self.search_ancestors(vm, start, name)?))
    }

    /// Whether no comparison is defined, if that is in the cache.
    #[inline(always)]
    pub(super) fn recall_comparisons(&self, vm: &Vm) -> Option<bool> {
        Some(self.cache.borrow()).filter(|cache| cache.version == vm.class_version)?.inherits_comparisons
    }

    /// The same, after a search if need be, which puts it in the cache.
    #[inline]
    pub(super) fn inherits_comparisons(&self, vm: &mut Vm) -> Result<bool> {
        self.recall_comparisons(vm).map_or_else(|| self.search_comparisons(vm), Ok)
    }

    #[cold]
    fn search_comparisons(&self, vm: &mut Vm) -> Result<bool> {
        let mut inherits = true;
        for name in [Symbol::EQ, Symbol::NE, Symbol::LT, Symbol::LE, Symbol::GT, Symbol::GE] {
            inherits &= self.defined(vm, name)?.is_none();
        }
        self.cache.borrow_mut().inherits_comparisons = Some(inherits);
        Ok(inherits)
    }

    #[inline(always)]
    pub(super) fn look_up(&self, vm: &mut Vm, name: Symbol) -> Result<Lookup> {
        match self.recall(vm, name.id) {
            Some(lookup) => Ok(lookup),
            None => self.search_and_cache(vm, name),
        }
    }

    #[inline(always)]
    pub(super) fn place_of(&self, vm: &mut Vm, name: Symbol) -> Result<Place> {
        match self.recall(vm, name.id) {
            Some(lookup) => Ok(lookup.place),
            None => self.search_and_cache(vm, name).map(|lookup| lookup.place),
        }
    }

    /// The same if it is in the cache.
    #[inline(always)]
    pub(super) fn recall(&self, vm: &Vm, name: SymbolId) -> Option<Lookup> {
        let cache = self.cache.borrow();
        if cache.version == vm.class_version { *cache.lookups.get(name.index())? } else { None }
    }

    /// Whether the cache says that neither a script nor a mixin defines the name.
    #[inline(always)]
    pub(super) fn lacks(&self, vm: &Vm, name: Symbol) -> bool {
        self.recall(vm, name.id).is_some_and(|lookup| !lookup.place.is_defined())
    }

    /// Adds to what the cache has for a name. No script code may have run since that was found out.
    pub(super) fn learn(&self, name: SymbolId, add: impl FnOnce(&mut Lookup)) {
        if let Some(Some(lookup)) = self.cache.borrow_mut().lookups.get_mut(name.index()) {
            add(lookup);
        }
    }

    #[inline]
    pub(super) fn member_at(&self, place: Place) -> Member {
        match place {
            Place::Nowhere => Member::Missing,
            Place::Layout(native) => Member::Inherited(native),
            _ => self.defined_at(place).map_or(Member::Missing, Member::Defined),
        }
    }

    #[inline(never)]
    pub(super) fn defined_at(&self, place: Place) -> Option<Value> {
        match place {
            Place::Mixin(native) => Some(Value::Native(Origin::NONE, native)),
            _ => self.peek_at(place).map(|member| member.clone()),
        }
    }

    /// A member that is in a namespace. No script code may run while it is lent.
    #[inline(always)]
    pub(super) fn peek_at(&self, place: Place) -> Option<Ref<'_, Value>> {
        let (holder, position) = match place {
            Place::Own(position) => (self, position),
            Place::Ancestor(index, position) => (&**self.ancestors.get(usize::from(index))?.as_class()?, position),
            _ => return None,
        };
        let Value::Dict(_, namespace) = &holder.namespace else { return None };
        namespace.peek_at(position as usize)
    }

    fn position_of(&self, name: &str) -> Option<u32> {
        let Value::Dict(_, namespace) = &self.namespace else { return None };
        namespace.position_of_text(name).map(|position| position as u32)
    }

    #[cold]
    #[inline(never)]
    fn search_and_cache(&self, vm: &mut Vm, name: Symbol) -> Result<Lookup> {
        vm.charge(8 + name.text.len() / 16)?;
        let place = match self.position_of(name.text) {
            Some(position) => Place::Own(position),
            None => self.search_ancestors(vm, 0, name.text)?,
        };
        let lookup = Lookup { place, key: self.keys.position_of(name.text), reads_own: false, writes_own: None };
        let mut cache = self.cache.borrow_mut();
        if cache.version != vm.class_version {
            *cache = Cache { version: vm.class_version, ..Cache::default() };
        }
        if name.id != SymbolId::NONE {
            vm.charge(name.id.index().saturating_sub(cache.lookups.len()) / 8)?;
            cache.lookups.grow_with(name.id.index() + 1, || None)?;
            cache.lookups[name.id.index()] = Some(lookup);
        }
        Ok(lookup)
    }

    fn search_ancestors(&self, vm: &mut Vm, start: usize, name: &str) -> Result<Place> {
        for (index, ancestor) in self.ancestors.iter().enumerate().skip(start) {
            vm.charge(1 + name.len() / 32)?;
            let Value::Type(_, class) = ancestor else {
                if let Some(position) = ancestor.as_class().and_then(|ancestor| ancestor.position_of(name)) {
                    return Ok(Place::Ancestor(index as u8, position));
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
