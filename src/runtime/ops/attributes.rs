//! Attributes. The ones that exist are those in the tables and the few named here, so nothing leads
//! from a value to the interpreter's insides.

use crate::runtime::hints::hint_for_attribute;
use crate::runtime::native::{Receiver, Style};
use crate::runtime::prelude::*;
use crate::runtime::text::suggest;
use crate::runtime::value::{BoundMethod, Function};

/// Attributes that real objects have and that would expose or change the machinery.
const INTROSPECTION: &str = "__annotations__ __base__ __bases__ __builtins__ __closure__ __code__ __defaults__ __dict__ __dir__ \
    __getattribute__ __globals__ __kwdefaults__ __mro__ __reduce__ __reduce_ex__ __self__ __sizeof__ __subclasses__";

fn dunder_core(name: &str) -> Option<&str> {
    name.strip_prefix("__")?.strip_suffix("__")
}

impl Table {
    pub(crate) fn has_operator(&self, operator: &str) -> bool {
        self.operators.split_ascii_whitespace().any(|known| known == operator)
    }
}

impl Vm {
    fn tables(
        &self,
        class: &'static NativeType,
    ) -> impl Iterator<Item = (&'static NativeType, &'static Table)> + use<> {
        let library = self.library;
        class.lineage().map(move |class| (class, class.table(library)))
    }

