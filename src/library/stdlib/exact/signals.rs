//! The conditions that decimal arithmetic signals, and the exceptions that trap them.

use crate::runtime::prelude::*;

/// A set of the conditions below.
pub(super) type Signals = u16;

pub(super) const INVALID: Signals = 1;
pub(super) const BAD_SYNTAX: Signals = 1 << 1;
pub(super) const IMPOSSIBLE: Signals = 1 << 2;
pub(super) const UNDEFINED: Signals = 1 << 3;
pub(super) const FLOAT: Signals = 1 << 4;
pub(super) const BY_ZERO: Signals = 1 << 5;
pub(super) const OVERFLOW: Signals = 1 << 6;
pub(super) const UNDERFLOW: Signals = 1 << 7;
pub(super) const SUBNORMAL: Signals = 1 << 8;
pub(super) const INEXACT: Signals = 1 << 9;
pub(super) const ROUNDED: Signals = 1 << 10;
pub(super) const CLAMPED: Signals = 1 << 11;
/// The conditions that share the flag and the trap of `InvalidOperation`.
pub(super) const ANY_INVALID: Signals = INVALID | BAD_SYNTAX | IMPOSSIBLE | UNDEFINED;

macro_rules! classes {
    ($($class:ident $name:literal: $base:expr $(, $other:expr)*;)*) => {
        $(static $class: NativeType = NativeType::subclass("decimal", $name, &$base).also_extending(&[$(&$other),*]);)*
        /// First the class of each condition, in the order of their bits.
        pub(super) static CLASSES: &[&NativeType] = &[$(&$class),*];
    };
}

classes! {
    INVALID_OPERATION "InvalidOperation": DECIMAL_EXCEPTION;
    CONVERSION_SYNTAX "ConversionSyntax": INVALID_OPERATION;
    DIVISION_IMPOSSIBLE "DivisionImpossible": INVALID_OPERATION;
    DIVISION_UNDEFINED "DivisionUndefined": INVALID_OPERATION, exceptions::ZERO_DIVISION_ERROR;
    FLOAT_OPERATION "FloatOperation": DECIMAL_EXCEPTION, exceptions::TYPE_ERROR;
    DIVISION_BY_ZERO "DivisionByZero": DECIMAL_EXCEPTION, exceptions::ZERO_DIVISION_ERROR;
    OVERFLOW_CLASS "Overflow": INEXACT_CLASS, ROUNDED_CLASS;
    UNDERFLOW_CLASS "Underflow": INEXACT_CLASS, ROUNDED_CLASS, SUBNORMAL_CLASS;
    SUBNORMAL_CLASS "Subnormal": DECIMAL_EXCEPTION;
    INEXACT_CLASS "Inexact": DECIMAL_EXCEPTION;
    ROUNDED_CLASS "Rounded": DECIMAL_EXCEPTION;
    CLAMPED_CLASS "Clamped": DECIMAL_EXCEPTION;
    INVALID_CONTEXT "InvalidContext": INVALID_OPERATION;
    DECIMAL_EXCEPTION "DecimalException": exceptions::ARITHMETIC_ERROR;
}

/// Each flag or trap of a context.
pub(super) const SWITCHES: [Signals; 9] =
    [ANY_INVALID, FLOAT, BY_ZERO, OVERFLOW, UNDERFLOW, SUBNORMAL, INEXACT, ROUNDED, CLAMPED];

/// The flags or traps as a context's `repr` lists them: by the alphabetical order of the conditions behind them.
pub(super) fn names(signals: Signals) -> String {
    let order = [
        CLAMPED, BAD_SYNTAX, BY_ZERO, IMPOSSIBLE, UNDEFINED, INEXACT, INVALID, FLOAT, OVERFLOW, ROUNDED, SUBNORMAL,
        UNDERFLOW,
    ];
    let mut names = Vec::new();
    for name in order.into_iter().filter(|condition| signals & condition != 0).map(|condition| class_of(condition).name)
    {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(", ")
}

/// The class of the gravest of some conditions.
pub(super) fn class_of(signals: Signals) -> &'static NativeType {
    if signals & ANY_INVALID == 0 { CLASSES[signals.trailing_zeros() as usize] } else { &INVALID_OPERATION }
}

pub(super) fn switch_of(class: &Value) -> Result<Signals> {
    SWITCHES.into_iter().find(|&switch| class.is(&Value::of_type(class_of(switch)))).ok_or_else(|| {
        Error::new(&exceptions::KEY_ERROR, "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]")
    })
}

/// The exception for conditions that are trapped. Its argument lists them.
pub(super) fn exception(trapped: Signals) -> Error {
    let classes: Vec<_> = CLASSES
        .iter()
        .enumerate()
        .filter(|(bit, _)| trapped >> bit & 1 == 1)
        .map(|(_, class)| Value::of_type(class))
        .collect();
    let list = Items::from_slice(&classes).map_err(Error::from).and_then(Value::list);
    list.map_or_else(|error| error, |list| Error::with_args(class_of(trapped), &[list]))
}
