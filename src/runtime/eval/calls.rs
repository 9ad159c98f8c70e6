//! Calls of natives, script functions, types and methods.

use std::rc::Rc;

use smallvec::SmallVec;

use super::tables::rows_of;
use super::{Flow, Generator};
use crate::runtime::exceptions::{BASE_EXCEPTION, Exception};
use crate::runtime::native::{Parameters, bind};
use crate::runtime::prelude::*;
use crate::runtime::value::{Function, Scratch, Variable};
use crate::syntax::tree::{
    Arguments, Arity, Call, Expr, FrameLayout, FunctionDef, MethodCall, Shortcut, Stmt, StmtKind,
};

impl Parameters for Function {
    fn display_name(&self) -> &str {
        &self.code.qualified_name
    }

    fn arity(&self) -> Arity {
        self.code.arity
    }

    fn parameter(&self, index: usize) -> &str {
        &self.code.parameters[index]
    }

    fn default(&self, index: usize) -> Result<Option<Value>> {
        Ok(self.defaults.get(index).filter(|default| !default.is_unbound()).cloned())
    }
}

impl Function {
    /// Whether `count` positional arguments and the defaults fill the parameters, so that nothing needs binding.
    #[inline(always)]
    fn takes(&self, count: usize) -> bool {
        let Arity { positional, named, .. } = self.code.arity;
        let has_defaults =
            || !self.defaults.is_empty() && self.defaults[count..].iter().all(|default| !default.is_unbound());
        self.code.parameters.len() == named && count <= positional && (count == named || has_defaults())
    }
}

impl Vm {
    pub(crate) fn is_callable(value: &Value) -> bool {
        matches!(value, Value::Native(..) | Value::Function(..) | Value::Type(..))
            || value.as_object().is_some_and(Object::is_callable)
    }

    /// Whether a script function is running.
    pub(crate) fn is_in_call(&self) -> bool {
        self.calls_left < self.call_depth
    }

    /// Calls any value. It charges a step, so that a native's loop of callbacks is charged.
    #[inline]
    pub(crate) fn call(&mut self, callee: &Value, args: Args) -> Result<Value> {
        let mut result = Value::UNBOUND;
        self.call_into(callee, args, &mut result).map(|()| result)
    }

    pub(crate) fn call_into(&mut self, callee: &Value, args: Args, out: &mut Value) -> Result<()> {
        self.charge(1)?;
        match callee {
            Value::Function(_, function) => self.call_function(function, args, out),
            Value::Native(_, native) => self.nested(|vm| vm.call_native_into(native, args, out)),
            Value::Type(_, class) => self.nested(|vm| vm.construct(class, args, out)),
            _ => match self.ask(callee, |vm, object| object.call(vm, callee, args))? {
                Some(result) => {
                    out.put(result.or_origin(callee.origin()));
                    Ok(())
                }
                None => Err(Error::type_error(format!("'{}' object is not callable", callee.type_name()))),
            },
        }
    }

    #[inline]
    pub(crate) fn call_with(&mut self, callee: &Value, argument: &Value) -> Result<Value> {
        self.call(callee, Args::of(std::slice::from_ref(argument)))
    }

    /// Calls `function` with `receiver` before the arguments.
    pub(crate) fn call_with_receiver(&mut self, function: &Value, receiver: &Value, args: Args) -> Result<Value> {
        let _held = Held::items::<Value>(args.positional.len())?;
        self.charge(args.positional.len() / 4)?;
        let positional: SmallVec<[Value; 4]> = [receiver].into_iter().chain(args.positional).cloned().collect();
        self.call(function, Args { positional: &positional, ..args })
    }

    /// `callee(*positional, **keywords)`
    pub(crate) fn call_spreading(&mut self, callee: &Value, positional: &[Value], keywords: Dict) -> Result<Value> {
        let mut pairs = MeteredVec::with_capacity(keywords.len())?;
        keywords.for_each(self, |_, name, value| Ok(pairs.push((name, value))?))?;
        self.call(callee, Args { positional, keywords: &pairs })
    }

    /// `receiver.name(*arguments)`
    pub(crate) fn call_method(&mut self, receiver: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
        let method = self.get_attr(receiver, name)?;
        self.call(&method, Args::of(arguments))
    }

