//! `scipy.special`.

use num_bigint::BigInt;

use super::prelude::*;
use crate::library::science::numerics::fitting::box_cox;
use crate::library::science::numerics::special::{self, STEPS_PER_FORMULA, is_whole, normal_quantile};
use crate::library::science::pandas::{element_wise, keeping_labels};

/// Declares functions that work element by element.
macro_rules! elementwise {
    ($($(#[doc = $doc:literal])+ $signature:literal |$steps:pat_param, $($x:ident),+| $body:expr;)*) => {
        array_natives! {$(
            $(#[doc = $doc])+
            $signature => |vm: &mut Vm, $($x: &Value),+| labelled_map(vm, &[$($x),+].map(Value::clone), &|$steps, values| {
                let &[$($x),+] = values else { return Ok(f64::NAN) };
                Ok($body)
            });
        )*}
    };
}

static ELEMENTWISE: &[Native] = elementwise! {
    /// The logistic function.
    "expit(x, /)" |_, x| special::expit(x);
    /// Its inverse.
    "logit(x, /)" |_, x| special::logit(x);
    /// The logarithm of `expit`.
    "log_expit(x, /)" |_, x| x.min(0.0) - (-x.abs()).exp().ln_1p();
    /// The error function.
    "erf(x, /)" |_, x| libm::erf(x);
    /// One less the error function.
    "erfc(x, /)" |_, x| libm::erfc(x);
    /// The inverse of `erf`.
    "erfinv(y, /)" |_, y| inverse_erf(y);
    /// The inverse of `erfc`.
    "erfcinv(y, /)" |_, y| 0.0 - normal_quantile(y / 2.0) * std::f64::consts::FRAC_1_SQRT_2;
    /// The standard normal distribution function.
    "ndtr(x, /)" |_, x| special::normal_below(x);
    /// Its inverse.
    "ndtri(y, /)" |_, y| normal_quantile(y);
    /// The gamma function.
    "gamma(x, /)" |_, x| libm::tgamma(x);
    /// The logarithm of its magnitude.
    "gammaln(x, /)" |_, x| if x.is_infinite() { x } else { libm::lgamma(x) };
    /// The derivative of that.
    "digamma(x, /)" |_, x| special::digamma(x);
    /// The same.
    "psi(x, /)" |_, x| special::digamma(x);
    /// The beta function.
    "beta(a, b, /)" |_, a, b| [a, b, a + b].map(|x| if x > 0.0 { 1.0 } else { libm::tgamma(x).signum() }).iter().product::<f64>() * special::ln_beta(a, b).exp();
    /// The logarithm of the beta function's magnitude.
    "betaln(a, b, /)" |_, a, b| special::ln_beta(a, b);
    /// The regularised lower incomplete gamma function.
    "gammainc(a, x, /)" |steps, a, x| special::gamma_tails(steps, a, x)?.lower;
    /// The upper one.
    "gammaincc(a, x, /)" |steps, a, x| special::gamma_tails(steps, a, x)?.upper;
    /// The regularised incomplete beta function.
    "betainc(a, b, x, /)" |steps, a, b, x| special::beta_tails(steps, a, b, x, 1.0 - x)?.lower;
    /// `x * log(y)`, which is zero where `x` is.
    "xlogy(x, y, /)" |_, x, y| special::x_ln_y(x, y);
    /// The terms of a Kullback-Leibler divergence.
    "rel_entr(x, y, /)" |_, x, y| if x < 0.0 || y < 0.0 { f64::INFINITY } else if x == 0.0 { 0.0 * y.min(1.0) } else { x * (x / y).ln() };
    /// Box and Cox's transformation.
    "boxcox(x, lmbda, /)" |_, x, power| box_cox(x, power);
    /// Its inverse.
    "inv_boxcox(y, lmbda, /)" |_, y, power| if power == 0.0 { y.exp() } else { ((power * y).ln_1p() / power).exp() };
};

pub(crate) static MODULE: Module = Module {
    name: "scipy.special",
    natives: &[
        ELEMENTWISE,
        array_natives! {
            /// The number of ways to choose `k` of `N`: a float, or with `exact` an integer.
            "comb(N, k, *, exact=False, repetition=False)" => combinations;
            /// The factorial: a float, or with `exact` an integer.
            "factorial(n, exact=False)" => factorial;
            /// The logarithm of a sum of exponentials.
            "logsumexp(a, axis=None, *, keepdims=False)" => |vm: &mut Vm, a: Floats, axes: Axes, keepdims| {
                let [total] = a.reduce(vm, &axes, keepdims, false, |_, x| {
                    let shift = Some(peak(x)).filter(|peak| peak.is_finite()).unwrap_or(0.0);
                    Ok([shift + sum_of(x, |x| (x - shift).exp()).ln()])
                })?;
                total.into_result(vm)
            };
            /// Exponentials scaled to add up to one.
            "softmax(x, axis=None)" => |vm: &mut Vm, x: Floats, axis| {
                let shares = x.transform(vm, axis, |_, lane| {
                    let shift = peak(lane);
                    let total = sum_of(lane, |x| (x - shift).exp());
                    lane.iter_mut().for_each(|x| *x = (*x - shift).exp() / total);
                    Ok(())
                })?;
                shares.into_result(vm)
            };
        },
    ],
    types: &[],
    lacks: super::lacks::SPECIAL,
};

/// A series or a frame gives one back, as it does from numpy's functions.
fn labelled_map(
    vm: &mut Vm,
    operands: &[Value],
    function: &dyn Fn(&mut Steps, &[f64]) -> Result<f64>,
) -> Result<Value> {
    let on_arrays = |vm: &mut Vm, arrays: &[Value]| {
        let floats = arrays.iter().map(|array| Floats::from_value(vm, array)).collect::<Result<Vec<_>>>()?;
        map(vm, &floats.iter().collect::<Vec<_>>(), function)
    };
    element_wise(vm, operands, None, on_arrays)?
        .map_or_else(|| keeping_labels(vm, operands, |vm| on_arrays(vm, operands)), Ok)
}

fn map(vm: &mut Vm, operands: &[&Floats], function: &dyn Fn(&mut Steps, &[f64]) -> Result<f64>) -> Result<Value> {
    let results = Floats::map_any(vm, operands, |vm, values| {
        vm.steps.charge(STEPS_PER_FORMULA / 2)?;
        function(&mut vm.steps, values)
    })?;
    results.into_result(vm)
}

fn peak(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
}

fn inverse_erf(y: f64) -> f64 {
    let x = (normal_quantile((1.0 - y.abs()) / 2.0) * std::f64::consts::FRAC_1_SQRT_2).copysign(y);
    // Near zero the subtraction loses digits, which a step of Newton's method brings back.
    if y.abs() < 0.1 { x - (libm::erf(x) - y) * (x * x).exp() / std::f64::consts::FRAC_2_SQRT_PI } else { x }
}

/// `top * (top - 1) * ...` with `count` factors, or with `is_divided` the binomial coefficient.
fn falling(vm: &mut Vm, top: f64, count: f64, is_divided: bool, origin: Origin) -> Result<Value> {
    require(
        is_whole(top) && is_whole(count) && top < 9e15,
        "Non-integer arguments are not supported with `exact=True`.",
    )?;
    let (mut product, _held) =
        (BigInt::from(u8::from(0.0 <= count && count <= top)), Held::items::<[u64; 2]>(count as usize)?);
    for taken in 0..count.min(top) as u64 {
        vm.charge(2 + product.bits() as usize / 128)?;
        product = product * (top as u64 - taken) / if is_divided { taken + 1 } else { 1 };
    }
    Ok(Value::big(product)?.with_origin(origin))
}

fn combinations(vm: &mut Vm, n: Floats, k: Floats, is_exact: bool, repeats: bool) -> Result<Value> {
    let pool = |n: f64, k: f64| if repeats && (k != 0.0 || n < 0.0) { n + k - 1.0 } else { n };
    if is_exact {
        let (origin, n, k) = (cited(vm, &[n.clone(), k.clone()]), single(&n, "N")?, single(&k, "k")?);
        return falling(vm, pool(n, k), k.min(pool(n, k) - k), true, origin);
    }
    map(vm, &[&n, &k], &|steps, given| {
        let (n, k) = (pool(given[0], given[1]), given[1]);
        steps.charge(STEPS_PER_FORMULA)?;
        Ok(if 0.0 <= k && k <= n { special::choose(n, k) } else { 0.0 })
    })
}

fn factorial(vm: &mut Vm, n: Floats, is_exact: bool) -> Result<Value> {
    if is_exact {
        let (origin, n) = (n.origin(vm), single(&n, "n")?);
        return falling(vm, n, n, false, origin);
    }
    map(vm, &[&n], &|_, given| {
        Ok(match given[0] {
            ..0.0 => 0.0,
            n @ ..=22.0 if is_whole(n) => (1..=n as u32).map(f64::from).product(),
            n => libm::tgamma(n + 1.0),
        })
    })
}
