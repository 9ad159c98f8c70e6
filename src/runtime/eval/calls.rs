//! Calls of natives, script functions, types and methods.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Flow, Generator};
use crate::runtime::exceptions::{BASE_EXCEPTION, Exception};
use crate::runtime::native::{Parameters, Receiver, Style, bind};
use crate::runtime::prelude::*;
use crate::runtime::value::{Function, Variable};
use crate::syntax::tree::{
    Arguments, Arity, Call, Expr, FrameLayout, FunctionDef, MethodCall, Shortcut, Stmt, StmtKind,
};

impl Parameters for Function {
    fn name(&self) -> &str {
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
    /// Whether `count` positional arguments fill the parameters exactly, so that nothing needs binding.
    #[inline(always)]
    fn takes_exactly(&self, count: usize) -> bool {
        self.code.arity.positional == count && self.code.parameters.len() == count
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
    pub(crate) fn call(&mut self, callee: &Value, args: Args) -> Result<Value> {
        self.charge(1)?;
        match callee {
            Value::Function(_, function) => self.call_function(function, args),
            Value::Native(_, native) => self.nested(|vm| vm.call_native(native, args)),
            Value::Type(_, class) => self.nested(|vm| vm.construct(class, args)),
            _ => match self.ask(callee, |vm, object| object.call(vm, callee, args))? {
                Some(result) => Ok(result.or_origin(callee.origin())),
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

    fn construct(&mut self, class: &'static NativeType, args: Args) -> Result<Value> {
        match self.find_constructor(class) {
            Some(constructor) => self.call_native(constructor, args),
            None if !class.extends(&BASE_EXCEPTION) => {
                Err(Error::type_error(format!("cannot create '{}' instances", class.name)))
            }
            None if args.keywords.is_empty() => {
                self.charge(args.positional.len()).and_then(|()| Exception::create(class, args.positional))
            }
            None => Err(Error::type_error(format!("{}() takes no keyword arguments", class.name))),
        }
    }

    fn call_function(&mut self, function: &Rc<Function>, args: Args) -> Result<Value> {
        let base = self.stack.len();
        if args.keywords.is_empty() && function.takes_exactly(args.positional.len()) {
            self.stack.reserve(args.positional.len())?;
            args.positional.iter().try_for_each(|argument| self.stack.push(argument.clone()))?;
        } else {
            self.push_bound(function, args)?;
        }
        self.enter(function, base)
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
    #[inline(always)]
    fn enter(&mut self, function: &Rc<Function>, base: usize) -> Result<Value> {
        let code = &*function.code;
        self.in_frame(base, &code.name, |vm| {
            vm.open_frame(&code.frame, &function.captures)?;
            if code.is_generator {
                return Generator::create(vm, function.code.clone(), base);
            }
            vm.counted_call(|vm| match &*code.body {
                [Stmt { kind: StmtKind::Return(value), cost, .. }] => {
                    vm.charge(*cost as usize)?;
                    vm.eval(value).map(|value| vm.adopt(value))
                }
                body => Ok(match vm.block::<false>(body)? {
                    Flow::Return => std::mem::replace(&mut vm.passed, Value::UNBOUND),
                    _ => Value::NONE,
                }),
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
            self.stack[base + capture.inner as usize].set(cell.clone());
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
    pub(super) fn eval_call(&mut self, Call { callee, arguments }: &Call) -> Result<Value> {
        let callee = self.eval(callee)?;
        let result = self.eval_call_of(&callee, None, arguments);
        callee.discard();
        result
    }

    /// Evaluates the arguments and calls `callee`, with `receiver` first if there is one.
    #[inline]
    pub(super) fn eval_call_of(
        &mut self,
        callee: &Value,
        receiver: Option<Value>,
        arguments: &Arguments,
    ) -> Result<Value> {
        match callee {
            Value::Function(_, function)
                if arguments.plain
                    && function.takes_exactly(arguments.positional.len() + usize::from(receiver.is_some())) =>
            {
                let base = self.stack.len();
                if let Err(error) = self.push_arguments(receiver, &arguments.positional) {
                    self.shrink_stack_to(base);
                    return Err(error);
                }
                self.enter(function, base)
            }
            Value::Native(_, native) => {
                self.with_arguments(receiver, arguments, &mut |vm, args| vm.call_native(native, args))
            }
            _ => self.with_arguments(receiver, arguments, &mut |vm, args| vm.call(callee, args)),
        }
    }

    #[inline(always)]
    fn push_arguments(&mut self, receiver: Option<Value>, arguments: &[Expr]) -> Result<()> {
        receiver.map(|receiver| self.stack.push(receiver)).transpose()?;
        for argument in arguments {
            let value = self.eval(argument)?;
            self.stack.push(value)?;
        }
        Ok(())
    }

    /// Evaluates arguments and lends them to `call`. Up to three plain ones need no allocation.
    #[inline(never)]
    fn with_arguments(
        &mut self,
        receiver: Option<Value>,
        arguments: &Arguments,
        call: &mut dyn FnMut(&mut Self, Args) -> Result<Value>,
    ) -> Result<Value> {
        const INLINE: usize = 3;
        let mut count = usize::from(receiver.is_some());
        if !arguments.plain || count + arguments.positional.len() > INLINE {
            return self.with_any_arguments(receiver, arguments, call);
        }
        let mut values: [Value; INLINE] = [receiver.unwrap_or(Value::UNBOUND), Value::UNBOUND, Value::UNBOUND];
        for argument in &arguments.positional {
            let value = self.eval(argument)?;
            std::mem::forget(std::mem::replace(&mut values[count], value));
            count += 1;
        }
        let result = call(self, Args::of(&values[..count]));
        let [first, second, third] = values;
        first.discard();
        second.discard();
        third.discard();
        result
    }

    #[inline(never)]
    fn with_any_arguments(
        &mut self,
        receiver: Option<Value>,
        arguments: &Arguments,
        call: &mut dyn FnMut(&mut Self, Args) -> Result<Value>,
    ) -> Result<Value> {
        let mut positional = self.eval_items(&arguments.positional)?;
        receiver.map(|receiver| positional.insert(0, receiver)).transpose()?;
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
        call(self, Args { positional: &positional, keywords: &keywords })
    }

    /// Keywords that come from `**mapping` may repeat, or not be strings.
    fn check_keywords(&mut self, keywords: &[(Value, Value)]) -> Result<()> {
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
    pub(super) fn eval_uncited_len(&mut self, call: &Call) -> Result<Value> {
        match (self.peek(&call.callee), &*call.arguments.positional) {
            (Some(Value::Native(_, native)), [argument]) if std::ptr::eq(*native, self.library.len) => {
                let container = self.eval(argument)?;
                let len = self.len(&container)?;
                container.discard();
                Value::wide(len as i128)
            }
            _ => self.eval_call(call),
        }
    }

    #[inline(never)]
    pub(super) fn eval_method_call(&mut self, call: &MethodCall) -> Result<Value> {
        let receiver = self.eval(&call.receiver)?;
        let result = match (call.shortcut, &receiver, &*call.arguments.positional) {
            (Shortcut::Append, Value::List(_, list), [item]) => {
                let item = self.eval(item)?;
                list.push(self.adopt(item)).map(|()| Value::NONE)
            }
            (Shortcut::Get | Shortcut::GetField(_), Value::Dict(..) | Value::Record(..), [key, default @ ..]) => {
                self.eval_get(call, &receiver, key, default.first())
            }
            _ => return self.eval_any_method_call(call, receiver),
        };
        receiver.discard();
        result
    }

    /// `dict.get(key)` and `dict.get(key, default)`
    #[inline(always)]
    fn eval_get(&mut self, call: &MethodCall, dict: &Value, key: &Expr, default: Option<&Expr>) -> Result<Value> {
        let key = if call.shortcut == Shortcut::Get { self.eval(key)? } else { Value::NONE };
        let default = default.map_or(Ok(Value::NONE), |default| self.eval(default))?;
        let found = match (call.shortcut, dict.as_exact_dict()) {
            (Shortcut::GetField(key), _) => {
                Self::look_up_field(&self.stack, &mut self.sites[call.site as usize].field, dict, key)?.flatten()
            }
            (_, Some(entries)) => entries.get(self, &key)?,
            _ => None,
        };
        let chosen = match found {
            Some(found) => {
                default.discard();
                found
            }
            None => default,
        };
        let chosen = self.selected(chosen, dict, &key);
        key.discard();
        Ok(chosen)
    }

    #[inline(never)]
    fn eval_any_method_call(
        &mut self,
        MethodCall { name, arguments, site, .. }: &MethodCall,
        receiver: Value,
    ) -> Result<Value> {
        let method = match self.own_attr(&receiver, name)? {
            Some(method) => method,
            None => match self.cached_member(*site, &receiver, name) {
                Some(native) if native.receiver == Receiver::Instance && native.style != Style::Getter => {
                    return self
                        .with_arguments(Some(receiver), arguments, &mut |vm, args| vm.call_native(native, args));
                }
                _ => self.type_attr(&receiver, name)?.ok_or_else(|| self.no_such_attribute(&receiver, name))?,
            },
        };
        self.eval_call_of(&method, None, arguments)
    }
}
