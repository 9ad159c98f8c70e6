//! Sums and sums of squares with no rounding at all, and their conversion back to the data's type.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

/// A fraction with a positive denominator, not always in lowest terms.
#[derive(Clone)]
pub(super) struct Ratio(pub(super) BigInt, pub(super) BigInt);

impl Ratio {
    pub(super) fn whole(number: impl Into<BigInt>) -> Self {
        Self(number.into(), BigInt::one())
    }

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
        let root = (&numerator / &denominator).sqrt();
        let is_inexact = &root * &root * denominator != numerator;
        Self::scaled(root | BigInt::from(is_inexact), shift.clamp(-9999, 9999) as i32).to_float()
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

    fn include(&mut self, vm: &mut Vm, number: &Value) -> Result<()> {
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

/// Sums of the machine numbers that share one binary exponent.
#[derive(Default)]
struct Bucket {
    sum: i128,
    squares: u128,
    square_carries: u64,
}

pub(super) struct Sums {
    pub(super) kind: Kind,
    pub(super) sum: Ratio,
    pub(super) squares: Ratio,
    /// The sum of the infinities and NaNs, if there were any. It is then the answer.
    pub(super) non_finite: Option<Value>,
}

impl Sums {
    pub(super) fn of(vm: &mut Vm, numbers: &[Value]) -> Result<Self> {
        vm.charge(numbers.len())?;
        let mut sums = Self { kind: Kind::Int, sum: Ratio::whole(0), squares: Ratio::whole(0), non_finite: None };
        let mut buckets = BTreeMap::<i32, Bucket>::new();
        for number in numbers {
            let (mantissa, exponent) = match *number {
                Value::Int(_, int) => (int, 0),
                Value::Float(_, 0.0) => (0, 0),
                Value::Float(_, float) if float.is_finite() => floats::decompose(float),
                _ => sums.add_slowly(vm, number).map(|()| (0, 0))?,
            };
            sums.kind.include(vm, number)?;
            let bucket = buckets.entry(exponent).or_default();
            let (squares, carried) = bucket.squares.overflowing_add(u128::from(mantissa.unsigned_abs()).pow(2));
            *bucket = Bucket {
                sum: bucket.sum + i128::from(mantissa),
                squares,
                square_carries: bucket.square_carries + u64::from(carried),
            };
        }
        // One denominator for all the buckets, so that they add up as integers.
        let lowest = buckets.keys().next().copied().unwrap_or(0);
        let (mut sum, mut squares) = (BigInt::zero(), BigInt::zero());
        for (exponent, bucket) in buckets {
            vm.charge(32)?;
            sum += BigInt::from(bucket.sum) << (exponent - lowest);
            squares += ((BigInt::from(bucket.square_carries) << 128) + bucket.squares) << (2 * (exponent - lowest));
        }
        sums.sum = sums.sum.plus(vm, &Ratio::scaled(sum, lowest))?;
        sums.squares = sums.squares.plus(vm, &Ratio::scaled(squares, 2 * lowest))?;
        Ok(sums)
    }

    fn add_slowly(&mut self, vm: &mut Vm, number: &Value) -> Result<()> {
        if let Some((numerator, denominator)) = vm.exact_ratio(number)? {
            let ratio = Ratio(numerator, denominator);
            self.squares = ratio.times(vm, &ratio)?.plus(vm, &self.squares)?;
            self.sum = ratio.plus(vm, &self.sum)?;
        } else if vm.try_float(number)?.is_some_and(|float| !float.is_finite()) {
            self.non_finite =
                Some(vm.binary(BinaryOp::Add, self.non_finite.as_ref().unwrap_or(&Value::int(0)), number)?);
        } else {
            return Err(Error::type_error(format!(
                "can't convert type '{}' to numerator/denominator",
                number.type_name()
            )));
        }
        Ok(())
    }

    /// The sum of the squared deviations of `count` numbers from their mean.
    pub(super) fn squared_deviations(&self, vm: &mut Vm, count: usize) -> Result<Ratio> {
        let square = self.sum.times(vm, &self.sum)?.over(count);
        Ratio(-square.0, square.1).plus(vm, &self.squares)
    }

    /// `ratio / divisor` in the data's type.
    pub(super) fn quotient(&self, vm: &mut Vm, ratio: Ratio, divisor: usize) -> Result<Value> {
        match &self.non_finite {
            Some(non_finite) => vm.binary(BinaryOp::Divide, non_finite, &Value::int(divisor as i64)),
            None => self.kind.convert(vm, ratio.over(divisor)),
        }
    }
}
