//! Operators on series, frames, indexes and arrays, with the alignment of their labels.

use super::prelude::*;
use crate::runtime::value::Side;

macro_rules! flexible {
    ($($kind:ident $op:expr, $reversed:literal: $($name:literal)*;)*) => {
        pub(super) static SERIES_METHODS: &[Native] = natives! {$($(
            /// The operator of this name, with `fill_value` for a cell that only one side has.
            Subset concat!($name, "(self, other, level=None, fill_value=None, axis=0)") =>
                |vm: &mut Vm, own, other, level, fill, axis| flexibly(vm, (Operation::$kind($op), $reversed), own, other, axis, level, fill), Itself;
        )*)*};
        pub(super) static FRAME_METHODS: &[Native] = natives! {$($(
            /// The operator of this name, with a series matched along `axis`.
            Subset concat!($name, "(self, other, axis='columns', level=None, fill_value=None)") =>
                |vm: &mut Vm, own, other, axis, level, fill| flexibly(vm, (Operation::$kind($op), $reversed), own, other, axis, level, fill), Itself;
        )*)*};
    };
}

flexible! {
    Arithmetic BinaryOp::Add, false: "add";
    Arithmetic BinaryOp::Subtract, false: "sub" "subtract";
    Arithmetic BinaryOp::Multiply, false: "mul" "multiply";
    Arithmetic BinaryOp::Divide, false: "div" "divide" "truediv";
    Arithmetic BinaryOp::FloorDivide, false: "floordiv";
    Arithmetic BinaryOp::Modulo, false: "mod";
    Arithmetic BinaryOp::Power, false: "pow";
    Arithmetic BinaryOp::Add, true: "radd";
    Arithmetic BinaryOp::Subtract, true: "rsub";
    Arithmetic BinaryOp::Multiply, true: "rmul";
    Arithmetic BinaryOp::Divide, true: "rdiv" "rtruediv";
    Arithmetic BinaryOp::FloorDivide, true: "rfloordiv";
    Arithmetic BinaryOp::Modulo, true: "rmod";
    Arithmetic BinaryOp::Power, true: "rpow";
    Compare Comparison::Equal, false: "eq";
    Compare Comparison::NotEqual, false: "ne";
    Compare Comparison::Less, false: "lt";
    Compare Comparison::LessEqual, false: "le";
    Compare Comparison::Greater, false: "gt";
    Compare Comparison::GreaterEqual, false: "ge";
}

pub(super) static METHODS: &[Native] = array_natives! {
    /// The magnitude of each cell.
    "abs(self)" => |vm: &mut Vm, frame: Frame| frame.map(vm, |vm, cells| cells.unary(vm, UnaryOp::Abs));
    /// The matrix product, with the labels matched.
    "dot(self, other)" => dot;
    /// Both, under the same labels.
    "align(self, other, join='outer', axis=None, *, fill_value=None)" => align;
    /// Whether the labels, the dtypes and the cells are the same.
    "equals(self, other)" => |vm: &mut Vm, (own, this): This, other: &Value| {
        let (are_equal, origin) = (equals(vm, &own, other)?, vm.cited_by_all(&[this.clone(), other.clone()]));
        Ok(Value::Bool(origin, are_equal))
    };
};

/// Writes the hooks of [`Object`] for a type that holds cells: it has no hash, and its operators work cell by cell.
macro_rules! element_wise_hooks {
    () => {
        fn hash(&self, _: &mut Vm, this: &Value) -> Hook<i64> {
            Err(Vm::unhashable(this))
        }

        fn compare(&self, vm: &mut Vm, this: &Value, op: Comparison, other: &Value) -> Hook<Value> {
            super::operators::operate(vm, Operation::Compare(op), this, other).map(Some)
        }

        fn binary(
            &self,
            vm: &mut Vm,
            this: &Value,
            op: BinaryOp,
            other: &Value,
            side: $crate::runtime::value::Side,
        ) -> Hook<Value> {
            super::operators::hook(vm, this, op, other, side)
        }

        fn unary(&self, vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
            super::operators::unary(vm, this, op)
        }
    };
}
pub(super) use element_wise_hooks;

