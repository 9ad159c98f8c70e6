//! Strings: UTF-8, indexed by code point.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use compact_str::CompactString;

use super::scratch::filled_in_place;
use crate::runtime::ops::hash_bytes;
use crate::runtime::prelude::*;

#[derive(Default)]
pub(crate) struct Text {
    text: CompactString,
    chars: usize,
    /// Zero until it is asked for.
    hash: Cell<i64>,
}

impl Text {
    #[inline(always)]
    pub(in crate::runtime) fn hash(&self) -> i64 {
        if self.hash.get() == 0 {
            self.hash.set(hash_bytes(self.text.as_bytes()));
        }
        self.hash.get()
    }

    #[inline(always)]
    pub(in crate::runtime) fn as_bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    fn cost(capacity: usize) -> usize {
        memory::shared::<Self>()
            + if capacity > size_of::<CompactString>() { memory::block(capacity.max(32)) } else { 0 }
    }

    #[inline(never)]
    fn copy(text: &str) -> Result<Rc<Self>> {
        memory::charge(Self::cost(text.len()))?;
        Ok(filled_in_place(|own: &mut Self| (own.text, own.chars) = (CompactString::new(text), count_chars(text))))
    }

    fn into_value(text: CompactString) -> Result<Value> {
        memory::charge(Self::cost(text.capacity()))?;
        let chars = count_chars(&text);
        Ok(Value::Str(Origin::NONE, Rc::new(Self { text, chars, hash: Cell::new(0) })))
    }
}

#[inline(always)]
fn count_chars(text: &str) -> usize {
    // Most text is short, and two words from its ends then cover it.
    let bytes = text.as_bytes();
    let is_ascii = match (bytes.first_chunk(), bytes.last_chunk(), bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last), ..) if bytes.len() <= 16 => {
            (u64::from_ne_bytes(first) | u64::from_ne_bytes(last)) & 0x8080_8080_8080_8080 == 0
        }
        (None, _, Some(&first), Some(&last)) => {
            (u32::from_ne_bytes(first) | u32::from_ne_bytes(last)) & 0x8080_8080 == 0
        }
        _ => text.is_ascii(),
    };
    if is_ascii { text.len() } else { count_any_chars(text) }
}

/// A block's count fits a byte, so the compiler counts many bytes at once.
#[inline(never)]
fn count_any_chars(text: &str) -> usize {
    let starts = |block: &[u8]| usize::from(block.iter().map(|&byte| u8::from(byte as i8 >= -0x40)).sum::<u8>());
    let (blocks, rest) = text.as_bytes().as_chunks::<128>();
    blocks.iter().map(|block| starts(block)).sum::<usize>() + starts(rest)
}

impl Drop for Text {
    fn drop(&mut self) {
        memory::refund(Self::cost(self.text.capacity()));
    }
}

/// A borrowed string that knows how to find its code points.
#[derive(Clone, Copy)]
pub(crate) struct Str<'a> {
    text: &'a str,
    /// Unknown for input text that is not ASCII.
    chars: Option<usize>,
}

impl<'a> Str<'a> {
    #[inline(always)]
    pub(crate) fn as_str(self) -> &'a str {
        self.text
    }

    #[inline(always)]
    pub(crate) fn is_one_byte_a_char(self) -> bool {
        self.chars == Some(self.text.len())
    }

    /// Python's `len`.
    #[inline]
    pub(crate) fn char_count(self, vm: &mut Vm) -> Result<usize> {
        match self.chars {
            Some(chars) => Ok(chars),
            None => vm.charge_bytes(self.text.len()).map(|()| count_any_chars(self.text)),
        }
    }

    /// The code points from `start` up to `end`, as far as there are any.
    #[inline]
    pub(crate) fn substring(self, vm: &mut Vm, start: usize, end: usize) -> Result<&'a str> {
        if self.is_one_byte_a_char() {
            return Ok(self.text.get(start..end.min(self.text.len())).unwrap_or_default());
        }
        vm.charge(end.min(self.text.len()) / 16)?;
        let offset = |text: &str, chars| text.char_indices().nth(chars).map_or(text.len(), |(offset, _)| offset);
        let rest = &self.text[offset(self.text, start)..];
        Ok(&rest[..offset(rest, end.saturating_sub(start))])
    }
}

impl Deref for Str<'_> {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        self.text
    }
}

impl Vm {
    /// Writes a string of one character. Those of ASCII are made once a run.
    #[inline]
    pub(in crate::runtime) fn put_char(&mut self, c: char, out: &mut Value) -> Result<()> {
        let Some(cached) = self.ascii_chars.get_mut(c as usize) else {
            return Value::char(c).map(|text| out.put(text));
        };
        if cached.is_unbound() {
            *cached = Value::char(c)?;
        }
        out.put_copy(cached);
        Ok(())
    }
}

impl Value {
    #[inline]
    pub(crate) fn str(text: &str) -> Result<Self> {
        Text::copy(text).map(|own| Self::Str(Origin::NONE, own))
    }

