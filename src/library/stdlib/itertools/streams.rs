//! The iterators that make, join, cut and filter streams.

use super::class;
use crate::library::iterator::{Lazy, iterate_each, key_of};
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Numbers from `start` on, without end.
    ///
    /// Differs: the `repr` of `count` and `repeat` does not show their state, and only `chain` is a class.
    C "count(start=0, step=1)" => count, Itself;
    /// The items, over and over.
    C "cycle(iterable, /)" => cycle, Itself;
    /// One value, `times` times or without end.
    C "repeat(object, times=...)" => repeat, Itself;
    /// Running totals, or running results of `func`.
    ///
    /// >>> list(itertools.accumulate([1, 2, 3]))
    /// [1, 3, 6]
    C "accumulate(iterable, func=None, *, initial=None)" => accumulate, Itself;
    /// The items whose selector is true.
    C "compress(data, selectors)" => compress, Itself;
    /// The items from the first that fails the test.
    C "dropwhile(predicate, iterable, /)" => drop_while, Itself;
    /// The items before the first that fails the test.
    C "takewhile(predicate, iterable, /)" => take_while, Itself;
    /// The items that fail the test.
    C "filterfalse(function, iterable, /)" => filter_false, Itself;
    /// A slice of an iterable: `islice(iterable, stop)` or `islice(iterable, start, stop, step)`.
    C "islice(iterable, start, stop=..., step=None, /)" => islice, Itself;
    /// The function's result for each tuple of arguments.
    C "starmap(function, iterable, /)" => star_map, Itself;
    /// Like `zip`, until the longest ends.
    C "zip_longest(*iterables, fillvalue=None)" => zip_longest, Itself;
};

pub(super) static CHAIN: NativeType = NativeType::new(
    "itertools",
    "chain",
    &Table {
        natives: &[natives! {
            /// The items of each iterable in turn.
            C "chain(*iterables)" => |vm: &mut Vm, Rest(iterables)| vm.iterate(&Value::tuple(iterables.iter().cloned())?).and_then(|all| chain(vm, all)), Itself;
            /// The same, for iterables that come from an iterable.
            C "from_iterable(iterable, /)" => chain, Itself;
        }],
        ..Table::ITERATOR
    },
);

fn chain(_: &mut Vm, iterables: Iter) -> Result<Value> {
    let (mut iterables, mut current) = (Some(iterables), None::<Iter>);
    Lazy::create(&CHAIN, move |vm| {
        loop {
            if let (Some(items), [item]) = (&current, &mut *Scratch::new())
                && items.next_into(vm, item)?
            {
                return Ok(Some(item.take()));
            }
            // Once the iterables have ended or one has failed to start, the chain is over.
            current = None;
            let Some(rest) = iterables.take() else { return Ok(None) };
            let Some(iterable) = rest.next(vm)? else { return Ok(None) };
            (current, iterables) = (Some(vm.iterate(&iterable)?), Some(rest));
        }
    })
}

fn count(vm: &mut Vm, start: &Value, step: &Value) -> Result<Value> {
    if [start, step]
        .iter()
        .any(|number| number.as_int().is_none() && number.as_float().is_none() && number.as_object().is_none())
    {
        return Err(Error::type_error("a number is required"));
    }
    let origin = vm.join(start.origin(), step.origin());
    let (mut next, step) = (start.clone(), step.clone());
    Lazy::create(class!("count"), move |vm| {
        let following = vm.binary(BinaryOp::Add, &next, &step)?.with_origin(origin);
        Ok(Some(std::mem::replace(&mut next, following)))
    })
}

fn cycle(_: &mut Vm, items: Iter) -> Result<Value> {
    let (mut items, mut seen, mut position) = (Some(items), Items::new(), 0);
    Lazy::create(class!("cycle"), move |vm| {
        if let Some(item) = items.as_ref().map(|items| items.next(vm)).transpose()?.flatten() {
            seen.push(item.clone())?;
            return Ok(Some(item));
        }
        let item = seen.get(position).cloned();
        (items, position) = (None, (position + 1) % seen.len().max(1));
        Ok(item)
    })
}

fn repeat(_: &mut Vm, value: &Value, Omittable(times): Omittable<i64>) -> Result<Value> {
    let (value, mut turns) = (value.clone(), 0..times.unwrap_or(i64::MAX));
    Lazy::create(class!("repeat"), move |_| Ok(turns.next().map(|_| value.clone())))
}

