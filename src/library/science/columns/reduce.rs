//! Kernels that reduce or accumulate runs of a column.

use std::ops::Range;

use super::binary::{Binary, Pair, loops};
use super::faults::{self, Fault};
use super::summaries::Summation;
use super::{Column, DType, Data, Element, Origins, charge_pass, gather, generate};
use crate::runtime::prelude::*;

/// A column in `count` runs of `len` elements, each of which is reduced on its own.
pub(crate) struct Lanes {
    pub(crate) column: Column,
    pub(crate) count: usize,
    pub(crate) len: usize,
    pub(crate) summation: Summation,
    /// Whether NaN is left out, and so not cited.
    pub(crate) skips_nan: bool,
}

impl Lanes {
    pub(crate) fn range(&self, lane: usize) -> Range<usize> {
        lane * self.len..(lane + 1) * self.len
    }

    /// The positions in a lane that take part.
    pub(crate) fn members(&self, lane: usize) -> impl Iterator<Item = usize> {
        self.range(lane).filter(|&position| !(self.skips_nan && self.column.is_nan(position)))
    }

    /// What a summary of each lane cites.
    pub(crate) fn origins(&self, vm: &mut Vm) -> Result<Origins> {
        let origins = &self.column.origins;
        charge_pass(vm, self.column.len())?;
        Origins::from_fn(vm, self.count, |vm, lane| match self.skips_nan {
            true => origins.among(&mut vm.unions, self.members(lane)),
            false => origins.within(&mut vm.unions, self.range(lane)),
        })
    }

    /// Summarises each lane of `items`, which are this column's elements.
    pub(crate) fn summarise<T, R: Element>(
        &self,
        vm: &mut Vm,
        items: &[T],
        mut summary: impl FnMut(&mut Vm, &[T]) -> Result<R>,
    ) -> Result<Column> {
        charge_pass(vm, items.len())?;
        let results = generate(vm, self.count, |vm, lane| summary(vm, &items[self.range(lane)]))?;
        Ok(Column::new(results, self.origins(vm)?))
    }

    /// The number of true elements, which cites those.
    pub(crate) fn count_true(&self, vm: &mut Vm) -> Result<Column> {
        let flags = self.column.to::<bool>(vm)?;
        charge_pass(vm, 2 * flags.len())?;
        let counted = |lane| self.range(lane).filter(|&position| flags[position]);
        let origins =
            Origins::from_fn(vm, self.count, |vm, lane| self.column.origins.among(&mut vm.unions, counted(lane)))?;
        Column::collect(vm, (0..self.count).map(|lane| counted(lane).count() as i64), origins)
    }

    /// `any` where `deciding` is true, and `all` where it is false.
    pub(crate) fn decide(&self, vm: &mut Vm, deciding: bool) -> Result<Column> {
        let (flags, origins) = (self.column.to::<bool>(vm)?, &self.column.origins);
        charge_pass(vm, 2 * flags.len())?;
        let witness = |lane| self.range(lane).find(|&position| flags[position] == deciding);
        let origins = Origins::from_fn(vm, self.count, |vm, lane| match witness(lane) {
            Some(position) => origins.at(position),
            None => origins.within(&mut vm.unions, self.range(lane)),
        })?;
        Column::collect(vm, (0..self.count).map(|lane| witness(lane).is_some() == deciding), origins)
    }

    /// The sum for `Add`, and the product for `Multiply`.
    pub(crate) fn total(&self, vm: &mut Vm, op: BinaryOp) -> Result<Column> {
        let identity = i64::from(op == BinaryOp::Multiply);
        match &self.column.data {
            Data::Bools(_) if op == BinaryOp::Add => self.count_true(vm),
            Data::Bools(_) | Data::Ints(_) => {
                let (ints, combine) = (self.column.to::<i64>(vm)?, loops(op).1.unwrap_or(i64::wrapping_add));
                self.summarise(vm, &ints, |_, lane| Ok(lane.iter().copied().fold(identity, combine)))
            }
            Data::Floats(floats) => {
                let term = |value: f64| if self.skips_nan && value.is_nan() { identity as f64 } else { value };
                self.summarise(vm, floats, |vm, lane| {
                    let total = match op {
                        BinaryOp::Add => self.summation.sum_by(lane, term),
                        _ => lane.iter().map(|&value| term(value)).product(),
                    };
                    faults::report_all(vm, Fault::of(total, lane, false).into_iter(), "reduce").map(|()| total)
                })
            }
            Data::Values(_) if self.column.dtype.is_text() => Err(Error::type_error(format!(
                "the resolved dtypes are not compatible with {}.reduce",
                super::binary::operator_name(op)
            ))),
            Data::Values(values) => self.summarise(vm, values, |vm, lane| {
                let mut terms =
                    lane.iter().filter(|value| !(self.skips_nan && value.as_float().is_some_and(f64::is_nan)));
                let first = terms.next().cloned().unwrap_or(Value::int(identity));
                terms.try_fold(first, |total, term| vm.charge(2).and_then(|()| vm.binary(op, &total, term)))
            }),
        }
    }

    fn counted(&self, lane: &[f64]) -> usize {
        if self.skips_nan { lane.iter().filter(|value| !value.is_nan()).count() } else { lane.len() }
    }

