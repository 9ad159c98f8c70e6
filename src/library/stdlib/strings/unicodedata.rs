//! `unicodedata`.

use unicode_general_category::get_general_category;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, decompose_compatible};

use crate::runtime::prelude::*;
use crate::runtime::text::search::first_beyond_ascii;
use crate::runtime::text::unicode;

const LONGEST_NAME: usize = 256;

pub(crate) static MODULE: Module = Module {
    name: "unicodedata",
    natives: &[natives! {
        /// The text in normal form `NFC`, `NFD`, `NFKC` or `NFKD`.
        ///
        /// Differs: characters that were added after Unicode 15.1 are known, here and throughout the module.
        ///
        /// >>> len(unicodedata.normalize("NFD", "é"))
        /// 2
        C "normalize(form, unistr, /)" => normalize;
        /// Whether the text is in that normal form already.
        C "is_normalized(form, unistr, /)" => |vm: &mut Vm, form, text: (&str, &Value)| Ok(normalize(vm, form, text)?.as_str() == Some(text.0));
        /// The two letters of the general category.
        C "category(chr, /)" => |_: &mut Vm, c| Ok(get_general_category(only_char("category() argument", c)?).abbreviation());
        /// The canonical combining class, which is 0 for all but combining marks.
        C "combining(chr, /)" => |_: &mut Vm, c| only_char("combining() argument", c).map(combining_class);
        /// `W` or `F` for a wide character, and `Na`, `H`, `N` or `A` for the others.
        C "east_asian_width(chr, /)" => |_: &mut Vm, c| only_char("east_asian_width() argument", c).map(super::widths::east_asian_width);
        /// The character's name.
        C "name(chr, default=..., /)" => name;
        /// The character with this name.
        ///
        /// Differs: named sequences are not found.
        C "lookup(name, /)" => lookup;
        /// The value of a decimal digit.
        C "decimal(chr, default=..., /)" => |_: &mut Vm, c, default| or_default(unicode::decimal_value(only_char("decimal() argument 1", c)?).map(whole), default, "not a decimal");
        /// The value of a digit, which may be a superscript or a circled one.
        C "digit(chr, default=..., /)" => |vm: &mut Vm, c, default| or_default(digit_value(vm, only_char("digit() argument 1", c)?)?.map(whole), default, "not a digit");
        /// The value of a digit or a fraction. Other numerals are refused.
        C "numeric(chr, default=..., /)" => numeric;
    }],
    types: &[],
    lacks: "UCD bidirectional decomposition mirrored ucd_3_2_0 unidata_version",
};

fn whole(number: u32) -> Value {
    Value::int(number.into())
}

#[inline(always)]
fn only_char(argument: &str, value: &Value) -> Result<char> {
    #[cold]
    fn complaint(argument: &str, value: &Value) -> Error {
        let found = if value.is_none() { "None" } else { value.type_name() };
        Error::type_error(format!("{argument} must be a unicode character, not {found}"))
    }
    let mut chars = value.as_str().unwrap_or_default().chars();
    chars.next().filter(|_| chars.as_str().is_empty()).ok_or_else(|| complaint(argument, value))
}

fn combining_class(c: char) -> i64 {
    if c.is_ascii() { 0 } else { canonical_combining_class(c).into() }
}

fn or_default(found: Option<Value>, Omittable(default): Omittable<&Value>, complaint: &str) -> Result<Value> {
    found.or_else(|| default.cloned()).ok_or_else(|| Error::value_error(complaint))
}

fn normalize(vm: &mut Vm, form: &str, (text, this): (&str, &Value)) -> Result<Value> {
    if !matches!(form, "NFC" | "NFD" | "NFKC" | "NFKD") {
        return Err(Error::value_error("invalid normalization form"));
    } else if text.is_ascii() {
        return this.part_of_str(text, text);
    }
    // A run of combining marks is buffered and sorted, and the whole text may be one.
    vm.charge(2 * text.len())?;
    let _marks = Held::items::<[u64; 2]>(text.len())?;
    let (mut out, mut rest) = (TextBuffer::new(), text);
    // ASCII stays as it is and joins nothing before it, but in a composed form it may take the marks after it.
    while let Some(start) = first_beyond_ascii(rest) {
        let end = rest.as_bytes()[start..].iter().position(u8::is_ascii).map_or(rest.len(), |len| start + len);
        let (plain, run) = rest[..end].split_at(start.saturating_sub(usize::from(form.ends_with('C'))));
        out.push_str(plain)?;
        let push = |c| vm.charge(1).and_then(|()| Ok(out.push(c)?));
        match form {
            "NFC" => run.nfc().try_for_each(push),
            "NFD" => run.nfd().try_for_each(push),
            "NFKC" => run.nfkc().try_for_each(push),
            _ => run.nfkd().try_for_each(push),
        }?;
        rest = &rest[end..];
    }
    out.push_str(rest)?;
    Value::from_buffer(out)
}

fn name_of(vm: &mut Vm, c: char) -> Result<Option<String>> {
    vm.charge(16).map(|()| unicode_names2::name(c).map(|name| name.to_string()))
}

fn name(vm: &mut Vm, c: &Value, default: Omittable<&Value>) -> Result<Value> {
    let name = name_of(vm, only_char("name() argument 1", c)?)?;
    or_default(name.as_deref().map(Value::str).transpose()?, default, "no such name")
}

pub(super) fn named(vm: &mut Vm, name: &str) -> Result<Option<char>> {
    // The crate indexes a buffer as long as the longest real name.
    vm.charge(32).map(|()| (name.len() <= 88 && name.is_ascii()).then(|| unicode_names2::character(name)).flatten())
}

fn lookup(vm: &mut Vm, name: &str) -> Result<char> {
    let message = || {
        if name.len() > LONGEST_NAME { "name too long".into() } else { format!("undefined character name '{name}'") }
    };
    named(vm, name)?.ok_or_else(|| Error::new(&exceptions::KEY_ERROR, message()))
}

/// The digits that are not decimal all have their value in their names.
fn digit_value(vm: &mut Vm, c: char) -> Result<Option<u32>> {
    if unicode::is_decimal(c) || !unicode::is_digit(c) {
        return Ok(unicode::decimal_value(c));
    }
    let (name, words) = (name_of(vm, c)?.unwrap_or_default(), "ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE");
    Ok(name.split(' ').find_map(|word| words.split(' ').position(|digit| digit == word)).map(|digit| digit as u32))
}

fn numeric(vm: &mut Vm, c: &Value, default: Omittable<&Value>) -> Result<Value> {
    let c = only_char("numeric() argument 1", c)?;
    if let Some(digit) = digit_value(vm, c)? {
        return Ok(Value::float(digit.into()));
    } else if !unicode::is_numeric(c) {
        return or_default(None, default, "not a numeric character");
    }
    let mut spelled = String::new();
    decompose_compatible(c, |part| spelled.push(part));
    match spelled.split_once('\u{2044}').map(|(above, below)| (above.parse::<f64>(), below.parse::<f64>())) {
        Some((Ok(above), Ok(below))) => Ok(Value::float(above / below)),
        _ => Err(Error::unsupported(format_args!("`unicodedata.numeric` of '{c}'"))),
    }
}
