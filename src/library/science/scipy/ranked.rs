//! Ranks, and the tests of two samples that are made of them.

use super::prelude::*;
use super::student::differences;
use crate::library::science::numerics::ranks::{self, Ties, Zeros};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Mann and Whitney's U of the first sample. It is exact if a sample has at most eight values and there are no ties.
    "mannwhitneyu(x, y, use_continuity=True, alternative='two-sided', axis=0, method='auto', *, nan_policy='propagate', keepdims=False)" => mann_whitney;
    /// Wilcoxon's rank-sum test, with no correction for ties.
    "ranksums(x, y, alternative='two-sided', *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, y, alternative, axis, policy, keepdims| {
            let mut test = |vm: &mut Vm, x: &[&[f64]]| Ok(ranks::rank_sums(&mut vm.steps, [x[0], x[1]], alternative)?);
            RANK_SUMS.run(vm, &[x, y], Along(axis, policy, keepdims), Design::Independent(1), &mut test)
        };
    /// Brunner and Munzel's test, which does not assume equal spreads.
    "brunnermunzel(x, y, alternative='two-sided', *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, y, alternative, axis, policy, keepdims| {
            let mut test = |vm: &mut Vm, x: &[&[f64]]| Ok(ranks::brunner_munzel(&mut vm.steps, [x[0], x[1]], alternative)?);
            BRUNNER_MUNZEL.run(vm, &[x, y], Along(axis, policy, keepdims), Design::Independent(1), &mut test)
        };
    /// Wilcoxon's signed-rank test. It is exact up to 50 pairs, or with ties or zeros up to 13.
    "wilcoxon(x, y=None, zero_method='wilcox', correction=False, alternative='two-sided', method='auto', *, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, x, y, zeros, is_corrected, alternative, method, axis, policy, keepdims| {
            signed_rank(vm, (x, y), (zeros, is_corrected), alternative, method, Along(axis, policy, keepdims))
        };
    /// The rank of each value, from one. A rank cites its own value.
    "rankdata(a, method='average', *, axis=None, nan_policy='propagate')" => rank;
};

static MANN_WHITNEY: Kind = Kind::new(
    "MannwhitneyuResult",
    &Table { lacks: "_fields _make _replace zstatistic", ..TUPLE },
    ["statistic pvalue", "", ""],
);
static BRUNNER_MUNZEL: Kind = Kind::test("BrunnerMunzelResult");
static RANK_SUMS: Kind = Kind::test("RanksumsResult");
static WILCOXON: Kind = Kind::new("WilcoxonResult", &TUPLE, ["statistic pvalue", "", "zstatistic"]);

words!(Zeros, "zero_method", "wilcox" => Self::Dropped, "pratt" => Self::Ranked, "zsplit" => Self::Split);
words!(Ties, "method", "average" => Self::Average, "min" => Self::Min, "max" => Self::Max, "dense" => Self::Dense, "ordinal" => Self::Ordinal);

/// Whether `test` holds for any lane, if there are several and all go through scipy at once. It then picks one method for all.
fn any_lane(vm: &mut Vm, samples: &[Floats], along: Along, design: Design, test: Test<bool>) -> Result<bool> {
    if samples.iter().all(|sample| sample.shape.len() < 2) || samples.iter().any(|sample| has_nan(sample)) {
        return Ok(false);
    }
    let [found] = along.apply(vm, samples, design, &mut |vm, lane| Ok([test(&mut vm.steps, lane)?.into()]))?;
    Ok(found.contains(&1.0))
}

fn has_ties(steps: &mut Steps, values: &[f64]) -> Result<bool> {
    Ok(sorted(steps, values)?.windows(2).any(|pair| pair[0] == pair[1]))
}

#[allow(clippy::too_many_arguments, reason = "they are scipy's")]
fn mann_whitney(
    vm: &mut Vm,
    Ordinal(x): Ordinal,
    Ordinal(y): Ordinal,
    is_corrected: bool,
    alternative: Alternative,
    axis: Option<i64>,
    mut method: Method,
    policy: NanPolicy,
    keepdims: bool,
) -> Result<Value> {
    let (samples, along, design) = ([x, y], Along(axis, policy, keepdims), Design::Independent(1));
    if method == Method::Auto && any_lane(vm, &samples, along, design, &|steps, x| has_ties(steps, &pooled(x)?))? {
        method = Method::Asymptotic;
    }
    MANN_WHITNEY.run(vm, &samples, along, design, &mut |vm, x| {
        Ok(ranks::mann_whitney(&mut vm.steps, [x[0], x[1]], is_corrected, alternative, method)?)
    })
}

fn signed_rank(
    vm: &mut Vm,
    (x, y): (Floats, Option<Floats>),
    (zeros, is_corrected): (Zeros, bool),
    alternative: Alternative,
    asked: Method,
    along: Along,
) -> Result<Value> {
    let (samples, design) = ([x, y.map_or_else(|| number(0.0, Origin::NONE), Ok)?], Design::Paired(1));
    let is_irregular = |steps: &mut Steps, x: &[&[f64]]| {
        let sizes = collect(differences(x[0], x[1])?.iter().map(|difference| difference.abs()))?;
        Ok(sizes.len() > 13 && (sizes.contains(&0.0) || has_ties(steps, &sizes)?))
    };
    let method = if asked == Method::Auto && any_lane(vm, &samples, along, design, &is_irregular)? {
        Method::Asymptotic
    } else {
        asked
    };
    let results = along.apply(vm, &samples, design, &mut |vm, x| {
        Ok(ranks::signed_rank(&mut vm.steps, &differences(x[0], x[1])?, zeros, is_corrected, alternative, method)?)
    })?;
    WILCOXON.of(vm, &results[..if asked == Method::Asymptotic { 3 } else { 2 }], &[])
}

fn rank(vm: &mut Vm, Ordinal(values): Ordinal, ties: Ties, axis: Option<i64>, policy: NanPolicy) -> Result<Value> {
    let mut ranked = values.transform(vm, axis, |vm, lane| {
        let is_spoilt = policy.finds_nan(lane)? && policy == NanPolicy::Propagate;
        // NaNs sort last, so they do not move the others.
        let ranks = ranks::rank(&mut vm.steps, lane, ties)?.ranks;
        lane.iter_mut()
            .zip(ranks.iter())
            .for_each(|(x, &rank)| *x = if is_spoilt || x.is_nan() { f64::NAN } else { rank });
        Ok(())
    })?;
    ranked.origins = values.origins;
    if axis.is_none() {
        ranked.shape = Shape::from_slice(&[ranked.len()]);
    }
    ranked.into_result(vm)
}
