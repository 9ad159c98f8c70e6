//! `complex`.

use super::parse_float;
use crate::runtime::prelude::*;
use crate::runtime::text::numbers::format_float;
use crate::runtime::text::spec::{Align, Spec};
use crate::runtime::value::Side;

pub(super) static COMPLEX: NativeType = NativeType::new(
    "builtins",
    "complex",
    &Table {
        natives: &[natives! {
            /// A complex number from its parts, or from text.
            ///
            /// >>> complex(1, 2) * 1j
            /// (-2+1j)
            C "complex(real=0, imag=...)" => new;
            /// The real part.
            Getter "real(self)" => |_: &mut Vm, z: &Complex| Ok(z.0);
            /// The imaginary part.
            Getter "imag(self)" => |_: &mut Vm, z: &Complex| Ok(z.1);
            /// The number with its imaginary part negated.
            C "conjugate(self, /)" => |_: &mut Vm, z: &Complex| Ok(Complex(z.0, -z.1));
        }],
        operators: "add radd sub rsub mul rmul truediv rtruediv pow rpow neg pos abs bool",
        lacks: "",
    },
);

/// The real and the imaginary part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Complex(pub(crate) f64, pub(crate) f64);

impl Complex {
    /// A complex number, a float or an integer.
    fn of(value: &Value) -> Hook<Self> {
        let real = value.as_int().map(Int::to_float).transpose()?.or_else(|| value.as_float());
        Ok(real.map(|real| Self(real, 0.0)).or_else(|| value.downcast().copied()))
    }

    fn times(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }

    /// Smith's method, which scales by the divisor's larger part.
    fn over(self, divisor: Self) -> Option<Self> {
        let (Self(a, b), Self(c, d)) = (self, divisor);
        if c.abs() >= d.abs() {
            let ratio = d / c;
            (c != 0.0).then(|| Self((a + b * ratio) / (c + d * ratio), (b - a * ratio) / (c + d * ratio)))
        } else {
            let ratio = c / d;
            Some(Self((a * ratio + b) / (c * ratio + d), (b * ratio - a) / (c * ratio + d)))
        }
    }

    /// `None` for zero to a negative or complex power.
    fn power(self, exponent: Self) -> Option<Self> {
        const ONE: Complex = Complex(1.0, 0.0);
        if exponent.1 == 0.0 && exponent.0.fract() == 0.0 && exponent.0.abs() <= 100.0 {
            let squares = std::iter::successors(Some(self), |square| Some(square.times(*square)));
            let power = (0..7)
                .zip(squares)
                .filter(|(bit, _)| exponent.0.abs() as u32 >> bit & 1 == 1)
                .fold(ONE, |power, (_, square)| power.times(square));
            return if exponent.0 > 0.0 { Some(power) } else { ONE.over(power) };
        }
        if self == Self(0.0, 0.0) {
            return (exponent.1 == 0.0 && exponent.0 > 0.0).then_some(Self(0.0, 0.0));
        }
        let (size, angle) = (self.0.hypot(self.1), self.1.atan2(self.0));
        let (mut length, mut phase) = (size.powf(exponent.0), angle * exponent.0);
        if exponent.1 != 0.0 {
            (length, phase) = (length / (angle * exponent.1).exp(), phase + exponent.1 * size.ln());
        }
        Some(Self(length * phase.cos(), length * phase.sin()))
    }

    /// Writes the parts by a spec that has no width.
    fn write(self, vm: &mut Vm, out: &mut TextBuffer, spec: Spec) -> Result<()> {
        // With no type, parts are written as briefly as can be, and a real part of zero is left out.
        let is_brief = spec.kind.is_none();
        let has_real = !is_brief || self.0.to_bits() != 0;
        let kind = spec.kind.or(spec.precision.map(|_| 'g'));
        out.push_str(if is_brief && has_real { "(" } else { "" })?;
        for (part, sign) in [(self.0, spec.sign), (self.1, if has_real { Some('+') } else { spec.sign })]
            .into_iter()
            .skip(usize::from(!has_real))
        {
            let mut digits = TextBuffer::new();
            format_float(vm, &mut digits, part, &Spec { sign, kind, ..spec }, "complex")?;
            out.push_str(digits.strip_suffix(".0").filter(|_| kind.is_none()).unwrap_or(&digits))?;
        }
        Ok(out.push_str(if is_brief && has_real { "j)" } else { "j" })?)
    }
}

