//! Frames as text, and from it. A path names one of the run's files in memory.

mod csv_reading;
mod csv_writing;
mod json;
mod markdown;

pub(super) use csv_reading::FUNCTIONS as READ_CSV;
pub(super) use csv_writing::METHODS as TO_CSV;
pub(super) use json::METHODS as TO_JSON;
pub(super) use markdown::METHODS as TO_MARKDOWN;

use super::prelude::*;
use crate::library::LIBRARY;

/// The file that a path names, or the argument itself if it is one already.
fn opened(vm: &mut Vm, file: &Value, mode: &str) -> Result<Value> {
    match file.as_str() {
        Some(_) => {
            call_in(vm, LIBRARY.builtins, "open", &[file.clone(), Value::str(mode)?], &[("newline", Value::str("")?)])
        }
        None => Ok(file.clone()),
    }
}

/// The text, or `None` having written it to `target`. It cites all that the frame does.
fn delivered(vm: &mut Vm, text: Value, frame: &Value, target: Option<&Value>, mode: &str) -> Result<Value> {
    let text = text.with_origin(vm.cited_by(frame));
    let Some(target) = target else { return Ok(text) };
    let file = opened(vm, target, mode)?;
    vm.call_method(&file, "write", &[text]).map(|_| Value::NONE)
}

/// Text is UTF-8 throughout. The answer is whether it starts with a byte order mark.
fn has_mark(encoding: Option<&str>) -> Result<bool> {
    let known = [("utf-8", false), ("utf8", false), ("utf-8-sig", true)];
    choice("encoding", &encoding.unwrap_or("utf-8").to_ascii_lowercase(), &known)
}
