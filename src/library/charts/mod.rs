//! matplotlib, in layers. Each uses only those before it.
//!
//! | Folder | Job |
//! |---|---|
//! | `model/` | What a script has asked for, in the data's own units |
//! | `drawing/` | A scene of paths and text, and its SVG or PNG |
//! | `layout/` | From the model to a scene: limits, ticks, margins and legends |
//! | `pyplot/` | The natives |
//! | `frames/` | pandas' plotting methods, which call those |

mod drawing;
mod frames;
mod layout;
mod model;
mod pyplot;

pub(super) use frames::{FRAME_METHODS, GROUP_METHODS, SERIES_METHODS};
pub(super) use pyplot::MODULES;

use chrono::{Datelike, Timelike};

use crate::runtime::prelude::*;

/// Calls a function or a class of another module, whether or not the host lets scripts import it.
fn call_library(vm: &mut Vm, module: &str, name: &str, arguments: &[Value]) -> Result<Value> {
    let found = super::LIBRARY.modules.iter().find(|known| known.name == module);
    let callee = found.map(|module| vm.module_member(module, name)).transpose()?.flatten();
    vm.call(&callee.ok_or_else(|| Error::unsupported(format_args!("`{module}.{name}`")))?, Args::of(arguments))
}

/// The `datetime` for a day number.
fn datetime_at(vm: &mut Vm, days: f64, zone: Value) -> Result<Value> {
    let at = model::moment(days)
        .ok_or_else(|| Error::value_error(format!("Date ordinal {days:e} is outside the years 1 to 9999")))?;
    let fields =
        [at.year().unsigned_abs(), at.month(), at.day(), at.hour(), at.minute(), at.second(), at.nanosecond() / 1000];
    let arguments: Vec<_> = fields.into_iter().map(|field| Value::int(field.into())).chain([zone]).collect();
    call_library(vm, "datetime", "datetime", &arguments)
}
