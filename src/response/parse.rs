//! Builds a [`Document`] from UTF-8 JSON, and words the errors.
//!
//! `jiter` does the tokenizing because it reads floats exactly and accepts NaN and big integers.
//! The parser keeps its own stack, so it is safe on any thread.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, NumberAny, NumberInt, Peek};

use super::document::{Container, Document, Node};
use super::repeats::Repeats;
use super::shapes::{Shapes, State};
use super::{InputError, encoding};
use crate::budget::MAX_INT_DIGITS;

const MAX_NESTING: usize = 256;

pub(super) fn parse(text: &[u8]) -> Result<Document, InputError> {
    match text.trim_ascii_start().first() {
        None => return Err(InputError::new("the response is empty".into())),
        Some(b'<') => {
            return Err(InputError::at(
                text,
                text.len() - text.trim_ascii_start().len(),
                "expected JSON but found HTML or XML",
            ));
        }
        Some(_) => {}
    }
    parse_values(text).or_else(|fault| match encoding::replace_lone_surrogates(text) {
        Some(mended) => parse_values(&mended).map_err(|fault| fault.describe(text)),
        None => Err(fault.describe(text)),
    })
}

/// Reads one value, or JSON Lines as an array of its values.
fn parse_values(text: &[u8]) -> Result<Document, Fault> {
    let mut parser = Parser::new(text);
    let (root, end) = parser.value(0)?;
    if text[end..].trim_ascii_start().is_empty() {
        return Ok(parser.finish(root));
    }
    // Start again: the array around the lines must be the first container, and it changes every owner.
    let mut parser = Parser::new(text);
    parser.open(false, Shapes::EMPTY);
    let mut start = 0;
    while start < text.len() {
        let (line, end) = parser.value(start)?;
        parser.values.push(line);
        start = text.len() - text[end..].trim_ascii_start().len();
        if start < text.len() && !text[end..start].iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
            return Err(Fault::TrailingText(start));
        }
    }
    let root = parser.close();
    Ok(parser.finish(root))
}

/// An array or object whose end has not been reached.
struct Open {
    number: u32,
    is_object: bool,
    /// Whether it is an array element or lies inside one.
    in_record: bool,
    /// The keys read so far. An array passes on the state of the object around it.
    state: State,
    /// Where its children start in `Parser::values`.
    start: usize,
}

