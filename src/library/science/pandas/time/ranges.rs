//! Indexes of times: their constructors, regular ranges, and frequencies.

use super::frequency::Frequency;
use super::holder::{Holder, Times};
use super::kind::{DAY, HOUR, Unit, converted, wall_of};
use super::offset::{Anchor, Offset, Rule};
use super::to_datetime::Conversion;
use super::zone::Zone;
use super::{periods, scalar, texts, timestamp, to_timedelta};
use crate::library::science::pandas::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// Datetimes at regular steps, by default of a day.
    ///
    /// >>> pandas.date_range("2025-01-15", periods=2, freq="MS")
    /// DatetimeIndex(['2025-02-01', '2025-03-01'], dtype='datetime64[us]', freq='MS')
    "date_range(start=None, end=None, periods=None, freq=None, tz=None, normalize=False, name=None, inclusive='both', *, unit=None)" => date_range;
    /// The days from Monday to Friday.
    "bdate_range(start=None, end=None, periods=None, freq='B', tz=None, normalize=True, name=None, *, inclusive='both')" =>
        |vm: &mut Vm, start, end, count, step, zone, normalizes, name, inclusive| date_range(vm, start, end, count, step, zone, normalizes, name, inclusive, None);
    /// Periods one after another.
    "period_range(start=None, end=None, periods=None, freq=None, name=None)" => period_range;
    /// Spans of time at regular steps.
    "timedelta_range(start=None, end=None, periods=None, freq=None, name=None)" => timedelta_range;
    /// The code of the frequency of regular datetimes, or `None`.
    "infer_freq(index)" => |vm: &mut Vm, cells: Cells| Ok(found_freq(vm, &cells)?.map(|step| step.code()));
};

pub(super) static DATETIME_INDEX: &[Native] = array_natives! {
    /// An index of datetimes.
    "DatetimeIndex(data, freq=None, tz=None, *, dayfirst=False, name=None)" => datetime_index;
};

pub(super) static TIMEDELTA_INDEX: &[Native] = array_natives! {
    /// An index of spans of time.
    "TimedeltaIndex(data, *, name=None)" => |vm: &mut Vm, data, name| index_of(vm, data, name, |vm, cells| to_timedelta::column(vm, cells, None, false));
};

pub(super) static PERIOD_INDEX: &[Native] = array_natives! {
    /// An index of periods.
    "PeriodIndex(data, freq=None, *, name=None)" => |vm: &mut Vm, data, frequency, name| index_of(vm, data, name, |vm, cells| periods::column(vm, cells, frequency));
};

pub(super) static FREQ: &[Native] = natives! {
    /// The offset between regular times, or `None`.
    Getter "freq(self)" => |_: &mut Vm, times: Times| times.step().map(Offset::value).transpose(), Itself;
    /// Its code.
    Getter "freqstr(self)" => |_: &mut Vm, times: Times| Ok(times.freq_code()), Itself;
};

pub(super) static OF_INDEXES: &[Native] = natives! {
    /// The code of the frequency that the labels turn out to have, or `None`.
    Getter "inferred_freq(self)" => |vm: &mut Vm, times: Times| Ok(found_freq(vm, &times.cells)?.map(|step| step.code())), Itself;
    /// The labels so many steps later.
    Subset "shift(self, periods=1, freq=None)" => |vm: &mut Vm, index: Index, steps, step| shifted_index(vm, &index, steps, step), Itself;
};

impl Times {
    fn step(&self) -> Option<Offset> {
        self.kind.frequency().map(Frequency::offset).or_else(|| self.freq())
    }

    fn freq_code(&self) -> Option<String> {
        self.kind.frequency().map(|frequency| frequency.to_string()).or_else(|| self.freq().map(|step| step.code()))
    }
}

/// What follows `Freq: ` under a series, and `freq=` in the `repr` of its index.
pub(crate) fn freq_text(_: &mut Vm, index: &Index) -> Hook<String> {
    Ok(Times::of_index(index).and_then(|times| times.freq_code()))
}

/// The frequency of the labels at these positions of an index that has one.
pub(crate) fn freq_after_take(_: &mut Vm, freq: &Value, positions: &[usize]) -> Hook<Value> {
    let gap = |pair: &[usize]| (pair[1] as i64).wrapping_sub(pair[0] as i64);
    let stride = positions.get(..2).map_or(1, gap);
    let is_even = stride != 0 && !positions.contains(&ABSENT) && positions.windows(2).all(|pair| gap(pair) == stride);
    freq.downcast::<Offset>().filter(|_| is_even).map(|step| step.times(stride)?.value()).transpose()
}

