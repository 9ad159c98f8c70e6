//! `describe`, correlation and covariance.

use super::prelude::*;
use crate::library::science::columns::order::{charge_sort, sorted};
use crate::library::science::columns::summaries::{Quantile, ascending, mean};
use crate::library::science::numpy::float_scalar;

pub(super) static METHODS: &[Native] = array_natives! {
    /// The count, mean, spread and quartiles of numbers, or the count and commonest of anything else.
    "describe(self, percentiles=None, include=None, exclude=None)" => describe;
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// The `pearson`, `spearman` or `kendall` correlation, over the labels at which both have a cell.
    "corr(self, other, method='pearson', min_periods=None)" => |vm: &mut Vm, a, b, method, least| between_series(vm, a, b, Relation::named(method)?, least);
    /// The covariance.
    "cov(self, other, min_periods=None, ddof=1)" => |vm: &mut Vm, a, b, least, ddof| between_series(vm, a, b, Relation::Covariance(ddof), least);
    /// The correlation with itself, `lag` rows before.
    "autocorr(self, lag=1)" => |vm: &mut Vm, series: Series, lag| {
        let earlier = Groups::whole(vm, series.len()).and_then(|all| series.cells.shifted(vm, &all, lag, None))?;
        between_series(vm, series.clone(), series.with_cells(earlier), Relation::Pearson, None)
    };
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// The correlation of each pair of columns, over the rows in which both have a cell.
    "corr(self, method='pearson', min_periods=1, numeric_only=False)" => |vm: &mut Vm, frame, method, least, numeric| matrix(vm, frame, Relation::named(method)?, least, numeric);
    /// The covariance of each pair of columns.
    "cov(self, min_periods=None, *, numeric_only=False)" => |vm: &mut Vm, frame, least, numeric| matrix(vm, frame, Relation::Covariance(1.0), least, numeric);
    /// The correlation of each column with a series, or with the column of another frame that has its label.
    "corrwith(self, other, *, method='pearson', numeric_only=False)" => correlate_with;
};

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Pearson,
    Spearman,
    Kendall,
    Covariance(f64),
}

impl Relation {
    fn named(method: &str) -> Result<Self> {
        choice(
            "method",
            method,
            &[("pearson", Self::Pearson), ("spearman", Self::Spearman), ("kendall", Self::Kendall)],
        )
    }

    /// One cell, which cites the rows in which both columns have one.
    fn of(self, vm: &mut Vm, a: &Cells, b: &Cells, least: Option<i64>, is_of_matrix: bool) -> Result<Cells> {
        if a.kind.time().or(b.kind.time()).is_some() {
            return Err(refuse("a correlation or covariance of times", "Convert them with `astype(\"int64\")`."));
        }
        let rows = positions_where(vm, a.len(), |at| !a.is_missing(at) && !b.is_missing(at))?;
        let [mut a, mut b] = [a.take(vm, &rows)?.cast(vm, &Kind::Float)?, b.take(vm, &rows)?.cast(vm, &Kind::Float)?];
        let (first, second) = (a.column.cited(vm), b.column.cited(vm));
        if self == Self::Spearman {
            let all = Groups::whole(vm, rows.len())?;
            (a, b) = (Ranking::AVERAGE.apply(vm, &a, &all)?, Ranking::AVERAGE.apply(vm, &b, &all)?);
        }
        let (x, y, count) = (a.floats(vm)?, b.floats(vm)?, rows.len() as f64);
        vm.charge(8 + rows.len())?;
        let (center_x, center_y) = (mean(&x), mean(&y));
        let deviations = x.iter().zip(y.iter()).map(|(x, y)| (x - center_x, y - center_y));
        let [xy, xx, yy] = match self {
            Self::Pearson if is_of_matrix => running_products(&x, &y),
            _ => deviations.fold([0.0; 3], |[xy, xx, yy], (x, y)| [xy + x * y, xx + x * x, yy + y * y]),
        };
        let is_constant = |values: &[f64]| values.iter().all(|value| *value == values[0]);
        let result = match self {
            _ if (rows.len() as i64) < least.unwrap_or(1).max(1) => f64::NAN,
            Self::Covariance(ddof) => xy * (1.0 / (count - ddof).max(0.0)),
            Self::Kendall => kendall(vm, &x, &y)?,
            _ if is_of_matrix && (is_constant(&x) || is_constant(&y)) => f64::NAN,
            _ if is_of_matrix => (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0),
            _ => {
                let [xy, xx, yy] = [xy, xx, yy].map(|sum| sum * (1.0 / (count - 1.0)));
                (xy / xx.sqrt() / yy.sqrt()).clamp(-1.0, 1.0)
            }
        };
        let origin = vm.join(first, second);
        Cells::collect(vm, [result].into_iter(), origin)
    }
}

