//! `dateutil.relativedelta`.

use super::date::{Date, days_in_month, is_leap, moment_of};
use super::delta::Delta;
use super::moment::{Moment, mixed_awareness};
use super::time_of_day::Time;
use super::{DAY, HOUR, MINUTE, SECOND};
use crate::runtime::prelude::*;
use crate::runtime::value::Side;

const AMOUNTS: [&str; 8] = ["years", "months", "days", "leapdays", "hours", "minutes", "seconds", "microseconds"];
const SETTINGS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "microsecond"];
const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const LEAP_DAYS: usize = 3;
/// Far beyond any date, and small enough that sums and floats hold amounts exactly.
const LARGEST_AMOUNT: i64 = 1 << 50;

macro_rules! weekdays {
    ($($signature:literal $day:literal)*) => {
        natives! {$(
            /// A day of the week. Call it with `n` for the nth such day from the date, or before it if negative.
            Getter $signature => |_: &mut Vm| Ok(Weekday { day: $day, nth: None });
        )*}
    };
}

pub(in super::super) static MODULE: Module = Module {
    name: "dateutil.relativedelta",
    natives: &[weekdays!("MO()" 0 "TU()" 1 "WE()" 2 "TH()" 3 "FR()" 4 "SA()" 5 "SU()" 6)],
    types: &[&[&RELATIVE_DELTA]],
    lacks: "weekday",
};

static WEEKDAY: NativeType = NativeType::new("dateutil._common", "weekday", &Table::EMPTY);
static RELATIVE_DELTA: NativeType = NativeType::new("dateutil.relativedelta", "relativedelta", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// The calendar's difference between two dates, or a change to one. The plural keywords, from `years`
        /// to `microseconds`, add to a field. The singular ones set it, and `weekday` moves on to such a day.
        ///
        /// Differs: amounts with a fraction, `yearday` and `nlyearday` are refused.
        Def "relativedelta(dt1=None, dt2=None, **fields)" => create;
        /// The whole weeks among the days.
        Getter "weeks(self)" => |_: &mut Vm, change: &Relative| Ok(change.amounts[2] / 7);
        /// The same change, since its amounts are whole.
        Def "normalized(self)" => |_: &mut Vm, change: &Relative| Ok(*change);
    }],
    operators: "add radd sub rsub mul rmul truediv neg abs bool",
    lacks: "",
};

#[derive(Clone, Copy, PartialEq)]
struct Weekday {
    day: i64,
    nth: Option<i64>,
}

