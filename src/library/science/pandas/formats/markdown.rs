//! `to_markdown`, laid out as by the `tabulate` package, to which pandas hands it.

use super::delivered;
use crate::library::science::pandas::prelude::*;

pub(crate) static METHODS: &[Native] = array_natives! {
    /// A Markdown table, in the `pipe` or the `github` format. Text that looks like a number is laid out as one.
    ///
    /// >>> pandas.DataFrame({"a": [1.5, 20]}).to_markdown(index=False).splitlines()
    /// ['|    a |', '|-----:|', '|  1.5 |', '| 20   |']
    "to_markdown(self, buf=None, *, index=True, tablefmt='pipe', floatfmt='g', intfmt='', missingval='', headers='keys')" => to_markdown;
};

/// A column is of the most general of these that any of its cells is.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Content {
    Nothing,
    Flag,
    Int,
    Float,
    Text,
}

/// The number in a text, which may have commas between its thousands.
fn number_in(text: &str) -> Option<f64> {
    let whole = text.trim_start_matches(['-', '+']).split('.').next()?;
    let is_grouped = whole
        .split(',')
        .enumerate()
        .all(|(at, group)| if at == 0 { (1..=3).contains(&group.len()) } else { group.len() == 3 });
    let number: f64 = if is_grouped { text.replace(',', "").trim().parse() } else { text.trim().parse() }.ok()?;
    (number.is_finite() || matches!(text, "inf" | "-inf" | "nan")).then_some(number)
}

fn is_whole(text: &str) -> bool {
    text.trim().bytes().all(|byte| byte.is_ascii_digit() || b"+-,".contains(&byte))
}

fn content_of(cell: &Value) -> Content {
    match (plain(cell), cell.as_str()) {
        (Value::None(_), _) | (_, Some("")) => Content::Nothing,
        (Value::Bool(..), _) | (_, Some("True" | "False")) => Content::Flag,
        (Value::Int(..) | Value::BigInt(..), _) => Content::Int,
        (Value::Float(..), _) => Content::Float,
        (_, Some(text)) if number_in(text).is_some() => {
            if is_whole(text) {
                Content::Int
            } else {
                Content::Float
            }
        }
        _ if cell.type_name().ends_with("Decimal") => Content::Float,
        _ => Content::Text,
    }
}

/// How many characters follow the decimal point, with the point.
fn tail(text: &str) -> usize {
    let point = text.rfind('.').or_else(|| text.rfind('e')).filter(|_| number_in(text).is_some());
    point.map_or(0, |at| text.len() - at)
}

struct Column {
    /// The header, and then the cells. Numbers are padded on the right, to line their points up.
    texts: MeteredVec<TextBuffer>,
    is_numeric: bool,
    width: usize,
}

impl Column {
    fn new(vm: &mut Vm, header: &Value, cells: &[Value], [floats, ints, missing]: [&str; 3]) -> Result<Self> {
        vm.charge(cells.iter().map(|cell| 16 + cell.as_str().map_or(0, str::len)).sum())?;
        let content =
            cells.iter().map(content_of).fold(Content::Nothing, |most, own| if own > most { own } else { most });
        let mut texts = try_map(vm, cells, |vm, cell| {
            let mut text = TextBuffer::new();
            match (content, cell.as_str()) {
                _ if cell.is_none() => text.push_str(missing)?,
                (Content::Float, Some(written)) if let Some(number) = number_in(written) => {
                    vm.write_formatted(&mut text, &Value::float(number), floats)?
                }
                (_, Some(written)) => text.push_str(written.trim())?,
                (Content::Float, _) => {
                    vm.to_float(cell).and_then(|number| vm.write_formatted(&mut text, &Value::float(number), floats))?
                }
                (Content::Int, _) => vm.write_formatted(&mut text, cell, ints)?,
                _ => vm.write_text(&mut text, cell)?,
            }
            Ok(text)
        })?;
        let is_numeric = matches!(content, Content::Int | Content::Float);
        let longest_tail = texts.iter().filter(|_| is_numeric).map(|text| tail(text)).max();
        texts.iter_mut().try_for_each(|text| {
            longest_tail.map_or(Ok(()), |longest| text.push_repeated(" ", longest - tail(text)))
        })?;
        texts.insert(0, vm.text(header)?)?;
        if texts.iter().any(|text| text.contains(['\n', '\r'])) {
            return Err(refuse("`to_markdown` of text with several lines", "Replace the line breaks first."));
        }
        let width = texts
            .iter()
            .enumerate()
            .map(|(at, text)| text.chars().count() + if at == 0 { 2 } else { 0 })
            .max()
            .unwrap_or(0);
        Ok(Self { texts, is_numeric, width })
    }
}