    pub(crate) fn mean(&self, vm: &mut Vm) -> Result<Column> {
        let floats = self.column.numbers(vm)?;
        self.summarise(vm, &floats, |vm, lane| {
            let count = self.counted(lane);
            if count == 0 {
                faults::warn(vm, "Mean of empty slice")?;
            }
            let term = |value: f64| if self.skips_nan && value.is_nan() { 0.0 } else { value };
            Ok(self.summation.sum_by(lane, term) / count as f64)
        })
    }

    pub(crate) fn variance(&self, vm: &mut Vm, ddof: f64) -> Result<Column> {
        let floats = self.column.numbers(vm)?;
        self.summarise(vm, &floats, |vm, lane| {
            let count = self.counted(lane);
            let (_, squares) = self.summation.moments(lane, count, |value| self.skips_nan && value.is_nan());
            let freedom = count as f64 - ddof;
            if freedom <= 0.0 {
                faults::warn(vm, "Degrees of freedom <= 0 for slice")?;
            }
            Ok(if self.skips_nan && freedom <= 0.0 { f64::NAN } else { squares / freedom.max(0.0) })
        })
    }

    /// Whether the element at `challenger` displaces the one at `best`.
    fn displaces(&self, vm: &mut Vm, challenger: usize, beats: Comparison, best: usize) -> Result<bool> {
        Ok(match &self.column.data {
            Data::Floats(floats) => match floats[challenger].partial_cmp(&floats[best]) {
                None if self.skips_nan => !floats[challenger].is_nan(),
                None => !floats[best].is_nan(),
                order => beats.holds_for(order),
            },
            Data::Ints(ints) => beats.holds_for(Some(ints[challenger].cmp(&ints[best]))),
            Data::Bools(flags) => beats.holds_for(Some(flags[challenger].cmp(&flags[best]))),
            Data::Values(values) => {
                vm.charge(1)?;
                self.skips_nan && self.column.is_nan(best) || vm.holds(&values[challenger], beats, &values[best])?
            }
        })
    }

    /// The position in the column of each lane's first smallest or largest element. No lane is empty.
    pub(crate) fn extremes(&self, vm: &mut Vm, beats: Comparison) -> Result<MeteredVec<usize>> {
        charge_pass(vm, self.column.len())?;
        generate(vm, self.count, |vm, lane| {
            self.range(lane).skip(1).try_fold(lane * self.len, |best, position| {
                Ok(if self.displaces(vm, position, beats, best)? { position } else { best })
            })
        })
    }

    /// Applies `kernel` to each element and the result before it.
    pub(crate) fn accumulate(&self, vm: &mut Vm, name: &str, kernel: Binary) -> Result<Column> {
        let (column, starts_lane) = (&self.column, |position: usize| position.is_multiple_of(self.len));
        let (on_floats, on_ints) = match kernel {
            Binary::Operator(op @ (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)) => loops(op),
            _ => (None, None),
        };
        let values = match (kernel, &column.data, on_floats.zip(on_ints)) {
            _ if column.dtype.is_text() => return Err(super::unary::no_loop(name)),
            (Binary::Extreme { beats, skips_nan }, ..) => {
                let (lanes, mut best) = (Self { column: column.clone(), skips_nan, ..*self }, 0);
                let leaders = generate(vm, column.len(), |vm, position| {
                    if starts_lane(position) || lanes.displaces(vm, position, beats, best)? {
                        best = position;
                    }
                    Ok(best)
                })?;
                return column.pick(vm, &leaders);
            }
            (_, Data::Floats(floats), Some((combine, _))) => self.scan(vm, floats, combine)?,
            (_, Data::Ints(_) | Data::Bools(_), Some((_, combine))) => {
                column.to(vm).and_then(|ints| self.scan(vm, &ints, combine))?
            }
            _ => {
                let mut results: MeteredVec<Column> = MeteredVec::new();
                for position in 0..column.len() {
                    vm.charge(16)?;
                    let next = column.pick(vm, &[position])?;
                    let result = match results.last().filter(|_| !starts_lane(position)) {
                        Some(before) => kernel.apply(vm, name, &Pair::of(before, &next))?,
                        None if matches!(kernel, Binary::Logical(_)) => next.cast(vm, DType::Bool)?,
                        None => next,
                    };
                    results.push(result)?;
                }
                return Column::concatenate(vm, &results);
            }
        };
        let (mut running, is_count) = (Origin::NONE, matches!(kernel, Binary::Operator(BinaryOp::Add)));
        let origins = Origins::from_fn(vm, column.len(), |vm, position| {
            let before = if starts_lane(position) { Origin::NONE } else { running };
            let adds_nothing = is_count && matches!(&column.data, Data::Bools(flags) if !flags[position]);
            running = if adds_nothing { before } else { vm.join(before, column.origins.at(position)) };
            running
        })?;
        Ok(values.citing(origins))
    }

    fn scan<T: Element + Copy>(&self, vm: &mut Vm, items: &[T], combine: fn(T, T) -> T) -> Result<Column> {
        let mut results = gather(vm, items.iter().copied())?;
        for lane in results.chunks_mut(self.len.max(1)) {
            (1..lane.len()).for_each(|position| lane[position] = combine(lane[position - 1], lane[position]));
        }
        Ok(Column::new(results, Origin::NONE))
    }
}
