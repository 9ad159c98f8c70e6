//! The methods of a window.

use super::Window;
use super::kernels::{Sorted, Spread, Total, Weighted, fold, slide};
use crate::library::science::pandas::prelude::*;

pub(super) static OF_EQUAL_WEIGHTS: &[Native] = array_natives! {
    /// The sum of each window.
    "sum(self, numeric_only=False)" => |vm: &mut Vm, window: &Window, numeric| window.slid(vm, numeric, |total: &Total, count, _| total.sum(count));
    /// The mean of each window.
    "mean(self, numeric_only=False)" => |vm: &mut Vm, window: &Window, numeric| window.slid(vm, numeric, |total: &Total, count, _| total.mean(count));
    /// The variance of each window.
    ///
    /// Differs: the last digits of this and of the higher moments may differ.
    "var(self, ddof=1, numeric_only=False)" => |vm: &mut Vm, window: &Window, lost, numeric| window.slid(vm, numeric, |spread: &Spread, count, _| spread.variance(count, lost));
    /// The standard deviation of each window.
    "std(self, ddof=1, numeric_only=False)" => |vm: &mut Vm, window: &Window, lost, numeric| window.slid(vm, numeric, |spread: &Spread, count, _| spread.variance(count, lost).sqrt());
    /// The standard error of each window's mean.
    "sem(self, ddof=1, numeric_only=False)" => |vm: &mut Vm, window: &Window, lost, numeric| {
        window.slid(vm, numeric, |spread: &Spread, count, _| spread.variance(count, lost).sqrt() / (count as f64).sqrt())
    };
    /// The least of each window.
    "min(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| folded(vm, window, numeric, f64::min);
    /// The greatest of each window.
    "max(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| folded(vm, window, numeric, f64::max);
    /// The first number of each window.
    "first(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| folded(vm, window, numeric, |a, b| if a.is_nan() { b } else { a });
    /// The last number of each window.
    "last(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| folded(vm, window, numeric, |a, b| if b.is_nan() { a } else { b });
    /// The median of each window.
    "median(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| quantile(vm, window, 0.5, "midpoint", numeric);
    /// A quantile of each window.
    "quantile(self, q, interpolation='linear', numeric_only=False)" => quantile;
    /// The rank of each number within its window.
    "rank(self, method='average', ascending=True, pct=False, numeric_only=False)" => rank;
    /// How many cells of each window are not missing.
    "count(self, numeric_only=False)" => count;
    /// The skewness of each window.
    "skew(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| moment(vm, window, numeric, 3);
    /// The excess kurtosis of each window.
    "kurt(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| moment(vm, window, numeric, 4);
    /// The covariance with another series in each window.
    "cov(self, other=None, *, ddof=1)" => |vm: &mut Vm, window, other, lost| related(vm, window, other, lost, false);
    /// The correlation with another series in each window.
    "corr(self, other=None, *, ddof=1)" => |vm: &mut Vm, window, other, lost| related(vm, window, other, lost, true);
    /// What a function gives for each window, which it gets as a series, or with `raw` as an array.
    "apply(self, func, raw=False)" => apply;
};

pub(super) static OF_DECAYING_WEIGHTS: &[Native] = array_natives! {
    /// The weighted mean so far.
    "mean(self, numeric_only=False)" => |vm: &mut Vm, window, numeric| weighted(vm, window, numeric, |moments| moments.mean);
    /// The weighted sum so far.
    "sum(self, numeric_only=False)" => |vm: &mut Vm, window: &Window, numeric| match window.decay {
        Some(decay) if !decay.adjusts => Err(Error::new(&exceptions::NOT_IMPLEMENTED_ERROR, "sum is not implemented with adjust=False")),
        _ => weighted(vm, window, numeric, |moments| moments.sum),
    };
    /// The weighted variance so far.
    "var(self, bias=False, numeric_only=False)" => |vm: &mut Vm, window, is_biased, numeric| weighted(vm, window, numeric, |moments| moments.variance(is_biased));
    /// The weighted standard deviation so far.
    "std(self, bias=False, numeric_only=False)" => |vm: &mut Vm, window, is_biased, numeric| weighted(vm, window, numeric, |moments| moments.variance(is_biased).sqrt());
};

pub(super) static AGGREGATE: &[Native] = array_natives! {
    /// A summary by its name or by a function, a column for each of a list, or by a dict those of each column.
    "agg(self, func)" => aggregate;
    /// The same as `agg`.
    "aggregate(self, func)" => aggregate;
};

impl Window {
    fn slid<R: super::kernels::Running>(
        &self,
        vm: &mut Vm,
        numeric_only: bool,
        read: impl Fn(&R, usize, usize) -> f64,
    ) -> Result<Frame> {
        self.summarised(vm, numeric_only, |vm, numbers, _| slide(vm, numbers, &self.bounds, self.fewest, &read))
    }

