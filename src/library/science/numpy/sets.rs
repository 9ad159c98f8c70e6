//! The distinct elements of arrays, and membership.

use super::arguments::results;
use super::joining::join;
use crate::library::science::columns::order::Groups;
use crate::library::science::prelude::*;

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The distinct elements in order. Each, and its count, cites all its occurrences.
    ///
    /// >>> numpy.unique(["b", "a", "b"], return_counts=True)
    /// (array(['a', 'b'], dtype='<U1'), array([1, 2]))
    "unique(ar, return_index=False, return_inverse=False, return_counts=False, axis=None)" => unique;
    /// Whether each element is among `test_elements`.
    "isin(element, test_elements, assume_unique=False, invert=False)" => |vm: &mut Vm, a, b, _: bool, invert| is_in(vm, &a, &b, invert);
    /// `isin` of the flattened array. numpy has removed this spelling.
    "in1d(ar1, ar2, assume_unique=False, invert=False)" => |vm: &mut Vm, a, b, _: bool, invert| is_in(vm, &a, &b, invert)?.flat(vm);
    /// The distinct elements that are in both.
    "intersect1d(ar1, ar2, assume_unique=False, return_indices=False)" => intersect;
    /// The distinct elements of the first that are not in the second.
    "setdiff1d(ar1, ar2, assume_unique=False)" => difference;
    /// The distinct elements that are in either.
    "union1d(ar1, ar2)" => |vm: &mut Vm, a, b| both(vm, &a, &b).and_then(|both| distinct(vm, &both));
    /// The distinct elements that are in just one.
    "setxor1d(ar1, ar2, assume_unique=False)" => exclusive;
};

/// The first element of each group, citing the whole group.
fn labels(vm: &mut Vm, column: &Column, groups: &Groups) -> Result<Column> {
    let origins = groups.origins(vm, &column.origins)?;
    Ok(column.take(vm, (0..groups.len()).map(|group| groups.members(group)[0]))?.citing(origins))
}

fn distinct(vm: &mut Vm, array: &Array) -> Result<Array> {
    let column = array.column(vm)?;
    let labels = column.groups(vm).and_then(|groups| labels(vm, &column, &groups))?;
    Array::vector(vm, labels)
}

fn both(vm: &mut Vm, a: &Array, b: &Array) -> Result<Array> {
    let vectors = [a.flat(vm)?, b.flat(vm)?];
    join(vm, &vectors, 0)
}

/// A column with an element for each entry along the first axis, which sorts as the entries do.
fn entry_keys(vm: &mut Vm, array: &Array) -> Result<Column> {
    let rows = array.reshaped(vm, &[array.shape()[0], array.shape()[1..].iter().product()])?;
    let keys = generate(vm, rows.shape()[0], |vm, index| rows.row(vm, index)?.to_list(vm))?;
    if array.column(vm)?.has_nan() {
        return Err(refuse("`unique` along an axis that has NaN", "Drop those entries first."));
    }
    Column::from_values(vm, &keys, DType::Object)
}

fn unique(
    vm: &mut Vm,
    array: Array,
    with_index: bool,
    with_inverse: bool,
    with_counts: bool,
    axis: Option<i64>,
) -> Result<Value> {
    let axis = axis.map(|axis| array.axis(axis)).transpose()?.filter(|_| array.ndim() > 1);
    let column = match axis {
        Some(axis) => array.move_axis(vm, axis, 0).and_then(|entries| entry_keys(vm, &entries))?,
        None => array.column(vm)?,
    };
    let groups = column.groups(vm)?;
    let labels = labels(vm, &column, &groups)?;
    let (firsts, cited) =
        (gather(vm, (0..groups.len()).map(|group| groups.members(group)[0]))?, labels.origins.clone());
    let mut outputs = vec![match axis {
        Some(axis) => array.take(vm, axis, &firsts)?,
        None => Array::vector(vm, labels)?,
    }];
    if with_index {
        let origins = column.origins.take(vm, firsts.iter().copied())?;
        outputs.push(Column::of_positions(vm, &firsts, origins).and_then(|firsts| Array::vector(vm, firsts))?);
    }
    if with_inverse {
        let codes = groups.codes(vm).and_then(|codes| Column::of_positions(vm, &codes, column.origins.clone()))?;
        outputs.push(if axis.is_some() { Array::vector(vm, codes)? } else { Array::new(vm, codes, array.shape())? });
    }
    if with_counts {
        let counts = Column::collect(vm, (0..groups.len()).map(|group| groups.members(group).len() as i64), cited)?;
        outputs.push(Array::vector(vm, counts)?);
    }
    if outputs.len() == 1 { Value::object(outputs.remove(0)) } else { results(vm, outputs) }
}

