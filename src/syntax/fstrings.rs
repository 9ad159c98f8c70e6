//! Finds f-strings and splits them into text and fields, by the rules of Python 3.12.
//!
//! The parser's own lexer predates those rules, and would end `f"{row["name"]}"` at the second quote.

use std::ops::Range;

use super::{Refusal, Result};

const MAX_NESTED_FSTRINGS: usize = 16;
const MAX_NESTED_SPECS: usize = 2;

pub(super) struct FString {
    pub(super) range: Range<usize>,
    pub(super) parts: Vec<Part>,
}

pub(super) enum Part {
    /// Literal text. Unless `raw`, its escapes are still to be decoded.
    Text {
        text: String,
        raw: bool,
        at: usize,
    },
    Field(Field),
}

pub(super) struct Field {
    pub(super) code: Code,
    pub(super) conversion: Option<char>,
    pub(super) spec: Vec<Part>,
}

/// A stretch of Python code and the f-strings directly in it.
pub(super) struct Code {
    pub(super) range: Range<usize>,
    pub(super) fstrings: Vec<FString>,
    /// Indentation of lines that hold no code, which the lexer would check although Python does not.
    pub(super) idle_indents: Vec<Range<usize>>,
}

pub(super) fn scan(source: &str) -> Result<Code> {
    Scanner { source, at: 0, nesting: 0 }.code(&mut String::new())
}

#[derive(Clone, Copy)]
struct Quoting {
    quote: &'static str,
    raw: bool,
    start: usize,
}

