//! `math`.

mod gamma;
mod integers;
mod reals;
pub(super) mod sums;

use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "math",
    natives: &[reals::FUNCTIONS, gamma::FUNCTIONS, integers::FUNCTIONS, sums::FUNCTIONS],
    types: &[],
    lacks: "",
};

pub(super) fn domain_error() -> Error {
    Error::value_error("math domain error")
}

pub(super) fn range_error() -> Error {
    Error::overflow("math range error")
}
