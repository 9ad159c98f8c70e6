//! Kernels that combine the elements of two columns, with numpy's rules for dtypes.

use super::faults::{self, Fault};
use super::unary::{narrow_result, no_loop, on_objects};
use super::{Column, DType, Data, Origins, Spread, gather, generate};
use crate::runtime::ops::floats::floor_divide;
use crate::runtime::prelude::*;

pub(crate) static UFUNC_TYPE_ERROR: NativeType =
    NativeType::subclass("numpy", "UFuncTypeError", &exceptions::TYPE_ERROR);

pub(crate) type OnFloats = fn(f64, f64) -> f64;
pub(crate) type OnInts = fn(i64, i64) -> i64;

#[derive(Clone, Copy)]
pub(crate) enum Binary {
    Operator(BinaryOp),
    Compare(Comparison),
    /// `&`, `|` or `^` on truth values.
    Logical(BinaryOp),
    /// The operand for which the comparison holds. NaN wins unless it is skipped.
    Extreme {
        beats: Comparison,
        skips_nan: bool,
    },
    Numeric(Option<OnFloats>, Option<OnInts>),
}

/// Two operands, lined up with the `len` elements of their result.
pub(crate) struct Pair<'a> {
    pub(crate) len: usize,
    pub(crate) columns: [&'a Column; 2],
    pub(crate) spreads: [Spread; 2],
}

impl<'a> Pair<'a> {
    /// Columns of one length, or a column and a single element.
    pub(crate) fn of(a: &'a Column, b: &'a Column) -> Self {
        let len = if a.len() == 1 { b.len() } else { a.len() };
        Self { len, columns: [a, b], spreads: [a, b].map(|column| Spread::of(&[column.len()], &[len])) }
    }

