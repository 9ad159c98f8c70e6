//! `resample`, and the other methods of a frame that go by an index of times.

use std::rc::Rc;

use super::holder::Times;
use super::offset::Offset;
use super::{bins, moving, periods, ranges};
use crate::library::science::pandas::export::dict_of;
use crate::library::science::pandas::grouping::GroupBy;
use crate::library::science::pandas::objects::cited_by_columns;
use crate::library::science::pandas::prelude::*;

/// For a frame, a series and their groups.
pub(crate) static RESAMPLE: &[Native] = array_natives! {
    /// Groups of the rows by bins of time, empty bins included. They have the methods of any groups.
    ///
    /// >>> pandas.Series([1, 2], pandas.to_datetime(["2025-01-05", "2025-03-09"])).resample("MS").sum().tolist()
    /// [1, 0, 2]
    "resample(self, rule, closed=None, label=None, *, on=None, level=None, origin=None, offset=None, include_groups=False)" => resample;
};

pub(crate) static METHODS: &[Native] = array_natives! {
    /// The rows at regular times, with missing cells or the nearest earlier or later row where there is none.
    "asfreq(self, freq, method=None, how=None, *, fill_value=None)" => as_frequency;
    /// The same under periods.
    "to_period(self, freq=None)" => |vm: &mut Vm, frame, frequency| relabelled(vm, frame, TimeKind::is_datetime, |vm, times| periods::to_period(vm, times, frequency));
    /// The same under the datetimes at which its periods start or end.
    "to_timestamp(self, freq=None, how='start')" => |vm: &mut Vm, frame, frequency, how| {
        relabelled(vm, frame, |kind| kind.frequency().is_some(), |vm, times| periods::to_timestamp(vm, times, frequency, how))
    };
    /// The same with the index in a zone, or in none.
    "tz_localize(self, tz, *, ambiguous='raise', nonexistent='raise')" => |vm: &mut Vm, frame, zone, ambiguous, nonexistent| {
        relabelled(vm, frame, TimeKind::is_datetime, |vm, times| moving::localize(vm, times, zone, ambiguous, nonexistent))
    };
    /// The same with the index in another zone.
    "tz_convert(self, tz)" => |vm: &mut Vm, frame, zone| relabelled(vm, frame, TimeKind::is_datetime, |vm, times| moving::convert(vm, times, zone));
};

pub(super) static RESAMPLER: NativeType = NativeType::new(
    "pandas.api.typing",
    "Resampler",
    &Table {
        natives: &[array_natives! {
            /// The row at each label, or missing cells.
            "asfreq(self, fill_value=None)" => |vm: &mut Vm, bins: &Resampler, fill| bins.sampled(vm, Sampling::Exact, fill);
            /// The last row at or before each label.
            "ffill(self)" => |vm: &mut Vm, bins: &Resampler| bins.sampled(vm, Sampling::Earlier, None);
            /// The first row at or after each label.
            "bfill(self)" => |vm: &mut Vm, bins: &Resampler| bins.sampled(vm, Sampling::Later, None);
            /// The row nearest to each label.
            "nearest(self)" => |vm: &mut Vm, bins: &Resampler| bins.sampled(vm, Sampling::Nearest, None);
            /// The rows at the labels, with the gaps between them filled in. Every row must be at a label.
            "interpolate(self, *args, **kwargs)" => interpolate;
            /// The first, the greatest, the least and the last of each bin.
            "ohlc(self)" => candles;
            /// What a function gives for each bin.
            "apply(self, func, *args, **kwargs)" => apply;
        }],
        operators: "getitem iter",
        lacks: "",
    },
);

