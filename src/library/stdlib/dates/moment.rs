//! `datetime`.

use chrono::{Datelike, NaiveDateTime, TimeDelta};

use super::date::{self, DATE, Date};
use super::delta::{self, Delta};
use super::time_of_day::{Time, clock_fields};
use super::zones::{self, Zone};
use super::{DAY, SECOND, clock, iso, strftime, strptime};
use crate::runtime::prelude::*;
use crate::runtime::value::{Scale, Side};

pub(crate) static DATETIME: NativeType = NativeType::new("datetime", "datetime", &TABLE).extending(&DATE);

static TABLE: Table = Table {
    natives: &[
        natives! {
            /// A date and a time of day, with or without a zone.
            ///
            /// >>> datetime.datetime.fromisoformat("2024-03-05T14:30:00Z").timestamp()
            /// 1709649000.0
            C "datetime(year, month, day, hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)" => |vm: &mut Vm, year, month, day, hour, minute, second, microsecond, zone, fold| {
                let date = Date::new(year, month, day)?;
                vm.charge(2).and_then(|()| Ok(Time::new([hour, minute, second, microsecond], zone, fold)?.on(date)))
            };
            /// The run's clock.
            ///
            /// Differs: the clock stands still during a run, and local time is UTC.
            C "now(cls, /, tz=None)" => now;
            /// The run's clock, with no zone.
            C "today(cls, /)" => |vm: &mut Vm, class| now(vm, class, Zone::NONE);
            /// The run's clock, with no zone.
            C "utcnow(cls, /)" => |vm: &mut Vm, class| now(vm, class, Zone::NONE);
            /// The moment that is this many seconds after 1970 began.
            C "fromtimestamp(cls, /, timestamp, tz=None)" => from_timestamp;
            /// The same in UTC, with no zone.
            C "utcfromtimestamp(cls, timestamp, /)" => |vm: &mut Vm, class, seconds| from_timestamp(vm, class, seconds, Zone::NONE);
            /// Reads an ISO 8601 date with an optional time and offset.
            C "fromisoformat(cls, date_string, /)" => |vm: &mut Vm, class, text| iso::read(vm, text, iso::moment)?.into_instance_of(vm, class);
            /// Reads text that is laid out by `format`.
            C "strptime(cls, date_string, format, /)" => |vm: &mut Vm, class, text, format| strptime::moment(vm, text, format)?.into_instance_of(vm, class);
            /// A time of day on a date.
            C "combine(cls, /, date, time, tzinfo=...)" => |vm: &mut Vm, class, date: Date, time: &Time, zone: Omittable<Zone>| Time { zone: zone.0.unwrap_or_else(|| time.zone.clone()), ..*time }.on(date).into_instance_of(vm, class);
            /// The hour, from 0 to 23.
            Getter "hour(self)" => |_: &mut Vm, moment: &Moment| Ok(clock_fields(moment.local.time())[0]);
            /// The minute.
            Getter "minute(self)" => |_: &mut Vm, moment: &Moment| Ok(clock_fields(moment.local.time())[1]);
            /// The second.
            Getter "second(self)" => |_: &mut Vm, moment: &Moment| Ok(clock_fields(moment.local.time())[2]);
            /// The microsecond.
            Getter "microsecond(self)" => |_: &mut Vm, moment: &Moment| Ok(clock_fields(moment.local.time())[3]);
            /// The zone, or `None`.
            Getter "tzinfo(self)" => |_: &mut Vm, moment: &Moment| Ok(moment.zone.0.clone());
            /// 1 for the second of two moments that read the same on the clock.
            Getter "fold(self)" => |_: &mut Vm, moment: &Moment| Ok(i64::from(moment.fold));
            /// The date alone.
            C "date(self, /)" => |_: &mut Vm, moment: &Moment| Ok(moment.date());
            /// The time of day, without the zone.
            C "time(self, /)" => |_: &mut Vm, moment: &Moment| Ok(Time { zone: Zone::NONE, ..moment.time() });
            /// The time of day, with the zone.
            C "timetz(self, /)" => |_: &mut Vm, moment: &Moment| Ok(moment.time());
            /// A moment with some fields changed.
            C "replace(self, /, year=..., month=..., day=..., hour=..., minute=..., second=..., microsecond=..., tzinfo=..., *, fold=...)" => |vm: &mut Vm, (moment, this): (&Moment, &Value), year, month, day, hour, minute, second, microsecond, zone, fold| {
                let date = moment.date().replaced([year, month, day])?;
                moment.time().replaced([hour, minute, second, microsecond], zone, fold)?.on(date).into_instance_of(vm, &this.class())
            };
            /// The same instant on the clock of another zone.
            C "astimezone(self, /, tz=None)" => as_time_zone;
            /// Seconds since 1970 began. A moment with no zone is taken as UTC.
            C "timestamp(self, /)" => |vm: &mut Vm, moment: &Moment| Ok(delta::ratio(moment.instant(vm)?.0.into(), SECOND.into()));
            /// The moment as ISO 8601 text.
            C "isoformat(self, /, sep='T', timespec='auto')" => |vm: &mut Vm, moment: &Moment, separator, precision| moment.iso_text(vm, separator, precision), First;
            /// How far the zone is ahead of UTC.
            C "utcoffset(self, /)" => |vm: &mut Vm, moment: &Moment| moment.offset(vm).map(zones::as_delta);
            /// How much of the offset is daylight saving.
            C "dst(self, /)" => |vm: &mut Vm, moment: &Moment| moment.zone.saving(vm, Some(moment)).map(zones::as_delta);
            /// The zone's name at this moment.
            C "tzname(self, /)" => |vm: &mut Vm, moment: &Moment| moment.zone.name(vm, Some(moment));
            /// The fields in UTC as a `time.struct_time`.
            C "utctimetuple(self, /)" => |vm: &mut Vm, moment: &Moment| { let utc = moment.in_utc(vm)?; clock::struct_time(vm, utc.local, 0) };
            /// The start of year 1.
            Getter "min()" => |_: &mut Vm| Date::new(1, 1, 1).map(Date::midnight);
            /// The last microsecond of year 9999.
            Getter "max()" => |_: &mut Vm| Ok(Time::new([23, 59, 59, 999_999], Zone::NONE, 0)?.on(Date::new(9999, 12, 31)?));
            /// One microsecond.
            Getter "resolution()" => |_: &mut Vm| Ok(Delta(1));
        },
        date::WITH_TIME,
    ],
    operators: "",
    lacks: "",
};

