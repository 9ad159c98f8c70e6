//! Variance and standard deviation.

use super::error;
use super::exact::Ratio;
use super::sums::Sums;
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The sample variance, computed exactly and rounded once.
    Def "variance(data, xbar=None)" => |vm: &mut Vm, data: Items, center| variance(vm, &data, center, SAMPLE);
    /// The population variance.
    Def "pvariance(data, mu=None)" => |vm: &mut Vm, data: Items, center| variance(vm, &data, center, POPULATION);
    /// The sample standard deviation.
    ///
    /// >>> statistics.stdev([2, 4, 4, 4, 5, 5, 7, 9])
    /// 2.138089935299395
    Def "stdev(data, xbar=None)" => |vm: &mut Vm, data: Items, center| deviation(vm, &data, center, SAMPLE);
    /// The population standard deviation.
    Def "pstdev(data, mu=None)" => |vm: &mut Vm, data: Items, center| deviation(vm, &data, center, POPULATION);
};

/// The degrees of freedom that are lost.
const SAMPLE: usize = 1;
const POPULATION: usize = 0;

/// The sum of the squared deviations from `center`, or from the mean.
fn squared_deviations(
    vm: &mut Vm,
    name: &str,
    data: &[Value],
    center: Option<&Value>,
    lost: usize,
) -> Result<(Sums, Ratio)> {
    if data.len() <= lost {
        let (prefix, needed) = if lost == SAMPLE { ("", "two data points") } else { ("p", "one data point") };
        return Err(error(format!("{prefix}{name} requires at least {needed}")));
    }
    let Some(center) = center else {
        let sums = Sums::of(vm, data)?;
        return sums.squared_deviations(vm, data.len()).map(|total| (sums, total));
    };
    vm.charge(data.len())?;
    let mut squares = Items::with_capacity(data.len())?;
    for number in data {
        let deviation = vm.binary(BinaryOp::Subtract, number, center)?;
        squares.push(vm.binary(BinaryOp::Multiply, &deviation, &deviation)?)?;
    }
    let sums = Sums::of(vm, &squares)?;
    let total = sums.total();
    Ok((sums, total))
}

fn variance(vm: &mut Vm, data: &[Value], center: Option<&Value>, lost: usize) -> Result<Value> {
    let (sums, total) = squared_deviations(vm, "variance", data, center, lost)?;
    sums.quotient(vm, total, data.len() - lost)
}

pub(super) fn deviation(vm: &mut Vm, data: &[Value], center: Option<&Value>, lost: usize) -> Result<Value> {
    let (sums, total) = squared_deviations(vm, "stdev", data, center, lost)?;
    if sums.non_finite.is_some() {
        return Err(Error::value_error("inf or nan encountered in data"));
    }
    sums.kind.root(vm, total.over(data.len() - lost))
}
