//! The one trait through which every other type takes part in the language.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use num_bigint::BigInt;

use super::Stamp;
use super::release::{self, Breakable};
use super::scratch::built_in_place;
use crate::runtime::classes::Instance;
use crate::runtime::eval::Truth;
use crate::runtime::prelude::*;

/// The answer of an operation that a type need not have. `None` passes it on: to the object's
/// [`base`](Object::base), to the other operand, or to Python's `TypeError`.
pub(crate) type Hook<T> = Result<Option<T>>;

/// Which operand of a binary operator an object is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
    /// The target of an augmented assignment. If it declines, it is asked again as `Left`.
    InPlace,
}

/// The kinds of [`rank`](Object::rank). Only ranks of one kind can be compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    Day,
    Span,
    ClockReading,
    Instant,
}

/// `this` is the value that holds the object. The caller guards against recursion and passes origins on.
/// No `RefCell` may stay borrowed across a call that can run script code.
#[allow(unused_variables, reason = "the names document the defaults")]
pub(crate) trait Object: Any {
    fn class() -> &'static NativeType
    where
        Self: Sized;

    /// Whether the object can come to hold a value that refers back to it, other than inside a list or a dict.
    /// If so, [`release`](Self::release) is called when the run ends.
    fn may_form_cycles() -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Whether the object has state that scripts can change, other than in lists, dicts, sets and [`Stamped`](super::Stamped)
    /// cells. If so, code citations count every use of it as a change, which is safe but cites more than was needed.
    fn has_unstamped_state() -> bool
    where
        Self: Sized,
    {
        true
    }

    /// Whether the type is like a date or a decimal: it has no [`base`](Self::base), [`contents`](Self::contents),
    /// [`rows`](Self::rows) or [`get_attr`](Self::get_attr). It never changes, and starts no chain of drops.
    /// Saying so spares asking about all that at every use.
    fn is_self_contained() -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Whether the type has a [`get_attr`](Self::get_attr) or [`rows`](Self::rows). Without them its methods are called directly.
    fn has_own_attributes() -> bool
    where
        Self: Sized,
    {
        !Self::is_self_contained()
    }

    /// For a self-contained value that compares with some others as an integer does: a scale and its place on that.
    fn rank(&self) -> Option<(Scale, i64)>
    where
        Self: Sized,
    {
        None
    }

    /// Only an instance of a script's class is held in another way.
    fn held(self: Box<Self>) -> Holder
    where
        Self: Sized,
    {
        Holder::Other(self)
    }

    /// Lets go of the values that were stored in the object after it was made.
    fn release(&self) {}

    /// The name for error messages, if it is not the name of the native type.
    fn type_name(&self) -> Option<&str> {
        None
    }

    /// For an instance of a subclass of a built-in type, the built-in value. Whatever the object
    /// does not answer itself is done to that, and natives take it in the object's place.
    fn base(&self) -> Option<&Value> {
        None
    }

    /// Whether the items that its [`base`](Self::base) has, a dict or a tuple, are read and stored there with no say of its own.
    fn has_plain_items(&self) -> bool {
        false
    }

