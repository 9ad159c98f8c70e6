//! The `fractions` module.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::decimal::Decimal;
use super::number::{Number, Rounding, digit_count};
use super::{divided, footprint, hash_scaled, power_of_ten, product, shifted, text, words};
use crate::library::builtins::round_with;
use crate::runtime::ops::floats;
use crate::runtime::prelude::*;
use crate::runtime::text::numbers::write_int;
use crate::runtime::text::spec::{self, Spec};
use crate::runtime::text::unicode;
use crate::runtime::value::Side;

pub(in super::super) static MODULE: Module =
    Module { name: "fractions", natives: &[], types: &[&[&FRACTION]], lacks: "" };

static FRACTION: NativeType = NativeType::new("fractions", "Fraction", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A ratio in lowest terms: of two integers or fractions, or the exact value of a number or text.
        ///
        /// >>> fractions.Fraction("1/3") + fractions.Fraction(1, 6)
        /// Fraction(1, 2)
        Def "Fraction(numerator=0, denominator=None)" => create;
        /// The exact value of a float.
        Def "from_float(cls, f)" => |vm: &mut Vm, class, value: &Value| from_kind(vm, class, value, value.as_float().is_some(), "from_float() only takes floats");
        /// The exact value of a `Decimal`.
        Def "from_decimal(cls, dec)" => |vm: &mut Vm, class, value: &Value| from_kind(vm, class, value, value.downcast::<Decimal>().is_some(), "from_decimal() only takes Decimals");
        /// The numerator, which has the sign.
        Getter "numerator(self)" => |vm: &mut Vm, a: &Fraction| a.parts(vm).map(|parts| parts.0);
        /// The denominator.
        Getter "denominator(self)" => |vm: &mut Vm, a: &Fraction| a.parts(vm).map(|parts| parts.1);
        /// The numerator and the denominator.
        Def "as_integer_ratio(self)" => |vm: &mut Vm, a: &Fraction| a.parts(vm);
        /// Whether the denominator is 1.
        Def "is_integer(self)" => |_: &mut Vm, a: &Fraction| Ok(a.denominator.is_one());
        /// The nearest fraction whose denominator is at most `max_denominator`.
        Def "limit_denominator(self, max_denominator=1000000)" => limit_denominator, First;
        /// The number itself.
        Def "conjugate(self)" => |_: &mut Vm, (_, this): (&Fraction, &Value)| Ok(this.clone());
        /// The number itself.
        Getter "real(self)" => |_: &mut Vm, (_, this): (&Fraction, &Value)| Ok(this.clone());
        /// Zero.
        Getter "imag(self)" => |_: &mut Vm, _: &Fraction| Ok(0_i64);
        /// `int(self)`
        Def "__int__(self)" => truncate;
        /// `math.trunc(self)`
        Def "__trunc__(self)" => truncate;
        /// `math.floor(self)`
        Def "__floor__(self)" => |vm: &mut Vm, a: &Fraction| Ok(divided(vm, &a.numerator, &a.denominator)?.0);
        /// `math.ceil(self)`
        Def "__ceil__(self)" => |vm: &mut Vm, a: &Fraction| Ok(-divided(vm, &-&a.numerator, &a.denominator)?.0);
        /// `round(self, ndigits)`
        Def "__round__(self, ndigits=None)" => round, First;
    }],
    operators: "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod divmod rdivmod pow rpow neg pos abs bool float",
    lacks: "__complex__",
};

type Ratio = (BigInt, BigInt);

/// In lowest terms, with a positive denominator.
pub(super) struct Fraction {
    pub(super) numerator: BigInt,
    pub(super) denominator: BigInt,
    _held: Held,
}

fn by_zero(vm: &mut Vm, numerator: &BigInt) -> Error {
    let mut digits = TextBuffer::default();
    write_int(vm, &mut digits, Int::Big(numerator))
        .map_or_else(|error| error, |()| Error::zero_division(format!("Fraction({}, 0)", &*digits)))
}

impl Fraction {
    fn in_lowest_terms((numerator, denominator): Ratio) -> Result<Self> {
        let held = Held::new(footprint(&numerator) + footprint(&denominator))?;
        let (numerator, denominator) =
            if denominator.is_negative() { (-numerator, -denominator) } else { (numerator, denominator) };
        Ok(Self { numerator, denominator, _held: held })
    }

    fn new(vm: &mut Vm, (numerator, denominator): Ratio) -> Result<Self> {
        if denominator.is_zero() {
            return Err(by_zero(vm, &numerator));
        }
        let common = vm.big_gcd(&numerator, &denominator)?;
        Self::in_lowest_terms((divided(vm, &numerator, &common)?.0, divided(vm, &denominator, &common)?.0))
    }

