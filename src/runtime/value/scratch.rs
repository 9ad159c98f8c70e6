//! Writing values in place, for the evaluator's hot paths.
//!
//! A value is written as a tag, an origin and a payload, but the compiler moves one with wider loads, which
//! the processor cannot serve from stores that are still in flight. That stall costs more than evaluating
//! a node. So a hot node writes its result where the caller wants it, and the caller reads it there.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::{Hook, Number, PageIndex, Value};
use crate::origin::Origin;
use crate::runtime::Result;

/// Places for intermediate values, which cost no call to drop while they hold numbers.
pub(crate) struct Scratch<const N: usize>(ManuallyDrop<[Value; N]>);

impl<const N: usize> Scratch<N> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(ManuallyDrop::new([Value::UNBOUND; N]))
    }
}

impl<const N: usize> Deref for Scratch<N> {
    type Target = [Value; N];

    #[inline(always)]
    fn deref(&self) -> &[Value; N] {
        &self.0
    }
}

impl<const N: usize> DerefMut for Scratch<N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Value; N] {
        &mut self.0
    }
}

impl<const N: usize> Drop for Scratch<N> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.iter_mut().for_each(Value::vacate);
    }
}

/// Allocates first, and has `fill` write the fields where they are to stay. `Rc::new` would copy them from the stack.
#[inline(always)]
pub(super) fn filled_in_place<T: Default>(fill: impl FnOnce(&mut T)) -> Rc<T> {
    let mut shared = Rc::default();
    if let Some(own) = Rc::get_mut(&mut shared) {
        fill(own);
    }
    shared
}

/// The same for a whole new value. The default that it replaces owns nothing and was not charged for, so it is not dropped.
#[inline(always)]
pub(super) fn built_in_place<T: Default>(build: impl FnOnce() -> T) -> Rc<T> {
    filled_in_place(|own| std::mem::forget(std::mem::replace(own, build())))
}

/// Does the same `$work` with the counted pointer of any variant that has one.
macro_rules! with_pointer {
    ($value:expr, |$pointer:ident| $work:expr) => {
        match $value {
            Value::InputStr(.., $pointer) | Value::Record(.., $pointer) => Some($work),
            Value::Str(_, $pointer) => Some($work),
            Value::List(_, $pointer) => Some($work),
            Value::Tuple(_, $pointer) => Some($work),
            Value::Dict(_, $pointer) => Some($work),
            Value::Object(_, $pointer) => Some($work),
            Value::Set(_, $pointer) => Some($work),
            Value::Function(_, $pointer) => Some($work),
            Value::Cell(_, $pointer) => Some($work),
            Value::BigInt(_, $pointer) => Some($work),
            Value::Unbound(_) | Value::None(_) | Value::Bool(..) | Value::Int(..) | Value::Float(..) => None,
            Value::Native(..) | Value::Type(..) => None,
        }
    };
}

impl Value {
    /// Lets go of whatever this place owns, so that it can be written with [`put`](Self::put).
    #[inline(always)]
    pub(crate) fn vacate(&mut self) {
        #[inline(never)]
        fn unbind(place: &mut Value) {
            place.vacate_in_line();
        }
        if !self.owns_nothing() {
            unbind(self);
        }
    }

    /// With the last handle set apart, every variant only lowers a count, so the compiler need not tell them apart.
    #[inline]
    fn vacate_in_line(&mut self) {
        #[inline(never)]
        fn free(last: &mut Value) {
            with_pointer!(std::mem::replace(last, Value::UNBOUND), |pointer| drop(pointer));
        }
        match with_pointer!(&*self, |pointer| Rc::strong_count(pointer)) {
            None => {}
            Some(1) => free(self),
            Some(_) => with_pointer!(std::mem::replace(self, Self::UNBOUND), |pointer| drop(pointer)).unwrap_or(()),
        }
    }

    /// Vacates it, unless that would go on to drop other values, which can be the start of a long chain.
    #[inline]
    pub(super) fn vacate_if_shallow(&mut self) -> bool {
        let is_shallow = match &*self {
            _ if !self.can_nest() || with_pointer!(&*self, |pointer| Rc::strong_count(pointer)) != Some(1) => true,
            Self::Object(_, object) => object.is_self_contained,
            _ => false,
        };
        if is_shallow {
            self.vacate_in_line();
        }
        is_shallow
    }

    /// Writes to a place that owns nothing.
    #[inline(always)]
    pub(crate) fn put(&mut self, value: Self) {
        debug_assert!(self.owns_nothing());
        std::mem::forget(std::mem::replace(self, value));
    }

    /// The same for what a call has just returned, which is read in the pieces that it was written in.
    #[inline(always)]
    pub(crate) fn put_result(&mut self, result: Result<Self>) -> Result<()> {
        let mut result = ManuallyDrop::new(result);
        match &mut *result {
            Ok(value) => {
                self.put_from(value);
                Ok(())
            }
            Err(_) => ManuallyDrop::into_inner(result).map(drop),
        }
    }

    /// The same for the answer of a hook, and tells whether there is one.
    #[inline(always)]
    pub(crate) fn put_answer(&mut self, answer: Hook<Self>) -> Result<bool> {
        let mut answer = ManuallyDrop::new(answer);
        match &mut *answer {
            Ok(Some(value)) => {
                self.put_from(value);
                Ok(true)
            }
            _ => ManuallyDrop::into_inner(answer).map(|_| false),
        }
    }

