//! numpy and scipy, on a layer of typed columns that the other scientific packages share.

/// Declares natives that work on arrays: each row is a `Subset` of the real signature, and says itself what its
/// result cites. That comes for free where the result is made from columns, whose elements keep their origins.
macro_rules! array_natives {
    ($($(#[doc = $doc:literal])+ $signature:literal => $body:expr;)*) => {
        natives! { $($(#[doc = $doc])+ Subset $signature => $body, Itself;)* }
    };
}

/// Declares `FUNCTIONS_TOO` and `METHODS` from rows that are both `np.name(a, ...)` and `a.name(...)`.
macro_rules! functions_and_methods {
    ($($(#[doc = $doc:literal])+ $name:literal $parameters:literal => $body:expr;)*) => {
        pub(super) static FUNCTIONS_TOO: &[Native] =
            natives! { $($(#[doc = $doc])+ Subset concat!($name, "(a", $parameters, ")") => $crate::library::science::pandas::Deferring($name, $body), Itself;)* };
        pub(super) static METHODS: &[Native] =
            natives! { $($(#[doc = $doc])+ Subset concat!($name, "(self", $parameters, ")") => $body, Itself;)* };
    };
}

pub(super) mod columns;
mod numerics;
pub(super) mod numpy;
mod pandas;
mod scipy;

use crate::runtime::Module;

pub(super) static MODULES: &[&Module] = &[
    &numpy::MODULE,
    &numpy::EXCEPTIONS,
    &numpy::LIB,
    &numpy::STRIDE_TRICKS,
    &numpy::linalg::MODULE,
    &numpy::random::MODULE,
    &numpy::TYPING,
    &pandas::MODULE,
    &pandas::API,
    &pandas::TYPES,
    &pandas::TYPING,
    &pandas::ERRORS,
    &pandas::TSERIES,
    &pandas::OFFSETS,
    &scipy::MODULE,
    &scipy::STATS,
    &scipy::CONTINGENCY,
    &scipy::OPTIMIZE,
    &scipy::SPECIAL,
    &scipy::CLUSTER,
    &scipy::HIERARCHY,
    &scipy::INTEGRATE,
    &scipy::INTERPOLATE,
    &scipy::SIGNAL,
    &scipy::SPATIAL,
    &scipy::DISTANCE,
];

/// What nearly every file of natives on arrays needs.
mod prelude {
    pub(super) use super::columns::{
        Column, DType, Data, Layout, Origins, Shape, charge_pass, checked_size, gather, generate, positions_where,
        refuse, shape_text,
    };
    pub(super) use super::numpy::{Array, Axes, Floats, Size};
    pub(super) use crate::runtime::native::FromArg;
    pub(super) use crate::runtime::prelude::*;
}
