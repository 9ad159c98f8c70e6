//! Sums, means, spreads and extremes along axes, with and without NaN.

use crate::library::science::columns::binary::Binary;
use crate::library::science::columns::faults;
use crate::library::science::columns::reduce::Lanes;
use crate::library::science::columns::unary::Unary;
use crate::library::science::pandas::{Deferring, labelled_across};
use crate::library::science::prelude::*;
use BinaryOp::{Add, Multiply};
use Comparison::{Greater, Less};

functions_and_methods! {
    /// The sum. Floats are added pairwise, and a sum of booleans cites the true ones.
    "sum" ", axis=None, dtype=None, *, keepdims=False" => |vm: &mut Vm, a, axes, dtype, keep| total(vm, Add, KEEP, a, axes, dtype, keep);
    /// The mean.
    "mean" ", axis=None, dtype=None, *, keepdims=False" => |vm: &mut Vm, a, axes, dtype, keep| mean(vm, KEEP, a, axes, dtype, keep);
    /// The standard deviation, of the population unless `ddof` says otherwise.
    "std" ", axis=None, dtype=None, *, ddof=0, keepdims=False" => deviation::<KEEP>;
    /// The variance, of the population unless `ddof` says otherwise.
    "var" ", axis=None, dtype=None, *, ddof=0, keepdims=False" => |vm: &mut Vm, a, axes, dtype, ddof, keep| variance(vm, KEEP, a, axes, dtype, ddof, keep)?.into_result(vm);
    /// The smallest element, with its own citation.
    "min" ", axis=None, *, keepdims=False, initial=None" => |vm: &mut Vm, a, axes, keep, initial| extreme(vm, Less, KEEP, a, axes, keep, initial);
    /// The largest element, with its own citation.
    "max" ", axis=None, *, keepdims=False, initial=None" => |vm: &mut Vm, a, axes, keep, initial| extreme(vm, Greater, KEEP, a, axes, keep, initial);
    /// The position of the first smallest element, which cites it.
    "argmin" ", axis=None, *, keepdims=False" => |vm: &mut Vm, a, axis, keep| extreme_position(vm, Less, KEEP, a, axis, keep);
    /// The position of the first largest element, which cites it.
    "argmax" ", axis=None, *, keepdims=False" => |vm: &mut Vm, a, axis, keep| extreme_position(vm, Greater, KEEP, a, axis, keep);
    /// Whether some element is true.
    "any" ", axis=None, *, keepdims=False" => |vm: &mut Vm, a: Array, axes: Axes, keep| a.reduce(vm, &axes, keep, |vm, lanes| lanes.decide(vm, true))?.into_result(vm);
    /// Whether every element is true.
    "all" ", axis=None, *, keepdims=False" => |vm: &mut Vm, a: Array, axes: Axes, keep| a.reduce(vm, &axes, keep, |vm, lanes| lanes.decide(vm, false))?.into_result(vm);
    /// The product.
    "prod" ", axis=None, dtype=None, *, keepdims=False" => |vm: &mut Vm, a, axes, dtype, keep| total(vm, Multiply, KEEP, a, axes, dtype, keep);
    /// The running sum.
    "cumsum" ", axis=None, dtype=None" => |vm: &mut Vm, a, axis, dtype| running(vm, Add, KEEP, a, axis, dtype);
    /// The running product.
    "cumprod" ", axis=None, dtype=None" => |vm: &mut Vm, a, axis, dtype| running(vm, Multiply, KEEP, a, axis, dtype);
}

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The number of elements that are true, which cites those.
    "count_nonzero(a, axis=None, *, keepdims=False)" => |vm: &mut Vm, a: Array, axes: Axes, keep| a.reduce(vm, &axes, keep, |vm, lanes| lanes.count_true(vm))?.into_result(vm);
    /// The largest element less the smallest.
    "ptp(a, axis=None, *, keepdims=False)" => peak_to_peak;
    /// The same as `min`.
    "amin(a, axis=None, *, keepdims=False, initial=None)" => Deferring("min", |vm: &mut Vm, a, axes, keep, initial| extreme(vm, Less, KEEP, a, axes, keep, initial));
    /// The same as `max`.
    "amax(a, axis=None, *, keepdims=False, initial=None)" => Deferring("max", |vm: &mut Vm, a, axes, keep, initial| extreme(vm, Greater, KEEP, a, axes, keep, initial));
    /// `sum` without the NaNs, which it does not cite.
    "nansum(a, axis=None, dtype=None, *, keepdims=False)" => |vm: &mut Vm, a, axes, dtype, keep| total(vm, Add, SKIP, a, axes, dtype, keep);
    /// `prod` without the NaNs.
    "nanprod(a, axis=None, dtype=None, *, keepdims=False)" => |vm: &mut Vm, a, axes, dtype, keep| total(vm, Multiply, SKIP, a, axes, dtype, keep);
    /// `mean` without the NaNs.
    "nanmean(a, axis=None, dtype=None, *, keepdims=False)" => |vm: &mut Vm, a, axes, dtype, keep| mean(vm, SKIP, a, axes, dtype, keep);
    /// `std` without the NaNs.
    "nanstd(a, axis=None, dtype=None, *, ddof=0, keepdims=False)" => deviation::<SKIP>;
    /// `var` without the NaNs.
    "nanvar(a, axis=None, dtype=None, *, ddof=0, keepdims=False)" => |vm: &mut Vm, a, axes, dtype, ddof, keep| variance(vm, SKIP, a, axes, dtype, ddof, keep)?.into_result(vm);
    /// `min` without the NaNs.
    "nanmin(a, axis=None, *, keepdims=False)" => |vm: &mut Vm, a, axes, keep| extreme(vm, Less, SKIP, a, axes, keep, None);
    /// `max` without the NaNs.
    "nanmax(a, axis=None, *, keepdims=False)" => |vm: &mut Vm, a, axes, keep| extreme(vm, Greater, SKIP, a, axes, keep, None);
    /// `argmin` without the NaNs.
    "nanargmin(a, axis=None, *, keepdims=False)" => |vm: &mut Vm, a, axis, keep| extreme_position(vm, Less, SKIP, a, axis, keep);
    /// `argmax` without the NaNs.
    "nanargmax(a, axis=None, *, keepdims=False)" => |vm: &mut Vm, a, axis, keep| extreme_position(vm, Greater, SKIP, a, axis, keep);
    /// `cumsum` with NaN as zero.
    "nancumsum(a, axis=None, dtype=None)" => |vm: &mut Vm, a, axis, dtype| running(vm, Add, SKIP, a, axis, dtype);
    /// `cumprod` with NaN as one.
    "nancumprod(a, axis=None, dtype=None)" => |vm: &mut Vm, a, axis, dtype| running(vm, Multiply, SKIP, a, axis, dtype);
};

