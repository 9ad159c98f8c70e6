//! `OrderedDict`.

use super::{alike, get_or_set, merged, new_dict};
use crate::library::stdlib::classes;
use crate::runtime::prelude::*;
use crate::runtime::value::{DictPart, DictView, Side};

pub(super) static ORDERED_DICT: NativeType = NativeType::new(
    "collections",
    "OrderedDict",
    &Table {
        natives: &[natives! {
            /// A dict whose order counts in comparisons, and can be changed.
            C "OrderedDict(source=..., /, **kwargs)" => new, Itself;
            /// Moves a key to the end, or to the front.
            C "move_to_end(self, /, key, last=True)" => move_to_end, Itself;
            /// Removes the last entry, or the first, and returns it.
            C "popitem(self, /, last=True)" => pop_item, Itself;
            /// A new `OrderedDict` with the same entries.
            C "copy(self, /)" => copy, Itself;
            /// Adds the entries, through the `__setitem__` of a subclass.
            C "__init__(self, source=..., /, **kwargs)" => update, Itself;
            /// Adds the entries of a mapping or of pairs, and the keywords.
            C "update(self, source=..., /, **kwargs)" => update, Itself;
            /// The value of a key, which is first set to `default` if it is missing.
            C "setdefault(self, /, key, default=None)" => get_or_set, Itself;
            /// A live view of the keys.
            C "keys(self, /)" => |_: &mut Vm, this| view(this, &KEYS, DictPart::Keys), Itself;
            /// A live view of the values.
            C "values(self, /)" => |_: &mut Vm, this| view(this, &VALUES, DictPart::Values), Itself;
            /// A live view of the entries.
            C "items(self, /)" => |_: &mut Vm, this| view(this, &ITEMS, DictPart::Items), Itself;
        }],
        ..Table::EMPTY
    },
)
.extending(&types::DICT);

static KEYS: NativeType = NativeType::subclass("builtins", "odict_keys", &types::DICT_KEYS);
static VALUES: NativeType = NativeType::subclass("builtins", "odict_values", &types::DICT_VALUES);
static ITEMS: NativeType = NativeType::subclass("builtins", "odict_items", &types::DICT_ITEMS);

struct OrderedDict(Value);

fn new(vm: &mut Vm, Omittable(source): Omittable<&Value>, keywords: Dict) -> Result<OrderedDict> {
    let source = source.map(|source| as_asked(vm, source)).transpose()?;
    new_dict(vm, source.as_ref(), Some(keywords)).map(OrderedDict)
}

fn update(vm: &mut Vm, this: &Value, Omittable(source): Omittable<&Value>, keywords: Dict) -> Result<()> {
    let source = source.map(|source| as_asked(vm, source)).transpose()?;
    classes::update(vm, this, Omittable(source.as_ref()), keywords)
}

/// Unlike `dict`, an `OrderedDict` takes the entries of a script's subclass of `dict` from its `keys` and `__getitem__`.
fn as_asked(vm: &mut Vm, source: &Value) -> Result<Value> {
    if source.as_instance().is_none() || source.as_dict().is_none() {
        return Ok(source.clone());
    }
    Value::dict(0, |dict| vm.ask_for_entries(source, |vm, key, value| dict.insert(vm, &key, value)).map(drop))
}

fn view(this: &OrderedDict, class: &'static NativeType, part: DictPart) -> Result<Value> {
    Value::object_of(class, DictView { dict: this.0.clone(), part })
}

fn copy(vm: &mut Vm, (dict, this): (Dict, &Value)) -> Result<Value> {
    if this.as_instance().is_none() {
        return Value::object(OrderedDict(dict.copy(vm)?));
    }
    let copy = alike(vm, this, &[])?;
    dict.for_each(vm, |vm, key, _| vm.get_item(this, &key).and_then(|value| vm.set_item(&copy, &key, value)))?;
    Ok(copy)
}

fn move_to_end(vm: &mut Vm, dict: Dict, key: &Value, last: bool) -> Result<()> {
    let value = dict.remove(vm, key)?.ok_or_else(|| Error::key_error(key))?;
    if last {
        return dict.insert(vm, key, value);
    }
    let others = dict.copy(vm)?;
    dict.clear(vm)?;
    dict.insert(vm, key, value)?;
    vm.for_each_entry(&others, |vm, key, value| dict.insert(vm, &key, value)).map(drop)
}

fn pop_item(vm: &mut Vm, dict: Dict, last: bool) -> Result<(Value, Value)> {
    let (key, value) =
        dict.pop_entry(vm, last)?.ok_or_else(|| Error::new(&exceptions::KEY_ERROR, "dictionary is empty"))?;
    Ok((vm.label(key, &value), value))
}

impl Object for OrderedDict {
    fn class() -> &'static NativeType {
        &ORDERED_DICT
    }

    fn has_own_attributes() -> bool {
        false
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.0)
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_once(out, this, "...", |vm, out| {
            out.push_str(this.type_name())?;
            let entries = if vm.len(&self.0)? == 0 { &[] } else { std::slice::from_ref(&self.0) };
            vm.write_items(out, "(", entries, ")")
        })
        .map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(other) = other.downcast::<Self>().filter(|_| op.is_equality()) else { return Ok(None) };
        let keys = [Value::list(vm.collect(&self.0)?)?, Value::list(vm.collect(&other.0)?)?];
        Ok(op.of_equality(vm.same_or_equal(&keys[0], &keys[1])? && vm.same_or_equal(&self.0, &other.0)?))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let other = &match (op, side) {
            (BinaryOp::BitOr, Side::InPlace) => {
                let source = as_asked(vm, other)?;
                vm.for_each_pair(&source, |vm, key, value| vm.set_item(this, &key, vm.adopt(value)))?;
                return Ok(Some(this.clone()));
            }
            (BinaryOp::BitOr, _) => as_asked(vm, other)?,
            _ => return Ok(None),
        };
        merged(vm, &self.0, op, other, side)?.map(|dict| alike(vm, this, &[dict])).transpose()
    }
}
