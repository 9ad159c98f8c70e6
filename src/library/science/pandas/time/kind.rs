//! The dtypes of times, and what a tick of each stands for.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDateTime};

use super::frequency::Frequency;
use super::zone::Zone;
use crate::library::science::pandas::prelude::*;

// Amounts of time are worked out in nanoseconds, which an `i128` holds for every unit.
pub(super) const SECOND: i128 = 1_000_000_000;
pub(super) const MINUTE: i128 = 60 * SECOND;
pub(super) const HOUR: i128 = 60 * MINUTE;
pub(super) const DAY: i128 = 24 * HOUR;

/// The years 1 to 9999, which are those of `datetime`.
const WITHIN_CALENDAR: std::ops::Range<i128> = -719_162 * DAY..2_932_897 * DAY;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unit {
    Second,
    Milli,
    Micro,
    Nano,
}

impl Unit {
    const NAMES: [(&str, Self); 4] =
        [("s", Self::Second), ("ms", Self::Milli), ("us", Self::Micro), ("ns", Self::Nano)];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub(super) fn per_second(self) -> i64 {
        1000_i64.pow(self as u32)
    }

    pub(super) fn nanos(self) -> i128 {
        1000_i64.pow(3 - self as u32).into()
    }

    /// The coarsest that holds this amount.
    pub(super) fn holding(nanos: i128) -> Self {
        [Self::Second, Self::Milli, Self::Micro]
            .into_iter()
            .find(|unit| nanos % unit.nanos() == 0)
            .unwrap_or(Self::Nano)
    }
}

impl FromArg<'_> for Unit {
    fn expected() -> &'static str {
        "str"
    }

    fn from_arg(_: &mut Vm, value: &Value) -> Hook<Self> {
        value.as_str().map(|name| choice("unit", name, &Self::NAMES)).transpose()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TimeKind {
    /// Ticks count from 1970: in UTC if there is a zone, and otherwise on the clock.
    Datetime {
        unit: Unit,
        zone: Option<Zone>,
    },
    Timedelta {
        unit: Unit,
    },
    /// Ticks are pandas' ordinals.
    Period(Frequency),
}

/// The kind of a column of nothing but `NaT`.
pub(crate) const KIND_OF_NAT: TimeKind = TimeKind::Datetime { unit: Unit::Second, zone: None };

/// The name of the dtype.
impl fmt::Display for TimeKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Datetime { unit, zone: None } => write!(out, "datetime64[{}]", unit.name()),
            Self::Datetime { unit, zone: Some(zone) } => write!(out, "datetime64[{}, {zone}]", unit.name()),
            Self::Timedelta { unit } => write!(out, "timedelta64[{}]", unit.name()),
            Self::Period(frequency) => write!(out, "period[{frequency}]"),
        }
    }
}

pub(super) fn out_of_bounds() -> Error {
    Error::new(&errors::OUT_OF_BOUNDS_DATETIME, "Out of bounds timestamp")
}

/// A reading of the clock as an amount since 1970 began.
pub(super) fn nanos_of(wall: NaiveDateTime) -> i128 {
    let utc = wall.and_utc();
    i128::from(utc.timestamp()) * SECOND + i128::from(utc.timestamp_subsec_nanos())
}

pub(super) fn wall_of(nanos: i128) -> Result<NaiveDateTime> {
    let within = Some(nanos).filter(|nanos| WITHIN_CALENDAR.contains(nanos));
    let utc = within
        .and_then(|nanos| DateTime::from_timestamp(nanos.div_euclid(SECOND) as i64, nanos.rem_euclid(SECOND) as u32));
    utc.map(|utc| utc.naive_utc()).ok_or_else(out_of_bounds)
}

impl TimeKind {
    pub(super) const NAIVE: Self = Self::Datetime { unit: Unit::Micro, zone: None };

    pub(crate) fn is_datetime(&self) -> bool {
        matches!(self, Self::Datetime { .. })
    }

    pub(crate) fn is_timedelta(&self) -> bool {
        matches!(self, Self::Timedelta { .. })
    }

    pub(crate) fn has_zone(&self) -> bool {
        self.zone().is_some()
    }

    /// The kind of a standard deviation of these.
    pub(crate) fn span(&self) -> Option<Self> {
        self.frequency().is_none().then_some(Self::Timedelta { unit: self.unit() })
    }

    pub(super) fn zone(self) -> Option<Zone> {
        if let Self::Datetime { zone, .. } = self { zone } else { None }
    }

    pub(super) fn frequency(self) -> Option<Frequency> {
        if let Self::Period(frequency) = self { Some(frequency) } else { None }
    }

    pub(super) fn unit(self) -> Unit {
        match self {
            Self::Datetime { unit, .. } | Self::Timedelta { unit } => unit,
            Self::Period(_) => Unit::Micro,
        }
    }

    pub(super) fn with_unit(self, unit: Unit) -> Self {
        match self {
            Self::Datetime { zone, .. } => Self::Datetime { unit, zone },
            Self::Timedelta { .. } => Self::Timedelta { unit },
            Self::Period(_) => self,
        }
    }

    pub(super) fn at_least(self, unit: Unit) -> Self {
        self.with_unit(self.unit().max(unit))
    }

