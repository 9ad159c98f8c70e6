//! Rewords the parser's errors as CPython would put them.

use rustpython_parser::lexer::LexicalErrorType;
use rustpython_parser::{ParseError, ParseErrorType, Tok};

use super::Refusal;

pub(super) fn parse_error(error: ParseError) -> Refusal {
    let at = error.offset;
    match error.error {
        ParseErrorType::Lexical(LexicalErrorType::DefaultArgumentError) => {
            Refusal::invalid(at, "parameter without a default follows parameter with a default")
        }
        ParseErrorType::Lexical(LexicalErrorType::UnicodeError) => {
            Refusal::invalid(at, "(unicode error) invalid escape sequence")
        }
        // The parser gives this when the script ends where a block should start.
        ParseErrorType::Lexical(LexicalErrorType::IndentationError) => {
            Refusal::indentation(at, "expected an indented block")
        }
        ParseErrorType::Lexical(other) => Refusal::invalid(at, other.to_string()),
        ParseErrorType::UnrecognizedToken(Tok::Indent, _) => Refusal::indentation(at, "unexpected indent"),
        ParseErrorType::UnrecognizedToken(_, Some(expected)) if expected == "Indent" => {
            Refusal::indentation(at, "expected an indented block")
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
