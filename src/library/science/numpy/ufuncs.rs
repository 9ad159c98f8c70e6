//! Universal functions: objects that apply a kernel element by element.

use std::f64::consts::{LN_2, PI};

use super::operators::{check_output, operands, store_output};
use super::reductions;
use crate::library::science::columns::binary::Binary;
use crate::library::science::columns::unary::Unary;
use crate::library::science::pandas::{Operation, element_wise, is_pandas, keeping_labels, labelled_across};
use crate::library::science::prelude::*;
use BinaryOp::*;
use Comparison::*;

macro_rules! ufuncs {
    ($($(#[doc = $doc:literal])+ $name:literal $($alias:literal)* => $kernel:expr;)*) => {
        pub(super) static FUNCTIONS: &[Native] = natives! {
            $($(#[doc = $doc])+ Getter concat!($name, "()") => |_: &mut Vm| Ok(Ufunc { name: $name, kernel: $kernel.into() }), Itself;)*
        };
        pub(super) static ALIASES: &[Native] = natives! {$($(
            /// Another name for a ufunc above.
            Getter concat!($alias, "()") => |vm: &mut Vm| super::member(vm, $name), Itself;
        )*)*};
    };
}

ufuncs! {
    /// The square root.
    "sqrt" => Unary::Real(f64::sqrt);
    /// The magnitude.
    "absolute" "abs" => Unary::Operator(UnaryOp::Abs);
    /// `e` to the power.
    "exp" => Unary::Real(f64::exp);
    /// The natural logarithm.
    "log" => Unary::Real(f64::ln);
    /// The logarithm to base 10.
    "log10" => Unary::Real(f64::log10);
    /// The logarithm to base 2.
    "log2" => Unary::Real(f64::log2);
    /// `log(1 + x)`, accurate near zero.
    "log1p" => Unary::Real(f64::ln_1p);
    /// `exp(x) - 1`, accurate near zero.
    "expm1" => Unary::Real(f64::exp_m1);
    /// 2 to the power.
    "exp2" => Unary::Real(f64::exp2);
    /// The cube root.
    "cbrt" => Unary::Real(f64::cbrt);
    /// Whether it is NaN.
    "isnan" => Unary::Test(f64::is_nan);
    /// Whether it is neither NaN nor infinite.
    "isfinite" => Unary::Test(f64::is_finite);
    /// Whether it is infinite.
    "isinf" => Unary::Test(f64::is_infinite);
    /// Whether it is positive infinity.
    "isposinf" => Unary::Test(|x| x == f64::INFINITY);
    /// Whether it is negative infinity.
    "isneginf" => Unary::Test(|x| x == f64::NEG_INFINITY);
    /// Whether the sign bit is set.
    "signbit" => Unary::Test(f64::is_sign_negative);
    /// Rounds down.
    "floor" => Unary::Closed(f64::floor, |x| x);
    /// Rounds up.
    "ceil" => Unary::Closed(f64::ceil, |x| x);
    /// Rounds towards zero.
    "trunc" "fix" => Unary::Closed(f64::trunc, |x| x);
    /// Rounds half to even, giving a float.
    "rint" => Unary::Real(f64::round_ties_even);
    /// -1, 0 or 1.
    "sign" => Unary::Closed(|x| if x == 0.0 { 0.0 } else { x.signum() }, i64::signum);
    /// The square.
    "square" => Unary::Closed(|x| x * x, |x| x.wrapping_mul(x));
    /// `1 / x`, which stays an integer for integers.
    "reciprocal" => Unary::Closed(f64::recip, |x| 1_i64.checked_div(x).unwrap_or(i64::MIN));
    /// The magnitude as a float.
    "fabs" => Unary::Real(f64::abs);
    /// `-x`
    "negative" => Unary::Operator(UnaryOp::Negate);
    /// `+x`
    "positive" => Unary::Operator(UnaryOp::Plus);
    /// `~x`
    "invert" "bitwise_not" => Unary::Operator(UnaryOp::Invert);
    /// `not x`
    "logical_not" => Unary::Not;
    /// The sine.
    "sin" => Unary::Real(f64::sin);
    /// The cosine.
    "cos" => Unary::Real(f64::cos);
    /// The tangent.
    "tan" => Unary::Real(f64::tan);
    /// The inverse sine.
    "arcsin" "asin" => Unary::Real(f64::asin);
    /// The inverse cosine.
    "arccos" "acos" => Unary::Real(f64::acos);
    /// The inverse tangent.
    "arctan" "atan" => Unary::Real(f64::atan);
    /// The hyperbolic sine.
    "sinh" => Unary::Real(f64::sinh);
    /// The hyperbolic cosine.
    "cosh" => Unary::Real(f64::cosh);
    /// The hyperbolic tangent.
    "tanh" => Unary::Real(f64::tanh);
    /// The inverse hyperbolic sine.
    "arcsinh" "asinh" => Unary::Real(libm::asinh);
    /// The inverse hyperbolic cosine.
    "arccosh" "acosh" => Unary::Real(libm::acosh);
    /// The inverse hyperbolic tangent.
    "arctanh" "atanh" => Unary::Real(libm::atanh);
    /// Degrees to radians.
    "radians" "deg2rad" => Unary::Real(|x| x * (PI / 180.0));
    /// Radians to degrees.
    "degrees" "rad2deg" => Unary::Real(|x| x * (180.0 / PI));
    /// The larger of two, or NaN.
    "maximum" => MAXIMUM;
    /// The smaller of two, or NaN.
    "minimum" => MINIMUM;
    /// The larger of two, passing over NaN.
    "fmax" => Binary::Extreme { beats: Greater, skips_nan: true };
    /// The smaller of two, passing over NaN.
    "fmin" => Binary::Extreme { beats: Less, skips_nan: true };
    /// `x1 + x2`
    "add" => Binary::Operator(Add);
    /// `x1 - x2`
    "subtract" => Binary::Operator(Subtract);
    /// `x1 * x2`
    "multiply" => Binary::Operator(Multiply);
    /// `x1 / x2`
    ///
    /// >>> numpy.divide([1, 2], [0, 4], out=numpy.zeros(2), where=[False, True])
    /// array([0. , 0.5])
    "divide" "true_divide" => Binary::Operator(Divide);
    /// `x1 // x2`
    "floor_divide" => Binary::Operator(FloorDivide);
    /// `x1 % x2`
    "remainder" "mod" => Binary::Operator(Modulo);
    /// `x1 ** x2`
    "power" "pow" => Binary::Operator(Power);
    /// `x1 ** x2` in floats.
    "float_power" => Binary::Numeric(Some(f64::powf), None);
    /// The remainder with the sign of `x1`.
    "fmod" => Binary::Numeric(Some(|a, b| a % b), Some(|a, b| a.checked_rem(b).unwrap_or(0)));
    /// `log(exp(x1) + exp(x2))`, without overflow.
    "logaddexp" => Binary::Numeric(Some(log_add_exp), None);
    /// The angle of the point `(x2, x1)`.
    "arctan2" "atan2" => Binary::Numeric(Some(f64::atan2), None);
    /// The length of the hypotenuse.
    "hypot" => Binary::Numeric(Some(f64::hypot), None);
    /// `x1` with the sign of `x2`.
    "copysign" => Binary::Numeric(Some(f64::copysign), None);
    /// The greatest common divisor.
    "gcd" => Binary::Numeric(None, Some(gcd));
    /// The least common multiple.
    "lcm" => Binary::Numeric(None, Some(|a, b| a.checked_div(gcd(a, b)).unwrap_or(0).wrapping_mul(b).wrapping_abs()));
    /// `x1 and x2`
    "logical_and" => Binary::Logical(BitAnd);
    /// `x1 or x2`
    "logical_or" => Binary::Logical(BitOr);
    /// Whether just one is true.
    "logical_xor" => Binary::Logical(BitXor);
    /// `x1 & x2`
    "bitwise_and" => Binary::Operator(BitAnd);
    /// `x1 | x2`
    "bitwise_or" => Binary::Operator(BitOr);
    /// `x1 ^ x2`
    "bitwise_xor" => Binary::Operator(BitXor);
    /// `x1 << x2`
    "left_shift" => Binary::Operator(ShiftLeft);
    /// `x1 >> x2`
    "right_shift" => Binary::Operator(ShiftRight);
    /// `x1 == x2`
    "equal" => Binary::Compare(Equal);
    /// `x1 != x2`
    "not_equal" => Binary::Compare(NotEqual);
    /// `x1 < x2`
    "less" => Binary::Compare(Less);
    /// `x1 <= x2`
    "less_equal" => Binary::Compare(LessEqual);
    /// `x1 > x2`
    "greater" => Binary::Compare(Greater);
    /// `x1 >= x2`
    "greater_equal" => Binary::Compare(GreaterEqual);
}

pub(super) const MAXIMUM: Binary = Binary::Extreme { beats: Greater, skips_nan: false };
pub(super) const MINIMUM: Binary = Binary::Extreme { beats: Less, skips_nan: false };

fn log_add_exp(a: f64, b: f64) -> f64 {
    if a == b { a + LN_2 } else { a.max(b) + (-(a - b).abs()).exp().ln_1p() }
}

fn gcd(a: i64, b: i64) -> i64 {
    num_integer::gcd(a.unsigned_abs(), b.unsigned_abs()) as i64
}

pub(super) static UFUNC: NativeType = NativeType::new(
    "numpy",
    "ufunc",
    &Table {
        natives: &[
            CALL,
            array_natives! {
                /// Combines the elements along an axis into one.
                "reduce(self, array, axis=0, *, keepdims=False)" => reduce;
                /// The running result along an axis.
                ///
                /// >>> numpy.maximum.accumulate([1, 3, 2])
                /// array([1, 3, 3])
                "accumulate(self, array, axis=0)" => accumulate;
                /// Applies the function to every pair of an element of each.
                "outer(self, a, b, /)" => outer;
                /// Applies the function in place at each index in turn, so repeated indices count.
                "at(self, a, indices, b, /)" => at;
            },
        ],
        operators: "",
        lacks: "identity nargs nin nout ntypes reduceat resolve_dtypes signature types",
    },
);

static CALL: &[Native] = array_natives! {
    /// Applies the function, with broadcasting. `where` needs `out`.
    "__call__(self, /, *args, out=None, where=True, dtype=None)" => call;
};

#[derive(Clone, Copy)]
enum Kernel {
    Unary(Unary),
    Binary(Binary),
}

impl From<Unary> for Kernel {
    fn from(kernel: Unary) -> Self {
        Self::Unary(kernel)
    }
}

impl From<Binary> for Kernel {
    fn from(kernel: Binary) -> Self {
        Self::Binary(kernel)
    }
}

pub(crate) struct Ufunc {
    name: &'static str,
    kernel: Kernel,
}

impl Object for Ufunc {
    fn class() -> &'static NativeType {
        &UFUNC
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "<ufunc '{}'>", self.name)?))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        vm.call_with_receiver(&Value::Native(Origin::NONE, &CALL[0]), this, args).map(Some)
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        (name == "__name__").then(|| Value::str(self.name)).transpose()
    }
}

