//! `writer` and `DictWriter`. A line cites the fields in it.

use super::super::{attribute, attributes};
use super::dialect::{Dialect, Quoting};
use super::error;
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Writes rows to anything with a `write` method.
    C "writer(fileobj, dialect=..., /, **fmtparams)" => |vm: &mut Vm, file, Omittable(dialect), keywords| Writer::new(vm, file, dialect, keywords), Itself;
};

static WRITER: NativeType = NativeType::new(
    "_csv",
    "writer",
    &Table {
        natives: &[natives! {
            /// Writes one row, and returns what the file's `write` does.
            C "writerow(self, row, /)" => |vm: &mut Vm, writer: &Writer, row| writer.write_row(vm, row), Itself;
            /// Writes each row.
            C "writerows(self, rows, /)" => |vm: &mut Vm, writer: &Writer, rows: &Value| vm.for_each(rows, |vm, row| writer.write_row(vm, &row).map(drop)), Itself;
            /// The dialect.
            Getter "dialect(self)" => |_: &mut Vm, writer: &Writer| Ok(writer.dialect.clone());
        }],
        ..Table::EMPTY
    },
);

pub(super) static DICT_WRITER: NativeType = NativeType::new(
    "csv",
    "DictWriter",
    &Table {
        natives: &[natives! {
            /// Writes dicts as rows, in the order of `fieldnames`.
            Def "DictWriter(f, fieldnames, restval='', extrasaction='raise', dialect='excel', **kwds)" => DictWriter::new, Itself;
            /// Writes the field names.
            Def "writeheader(self)" => |vm: &mut Vm, writer: &DictWriter| writer.write_fields(vm, attribute(&writer.attributes, "fieldnames")?), Itself;
            /// Writes one dict.
            Def "writerow(self, rowdict)" => |vm: &mut Vm, writer: &DictWriter, row| writer.write_row(vm, row), Itself;
            /// Writes each dict.
            Def "writerows(self, rowdicts)" => |vm: &mut Vm, writer: &DictWriter, rows: &Value| vm.for_each(rows, |vm, row| writer.write_row(vm, &row).map(drop)), Itself;
        }],
        operators: "class_getitem",
        lacks: "",
    },
);

struct Writer {
    write: Value,
    dialect: Dialect,
}

impl Object for Writer {
    fn class() -> &'static NativeType {
        &WRITER
    }

    fn type_name(&self) -> Option<&str> {
        Some("_csv.writer")
    }
}

impl Writer {
    fn new(vm: &mut Vm, file: &Value, dialect: Option<&Value>, keywords: Dict) -> Result<Self> {
        let write = vm.find_attr(file, "write")?.filter(Vm::is_callable);
        let write = write.ok_or_else(|| Error::type_error("argument 1 must have a \"write\" method"))?;
        Ok(Self { write, dialect: Dialect::resolve(vm, dialect, keywords)? })
    }

    fn write_row(&self, vm: &mut Vm, row: &Value) -> Result<Value> {
        let fields =
            vm.try_iterate(row)?.ok_or_else(|| error(format!("iterable expected, not {}", row.type_name())))?;
        let (mut line, mut origin, mut last) = (TextBuffer::new(), Origin::NONE, None);
        while let Some(field) = fields.next(vm)? {
            if last.is_some() {
                line.push(self.dialect.delimiter)?;
            }
            self.write_field(vm, &mut line, &field)?;
            let cited = vm.cited_by(&field);
            (origin, last) = (vm.join(origin, cited), Some(field));
        }
        if let Some(only) = last.filter(|_| line.is_empty()) {
            self.write_empty_quotes(&mut line, &only, "single empty field record must be quoted")?;
        }
        line.push_str(self.dialect.terminator())?;
        vm.charge(2 + line.len() / 32)?;
        vm.nested(|vm| vm.call_with(&self.write, &Value::from_buffer(line)?.with_origin(origin.or(row.origin()))))
    }

    /// For an empty field that would not be read back if it were left bare.
    fn write_empty_quotes(&self, line: &mut TextBuffer, field: &Value, complaint: &str) -> Result<()> {
        let Dialect { quoting, quote, .. } = self.dialect;
        let quote = quote.filter(|_| quoting != Quoting::Never && !(field.is_none() && quoting.keeps_none()));
        Ok(line.push_fill(quote.ok_or_else(|| error(complaint))?, 2)?)
    }

