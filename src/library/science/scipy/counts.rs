//! Tests and estimates on counts, and `scipy.stats.contingency`.

use super::prelude::*;
use crate::library::science::numerics::special::{gamma_tails, is_whole};
use crate::library::science::numerics::tables::{self, FourCells, ProportionMethod};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Fisher's exact test of a two-by-two table, with the sample odds ratio.
    "fisher_exact(table, alternative=None)" => fisher;
    /// Pearson's test of counts against expected ones, which are equal by default.
    "chisquare(f_obs, f_exp=None, ddof=0, axis=0, *, sum_check=True, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, observed, expected, ddof, axis, checks_sums, policy, keepdims| {
            goodness_of_fit(vm, (observed, expected), ddof, Power(1.0), checks_sums, Along(axis, policy, keepdims))
        };
    /// The same with any of Cressie and Read's statistics.
    "power_divergence(f_obs, f_exp=None, ddof=0, axis=0, lambda_=None, *, nan_policy='propagate', keepdims=False)" =>
        |vm: &mut Vm, observed, expected, ddof, axis, power, policy, keepdims| {
            goodness_of_fit(vm, (observed, expected), ddof, power, true, Along(axis, policy, keepdims))
        };
    /// The exact test of `k` successes in `n` trials.
    "binomtest(k, n, p=0.5, alternative='two-sided')" => |vm: &mut Vm, k, n, p, alternative| {
        let ([k, n, p_value], origin) = binomial(vm, [k, n, p], alternative)?;
        let count = |count: f64| if count.is_nan() { Value::Float(origin, count) } else { Value::Int(origin, count as i64) };
        let (share, p_value) = (float_scalar(vm, k / n, origin)?, float_scalar(vm, p_value, origin)?);
        BINOMIAL.create(&[count(k), count(n), word(alternative)?, share.clone(), p_value, share])
    };
    /// The p-value of `binomtest`. scipy has removed this spelling.
    "binom_test(x, n=None, p=0.5, alternative='two-sided')" => |vm: &mut Vm, x: Floats, n: Option<Floats>, p, alternative| {
        let origin = x.origin(vm);
        let (k, n) = match (&*x, n) {
            (&[hits, misses], _) => (number(hits, origin)?, number(hits + misses, origin)?),
            (_, n) => (x.clone(), n.ok_or_else(|| Error::value_error("n must be >= x"))?),
        };
        binomial(vm, [k, n, p], alternative).map(|([.., p], origin)| Value::Float(origin, p))
    };
    /// Mood's test that samples share a median.
    "median_test(*samples, ties='below', correction=True, lambda_=1, nan_policy='propagate')" => median_test;
};

pub(super) static INDEPENDENCE: &[Native] = array_natives! {
    /// The test of independence in a table. Yates's correction applies at one degree of freedom.
    "chi2_contingency(observed, correction=True, lambda_=None)" => |vm: &mut Vm, observed: Floats, is_corrected, power| {
        let (([statistic, p, freedom], expected), origin) = (independence(vm, &observed, is_corrected, power)?, observed.origin(vm));
        let expected = Floats::new(expected, &observed.shape, origin).into_result(vm)?;
        let others = [Value::Int(origin, freedom as i64), expected];
        if freedom == 0.0 { CONTINGENCY.of_plain(&[statistic, p], origin, &others) } else { CONTINGENCY.of_numbers(vm, &[statistic, p], origin, &others) }
    };
};

pub(crate) static MODULE: Module = Module {
    name: "scipy.stats.contingency",
    natives: &[
        INDEPENDENCE,
        array_natives! {
            /// The odds ratio of a two-by-two table: by default the conditional estimate.
            "odds_ratio(table, *, kind='conditional')" => odds_ratio;
            /// The ratio of two risks.
            "relative_risk(exposed_cases, exposed_total, control_cases, control_total)" => relative_risk;
            /// Cramér's V, Tschuprow's T or Pearson's coefficient of a table.
            "association(observed, method='cramer', correction=False, lambda_=None)" => association;
            /// The counts that independence would give.
            "expected_freq(observed)" => |vm: &mut Vm, observed: Floats| {
                let expected = tables::expected_counts(&mut vm.steps, &observed, &observed.shape)?;
                Floats::new(expected, &observed.shape, observed.origin(vm)).into_result(vm)
            };
        },
    ],
    types: &[],
    lacks: "crosstab margins",
};

