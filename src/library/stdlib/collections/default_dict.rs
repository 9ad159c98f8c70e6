//! `defaultdict`.

use std::cell::RefCell;

use super::{merged, new_dict};
use crate::runtime::prelude::*;
use crate::runtime::value::Side;

pub(super) static DEFAULT_DICT: NativeType = NativeType::new("collections", "defaultdict", &Table {
    natives: &[natives! {
        /// A dict that calls `default_factory` for the value of a missing key. The attribute `default_factory` can be changed.
        C "defaultdict(default_factory=None, source=..., /, **kwargs)" => new, Itself;
        /// A new `defaultdict` with the same entries and factory.
        C "copy(self, /)" => |vm: &mut Vm, this: &DefaultDict| new_dict(vm, Some(&this.dict), None).map(|dict| this.with(dict)), Itself;
    }],
    lacks: "__missing__",
    ..Table::EMPTY
}).extending(&types::DICT);

struct DefaultDict {
    dict: Value,
    factory: RefCell<Value>,
}

fn new(vm: &mut Vm, factory: &Value, Omittable(source): Omittable<&Value>, keywords: Dict) -> Result<DefaultDict> {
    if !factory.is_none() && !Vm::is_callable(factory) {
        return Err(Error::type_error("first argument must be callable or None"));
    }
    Ok(DefaultDict { dict: new_dict(vm, source, Some(keywords))?, factory: RefCell::new(factory.clone()) })
}

impl DefaultDict {
    fn factory(&self) -> Value {
        self.factory.borrow().clone()
    }

    fn with(&self, dict: Value) -> Self {
        Self { dict, factory: RefCell::new(self.factory()) }
    }
}

impl Object for DefaultDict {
    fn class() -> &'static NativeType {
        &DEFAULT_DICT
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.factory.replace(Value::NONE);
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.dict)
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        out.push_str(this.type_name())?;
        vm.write_items(out, "(", &[self.factory(), self.dict.clone()], ")").map(Some)
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let Some(dict) = self.dict.as_dict() else { return Ok(None) };
        match dict.get(vm, key)? {
            None if !self.factory.borrow().is_none() => {
                let value = vm.call(&self.factory(), Args::of(&[]))?;
                dict.insert(vm, key, value.clone()).map(|()| Some(value))
            }
            found => Ok(found),
        }
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        merged(vm, &self.dict, op, other, side)?.map(|dict| Value::object(self.with(dict))).transpose()
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok((name == "default_factory").then(|| self.factory()))
    }

    fn set_attr(&self, _: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        Ok((name == "default_factory").then(|| drop(self.factory.replace(value.cloned().unwrap_or(Value::NONE)))))
    }
}
