//! Integers: `i64` where they fit, and `BigInt` only where they do not.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::runtime::prelude::*;

pub(crate) struct Big {
    pub(crate) value: BigInt,
    _held: Held,
}

/// A borrowed integer of any size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Int<'a> {
    Small(i64),
    Big(&'a BigInt),
}

impl<'a> Int<'a> {
    pub(crate) fn to_big(self) -> Cow<'a, BigInt> {
        match self {
            Self::Small(small) => Cow::Owned(small.into()),
            Self::Big(big) => Cow::Borrowed(big),
        }
    }

    pub(crate) fn to_value(self) -> Result<Value> {
        match self {
            Self::Small(small) => Ok(Value::int(small)),
            Self::Big(big) => Value::big(big.clone()),
        }
    }

    #[inline]
    pub(crate) fn to_float(self) -> Result<f64> {
        match self {
            Self::Small(small) => Ok(small as f64),
            Self::Big(big) => (big.bits() <= 1024)
                .then(|| big.to_f64())
                .flatten()
                .filter(|float| float.is_finite())
                .ok_or_else(|| Error::overflow("int too large to convert to float")),
        }
    }

    /// The nearest `i64`.
    pub(crate) fn saturated(self) -> i64 {
        match self {
            Self::Small(small) => small,
            Self::Big(big) if big.is_negative() => i64::MIN,
            Self::Big(_) => i64::MAX,
        }
    }

    pub(crate) fn is_negative(self) -> bool {
        self.saturated() < 0
    }

    /// Python's `bit_length`.
    pub(crate) fn bits(self) -> u64 {
        match self {
            Self::Small(small) => u64::from(64 - small.unsigned_abs().leading_zeros()),
            Self::Big(big) => big.bits(),
        }
    }

    /// The size in 64-bit words, which is what arithmetic is charged by.
    pub(crate) fn words(self) -> usize {
        self.bits() as usize / 64 + 1
    }

    pub(crate) fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(&b),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl Value {
    pub(crate) fn big(value: BigInt) -> Result<Self> {
        if let Some(small) = value.to_i64() {
            return Ok(Self::int(small));
        }
        // A result may keep up to twice the capacity that it needs.
        let held = Held::new(memory::shared::<Big>() + memory::block(value.bits() as usize / 4))?;
        Ok(Self::BigInt(Origin::NONE, Rc::new(Big { value, _held: held })))
    }

    pub(crate) fn wide(value: i128) -> Result<Self> {
        i64::try_from(value).map_or_else(|_| Self::big(value.into()), |small| Ok(Self::int(small)))
    }

    /// An `int`, a `bool`, or an instance of a subclass.
    #[inline]
    pub(crate) fn as_int(&self) -> Option<Int<'_>> {
        match self.base_or_self() {
            Self::Int(_, small) => Some(Int::Small(*small)),
            Self::Bool(_, flag) => Some(Int::Small(i64::from(*flag))),
            Self::BigInt(_, big) => Some(Int::Big(&big.value)),
            _ => None,
        }
    }
}
