//! `time`, a time of day.

use chrono::{NaiveTime, Timelike};

use super::date::Date;
use super::delta::Delta;
use super::moment::Moment;
use super::zones::{self, Zone};
use super::{HOUR, MINUTE, SECOND, digits, in_range, iso, strftime};
use crate::runtime::prelude::*;

pub(super) static TIME: NativeType = NativeType::new("datetime", "time", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A time of day, with or without a zone.
        C "time(hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)" => |_: &mut Vm, hour, minute, second, microsecond, zone, fold| Time::new([hour, minute, second, microsecond], zone, fold);
        /// Reads an ISO 8601 time.
        C "fromisoformat(time_string, /)" => |vm: &mut Vm, text| iso::read(vm, text, iso::time);
        /// The hour, from 0 to 23.
        Getter "hour(self)" => |_: &mut Vm, time: &Time| Ok(time.fields()[0]);
        /// The minute.
        Getter "minute(self)" => |_: &mut Vm, time: &Time| Ok(time.fields()[1]);
        /// The second.
        Getter "second(self)" => |_: &mut Vm, time: &Time| Ok(time.fields()[2]);
        /// The microsecond.
        Getter "microsecond(self)" => |_: &mut Vm, time: &Time| Ok(time.fields()[3]);
        /// The zone, or `None`.
        Getter "tzinfo(self)" => |_: &mut Vm, time: &Time| Ok(time.zone.0.clone());
        /// 1 for the second of two times that read the same on the clock.
        Getter "fold(self)" => |_: &mut Vm, time: &Time| Ok(i64::from(time.fold));
        /// A time with some fields changed.
        C "replace(self, /, hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, fold=...)" => |_: &mut Vm, time: &Time, hour, minute, second, microsecond, zone, fold| time.replaced([hour, minute, second, microsecond], zone, fold);
        /// The time as ISO 8601 text.
        C "isoformat(self, /, timespec='auto')" => |vm: &mut Vm, time: &Time, precision| time.iso_text(vm, precision), First;
        /// The text that `format` lays out.
        C "strftime(self, /, format)" => |vm: &mut Vm, time: &Time, format| time.formatted(vm, format), First;
        /// How far the zone is ahead of UTC.
        C "utcoffset(self, /)" => |vm: &mut Vm, time: &Time| time.zone.offset(vm, None).map(zones::as_delta);
        /// How much of the offset is daylight saving.
        C "dst(self, /)" => |vm: &mut Vm, time: &Time| time.zone.saving(vm, None).map(zones::as_delta);
        /// The zone's name.
        C "tzname(self, /)" => |vm: &mut Vm, time: &Time| time.zone.name(vm, None);
        /// Midnight.
        Getter "min()" => |_: &mut Vm| Time::new([0; 4], Zone::NONE, 0);
        /// The last microsecond of the day.
        Getter "max()" => |_: &mut Vm| Time::new([23, 59, 59, 999_999], Zone::NONE, 0);
        /// One microsecond.
        Getter "resolution()" => |_: &mut Vm| Ok(Delta(1));
    }],
    operators: "",
    lacks: "__replace__",
};

#[derive(Clone)]
pub(crate) struct Time {
    pub(super) clock: NaiveTime,
    pub(super) zone: Zone,
    pub(super) fold: bool,
}

/// The hour, minute, second and microsecond.
pub(super) fn clock_fields(clock: NaiveTime) -> [i64; 4] {
    [clock.hour(), clock.minute(), clock.second(), clock.nanosecond() / 1000].map(i64::from)
}

impl Time {
    #[inline(always)]
    pub(super) fn new([hour, minute, second, microsecond]: [i64; 4], zone: Zone, fold: i64) -> Result<Self> {
        let clock = NaiveTime::from_hms_micro_opt(
            in_range("hour", hour, 23)?,
            in_range("minute", minute, 59)?,
            in_range("second", second, 59)?,
            in_range("microsecond", microsecond, 999_999)?,
        );
        if !(0..=1).contains(&fold) {
            return Err(Error::value_error("fold must be either 0 or 1"));
        }
        Ok(Self { clock: clock.unwrap_or_default(), zone, fold: fold == 1 })
    }

    pub(super) fn fields(&self) -> [i64; 4] {
        clock_fields(self.clock)
    }

    pub(super) fn on(self, date: Date) -> Moment {
        Moment { local: date.0.and_time(self.clock), zone: self.zone, fold: self.fold }
    }

