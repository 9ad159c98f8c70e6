//! JSON responses, parsed once into an immutable document that runs and threads share.

mod document;
mod encoding;
mod parse;
mod profile;
pub(crate) mod quoting;
mod repeats;
mod shapes;

use std::fmt;
use std::sync::Arc;

pub(crate) use document::{Container, Document, Node, same_text};
pub use profile::Profile;
pub(crate) use profile::dates;

/// A parsed JSON response. Cheap to clone, and safe to share between runs and threads.
///
/// ```
/// let accounts: puffadder::Response = r#"[{"name": "Acme", "arr": 120}]"#.parse()?;
/// # Ok::<(), puffadder::InputError>(())
/// ```
#[derive(Clone)]
pub struct Response(pub(crate) Arc<Document>);

impl Response {
    /// The largest response, in bytes, that is read.
    pub const MAX_BYTES: usize = 512 << 20;

    /// Parses JSON or JSON Lines, in UTF-8 or UTF-16, with or without a byte order mark.
    ///
    /// `NaN`, `Infinity` and big integers are read as Python reads them. Half a surrogate pair becomes U+FFFD.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, InputError> {
        let started = std::time::Instant::now();
        check_size(bytes.len())?;
        let text = encoding::to_utf8(bytes)?;
        check_size(text.len())?;
        let mut document = parse::parse(&text)?;
        (document.parse_time, document.source_bytes) = (started.elapsed(), text.len());
        Ok(Self(Arc::new(document)))
    }

    /// Takes plain text, such as CSV or a log. A script sees one `str`, which is cited as a whole.
    ///
    /// ```
    /// use puffadder::{Interpreter, Response};
    ///
    /// let log = Response::from_text("ok\nERROR disk full\nok\n")?;
    /// let report = Interpreter::new().input("log", log).run("log.count('ERROR')");
    /// assert_eq!(report.deserialize::<u32>()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_text(text: &str) -> Result<Self, InputError> {
        check_size(text.len())?;
        let mut document = Document::default();
        let root = document.add_text(text);
        document.nodes.push(root);
        document.source_bytes = text.len();
        Ok(Self(Arc::new(document)))
    }

    /// Reads a `serde_json::Value` or anything else that serializes to JSON.
    ///
    /// The value goes through `serde_json`, which writes NaN and the infinities as null.
    pub fn from_serialize<T: serde::Serialize + ?Sized>(value: &T) -> Result<Self, InputError> {
        let bytes = serde_json::to_vec(value)
            .map_err(|error| InputError::new(format!("cannot be written as JSON: {error}")))?;
        Self::from_slice(&bytes)
    }

    /// The memory that the parsed response occupies, in bytes.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory_bytes()
    }
}

fn check_size(bytes: usize) -> Result<(), InputError> {
    if bytes > Response::MAX_BYTES {
        return Err(InputError::new(format!("the response is larger than {} MiB", Response::MAX_BYTES >> 20)));
    }
    Ok(())
}

impl std::str::FromStr for Response {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        Self::from_slice(text.as_bytes())
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Response").field("memory_bytes", &self.memory_bytes()).finish_non_exhaustive()
    }
}

/// Why a response could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    position: Option<(usize, usize)>,
}

impl InputError {
    fn new(message: String) -> Self {
        Self { message, position: None }
    }

    /// An error at byte `offset` of the UTF-8 `text`.
    fn at(text: &[u8], offset: usize, cause: impl fmt::Display) -> Self {
        let before = &text[..offset.min(text.len())];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        let line_start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
        let column = 1 + before[line_start..].iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        Self { message: format!("{cause} at line {line}, column {column}"), position: Some((line, column)) }
    }

    /// The line of the response at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|(line, _)| line)
    }

    /// The column of the response at fault, in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|(_, column)| column)
    }
}
