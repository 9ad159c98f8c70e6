//! The zone of a column of datetimes.

use std::fmt;

use chrono::{MappedLocalTime, NaiveDateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::{GapInfo, Tz};

use super::kind::{SECOND, nanos_of};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::zones;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Zone {
    /// Seconds ahead of UTC.
    Fixed(i32),
    Named(Tz),
}

/// When a zone's clock has some reading, in nanoseconds since 1970 began in UTC.
pub(super) enum Instants {
    One(i128),
    /// The clock goes back, and shows it twice.
    Two(i128, i128),
    /// The clock skips it, at this instant.
    Skipped(i128),
}

impl fmt::Display for Zone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::UTC => out.write_str("UTC"),
            Self::Fixed(seconds) => write!(out, "UTC{}", offset_text(seconds, ":")),
            Self::Named(zone) => out.write_str(zone.name()),
        }
    }
}

pub(super) fn offset_text(seconds: i32, separator: &str) -> String {
    zones::offset_text(i64::from(seconds) * 1_000_000, separator)
}

impl Zone {
    pub(super) const UTC: Self = Self::Fixed(0);

    fn listed(zone: Tz) -> Self {
        if zone == Tz::UTC { Self::UTC } else { Self::Named(zone) }
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        match super::layouts::read_offset(name.strip_prefix("UTC").unwrap_or(name).as_bytes()) {
            _ if name.eq_ignore_ascii_case("utc") => Ok(Self::UTC),
            Some((seconds, [])) => Ok(Self::Fixed(seconds)),
            _ => name.parse().map(Self::listed).map_err(|_| zones::not_found(name)),
        }
    }

    /// The zone of a `tzinfo`.
    pub(super) fn of(vm: &mut Vm, zone: &zones::Zone) -> Hook<Self> {
        if let Some(listed) = zone.listed() {
            return Ok(Some(Self::listed(listed)));
        }
        if zone.0.as_instance().is_some() {
            return Err(refuse("a script's own `tzinfo` in pandas", "Use the name of a zone."));
        }
        Ok(zone.offset(vm, None)?.map(|microseconds| Self::Fixed((microseconds / 1_000_000) as i32)))
    }

    /// The zone as a `tzinfo`, or `None`.
    pub(super) fn tzinfo(vm: &mut Vm, zone: Option<Self>) -> Result<zones::Zone> {
        Ok(zones::Zone(match zone {
            None => Value::NONE,
            Some(Self::Fixed(seconds)) => zones::timezone(vm, i128::from(seconds) * 1_000_000, None)?,
            Some(Self::Named(zone)) => zones::zone_object(vm, zone)?,
        }))
    }

    /// Seconds ahead of UTC when that reads `utc`.
    pub(super) fn offset_at(self, utc: NaiveDateTime) -> i32 {
        match self {
            Self::Fixed(seconds) => seconds,
            Self::Named(zone) => zone.offset_from_utc_datetime(&zones::within_database(utc)).fix().local_minus_utc(),
        }
    }

    pub(super) fn wall_at(self, utc: NaiveDateTime) -> NaiveDateTime {
        utc.checked_add_signed(TimeDelta::seconds(self.offset_at(utc).into())).unwrap_or(utc)
    }

    pub(super) fn instants(self, wall: NaiveDateTime) -> Instants {
        let at = |seconds: i32| nanos_of(wall) - i128::from(seconds) * SECOND;
        let (zone, listed) = match self {
            Self::Fixed(seconds) => return Instants::One(at(seconds)),
            Self::Named(zone) => (zone, zones::within_database(wall)),
        };
        match zone.offset_from_local_datetime(&listed).map(|offset| at(offset.fix().local_minus_utc())) {
            MappedLocalTime::Single(only) => Instants::One(only),
            MappedLocalTime::Ambiguous(first, second) => Instants::Two(first, second),
            MappedLocalTime::None => {
                let end = GapInfo::new(&listed, &zone).and_then(|gap| gap.end).map_or(listed, |end| end.naive_utc());
                Instants::Skipped(nanos_of(end) + nanos_of(wall) - nanos_of(listed))
            }
        }
    }

    pub(super) fn only_instant(self, wall: NaiveDateTime) -> Result<i128> {
        Err(Error::value_error(match self.instants(wall) {
            Instants::One(only) => return Ok(only),
            Instants::Two(..) => format!("Cannot infer dst time from {wall}, try using the 'ambiguous' argument"),
            Instants::Skipped(_) => format!(
                "{wall} is a nonexistent time due to daylight savings time. Try using the 'nonexistent' argument."
            ),
        }))
    }
}

impl FromArg<'_> for Zone {
    fn expected() -> &'static str {
        "a time zone"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        match value.as_str() {
            Some(name) => vm.charge(8 + name.len()).and_then(|()| Self::named(name).map(Some)),
            None => zones::Zone::from_arg(vm, value)?.map_or(Ok(None), |zone| Self::of(vm, &zone)),
        }
    }
}
