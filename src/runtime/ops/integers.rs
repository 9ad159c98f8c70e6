//! Integer arithmetic of any size. Big operands are charged by their size in words before the work is done.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::floats;
use crate::runtime::prelude::*;

/// How many word-by-word multiplications make a step.
const PRODUCTS_PER_STEP: usize = 8;

/// The result where it fits an `i64` and nothing can go wrong.
#[inline(always)]
pub(super) fn small(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::FloorDivide if b > 0 => Some(a.div_euclid(b)),
        BinaryOp::Modulo if b > 0 => Some(a.rem_euclid(b)),
        BinaryOp::Power => a.checked_pow(u32::try_from(b).ok()?),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        BinaryOp::ShiftRight if b >= 0 => Some(a >> b.min(63)),
        BinaryOp::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
        _ => None,
    }
}

impl Vm {
    /// Charges for multiplying or dividing numbers of these sizes in words, and checks that the work fits in memory.
    pub(crate) fn charge_product(&mut self, a_words: usize, b_words: usize) -> Result<()> {
        memory::check(a_words.saturating_add(b_words).saturating_mul(32))?;
        self.charge((a_words.saturating_mul(b_words) / PRODUCTS_PER_STEP).saturating_add(4 + a_words / 2 + b_words / 2))
    }

    /// Charges for one pass over a number of this many words, and checks that the result fits in memory.
    pub(crate) fn charge_words(&mut self, words: usize) -> Result<()> {
        self.charge_product(words, 0)
    }

    /// `base ** exponent`, charged.
    pub(crate) fn big_power(&mut self, base: &BigInt, exponent: u64) -> Result<BigInt> {
        if base.bits() <= 1 {
            return Ok(if exponent == 0 {
                BigInt::one()
            } else if exponent.is_multiple_of(2) {
                base.abs()
            } else {
                base.clone()
            });
        }
        let half_words = (base.bits() as usize).saturating_mul(exponent as usize) / 128 + 1;
        self.charge(8 + 8 * exponent.max(1).ilog2() as usize)?;
        self.charge_product(half_words, half_words)?;
        Ok(num_traits::Pow::pow(base, exponent))
    }

    /// The greatest common divisor, charged.
    pub(crate) fn big_gcd(&mut self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        // Euclid's algorithm: the library's binary one takes a pass for every bit of the larger number.
        let (mut a, mut b) = (a.magnitude().clone(), b.magnitude().clone());
        while !b.is_zero() {
            if let (Some(a), Some(b)) = (a.to_u64(), b.to_u64()) {
                return self.charge(4).map(|()| a.gcd(&b).into());
            }
            self.charge_product(a.bits().saturating_sub(b.bits()) as usize / 64 + 4, b.bits() as usize / 64 + 1)?;
            a %= &b;
            std::mem::swap(&mut a, &mut b);
        }
        Ok(a.into())
    }
}

/// `None` for an operator that integers do not have.
pub(super) fn binary(vm: &mut Vm, op: BinaryOp, a: Int, b: Int) -> Hook<Value> {
    if let (Int::Small(a), Int::Small(b)) = (a, b) {
        if let Some(result) = small(op, a, b) {
            return Ok(Some(Value::int(result)));
        }
        if op == BinaryOp::DivMod && b > 0 {
            return Value::pair(Value::int(a.div_euclid(b)), Value::int(a.rem_euclid(b))).map(Some);
        }
    }
    match op {
        BinaryOp::Multiply => vm.charge_product(a.words(), b.words())?,
        BinaryOp::FloorDivide | BinaryOp::Modulo | BinaryOp::DivMod => {
            vm.charge_product(a.words().saturating_sub(b.words()) + 1, 2 * b.words())?
        }
        BinaryOp::Divide => vm.charge_words(4 * a.words().max(b.words()))?,
        _ => vm.charge_words(a.words().max(b.words()))?,
    }
    let (x, y) = (&*a.to_big(), &*b.to_big());
    let divisor = |message| if y.is_zero() { Err(Error::zero_division(message)) } else { Ok(y) };
    let shift = || usize::try_from(b.saturated()).map_err(|_| Error::value_error("negative shift count"));
    let result = match op {
        BinaryOp::Add => x + y,
        BinaryOp::Subtract => x - y,
        BinaryOp::Multiply => x * y,
        BinaryOp::FloorDivide => x.div_floor(divisor("integer division or modulo by zero")?),
        BinaryOp::Modulo => x.mod_floor(divisor("integer modulo by zero")?),
        BinaryOp::BitAnd => x & y,
        BinaryOp::BitOr => x | y,
        BinaryOp::BitXor => x ^ y,
        BinaryOp::ShiftRight => x >> shift()?.min(x.bits() as usize + 1),
        BinaryOp::ShiftLeft if x.is_zero() => shift().map(|_| BigInt::zero())?,
        BinaryOp::ShiftLeft => vm.charge_words(a.words() + shift()? / 64).and_then(|()| Ok(x << shift()?))?,
        BinaryOp::Power if b.is_negative() => {
            return Ok(Some(Value::float(floats::power(a.to_float()?, b.to_float()?)?)));
        }
        // Past 64 bits only the exponent's parity can matter.
        BinaryOp::Power => vm.big_power(x, y.to_u64().unwrap_or(u64::MAX - u64::from(y.is_even())))?,
        BinaryOp::DivMod => {
            let (quotient, remainder) = x.div_mod_floor(divisor("integer division or modulo by zero")?);
            return Value::pair(Value::big(quotient)?, Value::big(remainder)?).map(Some);
        }
        BinaryOp::Divide => {
            let quotient = floats::from_ratio(x.clone(), divisor("division by zero")?.clone());
            if quotient.is_infinite() {
                return Err(Error::overflow("integer division result too large for a float"));
            }
            return Ok(Some(Value::float(quotient.copysign(if x.is_negative() == y.is_negative() {
                1.0
            } else {
                -1.0
            }))));
        }
        BinaryOp::MatrixMultiply => return Ok(None),
    };
    Value::big(result).map(Some)
}

pub(super) fn unary(vm: &mut Vm, op: UnaryOp, int: Int) -> Result<Value> {
    let negates = op == UnaryOp::Negate || op == UnaryOp::Abs && int.is_negative();
    match int {
        Int::Small(small) if op == UnaryOp::Invert => Ok(Value::int(!small)),
        Int::Small(small) => Value::wide(if negates { -i128::from(small) } else { small.into() }),
        Int::Big(big) => {
            vm.charge_words(int.words())?;
            Value::big(if op == UnaryOp::Invert {
                !big
            } else if negates {
                -big
            } else {
                big.clone()
            })
        }
    }
}
