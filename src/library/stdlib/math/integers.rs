//! The functions of `math` on integers.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The product of the integers from 1 to `n`.
    C "factorial(n, /)" => factorial;
    /// The number of ways to choose `k` of `n` items.
    ///
    /// >>> math.comb(52, 5)
    /// 2598960
    C "comb(n, k, /)" => comb;
    /// The number of ways to choose `k` of `n` items in order.
    C "perm(n, k=None, /)" => perm;
    /// The greatest common divisor.
    C "gcd(*integers)" => gcd;
    /// The least common multiple.
    C "lcm(*integers)" => lcm;
    /// The integer part of the square root.
    C "isqrt(n, /)" => isqrt;
};

fn words(number: &BigInt) -> usize {
    Int::Big(number).words()
}

/// The product of `count` integers going down from `top`, which halves the range so that the factors stay balanced.
fn falling(vm: &mut Vm, top: &BigInt, count: u64) -> Result<BigInt> {
    if count <= 1 {
        return Ok(if count == 0 { BigInt::one() } else { top.clone() });
    }
    // A few small factors fit in one machine integer.
    if let Ok(top) = u64::try_from(top)
        && count <= u64::from(u128::BITS / top.max(1).ilog2().saturating_add(1))
    {
        vm.charge(count as usize / 4)?;
        return Ok((0..count).map(|below| u128::from(top.saturating_sub(below))).product::<u128>().into());
    }
    let (upper, lower) = (falling(vm, top, count / 2)?, falling(vm, &(top - count / 2), count - count / 2)?);
    vm.charge_product(words(&upper), words(&lower))?;
    Ok(upper * lower)
}

fn factorial(vm: &mut Vm, n: Int) -> Result<BigInt> {
    let count =
        u64::try_from(n.saturated()).map_err(|_| Error::value_error("factorial() not defined for negative values"))?;
    falling(vm, &n.to_big(), count)
}

/// Whether there are any ways to choose `k` of `n`.
fn can_choose(n: Int, k: Int) -> Result<bool> {
    match [("n", n), ("k", k)].into_iter().find(|(_, count)| count.is_negative()) {
        Some((name, _)) => Err(Error::value_error(format!("{name} must be a non-negative integer"))),
        None => Ok(k.compare(n).is_le()),
    }
}

fn perm(vm: &mut Vm, n: Int, k: Option<Int>) -> Result<BigInt> {
    match k {
        None => factorial(vm, n),
        Some(k) if can_choose(n, k)? => falling(vm, &n.to_big(), k.saturated() as u64),
        Some(_) => Ok(BigInt::zero()),
    }
}

fn comb(vm: &mut Vm, n: Int, k: Int) -> Result<BigInt> {
    if !can_choose(n, k)? {
        return Ok(BigInt::zero());
    }
    vm.charge_words(n.words())?;
    let fewer = u64::try_from((&*n.to_big() - &*k.to_big()).min(k.to_big().into_owned())).unwrap_or(u64::MAX);
    let (arrangements, orders) = (falling(vm, &n.to_big(), fewer)?, falling(vm, &fewer.into(), fewer)?);
    vm.charge_product(words(&arrangements), words(&orders))?;
    Ok(arrangements / orders)
}

fn fold(
    vm: &mut Vm,
    values: &[Value],
    start: BigInt,
    combine: fn(&mut Vm, BigInt, &BigInt) -> Result<BigInt>,
) -> Result<BigInt> {
    values.iter().try_fold(start, |so_far, value| {
        let integer = vm.try_integer(value)?;
        let int = integer.as_ref().and_then(Value::as_int).ok_or_else(|| Vm::not_an_integer(value))?;
        vm.charge_words(int.words())?;
        combine(vm, so_far, &int.to_big())
    })
}

fn gcd(vm: &mut Vm, Rest(values): Rest) -> Result<BigInt> {
    fold(vm, values, BigInt::zero(), |vm, a, b| vm.big_gcd(&a, b))
}

fn lcm(vm: &mut Vm, Rest(values): Rest) -> Result<BigInt> {
    fold(vm, values, BigInt::one(), |vm, a, b| {
        vm.charge_product(words(&a), 2 * words(b))?;
        Ok(if b.is_zero() { BigInt::zero() } else { &a / vm.big_gcd(&a, b)? * b.abs() })
    })
}

fn isqrt(vm: &mut Vm, n: Int) -> Result<BigInt> {
    match n {
        _ if n.is_negative() => Err(Error::value_error("isqrt() argument must be nonnegative")),
        Int::Small(small) => Ok(small.isqrt().into()),
        Int::Big(big) => vm.charge(32).and_then(|()| vm.charge_product(n.words(), 8 * n.words())).map(|()| big.sqrt()),
    }
}
