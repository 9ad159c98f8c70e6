//! What can be done with a member of a class without binding it, or without calling it.
//!
//! A member can be replaced without outdating the cache, so each shortcut looks at the member itself.

use std::rc::Rc;

use super::lookup::{Lookup, Place};
use super::{Class, Closure, Descriptor, Instance, Symbol, SymbolId};
use crate::runtime::native::{Receiver, Style};
use crate::runtime::ops::quick_order;
use crate::runtime::prelude::*;
use crate::runtime::value::Function;

/// What a look at an attribute, which has no side effect, has written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::runtime) enum Glance {
    Nothing,
    Value,
    /// The script function that computes it from the instance.
    Getter,
}

/// A method that is about to be called.
pub(in crate::runtime) enum Callee {
    /// It takes the receiver first.
    Method(Rc<Function>),
    Static(Rc<Function>),
    /// A function and its first argument. As from a bound method, a result that cites nothing takes the receiver's origin.
    Bound(Value, Value),
}

/// All that calling a class comes to.
pub(in crate::runtime) enum Recipe {
    /// A plain object is made, and this is called on it.
    Init(Rc<Function>),
    /// The same with what may be a generated `__init__`, or else with a `__new__` that does everything.
    Generated { constructor: Value, is_new: bool },
}

/// Whether a member is read as it is, from a class and from an instance.
#[inline(always)]
fn is_inert(vm: &Vm, member: &Value) -> bool {
    match member {
        Value::Function(..) | Value::Native(..) => false,
        // An enum member, say.
        _ if let Some(instance) = member.as_instance() => {
            !instance.has_object_base() && instance.info.lacks(vm, Symbol::GET)
        }
        Value::Object(_, object) => object.is_self_contained,
        _ => true,
    }
}

/// What stands for a value in a comparison if it has no say in that. For an instance it is its base, or else its identity.
#[inline(always)]
fn compared_part<'a>(vm: &Vm, value: &'a Value) -> Option<&'a Value> {
    let Value::Object(..) = value else { return Some(value) };
    let instance = value.as_instance()?;
    let has_no_say = !instance.has_object_base() && instance.info.recall_comparisons(vm)?;
    has_no_say.then(|| instance.base.as_ref().unwrap_or(value))
}

impl Instance {
    /// Its base, if the cache says that hashing is left to that, and that is a scalar or a tuple.
    #[inline]
    pub(in crate::runtime) fn hashed_base(&self, vm: &Vm) -> Option<&Value> {
        let base = self.base.as_ref().filter(|base| matches!(base, Value::Tuple(..)) || !base.can_hold_values());
        base.filter(|_| self.info.lacks(vm, Symbol::HASH))
    }

    #[inline(always)]
    pub(in crate::runtime) fn glance(&self, vm: &Vm, name: SymbolId, out: &mut Value) -> Glance {
        if self.read_quickly(vm, name, out) {
            Glance::Value
        } else {
            self.glance_at_member(vm, name, out).unwrap_or(Glance::Nothing)
        }
    }

    #[inline(never)]
    fn glance_at_member(&self, vm: &Vm, name: SymbolId, out: &mut Value) -> Option<Glance> {
        let Lookup { place, key, .. } = self.info.recall(vm, name)?;
        let member = self.info.peek_at(place).filter(|_| self.storage.plainly_lacks(key))?;
        let (found, glance) = match &*member {
            member if is_inert(vm, member) => (member, Glance::Value),
            member => match (member.downcast()?, &self.base) {
                (Descriptor::TupleField(position), Some(Value::Tuple(_, items))) => {
                    (items.get(*position)?, Glance::Value)
                }
                // An `AttributeError` in the getter would go on to `__getattr__`.
                (Descriptor::Property([getter @ Value::Function(..), ..]), _)
                    if self.info.lacks(vm, Symbol::GET_ATTR) =>
                {
                    (getter, Glance::Getter)
                }
                _ => return None,
            },
        };
        out.put_copy(found);
        Some(glance)
    }

