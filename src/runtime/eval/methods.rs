//! Calls of methods. The commonest of `dict` and `list` are done in place.

use std::rc::Rc;

use super::StaticMember;
use super::calls::FewValues;
use super::subscripts::read_field;
use super::tables::rows_of;
use crate::runtime::classes::{Callee, SUPER, Super};
use crate::runtime::native::{Receiver, Style};
use crate::runtime::prelude::*;
use crate::runtime::value::{Function, Scratch};
use crate::syntax::tree::{Call, Expr, ExprKind, Form, MethodCall, Shortcut};

impl Vm {
    /// Every arm is a tail call.
    #[inline(never)]
    pub(super) fn eval_method_call(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::MethodCall(call) = &expr.kind else { return self.eval_any(expr, out) };
        match (self.sites.get(call.site as usize).and_then(|site| site.static_member), self.peek(&call.receiver)) {
            (Some((module, StaticMember::Native(function))), Some(Value::Object(_, object)))
                if module == Rc::as_ptr(object).addr() && function.style != Style::Getter =>
            {
                self.call_native_with(function, &call.arguments, out)
            }
            (Some((module, StaticMember::Type(class))), Some(Value::Object(_, object)))
                if module == Rc::as_ptr(object).addr()
                    && let Some(constructor) = class.known_constructor() =>
            {
                self.call_native_with(constructor, &call.arguments, out)
            }
            (Some(known), Some(&Value::Type(origin, class))) if let Some(method) = class_method(known, class) => {
                self.call_class_method(method, (origin, class), call, out)
            }
            _ if let (Form::Call, ExprKind::Call(inner)) = (call.receiver.form, &call.receiver.kind)
                && matches!(self.peek(&inner.callee), Some(Value::Type(_, class)) if class.is(&SUPER)) =>
            {
                self.eval_super_call(call, inner, out)
            }
            _ => self.eval_any_method_call(call, out),
        }
    }

    /// `super().name(...)`, which for a plain method needs neither a `super` object nor a bound method.
    #[inline(never)]
    fn eval_super_call(&mut self, call: &MethodCall, inner: &Call, out: &mut Value) -> Result<()> {
        let ([after_expr, receiver_expr], true) = (&*inner.arguments.positional, inner.arguments.plain) else {
            return self.eval_any_method_call(call, out);
        };
        let [after, receiver] = &mut *Scratch::new();
        self.eval_into(after_expr, after)?;
        self.eval_into(receiver_expr, receiver)?;
        let parent = Super::new(self, after, receiver).map_err(|error| self.locate(error, call.receiver.span))?;
        match parent.plain_method(self, &call.name)? {
            Some(function) => self.eval_call_of(&function, Some(receiver), &call.arguments, out),
            None => self.call_any_method(call, &mut Value::object(parent)?, out),
        }
    }

    /// Calls a script's function with `receiver` before the arguments.
    pub(in crate::runtime) fn call_function_on(
        &mut self,
        function: &Rc<Function>,
        receiver: &Value,
        args: Args,
    ) -> Result<Value> {
        let given = 1 + args.positional.len();
        if !args.keywords.is_empty() || !function.unbound_counts.contains(&given) {
            return self.call_with_receiver(&Value::Function(Origin::NONE, function.clone()), receiver, args);
        }
        self.charge(2)?;
        let (base, mut result) = (self.push_slots(function.code.frame.size as usize)?, Value::UNBOUND);
        self.stack[base].put_copy(receiver);
        for (index, argument) in (base + 1..).zip(args.positional) {
            self.stack[index].put_copy(argument);
        }
        self.fill_defaults(function, base, given);
        self.enter(function, base, &mut result).map(|()| result)
    }

