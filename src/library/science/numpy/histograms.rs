//! Counts in bins. A count cites what it counts.

use super::arguments::{count, results};
use super::creation::evenly_spaced;
use super::selecting::integers;
use crate::library::science::columns::order;
use crate::library::science::columns::summaries::{self, Quantile, Summation};
use crate::library::science::prelude::*;
use crate::runtime::text::numbers::write_float;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The counts and the edges of bins: a number of them, their edges, or the name of a rule. The last bin is closed.
    "histogram(a, bins=10, range=None, density=None, weights=None)" => |vm: &mut Vm, a, bins: &Value, range, density, weights| {
        histogram(vm, &[(a, bins, range)], density, weights).and_then(|outputs| results(vm, outputs))
    };
    /// How often each integer from zero up occurs, or the sum of its weights.
    "bincount(x, /, weights=None, minlength=0)" => bincount;
    /// The edges that `histogram` would use.
    "histogram_bin_edges(a, bins=10, range=None)" => |vm: &mut Vm, a: Array, bins: &Value, range| edges(vm, &a, bins, range);
    /// The counts in a grid of bins, and its edges along each axis.
    "histogram2d(x, y, bins=10, range=None, density=None, weights=None)" => histogram2d;
};

/// The total weight in each of `len` bins, given the bin of each element, and what the elements cite.
fn tally(
    vm: &mut Vm,
    bins: &[Option<usize>],
    len: usize,
    origins: &Origins,
    weights: Option<Floats>,
) -> Result<Column> {
    let mut totals = gather(vm, std::iter::repeat_n(0.0, len))?;
    let mut cited = gather(vm, std::iter::repeat_n(Origin::NONE, len))?;
    vm.charge(bins.len())?;
    for (at, bin) in bins.iter().enumerate().filter_map(|(at, bin)| Some((at, (*bin)?))) {
        let (weight, origin) =
            weights.as_ref().map_or((1.0, Origin::NONE), |weights| (weights[at], weights.origins.at(at)));
        let origin = vm.join(origins.at(at), origin);
        (totals[bin], cited[bin]) = (totals[bin] + weight, vm.join(cited[bin], origin));
    }
    Ok(Column::new(totals, cited))
}

fn bincount(vm: &mut Vm, array: Array, weights: Option<Floats>, least: i64) -> Result<Array> {
    let ints = integers(vm, &array)?;
    if array.ndim() != 1 {
        return Err(Error::value_error(if array.ndim() > 1 {
            "object too deep for desired array"
        } else {
            "object of too small depth for desired array"
        }));
    } else if weights.as_ref().is_some_and(|weights| *weights.shape != *array.shape()) {
        return Err(Error::value_error("The weights and list don't have the same length."));
    }
    let bins =
        generate(vm, ints.len(), |_, at| count(ints[at], "'list' argument must have no negative elements").map(Some))?;
    let len =
        bins.iter().flatten().map(|bin| bin + 1).fold(count(least, "'minlength' must not be negative")?, usize::max);
    let dtype = if weights.is_some() && !ints.is_empty() { DType::Float64 } else { DType::Int64 };
    let origins = array.column(vm)?.origins;
    tally(vm, &bins, len, &origins, weights)?.cast(vm, dtype).and_then(|counts| Array::vector(vm, counts))
}