    fn parts(&self, vm: &mut Vm) -> Result<Ratio> {
        vm.charge_words(words(&self.numerator) + words(&self.denominator))?;
        Ok((self.numerator.clone(), self.denominator.clone()))
    }

    fn to_float(&self, vm: &mut Vm) -> Result<f64> {
        let (numerator, denominator) = self.parts(vm)?;
        vm.charge_words(32 + 8 * (words(&numerator) + words(&denominator)))?;
        Some(floats::from_ratio(numerator, denominator))
            .filter(|float| float.is_finite())
            .ok_or_else(|| Error::overflow("integer division result too large for a float"))
    }

    /// The nearest multiple of ten to the `exponent`, with ties to even.
    fn rounded(&self, vm: &mut Vm, exponent: i64) -> Result<Number> {
        let (numerator, denominator) = (
            shifted(vm, &self.numerator, exponent.saturating_neg().max(0))?,
            shifted(vm, &self.denominator, exponent.max(0))?,
        );
        vm.charge_product(2 * words(&numerator), words(&denominator) + 2)?;
        Ok(Number::signed(round_with(&numerator, &denominator), exponent))
    }

    /// The exponent of the first digit.
    fn adjusted(&self, vm: &mut Vm) -> Result<i64> {
        if self.numerator.is_zero() {
            return Ok(0);
        }
        let gap = digit_count(vm, &self.numerator)? - digit_count(vm, &self.denominator)?;
        Ok(gap
            - i64::from(
                shifted(vm, &self.numerator.abs(), (-gap).max(0))? < shifted(vm, &self.denominator, gap.max(0))?,
            ))
    }

    /// Writes the magnitude as a float's format of this `kind` would.
    fn write_digits(&self, vm: &mut Vm, out: &mut TextBuffer, spec: &Spec, kind: char) -> Result<bool> {
        memory::check(spec.precision.unwrap_or(0))?;
        let (precision, style) = (spec.precision.unwrap_or(6) as i64, kind.to_ascii_lowercase());
        let digits = if style == 'e' { precision + 1 } else { precision.max(1) };
        let mut number = match style {
            'f' => self.rounded(vm, -precision)?,
            '%' => Number { exponent: -precision, ..self.rounded(vm, -precision - 2)? },
            _ => self.adjusted(vm).and_then(|adjusted| self.rounded(vm, adjusted + 1 - digits))?,
        };
        if "eg".contains(style) && !number.is_zero() {
            number = number.with_digits(vm, digits, Rounding::HalfEven)?;
        }
        let is_scientific = style == 'e' || style == 'g' && (number.exponent > 0 || number.exponent + digits <= -4);
        let point = number.digits(vm)? + if is_scientific { 1 - digits } else { number.exponent };
        let mut mantissa = TextBuffer::default();
        let exponent = number.write_mantissa(vm, &mut mantissa, point)?;
        let trims = style == 'g' && !spec.alternate && mantissa.contains('.');
        out.push_str(if trims { mantissa.trim_end_matches('0').trim_end_matches('.') } else { &mantissa })?;
        out.push_str(if spec.alternate && !mantissa.contains('.') { "." } else { "" })?;
        if is_scientific {
            write!(out, "{}{exponent:+03}", if kind == style { 'e' } else { 'E' })?;
        }
        out.push_str(if kind == '%' { "%" } else { "" })?;
        Ok(number.is_zero())
    }
}

/// The parts of an `int` or a `Fraction`.
fn rational(vm: &mut Vm, value: &Value) -> Hook<Ratio> {
    if value.as_int().is_some() || value.downcast::<Fraction>().is_some() { vm.exact_ratio(value) } else { Ok(None) }
}

fn parse(vm: &mut Vm, given: &str) -> Hook<Ratio> {
    let mut plain = text::plain(vm, given.trim_matches(unicode::is_space))?;
    let is_digit_at = |index: usize| plain.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    if plain.match_indices('_').any(|(index, _)| !is_digit_at(index.wrapping_sub(1)) || !is_digit_at(index + 1)) {
        return Ok(None);
    }
    plain.retain(|c| c != '_');
    let Some((numerator, denominator)) = plain.split_once('/') else {
        return text::parse(vm, &plain)?.filter(Number::is_finite).map(|number| number.to_ratio(vm)).transpose();
    };
    let ((negative, numerator), denominator) = (text::without_sign(numerator.trim_end()), denominator.trim_start());
    let parts = text::integer(vm, numerator)?
        .zip(text::integer(vm, denominator)?)
        .filter(|_| !numerator.is_empty() && !denominator.is_empty());
    Ok(parts.map(|(numerator, denominator)| (if negative { -numerator } else { numerator }, denominator)))
}

