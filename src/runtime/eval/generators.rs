//! Generator functions, which resume from a saved position in their statements.

use std::cell::RefCell;
use std::sync::Arc;

use super::Flow;
use super::comprehensions::GeneratorExpression;
use super::conditions::Truth;
use super::handlers::Stage;
use crate::runtime::exceptions::{Exception, GENERATOR_EXIT, STOP_ITERATION};
use crate::runtime::focus::Focus;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::syntax::tree::{Code, Expr, Slot};

/// Where a suspended generator is in one statement or block. Each is moved twice for every item, so large parts are boxed.
pub(in crate::runtime) enum Position {
    /// A statement of a block, an arm of an `if` or a case of a `match`. For a loop, its `else`.
    Index(usize),
    /// The body of a loop.
    Loop(Option<Box<Iter>>, Focus),
    Try(Box<Stage>),
    /// The body of a `with`, and the `__exit__` that is due.
    With(Value),
    /// A `yield`, or a `yield from` with its iterator. An error here is about to be thrown in.
    Yield(Option<Box<Iter>>, Option<Error>),
}

/// With the largest of the boxes.
const BYTES_PER_POSITION: usize = size_of::<Position>() + memory::block(size_of::<Iter>());

impl Position {
    pub(super) fn index(self) -> usize {
        match self {
            Self::Index(index) => index,
            _ => 0,
        }
    }
}

pub(crate) enum Resumed {
    Yielded(Value),
    Returned(Value),
}

struct Suspended {
    frame: Items,
    /// Empty until the generator has started.
    positions: Vec<Position>,
    held: Held,
}

pub(crate) struct Generator {
    code: Arc<Code>,
    /// Borrowed while it runs, and `None` once it is done.
    state: RefCell<Option<Suspended>>,
}

pub(super) fn already_executing() -> Error {
    Error::value_error("generator already executing")
}

/// A `StopIteration` that escapes a generator must not pass for its end.
pub(super) fn leaked_stop(error: Error) -> Error {
    if error.is(&STOP_ITERATION) { Error::runtime_error("generator raised StopIteration") } else { error }
}

impl Generator {
    /// Takes the current frame.
    #[inline(never)]
    pub(super) fn create(vm: &mut Vm, code: &Arc<Code>, out: &mut Value) -> Result<()> {
        let state =
            RefCell::new(Some(Suspended { frame: vm.suspend_frame()?, positions: Vec::new(), held: Held::default() }));
        Value::object(Self { code: code.clone(), state }).map(|generator| out.put(generator))
    }

    /// Runs to the next `yield`, which gets the value that is sent, or raises the error.
    /// It tells whether there was one. What was yielded or returned is left in `Vm::passed`.
    #[inline(always)]
    fn advance(&self, vm: &mut Vm, sent: Result<Value>) -> Result<bool> {
        let mut suspended = self.state.try_borrow_mut().map_err(|_| already_executing())?;
        vm.charge(3)?;
        let Some(state) = &mut *suspended else { return sent.map(|_| vm.passed.set(Value::NONE)).map(|()| false) };
        match (state.positions.first_mut(), sent) {
            (Some(Position::Yield(_, thrown)), Err(error)) => *thrown = Some(error),
            (_, Err(error)) => {
                *suspended = None;
                return Err(error);
            }
            (None, Ok(value)) if !value.is_none() => {
                return Err(Error::type_error("can't send non-None value to a just-started generator"));
            }
            (_, Ok(value)) => vm.passed.set(value),
        }
        let (focus, capacity) = (vm.focus, state.positions.capacity());
        std::mem::swap(&mut vm.positions, &mut state.positions);
        let flow = vm.in_suspended_frame(
            &mut state.frame,
            &self.code.name,
            &self.code.source,
            #[inline(always)]
            |vm| vm.block::<true>(&self.code.body),
        );
        std::mem::swap(&mut vm.positions, &mut state.positions);
        vm.focus = focus;
        if let Ok(Flow::Yield) = flow {
            let added = state.positions.capacity() - capacity;
            return if added == 0 {
                Ok(true)
            } else {
                Ok(state.held.grow(added * BYTES_PER_POSITION).map(|()| true)?)
            };
        }
        *suspended = None;
        if !matches!(flow, Ok(Flow::Return)) {
            vm.passed.set(Value::NONE);
        }
        flow.map(|_| false).map_err(leaked_stop)
    }

    fn resume(&self, vm: &mut Vm, sent: Result<Value>) -> Result<Resumed> {
        let outcome = if self.advance(vm, sent)? { Resumed::Yielded } else { Resumed::Returned };
        Ok(outcome(vm.passed.take()))
    }

