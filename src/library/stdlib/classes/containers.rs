//! `collections.abc`: what `isinstance` can ask of a container, and the methods that its subclasses inherit.

use super::abc::SETUP;
use crate::runtime::exceptions::KEY_ERROR;
use crate::runtime::prelude::*;

macro_rules! abstract_classes {
    ($($class:ident $name:literal: $base:expr, $natives:expr $(, $pattern:literal)?;)*) => {
        $(pub(super) static $class: NativeType = NativeType::new(
            "collections.abc",
            $name,
            &Table { natives: $natives, operators: concat!("mixin class_getitem" $(, " ", $pattern)?), lacks: "register _hash" },
        ).extending(&$base);)*
        static ALL: &[&NativeType] = &[$(&$class),*];
    };
}

abstract_classes! {
    CALLABLE "Callable": types::OBJECT, &[CHECK, SETUP];
    CONTAINER "Container": types::OBJECT, &[CHECK, SETUP];
    HASHABLE "Hashable": types::OBJECT, &[CHECK, SETUP];
    SIZED "Sized": types::OBJECT, &[CHECK, SETUP];
    ITERABLE "Iterable": types::OBJECT, &[CHECK, SETUP];
    ITERATOR "Iterator": ITERABLE, &[CHECK, ITERATOR_METHODS];
    GENERATOR "Generator": ITERATOR, &[CHECK, ONLY_CHECKED];
    REVERSIBLE "Reversible": ITERABLE, &[CHECK];
    COLLECTION "Collection": ITERABLE, &[CHECK];
    SEQUENCE "Sequence": COLLECTION, &[CHECK, SEQUENCE_METHODS], "match_sequence";
    MUTABLE_SEQUENCE "MutableSequence": SEQUENCE, &[CHECK, super::sequences::METHODS];
    SET "Set": COLLECTION, &[CHECK, super::sets::METHODS];
    MUTABLE_SET "MutableSet": SET, &[CHECK, super::sets::MUTABLE_METHODS];
    MAPPING "Mapping": COLLECTION, &[CHECK, MAPPING_METHODS, super::views::METHODS], "match_mapping";
    MUTABLE_MAPPING "MutableMapping": MAPPING, &[CHECK, MUTABLE_MAPPING_METHODS];
    KEYS_VIEW "KeysView": SET, &[CHECK, ONLY_CHECKED, super::views::SET_METHODS];
    ITEMS_VIEW "ItemsView": SET, &[CHECK, ONLY_CHECKED, super::views::SET_METHODS];
    VALUES_VIEW "ValuesView": COLLECTION, &[CHECK, ONLY_CHECKED];
}

pub(crate) static MODULE: Module = Module {
    name: "collections.abc",
    natives: &[],
    types: &[ALL],
    lacks: "AsyncGenerator AsyncIterable AsyncIterator Awaitable Buffer ByteString Coroutine MappingView",
};

static CHECK: &[Native] = natives! {
    /// Whether a class counts as a subclass.
    C "__subclasshook__(cls, subclass, /)" => counts_as, Itself;
};

static ONLY_CHECKED: &[Native] = natives! {
    /// Deriving from this class is refused.
    C "__class_setup__(cls, /)" => refuse_subclass, Itself;
};

static ITERATOR_METHODS: &[Native] = natives! {
    /// The iterator itself.
    Def "__iter__(self)" => super::same, Itself;
};

static SEQUENCE_METHODS: &[Native] = natives! {
    /// The position of the first item equal to `value`.
    Def "index(self, value, start=0, stop=None)" => index, Itself;
    /// How many items equal `value`.
    Def "count(self, value)" => |vm: &mut Vm, items: Items, value: &Value| vm.call_method(&Value::list(items)?, "count", std::slice::from_ref(value)), Itself;
};

