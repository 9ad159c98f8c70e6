//! numpy's scalars. `float64` is a `float` and `str_` is a `str`; the integers and `bool` are not Python's.

use num_bigint::BigInt;

use super::convert::sequence_len;
use super::{ndarray, operators};
use crate::library::science::columns::binary::{loops, operator_name};
use crate::library::science::columns::faults::{self, Fault};
use crate::library::science::prelude::*;
use crate::runtime::value::Side;

macro_rules! bare_types {
    ($table:ident: $($class:ident $name:literal: $base:expr;)*) => {
        $(pub(super) static $class: NativeType = NativeType::new("numpy", $name, &$table).extending(&$base);)*
    };
}

static ABSTRACT: Table = Table::EMPTY;

bare_types! { ABSTRACT:
    GENERIC "generic": types::OBJECT;
    NUMBER "number": GENERIC;
    INTEGER "integer": NUMBER;
    SIGNED "signedinteger": INTEGER;
    UNSIGNED "unsignedinteger": INTEGER;
    INEXACT "inexact": NUMBER;
    FLOATING "floating": INEXACT;
    COMPLEX "complexfloating": INEXACT;
    CHARACTER "character": GENERIC;
}

/// Types that scripts name in `isinstance`, and of which there are no instances.
macro_rules! absent_types {
    ($($name:literal: $base:ident;)*) => {
        pub(super) static ABSENT: &[&NativeType] = &[$({
            static CLASS: NativeType = NativeType::new("numpy", $name, &Table {
                natives: &[natives! {
                    /// Refused. The type is there for `isinstance`.
                    Subset concat!($name, "(*args)") => |_: &mut Vm, _: Rest| Err::<(), _>(super::dtypes::absent($name)), Itself;
                }],
                ..Table::EMPTY
            }).extending(&$base);
            &CLASS
        }),*];
    };
}

absent_types! {
    "int8": SIGNED; "int16": SIGNED; "uint8": UNSIGNED; "uint16": UNSIGNED; "uint32": UNSIGNED; "uint64": UNSIGNED;
    "float16": FLOATING; "float32": FLOATING; "complex64": COMPLEX; "complex128": COMPLEX; "bytes_": CHARACTER;
    "datetime64": GENERIC;
}

const OPERATORS: &str =
    "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow neg pos abs bool float";

macro_rules! number_table {
    ($name:literal, $dtype:expr, $($more:expr),*) => {
        Table {
            natives: &[
                natives! {
                    /// Converts a number, or makes an array of a sequence.
                    Subset concat!($name, "(value=0, /)") => |vm: &mut Vm, value: &Value| construct(vm, value, $dtype), Itself;
                },
                $($more,)*
                ndarray::PROPERTIES,
                ndarray::CONVERSIONS,
                super::reductions::METHODS,
                super::elementwise::METHODS,
                super::shapes::METHODS,
                super::shapes::OWN_METHODS,
            ],
            operators: OPERATORS,
            lacks: "argsort byteswap compress data flags flat nonzero repeat searchsorted sort take tobytes view",
        }
    };
}

pub(super) static FLOAT64: NativeType =
    NativeType::new("numpy", "float64", &number_table!("float64", DType::Float64, ROUNDING))
        .extending(&types::FLOAT)
        .also_extending(&[&FLOATING]);
pub(super) static INT64: NativeType =
    NativeType::new("numpy", "int64", &number_table!("int64", DType::Int64, ROUNDING, INTEGRAL)).extending(&SIGNED);
pub(super) static INT32: NativeType =
    NativeType::new("numpy", "int32", &number_table!("int32", DType::Int32, ROUNDING, INTEGRAL)).extending(&SIGNED);
pub(super) static BOOL: NativeType =
    NativeType::new("numpy", "bool", &number_table!("bool", DType::Bool,)).extending(&GENERIC);
pub(super) static STR: NativeType = NativeType::new(
    "numpy",
    "str_",
    &Table {
        natives: &[
            array_natives! {
                /// The text of a value.
                "str_(value='', /)" => |vm: &mut Vm, value: &Value| construct(vm, value, DType::Str(0));
            },
            ndarray::PROPERTIES,
            ndarray::CONVERSIONS,
        ],
        ..Table::EMPTY
    },
)
.extending(&types::STR)
.also_extending(&[&CHARACTER]);
pub(super) static OBJECT: NativeType = NativeType::subclass("numpy", "object_", &GENERIC);