    fn positions(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + use<> {
        self.spreads[0].positions(self.len).zip(self.spreads[1].positions(self.len))
    }

    fn zip<T: Copy, R>(&self, vm: &mut Vm, a: &[T], b: &[T], combine: impl Fn(T, T) -> R) -> Result<MeteredVec<R>> {
        match (&self.spreads, b) {
            ([Spread::Whole, Spread::Whole], _) => gather(vm, a.iter().zip(b).map(|(&a, &b)| combine(a, b))),
            ([Spread::Whole, Spread::Single], &[b]) => gather(vm, a.iter().map(|&a| combine(a, b))),
            _ => gather(vm, self.positions().map(|(left, right)| combine(a[left], b[right]))),
        }
    }

    fn zip_values<R>(
        &self,
        vm: &mut Vm,
        combine: impl Fn(&mut Vm, &Value, &Value) -> Result<R>,
    ) -> Result<MeteredVec<R>> {
        let ([a, b], mut positions) = (self.columns, self.positions());
        generate(vm, self.len, |vm, _| {
            vm.charge(2)?;
            let (left, right) = positions.next().unwrap_or_default();
            combine(vm, &a.get(left).with_origin(Origin::NONE), &b.get(right).with_origin(Origin::NONE))
        })
    }

    fn both<T: super::Element>(&self, vm: &mut Vm) -> Result<[super::Shared<T>; 2]> {
        Ok([self.columns[0].to(vm)?, self.columns[1].to(vm)?])
    }

    fn spread_origins(&self, vm: &mut Vm) -> Result<[Origins; 2]> {
        let [a, b] = self.columns;
        Ok([a.origins.spread(vm, &self.spreads[0])?, b.origins.spread(vm, &self.spreads[1])?])
    }

    fn dtype(&self) -> DType {
        self.columns[0].dtype.promote(self.columns[1].dtype)
    }

    /// Each result is the first operand where `takes_first`, and otherwise the second, with its own origin.
    pub(crate) fn choose(&self, vm: &mut Vm, takes_first: &[bool]) -> Result<Column> {
        let (both, first_len) = (Column::concatenate(vm, &self.columns.map(Column::clone))?, self.columns[0].len());
        let chosen = self.positions().zip(takes_first).map(|((a, b), &first)| if first { a } else { first_len + b });
        let chosen = gather(vm, chosen)?;
        both.pick(vm, &chosen)
    }

    fn mismatch(&self, name: &str) -> Error {
        let [a, b] = self.columns.map(|column| column.dtype.repr());
        let message = format!("ufunc '{name}' did not contain a loop with signature matching types ({a}, {b}) -> None");
        Error::new(&UFUNC_TYPE_ERROR, message)
    }

    fn compare(&self, vm: &mut Vm, name: &str, op: Comparison) -> Result<MeteredVec<bool>> {
        match self.dtype() {
            DType::Float64 => {
                let [a, b] = self.both::<f64>(vm)?;
                self.zip(vm, &a, &b, |a, b| op.holds_for(a.partial_cmp(&b)))
            }
            DType::Bool | DType::Int32 | DType::Int64 => {
                let [a, b] = self.both::<i64>(vm)?;
                self.zip(vm, &a, &b, |a, b| op.holds_for(Some(a.cmp(&b))))
            }
            DType::Str(_) if !op.is_equality() && self.columns.iter().any(|column| column.dtype.is_numeric()) => {
                Err(self.mismatch(name))
            }
            DType::Str(_) | DType::Object => self.zip_values(vm, |vm, a, b| vm.holds(a, op, b)),
        }
    }
}

fn floored_quotient(a: i64, b: i64) -> i64 {
    if b == 0 { 0 } else { a.wrapping_div(b) - i64::from(a.wrapping_rem(b) != 0 && (a < 0) != (b < 0)) }
}

fn wrapping_power(mut base: i64, mut exponent: i64) -> i64 {
    let mut power: i64 = 1;
    while exponent > 0 {
        power = power.wrapping_mul(if exponent & 1 == 1 { base } else { 1 });
        (base, exponent) = (base.wrapping_mul(base), exponent >> 1);
    }
    power
}

/// An operator on floats and on integers, where it has each.
pub(crate) fn loops(op: BinaryOp) -> (Option<OnFloats>, Option<OnInts>) {
    match op {
        BinaryOp::Add => (Some(|a, b| a + b), Some(i64::wrapping_add)),
        BinaryOp::Subtract => (Some(|a, b| a - b), Some(i64::wrapping_sub)),
        BinaryOp::Multiply => (Some(|a, b| a * b), Some(i64::wrapping_mul)),
        BinaryOp::Divide => (Some(|a, b| a / b), None),
        BinaryOp::FloorDivide => {
            (Some(|a, b| if b == 0.0 { a / b } else { floor_divide(a, b).0 }), Some(floored_quotient))
        }
        BinaryOp::Modulo => (
            Some(|a, b| floor_divide(a, b).1),
            Some(|a, b| if b == 0 { 0 } else { a.wrapping_sub(floored_quotient(a, b).wrapping_mul(b)) }),
        ),
        BinaryOp::Power => (Some(|a, b| if b == 2.0 { a * a } else { a.powf(b) }), Some(wrapping_power)),
        BinaryOp::ShiftLeft => (None, Some(|a, b| if (0..64).contains(&b) { a << b } else { 0 })),
        BinaryOp::ShiftRight => (None, Some(|a, b| a >> if (0..64).contains(&b) { b } else { 63 })),
        BinaryOp::BitAnd => (None, Some(|a, b| a & b)),
        BinaryOp::BitOr => (None, Some(|a, b| a | b)),
        BinaryOp::BitXor => (None, Some(|a, b| a ^ b)),
        BinaryOp::MatrixMultiply | BinaryOp::DivMod => (None, None),
    }
}

impl Binary {
    pub(crate) fn apply(self, vm: &mut Vm, name: &str, pair: &Pair) -> Result<Column> {
        let values = self.values(vm, name, pair)?;
        let [a, b] = pair.spread_origins(vm)?;
        let origins = match self {
            // A constant that won was chosen by comparing it with the other.
            Self::Extreme { .. } => values.origins.or(vm, &a, pair.len)?.or(vm, &b, pair.len)?,
            _ => a.join(vm, &b, pair.len)?,
        };
        Ok(values.citing(origins))
    }

