//! The value type. Sixteen bytes, with the origin in what would otherwise be padding.
//!
//! Strings and dicts have two representations, the script's own and handles into an input. Outside this
//! folder, read them through [`Value::as_str`] and [`Value::as_dict`], which hide the difference.

mod dict;
mod function;
mod input;
mod int;
mod list;
mod number;
mod object;
mod own_dict;
mod plain_keys;
mod range;
mod recent;
pub(crate) mod release;
mod scratch;
mod set;
mod stamp;
mod table;
mod text;
pub(crate) mod types;
mod view;

use std::rc::Rc;

use super::native::Native;
use crate::origin::Origin;
pub(crate) use dict::{Attributes, Dict};
pub(crate) use function::{BoundMethod, Function, Variable};
pub(super) use input::{Elements, FieldCache, Glimpse};
pub(crate) use input::{Input, Record};
use input::{Page, PageIndex};
pub(crate) use int::{Big, Int};
pub(crate) use list::{Items, List, Tuple};
pub(crate) use number::Number;
pub(crate) use object::{Holder, Hook, Object, ObjectBox, Scale, Side};
pub(crate) use own_dict::OwnDict;
pub(crate) use range::{Range, Slice, Stride};
pub(crate) use scratch::Scratch;
pub(crate) use set::Set;
pub(super) use stamp::{Activity, Mark};
pub(crate) use stamp::{Stamp, Stamped};
pub(crate) use text::Str;
use text::Text;
pub(crate) use types::NativeType;
pub(crate) use view::{DictPart, DictView};

/// The variants that own nothing come first, and those that can hold other values last, so that
/// each question is one comparison of the tag. `repr(u8)` puts every origin at the same offset.
#[repr(u8)]
pub(crate) enum Value {
    /// An empty slot or an omitted argument. Scripts never see one. With an origin it is an input that waits to be listed.
    Unbound(Origin),
    None(Origin),
    Bool(Origin, bool),
    Int(Origin, i64),
    Float(Origin, f64),
    Native(Origin, &'static Native),
    Type(Origin, &'static NativeType),
    /// Never within the range of `Int`.
    BigInt(Origin, Rc<Big>),
    Str(Origin, Rc<Text>),
    InputStr(PageIndex, Origin, Rc<Page>),
    Record(PageIndex, Origin, Rc<Page>),
    List(Origin, Rc<List>),
    Tuple(Origin, Rc<Tuple>),
    Dict(Origin, Rc<OwnDict>),
    Set(Origin, Rc<Set>),
    Function(Origin, Rc<Function>),
    /// A captured variable. It only ever sits in a frame's slot.
    Cell(Origin, Rc<Variable>),
    Object(Origin, Rc<ObjectBox>),
}

const _: () = assert!(size_of::<super::Result<Option<Value>>>() == 16);

/// A pattern for every variant, which binds its origin.
macro_rules! any_variant {
    ($origin:ident) => {
        Value::Unbound($origin)
            | Value::None($origin)
            | Value::Bool($origin, _)
            | Value::Int($origin, _)
            | Value::Float($origin, _)
            | Value::Native($origin, _)
            | Value::Type($origin, _)
            | Value::BigInt($origin, _)
            | Value::Str($origin, _)
            | Value::InputStr(_, $origin, _)
            | Value::Record(_, $origin, _)
            | Value::List($origin, _)
            | Value::Tuple($origin, _)
            | Value::Dict($origin, _)
            | Value::Set($origin, _)
            | Value::Function($origin, _)
            | Value::Cell($origin, _)
            | Value::Object($origin, _)
    };
}

impl Value {
    pub(crate) const UNBOUND: Self = Self::Unbound(Origin::NONE);
    pub(crate) const NONE: Self = Self::None(Origin::NONE);

    #[inline(always)]
    pub(crate) const fn bool(value: bool) -> Self {
        Self::Bool(Origin::NONE, value)
    }

    #[inline(always)]
    pub(crate) const fn int(value: i64) -> Self {
        Self::Int(Origin::NONE, value)
    }

    #[inline(always)]
    pub(crate) const fn float(value: f64) -> Self {
        Self::Float(Origin::NONE, value)
    }

    pub(crate) const fn of_type(class: &'static NativeType) -> Self {
        Self::Type(Origin::NONE, class)
    }

    /// The origin on this handle. For all that a container cites, see [`Vm::cited_by`](super::Vm::cited_by).
    #[inline(always)]
    pub(crate) fn origin(&self) -> Origin {
        let any_variant!(origin) = self;
        *origin
    }

    #[inline(always)]
    pub(crate) fn set_origin(&mut self, new: Origin) {
        let any_variant!(origin) = self;
        *origin = new;
    }

    #[inline(always)]
    pub(crate) fn with_origin(mut self, origin: Origin) -> Self {
        self.set_origin(origin);
        self
    }

    #[inline(always)]
    pub(crate) fn or_origin(mut self, fallback: Origin) -> Self {
        self.fill_origin(fallback);
        self
    }

    /// For a value read out of a container whose handle has this origin.
    #[inline(always)]
    pub(crate) fn inheriting(mut self, container: Origin) -> Self {
        self.inherit(container);
        self
    }

    #[inline(always)]
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self, Self::Int(_, 0) | Self::Float(_, 0.0))
    }

