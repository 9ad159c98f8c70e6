//! `difflib`. Crates that compute diffs find other, shorter edits than Python's longest-block method.

mod align;
mod deltas;
mod matcher;
mod target;

use crate::runtime::prelude::*;

pub(in crate::library::stdlib) static MODULE: Module = Module {
    name: "difflib",
    natives: &[matcher::FUNCTIONS, deltas::FUNCTIONS],
    types: &[&[&matcher::SEQUENCE_MATCHER, &matcher::MATCH, &deltas::DIFFER]],
    lacks: "GenericAlias HtmlDiff IS_LINE_JUNK diff_bytes",
};
