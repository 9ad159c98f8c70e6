//! Rewords the parser's errors as CPython would put them.

use rustpython_parser::lexer::LexicalErrorType;
use rustpython_parser::text_size::TextSize;
use rustpython_parser::{ParseError, ParseErrorType, Tok};

use super::{Refusal, RefusalKind};

pub(super) fn parse_error(error: ParseError) -> Refusal {
    let at = error.offset;
    match error.error {
        ParseErrorType::Lexical(kind) => lexical_error(kind, at),
        ParseErrorType::UnrecognizedToken(Tok::Indent, _) => indentation(at, "IndentationError", "unexpected indent"),
        ParseErrorType::UnrecognizedToken(_, Some(expected)) if expected == "Indent" => {
            indentation(at, "IndentationError", "expected an indented block")
        }
        ParseErrorType::UnrecognizedToken(Tok::Newline, _) => {
            Refusal::invalid(at, "invalid syntax: the line ends too early")
        }
        ParseErrorType::UnrecognizedToken(_, Some(expected)) if expected == "\":\"" => {
            Refusal::invalid(at, "expected ':'")
        }
        ParseErrorType::Eof => Refusal::invalid(at, "invalid syntax: the script ends too early"),
        _ => Refusal::invalid(at, "invalid syntax"),
    }
}

pub(super) fn lexical_error(kind: LexicalErrorType, at: TextSize) -> Refusal {
    let message = match kind {
        LexicalErrorType::IndentationError => {
            return indentation(at, "IndentationError", "unindent does not match any outer indentation level");
        }
        LexicalErrorType::TabError | LexicalErrorType::TabsAfterSpaces => {
            return indentation(at, "TabError", "inconsistent use of tabs and spaces in indentation");
        }
        LexicalErrorType::DefaultArgumentError => "parameter without a default follows parameter with a default".into(),
        LexicalErrorType::UnicodeError => "(unicode error) invalid escape sequence".into(),
        LexicalErrorType::UnrecognizedToken { tok } if tok.is_ascii() => "invalid syntax".into(),
        LexicalErrorType::UnrecognizedToken { tok } => format!("invalid character '{tok}' (U+{:04X})", u32::from(tok)),
        other => other.to_string(),
    };
    Refusal::invalid(at, message)
}

fn indentation(at: TextSize, exception: &'static str, message: &str) -> Refusal {
    Refusal { kind: RefusalKind::Invalid(exception), message: message.into(), span: at.into() }
}
