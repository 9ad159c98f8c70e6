//! What the library's lazy iterators share.

use std::cell::RefCell;

use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;

/// Implements [`Object`] for a type that is only an iterator, from its `advance` method.
/// After a semicolon may come the method that does [`Object::next_pair`].
macro_rules! iterator_object {
    ($($type:ty => $class:expr $(; $pairs:ident)?),* $(,)?) => {$(
        impl Object for $type {
            fn class() -> &'static NativeType {
                &$class
            }

            fn is_iterator(&self) -> bool {
                true
            }

            #[inline(always)]
            fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
                self.advance(vm)
            }

            $(fn next_pair(&self, vm: &mut Vm, out: &mut [Value; 2]) -> Hook<bool> {
                self.$pairs(vm, out)
            })?
        }
    )*};
}
pub(crate) use iterator_object;

/// The next item of an iterator that writes pairs by halves.
#[inline]
pub(crate) fn whole_pair(advance: impl FnOnce(&mut [Value; 2]) -> Hook<bool>) -> Result<Option<Value>> {
    let halves = &mut *Scratch::new();
    if advance(halves)? == Some(true) { Value::pair(halves[0].take(), halves[1].take()).map(Some) } else { Ok(None) }
}

/// A `StopIteration` from a callback ends the iterator that called it.
#[inline(always)]
pub(crate) fn stop_as_end(result: Result<Value>) -> Result<Option<Value>> {
    match result {
        Err(error) if error.is(&exceptions::STOP_ITERATION) => Ok(None),
        result => result.map(Some),
    }
}

/// An iterator whose state is a closure.
pub(crate) struct Lazy<Advance>(RefCell<Option<Advance>>);

impl<Advance: FnMut(&mut Vm) -> Result<Option<Value>> + 'static> Lazy<Advance> {
    pub(crate) fn create(class: &'static NativeType, advance: Advance) -> Result<Value> {
        Value::object_of(class, Self(RefCell::new(Some(advance))))
    }
}

impl<Advance: FnMut(&mut Vm) -> Result<Option<Value>> + 'static> Object for Lazy<Advance> {
    fn class() -> &'static NativeType {
        &types::ITERATOR
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.0.take();
    }

    fn is_iterator(&self) -> bool {
        true
    }

    #[inline(always)]
    fn next(&self, vm: &mut Vm, this: &Value) -> Result<Option<Value>> {
        vm.charge(2)?;
        let mut running = self.0.try_borrow_mut().map_err(|_| reentered(this.type_name()))?;
        let Some(advance) = running.as_mut() else { return Ok(None) };
        match advance(vm) {
            Err(error) => stop_as_end(Err(error)),
            item => item,
        }
    }
}

#[cold]
pub(crate) fn reentered(class: &str) -> Error {
    Error::unsupported(format_args!("advancing a `{class}` from inside itself"))
}

pub(crate) fn iterate_each(vm: &mut Vm, iterables: &[Value]) -> Result<MeteredVec<Iter>> {
    vm.charge(iterables.len())?;
    let mut iters = MeteredVec::with_capacity(iterables.len())?;
    iterables.iter().try_for_each(|iterable| Ok::<_, Error>(iters.push(vm.iterate(iterable)?)?))?;
    Ok(iters)
}

/// What `key` makes of an item, or with no `key` the item itself.
pub(crate) fn key_of(vm: &mut Vm, key: Option<&Value>, item: &Value) -> Result<Value> {
    key.map_or_else(|| Ok(item.clone()), |key| vm.call_with(key, item))
}
