//! `Decimal`.

use num_bigint::BigInt;
use rust_decimal::Decimal as Small;

use super::context::Context;
use super::fraction::Fraction;
use super::number::{Kind, MOST_DIGITS, Number, Rounding};
use super::operations::{self, result, rounded_result};
use super::scaled::Scaled;
use super::signals::{BAD_SYNTAX, FLOAT, INVALID};
use super::{HASH_OF_INFINITY, footprint, hash_scaled, product, text, words};
use crate::library::named_tuple::NamedTuple;
use crate::runtime::native::FromArg;
use crate::runtime::prelude::*;
use crate::runtime::text::unicode;
use crate::runtime::value::Side;

pub(super) static DECIMAL: NativeType = NativeType::new("decimal", "Decimal", &TABLE);
pub(super) static DECIMAL_TUPLE: NativeType =
    NativeType::new("decimal", "DecimalTuple", &TUPLE_TABLE).extending(&types::TUPLE);

static TUPLE_TABLE: Table = Table {
    natives: &[natives! {
        /// The parts of a `Decimal`.
        Def "DecimalTuple(sign, digits, exponent)" => |_: &mut Vm, sign: &Value, digits: &Value, exponent: &Value| decimal_tuple([sign, digits, exponent].map(Value::clone));
        /// 1 if negative, or else 0.
        Getter "sign(self)" => |vm: &mut Vm, parts| vm.get_item(parts, &Value::int(0));
        /// A tuple of digits.
        Getter "digits(self)" => |vm: &mut Vm, parts| vm.get_item(parts, &Value::int(1));
        /// The exponent of the last digit, or a letter for an infinity or a NaN.
        Getter "exponent(self)" => |vm: &mut Vm, parts| vm.get_item(parts, &Value::int(2));
    }],
    operators: "",
    lacks: "_asdict _fields _make _replace",
};

