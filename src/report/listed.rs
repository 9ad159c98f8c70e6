//! The citations as the JSON report lists them, bounded in size and in the work that listing takes.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};

use super::citations::{Input, Inputs};
use super::locator::Locator;
use super::places::Found;
use super::{Citations, CodeBlock, Json, records};
use crate::Limits;
use crate::origin::{Lister, Origin};
use crate::response::Document;

/// Running totals make each place cite all those before it, which is quadratic. Listing stops at this much work.
const MAX_WORK: usize = 1 << 24;

/// Keys can be any length, so pointers are bounded in bytes as well as in number.
const MAX_BYTES_PER_POINTER: usize = 1024;

/// Shared by all the places that list the record.
#[derive(Clone, Debug)]
struct Pointer(Arc<str>);

impl Serialize for Pointer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

#[derive(Clone, Debug, Serialize)]
struct Pointers {
    count: usize,
    pointers: Vec<Pointer>,
}

/// What one place cites, by input.
type Place = IndexMap<String, Pointers>;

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
        let groups = places_of(citations, limits.listed_places.saturating_add(1));
        // The lines of one printed text all cite the same.
        let origins: IndexSet<_> = groups.iter().flatten().map(|&(_, origin)| origin).collect();
        let roots = citations.roots();
        let places: Vec<_> = [&roots[..]].into_iter().chain(origins.iter().map(std::slice::from_ref)).collect();
        let tallies = tally(citations, &places, limits.listed_pointers);
        let (of_whole, of_origins) = (&tallies[0], &tallies[1..]);

        let mut writer = Writer::new(&citations.inputs, limits);
        let records = writer.place(of_whole);
        let labels = writer.labels(of_whole, &records);
        let [value_parts, stdout_lines, artifacts] = groups.map(|group| {
            let count = group.len();
            let places = group.into_iter().take(limits.listed_places).map_while(|(name, origin)| {
                Some((name, writer.place(of_origins.get(origins.get_index_of(&origin)?)?)))
            });
            let places: IndexMap<_, _> = places.collect();
            writer.truncated |= places.len() < count;
            places
        });
        Self {
            records,
            value_parts,
            stdout_lines,
            artifacts,
            labels,
            code: citations.code.clone(),
            approximate: roots.contains(&Origin::EVERYTHING),
            truncated: writer.truncated,
        }
    }
}

/// The names and origins of the first members of the value, of the first printed lines and of the first artifacts.
fn places_of(citations: &Citations, most: usize) -> [Vec<(String, Origin)>; 3] {
    let names: Box<dyn Iterator<Item = String>> = match &citations.answer.value {
        Json::Object(members) => Box::new(members.keys().map(|key| format!("/{}", Document::pointer_token(key)))),
        _ => Box::new((0..).map(|index| format!("/{index}"))),
    };
    [
        names.zip(citations.answer.origins.members.iter().map(|member| member.origin)).take(most).collect(),
        citations.lines.iter().take(most).map(|&(line, origin)| (line.to_string(), origin)).collect(),
        citations.artifacts.iter().take(most).map(|made| (made.0.name.clone(), made.0.origin)).collect(),
    ]
}

/// What one place cites in one input.
#[derive(Clone)]
struct Tally {
    /// The position of the input.
    input: usize,
    count: usize,
    /// The record numbers to list.
    first: Vec<u32>,
}

/// The tallies of each place, for as many of the places as the work allows, and at least the first.
fn tally(citations: &Citations, places: &[&[Origin]], most_listed: usize) -> Vec<Vec<Tally>> {
    let (inputs, mut lister) = (&citations.inputs, Lister::new(&citations.unions));
    let (mut tallies, mut work) = (Vec::new(), 0);
    for batch in places.chunks(Lister::PLACES_AT_ONCE) {
        if lister.visited() + work > MAX_WORK {
            break;
        }
        let mut of_batch = vec![Vec::<Tally>::new(); batch.len()];
        let cited = inputs.resolve(lister.list(batch));
        work += cited.len();
        for (input, own) in inputs.split(&cited, |&(number, _)| number) {
            // Neighbours are mostly cited by the same places, and are then counted at once.
            for neighbours in own.chunk_by(|(_, places), (_, next)| places == next) {
                for position in positions_in(neighbours[0].1) {
                    let of_place = &mut of_batch[position];
                    let tally = match of_place.last_mut() {
                        Some(tally) if tally.input == input => tally,
                        _ => of_place.push_mut(Tally { input, count: 0, first: Vec::new() }),
                    };
                    let listed = neighbours.iter().take(most_listed - tally.first.len());
                    work += listed.len().max(1);
                    tally.first.extend(listed.map(|&(number, _)| number));
                    tally.count += neighbours.len();
                }
            }
        }
        tallies.append(&mut of_batch);
    }
    tallies
}

/// The positions of the bits that are set.
fn positions_in(mut places: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (places != 0).then(|| places.trailing_zeros() as usize)?;
        places &= places - 1;
        Some(position)
    })
}

/// Turns record numbers into pointers and labels.
struct Writer<'a> {
    inputs: &'a Inputs,
    locator: Locator,
    located: HashMap<u32, (Pointer, Found<'a>)>,
    bytes_left: usize,
    truncated: bool,
}

impl<'a> Writer<'a> {
    fn new(inputs: &'a Inputs, limits: &Limits) -> Self {
        let pointers = limits.listed_pointers.saturating_mul(limits.listed_places.saturating_add(1));
        let bytes_left = pointers.saturating_mul(MAX_BYTES_PER_POINTER);
        Self { inputs, locator: Locator::default(), located: HashMap::default(), bytes_left, truncated: false }
    }

    fn locate(&mut self, input: &'a Input, number: u32) -> &(Pointer, Found<'a>) {
        self.located.entry(number).or_insert_with(|| {
            let (pointer, found) = self.locator.locate(input, number);
            (Pointer(pointer.into()), found)
        })
    }

    fn place(&mut self, tallies: &[Tally]) -> Place {
        let mut place = Place::new();
        for Tally { input, count, first } in tallies {
            let (input, mut pointers) = (&self.inputs.0[*input], Vec::with_capacity(first.len()));
            for &number in first {
                if self.bytes_left == 0 {
                    break;
                }
                let pointer = self.locate(input, number).0.clone();
                self.bytes_left = self.bytes_left.saturating_sub(pointer.0.len());
                pointers.push(pointer);
            }
            self.truncated |= pointers.len() < *count;
            place.insert(input.name.clone(), Pointers { count: *count, pointers });
        }
        place
    }

    /// The labels of the records that `place` lists, which was written from `tallies`.
    fn labels(&mut self, tallies: &[Tally], place: &Place) -> Labels {
        let of_input = |(tally, (name, listed)): (&Tally, (&String, &Pointers))| {
            let input = &self.inputs.0[tally.input];
            let labels = tally.first.iter().take(listed.pointers.len()).filter_map(|&number| {
                let (pointer, found) = self.locate(input, number);
                Some((pointer.0.to_string(), records::label(*found)?))
            });
            (name.clone(), labels.collect())
        };
        tallies.iter().zip(place).map(of_input).collect()
    }
}
