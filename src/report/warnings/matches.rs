//! Values and keys that were looked for, and that the data has only in another spelling.

use std::borrow::Cow;

use foldhash::HashSet;

use super::paging::is_word_for_records;
use super::quantities::{number_in, text_against_number};
use super::{Finding, WarningKind, list_in_envelope};
use crate::report::places::{ENTRIES_SEARCHED, Found, Place, Search, Step};
use crate::report::reading::{Cleanup, Data, Relation};
use crate::report::wording::{counted, quoted};
use crate::response::Node;
use crate::runtime::text::{Likeness, Wanted};
use crate::syntax::tree::Static;

/// Only this many different values or keys are compared for likeness.
const MAX_CANDIDATES: usize = 2000;
/// What one such comparison costs, in visits.
const VISITS_PER_COMPARISON: usize = 50;
const LONGEST_CANDIDATE: usize = 64;

pub(super) struct Matcher<'a> {
    pub(super) search: &'a Search<'a>,
    /// A script that tries two spellings knows of the right one.
    pub(super) tried: &'a HashSet<&'a str>,
}

impl Data<'_> {
    /// The text that the script saw.
    fn cleaned<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.cleanups.iter().fold(text.into(), |text, cleanup| match cleanup {
            Cleanup::Lower => text.to_lowercase().into(),
            Cleanup::Upper => text.to_uppercase().into(),
            Cleanup::Strip => text.trim().to_owned().into(),
        })
    }

    fn subject(&self) -> String {
        let name = self.place.field_name().unwrap_or_else(|| "the value".into());
        match self.cleanups.iter().rfind(|cleanup| **cleanup != Cleanup::Strip) {
            Some(Cleanup::Lower) => format!("{name} in lower case"),
            Some(_) => format!("{name} in upper case"),
            None => name,
        }
    }
}

/// The key under which one of `objects` has this text.
fn key_holding<'a>(text: &str, objects: &[Found<'a>]) -> Option<&'a str> {
    let mut entries = objects.iter().flat_map(|object| object.entries().take(ENTRIES_SEARCHED));
    entries.find(|(_, value)| value.text() == Some(text)).map(|(key, _)| key)
}

impl<'a> Matcher<'a> {
    pub(super) fn sought(
        &self,
        field: &Data,
        relation: Relation,
        wanted: &Static,
        never_matched: bool,
    ) -> Option<Finding> {
        let example = self.search.example(&field.place);
        match wanted {
            Static::Text(key) if relation == Relation::Contains && example.is_some_and(Found::is_object) => {
                self.absent_key(&field.place, key)
            }
            Static::Text(text)
                if never_matched && relation == Relation::Equal && example.is_some_and(Found::is_object) =>
            {
                let objects = self.search.sample(&field.place, 200);
                objects.iter().all(|value| value.text().is_none()).then_some(())?;
                let key = key_holding(text, &objects)?;
                let message = format!(
                    "{} is an object, so it is never {}. Try its [{}].",
                    field.subject(),
                    quoted(text),
                    quoted(key)
                );
                Some((WarningKind::NeverMatched, message))
            }
            Static::Text(text) if field.default.as_deref() != Some(text) => {
                let is_in_lists =
                    never_matched && relation == Relation::Contains && example.is_some_and(Found::is_array);
                let in_objects = is_in_lists.then(|| self.sought_among_objects(field, text)).flatten();
                in_objects.or_else(|| self.sought_text(field, relation, text, never_matched))
            }
            Static::Int(_) | Static::Float { .. } if never_matched && relation == Relation::Equal => {
                text_against_number(self.search, &field.place)
            }
            Static::Bool(flag) if never_matched && relation == Relation::Equal => {
                let text = example?
                    .text()
                    .filter(|text| ["true", "false", "yes", "no"].iter().any(|word| text.eq_ignore_ascii_case(word)))?;
                let message = format!(
                    "{} is text, such as {}, so it never equals {}. Compare it with text.",
                    field.subject(),
                    quoted(text),
                    if *flag { "True" } else { "False" }
                );
                Some((WarningKind::NeverMatched, message))
            }
            _ => None,
        }
    }

