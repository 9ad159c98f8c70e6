//! Polynomials as coefficients from the highest power down: fitting, evaluating, and `poly1d`.

use super::arguments::count;
use super::joining::join;
use super::{RANK_WARNING, linalg};
use crate::library::science::prelude::*;
use crate::library::stdlib::warnings;
use crate::origin::Unions;
use crate::runtime::value::Side;
use BinaryOp::{Add, Divide, Multiply, Subtract};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The least-squares polynomial through the points.
    ///
    /// >>> numpy.polyfit([1, 2, 3, 4], [2, 4, 5, 9], 1).round(3)
    /// array([ 2.2, -0.5])
    "polyfit(x, y, deg, rcond=None, full=False, w=None, cov=False)" => polyfit;
    /// The polynomial's value at each of `x`.
    "polyval(p, x)" => |vm: &mut Vm, p, x: &Value| evaluate(vm, &p, x);
    /// The derivative.
    "polyder(p, m=1)" => |vm: &mut Vm, (p, like): (Array, &Value), m| derivative(vm, p, m).and_then(|result| same_kind(vm, like, result));
    /// The antiderivative, with constants of zero.
    "polyint(p, m=1)" => |vm: &mut Vm, (p, like): (Array, &Value), m| integral(vm, p, m).and_then(|result| same_kind(vm, like, result));
    /// The powers of each element, as rows.
    "vander(x, N=None, increasing=False)" => |vm: &mut Vm, x: Array, len: Option<i64>, increasing| {
        let len = len.map_or(Ok(x.size()), |len| count(len, "negative dimensions are not allowed"))?;
        powers(vm, &x, len, increasing)
    };
};

pub(super) static POLY1D: NativeType = NativeType::new(
    "numpy",
    "poly1d",
    &Table {
        natives: &[
            array_natives! {
                /// A polynomial that can be called, printed, added and multiplied.
                "poly1d(c_or_r)" => Polynomial::new;
                /// The derivative.
                "deriv(self, m=1)" => |vm: &mut Vm, this: &Polynomial, m| derivative(vm, this.0.clone(), m).and_then(|result| Polynomial::new(vm, result));
                /// The antiderivative, with constants of zero.
                "integ(self, m=1)" => |vm: &mut Vm, this: &Polynomial, m| integral(vm, this.0.clone(), m).and_then(|result| Polynomial::new(vm, result));
            },
            natives! {
                /// The coefficients.
                Getter "coeffs(self)" => coefficients, Itself;
                /// The same.
                Getter "coefficients(self)" => coefficients, Itself;
                /// The same.
                Getter "coef(self)" => coefficients, Itself;
                /// The same.
                Getter "c(self)" => coefficients, Itself;
                /// The degree.
                Getter "order(self)" => |_: &mut Vm, this: &Polynomial| Ok(this.0.size() - 1), Itself;
            },
        ],
        operators: "call getitem iter len",
        lacks: "o r roots variable",
    },
);

fn coefficients(_: &mut Vm, this: &Polynomial) -> Result<Array> {
    Ok(this.0.clone())
}

fn same_kind(vm: &mut Vm, like: &Value, coefficients: Array) -> Result<Value> {
    if like.downcast::<Polynomial>().is_some() {
        Value::object(Polynomial::new(vm, coefficients)?)
    } else {
        Value::object(coefficients)
    }
}

/// Horner's rule.
fn evaluate(vm: &mut Vm, coefficients: &Array, x: &Value) -> Result<Value> {
    if x.downcast::<Polynomial>().is_some() {
        return Err(refuse("a polynomial of a polynomial", "Evaluate the inner one first."));
    }
    let (x, &len) = (
        Array::from_value(vm, x)?,
        coefficients.shape().first().ok_or_else(|| Error::type_error("iteration over a 0-d array"))?,
    );
    let mut value = super::creation::zeros(vm, x.shape(), x.dtype)?;
    for index in 0..len {
        let coefficient = coefficients.row(vm, index)?;
        value = value.combine(vm, Multiply, &x)?.combine(vm, Add, &coefficient)?;
    }
    value.into_result(vm)
}

fn vector(vm: &mut Vm, coefficients: Array) -> Result<Array> {
    if coefficients.ndim() > 1 { Err(Error::value_error("Polynomial must be 1d only.")) } else { coefficients.flat(vm) }
}

/// The integers from `len` down to 1.
fn countdown(vm: &mut Vm, len: usize) -> Result<Array> {
    Column::collect(vm, (0..len).rev().map(|power| power as i64 + 1), Origin::NONE)
        .and_then(|column| Array::vector(vm, column))
}

fn derivative(vm: &mut Vm, coefficients: Array, order: i64) -> Result<Array> {
    (0..count(order, "Order of derivative must be positive (see polyint)")?).try_fold(
        vector(vm, coefficients)?,
        |terms, _| {
            let powers = countdown(vm, terms.size().saturating_sub(1))?;
            terms.slice(vm, 0, 0..powers.size())?.combine(vm, Multiply, &powers)
        },
    )
}

