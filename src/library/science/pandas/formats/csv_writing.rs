//! `to_csv`

use super::{delivered, has_mark};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::strings::{CSV, IO};

pub(crate) static METHODS: &[Native] = array_natives! {
    /// The cells as CSV: as text, or written to a buffer or to a file that becomes an artifact.
    ///
    /// >>> pandas.DataFrame({"a": [1, 2]}).to_csv(index=False)
    /// 'a\n1\n2\n'
    "to_csv(self, path_or_buf=None, *, sep=',', na_rep='', float_format=None, columns=None, header=True, index=True, \
        index_label=None, mode='w', encoding=None, quoting=None, quotechar='\"', lineterminator=None, date_format=None)" => to_csv;
};

struct Formats<'a> {
    missing: &'a Value,
    floats: Option<&'a Value>,
    dates: Option<&'a Value>,
}

impl Formats<'_> {
    /// What the writer gets for each cell. A number stays one, so that it can go unquoted.
    fn fields(&self, vm: &mut Vm, cells: &Cells) -> Result<Items> {
        let cells = cells.decoded(vm)?;
        let shown = match (cells.kind.time(), self.dates) {
            (Some(kind), Some(_)) if !kind.is_timedelta() => cells,
            (Some(_), _) => cells.cast(vm, &Kind::Str)?,
            _ => cells,
        };
        generate(vm, shown.len(), |vm, at| match (shown.get(vm, at)?, self.floats, self.dates) {
            _ if shown.is_missing(at) => Ok(self.missing.clone()),
            (float, Some(format), _) if shown.kind.is_float() => match format.as_str() {
                None => vm.call_with(format, &float),
                Some(text) if text.contains('%') && !text.contains('{') => vm.binary(BinaryOp::Modulo, format, &float),
                Some(_) => vm.call_method(format, "format", &[float]),
            },
            (date, _, Some(format)) if shown.kind.time().is_some() => {
                vm.call_method(&date, "strftime", std::slice::from_ref(format))
            }
            (cell, ..) => Ok(plain(&cell).clone()),
        })
    }
}

/// The lines above the cells. `names` go over the index.
fn header_rows(vm: &mut Vm, frame: &Frame, header: &Value, mut names: Items, formats: &Formats) -> Result<Items> {
    let blank = Value::str("")?;
    let mut rows = Items::new();
    if is_list_like(header) || !frame.columns.is_multi() {
        let labels = if is_list_like(header) {
            vm.collect(header)?
        } else {
            formats.fields(vm, &frame.columns.levels[0].cells)?
        };
        if labels.len() != frame.width() {
            return Err(Error::value_error(format!("Writing {} cols but got {} aliases", frame.width(), labels.len())));
        }
        names.extend_from_slice(&labels)?;
        return Ok(Items::from_slice(&[Value::list(names)?])?);
    }
    for level in frame.columns.levels.iter() {
        let mut row = gather(vm, (0..names.len()).map(|at| if at == 0 { level.name.clone() } else { blank.clone() }))?;
        row.extend_from_slice(&formats.fields(vm, &level.cells)?)?;
        rows.push(Value::list(row)?)?;
    }
    if names.iter().any(|name| !name.is_none()) {
        names.grow_with(names.len() + frame.width(), || blank.clone())?;
        rows.push(Value::list(names)?)?;
    }
    Ok(rows)
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn to_csv(
    vm: &mut Vm,
    (frame, this): This,
    target: Option<&Value>,
    separator: &Value,
    missing: &Value,
    floats: Option<&Value>,
    columns: Option<&Value>,
    header: &Value,
    has_index: bool,
    index_label: Option<&Value>,
    mode: &str,
    encoding: Option<&str>,
    quoting: Option<i64>,
    quote: &Value,
    terminator: Option<&str>,
    dates: Option<&Value>,
) -> Result<Value> {
    let (mut frame, formats) = (frame.as_table(vm)?, Formats { missing, floats, dates });
    if let Some(columns) = columns {
        frame = frame.selection(vm, columns)?.as_table(vm)?;
    }
    let levels = if has_index { &frame.index.levels[..] } else { &[] };
    let names = match index_label.filter(|_| has_index) {
        Some(Value::Bool(_, false)) => Items::new(),
        Some(label) => listed(vm, label)?,
        None => gather(vm, levels.iter().map(|level| level.name.clone()))?,
    };
    let buffer = call_in(vm, &IO, "StringIO", &[], &[("newline", Value::str("")?)])?;
    if has_mark(encoding)? && target.is_some_and(|target| target.as_str().is_some()) {
        vm.call_method(&buffer, "write", &[Value::char('\u{feff}')?])?;
    }
    let dialect = [
        ("delimiter", separator.clone()),
        ("quoting", Value::int(quoting.unwrap_or(0))),
        ("quotechar", quote.clone()),
        ("lineterminator", Value::str(terminator.unwrap_or("\n"))?),
    ];
    let writer = call_in(vm, &CSV, "writer", std::slice::from_ref(&buffer), &dialect)?;
    let write = vm.get_attr(&writer, "writerow")?;
    if is_list_like(header) || vm.truth(header)? {
        header_rows(vm, &frame, header, names, &formats)?
            .iter()
            .try_for_each(|row| vm.call_with(&write, row).map(drop))?;
    }
    let columns = try_map(vm, levels.iter().map(|level| &level.cells).chain(frame.cells.iter()), |vm, cells| {
        formats.fields(vm, cells)
    })?;
    for row in 0..frame.len() {
        let fields = Value::list(gather(vm, columns.iter().map(|column| column[row].clone()))?)?;
        vm.call_with(&write, &fields)?;
    }
    let text = vm.call_method(&buffer, "getvalue", &[])?;
    delivered(vm, text, this, target, mode)
}
