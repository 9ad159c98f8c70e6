//! Values as text: `repr`, `str`, the format mini-language and `%`.

mod likeness;
pub(crate) mod numbers;
mod percent;
mod repr;
pub(crate) mod search;
pub(crate) mod spec;
pub(crate) mod unicode;

pub(crate) use likeness::{Likeness, Wanted, suggest};
pub(crate) use repr::write_quoted;
