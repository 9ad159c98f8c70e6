//! `pandas.tseries.offsets`: offsets as Python objects.

use super::holder::Times;
use super::kind::{HOUR, MINUTE, SECOND, converted};
use super::offset::{Anchor, KEYWORDS, Offset, Rule};
use super::scalar;
use crate::library::science::pandas::prelude::*;
use crate::runtime::value::Side;

static BASE: NativeType = NativeType::new(
    "pandas.tseries.offsets",
    "BaseOffset",
    &Table {
        natives: &[natives! {
            /// How many steps it takes.
            Getter "n(self)" => |_: &mut Vm, offset: &Offset| Ok(offset.n);
            /// Its code, such as `2W-SUN`.
            Getter "freqstr(self)" => |_: &mut Vm, offset: &Offset| Ok(offset.code());
            /// The code of one step.
            Getter "name(self)" => |_: &mut Vm, offset: &Offset| Ok(offset.rule_code());
            /// The same as `name`.
            Getter "rule_code(self)" => |_: &mut Vm, offset: &Offset| Ok(offset.rule_code());
            /// The date itself if it is on the offset, and otherwise the last one before it that is.
            Def "rollback(self, dt)" => |vm: &mut Vm, offset: &Offset, date| rolled(vm, date, |wall| offset.rolled_back(wall));
            /// The date itself if it is on the offset, and otherwise the next one that is.
            Def "rollforward(self, dt)" => |vm: &mut Vm, offset: &Offset, date| rolled(vm, date, |wall| offset.rolled_forward(wall));
            /// Whether the offset stops at this date.
            Def "is_on_offset(self, dt)" => |vm: &mut Vm, offset: &Offset, date| { let (kind, tick) = scalar::timestamp_of(vm, date)?; offset.is_on(kind.wall(tick)?) };
        }],
        operators: "add radd rsub mul rmul neg",
        lacks: "base copy delta holidays is_month_end is_month_start is_quarter_end is_quarter_start is_year_end \
        is_year_start kwds month nanos normalize startingMonth weekday weekmask",
    },
);

/// Declares a type of offset for each row, and `TYPES` with them all.
macro_rules! offsets {
    ($($(#[doc = $doc:literal])+ $class:ident $name:literal $parameters:literal => $body:expr;)*) => {
        $(pub(super) static $class: NativeType = NativeType::new("pandas.tseries.offsets", $name, &Table {
            natives: &[natives! { $(#[doc = $doc])+ Subset concat!($name, $parameters) => $body; }],
            ..Table::EMPTY
        }).extending(&BASE);)*
        static TYPES: &[&NativeType] = &[&BASE, $(&$class),*];
    };
}

offsets! {
    /// Adds the `years`, `months`, `days` and so on that are given, and replaces the `year`, `month`, `day` and so on.
    DATE_OFFSET "DateOffset" "(n=1, **kwds)" => relative;
    /// Calendar days.
    DAY "Day" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Day);
    /// Days from Monday to Friday.
    BUSINESS_DAY "BusinessDay" "(n=1)" => |_: &mut Vm, n| create(n, Rule::BusinessDay);
    /// Weeks, or steps to a day of the week.
    WEEK "Week" "(n=1, *, weekday=None)" => |_: &mut Vm, n, weekday: Option<i64>| create(n, Rule::Week(weekday.map(|day| within("Day", day, 0, 6)).transpose()?));
    /// Hours.
    HOURS "Hour" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Fixed(HOUR));
    /// Minutes.
    MINUTES "Minute" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Fixed(MINUTE));
    /// Seconds.
    SECONDS "Second" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Fixed(SECOND));
    /// Milliseconds.
    MILLI "Milli" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Fixed(1_000_000));
    /// Microseconds.
    MICRO "Micro" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Fixed(1000));
    /// Nanoseconds.
    NANO "Nano" "(n=1)" => |_: &mut Vm, n| create(n, Rule::Fixed(1));
    /// Steps to the first day of a month.
    MONTH_BEGIN "MonthBegin" "(n=1)" => |_: &mut Vm, n| anchored(n, 1, 1, false, false);
    /// Steps to the last day of a month.
    MONTH_END "MonthEnd" "(n=1)" => |_: &mut Vm, n| anchored(n, 1, 12, true, false);
    /// Steps to the first business day of a month.
    BUSINESS_MONTH_BEGIN "BusinessMonthBegin" "(n=1)" => |_: &mut Vm, n| anchored(n, 1, 1, false, true);
    /// Steps to the last business day of a month.
    BUSINESS_MONTH_END "BusinessMonthEnd" "(n=1)" => |_: &mut Vm, n| anchored(n, 1, 12, true, true);
    /// Steps to the first day of a quarter.
    QUARTER_BEGIN "QuarterBegin" "(n=1, *, startingMonth=3)" => |_: &mut Vm, n, month| anchored(n, 3, month, false, false);
    /// Steps to the last day of a quarter.
    QUARTER_END "QuarterEnd" "(n=1, *, startingMonth=3)" => |_: &mut Vm, n, month| anchored(n, 3, month, true, false);
    /// Steps to the first business day of a quarter.
    BUSINESS_QUARTER_BEGIN "BQuarterBegin" "(n=1, *, startingMonth=3)" => |_: &mut Vm, n, month| anchored(n, 3, month, false, true);
    /// Steps to the last business day of a quarter.
    BUSINESS_QUARTER_END "BQuarterEnd" "(n=1, *, startingMonth=3)" => |_: &mut Vm, n, month| anchored(n, 3, month, true, true);
    /// Steps to the first day of a year.
    YEAR_BEGIN "YearBegin" "(n=1, *, month=1)" => |_: &mut Vm, n, month| anchored(n, 12, month, false, false);
    /// Steps to the last day of a year.
    YEAR_END "YearEnd" "(n=1, *, month=12)" => |_: &mut Vm, n, month| anchored(n, 12, month, true, false);
    /// Steps to the first business day of a year.
    BUSINESS_YEAR_BEGIN "BYearBegin" "(n=1, *, month=1)" => |_: &mut Vm, n, month| anchored(n, 12, month, false, true);
    /// Steps to the last business day of a year.
    BUSINESS_YEAR_END "BYearEnd" "(n=1, *, month=12)" => |_: &mut Vm, n, month| anchored(n, 12, month, true, true);
}

