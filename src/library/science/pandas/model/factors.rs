//! Numbering the distinct cells of columns, which is how rows are grouped, matched and sorted.

use std::hash::{BuildHasher, Hash};
use std::iter::repeat_n;

use hashbrown::{HashMap, HashTable};

use crate::budget::steps_to_look_up;
use crate::library::science::columns::order::charge_sort;
use crate::library::science::pandas::prelude::*;

/// What a hash table of positions may take for each.
const BYTES_PER_ENTRY: usize = 56;

pub(crate) struct Factors {
    /// The number of each row's value, or [`ABSENT`] for a row that is left out.
    pub(crate) codes: Positions,
    /// The first row of each value.
    pub(crate) firsts: Positions,
}

/// Equal floats have equal keys.
pub(super) fn float_key(float: f64) -> u64 {
    if float.is_nan() { u64::MAX } else { (float + 0.0).to_bits() }
}

/// Unlike Python, pandas takes any two NaNs in tuples for the same.
fn with_one_nan(vm: &mut Vm, cell: &Value) -> Result<Value> {
    let Some(items) = cell.as_tuple() else { return Ok(cell.clone()) };
    let is_nan = |item: &Value| item.as_float().is_some_and(f64::is_nan);
    vm.charge(items.len())?;
    if !items.iter().any(|item| is_nan(item) || item.as_tuple().is_some()) {
        return Ok(cell.clone());
    }
    let replaced = |vm: &mut Vm, item| if is_nan(item) { Ok(Value::float(f64::NAN)) } else { with_one_nan(vm, item) };
    Value::tuple_from(vm.nested(|vm| try_map(vm, items, replaced))?)
}

impl Factors {
    /// Numbers the keys in order of appearance.
    fn by_key<K: Hash + Eq>(vm: &mut Vm, len: usize, key: impl Fn(usize) -> Option<K>) -> Result<Self> {
        vm.charge(24 + 2 * len)?;
        let (mut known, mut held) = (HashMap::with_hasher(foldhash::fast::RandomState::default()), Held::new(0)?);
        let (mut codes, mut firsts) = (Positions::with_capacity(len)?, Positions::new());
        for at in 0..len {
            let code = key(at).map_or(ABSENT, |key| *known.entry(key).or_insert(firsts.len()));
            if code == firsts.len() {
                held.grow(BYTES_PER_ENTRY)?;
                vm.charge(2 + steps_to_look_up(firsts.len()) / 2)?;
                firsts.push(at)?;
            }
            codes.push(code)?;
        }
        Ok(Self { codes, firsts })
    }

    /// In order of appearance. Missing cells are one value if they are kept.
    pub(crate) fn of(vm: &mut Vm, cells: &Cells, keeps_missing: bool) -> Result<Self> {
        let (len, is_kept) = (cells.len(), |at| keeps_missing || !cells.is_missing(at));
        match &cells.column.data {
            Data::Bools(flags) => Self::by_key(vm, len, |at| Some(u64::from(flags[at]))),
            Data::Ints(ints) => Self::by_key(vm, len, |at| is_kept(at).then(|| ints[at] as u64)),
            Data::Floats(floats) => Self::by_key(vm, len, |at| is_kept(at).then(|| float_key(floats[at]))),
            Data::Values(values) if cells.kind.is_text() => {
                vm.charge_bytes(values.iter().filter_map(Value::as_str).map(str::len).sum())?;
                Self::by_key(vm, len, |at| is_kept(at).then(|| values[at].as_str()))
            }
            Data::Values(values) => Self::of_objects(vm, values, keeps_missing),
        }
    }

    fn of_objects(vm: &mut Vm, values: &[Value], keeps_missing: bool) -> Result<Self> {
        let (hasher, mut known) = (foldhash::fast::RandomState::default(), HashTable::<(u64, usize)>::new());
        let _held = Held::new(values.len().saturating_mul(BYTES_PER_ENTRY))?;
        let (mut firsts, mut keys, mut missing) = (Positions::new(), Items::new(), ABSENT);
        let codes = generate(vm, values.len(), |vm, at| {
            let value = &values[at];
            if is_missing(value) {
                if keeps_missing && missing == ABSENT {
                    missing = firsts.len();
                    firsts.push(at)?;
                    keys.push(Value::NONE)?;
                }
                return Ok(missing);
            }
            // Some of pandas' methods take these and others raise, so an exception here could be caught in error.
            if matches!(value, Value::List(..)) || value.as_exact_dict().is_some() {
                return Err(refuse(
                    "sorting, counting or matching cells that hold lists or dicts",
                    "Give each item a row with `explode`, or convert the cells with `map(tuple)` or `astype(str)`.",
                ));
            }
            let key = with_one_nan(vm, value)?;
            let hash = hasher.hash_one(vm.hash(&key)?);
            for &(_, code) in known.iter_hash(hash).filter(|entry| entry.0 == hash) {
                vm.charge(2)?;
                if vm.same_or_equal(&keys[code], &key)? {
                    return Ok(code);
                }
            }
            known.insert_unique(hash, (hash, firsts.len()), |entry| entry.0);
            firsts.push(at)?;
            keys.push(key)?;
            Ok(firsts.len() - 1)
        })?;
        Ok(Self { codes, firsts })
    }

