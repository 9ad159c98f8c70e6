//! One cell for each group of rows.

use crate::library::science::columns::order::charge_sort;
use crate::library::science::columns::summaries::{Quantile, Summation, ascending, median};
use crate::library::science::pandas::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reduction {
    Sum,
    Product,
    Mean,
    Median,
    Quantile(f64, Quantile),
    /// With the degrees of freedom that are taken off, as the next two have.
    Variance(f64),
    Deviation(f64),
    StandardError(f64),
    Skew,
    Kurtosis,
    Min,
    Max,
    First,
    Last,
    Any,
    All,
    Count,
    Size,
    Distinct,
}

/// A sum that carries its rounding error along.
#[derive(Default)]
pub(super) struct Compensated {
    pub(super) sum: f64,
    error: f64,
}

impl Compensated {
    pub(super) fn add(&mut self, term: f64) {
        let (term, before) = (term - self.error, self.sum);
        self.sum += term;
        self.error = Some(self.sum - before - term).filter(|error| error.is_finite()).unwrap_or(0.0);
    }
}

impl Addition {
    /// NaN counts as zero, and keeps its place in the order of additions.
    fn sum_by(self, values: &[f64], term: impl Fn(f64) -> f64 + Copy) -> f64 {
        let term = move |value: f64| if value.is_nan() { 0.0 } else { term(value) };
        match self {
            Self::Pairwise => Summation::Pairwise.sum_by(values, term),
            Self::InOrder => Summation::InOrder.sum_by(values, term),
            Self::Compensated => {
                let mut total = Compensated::default();
                values.iter().filter(|value| !value.is_nan()).for_each(|&value| total.add(term(value)));
                total.sum
            }
        }
    }

    /// The sum of squared deviations from the mean of the `count` values that are not NaN.
    fn squares(self, values: &[f64], count: f64) -> f64 {
        if self != Self::Compensated {
            let mean = self.sum_by(values, |value| value) / count;
            return self.sum_by(values, |value| (mean - value) * (mean - value));
        }
        let (mut mean, mut squares) = (0.0, 0.0);
        for (seen, &value) in values.iter().filter(|value| !value.is_nan()).enumerate() {
            let before = mean;
            mean += (value - before) / (seen + 1) as f64;
            squares += (value - mean) * (value - before);
        }
        squares
    }
}

