//! Logarithms and powers. They are estimated in binary fixed point, with more bits until the rounding is certain.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::arithmetic::{Calculation, pass_on_nan};
use super::context::Settings;
use super::number::{Kind, MOST_DIGITS, Number, Rounding};
use super::signals::*;
use super::{divided, power_of_ten, product, shifted, words};
use crate::runtime::prelude::*;

/// An estimate is wrong only in this many of its last bits. They cover multiplying an error by an exponent.
const UNSURE_BITS: usize = 128;
/// Past ten to this power, an argument of `exp` overflows or underflows every context.
const LARGEST_EXPONENT_DIGITS: i64 = 19;

/// Numbers as integer multiples of two to the minus `bits`.
struct Fixed<'a> {
    vm: &'a mut Vm,
    bits: usize,
}

impl Fixed<'_> {
    fn times(&mut self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        self.vm.charge_words(16 + 4 * words(a))?;
        Ok(product(self.vm, a, b)? >> self.bits)
    }

    fn over(&mut self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        self.vm.charge_words(words(a) + self.bits / 64)?;
        Ok(divided(self.vm, &(a << self.bits), b)?.0)
    }

    /// The logarithm of a ratio from 1 to 2, by the series of the inverse hyperbolic tangent.
    fn ln_of_ratio(&mut self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        let mut power = self.over(&(a - b), &(a + b))?;
        let (square, mut sum, mut odd) = (self.times(&power, &power)?, BigInt::zero(), 1_u64);
        while !power.is_zero() {
            sum += &power / odd;
            (power, odd) = (self.times(&power, &square)?, odd + 2);
        }
        Ok(sum << 1)
    }

    fn ln_of_integer(&mut self, number: &BigInt) -> Result<BigInt> {
        let doublings = number.bits() - 1;
        Ok(self.ln_of_ratio(&2.into(), &1.into())? * doublings
            + self.ln_of_ratio(number, &(BigInt::one() << doublings))?)
    }

    fn ln(&mut self, number: &Number) -> Result<BigInt> {
        Ok(self.ln_of_integer(&number.coefficient)? + self.ln_of_integer(&10.into())? * number.exponent)
    }

    /// `fixed * number`
    fn scaled(&mut self, fixed: &BigInt, number: &Number) -> Result<BigInt> {
        let exact = Number::signed(product(self.vm, fixed, &number.signed_coefficient())?, number.exponent);
        exact.to_integer(self.vm, Rounding::Down)
    }

    /// The exponential, as a number from 1 to 10 and a power of ten.
    fn exp(&mut self, argument: &BigInt) -> Result<(BigInt, i64)> {
        let ln_ten = self.ln_of_integer(&10.into())?;
        let (tens, rest) = divided(self.vm, argument, &ln_ten)?;
        let (mut term, mut sum, mut index) = (BigInt::one() << self.bits, BigInt::zero(), 1_u64);
        while !term.is_zero() {
            sum += &term;
            (term, index) = (self.times(&term, &rest)? / index, index + 1);
        }
        let reach = BigInt::from(3 * MOST_DIGITS);
        Ok((sum, tens.clamp(-&reach, reach).to_i64().unwrap_or(0)))
    }
}

