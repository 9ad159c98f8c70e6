//! `itertools`. Every iterator hands on its items with their own citations.

mod combinatorics;
mod grouping;
mod streams;

use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "itertools",
    natives: &[streams::FUNCTIONS, grouping::FUNCTIONS, combinatorics::FUNCTIONS],
    types: &[&[&streams::CHAIN]],
    lacks: "",
};

/// The class of one function's iterators, which only gives them a name.
macro_rules! class {
    ($name:literal) => {{
        static CLASS: NativeType = NativeType::subclass("itertools", $name, &types::ITERATOR);
        &CLASS
    }};
}
use class;
