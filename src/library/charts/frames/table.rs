//! The part of a series or a frame that is to be drawn.

use crate::library::charts::pyplot::prelude::*;

#[derive(Clone)]
pub(super) struct Column {
    /// `None` for a series that has none.
    pub(super) name: Value,
    pub(super) series: Value,
}

pub(super) struct Drawable {
    pub(super) index: Value,
    pub(super) columns: MeteredVec<Column>,
    /// What the columns are together, which titles the legend.
    pub(super) heading: Value,
    /// Whether it is one series, or one column that was asked for by itself.
    pub(super) is_single: bool,
}

pub(super) fn is_frame(data: &Value) -> bool {
    data.type_name() == "DataFrame"
}

pub(super) fn method(vm: &mut Vm, receiver: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
    Options::default().call(vm, receiver, name, arguments)
}

/// The name of the dtype, in lower case.
fn dtype(vm: &mut Vm, values: &Value) -> Result<String> {
    vm.get_attr(values, "dtype").and_then(|dtype| vm.text(&dtype)).map(|name| name.to_lowercase())
}

pub(super) fn is_numeric(vm: &mut Vm, values: &Value) -> Result<bool> {
    let dtype = dtype(vm, values)?;
    if dtype != "object" {
        return Ok(
            !dtype.starts_with("interval") && ["int", "uint", "float"].iter().any(|kind| dtype.starts_with(kind))
        );
    }
    let items = vm.collect(values)?;
    let is_number =
        |item: &Value| item.as_float().is_some() || item.as_int().is_some() && !matches!(item, Value::Bool(..));
    Ok(items.iter().any(is_number) && items.iter().all(|item| is_number(item) || item.is_none()))
}

/// The names of an index's levels, joined, or `None`.
pub(super) fn name_of(vm: &mut Vm, index: &Value) -> Result<Value> {
    let mut joined = TextBuffer::new();
    for name in vm.get_attr(index, "names").and_then(|names| vm.collect(&names))?.iter().filter(|name| !name.is_none())
    {
        joined.push_str(if joined.is_empty() { "" } else { "," })?;
        vm.write_text(&mut joined, name)?;
    }
    if joined.is_empty() { Ok(Value::NONE) } else { Value::from_buffer(joined) }
}

/// A label as pandas shows it on a chart, except that a date leaves out a time of midnight.
pub(super) fn label_text(vm: &mut Vm, label: &Value) -> Result<Value> {
    let (mut text, parts) = (TextBuffer::new(), label.as_tuple());
    for (at, part) in parts.unwrap_or(std::slice::from_ref(label)).iter().enumerate() {
        let own = vm.text(part)?;
        let own = if part.type_name() == "Timestamp" {
            own.trim_end_matches("+00:00").trim_end_matches(" 00:00:00")
        } else {
            &own
        };
        write!(text, "{}{own}", if at > 0 { ", " } else { "" })?;
    }
    if parts.is_some() { Value::str(&format!("({})", &*text)) } else { Value::from_buffer(text) }
}

impl Column {
    pub(super) fn label(&self, vm: &mut Vm) -> Result<Value> {
        if self.name.is_none() { Ok(Value::NONE) } else { label_text(vm, &self.name) }
    }

    pub(super) fn present(&self, vm: &mut Vm) -> Result<Value> {
        method(vm, &self.series, "dropna", &[])
    }

    pub(super) fn with_zeros(&self, vm: &mut Vm) -> Result<Value> {
        method(vm, &self.series, "fillna", &[Value::int(0)])
    }
}

/// A column by its label, or else by its position.
pub(super) fn column_of(vm: &mut Vm, frame: &Value, key: &Value) -> Result<Column> {
    let columns = vm.get_attr(frame, "columns")?;
    let name =
        if key.as_int().is_some() && !vm.contains(&columns, key)? { vm.get_item(&columns, key)? } else { key.clone() };
    Ok(Column { series: vm.get_item(frame, &name)?, name })
}

impl Drawable {
    /// `x` names the column that stands in for the index, and `y` those to draw. Otherwise all with numbers are drawn.
    pub(super) fn of(vm: &mut Vm, data: &Value, x: Option<&Value>, y: Option<&Value>) -> Result<Self> {
        let (mut all, mut heading) = (MeteredVec::new(), Value::NONE);
        let data = match x.filter(|_| is_frame(data)) {
            Some(x) => column_of(vm, data, x).and_then(|x| method(vm, data, "set_index", &[x.name]))?,
            None => data.clone(),
        };
        let is_single = !is_frame(&data) || y.is_some_and(|y| y.as_tuple().is_some() || !is_sequence(y));
        match y {
            _ if !is_frame(&data) => all.push(Column { name: vm.get_attr(&data, "name")?, series: data.clone() })?,
            Some(y) if is_single => all.push(column_of(vm, &data, y)?)?,
            Some(names) => vm.for_each(names, |vm, name| Ok(all.push(column_of(vm, &data, &name)?)?))?,
            None => method(vm, &data, "items", &[]).and_then(|pairs| {
                vm.for_each(&pairs, |vm, pair| {
                    unpack(vm, &pair).and_then(|[name, series]| Ok(all.push(Column { name, series })?))
                })
            })?,
        }
        if !is_single {
            heading = vm.get_attr(&data, "columns").and_then(|columns| name_of(vm, &columns))?;
        }
        let mut columns = MeteredVec::new();
        for column in all.drain_from(0) {
            let kind = dtype(vm, &column.series)?;
            if is_numeric(vm, &column.series)?
                || kind.starts_with("timedelta")
                || is_single && kind.starts_with("datetime")
            {
                columns.push(column)?;
            }
        }
        if columns.is_empty() {
            return Err(Error::type_error("no numeric data to plot"));
        }
        Ok(Self { index: vm.get_attr(&data, "index")?, columns, heading, is_single })
    }

    /// The rows at 0, 1, 2 and so on along a direction, with their labels as the ticks.
    pub(super) fn label_rows(&self, vm: &mut Vm, ax: &Value, direction: usize) -> Result<Value> {
        let labels = vm.collect(&self.index)?;
        let positions = Data::of((0..labels.len()).map(|at| at as f64))
            .and_then(|all| array(vm, &all.values, true, Origin::NONE))?;
        let labels = list(labels.iter().map(|label| label_text(vm, label)))?;
        method(vm, ax, ["set_xticks", "set_yticks"][direction], &[positions.clone(), labels]).map(|_| positions)
    }

    /// The index if it has numbers or dates, and otherwise the rows' positions.
    pub(super) fn positions(&self, vm: &mut Vm, ax: &Value) -> Result<Value> {
        let first = vm.iterate(&self.index)?.next(vm)?;
        let has_dates =
            first.is_some_and(|first| is_among(first.type_name(), "Timestamp Period date datetime NaTType"));
        if has_dates || is_numeric(vm, &self.index)? { Ok(self.index.clone()) } else { self.label_rows(vm, ax, X) }
    }
}
