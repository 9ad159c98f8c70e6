//! Probability distributions, frozen or not. Every parameter may be an array.

use super::prelude::*;
use crate::library::science::numerics::special::STEPS_PER_FORMULA;
use crate::library::science::numpy::random::Stream;
use crate::origin::Unions;

pub(super) struct Family {
    pub(super) name: &'static str,
    pub(super) shapes: &'static [&'static str],
    law: fn(&[f64]) -> Law,
    /// The method of numpy's generators that scipy draws with, or with none it inverts uniform numbers.
    sampler: Option<&'static str>,
}

macro_rules! families {
    ($($(#[doc = $doc:literal])+ $name:literal [$($shape:literal),*] $sampler:expr => $law:expr;)*) => {
        pub(super) static FAMILIES: &[Native] = natives! {$(
            $(#[doc = $doc])+
            Getter concat!($name, "()") => |_: &mut Vm| {
                Distribution::create(&Family { name: $name, shapes: &[$($shape),*], law: $law, sampler: $sampler }, None)
            };
        )*};
    };
}

families! {
    /// The normal distribution.
    ///
    /// >>> f"{scipy.stats.norm.sf(20):.6e}"
    /// '2.753624e-89'
    "norm" [] Some("standard_normal") => |_| Law::Normal;
    /// Student's t, with `df`.
    "t" ["df"] Some("standard_t") => |p| Law::StudentT(p[0]);
    /// Chi-squared, with `df`.
    "chi2" ["df"] Some("chisquare") => |p| Law::ChiSquared(p[0]);
    /// F, with `dfn` and `dfd`.
    "f" ["dfn", "dfd"] Some("f") => |p| Law::F(p[0], p[1]);
    /// Beta, with `a` and `b`.
    "beta" ["a", "b"] Some("beta") => |p| Law::Beta(p[0], p[1]);
    /// Gamma, with `a`.
    "gamma" ["a"] Some("standard_gamma") => |p| Law::Gamma(p[0]);
    /// The exponential distribution.
    "expon" [] Some("standard_exponential") => |_| Law::Exponential;
    /// Uniform from `loc` to `loc + scale`.
    "uniform" [] None => |_| Law::Uniform;
    /// Log-normal, with `s`.
    "lognorm" ["s"] Some("lognormal") => |p| Law::LogNormal(p[0]);
    /// Weibull's, with `c`.
    "weibull_min" ["c"] None => |p| Law::Weibull(p[0]);
    /// Pareto's, with `b`.
    "pareto" ["b"] None => |p| Law::Pareto(p[0]);
    /// Triangular from `loc` to `loc + scale`, with its peak a share `c` of the way.
    "triang" ["c"] Some("triangular") => |p| Law::Triangular(p[0]);
    /// The logistic distribution.
    "logistic" [] Some("logistic") => |_| Law::Logistic;
    /// Laplace's.
    "laplace" [] Some("laplace") => |_| Law::Laplace;
    /// The studentized range, with `k` and `df`. It has only tails and quantiles.
    "studentized_range" ["k", "df"] None => |p| Law::StudentizedRange(p[0], p[1]);
    /// Noncentral t, with `df` and `nc`. It has only tails and quantiles.
    "nct" ["df", "nc"] None => |p| Law::NoncentralT(p[0], p[1]);
    /// Poisson's, with `mu`.
    "poisson" ["mu"] Some("poisson") => |p| Law::Poisson(p[0]);
    /// Binomial, with `n` and `p`.
    "binom" ["n", "p"] Some("binomial") => |p| Law::Binomial(p[0], p[1]);
    /// Bernoulli's, with `p`.
    "bernoulli" ["p"] Some("binomial") => |p| Law::Binomial(1.0, p[0]);
    /// Negative binomial, with `n` and `p`.
    "nbinom" ["n", "p"] Some("negative_binomial") => |p| Law::NegativeBinomial(p[0], p[1]);
    /// Geometric, with `p`.
    "geom" ["p"] Some("geometric") => |p| Law::Geometric(p[0]);
    /// Hypergeometric, with `M`, `n` and `N`. It has no `rvs`.
    "hypergeom" ["M", "n", "N"] None => |p| Law::Hypergeometric(p[0], p[1], p[2]);
}

/// Declares methods that take one argument and then the parameters, and work element by element.
macro_rules! pointwise {
    ($($(#[doc = $doc:literal])+ $name:literal $argument:literal => $function:expr;)*) => {
        natives! {$(
            $(#[doc = $doc])+
            Subset concat!($name, "(self, ", $argument, ", *args, **kwds)") =>
                |vm: &mut Vm, this: &Distribution, x, Rest(args), keywords| this.given(vm, args, keywords)?.map(vm, &x, &$function)?.into_result(vm), Itself;
        )*}
    };
}

/// Declares methods that take only the parameters.
macro_rules! moments {
    ($($(#[doc = $doc:literal])+ $name:literal => $function:expr;)*) => {
        natives! {$(
            $(#[doc = $doc])+
            Subset concat!($name, "(self, *args, **kwds)") =>
                |vm: &mut Vm, this: &Distribution, Rest(args), keywords| this.given(vm, args, keywords)?.moment(vm, &$function), Itself;
        )*}
    };
}

static TAILS: &[Native] = pointwise! {
    /// The chance of at most `x`.
    "cdf" "x" => |steps, law, x| Ok(law.standard.tails(steps, law.standardise(x))?.lower);
    /// The chance of more than `x`.
    "sf" "x" => |steps, law, x| Ok(law.standard.tails(steps, law.standardise(x))?.upper);
    /// The logarithm of `cdf`.
    "logcdf" "x" => |steps, law, x| Ok(law.standard.ln_tails(steps, law.standardise(x))?.lower);
    /// The logarithm of `sf`.
    "logsf" "x" => |steps, law, x| Ok(law.standard.ln_tails(steps, law.standardise(x))?.upper);
};

static COUNT_TAILS: &[Native] = pointwise! {
    /// The chance of at most `k`.
    "cdf" "k" => |steps, law, k| Ok(law.standard.tails(steps, law.standardise(k))?.lower);
    /// The chance of more than `k`.
    "sf" "k" => |steps, law, k| Ok(law.standard.tails(steps, law.standardise(k))?.upper);
    /// The logarithm of `cdf`.
    "logcdf" "k" => |steps, law, k| Ok(law.standard.ln_tails(steps, law.standardise(k))?.lower);
    /// The logarithm of `sf`.
    "logsf" "k" => |steps, law, k| Ok(law.standard.ln_tails(steps, law.standardise(k))?.upper);
    /// The chance of exactly `k`.
    "pmf" "k" => |_, law, k| Ok(law.full()?.density(law.standardise(k)));
    /// Its logarithm.
    "logpmf" "k" => |_, law, k| Ok(law.full()?.ln_density(law.standardise(k)));
};

static DENSITIES: &[Native] = pointwise! {
    /// The density.
    "pdf" "x" => |_, law, x| Ok(law.full()?.density(law.standardise(x)) / law.scale);
    /// Its logarithm.
    "logpdf" "x" => |_, law, x| Ok(law.full()?.ln_density(law.standardise(x)) - law.scale.ln());
};

static QUANTILES: &[Native] = pointwise! {
    /// The inverse of `cdf`.
    "ppf" "q" => |steps, law, q| law.quantile(steps, Tails::below(q));
    /// The inverse of `sf`.
    "isf" "q" => |steps, law, q| law.quantile(steps, Tails::above(q));
};

static MOMENTS: &[Native] = moments! {
    /// The mean.
    "mean" => |law| law.moment(0);
    /// The variance.
    "var" => |law| law.moment(1);
    /// The standard deviation.
    "std" => |law| law.moment(1).map(f64::sqrt);
};

static OTHERS: &[Native] = array_natives! {
    /// The ends of the middle of the distribution that has this much of it.
    "interval(self, confidence, *args, **kwds)" => |vm: &mut Vm, this: &Distribution, level: Floats, Rest(args), keywords| {
        require(!level.iter().any(|&level| level.clamp(0.0, 1.0) != level && !level.is_nan()), "alpha must be between 0 and 1 inclusive")?;
        let given = this.given(vm, args, keywords)?;
        let mut end = |sign: f64| given.map(vm, &level, &|steps, law, level| law.quantile(steps, Tails::below((1.0 + sign * level) / 2.0)))?.into_result(vm);
        Value::pair(end(-1.0)?, end(1.0)?)
    };
    /// The median.
    "median(self, *args, **kwds)" => |vm: &mut Vm, this: &Distribution, Rest(args), keywords| {
        this.given(vm, args, keywords)?.map(vm, &number(0.5, Origin::NONE)?, &|steps, law, half| law.quantile(steps, Tails::below(half)))?.into_result(vm)
    };
    /// The lowest and the highest value.
    ///
    /// Differs: they are always floats.
    "support(self, *args, **kwds)" => |vm: &mut Vm, this: &Distribution, Rest(args), keywords| {
        let given = this.given(vm, args, keywords)?;
        let mut end = |end: usize| given.moment(vm, &|law| Ok(law.standard.support()[end] * law.scale + law.location));
        Value::pair(end(0)?, end(1)?)
    };
    /// The mean, the variance, the skewness or the excess kurtosis, by their first letters.
    "stats(self, *args, moments='mv', **kwds)" => |vm: &mut Vm, this: &Distribution, Rest(args), letters: &str, keywords| {
        let given = this.given(vm, args, keywords)?;
        let wanted = "mvsk".chars().enumerate().filter(|&(_, letter)| letters.contains(letter));
        let mut found = wanted.map(|(order, _)| given.moment(vm, &|law| law.moment(order))).collect::<Result<Vec<_>>>()?;
        if found.len() == 1 { Ok(found.remove(0)) } else { Value::tuple(found) }
    };
    /// Random numbers, the same as scipy's for a seed.
    "rvs(self, *args, size=None, random_state=None, **kwds)" => draw;
    /// The distribution with its parameters fixed. Calling it does the same.
    "freeze(self, *args, **kwds)" => |vm: &mut Vm, this: &Distribution, Rest(args), keywords| {
        this.given(vm, args, keywords).and_then(|given| Distribution::create(this.family, Some(given)))
    };
};

const LACKS: &str = "a args b dist entropy expect fit_loc_scale kwds moment nnlf numargs random_state shapes";

pub(super) static CONTINUOUS: NativeType = NativeType::new(
    "scipy.stats",
    "rv_continuous",
    &Table {
        natives: &[TAILS, QUANTILES, DENSITIES, MOMENTS, OTHERS, super::estimation::METHODS],
        operators: "",
        lacks: LACKS,
    },
);
pub(super) static DISCRETE: NativeType = NativeType::new(
    "scipy.stats",
    "rv_discrete",
    &Table { natives: &[COUNT_TAILS, QUANTILES, MOMENTS, OTHERS], operators: "", lacks: LACKS },
);

pub(super) struct Distribution {
    pub(super) family: &'static Family,
    frozen: Option<Given>,
}

/// A family's shapes, and then the location and the scale.
#[derive(Clone)]
struct Given {
    family: &'static Family,
    parameters: smallvec::SmallVec<[Floats; 5]>,
}

/// One law, moved and stretched. With a scale that is not positive, the scale and so every answer is NaN.
#[derive(Clone, Copy)]
struct Placed {
    standard: Law,
    location: f64,
    scale: f64,
}

impl Family {
    fn typical(&self) -> Law {
        (self.law)(&[1.0; 3])
    }

    /// The names of the parameters, in order.
    fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.shapes.iter().copied().chain(["loc"]).chain((!self.typical().is_discrete()).then_some("scale"))
    }
}

impl Placed {
    fn standardise(self, x: f64) -> f64 {
        (x - self.location) / self.scale
    }

    fn quantile(self, steps: &mut Steps, tails: Tails) -> Result<f64> {
        Ok(self.standard.quantile(steps, tails)? * self.scale + self.location)
    }

    fn full(self) -> Result<Law> {
        match self.standard.has_only_tails() {
            true => Err(refuse(
                "the density, moments or samples of this distribution",
                "It has `cdf`, `sf`, `ppf` and `isf`.",
            )),
            false => Ok(self.standard),
        }
    }

    fn moment(self, order: usize) -> Result<f64> {
        let standard = self.full()?.moments()[order];
        Ok(match order {
            0 => standard * self.scale + self.location,
            1 => standard * self.scale * self.scale,
            _ => standard + 0.0 * self.scale,
        })
    }
}

impl Given {
    fn map(
        &self,
        vm: &mut Vm,
        x: &Floats,
        function: &dyn Fn(&mut Steps, Placed, f64) -> Result<f64>,
    ) -> Result<Floats> {
        let (operands, shapes) = (self.parameters.iter().chain([x]).collect::<Vec<_>>(), self.family.shapes.len());
        Floats::map_any(vm, &operands, |vm, values| {
            vm.steps.charge(STEPS_PER_FORMULA)?;
            let scale = if values[shapes + 1] > 0.0 { values[shapes + 1] } else { f64::NAN };
            function(
                &mut vm.steps,
                Placed { standard: (self.family.law)(values), location: values[shapes], scale },
                values[shapes + 2],
            )
        })
    }

    fn moment(&self, vm: &mut Vm, function: &dyn Fn(Placed) -> Result<f64>) -> Result<Value> {
        self.map(vm, &number(0.0, Origin::NONE)?, &|_, law, _| function(law))?.into_result(vm)
    }
}

impl Distribution {
    fn create(family: &'static Family, frozen: Option<Given>) -> Result<Value> {
        Value::object_of(if family.typical().is_discrete() { &DISCRETE } else { &CONTINUOUS }, Self { family, frozen })
    }

    pub(super) fn named(vm: &mut Vm, name: &str) -> Result<Value> {
        vm.module_member(&super::STATS, name)?
            .ok_or_else(|| Error::attribute_error(format!("module 'scipy.stats' has no attribute '{name:.40}'")))
    }

    /// Binds the parameters of one call.
    fn given(&self, vm: &mut Vm, args: &[Value], keywords: Dict) -> Result<Given> {
        let (family, names) = (self.family, self.family.parameters().collect::<Vec<_>>());
        let most = if self.frozen.is_some() { 0 } else { names.len() };
        if args.len() > most {
            return Err(Error::type_error(format!(
                "{} takes at most {most} parameters here, but {} were given",
                family.name,
                args.len()
            )));
        }
        keywords.for_each(vm, |_, keyword, _| match keyword.as_str().unwrap_or_default() {
            keyword if names[args.len()..most].contains(&keyword) => Ok(()),
            keyword if names[..most].contains(&keyword) => {
                Err(Error::type_error(format!("_parse_args() got multiple values for argument '{keyword}'")))
            }
            keyword => {
                Err(Error::type_error(format!("_parse_args() got an unexpected keyword argument '{keyword:.40}'")))
            }
        })?;
        if let Some(frozen) = &self.frozen {
            return Ok(frozen.clone());
        }
        let parameters = family.shapes.iter().chain(&["loc", "scale"]).enumerate().map(|(at, &name)| {
            match args.get(at).cloned().or(keywords.get_text(name)?) {
                Some(value) => Floats::from_value(vm, &value),
                None if at >= family.shapes.len() => number(f64::from(name == "scale"), Origin::NONE),
                None => {
                    Err(Error::type_error(format!("_parse_args() missing 1 required positional argument: '{name}'")))
                }
            }
        });
        Ok(Given { family, parameters: parameters.collect::<Result<_>>()? })
    }
}

impl Object for Distribution {
    fn class() -> &'static NativeType {
        &CONTINUOUS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        let join = |all, parameter: &Floats| {
            let own = parameter.origins.all(unions);
            unions.join(all, own)
        };
        Some((self.frozen.as_ref()?.parameters.iter().fold(Origin::NONE, join), 1))
    }

    fn is_callable(&self) -> bool {
        self.frozen.is_none()
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        self.is_callable().then(|| vm.get_attr(this, "freeze").and_then(|freeze| vm.call(&freeze, args))).transpose()
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        (name == "name").then(|| Value::str(self.family.name)).transpose()
    }
}

fn draw(
    vm: &mut Vm,
    this: &Distribution,
    Rest(args): Rest,
    size: &Value,
    state: &Value,
    keywords: Dict,
) -> Result<Value> {
    let family = this.family;
    let (args, others) =
        args.split_at(args.len().min(if this.frozen.is_some() { 0 } else { family.parameters().count() }));
    let (size, state) = (others.first().unwrap_or(size), others.get(1).unwrap_or(state));
    let (given, shapes) = (this.given(vm, args, keywords)?, family.shapes.len());
    if family.name == "hypergeom" {
        return Err(refuse("`hypergeom.rvs`", "Use `ppf` on uniform numbers."));
    }
    let validity = given.map(vm, &number(0.0, Origin::NONE)?, &|_, law, _| Ok(f64::from(law.full()?.is_valid())))?;
    let is_valid = !validity.contains(&0.0) && given.parameters[shapes + 1].iter().all(|&scale| scale >= 0.0);
    require(is_valid, "Domain error in arguments. The `scale` parameter must be positive for all distributions.")?;
    let shape = Option::<Size>::from_arg(vm, size)?.flatten().map_or(validity.shape, |size| size.0);
    let mut arguments = match family.name {
        "bernoulli" => vec![Value::int(1)],
        "lognorm" | "triang" => vec![Value::int(0)],
        "logistic" | "laplace" => vec![Value::int(0), Value::int(1)],
        _ => Vec::new(),
    };
    for (at, parameter) in given.parameters[..shapes].iter().enumerate().filter(|_| family.sampler.is_some()) {
        arguments.push(if family.name == "binom" && at == 0 {
            whole(vm, parameter.clone())
        } else {
            parameter.clone().into_result(vm)
        }?);
    }
    arguments.extend((family.name == "triang").then(|| Value::int(1)));
    arguments.push(Value::tuple(shape.iter().map(|&len| Value::int(len as i64)))?);
    let stream = Value::object(Stream::from_state(vm, state)?)?;
    let drawn = vm.call_method(&stream, family.sampler.unwrap_or("random"), &arguments)?;
    let drawn = Floats::from_value(vm, &drawn)?;
    let placed = given.map(vm, &drawn, &|steps, law, x| {
        let standard = if family.sampler.is_some() { x } else { law.standard.quantile(steps, Tails::below(x))? };
        Ok(law.location + if law.scale.is_nan() { 0.0 } else { standard * law.scale })
    })?;
    require(placed.shape == shape, "size does not match the broadcast shape of the parameters.")?;
    match family.typical().is_discrete() {
        true if shape.is_empty() => Ok(Value::Int(placed.origin(vm), placed[0] as i64)),
        true => whole(vm, placed),
        false => placed.into_result(vm),
    }
}