#[derive(Clone)]
struct Resampler {
    /// Group by group, and within each in order of time. Without groups, the rows that have no time come first.
    frame: Frame,
    times: Cells,
    /// The bin of each row, and the label of each bin.
    codes: Rc<Positions>,
    labels: Index,
    /// Where the rows and the bins of each group end.
    ends: Rc<MeteredVec<(usize, usize)>>,
    /// `closed` or `label` was given without the other, or as another side.
    has_mixed_sides: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sampling {
    Exact,
    Earlier,
    Later,
    Nearest,
}

impl Sampling {
    /// The position among ascending ticks that stands for `wanted`.
    fn position(self, ticks: &[i64], wanted: i64) -> Option<usize> {
        let next = ticks.partition_point(|&tick| tick < wanted);
        let (earlier, later) = (next.checked_sub(1), Some(next).filter(|&next| next < ticks.len()));
        match (self, earlier, later) {
            (.., Some(at)) if ticks[at] == wanted => later,
            (Self::Exact, ..) => None,
            (Self::Earlier, ..) => earlier,
            (Self::Nearest, Some(at), _)
                if later.is_none_or(|next| wanted.abs_diff(ticks[at]) < wanted.abs_diff(ticks[next])) =>
            {
                earlier
            }
            _ => later,
        }
    }
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn resample(
    vm: &mut Vm,
    receiver: &Value,
    step: &Value,
    closed: &Value,
    label: &Value,
    on: Option<&Value>,
    level: Option<&Value>,
    origin: &Value,
    offset: &Value,
    includes_groups: bool,
) -> Result<Resampler> {
    if includes_groups {
        return Err(Error::value_error("include_groups=True is no longer allowed."));
    }
    let grouped = receiver.downcast::<GroupBy>();
    let frames = grouped
        .map(|grouped| (grouped.frame.clone(), grouped.whole.clone()))
        .or_else(|| Frame::of(receiver).map(|frame| (frame.clone(), frame)));
    let (mut frame, whole) =
        frames.ok_or_else(|| Error::type_error("expected a DataFrame, a Series or their groups"))?;
    let times = match (on, level) {
        (Some(on), _) => Level::new(whole.column_or_level(vm, on)?, on.clone()),
        (_, Some(level)) => whole.index.levels[whole.index.level_number(vm, level)?].clone(),
        _ => Level::new(whole.index.cells(vm)?, whole.index.name()),
    };
    if let Some(Picked::One(at)) =
        on.filter(|_| !frame.is_series).map(|on| frame.columns.find(vm, on)).transpose()?.flatten()
    {
        frame = frame.without_columns(vm, &[at])?;
    }
    let (names, values) = (Cells::texts(vm, ["closed", "label", "origin", "offset"])?, [closed, label, origin, offset]);
    let options = dict_of(vm, names.values(), |_, at| Ok(values[at].clone()))?;
    let everything = Groups::whole(vm, frame.len())?;
    let (mut rows, mut codes, mut keys, mut ends) =
        (Positions::new(), Positions::new(), Positions::new(), MeteredVec::new());
    let parts = try_map(
        vm,
        grouped.map_or(&everything, |grouped| &grouped.groups).iter().enumerate(),
        |vm, (group, members)| {
            let own = times.cells.take(vm, members)?;
            let (own_codes, labels) = bins(vm, &own, step, &options)?;
            let by_time = SortKey { missing_first: true, ..SortKey::ascending(own) };
            for &at in sorted_positions(vm, &[by_time], members.len(), false)?
                .iter()
                .filter(|&&at| own_codes[at] != ABSENT || grouped.is_none())
            {
                rows.push(members[at])?;
                codes.push(if own_codes[at] == ABSENT { ABSENT } else { keys.len() + own_codes[at] })?;
            }
            keys.grow_with(keys.len() + labels.len(), || group)?;
            ends.push((rows.len(), keys.len()))?;
            labels.with_names(std::slice::from_ref(&times.name))
        },
    )?;
    let labels = match grouped {
        Some(grouped) => grouped.labels.take(vm, &keys)?.beside(&Index::concat(vm, &parts)?)?,
        None => parts[0].clone(),
    };
    Ok(Resampler {
        frame: frame.take_rows(vm, &rows)?,
        times: times.cells.take(vm, &rows)?,
        codes: Rc::new(codes),
        labels,
        ends: Rc::new(ends),
        has_mixed_sides: closed.as_str() != label.as_str(),
    })
}

impl Resampler {
    fn groups(&self, vm: &mut Vm) -> Result<Value> {
        let codes = gather(vm, self.codes.iter().copied())?;
        GroupBy::new(vm, self.frame.clone(), codes, self.labels.clone())?.into_value(vm)
    }

