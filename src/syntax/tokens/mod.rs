//! Turns source into the parser's tokens, in one pass, by the rules of Python 3.13.
//!
//! The parser's own lexer would end `f"{row["name"]}"` at the second quote, refuses some indentation that Python
//! accepts, and is a large part of a short run's time.

mod lines;
mod numbers;
mod strings;

use std::ops::Range;

use rustpython_parser::Tok;
use rustpython_parser::text_size::{TextRange, TextSize};
use unicode_normalization::UnicodeNormalization;

use super::{Refusal, Result};
pub(super) use strings::{MARKER, Piece, Template};

pub(super) type Token = (Tok, TextRange);

pub(super) struct Lexed {
    pub(super) tokens: Vec<Token>,
    pub(super) templates: Vec<Template>,
    /// The tokens end before a line that fits no block. Its cause is often an earlier line, which the parser will find.
    pub(super) misindented: Option<Refusal>,
}

pub(super) fn tokenize(source: &str) -> Result<Lexed> {
    if let Some(at) = memchr::memchr(0, source.as_bytes()) {
        return Err(Refusal::invalid(at, "source code cannot contain null bytes"));
    }
    let mut lexer = Lexer { source, tokens: Vec::with_capacity(source.len() / 3), ..Lexer::default() };
    let misindented = lexer.lines()?;
    Ok(Lexed { tokens: lexer.tokens, templates: lexer.templates, misindented })
}

