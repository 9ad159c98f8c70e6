//! The built-ins that count, add up or choose among items.

use crate::runtime::ops::order_of_numbers;
use crate::runtime::prelude::*;
use crate::runtime::value::{Number, Scratch, Side};

/// `len` comes first, because the evaluator is told where to find it.
pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The number of items. It cites the things counted.
    C "len(obj, /)" => len, Itself;
    /// Adds up the items. Floats are added with compensation for rounding.
    ///
    /// >>> sum([0.1] * 10)
    /// 1.0
    C "sum(iterable, /, start=0)" => sum, Itself;
    /// The smallest item of an iterable, or the smallest argument.
    C "min(*args, key=None, default=...)" => min, Itself;
    /// The largest item of an iterable, or the largest argument.
    ///
    /// >>> max(["a", "ccc", "bb"], key=len)
    /// 'ccc'
    C "max(*args, key=None, default=...)" => max, Itself;
    /// Whether some item is true. It cites the deciding item, or all of them if there is none.
    C "any(iterable, /)" => any, Itself;
    /// Whether every item is true. It cites the deciding item, or all of them if there is none.
    C "all(iterable, /)" => all, Itself;
    /// A new list of the items in order. The sort is stable.
    C "sorted(iterable, /, *, key=None, reverse=False)" => sorted, Itself;
};

fn len(vm: &mut Vm, container: &Value) -> Result<Value> {
    let len = i64::try_from(vm.len(container)?)
        .map_err(|_| Error::overflow("Python int too large to convert to C ssize_t"))?;
    let origin = if container.can_hold_values() { vm.cited_by_count(container) } else { container.origin() };
    Ok(Value::Int(origin, len))
}

/// Python adds machine integers, then floats with Neumaier's compensation, then anything, and never goes back.
enum Total {
    Int(i64),
    Float { sum: f64, lost: f64 },
    Any(Value),
}

impl Total {
    fn to_value(&self, vm: &mut Vm) -> Value {
        match *self {
            Self::Int(sum) => Value::int(sum),
            Self::Float { sum, lost } => vm.new_float(if lost != 0.0 && lost.is_finite() { sum + lost } else { sum }),
            Self::Any(ref sum) => sum.clone(),
        }
    }

    /// Adds any item, and tells whether the total is to cite it.
    #[inline(never)]
    fn add(&mut self, vm: &mut Vm, item: &Value) -> Result<bool> {
        let [added] = &mut *Scratch::new();
        match self {
            Self::Any(sum) => vm.operate(BinaryOp::Add, Side::Left, sum, item, added)?,
            _ => {
                let sum = self.to_value(vm);
                added.put_result(vm.binary(BinaryOp::Add, &sum, item))?
            }
        }
        added.set_origin(Origin::NONE);
        match (&mut *self, added) {
            (Self::Any(sum), added) => sum.set_from(added),
            (Self::Int(_), &mut Value::Float(_, sum)) => *self = Self::Float { sum, lost: 0.0 },
            (_, added) => *self = Self::Any(added.take()),
        }
        // numpy's `bool` is another type, whose false adds no citation either.
        Ok(item.native_type().name != "bool" || vm.truth(item)?)
    }

    /// False if the item needs general arithmetic.
    #[inline(always)]
    fn add_quickly(&mut self, item: &Value) -> bool {
        let int = match item {
            Value::Int(_, int) => Some(*int),
            Value::Bool(_, flag) => Some(i64::from(*flag)),
            _ => None,
        };
        match (self, item, int) {
            (Self::Int(sum), _, Some(int)) => return sum.checked_add(int).map(|added| *sum = added).is_some(),
            (Self::Float { sum, .. }, _, Some(int)) => *sum += int as f64,
            (Self::Float { sum, lost }, &Value::Float(_, addend), _) => {
                let added = *sum + addend;
                *lost += if sum.abs() >= addend.abs() { *sum - added + addend } else { addend - added + *sum };
                *sum = added;
            }
            _ => return false,
        }
        true
    }
}

/// The sum of a list of nothing but machine numbers, from zero, read where they lie. `handle` is the list's origin.
fn sum_numbers(vm: &mut Vm, list: &List, handle: Origin, start: &Value) -> Hook<Value> {
    let Value::Int(cited, 0) = *start else { return Ok(None) };
    vm.charge(list.len() / 2)?;
    let (mut total, mut takes_handle) = (Total::Int(0), false);
    for item in list.items().iter() {
        takes_handle |= item.origin().is_none() && !item.is_zero();
        if let (Total::Int(sum), Value::Float(_, first)) = (&total, item) {
            total = Total::Float { sum: *sum as f64 + first, lost: 0.0 };
        } else if matches!(item, Value::Bool(..)) || !total.add_quickly(item) {
            return Ok(None);
        }
    }
    let (items, handle) = (vm.cited_by_scalars(list), if takes_handle { handle } else { Origin::NONE });
    let cited = vm.join(cited, handle);
    Ok(Some(total.to_value(vm).with_origin(vm.join(items, cited))))
}

