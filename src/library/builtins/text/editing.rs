//! The methods of `str` that trim, pad and replace.

use crate::runtime::prelude::*;
use crate::runtime::text::numbers::code_point;
use crate::runtime::text::search::occurrences;
use crate::runtime::text::unicode::is_space;

pub(super) static METHODS: &[Native] = natives! {
    /// The text without whitespace, or any of `chars`, at either end.
    C "strip(self, chars=None, /)" => |vm: &mut Vm, text, chars| strip(vm, text, chars, [true, true]);
    /// The same at the start only.
    C "lstrip(self, chars=None, /)" => |vm: &mut Vm, text, chars| strip(vm, text, chars, [true, false]);
    /// The same at the end only.
    C "rstrip(self, chars=None, /)" => |vm: &mut Vm, text, chars| strip(vm, text, chars, [false, true]);
    /// The text without the prefix, if it has it.
    C "removeprefix(self, prefix, /)" => |_: &mut Vm, (text, this): (&str, &Value), prefix: &str| this.part_of_str(text, text.strip_prefix(prefix).unwrap_or(text));
    /// The text without the suffix, if it has it.
    C "removesuffix(self, suffix, /)" => |_: &mut Vm, (text, this): (&str, &Value), suffix: &str| this.part_of_str(text, text.strip_suffix(suffix).unwrap_or(text));
    /// The text padded on the right to a width.
    C "ljust(self, width, fillchar=' ', /)" => |vm: &mut Vm, text, width, fill| pad(vm, text, width, fill, |_| 0), First;
    /// The text padded on the left to a width.
    C "rjust(self, width, fillchar=' ', /)" => |vm: &mut Vm, text, width, fill| pad(vm, text, width, fill, |padding| padding), First;
    /// The text padded on both sides to a width.
    C "center(self, width, fillchar=' ', /)" => center, First;
    /// The text padded with zeros after any sign.
    C "zfill(self, width, /)" => zero_fill, First;
    /// The text with each tab replaced by spaces up to the next tab stop.
    C "expandtabs(self, /, tabsize=8)" => expand_tabs, First;
    /// The text with `old` replaced by `new`, at most `count` times.
    C "replace(self, old, new, /, count=-1)" => replace;
    /// The text with each character mapped through a table from `maketrans`.
    ///
    /// >>> "$1,200".translate(str.maketrans("", "", "$,"))
    /// '1200'
    C "translate(self, table, /)" => translate, First;
    /// A table for `translate`, from a dict, or from two strings of equal length and the characters to delete.
    C "maketrans(x, y=..., z='', /)" => make_table;
};

const SHORT_TEXT: usize = 32;

#[inline(always)]
fn strip(vm: &mut Vm, (text, this): (&str, &Value), chars: Option<&str>, ends: [bool; 2]) -> Result<Value> {
    vm.charge(text.len().saturating_mul(1 + chars.map_or(0, |chars| 1 + chars.len() / 16)) / 16)?;
    let kept = match chars {
        None => trimmed(text, ends, is_space),
        Some(chars) => trimmed(
            text,
            ends,
            #[inline(always)]
            |c| is_among(c, chars),
        ),
    };
    vm.charge((text.len() - kept.len()) / 4 + kept.len() / 32)?;
    this.part_of_str(text, kept)
}

#[inline(always)]
fn is_among(c: char, chars: &str) -> bool {
    // With no early exit, a whole block is compared at once.
    #[inline(always)]
    fn has(block: &[u8], wanted: u8) -> bool {
        block.iter().fold(false, |is_found, &byte| is_found | (byte == wanted))
    }
    let (bytes, wanted) = (chars.as_bytes(), c as u8);
    match (bytes.last_chunk::<16>(), bytes.first_chunk::<8>().zip(bytes.last_chunk::<8>())) {
        _ if !c.is_ascii() => chars.contains(c),
        (Some(last), _) => has(last, wanted) || bytes.as_chunks::<16>().0.iter().any(|block| has(block, wanted)),
        (_, Some((first, last))) => has(first, wanted) | has(last, wanted),
        _ => has(bytes, wanted),
    }
}

#[inline(always)]
fn trimmed(mut text: &str, [start, end]: [bool; 2], is_stripped: impl Fn(char) -> bool) -> &str {
    while start
        && let mut rest = text.chars()
        && let Some(c) = rest.next()
        && is_stripped(c)
    {
        text = rest.as_str();
    }
    while end
        && let mut rest = text.chars()
        && let Some(c) = rest.next_back()
        && is_stripped(c)
    {
        text = rest.as_str();
    }
    text
}

fn pad(vm: &mut Vm, text: Str, width: i64, fill: &str, before: impl FnOnce(usize) -> usize) -> Result<TextBuffer> {
    let fill = fill.parse().map_err(|_| Error::type_error("The fill character must be exactly one character long"))?;
    let padding = usize::try_from(width).unwrap_or(0).saturating_sub(text.char_count(vm)?);
    let (before, mut out) = (before(padding), TextBuffer::new());
    out.push_fill(fill, before)?;
    out.push_str(&text)?;
    out.push_fill(fill, padding - before)?;
    Ok(out)
}

fn center(vm: &mut Vm, text: Str, width: i64, fill: &str) -> Result<TextBuffer> {
    // An odd character of padding goes on the left only when the width is odd.
    pad(vm, text, width, fill, |padding| padding / 2 + (padding & width as usize & 1))
}

