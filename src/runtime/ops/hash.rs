//! Hash values. Those of numbers, `None`, tuples and frozen sets are CPython's, because the order of a set follows from them.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::floats;
use crate::budget::BYTES_PER_STEP;
use crate::runtime::prelude::*;

/// Numbers hash to their value modulo this prime, so equal numbers of different types hash alike.
const MODULUS: u64 = (1 << 61) - 1;
const HASH_OF_INFINITY: i64 = 314_159;
const HASH_OF_NONE: i64 = 0xFCA8_6420;

/// Python keeps -1 out of the range of hashes.
#[inline(always)]
fn finish(hash: i64) -> i64 {
    if hash == -1 { -2 } else { hash }
}

#[inline(always)]
fn signed(residue: u64, negative: bool) -> i64 {
    finish(if negative { -(residue as i64) } else { residue as i64 })
}

#[inline(always)]
pub(in crate::runtime) fn hash_small(int: i64) -> i64 {
    if (0..MODULUS as i64).contains(&int) { int } else { signed(int.unsigned_abs() % MODULUS, int < 0) }
}

fn hash_big(int: &BigInt) -> i64 {
    signed((int.magnitude() % MODULUS).to_u64().unwrap_or(0), int.is_negative())
}

fn hash_float(float: f64) -> i64 {
    if float.is_nan() {
        return finish((float.to_bits() >> 1) as i64);
    }
    if float.is_infinite() {
        return HASH_OF_INFINITY * float.signum() as i64;
    }
    let (mantissa, exponent) = floats::decompose(float);
    // 2 to the 61st is 1 modulo the prime.
    let residue = (u128::from(mantissa.unsigned_abs()) << exponent.rem_euclid(61)) % u128::from(MODULUS);
    signed(residue as u64, mantissa < 0)
}

/// A fixed function, so that sets of text have one order and one step count on every machine.
pub(crate) fn hash_text(text: &str) -> i64 {
    hash_bytes(text.as_bytes())
}

#[inline(always)]
pub(crate) fn hash_bytes(bytes: &[u8]) -> i64 {
    fn mix(state: u64, word: u64) -> u64 {
        let product = u128::from(state ^ word) * 0x9E37_79B9_7F4A_7C15;
        (product as u64 ^ (product >> 64) as u64).wrapping_add(state)
    }
    let seed = 0x243F_6A88_85A3_08D3_u64.wrapping_mul(bytes.len() as u64 + 1);
    // The last word may overlap the ones before it, which spares a byte-by-byte tail.
    let hash = if let Some(&last) = bytes.last_chunk() {
        let words = bytes[..bytes.len() - 1].as_chunks().0;
        mix(words.iter().fold(seed, |state, &word| mix(state, u64::from_le_bytes(word))), u64::from_le_bytes(last))
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        mix(seed, u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)))
    } else {
        mix(seed, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    };
    if bytes.is_empty() { 0 } else { finish(hash as i64) }
}

/// The hash of a tuple so far. It is built on the rounds of xxHash.
#[derive(Clone, Copy)]
struct TupleHash(u64);

impl TupleHash {
    const PRIMES: [u64; 3] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
    const START: Self = Self(Self::PRIMES[2]);

    #[inline(always)]
    fn with(self, item: i64) -> Self {
        Self(
            self.0
                .wrapping_add((item as u64).wrapping_mul(Self::PRIMES[1]))
                .rotate_left(31)
                .wrapping_mul(Self::PRIMES[0]),
        )
    }

    #[inline(always)]
    fn finish(self, len: usize) -> i64 {
        let hash = self.0.wrapping_add(len as u64 ^ Self::PRIMES[2] ^ 3_527_539) as i64;
        if hash == -1 { 1_546_275_796 } else { hash }
    }
}

/// The hash of a short text, a machine integer or a truth value, which takes no charge.
#[inline(always)]
pub(in crate::runtime) fn hash_plain_key(key: &Value) -> Option<i64> {
    match key {
        Value::Int(_, int) => Some(hash_small(*int)),
        Value::Bool(_, flag) => Some(i64::from(*flag)),
        Value::Str(_, text) if text.as_bytes().len() < BYTES_PER_STEP => Some(text.hash()),
        _ => key.text_bytes().filter(|text| text.len() < BYTES_PER_STEP).map(hash_bytes),
    }
}