pub(crate) fn sum(vm: &mut Vm, iterable: &Value, start: &Value) -> Result<Value> {
    let mut total = match *start {
        Value::Int(_, sum) => Total::Int(sum),
        Value::Float(_, sum) => Total::Float { sum, lost: 0.0 },
        _ if start.as_str().is_some() => {
            return Err(Error::type_error("sum() can't sum strings [use ''.join(seq) instead]"));
        }
        _ => Total::Any(start.clone()),
    };
    let mut cited = start.origin();
    if let Value::List(handle, list) = iterable
        && let Some(total) = sum_numbers(vm, list, *handle, start)?
    {
        return Ok(total);
    }
    vm.for_each_while(
        iterable,
        #[inline(always)]
        |vm, item| {
            let counts =
                if total.add_quickly(item) { !matches!(item, Value::Bool(_, false)) } else { total.add(vm, item)? };
            if counts {
                cited = vm.join(cited, item.origin());
            }
            Ok(true)
        },
    )?;
    Ok(total.to_value(vm).with_origin(cited))
}

#[inline(always)]
fn min(vm: &mut Vm, Rest(args): Rest, key: Option<&Value>, Omittable(default): Omittable<&Value>) -> Result<Value> {
    extreme(vm, Comparison::Less, args, key, default)
}

#[inline(always)]
fn max(vm: &mut Vm, Rest(args): Rest, key: Option<&Value>, Omittable(default): Omittable<&Value>) -> Result<Value> {
    extreme(vm, Comparison::Greater, args, key, default)
}

#[inline(always)]
fn extreme(
    vm: &mut Vm,
    beats: Comparison,
    args: &[Value],
    key: Option<&Value>,
    default: Option<&Value>,
) -> Result<Value> {
    let ([first, others @ ..], 2..=3, None, None) = (args, args.len(), key, default) else {
        return search(vm, beats, args, key, default);
    };
    match best_number(first, others, beats) {
        Some(best) if vm.is_in_loop() || !best.origin.is_none() => Ok(best.to_value()),
        _ => search(vm, beats, args, key, default),
    }
}

#[inline(always)]
fn best_number(first: &Value, others: &[Value], beats: Comparison) -> Option<Number> {
    let mut best = first.as_number()?;
    for item in others {
        let item = item.as_number()?;
        if beats.holds_for(Some(order_of_numbers(item, best)?)) {
            best = item;
        }
    }
    Some(best)
}

fn among(vm: &mut Vm, beats: Comparison, args: &[Value]) -> Result<Value> {
    vm.charge(args.len())?;
    let mut best = &args[0];
    for item in &args[1..] {
        if vm.holds(item, beats, best)? {
            best = item;
        }
    }
    // A constant that won, as in `max(x, 0)`, was chosen by comparing the others.
    let is_chosen_constant = best.origin().is_none() && !best.can_hold_values() && !vm.is_in_loop();
    Ok(if is_chosen_constant { best.clone().with_origin(vm.cited_by_all(args)) } else { best.clone() })
}

#[inline(never)]
fn search(
    vm: &mut Vm,
    beats: Comparison,
    args: &[Value],
    key: Option<&Value>,
    default: Option<&Value>,
) -> Result<Value> {
    let name = if beats == Comparison::Less { "min" } else { "max" };
    let mut best: Option<(Value, Option<Value>)> = None;
    let consider = |vm: &mut Vm, best: &mut Option<(Value, Option<Value>)>, item: Value| {
        let rank = key.map(|key| vm.call_with(key, &item)).transpose()?;
        let wins = match &*best {
            Some((best, best_rank)) => {
                vm.holds(rank.as_ref().unwrap_or(&item), beats, best_rank.as_ref().unwrap_or(best))?
            }
            None => true,
        };
        if wins {
            *best = Some((item, rank));
        }
        Ok(())
    };
    match args {
        [] => return Err(Error::type_error(format!("{name} expected at least 1 argument, got 0"))),
        [iterable] if key.is_none() => vm.for_each_while(
            iterable,
            #[inline(always)]
            |vm, item| {
                match &mut best {
                    Some((best, _)) if vm.holds(item, beats, best)? => best.set_from(item),
                    Some(_) => {}
                    None => best = Some((item.take(), None)),
                }
                Ok(true)
            },
        )?,
        [iterable] => vm.for_each(iterable, |vm, item| consider(vm, &mut best, item))?,
        _ if default.is_some() => {
            return Err(Error::type_error(format!(
                "Cannot specify a default for {name}() with multiple positional arguments"
            )));
        }
        _ if key.is_none() => return among(vm, beats, args),
        _ => args.iter().try_for_each(|item| consider(vm, &mut best, item.clone()))?,
    }
    match best {
        Some((item, rank)) => Ok(item.or_origin(rank.map_or(Origin::NONE, |rank| rank.origin()))),
        None => default.cloned().ok_or_else(|| Error::value_error(format!("{name}() iterable argument is empty"))),
    }
}

fn any(vm: &mut Vm, iterable: &Value) -> Result<Value> {
    decide(vm, iterable, true)
}

fn all(vm: &mut Vm, iterable: &Value) -> Result<Value> {
    decide(vm, iterable, false)
}

/// Looks for an item whose truth is `deciding`.
fn decide(vm: &mut Vm, iterable: &Value, deciding: bool) -> Result<Value> {
    let mut examined = Origin::NONE;
    let witness = vm.find_item(iterable, |vm, item| {
        examined = vm.join(examined, item.origin());
        Ok(vm.truth(item)? == deciding)
    })?;
    Ok(witness.map_or(Value::Bool(examined, !deciding), |witness| Value::Bool(vm.cited_by(&witness), deciding)))
}

fn sorted(vm: &mut Vm, mut items: Items, key: Option<&Value>, reverse: bool) -> Result<Items> {
    vm.sort(&mut items, key, reverse).map(|()| items)
}