static TABLE: Table = Table {
    natives: &[
        natives! {
            /// The exact value of text, an integer, a float, or a tuple of sign, digits and exponent.
            ///
            /// Differs: a power is refused if its exponent has more than 18 digits, or if the exponent has a fraction and
        /// the exact result lies where the rounding changes, as `4 ** 0.5` does under `ROUND_DOWN`.
        ///
        /// >>> decimal.Decimal("0.10") + decimal.Decimal("0.2"), decimal.Decimal(10) / 4
            /// (Decimal('0.30'), Decimal('2.5'))
            C "Decimal(value=0, context=None)" => create;
            /// The exact value of a float.
            C "from_float(cls, f, /)" => |vm: &mut Vm, class, float| from_float(vm, float).and_then(|decimal| vm.made_for(class, decimal));
            /// The number rounded to the exponent of `exp`.
            ///
            /// >>> decimal.Decimal("2.665").quantize(decimal.Decimal("0.01"), decimal.ROUND_HALF_UP)
            /// Decimal('2.67')
            C "quantize(self, /, exp, rounding=None, context=None)" => quantize, First;
            /// The number rounded to a whole one.
            C "to_integral_value(self, /, rounding=None, context=None)" => integral;
            /// The same as `to_integral_value`.
            C "to_integral(self, /, rounding=None, context=None)" => integral;
            /// The same, signalling any rounding.
            C "to_integral_exact(self, /, rounding=None, context=None)" => |vm: &mut Vm, a: Number, rounding, context: Context| rounded_result(vm, &context, rounding, |calculation| calculation.integral_exact(&a));
            /// `self * other + third`, rounded once.
            C "fma(self, /, other, third, context=None)" => |vm: &mut Vm, a: Number, b: Number, c: Number, context: Context| result(vm, &context, |calculation| calculation.multiply_add(&a, &b, &c));
            /// The exponent of the first digit.
            C "adjusted(self, /)" => |vm: &mut Vm, a: Number| if a.is_finite() { a.adjusted(vm) } else { Ok(0) };
            /// The sign, the digits and the exponent.
            C "as_tuple(self, /)" => as_tuple;
            /// The numerator and the denominator in lowest terms.
            C "as_integer_ratio(self, /)" => |vm: &mut Vm, a: Number| a.to_ratio(vm);
            /// The text with an exponent that is a multiple of three.
            C "to_eng_string(self, /, context=None)" => |vm: &mut Vm, a: Number, context: Context| a.to_text(vm, true, context.settings().capitals);
            /// The number without its sign, unrounded.
            C "copy_abs(self, /)" => |_: &mut Vm, a: Number| Decimal::new(a.with_sign(false));
            /// The number with the other sign, unrounded.
            C "copy_negate(self, /)" => |_: &mut Vm, a: Number| Decimal::new(Number { negative: !a.negative, ..a });
            /// The number with the sign of `other`.
            C "copy_sign(self, /, other, context=None)" => |_: &mut Vm, a: Number, b: Number, _: Context| Decimal::new(a.with_sign(b.negative));
            /// Whether the exponents are the same.
            C "same_quantum(self, /, other, context=None)" => |_: &mut Vm, a: Number, b: Number, _: Context| Ok(a.is_nan() && b.is_nan() || (a.kind, a.exponent) == (b.kind, b.exponent));
            /// Whether it is neither infinite nor a NaN.
            C "is_finite(self, /)" => |_: &mut Vm, a: Number| Ok(a.is_finite());
            /// Whether it is infinite.
            C "is_infinite(self, /)" => |_: &mut Vm, a: Number| Ok(a.is_infinite());
            /// Whether it is a NaN of either kind.
            C "is_nan(self, /)" => |_: &mut Vm, a: Number| Ok(a.is_nan());
            /// Whether it is a quiet NaN.
            C "is_qnan(self, /)" => |_: &mut Vm, a: Number| Ok(a.kind == Kind::QuietNan);
            /// Whether it is a signalling NaN.
            C "is_snan(self, /)" => |_: &mut Vm, a: Number| Ok(a.kind == Kind::SignalingNan);
            /// Whether it has a minus sign.
            C "is_signed(self, /)" => |_: &mut Vm, a: Number| Ok(a.negative);
            /// Whether it is zero.
            C "is_zero(self, /)" => |_: &mut Vm, a: Number| Ok(a.is_zero());
            /// Whether it is finite, not zero, and no smaller than `Emin` allows.
            C "is_normal(self, /, context=None)" => |vm: &mut Vm, a: Number, context: Context| Ok(a.is_finite() && !a.is_zero() && a.adjusted(vm)? >= context.settings().lowest);
            /// Whether it is not zero, yet smaller than `Emin` allows.
            C "is_subnormal(self, /, context=None)" => |vm: &mut Vm, a: Number, context: Context| Ok(a.is_finite() && !a.is_zero() && a.adjusted(vm)? < context.settings().lowest);
            /// The number itself.
            C "conjugate(self, /)" => |_: &mut Vm, a: Number| Decimal::new(a);
            /// The number itself.
            Getter "real(self)" => |_: &mut Vm, a: Number| Decimal::new(a);
            /// Zero.
            Getter "imag(self)" => |_: &mut Vm, _: Number| Ok(Decimal::Small(0.into()));
            /// `int(self)`
            C "__int__(self, /)" => |vm: &mut Vm, a: Number| a.to_integer(vm, Rounding::Down);
            /// `math.trunc(self)`
            C "__trunc__(self, /)" => |vm: &mut Vm, a: Number| a.to_integer(vm, Rounding::Down);
            /// `math.floor(self)`
            C "__floor__(self, /)" => |vm: &mut Vm, a: Number| a.to_integer(vm, Rounding::Floor);
            /// `math.ceil(self)`
            C "__ceil__(self, /)" => |vm: &mut Vm, a: Number| a.to_integer(vm, Rounding::Ceiling);
            /// `round(self, ndigits)`
            C "__round__(self, ndigits=..., /)" => round, First;
        },
        operations::ON_DECIMAL,
    ],
    operators: "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod divmod rdivmod pow rpow neg pos abs bool float",
    lacks: "canonical compare_signal compare_total_mag is_canonical logical_and logical_invert logical_or logical_xor max_mag \
        min_mag next_toward number_class radix rotate shift __complex__",
};

pub(super) enum Decimal {
    /// Up to 28 places and 96 bits, and never minus zero.
    Small(Small),
    Any {
        number: Box<Number>,
        _held: Held,
    },
}

impl Decimal {
    pub(super) fn new(number: Number) -> Result<Self> {
        if let Some(small) = Scaled::of(&number).and_then(Scaled::to_small) {
            return Ok(Self::Small(small));
        }
        Ok(Self::Any {
            _held: Held::new(memory::block(size_of::<Number>()) + footprint(&number.coefficient))?,
            number: number.into(),
        })
    }

    #[inline(always)]
    fn of_scaled(scaled: Scaled) -> Result<Self> {
        scaled.to_small().map_or_else(|| Self::new(scaled.number()), |small| Ok(Self::Small(small)))
    }

    #[inline(always)]
    fn small(&self) -> Option<Small> {
        if let Self::Small(small) = self { Some(*small) } else { None }
    }

    #[inline(always)]
    fn scaled(&self) -> Option<Scaled> {
        self.small().map(Scaled::from)
    }