fn flexibly(
    vm: &mut Vm,
    (operation, is_reversed): (Operation, bool),
    own: Frame,
    other: &Value,
    axis: Axis,
    level: Option<&Value>,
    fill: Option<&Value>,
) -> Result<Frame> {
    let (axis, mut other) = (own.checked(axis)?, other.clone());
    if let Some((level, theirs)) = level.zip(Frame::of(&other)) {
        let labels = own.labels(if theirs.is_series { axis } else { Axis::Rows });
        if theirs.index.is_multi() || !labels.is_multi() {
            return Err(refuse("`level` other than from several levels to one", "Use `reindex` first."));
        }
        let keys = labels.only_levels(&[labels.level_number(vm, level)?])?;
        other =
            theirs.reindexed(vm, Axis::Rows, &keys, None)?.with_labels(Axis::Rows, labels.clone())?.into_value(vm)?;
    }
    let fill = fill.map(|fill| Cells::single(vm, fill)).transpose()?;
    pair_up(vm, &own, &other, axis, |vm, own, theirs| {
        let (mut own, mut theirs) = (own.clone(), theirs.clone());
        if let Some(fill) = &fill {
            theirs = theirs.stretched(vm, own.len())?;
            let lone = |vm: &mut Vm, a: &Cells, b: &Cells| {
                gather(vm, (0..a.len()).map(|at| a.is_missing(at) && !b.is_missing(at)))
            };
            let (own_gaps, their_gaps) = (lone(vm, &own, &theirs)?, lone(vm, &theirs, &own)?);
            (own, theirs) = (own.replaced(vm, &own_gaps, fill)?, theirs.replaced(vm, &their_gaps, fill)?);
        }
        if is_reversed { operation.apply(vm, &theirs, &own) } else { operation.apply(vm, &own, &theirs) }
    })
}

/// A scalar as an operand. A Python integer takes the size of the column's.
fn scalar_for(vm: &mut Vm, scalar: &Cells, cells: &Cells) -> Result<Cells> {
    match (&scalar.kind, &cells.kind) {
        (Kind::Int(64), Kind::Int(..64)) => Ok(scalar.fitted(vm, &cells.kind)?.unwrap_or(scalar.clone())),
        _ => Ok(scalar.clone()),
    }
}

/// Combines each column with its counterpart in `other`. A series or a list goes along a frame's `axis`.
pub(crate) fn pair_up(
    vm: &mut Vm,
    own: &Frame,
    other: &Value,
    axis: Axis,
    mut kernel: impl FnMut(&mut Vm, &Cells, &Cells) -> Result<Cells>,
) -> Result<Frame> {
    let axis = if own.is_series { Axis::Rows } else { axis };
    let theirs = match Frame::of(other) {
        Some(theirs) if own.is_series && !theirs.is_series => {
            return Err(refuse("this operation of a series with a frame", "Swap the operands."));
        }
        Some(theirs) => theirs,
        None if !is_list_like(other) || other.as_set().is_some() || other.as_dict().is_some() && own.is_series => {
            let scalar = Cells::single(vm, other)?;
            return own
                .map(vm, |vm, cells| scalar_for(vm, &scalar, cells).and_then(|scalar| kernel(vm, cells, &scalar)));
        }
        None => labelled_like(vm, own, other, axis)?,
    };
    if !theirs.is_series {
        let (own, theirs) = own.aligned(vm, Axis::Rows, &theirs, Axis::Rows, Join::Outer)?;
        let (own, theirs) = own.aligned(vm, Axis::Columns, &theirs, Axis::Columns, Join::Outer)?;
        return own.map_numbered(vm, |vm, at, cells| kernel(vm, cells, &theirs.cells[at]));
    }
    let (own, theirs) = own.aligned(vm, axis, &theirs, Axis::Rows, Join::Outer)?;
    let result = own.map_numbered(vm, |vm, at, cells| match axis {
        Axis::Rows => kernel(vm, cells, &theirs.cells[0]),
        Axis::Columns => theirs.cells[0].take(vm, &[at])?.inferred(vm).and_then(|cell| kernel(vm, cells, &cell)),
    })?;
    match result.series() {
        Some(series) => Series { name: shared_name(vm, &series.name, &theirs.name())?, ..series }.framed(),
        None => Ok(result),
    }
}

/// Something list-like under the labels of `own`.
fn labelled_like(vm: &mut Vm, own: &Frame, other: &Value, axis: Axis) -> Result<Frame> {
    if let Some(series) = mapping_of(vm, other)? {
        return series.framed();
    }
    if !own.is_series && other.downcast::<Array>().is_some_and(|array| array.ndim() == 2) {
        let array = Array::from_value(vm, other)?.broadcast(vm, &[own.len(), own.width()])?.into_value(vm)?;
        return super::construction::frame(vm, &array, Some(own.index.clone()), Some(own.columns.clone()), None);
    }
    let (labels, mut cells) = (own.labels(axis), cells_of(vm, other)?);
    if own.is_series {
        cells = cells.stretched(vm, labels.len())?;
    }
    let (wanted, given) = (labels.len(), cells.len());
    if wanted != given {
        return Err(Error::value_error(match own.is_series {
            true => format!("operands could not be broadcast together with shapes ({wanted},) ({given},) "),
            false => format!("Unable to coerce to Series, length must be {wanted}: given {given}"),
        }));
    }
    Series::new(labels.clone(), cells, Index::of(other).map_or(own.name(), |index| index.name())).framed()
}