    pub(super) fn replaced(
        &self,
        changes: [Omittable<i64>; 4],
        zone: Omittable<Zone>,
        fold: Omittable<i64>,
    ) -> Result<Self> {
        let fields = self.fields();
        Self::new(
            std::array::from_fn(|index| changes[index].0.unwrap_or(fields[index])),
            zone.0.unwrap_or_else(|| self.zone.clone()),
            fold.0.unwrap_or(self.fold.into()),
        )
    }

    fn iso_text(&self, vm: &mut Vm, precision: &str) -> Result<String> {
        let mut text = String::with_capacity(24);
        self.write_iso(vm, &mut text, precision, None).map(|()| text)
    }

    /// `moment` is the date and time that this is part of, on which the zone's offset may depend.
    pub(super) fn write_iso(
        &self,
        vm: &mut Vm,
        text: &mut String,
        precision: &str,
        moment: Option<&Moment>,
    ) -> Result<()> {
        vm.charge(14)?;
        let [hour, minute, second, microsecond] = self.fields();
        let (after_hour, places) = match precision {
            "auto" => (2, if microsecond == 0 { 0 } else { 6 }),
            "hours" => (0, 0),
            "minutes" => (1, 0),
            "seconds" => (2, 0),
            "milliseconds" => (2, 3),
            "microseconds" => (2, 6),
            _ => return Err(Error::value_error("Unknown timespec value")),
        };
        text.extend(digits::<2>(hour));
        for &field in &[minute, second][..after_hour] {
            text.push(':');
            text.extend(digits::<2>(field));
        }
        if places > 0 {
            text.push('.');
            text.extend(&digits::<6>(microsecond)[..places]);
        }
        text.extend(self.zone.offset(vm, moment)?.map(|offset| zones::offset_text(offset, ":")));
        Ok(())
    }

    fn formatted(&self, vm: &mut Vm, format: &str) -> Result<TextBuffer> {
        strftime::lay_out(vm, &self.clone().on(Date::new(1900, 1, 1)?), false, format)
    }

    /// The arguments of the constructor, from the hour on, and the closing parenthesis.
    pub(super) fn write_arguments(&self, vm: &mut Vm, out: &mut TextBuffer, fold_first: bool) -> Result<()> {
        vm.charge(14)?;
        let [hour, minute, second, microsecond] = self.fields();
        match (second, microsecond) {
            (0, 0) => write!(out, "{hour}, {minute}")?,
            (_, 0) => write!(out, "{hour}, {minute}, {second}")?,
            _ => write!(out, "{hour}, {minute}, {second}, {microsecond}")?,
        }
        out.push_str(if self.fold && fold_first { ", fold=1" } else { "" })?;
        if !self.zone.0.is_none() {
            out.push_str(", tzinfo=")?;
            vm.write_repr(out, &self.zone.0)?;
        }
        Ok(out.push_str(if self.fold && !fold_first { ", fold=1)" } else { ")" })?)
    }

    /// Microseconds since midnight in UTC, and whether the time has an offset at all.
    fn position(&self, vm: &mut Vm) -> Result<(i64, bool)> {
        let ([hour, minute, second, microsecond], offset) = (self.fields(), self.zone.offset(vm, None)?);
        Ok((hour * HOUR + minute * MINUTE + second * SECOND + microsecond - offset.unwrap_or(0), offset.is_some()))
    }
}

impl Object for Time {
    fn class() -> &'static NativeType {
        &TIME
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    fn type_name(&self) -> Option<&str> {
        Some("datetime.time")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        out.push_str("datetime.time(")?;
        self.write_arguments(vm, out, false).map(Some)
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str(&self.iso_text(vm, "auto")?)?))
    }

    fn format(&self, vm: &mut Vm, this: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        if spec.is_empty() {
            return vm.write_text(out, this).map(Some);
        }
        Ok(Some(out.push_str(&self.formatted(vm, spec)?)?))
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        Value::str(&self.iso_text(vm, "auto")?).map(Some)
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        let (position, _) = self.position(vm)?;
        vm.hash_items(&[Value::int(position)]).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        let ((a, is_aware), (b, other_is_aware)) = (self.position(vm)?, other.position(vm)?);
        if is_aware != other_is_aware && !op.is_equality() {
            return Err(Error::type_error("can't compare offset-naive and offset-aware times"));
        }
        Ok(Some(Value::bool(op.holds_for((is_aware == other_is_aware).then(|| a.cmp(&b))))))
    }
}
