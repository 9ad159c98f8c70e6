//! The methods of `str` about case and character classes.

use super::charge_chars;
use crate::runtime::prelude::*;
use crate::runtime::text::search::first_beyond_ascii;
use crate::runtime::text::unicode::{self, is_cased, is_titlecase};

pub(super) static METHODS: &[Native] = natives! {
    /// The text in lower case.
    C "lower(self, /)" => |vm: &mut Vm, text| convert_simply(vm, text, str::make_ascii_lowercase, lower);
    /// The text in upper case.
    C "upper(self, /)" => |vm: &mut Vm, text| convert_simply(vm, text, str::make_ascii_uppercase, str::to_uppercase);
    /// The text in a form for comparing without regard to case.
    ///
    /// >>> "Straße".casefold()
    /// 'strasse'
    C "casefold(self, /)" => |vm: &mut Vm, text| convert_simply(vm, text, str::make_ascii_lowercase, fold);
    /// The text with its first character in title case and the rest in lower case.
    C "capitalize(self, /)" => |vm: &mut Vm, text| convert_simply(vm, text, capitalize_ascii, capitalize);
    /// The text with the first letter of each word in title case and the rest in lower case.
    C "title(self, /)" => |vm: &mut Vm, text: Str| vm.charge(text.len() / 4).and_then(|()| convert_simply(vm, text, title_ascii, title));
    /// The text with lower and upper case exchanged.
    C "swapcase(self, /)" => |vm: &mut Vm, text| convert(vm, text, swap_case);
    /// Whether there are cased characters and all are lower case.
    C "islower(self, /)" => |vm: &mut Vm, text| has_only_case(vm, text, char::is_lowercase);
    /// Whether there are cased characters and all are upper case.
    C "isupper(self, /)" => |vm: &mut Vm, text| has_only_case(vm, text, char::is_uppercase);
    /// Whether there are words, and each has only its first letter in upper case.
    C "istitle(self, /)" => is_title;
    /// Whether there are characters and all are letters.
    C "isalpha(self, /)" => |vm: &mut Vm, text| is_all(vm, text, unicode::is_alpha);
    /// Whether there are characters and all are letters or numbers.
    C "isalnum(self, /)" => |vm: &mut Vm, text| is_all(vm, text, unicode::is_alphanumeric);
    /// Whether there are characters and all are decimal digits.
    C "isdecimal(self, /)" => |vm: &mut Vm, text| is_all(vm, text, unicode::is_decimal);
    /// Whether there are characters and all are digits, superscripts included.
    C "isdigit(self, /)" => |vm: &mut Vm, text| is_all(vm, text, unicode::is_digit);
    /// Whether there are characters and all have a numeric value.
    C "isnumeric(self, /)" => |vm: &mut Vm, text| is_all(vm, text, unicode::is_numeric);
    /// Whether there are characters and all are whitespace.
    C "isspace(self, /)" => |vm: &mut Vm, text| is_all(vm, text, unicode::is_space);
    /// Whether `repr` would show every character as it is.
    C "isprintable(self, /)" => |vm: &mut Vm, text: &str| Ok(text.is_empty() || is_all(vm, text, unicode::is_printable)?);
    /// Whether every character is ASCII.
    C "isascii(self, /)" => |_: &mut Vm, text: &str| Ok(text.is_ascii());
    /// Whether the text has the form of a name.
    C "isidentifier(self, /)" => is_identifier;
};

fn convert(vm: &mut Vm, text: &str, convert: impl Fn(&str) -> String) -> Result<String> {
    // A character can become three, and some conversions hold a second copy.
    memory::check(text.len() * if text.is_ascii() { 3 } else { 8 })?;
    vm.charge(text.len() * if text.is_ascii() { 1 } else { 2 })?;
    Ok(convert(text))
}

/// For a conversion that can be done in place on ASCII.
#[inline(always)]
fn convert_simply(vm: &mut Vm, text: Str, on_ascii: impl Fn(&mut str), on_any: fn(&str) -> String) -> Result<Value> {
    vm.charge_bytes(text.len())?;
    if text.is_one_byte_a_char() {
        Value::edited_str(&text, on_ascii)
    } else {
        Value::str(&convert(vm, &text, on_any)?)
    }
}

