//! The parameters of a generated constructor, so that a wrong call is worded as one of a script's function is.

use crate::runtime::native::{Parameters, bind};
use crate::runtime::prelude::*;
use crate::syntax::tree::Arity;

static SIGNATURE: NativeType = NativeType::subclass("inspect", "Signature", &types::OBJECT);

pub(crate) struct Signature {
    pub(crate) function: TextBuffer,
    /// Each name with its default, which is unbound if it has none. The receiver is first.
    pub(crate) parameters: MeteredVec<(Value, Value)>,
    /// The others are keyword-only.
    pub(crate) positional: usize,
}

impl Signature {
    pub(crate) fn new(class: &str, method: &str, receiver: &str) -> Result<Self> {
        let mut function = TextBuffer::new();
        write!(function, "{class}.{method}")?;
        let parameters = MeteredVec::filled((Value::str(receiver)?, Value::UNBOUND), 1)?;
        Ok(Self { function, parameters, positional: 1 })
    }

    /// One value for each parameter.
    pub(super) fn bind(&self, vm: &mut Vm, args: Args) -> Result<Items> {
        vm.charge(2 + self.parameters.len())?;
        let mut values = Items::filled(Value::UNBOUND, self.parameters.len())?;
        bind(vm, self, args, &mut values).map(|_| values)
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

    #[inline(always)]
    fn parameter(&self, index: usize) -> &str {
        let (name, _) = &self.parameters[index];
        name.as_exact_str().or_else(|| name.as_str()).unwrap_or_default()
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
