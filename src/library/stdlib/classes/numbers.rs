//! `numbers`: the numeric tower, for `isinstance`.

use super::containers::{native_ancestors, refuse_subclass};
use crate::runtime::prelude::*;

pub(crate) static MODULE: Module =
    Module { name: "numbers", natives: &[], types: &[&[&NUMBER, &COMPLEX, &REAL, &RATIONAL, &INTEGRAL]], lacks: "" };

static NUMBER: NativeType = NativeType::new("numbers", "Number", &TABLE);
static COMPLEX: NativeType = NativeType::new("numbers", "Complex", &TABLE).extending(&NUMBER);
static REAL: NativeType = NativeType::new("numbers", "Real", &TABLE).extending(&COMPLEX);
static RATIONAL: NativeType = NativeType::new("numbers", "Rational", &TABLE).extending(&REAL);
static INTEGRAL: NativeType = NativeType::new("numbers", "Integral", &TABLE).extending(&RATIONAL);

static TABLE: Table = Table {
    natives: &[natives! {
        /// Whether a class counts as a subclass.
        C "__subclasshook__(cls, subclass, /)" => counts_as, Itself;
        /// Deriving from this class is refused.
        C "__class_setup__(cls, /)" => refuse_subclass, Itself;
    }],
    operators: "mixin",
    lacks: "register conjugate denominator imag numerator real",
};

fn counts_as(vm: &mut Vm, wanted: &Value, class: &Value) -> Result<bool> {
    vm.charge(4)?;
    let level = native_ancestors(vm, class)?.into_iter().find_map(|class| match (class.module, class.name) {
        ("builtins", "int") | ("numpy", "integer") => Some(&INTEGRAL),
        ("fractions", "Fraction") => Some(&RATIONAL),
        ("builtins", "float") => Some(&REAL),
        ("builtins", "complex") => Some(&COMPLEX),
        ("decimal", "Decimal") => Some(&NUMBER),
        _ => None,
    });
    Ok(matches!((level, wanted), (Some(level), Value::Type(_, wanted)) if level.extends(wanted)))
}
