//! The `calendar` module.

use std::cell::Cell;

use super::date::{Date, days_in_month, is_leap};
use super::{DAY_NAMES, MONTH_NAMES, clock};
use crate::runtime::prelude::*;

macro_rules! members {
    ($class:ident: $($signature:literal $number:literal)*) => {
        natives! {$(
            /// An integer with a name.
            Getter $signature => |vm: &mut Vm| member(vm, &$class, $number);
        )*}
    };
}

pub(in super::super) static MODULE: Module = Module {
    name: "calendar",
    natives: &[
        natives! {
            /// Whether the year has a 29 February.
            Def "isleap(year)" => |_: &mut Vm, year| Ok(is_leap(year));
            /// How many leap years there are from `y1` up to `y2`.
            Def "leapdays(y1, y2)" => |_: &mut Vm, start, end| Ok(leap_years_before(end) - leap_years_before(start));
            /// The day of the week, with Monday as 0.
            Def "weekday(year, month, day)" => |vm: &mut Vm, year, month, day| member(vm, &DAY, weekday(year, month, day)?);
            /// The weekday on which the month starts, and its length.
            ///
            /// >>> calendar.monthrange(2024, 2)
            /// (calendar.THURSDAY, 29)
            Def "monthrange(year, month)" => |vm: &mut Vm, year, month| Ok((member(vm, &DAY, first_weekday_of(year, month)?)?, days_in_month(year, month)));
            /// The month as a list of weeks, with 0 for the days outside it.
            Def "monthcalendar(year, month)" => |vm: &mut Vm, year, month| Calendar::current(vm).weeks(vm, year, month, Cells::Numbers);
            /// The month as text.
            Def "month(theyear, themonth, w=0, l=0)" => |vm: &mut Vm, year, month, width, lines| Calendar::current(vm).month_text(vm, year, month, width, lines);
            /// The weekday on which weeks start.
            Def "firstweekday()" => |vm: &mut Vm| Ok(Calendar::current(vm).0);
            /// Sets the weekday on which weeks start.
            Def "setfirstweekday(firstweekday)" => set_first_weekday;
            /// The timestamp of a time tuple in UTC.
            Def "timegm(tuple)" => |vm: &mut Vm, fields: Items| Value::wide(clock::timestamp(vm, &fields, false)?);
            /// The names of the days, from Monday.
            Getter "day_name()" => |_: &mut Vm| Names::of(&[], &DAY_NAMES, usize::MAX);
            /// Their first three letters.
            Getter "day_abbr()" => |_: &mut Vm| Names::of(&[], &DAY_NAMES, 3);
            /// The names of the months, with January at 1.
            Getter "month_name()" => |_: &mut Vm| Names::of(&[""], &MONTH_NAMES, usize::MAX);
            /// Their first three letters.
            Getter "month_abbr()" => |_: &mut Vm| Names::of(&[""], &MONTH_NAMES, 3);
            /// The lengths of the months in a common year, with January at 1.
            Getter "mdays()" => |_: &mut Vm| Ok(Items::from_exact((0..13).map(|month| Value::int(if month == 0 { 0 } else { days_in_month(1, month.into()) })))?);
        },
        members!(DAY: "MONDAY()" 0 "TUESDAY()" 1 "WEDNESDAY()" 2 "THURSDAY()" 3 "FRIDAY()" 4 "SATURDAY()" 5 "SUNDAY()" 6),
        members!(MONTH: "JANUARY()" 1 "FEBRUARY()" 2 "MARCH()" 3 "APRIL()" 4 "MAY()" 5 "JUNE()" 6 "JULY()" 7 "AUGUST()" 8
            "SEPTEMBER()" 9 "OCTOBER()" 10 "NOVEMBER()" 11 "DECEMBER()" 12),
    ],
    types: &[&[&CALENDAR, &ILLEGAL_MONTH, &ILLEGAL_WEEKDAY]],
    lacks: "Day Month TextCalendar HTMLCalendar LocaleTextCalendar LocaleHTMLCalendar calendar prcal prmonth prweek week weekheader error EPOCH",
};

static DAY: NativeType = NativeType::subclass("calendar", "Day", &types::INT);
static MONTH: NativeType = NativeType::subclass("calendar", "Month", &types::INT);
static NAMES: NativeType =
    NativeType::new("calendar", "_localized_names", &Table { operators: "len getitem", ..Table::EMPTY });