/// The same for a tuple of a few of those, which scripts often group by.
#[inline]
pub(in crate::runtime) fn hash_plain_row(items: &[Value]) -> Option<i64> {
    let mut state = TupleHash::START;
    for item in Some(items).filter(|items| items.len() <= 4)? {
        state = state.with(hash_plain_key(item)?);
    }
    Some(state.finish(items.len()))
}

impl Vm {
    #[inline]
    pub(crate) fn hash(&mut self, value: &Value) -> Result<i64> {
        match value {
            Value::Int(_, int) => Ok(hash_small(*int)),
            Value::Str(_, text) => self.charge_bytes(text.as_bytes().len()).map(|()| text.hash()),
            _ if let Some(text) = value.text_bytes() => self.charge_bytes(text.len()).map(|()| hash_bytes(text)),
            _ => self.hash_other(value),
        }
    }

    fn hash_other(&mut self, value: &Value) -> Result<i64> {
        match value {
            Value::None(_) => Ok(HASH_OF_NONE),
            Value::Bool(_, flag) => Ok(i64::from(*flag)),
            Value::Float(_, float) => self.charge(2).map(|()| hash_float(*float)),
            Value::BigInt(_, big) => self.charge(big.value.bits() as usize / 64).map(|()| hash_big(&big.value)),
            Value::Tuple(_, items) if let Some(hash) = hash_plain_row(items) => self.charge(items.len()).map(|()| hash),
            Value::Tuple(_, items) => self.nested(|vm| vm.hash_items(items)),
            Value::Set(_, set) if set.hash.get() != 0 => Ok(set.hash.get()),
            Value::Set(_, set) if set.is_frozen() => self.hash_set(set).inspect(|&hash| set.hash.set(hash)),
            Value::Native(_, native) => Ok(hash_text(native.name)),
            Value::Type(_, class) => Ok(hash_text(class.name)),
            Value::Function(_, function) => Ok(hash_text(&function.code.qualified_name)),
            Value::Object(_, object)
                if object.is_self_contained
                    && let Some(hash) = self.charge(2).and_then(|()| object.hash(self, value))? =>
            {
                Ok(finish(hash))
            }
            _ if let Some(base) = value.as_instance().and_then(|instance| instance.hashed_base(self)) => {
                self.charge(2).and_then(|()| self.hash(base))
            }
            Value::Object(_, object) => {
                match (self.ask(value, |vm, object| object.hash(vm, value))?, value.base_or_self()) {
                    (Some(hash), _) => Ok(finish(hash)),
                    (None, Value::Object(..)) => Ok(object.identity(self)),
                    (None, base) => self.hash(base),
                }
            }
            _ => Err(Self::unhashable(value)),
        }
    }

    pub(crate) fn unhashable(value: &Value) -> Error {
        Error::type_error(format!("unhashable type: '{}'", value.type_name()))
    }

    /// The hash of a tuple of these items.
    pub(crate) fn hash_items(&mut self, items: &[Value]) -> Result<i64> {
        self.charge(items.len())?;
        let mut state = TupleHash::START;
        for item in items {
            state = state.with(self.hash(item)?);
        }
        Ok(state.finish(items.len()))
    }

    /// The hash of a frozen set of these members.
    pub(in crate::runtime) fn hash_set(&mut self, set: &Set) -> Result<i64> {
        let mut state = (set.len() as u64 + 1).wrapping_mul(1_927_868_237);
        self.charge(set.len() + set.capacity() / 8)?;
        for hash in set.table().hashes() {
            state ^= (hash as u64 ^ 89_869_747 ^ (hash as u64) << 16).wrapping_mul(3_644_798_167);
        }
        state ^= state >> 11 ^ state >> 25;
        let hash = state.wrapping_mul(69_069).wrapping_add(907_133_923) as i64;
        Ok(if hash == -1 { 590_923_713 } else { hash })
    }
}
