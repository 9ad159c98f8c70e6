//! Medians, percentiles and quantiles, with and without NaN.

use super::reductions::{KEEP, SKIP};
use crate::library::science::columns::summaries::{self, Quantile};
use crate::library::science::columns::{faults, order};
use crate::library::science::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The middle value, or the mean of the middle two. It cites all that it summarises.
    "median(a, axis=None, *, keepdims=False)" => median::<KEEP>;
    /// The values below which these percentages of the data lie, by any of numpy's thirteen methods.
    ///
    /// >>> numpy.percentile([1, 2, 3, 10], [25, 75])
    /// array([1.75, 4.75])
    "percentile(a, q, axis=None, *, method='linear', keepdims=False)" => quantile::<100, KEEP>;
    /// The same for fractions.
    "quantile(a, q, axis=None, *, method='linear', keepdims=False)" => quantile::<1, KEEP>;
    /// `median` without the NaNs.
    "nanmedian(a, axis=None, *, keepdims=False)" => median::<SKIP>;
    /// `percentile` without the NaNs.
    "nanpercentile(a, q, axis=None, *, method='linear', keepdims=False)" => quantile::<100, SKIP>;
    /// `quantile` without the NaNs.
    "nanquantile(a, q, axis=None, *, method='linear', keepdims=False)" => quantile::<1, SKIP>;
};

/// The order statistics that `estimate` gives for each sorted lane, in the shape `outer` followed by that of the lanes.
fn of_sorted_lanes(
    vm: &mut Vm,
    array: &Array,
    (axes, keepdims, skips_nan): (Axes, bool, bool),
    outer: &[usize],
    estimate: impl Fn(&[f64], usize) -> f64,
) -> Result<Array> {
    let (mut lanes, inner) = array.lanes(vm, &axes, keepdims)?;
    lanes.skips_nan = skips_nan;
    let (shape, floats) = ([outer, &inner].concat(), lanes.column.numbers(vm)?);
    let mut results = gather(vm, std::iter::repeat_n(f64::NAN, checked_size(&shape)?))?;
    for lane in 0..lanes.count.min(results.len()) {
        let sorted = order::sorted(vm, &floats[lanes.range(lane)])?;
        let numbers = &sorted[..sorted.partition_point(|value| !value.is_nan())];
        if numbers.is_empty() && (skips_nan || sorted.is_empty()) {
            faults::warn(vm, if sorted.is_empty() { "Mean of empty slice" } else { "All-NaN slice encountered" })?;
        } else if skips_nan || numbers.len() == sorted.len() {
            let own = results.iter_mut().skip(lane).step_by(lanes.count);
            vm.charge(own.len())?;
            own.enumerate().for_each(|(index, result)| *result = estimate(numbers, index));
        }
    }
    let origins = lanes.origins(vm)?.take(vm, (0..results.len()).map(|at| at % lanes.count))?;
    Array::of(vm, results, &shape, origins)
}

fn median<const SKIPS_NAN: bool>(vm: &mut Vm, array: Array, axes: Axes, keepdims: bool) -> Result<Value> {
    of_sorted_lanes(vm, &array, (axes, keepdims, SKIPS_NAN), &[], |sorted, _| summaries::median(sorted))?
        .into_result(vm)
}

fn quantile<const WHOLE: u8, const SKIPS_NAN: bool>(
    vm: &mut Vm,
    array: Array,
    levels: Array,
    axes: Axes,
    method: &str,
    keepdims: bool,
) -> Result<Value> {
    let method =
        Quantile::named(method).ok_or_else(|| Error::value_error(format!("'{method:.40}' is not a valid method")))?;
    // Whole fractions need no interpolation, so integers stay integers.
    let selects = method.selects() || method == Quantile::Linear && WHOLE == 1 && levels.dtype.is_integer();
    let levels = levels.floats(vm)?;
    if !levels.iter().all(|level| (0.0..=WHOLE.into()).contains(level)) {
        let name = if WHOLE == 1 { "Quantiles" } else { "Percentiles" };
        return Err(Error::value_error(format!("{name} must be in the range [0, {WHOLE}]")));
    } else if array.dtype == DType::Bool && !selects {
        array.combine(vm, BinaryOp::Subtract, &array)?;
    } else if array.size() == 0 && !SKIPS_NAN {
        return Err(Error::index_error("index -1 is out of bounds for axis 0 with size 0"));
    }
    let estimate = |sorted: &[f64], index: usize| method.of(sorted, levels[index] / f64::from(WHOLE));
    let found = of_sorted_lanes(vm, &array, (axes, keepdims, SKIPS_NAN), &levels.shape, estimate)?;
    let keeps_dtype = selects && array.dtype.is_numeric() && array.size() > 0;
    if keeps_dtype { found.cast(vm, array.dtype)? } else { found }.into_result(vm)
}
