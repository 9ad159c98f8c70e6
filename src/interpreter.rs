//! Sets up a run, and turns its end into a report.

use std::time::{Instant, SystemTime};

use indexmap::IndexMap;

use crate::budget::{memory, stack};
use crate::library::LIBRARY;
use crate::report::{Outcome, Report, RunError};
use crate::runtime::value::Value;
use crate::runtime::{self, Module, Settings, Vm};
use crate::syntax::is_variable_name;
use crate::syntax::tree::{Occupied, Program, RESULT_WAS_ASSIGNED};
use crate::{CancelHandle, HostFunction, Limits, Response, Script, Tool};

/// Inputs, functions and limits to run scripts with. Runs share nothing: each starts from the responses as they were parsed.
///
/// A mistake in the settings, such as an input name that is no Python name, is an `input` error of each run.
///
/// ```
/// let interpreter = puffadder::Interpreter::new().input("prices", "[3, 1, 2]".parse()?).modules(["statistics"]);
///
/// assert_eq!(interpreter.run("import statistics\nstatistics.median(prices)").deserialize::<u32>()?, 2);
/// assert_eq!(interpreter.run("prices.pop()").deserialize::<u32>()?, 2);
/// assert_eq!(interpreter.run("len(prices)").deserialize::<u32>()?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Interpreter {
    pub(crate) inputs: IndexMap<String, Response>,
    pub(crate) functions: IndexMap<String, HostFunction>,
    pub(crate) limits: Limits,
    pub(crate) now: Option<SystemTime>,
    pub(crate) cancel: Option<CancelHandle>,
    modules: Option<Vec<String>>,
    prefers_png: bool,
}

impl Interpreter {
    /// An interpreter with no inputs and the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a response to a global variable, in place of any earlier one of that name.
    #[must_use]
    pub fn input(mut self, name: impl Into<String>, response: Response) -> Self {
        self.inputs.insert(name.into(), response);
        self
    }

    /// Lets scripts call a function of the host's, in place of any earlier one of that name.
    #[must_use]
    pub fn function(mut self, function: HostFunction) -> Self {
        self.functions.insert(function.name().into(), function);
        self
    }

    /// Sets the budgets of each run.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Narrows what scripts may import. A package brings its submodules. Any other import raises
    /// `ModuleNotFoundError`, and a name that is not among the [`available_modules`](Self::available_modules) is an `input` error.
    #[must_use]
    pub fn modules(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { modules: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Every module that puffadder has with the features that it was built with.
    pub fn available_modules() -> impl Iterator<Item = &'static str> {
        LIBRARY.modules.iter().map(|module| module.name)
    }

    pub(crate) fn allowed_modules(&self) -> Vec<&'static Module> {
        let is_within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let is_allowed =
            |name| self.modules.as_ref().is_none_or(|allowed| allowed.iter().any(|allowed| is_within(name, allowed)));
        LIBRARY.modules.iter().copied().filter(|module| is_allowed(module.name)).collect()
    }

    /// Sets the time that scripts see. The default is the start of each run. The clock stands still either way.
    #[must_use]
    pub fn now(self, now: SystemTime) -> Self {
        Self { now: Some(now), ..self }
    }

    /// Whether to draw figures as PNG instead of SVG. One that a script saves as SVG then comes as a PNG too.
    /// Without the `charts` feature there are no figures.
    #[must_use]
    pub fn png_figures(self, prefers_png: bool) -> Self {
        Self { prefers_png, ..self }
    }

    /// Lets another thread stop runs through `handle`.
    #[must_use]
    pub fn cancel_handle(self, handle: CancelHandle) -> Self {
        Self { cancel: Some(handle), ..self }
    }

    /// The tool to offer a model, described from the inputs, functions, modules and limits that are set.
    pub fn tool(&self) -> Tool {
        Tool::new(self, false)
    }

    /// Compiles and runs Python source. Every failure is in the report; this does not panic.
    pub fn run(&self, source: &str) -> Report {
        // Each stage secures its own stack. On a small thread, this has them share one mapping.
        let run =
            || Script::compile_after(source, None, &Occupied::default(), self).map(|script| self.run_script(&script));
        RunError::catching_panics(|| stack::with_room(run)).unwrap_or_else(Report::from)
    }

