//! Between bytes and text or integers.

use num_bigint::{BigInt, Sign};

use super::Bytes;
use crate::runtime::exceptions::{UNICODE_DECODE_ERROR, UNICODE_ENCODE_ERROR};
use crate::runtime::prelude::*;

pub(super) static BYTES_METHODS: &[Native] = natives! {
    /// The text that the bytes encode.
    C "decode(self, /, encoding='utf-8', errors='strict')" => decode_to_str;
    /// Two hexadecimal digits for each byte.
    C "hex(self, /, sep='')" => hex;
    /// The bytes that hexadecimal digits stand for.
    C "fromhex(cls, string, /)" => |vm: &mut Vm, class, text| from_hex(vm, text).and_then(|bytes| vm.made_for(class, bytes));
};

pub(crate) static STR_METHODS: &[Native] = natives! {
    /// The text as bytes.
    ///
    /// >>> "Zoë".encode(), "Zoë".encode("ascii", "ignore")
    /// (b'Zo\xc3\xab', b'Zo')
    ///
    /// Differs: the encodings are UTF-8, UTF-8 with a signature, ASCII and Latin-1. Others are refused.
    C "encode(self, /, encoding='utf-8', errors='strict')" => encode;
};

pub(crate) static INT_METHODS: &[Native] = natives! {
    /// The integer as `length` bytes.
    C "to_bytes(self, /, length=1, byteorder='big', *, signed=False)" => int_to_bytes;
    /// The integer that bytes stand for.
    C "from_bytes(cls, /, bytes, byteorder='big', *, signed=False)" => int_from_bytes;
};

const SIGNATURE: &str = "\u{feff}";

enum Codec {
    Utf8 {
        signed: bool,
    },
    /// One byte a character, for the code points below a limit.
    Narrow {
        name: &'static str,
        limit: u32,
    },
}

fn codec(name: &str) -> Result<Codec> {
    let plain = || name.get(..32).unwrap_or(name).to_ascii_lowercase().replace(['-', '_', ' '], "");
    let known = |plain: &str| match plain {
        "utf-8" | "utf8" | "u8" => Some(Codec::Utf8 { signed: false }),
        "utf8sig" => Some(Codec::Utf8 { signed: true }),
        "ascii" | "usascii" => Some(Codec::Narrow { name: "ascii", limit: 128 }),
        "latin1" | "latin" | "iso88591" | "l1" => Some(Codec::Narrow { name: "latin-1", limit: 256 }),
        _ => None,
    };
    known(name).or_else(|| known(&plain())).ok_or_else(|| Error::unsupported(format_args!("the encoding {name:.40?}")))
}

fn unknown_handler(errors: &str) -> Error {
    Error::unsupported(format_args!("the error handler {errors:?}"))
}

/// `position 3`, or `position 3-5` for several.
fn positions(start: usize, count: usize) -> String {
    if count == 1 { format!("position {start}") } else { format!("position {start}-{}", start + count - 1) }
}

fn escaped(code: u32) -> String {
    match code {
        ..=0xFF => format!("\\x{code:02x}"),
        0x100..=0xFFFF => format!("\\u{code:04x}"),
        _ => format!("\\U{code:08x}"),
    }
}

pub(super) fn encode(vm: &mut Vm, text: &str, encoding: &str, errors: &str) -> Result<Bytes> {
    vm.charge(24 + text.len() / 3)?;
    let (name, limit) = match codec(encoding)? {
        Codec::Utf8 { signed: true } => return Bytes::collect(SIGNATURE.bytes().chain(text.bytes())),
        Codec::Utf8 { signed: false } => return Bytes::new(text.as_bytes()),
        Codec::Narrow { .. } if text.is_ascii() => return Bytes::new(text.as_bytes()),
        Codec::Narrow { name, limit } => (name, limit),
    };
    let mut bytes = MeteredVec::with_capacity(text.len())?;
    for (position, code) in text.chars().map(u32::from).enumerate() {
        let substitute = match errors {
            _ if code < limit => {
                bytes.push(code as u8)?;
                continue;
            }
            "ignore" => continue,
            "replace" => "?".into(),
            "backslashreplace" => escaped(code),
            "xmlcharrefreplace" => format!("&#{code};"),
            "strict" => {
                let count = text.chars().skip(position).take_while(|&c| u32::from(c) >= limit).count();
                let what = if count == 1 { format!("character '{}'", escaped(code)) } else { "characters".into() };
                let message = format!(
                    "'{name}' codec can't encode {what} in {}: ordinal not in range({limit})",
                    positions(position, count)
                );
                return Err(Error::new(&UNICODE_ENCODE_ERROR, message));
            }
            _ => return Err(unknown_handler(errors)),
        };
        vm.charge(3)?;
        bytes.extend_from_slice(substitute.as_bytes())?;
    }
    Ok(Bytes(bytes))
}

fn decode_to_str(vm: &mut Vm, bytes: &[u8], encoding: &str, errors: &str) -> Result<Value> {
    // Every encoding here reads ASCII alike.
    if bytes.is_ascii()
        && let Ok(text) = str::from_utf8(bytes)
    {
        vm.charge(16 + bytes.len() / 4)?;
        return codec(encoding).and_then(|_| Value::str(text));
    }
    Value::from_buffer(decode(vm, bytes, encoding, errors)?)
}

