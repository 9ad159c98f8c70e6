//! What the reader knows of a value: what to call it, and where in the inputs it lies.

use super::Reader;
use crate::report::places::Place;
use crate::report::wording::quoted;
use crate::runtime::Tally;
use crate::syntax::tree::{FunctionDef, Static};

/// A longer name would not be read, and names can double with each line.
const LONGEST_NAME: usize = 240;
const MAX_NOTES: usize = 4;
pub(super) const MAX_MEMBERS: usize = 32;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Meaning<'a> {
    /// What a sentence calls it. `None` where nothing true can be said.
    pub(super) name: Option<String>,
    /// The name is a formula or a clause, so it needs brackets inside another.
    pub(super) is_compound: bool,
    pub(super) shape: Shape<'a>,
    pub(super) notes: Vec<Note>,
    /// It is one entry of a dict, whose keys have this name.
    pub(super) group: Option<String>,
}

/// What has to be said along with a value.
#[derive(Clone, PartialEq)]
pub(super) enum Note {
    /// A clause such as "counting a missing arr as 0".
    Assumption(String),
    /// A sentence that says what a variable in the name stands for.
    Definition(String),
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Shape<'a> {
    #[default]
    Unknown,
    /// One of these.
    Constant(Vec<&'a Static>),
    Data(Data<'a>),
    /// A condition. The name says that it holds, and this that it does not.
    Truth {
        opposite: Option<String>,
        is_join: bool,
        /// Zeros where it is not known.
        tally: Tally,
    },
    /// Text that the script made.
    Text,
    /// The result of arithmetic.
    Formula,
    /// A total, a count or the like.
    Summary,
    /// An index into the reader's containers.
    Container(usize),
    /// A frame, a series or their groups in pandas: an index into the reader's tables.
    Table(usize),
    /// With the frame that it was made in.
    Function(Callable<'a>, usize),
    /// A built-in, a module or a member of one, by its full name.
    Library(String),
    /// `totals.get`, with the index of the container.
    Lookup(usize),
    /// `itemgetter(key)`
    Getter(&'a Static),
}

#[derive(Clone, Copy)]
pub(super) struct Callable<'a>(pub(super) &'a FunctionDef);

impl PartialEq for Callable<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// A value of an input, perhaps after some methods of text.
#[derive(Clone, PartialEq)]
pub(in crate::report) struct Data<'a> {
    pub(in crate::report) place: Place<'a>,
    pub(in crate::report) cleanups: Vec<Cleanup>,
    /// The text that stands in where the field is missing. A search for it is no mistake.
    pub(in crate::report) default: Option<String>,
}

impl<'a> Data<'a> {
    pub(super) fn at(place: Place<'a>) -> Self {
        Self { place, cleanups: Vec::new(), default: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::report) enum Cleanup {
    Lower,
    Upper,
    Strip,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    List,
    Set,
    Dict,
}

/// A container that the script made.
#[derive(Clone, Default)]
pub(super) struct Container<'a> {
    pub(super) kind: Kind,
    /// What all the keys, and all the items or values, have in common. `None` while there are none.
    pub(super) key: Option<Meaning<'a>>,
    pub(super) item: Option<Meaning<'a>>,
    /// The items of a tuple, or the values of constant keys.
    pub(super) members: Vec<(Member<'a>, Meaning<'a>)>,
    /// What there is one item for.
    pub(super) noun: Option<String>,
    pub(super) size: Option<u64>,
    pub(super) is_sorted: bool,
    /// It is a display to which nothing has been added.
    pub(super) is_fixed: bool,
    /// It was made from a list that is the same in every pass of the loops around it.
    pub(super) is_of_whole: bool,
    /// How many loops were running when it was made.
    pub(super) depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Member<'a> {
    Position(usize),
    Key(&'a str),
}

impl<'a> Meaning<'a> {
    pub(super) fn of(shape: Shape<'a>) -> Self {
        Self { shape, ..Self::default() }
    }

    pub(super) fn at(place: Place<'a>) -> Self {
        Self::of(Shape::Data(Data::at(place)))
    }

    pub(super) fn constant(constant: &'a Static) -> Self {
        Self::of(Shape::Constant(vec![constant])).named(spelling(constant))
    }

    pub(super) fn named(self, name: impl Into<Option<String>>) -> Self {
        Self { name: name.into().filter(|name| name.len() <= LONGEST_NAME), is_compound: false, ..self }
    }

    /// The value as a variable or a key holds it. With no short name of its own it goes by that one, and a note defines it.
    pub(super) fn called(mut self, name: &str) -> Self {
        let is_condition = matches!(self.shape, Shape::Truth { .. });
        match &self.name {
            Some(own) if is_condition || !self.is_compound && !own.ends_with(')') => return self,
            // `total = total + x` would define a name by itself.
            Some(formula) if mentions(formula, name) => return self,
            Some(formula) => {
                self.shape = if self.shape == Shape::Formula { Shape::Unknown } else { self.shape };
                let definition = format!("Took {name} to be {formula}{}.", self.assumptions());
                self.notes.retain(|note| matches!(note, Note::Definition(_)));
                self.note(Note::Definition(definition));
            }
            None if is_condition => self.shape = Shape::Unknown,
            None => {}
        }
        self.named(Some(name.to_owned()).filter(|name| !name.is_empty()))
    }

    /// A value that is worked out from `parts`, and so has their notes.
    pub(super) fn derived(name: Option<String>, parts: &[&Self]) -> Self {
        let mut derived = Self::default().named(name);
        parts.iter().flat_map(|part| &part.notes).for_each(|note| derived.note(note.clone()));
        derived
    }

    pub(super) fn compound(self) -> Self {
        Self { is_compound: true, ..self }
    }

    pub(super) fn note(&mut self, note: Note) {
        if self.notes.contains(&note) {
        } else if self.notes.len() < MAX_NOTES {
            self.notes.push(note);
        } else {
            // The name would no longer tell the whole story.
            self.name = None;
        }
    }

    /// The name, fit to stand inside another.
    pub(super) fn operand(&self) -> Option<String> {
        let is_bracketed = self.is_compound || matches!(self.shape, Shape::Truth { .. });
        self.name.as_ref().map(|name| if is_bracketed { format!("({name})") } else { name.clone() })
    }

    /// The name of a condition, fit to stand beside `and` or `or`.
    pub(super) fn clause(&self) -> Option<String> {
        if self.is_compound { self.operand() } else { self.name.clone() }
    }

    pub(super) fn data(&self) -> Option<&Data<'a>> {
        if let Shape::Data(data) = &self.shape { Some(data) } else { None }
    }

    pub(super) fn container(&self) -> Option<usize> {
        if let Shape::Container(index) = self.shape { Some(index) } else { None }
    }

    pub(super) fn constants(&self) -> &[&'a Static] {
        if let Shape::Constant(constants) = &self.shape { constants } else { &[] }
    }

    pub(super) fn only_constant(&self) -> Option<&'a Static> {
        if let [only] = self.constants() { Some(only) } else { None }
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        self.only_constant()?.as_text()
    }

    pub(super) fn is_text(&self) -> bool {
        self.text().is_some() || self.shape == Shape::Text
    }

    pub(super) fn integer(&self) -> Option<i64> {
        if let Static::Int(int) = self.only_constant()? { int.try_into().ok() } else { None }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.integer() == Some(0) || self.only_constant() == Some(&Static::Float { bits: 0 })
    }

    /// What is true of a value that is either this or `other`.
    pub(super) fn or(self, other: Self) -> Self {
        let name = self.name.clone().filter(|_| self.name == other.name);
        let merged = Self::derived(name, &[&self, &other]);
        let shape = match (self.shape, other.shape) {
            (own, theirs) if own == theirs => own,
            (Shape::Constant(own), Shape::Constant(theirs)) if own.len() + theirs.len() <= MAX_MEMBERS => {
                Shape::Constant([own, theirs].concat())
            }
            _ => Shape::Unknown,
        };
        Self { shape, is_compound: self.is_compound, ..merged }
    }
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

fn spelling(constant: &Static) -> Option<String> {
    match constant {
        Static::None => Some("null".into()),
        Static::Bool(flag) => Some(flag.to_string()),
        Static::Int(int) if int.bits() < 128 => Some(int.to_string()),
        Static::Float { bits } => Some(format!("{:?}", f64::from_bits(*bits))),
        Static::Text(text) => Some(quoted(text)),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    pub(super) fn create(&mut self, container: Container<'a>) -> Meaning<'a> {
        self.containers.push(Container { depth: self.passes.len(), ..container });
        Meaning::of(Shape::Container(self.containers.len() - 1))
    }

    pub(super) fn tuple(&mut self, items: Vec<Meaning<'a>>) -> Meaning<'a> {
        let item = items.iter().cloned().reduce(Meaning::or).map(|item| item.named(None));
        let members = items.into_iter().enumerate().map(|(position, item)| (Member::Position(position), item));
        self.create(Container { item, members: members.take(MAX_MEMBERS).collect(), ..Container::default() })
    }

    /// Notes that a container may hold `item` too.
    pub(super) fn admit(&mut self, container: usize, item: Meaning<'a>) {
        let container = &mut self.containers[container];
        let item = if item.constants().is_empty() { item } else { item.named(None) };
        container.item = Some(container.item.take().into_iter().fold(item, Meaning::or));
        container.members.retain(|(member, _)| matches!(member, Member::Key(_)));
        (container.is_sorted, container.is_fixed, container.size) = (false, false, None);
    }
}