    /// Resumes any iterator. Nothing can be thrown into one that is not a generator function's.
    fn resume_iterator(vm: &mut Vm, iter: &Iter, sent: Result<Value>) -> Result<Resumed> {
        if let Some(generator) = iter.as_object().and_then(Value::downcast::<Self>) {
            return vm.nested(|vm| generator.resume(vm, sent));
        }
        if let (Err(_), Some(expression)) = (&sent, iter.as_object().and_then(Value::downcast::<GeneratorExpression>)) {
            expression.abandon()?;
        }
        let sent = sent?;
        if !sent.is_none() && !iter.as_object().is_some_and(|object| object.native_type().is(&types::GENERATOR)) {
            let Some(iterator) = iter.as_object() else {
                return Err(Error::attribute_error("the iterator has no attribute 'send'"));
            };
            return match vm.call_method(iterator, "send", &[sent]) {
                Err(mut end) if end.is(&STOP_ITERATION) => {
                    vm.get_attr(&end.exception()?, "value").map(Resumed::Returned)
                }
                answer => answer.map(Resumed::Yielded),
            };
        }
        Ok(iter.next(vm)?.map_or(Resumed::Returned(Value::NONE), Resumed::Yielded))
    }

    /// `generator.send`, `generator.throw` and `next`: the end is a `StopIteration` with the returned value.
    pub(crate) fn send(vm: &mut Vm, iterator: &Value, sent: Result<Value>) -> Result<Value> {
        match Self::resume_iterator(vm, &Iter::object(iterator.clone()), sent)? {
            Resumed::Yielded(value) => Ok(value),
            Resumed::Returned(Value::None(_)) => Err(Error::with_args(&STOP_ITERATION, &[])),
            Resumed::Returned(value) => Err(Error::with_args(&STOP_ITERATION, &[value])),
        }
    }

    /// `generator.close`
    pub(crate) fn close(vm: &mut Vm, generator: &Value) -> Result<Value> {
        let exit = Error::raised(Exception::create(&GENERATOR_EXIT, &[])?);
        match Self::resume_iterator(vm, &Iter::object(generator.clone()), Err(exit)) {
            Ok(Resumed::Yielded(_)) => Err(Error::runtime_error("generator ignored GeneratorExit")),
            Ok(Resumed::Returned(value)) => Ok(value),
            Err(error) if error.is(&GENERATOR_EXIT) => Ok(Value::NONE),
            Err(error) => Err(error),
        }
    }

    /// Closes the generator of a loop that ended early, if nothing else refers to it, so that its `finally` runs.
    #[inline]
    pub(super) fn close_if_abandoned(vm: &mut Vm, iter: &Iter) -> Result<()> {
        let is_in_try = |generator: &Self| {
            generator
                .state
                .borrow()
                .iter()
                .flat_map(|state| &state.positions)
                .any(|position| matches!(position, Position::Try(_) | Position::With(_)))
        };
        let Some(generator) =
            iter.as_object().filter(|object| !object.is_shared() && object.downcast().is_some_and(is_in_try))
        else {
            return Ok(());
        };
        let returning = std::mem::replace(&mut vm.passed, Value::UNBOUND);
        match Self::close(vm, generator) {
            Err(error) if !error.is_catchable() => return Err(error),
            // Python only logs an exception from a generator that it is collecting.
            _ => vm.passed.set(returning),
        }
        Ok(())
    }
}

impl Object for Generator {
    fn class() -> &'static NativeType {
        &types::GENERATOR
    }

    fn has_own_attributes() -> bool {
        false
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.state.take();
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "<generator object {}>", self.code.qualified_name)?))
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        Ok(match self.resume(vm, Ok(Value::NONE))? {
            Resumed::Yielded(value) => Some(value),
            Resumed::Returned(_) => None,
        })
    }

    fn next_into(&self, vm: &mut Vm, _: &Value, out: &mut Value) -> Result<Truth> {
        let is_found = self.advance(vm, Ok(Value::NONE))?;
        if is_found {
            out.put_from(&mut vm.passed)
        } else {
            vm.passed.vacate()
        }
        Ok(is_found.into())
    }
}

impl Vm {
    #[inline(never)]
    pub(super) fn yield_statement(&mut self, value: &Expr, delegates: bool, result: Slot) -> Result<Flow> {
        match self.positions.pop() {
            Some(Position::Yield(None, Some(thrown))) => Err(thrown),
            Some(Position::Yield(None, None)) => {
                self.stack[result.position(self.frame_base)].set_from(&mut self.passed);
                Ok(Flow::Next)
            }
            Some(Position::Yield(Some(iter), thrown)) => {
                let sent = thrown.map_or_else(|| Ok(self.passed.take()), Err);
                self.delegate(iter, sent, result)
            }
            _ if delegates => {
                let iter = self.eval(value).and_then(|iterable| self.iterate(&iterable))?;
                self.delegate(Box::new(iter), Ok(Value::NONE), result)
            }
            _ => {
                let [item] = &mut *Scratch::new();
                self.eval_into(value, item)?;
                self.adopt_in_place(item);
                self.passed.set_from(item);
                self.suspend_at(Position::Yield(None, None));
                Ok(Flow::Yield)
            }
        }
    }

    /// One round of a `yield from`.
    #[inline(never)]
    fn delegate(&mut self, iter: Box<Iter>, sent: Result<Value>, result: Slot) -> Result<Flow> {
        match Generator::resume_iterator(self, &iter, sent)? {
            Resumed::Yielded(value) => {
                self.passed.set(self.adopt(value));
                self.suspend_at(Position::Yield(Some(iter), None));
                Ok(Flow::Yield)
            }
            Resumed::Returned(value) => {
                self.slot_mut(result).set(value);
                Ok(Flow::Next)
            }
        }
    }
}
