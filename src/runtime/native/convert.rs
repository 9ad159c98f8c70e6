//! Converts between values and the plain Rust types that natives take and return.
//!
//! Taking a `&str` and returning text or items charges for their size, so a native that makes one
//! pass over them needs no charge of its own.

use std::rc::Rc;

use num_bigint::BigInt;

use super::{Parameter, Receiver};
use crate::runtime::prelude::*;

/// The bound arguments of one call, which the parameters of the Rust function take in turn.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'a> {
    native: &'static Native,
    /// The native's own, known where it is compiled, so that its defaults cost nothing.
    parameters: &'static [Parameter],
    /// The parameters that were given by position.
    given: &'a [Value],
    /// The others, at their own positions. One that is unbound or missing takes its ready-made default.
    bound: &'a [&'a Value],
    rest: &'a [Value],
    taken: usize,
}

impl<'a> Slots<'a> {
    /// The first `count` of the `parameters` can be given by position. Further `positional` arguments go to `*args`.
    #[inline(always)]
    pub(crate) fn new(
        native: &'static Native,
        (parameters, count): (&'static [Parameter], usize),
        positional: &'a [Value],
        bound: &'a [&'a Value],
    ) -> Self {
        let (given, rest) = positional.split_at(positional.len().min(count));
        Self { native, parameters, given, bound, rest, taken: 0 }
    }

    #[inline(always)]
    fn next(&mut self) -> &'a Value {
        self.taken += 1;
        self.argument(self.taken - 1)
    }

    #[inline(always)]
    fn argument(&self, position: usize) -> &'a Value {
        match (self.given.get(position), self.bound.get(position), self.parameters.get(position)) {
            (Some(argument), ..) => argument,
            (_, Some(argument), _) if !argument.is_unbound() => argument,
            (.., Some(parameter)) => parameter.ready_made(),
            _ => const { &Value::UNBOUND },
        }
    }

    /// Each named parameter with its argument or its default.
    #[cfg(feature = "science")]
    pub(crate) fn arguments(&self) -> impl Iterator<Item = (&'static str, &'a Value)> {
        self.parameters.iter().enumerate().map(|(position, parameter)| (parameter.name, self.argument(position)))
    }

    /// It does not take the slots, so that they can stay in registers.
    #[cold]
    fn mismatch(native: &Native, index: usize, expected: &str, value: &Value) -> Error {
        let (name, skipped) = (native.name, usize::from(native.receiver != Receiver::None));
        if index < skipped {
            return Error::type_error(format!(
                "descriptor '{name}' for '{expected}' objects doesn't apply to a '{}' object",
                value.type_name()
            ));
        }
        let argument = match native.parameters.get(index) {
            Some(parameter) if index >= native.arity.positional_only => format!("argument '{}'", parameter.name),
            _ if native.arity.named == skipped + 1 => "argument".into(),
            _ => format!("argument {}", index + 1 - skipped),
        };
        let found = if value.is_none() { "None" } else { value.type_name() };
        Error::type_error(format!("{name}() {argument} must be {expected}, not {found}"))
    }
}

pub(crate) trait FromArg<'a>: Sized {
    /// The type's name in the `TypeError` for an argument that does not convert.
    fn expected() -> &'static str {
        "an object"
    }

    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self>;

    #[inline(always)]
    fn take(vm: &mut Vm, slots: &mut Slots<'a>) -> Result<Self> {
        let value = slots.next();
        match Self::from_arg(vm, value)? {
            Some(converted) => Ok(converted),
            None => Err(Slots::mismatch(slots.native, slots.taken - 1, Self::expected(), value)),
        }
    }
}