static CONTINGENCY: Kind = Kind::tuple("Chi2ContingencyResult", "statistic pvalue dof expected_freq");
static DIVERGENCE: Kind = Kind::test("Power_divergenceResult");
static MEDIAN_TEST: Kind = Kind::tuple("MedianTestResult", "statistic pvalue median table");

pub(super) static BINOMIAL: Kind = Kind::new(
    "BinomTestResult",
    &Table {
        natives: &[array_natives! {
            /// The interval for the proportion: Clopper and Pearson's, or Wilson's.
            "proportion_ci(self, confidence_level=0.95, method='exact')" => |vm: &mut Vm, this: &Record, Confidence(level), method| {
                let left_out = this.get::<Alternative>(vm, "alternative")?.left_out(level);
                this.interval(vm, ["k", "n"], &|steps, counts| Ok(tables::proportion_interval(steps, counts[0], counts[1], left_out, method)?))
            };
        }],
        ..Table::EMPTY
    },
    ["", "k n alternative statistic pvalue", "proportion_estimate"],
);

pub(super) static ODDS_RATIO: Kind = Kind::new(
    "OddsRatioResult",
    &Table {
        natives: &[array_natives! {
            /// The exact interval for a conditional estimate, and Woolf's for a sample one.
            "confidence_interval(self, confidence_level=0.95, alternative='two-sided')" =>
                |vm: &mut Vm, this: &Record, Confidence(level), alternative: Alternative| {
                    let (table, is_conditional): (Floats, bool) = (this.get(vm, "_table")?, this.get(vm, "_is_conditional")?);
                    let ends = four_cells(&table)?.odds_interval(&mut vm.steps, alternative.left_out(level), is_conditional)?;
                    let origin = table.origin(vm);
                    match is_conditional {
                        true => INTERVAL.create(&ends.map(|end| Value::Float(origin, end))),
                        false => INTERVAL.of_numbers(vm, &ends, origin, &[]),
                    }
                };
        }],
        ..Table::EMPTY
    },
    ["", "statistic", "_table _is_conditional"],
);

pub(super) static RELATIVE_RISK: Kind = Kind::new(
    "RelativeRiskResult",
    &Table {
        natives: &[array_natives! {
            /// Katz's interval.
            "confidence_interval(self, confidence_level=0.95)" => |vm: &mut Vm, this: &Record, Confidence(level)| {
                let names = ["exposed_cases", "exposed_total", "control_cases", "control_total"];
                this.interval(vm, names, &|_, counts| Ok(tables::risk_interval(std::array::from_fn(|at| counts[at]), level)))
            };
        }],
        ..Table::EMPTY
    },
    ["", "relative_risk exposed_cases exposed_total control_cases control_total", ""],
);

words!(ProportionMethod, "method", "exact" => Self::ClopperPearson, "wilson" => Self::Wilson, "wilsoncc" => Self::CorrectedWilson);

/// Whether the estimate is conditional.
struct OddsKind(bool);
words!(OddsKind, "kind", "conditional" => Self(true), "sample" => Self(false));

/// The row in which values that equal the median are counted, if any.
struct TiedRow(Option<usize>);
words!(TiedRow, "ties", "above" => Self(Some(0)), "below" => Self(Some(1)), "ignore" => Self(None));

/// A `lambda_`: the power in Cressie and Read's statistic.
#[derive(Clone, Copy)]
struct Power(f64);

impl FromArg<'_> for Power {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        const NAMES: [&str; 6] =
            ["pearson", "log-likelihood", "freeman-tukey", "mod-log-likelihood", "neyman", "cressie-read"];
        Ok(Some(Self(match value.as_str().map(|name| NAMES.iter().position(|&known| known == name)) {
            Some(known) => {
                [1.0, 0.0, -0.5, -1.0, -2.0, 2.0 / 3.0][known.ok_or_else(|| not_one_of("lambda_", &NAMES))?]
            }
            None if value.is_none() => 1.0,
            None => vm.to_float(value)?,
        })))
    }
}