fn create(vm: &mut Vm, value: &Value, divisor: Option<&Value>) -> Result<Fraction> {
    let ratio = if let Some(divisor) = divisor {
        let ((a, b), (c, d)) = rational(vm, value)?
            .zip(rational(vm, divisor)?)
            .ok_or_else(|| Error::type_error("both arguments should be Rational instances"))?;
        (product(vm, &a, &d)?, product(vm, &b, &c)?)
    } else if let Some(given) = value.as_str() {
        match parse(vm, given)? {
            Some(ratio) => ratio,
            None => return Err(Error::value_error(format!("Invalid literal for Fraction: {}", &*vm.repr(value)?))),
        }
    } else if let Some(decimal) = value.downcast::<Decimal>() {
        decimal.number(vm)?.to_ratio(vm)?
    } else if let Some(float) = value.as_float().filter(|float| !float.is_finite()) {
        Number::of_float(vm, float)?.to_ratio(vm)?
    } else {
        vm.exact_ratio(value)?.ok_or_else(|| Error::type_error("argument should be a string or a Rational instance"))?
    };
    Fraction::new(vm, ratio)
}

fn from_kind(vm: &mut Vm, class: &Value, value: &Value, is_of_kind: bool, complaint: &str) -> Result<Value> {
    if is_of_kind || value.as_int().is_some() {
        let Fraction { numerator, denominator, .. } = &create(vm, value, None)?;
        return vm.call(class, Args::of(&[Value::big(numerator.clone())?, Value::big(denominator.clone())?]));
    }
    let class = class.class_name().unwrap_or_default();
    Err(Error::type_error(format!("{class}.{complaint}, not {} ({})", &*vm.repr(value)?, value.native_type().name)))
}

fn truncate(vm: &mut Vm, a: &Fraction) -> Result<BigInt> {
    Ok(divided(vm, &a.numerator.abs(), &a.denominator)?.0 * a.numerator.signum())
}

fn round(vm: &mut Vm, a: &Fraction, places: Option<i64>) -> Result<Value> {
    let Some(places) = places else { return Value::big(a.rounded(vm, 0)?.signed_coefficient()) };
    // Python makes this power first, so a vast one costs as much even for zero.
    power_of_ten(vm, places.saturating_abs())?;
    Value::object(Fraction::in_lowest_terms(a.rounded(vm, -places)?.to_ratio(vm)?)?)
}

/// The answer is the last convergent of the continued fraction within the limit, or the semiconvergent after it.
fn limit_denominator(vm: &mut Vm, a: &Fraction, limit: Int) -> Result<Fraction> {
    let limit = limit.to_big();
    if !limit.is_positive() {
        return Err(Error::value_error("max_denominator should be at least 1"));
    }
    let (mut dividend, mut divisor) = a.parts(vm)?;
    let (mut before, mut last) = ((BigInt::zero(), BigInt::one()), (BigInt::one(), BigInt::zero()));
    let advanced = |vm: &mut Vm, before: &Ratio, last: &Ratio, times: &BigInt| {
        Ok::<_, Error>((&before.0 + product(vm, times, &last.0)?, &before.1 + product(vm, times, &last.1)?))
    };
    while !divisor.is_zero() {
        let (term, rest) = divided(vm, &dividend, &divisor)?;
        let next = advanced(vm, &before, &last, &term)?;
        if next.1 > *limit {
            let (times, _) = divided(vm, &(&*limit - &before.1), &last.1)?;
            let other = advanced(vm, &before, &last, &times)?;
            return Fraction::in_lowest_terms(if product(vm, &divisor, &other.1)? * 2 <= a.denominator {
                last
            } else {
                other
            });
        }
        (before, last, dividend, divisor) = (last, next, divisor, rest);
    }
    Fraction::in_lowest_terms(last)
}

fn arithmetic(vm: &mut Vm, op: BinaryOp, (a, b): Ratio, (c, d): Ratio) -> Hook<Value> {
    vm.charge(8)?;
    let (left, right, common) = (product(vm, &a, &d)?, product(vm, &c, &b)?, product(vm, &b, &d)?);
    let ratio = match op {
        BinaryOp::Add => (left + right, common),
        BinaryOp::Subtract => (left - right, common),
        BinaryOp::Multiply => (product(vm, &a, &c)?, common),
        BinaryOp::Divide if c.is_zero() => return Err(by_zero(vm, &d)),
        BinaryOp::Divide => (left, right),
        BinaryOp::Modulo if c.is_zero() => return Err(Error::zero_division("integer modulo by zero")),
        BinaryOp::FloorDivide | BinaryOp::DivMod if c.is_zero() => {
            return Err(Error::zero_division("integer division or modulo by zero"));
        }
        BinaryOp::FloorDivide => return Value::big(divided(vm, &left, &right)?.0).map(Some),
        BinaryOp::Modulo => (divided(vm, &left, &right)?.1, common),
        BinaryOp::DivMod => {
            let (quotient, rest) = divided(vm, &left, &right)?;
            return Value::pair(Value::big(quotient)?, Value::object(Fraction::new(vm, (rest, common))?)?).map(Some);
        }
        BinaryOp::Power if a.is_zero() && c.is_negative() => return Err(by_zero(vm, &b)),
        BinaryOp::Power => {
            // An exponent beyond 64 bits is affordable only for 0 and ±1, where its parity alone counts.
            let count = c.magnitude().to_u64().unwrap_or(u64::MAX - u64::from(!c.bit(0)));
            let (a, b) = (vm.big_power(&a, count)?, vm.big_power(&b, count)?);
            return Value::object(Fraction::in_lowest_terms(if c.is_negative() { (b, a) } else { (a, b) })?).map(Some);
        }
        _ => return Ok(None),
    };
    Value::object(Fraction::new(vm, ratio)?).map(Some)
}