    /// The left operand and the right one, where this number is on that `side`.
    #[inline(always)]
    fn small_operands(&self, other: &Value, side: Side) -> Option<(Small, Small)> {
        let (own, other) = (self.small()?, small_operand(other)?);
        Some(if side == Side::Right { (other, own) } else { (own, other) })
    }

    #[inline(never)]
    fn rounded_binary(&self, vm: &mut Vm, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        vm.charge(6)?;
        let context = Context::current(vm)?;
        let scaled = context.calculate_scaled(vm, |settings| {
            let (a, b) = self.small_operands(other, side).map(|(a, b)| (Scaled::from(a), Scaled::from(b)))?;
            if op == BinaryOp::Divide { a.divide(b, settings.precision) } else { a.binary(op, b) }?.finished(&settings)
        })?;
        if let Some(scaled) = scaled {
            return Value::object(Self::of_scaled(scaled)?).map(Some);
        }
        let (a, Some(b)) = (self.number(vm)?, operand(vm, other)?) else { return Ok(None) };
        let (a, b) = if side == Side::Right { (&b, &a) } else { (&a, &b) };
        operations::binary(vm, &context, op, a, b)
    }

    pub(super) fn number(&self, vm: &mut Vm) -> Result<Number> {
        match self {
            Self::Small(small) => vm.charge(4).map(|()| Scaled::from(*small).number()),
            Self::Any { number, .. } => vm.charge_words(words(&number.coefficient)).map(|()| (**number).clone()),
        }
    }
}

/// A `Decimal` or an `int`, which is all that decimal arithmetic mixes with.
fn operand(vm: &mut Vm, value: &Value) -> Hook<Number> {
    match value.as_int() {
        Some(int) => vm.charge_words(int.words()).map(|()| Some(Number::signed(int.to_big().into_owned(), 0))),
        None => value.downcast::<Decimal>().map(|decimal| decimal.number(vm)).transpose(),
    }
}

#[inline(always)]
fn small_operand(value: &Value) -> Option<Small> {
    match value {
        Value::Int(_, int) => Some((*int).into()),
        _ => value.downcast::<Decimal>()?.small(),
    }
}

/// The result, if it is not zero and has the scale that Python gives it, which shows that nothing was rounded.
#[inline(always)]
fn exact_arithmetic(op: BinaryOp, a: Small, b: Small) -> Option<Small> {
    let (result, scale) = match op {
        BinaryOp::Add => (a.checked_add(b)?, a.scale().max(b.scale())),
        BinaryOp::Subtract => (a.checked_sub(b)?, a.scale().max(b.scale())),
        BinaryOp::Multiply => (a.checked_mul(b)?, a.scale() + b.scale()),
        _ => return None,
    };
    (result.scale() == scale && !result.is_zero()).then_some(result)
}

fn no_conversion(value: &Value) -> Error {
    Error::type_error(format!("conversion from {} to Decimal is not supported", value.type_name()))
}

impl<'a> FromArg<'a> for Number {
    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self> {
        operand(vm, value)?.map(Some).ok_or_else(|| no_conversion(value))
    }
}

impl<'a> FromArg<'a> for Decimal {
    #[inline]
    fn from_arg(vm: &mut Vm, value: &'a Value) -> Hook<Self> {
        match small_operand(value) {
            Some(small) => Ok(Some(Self::Small(small))),
            None => Number::from_arg(vm, value)?.map(Self::new).transpose(),
        }
    }
}

/// The exact value. Only the constructor, which `is_lenient`, skips spaces and underscores in text.
fn convert(vm: &mut Vm, value: &Value, context: &Context, is_lenient: bool) -> Result<Number> {
    let parsed = if let Some(given) = value.as_str() {
        let mut plain = text::plain(vm, if is_lenient { given.trim_matches(unicode::is_space) } else { given })?;
        plain.retain(|c| c != '_' || !is_lenient);
        text::parse(vm, &plain)?
    } else if let Some(float) = value.as_float() {
        context.signal(FLOAT)?;
        Some(Number::of_float(vm, float)?)
    } else if value.as_tuple().is_some() || value.as_list().is_some() {
        let spelled = spell_parts(vm, value)?;
        text::parse(vm, &spelled)?
    } else {
        Number::from_arg(vm, value)?
    };
    parsed.map_or_else(|| context.signal(BAD_SYNTAX).map(|()| Number::special(Kind::QuietNan, false)), Ok)
}

