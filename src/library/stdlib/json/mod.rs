//! `json`.

mod decode;
mod encode;

use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "json",
    natives: &[encode::FUNCTIONS, decode::FUNCTIONS],
    types: &[&[&decode::DECODE_ERROR]],
    lacks: "JSONDecoder JSONEncoder decoder detect_encoding encoder scanner",
};

fn refuse_class(class: Option<&Value>) -> Result<()> {
    class.map_or(Ok(()), |_| Err(Error::unsupported("the `cls` argument of `json`'s functions")))
}
