//! The methods of `str` that take text apart and put it together.

use crate::runtime::prelude::*;
use crate::runtime::text::search::occurrences;
use crate::runtime::text::unicode::is_space;

pub(super) static METHODS: &[Native] = natives! {
    /// Splits around `sep`, or around whitespace.
    ///
    /// >>> "a,b,c".split(",", maxsplit=1)
    /// ['a', 'b,c']
    C "split(self, /, sep=None, maxsplit=-1)" => |vm: &mut Vm, text, separator, most| split(vm, text, separator, most, false);
    /// Like `split`, counting `maxsplit` from the end.
    C "rsplit(self, /, sep=None, maxsplit=-1)" => |vm: &mut Vm, text, separator, most| split(vm, text, separator, most, true);
    /// Splits at line boundaries.
    C "splitlines(self, /, keepends=False)" => split_lines;
    /// The text before the first `sep`, `sep`, and the text after it.
    C "partition(self, sep, /)" => partition;
    /// The same for the last `sep`.
    C "rpartition(self, sep, /)" => rpartition;
    /// The items with this text between them.
    C "join(self, iterable, /)" => join;
};

/// By byte, whether it can be the first of some whitespace.
static MAY_START_SPACE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte, 0..=0x20 | 0xC2 | 0xE1..=0xE3);
        byte += 1;
    }
    table
};

fn non_empty(separator: &str) -> Result<&str> {
    if separator.is_empty() { Err(Error::value_error("empty separator")) } else { Ok(separator) }
}

#[inline(always)]
fn pieces<'a>(vm: &mut Vm, pieces: impl Iterator<Item = &'a str>) -> Result<Items> {
    let mut items = Items::with_capacity(4)?;
    for piece in pieces {
        vm.charge(2 + piece.len() / 16)?;
        items.push(Value::NONE)?;
        let last = items.len() - 1;
        items[last].put_str(piece)?;
    }
    Ok(items)
}

/// The pieces between the occurrences of a separator. The last of `count` is all the rest.
#[inline(always)]
fn between<'a>(text: &'a str, separator: &'a str, mut count: usize) -> impl Iterator<Item = &'a str> {
    let (mut found, mut start) = (occurrences(text, separator), 0);
    std::iter::from_fn(move || {
        count = count.checked_sub(1)?;
        let end = if count > 0 { found.next() } else { None }.unwrap_or_else(|| {
            count = 0;
            text.len()
        });
        text.get(std::mem::replace(&mut start, end + separator.len())..end)
    })
}

/// The offset of the first whitespace from `at` on, and the offset after it. Both are the length if there is none.
#[inline(always)]
fn next_space(text: &str, mut at: usize) -> (usize, usize) {
    loop {
        match text.as_bytes().get(at) {
            Some(&byte) if !MAY_START_SPACE[usize::from(byte)] => at += 1,
            Some(b' ') => return (at, at + 1),
            Some(_) => match text[at..].chars().next() {
                Some(c) if is_space(c) => return (at, at + c.len_utf8()),
                _ => at += 1,
            },
            None => return (at, at),
        }
    }
}

/// The runs of non-blank text. The last of `count` is all the rest.
#[inline(always)]
fn words(text: &str, mut count: usize) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        count = count.checked_sub(1)?;
        while at < text.len() {
            let (start, end);
            (start, (end, at)) = (at, next_space(text, at));
            if end > start {
                return Some(&text[start..if count == 0 { text.len() } else { end }]);
            }
        }
        None
    })
}

/// The same from the end.
fn words_backwards(mut rest: &str, mut count: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_end_matches(is_space);
        count = count.checked_sub(1)?;
        let word;
        (rest, word) = rest.rsplit_once(is_space).filter(|_| count > 0).unwrap_or(("", rest));
        Some(word).filter(|word| !word.is_empty())
    })
}