/// The sums of the products of deviations in one pass, whose rounding shows where a matrix has a zero.
fn running_products(x: &[f64], y: &[f64]) -> [f64; 3] {
    let (mut center_x, mut center_y) = (0.0, 0.0);
    x.iter().zip(y).enumerate().fold([0.0; 3], |[xy, xx, yy], (seen, (x, y))| {
        let (dx, dy, share) = (x - center_x, y - center_y, 1.0 / (seen + 1) as f64);
        (center_x, center_y) = (center_x + share * dx, center_y + share * dy);
        [xy + (x - center_x) * dy, xx + (x - center_x) * dx, yy + (y - center_y) * dy]
    })
}

/// Kendall's tau-b. Discordant pairs are counted in a binary indexed tree over the ranks of `y`.
fn kendall(vm: &mut Vm, x: &[f64], y: &[f64]) -> Result<f64> {
    let (mut pairs, levels) = (gather(vm, x.iter().copied().zip(y.iter().copied()))?, sorted(vm, y)?);
    charge_sort(vm, 4 * pairs.len())?;
    pairs.sort_unstable_by(|a, b| ascending(&a.0, &b.0).then(ascending(&a.1, &b.1)));
    let (mut tree, mut discordant) = (gather(vm, std::iter::repeat_n(0_usize, y.len() + 1))?, 0.0);
    for (seen, (_, y)) in pairs.iter().enumerate() {
        let rank = levels.partition_point(|level| level <= y).max(1);
        let at_most: usize =
            std::iter::successors(Some(rank), |at| Some(at & (at - 1)).filter(|&at| at > 0)).map(|at| tree[at]).sum();
        discordant += (seen - at_most) as f64;
        std::iter::successors(Some(rank), |at| Some(at + (1 << at.trailing_zeros())))
            .take_while(|&at| at <= pairs.len())
            .for_each(|at| tree[at] += 1);
    }
    let among = |count: usize| count as f64 * (count as f64 - 1.0) / 2.0;
    let tied_x: f64 = pairs.chunk_by(|a, b| a.0 == b.0).map(|run| among(run.len())).sum();
    let tied_y: f64 = levels.chunk_by(|a, b| a == b).map(|run| among(run.len())).sum();
    let tied_both: f64 = pairs.chunk_by(|a, b| a == b).map(|run| among(run.len())).sum();
    let all = among(pairs.len());
    Ok(((all - tied_x - tied_y + tied_both - 2.0 * discordant) / (all - tied_x).sqrt() / (all - tied_y).sqrt())
        .clamp(-1.0, 1.0))
}

fn between_series(vm: &mut Vm, a: Series, b: Series, relation: Relation, least: Option<i64>) -> Result<Value> {
    let (a, b) = a.framed()?.aligned(vm, Axis::Rows, &b.framed()?, Axis::Rows, Join::Inner)?;
    let result = relation.of(vm, &a.cells[0], &b.cells[0], least, false)?;
    let float = result.floats(vm)?[0];
    float_scalar(vm, float, result.origins().at(0))
}

fn matrix(vm: &mut Vm, frame: Frame, relation: Relation, least: Option<i64>, numeric_only: bool) -> Result<Frame> {
    let frame = frame.numeric_if(vm, numeric_only)?.map(vm, |vm, cells| cells.cast(vm, &Kind::Float))?;
    let cells = generate(vm, frame.width(), |vm, column| {
        let results = generate(vm, frame.width(), |vm, row| {
            let (a, b) = (&frame.cells[row.max(column)], &frame.cells[row.min(column)]);
            let result = relation.of(vm, a, b, least, true)?;
            let is_own = relation == Relation::Kendall && row == column && !a.present(vm)?.is_empty();
            if is_own { Cells::collect(vm, [1.0].into_iter(), result.origins().clone()) } else { Ok(result) }
        })?;
        Cells::concat(vm, &results)
    })?;
    Frame::new(frame.columns.clone(), frame.columns.clone(), cells)
}

fn correlate_with(vm: &mut Vm, frame: Frame, other: Frame, method: &str, numeric_only: bool) -> Result<Series> {
    let (relation, other) = (Relation::named(method)?, other.numeric_if(vm, numeric_only)?);
    let (own, other) = frame.numeric_if(vm, numeric_only)?.aligned(vm, Axis::Rows, &other, Axis::Rows, Join::Inner)?;
    if !other.is_series && !own.columns.equals(vm, &other.columns)? {
        return Err(refuse("`corrwith` of frames whose columns differ", "Select the same columns of both."));
    }
    let results = generate(vm, own.width(), |vm, at| {
        relation.of(vm, &own.cells[at], &other.cells[at.min(other.width() - 1)], None, false)
    })?;
    Ok(Series::new(own.columns, Cells::concat(vm, &results)?, Value::NONE))
}

