//! Correlations and straight lines.

use super::prelude::*;
use crate::library::science::numerics::correlation;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Pearson's correlation.
    "pearsonr(x, y, *, alternative='two-sided', axis=0)" => pearson;
    /// Spearman's correlation of two samples, or the matrix of them for more.
    "spearmanr(a, b=None, axis=0, nan_policy='propagate', alternative='two-sided')" => spearman;
    /// Kendall's tau. It is exact for up to 33 pairs with no ties.
    "kendalltau(x, y, *, nan_policy='propagate', method='auto', variant='b', alternative='two-sided', axis=None, keepdims=False)" =>
        |vm: &mut Vm, Ordinal(x), Ordinal(y), policy, method, Variant(is_tau_b), alternative, axis, keepdims| {
            let results = Along(axis, policy, keepdims).apply(vm, &[x, y], Design::Paired(2), &mut |vm, x| {
                let found = correlation::kendall(&mut vm.steps, x[0], x[1], is_tau_b, method, alternative)?;
                found.ok_or_else(|| Error::value_error("Ties found, exact method cannot be used."))
            })?;
            significance(vm, results)
        };
    /// Pearson's correlation where one sample is of zeros and ones.
    "pointbiserialr(x, y, *, axis=0, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, x, y, axis, policy, keepdims| {
        let [r, p, _] = Along(axis, policy, keepdims).apply(vm, &[x, y], Design::Paired(2), &mut |vm, x| linear(vm, x, Alternative::TwoSided))?;
        significance(vm, [r, p])
    };
    /// The least-squares line. It unpacks to five values, and also has `intercept_stderr`.
    "linregress(x, y, alternative='two-sided', *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, y, alternative, axis, policy, keepdims| {
            let mut fit = |vm: &mut Vm, x: &[&[f64]]| Ok(correlation::regression(&mut vm.steps, x[0], x[1], alternative)?);
            let results = Along(axis, policy, keepdims).apply(vm, &[x, y], Design::Paired(2), &mut fit)?;
            REGRESSION.of(vm, &results, &[])
        };
    /// The line whose slope is the median of those between pairs of points.
    "theilslopes(y, x=None, alpha=0.95, method='separate', *, axis=None, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, y, x, confidence, intercept, axis, policy, keepdims| theil_sen(vm, y, x, confidence, intercept, Along(axis, policy, keepdims));
};

pub(super) static PEARSON: Kind = Kind::new(
    "PearsonRResult",
    &Table {
        natives: &[
            array_natives! {
                /// The interval by Fisher's transformation.
                "confidence_interval(self, confidence_level=0.95)" => |vm: &mut Vm, this: &Record, Confidence(level)| {
                    let alternative = this.get(vm, "_alternative")?;
                    this.interval(vm, ["statistic", "_count"], &|_, fields| Ok(correlation::interval(fields[0], fields[1], level, alternative)))
                };
            },
            TUPLE_METHODS,
        ],
        ..TUPLE
    },
    ["statistic pvalue", "", "correlation _count _alternative"],
);
static REGRESSION: Kind =
    Kind::new("LinregressResult", &TUPLE, ["slope intercept rvalue pvalue stderr", "intercept_stderr", ""]);
static THEIL_SEN: Kind = Kind::tuple("TheilslopesResult", "slope intercept low_slope high_slope");

/// Whether it is tau-b.
struct Variant(bool);
words!(Variant, "variant", "b" => Self(true), "c" => Self(false));

/// Whether it is the median of the residuals.
struct Intercept(bool);
words!(Intercept, "method", "joint" => Self(true), "separate" => Self(false));

fn significance(vm: &mut Vm, [r, p]: [Floats; 2]) -> Result<Value> {
    SIGNIFICANCE.of(vm, &[r.clone(), p, r], &[])
}

fn warn_if_constant(vm: &mut Vm, samples: &[&[f64]]) -> Result<()> {
    match samples.iter().any(|sample| is_constant(sample)) {
        true => warn(vm, "An input array is constant; the correlation coefficient is not defined."),
        false => Ok(()),
    }
}

