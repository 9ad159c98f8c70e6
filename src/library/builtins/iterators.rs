//! The lazy built-ins. Each hands on its items with their own citations.

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;

use crate::library::iterator::{iterate_each, iterator_object, stop_as_end, whole_pair};
use crate::runtime::Generator;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// An iterator over an iterable, or over what a function returns until it returns `sentinel`.
    C "iter(object, sentinel=..., /)" => iter, Itself;
    /// The next item of an iterator.
    ///
    /// >>> next(iter([]), "none")
    /// 'none'
    C "next(iterator, default=..., /)" => |vm: &mut Vm, iterator, default| next(vm, iterator, default).map(|item| vm.taken(item)), Itself;
    /// An iterator over a sequence from its end.
    C "reversed(sequence, /)" => Vm::iterate_backwards, Itself;
};

pub(super) static TYPES: &[&NativeType] = &[&ENUMERATE, &FILTER, &MAP, &ZIP];

static ENUMERATE: NativeType = NativeType::new(
    "builtins",
    "enumerate",
    &Table {
        natives: &[natives! {
            /// Pairs each item with a count.
            C "enumerate(iterable, start=0)" => enumerate, Itself;
        }],
        ..Table::ITERATOR
    },
);

static FILTER: NativeType = NativeType::new(
    "builtins",
    "filter",
    &Table {
        natives: &[natives! {
            /// The items for which the function is true, or with `None` the true items.
            C "filter(function, iterable, /)" => |_: &mut Vm, test: &Value, items: Iter| Ok(Filter { test: test.clone(), items }), Itself;
        }],
        ..Table::ITERATOR
    },
);

static MAP: NativeType = NativeType::new(
    "builtins",
    "map",
    &Table {
        natives: &[natives! {
            /// The function's result for the items of each iterable in turn.
            C "map(function, /, *iterables)" => map, Itself;
        }],
        ..Table::ITERATOR
    },
);

static ZIP: NativeType = NativeType::new(
    "builtins",
    "zip",
    &Table {
        natives: &[natives! {
            /// Tuples of the items of each iterable, until the shortest ends.
            ///
            /// >>> list(zip("ab", [1, 2, 3]))
            /// [('a', 1), ('b', 2)]
            C "zip(*iterables, strict=False)" => zip, Itself;
        }],
        ..Table::ITERATOR
    },
);

static CALLABLE_ITERATOR: NativeType = NativeType::subclass("builtins", "callable_iterator", &types::ITERATOR);

iterator_object!(Enumerate => ENUMERATE; advance_pair, Filter => FILTER, Map => MAP, Zip => ZIP; advance_pair, UntilSentinel => CALLABLE_ITERATOR);

fn iter(vm: &mut Vm, source: &Value, Omittable(sentinel): Omittable<&Value>) -> Result<Value> {
    match sentinel {
        None => vm.iterate(source)?.into_object(),
        Some(_) if !Vm::is_callable(source) => Err(Error::type_error("iter(v, w): v must be callable")),
        Some(sentinel) => Value::object(UntilSentinel {
            function: source.clone(),
            sentinel: sentinel.clone(),
            is_done: Cell::new(false),
        }),
    }
}

pub(super) fn next(vm: &mut Vm, iterator: &Value, Omittable(default): Omittable<&Value>) -> Result<Value> {
    if !iterator.as_object().is_some_and(Object::is_iterator) {
        return Err(Error::type_error(format!("'{}' object is not an iterator", iterator.type_name())));
    }
    match default {
        Some(default) => Ok(Iter::object(iterator.clone()).next(vm)?.unwrap_or_else(|| default.clone())),
        None => Generator::send(vm, iterator, Ok(Value::NONE)),
    }
}

struct UntilSentinel {
    function: Value,
    sentinel: Value,
    is_done: Cell<bool>,
}

impl UntilSentinel {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        if !self.is_done.get()
            && let Some(item) = stop_as_end(vm.call(&self.function, Args::of(&[])))?
            && !vm.same_or_equal(&self.sentinel, &item)?
        {
            return Ok(Some(item));
        }
        self.is_done.set(true);
        Ok(None)
    }
}

struct Enumerate {
    items: Iter,
    count: RefCell<Value>,
}

fn enumerate(_: &mut Vm, items: Iter, start: Int) -> Result<Enumerate> {
    Ok(Enumerate { items, count: RefCell::new(start.to_value()?) })
}