fn integral(vm: &mut Vm, coefficients: Array, order: i64) -> Result<Array> {
    (0..count(order, "Order of integral must be positive (see polyder)")?).try_fold(
        vector(vm, coefficients)?,
        |terms, _| {
            let powers = countdown(vm, terms.size())?;
            let parts = [terms.combine(vm, Divide, &powers)?, super::creation::zeros(vm, &[1], DType::Float64)?];
            join(vm, &parts, 0)
        },
    )
}

fn powers(vm: &mut Vm, x: &Array, len: usize, increasing: bool) -> Result<Array> {
    if x.ndim() != 1 {
        return Err(Error::value_error("x must be a one-dimensional array or sequence."));
    }
    let factors = x.insert_axis(vm, 1)?.broadcast(vm, &[x.size(), len])?.packed(vm)?;
    let one = Array::number(vm, 1.0)?;
    factors.slice(vm, 1, 0..len.min(1))?.assign(vm, &one)?;
    let kernel = crate::library::science::columns::binary::Binary::Operator(Multiply);
    let powers = factors.along(vm, 1, len, |vm, lanes| lanes.accumulate(vm, "multiply", kernel))?;
    if increasing { Ok(powers) } else { super::shapes::flip(vm, powers, Axes::one(1))?.packed(vm) }
}

#[allow(clippy::too_many_arguments, reason = "numpy's signature")]
fn polyfit(
    vm: &mut Vm,
    x: Floats,
    y: Floats,
    degree: i64,
    cutoff: Option<f64>,
    full: bool,
    weights: Option<Floats>,
    cov: &Value,
) -> Result<Value> {
    let terms = count(degree, "expected deg >= 0")? + 1;
    let faults = [
        (x.shape.len() != 1, "expected 1D vector for x"),
        (x.is_empty(), "expected non-empty vector for x"),
        (!(1..=2).contains(&y.shape.len()), "expected 1D or 2D array for y"),
        (y.shape.first() != Some(&x.len()), "expected x and y to have same length"),
        (weights.as_ref().is_some_and(|weights| weights.shape != x.shape), "expected w and y to have the same length"),
    ];
    if let Some((_, complaint)) = faults.into_iter().find(|fault| fault.0) {
        return Err(Error::type_error(complaint));
    }
    // The fit cites everything, so one origin serves for all the points.
    let (points, origin) = (x.len(), x.origin(vm));
    let cutoff = cutoff.unwrap_or(points as f64 * f64::EPSILON);
    let x = Array::vector(vm, x.column().citing(origin))?;
    let (mut design, mut targets) = (powers(vm, &x, terms, false)?, y.into_array(vm)?);
    if let Some(weights) = weights {
        let weights = weights.into_array(vm)?;
        for side in [&mut design, &mut targets] {
            *side = side.transposed(vm)?.combine(vm, Multiply, &weights)?.transposed(vm)?;
        }
    }
    // Columns of unit length are better conditioned.
    let root = crate::library::science::columns::unary::Unary::Real(f64::sqrt);
    let scales = design.combine(vm, Multiply, &design)?.sum(vm, &Axes::one(0), false)?.apply(vm, "sqrt", root)?;
    let design = design.combine(vm, Divide, &scales)?;
    let (a, b) = (design.floats(vm)?, targets.floats(vm)?);
    let (solution, residuals, rank, singular_values) = linalg::least_squares(vm, &a, &b, cutoff)?;
    let fit = Value::object(solution.transposed(vm)?.combine(vm, Divide, &scales)?.transposed(vm)?)?;
    if full {
        let (rank, cutoff) = (linalg::rank_value(vm, rank, origin)?, super::float_scalar(vm, cutoff, Origin::NONE)?);
        return Value::tuple([fit, Value::object(residuals)?, rank, Value::object(singular_values)?, cutoff]);
    } else if rank < terms {
        warnings::warn(vm, &Value::str("Polyfit may be poorly conditioned")?, Some(&Value::of_type(&RANK_WARNING)), 1)?;
    }
    if !vm.truth(cov)? {
        return Ok(fit);
    } else if targets.ndim() > 1 {
        return Err(refuse("`cov` for several columns of `y`", "Fit one column at a time."));
    }
    let gram = design.transposed(vm)?.dot(vm, &design)?.floats(vm)?;
    let scales = scales.insert_axis(vm, 1)?.combine(vm, Multiply, &scales)?;
    let mut covariance = linalg::inverse(vm, &gram)?.combine(vm, Divide, &scales)?;
    if cov.as_str() != Some("unscaled") {
        if points <= terms {
            return Err(Error::value_error(
                "the number of data points must exceed order to scale the covariance matrix",
            ));
        }
        let freedom = Array::number(vm, (points - terms) as f64)?;
        covariance = residuals.combine(vm, Divide, &freedom)?.combine(vm, Multiply, &covariance)?;
    }
    Value::pair(fit, Value::object(covariance)?)
}

