//! Tests and transformations of the shape of a sample's distribution.

use super::distributions::Distribution;
use super::prelude::*;
use crate::library::science::numerics::fitting::{PowerLikelihood, box_cox};
use crate::library::science::numerics::normality::{self, ANDERSON_LEVELS, kurtosis_score, skew_score};
use crate::library::science::numerics::special::normal_tails;
use crate::library::science::numerics::{correlation, kolmogorov};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Shapiro and Wilk's test of normality.
    "shapiro(x, *, axis=None, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, x, axis, policy, keepdims| {
        SHAPIRO.run(vm, &[x], Along(axis, policy, keepdims), Design::Independent(3), &mut |vm, x| Ok(normality::shapiro(&mut vm.steps, x[0])?))
    };
    /// D'Agostino and Pearson's test of normality.
    "normaltest(a, axis=0, nan_policy='propagate', *, keepdims=False)" => |vm: &mut Vm, a, axis, policy, keepdims| {
        let mut test = |_: &mut Vm, x: &[&[f64]]| Ok(two_freedoms(skew_score(x[0]).powi(2) + kurtosis_score(x[0]).powi(2)));
        NORMAL.run(vm, &[a], Along(axis, policy, keepdims), Design::Independent(8), &mut test)
    };
    /// Whether the skewness is that of a normal sample.
    "skewtest(a, axis=0, nan_policy='propagate', alternative='two-sided', *, keepdims=False)" => |vm: &mut Vm, a, axis, policy, alternative, keepdims| {
        SKEW.run(vm, &[a], Along(axis, policy, keepdims), Design::Independent(8), &mut |_, x| Ok(z_test(skew_score(x[0]), alternative)))
    };
    /// Whether the kurtosis is that of a normal sample.
    "kurtosistest(a, axis=0, nan_policy='propagate', alternative='two-sided', *, keepdims=False)" => |vm: &mut Vm, a, axis, policy, alternative, keepdims| {
        KURTOSIS.run(vm, &[a], Along(axis, policy, keepdims), Design::Independent(5), &mut |_, x| Ok(z_test(kurtosis_score(x[0]), alternative)))
    };
    /// Jarque and Bera's test of normality.
    "jarque_bera(x, *, axis=None, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, x, axis, policy, keepdims| {
        SIGNIFICANCE.run(vm, &[x], Along(axis, policy, keepdims), Design::Independent(1), &mut |_, x| Ok(two_freedoms(normality::jarque_bera(x[0]))))
    };
    /// Anderson and Darling's test against a normal or an exponential law.
    ///
    /// Differs: the result has no `fit_result`.
    "anderson(x, dist='norm', *, method=None)" => anderson;
    /// Kolmogorov and Smirnov's test of two samples. It is exact up to 10,000 values.
    "ks_2samp(data1, data2, alternative='two-sided', method='auto', *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, y, alternative, method, axis, policy, keepdims| two_samples(vm, [x, y], alternative, method, Along(axis, policy, keepdims));
    /// Their test of a sample against a distribution's name, a function or another sample.
    ///
    /// Differs: 'norm' takes `args`, as scipy documents. scipy 1.18 raises `TypeError`.
    "kstest(rvs, cdf, args=..., *, alternative='two-sided', method='auto', axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, cdf, args, alternative, method, axis, policy, keepdims| one_sample(vm, x, (cdf, args), alternative, method, Along(axis, policy, keepdims));
    /// Their test of a sample against a function.
    "ks_1samp(x, cdf, args=..., alternative='two-sided', method='auto', *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, cdf, args, alternative, method, axis, policy, keepdims| one_sample(vm, x, (cdf, args), alternative, method, Along(axis, policy, keepdims));
    /// A distribution's quantiles against the sorted sample, and the line through them. It draws them on `plot`.
    "probplot(x, sparams=..., dist='norm', fit=True, plot=None)" => probability_plot;
    /// Box and Cox's transformation. With no `lmbda` it also gives the likeliest one, and with `alpha` its interval.
    ///
    /// Differs: the likeliest `lmbda` comes from a search, and agrees with scipy's to about six digits.
    "boxcox(x, lmbda=None, alpha=None)" => transform;
};

