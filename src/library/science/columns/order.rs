//! Kernels that sort, search and group. Every sort is stable, and puts NaN last.

use std::cmp::Ordering;
use std::ops::Range;

use super::summaries::ascending;
use super::{Column, Data, Origins, gather, generate, positions_where};
use crate::runtime::prelude::*;

/// Charges for sorting `len` numbers.
pub(crate) fn charge_sort(vm: &mut Vm, len: usize) -> Result<()> {
    vm.charge(1 + len.saturating_mul(len.max(2).ilog2() as usize) / 4)
}

/// A copy in ascending order, with NaN last.
pub(crate) fn sorted(vm: &mut Vm, values: &[f64]) -> Result<MeteredVec<f64>> {
    let mut values = gather(vm, values.iter().copied())?;
    charge_sort(vm, values.len())?;
    values.sort_unstable_by(ascending);
    Ok(values)
}

/// An integer that sorts as the float does.
fn sort_key(float: f64) -> i64 {
    let bits = if float.is_nan() { i64::MAX } else { (float + 0.0).to_bits() as i64 };
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

impl Column {
    /// The positions within `range`, in the order of their elements.
    pub(crate) fn sorted_positions(&self, vm: &mut Vm, range: Range<usize>) -> Result<MeteredVec<usize>> {
        let mut keyed = match &self.data {
            Data::Bools(flags) => gather(vm, range.map(|position| (i64::from(flags[position]), position)))?,
            Data::Ints(ints) => gather(vm, range.map(|position| (ints[position], position)))?,
            Data::Floats(floats) => gather(vm, range.map(|position| (sort_key(floats[position]), position)))?,
            Data::Values(values) => {
                let order = vm.sorted_order(&values[range.clone()], false)?;
                return gather(vm, order.iter().map(|&position| range.start + position as usize));
            }
        };
        charge_sort(vm, keyed.len())?;
        keyed.sort_unstable();
        gather(vm, keyed.iter().map(|&(_, position)| position))
    }

    /// The order of an element and one of `other`, which is stored alike. NaN equals NaN.
    pub(crate) fn order(&self, vm: &mut Vm, position: usize, other: &Self, theirs: usize) -> Result<Ordering> {
        Ok(match (&self.data, &other.data) {
            (Data::Ints(a), Data::Ints(b)) => a[position].cmp(&b[theirs]),
            (Data::Floats(a), Data::Floats(b)) => ascending(&a[position], &b[theirs]),
            _ => {
                let (a, b) = (self.get(position), other.get(theirs));
                vm.charge(3)?;
                if vm.holds(&a, Comparison::Equal, &b)? {
                    Ordering::Equal
                } else if vm.holds(&a, Comparison::Less, &b)? {
                    Ordering::Less
                } else {
                    Ordering::Greater
                }
            }
        })
    }

    /// Where each needle would go in this sorted column: before the elements equal to it, or `after` them.
    pub(crate) fn search(&self, vm: &mut Vm, needles: &Self, after: bool) -> Result<MeteredVec<usize>> {
        let dtype = self.dtype.promote(needles.dtype);
        let (sorted, needles) = (self.cast(vm, dtype)?, needles.cast(vm, dtype)?);
        generate(vm, needles.len(), |vm, needle| {
            let (mut low, mut high) = (0, sorted.len());
            vm.charge(high.max(1).ilog2() as usize)?;
            while low < high {
                let middle = low + (high - low) / 2;
                match sorted.order(vm, middle, &needles, needle)? {
                    Ordering::Less => low = middle + 1,
                    Ordering::Equal if after => low = middle + 1,
                    _ => high = middle,
                }
            }
            Ok(low)
        })
    }

    /// The equal elements together, in ascending order.
    pub(crate) fn groups(&self, vm: &mut Vm) -> Result<Groups> {
        let members = self.sorted_positions(vm, 0..self.len())?;
        let opens = generate(vm, members.len(), |vm, rank| {
            Ok(rank == 0 || self.order(vm, members[rank - 1], self, members[rank])?.is_ne())
        })?;
        let starts = positions_where(vm, members.len() + 1, |rank| opens.get(rank) != Some(&false))?;
        Ok(Groups { members, starts })
    }
}

/// The positions of a column, divided into groups.
pub(crate) struct Groups {
    /// Group by group, and ascending within each.
    members: MeteredVec<usize>,
    /// Where each group starts among the members, and then their end.
    starts: MeteredVec<usize>,
}

impl Groups {
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn members(&self, group: usize) -> &[usize] {
        &self.members[self.starts[group]..self.starts[group + 1]]
    }

    /// What each group cites, given what the elements do.
    pub(crate) fn origins(&self, vm: &mut Vm, elements: &Origins) -> Result<Origins> {
        Origins::from_fn(vm, self.len(), |vm, group| {
            elements.among(&mut vm.unions, self.members(group).iter().copied())
        })
    }

    /// The group of each element.
    pub(crate) fn codes(&self, vm: &mut Vm) -> Result<MeteredVec<usize>> {
        let mut codes = gather(vm, std::iter::repeat_n(0, self.members.len()))?;
        for group in 0..self.len() {
            self.members(group).iter().for_each(|&position| codes[position] = group);
        }
        Ok(codes)
    }
}
