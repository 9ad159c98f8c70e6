//! `ChainMap`.

use super::{alike, get_or_set, new_dict};
use crate::library::stdlib::classes::{VIEW_METHODS, update};
use crate::runtime::prelude::*;
use crate::runtime::value::Side;

pub(super) static CHAIN_MAP: NativeType = NativeType::new(
    "collections",
    "ChainMap",
    &Table {
        natives: &[
            natives! {
                /// Several mappings searched in order. Changes go to the first.
                Def "ChainMap(*maps)" => |vm: &mut Vm, Rest(maps)| vm.charge(maps.len()).and_then(|()| ChainMap::of(maps)), Itself;
                /// The list of mappings.
                Getter "maps(self)" => |_: &mut Vm, this: &ChainMap| Ok(this.0.clone()), Itself;
                /// A `ChainMap` of all but the first mapping.
                Getter "parents(self)" => |vm: &mut Vm, (chain, this): (&ChainMap, &Value)| vm.collect(&chain.0).and_then(|maps| alike(vm, this, maps.get(1..).unwrap_or_default())), Itself;
                /// A `ChainMap` with one more mapping in front.
                Def "new_child(self, m=None, **kwargs)" => new_child, Itself;
                /// The first value of a key, or `default`.
                Def "get(self, key, default=None)" => get, Itself;
                /// Updates the first mapping.
                Def "update(self, other=..., /, **kwds)" => update, Itself;
                /// The value of a key, which is first set to `default` if no mapping has it.
                Def "setdefault(self, key, default=None)" => get_or_set, Itself;
                /// Removes a key from the first mapping and returns its value.
                Def "pop(self, key, default=..., /)" => pop, Itself;
                /// Removes an entry from the first mapping and returns it.
                Def "popitem(self)" => pop_item, Itself;
                /// A `ChainMap` with a copy of the first mapping, and the same others.
                Def "copy(self)" => copy, Itself;
                /// A `ChainMap` of one dict with these keys.
                Def "fromkeys(cls, iterable, value=None, /)" => from_keys, Itself;
                /// Empties the first mapping.
                Def "clear(self)" => |vm: &mut Vm, this: &ChainMap| this.first(vm).and_then(|first| vm.call_method(&first, "clear", &[])), Itself;
            },
            VIEW_METHODS,
        ],
        operators: "len getitem setitem delitem contains iter or ror class_getitem match_mapping",
        lacks: "__missing__",
    },
);

/// A list of mappings.
struct ChainMap(Value);

impl ChainMap {
    fn of(maps: &[Value]) -> Result<Self> {
        let maps = if maps.is_empty() { Items::filled(Value::empty_dict()?, 1)? } else { Items::from_slice(maps)? };
        Value::list(maps).map(Self)
    }

    fn first(&self, vm: &mut Vm) -> Result<Value> {
        vm.get_item(&self.0, &Value::int(0))
    }

    fn flattened(&self, vm: &mut Vm) -> Result<Value> {
        let maps = vm.collect(&self.0)?;
        Value::dict(0, |all| maps.iter().rev().try_for_each(|map| vm.update_dict(all, map)))
    }

    /// A dict of the keys, made without looking any of them up.
    fn keys(&self, vm: &mut Vm) -> Result<Value> {
        let maps = vm.collect(&self.0)?;
        Value::dict(0, |all| {
            maps.iter().rev().try_for_each(|map| vm.for_each(map, |vm, key| all.insert(vm, &key, Value::NONE)))
        })
    }
}

fn new_child(vm: &mut Vm, (chain, this): (&ChainMap, &Value), front: Option<&Value>, keywords: Dict) -> Result<Value> {
    let (front, mut maps) = (front.cloned().map_or_else(Value::empty_dict, Ok)?, vm.collect(&chain.0)?);
    update(vm, &front, Omittable(None), keywords)?;
    maps.insert(0, front)?;
    alike(vm, this, &maps)
}

fn copy(vm: &mut Vm, (chain, this): (&ChainMap, &Value)) -> Result<Value> {
    let first = chain.first(vm).and_then(|first| vm.call_method(&first, "copy", &[]))?;
    let mut maps = vm.collect(&chain.0)?;
    maps.iter_mut().take(1).for_each(|map| *map = first.clone());
    alike(vm, this, &maps)
}

