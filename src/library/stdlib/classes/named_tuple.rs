//! `collections.namedtuple` and `typing.NamedTuple`, which make subclasses of `tuple`.

use super::{class_table, entries_of, listed_names, name_of, script_class};
use crate::runtime::classes::{Closure, Definition, Descriptor, Instance, Signature, Symbol};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// A subclass of `tuple` with named fields.
    ///
    /// Differs: `module` is refused.
    Def "namedtuple(typename, field_names, *, rename=False, defaults=None, module=None)" => named_tuple, Itself;
};

pub(super) static NAMED_TUPLE: NativeType = NativeType::new("typing", "NamedTuple", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A named tuple, from pairs of a name and a type. As a base, its fields are the annotated names.
        Def "NamedTuple(typename, fields, /)" => from_pairs, Itself;
        /// Its subclasses are tuples.
        C "__mro_entries__(cls, /)" => |_: &mut Vm, class: &Value| Value::pair(class.clone(), Value::of_type(&types::TUPLE)), Itself;
        /// Turns the annotations of a new subclass into fields.
        C "__class_setup__(cls, /)" => from_annotations, Itself;
    }],
    operators: "mixin",
    lacks: "",
};

static METHODS: &[Native] = natives! {
    /// A new one from the items.
    Def "_make(cls, iterable)" => make, Itself;
    /// A copy with some fields changed.
    Def "_replace(self, /, **kwds)" => replace, Itself;
    /// The same as `_replace`.
    Def "__replace__(self, /, **kwds)" => replace, Itself;
    /// A dict of the fields.
    Def "_asdict(self)" => as_dict, Itself;
    /// The class and the fields.
    Def "__repr__(self)" => repr;
};

fn check_name(vm: &mut Vm, name: &Value) -> Result<Option<&'static str>> {
    let is_identifier = vm.call_method(name, "isidentifier", &[])?;
    vm.charge(64 + name_of(name).len())?;
    Ok(if !vm.truth(&is_identifier)? {
        Some("Type names and field names must be valid identifiers")
    } else {
        (!crate::syntax::is_variable_name(name_of(name))).then_some("Type names and field names cannot be a keyword")
    })
}

fn invalid(vm: &mut Vm, complaint: &str, name: &Value) -> Error {
    vm.repr(name).map_or_else(|error| error, |name| Error::value_error(format!("{complaint}: {}", &*name)))
}

fn named_tuple(
    vm: &mut Vm,
    name: &str,
    fields: &Value,
    rename: bool,
    defaults: Option<Items>,
    module: Option<&Value>,
) -> Result<Value> {
    if module.is_some() {
        return Err(Error::unsupported("the `module` argument of `namedtuple`"));
    }
    let class_name = Value::str(name)?;
    if let Some(complaint) = check_name(vm, &class_name)? {
        return Err(invalid(vm, complaint, &class_name));
    }
    let (mut fields, seen) = (listed_names(vm, fields)?, Set::new(false)?);
    for (position, field) in fields.iter_mut().enumerate() {
        *field = Value::from_buffer(vm.text(field)?)?;
        let complaint = match check_name(vm, field)? {
            None if name_of(field).starts_with('_') => Some("Field names cannot start with an underscore"),
            None => seen.contains(vm, field)?.then_some("Encountered duplicate field name"),
            complaint => complaint,
        };
        seen.add(vm, field.clone())?;
        match complaint {
            Some(_) if rename => *field = Value::str(&format!("_{position}"))?,
            Some(complaint) => return Err(invalid(vm, complaint, field)),
            None => {}
        }
    }
    let class = vm.create_class(Definition::new(name, &[Value::of_type(&types::TUPLE)], &[]))?;
    add_fields(vm, &class, fields, &defaults.unwrap_or_default()).map(|()| class)
}

fn from_pairs(vm: &mut Vm, name: &str, pairs: &Value) -> Result<Value> {
    let annotations = Value::dict(0, |dict| vm.update_dict(dict, pairs))?;
    let class = named_tuple(vm, name, &annotations, false, None, None)?;
    script_class(&class)?.define(vm, "__annotations__", annotations).map(|()| class)
}

fn from_annotations(vm: &mut Vm, this: &Value) -> Result<()> {
    let class = script_class(this)?;
    if !class.bases.iter().any(|base| base.is(&Value::of_type(&NAMED_TUPLE))) {
        return Ok(());
    }
    let reserved = ["__new__", "__init__", "__slots__", "_fields", "_field_defaults", "_make", "_replace", "_asdict"];
    if let Some(name) = reserved.into_iter().find(|name| class.own(name).is_some()) {
        return Err(Error::attribute_error(format!("Cannot overwrite NamedTuple attribute {name}")));
    }
    let (mut fields, mut defaults) = (Items::new(), Items::new());
    for (field, _) in entries_of(vm, class.own("__annotations__"))?.iter() {
        match class.own(name_of(field)) {
            _ if name_of(field).starts_with('_') => {
                return Err(invalid(vm, "Field names cannot start with an underscore", field));
            }
            Some(default) => defaults.push(default)?,
            None if defaults.is_empty() => {}
            None => {
                let earlier: Vec<_> = fields[fields.len() - defaults.len()..].iter().map(name_of).collect();
                let (field, plural) = (name_of(field), if earlier.len() > 1 { "s" } else { "" });
                return Err(Error::type_error(format!(
                    "Non-default namedtuple field {field} cannot follow default field{plural} {}",
                    earlier.join(", ")
                )));
            }
        }
        fields.push(field.clone())?;
    }
    add_fields(vm, this, fields, &defaults)
}

