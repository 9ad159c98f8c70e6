//! The operations that take a context, as methods of `Decimal` and of `Context`.

use super::arithmetic::Calculation;
use super::context::Context;
use super::decimal::{self, Decimal};
use super::number::{Number, Rounding};
use crate::runtime::prelude::*;

/// Declares each operation twice. A row has the method's signature on `Decimal` and on `Context`, and its operands.
macro_rules! operations {
    (both { $(#[doc = $doc:literal] $on_decimal:literal $on_context:literal $operation:ident($($operand:ident),*);)* }
     context { $(#[doc = $own_doc:literal] $signature:literal $own:ident($($own_operand:ident),*);)* }) => {
        pub(super) static ON_DECIMAL: &[Native] = natives! {$(
            #[doc = $doc]
            C $on_decimal => |vm: &mut Vm, $($operand: Number,)* context: Context| result(vm, &context, |calculation| calculation.$operation($(&$operand),*));
        )*};
        pub(super) static ON_CONTEXT: &[Native] = natives! {
            $(
                #[doc = $doc]
                C $on_context => |vm: &mut Vm, context: Context, $($operand: Number),*| result(vm, &context, |calculation| calculation.$operation($(&$operand),*));
            )*
            $(
                #[doc = $own_doc]
                C $signature => |vm: &mut Vm, context: Context, $($own_operand: Number),*| result(vm, &context, |calculation| calculation.$own($(&$own_operand),*));
            )*
            /// `a ** b`. A `modulo` is refused.
            C "power(self, /, a, b, modulo=None)" => power;
            /// The whole quotient and the remainder.
            C "divmod(self, a, b, /)" => |vm: &mut Vm, context: Context, a: Number, b: Number| divide_with_remainder(vm, &context, &a, &b);
            /// A number rounded to this context.
            C "create_decimal(self, num='0', /)" => decimal::create_rounded;
            /// The same for a float.
            C "create_decimal_from_float(self, f, /)" => |vm: &mut Vm, context: Context, float: f64| result(vm, &context, |calculation| Number::of_float(calculation.vm, float).and_then(|exact| calculation.finish(exact)));
        };
    };
}

operations! {
    both {
        /// The square root.
        "sqrt(self, /, context=None)" "sqrt(self, a, /)" square_root(a);
        /// The natural logarithm.
        "ln(self, /, context=None)" "ln(self, a, /)" ln(a);
        /// The logarithm to base 10.
        "log10(self, /, context=None)" "log10(self, a, /)" log10(a);
        /// The exponent of the first digit.
        "logb(self, /, context=None)" "logb(self, a, /)" magnitude(a);
        /// `e` to this power.
        "exp(self, /, context=None)" "exp(self, a, /)" exp(a);
        /// The number without trailing zeros.
        "normalize(self, /, context=None)" "normalize(self, a, /)" normalize(a);
        /// The next larger number that the context has.
        "next_plus(self, /, context=None)" "next_plus(self, a, /)" next_plus(a);
        /// The next smaller number that the context has.
        "next_minus(self, /, context=None)" "next_minus(self, a, /)" next_minus(a);
        /// -1, 0 or 1, or NaN.
        "compare(self, /, other, context=None)" "compare(self, a, b, /)" compare(a, b);
        /// -1, 0 or 1, by an order that tells 1.0 from 1.
        "compare_total(self, /, other, context=None)" "compare_total(self, a, b, /)" compare_total(a, b);
        /// The larger number, ignoring a NaN.
        "max(self, /, other, context=None)" "max(self, a, b, /)" max(a, b);
        /// The smaller number, ignoring a NaN.
        "min(self, /, other, context=None)" "min(self, a, b, /)" min(a, b);
        /// The remainder that is nearest to zero.
        "remainder_near(self, /, other, context=None)" "remainder_near(self, a, b, /)" remainder_near(a, b);
        /// The number times a power of ten.
        "scaleb(self, /, other, context=None)" "scaleb(self, a, b, /)" scale(a, b);
    }
    context {
        /// `a + b`
        "add(self, a, b, /)" add(a, b);
        /// `a - b`
        "subtract(self, a, b, /)" subtract(a, b);
        /// `a * b`
        "multiply(self, a, b, /)" multiply(a, b);
        /// `a / b`
        "divide(self, a, b, /)" divide(a, b);
        /// `a // b`
        "divide_int(self, a, b, /)" divide_whole(a, b);
        /// `a % b`
        "remainder(self, a, b, /)" remainder(a, b);
        /// `+a`
        "plus(self, a, /)" plus(a);
        /// `-a`
        "minus(self, a, /)" minus(a);
        /// `abs(a)`
        "abs(self, a, /)" abs(a);
        /// `a` rounded to the exponent of `b`.
        "quantize(self, a, b, /)" quantize(a, b);
        /// `a` rounded to a whole number.
        "to_integral(self, a, /)" integral(a);
        /// `a` rounded to a whole number.
        "to_integral_value(self, a, /)" integral(a);
        /// The same, signalling any rounding.
        "to_integral_exact(self, a, /)" integral_exact(a);
    }
}

pub(super) fn result(
    vm: &mut Vm,
    context: &Context,
    work: impl FnOnce(&mut Calculation) -> Result<Number>,
) -> Result<Decimal> {
    vm.charge(12)?;
    context.calculate(vm, work).and_then(Decimal::new)
}

/// With `rounding`, if there is one, in place of the context's.
pub(super) fn rounded_result(
    vm: &mut Vm,
    context: &Context,
    rounding: Option<Rounding>,
    work: impl FnOnce(&mut Calculation) -> Result<Number>,
) -> Result<Decimal> {
    result(vm, context, |calculation| {
        calculation.settings.rounding = rounding.unwrap_or(calculation.settings.rounding);
        work(calculation)
    })
}

pub(super) fn binary(vm: &mut Vm, context: &Context, op: BinaryOp, a: &Number, b: &Number) -> Hook<Value> {
    let result = match op {
        BinaryOp::Add => result(vm, context, |calculation| calculation.add(a, b)),
        BinaryOp::Subtract => result(vm, context, |calculation| calculation.subtract(a, b)),
        BinaryOp::Multiply => result(vm, context, |calculation| calculation.multiply(a, b)),
        BinaryOp::Divide => result(vm, context, |calculation| calculation.divide(a, b)),
        BinaryOp::FloorDivide => result(vm, context, |calculation| calculation.divide_whole(a, b)),
        BinaryOp::Modulo => result(vm, context, |calculation| calculation.remainder(a, b)),
        BinaryOp::Power => result(vm, context, |calculation| calculation.power(a, b)),
        BinaryOp::DivMod => return divide_with_remainder(vm, context, a, b).map(Some),
        _ => return Ok(None),
    };
    Value::object(result?).map(Some)
}

pub(super) fn unary(vm: &mut Vm, context: &Context, op: UnaryOp, a: &Number) -> Hook<Value> {
    let result = match op {
        UnaryOp::Negate => result(vm, context, |calculation| calculation.minus(a)),
        UnaryOp::Plus => result(vm, context, |calculation| calculation.plus(a)),
        UnaryOp::Abs => result(vm, context, |calculation| calculation.abs(a)),
        UnaryOp::Invert => return Ok(None),
    };
    Value::object(result?).map(Some)
}

fn divide_with_remainder(vm: &mut Vm, context: &Context, a: &Number, b: &Number) -> Result<Value> {
    let (quotient, rest) =
        context.calculate(vm, |calculation| Ok((calculation.divide_whole(a, b)?, calculation.remainder(a, b)?)))?;
    Value::pair(Value::object(Decimal::new(quotient)?)?, Value::object(Decimal::new(rest)?)?)
}

fn power(vm: &mut Vm, context: Context, a: Number, b: Number, modulo: Option<&Value>) -> Result<Decimal> {
    match modulo {
        Some(_) => Err(Error::unsupported("`Context.power` with `modulo`")),
        None => result(vm, &context, |calculation| calculation.power(&a, &b)),
    }
}
