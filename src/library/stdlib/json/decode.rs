//! JSON text to values. The parser of responses cannot serve here: this one is charged, calls the
//! script's hooks, and reports CPython's messages and positions.

use crate::library::builtins::{Bytes, decode, parse_float, parse_int};
use crate::runtime::exceptions::Exception;
use crate::runtime::prelude::*;
use crate::runtime::text::numbers::code_point;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The value that JSON text stands for.
    ///
    /// >>> json.loads('{"a": [1, 2.5e1, null]}')
    /// {'a': [1, 25.0, None]}
    Def "loads(s, *, cls=None, object_hook=None, parse_float=None, parse_int=None, parse_constant=None, object_pairs_hook=None, strict=True)" => loads;
    /// Reads JSON text from anything with a `read` method. The keywords are those of `loads`.
    Def "load(fp, **kwargs)" => load, Itself;
};

pub(super) static DECODE_ERROR: NativeType = NativeType::new("json.decoder", "JSONDecodeError", &Table { natives: &[natives! {
    /// The error for text that is not JSON. It has `msg`, `doc`, `pos`, `lineno` and `colno`.
    Def "JSONDecodeError(msg, doc, pos)" => |vm: &mut Vm, message, text, position: i64| decode_error(vm, message, text, position.max(0) as usize);
}], ..Table::EMPTY }).extending(&exceptions::VALUE_ERROR);

fn decode_error(vm: &mut Vm, message: &str, (text, document): (Str, &Value), position: usize) -> Result<Value> {
    let before = text.substring(vm, 0, position)?;
    vm.charge(48 + before.len() / 16)?;
    let line = 1 + before.matches('\n').count();
    let column = 1 + before.rsplit('\n').next().unwrap_or_default().chars().count();
    let error = Exception::create(
        &DECODE_ERROR,
        &[Value::str(&format!("{message}: line {line} column {column} (char {position})"))?],
    )?;
    let number = |number: usize| Value::int(number as i64);
    for (name, value) in [
        ("msg", Value::str(message)?),
        ("doc", document.clone()),
        ("pos", number(position)),
        ("lineno", number(line)),
        ("colno", number(column)),
    ] {
        vm.set_attr(&error, name, Some(&value))?;
    }
    Ok(error)
}

#[expect(clippy::too_many_arguments, reason = "it has Python's signature")]
fn loads(
    vm: &mut Vm,
    document: &Value,
    class: Option<&Value>,
    object_hook: Option<&Value>,
    float_hook: Option<&Value>,
    int_hook: Option<&Value>,
    constant_hook: Option<&Value>,
    pairs_hook: Option<&Value>,
    strict: bool,
) -> Result<Value> {
    if class.is_some() {
        return Err(Error::unsupported("the `cls` argument of `json.loads`"));
    }
    let decoded = document
        .downcast::<Bytes>()
        .map(|bytes| Value::from_buffer(decode(vm, bytes, "utf-8-sig", "strict")?))
        .transpose()?;
    let document = &decoded.map_or_else(|| document.clone(), |text| text.with_origin(document.origin()));
    let Some(text) = document.as_indexed_str() else {
        return Err(Error::type_error(format!(
            "the JSON object must be str, bytes or bytearray, not {}",
            document.type_name()
        )));
    };
    vm.charge(8 + text.len() / 16)?;
    let mut decoder =
        Decoder { document, text, at: 0, object_hook, pairs_hook, float_hook, int_hook, constant_hook, strict };
    if text.starts_with('\u{feff}') {
        return Err(decoder.error(vm, "Unexpected UTF-8 BOM (decode using utf-8-sig)", 0));
    }
    let value = decoder.value(vm)?;
    if decoder.peek().is_some() { Err(decoder.error(vm, "Extra data", decoder.at)) } else { Ok(value) }
}

fn load(vm: &mut Vm, file: &Value, keywords: Dict) -> Result<Value> {
    let text = vm.call_method(file, "read", &[])?;
    vm.call_spreading(&Value::Native(Origin::NONE, &FUNCTIONS[0]), &[text], keywords)
}

