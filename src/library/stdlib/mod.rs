//! The modules that scripts can import.

mod base64;
mod bisect;
mod classes;
mod collections;
pub(super) mod dates;
mod exact;
mod functools;
mod heapq;
mod itertools;
mod json;
mod math;
mod operator;
pub(super) mod random;
mod statistics;
pub(super) mod strings;
mod sys;
pub(super) mod warnings;

use crate::runtime::Module;

/// The allowlist, in alphabetical order.
pub(super) static MODULES: &[&Module] = &[
    &super::builtins::IPYTHON,
    &super::builtins::IPYTHON_DISPLAY,
    &classes::ABC,
    &base64::MODULE,
    &bisect::MODULE,
    &dates::CALENDAR,
    &collections::MODULE,
    &classes::COLLECTIONS_ABC,
    &classes::CONTEXTLIB,
    &classes::COPY,
    &strings::CSV,
    &classes::DATACLASSES,
    &dates::DATETIME,
    &dates::DATEUTIL,
    &dates::DATEUTIL_PARSER,
    &dates::DATEUTIL_RELATIVEDELTA,
    &exact::DECIMAL,
    &strings::DIFFLIB,
    &classes::ENUM,
    &exact::FRACTIONS,
    &functools::MODULE,
    &classes::FUTURE,
    &heapq::MODULE,
    &strings::IO,
    &itertools::MODULE,
    &json::MODULE,
    &math::MODULE,
    &classes::NUMBERS,
    &operator::MODULE,
    &strings::PPRINT,
    &random::MODULE,
    &strings::RE,
    &statistics::MODULE,
    &strings::STRING,
    &sys::MODULE,
    &strings::TEXTWRAP,
    &dates::TIME,
    &classes::TYPING,
    &strings::UNICODEDATA,
    &warnings::MODULE,
    &dates::ZONEINFO,
];
