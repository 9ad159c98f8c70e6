//! The parts of a date, for datetimes and periods alike.

use chrono::{Datelike, NaiveDateTime, Timelike};

use super::holder::Times;
use super::kind::map_ticks;
use super::scalar;
use super::zone::Zone;
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::date::Date;
use crate::library::stdlib::dates::moment::Moment;
use crate::library::stdlib::dates::{DAY_NAMES, MONTH_NAMES, strftime};

type Field = fn(NaiveDateTime) -> u32;

/// Declares properties that are worked out from the clock's reading, by `number` or by `flag`.
macro_rules! properties {
    ($($(#[doc = $doc:literal])+ $name:literal => $method:ident $body:expr;)*) => {
        natives! { $($(#[doc = $doc])+ Getter concat!($name, "(self)") => |vm: &mut Vm, times: Times| times.$method(vm, $body), Itself;)* }
    };
}

pub(super) static OF_DATETIMES_AND_PERIODS: &[Native] = properties! {
    /// The year.
    "year" => number |wall| wall.year() as u32;
    /// The month, from 1.
    "month" => number |wall| wall.month();
    /// The day of the month.
    "day" => number |wall| wall.day();
    /// The hour.
    "hour" => number |wall| wall.hour();
    /// The minute.
    "minute" => number |wall| wall.minute();
    /// The second.
    "second" => number |wall| wall.second();
    /// The day of the week, with Monday as 0.
    "day_of_week" => number weekday;
    /// The same as `day_of_week`.
    "dayofweek" => number weekday;
    /// The day of the year, from 1.
    "day_of_year" => number |wall| wall.ordinal();
    /// The same as `day_of_year`.
    "dayofyear" => number |wall| wall.ordinal();
    /// How many days the month has.
    "days_in_month" => number |wall| wall.num_days_in_month().into();
    /// The same as `days_in_month`.
    "daysinmonth" => number |wall| wall.num_days_in_month().into();
    /// Whether the year has a 29 February.
    "is_leap_year" => flag |wall| wall.date().leap_year();
};

pub(super) static OF_DATETIMES: &[Native] = properties! {
    /// The quarter, from 1.
    "quarter" => number |wall| wall.quarter();
    /// The microsecond.
    "microsecond" => number |wall| wall.nanosecond() / 1000;
    /// The nanoseconds beyond the microsecond.
    "nanosecond" => number |wall| wall.nanosecond() % 1000;
    /// Whether it is the first day of a month.
    "is_month_start" => flag |wall| starts(wall, 1);
    /// Whether it is the last day of a month.
    "is_month_end" => flag |wall| ends(wall, 1);
    /// Whether it is the first day of a quarter.
    "is_quarter_start" => flag |wall| starts(wall, 3);
    /// Whether it is the last day of a quarter.
    "is_quarter_end" => flag |wall| ends(wall, 3);
    /// Whether it is 1 January.
    "is_year_start" => flag |wall| starts(wall, 12);
    /// Whether it is 31 December.
    "is_year_end" => flag |wall| ends(wall, 12);
};

/// A `Timestamp` has a method of this name.
pub(super) static WEEKDAY: &[Native] = properties! {
    /// The day of the week, with Monday as 0.
    "weekday" => number weekday;
};

pub(super) static WEEK: &[Native] = properties! {
    /// The ISO week.
    "week" => number |wall| wall.iso_week().week();
    /// The same as `week`.
    "weekofyear" => number |wall| wall.iso_week().week();
};

pub(super) static NAMES: &[Native] = array_natives! {
    /// The English name of the day of the week.
    "day_name(self)" => |vm: &mut Vm, times: Times| times.name(vm, &DAY_NAMES, weekday);
    /// The English name of the month.
    "month_name(self)" => |vm: &mut Vm, times: Times| times.name(vm, &MONTH_NAMES, |wall| wall.month0());
};

pub(super) static STRFTIME: &[Native] = array_natives! {
    /// The text that the format lays out. For a period, `%q` is the quarter and `%F` the fiscal year.
    "strftime(self, date_format)" => formatted;
};

/// A `Timestamp` has methods of these names.
pub(super) static OF_MANY_DATETIMES: &[Native] = natives! {
    /// The `date` of each.
    Getter "date(self)" => |vm: &mut Vm, times: Times| times.objects(vm, |moment| Value::object(Date(moment.local.date()))), Itself;
    /// The `time` of each.
    Getter "time(self)" => |vm: &mut Vm, times: Times| times.objects(vm, |moment| Value::object(Moment::naive(moment.local).time())), Itself;
    /// A frame of the ISO `year`, `week` and `day`.
    ///
    /// Differs: arithmetic on its columns gives `Int64`, so a difference below zero is negative where pandas' wraps round.
    Def "isocalendar(self)" => iso_calendar, Itself;
};

pub(super) static TO_PYDATETIME: &[Native] = array_natives! {
    /// The same as plain `datetime` objects.
    "to_pydatetime(self)" => |vm: &mut Vm, times: Times| times.objects(vm, Value::object);
};

fn weekday(wall: NaiveDateTime) -> u32 {
    wall.weekday().num_days_from_monday()
}

fn starts(wall: NaiveDateTime, months: u32) -> bool {
    wall.day() == 1 && wall.month0().is_multiple_of(months)
}

fn ends(wall: NaiveDateTime, months: u32) -> bool {
    wall.day() == u32::from(wall.num_days_in_month()) && wall.month().is_multiple_of(months)
}

impl Times {
    /// Whole numbers of `kind`, or floats if any is missing. A missing period gives -1.
    pub(super) fn integers(&self, vm: &mut Vm, kind: Kind, mut make: impl FnMut(i64) -> Result<i64>) -> Result<Cells> {
        let (origins, is_period) = (self.cells.origins().clone(), self.kind.frequency().is_some());
        if self.cells.has_missing() && !is_period && !kind.is_masked() {
            return Ok(Cells::of(map_ticks(vm, &self.cells, f64::NAN, |_, tick| Ok(make(tick)? as f64))?, origins));
        }
        let ints = map_ticks(vm, &self.cells, if is_period { -1 } else { MISSING }, |_, tick| make(tick))?;
        Ok(Cells::new(if is_period { Kind::INT } else { kind }, ints, origins))
    }

    fn number(&self, vm: &mut Vm, field: Field) -> Result<Value> {
        let numbers = self.integers(vm, Kind::Int(32), |tick| Ok(field(self.kind.wall(tick)?).into()))?;
        self.holder.wrap(vm, numbers)
    }

    fn flag(&self, vm: &mut Vm, test: fn(NaiveDateTime) -> bool) -> Result<Value> {
        let flags = map_ticks(vm, &self.cells, false, |_, tick| self.kind.wall(tick).map(test))?;
        self.holder.wrap(vm, Cells::of(flags, self.cells.origins().clone()))
    }

    fn texts(&self, vm: &mut Vm, make: impl FnMut(&mut Vm, i64) -> Result<Value>) -> Result<Value> {
        let texts = map_ticks(vm, &self.cells, Value::float(f64::NAN), make)?;
        self.holder.wrap(vm, Cells::new(Kind::Str, texts, self.cells.origins().clone()))
    }

    fn name(&self, vm: &mut Vm, names: &[&str], field: Field) -> Result<Value> {
        let names = try_map(vm, names, |_, name| Value::str(name))?;
        self.texts(vm, |_, tick| Ok(names[field(self.kind.wall(tick)?) as usize].clone()))
    }

    fn objects(&self, vm: &mut Vm, make: fn(Moment) -> Result<Value>) -> Result<Value> {
        let (nat, tzinfo) = (scalar::nat(vm)?, Zone::tzinfo(vm, self.kind.zone())?);
        let objects = map_ticks(vm, &self.cells, nat, |vm, tick| {
            vm.charge(3).and_then(|()| make(scalar::moment(self.kind, tick, &tzinfo)?))
        })?;
        self.holder.wrap_objects(vm, Cells::of(objects, self.cells.origins().clone()))
    }
}

fn formatted(vm: &mut Vm, times: Times, format: &str) -> Result<Value> {
    if times.is_scalar() && times.cells.has_missing() {
        return Err(Error::value_error("NaTType does not support strftime"));
    }
    let tzinfo = Zone::tzinfo(vm, times.kind.zone())?;
    times.texts(vm, |vm, tick| {
        let moment = scalar::moment(times.kind, tick, &tzinfo)?;
        let Some(frequency) = times.kind.frequency() else {
            return Value::from_buffer(strftime::of_moment(vm, &moment, format)?);
        };
        vm.charge(8 + 2 * format.len())?;
        let (year, quarter) = frequency.quarter(tick)?;
        let (mut plain, mut chars) = (TextBuffer::new(), format.chars());
        while let Some(c) = chars.next() {
            match (c == '%').then(|| chars.next()).flatten() {
                Some('q') => write!(plain, "{quarter}")?,
                Some('F') => write!(plain, "{year}")?,
                Some('f') => write!(plain, "{:02}", year % 100)?,
                Some(other @ ('l' | 'u' | 'n')) => {
                    return Err(Error::unsupported(format_args!("`%{other}` for a period")));
                }
                Some(other) => write!(plain, "%{other}")?,
                None => plain.push(c)?,
            }
        }
        Value::from_buffer(strftime::of_moment(vm, &moment, &plain)?)
    })
}

fn iso_calendar(vm: &mut Vm, times: Times) -> Result<Frame> {
    let fields: [(_, _, Field); 3] = [
        ("year", "Int32", |wall| wall.iso_week().year() as u32),
        ("week", "UInt32", |wall| wall.iso_week().week()),
        ("day", "UInt32", |wall| weekday(wall) + 1),
    ];
    let columns = try_map(vm, fields, |vm, (name, dtype, field)| {
        Ok((
            Value::str(name)?,
            times.integers(vm, Kind::MaskedInt(dtype), |tick| Ok(field(times.kind.wall(tick)?).into()))?,
        ))
    })?;
    let rows = times.holder.rows(vm)?;
    Frame::of_columns(vm, rows, &columns)
}