fn from_keys(vm: &mut Vm, class: &Value, keys: &Value, value: &Value) -> Result<Value> {
    let dict = vm.call_method(&Value::of_type(&types::DICT), "fromkeys", &[keys.clone(), value.clone()])?;
    vm.call_with(class, &dict)
}

fn not_in_first(vm: &mut Vm, key: &Value) -> Result<Error> {
    Ok(Error::key_error(&Value::str(&format!("Key not found in the first mapping: {}", &*vm.repr(key)?))?))
}

fn pop(vm: &mut Vm, chain: &ChainMap, key: &Value, Omittable(default): Omittable<&Value>) -> Result<Value> {
    let first = chain.first(vm)?;
    match default {
        _ if vm.contains(&first, key)? => vm.call_method(&first, "pop", std::slice::from_ref(key)),
        Some(default) => Ok(default.clone()),
        None => Err(not_in_first(vm, key)?),
    }
}

fn pop_item(vm: &mut Vm, chain: &ChainMap) -> Result<Value> {
    let first = chain.first(vm)?;
    if !vm.truth(&first)? {
        return Err(Error::key_error(&Value::str("No keys found in the first mapping.")?));
    }
    vm.call_method(&first, "popitem", &[])
}

fn get(vm: &mut Vm, (_, this): (&ChainMap, &Value), key: &Value, default: &Value) -> Result<Value> {
    if vm.contains(this, key)? { vm.get_item(this, key) } else { Ok(default.clone()) }
}

impl Object for ChainMap {
    fn class() -> &'static NativeType {
        &CHAIN_MAP
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.0);
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let maps = vm.collect(&self.0)?;
        vm.write_once(out, this, "...", |vm, out| {
            out.push_str(this.type_name())?;
            vm.write_items(out, "(", &maps, ")")
        })
        .map(Some)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        self.flattened(vm).map(Some)
    }

    fn hash(&self, _: &mut Vm, this: &Value) -> Hook<i64> {
        Err(Vm::unhashable(this))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        op.is_equality().then(|| self.flattened(vm).and_then(|all| vm.compare(&all, op, other))).transpose()
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        if op != BinaryOp::BitOr
            || side != Side::InPlace && other.as_dict().is_none() && other.downcast::<Self>().is_none()
        {
            return Ok(None);
        }
        let result = match side {
            Side::InPlace => this.clone(),
            Side::Left => copy(vm, (self, this))?,
            Side::Right => new_dict(vm, Some(other), None).and_then(|dict| alike(vm, this, &[dict]))?,
        };
        let added = if side == Side::Right { self.flattened(vm)? } else { other.clone() };
        let first = vm.get_attr(&result, "maps").and_then(|maps| vm.get_item(&maps, &Value::int(0)))?;
        vm.call_method(&first, "update", &[added]).map(|_| Some(result))
    }

    fn len(&self, vm: &mut Vm, _: &Value) -> Hook<usize> {
        self.keys(vm).and_then(|all| vm.len(&all)).map(Some)
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        self.keys(vm).and_then(|all| vm.iterate(&all)).map(Some)
    }

    fn contains(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<bool> {
        Ok(Some(vm.find_item(&self.0, |vm, map| vm.charge(2).and_then(|()| vm.contains(map, key)))?.is_some()))
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        for map in vm.collect(&self.0)?.iter() {
            match vm.charge(8).and_then(|()| vm.get_item(map, key)) {
                Err(error) if error.is(&exceptions::KEY_ERROR) => {}
                found => return found.map(Some),
            }
        }
        let missing = this
            .as_instance()
            .filter(|instance| instance.info.lineage().any(|class| class.own("__missing__").is_some()));
        missing.map_or_else(
            || Err(Error::key_error(key)),
            |instance| instance.special(vm, this, "__missing__", std::slice::from_ref(key)),
        )
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        let first = self.first(vm)?;
        if value.is_none() && !vm.contains(&first, key)? {
            return Err(not_in_first(vm, key)?);
        }
        vm.change_item(&first, key, value.cloned()).map(Some)
    }
}
