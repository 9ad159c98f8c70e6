//! A small decimal as an integer and an exponent, for the operations that round: those of `rust_decimal` are not Python's.
//!
//! An operation here gives `None` for anything out of the ordinary, and is then done again on a [`Number`].

use num_integer::Integer;
use num_traits::ToPrimitive;
use rust_decimal::Decimal as Small;

use super::context::Settings;
use super::number::{Number, Rounding};
use super::signals::{INEXACT, ROUNDED, Signals};
use crate::runtime::prelude::{BinaryOp, UnaryOp};

/// An `i128` holds any number of this many digits.
const MOST_DIGITS: i64 = 38;
/// The bound on exponents, which keeps every result far from the ends of a context's range.
const REACH: i64 = 200;
/// A divisor that leaves room for fewer digits at a time is better left to big integers.
const SHORTEST_STRIDE: i64 = 9;

static POWERS_OF_TEN: [u128; MOST_DIGITS as usize + 1] = {
    let (mut powers, mut places) = ([1; MOST_DIGITS as usize + 1], 1);
    while places < powers.len() {
        powers[places] = 10 * powers[places - 1];
        places += 1;
    }
    powers
};

/// Finite, and never minus zero. It is packed because copying padding stalls the processor.
#[derive(Clone, Copy)]
#[repr(Rust, packed(8))]
pub(super) struct Scaled {
    coefficient: i128,
    exponent: i64,
}

/// A result with the conditions that it met.
pub(super) type Outcome = Option<(Scaled, Signals)>;

#[inline(always)]
fn power_of_ten(places: i64) -> Option<u128> {
    POWERS_OF_TEN.get(places as usize).copied()
}

fn digit_count(magnitude: u128) -> i64 {
    // 1233 / 4096 is just under the logarithm of 2.
    let fewest = ((u128::BITS - magnitude.leading_zeros()) * 1233) >> 12;
    i64::from(fewest) + i64::from(magnitude >= POWERS_OF_TEN[fewest as usize])
}

