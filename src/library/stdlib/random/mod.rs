//! `random`. A seed gives CPython's stream, so each method draws the same numbers in the same order.

mod choosing;
mod distributions;
pub(crate) mod twister;

use std::cell::{Cell, RefCell};

use crate::runtime::prelude::*;
use twister::Twister;

/// The module's functions are the methods of one generator.
macro_rules! shared_methods {
    ($($signature:literal)*) => {
        natives! {$(
            /// The method of the same name, on the run's own `Random`.
            Getter $signature => |vm: &mut Vm| shared(vm).and_then(|shared| vm.get_attr(&shared, $signature.trim_end_matches("()")));
        )*}
    };
}

pub(super) static MODULE: Module = Module {
    name: "random",
    natives: &[shared_methods! {
        "seed()" "getstate()" "setstate()" "random()" "getrandbits()" "randrange()" "randint()" "choice()" "choices()" "shuffle()" "sample()"
        "uniform()" "triangular()" "gauss()" "normalvariate()" "lognormvariate()" "expovariate()" "gammavariate()"
        "betavariate()" "paretovariate()" "weibullvariate()" "binomialvariate()"
    }],
    types: &[&[&RANDOM]],
    lacks: "SystemRandom randbytes vonmisesvariate",
};

pub(super) static RANDOM: NativeType = NativeType::new(
    "random",
    "Random",
    &Table {
        natives: &[
            natives! {
                /// A generator of its own.
                ///
                /// >>> random.Random(42).randint(1, 100)
                /// 82
                Def "Random(x=None)" => new, Itself;
                /// Restarts the stream from a number.
                ///
                /// Differs: with no seed the stream is the same in every run. Text and bytes are refused as seeds.
                Def "seed(self, a=None)" => seed, Itself;
                /// The generator's state, for `setstate`.
                ///
                /// Differs: the state is an opaque object, not a tuple.
                Def "getstate(self)" => |vm: &mut Vm, random: &Random| vm.charge(STEPS_TO_SEED).map(|()| random.clone()), Itself;
                /// Goes back to a state from `getstate`.
                Def "setstate(self, state)" => |vm: &mut Vm, random: &Random, state: &Random| vm.charge(STEPS_TO_SEED).map(|()| random.become_like(state.clone())), Itself;
                /// A float from 0 up to 1.
                C "random(self, /)" => |_: &mut Vm, random: &Random| Ok(random.unit()), Itself;
            },
            choosing::METHODS,
            distributions::METHODS,
        ],
        operators: "",
        lacks: "VERSION randbytes vonmisesvariate",
    },
);

const STEPS_TO_SEED: usize = 320;

#[derive(Clone)]
pub(super) struct Random {
    twister: RefCell<Twister>,
    /// `gauss` makes its numbers in pairs.
    spare_gauss: Cell<Option<f64>>,
}

impl Object for Random {
    fn class() -> &'static NativeType {
        &RANDOM
    }

    fn has_own_attributes() -> bool {
        false
    }
}

impl Random {
    fn unit(&self) -> f64 {
        self.twister.borrow_mut().unit()
    }

    fn become_like(&self, other: Self) {
        self.twister.swap(&other.twister);
        self.spare_gauss.swap(&other.spare_gauss);
    }
}

/// The generator behind the module's functions.
pub(super) fn shared(vm: &mut Vm) -> Result<Value> {
    vm.constant(std::ptr::from_ref(&RANDOM).addr(), |vm| Value::object(new(vm, &Value::NONE)?))
}

/// How many generators of the run have been made without a seed. Each gets a stream of its own.
#[derive(Default)]
struct Unseeded(Cell<u32>);

pub(super) fn new(vm: &mut Vm, seed: &Value) -> Result<Random> {
    let mut key = match (seed.as_int(), seed.as_float()) {
        (Some(int), _) => vm.charge_words(4 * int.words()).map(|()| int.to_big().magnitude().to_u32_digits())?,
        (_, Some(_)) => num_bigint::BigUint::from(vm.hash(seed)? as u64).to_u32_digits(),
        _ if seed.is_none() => {
            let count = &vm.state::<Unseeded>().0;
            vec![count.replace(count.get().wrapping_add(1)), 0x5EED]
        }
        _ if seed.as_str().is_some() || seed.native_type().name == "bytes" => {
            return Err(Error::unsupported("seeding `random` with text or bytes"));
        }
        _ => {
            return Err(Error::type_error(
                "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray.",
            ));
        }
    };
    key.resize(key.len().max(1), 0);
    vm.charge(STEPS_TO_SEED)?;
    Ok(Random { twister: RefCell::new(Twister::new(&key)), spare_gauss: Cell::new(None) })
}

fn seed(vm: &mut Vm, random: &Random, seed: &Value) -> Result<()> {
    new(vm, seed).map(|seeded| random.become_like(seeded))
}
