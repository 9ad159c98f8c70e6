//! Why evaluation stopped. Boxed, so that `Result<Value>` is no larger than a value.

use std::sync::Arc;

use super::exceptions;
use super::value::{NativeType, Value};
use crate::budget::Limit;
use crate::origin::Origin;
use crate::syntax::tree::Name;
use crate::syntax::{Source, Span};

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) struct Error(Box<Details>);

pub(crate) struct Details {
    pub(crate) cause: Cause,
    /// The functions that the error has left, innermost first, each with where it was at the time.
    pub(crate) frames: Vec<(Name, Span, Arc<Source>)>,
    /// Where the error is in the function that it has not left yet.
    pub(crate) span: Option<Span>,
    /// The record that was being worked on.
    pub(crate) origin: Origin,
    /// Kept beside the message, so that `str(error)` stays what CPython gives.
    pub(crate) hint: Option<String>,
}

pub(crate) enum Cause {
    /// An exception that needs no object unless a script catches it.
    Message(&'static NativeType, String),
    Raised(Value),
    Unsupported(String),
    Limit(Limit),
}

impl Error {
    #[cold]
    fn from_cause(cause: Cause) -> Self {
        Self(Box::new(Details { cause, frames: Vec::new(), span: None, origin: Origin::NONE, hint: None }))
    }

    #[cold]
    pub(crate) fn new(class: &'static NativeType, message: impl Into<String>) -> Self {
        Self::from_cause(Cause::Message(class, message.into()))
    }

    pub(crate) fn raised(exception: Value) -> Self {
        Self::from_cause(Cause::Raised(exception))
    }

    /// An exception with these `args`.
    #[cold]
    pub(crate) fn with_args(class: &'static NativeType, args: &[Value]) -> Self {
        exceptions::Exception::create(class, args).map_or_else(|error| error, Self::raised)
    }

    /// Valid Python that puffadder does not run. No script can catch it.
    #[cold]
    pub(crate) fn unsupported(what: impl std::fmt::Display) -> Self {
        Self::from_cause(Cause::Unsupported(format!("{what} is not supported")))
    }

    pub(crate) fn type_error(message: impl Into<String>) -> Self {
        Self::new(&exceptions::TYPE_ERROR, message)
    }

    pub(crate) fn value_error(message: impl Into<String>) -> Self {
        Self::new(&exceptions::VALUE_ERROR, message)
    }

    pub(crate) fn index_error(message: impl Into<String>) -> Self {
        Self::new(&exceptions::INDEX_ERROR, message)
    }

    pub(crate) fn attribute_error(message: impl Into<String>) -> Self {
        Self::new(&exceptions::ATTRIBUTE_ERROR, message)
    }

    pub(crate) fn overflow(message: impl Into<String>) -> Self {
        Self::new(&exceptions::OVERFLOW_ERROR, message)
    }

    pub(crate) fn zero_division(message: impl Into<String>) -> Self {
        Self::new(&exceptions::ZERO_DIVISION_ERROR, message)
    }

    pub(crate) fn runtime_error(message: impl Into<String>) -> Self {
        Self::new(&exceptions::RUNTIME_ERROR, message)
    }

    pub(crate) fn key_error(key: &Value) -> Self {
        Self::with_args(&exceptions::KEY_ERROR, std::slice::from_ref(key))
    }

    pub(crate) fn with_hint(mut self, hint: Option<String>) -> Self {
        self.0.hint = hint;
        self
    }

    /// Whether `except` and `finally` get to see it.
    pub(crate) fn is_catchable(&self) -> bool {
        matches!(self.0.cause, Cause::Message(..) | Cause::Raised(_))
    }

    /// Whether this is an exception of `class` or of a subclass.
    pub(crate) fn is(&self, class: &'static NativeType) -> bool {
        match &self.0.cause {
            Cause::Message(own, _) => own.extends(class),
            Cause::Raised(exception) => exception.base_or_self().native_type().extends(class),
            Cause::Unsupported(_) | Cause::Limit(_) => false,
        }
    }

    /// The error again, unless it is a `SystemExit` that reports success.
    pub(crate) fn unless_clean_exit(mut self) -> Result<()> {
        let code = self.is(&exceptions::SYSTEM_EXIT).then(|| self.exception()).transpose()?;
        match code.as_ref().and_then(Value::downcast).map(exceptions::Exception::first_arg) {
            Some(Value::None(_) | Value::Int(_, 0) | Value::Bool(_, false)) => Ok(()),
            _ => Err(self),
        }
    }

    /// The exception object, which is made now if there is none yet.
    pub(crate) fn exception(&mut self) -> Result<Value> {
        let exception = match &self.0.cause {
            Cause::Raised(exception) => return Ok(exception.clone()),
            Cause::Message(class, message) => exceptions::Exception::create(class, &[Value::str(message)?])?,
            Cause::Unsupported(message) => return Err(Self::from_cause(Cause::Unsupported(message.clone()))),
            Cause::Limit(limit) => return Err((*limit).into()),
        };
        self.0.cause = Cause::Raised(exception.clone());
        Ok(exception)
    }

    /// Notes where the error happened, unless a node further in has done so.
    #[cold]
    pub(super) fn locate(&mut self, span: Span, record: Origin) {
        self.0.span.get_or_insert(span);
        self.note_record(record);
    }

    /// Names the record of the operand that is most likely at fault: a null, or else text, or else any.
    #[cold]
    pub(super) fn blaming<'a>(mut self, operands: impl IntoIterator<Item = &'a Value>) -> Self {
        let of_records = operands.into_iter().filter(|operand| operand.origin().as_record().is_some());
        let culprit = of_records.min_by_key(|operand| (!operand.is_none(), operand.as_str().is_none()));
        self.note_record(culprit.filter(|culprit| !culprit.can_hold_values()).map_or(Origin::NONE, Value::origin));
        self
    }

    pub(super) fn note_record(&mut self, record: Origin) {
        self.0.origin = self.0.origin.or(record);
    }

    /// Steps for the message and the traceback that were built up, for whoever catches the error.
    pub(super) fn cost(&self) -> usize {
        self.0.frames.len() + if let Cause::Message(_, message) = &self.0.cause { message.len() / 16 } else { 0 }
    }

    #[cold]
    pub(super) fn leave_function(&mut self, name: &str, source: &Arc<Source>) {
        if let Some(span) = self.0.span.take() {
            self.0.frames.push((name.into(), span, source.clone()));
        }
    }

    /// The innermost place in this source that the error passed through, and the record at fault.
    pub(crate) fn fault(&self, source: &Arc<Source>) -> Option<(Span, Origin)> {
        self.0.frames.iter().find(|(.., own)| Arc::ptr_eq(own, source)).map(|(_, span, _)| (*span, self.0.origin))
    }

    pub(crate) fn into_details(self) -> Details {
        *self.0
    }
}

impl From<Limit> for Error {
    #[cold]
    fn from(limit: Limit) -> Self {
        Self::from_cause(Cause::Limit(limit))
    }
}