/// The standard library's is slow from the first character that is not ASCII on.
fn lower(text: &str) -> String {
    // Only this letter depends on its neighbours.
    if text.contains('Σ') {
        return text.to_lowercase();
    }
    let (mut lowered, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = first_beyond_ascii(rest) {
        let mut after = rest[at..].chars();
        lowered.push_str(&rest[..at]);
        lowered.extend(after.next().into_iter().flat_map(char::to_lowercase));
        rest = after.as_str();
    }
    lowered.push_str(rest);
    lowered.make_ascii_lowercase();
    lowered
}

fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            ..='\x7f' => folded.push(c.to_ascii_lowercase()),
            'à'..='ÿ' | 'ı' => folded.push(c),
            // Cherokee folds to upper case, which it had first.
            '\u{13A0}'..='\u{13FD}' | '\u{AB70}'..='\u{ABBF}' => folded.extend(c.to_uppercase()),
            _ => folded.extend(c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)),
        }
    }
    folded
}

fn to_upper(c: char, out: &mut String) {
    out.extend(c.to_uppercase());
}

fn to_title(c: char, out: &mut String) {
    let code = u32::from(c);
    let single = match code {
        // Digraphs such as ǅ have a form of their own, between the upper and the lower one.
        0x1C4..=0x1CC => Some(code - (code - 0x1C4) % 3 + 1),
        0x1F1..=0x1F3 => Some(0x1F2),
        // Georgian does not start words with capitals.
        0x10D0..=0x10FF => Some(code),
        // Greek keeps its iota below the letter.
        0x1F80..=0x1FAF => Some(code | 8),
        0x1FB3 | 0x1FBC | 0x1FC3 | 0x1FCC | 0x1FF3 | 0x1FFC => Some(code & !0xF | 0xC),
        _ => None,
    };
    if let Some(single) = single.and_then(char::from_u32) {
        return out.push(single);
    }
    let mut has_capital = false;
    for upper in c.to_uppercase() {
        match upper {
            'Ι' if has_capital => out.push('\u{345}'),
            _ if has_capital => out.extend(upper.to_lowercase()),
            _ => out.push(upper),
        }
        has_capital |= upper.is_uppercase();
    }
}

/// Lowers each character for which `choose`, given the one before it, has no other conversion.
fn recase(text: &str, choose: impl Fn(Option<char>, char) -> Option<fn(char, &mut String)>) -> String {
    // Lowering the whole text gets a final sigma right, which depends on the letters around it.
    let lowered = text.to_lowercase();
    let (mut lowered, mut out, mut previous) = (lowered.chars(), String::with_capacity(text.len()), None);
    for c in text.chars() {
        let lower = lowered.by_ref().take(c.to_lowercase().len());
        match choose(previous.replace(c), c) {
            Some(convert) => {
                lower.for_each(drop);
                convert(c, &mut out);
            }
            None => out.extend(lower),
        }
    }
    out
}

fn capitalize(text: &str) -> String {
    recase(text, |previous, _| previous.is_none().then_some(to_title))
}

fn capitalize_ascii(text: &mut str) {
    text.make_ascii_lowercase();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
}

fn title_ascii(text: &mut str) {
    text.make_ascii_lowercase();
    let mut is_in_word = false;
    for at in 0..text.len() {
        let is_letter = text.as_bytes()[at].is_ascii_lowercase();
        if !std::mem::replace(&mut is_in_word, is_letter) && is_letter {
            text[at..=at].make_ascii_uppercase();
        }
    }
}

fn title(text: &str) -> String {
    recase(text, |previous, _| (!previous.is_some_and(is_cased)).then_some(to_title))
}

fn swap_case(text: &str) -> String {
    recase(text, |_, c| match c {
        _ if c.is_uppercase() => None,
        _ if c.is_lowercase() => Some(to_upper),
        _ => Some(|c, out| out.push(c)),
    })
}

fn is_all(vm: &mut Vm, text: &str, test: impl Fn(char) -> bool) -> Result<bool> {
    charge_chars(vm, text).map(|()| !text.is_empty() && text.chars().all(test))
}

fn has_only_case(vm: &mut Vm, text: &str, has_case: fn(char) -> bool) -> Result<bool> {
    Ok(is_all(vm, text, |c| has_case(c) || !is_cased(c))? && text.chars().any(has_case))
}

fn is_title(vm: &mut Vm, text: &str) -> Result<bool> {
    charge_chars(vm, text)?;
    let mut in_word = false;
    let fits = |c: char| {
        let starts_word = !std::mem::replace(&mut in_word, is_cased(c));
        !is_cased(c) || starts_word == (c.is_uppercase() || is_titlecase(c))
    };
    Ok(text.chars().all(fits) && text.chars().any(is_cased))
}

fn is_identifier(vm: &mut Vm, text: &str) -> Result<bool> {
    charge_chars(vm, text).map(|()| unicode::is_identifier(text))
}
