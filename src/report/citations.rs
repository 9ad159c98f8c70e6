//! The records behind a run's result and printed text.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::places::{Found, Search};
use super::records::{self, Coverage};
use super::result::Answer;
use super::{Artifact, CodeBlock, Json};
use crate::Response;
use crate::origin::{Lister, Listing, Origin, Unions};
use crate::runtime::Vm;

#[derive(Clone, Debug)]
pub(super) struct Input {
    pub(super) name: String,
    pub(super) response: Response,
    /// The record numbers of its containers.
    pub(super) records: Range<u32>,
    /// The variable of its name held it when the script began.
    pub(super) is_variable: bool,
    /// It is an envelope, and the list of records in it has been reached.
    pub(super) was_list_read: bool,
}

/// A run's inputs, in the order of their record numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct Inputs(pub(super) Vec<Input>);

impl Inputs {
    pub(super) fn of(vm: &Vm) -> Self {
        Self(
            vm.inputs
                .iter()
                .map(|input| Input {
                    name: input.cited_name(),
                    response: input.response.clone(),
                    records: input.records(),
                    is_variable: input.is_global.get(),
                    was_list_read: Found::root(&input.response.0)
                        .record_list()
                        .and_then(|(_, list)| list.node.container())
                        .is_some_and(|list| input.has_listed(list)),
                })
                .collect(),
        )
    }

    pub(super) fn load_time(&self) -> Duration {
        self.0.iter().map(|input| input.response.0.parse_time).sum()
    }

    /// The records of a listing, with every record added for the places that cite everything.
    pub(super) fn resolve(&self, Listing { mut records, everything }: Listing) -> Vec<(u32, u64)> {
        if everything != 0 {
            for input in &self.0 {
                let numbers = input.response.0.records().map(|container| input.records.start + container);
                records.extend(numbers.map(|number| (number, everything)));
            }
            records.sort_by_key(|&(number, _)| number);
            records.dedup_by(|(number, places), (kept, kept_places)| {
                *kept_places |= if number == kept { *places } else { 0 };
                number == kept
            });
        }
        records
    }

    /// The numbers of the records that one place cites, ascending.
    pub(super) fn numbers(&self, lister: &mut Lister, roots: &[Origin]) -> Vec<u32> {
        self.resolve(lister.list(&[roots])).into_iter().map(|(number, _)| number).collect()
    }

    /// The position of the input that has a record.
    pub(super) fn holder(&self, number: u32) -> usize {
        self.0.partition_point(|input| input.records.end <= number)
    }

    /// Divides records, whose numbers ascend, by the position of their input.
    pub(super) fn split<'r, R>(
        &self,
        mut records: &'r [R],
        number: fn(&R) -> u32,
    ) -> impl Iterator<Item = (usize, &'r [R])> {
        std::iter::from_fn(move || {
            let position = self.holder(number(records.first()?));
            let end = self.0.get(position)?.records.end;
            Some((position, records.split_off(..records.partition_point(|record| number(record) < end))?))
        })
    }

    pub(super) fn record(&self, number: u32) -> Option<CitedRecord<'_>> {
        let input = self.0.get(self.holder(number))?;
        Some(CitedRecord { input, container: number.checked_sub(input.records.start)? })
    }
}

/// Which records an answer came from. `docs/citations.md` has the rules.
///
/// A citation says where a value came from, not everything that was compared on the way.
///
/// ```
/// let deals = r#"[{"id": "D1", "amount": 120}, {"id": "D2", "amount": 40}]"#.parse()?;
/// let script = "{'largest': max(deal['amount'] for deal in deals), 'count': len(deals)}";
/// let report = puffadder::Interpreter::new().input("deals", deals).run(script);
///
/// let largest = report.citations().of_value("/largest").next().unwrap();
/// assert_eq!((largest.pointer(), largest.label()), ("/0".into(), Some("D1".into())));
/// assert_eq!(report.citations().coverage()[0].to_string(), "2 of 2 records in deals");
/// # Ok::<(), puffadder::InputError>(())
/// ```
#[derive(Clone)]
pub struct Citations {
    pub(super) inputs: Inputs,
    pub(super) unions: Arc<Unions>,
    pub(super) answer: Answer,
    /// The printed lines that cite something, by number.
    pub(super) lines: Vec<(u32, Origin)>,
    pub(super) artifacts: Vec<Artifact>,
    pub(super) code: Vec<CodeBlock>,
}

impl Citations {
    pub(super) fn new(
        inputs: Inputs,
        unions: Unions,
        answer: Answer,
        lines: Vec<(u32, Origin)>,
        artifacts: Vec<Artifact>,
    ) -> Self {
        Self { inputs, unions: Arc::new(unions), answer, lines, artifacts, code: Vec::new() }
    }

    pub(super) fn of_nothing() -> Self {
        Self::new(Inputs::default(), Unions::default(), Answer::default(), Vec::new(), Vec::new())
    }