static SHAPIRO: Kind = Kind::test("ShapiroResult");
static NORMAL: Kind = Kind::test("NormaltestResult");
static SKEW: Kind = Kind::test("SkewtestResult");
static KURTOSIS: Kind = Kind::test("KurtosistestResult");
static KOLMOGOROV: Kind =
    Kind::new("KstestResult", &TUPLE, ["statistic pvalue", "statistic_location statistic_sign", ""]);
static ANDERSON: Kind = Kind::new(
    "AndersonResult",
    &Table { lacks: "fit_result", ..Table::EMPTY },
    ["statistic critical_values significance_level", "", ""],
);

/// A chi-squared statistic with two degrees of freedom, and its p-value.
fn two_freedoms(statistic: f64) -> [f64; 2] {
    [statistic, (-statistic / 2.0).exp()]
}

fn z_test(z: f64, alternative: Alternative) -> [f64; 2] {
    [z, normal_tails(z).p_value(alternative)]
}

fn anderson(vm: &mut Vm, x: Floats, law: &str, method: Option<&Value>) -> Result<Value> {
    flat_only(&x, "anderson")?;
    if !matches!(law, "norm" | "expon") || method.is_some_and(|method| method.as_str() != Some("interpolate")) {
        return Err(refuse("this `dist` or `method` of `anderson`", "Use 'norm' or 'expon', and 'interpolate'."));
    }
    let ((statistic, limits), origin) = (normality::anderson(&mut vm.steps, &x, law == "norm")?, x.origin(vm));
    if method.is_none() {
        let others = [vector(vm, &limits, origin)?, vector(vm, &ANDERSON_LEVELS, origin)?];
        return ANDERSON.of_numbers(vm, &[statistic], origin, &others);
    }
    let at = limits[1..4].partition_point(|&limit| limit < statistic);
    let share = ((statistic - limits[at]) / (limits[at + 1] - limits[at])).clamp(0.0, 1.0);
    let level = ANDERSON_LEVELS[at] + share * (ANDERSON_LEVELS[at + 1] - ANDERSON_LEVELS[at]);
    SIGNIFICANCE.of_numbers(vm, &[statistic, level / 100.0], origin, &[])
}

fn kolmogorov_result(vm: &mut Vm, [statistic, p, location, sign]: [Floats; 4], is_whole: bool) -> Result<Value> {
    let location = if is_whole { whole(vm, location) } else { location.into_result(vm) }?;
    let sign = whole(vm, sign)?;
    KOLMOGOROV.of(vm, &[statistic, p], &[location, sign])
}

fn two_samples(
    vm: &mut Vm,
    [x, y]: [Array; 2],
    alternative: Alternative,
    method: Method,
    along: Along,
) -> Result<Value> {
    let (samples, is_whole) = ([x.floats(vm)?, y.floats(vm)?], x.dtype.is_integer() && y.dtype.is_integer());
    let mut test =
        |vm: &mut Vm, x: &[&[f64]]| Ok(kolmogorov::two_samples(&mut vm.steps, [x[0], x[1]], alternative, method)?);
    along
        .apply(vm, &samples, Design::Independent(1), &mut test)
        .and_then(|results| kolmogorov_result(vm, results, is_whole))
}

/// `function(points, *args)`, which must give a number for each point.
fn evaluate(vm: &mut Vm, function: &Value, points: &[f64], args: &Extras) -> Result<Floats> {
    let argument = vector(vm, points, Origin::NONE)?;
    let found = args.call(vm, function, argument).and_then(|found| Floats::from_value(vm, &found))?;
    require(found.len() == points.len(), "The function must give one number for each value.").map(|()| found)
}

/// A method of a distribution that is given by name or as an object.
fn method_of(vm: &mut Vm, law: &Value, method: &str) -> Result<Value> {
    let law = law.as_str().map_or_else(|| Ok(law.clone()), |name| Distribution::named(vm, name))?;
    vm.get_attr(&law, method)
}