fn accumulate(_: &mut Vm, items: Iter, function: Option<&Value>, initial: Option<&Value>) -> Result<Value> {
    let (function, mut initial, mut total) = (function.cloned(), initial.cloned(), None);
    Lazy::create(class!("accumulate"), move |vm| {
        let Some(item) = initial.take().map_or_else(|| items.next(vm), |initial| Ok(Some(initial)))? else {
            return Ok(None);
        };
        total = Some(match (total.take(), &function) {
            (None, _) => item,
            (Some(total), None) => vm.as_pass(&item, |vm| vm.binary(BinaryOp::Add, &total, &item))?,
            (Some(total), Some(function)) => {
                vm.as_pass(&item, |vm| vm.call(function, Args::of(&[total, item.clone()])))?
            }
        });
        Ok(total.clone())
    })
}

fn compress(_: &mut Vm, items: Iter, selectors: Iter) -> Result<Value> {
    Lazy::create(class!("compress"), move |vm| {
        while let Some(item) = items.next(vm)?
            && let Some(selector) = selectors.next(vm)?
        {
            if vm.truth(&selector)? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

fn passes(vm: &mut Vm, test: Option<&Value>, item: &Value) -> Result<bool> {
    vm.as_pass(item, |vm| key_of(vm, test, item)).and_then(|verdict| vm.truth(&verdict))
}

fn first_to_fail(vm: &mut Vm, test: Option<&Value>, items: &Iter) -> Result<Option<Value>> {
    while let Some(item) = items.next(vm)? {
        if !passes(vm, test, &item)? {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

fn drop_while(_: &mut Vm, test: &Value, items: Iter) -> Result<Value> {
    let mut test = Some(test.clone());
    Lazy::create(class!("dropwhile"), move |vm| match test.take() {
        Some(test) => first_to_fail(vm, Some(&test), &items),
        None => items.next(vm),
    })
}

fn take_while(_: &mut Vm, test: &Value, items: Iter) -> Result<Value> {
    let (test, mut is_taking) = (test.clone(), true);
    Lazy::create(class!("takewhile"), move |vm| {
        let Some(item) = is_taking.then(|| items.next(vm)).transpose()?.flatten() else { return Ok(None) };
        is_taking = passes(vm, Some(&test), &item)?;
        Ok(is_taking.then_some(item))
    })
}

fn filter_false(_: &mut Vm, test: Option<&Value>, items: Iter) -> Result<Value> {
    let test = test.cloned();
    Lazy::create(class!("filterfalse"), move |vm| first_to_fail(vm, test.as_ref(), &items))
}

fn islice(
    vm: &mut Vm,
    items: Iter,
    first: &Value,
    Omittable(second): Omittable<&Value>,
    step: &Value,
) -> Result<Value> {
    let mut bound = |value: &Value, default: u64, least: i64, complaint: &str| match vm.try_index(value)? {
        _ if value.is_none() => Ok(default),
        Some(number) if number >= least && !matches!(value, Value::BigInt(..)) => Ok(number as u64),
        _ => Err(Error::value_error(complaint)),
    };
    let (start, stop) = second.map_or((&Value::NONE, first), |stop| (first, stop));
    let stop =
        bound(stop, u64::MAX, 0, "Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")?;
    let mut wanted = bound(start, 0, 0, "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")?;
    let step = bound(step, 1, 1, "Step for islice() must be a positive integer or None.")?;
    let mut position = 0;
    Lazy::create(class!("islice"), move |vm| {
        while position < wanted {
            position = if items.next(vm)?.is_some() { position + 1 } else { u64::MAX };
        }
        if position >= stop {
            return Ok(None);
        }
        (position, wanted) = (position + 1, wanted.saturating_add(step).min(stop));
        items.next(vm)
    })
}

fn star_map(_: &mut Vm, function: &Value, items: Iter) -> Result<Value> {
    let function = function.clone();
    Lazy::create(class!("starmap"), move |vm| {
        let item = items.next(vm)?;
        let call = |item| {
            vm.as_pass(&item, |vm| vm.collect(&item).and_then(|arguments| vm.call(&function, Args::of(&arguments))))
        };
        item.map(call).transpose()
    })
}

fn zip_longest(vm: &mut Vm, Rest(iterables): Rest, fill: &Value) -> Result<Value> {
    let (sources, fill) = (iterate_each(vm, iterables)?, fill.clone());
    let mut has_ended = MeteredVec::filled(false, sources.len())?;
    Lazy::create(class!("zip_longest"), move |vm| {
        vm.charge(sources.len())?;
        let mut items = Items::with_capacity(sources.len())?;
        for (source, has_ended) in sources.iter().zip(has_ended.iter_mut()) {
            let item = if *has_ended { None } else { source.next(vm)? };
            *has_ended = item.is_none();
            items.push(item.unwrap_or_else(|| fill.clone()))?;
        }
        has_ended.contains(&false).then(|| Value::tuple_from(items)).transpose()
    })
}