    /// The answer of a generated comparison for another instance of the same class, if their fields are plain.
    #[inline(never)]
    fn compare_fields(&self, vm: &mut Vm, op: Comparison, other: &Self) -> Hook<bool> {
        let is_negated = op == Comparison::NotEqual && self.base.is_none() && self.info.lacks(vm, Symbol::NE);
        let called = if is_negated { Comparison::Equal } else { op };
        self.with_compared_fields(vm, called, |vm, fields| {
            vm.charge(2 + fields.len()).map(|()| self.compare_quickly(vm, op, other, fields))
        })
    }

    /// Lends `work` the fields that its class compares, if its method for `op` is a generated one.
    #[inline(always)]
    fn with_compared_fields<T>(
        &self,
        vm: &mut Vm,
        op: Comparison,
        work: impl FnOnce(&mut Vm, &[SymbolId]) -> Hook<T>,
    ) -> Hook<T> {
        let place = self.info.place_of(vm, op.method_name())?;
        match self.info.peek_at(place).as_deref().and_then(Value::downcast) {
            Some(Closure { compares: Some((own, fields)), .. }) if *own == op => work(vm, fields),
            _ => Ok(None),
        }
    }
}

impl Class {
    #[inline(never)]
    pub(in crate::runtime) fn glance(&self, vm: &Vm, name: Symbol, out: &mut Value) -> Glance {
        if let Some(Lookup { place, .. }) = self.recall(vm, name.id).filter(|_| !name.is_special())
            && let Some(member) = self.peek_at(place).filter(|member| is_inert(vm, member))
        {
            out.put_copy(&member);
            return Glance::Value;
        }
        Glance::Nothing
    }

    #[inline(always)]
    pub(in crate::runtime) fn recipe(&self, vm: &mut Vm) -> Hook<Recipe> {
        if self.place_of(vm, Symbol::CLASS_CALL)?.is_defined() {
            return Ok(None);
        }
        let (new, init) = (self.place_of(vm, Symbol::NEW)?, self.place_of(vm, Symbol::INIT)?);
        Ok(match (new.is_defined(), init.is_defined()) {
            (false, true) if self.layout.is(&types::OBJECT) => self.peek_at(init).map(|init| match &*init {
                Value::Function(_, function) => Recipe::Init(function.clone()),
                other => Recipe::Generated { constructor: other.clone(), is_new: false },
            }),
            (true, false) if self.layout.is(&types::TUPLE) => {
                self.peek_at(new).and_then(|new| match new.downcast()? {
                    Descriptor::StaticMethod(new) => Some(Recipe::Generated { constructor: new.clone(), is_new: true }),
                    _ => None,
                })
            }
            _ => None,
        })
    }
}