    /// Writes a copy of `text` to a place that owns nothing.
    #[inline(always)]
    pub(crate) fn put_str(&mut self, text: &str) -> Result<()> {
        Text::copy(text).map(|own| self.put(Self::Str(Origin::NONE, own)))
    }

    /// A copy of `text`, with a change that keeps its length.
    #[inline]
    pub(crate) fn edited_str(text: &str, edit: impl Fn(&mut str)) -> Result<Self> {
        let mut own = Text::copy(text)?;
        Rc::get_mut(&mut own).into_iter().map(|own| own.text.as_mut_str()).for_each(edit);
        Ok(Self::Str(Origin::NONE, own))
    }

    pub(crate) fn char(c: char) -> Result<Self> {
        Self::str(c.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    pub(crate) fn concatenated(first: &str, second: &str) -> Result<Self> {
        Self::built_str(first.len() + second.len(), |text| {
            text.push_str(first);
            text.push_str(second);
        })
    }

    /// A string that `write` fills with `len` bytes, where it is to stay.
    #[inline]
    pub(crate) fn built_str(len: usize, write: impl FnOnce(&mut CompactString)) -> Result<Self> {
        memory::charge(Text::cost(len))?;
        let own = filled_in_place(|own: &mut Text| {
            if len > size_of::<CompactString>() {
                own.text = CompactString::with_capacity(len);
            }
            write(&mut own.text);
            debug_assert_eq!(own.text.len(), len);
            own.chars = count_chars(&own.text);
        });
        Ok(Self::Str(Origin::NONE, own))
    }

    /// A stretch of this string as a `str` that cites nothing. The whole of a `str` is not copied.
    #[inline(always)]
    pub(crate) fn part_of_str(&self, whole: &str, part: &str) -> Result<Self> {
        match self {
            _ if part.len() != whole.len() => Self::str(part),
            Self::Str(_, text) => Ok(Self::Str(Origin::NONE, text.clone())),
            Self::InputStr(index, _, page) => Ok(Self::InputStr(*index, Origin::NONE, page.clone())),
            _ => Self::str(part),
        }
    }

    /// Takes over a large buffer rather than copy it.
    pub(crate) fn from_buffer(buffer: TextBuffer) -> Result<Self> {
        if buffer.len() <= 1024 {
            return Self::str(&buffer);
        }
        let mut text = buffer.into_string();
        text.shrink_to_fit();
        Text::into_value(text.into())
    }

    /// A `str` itself, not an instance of a subclass.
    #[inline(always)]
    pub(crate) fn as_exact_str(&self) -> Option<&str> {
        match self {
            Self::Str(_, own) => Some(&own.text),
            Self::InputStr(index, _, page) => Some(page.text(*index).0),
            _ => None,
        }
    }

    /// The UTF-8 of a `str` itself, for comparing and hashing.
    #[inline(always)]
    pub(in crate::runtime) fn text_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Str(_, own) => Some(own.text.as_bytes()),
            Self::InputStr(index, _, page) => Some(page.bytes(*index)),
            _ => None,
        }
    }

    /// [`base_or_self`](Self::base_or_self) with the search out of line, since text is seldom of a subclass.
    #[inline(always)]
    fn or_base(&self) -> &Self {
        #[cold]
        fn base(object: &Value) -> &Value {
            object.base_or_self()
        }
        if let Self::Object(..) = self { base(self) } else { self }
    }

    /// A `str`, or an instance of a subclass.
    #[inline]
    pub(crate) fn as_str(&self) -> Option<&str> {
        self.or_base().as_exact_str()
    }

    /// The same, for indexing by code point.
    #[inline]
    pub(crate) fn as_indexed_str(&self) -> Option<Str<'_>> {
        match self.or_base() {
            Self::Str(_, own) => Some(Str { text: &own.text, chars: Some(own.chars) }),
            Self::InputStr(index, _, page) => {
                let (text, ascii) = page.text(*index);
                Some(Str { text, chars: ascii.then_some(text.len()) })
            }
            _ => None,
        }
    }

    /// Appends to a string that nothing else refers to, which keeps `text += piece` linear. False if something does.
    pub(crate) fn append_in_place(&mut self, suffix: &str) -> Result<bool> {
        let Self::Str(_, own) = self else { return Ok(false) };
        let Some(Text { text, chars, hash }) = Rc::get_mut(own) else { return Ok(false) };
        let (before, needed) = (Text::cost(text.capacity()), text.len() + suffix.len());
        if needed > text.capacity() {
            let mut grown = {
                memory::check(Text::cost(needed + needed / 2))?;
                CompactString::with_capacity(needed + needed / 2)
            };
            memory::charge(Text::cost(grown.capacity()))?;
            memory::refund(before);
            grown.push_str(text);
            *text = grown;
        }
        text.push_str(suffix);
        *chars += suffix.chars().count();
        hash.set(0);
        Ok(true)
    }
}