/// The correlation, its p-value, and the number of pairs.
fn linear(vm: &mut Vm, samples: &[&[f64]], alternative: Alternative) -> Result<[f64; 3]> {
    warn_if_constant(vm, samples)?;
    let (r, n) = (correlation::pearson(samples[0], samples[1])?, samples[0].len() as f64);
    Ok([r, if n == 2.0 && !r.is_nan() { 1.0 } else { correlation::p_value(&mut vm.steps, r, n, alternative)? }, n])
}

fn pearson(vm: &mut Vm, x: Floats, y: Floats, alternative: Alternative, axis: Option<i64>) -> Result<Value> {
    if x.shape.len().max(y.shape.len()) < 2 {
        require(x.len() == y.len(), "`x` and `y` must have the same length along `axis`.")?;
        require(x.len() >= 2, "`x` and `y` must have length at least 2.")?;
    }
    let along = Along(axis, NanPolicy::Propagate, false);
    let [r, p, n] = along.apply(vm, &[x, y], Design::Paired(2), &mut |vm, x| linear(vm, x, alternative))?;
    PEARSON.of(vm, &[r.clone(), p, r, n], &[word(alternative)?])
}

fn spearman(
    vm: &mut Vm,
    a: Ordinal,
    b: Option<Ordinal>,
    axis: Option<i64>,
    policy: NanPolicy,
    alternative: Alternative,
) -> Result<Value> {
    let mut variables = MeteredVec::new();
    for Ordinal(sample) in std::iter::once(a).chain(b) {
        require(sample.shape.len() <= 2, "spearmanr only handles 1-D or 2-D arrays")?;
        let axes = if sample.shape.len() == 2 { axis.into() } else { Axes::ALL };
        variables.extend_from_slice(&sample.lanes(vm, &axes, false)?.0)?;
    }
    let count = variables.len();
    require(count >= 2, "`spearmanr` needs at least 2 variables to compare")?;
    require(
        variables.iter().all(|variable| variable.len() == variables[0].len()),
        "all the input array dimensions except for the concatenation axis must match exactly",
    )?;
    let of_pair = |vm: &mut Vm, i: usize, j: usize| {
        Along(None, policy, false).apply(
            vm,
            &[variables[i].clone(), variables[j].clone()],
            Design::Paired(2),
            &mut |vm, x| {
                warn_if_constant(vm, x)?;
                Ok(correlation::spearman(&mut vm.steps, x[0], x[1], alternative)?)
            },
        )
    };
    if count == 2 {
        let results = of_pair(vm, 0, 1)?;
        return if results[0][0].is_nan() && policy != NanPolicy::Omit {
            SIGNIFICANCE.of_plain(&[f64::NAN; 3], results[0].origins.at(0), &[])
        } else {
            significance(vm, results)
        };
    }
    let size = checked_size(&[count, count])?;
    let (mut r, mut p, mut origins) =
        (MeteredVec::filled(0.0, size)?, MeteredVec::filled(0.0, size)?, MeteredVec::filled(Origin::NONE, size)?);
    for (i, j) in (0..count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let [own_r, own_p] = of_pair(vm, i, j)?;
        for at in [i * count + j, j * count + i] {
            (r[at], p[at], origins[at]) = (own_r[0], own_p[0], own_r.origins.at(0));
        }
    }
    let origins = Origins::from(origins);
    significance(vm, [r, p].map(|values| Floats::new(values, &[count, count], origins.clone())))
}

fn theil_sen(
    vm: &mut Vm,
    y: Floats,
    x: Option<Floats>,
    confidence: f64,
    Intercept(is_joint): Intercept,
    along: Along,
) -> Result<Value> {
    let samples = with(y, x);
    let results = along.apply(vm, &samples, Design::Paired(2), &mut |vm, samples| {
        let positions = collect((0..samples[0].len()).map(|at| at as f64))?;
        Ok(correlation::theil_sen(
            &mut vm.steps,
            samples.get(1).copied().unwrap_or(&positions),
            samples[0],
            confidence,
            is_joint,
        )?)
    })?;
    THEIL_SEN.of(vm, &results, &[])
}
