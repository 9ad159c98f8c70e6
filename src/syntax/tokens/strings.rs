//! String literals. The parser decodes their escapes.
//!
//! An f-string, with any literals next to it, becomes the call `MARKER(expression, ...)`. The rest of it is kept in a
//! [`Template`], since the parser is slow. The marker is a complex constant with a real part, which no literal has.
//! Its imaginary part numbers the template.

use rustpython_parser::{StringKind, Tok};

use super::{Lexer, Token, range};
use crate::syntax::{Refusal, Result, Span};

pub(in crate::syntax) const MARKER: f64 = 1.0;

const MAX_NESTED_FSTRINGS: usize = 16;
const MAX_NESTED_SPECS: usize = 2;

pub(in crate::syntax) type Template = Vec<Piece>;

pub(in crate::syntax) enum Piece {
    Text(String),
    /// Text that the parser decodes. It is the next argument.
    Literal,
    /// Unless it is only a `variable`, its expression is the next argument. Those of its spec follow.
    Field {
        variable: Option<(String, Span)>,
        conversion: Option<char>,
        spec: Template,
    },
}

#[derive(Clone, Copy)]
struct Quoting {
    kind: StringKind,
    quote: u8,
    is_triple: bool,
    /// Where the literal starts, with its prefix.
    start: usize,
}

impl Quoting {
    fn quote_len(self) -> usize {
        if self.is_triple { 3 } else { 1 }
    }
}

/// The kind of literal that has this prefix, if it is one.
pub(super) fn kind_of(prefix: &str) -> Option<StringKind> {
    match *prefix.as_bytes() {
        [] => Some(StringKind::String),
        [only] => char::from(only).try_into().ok(),
        [first, second] => [first, second].map(char::from).try_into().ok(),
        _ => None,
    }
}

