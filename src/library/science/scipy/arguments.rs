//! The arguments that most statistics share: samples along an axis, what to do with NaN, and choices among words.

use super::prelude::*;
use crate::library::science::columns::broadcast_shapes;

/// Lets a type be an argument that is given as one of some words.
macro_rules! words {
    ($type:ty, $name:literal, $($word:literal => $meaning:expr),+ $(,)?) => {
        impl FromArg<'_> for $type {
            fn from_arg(_: &mut Vm, value: &Value) -> Hook<Self> {
                match value.as_str() {
                    $(Some($word) => Ok(Some($meaning)),)+
                    _ => Err(not_one_of($name, &[$($word),+])),
                }
            }
        }
    };
}
pub(super) use words;

pub(super) fn not_one_of(name: &str, words: &[&str]) -> Error {
    Error::value_error(format!("`{name}` must be one of '{}'.", words.join("', '")))
}

/// A `ValueError` unless something holds.
pub(super) fn require(holds: bool, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::value_error(complaint)) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NanPolicy {
    Propagate,
    Omit,
    Raise,
}

words!(NanPolicy, "nan_policy", "propagate" => Self::Propagate, "omit" => Self::Omit, "raise" => Self::Raise);
words!(Alternative, "alternative", "two-sided" => Self::TwoSided, "less" => Self::Less, "greater" => Self::Greater);
words!(
    Method, "method",
    "auto" => Self::Auto, "exact" => Self::Exact, "asymptotic" => Self::Asymptotic, "asymp" => Self::Asymptotic, "approx" => Self::Asymptotic,
);

pub(super) fn has_nan(values: &[f64]) -> bool {
    values.iter().any(|value| value.is_nan())
}

impl NanPolicy {
    /// Whether there is a NaN, which may be an error.
    pub(super) fn finds_nan(self, values: &[f64]) -> Result<bool> {
        let found = has_nan(values);
        require(!found || self != Self::Raise, "The input contains nan values").map(|()| found)
    }
}

/// A `confidence_level`.
pub(super) struct Confidence(pub(super) f64);

impl FromArg<'_> for Confidence {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let level = vm.to_float(value)?;
        require((0.0..=1.0).contains(&level), "`confidence_level` must be a number between 0 and 1.")
            .map(|()| Some(Self(level)))
    }
}

/// A sample that is only ranked. scipy would also rank text and dates, so those are refused rather than a `TypeError`.
pub(super) struct Ordinal(pub(super) Floats);

impl FromArg<'_> for Ordinal {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let array = Array::from_value(vm, value)?;
        let column = array.column(vm)?;
        let is_text = matches!(array.dtype, DType::Str(_));
        if is_text
            || array.dtype == DType::Object
                && column.len() > 0
                && vm.try_float(&column.get(0))?.is_none()
                && !column.get(0).is_none()
        {
            return Err(refuse("ranking values that are not numbers", "Map them to numbers first."));
        }
        array.floats(vm).map(|floats| Some(Self(floats)))
    }
}

/// The arguments `axis`, `nan_policy` and `keepdims`.
#[derive(Clone, Copy)]
pub(super) struct Along(pub(super) Option<i64>, pub(super) NanPolicy, pub(super) bool);

/// How samples relate, and the fewest values that each needs for an answer other than NaN.
#[derive(Clone, Copy)]
pub(super) enum Design {
    Independent(usize),
    /// A NaN that is left out takes its partners with it.
    Paired(usize),
}

pub(super) type Statistic<'a, const N: usize> = &'a mut dyn FnMut(&mut Vm, &[&[f64]]) -> Result<[f64; N]>;

/// Mathematics on samples, which needs only the run's steps.
pub(super) type Test<'a, T> = &'a dyn Fn(&mut Steps, &[&[f64]]) -> Result<T>;

/// Several passes over a value, some of them with a logarithm.
const STEPS_PER_VALUE: usize = 2;

