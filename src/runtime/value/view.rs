//! The views of a dict: `keys()`, `values()` and `items()`.

use super::Side;
use crate::runtime::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DictPart {
    Keys,
    Values,
    Items,
}

pub(crate) struct DictView {
    pub(crate) dict: Value,
    pub(crate) part: DictPart,
}

impl DictView {
    pub(crate) fn create(dict: &Value, part: DictPart) -> Result<Value> {
        let class = match part {
            DictPart::Keys => &types::DICT_KEYS,
            DictPart::Values => &types::DICT_VALUES,
            DictPart::Items => &types::DICT_ITEMS,
        };
        Value::object_of(class, Self { dict: dict.base_or_self().clone().or_origin(dict.origin()), part })
    }

    fn is_set_like(value: &Value) -> bool {
        value.as_set().is_some() || value.downcast::<Self>().is_some_and(|view| view.part != DictPart::Values)
    }
}

impl Object for DictView {
    fn class() -> &'static NativeType {
        &types::DICT_KEYS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.dict);
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_once(out, this, "...", |vm, out| {
            let items = vm.collect(this)?;
            out.push_str(this.type_name())?;
            vm.write_items(out, "([", &items, "])")
        })
        .map(Some)
    }

    fn to_result(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        Value::list(vm.collect(this)?).map(Some)
    }

    fn hash(&self, _: &mut Vm, this: &Value) -> Hook<i64> {
        if self.part == DictPart::Values { Ok(None) } else { Err(Vm::unhashable(this)) }
    }

    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if self.part == DictPart::Values || !Self::is_set_like(other) {
            return Ok(None);
        }
        Ok(Some(Value::bool(vm.compare_as_sets(this, op, other)?)))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        if self.part == DictPart::Values || side == Side::InPlace {
            return Ok(None);
        }
        let (left, right) = if side == Side::Left { (this, other) } else { (other, this) };
        let result = Set::new(false)?;
        match op {
            BinaryOp::BitAnd => {
                // The smaller side is the one iterated, which decides the order of the result.
                let other_is_larger = Self::is_set_like(other) && {
                    let (own, theirs) = (vm.len(this)?, vm.len(other)?);
                    theirs > own || theirs == own && other.as_set().is_some()
                };
                let (searched, iterated) = if other_is_larger { (other, this) } else { (this, other) };
                vm.for_each(
                    iterated,
                    |vm, item| if vm.contains(searched, &item)? { result.add(vm, item) } else { Ok(()) },
                )?;
            }
            BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::Subtract => {
                let keys = left.downcast::<Self>().filter(|view| view.part == DictPart::Keys);
                vm.update_set(&result, BinaryOp::BitOr, keys.map_or(left, |view| &view.dict))?;
                vm.update_set(&result, op, right)?;
            }
            _ => return Ok(None),
        }
        Ok(Some(result.into_value()))
    }

    fn len(&self, vm: &mut Vm, _: &Value) -> Hook<usize> {
        vm.len(&self.dict).map(Some)
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        match (self.part, item.as_tuple(), self.dict.as_dict()) {
            (DictPart::Keys, ..) => vm.contains(&self.dict, item).map(Some),
            (DictPart::Items, Some([key, value]), Some(dict)) => match dict.get(vm, key)? {
                Some(found) => vm.same_or_equal(&found, value).map(Some),
                None => Ok(Some(false)),
            },
            (DictPart::Items, ..) => Ok(Some(false)),
            (DictPart::Values, ..) => Ok(None),
        }
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Ok(Some(Iter::dict(&self.dict, self.part, false)))
    }

    fn reversed(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Ok(Some(Iter::dict(&self.dict, self.part, true)))
    }
}