// What a reduction does with NaN.
pub(super) const KEEP: bool = false;
pub(super) const SKIP: bool = true;

impl Array {
    fn cast_to(self, vm: &mut Vm, dtype: Option<DType>) -> Result<Self> {
        dtype.map_or(Ok(self.clone()), |dtype| self.cast(vm, dtype))
    }

    /// The same as [`reduce`](Self::reduce), for a kernel that adds. All the axes are added in the order of memory.
    fn add_up(
        &self,
        vm: &mut Vm,
        axes: &Axes,
        keepdims: bool,
        skips_nan: bool,
        kernel: impl FnOnce(&mut Vm, Lanes) -> Result<Column>,
    ) -> Result<Self> {
        let source = if axes.is_all() && self.layout.is_column_major() { &self.transposed(vm)? } else { self };
        source.reduce(vm, axes, keepdims, |vm, lanes| kernel(vm, Lanes { skips_nan, ..lanes }))
    }

    pub(crate) fn sum(&self, vm: &mut Vm, axes: &Axes, keepdims: bool) -> Result<Self> {
        self.add_up(vm, axes, keepdims, KEEP, |vm, lanes| lanes.total(vm, Add))
    }

    pub(crate) fn mean(&self, vm: &mut Vm, axes: &Axes, keepdims: bool) -> Result<Self> {
        self.add_up(vm, axes, keepdims, KEEP, |vm, lanes| lanes.mean(vm))
    }

    pub(crate) fn extreme(
        &self,
        vm: &mut Vm,
        beats: Comparison,
        skips_nan: bool,
        axes: &Axes,
        keepdims: bool,
    ) -> Result<Self> {
        let name = match (beats, skips_nan) {
            (Less, KEEP) => "minimum",
            (Less, SKIP) => "fmin",
            (_, KEEP) => "maximum",
            (_, SKIP) => "fmax",
        };
        self.reduce(vm, axes, keepdims, |vm, lanes| {
            if self.dtype.is_text() {
                let dtype = self.dtype.repr();
                return Err(Error::new(
                    &crate::library::science::columns::binary::UFUNC_TYPE_ERROR,
                    format!(
                        "ufunc '{name}' did not contain a loop with signature matching types ({dtype}, {dtype}) -> None"
                    ),
                ));
            }
            if lanes.len == 0 {
                return Err(no_identity(name));
            }
            let lanes = Lanes { skips_nan, ..lanes };
            let found = lanes.extremes(vm, beats).and_then(|positions| lanes.column.pick(vm, &positions))?;
            if skips_nan && found.has_nan() {
                faults::warn(vm, "All-NaN slice encountered")?;
            }
            Ok(found)
        })
    }
}

pub(super) fn no_identity(name: &str) -> Error {
    Error::value_error(format!("zero-size array to reduction operation {name} which has no identity"))
}

fn total(
    vm: &mut Vm,
    op: BinaryOp,
    skips_nan: bool,
    array: Array,
    axes: Axes,
    dtype: Option<DType>,
    keepdims: bool,
) -> Result<Value> {
    if op == Add && array.ndim() == 0 && array.to_list(vm)?.native_type().is(&types::GENERATOR) {
        return Err(Error::type_error(
            "Calling np.sum(generator) is deprecated. Use np.sum(np.fromiter(generator)) or the python sum builtin instead.",
        ));
    }
    let total = array.cast_to(vm, dtype)?.add_up(vm, &axes, keepdims, skips_nan, |vm, lanes| lanes.total(vm, op))?;
    total.cast_to(vm, dtype)?.into_result(vm)
}

