//! Warnings about scripts that ran and may have answered the wrong question.
//!
//! The [reader](super::reading) raises doubts, and one becomes a warning only if the data bears it out.

mod dates;
mod imports;
mod matches;
mod paging;
mod quantities;

use std::fmt;

use serde::Serialize;

use super::places::{Place, Search};
use super::reading::{Doubt, Reading, Relation};
use super::wording::{number, quoted};
use crate::runtime::Vm;
use crate::syntax::Source;
pub(super) use dates::call_to_read_dates;
pub(super) use quantities::number_in;

const MAX_WARNINGS: usize = 10;
const MAX_DOUBTS: usize = 200;

/// The kinds of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WarningKind {
    /// A value was looked for and the field never has it, although it has a close one.
    NeverMatched,
    /// `get` was given a key that no record has, although they have a close one.
    MissingKey,
    /// Numbers that are held as text were ordered, or compared with numbers.
    NumberAsText,
    /// Dates that are held as text, and do not start with the year, were ordered.
    DateAsText,
    /// True and false that are held as text were tested for their truth.
    FlagAsText,
    /// A response says that it is one page of more.
    PartialPage,
    /// `len` counted the keys of an envelope, not the records in it.
    CountedEnvelope,
    /// The script caught the failed import of a module that CPython has, so CPython would have run other code.
    MissingModule,
    /// A figure does not look as the script asked, although it shows the same data.
    Cosmetic,
}

/// A reason to doubt an answer. `Display` gives the line and the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    kind: WarningKind,
    message: String,
    line: Option<usize>,
}

impl Warning {
    /// What sort of mistake is suspected.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// What was found, and what to try. Text from a response is quoted and cut short.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of the script, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(out, "line {line}: "))?;
        out.write_str(&self.message)
    }
}

type Finding = (WarningKind, String);

/// Takes the warnings that arose while the script ran. A failed import is one only if the script ran to its end.
pub(super) fn take_remarks(vm: &mut Vm, is_finished: bool) -> Vec<Warning> {
    let (modules, gaps) = (std::mem::take(&mut vm.missing_modules), std::mem::take(&mut vm.artifacts.remarks));
    let imports = modules.iter().filter(|_| is_finished).filter_map(|name| imports::missing(vm, name));
    let findings = imports.chain(gaps.into_iter().map(|message| (WarningKind::Cosmetic, message)));
    findings.map(|(kind, message)| Warning { kind, message, line: None }).collect()
}

/// `is_cited` tells whether the answer cites the input at a position.
pub(super) fn find(
    reading: &Reading,
    search: &Search,
    source: &Source,
    remarks: Vec<Warning>,
    is_cited: impl Fn(usize) -> bool,
) -> Vec<Warning> {
    let first_use = |input| reading.inputs_used.get(&input).map(|span| source.line_of(span.start));
    let pages = paging::partial_pages(search.inputs, |input| first_use(input).is_some() || is_cited(input));
    let mut warnings: Vec<_> = pages
        .map(|(input, message)| Warning { kind: WarningKind::PartialPage, message, line: first_use(input) })
        .collect();
    let doubts = &reading.doubts[..reading.doubts.len().min(MAX_DOUBTS)];
    let matcher = matches::Matcher { search, tried: &reading.keys_used };
    for (position, (span, doubt)) in doubts.iter().enumerate() {
        if doubts[..position].iter().any(|(_, earlier)| earlier == doubt) {
            continue;
        }
        let findings = match doubt {
            Doubt::Sought { field, relation, wanted, never_matched } => {
                wanted.iter().filter_map(|wanted| matcher.sought(field, *relation, wanted, *never_matched)).collect()
            }
            Doubt::Queried(field, text) => Vec::from_iter(matcher.sought_text(field, Relation::Equal, text, false)),
            Doubt::Unjoined(left, right) => Vec::from_iter(matcher.unjoined(left, right)),
            Doubt::AbsentKey(place, key) => Vec::from_iter(matcher.absent_key(place, key)),
            Doubt::Ordered(place, against) => Vec::from_iter(
                quantities::ordered_as_text(search, place, *against)
                    .or_else(|| dates::ordered_as_text(search, place, *against)),
            ),
            Doubt::Tested(place) => Vec::from_iter(flag_as_text(search, place)),
            Doubt::TakenForList { place, was_counted: true } => Vec::from_iter(counted_envelope(search, place)),
            Doubt::TakenForList { .. } => Vec::new(),
        };
        for (kind, message) in findings {
            if warnings.iter().all(|warning| warning.message != message) {
                warnings.push(Warning { kind, message, line: Some(source.line_of(span.start)) });
            }
        }
    }
    warnings.extend(remarks);
    warnings.truncate(MAX_WARNINGS);
    warnings
}

/// An input's name, the expression for the list of records in it, and that list's length, if `place` is its envelope.
pub(super) fn list_in_envelope(search: &Search, place: &Place) -> Option<(String, String, usize)> {
    let name = &search.inputs.0[place.input.filter(|_| place.steps.is_empty())?].name;
    let envelope = search
        .example(place)
        .filter(|root| !root.children().take(8).all(|member| member.is_object()) || root.children().len() == 1)?;
    let (keys, list) = envelope.record_list()?;
    let path: String = keys.iter().map(|key| format!("[{}]", quoted(key))).collect();
    Some((name.clone(), format!("{name}{path}"), list.children().len()))
}

fn flag_as_text(search: &Search, place: &Place) -> Option<Finding> {
    let among = |words: [&str; 2], text: &str| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    search.example(place)?.text().filter(|text| among(["true", "yes"], text) || among(["false", "no"], text))?;
    let denial = search
        .sample(place, 200)
        .into_iter()
        .find_map(|value| value.text().filter(|text| among(["false", "no"], text)))?;
    let message =
        format!("{} is text, so even {} counts as true. Compare it with text.", place.field_name()?, quoted(denial));
    Some((WarningKind::FlagAsText, message))
}

fn counted_envelope(search: &Search, place: &Place) -> Option<Finding> {
    // An object that holds only lists is a map, whose keys are worth counting.
    search
        .example(place)
        .filter(|root| root.children().len() == 1 || !root.children().take(8).all(|member| member.is_array()))?;
    let (name, list, len) = list_in_envelope(search, place)?;
    let message = format!("len() counted the keys of {name}, not its {} records. Use len({list}).", number(len));
    Some((WarningKind::CountedEnvelope, message))
}