    fn sought_among_objects(&self, field: &Data, text: &str) -> Option<Finding> {
        let items = self.search.sample(&field.place.then(Step::Each), 200);
        let key = key_holding(text, &items).filter(|_| items.iter().all(|item| item.is_object()))?;
        let (subject, text, key) = (field.subject(), quoted(text), quoted(key));
        let message = format!(
            "{subject} is a list of objects, so {text} is never in it. Try any(item[{key}] == {text} for item in ...)."
        );
        Some((WarningKind::NeverMatched, message))
    }

    pub(super) fn sought_text(
        &self,
        field: &Data,
        relation: Relation,
        text: &str,
        never_matched: bool,
    ) -> Option<Finding> {
        let (wanted, lowered, is_guess) =
            (Wanted::new(text), text.to_lowercase(), field.place.steps.is_empty() && field.place.input.is_none());
        let holds = |value: &str, wanted: &str, relation| match relation {
            Relation::Equal => value == wanted,
            Relation::Contains => value.contains(wanted),
            Relation::StartsWith => value.starts_with(wanted),
            Relation::EndsWith => value.ends_with(wanted),
        };
        // Most searches end here, at one of the first records.
        let mut is_there = false;
        let saw_all = self.each_value(field, relation, |value, relation| {
            is_there = value.text().is_some_and(|value| holds(&field.cleaned(value), text, relation));
            !is_there
        });
        if is_there || !saw_all && !never_matched {
            return None;
        }
        let (mut seen, mut best) = (HashSet::default(), None::<(Likeness, String, Found)>);
        self.each_value(field, relation, |found, relation| {
            let Some(raw) =
                found.scalar_text().filter(|raw| relation != Relation::Equal || raw.len() <= LONGEST_CANDIDATE)
            else {
                return true;
            };
            if is_guess && raw.len().abs_diff(text.len()) > 2 || !seen.insert(raw.clone()) {
                return true;
            }
            self.search.spend(VISITS_PER_COMPARISON);
            let value = field.cleaned(&raw);
            let likeness = match found.node {
                _ if found.text().is_none() && relation != Relation::Equal => None,
                Node::Bool(_) => (value == lowered).then_some(Likeness::Spelling),
                _ if found.text().is_none() => (number_in(text) == found.number()).then_some(Likeness::Spelling),
                _ if relation != Relation::Equal && holds(&value.to_lowercase(), &lowered, relation) => {
                    Some(Likeness::Spelling)
                }
                _ => wanted.likeness(&value),
            };
            // A guess at the field needs a closer likeness, and so does a value that is only one of several.
            let weakest = if is_guess {
                Likeness::Spelling
            } else if never_matched {
                Likeness::Part
            } else {
                Likeness::Typo(2)
            };
            if let Some(likeness) = likeness.filter(|&likeness| likeness <= weakest)
                && best.as_ref().is_none_or(|(best, ..)| likeness < *best)
            {
                best = Some((likeness, value.into_owned(), found));
            }
            seen.len() < MAX_CANDIDATES
        });
        let (_, close, found) = best.filter(|(_, close, _)| close == text || !self.tried.contains(close.as_str()))?;
        let (subject, text) = (field.subject(), quoted(text));
        let message = match relation {
            _ if found.text().is_none() => {
                let literal =
                    if let Node::Bool(flag) = found.node { if flag { "True" } else { "False" } } else { &close };
                format!("{subject} is never the text {text}, but it is {literal} without quotes. Compare it with that.")
            }
            _ if is_guess => format!("{text} never matched, but the data has {}. Did you mean that?", quoted(&close)),
            Relation::Equal => {
                let count = self
                    .search
                    .count(&field.place, |value| value.text().is_some_and(|value| field.cleaned(value) == close));
                let count = count.map_or(String::new(), |count| format!(" in {}", counted(count as u64, "records")));
                format!("{subject} is never {text}, but it is {}{count}. Did you mean that?", quoted(&close))
            }
            _ => format!(
                "{text} never matched in {subject}, which has {}. Check the case and the spelling.",
                quoted(&close)
            ),
        };
        Some((WarningKind::NeverMatched, message))
    }

