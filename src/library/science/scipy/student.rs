//! Student's t-tests.

use super::prelude::*;
use crate::library::science::numerics::means::{Estimate, Summary};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Compares the means of two independent samples. The variances are pooled unless `equal_var` is false.
    ///
    /// >>> round(float(scipy.stats.ttest_ind([1, 2, 4], [3, 6, 8, 9]).pvalue), 6)
    /// 0.061025
    "ttest_ind(a, b, *, axis=0, equal_var=True, nan_policy='propagate', alternative='two-sided', keepdims=False)" =>
        |vm: &mut Vm, a, b, axis, is_pooled, policy, alternative, keepdims| {
            let estimate = |x: &[&[f64]]| Ok((Estimate::of_difference(Summary::of(x[0]), Summary::of(x[1]), is_pooled), 0.0));
            test(vm, &[a, b], Along(axis, policy, keepdims), Design::Independent(1), alternative, |vm, freedom| freedom.into_result(vm), &estimate)
        };
    /// Compares the means of paired samples.
    "ttest_rel(a, b, axis=0, nan_policy='propagate', alternative='two-sided', *, keepdims=False)" =>
        |vm: &mut Vm, a, b, axis, policy, alternative, keepdims| {
            let estimate = |x: &[&[f64]]| Ok((Estimate::of_mean(Summary::of(&differences(x[0], x[1])?)), 0.0));
            test(vm, &[a, b], Along(axis, policy, keepdims), Design::Paired(1), alternative, whole, &estimate)
        };
    /// Compares the mean of one sample with `popmean`.
    "ttest_1samp(a, popmean, axis=0, nan_policy='propagate', alternative='two-sided', *, keepdims=False)" =>
        |vm: &mut Vm, a, null, axis, policy, alternative, keepdims| {
            let estimate = |x: &[&[f64]]| {
                require(x[1].len() == 1, "`popmean.shape[axis]` must equal 1.")?;
                Ok((Estimate::of_mean(Summary::of(x[0])), x[1][0]))
            };
            test(vm, &[a, null], Along(axis, policy, keepdims), Design::Independent(1), alternative, whole, &estimate)
        };
    /// `ttest_ind` from means, standard deviations and counts.
    "ttest_ind_from_stats(mean1, std1, nobs1, mean2, std2, nobs2, equal_var=True, alternative='two-sided')" =>
        |vm: &mut Vm, a, b, c, d, e, f, is_pooled, alternative| from_summaries(vm, [a, b, c, d, e, f], is_pooled, alternative);
};

pub(super) static RESULT: Kind = Kind::new(
    "TtestResult",
    &Table {
        natives: &[
            array_natives! {
                /// The interval for the mean, or for the difference of means.
                "confidence_interval(self, confidence_level=0.95)" => interval;
            },
            TUPLE_METHODS,
        ],
        ..TUPLE
    },
    ["statistic pvalue", "df", "_estimate _error _alternative"],
);
static FROM_SUMMARIES: Kind = Kind::test("Ttest_indResult");

/// An estimate from the samples, and its value under the null hypothesis.
type Estimator<'a> = &'a dyn Fn(&[&[f64]]) -> Result<(Estimate, f64)>;

fn test(
    vm: &mut Vm,
    samples: &[Floats],
    along: Along,
    design: Design,
    alternative: Alternative,
    freedom_value: fn(&mut Vm, Floats) -> Result<Value>,
    estimate: Estimator,
) -> Result<Value> {
    let [t, p, freedom, value, error] = along.apply(vm, samples, design, &mut |vm, samples| {
        let (estimate, null) = estimate(samples)?;
        let [t, p] = estimate.test(&mut vm.steps, null, alternative)?;
        Ok([t, p, estimate.freedom, estimate.value, estimate.error])
    })?;
    let others = [freedom_value(vm, freedom)?, value.into_result(vm)?, error.into_result(vm)?, word(alternative)?];
    RESULT.of(vm, &[t, p], &others)
}

fn from_summaries(vm: &mut Vm, summaries: [Floats; 6], is_pooled: bool, alternative: Alternative) -> Result<Value> {
    let mut field = |field: usize| {
        Floats::map_any(vm, &summaries.each_ref(), |vm, given| {
            let [a, b] =
                [0, 3].map(|at| Summary { mean: given[at], variance: given[at + 1].powi(2), count: given[at + 2] });
            Ok(Estimate::of_difference(a, b, is_pooled).test(&mut vm.steps, 0.0, alternative)?[field])
        })
    };
    let fields = [field(0)?, field(1)?];
    FROM_SUMMARIES.of(vm, &fields, &[])
}

fn interval(vm: &mut Vm, this: &Record, Confidence(level): Confidence) -> Result<Value> {
    let left_out = this.get::<Alternative>(vm, "_alternative")?.left_out(level);
    this.interval(vm, ["_estimate", "_error", "df"], &|steps, fields| {
        let mut reach =
            |end: usize| Law::StudentT(fields[2]).quantile(steps, Tails::above(left_out[end].unwrap_or(0.0)));
        Ok([fields[0] - reach(0)? * fields[1], fields[0] + reach(1)? * fields[1]])
    })
}

pub(super) fn differences(a: &[f64], b: &[f64]) -> Result<Numbers> {
    Ok(collect(a.iter().zip(b).map(|(a, b)| a - b))?)
}
