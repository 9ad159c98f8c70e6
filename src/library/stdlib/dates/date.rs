//! `date`, and the methods that `datetime` inherits from it.

use chrono::{Datelike, Days, NaiveDate, NaiveTime, Weekday};

use super::clock;
use super::delta::Delta;
use super::moment::Moment;
use super::{DAY, digits, iso, strftime};
use crate::library::named_tuple::NamedTuple;
use crate::runtime::native::FromArg;
use crate::runtime::prelude::*;
use crate::runtime::value::{Scale, Side};

pub(super) static DATE: NativeType = NativeType::new("datetime", "date", &TABLE);
pub(crate) static ISO_CALENDAR_DATE: NativeType = NativeType::subclass("datetime", "IsoCalendarDate", &types::TUPLE);

static TABLE: Table = Table {
    natives: &[
        natives! {
            /// A day of the Gregorian calendar.
            ///
            /// >>> datetime.date(2024, 3, 1) - datetime.date(2024, 2, 1)
            /// datetime.timedelta(days=29)
            C "date(year, month, day)" => |_: &mut Vm, year, month, day| Date::new(year, month, day);
            /// The day in UTC by the run's clock.
            C "today(cls, /)" => |vm: &mut Vm, class| { let now = clock::now(vm)?; Date(now.local.date()).as_instance_of(vm, class) };
            /// The day in UTC of a count of seconds since 1970.
            C "fromtimestamp(cls, timestamp, /)" => |vm: &mut Vm, class, seconds| { let moment = clock::whole_seconds(vm, seconds)?; Date(moment.local.date()).as_instance_of(vm, class) };
            /// The day with this number, counting from 1 January of year 1.
            C "fromordinal(cls, ordinal, /)" => |vm: &mut Vm, class, ordinal| Date::from_ordinal(ordinal)?.as_instance_of(vm, class);
            /// Reads an ISO 8601 calendar date or week date.
            C "fromisoformat(cls, date_string, /)" => |vm: &mut Vm, class, text| iso::read(vm, text, iso::date)?.as_instance_of(vm, class);
            /// The day with this ISO year, week and weekday.
            C "fromisocalendar(cls, /, year, week, day)" => |vm: &mut Vm, class, year, week, day| Date::from_iso_week(year, week, day)?.as_instance_of(vm, class);
            /// The year.
            Getter "year(self)" => |_: &mut Vm, date: Date| Ok(date.fields()[0]);
            /// The month, from 1.
            Getter "month(self)" => |_: &mut Vm, date: Date| Ok(date.fields()[1]);
            /// The day of the month.
            Getter "day(self)" => |_: &mut Vm, date: Date| Ok(date.fields()[2]);
            /// A date with some fields changed.
            C "replace(self, /, year=..., month=..., day=...)" => |vm: &mut Vm, (date, this): (Date, &Value), year, month, day| date.replaced([year, month, day])?.as_instance_of(vm, &this.class());
            /// The day's number, counting from 1 January of year 1.
            C "toordinal(self, /)" => |_: &mut Vm, date: Date| Ok(date.ordinal());
            /// The day of the week, with Monday as 0.
            C "weekday(self, /)" => |_: &mut Vm, date: Date| Ok(date.weekday());
            /// The day of the week, with Monday as 1.
            C "isoweekday(self, /)" => |_: &mut Vm, date: Date| Ok(date.weekday() + 1);
            /// The ISO year, week and weekday.
            C "isocalendar(self, /)" => iso_calendar;
            /// The date as `YYYY-MM-DD`.
            C "isoformat(self, /)" => |vm: &mut Vm, date: Date| date.iso_text(vm);
            /// The text that `format` lays out, with the directives and English names of the GNU C library.
            C "strftime(self, /, format)" => |vm: &mut Vm, this, format| { let moment = moment_of(this)?; strftime::of_moment(vm, &moment, format) }, First;
            /// The first day of year 1.
            Getter "min()" => |_: &mut Vm| Date::new(1, 1, 1);
            /// The last day of year 9999.
            Getter "max()" => |_: &mut Vm| Date::new(9999, 12, 31);
            /// One day.
            Getter "resolution()" => |_: &mut Vm| Ok(Delta(DAY.into()));
        },
        WITH_TIME,
    ],
    operators: "add radd sub rsub",
    lacks: "__replace__",
};