    /// Lists all that a script uses and this interpreter lacks, without running it: constructs, modules and
    /// their members. Source that is not valid Python gives its one `syntax` error.
    ///
    /// ```
    /// let problems = puffadder::Interpreter::new().check("import requests\nprint(eval('1'))");
    /// assert_eq!(problems.iter().map(|problem| problem.line()).collect::<Vec<_>>(), [Some(1), Some(2)]);
    /// ```
    pub fn check(&self, source: &str) -> Vec<RunError> {
        let script =
            self.check_settings().and_then(|()| Script::compile_after(source, None, &Occupied::default(), self));
        let found = script.and_then(|script| RunError::catching_panics(|| Ok(script.problems(self))));
        found.unwrap_or_else(|error| if error.problems().is_empty() { vec![error] } else { error.problems().to_vec() })
    }

    /// Runs a script that was compiled before.
    pub fn run_script(&self, script: &Script) -> Report {
        let run = || {
            self.check_settings()?;
            let started = Instant::now();
            let outcome = self.evaluate(script)?;
            Ok(script.report(outcome, self, started))
        };
        RunError::catching_panics(|| stack::with_room(run)).unwrap_or_else(Report::from)
    }

    /// Finds the mistakes in the settings, which the builder's methods have no way to report.
    pub(crate) fn check_settings(&self) -> Result<(), RunError> {
        self.inputs.keys().try_for_each(|name| self.check_input_name(name))?;
        self.functions.values().try_for_each(HostFunction::check)?;
        match self.modules.iter().flatten().find(|name| Self::available_modules().all(|known| known != *name)) {
            Some(name) => Err(RunError::input(format!("there is no module {name:?} to allow"))),
            None => Ok(()),
        }
    }

    pub(crate) fn check_input_name(&self, name: &str) -> Result<(), RunError> {
        if !is_variable_name(name) {
            return Err(RunError::input(format!("the input name {name:?} is not a Python variable name")));
        }
        if self.functions.contains_key(name) {
            return Err(RunError::input(format!("{name:?} is the name of both an input and a function")));
        }
        Ok(())
    }

    /// The budgets of a script that starts now.
    pub(crate) fn settings(&self) -> Settings {
        let Limits { steps, memory_bytes, call_depth, output_bytes, artifact_bytes, timeout, .. } = self.limits;
        let (cancel, now) = (self.cancel.clone(), self.now.unwrap_or_else(SystemTime::now));
        Settings {
            steps,
            memory_bytes,
            call_depth,
            output_bytes,
            artifact_bytes,
            prefers_png: self.prefers_png,
            timeout,
            cancel,
            now,
            modules: self.allowed_modules(),
        }
    }

    fn evaluate(&self, script: &Script) -> Result<Outcome, RunError> {
        let meter = memory::Scope::enter(self.limits.memory_bytes);
        let mut vm = Vm::new(&LIBRARY, self.settings());
        let result = self.bind_and_run(&mut vm, &script.0.program);
        let outcome = Outcome::collect(&mut vm, result, &script.0.program, &self.limits, &meter);
        drop(vm);
        match meter.held() {
            0 => Ok(outcome),
            leaked => Err(RunError::internal(format!("{leaked} bytes were still held after the run"))),
        }
    }

    fn bind_and_run(&self, vm: &mut Vm, program: &Program) -> runtime::Result<Option<Value>> {
        vm.load(program)?;
        self.inputs.iter().try_for_each(|(name, response)| vm.bind_input(name, response))?;
        self.functions.values().try_for_each(|function| function.bind(vm, &self.limits))?;
        run_to_result(vm, program)
    }
}

/// Runs a loaded program, and finds its result.
pub(crate) fn run_to_result(vm: &mut Vm, program: &Program) -> runtime::Result<Option<Value>> {
    let before = vm.global("result");
    let last = vm.run(program).or_else(|error| error.unless_clean_exit().map(|()| None));
    let ended = vm.end_artifacts(last.is_ok());
    let last = last.and_then(|last| ended.map(|()| last))?;
    if last.is_some() || !vm.printed.text.is_empty() {
        return Ok(last);
    }
    // Neither an input that happens to be called `result` nor an earlier script's is this script's answer.
    let was_assigned = vm.has_global(RESULT_WAS_ASSIGNED);
    let result = vm.global("result");
    let is_old = |result: &Value| before.is_some_and(|old| old.is(result)) || vm.is_input("result", result);
    Ok(result.filter(|result| was_assigned || !is_old(result)))
}