impl Ufunc {
    fn apply(&self, vm: &mut Vm, inputs: &[Array]) -> Result<Array> {
        match self.kernel {
            Kernel::Unary(kernel) => inputs[0].apply(vm, self.name, kernel),
            Kernel::Binary(kernel) => inputs[0].zip(vm, self.name, kernel, &inputs[1]),
        }
    }

    fn binary(&self, method: &str) -> Result<Binary> {
        match self.kernel {
            Kernel::Binary(kernel) => Ok(kernel),
            Kernel::Unary(_) => Err(Error::value_error(format!("{method} only supported for binary functions"))),
        }
    }
}

fn call(
    vm: &mut Vm,
    ufunc: &Ufunc,
    Rest(args): Rest,
    out: Option<&Value>,
    mask: &Value,
    dtype: Option<DType>,
) -> Result<Value> {
    let arity = 1 + usize::from(matches!(ufunc.kernel, Kernel::Binary(_)));
    let on_arrays = |vm: &mut Vm, arrays: &[Value]| call_on_arrays(vm, ufunc, arrays, None, mask, dtype);
    let operator = match ufunc.kernel {
        _ if dtype.is_some() || !matches!(mask, Value::Bool(_, true)) => None,
        Kernel::Binary(Binary::Operator(op)) => Some(Operation::Arithmetic(op)),
        Kernel::Binary(Binary::Compare(op)) => Some(Operation::Compare(op)),
        _ => None,
    };
    if out.is_none()
        && args.len() == arity
        && let Some(labelled) = element_wise(vm, args, operator, on_arrays)?
    {
        return Ok(labelled);
    }
    if out.or(args.get(arity)).is_some_and(is_pandas) {
        return Err(refuse("one of pandas' objects as `out`", "Assign the result."));
    }
    keeping_labels(vm, args, |vm| call_on_arrays(vm, ufunc, args, out, mask, dtype))
}