#[allow(clippy::too_many_arguments, reason = "tabulate's signature")]
fn to_markdown(
    vm: &mut Vm,
    (frame, this): This,
    target: Option<&Value>,
    has_index: bool,
    format: &str,
    floats: &Value,
    ints: &Value,
    missing: &str,
    headers: &Value,
) -> Result<Value> {
    let (frame, shows_sides) = (frame.as_table(vm)?, choice("tablefmt", format, &[("pipe", true), ("github", false)])?);
    // tabulate takes the cells from one array, so whole numbers beside floats, and booleans on their own, are floats.
    let kind = match Kind::common_to(frame.cells.iter()) {
        Kind::Time(kind) if !kind.has_zone() => {
            return Err(refuse("`to_markdown` of nothing but times", "Convert them with astype(str)."));
        }
        Kind::Bool | Kind::Float => Kind::Float,
        Kind::MaskedInt(_) if frame.width() == 1 && frame.cells[0].has_missing() => Kind::Float,
        _ => Kind::Object,
    };
    let mut columns = generate(vm, frame.width(), |vm, at| {
        Ok((frame.columns.label(vm, at)?, frame.cells[at].cast(vm, &kind)?.to_items(vm)?))
    })?;
    if has_index && (frame.len() > 0 || !frame.index.name().is_none()) {
        let name = Some(frame.index.name()).filter(|name| !name.is_none()).unwrap_or(Value::str("")?);
        columns.insert(0, (name, frame.index.labels(vm)?))?;
    }
    if headers.as_str() != Some("keys") {
        let (names, blank) = (listed(vm, headers)?, Value::str("")?);
        let lacking = columns.len().checked_sub(names.len()).filter(|_| is_list_like(headers) && !names.is_empty());
        let lacking = lacking.ok_or_else(|| refuse("these `headers`", "Give a name for each column."))?;
        columns
            .iter_mut()
            .enumerate()
            .for_each(|(at, column)| column.0 = at.checked_sub(lacking).map_or(&blank, |at| &names[at]).clone());
    }
    let columns = try_map(vm, columns.iter().enumerate(), |vm, (at, (header, cells))| {
        let [floats, ints] =
            [floats, ints].map(|given| given.as_str().map_or_else(|| given.item_at(at), |_| Some(given.clone())));
        let formats = [
            floats.as_ref().and_then(Value::as_str).unwrap_or("g"),
            ints.as_ref().and_then(Value::as_str).unwrap_or(""),
            missing,
        ];
        Column::new(vm, header, cells, formats)
    })?;
    let mut out = TextBuffer::new();
    for line in 0..if columns.is_empty() { 0 } else { frame.len() + 2 } {
        out.push_str(if line > 0 { "\n|" } else { "|" })?;
        for Column { texts, is_numeric, width } in columns.iter() {
            vm.charge(4 + width / 8)?;
            let (text, [left, right]) = (
                &texts[line.saturating_sub(1)],
                [!is_numeric, *is_numeric].map(|is_side| is_side && shows_sides && frame.len() > 0),
            );
            if line == 1 {
                out.push(if left { ':' } else { '-' })?;
                out.push_repeated("-", *width)?;
                out.push_str(if right { ":|" } else { "-|" })?;
                continue;
            }
            let padding = width - text.chars().count();
            out.push_repeated(" ", 1 + if *is_numeric { padding } else { 0 })?;
            out.push_str(text)?;
            out.push_repeated(" ", 1 + if *is_numeric { 0 } else { padding })?;
            out.push('|')?;
        }
    }
    let text = out.into_value(vm)?;
    delivered(vm, text, this, target, "w")
}
