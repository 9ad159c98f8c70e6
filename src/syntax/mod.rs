//! Source text to a checked tree with names resolved to slots. The only user of `rustpython-parser`.
//!
//! The stages are [`tokens`], [`depth`] (a bound on nesting, before anything recurses), the parser, and [`lower`].

mod depth;
mod forms;
mod lower;
mod messages;
pub(crate) mod sieves;
mod source;
mod tokens;
pub(crate) mod tree;
pub(crate) mod walk;

use std::sync::Arc;

use rustpython_parser::{Parse, ast};

use crate::budget::stack;
pub(crate) use lower::mangle;
pub(crate) use source::{Source, Span};
use tokens::Lexed;
use tree::{Occupied, Program};

pub(crate) const MAX_SOURCE_BYTES: usize = 256 << 10;

/// Why source was not compiled.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) kind: RefusalKind,
    pub(crate) message: String,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RefusalKind {
    /// Not valid Python. Holds the name of CPython's exception.
    Invalid(&'static str),
    Unsupported,
    TooLarge,
}

impl Refusal {
    fn invalid(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self::raising("SyntaxError", span, message)
    }

    fn indentation(span: impl Into<Span>, message: &str) -> Self {
        Self::raising("IndentationError", span, message)
    }

    fn raising(exception: &'static str, span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { kind: RefusalKind::Invalid(exception), message: message.into(), span: span.into() }
    }

    fn unsupported(span: impl Into<Span>, what: &str) -> Self {
        Self { kind: RefusalKind::Unsupported, message: format!("{what} is not supported"), span: span.into() }
    }

    fn too_large(span: impl Into<Span>, message: String) -> Self {
        Self { kind: RefusalKind::TooLarge, message, span: span.into() }
    }
}

type Result<T> = std::result::Result<T, Refusal>;

pub(crate) fn compile(source: &Arc<Source>, occupied: &Occupied) -> Result<Program> {
    if source.text().len() > MAX_SOURCE_BYTES {
        return Err(Refusal::too_large(0, format!("the script is longer than {} KiB", MAX_SOURCE_BYTES >> 10)));
    }
    stack::with_room(|| {
        let Lexed { tokens, templates, misindented } = tokens::tokenize(source.text())?;
        let depth = depth::bound(&tokens)?;
        let read = tokens.iter().rfind(|(token, _)| token.is_newline()).map(|(_, range)| range.end());
        match (ast::Suite::parse_tokens(tokens.into_iter().map(Ok), ""), misindented) {
            (Ok(suite), None) => lower::program(source, occupied, &suite, &templates, depth),
            (Err(error), None) => Err(messages::parse_error(error)),
            (Err(error), Some(_)) if Some(error.offset) < read => Err(messages::parse_error(error)),
            (_, Some(misindented)) => Err(misindented),
        }
    })
}

/// Whether a script can refer to a variable by this name.
pub(crate) fn is_variable_name(name: &str) -> bool {
    use rustpython_parser::Tok;
    let Ok(Lexed { tokens, .. }) = tokens::tokenize(name) else { return false };
    matches!(&tokens[..], [(Tok::Name { name: read }, _), (Tok::Newline, _)] if read == name)
}

/// Whether the built-in containers have a method of this name that adds or removes items.
pub(crate) fn is_changing_method(name: &str) -> bool {
    matches!(
        name,
        "add"
            | "append"
            | "appendleft"
            | "clear"
            | "discard"
            | "extend"
            | "extendleft"
            | "insert"
            | "pop"
            | "popitem"
            | "popleft"
            | "remove"
            | "setdefault"
            | "subtract"
            | "update"
    )
}
