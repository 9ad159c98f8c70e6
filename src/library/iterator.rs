//! What the library's lazy iterators share.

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
pub(crate) fn stop_as_end(result: Result<Value>) -> Result<Option<Value>> {
    match result {
        Err(error) if error.is(&exceptions::STOP_ITERATION) => Ok(None),
        result => result.map(Some),
    }
}