fn call_on_arrays(
    vm: &mut Vm,
    ufunc: &Ufunc,
    args: &[Value],
    out: Option<&Value>,
    mask: &Value,
    dtype: Option<DType>,
) -> Result<Value> {
    let (mut inputs, out) = match (ufunc.kernel, args) {
        (Kernel::Unary(_), [x]) => (vec![Array::from_value(vm, x)?], out),
        (Kernel::Unary(_), [x, out]) => (vec![Array::from_value(vm, x)?], Some(out)),
        (Kernel::Binary(_), [a, b]) => (operands(vm, a, b)?.into(), out),
        (Kernel::Binary(_), [a, b, out]) => (operands(vm, a, b)?.into(), Some(out)),
        (kernel, _) => {
            let (least, given) = (1 + usize::from(matches!(kernel, Kernel::Binary(_))), args.len());
            let were = if given == 1 { "was" } else { "were" };
            return Err(Error::type_error(format!(
                "{}() takes from {least} to {} positional arguments but {given} {were} given",
                ufunc.name,
                least + 1
            )));
        }
    };
    match dtype {
        Some(DType::Float64) => {
            inputs = inputs.iter().map(|input| input.cast(vm, DType::Float64)).collect::<Result<_>>()?
        }
        Some(_) => {
            return Err(refuse(format_args!("this `dtype` of `{}`", ufunc.name), "Call `astype` on the result."));
        }
        None => {}
    }
    let is_masked = !matches!(mask, Value::Bool(_, true));
    let Some(out) = out.filter(|out| !out.is_none()) else {
        return match is_masked {
            true => Err(refuse("`where` without `out`, which leaves elements unset,", "Pass `out=np.zeros(shape)`.")),
            false => ufunc.apply(vm, &inputs)?.into_result(vm),
        };
    };
    let target = out.downcast::<Array>().ok_or_else(|| Error::type_error("return arrays must be of ArrayType"))?;
    if is_masked {
        let mask = Value::object(Array::with_dtype(vm, mask, Some(DType::Bool))?.broadcast(vm, target.shape())?)?;
        for input in &mut inputs {
            let chosen = input.broadcast(vm, target.shape())?.get(vm, &mask)?;
            *input = Array::from_value(vm, &chosen)?;
        }
        let result = ufunc.apply(vm, &inputs)?;
        check_output(ufunc.name, target, &result)?;
        target.set(vm, &mask, &Value::object(result)?)?;
    } else {
        ufunc.apply(vm, &inputs).and_then(|result| store_output(vm, ufunc.name, target, &result))?;
    }
    Ok(out.clone())
}