    fn write_field(&self, vm: &mut Vm, line: &mut TextBuffer, field: &Value) -> Result<()> {
        let dialect = &self.dialect;
        let mut needs_quotes = match dialect.quoting {
            Quoting::All => true,
            Quoting::NonNumeric => {
                field.as_int().is_none() && field.type_name() != "complex" && vm.try_float(field)?.is_none()
            }
            Quoting::Strings => field.as_str().is_some(),
            Quoting::NotNull => !field.is_none(),
            Quoting::Minimal | Quoting::Never => false,
        };
        let text = if field.is_none() {
            TextBuffer::new()
        } else {
            vm.text(if field.as_str().is_some() { field.base_or_self() } else { field })?
        };
        vm.charge(6 + text.len().saturating_mul(2 + dialect.terminator().len() / 4) / 8)?;
        if text.is_empty() && dialect.delimiter == ' ' && dialect.skips_spaces {
            return self.write_empty_quotes(
                line,
                field,
                "empty field must be quoted if delimiter is a space and skipinitialspace is true",
            );
        }
        let mut escaped = TextBuffer::new();
        for c in text.chars() {
            let (is_quote, is_escape) = (Some(c) == dialect.quote, Some(c) == dialect.escape);
            if is_quote
                || is_escape
                || c == dialect.delimiter
                || matches!(c, '\n' | '\r')
                || dialect.terminator().chars().any(|end| end == c)
            {
                if dialect.quoting == Quoting::Never || is_escape || is_quote && !dialect.doubles_quotes {
                    escaped.push(dialect.escape.ok_or_else(|| error("need to escape, but no escapechar set"))?)?;
                } else {
                    needs_quotes = true;
                    escaped.push_fill(c, is_quote.into())?;
                }
            }
            escaped.push(c)?;
        }
        match dialect.quote.filter(|_| needs_quotes) {
            Some(quote) => Ok(write!(line, "{quote}{}{quote}", &*escaped)?),
            None => Ok(line.push_str(&escaped)?),
        }
    }
}

struct DictWriter {
    attributes: Attributes,
}

impl Object for DictWriter {
    fn class() -> &'static NativeType {
        &DICT_WRITER
    }

    super::super::attribute_hooks!();
}

impl DictWriter {
    fn new(
        vm: &mut Vm,
        file: &Value,
        names: &Value,
        missing: &Value,
        extras: &str,
        dialect: &Value,
        keywords: Dict,
    ) -> Result<Self> {
        let (names, extras) = (super::field_names(vm, names)?, Value::edited_str(extras, str::make_ascii_lowercase)?);
        if let Some(other) = extras.as_str().filter(|extras| !matches!(*extras, "raise" | "ignore")) {
            return Err(Error::value_error(format!("extrasaction ({other}) must be 'raise' or 'ignore'")));
        }
        let writer = Value::object(Writer::new(vm, file, Some(dialect), keywords)?)?;
        Ok(Self {
            attributes: attributes(
                vm,
                [("fieldnames", &names), ("restval", missing), ("extrasaction", &extras), ("writer", &writer)],
            )?,
        })
    }

    fn write_fields(&self, vm: &mut Vm, fields: Value) -> Result<Value> {
        vm.nested(|vm| vm.call_method(&attribute(&self.attributes, "writer")?, "writerow", &[fields]))
    }

    fn write_row(&self, vm: &mut Vm, row: &Value) -> Result<Value> {
        let (names, missing) = (attribute(&self.attributes, "fieldnames")?, attribute(&self.attributes, "restval")?);
        if attribute(&self.attributes, "extrasaction")?.as_str() == Some("raise") {
            let keys = vm.call_method(row, "keys", &[])?;
            let extras = vm.binary(BinaryOp::Subtract, &keys, &names)?;
            if vm.truth(&extras)? {
                let (mut message, extras) = (TextBuffer::new(), vm.collect(&extras)?);
                vm.write_items(&mut message, "dict contains fields not in fieldnames: ", &extras, "")?;
                return Err(Error::value_error(&*message));
            }
        }
        let mut fields = Items::new();
        vm.for_each(&names, |vm, name| Ok(fields.push(vm.call_method(row, "get", &[name, missing.clone()])?)?))?;
        self.write_fields(vm, Value::list(fields)?)
    }
}
