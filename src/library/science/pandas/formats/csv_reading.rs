//! `read_csv`

use super::{has_mark, opened};
use crate::library::science::pandas::prelude::*;
use crate::library::science::pandas::time::{Conversion, Format};
use crate::library::stdlib::strings::{CSV, IO};

pub(crate) static FUNCTIONS: &[Native] = array_natives! {
    /// A frame from CSV in a buffer such as `io.StringIO`, or in a file that the script wrote. Cells cite what the text does.
    ///
    /// Differs: a float of more than 15 digits is read exactly, where pandas may be out in the last one.
    "read_csv(filepath_or_buffer, *, sep=',', delimiter=None, header='infer', names=None, index_col=None, usecols=None, \
        dtype=None, skipinitialspace=False, skiprows=0, nrows=None, na_values=None, keep_default_na=True, \
        parse_dates=None, dayfirst=False, thousands=None, quotechar='\"', encoding=None, low_memory=True)" => read_csv;
};

const MISSING_WORDS: [&str; 19] = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A", "NA",
    "NULL", "NaN", "None", "n/a", "nan", "null",
];

/// How fields become cells.
struct Reading<'a> {
    has_default_missing: bool,
    missing: Items,
    thousands: Option<&'a str>,
    origin: Origin,
}

impl Reading<'_> {
    fn texts(&self, vm: &mut Vm, rows: &[Value], at: usize) -> Result<Cells> {
        let fields = try_map(vm, rows, |vm, row| {
            vm.charge(2 + self.missing.len())?;
            let is_missing = |text: &str| {
                self.has_default_missing && MISSING_WORDS.contains(&text)
                    || self.missing.iter().any(|word| word.as_str() == Some(text))
            };
            Ok(row
                .item_at(at)
                .filter(|field| !field.as_str().is_some_and(is_missing))
                .unwrap_or(Value::float(f64::NAN)))
        })?;
        Ok(Cells::new(Kind::Str, fields, self.origin))
    }

    /// Whole numbers, floats or booleans if every field is one, and otherwise the text.
    fn typed(&self, vm: &mut Vm, texts: Cells) -> Result<Cells> {
        let (mut values, mut are_flags) = (Items::with_capacity(texts.len())?, None);
        for field in texts.values() {
            let Some(text) = field.as_str() else {
                values.push(field.clone())?;
                continue;
            };
            vm.charge(3 + text.len() / 4)?;
            let digits =
                self.thousands.map_or(text.into(), |separator| std::borrow::Cow::from(text.replace(separator, "")));
            let digits = digits.trim_ascii();
            let value = match (digits.parse(), digits.parse::<f64>()) {
                (Ok(int), _) => Value::int(int),
                (_, Ok(_)) if digits.bytes().skip(1).all(|byte| byte.is_ascii_digit()) => {
                    return Err(refuse("a whole number beyond 64 bits in CSV", "Pass dtype=str for its column."));
                }
                (_, Ok(float)) if !float.is_nan() => Value::float(float),
                _ if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => {
                    Value::bool(text.len() == 4)
                }
                _ => return Ok(texts),
            };
            let is_flag = matches!(value, Value::Bool(..));
            if *are_flags.get_or_insert(is_flag) != is_flag {
                return Ok(texts);
            }
            values.push(value)?;
        }
        Cells::of(values, self.origin).inferred(vm)
    }
}

/// A blank name is `Unnamed: 2`, and the second `a` is `a.1`.
fn distinct_names(vm: &mut Vm, written: &[Value]) -> Result<Items> {
    let taken = vm.new_set(false, &Value::list(Items::new())?)?;
    try_map(vm, written.iter().enumerate(), |vm, (at, name)| {
        let stem = if name.as_str() == Some("") { Value::str(&format!("Unnamed: {at}"))? } else { name.clone() };
        let (mut name, mut repeats) = (stem.clone(), 0);
        while taken.contains(vm, &name)? {
            repeats += 1;
            name = Value::concatenated(&vm.text(&stem)?, &format!(".{repeats}"))?;
            vm.charge(8)?;
        }
        taken.add(vm, name.clone()).map(|()| name)
    })
}

