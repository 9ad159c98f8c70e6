//! Kernels that map each element of one column.

use super::faults::{self, Fault};
use super::{Column, DType, Data, gather, generate};
use crate::runtime::prelude::*;

#[derive(Clone, Copy)]
pub(crate) enum Unary {
    /// Any number to a float.
    Real(fn(f64) -> f64),
    /// Integers stay integers.
    Closed(fn(f64) -> f64, fn(i64) -> i64),
    Test(fn(f64) -> bool),
    Operator(UnaryOp),
    Not,
}

pub(crate) fn no_loop(name: &str) -> Error {
    Error::type_error(format!(
        "ufunc '{name}' not supported for the input types, and the inputs could not be safely coerced to any supported \
         types according to the casting rule ''safe''"
    ))
}

/// Where numpy would give a type of eight or sixteen bits.
pub(super) fn narrow_result(name: &str) -> Error {
    Error::unsupported(format_args!("`{name}` of booleans")).with_hint(Some("Convert them with `astype(int)`.".into()))
}

impl Unary {
    pub(crate) fn apply(self, vm: &mut Vm, name: &str, column: &Column) -> Result<Column> {
        let origins = column.origins.clone();
        match (self, &column.data) {
            (Self::Not, _) | (Self::Operator(UnaryOp::Invert), Data::Bools(_)) => {
                let flags = column.to::<bool>(vm)?;
                Column::collect(vm, flags.iter().map(|flag| !flag), origins)
            }
            (Self::Operator(op), Data::Values(values)) if column.dtype == DType::Object => {
                Ok(Column::new(generate(vm, values.len(), |vm, position| vm.unary(op, &values[position]))?, origins))
            }
            (Self::Real(_), Data::Values(values)) if column.dtype == DType::Object && !values.is_empty() => {
                match vm.find_attr(&values[0], name)? {
                    Some(_) => Err(on_objects(name)),
                    None => Err(Error::type_error(format!(
                        "loop of ufunc does not support argument 0 of type {} which has no callable {name} method",
                        values[0].type_name()
                    ))),
                }
            }
            (Self::Closed(..), Data::Values(_)) if column.dtype == DType::Object => Err(on_objects(name)),
            (_, Data::Values(_)) | (Self::Operator(UnaryOp::Invert), Data::Floats(_)) => Err(no_loop(name)),
            (Self::Test(test), _) => {
                let floats = column.numbers(vm)?;
                Column::collect(vm, floats.iter().map(|&float| test(float)), origins)
            }
            (Self::Operator(UnaryOp::Negate), Data::Bools(_)) => Err(Error::type_error(
                "The numpy boolean negative, the `-` operator, is not supported, use the `~` operator or the logical_not function instead.",
            )),
            (_, Data::Bools(_)) if matches!(name, "absolute" | "floor" | "ceil" | "trunc") => Ok(column.clone()),
            (_, Data::Bools(_)) => Err(narrow_result(name)),
            (Self::Operator(op), _) => match op {
                UnaryOp::Negate => Self::Closed(|float| -float, i64::wrapping_neg),
                UnaryOp::Plus => Self::Closed(|float| float, |int| int),
                UnaryOp::Abs => Self::Closed(f64::abs, i64::wrapping_abs),
                UnaryOp::Invert => Self::Closed(|float| float, |int| !int),
            }
            .apply(vm, name, column),
            (Self::Closed(_, map), Data::Ints(ints)) => {
                Column::collect(vm, ints.iter().map(|&int| map(int)), origins)?.cast(vm, column.dtype)
            }
            (Self::Real(map) | Self::Closed(map, _), _) => {
                let floats = column.numbers(vm)?;
                vm.charge(if matches!(self, Self::Real(_)) { floats.len() } else { 0 })?;
                let results = gather(vm, floats.iter().map(|&float| map(float)))?;
                if !results.iter().all(|result| result.is_finite()) {
                    let faults =
                        results.iter().zip(floats.iter()).filter_map(|(&y, &x)| Fault::of(y, &[x], x.abs() <= 1.0));
                    faults::report_all(vm, faults, name)?;
                }
                Ok(Column::new(results, origins))
            }
        }
    }
}

pub(crate) fn on_objects(name: &str) -> Error {
    Error::unsupported(format_args!("`{name}` of an array of objects"))
        .with_hint(Some("Convert it with `astype(float)`.".into()))
}

/// numpy's rounding: scale, round half to even, and scale back.
pub(crate) fn round(number: f64, decimals: i64) -> f64 {
    // Beyond 1e22 the product is no longer exact, and has to be rounded as numpy's is.
    let scale = (0..decimals.unsigned_abs().min(309)).fold(1.0, |scale: f64, _| scale * 10.0);
    if decimals >= 0 { (number * scale).round_ties_even() / scale } else { (number / scale).round_ties_even() * scale }
}

impl Column {
    pub(crate) fn round(&self, vm: &mut Vm, decimals: i64) -> Result<Self> {
        match self.dtype {
            DType::Bool => Err(narrow_result("round")),
            DType::Int32 | DType::Int64 if decimals >= 0 => Ok(self.clone()),
            DType::Str(_) | DType::Object => Unary::Real(f64::round_ties_even).apply(vm, "rint", self),
            _ => {
                let floats = self.numbers(vm)?;
                vm.charge(floats.len() * (decimals.unsigned_abs().min(309) as usize) / 16)?;
                let rounded = floats.iter().map(|&float| round(float, decimals));
                Self::collect(vm, rounded, self.origins.clone())?.cast(vm, self.dtype)
            }
        }
    }
}
