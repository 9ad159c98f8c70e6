//! `enum`: the base classes, and what they give their subclasses and members.

mod flags;
mod members;

use super::{class_table, entries_of, instance, listed_names, name_of, same, script_class};
use crate::runtime::classes::{Definition, Symbol};
use crate::runtime::prelude::*;

/// The class attributes that hold every member by name, every member by value, and those that iteration gives.
const BY_NAME: &str = Symbol::MEMBERS_BY_NAME.text;
const BY_VALUE: &str = Symbol::MEMBERS_BY_VALUE.text;
const LISTED: &str = "_member_list_";

pub(crate) static MODULE: Module = Module {
    name: "enum",
    natives: &[natives! {
        /// Stands for the next value.
        Def "auto()" => |_: &mut Vm| Ok(members::Auto(None)), Itself;
        /// Refuses an enum in which two names have one value.
        Def "unique(enumeration)" => unique, Itself;
    }],
    types: &[&[&ENUM, &INT_ENUM, &STR_ENUM, &FLAG, &INT_FLAG]],
    lacks: "CONFORM CONTINUOUS EJECT EnumCheck EnumDict EnumMeta EnumType FlagBoundary KEEP NAMED_FLAGS ReprEnum STRICT UNIQUE \
        global_enum global_enum_repr global_flag_repr global_str member nonmember pickle_by_enum_name pickle_by_global_name \
        property verify",
};

const fn mixin(natives: &'static [&'static [Native]]) -> Table {
    Table { natives, operators: "mixin", lacks: "_member_names_ _add_alias_ _add_value_alias_" }
}

static ENUM: NativeType = NativeType::new("enum", "Enum", &ENUM_TABLE);
static INT_ENUM: NativeType = NativeType::new("enum", "IntEnum", &INT_ENUM_TABLE).extending(&ENUM);
static STR_ENUM: NativeType = NativeType::new("enum", "StrEnum", &STR_ENUM_TABLE).extending(&ENUM);
static FLAG: NativeType = NativeType::new("enum", "Flag", &FLAG_TABLE).extending(&ENUM);
static INT_FLAG: NativeType = NativeType::new("enum", "IntFlag", &INT_FLAG_TABLE).extending(&FLAG);

static ENUM_TABLE: Table = mixin(&[natives! {
    /// An enum with these names. As a base, its members are the attributes of the class.
    ///
    /// >>> list(enum.Enum("Color", "RED GREEN"))
    /// [<Color.RED: 1>, <Color.GREEN: 2>]
    ///
    /// Differs: a name that is assigned again by unpacking, or inside an `if` or a loop, takes its last value, where CPython raises `TypeError`.
    Def "Enum(value, names, *, type=None, start=1)" => |vm: &mut Vm, name: &str, names: &Value, layout: Option<&Value>, start: i64| create(vm, &ENUM, name, names, layout, start), Itself;
    /// Makes the members of a new subclass.
    C "__class_setup__(cls, /)" => members::set_up, Itself;
    /// Refuses a second member of the same name.
    C "__class_reassign__(cls, name, earlier, /)" => |vm: &mut Vm, _: &Value, name: &Value, earlier: &Value| Err::<(), _>(already_defined(vm, name, earlier)?), Itself;
    /// The member with a value.
    C "__class_call__(cls, value, *values)" => by_value, Itself;
    /// The member with a name.
    C "__class_getitem__(cls, name, /)" => |vm: &mut Vm, class: &Value, name: &Value| class_table(vm, class, Symbol::MEMBERS_BY_NAME).and_then(|members| vm.get_item(&members, name)), Itself;
    /// The members, without aliases.
    C "__class_iter__(cls, /)" => |vm: &mut Vm, class: &Value| vm.get_attr(class, LISTED), Itself;
    /// How many members there are.
    C "__class_len__(cls, /)" => |vm: &mut Vm, class: &Value| vm.get_attr(class, LISTED).and_then(|members| vm.len(&members)), Itself;
    /// Whether something is a member, or the value of one.
    C "__class_contains__(cls, value, /)" => |vm: &mut Vm, class: &Value, value: &Value| Ok(members::find(vm, class, value)?.is_some()), Itself;
    /// The `repr` of the class.
    C "__class_repr__(cls, /)" => class_repr, Itself;
    /// Keeps the members from being replaced.
    C "__class_setattr__(cls, name, /)" => guard_members, Itself;
    /// The member for a value that none has. This one finds none.
    Def "_missing_(cls, value)" => |_: &mut Vm, _: &Value, _: &Value| Ok(()), Itself;
    /// The class, the name and the value.
    Def "__repr__(self)" => repr;
    /// The class and the name.
    Def "__str__(self)" => text;
    /// Formats the `str`.
    Def "__format__(self, format_spec)" => format, First;
    /// Keeps the name and the value from being changed.
    Def "__setattr__(self, name, value)" => guard_member, Itself;
    /// The member itself.
    Def "__copy__(self)" => same, Itself;
    /// The member itself.
    Def "__deepcopy__(self, memo)" => |vm: &mut Vm, member: &Value, _: &Value| same(vm, member), Itself;
}]);