pub(crate) fn shifted_index(vm: &mut Vm, index: &Index, steps: i64, step: Option<Offset>) -> Result<Index> {
    let times = Times::of_index(index)
        .ok_or_else(|| Error::type_error("only an index of times can be shifted by a frequency"))?;
    let step = step.or(times.step()).ok_or_else(|| Error::value_error("Cannot shift with no freq"))?;
    let keeps_freq =
        step.length().is_some() && times.freq().is_some_and(|own| own.length().is_some()) || times.freq() == Some(step);
    let moved = super::arithmetic::shifted(vm, &times.cells, times.kind, &step.times(steps)?)?;
    Index::new(moved, index.name())?.with_freq(index.freq.clone().filter(|_| keeps_freq))
}

/// The step between three or more regular datetimes.
pub(super) fn found_freq(vm: &mut Vm, cells: &Cells) -> Hook<Offset> {
    let (Some(&kind @ TimeKind::Datetime { .. }), ticks @ &[first, second, _, ..]) = (cells.kind.time(), cells.ints())
    else {
        return Ok(None);
    };
    if cells.has_missing() || first == second {
        return Ok(None);
    }
    vm.charge(64)?;
    let (start, next) = (kind.wall(first)?, kind.wall(second)?);
    let (month, weekday) = (chrono::Datelike::month(&start) as u8, chrono::Datelike::weekday(&start) as u8);
    let anchors = [12, 3, 1].into_iter().flat_map(|months| {
        [(true, false), (false, false), (true, true), (false, true)].map(|(is_end, is_business)| {
            // Of the months that name the same dates, ends go by the last and starts by the first.
            let month = (month - 1) % months + 1 + if is_end { 12 - months } else { 0 };
            Rule::Months(Anchor { months, month, is_end, is_business })
        })
    });
    let mut candidates = Vec::new();
    for rule in anchors.chain([Rule::Week(Some(weekday)), Rule::Day, Rule::BusinessDay]) {
        let anchors = rule.anchor_before(start.date())?.zip(rule.anchor_before(next.date())?);
        let n = anchors.map_or((next.date() - start.date()).num_days(), |(first, second)| second - first);
        candidates
            .extend(Some(Offset { n, rule }).filter(|step| step.n == 1 || step.n != 0 && rule != Rule::BusinessDay));
    }
    candidates.push(Offset::fixed(kind.nanos(second) - kind.nanos(first), HOUR)?);
    for step in candidates {
        if step.is_on(start)? && is_regular(vm, kind, ticks, &step)? {
            return Ok(Some(step));
        }
    }
    Ok(None)
}

