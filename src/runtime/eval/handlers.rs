//! `try`, `raise` and `assert`.

use super::{Flow, Position};
use crate::runtime::exceptions::{ASSERTION_ERROR, BASE_EXCEPTION, Exception};
use crate::runtime::focus::Focus;
use crate::runtime::prelude::*;
use crate::syntax::tree::{Branch, Expr, Handler, Stmt, Target, Try};

/// What making an exception and unwinding to its handler cost.
pub(super) const STEPS_TO_CATCH: usize = 32;

/// The part of a `try` statement that is running.
pub(in crate::runtime) enum Stage {
    Body,
    Handler(usize, Error),
    Otherwise,
    /// Holds how the statement was about to end, and the value that it was about to return.
    Finally(Result<Flow>, Value),
}

impl Vm {
    #[inline(never)]
    pub(super) fn try_statement<const RESUMABLE: bool>(&mut self, node: &Try) -> Result<Flow> {
        let focus = self.focus;
        let mut stage = match self.resumed::<RESUMABLE>() {
            Some(Position::Try(stage)) => *stage,
            _ => Stage::Body,
        };
        match self.run_stage::<RESUMABLE>(node, &mut stage) {
            Ok(flow) if !RESUMABLE && node.otherwise.is_empty() && node.finally.is_empty() => Ok(flow),
            outcome => self.finish_try::<RESUMABLE>(node, focus, stage, outcome),
        }
    }

    #[inline(always)]
    fn run_stage<const RESUMABLE: bool>(&mut self, node: &Try, stage: &mut Stage) -> Result<Flow> {
        match stage {
            Stage::Body => {
                self.handlers_active += u32::from(!node.handlers.is_empty());
                let outcome = self.block::<RESUMABLE>(&node.body);
                self.handlers_active -= u32::from(!node.handlers.is_empty());
                outcome
            }
            Stage::Handler(index, caught) => {
                let handler = &node.handlers[*index];
                self.handle::<RESUMABLE>(&handler.body, handler.target.as_ref(), caught)
            }
            Stage::Otherwise => self.block::<RESUMABLE>(&node.otherwise),
            Stage::Finally(Err(pending), _) => self.handle::<RESUMABLE>(&node.finally, None, pending),
            Stage::Finally(..) => self.block::<RESUMABLE>(&node.finally),
        }
    }

    /// Goes on from the `first` outcome, which is that of `stage`. `focus` is the one around the statement.
    #[inline(never)]
    fn finish_try<const RESUMABLE: bool>(
        &mut self,
        node: &Try,
        focus: Focus,
        mut stage: Stage,
        first: Result<Flow>,
    ) -> Result<Flow> {
        let mut first = Some(first);
        loop {
            let outcome = first.take().unwrap_or_else(|| self.run_stage::<RESUMABLE>(node, &mut stage));
            if outcome.is_err() {
                self.focus = focus;
            }
            let ending = match (stage, outcome) {
                (stage, Ok(Flow::Yield)) => {
                    self.suspend_at(Position::Try(Box::new(stage)));
                    return Ok(Flow::Yield);
                }
                (_, Err(error)) if !error.is_catchable() => return Err(error),
                (Stage::Finally(ending, returned), Ok(Flow::Next)) => {
                    self.passed.set(returned);
                    return ending;
                }
                (Stage::Finally(..), outcome) => return outcome,
                (Stage::Body, Ok(Flow::Next)) if !node.otherwise.is_empty() => {
                    stage = Stage::Otherwise;
                    continue;
                }
                (Stage::Body, Err(mut error)) => match self.find_handler(&node.handlers, &mut error) {
                    Ok(Some(index)) => {
                        stage = Stage::Handler(index, error);
                        continue;
                    }
                    Ok(None) => Err(error),
                    Err(failure) => Err(failure),
                },
                (_, outcome) => outcome,
            };
            if node.finally.is_empty() || ending.as_ref().is_err_and(|error| !error.is_catchable()) {
                return ending;
            }
            stage = Stage::Finally(ending, std::mem::replace(&mut self.passed, Value::UNBOUND));
        }
    }