    fn construct(&mut self, class: &'static NativeType, args: Args, out: &mut Value) -> Result<()> {
        match self.find_constructor(class) {
            Some(constructor) => self.call_native_into(constructor, args, out),
            None if self.is_mixin(class) => Err(Error::unsupported(format_args!("calling `{}` itself", class.name))),
            None if !class.extends(&BASE_EXCEPTION) => {
                Err(Error::type_error(format!("cannot create '{}' instances", class.name)))
            }
            None if args.keywords.is_empty() => {
                self.charge(args.positional.len())?;
                Exception::create(class, args.positional).map(|exception| out.put(exception))
            }
            None => Err(Error::type_error(format!("{}() takes no keyword arguments", class.name))),
        }
    }

    fn call_function(&mut self, function: &Rc<Function>, args: Args, out: &mut Value) -> Result<()> {
        let base = self.stack.len();
        if args.keywords.is_empty() && function.takes(args.positional.len()) {
            self.reserve_frame(function)?;
            self.stack[base..].iter_mut().zip(args.positional).for_each(|(slot, argument)| slot.put_copy(argument));
            self.fill_defaults(function, base, args.positional.len());
        } else {
            self.push_bound(function, args)?;
        }
        self.enter(function, base, out)
    }

    /// Puts an empty frame for `function` on the stack.
    #[inline(always)]
    fn reserve_frame(&mut self, function: &Function) -> Result<()> {
        self.grow_stack_to(self.stack.len() + function.code.frame.size as usize)
    }

    #[inline(always)]
    fn fill_defaults(&mut self, function: &Function, base: usize, given: usize) {
        for (index, default) in function.defaults.iter().enumerate().skip(given) {
            self.stack[base + index].put_copy(default);
        }
    }

    #[inline(never)]
    fn push_bound(&mut self, function: &Function, args: Args) -> Result<()> {
        let mut slots: SmallVec<[Value; 8]> = smallvec::smallvec![Value::UNBOUND; function.code.arity.named];
        let extra = bind(self, function, args, &mut slots)?;
        if function.code.arity.rest {
            self.charge(extra.positional.len() / 2)?;
            slots.push(Value::tuple(extra.positional.iter().cloned())?);
        }
        slots.extend(extra.keywords);
        self.stack.reserve(slots.len())?;
        Ok(slots.into_iter().try_for_each(|value| self.stack.push(value))?)
    }

    /// Runs a function whose arguments are on the stack from `base` up.
    #[inline(never)]
    fn enter(&mut self, function: &Rc<Function>, base: usize, out: &mut Value) -> Result<()> {
        let code = &*function.code;
        self.in_frame(base, &code.name, &code.source, |vm| {
            vm.open_frame(&code.frame, &function.captures)?;
            if code.is_generator {
                return Generator::create(vm, function.code.clone(), base).map(|generator| out.put(generator));
            }
            vm.counted_call(|vm| {
                if let [Stmt { kind: StmtKind::Return(value), cost, .. }] = &*code.body {
                    vm.charge(*cost as usize)?;
                    vm.eval_into(value, out)?;
                    vm.adopt_in_place(out);
                } else if vm.block::<false>(&code.body)? == Flow::Return {
                    out.set_from(&mut vm.passed);
                } else {
                    out.put(Value::NONE);
                }
                Ok(())
            })
        })
    }

