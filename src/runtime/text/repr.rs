//! `repr`, `str` and `format` of any value.

use super::spec::{Align, Spec};
use super::{numbers, unicode};
use crate::runtime::prelude::*;

impl Vm {
    pub(crate) fn repr(&mut self, value: &Value) -> Result<TextBuffer> {
        let mut out = TextBuffer::new();
        self.write_repr(&mut out, value).map(|()| out)
    }

    /// Python's `str`.
    pub(crate) fn text(&mut self, value: &Value) -> Result<TextBuffer> {
        let mut out = TextBuffer::new();
        self.write_text(&mut out, value).map(|()| out)
    }

    pub(crate) fn write_text(&mut self, out: &mut TextBuffer, value: &Value) -> Result<()> {
        if self.ask(value, |vm, object| object.text(vm, value, out))?.is_some() {
            return Ok(());
        }
        match value.as_str() {
            Some(text) => self.charge_bytes(text.len()).and_then(|()| Ok(out.push_str(text)?)),
            None => self.write_repr(out, value),
        }
    }

    pub(crate) fn write_repr(&mut self, out: &mut TextBuffer, value: &Value) -> Result<()> {
        match self.ask(value, |vm, object| object.repr(vm, value, out))? {
            Some(()) => Ok(()),
            None => self.write_core_repr(out, value),
        }
    }

    /// The `repr` of a value of a core type, or of the base of an object.
    pub(crate) fn write_core_repr(&mut self, out: &mut TextBuffer, value: &Value) -> Result<()> {
        self.charge(3)?;
        let base = value.base_or_self();
        match base {
            Value::Unbound(_) | Value::None(_) | Value::Cell(..) => out.push_str("None")?,
            Value::Bool(_, flag) => out.push_str(if *flag { "True" } else { "False" })?,
            Value::Int(_, int) => numbers::write_int(self, out, Int::Small(*int))?,
            Value::BigInt(_, big) => numbers::write_int(self, out, Int::Big(&big.value))?,
            Value::Float(_, float) => self.charge(5).and_then(|()| numbers::write_float(out, *float))?,
            Value::Str(..) | Value::InputStr(..) => {
                let text = base.as_str().unwrap_or_default();
                self.charge(1 + text.len() / 3)?;
                write_quoted(out, text)?;
            }
            Value::Native(_, native) => write!(out, "<built-in function {}>", native.name)?,
            Value::Type(_, class) if class.module == "builtins" => write!(out, "<class '{}'>", class.name)?,
            Value::Type(_, class) => write!(out, "<class '{}.{}'>", class.module, class.name)?,
            Value::Function(_, function) => write!(out, "<function {}>", function.code.qualified_name)?,
            Value::Object(..) => write!(out, "<{} object>", value.type_name())?,
            Value::Tuple(_, items) => self.write_items(out, "(", items, if items.len() == 1 { ",)" } else { ")" })?,
            Value::List(..) => self.write_once(out, base, "[...]", |vm, out| {
                vm.write_separated(out, "[", (0..).map_while(|index| base.item_at(index)), "]")
            })?,
            Value::Set(_, set) if set.len() == 0 => write!(out, "{}()", value.type_name())?,
            Value::Set(..) => self.write_once(out, base, "set(...)", |vm, out| {
                let members = vm.collect(base)?;
                match value.type_name() {
                    "set" => vm.write_items(out, "{", &members, "}"),
                    name => {
                        out.push_str(name).map_err(Error::from).and_then(|()| vm.write_items(out, "({", &members, "})"))
                    }
                }
            })?,
            Value::Dict(..) | Value::Record(..) => self.write_once(out, base, "{...}", |vm, out| {
                let mut separator = "";
                out.push('{')?;
                vm.for_each_entry(base, |vm, key, value| {
                    out.push_str(std::mem::replace(&mut separator, ", "))?;
                    vm.write_repr(out, &key)?;
                    out.push_str(": ")?;
                    vm.write_repr(out, &value)
                })?;
                Ok(out.push('}')?)
            })?,
        }
        Ok(())
    }

    /// Writes the `repr` of each item, with commas between them.
    pub(crate) fn write_items(&mut self, out: &mut TextBuffer, open: &str, items: &[Value], close: &str) -> Result<()> {
        self.nested(|vm| vm.write_separated(out, open, items.iter().cloned(), close))
    }

    fn write_separated(
        &mut self,
        out: &mut TextBuffer,
        open: &str,
        items: impl Iterator<Item = Value>,
        close: &str,
    ) -> Result<()> {
        out.push_str(open)?;
        for (index, item) in items.enumerate() {
            out.push_str(if index > 0 { ", " } else { "" })?;
            self.write_repr(out, &item)?;
        }
        Ok(out.push_str(close)?)
    }