    /// Picks the handler for an error, and binds its target.
    fn find_handler(&mut self, handlers: &[Handler], error: &mut Error) -> Result<Option<usize>> {
        self.charge(STEPS_TO_CATCH + error.cost())?;
        if let Some(handled) = self.handling.last().cloned() {
            self.note_context(&error.exception()?, &handled)?;
        }
        for (index, handler) in handlers.iter().enumerate() {
            let exception = error.exception()?;
            if let Some(class) = &handler.class {
                let classes = self.eval_branch(class)?;
                for class in classes.as_tuple().unwrap_or(std::slice::from_ref(&classes)) {
                    if !self.is_exception_class(class)? {
                        return Err(Error::type_error(
                            "catching classes that do not inherit from BaseException is not allowed",
                        ));
                    }
                }
                if !self.is_instance(&exception, &classes)? {
                    continue;
                }
            }
            handler.target.as_ref().map(|target| self.assign(target, &mut exception.clone())).transpose()?;
            self.tally(handler.site, true);
            return Ok(Some(index));
        }
        Ok(None)
    }

    /// Runs a block while `caught` is the exception being handled, and then unbinds `target`.
    fn handle<const RESUMABLE: bool>(
        &mut self,
        block: &[Stmt],
        target: Option<&Target>,
        caught: &mut Error,
    ) -> Result<Flow> {
        let exception = caught.exception()?;
        self.handling.push(exception.clone());
        let mut outcome = self.block::<RESUMABLE>(block);
        self.handling.pop();
        match &mut outcome {
            Ok(Flow::Yield) => return outcome,
            Err(error) if error.is_catchable() => {
                let raised = error.exception()?;
                if raised.is(&exception) {
                    // Raised again, so it still happened where it first did.
                    std::mem::swap(error, caught);
                }
                self.note_context(&raised, &exception)?;
            }
            _ => {}
        }
        if let Some(Target::Store(variable)) = target {
            self.recall(variable.slot);
        }
        target.map(|target| self.assign(target, &mut Value::UNBOUND.clone())).transpose()?;
        outcome
    }

    /// Records that `raised` happened while `handled` was being handled.
    fn note_context(&mut self, raised: &Value, handled: &Value) -> Result<()> {
        let context_of = |value: &Value| value.downcast::<Exception>()?.attributes.get("__context__");
        let would_loop = raised.is(handled) || context_of(handled).is_some_and(|context| context.is(raised));
        if let Some(exception) = raised.downcast::<Exception>().filter(|_| !would_loop && context_of(raised).is_none())
        {
            exception.attributes.set(self, "__context__", Some(handled))?;
        }
        Ok(())
    }

    fn is_exception_class(&mut self, value: &Value) -> Result<bool> {
        self.charge(1)?;
        Ok(value.native_type().extends(&types::TYPE)
            && self.is_subclass(value, &Value::of_type(&BASE_EXCEPTION), "")?)
    }

    /// An exception, or an instance made from an exception class. `None` for anything else.
    pub(crate) fn to_exception(&mut self, value: Value) -> Hook<Value> {
        let value = if self.is_exception_class(&value)? { self.call(&value, Args::of(&[]))? } else { value };
        Ok(value.downcast::<Exception>().is_some().then_some(value))
    }

    /// The error that a `raise` statement raises.
    #[inline(never)]
    pub(super) fn raise(&mut self, exception: Option<&Expr>, cause: Option<&Expr>) -> Result<Error> {
        let Some(exception) = exception else {
            return Ok(self
                .handling
                .last()
                .cloned()
                .map_or_else(|| Error::runtime_error("No active exception to reraise"), Error::raised));
        };
        let exception = self.eval(exception)?;
        let exception = self
            .to_exception(exception)?
            .ok_or_else(|| Error::type_error("exceptions must derive from BaseException"))?;
        if let Some(cause) = cause {
            let cause = match self.eval(cause)? {
                Value::None(_) => Value::NONE,
                cause => self
                    .to_exception(cause)?
                    .ok_or_else(|| Error::type_error("exception causes must derive from BaseException"))?,
            };
            self.set_attr(&exception, "__cause__", Some(&cause))?;
            self.set_attr(&exception, "__suppress_context__", Some(&Value::bool(true)))?;
        }
        Ok(Error::raised(exception))
    }

    #[inline(never)]
    pub(super) fn assert(&mut self, test: &Expr, message: Option<&Branch>) -> Result<()> {
        if self.test(test)? {
            return Ok(());
        }
        let message = message.map(|message| self.eval_branch(message)).transpose()?;
        Err(Error::with_args(&ASSERTION_ERROR, message.as_slice()))
    }
}