    /// Runs `work` one level deeper against the call depth limit.
    #[inline(always)]
    pub(super) fn counted_call<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.calls_left == 0 || self.stack_guard.is_spent() {
            return Err(Self::recursion_error());
        }
        self.calls_left -= 1;
        let result = work(self);
        self.calls_left += 1;
        result
    }

    /// Completes the current frame: its other locals, its cells, and the cells that it captured.
    #[inline(always)]
    pub(super) fn open_frame(&mut self, layout: &FrameLayout, captures: &[Value]) -> Result<()> {
        let base = self.frame_base as usize;
        self.charge(1 + layout.size as usize / 4)?;
        self.grow_stack_to(base + layout.size as usize)?;
        for &cell in &layout.cells {
            let initial = std::mem::replace(&mut self.stack[base + cell as usize], Value::UNBOUND);
            self.stack[base + cell as usize] = Variable::create(initial)?;
        }
        for (capture, cell) in layout.captures.iter().zip(captures) {
            self.stack[base + capture.inner as usize].put_copy(cell);
        }
        Ok(())
    }

    /// The cells of the current frame that an inner function with this layout captures.
    pub(super) fn captured_cells(&mut self, layout: &FrameLayout) -> Result<Items> {
        self.charge(layout.captures.len() / 2)?;
        Ok(Items::from_exact(
            layout.captures.iter().map(|capture| self.stack[(self.frame_base + capture.outer) as usize].clone()),
        )?)
    }

    pub(super) fn eval_function(&mut self, definition: &FunctionDef) -> Result<Value> {
        let decorators = self.eval_items(&definition.decorators)?;
        let mut defaults = Items::new();
        if definition.defaults.iter().any(Option::is_some) {
            for default in &definition.defaults {
                defaults.push(default.as_ref().map_or(Ok(Value::UNBOUND), |default| self.eval(default))?)?;
            }
        }
        self.charge(1 + definition.defaults.len() / 4)?;
        let function =
            Function::create(definition.code.clone(), defaults, self.captured_cells(&definition.code.frame)?)?;
        decorators.iter().rev().try_fold(function, |function, decorator| self.call_with(decorator, &function))
    }

    #[inline(never)]
    pub(super) fn eval_call(&mut self, call: &Call, out: &mut Value) -> Result<()> {
        match self.peek(&call.callee) {
            Some(&Value::Native(_, native)) => self.call_native_with(native, None, &call.arguments, out),
            Some(Value::Type(_, class)) if let Some(constructor) = self.find_constructor(class) => {
                self.call_native_with(constructor, None, &call.arguments, out)
            }
            _ => self.eval_any_call(call, out),
        }
    }

    #[inline(never)]
    fn eval_any_call(&mut self, call: &Call, out: &mut Value) -> Result<()> {
        let [callee] = &mut *Scratch::new();
        self.eval_into(&call.callee, callee)?;
        self.eval_call_of(callee, None, &call.arguments, out)
    }

    /// Evaluates the arguments and calls `callee`. A `receiver` is taken as the first argument.
    #[inline(always)]
    pub(super) fn eval_call_of(
        &mut self,
        callee: &Value,
        receiver: Option<&mut Value>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        match callee {
            Value::Function(_, function)
                if arguments.plain && function.takes(arguments.positional.len() + usize::from(receiver.is_some())) =>
            {
                let base = self.stack.len();
                if let Err(error) = self.push_arguments(function, receiver, &arguments.positional) {
                    self.shrink_stack_to(base);
                    return Err(error);
                }
                self.enter(function, base, out)
            }
            Value::Native(_, native) => self.call_native_with(native, receiver, arguments, out),
            _ => self.call_other_with(callee, receiver, arguments, out),
        }
    }

    #[inline(always)]
    fn push_arguments(&mut self, function: &Function, receiver: Option<&mut Value>, arguments: &[Expr]) -> Result<()> {
        let base = self.stack.len();
        self.reserve_frame(function)?;
        let first = receiver.map(|receiver| self.stack[base].set_from(receiver)).map_or(0, |()| 1);
        let [value] = &mut *Scratch::new();
        for (index, argument) in (base + first..).zip(arguments) {
            self.eval_into(argument, value)?;
            self.stack[index].set_from(value);
        }
        self.fill_defaults(function, base, first + arguments.len());
        Ok(())
    }

    #[inline(never)]
    fn call_native_with(
        &mut self,
        native: &'static Native,
        receiver: Option<&mut Value>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let values = &mut *Scratch::new();
        match self.eval_few_arguments(receiver, arguments, values)? {
            Ok(count) => self.call_native_in_line(native, Args::of(&values[..count]), out),
            Err(receiver) => self.call_with_any(&Value::Native(Origin::NONE, native), receiver, arguments, out),
        }
    }

    #[inline(never)]
    fn call_other_with(
        &mut self,
        callee: &Value,
        receiver: Option<&mut Value>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let values = &mut *Scratch::new();
        match self.eval_few_arguments(receiver, arguments, values)? {
            Ok(count) => self.call_into(callee, Args::of(&values[..count]), out),
            Err(receiver) => self.call_with_any(callee, receiver, arguments, out),
        }
    }

    /// Evaluates a few plain arguments, which needs no allocation, and counts them. With any others it gives back the receiver.
    #[inline(always)]
    fn eval_few_arguments<'a>(
        &mut self,
        receiver: Option<&'a mut Value>,
        arguments: &Arguments,
        values: &mut [Value; 3],
    ) -> Result<std::result::Result<usize, Option<&'a mut Value>>> {
        let first = usize::from(receiver.is_some());
        let count = first + arguments.positional.len();
        if !arguments.plain || count > values.len() {
            return Ok(Err(receiver));
        }
        if let Some(receiver) = receiver {
            values[0].put(receiver.take());
        }
        for (argument, value) in arguments.positional.iter().zip(&mut values[first..]) {
            self.eval_into(argument, value)?;
        }
        Ok(Ok(count))
    }

    #[inline(never)]
    fn call_with_any(
        &mut self,
        callee: &Value,
        receiver: Option<&mut Value>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let mut positional = self.eval_items(&arguments.positional)?;
        receiver.map(|receiver| positional.insert(0, receiver.take())).transpose()?;
        let keywords = self.eval_keywords(arguments)?;
        self.call_into(callee, Args { positional: &positional, keywords: &keywords }, out)
    }

    #[inline]
    pub(super) fn eval_keywords(&mut self, arguments: &Arguments) -> Result<MeteredVec<(Value, Value)>> {
        let mut keywords = MeteredVec::with_capacity(arguments.keywords.len())?;
        for (name, value) in &arguments.keywords {
            let value = self.eval(value)?;
            if let Some(name) = name {
                keywords.push((self.slot(*name).clone(), value))?;
            } else if !self.for_each_entry(&value, |_, name, value| Ok(keywords.push((name, value))?))? {
                return Err(Error::type_error(format!(
                    "argument after ** must be a mapping, not {}",
                    value.type_name()
                )));
            }
        }
        if arguments.keywords.iter().any(|(name, _)| name.is_none()) {
            self.check_keywords(&keywords)?;
        }
        Ok(keywords)
    }

    /// Keywords that come from `**mapping` may repeat, or not be strings.
    fn check_keywords(&mut self, keywords: &[(Value, Value)]) -> Result<()> {
        self.charge(8 * keywords.len())?;
        let seen = Set::new(false)?;
        for (key, _) in keywords {
            let name = key.as_str().ok_or_else(|| Error::type_error("keywords must be strings"))?;
            if seen.contains(self, key)? {
                return Err(Error::type_error(format!("got multiple values for keyword argument '{name}'")));
            }
            seen.add(self, key.clone())?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn eval_uncited_len(&mut self, call: &Call, out: &mut Value) -> Result<()> {
        match (self.peek(&call.callee), &*call.arguments.positional) {
            (Some(Value::Native(_, native)), [argument]) if std::ptr::eq(*native, self.library.len) => {
                let [container] = &mut *Scratch::new();
                self.eval_into(argument, container)?;
                Value::wide(self.len(container)? as i128).map(|len| out.put(len))
            }
            _ => self.eval_call(call, out),
        }
    }

    #[inline(never)]
    pub(super) fn eval_method_call(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        if let Shortcut::GetField(_) = call.shortcut
            && !matches!(&*call.arguments.positional, [_, default] if self.peek(default).is_none())
            && self.peek_field(&call.receiver, call.site, out)
        {
            self.tally(call.site, true);
            return Ok(());
        }
        self.eval_any_method_call(call, out)
    }

    #[inline(never)]
    fn eval_any_method_call(&mut self, call: &MethodCall, out: &mut Value) -> Result<()> {
        let [receiver, method] = &mut *Scratch::new();
        self.eval_into(&call.receiver, receiver)?;
        match (call.shortcut, &*receiver) {
            (Shortcut::Append, Value::List(_, list)) => {
                self.eval_into(&call.arguments.positional[0], out)?;
                self.adopt_in_place(out);
                list.push(std::mem::replace(out, Value::NONE))
            }
            (Shortcut::Get | Shortcut::GetTotal | Shortcut::GetField(_), Value::Dict(..) | Value::Record(..)) => {
                self.eval_get(call, receiver, out)
            }
            _ => {
                if let Some((class, native)) = self.sites[call.site as usize].member
                    && receiver.as_object().is_none()
                    && class.is(receiver.native_type())
                    && native.is_method()
                {
                    return self.call_native_with(native, Some(receiver), &call.arguments, out);
                }
                let takes_receiver = self.find_method(call, receiver, method)?;
                match rows_of(receiver) {
                    None => self.eval_call_of(method, takes_receiver.then_some(receiver), &call.arguments, out),
                    Some(rows) => self.eval_on_table(call, rows, |vm| {
                        vm.eval_call_of(method, takes_receiver.then_some(receiver), &call.arguments, out)?;
                        Ok(rows_of(out).or_else(|| rows_of(receiver).filter(|_| out.is_none())))
                    }),
                }
            }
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
}
