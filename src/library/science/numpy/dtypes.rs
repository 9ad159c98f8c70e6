//! `np.dtype`, and the ways in which a script can name one.

use super::scalar::{self, type_of};
use crate::library::science::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Whether the first dtype is the second, or one of its kind.
    Def "issubdtype(arg1, arg2)" => |vm: &mut Vm, a: &Value, b: &Value| Ok(kind_of(vm, a)?.extends(kind_of(vm, b)?));
    /// Whether the value is a number or a string.
    Def "isscalar(element)" => is_scalar;
    /// The limits of `float64`.
    Def "finfo(dtype)" => |_: &mut Vm, dtype: DType| limits(dtype, dtype == DType::Float64);
    /// The limits of an integer type.
    Def "iinfo(int_type)" => |_: &mut Vm, dtype: DType| limits(dtype, dtype.is_integer());
};

pub(super) static DTYPE: NativeType = NativeType::new(
    "numpy",
    "dtype",
    &Table {
        natives: &[natives! {
            /// `bool`, `int32`, `int64`, `float64`, text or `object`. The others are refused.
            Subset "dtype(dtype)" => |_: &mut Vm, dtype: DType| Ok(Descriptor(dtype));
            /// The name, such as `float64`.
            Getter "name(self)" => |_: &mut Vm, this: &Descriptor| Ok(match this.0 {
                DType::Str(width) => format!("str{}", 32 * u64::from(width)),
                dtype => dtype.to_string(),
            });
            /// One of `b`, `i`, `f`, `U` and `O`.
            Getter "kind(self)" => |_: &mut Vm, this: &Descriptor| Ok(match this.0 {
                DType::Bool => 'b',
                DType::Int32 | DType::Int64 => 'i',
                DType::Float64 => 'f',
                DType::Str(_) => 'U',
                DType::Object => 'O',
            });
            /// The type of the scalars.
            Getter "type(self)" => |_: &mut Vm, this: &Descriptor| Ok(Value::of_type(type_of(this.0)));
            /// The bytes that numpy stores for an element.
            Getter "itemsize(self)" => |_: &mut Vm, this: &Descriptor| Ok(item_size(this.0));
            /// Always `None`, since no dtype has fields.
            Getter "names(self)" => |_: &mut Vm, _: &Descriptor| Ok(());
        }],
        operators: "",
        lacks: "alignment base byteorder char descr fields flags hasobject isalignedstruct isbuiltin isnative metadata ndim \
            newbyteorder num shape str subdtype",
    },
);

pub(super) fn item_size(dtype: DType) -> usize {
    match dtype {
        DType::Bool => 1,
        DType::Int32 => 4,
        DType::Str(width) => 4 * width as usize,
        DType::Int64 | DType::Float64 | DType::Object => 8,
    }
}

pub(super) fn absent(name: &str) -> Error {
    let instead = match name.trim_start_matches(['<', '=', '|']).as_bytes() {
        [b'd' | b'M' | b't' | b'm', ..] => "Use the `datetime` module.",
        [b'f', ..] => "Use `float`.",
        [b'i' | b'u', ..] => "Use `int`.",
        _ => "The dtypes are bool, int32, int64, float64, str and object.",
    };
    refuse(format_args!("the dtype `{name:.40}`"), instead)
}

fn named(name: &str) -> Result<DType> {
    Ok(match name.trim_start_matches(['<', '=', '|']) {
        "bool" | "bool_" | "?" | "b1" => DType::Bool,
        "int32" | "i4" | "i" | "intc" => DType::Int32,
        "int" | "int64" | "int_" | "intp" | "long" | "i8" | "l" => DType::Int64,
        "float" | "float64" | "double" | "f8" | "d" => DType::Float64,
        "str" | "str_" | "unicode" | "U" => DType::Str(0),
        "object" | "object_" | "O" => DType::Object,
        code if let Some(Ok(width)) = code.strip_prefix('U').map(str::parse) => DType::Str(width),
        _ => return Err(absent(name)),
    })
}

