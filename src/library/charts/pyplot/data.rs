//! Turns what a script plots into numbers: categories into positions, and dates into days.

use super::prelude::*;
use crate::library::charts::call_library;
use crate::library::science::columns::{Column, DType, Data as Storage, Origins, generate, shape_text};
use crate::library::science::numpy::{Array, Floats, float_scalar, int_scalar};

const SECONDS_PER_DAY: f64 = 86_400.0;
/// `date(1970, 1, 1).toordinal()`
const EPOCH_ORDINAL: f64 = 719_163.0;

#[derive(Clone)]
pub(crate) struct Data {
    pub(crate) values: Numbers,
    pub(crate) shape: Vec<usize>,
    pub(crate) origins: Origins,
    pub(crate) are_integers: bool,
}

impl FromArg<'_> for Data {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Self::plain(vm, value).map(Some)
    }
}

fn is_a(value: &Value, names: &str) -> bool {
    [value, value.base_or_self()]
        .iter()
        .any(|value| value.native_type().lineage().any(|class| is_among(class.name, names)))
}

/// Whether it has items, and is not text.
pub(crate) fn is_sequence(value: &Value) -> bool {
    value.downcast::<Array>().map_or_else(
        || is_a(value, "list tuple range deque dict_keys dict_values Series DataFrame Index Categorical"),
        |array| array.ndim() > 0,
    )
}

/// Each group of values in what `hist` and `boxplot` take: the columns of a table, the items of a list of lists, or the whole.
pub(crate) fn datasets(vm: &mut Vm, value: &Value) -> Result<Items> {
    if is_a(value, "DataFrame") || value.downcast::<Array>().is_some_and(|array| array.ndim() == 2) {
        let columns = Array::from_value(vm, value)?.transposed(vm)?;
        return generate(vm, columns.shape()[0], |vm, column| Value::object(columns.row(vm, column)?));
    }
    let first = if is_sequence(value) { vm.iterate(value)?.next(vm)? } else { None };
    if first.as_ref().is_some_and(is_sequence) {
        vm.collect(value)
    } else {
        Ok(Items::from_slice(std::slice::from_ref(value))?)
    }
}

/// The items of a sequence, or else the value alone.
pub(crate) fn one_or_many(vm: &mut Vm, value: Option<Value>) -> Result<Items> {
    match value {
        Some(value) if is_sequence(&value) => vm.collect(&value),
        _ => Ok(Items::from_slice(value.as_slice())?),
    }
}

impl Data {
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Result<Self> {
        let values = numbers(values)?;
        Ok(Self { shape: vec![values.len()], values, origins: Origin::NONE.into(), are_integers: false })
    }

    /// Numbers, with NaN for what is missing.
    pub(crate) fn plain(vm: &mut Vm, value: &Value) -> Result<Self> {
        Self::read(vm, value, None)
    }