/// The width of a bin by a named rule, for values in ascending order.
fn rule_width(rule: &str, sorted: &[f64]) -> Result<f64> {
    let (count, span) =
        (sorted.len() as f64, sorted.last().zip(sorted.first()).map_or(0.0, |(most, least)| most - least));
    let (sturges, square_root) = (span / (count.log2() + 1.0), span / count.sqrt());
    let freedman_diaconis =
        2.0 * (Quantile::Linear.of(sorted, 0.75) - Quantile::Linear.of(sorted, 0.25)) * count.powf(-1.0 / 3.0);
    let (mean, squares) = Summation::Pairwise.moments(sorted, sorted.len(), |_| false);
    let deviation = (squares / count).sqrt();
    Ok(match rule {
        "auto" => freedman_diaconis.max(square_root / 2.0).min(sturges),
        "fd" => freedman_diaconis,
        "sturges" => sturges,
        "sqrt" => square_root,
        "rice" => span / (2.0 * count.powf(1.0 / 3.0)),
        "scott" => (24.0 * std::f64::consts::PI.sqrt() / count).powf(1.0 / 3.0) * deviation,
        "doane" => {
            let skew = Summation::Pairwise.sum_by(sorted, |value| ((value - mean) / deviation).powi(3)) / count;
            let error = (6.0 * (count - 2.0) / ((count + 1.0) * (count + 3.0))).sqrt();
            span / (1.0 + count.log2() + (1.0 + skew.abs() / error).log2())
        }
        "stone" => return Err(refuse("`bins='stone'`", "Use 'auto'.")),
        _ => return Err(Error::value_error(format!("'{rule:.40}' is not a valid estimator for `bins`"))),
    })
}

/// The outer edges, and what they cite.
fn outer_edges(vm: &mut Vm, values: &Floats, range: Option<Floats>) -> Result<(f64, f64, Origin)> {
    let (source, kind) = range.as_ref().map_or((values, "autodetected"), |range| (range, "supplied"));
    let extremes = [Iterator::min_by, Iterator::max_by]
        .map(|pick| pick(0..source.len(), |&a: &usize, &b: &usize| summaries::ascending(&source[a], &source[b])));
    let (first, last) = match (&range, extremes) {
        (Some(range), _) if range.len() != 2 => return Err(Error::value_error("`range` must be a pair")),
        (Some(range), _) if range[0] > range[1] => {
            return Err(Error::value_error("max must be larger than min in range parameter."));
        }
        (Some(_), _) => (0, 1),
        (None, [Some(least), Some(most)]) => (if source[most].is_nan() { most } else { least }, most),
        (None, _) => return Ok((0.0, 1.0, Origin::NONE)),
    };
    let (low, high) = (source[first], source[last]);
    if !low.is_finite() || !high.is_finite() {
        let mut ends = TextBuffer::new();
        write_float(&mut ends, low)
            .and_then(|()| Ok(ends.push_str(", ")?))
            .and_then(|()| write_float(&mut ends, high))?;
        return Err(Error::value_error(format!("{kind} range of [{}] is not finite", &*ends)));
    }
    let margin = if low == high { 0.5 } else { 0.0 };
    Ok((low - margin, high + margin, vm.join(source.origins.at(first), source.origins.at(last))))
}

fn edges(vm: &mut Vm, array: &Array, bins: &Value, range: Option<Floats>) -> Result<Array> {
    if super::convert::sequence_len(vm, bins)?.is_some() {
        let edges = Array::from_value(vm, bins)?;
        return match edges.floats(vm)? {
            _ if edges.ndim() != 1 || edges.size() == 0 => Err(Error::value_error("`bins` must be 1d, when an array")),
            floats if !floats.is_sorted() => {
                Err(Error::value_error("`bins` must increase monotonically, when an array"))
            }
            _ => Ok(edges),
        };
    }
    let values = array.floats(vm)?;
    charge_pass(vm, 4 * values.len())?;
    let (low, high, origin) = outer_edges(vm, &values, range)?;
    let len = match (bins.as_str(), vm.try_index(bins)?) {
        (Some(rule), _) => {
            let inside = values.filter(vm, |at| (low..=high).contains(&values[at]))?;
            let width = rule_width(rule, &order::sorted(vm, &inside)?)?;
            let least = f64::from(array.dtype != DType::Float64);
            if width > 0.0 { checked_size(&[((high - low) / width.max(least)).ceil() as usize])? } else { 1 }
        }
        (_, Some(len)) => count(len.saturating_sub(1), "`bins` must be positive, when an integer")? + 1,
        _ => return Err(Error::type_error("`bins` must be an integer, a string, or an array")),
    };
    let (edges, _) = evenly_spaced(vm, low, high, len + 1, true)?;
    if !edges.is_sorted_by(|a, b| a < b) {
        return Err(Error::value_error(format!(
            "Too many bins for data range. Cannot create {len} finite-sized bins."
        )));
    }
    Array::of(vm, edges, &[len + 1], origin)
}