/// The positions of the columns that an argument gives by name or by number.
fn chosen(vm: &mut Vm, labels: &Index, given: &Value) -> Result<Positions> {
    let given = listed(vm, given)?;
    try_map(vm, given.iter(), |vm, key| {
        let found = match vm.try_index(key)? {
            Some(at) => position_among(at, labels.len()),
            None => labels.levels[0].cells.find(vm, key)?.first().copied(),
        };
        found.map_or_else(|| Err(Error::value_error(format!("{:.80} is not among the columns", &*vm.repr(key)?))), Ok)
    })
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn read_csv(
    vm: &mut Vm,
    source: &Value,
    separator: &str,
    delimiter: Option<&str>,
    header: &Value,
    names: Option<Items>,
    index_columns: Option<&Value>,
    used: Option<&Value>,
    dtypes: &Value,
    skips_spaces: &Value,
    skipped: i64,
    most: Option<i64>,
    missing: Option<&Value>,
    has_default_missing: bool,
    dates: Option<&Value>,
    day_first: bool,
    thousands: Option<&str>,
    quote: &Value,
    encoding: Option<&str>,
    _is_chunked: bool,
) -> Result<Frame> {
    let separator = delimiter.unwrap_or(separator);
    if separator.chars().count() != 1 || missing.is_some_and(|words| words.as_dict().is_some()) {
        return Err(refuse("a pattern as `sep`, or a dict as `na_values`,", "Give one character, and a list."));
    }
    has_mark(encoding)?;
    let text = opened(vm, source, "r").and_then(|file| vm.call_method(&file, "read", &[]))?;
    let text = if text.as_str().is_some() { text } else { vm.call_method(&text, "decode", &[])? };
    let origin = vm.cited_by(&text);
    let text = vm.call_method(&text, "removeprefix", &[Value::char('\u{feff}')?])?;
    let lines = call_in(vm, &IO, "StringIO", &[text], &[("newline", Value::str("")?)])?;
    let dialect = [
        ("delimiter", Value::str(separator)?),
        ("quotechar", quote.clone()),
        ("skipinitialspace", skips_spaces.clone()),
    ];
    let all = call_in(vm, &CSV, "reader", &[lines], &dialect).and_then(|reader| vm.collect(&reader))?;
    let width_of = |row: &Value| row.with_items(<[_]>::len).unwrap_or(0);
    let is_blank = |row: &Value| {
        width_of(row) == 0
            || width_of(row) == 1
                && row.item_at(0).is_some_and(|only| {
                    only.as_str().is_some_and(|only| !only.is_empty() && only.trim_ascii().is_empty())
                })
    };
    let rows = try_map(vm, all.iter().skip(skipped.try_into().unwrap_or(0)).filter(|row| !is_blank(row)), |_, row| {
        Ok(row.clone())
    })?;
    let header = match header {
        Value::None(_) => None,
        _ if header.as_str() == Some("infer") => names.is_none().then_some(0),
        _ => Some(
            usize::try_from(vm.to_index(header)?)
                .map_err(|_| Error::value_error("Passing negative integer to header is invalid"))?,
        ),
    };
    let labels = match (names, rows.get(header.unwrap_or(0))) {
        (Some(names), _) => Index::of_labels(vm, &names)?,
        (_, None) => return Err(Error::new(&errors::EMPTY_DATA, "No columns to parse from file")),
        (_, Some(row)) if header.is_none() => Index::unnamed(Index::range(vm, width_of(row))?.cells(vm)?)?,
        (_, Some(row)) => vm
            .collect(row)
            .and_then(|written| distinct_names(vm, &written))
            .and_then(|names| Index::of_labels(vm, &names))?,
    };
    let rows = rows.get(header.map_or(0, |line| line.saturating_add(1))..).unwrap_or_default();
    let rows = &rows[..most.map_or(rows.len(), |most| rows.len().min(most.max(0) as usize))];
    if let Some(long) = rows.iter().position(|row| width_of(row) > labels.len()) {
        let message = format!(
            "Error tokenizing data. Expected {} fields in row {}, saw {}",
            labels.len(),
            long + 1,
            width_of(&rows[long])
        );
        return Err(if long == 0 {
            refuse("CSV whose rows are longer than its header", "Give every column a name with `names`.")
        } else {
            Error::new(&errors::PARSER, message)
        });
    }
    let kept = used.map_or(Ok(Positions::new()), |used| chosen(vm, &labels, used))?;
    let kept = if used.is_some() {
        complement(vm, &kept, labels.len()).and_then(|rest| complement(vm, &rest, labels.len()))?
    } else {
        gather(vm, 0..labels.len())?
    };
    let labels = labels.take(vm, &kept)?;
    let index_columns = index_columns
        .filter(|given| !matches!(given, Value::Bool(_, false)))
        .map_or(Ok(Positions::new()), |given| chosen(vm, &labels, given))?;
    let dates = match dates {
        None | Some(Value::Bool(_, false)) => Positions::new(),
        Some(Value::Bool(_, true)) => Positions::from_slice(&index_columns)?,
        Some(given) => chosen(vm, &labels, given)?,
    };
    let missing = missing.map_or(Ok(Items::new()), |words| listed(vm, words))?;
    let missing = try_map(vm, missing.iter(), |vm, word| Value::from_buffer(vm.text(word)?))?;
    let reading = Reading { has_default_missing, missing, thousands, origin };
    let cells = generate(vm, kept.len(), |vm, at| {
        let (texts, label) = (reading.texts(vm, rows, kept[at])?, labels.label(vm, at)?);
        let dtype =
            dtypes.as_dict().map_or(Ok(Some(dtypes.clone())), |dtypes| dtypes.get(vm, &label))?.unwrap_or(Value::NONE);
        match Option::<Dtype>::from_arg(vm, &dtype)?.flatten() {
            _ if dates.contains(&at) => {
                match (Conversion { format: Format::Guessed, day_first, ..Conversion::PLAIN }).column(vm, &texts) {
                    Err(error) if error.is(&exceptions::VALUE_ERROR) => Ok(texts),
                    converted => converted,
                }
            }
            Some(dtype) if dtype.kind().is_none_or(|kind| !kind.is_numeric()) => texts.astype(vm, &dtype),
            Some(dtype) => reading.typed(vm, texts)?.astype(vm, &dtype),
            None => reading.typed(vm, texts),
        }
    })?;
    let frame = Frame::new(Index::range(vm, rows.len())?, labels, cells)?;
    if index_columns.is_empty() {
        return Ok(frame);
    }
    let levels = try_map(vm, index_columns.iter(), |vm, &at| {
        let name = frame.columns.label(vm, at)?;
        Ok(Level::new(
            frame.cells[at].clone(),
            if name.as_str().is_some_and(|name| name.starts_with("Unnamed: ")) { Value::NONE } else { name },
        ))
    })?;
    frame
        .without_columns(vm, &index_columns)?
        .with_labels(Axis::Rows, Index::from_levels(levels.iter().cloned())?.as_range(1)?)
}