impl Reduction {
    fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Product => "prod",
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Quantile(..) => "quantile",
            Self::Variance(_) => "var",
            Self::Deviation(_) => "std",
            Self::StandardError(_) => "sem",
            Self::Skew => "skew",
            Self::Kurtosis => "kurt",
            Self::Min => "min",
            Self::Max => "max",
            Self::Any => "any",
            _ => "all",
        }
    }

    fn unfit(self, kind: &Kind, groups: &Groups) -> Error {
        let name = self.name();
        Error::type_error(match (kind, groups.addition == Addition::Compensated) {
            (Kind::Category(_), true) => format!("category type does not support {name} operations"),
            (Kind::Category(_), _) => format!("'Categorical' with dtype category does not support operation '{name}'"),
            (kind, false) if kind.is_text() => format!("Cannot perform reduction '{name}' with string dtype"),
            _ => format!("dtype '{kind}' does not support operation '{name}'"),
        })
    }

    /// Missing cells are passed over, and not cited.
    pub(crate) fn apply(self, vm: &mut Vm, cells: &Cells, groups: &Groups) -> Result<Cells> {
        self.apply_with(vm, cells, groups, true, 0)
    }

    /// A group gives a missing cell if it has fewer than `min_count` others, or has one and they are not skipped.
    pub(crate) fn apply_with(
        self,
        vm: &mut Vm,
        cells: &Cells,
        groups: &Groups,
        skips: bool,
        min_count: i64,
    ) -> Result<Cells> {
        vm.charge(8 + groups.len())?;
        charge_pass(vm, 2 * groups.rows.len())?;
        let present = |rows: &[usize]| rows.iter().filter(|&&row| !cells.is_missing(row)).count();
        let result = match self {
            Self::Count | Self::Size | Self::Distinct => return self.count(vm, cells, groups, skips),
            Self::Any | Self::All => return self.decide(vm, cells, groups, skips),
            Self::Min | Self::Max => {
                self.extremes(vm, cells, groups).and_then(|positions| cells.take(vm, &positions))?
            }
            Self::First | Self::Last => {
                let chosen = |rows: &[usize]| {
                    let mut rows = rows.iter().copied().filter(|&row| !skips || !cells.is_missing(row));
                    if self == Self::First { rows.next() } else { rows.next_back() }.unwrap_or(ABSENT)
                };
                let mut taken =
                    gather(vm, groups.iter().map(chosen)).and_then(|positions| cells.take(vm, &positions))?;
                if cells.kind.is_object() {
                    taken = Cells::single(vm, &Value::NONE).and_then(|none| taken.filled(vm, &none))?;
                }
                if min_count <= 0 {
                    return Ok(taken);
                }
                taken
            }
            _ => {
                let adds_flags = self == Self::Sum && (cells.kind.is_bool() || cells.kind.is_object());
                let is_false = |row| {
                    matches!(cells.column.get(row), Value::Bool(_, false))
                        || cells.kind == Kind::MaskedBool && cells.ints()[row] == 0
                };
                let origins = groups
                    .origins(vm, cells.origins(), |row| !(cells.is_missing(row) || adds_flags && is_false(row)))?;
                self.compute(vm, cells, groups)?.citing(origins)
            }
        };
        if skips && min_count <= 0 {
            return Ok(result);
        }
        let is_enough =
            |rows: &[usize]| present(rows) as i64 >= if skips { min_count } else { min_count.max(rows.len() as i64) };
        let kept =
            gather(vm, groups.iter().enumerate().map(|(group, rows)| if is_enough(rows) { group } else { ABSENT }))?;
        result.take(vm, &kept)
    }

    fn count(self, vm: &mut Vm, cells: &Cells, groups: &Groups, skips: bool) -> Result<Cells> {
        let counts = |row: usize| self == Self::Size || !skips || !cells.is_missing(row);
        let origins = groups.origins(vm, cells.origins(), counts)?;
        if self != Self::Distinct {
            return Cells::collect(
                vm,
                groups.iter().map(|rows| rows.iter().filter(|&&row| counts(row)).count() as i64),
                origins,
            );
        }
        let factors = Factors::of(vm, cells, !skips)?;
        let mut last_seen_in = gather(vm, std::iter::repeat_n(ABSENT, factors.count()))?;
        let distinct = groups.iter().enumerate().map(|(group, rows)| {
            let codes = rows.iter().map(|&row| factors.codes[row]).filter(|&code| code != ABSENT);
            codes.filter(|&code| std::mem::replace(&mut last_seen_in[code], group) != group).count() as i64
        });
        Cells::collect(vm, distinct, origins)
    }

    fn decide(self, vm: &mut Vm, cells: &Cells, groups: &Groups, skips: bool) -> Result<Cells> {
        if !skips && cells.kind.is_masked() {
            return Err(refuse("`skipna=False` of `any` or `all` on a nullable dtype", "Call `fillna` first."));
        }
        let is_grouped = groups.addition == Addition::Compensated;
        if cells.kind.categories().is_some() && !is_grouped
            || cells.kind.time().is_some_and(|time| !time.is_timedelta())
        {
            return Err(self.unfit(&cells.kind, groups));
        }
        let deciding = self == Self::Any;
        let witnesses = try_map(vm, groups.iter(), |vm, rows| {
            for &row in rows.iter().filter(|&&row| !skips || !cells.is_missing(row)) {
                vm.charge(1)?;
                if cells.get(vm, row).and_then(|cell| vm.truth(&cell))? == deciding {
                    return Ok(Some(row));
                }
            }
            Ok(None)
        })?;
        let origins = Origins::from_fn(vm, groups.len(), |vm, group| match witnesses[group] {
            Some(row) => cells.origins().at(row),
            None => cells.origins().among(&mut vm.unions, groups.members(group).iter().copied()),
        })?;
        let flags = Cells::collect(vm, witnesses.iter().map(|witness| witness.is_some() == deciding), origins)?;
        if cells.kind.is_masked() && is_grouped { flags.cast(vm, &Kind::MaskedBool) } else { Ok(flags) }
    }

    /// The first row of each group with its least or greatest cell, or [`ABSENT`].
    pub(crate) fn extremes(self, vm: &mut Vm, cells: &Cells, groups: &Groups) -> Result<Positions> {
        if cells.kind.categories().is_some_and(|categories| !categories.is_ordered) {
            return Err(Error::type_error(format!(
                "Categorical is not ordered for operation {}\nyou can use .as_ordered() to change the Categorical to an ordered one\n",
                self.name()
            )));
        }
        let beats = if self == Self::Min { Comparison::Less } else { Comparison::Greater };
        let keys = if cells.values().is_empty() { cells.order_keys(vm, false)? } else { MeteredVec::new() };
        try_map(vm, groups.iter(), |vm, rows| {
            rows.iter().copied().filter(|&row| !cells.is_missing(row)).try_fold(ABSENT, |best, row| {
                let wins = match cells.values() {
                    _ if best == ABSENT => true,
                    [] => beats.holds_for(Some(keys[row].cmp(&keys[best]))),
                    values => vm.charge(1).and_then(|()| vm.holds(&values[row], beats, &values[best]))?,
                };
                Ok(if wins { row } else { best })
            })
        })
    }

    fn compute(self, vm: &mut Vm, cells: &Cells, groups: &Groups) -> Result<Cells> {
        let is_total = matches!(self, Self::Sum | Self::Product);
        let (op, identity) = if self == Self::Sum { (BinaryOp::Add, 0) } else { (BinaryOp::Multiply, 1) };
        let kind = match &cells.kind {
            Kind::Time(time) if self == Self::Sum && time.is_timedelta() => cells.kind.clone(),
            Kind::Time(time)
                if time.span().is_some() && matches!(self, Self::Mean | Self::Median | Self::Quantile(..)) =>
            {
                cells.kind.clone()
            }
            Kind::Time(time) if let (Self::Deviation(_), Some(span)) = (self, time.span()) => Kind::Time(span),
            kind if kind.is_object() && is_total || kind.is_text() && self == Self::Sum => {
                let start = if kind.is_text() { Value::str("")? } else { Value::int(identity) };
                let totals = try_map(vm, groups.iter(), |vm, rows| {
                    let mut terms = rows.iter().map(|&row| &cells.values()[row]).filter(|cell| !is_missing(cell));
                    let first = match terms.next().unwrap_or(&start) {
                        Value::Bool(_, flag) if rows.len() > 1 && groups.addition != Addition::Compensated => {
                            Value::int((*flag).into())
                        }
                        first => first.clone().with_origin(Origin::NONE),
                    };
                    terms.try_fold(first, |total, term| {
                        vm.charge(2).and_then(|()| vm.binary(op, &total, &term.clone().with_origin(Origin::NONE)))
                    })
                });
                return Ok(Cells::new(kind.clone(), totals?, Origin::NONE));
            }
            Kind::Object if cells.values().iter().any(|cell| cell.as_str().is_some()) => {
                return Err(Error::type_error(format!("Could not convert a string to numeric for '{}'", self.name())));
            }
            Kind::Object
                if cells.values().iter().any(|cell| !is_missing(cell) && plain(cell).as_object().is_some()) =>
            {
                return Err(refuse(
                    format_args!("`{}` of these objects", self.name()),
                    "Convert them with `astype(float)` or `pd.to_datetime`.",
                ));
            }
            Kind::Object if groups.addition != Addition::Pairwise && matches!(self, Self::Mean | Self::Median) => {
                Kind::Object
            }
            Kind::Object => Kind::Float,
            Kind::Bool if matches!(self, Self::Quantile(..)) => return Err(self.unfit(&cells.kind, groups)),
            Kind::Category(_) if matches!(self, Self::Quantile(..)) && groups.addition != Addition::Compensated => {
                return Err(refuse(
                    "`quantile` of categories",
                    "Take it of `cat.codes`, or of the numbers themselves.",
                ));
            }
            kind if !kind.is_numeric() => return Err(self.unfit(kind, groups)),
            kind => {
                let is_whole =
                    !kind.is_float() && (is_total || matches!(self, Self::Quantile(_, method) if method.selects()));
                let own = if is_whole { Kind::INT } else { Kind::Float };
                if kind.is_masked() { own.masked() } else { own }
            }
        };
        if is_total && !kind.is_float() {
            let (ints, combine) =
                (cells.column.to::<i64>(vm)?, if self == Self::Sum { i64::wrapping_add } else { i64::wrapping_mul });
            let total = |rows: &[usize]| {
                rows.iter().filter(|&&row| !cells.is_missing(row)).map(|&row| ints[row]).fold(identity, combine)
            };
            return Ok(Cells::new(kind, gather(vm, groups.iter().map(total))?, Origin::NONE));
        }
        let (floats, mut scratch) =
            (cells.floats(vm)?, MeteredVec::with_capacity(groups.iter().map(<[_]>::len).max().unwrap_or(0))?);
        let results = try_map(vm, groups.iter(), |vm, rows| {
            scratch.splice(0..scratch.len(), rows.iter().map(|&row| floats[row]))?;
            self.of_floats(vm, &mut scratch, groups.addition)
        })?;
        match kind {
            Kind::Time(_) => Ok(Cells::new(
                kind,
                gather(vm, results.iter().map(|&tick| if tick.is_nan() { MISSING } else { tick as i64 }))?,
                Origin::NONE,
            )),
            Kind::Int(_) if results.iter().any(|result| result.is_nan()) => Ok(Cells::of(results, Origin::NONE)),
            _ => Cells::of(results, Origin::NONE).cast(vm, &kind),
        }
    }

    fn of_floats(self, vm: &mut Vm, values: &mut [f64], addition: Addition) -> Result<f64> {
        let present = values.iter().filter(|value| !value.is_nan()).count();
        let count = present as f64;
        let variance = |ddof: f64| {
            if count > ddof && present > 0 { addition.squares(values, count) / (count - ddof) } else { f64::NAN }
        };
        charge_pass(vm, if self == Self::Sum { 0 } else { 2 * values.len() })?;
        Ok(match self {
            Self::Sum => addition.sum_by(values, |value| value),
            Self::Product => values.iter().filter(|value| !value.is_nan()).product(),
            Self::Mean => addition.sum_by(values, |value| value) / count,
            Self::Variance(ddof) => variance(ddof),
            Self::Deviation(ddof) => variance(ddof).sqrt(),
            Self::StandardError(ddof) if addition == Addition::Compensated => (variance(ddof) / count).sqrt(),
            Self::StandardError(ddof) => variance(ddof).sqrt() / count.sqrt(),
            Self::Skew | Self::Kurtosis => self.shape_of(values, count),
            _ => {
                charge_sort(vm, values.len())?;
                values.sort_unstable_by(ascending);
                let sorted = &values[..present];
                match self {
                    Self::Quantile(q, Quantile::Linear) if addition == Addition::Compensated && present > 0 => {
                        let rank = q * (count - 1.0);
                        let (below, above) = (sorted[rank as usize], sorted[(rank as usize + 1).min(present - 1)]);
                        if rank.fract() == 0.0 { below } else { below + (above - below) * rank.fract() }
                    }
                    Self::Quantile(q, method) => method.of(sorted, q),
                    _ => median(sorted),
                }
            }
        })
    }

    /// The skew or the excess kurtosis, corrected for bias.
    fn shape_of(self, values: &[f64], count: f64) -> f64 {
        let mean = Addition::Pairwise.sum_by(values, |value| value) / count;
        let moment = |power: i32| Addition::Pairwise.sum_by(values, |value| (value - mean).powi(power));
        let largest = values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let squares = moment(2);
        match self {
            _ if count < if self == Self::Skew { 3.0 } else { 4.0 } => f64::NAN,
            _ if squares <= (f64::EPSILON * largest).powi(2) * count => f64::NAN,
            Self::Skew => count * (count - 1.0).sqrt() / (count - 2.0) * (moment(3) / squares.powf(1.5)),
            _ => {
                let spread = (count - 2.0) * (count - 3.0);
                count * (count + 1.0) * (count - 1.0) * moment(4) / (spread * squares * squares)
                    - 3.0 * (count - 1.0).powi(2) / spread
            }
        }
    }
}