/// Which operand decides what the result is. A frame comes before a series, an index and an array.
fn rank(value: &Value) -> u8 {
    match Frame::of(value) {
        Some(frame) => 4 - u8::from(frame.is_series),
        None => u8::from(is_pandas(value)) + u8::from(Index::of(value).is_some()),
    }
}

/// `a <operation> b`, where at least one is pandas'.
pub(crate) fn operate(vm: &mut Vm, operation: Operation, a: &Value, b: &Value) -> Result<Value> {
    vm.charge(64)?;
    let is_reversed = rank(b) > rank(a);
    let (this, other) = if is_reversed { (b, a) } else { (a, b) };
    let kernel = |vm: &mut Vm, own: &Cells, theirs: &Cells| match (operation, is_reversed) {
        (Operation::Compare(op), true) => Operation::Compare(op.swapped()).apply(vm, own, theirs),
        (_, true) => operation.apply(vm, theirs, own),
        _ => operation.apply(vm, own, theirs),
    };
    let Some(own) = Frame::of(this) else {
        let is_single =
            !is_list_like(other) || other.as_tuple().is_some() && Index::of(this).is_some_and(|index| index.is_multi());
        let (own, theirs) =
            (cells_of(vm, this)?, if is_single { Cells::single(vm, other)? } else { cells_of(vm, other)? });
        let cells = scalar_for(vm, &theirs, &own).and_then(|theirs| kernel(vm, &own, &theirs))?;
        return match Index::of(this).filter(|_| !matches!(operation, Operation::Compare(_))) {
            None => cells.into_value(vm),
            Some(index) => {
                let name = Index::of(other)
                    .map_or(Ok(index.name()), |theirs| shared_name(vm, &index.name(), &theirs.name()))?;
                let result = Index::new(cells, name)?;
                if index.step.is_some() { result.as_range(1)? } else { result }.into_value(vm)
            }
        };
    };
    if let Operation::Compare(_) = operation {
        check_comparable(vm, &own, other)?;
    }
    pair_up(vm, &own, other, Axis::Columns, kernel)?.into_value(vm)
}

fn check_comparable(vm: &mut Vm, own: &Frame, other: &Value) -> Result<()> {
    let complaint = match Frame::of(other) {
        Some(theirs) if own.is_series && !own.index.equals(vm, &theirs.index)? => {
            "Can only compare identically-labeled Series objects"
        }
        Some(theirs)
            if !(theirs.is_series
                || own.index.equals(vm, &theirs.index)? && own.columns.equals(vm, &theirs.columns)?) =>
        {
            "Can only compare identically-labeled (both index and columns) DataFrame objects"
        }
        Some(theirs) if !own.is_series && theirs.is_series && !own.columns.equals(vm, &theirs.index)? => {
            "Operands are not aligned. Do `left, right = left.align(right, axis=1)` before operating."
        }
        None if own.is_series && other.with_items(<[_]>::len).is_some_and(|len| len != own.len()) => {
            "Lengths must match to compare"
        }
        _ => return Ok(()),
    };
    Err(Error::value_error(complaint))
}

pub(crate) fn binary(vm: &mut Vm, op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    match op {
        BinaryOp::MatrixMultiply if let Some(own) = Frame::of(a) => dot(vm, own, b),
        BinaryOp::MatrixMultiply if Series::of(b).is_some() => {
            crate::library::science::numpy::call(vm, "dot", &[a.clone(), b.clone()])
        }
        BinaryOp::MatrixMultiply | BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
            Err(refuse(format_args!("this `{}` with a series or a frame", op.symbol()), "Call `to_numpy()` first."))
        }
        BinaryOp::DivMod => Value::pair(binary(vm, BinaryOp::FloorDivide, a, b)?, binary(vm, BinaryOp::Modulo, a, b)?),
        _ => operate(vm, Operation::Arithmetic(op), a, b),
    }
}

