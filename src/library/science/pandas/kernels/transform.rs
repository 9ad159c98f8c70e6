//! A cell for each row, from the others in its group. A row that is in no group gets a missing cell.

use std::iter::repeat_n;

use super::reduce::Compensated;
use crate::library::science::columns::order::charge_sort;
use crate::library::science::pandas::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Running {
    Sum,
    Product,
    Min,
    Max,
}

impl Running {
    pub(crate) fn apply(self, vm: &mut Vm, cells: &Cells, groups: &Groups, skips: bool) -> Result<Cells> {
        let (len, is_total) = (cells.len(), matches!(self, Self::Sum | Self::Product));
        let is_fit = match &cells.kind {
            Kind::Category(categories) => categories.is_ordered && !is_total,
            Kind::Time(time) => !is_total || self == Self::Sum && time.is_timedelta(),
            kind => kind.is_numeric() || groups.addition != Addition::Compensated,
        };
        if !is_fit {
            return Err(Error::type_error(format!(
                "this running calculation is not supported for {} dtype",
                cells.kind
            )));
        }
        // The rows that take part, each with the one before it.
        let (mut steps, mut kept) = (MeteredVec::with_capacity(len)?, gather(vm, repeat_n(ABSENT, len))?);
        vm.charge(len)?;
        for rows in groups.iter() {
            let mut before = None;
            for &row in
                rows.iter().take_while(|&&row| skips || !cells.is_missing(row)).filter(|&&row| !cells.is_missing(row))
            {
                steps.push((before.replace(row), row))?;
                kept[row] = row;
            }
        }
        if !is_total {
            let keys = cells.order_keys(vm, false)?;
            for (before, row) in steps.iter().filter_map(|&(before, row)| Some((before?, row))) {
                let stays =
                    if self == Self::Min { keys[kept[before]] <= keys[row] } else { keys[kept[before]] >= keys[row] };
                kept[row] = if stays { kept[before] } else { row };
            }
            return cells.take(vm, &kept);
        }
        let mut origins = gather(vm, (0..len).map(|row| cells.origins().at(row)))?;
        for &(before, row) in steps.iter() {
            let adds_nothing = self == Self::Sum && matches!(cells.column.get(row), Value::Bool(_, false));
            origins[row] = vm.join(
                before.map_or(Origin::NONE, |before| origins[before]),
                if adds_nothing { Origin::NONE } else { origins[row] },
            );
        }
        self.totals(vm, cells, &steps, groups.addition)?.citing(origins).take(vm, &kept)
    }

    fn totals(self, vm: &mut Vm, cells: &Cells, steps: &[(Option<usize>, usize)], addition: Addition) -> Result<Cells> {
        let op = if self == Self::Sum { BinaryOp::Add } else { BinaryOp::Multiply };
        let linked = steps.iter().filter_map(|&(before, row)| Some((before?, row)));
        match &cells.column.data {
            Data::Values(values) => {
                let mut totals = gather(vm, values.iter().cloned())?;
                for (before, row) in linked {
                    totals[row] = vm.binary(op, &totals[before], &totals[row])?;
                }
                Ok(Cells::new(cells.kind.clone(), totals, Origin::NONE))
            }
            Data::Floats(floats) => {
                let (mut totals, mut running) = (gather(vm, floats.iter().copied())?, Compensated::default());
                for &(before, row) in steps {
                    if before.is_none() {
                        running = Compensated::default();
                    }
                    running.add(floats[row]);
                    totals[row] = match before {
                        None => floats[row],
                        Some(before) if self == Self::Product => totals[before] * floats[row],
                        Some(_) if addition == Addition::Compensated => running.sum,
                        Some(before) => totals[before] + floats[row],
                    };
                }
                Ok(Cells::new(cells.kind.clone(), totals, Origin::NONE))
            }
            _ => {
                let ints = cells.column.to::<i64>(vm)?;
                let (mut totals, combine) = (
                    gather(vm, ints.iter().copied())?,
                    if self == Self::Sum { i64::wrapping_add } else { i64::wrapping_mul },
                );
                linked.for_each(|(before, row)| totals[row] = combine(totals[before], totals[row]));
                let kind = match &cells.kind {
                    Kind::Time(_) => cells.kind.clone(),
                    kind if kind.is_masked() => Kind::MASKED_INT,
                    _ => Kind::INT,
                };
                Ok(Cells::new(kind, totals, Origin::NONE))
            }
        }
    }
}

impl Cells {
    /// For each row, the cell `periods` before it in its group.
    pub(crate) fn shifted(&self, vm: &mut Vm, groups: &Groups, periods: i64, fill: Option<&Value>) -> Result<Self> {
        let fill = fill.filter(|_| periods != 0);
        if fill.is_some_and(is_list_like) && !self.kind.is_object() {
            return Err(Error::value_error("fill_value must be a scalar"));
        }
        let mut sources = gather(vm, repeat_n(ABSENT, self.len()))?;
        charge_pass(vm, self.len())?;
        for rows in groups.iter() {
            for (at, &row) in rows.iter().enumerate() {
                let source = (at as i64).checked_sub(periods).and_then(|from| rows.get(usize::try_from(from).ok()?));
                sources[row] = source.copied().unwrap_or(ABSENT);
            }
        }
        let shifted = self.take_or(vm, &sources, fill)?;
        if !self.kind.is_object() || fill.is_some() || groups.addition == Addition::Compensated {
            return Ok(shifted);
        }
        let (gaps, none) =
            (gather(vm, sources.iter().map(|&source| source == ABSENT))?, Self::single(vm, &Value::NONE)?);
        shifted.replaced(vm, &gaps, &none)
    }