#[derive(Default)]
struct Lexer<'a> {
    source: &'a str,
    at: usize,
    tokens: Vec<Token>,
    templates: Vec<Template>,
    /// How many f-strings enclose the position.
    nesting: usize,
    /// The comments in fields, which `{x=}` does not print.
    comments: Vec<Range<usize>>,
    /// The number of the f-string that ended last, and how many tokens there were then.
    last_template: Option<(usize, usize)>,
    /// The positions of the open brackets.
    brackets: Vec<usize>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_found = self.peek() == Some(byte);
        self.at += usize::from(is_found);
        is_found
    }

    /// It goes by bytes, so `wanted` must say the same of all that are not ASCII.
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
    }

    /// Adds a token that ends at the position.
    fn push(&mut self, token: Tok, start: usize) {
        self.tokens.push((token, range(start, self.at)));
    }

    /// Adds a token that has no text in the source.
    fn insert(&mut self, token: Tok, at: usize) {
        self.tokens.push((token, range(at, at)));
    }

    fn skip_comment(&mut self) {
        let start = self.at;
        self.at += memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
        if self.nesting > 0 {
            self.comments.push(start..self.at);
        }
    }

    /// Goes past a backslash that joins two lines.
    fn join_lines(&mut self) -> Result<()> {
        let complaint = match self.rest() {
            [_] | [_, b'\n'] => "unexpected EOF while parsing",
            [_, b'\n', ..] => {
                self.at += 2;
                return Ok(());
            }
            _ => "unexpected character after line continuation character",
        };
        Err(Refusal::invalid(self.at + 1, complaint))
    }

    /// Reads to the end of a logical line or, in an f-string, of a field's expression.
    fn code(&mut self) -> Result<()> {
        let (in_field, outer_brackets) = (self.nesting > 0, self.brackets.len());
        loop {
            let (start, in_brackets) = (self.at, self.brackets.len() > outer_brackets);
            match *self.rest() {
                [] => break,
                [b'\n', ..] if !in_brackets && !in_field => break,
                [b' ' | b'\t' | b'\x0c' | b'\n', ..] => self.at += 1,
                [b'#', ..] => self.skip_comment(),
                [b'\\', ..] => self.join_lines()?,
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number()?,
                [byte, ..] if is_in_name(byte) || is_quote(byte) => self.name_or_string()?,
                [b'=' | b'!', b'=', ..] => self.operator()?,
                [b'}' | b'!' | b':' | b'=', ..] if in_field && !in_brackets => break,
                [byte, ..] => {
                    match byte {
                        b'(' | b'[' | b'{' => self.brackets.push(start),
                        b')' | b']' | b'}' => self.close_bracket(byte.into(), in_brackets)?,
                        _ => {}
                    }
                    self.operator()?
                }
            }
        }
        match self.brackets[outer_brackets..].last() {
            Some(&at) => Err(Refusal::invalid(at, format!("'{}' was never closed", &self.source[at..=at]))),
            None => Ok(()),
        }
    }

    fn close_bracket(&mut self, closing: char, is_any_open: bool) -> Result<()> {
        let complaint = match self.brackets.pop_if(|_| is_any_open).map(|at| &self.source[at..=at]) {
            Some(opening) if matches!((opening, closing), ("(", ')') | ("[", ']') | ("{", '}')) => return Ok(()),
            Some(opening) => format!("closing parenthesis '{closing}' does not match opening parenthesis '{opening}'"),
            None => format!("unmatched '{closing}'"),
        };
        Err(Refusal::invalid(self.at, complaint))
    }

    fn operator(&mut self) -> Result<()> {
        let start = self.at;
        let (token, len) = operator(self.rest()).ok_or_else(|| self.stray_character(start))?;
        self.at += len;
        self.push(token, start);
        Ok(())
    }

    fn name_or_string(&mut self) -> Result<()> {
        let start = self.at;
        self.skip_while(is_in_name);
        let word = &self.source[start..self.at];
        if self.peek().is_some_and(is_quote)
            && let Some(kind) = strings::kind_of(word)
        {
            return self.string(kind, start);
        }
        let token = match keyword(word) {
            Some(keyword) => keyword,
            None if word.is_ascii() => Tok::Name { name: word.into() },
            None => Tok::Name { name: self.normalized_name(word, start)? },
        };
        // Two names stand side by side only in `type Alias = ...`.
        if let (Tok::Name { .. }, Some((previous, _))) = (&token, self.tokens.last_mut())
            && is_named(previous, "type")
        {
            *previous = Tok::Type;
        }
        self.push(token, start);
        Ok(())
    }

    #[cold]
    fn normalized_name(&self, word: &str, start: usize) -> Result<String> {
        let fits = |offset, c| match offset {
            0 => c == '_' || unicode_ident::is_xid_start(c),
            _ => unicode_ident::is_xid_continue(c),
        };
        match word.char_indices().find(|&(offset, c)| !fits(offset, c)) {
            Some((offset, _)) => Err(self.stray_character(start + offset)),
            None => Ok(word.nfkc().collect()),
        }
    }

    #[cold]
    fn stray_character(&self, at: usize) -> Refusal {
        let c = self.source[at..].chars().next().unwrap_or_default();
        let code = u32::from(c);
        let complaint = match c {
            _ if c.is_ascii_graphic() => "invalid syntax".into(),
            // `Debug` escapes what cannot be printed, and at the start of a text, combining marks too.
            _ if format!("_{c}").escape_debug().count() > 2 => format!("invalid non-printable character U+{code:04X}"),
            _ => format!("invalid character '{c}' (U+{code:04X})"),
        };
        Refusal::invalid(at, complaint)
    }
}

fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

