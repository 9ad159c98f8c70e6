//! The bootstrap and permutation tests. For a seed they draw what scipy draws.

use super::prelude::*;
use crate::library::science::columns::summaries::Quantile;
use crate::library::science::numerics::descriptive::{moment_about, variance};
use crate::library::science::numerics::order;
use crate::library::science::numerics::special::{choose, normal_below, normal_quantile};
use crate::library::science::numpy::random::Stream;
use crate::runtime::native::Parameters;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// An interval for a statistic that gives one number, from samples of one dimension.
    "bootstrap(data, statistic, *, n_resamples=9999, vectorized=None, paired=False, confidence_level=0.95, alternative='two-sided', method='BCa', rng=None, random_state=None)" =>
        |vm: &mut Vm, data, statistic, count, vectorized, is_paired, Confidence(level), alternative: Alternative, method, rng, state| {
            let mut job = Job::new(vm, data, statistic, vectorized, [rng, state])?;
            job.bootstrap(vm, count, is_paired, alternative.left_out(level), method)
        };
    /// The p-value of such a statistic among rearrangements of the data. It tries them all if `n_resamples` allows.
    ///
    /// Differs: when it tries them all, `null_distribution` can be in another order.
    "permutation_test(data, statistic, *, permutation_type='independent', vectorized=None, n_resamples=9999, alternative='two-sided', rng=None, random_state=None)" =>
        |vm: &mut Vm, data, statistic, exchange, vectorized, count, alternative, rng, state| {
            Job::new(vm, data, statistic, vectorized, [rng, state])?.permutation_test(vm, exchange, count, alternative)
        };
};

static BOOTSTRAP: Kind =
    Kind::new("BootstrapResult", &Table::EMPTY, ["", "confidence_interval bootstrap_distribution standard_error", ""]);
static PERMUTATION: Kind =
    Kind::new("PermutationTestResult", &Table::EMPTY, ["", "statistic pvalue null_distribution", ""]);

/// What a rearrangement may exchange.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exchange {
    Anything,
    WithinPairs,
    WithinSamples,
}

words!(Exchange, "permutation_type", "independent" => Self::Anything, "samples" => Self::WithinPairs, "pairings" => Self::WithinSamples);

type Positions = MeteredVec<usize>;

struct Job<'a> {
    /// The samples one after another, citing nothing, since every result cites them all.
    pool: Column,
    lengths: Positions,
    origin: Origin,
    statistic: &'a Value,
    takes_axis: bool,
    stream: Stream,
}

/// Moves to the next arrangement in ascending order. After the last it goes back to the first, and gives false.
fn advance(items: &mut [usize]) -> bool {
    let pivot = items.windows(2).rposition(|pair| pair[0] < pair[1]);
    if let Some(pivot) = pivot {
        items.swap(pivot, items.iter().rposition(|&item| item > items[pivot]).unwrap_or(pivot));
    }
    items[pivot.map_or(0, |pivot| pivot + 1)..].reverse();
    pivot.is_some()
}

impl<'a> Job<'a> {
    fn new(
        vm: &mut Vm,
        data: Items,
        statistic: &'a Value,
        vectorized: Option<bool>,
        [rng, state]: [&Value; 2],
    ) -> Result<Self> {
        let samples = Array::each(vm, &data)?;
        if samples.iter().any(|sample| sample.ndim() > 1) {
            return Err(refuse(
                "resampling arrays of several dimensions",
                "Pass each column as a sample, with `paired=True`.",
            ));
        }
        let is_valid = !samples.is_empty() && samples.iter().all(|sample| sample.ndim() == 1 && sample.size() > 1);
        require(is_valid, "each sample in `data` must contain two or more observations along `axis`.")?;
        let columns = generate(vm, samples.len(), |vm, at| samples[at].column(vm))?;
        let pool = Column::concatenate(vm, &columns)?;
        let has_axis = matches!(statistic, Value::Function(_, function) if (0..function.arity().named).any(|at| function.parameter(at) == "axis"));
        Ok(Self {
            origin: pool.cited(vm),
            pool: pool.citing(Origin::NONE),
            lengths: gather(vm, samples.iter().map(Array::size))?,
            statistic,
            takes_axis: vectorized.unwrap_or(has_axis),
            stream: if rng.is_none() { Stream::from_state(vm, state) } else { Stream::modern(vm, rng) }?,
        })
    }

