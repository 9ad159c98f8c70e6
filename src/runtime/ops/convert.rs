//! Truth, length, and conversion to numbers.

use num_bigint::BigInt;

use super::floats;
use crate::runtime::eval::Truth;
use crate::runtime::prelude::*;

impl Vm {
    #[inline(always)]
    pub(crate) fn truth(&mut self, value: &Value) -> Result<bool> {
        match value {
            Value::Bool(_, flag) => Ok(*flag),
            Value::None(_) => Ok(false),
            Value::Int(_, int) => Ok(*int != 0),
            _ => self.truth_of_other(value).map(bool::from),
        }
    }

    #[inline(never)]
    fn truth_of_other(&mut self, value: &Value) -> Result<Truth> {
        match value {
            Value::Float(_, float) => Ok((*float != 0.0).into()),
            _ if let Some(text) = value.text_bytes() => Ok((!text.is_empty()).into()),
            _ => self.truth_of_composite(value),
        }
    }

    #[inline(never)]
    fn truth_of_composite(&mut self, value: &Value) -> Result<Truth> {
        Ok(Truth::from(match value {
            Value::List(..) | Value::Tuple(..) | Value::Dict(..) | Value::Record(..) | Value::Set(..) => {
                self.len(value)? > 0
            }
            Value::Object(_, object) => self.nested(|vm| {
                if let Some(truth) = object.truth(vm, value)? {
                    return Ok(truth);
                }
                match object.len(vm, value)? {
                    Some(len) => Ok(len > 0),
                    None => object.base().map_or(Ok(true), |base| vm.truth(base)),
                }
            })?,
            _ => true,
        }))
    }

    #[inline]
    pub(crate) fn len(&mut self, value: &Value) -> Result<usize> {
        match value {
            Value::List(_, list) => Ok(list.len()),
            Value::Tuple(_, tuple) => Ok(tuple.len()),
            Value::Dict(_, dict) => Ok(dict.table.borrow().len()),
            Value::Set(_, set) => Ok(set.len()),
            _ => self.len_of_other(value),
        }
    }

    fn len_of_other(&mut self, value: &Value) -> Result<usize> {
        if let Some(len) = self.ask(value, |vm, object| object.len(vm, value))? {
            Ok(len)
        } else if let Some(text) = value.as_indexed_str() {
            text.char_count(self)
        } else {
            let len = value
                .as_dict()
                .map(Dict::len)
                .or_else(|| value.as_set().map(|set| set.len()))
                .or_else(|| value.with_items(<[_]>::len));
            len.ok_or_else(|| Error::type_error(format!("object of type '{}' has no len()", value.type_name())))
        }
    }

    /// Asks a hook of `value`, if that is an object, and then of the objects that are its base.
    #[inline]
    pub(crate) fn ask<T>(&mut self, value: &Value, mut hook: impl FnMut(&mut Self, &dyn Object) -> Hook<T>) -> Hook<T> {
        let mut asked = value.as_object();
        while let Some(object) = asked {
            self.charge(2)?;
            if let Some(answer) = self.nested(|vm| hook(vm, object))? {
                return Ok(Some(answer));
            }
            asked = object.base().and_then(Value::as_object);
        }
        Ok(None)
    }

    pub(crate) fn not_an_integer(value: &Value) -> Error {
        Error::type_error(format!("'{}' object cannot be interpreted as an integer", value.type_name()))
    }

    /// The `int` that a value stands for as an index, if it stands for one.
    pub(crate) fn try_integer(&mut self, value: &Value) -> Hook<Value> {
        match value.as_int() {
            Some(Int::Small(small)) => Ok(Some(Value::int(small))),
            Some(Int::Big(_)) => Ok(Some(value.base_or_self().clone())),
            None => self.ask(value, |vm, object| object.index(vm, value)),
        }
    }

    /// The same as an `i64`, or the nearest one.
    #[inline]
    pub(crate) fn try_index(&mut self, value: &Value) -> Hook<i64> {
        match value {
            Value::Int(_, int) => Ok(Some(*int)),
            _ => Ok(self.try_integer(value)?.as_ref().and_then(Value::as_int).map(Int::saturated)),
        }
    }

    #[inline]
    pub(crate) fn to_index(&mut self, value: &Value) -> Result<i64> {
        match value {
            Value::BigInt(..) => Err(Error::overflow("Python int too large to convert to C ssize_t")),
            _ => self.try_index(value)?.ok_or_else(|| Self::not_an_integer(value)),
        }
    }

    /// A bound of a slice, or of a method such as `str.find`.
    #[inline]
    pub(crate) fn slice_bound(&mut self, value: &Value) -> Result<Option<i64>> {
        if value.is_none() {
            return Ok(None);
        }
        self.try_index(value)?
            .map(Some)
            .ok_or_else(|| Error::type_error("slice indices must be integers or None or have an __index__ method"))
    }

    /// The float that a number stands for, if it is a number.
    pub(crate) fn try_float(&mut self, value: &Value) -> Hook<f64> {
        if let Some(float) = self.ask(value, |vm, object| object.float(vm, value))?.or_else(|| value.as_float()) {
            return Ok(Some(float));
        }
        self.try_integer(value)?.as_ref().and_then(Value::as_int).map(Int::to_float).transpose()
    }

    #[inline]
    pub(crate) fn to_float(&mut self, value: &Value) -> Result<f64> {
        match value {
            Value::Float(_, float) => Ok(*float),
            Value::Int(_, int) => Ok(*int as f64),
            _ => self
                .try_float(value)?
                .ok_or_else(|| Error::type_error(format!("must be real number, not {}", value.type_name()))),
        }
    }

    /// The numerator and the positive denominator of a finite number.
    pub(crate) fn exact_ratio(&mut self, value: &Value) -> Hook<(BigInt, BigInt)> {
        if let Some(int) = value.as_int() {
            self.charge(int.words())?;
            return Ok(Some((int.to_big().into_owned(), 1.into())));
        }
        match value.as_float() {
            Some(float) => Ok(float.is_finite().then(|| floats::to_ratio(float))),
            None => self.ask(value, |vm, object| object.exact_ratio(vm)),
        }
    }
}
