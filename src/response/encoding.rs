//! Brings the bytes of a response to UTF-8, and mends broken surrogate pairs.

use std::borrow::Cow;

use super::InputError;

/// Strips a byte order mark and transcodes UTF-16. UTF-8 is validated later, by the tokenizer.
pub(super) fn to_utf8(bytes: &[u8]) -> Result<Cow<'_, [u8]>, InputError> {
    // JSON starts with an ASCII character, so without a mark the zero bytes give the encoding away.
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Ok(Cow::Borrowed(rest)),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..0x80, ..] | [1..0x80, 0, 0, 0, ..] => {
            Err(InputError::new("the response is UTF-32; send UTF-8 or UTF-16".into()))
        }
        [0x1F, 0x8B, ..] => Err(InputError::new("the response is gzip data; decompress it first".into())),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [1..0x80, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0, 1..0x80, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => Ok(Cow::Borrowed(bytes)),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, [u8]>, InputError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units = pairs.iter().copied().map(unit);
    let text: String = char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    if !odd_byte.is_empty() {
        return Err(InputError::at(text.as_bytes(), text.len(), "the UTF-16 response is cut short"));
    }
    Ok(Cow::Owned(text.into_bytes()))
}

/// A copy in which each escape of half a surrogate pair is `\ufffd`, or `None` if there is no such escape.
///
/// Servers that cut text by UTF-16 length produce these. Positions in the copy are unchanged.
pub(super) fn replace_lone_surrogates(text: &[u8]) -> Option<Vec<u8>> {
    let escape_at = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut mended: Option<Vec<u8>> = None;
    let mut at = 0;
    while let Some(distance) = text.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += distance;
        at += match (escape_at(at), escape_at(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                mended.get_or_insert_with(|| text.to_vec())[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}