static ILLEGAL_MONTH: NativeType = NativeType::subclass("calendar", "IllegalMonthError", &exceptions::VALUE_ERROR);
static ILLEGAL_WEEKDAY: NativeType = NativeType::subclass("calendar", "IllegalWeekdayError", &exceptions::VALUE_ERROR);
static CALENDAR: NativeType = NativeType::new("calendar", "Calendar", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// Lays months out in whole weeks.
        Def "Calendar(firstweekday=0)" => |_: &mut Vm, first: i64| Ok(Calendar(first.rem_euclid(7)));
        /// The weekday on which weeks start.
        Getter "firstweekday(self)" => |_: &mut Vm, calendar: &Calendar| Ok(calendar.0);
        /// The weekdays in their order.
        Def "iterweekdays(self)" => |vm: &mut Vm, calendar: &Calendar| vm.iterate(&Value::tuple((0..7).map(|day| Value::int((calendar.0 + i64::from(day)) % 7)))?);
        /// The dates of the month's weeks.
        Def "itermonthdates(self, year, month)" => |vm: &mut Vm, calendar: &Calendar, year, month| calendar.iterate(vm, year, month, Cells::Dates);
        /// Their days of the month, with 0 outside it.
        Def "itermonthdays(self, year, month)" => |vm: &mut Vm, calendar: &Calendar, year, month| calendar.iterate(vm, year, month, Cells::Numbers);
        /// The same, each with its weekday.
        Def "itermonthdays2(self, year, month)" => |vm: &mut Vm, calendar: &Calendar, year, month| calendar.iterate(vm, year, month, Cells::Pairs);
        /// The month as a list of weeks of dates.
        Def "monthdatescalendar(self, year, month)" => |vm: &mut Vm, calendar: &Calendar, year, month| calendar.weeks(vm, year, month, Cells::Dates);
        /// The month as a list of weeks of days.
        Def "monthdayscalendar(self, year, month)" => |vm: &mut Vm, calendar: &Calendar, year, month| calendar.weeks(vm, year, month, Cells::Numbers);
        /// The same, each day with its weekday.
        Def "monthdays2calendar(self, year, month)" => |vm: &mut Vm, calendar: &Calendar, year, month| calendar.weeks(vm, year, month, Cells::Pairs);
    }],
    operators: "",
    lacks: "getfirstweekday setfirstweekday itermonthdays3 itermonthdays4 yeardatescalendar yeardayscalendar yeardays2calendar",
};

fn leap_years_before(year: i64) -> i64 {
    let last = year.saturating_sub(1);
    last.div_euclid(4) - last.div_euclid(100) + last.div_euclid(400)
}

/// Any year will do, since the calendar repeats every 400 years.
fn weekday(year: i64, month: i64, day: i64) -> Result<i64> {
    Date::new(2000 + year.rem_euclid(400), month, day).map(Date::weekday)
}

fn first_weekday_of(year: i64, month: i64) -> Result<i64> {
    weekday(year, month, 1).map_err(|_| Error::new(&ILLEGAL_MONTH, format!("bad month number {month}; must be 1-12")))
}

#[derive(Default)]
struct FirstWeekday(Cell<i64>);

fn set_first_weekday(vm: &mut Vm, weekday: i64) -> Result<()> {
    if !(0..7).contains(&weekday) {
        return Err(Error::new(
            &ILLEGAL_WEEKDAY,
            format!("bad weekday number {weekday}; must be 0 (Monday) to 6 (Sunday)"),
        ));
    }
    vm.state::<FirstWeekday>().0.set(weekday);
    Ok(())
}

/// A day or a month: an integer with a name.
struct Member(&'static str, Value);

fn member(vm: &mut Vm, class: &'static NativeType, number: i64) -> Result<Value> {
    let name = if class.is(&DAY) { DAY_NAMES[number as usize] } else { MONTH_NAMES[number as usize - 1] };
    vm.charge(3)?;
    Value::object_of(class, Member(name, Value::int(number)))
}

impl Object for Member {
    fn class() -> &'static NativeType {
        &DAY
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.1)
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "calendar.{}", self.0.to_ascii_uppercase())?))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_text(out, &self.1).map(Some)
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match name {
            "name" => Value::str(&self.0.to_ascii_uppercase()).map(Some),
            _ => Ok((name == "value").then(|| self.1.clone())),
        }
    }
}