    /// Visits the values of a field, or for `in` the items of those that are lists, each with how it was compared.
    fn each_value(&self, field: &Data, relation: Relation, mut visit: impl FnMut(Found<'a>, Relation) -> bool) -> bool {
        self.search.all(&field.place, |value| {
            let cost = |value: Found| {
                value.text().map_or(0, |text| text.len() / if field.cleanups.is_empty() { 32 } else { 2 })
            };
            if value.is_array() && relation == Relation::Contains {
                self.search.spend(value.children().map(|item| 1 + cost(item)).sum());
                return value.children().all(|item| visit(item, Relation::Equal));
            }
            self.search.spend(cost(value));
            visit(value, relation)
        })
    }

    /// Ids that differ by an edit are different ids, so only case, blanks and type count here.
    pub(super) fn unjoined(&self, left: &Data, right: &Data) -> Option<Finding> {
        let (ours, theirs) = (self.search.sample(&left.place, 8), self.search.sample(&right.place, MAX_CANDIDATES));
        self.search.spend(ours.len() * theirs.len() * 4);
        let spelled = |data: &Data, value: Found| {
            value
                .scalar_text()
                .filter(|text| text.len() <= LONGEST_CANDIDATE)
                .map(|text| data.cleaned(&text).into_owned())
        };
        let theirs: Vec<_> =
            theirs.into_iter().filter_map(|value| Some((spelled(right, value)?, value.text().is_some()))).collect();
        let (own, other) = ours.into_iter().find_map(|value| {
            let own = (spelled(left, value)?, value.text().is_some());
            let is_close = |other: &&(String, bool)| other.0.trim().eq_ignore_ascii_case(own.0.trim());
            theirs.iter().find(is_close).filter(|_| !theirs.contains(&own)).map(|other| (own.clone(), other))
        })?;
        let show = |(text, is_text): &(String, bool)| if *is_text { quoted(text) } else { text.clone() };
        let (kind, advice) = match own.1 == other.1 {
            true => (WarningKind::NeverMatched, "Bring both to one form with .strip().lower()."),
            false => (WarningKind::NumberAsText, "Convert one side with str() or int()."),
        };
        let message = format!(
            "{} never matched {}: one has {} where the other has {}. {advice}",
            left.subject(),
            right.subject(),
            show(&own),
            show(other)
        );
        Some((kind, message))
    }

    pub(super) fn absent_key(&self, place: &Place, key: &str) -> Option<Finding> {
        let (mut shapes, mut objects, mut is_there) = (HashSet::default(), Vec::new(), false);
        let saw_all = self.search.all(place, |found| {
            if let Node::Object(number) = found.node
                && shapes.insert((std::ptr::from_ref(found.document), found.document.container(number).len_or_shape))
            {
                is_there = found.member(key).is_some();
                objects.push(found);
            }
            !is_there && objects.len() < MAX_CANDIDATES
        });
        if !saw_all {
            return None;
        }
        let entries = || objects.iter().flat_map(|object| object.entries()).take(MAX_CANDIDATES);
        self.search.spend(entries().count() * VISITS_PER_COMPARISON);
        let weakest = if place.input.is_some() { Likeness::Part } else { Likeness::Typo(1) };
        let close =
            Wanted::new(key).nearest(entries().map(|(key, _)| key)).filter(|&(likeness, _)| likeness <= weakest);
        let nested = entries().take(ENTRIES_SEARCHED).find(|(_, value)| value.member(key).is_some());
        let advice = match (close, nested) {
            (Some((likeness, close)), _) if likeness < Likeness::Part || nested.is_none() => {
                (!self.tried.contains(close)).then(|| format!("but they have {}. Did you mean that?", quoted(close)))?
            }
            (_, Some((outer, _))) => format!("but it is one level down. Try [{}][{}].", quoted(outer), quoted(key)),
            _ => {
                let (name, list, _) = list_in_envelope(self.search, place).filter(|_| is_word_for_records(key))?;
                let is_known = self.tried.iter().any(|tried| list.ends_with(&format!("[{}]", quoted(tried))));
                let message = format!("{name} has no key {}. Its records are in {list}.", quoted(key));
                return (!is_known).then_some((WarningKind::MissingKey, message));
            }
        };
        Some((WarningKind::MissingKey, format!("No record has the key {}, {advice}", quoted(key))))
    }
}