#[inline(always)]
fn product(a: i128, b: i128) -> Option<i128> {
    // Checking for overflow takes several times as long as multiplying.
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

#[inline(always)]
fn shifted(coefficient: i128, places: i64) -> Option<i128> {
    if places == 0 { Some(coefficient) } else { product(coefficient, power_of_ten(places)? as i128) }
}

impl Settings {
    /// Whether an exact result stands as it is. The sign of a zero depends on the rounding.
    #[inline(always)]
    pub(super) fn keeps(&self, exact: Scaled) -> bool {
        self.has_ample_range()
            && power_of_ten(self.precision).is_none_or(|limit| exact.magnitude() < limit)
            && !(self.rounding == Rounding::Floor && exact.is_zero())
    }

    /// Whether no small number can overflow, underflow or be clamped.
    #[inline(always)]
    fn has_ample_range(&self) -> bool {
        self.lowest <= -2 * REACH && self.highest >= 2 * REACH && !self.clamps
    }
}

impl From<Small> for Scaled {
    #[inline(always)]
    fn from(small: Small) -> Self {
        Self { coefficient: small.mantissa(), exponent: -i64::from(small.scale()) }
    }
}

impl Scaled {
    #[inline(always)]
    pub(super) fn new(coefficient: i128, exponent: i64) -> Option<Self> {
        (-REACH..=REACH).contains(&exponent).then_some(Self { coefficient, exponent })
    }

    #[inline(always)]
    fn with_sign(negative: bool, magnitude: u128, exponent: i64) -> Option<Self> {
        let size = i128::try_from(magnitude).ok().filter(|&size| size > 0 || !negative)?;
        Self::new(if negative { -size } else { size }, exponent)
    }

    /// `None` if it has too many digits or places, or an exponent above zero.
    #[inline(always)]
    pub(super) fn to_small(self) -> Option<Small> {
        Small::try_from_i128_with_scale(self.coefficient, u32::try_from(-self.exponent).ok()?).ok()
    }

    pub(super) fn of(number: &Number) -> Option<Self> {
        Self::with_sign(number.negative, number.coefficient.to_u128()?, number.exponent).filter(|_| number.is_finite())
    }

    /// Reads a short number that has nothing but a minus sign, digits and a point.
    #[inline]
    pub(super) fn parse(text: &str) -> Option<Self> {
        let unsigned = text.as_bytes().strip_prefix(b"-").unwrap_or(text.as_bytes());
        if unsigned.len() > u64::MAX.ilog10() as usize || matches!(unsigned, b"" | b".") {
            return None;
        }
        let (mut magnitude, mut places) = (0_u64, None);
        for (index, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => magnitude = 10 * magnitude + u64::from(byte - b'0'),
                b'.' if places.is_none() => places = Some(unsigned.len() - 1 - index),
                _ => return None,
            }
        }
        Self::with_sign(unsigned.len() < text.len(), magnitude.into(), -(places.unwrap_or(0) as i64))
    }

    pub(super) fn number(self) -> Number {
        Number::new(self.is_negative(), self.magnitude(), self.exponent)
    }

    fn is_zero(self) -> bool {
        self.coefficient == 0
    }

    fn is_negative(self) -> bool {
        self.coefficient < 0
    }

    fn magnitude(self) -> u128 {
        self.coefficient.unsigned_abs()
    }

    /// The numerator and the denominator in lowest terms.
    pub(super) fn to_ratio(self) -> Option<(i64, i64)> {
        let numerator = i64::try_from(shifted(self.coefficient, self.exponent.max(0))?).ok()?;
        let denominator = i64::try_from(power_of_ten((-self.exponent).max(0))?).ok()?;
        let common = (numerator % denominator).gcd(&denominator);
        Some((numerator / common, denominator / common))
    }

    /// The quotient of two floats that are exact is correctly rounded.
    pub(super) fn to_float(self) -> Option<f64> {
        let is_exact = self.magnitude().max(power_of_ten(-self.exponent)?) < 1 << f64::MANTISSA_DIGITS;
        is_exact.then_some(self.coefficient as i64 as f64 / power_of_ten(-self.exponent)? as i64 as f64)
    }

    /// Both coefficients at the lower of the exponents, and that exponent.
    #[inline(always)]
    fn aligned(self, other: Self) -> Option<(i128, i128, i64)> {
        Some(match self.exponent - other.exponent {
            gap @ 0.. => (shifted(self.coefficient, gap)?, other.coefficient, other.exponent),
            gap => (self.coefficient, shifted(other.coefficient, -gap)?, self.exponent),
        })
    }

    /// The exact result, before [`finished`](Self::finished).
    pub(super) fn unary(self, op: UnaryOp) -> Option<Self> {
        let coefficient = match op {
            UnaryOp::Negate => self.coefficient.checked_neg()?,
            UnaryOp::Plus => self.coefficient,
            UnaryOp::Abs => self.coefficient.checked_abs()?,
            UnaryOp::Invert => return None,
        };
        Some(Self { coefficient, ..self })
    }

    /// The exact sum, difference or product.
    #[inline(always)]
    pub(super) fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        match op {
            BinaryOp::Add | BinaryOp::Subtract => {
                let (a, b, exponent) = self.aligned(other)?;
                Some(Self {
                    coefficient: if op == BinaryOp::Add { a.checked_add(b) } else { a.checked_sub(b) }?,
                    exponent,
                })
            }
            BinaryOp::Multiply => match product(self.coefficient, other.coefficient)? {
                0 if self.is_negative() || other.is_negative() => None,
                coefficient => Self::new(coefficient, self.exponent + other.exponent),
            },
            _ => None,
        }
    }

    /// The exact quotient, or one with more digits than `precision` that rounds as the exact one would.
    pub(super) fn divide(self, other: Self, precision: i64) -> Option<Self> {
        let (dividend, divisor, ideal) = (self.magnitude(), other.magnitude(), self.exponent - other.exponent);
        let stride = MOST_DIGITS - digit_count(divisor);
        if divisor == 0 || stride < SHORTEST_STRIDE || precision >= MOST_DIGITS {
            return None;
        }
        // Long division, as many digits at a time as fit.
        let ((mut quotient, mut rest), mut exponent) = (dividend.div_rem(&divisor), ideal);
        let lowest = ideal - (digit_count(divisor) - digit_count(dividend) + precision + 1);
        while rest != 0 && exponent > lowest {
            let places = stride.min(exponent - lowest);
            let unit = power_of_ten(places)?;
            let digits;
            (digits, rest) = (rest * unit).div_rem(&divisor);
            (quotient, exponent) = (quotient.checked_mul(unit)?.checked_add(digits)?, exponent - places);
        }
        if rest == 0 {
            for places in [16, 8, 4, 2, 1] {
                while exponent + places <= ideal
                    && let (kept, 0) = quotient.div_rem(&power_of_ten(places)?)
                {
                    (quotient, exponent) = (kept, exponent + places);
                }
            }
        } else if quotient.is_multiple_of(5) {
            quotient = quotient.checked_add(1)?;
        }
        Self::with_sign(self.is_negative() != other.is_negative(), quotient, exponent)
    }

    /// The number without its last `places` digits.
    fn shortened(self, places: i64, rounding: Rounding) -> Outcome {
        let unit = power_of_ten(places).filter(|_| places > 0)?;
        let (kept, rest) = self.magnitude().div_rem(&unit);
        let goes_up = rest != 0 && rounding.goes_up(self.is_negative(), rest.cmp(&(unit / 2)), || (kept % 10) as u8);
        let result = Self::with_sign(self.is_negative(), kept + u128::from(goes_up), self.exponent + places)?;
        Some((result, if rest == 0 { ROUNDED } else { ROUNDED | INEXACT }))
    }

    /// Rounds an exact result to the precision of the context.
    pub(super) fn finished(self, settings: &Settings) -> Outcome {
        if settings.keeps(self) {
            return Some((self, 0));
        }
        let excess = digit_count(self.magnitude()) - settings.precision;
        self.shortened(excess, settings.rounding).filter(|&(rounded, _)| settings.keeps(rounded))
    }

    pub(super) fn quantize(self, model: Self, settings: &Settings) -> Outcome {
        let outcome = match model.exponent - self.exponent {
            _ if self.is_zero() => (Self { exponent: model.exponent, ..self }, 0),
            dropped @ 1.. => self.shortened(dropped, settings.rounding)?,
            dropped => (Self { coefficient: shifted(self.coefficient, -dropped)?, ..model }, 0),
        };
        Some(outcome).filter(|&(result, _)| settings.keeps(result))
    }
}