    /// The values that the object cites. If it shows none, it cites what its handle does.
    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        self.base().into_iter().for_each(visit);
    }

    /// In place of [`contents`](Self::contents), for an object that keeps origins apart from values:
    /// what it cites, and how many origins were visited to find that out.
    fn cited(&self, unions: &mut crate::origin::Unions) -> Option<(Origin, usize)> {
        None
    }

    /// For a table, or what stands for one, how many rows it has. Explanations state it.
    fn rows(&self) -> Option<usize> {
        None
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(None)
    }

    /// Python's `str`. It defaults to `repr`.
    fn text(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(None)
    }

    fn format(&self, vm: &mut Vm, this: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        Ok(None)
    }

    /// What stands for the object in a run's result. It defaults to the base, and then to `repr`.
    fn to_result(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        Ok(None)
    }

    /// It defaults to whether `len` is above zero.
    fn truth(&self, vm: &mut Vm, this: &Value) -> Hook<bool> {
        Ok(None)
    }

    /// It defaults to identity. An unhashable type returns [`Vm::unhashable`].
    fn hash(&self, vm: &mut Vm, this: &Value) -> Hook<i64> {
        Ok(None)
    }

    /// `this <op> other`. It is also asked with the operands swapped.
    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(None)
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        Ok(None)
    }

    fn unary(&self, vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
        Ok(None)
    }

    /// `__index__`: the object is an integer.
    fn index(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        Ok(None)
    }

    fn float(&self, vm: &mut Vm, this: &Value) -> Hook<f64> {
        Ok(None)
    }

    /// The numerator and the positive denominator of a finite number.
    fn exact_ratio(&self, vm: &mut Vm) -> Hook<(BigInt, BigInt)> {
        Ok(None)
    }

    fn len(&self, vm: &mut Vm, this: &Value) -> Hook<usize> {
        Ok(None)
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        Ok(None)
    }

    /// With no `value`, deletes the item.
    fn set_item(&self, vm: &mut Vm, this: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        Ok(None)
    }

    /// It defaults to iterating.
    fn contains(&self, vm: &mut Vm, this: &Value, item: &Value) -> Hook<bool> {
        Ok(None)
    }

    /// An iterator needs only [`is_iterator`](Self::is_iterator) and [`next`](Self::next).
    fn iter(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        Ok(None)
    }

    /// All that iterating would give, for a container that can copy its items at once.
    fn snapshot(&self, vm: &mut Vm) -> Hook<Items> {
        Ok(None)
    }

    fn reversed(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        Ok(None)
    }

    fn is_iterator(&self) -> bool {
        false
    }

    /// The next item of an iterator, or `None` at its end. The caller charges one step.
    fn next(&self, vm: &mut Vm, this: &Value) -> Result<Option<Value>> {
        Ok(None)
    }

    /// The same, written to a place that owns nothing. It is compiled for each type, with its `next` in line.
    fn next_into(&self, vm: &mut Vm, this: &Value, out: &mut Value) -> Result<Truth> {
        out.put_answer(self.next(vm, this)).map(Truth::from)
    }

    /// Writes the two halves of the next item, for an iterator of pairs that a loop is about to unpack.
    fn next_pair(&self, vm: &mut Vm, out: &mut [Value; 2]) -> Hook<bool> {
        Ok(None)
    }

    fn is_callable(&self) -> bool {
        false
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        Ok(None)
    }

    /// Attributes that are not in the type's table. It is asked first.
    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        Ok(None)
    }

    /// With no `value`, deletes the attribute.
    fn set_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        Ok(None)
    }
}

/// Every use of an attribute asks whether an object is an instance, which a downcast would take a call to tell.
pub(crate) enum Holder {
    Instance(Box<Instance>),
    Other(Box<dyn Object>),
}

impl Holder {
    #[inline(always)]
    fn get(&self) -> &dyn Object {
        match self {
            Self::Instance(instance) => &**instance,
            Self::Other(object) => &**object,
        }
    }
}

/// Makes the pointer to an object thin, and charges for it.
pub(crate) struct ObjectBox {
    pub(super) class: &'static NativeType,
    object: Holder,
    /// Zero until it is first hashed.
    identity: std::cell::Cell<i64>,
    /// For an object with unstamped state.
    stamp: Option<Stamp>,
    pub(in crate::runtime) is_self_contained: bool,
    has_own_attributes: bool,
    scale: Option<Scale>,
    rank: i64,
    /// What it was charged, which is refunded on drop.
    bytes: u32,
}

impl ObjectBox {
    const fn cost<T>() -> usize {
        memory::shared::<Self>() + memory::block(size_of::<T>())
    }

    /// The caller has charged its [cost](Self::cost).
    #[inline(never)]
    fn around<T: Object>(class: &'static NativeType, object: Box<T>) -> Result<Rc<Self>> {
        let (scale, rank) = object.rank().unzip();
        let boxed = built_in_place(|| Self {
            class,
            is_self_contained: T::is_self_contained(),
            has_own_attributes: T::has_own_attributes(),
            object: object.held(),
            identity: 0.into(),
            stamp: T::has_unstamped_state().then(Stamp::default),
            scale,
            rank: rank.unwrap_or(0),
            bytes: Self::cost::<T>() as u32,
        });
        if T::may_form_cycles() {
            release::track(&boxed)?;
        }
        Ok(boxed)
    }

