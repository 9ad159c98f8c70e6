//! Tests that compare the means or the spreads of several groups.

use super::prelude::*;
use crate::library::science::numerics::descriptive::trimmed_mean;
use crate::library::science::numerics::means::{self, Summary};
use crate::library::science::numerics::ranks;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// One-way analysis of variance, or without `equal_var` Welch's.
    "f_oneway(*samples, axis=0, equal_var=True, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, Rest(samples), axis, is_pooled: bool, policy, keepdims| {
            let test = if is_pooled { means::anova } else { means::welch_anova };
            if samples.len() < 2 {
                return Err(Error::type_error(format!("At least two samples are required; got {}.", samples.len())));
            }
            compare(vm, &ANOVA, samples, Along(axis, policy, keepdims), &|steps, samples| Ok(test(steps, samples)?))
        };
    /// Kruskal and Wallis's test, corrected for ties.
    "kruskal(*samples, nan_policy='propagate', axis=0, keepdims=False)" => |vm: &mut Vm, Rest(samples), policy, axis, keepdims| {
        compare(vm, &KRUSKAL, samples, Along(axis, policy, keepdims), &|steps, samples| Ok(ranks::kruskal(steps, samples)?))
    };
    /// Bartlett's test of equal variances.
    "bartlett(*samples, axis=0, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, Rest(samples), axis, policy, keepdims| {
        compare(vm, &BARTLETT, samples, Along(axis, policy, keepdims), &|steps, samples| Ok(means::bartlett(steps, samples)?))
    };
    /// Levene's test of equal variances.
    "levene(*samples, center='median', proportiontocut=0.05, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, Rest(samples), centre: Centre, cut, axis, policy, keepdims| {
            let test = |steps: &mut Steps, x: &[&[f64]]| centre.test_distances(steps, x, cut, &|steps, x| Ok(means::anova(steps, x)?));
            compare(vm, &LEVENE, samples, Along(axis, policy, keepdims), &test)
        };
    /// Fligner and Killeen's test of equal variances.
    "fligner(*samples, center='median', proportiontocut=0.05, axis=0, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, Rest(samples), centre: Centre, cut, axis, policy, keepdims| {
            let test = |steps: &mut Steps, x: &[&[f64]]| centre.test_distances(steps, x, cut, &|steps, x| Ok(ranks::fligner(steps, x)?));
            compare(vm, &FLIGNER, samples, Along(axis, policy, keepdims), &test)
        };
    /// Friedman's test of three or more treatments of the same subjects.
    "friedmanchisquare(*samples, axis=0, nan_policy='propagate', keepdims=False)" => |vm: &mut Vm, Rest(samples), axis, policy, keepdims| {
        let samples = groups(vm, samples, 3)?;
        FRIEDMAN.run(vm, &samples, Along(axis, policy, keepdims), Design::Paired(1), &mut |vm, x| Ok(ranks::friedman(&mut vm.steps, x)?))
    };
    /// Compares every pair of means by Tukey's method, or without `equal_var` by Games and Howell's.
    ///
    /// Differs: scipy's p-values are accurate to about 1e-11 and go no lower than rounding lets them. These go on.
    "tukey_hsd(*samples, equal_var=True)" => tukey;
};

static ANOVA: Kind = Kind::test("F_onewayResult");
static KRUSKAL: Kind = Kind::test("KruskalResult");
static BARTLETT: Kind = Kind::test("BartlettResult");
static LEVENE: Kind = Kind::test("LeveneResult");
static FLIGNER: Kind = Kind::test("FlignerResult");
static FRIEDMAN: Kind = Kind::test("FriedmanchisquareResult");
pub(super) static TUKEY: Kind = Kind::new(
    "TukeyHSDResult",
    &Table {
        natives: &[array_natives! {
            /// The simultaneous intervals for the differences.
            "confidence_interval(self, confidence_level=0.95)" => tukey_interval;
        }],
        ..Table::EMPTY
    },
    ["", "statistic pvalue", "_error _freedom _count"],
);

fn compare(vm: &mut Vm, kind: &'static Kind, samples: &[Value], along: Along, test: Test<[f64; 2]>) -> Result<Value> {
    let samples = groups(vm, samples, 2)?;
    kind.run(vm, &samples, along, Design::Independent(1), &mut |vm, samples| test(&mut vm.steps, samples))
}

