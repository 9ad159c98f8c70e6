//! `NormalDist`.

use std::f64::consts::{SQRT_2, TAU};

use super::exact::Kind;
use super::sums::Sums;
use super::{error, spread};
use crate::library::stdlib::math::sums::norm;
use crate::library::stdlib::random;
use crate::runtime::prelude::*;
use crate::runtime::text::numbers::write_float;
use crate::runtime::value::Side;

pub(super) static NORMAL_DIST: NativeType = NativeType::new("statistics", "NormalDist", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A normal distribution. It can be shifted and scaled, and added to an independent one.
        ///
        /// >>> round(statistics.NormalDist().inv_cdf(0.975), 6)
        /// 1.959964
        Def "NormalDist(mu=0.0, sigma=1.0)" => |_: &mut Vm, mean, deviation| Normal::new(mean, deviation);
        /// The distribution with the sample's mean and standard deviation.
        Def "from_samples(data)" => from_samples;
        /// A list of `n` random values from the distribution.
        ///
        /// >>> statistics.NormalDist(10, 2).samples(1, seed=7)
        /// [9.085984651954346]
        Def "samples(self, n, *, seed=None)" => samples;
        /// The mean.
        Getter "mean(self)" => mean;
        /// The same as the mean.
        Getter "median(self)" => mean;
        /// The same as the mean.
        Getter "mode(self)" => mean;
        /// The standard deviation.
        Getter "stdev(self)" => |_: &mut Vm, normal: &Normal| Ok(normal.deviation);
        /// The square of the standard deviation.
        Getter "variance(self)" => |_: &mut Vm, normal: &Normal| Ok(normal.variance());
        /// The probability density at `x`.
        Def "pdf(self, x)" => pdf;
        /// The probability of a value up to `x`.
        ///
        /// Differs: it is worked out from `math.erf`, so it can differ by about 1e-16.
        Def "cdf(self, x)" => cdf;
        /// The value up to which the probability is `p`.
        Def "inv_cdf(self, p)" => inverse_cdf;
        /// The points that cut the distribution into `n` parts of equal probability.
        Def "quantiles(self, n=4)" => quantiles;
        /// How many standard deviations `x` is above the mean.
        Def "zscore(self, x)" => |_: &mut Vm, normal: &Normal, x: f64| Ok((x - normal.mean) / normal.spread_for("zscore")?);
        /// The area that the two densities share.
        Def "overlap(self, other)" => overlap;
    }],
    operators: "add radd sub rsub mul rmul truediv neg pos",
    lacks: "",
};

#[derive(Clone, Copy, PartialEq)]
struct Normal {
    mean: f64,
    deviation: f64,
}

impl Normal {
    fn new(mean: f64, deviation: f64) -> Result<Self> {
        if deviation < 0.0 { Err(error("sigma must be non-negative")) } else { Ok(Self { mean, deviation }) }
    }

    fn variance(self) -> f64 {
        self.deviation * self.deviation
    }

    /// The standard deviation, for a method that divides by it.
    fn spread_for(self, method: &str) -> Result<f64> {
        if self.variance() == 0.0 {
            Err(error(format!("{method}() not defined when sigma is zero")))
        } else {
            Ok(self.deviation)
        }
    }
}

impl Object for Normal {
    fn class() -> &'static NativeType {
        &NORMAL_DIST
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        write!(out, "{}(mu=", this.type_name())?;
        write_float(out, self.mean)?;
        out.push_str(", sigma=")?;
        write_float(out, self.deviation)?;
        Ok(Some(out.push(')')?))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&[self.mean, self.deviation].map(Value::float)).map(Some)
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast::<Self>().and_then(|other| op.of_equality(self == other)))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let (operand, deviation) = match (other.downcast::<Self>(), vm.try_float(other)?) {
            (Some(other), _) if matches!(op, BinaryOp::Add | BinaryOp::Subtract) => {
                (other.mean, norm(&[self.deviation, other.deviation]))
            }
            (_, Some(number)) => (number, self.deviation),
            _ => return Ok(None),
        };
        let (mean, deviation) = match (op, side == Side::Right) {
            (BinaryOp::Add, _) => (self.mean + operand, deviation),
            (BinaryOp::Subtract, false) => (self.mean - operand, deviation),
            (BinaryOp::Subtract, true) => (-(self.mean - operand), deviation),
            (BinaryOp::Multiply, _) => (self.mean * operand, deviation * operand.abs()),
            (BinaryOp::Divide, false) if operand == 0.0 => return Err(Error::zero_division("float division by zero")),
            (BinaryOp::Divide, false) => (self.mean / operand, deviation / operand.abs()),
            _ => return Ok(None),
        };
        Value::object(Self { mean, deviation }).map(Some)
    }

    fn unary(&self, _: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        let mean = if op == UnaryOp::Negate { -self.mean } else { self.mean };
        matches!(op, UnaryOp::Negate | UnaryOp::Plus).then(|| Value::object(Self { mean, ..*self })).transpose()
    }
}

fn mean(_: &mut Vm, normal: &Normal) -> Result<f64> {
    Ok(normal.mean)
}

fn from_samples(vm: &mut Vm, data: Items) -> Result<Normal> {
    let deviation = spread::deviation(vm, &data, None, 1)?;
    let mean = Sums::of(vm, &data).and_then(|sums| Kind::Float.convert(vm, sums.total().over(data.len())))?;
    Normal::new(vm.to_float(&mean)?, vm.to_float(&deviation)?)
}