fn split(vm: &mut Vm, text: &str, separator: Option<&str>, most: i64, from_end: bool) -> Result<Items> {
    vm.charge(separator.map_or(text.len() / 8, crate::budget::steps_to_seek))?;
    let count = usize::try_from(most).map_or(usize::MAX, |splits| splits + 1);
    let mut items = match separator.map(non_empty).transpose()? {
        None if from_end => pieces(vm, words_backwards(text, count))?,
        Some(separator) if from_end => pieces(vm, text.rsplitn(count, separator))?,
        None => return pieces(vm, words(text, count)),
        Some(separator) => return pieces(vm, between(text, separator, count)),
    };
    items.reverse();
    Ok(items)
}

fn split_lines(vm: &mut Vm, mut rest: &str, keep_ends: bool) -> Result<Items> {
    vm.charge(rest.len() / 16)?;
    let is_boundary = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let next_line = || {
        let may_start = |&(_, byte): &(usize, u8)| matches!(byte, 0..0x20 | 0xC2 | 0xE2);
        let mut starts = rest.bytes().enumerate().filter(may_start).map(|(at, _)| at);
        let end = starts.find(|&at| rest[at..].starts_with(is_boundary)).unwrap_or(rest.len());
        let ending =
            if rest[end..].starts_with("\r\n") { 2 } else { rest[end..].chars().next().map_or(0, char::len_utf8) };
        let line;
        (line, rest) = rest.split_at(end + ending);
        (!line.is_empty()).then(|| if keep_ends { line } else { &line[..end] })
    };
    pieces(vm, std::iter::from_fn(next_line))
}

fn partition<'a>(vm: &mut Vm, text: &'a str, separator: &'a str) -> Result<(&'a str, &'a str, &'a str)> {
    vm.charge(text.len() / 16 + crate::budget::steps_to_seek(separator))?;
    let found = occurrences(text, non_empty(separator)?).next();
    Ok(found.map_or((text, "", ""), |at| (&text[..at], separator, &text[at + separator.len()..])))
}

fn rpartition<'a>(vm: &mut Vm, text: &'a str, separator: &'a str) -> Result<(&'a str, &'a str, &'a str)> {
    vm.charge(text.len() / 16 + crate::budget::steps_to_seek(separator))?;
    Ok(text.rsplit_once(non_empty(separator)?).map_or(("", "", text), |(before, after)| (before, separator, after)))
}

fn join(vm: &mut Vm, separator: Str, iterable: &Value) -> Result<Value> {
    if iterable.as_object().is_none()
        && let Some(joined) = iterable.with_items(|items| join_in_place(vm, &separator, items)).transpose()?.flatten()
    {
        return Ok(joined);
    }
    if iterable.as_object().is_none() && Vm::iterate_core(iterable).is_none() {
        return Err(Error::type_error("can only join an iterable"));
    }
    let (mut out, mut position) = (TextBuffer::new(), 0);
    vm.for_each_while(
        iterable,
        #[inline(always)]
        |vm, item| {
            let Some(text) = item.as_str() else {
                return Err(Error::type_error(format!(
                    "sequence item {position}: expected str instance, {} found",
                    item.type_name()
                )));
            };
            // The result is charged for too, but a later item may raise first.
            vm.charge((separator.len() + text.len()) / 16)?;
            if position > 0 && !separator.is_empty() {
                out.push_str(&separator)?;
            }
            position += 1;
            match text.as_bytes() {
                // Scripts filter a text by joining its characters, and this spares a call for each.
                &[byte] => out.push(byte.into())?,
                _ => out.push_str(text)?,
            }
            Ok(true)
        },
    )?;
    vm.charge_bytes(out.len()).and_then(|()| Value::from_buffer(out))
}

/// Writes the result once, at its size. `None` unless every item is a `str` itself.
fn join_in_place(vm: &mut Vm, separator: &str, items: &[Value]) -> Hook<Value> {
    vm.charge(items.len())?;
    let mut len = separator.len().saturating_mul(items.len().saturating_sub(1));
    for item in items {
        let Some(text) = item.as_exact_str() else { return Ok(None) };
        len = len.saturating_add(text.len());
    }
    memory::check(len)?;
    vm.charge(len / 16)?;
    let joined = Value::built_str(len, |out| {
        for (position, text) in items.iter().filter_map(Value::as_exact_str).enumerate() {
            if position > 0 && !separator.is_empty() {
                out.push_str(separator);
            }
            out.push_str(text);
        }
    });
    joined.map(Some)
}
