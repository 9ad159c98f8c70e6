//! `json`.

mod decode;
mod encode;
mod encoder_class;

use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "json",
    natives: &[encode::FUNCTIONS, decode::FUNCTIONS],
    types: &[&[&decode::DECODE_ERROR, &encoder_class::ENCODER]],
    lacks: "JSONDecoder decoder detect_encoding encoder scanner",
};
