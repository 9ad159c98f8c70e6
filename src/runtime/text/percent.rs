//! `template % values`

use super::numbers;
use super::spec::{Align, Spec, take_number};
use crate::runtime::prelude::*;

struct Formatter<'a> {
    template: &'a str,
    rest: &'a str,
    operand: &'a Value,
    /// The positional values that have not been used.
    values: &'a [Value],
    cited: Origin,
}

impl Vm {
    pub(in crate::runtime) fn percent_format(&mut self, template: &str, operand: &Value) -> Result<Value> {
        self.charge_bytes(template.len())?;
        let values = operand.as_tuple().unwrap_or(std::slice::from_ref(operand));
        let mut formatter = Formatter { template, rest: template, operand, values, cited: Origin::NONE };
        let mut out = TextBuffer::new();
        while let Some((text, rest)) = formatter.rest.split_once('%') {
            self.charge(2)?;
            out.push_str(text)?;
            formatter.rest = rest;
            if formatter.eat('%') { out.push('%')? } else { formatter.field(self, &mut out)? }
        }
        out.push_str(formatter.rest)?;
        if !formatter.values.is_empty() && !formatter.has_mapping() {
            return Err(Error::type_error("not all arguments converted during string formatting"));
        }
        Ok(Value::from_buffer(out)?.with_origin(formatter.cited))
    }
}

impl<'a> Formatter<'a> {
    fn has_mapping(&self) -> bool {
        self.operand.as_dict().is_some() || self.operand.as_list().is_some()
    }

    fn eat(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }

    fn next_value(&mut self) -> Result<&'a Value> {
        self.values.split_off_first().ok_or_else(|| Error::type_error("not enough arguments for format string"))
    }

    /// The value that `%(key)` names.
    fn keyed_value(&mut self, vm: &mut Vm) -> Result<Value> {
        if !self.has_mapping() && self.operand.as_object().is_none() {
            return Err(Error::type_error("format requires a mapping"));
        }
        let mut depth = 1;
        let closes = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        };
        let (key, rest) = self.rest.split_once(closes).ok_or_else(|| Error::value_error("incomplete format key"))?;
        (self.rest, self.values) = (rest, &[]);
        vm.get_item(self.operand, &Value::str(key)?)
    }

    /// A width or a precision, which `*` takes from the values.
    fn size(&mut self) -> Result<Option<i64>> {
        if self.eat('*') {
            return self
                .next_value()?
                .as_int()
                .map(|int| Some(int.saturated()))
                .ok_or_else(|| Error::type_error("* wants int"));
        }
        Ok(take_number(&mut self.rest)?.map(|size| size as i64))
    }

    fn spec(&mut self) -> Result<Spec> {
        let (flags, rest) = self
            .rest
            .split_at(self.rest.find(|c| !matches!(c, '-' | '+' | ' ' | '#' | '0')).unwrap_or(self.rest.len()));
        self.rest = rest;
        let width = self.size()?.unwrap_or(0);
        let precision = if self.eat('.') { Some(self.size()?.unwrap_or(0).max(0) as usize) } else { None };
        let mut chars = self.rest.strip_prefix(['h', 'l', 'L']).unwrap_or(self.rest).chars();
        let kind = chars.next().ok_or_else(|| Error::value_error("incomplete format"))?;
        self.rest = chars.as_str();
        let has = |flag: char| flags.chars().any(|given| given == flag);
        let is_left = has('-') || width < 0;
        Ok(Spec {
            align: is_left.then_some(Align::Left),
            sign: ['+', ' '].into_iter().find(|&sign| has(sign)),
            alternate: has('#'),
            zero_pad: has('0') && !is_left,
            width: width.unsigned_abs() as usize,
            precision,
            kind: Some(kind),
            ..Spec::default()
        })
    }

    fn field(&mut self, vm: &mut Vm, out: &mut TextBuffer) -> Result<()> {
        let keyed = if self.eat('(') { Some(self.keyed_value(vm)?) } else { None };
        let spec = self.spec()?;
        let value = keyed.as_ref().map_or_else(|| self.next_value(), Ok)?;
        let origin = vm.cited_by(value);
        self.cited = vm.join(self.cited, origin);
        let text_spec = Spec { align: spec.align.or(Some(Align::Right)), zero_pad: false, ..spec };
        match spec.kind.unwrap_or_default() {
            's' if let Some(text) = value.as_exact_str() => {
                vm.charge_bytes(text.len()).and_then(|()| text_spec.write_text(vm, out, text))
            }
            conversion @ ('s' | 'r' | 'a') => {
                vm.convert(value, conversion).and_then(|text| text_spec.write_text(vm, out, &text))
            }
            'c' => {
                Spec { precision: None, ..text_spec }.write_text(vm, out, character(value)?.encode_utf8(&mut [0; 4]))
            }
            kind @ ('d' | 'i' | 'u' | 'o' | 'x' | 'X') => {
                let integer = integer(vm, value, kind)?;
                numbers::write_digits(vm, out, integer.as_int().ok_or_else(|| Vm::not_an_integer(&integer))?, &spec)
            }
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
                vm.to_float(value).and_then(|float| numbers::format_float(vm, out, float, &spec, "float"))
            }
            kind => {
                let index = self.template[..self.template.len() - self.rest.len()].chars().count() - 1;
                let shown = if kind.is_ascii_graphic() || kind == ' ' { kind } else { '?' };
                Err(Error::value_error(format!(
                    "unsupported format character '{shown}' ({:#x}) at index {index}",
                    u32::from(kind)
                )))
            }
        }
    }
}

fn character(value: &Value) -> Result<char> {
    match (value.as_int(), value.as_str().and_then(|text| text.parse().ok())) {
        (Some(code), _) => {
            numbers::code_point(code.saturated())?.ok_or_else(|| Error::overflow("%c arg not in range(0x110000)"))
        }
        (_, c) => c.ok_or_else(|| Error::type_error("%c requires int or char")),
    }
}

/// The decimal types truncate any real number. The others take only integers.
fn integer(vm: &mut Vm, value: &Value, kind: char) -> Result<Value> {
    if let Some(integer) = vm.try_integer(value)? {
        return Ok(integer);
    }
    let truncates = "diu".contains(kind);
    if truncates && let Some(truncate) = vm.find_attr(value, "__int__")? {
        return vm.call(&truncate, Args::of(&[]));
    }
    let wanted = if truncates { "a real number" } else { "an integer" };
    Err(Error::type_error(format!("%{kind} format: {wanted} is required, not {}", value.type_name())))
}
