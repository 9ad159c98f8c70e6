//! Lexes source, with each f-string rewritten as a call that the parser understands.
//!
//! An f-string is masked by a plain literal of the same length, so every position stays true. Its token is
//! then replaced by `MARKER(expression, ...)`, and the rest of it is kept in a [`Template`], since the parser is slow.
//! The marker is a complex constant with a real part, which no literal has. Its imaginary part numbers the template.

use std::collections::BTreeMap;

use rustpython_parser::text_size::{TextRange, TextSize};
use rustpython_parser::{Mode, StringKind, Tok, lexer};
use unicode_normalization::UnicodeNormalization;

use super::fstrings::{self, Code, Field, Part};
use super::{Refusal, Result, messages};

pub(super) const MARKER: f64 = 1.0;

/// Python's limit on decimal integer literals, whose conversion is quadratic.
const MAX_INT_DIGITS: usize = 4300;

pub(super) type Token = (Tok, TextRange);

pub(super) type Template = Vec<Piece>;

pub(super) enum Piece {
    Text(String),
    /// Text that the parser decodes. It is the next argument.
    Literal,
    /// Its expression is the next argument, and those of its spec follow.
    Field {
        conversion: Option<char>,
        spec: Template,
    },
}

pub(super) fn tokenize(source: &str) -> Result<(Vec<Token>, Vec<Template>)> {
    if let Some(at) = source.find('\0') {
        return Err(Refusal::invalid(at, "source code cannot contain null bytes"));
    }
    let mut writer = Writer { source, tokens: Vec::with_capacity(source.len() / 3), templates: Vec::new() };
    writer.code(fstrings::scan(source)?, Mode::Module)?;
    Ok((writer.tokens, writer.templates))
}

struct Writer<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    templates: Vec<Template>,
}

impl Writer<'_> {
    /// Lexes the module, or in `Mode::Expression` a field, which gets parentheses around it.
    fn code(&mut self, code: Code, mode: Mode) -> Result<()> {
        let is_field = mode == Mode::Expression;
        let mut masked = self.masked(&code);
        if is_field {
            masked = ["(", &masked, ")"].concat();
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

    /// Writes a run of adjacent string literals: as they are, or as one call if any is an f-string.
    fn strings(&mut self, literals: &mut Vec<Token>, fstrings: &mut BTreeMap<usize, Vec<Part>>) -> Result<()> {
        let (Some((_, first)), Some((_, last))) = (literals.first(), literals.last()) else { return Ok(()) };
        let (start, end) = (usize::from(first.start()), usize::from(last.end()));
        if fstrings.range(start..end).next().is_none() {
            self.tokens.append(literals);
            return Ok(());
        }
        // Its place is taken first, because the f-strings inside it come after.
        let (number, mut template) = (self.templates.len(), Template::new());
        self.templates.push(Template::new());
        self.insert([Tok::Complex { real: MARKER, imag: number as f64 }, Tok::Lpar], start);
        for (token, range) in literals.drain(..) {
            if let Some(parts) = fstrings.remove(&range.start().into()) {
                self.parts(parts, &mut template)?;
            } else if matches!(&token, Tok::String { kind, .. } if kind.is_any_bytes()) {
                return Err(Refusal::invalid(range, "cannot mix bytes and nonbytes literals"));
            } else {
                self.tokens.push((token, range));
                self.insert([Tok::Comma], range.end().into());
                template.push(Piece::Literal);
            }
        }
        self.insert([Tok::Rpar], end);
        self.templates[number] = template;
        Ok(())
    }

    fn parts(&mut self, parts: Vec<Part>, template: &mut Template) -> Result<()> {
        for part in parts {
            match part {
                Part::Text { text, .. } if text.is_empty() => {}
                Part::Text { text, raw, .. } if raw || !text.contains('\\') => template.push(Piece::Text(text)),
                Part::Text { text: value, at, .. } => {
                    self.insert(
                        [Tok::String { value, kind: StringKind::String, triple_quoted: false }, Tok::Comma],
                        at,
                    );
                    template.push(Piece::Literal);
                }
                Part::Field(Field { code, conversion, spec: spec_parts }) => {
                    self.argument(code)?;
                    let mut spec = Template::new();
                    self.parts(spec_parts, &mut spec)?;
                    template.push(Piece::Field { conversion, spec });
                }
            }
        }
        Ok(())
    }

    /// Writes a field's expression and a comma. Its parentheses stay only if an argument could be read otherwise.
    fn argument(&mut self, code: Code) -> Result<()> {
        let (first, end) = (self.tokens.len(), code.range.end);
        self.code(code, Mode::Expression)?;
        let inside = self.tokens.get(first + 1..).unwrap_or_default();
        let needs_parentheses = matches!(inside.first(), Some((Tok::Star | Tok::DoubleStar | Tok::Rpar, _)))
            || inside.iter().any(|(token, _)| matches!(token, Tok::Comma | Tok::For | Tok::Lambda | Tok::Yield));
        if !needs_parentheses && !inside.is_empty() {
            self.tokens.remove(first);
            self.tokens.pop();
        }
        self.insert([Tok::Comma], end);
        Ok(())
    }

    fn insert<const N: usize>(&mut self, tokens: [Tok; N], at: usize) {
        self.tokens.extend(tokens.map(|token| (token, TextRange::empty(TextSize::new(at as u32)))));
    }
}

fn is_overlong_int(literal: &str) -> bool {
    !literal.starts_with('0') && literal.bytes().filter(u8::is_ascii_digit).count() > MAX_INT_DIGITS
}
