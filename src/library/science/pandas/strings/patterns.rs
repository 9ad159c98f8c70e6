//! The methods of `.str` that take a regular expression.

use super::{Holder, Output, Strings};
use crate::library::science::pandas::prelude::*;
use crate::library::stdlib::strings::RE;

const IGNORE_CASE: i64 = 2;

pub(super) static METHODS: &[Native] = array_natives! {
    /// Whether the pattern, or with `regex=False` the text, is anywhere in each.
    "contains(self, pat, case=True, flags=0, na=..., regex=True)" => contains;
    /// Whether the pattern matches at the start of each.
    "match(self, pat, case=True, flags=0, na=...)" => |vm: &mut Vm, strings, pattern, case, flags, fill| matches(vm, strings, "match", pattern, case, flags, fill);
    /// Whether the pattern matches the whole of each.
    "fullmatch(self, pat, case=True, flags=0, na=...)" => |vm: &mut Vm, strings, pattern, case, flags, fill| matches(vm, strings, "fullmatch", pattern, case, flags, fill);
    /// A list of the matches in each.
    "findall(self, pat, flags=0)" => |vm: &mut Vm, strings: &Strings, pattern, flags| {
        let find = compiled(vm, pattern, flags, "findall")?;
        strings.wrapped(vm, Output::Objects, |vm, cell| vm.call_with(&find, cell))
    };
    /// How many matches each has.
    "count(self, pat, flags=0)" => |vm: &mut Vm, strings: &Strings, pattern, flags| {
        let find = compiled(vm, pattern, flags, "findall")?;
        strings.wrapped(vm, Output::Number, |vm, cell| vm.call_with(&find, cell).and_then(|found| vm.len(&found)?.into_value(vm)))
    };
    /// With a text, or with `regex=True` a pattern, replaced. A dict replaces several in turn.
    "replace(self, pat, repl=None, n=-1, case=None, flags=0, regex=False)" => replace;
    /// A column for each group of the first match.
    "extract(self, pat, flags=0, expand=True)" => extract;
    /// A column for each group, and a row for each match.
    "extractall(self, pat, flags=0)" => extract_all;
};

/// An attribute of the compiled pattern.
pub(super) fn compiled(vm: &mut Vm, pattern: &Value, flags: i64, attribute: &str) -> Result<Value> {
    let pattern = call_in(vm, &RE, "compile", &[pattern.clone(), Value::int(flags)], &[])?;
    vm.get_attr(&pattern, attribute)
}

fn with_case(flags: i64, minds_case: bool) -> i64 {
    if minds_case { flags } else { flags | IGNORE_CASE }
}

fn matches(
    vm: &mut Vm,
    strings: &Strings,
    method: &str,
    pattern: &Value,
    minds_case: bool,
    flags: i64,
    fill: Omittable<&Value>,
) -> Result<Value> {
    let find = compiled(vm, pattern, with_case(flags, minds_case), method)?;
    let found = strings.values(vm, |vm, cell| Ok(Value::bool(!vm.call_with(&find, cell)?.is_none())))?;
    strings.finished(vm, Output::Flag, found, fill.0)
}

fn contains(
    vm: &mut Vm,
    strings: &Strings,
    pattern: &Value,
    minds_case: bool,
    flags: i64,
    fill: Omittable<&Value>,
    is_regex: bool,
) -> Result<Value> {
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" _-,:;/@".contains(&byte));
    if is_regex && !(minds_case && flags == 0 && strings.cells.kind.is_text() && pattern.as_str().is_some_and(is_plain))
    {
        return matches(vm, strings, "search", pattern, minds_case, flags, fill);
    }
    let folded =
        |vm: &mut Vm, text: &Value| if minds_case { Ok(text.clone()) } else { vm.call_method(text, "upper", &[]) };
    let part = folded(vm, pattern)?;
    let found =
        strings.values(vm, |vm, cell| folded(vm, cell).and_then(|cell| vm.contains(&cell, &part)).map(Value::bool))?;
    strings.finished(vm, Output::Flag, found, fill.0)
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn replace(
    vm: &mut Vm,
    strings: &Strings,
    old: &Value,
    new: &Value,
    most: i64,
    minds_case: Option<bool>,
    flags: i64,
    is_regex: bool,
) -> Result<Value> {
    let (olds, news) = match old.as_dict() {
        Some(_) if !new.is_none() => return Err(Error::value_error("repl cannot be used when pat is a dictionary")),
        Some(dict) => entries_of(vm, dict)?,
        None => (Items::from_slice(std::slice::from_ref(old))?, Items::from_slice(std::slice::from_ref(new))?),
    };
    let (mut cells, flags) = (strings.cells.clone(), with_case(flags, minds_case.unwrap_or(true)));
    for (old, new) in olds.iter().zip(news.iter()) {
        let current = Strings { cells, holder: Holder::Scalar, ..*strings };
        let values = match (old.as_str(), new.as_str()) {
            (_, None) if !Vm::is_callable(new) => return Err(Error::type_error("repl must be a string or callable")),
            (Some(_), Some(_)) if !is_regex && flags == 0 => {
                current.called(vm, "replace", &[old, new, &Value::int(most)])?
            }
            (None, _) | (_, None) if !is_regex => {
                return Err(Error::value_error(
                    "Cannot use a compiled regex or a callable replacement with regex=False",
                ));
            }
            _ => {
                let pattern =
                    if is_regex { old.clone() } else { call_in(vm, &RE, "escape", std::slice::from_ref(old), &[])? };
                let substitute = compiled(vm, &pattern, flags, "sub")?;
                current.values(vm, |vm, cell| {
                    vm.call(&substitute, Args::of(&[new.clone(), cell.clone(), Value::int(most.max(0))]))
                })?
            }
        };
        cells = current.typed(vm, Output::Text, values, None)?;
    }
    strings.holder.wrap(vm, cells)
}

