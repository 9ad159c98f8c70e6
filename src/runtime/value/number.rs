//! A machine number outside its [`Value`], where the compiler can keep it in registers and has nothing to drop.

use super::Value;
use crate::origin::Origin;

#[derive(Clone, Copy)]
pub(crate) struct Number {
    is_float: bool,
    pub(crate) origin: Origin,
    bits: u64,
}

impl Number {
    #[inline(always)]
    pub(crate) fn int(int: i64) -> Self {
        Self { is_float: false, origin: Origin::NONE, bits: int as u64 }
    }

    #[inline(always)]
    pub(crate) fn float(float: f64) -> Self {
        Self { is_float: true, origin: Origin::NONE, bits: float.to_bits() }
    }

    #[inline(always)]
    pub(crate) fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    #[inline(always)]
    pub(crate) fn as_int(self) -> Option<i64> {
        (!self.is_float).then_some(self.bits as i64)
    }

    /// The nearest float.
    #[inline(always)]
    pub(crate) fn to_float(self) -> f64 {
        self.as_int().map_or(f64::from_bits(self.bits), |int| int as f64)
    }

    /// The same, for a number that a float is sure to hold exactly.
    #[inline(always)]
    pub(crate) fn to_exact_float(self) -> Option<f64> {
        self.as_int().is_none_or(|int| int.unsigned_abs() <= 1 << 53).then(|| self.to_float())
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.bits << u8::from(self.is_float) == 0
    }

    #[inline(always)]
    pub(crate) fn to_value(self) -> Value {
        match self.as_int() {
            Some(int) => Value::Int(self.origin, int),
            None => Value::Float(self.origin, f64::from_bits(self.bits)),
        }
    }
}

impl Value {
    /// An `int` of 64 bits or a `float`, and no subclass of either.
    #[inline(always)]
    pub(crate) fn as_number(&self) -> Option<Number> {
        match *self {
            Self::Int(origin, int) => Some(Number::int(int).with_origin(origin)),
            Self::Float(origin, float) => Some(Number::float(float).with_origin(origin)),
            _ => None,
        }
    }
}