fn new(vm: &mut Vm, real: &Value, Omittable(imaginary): Omittable<&Value>) -> Result<Complex> {
    let mut part = |value: &Value, complaint: &str| {
        let number = value.downcast::<Complex>().map_or_else(
            || vm.try_float(value).map(|real| real.map(|real| (real, None))),
            |z| Ok(Some((z.0, Some(z.1)))),
        )?;
        number.ok_or_else(|| Error::type_error(format!("complex() {complaint}, not '{}'", value.type_name())))
    };
    match (real.as_str(), imaginary) {
        (Some(text), None) => parse(vm, text)?.ok_or_else(|| Error::value_error("complex() arg is a malformed string")),
        (Some(_), Some(_)) => Err(Error::type_error("complex() can't take second arg if first is a string")),
        (None, imaginary) => {
            let (a, b) = part(real, "first argument must be a string or a number")?;
            let Some(imaginary) = imaginary else { return Ok(Complex(a, b.unwrap_or(0.0))) };
            let (c, d) = part(imaginary, "second argument must be a number")?;
            Ok(Complex(d.map_or(a, |d| a - d), b.map_or(c, |b| b + c)))
        }
    }
}

fn parse(vm: &mut Vm, text: &str) -> Hook<Complex> {
    vm.charge(text.len() / 4)?;
    let text = text.trim();
    let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text).trim();
    if text.contains(char::is_whitespace) {
        return Ok(None);
    }
    let Some(both) = text.strip_suffix(['j', 'J']) else {
        return Ok(parse_float(vm, text)?.map(|real| Complex(real, 0.0)));
    };
    let sign = both.rmatch_indices(['+', '-']).map(|(at, _)| at).find(|&at| !both[..at].ends_with(['e', 'E']));
    let (real, imaginary) = both.split_at(sign.unwrap_or(0));
    let real = if real.is_empty() { Some(0.0) } else { parse_float(vm, real)? };
    let imaginary = match imaginary {
        "" | "+" => Some(1.0),
        "-" => Some(-1.0),
        digits => parse_float(vm, digits)?,
    };
    Ok(real.zip(imaginary).map(|(real, imaginary)| Complex(real, imaginary)))
}

impl Object for Complex {
    fn class() -> &'static NativeType {
        &COMPLEX
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        self.write(vm, out, Spec::default()).map(Some)
    }

    fn format(&self, vm: &mut Vm, _: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        let spec = Spec::parse(spec, "complex")?;
        match spec {
            Spec { zero_pad: true, .. } => {
                return Err(Error::value_error("Zero padding is not allowed in complex format specifier"));
            }
            Spec { align: Some(Align::AfterSign), .. } => {
                return Err(Error::value_error("Alignment flag is not allowed in complex format specifier"));
            }
            Spec { kind: Some('%'), .. } => return Err(Spec::unknown_code('%', "complex")),
            _ => {}
        }
        let mut text = TextBuffer::new();
        self.write(vm, &mut text, Spec { width: 0, ..spec })?;
        Spec { precision: None, align: spec.align.or(Some(Align::Right)), ..spec }.write_text(vm, out, &text).map(Some)
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Ok(Some(*self != Self(0.0, 0.0)))
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        Ok(Some(vm.hash(&Value::float(self.0))?.wrapping_add(vm.hash(&Value::float(self.1))?.wrapping_mul(1_000_003))))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let is_equal = match other.downcast::<Self>() {
            Some(other) => self == other,
            None => self.1 == 0.0 && vm.holds(&Value::float(self.0), Comparison::Equal, other)?,
        };
        Ok(op.of_equality(is_equal))
    }

    fn binary(&self, vm: &mut Vm, _: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let Some(other) = Self::of(other)? else { return Ok(None) };
        let (a, b) = if side == Side::Right { (other, *self) } else { (*self, other) };
        vm.charge(if op == BinaryOp::Power { 5 } else { 1 })?;
        let result = match op {
            BinaryOp::Add => Self(a.0 + b.0, a.1 + b.1),
            BinaryOp::Subtract => Self(a.0 - b.0, a.1 - b.1),
            BinaryOp::Multiply => a.times(b),
            BinaryOp::Divide => a.over(b).ok_or_else(|| Error::zero_division("complex division by zero"))?,
            BinaryOp::Power => {
                match a.power(b).ok_or_else(|| Error::zero_division("zero to a negative or complex power"))? {
                    power if power.0.is_infinite() || power.1.is_infinite() => {
                        return Err(Error::overflow("complex exponentiation"));
                    }
                    power => power,
                }
            }
            _ => return Ok(None),
        };
        Value::object(result).map(Some)
    }

    fn unary(&self, _: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        match op {
            UnaryOp::Negate => Value::object(Self(-self.0, -self.1)).map(Some),
            UnaryOp::Plus => Value::object(*self).map(Some),
            UnaryOp::Abs => Ok(Some(Value::float(self.0.hypot(self.1)))),
            UnaryOp::Invert => Ok(None),
        }
    }
}
