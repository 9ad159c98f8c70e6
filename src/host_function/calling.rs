//! A host function as a script sees it, and the budgets of its calls.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use indexmap::IndexMap;

use super::{Declaration, HostCall, HostError, HostFunction};
use crate::budget::{Limit, stack};
use crate::report::convert_argument;
use crate::runtime::native::{Parameters, bind};
use crate::runtime::prelude::*;
use crate::syntax::tree::Arity;
use crate::{Json, JsonObject, Limits, Response};

const STEPS_PER_CALL: usize = 100;

/// What a response costs the run besides its contents.
const BYTES_PER_RESPONSE: usize = 1024;

/// What the running script may still ask of all host functions together.
#[derive(Default)]
struct Budgets {
    calls: Cell<usize>,
    bytes: Cell<usize>,
}

pub(crate) fn renew_budgets(vm: &mut Vm, limits: &Limits) {
    let budgets = vm.state::<Budgets>();
    budgets.calls.set(limits.host_calls);
    budgets.bytes.set(limits.host_bytes);
}

fn spend(budget: &Cell<usize>, amount: usize, limit: Limit) -> Result<()> {
    budget.set(budget.get().checked_sub(amount).ok_or(limit)?);
    Ok(())
}

/// The charge for what was returned. Citations need it for as long as the run lasts, whatever the script drops.
#[derive(Default)]
struct Returned(RefCell<Held>);

struct Callable {
    function: HostFunction,
    calls: Cell<usize>,
}

impl HostFunction {
    /// Makes the function a global of the run.
    pub(crate) fn bind(&self, vm: &mut Vm, limits: &Limits) -> Result<()> {
        renew_budgets(vm, limits);
        vm.set_global(self.name(), Value::object(Callable { function: self.clone(), calls: Cell::new(0) })?);
        Ok(())
    }

    fn run_body(&self, call: &HostCall) -> std::result::Result<Response, HostError> {
        // The script may have used up most of the stack. A panic's message is the host's, and not for a model.
        stack::with_room(|| catch_unwind(AssertUnwindSafe(|| (self.body)(call))))
            .unwrap_or_else(|_| Err(HostError::new(format!("the host's function {}() panicked", self.name()))))
    }
}

impl Parameters for Declaration {
    fn display_name(&self) -> &str {
        &self.name
    }

    fn arity(&self) -> Arity {
        let count = self.parameters.len();
        Arity { positional_only: 0, positional: count, named: count, rest: false, keywords: false }
    }

    fn parameter(&self, index: usize) -> &str {
        &self.parameters[index].name
    }

    fn default(&self, index: usize) -> Result<Option<Value>> {
        Ok((!self.parameters[index].is_required).then_some(Value::NONE))
    }
}

impl Callable {
    /// The arguments by name, and what they cite.
    fn arguments(&self, vm: &mut Vm, args: Args) -> Result<(Json, Origin)> {
        let declaration = &*self.function.declaration;
        let mut values = vec![Value::UNBOUND; declaration.parameters.len()];
        bind(vm, declaration, args, &mut values)?;
        let (mut arguments, mut cited) = (IndexMap::new(), Origin::NONE);
        for (parameter, value) in declaration.parameters.iter().zip(&values) {
            let (argument, origin) = convert_argument(vm, value)?;
            arguments.insert(parameter.name.clone(), argument);
            cited = vm.join(cited, origin);
        }
        Ok((Json::Object(JsonObject(arguments)), cited))
    }
}

impl Object for Callable {
    fn class() -> &'static NativeType {
        &types::BUILTIN_FUNCTION
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "<built-in function {}>", self.function.name())?))
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match name {
            "__name__" | "__qualname__" => Value::str(self.function.name()).map(Some),
            "__doc__" => Value::str(self.function.doc()).map(Some),
            _ => Ok(None),
        }
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        vm.charge(STEPS_PER_CALL)?;
        let (arguments, cited) = self.arguments(vm, args)?;
        let budgets = vm.state::<Budgets>();
        spend(&budgets.calls, 1, Limit::HostCalls)?;
        self.calls.set(self.calls.get() + 1);

        // A call can take any time and no steps, so the clock is read on both sides of it.
        vm.steps.poll()?;
        let declaration = self.function.declaration.clone();
        let call = HostCall { declaration, arguments, deadline: vm.steps.deadline, cancel: vm.steps.cancel.clone() };
        let returned = self.function.run_body(&call);
        vm.steps.poll()?;

        let size = returned.as_ref().map_or_else(|error| error.message.len(), |response| response.0.source_bytes);
        spend(&budgets.bytes, size, Limit::HostBytes)?;
        let response = returned.map_err(|error| Error::new(error.class, error.message))?;
        vm.state::<Returned>().0.borrow_mut().grow(BYTES_PER_RESPONSE + response.memory_bytes())?;
        let root = vm.add_input(&format!("{}#{}", self.function.name(), self.calls.get()), &response)?;
        // Records speak for themselves. A bare label or score means something only beside what it was given for.
        Ok(Some(if response.0.container_count() == 0 { vm.computed(root, cited) } else { root }))
    }
}