impl Object for Fraction {
    fn class() -> &'static NativeType {
        &FRACTION
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let (numerator, denominator) = self.parts(vm)?;
        out.push_str(this.class().class_name().unwrap_or_default())?;
        vm.write_items(out, "(", &[Value::big(numerator)?, Value::big(denominator)?], ")").map(Some)
    }

    fn text(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        self.format(vm, this, "", out)
    }

    fn format(&self, vm: &mut Vm, _: &Value, given: &str, out: &mut TextBuffer) -> Hook<()> {
        vm.charge(8 + given.len() / 8)?;
        let invalid =
            || Error::value_error(format!("Invalid format specifier '{given}' for object of type 'Fraction'"));
        let (spec, mut body) = (Spec::parse(given, "Fraction").map_err(|_| invalid())?, TextBuffer::default());
        let mut negative = self.numerator.is_negative();
        match spec.kind {
            _ if spec.zero_pad && spec.align.is_some() => {
                return Err(invalid());
            }
            Some(kind) if "eEfFgG%".contains(kind) => {
                negative &= !(self.write_digits(vm, &mut body, &spec, kind)? && spec.no_negative_zero)
            }
            None if spec.precision.is_none() && !spec.zero_pad && !spec.no_negative_zero => {
                vm.write_text(&mut body, &Value::big(self.numerator.abs())?)?;
                if spec.alternate || !self.denominator.is_one() {
                    body.push('/')?;
                    vm.write_formatted(
                        &mut body,
                        &Value::big(self.denominator.clone())?,
                        &String::from_iter(spec.grouping),
                    )?;
                }
            }
            _ => return Err(invalid()),
        }
        spec.write_number(vm, out, &spec::Number::decimal(negative, &body)).map(Some)
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(!self.numerator.is_zero()))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        hash_scaled(vm, &self.numerator, &self.denominator, -1).map(Some)
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let order = match other.as_float() {
            Some(float) if !float.is_finite() => 0.0.partial_cmp(&float),
            None if other.downcast::<Decimal>().is_some() => return Ok(None),
            _ => {
                let Some((numerator, denominator)) = vm.exact_ratio(other)? else { return Ok(None) };
                Some(product(vm, &self.numerator, &denominator)?.cmp(&product(vm, &numerator, &self.denominator)?))
            }
        };
        Ok(Some(Value::bool(op.holds_for(order))))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        use BinaryOp::*;
        let (operand, is_right) = (rational(vm, other)?, side == Side::Right);
        if operand.is_none() && other.as_float().is_none()
            || !matches!(op, Add | Subtract | Multiply | Divide | FloorDivide | Modulo | DivMod | Power)
        {
            return Ok(None);
        }
        let own = self.parts(vm)?;
        let own = match operand {
            // A whole exponent that is not negative keeps the type of the base.
            _ if op == Power && is_right && own.1.is_one() && !own.0.is_negative() => Value::big(own.0)?,
            Some(operand) if op != Power || if is_right { &own.1 } else { &operand.1 }.is_one() => {
                return if is_right { arithmetic(vm, op, operand, own) } else { arithmetic(vm, op, own, operand) };
            }
            _ => Value::float(self.to_float(vm)?),
        };
        if is_right { vm.binary(op, other, &own) } else { vm.binary(op, &own, other) }.map(Some)
    }

    fn unary(&self, vm: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        let (numerator, denominator) = self.parts(vm)?;
        let numerator = match op {
            UnaryOp::Negate => -numerator,
            UnaryOp::Plus => numerator,
            UnaryOp::Abs => numerator.abs(),
            UnaryOp::Invert => return Ok(None),
        };
        Value::object(Self::in_lowest_terms((numerator, denominator))?).map(Some)
    }

    fn float(&self, vm: &mut Vm, _: &Value) -> Hook<f64> {
        self.to_float(vm).map(Some)
    }

    fn exact_ratio(&self, vm: &mut Vm) -> Hook<Ratio> {
        self.parts(vm).map(Some)
    }
}
