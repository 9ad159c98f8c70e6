//! The text of each cell of a column.

use super::layout::{Side, pad_all, text, widest};
use crate::library::science::pandas::arrays::ExtensionArray;
use crate::library::science::pandas::options::Setting;
use crate::library::science::pandas::prelude::*;

/// Containers nested deeper than this are written as `str` writes them.
const DEEPEST_OPENED: usize = 3;

#[derive(Clone)]
pub(crate) struct Format {
    /// The text of NaN.
    pub(crate) missing: Value,
    /// A function or a `%` template for floats.
    pub(crate) floats: Option<Value>,
    /// A function for every cell that is not missing.
    pub(crate) formatter: Option<Value>,
    /// Whether a space stands where a minus sign would.
    pub(crate) leading_space: bool,
    pub(crate) precision: usize,
}

impl Format {
    pub(crate) fn new(vm: &mut Vm) -> Result<Self> {
        let floats = Some(Setting::FloatFormat.value(vm)?).filter(|format| !format.is_none());
        let precision = Setting::Precision.limit(vm)?.unwrap_or(6);
        Ok(Self { missing: Value::str("NaN")?, floats, formatter: None, leading_space: true, precision })
    }

    pub(crate) fn texts(&self, vm: &mut Vm, cells: &Cells) -> Result<Items> {
        match (&cells.kind, &self.formatter) {
            (Kind::Category(own), _) if own.labels.kind.is_integer() && cells.has_missing() => {
                cells.cast(vm, &Kind::Object).and_then(|objects| self.texts(vm, &objects))
            }
            (Kind::Category(own), None) if matches!(own.labels.kind, Kind::Interval { .. }) && cells.has_missing() => {
                cells.to_items(vm).and_then(|bins| try_map(vm, bins.iter(), |vm, bin| self.object_text(vm, bin)))
            }
            (Kind::Category(_), _) => cells.decoded(vm).and_then(|labels| self.texts(vm, &labels)),
            (Kind::Float, _) => self.float_texts(vm, cells),
            (Kind::Time(kind), None) => {
                let (texts, is_spaced) = (time::texts(vm, cells)?, kind.span().is_none() && self.leading_space);
                try_map(vm, texts.iter(), |_, own| Value::concatenated(if is_spaced { " " } else { "" }, text(own)))
            }
            (kind, Some(formatter))
                if matches!(kind, Kind::Int(_)) || kind.time().is_some_and(|time| time.span().is_some()) =>
            {
                generate(vm, cells.len(), |vm, at| {
                    cells.scalar(vm, at).and_then(|cell| formatted(vm, formatter, &cell))
                })
            }
            (Kind::Int(_), None) => {
                try_map(vm, cells.ints(), |_, &int| Value::str(&format!("{}{int}", self.space(int < 0))))
            }
            _ => generate(vm, cells.len(), |vm, at| cells.get(vm, at).and_then(|cell| self.object_text(vm, &cell))),
        }
    }

    fn space(&self, is_negative: bool) -> &'static str {
        if self.leading_space && !is_negative { " " } else { "" }
    }

    fn object_text(&self, vm: &mut Vm, cell: &Value) -> Result<Value> {
        let float = cell.as_float().filter(|float| !float.is_nan());
        let own = match (float, &self.formatter, &self.floats) {
            (Some(_), None, Some(format)) => return formatted(vm, format, cell),
            (Some(_), Some(_), Some(format)) if !self.leading_space => return formatted(vm, format, cell),
            (Some(float), formatter, None) if formatter.is_none() || !self.leading_space => {
                vm.charge(20 + self.precision)?;
                let digits = format!("{}{float:.*}", if float.is_sign_negative() { "" } else { " " }, self.precision);
                let trimmed = digits.trim_end_matches('0');
                return Value::concatenated(trimmed, if trimmed.ends_with('.') { "0" } else { "" });
            }
            _ if cell.as_float().is_some_and(f64::is_nan) => self.missing.clone(),
            (_, Some(formatter), _) if !is_missing(cell) && !is_pandas(cell) => formatted(vm, formatter, cell)?,
            _ if is_pandas(cell)
                && cell.downcast::<ExtensionArray>().is_none_or(|array| array.0.kind.categories().is_some()) =>
            {
                Value::from_buffer(vm.text(cell)?)?
            }
            _ => Value::from_buffer(pretty(vm, cell, false)?)?,
        };
        vm.charge_bytes(text(&own).len())?;
        Value::concatenated(self.space(false), text(&own))
    }

    /// One number of decimals for the column, or scientific notation for all of it.
    fn float_texts(&self, vm: &mut Vm, cells: &Cells) -> Result<Items> {
        let floats = cells.floats(vm)?;
        let each = |vm: &mut Vm, write: &dyn Fn(&mut Vm, usize) -> Result<Value>| {
            generate(
                vm,
                floats.len(),
                |vm, at| if floats[at].is_nan() { Ok(self.missing.clone()) } else { write(vm, at) },
            )
        };
        if let Some(format) = self.formatter.as_ref().or(self.floats.as_ref()) {
            return each(vm, &|vm, at| cells.scalar(vm, at).and_then(|cell| formatted(vm, format, &cell)));
        }
        let written = |vm: &mut Vm, at: usize, notation: char| {
            let (mut out, spec) = (TextBuffer::new(), format!("{}.{}{notation}", self.space(false), self.precision));
            vm.charge(4)?;
            vm.write_formatted(&mut out, &Value::float(floats[at]), &spec)?;
            Value::str(&out)
        };
        let mut fixed = each(vm, &|vm, at| written(vm, at, 'f'))?;
        let zeros = |own: &Value| text(own).len() - text(own).trim_end_matches('0').len();
        let spare =
            fixed.iter().zip(floats.iter()).filter(|(_, float)| float.is_finite()).map(|(own, _)| zeros(own)).min();
        let spare = spare.unwrap_or(0).min(self.precision.saturating_sub(1));
        for (own, _) in fixed.iter_mut().zip(floats.iter()).filter(|(_, float)| float.is_finite()) {
            *own = Value::str(&text(own)[..text(own).len() - spare])?;
        }
        let is_tiny = |float: &f64| *float != 0.0 && float.abs() < 10_f64.powi(-(self.precision as i32));
        let is_too_long = widest(&fixed) > self.precision + 6 && floats.iter().any(|float| float.abs() > 1e6);
        if is_too_long || floats.iter().any(is_tiny) { each(vm, &|vm, at| written(vm, at, 'e')) } else { Ok(fixed) }
    }
}

