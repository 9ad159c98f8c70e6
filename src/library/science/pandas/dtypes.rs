//! The ways in which a script can name a dtype, the objects for those that numpy lacks, and `pandas.api.types`.

use super::prelude::*;
use crate::library::science::numpy::Descriptor;

/// A `dtype` argument.
#[derive(Clone)]
pub(crate) enum Dtype {
    Kind(Kind),
    /// Categories that the cells will decide.
    Category {
        is_ordered: bool,
    },
}

static EXTENSION_DTYPE: NativeType = NativeType::new(
    "pandas",
    "ExtensionDtype",
    &Table {
        natives: &[natives! {
            /// The name, such as `category`.
            Getter "name(self)" => |_: &mut Vm, this: &DtypeObject| Ok(this.name());
            /// numpy's letter for it.
            Getter "kind(self)" => |_: &mut Vm, this: Dtype| Ok(match this {
                Dtype::Kind(Kind::Time(time)) if time.is_datetime() => 'M',
                Dtype::Kind(Kind::Time(time)) if time.is_timedelta() => 'm',
                Dtype::Kind(kind) if kind.is_integer() => 'i',
                Dtype::Kind(kind) if kind.is_float() => 'f',
                Dtype::Kind(kind) if kind.is_bool() => 'b',
                _ => 'O',
            });
        }],
        operators: "",
        lacks: "freq itemsize na_value numpy_dtype storage type tz unit",
    },
);

pub(super) static CATEGORICAL_DTYPE: NativeType = NativeType::new(
    "pandas",
    "CategoricalDtype",
    &Table {
        natives: &[natives! {
            /// The dtype of cells that take one of the `categories`.
            Subset "CategoricalDtype(categories=None, ordered=False)" => |vm: &mut Vm, labels, ordered| Dtype::category(vm, labels, ordered)?.into_object(), Itself;
            /// The categories, or `None`.
            Getter "categories(self)" => |_: &mut Vm, this: Dtype| this.kind().and_then(Kind::categories).map(|own| Index::unnamed(own.labels.clone())).transpose(), Itself;
            /// Whether the categories have an order.
            Getter "ordered(self)" => |_: &mut Vm, this: Dtype| Ok(this.is_ordered());
        }],
        ..Table::EMPTY
    },
)
.extending(&EXTENSION_DTYPE);

impl Dtype {
    pub(crate) fn category(vm: &mut Vm, labels: Option<Cells>, is_ordered: bool) -> Result<Self> {
        let Some(labels) = labels else { return Ok(Self::Category { is_ordered }) };
        let labels = labels.decoded(vm)?;
        if Factors::of(vm, &labels, true)?.count() < labels.len() {
            return Err(Error::value_error("Categorical categories must be unique"));
        }
        if labels.has_missing() {
            return Err(Error::value_error("Categorical categories cannot be null"));
        }
        Ok(Self::Kind(Kind::category(labels, is_ordered)))
    }

    pub(crate) fn kind(&self) -> Option<&Kind> {
        if let Self::Kind(kind) = self { Some(kind) } else { None }
    }

    fn is_ordered(&self) -> bool {
        match self {
            Self::Kind(kind) => kind.categories().is_some_and(|categories| categories.is_ordered),
            Self::Category { is_ordered } => *is_ordered,
        }
    }

    fn named(name: &str) -> Hook<Self> {
        Ok(Some(Self::Kind(match name {
            "category" => return Ok(Some(Self::Category { is_ordered: false })),
            "str" | "str_" | "U" | "unicode" => Kind::Str,
            "string" | "string[python]" => Kind::MaskedStr,
            "boolean" => Kind::MaskedBool,
            "Float64" => Kind::MaskedFloat,
            "int8" => Kind::Int(8),
            "int16" => Kind::Int(16),
            _ if let Some(name) = ["Int64", "UInt32"].into_iter().find(|own| *own == name) => Kind::MaskedInt(name),
            _ => return Ok(time::kind_named(name)?.map(|time| Self::Kind(Kind::Time(time)))),
        })))
    }

    fn into_object(self) -> Result<Value> {
        let is_category = self.kind().is_none_or(|kind| kind.categories().is_some());
        Value::object_of(if is_category { &CATEGORICAL_DTYPE } else { &EXTENSION_DTYPE }, DtypeObject(self))
    }
}