macro_rules! from_arg {
    ($($(#[$doc:meta])* $type:ty, $expected:literal, |$vm:pat_param, $value:ident| $convert:expr;)*) => {$(
        $(#[$doc])*
        impl<'a> FromArg<'a> for $type {
            fn expected() -> &'static str {
                $expected
            }

            #[inline(always)]
            fn from_arg($vm: &mut Vm, $value: &'a Value) -> Hook<Self> {
                $convert
            }
        }
    )*};
}

from_arg! {
    &'a Value, "an object", |_, value| Ok(Some(value));
    /// Any value, by its truth.
    bool, "bool", |vm, value| vm.truth(value).map(Some);
    i64, "int", |vm, value| vm.to_index(value).map(Some);
    f64, "float", |vm, value| vm.to_float(value).map(Some);
    Int<'a>, "int", |vm, value| match value.as_int() {
        None => vm.to_index(value).map(|index| Some(Int::Small(index))),
        int => Ok(int),
    };
    /// Charges for one pass over the text.
    &'a str, "str", |vm, value| value.as_str().map(|text| vm.charge_bytes(text.len()).map(|()| text)).transpose();
    /// Charges nothing.
    Str<'a>, "str", |_, value| Ok(value.as_indexed_str());
    &'a Rc<List>, "list", |_, value| Ok(value.as_list());
    &'a [Value], "tuple", |_, value| Ok(value.as_tuple());
    Dict<'a>, "dict", |_, value| Ok(value.as_dict());
    &'a Rc<Set>, "set", |_, value| Ok(value.as_set());
    /// The items of any iterable.
    Items, "an iterable", |vm, value| vm.collect(value).map(Some);
    Iter, "an iterable", |vm, value| vm.iterate(value).map(Some);
}

impl<'a, T: Object> FromArg<'a> for &'a T {
    fn expected() -> &'static str {
        T::class().name
    }

    #[inline]
    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        Ok(value.downcast())
    }
}

/// Also accepts Python's `None`.
impl<'a, T: FromArg<'a>> FromArg<'a> for Option<T> {
    fn expected() -> &'static str {
        T::expected()
    }

    #[inline(always)]
    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self> {
        if value.is_none() { Ok(Some(None)) } else { Ok(T::from_arg(vm, value)?.map(Some)) }
    }
}

/// The converted argument together with the value that it came from.
impl<'a, T: FromArg<'a>> FromArg<'a> for (T, &'a Value) {
    fn expected() -> &'static str {
        T::expected()
    }

    #[inline(always)]
    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self> {
        Ok(T::from_arg(vm, value)?.map(|converted| (converted, value)))
    }
}

/// An argument whose default is written `...`: leaving it out is not the same as passing `None`.
pub(crate) struct Omittable<T>(pub(crate) Option<T>);

impl<'a, T: FromArg<'a>> FromArg<'a> for Omittable<T> {
    fn expected() -> &'static str {
        T::expected()
    }

    #[inline(always)]
    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self> {
        if value.is_unbound() {
            Ok(Some(Self(None)))
        } else {
            Ok(T::from_arg(vm, value)?.map(|converted| Self(Some(converted))))
        }
    }
}

/// The arguments that go to `*args`.
pub(crate) struct Rest<'a>(pub(crate) &'a [Value]);

impl<'a> FromArg<'a> for Rest<'a> {
    fn from_arg(_: &mut Vm, value: &'a Value) -> Hook<Self> {
        Ok(value.as_tuple().map(Self))
    }

    #[inline(always)]
    fn take(_: &mut Vm, slots: &mut Slots<'a>) -> Result<Self> {
        Ok(Self(slots.rest))
    }
}

pub(crate) trait IntoValue: Sized {
    fn into_value(self, vm: &mut Vm) -> Result<Value>;

    /// Writes what a native returned to a place that owns nothing.
    #[inline(always)]
    fn deliver(result: Result<Self>, vm: &mut Vm, out: &mut Value) -> Result<()> {
        result?.into_value(vm).map(|value| out.put(value))
    }
}

