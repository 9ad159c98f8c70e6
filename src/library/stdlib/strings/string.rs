//! `string`.

use super::{attribute, attributes, lines_with_ends, refuse_subclass};
use crate::runtime::prelude::*;
use crate::runtime::value::Attributes;

const LOWERCASE: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPERCASE: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const PUNCTUATION: &str = r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;
const WHITESPACE: &str = " \t\n\r\x0b\x0c";

pub(in crate::library::stdlib) static MODULE: Module = Module {
    name: "string",
    natives: &[natives! {
        /// `a` to `z`.
        Getter "ascii_lowercase()" => |_: &mut Vm| Ok(LOWERCASE);
        /// `A` to `Z`.
        Getter "ascii_uppercase()" => |_: &mut Vm| Ok(UPPERCASE);
        /// The lowercase letters and then the uppercase.
        Getter "ascii_letters()" => |_: &mut Vm| Ok([LOWERCASE, UPPERCASE].concat());
        /// `0` to `9`.
        Getter "digits()" => |_: &mut Vm| Ok(DIGITS);
        /// The digits, and `a` to `f` in both cases.
        Getter "hexdigits()" => |_: &mut Vm| Ok("0123456789abcdefABCDEF");
        /// `0` to `7`.
        Getter "octdigits()" => |_: &mut Vm| Ok("01234567");
        /// The visible ASCII characters that are not letters or digits.
        Getter "punctuation()" => |_: &mut Vm| Ok(PUNCTUATION);
        /// The six blank characters of ASCII.
        Getter "whitespace()" => |_: &mut Vm| Ok(WHITESPACE);
        /// Digits, letters, punctuation and whitespace.
        Getter "printable()" => |_: &mut Vm| Ok([DIGITS, LOWERCASE, UPPERCASE, PUNCTUATION, WHITESPACE].concat());
        /// Capitalizes each word.
        ///
        /// >>> string.capwords(" o'neil  AND sons")
        /// "O'neil And Sons"
        Def "capwords(s, sep=None)" => capitalize_words;
    }],
    types: &[&[&TEMPLATE]],
    lacks: "Formatter",
};

static TEMPLATE: NativeType = NativeType::new(
    "string",
    "Template",
    &Table {
        natives: &[natives! {
            /// Text with `$name` and `${name}` to fill in. Subclasses are refused.
            ///
            /// >>> string.Template("$who owes $$${sum}").substitute(who="Ada", sum=5)
            /// 'Ada owes $5'
            Def "Template(template)" => |vm: &mut Vm, text: &Value| Ok(Template { attributes: attributes(vm, [("template", text)])? });
            /// Fills in every name, from the keywords or else from the mapping.
            Def "substitute(self, mapping=..., /, **kws)" => |vm: &mut Vm, template, mapping, keywords| substitute(vm, template, mapping, keywords, false), Itself;
            /// The same, but leaves what it cannot fill in.
            Def "safe_substitute(self, mapping=..., /, **kws)" => |vm: &mut Vm, template, mapping, keywords| substitute(vm, template, mapping, keywords, true), Itself;
            /// Whether every `$` is followed by a name or by another.
            Def "is_valid(self)" => |vm: &mut Vm, template| Ok(pieces(text_of(vm, template)?.as_str().unwrap_or_default()).all(|(_, piece)| piece != Piece::Invalid));
            /// The names, in the order in which they first appear.
            Def "get_identifiers(self)" => identifiers;
            /// `$`.
            Getter "delimiter()" => |_: &mut Vm| Ok('$');
        }],
        operators: "",
        lacks: "braceidpattern flags idpattern pattern",
    },
);

fn capitalize_words(vm: &mut Vm, text: &Value, separator: &Value) -> Result<Value> {
    let (words, mut capitalized) = (vm.call_method(text, "split", std::slice::from_ref(separator))?, Items::new());
    vm.for_each(&words, |vm, word| Ok(capitalized.push(vm.call_method(&word, "capitalize", &[])?)?))?;
    vm.call_method(
        &if separator.is_none() { Value::str(" ")? } else { separator.clone() },
        "join",
        &[Value::list(capitalized)?],
    )
}

