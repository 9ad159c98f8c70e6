//! Calls of natives, script functions and types.

use std::rc::Rc;

use smallvec::SmallVec;

use super::arguments::are_spelled_out;
use super::displays::has_starred;
use super::{Flow, Generator};
use crate::runtime::exceptions::{BASE_EXCEPTION, Exception};
use crate::runtime::native::{Parameters, bind};
use crate::runtime::prelude::*;
use crate::runtime::value::{BoundMethod, Function, Scratch};
use crate::syntax::tree::{Arguments, Arity, Call, Expr, ExprKind, Form, FunctionDef, Stmt, StmtKind};

/// So many arguments need no allocation.
pub(super) type FewValues = [Value; 3];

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
        let [result] = &mut *Scratch::new();
        self.call_into(callee, args, result).map(|()| result.take())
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
        let few: &mut FewValues = &mut Scratch::new();
        if let Some(positional @ [_, ..]) = few.get_mut(..=args.positional.len()) {
            positional[0].put_copy(receiver);
            positional[1..].iter_mut().zip(args.positional).for_each(|(place, argument)| place.put_copy(argument));
            return self.call(function, Args { positional, ..args });
        }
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

    #[inline(never)]
    fn call_function(&mut self, function: &Function, args: Args, out: &mut Value) -> Result<()> {
        let base = if args.keywords.is_empty() && function.unbound_counts.contains(&args.positional.len()) {
            let base = self.push_slots(function.code.frame.size as usize)?;
            self.stack[base..].iter_mut().zip(args.positional).for_each(|(slot, argument)| slot.put_copy(argument));
            self.fill_defaults(function, base, args.positional.len());
            base
        } else {
            self.push_bound(function, args)?
        };
        self.enter(function, base, out)
    }

    #[inline(always)]
    pub(super) fn fill_defaults(&mut self, function: &Function, base: usize, given: usize) {
        for index in given..function.defaults.len() {
            self.stack[base + index].put_copy(&function.defaults[index]);
        }
    }

    /// Puts a frame with the bound arguments on the stack, and tells where it starts.
    #[inline(never)]
    fn push_bound(&mut self, function: &Function, args: Args) -> Result<usize> {
        let mut slots: SmallVec<[Value; 8]> = (0..function.code.arity.named).map(|_| Value::UNBOUND).collect();
        let extra = bind(self, function, args, &mut slots)?;
        if function.code.arity.rest {
            self.charge(extra.positional.len() / 2)?;
            slots.push(Value::tuple(extra.positional.iter().cloned())?);
        }
        slots.extend(extra.keywords);
        let base = self.push_slots(function.code.frame.size as usize)?;
        self.stack[base..base + slots.len()].swap_with_slice(&mut slots);
        Ok(base)
    }

    /// Runs a function whose arguments are on the stack from `base` up.
    #[inline(always)]
    pub(super) fn enter(&mut self, function: &Function, base: usize, out: &mut Value) -> Result<()> {
        let code = &*function.code;
        self.in_frame(
            base,
            &code.name,
            &code.source,
            #[inline(always)]
            |vm| {
                vm.open_frame(&code.frame, &function.captures)?;
                if code.is_generator {
                    return Generator::create(vm, &function.code, out);
                }
                vm.counted_call(
                    #[inline(always)]
                    |vm| {
                        // A last `return` writes straight to the caller's place.
                        let (body, last) = match &*code.body {
                            [body @ .., Stmt { kind: StmtKind::Return(value), cost, .. }] => {
                                (body, Some((value, *cost)))
                            }
                            body => (body, None),
                        };
                        if !body.is_empty() && vm.block::<false>(body)? == Flow::Return {
                            out.put_from(&mut vm.passed);
                        } else if let Some((value, cost)) = last {
                            vm.charge(cost as usize).map_err(|error| vm.locate(error, value.span))?;
                            vm.eval_into(value, out)?;
                            vm.adopt_in_place(out);
                        } else {
                            out.put(Value::NONE);
                        }
                        Ok(())
                    },
                )
            },
        )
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
    pub(super) fn eval_call(&mut self, expr: &Expr, out: &mut Value) -> Result<()> {
        let ExprKind::Call(call) = &expr.kind else { return self.eval_any(expr, out) };
        match self.peek(&call.callee) {
            Some(&Value::Native(_, native)) => self.call_native_with(native, &call.arguments, out),
            Some(Value::Function(_, function)) => self.call_function_with(function.clone(), None, &call.arguments, out),
            Some(Value::Type(_, class)) if let Some(constructor) = class.known_constructor() => {
                self.call_native_with(constructor, &call.arguments, out)
            }
            _ => self.eval_any_call(call, out),
        }
    }

    #[inline(never)]
    pub(super) fn eval_any_call(&mut self, call: &Call, out: &mut Value) -> Result<()> {
        let [callee] = &mut *Scratch::new();
        self.eval_into(&call.callee, callee)?;
        if let Value::Type(_, class) = callee
            && let Some(constructor) = self.find_constructor(class)
        {
            return self.call_native_with(constructor, &call.arguments, out);
        }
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
        match (callee, receiver) {
            (Value::Function(_, function), receiver) => {
                self.call_function_with(function.clone(), receiver, arguments, out)
            }
            (Value::Native(_, native), None) => self.call_native_with(native, arguments, out),
            (Value::Native(_, native), Some(receiver)) => {
                let values: &mut FewValues = &mut Scratch::new();
                values[0].put_from(receiver);
                self.call_native_after(native, values, 1, arguments, out)
            }
            (_, None) if let Some(class) = callee.as_class().filter(|_| are_spelled_out(arguments)) => {
                self.eval_construction(callee, class, arguments, out)
            }
            (_, receiver) => self.call_other_with(callee, receiver, arguments, out),
        }
    }

    #[inline(never)]
    pub(super) fn call_function_with(
        &mut self,
        function: Rc<Function>,
        receiver: Option<&mut Value>,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        let first = usize::from(receiver.is_some());
        if !arguments.plain || !function.unbound_counts.contains(&(first + arguments.positional.len())) {
            return match !arguments.plain && are_spelled_out(arguments) {
                true => self.call_function_by_keywords(&function, receiver, arguments, out),
                false => self.call_other_with(&Value::Function(Origin::NONE, function), receiver, arguments, out),
            };
        }
        let base = self.push_slots(function.code.frame.size as usize)?;
        if let Some(receiver) = receiver {
            self.stack[base].put_from(receiver);
        }
        for (index, argument) in (base + first..).zip(&arguments.positional) {
            if let Form::Slot(slot) = argument.form
                && let (below, [place, ..]) = self.stack.split_at_mut(index)
                && let Some(value) = below.get(slot.position(self.frame_base)).filter(|value| !value.is_unbound())
            {
                place.put_copy(value);
                continue;
            }
            if let Err(error) = self.eval_node(argument, out) {
                self.pop_slots(base);
                return Err(self.locate(error, argument.span));
            }
            self.stack[index].put_from(out);
        }
        self.fill_defaults(&function, base, first + arguments.positional.len());
        self.enter(&function, base, out)
    }

    /// The commonest counts of arguments have code of their own, which has no loops. Every arm is a tail call.
    #[inline(always)]
    pub(super) fn call_native_with(
        &mut self,
        native: &'static Native,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        match (arguments.plain, arguments.positional.len()) {
            (true, 1) => self.call_native_with_exactly::<1>(native, arguments, out),
            (true, 2) => self.call_native_with_exactly::<2>(native, arguments, out),
            _ => self.call_native_with_any(native, arguments, out),
        }
    }

    #[inline(never)]
    fn call_native_with_exactly<const N: usize>(
        &mut self,
        native: &'static Native,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        self.call_native_on_exactly::<N>(native, &mut Scratch::new(), 0, arguments, out)
    }

    /// Calls a native on `N` values: the `given` ones, and then the plain arguments.
    #[inline(always)]
    pub(super) fn call_native_on_exactly<const N: usize>(
        &mut self,
        native: &'static Native,
        values: &mut [Value; N],
        given: usize,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        for (argument, value) in arguments.positional[..N - given].iter().zip(&mut values[given..]) {
            self.eval_into(argument, value)?;
        }
        self.call_native_in_line(native, Args::of(values), out)
    }

    #[inline(never)]
    fn call_native_with_any(&mut self, native: &'static Native, arguments: &Arguments, out: &mut Value) -> Result<()> {
        self.call_native_after(native, &mut Scratch::new(), 0, arguments, out)
    }

    /// Calls a native on the `given` values, which are its receiver or none, and on the arguments.
    #[inline(always)]
    pub(super) fn call_native_after(
        &mut self,
        native: &'static Native,
        values: &mut FewValues,
        given: usize,
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        match self.eval_few_arguments(values, given, arguments)? {
            Some(count) => self.call_native_in_line(native, Args::of(&values[..count]), out),
            None => self.call_with_any(&Value::Native(Origin::NONE, native), &mut values[..given], arguments, out),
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
        let values: &mut FewValues = &mut Scratch::new();
        // `random.random`, say.
        if let (Some(BoundMethod { receiver, function: Value::Native(_, native) }), None) =
            (callee.as_bound_method(), &receiver)
        {
            values[0].put_copy(receiver);
            self.charge(3).and_then(|()| self.call_native_after(native, values, 1, arguments, out))?;
            out.fill_origin(callee.origin());
            return Ok(());
        }
        let given = receiver.map(|receiver| values[0].put_from(receiver)).map_or(0, |()| 1);
        match self.eval_few_arguments(values, given, arguments)? {
            Some(count) => self.call_into(callee, Args::of(&values[..count]), out),
            None => self.call_with_any(callee, &mut values[..given], arguments, out),
        }
    }

    /// Evaluates plain arguments to follow the `given` values, and counts them all. `None`, with nothing done, if they do not fit.
    #[inline(always)]
    fn eval_few_arguments(&mut self, values: &mut FewValues, given: usize, arguments: &Arguments) -> Hook<usize> {
        if arguments.plain { self.eval_few(values, given, &arguments.positional) } else { Ok(None) }
    }

    #[inline(always)]
    fn eval_few(&mut self, values: &mut FewValues, given: usize, arguments: &[Expr]) -> Hook<usize> {
        let count = given + arguments.len();
        if count > values.len() {
            return Ok(None);
        }
        for (argument, value) in arguments.iter().zip(&mut values[given..]) {
            self.eval_into(argument, value)?;
        }
        Ok(Some(count))
    }

    #[inline(never)]
    fn call_with_any(
        &mut self,
        callee: &Value,
        given: &mut [Value],
        arguments: &Arguments,
        out: &mut Value,
    ) -> Result<()> {
        // One keyword is the usual case, and needs no allocation.
        if let [(Some(name), value)] = &*arguments.keywords
            && !has_starred(&arguments.positional)
            && let values = &mut *Scratch::new()
            && let Some(count) = self.eval_few(values, given.len(), &arguments.positional)?
        {
            given.iter_mut().for_each(|receiver| values[0].put_from(receiver));
            let keywords = [(self.slot(*name).clone(), self.eval(value)?)];
            return self.call_into(callee, Args { positional: &values[..count], keywords: &keywords }, out);
        }
        let mut positional = self.eval_items(&arguments.positional)?;
        given.iter_mut().try_for_each(|receiver| positional.insert(0, receiver.take()))?;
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
            _ => self.eval_any_call(call, out),
        }
    }
}
