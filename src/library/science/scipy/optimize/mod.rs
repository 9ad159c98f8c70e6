//! `scipy.optimize`. An answer cites whatever the script's function cited while it was being tried.

mod curves;
mod linear;
mod minima;
mod roots;

use super::prelude::*;
use crate::library::science::numpy::Array;

pub(crate) static MODULE: Module = Module {
    name: "scipy.optimize",
    natives: &[curves::FUNCTIONS, minima::FUNCTIONS, roots::FUNCTIONS, linear::FUNCTIONS],
    types: &[&[&OPTIMIZE_WARNING, &RESULT, &minima::INVERSE_HESSIAN]],
    lacks: super::lacks::OPTIMIZE,
};

static OPTIMIZE_WARNING: NativeType =
    NativeType::subclass("scipy.optimize", "OptimizeWarning", &exceptions::USER_WARNING);
static RESULT: NativeType = NativeType::subclass("scipy.optimize", "OptimizeResult", &types::DICT);

/// A script's function, with what it has cited and how often it has been called.
pub(super) struct Callback<'a> {
    function: &'a Value,
    extras: &'a Extras,
    pub(super) origin: Origin,
    pub(super) calls: usize,
}

impl<'a> Callback<'a> {
    pub(super) fn new(function: &'a Value, extras: &'a Extras) -> Self {
        Self { function, extras, origin: Origin::NONE, calls: 0 }
    }

    fn call(&mut self, vm: &mut Vm, x: Value) -> Result<Value> {
        self.calls += 1;
        self.extras.call(vm, self.function, x)
    }

    /// Reads something that the function gave.
    fn numbers(&mut self, vm: &mut Vm, found: &Value) -> Result<Floats> {
        let numbers = Floats::from_value(vm, found)?;
        let own = numbers.origin(vm);
        self.origin = vm.join(self.origin, own);
        Ok(numbers)
    }

    fn number(&mut self, vm: &mut Vm, found: &Value) -> Result<f64> {
        let numbers = self.numbers(vm, found)?;
        require(numbers.len() == 1, "The user-provided objective function must return a scalar value.")
            .map(|()| numbers[0])
    }

    pub(super) fn at(&mut self, vm: &mut Vm, x: Value) -> Result<f64> {
        self.call(vm, x).and_then(|found| self.number(vm, &found))
    }
}

/// Takes the entries of an `options` dict, and refuses any that is not in `names`. `None` counts as left out.
fn options<const N: usize>(vm: &mut Vm, given: Option<Dict>, names: [&str; N]) -> Result<[Option<f64>; N]> {
    let mut found = [None; N];
    let mut take = |vm: &mut Vm, key: Value, value: Value| {
        let key = key.as_str().unwrap_or_default();
        match names.iter().position(|&name| name == key) {
            _ if value.is_none() || key == "disp" && !vm.truth(&value)? => {}
            Some(at) => found[at] = Some(vm.to_float(&value)?),
            None => {
                return Err(refuse(
                    format_args!("the option `{key:.40}`"),
                    &format!("What works is {}.", names.join(", ")),
                ));
            }
        }
        Ok(())
    };
    given.into_iter().try_for_each(|given| given.for_each(vm, &mut take)).map(|()| found)
}

/// A dict whose entries are also attributes.
struct Outcome(Value);

impl Outcome {
    /// `status` is zero for success.
    fn create(vm: &mut Vm, (status, message): (i64, &str), origin: Origin, fields: &[(&str, Value)]) -> Result<Value> {
        let first =
            [("message", Value::str(message)?), ("success", Value::bool(status == 0)), ("status", Value::int(status))];
        let mut entries = first.iter().chain(fields);
        Value::object(Self(Value::dict(12, |dict| {
            entries.try_for_each(|(key, value)| dict.insert_text(vm, key, value.clone().or_origin(origin)))
        })?))
    }
}

impl Object for Outcome {
    fn class() -> &'static NativeType {
        &RESULT
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.0)
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match self.0.as_dict().map_or(Ok(None), |dict| dict.get_text(name))? {
            None if matches!(name, "nit" | "lower" | "upper" | "eqlin" | "ineqlin") => {
                Err(refuse(format_args!("`{name}` of this result"), "It has `x`, `fun` and `status`."))
            }
            found => Ok(found),
        }
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let Some(dict) = self.0.as_dict() else { return Ok(None) };
        let mut entries = MeteredVec::new();
        dict.for_each(vm, |vm, key, value| Ok(entries.push((vm.text(&key)?, value))?))?;
        let width = entries.iter().map(|(key, _)| key.len() + 1).max().unwrap_or(0).min(80);
        for (at, (key, value)) in entries.iter().enumerate() {
            write!(out, "{}{:>width$}: ", if at == 0 { "" } else { "\n" }, &**key)?;
            match value.downcast::<Array>().filter(|array| array.dtype == DType::Float64) {
                Some(array) => write_array(vm, out, array, width + 2)?,
                None => vm.write_text(out, value)?,
            }
        }
        Ok(Some(()))
    }
}

fn write_array(vm: &mut Vm, out: &mut TextBuffer, array: &Array, indent: usize) -> Result<()> {
    let Some(&len) = array.shape().first() else {
        let number = array.floats(vm)?[0];
        return vm.write_formatted(out, &Value::float(number), " .3e");
    };
    out.push('[')?;
    for index in 0..len {
        if index > 0 {
            out.push_str(if array.ndim() > 1 { "\n " } else { " " })?;
            out.push_fill(' ', if array.ndim() > 1 { indent } else { 0 })?;
        }
        array.row(vm, index).and_then(|row| write_array(vm, out, &row, indent + 1))?;
    }
    Ok(out.push(']')?)
}
