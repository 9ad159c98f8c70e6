//! The figures, tables and files of a run, as the host sees them.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::runtime::{Form, Made};

/// A figure, a table or a file that a script made. Its records are in [`Citations::of_artifact`](crate::Citations::of_artifact).
///
/// ```
/// let report = puffadder::Interpreter::new().run("display([{'name': 'Acme', 'arr': 120}])");
///
/// let table = &report.artifacts()[0];
/// assert_eq!((table.name(), table.content()), ("table-1.csv", &b"name,arr\r\nAcme,120\r\n"[..]));
/// ```
#[derive(Clone)]
pub struct Artifact(pub(crate) Made);

/// What made an artifact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArtifactKind {
    /// A chart that puffadder drew, as SVG or PNG.
    Figure,
    /// A table from `display`, as CSV.
    Table,
    /// A file whose bytes the script chose. Treat it like an upload from a stranger, whatever its media type.
    File,
}

impl Artifact {
    /// A plain file name, with no folder, that no other artifact of the run has.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Whether it is a figure, a table or a file.
    pub fn kind(&self) -> ArtifactKind {
        match *self.0.form {
            Form::File => ArtifactKind::File,
            Form::Table { .. } => ArtifactKind::Table,
            Form::Figure(_) => ArtifactKind::Figure,
        }
    }

    /// Such as `image/svg+xml` or `text/csv`. For a file it follows from the name.
    pub fn media_type(&self) -> &str {
        match self.kind() {
            ArtifactKind::Figure if self.content().starts_with(b"\x89PNG") => return "image/png",
            ArtifactKind::Figure => return "image/svg+xml",
            _ => {}
        }
        match &*self.name().rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase() {
            "csv" => "text/csv",
            "tsv" => "text/tab-separated-values",
            "json" => "application/json",
            "jsonl" | "ndjson" => "application/jsonl",
            "md" => "text/markdown",
            "html" | "htm" => "text/html",
            "xml" => "application/xml",
            "svg" => "image/svg+xml",
            "png" => "image/png",
            _ if self.text().is_some() => "text/plain",
            _ => "application/octet-stream",
        }
    }

    /// The bytes of the file.
    pub fn content(&self) -> &[u8] {
        &self.0.content
    }

    /// A table as Markdown, cut off after 100 rows.
    pub fn markdown(&self) -> Option<&str> {
        if let Form::Table { markdown, .. } = &*self.0.form { Some(markdown) } else { None }
    }

    /// A figure as data: its titles and series. `docs/charts.md` has the form.
    pub fn chart(&self) -> Option<&serde_json::Value> {
        if let Form::Figure(chart) = &*self.0.form { Some(chart) } else { None }
    }

    fn text(&self) -> Option<&str> {
        str::from_utf8(self.content()).ok()
    }

    pub(crate) fn base64(&self) -> String {
        STANDARD.encode(self.content())
    }

    /// A few words on what it is, in which the titles are the script's own text.
    pub(crate) fn summary(&self) -> String {
        match &*self.0.form {
            Form::File => format!("a file of {} bytes", self.content().len()),
            Form::Table { header, rows, .. } => format!("a table of {rows} rows and {} columns", header.len()),
            Form::Figure(chart) => {
                let plots = chart["plots"].as_array().into_iter().flatten();
                let title = [chart].into_iter().chain(plots).find_map(|part| part["title"].as_str());
                let kind = chart["kind"].as_str().unwrap_or("empty");
                let title = title.map(|title| format!(", {}", crate::response::quoting::quoted(title, 120)));
                format!("a chart ({kind}){}", title.unwrap_or_default())
            }
        }
    }
}

impl fmt::Debug for Artifact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Artifact").field("name", &self.name()).field("kind", &self.kind()).finish_non_exhaustive()
    }
}

impl Serialize for Artifact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", self.name())?;
        map.serialize_entry("kind", &self.kind())?;
        map.serialize_entry("media_type", self.media_type())?;
        match self.text() {
            Some(text) => map.serialize_entry("text", text)?,
            None => map.serialize_entry("base64", &self.base64())?,
        }
        self.markdown().map_or(Ok(()), |markdown| map.serialize_entry("markdown", markdown))?;
        self.chart().map_or(Ok(()), |chart| map.serialize_entry("chart", chart))?;
        map.end()
    }
}
