//! Sets up a run, and turns its end into a report.

use std::time::{Instant, SystemTime};

use indexmap::IndexMap;

use crate::budget::{memory, stack};
use crate::library::LIBRARY;
use crate::report::{Outcome, Report, RunError};
use crate::runtime::value::Value;
use crate::runtime::{self, Module, Settings, Vm};
use crate::syntax::is_variable_name;
use crate::syntax::tree::Program;
use crate::{CancelHandle, Limits, Response, Script};

/// Inputs and limits to run scripts with. Runs share nothing: each starts from the responses as they were parsed.
#[derive(Clone, Debug, Default)]
pub struct Interpreter {
    inputs: IndexMap<String, Response>,
    limits: Limits,
    now: Option<SystemTime>,
    cancel: Option<CancelHandle>,
    modules: Option<Vec<String>>,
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

    /// Every module that puffadder has, in alphabetical order.
    pub fn available_modules() -> impl Iterator<Item = &'static str> {
        LIBRARY.modules.iter().map(|module| module.name)
    }

    fn allowed_modules(&self) -> Vec<&'static Module> {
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

    /// Lets another thread stop runs through `handle`.
    #[must_use]
    pub fn cancel_handle(self, handle: CancelHandle) -> Self {
        Self { cancel: Some(handle), ..self }
    }

    /// Compiles and runs Python source. Every failure is in the report; this does not panic.
    pub fn run(&self, source: &str) -> Report {
        Script::compile(source).map_or_else(Report::from, |script| self.run_script(&script))
    }

    /// Runs a script that was compiled before.
    pub fn run_script(&self, script: &Script) -> Report {
        if let Some(name) = self.inputs.keys().find(|name| !is_variable_name(name)) {
            return RunError::input(format!("the input name {name:?} is not a Python variable name")).into();
        }
        if let Some(name) =
            self.modules.iter().flatten().find(|name| Self::available_modules().all(|known| known != *name))
        {
            return RunError::input(format!("there is no module {name:?} to allow")).into();
        }
        let run = || {
            let started = Instant::now();
            let outcome = stack::with_room(|| self.evaluate(script))?;
            Ok(Report::new(outcome, script, &self.limits, started.elapsed()))
        };
        RunError::catching_panics(run).unwrap_or_else(Report::from)
    }

    fn evaluate(&self, script: &Script) -> Result<Outcome, RunError> {
        let Limits { steps, memory_bytes, call_depth, output_bytes, timeout, .. } = self.limits;
        let (cancel, now) = (self.cancel.clone(), self.now.unwrap_or_else(SystemTime::now));
        let meter = memory::Scope::enter(memory_bytes);
        let mut vm = Vm::new(
            &LIBRARY,
            Settings {
                steps,
                memory_bytes,
                call_depth,
                output_bytes,
                timeout,
                cancel,
                now,
                modules: self.allowed_modules(),
            },
        );
        let result = self.bind_and_run(&mut vm, &script.0.program);
        let outcome = Outcome::collect(&mut vm, result, &script.0.source, &self.limits, &meter);
        drop(vm);
        match meter.held() {
            0 => Ok(outcome),
            leaked => Err(RunError::internal(format!("{leaked} bytes were still held after the run"))),
        }
    }

    fn bind_and_run(&self, vm: &mut Vm, program: &Program) -> runtime::Result<Option<Value>> {
        vm.load(program)?;
        for (name, response) in &self.inputs {
            let root = vm.add_input(name, response)?;
            vm.set_global(name, root);
        }
        let unassigned = vm.global("result");
        let last = match vm.run(program) {
            Err(error) => error.unless_clean_exit().map(|()| None)?,
            Ok(last) => last,
        };
        // An input that happens to be called `result` is not the script's answer.
        let assigned = || {
            vm.global("result")
                .filter(|result| vm.printed.text.is_empty() && !unassigned.is_some_and(|input| input.is(result)))
        };
        Ok(last.or_else(assigned))
    }
}
