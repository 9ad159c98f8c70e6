//! Sorting script values.

use super::merge_sort;
use crate::runtime::prelude::*;

impl Vm {
    /// A stable sort, as `list.sort` does it.
    pub(crate) fn sort(&mut self, items: &mut Items, key: Option<&Value>, reverse: bool) -> Result<()> {
        let mut computed = Items::new();
        if let Some(key) = key {
            computed.reserve(items.len())?;
            for item in items.iter() {
                computed.push(self.call_with(key, item)?)?;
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
        let count = u32::try_from(keys.len()).map_err(|_| crate::budget::Limit::Memory)?;
        // Reversing before and after keeps equal items in their order.
        let mut order =
            MeteredVec::from_exact((0..count).map(|index| if reverse { count - 1 - index } else { index }))?;
        let passes = count.checked_ilog2().unwrap_or(0) as usize;
        if keys.iter().all(|key| number_key(key).is_some()) {
            self.charge(keys.len() * (1 + passes / 4))?;
            sort_by_total_order(&mut order, |index| number_key(&keys[index]))?;
        } else if let Some(bytes) = keys.iter().map(|key| key.as_exact_str().map(str::len)).sum::<Option<usize>>() {
            self.charge((keys.len() + bytes / 64) * (1 + passes))?;
            sort_by_total_order(&mut order, |index| keys[index].as_exact_str())?;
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

/// An integer that orders as the number does, for a number that a float holds exactly.
#[inline]
fn number_key(value: &Value) -> Option<i64> {
    let float = match value {
        Value::Int(_, int) if int.unsigned_abs() <= 1 << 53 => *int as f64,
        Value::Float(_, float) if !float.is_nan() => *float,
        _ => return None,
    };
    let magnitude = float.abs().to_bits() as i64;
    Some(if float < 0.0 { -magnitude } else { magnitude })
}

/// Every stable sort gives the same result under a total order, so the standard library's will do.
fn sort_by_total_order<K: Ord>(order: &mut [u32], key: impl Fn(usize) -> Option<K>) -> Result<()> {
    let mut keyed = MeteredVec::with_capacity(order.len())?;
    order.iter().filter_map(|&index| Some((key(index as usize)?, index))).try_for_each(|pair| keyed.push(pair))?;
    let _scratch = Held::items::<(K, u32)>(order.len())?;
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    order.iter_mut().zip(keyed.iter()).for_each(|(index, keyed)| *index = keyed.1);
    Ok(())
}
