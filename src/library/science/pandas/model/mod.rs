//! What frames are made of. Everything here is an immutable value that is cheap to clone, which gives pandas'
//! copy-on-write for free: only `objects::Handle` is ever changed.

mod casting;
mod cells;
mod factors;
mod frame;
mod index;
mod joins;
mod kind;
mod lookup;

pub(crate) use cells::{ABSENT, Cells, MISSING, Positions, is_missing};
pub(crate) use factors::{Addition, Factors, Groups, SortKey, sorted_positions};
pub(crate) use frame::{Axis, Frame, Series, length_mismatch};
pub(crate) use index::{Index, Join, Level};
pub(crate) use joins::Matches;
pub(crate) use kind::{Categories, Kind};
pub(crate) use lookup::Picked;
