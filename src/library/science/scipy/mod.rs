//! `scipy`: the natives. The mathematics is in [`numerics`](super::numerics).

mod arguments;
mod clustering;
mod correlation;
mod counts;
mod density;
mod descriptive;
mod distributions;
mod estimation;
mod groups;
mod integrate;
mod interpolate;
mod lacks;
mod optimize;
mod ranked;
mod resampling;
mod results;
mod shapes;
mod signal;
mod special;
mod student;

use super::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "scipy",
    natives: &[natives! {
        /// The version of scipy whose answers these are.
        Getter "__version__()" => |_: &mut Vm| Ok("1.18.1");
    }],
    types: &[],
    lacks: "LowLevelCallable constants datasets differentiate fft fftpack io linalg ndimage odr show_config sparse test",
};

pub(super) static STATS: Module = Module {
    name: "scipy.stats",
    natives: &[
        distributions::FAMILIES,
        student::FUNCTIONS,
        correlation::FUNCTIONS,
        counts::INDEPENDENCE,
        counts::FUNCTIONS,
        ranked::FUNCTIONS,
        groups::FUNCTIONS,
        descriptive::FUNCTIONS,
        shapes::FUNCTIONS,
        resampling::FUNCTIONS,
    ],
    types: &[
        &[&distributions::CONTINUOUS, &distributions::DISCRETE, &density::KDE],
        &[&student::RESULT.class, &correlation::PEARSON.class, &groups::TUKEY.class],
        &[&counts::BINOMIAL.class, &counts::ODDS_RATIO.class, &counts::RELATIVE_RISK.class],
    ],
    lacks: lacks::STATS,
};

pub(super) use clustering::{CLUSTER, DISTANCE, HIERARCHY, SPATIAL};
pub(super) use counts::MODULE as CONTINGENCY;
pub(super) use integrate::MODULE as INTEGRATE;
pub(super) use interpolate::MODULE as INTERPOLATE;
pub(super) use optimize::MODULE as OPTIMIZE;
pub(super) use signal::MODULE as SIGNAL;
pub(super) use special::MODULE as SPECIAL;

/// What nearly every file here needs.
mod prelude {
    pub(super) use super::arguments::*;
    pub(super) use super::results::{INTERVAL, Kind, Record, SIGNIFICANCE, TUPLE, TUPLE_METHODS, word};
    pub(super) use crate::library::science::columns::faults::warn;
    pub(super) use crate::library::science::numerics::laws::Law;
    pub(super) use crate::library::science::numerics::ranks::Method;
    pub(super) use crate::library::science::numerics::{
        Alternative, Numbers, Steps, Tails, collect, is_constant, mean, median, pooled, sorted, sum, sum_of,
    };
    pub(super) use crate::library::science::numpy::{self, float_scalar};
    pub(super) use crate::library::science::prelude::*;
}
