//! `defaultdict`.

use super::{alike, merged, new_dict};
use crate::runtime::prelude::*;
use crate::runtime::value::Side;

pub(super) static DEFAULT_DICT: NativeType = NativeType::new("collections", "defaultdict", &Table {
    natives: &[natives! {
        /// A dict that calls `default_factory` for the value of a missing key. The attribute `default_factory` can be changed.
        C "defaultdict(default_factory=None, source=..., /, **kwargs)" => new, Itself;
        /// A new `defaultdict` with the same entries and factory.
        C "copy(self, /)" => |vm: &mut Vm, (own, this): (&DefaultDict, &Value)| alike(vm, this, &[own.factory(), own.dict.clone()]), Itself;
        /// Sets the factory and adds the entries.
        C "__init__(self, default_factory=None, source=..., /, **kwargs)" => initialize, Itself;
        /// Calls the factory, and does `setdefault` with what it makes.
        C "__missing__(self, key, /)" => |vm: &mut Vm, own: &DefaultDict, key: &Value| own.fill(vm, key), Itself;
    }],
    ..Table::EMPTY
}).extending(&types::DICT);

struct DefaultDict {
    dict: Value,
    factory: Stamped<Value>,
}

fn new(vm: &mut Vm, factory: &Value, Omittable(source): Omittable<&Value>, keywords: Dict) -> Result<DefaultDict> {
    if !factory.is_none() && !Vm::is_callable(factory) {
        return Err(Error::type_error("first argument must be callable or None"));
    }
    Ok(DefaultDict { dict: new_dict(vm, source, Some(keywords))?, factory: Stamped::new(factory.clone()) })
}

fn initialize(
    vm: &mut Vm,
    this: &DefaultDict,
    factory: &Value,
    source: Omittable<&Value>,
    keywords: Dict,
) -> Result<()> {
    let fresh = new(vm, factory, source, keywords)?;
    this.factory.replace(fresh.factory());
    this.dict.as_dict().map_or(Ok(()), |dict| vm.update_dict(dict, &fresh.dict))
}

impl DefaultDict {
    fn factory(&self) -> Value {
        self.factory.borrow().clone()
    }

    fn fill(&self, vm: &mut Vm, key: &Value) -> Result<Value> {
        let factory = self.factory();
        if factory.is_none() {
            return Err(Error::key_error(key));
        }
        let value = vm.call(&factory, Args::of(&[]))?;
        self.dict.as_dict().map_or(Ok(Value::NONE), |dict| dict.set_default(vm, key, value))
    }
}

impl Object for DefaultDict {
    fn class() -> &'static NativeType {
        &DEFAULT_DICT
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.factory.replace(Value::NONE);
    }

    fn has_plain_items(&self) -> bool {
        true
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

        if self.factory.borrow().is_none() {
            return dict.get(vm, key);
        }
        dict.get_or_insert(vm, key, |vm| vm.call(&self.factory(), Args::of(&[]))).map(Some)
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        merged(vm, &self.dict, op, other, side)?.map(|dict| alike(vm, this, &[self.factory(), dict])).transpose()
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok((name == "default_factory").then(|| self.factory()))
    }

    fn set_attr(&self, _: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        Ok((name == "default_factory").then(|| drop(self.factory.replace(value.cloned().unwrap_or(Value::NONE)))))
    }
}
