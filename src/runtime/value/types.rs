//! Types that are written in Rust, and the ones that the runtime itself needs.

use std::sync::OnceLock;

use crate::runtime::prelude::*;

pub(crate) struct NativeType {
    pub(crate) module: &'static str,
    pub(crate) name: &'static str,
    pub(crate) base: Option<&'static NativeType>,
    /// Further bases of an exception class. They count for `except` and `isinstance`, and add no members.
    other_bases: &'static [&'static NativeType],
    /// `None` for a core type, whose table the library supplies.
    table: Option<&'static Table>,
    supplied_table: OnceLock<&'static Table>,
    constructor: OnceLock<Option<&'static Native>>,
}

impl NativeType {
    /// A library type. If the first row of `table` has the type's own name, it is the constructor.
    pub(crate) const fn new(module: &'static str, name: &'static str, table: &'static Table) -> Self {
        Self {
            module,
            name,
            base: Some(&OBJECT),
            other_bases: &[],
            table: Some(table),
            supplied_table: OnceLock::new(),
            constructor: OnceLock::new(),
        }
    }

    /// A type that adds nothing to its base, such as an exception class.
    pub(crate) const fn subclass(module: &'static str, name: &'static str, base: &'static NativeType) -> Self {
        Self::new(module, name, &Table::EMPTY).extending(base)
    }

    pub(crate) const fn extending(mut self, base: &'static NativeType) -> Self {
        self.base = Some(base);
        self
    }

    pub(crate) const fn also_extending(mut self, bases: &'static [&'static NativeType]) -> Self {
        self.other_bases = bases;
        self
    }

    pub(in crate::runtime) const fn core(name: &'static str, base: &'static NativeType) -> Self {
        Self {
            module: "builtins",
            name,
            base: Some(base),
            other_bases: &[],
            table: None,
            supplied_table: OnceLock::new(),
            constructor: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// This type and its bases, nearest first.
    pub(crate) fn lineage(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |class| class.base)
    }

    #[inline]
    pub(crate) fn extends(&'static self, other: &Self) -> bool {
        self.lineage().any(|class| class.is(other) || class.other_bases.iter().any(|base| base.extends(other)))
    }

    /// The constructor, if scripts can make the type.
    #[inline]
    pub(in crate::runtime) fn constructor(&'static self, library: &crate::runtime::Library) -> Option<&'static Native> {
        let find = || self.table(library).natives.first()?.first().filter(|native| native.name == self.name);
        *self.constructor.get_or_init(find)
    }

    /// The same if it has been asked for before, which takes no call.
    #[inline(always)]
    pub(in crate::runtime) fn known_constructor(&self) -> Option<&'static Native> {
        *self.constructor.get()?
    }

    pub(crate) fn table(&'static self, library: &crate::runtime::Library) -> &'static Table {
        self.table.unwrap_or_else(|| self.supplied_table.get_or_init(|| (library.core_table)(self)))
    }
}

pub(crate) static OBJECT: NativeType = NativeType {
    module: "builtins",
    name: "object",
    base: None,
    other_bases: &[],
    table: None,
    supplied_table: OnceLock::new(),
    constructor: OnceLock::new(),
};
pub(crate) static BOOL: NativeType = NativeType::core("bool", &INT);

macro_rules! core_types {
    ($($class:ident $name:literal)*) => {
        $(pub(crate) static $class: NativeType = NativeType::core($name, &OBJECT);)*
    };
}

core_types! {
    TYPE "type"
    NONE "NoneType"
    ELLIPSIS "ellipsis"
    NOT_IMPLEMENTED "NotImplementedType"
    INT "int"
    FLOAT "float"
    STR "str"
    LIST "list"
    TUPLE "tuple"
    DICT "dict"
    DICT_KEYS "dict_keys"
    DICT_VALUES "dict_values"
    DICT_ITEMS "dict_items"
    SET "set"
    FROZENSET "frozenset"
    RANGE "range"
    SLICE "slice"
    FUNCTION "function"
    BUILTIN_FUNCTION "builtin_function_or_method"
    METHOD "method"
    MODULE "module"
    GENERATOR "generator"
    ITERATOR "iterator"
    UNION "UnionType"
}

impl Value {
    /// The nearest type that is written in Rust.
    #[inline]
    pub(crate) fn native_type(&self) -> &'static NativeType {
        match self {
            Self::Unbound(_) | Self::None(_) | Self::Cell(..) => &NONE,
            Self::Bool(..) => &BOOL,
            Self::Int(..) | Self::BigInt(..) => &INT,
            Self::Float(..) => &FLOAT,
            Self::Native(..) => &BUILTIN_FUNCTION,
            Self::Type(..) => &TYPE,
            Self::Str(..) | Self::InputStr(..) => &STR,
            Self::Record(..) | Self::Dict(..) => &DICT,
            Self::List(..) => &LIST,
            Self::Tuple(..) => &TUPLE,
            Self::Set(_, set) if set.is_frozen() => &FROZENSET,
            Self::Set(..) => &SET,
            Self::Function(..) => &FUNCTION,
            Self::Object(_, object) => object.class,
        }
    }

    /// Python's `type(value)`.
    pub(crate) fn class(&self) -> Value {
        self.as_instance().map_or_else(|| Self::of_type(self.native_type()), |instance| instance.class.clone())
    }

    /// The name that error messages give the value's type.
    pub(crate) fn type_name(&self) -> &str {
        self.as_object().and_then(|object| object.type_name()).unwrap_or(self.native_type().name)
    }
}