fn samples(vm: &mut Vm, normal: &Normal, count: i64, seed: &Value) -> Result<Items> {
    let generator = if seed.is_none() { random::shared(vm)? } else { Value::object(random::new(vm, seed)?)? };
    let draw = vm.get_attr(&generator, "random")?;
    let mut drawn = Items::new();
    for _ in 0..count {
        let p = vm.call(&draw, Args::of(&[])).and_then(|p| vm.to_float(&p))?;
        drawn.push(Value::float(inverse_cdf(vm, normal, p)?))?;
    }
    Ok(drawn)
}

fn pdf(_: &mut Vm, normal: &Normal, x: f64) -> Result<f64> {
    normal.spread_for("pdf")?;
    let distance = x - normal.mean;
    Ok((distance * distance / (-2.0 * normal.variance())).exp() / (TAU * normal.variance()).sqrt())
}

fn cdf(_: &mut Vm, normal: &Normal, x: f64) -> Result<f64> {
    Ok(0.5 * (1.0 + libm::erf((x - normal.mean) / (normal.spread_for("cdf")? * SQRT_2))))
}

/// Wichura's algorithm AS 241: numerator and denominator coefficients, by descending power, for the
/// centre, the tails and the far tails.
const QUANTILE_TERMS: [[[f64; 8]; 2]; 3] = [
    [
        [
            2509.0809287301227,
            33430.57558358813,
            67265.7709270087,
            45921.95393154987,
            13731.69376550946,
            1971.5909503065513,
            133.14166789178438,
            3.3871328727963665,
        ],
        [
            5226.495278852854,
            28729.085735721943,
            39307.89580009271,
            21213.794301586597,
            5394.196021424751,
            687.1870074920579,
            42.31333070160091,
            1.0,
        ],
    ],
    [
        [
            0.0007745450142783414,
            0.022723844989269184,
            0.2417807251774506,
            1.2704582524523684,
            3.6478483247632045,
            5.769497221460691,
            4.630337846156546,
            1.4234371107496835,
        ],
        [
            1.0507500716444169e-09,
            0.0005475938084995345,
            0.015198666563616457,
            0.14810397642748008,
            0.6897673349851,
            1.6763848301838038,
            2.053191626637759,
            1.0,
        ],
    ],
    [
        [
            2.0103343992922881e-07,
            2.7115555687434876e-05,
            0.0012426609473880784,
            0.026532189526576124,
            0.29656057182850487,
            1.7848265399172913,
            5.463784911164114,
            6.657904643501103,
        ],
        [
            2.0442631033899397e-15,
            1.421511758316446e-07,
            1.8463183175100548e-05,
            0.0007868691311456133,
            0.014875361290850615,
            0.1369298809227358,
            0.599832206555888,
            1.0,
        ],
    ],
];

/// The quantile of the standard normal distribution, for `p` between 0 and 1.
pub(crate) fn standard_quantile(p: f64) -> f64 {
    let evaluate =
        |region: usize, x: f64| QUANTILE_TERMS[region].map(|terms| terms.iter().fold(0.0, |sum, term| sum * x + term));
    let offset = p - 0.5;
    if offset.abs() <= 0.425 {
        let [numerator, denominator] = evaluate(0, 0.180_625 - offset * offset);
        return numerator * offset / denominator;
    }
    let depth = (-p.min(1.0 - p).ln()).sqrt();
    let [numerator, denominator] = if depth <= 5.0 { evaluate(1, depth - 1.6) } else { evaluate(2, depth - 5.0) };
    (numerator / denominator).copysign(offset)
}

fn inverse_cdf(vm: &mut Vm, normal: &Normal, p: f64) -> Result<f64> {
    vm.charge(2)?;
    if p <= 0.0 || p >= 1.0 {
        return Err(error("p must be in the range 0.0 < p < 1.0"));
    }
    Ok(normal.mean + standard_quantile(p) * normal.deviation)
}

fn quantiles(vm: &mut Vm, normal: &Normal, parts: i64) -> Result<Items> {
    let mut cuts = Items::new();
    (1..parts).try_for_each(|cut| {
        Ok::<_, Error>(cuts.push(Value::float(inverse_cdf(vm, normal, cut as f64 / parts as f64)?))?)
    })?;
    Ok(cuts)
}

/// By the formula of Inman and Bradley, from the two points where the densities cross.
fn overlap(vm: &mut Vm, a: &Normal, b: &Normal) -> Result<f64> {
    vm.charge(8)?;
    let (narrow, wide) = if (b.deviation, b.mean) < (a.deviation, a.mean) { (b, a) } else { (a, b) };
    let deviations = narrow.spread_for("overlap")? * wide.spread_for("overlap")?;
    let (variance_gap, distance) = (wide.variance() - narrow.variance(), (wide.mean - narrow.mean).abs());
    if variance_gap == 0.0 {
        return Ok(1.0 - libm::erf(distance / (2.0 * narrow.deviation * SQRT_2)));
    }
    let center = narrow.mean * wide.variance() - wide.mean * narrow.variance();
    let reach = deviations * (distance * distance + variance_gap * (wide.variance() / narrow.variance()).ln()).sqrt();
    let mut gap_at = |x: f64| Ok::<_, Error>((cdf(vm, wide, x)? - cdf(vm, narrow, x)?).abs());
    Ok(1.0 - (gap_at((center + reach) / variance_gap)? + gap_at((center - reach) / variance_gap)?))
}
