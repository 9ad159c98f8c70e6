//! `lru_cache` and `cache`.

use std::cell::Cell;

use super::update_wrapper;
use crate::library::named_tuple::NamedTuple;
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// A decorator that remembers a function's latest results. The function gains `cache_info` and `cache_clear`.
    /// A remembered result cites what it did when it was computed, and the arguments of this call.
    Def "lru_cache(maxsize=128, typed=False)" => lru_cache, Itself;
    /// The same with no limit on the number of results.
    Def "cache(user_function, /)" => |vm: &mut Vm, function| Settings { capacity: None, typed: false }.wrap(vm, function), Itself;
};

static CACHED: NativeType = NativeType::new(
    "functools",
    "_lru_cache_wrapper",
    &Table {
        natives: &[natives! {
            /// The hits, the misses, the limit and the number of results held.
            C "cache_info(self, /)" => info;
            /// Forgets every result.
            C "cache_clear(self, /)" => clear;
        }],
        operators: "binds call",
        lacks: "cache_parameters",
    },
);

static CACHE_INFO: NativeType = NativeType::subclass("functools", "CacheInfo", &types::TUPLE);

/// The decorator that `lru_cache(...)` returns.
#[derive(Clone, Copy)]
struct Settings {
    capacity: Option<usize>,
    typed: bool,
}

fn lru_cache(vm: &mut Vm, size: &Value, typed: bool) -> Result<Value> {
    match size.as_int() {
        Some(size) => Value::object(Settings { capacity: Some(usize::try_from(size.saturated()).unwrap_or(0)), typed }),
        None if size.is_none() => Value::object(Settings { capacity: None, typed }),
        None if Vm::is_callable(size) => Settings { capacity: Some(128), typed }.wrap(vm, size),
        None => Err(Error::type_error("Expected first argument to be an integer, a callable, or None")),
    }
}

impl Settings {
    fn wrap(self, vm: &mut Vm, function: &Value) -> Result<Value> {
        vm.charge(32)?;
        let (hits, misses, attributes) = Default::default();
        let cached = Cached {
            settings: self,
            function: function.clone(),
            results: Value::empty_dict()?,
            hits,
            misses,
            attributes,
        };
        update_wrapper(vm, &Value::object(cached)?, function)
    }

    /// As in CPython, a lone `int` or `str` is its own key, so `f(1)` and `f(1.0)` are remembered apart.
    fn key(self, vm: &mut Vm, args: Args) -> Result<Value> {
        if let ([only], [], false) = (args.positional, args.keywords, self.typed)
            && (matches!(only, Value::Int(..)) || only.as_exact_str().is_some())
        {
            return Ok(only.clone());
        }
        if args.keywords.is_empty() && !self.typed {
            return Value::tuple(args.positional.iter().cloned());
        }
        let mut parts = Items::from_slice(args.positional)?;
        parts.push(vm.not_implemented()?)?;
        args.keywords.iter().try_for_each(|(name, value)| parts.extend_from_slice(&[name.clone(), value.clone()]))?;
        for index in 0..if self.typed { parts.len() } else { 0 } {
            parts.push(parts[index].class())?;
        }
        Value::tuple_from(parts)
    }
}

impl Object for Settings {
    fn class() -> &'static NativeType {
        &types::FUNCTION
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        match (args.positional, args.keywords) {
            ([function], []) if Vm::is_callable(function) => self.wrap(vm, function).map(Some),
            _ => Err(Error::type_error("the first argument must be callable")),
        }
    }
}

pub(super) struct Cached {
    settings: Settings,
    function: Value,
    /// A dict with the least recently used result first.
    results: Value,
    hits: Cell<i64>,
    misses: Cell<i64>,
    attributes: Attributes,
}

fn info(vm: &mut Vm, cached: &Cached) -> Result<Value> {
    let limit = cached.settings.capacity.map_or(Value::NONE, |capacity| Value::int(capacity as i64));
    let items = [
        Value::int(cached.hits.get()),
        Value::int(cached.misses.get()),
        limit,
        Value::int(vm.len(&cached.results)? as i64),
    ];
    NamedTuple::create(&CACHE_INFO, &["hits", "misses", "maxsize", "currsize"], items)
}

fn clear(vm: &mut Vm, cached: &Cached) -> Result<()> {
    cached.hits.set(0);
    cached.misses.set(0);
    vm.call_method(&cached.results, "clear", &[]).map(drop)
}

impl Object for Cached {
    fn class() -> &'static NativeType {
        &CACHED
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let (Some(results), capacity) = (self.results.as_dict(), self.settings.capacity) else { return Ok(None) };
        let key = self.settings.key(vm, args)?;
        let known = if capacity.is_some() { results.remove(vm, &key)? } else { results.get(vm, &key)? };
        let (counter, is_stored) =
            if known.is_some() { (&self.hits, capacity.is_none()) } else { (&self.misses, false) };
        counter.set(counter.get() + 1);
        let result = known.map_or_else(|| vm.call(&self.function, args), Ok)?;
        if !is_stored {
            results.insert(vm, &key, result.clone())?;
        }
        if capacity.is_some_and(|capacity| results.len() > capacity) {
            results.pop_entry(vm, false)?;
        }
        // Equal arguments from another record give the same result, which then comes from that record too.
        let arguments = vm.cited_by_all(args.positional);
        Ok(Some(if result.origin().is_none() || result.can_hold_values() {
            result
        } else {
            vm.computed(result, arguments)
        }))
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        Ok(self.attributes.get(name))
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        self.attributes.set(vm, name, value)
    }
}
