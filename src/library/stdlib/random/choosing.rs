//! Random integers, and random choices among items. What is chosen keeps its own citation.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::Random;
use crate::library::stdlib::bisect;
use crate::runtime::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// An integer of `k` random bits.
    C "getrandbits(self, k, /)" => bits, Itself;
    /// A number from `range(start, stop, step)`.
    Def "randrange(self, start, stop=None, step=1)" => from_range;
    /// An integer from `a` to `b`, both included.
    Def "randint(self, a, b)" => between;
    /// One item of a sequence.
    Def "choice(self, seq)" => choice, Itself;
    /// `k` items, each chosen afresh, with optional weights.
    Def "choices(self, population, weights=None, *, cum_weights=None, k=1)" => choices, Itself;
    /// Puts the items of a list in random order.
    Def "shuffle(self, x)" => shuffle, Itself;
    /// `k` items, none chosen twice.
    Def "sample(self, population, k, *, counts=None)" => sample, Itself;
};

impl Random {
    fn index_below(&self, vm: &mut Vm, bound: usize) -> Result<usize> {
        vm.charge(1).map(|()| self.twister.borrow_mut().below(bound as u64) as usize)
    }

    /// `bound` is positive.
    fn below(&self, vm: &mut Vm, bound: &BigInt) -> Result<BigInt> {
        loop {
            let number = bits(vm, self, bound.bits() as i64)?;
            if number < *bound {
                return Ok(number);
            }
        }
    }
}

fn bits(vm: &mut Vm, random: &Random, count: i64) -> Result<BigInt> {
    let count = u64::try_from(count).map_err(|_| Error::value_error("number of bits must be non-negative"))?;
    vm.charge_words(count as usize / 16)?;
    Ok(BigUint::new(random.twister.borrow_mut().bits(count).collect()).into())
}

fn from_range(vm: &mut Vm, random: &Random, start: Int, stop: Option<Int>, step: Int) -> Result<Value> {
    let (first, end) = stop.map_or((Int::Small(0), start), |stop| (start, stop));
    if let (Int::Small(first), Int::Small(end), Int::Small(1)) = (first, end, step)
        && first < end
    {
        return Ok(Value::int(first.wrapping_add_unsigned(random.twister.borrow_mut().below(end.abs_diff(first)))));
    }
    vm.charge_product(first.words() + end.words(), step.words())?;
    let (first, end, stride) = (&*first.to_big(), &*end.to_big(), &*step.to_big());
    let count = if stride.is_zero() { BigInt::zero() } else { (end - first).div_ceil(stride) };
    let shown = |vm: &mut Vm, ints: &[Int]| -> Result<String> {
        Ok(vm.repr(&Value::tuple(ints.iter().map(|int| int.to_value()).collect::<Result<Vec<_>>>()?)?)?.to_string())
    };
    match (stop, step) {
        (None, step) if step != Int::Small(1) => Err(Error::type_error("Missing a non-None stop argument")),
        _ if count.is_positive() => Value::big(first + random.below(vm, &count)? * stride),
        (_, Int::Small(0)) => Err(Error::value_error("zero step for randrange()")),
        (None, _) => Err(Error::value_error("empty range for randrange()")),
        (Some(stop), Int::Small(1)) => {
            Err(Error::value_error(format!("empty range in randrange{}", shown(vm, &[start, stop])?)))
        }
        (Some(stop), _) => {
            Err(Error::value_error(format!("empty range in randrange{}", shown(vm, &[start, stop, step])?)))
        }
    }
}

fn between(vm: &mut Vm, random: &Random, low: Int, high: Int) -> Result<Value> {
    let end = vm.binary(BinaryOp::Add, &high.to_value()?, &Value::int(1))?;
    from_range(vm, random, low, end.as_int(), Int::Small(1))
}

fn item(vm: &mut Vm, sequence: &Value, index: usize) -> Result<Value> {
    vm.get_item(sequence, &Value::wide(index as i128)?)
}

fn choice(vm: &mut Vm, random: &Random, sequence: &Value) -> Result<Value> {
    match vm.len(sequence)? {
        0 => Err(Error::index_error("Cannot choose from an empty sequence")),
        len => random.index_below(vm, len).and_then(|index| item(vm, sequence, index)),
    }
}

fn running_totals(vm: &mut Vm, mut numbers: Items) -> Result<Value> {
    vm.charge(numbers.len())?;
    for index in 1..numbers.len() {
        numbers[index] =
            vm.binary(BinaryOp::Add, &numbers[index - 1], &numbers[index].clone().with_origin(Origin::NONE))?;
    }
    Value::list(numbers)
}

