//! Work on columns, written once for series, frames and groups. A series is one group of all its rows.

mod pairs;
mod reduce;
mod transform;

pub(crate) use pairs::Operation;
pub(crate) use reduce::Reduction;
pub(crate) use transform::{Ranking, Running};
