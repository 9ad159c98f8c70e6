//! Parses a native's Python signature while the crate is compiled, so a wrong one fails the build.

use super::{Declaration, Native, Receiver};
use crate::runtime::prelude::*;
use crate::syntax::tree::Arity;

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) default: Option<Literal>,
    /// Where [`READY_MADE`] has the default. Zero if it does not.
    ready_made: u8,
}

/// The defaults that a call can leave out at no cost. Eight, so that a masked position needs no check.
const READY_MADE: &[Value; 8] = &[
    Value::UNBOUND,
    Value::UNBOUND,
    Value::NONE,
    Value::bool(false),
    Value::bool(true),
    Value::int(-1),
    Value::int(0),
    Value::int(1),
];

impl Parameter {
    const fn new(name: &'static str, default: Option<Literal>) -> Self {
        let ready_made = match default {
            Some(Literal::Omitted) => 1,
            Some(Literal::None) => 2,
            Some(Literal::Bool(flag)) => 3 + flag as u8,
            Some(Literal::Int(int @ -1..=1)) => (6 + int) as u8,
            _ => 0,
        };
        Self { name, default, ready_made }
    }

    #[inline(always)]
    pub(super) fn ready_made(&self) -> &'static Value {
        &READY_MADE[usize::from(self.ready_made & 7)]
    }

    #[inline(always)]
    pub(super) const fn is_ready_made(&self) -> bool {
        self.ready_made > 0
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Literal {
    Omitted,
    None,
    Bool(bool),
    Int(i64),
    Float(&'static str),
    Text(&'static str),
}

impl Literal {
    pub(super) fn to_value(self) -> Result<Value> {
        match self {
            Self::Int(int) => Ok(Value::int(int)),
            Self::Float(digits) => Ok(Value::float(digits.parse().unwrap_or(f64::NAN))),
            Self::Text(text) => Value::str(text),
            Self::Bool(flag) => Ok(Value::bool(flag)),
            Self::None => Ok(Value::NONE),
            Self::Omitted => Ok(Value::UNBOUND),
        }
    }

    const fn parse(text: &'static str) -> Self {
        match text.as_bytes() {
            b"..." => Self::Omitted,
            b"None" => Self::None,
            b"True" => Self::Bool(true),
            b"False" => Self::Bool(false),
            [b'\'', .., b'\''] => Self::Text(slice(text, 1, text.len() - 1)),
            [b'-' | b'0'..=b'9', ..] => match i64::from_str_radix(text, 10) {
                Ok(int) => Self::Int(int),
                Err(_) => Self::Float(text),
            },
            _ => panic!("a default must be a literal"),
        }
    }
}

const fn slice(text: &'static str, start: usize, end: usize) -> &'static str {
    text.split_at(end).0.split_at(start).1
}

/// The offset of the first `wanted` outside quotes, or the length.
const fn find(text: &str, wanted: u8) -> usize {
    let (bytes, mut at, mut quoted) = (text.as_bytes(), 0, false);
    while at < bytes.len() && (quoted || bytes[at] != wanted) {
        quoted ^= bytes[at] == b'\'';
        at += 1;
    }
    at
}

/// The comma-separated items between a signature's parentheses.
struct Items(&'static str);

impl Items {
    const fn of(signature: &'static str) -> Self {
        Self(slice(signature, find(signature, b'(') + 1, signature.len() - 1))
    }

    const fn next(&mut self) -> Option<&'static str> {
        if self.0.is_empty() {
            return None;
        }
        let (item, rest) = self.0.split_at(find(self.0, b','));
        self.0 = if rest.is_empty() { rest } else { rest.split_at(", ".len()).1 };
        Some(item)
    }
}

const fn parse_arity(signature: &'static str) -> Arity {
    let mut arity = Arity { positional_only: 0, positional: 0, named: 0, rest: false, keywords: false };
    let (mut items, mut keyword_only) = (Items::of(signature), false);
    while let Some(item) = items.next() {
        match item.as_bytes() {
            b"/" => arity.positional_only = arity.named,
            [b'*', b'*', ..] => arity.keywords = true,
            [b'*', name @ ..] => (keyword_only, arity.rest) = (true, !name.is_empty()),
            _ => {
                arity.named += 1;
                arity.positional += !keyword_only as usize;
            }
        }
    }
    arity
}

pub(crate) const fn count_named(signature: &'static str) -> usize {
    parse_arity(signature).named
}

pub(crate) const fn count_positional(signature: &'static str) -> usize {
    parse_arity(signature).positional
}

pub(crate) const fn parse_parameters<const N: usize>(signature: &'static str) -> [Parameter; N] {
    let mut parameters = [Parameter::new("", None); N];
    let (mut items, mut count) = (Items::of(signature), 0);
    while let Some(item) = items.next() {
        if !matches!(item.as_bytes(), [b'/' | b'*', ..]) {
            let (name, rest) = item.split_at(find(item, b'='));
            let default = if rest.is_empty() { None } else { Some(Literal::parse(rest.split_at(1).1)) };
            parameters[count] = Parameter::new(name, default);
            count += 1;
        }
    }
    parameters
}

impl Native {
    pub(crate) const fn declare(declaration: Declaration, parameters: &'static [Parameter], body_arity: usize) -> Self {
        let arity = parse_arity(declaration.signature);
        assert!(
            body_arity == arity.named + arity.rest as usize + arity.keywords as usize,
            "the function does not match its signature"
        );
        let receiver = match parameters {
            [first, ..] if matches!(first.name.as_bytes(), b"self") => Receiver::Instance,
            [first, ..] if matches!(first.name.as_bytes(), b"cls") => Receiver::Class,
            _ => Receiver::None,
        };
        let mut fewest_positional = parameters.len();
        while fewest_positional > 0 && parameters[fewest_positional - 1].is_ready_made() {
            fewest_positional -= 1;
        }
        let first_ready_made = fewest_positional;
        if fewest_positional > arity.positional || arity.keywords {
            fewest_positional = usize::MAX;
        }
        let unbound_counts = fewest_positional..if arity.rest { usize::MAX } else { arity.positional + 1 };
        let name = declaration.signature.split_at(find(declaration.signature, b'(')).0;
        Self { name, declaration, arity, parameters, receiver, unbound_counts, first_ready_made }
    }
}