    /// Keeps only the unions that it cites, and hands back the whole arena, for a notebook to go on with.
    pub(super) fn detach_unions(&mut self) -> Unions {
        let whole = Arc::into_inner(std::mem::take(&mut self.unions)).unwrap_or_default();
        let mut origins: Vec<_> = self.lines.iter_mut().map(|(_, origin)| origin).collect();
        origins.extend(self.artifacts.iter_mut().map(|artifact| &mut artifact.0.origin));
        let mut parts = vec![&mut self.answer.origins];
        while let Some(part) = parts.pop() {
            origins.push(&mut part.origin);
            parts.extend(&mut part.members);
        }
        self.unions = Arc::new(whole.extract(&mut origins));
        whole
    }

    /// What the result, each printed line and each artifact cite.
    pub(super) fn roots(&self) -> Vec<Origin> {
        let artifacts = self.artifacts.iter().map(|artifact| artifact.0.origin);
        self.lines.iter().map(|&(_, origin)| origin).chain(artifacts).chain([self.answer.origins.origin]).collect()
    }

    fn list(&self, roots: &[Origin]) -> CitedRecords<'_> {
        CitedRecords {
            inputs: &self.inputs,
            numbers: self.inputs.numbers(&mut Lister::new(&self.unions), roots).into_iter(),
        }
    }

    /// The records behind the result, the printed text and the artifacts together.
    pub fn records(&self) -> CitedRecords<'_> {
        self.list(&self.roots())
    }

    /// The records behind one part of the result, named by a JSON Pointer. `""` is the whole result.
    /// A part that does not exist cites nothing.
    pub fn of_value(&self, pointer: &str) -> CitedRecords<'_> {
        let mut tokens = pointer.split('/');
        let root = (tokens.next() == Some("")).then_some((&self.answer.value, &self.answer.origins));
        let part = root.and_then(|root| {
            tokens.try_fold(root, |(value, origins), token| {
                value.member(token).and_then(|(index, member)| Some((member, origins.members.get(index)?)))
            })
        });
        self.list(part.map(|(_, origins)| origins.origin).as_slice())
    }

    /// The records behind one printed line, counted from 1.
    pub fn of_line(&self, line: usize) -> CitedRecords<'_> {
        let found = self.lines.binary_search_by_key(&line, |&(number, _)| number as usize).ok();
        self.list(found.map(|index| self.lines[index].1).as_slice())
    }

    /// The records behind the artifact of this name.
    pub fn of_artifact(&self, name: &str) -> CitedRecords<'_> {
        let found = self.artifacts.iter().find(|artifact| artifact.name() == name);
        self.list(found.map(|artifact| artifact.0.origin).as_slice())
    }

    /// The top-level statements that the result, the printed text and the artifacts depend on. Run alone, they give the same.
    pub fn code(&self) -> &[CodeBlock] {
        &self.code
    }

    /// For each input that is cited, how many of its records are, and of how many.
    pub fn coverage(&self) -> Vec<Coverage> {
        let (search, numbers) = (Search::new(&self.inputs), self.records().numbers);
        let by_input = self.inputs.split(numbers.as_slice(), |&number| number);
        by_input.map(|(input, own)| records::coverage(&search, input, own)).collect()
    }

    /// Whether tracking ran out of room, so that some part of the answer cites every record instead of those it used.
    pub fn is_approximate(&self) -> bool {
        self.roots().contains(&Origin::EVERYTHING)
    }
}

impl fmt::Debug for Citations {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Citations").field("records", &self.records().len()).finish_non_exhaustive()
    }
}

/// Cited records, by input and then in document order.
#[derive(Clone, Debug)]
pub struct CitedRecords<'a> {
    inputs: &'a Inputs,
    numbers: std::vec::IntoIter<u32>,
}

impl<'a> Iterator for CitedRecords<'a> {
    type Item = CitedRecord<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.inputs.record(self.numbers.next()?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.numbers.size_hint()
    }
}

impl ExactSizeIterator for CitedRecords<'_> {}

/// One record of an input.
#[derive(Clone, Copy)]
pub struct CitedRecord<'a> {
    input: &'a Input,
    container: u32,
}

impl<'a> CitedRecord<'a> {
    /// The name of the input that holds the record.
    pub fn input(&self) -> &'a str {
        &self.input.name
    }

    /// The JSON Pointer of the record within its input.
    pub fn pointer(&self) -> String {
        self.input.response.0.pointer(self.container)
    }

    /// The record as the response has it, without anything that the script wrote into it.
    pub fn json(&self) -> Json {
        Json::from_node(&self.input.response.0, self.found().node)
    }

    /// What to show for the record, from its name and id, as in `Acme (A1)`, or else its URL. `None` if it has none
    /// of those. It is text from the response, cut short: escape it like any other.
    pub fn label(&self) -> Option<String> {
        records::label(self.found())
    }

    pub(super) fn found(&self) -> Found<'a> {
        let document = &*self.input.response.0;
        Found { document, node: document.node_of(self.container) }
    }
}

/// The input's name and then the pointer: `accounts/records/3`.
impl fmt::Display for CitedRecord<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.input(), self.pointer())
    }
}

impl fmt::Debug for CitedRecord<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
