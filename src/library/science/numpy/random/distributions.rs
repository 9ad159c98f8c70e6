//! The methods that fill an array with samples of a distribution.

use super::discrete::MAX_COUNT;
use super::{Engine, Stream};
use crate::library::science::columns::broadcast_shapes;
use crate::library::science::prelude::*;

pub(super) static SHARED: &[Native] = array_natives! {
    /// Floats from 0 up to 1.
    "random(self, size=None)" => unit;
    /// Floats from `low` up to `high`.
    "uniform(self, low=0.0, high=1.0, size=None)" => |vm: &mut Vm, this, low, high, size| floats(vm, this, [(low, "low", FINITE), (high, "high", FINITE)], size, |e, [low, high]| low + (high - low) * e.unit());
    /// Samples of a normal distribution.
    "normal(self, loc=0.0, scale=1.0, size=None)" => |vm: &mut Vm, this, loc, scale, size| shifted(vm, this, loc, scale, size, Engine::normal);
    /// Samples of the standard normal distribution.
    "standard_normal(self, size=None)" => standard_normal;
    /// Samples whose logarithms are normal.
    "lognormal(self, mean=0.0, sigma=1.0, size=None)" => |vm: &mut Vm, this, mean, sigma, size| floats(vm, this, [(mean, "mean", ANY), (sigma, "sigma", NOT_NEGATIVE)], size, |e, [mean, sigma]| (mean + sigma * e.normal()).exp());
    /// Samples of an exponential distribution.
    "exponential(self, scale=1.0, size=None)" => |vm: &mut Vm, this, scale, size| floats(vm, this, [(scale, "scale", NOT_NEGATIVE)], size, |e, [scale]| scale * e.exponential());
    /// The same with a scale of one.
    "standard_exponential(self, size=None)" => |vm: &mut Vm, this, size| floats(vm, this, [], size, |e, []| e.exponential());
    /// Samples of a gamma distribution.
    "gamma(self, shape, scale=1.0, size=None)" => |vm: &mut Vm, this, shape, scale, size| floats(vm, this, [(shape, "shape", NOT_NEGATIVE), (scale, "scale", NOT_NEGATIVE)], size, |e, [shape, scale]| scale * e.gamma(shape));
    /// The same with a scale of one.
    "standard_gamma(self, shape, size=None)" => |vm: &mut Vm, this, shape, size| floats(vm, this, [(shape, "shape", NOT_NEGATIVE)], size, |e, [shape]| e.gamma(shape));
    /// Samples of a beta distribution.
    "beta(self, a, b, size=None)" => |vm: &mut Vm, this, a, b, size| floats(vm, this, [(a, "a", POSITIVE), (b, "b", POSITIVE)], size, |e, [a, b]| e.beta(a, b));
    /// Samples of a chi-squared distribution.
    "chisquare(self, df, size=None)" => |vm: &mut Vm, this, df, size| floats(vm, this, [(df, "df", POSITIVE)], size, |e, [df]| e.chi_square(df));
    /// Samples of an F distribution.
    "f(self, dfnum, dfden, size=None)" => |vm: &mut Vm, this, a, b, size| floats(vm, this, [(a, "dfnum", POSITIVE), (b, "dfden", POSITIVE)], size, |e, [a, b]| e.f(a, b));
    /// Samples of Student's t distribution.
    "standard_t(self, df, size=None)" => |vm: &mut Vm, this, df, size| floats(vm, this, [(df, "df", POSITIVE)], size, |e, [df]| e.student_t(df));
    /// Samples of the Cauchy distribution.
    "standard_cauchy(self, size=None)" => |vm: &mut Vm, this, size| floats(vm, this, [], size, |e, []| e.normal() / e.normal());
    /// Samples of a Weibull distribution.
    "weibull(self, a, size=None)" => |vm: &mut Vm, this, a, size| floats(vm, this, [(a, "a", NOT_NEGATIVE)], size, |e, [a]| e.weibull(a));
    /// Samples of a Lomax distribution.
    "pareto(self, a, size=None)" => |vm: &mut Vm, this, a, size| floats(vm, this, [(a, "a", POSITIVE)], size, |e, [a]| e.pareto(a));
    /// Samples of a Laplace distribution.
    "laplace(self, loc=0.0, scale=1.0, size=None)" => |vm: &mut Vm, this, loc, scale, size| shifted(vm, this, loc, scale, size, Engine::laplace);
    /// Samples of a logistic distribution.
    "logistic(self, loc=0.0, scale=1.0, size=None)" => |vm: &mut Vm, this, loc, scale, size| shifted(vm, this, loc, scale, size, Engine::logistic);
    /// Samples of a Gumbel distribution.
    "gumbel(self, loc=0.0, scale=1.0, size=None)" => |vm: &mut Vm, this, loc, scale, size| shifted(vm, this, loc, scale, size, |e| -(-(1.0 - e.unit()).ln()).ln());
    /// Samples of a triangular distribution.
    "triangular(self, left, mode, right, size=None)" => triangular;
    /// The successes in `n` trials.
    "binomial(self, n, p, size=None)" => |vm: &mut Vm, this, n, p, size| counts(vm, this, [(n, "n", COUNT), (p, "p", PROBABILITY)], size, |e, [n, p]| e.binomial(n.trunc(), p));
    /// Samples of a Poisson distribution.
    "poisson(self, lam=1.0, size=None)" => |vm: &mut Vm, this, lam, size| counts(vm, this, [(lam, "lam", MEAN)], size, |e, [lam]| e.poisson(lam));
    /// The trials up to the first success.
    "geometric(self, p, size=None)" => |vm: &mut Vm, this, p, size| counts(vm, this, [(p, "p", CHANCE)], size, |e, [p]| e.geometric(p));
    /// The failures before `n` successes.
    "negative_binomial(self, n, p, size=None)" => |vm: &mut Vm, this, n, p, size| counts(vm, this, [(n, "n", POSITIVE), (p, "p", CHANCE)], size, |e, [n, p]| e.negative_binomial(n, p));
    /// How `n` trials fall among the outcomes.
    "multinomial(self, n, pvals, size=None)" => multinomial;
    /// Samples of a Dirichlet distribution.
    "dirichlet(self, alpha, size=None)" => dirichlet;
};

