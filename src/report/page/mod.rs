//! A report as one self-contained HTML page.
//!
//! Text from the script or the data reaches the page only through [`Text`], or as JSON that the page's script
//! shows with `textContent`. Figures are `<img>` elements, in which nothing runs, and the policy forbids requests.

mod sources;

use std::fmt::{self, Display, Write};

use super::result::Origins;
use super::{Artifact, ArtifactKind, Json, Report};
use crate::origin::Origin;
use crate::runtime::Form;
use sources::Sources;

/// Parts of the result, and printed lines, that the page shows one by one. The rest is shown as plain text.
const MAX_PARTS: usize = 5000;
const MAX_DEPTH: usize = 8;

const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; ",
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<title>Answer and sources</title>\n<style>\n",
    include_str!("page.css"),
    "</style>\n</head>\n<body>\n<main>\n",
);

const PANEL: &str = "</main>\n<aside id=\"sources\" aria-live=\"polite\"><h2>Sources</h2>\
    <noscript>The records need JavaScript.</noscript><div id=\"records\"></div></aside>\n";

impl Report {
    /// One self-contained page with the answer, figures, tables, warnings, explanation and script. Clicking a value
    /// or a printed line shows its records. The page makes no requests, and holds copies of the records that it lists.
    pub fn to_html(&self) -> String {
        let mut page = Page { out: HEAD.into(), sources: Sources::new(&self.citations), parts_left: MAX_PARTS };
        // Writing to a `String` does not fail.
        let _ = page.body(self);
        page.out
    }
}

/// Writes text as HTML text, or as the value of a quoted attribute.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(out, "&#{};", u32::from(c)),
            '\r' => Ok(()),
            // These could reorder what is around them.
            '\0' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(c),
        })
    }
}

struct Page<'a> {
    out: String,
    sources: Sources<'a>,
    parts_left: usize,
}