struct Template {
    attributes: Attributes,
}

impl Object for Template {
    fn class() -> &'static NativeType {
        &TEMPLATE
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        self.attributes.get("template").iter().for_each(visit);
    }

    super::attribute_hooks!();
}

#[derive(PartialEq, Eq)]
enum Piece<'a> {
    Text(&'a str),
    Name(&'a str),
    Invalid,
}

/// Each piece of a template, after the text that it is written as.
fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, Piece<'_>)> {
    fn name_at(text: &str) -> Option<&str> {
        let name = &text[..text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()];
        name.starts_with(|c: char| !c.is_ascii_digit()).then_some(name)
    }
    std::iter::from_fn(move || {
        let (len, piece) = match rest.as_bytes() {
            [] => return None,
            [b'$', b'$', ..] => (2, Piece::Text("$")),
            [b'$', b'{', ..] => name_at(&rest[2..])
                .filter(|name| rest[2 + name.len()..].starts_with('}'))
                .map_or((1, Piece::Invalid), |name| (name.len() + 3, Piece::Name(name))),
            [b'$', ..] => name_at(&rest[1..]).map_or((1, Piece::Invalid), |name| (name.len() + 1, Piece::Name(name))),
            _ => rest.split('$').next().map(|text| (text.len(), Piece::Text(text)))?,
        };
        rest.split_at_checked(len).map(|(written, after)| {
            rest = after;
            (written, piece)
        })
    })
}

fn text_of(vm: &mut Vm, (template, this): (&Template, &Value)) -> Result<Value> {
    refuse_subclass(this, "string.Template")?;
    let text = attribute(&template.attributes, "template")?;
    let len = text
        .as_str()
        .ok_or_else(|| Error::type_error(format!("expected string or bytes-like object, got '{}'", text.type_name())))?
        .len();
    vm.charge(2 + len / 2).map(|()| text)
}

fn substitute(
    vm: &mut Vm,
    template: (&Template, &Value),
    Omittable(mapping): Omittable<&Value>,
    keywords: Dict,
    is_safe: bool,
) -> Result<Value> {
    let source = text_of(vm, template)?;
    let text = source.as_str().unwrap_or_default();
    let (mut out, mut origin, mut offset) = (TextBuffer::new(), source.origin(), 0);
    for (written, piece) in pieces(text) {
        offset += written.len();
        match piece {
            Piece::Text(text) => out.push_str(text)?,
            Piece::Invalid if is_safe => out.push_str(written)?,
            Piece::Invalid => {
                let (line, last) = lines_with_ends(&text[..offset]).fold((0, ""), |(count, _), line| (count + 1, line));
                return Err(Error::value_error(format!(
                    "Invalid placeholder in string: line {line}, col {}",
                    last.chars().count()
                )));
            }
            Piece::Name(name) => {
                vm.charge(4)?;
                let key = Value::str(name)?;
                let found = match (keywords.get(vm, &key)?, mapping) {
                    (Some(value), _) => Ok(value),
                    (None, Some(mapping)) => vm.get_item(mapping, &key),
                    (None, None) => Err(Error::key_error(&key)),
                };
                match found {
                    Err(error) if is_safe && error.is(&exceptions::KEY_ERROR) => out.push_str(written)?,
                    found => {
                        let value = found?;
                        let cited = vm.cited_by(&value);
                        origin = vm.join(origin, cited);
                        vm.write_text(&mut out, &value)?;
                    }
                }
            }
        }
    }
    Ok(Value::from_buffer(out)?.with_origin(origin))
}

fn identifiers(vm: &mut Vm, template: (&Template, &Value)) -> Result<Items> {
    let text = text_of(vm, template)?;
    let names = Value::dict(0, |names| {
        pieces(text.as_str().unwrap_or_default()).try_for_each(|(_, piece)| match piece {
            Piece::Name(name) => vm.charge(4).and_then(|()| names.insert_text(vm, name, Value::NONE)),
            _ => Ok(()),
        })
    })?;
    vm.collect(&names)
}