/// A sign, digits and an exponent as text.
fn spell_parts(vm: &mut Vm, parts: &Value) -> Result<TextBuffer> {
    let parts = vm.collect(parts)?;
    let [sign, digits, exponent] = &*parts else {
        return Err(Error::value_error("argument must be a sequence of length 3"));
    };
    let mut out = TextBuffer::default();
    out.push(match sign.as_int() {
        Some(Int::Small(0)) => '+',
        Some(Int::Small(1)) => '-',
        _ => return Err(Error::value_error("sign must be an integer with the value 0 or 1")),
    })?;
    out.push_str(match (exponent.as_str(), exponent.as_int()) {
        (Some("F"), _) => "inf",
        (Some("n"), _) => "nan",
        (Some("N"), _) => "snan",
        (Some(_), _) => {
            return Err(Error::value_error("string argument in the third position must be 'F', 'n' or 'N'"));
        }
        (_, Some(_)) => vm.to_index(exponent).map(|_| "0")?,
        _ => return Err(Error::value_error("exponent must be an integer")),
    })?;
    let malformed = || Error::value_error("coefficient must be a tuple of digits");
    digits.with_items(|_| ()).ok_or_else(malformed)?;
    for digit in vm.collect(digits)?.iter() {
        vm.charge(1)?;
        let Some(Int::Small(digit @ 0..=9)) = digit.as_int() else { return Err(malformed()) };
        if exponent.as_str() != Some("F") {
            write!(out, "{digit}")?;
        }
    }
    exponent.as_int().map(|exponent| write!(out, "e{}", exponent.saturated())).transpose()?;
    Ok(out)
}

fn create(vm: &mut Vm, value: &Value, context: Option<Context>) -> Result<Decimal> {
    if let Some(small) =
        value.as_exact_str().map_or_else(|| small_operand(value), |text| Scaled::parse(text)?.to_small())
    {
        return vm.charge(2).map(|()| Decimal::Small(small));
    }
    let context = context.map_or_else(|| Context::current(vm), Ok)?;
    let number = convert(vm, value, &context, true)?;
    if number.adjusted(vm)? > MOST_DIGITS || number.exponent <= -2 * MOST_DIGITS {
        return result(vm, &context, |calculation| calculation.invalid(INVALID));
    }
    Decimal::new(number)
}

pub(super) fn create_rounded(vm: &mut Vm, context: Context, value: &Value) -> Result<Decimal> {
    let number = convert(vm, value, &context, false)?;
    result(vm, &context, |calculation| calculation.finish(number))
}

fn from_float(vm: &mut Vm, value: &Value) -> Result<Decimal> {
    match (value.as_float(), value.as_int()) {
        (Some(float), _) => Decimal::new(Number::of_float(vm, float)?),
        (_, Some(_)) => Decimal::new(operand(vm, value)?.ok_or_else(|| no_conversion(value))?),
        _ => Err(Error::type_error("argument must be int or float")),
    }
}

fn integral(vm: &mut Vm, a: Number, rounding: Option<Rounding>, context: Context) -> Result<Decimal> {
    rounded_result(vm, &context, rounding, |calculation| calculation.integral(&a))
}

fn quantize(vm: &mut Vm, a: Decimal, model: Decimal, rounding: Option<Rounding>, context: Context) -> Result<Decimal> {
    let scaled = context.calculate_scaled(vm, |mut settings| {
        settings.rounding = rounding.unwrap_or(settings.rounding);
        a.scaled()?.quantize(model.scaled()?, &settings)
    })?;
    if let Some(scaled) = scaled {
        return Decimal::of_scaled(scaled);
    }
    let (a, model) = (a.number(vm)?, model.number(vm)?);
    rounded_result(vm, &context, rounding, |calculation| calculation.quantize(&a, &model))
}

fn round(vm: &mut Vm, a: Decimal, Omittable(places): Omittable<&Value>) -> Result<Value> {
    let Some(places) = places else { return Value::big(a.number(vm)?.to_integer(vm, Rounding::HalfEven)?) };
    let places = places.as_int().ok_or_else(|| Error::type_error("optional arg must be an integer"))?.saturated();
    let exponent = -places.clamp(-3 * MOST_DIGITS, 3 * MOST_DIGITS);
    let model =
        Scaled::new(1, exponent).map_or_else(|| Decimal::new(Number::signed(1, exponent)), Decimal::of_scaled)?;
    let context = Context::current(vm)?;
    Value::object(quantize(vm, a, model, None, context)?)
}

fn decimal_tuple(parts: [Value; 3]) -> Result<Value> {
    NamedTuple::create(&DECIMAL_TUPLE, &["sign", "digits", "exponent"], parts)
}

