//! `reader` and `DictReader`. A field cites the lines that it was read from.

use std::cell::Cell;

use super::super::{attribute, attributes};
use super::dialect::{Dialect, Quoting};
use super::error;
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

const DEFAULT_FIELD_LIMIT: i64 = 128 * 1024;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// An iterator of the rows in any iterable of lines.
    ///
    /// >>> list(csv.reader(['a,"b,c"']))
    /// [['a', 'b,c']]
    C "reader(iterable, dialect=..., /, **fmtparams)" => |vm: &mut Vm, lines, Omittable(dialect), keywords| Reader::new(vm, lines, dialect, keywords), Itself;
    /// The most characters that a field may have. With an argument, sets it and returns what it was.
    C "field_size_limit(new_limit=...)" => field_size_limit;
};

static READER: NativeType = NativeType::new(
    "_csv",
    "reader",
    &Table {
        natives: &[natives! {
            /// How many lines have been read.
            Getter "line_num(self)" => |_: &mut Vm, reader: &Reader| Ok(reader.lines_read.get());
            /// The dialect.
            Getter "dialect(self)" => |_: &mut Vm, reader: &Reader| Ok(reader.dialect.clone());
        }],
        ..Table::ITERATOR
    },
);

pub(super) static DICT_READER: NativeType = NativeType::new(
    "csv",
    "DictReader",
    &Table {
        natives: &[natives! {
            /// An iterator of a dict for each row. Without `fieldnames`, the first row has the keys.
            ///
            /// >>> list(csv.DictReader(["id,arr", "7,100"]))
            /// [{'id': '7', 'arr': '100'}]
            Def "DictReader(f, fieldnames=None, restkey=None, restval=None, dialect='excel', **kwds)" => DictReader::new, Itself;
            /// The keys, which are read now if they have not been.
            Getter "fieldnames(self)" => |vm: &mut Vm, reader: &DictReader| reader.field_names(vm), Itself;
            /// How many lines have been read.
            Getter "line_num(self)" => |vm: &mut Vm, reader: &DictReader| vm.get_attr(&reader.rows, "line_num"), Itself;
        }],
        operators: "iter next class_getitem",
        lacks: "",
    },
);

#[derive(Default)]
struct FieldLimit(Cell<Option<i64>>);

fn field_size_limit(vm: &mut Vm, Omittable(new): Omittable<&Value>) -> Result<i64> {
    let limit = vm.state::<FieldLimit>();
    let old = match new {
        None => limit.0.get(),
        Some(Value::Int(_, new)) => limit.0.replace(Some(*new)),
        Some(_) => return Err(Error::type_error("limit must be an integer")),
    };
    Ok(old.unwrap_or(DEFAULT_FIELD_LIMIT))
}

struct Reader {
    lines: Iter,
    dialect: Dialect,
    lines_read: Cell<usize>,
}

impl Reader {
    fn new(vm: &mut Vm, lines: Iter, dialect: Option<&Value>, keywords: Dict) -> Result<Self> {
        Ok(Self { lines, dialect: Dialect::resolve(vm, dialect, keywords)?, lines_read: 0.into() })
    }

    fn row(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let limit = field_size_limit(vm, Omittable(None))?;
        let mut row = Row {
            dialect: &self.dialect,
            state: State::RowStart,
            fields: Items::new(),
            field: TextBuffer::new(),
            field_chars: 0,
            limit,
            is_quoted: false,
            origin: Origin::NONE,
        };
        loop {
            let Some(line) = vm.nested(|vm| self.lines.next(vm))? else {
                if row.field.is_empty() && row.state != State::Quoted {
                    return Ok(None);
                } else if self.dialect.is_strict {
                    return Err(error("unexpected end of data"));
                }
                row.end_field(vm, State::RowStart)?;
                break;
            };
            let Some(text) = line.as_str() else {
                return Err(error(format!(
                    "iterator should return strings, not {} (the file should be opened in text mode)",
                    line.type_name()
                )));
            };
            vm.charge(2 + text.len() / 4)?;
            self.lines_read.update(|count| count + 1);
            row.origin = vm.join(row.origin, line.origin());
            text.chars().map(Some).chain([None]).try_for_each(|c| row.take(vm, c))?;
            if row.state == State::RowStart {
                break;
            }
        }
        Ok(Some(Value::list(row.fields)?.with_origin(row.origin)))
    }
}

impl Object for Reader {
    fn class() -> &'static NativeType {
        &READER
    }

    fn type_name(&self) -> Option<&str> {
        Some("_csv.reader")
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        self.row(vm)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    RowStart,
    FieldStart,
    Bare,
    /// In a bare field that goes on in the next line, because it has an escaped line break.
    BareContinued,
    BareEscape,
    Quoted,
    QuotedEscape,
    AfterQuote,
    AfterLineBreak,
}

struct Row<'a> {
    dialect: &'a Dialect,
    state: State,
    fields: Items,
    field: TextBuffer,
    field_chars: i64,
    limit: i64,
    is_quoted: bool,
    origin: Origin,
}