impl Along {
    /// The lanes of each sample, after broadcasting the other axes, and the shape that those make.
    fn lanes(self, vm: &mut Vm, samples: &[Floats], is_paired: bool) -> Result<(MeteredVec<(Floats, usize)>, Shape)> {
        let ndim = samples.iter().map(|sample| sample.shape.len()).max().unwrap_or(0).max(1);
        let _held = Held::items::<[Shape; 8]>(samples.len())?;
        let arrays = generate(vm, samples.len(), |vm, at| samples[at].clone().into_array(vm)?.with_ndim(vm, ndim))?;
        let (axes, mut common, mut outer) = (Axes::from(self.0), Shape::new(), Shape::new());
        let reduced = axes.resolve(ndim)?;
        let is_own = |axis: usize| !is_paired && reduced.contains(&axis);
        for array in arrays.iter() {
            let shared: Shape = (0..ndim).map(|axis| if is_own(axis) { 1 } else { array.shape()[axis] }).collect();
            common = broadcast_shapes(&[&common, &shared])
                .map_err(|_| Error::value_error("Array shapes are incompatible for broadcasting."))?;
        }
        let lanes = generate(vm, arrays.len(), |vm, at| {
            let shape: Shape =
                (0..ndim).map(|axis| if is_own(axis) { arrays[at].shape()[axis] } else { common[axis] }).collect();
            let (lanes, shape) = arrays[at].broadcast(vm, &shape)?.lanes(vm, &axes, self.2)?;
            outer = shape;
            Ok((Array::vector(vm, lanes.column)?.floats(vm)?, lanes.len))
        })?;
        Ok((lanes, outer))
    }

    /// `N` results for each lane of the samples, which cite the values that went into them.
    /// `statistic` never sees a NaN or too few values, and charges for more than a few passes.
    pub(super) fn apply<const N: usize>(
        self,
        vm: &mut Vm,
        samples: &[Floats],
        design: Design,
        statistic: Statistic<N>,
    ) -> Result<[Floats; N]> {
        let (Design::Independent(fewest) | Design::Paired(fewest)) = design;
        let is_paired = matches!(design, Design::Paired(_));
        let (lanes, shape) = self.lanes(vm, samples, is_paired)?;
        let (mut origins, mut is_short) = (MeteredVec::new(), false);
        let rows = generate(vm, checked_size(&shape)?, |vm, lane| {
            let (values, origin) = self.members(vm, &lanes, lane, is_paired)?;
            origins.push(origin)?;
            let values = slices(&values)?;
            if values.iter().any(|sample| sample.len() < fewest) {
                is_short = true;
                return Ok([f64::NAN; N]);
            }
            if values.iter().any(|sample| has_nan(sample)) { Ok([f64::NAN; N]) } else { statistic(vm, &values) }
        })?;
        if is_short {
            warn(vm, "One or more sample arguments is too small; all returned values will be NaN.")?;
        }
        let empty = Floats::new(MeteredVec::new(), &shape, origins);
        let mut results = std::array::from_fn(|_| empty.clone());
        for (field, result) in results.iter_mut().enumerate() {
            *result = Floats::new(gather(vm, rows.iter().map(|row| row[field]))?, &shape, empty.origins.clone());
        }
        Ok(results)
    }

    /// The values of one lane that the policy keeps, and what they cite.
    fn members(
        self,
        vm: &mut Vm,
        lanes: &[(Floats, usize)],
        lane: usize,
        is_paired: bool,
    ) -> Result<(MeteredVec<Numbers>, Origin)> {
        let mut origin = Origin::NONE;
        let values = generate(vm, lanes.len(), |vm, at| {
            let (sample, len) = &lanes[at];
            let (range, partners) = (lane * len..(lane + 1) * len, if is_paired { lanes } else { &lanes[at..=at] });
            let omits = self.1 == NanPolicy::Omit;
            vm.charge(16 + len * (STEPS_PER_VALUE + if omits { partners.len() / 4 } else { 0 }))?;
            self.1.finds_nan(&sample[range.clone()])?;
            let kept =
                range.filter(|&position| !omits || partners.iter().all(|(partner, _)| !partner[position].is_nan()));
            let (mut values, cited) =
                (MeteredVec::with_capacity(*len)?, sample.origins.among(&mut vm.unions, kept.clone()));
            origin = vm.join(origin, cited);
            kept.into_iter().try_for_each(|position| values.push(sample[position]))?;
            Ok(values)
        })?;
        Ok((values, origin))
    }

    /// One number for each lane of one sample.
    pub(super) fn summarise(
        self,
        vm: &mut Vm,
        sample: Floats,
        summary: &dyn Fn(&mut Steps, &[f64]) -> Result<f64>,
    ) -> Result<Value> {
        let [result] =
            self.apply(vm, &[sample], Design::Independent(1), &mut |vm, x| Ok([summary(&mut vm.steps, x[0])?]))?;
        result.into_result(vm)
    }
}

