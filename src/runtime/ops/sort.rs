//! Sorting script values.

use std::cmp::Ordering;

use super::compare::QUICK_TEXT_BYTES;
use super::{merge_sort, quick_order};
use crate::runtime::prelude::*;
use crate::runtime::value::Scale;

impl Vm {
    /// A stable sort, as `list.sort` does it.
    pub(crate) fn sort(&mut self, items: &mut Items, key: Option<&Value>, reverse: bool) -> Result<()> {
        if key.is_none() && !reverse && sort_few_texts(items) {
            return self.charge(2 * items.len());
        }
        let mut computed = Items::new();
        if let Some(key) = key {
            computed.reserve(items.len())?;
            for item in items.iter() {
                computed.push(Value::UNBOUND)?;
                let last = computed.len() - 1;
                self.call_into(key, Args::of(std::slice::from_ref(item)), &mut computed[last])?;
            }
        }
        let order = self.sorted_order(if key.is_some() { &computed } else { items }, reverse)?;
        drop(computed);
        *items = Items::from_exact(
            order.iter().map(|&index| std::mem::replace(&mut items[index as usize], Value::UNBOUND)),
        )?;
        Ok(())
    }

    /// The indexes of `keys` in sorted order.
    pub(crate) fn sorted_order(&mut self, keys: &[Value], reverse: bool) -> Result<MeteredVec<u32>> {
        if let Some(bases) = self.compared_bases(keys)? {
            return self.sorted_order(&bases, reverse);
        }
        if let Some(rows) = self.compared_rows(keys)? {
            return self.sorted_order(&rows, reverse);
        }
        let count = u32::try_from(keys.len()).map_err(|_| crate::budget::Limit::Memory)?;
        // Reversing before and after keeps equal items in their order.
        let mut order =
            MeteredVec::from_exact((0..count).map(|index| if reverse { count - 1 - index } else { index }))?;
        let passes = count.checked_ilog2().unwrap_or(0) as usize;
        if let Some(numbers) = number_keys(keys)? {
            self.charge(keys.len() * (1 + passes / 4))?;
            let key = |index: usize| numbers.get(index).copied();
            sort_by_leading_number(&mut order, key, |ties| sort_by_total_order(ties, key, Ord::cmp))?;
        } else if let Some(bytes) = keys.iter().map(|key| key.text_bytes().map(<[u8]>::len)).sum::<Option<usize>>() {
            self.charge((keys.len() + bytes / 64) * (1 + passes))?;
            let text = |index: usize| keys[index].text_bytes();
            sort_by_leading_number(
                &mut order,
                |index| text(index).map(text_key),
                |ties| sort_by_total_order(ties, text, Ord::cmp),
            )?;
        } else if keys.len() > 64 && keys.iter().all(|key| is_row_like(key, &keys[0])) {
            self.charge(keys.len() * (1 + passes))?;
            let row = |index: usize| keys[index].as_tuple();
            let leading = |index| {
                row(index)?.first().and_then(|first| number_key(first).or_else(|| first.text_bytes().map(text_key)))
            };
            sort_by_leading_number(&mut order, leading, |ties| sort_by_total_order(ties, row, order_of_rows))?;
        } else {
            merge_sort::sort(&mut order, |a, b| {
                self.charge(1)?;
                self.holds(&keys[a as usize], Comparison::Less, &keys[b as usize])
            })?;
        }
        if reverse {
            order.reverse();
        }
        Ok(order)
    }
}

/// Whether a key is a short tuple of values that have a [`quick_order`], of the same kinds as `model`. Such keys have a total order.
fn is_row_like(key: &Value, model: &Value) -> bool {
    let (Value::Tuple(_, key), Value::Tuple(_, model)) = (key, model) else { return false };
    let is_alike = |(item, model): (&Value, &Value)| match item.text_bytes() {
        Some(text) => text.len() <= QUICK_TEXT_BYTES && model.text_bytes().is_some(),
        None => number_key(item).is_some() && number_key(model).is_some() && quick_order(item, model).is_some(),
    };
    key.len() == model.len() && key.len() <= 4 && key.iter().zip(model.iter()).all(is_alike)
}

