//! Kernel density estimation.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use super::error;
use crate::library::builtins::sum;
use crate::library::stdlib::math::sums::{dot_product, to_floats};
use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// A smooth density function, or a cumulative one, estimated from the data with bandwidth `h`.
    ///
    /// Differs: the function keeps the data as it was, and does not see items that are added later.
    Def "kde(data, h, kernel='normal', *, cumulative=False)" => kde;
};

struct Kernel {
    names: &'static [&'static str],
    density: fn(f64) -> f64,
    cumulative: fn(f64) -> f64,
    /// Whether the density is zero beyond one bandwidth.
    is_bounded: bool,
}

static KERNELS: &[Kernel] = &[
    Kernel {
        names: &["normal", "gauss"],
        density: |t| (-0.5 * t * t).exp() / TAU.sqrt(),
        cumulative: |t| 0.5 * (1.0 + libm::erf(t / SQRT_2)),
        is_bounded: false,
    },
    Kernel {
        names: &["logistic"],
        density: |t| 0.5 / (1.0 + t.cosh()),
        cumulative: |t| 1.0 - 1.0 / (t.exp() + 1.0),
        is_bounded: false,
    },
    Kernel {
        names: &["sigmoid"],
        density: |t| 1.0 / PI / t.cosh(),
        cumulative: |t| 2.0 / PI * t.exp().atan(),
        is_bounded: false,
    },
    Kernel { names: &["rectangular", "uniform"], density: |_| 0.5, cumulative: |t| 0.5 * t + 0.5, is_bounded: true },
    Kernel {
        names: &["triangular"],
        density: |t| 1.0 - t.abs(),
        cumulative: |t| t * t * (if t < 0.0 { 0.5 } else { -0.5 }) + t + 0.5,
        is_bounded: true,
    },
    Kernel {
        names: &["parabolic", "epanechnikov"],
        density: |t| 0.75 * (1.0 - t * t),
        cumulative: |t| -0.25 * t.powf(3.0) + 0.75 * t + 0.5,
        is_bounded: true,
    },
    Kernel {
        names: &["quartic", "biweight"],
        density: |t| 15.0 / 16.0 * (1.0 - t * t).powf(2.0),
        cumulative: |t| dot_product(&[3.0 / 16.0, -5.0 / 8.0, 15.0 / 16.0, 0.5], &[t.powf(5.0), t.powf(3.0), t, 1.0]),
        is_bounded: true,
    },
    Kernel {
        names: &["triweight"],
        density: |t| 35.0 / 32.0 * (1.0 - t * t).powf(3.0),
        cumulative: |t| 35.0 / 32.0 * (-1.0 / 7.0 * t.powf(7.0) + 3.0 / 5.0 * t.powf(5.0) - t.powf(3.0) + t) + 0.5,
        is_bounded: true,
    },
    Kernel {
        names: &["cosine"],
        density: |t| FRAC_PI_4 * (FRAC_PI_2 * t).cos(),
        cumulative: |t| 0.5 * (FRAC_PI_2 * t).sin() + 0.5,
        is_bounded: true,
    },
];

struct Estimate {
    /// Sorted, if the kernel is bounded.
    data: MeteredVec<f64>,
    bandwidth: f64,
    kernel: &'static Kernel,
    cumulative: bool,
}

fn kde(
    vm: &mut Vm,
    data: Items,
    (bandwidth, h): (f64, &Value),
    (name, name_value): (&str, &Value),
    cumulative: bool,
) -> Result<Estimate> {
    if data.is_empty() {
        return Err(error("Empty data sequence"));
    }
    if bandwidth <= 0.0 {
        return Err(error(format!("Bandwidth h must be positive, not h={}", &*vm.repr(h)?)));
    }
    let Some(kernel) = KERNELS.iter().find(|kernel| kernel.names.contains(&name)) else {
        return Err(error(format!("Unknown kernel name: {}", &*vm.repr(name_value)?)));
    };
    let mut data = data;
    if kernel.is_bounded {
        vm.sort(&mut data, None, false)?;
    }
    Ok(Estimate { data: to_floats(vm, &data)?, bandwidth, kernel, cumulative })
}

impl Object for Estimate {
    fn class() -> &'static NativeType {
        &types::FUNCTION
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        let ([point], []) = (args.positional, args.keywords) else {
            return Err(Error::type_error("the estimate takes one positional argument"));
        };
        let (x, count) = (vm.to_float(point)?, self.data.len() as f64);
        let start = self.data.partition_point(|&sample| self.kernel.is_bounded && sample < x - self.bandwidth);
        let end = self.data.partition_point(|&sample| !self.kernel.is_bounded || sample <= x + self.bandwidth);
        let nearby = self.data.get(start..end).unwrap_or_default();
        vm.charge(2 * nearby.len())?;
        let weigh = if self.cumulative { self.kernel.cumulative } else { self.kernel.density };
        let weights = Value::list(Items::from_exact(
            nearby.iter().map(|sample| Value::float(weigh((x - sample) / self.bandwidth))),
        )?)?;
        let total = sum(vm, &weights, &Value::int(if self.cumulative { start as i64 } else { 0 }))?;
        let estimate = vm.to_float(&total)? / if self.cumulative { count } else { count * self.bandwidth };
        Ok(Some(Value::Float(vm.join(this.origin(), point.origin()), estimate)))
    }
}