    /// Moves the value in `source` to a place that owns nothing.
    /// Naming every field makes the compiler move each by itself, and the arms then become one.
    #[inline]
    pub(crate) fn put_from(&mut self, source: &mut Self) {
        self.put(match std::mem::replace(source, Self::UNBOUND) {
            Self::Unbound(origin) => Self::Unbound(origin),
            Self::None(origin) => Self::None(origin),
            Self::Bool(origin, flag) => Self::Bool(origin, flag),
            Self::Int(origin, int) => Self::Int(origin, int),
            Self::Float(origin, float) => Self::Float(origin, float),
            Self::Native(origin, native) => Self::Native(origin, native),
            Self::Type(origin, class) => Self::Type(origin, class),
            Self::BigInt(origin, big) => Self::BigInt(origin, big),
            Self::Str(origin, text) => Self::Str(origin, text),
            Self::InputStr(PageIndex(low, high), origin, page) => Self::InputStr(PageIndex(low, high), origin, page),
            Self::Record(PageIndex(low, high), origin, page) => Self::Record(PageIndex(low, high), origin, page),
            Self::List(origin, list) => Self::List(origin, list),
            Self::Tuple(origin, tuple) => Self::Tuple(origin, tuple),
            Self::Dict(origin, dict) => Self::Dict(origin, dict),
            Self::Set(origin, set) => Self::Set(origin, set),
            Self::Function(origin, function) => Self::Function(origin, function),
            Self::Cell(origin, variable) => Self::Cell(origin, variable),
            Self::Object(origin, object) => Self::Object(origin, object),
        });
    }

    /// Stores `value` here and drops what was here.
    #[inline(always)]
    pub(crate) fn set(&mut self, value: Self) {
        self.vacate();
        self.put(value);
    }

    /// Writes a copy of `source` to a place that owns nothing.
    #[inline(always)]
    pub(crate) fn put_copy(&mut self, source: &Self) {
        match source.as_number() {
            Some(number) => self.put(number.to_value()),
            None => self.put_any_copy(source),
        }
    }

    /// Stores a number here and drops what was here.
    #[inline(always)]
    pub(crate) fn set_number(&mut self, number: Number) {
        self.vacate();
        self.put(number.to_value());
    }

    #[inline(never)]
    fn put_any_copy(&mut self, source: &Self) {
        self.put_copy_in_line(source);
    }

    /// The same as [`put_copy`](Self::put_copy), for a loop that does little else.
    #[inline(always)]
    pub(in crate::runtime) fn put_copy_in_line(&mut self, source: &Self) {
        match source {
            Self::Unbound(origin) => self.put(Self::Unbound(*origin)),
            Self::None(origin) => self.put(Self::None(*origin)),
            Self::Bool(origin, value) => self.put(Self::Bool(*origin, *value)),
            Self::Int(origin, value) => self.put(Self::Int(*origin, *value)),
            Self::Float(origin, value) => self.put(Self::Float(*origin, *value)),
            Self::Native(origin, native) => self.put(Self::Native(*origin, native)),
            Self::Type(origin, class) => self.put(Self::Type(*origin, class)),
            Self::BigInt(origin, big) => self.put(Self::BigInt(*origin, big.clone())),
            Self::Str(origin, text) => self.put(Self::Str(*origin, text.clone())),
            Self::InputStr(index, origin, page) => self.put(Self::InputStr(*index, *origin, page.clone())),
            Self::Record(index, origin, page) => self.put(Self::Record(*index, *origin, page.clone())),
            Self::List(origin, list) => self.put(Self::List(*origin, list.clone())),
            Self::Tuple(origin, tuple) => self.put(Self::Tuple(*origin, tuple.clone())),
            Self::Dict(origin, dict) => self.put(Self::Dict(*origin, dict.clone())),
            Self::Set(origin, set) => self.put(Self::Set(*origin, set.clone())),
            Self::Function(origin, function) => self.put(Self::Function(*origin, function.clone())),
            Self::Cell(origin, variable) => self.put(Self::Cell(*origin, variable.clone())),
            Self::Object(origin, object) => self.put(Self::Object(*origin, object.clone())),
        }
    }

    /// Replaces what is here with the value in `source`, which then owns nothing.
    #[inline(always)]
    pub(crate) fn set_from(&mut self, source: &mut Self) {
        self.vacate();
        self.put_from(source);
    }

    /// Moves the value out, and leaves something that owns nothing.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> Self {
        let mut taken = Self::UNBOUND;
        match self.as_number() {
            Some(number) => taken.put(number.to_value()),
            None => taken.put_from(self),
        }
        taken
    }

    /// Gives an origin to a value that has none.
    #[inline(always)]
    pub(crate) fn fill_origin(&mut self, fallback: Origin) {
        if self.origin().is_none() {
            self.set_origin(fallback);
        }
    }

    /// The same, except that a zero is left without one where `zero_matters`.
    #[inline(always)]
    pub(in crate::runtime) fn fill_origin_unless_zero(&mut self, fallback: Origin, zero_matters: bool) {
        if self.origin().is_none() {
            // Otherwise the compiler works out all three conditions for every value.
            std::hint::cold_path();
            if !(fallback.is_none() || zero_matters && self.is_zero()) {
                self.set_origin(fallback);
            }
        }
    }

    /// For a value read out of a container whose handle has this origin.
    #[inline(always)]
    pub(crate) fn inherit(&mut self, container: Origin) {
        self.fill_origin_unless_zero(container, true);
    }

    /// For a value that was looked up: it keeps its own citation, or else takes its key's.
    #[inline(always)]
    pub(in crate::runtime) fn mark_selected(&mut self, container: Origin, key: Origin) {
        if self.origin().is_none() {
            self.set_origin(key);
            self.inherit(container);
        }
    }
}