#[inline]
fn order_of_rows(a: &&[Value], b: &&[Value]) -> Ordering {
    a.iter().zip(*b).filter_map(|(a, b)| quick_order(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// Sorts by the high bits of a number, and leaves each run that they do not settle to `sort_ties`.
/// With the position in the low bits, an item is one word, which sorts several times as fast as a pair.
fn sort_by_leading_number(
    order: &mut [u32],
    leading: impl Fn(usize) -> Option<i64>,
    sort_ties: impl Fn(&mut [u32]) -> Result<()>,
) -> Result<()> {
    let (position_mask, before) = (order.len().next_power_of_two() as i64 - 1, MeteredVec::from_slice(order)?);
    let mut words = MeteredVec::from_exact(order.iter().map(|&index| leading(index as usize).unwrap_or(0)))?;
    // High bits that all have alike settle nothing, so they are shifted out.
    let first = words.first().copied().unwrap_or(0);
    let shared = words.iter().fold(1, |differing, word| differing | word ^ first).leading_zeros().saturating_sub(1);
    let lowest = words.iter().copied().min().filter(|_| shared > 0).unwrap_or(0);
    words
        .iter_mut()
        .zip(0..)
        .for_each(|(word, position)| *word = (*word - lowest) << shared & !position_mask | position);
    words.sort_unstable();
    order.iter_mut().zip(words.iter()).for_each(|(index, word)| *index = before[(word & position_mask) as usize]);
    let mut start = 0;
    for ties in words.chunk_by(|a, b| (a ^ b) & !position_mask == 0) {
        if ties.len() > 1 {
            sort_ties(&mut order[start..start + ties.len()])?;
        }
        start += ties.len();
    }
    Ok(())
}

/// The [`number_key`] of each value, if all have one on the same scale.
fn number_keys(values: &[Value]) -> Hook<MeteredVec<i64>> {
    let Some(scale) = values.first().filter(|first| number_key(first).is_some()).map(scale_of) else { return Ok(None) };
    let mut keys = MeteredVec::filled(0, values.len())?;
    for (key, value) in keys.iter_mut().zip(values) {
        match number_key(value) {
            Some(number) if scale_of(value) == scale => *key = number,
            _ => return Ok(None),
        }
    }
    Ok(Some(keys))
}

/// An integer that orders as the number does, for a number that a float holds exactly, or the rank of an object.
#[inline]
fn number_key(value: &Value) -> Option<i64> {
    let float = match value {
        Value::Int(_, int) if int.unsigned_abs() <= 1 << 53 => *int as f64,
        Value::Float(_, float) if !float.is_nan() => *float,
        Value::Bool(_, flag) => f64::from(*flag),
        _ => return value.rank().map(|(_, rank)| rank),
    };
    let magnitude = float.abs().to_bits() as i64;
    Some(if float < 0.0 { -magnitude } else { magnitude })
}

#[inline]
fn scale_of(value: &Value) -> Option<Scale> {
    value.rank().map(|(scale, _)| scale)
}

/// An integer that orders as the first eight bytes of a text do.
#[inline]
fn text_key(text: &[u8]) -> i64 {
    let padded = || std::array::from_fn(|position| text.get(position).copied().unwrap_or(0));
    i64::from_be_bytes(text.first_chunk().copied().unwrap_or_else(padded)) ^ i64::MIN
}

/// Sorts a few short texts where they lie. False, with nothing done, for any other items.
fn sort_few_texts(items: &mut [Value]) -> bool {
    let is_short_text = |item: &Value| item.text_bytes().is_some_and(|text| text.len() <= QUICK_TEXT_BYTES);
    let is_few = items.len() <= 8 && items.iter().all(is_short_text);
    if is_few {
        items.sort_by(|a, b| quick_order(a, b).unwrap_or(Ordering::Equal));
    }
    is_few
}

/// Every stable sort gives the same result under a total order, so the standard library's will do.
fn sort_by_total_order<K>(
    order: &mut [u32],
    key: impl Fn(usize) -> Option<K>,
    compare: impl Fn(&K, &K) -> Ordering,
) -> Result<()> {
    if order.is_sorted_by(|&a, &b| key(a as usize).zip(key(b as usize)).is_some_and(|(a, b)| compare(&a, &b).is_le())) {
        return Ok(());
    }
    let mut keyed = MeteredVec::with_capacity(order.len())?;
    order.iter().filter_map(|&index| Some((key(index as usize)?, index))).try_for_each(|pair| keyed.push(pair))?;
    let _scratch = Held::items::<(K, u32)>(order.len())?;
    keyed.sort_by(|a, b| compare(&a.0, &b.0));
    order.iter_mut().zip(keyed.iter()).for_each(|(index, keyed)| *index = keyed.1);
    Ok(())
}
