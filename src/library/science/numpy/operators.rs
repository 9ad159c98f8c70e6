//! Python's operators on arrays and scalars.

use super::arguments::results;
use crate::library::science::columns::binary::{Binary, UFUNC_TYPE_ERROR, operator_name};
use crate::library::science::columns::unary::Unary;
use crate::library::science::prelude::*;

/// Two operands as arrays. A Python integer takes the dtype of the other, where that is an integer or a float.
pub(super) fn operands(vm: &mut Vm, a: &Value, b: &Value) -> Result<[Array; 2]> {
    let is_weak = |value: &Value| matches!(value, Value::Int(..) | Value::BigInt(..));
    let (strong, weak) = if is_weak(a) { (b, a) } else { (a, b) };
    let strong = Array::from_value(vm, strong)?;
    let adopts = is_weak(weak) && strong.dtype.is_numeric() && strong.dtype != DType::Bool;
    let weak = Array::with_dtype(vm, weak, adopts.then_some(strong.dtype))?;
    Ok(if is_weak(a) { [weak, strong] } else { [strong, weak] })
}

pub(super) fn binary(vm: &mut Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    // As in plain arithmetic, a constant that a loop adds stands for the current record.
    let cite = |value: &Value| match (op, value) {
        (BinaryOp::Add | BinaryOp::Subtract, Value::Int(..) | Value::Float(..)) if vm.is_in_loop() => {
            value.clone().with_origin(vm.cited_by_addend(value))
        }
        _ => value.clone(),
    };
    let is_by_span = b.downcast::<super::spans::Span>().is_some();
    let [a, b] = operands(vm, &cite(a), &cite(b))?;
    match op {
        BinaryOp::MatrixMultiply => super::products::matmul(vm, a, b),
        BinaryOp::DivMod => {
            let parts = [a.combine(vm, BinaryOp::FloorDivide, &b)?, a.combine(vm, BinaryOp::Modulo, &b)?];
            results(vm, parts)
        }
        // An array of spans holds objects, but how many units fit in each is a number.
        BinaryOp::Divide if is_by_span => a.combine(vm, op, &b)?.cast(vm, DType::Float64)?.into_result(vm),
        _ => a.combine(vm, op, &b)?.into_result(vm),
    }
}

/// `target <op>= other`
pub(super) fn in_place(vm: &mut Vm, op: BinaryOp, target: &Value, other: &Value) -> Result<()> {
    let result = binary(vm, op, target, other)?;
    let (target, result) = (Array::from_value(vm, target)?, Array::from_value(vm, &result)?);
    store_output(vm, operator_name(op), &target, &result)
}

pub(super) fn check_output(name: &str, target: &Array, result: &Array) -> Result<()> {
    if result.dtype.fits_kind(target.dtype) {
        return Ok(());
    }
    let [from, to] = [result, target].map(|array| array.dtype.repr());
    let message = format!("Cannot cast ufunc '{name}' output from {from} to {to} with casting rule 'same_kind'");
    Err(Error::new(&UFUNC_TYPE_ERROR, message))
}

/// Stores the result of a ufunc in its `out`.
pub(super) fn store_output(vm: &mut Vm, name: &str, target: &Array, result: &Array) -> Result<()> {
    check_output(name, target, result)?;
    if result.layout.broadcast(target.shape()).is_none() {
        let [own, needed] = [target, result].map(|array| shape_text(array.shape(), ","));
        return Err(Error::value_error(format!(
            "non-broadcastable output operand with shape {own} doesn't match the broadcast shape {needed}"
        )));
    }
    target.assign(vm, result)
}

pub(super) const fn comparison_name(op: Comparison) -> &'static str {
    match op {
        Comparison::Equal => "equal",
        Comparison::NotEqual => "not_equal",
        Comparison::Less => "less",
        Comparison::LessEqual => "less_equal",
        Comparison::Greater => "greater",
        Comparison::GreaterEqual => "greater_equal",
    }
}

pub(super) fn compare(vm: &mut Vm, a: &Value, op: Comparison, b: &Value) -> Result<Value> {
    let a = Array::from_value(vm, a)?;
    let b = Array::with_dtype(vm, b, matches!(b, Value::BigInt(..)).then_some(DType::Object))?;
    a.compared(vm, op, &b)?.into_result(vm)
}

pub(super) fn unary(vm: &mut Vm, op: UnaryOp, value: &Value) -> Result<Value> {
    let name = match op {
        UnaryOp::Negate => "negative",
        UnaryOp::Plus => "positive",
        UnaryOp::Invert => "invert",
        UnaryOp::Abs => "absolute",
    };
    Array::from_value(vm, value)?.apply(vm, name, Unary::Operator(op))?.into_result(vm)
}

impl Array {
    pub(crate) fn apply(&self, vm: &mut Vm, name: &str, kernel: Unary) -> Result<Self> {
        self.map(vm, |vm, column| kernel.apply(vm, name, column))
    }

    pub(crate) fn compared(&self, vm: &mut Vm, op: Comparison, other: &Self) -> Result<Self> {
        self.zip(vm, comparison_name(op), Binary::Compare(op), other)
    }
}