    pub(crate) fn differences(&self, vm: &mut Vm, groups: &Groups, periods: i64) -> Result<Self> {
        let earlier = self.shifted(vm, groups, periods, None)?;
        if self.kind != Kind::Bool {
            let op = if self.kind == Kind::MaskedBool { BinaryOp::BitXor } else { BinaryOp::Subtract };
            return Operation::Arithmetic(op).apply(vm, self, &earlier);
        }
        let (gaps, nan) = (earlier.missing_flags(vm)?, Self::single(vm, &Value::float(f64::NAN))?);
        Operation::Compare(Comparison::NotEqual).apply(vm, self, &earlier)?.replaced(vm, &gaps, &nan)
    }

    pub(crate) fn relative_changes(&self, vm: &mut Vm, groups: &Groups, periods: i64) -> Result<Self> {
        let (earlier, one) = (self.shifted(vm, groups, periods, None)?, Self::single(vm, &Value::int(1))?);
        let ratios = Operation::Arithmetic(BinaryOp::Divide).apply(vm, self, &earlier)?;
        Operation::Arithmetic(BinaryOp::Subtract).apply(vm, &ratios, &one)
    }

    /// Each missing cell takes the nearest one before it in its group, or after it, up to `limit` rows away.
    pub(crate) fn carried(&self, vm: &mut Vm, groups: &Groups, forwards: bool, limit: Option<i64>) -> Result<Self> {
        if limit.is_some_and(|limit| limit <= 0) {
            return Err(Error::value_error("Limit must be greater than 0"));
        }
        let mut sources = gather(vm, repeat_n(ABSENT, self.len()))?;
        charge_pass(vm, 2 * self.len())?;
        for rows in groups.iter() {
            let mut last = None;
            for step in 0..rows.len() {
                let row = rows[if forwards { step } else { rows.len() - 1 - step }];
                if !self.is_missing(row) {
                    last = Some((step, row));
                }
                let near = last.filter(|&(from, _)| limit.is_none_or(|limit| (step - from) as i64 <= limit));
                sources[row] = near.map_or(row, |(_, source)| source);
            }
        }
        self.take(vm, &sources)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ties {
    Average,
    Min,
    Max,
    First,
    Dense,
}

#[derive(Clone, Copy)]
pub(crate) struct Ranking {
    ties: Ties,
    is_ascending: bool,
    /// The key of missing cells, if they are ranked.
    missing: Option<i64>,
    as_shares: bool,
}

impl Ranking {
    pub(crate) const AVERAGE: Self = Self { ties: Ties::Average, is_ascending: true, missing: None, as_shares: false };

    pub(crate) fn new(method: &str, is_ascending: bool, missing: &str, as_shares: bool) -> Result<Self> {
        let methods = [
            ("average", Ties::Average),
            ("min", Ties::Min),
            ("max", Ties::Max),
            ("first", Ties::First),
            ("dense", Ties::Dense),
        ];
        let missing =
            choice("na_option", missing, &[("keep", None), ("top", Some(i64::MIN)), ("bottom", Some(i64::MAX))])?;
        Ok(Self { ties: choice("method", method, &methods)?, is_ascending, missing, as_shares })
    }

    pub(crate) fn apply(self, vm: &mut Vm, cells: &Cells, groups: &Groups) -> Result<Cells> {
        let is_unordered = cells.kind.categories().is_some_and(|categories| !categories.is_ordered);
        let keys = if is_unordered { cells.decoded(vm)? } else { cells.clone() }.order_keys(vm, false)?;
        let key = |row: usize| {
            if cells.is_missing(row) {
                self.missing
            } else {
                Some(if self.is_ascending { keys[row] } else { !keys[row] })
            }
        };
        let (mut ranks, mut keyed) = (gather(vm, repeat_n(f64::NAN, cells.len()))?, MeteredVec::new());
        for rows in groups.iter() {
            charge_sort(vm, 2 * rows.len())?;
            keyed.retain(|_| false);
            rows.iter().filter_map(|&row| Some((key(row)?, row))).try_for_each(|entry| keyed.push(entry))?;
            keyed.sort_unstable();
            let runs = || keyed.chunk_by(|a, b| a.0 == b.0);
            let whole = if !self.as_shares {
                1
            } else if self.ties == Ties::Dense {
                runs().count()
            } else {
                keyed.len()
            };
            let mut before = 0;
            for (number, run) in runs().enumerate() {
                for (place, &(_, row)) in run.iter().enumerate() {
                    let rank = match self.ties {
                        Ties::Average => before as f64 + (run.len() + 1) as f64 / 2.0,
                        Ties::Min => (before + 1) as f64,
                        Ties::Max => (before + run.len()) as f64,
                        Ties::First => (before + place + 1) as f64,
                        Ties::Dense => (number + 1) as f64,
                    };
                    ranks[row] = rank / whole as f64;
                }
                before += run.len();
            }
        }
        let kind = match cells.kind.is_masked_number() {
            true if self.ties != Ties::Average && !self.as_shares && groups.addition != Addition::Compensated => {
                Kind::MaskedInt("UInt64")
            }
            true => Kind::MaskedFloat,
            false => Kind::Float,
        };
        Cells::of(ranks, cells.origins().clone()).cast(vm, &kind)
    }
}