impl Page<'_> {
    fn body(&mut self, report: &Report) -> fmt::Result {
        let citations = &report.citations;
        let whole = self.sources.add(&citations.roots()).unwrap_or_default();
        let coverage: Vec<_> = citations.coverage().iter().map(ToString::to_string).collect();
        writeln!(self.out, "<h1>{}</h1>", if report.is_ok() { "Answer" } else { "The script failed" })?;
        if !coverage.is_empty() {
            let at_most = if citations.is_approximate() { "at most " } else { "" };
            let basis = format!("Based on {at_most}{}", coverage.join(", and "));
            writeln!(self.out, "<p class=\"basis\"><button data-place=\"{whole}\">{}</button></p>", Text(&basis))?;
        }
        if let Some(error) = report.error() {
            writeln!(self.out, "<pre class=\"error\">{}</pre>", Text(&format!("{error:#}")))?;
        }
        for warning in report.warnings() {
            writeln!(self.out, "<p class=\"warning\"><b>Warning</b> {}</p>", Text(&warning.to_string()))?;
        }
        if *report.value() != Json::Null {
            self.out += "<section class=\"result\">";
            self.value(report.value(), &citations.answer.origins, 0)?;
            self.out += "</section>\n";
        }
        self.printed(report)?;
        report.artifacts().iter().try_for_each(|artifact| self.artifact(artifact))?;
        if !report.stderr().is_empty() {
            writeln!(self.out, "<h2>Messages</h2>\n<pre>\n{}</pre>", Text(report.stderr()))?;
        }
        if !report.explanation().is_empty() {
            writeln!(self.out, "<h2>How it was worked out</h2>\n<p>{}</p>", Text(&report.explanation().join(" ")))?;
        }
        self.script(report)?;
        write!(
            self.out,
            "{PANEL}<script type=\"application/json\" id=\"data\">{}</script>\n<script>\n{}</script>\n</body>\n</html>\n",
            self.sources.to_json().replace('<', "\\u003c"),
            include_str!("page.js")
        )
    }

    /// Text that shows its records when it is clicked, if it has any.
    fn cited(&mut self, text: &str, origin: Origin) -> fmt::Result {
        match (!origin.is_none()).then(|| self.sources.add(&[origin])).flatten() {
            Some(place) => write!(self.out, "<button data-place=\"{place}\">{}</button>", Text(text)),
            None => write!(self.out, "{}", Text(text)),
        }
    }

    fn value(&mut self, value: &Json, origins: &Origins, depth: usize) -> fmt::Result {
        let count = origins.members.len();
        let is_opened = count > 0 && count <= self.parts_left && depth < MAX_DEPTH;
        self.parts_left -= if is_opened { count } else { 0 };
        match value {
            Json::Array(rows) if is_opened && let Some(columns) = shared_keys(rows) => {
                self.out += "<table><tr>";
                columns.iter().try_for_each(|column| write!(self.out, "<th>{}</th>", Text(column)))?;
                for (row, origins) in rows.iter().zip(&origins.members) {
                    let Json::Object(cells) = row else { continue };
                    self.out += "</tr>\n<tr>";
                    cells.values().zip(&origins.members).try_for_each(|(cell, own)| self.cell(cell, own, depth))?;
                }
                self.out += "</tr></table>";
            }
            Json::Array(items) if is_opened => {
                let is_row = |item: &Json| matches!(item, Json::Array(cells) if (1..=12).contains(&cells.len()));
                let are_rows = items.iter().all(is_row);
                self.out += "<table>";
                for (item, origins) in items.iter().zip(&origins.members) {
                    self.out += "<tr>";
                    match item {
                        Json::Array(cells) if are_rows => cells
                            .iter()
                            .zip(&origins.members)
                            .try_for_each(|(cell, own)| self.cell(cell, own, depth))?,
                        _ => self.cell(item, origins, depth)?,
                    }
                    self.out += "</tr>\n";
                }
                self.out += "</table>";
            }
            Json::Object(members) if is_opened => {
                self.out += "<table>";
                for ((key, member), origins) in members.iter().zip(&origins.members) {
                    write!(self.out, "<tr><th>{}</th>", Text(key))?;
                    self.cell(member, origins, depth)?;
                    self.out += "</tr>\n";
                }
                self.out += "</table>";
            }
            Json::Text(text) => self.cited(text, origins.origin)?,
            _ => self.cited(&value.to_string(), origins.origin)?,
        }
        Ok(())
    }

    fn cell(&mut self, value: &Json, origins: &Origins, depth: usize) -> fmt::Result {
        let is_number = matches!(value, Json::Int(_) | Json::Unsigned(_) | Json::Float(_));
        self.out += if is_number { "<td class=\"number\">" } else { "<td>" };
        self.value(value, origins, depth + 1)?;
        self.out.write_str("</td>")
    }

    fn printed(&mut self, report: &Report) -> fmt::Result {
        if report.stdout().is_empty() {
            return Ok(());
        }
        self.out += "<pre class=\"printed\">\n";
        let mut cited = report.citations.lines.iter().take(MAX_PARTS).peekable();
        for (number, line) in (1..).zip(report.stdout().lines()) {
            self.cited(line, cited.next_if(|(own, _)| *own == number).map_or(Origin::NONE, |(_, origin)| *origin))?;
            self.out.push('\n');
        }
        self.out.write_str("</pre>\n")
    }

    fn artifact(&mut self, artifact: &Artifact) -> fmt::Result {
        let (content, summary) = (artifact.base64(), artifact.summary());
        self.out += "<figure>";
        if artifact.kind() == ArtifactKind::Figure {
            let media_type = artifact.media_type();
            write!(self.out, "<img alt=\"{}\" src=\"data:{media_type};base64,{content}\">", Text(&summary))?;
        } else if let Form::Table { header, first_rows, rows, .. } = &*artifact.0.form {
            self.out += "<div class=\"rows\"><table><tr>";
            header.iter().try_for_each(|name| write!(self.out, "<th>{}</th>", Text(name)))?;
            for row in first_rows {
                self.out += "</tr>\n<tr>";
                for cell in row {
                    let class = if cell.parse().is_ok_and(f64::is_finite) { " class=\"number\"" } else { "" };
                    write!(self.out, "<td{class}>{}</td>", Text(cell))?;
                }
            }
            self.out += "</tr></table></div>";
            if *rows > first_rows.len() {
                write!(self.out, "<p class=\"note\">The first {} rows. The download has all.</p>", first_rows.len())?;
            }
        }
        // With this type a browser saves the file, and never shows it as a page.
        let name = Text(artifact.name());
        write!(
            self.out,
            "<figcaption><a download=\"{name}\" href=\"data:application/octet-stream;base64,{content}\">"
        )?;
        write!(self.out, "{name}</a> ")?;
        self.cited(&summary, artifact.0.origin)?;
        self.out.write_str("</figcaption></figure>\n")
    }

    fn script(&mut self, report: &Report) -> fmt::Result {
        if report.source.is_empty() {
            return Ok(());
        }
        self.out += "<h2>Script</h2>\n<p class=\"note\">The marked lines are those that the answer depends on.</p>\n";
        self.out += "<pre class=\"script\">";
        let mut blocks = report.citations.code().iter().peekable();
        for (number, line) in (1..).zip(report.source.lines()) {
            while blocks.next_if(|block| block.last_line() < number).is_some() {}
            let tag = if blocks.peek().is_some_and(|block| block.first_line() <= number) { "mark" } else { "span" };
            let has_failed = report.error().is_some_and(|error| error.line() == Some(number));
            write!(self.out, "<{tag}{}>{}\n</{tag}>", if has_failed { " class=\"failed\"" } else { "" }, Text(line))?;
        }
        self.out.write_str("</pre>\n")
    }
}

/// The keys of rows that are all objects with the same keys in the same order.
fn shared_keys(rows: &[Json]) -> Option<Vec<&str>> {
    let Json::Object(first) = rows.first()? else { return None };
    let is_alike = |row: &Json| matches!(row, Json::Object(members) if members.keys().eq(first.keys()));
    (!first.is_empty() && rows.iter().all(is_alike)).then(|| first.keys().collect())
}