#[derive(Clone)]
pub(crate) struct Moment {
    /// What the clock reads, within the years 1 to 9999.
    pub(crate) local: NaiveDateTime,
    pub(crate) zone: Zone,
    pub(crate) fold: bool,
}

impl Moment {
    pub(crate) fn naive(local: NaiveDateTime) -> Self {
        Self { local, zone: Zone::NONE, fold: false }
    }

    pub(super) fn date(&self) -> Date {
        Date(self.local.date())
    }

    pub(crate) fn time(&self) -> Time {
        Time { clock: self.local.time(), zone: self.zone.clone(), fold: self.fold }
    }

    pub(crate) fn offset(&self, vm: &mut Vm) -> Result<Option<i64>> {
        self.zone.offset(vm, Some(self))
    }

    /// The clock's reading in microseconds since 1970 began.
    fn reading(&self) -> i64 {
        self.local.and_utc().timestamp_micros()
    }

    /// Microseconds since 1970 began in UTC, and whether the moment has an offset at all.
    pub(crate) fn instant(&self, vm: &mut Vm) -> Result<(i64, bool)> {
        self.offset(vm).map(|offset| (self.reading() - offset.unwrap_or(0), offset.is_some()))
    }

    fn in_utc(&self, vm: &mut Vm) -> Result<Self> {
        Self::naive(self.local).plus((-self.offset(vm)?.unwrap_or(0)).into())
    }

    /// Moves the clock's reading, whatever the zone does meanwhile.
    pub(super) fn plus(&self, microseconds: i128) -> Result<Self> {
        let local = i64::try_from(microseconds).ok().and_then(|span| match span {
            // Whole days, which are most spans, leave the time of day alone.
            _ if span % DAY == 0 => {
                self.date().plus_days(span / DAY).ok().map(|date| date.0.and_time(self.local.time()))
            }
            _ => self.local.checked_add_signed(TimeDelta::microseconds(span)),
        });
        let local = local.filter(|local| (1..=9999).contains(&local.year())).ok_or_else(date::out_of_range)?;
        Ok(Self { local, zone: self.zone.clone(), fold: false })
    }

    /// Microseconds since `earlier`, unless only one of the two has an offset. Within one zone, the clock counts.
    pub(super) fn since(&self, vm: &mut Vm, earlier: &Self) -> Hook<i64> {
        if self.zone.is(&earlier.zone) {
            return Ok(Some(self.reading() - earlier.reading()));
        }
        let ((end, is_aware), (start, other_is_aware)) = (self.instant(vm)?, earlier.instant(vm)?);
        Ok((is_aware == other_is_aware).then_some(end - start))
    }

    /// Whether the clock skips this reading or shows it twice.
    fn depends_on_fold(&self, vm: &mut Vm) -> Result<bool> {
        Ok(self.offset(vm)? != Self { fold: !self.fold, ..self.clone() }.offset(vm)?)
    }