fn goodness_of_fit(
    vm: &mut Vm,
    (observed, expected): (Floats, Option<Floats>),
    ddof: Floats,
    Power(power): Power,
    checks_sums: bool,
    along: Along,
) -> Result<Value> {
    let (samples, ddof) = (with(observed, expected), single(&ddof, "ddof")?);
    DIVERGENCE.run(vm, &samples, along, Design::Paired(0), &mut |vm, samples| {
        let (observed, even) = (samples[0], MeteredVec::filled(mean(samples[0]), samples[0].len())?);
        let expected = samples.get(1).copied().unwrap_or(&even);
        let (seen, due) = (sum(observed), sum(expected));
        if checks_sums && (seen - due).abs() / seen.min(due) > f64::EPSILON.sqrt() {
            return Err(Error::value_error(format!(
                "For each axis slice, the sum of the observed frequencies must agree with the sum of the expected \
                 frequencies to a relative tolerance of 1.4901161193847656e-08, but they are {seen} and {due}."
            )));
        }
        let statistic = tables::divergence(observed, expected, power)?;
        Ok([
            statistic,
            gamma_tails(
                &mut vm.steps,
                (observed.len() as f64 - 1.0 - ddof) / 2.0,
                statistic.clamp(0.0, f64::INFINITY) / 2.0,
            )?
            .upper,
        ])
    })
}

/// The statistic, the p-value and the degrees of freedom, and the expected counts.
fn independence(
    vm: &mut Vm,
    observed: &Floats,
    is_corrected: bool,
    Power(power): Power,
) -> Result<([f64; 3], Numbers)> {
    require(!observed.iter().any(|&count| count < 0.0), "All values in `observed` must be nonnegative.")?;
    require(!observed.is_empty(), "No data; `observed` has size 0.")?;
    let expected = tables::expected_counts(&mut vm.steps, observed, &observed.shape)?;
    require(!expected.contains(&0.0), "The internally computed table of expected frequencies has a zero element.")?;
    let freedom = (observed.len() + observed.shape.len() - 1 - observed.shape.iter().sum::<usize>()) as f64;
    if freedom == 0.0 {
        return Ok(([0.0, 1.0, 0.0], expected));
    }
    let statistic = match is_corrected && freedom == 1.0 {
        true => tables::divergence(&tables::yates(observed, &expected)?, &expected, power)?,
        false => tables::divergence(observed, &expected, power)?,
    };
    Ok(([statistic, Law::ChiSquared(freedom).tails(&mut vm.steps, statistic)?.upper, freedom], expected))
}

fn association(vm: &mut Vm, table: Array, method: &str, is_corrected: bool, power: Power) -> Result<Value> {
    require(table.dtype.is_integer(), "`observed` must be an integer array.")?;
    require(table.ndim() == 2, "method only accepts 2d arrays")?;
    let table = table.floats(vm)?;
    let per_count = independence(vm, &table, is_corrected, power)?.0[0] / sum(&table);
    let [rows, columns] = [0, 1].map(|axis| table.shape[axis] as f64 - 1.0);
    let most = match method {
        "cramer" => rows.min(columns),
        "tschuprow" => (rows * columns).sqrt(),
        "pearson" => 1.0 + per_count,
        _ => return Err(not_one_of("method", &["cramer", "tschuprow", "pearson"])),
    };
    Ok(Value::Float(table.origin(vm), (per_count / most).sqrt()))
}

fn four_cells(table: &Floats) -> Result<FourCells> {
    require(*table.shape == [2, 2], "The input `table` must be of shape (2, 2).")?;
    require(table.iter().all(|count| (0.0..9e15).contains(count)), "All values in `table` must be nonnegative.")?;
    Ok(FourCells(std::array::from_fn(|at| table[at].trunc())))
}

fn fisher(vm: &mut Vm, table: Floats, alternative: Option<Alternative>) -> Result<Value> {
    if table.shape.len() == 2 && *table.shape != [2, 2] {
        return Err(refuse("`fisher_exact` on a table that is not two by two", "Use `chi2_contingency`."));
    }
    let (cells, origin) = (four_cells(&table)?, table.origin(vm));
    if cells.has_empty_margin() {
        return SIGNIFICANCE.of_plain(&[f64::NAN, 1.0], origin, &[]);
    }
    let (ratio, alternative) = (cells.sample_odds_ratio(), alternative.unwrap_or(Alternative::TwoSided));
    let p = tables::exact_test(&mut vm.steps, cells.law(), cells.0[0], alternative)?;
    // scipy gives Python's floats at the extremes, which shows when they are printed in a container.
    let mut field =
        |number, is_plain| if is_plain { Ok(Value::Float(origin, number)) } else { float_scalar(vm, number, origin) };
    SIGNIFICANCE
        .create(&[field(ratio, ratio.is_infinite())?, field(p, p == 1.0 && alternative == Alternative::TwoSided)?])
}

