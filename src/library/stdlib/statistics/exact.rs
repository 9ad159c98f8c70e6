//! Fractions with no rounding at all, and their conversion back to the data's type.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

/// A fraction with a positive denominator, not always in lowest terms.
#[derive(Clone)]
pub(super) struct Ratio(pub(super) BigInt, pub(super) BigInt);

impl Ratio {
    fn scaled(number: BigInt, exponent: i32) -> Self {
        Self(number << exponent.max(0), BigInt::one() << (-exponent).max(0))
    }

    fn words(&self) -> usize {
        Int::Big(&self.0).words() + Int::Big(&self.1).words()
    }

    pub(super) fn plus(self, vm: &mut Vm, other: &Self) -> Result<Self> {
        vm.charge(8)?;
        vm.charge_product(self.words(), 3 * other.words())?;
        let common = vm.big_gcd(&self.1, &other.1)?;
        let factor = &other.1 / &common;
        Ok(Self(self.0 * &factor + &other.0 * (&self.1 / common), self.1 * factor))
    }

    pub(super) fn times(&self, vm: &mut Vm, other: &Self) -> Result<Self> {
        vm.charge_product(self.words(), other.words()).map(|()| Self(&self.0 * &other.0, &self.1 * &other.1))
    }

    /// `divisor` is positive.
    pub(super) fn over(self, divisor: usize) -> Self {
        Self(self.0, self.1 * divisor)
    }

    fn to_float(&self) -> Result<f64> {
        Some(floats::from_ratio(self.0.clone(), self.1.clone()))
            .filter(|float| float.is_finite())
            .ok_or_else(|| Error::overflow("integer division result too large for a float"))
    }

    /// The float nearest to the square root.
    pub(super) fn float_root(&self, vm: &mut Vm) -> Result<f64> {
        vm.charge(64)?;
        vm.charge_product(self.words(), self.words())?;
        // With well over 53 bits in the root, a last bit that marks it as inexact makes the final rounding right.
        let shift = (self.0.bits() as i64 - self.1.bits() as i64 - 120).div_euclid(2);
        let (numerator, denominator) = (&self.0 << (-2 * shift).max(0), &self.1 << (2 * shift).max(0));
        let (square, rest) = numerator.div_rem(&denominator);
        let square = square.to_u128().unwrap_or(0);
        let root = square.isqrt();
        let root = root as u64 | u64::from(root * root != square || !rest.is_zero());
        match shift {
            // Scaling rounds nothing unless the result is subnormal.
            -1000..900 => Ok(libm::ldexp(root as f64, shift as i32)),
            _ => Self::scaled(root.into(), shift.clamp(-9999, 9999) as i32).to_float(),
        }
    }
}

/// The type that a result takes: the most general among the data.
pub(super) enum Kind {
    Int,
    Float,
    /// The class of numbers that are objects: `Fraction`, `Decimal` or one of numpy's.
    Object(Value),
}

fn is_numpy(class: &Value) -> bool {
    matches!(class, Value::Type(_, class) if class.module == "numpy")
}

impl Kind {
    fn is_decimal(vm: &mut Vm, class: &Value) -> Result<bool> {
        Ok(vm.find_attr(class, "sqrt")?.is_some())
    }

    pub(super) fn include(&mut self, vm: &mut Vm, number: &Value) -> Result<()> {
        let is_float = number.as_float().is_some();
        match &*self {
            _ if number.as_int().is_some() => {}
            Self::Int | Self::Float if is_float && is_numpy(&number.class()) => *self = Self::Object(number.class()),

            Self::Object(Value::Type(_, class)) if is_float && class.extends(&types::FLOAT) => {}
            Self::Int => *self = if is_float { Self::Float } else { Self::Object(number.class()) },
            Self::Float if is_float || !Self::is_decimal(vm, &number.class())? => {}
            Self::Object(class) if class.is(&number.class()) => {}
            Self::Object(class) if is_float && !Self::is_decimal(vm, class)? => *self = Self::Float,
            Self::Float => {
                return Err(Error::type_error(format!("don't know how to coerce float and {}", number.type_name())));
            }
            Self::Object(class) => {
                let name = vm.get_attr(class, "__name__")?;
                return Err(Error::type_error(format!(
                    "don't know how to coerce {} and {}",
                    name.as_str().unwrap_or_default(),
                    number.type_name()
                )));
            }
        }
        Ok(())
    }

    pub(super) fn convert(&self, vm: &mut Vm, ratio: Ratio) -> Result<Value> {
        vm.charge(16)?;
        vm.charge_product(ratio.words(), ratio.words())?;
        match self {
            Self::Int if (&ratio.0 % &ratio.1).is_zero() => Value::big(ratio.0 / ratio.1),
            Self::Int | Self::Float => ratio.to_float().map(Value::float),
            // numpy's integers drop the fraction, so the mean of 1 and 2 really is 1.
            Self::Object(class) if is_numpy(class) => vm.call_with(class, &Value::float(ratio.to_float()?)),
            Self::Object(class) => {
                // A decimal quotient's exponent depends on the operands, so they must be in lowest terms.
                let common = vm.big_gcd(&ratio.0, &ratio.1)?;
                let numerator = vm.call_with(class, &Value::big(ratio.0 / &common)?)?;
                let denominator = vm.call_with(class, &Value::big(ratio.1 / common)?)?;
                vm.binary(BinaryOp::Divide, &numerator, &denominator)
            }
        }
    }

    /// The correctly rounded square root: a `Decimal` for decimal data, and otherwise a float.
    pub(super) fn root(&self, vm: &mut Vm, square: Ratio) -> Result<Value> {
        let class = match self {
            Self::Object(class) if Self::is_decimal(vm, class)? => class,
            _ => return square.float_root(vm).map(Value::float),
        };
        if square.0.is_zero() {
            return vm.call_with(class, &Value::str("0.0")?);
        }
        // The root of the rounded square may be one unit off. It is, if the square is beyond the midpoint to a neighbour.
        let root = self.convert(vm, square.clone()).and_then(|square| vm.call_method(&square, "sqrt", &[]))?;
        for (method, is_above) in [("next_plus", true), ("next_minus", false)] {
            let neighbour = vm.call_method(&root, method, &[])?;
            let (Some((a, b)), Some((c, d))) = (vm.exact_ratio(&root)?, vm.exact_ratio(&neighbour)?) else { break };
            let midpoint = Ratio(a, b).plus(vm, &Ratio(c, d))?.over(2);
            let gap = midpoint.times(vm, &midpoint)?.plus(vm, &Ratio(-&square.0, square.1.clone()))?.0;
            if !gap.is_zero() && gap.is_negative() == is_above {
                return Ok(neighbour);
            }
        }
        Ok(root)
    }
}
