//! Dispatch of the arithmetic operators, and those of sequences.

use super::{floats, integers};
use crate::runtime::prelude::*;
use crate::runtime::value::types::TypeUnion;
use crate::runtime::value::{Number, Side};

impl BinaryOp {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Modulo => "%",
            Self::Power => "**",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::MatrixMultiply => "@",
            Self::DivMod => "divmod()",
        }
    }
}

/// The result of arithmetic on two machine numbers, with no origin yet. `None` where anything can go wrong.
#[inline(always)]
pub(in crate::runtime) fn quick_arithmetic(op: BinaryOp, a: Number, b: Number) -> Option<Number> {
    let (a, b) = match (a.as_int(), b.as_int()) {
        (Some(a), Some(b)) if op != BinaryOp::Divide => return integers::small(op, a, b).map(Number::int),
        (Some(_), Some(_)) => (a.to_exact_float()?, b.to_exact_float()?),
        _ => (a.to_float(), b.to_float()),
    };
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide if b != 0.0 => a / b,
        BinaryOp::Power => Some(a.powf(b)).filter(|power| power.is_finite())?,
        _ => return None,
    };
    // A NaN needs an identity: see `new_float`.
    (!result.is_nan()).then_some(Number::float(result))
}

impl Value {
    /// The machine number that this is as an operand of `op`. Scripts count by adding truth values.
    #[inline(always)]
    pub(in crate::runtime) fn as_operand(&self, op: BinaryOp) -> Option<Number> {
        match (self, op) {
            (Self::Bool(origin, true), BinaryOp::Add | BinaryOp::Subtract) => Some(Number::int(1).with_origin(*origin)),
            (Self::Bool(_, false), BinaryOp::Add | BinaryOp::Subtract) => Some(Number::int(0)),
            _ => self.as_number(),
        }
    }
}