    #[inline(always)]
    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::None(_))
    }

    #[inline(always)]
    pub(crate) fn is_unbound(&self) -> bool {
        matches!(self, Self::Unbound(_))
    }

    #[inline(always)]
    fn owns_nothing(&self) -> bool {
        use Value::*;
        matches!(self, Unbound(_) | None(_) | Bool(..) | Int(..) | Float(..) | Native(..) | Type(..))
    }

    #[inline(always)]
    pub(crate) fn can_hold_values(&self) -> bool {
        use Value::*;
        matches!(self, Record(..) | List(..) | Tuple(..) | Dict(..) | Set(..) | Function(..) | Cell(..) | Object(..))
    }

    /// Whether the value can be a link in a chain or a cycle. A record cannot: its values are freed with its input.
    #[inline(always)]
    fn can_nest(&self) -> bool {
        self.can_hold_values() && !matches!(self, Self::Record(..))
    }

    /// Python's `is`. Equal small values have no identity to tell them apart.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None(_), Self::None(_)) => true,
            (Self::None(_), _) | (_, Self::None(_)) => false,
            (Self::Bool(_, a), Self::Bool(_, b)) => a == b,
            (Self::Int(_, a), Self::Int(_, b)) => a == b,
            // An input's is made anew each time that it is read. Longer ones would take a charge to compare.
            (Self::BigInt(_, a), Self::BigInt(_, b)) if a.value.bits() <= 1 << 14 => a.value == b.value,
            (Self::Float(_, a), Self::Float(_, b)) => a.to_bits() == b.to_bits(),
            (Self::Tuple(_, a), Self::Tuple(_, b)) if a.is_empty() => b.is_empty(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.address() == other.address(),
        }
    }

    /// Tells live values of one variant apart. It differs from run to run, so scripts must not see it.
    pub(crate) fn address(&self) -> usize {
        match self {
            Self::Unbound(_) | Self::None(_) | Self::Bool(..) | Self::Int(..) | Self::Float(..) => 0,
            Self::Native(_, native) => std::ptr::from_ref(*native).addr(),
            Self::Type(_, class) => std::ptr::from_ref(*class).addr(),
            Self::BigInt(_, big) => Rc::as_ptr(big).addr(),
            Self::Str(_, text) => Rc::as_ptr(text).addr(),
            Self::InputStr(index, _, page) => page.node_address(*index),
            Self::Record(index, _, page) => page.container_address(*index),
            Self::List(_, list) => Rc::as_ptr(list).addr(),
            Self::Tuple(_, tuple) => Rc::as_ptr(tuple).addr(),
            Self::Dict(_, dict) => Rc::as_ptr(dict).addr(),
            Self::Set(_, set) => Rc::as_ptr(set).addr(),
            Self::Function(_, function) => Rc::as_ptr(function).addr(),
            Self::Cell(_, variable) => Rc::as_ptr(variable).addr(),
            Self::Object(_, object) => Rc::as_ptr(object).addr(),
        }
    }

    /// Whether another handle to this container may exist.
    pub(crate) fn is_shared(&self) -> bool {
        match self {
            Self::List(_, list) => Rc::strong_count(list) > 1,
            Self::Tuple(_, tuple) => Rc::strong_count(tuple) > 1,
            Self::Dict(_, dict) => Rc::strong_count(dict) > 1,
            Self::Set(_, set) => Rc::strong_count(set) > 1,
            Self::Object(_, object) => Rc::strong_count(object) > 1,
            _ => true,
        }
    }

    /// A `float`, or an instance of a subclass.
    #[inline]
    pub(crate) fn as_float(&self) -> Option<f64> {
        match self.base_or_self() {
            Self::Float(_, float) => Some(*float),
            _ => None,
        }
    }
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        let mut copy = Self::UNBOUND;
        copy.put_copy(self);
        copy
    }
}