fn as_tuple(vm: &mut Vm, a: Number) -> Result<Value> {
    let digits = if a.is_nan() && a.coefficient.bits() == 0 { "".into() } else { a.digit_text(vm)? };
    vm.charge(4 + digits.len())?;
    let exponent = match a.kind {
        Kind::Finite => Value::int(a.exponent),
        Kind::Infinite => Value::char('F')?,
        Kind::QuietNan => Value::char('n')?,
        Kind::SignalingNan => Value::char('N')?,
    };
    decimal_tuple([
        Value::int(a.negative.into()),
        Value::tuple(digits.bytes().map(|digit| Value::int((digit - b'0').into())))?,
        exponent,
    ])
}

impl Object for Decimal {
    fn class() -> &'static NativeType {
        &DECIMAL
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_self_contained() -> bool {
        true
    }

    fn type_name(&self) -> Option<&str> {
        Some("decimal.Decimal")
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        out.push_str("Decimal('")?;
        self.text(vm, this, out)?;
        Ok(Some(out.push_str("')")?))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let capitals = Context::current_settings(vm).capitals;
        self.number(vm)?.write_text(vm, out, false, capitals).map(Some)
    }

    fn format(&self, vm: &mut Vm, _: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        let settings = Context::current_settings(vm);
        vm.charge(6 + spec.len() / 8)?;
        self.number(vm)?.write_formatted(vm, out, spec, settings).map(Some)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        Value::from_buffer(self.number(vm)?.to_text(vm, false, true)?).map(Some)
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(match self {
            Self::Small(small) => !small.is_zero(),
            Self::Any { number, .. } => !number.is_zero(),
        }))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        let number = self.number(vm)?;
        match number.kind {
            Kind::Finite => hash_scaled(vm, &number.signed_coefficient(), &10.into(), number.exponent).map(Some),
            Kind::Infinite => Ok(Some(if number.negative { -HASH_OF_INFINITY } else { HASH_OF_INFINITY })),
            Kind::QuietNan => Ok(None),
            Kind::SignalingNan => Err(Error::type_error("Cannot hash a signaling NaN value")),
        }
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if let (Self::Small(a), Some(b)) = (self, small_operand(other)) {
            return Ok(Some(Value::bool(op.holds_for(Some(a.cmp(&b))))));
        }
        let (mut a, context) = (self.number(vm)?, Context::current(vm)?);
        let b = match (operand(vm, other)?, other.as_float(), other.downcast::<Fraction>()) {
            (Some(b), ..) => b,
            (_, Some(float), _) => {
                if op.is_equality() {
                    context.flag(FLOAT)
                } else {
                    context.signal(FLOAT)?
                }
                Number::of_float(vm, float)?
            }
            (.., Some(fraction)) => {
                a.coefficient = product(vm, &a.coefficient, &fraction.denominator)?;
                vm.charge_words(words(&fraction.numerator))?;
                Number::signed(fraction.numerator.clone(), 0)
            }
            _ => return Ok(None),
        };
        let order = if a.is_nan() || b.is_nan() { None } else { Some(a.compare(vm, &b)?) };
        if order.is_none() && (!op.is_equality() || [a.kind, b.kind].contains(&Kind::SignalingNan)) {
            context.signal(INVALID)?;
        }
        Ok(Some(Value::bool(op.holds_for(order))))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        // Most arithmetic is exact, and then signals nothing.
        if let Some((a, b)) = self.small_operands(other, side)
            && let Some(exact) = exact_arithmetic(op, a, b)
            && Context::current_settings(vm).keeps(exact.into())
        {
            vm.charge(2)?;
            return Value::object(Self::Small(exact)).map(Some);
        }
        self.rounded_binary(vm, op, other, side)
    }

    fn unary(&self, vm: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        let context = Context::current(vm)?;
        if let Some(scaled) = context.calculate_scaled(vm, |settings| self.scaled()?.unary(op)?.finished(&settings))? {
            return Value::object(Self::of_scaled(scaled)?).map(Some);
        }
        let a = self.number(vm)?;
        operations::unary(vm, &context, op, &a)
    }

    fn float(&self, vm: &mut Vm, _: &Value) -> Hook<f64> {
        self.scaled().and_then(Scaled::to_float).map_or_else(|| self.number(vm)?.to_float(vm), Ok).map(Some)
    }

    fn exact_ratio(&self, vm: &mut Vm) -> Hook<(BigInt, BigInt)> {
        if let Some((numerator, denominator)) = self.scaled().and_then(Scaled::to_ratio) {
            return vm.charge(8).map(|()| Some((numerator.into(), denominator.into())));
        }
        let number = self.number(vm)?;
        number.is_finite().then(|| number.to_ratio(vm)).transpose()
    }
}