    /// The row that stands for each label.
    fn positions(&self, vm: &mut Vm, sampling: Sampling) -> Result<Positions> {
        let wanted = &self.labels.levels[self.labels.levels.len() - 1].cells;
        if wanted.kind.time().is_some_and(|kind| kind.frequency().is_some()) {
            return Err(refuse("filling in periods", "Use to_timestamp() first."));
        }
        if self.has_mixed_sides {
            return Err(refuse(
                "filling in bins that are labelled by their open end",
                "Give `closed` and `label` alike.",
            ));
        }
        let (times, mut positions) = (self.times.cast(vm, &wanted.kind)?, Positions::with_capacity(wanted.len())?);
        let mut first_row = times.ints().iter().take_while(|&&tick| tick == MISSING).count();
        vm.charge(4 * wanted.len() + times.len())?;
        for &(last_row, last_bin) in self.ends.iter() {
            let ticks = &times.ints()[first_row..last_row];
            if ticks.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err(Error::value_error("cannot reindex on an axis with duplicate labels"));
            }
            for &label in &wanted.ints()[positions.len()..last_bin] {
                positions.push(sampling.position(ticks, label).map_or(ABSENT, |at| first_row + at))?;
            }
            first_row = last_row;
        }
        Ok(positions)
    }

    fn sampled(&self, vm: &mut Vm, sampling: Sampling, fill: Option<&Value>) -> Result<Frame> {
        let positions = self.positions(vm, sampling)?;
        self.frame.spread_onto(vm, Axis::Rows, self.labels.clone(), &positions, fill)
    }
}

fn interpolate(vm: &mut Vm, bins: &Resampler, Rest(arguments): Rest, keywords: Dict) -> Result<Value> {
    let found = bins.positions(vm, Sampling::Exact)?.iter().filter(|&&at| at != ABSENT).count();
    if found < bins.frame.len() || bins.labels.is_multi() {
        return Err(refuse("interpolating groups, or rows that lie between the labels,", "Use .mean().interpolate()."));
    }
    let gapped = bins.sampled(vm, Sampling::Exact, None)?.into_value(vm)?;
    vm.get_attr(&gapped, "interpolate").and_then(|method| vm.call_spreading(&method, arguments, keywords))
}

fn candles(vm: &mut Vm, bins: &Resampler) -> Result<Value> {
    if !bins.frame.is_series {
        return Err(refuse("`ohlc` of several columns", "Select one."));
    }
    let named = [("open", "first"), ("high", "max"), ("low", "min"), ("close", "last")];
    let (groups, keywords) =
        (bins.groups(vm)?, try_map(vm, named, |_, (column, summary)| Ok((column, Value::str(summary)?)))?);
    call_on(vm, &groups, "agg", &[], &keywords)
}

/// A frame's function gets each column if it can take one, and otherwise each bin whole.
fn apply(vm: &mut Vm, bins: &Resampler, function: &Value, Rest(rest): Rest, keywords: Dict) -> Result<Value> {
    let (groups, arguments) =
        (bins.groups(vm)?, try_map(vm, [function].into_iter().chain(rest), |_, argument| Ok(argument.clone()))?);
    let mut by = |name| vm.get_attr(&groups, name).and_then(|method| vm.call_spreading(&method, &arguments, keywords));
    match by("agg") {
        Err(error)
            if !bins.frame.is_series
                && (error.is(&exceptions::KEY_ERROR) || error.is(&exceptions::ATTRIBUTE_ERROR)) =>
        {
            by("apply")
        }
        result => result,
    }
}

impl Object for Resampler {
    fn class() -> &'static NativeType {
        &RESAMPLER
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut crate::origin::Unions) -> Option<(Origin, usize)> {
        Some(cited_by_columns(unions, self.frame.cells.iter()))
    }