    /// `date.fromisoformat(text)`, for example.
    #[inline(never)]
    fn call_class_method(
        &mut self,
        method: &'static Native,
        (origin, class): (Origin, &'static NativeType),
        call: &MethodCall,
        out: &mut Value,
    ) -> Result<()> {
        let values: &mut FewValues = &mut Scratch::new();
        values[0].put(Value::Type(origin, class));
        self.call_native_after(method, values, 1, &call.arguments, out)
    }

    /// Every arm is a tail call.
    #[inline(always)]
    pub(super) fn eval_any_method_call(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        match (call.arguments.plain, call.arguments.positional.len()) {
            (true, 0) => self.eval_method_on_exactly::<1>(call, out),
            (true, 1) => self.eval_method_on_exactly::<2>(call, out),
            (true, 2) => self.eval_method_on_exactly::<3>(call, out),
            _ => self.eval_method_on_any(call, out),
        }
    }

    /// `N` counts the receiver and the arguments.
    #[inline(never)]
    fn eval_method_on_exactly<const N: usize>(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        let values = &mut *Scratch::<N>::new();
        self.eval_into(&call.receiver, &mut values[0])?;
        match self.sites[call.site as usize].member {
            Some((class, native))
                if !values[0].may_have_own_attributes() && class.is(values[0].native_type()) && native.is_method() =>
            {
                self.call_native_on_exactly(native, values, 1, &call.arguments, out)
            }
            _ => self.find_and_call_method(call, &mut values[0], out),
        }
    }

    #[inline(never)]
    fn eval_method_on_any(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        let [receiver] = &mut *Scratch::new();
        self.eval_into(&call.receiver, receiver)?;
        self.find_and_call_method(call, receiver, out)
    }

    #[inline(always)]
    fn find_and_call_method(&mut self, call: &MethodCall, receiver: &mut Value, out: &mut Value) -> Result<()> {
        match *receiver {
            _ if receiver.involves_script_class() => self.call_method_of_class(call, receiver, out),
            // `datetime.date.fromisoformat(text)`, where the class is in no variable.
            Value::Type(origin, class)
                if let Some(known) = self.sites[call.site as usize].static_member
                    && let Some(method) = class_method(known, class) =>
            {
                self.call_class_method(method, (origin, class), call, out)
            }
            _ => self.call_any_method(call, receiver, out),
        }
    }

    /// The receiver is a script's class or an instance of one.
    #[inline(never)]
    fn call_method_of_class(&mut self, call: &MethodCall, receiver: &mut Value, out: &mut Value) -> Result<()> {
        let name = self.charge(1).and_then(|()| self.symbol_at(call.site, &call.name))?;
        match self.find_callee(receiver, name)? {
            Some(Callee::Method(function)) => self.call_function_with(function, Some(receiver), &call.arguments, out),
            Some(Callee::Static(function)) => self.call_function_with(function, None, &call.arguments, out),
            Some(Callee::Bound(function, mut first)) => {
                self.eval_call_of(&function, Some(&mut first), &call.arguments, out)?;
                out.fill_origin(receiver.origin());
                Ok(())
            }
            None => self.call_any_method(call, receiver, out),
        }
    }

    #[inline(never)]
    fn call_any_method(&mut self, call: &MethodCall, receiver: &mut Value, out: &mut Value) -> Result<()> {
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
        match (self.static_member(*site, receiver, name), receiver) {
            (Some(StaticMember::Native(function)), _) if function.style != Style::Getter => {
                out.put(Value::Native(Origin::NONE, function));
                return Ok(matches!(receiver, Value::Type(..)) && function.receiver == Receiver::Class);
            }
            (Some(member), &Value::Object(module, _)) => {
                return self.read_static_member(module, member, out).map(|()| false);
            }
            _ => {}
        }
        if receiver.may_have_own_attributes()
            && let Some(method) = self.own_attr(receiver, name)?
        {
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
    pub(super) fn eval_append(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::MethodCall(call) = &expr.kind else { return self.eval_any(expr, out) };
        let [receiver] = &mut *Scratch::new();
        self.eval_into(&call.receiver, receiver)?;
        let (Value::List(_, list), [item]) = (&*receiver, &*call.arguments.positional) else {
            return self.find_and_call_method(call, receiver, out);
        };
        self.eval_into(item, out)?;
        self.adopt_in_place(out);
        list.push_from(out).map(|()| out.put(Value::NONE))
    }

    /// `record.get("key")`, with or without a default.
    #[inline(never)]
    pub(super) fn eval_get_field(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        if let ExprKind::MethodCall(call) = &expr.kind
            && !matches!(&*call.arguments.positional, [_, default] if self.peek(default).is_none())
            && let (Some(record), Some(cache)) = (self.peek_record(&call.receiver), self.field_cache(call.site))
            && record.read_quickly(cache, out)
        {
            self.tally(call.site, true);
            return Ok(());
        }
        self.eval_any_get(expr, out)
    }

    /// `own.get(key)`, with or without a default, without a handle to the dict.
    #[inline(never)]
    pub(super) fn eval_get(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::MethodCall(call) = &expr.kind else { return self.eval_any(expr, out) };
        let [spare] = &mut *Scratch::new();
        let (key, default) = match &*call.arguments.positional {
            [key, default] => (key, self.peek(default)),
            [key] => (key, Some(const { &Value::NONE })),
            _ => return self.eval_any_get(expr, out),
        };
        let (Some(dict), Some(default)) = (self.peek(&call.receiver), default) else {
            return self.eval_any_get(expr, out);
        };
        let Some(key) = self.glance(key, spare) else { return self.eval_any_get(expr, out) };
        let is_found = match dict {
            Value::Dict(_, own) if let Some(place) = own.locate_quickly(key) => own.read_at(place, out),
            Value::Record(..) if dict.read_entry_quickly(key, out) => true,
            _ => return self.eval_any_get(expr, out),
        };
        if !is_found {
            out.put_copy(default);
        }
        mark_gotten(call, out, dict, key);
        self.tally(call.site, is_found);
        Ok(())
    }

    /// `dict.get(key)` and `dict.get(key, default)`.
    #[inline(never)]
    fn eval_any_get(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::MethodCall(call) = &expr.kind else { return self.eval_any(expr, out) };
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
            out.put_from(default);
        }
        mark_gotten(call, out, dict, key);
        Ok(())
    }
}

/// What a site remembers, if that is a class method of `class`.
#[inline(always)]
fn class_method((owner, member): (usize, StaticMember), class: &'static NativeType) -> Option<&'static Native> {
    let StaticMember::Native(method) = member else { return None };
    (owner == std::ptr::from_ref(class).addr() && method.receiver == Receiver::Class && method.style != Style::Getter)
        .then_some(method)
}

#[inline(always)]
fn mark_gotten(call: &MethodCall, gotten: &mut Value, dict: &Value, key: &Value) {
    if call.shortcut != Shortcut::GetTotal || !gotten.is_zero() {
        gotten.mark_selected(dict.origin(), key.origin());
    }
}
