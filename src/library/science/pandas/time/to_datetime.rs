//! `to_datetime`: datetimes from text, numbers and other dates.

use chrono::{NaiveDate, NaiveTime};

use super::holder::Holder;
use super::kind::{DAY, HOUR, MINUTE, SECOND, Unit, converted, nanos_of, out_of_bounds};
use super::layouts::{self, Reading};
use super::zone::Zone;
use super::{KIND_OF_NAT, scalar, to_timedelta};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::date::Date;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Datetimes from text, numbers, dates, or a frame of years, months and days. The first text fixes the format.
    ///
    /// >>> pandas.to_datetime("2025-03-05T14:30:00Z")
    /// Timestamp('2025-03-05 14:30:00+0000', tz='UTC')
    ///
    /// Differs: without a `format`, a layout that is rare or doubtful is refused, even with `errors="coerce"`.
    "to_datetime(arg, errors='raise', dayfirst=False, *, utc=False, format=None, unit=None, origin='unix', cache=True)" => to_datetime;
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format<'a> {
    /// That of the first text.
    Guessed,
    /// That of each text.
    Mixed,
    Iso,
    Given(&'a str),
}

/// How to make datetimes of values.
#[derive(Clone, Copy)]
pub(crate) struct Conversion<'a> {
    pub(crate) format: Format<'a>,
    pub(crate) day_first: bool,
    /// Whether a bad value is `NaT`.
    pub(crate) coerces: bool,
    pub(crate) is_utc: bool,
    /// The nanoseconds in the unit of a number, and those from 1970 to where numbers count from.
    pub(crate) numbers: (i128, i128),
}

/// A datetime before it is in a column: nanoseconds, which are in UTC if its kind has a zone.
pub(super) type Point = (TimeKind, i128);

/// Whether the value is missing, or is text that pandas takes for `NaT`.
pub(crate) fn is_blank(value: &Value) -> bool {
    is_missing(value) || matches!(value.as_str(), Some("" | "NaT" | "nat" | "NAT" | "nan" | "NaN" | "NAN"))
}

pub(super) fn coerces(errors: &str) -> Result<bool> {
    choice("errors", errors, &[("raise", false), ("coerce", true)])
}

/// A value that cannot be converted is `None` if it is to be coerced.
pub(super) fn coerced<T>(converted: Result<T>, coerces: bool) -> Hook<T> {
    let is_bad_value = |error: &Error| {
        [&exceptions::VALUE_ERROR, &exceptions::TYPE_ERROR, &exceptions::OVERFLOW_ERROR]
            .iter()
            .any(|class| error.is(class))
    };
    match converted {
        Err(error) if coerces && is_bad_value(&error) => Ok(None),
        converted => converted.map(Some),
    }
}

impl Reading {
    pub(super) fn point(self) -> Point {
        let kind = TimeKind::Datetime { unit: self.unit, zone: self.offset.map(Zone::Fixed) };
        (kind, nanos_of(self.wall) - i128::from(self.offset.unwrap_or(0)) * SECOND)
    }
}

