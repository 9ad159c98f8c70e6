//! Dividing times into the bins of a frequency, for `resample` and `Grouper`.

use chrono::NaiveDateTime;

use super::frequency::Frequency;
use super::kind::{DAY, nanos_of, wall_of};
use super::offset::{Anchor, Offset, Rule};
use super::{periods, ranges, scalar, to_timedelta};
use crate::library::science::columns::order::charge_sort;
use crate::library::science::pandas::prelude::*;

struct Binning {
    step: Offset,
    is_closed_right: bool,
    is_labelled_right: bool,
    /// Where bins of a fixed length count from, and how far from that they start.
    origin: Value,
    shift: i128,
}

impl Binning {
    fn new(vm: &mut Vm, step: Offset, options: &Value) -> Result<Self> {
        if step.n <= 0 || matches!(step.rule, Rule::Relative(_) | Rule::Week(None)) {
            return Err(refuse(
                format_args!("bins of {}", step.source()),
                "Use a code such as 'D', 'W', 'ME' or '2MS'.",
            ));
        }
        let ends = Self::ends_bins(&step);
        let mut binning =
            Self { step, is_closed_right: ends, is_labelled_right: ends, origin: Value::str("start_day")?, shift: 0 };
        let (names, values) = pairs_of(vm, options)?.unwrap_or_default();
        for (name, value) in
            names.iter().filter_map(Value::as_str).zip(values.iter()).filter(|(_, value)| !value.is_none())
        {
            let is_right = || choice(name, value.as_str().unwrap_or(""), &[("left", false), ("right", true)]);
            match name {
                "closed" => binning.is_closed_right = is_right()?,
                "label" => binning.is_labelled_right = is_right()?,
                "origin" => binning.origin = value.clone(),
                "offset" => binning.shift = to_timedelta::amount(vm, value, None)?.1,
                _ => {
                    return Err(refuse(
                        format_args!("`{name:.40}` for bins of time"),
                        "What works is closed, label, origin and offset.",
                    ));
                }
            }
        }
        Ok(binning)
    }

    /// Whether the offset's dates are the last days of their bins.
    fn ends_bins(step: &Offset) -> bool {
        matches!(step.rule, Rule::Week(_) | Rule::Months(Anchor { is_end: true, .. }))
    }

    /// The edges of bins of a fixed length. Days are counted on the clock, and anything shorter as elapsed time.
    fn fixed_edges(&self, vm: &mut Vm, kind: TimeKind, ends: [i64; 2], length: i128) -> Result<MeteredVec<i64>> {
        let is_on_clock = self.step.rule == Rule::Day && kind.has_zone();
        let amount = |tick| if is_on_clock { kind.wall(tick).map(nanos_of) } else { Ok(kind.nanos(tick)) };
        let (first, last) = (amount(ends[0])?, amount(ends[1])?);
        let origin = self.shift
            + match self.origin.as_str() {
                _ if kind.is_timedelta() => first,
                Some("start_day") => amount(kind.tick_at(kind.wall(ends[0])?.date().into())?)?,
                Some("start") => first,
                Some("epoch") => amount(kind.tick_at(NaiveDateTime::default())?)?,
                Some("end" | "end_day") => {
                    return Err(refuse("bins that count from the end", "Give a date as `origin`."));
                }
                _ => amount(
                    scalar::tick(vm, &kind, &self.origin)?
                        .ok_or_else(|| Error::value_error("'origin' must be a date like those of the index"))?,
                )?,
            };
        let inside = i128::from(self.is_closed_right);
        let [first, last] = [first, last].map(|end| (end - origin - inside).div_euclid(length));
        let count = usize::try_from(last - first + 2).unwrap_or(usize::MAX);
        generate(vm, count, |vm, at| match origin + (first + at as i128) * length {
            edge if is_on_clock => vm.charge(8).and_then(|()| kind.tick_at(wall_of(edge)?)),
            edge => kind.tick_of(edge),
        })
    }