    /// Makes the result of a window with too few numbers NaN.
    fn with_enough(&self, vm: &mut Vm, numbers: &[f64], results: &[f64]) -> Result<MeteredVec<f64>> {
        slide(vm, numbers, &self.bounds, self.fewest, |_: &Total, _, row| results[row])
    }
}

fn folded(vm: &mut Vm, window: &Window, numeric_only: bool, join: fn(f64, f64) -> f64) -> Result<Frame> {
    window.summarised(vm, numeric_only, |vm, numbers, _| {
        let results = fold(vm, &window.bounds, f64::NAN, |row| numbers[row], |_, a, b| join(a, b))?;
        window.with_enough(vm, numbers, &results)
    })
}

fn quantile(vm: &mut Vm, window: &Window, share: f64, interpolation: &str, numeric_only: bool) -> Result<Frame> {
    if !(0.0..=1.0).contains(&share) {
        return Err(Error::value_error(format!("quantile value {share} not in [0, 1]")));
    }
    type Between = fn(f64, f64, f64) -> f64;
    let ways: [(_, Between); 5] = [
        ("linear", |low, high, place| low + (high - low) * place.fract()),
        ("lower", |low, _, _| low),
        ("higher", |_, high, _| high),
        ("midpoint", |low, high, _| (low + high) / 2.0),
        ("nearest", |low, high, place| if place.round_ties_even() > place { high } else { low }),
    ];
    let between = choice("interpolation", interpolation, &ways)?;
    window.slid(vm, numeric_only, |Sorted(numbers): &Sorted, count, _| {
        let place = share * (count as f64 - 1.0);
        let ends = numbers.get(place.floor() as usize).zip(numbers.get(place.ceil() as usize));
        ends.map_or(f64::NAN, |(&low, &high)| if place.fract() == 0.0 { low } else { between(low, high, place) })
    })
}

fn rank(
    vm: &mut Vm,
    window: &Window,
    method: &str,
    ascends: bool,
    is_share: bool,
    numeric_only: bool,
) -> Result<Frame> {
    let weight_of_ties = choice("method", method, &[("average", 0.5), ("min", 0.0), ("max", 1.0)])?;
    window.summarised(vm, numeric_only, |vm, numbers, _| {
        slide(vm, numbers, &window.bounds, window.fewest, |Sorted(sorted): &Sorted, count, row| {
            let Some(&last) = numbers[window.bounds[row].clone()].last().filter(|last| !last.is_nan()) else {
                return f64::NAN;
            };
            let (below, up_to) =
                (sorted.partition_point(|&own| own < last), sorted.partition_point(|&own| own <= last));
            let rank =
                (1 + if ascends { below } else { count - up_to }) as f64 + weight_of_ties * (up_to - below - 1) as f64;
            if is_share { rank / count as f64 } else { rank }
        })
    })
}

fn count(vm: &mut Vm, window: &Window, numeric_only: bool) -> Result<Frame> {
    let frame = window.frame.numeric_if(vm, numeric_only)?.map_numbered(vm, |vm, _, cells| {
        let present = gather(vm, (0..cells.len()).map(|row| !cells.is_missing(row)))?;
        Ok(Cells::of(present, cells.origins().clone()))
    })?;
    Window { frame, ..window.clone() }.slid(vm, false, |total: &Total, count, _| total.sum(count))
}

/// The third or fourth standardised moment, corrected for bias.
fn moment(vm: &mut Vm, window: &Window, numeric_only: bool, order: i32) -> Result<Frame> {
    window.summarised(vm, numeric_only, |vm, numbers, _| {
        try_map(vm, window.bounds.iter(), |vm, rows| {
            vm.charge(rows.len())?;
            let present = || numbers[rows.clone()].iter().filter(|number| !number.is_nan());
            let count = present().count() as f64;
            let mean = present().sum::<f64>() / count;
            let [second, higher] =
                [2, order].map(|power| present().map(|number| (number - mean).powi(power)).sum::<f64>() / count);
            Ok(match order {
                _ if count < f64::from(order) || count < window.fewest as f64 => f64::NAN,
                _ if present().all(|number| Some(number) == present().next()) => f64::NAN,
                3 => (count * (count - 1.0)).sqrt() * higher / ((count - 2.0) * second.powf(1.5)),
                _ => {
                    ((count * count - 1.0) * higher / (second * second) - 3.0 * (count - 1.0).powi(2))
                        / ((count - 2.0) * (count - 3.0))
                }
            })
        })
    })
}