/// [`Object::binary`] for every type of pandas that holds cells.
pub(super) fn hook(vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
    match (side, this.downcast::<Handle>()) {
        // `"%s" % series` formats it.
        (Side::Right, _) if op == BinaryOp::Modulo && other.as_str().is_some() => Ok(None),
        (Side::Right, _) => binary(vm, op, other, this).map(Some),
        (Side::InPlace, Some(handle)) if rank(other) <= rank(this) && op != BinaryOp::MatrixMultiply => {
            let (own, Some(result)) = (handle.get()?, Frame::of(&binary(vm, op, this, other)?)) else {
                return Ok(None);
            };
            let mut result = result.reindexed(vm, Axis::Rows, &own.index, None)?;
            if !own.is_series {
                result = result.reindexed(vm, Axis::Columns, &own.columns, None)?;
            }
            handle.set(Frame { columns: own.columns, ..result }).map(|()| Some(this.clone()))
        }
        _ => binary(vm, op, this, other).map(Some),
    }
}

pub(super) fn unary(vm: &mut Vm, this: &Value, op: UnaryOp) -> Hook<Value> {
    match (Frame::of(this), Index::of(this)) {
        (Some(frame), _) => frame.map(vm, |vm, cells| cells.unary(vm, op))?.into_value(vm),
        (_, Some(index)) => Index::new(index.cells(vm)?.unary(vm, op)?, index.name())?.into_value(vm),
        _ => cells_of(vm, this)?.unary(vm, op)?.into_value(vm),
    }
    .map(Some)
}

fn dot(vm: &mut Vm, own: Frame, other: &Value) -> Result<Value> {
    let inner = if own.is_series { &own.index } else { &own.columns };
    let theirs = Frame::of(other).map(|theirs| {
        match theirs.len() == inner.len() && inner.positions_shared(vm, &theirs.index, false)?.is_empty() {
            true => theirs.reindexed(vm, Axis::Rows, inner, None),
            false => Err(Error::value_error("matrices are not aligned")),
        }
    });
    let theirs = theirs.transpose()?;
    let right = theirs.as_ref().map_or_else(|| Ok(other.clone()), |theirs| theirs.to_array(vm)?.into_value(vm))?;
    let left = own.to_array(vm)?.into_value(vm)?;
    let product = crate::library::science::numpy::call(vm, "dot", &[left, right])?;
    let columns = theirs.filter(|theirs| !theirs.is_series).map(|theirs| theirs.columns);
    match product.downcast::<Array>().map(Array::ndim) {
        Some(2) => super::construction::frame(vm, &product, Some(own.index), columns, None)?.into_value(vm),
        Some(_) if !own.is_series || columns.is_some() => {
            Series::new(columns.unwrap_or(own.index), cells_of(vm, &product)?, Value::NONE).into_value(vm)
        }
        _ => Ok(product),
    }
}

fn align(
    vm: &mut Vm,
    mut own: Frame,
    mut other: Frame,
    how: Join,
    axis: Option<Axis>,
    fill: Option<&Value>,
) -> Result<(Frame, Frame)> {
    if own.is_series != other.is_series && (axis.is_none() || own.is_series) {
        return Err(Error::value_error("Must specify axis=0 or 1"));
    }
    for along in [Axis::Rows, Axis::Columns] {
        if axis.map_or(along == Axis::Rows || !own.is_series, |axis| axis == along) {
            (own, other) =
                own.aligned(vm, own.checked(along)?, &other, if other.is_series { Axis::Rows } else { along }, how)?;
        }
    }
    let Some(fill) = fill.map(|fill| Cells::single(vm, fill)).transpose()? else { return Ok((own, other)) };
    Ok((own.map(vm, |vm, cells| cells.filled(vm, &fill))?, other.map(vm, |vm, cells| cells.filled(vm, &fill))?))
}

fn equals(vm: &mut Vm, own: &Frame, other: &Value) -> Result<bool> {
    let Some(theirs) = Frame::of(other).filter(|theirs| theirs.is_series == own.is_series) else { return Ok(false) };
    if !own.index.equals(vm, &theirs.index)? || !own.is_series && !own.columns.equals(vm, &theirs.columns)? {
        return Ok(false);
    }
    for (a, b) in own.cells.iter().zip(theirs.cells.iter()) {
        let flags =
            if a.kind == b.kind { Operation::Compare(Comparison::Equal).apply(vm, a, b)?.mask(vm)? } else { None };
        if !flags.is_some_and(|flags| (0..a.len()).all(|at| flags[at] || a.is_missing(at) && b.is_missing(at))) {
            return Ok(false);
        }
    }
    Ok(true)
}
