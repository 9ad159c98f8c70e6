//! `base64`.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::library::builtins::Bytes;
use crate::runtime::prelude::*;

pub(super) static MODULE: Module = Module {
    name: "base64",
    natives: &[natives! {
        /// Bytes in base 64. `altchars` replaces `+` and `/`.
        ///
        /// >>> base64.b64encode(b"hi?")
        /// b'aGk/'
        Def "b64encode(s, altchars=None)" => |vm: &mut Vm, data, other: Option<&[u8]>| encode(vm, data, other.unwrap_or(b"+/"));
        /// The bytes that base 64 stands for. Other characters are skipped, unless `validate` is true.
        Def "b64decode(s, altchars=None, validate=False)" => decode_with;
        /// The same as `b64encode`.
        Def "standard_b64encode(s)" => |vm: &mut Vm, data| encode(vm, data, b"+/");
        /// The same as `b64decode`.
        Def "standard_b64decode(s)" => |vm: &mut Vm, text| decode(vm, text, b"+/", false);
        /// `b64encode` with `-` and `_`.
        Def "urlsafe_b64encode(s)" => |vm: &mut Vm, data| encode(vm, data, b"-_");
        /// `b64decode` with `-` and `_`.
        Def "urlsafe_b64decode(s)" => |vm: &mut Vm, text| decode(vm, text, b"-_", false);
    }],
    types: &[],
    lacks: "a85decode a85encode b16decode b16encode b32decode b32encode b32hexdecode b32hexencode b85decode b85encode \
        decode decodebytes encode encodebytes z85decode z85encode",
};

static ERROR: NativeType = NativeType::subclass("binascii", "Error", &exceptions::VALUE_ERROR);

const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

fn last_two(characters: &[u8]) -> Result<[u8; 2]> {
    characters.try_into().map_err(|_| Error::new(&exceptions::ASSERTION_ERROR, "altchars must have two characters"))
}

fn exchanged(byte: u8, from: [u8; 2], to: [u8; 2]) -> u8 {
    from.iter().position(|&known| known == byte).map_or(byte, |index| to[index])
}

fn encode(vm: &mut Vm, data: &Value, characters: &[u8]) -> Result<Bytes> {
    let (data, characters) = (Bytes::required(data)?, last_two(characters)?);
    vm.charge_words(data.len() / 2)?;
    Bytes::collect(ENGINE.encode(data).bytes().map(|byte| exchanged(byte, *b"+/", characters)))
}

fn ascii_of(value: &Value) -> Result<&[u8]> {
    match (value.as_str(), value.downcast::<Bytes>()) {
        (Some(text), _) if text.is_ascii() => Ok(text.as_bytes()),
        (Some(_), _) => Err(Error::value_error("string argument should contain only ASCII characters")),
        (_, Some(bytes)) => Ok(bytes),
        _ => Err(Error::type_error(format!(
            "argument should be a bytes-like object or ASCII string, not '{}'",
            value.type_name()
        ))),
    }
}

fn decode_with(vm: &mut Vm, text: &Value, characters: Option<&Value>, validate: bool) -> Result<Bytes> {
    decode(vm, text, characters.map_or(Ok(&b"+/"[..]), ascii_of)?, validate)
}

fn decode(vm: &mut Vm, text: &Value, characters: &[u8], validate: bool) -> Result<Bytes> {
    vm.charge(ascii_of(text)?.len() / 6)?;
    let (text, characters) = (ascii_of(text)?, last_two(characters)?);
    vm.charge_words(text.len() / 4)?;
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let kept: Vec<u8> = text
        .iter()
        .map(|&byte| exchanged(byte, characters, *b"+/"))
        .filter(|byte| is_digit(byte) || *byte == b'=')
        .collect();
    let (digits, padding) = kept.split_at(kept.iter().take_while(|byte| is_digit(byte)).count());
    let needed = digits.len().next_multiple_of(4) - digits.len();
    let complaint = match needed {
        _ if validate && kept.len() < text.len() => "Only base64 data is allowed".into(),
        _ if padding.iter().any(is_digit) => return Err(Error::unsupported("base 64 with data after its padding")),
        3 => format!(
            "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more than a multiple of 4",
            digits.len()
        ),
        _ if padding.len() < needed => "Incorrect padding".into(),
        _ if validate && padding.len() > needed => "Excess padding not allowed".into(),
        _ => return Bytes::collect(ENGINE.decode(digits).map_err(|error| Error::new(&ERROR, error.to_string()))?),
    };
    Err(Error::new(&ERROR, complaint))
}