struct Parser<'a> {
    text: &'a [u8],
    document: Document,
    shapes: Shapes,
    repeats: Repeats,
    open: Vec<Open>,
    values: Vec<Node>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8]) -> Self {
        let mut document = Document::default();
        // Typical records need about this much, and pages that are never touched cost nothing.
        document.nodes.reserve(text.len() / 16);
        document.text.reserve(text.len() / 2);
        let repeats = Repeats::for_response_of(text.len());
        Self { text, document, shapes: Shapes::new(), repeats, open: Vec::new(), values: Vec::new() }
    }

    fn finish(mut self, root: Node) -> Document {
        self.document.nodes.push(root);
        self.document.shrink_to_fit();
        self.document
    }

    /// Reads the value at `start`, and returns it with the offset of its end.
    fn value(&mut self, start: usize) -> Result<(Node, usize), Fault> {
        let mut tokens = Jiter::new(&self.text[start..]).with_allow_inf_nan();
        match self.read(&mut tokens) {
            Ok(Some(node)) => Ok((node, start + tokens.current_index())),
            Ok(None) => Err(Fault::TooDeep(start + tokens.current_index())),
            Err(error) => Err(Fault::Token(error.error_type, start + error.index)),
        }
    }

    /// `None` if the value is nested too deeply.
    fn read(&mut self, tokens: &mut Jiter<'_>) -> Result<Option<Node>, JiterError> {
        let outermost = self.open.len();
        let mut peek = tokens.peek()?;
        'values: loop {
            let mut node = match peek {
                Peek::String => self.repeats.add_text(&mut self.document, tokens.known_str()?),
                Peek::Null => tokens.known_null().map(|()| Node::Null)?,
                Peek::True | Peek::False => Node::Bool(tokens.known_bool(peek)?),
                Peek::Array | Peek::Object if self.open.len() >= MAX_NESTING => return Ok(None),
                Peek::Array => {
                    self.open(false, self.state());
                    match tokens.known_array()? {
                        Some(first) => {
                            peek = first;
                            continue;
                        }
                        None => self.close(),
                    }
                }
                Peek::Object => match tokens.known_object()? {
                    Some(key) => {
                        let outer = self.state();
                        let state = self.shapes.first(&mut self.document, outer, key);
                        self.open(true, state);
                        peek = tokens.peek()?;
                        continue;
                    }
                    None => {
                        self.open(true, Shapes::EMPTY);
                        self.close()
                    }
                },
                _ => self.number(tokens.known_number(peek)?),
            };
            while let Some(parent) = self.open[outermost..].last_mut() {
                self.values.push(node);
                if parent.is_object {
                    if let Some(key) = tokens.next_key()? {
                        parent.state = self.shapes.next(&mut self.document, parent.state, key);
                        peek = tokens.peek()?;
                        continue 'values;
                    }
                } else if let Some(next) = tokens.array_step()? {
                    peek = next;
                    continue 'values;
                }
                node = self.close();
            }
            return Ok(Some(node));
        }
    }

    fn state(&self) -> State {
        self.open.last().map_or(Shapes::EMPTY, |open| open.state)
    }

    fn number(&mut self, number: NumberAny) -> Node {
        match number {
            NumberAny::Float(float) => Node::Float(self.document.add_word(float.to_bits())),
            NumberAny::Int(NumberInt::Int(int)) => {
                i32::try_from(int).map_or_else(|_| Node::WideInt(self.document.add_word(int as u64)), Node::Int)
            }
            NumberAny::Int(NumberInt::BigInt(int)) => {
                self.document.big_ints.push(int);
                Node::BigInt(self.document.big_ints.len() as u32 - 1)
            }
        }
    }

    fn open(&mut self, is_object: bool, state: State) {
        let number = self.document.container_count();
        let (owner, in_record) = match self.open.last() {
            Some(parent) if !parent.is_object => (number, true),
            Some(parent) if parent.in_record => (self.document.container(parent.number).owner, true),
            _ => (number, false),
        };
        self.document.containers.push(Container { owner, ..Container::default() });
        self.open.push(Open { number, is_object, in_record, state, start: self.values.len() });
    }

    fn close(&mut self) -> Node {
        let Some(Open { number, is_object, state, start, .. }) = self.open.pop() else { return Node::Null };
        let len_or_shape = if is_object {
            self.shapes.finish(&mut self.document, state, &mut self.values, start)
        } else {
            (self.values.len() - start) as u32
        };
        let container = &mut self.document.containers[number as usize];
        (container.first, container.len_or_shape) = (self.document.nodes.len() as u32, len_or_shape);
        self.document.nodes.extend_from_slice(&self.values[start..]);
        self.values.truncate(start);
        if is_object { Node::Object(number) } else { Node::Array(number) }
    }
}

/// A parse failure and its byte offset.
enum Fault {
    Token(JiterErrorType, usize),
    TooDeep(usize),
    TrailingText(usize),
}

impl Fault {
    fn describe(self, text: &[u8]) -> InputError {
        let (Self::Token(_, offset) | Self::TooDeep(offset) | Self::TrailingText(offset)) = self;
        if let Err(error) = std::str::from_utf8(text)
            && error.valid_up_to() <= offset
            && error.error_len().is_some()
        {
            let byte = text[error.valid_up_to()];
            return InputError::at(
                text,
                error.valid_up_to(),
                format_args!("the response is not valid UTF-8: byte 0x{byte:02X}"),
            );
        }
        let cause = match self {
            Self::TooDeep(_) => format!("arrays and objects are nested more than {MAX_NESTING} deep"),
            Self::TrailingText(_) => "more text follows the JSON value".into(),
            Self::Token(kind, _) => token_cause(kind, &text[offset.min(text.len())..]),
        };
        InputError::at(text, offset, cause)
    }
}

fn token_cause(kind: JiterErrorType, rest: &[u8]) -> String {
    use JsonErrorType::*;
    let expected = match kind {
        JiterErrorType::JsonError(
            EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue,
        ) => {
            return "the response is cut short".into();
        }
        JiterErrorType::JsonError(NumberOutOfRange) => {
            return format!("an integer has more than {MAX_INT_DIGITS} digits");
        }
        JiterErrorType::JsonError(kind) => kind.to_string(),
        JiterErrorType::WrongType { .. } => "expected value".into(),
    };
    match rest {
        [b'\'', ..] => "JSON text takes double quotes, not single ones,".into(),
        [b'/', b'/' | b'*', ..] => "JSON has no comments, but one starts".into(),
        [b'`', b'`', b'`', ..] => "expected JSON but found a Markdown code fence".into(),
        _ => format!("invalid JSON: {expected}"),
    }
}