struct Scanner<'a> {
    source: &'a str,
    at: usize,
    /// How many f-strings enclose the position.
    nesting: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn bump(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.at += c.len_utf8();
        Some(c)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.at += text.len();
        }
        found
    }

    fn skip_while(&mut self, wanted: impl Fn(char) -> bool) {
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len());
    }

    /// Skips blanks and comments, and returns the blanks.
    fn blanks(&mut self) -> String {
        let mut blanks = String::new();
        loop {
            match self.peek() {
                Some(' ' | '\t' | '\n' | '\x0c') => blanks.extend(self.bump()),
                Some('#') => self.skip_while(|c| c != '\n'),
                _ => return blanks,
            }
        }
    }

    /// Scans to the end of the source or, in a field, of its expression.
    /// `echo` receives a field's code without comments, which is what `{x=}` prints.
    fn code(&mut self, echo: &mut String) -> Result<Code> {
        let in_field = self.nesting > 0;
        let mut code = Code { range: self.at..self.at, fstrings: Vec::new(), idle_indents: Vec::new() };
        let mut brackets = Vec::new();
        while let Some(c) = self.peek() {
            let start = self.at;
            match c {
                '=' | '!' | '<' | '>' if self.rest()[1..].starts_with('=') => self.at += 2,
                '}' | '!' | ':' | '=' if in_field && brackets.is_empty() => break,
                '#' => {
                    self.skip_while(|c| c != '\n');
                    continue;
                }
                '\n' => {
                    self.at += 1;
                    self.skip_while(|c| c == ' ' || c == '\t');
                    if matches!(self.peek(), None | Some('\n' | '#')) && self.at > start + 1 {
                        code.idle_indents.push(start + 1..self.at);
                    }
                }
                '(' | '[' | '{' => {
                    brackets.push((c, start));
                    self.at += 1;
                }
                ')' | ']' | '}' => {
                    check_closing(brackets.pop(), c, start)?;
                    self.at += 1;
                }
                _ if c == '"' || c == '\'' || is_name_char(c) => code.fstrings.extend(self.name_or_string()?),
                _ => self.at += 1,
            }
            if in_field {
                echo.push_str(&self.source[start..self.at]);
            }
        }
        if let Some((opening, at)) = brackets.pop() {
            return Err(Refusal::invalid(at, format!("'{opening}' was never closed")));
        }
        code.range.end = self.at;
        Ok(code)
    }

    fn name_or_string(&mut self) -> Result<Option<FString>> {
        let start = self.at;
        self.skip_while(is_name_char);
        let prefix = &self.source[start..self.at];
        if !matches!(self.peek(), Some('"' | '\'')) {
            return Ok(None);
        }
        let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return Ok(None);
        };
        let quoting = Quoting { quote, raw: prefix.contains(['r', 'R']), start };
        if !["f", "fr", "rf"].iter().any(|known| prefix.eq_ignore_ascii_case(known)) {
            return self.skip_plain_string(quoting, prefix).map(|()| None);
        }
        if self.nesting == MAX_NESTED_FSTRINGS {
            return Err(Refusal::too_large(
                start,
                format!("f-strings are nested more than {MAX_NESTED_FSTRINGS} deep"),
            ));
        }
        self.nesting += 1;
        let parts = self.parts(quoting, 0)?;
        self.nesting -= 1;
        Ok(Some(FString { range: start..self.at, parts }))
    }

    fn skip_plain_string(&mut self, quoting: Quoting, prefix: &str) -> Result<()> {
        let decodes_unicode = !["r", "b", "rb", "br"].iter().any(|known| prefix.eq_ignore_ascii_case(known));
        while !self.eat(quoting.quote) {
            if self.string_char(quoting, "string")? == '\\' {
                if decodes_unicode {
                    self.refuse_surrogate()?;
                }
                self.bump();
            }
        }
        Ok(())
    }

    fn string_char(&mut self, quoting: Quoting, what: &str) -> Result<char> {
        let triple = quoting.quote.len() == 3;
        if let Some(c) = self.bump().filter(|&c| triple || c != '\n') {
            return Ok(c);
        }
        if what == "string" && self.nesting > 0 {
            return Err(Refusal::invalid(quoting.start, "f-string: expecting '}'"));
        }
        let line = 1 + self.source[..self.at].trim_end_matches('\n').matches('\n').count();
        let style = if triple { "triple-quoted " } else { "" };
        Err(Refusal::invalid(quoting.start, format!("unterminated {style}{what} literal (detected at line {line})")))
    }

    /// The parser would silently turn a surrogate escape into U+FFFD.
    fn refuse_surrogate(&self) -> Result<()> {
        let digits = self.rest().strip_prefix('u').or_else(|| self.rest().strip_prefix("U0000"));
        match digits.and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok()) {
            Some(0xD800..=0xDFFF) => Err(Refusal::unsupported(self.at - 1, "a surrogate code point in a string")),
            _ => Ok(()),
        }
    }

    /// Scans the body of an f-string or, when `spec_depth` is above zero, of a format spec.
    fn parts(&mut self, quoting: Quoting, spec_depth: usize) -> Result<Vec<Part>> {
        let (in_spec, raw) = (spec_depth > 0, quoting.raw);
        let (mut parts, mut text, mut at) = (Vec::new(), String::new(), self.at);
        while !(in_spec && self.peek() == Some('}')) {
            if self.eat(quoting.quote) {
                if in_spec {
                    return Err(Refusal::invalid(self.at, "f-string: expecting '}'"));
                }
                break;
            }
            match self.string_char(quoting, "f-string")? {
                '\\' => self.escape(raw, &mut text)?,
                '{' if !in_spec && self.eat("{") => text.push('{'),
                '}' if self.eat("}") => text.push('}'),
                '}' => return Err(Refusal::invalid(self.at - 1, "f-string: single '}' is not allowed")),
                '{' => {
                    parts.push(Part::Text { text: std::mem::take(&mut text), raw, at });
                    self.field(quoting, spec_depth, &mut parts)?;
                    at = self.at;
                }
                c => text.push(c),
            }
        }
        parts.push(Part::Text { text, raw, at });
        Ok(parts)
    }

    /// Copies the escape whose backslash was just read.
    fn escape(&mut self, raw: bool, text: &mut String) -> Result<()> {
        let start = self.at - 1;
        if matches!(self.peek(), Some('{' | '}')) {
            // A backslash does not escape a brace, so it stands for itself.
            text.push_str(if raw { "\\" } else { "\\\\" });
            return Ok(());
        }
        if !raw && self.eat("N{") {
            self.skip_while(|c| !matches!(c, '}' | '\n' | '"' | '\''));
            self.eat("}");
        } else {
            if !raw {
                self.refuse_surrogate()?;
            }
            self.bump();
        }
        text.push_str(&self.source[start..self.at]);
        Ok(())
    }

    fn field(&mut self, quoting: Quoting, spec_depth: usize, parts: &mut Vec<Part>) -> Result<()> {
        if spec_depth > MAX_NESTED_SPECS {
            return Err(Refusal::invalid(self.at, "f-string: expressions nested too deeply"));
        }
        let mut echo = String::new();
        let code = self.code(&mut echo)?;
        if echo.trim().is_empty() {
            let next = self.peek().unwrap_or('}');
            return Err(Refusal::invalid(self.at, format!("f-string: valid expression required before '{next}'")));
        }
        let echoes = self.eat("=");
        if echoes {
            parts.push(Part::Text { text: format!("{echo}={}", self.blanks()), raw: true, at: code.range.start - 1 });
        }
        let mut conversion = None;
        if self.eat("!") {
            conversion = self.bump().filter(|c| matches!(c, 'r' | 's' | 'a'));
            if conversion.is_none() {
                return Err(Refusal::invalid(
                    self.at - 1,
                    "f-string: invalid conversion character: expected 's', 'r', or 'a'",
                ));
            }
            self.blanks();
        }
        let spec = if self.eat(":") { Some(self.parts(quoting, spec_depth + 1)?) } else { None };
        if !self.eat("}") {
            return Err(Refusal::invalid(self.at, "f-string: expecting '}'"));
        }
        if echoes && spec.is_none() {
            conversion.get_or_insert('r');
        }
        parts.push(Part::Field(Field { code, conversion, spec: spec.unwrap_or_default() }));
        Ok(())
    }
}

fn is_name_char(c: char) -> bool {
    c == '_' || c.is_ascii_alphanumeric() || !c.is_ascii()
}

fn check_closing(opening: Option<(char, usize)>, closing: char, at: usize) -> Result<()> {
    match opening {
        Some((opening, _)) if matches!((opening, closing), ('(', ')') | ('[', ']') | ('{', '}')) => Ok(()),
        Some((opening, _)) => Err(Refusal::invalid(
            at,
            format!("closing parenthesis '{closing}' does not match opening parenthesis '{opening}'"),
        )),
        None => Err(Refusal::invalid(at, format!("unmatched '{closing}'"))),
    }
}
