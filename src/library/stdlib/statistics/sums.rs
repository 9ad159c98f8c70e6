//! The exact sum of numbers, and of their squares.

use num_bigint::BigInt;
use num_traits::{One, Zero};
use smallvec::SmallVec;

use super::exact::{Kind, Ratio};
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

/// A float's mantissa, shifted by fewer places than this, still fits an `i64`.
const EXPONENTS_PER_BUCKET: i32 = 8;

/// Sums of machine numbers, in units of two to the `exponent`.
#[derive(Default)]
struct Bucket {
    exponent: i32,
    sum: i128,
    squares: u128,
    square_carries: u64,
}

/// Data seldom spans more than a few. All floats together span some 260.
#[derive(Default)]
struct Buckets(SmallVec<[Bucket; 4]>);

impl Buckets {
    #[inline(always)]
    fn add(&mut self, vm: &mut Vm, mantissa: i64, exponent: i32) -> Result<()> {
        let index = self.0.iter().position(|bucket| bucket.exponent == exponent).unwrap_or_else(|| {
            self.0.push(Bucket { exponent, ..Bucket::default() });
            self.0.len() - 1
        });
        let bucket = &mut self.0[index];
        let square = i128::from(mantissa) * i128::from(mantissa);
        let carried;
        (bucket.squares, carried) = bucket.squares.overflowing_add(square as u128);
        bucket.square_carries += u64::from(carried);
        bucket.sum += i128::from(mantissa);
        vm.charge(index / 16)
    }
}

pub(super) struct Sums {
    pub(super) kind: Kind,
    sum: BigInt,
    /// Over the square of the denominator.
    squares: BigInt,
    denominator: BigInt,
    /// The sum of the infinities and NaNs, if there were any. It is then the answer.
    pub(super) non_finite: Option<Value>,
}

fn words(number: &BigInt) -> usize {
    Int::Big(number).words()
}

impl Sums {
    pub(super) fn of(vm: &mut Vm, numbers: &[Value]) -> Result<Self> {
        vm.charge(numbers.len())?;
        let (sum, squares, denominator) = (BigInt::zero(), BigInt::zero(), BigInt::one());
        let mut sums = Self { kind: Kind::Int, sum, squares, denominator, non_finite: None };
        let mut buckets = Buckets::default();
        for number in numbers {
            match *number {
                Value::Int(_, int) => buckets.add(vm, int, 0)?,
                Value::Float(_, 0.0) => {}
                Value::Float(_, float) if float.is_finite() => {
                    let (mantissa, exponent) = floats::decompose(float);
                    let places = exponent & (EXPONENTS_PER_BUCKET - 1);
                    buckets.add(vm, mantissa << places, exponent - places)?
                }
                _ => sums.add_any(vm, number)?,
            }
            if !matches!((number, &sums.kind), (Value::Int(..), _) | (Value::Float(..), Kind::Float)) {
                sums.kind.include(vm, number)?;
            }
        }
        // One denominator for all the buckets, so that they add up as integers.
        let lowest = buckets.0.iter().fold(0, |lowest, bucket| bucket.exponent.min(lowest));
        let (mut sum, mut squares) = (BigInt::zero(), BigInt::zero());
        for bucket in &buckets.0 {
            vm.charge(32)?;
            let mut own_squares = BigInt::from(bucket.squares);
            if bucket.square_carries > 0 {
                own_squares += BigInt::from(bucket.square_carries) << 128;
            }
            sum += BigInt::from(bucket.sum) << (bucket.exponent - lowest);
            squares += own_squares << (2 * (bucket.exponent - lowest));
        }
        sums.add(vm, sum, squares, BigInt::one() << -lowest).map(|()| sums)
    }

    /// Adds `sum / denominator`, and `squares` over the square of that denominator.
    fn add(&mut self, vm: &mut Vm, mut sum: BigInt, mut squares: BigInt, denominator: BigInt) -> Result<()> {
        vm.charge(8)?;
        vm.charge_product(words(&self.squares) + words(&self.denominator), 1 + words(&squares) + words(&denominator))?;
        if self.squares.is_zero() {
            (self.sum, self.squares, self.denominator) = (sum, squares, denominator);
            return Ok(());
        }
        if denominator != self.denominator {
            let common = vm.big_gcd(&self.denominator, &denominator)?;
            let (theirs, ours) = (&self.denominator / &common, denominator / common);
            let longest = words(&theirs).max(words(&ours));
            vm.charge_product(longest, 2 * (longest + words(&squares)) + words(&self.squares))?;
            (sum, squares) = (sum * &theirs, squares * &theirs * &theirs);
            if !ours.is_one() {
                self.sum *= &ours;
                self.squares *= &ours * &ours;
                self.denominator *= ours;
            }
        }
        self.sum += sum;
        self.squares += squares;
        Ok(())
    }

    fn add_any(&mut self, vm: &mut Vm, number: &Value) -> Result<()> {
        if let Some((numerator, denominator)) = vm.exact_ratio(number)? {
            vm.charge_product(words(&numerator), words(&numerator))?;
            let square = &numerator * &numerator;
            self.add(vm, numerator, square, denominator)?;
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

    pub(super) fn total(&self) -> Ratio {
        Ratio(self.sum.clone(), self.denominator.clone())
    }

    /// The sum of the squared deviations of `count` numbers from their mean.
    pub(super) fn squared_deviations(&self, vm: &mut Vm, count: usize) -> Result<Ratio> {
        let longest = words(&self.sum).max(words(&self.denominator));
        vm.charge_product(longest + 8, 2 * longest)?;
        Ok(Ratio(&self.squares * count - &self.sum * &self.sum, &self.denominator * &self.denominator * count))
    }

    /// `ratio / divisor` in the data's type.
    pub(super) fn quotient(&self, vm: &mut Vm, ratio: Ratio, divisor: usize) -> Result<Value> {
        match &self.non_finite {
            Some(non_finite) => vm.binary(BinaryOp::Divide, non_finite, &Value::int(divisor as i64)),
            None => self.kind.convert(vm, ratio.over(divisor)),
        }
    }
}