static SHORT_NAMES: &[Native] = natives! {
    /// The same as `BusinessDay`.
    Getter "BDay()" => |_: &mut Vm| Ok(Value::of_type(&BUSINESS_DAY));
    /// The same as `BusinessMonthBegin`.
    Getter "BMonthBegin()" => |_: &mut Vm| Ok(Value::of_type(&BUSINESS_MONTH_BEGIN));
    /// The same as `BusinessMonthEnd`.
    Getter "BMonthEnd()" => |_: &mut Vm| Ok(Value::of_type(&BUSINESS_MONTH_END));
};

pub(crate) static OFFSETS: Module = Module {
    name: "pandas.tseries.offsets",
    natives: &[SHORT_NAMES],
    types: &[TYPES],
    lacks: "BusinessHour CBMonthBegin CBMonthEnd CDay CustomBusinessDay CustomBusinessHour CustomBusinessMonthBegin \
        CustomBusinessMonthEnd Easter FY5253 FY5253Quarter HalfYearBegin HalfYearEnd BHalfYearBegin BHalfYearEnd \
        LastWeekOfMonth SemiMonthBegin SemiMonthEnd Tick WeekOfMonth",
};

pub(crate) static TSERIES: Module =
    Module { name: "pandas.tseries", natives: &[], types: &[], lacks: "api frequencies holiday" };

fn create(n: i64, rule: Rule) -> Result<Value> {
    Offset { n, rule }.value()
}

fn within(what: &str, number: i64, first: u8, last: u8) -> Result<u8> {
    let fitting = u8::try_from(number).ok().filter(|number| (first..=last).contains(number));
    fitting.ok_or_else(|| Error::value_error(format!("{what} must go from {first} to {last}")))
}

fn anchored(n: i64, months: u8, month: i64, is_end: bool, is_business: bool) -> Result<Value> {
    create(n, Rule::Months(Anchor { months, month: within("Month", month, 1, 12)?, is_end, is_business }))
}

fn relative(vm: &mut Vm, n: i64, keywords: Dict) -> Result<Value> {
    let mut given = [None; 18];
    let (names, amounts) = entries_of(vm, keywords)?;
    for (name, amount) in names.iter().filter_map(Value::as_str).zip(amounts.iter()) {
        let whole = amount.as_float().filter(|float| float.fract() == 0.0).map(|float| float as i64);
        let whole = vm.try_index(amount)?.or(whole).and_then(|whole| i32::try_from(whole).ok());
        match KEYWORDS.iter().position(|&keyword| keyword == name) {
            Some(at) if let Some(whole) = whole => {
                given[at] = Some(if name == "month" { within("Month", whole.into(), 1, 12)?.into() } else { whole });
            }
            _ => {
                return Err(refuse(
                    format_args!("this `{name:.40}` of a `DateOffset`"),
                    "Give whole years, months, days and so on.",
                ));
            }
        }
    }
    create(n, Rule::Relative(given))
}

