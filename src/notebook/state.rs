//! What a notebook keeps between scripts, on its own thread.
//!
//! Each script is compiled to come after the slots and sites of those before it, and loaded into the same `Vm`.
//! So a function from an earlier script runs as it always did, and sees the globals that later ones assign.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Instant;

use super::Request;
use crate::budget::{Held, memory};
use crate::host_function::renew_budgets;
use crate::interpreter::run_to_result;
use crate::library::LIBRARY;
use crate::report::{Carried, Outcome};
use crate::runtime::native::Args;
use crate::runtime::value::{BoundMethod, Value};
use crate::runtime::{Result, Vm};
use crate::syntax::Source;
use crate::syntax::tree::{Occupied, RESULT_WAS_ASSIGNED, Site, Static};
use crate::{Interpreter, Report, Script};

/// About what the tree of a script occupies.
const TREE_BYTES_PER_SOURCE_BYTE: usize = 16;

/// A script cannot fill the last part of the memory budget, so that the next one has room to look and to free.
const MAX_SPARE_BYTES: usize = 1 << 20;

pub(super) struct State {
    occupied: Occupied,
    living: Vec<LivingScript>,
    /// The names of the inputs and functions that are yet to become globals, which can fail for lack of memory.
    unbound: VecDeque<String>,
    vm: Vm,
    // Last, so that it outlasts everything that it has charged for.
    meter: memory::Scope,
}

/// A script whose code a function, a class or a generator may still run.
struct LivingScript {
    /// Each piece of its code holds this.
    source: Weak<Source>,
    statics: usize,
    sites: Site,
    _tree: Held,
}

impl State {
    pub(super) fn new(interpreter: &Interpreter) -> Self {
        let meter = memory::Scope::enter(interpreter.limits.memory_bytes);
        let vm = Vm::new(&LIBRARY, interpreter.settings());
        let unbound = interpreter.functions.keys().cloned().collect();
        Self { occupied: Occupied::default(), living: Vec::new(), unbound, vm, meter }
    }

    pub(super) fn run(&mut self, Request { source, number, interpreter, new_inputs }: Request) -> Report {
        self.unbound.retain(|name| !new_inputs.contains(name));
        self.unbound.extend(new_inputs);
        self.free_finished_scripts();
        let script = match Script::compile_after(&source, Some(number), &self.occupied, &interpreter) {
            Ok(script) => script,
            Err(error) => return error.into(),
        };
        let started = Instant::now();
        self.renew(&interpreter);
        let loaded = self.bind(&interpreter).and_then(|()| self.load(&script));
        let carried = Carried::all(&mut self.vm, &script.0.program);
        let result = loaded.and_then(|()| run_to_result(&mut self.vm, &script.0.program));
        let mut outcome = Outcome::collect(&mut self.vm, result, &script.0.program, &interpreter.limits, &self.meter);
        outcome.carried = carried;
        outcome.return_unions(&mut self.vm);
        script.report(outcome, &interpreter, started)
    }

    fn renew(&mut self, interpreter: &Interpreter) {
        let (budget, held) = (interpreter.limits.memory_bytes, self.meter.held());
        let spare = (budget / 8).min(MAX_SPARE_BYTES).min(budget.saturating_sub(held) / 2);
        self.meter.renew(budget - spare);
        self.vm.renew(interpreter.settings());
        renew_budgets(&mut self.vm, &interpreter.limits);
        self.vm.set_global(RESULT_WAS_ASSIGNED, Value::UNBOUND);
        self.restore_library_settings();
    }

    /// No `__exit__` runs after a spent budget, but a `localcontext` that stayed on would round later answers in silence.
    fn restore_library_settings(&mut self) {
        let restores_settings = |exit: &Value| {
            exit.downcast::<BoundMethod>()
                .is_some_and(|method| matches!(method.receiver.native_type().module, "decimal" | "warnings"))
        };
        let exits: Vec<_> = self.vm.skipped_exits.drain(..).filter(restores_settings).collect();
        // Only a script that is cancelled before it starts stops them, and then they wait for the next.
        let failed = exits.into_iter().filter(|exit| self.vm.call(exit, Args::of(&[Value::NONE; 3])).is_err());
        self.vm.skipped_exits = failed.collect();
    }

    fn bind(&mut self, interpreter: &Interpreter) -> Result<()> {
        while let Some(name) = self.unbound.front() {
            if let Some(function) = interpreter.functions.get(name) {
                function.bind(&mut self.vm, &interpreter.limits)?;
            } else if let Some(response) = interpreter.inputs.get(name) {
                let namesakes = self.vm.inputs.iter().filter(|input| input.name == *name);
                (1..).zip(namesakes).for_each(|(version, input)| input.replaced_version.set(Some(version)));
                let root = self.vm.add_input(name, response);
                let is_bound = root.map(|root| self.vm.set_global(name, root));
                if let Err(error) = is_bound {
                    // An input that does not fit must not fail every script after it, nor leave the old one in its place.
                    self.vm.set_global(name, Value::UNBOUND);
                    self.unbound.pop_front();
                    return Err(error);
                }
            }
            self.unbound.pop_front();
        }
        Ok(())
    }

    fn load(&mut self, script: &Script) -> Result<()> {
        let program = &script.0.program;
        let loaded = self.vm.load(program);
        let new_statics = program.statics.iter().take(self.vm.loaded_statics()).skip(self.occupied.statics.len());
        self.occupied.statics.extend(new_statics.cloned());
        self.occupied.sites = program.sites;
        loaded?;
        // The script and its program hold the source. Any other holder is code that can outlive them.
        if Arc::strong_count(&program.source) > 2 {
            self.living.push(LivingScript {
                source: Arc::downgrade(&program.source),
                statics: program.statics.len(),
                sites: program.sites,
                _tree: Held::new(program.source.text().len() * TREE_BYTES_PER_SOURCE_BYTE)?,
            });
        }
        Ok(())
    }

    /// Takes back the trees, the sites and the latest constants of scripts whose code can run no more.
    fn free_finished_scripts(&mut self) {
        self.living.retain(|script| script.source.strong_count() > 0);
        let (statics, sites) = self.living.last().map_or((0, 0), |script| (script.statics, script.sites));
        let last_global = self.occupied.statics.iter().rposition(|item| matches!(item, Static::Global(_)));
        self.occupied.statics.truncate(statics.max(last_global.map_or(0, |slot| slot + 1)));
        self.occupied.sites = sites;
        self.vm.unload(&self.occupied);
    }
}