static INT_ENUM_TABLE: Table = mixin(&[
    natives! {
        /// An enum whose members are integers.
        Def "IntEnum(value, names, *, start=1)" => |vm: &mut Vm, name: &str, names: &Value, start: i64| create(vm, &INT_ENUM, name, names, None, start), Itself;
    },
    AS_VALUE,
]);

static STR_ENUM_TABLE: Table = mixin(&[
    natives! {
        /// An enum whose members are strings.
        Def "StrEnum(value, names)" => |vm: &mut Vm, name: &str, names: &Value| create(vm, &STR_ENUM, name, names, None, 1), Itself;
    },
    AS_VALUE,
]);

static FLAG_TABLE: Table = mixin(&[
    natives! {
        /// An enum whose members combine bit by bit.
        ///
        /// Differs: negative members, and values beyond 62 bits, are refused.
        Def "Flag(value, names, *, start=1)" => |vm: &mut Vm, name: &str, names: &Value, start: i64| create(vm, &FLAG, name, names, None, start), Itself;
    },
    flags::METHODS,
]);

static INT_FLAG_TABLE: Table = mixin(&[
    natives! {
        /// A flag whose members are integers.
        Def "IntFlag(value, names, *, start=1)" => |vm: &mut Vm, name: &str, names: &Value, start: i64| create(vm, &INT_FLAG, name, names, None, start), Itself;
    },
    AS_VALUE,
]);

static AS_VALUE: &[Native] = natives! {
    /// Its subclasses also derive from the type of the values.
    C "__mro_entries__(cls, /)" => |_: &mut Vm, class: &Value| Value::pair(class.clone(), Value::of_type(if class.is(&Value::of_type(&STR_ENUM)) { &types::STR } else { &types::INT })), Itself;
    /// The `str` of the value.
    Def "__str__(self)" => |vm: &mut Vm, member: &Value| vm.text(member.base_or_self());
    /// Formats the value.
    Def "__format__(self, format_spec)" => format_value, First;
};

fn create(
    vm: &mut Vm,
    base: &'static NativeType,
    name: &str,
    names: &Value,
    layout: Option<&Value>,
    start: i64,
) -> Result<Value> {
    let (mut entries, mut next) = (MeteredVec::new(), Value::int(start));
    let listed = listed_names(vm, names)?;
    if names.as_dict().is_some() || listed.first().is_some_and(|first| first.as_str().is_none()) {
        let pairs = if names.as_dict().is_some() { names.clone() } else { Value::list(listed)? };
        vm.for_each_pair(&pairs, |_, name, value| Ok(entries.push((name, value))?))?;
    } else {
        for name in listed.iter() {
            let value = if base.is(&STR_ENUM) { Value::object(members::Auto(None))? } else { next.clone() };
            entries.push((name.clone(), value))?;
            next = vm.binary(
                if base.extends(&FLAG) { BinaryOp::ShiftLeft } else { BinaryOp::Add },
                &next,
                &Value::int(1),
            )?;
        }
    }
    let seen = Value::empty_dict()?;
    for (name, value) in entries.iter() {
        if vm.contains(&seen, name)? {
            let earlier = vm.get_item(&seen, name)?;
            return Err(already_defined(vm, name, &earlier)?);
        }
        vm.set_item(&seen, name, value.clone())?;
    }
    let bases: Vec<_> = layout.cloned().into_iter().chain([Value::of_type(base)]).collect();
    vm.create_class(Definition::new(name, &bases, &entries))
}

fn already_defined(vm: &mut Vm, name: &Value, earlier: &Value) -> Result<Error> {
    Ok(Error::type_error(format!("{} already defined as {}", &*vm.repr(name)?, &*vm.repr(earlier)?)))
}