static ROUNDING: &[Native] = natives! {
    /// `round(self, ndigits)`, which scales, rounds and scales back.
    ///
    /// >>> round(numpy.float64(2.675), 2), round(numpy.float64(2.5))
    /// (np.float64(2.68), 2)
    C "__round__(self, ndigits=None, /)" => round, First;
};

static INTEGRAL: &[Native] = natives! {
    /// Always true.
    C "is_integer(self, /)" => |_: &mut Vm, _: &Value| Ok(true);
    /// The integer itself.
    Getter "numerator(self)" => |_: &mut Vm, this: &Value| Ok(this.clone());
    /// Always 1.
    Getter "denominator(self)" => |_: &mut Vm, _: &Value| Ok(1_i64);
};

fn construct(vm: &mut Vm, value: &Value, dtype: DType) -> Result<Value> {
    Array::with_dtype(vm, value, Some(dtype))?.into_result(vm)
}

fn round(vm: &mut Vm, number: &Scalar, digits: Option<i64>) -> Result<Value> {
    match (&number.value, digits) {
        (Value::Float(_, float), None) => crate::runtime::ops::floats::to_int(float.round_ties_even()),
        (int, None) => Ok(int.clone()),
        (value, Some(digits)) => {
            let rounded = Column::from_values(vm, std::slice::from_ref(value), number.dtype)?.round(vm, digits)?;
            Scalar::create(vm, number.dtype, rounded.get(0))
        }
    }
}

pub(super) fn type_of(dtype: DType) -> &'static NativeType {
    match dtype {
        DType::Bool => &BOOL,
        DType::Int32 => &INT32,
        DType::Int64 => &INT64,
        DType::Float64 => &FLOAT64,
        DType::Str(_) => &STR,
        DType::Object => &OBJECT,
    }
}

pub(crate) struct Scalar {
    pub(super) dtype: DType,
    /// The plain Python value. What the scalar cites is on its handle.
    pub(super) value: Value,
}

impl Scalar {
    /// The scalar for a plain value that a column of `dtype` stores. An object is its own scalar.
    pub(crate) fn create(vm: &mut Vm, dtype: DType, value: Value) -> Result<Value> {
        static TRUTHS: [u8; 2] = [0, 1];
        let origin = value.origin();
        let make =
            |value: Value| Value::object_of(type_of(dtype), Self { dtype, value: value.with_origin(Origin::NONE) });
        vm.charge(3)?;
        let scalar = match (dtype, &value) {
            (DType::Object, _) => value,
            // There are only two, so that `is` works.
            (_, &Value::Bool(_, flag)) => {
                vm.constant(std::ptr::from_ref(&TRUTHS[usize::from(flag)]).addr(), |_| make(value))?
            }
            _ => make(value)?,
        };
        Ok(scalar.with_origin(origin))
    }

    /// Arithmetic on two 64-bit numbers, which needs no arrays.
    fn quickly(vm: &mut Vm, op: BinaryOp, a: &Value, b: &Value) -> Hook<Value> {
        use BinaryOp::*;
        let (dtype, result) = match (a, b, op) {
            (&Value::Int(_, a), &Value::Int(_, b), Add | Subtract | Multiply) => {
                let (result, overflows) = match op {
                    Add => a.overflowing_add(b),
                    Subtract => a.overflowing_sub(b),
                    _ => a.overflowing_mul(b),
                };
                if overflows {
                    faults::report(vm, Fault::Overflow, &format!("scalar {}", operator_name(op)))?;
                }
                (DType::Int64, Value::int(result))
            }
            (Value::Int(..), Value::Int(..), _) if op != Divide => return Ok(None),
            (Value::Int(..) | Value::Float(..), Value::Int(..) | Value::Float(..), _)
                if let Some(combine) = loops(op).0 =>
            {
                let operands = [vm.to_float(a)?, vm.to_float(b)?];
                let result = combine(operands[0], operands[1]);
                if let Some(fault) = Fault::of(result, &operands, operands.contains(&0.0)) {
                    faults::report(vm, fault, &format!("scalar {}", operator_name(op)))?;
                }
                (DType::Float64, Value::float(result))
            }
            _ => return Ok(None),
        };
        Self::create(vm, dtype, result).map(Some)
    }
}

/// The plain value of a scalar, and any other value as it is.
pub(crate) fn plain(value: &Value) -> &Value {
    value.downcast::<Scalar>().map_or(value, |scalar| &scalar.value)
}