impl Vm {
    /// What the result of arithmetic cites.
    #[inline(always)]
    pub(in crate::runtime) fn cited_by_operands(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Origin {
        if matches!(op, BinaryOp::Add | BinaryOp::Subtract) {
            self.join(self.cited_by_addend(a), self.cited_by_addend(b))
        } else {
            self.join(a.origin(), b.origin())
        }
    }

    /// What a machine number brings to the result of arithmetic, by the rule of [`cited_by_operands`](Self::cited_by_operands).
    #[inline(always)]
    pub(in crate::runtime) fn cited_by_number(&self, op: BinaryOp, operand: Number) -> Origin {
        match op {
            BinaryOp::Add | BinaryOp::Subtract => self.focus.cited_by_addend(operand.origin, operand.is_zero()),
            _ => operand.origin,
        }
    }

    /// Does arithmetic on machine numbers. `None` if it takes more than that.
    #[inline(always)]
    pub(in crate::runtime) fn quick_binary(&mut self, op: BinaryOp, a: Number, b: Number) -> Option<Number> {
        let result = quick_arithmetic(op, a, b)?;
        Some(result.with_origin(self.join(self.cited_by_number(op, a), self.cited_by_number(op, b))))
    }

    /// `a <op> b`
    pub(crate) fn binary(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (a.as_operand(op), b.as_operand(op))
            && let Some(result) = self.quick_binary(op, a, b)
        {
            return Ok(result.to_value());
        }
        self.binary_or_refuse(op, a, b, "")
    }

    /// Writes `a <op> b`, or with [`Side::InPlace`] `a <op>= b`, to a place that owns nothing.
    #[inline(always)]
    pub(crate) fn operate(&mut self, op: BinaryOp, side: Side, a: &Value, b: &Value, out: &mut Value) -> Result<()> {
        let is_done = match (a, b) {
            // A date or a decimal, say, never changes and mostly has the answer itself.
            (Value::Object(_, object), _) if object.is_self_contained && Self::overriding(a, b).is_none() => {
                self.charge(2).and_then(|()| out.put_answer(object.binary(self, a, op, b, Side::Left)))?
            }
            (Value::Str(..) | Value::InputStr(..), _) if op == BinaryOp::Add => {
                out.put_answer(self.concatenate_texts(a, b))?
            }
            (Value::Tuple(..), Value::Tuple(..)) if op == BinaryOp::Add => out.put_answer(self.concatenate(a, b))?,
            _ => false,
        };
        if is_done {
            self.cite_result(out, op, a, b);
            return Ok(());
        }
        out.put_result(if side == Side::InPlace { self.in_place(op, a, b) } else { self.binary(op, a, b) })
    }

    /// `a <op>= b`, which changes `a` if it is mutable.
    pub(crate) fn in_place(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
        if let Some(result) = self.ask(a, |vm, object| object.binary(vm, a, op, b, Side::InPlace))? {
            return Ok(self.cited_result(result, op, a, b));
        }
        match (a.base_or_self(), op) {
            // An operand that adds itself to lists, as an array does, comes before extending.
            (Value::List(..), BinaryOp::Add)
                if let Some(result) = self.ask(b, |vm, object| object.binary(vm, b, op, a, Side::Right))? =>
            {
                return Ok(self.cited_result(result, op, a, b));
            }
            (Value::List(_, list), BinaryOp::Add) => self.extend_list(list, b)?,
            (Value::List(_, list), BinaryOp::Multiply) if b.as_int().is_some() => {
                let count = self.repeat_count(b)?;
                let repeated = self.repeated(&list.items(), count)?;
                *list.edit()? = repeated;
            }
            (Value::Set(_, set), BinaryOp::BitOr | BinaryOp::BitAnd | BinaryOp::BitXor | BinaryOp::Subtract)
                if !set.is_frozen() && b.as_set().is_some() =>
            {
                self.update_set(set, op, b)?;
            }
            (base, _) => match base.as_dict() {
                Some(dict) if op == BinaryOp::BitOr => self.update_dict(dict, b)?,
                _ => return self.binary_or_refuse(op, a, b, "="),
            },
        }
        Ok(a.clone())
    }

    #[inline(never)]
    fn binary_or_refuse(&mut self, op: BinaryOp, a: &Value, b: &Value, suffix: &str) -> Result<Value> {
        if !matches!(a, Value::Object(..)) && !matches!(b, Value::Object(..)) {
            let result = self.binary_core(op, a, b)?.ok_or_else(|| refusal(op, a, b, suffix))?;
            return Ok(self.cited_result(result, op, a, b));
        }
        let mut result = match Self::overriding(a, b) {
            Some(derived) => self.nested(|vm| derived.binary(vm, b, op, a, Side::Right))?,
            None => None,
        };
        if result.is_none() {
            result = self.ask(a, |vm, object| object.binary(vm, a, op, b, Side::Left))?;
        }
        // Sequences of different classes concatenate and repeat only after both operands have declined.
        if result.is_none()
            && self.core_goes_first(a, b)?
            && (!is_sequence(a) && !is_sequence(b) || a.class().is(&b.class()))
        {
            result = self.binary_core(op, a.base_or_self(), b)?;
        }
        // A string formats any operand, so the operand is not asked.
        if result.is_none() && !(op == BinaryOp::Modulo && a.as_str().is_some()) {
            result = self.ask(b, |vm, object| object.binary(vm, b, op, a, Side::Right))?;
        }
        if result.is_none() {
            result = self.binary_core(op, a.base_or_self(), b)?;
        }
        if result.is_none() && op == BinaryOp::Multiply {
            let (sequence, count) = if is_sequence(a) { (a, b) } else { (b, a) };
            if count.as_instance().is_some()
                && let Some(count) = self.try_integer(count)?
            {
                result = self.repeat(sequence.base_or_self(), &count)?;
            }
        }
        match result {
            Some(result) => Ok(self.cited_result(result, op, a, b)),
            None => Err(refusal(op, a, b, suffix)),
        }
    }

    #[inline(always)]
    fn cited_result(&mut self, mut result: Value, op: BinaryOp, a: &Value, b: &Value) -> Value {
        self.cite_result(&mut result, op, a, b);
        result
    }

    #[inline(always)]
    fn cite_result(&mut self, result: &mut Value, op: BinaryOp, a: &Value, b: &Value) {
        let origin = self.cited_by_operands(op, a, b);
        // The members of a combined container keep their own origins.
        if result.can_hold_values() && op != BinaryOp::DivMod {
            result.fill_origin(origin)
        } else {
            self.cite(result, origin)
        }
    }

    /// The operators of the core types. `None` if `a` has no such operation with `b`.
    pub(crate) fn binary_core(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Hook<Value> {
        if let (Some(template), BinaryOp::Modulo) = (a.as_exact_str(), op) {
            return self.percent_format(template, b).map(Some);
        }
        let b = b.base_or_self();
        match (a, a.as_int(), b, b.as_int()) {
            (Value::Bool(_, a), _, Value::Bool(_, b), _)
                if matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor) =>
            {
                Ok(integers::small(op, (*a).into(), (*b).into()).map(|bit| Value::bool(bit == 1)))
            }
            (_, Some(a), _, Some(b)) => integers::binary(self, op, a, b),
            (Value::Float(_, a), _, Value::Float(_, b), _) => floats::binary(self, op, *a, *b),
            (Value::Float(_, a), _, _, Some(b)) => floats::binary(self, op, *a, b.to_float()?),
            (_, Some(a), Value::Float(_, b), _) => floats::binary(self, op, a.to_float()?, *b),
            (sequence, _, count, Some(_)) | (count, Some(_), sequence, _) if op == BinaryOp::Multiply => {
                self.repeat(sequence, count)
            }
            (Value::Set(_, set), _, Value::Set(..), _) => Ok(self.combine_sets(set, op, b)?.map(Set::into_value)),
            _ if op == BinaryOp::Add => self.concatenate(a, b),
            _ if op == BinaryOp::BitOr => match (a.as_dict(), b.as_dict()) {
                (Some(dict), Some(_)) => {
                    let merged = dict.copy(self)?;
                    self.in_place(op, &merged, b).map(Some)
                }
                _ => TypeUnion::of(a, b),
            },
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn concatenate_texts(&mut self, a: &Value, b: &Value) -> Hook<Value> {
        let (Some(a), Some(b)) = (a.as_exact_str(), b.as_exact_str()) else { return Ok(None) };
        self.charge_bytes(a.len() + b.len())?;
        Value::concatenated(a, b).map(Some)
    }

    fn concatenate(&mut self, a: &Value, b: &Value) -> Hook<Value> {
        if !matches!((a, b), (Value::List(..), Value::List(..)) | (Value::Tuple(..), Value::Tuple(..))) {
            return self.concatenate_texts(a, b);
        }
        let len = self.len(a)? + self.len(b)?;
        self.charge(len / 2)?;
        let fill = |places: &mut [Value]| {
            let mut places = places.iter_mut();
            for operand in [a, b] {
                operand
                    .with_items(|items| items.iter().zip(&mut places).for_each(|(item, place)| place.put_copy(item)));
            }
        };
        a.filled_alike(len, fill).map(Some)
    }

    fn repeat_count(&mut self, count: &Value) -> Result<usize> {
        match count.as_int() {
            Some(Int::Small(count)) => Ok(usize::try_from(count).unwrap_or(0)),
            _ => Err(Error::overflow("cannot fit 'int' into an index-sized integer")),
        }
    }

    fn repeated(&mut self, items: &[Value], count: usize) -> Result<Items> {
        let len = items.len().saturating_mul(count);
        let mut repeated = Items::with_capacity(len)?;
        self.charge(len / 2)?;
        match items {
            [only] => {
                repeated.grow_with(len, || Value::UNBOUND)?;
                repeated.iter_mut().for_each(|place| place.put_copy(only));
            }
            _ => (0..count.min(len)).try_for_each(|_| repeated.extend_from_slice(items))?,
        }
        Ok(repeated)
    }

    fn repeat(&mut self, sequence: &Value, count: &Value) -> Hook<Value> {
        if let Some(text) = sequence.as_exact_str() {
            let mut repeated = TextBuffer::new();
            repeated.push_repeated(text, self.repeat_count(count)?)?;
            self.charge_bytes(repeated.len())?;
            return Value::from_buffer(repeated).map(Some);
        }
        let repeated =
            sequence.with_items(|items| self.repeat_count(count).and_then(|count| self.repeated(items, count)));
        repeated.map(|items| sequence.same_kind_with(items?)).transpose()
    }

    /// `<op> value`
    #[inline]
    pub(crate) fn unary(&mut self, op: UnaryOp, value: &Value) -> Result<Value> {
        match (op, value) {
            (UnaryOp::Negate, &Value::Float(origin, float)) if !float.is_nan() => Ok(Value::Float(origin, -float)),
            (UnaryOp::Abs, &Value::Float(origin, float)) if !float.is_nan() => Ok(Value::Float(origin, float.abs())),
            (UnaryOp::Negate, &Value::Int(origin, int)) if int > i64::MIN => Ok(Value::Int(origin, -int)),
            (UnaryOp::Abs, &Value::Int(origin, int)) if int > i64::MIN => Ok(Value::Int(origin, int.abs())),
            _ => self.any_unary(op, value),
        }
    }

    #[inline(never)]
    fn any_unary(&mut self, op: UnaryOp, value: &Value) -> Result<Value> {
        let result =
            match (self.ask(value, |vm, object| object.unary(vm, value, op))?, value.as_float(), value.as_int()) {
                (Some(result), ..) => result,
                (_, Some(float), _) if op == UnaryOp::Negate => self.new_float(-float),
                (_, Some(float), _) if op == UnaryOp::Abs => self.new_float(float.abs()),
                (_, Some(float), _) if op == UnaryOp::Plus => Value::float(float),
                (.., Some(int)) => integers::unary(self, op, int)?,
                _ => {
                    let operator = match op {
                        UnaryOp::Negate => "unary -",
                        UnaryOp::Plus => "unary +",
                        UnaryOp::Invert => "unary ~",
                        UnaryOp::Abs => "abs()",
                    };
                    return Err(Error::type_error(format!("bad operand type for {operator}: '{}'", value.type_name())));
                }
            };
        Ok(result.or_origin(value.origin()))
    }
}

fn is_sequence(value: &Value) -> bool {
    value.as_str().is_some() || value.with_items(|_| ()).is_some()
}

#[cold]
fn refusal(op: BinaryOp, a: &Value, b: &Value, suffix: &str) -> Error {
    let (left, right) = (a.type_name(), b.type_name());
    Error::type_error(match op {
        BinaryOp::Add if is_sequence(a) => {
            format!("can only concatenate {0} (not \"{right}\") to {0}", a.base_or_self().type_name())
        }
        BinaryOp::Multiply if is_sequence(a) || is_sequence(b) => {
            format!("can't multiply sequence by non-int of type '{}'", if is_sequence(a) { right } else { left })
        }
        BinaryOp::Power if suffix.is_empty() => {
            format!("unsupported operand type(s) for ** or pow(): '{left}' and '{right}'")
        }
        _ => format!("unsupported operand type(s) for {}{suffix}: '{left}' and '{right}'", op.symbol()),
    })
    .blaming([a, b])
}