/// The methods that take in the time of day, if there is one.
pub(super) static WITH_TIME: &[Native] = natives! {
    /// Text such as `Tue Mar  5 14:30:00 2024`.
    C "ctime(self, /)" => |vm: &mut Vm, this| strftime::of_moment(vm, &moment_of(this)?, "%a %b %e %H:%M:%S %4Y");
    /// The fields as a `time.struct_time`.
    C "timetuple(self, /)" => |vm: &mut Vm, this| clock::time_tuple(vm, &moment_of(this)?);
};

/// Within the years 1 to 9999.
#[derive(Clone, Copy)]
pub(crate) struct Date(pub(crate) NaiveDate);

/// Takes a `datetime` too.
impl<'a> FromArg<'a> for Date {
    fn expected() -> &'static str {
        "datetime.date"
    }

    #[inline]
    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        Ok(value.downcast().copied().or_else(|| value.downcast().map(Moment::date)))
    }
}

/// A `datetime`, or the start of a `date`.
pub(super) fn moment_of(value: &Value) -> Result<Moment> {
    let moment = value.downcast().cloned().or_else(|| value.downcast().copied().map(Date::midnight));
    moment.ok_or_else(|| Error::type_error(format!("expected a 'datetime.date' object, not '{}'", value.type_name())))
}

pub(super) fn is_leap(year: i64) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

pub(super) fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(is_leap(year)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

pub(super) fn checked_year(year: i64) -> Result<i32> {
    match c_int(year)? {
        year @ 1..=9999 => Ok(year),
        _ => Err(Error::value_error(format!("year {year} is out of range"))),
    }
}

fn c_int(number: i64) -> Result<i32> {
    let complaint = if number < 0 { "less than minimum" } else { "greater than maximum" };
    i32::try_from(number).map_err(|_| Error::overflow(format!("signed integer is {complaint}")))
}

pub(super) fn out_of_range() -> Error {
    Error::overflow("date value out of range")
}

impl Date {
    #[inline]
    pub(super) fn new(year: i64, month: i64, day: i64) -> Result<Self> {
        if let (1..=9999, 1..=12, 1..=31) = (year, month, day)
            && let Some(date) = NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)
        {
            return Ok(Self(date));
        }
        checked_year(year)?;
        let is_month = (1..=12).contains(&month);
        Err(Error::value_error(if is_month { "day is out of range for month" } else { "month must be in 1..12" }))
    }

    pub(super) fn from_ordinal(ordinal: i64) -> Result<Self> {
        /// The calendar repeats after 400 years, which tells the year of a day past those that `chrono` has.
        const DAYS_IN_CYCLE: i32 = 146_097;
        let ordinal @ 1.. = c_int(ordinal)? else { return Err(Error::value_error("ordinal must be >= 1")) };
        let in_cycle = NaiveDate::from_num_days_from_ce_opt(ordinal % DAYS_IN_CYCLE).ok_or_else(out_of_range)?;
        let year = checked_year((in_cycle.year() + ordinal / DAYS_IN_CYCLE * 400).into())?;
        in_cycle.with_year(year).map(Self).ok_or_else(out_of_range)
    }

    pub(super) fn from_iso_week(year: i64, week: i64, day: i64) -> Result<Self> {
        let year = checked_year(year).map_err(|_| Error::value_error(format!("Year is out of range: {year}")))?;
        let monday = NaiveDate::from_isoywd_opt(year, week.clamp(0, 54) as u32, Weekday::Mon)
            .ok_or_else(|| Error::value_error(format!("Invalid week: {week}")))?;
        if !(1..=7).contains(&day) {
            return Err(Error::value_error(format!("Invalid day: {day} (range is [1, 7])")));
        }
        Self::from_ordinal(Self(monday).ordinal() + day - 1)
    }

    pub(super) fn fields(self) -> [i64; 3] {
        [self.0.year().into(), self.0.month().into(), self.0.day().into()]
    }

    pub(super) fn replaced(self, changes: [Omittable<i64>; 3]) -> Result<Self> {
        let fields = self.fields();
        let [year, month, day] = std::array::from_fn(|index| changes[index].0.unwrap_or(fields[index]));
        Self::new(year, month, day)
    }

    pub(super) fn ordinal(self) -> i64 {
        self.0.num_days_from_ce().into()
    }

    pub(super) fn weekday(self) -> i64 {
        self.0.weekday().num_days_from_monday().into()
    }

    pub(super) fn midnight(self) -> Moment {
        Moment::naive(self.0.and_time(NaiveTime::MIN))
    }

    pub(super) fn plus_days(self, days: i64) -> Result<Self> {
        let span = Days::new(days.unsigned_abs());
        let date = if days < 0 { self.0.checked_sub_days(span) } else { self.0.checked_add_days(span) };
        date.filter(|date| (1..=9999).contains(&date.year())).map(Self).ok_or_else(out_of_range)
    }

    pub(super) fn iso_text(self, vm: &mut Vm) -> Result<String> {
        let [year, month, day] = self.fields();
        // There is room for a time of day to follow.
        let mut text = String::with_capacity(32);
        text.extend(digits::<4>(year));
        for field in [month, day] {
            text.push('-');
            text.extend(digits::<2>(field));
        }
        vm.charge(4).map(|()| text)
    }

    /// `class` is `date` or a subclass.
    #[inline]
    pub(super) fn as_instance_of(self, vm: &mut Vm, class: &Value) -> Result<Value> {
        match class {
            Value::Type(_, class) if class.is(&DATE) => Value::object(self),
            _ => vm.call(class, Args::of(&self.fields().map(Value::int))),
        }
    }
}

