//! `pd.NA`, the missing value of the nullable dtypes.

use super::prelude::*;
use crate::runtime::value::Side;

static NA_TYPE: NativeType = NativeType::new("pandas.api.typing", "NAType", &Table::EMPTY);

struct NotAvailable;

pub(crate) fn value(vm: &mut Vm) -> Result<Value> {
    vm.constant(std::ptr::from_ref(&NA_TYPE).addr(), |_| Value::object(NotAvailable))
}

pub(crate) fn is_na(value: &Value) -> bool {
    value.downcast::<NotAvailable>().is_some()
}

fn absorbs(other: &Value) -> bool {
    let other = plain(other);
    other.as_int().is_some() || other.as_float().is_some() || other.as_str().is_some() || is_na(other)
}

impl Object for NotAvailable {
    fn class() -> &'static NativeType {
        &NA_TYPE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(out.push_str("<NA>")?))
    }

    fn format(&self, vm: &mut Vm, _: &Value, spec: &str, out: &mut TextBuffer) -> Hook<()> {
        match vm.format_text(out, "<NA>", spec) {
            Err(error) if error.is(&exceptions::VALUE_ERROR) => Ok(Some(out.push_str("<NA>")?)),
            written => written.map(Some),
        }
    }

    fn to_result(&self, _: &mut Vm, _: &Value) -> Hook<Value> {
        Ok(Some(Value::NONE))
    }

    fn truth(&self, _: &mut Vm, _: &Value) -> Hook<bool> {
        Err(Error::type_error("boolean value of NA is ambiguous"))
    }

    fn compare(&self, _: &mut Vm, this: &Value, _: Comparison, other: &Value) -> Hook<Value> {
        Ok(absorbs(other).then(|| this.clone()))
    }

    fn binary(&self, _: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        Ok(match (op, plain(other), side) {
            (BinaryOp::BitAnd, Value::Bool(_, false), _) | (BinaryOp::BitOr, Value::Bool(_, true), _) => {
                Some(other.clone())
            }
            (BinaryOp::Power, Value::Int(_, 0), Side::Left) | (BinaryOp::Power, Value::Int(_, 1), Side::Right) => {
                Some(Value::int(1))
            }
            _ => absorbs(other).then(|| this.clone()),
        })
    }

    fn unary(&self, _: &mut Vm, this: &Value, _: UnaryOp) -> Hook<Value> {
        Ok(Some(this.clone()))
    }
}