/// A vector of at least one coefficient.
pub(super) struct Polynomial(pub(super) Array);

impl Polynomial {
    fn new(vm: &mut Vm, coefficients: Array) -> Result<Self> {
        let coefficients = vector(vm, coefficients)?;
        let floats = coefficients.floats(vm)?;
        charge_pass(vm, floats.len())?;
        Ok(Self(match floats.iter().position(|&coefficient| coefficient != 0.0) {
            Some(first) => coefficients.slice(vm, 0, first..floats.len())?,
            None => super::creation::zeros(vm, &[1], coefficients.dtype)?,
        }))
    }

    /// The coefficients, with zeros in front until there are `len`.
    fn padded(&self, vm: &mut Vm, len: usize) -> Result<Array> {
        let zeros = super::creation::zeros(vm, &[len.saturating_sub(self.0.size())], self.0.dtype)?;
        join(vm, &[zeros, self.0.clone()], 0)
    }
}

impl Object for Polynomial {
    fn class() -> &'static NativeType {
        &POLY1D
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        self.0.cited(unions)
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let array = vm.repr(&Value::object(self.0.clone())?)?;
        Ok(Some(write!(out, "poly1d{}", array.trim_start_matches("array"))?))
    }

    /// Two lines, with the exponents on the upper one.
    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        const WIDTH: usize = 70;
        let floats = self.0.floats(vm)?;
        let (mut upper, mut lower, mut is_first) = (String::from(" "), String::new(), true);
        for (&coefficient, power) in floats.iter().zip((0..floats.len()).rev()) {
            vm.charge(16)?;
            if coefficient == 0.0 && floats.len() > 1 {
                continue;
            }
            let mut digits = TextBuffer::new();
            vm.write_formatted(&mut digits, &Value::float(coefficient.abs()), ".4g")?;
            let sign =
                [[" + ", " - "], ["", "-"]][usize::from(std::mem::take(&mut is_first))][usize::from(coefficient < 0.0)];
            let term = format!("{sign}{}{}", &*digits, if power > 0 { " x" } else { "" });
            if power < 2 {
                lower += &term;
                continue;
            }
            let exponent = power.to_string();
            let width = term.len() + exponent.len() - 1;
            if upper.len().max(lower.len()) + width > WIDTH {
                write!(out, "{}\n{}\n ", std::mem::take(&mut upper), std::mem::take(&mut lower))?;
            }
            upper += &format!("{exponent:>width$}");
            lower += &format!("{term:width$}");
        }
        Ok(Some(write!(out, "{upper}\n{lower}")?))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        match (args.positional, args.keywords) {
            ([x], []) => evaluate(vm, &self.0, x).map(Some),
            _ => Err(Error::type_error("a poly1d takes one positional argument")),
        }
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.0.size() - 1))
    }

    fn iter(&self, vm: &mut Vm, this: &Value) -> Hook<Iter> {
        self.0.iter(vm, this)
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, power: &Value) -> Hook<Value> {
        let index = usize::try_from(vm.to_index(power)?).ok().and_then(|power| (self.0.size() - 1).checked_sub(power));
        let coefficient = match index {
            Some(index) => self.0.row(vm, index)?,
            None => super::creation::zeros(vm, &[], self.0.dtype)?,
        };
        coefficient.into_result(vm).map(Some)
    }

    fn set_item(&self, _: &mut Vm, _: &Value, _: &Value, _: Option<&Value>) -> Hook<()> {
        Err(refuse("changing a `poly1d`", "Make a new one."))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        vm.charge(self.0.size())?;
        Ok(op.of_equality(*self.0.floats(vm)? == *other.0.floats(vm)?))
    }

    fn unary(&self, vm: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        let kernel = crate::library::science::columns::unary::Unary::Operator(op);
        matches!(op, UnaryOp::Negate | UnaryOp::Plus)
            .then(|| Value::object(Self(self.0.apply(vm, "negative", kernel)?)))
            .transpose()
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let operand = Array::from_value(vm, other)?;
        let (is_number, other) = (operand.ndim() == 0, Self::new(vm, operand)?);
        let (a, b) = if side == Side::Right { (&other, self) } else { (self, &other) };
        let result = match op {
            Add | Subtract => {
                let (a, b) = (a.padded(vm, b.0.size())?, b.padded(vm, a.0.size())?);
                a.combine(vm, op, &b)?
            }
            Multiply => super::calculus::convolve(vm, &a.0, &b.0, "full", false)?,
            Divide if is_number && side != Side::Right => a.0.combine(vm, op, &b.0)?,
            _ => return Err(refuse(format_args!("`{}` with a `poly1d`", op.symbol()), "Work on its `coeffs`.")),
        };
        Value::object(Self::new(vm, result)?).map(Some)
    }
}