fn one_sample(
    vm: &mut Vm,
    x: &Value,
    (law, Spread(args)): (&Value, Spread),
    alternative: Alternative,
    method: Method,
    along: Along,
) -> Result<Value> {
    if x.as_str().is_some() || Vm::is_callable(x) {
        return Err(refuse("a name or a function as `rvs`", "Draw the sample first."));
    }
    let x = Array::from_value(vm, x)?;
    let cdf = match law.as_str() {
        Some(_) => method_of(vm, law, "cdf")?,
        None if Vm::is_callable(law) => law.clone(),
        None => return Array::from_value(vm, law).and_then(|y| two_samples(vm, [x, y], alternative, method, along)),
    };
    let (x, mut origin) = (x.floats(vm)?, Origin::NONE);
    let mut results = along.apply(vm, &[x], Design::Independent(1), &mut |vm, x| {
        let x = sorted(&mut vm.steps, x[0])?;
        let expected = evaluate(vm, &cdf, &x, &args)?;
        origin = expected.origin(vm);
        Ok(kolmogorov::one_sample(&mut vm.steps, &x, &expected, alternative, method)?)
    })?;
    for result in &mut results {
        result.origins = result.origins.join(vm, &origin.into(), result.len())?;
    }
    kolmogorov_result(vm, results, false)
}

fn probability_plot(
    vm: &mut Vm,
    x: Array,
    Spread(parameters): Spread,
    law: &Value,
    fits: bool,
    plot: Option<&Value>,
) -> Result<Value> {
    require(x.ndim() == 1, "`x` must be one-dimensional.")?;
    let (origin, ppf) = (x.origin(vm)?, method_of(vm, law, "ppf")?);
    let ordered = numpy::call(vm, "sort", &[Value::object(x)?])?;
    let values = Floats::from_value(vm, &ordered)?;
    let quantiles = evaluate(vm, &ppf, &normality::uniform_order_medians(values.len())?, &parameters)?;
    let [slope, intercept, r, ..] = correlation::regression(&mut vm.steps, &quantiles, &values, Alternative::TwoSided)?;
    let expected = vector(vm, &quantiles, origin)?;
    if let Some(plot) = plot {
        vm.call_method(plot, "plot", &[expected.clone(), ordered.clone(), Value::str("bo")?])?;
        if fits {
            let line = vector(vm, &collect(quantiles.iter().map(|quantile| slope * quantile + intercept))?, origin)?;
            vm.call_method(plot, "plot", &[expected.clone(), line, Value::str("r-")?])?;
        }
        let prefix = if vm.find_attr(plot, "set_title")?.is_some() { "set_" } else { "" };
        for (label, text) in
            [("title", "Probability Plot"), ("xlabel", "Theoretical quantiles"), ("ylabel", "Ordered Values")]
        {
            vm.call_method(plot, &format!("{prefix}{label}"), &[Value::str(text)?])?;
        }
    }
    let points = Value::pair(expected, ordered)?;
    if fits { Value::pair(points, scalars(vm, &[slope, intercept, r], origin)?) } else { Ok(points) }
}

fn transform(vm: &mut Vm, x: Floats, power: Option<Floats>, alpha: Option<f64>) -> Result<Value> {
    let apply = |vm: &mut Vm, power: &Floats| {
        Floats::map(vm, [&x, power], |_, [x, power]| Ok(box_cox(x, power)))?.into_result(vm)
    };
    if let Some(power) = power {
        return apply(vm, &power);
    }
    require(x.shape.len() == 1, "Data must be 1-dimensional.")?;
    require(!is_constant(&x), "Data must not be constant.")?;
    require(x.iter().all(|&x| x > 0.0), "Data must be positive.")?;
    let (likelihood, origin) = (PowerLikelihood::of(&x)?, x.origin(vm));
    let best = likelihood.best(&mut vm.steps)?;
    let mut results = vec![apply(vm, &number(best, origin)?)?, float_scalar(vm, best, origin)?];
    if let Some(alpha) = alpha {
        let drop = Law::ChiSquared(1.0).quantile(&mut vm.steps, Tails::above(alpha))? / 2.0;
        results
            .push(Value::tuple(likelihood.interval(&mut vm.steps, best, drop)?.map(|end| Value::Float(origin, end)))?);
    }
    Value::tuple(results)
}
