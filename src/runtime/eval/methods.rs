//! Calls of methods. The commonest of `dict` and `list` are done in place.

use super::calls::FewValues;
use super::subscripts::read_field;
use super::tables::rows_of;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{MethodCall, Shortcut};

impl Vm {
    /// Every arm is a tail call.
    #[inline(never)]
    pub(super) fn eval_method_call(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        match call.shortcut {
            Shortcut::None => self.eval_any_method_call(call, out),
            Shortcut::GetField(_) => self.eval_get_field(call, out),
            Shortcut::Get | Shortcut::GetTotal => self.eval_get(call, out),
            Shortcut::Append => self.eval_append(call, out),
        }
    }

    #[inline(never)]
    fn eval_any_method_call(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        let values: &mut FewValues = &mut Scratch::new();
        self.eval_into(&call.receiver, &mut values[0])?;
        match self.sites[call.site as usize].member {
            Some((class, native))
                if !matches!(values[0], Value::Object(..))
                    && class.is(values[0].native_type())
                    && native.is_method() =>
            {
                self.call_native_after(native, values, 1, &call.arguments, out)
            }
            _ => self.find_and_call_method(call, &mut values[0], out),
        }
    }

    #[inline(never)]
    fn find_and_call_method(&mut self, call: &MethodCall, receiver: &mut Value, out: &mut Value) -> Result<()> {
        let [method] = &mut *Scratch::new();
        let takes_receiver = self.find_method(call, receiver, method)?;
        match rows_of(receiver) {
            None => self.eval_call_of(method, takes_receiver.then_some(receiver), &call.arguments, out),
            Some(rows) => self.eval_on_table(call, rows, |vm| {
                vm.eval_call_of(method, takes_receiver.then_some(receiver), &call.arguments, out)?;
                Ok(rows_of(out).or_else(|| rows_of(receiver).filter(|_| out.is_none())))
            }),
        }
    }

    /// Writes what a method call is to call, and tells whether it still needs the receiver as its first argument.
    #[inline]
    fn find_method(
        &mut self,
        MethodCall { name, site, .. }: &MethodCall,
        receiver: &Value,
        out: &mut Value,
    ) -> Result<bool> {
        if let Some((_, function)) =
            self.sites[*site as usize].module_function.filter(|&(module, _)| module == receiver.address())
        {
            out.put(Value::Native(Origin::NONE, function));
            return Ok(false);
        }
        if let Some(instance) = receiver.as_instance()
            && let Some(function) = instance.plain_method(self, name)?
        {
            out.put(function);
            return Ok(true);
        }
        if receiver.as_object().is_some()
            && let Some(method) = self.own_attr(receiver, name)?
        {
            if let (Value::Native(_, function), true) = (&method, receiver.native_type().is(&types::MODULE)) {
                self.sites[*site as usize].module_function = Some((receiver.address(), function));
            }
            out.put(method);
            return Ok(false);
        }
        let native = self.cached_member(*site, receiver, name).filter(|native| native.is_method());
        match native {
            Some(native) => out.put(Value::Native(Origin::NONE, native)),
            None => out.put(self.type_attr(receiver, name)?.ok_or_else(|| self.no_such_attribute(receiver, name))?),
        }
        Ok(native.is_some())
    }

    #[inline(never)]
    fn eval_append(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        let [receiver] = &mut *Scratch::new();
        self.eval_into(&call.receiver, receiver)?;
        let (Value::List(_, list), [item]) = (&*receiver, &*call.arguments.positional) else {
            return self.find_and_call_method(call, receiver, out);
        };
        self.eval_into(item, out)?;
        self.adopt_in_place(out);
        list.push(out.take()).map(|()| out.put(Value::NONE))
    }

    /// `record.get("key")`, with or without a default.
    #[inline(never)]
    fn eval_get_field(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        if !matches!(&*call.arguments.positional, [_, default] if self.peek(default).is_none())
            && self.peek_field(&call.receiver, call.site, out)
        {
            self.tally(call.site, true);
            return Ok(());
        }
        self.eval_get(call, out)
    }

    /// `dict.get(key)` and `dict.get(key, default)`.
    #[inline(never)]
    fn eval_get(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        let [dict, key, default] = &mut *Scratch::new();
        let arguments = &call.arguments.positional;
        self.eval_into(&call.receiver, dict)?;
        if !matches!(dict, Value::Dict(..) | Value::Record(..)) {
            return self.find_and_call_method(call, dict, out);
        }
        if !matches!(call.shortcut, Shortcut::GetField(_)) {
            self.eval_into(&arguments[0], key)?;
        }
        match arguments.get(1) {
            Some(given) => self.eval_into(given, default)?,
            None => default.put(Value::NONE),
        }
        let found = match (call.shortcut, &*dict) {
            (Shortcut::GetField(key), _) => {
                read_field(&self.stack, &mut self.sites[call.site as usize].field, dict, key, out)?
            }
            (_, Value::Dict(_, own)) => own.read(self, key, out)?,
            _ => dict.as_record().map_or(Ok(false), |record| record.read(self, key, out))?,
        };
        if !self.tally(call.site, found) {
            out.put(default.take());
        }
        if call.shortcut != Shortcut::GetTotal || !out.is_zero() {
            out.mark_selected(dict.origin(), key.origin());
        }
        Ok(())
    }
}