fn attribute(member: &Value, name: &str) -> Result<Value> {
    instance(member)?.own(name).ok_or_else(|| Error::attribute_error(name))
}

fn by_value(vm: &mut Vm, class: &Value, value: &Value, Rest(others): Rest) -> Result<Value> {
    let info = script_class(class)?;
    vm.charge(others.len())?;
    let value = if others.is_empty() {
        value.clone()
    } else {
        Value::tuple_from(Items::from_exact(
            (0..others.len() + 1)
                .map(|position| position.checked_sub(1).map_or(value, |position| &others[position]).clone()),
        )?)?
    };
    let found = match members::find(vm, class, &value)? {
        Some(member) => member,
        None if vm.get_attr(class, BY_NAME).and_then(|members| vm.len(&members))? == 0 => {
            return Err(Error::unsupported("calling an enum that has no members"));
        }
        None => vm.call_method(class, "_missing_", std::slice::from_ref(&value))?,
    };
    if found.is_instance_of_exactly(class) {
        return Ok(found.with_origin(vm.cited_by(&value)));
    }
    Err(match found {
        Value::None(_) => {
            Error::value_error(format!("{} is not a valid {}", &*vm.repr(&value)?, info.qualified_name()))
        }
        _ => Error::type_error(format!(
            "error in {}._missing_: returned {} instead of None or a valid member",
            info.name(),
            &*vm.repr(&found)?
        )),
    })
}

fn class_repr(_: &mut Vm, class: &Value) -> Result<TextBuffer> {
    let (class, mut out) = (script_class(class)?, TextBuffer::new());
    write!(out, "<{} '{}'>", if class.derives_from(&FLAG) { "flag" } else { "enum" }, class.name())?;
    Ok(out)
}

fn guard_members(vm: &mut Vm, class: &Value, name: &Value) -> Result<()> {
    match script_class(class)?.own(BY_NAME) {
        Some(members) if vm.contains(&members, name)? => {
            Err(Error::attribute_error(format!("cannot reassign member '{}'", name_of(name))))
        }
        _ => Ok(()),
    }
}

fn guard_member(vm: &mut Vm, member: &Value, name: &str, value: &Value) -> Result<()> {
    if matches!(name, "name" | "value") {
        return Err(Error::attribute_error(format!("<enum 'Enum'> cannot set attribute '{name}'")));
    }
    instance(member)?.write_attr(vm, member, name, Some(value))
}

fn repr(vm: &mut Vm, member: &Value) -> Result<TextBuffer> {
    let (name, mut out) = (attribute(member, "_name_")?, TextBuffer::new());
    write!(out, "<{}{}{}: ", member.type_name(), if name.is_none() { "" } else { "." }, name_of(&name))?;
    vm.write_repr(&mut out, &attribute(member, "_value_")?)?;
    out.push('>')?;
    Ok(out)
}

fn text(vm: &mut Vm, member: &Value) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    out.push_str(member.type_name())?;
    match attribute(member, "_name_")?.as_str() {
        Some(name) => write!(out, ".{name}")?,
        None => vm.write_items(&mut out, "(", &[attribute(member, "_value_")?], ")")?,
    }
    Ok(out)
}

fn format(vm: &mut Vm, member: &Value, spec: &str) -> Result<TextBuffer> {
    let (text, mut out) = (vm.text(member)?, TextBuffer::new());
    vm.format_text(&mut out, &text, spec).map(|()| out)
}

fn format_value(vm: &mut Vm, member: &Value, spec: &str) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    vm.write_core_formatted(&mut out, member, spec).map(|()| out)
}

fn unique(vm: &mut Vm, class: &Value) -> Result<Value> {
    let (members, mut aliases) = (vm.get_attr(class, BY_NAME)?, TextBuffer::new());
    for (name, member) in entries_of(vm, Some(members))?.iter() {
        let (name, original) = (name_of(name), attribute(member, "_name_")?);
        if name != name_of(&original) {
            let separator = if aliases.is_empty() { "" } else { ", " };
            write!(aliases, "{separator}{name} -> {}", name_of(&original))?;
        }
    }
    if aliases.is_empty() {
        return Ok(class.clone());
    }
    Err(Error::value_error(format!("duplicate values found in {}: {}", &*vm.repr(class)?, &*aliases)))
}
