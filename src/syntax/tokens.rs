//! Lexes source, with each f-string rewritten as a call that the parser understands.
//!
//! An f-string is masked by a plain literal of the same length, so every position stays true. Its token is
//! then replaced by `JOIN("text", FIELD((expression), "r", JOIN(spec...)), ...)`. `JOIN` and `FIELD`
//! are complex constants with a real part, which no literal has.

use std::collections::BTreeMap;

use rustpython_parser::text_size::{TextRange, TextSize};
use rustpython_parser::{Mode, StringKind, Tok, lexer};
use unicode_normalization::UnicodeNormalization;

use super::fstrings::{self, Code, Field, Part};
use super::{Refusal, Result, messages};

pub(super) const JOIN: f64 = 1.0;
pub(super) const FIELD: f64 = 2.0;

/// Python's limit on decimal integer literals, whose conversion is quadratic.
const MAX_INT_DIGITS: usize = 4300;

pub(super) type Token = (Tok, TextRange);

pub(super) fn tokenize(source: &str) -> Result<Vec<Token>> {
    if let Some(at) = source.find('\0') {
        return Err(Refusal::invalid(at, "source code cannot contain null bytes"));
    }
    let mut writer = Writer { source, tokens: Vec::with_capacity(source.len() / 3) };
    writer.code(fstrings::scan(source)?, Mode::Module)?;
    Ok(writer.tokens)
}

struct Writer<'a> {
    source: &'a str,
    tokens: Vec<Token>,
}

impl Writer<'_> {
    /// Lexes the module, or in `Mode::Expression` a field, which gets parentheses around it.
    fn code(&mut self, code: Code, mode: Mode) -> Result<()> {
        let is_field = mode == Mode::Expression;
        let mut masked = self.masked(&code);
        if is_field {
            masked = format!("({masked})");
        }
        let start = TextSize::new((code.range.start - usize::from(is_field)) as u32);
        let mut fstrings: BTreeMap<_, _> =
            code.fstrings.into_iter().map(|found| (found.range.start, found.parts)).collect();
        let mut adjacent_strings = Vec::new();
        for lexed in lexer::lex_starts_at(&masked, mode, start) {
            // The lexer repeats an error for ever, so the first one must end the loop.
            let (token, range) = lexed.map_err(|error| messages::lexical_error(error.error, error.location))?;
            if matches!(token, Tok::String { .. }) {
                adjacent_strings.push((token, range));
                continue;
            }
            self.strings(&mut adjacent_strings, &mut fstrings)?;
            match token {
                Tok::Newline if is_field => {}
                Tok::Name { name } if !name.is_ascii() => {
                    self.tokens.push((Tok::Name { name: name.nfkc().collect() }, range))
                }
                Tok::Int { .. } if is_overlong_int(&self.source[range]) => {
                    return Err(Refusal::invalid(
                        range,
                        format!("Exceeds the limit ({MAX_INT_DIGITS} digits) for integer string conversion"),
                    ));
                }
                _ => self.tokens.push((token, range)),
            }
        }
        match fstrings.first_key_value() {
            Some((&at, _)) => Err(Refusal::invalid(at, "invalid syntax")),
            None => Ok(()),
        }
    }

    fn masked(&self, code: &Code) -> String {
        let offset = code.range.start;
        let mut bytes = self.source.as_bytes()[code.range.clone()].to_vec();
        for indent in &code.idle_indents {
            bytes[indent.start - offset..indent.end - offset].fill(b' ');
        }
        for fstring in &code.fstrings {
            // The prefix keeps the mask from fusing with a quote before it.
            if let [prefix, open, inside @ .., close] =
                &mut bytes[fstring.range.start - offset..fstring.range.end - offset]
            {
                (*prefix, *open, *close) = (b'u', b'\'', b'\'');
                match inside {
                    // An empty mask and a quote after it would read as a triple quote.
                    [] if self.source[fstring.range.end..].starts_with('\'') => (*open, *close) = (b'"', b'"'),
                    _ => inside.fill(b'_'),
                }
            }
        }
        String::from_utf8(bytes).unwrap_or_default()
    }

    /// Writes a run of adjacent string literals: as they are, or as one `JOIN` if any is an f-string.
    fn strings(&mut self, literals: &mut Vec<Token>, fstrings: &mut BTreeMap<usize, Vec<Part>>) -> Result<()> {
        let (Some((_, first)), Some((_, last))) = (literals.first(), literals.last()) else { return Ok(()) };
        let (start, end) = (usize::from(first.start()), usize::from(last.end()));
        if fstrings.range(start..end).next().is_none() {
            self.tokens.append(literals);
            return Ok(());
        }
        self.open_call(JOIN, start);
        for (token, range) in literals.drain(..) {
            if let Some(parts) = fstrings.remove(&range.start().into()) {
                self.parts(parts)?;
            } else if matches!(&token, Tok::String { kind, .. } if kind.is_any_bytes()) {
                return Err(Refusal::invalid(range, "cannot mix bytes and nonbytes literals"));
            } else {
                self.tokens.push((token, range));
                self.insert([Tok::Comma], range.end().into());
            }
        }
        self.insert([Tok::Rpar], end);
        Ok(())
    }

    fn parts(&mut self, parts: Vec<Part>) -> Result<()> {
        for part in parts {
            match part {
                Part::Text { text, .. } if text.is_empty() => {}
                Part::Text { text, raw, at } => self.insert([string(text, raw), Tok::Comma], at),
                Part::Field(Field { code, conversion, spec, end }) => {
                    let after_code = code.range.end + 1;
                    self.open_call(FIELD, code.range.start - 1);
                    self.code(code, Mode::Expression)?;
                    self.insert([Tok::Comma, string(conversion.into_iter().collect(), true), Tok::Comma], after_code);
                    if let Some(spec) = spec {
                        self.open_call(JOIN, after_code);
                        self.parts(spec)?;
                        self.insert([Tok::Rpar], end);
                    }
                    self.insert([Tok::Rpar, Tok::Comma], end);
                }
            }
        }
        Ok(())
    }

    fn open_call(&mut self, marker: f64, at: usize) {
        self.insert([Tok::Complex { real: marker, imag: 0.0 }, Tok::Lpar], at);
    }

    fn insert<const N: usize>(&mut self, tokens: [Tok; N], at: usize) {
        self.tokens.extend(tokens.map(|token| (token, TextRange::empty(TextSize::new(at as u32)))));
    }
}

fn string(value: String, raw: bool) -> Tok {
    Tok::String { value, kind: if raw { StringKind::RawString } else { StringKind::String }, triple_quoted: false }
}

fn is_overlong_int(literal: &str) -> bool {
    !literal.starts_with('0') && literal.bytes().filter(u8::is_ascii_digit).count() > MAX_INT_DIGITS
}
