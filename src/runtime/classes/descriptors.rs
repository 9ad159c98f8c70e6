//! How a member of a class is bound when it is read: methods, properties, script descriptors and `super`.

use super::lookup::Place;
use super::{Callee, Instance, Member, Symbol};
use crate::runtime::native::Receiver;
use crate::runtime::prelude::*;
use crate::runtime::value::BoundMethod;

pub(crate) static PROPERTY: NativeType = NativeType::core("property", &types::OBJECT);
pub(crate) static CLASS_METHOD: NativeType = NativeType::core("classmethod", &types::OBJECT);
pub(crate) static STATIC_METHOD: NativeType = NativeType::core("staticmethod", &types::OBJECT);
pub(crate) static SUPER: NativeType = NativeType::core("super", &types::OBJECT);
static TUPLE_FIELD: NativeType = NativeType::subclass("collections", "_tuplegetter", &types::OBJECT);

pub(crate) enum Descriptor {
    /// The getter, the setter, the deleter and the documentation, each of which may be `None`.
    Property([Value; 4]),
    ClassMethod(Value),
    StaticMethod(Value),
    /// A field of a named tuple, by its position.
    TupleField(usize),
}

impl Descriptor {
    pub(crate) fn into_value(self) -> Result<Value> {
        let class = match self {
            Self::Property(_) => &PROPERTY,
            Self::ClassMethod(_) => &CLASS_METHOD,
            Self::StaticMethod(_) => &STATIC_METHOD,
            Self::TupleField(_) => &TUPLE_FIELD,
        };
        Value::object_of(class, self)
    }
}

impl Object for Descriptor {
    fn class() -> &'static NativeType {
        &PROPERTY
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_callable(&self) -> bool {
        matches!(self, Self::StaticMethod(_))
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let Self::StaticMethod(function) = self else { return Ok(None) };
        vm.call(function, args).map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match (self, name) {
            (Self::Property([function, ..]), "fget")
            | (Self::Property([_, function, ..]), "fset")
            | (Self::Property([_, _, function, _]), "fdel")
            | (Self::ClassMethod(function) | Self::StaticMethod(function), "__func__" | "__wrapped__") => {
                Ok(Some(function.clone()))
            }
            (Self::Property([getter, .., doc]), "__doc__") if !doc.is_none() || getter.is_none() => {
                Ok(Some(doc.clone()))
            }
            (
                Self::Property([function, ..]) | Self::ClassMethod(function) | Self::StaticMethod(function),
                "__isabstractmethod__" | "__doc__" | "__name__",
            ) => vm.find_attr(function, name),
            _ => Ok(None),
        }
    }
}

pub(crate) struct Super {
    /// An instance, or in a class method a class.
    receiver: Value,
    /// The class whose order is searched, and the first of its ancestors to search.
    class: Value,
    start: usize,
}

impl Super {
    pub(crate) fn create(vm: &mut Vm, after: &Value, receiver: &Value) -> Result<Value> {
        Value::object(Self::new(vm, after, receiver)?)
    }

    #[inline]
    pub(in crate::runtime) fn new(vm: &mut Vm, after: &Value, receiver: &Value) -> Result<Self> {
        let Some(name) = after.class_name() else {
            return Err(Error::type_error(format!("super() argument 1 must be a type, not {}", after.type_name())));
        };
        let class = if receiver.class_name().is_some() { receiver.clone() } else { receiver.class() };
        let ancestors = class.as_class().map_or(&[][..], |class| &class.ancestors);
        vm.charge(4 + ancestors.len() / 4)?;
        let position = [&class].into_iter().chain(ancestors).position(|candidate| candidate.is(after));
        let Some(start) = position else {
            let kind = if receiver.is(&class) { "type" } else { "instance of" };
            return Err(Error::type_error(format!(
                "super(type, obj): obj ({kind} {}) is not an instance or subtype of type ({name}).",
                class.class_name().unwrap_or_default()
            )));
        };
        Ok(Self { receiver: receiver.clone(), class, start })
    }

    /// The function that `self.name(...)` calls with the instance as its first argument, if it is that simple.
    #[inline]
    pub(in crate::runtime) fn plain_method(&self, vm: &mut Vm, name: &str) -> Hook<Value> {
        let Some(instance) = self.receiver.as_instance() else { return Ok(None) };
        Ok(match instance.info.member_from(vm, self.start, name)? {
            Member::Defined(function @ Value::Function(..)) => Some(function),
            Member::Inherited(native) if native.is_method() => Some(Value::Native(Origin::NONE, native)),
            _ => None,
        })
    }
}

impl Object for Super {
    fn class() -> &'static NativeType {
        &SUPER
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let class = self.class.as_class().ok_or_else(|| Error::unsupported("`super` of a built-in type"))?;
        let instance = Some(&self.receiver).filter(|receiver| !receiver.is(&self.class));
        match class.member_from(vm, self.start, name)? {
            Member::Defined(member) => vm.bind_to(member, instance, &self.class).map(Some),
            Member::Inherited(native) => vm.bind_member(native, &self.receiver, instance.is_some()).map(Some),
            // What the layout lacks is refused by name.
            Member::Missing => vm.type_attr(&Value::of_type(class.layout), name).map(|_| None),
        }
    }
}