fn odds_ratio(vm: &mut Vm, table: Array, OddsKind(is_conditional): OddsKind) -> Result<Value> {
    require(table.dtype.is_integer(), "`table` must be an array of integers")?;
    let table = table.floats(vm)?;
    let cells = four_cells(&table)?;
    let ratio = if is_conditional { cells.conditional_odds_ratio(&mut vm.steps)? } else { cells.sample_odds_ratio() };
    let origin = table.origin(vm);
    let ratio = match ratio {
        0.0 if is_conditional => Value::Int(origin, 0),
        _ if is_conditional || !ratio.is_finite() => Value::Float(origin, ratio),
        _ => float_scalar(vm, ratio, origin)?,
    };
    ODDS_RATIO.create(&[ratio, table.into_result(vm)?, Value::bool(is_conditional)])
}

fn relative_risk(vm: &mut Vm, a: &Value, m: &Value, b: &Value, n: &Value) -> Result<Value> {
    let origin = vm.cited_by_all(&[a, m, b, n].map(Value::clone));
    let counts = [vm.to_index(a)?, vm.to_index(m)?, vm.to_index(b)?, vm.to_index(n)?];
    let is_valid = counts.chunks(2).all(|group| group[1] > 0 && (0..=group[1]).contains(&group[0]));
    require(is_valid, "The cases must be between zero and the total, which must be positive.")?;
    let risk = |at: usize| counts[at] as f64 / counts[at + 1] as f64;
    let [a, m, b, n] = counts.map(|count| Value::Int(origin, count));
    RELATIVE_RISK.create(&[Value::Float(origin, risk(0) / risk(2)), a, m, b, n])
}

/// The successes, the trials and the p-value, which are all NaN for impossible arguments.
fn binomial(vm: &mut Vm, arguments: [Floats; 3], alternative: Alternative) -> Result<([f64; 3], Origin)> {
    if arguments.iter().any(|argument| !argument.shape.is_empty()) {
        return Err(refuse("`binomtest` on arrays", "Call it on each count."));
    }
    let ([k, n, p], origin) = (arguments.each_ref().map(|argument| argument[0]), cited(vm, &arguments));
    let law = Law::Binomial(n, p);
    if !(law.is_valid() && (1.0..9e15).contains(&n) && is_whole(k) && (0.0..=n).contains(&k)) {
        return Ok(([f64::NAN; 3], origin));
    }
    Ok(([k, n, tables::exact_test(&mut vm.steps, law, k, alternative)?], origin))
}

fn median_test(
    vm: &mut Vm,
    Rest(samples): Rest,
    TiedRow(tied): TiedRow,
    is_corrected: bool,
    power: Power,
    policy: NanPolicy,
) -> Result<Value> {
    let mut samples = groups(vm, samples, 2)?;
    let mut is_spoilt = false;
    for sample in samples.iter_mut() {
        require(
            sample.shape.len() == 1 && !sample.is_empty(),
            "All samples must be one-dimensional and contain at least one value.",
        )?;
        is_spoilt |= policy.finds_nan(sample)? && policy == NanPolicy::Propagate;
        *sample = sample.filter(vm, |at| !sample[at].is_nan())?;
    }
    let (origin, count) = (cited(vm, &samples), samples.len());
    if is_spoilt {
        return MEDIAN_TEST.of_plain(&[f64::NAN; 3], origin, &[Value::NONE]);
    }
    let all = pooled(&gather(vm, samples.iter().map(|sample| &**sample))?)?;
    let (middle, mut table) = (median(&sorted(&mut vm.steps, &all)?), MeteredVec::filled(0.0, 2 * count)?);
    for (column, sample) in samples.iter().enumerate() {
        let rows = sample.iter().filter_map(|&x| if x == middle { tied } else { Some(usize::from(x < middle)) });
        rows.for_each(|row| table[row * count + column] += 1.0);
    }
    let table = Floats::new(table, &[2, count], origin);
    let ([statistic, p, _], table) = (independence(vm, &table, is_corrected, power)?.0, whole(vm, table)?);
    MEDIAN_TEST.of_numbers(vm, &[statistic, p, middle], origin, &[table])
}