impl Lexer<'_> {
    /// Reads a literal from its first quote on.
    pub(super) fn string(&mut self, kind: StringKind, start: usize) -> Result<()> {
        let quote = self.peek().unwrap_or_default();
        let quoting = Quoting { kind, quote, is_triple: self.rest().starts_with(&[quote; 3]), start };
        self.eat_quote(quoting);
        let (number, mut template) = match self.last_template.take_if(|(_, tokens)| *tokens == self.tokens.len()) {
            Some((number, _)) => {
                self.tokens.pop();
                (number, std::mem::take(&mut self.templates[number]))
            }
            None if kind.is_any_fstring() => self.open_template(start)?,
            None => return self.plain_string(quoting).map(|token| self.tokens.push(token)),
        };
        if !kind.is_any_fstring() {
            self.plain_string(quoting).and_then(|literal| self.add_literal(literal, &mut template))?;
        } else if self.nesting == MAX_NESTED_FSTRINGS {
            return Err(Refusal::too_large(
                start,
                format!("f-strings are nested more than {MAX_NESTED_FSTRINGS} deep"),
            ));
        } else {
            self.nesting += 1;
            self.pieces(quoting, 0, &mut template)?;
            self.nesting -= 1;
        }
        self.insert(Tok::Rpar, self.at);
        self.templates[number] = template;
        self.last_template = Some((number, self.tokens.len()));
        Ok(())
    }

    /// Starts the call for an f-string, and moves the plain literals just before it there.
    fn open_template(&mut self, start: usize) -> Result<(usize, Template)> {
        let count = self.tokens.iter().rev().take_while(|(token, _)| token.is_string()).count();
        let literals = self.tokens.split_off(self.tokens.len() - count);
        let start = literals.first().map_or(start, |(_, first)| first.start().into());
        // Its place is taken now, because the f-strings inside it come after.
        let (number, mut template) = (self.templates.len(), Template::new());
        self.templates.push(Template::new());
        self.insert(Tok::Complex { real: MARKER, imag: number as f64 }, start);
        self.insert(Tok::Lpar, start);
        literals.into_iter().try_for_each(|literal| self.add_literal(literal, &mut template))?;
        Ok((number, template))
    }

    fn add_literal(&mut self, (token, range): Token, template: &mut Template) -> Result<()> {
        if matches!(&token, Tok::String { kind, .. } if kind.is_any_bytes()) {
            return Err(Refusal::invalid(range, "cannot mix bytes and nonbytes literals"));
        }
        self.tokens.push((token, range));
        self.insert(Tok::Comma, range.end().into());
        template.push(Piece::Literal);
        Ok(())
    }

    fn eat_quote(&mut self, Quoting { quote, is_triple, .. }: Quoting) -> bool {
        if is_triple && self.rest().starts_with(&[quote; 3]) {
            self.at += 3;
            return true;
        }
        !is_triple && self.eat(quote)
    }

    /// Goes past ordinary text, and then past the byte that may mean more, which it gives. `None` for the closing quote.
    fn next_special(&mut self, quoting: Quoting) -> Result<Option<u8>> {
        self.skip_while(|byte| byte != quoting.quote && !matches!(byte, b'\\' | b'\n' | b'{' | b'}'));
        if self.eat_quote(quoting) {
            return Ok(None);
        }
        let special = self.peek().filter(|&byte| quoting.is_triple || byte != b'\n');
        special.ok_or_else(|| self.unterminated(quoting)).inspect(|_| self.at += 1).map(Some)
    }

    #[cold]
    fn unterminated(&self, Quoting { kind, is_triple, start, .. }: Quoting) -> Refusal {
        if !kind.is_any_fstring() && self.nesting > 0 {
            return Refusal::invalid(start, "f-string: expecting '}'");
        }
        let line = 1 + self.source[..self.at].trim_end_matches('\n').matches('\n').count();
        let style = if is_triple { "triple-quoted " } else { "" };
        let what = if kind.is_any_fstring() { "f-string" } else { "string" };
        Refusal::invalid(start, format!("unterminated {style}{what} literal (detected at line {line})"))
    }

    fn plain_string(&mut self, quoting: Quoting) -> Result<Token> {
        let first = self.at;
        while let Some(special) = self.next_special(quoting)? {
            if special == b'\\' {
                self.skip_escaped(quoting.kind)?;
            }
        }
        let value = self.source[first..self.at - quoting.quote_len()].into();
        Ok((Tok::String { value, kind: quoting.kind, triple_quoted: quoting.is_triple }, range(quoting.start, self.at)))
    }

    /// Goes past the character after a backslash.
    fn skip_escaped(&mut self, kind: StringKind) -> Result<()> {
        let rest = &self.source[self.at..];
        let digits = rest.strip_prefix('u').or_else(|| rest.strip_prefix("U0000"));
        // The parser would silently turn a surrogate into U+FFFD.
        if let Some(0xD800..=0xDFFF) = digits.and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok())
            && !kind.is_raw()
            && !kind.is_any_bytes()
        {
            return Err(Refusal::unsupported(self.at - 1, "a surrogate code point in a string"));
        }
        self.at += rest.chars().next().map_or(0, char::len_utf8);
        Ok(())
    }

    /// Reads the body of an f-string or, when `spec_depth` is above zero, a format spec and the brace after it.
    fn pieces(&mut self, quoting: Quoting, spec_depth: usize, template: &mut Template) -> Result<()> {
        let (in_spec, is_raw) = (spec_depth > 0, quoting.kind.is_raw());
        let (mut text, mut text_start) = (String::new(), self.at);
        loop {
            let first = self.at;
            let special = self.next_special(quoting)?;
            let end = self.at - if special.is_none() { quoting.quote_len() } else { 1 };
            text.push_str(&self.source[first..end]);
            match special {
                None if in_spec => return Err(Refusal::invalid(self.at, "f-string: expecting '}'")),
                None => break,
                Some(b'}') if in_spec => break,
                Some(brace @ (b'{' | b'}')) if !in_spec && self.eat(brace) => text.push(brace.into()),
                Some(b'}') => return Err(Refusal::invalid(end, "f-string: single '}' is not allowed")),
                Some(b'{') => {
                    self.add_text(std::mem::take(&mut text), is_raw, text_start, template)?;
                    self.field(quoting, spec_depth, template)?;
                    text_start = self.at;
                }
                Some(b'\\') => self.copy_escape(quoting.kind, &mut text)?,
                Some(byte) => text.push(byte.into()),
            }
        }
        self.add_text(text, is_raw, text_start, template)
    }

    fn add_text(&mut self, value: String, is_raw: bool, at: usize, template: &mut Template) -> Result<()> {
        if !is_raw && value.contains('\\') {
            let literal = Tok::String { value, kind: StringKind::String, triple_quoted: false };
            return self.add_literal((literal, range(at, at)), template);
        }
        if !value.is_empty() {
            template.push(Piece::Text(value));
        }
        Ok(())
    }

    /// Copies the escape whose backslash was just read.
    fn copy_escape(&mut self, kind: StringKind, text: &mut String) -> Result<()> {
        let start = self.at - 1;
        match self.rest() {
            // A backslash does not escape a brace, so it stands for itself.
            [b'{' | b'}', ..] if !kind.is_raw() => text.push('\\'),
            [b'{' | b'}', ..] => {}
            [b'N', b'{', ..] if !kind.is_raw() => {
                self.skip_while(|byte| !matches!(byte, b'}' | b'\n' | b'"' | b'\''));
                self.eat(b'}');
            }
            _ => self.skip_escaped(kind)?,
        }
        text.push_str(&self.source[start..self.at]);
        Ok(())
    }

    fn field(&mut self, quoting: Quoting, spec_depth: usize, template: &mut Template) -> Result<()> {
        if spec_depth > MAX_NESTED_SPECS {
            return Err(Refusal::invalid(self.at, "f-string: expressions nested too deeply"));
        }
        let (start, first_comment) = (self.at, self.comments.len());
        let variable = self.argument()?;
        let echoes = self.eat(b'=');
        if echoes {
            self.skip_blanks()?;
            template.push(Piece::Text(self.echo(start, first_comment)));
        }
        let mut conversion = None;
        if self.eat(b'!') {
            let Some(letter @ (b'r' | b's' | b'a')) = self.peek() else {
                let complaint = "f-string: invalid conversion character: expected 's', 'r', or 'a'";
                return Err(Refusal::invalid(self.at, complaint));
            };
            (conversion, self.at) = (Some(letter.into()), self.at + 1);
            self.skip_blanks()?;
        }
        let mut spec = Template::new();
        if self.eat(b':') {
            self.pieces(quoting, spec_depth + 1, &mut spec)?;
        } else if !self.eat(b'}') {
            return Err(Refusal::invalid(self.at, "f-string: expecting '}'"));
        } else if echoes {
            conversion.get_or_insert('r');
        }
        template.push(Piece::Field { variable, conversion, spec });
        Ok(())
    }

    /// Reads a field's expression. If that is one name it is taken back, and otherwise it becomes an argument.
    fn argument(&mut self) -> Result<Option<(String, Span)>> {
        let (start, first) = (self.at, self.tokens.len());
        self.code()?;
        if self.tokens.len() == first {
            let next = char::from(self.peek().unwrap_or(b'}'));
            return Err(Refusal::invalid(self.at, format!("f-string: valid expression required before '{next}'")));
        }
        let is_alone = self.tokens.len() == first + 1;
        if let Some((Tok::Name { name }, range)) = self.tokens.pop_if(|(token, _)| is_alone && token.is_name()) {
            return Ok(Some((name, range.into())));
        }
        let expression = &self.tokens[first..];
        if has_outermost(expression, Tok::is_for) {
            return Err(Refusal::invalid(start, "f-string: expecting '=', or '!', or ':', or '}'"));
        }
        // As a bare argument, these would be read otherwise.
        if matches!(expression, [(Tok::Star | Tok::DoubleStar, _), ..])
            || has_outermost(expression, |token| matches!(token, Tok::Comma | Tok::Lambda | Tok::Yield))
        {
            self.tokens.insert(first, (Tok::Lpar, range(start - 1, start)));
            self.tokens.push((Tok::Rpar, range(self.at, self.at + 1)));
        }
        self.insert(Tok::Comma, self.at);
        Ok(None)
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\n' | b'\x0c') => self.at += 1,
                Some(b'#') => self.skip_comment(),
                Some(b'\\') => self.join_lines()?,
                _ => return Ok(()),
            }
        }
    }

    /// The source from `start` to the position, without the comments from `first_comment` on.
    fn echo(&self, mut start: usize, first_comment: usize) -> String {
        let mut echo = String::new();
        for comment in &self.comments[first_comment..] {
            echo.push_str(&self.source[std::mem::replace(&mut start, comment.end)..comment.start]);
        }
        echo + &self.source[start..self.at]
    }
}

/// Whether such a token stands outside all the brackets of an expression.
fn has_outermost(expression: &[Token], is_wanted: impl Fn(&Tok) -> bool) -> bool {
    let mut depth = 0;
    expression.iter().any(|(token, _)| {
        depth += i32::from(matches!(token, Tok::Lpar | Tok::Lsqb | Tok::Lbrace));
        depth -= i32::from(matches!(token, Tok::Rpar | Tok::Rsqb | Tok::Rbrace));
        depth == 0 && is_wanted(token)
    })
}