pub(crate) fn decode(vm: &mut Vm, bytes: &[u8], encoding: &str, errors: &str) -> Result<TextBuffer> {
    vm.charge(16 + bytes.len() / 4)?;
    let mut text = TextBuffer::new();
    let mut on_invalid = |text: &mut TextBuffer, name: &str, at: usize, invalid: &[u8], reason: &str| match errors {
        "ignore" => Ok(()),
        "replace" => Ok(text.push(char::REPLACEMENT_CHARACTER)?),
        "backslashreplace" => {
            vm.charge(8).and_then(|()| invalid.iter().try_for_each(|&byte| Ok(text.push_str(&escaped(byte.into()))?)))
        }
        "strict" => {
            let what = if let [byte] = invalid { format!("byte 0x{byte:02x}") } else { "bytes".into() };
            Err(Error::new(
                &UNICODE_DECODE_ERROR,
                format!("'{name}' codec can't decode {what} in {}: {reason}", positions(at, invalid.len())),
            ))
        }
        _ => Err(unknown_handler(errors)),
    };
    match codec(encoding)? {
        Codec::Narrow { name, limit } => {
            for (at, &byte) in bytes.iter().enumerate() {
                if u32::from(byte) < limit {
                    text.push(byte.into())?
                } else {
                    on_invalid(&mut text, name, at, &[byte], "ordinal not in range(128)")?
                }
            }
        }
        Codec::Utf8 { signed } => {
            let (bytes, mut at) = (bytes.strip_prefix(SIGNATURE.as_bytes()).filter(|_| signed).unwrap_or(bytes), 0);
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid())?;
                let (start, invalid) = (at + chunk.valid().len(), chunk.invalid());
                at = start + invalid.len();
                let reason = match invalid {
                    [] => continue,
                    [0xC2..=0xF4, ..] if at == bytes.len() => "unexpected end of data",
                    [0xC2..=0xF4, ..] => "invalid continuation byte",
                    _ => "invalid start byte",
                };
                on_invalid(&mut text, "utf-8", start, invalid, reason)?;
            }
        }
    }
    Ok(text)
}

fn hex(vm: &mut Vm, bytes: &[u8], separator: &str) -> Result<TextBuffer> {
    if separator.len() > 1 {
        return Err(Error::value_error("sep must be length 1."));
    }
    vm.charge(bytes.len())?;
    let mut text = TextBuffer::new();
    bytes
        .iter()
        .enumerate()
        .try_for_each(|(position, byte)| write!(text, "{}{byte:02x}", if position > 0 { separator } else { "" }))?;
    Ok(text)
}

fn from_hex(vm: &mut Vm, text: &str) -> Result<Bytes> {
    vm.charge(text.len() / 4)?;
    let (mut bytes, mut digits) = (MeteredVec::new(), text.chars().enumerate());
    let value = |(position, digit): (usize, char)| {
        digit.to_digit(16).ok_or_else(|| {
            Error::value_error(format!("non-hexadecimal number found in fromhex() arg at position {position}"))
        })
    };
    while let Some(high) = digits.find(|(_, digit)| !digit.is_ascii_whitespace()) {
        bytes.push((value(high)? * 16 + value(digits.next().unwrap_or((high.0 + 1, ' ')))?) as u8)?;
    }
    Ok(Bytes(bytes))
}

/// Turns bytes from little-endian to `order`, or back.
fn arrange(bytes: &mut [u8], order: &str) -> Result<()> {
    match order {
        "big" => bytes.reverse(),
        "little" => {}
        _ => return Err(Error::value_error("byteorder must be either 'little' or 'big'")),
    }
    Ok(())
}

fn int_to_bytes(vm: &mut Vm, int: Int, len: i64, order: &str, signed: bool) -> Result<Bytes> {
    let len = usize::try_from(len).map_err(|_| Error::value_error("length argument must be non-negative"))?;
    vm.charge_words(int.words() + len / 8)?;
    let digits = match int.to_big() {
        _ if int == Int::Small(0) => Vec::new(),
        big if signed => big.to_signed_bytes_le(),
        _ if int.is_negative() => return Err(Error::overflow("can't convert negative int to unsigned")),
        big => big.to_bytes_le().1,
    };
    let mut bytes = MeteredVec::filled(if int.is_negative() { 0xFF } else { 0 }, len)?;
    bytes.get_mut(..digits.len()).ok_or_else(|| Error::overflow("int too big to convert"))?.copy_from_slice(&digits);
    arrange(&mut bytes, order).map(|()| Bytes(bytes))
}

fn int_from_bytes(vm: &mut Vm, class: &Value, source: &Value, order: &str, signed: bool) -> Result<Value> {
    if source.as_int().is_some() || source.as_str().is_some() {
        return Err(Error::type_error(format!("cannot convert '{}' object to bytes", source.type_name())));
    }
    let Bytes(mut bytes) = super::new(vm, Omittable(Some(source)), Omittable(None), "strict")?;
    vm.charge_words(bytes.len() / 8)?;
    arrange(&mut bytes, order)?;
    vm.made_for(
        class,
        if signed { BigInt::from_signed_bytes_le(&bytes) } else { BigInt::from_bytes_le(Sign::Plus, &bytes) },
    )
}
