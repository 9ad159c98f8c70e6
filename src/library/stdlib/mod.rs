//! The modules that scripts can import.

mod json;
mod math;
mod statistics;

use crate::runtime::Module;

/// The allowlist, in alphabetical order.
pub(super) static MODULES: &[&Module] = &[&json::MODULE, &math::MODULE, &statistics::MODULE];
