//! `str.format` and `str.format_map`.

use crate::runtime::prelude::*;

pub(super) static METHODS: &[Native] = natives! {
    /// The text with its replacement fields filled in.
    ///
    /// >>> "{:>6.1%} of {name}".format(0.256, name="all")
    /// ' 25.6% of all'
    C "format(self, /, *args, **kwargs)" => format, Itself;
    /// The same, with the fields looked up in a mapping.
    C "format_map(self, mapping, /)" => |vm: &mut Vm, template, mapping| fill(vm, template, None, mapping), Itself;
};

fn format(vm: &mut Vm, template: (&str, &Value), Rest(positional): Rest, keywords: &Value) -> Result<Value> {
    fill(vm, template, Some(positional), keywords)
}

fn fill(vm: &mut Vm, (template, this): (&str, &Value), positional: Option<&[Value]>, named: &Value) -> Result<Value> {
    vm.charge(template.len() / 16)?;
    let mut out = TextBuffer::new();
    let origin = Fields { positional, named, numbering: Numbering::Undecided }.write(vm, &mut out, template, 2)?;
    Ok(Value::from_buffer(out)?.with_origin(vm.join(origin, this.origin())))
}

enum Numbering {
    Undecided,
    Automatic(usize),
    Manual,
}

struct Fields<'a> {
    positional: Option<&'a [Value]>,
    named: &'a Value,
    numbering: Numbering,
}

/// The parts of `{name!conversion:spec}`.
struct Field<'t> {
    name: &'t str,
    conversion: Option<char>,
    spec: &'t str,
}

/// Parses the field whose `{` was just read, and returns it with the text after it.
fn parse_field(text: &str) -> Result<(Field<'_>, &str)> {
    let mut in_brackets = false;
    let ends_name = |c| {
        in_brackets = c == '[' || in_brackets && c != ']';
        !in_brackets && matches!(c, '{' | '}' | '!' | ':')
    };
    let (name, rest) =
        text.split_at(text.find(ends_name).ok_or_else(|| Error::value_error("expected '}' before end of string"))?);
    let mut chars = rest.chars();
    let (mut conversion, mut delimiter) = (None, chars.next());
    if delimiter == Some('!') {
        conversion = Some(
            chars.next().ok_or_else(|| Error::value_error("end of string while looking for conversion specifier"))?,
        );
        delimiter = chars.next();
    }
    let (spec, rest) = match delimiter {
        Some('}') => ("", chars.as_str()),
        Some(':') | None => {
            let mut depth = 1;
            let closes = |c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth == 0
            };
            chars.as_str().split_once(closes).ok_or_else(|| Error::value_error("unmatched '{' in format spec"))?
        }
        _ if conversion.is_some() => return Err(Error::value_error("expected ':' after conversion specifier")),
        _ => return Err(Error::value_error("unexpected '{' in field name")),
    };
    Ok((Field { name, conversion, spec }, rest))
}

fn as_number(text: &str) -> Hook<i64> {
    let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number
        .then(|| text.parse().map_err(|_| Error::value_error("Too many decimal digits in format string")))
        .transpose()
}

/// Splits before the next `.` or `[`.
fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.find(['.', '[']).unwrap_or(name.len()))
}

impl Fields<'_> {
    /// Returns what the values cite. Their specs add nothing.
    fn write(&mut self, vm: &mut Vm, out: &mut TextBuffer, mut rest: &str, levels_left: u32) -> Result<Origin> {
        let mut cited = Origin::NONE;
        while let Some(at) = rest.find(['{', '}']) {
            vm.charge(4)?;
            let (brace, after) = rest[at..].split_at(1);
            out.push_str(&rest[..at])?;
            if let Some(after) = after.strip_prefix(brace) {
                out.push_str(brace)?;
                rest = after;
                continue;
            }
            if brace == "}" || after.is_empty() {
                return Err(Error::value_error(format!("Single '{brace}' encountered in format string")));
            }
            let field;
            (field, rest) = parse_field(after)?;
            let origin = self.write_field(vm, out, &field, levels_left)?;
            cited = vm.join(cited, origin);
        }
        out.push_str(rest)?;
        Ok(cited)
    }

    fn write_field(&mut self, vm: &mut Vm, out: &mut TextBuffer, field: &Field, levels_left: u32) -> Result<Origin> {
        let levels_left =
            levels_left.checked_sub(1).ok_or_else(|| Error::value_error("Max string recursion exceeded"))?;
        let value = self.look_up(vm, field.name)?;
        if let Some(conversion) = field.conversion.filter(|conversion| !matches!(conversion, 's' | 'r' | 'a')) {
            return Err(Error::value_error(format!("Unknown conversion specifier {conversion}")));
        }
        let mut expanded = TextBuffer::new();
        let spec = if field.spec.contains('{') {
            self.write(vm, &mut expanded, field.spec, levels_left).map(|_| &*expanded)?
        } else {
            field.spec
        };
        vm.write_field(out, &value, field.conversion, spec)?;
        Ok(vm.cited_by(&value))
    }

    fn look_up(&mut self, vm: &mut Vm, name: &str) -> Result<Value> {
        let (first, mut path) = split_name(name);
        let mut value = match as_number(first)? {
            None if !first.is_empty() => vm.get_item(self.named, &Value::str(first)?)?,
            number => self.positional(number)?,
        };
        while !path.is_empty() {
            vm.charge(4)?;
            let step;
            let is_attribute = path.starts_with('.');
            (step, path) = match path.strip_prefix('[') {
                Some(inside) => {
                    inside.split_once(']').ok_or_else(|| Error::value_error("Missing ']' in format string"))?
                }
                None if is_attribute => split_name(&path[1..]),
                None => return Err(Error::value_error("Only '.' or '[' may follow ']' in format field specifier")),
            };
            value = match as_number(step)? {
                _ if step.is_empty() => return Err(Error::value_error("Empty attribute in format string")),
                _ if is_attribute => vm.get_attr(&value, step)?,
                Some(index) => vm.get_item(&value, &Value::int(index))?,
                None => vm.get_item(&value, &Value::str(step)?)?,
            };
        }
        Ok(value)
    }

    fn positional(&mut self, number: Option<i64>) -> Result<Value> {
        const AUTOMATIC: &str = "automatic field numbering";
        const MANUAL: &str = "manual field specification";
        let index;
        (index, self.numbering) = match (&self.numbering, number) {
            (Numbering::Automatic(_), Some(_)) => {
                return Err(Error::value_error(format!("cannot switch from {AUTOMATIC} to {MANUAL}")));
            }
            (Numbering::Manual, None) => {
                return Err(Error::value_error(format!("cannot switch from {MANUAL} to {AUTOMATIC}")));
            }
            (_, Some(number)) => (number as usize, Numbering::Manual),
            (Numbering::Undecided, None) => (0, Numbering::Automatic(1)),
            (&Numbering::Automatic(next), None) => (next, Numbering::Automatic(next + 1)),
        };
        let values = self.positional.ok_or_else(|| Error::value_error("Format string contains positional fields"))?;
        values.get(index).cloned().ok_or_else(|| {
            Error::index_error(format!("Replacement index {index} out of range for positional args tuple"))
        })
    }
}
