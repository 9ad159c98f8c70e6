//! `cut` and `qcut`.

use super::intervals::{Closed, Interval};
use super::prelude::*;
use crate::library::science::columns::order::sorted;
use crate::library::science::columns::summaries::Quantile;
use crate::library::science::columns::unary::round;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Puts numbers into bins, given by their edges or their count. They are closed on the right.
    "cut(x, bins, right=True, labels=None, retbins=False, precision=3, include_lowest=False, duplicates='raise', ordered=True)" => cut;
    /// Puts numbers into bins between quantiles.
    "qcut(x, q, labels=None, retbins=False, precision=3, duplicates='raise')" => |vm: &mut Vm, data: &Value, q: &Value, labels, gives_edges, precision, repeats| {
        let numbers = numbers_of(vm, data)?.floats(vm)?;
        let mut known = sorted(vm, &numbers)?;
        known.retain(|number| !number.is_nan());
        let shares = if is_list_like(q) { cells_of(vm, q)?.floats(vm)? } else {
            let count = vm.to_index(q)?;
            let mut shares = spaced(vm, 0.0, 1.0, count)?;
            // A share that has no exact float is rounded up.
            shares.iter_mut().enumerate().filter(|(at, share)| **share * count as f64 != *at as f64).for_each(|(_, share)| *share = share.next_up());
            shares.into()
        };
        if !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(Error::value_error("percentiles should all be in the interval [0, 1]"));
        }
        let edges = Cells::collect(vm, shares.iter().map(|&share| Quantile::Linear.of(&known, share)), Origin::NONE)?.into_value(vm)?;
        cut(vm, data, &edges, true, labels, gives_edges, precision, true, repeats, true)
    };
};

fn numbers_of(vm: &mut Vm, data: &Value) -> Result<Cells> {
    match cells_of(vm, data)? {
        cells if cells.kind.time().is_some() => Err(refuse("bins of times", "Use `.dt.days`, or `dt.to_period`.")),
        cells => Ok(cells),
    }
}

/// The edges of `count` equal bins.
fn spaced(vm: &mut Vm, low: f64, high: f64, count: i64) -> Result<MeteredVec<f64>> {
    let count = usize::try_from(count)
        .ok()
        .filter(|&count| count > 0)
        .ok_or_else(|| Error::value_error("`bins` should be a positive integer."))?;
    let step = (high - low) / count as f64;
    gather(vm, (0..count + 1).map(|at| if at == count { high } else { at as f64 * step + low }))
}

/// The lowest edge, or the highest, is moved out by a thousandth of the range.
fn even_edges(vm: &mut Vm, numbers: &[f64], count: i64, is_right: bool) -> Result<Cells> {
    let (low, high) =
        (numbers.iter().copied().fold(f64::NAN, f64::min), numbers.iter().copied().fold(f64::NAN, f64::max));
    if numbers.is_empty() || low.is_infinite() || high.is_infinite() {
        return Err(Error::value_error(if numbers.is_empty() {
            "Cannot cut empty array"
        } else {
            "cannot specify integer `bins` when input data contains infinity"
        }));
    }
    let margin = if low != high {
        0.0
    } else if low == 0.0 {
        0.001
    } else {
        0.001 * low.abs()
    };
    let mut edges = spaced(vm, low - margin, high + margin, count)?;
    let (end, sign) = if is_right { (0, -1.0) } else { (edges.len() - 1, 1.0) };
    edges[end] += sign * (high - low) * 0.001;
    Ok(Cells::of(edges, Origin::NONE))
}

