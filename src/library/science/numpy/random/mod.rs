//! `numpy.random`. A seed gives numpy's stream, for the legacy functions and for `default_rng`.

mod choosing;
mod continuous;
mod discrete;
mod distributions;
mod engine;
mod layers;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::library::science::prelude::*;
use crate::library::stdlib::random::twister::Twister;
pub(crate) use engine::Engine;

/// The module's functions are the methods of one `RandomState`.
macro_rules! global_methods {
    ($($name:literal)*) => {
        natives! {$(
            /// The method of the same name, on the run's own `RandomState`.
            Getter concat!($name, "()") => |vm: &mut Vm| global(vm).and_then(|global| vm.get_attr(&global, $name));
        )*}
    };
}

pub(crate) static MODULE: Module = Module {
    name: "numpy.random",
    natives: &[
        array_natives! {
            /// A `Generator` on PCG64.
            ///
            /// Differs: with no seed the streams are the same in every run.
            ///
            /// >>> numpy.random.default_rng(42).integers(100, size=3)
            /// array([ 8, 77, 65])
            "default_rng(seed=None)" => |vm: &mut Vm, seed: &Value| match seed.downcast::<Stream>() {
                Some(_) if seed.native_type().is(&GENERATOR) => Ok(seed.clone()),
                _ => Value::object_of(&GENERATOR, Stream::modern(vm, seed)?),
            };
        },
        global_methods! {
            "seed" "choice" "normal" "uniform" "random" "rand" "randn" "randint" "permutation" "shuffle" "random_sample"
            "standard_normal" "lognormal" "exponential" "standard_exponential" "gamma" "standard_gamma" "beta" "chisquare" "f"
            "standard_t" "standard_cauchy" "weibull" "pareto" "laplace" "logistic" "gumbel" "triangular" "binomial" "poisson"
            "geometric" "negative_binomial" "multinomial" "dirichlet"
        },
    ],
    types: &[&[&RANDOM_STATE, &GENERATOR]],
    lacks: "BitGenerator MT19937 PCG64 PCG64DXSM Philox SFC64 SeedSequence bytes get_state hypergeometric logseries \
        multivariate_normal noncentral_chisquare noncentral_f power random_integers ranf rayleigh sample set_state vonmises wald zipf",
};

static RANDOM_STATE: NativeType = NativeType::new(
    "numpy.random",
    "RandomState",
    &Table {
        natives: &[
            array_natives! {
                /// A legacy generator of its own, on the Mersenne Twister.
                "RandomState(seed=None)" => Stream::legacy;
                /// Restarts the stream from an integer or a sequence of them.
                ///
                /// Differs: with no seed the stream is the same in every run.
                "seed(self, seed=None)" => |vm: &mut Vm, this: &Stream, seed| Stream::legacy(vm, seed).map(|new| this.engine.swap(&new.engine));
            },
            choosing::LEGACY,
            distributions::LEGACY,
            distributions::SHARED,
        ],
        operators: "",
        lacks: "bytes get_state hypergeometric logseries multivariate_normal noncentral_chisquare noncentral_f power \
            random_integers rayleigh set_state tomaxint vonmises wald zipf",
    },
);

static GENERATOR: NativeType = NativeType::new(
    "numpy.random",
    "Generator",
    &Table {
        natives: &[choosing::MODERN, distributions::SHARED],
        operators: "",
        lacks: "bit_generator bytes hypergeometric logseries multivariate_hypergeometric multivariate_normal \
            noncentral_chisquare noncentral_f power rayleigh spawn vonmises wald zipf",
    },
);

const STEPS_PER_TWISTER: usize = 256;

/// A `RandomState` or a `Generator`. Clones share the engine.
#[derive(Clone)]
pub(crate) struct Stream {
    engine: Rc<RefCell<Engine>>,
    _held: Rc<Held>,
}

impl Object for Stream {
    fn class() -> &'static NativeType {
        &RANDOM_STATE
    }
}

/// How many streams have been made with no seed, so that each gets another.
#[derive(Default)]
struct Unseeded(Cell<u32>);

fn global(vm: &mut Vm) -> Result<Value> {
    vm.constant(std::ptr::from_ref(&RANDOM_STATE).addr(), |vm| Value::object(Stream::legacy(vm, &Value::NONE)?))
}

/// The integers of a seed.
fn seed_integers(vm: &mut Vm, seed: &Value) -> Result<Items> {
    let one = |value| Ok(Items::from_slice(&[value])?);
    if seed.is_none() {
        let made = &vm.state::<Unseeded>().0;
        return one(Value::int(made.replace(made.get().wrapping_add(1)).into()));
    }
    match super::convert::sequence_len(vm, seed)? {
        Some(_) => vm.collect(seed),
        None => one(seed.clone()),
    }
}

impl Stream {
    fn new(engine: Engine) -> Result<Self> {
        let bytes = 256 + if engine.is_legacy() { size_of::<Twister>() } else { 0 };
        Ok(Self { _held: Rc::new(Held::new(bytes)?), engine: Rc::new(engine.into()) })
    }

    /// `np.random.RandomState(seed)`
    pub(crate) fn legacy(vm: &mut Vm, seed: &Value) -> Result<Self> {
        let integers = seed_integers(vm, seed)?;
        let words = generate(vm, integers.len(), |vm, at| {
            let word = vm.try_index(&integers[at])?.ok_or_else(|| Vm::not_an_integer(&integers[at]))?;
            u32::try_from(word).map_err(|_| Error::value_error("Seed must be between 0 and 2**32 - 1"))
        })?;
        vm.charge(STEPS_PER_TWISTER)?;
        Self::new(Engine::legacy(match *words {
            [] => return Err(Error::value_error("Seed must be non-empty")),
            [word] if seed.with_items(|_| ()).is_none() => Twister::from_word(word),
            _ => Twister::new(&words),
        }))
    }

    /// `np.random.default_rng(seed)`. A stream is its own seed.
    pub(crate) fn modern(vm: &mut Vm, seed: &Value) -> Result<Self> {
        if let Some(stream) = seed.downcast::<Self>() {
            return match stream.with(|engine| engine.is_legacy()) {
                true => Err(refuse("a `Generator` on a `RandomState`", "Pass an integer seed.")),
                false => Ok(stream.clone()),
            };
        }
        let mut words = MeteredVec::new();
        for integer in seed_integers(vm, seed)?.iter() {
            let integer = vm.try_integer(integer)?.ok_or_else(|| Vm::not_an_integer(integer))?;
            let Some(int) = integer.as_int().filter(|int| !int.is_negative()) else {
                return Err(Error::value_error("expected non-negative integer"));
            };
            vm.charge(8 + 2 * int.words())?;
            let digits = int.to_big().magnitude().to_u32_digits();
            words.extend_from_slice(if digits.is_empty() { &[0] } else { &digits })?;
        }
        Self::new(Engine::modern(&words))
    }

    /// What a `random_state` argument stands for: `None` the global stream, an integer a new legacy one, a stream itself.
    #[allow(dead_code, reason = "for the packages built on numpy")]
    pub(crate) fn from_state(vm: &mut Vm, state: &Value) -> Result<Self> {
        let state = if state.is_none() { &global(vm)? } else { state };
        state.downcast::<Self>().cloned().map_or_else(|| Self::legacy(vm, state), Ok)
    }

    /// Draws from the engine. The caller charges for it, and `draw` runs no script code.
    pub(crate) fn with<T>(&self, draw: impl FnOnce(&mut Engine) -> T) -> T {
        draw(&mut self.engine.borrow_mut())
    }
}
