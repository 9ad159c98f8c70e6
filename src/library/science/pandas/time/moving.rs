//! Methods that give other times: rounding, units and zones.

use num_integer::Integer;

use super::holder::{Holder, Times};
use super::kind::{DAY, Unit, converted, nanos_of, wall_of};
use super::offset::Offset;
use super::zone::{Instants, Zone};
use crate::library::science::pandas::prelude::*;

pub(super) static OF_DATETIMES_AND_SPANS: &[Native] = natives! {
    /// Rounded down to a fixed frequency, such as `"D"` or `"15min"`.
    Subset "floor(self, freq)" => |vm: &mut Vm, times, step| rounded(vm, times, step, |nanos, step| nanos - nanos.mod_floor(&step)), Itself;
    /// Rounded up.
    Subset "ceil(self, freq)" => |vm: &mut Vm, times, step| rounded(vm, times, step, |nanos, step| nanos + (-nanos).mod_floor(&step)), Itself;
    /// Rounded to the nearest, and from half way to the even.
    Subset "round(self, freq)" => |vm: &mut Vm, times, step| rounded(vm, times, step, nearest), Itself;
    /// The same in seconds, `ms`, `us` or `ns`.
    Subset "as_unit(self, unit)" => |vm: &mut Vm, times: Times, unit| { let cells = in_unit(vm, &times.cells, times.kind, unit)?; times.holder.wrap_keeping_freq(vm, cells) }, Itself;
    /// The unit that it is counted in.
    Getter "unit(self)" => |_: &mut Vm, times: Times| Ok(times.kind.unit().name()), Itself;
};

pub(super) static OF_DATETIMES: &[Native] = natives! {
    /// Midnight of the same day.
    Subset "normalize(self)" => |vm: &mut Vm, times: Times| { let cells = on_the_clock(vm, &times, |nanos| nanos - nanos.mod_floor(&DAY))?; times.holder.wrap_finding_freq(vm, cells) }, Itself;
    /// The same reading of the clock in a zone, or with `None` in no zone.
    Subset "tz_localize(self, tz, ambiguous='raise', nonexistent='raise')" => localize, Itself;
    /// The same instant in another zone, or with `None` as UTC reads.
    Subset "tz_convert(self, tz)" => convert, Itself;
    /// The zone, or `None`.
    Getter "tz(self)" => |vm: &mut Vm, times: Times| Ok(Zone::tzinfo(vm, times.kind.zone())?.0), Itself;
};

fn nearest(nanos: i128, step: i128) -> i128 {
    let (steps, rest) = nanos.div_mod_floor(&step);
    (steps + i128::from(2 * rest > step || 2 * rest == step && steps % 2 != 0)) * step
}

/// Changes the clock's reading, or the length of a span.
fn on_the_clock(vm: &mut Vm, times: &Times, change: impl Fn(i128) -> i128) -> Result<Cells> {
    let kind = times.kind;
    converted(vm, &times.cells, kind, |tick| match kind.zone() {
        Some(_) => kind.tick_at(wall_of(change(nanos_of(kind.wall(tick)?)))?),
        None => kind.tick_of(change(kind.nanos(tick))),
    })
}

fn rounded(vm: &mut Vm, times: Times, step: Offset, round: fn(i128, i128) -> i128) -> Result<Value> {
    let step = step.fixed_length()?.abs().max(1);
    let cells = on_the_clock(vm, &times, |nanos| round(nanos, step))?;
    times.holder.wrap(vm, cells)
}

pub(super) fn in_unit(vm: &mut Vm, cells: &Cells, kind: TimeKind, unit: Unit) -> Result<Cells> {
    let target = kind.with_unit(unit);
    converted(vm, cells, target, |tick| target.tick_of(kind.nanos(tick)))
}

pub(super) fn localize(
    vm: &mut Vm,
    times: Times,
    zone: Option<Zone>,
    ambiguous: &Value,
    nonexistent: &str,
) -> Result<Value> {
    let (kind, target) = (times.kind, times.kind.with_zone(zone));
    if kind.has_zone() && zone.is_some() {
        return Err(Error::type_error("Already tz-aware, use tz_convert to convert."));
    }
    // Which of two instants to take, or neither for `NaT`.
    let takes_first = match (plain(ambiguous), ambiguous.as_str()) {
        (Value::Bool(_, is_summer), _) => Some(Some(*is_summer)),
        (_, Some(way)) => choice("ambiguous", way, &[("raise", None), ("NaT", Some(None))])?,
        _ => return Err(refuse("an array as `ambiguous`", "Use True, False or 'NaT'.")),
    };
    let ways =
        [("raise", None), ("NaT", Some(None)), ("shift_forward", Some(Some(0))), ("shift_backward", Some(Some(-1)))];
    let from_gap = choice("nonexistent", nonexistent, &ways)?;
    let cells = converted(vm, &times.cells, target, |tick| {
        let wall = kind.wall(tick)?;
        let instant = match (zone.map(|zone| zone.instants(wall)), takes_first, from_gap) {
            (Some(Instants::Two(first, second)), Some(takes_first), _) => {
                takes_first.map(|takes_first| if takes_first { first } else { second })
            }
            (Some(Instants::Skipped(end)), _, Some(shift)) => shift.map(|shift| end + shift),
            _ => return target.tick_at(wall),
        };
        instant.map_or(Ok(MISSING), |instant| target.tick_of(instant))
    })?;
    let is_fixed = |zone: Option<Zone>| !matches!(zone, Some(Zone::Named(_)));
    match &times.holder {
        Holder::Index(_) if is_fixed(zone) && !kind.has_zone() || times.steps_by_days() => {
            times.holder.wrap_keeping_freq(vm, cells)
        }
        holder => holder.wrap(vm, cells),
    }
}

pub(super) fn convert(vm: &mut Vm, times: Times, zone: Option<Zone>) -> Result<Value> {
    if !(times.kind.has_zone() || times.is_scalar() && times.cells.has_missing()) {
        return Err(Error::type_error("Cannot convert tz-naive timestamps, use tz_localize to localize"));
    }
    let cells = times.cells.clone().with_kind(Kind::Time(times.kind.with_zone(zone)));
    match times.freq() {
        Some(Offset { rule: super::offset::Rule::Fixed(_), .. }) => times.holder.wrap_keeping_freq(vm, cells),
        _ => times.holder.wrap(vm, cells),
    }
}

impl Times {
    /// The step of a regular index.
    pub(super) fn freq(&self) -> Option<Offset> {
        match &self.holder {
            Holder::Index(index) => index.freq.as_ref()?.downcast().copied(),
            _ => None,
        }
    }

    fn steps_by_days(&self) -> bool {
        self.freq().is_some_and(|freq| freq.rule == super::offset::Rule::Day)
    }
}
