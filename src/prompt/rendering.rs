//! A report as compact text for the model that wrote the script.
//!
//! Only our own headings start a line. Whatever comes from the data or the script is quoted or behind a margin,
//! with its line breaks and hidden characters escaped, so that it cannot pass for one of them.

use indexmap::IndexMap;

use crate::response::quoting::{quoted, visible};
use crate::{Artifact, CitedRecord, ErrorKind, Json, Report, RunError};

const MARGIN: &str = "| ";
const SOURCES_SHOWN: usize = 10;
const TABLE_LINES_SHOWN: usize = 22;
const RECORDS_SHOWN: usize = 3;
/// What the note on a cut takes at most.
const NOTE_BYTES: usize = 32;

struct Section {
    /// The first is the heading, which may hold all that there is to say.
    lines: Vec<String>,
    /// Its share of the room, when not every section fits.
    weight: usize,
}

impl Report {
    /// The report as text for a model, in at most `max_bytes`: the error with its hint, the warnings, the printed
    /// text, the result, the artifacts, the explanation and the sources. What does not fit is cut, and the text says so.
    ///
    /// ```
    /// let deals = r#"[{"amount": 120}, {"amount": 40}]"#.parse()?;
    /// let report = puffadder::Interpreter::new().input("deals", deals).run("sum(d['amount'] for d in deals)");
    ///
    /// assert!(report.render(4000).starts_with("Result: 160\n"));
    /// # Ok::<(), puffadder::InputError>(())
    /// ```
    pub fn render(&self, max_bytes: usize) -> String {
        let is_silent = self.is_ok() && self.stdout().is_empty() && self.artifacts().is_empty();
        let sections = [
            self.error().map(error),
            listing("Warnings:", "- ", self.warnings().iter().map(ToString::to_string), 6),
            listing("Printed:", MARGIN, self.stdout().lines(), 6),
            result(self.value(), is_silent),
            listing("Given to the user:", "", self.artifacts().iter().flat_map(artifact), 3),
            listing("Printed to stderr:", MARGIN, self.stderr().lines(), 1),
            listing("What the script did:", "- ", self.explanation(), 2),
            sources(self),
        ];
        fit(&sections.into_iter().flatten().collect::<Vec<_>>(), max_bytes)
    }
}

fn listing(
    heading: &str,
    margin: &str,
    items: impl IntoIterator<Item = impl AsRef<str>>,
    weight: usize,
) -> Option<Section> {
    let items = items.into_iter().map(|item| format!("{margin}{}", visible(item.as_ref())));
    let lines: Vec<_> = [heading.to_owned()].into_iter().chain(items).collect();
    (lines.len() > 1).then_some(Section { lines, weight })
}

fn artifact(artifact: &Artifact) -> impl Iterator<Item = String> {
    let rows = artifact.markdown().unwrap_or_default().lines().take(TABLE_LINES_SHOWN);
    [format!("- {}: {}", artifact.name(), artifact.summary())].into_iter().chain(rows.map(|row| format!("  {row}")))
}

fn error(error: &RunError) -> Section {
    let what = match (error.kind(), error.type_name()) {
        (ErrorKind::Syntax | ErrorKind::Exception, Some(class))
            if class.chars().all(|c| c.is_alphanumeric() || c == '_') =>
        {
            class.into()
        }
        (ErrorKind::Syntax | ErrorKind::Exception, class) => quoted(class.unwrap_or_default(), 80),
        (ErrorKind::Unsupported, _) => "unsupported".into(),
        (ErrorKind::Input, _) => "bad input".into(),
        (ErrorKind::Limit, _) => "limit".into(),
        _ => "a fault of the interpreter".to_owned(),
    };
    let line = error.line().map(|line| format!(" at line {line}")).unwrap_or_default();
    // The message of an exception can be any text from the data.
    let message =
        if error.kind() == ErrorKind::Exception { quoted(error.message(), 600) } else { visible(error.message()) };
    let mut lines = vec![format!("Error{line}: {what}: {message}")];
    lines.extend(error.hint().map(|hint| format!("Hint: {}", visible(hint))));
    lines.extend(error.record().map(|record| format!("Record: {} {}", record.input(), quoted(record.pointer(), 200))));
    let mut frames: Vec<_> = error.traceback().iter().collect();
    frames.dedup_by_key(|frame| (frame.script(), frame.line()));
    lines.extend(frames.iter().map(|frame| {
        let script = frame.script().map(|script| format!(" of earlier script {script}")).unwrap_or_default();
        format!("  line {}{script} {MARGIN}{}", frame.line(), visible(frame.source().trim()))
    }));
    lines.extend(error.other_problems().map(|other| {
        format!(
            "Also: {}",
            visible(&format!("{other}{}", other.hint().map(|hint| format!(". {hint}")).unwrap_or_default()))
        )
    }));
    Section { lines, weight: 12 }
}