/// The percentiles of `describe` in ascending order, with labels that tell them apart.
pub(super) fn percentiles(vm: &mut Vm, given: Option<&Value>) -> Result<MeteredVec<(Value, Reduction)>> {
    let shares = match given {
        Some(given) => super::reductions::quantiles(vm, given, "linear")?.1.levels[0].cells.floats(vm)?,
        None => MeteredVec::from_slice(&[0.25, 0.5, 0.75])?.into(),
    };
    let shares = sorted(vm, &shares)?;
    if shares.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Error::value_error("percentiles cannot contain duplicates"));
    }
    let inner = shares.iter().map(|share| 100.0 * share).filter(|percent| *percent > 0.0 && *percent < 100.0);
    let closest = inner
        .chain([100.0])
        .fold((0.0, 100.0), |(before, closest): (f64, f64), percent| (percent, closest.min(percent - before)))
        .1;
    let decimals = (-closest.log10().floor()).clamp(1.0, 17.0) as i64;
    try_map(vm, shares.iter(), |_, &share| {
        let label =
            Value::str(&format!("{}%", crate::library::science::columns::unary::round(100.0 * share, decimals)))?;
        Ok((label, Reduction::Quantile(share, Quantile::Linear)))
    })
}

/// The lines of `describe` for one column: a label, and a cell for each group.
pub(super) fn description(
    vm: &mut Vm,
    cells: &Cells,
    groups: &Groups,
    percentiles: &[(Value, Reduction)],
) -> Result<MeteredVec<(Value, Cells)>> {
    let mut lines = MeteredVec::from_slice(&[(Value::str("count")?, Reduction::Count.apply(vm, cells, groups)?)])?;
    if !cells.kind.is_number() && cells.kind.time().is_none_or(|time| time.span().is_none()) {
        let tops = try_map(vm, groups.iter(), |vm, rows| {
            let counts = cells.take(vm, rows).and_then(|cells| super::counting::tally(vm, &cells, true))?;
            let top =
                Groups::whole(vm, counts.len()).and_then(|all| Reduction::Max.extremes(vm, &counts.cells, &all))?[0];
            let top = if counts.cells.ints().get(top) == Some(&0) { ABSENT } else { top };
            let [label, count] = [&counts.index.levels[0].cells, &counts.cells]
                .map(|cells| cells.cast(vm, &Kind::Object)?.take(vm, &[top]));
            Ok([label?, count?])
        })?;
        lines.push((Value::str("unique")?, Reduction::Distinct.apply(vm, cells, groups)?))?;
        for (at, title) in ["top", "freq"].into_iter().enumerate() {
            let line = gather(vm, tops.iter().map(|top| top[at].clone()))?;
            lines.push((Value::str(title)?, Cells::concat(vm, &line)?))?;
        }
    } else {
        let mut wanted =
            MeteredVec::from_slice(&[(Value::str("mean")?, Reduction::Mean), (Value::str("min")?, Reduction::Min)])?;
        if !cells.kind.time().is_some_and(TimeKind::is_datetime) {
            wanted.insert(1, (Value::str("std")?, Reduction::Deviation(1.0)))?;
        }
        wanted.extend_from_slice(percentiles)?;
        wanted.push((Value::str("max")?, Reduction::Max))?;
        for (label, what) in wanted.iter() {
            lines.push((label.clone(), what.apply(vm, cells, groups)?))?;
        }
    }
    let kind = match &cells.kind {
        kind if !kind.is_number() => Kind::Object,
        kind if kind.is_masked() => Kind::MaskedFloat,
        _ => Kind::Float,
    };
    try_map(vm, lines.iter(), |vm, (label, line)| Ok((label.clone(), line.cast(vm, &kind)?)))
}

/// The columns that `describe` looks at.
pub(super) fn described(vm: &mut Vm, frame: &Frame, include: Option<&Value>, exclude: Option<&Value>) -> Result<Frame> {
    let chosen = match (include, exclude) {
        _ if frame.is_series || include.and_then(Value::as_str) == Some("all") => frame.clone(),
        (None, None) => {
            let usual = frame.columns_where(vm, |kind| {
                kind.is_number() || kind.time().is_some_and(|time| time.span().is_some() && !time.has_zone())
            })?;
            if usual.width() == 0 { frame.clone() } else { usual }
        }
        _ => frame.of_dtypes(vm, include, exclude)?,
    };
    if chosen.width() == 0 {
        Err(Error::value_error("Cannot describe a DataFrame without columns"))
    } else {
        Ok(chosen)
    }
}

fn describe(
    vm: &mut Vm,
    frame: Frame,
    given: Option<&Value>,
    include: Option<&Value>,
    exclude: Option<&Value>,
) -> Result<Frame> {
    let (frame, percentiles) = (described(vm, &frame, include, exclude)?, percentiles(vm, given)?);
    let all = Groups::whole(vm, frame.len())?;
    let columns = try_map(vm, frame.cells.iter(), |vm, cells| {
        let lines = description(vm, cells, &all, &percentiles)?;
        let (labels, cells) = (
            gather(vm, lines.iter().map(|line| line.0.clone()))?,
            gather(vm, lines.iter().map(|line| line.1.clone()))?,
        );
        Ok(Series::new(Index::of_labels(vm, &labels)?, Cells::concat(vm, &cells)?, Value::NONE))
    })?;
    let mut indexes = gather(vm, columns.iter().map(|column| column.index.clone()))?;
    indexes.sort_by_key(Index::len);
    let index = super::construction::union_of(vm, &indexes, false)?;
    frame.rebuilt(index.clone(), try_map(vm, columns.iter(), |vm, column| column.cells_for(vm, &index))?)
}
