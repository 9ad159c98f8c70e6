//! Summaries of one sample, and adjustments of p-values.

use super::prelude::*;
use crate::library::science::columns::summaries::Quantile;
use crate::library::science::numerics::descriptive::{self, Combination, kurtosis, moment_about, skewness, variance};
use crate::library::science::numerics::special::normal_quantile;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The standard error of the mean.
    "sem(a, axis=0, ddof=1, nan_policy='propagate', *, keepdims=False)" => |vm: &mut Vm, a, axis, ddof: f64, policy, keepdims| {
        let error = |x: &[f64]| if x.len() < 2 { f64::NAN } else { variance(x, ddof).sqrt() / (x.len() as f64).sqrt() };
        Along(axis, policy, keepdims).summarise(vm, a, &|_, x| Ok(error(x)))
    };
    /// How many standard deviations each value is from the mean. Each cites its whole lane.
    "zscore(a, axis=0, ddof=0, nan_policy='propagate')" => z_scores;
    /// The skewness.
    "skew(a, axis=0, bias=True, nan_policy='propagate', *, keepdims=False)" => |vm: &mut Vm, a, axis, is_biased, policy, keepdims| {
        Along(axis, policy, keepdims).summarise(vm, a, &|_, x| Ok(skewness(x, is_biased)))
    };
    /// The kurtosis, less three unless `fisher` is false.
    "kurtosis(a, axis=0, fisher=True, bias=True, nan_policy='propagate', *, keepdims=False)" =>
        |vm: &mut Vm, a, axis, is_excess: bool, is_biased, policy, keepdims| {
            Along(axis, policy, keepdims).summarise(vm, a, &|_, x| Ok(kurtosis(x, is_biased) - if is_excess { 3.0 } else { 0.0 }))
        };
    /// One moment about the mean, or about `center`.
    "moment(a, order=1, axis=0, nan_policy='propagate', *, center=None, keepdims=False)" =>
        |vm: &mut Vm, a, order: Floats, axis, policy, centre: Option<f64>, keepdims| {
            let order = single(&order, "order")?;
            require(order == f64::from(order as i32), "All elements of `order` must be integral.")?;
            let moment = |x: &[f64]| if order == 1.0 && centre.is_none() { 0.0 } else { moment_about(x, centre.unwrap_or(mean(x)), order as i32) };
            Along(axis, policy, keepdims).summarise(vm, a, &|_, x| Ok(moment(x)))
        };
    /// The standard deviation over the mean.
    "variation(a, axis=0, nan_policy='propagate', ddof=0, *, keepdims=False)" => |vm: &mut Vm, a, axis, policy, ddof, keepdims| {
        Along(axis, policy, keepdims).summarise(vm, a, &|_, x| Ok(variance(x, ddof).sqrt() / mean(x)))
    };
    /// The count, the extremes, the mean, the variance, the skewness and the kurtosis.
    ///
    /// Differs: with NaN omitted, scipy gives some of them as masked arrays.
    "describe(a, axis=0, ddof=1, bias=True, nan_policy='propagate')" => describe;
    /// The smallest of the commonest values, and its count.
    "mode(a, axis=0, nan_policy='propagate', keepdims=False)" => mode;
    /// The distance between two percentiles.
    "iqr(x, axis=None, rng=..., scale=1.0, nan_policy='propagate', interpolation='linear', keepdims=False)" =>
        |vm: &mut Vm, x, axis, Omittable(range): Omittable<Floats>, scale, policy, method: &str, keepdims| {
            let method = Quantile::named(method).ok_or_else(|| Error::value_error("`interpolation` is not a valid method"))?;
            let (range, scale) = (range.as_deref().unwrap_or(&[25.0, 75.0]), divisor(vm, scale, 2.0)?);
            require(range.len() == 2 && range.iter().all(|end| (0.0..=100.0).contains(end)), "`rng` must be two percentiles in the range [0, 100]")?;
            Along(axis, policy, keepdims).summarise(vm, x, &|steps, x| {
                let x = sorted(steps, x)?;
                Ok((method.of(&x, range[1] / 100.0) - method.of(&x, range[0] / 100.0)).abs() / scale)
            })
        };
    /// The median distance from the median.
    "median_abs_deviation(x, axis=0, *, scale=1.0, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, x, axis, scale, policy, keepdims| {
        let scale = divisor(vm, scale, 1.0)?;
        Along(axis, policy, keepdims).summarise(vm, x, &|steps, x| {
            let middle = median(&sorted(steps, x)?);
            Ok(median(&sorted(steps, &collect(x.iter().map(|x| (x - middle).abs()))?)?) / scale)
        })
    };
    /// The mean without a share of each end.
    "trim_mean(a, proportiontocut, axis=0, *, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, a, share: f64, axis, policy, keepdims| {
        Along(axis, policy, keepdims).summarise(vm, a, &|steps, x| {
            require(share >= 0.0 && 2.0 * (share * x.len() as f64).floor() <= x.len() as f64, "Proportion too big.")?;
            Ok(descriptive::trimmed_mean(steps, x, share)?)
        })
    };
    /// The geometric mean.
    "gmean(a, axis=0, *, weights=None, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, a, axis, weights, policy, keepdims| {
        mean_through(vm, a, weights, Along(axis, policy, keepdims), [f64::ln, f64::exp])
    };
    /// The geometric standard deviation.
    "gstd(a, axis=0, ddof=1, *, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, a, axis, ddof, policy, keepdims| {
        Along(axis, policy, keepdims).summarise(vm, a, &|_, x| Ok(variance(&collect(x.iter().map(|x| x.ln()))?, ddof).sqrt().exp()))
    };
    /// The harmonic mean.
    "hmean(a, axis=0, *, weights=None, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, a, axis, weights, policy, keepdims| {
        mean_through(vm, a, weights, Along(axis, policy, keepdims), [|x| if x < 0.0 { f64::NAN } else { x.recip() }, f64::recip])
    };
    /// The percentage of a sample that is below each score.
    "percentileofscore(a, score, kind='rank', nan_policy='propagate')" => percentile_of_score;
    /// The value at each percentile. NaN sorts last.
    "scoreatpercentile(a, per)" => |vm: &mut Vm, sample: Floats, percentiles: Floats| {
        require(percentiles.iter().all(|per| (0.0..=100.0).contains(per)), "percentile must be in the range [0, 100]")?;
        let (ordered, origin) = (sorted(&mut vm.steps, &sample)?, sample.origin(vm));
        let score = |per: f64| Quantile::Linear.of(&ordered, per / 100.0);
        Floats::map(vm, [&percentiles, &number(0.0, origin)?], |_, [per, _]| Ok(score(per)))?.into_result(vm)
    };
    /// Shannon's entropy, or with `qk` the divergence from it.
    "entropy(pk, qk=None, base=None, axis=0, *, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, p: Floats, q: Option<Floats>, base: Option<f64>, axis, policy, keepdims| {
            require(base.is_none_or(|base| base > 0.0), "`base` must be a positive number or `None`.")?;
            let mut entropy = |_: &mut Vm, x: &[&[f64]]| Ok([descriptive::entropy(x[0], x.get(1).copied()) / base.map_or(1.0, f64::ln) + 0.0]);
            let [result] = Along(axis, policy, keepdims).apply(vm, &with(p, q), Design::Paired(0), &mut entropy)?;
            result.into_result(vm)
        };
    /// Adjusts p-values by Benjamini and Hochberg's method, or by Benjamini and Yekutieli's.
    "false_discovery_control(ps, *, axis=0, method='bh')" => |vm: &mut Vm, p: Floats, axis: Option<i64>, Dependence(is_dependent)| {
        require(p.iter().all(|p| (0.0..=1.0).contains(p)), "All values in `ps` must lie between 0. and 1.")?;
        let mut adjusted = p.transform(vm, axis, |vm, lane| Ok(descriptive::control_false_discoveries(&mut vm.steps, lane, is_dependent)?))?;
        if axis.is_none() {
            adjusted.shape = Shape::from_slice(&[p.len()]);
        }
        adjusted.into_result(vm)
    };
    /// One p-value from those of independent tests.
    "combine_pvalues(pvalues, method='fisher', weights=None, *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, p, method, weights, axis, policy, keepdims| {
            let mut combine = |vm: &mut Vm, x: &[&[f64]]| Ok(descriptive::combine(&mut vm.steps, x[0], x.get(1).copied(), method)?);
            SIGNIFICANCE.run(vm, &with(p, weights), Along(axis, policy, keepdims), Design::Paired(1), &mut combine)
        };
};

