//! The modules about dates and times.

use crate::runtime::Module;

pub(super) static CALENDAR: Module = Module { name: "calendar", natives: &[], types: &[], lacks: "" };
pub(super) static DATETIME: Module = Module { name: "datetime", natives: &[], types: &[], lacks: "" };
pub(super) static DATEUTIL: Module = Module { name: "dateutil", natives: &[], types: &[], lacks: "" };
pub(super) static DATEUTIL_PARSER: Module = Module { name: "dateutil.parser", natives: &[], types: &[], lacks: "" };
pub(super) static DATEUTIL_RELATIVEDELTA: Module =
    Module { name: "dateutil.relativedelta", natives: &[], types: &[], lacks: "" };
pub(super) static TIME: Module = Module { name: "time", natives: &[], types: &[], lacks: "" };
pub(super) static ZONEINFO: Module = Module { name: "zoneinfo", natives: &[], types: &[], lacks: "" };