impl Object for Weekday {
    fn class() -> &'static NativeType {
        &WEEKDAY
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let nth = self.nth.filter(|&nth| nth != 0).map(|nth| format!("({nth:+})")).unwrap_or_default();
        Ok(Some(write!(out, "{}{nth}", WEEKDAYS[self.day as usize])?))
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(self.day))
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast().and_then(|other| op.of_equality(self == other)))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let (([nth], []) | ([], [(_, nth)])) = (args.positional, args.keywords) else {
            return Err(Error::type_error("a weekday takes one argument, 'n'"));
        };
        Value::object(Self { nth: Some(amount(vm, nth)?), ..*self }).map(Some)
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok(match name {
            "weekday" => Some(Value::int(self.day)),
            "n" => Some(self.nth.map_or(Value::NONE, Value::int)),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Relative {
    amounts: [i64; 8],
    settings: [Option<i64>; 7],
    weekday: Option<Weekday>,
}

fn too_large() -> Error {
    Error::unsupported("a `relativedelta` this large")
}

fn amount(vm: &mut Vm, value: &Value) -> Result<i64> {
    let amount = match value.as_float() {
        Some(float) if float.fract() != 0.0 => return Err(Error::unsupported("a `relativedelta` with a fraction")),
        Some(float) => float as i64,
        None => vm.to_index(value)?,
    };
    if amount.saturating_abs() > LARGEST_AMOUNT { Err(too_large()) } else { Ok(amount) }
}

fn create(vm: &mut Vm, end: &Value, start: &Value, fields: Dict) -> Result<Relative> {
    vm.charge(8)?;
    if vm.truth(end)? && vm.truth(start)? {
        return match (moment_of(end), moment_of(start)) {
            (Ok(end), Ok(start)) => Relative::between(vm, &end, &start),
            _ => Err(Error::type_error("relativedelta only diffs datetime/date")),
        };
    }
    let (mut change, mut cursor) = (Relative::default(), 0);
    while let Some((name, value)) = fields.next_entry(vm, &mut cursor)? {
        match name.as_str().unwrap_or_default() {
            name if let Some(index) = AMOUNTS.iter().position(|&known| known == name) => {
                change.amounts[index] += amount(vm, &value)?
            }
            "weeks" => change.amounts[2] += 7 * amount(vm, &value)?,
            name if value.is_none() && (name == "weekday" || SETTINGS.contains(&name)) => {}
            name if let Some(index) = SETTINGS.iter().position(|&known| known == name) => {
                change.settings[index] = Some(amount(vm, &value)?)
            }
            "weekday" if let Some(weekday) = value.downcast() => change.weekday = Some(*weekday),
            "weekday" => match vm.to_index(&value)? {
                day @ -7..7 => change.weekday = Some(Weekday { day: day.rem_euclid(7), nth: None }),
                _ => return Err(Error::index_error("tuple index out of range")),
            },
            name @ ("yearday" | "nlyearday") => {
                return Err(Error::unsupported(format_args!("`relativedelta({name}=...)`")));
            }
            name => {
                return Err(Error::type_error(format!(
                    "relativedelta.__init__() got an unexpected keyword argument '{name}'"
                )));
            }
        }
    }
    change.carried()
}

impl Relative {
    /// With each amount within its unit. Days never become months.
    fn carried(mut self) -> Result<Self> {
        for (from, to, unit) in [(7, 6, SECOND), (6, 5, 60), (5, 4, 60), (4, 2, 24), (1, 0, 12)] {
            self.amounts[to] += self.amounts[from] / unit;
            self.amounts[from] %= unit;
        }
        if self.amounts.iter().any(|amount| amount.abs() > LARGEST_AMOUNT) { Err(too_large()) } else { Ok(self) }
    }

    fn of_span(months: i64, span: i128) -> Self {
        let (seconds, microseconds) = (span.div_euclid(SECOND.into()) as i64, span.rem_euclid(SECOND.into()) as i64);
        Self { amounts: [0, months, 0, 0, 0, 0, seconds, microseconds], ..Self::default() }
    }

    fn between(vm: &mut Vm, end: &Moment, start: &Moment) -> Result<Self> {
        let month_of = |moment: &Moment| moment.date().fields()[0] * 12 + moment.date().fields()[1];
        let mut months = month_of(end) - month_of(start);
        let is_backwards = end.since(vm, start)?.ok_or_else(|| mixed_awareness("compare"))? < 0;
        loop {
            vm.charge(8)?;
            let left = end.since(vm, &Self::of_span(months, 0).carried()?.applied_to(start)?)?.unwrap_or(0);
            if left == 0 || (left < 0) == is_backwards {
                return Self::of_span(months, left.into()).carried();
            }
            months += if is_backwards { 1 } else { -1 };
        }
    }

    fn has_time(&self) -> bool {
        self.amounts[4..] != [0; 4] || self.settings[3..] != [None; 4]
    }

    fn applied_to(&self, moment: &Moment) -> Result<Moment> {
        let [years, months, mut days, leap_days, hours, minutes, seconds, microseconds] = self.amounts;
        let fields = moment.date().fields();
        let [year, month, day] =
            std::array::from_fn(|index| self.settings[index].filter(|&set| set != 0).unwrap_or(fields[index]));
        if !(1..=12).contains(&month) {
            return Err(Error::value_error(format!("bad month number {month}; must be 1-12")));
        }
        let (year, month) =
            (year + years + (month + months - 1).div_euclid(12), (month + months - 1).rem_euclid(12) + 1);
        let date = Date::new(year, month, day.min(days_in_month(year, month)))?;
        days += if month > 2 && is_leap(year) { leap_days } else { 0 };
        let time: Time = moment.time().replaced(
            std::array::from_fn(|index| Omittable(self.settings[3 + index])),
            Omittable(None),
            Omittable(None),
        )?;
        let parts = [(days, DAY), (hours, HOUR), (minutes, MINUTE), (seconds, SECOND), (microseconds, 1)];
        let moved =
            time.on(date).plus(parts.iter().map(|&(count, unit)| i128::from(count) * i128::from(unit)).sum())?;
        let Some(Weekday { day, nth }) = self.weekday else { return Ok(moved) };
        let gap = day - moved.date().weekday();
        let jump = match nth.unwrap_or(1) {
            nth @ ..0 => 7 * (nth + 1) - (-gap).rem_euclid(7),
            nth => 7 * (nth - 1).max(0) + gap.rem_euclid(7),
        };
        moved.plus(i128::from(jump) * i128::from(DAY))
    }

    fn mapped(self, change: impl Fn(i64) -> i64) -> Result<Self> {
        let mut amounts = self.amounts.map(|amount| change(amount).clamp(-2 * LARGEST_AMOUNT, 2 * LARGEST_AMOUNT));
        amounts[LEAP_DAYS] = self.amounts[LEAP_DAYS];
        Self { amounts, ..self }.carried()
    }

    /// The sum of the amounts, with this one's settings before the other's.
    fn merged(self, other: Self) -> Result<Self> {
        let mut amounts: [i64; 8] = std::array::from_fn(|index| self.amounts[index] + other.amounts[index]);
        amounts[LEAP_DAYS] = if self.amounts[LEAP_DAYS] == 0 { other } else { self }.amounts[LEAP_DAYS];
        let settings = std::array::from_fn(|index| self.settings[index].or(other.settings[index]));
        Self { amounts, settings, weekday: self.weekday.or(other.weekday) }.carried()
    }

    /// With a weekday that counts as the first however it was written.
    fn canonical(self) -> Self {
        Self {
            weekday: self
                .weekday
                .map(|weekday| Weekday { nth: weekday.nth.filter(|nth| !(0..=1).contains(nth)), ..weekday }),
            ..self
        }
    }
}

impl Object for Relative {
    fn class() -> &'static NativeType {
        &RELATIVE_DELTA
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(32)?;
        let mut parts = Vec::new();
        for (name, amount) in AMOUNTS.into_iter().zip(self.amounts).filter(|&(_, amount)| amount != 0) {
            parts.push(format!(
                "{name}={}",
                &*vm.call_method(&Value::str("{:+g}")?, "format", &[Value::int(amount)])
                    .and_then(|text| vm.text(&text))?
            ));
        }
        for (name, setting) in SETTINGS.into_iter().zip(self.settings) {
            if name == "hour"
                && let Some(weekday) = self.weekday
            {
                parts.push(format!("weekday={}", &*vm.repr(&Value::object(weekday)?)?));
            }
            parts.extend(setting.map(|setting| format!("{name}={setting}")));
        }
        Ok(Some(write!(out, "relativedelta({})", parts.join(", "))?))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(*self != Self::default()))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&self.amounts.map(Value::int)).map(Some)
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast::<Self>().and_then(|other| op.of_equality(self.canonical() == other.canonical())))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        vm.charge(12)?;
        let is_right = side == Side::Right;
        let result = match (op, other.downcast::<Self>(), other.downcast::<Delta>()) {
            (BinaryOp::Add, Some(other), _) if !is_right => other.merged(*self)?,
            (BinaryOp::Subtract, Some(other), _) if !is_right => self.merged(other.mapped(|amount| -amount)?)?,
            (BinaryOp::Multiply | BinaryOp::Divide, ..) if op == BinaryOp::Multiply || !is_right => {
                let Some(number) = vm.try_float(other)? else { return Ok(None) };
                let factor = if op == BinaryOp::Multiply { number } else { 1.0 / number };
                if !factor.is_finite() {
                    return Err(Error::zero_division("float division by zero"));
                }
                self.mapped(|amount| (amount as f64 * factor) as i64)?
            }
            (BinaryOp::Add | BinaryOp::Subtract, _, span) if op == BinaryOp::Add || is_right => {
                let change = if op == BinaryOp::Add { *self } else { self.mapped(|amount| -amount)? };
                if let Some([days, seconds, microseconds]) = span.map(|span| span.parts()) {
                    change.merged(Self { amounts: [0, 0, days, 0, 0, 0, seconds, microseconds], ..Self::default() })?
                } else if other.downcast::<Date>().is_some() || other.downcast::<Moment>().is_some() {
                    let moved = change.applied_to(&moment_of(other)?)?;
                    let stays_date = other.downcast::<Date>().is_some() && !change.has_time();
                    return if stays_date { Value::object(moved.date()) } else { Value::object(moved) }.map(Some);
                } else {
                    return Ok(None);
                }
            }
            _ => return Ok(None),
        };
        Value::object(result).map(Some)
    }

    fn unary(&self, _: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        match op {
            UnaryOp::Negate => Value::object(self.mapped(|amount| -amount)?).map(Some),
            UnaryOp::Abs => Value::object(self.mapped(i64::abs)?).map(Some),
            UnaryOp::Plus | UnaryOp::Invert => Ok(None),
        }
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let position = |names: &[&str]| names.iter().position(|&known| known == name);
        Ok(match (name, position(&AMOUNTS), position(&SETTINGS)) {
            (_, Some(index), _) => Some(Value::int(self.amounts[index])),
            (_, _, Some(index)) => Some(self.settings[index].map_or(Value::NONE, Value::int)),
            ("weekday", ..) => Some(self.weekday.map_or(Ok(Value::NONE), Value::object)?),
            _ => None,
        })
    }

    fn set_attr(&self, _: &mut Vm, _: &Value, _: &str, _: Option<&Value>) -> Hook<()> {
        Err(Error::unsupported("changing a `relativedelta`"))
    }
}