    /// The distinct rows of columns that are all `len` long. Unless missing cells are kept, a row with one is left out.
    pub(crate) fn of_rows(vm: &mut Vm, columns: &[Cells], len: usize, keeps_missing: bool) -> Result<Self> {
        let Some((first, others)) = columns.split_first() else { return Self::by_key(vm, len, |_| Some(0_u64)) };
        let mut all = Self::of(vm, first, keeps_missing)?;
        for cells in others {
            let next = Self::of(vm, cells, keeps_missing)?;
            let pair = |at| Some((all.codes[at], next.codes[at])).filter(|&(a, b)| a != ABSENT && b != ABSENT);
            all = Self::by_key(vm, len, pair)?;
        }
        Ok(all)
    }

    /// The rows of two sets of columns, one set after the other, numbered together. Also gives the joined columns.
    pub(crate) fn jointly(vm: &mut Vm, left: &[Cells], right: &[Cells]) -> Result<(Self, MeteredVec<Cells>)> {
        let both = try_map(vm, left.iter().zip(right), |vm, (left, right)| match (left.len(), right.len()) {
            (0, 1..) => Ok(right.clone()),
            (_, 0) => Ok(left.clone()),
            _ => Cells::concat(vm, &[left.clone(), right.clone()]),
        })?;
        Ok((Self::of_rows(vm, &both, both.first().map_or(0, Cells::len), true)?, both))
    }

    pub(crate) fn count(&self) -> usize {
        self.firsts.len()
    }

    /// Renumbers the values so that the one numbered `order[0]` comes first.
    pub(crate) fn reordered(mut self, vm: &mut Vm, order: &[usize]) -> Result<Self> {
        let mut ranks = gather(vm, repeat_n(0, order.len()))?;
        order.iter().enumerate().for_each(|(rank, &code)| ranks[code] = rank);
        charge_pass(vm, self.codes.len())?;
        self.codes.iter_mut().filter(|code| **code != ABSENT).for_each(|code| *code = ranks[*code]);
        Ok(Self { firsts: gather(vm, order.iter().map(|&code| self.firsts[code]))?, codes: self.codes })
    }

    fn order(&self, vm: &mut Vm, columns: &[Cells]) -> Result<Positions> {
        let keys = try_map(vm, columns, |vm, cells| Ok(SortKey::ascending(cells.take(vm, &self.firsts)?)))?;
        sorted_positions(vm, &keys, self.count(), true)
    }

    /// Renumbers the values of `columns` in ascending order, with missing last and numbers before text.
    pub(crate) fn sorted(self, vm: &mut Vm, columns: &[Cells]) -> Result<Self> {
        let order = self.order(vm, columns)?;
        self.reordered(vm, &order)
    }

    /// The same, but values that cannot be compared keep their order.
    pub(crate) fn sorted_if_possible(self, vm: &mut Vm, columns: &[Cells]) -> Result<Self> {
        match self.order(vm, columns) {
            Err(error) if error.is(&exceptions::TYPE_ERROR) => Ok(self),
            order => self.reordered(vm, &order?),
        }
    }

    pub(crate) fn groups(&self, vm: &mut Vm) -> Result<Groups> {
        Groups::from_codes(vm, &self.codes, self.count())
    }
}

impl Cells {
    /// Where each cell first is in `haystack`, or [`ABSENT`].
    pub(crate) fn positions_in(&self, vm: &mut Vm, haystack: &Self) -> Result<Positions> {
        let (factors, _) = Factors::jointly(vm, std::slice::from_ref(haystack), std::slice::from_ref(self))?;
        let firsts = factors.codes[haystack.len()..].iter().map(|&code| factors.firsts[code]);
        gather(vm, firsts.map(|first| if first < haystack.len() { first } else { ABSENT }))
    }

    /// Integers that order as the cells do, with [`MISSING`] for the missing. If `mixes`, numbers come before text.
    pub(crate) fn order_keys(&self, vm: &mut Vm, mixes: bool) -> Result<MeteredVec<i64>> {
        let values = match &self.column.data {
            Data::Bools(flags) => return gather(vm, flags.iter().map(|&flag| i64::from(flag))),
            Data::Ints(ints) => return gather(vm, ints.iter().copied()),
            Data::Floats(floats) => {
                let key = |float: f64| match (float + 0.0).to_bits() as i64 {
                    _ if float.is_nan() => MISSING,
                    bits @ ..0 => bits ^ i64::MAX,
                    bits => bits,
                };
                return gather(vm, floats.iter().map(|&float| key(float)));
            }
            Data::Values(values) => values,
        };
        let factors = Factors::of(vm, self, false)?;
        let mut order = Positions::new();
        for is_text in [false, true] {
            let belongs = |code: usize| (mixes && values[factors.firsts[code]].as_str().is_some()) == is_text;
            let codes = positions_where(vm, factors.count(), belongs)?;
            let distinct = gather(vm, codes.iter().map(|&code| values[factors.firsts[code]].clone()))?;
            vm.sorted_order(&distinct, false)?.iter().try_for_each(|&at| order.push(codes[at as usize]))?;
        }
        let codes = factors.reordered(vm, &order)?.codes;
        gather(vm, codes.iter().map(|&code| if code == ABSENT { MISSING } else { code as i64 }))
    }
}

