//! The arrays that `unique` and `values` give for dtypes that numpy lacks.

use super::objects::{cited_by_columns, lazily};
use super::prelude::*;
use super::printing;
use crate::origin::Unions;

pub(crate) static EXTENSION_ARRAY: NativeType = NativeType::new(
    "pandas",
    "ExtensionArray",
    &Table {
        natives: &[MEMBERS, super::index_methods::SHARED, super::index_methods::OF_ARRAYS, super::missing::TESTS],
        operators: "len getitem contains iter",
        lacks: "T date day days delete equals factorize insert interpolate month nbytes ravel reshape shift sort strftime \
            to_pydatetime transpose view year",
    },
);

pub(crate) static CATEGORICAL: NativeType = NativeType::new(
    "pandas",
    "Categorical",
    &Table {
        natives: &[super::categories::CONSTRUCTOR, super::categories::MEMBERS],
        operators: "",
        lacks: "describe from_codes remove_categories set_ordered",
    },
)
.extending(&EXTENSION_ARRAY);

static MEMBERS: &[Native] = natives! {
    /// The type of the cells.
    Getter "dtype(self)" => |vm: &mut Vm, cells: Cells| cells.kind.into_value(vm), Itself;
    /// The number of cells, in a tuple.
    Getter "shape(self)" => |_: &mut Vm, cells: Cells| Value::tuple([Value::int(cells.len() as i64)]);
    /// The number of cells.
    Getter "size(self)" => |_: &mut Vm, cells: Cells| Ok(cells.len());
    /// Always 1.
    Getter "ndim(self)" => |_: &mut Vm, _: &Value| Ok(1_i64), Itself;
    /// The cells as a list.
    Subset "tolist(self)" => |vm: &mut Vm, cells: Cells| cells.to_items(vm), Itself;
};

pub(crate) struct ExtensionArray(pub(crate) Cells);

impl Kind {
    /// The name of the array that holds this kind, unless numpy's does.
    pub(crate) fn array_name(&self) -> Option<&'static str> {
        Some(match self {
            Self::Bool | Self::Int(_) | Self::Float | Self::Object => return None,
            Self::Str | Self::MaskedStr => "StringArray",
            Self::MaskedBool => "BooleanArray",
            Self::MaskedInt(_) => "IntegerArray",
            Self::MaskedFloat => "FloatingArray",
            Self::Interval { .. } => "IntervalArray",
            Self::Category(_) => "Categorical",
            Self::Time(time) if time.is_datetime() => "DatetimeArray",
            Self::Time(time) if time.is_timedelta() => "TimedeltaArray",
            Self::Time(_) => "PeriodArray",
        })
    }
}

impl Cells {
    /// The cells in an array of numpy's, as `to_numpy` gives them.
    pub(crate) fn to_array(&self, vm: &mut Vm) -> Result<Array> {
        self.to_column(vm).and_then(|column| Array::vector(vm, column))
    }
}

/// An array of numpy's if the kind is, and otherwise one of pandas'.
impl IntoValue for Cells {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        match &self.kind {
            Kind::Category(_) => Value::object_of(&CATEGORICAL, ExtensionArray(self)),
            kind if kind.array_name().is_some() => Value::object(ExtensionArray(self)),
            _ => Value::object(self.to_array(vm)?),
        }
    }
}

/// What a subscript selects from an index or an array.
pub(crate) fn pick(vm: &mut Vm, len: usize, key: &Value) -> Result<Picked> {
    if is_label(key) {
        let complaint = "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean \
            arrays are valid indices";
        if key.as_tuple().is_some() {
            return Err(refuse("a subscript of two dimensions on pandas' arrays", "Call `to_numpy()` first."));
        }
        let at = vm.try_index(key)?.ok_or_else(|| Error::index_error(complaint))?;
        let beyond = || Error::index_error(format!("index {at} is out of bounds for axis 0 with size {len}"));
        return position_among(at, len).map(Picked::One).ok_or_else(beyond);
    }
    // A mask goes by position here, whatever its labels.
    let key = Series::of(key).map_or(Ok(key.clone()), |series| series.cells.into_value(vm))?;
    Index::range(vm, len)?.locate_by_position(vm, &key)
}

impl Object for ExtensionArray {
    fn class() -> &'static NativeType {
        &EXTENSION_ARRAY
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn type_name(&self) -> Option<&str> {
        self.0.kind.array_name()
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        Some(cited_by_columns(unions, std::iter::once(&self.0)))
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        printing::write_array(vm, &self.0, out).map(Some)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        Value::list(self.0.to_items(vm)?).map(Some)
    }

    super::operators::element_wise_hooks!();

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.0.len()))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        match pick(vm, self.0.len(), key)? {
            Picked::One(at) => self.0.scalar(vm, at),
            picked => {
                picked.positions(vm, self.0.len()).and_then(|positions| self.0.take(vm, &positions))?.into_value(vm)
            }
        }
        .map(Some)
    }

    fn set_item(&self, _: &mut Vm, _: &Value, _: &Value, _: Option<&Value>) -> Hook<()> {
        Err(refuse("writing to one of pandas' arrays", "Use `tolist()`, or assign through `.loc`."))
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        Ok(Some(!self.0.find(vm, item)?.is_empty()))
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        let cells = self.0.clone();
        let read = if cells.kind.is_masked() { Cells::scalar } else { Cells::get };
        lazily(0..cells.len(), move |vm, at| read(&cells, vm, at)).map(Some)
    }

    fn reversed(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        let cells = self.0.clone();
        lazily((0..cells.len()).rev(), move |vm, at| cells.scalar(vm, at)).map(Some)
    }
}
