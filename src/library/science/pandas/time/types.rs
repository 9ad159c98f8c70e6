//! The Python types of times, each put together from the tables that it shares with others.

use super::holder::Accessor;
use super::scalar::Time;
use super::{fields, moving, periods, ranges, spans, texts, timestamp};
use crate::library::science::pandas::indexes::INDEX;
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::{delta, moment};

const fn table(natives: &'static [&'static [Native]], operators: &'static str, lacks: &'static str) -> Table {
    Table { natives, operators, lacks }
}

static VALUE: &[Native] = natives! {
    /// The same in nanoseconds.
    Getter "value(self)" => |_: &mut Vm, time: &Time| Value::wide(if time.tick == MISSING { MISSING.into() } else { time.kind.nanos(time.tick) });
};

pub(super) static TIMESTAMP: NativeType = NativeType::new(
    "pandas",
    "Timestamp",
    &table(
        &[
            timestamp::METHODS,
            VALUE,
            fields::OF_DATETIMES_AND_PERIODS,
            fields::OF_DATETIMES,
            fields::WEEK,
            fields::NAMES,
            fields::TO_PYDATETIME,
            moving::OF_DATETIMES_AND_SPANS,
            moving::OF_DATETIMES,
            periods::TO_PERIOD,
        ],
        "",
        "asm8 to_datetime64 to_julian_date to_numpy",
    ),
)
.extending(&moment::DATETIME);

pub(super) static TIMEDELTA: NativeType = NativeType::new(
    "pandas",
    "Timedelta",
    &table(
        &[
            spans::CONSTRUCTOR,
            VALUE,
            spans::METHODS,
            moving::OF_DATETIMES_AND_SPANS,
            natives! {
                /// The span as ISO 8601 text.
                Def "isoformat(self)" => |_: &mut Vm, time: &Time| Ok(texts::duration(time.kind.nanos(time.tick)));
            },
        ],
        "",
        "asm8 max min resolution resolution_string to_numpy to_timedelta64 view",
    ),
)
.extending(&delta::TIMEDELTA);

pub(super) static PERIOD: NativeType = NativeType::new(
    "pandas",
    "Period",
    &table(
        &[
            periods::CONSTRUCTOR,
            periods::METHODS,
            fields::OF_DATETIMES_AND_PERIODS,
            fields::WEEK,
            fields::WEEKDAY,
            fields::STRFTIME,
            ranges::FREQ,
            natives! {
                /// How many such periods it comes after 1970.
                Getter "ordinal(self)" => |_: &mut Vm, time: &Time| Ok(time.tick);
            },
        ],
        "add radd sub rsub",
        "now",
    ),
);

pub(super) static NAT: NativeType = NativeType::new(
    "pandas.api.typing",
    "NaTType",
    &table(
        &[
            VALUE,
            fields::OF_DATETIMES_AND_PERIODS,
            fields::OF_DATETIMES,
            fields::WEEK,
            fields::NAMES,
            fields::STRFTIME,
            fields::TO_PYDATETIME,
            moving::OF_DATETIMES_AND_SPANS,
            moving::OF_DATETIMES,
            spans::METHODS,
            natives! {
                /// `NaT`.
                Def "date(self)" => |_: &mut Vm, (_, this): (&Time, &Value)| Ok(this.clone());
                /// `NaT`.
                Def "replace(self, **kwargs)" => |_: &mut Vm, (_, this): (&Time, &Value), _: Dict| Ok(this.clone());
                /// NaN.
                Def "weekday(self)" => |_: &mut Vm, _: &Time| Ok(Value::float(f64::NAN));
                /// The text `NaT`.
                Def "isoformat(self)" => |_: &mut Vm, _: &Time| Ok("NaT");
                /// `None`.
                Getter "tzinfo(self)" => |_: &mut Vm, _: &Time| Ok(());
            },
        ],
        "",
        "",
    ),
)
.extending(&moment::DATETIME);

/// Declares the index and the `.dt` of a family of times, which have the same members but for the index's own.
macro_rules! families {
    ($($index:ident $index_name:literal $constructor:expr, $accessor:ident $accessor_name:literal, [$($members:expr),*], $lacks:literal;)*) => {$(
        pub(super) static $index: NativeType =
            NativeType::new("pandas", $index_name, &table(&[$constructor, ranges::OF_INDEXES, ranges::FREQ, $($members),*], "", $lacks)).extending(&INDEX);
        pub(super) static $accessor: NativeType =
            NativeType::new("pandas", $accessor_name, &table(&[$($members),*], "", "freq timetz"));
    )*};
}

families! {
    DATETIME_INDEX "DatetimeIndex" ranges::DATETIME_INDEX, DATETIME_PROPERTIES "DatetimeProperties", [
        fields::OF_DATETIMES_AND_PERIODS, fields::OF_DATETIMES, fields::WEEKDAY, fields::NAMES, fields::STRFTIME,
        fields::OF_MANY_DATETIMES, fields::TO_PYDATETIME, moving::OF_DATETIMES_AND_SPANS, moving::OF_DATETIMES,
        periods::TO_PERIOD
    ], "asi8 indexer_at_time indexer_between_time is_normalized resolution snap timetz to_julian_date tzinfo";
    TIMEDELTA_INDEX "TimedeltaIndex" ranges::TIMEDELTA_INDEX, TIMEDELTA_PROPERTIES "TimedeltaProperties", [
        spans::METHODS, moving::OF_DATETIMES_AND_SPANS
    ], "asi8 resolution";
    PERIOD_INDEX "PeriodIndex" ranges::PERIOD_INDEX, PERIOD_PROPERTIES "PeriodProperties", [
        periods::METHODS, fields::OF_DATETIMES_AND_PERIODS, fields::WEEK, fields::WEEKDAY, fields::STRFTIME
    ], "asi8 from_fields from_ordinals is_full resolution";
}

pub(crate) static TYPES: &[&NativeType] =
    &[&TIMESTAMP, &TIMEDELTA, &PERIOD, &DATETIME_INDEX, &TIMEDELTA_INDEX, &PERIOD_INDEX];

/// Those that scripts meet but do not name.
pub(crate) static UNNAMED_TYPES: &[&NativeType] =
    &[&NAT, &super::resample::RESAMPLER, &DATETIME_PROPERTIES, &TIMEDELTA_PROPERTIES, &PERIOD_PROPERTIES];

/// The Python type of an index of these.
pub(crate) fn index_class(kind: &TimeKind) -> &'static NativeType {
    match kind {
        TimeKind::Datetime { .. } => &DATETIME_INDEX,
        TimeKind::Timedelta { .. } => &TIMEDELTA_INDEX,
        TimeKind::Period(_) => &PERIOD_INDEX,
    }
}

/// `series.dt`
pub(super) fn accessor(vm: &mut Vm, series: Series) -> Result<Value> {
    let series = series.with_cells(series.cells.decoded(vm)?);
    let class = match series.cells.kind.time() {
        Some(TimeKind::Datetime { .. }) => &DATETIME_PROPERTIES,
        Some(TimeKind::Timedelta { .. }) => &TIMEDELTA_PROPERTIES,
        Some(TimeKind::Period(_)) => &PERIOD_PROPERTIES,
        None => {
            return Err(Error::attribute_error("Can only use .dt accessor with datetimelike values")
                .with_hint(Some("Convert the column with pd.to_datetime first.".into())));
        }
    };
    Value::object_of(class, Accessor(series))
}
