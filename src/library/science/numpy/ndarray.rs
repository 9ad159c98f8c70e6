//! `ndarray` as a Python type: how it takes part in the language, and its own members.

use super::arguments::{Integers, position, shape_value};
use super::dtypes::{Descriptor, item_size};
use super::scalar::Scalar;
use super::{operators, printing};
use crate::library::iterator::Lazy;
use crate::library::science::prelude::*;
use crate::origin::Unions;
use crate::runtime::value::Side;

pub(super) static NDARRAY: NativeType = NativeType::new(
    "numpy",
    "ndarray",
    &Table {
        natives: &[
            array_natives! {
                /// Refused: use `array` or `zeros`.
                "ndarray(*args, **kwargs)" => |_: &mut Vm, _: Rest, _: Dict| Err::<(), _>(refuse("calling `ndarray`", "Use `np.array` or `np.zeros`."));
                /// Stores the value in every element.
                "fill(self, value)" => |vm: &mut Vm, array: &Array, value: &Value| vm.ellipsis().and_then(|all| array.set(vm, &all, value));
            },
            natives! {
                /// The elements row by row, to iterate over, index or assign to.
                Getter "flat(self)" => |_: &mut Vm, array: Array| Ok(Flat(array)), Itself;
            },
            PROPERTIES,
            CONVERSIONS,
            super::reductions::METHODS,
            super::elementwise::METHODS,
            super::shapes::METHODS,
            super::shapes::OWN_METHODS,
            super::sorting::METHODS,
            super::sorting::OWN_METHODS,
            super::selecting::METHODS,
            super::products::METHODS,
        ],
        operators: "len getitem setitem contains iter add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow \
            and rand or ror xor rxor neg pos invert abs bool float class_getitem",
        lacks: "base byteswap choose conj conjugate ctypes data device dump dumps flags getfield imag mT partition put resize \
            setfield setflags strides to_device tobytes tofile view",
    },
);

/// Scalars have these too.
pub(super) static PROPERTIES: &[Native] = natives! {
    /// The length of each axis.
    Getter "shape(self)" => shape, Itself;
    /// The number of axes.
    Getter "ndim(self)" => |_: &mut Vm, array: Array| Ok(array.ndim()), Itself;
    /// The number of elements, which cites them.
    Getter "size(self)" => |vm: &mut Vm, (array, this): (Array, &Value)| Ok(Value::Int(vm.cited_by(this), array.size() as i64)), Itself;
    /// The type of the elements.
    Getter "dtype(self)" => |_: &mut Vm, array: Array| Ok(Descriptor(array.dtype)), Itself;
    /// A view with the axes reversed.
    Getter "T(self)" => |vm: &mut Vm, array: Array| array.transposed(vm)?.into_result(vm), Itself;
    /// The same values, since no dtype is complex.
    Getter "real(self)" => |_: &mut Vm, this: &Value| Ok(this.clone()), Itself;
    /// The bytes that numpy stores for an element.
    Getter "itemsize(self)" => |_: &mut Vm, array: Array| Ok(item_size(array.dtype)), Itself;
    /// The bytes that numpy stores for all the elements.
    Getter "nbytes(self)" => |_: &mut Vm, array: Array| Ok(item_size(array.dtype).saturating_mul(array.size())), Itself;
};

/// Scalars have these too.
pub(super) static CONVERSIONS: &[Native] = array_natives! {
    /// The elements as plain Python values, in nested lists.
    "tolist(self)" => |vm: &mut Vm, array: Array| array.to_list(vm);
    /// One element as a plain Python value.
    "item(self, *args)" => item;
    /// A copy with another dtype.
    "astype(self, dtype, *, copy=True)" => astype;
    /// `int(self)`
    "__int__(self)" => |vm: &mut Vm, array: Array| vm.call_with(&Value::of_type(&types::INT), &array.only_element()?);
};

pub(super) fn shape(vm: &mut Vm, (array, this): (Array, &Value)) -> Result<Value> {
    shape_value(array.shape(), vm.cited_by(this))
}

pub(super) fn astype(vm: &mut Vm, (array, this): (Array, &Value), dtype: DType, copy: bool) -> Result<Value> {
    match this.downcast::<Array>() {
        _ if !copy && dtype == array.dtype => Ok(this.clone()),
        Some(_) => Value::object(array.cast(vm, dtype)?),
        None => array.cast(vm, dtype)?.into_result(vm),
    }
}

fn item(vm: &mut Vm, array: Array, Rest(indices): Rest) -> Result<Value> {
    let (array, indices) = match Integers::from_rest(vm, indices)?.0 {
        indices if indices.is_empty() && array.size() == 1 => return Ok(array.plain(array.layout.offset)),
        indices if indices.is_empty() => {
            return Err(Error::value_error("can only convert an array of size 1 to a Python scalar"));
        }
        indices if indices.len() == array.ndim() => (array, indices),
        indices if indices.len() == 1 => (array.flat(vm)?, indices),
        _ => return Err(Error::value_error("incorrect number of indices for array")),
    };
    let mut layout = array.layout.clone();
    for (axis, &index) in indices.iter().enumerate() {
        layout.advance(position(index, layout.shape[axis], axis)?, layout.strides[axis]);
    }
    Ok(array.plain(layout.offset))
}

