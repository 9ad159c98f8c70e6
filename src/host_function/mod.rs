//! Functions of the host's that scripts can call.

mod calling;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::runtime::exceptions;
use crate::runtime::value::NativeType;
use crate::syntax::is_variable_name;
use crate::{CancelHandle, InputError, Json, Response, RunError};
pub(crate) use calling::renew_budgets;

type Body = dyn Fn(&HostCall) -> Result<Response, HostError> + Send + Sync;

/// A plugin that scripts call by name. It takes JSON arguments and returns a [`Response`].
///
/// What the third call of `get_quote` returns is cited as the input `get_quote#3`. A bare number or text, such as
/// a label, also cites the records that the arguments came from.
///
/// ```
/// use puffadder::{HostError, HostFunction, Interpreter};
///
/// let get_quote = HostFunction::new("get_quote", |call| match call.argument("symbol")? {
///     "NRLM" => Ok(r#"{"price": 90.5}"#.parse()?),
///     other => Err(HostError::not_found(format!("no quote for {other}"))),
/// })
/// .parameter("symbol")
/// .description("The latest quote of a stock, as {\"price\": float}.");
///
/// let report = Interpreter::new().function(get_quote).run(r#"10 * get_quote("NRLM")["price"]"#);
///
/// assert_eq!(report.deserialize::<f64>()?, 905.0);
/// assert_eq!(report.citations().records().next().unwrap().input(), "get_quote#1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct HostFunction {
    declaration: Arc<Declaration>,
    body: Arc<Body>,
}

#[derive(Clone, Debug)]
struct Declaration {
    name: String,
    description: String,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
struct Parameter {
    name: String,
    is_required: bool,
}

impl HostFunction {
    /// A function with no parameters yet.
    ///
    /// `body` runs on the script's thread, and nothing can interrupt it: see [`HostCall::time_left`].
    /// Its arguments come from a model, so check them as you would a user's. If it panics, the script
    /// gets a `RuntimeError`.
    pub fn new(
        name: impl Into<String>,
        body: impl Fn(&HostCall) -> Result<Response, HostError> + Send + Sync + 'static,
    ) -> Self {
        let declaration = Declaration { name: name.into(), description: String::new(), parameters: Vec::new() };
        Self { declaration: Arc::new(declaration), body: Arc::new(body) }
    }

    /// Adds a parameter that a call must give, by position or by name. These come before the optional ones.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.declaration).parameters.push(Parameter { name: name.into(), is_required: true });
        self
    }

    /// Adds a parameter whose default is `None`.
    #[must_use]
    pub fn optional_parameter(mut self, name: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.declaration).parameters.push(Parameter { name: name.into(), is_required: false });
        self
    }

    /// Tells the model what the function takes and returns, in the [`Tool`](crate::Tool)'s description.
    #[must_use]
    pub fn description(mut self, description: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.declaration).description = description.into();
        self
    }

    pub(crate) fn name(&self) -> &str {
        &self.declaration.name
    }

    pub(crate) fn doc(&self) -> &str {
        &self.declaration.description
    }

    /// `search(query, cursor=None)`
    pub(crate) fn signature(&self) -> String {
        let written = |Parameter { name, is_required }: &Parameter| {
            if *is_required { name.clone() } else { format!("{name}=None") }
        };
        format!("{}({})", self.name(), self.declaration.parameters.iter().map(written).collect::<Vec<_>>().join(", "))
    }

    pub(crate) fn check(&self) -> Result<(), RunError> {
        let Declaration { name: function, parameters, .. } = &*self.declaration;
        if !is_variable_name(function) {
            return Err(RunError::input(format!("the function name {function:?} is not a Python variable name")));
        }
        for (position, Parameter { name, is_required }) in parameters.iter().enumerate() {
            let earlier = &parameters[..position];
            let fault = match () {
                () if !is_variable_name(name) => "is not a Python variable name",
                () if earlier.iter().any(|earlier| earlier.name == *name) => "is declared twice",
                () if *is_required && earlier.iter().any(|earlier| !earlier.is_required) => "follows an optional one",
                () => continue,
            };
            return Err(RunError::input(format!("the parameter {name:?} of {function} {fault}")));
        }
        Ok(())
    }
}

impl fmt::Debug for HostFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("HostFunction").field(&self.signature()).finish()
    }
}

/// One call of a [`HostFunction`].
#[derive(Debug)]
pub struct HostCall {
    declaration: Arc<Declaration>,
    arguments: Json,
    deadline: Option<Instant>,
    cancel: Option<CancelHandle>,
}

impl HostCall {
    /// An object with a member for each parameter. One that the script left out is null.
    ///
    /// Values are converted as a script's result is, so dates, `Decimal`s and integers beyond 64 bits are text.
    /// A call with NaN, an infinity or any other object fails in the script, and never gets here.
    pub fn arguments(&self) -> &Json {
        &self.arguments
    }

    /// One argument as a Rust type. Take an optional one as an `Option`. The error is a `TypeError` in the script.
    pub fn argument<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Result<T, HostError> {
        let function = &self.declaration.name;
        let found = if let Json::Object(arguments) = &self.arguments { arguments.get(name) } else { None };
        let argument = found.ok_or_else(|| HostError::new(format!("{function}() has no parameter '{name}'")))?;
        T::deserialize(argument)
            .map_err(|error| HostError::of(&exceptions::TYPE_ERROR, format!("{function}() argument '{name}': {error}")))
    }

    /// How long the run has before its time limit. Use it as the timeout of whatever the function waits for.
    pub fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the run has been cancelled, so that nobody is going to read what the function returns.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(CancelHandle::is_cancelled)
    }
}

/// Why a [`HostFunction`] failed. The script gets an exception that it can catch.
///
/// The script and the model can read the message, so keep secrets out of it.
#[derive(Clone, thiserror::Error)]
#[error("{message}")]
pub struct HostError {
    class: &'static NativeType,
    message: String,
}

impl HostError {
    fn of(class: &'static NativeType, message: impl Into<String>) -> Self {
        Self { class, message: message.into() }
    }

    /// A `RuntimeError`.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(&exceptions::RUNTIME_ERROR, message)
    }

    /// A `ValueError`: the script should call again with other arguments.
    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::of(&exceptions::VALUE_ERROR, message)
    }

    /// A `LookupError`.
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::of(&exceptions::LOOKUP_ERROR, message)
    }

    /// A `PermissionError`.
    pub fn permission_denied(message: impl Into<String>) -> Self {
        Self::of(&exceptions::PERMISSION_ERROR, message)
    }

    /// A `TimeoutError`.
    pub fn timed_out(message: impl Into<String>) -> Self {
        Self::of(&exceptions::TIMEOUT_ERROR, message)
    }
}

/// A `RuntimeError`, for a plugin whose reply could not be read.
impl From<InputError> for HostError {
    fn from(error: InputError) -> Self {
        Self::new(error.to_string())
    }
}

impl fmt::Debug for HostError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("HostError").field(&self.class.name).field(&self.message).finish()
    }
}
