//! `round`, which rounds half to even on a number's exact value.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::runtime::ops::floats;
use crate::runtime::prelude::*;
use crate::runtime::text::numbers;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The number rounded to `ndigits` places, or to an integer.
    ///
    /// >>> round(2.675, 2), round(2.5), round(1250, -2)
    /// (2.67, 2, 1200)
    C "round(number, ndigits=None)" => round, First;
};

/// Past these places a float is unchanged, and before them it is zero.
const FLOAT_PLACES: std::ops::RangeInclusive<i64> = -308..=323;

fn round(vm: &mut Vm, number: &Value, places: Option<&Value>) -> Result<Value> {
    if number.as_object().is_some()
        && let Some(method) = vm.find_attr(number, "__round__")?
    {
        return vm.call(&method, Args::of(places.map(std::slice::from_ref).unwrap_or_default()));
    }
    round_core(vm, number, places)
}

pub(super) fn round_core(vm: &mut Vm, number: &Value, places: Option<&Value>) -> Result<Value> {
    let places = places.map(|places| vm.try_index(places)?.ok_or_else(|| Vm::not_an_integer(places))).transpose()?;
    match (number.as_float(), number.as_int(), places) {
        (Some(float), _, None) => floats::to_int(float.round_ties_even()),
        (Some(float), _, Some(places)) => round_float(vm, float, places).map(|rounded| vm.new_float(rounded)),
        (_, Some(int), Some(places @ ..0)) if places.unsigned_abs() > int.bits() => Ok(Value::int(0)),
        (_, Some(int), Some(places @ ..0)) => {
            let unit = vm.big_power(&10.into(), places.unsigned_abs())?;
            vm.charge_product(int.words(), int.words())?;
            Value::big(round_with(&int.to_big(), &unit) * unit)
        }
        (_, Some(int), _) => vm.charge_words(int.words()).and_then(|()| int.to_value()),
        _ => Err(Error::type_error(format!("type {} doesn't define __round__ method", number.type_name()))),
    }
}

/// `numerator / denominator` rounded half to even. The denominator is positive.
pub(crate) fn round_with(numerator: &BigInt, denominator: &BigInt) -> BigInt {
    let (quotient, remainder) = numerator.div_mod_floor(denominator);
    let twice: BigInt = remainder * 2;
    if twice > *denominator || twice == *denominator && quotient.is_odd() { quotient + 1 } else { quotient }
}

fn round_float(vm: &mut Vm, float: f64, places: i64) -> Result<f64> {
    if !float.is_finite() || places > *FLOAT_PLACES.end() || places >= 0 && float.abs() >= 1e16 {
        return Ok(float);
    }
    if places < *FLOAT_PLACES.start() {
        return Ok(0.0 * float);
    }
    let magnitude = match usize::try_from(places) {
        Ok(places) if let Some((whole, scale)) = floats::scaled_to_whole(float, places) => return Ok(whole / scale),
        Ok(places) => {
            vm.charge(8 + 4 * places).map(|()| numbers::fixed(float.abs(), places).parse().unwrap_or(float))?
        }
        Err(_) => {
            vm.charge(32)?;
            let (unit, (numerator, denominator)) =
                (vm.big_power(&10.into(), places.unsigned_abs())?, floats::to_ratio(float.abs()));
            floats::from_ratio(round_with(&numerator, &(denominator * &unit)) * unit, 1.into())
        }
    };
    if magnitude.is_finite() {
        Ok(magnitude.copysign(float))
    } else {
        Err(Error::overflow("rounded value too large to represent"))
    }
}
