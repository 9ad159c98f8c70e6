//! A value on one line: its `repr`, but with dicts sorted and deep containers left out.

use super::Printer;
use crate::runtime::prelude::*;

/// Whether `value` is shown as its base would be, so that its layout is the base's too.
pub(super) fn has_core_repr(vm: &mut Vm, value: &Value) -> Result<bool> {
    if value.as_object().is_none() || value.base_or_self().as_object().is_some() {
        return Ok(value.as_object().is_none());
    }
    let mut core = TextBuffer::new();
    vm.write_core_repr(&mut core, value)?;
    Ok(*vm.repr(value)? == *core)
}

/// Orders any values: those that cannot be compared go by the names of their types.
struct SortKey(Value);

impl Object for SortKey {
    fn class() -> &'static NativeType {
        &types::OBJECT
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(Self(other)) = other.downcast() else { return Ok(None) };
        let holds = match vm.holds(&self.0, op, other) {
            Err(error) if error.is(&exceptions::TYPE_ERROR) => {
                vm.charge(16)?;
                let (left, right) = (vm.repr(&self.0.class())?, vm.repr(&other.class())?);
                op.holds_for(Some(str::cmp(&left, &right)))
            }
            holds => holds?,
        };
        Ok(Some(Value::bool(holds)))
    }
}

pub(super) fn sorted<T: Clone>(vm: &mut Vm, items: &[T], key: impl Fn(&T) -> &Value) -> Result<MeteredVec<T>> {
    let (mut keys, is_text) = (Items::new(), items.iter().all(|item| key(item).as_exact_str().is_some()));
    for key in items.iter().map(|item| key(item).clone()) {
        vm.charge(5)?;
        keys.push(if is_text { key } else { Value::object(SortKey(key))? })?;
    }
    Ok(MeteredVec::from_exact(vm.sorted_order(&keys, false)?.iter().map(|&index| items[index as usize].clone()))?)
}

pub(super) fn entries(vm: &mut Vm, dict: &Value, sorts: bool) -> Result<MeteredVec<(Value, Value)>> {
    let mut entries = MeteredVec::new();
    vm.for_each_entry(dict, |_, key, value| Ok(entries.push((key, value))?))?;
    if sorts { sorted(vm, &entries, |(key, _)| key) } else { Ok(entries) }
}

pub(super) struct Flat<'a> {
    printer: &'a Printer,
    /// The addresses of the containers that are being written.
    pub(super) open: Vec<usize>,
}

impl<'a> Flat<'a> {
    pub(super) fn new(printer: &'a Printer) -> Self {
        Self { printer, open: Vec::new() }
    }

    /// CPython shows the address of a container that it meets inside itself.
    pub(super) fn enter(&mut self, vm: &mut Vm, container: &Value) -> Result<()> {
        vm.charge(2 + self.open.len() / 32)?;
        if self.open.contains(&container.address()) {
            return Err(Error::unsupported("`pprint` of a value that contains itself"));
        }
        self.open.push(container.address());
        Ok(())
    }

    pub(super) fn text(&mut self, vm: &mut Vm, value: &Value, level: i64) -> Result<TextBuffer> {
        let mut out = TextBuffer::new();
        self.write(vm, &mut out, value, level).map(|()| out)
    }

    fn write(&mut self, vm: &mut Vm, out: &mut TextBuffer, value: &Value, level: i64) -> Result<()> {
        let base = value.base_or_self();
        let (open, close) = match base {
            Value::Int(..) | Value::BigInt(..) if self.printer.groups_digits && has_core_repr(vm, value)? => {
                return vm.write_formatted(out, base, "_d");
            }
            Value::Dict(..) | Value::Record(..) => ('{', "}"),
            Value::List(..) => ('[', "]"),
            Value::Tuple(_, items) => ('(', if items.len() == 1 { ",)" } else { ")" }),
            _ => return vm.write_repr(out, value),
        };
        if vm.len(base)? == 0 || !has_core_repr(vm, value)? {
            return vm.write_repr(out, value);
        } else if level >= self.printer.depth {
            return Ok(write!(out, "{open}...{close}")?);
        }
        self.enter(vm, value)?;
        out.push(open)?;
        let (mut separator, sorts) = ("", self.printer.sorts_dicts);
        let mut write = |vm: &mut Vm, item: &Value, after: &'static str| {
            out.push_str(std::mem::replace(&mut separator, after))?;
            vm.nested(|vm| self.write(vm, out, item, level + 1))
        };
        if open == '{' {
            for (key, item) in entries(vm, base, sorts)?.iter() {
                write(vm, key, ": ")?;
                write(vm, item, ", ")?;
            }
        } else {
            vm.collect(base)?.iter().try_for_each(|item| write(vm, item, ", "))?;
        }
        self.open.pop();
        Ok(out.push_str(close)?)
    }
}
