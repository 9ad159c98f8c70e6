//! Values to JSON text.

use crate::runtime::prelude::*;
use crate::runtime::text::numbers;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// A value as JSON text.
    ///
    /// >>> json.dumps({"a": [1, 2.5, None], "é": True})
    /// '{"a": [1, 2.5, null], "\\u00e9": true}'
    Def "dumps(obj, *, skipkeys=False, ensure_ascii=True, check_circular=True, allow_nan=True, cls=None, indent=None, separators=None, default=None, sort_keys=False, **kw)" => dumps;
    /// Writes a value as JSON text to anything with a `write` method. The keywords are those of `dumps`.
    Def "dump(obj, fp, **kwargs)" => dump, Itself;
};

#[expect(clippy::too_many_arguments, reason = "it has Python's signature")]
fn dumps(
    vm: &mut Vm,
    value: &Value,
    skip_keys: bool,
    ensure_ascii: bool,
    check_circular: bool,
    allow_nan: bool,
    class: Option<&Value>,
    indent: Option<&Value>,
    separators: Option<Items>,
    default: Option<&Value>,
    sort_keys: bool,
    others: Dict,
) -> Result<Value> {
    if class.is_some() || others.len() > 0 {
        let flags = [skip_keys, ensure_ascii, check_circular, allow_nan, sort_keys].map(Value::bool);
        let separators = separators.map(Value::tuple_from).transpose()?;
        let optional = [indent.cloned(), separators, default.cloned()].map(|given| given.unwrap_or(Value::NONE));
        return super::encoder_class::encode_with(vm, class, value, flags.into_iter().chain(optional), others);
    }
    let indent = match indent {
        Some(width) if width.as_str().is_none() => Some(vm.binary(BinaryOp::Multiply, &Value::str(" ")?, width)?),
        text => text.cloned(),
    };
    let (comma, colon) = match separators.as_deref() {
        None => (if indent.is_some() { "," } else { ", " }, ": "),
        Some([comma, colon]) => {
            comma.as_str().zip(colon.as_str()).ok_or_else(|| Error::type_error("separators must be strings"))?
        }
        Some(_) => return Err(Error::value_error("separators must be a pair")),
    };
    let indent = indent.as_ref().and_then(Value::as_str);
    let options =
        Options { skip_keys, ensure_ascii, check_circular, allow_nan, indent, comma, colon, default, sort_keys };
    let mut encoder = Encoder { options, out: TextBuffer::new(), enclosing: Vec::new(), level: 0 };
    encoder.value(vm, value)?;
    vm.charge(12 + encoder.out.len() / 16)?;
    Value::from_buffer(encoder.out)
}

pub(super) fn dumps_function() -> Value {
    Value::Native(Origin::NONE, &FUNCTIONS[0])
}

pub(super) fn not_serializable(value: &Value) -> Error {
    let name = value.type_name().rsplit('.').next().unwrap_or_default();
    Error::type_error(format!("Object of type {name} is not JSON serializable"))
}

fn dump(vm: &mut Vm, value: &Value, file: &Value, keywords: Dict) -> Result<()> {
    let text = vm.call_spreading(&dumps_function(), std::slice::from_ref(value), keywords)?;
    vm.call_method(file, "write", &[text]).map(drop)
}

#[derive(Clone, Copy)]
struct Options<'a> {
    skip_keys: bool,
    ensure_ascii: bool,
    check_circular: bool,
    allow_nan: bool,
    indent: Option<&'a str>,
    comma: &'a str,
    colon: &'a str,
    default: Option<&'a Value>,
    sort_keys: bool,
}

struct Encoder<'a> {
    options: Options<'a>,
    out: TextBuffer,
    /// The addresses of the values being written.
    enclosing: Vec<usize>,
    level: usize,
}