/// For each element, the first position in `pool` of an equal one.
fn matches(vm: &mut Vm, elements: &Column, pool: &Column) -> Result<MeteredVec<Option<usize>>> {
    let dtype = elements.dtype.promote(pool.dtype);
    if !dtype.is_numeric() {
        // Objects need not have an order, and text is quicker to hash than to sort.
        let index = Value::dict(0, |index| {
            (0..pool.len())
                .rev()
                .try_for_each(|at| vm.charge(2).and_then(|()| index.insert(vm, &pool.get(at), Value::int(at as i64))))
        })?;
        return generate(vm, elements.len(), |vm, at| {
            let found = index.as_dict().map(|index| index.get(vm, &elements.get(at))).transpose()?.flatten();
            Ok(found.as_ref().and_then(Value::as_int).map(|position| position.saturated() as usize))
        });
    }
    let (elements, pool) = (elements.cast(vm, dtype)?, pool.cast(vm, dtype)?);
    let order = pool.sorted_positions(vm, 0..pool.len())?;
    let places = pool.pick(vm, &order)?.search(vm, &elements, false)?;
    generate(vm, places.len(), |vm, at| match order.get(places[at]) {
        Some(&position) if !elements.is_nan(at) => {
            Ok(elements.order(vm, at, &pool, position)?.is_eq().then_some(position))
        }
        _ => Ok(None),
    })
}

fn is_in(vm: &mut Vm, elements: &Array, pool: &Array, invert: bool) -> Result<Array> {
    let pool = pool.column(vm)?;
    // numpy takes a set as one object, which nothing equals.
    let is_one_container = pool.dtype == DType::Object && pool.len() == 1 && pool.get(0).can_hold_values();
    let pool = if is_one_container { pool.pick(vm, &[])? } else { pool };
    elements.map(vm, |vm, elements| {
        let found = matches(vm, elements, &pool)?;
        Column::collect(vm, found.iter().map(|found| found.is_some() != invert), elements.origins.clone())
    })
}

fn intersect(vm: &mut Vm, a: Array, b: Array, _assume_unique: bool, with_indices: bool) -> Result<Value> {
    let dtype = a.dtype.promote(b.dtype);
    let (a, b) = (a.cast(vm, dtype)?, b.cast(vm, dtype)?);
    let (first, second) = (distinct(vm, &a)?.column(vm)?, distinct(vm, &b)?.column(vm)?);
    let found = matches(vm, &first, &second)?;
    let shared = positions_where(vm, found.len(), |at| found[at].is_some())?;
    let theirs = second.origins.take(vm, shared.iter().map(|&at| found[at].unwrap_or(0)))?;
    let common = first.pick(vm, &shared)?;
    let origins = common.origins.join(vm, &theirs, shared.len())?;
    let mut outputs = vec![Array::vector(vm, common.clone().citing(origins.clone()))?];
    for array in [a, b].iter().filter(|_| with_indices) {
        let positions = array.column(vm).and_then(|pool| matches(vm, &common, &pool))?;
        let positions =
            Column::collect(vm, positions.iter().map(|position| position.unwrap_or(0) as i64), origins.clone())?;
        outputs.push(Array::vector(vm, positions)?);
    }
    if with_indices { results(vm, outputs) } else { Value::object(outputs.remove(0)) }
}

fn difference(vm: &mut Vm, a: Array, b: Array, assume_unique: bool) -> Result<Array> {
    let a = if assume_unique { a.flat(vm)? } else { distinct(vm, &a)? };
    let is_absent = is_in(vm, &a, &b, true)?.column(vm)?.to::<bool>(vm)?;
    a.column(vm)?.filter(vm, &is_absent).and_then(|kept| Array::vector(vm, kept))
}

fn exclusive(vm: &mut Vm, a: Array, b: Array, _assume_unique: bool) -> Result<Array> {
    let (first, second) = (difference(vm, a.clone(), b.clone(), false)?, difference(vm, b, a, false)?);
    both(vm, &first, &second).and_then(|both| distinct(vm, &both))
}