fn related(vm: &mut Vm, window: &Window, other: Option<Series>, lost: i64, is_scaled: bool) -> Result<Frame> {
    let other = other.ok_or_else(|| refuse("relating windows pairwise", "Pass one series as `other`."))?;
    if window.key_levels > 0 || !other.index.equals(vm, &window.frame.index)? {
        return Err(refuse(
            "relating windows by group, or to a series with other labels,",
            "Take both from one frame.",
        ));
    }
    let theirs = other.cells.floats(vm)?;
    let frame = window.frame.map(vm, |vm, cells| {
        Ok(cells.clone().citing(cells.origins().join(vm, other.cells.origins(), cells.len())?))
    })?;
    let result = Window { frame, ..window.clone() }.summarised(vm, false, |vm, own, _| {
        let mut paired =
            |make: fn(f64, f64) -> f64| gather(vm, own.iter().zip(theirs.iter()).map(|(&x, &y)| make(x, y)));
        let (xs, ys, products) = (paired(|x, y| x + 0.0 * y)?, paired(|x, y| y + 0.0 * x)?, paired(|x, y| x * y)?);
        let (bounds, fewest) = (&window.bounds, window.fewest);
        let [x, y] =
            [&xs, &ys].map(|numbers| slide(vm, numbers, bounds, fewest, |total: &Total, count, _| total.mean(count)));
        let [x_spread, y_spread] = [&xs, &ys].map(|numbers| {
            slide(vm, numbers, bounds, fewest, |spread: &Spread, count, _| spread.variance(count, lost))
        });
        let (x, y, x_spread, y_spread) = (x?, y?, x_spread?, y_spread?);
        slide(vm, &products, bounds, fewest, |total: &Total, count, row| {
            let covariance = (total.mean(count) - x[row] * y[row]) * (count as f64 / (count as f64 - lost as f64));
            if is_scaled { covariance / (x_spread[row] * y_spread[row]).sqrt() } else { covariance }
        })
    })?;
    match result.series() {
        Some(series) => Series { name: shared_name(vm, &series.name, &other.name)?, ..series }.framed(),
        None => Ok(result),
    }
}

fn apply(vm: &mut Vm, window: &Window, function: &Value, is_raw: bool) -> Result<Frame> {
    window.summarised(vm, false, |vm, numbers, origins| {
        let counts = slide(vm, numbers, &window.bounds, window.fewest, |_: &Total, count, _| count as f64)?;
        try_map(vm, window.bounds.iter().zip(counts.iter()), |vm, (rows, count)| {
            if count.is_nan() {
                return Ok(f64::NAN);
            }
            let cells = Cells::of(gather(vm, numbers[rows.clone()].iter().copied())?, origins.take(vm, rows.clone())?);
            let argument = if is_raw {
                Array::vector(vm, cells.column)?.into_value(vm)?
            } else {
                let positions = gather(vm, rows.clone())?;
                Series::new(window.times.take(vm, &positions)?, cells, Value::NONE).into_value(vm)?
            };
            vm.call_with(function, &argument).and_then(|result| vm.to_float(&result))
        })
    })
}

fn weighted(vm: &mut Vm, window: &Window, numeric_only: bool, read: impl Fn(&Weighted) -> f64) -> Result<Frame> {
    let decay = window.decay.ok_or_else(|| Error::type_error("expected an exponentially weighted window"))?;
    window.summarised(vm, numeric_only, |vm, numbers, _| {
        let mut moments = Weighted::default();
        try_map(vm, window.bounds.iter().zip(numbers), |_, (rows, &number)| {
            if rows.len() == 1 {
                moments = Weighted::default();
            }
            moments.add(number, decay);
            Ok(if moments.count < window.fewest.max(1) { f64::NAN } else { read(&moments) })
        })
    })
}

fn aggregate(vm: &mut Vm, (window, this): (&Window, &Value), how: &Value) -> Result<Value> {
    let name_of =
        |vm: &mut Vm, how: &Value| if how.as_str().is_some() { Ok(how.clone()) } else { vm.get_attr(how, "__name__") };
    if let Some(name) = how.as_str() {
        return vm.call_method(this, name, &[]);
    }
    let (keys, parts) = match how.as_dict() {
        _ if Vm::is_callable(how) => return vm.call_method(this, "apply", std::slice::from_ref(how)),
        Some(dict) if !window.frame.is_series => {
            let (columns, hows) = entries_of(vm, dict)?;
            let has_lists = hows.iter().any(is_list_like);
            let parts = try_map(vm, columns.iter().zip(hows.iter()), |vm, (column, how)| {
                let how = if has_lists { Value::list(listed(vm, how)?)? } else { how.clone() };
                vm.get_item(this, column).and_then(|column| vm.call_method(&column, "agg", &[how]))
            })?;
            (columns, parts)
        }
        None if window.frame.is_series => {
            let hows = vm.collect(how)?;
            (
                try_map(vm, hows.iter(), name_of)?,
                try_map(vm, hows.iter(), |vm, how| vm.nested(|vm| aggregate(vm, (window, this), how)))?,
            )
        }
        None => {
            let columns = window.frame.columns.labels(vm)?;
            let each = super::super::export::dict_of(vm, &columns, |_, _| Ok(how.clone()))?;
            return vm.nested(|vm| aggregate(vm, (window, this), &each));
        }
        Some(_) => return Err(refuse("a dict for the windows of a series", "Give a list.")),
    };
    call_pandas(vm, "concat", &[Value::list(parts)?], &[("axis", Value::int(1)), ("keys", Value::list(keys)?)])
}
