//! Medians, quantiles and modes.

use super::error;
use crate::library::stdlib::bisect::search;
use crate::runtime::prelude::*;
use BinaryOp::{Add, Divide, Multiply};

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The middle value, or the mean of the middle two.
    Def "median(data)" => median;
    /// The middle value, or the smaller of the middle two.
    Def "median_low(data)" => |vm: &mut Vm, data| sorted(vm, data).map(|data| data[(data.len() - 1) / 2].clone());
    /// The middle value, or the larger of the middle two.
    Def "median_high(data)" => |vm: &mut Vm, data| sorted(vm, data).map(|data| data[data.len() / 2].clone());
    /// The median of values that are the midpoints of classes, by interpolation.
    Def "median_grouped(data, interval=1.0)" => median_grouped;
    /// The points that cut the data into `n` parts of equal probability.
    ///
    /// >>> statistics.quantiles([1, 2, 3, 4, 5])
    /// [1.5, 3.0, 4.5]
    Def "quantiles(data, *, n=4, method='exclusive')" => quantiles;
    /// The commonest value, or the first of several.
    Def "mode(data)" => |vm: &mut Vm, data| modes(vm, data)?.first().cloned().ok_or_else(|| error("no mode for empty data"));
    /// All the commonest values, in the order that they first appear.
    Def "multimode(data)" => modes;
};

/// The result is not empty.
fn sorted(vm: &mut Vm, mut data: Items) -> Result<Items> {
    vm.sort(&mut data, None, false)?;
    if data.is_empty() { Err(error("no median for empty data")) } else { Ok(data) }
}

fn median(vm: &mut Vm, data: Items) -> Result<Value> {
    let data = sorted(vm, data)?;
    let middle = data.len() / 2;
    if data.len() % 2 == 1 {
        return Ok(data[middle].clone());
    }
    let sum = vm.binary(Add, &data[middle - 1], &data[middle])?;
    vm.binary(Divide, &sum, &Value::int(2))
}

fn median_grouped(vm: &mut Vm, data: Items, interval: f64) -> Result<f64> {
    let data = sorted(vm, data)?;
    let (len, middle) = (data.len() as f64, data[data.len() / 2].clone());
    // With a NaN the data are not in order, and these searches give other answers than counting would.
    let data = Value::list(data)?;
    let start = search::<false>(vm, &data, &middle, 0, None, None).and_then(|start| vm.to_index(&start))?;
    let end = search::<true>(vm, &data, &middle, start, None, None).and_then(|end| vm.to_index(&end))?;
    if start == end {
        return Err(Error::zero_division("float division by zero"));
    }
    Ok(vm.to_float(&middle)? - interval / 2.0 + interval * (len / 2.0 - start as f64) / (end - start) as f64)
}

fn quantiles(vm: &mut Vm, mut data: Items, parts: i64, (method, method_value): (&str, &Value)) -> Result<Items> {
    if parts < 1 {
        return Err(error("n must be at least 1"));
    }
    vm.sort(&mut data, None, false)?;
    let mut cuts = Items::with_capacity(parts as usize - 1)?;
    vm.charge(4 * parts as usize)?;
    let (len, wide_parts) = (data.len() as i128, i128::from(parts));
    for cut in 1..wide_parts {
        // The cut lies `share` parts of the way from the value at `lower` to the next.
        let (lower, share) = match method {
            _ if len < 2 => break,
            "inclusive" => (cut * (len - 1) / wide_parts, cut * (len - 1) % wide_parts),
            "exclusive" => {
                let upper = (cut * (len + 1) / wide_parts).clamp(1, len - 1);
                (upper - 1, cut * (len + 1) - upper * wide_parts)
            }
            _ => return Err(Error::value_error(format!("Unknown method: {}", &*vm.repr(method_value)?))),
        };
        let from_lower = vm.binary(Multiply, &data[lower as usize], &Value::wide(wide_parts - share)?)?;
        let from_upper = vm.binary(Multiply, &data[lower as usize + 1], &Value::wide(share)?)?;
        let sum = vm.binary(Add, &from_lower, &from_upper)?;
        cuts.push(vm.binary(Divide, &sum, &Value::int(parts))?.with_origin(Origin::NONE))?;
    }
    match &*data {
        [] => Err(error("must have at least one data point")),
        [only] => Ok(Items::filled(only.clone(), parts as usize - 1)?),
        _ => Ok(cuts),
    }
}

fn modes(vm: &mut Vm, data: &Value) -> Result<Items> {
    let (mut modes, mut highest) = (Items::new(), 0);
    let count_of = |count: Option<Value>| count.as_ref().and_then(Value::as_int).map_or(0, Int::saturated);
    Value::dict(0, |counts| {
        vm.for_each(data, |vm, item| {
            let count = count_of(counts.get(vm, &item)?) + 1;
            highest = highest.max(count);
            counts.insert(vm, &item, Value::int(count))
        })?;
        counts.for_each(vm, |_, item, count| {
            if count_of(Some(count)) == highest {
                modes.push(item.with_origin(Origin::NONE))?;
            }
            Ok(())
        })
    })?;
    Ok(modes)
}
