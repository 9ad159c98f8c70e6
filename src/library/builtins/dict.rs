//! `dict` and its views.

use crate::runtime::prelude::*;
use crate::runtime::value::{DictPart, DictView};

pub(super) static DICT: Table = Table {
    natives: &[natives! {
        /// A new dict from a mapping or from pairs, and from keywords.
        C "dict(source=..., /, **kwargs)" => dict, Itself;
        /// A new dict with one value for all the keys.
        C "fromkeys(cls, iterable, value=None, /)" => from_keys, Itself;
        /// The value of a key, or `default`.
        C "get(self, key, default=None, /)" => get, Itself;
        /// The value of a key, which is first set to `default` if it is missing.
        C "setdefault(self, key, default=None, /)" => set_default, Itself;
        /// Removes a key and returns its value.
        C "pop(self, key, default=..., /)" => pop, Itself;
        /// Removes the newest entry and returns it.
        C "popitem(self, /)" => pop_item, Itself;
        /// Adds the entries of a mapping or of pairs, and the keywords.
        C "update(self, source=..., /, **kwargs)" => update, Itself;
        /// Removes every entry.
        C "clear(self, /)" => |vm: &mut Vm, dict: Dict| dict.clear(vm), Itself;
        /// A new dict with the same entries.
        C "copy(self, /)" => |vm: &mut Vm, (dict, this): (Dict, &Value)| Ok(dict.copy(vm)?.with_origin(this.origin())), Itself;
        /// A live view of the keys.
        C "keys(self, /)" => |_: &mut Vm, (_, dict): (Dict, &Value)| DictView::create(dict, DictPart::Keys), Itself;
        /// A live view of the values.
        C "values(self, /)" => |_: &mut Vm, (_, dict): (Dict, &Value)| DictView::create(dict, DictPart::Values), Itself;
        /// A live view of the entries, as pairs.
        C "items(self, /)" => |_: &mut Vm, (_, dict): (Dict, &Value)| DictView::create(dict, DictPart::Items), Itself;
    }],
    operators: "len getitem setitem delitem contains iter reversed or ror class_getitem",
    lacks: "__ior__",
};

pub(super) static SET_LIKE_VIEW: Table = Table {
    natives: &[natives! {
        /// Whether the view has none of the items.
        C "isdisjoint(self, other, /)" => super::set::is_disjoint;
    }],
    operators: "len contains iter reversed and rand or ror sub rsub xor rxor",
    lacks: "mapping",
};

pub(super) static VALUES_VIEW: Table = Table { natives: &[], operators: "len iter reversed", lacks: "mapping" };

fn dict(vm: &mut Vm, source: Omittable<&Value>, keywords: Dict) -> Result<Value> {
    Value::dict(keywords.len(), |dict| update(vm, dict, source, keywords))
}

fn update(vm: &mut Vm, dict: Dict, Omittable(source): Omittable<&Value>, keywords: Dict) -> Result<()> {
    source.map(|source| vm.update_dict(dict, source)).transpose()?;
    keywords.for_each(vm, |vm, key, value| dict.insert(vm, &key, vm.adopt(value)))
}

fn from_keys(vm: &mut Vm, class: &Value, keys: &Value, value: &Value) -> Result<Value> {
    let dict = vm.call(class, Args::of(&[]))?;
    vm.for_each(keys, |vm, key| vm.charge(4).and_then(|()| vm.set_item(&dict, &key, value.clone())))?;
    Ok(dict)
}

fn get(vm: &mut Vm, (dict, this): (Dict, &Value), key: &Value, default: &Value) -> Result<Value> {
    let found = dict.get(vm, key)?.unwrap_or_else(|| default.clone());
    Ok(vm.selected(found, this, key))
}

fn set_default(vm: &mut Vm, (dict, this): (Dict, &Value), key: &Value, default: &Value) -> Result<Value> {
    let mut is_new = false;
    let value = dict.get_or_insert(vm, key, |vm| {
        is_new = true;
        Ok(vm.adopt(default.clone()))
    })?;
    Ok(vm.selected(if is_new { default.clone() } else { value }, this, key))
}

fn pop(vm: &mut Vm, (dict, this): (Dict, &Value), key: &Value, Omittable(default): Omittable<&Value>) -> Result<Value> {
    let removed = dict.remove(vm, key)?.or_else(|| default.cloned()).ok_or_else(|| vm.missing_key(dict, key))?;
    Ok(vm.selected(removed, this, key))
}

fn pop_item(vm: &mut Vm, dict: Dict) -> Result<(Value, Value)> {
    let (key, value) = dict
        .pop_entry(vm, true)?
        .ok_or_else(|| Error::new(&exceptions::KEY_ERROR, "popitem(): dictionary is empty"))?;
    Ok((vm.label(key, &value), value))
}