fn in_floats(dtype: Option<DType>) -> Result<()> {
    match dtype {
        None | Some(DType::Float64) => Ok(()),
        Some(dtype) => Err(refuse(format_args!("averaging in `dtype={dtype}`"), "Leave `dtype` out.")),
    }
}

fn mean(vm: &mut Vm, skips_nan: bool, array: Array, axes: Axes, dtype: Option<DType>, keepdims: bool) -> Result<Value> {
    in_floats(dtype)?;
    if array.dtype == DType::Object && dtype.is_none() && !skips_nan && array.size() > 0 {
        // Objects add and divide in their own way, which keeps a mean of decimals exact.
        let total = array.sum(vm, &axes, keepdims)?;
        let count = super::int_scalar(vm, (array.size() / total.size()) as i64, Origin::NONE)?;
        return total.into_result(vm).and_then(|total| vm.binary(BinaryOp::Divide, &total, &count));
    }
    array.cast_to(vm, dtype)?.add_up(vm, &axes, keepdims, skips_nan, |vm, lanes| lanes.mean(vm))?.into_result(vm)
}

fn variance(
    vm: &mut Vm,
    skips_nan: bool,
    array: Array,
    axes: Axes,
    dtype: Option<DType>,
    ddof: f64,
    keepdims: bool,
) -> Result<Array> {
    in_floats(dtype)?;
    array.cast_to(vm, dtype)?.add_up(vm, &axes, keepdims, skips_nan, |vm, lanes| lanes.variance(vm, ddof))
}

fn deviation<const SKIPS_NAN: bool>(
    vm: &mut Vm,
    array: Array,
    axes: Axes,
    dtype: Option<DType>,
    ddof: f64,
    keepdims: bool,
) -> Result<Value> {
    variance(vm, SKIPS_NAN, array, axes, dtype, ddof, keepdims)?
        .apply(vm, "sqrt", Unary::Real(f64::sqrt))?
        .into_result(vm)
}

fn extreme(
    vm: &mut Vm,
    beats: Comparison,
    skips_nan: bool,
    array: Array,
    axes: Axes,
    keepdims: bool,
    initial: Option<Array>,
) -> Result<Value> {
    let Some(initial) = initial else { return array.extreme(vm, beats, skips_nan, &axes, keepdims)?.into_result(vm) };
    let (initial, (lanes, shape)) = (initial.cast(vm, array.dtype)?, array.lanes(vm, &axes, keepdims)?);
    let initial = initial.broadcast(vm, &shape)?;
    let found = if lanes.len == 0 { initial.clone() } else { array.extreme(vm, beats, skips_nan, &axes, keepdims)? };
    found.zip(vm, "maximum", Binary::Extreme { beats, skips_nan }, &initial)?.into_result(vm)
}

fn peak_to_peak(vm: &mut Vm, (array, given): (Array, &Value), axes: Axes, keepdims: bool) -> Result<Value> {
    let (most, least) =
        (array.extreme(vm, Greater, KEEP, &axes, keepdims)?, array.extreme(vm, Less, KEEP, &axes, keepdims)?);
    let ranges = most.combine(vm, BinaryOp::Subtract, &least)?.into_result(vm)?;
    labelled_across(vm, given, &axes, ranges)
}

fn extreme_position(
    vm: &mut Vm,
    beats: Comparison,
    skips_nan: bool,
    array: Array,
    axis: Option<i64>,
    keepdims: bool,
) -> Result<Value> {
    let positions = array.reduce(vm, &axis.into(), keepdims, |vm, lanes| {
        if lanes.len == 0 {
            let name = if beats == Less { "argmin" } else { "argmax" };
            return Err(Error::value_error(format!("attempt to get {name} of an empty sequence")));
        }
        let lanes = Lanes { skips_nan, ..lanes };
        let positions = lanes.extremes(vm, beats)?;
        let found = lanes.column.pick(vm, &positions)?;
        if skips_nan && found.has_nan() {
            return Err(Error::value_error("All-NaN slice encountered"));
        }
        Column::collect(vm, positions.iter().map(|position| (position % lanes.len) as i64), found.origins)
    });
    positions?.into_result(vm)
}

fn running(
    vm: &mut Vm,
    op: BinaryOp,
    skips_nan: bool,
    array: Array,
    axis: Option<i64>,
    dtype: Option<DType>,
) -> Result<Array> {
    let (mut array, axis) = array.cast_to(vm, dtype)?.or_flat(vm, axis)?;
    if skips_nan && array.dtype == DType::Float64 {
        let (floats, identity) = (array.floats(vm)?, f64::from(op == Multiply));
        array = Floats::map(vm, [&floats], |_, [x]| Ok(if x.is_nan() { identity } else { x }))?.into_array(vm)?;
    }
    let results = array
        .along(vm, axis, array.shape()[axis], |vm, lanes| lanes.accumulate(vm, "accumulate", Binary::Operator(op)))?;
    results.cast_to(vm, dtype)
}
