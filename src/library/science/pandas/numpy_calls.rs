//! What numpy does when it is handed one of pandas' objects.

use super::construction;
use super::operators::pair_up;
use super::prelude::*;
use crate::library::science::numpy::Axes;
use crate::runtime::native::{Body, Slots};

/// The cells of a series, a frame, an index or one of pandas' arrays.
pub(crate) fn as_array(vm: &mut Vm, value: &Value) -> Hook<Array> {
    match Frame::of(value) {
        Some(frame) => frame.to_array(vm).map(Some),
        None => is_pandas(value).then(|| cells_of(vm, value)?.to_array(vm)).transpose(),
    }
}

/// Calls an element-wise function of one or two operands, column by column, and keeps the labels.
/// `None` if no operand has any. A function that is an `operator` follows pandas' rules for that.
pub(crate) fn element_wise(
    vm: &mut Vm,
    operands: &[Value],
    operator: Option<Operation>,
    mut call: impl FnMut(&mut Vm, &[Value]) -> Result<Value>,
) -> Hook<Value> {
    let is_labelled = |value: &Value| Frame::of(value).is_some() || Index::of(value).is_some();
    let Some(first) = operands
        .iter()
        .position(|value| Frame::of(value).is_some())
        .or(operands.iter().position(is_labelled))
        .filter(|_| operands.len() <= 2)
    else {
        return Ok(None);
    };
    let index = Index::of(&operands[first]);
    let frame = Frame::of(&operands[first])
        .map_or_else(|| Index::from_value(vm, &operands[first])?.to_series(vm)?.framed(), Ok)?;
    let result =
        pair_up(vm, &frame, operands.get(1 - first).unwrap_or(&Value::NONE), Axis::Columns, |vm, own, other| {
            if own.kind.time().is_some() {
                return Err(refuse("this function of numpy on times", "Use the methods of the series."));
            }
            if let Some(operator) = operator {
                let (a, b) = if first == 0 { (own, other) } else { (other, own) };
                return operator.apply(vm, a, b);
            }
            let mut arrays = [unmasked_array(vm, own)?, unmasked_array(vm, other)?];
            arrays.swap(0, first);
            let cells = call(vm, &arrays[..operands.len()]).and_then(|result| cells_of(vm, &result))?;
            cells.masked_like(vm, [own, other])
        })?;
    match index {
        Some(index) if !matches!(operator, Some(Operation::Compare(_))) => {
            Index::new(result.cells[0].clone(), index.name())?.into_value(vm)
        }
        Some(_) => result.cells[0].clone().into_value(vm),
        None => result.into_value(vm),
    }
    .map(Some)
}

/// Puts the labels of the series or frames among the operands on what `call` makes of their cells, which has their shape.
pub(crate) fn keeping_labels(
    vm: &mut Vm,
    operands: &[Value],
    call: impl FnOnce(&mut Vm) -> Result<Value>,
) -> Result<Value> {
    let mut frames = operands.iter().filter_map(Frame::of);
    let Some(first) = frames.next() else { return call(vm) };
    let mut name = first.name();
    for other in frames {
        let has_same_columns =
            first.is_series == other.is_series && (first.is_series || first.columns.equals(vm, &other.columns)?);
        if !has_same_columns || !first.index.equals(vm, &other.index)? {
            return Err(refuse("this function of numpy on operands with different labels", "Call `align` first."));
        }
        name = shared_name(vm, &name, &other.name())?;
    }
    if operands
        .iter()
        .filter_map(Frame::of)
        .any(|frame| frame.cells.iter().any(|cells| cells.kind.is_masked() || cells.kind.time().is_some()))
    {
        return Err(refuse("this function of numpy on times or nullable columns", "Use the methods of the series."));
    }
    let (result, index) = (call(vm)?, Some(first.index.clone()));
    match first.is_series {
        true => construction::series(vm, &result, index, None, &name)?.into_value(vm),
        false => construction::frame(vm, &result, index, Some(first.columns.clone()), None)?.into_value(vm),
    }
}

/// Makes a series of what was reduced along one axis of a frame.
pub(crate) fn labelled_across(vm: &mut Vm, operand: &Value, axes: &Axes, reduced: Value) -> Result<Value> {
    let is_vector = reduced.downcast::<Array>().is_some_and(|array| array.ndim() == 1);
    let Some(frame) = Frame::of(operand).filter(|frame| !frame.is_series && is_vector) else { return Ok(reduced) };
    let labels = if axes.resolve(2)?.contains(&0) { frame.columns } else { frame.index };
    construction::series(vm, &reduced, Some(labels), None, &Value::NONE)?.into_value(vm)
}