/// The bins as labels, with their edges rounded to the fewest places that keep them apart.
fn intervals(
    vm: &mut Vm,
    edges: &[f64],
    are_floats: bool,
    is_right: bool,
    has_lowest: bool,
    least: i64,
) -> Result<Cells> {
    let rounded = |edge: f64, places: i64| match edge {
        _ if !edge.is_finite() || edge == 0.0 => edge,
        _ if edge.abs() < 1.0 => round(edge, places - 1 - edge.abs().log10().floor() as i64),
        _ => round(edge, places),
    };
    vm.charge(edges.len().saturating_mul(64))?;
    let least = least.clamp(0, 20);
    let places = (least..20)
        .find(|&places| edges.windows(2).all(|pair| rounded(pair[0], places) != rounded(pair[1], places)))
        .unwrap_or(least);
    let widens = is_right && has_lowest;
    let bins = try_map(vm, edges.windows(2).enumerate(), |_, (at, pair)| {
        let left = rounded(pair[0], places) - if at == 0 && widens { 10_f64.powf(-places as f64) } else { 0.0 };
        let closed = Closed { left: !is_right, right: is_right };
        Value::object(Interval {
            left,
            right: rounded(pair[1], places),
            closed,
            of_floats: are_floats || widens,
            is_bin: true,
        })
    })?;
    Cells::infer(vm, &bins)
}

#[expect(clippy::too_many_arguments, reason = "pandas' signature")]
fn cut(
    vm: &mut Vm,
    data: &Value,
    bins: &Value,
    is_right: bool,
    labels: Option<&Value>,
    gives_edges: bool,
    precision: i64,
    has_lowest: bool,
    repeats: &str,
    is_ordered: bool,
) -> Result<Value> {
    let (cells, drops_repeats) =
        (numbers_of(vm, data)?, choice("duplicates", repeats, &[("raise", false), ("drop", true)])?);
    let numbers = cells.floats(vm)?;
    let mut given = if is_list_like(bins) {
        numbers_of(vm, bins)?
    } else {
        vm.to_index(bins).and_then(|count| even_edges(vm, &numbers, count, is_right))?
    };
    if !super::sorting::is_monotonic(vm, std::slice::from_ref(&given), true)? {
        return Err(Error::value_error("bins must increase monotonically."));
    }
    let distinct = given.distinct(vm)?;
    if distinct.len() < given.len() && given.len() != 2 {
        if !drops_repeats {
            let edges =
                Index::new(given, Series::of(data).map_or(Value::NONE, |series| series.name))?.into_value(vm)?;
            return Err(Error::value_error(format!(
                "Bin edges must be unique: {}.\nYou can drop duplicate edges by setting the 'duplicates' kwarg",
                &*vm.repr(&edges)?
            )));
        }
        given = distinct;
    }
    let edges = given.floats(vm)?;
    let codes = try_map(vm, numbers.iter(), |_, &number| {
        let below = if has_lowest && edges.first() == Some(&number) {
            1
        } else {
            edges.partition_point(|&edge| edge < number || !is_right && edge == number)
        };
        Ok(if below == 0 || below == edges.len() { ABSENT } else { below - 1 })
    })?;
    let count = edges.len().saturating_sub(1);
    let names = match labels {
        None => intervals(vm, &edges, given.kind.is_float(), is_right, has_lowest, precision)?,
        Some(Value::Bool(_, false)) => Index::range(vm, count)?.cells(vm)?,
        Some(labels) => cells_of(vm, labels)?.decoded(vm)?,
    };
    if names.len() != count {
        return Err(Error::value_error("Bin labels must be one fewer than the number of bin edges"));
    }
    let names = match labels {
        Some(Value::Bool(_, false)) => names,
        _ if Factors::of(vm, &names, true)?.count() == count => {
            Cells::new(Kind::category(names, is_ordered), gather(vm, (0..count).map(|code| code as i64))?, Origin::NONE)
        }
        _ if is_ordered => {
            return Err(Error::value_error(
                "labels must be unique if ordered=True; pass ordered=False for duplicate labels",
            ));
        }
        _ => names.categorized(vm, false)?,
    };
    let binned = names.take(vm, &codes)?.citing(cells.origins().clone());
    let result = match Series::of(data) {
        Some(series) => series.with_cells(binned).into_value(vm)?,
        None => binned.into_value(vm)?,
    };
    if gives_edges { Value::pair(result, given.into_value(vm)?) } else { Ok(result) }
}
