//! `matplotlib.ticker` and `matplotlib.dates`: locators and formatters.

use std::cell::RefCell;

use super::handles::touch;
use super::prelude::*;
use crate::library::charts::{call_library, datetime_at};

/// Declares classes whose constructors each make a [`Ticker`].
macro_rules! tickers {
    ($module:literal, $($(#[doc = $doc:literal])+ $name:literal $parameters:literal => $body:expr;)*) => {
        &[$({
            static TABLE: Table = Table { natives: &[natives! { $(#[doc = $doc])+ Subset concat!($name, $parameters) => $body; }], ..Table::EMPTY };
            static CLASS: NativeType = NativeType::new($module, $name, &TABLE);
            &CLASS
        }),*]
    };
}

pub(super) static COMMON: &[&NativeType] = tickers! { "matplotlib.ticker",
    /// Labels from a function of the value and the tick's number.
    "FuncFormatter" "(func)" => |_: &mut Vm, function: &Value| callable(Style::Function, function).map(Ticker::from);
    /// Labels from a `%` format.
    "FormatStrFormatter" "(fmt)" => |_: &mut Vm, format: &Value| callable(Style::Percent, format).map(Ticker::from);
    /// Plain numbers.
    "ScalarFormatter" "(useOffset=None, useMathText=None)" => |_: &mut Vm, _: &Value, _: &Value| Ok(Ticker::from(Formatter::Plain));
    /// No labels.
    "NullFormatter" "()" => |_: &mut Vm| Ok(Ticker::from(Formatter::Fixed(Shared::default())));
    /// A label for each tick, in order.
    "FixedFormatter" "(seq)" => |vm: &mut Vm, labels: &Value| label_texts(vm, labels).map(|texts| Ticker::from(Formatter::Fixed(texts)));
    /// Round numbers, with at most `nbins` intervals between them.
    "MaxNLocator" "(nbins=10, integer=False, prune=None)" => |vm: &mut Vm, most: &Value, is_whole, prune: Option<&Value>| {
        prune.inspect(|_| remark_ignored(vm, "prune"));
        Ok(Ticker::from(Locator::Round { most: intervals(vm, most)?, is_whole }))
    };
    /// The multiples of a number.
    "MultipleLocator" "(base=1.0, offset=0.0)" => |_: &mut Vm, step: f64, offset: f64| match step {
        1e-300..=1e300 if offset.is_finite() => Ok(Ticker::from(Locator::Multiples { step, offset })),
        _ => Err(Error::value_error("'step' must be positive")),
    };
    /// Just these ticks.
    "FixedLocator" "(locs)" => |_: &mut Vm, ticks: Data| Ok(Ticker::from(Locator::Fixed(ticks.values)));
    /// No ticks.
    "NullLocator" "()" => |_: &mut Vm| Ok(Ticker::from(Locator::Fixed(Shared::default())));
    /// Round numbers, as many as there is room for.
    "AutoLocator" "()" => |_: &mut Vm| Ok(Ticker::from(Locator::Round { most: None, is_whole: false }));
    /// The usual ticks of a log scale.
    "LogLocator" "(base=10.0, subs=None, numticks=None)" => |vm: &mut Vm, _: f64, factors: Option<&Value>, _: &Value| {
        factors.inspect(|_| remark_ignored(vm, "subs"));
        Ok(Ticker::from(Locator::Powers))
    };
};

pub(super) static TICKER: Module = Module {
    name: "matplotlib.ticker",
    natives: &[],
    types: &[
        COMMON,
        tickers! { "matplotlib.ticker",
            /// Labels from a format with the fields `x` and `pos`.
            "StrMethodFormatter" "(fmt)" => |_: &mut Vm, format: &Value| callable(Style::Fields, format).map(Ticker::from);
            /// Percentages of `xmax`.
            "PercentFormatter" "(xmax=100, decimals=None, symbol='%')" => |vm: &mut Vm, whole, decimals, symbol: &Value| {
                Ok(Ticker::from(Formatter::Percent { whole, decimals: places(decimals), symbol: words(vm, symbol)? }))
            };
            /// Numbers with a prefix such as k or M.
            "EngFormatter" "(unit='', places=None, sep=' ')" => |_: &mut Vm, unit: &str, decimals, separator: &str| {
                Ok(Ticker::from(Formatter::Engineering { unit: Words::new(unit)?, places: places(decimals), separator: Words::new(separator)? }))
            };
            /// Minor ticks that divide the gaps between the major ones.
            "AutoMinorLocator" "(n=None)" => |_: &mut Vm, parts| Ok(Ticker::from(Locator::Between(places(parts))));
        },
    ],
    lacks: "AsinhLocator Formatter IndexLocator LinearLocator Locator LogFormatter LogFormatterExponent \
        LogFormatterMathtext LogFormatterSciNotation LogitFormatter LogitLocator SymmetricalLogLocator TickHelper \
        scale_range",
};

pub(super) static DATES: Module = Module {
    name: "matplotlib.dates",
    natives: &[natives! {
        /// Dates as days since 1970.
        Subset "date2num(d)" => |vm: &mut Vm, days: Data| days.floats()?.into_result(vm);
        /// Days since 1970 as datetimes in UTC.
        Subset "num2date(x)" => |vm: &mut Vm, days: Data| {
            let no_offset = call_library(vm, "datetime", "timedelta", &[])?;
            let zone = call_library(vm, "datetime", "timezone", &[no_offset])?;
            let mut dates = days.values.iter().map(|&day| vm.charge(30).and_then(|()| datetime_at(vm, day, zone.clone())));
            if days.shape.is_empty() { dates.next().unwrap_or(Ok(Value::NONE)) } else { list(dates) }
        };
        /// Monday, for `WeekdayLocator`.
        ///
        /// Differs: the days of the week are integers.
        Getter "MO()" => |_: &mut Vm| Ok(0_i64);
        /// Tuesday.
        Getter "TU()" => |_: &mut Vm| Ok(1_i64);
        /// Wednesday.
        Getter "WE()" => |_: &mut Vm| Ok(2_i64);
        /// Thursday.
        Getter "TH()" => |_: &mut Vm| Ok(3_i64);
        /// Friday.
        Getter "FR()" => |_: &mut Vm| Ok(4_i64);
        /// Saturday.
        Getter "SA()" => |_: &mut Vm| Ok(5_i64);
        /// Sunday.
        Getter "SU()" => |_: &mut Vm| Ok(6_i64);
        /// The same as `MO`.
        Getter "MONDAY()" => |_: &mut Vm| Ok(0_i64);
    }],
    types: &[tickers! { "matplotlib.dates",
        /// Labels from a `strftime` format.
        "DateFormatter" "(fmt)" => |_: &mut Vm, format: &str| Ok(Ticker::from(Formatter::Date(Words::new(format)?)));
        /// The usual labels of dates.
        "ConciseDateFormatter" "(locator)" => |_: &mut Vm, _: &Value| Ok(Ticker::from(Formatter::AutoDates));
        /// The same.
        "AutoDateFormatter" "(locator)" => |_: &mut Vm, _: &Value| Ok(Ticker::from(Formatter::AutoDates));
        /// Round dates, as many as there is room for.
        "AutoDateLocator" "(minticks=5, maxticks=None)" => |_: &mut Vm, _: &Value, _: &Value| Ok(Ticker::from(Locator::AutoDates));
        /// The start of every `base` years.
        "YearLocator" "(base=1)" => |_: &mut Vm, every| on_calendar(DateUnit::Year, None, every);
        /// The start of some months.
        "MonthLocator" "(bymonth=None, *, interval=1)" => |_: &mut Vm, chosen, every| on_calendar(DateUnit::Month, chosen, every);
        /// Some days of the week.
        "WeekdayLocator" "(byweekday=1, interval=1)" => |_: &mut Vm, chosen, every| on_calendar(DateUnit::Weekday, chosen, every);
        /// Some days of the month.
        "DayLocator" "(bymonthday=None, interval=1)" => |_: &mut Vm, chosen, every| on_calendar(DateUnit::Day, chosen, every);
        /// Some hours.
        "HourLocator" "(byhour=None, interval=1)" => |_: &mut Vm, chosen, every| on_calendar(DateUnit::Hour, chosen, every);
        /// Some minutes.
        "MinuteLocator" "(byminute=None, interval=1)" => |_: &mut Vm, chosen, every| on_calendar(DateUnit::Minute, chosen, every);
    }],
    lacks: "ConciseDateConverter DAILY DAYS_PER_MONTH DAYS_PER_WEEK DAYS_PER_YEAR DateConverter DateLocator EPOCH_OFFSET \
        HOURLY HOURS_PER_DAY MICROSECONDLY MINUTELY MINUTES_PER_DAY MIN_PER_HOUR MONTHLY MONTHS_PER_YEAR \
        MUSECONDS_PER_DAY MicrosecondLocator RRuleLocator SECONDLY SEC_PER_DAY SEC_PER_HOUR SEC_PER_MIN SEC_PER_WEEK \
        SecondLocator UTC WEEKDAYS WEEKLY YEARLY datestr2num drange get_epoch num2timedelta rrulewrapper set_epoch",
};

fn places(count: Option<i64>) -> Option<usize> {
    count.map(|count| count.clamp(0, 20) as usize)
}

/// `None` for `"auto"`.
pub(super) fn intervals(vm: &mut Vm, most: &Value) -> Hook<usize> {
    (most.as_str().is_none() && !most.is_none())
        .then(|| bounded(vm, most, 1.0..=500.0).map(|most| most as usize))
        .transpose()
}

fn on_calendar(unit: DateUnit, chosen: Option<Data>, every: i64) -> Result<Ticker> {
    if every < 1 {
        return Err(Error::value_error("interval must be an integer greater than 0"));
    }
    let chosen = chosen
        .map_or(u64::MAX, |chosen| chosen.values.iter().fold(0, |bits, &field| bits | 1 << (field as u32).min(63)));
    Ok(Locator::Dates { unit, every, chosen }.into())
}

/// Texts, or `Text` objects.
pub(super) fn label_texts(vm: &mut Vm, labels: &Value) -> Result<Shared<Words>> {
    let mut texts = MeteredVec::new();
    vm.for_each(labels, |vm, label| {
        let own = label.downcast::<Artist>().map(|artist| artist.mark.get().look.text.clone());
        Ok(texts.push(own.map_or_else(|| words(vm, &label), Ok)?)?)
    })?;
    Ok(texts.into())
}

/// From a formatter, a function, or a format.
pub(super) fn formatter(value: &Value, takes_percent: bool) -> Result<Formatter> {
    match (value.downcast::<Ticker>().map(|ticker| ticker.rule.borrow().clone()), value.as_str()) {
        (Some(Rule::Labels(formatter)), _) => Ok(formatter),
        (_, Some(format)) => {
            callable(if takes_percent && !format.contains('{') { Style::Percent } else { Style::Fields }, value)
        }
        _ if Vm::is_callable(value) => callable(Style::Function, value),
        _ => Err(Error::type_error(format!(
            "'formatter' must be an instance of matplotlib.ticker.Formatter, not a {}",
            value.type_name()
        ))),
    }
}

pub(super) fn locator(value: &Value) -> Result<Locator> {
    match value.downcast::<Ticker>().map(|ticker| ticker.rule.borrow().clone()) {
        Some(Rule::Places(locator)) => Ok(locator),
        _ => Err(Error::type_error(format!(
            "'locator' must be an instance of matplotlib.ticker.Locator, not a {}",
            value.type_name()
        ))),
    }
}

#[derive(Clone)]
enum Rule {
    Places(Locator),
    Labels(Formatter),
}

/// A locator or a formatter.
pub(super) struct Ticker {
    rule: RefCell<Rule>,
    /// The scale that it was read from, which a change to it goes to.
    scale: Option<Node<Scale>>,
}

impl Ticker {
    pub(super) fn of(self, scale: Node<Scale>) -> Self {
        Self { scale: Some(scale), ..self }
    }
}

impl From<Locator> for Ticker {
    fn from(locator: Locator) -> Self {
        Self { rule: Rule::Places(locator).into(), scale: None }
    }
}

impl From<Formatter> for Ticker {
    fn from(formatter: Formatter) -> Self {
        Self { rule: Rule::Labels(formatter).into(), scale: None }
    }
}

pub(super) static TICK_HELPER: NativeType = NativeType::new("matplotlib.ticker", "TickHelper", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// Makes a locator give round numbers.
        Subset "set_params(self, *, nbins=None, integer=False)" => |vm: &mut Vm, ticker: &Ticker, most: &Value, is_whole| {
            let locator = Locator::Round { most: intervals(vm, most)?, is_whole };
            touch(vm, None).map(|()| ticker.scale.iter().for_each(|scale| scale.edit().locators[0] = locator.clone()))?;
            ticker.rule.replace(Rule::Places(locator));
            Ok(())
        };
        /// Makes a formatter write numbers in full, or with powers of ten where they are long.
        Subset "set_scientific(self, b)" => |vm: &mut Vm, ticker: &Ticker, is_allowed: bool| {
            let formatter = if is_allowed { Formatter::Auto } else { Formatter::Plain };
            touch(vm, None).map(|()| ticker.scale.iter().for_each(|scale| scale.edit().formatters[0] = formatter.clone()))?;
            ticker.rule.replace(Rule::Labels(formatter));
            Ok(())
        };
        /// Does nothing, since labels never have an offset.
        Subset "set_useOffset(self, val)" => |_: &mut Vm, _: &Ticker, _: &Value| Ok(());
    }],
    operators: "",
    lacks: "axis format_data format_data_short format_eng format_pct format_ticks set_locs set_powerlimits set_useMathText tick_values",
};

impl Object for Ticker {
    fn class() -> &'static NativeType {
        &TICK_HELPER
    }

    fn is_callable(&self) -> bool {
        matches!(*self.rule.borrow(), Rule::Labels(_))
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let Rule::Labels(Formatter::Callable(function)) = self.rule.borrow().clone() else {
            return Err(Error::unsupported("calling this locator or formatter"));
        };
        vm.call(&function, args).map(Some)
    }
}

#[derive(Clone, Copy)]
enum Style {
    Function,
    Fields,
    Percent,
}

/// What a scale calls for its labels. A function can refer back to the figure, so this lets go of it when the run ends.
struct Labeller(Style, RefCell<Value>);

fn callable(style: Style, source: &Value) -> Result<Formatter> {
    Value::object(Labeller(style, source.clone().into())).map(Formatter::Callable)
}

impl Object for Labeller {
    fn class() -> &'static NativeType {
        &TICK_HELPER
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.1.replace(Value::NONE);
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let (source, [value, number]) =
            (self.1.borrow().clone(), [0, 1].map(|at| args.positional.get(at).cloned().unwrap_or(Value::NONE)));
        match self.0 {
            Style::Function => vm.call(&source, Args::of(&[value, number])),
            Style::Fields => Options::default().or("x", value)?.or("pos", number)?.call(vm, &source, "format", &[]),
            Style::Percent => vm.binary(BinaryOp::Modulo, &source, &value),
        }
        .map(Some)
    }
}
