//! A decimal number of any size, and what can be done to one with no context.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{divided, power_of_ten, product, shifted, words};
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;

/// The bound on precisions and exponents. Sums of a few such numbers fit an `i64`.
pub(super) const MOST_DIGITS: i64 = 999_999_999_999_999_999;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Finite,
    Infinite,
    QuietNan,
    SignalingNan,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfEven,
    ZeroFiveUp,
}

impl Rounding {
    /// Whether a magnitude grows when digits are dropped that are not all zero. `to_half` compares them with a half.
    pub(super) fn goes_up(self, negative: bool, to_half: Ordering, last_kept: impl FnOnce() -> u8) -> bool {
        match self {
            Self::Up => true,
            Self::Down => false,
            Self::Ceiling => !negative,
            Self::Floor => negative,
            Self::HalfUp => to_half.is_ge(),
            Self::HalfDown => to_half.is_gt(),
            Self::HalfEven => to_half.is_gt() || to_half.is_eq() && last_kept() % 2 == 1,
            Self::ZeroFiveUp => last_kept().is_multiple_of(5),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Number {
    pub(super) kind: Kind,
    pub(super) negative: bool,
    /// Never negative. For a NaN, its payload.
    pub(super) coefficient: BigInt,
    pub(super) exponent: i64,
}

pub(super) fn digit_count(vm: &mut Vm, number: &BigInt) -> Result<i64> {
    if let Some(small) = number.magnitude().to_u128() {
        return Ok(small.checked_ilog10().map_or(1, |log| i64::from(log) + 1));
    }
    let most = (number.bits() as f64 * std::f64::consts::LOG10_2) as i64 + 1;
    Ok(most - i64::from(number.magnitude() < power_of_ten(vm, most - 1)?.magnitude()))
}

impl Number {
    pub(super) fn new(negative: bool, coefficient: impl Into<BigInt>, exponent: i64) -> Self {
        Self { kind: Kind::Finite, negative, coefficient: coefficient.into(), exponent }
    }

    pub(super) fn signed(coefficient: impl Into<BigInt>, exponent: i64) -> Self {
        let (sign, magnitude) = coefficient.into().into_parts();
        Self::new(sign == num_bigint::Sign::Minus, magnitude, exponent)
    }

    pub(super) fn special(kind: Kind, negative: bool) -> Self {
        Self { kind, ..Self::new(negative, 0, 0) }
    }

    pub(super) fn of_float(vm: &mut Vm, float: f64) -> Result<Self> {
        if !float.is_finite() {
            return Ok(Self::special(if float.is_nan() { Kind::QuietNan } else { Kind::Infinite }, float < 0.0));
        }
        let (numerator, denominator) = floats::to_ratio(float.abs());
        let places = denominator.bits() - 1;
        let scale = vm.big_power(&5.into(), places)?;
        Ok(Self::new(float.is_sign_negative(), product(vm, &numerator, &scale)?, -(places as i64)))
    }

    pub(super) fn with_sign(self, negative: bool) -> Self {
        Self { negative, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.kind == Kind::Finite
    }

    pub(super) fn is_infinite(&self) -> bool {
        self.kind == Kind::Infinite
    }

    pub(super) fn is_nan(&self) -> bool {
        matches!(self.kind, Kind::QuietNan | Kind::SignalingNan)
    }

    pub(super) fn is_zero(&self) -> bool {
        self.is_finite() && self.coefficient.is_zero()
    }

    pub(super) fn signed_coefficient(&self) -> BigInt {
        if self.negative { -&self.coefficient } else { self.coefficient.clone() }
    }

    pub(super) fn digits(&self, vm: &mut Vm) -> Result<i64> {
        digit_count(vm, &self.coefficient)
    }

    /// The exponent of the first digit.
    pub(super) fn adjusted(&self, vm: &mut Vm) -> Result<i64> {
        Ok(self.exponent + self.digits(vm)? - 1)
    }

    /// The finite number with another exponent, and whether that changed its value.
    pub(super) fn rescaled(&self, vm: &mut Vm, exponent: i64, rounding: Rounding) -> Result<(Self, bool)> {
        let dropped = exponent - self.exponent;
        if dropped <= 0 {
            return Ok((Self::new(self.negative, shifted(vm, &self.coefficient, -dropped)?, exponent), false));
        }
        // To drop more digits than there are, plus one, changes nothing further.
        let dropped = dropped.min(self.digits(vm)? + 1);
        let unit = power_of_ten(vm, dropped)?;
        let (kept, rest) = divided(vm, &self.coefficient, &unit)?;
        let (is_inexact, to_half) = (!rest.is_zero(), (rest << 1_u8).cmp(&unit));
        let goes_up = is_inexact && rounding.goes_up(self.negative, to_half, || (&kept % 10_u8).to_u8().unwrap_or(0));
        Ok((Self::new(self.negative, kept + u8::from(goes_up), exponent), is_inexact))
    }

    /// The nonzero number with exactly `digits` digits.
    pub(super) fn with_digits(&self, vm: &mut Vm, digits: i64, rounding: Rounding) -> Result<Self> {
        let exponent = self.adjusted(vm)? + 1 - digits;
        let (rounded, _) = self.rescaled(vm, exponent, rounding)?;
        if rounded.digits(vm)? > digits { Ok(rounded.rescaled(vm, exponent + 1, rounding)?.0) } else { Ok(rounded) }
    }

    /// Without trailing zeros, as far as the exponent stays within `highest`.
    pub(super) fn stripped(mut self, vm: &mut Vm, highest: i64) -> Result<Self> {
        for places in [16, 4, 1] {
            let unit = power_of_ten(vm, places)?;
            while self.exponent + places <= highest && !self.coefficient.is_zero() {
                let (kept, rest) = divided(vm, &self.coefficient, &unit)?;
                if !rest.is_zero() {
                    break;
                }
                (self.coefficient, self.exponent) = (kept, self.exponent + places);
            }
        }
        Ok(self)
    }

    pub(super) fn is_whole(&self, vm: &mut Vm) -> Result<bool> {
        Ok(self.is_finite() && (self.exponent >= 0 || !self.rescaled(vm, 0, Rounding::Down)?.1))
    }

    fn require_finite(&self, target: &str) -> Result<()> {
        match self.kind {
            Kind::Finite => Ok(()),
            Kind::Infinite => Err(Error::overflow(format!("cannot convert Infinity to {target}"))),
            _ => Err(Error::value_error(format!("cannot convert NaN to {target}"))),
        }
    }

    pub(super) fn to_integer(&self, vm: &mut Vm, rounding: Rounding) -> Result<BigInt> {
        self.require_finite("integer")?;
        Ok(self.rescaled(vm, 0, rounding)?.0.signed_coefficient())
    }

    /// In lowest terms.
    pub(super) fn to_ratio(&self, vm: &mut Vm) -> Result<(BigInt, BigInt)> {
        self.require_finite("integer ratio")?;
        let numerator = shifted(vm, &self.signed_coefficient(), self.exponent.max(0))?;
        let denominator = power_of_ten(vm, if self.is_zero() { 0 } else { (-self.exponent).max(0) })?;
        let common = vm.big_gcd(&numerator, &denominator)?;
        Ok((divided(vm, &numerator, &common)?.0, divided(vm, &denominator, &common)?.0))
    }

    pub(super) fn to_float(&self, vm: &mut Vm) -> Result<f64> {
        let magnitude = match (self.kind, self.adjusted(vm)?) {
            (Kind::SignalingNan, _) => return Err(Error::value_error("cannot convert signaling NaN to float")),
            (Kind::QuietNan, _) => f64::NAN,
            _ if self.is_zero() => 0.0,
            (Kind::Infinite, _) | (_, 310..) => f64::INFINITY,
            (_, ..-330) => 0.0,
            _ => {
                let (numerator, denominator) =
                    (shifted(vm, &self.coefficient, self.exponent.max(0))?, power_of_ten(vm, (-self.exponent).max(0))?);
                vm.charge_words(32 + 8 * (words(&numerator) + words(&denominator)))?;
                floats::from_ratio(numerator, denominator)
            }
        };
        Ok(if self.negative { -magnitude } else { magnitude })
    }

    /// Neither is a NaN.
    pub(super) fn compare(&self, vm: &mut Vm, other: &Self) -> Result<Ordering> {
        let sign = |number: &Self| i8::from(!number.is_zero()) * if number.negative { -1 } else { 1 };
        if sign(self) != sign(other) || sign(self) == 0 {
            return Ok(sign(self).cmp(&sign(other)));
        }
        let mut order = (self.is_infinite(), self.adjusted(vm)?).cmp(&(other.is_infinite(), other.adjusted(vm)?));
        if order.is_eq() {
            let (a, b) = self.aligned(vm, other)?;
            order = a.cmp(&b);
        }
        Ok(if self.negative { order.reverse() } else { order })
    }

    /// Both coefficients at the lower of the exponents.
    pub(super) fn aligned(&self, vm: &mut Vm, other: &Self) -> Result<(BigInt, BigInt)> {
        let exponent = self.exponent.min(other.exponent);
        Ok((
            shifted(vm, &self.coefficient, self.exponent - exponent)?,
            shifted(vm, &other.coefficient, other.exponent - exponent)?,
        ))
    }

    /// The order of representations, in which 1.0 comes before 1 and NaNs lie beyond the infinities.
    pub(super) fn total_order(&self, vm: &mut Vm, other: &Self) -> Result<Ordering> {
        let rank = |number: &Self| [Kind::SignalingNan, Kind::QuietNan].iter().position(|&kind| kind == number.kind);
        let by_sign = |order: Ordering| if self.negative { order.reverse() } else { order };
        Ok(match (rank(self), rank(other)) {
            _ if self.negative != other.negative => other.negative.cmp(&self.negative),
            (None, None) => self.compare(vm, other)?.then(by_sign(self.exponent.cmp(&other.exponent))),
            (a, b) => by_sign((a, &self.coefficient).cmp(&(b, &other.coefficient))),
        })
    }
}
