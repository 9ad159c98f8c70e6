//! `statistics`. Every summary cites all that it summarised.

mod averages;
mod exact;
mod kernels;
mod normal;
mod order;
mod relations;
mod spread;
mod sums;

use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "statistics",
    natives: &[averages::FUNCTIONS, order::FUNCTIONS, spread::FUNCTIONS, relations::FUNCTIONS, kernels::FUNCTIONS],
    types: &[&[&STATISTICS_ERROR, &normal::NORMAL_DIST]],
    lacks: "kde_random",
};

static STATISTICS_ERROR: NativeType = NativeType::subclass("statistics", "StatisticsError", &exceptions::VALUE_ERROR);

fn error(message: impl Into<String>) -> Error {
    Error::new(&STATISTICS_ERROR, message)
}
