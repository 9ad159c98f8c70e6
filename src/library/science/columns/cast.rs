//! Conversion between dtypes, and from Python values.

use std::rc::Rc;

use super::faults::{self, Fault};
use super::{Column, DType, Data, Element, Origins, Shared, gather, generate, refuse};
use crate::runtime::prelude::*;

/// An array of times may stand for one of numpy's `datetime64`, which casts by other rules.
pub(crate) fn refuse_cast_of_times() -> Error {
    refuse("this cast of an array of times", "Convert the series, with `astype` or through `.dt`.")
}

/// A Python value as the plain value that a column of `dtype` stores for it.
fn cast_value(vm: &mut Vm, value: &Value, dtype: DType) -> Result<Value> {
    let construct = |vm: &mut Vm, class| vm.charge(8).and_then(|()| vm.call_with(&Value::of_type(class), value));
    let integer = |vm: &mut Vm| match vm.try_integer(value) {
        Ok(Some(int)) => Ok(int),
        Err(error) if !error.is_catchable() => Err(error),
        _ => construct(vm, &types::INT),
    };
    Ok(match (dtype, value) {
        (DType::Object, _) | (DType::Float64, Value::Float(..)) | (DType::Int64, Value::Int(..)) => value.clone(),
        (DType::Bool, _) => Value::bool(vm.truth(value)?),
        (_, Value::Object(..)) if matches!(value.native_type().name, "Timestamp" | "Timedelta") => {
            return Err(refuse_cast_of_times());
        }
        (DType::Float64, Value::Int(_, int)) => Value::float(*int as f64),
        (DType::Float64, Value::None(_)) => Value::float(f64::NAN),
        (DType::Float64, Value::List(..) | Value::Tuple(..)) => {
            return Err(Error::value_error("setting an array element with a sequence."));
        }
        (DType::Float64, _) => construct(vm, &types::FLOAT)?,
        (DType::Int32 | DType::Int64, _) => match integer(vm)?.as_int() {
            Some(Int::Small(int)) if dtype == DType::Int64 || i32::try_from(int).is_ok() => Value::int(int),
            Some(Int::Small(int)) => {
                return Err(Error::overflow(format!("Python integer {int} out of bounds for int32")));
            }
            _ => return Err(Error::overflow("Python int too large to convert to C long")),
        },
        (DType::Str(width), _) => {
            let text =
                if value.as_exact_str().is_some() { value.clone() } else { Value::from_buffer(vm.text(value)?)? };
            let whole = text.as_str().unwrap_or_default();
            vm.charge_bytes(whole.len())?;
            let end = (width > 0 && whole.len() > width as usize).then(|| whole.char_indices().nth(width as usize));
            let kept = end.flatten().map_or(whole, |(end, _)| &whole[..end]).trim_end_matches('\0');
            if kept.len() == whole.len() { text } else { Value::str(kept)? }
        }
    })
}

impl Column {
    /// Python values as a column of `dtype`. Each element cites what its value does.
    pub(crate) fn from_values(vm: &mut Vm, values: &[Value], dtype: DType) -> Result<Self> {
        let origins = Origins::from_fn(vm, values.len(), |vm, position| vm.cited_by(&values[position]))?;
        Self::convert(vm, values.len(), |position| values[position].clone(), dtype, origins)
    }

    fn convert(
        vm: &mut Vm,
        len: usize,
        value: impl Fn(usize) -> Value,
        dtype: DType,
        origins: Origins,
    ) -> Result<Self> {
        let cast = |vm: &mut Vm, position| cast_value(vm, &value(position), dtype);
        let column = match dtype {
            DType::Bool => Self::new(generate(vm, len, |vm, at| vm.truth(&value(at)))?, origins),
            DType::Int32 | DType::Int64 => {
                Self::new(generate(vm, len, |vm, at| cast(vm, at).and_then(|int| vm.to_index(&int)))?, origins)
            }
            DType::Float64 => {
                Self::new(generate(vm, len, |vm, at| cast(vm, at).and_then(|float| vm.to_float(&float)))?, origins)
            }
            DType::Str(0) => return Ok(Self::of_text(generate(vm, len, cast)?, origins)),
            DType::Str(_) | DType::Object => Self::new(generate(vm, len, cast)?, origins),
        };
        Ok(Self { dtype, ..column })
    }

