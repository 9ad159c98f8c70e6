//! Reads a script after its run, with the run's tallies, for the explanation, the warnings and the hints.
//!
//! It goes through the code that ran once, and gives each value a [`Meaning`]. Nothing is evaluated. Whatever it
//! does not recognise has no meaning, and a sentence that would need one points to the line instead.

mod calls;
mod carried;
mod conditions;
mod expressions;
mod loops;
mod meaning;
mod outline;
mod sentences;
mod statements;
mod summaries;
mod table_steps;
mod tables;

use foldhash::{HashMap, HashSet};

use super::places::{Place, Search};
use crate::library::LIBRARY;
use crate::runtime::{Tally, Traced};
use crate::syntax::Span;
use crate::syntax::tree::{Program, Site, Static, Variable};
pub(crate) use carried::Carried;
use meaning::{Callable, Container, Meaning, Note, Shape};
pub(super) use meaning::{Cleanup, Data};
use outline::Outline;

/// How many nodes are read, and how deep. The rest of a script is pointed to.
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 60;

#[derive(Default)]
pub(super) struct Reading<'a> {
    pub(super) explanation: Vec<String>,
    pub(super) doubts: Vec<(Span, Doubt<'a>)>,
    /// The fields that expressions used with no default, in the order of their use.
    pub(super) fields: Vec<(Span, Place<'a>)>,
    /// Where each input, by position, was first named.
    pub(super) inputs_used: HashMap<usize, Span>,
    /// The constant keys and values that were looked for.
    pub(super) keys_used: HashSet<&'a str>,
}

/// Something that may be a mistake, if the data bears it out.
#[derive(Clone, PartialEq)]
pub(super) enum Doubt<'a> {
    /// A field was searched for constants.
    Sought { field: Data<'a>, relation: Relation, wanted: Vec<&'a Static>, never_matched: bool },
    /// The text of a `query` compared a field with this.
    Queried(Data<'a>, &'a str),
    /// The values of one field were looked up among those of another, and never found.
    Unjoined(Data<'a>, Data<'a>),
    /// `get` never found this key.
    AbsentKey(Place<'a>, &'a str),
    /// A field was ordered as it stands, perhaps against a constant.
    Ordered(Place<'a>, Option<&'a str>),
    /// A field was tested for its truth.
    Tested(Place<'a>),
    /// An object was counted or looped over as if it were a list.
    TakenForList { place: Place<'a>, was_counted: bool },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Equal,
    /// `wanted in field`, be that text, a list or an object.
    Contains,
    StartsWith,
    EndsWith,
}

/// The variables of one call, or of the top level.
#[derive(Default)]
struct Frame<'a> {
    /// The frame that the function was made in.
    outer: Option<usize>,
    /// By slot.
    variables: HashMap<u32, Binding<'a>>,
    slots: HashMap<&'a str, u32>,
    /// Each `return` with the condition for it. `None` once one cannot be described.
    returns: Option<Vec<(Option<String>, Meaning<'a>)>>,
    /// The loops and the guards that were open at the call.
    passes: usize,
    guards: usize,
}

#[derive(Clone)]
struct Binding<'a> {
    meaning: Meaning<'a>,
    /// How many loops were running when it was last assigned outright.
    depth: usize,
    /// What a running total began at, unless that is zero.
    start: Option<String>,
}

/// A loop that is being read.
struct Pass {
    noun: String,
    /// What its counts are counts of, which differs for a loop that runs once for each item of another.
    counted: String,
    /// A clause for its counts, if it was started more than once.
    caveat: String,
    /// How many passes it made in all.
    count: Option<u64>,
    stops_early: bool,
    /// The length of the explanation when nothing had been said of its items yet, other than filters.
    /// `None` once an item has been stored, after which no test decides which are kept.
    said: Option<usize>,
    /// How many steps had been pointed to when it began.
    pointed: usize,
    /// The variables that its body may start afresh, so that they are no totals over all of it.
    reset: Vec<String>,
    guards: usize,
}

struct Reader<'a> {
    program: &'a Program,
    traced: &'a Traced,
    /// The position of the input that each variable held at the start.
    inputs: HashMap<&'a str, usize>,
    search: &'a Search<'a>,
    outline: Outline<'a>,
    reading: Reading<'a>,
    globals: HashMap<&'a str, Binding<'a>>,
    frames: Vec<Frame<'a>>,
    frame: usize,
    containers: Vec<Container<'a>>,
    tables: Vec<tables::Table<'a>>,
    /// The functions that are being read.
    calls: Vec<Callable<'a>>,
    passes: Vec<Pass>,
    /// The conditions for getting here, other than filters. `None` for one that cannot be described.
    guards: Vec<(Option<String>, Span)>,
    /// How often the code at hand ran.
    times: Option<u64>,
    /// The code at hand is called from several places, so its tallies are not this call's alone.
    is_shared: bool,
    /// The generator at hand is read only until an answer is found.
    stops_early: bool,
    is_cited: bool,
    /// The input lists may no longer be as long as the document says.
    has_resized_input: bool,
    undescribed: Vec<usize>,
    nodes_left: usize,
    depth: usize,
}