/// The label of each group: its name, or else its number from zero.
fn group_labels(vm: &mut Vm, pattern: &Value, flags: i64) -> Result<Items> {
    let count = compiled(vm, pattern, flags, "groups").and_then(|count| vm.to_index(&count))?;
    if count == 0 {
        return Err(Error::value_error("pattern contains no capture groups"));
    }
    let mut labels = gather(vm, (0..count as usize).map(|number| Value::int(number as i64)))?;
    let numbers = compiled(vm, pattern, flags, "groupindex")?;
    for name in vm.collect(&numbers)?.iter() {
        let number = vm.get_item(&numbers, name).and_then(|number| vm.to_index(&number))?;
        labels.get_mut(number as usize - 1).into_iter().for_each(|label| *label = name.clone());
    }
    Ok(labels)
}

impl Strings {
    /// A frame with a column for each label, from a tuple or a list for each row. What a row lacks is `filler`.
    pub(super) fn table(&self, vm: &mut Vm, rows: &[Value], labels: &[Value], filler: &Value) -> Result<Frame> {
        let columns = try_map(vm, labels.iter().enumerate(), |vm, (at, label)| {
            let part = |row: &Value| {
                row.item_at(at).filter(|part| !part.is_none()).unwrap_or(if is_missing(row) {
                    Value::float(f64::NAN)
                } else {
                    filler.clone()
                })
            };
            let parts = Cells::of(gather(vm, rows.iter().map(part))?, self.cells.origins().clone());
            Ok((label.clone(), parts.cast(vm, &self.cells.kind)?))
        })?;
        let index = self.holder.rows(vm)?;
        let frame = Frame::of_columns(vm, index, &columns)?;
        frame.with_labels(Axis::Columns, frame.columns.as_range(1)?)
    }
}

fn extract(vm: &mut Vm, strings: &Strings, pattern: &Value, flags: i64, expands: bool) -> Result<Value> {
    let (labels, search) = (group_labels(vm, pattern, flags)?, compiled(vm, pattern, flags, "search")?);
    let rows = strings.values(vm, |vm, cell| match vm.call_with(&search, cell)? {
        Value::None(_) => Ok(Value::NONE),
        found => vm.call_method(&found, "groups", &[]),
    })?;
    let table = strings.table(vm, &rows, &labels, &Value::float(f64::NAN))?;
    let name = labels[0].as_str().map(|_| labels[0].clone());
    match &strings.holder {
        Holder::Index(_) if expands => table.renumbered_if(vm, true)?.into_value(vm),
        Holder::Index(_) if labels.len() > 1 => Err(Error::value_error("only one regex group is supported with Index")),
        Holder::Index(index) => Index::new(table.cells[0].clone(), name.unwrap_or(index.name()))?.into_value(vm),
        Holder::Series(series) if !expands && labels.len() == 1 => {
            Series::new(table.index.clone(), table.cells[0].clone(), name.unwrap_or(series.name.clone())).into_value(vm)
        }
        _ => table.into_value(vm),
    }
}

fn extract_all(vm: &mut Vm, strings: &Strings, pattern: &Value, flags: i64) -> Result<Frame> {
    let (labels, find) = (group_labels(vm, pattern, flags)?, compiled(vm, pattern, flags, "findall")?);
    let (mut rows, mut sources, mut numbers) = (Items::new(), Positions::new(), MeteredVec::new());
    for (source, found) in strings
        .values(vm, |vm, cell| vm.call_with(&find, cell))?
        .iter()
        .enumerate()
        .filter(|(_, found)| !is_missing(found))
    {
        for (number, groups) in vm.collect(found)?.iter().enumerate() {
            let groups = groups.as_tuple().unwrap_or(std::slice::from_ref(groups));
            vm.charge(2 + groups.len())?;
            rows.push(Value::tuple(
                groups.iter().map(|group| if group.as_str() == Some("") { Value::NONE } else { group.clone() }),
            )?)?;
            sources.push(source)?;
            numbers.push(number as i64)?;
        }
    }
    let outer = match &strings.holder {
        Holder::Series(series) => series.index.clone(),
        _ => Index::range(vm, strings.cells.len())?,
    };
    let index =
        outer.take(vm, &sources)?.beside(&Index::new(Cells::of(numbers, Origin::NONE), Value::str("match")?)?)?;
    let each = Strings { holder: Holder::Index(index), cells: strings.cells.take(vm, &sources)?, ..*strings };
    each.table(vm, &rows, &labels, &Value::float(f64::NAN))
}