fn is_regular(vm: &mut Vm, kind: TimeKind, ticks: &[i64], step: &Offset) -> Result<bool> {
    for pair in ticks.windows(2) {
        vm.charge(32)?;
        if pair.contains(&MISSING) || step.applied(kind, pair[0]).ok() != Some(pair[1]) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn with_found_freq(vm: &mut Vm, index: Index) -> Result<Index> {
    index.with_freq(found_freq(vm, &index.levels[0].cells)?.map(Offset::value).transpose()?)
}

/// The index that `convert` makes of `data`, whose name it has unless it is given one.
fn index_of(
    vm: &mut Vm,
    data: &Value,
    name: &Value,
    convert: impl FnOnce(&mut Vm, &Cells) -> Result<Cells>,
) -> Result<Index> {
    let (own_name, cells) = match Holder::of(vm, data)? {
        (Holder::Scalar, _) => return Err(Error::type_error("an index must be made from a collection of some kind")),
        (Holder::Index(index), cells) => (index.name(), cells),
        (Holder::Series(series), cells) => (series.name, cells),
    };
    Index::new(convert(vm, &cells)?, if name.is_none() { own_name } else { name.clone() })
}

fn datetime_index(
    vm: &mut Vm,
    data: &Value,
    freq: &Value,
    zone: Option<Zone>,
    day_first: bool,
    name: &Value,
) -> Result<Index> {
    let index = index_of(vm, data, name, |vm, cells| {
        let cells = Conversion { day_first, ..Conversion::PLAIN }.column(vm, cells)?;
        let Some((&kind, zone)) = cells.kind.time().zip(zone) else { return Ok(cells) };
        converted(vm, &cells, kind.with_zone(Some(zone)), |tick| {
            Ok(timestamp::in_zone(kind, kind.nanos(tick), Some(zone))?.1)
        })
    })?;
    if freq.as_str() == Some("infer") {
        return with_found_freq(vm, index);
    }
    match (Option::<Offset>::from_arg(vm, freq)?.flatten(), Times::of_index(&index)) {
        (Some(step), Some(times)) if is_regular(vm, times.kind, times.cells.ints(), &step)? => {
            index.with_freq(Some(step.value()?))
        }
        _ if freq.is_none() => index.with_freq(Index::of(data).and_then(|data| data.freq.clone())),
        _ => Err(Error::value_error("Inferred frequency from passed values does not conform to passed frequency")),
    }
}

/// The first and last of a range, and how many it has. Two of the three are needed.
struct Extent {
    start: Option<i64>,
    end: Option<i64>,
    count: Option<i64>,
}

impl Extent {
    /// The ticks at which `step` lands, going either way by its sign. Without one, they are evenly spread.
    fn ticks(
        &self,
        vm: &mut Vm,
        step: Option<&dyn Fn(i64, i64) -> Result<i64>>,
        direction: i64,
    ) -> Result<MeteredVec<i64>> {
        let count = self
            .count
            .map(|count| usize::try_from(count).map_err(|_| Error::value_error("periods must not be negative")))
            .transpose()?;
        let (mut tick, sign, step) = match (self.start, self.end, count, step) {
            (Some(start), Some(end), Some(count), None) => {
                let gap = (end as f64 - start as f64) / count.saturating_sub(1).max(1) as f64;
                return gather(
                    vm,
                    (0..count).map(|at| {
                        if at > 0 && at + 1 == count { end } else { start.saturating_add((at as f64 * gap) as i64) }
                    }),
                );
            }
            (Some(start), Some(_), None, Some(step)) | (Some(start), None, Some(_), Some(step)) => (start, 1, step),
            (None, Some(end), Some(_), Some(step)) => (end, -1, step),
            _ => {
                return Err(Error::value_error(
                    "Of the four parameters: start, end, periods, and freq, exactly three must be specified",
                ));
            }
        };
        let mut ticks = MeteredVec::with_capacity(count.unwrap_or(0))?;
        let is_within = |tick: i64, len| {
            count
                .map_or(self.end.is_some_and(|end| tick == end || (tick < end) == (direction > 0)), |count| len < count)
        };
        while is_within(tick, ticks.len()) {
            vm.charge(8)?;
            ticks.push(tick)?;
            if count == Some(ticks.len()) {
                break;
            }
            let next = step(tick, sign)?;
            if next == tick || (next > tick) != (direction * sign > 0) {
                return Err(Error::value_error("the frequency does not move the date on"));
            }
            tick = next;
        }
        if sign < 0 {
            ticks.reverse();
        }
        Ok(ticks)
    }

    fn is_overdetermined(&self) -> bool {
        self.start.and(self.end).and(self.count).is_some()
    }
}

/// The datetimes from `start` to `end` at which the offset stops.
pub(super) fn between(vm: &mut Vm, kind: TimeKind, [start, end]: [i64; 2], step: &Offset) -> Result<MeteredVec<i64>> {
    datetimes(vm, kind, Extent { start: Some(start), end: Some(end), count: None }, Some(step))
}

fn datetimes(vm: &mut Vm, kind: TimeKind, mut extent: Extent, step: Option<&Offset>) -> Result<MeteredVec<i64>> {
    let Some(step) = step else { return extent.ticks(vm, None, 1) };
    let rolled = |tick, forward: bool| match kind.wall(tick)? {
        wall if step.is_on(wall)? => Ok(tick),
        wall => kind.tick_at(if forward { step.rolled_forward(wall)? } else { step.rolled_back(wall)? }),
    };
    match (extent.start, extent.end) {
        (Some(start), _) => extent.start = Some(rolled(start, step.n >= 0)?),
        (_, Some(end)) => extent.end = Some(rolled(end, step.n < 0)?),
        _ => {}
    }
    vm.charge(16)?;
    extent.ticks(vm, Some(&|tick, sign| step.times(sign)?.applied(kind, tick)), step.n.signum())
}

fn regular(
    kind: TimeKind,
    ticks: MeteredVec<i64>,
    step: Option<Offset>,
    name: &Value,
    origin: Origin,
) -> Result<Index> {
    Index::new(Cells::new(Kind::Time(kind), ticks, origin), name.clone())?
        .with_freq(step.map(Offset::value).transpose()?)
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn date_range(
    vm: &mut Vm,
    start: Option<&Value>,
    end: Option<&Value>,
    count: Option<i64>,
    step: Option<Offset>,
    zone: Option<Zone>,
    normalizes: bool,
    name: &Value,
    inclusive: &str,
    unit: Option<Unit>,
) -> Result<Index> {
    let keeps = choice(
        "inclusive",
        inclusive,
        &[("both", [true; 2]), ("left", [true, false]), ("right", [false, true]), ("neither", [false; 2])],
    )?;
    let mut read = |end: Option<&Value>| end.map(|end| scalar::timestamp_of(vm, end)).transpose();
    let ends = [read(start)?, read(end)?];
    let kinds = || ends.iter().flatten().map(|end| end.0);
    let zone = zone.or(kinds().find_map(TimeKind::zone));
    let finest = kinds().map(TimeKind::unit).chain(step.map(|step| step.unit())).max().unwrap_or(Unit::Micro);
    let kind = TimeKind::Datetime { unit: unit.unwrap_or(finest), zone };
    if step.is_some_and(|step| step.unit() > kind.unit()) || kinds().any(|own| own.has_zone() && own.zone() != zone) {
        return Err(Error::value_error("the ends, the frequency, the unit and the zone of a range must agree"));
    }
    let [start, end] = ends.map(|end| {
        end.map(|(own, tick)| match own.wall(tick)? {
            wall if normalizes && !texts::is_midnight(wall) => kind.tick_at(wall.date().into()),
            _ if own.has_zone() => kind.tick_of(own.nanos(tick)),
            _ => kind.tick_at(wall_of(own.nanos(tick))?),
        })
    });
    let (start, end) = (start.transpose()?, end.transpose()?);
    let extent = Extent { start, end, count };
    let step = step.or((!extent.is_overdetermined()).then_some(Offset::DAY));
    let mut ticks = datetimes(vm, kind, extent, step.as_ref())?;
    ticks.retain(|&tick| (keeps[0] || Some(tick) != start) && (keeps[1] || Some(tick) != end));
    regular(kind, ticks, step, name, Origin::NONE)
}

fn period_range(
    vm: &mut Vm,
    start: Option<&Value>,
    end: Option<&Value>,
    count: Option<i64>,
    frequency: Option<Frequency>,
    name: &Value,
) -> Result<Index> {
    let own = [start, end].into_iter().flatten().find_map(|end| end.downcast::<scalar::Time>()?.kind.frequency());
    let frequency = frequency.or(own).unwrap_or(Frequency::Day);
    let mut read = |end: Option<&Value>| {
        end.map(|end| periods::period_of(vm, end, Some(frequency)).map(|period| period.1)).transpose()
    };
    let extent = Extent { start: read(start)?, end: read(end)?, count };
    let ticks = extent.ticks(vm, Some(&|ordinal, sign| frequency.start(ordinal + sign).map(|_| ordinal + sign)), 1)?;
    regular(TimeKind::Period(frequency), ticks, None, name, Origin::NONE)
}

fn timedelta_range(
    vm: &mut Vm,
    start: Option<&Value>,
    end: Option<&Value>,
    count: Option<i64>,
    step: Option<Offset>,
    name: &Value,
) -> Result<Index> {
    let mut read = |end: Option<&Value>| end.map(|end| to_timedelta::amount(vm, end, None)).transpose();
    let ends = [read(start)?, read(end)?];
    let finest = ends.iter().flatten().map(|end| end.0).chain(step.map(|step| step.unit())).max();
    let kind = TimeKind::Timedelta { unit: finest.unwrap_or(Unit::Micro) };
    let [start, end] = ends.map(|end| end.map(|end| kind.tick_of(end.1)).transpose());
    let extent = Extent { start: start?, end: end?, count };
    let step = step.or((!extent.is_overdetermined()).then_some(Offset::DAY));
    let length = step.map_or(Ok(DAY), |step| step.fixed_length())?;
    let next = |tick, sign| kind.tick_of(kind.nanos(tick) + i128::from(sign) * length);
    let ticks = extent.ticks(vm, step.map(|_| &next as &dyn Fn(i64, i64) -> Result<i64>), length.signum() as i64)?;
    regular(kind, ticks, step, name, Origin::NONE)
}