pub(super) fn slices(samples: &[Numbers]) -> Result<MeteredVec<&[f64]>> {
    Ok(MeteredVec::from_exact(samples.iter().map(|sample| &**sample))?)
}

/// The arguments that go to `*samples`.
pub(super) fn groups(vm: &mut Vm, samples: &[Value], fewest: usize) -> Result<MeteredVec<Floats>> {
    require(samples.len() >= fewest, &format!("At least {fewest} samples are required; got {}.", samples.len()))?;
    generate(vm, samples.len(), |vm, at| Floats::from_value(vm, &samples[at]))
}

/// Refuses more than one dimension where scipy would take them.
pub(super) fn flat_only(sample: &Floats, function: &str) -> Result<()> {
    match sample.shape.len() {
        ..=1 => Ok(()),
        _ => Err(refuse(format_args!("`{function}` on an array of several dimensions"), "Call it on each column.")),
    }
}

/// What all the samples cite.
pub(super) fn cited(vm: &mut Vm, samples: &[Floats]) -> Origin {
    samples.iter().fold(Origin::NONE, |all, sample| {
        let own = sample.origin(vm);
        vm.join(all, own)
    })
}

/// A number with no dimensions.
pub(super) fn number(value: f64, origin: Origin) -> Result<Floats> {
    Ok(Floats::new(MeteredVec::from_slice(&[value])?, &[], origin))
}

pub(super) fn vector(vm: &mut Vm, values: &[f64], origin: Origin) -> Result<Value> {
    Floats::vector(gather(vm, values.iter().copied())?, origin).into_result(vm)
}

/// As `int64`, unless there is something that it cannot hold.
pub(super) fn whole(vm: &mut Vm, numbers: Floats) -> Result<Value> {
    let dtype = if numbers.iter().all(|number| number.abs() < 9e18) { DType::Int64 } else { DType::Float64 };
    numbers.into_array(vm)?.cast(vm, dtype)?.into_result(vm)
}

/// Values that were chosen from `source`, which are integers or booleans if it is.
pub(super) fn like(vm: &mut Vm, source: &Array, chosen: Floats) -> Result<Value> {
    match source.dtype {
        DType::Bool => chosen.into_array(vm)?.cast(vm, DType::Bool)?.into_result(vm),
        dtype if dtype.is_integer() => whole(vm, chosen),
        _ => chosen.into_result(vm),
    }
}

/// A sample, and another that may go with it.
pub(super) fn with(sample: Floats, other: Option<Floats>) -> Vec<Floats> {
    std::iter::once(sample).chain(other).collect()
}

/// A number where scipy would also take an array.
pub(super) fn single(argument: &Floats, name: &str) -> Result<f64> {
    match argument.shape.is_empty() {
        true => Ok(argument[0]),
        false => Err(refuse(format_args!("an array as `{name}`"), "Pass one number at a time.")),
    }
}

/// A tuple of `np.float64`.
pub(super) fn scalars(vm: &mut Vm, numbers: &[f64], origin: Origin) -> Result<Value> {
    Value::tuple_from(generate(vm, numbers.len(), |vm, at| float_scalar(vm, numbers[at], origin))?)
}

/// An `args`: what a callback takes after its first argument. Anything but a tuple is one argument.
pub(super) struct Extras(pub(super) Items);

impl FromArg<'_> for Extras {
    fn from_arg(_: &mut Vm, value: &Value) -> Hook<Self> {
        let items = if value.is_unbound() { &[] } else { value.as_tuple().unwrap_or(std::slice::from_ref(value)) };
        Ok(Some(Self(Items::from_slice(items)?)))
    }
}

/// A distribution's parameters, which any sequence spreads out.
pub(super) struct Spread(pub(super) Extras);

impl FromArg<'_> for Spread {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let items = match value {
            _ if value.is_unbound() || value.is_none() => Items::new(),
            _ if value.downcast::<Array>().is_some() || value.as_list().is_some() => vm.collect(value)?,
            _ => return Ok(Extras::from_arg(vm, value)?.map(Self)),
        };
        Ok(Some(Self(Extras(items))))
    }
}

impl Extras {
    pub(super) fn call(&self, vm: &mut Vm, function: &Value, first: Value) -> Result<Value> {
        vm.charge(8 + self.0.len())?;
        let mut arguments = Items::from_slice(&self.0)?;
        arguments.insert(0, first)?;
        vm.nested(|vm| vm.call(function, Args::of(&arguments)))
    }
}
