//! Arithmetic under a context, by the General Decimal Arithmetic specification.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::context::Settings;
use super::number::{Kind, Number, Rounding, digit_count};
use super::signals::*;
use super::{divided, power_of_ten, product, shifted, words};
use crate::runtime::prelude::*;

/// One operation, with the conditions that it has met so far.
pub(super) struct Calculation<'a> {
    pub(super) vm: &'a mut Vm,
    pub(super) settings: Settings,
    pub(super) signals: Signals,
}

/// Returns from the operation if an operand is a NaN.
macro_rules! pass_on_nan {
    ($calculation:ident, $($operand:expr),*) => {
        if let Some(nan) = $calculation.nan_among(&[$($operand),*])? {
            return Ok(nan);
        }
    };
}
pub(super) use pass_on_nan;

/// Makes a truncated coefficient end in a digit that rounds as the lost remainder would.
fn marked_inexact(coefficient: BigInt) -> BigInt {
    if (&coefficient % 5_u8).is_zero() { coefficient + 1 } else { coefficient }
}

impl Calculation<'_> {
    pub(super) fn invalid(&mut self, condition: Signals) -> Result<Number> {
        self.signals |= condition;
        Ok(Number::special(Kind::QuietNan, false))
    }

    pub(super) fn nan_among(&mut self, operands: &[&Number]) -> Hook<Number> {
        let signaling = operands.iter().find(|operand| operand.kind == Kind::SignalingNan);
        self.signals |= if signaling.is_some() { INVALID } else { 0 };
        let nan = signaling.or_else(|| operands.iter().find(|operand| operand.is_nan()));
        nan.map(|&nan| self.finish(Number { kind: Kind::QuietNan, ..nan.clone() })).transpose()
    }

    fn largest(&mut self, negative: bool) -> Result<Number> {
        Ok(Number::new(negative, power_of_ten(self.vm, self.settings.precision)? - 1, self.settings.top_exponent()))
    }

    /// Rounds an exact result to the precision and the range of the context.
    pub(super) fn finish(&mut self, mut number: Number) -> Result<Number> {
        let Settings { precision, rounding, lowest, highest, clamps, .. } = self.settings;
        let (tiny, top) = (self.settings.tiny_exponent(), self.settings.top_exponent());
        let digits = number.digits(self.vm)?;
        if !number.is_finite() {
            if digits > precision - i64::from(clamps) {
                let unit = power_of_ten(self.vm, precision - i64::from(clamps))?;
                number.coefficient = divided(self.vm, &number.coefficient, &unit)?.1;
            }
            return Ok(number);
        }
        if number.is_zero() {
            let exponent = number.exponent.clamp(tiny, if clamps { top } else { highest });
            self.signals |= if exponent == number.exponent { 0 } else { CLAMPED };
            return Ok(Number { exponent, ..number });
        }
        let is_subnormal = number.exponent + digits - 1 < lowest;
        self.signals |= if is_subnormal { SUBNORMAL } else { 0 };
        let exponent = (number.exponent + digits - precision).max(tiny);
        if number.exponent < exponent {
            let is_inexact;
            (number, is_inexact) = number.rescaled(self.vm, exponent, rounding)?;
            if number.digits(self.vm)? > precision {
                (number, _) = number.rescaled(self.vm, exponent + 1, rounding)?;
            }
            self.signals |= ROUNDED | if is_inexact { INEXACT } else { 0 };
            self.signals |=
                if is_inexact && is_subnormal { UNDERFLOW } else { 0 } | if number.is_zero() { CLAMPED } else { 0 };
        }
        if number.adjusted(self.vm)? > highest {
            self.signals |= OVERFLOW | INEXACT | ROUNDED;
            return match (rounding, number.negative) {
                (Rounding::Down | Rounding::ZeroFiveUp, _) | (Rounding::Ceiling, true) | (Rounding::Floor, false) => {
                    self.largest(number.negative)
                }
                _ => Ok(Number::special(Kind::Infinite, number.negative)),
            };
        }
        if clamps && number.exponent > top {
            self.signals |= CLAMPED;
            (number, _) = number.rescaled(self.vm, top, rounding)?;
        }
        Ok(number)
    }

    pub(super) fn plus(&mut self, a: &Number) -> Result<Number> {
        pass_on_nan!(self, a);
        let keeps_sign = !a.is_zero() || self.settings.rounding == Rounding::Floor;
        self.finish(a.clone().with_sign(a.negative && keeps_sign))
    }

    pub(super) fn minus(&mut self, a: &Number) -> Result<Number> {
        self.plus(&a.clone().with_sign(a.negative == a.is_nan()))
    }

    pub(super) fn abs(&mut self, a: &Number) -> Result<Number> {
        self.plus(&a.clone().with_sign(a.negative && a.is_nan()))
    }

    pub(super) fn add(&mut self, a: &Number, b: &Number) -> Result<Number> {
        pass_on_nan!(self, a, b);
        match (a.is_infinite(), b.is_infinite()) {
            (true, true) if a.negative != b.negative => return self.invalid(INVALID),
            (true, _) => return Ok(a.clone()),
            (_, true) => return Ok(b.clone()),
            _ => {}
        }
        let (coarse, mut fine) = if a.exponent < b.exponent { (b, a.clone()) } else { (a, b.clone()) };
        // An addend far below the last digit kept matters only by its sign, so a nearer one can stand in.
        let floor = coarse.exponent + (coarse.digits(self.vm)? - self.settings.precision - 2).min(-1);
        if !coarse.is_zero() && fine.adjusted(self.vm)? < floor {
            fine = Number::new(fine.negative, fine.coefficient.signum(), floor);
        }
        let (x, y) = coarse.aligned(self.vm, &fine)?;
        let mut sum = Number::signed(if a.negative == b.negative { x + y } else { x - y }, fine.exponent);
        sum.negative = if sum.is_zero() && a.negative != b.negative {
            self.settings.rounding == Rounding::Floor
        } else {
            sum.negative != coarse.negative
        };
        self.finish(sum)
    }

    pub(super) fn subtract(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.add(a, &b.clone().with_sign(b.negative == b.is_nan()))
    }

    fn exact_product(&mut self, a: &Number, b: &Number) -> Result<Number> {
        pass_on_nan!(self, a, b);
        let negative = a.negative != b.negative;
        match (a.is_infinite() || b.is_infinite(), a.is_zero() || b.is_zero()) {
            (true, true) => self.invalid(INVALID),
            (true, false) => Ok(Number::special(Kind::Infinite, negative)),
            (false, _) => {
                Ok(Number::new(negative, product(self.vm, &a.coefficient, &b.coefficient)?, a.exponent + b.exponent))
            }
        }
    }

    pub(super) fn multiply(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.exact_product(a, b).and_then(|product| self.finish(product))
    }

    pub(super) fn multiply_add(&mut self, a: &Number, b: &Number, c: &Number) -> Result<Number> {
        self.exact_product(a, b).and_then(|product| self.add(&product, c))
    }

    /// The quotient if the dividend is infinite or the divisor is zero.
    fn unbounded_quotient(&mut self, a: &Number, b: &Number) -> Hook<Number> {
        if a.is_infinite() && b.is_infinite() || a.is_zero() && b.is_zero() {
            return self.invalid(if a.is_zero() { UNDEFINED } else { INVALID }).map(Some);
        }
        self.signals |= if b.is_zero() && a.is_finite() { BY_ZERO } else { 0 };
        Ok((a.is_infinite() || b.is_zero()).then(|| Number::special(Kind::Infinite, a.negative != b.negative)))
    }

    pub(super) fn divide(&mut self, a: &Number, b: &Number) -> Result<Number> {
        pass_on_nan!(self, a, b);
        let (negative, ideal) = (a.negative != b.negative, a.exponent - b.exponent);
        if let Some(quotient) = self.unbounded_quotient(a, b)? {
            return Ok(quotient);
        } else if b.is_infinite() {
            self.signals |= CLAMPED;
            return Ok(Number::new(negative, 0, self.settings.tiny_exponent()));
        } else if a.is_zero() {
            return self.finish(Number::new(negative, 0, ideal));
        }
        let wanted = (b.digits(self.vm)? - a.digits(self.vm)? + self.settings.precision + 1).max(0);
        // A quotient that ends at all ends within this many places, which matters under a vast precision.
        let mut places = wanted.min(b.coefficient.bits() as i64);
        loop {
            let dividend = shifted(self.vm, &a.coefficient, places)?;
            let (quotient, rest) = divided(self.vm, &dividend, &b.coefficient)?;
            if rest.is_zero() {
                return Number::new(negative, quotient, ideal - places)
                    .stripped(self.vm, ideal)
                    .and_then(|exact| self.finish(exact));
            } else if places == wanted {
                return self.finish(Number::new(negative, marked_inexact(quotient), ideal - places));
            }
            places = wanted;
        }
    }

    /// The quotient rounded toward zero or to the nearest, and the exact remainder. `a` is finite and `b` is not zero.
    fn whole_division(&mut self, a: &Number, b: &Number, to_nearest: bool) -> Result<(Number, Number)> {
        let (negative, gap) = (a.negative != b.negative, a.adjusted(self.vm)? - b.adjusted(self.vm)?);
        if b.is_infinite() || a.is_zero() || gap < -1 {
            let exponent = if b.is_infinite() { a.exponent } else { a.exponent.min(b.exponent) };
            return Ok((Number::new(negative, 0, 0), a.rescaled(self.vm, exponent, Rounding::Down)?.0));
        }
        if gap <= self.settings.precision {
            let (x, y) = a.aligned(self.vm, b)?;
            let (mut quotient, mut rest) = divided(self.vm, &x, &y)?;
            if to_nearest && (&rest << 1_u8) + u8::from(quotient.is_odd()) > y {
                (quotient, rest) = (quotient + 1, rest - y);
            }
            if digit_count(self.vm, &quotient)? <= self.settings.precision {
                return Ok((
                    Number::new(negative, quotient, 0),
                    Number::new(a.negative != rest.is_negative(), rest.abs(), a.exponent.min(b.exponent)),
                ));
            }
        }
        Ok((self.invalid(IMPOSSIBLE)?, self.invalid(IMPOSSIBLE)?))
    }

    pub(super) fn divide_whole(&mut self, a: &Number, b: &Number) -> Result<Number> {
        pass_on_nan!(self, a, b);
        match self.unbounded_quotient(a, b)? {
            Some(quotient) => Ok(quotient),
            None if b.is_infinite() => Ok(Number::new(a.negative != b.negative, 0, 0)),
            None => self.whole_division(a, b, false).and_then(|(quotient, _)| self.finish(quotient)),
        }
    }

    fn remainder_of(&mut self, a: &Number, b: &Number, to_nearest: bool) -> Result<Number> {
        pass_on_nan!(self, a, b);
        if a.is_infinite() || b.is_zero() {
            return self.invalid(if a.is_zero() { UNDEFINED } else { INVALID });
        }
        self.whole_division(a, b, to_nearest).and_then(|(_, rest)| self.finish(rest))
    }

    pub(super) fn remainder(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.remainder_of(a, b, false)
    }

    pub(super) fn remainder_near(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.remainder_of(a, b, true)
    }

    pub(super) fn quantize(&mut self, a: &Number, model: &Number) -> Result<Number> {
        pass_on_nan!(self, a, model);
        if a.is_infinite() || model.is_infinite() {
            return if a.kind == model.kind { Ok(a.clone()) } else { self.invalid(INVALID) };
        }
        let Settings { precision, rounding, highest, .. } = self.settings;
        let is_too_long = !a.is_zero() && a.adjusted(self.vm)? - model.exponent >= precision;
        if is_too_long || !(self.settings.tiny_exponent()..=highest).contains(&model.exponent) {
            return self.invalid(INVALID);
        }
        let (result, is_inexact) = a.rescaled(self.vm, model.exponent, rounding)?;
        if result.digits(self.vm)? > precision || result.adjusted(self.vm)? > highest {
            return self.invalid(INVALID);
        }
        self.signals |= if is_inexact { INEXACT } else { 0 }
            | if model.exponent > a.exponent && !a.is_zero() { ROUNDED } else { 0 };
        self.finish(result)
    }

    pub(super) fn integral_exact(&mut self, a: &Number) -> Result<Number> {
        pass_on_nan!(self, a);
        if a.exponent >= 0 {
            return Ok(a.clone());
        }
        let (result, is_inexact) = a.rescaled(self.vm, 0, self.settings.rounding)?;
        self.signals |= if is_inexact { INEXACT } else { 0 } | if a.is_zero() { 0 } else { ROUNDED };
        Ok(result)
    }

    pub(super) fn integral(&mut self, a: &Number) -> Result<Number> {
        self.integral_exact(a).inspect(|_| self.signals &= ANY_INVALID)
    }

    pub(super) fn normalize(&mut self, a: &Number) -> Result<Number> {
        pass_on_nan!(self, a);
        let rounded = self.finish(a.clone())?;
        if rounded.is_zero() {
            return Ok(Number::new(a.negative, 0, 0));
        }
        rounded
            .stripped(self.vm, if self.settings.clamps { self.settings.top_exponent() } else { self.settings.highest })
    }

    pub(super) fn square_root(&mut self, a: &Number) -> Result<Number> {
        pass_on_nan!(self, a);
        let ideal = a.exponent.div_euclid(2);
        if a.negative && !a.is_zero() {
            return self.invalid(INVALID);
        } else if a.is_zero() || a.is_infinite() {
            return self.finish(Number { exponent: ideal, ..a.clone() });
        }
        let places = (self.settings.precision + 2 - a.digits(self.vm)? / 2).max(0);
        let square = shifted(self.vm, &a.coefficient, 2 * places + a.exponent.rem_euclid(2))?;
        self.vm.charge_product(words(&square) + 8, (words(&square) + 8) * (words(&square).ilog2() as usize + 4))?;
        let root = square.sqrt();
        let root = match &root * &root == square {
            true => Number::new(false, root, ideal - places).stripped(self.vm, ideal)?,
            false => Number::new(false, marked_inexact(root), ideal - places),
        };
        self.settings.rounding = Rounding::HalfEven;
        self.finish(root)
    }

    pub(super) fn compare(&mut self, a: &Number, b: &Number) -> Result<Number> {
        pass_on_nan!(self, a, b);
        Ok(Number::signed(a.compare(self.vm, b)? as i8, 0))
    }

    pub(super) fn compare_total(&mut self, a: &Number, b: &Number) -> Result<Number> {
        Ok(Number::signed(a.total_order(self.vm, b)? as i8, 0))
    }

    fn extreme(&mut self, a: &Number, b: &Number, wanted: Ordering) -> Result<Number> {
        let chosen = match (a.kind, b.kind) {
            (Kind::QuietNan, _) if !b.is_nan() => b,
            (_, Kind::QuietNan) if !a.is_nan() => a,
            _ => {
                pass_on_nan!(self, a, b);
                if a.total_order(self.vm, b)? == wanted { a } else { b }
            }
        };
        self.finish(chosen.clone())
    }

    pub(super) fn max(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.extreme(a, b, Ordering::Greater)
    }

    pub(super) fn min(&mut self, a: &Number, b: &Number) -> Result<Number> {
        self.extreme(a, b, Ordering::Less)
    }

    fn neighbour(&mut self, a: &Number, is_below: bool) -> Result<Number> {
        pass_on_nan!(self, a);
        if a.is_infinite() && a.negative != is_below {
            return self.largest(a.negative);
        }
        self.settings.rounding = if is_below { Rounding::Floor } else { Rounding::Ceiling };
        let mut next = self.finish(a.clone())?;
        if self.signals & INEXACT == 0 {
            next = self.add(a, &Number::new(is_below, 1, self.settings.tiny_exponent() - 1))?;
        }
        self.signals = 0;
        Ok(next)
    }

    pub(super) fn next_plus(&mut self, a: &Number) -> Result<Number> {
        self.neighbour(a, false)
    }

    pub(super) fn next_minus(&mut self, a: &Number) -> Result<Number> {
        self.neighbour(a, true)
    }

    pub(super) fn scale(&mut self, a: &Number, places: &Number) -> Result<Number> {
        pass_on_nan!(self, a, places);
        let reach = 2 * (self.settings.highest + self.settings.precision);
        match i64::try_from(places.signed_coefficient()) {
            Ok(shift) if places.is_finite() && places.exponent == 0 && (-reach..=reach).contains(&shift) => {
                self.finish(Number { exponent: if a.is_finite() { a.exponent + shift } else { 0 }, ..a.clone() })
            }
            _ => self.invalid(INVALID),
        }
    }

    pub(super) fn magnitude(&mut self, a: &Number) -> Result<Number> {
        pass_on_nan!(self, a);
        if a.is_zero() || a.is_infinite() {
            self.signals |= if a.is_zero() { BY_ZERO } else { 0 };
            return Ok(Number::special(Kind::Infinite, a.is_zero()));
        }
        a.adjusted(self.vm).and_then(|adjusted| self.finish(Number::signed(adjusted, 0)))
    }
}