#[derive(Clone, Copy)]
enum Centre {
    Mean,
    Median,
    Trimmed,
}

words!(Centre, "center", "mean" => Self::Mean, "median" => Self::Median, "trimmed" => Self::Trimmed);

impl Centre {
    fn test_distances(self, steps: &mut Steps, samples: &[&[f64]], cut: f64, test: Test<[f64; 2]>) -> Result<[f64; 2]> {
        let mut distances = MeteredVec::new();
        for x in samples {
            let centre = match self {
                Self::Mean => mean(x),
                Self::Median => median(&sorted(steps, x)?),
                Self::Trimmed => trimmed_mean(steps, x, cut)?,
            };
            distances.push(means::distances(x, centre)?)?;
        }
        test(steps, &slices(&distances)?)
    }
}

fn tukey(vm: &mut Vm, Rest(samples): Rest, is_pooled: bool) -> Result<Value> {
    let samples = groups(vm, samples, 2)?;
    for sample in samples.iter() {
        require(sample.shape.len() == 1, "Input samples must be one-dimensional.")?;
        require(sample.len() > 1, "Input sample size must be greater than one.")?;
        require(!sample.iter().any(|x| x.is_infinite()), "Input samples must be finite.")?;
    }
    let (count, all) = (samples.len(), cited(vm, &samples));
    let (summaries, own) = (
        gather(vm, samples.iter().map(|x| Summary::of(x)))?,
        generate(vm, count, |vm, at| Ok(samples[at].origin(vm)))?,
    );
    let (pair, size) = (means::pairwise(&summaries, is_pooled), checked_size(&[count, count])?);
    let estimates = generate(vm, size, |_, at| Ok(pair(at / count, at % count)))?;
    let mut p = MeteredVec::filled(1.0, size)?;
    for (i, j) in (0..count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let estimate = estimates[i * count + j];
        let law = Law::StudentizedRange(count as f64, estimate.freedom);
        p[i * count + j] = law.tails(&mut vm.steps, estimate.value.abs() / estimate.error)?.upper;
        p[j * count + i] = p[i * count + j];
    }
    let of_pairs = Origins::from_fn(vm, size, |vm, at| vm.join(own[at / count], own[at % count]))?;
    let square = |values, origins: Origins| Floats::new(values, &[count, count], origins);
    let fields = [
        square(collect(estimates.iter().map(|estimate| estimate.value))?, of_pairs),
        square(p, all.into()),
        square(collect(estimates.iter().map(|estimate| estimate.error))?, all.into()),
        square(collect(estimates.iter().map(|estimate| estimate.freedom))?, all.into()),
        number(count as f64, all)?,
    ];
    TUKEY.of(vm, &fields, &[])
}

fn tukey_interval(vm: &mut Vm, this: &Record, Confidence(level): Confidence) -> Result<Value> {
    // With a pooled variance every pair has the same critical value, which is costly to find.
    let last = std::cell::Cell::new([f64::NAN; 2]);
    this.interval(vm, ["statistic", "_error", "_freedom", "_count"], &|steps, fields| {
        if last.get()[0] != fields[2] {
            last.set([fields[2], Law::StudentizedRange(fields[3], fields[2]).quantile(steps, Tails::below(level))?]);
        }
        Ok([-1.0, 1.0].map(|sign| fields[0] + sign * last.get()[1] * fields[1]))
    })
}

/// The table that Tukey's result prints as.
pub(super) fn write_comparisons(vm: &mut Vm, this: &Record, out: &mut TextBuffer) -> Result<()> {
    let (interval, count) = (tukey_interval(vm, this, Confidence(0.95))?, this.get::<f64>(vm, "_count")? as usize);
    let ends = groups(vm, interval.as_tuple().unwrap_or_default(), 2)?;
    let columns: [Floats; 4] = [this.get(vm, "statistic")?, this.get(vm, "pvalue")?, ends[0].clone(), ends[1].clone()];
    out.push_str(
        "Pairwise Group Comparisons (95.0% Confidence Interval)\nComparison  Statistic  p-value  Lower CI  Upper CI\n",
    )?;
    for at in (0..count * count).filter(|at| at / count != at % count) {
        write!(out, " ({} - {}) ", at / count, at % count)?;
        columns.iter().try_for_each(|column| vm.write_formatted(out, &Value::float(column[at]), ">10.3f"))?;
        out.push('\n')?;
    }
    Ok(())
}
