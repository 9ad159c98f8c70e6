//! Number literals.

use num_bigint::BigInt;
use rustpython_parser::Tok;

use super::{Lexer, is_in_name};
use crate::budget::MAX_INT_DIGITS;
use crate::syntax::{Refusal, Result};

/// These may follow a number with no blank between, as in `1if x else 2`.
const MAY_FOLLOW: [&str; 8] = ["and", "else", "for", "if", "in", "is", "not", "or"];

impl Lexer<'_> {
    pub(super) fn number(&mut self) -> Result<()> {
        let start = self.at;
        let (token, kind) = match self.rest() {
            [b'0', b'x' | b'X', ..] => self.prefixed_integer(16, "hexadecimal")?,
            [b'0', b'o' | b'O', ..] => self.prefixed_integer(8, "octal")?,
            [b'0', b'b' | b'B', ..] => self.prefixed_integer(2, "binary")?,
            _ => self.decimal()?,
        };
        if self.peek().is_some_and(|byte| byte.is_ascii() && is_in_name(byte))
            && !MAY_FOLLOW.iter().any(|keyword| self.rest().starts_with(keyword.as_bytes()))
        {
            return Err(self.malformed(kind));
        }
        self.push(token, start);
        Ok(())
    }

    #[cold]
    fn malformed(&self, kind: &str) -> Refusal {
        match self.rest() {
            [digit @ b'0'..=b'9', ..] | [b'_', digit @ b'0'..=b'9', ..] if matches!(kind, "octal" | "binary") => {
                Refusal::invalid(self.at, format!("invalid digit '{}' in {kind} literal", char::from(*digit)))
            }
            _ => Refusal::invalid(self.at - 1, format!("invalid {kind} literal")),
        }
    }

    /// Copies digits to `text`. An underscore may stand before any of them, other than the first if `is_first_bare`.
    fn digits(&mut self, radix: u32, is_first_bare: bool, text: &mut String) {
        let start = self.at;
        loop {
            let skipped = usize::from(self.peek() == Some(b'_') && (self.at > start || !is_first_bare));
            let next = self.rest().get(skipped).map(|&byte| char::from(byte));
            let Some(digit) = next.filter(|digit| digit.is_digit(radix)) else { return };
            text.push(digit);
            self.at += skipped + 1;
        }
    }

    fn prefixed_integer(&mut self, radix: u32, kind: &'static str) -> Result<(Tok, &'static str)> {
        let mut text = String::new();
        self.at += 2;
        self.digits(radix, false, &mut text);
        Ok((integer(&text, radix).ok_or_else(|| self.malformed(kind))?, kind))
    }

    fn decimal(&mut self) -> Result<(Tok, &'static str)> {
        let (start, mut text) = (self.at, String::new());
        self.digits(10, true, &mut text);
        let whole_digits = text.len();
        if self.eat(b'.') {
            text.push('.');
            self.digits(10, true, &mut text);
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest() {
            self.at += 1;
            text.push_str(if self.eat(b'-') { "e-" } else { "e" });
            self.eat(b'+');
            self.digits(10, true, &mut text);
        }
        let (token, kind) = if self.eat(b'j') || self.eat(b'J') {
            (text.parse().ok().map(|imag| Tok::Complex { real: 0.0, imag }), "imaginary")
        } else if text.len() > whole_digits {
            (text.parse().ok().map(|value| Tok::Float { value }), "decimal")
        } else {
            check_decimal_integer(&text, start)?;
            (integer(&text, 10), "decimal")
        };
        Ok((token.ok_or_else(|| self.malformed(kind))?, kind))
    }
}

fn check_decimal_integer(digits: &str, at: usize) -> Result<()> {
    let significant = digits.trim_start_matches('0').len();
    let complaint = if significant > 0 && significant < digits.len() {
        "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers".into()
    } else if significant > MAX_INT_DIGITS {
        format!("Exceeds the limit ({MAX_INT_DIGITS} digits) for integer string conversion")
    } else {
        return Ok(());
    };
    Err(Refusal::invalid(at, complaint))
}

fn integer(digits: &str, radix: u32) -> Option<Tok> {
    let small = u64::from_str_radix(digits, radix).ok().map(BigInt::from);
    small.or_else(|| BigInt::parse_bytes(digits.as_bytes(), radix)).map(|value| Tok::Int { value })
}