impl Conversion<'_> {
    /// What constructors and `astype` do.
    pub(crate) const PLAIN: Self =
        Self { format: Format::Mixed, day_first: false, coerces: false, is_utc: false, numbers: (1, 0) };

    /// `value` is not blank.
    pub(super) fn point(&self, vm: &mut Vm, value: &Value) -> Result<Point> {
        let value = plain(value);
        if let Some(text) = value.as_str() {
            let reading = match self.format {
                Format::Given(format) => layouts::read_as(vm, text, format)?,
                Format::Iso => layouts::read_iso(vm, text)?,
                Format::Guessed | Format::Mixed => layouts::read(vm, text, self.day_first)?.0,
            };
            return Ok(reading.point());
        }
        match (scalar::read(vm, value)?, value, self.format) {
            (Some((kind @ TimeKind::Datetime { .. }, tick)), ..) => Ok((kind, kind.nanos(tick))),
            (None, Value::Int(..) | Value::Float(..), Format::Given(format)) => {
                let whole = value.as_float().filter(|float| float.fract() == 0.0).map(|float| Value::int(float as i64));
                let text = vm.text(whole.as_ref().unwrap_or(value))?;
                Ok(layouts::read_as(vm, &text, format)?.point())
            }
            (None, ..) if let Some((unit, nanos)) = to_timedelta::of_number(value, self.numbers.0)? => {
                Ok((TimeKind::NAIVE.with_unit(unit), nanos + self.numbers.1))
            }
            _ if let Some(date) = value.downcast::<Date>() => {
                Ok((KIND_OF_NAT, nanos_of(date.0.and_time(NaiveTime::MIN))))
            }
            _ => Err(Error::type_error(format!("<class '{}'> is not convertible to datetime", value.type_name()))),
        }
    }

    /// The format that the first value sets for all, if it sets one.
    fn guessed_format(&self, vm: &mut Vm, cells: &Cells) -> Hook<String> {
        let first =
            cells.values().iter().find(|value| !is_blank(value) && !matches!(value.as_str(), Some("now" | "today")));
        let Some(text) = first.and_then(Value::as_str).filter(|_| self.format == Format::Guessed) else {
            return Ok(None);
        };
        let found = coerced(layouts::read(vm, text, self.day_first), true)?;
        Ok(found.map(|(_, layout)| layout).filter(|layout| layout.binds).map(|layout| layout.format))
    }

    pub(crate) fn column(&self, vm: &mut Vm, cells: &Cells) -> Result<Cells> {
        let cells = &cells.decoded(vm)?;
        match cells.kind {
            Kind::Time(kind @ TimeKind::Datetime { .. }) if self.is_utc => {
                return Ok(cells.clone().with_kind(Kind::Time(kind.with_zone(Some(Zone::UTC)))));
            }
            Kind::Time(TimeKind::Datetime { .. }) => return Ok(cells.clone()),
            Kind::Time(TimeKind::Period(_)) => {
                return Err(Error::type_error(
                    "Passing PeriodDtype data is invalid. Use `data.to_timestamp()` instead",
                ));
            }
            Kind::Time(_) | Kind::Bool if !self.coerces => {
                return Err(Error::type_error(format!("dtype {} cannot be converted to datetime64[ns]", cells.kind)));
            }
            _ => {}
        }
        let guessed = self.guessed_format(vm, cells)?;
        let each = Conversion { format: guessed.as_deref().map_or(self.format, Format::Given), ..*self };
        let (mut unit, mut zones) = (Unit::Second, None);
        let points = generate(vm, cells.len(), |vm, at| {
            let value = cells.get(vm, at)?;
            if is_blank(&value) {
                return Ok(None);
            }
            let is_number = matches!(value, Value::Int(..) | Value::Float(..));
            let point = if is_number { self } else { &each }.point(vm, &value);
            let point = point.and_then(|(kind, nanos)| kind.tick_of(nanos).map(|_| (kind, nanos)));
            let Some((kind, nanos)) = coerced(point.map_err(|error| each.advising(error)), self.coerces)? else {
                return Ok(None);
            };
            if *zones.get_or_insert(kind.zone()) != kind.zone() && !self.is_utc {
                return Err(Error::value_error(
                    "Mixed timezones detected. Pass utc=True in to_datetime or tz='UTC' in DatetimeIndex to convert to a common timezone.",
                ));
            }
            unit = unit.max(kind.unit());
            Ok(Some(nanos))
        })?;
        let kind = TimeKind::Datetime { unit, zone: if self.is_utc { Some(Zone::UTC) } else { zones.flatten() } };
        let ticks = try_map(vm, points.iter(), |_, nanos| nanos.map_or(Ok(MISSING), |nanos| kind.tick_of(nanos)))?;
        Ok(Cells::new(Kind::Time(kind), ticks, cells.origins().clone()))
    }

    fn advising(&self, error: Error) -> Error {
        let advice =
            "Pass format='ISO8601' or format='mixed' if the layouts differ, or errors='coerce' to make bad values NaT.";
        if matches!(self.format, Format::Given(_)) && error.is(&exceptions::VALUE_ERROR) {
            error.with_hint(Some(advice.into()))
        } else {
            error
        }
    }
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn to_datetime(
    vm: &mut Vm,
    values: &Value,
    errors: &str,
    day_first: bool,
    is_utc: bool,
    format: Option<&str>,
    unit: Option<&str>,
    origin: &Value,
    _caches: bool,
) -> Result<Value> {
    if format.and(unit).is_some() {
        return Err(Error::value_error("cannot specify both format and unit"));
    }
    let format = match format {
        None => Format::Guessed,
        Some("mixed") => Format::Mixed,
        Some("ISO8601") => Format::Iso,
        Some(format) => Format::Given(format),
    };
    let start = match plain(origin) {
        _ if origin.as_str() == Some("unix") => 0,
        Value::Int(..) | Value::Float(..) => return Err(refuse("a number as `origin`", "Give a date.")),
        _ => scalar::timestamp_of(vm, origin).map(|(kind, tick)| kind.nanos(tick))?,
    };
    let numbers = (unit.map_or(Ok(1), to_timedelta::unit_length)?, start);
    let conversion = Conversion { format, day_first, coerces: coerces(errors)?, is_utc, numbers };
    let table = if values.as_dict().is_some() {
        call_pandas(vm, "DataFrame", std::slice::from_ref(values), &[])?
    } else {
        values.clone()
    };
    if let Some(frame) = Frame::of(&table).filter(|frame| !frame.is_series) {
        let assembled = assembled(vm, &frame, conversion.coerces)?;
        return Series::new(frame.index, conversion.column(vm, &assembled)?, Value::NONE).into_value(vm);
    }
    let (holder, cells) = Holder::of(vm, values)?;
    let datetimes = conversion.column(vm, &cells)?;
    holder.wrap_keeping_freq(vm, datetimes)
}