/// The counts, and then the edges along each axis, given the coordinates, bins and range of each.
pub(crate) fn histogram(
    vm: &mut Vm,
    axes: &[(Array, &Value, Option<Floats>)],
    density: bool,
    weights: Option<Array>,
) -> Result<Vec<Array>> {
    let (first, bins, _) = &axes[0];
    if weights.as_ref().is_some_and(|weights| weights.shape() != first.shape()) {
        return Err(Error::value_error("weights should have the same shape as a."));
    } else if weights.is_some() && bins.as_str().is_some() {
        return Err(Error::type_error("Automated estimation of the number of bins is not supported for weighted data"));
    }
    let mut cells = gather(vm, std::iter::repeat_n(Some(0_usize), first.size()))?;
    let (mut origins, mut shape, mut outputs) = (Origins::from(Origin::NONE), Shape::new(), Vec::new());
    for (array, bins, range) in axes {
        let (values, own_edges) = (array.floats(vm)?, edges(vm, array, bins, range.clone())?);
        let limits = own_edges.floats(vm)?;
        let (places, len) = (limits.column().search(vm, &values.column(), true)?, limits.len() - 1);
        shape.push(len);
        checked_size(&shape)?;
        for ((cell, &place), &value) in cells.iter_mut().zip(places.iter()).zip(values.iter()) {
            let bin = if value == limits[len] { len } else { place }.checked_sub(1).filter(|&bin| bin < len);
            *cell = cell.zip(bin).map(|(cell, bin)| cell * len + bin);
        }
        origins = origins.join(vm, &values.origins, values.len())?;
        outputs.push(own_edges);
    }
    let dtype =
        if axes.len() > 1 { DType::Float64 } else { weights.as_ref().map_or(DType::Int64, |weights| weights.dtype) };
    let weights = weights.map(|weights| weights.floats(vm)).transpose()?;
    let counts = tally(vm, &cells, shape.iter().product(), &origins, weights)?.cast(vm, dtype)?;
    let mut counts = Array::new(vm, counts, &shape)?;
    if density {
        let total = counts.sum(vm, &Axes::ALL, false)?;
        for (axis, edges) in outputs.iter().enumerate() {
            let mut widths = super::calculus::differences(vm, edges, 0)?;
            if axis + 1 < outputs.len() {
                widths = widths.insert_axis(vm, 1)?;
            }
            counts = counts.combine(vm, BinaryOp::Divide, &widths)?;
        }
        counts = counts.combine(vm, BinaryOp::Divide, &total)?;
    }
    outputs.insert(0, counts);
    Ok(outputs)
}

fn histogram2d(
    vm: &mut Vm,
    x: Array,
    y: Array,
    bins: &Value,
    ranges: Option<Items>,
    density: bool,
    weights: Option<Array>,
) -> Result<Value> {
    if x.shape() != y.shape() {
        return Err(Error::value_error("x and y must have the same length."));
    }
    let bins = match super::convert::sequence_len(vm, bins)? {
        Some(2) => [vm.get_item(bins, &Value::int(0))?, vm.get_item(bins, &Value::int(1))?],
        _ => [bins.clone(), bins.clone()],
    };
    let mut range = |axis: usize| {
        let range = ranges.as_ref().and_then(|ranges| ranges.get(axis)).filter(|range| !range.is_none());
        range.map(|range| Floats::from_value(vm, range)).transpose()
    };
    let axes = [(x, &bins[0], range(0)?), (y, &bins[1], range(1)?)];
    let mut outputs = histogram(vm, &axes, density, weights)?;
    outputs.iter_mut().try_for_each(|output| output.cast(vm, DType::Float64).map(|floats| *output = floats))?;
    results(vm, outputs)
}