impl FromArg<'_> for Dtype {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let name = if let Value::Type(_, class) = value { Some(class.name) } else { value.as_str() };
        vm.charge_bytes(name.map_or(0, str::len))?;
        if let Some(dtype) = name.map(Self::named).transpose()?.flatten() {
            return Ok(Some(dtype));
        }
        if let Some(object) = value.downcast::<DtypeObject>() {
            return Ok(Some(object.0.clone()));
        }
        Ok(DType::from_arg(vm, value)?.map(|dtype| Self::Kind(Kind::of_numpy(dtype))))
    }
}

impl IntoValue for Kind {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        vm.charge(8)?;
        Value::object(Descriptor(match self {
            Self::Bool => DType::Bool,
            Self::Int(32) => DType::Int32,
            Self::Int(64) => DType::Int64,
            Self::Float => DType::Float64,
            Self::Object => DType::Object,
            other => return Dtype::Kind(other).into_object(),
        }))
    }
}

impl Cells {
    pub(crate) fn astype(&self, vm: &mut Vm, dtype: &Dtype) -> Result<Self> {
        match (dtype, self.kind.categories()) {
            (Dtype::Kind(kind), _) => self.cast(vm, kind),
            (Dtype::Category { is_ordered: true }, Some(own)) => {
                Ok(self.clone().with_kind(Kind::category(own.labels.clone(), true)))
            }
            (Dtype::Category { is_ordered }, _) => self.categorized(vm, *is_ordered),
        }
    }
}

pub(crate) struct DtypeObject(Dtype);

impl DtypeObject {
    fn name(&self) -> String {
        self.0.kind().map_or_else(|| "category".into(), Kind::to_string)
    }
}

impl Object for DtypeObject {
    fn class() -> &'static NativeType {
        &EXTENSION_DTYPE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let (name, ordered) = (self.name(), if self.0.is_ordered() { "True" } else { "False" });
        match self.0.kind() {
            None => write!(out, "CategoricalDtype(categories=None, ordered={ordered}, categories_dtype=None)")?,
            Some(Kind::Category(own)) => {
                out.push_str("CategoricalDtype(categories=")?;
                super::printing::write_labels(vm, &own.labels, "CategoricalDtype".len() + 1, out)?;
                write!(out, "ordered={ordered}, categories_dtype={})", own.labels.kind)?;
            }
            Some(Kind::Str) => out.push_str("<StringDtype(storage='python', na_value=nan)>")?,
            Some(Kind::MaskedStr) => out.push_str("<StringDtype(storage='python', na_value=<NA>)>")?,
            Some(Kind::MaskedBool) => out.push_str("BooleanDtype")?,
            Some(Kind::MaskedInt(_) | Kind::MaskedFloat) => write!(out, "{name}Dtype()")?,
            Some(Kind::Int(_)) => write!(out, "dtype('{name}')")?,
            Some(Kind::Time(time)) if !time.has_zone() && time.span().is_some() => {
                write!(out, "dtype('{}')", name.replace("datetime64", "<M8").replace("timedelta64", "<m8"))?
            }
            Some(_) => out.push_str(&name)?,
        }
        Ok(Some(()))
    }

    fn text(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str(&self.name())?))
    }

    fn to_result(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        Value::str(&self.name()).map(Some)
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(crate::runtime::ops::hash_text(&self.name())))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if is_pandas(other) {
            return Ok(None);
        }
        let is_equal = match (other.as_str(), other.downcast::<Self>()) {
            (Some(name), _) => name == self.name() || name == "string" && self.0.kind().is_some_and(Kind::is_text),
            (_, Some(other)) => {
                charge_pass(vm, self.0.kind().and_then(Kind::categories).map_or(0, |own| own.labels.len()))?;
                self.0.kind() == other.0.kind()
            }
            _ => false,
        };
        Ok(op.of_equality(is_equal))
    }
}

/// The kind of a column, or the one that a dtype names. `None` for anything else, and for unknown categories.
fn kind_behind(vm: &mut Vm, value: &Value) -> Hook<Kind> {
    if Frame::of(value).is_some_and(|frame| !frame.is_series) {
        return Ok(None);
    }
    if let Some(array) = value.downcast::<Array>() {
        return Ok(Some(Kind::of_numpy(array.dtype)));
    }
    if is_pandas(value) {
        return Ok(Some(cells_of(vm, value)?.kind));
    }
    let is_dtype = value.as_str().is_some() || matches!(value, Value::Type(..) | Value::Object(..));
    match is_dtype.then(|| Dtype::from_arg(vm, value)) {
        Some(Err(error)) if error.is_catchable() => Ok(None),
        found => Ok(found.transpose()?.flatten().and_then(|dtype| dtype.kind().cloned())),
    }
}