/// Datetimes from columns that are named `year`, `month`, `day` and so on.
fn assembled(vm: &mut Vm, frame: &Frame, coerces: bool) -> Result<Cells> {
    const NAMES: [&str; 6] = ["year", "month", "day", "hour", "minute", "second"];
    let (mut fields, mut origins) = ([const { None }; 6], Origins::from(Origin::NONE));
    for (label, cells) in frame.columns.labels(vm)?.iter().zip(frame.cells.iter()) {
        let name = label.as_str().unwrap_or("");
        let Some(at) =
            NAMES.iter().position(|known| known.eq_ignore_ascii_case(name.strip_suffix('s').unwrap_or(name)))
        else {
            return Err(Error::value_error(format!(
                "extra keys have been passed to the datetime assemblage: [{name:.40}]"
            )));
        };
        fields[at] = Some(cells.cast(vm, &Kind::Float)?.floats(vm)?);
        origins = origins.join(vm, cells.origins(), frame.len())?;
    }
    if let Some(at) = fields[..3].iter().position(Option::is_none) {
        return Err(Error::value_error(format!(
            "to assemble mappings requires at least that [year, month, day] be specified: [{}] is missing",
            NAMES[at]
        )));
    }
    vm.charge(4 * frame.len())?;
    let rows = Cells::collect(vm, (0..frame.len()).map(|row| row as i64), origins)?;
    converted(vm, &rows, TimeKind::NAIVE, |row| {
        let [year, month, day, hour, minute, second] =
            fields.each_ref().map(|field| field.as_ref().map_or(0.0, |field| field[row as usize]));
        let clock = hour * HOUR as f64 + minute * MINUTE as f64 + second * SECOND as f64;
        if (year + month + day + clock).is_nan() {
            return Ok(MISSING);
        }
        let date = NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32);
        let tick = date
            .ok_or_else(|| Error::value_error("cannot assemble the datetimes: a field is out of range"))
            .and_then(|date| {
                let clock = Some(clock as i128)
                    .filter(|clock| clock.unsigned_abs() < (1 << 30) * DAY as u128)
                    .ok_or_else(out_of_bounds)?;
                TimeKind::NAIVE.tick_of(nanos_of(date.and_time(NaiveTime::MIN)) + clock)
            });
        Ok(coerced(tick, coerces)?.unwrap_or(MISSING))
    })
}
