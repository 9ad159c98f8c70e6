//! Python's operators and protocols, as methods of the `Vm`.
//!
//! Each tries the core types first, then an object's hook, then the object's base value.

mod arithmetic;
mod attributes;
mod compare;
mod consume;
mod convert;
pub(crate) mod floats;
mod hash;
pub(crate) mod integers;
mod items;
mod iter;
mod merge_sort;
mod sets;
mod sort;

pub(super) use arithmetic::quick_arithmetic;
pub(crate) use compare::{
    is_plainly_same, order_of_numbers, order_of_short_texts, quick_equal, quick_order, quick_order_of_rows,
    same_short_text,
};
pub(super) use consume::Visit;
pub(crate) use hash::{hash_bytes, hash_text};
pub(super) use hash::{hash_plain_key, hash_plain_row, hash_small};
pub(super) use items::{copy_item, position_of, read_item};
pub(crate) use iter::Iter;