    #[inline(always)]
    pub(in crate::runtime) fn as_instance(&self) -> Option<&Instance> {
        if let Holder::Instance(instance) = &self.object { Some(instance) } else { None }
    }

    /// A number that no other object of the run has. Unlike an address, it is the same in every run.
    pub(crate) fn identity(&self, vm: &mut Vm) -> i64 {
        if self.identity.get() == 0 {
            vm.identities += 1;
            self.identity.set(vm.identities);
        }
        self.identity.get()
    }
}

impl Default for ObjectBox {
    #[inline(always)]
    fn default() -> Self {
        let (identity, stamp, is_self_contained, has_own_attributes, scale, rank, bytes) = Default::default();
        let (class, object) = (Plain::class(), Box::new(Plain).held());
        Self { class, object, identity, stamp, is_self_contained, has_own_attributes, scale, rank, bytes }
    }
}

impl Deref for ObjectBox {
    type Target = dyn Object;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.stamp.iter().for_each(Stamp::note_change);
        self.object.get()
    }
}

impl Breakable for ObjectBox {
    fn break_cycles(&self) {
        self.object.get().release();
    }
}

/// A bare `object()`.
struct Plain;

impl Object for Plain {
    fn class() -> &'static NativeType {
        &types::OBJECT
    }

    fn has_unstamped_state() -> bool {
        false
    }
}

impl Drop for ObjectBox {
    fn drop(&mut self) {
        memory::refund(self.bytes as usize);
        if !self.is_self_contained {
            release::drop_nested(std::mem::replace(&mut self.object, Box::new(Plain).held()));
        }
    }
}

impl Value {
    /// Whatever the object allocates itself needs a charge of its own, such as a [`Held`] or [`Items`] field.
    #[inline(always)]
    pub(crate) fn object<T: Object>(object: T) -> Result<Self> {
        Self::object_of(T::class(), object)
    }

    /// For a Rust type that serves several Python types.
    #[inline(always)]
    pub(crate) fn object_of<T: Object>(class: &'static NativeType, object: T) -> Result<Self> {
        memory::charge(ObjectBox::cost::<T>())?;
        // It is boxed here, so that its fields go straight to where they stay: see `scratch.rs`.
        ObjectBox::around(class, Box::new(object)).map(|boxed| Self::Object(Origin::NONE, boxed))
    }

    /// Has an object [released](Object::release) when the run ends, for a type that seldom comes to form cycles.
    pub(in crate::runtime) fn track_object(&self) -> Result<()> {
        if let Self::Object(_, boxed) = self { release::track(boxed) } else { Ok(()) }
    }

    pub(crate) fn plain_object() -> Result<Self> {
        Self::object(Plain)
    }

    #[inline(always)]
    pub(crate) fn as_object(&self) -> Option<&dyn Object> {
        match self {
            Self::Object(_, boxed) => Some(&***boxed),
            _ => None,
        }
    }

    /// See [`Object::rank`].
    #[inline(always)]
    pub(in crate::runtime) fn rank(&self) -> Option<(Scale, i64)> {
        if let Self::Object(_, boxed) = self { Some((boxed.scale?, boxed.rank)) } else { None }
    }

    #[inline(always)]
    pub(in crate::runtime) fn may_have_own_attributes(&self) -> bool {
        matches!(self, Self::Object(_, boxed) if boxed.has_own_attributes)
    }

    /// The object, unless it is self-contained.
    #[inline(always)]
    pub(in crate::runtime) fn as_composite(&self) -> Option<&dyn Object> {
        match self {
            Self::Object(_, boxed) if !boxed.is_self_contained => Some(&***boxed),
            _ => None,
        }
    }

    /// The object, or else its base, as a `T`.
    #[inline]
    pub(crate) fn downcast<T: Object>(&self) -> Option<&T> {
        (self.as_object()? as &dyn Any).downcast_ref().or_else(|| self.as_composite()?.base()?.downcast())
    }

    /// The built-in value inside an instance of a subclass. Any other value is its own base.
    #[inline(always)]
    pub(crate) fn base_or_self(&self) -> &Self {
        let mut value = self;
        while let Some(base) = value.as_composite().and_then(Object::base) {
            value = base;
        }
        value
    }
}