/// A list that can only be read.
struct Names(Value);

impl Names {
    fn of(first: &[&str], names: &[&str], letters: usize) -> Result<Self> {
        let mut items = Items::new();
        for name in first.iter().chain(names) {
            items.push(Value::str(&name[..letters.min(name.len())])?)?;
        }
        Value::list(items).map(Self)
    }
}

impl Object for Names {
    fn class() -> &'static NativeType {
        &NAMES
    }

    fn len(&self, vm: &mut Vm, _: &Value) -> Hook<usize> {
        vm.len(&self.0).map(Some)
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        vm.get_item(&self.0, key).map(Some)
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        vm.iterate(&self.0).map(Some)
    }

    fn reversed(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        vm.iterate_backwards(&self.0).map(Some)
    }
}

/// What stands for each day of a month's weeks.
#[derive(Clone, Copy)]
enum Cells {
    Dates,
    Numbers,
    Pairs,
}

/// The weekday on which weeks start.
struct Calendar(i64);

impl Object for Calendar {
    fn class() -> &'static NativeType {
        &CALENDAR
    }
}

impl Calendar {
    fn current(vm: &mut Vm) -> Self {
        Self(vm.state::<FirstWeekday>().0.get())
    }

    fn cells(&self, vm: &mut Vm, year: i64, month: i64, cells: Cells) -> Result<Items> {
        vm.charge(128)?;
        let (lead, length) = ((first_weekday_of(year, month)? - self.0).rem_euclid(7), days_in_month(year, month));
        let mut items = Items::new();
        for index in 0..(lead + length + 6) / 7 * 7 {
            let day = Value::int(if (lead..lead + length).contains(&index) { index - lead + 1 } else { 0 });
            items.push(match cells {
                Cells::Dates => Value::object(Date::new(year, month, 1)?.plus_days(index - lead)?)?,
                Cells::Numbers => day,
                Cells::Pairs => Value::pair(day, Value::int((self.0 + index) % 7))?,
            })?;
        }
        Ok(items)
    }

    fn iterate(&self, vm: &mut Vm, year: i64, month: i64, cells: Cells) -> Result<Iter> {
        let cells = Value::list(self.cells(vm, year, month, cells)?)?;
        vm.iterate(&cells)
    }

    fn weeks(&self, vm: &mut Vm, year: i64, month: i64, cells: Cells) -> Result<Items> {
        let mut weeks = Items::new();
        for week in self.cells(vm, year, month, cells)?.chunks(7) {
            weeks.push(Value::list(Items::from_slice(week)?)?)?;
        }
        Ok(weeks)
    }

    fn month_text(&self, vm: &mut Vm, year: i64, month: i64, width: i64, lines: i64) -> Result<TextBuffer> {
        if width.max(lines) > 100 {
            return Err(Error::unsupported("a calendar with cells more than 100 wide or high"));
        }
        vm.charge(512)?;
        let (days, width) = (self.cells(vm, year, month, Cells::Numbers)?, width.max(2) as usize);
        // As `str.center` does, which puts an odd space on the left of an odd width.
        let centered = |text: &str, width: usize| {
            let spare = width.saturating_sub(text.len());
            format!("{:<width$}", " ".repeat(spare / 2 + (spare & width & 1)) + text)
        };
        let heading = |day: usize| {
            let name = DAY_NAMES[(self.0 as usize + day) % 7];
            centered(if width >= 9 { name } else { &name[..width.min(3)] }, width)
        };
        let number = |day: &Value| match day {
            Value::Int(_, day @ 1..) => centered(&format!("{day:2}"), width),
            _ => centered("", width),
        };
        let title = centered(&format!("{} {year}", MONTH_NAMES[month as usize - 1]), 7 * width + 6);
        let weeks = days.chunks(7).map(|week| week.iter().map(number).collect::<Vec<_>>().join(" "));
        let mut out = TextBuffer::default();
        for row in [title, [0, 1, 2, 3, 4, 5, 6].map(heading).join(" ")].into_iter().chain(weeks) {
            out.push_str(row.trim_end())?;
            out.push_fill('\n', lines.max(1) as usize)?;
        }
        Ok(out)
    }
}
