//! Reductions and running calculations on series and frames. The arithmetic is in `kernels/`.

use super::prelude::*;
use crate::library::science::columns::summaries::Quantile;
use crate::library::science::numpy::int_scalar;

macro_rules! reductions {
    (
        $($(#[doc = $doc:literal])+ $name:literal => $what:ident;)* ---
        $($(#[doc = $total_doc:literal])+ $total:literal => $of_total:ident;)* ---
        $($(#[doc = $spread_doc:literal])+ $spread:literal => $of_spread:ident;)* ---
        $($(#[doc = $running_doc:literal])+ $running:literal => $of_running:ident;)*
    ) => {
        natives! {
            $($(#[doc = $doc])+ Subset concat!($name, "(self, axis=0, skipna=True, numeric_only=False)") =>
                |vm: &mut Vm, frame, axis, skips, numeric| reduce(vm, frame, Reduction::$what, axis, skips, numeric, 0), Itself;)*
            $($(#[doc = $total_doc])+ Subset concat!($total, "(self, axis=0, skipna=True, numeric_only=False, min_count=0)") =>
                |vm: &mut Vm, frame, axis, skips, numeric, least| reduce(vm, frame, Reduction::$of_total, axis, skips, numeric, least), Itself;)*
            $($(#[doc = $spread_doc])+ Subset concat!($spread, "(self, axis=0, skipna=True, ddof=1, numeric_only=False)") =>
                |vm: &mut Vm, frame, axis, skips, ddof, numeric| reduce(vm, frame, Reduction::$of_spread(ddof), axis, skips, numeric, 0), Itself;)*
            $($(#[doc = $running_doc])+ Subset concat!($running, "(self, axis=0, skipna=True, numeric_only=False)") =>
                |vm: &mut Vm, frame, axis, skips, numeric| accumulate(vm, frame, Running::$of_running, axis, skips, numeric), Itself;)*
        }
    };
}

pub(super) static REDUCTIONS: &[Native] = reductions! {
    /// The mean.
    "mean" => Mean;
    /// The median.
    "median" => Median;
    /// The least cell, with its own citation.
    "min" => Min;
    /// The greatest cell, with its own citation.
    "max" => Max;
    /// The skew, corrected for bias.
    "skew" => Skew;
    /// The excess kurtosis, corrected for bias.
    "kurt" => Kurtosis;
    /// The same as `kurt`.
    "kurtosis" => Kurtosis;
    ---
    /// The sum, which is 0 for nothing. That of booleans cites the true ones.
    "sum" => Sum;
    /// The product.
    "prod" => Product;
    /// The same as `prod`.
    "product" => Product;
    ---
    /// The standard deviation of a sample.
    "std" => Deviation;
    /// The variance of a sample.
    "var" => Variance;
    /// The standard error of the mean.
    "sem" => StandardError;
    ---
    /// The running sum.
    "cumsum" => Sum;
    /// The running product.
    "cumprod" => Product;
    /// The least so far.
    "cummin" => Min;
    /// The greatest so far.
    "cummax" => Max;
};

pub(super) static METHODS: &[Native] = array_natives! {
    /// The number of cells that are not missing.
    "count(self, axis=0, numeric_only=False)" => |vm: &mut Vm, frame, axis, numeric| reduce(vm, frame, Reduction::Count, Some(axis), true, numeric, 0);
    /// Whether some cell is true.
    "any(self, axis=0, *, skipna=True)" => |vm: &mut Vm, frame, axis, skips| reduce(vm, frame, Reduction::Any, axis, skips, false, 0);
    /// Whether every cell is true.
    "all(self, axis=0, *, skipna=True)" => |vm: &mut Vm, frame, axis, skips| reduce(vm, frame, Reduction::All, axis, skips, false, 0);
    /// The label of the first least cell, which cites that cell.
    "idxmin(self, axis=0, skipna=True, numeric_only=False)" => |vm: &mut Vm, frame, axis, skips, numeric| extreme_labels(vm, frame, Reduction::Min, axis, skips, numeric);
    /// The label of the first greatest cell, which cites that cell.
    "idxmax(self, axis=0, skipna=True, numeric_only=False)" => |vm: &mut Vm, frame, axis, skips, numeric| extreme_labels(vm, frame, Reduction::Max, axis, skips, numeric);
    /// The cells moved down by `periods`, or with `freq` the times that label them.
    "shift(self, periods=1, freq=None, axis=0, fill_value=None)" => |vm: &mut Vm, frame: Frame, Periods(periods), freq: Option<time::Offset>, axis, fill: Option<&Value>| match frame.checked(axis)? {
        _ if freq.is_some() => frame.with_labels(axis, time::shifted_index(vm, frame.labels(axis), periods, freq)?),
        Axis::Rows => frame.transformed(vm, axis, |vm, cells, all| cells.shifted(vm, all, periods, fill)),
        Axis::Columns => {
            let sources = (0..frame.width()).map(|at| usize::try_from((at as i64).saturating_sub(periods)).unwrap_or(ABSENT));
            gather(vm, sources).and_then(|sources| frame.spread_onto(vm, axis, frame.columns.clone(), &sources, fill))
        }
    };
    /// Each cell less the one `periods` before.
    "diff(self, periods=1, axis=0)" => diff;
    /// The change from the cell `periods` before, as a share of that.
    "pct_change(self, periods=1, fill_method=None, *, axis=0)" => |vm: &mut Vm, frame: Frame, periods, fill, axis| {
        no_fill_method(fill).and_then(|()| frame.transformed(vm, axis, |vm, cells, all| cells.relative_changes(vm, all, periods)))
    };
    /// Each cell's place in order, from 1.
    "rank(self, axis=0, method='average', numeric_only=False, na_option='keep', ascending=True, pct=False)" => |vm: &mut Vm, frame: Frame, axis, method, numeric, missing, ascending, shares| {
        let ranking = Ranking::new(method, ascending, missing, shares)?;
        frame.numeric_if(vm, numeric)?.transformed(vm, axis, |vm, cells, all| ranking.apply(vm, cells, all))
    };
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// The number of distinct cells.
    "nunique(self, dropna=True)" => |vm: &mut Vm, frame, skips| reduce(vm, frame, Reduction::Distinct, None, skips, false, 0);
    /// One quantile, or a series of several.
    "quantile(self, q=0.5, interpolation='linear')" => |vm: &mut Vm, frame, q, method| quantile(vm, frame, q, Axis::Rows, false, method);
    /// The position of the first least cell.
    "argmin(self, axis=None, skipna=True)" => |vm: &mut Vm, series, _: Option<Axis>, skips| extreme_position(vm, series, Reduction::Min, skips);
    /// The position of the first greatest cell.
    "argmax(self, axis=None, skipna=True)" => |vm: &mut Vm, series, _: Option<Axis>, skips| extreme_position(vm, series, Reduction::Max, skips);
};

pub(super) static FRAME_METHODS: &[Native] = array_natives! {
    /// The number of distinct cells in each column or row.
    "nunique(self, axis=0, dropna=True)" => |vm: &mut Vm, frame, axis, skips| reduce(vm, frame, Reduction::Distinct, Some(axis), skips, false, 0);
    /// One quantile of each column or row, or a frame of several.
    "quantile(self, q=0.5, axis=0, numeric_only=False, interpolation='linear')" => quantile;
};

pub(super) fn no_fill_method(method: Option<&Value>) -> Result<()> {
    method.map_or(Ok(()), |_| Err(refuse("`fill_method` of `pct_change`", "Call `ffill()` first.")))
}

impl Frame {
    /// What `kernel` makes of each column, or of each row.
    pub(crate) fn transformed(
        &self,
        vm: &mut Vm,
        axis: Axis,
        mut kernel: impl FnMut(&mut Vm, &Cells, &Groups) -> Result<Cells>,
    ) -> Result<Self> {
        self.along(vm, axis, |vm, frame| {
            let all = Groups::whole(vm, frame.len())?;
            frame.map(vm, |vm, cells| kernel(vm, cells, &all))
        })
    }

    /// The columns end to end. Booleans among numbers count as numbers if `adds`.
    fn end_to_end(&self, vm: &mut Vm, adds: bool) -> Result<Cells> {
        let is_mixed = self.cells.iter().all(|cells| cells.kind.is_numeric())
            && !self.cells.iter().all(|cells| cells.kind.is_bool());
        let columns = try_map(vm, self.cells.iter(), |vm, cells| match cells.kind {
            Kind::Bool if is_mixed && adds => cells.cast(vm, &Kind::INT),
            _ => Ok(cells.clone()),
        })?;
        if columns.is_empty() { Cells::missing(vm, &Kind::Float, 0) } else { Cells::concat(vm, &columns) }
    }

    /// The cell that `kernel` gives for each column, or for each row.
    fn summarised(
        &self,
        vm: &mut Vm,
        axis: Axis,
        adds: bool,
        mut kernel: impl FnMut(&mut Vm, &Cells, &Groups) -> Result<Cells>,
    ) -> Result<Series> {
        let cells = if self.checked(axis)? == Axis::Columns || self.width() == 0 {
            let (all, rows) =
                (self.end_to_end(vm, adds)?, Groups::across(vm, self.labels(axis.other()).len(), self.width())?);
            kernel(vm, &all, &rows)?
        } else {
            let all = Groups::whole(vm, self.len())?;
            let results = try_map(vm, self.cells.iter(), |vm, cells| match kernel(vm, cells, &all)? {
                result if cells.kind.is_object() && result.kind.is_float() => result.cast(vm, &Kind::Object),
                result => Ok(result),
            })?;
            Cells::concat(vm, &results)?
        };
        Ok(Series::new(self.labels(axis.other()).clone(), cells, Value::NONE))
    }
}

fn reduce(
    vm: &mut Vm,
    frame: Frame,
    what: Reduction,
    axis: Option<Axis>,
    skips: bool,
    numeric_only: bool,
    min_count: i64,
) -> Result<Value> {
    let (frame, adds) = (frame.numeric_if(vm, numeric_only)?, !matches!(what, Reduction::Min | Reduction::Max));
    let kernel = |vm: &mut Vm, cells: &Cells, groups: &Groups| what.apply_with(vm, cells, groups, skips, min_count);
    match axis.map(|axis| frame.checked(axis)).transpose()? {
        Some(axis) if !frame.is_series => frame.summarised(vm, axis, adds, kernel)?.into_value(vm),
        _ => {
            let cells = if frame.is_series { frame.cells[0].clone() } else { frame.end_to_end(vm, adds)? };
            let result = Groups::whole(vm, cells.len()).and_then(|all| kernel(vm, &cells, &all))?;
            let is_plain = what == Reduction::Distinct
                || result.is_missing(0) && (what == Reduction::Mean || cells.len() == 0 && min_count == 0);
            if is_plain { result.key(vm, 0) } else { result.scalar(vm, 0) }
        }
    }
}

fn accumulate(
    vm: &mut Vm,
    frame: Frame,
    running: Running,
    axis: Option<Axis>,
    skips: bool,
    numeric_only: bool,
) -> Result<Frame> {
    frame
        .numeric_if(vm, numeric_only)?
        .transformed(vm, axis.unwrap_or(Axis::Rows), |vm, cells, all| running.apply(vm, cells, all, skips))
}

fn diff(vm: &mut Vm, frame: Frame, periods: i64, axis: Axis) -> Result<Frame> {
    if frame.checked(axis)? == Axis::Rows {
        return frame.transformed(vm, axis, |vm, cells, all| cells.differences(vm, all, periods));
    }
    let blank = Cells::missing(vm, &Kind::Float, frame.len())?;
    frame.map_numbered(vm, |vm, at, cells| {
        let earlier = usize::try_from((at as i64).saturating_sub(periods)).ok().and_then(|at| frame.cells.get(at));
        Operation::Arithmetic(BinaryOp::Subtract).apply(vm, cells, earlier.unwrap_or(&blank))
    })
}

/// The row of each group's extreme cell, which cites that cell.
pub(super) fn extreme_rows(vm: &mut Vm, what: Reduction, cells: &Cells, groups: &Groups, skips: bool) -> Result<Cells> {
    let rows = what.extremes(vm, cells, groups)?;
    if !skips && cells.has_missing() {
        return Err(Error::value_error("Encountered an NA value with skipna=False"));
    }
    if rows.contains(&ABSENT) {
        let name = if what == Reduction::Min { "min" } else { "max" };
        return Err(Error::value_error(match groups.addition {
            _ if cells.len() == 0 => format!("attempt to get arg{name} of an empty sequence"),
            Addition::Compensated => format!("idx{name} with skipna=True encountered all NA values in a group."),
            _ => "Encountered all NA values".into(),
        }));
    }
    let origins = cells.origins().take(vm, rows.iter().copied())?;
    Cells::collect(vm, rows.iter().map(|&row| row as i64), origins)
}

/// The labels at the positions that `rows` holds, citing what those do.
pub(super) fn labels_at(vm: &mut Vm, labels: &Index, rows: &Cells, divisor: usize) -> Result<Cells> {
    let positions = gather(vm, rows.ints().iter().map(|&row| row as usize / divisor.max(1)))?;
    let found = labels.take(vm, &positions)?.cells(vm)?;
    let origins = rows.origins().or(vm, found.origins(), found.len())?;
    Ok(found.citing(origins))
}

fn extreme_labels(
    vm: &mut Vm,
    frame: Frame,
    what: Reduction,
    axis: Axis,
    skips: bool,
    numeric_only: bool,
) -> Result<Value> {
    let frame = frame.numeric_if(vm, numeric_only)?;
    let rows = frame.summarised(vm, axis, true, |vm, cells, groups| extreme_rows(vm, what, cells, groups, skips))?;
    if frame.is_series {
        let label = frame.index.scalar(vm, rows.cells.ints()[0] as usize)?;
        let origin = rows.cells.origins().at(0).or(label.origin());
        return Ok(label.with_origin(origin));
    }
    rows.with_cells(labels_at(vm, frame.labels(axis), &rows.cells, if axis == Axis::Rows { 1 } else { frame.len() })?)
        .into_value(vm)
}

fn extreme_position(vm: &mut Vm, series: Series, what: Reduction, skips: bool) -> Result<Value> {
    let row = Groups::whole(vm, series.len()).and_then(|all| extreme_rows(vm, what, &series.cells, &all, skips))?;
    int_scalar(vm, row.ints()[0], row.origins().at(0))
}

/// The reduction for each of one or several quantiles, and those as labels.
pub(super) fn quantiles(vm: &mut Vm, q: &Value, method: &str) -> Result<(MeteredVec<Reduction>, Index)> {
    let methods = [
        ("linear", Quantile::Linear),
        ("lower", Quantile::Lower),
        ("higher", Quantile::Higher),
        ("nearest", Quantile::Nearest),
        ("midpoint", Quantile::Midpoint),
    ];
    let (method, shares) = (choice("interpolation", method, &methods)?, listed(vm, q)?);
    let shares = try_map(vm, shares.iter(), |vm, share| match vm.to_float(share)? {
        share @ 0.0..=1.0 => Ok(share),
        _ => Err(Error::value_error("percentiles should all be in the interval [0, 1]")),
    })?;
    Ok((
        gather(vm, shares.iter().map(|&share| Reduction::Quantile(share, method)))?,
        Index::unnamed(Cells::of(shares, Origin::NONE))?,
    ))
}

fn quantile(vm: &mut Vm, frame: Frame, q: &Value, axis: Axis, numeric_only: bool, method: &str) -> Result<Value> {
    let (mut frame, (reductions, labels)) = (frame.numeric_if(vm, numeric_only)?, quantiles(vm, q, method)?);
    if axis == Axis::Columns {
        frame = frame.transposed(vm)?;
    }
    let all = Groups::whole(vm, frame.len())?;
    let table = frame.map_onto(vm, labels, |vm, cells| {
        try_map(vm, reductions.iter(), |vm, what| what.apply(vm, cells, &all))
            .and_then(|results| Cells::concat(vm, &results))
    })?;
    if is_list_like(q) {
        table.into_value(vm)
    } else {
        super::selection::select(vm, &table, &Picked::One(0), &Picked::All)
    }
}