    fn rows(&self) -> Option<usize> {
        Some(self.frame.len())
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let selected = Self { frame: self.frame.selection(vm, key)?, ..self.clone() };
        // In pandas these are plain groups, whose `ffill` adds no rows, unless the bins lie within other groups.
        if self.labels.is_multi() { Value::object(selected) } else { selected.groups(vm) }.map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        const OF_GROUPS: &str = "agg aggregate count describe first get_group groups indices last max mean median min \
            ngroups nunique pipe prod quantile sem size std sum transform value_counts var";
        if OF_GROUPS.split_ascii_whitespace().any(|shared| shared == name) {
            return self.groups(vm).and_then(|groups| vm.get_attr(&groups, name)).map(Some);
        }
        self.frame.column_attribute(vm, this, name)
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        self.groups(vm).and_then(|groups| vm.iterate(&groups)).map(Some)
    }
}

fn times_of(frame: &Frame, suits: fn(&TimeKind) -> bool) -> Result<Times> {
    let times = Times::of_index(&frame.index).filter(|times| suits(&times.kind));
    times.ok_or_else(|| Error::type_error(format!("unsupported index of dtype {}", frame.index.kind())))
}

fn relabelled(
    vm: &mut Vm,
    frame: Frame,
    suits: fn(&TimeKind) -> bool,
    change: impl FnOnce(&mut Vm, Times) -> Result<Value>,
) -> Result<Frame> {
    let labels = change(vm, times_of(&frame, suits)?)?;
    frame.with_labels(Axis::Rows, Index::from_value(vm, &labels)?)
}

fn as_frequency(
    vm: &mut Vm,
    frame: Frame,
    step: &Value,
    method: Option<&str>,
    how: Option<&Value>,
    fill: Option<&Value>,
) -> Result<Frame> {
    let times = times_of(&frame, |kind| !kind.is_timedelta())?;
    if times.kind.frequency().is_some() && method.is_none() {
        let arguments = try_map(vm, [step].into_iter().chain(how), |_, argument| Ok(argument.clone()))?;
        return relabelled(
            vm,
            frame.clone(),
            |_| true,
            |vm, _| frame.index.into_value(vm).and_then(|index| vm.call_method(&index, "asfreq", &arguments)),
        );
    }
    let ways = [
        ("", Sampling::Exact),
        ("ffill", Sampling::Earlier),
        ("pad", Sampling::Earlier),
        ("bfill", Sampling::Later),
        ("backfill", Sampling::Later),
    ];
    let sampling = choice("method", method.unwrap_or(""), &ways)?;
    let step =
        Offset::from_arg(vm, step)?.filter(|step| step.n > 0).ok_or_else(|| Error::value_error("Invalid frequency"))?;
    let kind = times.kind.at_least(step.unit());
    let mut order = frame.index.sorted_positions(vm)?;
    order.retain(|&at| !times.cells.is_missing(at));
    let times = times.cells.take(vm, &order)?.cast(vm, &Kind::Time(kind))?;
    let ends = times.ints().first().zip(times.ints().last());
    let ticks =
        ends.map_or(Ok(MeteredVec::new()), |(&first, &last)| ranges::between(vm, kind, [first, last], &step))?;
    let labels = Index::new(Cells::new(Kind::Time(kind), ticks, Origin::NONE), frame.index.name())?
        .with_freq(Some(step.value()?))?;
    let ends = Rc::new(MeteredVec::from_slice(&[(times.len(), labels.len())])?);
    Resampler { frame: frame.take_rows(vm, &order)?, times, codes: Rc::default(), labels, ends, has_mixed_sides: false }
        .sampled(vm, sampling, fill)
}