    /// The statistic of samples that are runs of these positions in the pool.
    fn evaluate(&mut self, vm: &mut Vm, mut positions: &[usize], lengths: &[usize]) -> Result<f64> {
        let samples = generate(vm, lengths.len(), |vm, at| {
            let column = self.pool.pick(vm, positions.split_off(..lengths[at]).unwrap_or_default())?;
            Value::object(Array::vector(vm, column)?)
        })?;
        let axis = [(Value::str("axis")?, Value::int(-1))];
        let args = Args { positional: &samples, keywords: &axis[..usize::from(self.takes_axis)] };
        let found = vm.nested(|vm| vm.call(self.statistic, args)).and_then(|found| Floats::from_value(vm, &found))?;
        let own = found.origin(vm);
        self.origin = vm.join(self.origin, own);
        single(&found, "statistic")
    }

    /// The size of the samples, which must all have the same.
    fn common_length(&self) -> Result<usize> {
        require(self.lengths.iter().all(|&len| len == self.lengths[0]), "Paired samples must have the same length.")
            .map(|()| self.lengths[0])
    }

    fn bootstrap(
        &mut self,
        vm: &mut Vm,
        count: i64,
        is_paired: bool,
        left_out: [Option<f64>; 2],
        method: &str,
    ) -> Result<Value> {
        let method = ["percentile", "basic", "bca"].into_iter().find(|known| method.eq_ignore_ascii_case(known));
        let method = method.ok_or_else(|| not_one_of("method", &["percentile", "basic", "BCa"]))?;
        require(count > 0, "`n_resamples` must be a positive integer.")?;
        let (count, lengths, size) = (count as usize, MeteredVec::from_slice(&self.lengths)?, self.pool.len());
        // Paired samples share one draw. scipy makes all of one sample's draws before the next sample's.
        let drawn = if is_paired { self.common_length().map(|_| &lengths[..1])? } else { &lengths[..] };
        let mut earlier = MeteredVec::new();
        for &len in &drawn[..drawn.len() - 1] {
            earlier.push(generate(vm, count.saturating_mul(len), |_, _| {
                Ok(self.stream.with(|engine| engine.up_to(len as u64 - 1)) as u32)
            })?)?;
        }
        let statistics = generate(vm, count, |vm, round| {
            let (last, mut positions) = (
                self.stream.indices(vm, drawn[drawn.len() - 1], drawn[drawn.len() - 1])?,
                MeteredVec::with_capacity(size)?,
            );
            for (sample, &len) in lengths.iter().enumerate() {
                let (start, own) = (positions.len(), earlier.get(sample));
                (0..len).try_for_each(|at| {
                    positions.push(start + own.map_or_else(|| last[at], |own| own[round * len + at] as usize))
                })?;
            }
            self.evaluate(vm, &positions, &lengths)
        })?;
        let everything = gather(vm, 0..size)?;
        let observed = self.evaluate(vm, &everything, &lengths)?;
        let mut levels = [left_out[0].unwrap_or(f64::NAN), 1.0 - left_out[1].unwrap_or(f64::NAN)];
        if method == "bca" {
            let halves: usize =
                statistics.iter().map(|&x| usize::from(x < observed) + usize::from(x <= observed)).sum();
            let (bias, acceleration) =
                (normal_quantile(halves as f64 / (2.0 * count as f64)), self.acceleration(vm, drawn, is_paired)?);
            levels = levels
                .map(|level| bias + normal_quantile(level))
                .map(|z| normal_below(bias + z / (1.0 - acceleration * z)));
        }
        let ordered = sorted(&mut vm.steps, &statistics)?;
        let at = |level: f64| {
            if level.is_nan() || has_nan(&ordered) { f64::NAN } else { Quantile::Linear.of(&ordered, level) }
        };
        let end = |end: usize| match left_out[end] {
            None => [f64::NEG_INFINITY, f64::INFINITY][end],
            Some(chance) if method == "basic" => 2.0 * observed - at([1.0 - chance, chance][end]),
            Some(_) => at(levels[end]),
        };
        let (interval, error) =
            (INTERVAL.of_numbers(vm, &[end(0), end(1)], self.origin, &[])?, variance(&statistics, 1.0).sqrt());
        BOOTSTRAP.create(&[interval, vector(vm, &statistics, self.origin)?, float_scalar(vm, error, self.origin)?])
    }

    /// Efron's acceleration, from leaving out each value or pair in turn.
    fn acceleration(&mut self, vm: &mut Vm, drawn: &[usize], is_paired: bool) -> Result<f64> {
        let (mut start, mut cubes, mut squares) = (0, 0.0, 0.0);
        for (sample, &len) in drawn.iter().enumerate() {
            let lengths = gather(
                vm,
                self.lengths.iter().enumerate().map(|(at, own)| own - usize::from(is_paired || at == sample)),
            )?;
            let statistics = generate(vm, len, |vm, left| {
                let kept = positions_where(vm, self.pool.len(), |at| {
                    if is_paired { at % len != left } else { at != start + left }
                })?;
                self.evaluate(vm, &kept, &lengths)
            })?;
            let power_sum = |order| {
                moment_about(&statistics, mean(&statistics), order) * len as f64 * (1.0 - 1.0 / len as f64).powi(order)
            };
            (start, cubes, squares) = (start + len, cubes - power_sum(3), squares + power_sum(2));
        }
        Ok(cubes / 6.0 / f64::powf(squares, 1.5))
    }