impl IntoValue for Value {
    #[inline(always)]
    fn into_value(self, _: &mut Vm) -> Result<Value> {
        Ok(self)
    }

    #[inline(always)]
    fn deliver(result: Result<Self>, _: &mut Vm, out: &mut Value) -> Result<()> {
        out.put_result(result)
    }
}

macro_rules! into_value {
    ($($(#[$doc:meta])* $type:ty, |$vm:pat_param, $value:pat_param| $convert:expr;)*) => {$(
        $(#[$doc])*
        impl IntoValue for $type {
            #[inline(always)]
            fn into_value(self, $vm: &mut Vm) -> Result<Value> {
                let $value = self;
                $convert
            }
        }
    )*};
}

into_value! {
    (), |_, ()| Ok(Value::NONE);
    bool, |_, flag| Ok(Value::bool(flag));
    i64, |_, int| Ok(Value::int(int));
    usize, |_, count| Value::wide(count as i128);
    BigInt, |_, big| Value::big(big);
    f64, |vm, float| Ok(vm.new_float(float));
    char, |_, c| Value::char(c);
    &str, |vm, text| vm.charge_bytes(text.len()).and_then(|()| Value::str(text));
    /// For text whose size is bounded, or was checked with [`memory::check`].
    String, |vm, text| text.as_str().into_value(vm);
    TextBuffer, |vm, text| vm.charge_bytes(text.len()).and_then(|()| Value::from_buffer(text));
    /// A list.
    Items, |vm, items| vm.charge(items.len() / 2).and_then(|()| Value::list(items));
    Rc<Set>, |_, set| Ok(Value::Set(Origin::NONE, set));
    Iter, |_, iter| iter.into_object();
}

impl<T: Object> IntoValue for T {
    #[inline(always)]
    fn into_value(self, _: &mut Vm) -> Result<Value> {
        Value::object(self)
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        self.map_or(Ok(Value::NONE), |value| value.into_value(vm))
    }
}

impl<A: IntoValue, B: IntoValue> IntoValue for (A, B) {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        Value::pair(self.0.into_value(vm)?, self.1.into_value(vm)?)
    }
}

impl<A: IntoValue, B: IntoValue, C: IntoValue> IntoValue for (A, B, C) {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        Value::tuple([self.0.into_value(vm)?, self.1.into_value(vm)?, self.2.into_value(vm)?])
    }
}

/// A Rust function that can be a native. `Arguments` only tells the implementations apart.
pub(crate) trait Body<'a, Arguments> {
    const ARITY: usize;

    fn invoke(self, vm: &mut Vm, slots: &mut Slots<'a>, out: &mut Value) -> Result<()>;
}

pub(crate) const fn arity_of<'a, Arguments, F: Body<'a, Arguments>>(_: &F) -> usize {
    F::ARITY
}

macro_rules! body_for_each_arity {
    () => { body_for_each_arity!(@impl); };
    ($first:ident $($others:ident)*) => {
        body_for_each_arity!(@impl $first $($others)*);
        body_for_each_arity!($($others)*);
    };
    (@impl $($argument:ident)*) => {
        impl<'a, Function, Output, $($argument: FromArg<'a>),*> Body<'a, ($($argument,)*)> for Function
        where
            Function: Fn(&mut Vm, $($argument),*) -> Result<Output>,
            Output: IntoValue,
        {
            const ARITY: usize = <[&str]>::len(&[$(stringify!($argument)),*]);

            #[inline(always)]
            #[allow(non_snake_case, unused_variables)]
            fn invoke(self, vm: &mut Vm, slots: &mut Slots<'a>, out: &mut Value) -> Result<()> {
                let slots = &mut Slots { taken: 0, ..*slots };
                $(let $argument = $argument::take(vm, slots)?;)*
                Output::deliver(self(vm, $($argument),*), vm, out)
            }
        }
    };
}

body_for_each_arity!(A B C D E F G H I J K L M N O P Q R S T);