fn rolled(
    vm: &mut Vm,
    date: &Value,
    roll: impl Fn(chrono::NaiveDateTime) -> Result<chrono::NaiveDateTime>,
) -> Result<Value> {
    let (kind, tick) = scalar::timestamp_of(vm, date)?;
    let Times { cells, .. } = Times::single(kind, tick, Origin::NONE)?;
    converted(vm, &cells, kind, |tick| kind.tick_at(roll(kind.wall(tick)?)?))?.get(vm, 0)
}

impl Offset {
    fn python_type(&self) -> &'static NativeType {
        match self.rule {
            Rule::Fixed(HOUR) => &HOURS,
            Rule::Fixed(MINUTE) => &MINUTES,
            Rule::Fixed(SECOND) => &SECONDS,
            Rule::Fixed(1_000_000) => &MILLI,
            Rule::Fixed(1000) => &MICRO,
            Rule::Fixed(_) => &NANO,
            Rule::Day => &DAY,
            Rule::BusinessDay => &BUSINESS_DAY,
            Rule::Week(_) => &WEEK,
            Rule::Relative(_) => &DATE_OFFSET,
            Rule::Months(Anchor { months, is_end, is_business, .. }) => {
                let family = match months {
                    1 => [&MONTH_BEGIN, &MONTH_END, &BUSINESS_MONTH_BEGIN, &BUSINESS_MONTH_END],
                    3 => [&QUARTER_BEGIN, &QUARTER_END, &BUSINESS_QUARTER_BEGIN, &BUSINESS_QUARTER_END],
                    _ => [&YEAR_BEGIN, &YEAR_END, &BUSINESS_YEAR_BEGIN, &BUSINESS_YEAR_END],
                };
                family[usize::from(is_end) + 2 * usize::from(is_business)]
            }
        }
    }

    pub(super) fn value(self) -> Result<Value> {
        Value::object_of(self.python_type(), self)
    }

    /// Python's `repr`.
    pub(super) fn source(&self) -> String {
        let details = match self.rule {
            Rule::Week(weekday) => weekday.map_or("weekday=None".into(), |weekday| format!("weekday={weekday}")),
            Rule::Months(Anchor { months: 3, month, .. }) => format!("startingMonth={month}"),
            Rule::Months(Anchor { months: 12, month, .. }) => format!("month={month}"),
            Rule::Relative(given) => {
                let mut named: Vec<_> =
                    KEYWORDS.iter().zip(given).filter_map(|(name, amount)| Some((name, amount?))).collect();
                named.sort_unstable();
                named.iter().map(|(name, amount)| format!("{name}={amount}")).collect::<Vec<_>>().join(", ")
            }
            _ => String::new(),
        };
        let count = if self.n == 1 { String::new() } else { format!("{} * ", self.n) };
        let name = self.python_type().name.replace("BQuarter", "BusinessQuarter");
        let (plural, colon) =
            (if self.n.unsigned_abs() == 1 { "" } else { "s" }, if details.is_empty() { "" } else { ": " });
        format!("<{count}{name}{plural}{colon}{details}>")
    }
}

impl Object for Offset {
    fn class() -> &'static NativeType {
        &BASE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(16)?;
        Ok(Some(out.push_str(&self.source())?))
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(self.length().map_or(self.n, |length| (length / 1000) as i64)))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let other = match Self::from_arg(vm, other) {
            Err(error) if error.is(&exceptions::VALUE_ERROR) => None,
            other => other?,
        };
        Ok(other.and_then(|other| match (self.rule, other.rule) {
            (Rule::Fixed(_), Rule::Fixed(_)) => {
                Some(Value::bool(op.holds_for(Some(self.length().cmp(&other.length())))))
            }
            _ => op.of_equality(*self == other),
        }))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        if op == BinaryOp::Multiply && !is_list_like(other) {
            return vm.try_index(other)?.map(|factor| self.times(factor)?.value()).transpose();
        }
        let other = scalar::date_as_timestamp(vm, other)?;
        scalar::read(vm, &other)?.map_or(Ok(None), |_| scalar::combine(vm, this, op, &other, side))
    }

    fn unary(&self, _: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        (op == UnaryOp::Negate).then(|| self.times(-1)?.value()).transpose()
    }
}
