//! Decimals in machine integers, which is what amounts of money are.
//!
//! An operation here gives `None` for anything out of the ordinary, and is then done again on a [`Number`].

use std::cmp::Ordering;

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::context::Settings;
use super::number::{Number, Rounding};
use super::signals::{INEXACT, ROUNDED, Signals};

/// An `i128` holds any number of this many digits.
const MOST_DIGITS: usize = 38;
/// The bound on exponents, which keeps every result far from the ends of a context's range.
const REACH: i32 = 200;

static POWERS_OF_TEN: [u128; MOST_DIGITS + 1] = {
    let (mut powers, mut places) = ([1; MOST_DIGITS + 1], 1);
    while places < powers.len() {
        powers[places] = 10 * powers[places - 1];
        places += 1;
    }
    powers
};

/// Finite, and never minus zero.
#[derive(Clone, Copy)]
pub(super) struct Small {
    magnitude: u128,
    exponent: i32,
    negative: bool,
}

/// A result with the conditions that it met.
pub(super) type Outcome = Option<(Small, Signals)>;

fn digit_count(magnitude: u128) -> i32 {
    // 1233 / 4096 is just under the logarithm of 2.
    let fewest = ((u128::BITS - magnitude.leading_zeros()) * 1233) >> 12;
    fewest as i32 + i32::from(magnitude >= POWERS_OF_TEN[fewest as usize])
}

#[inline(always)]
fn shifted(magnitude: u128, places: i32) -> Option<u128> {
    if places == 0 { Some(magnitude) } else { magnitude.checked_mul(*POWERS_OF_TEN.get(places as usize)?) }
}

impl Settings {
    /// Whether no small number can overflow, underflow or be clamped.
    fn has_ample_range(&self) -> bool {
        self.lowest <= -2 * i64::from(REACH) && self.highest >= 2 * i64::from(REACH) && !self.clamps
    }

    fn has_digits_for(&self, magnitude: u128) -> bool {
        POWERS_OF_TEN.get(self.precision as usize).is_none_or(|&limit| magnitude < limit)
    }
}

impl From<i64> for Small {
    fn from(int: i64) -> Self {
        Self { magnitude: int.unsigned_abs().into(), exponent: 0, negative: int < 0 }
    }
}

impl Small {
    #[inline(always)]
    fn new(negative: bool, magnitude: u128, exponent: i32) -> Option<Self> {
        let is_small = (-REACH..=REACH).contains(&exponent) && !(negative && magnitude == 0);
        is_small.then_some(Self { magnitude, exponent, negative })
    }

    pub(super) fn of(number: &Number) -> Option<Self> {
        Self::new(number.negative, number.coefficient.to_u128()?, number.exponent.try_into().ok()?)
            .filter(|_| number.is_finite())
    }

    /// Ten to this power.
    pub(super) fn unit(exponent: i64) -> Option<Self> {
        Self::new(false, 1, exponent.try_into().ok()?)
    }