fn iso_calendar(vm: &mut Vm, date: Date) -> Result<Value> {
    vm.charge(6)?;
    let week = date.0.iso_week();
    let fields = [week.year().into(), week.week().into(), date.weekday() + 1];
    NamedTuple::qualified(&ISO_CALENDAR_DATE, &["year", "week", "weekday"], fields)
}

impl Object for Date {
    fn class() -> &'static NativeType {
        &DATE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    #[inline]
    fn rank(&self) -> Option<(Scale, i64)> {
        Some((Scale::Day, i64::from(self.0.year()) << 9 | i64::from(self.0.ordinal())))
    }

    fn type_name(&self) -> Option<&str> {
        Some("datetime.date")
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(4)?;
        let [year, month, day] = self.fields();
        Ok(Some(write!(out, "datetime.date({year}, {month}, {day})")?))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str(&self.iso_text(vm)?)?))
    }

    fn format(&self, vm: &mut Vm, this: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        self.midnight().format(vm, this, spec, out)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        Value::str(&self.iso_text(vm)?).map(Some)
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(self.ordinal()))
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast::<Self>().map(|other| Value::bool(op.holds_for(Some(self.0.cmp(&other.0))))))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        vm.charge(2)?;
        let days = match (op, other.downcast::<Delta>()) {
            (BinaryOp::Add, Some(delta)) => delta.parts()[0],
            (BinaryOp::Subtract, Some(delta)) if side != Side::Right => -delta.parts()[0],
            (BinaryOp::Subtract, None) if let Some(other) = other.downcast::<Self>() => {
                let span = i128::from((self.ordinal() - other.ordinal()) * DAY);
                return Delta::value(if side == Side::Right { -span } else { span }).map(Some);
            }
            _ => return Ok(None),
        };
        self.plus_days(days)?.as_instance_of(vm, &this.class()).map(Some)
    }
}