    /// Positions on a scale, which learns what kind they are.
    pub(crate) fn read(vm: &mut Vm, value: &Value, scale: Option<&Node<Scale>>) -> Result<Self> {
        let array = match value.as_object() {
            Some(object) if object.is_iterator() => {
                return Err(Error::runtime_error("matplotlib does not support generators as input"));
            }
            _ if is_a(value, "dict_keys dict_values") => {
                vm.collect(value).and_then(Value::list).and_then(|list| Array::from_value(vm, &list))?
            }
            _ => Array::from_value(vm, value)?,
        };
        let column = array.column(vm)?;
        let values = match &column.data {
            Storage::Values(items) => {
                let has_text = items.iter().any(|item| item.as_str().is_some());
                std::rc::Rc::new(generate(vm, items.len(), |vm, at| match items[at].as_str() {
                    None if has_text => Err(Error::type_error(format!(
                        "'value' must be an instance of str or bytes, not a {}",
                        if items[at].is_none() { "None" } else { items[at].type_name() }
                    ))),
                    _ => position(vm, &items[at], scale),
                })?)
            }
            _ => column.numbers(vm)?,
        };
        vm.charge(40 + 2 * values.len())?;
        Ok(Self {
            values,
            shape: array.shape().into(),
            are_integers: column.dtype.is_integer(),
            origins: column.origins,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    /// The value at a position. A single one stands for all.
    pub(crate) fn at(&self, position: usize) -> f64 {
        cycled(&self.values, position).unwrap_or(f64::NAN)
    }

    pub(crate) fn shape_text(&self) -> String {
        shape_text(&self.shape, ", ")
    }

    /// The length that all have, or are stretched to from one.
    pub(crate) fn common_len(all: &[(&str, &Self)]) -> Result<usize> {
        let (mut longest, mut count) = (None, 1);
        for &(name, data) in all.iter().filter(|(_, data)| data.len() != 1) {
            if data.shape.iter().filter(|&&side| side != 1).count() > 1 {
                return Err(Error::value_error(format!("'{name}' is not 1-dimensional")));
            } else if let Some((first, shape)) = longest.filter(|_| data.len() != count) {
                return Err(Error::value_error(format!(
                    "shape mismatch: objects cannot be broadcast to a single shape.  Mismatch is between '{first}' with \
                     shape {} and '{name}' with shape {}.",
                    Self::shape_text(shape),
                    data.shape_text()
                )));
            }
            (longest, count) = (longest.or(Some((name, data))), data.len());
        }
        Ok(count)
    }

    pub(crate) fn stretched(&self, count: usize) -> Result<Numbers> {
        if self.len() == count { Ok(self.values.clone()) } else { numbers((0..count).map(|at| self.at(at))) }
    }

    /// The columns of a table, or else the whole.
    pub(crate) fn columns(&self) -> Result<MeteredVec<Numbers>> {
        let mut columns = MeteredVec::new();
        match self.shape[..] {
            [_, width] => (0..width).try_for_each(|at| {
                Ok::<_, Error>(columns.push(numbers(self.values.iter().copied().skip(at).step_by(width))?)?)
            })?,
            [] | [_] => columns.push(self.values.clone())?,
            _ => {
                return Err(Error::value_error(format!(
                    "x and y can be no greater than 2D, but have shape {}",
                    self.shape_text()
                )));
            }
        }
        Ok(columns)
    }

    pub(crate) fn floats(&self) -> Result<Floats> {
        Ok(Floats::new(MeteredVec::from_slice(&self.values)?, &self.shape, self.origins.clone()))
    }
}

/// One value as a number on a scale.
pub(crate) fn position(vm: &mut Vm, value: &Value, scale: Option<&Node<Scale>>) -> Result<f64> {
    let has_dates = scale.is_some_and(|scale| matches!(scale.get().units, Units::Dates));
    match (value.as_str(), scale) {
        _ if value.is_none() || is_a(value, "NaTType NAType") => Ok(f64::NAN),
        (Some(_), Some(_)) if has_dates => {
            let date = call_library(vm, "dateutil.parser", "parse", std::slice::from_ref(value))?;
            day(vm, &date, scale)
        }
        (Some(name), Some(scale)) => vm.charge(10 + name.len() / 8).and_then(|()| scale.edit().category(name)),
        (Some(name), None) => Err(Error::value_error(format!("could not convert string to float: '{name:.60}'"))),
        _ if value.as_object().is_none() => vm.to_float(value),
        _ if is_a(value, "date Timestamp") => day(vm, value, scale),
        _ if is_a(value, "Period") => {
            vm.call_method(value, "to_timestamp", &[]).and_then(|start| day(vm, &start, scale))
        }
        // It is a length on an axis of dates. On another axis, nothing would say what the unit is.
        _ if is_a(value, "timedelta Timedelta") && has_dates => days_in(vm, value),
        _ if is_a(value, "timedelta Timedelta") => Err(Error::unsupported("plotting a length of time")
            .with_hint(Some("Convert it to a number of days or hours.".into()))),
        _ => vm.to_float(value),
    }
}

fn days_in(vm: &mut Vm, span: &Value) -> Result<f64> {
    let seconds = vm.call_method(span, "total_seconds", &[])?;
    Ok(vm.to_float(&seconds)? / SECONDS_PER_DAY)
}

fn day(vm: &mut Vm, date: &Value, scale: Option<&Node<Scale>>) -> Result<f64> {
    vm.charge(20)?;
    if let Some(mut scale) = scale.map(Node::edit) {
        if matches!(scale.units, Units::Categories(..)) {
            return Err(Error::unsupported("a date on an axis of categories"));
        }
        scale.units = Units::Dates;
    }
    if !is_a(date, "datetime Timestamp") {
        let ordinal = vm.call_method(date, "toordinal", &[])?;
        return Ok(vm.to_float(&ordinal)? - EPOCH_ORDINAL);
    }
    let (seconds, offset) = (vm.call_method(date, "timestamp", &[])?, vm.call_method(date, "utcoffset", &[])?);
    let instant = vm.to_float(&seconds)? / SECONDS_PER_DAY;
    let Some(scale) = scale.filter(|_| !offset.is_none()) else { return Ok(instant) };
    let (zone, offset) = (vm.get_attr(date, "tzinfo").and_then(|zone| words(vm, &zone))?, days_in(vm, &offset)?);
    let (first_zone, first_offset) = scale.edit().zone.get_or_insert((zone.clone(), offset)).clone();
    Ok(instant + if *first_zone == *zone { offset } else { first_offset })
}

/// An `np.float64`, or an `np.int64` for a whole number from data that were integers.
pub(crate) fn scalar(vm: &mut Vm, number: f64, is_integer: bool, origin: Origin) -> Result<Value> {
    if is_integer && number.fract() == 0.0 {
        int_scalar(vm, number as i64, origin)
    } else {
        float_scalar(vm, number, origin)
    }
}

pub(crate) fn array(vm: &mut Vm, values: &[f64], are_integers: bool, origin: Origin) -> Result<Value> {
    let column = Column::collect(vm, values.iter().copied(), origin)?;
    let column = if are_integers { column.cast(vm, DType::Int64)? } else { column };
    Value::object(Array::vector(vm, column)?)
}

pub(crate) fn list(items: impl IntoIterator<Item = Result<Value>>) -> Result<Value> {
    let mut all = Items::new();
    items.into_iter().try_for_each(|item| Ok::<_, Error>(all.push(item?)?))?;
    Value::list(all)
}

/// An array of objects, such as the axes of a grid.
pub(crate) fn object_array(vm: &mut Vm, items: &[Value], shape: &[usize]) -> Result<Value> {
    let column = Column::from_values(vm, items, DType::Object)?;
    Value::object(Array::new(vm, column, shape)?)
}