    /// Shuffles as scipy does for pairs, which with a legacy stream is by sorting uniform numbers.
    fn shuffled(&self, vm: &mut Vm, len: usize) -> Result<Positions> {
        if !self.stream.with(|engine| engine.is_legacy()) {
            return self.stream.permutation(vm, len);
        }
        let keys = generate(vm, len, |_, _| Ok(self.stream.with(|engine| engine.unit())))?;
        Ok(order(&mut vm.steps, &keys)?)
    }

    fn permutation_test(
        mut self,
        vm: &mut Vm,
        exchange: Exchange,
        wanted: f64,
        alternative: Alternative,
    ) -> Result<Value> {
        require(wanted >= 1.0, "`n_resamples` must be a positive integer.")?;
        require(
            exchange != Exchange::Anything || self.lengths.len() > 1,
            "`data` must be a tuple containing at least two samples",
        )?;
        let (lengths, everything) = (MeteredVec::from_slice(&self.lengths)?, gather(vm, 0..self.pool.len())?);
        let observed = self.evaluate(vm, &everything, &lengths)?;
        if exchange == Exchange::WithinPairs && lengths.len() == 1 {
            // A lone sample is paired with its negative, which flips signs.
            let sample = Value::object(Array::vector(vm, self.pool.clone())?)?;
            let negated = numpy::call(vm, "negative", &[sample])?;
            let negated = Array::from_value(vm, &negated)?.column(vm)?;
            self.pool = Column::concatenate(vm, &[self.pool.clone(), negated])?;
        }
        let (size, len) = (self.pool.len(), if exchange == Exchange::Anything { 1 } else { self.common_length()? });
        // An arrangement is a run of blocks that are rearranged apart.
        let block = match exchange {
            Exchange::Anything => size,
            Exchange::WithinPairs => size / len,
            Exchange::WithinSamples => len,
        };
        let (mut arrangement, total) = match exchange {
            Exchange::Anything => {
                let mut labels = MeteredVec::new();
                let ways = lengths.iter().enumerate().try_fold(1.0, |ways, (label, &own)| {
                    labels
                        .grow_with(labels.len() + own, || label)
                        .map(|()| ways * choose(labels.len() as f64, own as f64).round())
                })?;
                (labels, ways)
            }
            _ => (
                gather(vm, (0..size).map(|at| at % block))?,
                libm::tgamma(block as f64 + 1.0).round().powf((size / block) as f64),
            ),
        };
        let is_exact = wanted >= total;
        let null = generate(vm, wanted.min(total) as usize, |vm, round| {
            vm.charge(size)?;
            for block in arrangement.chunks_mut(block).filter(|_| !is_exact) {
                let drawn = if exchange == Exchange::Anything {
                    self.stream.permutation(vm, size)
                } else {
                    self.shuffled(vm, block.len())
                };
                block.copy_from_slice(&drawn?);
            }
            if is_exact && round > 0 {
                arrangement.chunks_mut(block).rev().any(advance);
            }
            let positions = match exchange {
                Exchange::Anything if is_exact => {
                    order(&mut vm.steps, &collect(arrangement.iter().map(|&label| label as f64))?)?
                }
                Exchange::Anything => MeteredVec::from_slice(&arrangement)?,
                Exchange::WithinPairs => {
                    gather(vm, (0..size).map(|at| arrangement[at % len * block + at / len] * len + at % len))?
                }
                Exchange::WithinSamples => gather(vm, (0..size).map(|at| at / len * len + arrangement[at]))?,
            };
            self.evaluate(vm, &positions, &lengths)
        })?;
        // Statistics that differ only by rounding count as equal.
        let (slack, own) = ((100.0 * f64::EPSILON * observed).abs(), f64::from(!is_exact));
        let share = |is_extreme: &dyn Fn(f64) -> bool| {
            (null.iter().filter(|&&x| is_extreme(x)).count() as f64 + own) / (null.len() as f64 + own)
        };
        let tails = Tails { lower: share(&|x| x <= observed + slack), upper: share(&|x| x >= observed - slack) };
        let null = vector(vm, &null, self.origin)?;
        PERMUTATION.of_numbers(vm, &[observed, tails.p_value(alternative)], self.origin, &[null])
    }
}