/// `Ellipsis` and `NotImplemented`.
struct Singleton(&'static str);

impl Object for Singleton {
    fn class() -> &'static NativeType {
        &ELLIPSIS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str(self.0)?))
    }
}

/// `int | None`, which `isinstance` accepts.
pub(crate) struct TypeUnion(pub(crate) Items);

impl TypeUnion {
    /// `left | right`, if both are types, unions or `None`.
    pub(crate) fn of(left: &Value, right: &Value) -> Hook<Value> {
        let mut members = Items::new();
        for operand in [left, right] {
            let class = match operand {
                Value::None(_) if !(left.is_none() && right.is_none()) => &[Value::of_type(&NONE)][..],
                _ if operand.native_type().extends(&TYPE) => std::slice::from_ref(operand),
                _ => match operand.downcast::<Self>() {
                    Some(union) => &union.0,
                    None => return Ok(None),
                },
            };
            for class in class {
                if !members.iter().any(|member| member.is(class)) {
                    members.push(class.clone())?;
                }
            }
        }
        match &*members {
            [only] => Ok(Some(only.clone())),
            _ => Value::object(Self(members)).map(Some),
        }
    }
}

impl Object for TypeUnion {
    fn class() -> &'static NativeType {
        &UNION
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        for (position, member) in self.0.iter().enumerate() {
            out.push_str(if position > 0 { " | " } else { "" })?;
            match (member, member.as_class()) {
                (Value::Type(_, class), _) if class.is(&NONE) => out.push_str("None")?,
                (Value::Type(_, class), _) if class.module == "builtins" => out.push_str(class.name)?,
                (Value::Type(_, class), _) => write!(out, "{}.{}", class.module, class.name)?,
                (_, Some(class)) => write!(out, "__main__.{}", class.qualified_name())?,
                _ => vm.write_repr(out, member)?,
            }
        }
        Ok(Some(()))
    }

    /// The order of the members does not count, and `typing.Union` hashes alike.
    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(crate::runtime::ops::hash_text("typing.Union")))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(Self(theirs)) = other.downcast() else { return Ok(None) };
        vm.charge(self.0.len() * theirs.len())?;
        let is_shared = |own: &Value| theirs.iter().any(|member| member.is(own));
        Ok(op.of_equality(self.0.len() == theirs.len() && self.0.iter().all(is_shared)))
    }
}

impl Vm {
    fn singleton(&mut self, class: &'static NativeType, name: &'static str) -> Result<Value> {
        self.constant(std::ptr::from_ref(class).addr(), |_| Value::object_of(class, Singleton(name)))
    }

    pub(crate) fn ellipsis(&mut self) -> Result<Value> {
        self.singleton(&ELLIPSIS, "Ellipsis")
    }

    pub(crate) fn not_implemented(&mut self) -> Result<Value> {
        self.singleton(&NOT_IMPLEMENTED, "NotImplemented")
    }

    /// Python's `isinstance`.
    pub(crate) fn is_instance(&mut self, value: &Value, classes: &Value) -> Result<bool> {
        match classes {
            Value::Type(_, class) if value.native_type().is(class) => Ok(true),
            Value::Type(_, class) if !matches!(value, Value::Object(..)) && !self.is_mixin(class) => {
                Ok(value.native_type().extends(class))
            }
            _ if let Some(class) = classes.as_class() => class.has_instance(self, classes, value),
            Value::Tuple(_, members) if members.iter().any(|member| member.as_object().is_some()) => {
                for member in members.iter() {
                    self.charge(1)?;
                    if self.nested(|vm| vm.is_instance(value, member))? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => self.is_subclass(
                &value.class(),
                classes,
                "isinstance() arg 2 must be a type, a tuple of types, or a union",
            ),
        }
    }

    /// Python's `issubclass`. `complaint` is the `TypeError` for `classes` that are none.
    pub(crate) fn is_subclass(&mut self, class: &Value, classes: &Value, complaint: &str) -> Result<bool> {
        if let Some(members) = classes.as_tuple().or_else(|| classes.downcast::<TypeUnion>().map(|union| &*union.0)) {
            for member in members {
                self.charge(1)?;
                if self.nested(|vm| vm.is_subclass(class, member, complaint))? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        match (class.class_name(), classes.class_name()) {
            (Some(_), Some(_)) => self.extends(class, classes),
            (None, Some(_)) => Err(Error::type_error("issubclass() arg 1 must be a class")),
            // An alias such as `typing.List` stands for a class.
            _ if let Some(row) = self.find_member(classes.native_type(), "__checked_class__") => {
                let classes = self.call_native(row, Args::of(std::slice::from_ref(classes)))?;
                self.nested(|vm| vm.is_subclass(class, &classes, complaint))
            }
            _ => Err(Error::type_error(complaint)),
        }
    }
}