    fn iso_text(&self, vm: &mut Vm, separator: &str, precision: &str) -> Result<String> {
        if separator.chars().count() != 1 {
            return Err(Error::type_error("isoformat() argument 1 must be a unicode character, not str"));
        }
        let mut text = self.date().iso_text(vm)? + separator;
        self.time().write_iso(vm, &mut text, precision, Some(self)).map(|()| text)
    }

    /// `class` is `datetime` or a subclass.
    #[inline(always)]
    pub(super) fn into_instance_of(self, vm: &mut Vm, class: &Value) -> Result<Value> {
        vm.charge(2)?;
        match class {
            Value::Type(_, class) if class.is(&DATETIME) => Value::object(self),
            _ => self.into_instance_of_subclass(vm, class),
        }
    }

    #[cold]
    fn into_instance_of_subclass(self, vm: &mut Vm, class: &Value) -> Result<Value> {
        let fields = self.date().fields().into_iter().chain(self.time().fields()).map(Value::int);
        let positional: Vec<_> = fields.chain([self.zone.0]).collect();
        let fold = [(Value::str("fold")?, Value::int(1))];
        vm.call(class, Args { positional: &positional, keywords: &fold[..usize::from(self.fold)] })
    }
}

fn now(vm: &mut Vm, class: &Value, zone: Zone) -> Result<Value> {
    let utc = clock::now(vm)?;
    zone.localize(vm, utc.local)?.into_instance_of(vm, class)
}

fn from_timestamp(vm: &mut Vm, class: &Value, seconds: &Value, zone: Zone) -> Result<Value> {
    let utc = match seconds.as_float() {
        Some(float) if float.is_finite() => {
            clock::since_epoch(float as i64, (float.fract() * 1e6).round_ties_even() as i64)?
        }
        _ => clock::whole_seconds(vm, seconds)?,
    };
    zone.localize(vm, utc.local)?.into_instance_of(vm, class)
}

fn as_time_zone(vm: &mut Vm, (moment, this): (&Moment, &Value), mut zone: Zone) -> Result<Value> {
    if zone.0.is_none() {
        zone = Zone(zones::timezone(vm, 0, Some(Value::str("UTC")?))?);
    } else if zone.is(&moment.zone) {
        return Ok(this.clone());
    }
    let utc = moment.in_utc(vm)?;
    zone.localize(vm, utc.local)?.into_instance_of(vm, &this.class())
}

pub(super) fn mixed_awareness(verb: &str) -> Error {
    Error::type_error(format!("can't {verb} offset-naive and offset-aware datetimes"))
}

impl Object for Moment {
    fn class() -> &'static NativeType {
        &DATETIME
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    #[inline]
    fn rank(&self) -> Option<(Scale, i64)> {
        if self.zone.0.is_none() {
            Some((Scale::ClockReading, self.reading()))
        } else {
            Some((Scale::Instant, self.reading() - self.zone.fixed_offset()?))
        }
    }

    fn type_name(&self) -> Option<&str> {
        Some("datetime.datetime")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let [year, month, day] = self.date().fields();
        write!(out, "datetime.datetime({year}, {month}, {day}, ")?;
        self.time().write_arguments(vm, out, true).map(Some)
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str(&self.iso_text(vm, " ", "auto")?)?))
    }

    fn format(&self, vm: &mut Vm, this: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        if spec.is_empty() {
            return vm.write_text(out, this).map(Some);
        }
        Ok(Some(out.push_str(&strftime::of_moment(vm, self, spec)?)?))
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        Value::str(&self.iso_text(vm, "T", "auto")?).map(Some)
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        let (instant, _) = Self { fold: false, ..self.clone() }.instant(vm)?;
        vm.hash_items(&[Value::int(instant)]).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        if self.zone.is(&other.zone) {
            return Ok(Some(Value::bool(op.holds_for(Some(self.local.cmp(&other.local))))));
        }
        let order = match self.since(vm, other)? {
            None if !op.is_equality() => return Err(mixed_awareness("compare")),
            // Such a moment equals none in another zone, because its hash ignores the fold.
            Some(0) if op.is_equality() && (self.depends_on_fold(vm)? || other.depends_on_fold(vm)?) => None,
            gap => gap.map(|gap| gap.cmp(&0)),
        };
        Ok(Some(Value::bool(op.holds_for(order))))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        vm.charge(2)?;
        let span = match op {
            BinaryOp::Subtract if let Some(other) = other.downcast::<Self>() => {
                let span = self.since(vm, other)?.ok_or_else(|| mixed_awareness("subtract"))?;
                return Delta::value(if side == Side::Right { -span } else { span }.into()).map(Some);
            }
            BinaryOp::Subtract if let (Some(Delta(span)), false) = (other.downcast(), side == Side::Right) => -span,
            BinaryOp::Add if let Some(Delta(span)) = other.downcast() => *span,
            _ => return Ok(None),
        };
        self.plus(span)?.into_instance_of(vm, &this.class()).map(Some)
    }
}