/// The item in whose stretch of the running totals `point` falls.
fn item_by_totals(vm: &mut Vm, population: &Value, totals: &Value, point: &Value) -> Result<Value> {
    let last = vm.len(totals)? as i64 - 1;
    let position = vm.as_pass(&Value::NONE, |vm| bisect::search::<true>(vm, totals, point, 0, Some(last), None))?;
    vm.get_item(population, &position.with_origin(Origin::NONE))
}

fn choices(
    vm: &mut Vm,
    random: &Random,
    population: &Value,
    weights: Option<Items>,
    totals: Option<&Value>,
    count: i64,
) -> Result<Items> {
    let len = vm.len(population)?;
    let totals = match (weights, totals) {
        (Some(_), Some(_)) => return Err(Error::type_error("Cannot specify both weights and cumulative weights")),
        (Some(weights), None) => Some(running_totals(vm, weights)?),
        (None, totals) => totals.cloned(),
    };
    let total = match &totals {
        Some(totals) if vm.len(totals)? != len => {
            return Err(Error::value_error("The number of weights does not match the population"));
        }
        Some(totals) => match vm.get_item(totals, &Value::int(-1)).and_then(|total| vm.to_float(&total))? {
            ..=0.0 => return Err(Error::value_error("Total of weights must be greater than zero")),
            total if !total.is_finite() => return Err(Error::value_error("Total of weights must be finite")),
            total => total,
        },
        None => len as f64,
    };
    let mut chosen = Items::new();
    for _ in 0..count {
        vm.charge(2)?;
        let point = random.unit() * total;
        chosen.push(match &totals {
            Some(totals) => item_by_totals(vm, population, totals, &Value::float(point))?,
            None => item(vm, population, point as usize)?,
        })?;
    }
    Ok(chosen)
}

fn shuffle(vm: &mut Vm, random: &Random, sequence: &Value) -> Result<()> {
    for last in (1..vm.len(sequence)?).rev() {
        vm.charge(6)?;
        let other = random.index_below(vm, last + 1)?;
        let (at_other, at_last) = (item(vm, sequence, other)?, item(vm, sequence, last)?);
        vm.set_item(sequence, &Value::int(last as i64), at_other)?;
        vm.set_item(sequence, &Value::int(other as i64), at_last)?;
    }
    Ok(())
}

fn sample(vm: &mut Vm, random: &Random, population: &Value, count: i64, counts: Option<Items>) -> Result<Items> {
    if population.as_dict().is_some() || vm.find_attr(population, "__getitem__")?.is_none() {
        return Err(Error::type_error("Population must be a sequence.  For dicts or sets, use sorted(d)."));
    }
    let mut len = vm.len(population)?;
    if counts.as_ref().is_some_and(|counts| counts.len() != len) {
        return Err(Error::value_error("The number of counts does not match the population"));
    }
    let totals = counts.filter(|counts| !counts.is_empty()).map(|counts| running_totals(vm, counts)).transpose()?;
    if let Some(totals) = &totals {
        let total = vm
            .get_item(totals, &Value::int(-1))?
            .as_int()
            .map(Int::saturated)
            .ok_or_else(|| Error::type_error("Counts must be integers"))?;
        len = usize::try_from(total).map_err(|_| Error::value_error("Counts must be non-negative"))?;
    }
    let count = usize::try_from(count).ok().filter(|&count| count <= len);
    let mut chosen = distinct_indexes(
        vm,
        random,
        len,
        count.ok_or_else(|| Error::value_error("Sample larger than population or is negative"))?,
    )?;
    for index in chosen.iter_mut() {
        *index = totals
            .as_ref()
            .map_or_else(|| Ok(None), |totals| item_by_totals(vm, population, totals, index).map(Some))?
            .map_or_else(|| vm.get_item(population, index), Ok)?;
    }
    Ok(chosen)
}

/// A small population is drawn from a shrinking pool, and a large one by trying again after a repeat.
/// Where the line lies decides the stream, so it is where CPython has it.
fn distinct_indexes(vm: &mut Vm, random: &Random, len: usize, count: usize) -> Result<Items> {
    let mut chosen = Items::with_capacity(count)?;
    let small = 21.0 + if count > 5 { 4_f64.powf(((3 * count) as f64).log(4.0).ceil()) } else { 0.0 };
    if len as f64 <= small {
        vm.charge(len / 8)?;
        let mut pool = MeteredVec::from_exact(0..len)?;
        for left in (len - count..len).rev() {
            let index = random.index_below(vm, left + 1)?;
            chosen.push(Value::int(pool[index] as i64))?;
            pool[index] = pool[left];
        }
        return Ok(chosen);
    }
    let seen = Set::new(false)?;
    while chosen.len() < count {
        let index = Value::wide(random.index_below(vm, len)? as i128)?;
        seen.add(vm, index.clone())?;
        if seen.len() > chosen.len() {
            chosen.push(index)?;
        }
    }
    Ok(chosen)
}