fn is_in_name(byte: u8) -> bool {
    byte == b'_' || byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn is_quote(byte: u8) -> bool {
    byte == b'"' || byte == b'\''
}

fn is_named(token: &Tok, wanted: &str) -> bool {
    matches!(token, Tok::Name { name } if name == wanted)
}

fn keyword(word: &str) -> Option<Tok> {
    Some(match word {
        "False" => Tok::False,
        "None" => Tok::None,
        "True" => Tok::True,
        "and" => Tok::And,
        "as" => Tok::As,
        "assert" => Tok::Assert,
        "async" => Tok::Async,
        "await" => Tok::Await,
        "break" => Tok::Break,
        "class" => Tok::Class,
        "continue" => Tok::Continue,
        "def" => Tok::Def,
        "del" => Tok::Del,
        "elif" => Tok::Elif,
        "else" => Tok::Else,
        "except" => Tok::Except,
        "finally" => Tok::Finally,
        "for" => Tok::For,
        "from" => Tok::From,
        "global" => Tok::Global,
        "if" => Tok::If,
        "import" => Tok::Import,
        "in" => Tok::In,
        "is" => Tok::Is,
        "lambda" => Tok::Lambda,
        "nonlocal" => Tok::Nonlocal,
        "not" => Tok::Not,
        "or" => Tok::Or,
        "pass" => Tok::Pass,
        "raise" => Tok::Raise,
        "return" => Tok::Return,
        "try" => Tok::Try,
        "while" => Tok::While,
        "with" => Tok::With,
        "yield" => Tok::Yield,
        _ => return None,
    })
}

/// The longest operator or delimiter that the text starts with, and its length.
fn operator(text: &[u8]) -> Option<(Tok, usize)> {
    let or_with_equals = |len, plain, with_equals| match text.get(len) {
        Some(b'=') => (with_equals, len + 1),
        _ => (plain, len),
    };
    Some(match text {
        [b'(', ..] => (Tok::Lpar, 1),
        [b')', ..] => (Tok::Rpar, 1),
        [b'[', ..] => (Tok::Lsqb, 1),
        [b']', ..] => (Tok::Rsqb, 1),
        [b'{', ..] => (Tok::Lbrace, 1),
        [b'}', ..] => (Tok::Rbrace, 1),
        [b',', ..] => (Tok::Comma, 1),
        [b';', ..] => (Tok::Semi, 1),
        [b'~', ..] => (Tok::Tilde, 1),
        [b'.', b'.', b'.', ..] => (Tok::Ellipsis, 3),
        [b'.', ..] => (Tok::Dot, 1),
        [b'-', b'>', ..] => (Tok::Rarrow, 2),
        [b'!', b'=', ..] => (Tok::NotEqual, 2),
        [b'*', b'*', ..] => or_with_equals(2, Tok::DoubleStar, Tok::DoubleStarEqual),
        [b'/', b'/', ..] => or_with_equals(2, Tok::DoubleSlash, Tok::DoubleSlashEqual),
        [b'<', b'<', ..] => or_with_equals(2, Tok::LeftShift, Tok::LeftShiftEqual),
        [b'>', b'>', ..] => or_with_equals(2, Tok::RightShift, Tok::RightShiftEqual),
        [b'=', ..] => or_with_equals(1, Tok::Equal, Tok::EqEqual),
        [b':', ..] => or_with_equals(1, Tok::Colon, Tok::ColonEqual),
        [b'<', ..] => or_with_equals(1, Tok::Less, Tok::LessEqual),
        [b'>', ..] => or_with_equals(1, Tok::Greater, Tok::GreaterEqual),
        [b'+', ..] => or_with_equals(1, Tok::Plus, Tok::PlusEqual),
        [b'-', ..] => or_with_equals(1, Tok::Minus, Tok::MinusEqual),
        [b'*', ..] => or_with_equals(1, Tok::Star, Tok::StarEqual),
        [b'/', ..] => or_with_equals(1, Tok::Slash, Tok::SlashEqual),
        [b'%', ..] => or_with_equals(1, Tok::Percent, Tok::PercentEqual),
        [b'@', ..] => or_with_equals(1, Tok::At, Tok::AtEqual),
        [b'&', ..] => or_with_equals(1, Tok::Amper, Tok::AmperEqual),
        [b'|', ..] => or_with_equals(1, Tok::Vbar, Tok::VbarEqual),
        [b'^', ..] => or_with_equals(1, Tok::CircumFlex, Tok::CircumflexEqual),
        _ => return None,
    })
}
