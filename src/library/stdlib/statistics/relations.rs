//! Covariance, correlation and linear regression.

use super::error;
use crate::library::named_tuple::NamedTuple;
use crate::library::stdlib::math::sums::{ExactSum, dot_product, sum_of_products, to_floats};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The sample covariance.
    Def "covariance(x, y, /)" => covariance;
    /// Pearson's correlation coefficient, or Spearman's with `method="ranked"`.
    Def "correlation(x, y, /, *, method='linear')" => correlation;
    /// The slope and intercept of the least-squares line.
    ///
    /// >>> statistics.linear_regression([1, 2, 3], [3, 5, 7])
    /// LinearRegression(slope=2.0, intercept=1.0)
    Def "linear_regression(x, y, /, *, proportional=False)" => linear_regression;
};

static LINEAR_REGRESSION: NativeType = NativeType::new(
    "statistics",
    "LinearRegression",
    &Table { lacks: "_asdict _fields _make _replace", ..Table::EMPTY },
)
.extending(&types::TUPLE);

fn check_pairs(vm: &mut Vm, name: &str, x: &[Value], y: &[Value]) -> Result<()> {
    match x.len() {
        count if count != y.len() => {
            Err(error(format!("{name} requires that both inputs have same number of data points")))
        }
        0 | 1 => Err(error(format!("{name} requires at least two data points"))),
        count => vm.charge(2 * count),
    }
}

/// The deviations from the mean, and the mean.
fn centered(vm: &mut Vm, numbers: &[Value]) -> Result<(MeteredVec<f64>, f64)> {
    let mut floats = to_floats(vm, numbers)?;
    let mean = ExactSum::of(vm, floats.iter().copied())? / floats.len() as f64;
    if let Some(object) = numbers.iter().find(|number| number.as_object().is_some()) {
        // A `Decimal` does not mix with a float.
        vm.binary(BinaryOp::Subtract, object, &Value::float(mean))?;
    }
    floats.iter_mut().for_each(|float| *float -= mean);
    Ok((floats, mean))
}

/// Ranks around zero. Ties share the mean of their ranks.
fn centered_ranks(vm: &mut Vm, values: &[Value]) -> Result<MeteredVec<f64>> {
    let order = vm.sorted_order(values, false)?;
    let (mut ranks, mut start) = (MeteredVec::filled(0.0, values.len())?, 0);
    for end in 1..=order.len() {
        if end == order.len() || !vm.same_or_equal(&values[order[start] as usize], &values[order[end] as usize])? {
            let rank = ((start + end) as f64 - order.len() as f64) / 2.0;
            order[std::mem::replace(&mut start, end)..end].iter().for_each(|&index| ranks[index as usize] = rank);
        }
    }
    Ok(ranks)
}

fn covariance(vm: &mut Vm, x: Items, y: Items) -> Result<f64> {
    check_pairs(vm, "covariance", &x, &y)?;
    Ok(dot_product(&centered(vm, &x)?.0, &centered(vm, &y)?.0) / (x.len() - 1) as f64)
}

/// `sqrt(a * b)` with one correction, which also holds where the product is out of range.
fn root_of_product(a: f64, b: f64) -> f64 {
    let root = (a * b).sqrt();
    let scale = match root {
        f64::INFINITY if a.is_finite() && b.is_finite() => 2.0_f64.powi(-512),
        0.0 if a != 0.0 && b != 0.0 => 2.0_f64.powi(537),
        _ if root.is_finite() && root != 0.0 => return root + dot_product(&[a, root], &[b, -root]) / (2.0 * root),
        _ => return root,
    };
    root_of_product(a * scale, b * scale) / scale
}

fn correlation(vm: &mut Vm, x: Items, y: Items, (method, method_value): (&str, &Value)) -> Result<f64> {
    check_pairs(vm, "correlation", &x, &y)?;
    let (x, y) = match method {
        "linear" => (centered(vm, &x)?.0, centered(vm, &y)?.0),
        "ranked" => (centered_ranks(vm, &x)?, centered_ranks(vm, &y)?),
        _ => return Err(Error::value_error(format!("Unknown method: {}", &*vm.repr(method_value)?))),
    };
    match root_of_product(dot_product(&x, &x), dot_product(&y, &y)) {
        0.0 => Err(error("at least one of the inputs is constant")),
        spread => Ok(dot_product(&x, &y) / spread),
    }
}

fn linear_regression(vm: &mut Vm, x: Items, y: Items, proportional: bool) -> Result<Value> {
    check_pairs(vm, "linear regression", &x, &y)?;
    let (products, squares, means) = if proportional {
        let (products, squares) = (sum_of_products(vm, &x, &y)?, sum_of_products(vm, &x, &x)?);
        (vm.to_float(&products)?, vm.to_float(&squares)?, None)
    } else {
        let ((x, x_mean), (y, y_mean)) = (centered(vm, &x)?, centered(vm, &y)?);
        (dot_product(&x, &y), dot_product(&x, &x), Some((x_mean, y_mean)))
    };
    if squares == 0.0 {
        return Err(error("x is constant"));
    }
    let slope = (products + 0.0) / squares;
    let intercept = means.map_or(0.0, |(x_mean, y_mean)| y_mean - slope * x_mean);
    NamedTuple::create(&LINEAR_REGRESSION, &["slope", "intercept"], [slope, intercept].map(Value::float))
}