static DESCRIPTION: Kind = Kind::tuple("DescribeResult", "nobs minmax mean variance skewness kurtosis");
static MODE: Kind = Kind::tuple("ModeResult", "mode count");

struct Dependence(bool);
words!(Dependence, "method", "bh" => Self(false), "by" => Self(true), "BH" => Self(false), "BY" => Self(true));
words!(
    Combination, "method",
    "fisher" => Self::Fisher, "pearson" => Self::Pearson, "tippett" => Self::Tippett, "stouffer" => Self::Stouffer, "mudholkar_george" => Self::MudholkarGeorge,
);

/// A `scale`, where "normal" makes a spread of so many quartile deviations estimate the standard deviation.
fn divisor(vm: &mut Vm, scale: &Value, quartiles: f64) -> Result<f64> {
    match scale.as_str() {
        Some(word) if word.eq_ignore_ascii_case("normal") => Ok(quartiles * normal_quantile(0.75)),
        Some(_) => Err(not_one_of("scale", &["normal"])),
        None => vm.to_float(scale),
    }
}

fn z_scores(vm: &mut Vm, values: Floats, axis: Option<i64>, ddof: f64, policy: NanPolicy) -> Result<Value> {
    let scores = values.transform(vm, axis, |_, lane| {
        policy.finds_nan(lane)?;
        let mut kept = MeteredVec::from_slice(lane)?;
        kept.retain(|x| policy != NanPolicy::Omit || !x.is_nan());
        let (centre, spread) = (mean(&kept), variance(&kept, ddof).sqrt());
        let spread = if spread <= (f64::EPSILON * centre).abs() { f64::NAN } else { spread };
        lane.iter_mut().for_each(|x| *x = (*x - centre) / spread);
        Ok(())
    })?;
    scores.into_result(vm)
}