static MAPPING_METHODS: &[Native] = natives! {
    /// The value of a key, or `default`.
    Def "get(self, key, default=None)" => |vm: &mut Vm, this: &Value, key: &Value, default: &Value| Ok(look_up(vm, this, key)?.unwrap_or_else(|| default.clone())), Itself;
    /// Whether looking the key up succeeds.
    Def "__contains__(self, key)" => |vm: &mut Vm, this: &Value, key: &Value| Ok(look_up(vm, this, key)?.is_some()), Itself;
    /// Whether another mapping has the same entries.
    Def "__eq__(self, other)" => equals, Itself;
    /// A mapping is unhashable.
    Def "__hash__(self)" => |_: &mut Vm, this: &Value| Err::<(), _>(Vm::unhashable(this)), Itself;
};

static MUTABLE_MAPPING_METHODS: &[Native] = natives! {
    /// Removes a key and returns its value.
    Def "pop(self, key, default=...)" => pop, Itself;
    /// Removes the first entry and returns it.
    Def "popitem(self)" => |vm: &mut Vm, this: &Value| pop_first(vm, this)?.ok_or_else(|| Error::with_args(&KEY_ERROR, &[])), Itself;
    /// Removes every entry.
    Def "clear(self)" => clear, Itself;
    /// Adds the entries of a mapping or of pairs, and the keywords.
    Def "update(self, other=..., /, **kwds)" => update, Itself;
    /// The value of a key, which is first set to `default` if it is missing.
    Def "setdefault(self, key, default=None)" => set_default, Itself;
};

/// The abstract methods of one of these classes, as a direct base. Any other value has none.
pub(super) fn required_methods(class: &Value) -> impl Iterator<Item = &'static str> + use<> {
    let names = match class {
        Value::Type(_, class) if class.module == MODULE.name => match class.name {
            "Iterable" => "__iter__",
            "Collection" | "Set" => "__contains__ __iter__ __len__",
            "MutableSet" => "__contains__ __iter__ __len__ add discard",
            "MutableSequence" => "__delitem__ __getitem__ __len__ __setitem__ insert",
            "Callable" => "__call__",
            "Container" => "__contains__",
            "Hashable" => "__hash__",
            "Sized" => "__len__",
            "Iterator" => "__next__",
            "Reversible" => "__iter__ __reversed__",
            "Sequence" => "__getitem__ __len__",
            "Mapping" => "__getitem__ __iter__ __len__",
            "MutableMapping" => "__delitem__ __getitem__ __iter__ __len__ __setitem__",
            _ => "",
        },
        _ => "",
    };
    names.split_ascii_whitespace()
}

/// The native types that a class is or derives from.
pub(super) fn native_ancestors(vm: &mut Vm, class: &Value) -> Result<Vec<&'static NativeType>> {
    let order = vm.resolution_order(class)?;
    Ok(order.iter().filter_map(|class| if let Value::Type(_, class) = class { Some(*class) } else { None }).collect())
}

