//! The modules that scripts can import.

mod classes;
mod dates;
mod exact;
mod json;
mod math;
mod statistics;
mod strings;

use crate::runtime::Module;

/// The allowlist, in alphabetical order.
pub(super) static MODULES: &[&Module] = &[
    &classes::FUTURE,
    &classes::ABC,
    &dates::CALENDAR,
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
    &strings::IO,
    &json::MODULE,
    &math::MODULE,
    &classes::NUMBERS,
    &strings::PPRINT,
    &strings::RE,
    &statistics::MODULE,
    &strings::STRING,
    &strings::TEXTWRAP,
    &dates::TIME,
    &classes::TYPING,
    &strings::UNICODEDATA,
    &dates::ZONEINFO,
];