fn describe(
    vm: &mut Vm,
    array: Array,
    axis: Option<i64>,
    ddof: f64,
    is_biased: bool,
    policy: NanPolicy,
) -> Result<Value> {
    require(array.size() > 0, "The input must not be empty.")?;
    let values = array.floats(vm)?;
    let skips_nan = policy.finds_nan(&values)? && policy == NanPolicy::Omit;
    let [count, low, high, moments @ ..] = values.reduce(vm, &axis.into(), false, skips_nan, |vm, x| {
        vm.charge(16 + 2 * x.len())?;
        let extreme =
            |pick: fn(f64, f64) -> f64| if has_nan(x) { f64::NAN } else { x.iter().copied().fold(f64::NAN, pick) };
        Ok([
            x.len() as f64,
            extreme(f64::min),
            extreme(f64::max),
            mean(x),
            variance(x, ddof),
            skewness(x, is_biased),
            kurtosis(x, is_biased) - 3.0,
        ])
    })?;
    let count = if skips_nan { count } else { number(count[0], values.origin(vm))? };
    let mut fields = vec![whole(vm, count)?, Value::pair(like(vm, &array, low)?, like(vm, &array, high)?)?];
    for moment in moments {
        fields.push(moment.into_result(vm)?);
    }
    DESCRIPTION.create(&fields)
}

fn mode(vm: &mut Vm, array: Array, axes: Axes, policy: NanPolicy, keepdims: bool) -> Result<Value> {
    let values = array.floats(vm)?;
    let skips_nan = policy.finds_nan(&values)? && policy == NanPolicy::Omit;
    if array.dtype.is_integer() && values.iter().any(|value| value.abs() > 9e15) {
        return Err(refuse("`mode` of integers this large", "Use `statistics.mode`."));
    }
    let [mode, count] =
        values.reduce(vm, &axes, keepdims, skips_nan, |vm, x| Ok(descriptive::mode(&mut vm.steps, x)?))?;
    MODE.create(&[like(vm, &array, mode)?, whole(vm, count)?])
}

/// The mean of one function of the values, put back through the other.
fn mean_through(
    vm: &mut Vm,
    values: Floats,
    weights: Option<Floats>,
    along: Along,
    [there, back]: [fn(f64) -> f64; 2],
) -> Result<Value> {
    let [result] = along.apply(vm, &with(values, weights), Design::Paired(1), &mut |_, x| {
        let weight = |at: usize| x.get(1).map_or(1.0, |weights| weights[at]);
        let terms = collect((0..x[0].len()).map(|at| there(x[0][at]) * weight(at)))?;
        Ok([back(sum(&terms) / x.get(1).map_or(terms.len() as f64, |weights| sum(weights)))])
    })?;
    result.into_result(vm)
}

fn percentile_of_score(vm: &mut Vm, sample: Floats, scores: Floats, kind: &str, policy: NanPolicy) -> Result<Value> {
    const KINDS: [&str; 4] = ["rank", "strict", "weak", "mean"];
    require(sample.shape.len() == 1, "`a` must be 1-dimensional.")?;
    KINDS.contains(&kind).then_some(()).ok_or_else(|| not_one_of("kind", &KINDS))?;
    policy.finds_nan(&scores)?;
    let is_spoilt = policy.finds_nan(&sample)? && policy == NanPolicy::Propagate;
    let sample = sample.filter(vm, |at| !sample[at].is_nan())?;
    let (ordered, origin) = (sorted(&mut vm.steps, &sample)?, sample.origin(vm));
    let percentiles = Floats::map(vm, [&scores, &number(ordered.len() as f64, origin)?], |vm, [score, count]| {
        vm.charge(4)?;
        let (below, up_to) = (ordered.partition_point(|&x| x < score), ordered.partition_point(|&x| x <= score));
        let halves = match kind {
            _ if is_spoilt || score.is_nan() => return Ok(f64::NAN),
            "strict" => 2 * below,
            "weak" => 2 * up_to,
            _ => below + up_to + usize::from(kind == "rank" && up_to > below),
        };
        Ok(halves as f64 * (50.0 / count))
    })?;
    percentiles.into_result(vm)
}
