//! Tuples with named fields, for natives that return one.

use crate::runtime::prelude::*;

pub(crate) struct NamedTuple {
    fields: &'static [&'static str],
    tuple: Value,
    /// Its `repr` names its module.
    is_qualified: bool,
}

impl NamedTuple {
    /// `class` extends `tuple`.
    pub(crate) fn create<const N: usize>(
        class: &'static NativeType,
        fields: &'static [&'static str; N],
        items: [Value; N],
    ) -> Result<Value> {
        Value::object_of(class, Self { fields, tuple: Value::tuple(items)?, is_qualified: false })
    }

    /// One of integers whose `repr` names its module.
    #[inline]
    pub(crate) fn qualified<const N: usize>(
        class: &'static NativeType,
        fields: &'static [&'static str; N],
        items: [i64; N],
    ) -> Result<Value> {
        Value::object_of(
            class,
            Self { fields, tuple: Value::tuple(items.into_iter().map(Value::int))?, is_qualified: true },
        )
    }

    fn entries(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.fields.iter().copied().zip(self.tuple.as_tuple().unwrap_or_default())
    }
}

impl Object for NamedTuple {
    fn class() -> &'static NativeType {
        &types::TUPLE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.tuple)
    }

    fn has_plain_items(&self) -> bool {
        true
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        if self.is_qualified {
            write!(out, "{}.", this.native_type().module)?;
        }
        out.push_str(this.type_name())?;
        for (position, (field, item)) in self.entries().enumerate() {
            write!(out, "{}{field}=", if position == 0 { "(" } else { ", " })?;
            vm.write_repr(out, item)?;
        }
        Ok(Some(out.push(')')?))
    }

    fn get_attr(&self, _: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        // A zero is cited like any other result here, though it would not inherit from its container.
        Ok(self.entries().find(|&(field, _)| field == name).map(|(_, item)| item.clone().or_origin(this.origin())))
    }
}