impl Encoder<'_> {
    /// Writes null, a boolean or a number. False for anything else.
    fn scalar(&mut self, vm: &mut Vm, value: &Value) -> Result<bool> {
        match *value.base_or_self() {
            Value::None(_) => self.out.push_str("null")?,
            Value::Bool(_, flag) => self.out.push_str(if flag { "true" } else { "false" })?,
            Value::Float(_, float) if float.is_finite() => {
                vm.charge(4).and_then(|()| numbers::write_float(&mut self.out, float))?
            }
            Value::Float(..) if !self.options.allow_nan => {
                return Err(Error::value_error(format!(
                    "Out of range float values are not JSON compliant: {}",
                    &*vm.repr(value)?
                )));
            }
            Value::Float(_, float) => self.out.push_str(if float.is_nan() {
                "NaN"
            } else if float > 0.0 {
                "Infinity"
            } else {
                "-Infinity"
            })?,
            _ => {
                return value
                    .as_int()
                    .map_or(Ok(false), |int| numbers::write_int(vm, &mut self.out, int).map(|()| true));
            }
        }
        Ok(true)
    }

    fn value(&mut self, vm: &mut Vm, value: &Value) -> Result<()> {
        vm.charge(3 + self.enclosing.len() / 32)?;
        if let Some(text) = value.as_str() {
            return self.string(vm, text);
        }
        if self.scalar(vm, value)? {
            return Ok(());
        }
        if self.options.check_circular && self.enclosing.contains(&value.address()) {
            return Err(Error::value_error("Circular reference detected"));
        }
        self.enclosing.push(value.address());
        vm.nested(|vm| match (value.as_dict(), self.options.default) {
            (Some(dict), _) => self.object(vm, dict),
            _ if value.with_items(|_| ()).is_some() => self.array(vm, value),
            (_, Some(default)) => vm.call_with(default, value).and_then(|substitute| self.value(vm, &substitute)),
            _ => Err(not_serializable(value)),
        })?;
        self.enclosing.pop();
        Ok(())
    }

    fn string(&mut self, vm: &mut Vm, text: &str) -> Result<()> {
        vm.charge(1 + text.len() / 6)?;
        self.out.push('"')?;
        let mut plain_from = 0;
        let ensure_ascii = self.options.ensure_ascii;
        let needs_escape = |byte| matches!(byte, b'"' | b'\\' | 0..b' ') || ensure_ascii && byte > b'~';
        while let Some(at) =
            text.as_bytes()[plain_from..].iter().copied().position(needs_escape).map(|len| plain_from + len)
            && let Some(c) = text[at..].chars().next()
        {
            vm.charge(2)?;
            self.out.push_str(&text[plain_from..at])?;
            plain_from = at + c.len_utf8();
            match "\"\\\n\r\t\x08\x0c".find(c) {
                Some(index) => write!(self.out, "\\{}", &"\"\\nrtbf"[index..=index])?,
                None => c.encode_utf16(&mut [0; 2]).iter().try_for_each(|unit| write!(self.out, "\\u{unit:04x}"))?,
            }
        }
        self.out.push_str(&text[plain_from..])?;
        Ok(self.out.push('"')?)
    }

    fn new_line(&mut self) -> Result<()> {
        if let Some(indent) = self.options.indent {
            self.out.push('\n')?;
            self.out.push_repeated(indent, self.level)?;
        }
        Ok(())
    }

    /// Writes members between brackets, with commas and indentation.
    fn members<T>(
        &mut self,
        brackets: [char; 2],
        members: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.out.push(brackets[0])?;
        self.level += 1;
        let mut is_empty = true;
        for member in members {
            self.out.push_str(if std::mem::take(&mut is_empty) { "" } else { self.options.comma })?;
            self.new_line()?;
            write(self, member)?;
        }
        self.level -= 1;
        if !is_empty {
            self.new_line()?;
        }
        Ok(self.out.push(brackets[1])?)
    }

    fn array(&mut self, vm: &mut Vm, sequence: &Value) -> Result<()> {
        self.members(['[', ']'], (0..).map_while(|index| sequence.item_at(index)), |this, item| this.value(vm, &item))
    }

    fn object(&mut self, vm: &mut Vm, dict: Dict) -> Result<()> {
        let (mut keys, mut values) = (Items::with_capacity(dict.len())?, Items::with_capacity(dict.len())?);
        dict.for_each(vm, |_, key, value| Ok(keys.push(key).and(values.push(value))?))?;
        let order = self.options.sort_keys.then(|| vm.sorted_order(&keys, false)).transpose()?;
        let is_writable =
            |key: &Value| key.is_none() || key.as_str().is_some() || key.as_int().is_some() || key.as_float().is_some();
        let skip_keys = self.options.skip_keys;
        let positions = (0..keys.len()).map(|index| order.as_ref().map_or(index, |order| order[index] as usize));
        self.members(
            ['{', '}'],
            positions.filter(|&position| !skip_keys || is_writable(&keys[position])),
            |this, position| {
                this.key(vm, &keys[position])?;
                this.out.push_str(this.options.colon)?;
                this.value(vm, &values[position])
            },
        )
    }

    fn key(&mut self, vm: &mut Vm, key: &Value) -> Result<()> {
        if let Some(text) = key.as_str() {
            return self.string(vm, text);
        }
        self.out.push('"')?;
        if !self.scalar(vm, key)? {
            return Err(Error::type_error(format!(
                "keys must be str, int, float, bool or None, not {}",
                key.type_name()
            )));
        }
        Ok(self.out.push('"')?)
    }
}