    /// Writes a container, or `placeholder` if it has been reached from inside itself.
    pub(crate) fn write_once(
        &mut self,
        out: &mut TextBuffer,
        container: &Value,
        placeholder: &str,
        write: impl FnOnce(&mut Self, &mut TextBuffer) -> Result<()>,
    ) -> Result<()> {
        self.charge(1 + self.being_written.len() / 32)?;
        if self.being_written.contains(&container.address()) {
            return Ok(out.push_str(placeholder)?);
        }
        self.being_written.push(container.address());
        let result = self.nested(|vm| write(vm, out));
        self.being_written.pop();
        result
    }

    /// Applies the conversion of a replacement field: `s`, `r` or `a`.
    pub(crate) fn convert(&mut self, value: &Value, conversion: char) -> Result<TextBuffer> {
        match conversion {
            's' => self.text(value),
            'r' => self.repr(value),
            _ => {
                let (repr, mut ascii) = (self.repr(value)?, TextBuffer::new());
                self.charge(repr.len() / 2)?;
                repr.chars()
                    .try_for_each(|c| if c.is_ascii() { Ok(ascii.push(c)?) } else { write_escape(&mut ascii, c) })?;
                Ok(ascii)
            }
        }
    }

    /// Writes one replacement field of an f-string or of `str.format`.
    pub(crate) fn write_field(
        &mut self,
        out: &mut TextBuffer,
        value: &Value,
        conversion: Option<char>,
        spec: &str,
    ) -> Result<()> {
        match conversion {
            Some(conversion) => self.convert(value, conversion).and_then(|text| self.format_text(out, &text, spec)),
            None => self.write_formatted(out, value, spec),
        }
    }

    /// Python's `format`.
    pub(crate) fn write_formatted(&mut self, out: &mut TextBuffer, value: &Value, spec: &str) -> Result<()> {
        match self.ask(value, |vm, object| object.format(vm, value, spec, out))? {
            Some(()) => Ok(()),
            None => self.write_core_formatted(out, value, spec),
        }
    }

    /// The same for a value of a core type, or the base of an object.
    pub(crate) fn write_core_formatted(&mut self, out: &mut TextBuffer, value: &Value, spec: &str) -> Result<()> {
        if spec.is_empty() {
            return self.write_text(out, value);
        }
        self.charge(4 + spec.len() / 8)?;
        if let Some(text) = value.as_str() {
            self.format_text(out, text, spec)
        } else if let Some(int) = value.as_int() {
            numbers::format_int(self, out, int, &Spec::parse(spec, value.type_name())?, value.type_name())
        } else if let Some(float) = value.as_float() {
            numbers::format_float(self, out, float, &Spec::parse(spec, value.type_name())?, value.type_name())
        } else {
            Err(Error::type_error(format!("unsupported format string passed to {}.__format__", value.type_name()))
                .blaming([value]))
        }
    }

    pub(crate) fn format_text(&mut self, out: &mut TextBuffer, text: &str, spec: &str) -> Result<()> {
        let spec = Spec::parse(spec, "str")?;
        let refusal = match spec {
            Spec { grouping: Some(separator), kind: None | Some('s'), .. } => {
                format!("Cannot specify '{separator}' with 's'.")
            }
            Spec { kind: Some(kind), .. } if kind != 's' => return Err(Spec::unknown_code(kind, "str")),
            Spec { sign: Some(' '), .. } => "Space not allowed in string format specifier".into(),
            Spec { sign: Some(_), .. } => "Sign not allowed in string format specifier".into(),
            Spec { no_negative_zero: true, .. } => {
                "Negative zero coercion (z) not allowed in string format specifier".into()
            }
            Spec { alternate: true, .. } => "Alternate form (#) not allowed in string format specifier".into(),
            Spec { align: Some(Align::AfterSign), .. } => "'=' alignment not allowed in string format specifier".into(),
            _ => return spec.write_text(self, out, text),
        };
        Err(Error::value_error(refusal))
    }
}

fn write_escape(out: &mut TextBuffer, c: char) -> Result<()> {
    Ok(match u32::from(c) {
        code @ ..=0xFF => write!(out, "\\x{code:02x}"),
        code @ ..=0xFFFF => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    }?)
}

/// Writes the `repr` of a string.
pub(crate) fn write_quoted(out: &mut TextBuffer, text: &str) -> Result<()> {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.reserve(text.len() + 2)?;
    out.push(quote)?;
    let mut plain_from = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| c == quote || c == '\\' || !unicode::is_printable(c)) {
        out.push_str(&text[plain_from..at])?;
        plain_from = at + c.len_utf8();
        match c {
            '\n' => out.push_str("\\n")?,
            '\r' => out.push_str("\\r")?,
            '\t' => out.push_str("\\t")?,
            '\\' => out.push_str("\\\\")?,
            '\'' => out.push_str("\\'")?,
            _ => write_escape(out, c)?,
        }
    }
    out.push_str(&text[plain_from..])?;
    Ok(out.push(quote)?)
}