impl Vm {
    /// What `receiver.name(...)` calls, where the receiver is a script's class or an instance of one.
    /// `None` if finding that out takes reading the attribute.
    #[inline(always)]
    pub(in crate::runtime) fn find_callee(&mut self, receiver: &Value, name: Symbol) -> Hook<Callee> {
        let instance = receiver.as_instance();
        let (class, info) = match instance {
            Some(instance) => (&instance.class, &instance.info),
            None if let Some(info) = receiver.as_class().filter(|_| !name.is_special()) => (receiver, info),
            None => return Ok(None),
        };
        let Lookup { place, key, .. } = info.look_up(self, name)?;
        if let Some(instance) = instance
            && !instance.storage.plainly_lacks(key)
            && instance.own_at(key, name.text).is_some()
        {
            return Ok(None);
        }
        let of_native = |native: &'static Native| {
            let first = match native.receiver {
                _ if native.style == Style::Getter => return None,
                Receiver::Instance if instance.is_some() => receiver,
                Receiver::Class => class,
                _ => return None,
            };
            Some(Callee::Bound(Value::Native(Origin::NONE, native), first.clone()))
        };
        Ok(match (info.peek_at(place).as_deref(), place) {
            (Some(Value::Function(_, function)), _) if instance.is_some() => Some(Callee::Method(function.clone())),
            (Some(Value::Function(_, function)), _) => Some(Callee::Static(function.clone())),
            (Some(&Value::Native(_, native)), _) | (_, Place::Mixin(native)) => of_native(native),
            (Some(member), _) => match member.downcast() {
                Some(Descriptor::StaticMethod(Value::Function(_, function))) => Some(Callee::Static(function.clone())),
                Some(Descriptor::ClassMethod(function @ Value::Function(..))) => {
                    Some(Callee::Bound(function.clone(), class.clone()))
                }
                _ => None,
            },
            (None, _) => None,
        })
    }

    /// `left <op> right`, where one is an instance, if that takes no call: for enum members and most dataclasses.
    #[inline(always)]
    pub(in crate::runtime) fn compare_instances_quickly(
        &mut self,
        left: &Value,
        op: Comparison,
        right: &Value,
    ) -> Hook<bool> {
        let (own, theirs) = (left.as_instance(), right.as_instance());
        for instance in own.iter().chain(&theirs) {
            instance.info.inherits_comparisons(self)?;
        }
        match own.zip(theirs) {
            _ if own.is_none() && theirs.is_none() => Ok(None),
            Some((own, theirs)) if own.has_class_of(theirs) && own.info.recall_comparisons(self) == Some(false) => {
                own.compare_fields(self, op, theirs)
            }
            _ => self.charge(1).map(|()| self.compare_as_inherited(left, op, right)),
        }
    }

    /// The same if neither has a say in the comparison, and their classes have that in their caches.
    #[inline(never)]
    pub(in crate::runtime) fn compare_as_inherited(&self, left: &Value, op: Comparison, right: &Value) -> Option<bool> {
        match (compared_part(self, left)?, compared_part(self, right)?) {
            (Value::Object(_, own), Value::Object(_, theirs)) => {
                op.is_equality().then(|| Rc::ptr_eq(own, theirs) == (op == Comparison::Equal))
            }
            (Value::Object(..), _) | (_, Value::Object(..)) => op.is_equality().then_some(op == Comparison::NotEqual),
            (own, theirs) => quick_order(own, theirs).map(|order| op.holds_for(Some(order))),
        }
    }

    /// The bases of instances of one class that leaves comparing to them, as named tuples and `IntEnum` members do.
    pub(in crate::runtime) fn compared_bases(&mut self, values: &[Value]) -> Hook<Items> {
        let Some(first) = values.first().and_then(Value::as_instance).filter(|first| first.base.is_some()) else {
            return Ok(None);
        };
        if !first.info.inherits_comparisons(self)? {
            return Ok(None);
        }
        let mut bases = Items::new();
        for value in values {
            match compared_part(self, value)
                .filter(|_| value.as_instance().is_some_and(|other| other.has_class_of(first)))
            {
                Some(base @ (Value::Tuple(..) | Value::Int(..) | Value::Str(..))) => bases.push(base.clone())?,
                _ => return Ok(None),
            }
        }
        self.charge(2 * values.len()).map(|()| Some(bases))
    }

    /// For instances of one dataclass with `order=True`, tuples that sort as they do, if the fields are plain.
    pub(in crate::runtime) fn compared_rows(&mut self, values: &[Value]) -> Hook<Items> {
        let Some(first) = values.first().and_then(Value::as_instance) else { return Ok(None) };
        first.with_compared_fields(self, Comparison::Less, |vm, fields| {
            let mut rows = Items::new();
            for value in values {
                vm.charge(2 + fields.len())?;
                let Some(instance) = value.as_instance().filter(|other| other.has_class_of(first)) else {
                    return Ok(None);
                };
                let mut is_plain = false;
                rows.push(Value::filled_tuple(fields.len(), |places| {
                    let mut places = fields.iter().zip(places);
                    is_plain = places.all(|(&name, place)| {
                        instance.read_quickly(vm, name, place) && quick_order(place, place).is_some()
                    });
                    Ok(())
                })?)?;
                if !is_plain {
                    return Ok(None);
                }
            }
            Ok(Some(rows))
        })
    }

    /// The base of an instance, if iterating is left to that, as it is for a named tuple.
    #[inline(always)]
    pub(in crate::runtime) fn iterated_base<'a>(&mut self, value: &'a Value) -> Hook<&'a Value> {
        let Some(Instance { info, base: Some(base), .. }) = value.as_instance() else { return Ok(None) };
        let is_overridden =
            info.place_of(self, Symbol::ITER)?.is_defined() || info.place_of(self, Symbol::NEXT)?.is_defined();
        Ok((!is_overridden).then_some(base))
    }
}