/// A series from its end, with its labels. `None` for any other value.
pub(crate) fn reversed_series(vm: &mut Vm, value: &Value) -> Hook<Value> {
    let Some(series) = Series::of(value) else { return Ok(None) };
    let backwards = gather(vm, (0..series.len()).rev())?;
    series.take(vm, &backwards)?.into_value(vm).map(Some)
}

/// Refuses what was `chosen` among spans of time and integers, if it has both. numpy would make spans of the integers.
pub(crate) fn refuse_spans_beside_integers(vm: &mut Vm, choices: &[Value], chosen: &Array) -> Result<()> {
    let holds_spans = |cells: &Cells| cells.kind.time().is_some_and(TimeKind::is_timedelta);
    if !choices.iter().filter_map(Frame::of).any(|frame| frame.cells.iter().any(holds_spans)) {
        return Ok(());
    }
    let column = chosen.column(vm)?;
    match (0..column.len()).any(|at| column.get(at).as_int().is_some()) {
        true => Err(refuse("choosing between spans of time and integers", "Use `pd.Timedelta(0)` or `pd.NaT`.")),
        false => Ok(()),
    }
}

/// The cells as numpy is given them. Nullable integers and booleans keep their type, with a harmless 1 in each gap.
fn unmasked_array(vm: &mut Vm, cells: &Cells) -> Result<Value> {
    if !matches!(cells.kind, Kind::MaskedInt(_) | Kind::MaskedBool) {
        return cells.to_array(vm)?.into_value(vm);
    }
    let filled = cells.ints().iter().map(|&int| if int == MISSING { 1 } else { int });
    let filled = Cells::collect(vm, filled, cells.origins().clone())?;
    filled.cast(vm, &cells.kind.unmasked())?.to_array(vm)?.into_value(vm)
}

/// The body of a function of numpy that hands a series or a frame to its own method of this name.
pub(crate) struct Deferring<F>(pub(crate) &'static str, pub(crate) F);

impl<'a, Arguments, F: Body<'a, Arguments>> Body<'a, Deferring<Arguments>> for Deferring<F> {
    const ARITY: usize = F::ARITY;

    fn invoke(self, vm: &mut Vm, slots: &mut Slots<'a>, out: &mut Value) -> Result<()> {
        match defer(vm, self.0, slots)? {
            Some(result) => {
                *out = result;
                Ok(())
            }
            None => self.1.invoke(vm, slots, out),
        }
    }
}

fn defer(vm: &mut Vm, name: &str, slots: &Slots) -> Hook<Value> {
    const METHODS: &str = "all any argmax argmin argsort clip cumprod cumsum max mean min prod repeat round squeeze std \
        sum take transpose var";
    let mut arguments = slots.arguments();
    let Some((_, receiver)) = arguments.next() else { return Ok(None) };
    // A frame has no `repeat`, so numpy uses its own.
    let has_method =
        |frame: Frame| METHODS.split(' ').any(|method| method == name) && (frame.is_series || name != "repeat");
    if !Frame::of(receiver).is_some_and(has_method) {
        return Ok(None);
    }
    // numpy's own are used for these, and there a gap spoils all that follows it.
    if name.starts_with("cum")
        && Frame::of(receiver).is_some_and(|frame| frame.cells.iter().any(|cells| cells.kind.is_masked()))
    {
        return Err(refuse(format_args!("`np.{name}` of a nullable column"), "Use the method of the series."));
    }
    let mut keywords = Vec::new();
    for (parameter, value) in arguments {
        match (parameter, value) {
            ("axis", Value::None(_)) if name == "take" => return Ok(None),
            ("axis", _) if name == "argsort" => {}
            ("axis", Value::None(_)) if name == "repeat" => {}
            ("axis" | "ddof" | "decimals", _) => keywords.push((parameter, value.clone())),
            (_, Value::None(_) | Value::Bool(_, false) | Value::Unbound(_)) => {}
            ("a_min" | "min", _) => keywords.push(("lower", value.clone())),
            ("a_max" | "max", _) => keywords.push(("upper", value.clone())),
            _ => keywords.push((parameter, value.clone())),
        }
    }
    call_on(vm, receiver, name, &[], &keywords).map(Some)
}