    /// Reads a short number that has nothing but a minus sign, digits and a point.
    #[inline]
    pub(super) fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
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
        Self::new(unsigned.len() < text.len(), magnitude.into(), -(places.unwrap_or(0) as i32))
    }

    pub(super) fn number(self) -> Number {
        Number::new(self.negative, self.magnitude, self.exponent.into())
    }

    pub(super) fn is_zero(self) -> bool {
        self.magnitude == 0
    }

    pub(super) fn negated(self) -> Self {
        Self { negative: !self.negative && !self.is_zero(), ..self }
    }

    pub(super) fn abs(self) -> Self {
        Self { negative: false, ..self }
    }

    /// The numerator and the denominator in lowest terms.
    pub(super) fn to_ratio(self) -> Option<(i128, u64)> {
        let numerator = u64::try_from(shifted(self.magnitude, self.exponent.max(0))?).ok()?;
        let denominator = u64::try_from(shifted(1, (-self.exponent).max(0))?).ok()?;
        let common = (numerator % denominator).gcd(&denominator);
        let size = i128::from(numerator / common);
        Some((if self.negative { -size } else { size }, denominator / common))
    }

    /// The quotient of two floats that are exact is correctly rounded.
    pub(super) fn to_float(self) -> Option<f64> {
        let exact = |whole: u128| (whole < 1 << f64::MANTISSA_DIGITS).then_some(whole as i64 as f64);
        let size = exact(self.magnitude)? / exact(shifted(1, -self.exponent)?)?;
        Some(if self.negative { -size } else { size })
    }

    /// Both magnitudes at the lower of the exponents, and that exponent.
    #[inline(always)]
    fn aligned(self, other: Self) -> Option<(u128, u128, i32)> {
        Some(match self.exponent - other.exponent {
            gap @ 0.. => (shifted(self.magnitude, gap)?, other.magnitude, other.exponent),
            gap => (self.magnitude, shifted(other.magnitude, -gap)?, self.exponent),
        })
    }

    #[inline]
    pub(super) fn compare(self, other: Self) -> Option<Ordering> {
        let (a, b, _) = self.aligned(other)?;
        Some(other.negative.cmp(&self.negative).then(if self.negative { b.cmp(&a) } else { a.cmp(&b) }))
    }

    /// The number without its last `places` digits.
    fn shortened(self, places: i32, rounding: Rounding) -> Outcome {
        let unit = *POWERS_OF_TEN.get(places as usize)?;
        let (kept, rest) = self.magnitude.div_rem(&unit);
        let goes_up = rest != 0 && rounding.goes_up(self.negative, rest.cmp(&(unit / 2)), || (kept % 10) as u8);
        let result = Self::new(self.negative, kept + u128::from(goes_up), self.exponent + places)?;
        Some((result, if rest == 0 { ROUNDED } else { ROUNDED | INEXACT }))
    }

    /// Rounds an exact result to the precision of the context.
    #[inline(always)]
    fn finished(self, settings: &Settings) -> Outcome {
        match settings.has_ample_range() {
            true if settings.has_digits_for(self.magnitude) => Some((self, 0)),
            true => self
                .shortened(digit_count(self.magnitude) - settings.precision as i32, settings.rounding)
                .filter(|(rounded, _)| settings.has_digits_for(rounded.magnitude)),
            false => None,
        }
    }

    /// `+self`. The sign of a zero depends on the rounding.
    pub(super) fn plus(self, settings: &Settings) -> Outcome {
        if self.is_zero() && settings.rounding == Rounding::Floor { None } else { self.finished(settings) }
    }

    #[inline(always)]
    pub(super) fn add(self, other: Self, settings: &Settings) -> Outcome {
        let (a, b, exponent) = self.aligned(other)?;
        let (negative, magnitude) = match self.negative == other.negative {
            true => (self.negative, a.checked_add(b)?),
            false => (if a > b { self.negative } else { other.negative && a < b }, a.abs_diff(b)),
        };
        Self { magnitude, exponent, negative }.plus(settings)
    }

    #[inline(always)]
    pub(super) fn multiply(self, other: Self, settings: &Settings) -> Outcome {
        let magnitude = self.magnitude.checked_mul(other.magnitude)?;
        Self::new(self.negative != other.negative, magnitude, self.exponent + other.exponent)?.finished(settings)
    }

    pub(super) fn divide(self, other: Self, settings: &Settings) -> Outcome {
        let (divisor, ideal) = (other.magnitude, self.exponent - other.exponent);
        let stride = MOST_DIGITS as i32 - digit_count(divisor);
        if divisor == 0 || stride <= 0 || settings.precision >= MOST_DIGITS as i64 {
            return None;
        }
        // Long division, as many digits at a time as fit, until there is one more than the precision.
        let ((mut quotient, mut rest), mut exponent) = (self.magnitude.div_rem(&divisor), ideal);
        let lowest = ideal - (digit_count(divisor) - digit_count(self.magnitude) + settings.precision as i32 + 1);
        while rest != 0 && exponent > lowest {
            let places = stride.min(exponent - lowest);
            let digits;
            (digits, rest) = shifted(rest, places)?.div_rem(&divisor);
            (quotient, exponent) = (shifted(quotient, places)?.checked_add(digits)?, exponent - places);
        }
        if rest == 0 {
            for places in [16, 8, 4, 2, 1] {
                while exponent + places <= ideal
                    && let (kept, 0) = quotient.div_rem(&POWERS_OF_TEN[places as usize])
                {
                    (quotient, exponent) = (kept, exponent + places);
                }
            }
        } else if quotient.is_multiple_of(5) {
            // The last digit now rounds as the lost remainder would.
            quotient = quotient.checked_add(1)?;
        }
        Self::new(self.negative != other.negative, quotient, exponent)?.finished(settings)
    }

    pub(super) fn quantize(self, model: Self, settings: &Settings) -> Outcome {
        let outcome = match model.exponent - self.exponent {
            _ if self.is_zero() => (Self { exponent: model.exponent, ..self }, 0),
            dropped @ 1.. => self.shortened(dropped, settings.rounding)?,
            dropped => (Self::new(self.negative, shifted(self.magnitude, -dropped)?, model.exponent)?, 0),
        };
        Some(outcome).filter(|_| settings.has_ample_range() && settings.has_digits_for(outcome.0.magnitude))
    }
}
