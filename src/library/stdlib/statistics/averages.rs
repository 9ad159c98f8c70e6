//! The means.

use num_traits::Signed;

use super::error;
use super::exact::Ratio;
use super::sums::Sums;
use crate::library::stdlib::math::sums::{ExactSum, sum_of_products, to_floats};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The arithmetic mean, computed exactly and rounded once.
    ///
    /// >>> statistics.mean([1, 2, 3]), statistics.mean([0.1, 0.2, 0.3])
    /// (2, 0.2)
    Def "mean(data)" => mean;
    /// The arithmetic mean as a float, weighted if there are weights.
    Def "fmean(data, weights=None)" => float_mean;
    /// The geometric mean.
    Def "geometric_mean(data)" => geometric_mean;
    /// The harmonic mean, weighted if there are weights.
    Def "harmonic_mean(data, weights=None)" => harmonic_mean;
};

fn mean(vm: &mut Vm, data: Items) -> Result<Value> {
    if data.is_empty() {
        return Err(error("mean requires at least one data point"));
    }
    let sums = Sums::of(vm, &data)?;
    sums.quotient(vm, sums.total(), data.len())
}

fn float_sum(vm: &mut Vm, numbers: &[Value]) -> Result<f64> {
    to_floats(vm, numbers).and_then(|floats| ExactSum::of(vm, floats.iter().copied()))
}

fn float_mean(vm: &mut Vm, data: Items, weights: Option<Items>) -> Result<Value> {
    match weights {
        None if data.is_empty() => Err(error("fmean requires at least one data point")),
        None => Ok(Value::float(float_sum(vm, &data)? / data.len() as f64)),
        Some(weights) if weights.len() != data.len() => Err(error("data and weights must be the same length")),
        Some(weights) => match (sum_of_products(vm, &data, &weights)?, float_sum(vm, &weights)?) {
            (_, 0.0) => Err(error("sum of weights must be non-zero")),
            (weighted, total) => vm.binary(BinaryOp::Divide, &weighted, &Value::float(total)),
        },
    }
}

fn geometric_mean(vm: &mut Vm, data: Items) -> Result<f64> {
    let floats = to_floats(vm, &data)?;
    if let Some(position) = floats.iter().position(|&x| x < 0.0) {
        return Err(Error::with_args(
            &super::STATISTICS_ERROR,
            &[Value::str("No negative inputs allowed")?, data[position].clone()],
        ));
    }
    let logs = ExactSum::of(vm, floats.iter().filter(|&&x| x != 0.0).map(|x| x.ln()))?;
    match floats.len() {
        0 => Err(error("Must have a non-empty dataset")),
        _ if floats.contains(&0.0) => Ok(if logs.is_finite() { 0.0 } else { f64::NAN }),
        count => Ok((logs / count as f64).exp()),
    }
}

fn harmonic_mean(vm: &mut Vm, data: Items, weights: Option<Items>) -> Result<Value> {
    let refuse_negative = |vm: &mut Vm, number: &Value| match vm.holds(number, Comparison::Less, &Value::int(0))? {
        true => Err(error("harmonic mean does not support negative values")),
        false => Ok(()),
    };
    let weights = match (&*data, weights) {
        ([], _) => return Err(error("harmonic_mean requires at least one data point")),
        ([only], None) if vm.try_float(only)?.is_none() => return Err(Error::type_error("unsupported type")),
        ([only], None) => return refuse_negative(vm, only).map(|()| only.clone()),
        (_, None) => Items::filled(Value::int(1), data.len())?,
        (_, Some(weights)) if weights.len() != data.len() => {
            return Err(error("Number of weights does not match data size"));
        }
        (_, Some(weights)) => weights,
    };
    weights.iter().try_for_each(|weight| refuse_negative(vm, weight))?;
    let mut reciprocals = Items::with_capacity(data.len())?;
    for (number, weight) in data.iter().zip(weights.iter()) {
        vm.charge(6)?;
        refuse_negative(vm, number)?;
        match (vm.truth(weight)?, vm.truth(number)?) {
            (false, _) => {}
            (true, false) => return Ok(Value::int(0)),
            (true, true) => reciprocals.push(vm.binary(BinaryOp::Divide, weight, number)?)?,
        }
    }
    let (total_weight, sums) = (Sums::of(vm, &weights)?, Sums::of(vm, &reciprocals)?);
    if let Some(non_finite) = sums.non_finite.as_ref().or(total_weight.non_finite.as_ref()) {
        return vm.binary(BinaryOp::Divide, total_weight.non_finite.as_ref().unwrap_or(&Value::int(1)), non_finite);
    }
    let Ratio(numerator, denominator) = sums.total();
    if !numerator.is_positive() {
        return Err(error("Weighted sum must be positive"));
    }
    let mean = total_weight.total().times(vm, &Ratio(denominator, numerator))?;
    sums.kind.convert(vm, mean)
}
