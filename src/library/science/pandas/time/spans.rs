//! The parts of a span of time, and `Timedelta`'s constructor.

use super::holder::Times;
use super::kind::{Unit, map_ticks};
use super::texts::components;
use super::to_datetime::is_blank;
use super::{scalar, to_timedelta};
use crate::library::named_tuple::NamedTuple;
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::dates::delta::Delta;

const COMPONENTS: [&str; 7] = ["days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"];
static COMPONENTS_TYPE: NativeType = NativeType::subclass("pandas", "Components", &types::TUPLE);

pub(super) static CONSTRUCTOR: &[Native] = natives! {
    /// A span of time, from text, a number of a unit, or `weeks`, `days`, `hours` and so on.
    ///
    /// >>> pandas.Timedelta(hours=36) / pandas.Timedelta(days=1)
    /// 1.5
    Subset "Timedelta(value=..., unit=None, **kwargs)" => create;
};

pub(super) static METHODS: &[Native] = natives! {
    /// The whole days, rounded down.
    Getter "days(self)" => |vm: &mut Vm, times| part(vm, times, Kind::INT, |[days, ..]| days), Itself;
    /// The seconds beyond the whole days.
    Getter "seconds(self)" => |vm: &mut Vm, times| part(vm, times, Kind::Int(32), |[_, hours, minutes, seconds, _]| hours * 3600 + minutes * 60 + seconds), Itself;
    /// The microseconds beyond the whole seconds.
    Getter "microseconds(self)" => |vm: &mut Vm, times| part(vm, times, Kind::Int(32), |[.., nanos]| nanos / 1000), Itself;
    /// The nanoseconds beyond the whole microseconds.
    Getter "nanoseconds(self)" => |vm: &mut Vm, times| part(vm, times, Kind::Int(32), |[.., nanos]| nanos % 1000), Itself;
    /// The days, hours, minutes and so on.
    Getter "components(self)" => all_components, Itself;
    /// The whole span in seconds.
    Def "total_seconds(self)" => total_seconds, Itself;
    /// The same as plain `timedelta` objects.
    Def "to_pytimedelta(self)" => to_plain, Itself;
};

fn create(vm: &mut Vm, value: Omittable<&Value>, unit: Option<&str>, keywords: Dict) -> Result<Value> {
    let (mut finest, mut total) = (Unit::Micro, 0_i128);
    let complaint = || {
        Error::value_error(format!(
            "cannot construct a Timedelta from the passed arguments, allowed keywords are [weeks, {}]",
            COMPONENTS.join(", ")
        ))
    };
    match value.0 {
        Some(_) if keywords.len() > 0 => return Err(complaint()),
        Some(value) if is_blank(value) => return scalar::nat(vm),
        Some(value) => {
            (finest, total) = to_timedelta::amount(vm, value, unit.map(to_timedelta::unit_length).transpose()?)?
        }
        None if keywords.len() == 0 => return Err(complaint()),
        None => {
            let (names, amounts) = entries_of(vm, keywords)?;
            for (name, amount) in names.iter().filter_map(Value::as_str).zip(amounts.iter()) {
                let length = to_timedelta::unit_length(
                    Some(name).filter(|name| *name == "weeks" || COMPONENTS.contains(name)).ok_or_else(complaint)?,
                )?;
                total = total.saturating_add(match *plain(amount) {
                    Value::Int(_, int) => i128::from(int) * length,
                    Value::Float(_, float) if float.is_nan() => {
                        return Err(Error::value_error("cannot convert float NaN to integer"));
                    }
                    Value::Float(_, float) => (float * length as f64) as i128,
                    _ => {
                        return Err(Error::type_error(format!(
                            "Invalid type <class '{}'>. Must be int or float.",
                            amount.type_name()
                        )));
                    }
                });
            }
            finest = finest.max(Unit::holding(total));
        }
    }
    let kind = TimeKind::Timedelta { unit: finest };
    scalar::scalar(vm, &kind, kind.tick_of(total)?)
}

fn part(vm: &mut Vm, times: Times, kind: Kind, pick: fn([i64; 5]) -> i64) -> Result<Value> {
    let parts = times.integers(vm, kind, |tick| Ok(pick(components(times.kind.nanos(tick)))))?;
    times.holder.wrap(vm, parts)
}

fn all_components(vm: &mut Vm, times: Times) -> Result<Value> {
    let all = |tick| {
        let [days, hours, minutes, seconds, nanos] = components(times.kind.nanos(tick));
        [days, hours, minutes, seconds, nanos / 1_000_000, nanos / 1000 % 1000, nanos % 1000]
    };
    let columns = generate(vm, COMPONENTS.len(), |vm, at| {
        Ok((Value::str(COMPONENTS[at])?, times.integers(vm, Kind::INT, |tick| Ok(all(tick)[at]))?))
    })?;
    if times.is_scalar() {
        return NamedTuple::create(
            &COMPONENTS_TYPE,
            &COMPONENTS,
            std::array::from_fn(|at| columns[at].1.column.get(0)),
        );
    }
    let rows = times.holder.rows(vm)?;
    Frame::of_columns(vm, rows, &columns)?.into_value(vm)
}

fn total_seconds(vm: &mut Vm, times: Times) -> Result<Value> {
    let per_second = times.kind.unit().per_second();
    let seconds = map_ticks(vm, &times.cells, f64::NAN, |_, tick| {
        let (whole, micros) = (tick.div_euclid(per_second), times.kind.nanos(tick.rem_euclid(per_second)) / 1000);
        // A scalar adds its parts, which shows in the last digit.
        Ok(if times.is_scalar() { whole as f64 + micros as f64 / 1e6 } else { tick as f64 / per_second as f64 })
    })?;
    times.holder.wrap(vm, Cells::of(seconds, times.cells.origins().clone()))
}

fn to_plain(vm: &mut Vm, times: Times) -> Result<Value> {
    let nat = scalar::nat(vm)?;
    let deltas = map_ticks(vm, &times.cells, nat, |vm, tick| {
        vm.charge(2).and_then(|()| Delta::value(times.kind.nanos(tick).div_euclid(1000)))
    })?;
    times.holder.wrap_objects(vm, Cells::of(deltas, times.cells.origins().clone()))
}
