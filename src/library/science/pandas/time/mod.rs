//! Times. The rest of pandas treats a column of them as ordered integers, and asks here for whatever else it needs.

mod arithmetic;
mod bins;
mod fields;
mod frequency;
mod holder;
mod kind;
mod layouts;
mod moving;
mod offset;
mod offset_types;
mod periods;
mod ranges;
mod resample;
mod scalar;
mod spans;
mod texts;
mod timestamp;
mod to_datetime;
mod to_timedelta;
mod types;
mod zone;

pub(crate) use arithmetic::arithmetic;
pub(crate) use bins::bins;
pub(crate) use holder::Holder;
pub(crate) use kind::{KIND_OF_NAT, TimeKind, Unit, common, kind_named};
pub(crate) use offset::Offset;
pub(crate) use offset_types::{OFFSETS, TSERIES};
pub(crate) use ranges::{freq_after_take, freq_text, shifted_index};
pub(crate) use resample::{METHODS, RESAMPLE};
pub(crate) use scalar::{is_nat, kind_of, scalar, tick};
pub(crate) use texts::{in_json, texts};
pub(crate) use to_datetime::{Conversion, Format, is_blank};
pub(crate) use types::{TYPES, UNNAMED_TYPES, index_class};

use super::prelude::*;
use frequency::Frequency;

pub(crate) static TO_DATETIME: &[Native] = to_datetime::FUNCTIONS;
pub(crate) static TO_TIMEDELTA: &[Native] = to_timedelta::FUNCTIONS;
pub(crate) static RANGES: &[Native] = ranges::FUNCTIONS;

pub(crate) static CONSTANTS: &[Native] = natives! {
    /// The missing time.
    Getter "NaT()" => scalar::nat;
    /// The same as `pandas.tseries.offsets.DateOffset`.
    Getter "DateOffset()" => |_: &mut Vm| Ok(Value::of_type(&offset_types::DATE_OFFSET));
    /// The same as `pandas.tseries.offsets`.
    Getter "offsets()" => |vm: &mut Vm| vm.module_object(&OFFSETS);
};

pub(crate) static SERIES_METHODS: &[Native] = natives! {
    /// The parts and the methods of each datetime, span or period.
    Getter "dt(self)" => types::accessor, Itself;
};

/// `astype`, where the cells or the target are times, and the target is neither `object` nor a category.
pub(crate) fn cast(vm: &mut Vm, cells: &Cells, target: &Kind) -> Result<Cells> {
    use TimeKind::{Datetime, Period, Timedelta};
    let refusal = || Error::type_error(format!("Cannot cast {} to dtype {target}", cells.kind));
    match (cells.kind.time().copied(), target) {
        (Some(_), Kind::Int(64)) => Ok(cells.clone().with_kind(Kind::INT)),
        (Some(_), Kind::Str | Kind::MaskedStr) => {
            let mut texts = texts(vm, cells)?;
            (0..cells.len()).filter(|&at| cells.is_missing(at)).for_each(|at| texts[at] = Value::float(f64::NAN));
            Ok(Cells::new(target.clone(), texts, cells.origins().clone()))
        }
        (None, Kind::Time(Datetime { .. } | Timedelta { .. })) if cells.kind.is_integer() => {
            let ticks = cells.clone().with_kind(target.clone());
            let kind = target.time().copied().ok_or_else(refusal)?;
            kind::converted(vm, &ticks, kind, |tick| kind.tick_of(kind.nanos(tick)))
        }
        (None, &Kind::Time(kind @ Datetime { zone, .. })) => {
            let read = Conversion::PLAIN.column(vm, cells)?;
            match read.kind.time() {
                Some(&own) if !own.has_zone() && zone.is_some() => {
                    kind::converted(vm, &read, kind, |tick| kind.tick_at(own.wall(tick)?))
                }
                _ => read.cast(vm, target),
            }
        }
        (None, Kind::Time(Timedelta { .. })) => to_timedelta::column(vm, cells, None, false)?.cast(vm, target),
        (None | Some(Datetime { .. } | Period(_)), &Kind::Time(Period(frequency))) => {
            periods::column(vm, cells, Some(frequency))
        }
        (Some(Period(_)), &Kind::Time(kind @ Datetime { .. })) => periods::as_datetimes(vm, cells, kind, false),
        (Some(own), &Kind::Time(kind))
            if own.is_comparable_with(kind) || cells.ints().iter().all(|&tick| tick == MISSING) =>
        {
            kind::converted(vm, cells, kind, |tick| kind.tick_of(own.nanos(tick)))
        }
        (Some(Datetime { .. }), Kind::Time(Datetime { .. })) => {
            Err(refusal().with_hint(Some("Use dt.tz_localize to add or remove a zone.".into())))
        }
        _ => Err(refusal()),
    }
}

/// The first and the last tick of a label that is coarser than the times, such as `"2025-03"` among days.
pub(crate) fn partial_label(vm: &mut Vm, times: &Cells, label: &Value) -> Hook<(i64, i64)> {
    let (Some(&kind), Some(text)) = (times.kind.time().filter(|kind| !kind.is_timedelta()), label.as_str()) else {
        return Ok(None);
    };
    let Some((reading, layout)) = to_datetime::coerced(layouts::read(vm, text, false), true)? else { return Ok(None) };
    let Some(precision) = layout.precision().filter(|_| reading.offset.is_none()) else { return Ok(None) };
    let is_coarser = match kind.frequency() {
        Some(own) => precision < own && std::mem::discriminant(&precision) != std::mem::discriminant(&own),
        None if precision < Frequency::Day => true,
        None => {
            let length = precision.offset().fixed_length()?;
            let is_within = |_: &mut Vm, tick| Ok(kind::nanos_of(kind.wall(tick)?) % length != 0);
            kind::map_ticks(vm, times, false, is_within)?.contains(&true)
        }
    };
    let ordinal = precision.ordinal(reading.wall);
    let tick_at = |nanos| kind.tick_at(kind::wall_of(nanos)?);
    is_coarser.then(|| Ok((tick_at(precision.start(ordinal)?)?, tick_at(precision.end(ordinal)?)?))).transpose()
}

/// The times of each run as nanoseconds that rise, for windows that go by time. A run that falls is turned over.
pub(crate) fn ascending_amounts(
    vm: &mut Vm,
    times: &Cells,
    runs: &[std::ops::Range<usize>],
) -> Result<MeteredVec<i128>> {
    let kind = times.kind.time().filter(|kind| kind.frequency().is_none());
    let kind = *kind.ok_or_else(|| refuse("windows of time over periods", "Give a number of rows."))?;
    if times.has_missing() {
        return Err(Error::value_error("the times of a window must not have NaT"));
    }
    let mut amounts = gather(vm, times.ints().iter().map(|&tick| kind.nanos(tick)))?;
    for run in runs {
        let run = &mut amounts[run.clone()];
        if !run.is_sorted() {
            run.iter_mut().for_each(|amount| *amount = -*amount);
        }
        if !run.is_sorted() {
            return Err(Error::value_error("the times of a window must be monotonic")
                .with_hint(Some("Sort by them first.".into())));
        }
    }
    Ok(amounts)
}