/// Whether arithmetic with a scalar is numpy's own. With anything else the scalar acts as its plain value.
fn is_array_like(vm: &mut Vm, value: &Value) -> Result<bool> {
    let is_number =
        matches!(plain(value).base_or_self(), Value::Bool(..) | Value::Int(..) | Value::BigInt(..) | Value::Float(..));
    Ok(is_number || value.downcast::<Array>().is_some() || sequence_len(vm, value)?.is_some())
}

impl Object for Scalar {
    fn class() -> &'static NativeType {
        &GENERIC
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn type_name(&self) -> Option<&str> {
        Some(match self.dtype {
            DType::Bool => "numpy.bool",
            DType::Int32 => "numpy.int32",
            DType::Int64 => "numpy.int64",
            DType::Float64 => "numpy.float64",
            DType::Str(_) | DType::Object => "numpy.str_",
        })
    }

    fn base(&self) -> Option<&Value> {
        matches!(self.dtype, DType::Float64 | DType::Str(_)).then_some(&self.value)
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let text = vm.repr(&self.value)?;
        match self.dtype {
            DType::Bool => write!(out, "np.{}_", &*text)?,
            _ => write!(out, "np.{}({})", this.native_type().name, &*text)?,
        }
        Ok(Some(()))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_text(out, &self.value).map(Some)
    }

    fn format(&self, vm: &mut Vm, _: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        vm.write_formatted(out, &self.value, spec).map(Some)
    }

    fn to_result(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        Ok(Some(self.value.clone()))
    }

    fn truth(&self, vm: &mut Vm, _: &Value) -> Hook<bool> {
        vm.truth(&self.value).map(Some)
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash(&self.value).map(Some)
    }

    fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if crate::library::science::pandas::is_pandas(other) {
            return Ok(None);
        }
        let holds = match (&self.value, plain(other)) {
            _ if self.dtype.is_text() || other.is_none() && op.is_equality() => return Ok(None),
            (Value::Int(_, a), Value::Int(_, b)) => op.holds_for(Some(a.cmp(b))),
            (a, b @ (Value::Int(..) | Value::Float(..))) => op.holds_for(vm.to_float(a)?.partial_cmp(&vm.to_float(b)?)),
            (_, b) if b.as_str().is_some() && !op.is_equality() || is_array_like(vm, other)? => {
                return operators::compare(vm, this, op, other).map(Some);
            }
            (a, b) => vm.holds(a, op, b)?,
        };
        Self::create(vm, DType::Bool, Value::bool(holds)).map(Some)
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        if side == Side::Left && crate::library::science::pandas::is_pandas(other) {
            return Ok(None);
        }
        if side == Side::InPlace || self.dtype.is_text() {
            return Ok(None);
        }
        let ordered = |own, other| if side == Side::Left { (own, other) } else { (other, own) };
        let (a, b) = ordered(&self.value, plain(other));
        let is_narrow = |scalar: &Self| scalar.dtype == DType::Int32;
        if !is_narrow(self)
            && let Some(result) = Self::quickly(vm, op, a, b)?
        {
            return Ok(Some(result));
        }
        let repeats = op == BinaryOp::Multiply && other.with_items(|_| ()).is_some();
        if repeats || !is_array_like(vm, other)? {
            // Text is formatted with the scalar itself.
            let is_foreign = repeats && !self.dtype.is_integer()
                || other.as_str().is_some() && !(op == BinaryOp::Multiply && self.dtype.is_integer());
            return if is_foreign { Ok(None) } else { vm.binary(op, a, b).map(Some) };
        }
        let (a, b) = ordered(this, other);
        operators::binary(vm, op, a, b).map(Some)
    }

    fn unary(&self, vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
        match (self.dtype, op) {
            (DType::Str(_), _) => Ok(None),
            (DType::Float64, UnaryOp::Negate | UnaryOp::Abs) => {
                vm.unary(op, &self.value).and_then(|result| Self::create(vm, self.dtype, result)).map(Some)
            }
            _ => operators::unary(vm, op, this).map(Some),
        }
    }

    fn index(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        Ok(self.dtype.is_integer().then(|| self.value.clone()))
    }

    fn float(&self, vm: &mut Vm, _: &Value) -> Hook<f64> {
        vm.try_float(&self.value)
    }

    fn exact_ratio(&self, vm: &mut Vm) -> Hook<(BigInt, BigInt)> {
        vm.exact_ratio(&self.value)
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        match self.dtype {
            DType::Str(_) => Ok(None),
            _ => match Array::from_value(vm, this)?.get(vm, key) {
                Err(error) if error.is(&exceptions::INDEX_ERROR) => {
                    Err(Error::index_error("invalid index to scalar variable."))
                }
                found => found.map(Some),
            },
        }
    }
}