pub(crate) struct SortKey {
    pub(crate) cells: Cells,
    pub(crate) is_ascending: bool,
    pub(crate) missing_first: bool,
}

impl SortKey {
    pub(crate) fn ascending(cells: Cells) -> Self {
        Self { cells, is_ascending: true, missing_first: false }
    }
}

/// The rows in the order of the keys, each `len` long. Ties keep their order.
pub(crate) fn sorted_positions(vm: &mut Vm, keys: &[SortKey], len: usize, mixes: bool) -> Result<Positions> {
    let mut order = gather(vm, 0..len)?;
    for key in keys.iter().rev() {
        let ranks = key.cells.order_keys(vm, mixes)?;
        let rank = |at: usize| match ranks[at] {
            MISSING if key.cells.is_missing(at) => {
                if key.missing_first {
                    i64::MIN
                } else {
                    i64::MAX
                }
            }
            rank if key.is_ascending => rank,
            rank => !rank,
        };
        let mut keyed = gather(vm, order.iter().enumerate().map(|(place, &at)| (rank(at), place)))?;
        charge_sort(vm, 2 * len)?;
        keyed.sort_unstable();
        order = gather(vm, keyed.iter().map(|&(_, place)| order[place]))?;
    }
    Ok(order)
}

/// How floats are added, which shows in the last digit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Addition {
    /// Down a column.
    Pairwise,
    /// Across a row.
    InOrder,
    /// Within the groups of a group-by.
    Compensated,
}

/// Rows divided into groups, any of which may be empty. A row may be in none.
pub(crate) struct Groups {
    /// Group by group, and ascending within each.
    pub(crate) rows: Positions,
    /// Where each group starts among the rows, and then their end.
    starts: Positions,
    pub(crate) addition: Addition,
}

impl Groups {
    /// `codes` has each row's group, below `count`, or [`ABSENT`].
    pub(crate) fn from_codes(vm: &mut Vm, codes: &[usize], count: usize) -> Result<Self> {
        let mut starts = gather(vm, repeat_n(0, count.saturating_add(1)))?;
        codes.iter().filter(|&&code| code != ABSENT).for_each(|&code| starts[code + 1] += 1);
        (0..count).for_each(|group| starts[group + 1] += starts[group]);
        let (mut next, mut rows) = (gather(vm, starts.iter().copied())?, gather(vm, repeat_n(0, starts[count]))?);
        charge_pass(vm, 2 * codes.len())?;
        for (row, &code) in codes.iter().enumerate().filter(|(_, code)| **code != ABSENT) {
            rows[next[code]] = row;
            next[code] += 1;
        }
        Ok(Self { rows, starts, addition: Addition::Compensated })
    }

    /// One group of all the rows.
    pub(crate) fn whole(vm: &mut Vm, len: usize) -> Result<Self> {
        Ok(Self { rows: gather(vm, 0..len)?, starts: Positions::from_slice(&[0, len])?, addition: Addition::Pairwise })
    }

    /// A group for each row of `width` columns that are laid end to end.
    pub(crate) fn across(vm: &mut Vm, height: usize, width: usize) -> Result<Self> {
        let rows = gather(vm, (0..checked_size(&[height, width])?).map(|at| at % width * height + at / width))?;
        Ok(Self { rows, starts: gather(vm, (0..height + 1).map(|row| row * width))?, addition: Addition::InOrder })
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn members(&self, group: usize) -> &[usize] {
        &self.rows[self.starts[group]..self.starts[group + 1]]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        (0..self.len()).map(|group| self.members(group))
    }

    /// The group of each of `len` rows, or [`ABSENT`].
    pub(crate) fn codes(&self, vm: &mut Vm, len: usize) -> Result<Positions> {
        let mut codes = gather(vm, repeat_n(ABSENT, len))?;
        self.iter().enumerate().for_each(|(group, rows)| rows.iter().for_each(|&row| codes[row] = group));
        Ok(codes)
    }

    /// What each group cites: the rows of it that `count`.
    pub(crate) fn origins(&self, vm: &mut Vm, rows: &Origins, counts: impl Fn(usize) -> bool) -> Result<Origins> {
        charge_pass(vm, self.rows.len())?;
        Origins::from_fn(vm, self.len(), |vm, group| {
            rows.among(&mut vm.unions, self.members(group).iter().copied().filter(|&row| counts(row)))
        })
    }
}