fn result(value: &Json, is_silent: bool) -> Option<Section> {
    let line = match value {
        Json::Null if is_silent => "Result: null. Nothing was printed. To see a value, print it or end with it.".into(),
        Json::Null => return None,
        Json::Array(items) if items.len() > 20 => {
            format!("Result ({} items): {}", items.len(), visible(&value.to_string()))
        }
        Json::Object(members) if members.len() > 20 => {
            format!("Result ({} keys): {}", members.len(), visible(&value.to_string()))
        }
        _ => format!("Result: {}", visible(&value.to_string())),
    };
    Some(Section { lines: vec![line], weight: 6 })
}

fn sources(report: &Report) -> Option<Section> {
    // The calls of one function, `search#1` and so on, are one source.
    let mut sources: IndexMap<&str, (usize, Vec<CitedRecord>)> = IndexMap::new();
    for record in report.citations().records() {
        let (count, first) = sources.entry(record.input().split('#').next().unwrap_or_default()).or_default();
        *count += 1;
        first.extend((first.len() < RECORDS_SHOWN).then_some(record));
    }
    let describe = |(name, (count, first)): (&&str, &(usize, Vec<CitedRecord>))| {
        let shown: Vec<_> = first.iter().map(|record| quoted(&record.to_string(), 80)).collect();
        let (plural, more) = (if *count == 1 { "" } else { "s" }, if *count > first.len() { ", …" } else { "" });
        format!("{count} record{plural} of {name}: {}{more}", shown.join(", "))
    };
    let others = (sources.len() > SOURCES_SHOWN).then(|| format!("{} more inputs", sources.len() - SOURCES_SHOWN));
    let heading =
        if report.citations().is_approximate() { "Sources (approximate: more than were used):" } else { "Sources:" };
    listing(heading, "- ", sources.iter().take(SOURCES_SHOWN).map(describe).chain(others), 1)
}

/// Gives each section what it needs if that is within its share, and divides the rest among the others.
fn fit(sections: &[Section], max_bytes: usize) -> String {
    // Every line is counted with a line break, which the last one does not have.
    let mut room = max_bytes.saturating_add(1);
    let mut weights: usize = sections.iter().map(|section| section.weight).sum();
    let mut order: Vec<_> = sections.iter().enumerate().collect();
    order.sort_by_cached_key(|(_, section)| bytes(&section.lines) / section.weight);
    let mut fitted = vec![Vec::new(); sections.len()];
    for (index, section) in order {
        let share = if weights == section.weight { room } else { room / weights * section.weight };
        fitted[index] = section.within(share);
        (room, weights) = (room - bytes(&fitted[index]), weights - section.weight);
    }
    fitted.concat().join("\n")
}

fn bytes(lines: &[String]) -> usize {
    lines.iter().map(|line| line.len() + 1).sum()
}

impl Section {
    /// Keeps the first lines and the last, since a total often comes at the end.
    fn within(&self, room: usize) -> Vec<String> {
        if bytes(&self.lines) <= room {
            return self.lines.clone();
        }
        let [heading, body @ ..] = &self.lines[..] else { return Vec::new() };
        if body.is_empty() || room < 2 * NOTE_BYTES {
            return shortened(&format!("{heading}{}", if body.is_empty() { "" } else { " …" }), room)
                .into_iter()
                .collect();
        }
        let mut left = room - NOTE_BYTES;
        let longest = (left / body.len().min(3)).min(left * 2 / 3).max(120);
        let (mut head, mut tail, mut rest) = (Vec::new(), Vec::new(), &self.lines[..]);
        while let (Some(first), Some(last)) = (rest.first(), rest.last()) {
            let is_head = head.len() < 3 + 3 * tail.len();
            let line = if is_head { first } else { last };
            // Once something is shown, a line is cut for its own length, and not to fill the last of the room.
            let most = if head.len() < 2 { longest.min(left) } else { longest };
            let Some(line) = shortened(line, most).filter(|line| line.len() < left) else { break };
            left -= line.len() + 1;
            if is_head {
                head.push(line)
            } else {
                tail.push(line)
            }
            rest = if is_head { &rest[1..] } else { &rest[..rest.len() - 1] };
        }
        head.extend((!rest.is_empty()).then(|| format!("… {} lines left out", rest.len())));
        head.extend(tail.into_iter().rev());
        head
    }
}

/// The line, with its line break in at most `room` bytes.
fn shortened(line: &str, room: usize) -> Option<String> {
    if line.len() < room {
        return Some(line.into());
    }
    let has_note = room >= 2 * NOTE_BYTES;
    let kept =
        &line[..line.floor_char_boundary(room.checked_sub(if has_note { NOTE_BYTES } else { "…\n".len() })?)];
    // The start of a number would read as another number.
    let kept = kept.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    Some(if has_note {
        format!("{kept}… ({} bytes left out)", line.len() - kept.len())
    } else {
        format!("{kept}…")
    })
}