impl Row<'_> {
    /// Reads a character, or with `None` the end of one of the strings that the iterable gave.
    fn take(&mut self, vm: &mut Vm, c: Option<char>) -> Result<()> {
        use State::*;
        let dialect = self.dialect;
        let Some(c) = c else {
            self.state = match self.state {
                RowStart | AfterLineBreak => RowStart,
                FieldStart | Bare | AfterQuote => self.end_field(vm, RowStart)?,
                BareEscape => self.keep('\n', Bare)?,
                QuotedEscape => self.keep('\n', Quoted)?,
                state @ (Quoted | BareContinued) => state,
            };
            return Ok(());
        };
        let (is_break, is_escape) = (matches!(c, '\n' | '\r'), Some(c) == dialect.escape);
        let is_quote = Some(c) == dialect.quote && dialect.quoting != Quoting::Never;
        self.state = match self.state {
            RowStart | AfterLineBreak if is_break => AfterLineBreak,
            AfterLineBreak => {
                return Err(error(
                    "new-line character seen in unquoted field - do you need to open the file with newline=''?",
                ));
            }
            BareEscape => self.keep(c, if is_break { BareContinued } else { Bare })?,
            Quoted if is_escape => QuotedEscape,
            Quoted if is_quote => {
                if dialect.doubles_quotes {
                    AfterQuote
                } else {
                    Bare
                }
            }
            Quoted | QuotedEscape => self.keep(c, Quoted)?,
            AfterQuote if is_quote => self.keep(c, Quoted)?,
            RowStart | FieldStart if is_quote => {
                self.is_quoted = true;
                Quoted
            }
            RowStart | FieldStart if c == ' ' && dialect.skips_spaces => FieldStart,
            _ if is_break => self.end_field(vm, AfterLineBreak)?,
            _ if c == dialect.delimiter => self.end_field(vm, FieldStart)?,
            AfterQuote if dialect.is_strict => {
                return Err(error(format!(
                    "'{}' expected after '{}'",
                    dialect.delimiter,
                    dialect.quote.unwrap_or_default()
                )));
            }
            state if is_escape && state != AfterQuote => BareEscape,
            BareContinued => self.keep(c, BareContinued)?,
            _ => self.keep(c, Bare)?,
        };
        Ok(())
    }

    fn keep(&mut self, c: char, next: State) -> Result<State> {
        if self.field_chars >= self.limit {
            return Err(error(format!("field larger than field limit ({})", self.limit)));
        }
        self.field_chars += 1;
        Ok(self.field.push(c).map(|()| next)?)
    }

    fn end_field(&mut self, vm: &mut Vm, next: State) -> Result<State> {
        vm.charge(5)?;
        let (quoting, is_empty) = (self.dialect.quoting, self.field.is_empty());
        let text = Value::from_buffer(std::mem::take(&mut self.field))?;
        let value = match std::mem::take(&mut self.is_quoted) {
            false if is_empty && quoting.keeps_none() => Value::NONE,
            false if !is_empty && matches!(quoting, Quoting::NonNumeric | Quoting::Strings) => {
                vm.call_with(&Value::of_type(&types::FLOAT), &text)?
            }
            _ => text,
        };
        self.field_chars = 0;
        Ok(self.fields.push(value.with_origin(self.origin)).map(|()| next)?)
    }
}

struct DictReader {
    rows: Value,
    /// `fieldnames` is among them only once it is known.
    attributes: Attributes,
}

impl DictReader {
    fn new(
        vm: &mut Vm,
        lines: Iter,
        names: Option<&Value>,
        rest_key: &Value,
        missing: &Value,
        dialect: &Value,
        keywords: Dict,
    ) -> Result<Self> {
        let names = names.map(|names| super::field_names(vm, names)).transpose()?;
        let rows = Value::object(Reader::new(vm, lines, Some(dialect), keywords)?)?;
        let given = [("reader", &rows), ("restkey", rest_key), ("restval", missing), ("dialect", dialect)];
        let attributes = attributes(vm, given.into_iter().chain(names.iter().map(|names| ("fieldnames", names))))?;
        Ok(Self { rows, attributes })
    }

    fn row(&self, vm: &mut Vm) -> Result<Option<Value>> {
        self.rows.downcast::<Reader>().map_or(Ok(None), |reader| reader.row(vm))
    }

    fn field_names(&self, vm: &mut Vm) -> Result<Value> {
        if let Some(names) = self.attributes.get("fieldnames").filter(|names| !names.is_none()) {
            return Ok(names);
        }
        let Some(names) = self.row(vm)? else { return Ok(Value::NONE) };
        self.attributes.set(vm, "fieldnames", Some(&names)).map(|_| names)
    }
}

impl Object for DictReader {
    fn class() -> &'static NativeType {
        &DICT_READER
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, vm: &mut Vm, _: &Value) -> Result<Option<Value>> {
        let names = self.field_names(vm)?;
        let row = loop {
            match self.row(vm)? {
                Some(row) if row.item_at(0).is_none() => {}
                Some(row) => break row,
                None => return Ok(None),
            }
        };
        let (names, fields) = (vm.collect(&names)?, vm.collect(&row)?);
        vm.charge(2 * names.len())?;
        let dict = Value::dict(names.len(), |dict| {
            for (index, name) in names.iter().enumerate() {
                let value = fields.get(index).cloned().map_or_else(|| attribute(&self.attributes, "restval"), Ok)?;
                dict.insert(vm, name, value.or_origin(row.origin()))?;
            }
            match fields.get(names.len()..) {
                Some(rest @ [_, ..]) => {
                    dict.insert(vm, &attribute(&self.attributes, "restkey")?, Value::list(Items::from_slice(rest)?)?)
                }
                _ => Ok(()),
            }
        })?;
        Ok(Some(dict.with_origin(row.origin())))
    }

    super::super::attribute_hooks!();
}
