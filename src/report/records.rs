//! What a person is told of cited records: a label for each, and how many there were to choose from.

use std::fmt;

use foldhash::HashSet;

use super::citations::Input;
use super::places::{ENTRIES_SEARCHED, Found, Place, Search, Step};
use super::wording::{cut_to, number};
use crate::response::{Document, Node};

const LONGEST_LABEL: usize = 120;
/// Records of more kinds than this are counted against all that the input has.
const MAX_KINDS: usize = 32;

/// The keys that name a record and those that identify it, best first, in lower case and without underscores.
const NAMES: [&str; 8] = ["name", "displayname", "fullname", "title", "subject", "summary", "descriptor", "label"];
const IDS: [&str; 9] = ["key", "id", "uuid", "identifier", "number", "sku", "code", "symbol", "email"];
const LINKS: [&str; 7] = ["url", "htmlurl", "weburl", "permalink", "href", "link", "self"];
/// Where APIs put a record's fields when they are not at its top.
const WRAPPERS: [&str; 5] = ["fields", "attributes", "properties", "node", "data"];

/// `Acme (A1)`, from a name and an id, or else from one of them or a URL.
pub(super) fn label(record: Found) -> Option<String> {
    let objects = [record].into_iter().chain(WRAPPERS.iter().filter_map(|key| record.member(key)));
    let fields: Vec<_> = objects
        .flat_map(|object| object.entries().take(ENTRIES_SEARCHED))
        .filter(|(key, value)| {
            key.len() <= 40 && (value.text().is_some_and(|text| !text.is_empty()) || value.is_integer())
        })
        .collect();
    let is = |key: &str, wanted: &str| {
        key.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase()).eq(wanted.bytes())
    };
    let shown = |&(_, value): &(&str, Found)| {
        cut_to(&value.scalar_text().unwrap_or_default(), LONGEST_LABEL).replace(char::is_control, " ")
    };
    let first_of =
        |keys: &[&str]| keys.iter().find_map(|wanted| fields.iter().find(|(key, _)| is(key, wanted))).map(shown);
    // A record's own id comes first, before those of the records that it refers to.
    let own_id = || {
        fields.first().filter(|(key, _)| key.ends_with("_id") || key.ends_with("Id") || key.ends_with("ID")).map(shown)
    };
    match (first_of(&NAMES), first_of(&IDS).or_else(own_id)) {
        (Some(name), Some(id)) if name != id => Some(format!("{name} ({id})")),
        (name, id) => name.or(id).or_else(|| first_of(&LINKS)),
    }
}

/// How much of one input an answer is based on. `Display` gives `412 of 3,500 records in accounts`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    input: String,
    cited: usize,
    total: usize,
}

impl Coverage {
    /// The input's name.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// How many of its records are cited. An envelope around a list of records is not counted as one,
    /// so this is 0 if only the fields around the list are cited.
    pub fn cited(&self) -> usize {
        self.cited
    }

    /// How many records it has in the same lists as those, or else in the list that was not cited.
    pub fn total(&self) -> usize {
        self.total
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.total == 1 { "" } else { "s" };
        let (input, total) = (&self.input, number(self.total));
        match self.cited {
            0 => write!(out, "the outer fields of {input}, not its {total} record{plural}"),
            cited => write!(out, "{} of {total} record{plural} in {input}", number(cited)),
        }
    }
}

/// The steps that lead to a container and to those like it.
pub(super) fn kind_of(document: &Document, container: u32) -> Vec<Step<'_>> {
    let parents = std::iter::successors(document.parent(container), |(parent, _)| document.parent(parent.container()?));
    let mut steps: Vec<_> = parents
        .map(|(node, position)| {
            let parent = Found { document, node };
            // An object that holds only objects is a map from ids to records.
            let is_map = || parent.children().len() > 1 && parent.children().take(8).all(Found::is_object);
            match node {
                Node::Object(_) if !is_map() => Step::Key(parent.key(position)),
                _ => Step::Each,
            }
        })
        .collect();
    steps.reverse();
    steps
}

/// `numbers` are cited records of the input at this `position`.
pub(super) fn coverage(search: &Search, position: usize, numbers: &[u32]) -> Coverage {
    let Input { name, response, records, .. } = &search.inputs.0[position];
    let (document, mut kinds, mut in_lists) = (&*response.0, HashSet::default(), 0);
    let mut last = None;
    for container in numbers.iter().map(|number| number - records.start) {
        let parent =
            document.parent(container).map(|(parent, _)| parent).filter(|parent| matches!(parent, Node::Array(_)));
        let list = parent.and_then(Node::container);
        if list.is_some() && list == last || kinds.len() > MAX_KINDS {
            in_lists += 1;
            continue;
        }
        let kind = kind_of(document, container);
        in_lists += usize::from(kind.contains(&Step::Each));
        kinds.insert(kind);
        last = list;
    }
    if in_lists == 0
        && let Some((_, list)) = Found::root(document).record_list()
    {
        return Coverage { input: name.clone(), cited: 0, total: list.children().len() };
    }
    let (cited, is_tidy) = (if in_lists == 0 { numbers.len() } else { in_lists }, kinds.len() <= MAX_KINDS);
    let counted = kinds.into_iter().filter(|kind| in_lists == 0 || kind.contains(&Step::Each));
    let count = |steps| search.count(&Place { input: Some(position), steps }, |found| found.node.container().is_some());
    let total = counted.map(count).sum::<Option<usize>>().filter(|_| is_tidy);
    Coverage { input: name.clone(), cited, total: total.unwrap_or_else(|| document.records().count()).max(cited) }
}
