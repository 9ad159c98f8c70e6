//! The citations as the JSON report lists them, bounded in size and in the work that listing takes.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Citations, CodeBlock, Json};
use crate::Limits;
use crate::origin::{Lister, Origin};
use crate::response::Document;

/// Running totals make each place cite all those before it, which is quadratic. Listing stops at this much work.
const MAX_WORK: usize = 1 << 24;

/// Keys can be any length, so pointers are bounded in bytes as well as in number.
const MAX_BYTES_PER_POINTER: usize = 1024;

#[derive(Clone, Debug, Serialize)]
struct Pointers {
    count: usize,
    pointers: Vec<String>,
}

/// What one place cites, by input.
type Place = IndexMap<String, Pointers>;

fn bytes_in(place: &Place) -> usize {
    place.values().flat_map(|own| &own.pointers).map(String::len).sum()
}

/// By input and pointer, for those of the records that the whole answer lists which have a label.
type Labels = IndexMap<String, IndexMap<String, String>>;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Listed {
    records: Place,
    value_parts: IndexMap<String, Place>,
    stdout_lines: IndexMap<String, Place>,
    artifacts: IndexMap<String, Place>,
    labels: Labels,
    code: Vec<CodeBlock>,
    approximate: bool,
    truncated: bool,
}

impl Listed {
    pub(super) fn cites(&self, input: &str) -> bool {
        self.records.contains_key(input)
    }

    pub(super) fn of(citations: &Citations, limits: &Limits) -> Self {
        let bytes_left = limits
            .listed_pointers
            .saturating_mul(limits.listed_places.saturating_add(1))
            .saturating_mul(MAX_BYTES_PER_POINTER);
        let mut writer = Writer {
            citations,
            limits,
            lister: Lister::new(&citations.unions),
            labels: Labels::new(),
            listed: 0,
            bytes_left,
            truncated: false,
        };
        let records = writer.place(&citations.roots(), true);
        let names: Box<dyn Iterator<Item = String>> = match &citations.answer.value {
            Json::Object(members) => Box::new(members.keys().map(|key| format!("/{}", Document::pointer_token(key)))),
            _ => Box::new((0..).map(|index| format!("/{index}"))),
        };
        let value_parts = writer.places(names.zip(citations.answer.origins.members.iter().map(|member| member.origin)));
        let stdout_lines = writer.places(citations.lines.iter().map(|&(line, origin)| (line.to_string(), origin)));
        let artifacts = writer.places(citations.artifacts.iter().map(|made| (made.0.name.clone(), made.0.origin)));
        Self {
            records,
            value_parts,
            stdout_lines,
            artifacts,
            labels: writer.labels,
            code: citations.code.clone(),
            approximate: citations.is_approximate(),
            truncated: writer.truncated,
        }
    }
}

struct Writer<'a> {
    citations: &'a Citations,
    limits: &'a Limits,
    lister: Lister<'a>,
    labels: Labels,
    /// Records counted so far, in all places.
    listed: usize,
    bytes_left: usize,
    truncated: bool,
}

impl Writer<'_> {
    fn places(&mut self, places: impl Iterator<Item = (String, Origin)>) -> IndexMap<String, Place> {
        let (mut listed, mut last_origin) = (IndexMap::<_, Place>::new(), None);
        for (name, origin) in places {
            if listed.len() >= self.limits.listed_places || self.lister.visited() + self.listed > MAX_WORK {
                self.truncated = true;
                break;
            }
            // The lines of one printed text all cite the same.
            let again = listed.last().map(|(_, place)| place).filter(|_| last_origin.replace(origin) == Some(origin));
            let place = match again.map(|place| (place, bytes_in(place))) {
                Some((place, bytes)) if bytes <= self.bytes_left => {
                    self.bytes_left -= bytes;
                    place.clone()
                }
                _ => self.place(&[origin], false),
            };
            listed.insert(name, place);
        }
        listed
    }

    fn place(&mut self, roots: &[Origin], is_labelled: bool) -> Place {
        let inputs = &self.citations.inputs;
        let numbers = inputs.numbers(self.lister.list(roots));
        self.listed += numbers.len();
        let mut place = Place::new();
        for (position, own) in inputs.split(&numbers) {
            let input = &inputs.0[position];
            let pointers = own.iter().take(self.limits.listed_pointers).map_while(|number| {
                let pointer = (self.bytes_left > 0).then(|| input.response.0.pointer(number - input.records.start))?;
                self.bytes_left = self.bytes_left.saturating_sub(pointer.len());
                Some(pointer)
            });
            let pointers: Vec<_> = pointers.collect();
            self.truncated |= pointers.len() < own.len();
            if is_labelled {
                let label =
                    |(pointer, &number): (&String, &u32)| Some((pointer.clone(), inputs.record(number)?.label()?));
                self.labels.insert(input.name.clone(), pointers.iter().zip(own).filter_map(label).collect());
            }
            place.insert(input.name.clone(), Pointers { count: own.len(), pointers });
        }
        place
    }
}
