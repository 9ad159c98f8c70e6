//! matplotlib, in four layers. Each uses only those before it.
//!
//! | Folder | Job |
//! |---|---|
//! | `model/` | What a script has asked for, in the data's own units |
//! | `drawing/` | A scene of paths and text, and its SVG or PNG |
//! | `layout/` | From the model to a scene: limits, ticks, margins and legends |
//! | `pyplot/` | The natives |

mod drawing;
mod layout;
mod model;
mod pyplot;

pub(super) use pyplot::MODULES;

use crate::runtime::prelude::*;

/// Calls a function or a class of another module, whether or not the host lets scripts import it.
fn call_library(vm: &mut Vm, module: &str, name: &str, arguments: &[Value]) -> Result<Value> {
    let found = super::LIBRARY.modules.iter().find(|known| known.name == module);
    let callee = found.map(|module| vm.module_member(module, name)).transpose()?.flatten();
    vm.call(&callee.ok_or_else(|| Error::unsupported(format_args!("`{module}.{name}`")))?, Args::of(arguments))
}