    fn values(self, vm: &mut Vm, name: &str, pair: &Pair) -> Result<Column> {
        use BinaryOp::*;
        let [left, right] = pair.columns;
        match (self, pair.dtype()) {
            (Self::Compare(op), _) => Ok(Column::new(pair.compare(vm, name, op)?, Origin::NONE)),
            (Self::Extreme { .. }, DType::Str(_)) => Err(pair.mismatch(name)),
            (Self::Extreme { beats, skips_nan }, _) => {
                let mut takes_first = pair.compare(vm, name, beats)?;
                for (takes_first, (a, b)) in takes_first.iter_mut().zip(pair.positions()) {
                    *takes_first |= if skips_nan { right.is_nan(b) } else { left.is_nan(a) };
                }
                pair.choose(vm, &takes_first)
            }
            (Self::Operator(op), DType::Object) => {
                Ok(Column::new(pair.zip_values(vm, |vm, a, b| vm.binary(op, a, b))?, Origin::NONE))
            }
            (_, DType::Object) => Err(on_objects(name)),
            (Self::Logical(op), _) | (Self::Operator(op @ (Add | Multiply | BitAnd | BitOr | BitXor)), DType::Bool) => {
                let [a, b] = pair.both::<bool>(vm)?;
                let (both, one) = (op != BitXor, !matches!(op, BitAnd | Multiply));
                Ok(Column::new(pair.zip(vm, &a, &b, |a, b| a & b & both | (a ^ b) & one)?, Origin::NONE))
            }
            (Self::Operator(Add), DType::Str(_)) if left.dtype.is_text() && right.dtype.is_text() => {
                let dtype = DType::Str(left.dtype.text_width().saturating_add(right.dtype.text_width()));
                Ok(Column { dtype, ..Column::new(pair.zip_values(vm, |vm, a, b| vm.binary(Add, a, b))?, Origin::NONE) })
            }
            (Self::Operator(Add | Subtract | Multiply), DType::Str(_)) => Err(pair.mismatch(name)),
            (_, DType::Str(_)) => Err(no_loop(name)),
            (Self::Operator(Subtract), DType::Bool) => Err(Error::type_error(
                "numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or the logical_xor function instead.",
            )),
            (Self::Operator(op), DType::Bool) if op != Divide => Err(narrow_result(name)),
            (Self::Numeric(..), DType::Bool) => Err(narrow_result(name)),
            (Self::Operator(op), _) => self.numeric(vm, name, pair, loops(op)),
            (Self::Numeric(floats, ints), _) => self.numeric(vm, name, pair, (floats, ints)),
        }
    }

    fn numeric(
        self,
        vm: &mut Vm,
        name: &str,
        pair: &Pair,
        loops: (Option<OnFloats>, Option<OnInts>),
    ) -> Result<Column> {
        use BinaryOp::*;
        let is_cheap = matches!(self, Self::Operator(Add | Subtract | Multiply | Divide));
        vm.charge(if is_cheap { 0 } else { pair.len })?;
        match loops {
            (_, Some(combine)) if pair.dtype().is_integer() => {
                let [a, b] = pair.both::<i64>(vm)?;
                match self {
                    Self::Operator(Power) if b.iter().any(|&exponent| exponent < 0) => {
                        return Err(Error::value_error("Integers to negative integer powers are not allowed."));
                    }
                    Self::Operator(FloorDivide | Modulo) if b.contains(&0) => faults::report(vm, Fault::Divide, name)?,
                    _ => {}
                }
                Column::new(pair.zip(vm, &a, &b, combine)?, Origin::NONE).cast(vm, pair.dtype())
            }
            (Some(mut combine), _) => {
                let [a, b] = pair.both::<f64>(vm)?;
                if matches!((self, &**b), (Self::Operator(Power), [0.5])) && pair.len > 1 {
                    combine = |a, _| a.sqrt();
                }
                let results = pair.zip(vm, &a, &b, combine)?;
                if !results.iter().all(|result| result.is_finite()) {
                    let operands = pair.positions().map(|(left, right)| [a[left], b[right]]);
                    let faults = results.iter().zip(operands).filter_map(|(&y, x)| Fault::of(y, &x, x.contains(&0.0)));
                    faults::report_all(vm, faults, name)?;
                }
                Ok(Column::new(results, Origin::NONE))
            }
            _ => Err(no_loop(name)),
        }
    }
}

impl Column {
    pub(crate) fn has_nan(&self) -> bool {
        matches!(self.data, Data::Floats(_) | Data::Values(_)) && (0..self.len()).any(|position| self.is_nan(position))
    }
}

pub(crate) const fn operator_name(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::FloorDivide => "floor_divide",
        BinaryOp::Modulo => "remainder",
        BinaryOp::Power => "power",
        BinaryOp::ShiftLeft => "left_shift",
        BinaryOp::ShiftRight => "right_shift",
        BinaryOp::BitAnd => "bitwise_and",
        BinaryOp::BitOr => "bitwise_or",
        BinaryOp::BitXor => "bitwise_xor",
        BinaryOp::MatrixMultiply => "matmul",
        BinaryOp::DivMod => "divmod",
    }
}