impl Calculation<'_> {
    /// Rounds an irrational result. `estimate` gives it in fixed point, with a power of ten to multiply by.
    fn estimated(
        &mut self,
        operand: &Number,
        estimate: impl Fn(&mut Fixed) -> Result<(BigInt, i64)>,
    ) -> Result<Number> {
        memory::check(self.settings.precision as usize)?;
        let fewest = self.settings.precision as usize * 4 + operand.coefficient.bits() as usize + UNSURE_BITS + 32;
        for bits in [fewest, 2 * fewest, 4 * fewest] {
            let (value, tens) = estimate(&mut Fixed { vm: self.vm, bits })?;
            let (places, error) = (bits as i64 / 3, BigInt::one() << UNSURE_BITS);
            let mut bounds = Vec::new();
            for bound in [&value - &error, &value + &error] {
                let digits = shifted(self.vm, &bound, places)? >> bits;
                self.signals = INEXACT | ROUNDED;
                bounds.push(self.finish(Number::signed(digits, tens - places))?);
            }
            if bounds[0] == bounds[1] {
                return Ok(bounds.remove(0));
            }
        }
        Err(Error::unsupported("a decimal power that falls exactly where the rounding changes"))
    }

    /// The logarithm, in any base, of what is no positive finite number.
    fn improper_logarithm(&mut self, a: &Number) -> Hook<Number> {
        self.settings.rounding = Rounding::HalfEven;
        match self.nan_among(&[a])? {
            None if a.negative && !a.is_zero() => self.invalid(INVALID).map(Some),
            None => Ok((a.is_zero() || a.is_infinite()).then(|| Number::special(Kind::Infinite, a.is_zero()))),
            nan => Ok(nan),
        }
    }

    pub(super) fn ln(&mut self, a: &Number) -> Result<Number> {
        match self.improper_logarithm(a)? {
            Some(result) => Ok(result),
            None if a.compare(self.vm, &Number::signed(1, 0))?.is_eq() => Ok(Number::signed(0, 0)),
            None => self.estimated(a, |fixed| Ok((fixed.ln(a)?, 0))),
        }
    }

    pub(super) fn log10(&mut self, a: &Number) -> Result<Number> {
        let digits = a.digits(self.vm)?;
        match self.improper_logarithm(a)? {
            Some(result) => Ok(result),
            None if a.coefficient == power_of_ten(self.vm, digits - 1)? => self.magnitude(a),
            None => self.estimated(a, |fixed| {
                let (ln, ln_ten) = (fixed.ln(a)?, fixed.ln_of_integer(&10.into())?);
                Ok((fixed.over(&ln, &ln_ten)?, 0))
            }),
        }
    }

    pub(super) fn exp(&mut self, a: &Number) -> Result<Number> {
        pass_on_nan!(self, a);
        self.settings.rounding = Rounding::HalfEven;
        if a.is_infinite() {
            Ok(if a.negative { Number::signed(0, 0) } else { a.clone() })
        } else if a.is_zero() {
            Ok(Number::signed(1, 0))
        } else if a.adjusted(self.vm)? > LARGEST_EXPONENT_DIGITS {
            self.exp(&Number::new(a.negative, 1, LARGEST_EXPONENT_DIGITS))
        } else {
            self.estimated(a, |fixed| {
                fixed.scaled(&(BigInt::one() << fixed.bits), a).and_then(|argument| fixed.exp(&argument))
            })
        }
    }

    pub(super) fn power(&mut self, base: &Number, exponent: &Number) -> Result<Number> {
        pass_on_nan!(self, base, exponent);
        let is_whole = exponent.is_whole(self.vm)?;
        if base.is_zero() && exponent.is_zero() || base.negative && !base.is_zero() && !is_whole {
            return self.invalid(INVALID);
        } else if exponent.is_zero() {
            return Ok(Number::signed(1, 0));
        } else if exponent.adjusted(self.vm)? >= 18 {
            return Err(Error::unsupported("a decimal power with an exponent of more than 18 digits"));
        }
        let count = if is_whole { exponent.to_integer(self.vm, Rounding::Down)? } else { BigInt::zero() };
        let to_one = base.clone().with_sign(false).compare(self.vm, &Number::signed(1, 0))?;
        if to_one.is_eq() && !is_whole {
            self.signals |= INEXACT | ROUNDED;
            return Ok(Number::signed(1, 0).rescaled(self.vm, 1 - self.settings.precision, Rounding::Down)?.0);
        } else if base.is_zero() || base.is_infinite() || exponent.is_infinite() {
            let kind = if to_one.is_gt() == exponent.negative { Kind::Finite } else { Kind::Infinite };
            return Ok(Number::special(kind, base.negative && count.is_odd()));
        } else if is_whole {
            return self.whole_power(base, exponent, &count);
        }
        // The error of the logarithm grows with the exponent, so it has more bits than the result.
        self.estimated(base, |fixed| {
            let ln = Fixed { vm: fixed.vm, bits: fixed.bits + 64 }.ln(base)?;
            fixed.scaled(&ln, exponent).and_then(|argument| fixed.exp(&(argument >> 64)))
        })
    }

    /// Squares and multiplies with as many extra digits as CPython does, since its last digit depends on them.
    fn whole_power(&mut self, base: &Number, exponent: &Number, count: &BigInt) -> Result<Number> {
        let outer = self.settings;
        let precision = outer.precision + exponent.adjusted(self.vm)? + 3 + i64::from(exponent.negative);
        self.settings = Settings { precision, rounding: Rounding::HalfEven, clamps: false, ..outer };
        let factor = if exponent.negative { self.divide(&Number::signed(1, 0), base)? } else { base.clone() };
        let mut result = factor.clone();
        for bit in (0..count.bits() - 1).rev() {
            self.vm.charge(8)?;
            result = self.multiply(&result, &result)?;
            if count.magnitude().bit(bit) {
                result = self.multiply(&result, &factor)?;
            }
        }
        self.settings = outer;
        if result.is_infinite() {
            result = Number::new(result.negative, 1, outer.highest + 1);
        }
        self.finish(result)
    }
}