    fn calendar_edges(&self, vm: &mut Vm, kind: TimeKind, ends: [i64; 2]) -> Result<MeteredVec<i64>> {
        let (first, last): (NaiveDateTime, NaiveDateTime) =
            (kind.wall(ends[0])?.date().into(), kind.wall(ends[1])?.date().into());
        let first =
            if self.is_closed_right { self.step.times(-1)?.moved(first)? } else { self.step.rolled_back(first)? };
        ranges::between(vm, kind, [kind.tick_at(first)?, kind.tick_at(self.step.moved(last)?)?], &self.step)
    }

    /// The label of each bin, and the first tick of each but the first.
    fn bins(&self, vm: &mut Vm, kind: TimeKind, ends: [i64; 2]) -> Result<(MeteredVec<i64>, MeteredVec<i64>)> {
        let mut edges = match self.step.length() {
            Some(length) => self.fixed_edges(vm, kind, ends, length)?,
            None if kind.is_timedelta() => {
                return Err(Error::value_error("Resampling on a TimedeltaIndex requires fixed-duration `freq`"));
            }
            None => self.calendar_edges(vm, kind, ends)?,
        };
        // A bin that ends on a day has the whole of that day.
        let has_whole_days = self.is_closed_right && Self::ends_bins(&self.step);
        let mut starts = try_map(vm, edges.iter().skip(1), |vm, &edge| match has_whole_days {
            true => vm.charge(8).and_then(|()| kind.tick_at(wall_of(nanos_of(kind.wall(edge)?) + DAY)?)),
            false => Ok(edge.saturating_add(self.is_closed_right.into())),
        })?;
        starts.pop();
        if has_whole_days && starts.last().is_some_and(|&start| start > ends[1]) {
            starts.pop();
            edges.pop();
        }
        let skipped = usize::from(self.is_labelled_right);
        Ok((gather(vm, edges.iter().copied().skip(skipped).take(starts.len() + 1))?, starts))
    }
}

/// The bins of `Grouper(freq=...)`: the bin of each cell or [`ABSENT`], and the label of every bin, empty ones too.
/// `options` is a dict of the grouper's other keywords.
pub(crate) fn bins(vm: &mut Vm, cells: &Cells, freq: &Value, options: &Value) -> Result<(Positions, Index)> {
    let Some(&kind) = cells.kind.time() else {
        return Err(Error::type_error(
            "Only valid with DatetimeIndex, TimedeltaIndex or PeriodIndex, but got an instance of 'Index'",
        )
        .with_hint(Some("Convert the dates with pd.to_datetime first.".into())));
    };
    let step = Offset::from_arg(vm, freq)?.ok_or_else(|| Error::value_error("Invalid frequency"))?;
    let (binning, kind_of_labels) = (Binning::new(vm, step, options)?, kind.at_least(step.unit()));
    let (cells, kind) = match kind {
        TimeKind::Period(own) => match Frequency::of(&step)? {
            longer if longer <= own => (periods::as_frequency(vm, cells, longer, false)?, TimeKind::Period(longer)),
            _ => return Err(refuse("resampling periods to shorter ones", "Use to_timestamp() first.")),
        },
        _ => (cells.cast(vm, &Kind::Time(kind_of_labels))?, kind_of_labels),
    };
    let present = || cells.ints().iter().copied().filter(|&tick| tick != MISSING);
    let (labels, starts) = match present().min().zip(present().max()) {
        None => Default::default(),
        Some((first, last)) if kind.frequency().is_some() => {
            let count = usize::try_from(last.saturating_sub(first)).unwrap_or(usize::MAX - 1);
            (
                gather(vm, (0..count + 1).map(|at| first + at as i64))?,
                gather(vm, (0..count).map(|at| first + 1 + at as i64))?,
            )
        }
        Some(ends) => binning.bins(vm, kind, ends.into())?,
    };
    charge_sort(vm, cells.len())?;
    let bin_of = |&tick: &i64| if tick == MISSING { ABSENT } else { starts.partition_point(|&start| start <= tick) };
    let codes = gather(vm, cells.ints().iter().map(bin_of))?;
    // pandas makes a bin for the missing times too, and loses the frequency when it takes that away.
    let is_regular = kind.frequency().is_none() && (labels.is_empty() || !cells.has_missing());
    let freq = is_regular.then(|| step.value()).transpose()?;
    Ok((codes, Index::unnamed(Cells::new(Kind::Time(kind), labels, Origin::NONE))?.with_freq(freq)?))
}
