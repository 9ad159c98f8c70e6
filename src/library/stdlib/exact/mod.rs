//! The modules of exact numbers.

mod arithmetic;
mod context;
mod decimal;
mod fraction;
mod number;
mod operations;
mod scaled;
mod signals;
mod text;
mod transcendental;

pub(super) use fraction::MODULE as FRACTIONS;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::runtime::prelude::*;

pub(super) static DECIMAL: Module = Module {
    name: "decimal",
    natives: &[context::FUNCTIONS, context::CONSTANTS],
    types: &[&[&decimal::DECIMAL, &decimal::DECIMAL_TUPLE, &context::CONTEXT], signals::CLASSES],
    lacks: "DefaultContext HAVE_CONTEXTVAR HAVE_THREADS",
};

/// Numbers hash to their value modulo this prime.
const HASH_MODULUS: i64 = (1 << 61) - 1;
const HASH_OF_INFINITY: i64 = 314_159;
/// Ten times this is one more than a multiple of the modulus.
const INVERSE_OF_TEN: u128 = (9 * HASH_MODULUS as u128 + 1) / 10;

/// The hash that Python gives any number equal to `factor * base ** exponent`.
fn hash_scaled(vm: &mut Vm, factor: &BigInt, base: &BigInt, exponent: i64) -> Result<i64> {
    vm.charge(128 + words(factor) + words(base))?;
    let residue = |number: &BigInt| (number.magnitude() % HASH_MODULUS as u64).to_u128().unwrap_or(0);
    // By Fermat's little theorem, exponents count modulo one less than the prime.
    let (mut hash, mut square, mut exponent) = (residue(factor), residue(base), exponent.rem_euclid(HASH_MODULUS - 1));
    if exponent > HASH_MODULUS / 2 && square == 10 {
        // A few places after the point would otherwise take a pass for every bit of the modulus.
        (square, exponent) = (INVERSE_OF_TEN, HASH_MODULUS - 1 - exponent);
    } else if square == 0 {
        (hash, exponent) = (HASH_OF_INFINITY as u128, 0);
    }
    while exponent > 0 {
        hash = if exponent & 1 == 1 { hash * square % HASH_MODULUS as u128 } else { hash };
        (square, exponent) = (square * square % HASH_MODULUS as u128, exponent >> 1);
    }
    Ok(if factor.is_negative() { -(hash as i64) } else { hash as i64 })
}

fn words(number: &BigInt) -> usize {
    Int::Big(number).words()
}

/// The charge for keeping this integer, which may have twice the capacity that it needs.
fn footprint(number: &BigInt) -> usize {
    memory::block(16 * words(number))
}

fn product(vm: &mut Vm, a: &BigInt, b: &BigInt) -> Result<BigInt> {
    vm.charge_product(words(a), words(b)).map(|()| a * b)
}

/// The quotient, rounded down, and the remainder. The divisor is not zero.
fn divided(vm: &mut Vm, a: &BigInt, b: &BigInt) -> Result<(BigInt, BigInt)> {
    vm.charge_product(2 * words(a), words(b) + 2).map(|()| num_integer::Integer::div_mod_floor(a, b))
}

/// `places` is not negative.
fn power_of_ten(vm: &mut Vm, places: i64) -> Result<BigInt> {
    match places {
        ..=38 => Ok(10_u128.pow(places as u32).into()),
        _ => vm.big_power(&10.into(), places as u64),
    }
}

/// `number` with `places` more zeros.
fn shifted(vm: &mut Vm, number: &BigInt, places: i64) -> Result<BigInt> {
    if places == 0 || number.bits() == 0 {
        return vm.charge_words(words(number)).map(|()| number.clone());
    }
    let unit = power_of_ten(vm, places)?;
    product(vm, number, &unit)
}
