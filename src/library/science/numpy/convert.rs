//! Makes arrays of Python values, finding the shape and the dtype as `np.array` does.

use super::scalar::Scalar;
use crate::library::science::columns::MAX_DIMENSIONS;
use crate::library::science::pandas;
use crate::library::science::prelude::*;

/// The length of what numpy takes for a sequence. Text, dicts, sets and iterators are single objects.
pub(super) fn sequence_len(vm: &mut Vm, value: &Value) -> Hook<usize> {
    if value.as_object().is_none() {
        return Ok(value.with_items(<[_]>::len));
    }
    if let Some(array) = value.downcast::<Array>() {
        return Ok(array.shape().first().copied());
    }
    let is_single = value.downcast::<Scalar>().is_some() || value.as_str().is_some() || value.as_dict().is_some();
    let class = value.class();
    if is_single || value.native_type().name == "bytes" {
        return Ok(None);
    }
    let is_sequence = vm.class_has(&class, "__getitem__")? && vm.class_has(&class, "__len__")?;
    is_sequence.then(|| vm.len(value)).transpose()
}

/// The dtype of an array that holds just this value.
pub(super) fn natural_dtype(vm: &mut Vm, value: &Value) -> Result<DType> {
    if let Some(text) = value.as_str() {
        vm.charge_bytes(text.len())?;
        return Ok(DType::Str(text.chars().count().clamp(1, u32::MAX as usize) as u32));
    }
    Ok(match value.base_or_self() {
        Value::Bool(..) => DType::Bool,
        Value::Int(..) => DType::Int64,
        Value::Float(..) => DType::Float64,
        Value::BigInt(_, big) if u64::try_from(&big.value).is_ok() => {
            return Err(refuse(
                "the dtype `uint64`, which this integer needs,",
                "Pass `dtype=float` or `dtype=object`.",
            ));
        }
        _ if let Some(scalar) = value.downcast::<Scalar>() => scalar.dtype,
        _ if let Some(array) = value.downcast::<Array>() => array.dtype,
        base if matches!(base.native_type().name, "complex" | "bytes") => {
            return Err(refuse(format_args!("an array of `{}`", base.type_name()), "Use floats or text."));
        }
        _ => DType::Object,
    })
}

impl Array {
    /// `np.asarray(value)`
    pub(crate) fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        Self::with_dtype(vm, value, None)
    }

    /// `np.asarray(value, dtype)`
    pub(crate) fn with_dtype(vm: &mut Vm, value: &Value, dtype: Option<DType>) -> Result<Self> {
        vm.charge(6)?;
        let labelled = pandas::as_array(vm, value)?;
        let coefficients = || value.downcast::<super::polynomials::Polynomial>().map(|polynomial| &polynomial.0);
        let Some(array) = value.downcast::<Self>().or(labelled.as_ref()).or_else(coefficients) else {
            return Self::from_nested(vm, value, dtype);
        };
        let mut array = array.clone();
        if labelled.is_none() {
            array.fallback = value.origin().or(array.fallback);
        }
        match dtype {
            Some(dtype) if dtype != array.dtype => array.cast(vm, dtype),
            _ => Ok(array),
        }
    }

    /// Opens the sequences level by level, until a level has none.
    fn from_nested(vm: &mut Vm, value: &Value, dtype: Option<DType>) -> Result<Self> {
        let (mut level, mut shape) = (Items::from_slice(std::slice::from_ref(value))?, Shape::new());
        while !level.is_empty() {
            for item in level.iter_mut().filter(|item| item.can_hold_values()) {
                if let Some(array) = pandas::as_array(vm, item)? {
                    *item = Value::object(array)?;
                }
            }
            let first = &level[0];
            if let Some(inner) = first.downcast::<Self>().map(Self::shape)
                && level.iter().all(|item| item.downcast::<Self>().is_some_and(|array| array.shape() == inner))
            {
                shape.extend_from_slice(inner);
                let columns = generate(vm, level.len(), |vm, at| Self::with_dtype(vm, &level[at], dtype)?.column(vm))?;
                return Column::concatenate(vm, &columns).and_then(|column| Self::new(vm, column, &shape));
            }
            charge_pass(vm, level.len())?;
            let (len, mut is_even) = (sequence_len(vm, first)?, true);
            for item in level.iter().skip(1).filter(|item| len.is_some() || item.can_hold_values()) {
                is_even &= sequence_len(vm, item)? == len;
            }
            match len {
                _ if !is_even && dtype != Some(DType::Object) => return Err(ragged(&shape)),
                Some(_) if shape.len() == MAX_DIMENSIONS => return Err(ragged(&shape)),
                Some(len) if is_even => {
                    shape.push(len);
                    level = open(vm, &level, &shape)?;
                }
                _ => break,
            }
        }
        let dtype = match dtype {
            Some(dtype) => dtype,
            None if level.is_empty() => DType::Float64,
            None => level
                .iter()
                .try_fold(None, |all: Option<DType>, item| {
                    natural_dtype(vm, item).map(|dtype| Some(all.map_or(dtype, |all| all.promote(dtype))))
                })?
                .unwrap_or(DType::Float64),
        };
        Column::from_values(vm, &level, dtype).and_then(|column| Self::new(vm, column, &shape))
    }

    /// Each item of a sequence as an array.
    pub(crate) fn each(vm: &mut Vm, values: &[Value]) -> Result<MeteredVec<Self>> {
        generate(vm, values.len(), |vm, position| Self::from_value(vm, &values[position]))
    }

    /// A plain number as an array with no dimensions.
    pub(crate) fn number(vm: &mut Vm, number: f64) -> Result<Self> {
        Self::of(vm, MeteredVec::from_slice(&[number])?, &[], Origin::NONE)
    }
}

/// The items of all the sequences, which fill `shape`.
fn open(vm: &mut Vm, sequences: &[Value], shape: &[usize]) -> Result<Items> {
    let size = checked_size(shape)?;
    let mut items = Items::with_capacity(size)?;
    for sequence in sequences {
        vm.for_each(sequence, |_, item| Ok(items.push(item)?))?;
    }
    if items.len() == size { Ok(items) } else { Err(ragged(shape)) }
}

fn ragged(shape: &[usize]) -> Error {
    Error::value_error(format!(
        "setting an array element with a sequence. The requested array has an inhomogeneous shape after {} dimensions. \
         The detected shape was {} + inhomogeneous part.",
        shape.len(),
        shape_text(shape, ", ")
    ))
}

impl FromArg<'_> for Array {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        Self::from_value(vm, value).map(Some)
    }
}