impl FromArg<'_> for DType {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        match value {
            Value::None(_) => Ok(Self::Float64),
            Value::Type(_, class) if class.module == "numpy" || matches!(class.name, "complex" | "bytes") => {
                named(class.name)
            }
            Value::Type(_, class) => Ok(named(class.name).unwrap_or(Self::Object)),
            Value::List(..) | Value::Dict(..) | Value::Tuple(..) => {
                Err(refuse("a structured dtype", "Keep an array for each field."))
            }
            _ if let Some(name) = value.as_str() => vm.charge_bytes(name.len()).and_then(|()| named(name)),
            _ if let Some(descriptor) = value.downcast::<Descriptor>() => Ok(descriptor.0),
            _ if value.as_class().is_some() => Ok(Self::Object),
            _ => Err(Error::type_error(format!("Cannot interpret '{:.80}' as a data type", &*vm.repr(value)?))),
        }
        .map(Some)
    }
}

fn kind_of(vm: &mut Vm, value: &Value) -> Result<&'static NativeType> {
    match value {
        Value::Type(_, class) if class.extends(&scalar::GENERIC) => Ok(class),
        _ => Ok(type_of(DType::from_arg(vm, value)?.unwrap_or(DType::Object))),
    }
}

fn is_scalar(_: &mut Vm, value: &Value) -> Result<bool> {
    let class = value.base_or_self().native_type();
    Ok(class.extends(&scalar::GENERIC)
        || matches!(class.name, "bool" | "int" | "float" | "complex" | "str" | "bytes" | "Decimal" | "Fraction"))
}

pub(crate) struct Descriptor(pub(crate) DType);

impl Object for Descriptor {
    fn class() -> &'static NativeType {
        &DTYPE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str(&self.0.repr())?))
    }

    fn text(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "{}", self.0)?))
    }

    fn to_result(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        Value::str(&self.0.to_string()).map(Some)
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(crate::runtime::ops::hash_text(&self.0.repr())))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if crate::library::science::pandas::is_pandas(other) {
            return Ok(None);
        }
        // A dtype that is refused elsewhere is simply not this one.
        let is_named =
            other.as_str().is_some() || matches!(other, Value::Type(..)) || other.downcast::<Self>().is_some();
        Ok(op.of_equality(is_named && DType::from_arg(vm, other).is_ok_and(|dtype| dtype == Some(self.0))))
    }
}

static LIMITS: NativeType = NativeType::new(
    "numpy",
    "finfo",
    &Table {
        lacks: "dtype epsneg iexp machep maxexp minexp negep nexp nmant precision smallest_subnormal",
        ..Table::EMPTY
    },
);

struct Limits(DType);

fn limits(dtype: DType, fits: bool) -> Result<Limits> {
    fits.then_some(Limits(dtype))
        .ok_or_else(|| Error::value_error(format!("data type {} is of another kind", dtype.repr())))
}

impl Object for Limits {
    fn class() -> &'static NativeType {
        &LIMITS
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, _: &mut TextBuffer) -> Hook<()> {
        Err(refuse("printing `finfo` or `iinfo`", "Print its attributes."))
    }

    fn get_attr(&self, vm: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        let bits = 8 * item_size(self.0) as i64;
        let float = match (self.0, name) {
            (_, "bits") => return Ok(Some(Value::int(bits))),
            (DType::Float64, "eps") => f64::EPSILON,
            (DType::Float64, "max") => f64::MAX,
            (DType::Float64, "min") => f64::MIN,
            (DType::Float64, "tiny" | "smallest_normal") => f64::MIN_POSITIVE,
            (DType::Float64, "resolution") => 1e-15,
            (_, "max") => return Ok(Some(Value::int(i64::MAX >> (64 - bits)))),
            (_, "min") => return Ok(Some(Value::int(i64::MIN >> (64 - bits)))),
            _ => return Ok(None),
        };
        super::float_scalar(vm, float, Origin::NONE).map(Some)
    }
}
