//! Products, permutations and combinations, each as a sequence of index tuples in lexicographic order.

use std::cell::RefCell;

use super::class;
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Every way to take one item from each iterable.
    C "product(*iterables, repeat=1)" => product, Itself;
    /// Every ordering of `r` of the items.
    C "permutations(iterable, r=None)" => permutations, Itself;
    /// Every choice of `r` items.
    ///
    /// >>> list(itertools.combinations("abc", 2))
    /// [('a', 'b'), ('a', 'c'), ('b', 'c')]
    C "combinations(iterable, r)" => |_: &mut Vm, pool, size| combinations(class!("combinations"), pool, size, 1), Itself;
    /// The same, where an item may be chosen again.
    C "combinations_with_replacement(iterable, r)" => |_: &mut Vm, pool, size| combinations(class!("combinations_with_replacement"), pool, size, 0), Itself;
};

type Indexes = MeteredVec<usize>;

/// Yields the first `size` of `indexes` as items, and calls `step` for the next indexes until it returns false.
/// Position `p` draws on `pools[p % pools.len()]`.
struct Picks<Step> {
    pools: MeteredVec<Items>,
    size: usize,
    indexes: RefCell<Option<Indexes>>,
    step: Step,
}

fn picks(
    class: &'static NativeType,
    pools: MeteredVec<Items>,
    size: usize,
    indexes: Option<Indexes>,
    step: impl Fn(&mut [usize], &[Items]) -> bool + 'static,
) -> Result<Value> {
    Value::object_of(class, Picks { pools, size, indexes: RefCell::new(indexes), step })
}

impl<Step: Fn(&mut [usize], &[Items]) -> bool> Picks<Step> {
    /// Writes the next items, and tells whether there were any.
    fn pick(&self, vm: &mut Vm, places: &mut [Value]) -> Result<bool> {
        let mut indexes = self.indexes.borrow_mut();
        let Some(current) = &mut *indexes else { return Ok(false) };
        vm.charge(3 + self.size / 2 + current.len() / 8)?;
        let mut pool = 0;
        for (place, &index) in places.iter_mut().zip(current.iter()) {
            place.put_copy(&self.pools[pool][index]);
            pool = if pool + 1 < self.pools.len() { pool + 1 } else { 0 };
        }
        if !(self.step)(current, &self.pools) {
            *indexes = None;
        }
        Ok(true)
    }
}

impl<Step: Fn(&mut [usize], &[Items]) -> bool + 'static> Object for Picks<Step> {
    fn class() -> &'static NativeType {
        &types::ITERATOR
    }

    fn is_iterator(&self) -> bool {
        true
    }

    #[inline(always)]
    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        if self.indexes.borrow().is_none() {
            return Ok(None);
        }
        Value::filled_tuple(self.size, |places| self.pick(vm, places).map(drop)).map(Some)
    }

    fn next_pair(&self, vm: &mut Vm, out: &mut [Value; 2]) -> Hook<bool> {
        (self.size == 2).then(|| self.pick(vm, out)).transpose()
    }
}

fn one_pool(pool: Items) -> Result<MeteredVec<Items>> {
    Ok(MeteredVec::from_exact([pool].into_iter())?)
}

fn size_of_choice(size: i64) -> Result<usize> {
    usize::try_from(size).map_err(|_| Error::value_error("r must be non-negative"))
}

fn product(vm: &mut Vm, Rest(iterables): Rest, repeat: i64) -> Result<Value> {
    let repeat = usize::try_from(repeat).map_err(|_| Error::value_error("repeat argument cannot be negative"))?;
    let mut pools = MeteredVec::with_capacity(iterables.len())?;
    iterables.iter().try_for_each(|iterable| Ok::<_, Error>(pools.push(vm.collect(iterable)?)?))?;
    let size = pools.len().saturating_mul(repeat);
    let indexes =
        (size == 0 || pools.iter().all(|pool| !pool.is_empty())).then(|| Indexes::filled(0, size)).transpose()?;
    vm.charge(pools.len() + indexes.as_ref().map_or(0, |indexes| indexes.len() / 8))?;
    picks(class!("product"), pools, size, indexes, |indexes, pools| {
        indexes.iter_mut().enumerate().rev().any(|(position, index)| {
            *index = (*index + 1) % pools[position % pools.len()].len();
            *index > 0
        })
    })
}

fn permutations(_: &mut Vm, pool: Items, size: Option<i64>) -> Result<Value> {
    let size = size.map_or(Ok(pool.len()), size_of_choice)?;
    let indexes = (size <= pool.len()).then(|| Indexes::from_exact(0..pool.len())).transpose()?;
    picks(class!("permutations"), one_pool(pool)?, size, indexes, move |indexes, _| {
        // With the unused indexes descending, the next ordering of them all changes the ones in use.
        indexes[size..].reverse();
        let Some(pivot) = indexes.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
        let successor = indexes.iter().rposition(|&index| index > indexes[pivot]).unwrap_or(pivot);
        indexes.swap(pivot, successor);
        indexes[pivot + 1..].reverse();
        true
    })
}

/// `gap` is the least distance between neighbouring indexes.
fn combinations(class: &'static NativeType, pool: Items, size: i64, gap: usize) -> Result<Value> {
    let (size, len) = (size_of_choice(size)?, pool.len());
    let indexes = (size == 0 || (size - 1) * gap < len)
        .then(|| Indexes::from_exact((0..size).map(|position| position * gap)))
        .transpose()?;
    picks(class, one_pool(pool)?, size, indexes, move |indexes, _| {
        let Some(pivot) = (0..size).rfind(|&position| indexes[position] + (size - 1 - position) * gap + 1 < len) else {
            return false;
        };
        let first = indexes[pivot] + 1;
        indexes[pivot..].iter_mut().enumerate().for_each(|(offset, index)| *index = first + offset * gap);
        true
    })
}