    /// Strings, as wide as the longest. Reading them has been charged for.
    pub(crate) fn of_text(strings: Items, origins: Origins) -> Self {
        let width = strings.iter().filter_map(Value::as_str).map(|text| text.chars().count()).max().unwrap_or(0);
        Self { dtype: DType::Str(width.clamp(1, u32::MAX as usize) as u32), ..Self::new(strings, origins) }
    }

    /// numpy's `astype`.
    pub(crate) fn cast(&self, vm: &mut Vm, dtype: DType) -> Result<Self> {
        let dtype = if dtype == DType::Str(0) { DType::Str(self.dtype.text_width()) } else { dtype };
        let data = match (&self.data, dtype) {
            _ if dtype == self.dtype => return Ok(self.clone()),
            (Data::Ints(_), DType::Int64) | (Data::Values(_), DType::Object) => self.data.clone(),
            (Data::Values(_), DType::Str(width)) if self.dtype.is_text() && width > self.dtype.text_width() => {
                self.data.clone()
            }
            (Data::Ints(ints), DType::Int32) => mapped(vm, ints, |int| i64::from(int as i32))?,
            (Data::Ints(ints), DType::Float64) => mapped(vm, ints, |int| int as f64)?,
            (Data::Ints(ints), DType::Bool) => mapped(vm, ints, |int| int != 0)?,
            (Data::Bools(flags), DType::Int32 | DType::Int64) => mapped(vm, flags, i64::from)?,
            (Data::Bools(flags), DType::Float64) => mapped(vm, flags, f64::from)?,
            (Data::Floats(floats), DType::Bool) => mapped(vm, floats, |float| float != 0.0)?,
            (Data::Floats(floats), DType::Int32 | DType::Int64) => {
                // What does not fit becomes the lowest integer, as it does on x86.
                let lowest = if dtype == DType::Int32 { i32::MIN.into() } else { i64::MIN };
                let fits = |float: f64| float >= lowest as f64 && float < -(lowest as f64);
                if !floats.iter().all(|&float| fits(float)) {
                    faults::report(vm, Fault::Invalid, "cast")?;
                }
                mapped(vm, floats, |float| if fits(float) { float as i64 } else { lowest })?
            }
            _ => return Self::convert(vm, self.len(), |position| self.get(position), dtype, self.origins.clone()),
        };
        Ok(Self { dtype, data, origins: self.origins.clone() })
    }

    /// The elements as another Rust type, by the rules of `astype`.
    pub(crate) fn to<T: Element>(&self, vm: &mut Vm) -> Result<Shared<T>> {
        Ok(T::unwrap(&self.cast(vm, T::DTYPE)?.data).cloned().unwrap_or_default())
    }

    /// The elements as operands of arithmetic, which text and `None` are not.
    pub(crate) fn numbers(&self, vm: &mut Vm) -> Result<Shared<f64>> {
        match &self.data {
            Data::Values(_) if self.dtype.is_text() => {
                Err(Error::type_error(format!("cannot do arithmetic on an array of {}", self.dtype.repr())))
            }
            Data::Values(values) => Ok(Rc::new(generate(vm, values.len(), |vm, position| {
                let value = &values[position];
                // numpy would compute with a decimal or a span of time in its own type.
                let is_plain =
                    value.as_object().is_none() || value.as_float().is_some() || value.native_type().module == "numpy";
                if !is_plain && vm.class_has(&value.class(), "__add__")? {
                    let refusal =
                        Error::unsupported(format_args!("this calculation on `{}` objects", value.type_name()));
                    return Err(refusal.with_hint(Some("Convert them to floats first.".into())));
                }
                let complaint = || format!("unsupported operand type(s) for +: 'float' and '{}'", value.type_name());
                vm.try_float(value)?.ok_or_else(|| Error::type_error(complaint()))
            })?)),
            _ => self.to(vm),
        }
    }
}

fn mapped<A: Copy, B: Element>(vm: &mut Vm, items: &[A], convert: impl Fn(A) -> B) -> Result<Data> {
    Ok(B::wrap(Rc::new(gather(vm, items.iter().map(|&item| convert(item)))?)))
}