pub(super) static LEGACY: &[Native] = array_natives! {
    /// Floats from 0 up to 1, in the shape that the arguments give.
    "rand(self, *shape)" => |vm: &mut Vm, this, Rest(shape)| size_of(vm, shape).and_then(|size| unit(vm, this, size));
    /// Standard normal samples, in the shape that the arguments give.
    "randn(self, *shape)" => |vm: &mut Vm, this, Rest(shape)| size_of(vm, shape).and_then(|size| standard_normal(vm, this, size));
    /// The same as `random`.
    "random_sample(self, size=None)" => unit;
};

/// What a parameter may not be, and the complaint, in which `#` stands for its name.
type Rule = (fn(f64) -> bool, &'static str);
type Parameter = (Floats, &'static str, Rule);

const ANY: Rule = (|_| false, "");
const FINITE: Rule = (|x| !x.is_finite(), "Range exceeds valid bounds");
const NOT_NEGATIVE: Rule = (|x| x < 0.0, "# < 0");
const POSITIVE: Rule = (|x| x <= 0.0, "# <= 0");
const COUNT: Rule = (|x| !(0.0..MAX_COUNT).contains(&x), "# < 0");
const MEAN: Rule = (|x| !(0.0..MAX_COUNT).contains(&x), "# < 0 or # is NaN");
const PROBABILITY: Rule = (|x| !(0.0..=1.0).contains(&x), "# < 0, # > 1 or # is NaN");
const CHANCE: Rule = (|x| !(x > 0.0 && x <= 1.0), "# <= 0, # > 1 or # contains NaNs");

/// What one sample costs at most, on average.
const STEPS_PER_SAMPLE: usize = 2;

fn check((values, name, (is_wrong, complaint)): &Parameter) -> Result<()> {
    match values.iter().find(|&&value| is_wrong(value)) {
        Some(&large) if large >= MAX_COUNT && large.is_finite() => {
            Err(Error::value_error(format!("{name} value too large")))
        }
        Some(_) => Err(Error::value_error(complaint.replace('#', name))),
        None => Ok(()),
    }
}

impl Stream {
    /// Samples in the shape `size`, or else in that of the parameters. Each cites its own parameters.
    pub(crate) fn sample<const N: usize>(
        &self,
        vm: &mut Vm,
        parameters: [&Floats; N],
        size: Option<&[usize]>,
        mut draw: impl FnMut(&mut Engine, [f64; N]) -> f64,
    ) -> Result<Floats> {
        let own = broadcast_shapes(&parameters.map(|parameter| &*parameter.shape))?;
        let shape = size.unwrap_or(&own);
        if *broadcast_shapes(&[&own, shape])? != *shape {
            return Err(Error::value_error("shape mismatch: objects cannot be broadcast to a single shape"));
        }
        let frame = Floats::new(gather(vm, std::iter::repeat_n(0.0, shape.iter().product()))?, shape, Origin::NONE);
        let operands: Vec<_> = parameters.into_iter().chain([&frame]).collect();
        Floats::map_any(vm, &operands, |vm, values| {
            vm.charge(STEPS_PER_SAMPLE + N)
                .map(|()| self.with(|engine| draw(engine, std::array::from_fn(|at| values[at]))))
        })
    }
}

fn samples<const N: usize>(
    vm: &mut Vm,
    stream: &Stream,
    parameters: [Parameter; N],
    size: Option<Size>,
    dtype: DType,
    draw: &dyn Fn(&mut Engine, [f64; N]) -> f64,
) -> Result<Value> {
    parameters.iter().try_for_each(check)?;
    let values = parameters.each_ref().map(|(values, ..)| values);
    let array = stream.sample(vm, values, size.as_ref().map(|size| &*size.0), draw)?.into_array(vm)?.cast(vm, dtype)?;
    if size.is_none() && array.ndim() == 0 { array.to_list(vm) } else { Value::object(array) }
}

type Draw<const N: usize> = fn(&mut Engine, [f64; N]) -> f64;

fn floats<const N: usize>(
    vm: &mut Vm,
    stream: &Stream,
    parameters: [Parameter; N],
    size: Option<Size>,
    draw: Draw<N>,
) -> Result<Value> {
    samples(vm, stream, parameters, size, DType::Float64, &draw)
}

fn counts<const N: usize>(
    vm: &mut Vm,
    stream: &Stream,
    parameters: [Parameter; N],
    size: Option<Size>,
    draw: Draw<N>,
) -> Result<Value> {
    samples(vm, stream, parameters, size, DType::Int64, &draw)
}

fn shifted(
    vm: &mut Vm,
    stream: &Stream,
    loc: Floats,
    scale: Floats,
    size: Option<Size>,
    draw: fn(&mut Engine) -> f64,
) -> Result<Value> {
    let parameters = [(loc, "loc", ANY), (scale, "scale", NOT_NEGATIVE)];
    samples(vm, stream, parameters, size, DType::Float64, &|engine, [loc, scale]| loc + scale * draw(engine))
}

fn unit(vm: &mut Vm, stream: &Stream, size: Option<Size>) -> Result<Value> {
    floats(vm, stream, [], size, |engine, []| engine.unit())
}

fn standard_normal(vm: &mut Vm, stream: &Stream, size: Option<Size>) -> Result<Value> {
    floats(vm, stream, [], size, |engine, []| engine.normal())
}

fn size_of(vm: &mut Vm, lengths: &[Value]) -> Result<Option<Size>> {
    if lengths.is_empty() { Ok(None) } else { Size::from_arg(vm, &Value::tuple(lengths.iter().cloned())?) }
}

fn triangular(
    vm: &mut Vm,
    stream: &Stream,
    left: Floats,
    mode: Floats,
    right: Floats,
    size: Option<Size>,
) -> Result<Value> {
    Floats::map(vm, [&left, &mode, &right], |_, [left, mode, right]| {
        let faults = [(left > mode, "left > mode"), (mode > right, "mode > right"), (left == right, "left == right")];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(0.0), |(_, complaint)| Err(Error::value_error(complaint)))
    })?;
    let parameters = [left, mode, right].map(|values| (values, "", ANY));
    floats(vm, stream, parameters, size, |engine, [left, mode, right]| engine.triangular(left, mode, right))
}

/// Samples that are vectors as long as `parameter`.
fn vectors(
    vm: &mut Vm,
    stream: &Stream,
    parameter: &Parameter,
    size: Option<Size>,
    fill: impl Fn(&mut Engine, &mut [f64]),
) -> Result<Array> {
    check(parameter)?;
    let &[len @ (1..)] = &*parameter.0.shape else {
        return Err(refuse(format_args!("`{}` that is not one vector", parameter.1), "Draw for one vector at a time."));
    };
    let mut shape = size.map(|size| size.0).unwrap_or_default();
    shape.push(len);
    let mut values = gather(vm, std::iter::repeat_n(0.0, checked_size(&shape)?))?;
    for sample in values.chunks_mut(len) {
        vm.charge(2 * STEPS_PER_SAMPLE * len)?;
        stream.with(|engine| fill(engine, sample));
    }
    let origin = parameter.0.origin(vm);
    Array::of(vm, values, &shape, origin)
}

fn multinomial(vm: &mut Vm, stream: &Stream, trials: i64, chances: Floats, size: Option<Size>) -> Result<Array> {
    if !(0.0..MAX_COUNT).contains(&(trials as f64)) {
        return Err(Error::value_error("n < 0"));
    } else if chances.iter().rev().skip(1).sum::<f64>() > 1.0 + 1e-12 {
        return Err(Error::value_error("sum(pvals[:-1]) > 1.0"));
    }
    let counts = vectors(vm, stream, &(chances.clone(), "pvals", PROBABILITY), size, |engine, counts| {
        let (mut left, mut mass, last) = (trials as f64, 1.0, counts.len() - 1);
        for (count, &chance) in counts[..last].iter_mut().zip(chances.iter()) {
            if left > 0.0 && chance > 0.0 {
                *count = engine.binomial(left, (chance / mass).clamp(0.0, 1.0));
            }
            (left, mass) = (left - *count, mass - chance);
        }
        counts[last] = left;
    });
    counts?.cast(vm, DType::Int64)
}

fn dirichlet(vm: &mut Vm, stream: &Stream, alpha: Floats, size: Option<Size>) -> Result<Array> {
    if !stream.with(|engine| engine.is_legacy()) && alpha.iter().all(|&alpha| alpha < 0.1) {
        return Err(refuse("`Generator.dirichlet` with every `alpha` below 0.1", "Use `np.random.dirichlet`."));
    }
    vectors(vm, stream, &(alpha.clone(), "alpha", POSITIVE), size, |engine, shares| {
        shares.iter_mut().zip(alpha.iter()).for_each(|(share, &alpha)| *share = engine.gamma(alpha));
        let scale = 1.0 / shares.iter().sum::<f64>();
        shares.iter_mut().for_each(|share| *share *= scale);
    })
}