fn is_string_dtype(vm: &mut Vm, value: &Value) -> Result<bool> {
    Ok(match kind_behind(vm, value)? {
        Some(Kind::Object | Kind::Category(_)) if is_list_like(value) => {
            vm.collect(value)?.iter().all(|cell| cell.as_str().is_some())
        }
        kind => kind.is_some_and(|kind| kind.is_text() || kind.is_object()),
    })
}

macro_rules! kind_tests {
    ($($(#[doc = $doc:literal])+ $name:literal => $test:expr;)*) => {
        natives! {$(
            $(#[doc = $doc])+
            Subset concat!($name, "(arr_or_dtype)") => |vm: &mut Vm, value: &Value| Ok(kind_behind(vm, value)?.as_ref().is_some_and($test)), Itself;
        )*}
    };
}

pub(crate) static TYPES: Module = Module {
    name: "pandas.api.types",
    natives: &[
        kind_tests! {
            /// Whether it holds numbers or booleans.
            "is_numeric_dtype" => Kind::is_numeric;
            /// Whether it holds integers.
            "is_integer_dtype" => Kind::is_integer;
            /// Whether it holds floats.
            "is_float_dtype" => Kind::is_float;
            /// Whether it holds booleans.
            "is_bool_dtype" => Kind::is_bool;
            /// Whether it holds numbers other than booleans.
            "is_any_real_numeric_dtype" => Kind::is_number;
            /// Whether it holds any Python values.
            "is_object_dtype" => Kind::is_object;
            /// Whether it holds categories.
            "is_categorical_dtype" => |kind| kind.categories().is_some();
            /// Whether it holds moments, with or without a zone.
            "is_datetime64_any_dtype" => |kind| kind.time().is_some_and(TimeKind::is_datetime);
            /// Whether it holds moments without a zone.
            "is_datetime64_dtype" => |kind| kind.time().is_some_and(|time| time.is_datetime() && !time.has_zone());
            /// Whether it holds spans of time.
            "is_timedelta64_dtype" => |kind| kind.time().is_some_and(TimeKind::is_timedelta);
        },
        natives! {
            /// Whether it holds text.
            Subset "is_string_dtype(arr_or_dtype)" => is_string_dtype, Itself;
            /// Whether pandas takes the value for several.
            Subset "is_list_like(obj)" => |_: &mut Vm, value: &Value| Ok(is_list_like(value));
            /// Whether the value is a number, text, a time or missing.
            Subset "is_scalar(val)" => |_: &mut Vm, value: &Value| Ok(!is_list_like(value) && !Vm::is_callable(value) && value.as_instance().is_none());
            /// Whether the value is a number.
            Subset "is_number(obj)" => |vm: &mut Vm, value: &Value| Ok(!is_list_like(value) && vm.try_float(value)?.is_some());
        },
    ],
    types: &[&[&CATEGORICAL_DTYPE]],
    lacks: "DatetimeTZDtype IntervalDtype PeriodDtype infer_dtype is_array_like is_bool is_complex is_complex_dtype \
        is_datetime64_ns_dtype is_datetime64tz_dtype is_dict_like is_dtype_equal is_extension_array_dtype is_file_like \
        is_float is_hashable is_int64_dtype is_integer is_interval_dtype is_iterator is_named_tuple is_period_dtype \
        is_re is_re_compilable is_signed_integer_dtype is_sparse is_timedelta64_ns_dtype is_unsigned_integer_dtype \
        pandas_dtype union_categoricals",
};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The dtype `Int64`.
    "Int64Dtype()" => |_: &mut Vm| Ok(Kind::MASKED_INT);
    /// The dtype `Float64`.
    "Float64Dtype()" => |_: &mut Vm| Ok(Kind::MaskedFloat);
    /// The dtype `boolean`.
    "BooleanDtype()" => |_: &mut Vm| Ok(Kind::MaskedBool);
    /// The dtype `string`.
    "StringDtype()" => |_: &mut Vm| Ok(Kind::MaskedStr);
};