fn counts_as(vm: &mut Vm, abstract_class: &Value, class: &Value) -> Result<bool> {
    vm.charge(16)?;
    let ancestors = native_ancestors(vm, class)?;
    let is_any = |names: &str| ancestors.iter().any(|class| names.split(' ').any(|name| name == class.name));
    let methods = match abstract_class.class_name().unwrap_or_default() {
        "Mapping" => return Ok(is_any("dict ChainMap mappingproxy")),
        "MutableMapping" => return Ok(is_any("dict ChainMap")),
        "Sequence" => return Ok(is_any("list tuple str range bytes bytearray deque")),
        "MutableSequence" => return Ok(is_any("list bytearray deque")),
        "Set" => return Ok(is_any("set frozenset dict_keys dict_items")),
        "MutableSet" => return Ok(is_any("set")),
        "KeysView" => return Ok(is_any("dict_keys")),
        "ItemsView" => return Ok(is_any("dict_items")),
        "ValuesView" => return Ok(is_any("dict_values")),
        "Generator" => return Ok(is_any("generator")),
        "Hashable" if is_any("list dict set bytearray deque dict_keys dict_items ChainMap Mapping Set UserList") => {
            let own = class.as_class().and_then(|class| class.lineage().find_map(|class| class.own("__hash__")));
            return Ok(own.is_some_and(|hash| !hash.is_none()));
        }
        "Container" | "Sized" if is_any("Collection") => "",
        "Collection" if is_any("dict_values") => "",
        "Reversible" if is_any("Sequence str tuple bytes") => "",
        "Callable" => "__call__",
        "Container" => "__contains__",
        "Hashable" => "__hash__",
        "Sized" => "__len__",
        "Iterable" => "__iter__",
        "Iterator" => "__iter__ __next__",
        "Reversible" => "__iter__ __reversed__",
        _ => "__len__ __iter__ __contains__",
    };
    for method in methods.split_ascii_whitespace() {
        if !vm.class_has(class, method)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn refuse_subclass(vm: &mut Vm, class: &Value) -> Result<()> {
    let base = native_ancestors(vm, class)?.first().map_or("", |base| base.name);
    Err(Error::unsupported(format_args!("deriving from `{base}`")))
}

fn index(vm: &mut Vm, items: Items, value: &Value, start: &Value, stop: Option<&Value>) -> Result<Value> {
    let stop = stop.cloned().unwrap_or(Value::int(i64::MAX));
    match vm.call_method(&Value::list(items)?, "index", &[value.clone(), start.clone(), stop]) {
        Err(error) if error.is(&exceptions::VALUE_ERROR) => Err(Error::with_args(&exceptions::VALUE_ERROR, &[])),
        found => found,
    }
}

pub(super) fn look_up(vm: &mut Vm, mapping: &Value, key: &Value) -> Hook<Value> {
    match vm.get_item(mapping, key) {
        Err(error) if error.is(&KEY_ERROR) => vm.charge(12).map(|()| None),
        found => found.map(Some),
    }
}

fn snapshot(vm: &mut Vm, mapping: &Value) -> Result<Value> {
    Value::dict(0, |dict| {
        vm.for_each(mapping, |vm, key| vm.get_item(mapping, &key).and_then(|value| dict.insert(vm, &key, value)))
    })
}

fn equals(vm: &mut Vm, this: &Value, other: &Value) -> Result<Value> {
    if !vm.is_instance(other, &Value::of_type(&MAPPING))? {
        return vm.not_implemented();
    }
    let (own, other) = (snapshot(vm, this)?, snapshot(vm, other)?);
    vm.compare(&own, Comparison::Equal, &other)
}

fn pop(vm: &mut Vm, this: &Value, key: &Value, Omittable(default): Omittable<&Value>) -> Result<Value> {
    match look_up(vm, this, key)? {
        Some(found) => vm.change_item(this, key, None).map(|()| found),
        None => default.cloned().ok_or_else(|| Error::key_error(key)),
    }
}

fn pop_first(vm: &mut Vm, this: &Value) -> Hook<(Value, Value)> {
    let Some(key) = vm.iterate(this)?.next(vm)? else { return Ok(None) };
    pop(vm, this, &key, Omittable(None)).map(|value| Some((key, value)))
}

fn clear(vm: &mut Vm, this: &Value) -> Result<()> {
    while pop_first(vm, this)?.is_some() {}
    Ok(())
}

pub(crate) fn update(vm: &mut Vm, this: &Value, Omittable(other): Omittable<&Value>, keywords: Dict) -> Result<()> {
    let store = |vm: &mut Vm, key: Value, value: Value| vm.set_item(this, &key, vm.adopt(value));
    match other {
        // Unlike `dict.update`, it asks a script's subclass of `dict` for each value.
        Some(other) if other.as_instance().is_some() && other.as_dict().is_some() => {
            vm.for_each(other, |vm, key| vm.get_item(other, &key).and_then(|value| store(vm, key, value)))?
        }
        Some(other) => vm.for_each_pair(other, store)?,
        None => {}
    }
    keywords.for_each(vm, store)
}

fn set_default(vm: &mut Vm, this: &Value, key: &Value, default: &Value) -> Result<Value> {
    match look_up(vm, this, key)? {
        Some(found) => Ok(found),
        None => vm.set_item(this, key, vm.adopt(default.clone())).map(|()| default.clone()),
    }
}