    /// A method, property or constant that `class` defines or inherits.
    pub(crate) fn find_member(&self, class: &'static NativeType, name: &str) -> Option<&'static Native> {
        self.tables(class).find_map(|(owner, table)| {
            table.all_natives().find(|native| native.name == name && name != owner.name).or_else(|| {
                dunder_core(name).filter(|operator| table.has_operator(operator))?;
                self.library.operators.iter().find(|native| native.name == name)
            })
        })
    }

    /// The constructor of a native type, if scripts can make one.
    #[inline]
    pub(crate) fn find_constructor(&self, class: &'static NativeType) -> Option<&'static Native> {
        class.constructor(self.library)
    }

    /// A member of a type as it is read from `owner`, which is an instance or the type itself.
    pub(crate) fn bind_member(&mut self, native: &'static Native, owner: &Value, is_instance: bool) -> Result<Value> {
        let function = Value::Native(Origin::NONE, native);
        match (native.style, native.receiver) {
            (Style::Getter, Receiver::Instance) if is_instance => {
                self.call_native(native, Args::of(std::slice::from_ref(owner)))
            }
            (Style::Getter, Receiver::None) => {
                self.constant(function.address(), |vm| vm.call_native(native, Args::of(&[])))
            }
            (_, Receiver::Instance) if is_instance => BoundMethod::create(owner.clone(), function),
            (_, Receiver::Class) => {
                BoundMethod::create(if is_instance { owner.class() } else { owner.clone() }, function)
            }
            _ => Ok(function),
        }
    }

    /// `value.name`
    pub(crate) fn get_attr(&mut self, value: &Value, name: &str) -> Result<Value> {
        self.look_up_attr(value, name)?.ok_or_else(|| self.no_such_attribute(value, name))
    }

    /// `value.name`, or `None` where that is an `AttributeError`.
    pub(crate) fn find_attr(&mut self, value: &Value, name: &str) -> Hook<Value> {
        match self.look_up_attr(value, name) {
            Err(error) if error.is(&exceptions::ATTRIBUTE_ERROR) => Ok(None),
            found => found,
        }
    }

    /// An attribute that an object answers for itself, ahead of its type's table.
    #[inline]
    pub(in crate::runtime) fn own_attr(&mut self, value: &Value, name: &str) -> Hook<Value> {
        Ok(self
            .ask(value, |vm, object| object.get_attr(vm, value, name))?
            .map(|found| found.inheriting(value.origin())))
    }

    fn look_up_attr(&mut self, value: &Value, name: &str) -> Hook<Value> {
        match self.own_attr(value, name)? {
            None => self.type_attr(value, name),
            found => Ok(found),
        }
    }

    /// An attribute that comes from the value's type.
    pub(crate) fn type_attr(&mut self, value: &Value, name: &str) -> Hook<Value> {
        self.charge(5)?;
        let text = match (value, name) {
            (_, "__class__") => return Ok(Some(value.class())),
            (Value::Function(_, function), _) if let Some(found) = function_attr(function, name)? => {
                return Ok(Some(found));
            }
            (Value::Native(_, native), "__name__" | "__qualname__") => native.name,
            (Value::Type(_, class), "__name__" | "__qualname__") => class.name,
            (Value::Type(_, class), "__module__") => class.module,
            (Value::Type(..), "mro") => return Err(Error::unsupported("`mro` of a built-in type")),
            _ => {
                let (class, is_instance) = match value {
                    Value::Type(_, class) => (*class, false),
                    _ => (value.native_type(), true),
                };
                let found = self.find_member(class, name);
                if found.is_none() {
                    self.charge(16 + self.tables(class).map(|(_, table)| table.lacks.len()).sum::<usize>() / 16)?;
                }
                return match found {
                    Some(native) => self.bind_member(native, value, is_instance).map(Some),
                    // Serializers ask this of every value, and plain data really has none.
                    None if name == "__dict__"
                        && !matches!(value, Value::Type(..) | Value::Function(..))
                        && value.as_composite().is_none() =>
                    {
                        Ok(None)
                    }
                    None if self.lacks(class, name) => Err(Error::unsupported(format_args!("`{}.{name}`", class.name))),
                    None => Ok(None),
                };
            }
        };
        Value::str(text).map(Some)
    }

    /// Whether the real type has this attribute and ours does not.
    fn lacks(&self, class: &'static NativeType, name: &str) -> bool {
        let lists =
            self.tables(class).map(|(_, table)| table.lacks).chain(name.starts_with("__").then_some(INTROSPECTION));
        lists.flat_map(str::split_ascii_whitespace).any(|lacking| lacking == name)
    }

    #[cold]
    pub(crate) fn no_such_attribute(&self, value: &Value, name: &str) -> Error {
        let (message, class) = match value {
            Value::Type(_, class) => {
                let module = if class.module == "datetime" { "datetime." } else { "" };
                (format!("type object '{module}{}' has no attribute '{name}'", class.name), *class)
            }
            _ if let Some(class) = value.as_class() => {
                (format!("type object '{}' has no attribute '{name}'", class.name()), class.layout)
            }
            _ => (format!("'{}' object has no attribute '{name}'", value.type_name()), value.native_type()),
        };
        let members = self.tables(class).flat_map(|(_, table)| table.all_natives()).map(|native| native.name);
        let hint =
            (self.handlers_active == 0).then(|| hint_for_attribute(value, name).or_else(|| suggest(name, members)));
        Error::attribute_error(message).with_hint(hint.flatten()).blaming([value])
    }

    /// `owner.name = value`, or with no value `del owner.name`.
    pub(crate) fn set_attr(&mut self, owner: &Value, name: &str, value: Option<&Value>) -> Result<()> {
        let done = match owner {
            Value::Function(_, function) => function.attributes.set(self, name, value)?,
            Value::Type(_, class) => {
                return Err(Error::type_error(format!(
                    "cannot set '{name}' attribute of immutable type '{}'",
                    class.name
                )));
            }
            _ => self.ask(owner, |vm, object| object.set_attr(vm, owner, name, value))?,
        };
        let class = owner.type_name();
        // The message quotes the name, and grows by doubling.
        memory::check(if done.is_none() { 3 * name.len() } else { 0 })?;
        done.ok_or_else(|| {
            Error::attribute_error(match self.find_member(owner.native_type(), name).map(|native| native.style) {
                Some(Style::Getter) => format!("attribute '{name}' of '{class}' objects is not writable"),
                Some(_) => format!("'{class}' object attribute '{name}' is read-only"),
                None if value.is_none() => format!("'{class}' object has no attribute '{name}'"),
                None => {
                    format!("'{class}' object has no attribute '{name}' and no __dict__ for setting new attributes")
                }
            })
        })
    }
}

fn function_attr(function: &Function, name: &str) -> Hook<Value> {
    if let Some(found) = function.attributes.get(name) {
        return Ok(Some(found));
    }
    match name {
        "__name__" => Value::str(&function.code.name).map(Some),
        "__qualname__" => Value::str(&function.code.qualified_name).map(Some),
        "__module__" => Value::str("__main__").map(Some),
        "__doc__" => function.code.doc.as_deref().map_or(Ok(Value::NONE), Value::str).map(Some),
        _ => Ok(None),
    }
}