    pub(super) fn with_zone(self, zone: Option<Zone>) -> Self {
        Self::Datetime { unit: self.unit(), zone }
    }

    /// Whether the ticks of both can be put in one order.
    pub(super) fn is_comparable_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Datetime { .. }, Self::Datetime { .. }) => self.has_zone() == other.has_zone(),
            (Self::Timedelta { .. }, Self::Timedelta { .. }) => true,
            _ => self == other,
        }
    }

    /// A number that orders the ticks of comparable kinds. Except for a period, it is nanoseconds.
    pub(super) fn nanos(self, tick: i64) -> i128 {
        i128::from(tick) * self.unit().nanos()
    }

    /// The inverse of [`nanos`](Self::nanos), rounded down.
    pub(super) fn tick_of(self, nanos: i128) -> Result<i64> {
        let tick = match i64::try_from(nanos) {
            Ok(short) => Some(short.div_euclid(self.unit().nanos() as i64)),
            Err(_) => i64::try_from(nanos.div_euclid(self.unit().nanos())).ok(),
        };
        match tick.filter(|&tick| tick != MISSING) {
            Some(tick) if !self.is_datetime() || WITHIN_CALENDAR.contains(&nanos) => Ok(tick),
            _ if self.is_timedelta() => Err(Error::overflow("Overflow in timedelta arithmetic")),
            _ => Err(out_of_bounds()),
        }
    }

    /// What the clock reads. The fields of a period are those of its last day.
    pub(super) fn wall(self, tick: i64) -> Result<NaiveDateTime> {
        if let Self::Period(frequency) = self {
            return frequency.last_day(tick);
        }
        let per_second = self.unit().per_second();
        let (seconds, fraction) =
            (tick.div_euclid(per_second), tick.rem_euclid(per_second) * self.unit().nanos() as i64);
        let utc = DateTime::from_timestamp(seconds, fraction as u32).filter(|utc| (1..=9999).contains(&utc.year()));
        let utc = utc.ok_or_else(out_of_bounds)?.naive_utc();
        Ok(self.zone().map_or(utc, |zone| zone.wall_at(utc)))
    }

    /// The tick at which the clock reads `wall`, or of the period that holds it.
    pub(super) fn tick_at(self, wall: NaiveDateTime) -> Result<i64> {
        match self {
            Self::Period(frequency) => Ok(frequency.ordinal(wall)),
            Self::Datetime { zone: Some(zone), .. } => self.tick_of(zone.only_instant(wall)?),
            _ => self.tick_of(nanos_of(wall)),
        }
    }
}

/// The kind that holds both, if there is one.
pub(crate) fn common(a: &TimeKind, b: &TimeKind) -> Option<TimeKind> {
    let unit = a.unit().max(b.unit());
    Some(a.with_unit(unit)).filter(|&both| both == b.with_unit(unit))
}

/// The kind that a dtype's name stands for, if it is one of times.
pub(crate) fn kind_named(name: &str) -> Hook<TimeKind> {
    let (family, details) = name.strip_suffix(']').and_then(|name| name.split_once('[')).unwrap_or((name, ""));
    let (unit, zone) = details.split_once(',').map_or((details, None), |(unit, zone)| (unit, Some(zone.trim())));
    let unit = || {
        let found = Unit::NAMES.into_iter().find(|known| known.0 == unit).map(|known| known.1);
        found.ok_or_else(|| {
            refuse(
                format_args!("the dtype `{name:.60}`"),
                "The units are s, ms, us and ns. For months or days, use dt.to_period or dt.days.",
            )
        })
    };
    Ok(Some(match family {
        "datetime64" | "<M8" | "M8" => TimeKind::Datetime { unit: unit()?, zone: zone.map(Zone::named).transpose()? },
        "timedelta64" | "<m8" | "m8" => TimeKind::Timedelta { unit: unit()? },
        "period" | "Period" => TimeKind::Period(Frequency::named(details)?),
        _ => return Ok(None),
    }))
}

/// What `make` gives for each tick, and `missing` for each `NaT`.
pub(super) fn map_ticks<T: Clone>(
    vm: &mut Vm,
    cells: &Cells,
    missing: T,
    mut make: impl FnMut(&mut Vm, i64) -> Result<T>,
) -> Result<MeteredVec<T>> {
    let is_zoned = cells.kind.time().is_some_and(TimeKind::has_zone);
    vm.charge(8 + cells.len() * if is_zoned { 8 } else { 2 })?;
    try_map(vm, cells.ints(), |vm, &tick| if tick == MISSING { Ok(missing.clone()) } else { make(vm, tick) })
}

/// The cells as times of another kind, with the same origins.
pub(super) fn converted(
    vm: &mut Vm,
    cells: &Cells,
    kind: TimeKind,
    mut convert: impl FnMut(i64) -> Result<i64>,
) -> Result<Cells> {
    vm.charge(if kind.has_zone() { 6 * cells.len() } else { cells.len() })?;
    let ticks = map_ticks(vm, cells, MISSING, |_, tick| convert(tick))?;
    Ok(Cells::new(Kind::Time(kind), ticks, cells.origins().clone()))
}
