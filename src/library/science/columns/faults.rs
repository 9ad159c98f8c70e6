//! What happens when arithmetic on columns divides by zero, overflows or has no answer.

use crate::library::stdlib::warnings;
use crate::runtime::prelude::*;

/// In the order in which they are reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Divide,
    Overflow,
    Invalid,
}

impl Fault {
    const ALL: [Self; 3] = [Self::Divide, Self::Overflow, Self::Invalid];

    /// The fault that a result shows. `at_pole` tells an exact infinity from an overflow.
    pub(crate) fn of(result: f64, operands: &[f64], at_pole: bool) -> Option<Self> {
        if result.is_nan() {
            (!operands.iter().any(|operand| operand.is_nan())).then_some(Self::Invalid)
        } else {
            let is_new = result.is_infinite() && operands.iter().all(|operand| operand.is_finite());
            is_new.then_some(if at_pole { Self::Divide } else { Self::Overflow })
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Reaction {
    Ignore,
    #[default]
    Warn,
    Raise,
}

/// The run's reaction to each [`Fault`].
#[derive(Default)]
pub(crate) struct Reactions(pub(crate) Stamped<[Reaction; 3]>);

pub(crate) fn report(vm: &mut Vm, fault: Fault, operation: &str) -> Result<()> {
    let message =
        || format!("{} encountered in {operation}", ["divide by zero", "overflow", "invalid value"][fault as usize]);
    match vm.state::<Reactions>().0.get()[fault as usize] {
        Reaction::Ignore => Ok(()),
        Reaction::Warn => warn(vm, &message()),
        Reaction::Raise => Err(Error::new(&exceptions::FLOATING_POINT_ERROR, message())),
    }
}

/// Reports each kind among `faults` once.
pub(crate) fn report_all(vm: &mut Vm, faults: impl Iterator<Item = Fault>, operation: &str) -> Result<()> {
    let mut seen = [false; 3];
    faults.for_each(|fault| seen[fault as usize] = true);
    Fault::ALL.into_iter().filter(|&fault| seen[fault as usize]).try_for_each(|fault| report(vm, fault, operation))
}

/// Issues a `RuntimeWarning`.
pub(crate) fn warn(vm: &mut Vm, message: &str) -> Result<()> {
    vm.charge(16)?;
    warnings::warn(vm, &Value::str(message)?, Some(&Value::of_type(&exceptions::RUNTIME_WARNING)), 1)
}