struct Decoder<'a> {
    document: &'a Value,
    text: Str<'a>,
    at: usize,
    object_hook: Option<&'a Value>,
    pairs_hook: Option<&'a Value>,
    float_hook: Option<&'a Value>,
    int_hook: Option<&'a Value>,
    constant_hook: Option<&'a Value>,
    strict: bool,
}

impl<'a> Decoder<'a> {
    fn rest(&self) -> &'a str {
        &self.text.as_str()[self.at..]
    }

    fn error(&self, vm: &mut Vm, message: &str, offset: usize) -> Error {
        let position = self.text.char_indices().take_while(|&(at, _)| at < offset).count();
        decode_error(vm, message, (self.text, self.document), position).map_or_else(|error| error, Error::raised)
    }

    /// Skips blanks, and returns the next byte.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Calls a hook. What it is given cites the document, as what is read from the result will.
    fn call(&self, vm: &mut Vm, hook: &Value, argument: Value) -> Result<Value> {
        let argument = vm.computed(argument, self.document.origin());
        vm.call_with(hook, &argument)
    }

    fn value(&mut self, vm: &mut Vm) -> Result<Value> {
        vm.charge(4)?;
        if self.eat(b'"') {
            return self.string(vm);
        }
        if self.eat(b'[') {
            return vm.nested(|vm| self.array(vm));
        }
        if self.eat(b'{') {
            return vm.nested(|vm| self.object(vm));
        }
        let (word, value) = match self.rest().as_bytes() {
            [b'n', ..] => ("null", Value::NONE),
            [b't', ..] => ("true", Value::bool(true)),
            [b'f', ..] => ("false", Value::bool(false)),
            [b'N', ..] => ("NaN", Value::float(f64::NAN)),
            [b'I', ..] => ("Infinity", Value::float(f64::INFINITY)),
            [b'-', b'I', ..] => ("-Infinity", Value::float(f64::NEG_INFINITY)),
            _ => return self.number(vm),
        };
        if !self.rest().starts_with(word) {
            return Err(self.error(vm, "Expecting value", self.at));
        }
        self.at += word.len();
        match (self.constant_hook, &value) {
            (Some(hook), Value::Float(..)) => self.call(vm, hook, Value::str(word)?),
            _ => Ok(value),
        }
    }

    fn number(&mut self, vm: &mut Vm) -> Result<Value> {
        let bytes = self.rest().as_bytes();
        // The end of the digits that start at `start`, if there are any.
        let digits = |start: usize| {
            Some(start + bytes.get(start..)?.iter().take_while(|byte| byte.is_ascii_digit()).count())
                .filter(|&end| end > start)
        };
        let first = usize::from(bytes.first() == Some(&b'-'));
        let Some(whole_end) = (if bytes.get(first) == Some(&b'0') { Some(first + 1) } else { digits(first) }) else {
            return Err(self.error(vm, "Expecting value", self.at));
        };
        let mut end =
            bytes.get(whole_end).filter(|&&byte| byte == b'.').and_then(|_| digits(whole_end + 1)).unwrap_or(whole_end);
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            end = digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')))).unwrap_or(end);
        }
        let text = &self.rest()[..end];
        self.at += end;
        let number = match if end == whole_end { self.int_hook } else { self.float_hook } {
            Some(hook) => return self.call(vm, hook, Value::str(text)?),
            None if end == whole_end => parse_int(vm, text, 10)?,
            None => parse_float(vm, text)?.map(Value::float),
        };
        number.ok_or_else(|| self.error(vm, "Expecting value", self.at - end))
    }

    /// Reads the string whose opening quote was just read.
    fn string(&mut self, vm: &mut Vm) -> Result<Value> {
        let (start, mut out) = (self.at - 1, TextBuffer::new());
        loop {
            vm.charge(1)?;
            let rest = self.rest();
            let end = rest
                .bytes()
                .position(|byte| byte == b'"' || byte == b'\\' || self.strict && byte < b' ')
                .unwrap_or(rest.len());
            self.at += end;
            match &rest.as_bytes()[end..] {
                [b'"', ..] => {
                    self.at += 1;
                    return if out.is_empty() {
                        Value::str(&rest[..end])
                    } else {
                        Value::concatenated(&out, &rest[..end])
                    };
                }
                [] | [b'\\'] => return Err(self.error(vm, "Unterminated string starting at", start)),
                [b'\\', escape, ..] => {
                    out.push_str(&rest[..end])?;
                    out.push(self.escape(vm, *escape)?)?;
                }
                _ => return Err(self.error(vm, "Invalid control character at", self.at)),
            }
        }
    }

    fn escape(&mut self, vm: &mut Vm, escape: u8) -> Result<char> {
        if let Some(index) = b"\"\\/bfnrt".iter().position(|&known| known == escape) {
            self.at += 2;
            return Ok(b"\"\\/\x08\x0c\n\r\t"[index].into());
        }
        if escape != b'u' {
            return Err(self.error(vm, "Invalid \\escape", self.at));
        }
        let unit_at = |text: &str| {
            let digits = text
                .strip_prefix("\\u")?
                .get(..4)
                .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
            i64::from_str_radix(digits, 16).ok()
        };
        let mut code = unit_at(self.rest()).ok_or_else(|| self.error(vm, "Invalid \\uXXXX escape", self.at + 1))?;
        self.at += 6;
        if let (0xD800..=0xDBFF, Some(low @ 0xDC00..=0xDFFF)) = (code, unit_at(self.rest())) {
            code = 0x10000 + ((code - 0xD800) << 10 | (low - 0xDC00));
            self.at += 6;
        }
        Ok(code_point(code)?.unwrap_or_default())
    }

    /// Calls `member` for each member of an array or an object, up to `closing`.
    fn members(
        &mut self,
        vm: &mut Vm,
        closing: u8,
        mut member: impl FnMut(&mut Self, &mut Vm) -> Result<()>,
    ) -> Result<()> {
        if self.eat(closing) {
            return Ok(());
        }
        loop {
            member(self, vm)?;
            if self.eat(closing) {
                return Ok(());
            }
            let comma = self.at;
            if !self.eat(b',') {
                return Err(self.error(vm, "Expecting ',' delimiter", comma));
            }
            if self.peek() == Some(closing) {
                let container = if closing == b']' { "array" } else { "object" };
                return Err(self.error(vm, &format!("Illegal trailing comma before end of {container}"), comma));
            }
        }
    }

    fn array(&mut self, vm: &mut Vm) -> Result<Value> {
        let mut items = Items::new();
        self.members(vm, b']', |this, vm| Ok(items.push(this.value(vm)?)?))?;
        Value::list(items)
    }

    fn entry(&mut self, vm: &mut Vm) -> Result<(Value, Value)> {
        if !self.eat(b'"') {
            return Err(self.error(vm, "Expecting property name enclosed in double quotes", self.at));
        }
        let key = self.string(vm)?;
        if !self.eat(b':') {
            return Err(self.error(vm, "Expecting ':' delimiter", self.at));
        }
        Ok((key, self.value(vm)?))
    }

    fn object(&mut self, vm: &mut Vm) -> Result<Value> {
        if let Some(hook) = self.pairs_hook {
            let mut pairs = Items::new();
            self.members(vm, b'}', |this, vm| {
                this.entry(vm).and_then(|(key, value)| Ok(pairs.push(Value::pair(key, value)?)?))
            })?;
            return self.call(vm, hook, Value::list(pairs)?);
        }
        let dict = Value::dict(0, |dict| {
            self.members(vm, b'}', |this, vm| this.entry(vm).and_then(|(key, value)| dict.insert(vm, &key, value)))
        })?;
        match self.object_hook {
            Some(hook) => self.call(vm, hook, dict),
            None => Ok(dict),
        }
    }
}