fn formatted(vm: &mut Vm, format: &Value, cell: &Value) -> Result<Value> {
    let result = match format.as_str() {
        Some(template) if !template.contains('%') => vm.call_method(format, "format", std::slice::from_ref(cell))?,
        Some(_) => vm.binary(BinaryOp::Modulo, format, cell)?,
        None => vm.call_with(format, cell)?,
    };
    Value::from_buffer(vm.text(&result)?)
}

/// The labels of one level. Numbers are as wide as each other, and flush left.
pub(super) fn label_texts(vm: &mut Vm, labels: &Cells) -> Result<Items> {
    if labels.kind.time().is_some() {
        return time::texts(vm, labels);
    }
    let missing = Value::str(if labels.kind == Kind::Float { " NaN" } else { "NaN" })?;
    let mut texts = Format { missing, ..Format::new(vm)? }.texts(vm, labels)?;
    if labels.kind.is_numeric() {
        texts = pad_all(vm, &texts, widest(&texts), Side::Left)?;
    }
    let indent = |own: &Value| text(own).len() - text(own).trim_start_matches(' ').len();
    let shared = texts.iter().map(indent).min().unwrap_or(0);
    try_map(vm, texts.iter(), |_, own| Value::str(&text(own)[shared..]))
}

/// A value as pandas shows one in a table: text has no quotes unless `quotes`, even inside a list.
pub(super) fn pretty(vm: &mut Vm, value: &Value, quotes: bool) -> Result<TextBuffer> {
    let mut out = TextBuffer::new();
    write_pretty(vm, value, quotes, 0, &mut out).map(|()| out)
}

fn write_pretty(vm: &mut Vm, value: &Value, quotes: bool, depth: usize, out: &mut TextBuffer) -> Result<()> {
    vm.charge(6)?;
    let is_iterator = value.as_object().is_some_and(|object| object.is_iterator());
    if !is_list_like(value) || is_iterator || depth >= DEEPEST_OPENED {
        let (whole, quote) = (vm.text(value)?, if quotes && value.as_str().is_some() { "'" } else { "" });
        vm.charge(whole.len() / 8)?;
        out.push_str(quote)?;
        for c in whole.chars() {
            match c {
                '\t' | '\n' | '\r' => write!(out, "{}", c.escape_default())?,
                _ => out.push(c)?,
            }
        }
        return Ok(out.push_str(quote)?);
    }
    let most = Setting::MaxItems.limit(vm)?.unwrap_or(usize::MAX);
    let (open, close) = match value.base_or_self() {
        Value::Dict(..) | Value::Record(..) => ("{", "}"),
        Value::Set(_, set) if set.is_frozen() => ("frozenset({", "})"),
        Value::Set(..) => ("{", "}"),
        Value::Tuple(_, items) if items.len() == 1 => ("(", ",)"),
        Value::List(..) => ("[", "]"),
        _ if is_pandas(value) || value.downcast::<Array>().is_some() => ("[", "]"),
        _ => ("(", ")"),
    };
    out.push_str(open)?;
    let (items, mut written) = (vm.iterate(value)?, 0);
    while let Some(item) = items.next(vm)? {
        out.push_str(if written > 0 { ", " } else { "" })?;
        if written == most {
            out.push_str("...")?;
            break;
        }
        write_pretty(vm, &item, quotes || value.as_dict().is_some(), depth + 1, out)?;
        if let Some(member) = value.as_dict().map(|dict| dict.get(vm, &item)).transpose()?.flatten() {
            out.push_str(": ")?;
            write_pretty(vm, &member, true, depth + 1, out)?;
        }
        written += 1;
    }
    Ok(out.push_str(close)?)
}

/// A cell as the `repr` of an index or an array lists it.
pub(super) fn quoted_texts(vm: &mut Vm, cells: &Cells) -> Result<Items> {
    if let Some(kind) = cells.kind.time() {
        let texts = time::texts(vm, cells)?;
        return generate(vm, texts.len(), |vm, at| match text(&texts[at]) {
            "NaT" if kind.is_timedelta() => Ok(texts[at].clone()),
            // Each moment has its own number of decimals.
            own if kind.is_datetime() && own.contains('.') => {
                let moment = cells.get(vm, at)?;
                Value::str(&format!("'{}'", &*vm.text(&moment)?))
            }
            own => Value::str(&format!("'{own}'")),
        });
    }
    generate(vm, cells.len(), |vm, at| {
        let cell = cells.get(vm, at)?;
        Value::from_buffer(pretty(vm, &cell, true)?)
    })
}