/// Call it with room on the stack.
pub(super) fn read<'a>(
    program: &'a Program,
    traced: &'a Traced,
    carried: &'a [Carried],
    search: &'a Search<'a>,
) -> Reading<'a> {
    let mut reader = Reader {
        program,
        traced,
        inputs: (0..)
            .zip(&search.inputs.0)
            .filter(|(_, input)| input.is_variable)
            .map(|(position, input)| (&*input.name, position))
            .collect(),
        search,
        outline: Outline::of(program),
        reading: Reading::default(),
        globals: HashMap::default(),
        frames: vec![Frame::default()],
        frame: 0,
        containers: Vec::new(),
        tables: Vec::new(),
        calls: Vec::new(),
        passes: Vec::new(),
        guards: Vec::new(),
        times: Some(1),
        is_shared: false,
        stops_early: false,
        is_cited: false,
        has_resized_input: false,
        undescribed: Vec::new(),
        nodes_left: MAX_NODES,
        depth: 0,
    };
    carried.iter().for_each(|variable| reader.carry(variable));
    let mut answer = None;
    for position in 0..traced.begun {
        (reader.is_cited, reader.times) = (traced.cited.binary_search(&position).is_ok(), Some(1));
        match program.body.get(position) {
            Some(statement) => reader.block(std::slice::from_ref(statement), false),
            None => answer = program.result.as_ref().map(|result| reader.read(&result.expr)),
        }
    }
    let result = reader
        .globals
        .get("result")
        .filter(|_| traced.begun == program.body.len())
        .map(|result| result.meaning.clone());
    reader.conclude(answer.or(result));
    reader.reading
}

impl<'a> Reader<'a> {
    /// Reads one node, unless too much has been read.
    fn within_bounds<T: Default>(&mut self, span: Span, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.nodes_left == 0 || self.depth >= MAX_DEPTH {
            // What is skipped may assign anything, so nothing later can be trusted.
            self.nodes_left = 0;
            self.point_to(span);
            return T::default();
        }
        (self.nodes_left, self.depth) = (self.nodes_left - 1, self.depth + 1);
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn tally(&self, site: Site) -> Tally {
        self.traced.tallies.get(site as usize).copied().unwrap_or_default()
    }

    /// A count that may be stated.
    fn stated(&self, count: u64) -> Option<u64> {
        (!self.is_shared).then_some(count)
    }

    fn line(&self, span: Span) -> usize {
        self.program.source.line_of(span.start)
    }

    fn doubt(&mut self, span: Span, doubt: Doubt<'a>) {
        self.reading.doubts.push((span, doubt));
    }

    fn binding(&self, variable: &Variable) -> Option<&Binding<'a>> {
        if variable.slot.is_static() {
            return self.globals.get(&*variable.name);
        }
        let own = &self.frames[self.frame];
        if !variable.is_free {
            return own.variables.get(&variable.slot.index);
        }
        let enclosing = std::iter::successors(own.outer, |&frame| self.frames[frame].outer);
        let mut namesakes =
            enclosing.filter_map(|frame| self.frames[frame].slots.get(&*variable.name).map(|slot| (frame, slot)));
        namesakes.next().and_then(|(frame, slot)| self.frames[frame].variables.get(slot))
    }

    fn load(&mut self, variable: &'a Variable, span: Span) -> Meaning<'a> {
        let name = &*variable.name;
        let shape = match (self.binding(variable), self.inputs.get(name)) {
            _ if self.outline.assigned_from_afar.contains(name) => Shape::Unknown,
            (Some(binding), _) => return binding.meaning.clone(),
            _ if !variable.slot.is_static() => Shape::Unknown,
            (None, Some(&input)) => {
                self.reading.inputs_used.entry(input).or_insert(span);
                Meaning::at(Place { input: Some(input), steps: Vec::new() }).shape
            }
            (None, None) if LIBRARY.builtins.names().any(|builtin| builtin == name) => Shape::Library(name.into()),
            (None, None) => Shape::Unknown,
        };
        Meaning::of(shape).named(name.to_owned())
    }

    fn bind(&mut self, variable: &'a Variable, meaning: Meaning<'a>) {
        let (known, mut meaning) = (meaning.notes.clone(), meaning.called(&variable.name));
        if let (Some(guards), Some(note)) =
            (self.guarded_by(0), meaning.notes.last_mut().filter(|note| !known.contains(note)))
            && let Note::Definition(sentence) = note
        {
            *sentence = sentence.replacen("Took", &format!("Where {guards}, took"), 1);
        }
        self.restore(variable, Binding { meaning, depth: self.passes.len(), start: None });
    }

    fn restore(&mut self, variable: &'a Variable, binding: Binding<'a>) {
        if variable.slot.is_static() {
            self.globals.insert(&variable.name, binding);
        } else {
            self.frames[self.frame].set(&variable.name, variable.slot.index, binding);
        }
    }

    /// For a variable that takes values that cannot be followed. It keeps the depth of its first value, and text stays text.
    fn forget(&mut self, variable: &'a Variable) {
        let known = self.binding(variable);
        let depth = known.map_or(self.passes.len(), |binding| binding.depth);
        let shape = if known.is_some_and(|binding| binding.meaning.is_text()) { Shape::Text } else { Shape::Unknown };
        self.restore(variable, Binding { meaning: Meaning::of(shape).called(&variable.name), depth, start: None });
    }
}

impl<'a> Frame<'a> {
    fn set(&mut self, name: &'a str, slot: u32, binding: Binding<'a>) {
        self.slots.insert(name, slot);
        self.variables.insert(slot, binding);
    }
}
