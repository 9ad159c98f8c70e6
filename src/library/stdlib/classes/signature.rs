//! The parameters of a generated constructor, so that a wrong call is worded as one of a script's function is.

use super::name_of;
use crate::runtime::native::{Parameters, bind};
use crate::runtime::prelude::*;
use crate::syntax::tree::Arity;

static SIGNATURE: NativeType = NativeType::subclass("inspect", "Signature", &types::OBJECT);

pub(super) struct Signature {
    pub(super) function: TextBuffer,
    /// Each name with its default, which is unbound if it has none. The receiver is first.
    pub(super) parameters: MeteredVec<(Value, Value)>,
    /// The others are keyword-only.
    pub(super) positional: usize,
}

impl Signature {
    pub(super) fn new(class: &str, method: &str, receiver: &str) -> Result<Self> {
        let mut function = TextBuffer::new();
        write!(function, "{class}.{method}")?;
        let parameters = MeteredVec::filled((Value::str(receiver)?, Value::UNBOUND), 1)?;
        Ok(Self { function, parameters, positional: 1 })
    }

    /// One value for each parameter. A value with no citation takes the current record's, as it does when it is stored.
    pub(super) fn bind(&self, vm: &mut Vm, args: Args) -> Result<Items> {
        vm.charge(2 + self.parameters.len())?;
        let mut values = Items::filled(Value::UNBOUND, self.parameters.len())?;
        bind(vm, self, args, &mut values)?;
        values.iter_mut().skip(1).for_each(|value| *value = vm.adopt(value.clone()));
        Ok(values)
    }
}

impl Parameters for Signature {
    fn display_name(&self) -> &str {
        &self.function
    }

    fn arity(&self) -> Arity {
        Arity {
            positional_only: 0,
            positional: self.positional,
            named: self.parameters.len(),
            rest: false,
            keywords: false,
        }
    }

    fn parameter(&self, index: usize) -> &str {
        name_of(&self.parameters[index].0)
    }

    fn default(&self, index: usize) -> Result<Option<Value>> {
        Ok(Some(self.parameters[index].1.clone()).filter(|default| !default.is_unbound()))
    }
}

impl Object for Signature {
    fn class() -> &'static NativeType {
        &SIGNATURE
    }
}