impl Enumerate {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        whole_pair(|halves| self.advance_pair(vm, halves))
    }

    fn advance_pair(&self, vm: &mut Vm, [index, item]: &mut [Value; 2]) -> Hook<bool> {
        if !self.items.next_into(vm, item)? {
            return Ok(Some(false));
        }
        let count = &mut *self.count.borrow_mut();
        index.put_copy(count);
        // Other positions take the current record when they are used, which a zero does not.
        if matches!(index, Value::Int(_, 0)) {
            index.fill_origin(vm.cited_by(item));
        }
        match count {
            Value::Int(_, small) if *small < i64::MAX => *small += 1,
            big => *big = vm.binary(BinaryOp::Add, big, &Value::int(1))?.with_origin(Origin::NONE),
        }
        Ok(Some(true))
    }
}

struct Filter {
    test: Value,
    items: Iter,
}

impl Filter {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let [item] = &mut *Scratch::new();
        while self.items.next_into(vm, item)? {
            let verdict = if self.test.is_none() {
                Ok(item.clone())
            } else {
                vm.as_pass(item, |vm| vm.call_with(&self.test, item))
            };
            let Some(verdict) = stop_as_end(verdict)? else { break };
            if vm.truth(&verdict)? {
                return Ok(Some(item.take()));
            }
            item.vacate();
        }
        Ok(None)
    }
}

/// One item from each iterator, up to the first that has ended.
#[inline]
fn next_of_each(vm: &mut Vm, iters: &[Iter]) -> Result<SmallVec<[Value; 3]>> {
    vm.charge(iters.len())?;
    let mut items = SmallVec::new();
    for iter in iters {
        let Some(item) = iter.next(vm)? else { break };
        items.push(item);
    }
    Ok(items)
}

struct Map {
    function: Value,
    sources: MeteredVec<Iter>,
}

fn map(vm: &mut Vm, function: &Value, Rest(iterables): Rest) -> Result<Map> {
    if iterables.is_empty() {
        return Err(Error::type_error("map() must have at least two arguments."));
    }
    Ok(Map { function: function.clone(), sources: iterate_each(vm, iterables)? })
}

impl Map {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        if let [only] = &*self.sources {
            let [item] = &mut *Scratch::new();
            let has_item = only.next_into(vm, item)?;
            return if has_item {
                stop_as_end(vm.as_pass(item, |vm| vm.call_with(&self.function, item)))
            } else {
                Ok(None)
            };
        }
        match &*next_of_each(vm, &self.sources)? {
            items @ [first, ..] if items.len() == self.sources.len() => {
                stop_as_end(vm.as_pass(first, |vm| vm.call(&self.function, Args::of(items))))
            }
            _ => Ok(None),
        }
    }
}

struct Zip {
    sources: MeteredVec<Iter>,
    strict: bool,
}

fn zip(vm: &mut Vm, Rest(iterables): Rest, strict: bool) -> Result<Zip> {
    Ok(Zip { sources: iterate_each(vm, iterables)?, strict })
}

impl Zip {
    fn advance_pair(&self, vm: &mut Vm, out: &mut [Value; 2]) -> Hook<bool> {
        let ([first, second], false) = (&*self.sources, self.strict) else { return Ok(None) };
        Ok(Some(first.next_into(vm, &mut out[0])? && second.next_into(vm, &mut out[1])?))
    }

    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let mut found = 0;
        let row = Value::filled_tuple(self.sources.len(), |places| {
            vm.charge(places.len())?;
            while let Some((source, place)) = self.sources.get(found).zip(places.get_mut(found))
                && source.next_into(vm, place)?
            {
                found += 1;
            }
            Ok(())
        })?;
        let uneven = |position: usize, how| {
            let others = if position == 1 { "argument 1".into() } else { format!("arguments 1-{position}") };
            Err(Error::value_error(format!("zip() argument {} is {how} than {others}", position + 1)))
        };
        match found {
            0 if self.strict => {
                for (position, source) in self.sources.iter().enumerate().skip(1) {
                    if source.next(vm)?.is_some() {
                        return uneven(position, "longer");
                    }
                }
                Ok(None)
            }
            count if count > 0 && count == self.sources.len() => Ok(Some(row)),
            count if self.strict => uneven(count, "shorter"),
            _ => Ok(None),
        }
    }
}
