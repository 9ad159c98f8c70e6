//! Globals by name, and what an empty slot means.
//!
//! A global's slot can be empty while the global has a value. The trace may have put it aside, or it is an input that is
//! one array, which [waits](Input::waiting_root) to become a list until the script takes hold of it.

use std::rc::Rc;

use crate::response::Response;
use crate::runtime::hints;
use crate::runtime::prelude::*;
use crate::runtime::text::{Wanted, suggest};
use crate::runtime::value::Input;
use crate::syntax::tree::{Slot, Variable};

impl Vm {
    /// What a global holds before the script assigns it. Built-ins are put in their slots up front,
    /// so that loading one is like loading any other variable.
    pub(super) fn predefined(&mut self, name: &str) -> Result<Value> {
        if let Some(value) = self.unmentioned_globals.remove(name) {
            return Ok(value);
        }
        let exports = |module: &&&Module| !name.starts_with('_') && module.names().any(|member| member == name);
        if let Some(module) = self.starred_modules.iter().rev().find(exports) {
            return Ok(self.module_member(module, name)?.unwrap_or(Value::UNBOUND));
        }
        match name {
            "__name__" => Value::str("__main__"),
            "__debug__" => Ok(Value::bool(true)),
            _ if self.library.builtins.names().any(|builtin| builtin == name) => {
                Ok(self.module_member(self.library.builtins, name)?.unwrap_or(Value::UNBOUND))
            }
            _ => Ok(Value::UNBOUND),
        }
    }

    pub(crate) fn set_global(&mut self, name: &str, value: Value) {
        match self.global_slots.get(name) {
            Some(&slot) => self.stack[slot as usize] = value,
            None => drop(self.unmentioned_globals.insert(name.into(), value)),
        }
    }

    /// Unlike reading the global, this does not make the answer cite the code that assigned it.
    pub(crate) fn has_global(&self, name: &str) -> bool {
        self.global_slots.get(name).is_some_and(|&slot| self.is_bound(slot))
    }

    /// An input that still waits counts as unbound here.
    pub(crate) fn global(&mut self, name: &str) -> Option<Value> {
        let slot = Slot::in_statics(*self.global_slots.get(name)?);
        self.recall(slot);
        Some(self.slot(slot).clone()).filter(|value| !value.is_unbound())
    }

    /// Binds a response to a global, for a run of one program that is already loaded.
    pub(crate) fn bind_input(&mut self, name: &str, response: &Response) -> Result<()> {
        let root = self.open_input(name, response)?.waiting_root()?;
        self.set_global(name, root);
        Ok(())
    }

    /// Whether `value` is the input that the host bound to `name`.
    pub(crate) fn is_input(&self, name: &str, value: &Value) -> bool {
        self.inputs.iter().any(|input| input.name == name && input.is_root(value))
    }

    /// Brings back a global that was put aside, and gives the input if it is one that waits.
    pub(super) fn waiting_input(&mut self, slot: Slot) -> Option<Rc<Input>> {
        self.recall(slot);
        let global = Some(self.slot(slot)).filter(|global| slot.is_static() && global.is_waiting_input())?;
        self.inputs.iter().find(|input| input.is_root(global)).cloned()
    }

    /// Makes a slot the truth, so that it is empty only if its variable is unbound.
    pub(super) fn take_hold(&mut self, slot: Slot) -> Result<()> {
        if let Some(input) = self.waiting_input(slot) {
            self.replace_untraced(slot, input.root()?);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn load_from_empty_slot(&mut self, variable: &Variable, out: &mut Value) -> Result<()> {
        self.take_hold(variable.slot)?;
        out.put_copy(self.slot(variable.slot));
        if out.is_unbound() { Err(self.unbound(variable)) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn unbound(&self, Variable { slot, name, is_free }: &Variable) -> Error {
        if *is_free {
            let message = format!(
                "cannot access free variable '{name}' where it is not associated with a value in enclosing scope"
            );
            return Error::new(&exceptions::NAME_ERROR, message);
        }
        if !slot.is_static() {
            let message = format!("cannot access local variable '{name}' where it is not associated with a value");
            return Error::new(&exceptions::UNBOUND_LOCAL_ERROR, message);
        }
        if self.library.builtins.lacks(name) {
            return Error::unsupported(format_args!("`{name}`")).with_hint(hints::instead_of(name));
        }
        if let Some(module) = self.starred_modules.iter().find(|module| module.lacks(name)) {
            return Error::unsupported(format_args!("`{}.{name}`", module.name));
        }
        let error = Error::new(&exceptions::NAME_ERROR, format!("name '{name}' is not defined"));
        if self.handlers_active > 0 {
            return error;
        }
        let bound = self.global_slots.iter().filter(|&(_, &slot)| self.is_bound(slot)).map(|(name, _)| &**name);
        let unmentioned = self.unmentioned_globals.keys().map(|name| &**name);
        let variables = bound.chain(unmentioned);
        let is_misspelt = || Wanted::new(name).nearest(variables.clone()).is_some();
        let hint = hints::hint_for_known_name(name, &self.modules)
            .or_else(|| hints::hint_for_member(name, &self.modules).filter(|_| !is_misspelt()))
            .or_else(|| suggest(name, variables))
            .or_else(|| suggest(name, self.library.builtins.names()));
        error.with_hint(hint)
    }
}
