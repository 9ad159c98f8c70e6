//! `ChainMap`.

use crate::runtime::prelude::*;

pub(super) static CHAIN_MAP: NativeType = NativeType::new(
    "collections",
    "ChainMap",
    &Table {
        natives: &[natives! {
            /// Several mappings searched in order. Changes go to the first.
            Def "ChainMap(*maps)" => |_: &mut Vm, Rest(maps)| ChainMap::of(None, maps), Itself;
            /// The list of mappings.
            Getter "maps(self)" => |_: &mut Vm, this: &ChainMap| Ok(this.0.clone()), Itself;
            /// A `ChainMap` of all but the first mapping.
            Getter "parents(self)" => |vm: &mut Vm, this: &ChainMap| ChainMap::of(None, vm.collect(&this.0)?.get(1..).unwrap_or_default()), Itself;
            /// A `ChainMap` with one more mapping in front.
            Def "new_child(self, m=None)" => new_child, Itself;
            /// The first value of a key, or `default`.
            Def "get(self, key, default=None)" => get, Itself;
            /// The keys.
            ///
            /// Differs: `keys`, `values` and `items` are dict views of the entries as they were at the call.
            Def "keys(self)" => |vm: &mut Vm, this: &ChainMap| this.view(vm, "keys"), Itself;
            /// The values.
            Def "values(self)" => |vm: &mut Vm, this: &ChainMap| this.view(vm, "values"), Itself;
            /// The entries.
            Def "items(self)" => |vm: &mut Vm, this: &ChainMap| this.view(vm, "items"), Itself;
            /// Updates the first mapping.
            Def "update(self, /, *args, **kwds)" => |vm: &mut Vm, this: &ChainMap, Rest(args), keywords| this.on_first(vm, "update", args, keywords), Itself;
            /// Empties the first mapping.
            Def "clear(self)" => |vm: &mut Vm, this: &ChainMap| this.first(vm).and_then(|first| vm.call_method(&first, "clear", &[])), Itself;
        }],
        operators: "len getitem setitem delitem contains iter",
        lacks: "copy fromkeys pop popitem setdefault",
    },
);

/// A list of mappings.
struct ChainMap(Value);

impl ChainMap {
    fn of(front: Option<Value>, maps: &[Value]) -> Result<Self> {
        let mut maps = Items::from_slice(maps)?;
        if front.is_some() || maps.is_empty() {
            maps.insert(0, front.map_or_else(Value::empty_dict, Ok)?)?;
        }
        Value::list(maps).map(Self)
    }

    fn first(&self, vm: &mut Vm) -> Result<Value> {
        vm.get_item(&self.0, &Value::int(0))
    }

    fn on_first(&self, vm: &mut Vm, method: &str, args: &[Value], keywords: Dict) -> Result<Value> {
        let method = self.first(vm).and_then(|first| vm.get_attr(&first, method))?;
        vm.call_spreading(&method, args, keywords)
    }

    fn flattened(&self, vm: &mut Vm) -> Result<Value> {
        let maps = vm.collect(&self.0)?;
        Value::dict(0, |all| maps.iter().rev().try_for_each(|map| vm.update_dict(all, map)))
    }

    fn view(&self, vm: &mut Vm, method: &str) -> Result<Value> {
        self.flattened(vm).and_then(|all| vm.call_method(&all, method, &[]))
    }
}

fn new_child(vm: &mut Vm, this: &ChainMap, front: Option<&Value>) -> Result<ChainMap> {
    ChainMap::of(Some(front.cloned().map_or_else(Value::empty_dict, Ok)?), &vm.collect(&this.0)?)
}

fn get(vm: &mut Vm, (_, this): (&ChainMap, &Value), key: &Value, default: &Value) -> Result<Value> {
    if vm.contains(this, key)? { vm.get_item(this, key) } else { Ok(default.clone()) }
}

impl Object for ChainMap {
    fn class() -> &'static NativeType {
        &CHAIN_MAP
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.0);
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let maps = vm.collect(&self.0)?;
        vm.write_once(out, this, "...", |vm, out| vm.write_items(out, "ChainMap(", &maps, ")")).map(Some)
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

    fn binary(&self, _: &mut Vm, _: &Value, op: BinaryOp, _: &Value, _: crate::runtime::value::Side) -> Hook<Value> {
        if op == BinaryOp::BitOr { Err(Error::unsupported("`|` on a `ChainMap`")) } else { Ok(None) }
    }

    fn len(&self, vm: &mut Vm, _: &Value) -> Hook<usize> {
        self.flattened(vm).and_then(|all| vm.len(&all)).map(Some)
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        self.flattened(vm).and_then(|all| vm.iterate(&all)).map(Some)
    }

    fn contains(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<bool> {
        Ok(Some(vm.find_item(&self.0, |vm, map| vm.contains(map, key))?.is_some()))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        for map in vm.collect(&self.0)?.iter() {
            match vm.charge(8).and_then(|()| vm.get_item(map, key)) {
                Err(error) if error.is(&exceptions::KEY_ERROR) => {}
                found => return found.map(Some),
            }
        }
        Err(Error::key_error(key))
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        let first = self.first(vm)?;
        if value.is_none() && !vm.contains(&first, key)? {
            return Err(Error::key_error(&Value::str(&format!(
                "Key not found in the first mapping: {}",
                &*vm.repr(key)?
            ))?));
        }
        vm.change_item(&first, key, value.cloned()).map(Some)
    }
}