fn add_fields(vm: &mut Vm, this: &Value, fields: Items, defaults: &[Value]) -> Result<()> {
    let class = script_class(this)?;
    let required = fields.len().checked_sub(defaults.len());
    let required = required.ok_or_else(|| Error::type_error("Got more default values than field names"))?;
    let (mut signature, by_name) = (Signature::new(class.name(), "__new__", "_cls")?, Value::empty_dict()?);
    for (position, field) in fields.iter().enumerate() {
        let default = position.checked_sub(required).map(|position| defaults[position].clone());
        default.clone().map(|default| vm.set_item(&by_name, field, default)).transpose()?;
        signature.parameters.push((field.clone(), default.unwrap_or(Value::UNBOUND)))?;
        class.define(vm, name_of(field), Descriptor::TupleField(position).into_value()?)?;
    }
    signature.positional = signature.parameters.len();
    let new = Closure::constructor("__new__", signature, Value::NONE, |_, _, class, items| {
        wrap(class, Value::tuple_from(items)?)
    })?;
    class.define(vm, "__new__", Descriptor::StaticMethod(new).into_value()?)?;
    if class.own("__doc__").is_none_or(|doc| doc.is_none()) {
        let mut doc = TextBuffer::new();
        write!(doc, "{}(", class.name())?;
        for (position, field) in fields.iter().enumerate() {
            write!(doc, "{}{}", if position > 0 { ", " } else { "" }, name_of(field))?;
        }
        doc.push_str(if fields.len() == 1 { ",)" } else { ")" })?;
        class.define(vm, "__doc__", Value::from_buffer(doc)?)?;
    }
    let fields = Value::tuple_from(fields)?;
    class.define(vm, "_fields", fields.clone())?;
    class.define(vm, "__match_args__", fields)?;
    class.define(vm, "_field_defaults", by_name)?;
    class.slots.get_or_init(Items::new);
    let mut missing = METHODS.iter().filter(|method| class.own(method.name).is_none());
    missing.try_for_each(|method| class.define(vm, method.name, Value::Native(Origin::NONE, method)))
}

fn wrap(class: &Value, tuple: Value) -> Result<Value> {
    if !script_class(class)?.layout.is(&types::TUPLE) {
        return Err(Error::type_error("expected a subclass of tuple"));
    }
    Instance::create(class, Some(tuple))
}

fn make(vm: &mut Vm, class: &Value, items: Items) -> Result<Value> {
    let expected = class_table(vm, class, Symbol::TUPLE_FIELDS).and_then(|fields| vm.len(&fields))?;
    if items.len() != expected {
        return Err(Error::type_error(format!("Expected {expected} arguments, got {}", items.len())));
    }
    wrap(class, Value::tuple_from(items)?)
}

/// The names of the fields, as a tuple.
fn field_names(vm: &mut Vm, this: &Value) -> Result<Value> {
    let fields = vm.get_attr(this, "_fields")?;
    match &fields {
        Value::Tuple(origin, names) if origin.is_none() => vm.charge(names.len()).map(|()| fields.clone()),
        other => Value::tuple_from(vm.collect(other)?),
    }
}

fn named_items<'a>(fields: &'a Value, this: &'a Value) -> impl ExactSizeIterator<Item = (&'a Value, Value)> {
    let items = this.as_tuple().unwrap_or_default().iter().map(|item| item.clone().inheriting(this.origin()));
    fields.as_tuple().unwrap_or_default().iter().zip(items)
}

fn replace(vm: &mut Vm, this: &Value, changes: Dict) -> Result<Value> {
    let fields = field_names(vm, this)?;
    let mut items = Items::with_capacity(named_items(&fields, this).len())?;
    for (field, item) in named_items(&fields, this) {
        let changed = if changes.len() > 0 { changes.remove(vm, field)? } else { None };
        items.push(changed.map_or(item, |changed| vm.adopt(changed)))?;
    }
    if changes.len() > 0 {
        let unexpected = changes.copy(vm).and_then(|changes| Value::list(vm.collect(&changes)?))?;
        return Err(Error::type_error(format!("Got unexpected field names: {}", &*vm.repr(&unexpected)?)));
    }
    make(vm, &this.class(), items)
}

fn as_dict(vm: &mut Vm, this: &Value) -> Result<Value> {
    let fields = field_names(vm, this)?;
    let mut entries = named_items(&fields, this);
    Value::dict(entries.len(), |dict| entries.try_for_each(|(field, item)| dict.insert(vm, field, item)))
}

fn repr(vm: &mut Vm, this: &Value) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    write!(out, "{}(", this.type_name())?;
    for (position, (field, item)) in named_items(&field_names(vm, this)?, this).enumerate() {
        write!(out, "{}{}=", if position > 0 { ", " } else { "" }, name_of(field))?;
        vm.write_repr(&mut out, &item)?;
    }
    out.push(')')?;
    Ok(out)
}