fn reduce(vm: &mut Vm, ufunc: &Ufunc, (array, given): (Array, &Value), axes: Axes, keepdims: bool) -> Result<Value> {
    let kernel = ufunc.binary("reduce")?;
    let reduced = array.reduce(vm, &axes, keepdims, |vm, lanes| match kernel {
        Binary::Operator(op @ (Add | Multiply)) => lanes.total(vm, op),
        Binary::Logical(op @ (BitAnd | BitOr)) => lanes.decide(vm, op == BitOr),
        _ if lanes.len == 0 => Err(reductions::no_identity(ufunc.name)),
        _ => lanes.accumulate(vm, ufunc.name, kernel)?.take(vm, (0..lanes.count).map(|lane| lanes.range(lane).end - 1)),
    });
    let reduced = reduced?.into_result(vm)?;
    // pandas hands only these to a method of the frame.
    match ufunc.name {
        "add" | "multiply" | "maximum" | "minimum" => labelled_across(vm, given, &axes, reduced),
        _ => Ok(reduced),
    }
}

fn accumulate(vm: &mut Vm, ufunc: &Ufunc, (array, given): (Array, &Value), axis: i64) -> Result<Value> {
    let (kernel, axis) = (ufunc.binary("accumulate")?, array.axis(axis)?);
    keeping_labels(vm, std::slice::from_ref(given), |vm| {
        Value::object(array.along(vm, axis, array.shape()[axis], |vm, lanes| lanes.accumulate(vm, ufunc.name, kernel))?)
    })
}

fn outer(vm: &mut Vm, ufunc: &Ufunc, a: Array, b: Array) -> Result<Value> {
    let a = (0..b.ndim()).try_fold(a, |a, _| a.insert_axis(vm, a.ndim()))?;
    a.zip(vm, ufunc.name, ufunc.binary("outer product")?, &b)?.into_result(vm)
}

fn at(vm: &mut Vm, ufunc: &Ufunc, target: &Array, key: &Value, operand: Array) -> Result<()> {
    let (kernel, (positions, shape, keys)) = (ufunc.binary("at")?, target.positions_of(vm, key)?);
    let operand = operand.broadcast(vm, &shape)?.column(vm)?;
    let origins = operand.origins.or(vm, &keys, operand.len())?;
    let operand = operand.citing(origins);
    for (index, &position) in positions.iter().enumerate() {
        vm.charge(24)?;
        let (old, next) = (target.read(vm, &[position])?, operand.pick(vm, &[index])?);
        let new = kernel.apply(vm, ufunc.name, &crate::library::science::columns::binary::Pair::of(&old, &next))?;
        new.cast(vm, target.dtype).and_then(|new| target.write(vm, &new, std::iter::once((position, 0))))?;
    }
    Ok(())
}