impl Vm {
    /// Whether reading the member from an instance only puts the instance before its arguments.
    #[inline]
    fn is_plain_method(&self, member: &Value) -> bool {
        match member {
            Value::Function(..) => true,
            Value::Native(_, native) => native.receiver == Receiver::Instance,
            Value::Object(..) => {
                let class = member.native_type();
                class.is(&types::FUNCTION) || class.table(self.library).operators.starts_with("binds")
            }
            _ => false,
        }
    }

    /// A member of `class` as it is read from an instance, or from the class itself.
    pub(crate) fn bind_to(&mut self, member: Value, instance: Option<&Value>, class: &Value) -> Result<Value> {
        match &member {
            Value::Native(_, native) => return self.bind_member(native, instance.unwrap_or(class), instance.is_some()),
            // An enum member, say.
            _ if let Some(own) = member.as_instance().filter(|own| !own.has_object_base())
                && matches!(own.info.place_of(self, Symbol::GET)?, Place::Nowhere) =>
            {
                return Ok(member);
            }
            _ => {}
        }
        match (member.downcast::<Descriptor>(), instance) {
            (Some(Descriptor::StaticMethod(function)), _) => Ok(function.clone()),
            (Some(Descriptor::ClassMethod(function)), _) => BoundMethod::create(class.clone(), function.clone()),
            (Some(Descriptor::TupleField(position)), Some(tuple)) => {
                tuple.item_at(*position).ok_or_else(|| Error::index_error("tuple index out of range"))
            }
            (Some(Descriptor::Property([getter, ..])), Some(instance)) if !getter.is_none() => {
                self.call_with(getter, instance)
            }
            (Some(_), Some(instance)) => {
                Err(Error::attribute_error(format!("property of '{}' object has no getter", instance.type_name())))
            }
            (Some(_), None) => Ok(member),
            (None, Some(instance)) if self.is_plain_method(&member) => BoundMethod::create(instance.clone(), member),
            (None, _) if member.as_object().is_none() => Ok(member),
            (None, _) => match self.nested(|vm| vm.find_special(&member, "__get__"))? {
                Some(get) => self.call(&get, Args::of(&[instance.cloned().unwrap_or(Value::NONE), class.clone()])),
                None => Ok(member),
            },
        }
    }

    /// Calls a member of the receiver's class as its method.
    #[inline]
    pub(crate) fn call_member(&mut self, member: &Value, receiver: &Value, args: Args) -> Result<Value> {
        if self.is_plain_method(member) {
            return self.call_on(member, receiver, args);
        }
        let bound = self.bind_to(member.clone(), Some(receiver), &receiver.class())?;
        self.call(&bound, args)
    }

    /// `receiver.name(*arguments)`, for a native that calls a method of a script's class.
    pub(crate) fn call_named(&mut self, receiver: &Value, name: Symbol, arguments: &[Value]) -> Result<Value> {
        match self.find_callee(receiver, name)? {
            Some(Callee::Method(function)) => self.call_function_on(&function, receiver, Args::of(arguments)),
            _ => self.call_method(receiver, name.text, arguments),
        }
    }

    /// A special method, bound. It is looked up on the value's class and never on the value.
    pub(crate) fn find_special(&mut self, value: &Value, name: &str) -> Hook<Value> {
        let native = match value.as_instance().map(|instance| instance.info.member(self, name)).transpose()? {
            Some(Member::Defined(member)) => return self.bind_to(member, Some(value), &value.class()).map(Some),
            Some(Member::Inherited(native)) => Some(native),
            Some(Member::Missing) => None,
            None => self.charge(8).map(|()| self.find_member(value.native_type(), name))?,
        };
        native.map(|native| self.bind_member(native, value, true)).transpose()
    }

    /// Whether the member takes precedence over an instance's own attribute.
    #[inline]
    pub(super) fn is_data_descriptor(&mut self, member: &Value) -> Result<bool> {
        match member.as_instance() {
            Some(Instance { info, .. }) => {
                Ok(info.defined(self, Symbol::SET)?.is_some() || info.defined(self, Symbol::DELETE)?.is_some())
            }
            None => Ok(matches!(member.downcast(), Some(Descriptor::Property(_) | Descriptor::TupleField(_)))),
        }
    }

    /// Sets or deletes an attribute through a data descriptor.
    pub(super) fn set_through(
        &mut self,
        member: &Value,
        this: &Value,
        name: &str,
        value: Option<&Value>,
    ) -> Result<()> {
        let function = match (member.downcast::<Descriptor>(), value) {
            (Some(Descriptor::Property([_, function, ..])), Some(_))
            | (Some(Descriptor::Property([_, _, function, _])), None) => function.clone(),
            (Some(_), Some(_)) => return Err(Error::attribute_error("can't set attribute")),
            (Some(_), None) => return Err(Error::attribute_error("can't delete attribute")),
            (None, _) => {
                let hook = if value.is_some() { "__set__" } else { "__delete__" };
                self.find_special(member, hook)?.ok_or_else(|| Error::attribute_error(hook))?
            }
        };
        if function.is_none() {
            let (class, role) = (this.type_name(), if value.is_some() { "setter" } else { "deleter" });
            return Err(Error::attribute_error(format!("property '{name}' of '{class}' object has no {role}")));
        }
        self.call_with_receiver(&function, this, Args::of(value.cloned().as_slice())).map(drop)
    }
}