fn zero_fill(vm: &mut Vm, text: Str, width: i64) -> Result<TextBuffer> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let mut out = TextBuffer::new();
    out.push_str(sign)?;
    out.push_fill('0', usize::try_from(width).unwrap_or(0).saturating_sub(text.char_count(vm)?))?;
    out.push_str(digits)?;
    Ok(out)
}

fn expand_tabs(vm: &mut Vm, text: &str, tab_size: i64) -> Result<TextBuffer> {
    vm.charge(text.len() / 4)?;
    let (tab_size, mut out, mut column) = (usize::try_from(tab_size).unwrap_or(0), TextBuffer::new(), 0_usize);
    for c in text.chars() {
        if c == '\t' {
            let spaces = column.checked_rem(tab_size).map_or(0, |past_stop| tab_size - past_stop);
            out.push_fill(' ', spaces)?;
            column += spaces;
        } else {
            out.push(c)?;
            column = if matches!(c, '\n' | '\r') { 0 } else { column + 1 };
        }
    }
    Ok(out)
}

fn replace(vm: &mut Vm, (text, this): (&str, &Value), old: &str, new: &str, most: i64) -> Result<Value> {
    vm.charge(text.len() / 32 + crate::budget::steps_to_seek(old))?;
    let mut found = occurrences(text, old).take(usize::try_from(most).unwrap_or(usize::MAX));
    let Some(first) = found.next() else { return this.part_of_str(text, text) };
    if let (&[old], [] | [_], ..0, ..=SHORT_TEXT) = (old.as_bytes(), new.as_bytes(), most, text.len()) {
        return vm.charge(2).and_then(|()| replace_byte(text, old, new.bytes().next()));
    }
    // Counting first lets the result be written once, at its size.
    let count = found.try_fold(1, |count, _| vm.charge(1).map(|()| count + 1))?;
    let len = (text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
    memory::check(len)?;
    vm.charge(count + len / 32)?;
    Value::built_str(len, |out| {
        let (mut later, mut copied) = (occurrences(&text[first..], old).skip(1).map(|at| first + at), 0);
        for index in 0..count {
            let at = if index == 0 { first } else { later.next().unwrap_or(copied) };
            out.push_str(&text[copied..at]);
            if !new.is_empty() {
                out.push_str(new);
            }
            copied = at + old.len();
        }
        out.push_str(&text[copied..]);
    })
}

/// Replaces or deletes an ASCII character throughout a short text, with no branch for any byte.
#[inline(always)]
fn replace_byte(text: &str, old: u8, new: Option<u8>) -> Result<Value> {
    let (mut replaced, mut len) = ([0; SHORT_TEXT], 0);
    for byte in text.bytes() {
        replaced[len % SHORT_TEXT] = if byte == old { new.unwrap_or(0) } else { byte };
        len += usize::from(byte != old || new.is_some());
    }
    Value::str(str::from_utf8(&replaced[..len]).unwrap_or_default())
}

fn code_of(c: char) -> Value {
    Value::int(u32::from(c).into())
}

fn translate(vm: &mut Vm, text: &str, table: &Value) -> Result<TextBuffer> {
    vm.charge(5 * text.len())?;
    // By code, the ASCII characters that the table was found to lack. Only an exact dict is sure to say so again.
    let (mut out, mut unmapped) = (TextBuffer::new(), [false; 128]);
    for c in text.chars() {
        if unmapped.get(c as usize) == Some(&true) {
            out.push(c)?;
            continue;
        }
        let mapped = match table.as_exact_dict() {
            Some(dict) => dict.get(vm, &code_of(c))?,
            None => match vm.get_item(table, &code_of(c)) {
                Err(error) if error.is(&exceptions::LOOKUP_ERROR) => None,
                mapped => Some(mapped?),
            },
        };
        match &mapped {
            None => {
                unmapped.get_mut(c as usize).into_iter().for_each(|known| *known = table.as_exact_dict().is_some());
                out.push(c)?
            }
            Some(Value::None(_)) => {}
            Some(text) if let Some(text) = text.as_str() => out.push_str(text)?,
            Some(code) if let Some(code) = code.as_int() => {
                out.push(
                    code_point(code.saturated())?
                        .ok_or_else(|| Error::value_error("character mapping must be in range(0x110000)"))?,
                )?;
            }
            Some(_) => return Err(Error::type_error("character mapping must return integer, None or str")),
        }
    }
    Ok(out)
}

fn make_table(vm: &mut Vm, from: &Value, Omittable(to): Omittable<&str>, deleted: &str) -> Result<Value> {
    Value::dict(0, |table| match (from.as_dict(), from.as_str(), to) {
        (Some(entries), _, None) => entries.for_each(vm, |vm, key, value| match key.as_str().map(str::parse) {
            Some(Ok(c)) => table.insert(vm, &code_of(c), value),
            Some(Err(_)) => Err(Error::value_error("string keys in translate table must be of length 1")),
            None if key.as_int().is_some() => table.insert(vm, &key, value),
            None => Err(Error::type_error("keys in translate table must be strings or integers")),
        }),
        (.., None) => Err(Error::type_error("if you give only one argument to maketrans it must be a dict")),
        (_, None, _) => {
            Err(Error::type_error("first maketrans argument must be a string if there is a second argument"))
        }
        (_, Some(from), Some(to)) => {
            vm.charge(from.len() + deleted.len())?;
            if from.chars().count() != to.chars().count() {
                return Err(Error::value_error("the first two maketrans arguments must have equal length"));
            }
            let mut entries =
                from.chars().zip(to.chars().map(code_of)).chain(deleted.chars().map(|c| (c, Value::NONE)));
            entries.try_for_each(|(c, value)| table.insert(vm, &code_of(c), value))
        }
    })
}
