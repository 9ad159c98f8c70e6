//! `bisect`.

use crate::library::iterator::key_of;
use crate::runtime::ops::quick_order;
use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "bisect",
    natives: &[natives! {
        /// Where `x` goes in a sorted sequence, before any equal items. The position cites what `x` cites.
        C "bisect_left(a, x, lo=0, hi=None, *, key=None)" => search::<false>, Itself;
        /// The same, after any equal items.
        ///
        /// >>> bisect.bisect_right([10, 20, 30], 20)
        /// 2
        C "bisect_right(a, x, lo=0, hi=None, *, key=None)" => search::<true>, Itself;
        /// The same as `bisect_right`.
        C "bisect(a, x, lo=0, hi=None, *, key=None)" => search::<true>, Itself;
        /// Inserts `x` into a sorted list, before any equal items.
        C "insort_left(a, x, lo=0, hi=None, *, key=None)" => insert::<false>, Itself;
        /// The same, after any equal items.
        C "insort_right(a, x, lo=0, hi=None, *, key=None)" => insert::<true>, Itself;
        /// The same as `insort_right`.
        C "insort(a, x, lo=0, hi=None, *, key=None)" => insert::<true>, Itself;
    }],
    types: &[],
    lacks: "",
};

pub(super) fn search<const AFTER_EQUALS: bool>(
    vm: &mut Vm,
    sequence: &Value,
    wanted: &Value,
    mut low: i64,
    high: Option<i64>,
    key: Option<&Value>,
) -> Result<Value> {
    if low < 0 {
        return Err(Error::value_error("lo must be non-negative"));
    }
    let mut high = high.filter(|&high| high != -1).map_or_else(|| vm.len(sequence).map(|len| len as i64), Ok)?;
    while low < high {
        vm.charge(3)?;
        let middle = low.midpoint(high);
        let order = match (sequence, key) {
            (Value::List(_, list), None) => {
                list.items().get(middle as usize).and_then(|item| quick_order(item, wanted))
            }
            _ => None,
        };
        let is_before = match order {
            Some(order) => order.is_lt() || AFTER_EQUALS && order.is_eq(),
            None => {
                let rank = vm.get_item(sequence, &Value::int(middle)).and_then(|item| key_of(vm, key, &item))?;
                let (a, b) = if AFTER_EQUALS { (wanted, &rank) } else { (&rank, wanted) };
                vm.holds(a, Comparison::Less, b)? != AFTER_EQUALS
            }
        };
        (low, high) = if is_before { (middle + 1, high) } else { (low, middle) };
    }
    // Outside loops the position is likely an answer, such as a rank, which counts the whole sequence.
    let (searched, wanted) = (vm.cited_by_test(sequence), vm.cited_by(wanted));
    Ok(Value::Int(if vm.is_in_loop() { wanted } else { vm.join(wanted, searched) }, low))
}

fn insert<const AFTER_EQUALS: bool>(
    vm: &mut Vm,
    sequence: &Value,
    item: &Value,
    low: i64,
    high: Option<i64>,
    key: Option<&Value>,
) -> Result<()> {
    let rank = key_of(vm, key, item)?;
    let position = search::<AFTER_EQUALS>(vm, sequence, &rank, low, high, key)?;
    vm.call_method(sequence, "insert", &[position, item.clone()]).map(drop)
}
