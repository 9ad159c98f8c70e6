//! The views of a mapping that is no dict. They ask the mapping at each use, so they follow its changes and its rules.

use super::containers::{ITEMS_VIEW, KEYS_VIEW, VALUES_VIEW, look_up};
use crate::library::iterator::Lazy;
use crate::runtime::prelude::*;
use crate::runtime::value::{DictPart, Side};

pub(crate) static METHODS: &[Native] = natives! {
    /// A view of the keys.
    Def "keys(self)" => |_: &mut Vm, this: &Value| view(this, &KEYS_VIEW, DictPart::Keys), Itself;
    /// A view of the values.
    Def "values(self)" => |_: &mut Vm, this: &Value| view(this, &VALUES_VIEW, DictPart::Values), Itself;
    /// A view of the entries, as pairs.
    Def "items(self)" => |_: &mut Vm, this: &Value| view(this, &ITEMS_VIEW, DictPart::Items), Itself;
};

pub(super) static SET_METHODS: &[Native] = natives! {
    /// Makes the result of an operator, which is a `set`.
    Def "_from_iterable(cls, it)" => |vm: &mut Vm, _: &Value, items: &Value| vm.call_with(&Value::of_type(&types::SET), items), Itself;
};

struct MappingView {
    mapping: Value,
    part: DictPart,
}

fn view(mapping: &Value, class: &'static NativeType, part: DictPart) -> Result<Value> {
    Value::object_of(class, MappingView { mapping: mapping.clone(), part })
}

fn unless_declined(answer: Value) -> Option<Value> {
    Some(answer).filter(|answer| !answer.is_not_implemented())
}

impl Object for MappingView {
    fn class() -> &'static NativeType {
        &KEYS_VIEW
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.mapping);
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        out.push_str(this.type_name())?;
        vm.write_items(out, "(", std::slice::from_ref(&self.mapping), ")").map(Some)
    }

    fn to_result(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        Value::list(vm.collect(this)?).map(Some)
    }

    fn hash(&self, _: &mut Vm, this: &Value) -> Hook<i64> {
        if self.part == DictPart::Values { Ok(None) } else { Err(Vm::unhashable(this)) }
    }

    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        match self.part {
            DictPart::Values => Ok(None),
            _ => super::sets::compare(vm, this, op, other).map(unless_declined),
        }
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let method = match op {
            _ if self.part == DictPart::Values => return Ok(None),
            BinaryOp::BitAnd => "__and__",
            BinaryOp::BitOr => "__or__",
            BinaryOp::BitXor => "__xor__",
            BinaryOp::Subtract if side == Side::Right => "__rsub__",
            BinaryOp::Subtract => "__sub__",
            _ => return Ok(None),
        };
        vm.call_method(this, method, std::slice::from_ref(other)).map(unless_declined)
    }

    fn len(&self, vm: &mut Vm, _: &Value) -> Hook<usize> {
        vm.len(&self.mapping).map(Some)
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        match self.part {
            DictPart::Keys => vm.contains(&self.mapping, item).map(Some),
            DictPart::Values => Ok(None),
            DictPart::Items => {
                let pair = vm.unpacked(item, 2, None)?;
                let found = look_up(vm, &self.mapping, &pair[0])?;
                found.map_or(Ok(false), |found| vm.same_or_equal(&found, &pair[1])).map(Some)
            }
        }
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        let (mapping, part, keys) = (self.mapping.clone(), self.part, vm.iterate(&self.mapping)?);
        if part == DictPart::Keys {
            return Ok(Some(keys));
        }
        let entries = Lazy::create(&types::ITERATOR, move |vm: &mut Vm| {
            let Some(key) = keys.next(vm)? else { return Ok(None) };
            let value = vm.charge(4).and_then(|()| vm.get_item(&mapping, &key))?;
            if part == DictPart::Items { Value::pair(key, value).map(Some) } else { Ok(Some(value)) }
        })?;
        vm.iterate(&entries).map(Some)
    }
}
