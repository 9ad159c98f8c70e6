//! What the library's lazy iterators share.

use std::cell::RefCell;

use crate::runtime::prelude::*;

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

/// A `StopIteration` from a callback ends the iterator that called it.
#[inline(always)]
pub(crate) fn stop_as_end(result: Result<Value>) -> Result<Option<Value>> {
    match result {
        Err(error) if error.is(&exceptions::STOP_ITERATION) => Ok(None),
        result => result.map(Some),
    }
}

type Advance = Box<dyn FnMut(&mut Vm) -> Result<Option<Value>>>;

/// An iterator whose state is a closure.
pub(crate) struct Lazy {
    /// `None` while it runs.
    advance: RefCell<Option<Advance>>,
    _held: Held,
}

impl Lazy {
    pub(crate) fn create(
        class: &'static NativeType,
        advance: impl FnMut(&mut Vm) -> Result<Option<Value>> + 'static,
    ) -> Result<Value> {
        let held = Held::new(memory::block(size_of_val(&advance)))?;
        Value::object_of(class, Self { advance: RefCell::new(Some(Box::new(advance))), _held: held })
    }
}

impl Object for Lazy {
    fn class() -> &'static NativeType {
        &types::ITERATOR
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        self.advance.take();
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, this: &Value) -> Result<Option<Value>> {
        let reentered = || Error::unsupported(format_args!("advancing a `{}` from inside itself", this.type_name()));
        vm.charge(2)?;
        let mut advance = self.advance.take().ok_or_else(reentered)?;
        let item = advance(vm);
        self.advance.replace(Some(advance));
        item.or_else(|error| stop_as_end(Err(error)))
    }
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