impl Array {
    fn only_element(&self) -> Result<Value> {
        match self.ndim() {
            0 => Ok(self.plain(self.layout.offset)),
            _ => Err(Error::type_error("only 0-dimensional arrays can be converted to Python scalars")),
        }
    }

    fn held_by(&self, this: &Value) -> Self {
        let mut array = self.clone();
        array.fallback = this.origin().or(self.fallback);
        array
    }

    /// The elements of a vector, or the rows of anything larger, at each of `indices`.
    fn entries(self, mut indices: impl Iterator<Item = usize> + 'static) -> Hook<Iter> {
        let advance = move |vm: &mut Vm| match (indices.next(), &*self.layout.strides) {
            (None, _) => Ok(None),
            (Some(index), &[stride]) => {
                let position = self.layout.offset.wrapping_add_signed(index as isize * stride);
                Scalar::create(vm, self.dtype, self.plain(position)).map(Some)
            }
            (Some(index), _) => Value::object(self.row(vm, index)?).map(Some),
        };
        Ok(Some(Iter::object(Lazy::create(&types::ITERATOR, advance)?)))
    }
}

impl Object for Array {
    fn class() -> &'static NativeType {
        &NDARRAY
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn type_name(&self) -> Option<&str> {
        Some("numpy.ndarray")
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        let (origin, visited) = self.cited_by_elements(unions);
        Some((origin.or(self.fallback), visited))
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_once(out, this, "array(..., dtype=object)", |vm, out| printing::write_repr(vm, self, out)).map(Some)
    }

    fn text(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_once(out, this, "...", |vm, out| printing::write_text(vm, self, out)).map(Some)
    }

    fn format(&self, vm: &mut Vm, _: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        (self.ndim() == 0).then(|| vm.write_formatted(out, &self.only_element()?, spec)).transpose()
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        self.to_list(vm).map(Some)
    }

    fn truth(&self, vm: &mut Vm, _: &Value) -> Hook<bool> {
        match self.size() {
            1 => vm.truth(&self.plain(self.layout.offset)).map(Some),
            0 => Err(Error::value_error(
                "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty.",
            )),
            _ => Err(Error::value_error(
                "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()",
            )),
        }
    }

    fn hash(&self, _: &mut Vm, this: &Value) -> Hook<i64> {
        Err(Vm::unhashable(this))
    }

    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if crate::library::science::pandas::is_pandas(other) {
            return Ok(None);
        }
        operators::compare(vm, this, op, other).map(Some)
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        if side == Side::Left && crate::library::science::pandas::is_pandas(other) {
            return Ok(None);
        }
        match side {
            Side::Left => operators::binary(vm, op, this, other),
            Side::Right => operators::binary(vm, op, other, this),
            Side::InPlace => operators::in_place(vm, op, this, other).map(|()| this.clone()),
        }
        .map(Some)
    }

    fn unary(&self, vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
        operators::unary(vm, op, this).map(Some)
    }

    fn index(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        match self.ndim() == 0 && self.dtype.is_integer() {
            true => self.only_element().map(Some),
            false => Err(Error::type_error("only integer scalar arrays can be converted to a scalar index")),
        }
    }

    fn float(&self, vm: &mut Vm, _: &Value) -> Hook<f64> {
        vm.try_float(&self.only_element()?)
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        self.shape().first().map(|&len| Some(len)).ok_or_else(|| Error::type_error("len() of unsized object"))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        vm.charge(4)?;
        self.get(vm, key).map(Some)
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        vm.charge(8)?;
        self.set(vm, key, value.ok_or_else(|| Error::value_error("cannot delete array elements"))?).map(Some)
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        let item = Self::from_value(vm, item)?;
        Ok(Some(self.compared(vm, Comparison::Equal, &item)?.column(vm)?.to::<bool>(vm)?.contains(&true)))
    }

    fn iter(&self, _: &mut Vm, this: &Value) -> Hook<Iter> {
        let len = self.shape().first().ok_or_else(|| Error::type_error("iteration over a 0-d array"))?;
        self.held_by(this).entries(0..*len)
    }

    fn reversed(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        self.held_by(this).entries((0..vm.len(this)?).rev())
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        match (name, value) {
            ("shape" | "dtype" | "strides" | "real", _) => {
                Err(refuse(format_args!("assigning to `ndarray.{name}`"), "Use `reshape` or `astype`."))
            }
            ("flat", Some(value)) => {
                vm.ellipsis().and_then(|all| Flat(self.clone()).set_item(vm, value, &all, Some(value)))
            }
            _ => Ok(None),
        }
    }
}

static FLAT: NativeType = NativeType::new(
    "numpy",
    "flatiter",
    &Table { natives: &[], operators: "len getitem setitem iter", lacks: "base coords copy index __next__" },
);

struct Flat(Array);

impl Object for Flat {
    fn class() -> &'static NativeType {
        &FLAT
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        self.0.cited(unions)
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.0.size()))
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        self.0.flat(vm)?.entries(0..self.0.size())
    }

    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        operators::compare(vm, this, op, other).map(Some)
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        self.0.packed(vm)?.flat(vm)?.get(vm, key).map(Some)
    }

    fn set_item(&self, vm: &mut Vm, this: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        let flat = self.0.flat(vm)?;
        flat.set_item(vm, this, key, value)?;
        if self.0.layout.even_stride().is_none() {
            flat.reshaped(vm, self.0.shape()).and_then(|changed| self.0.assign(vm, &changed))?;
        }
        Ok(Some(()))
    }
}
