//! Places in the inputs, such as "`arr` of each of `accounts`", and searches of what they hold.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::ControlFlow;

use super::citations::Inputs;
use super::wording::{field, plural};
use crate::response::{Document, Node};

/// All the searches of one report look at no more values than this.
const MAX_VISITS: usize = 1 << 24;
const MAX_STEPS: usize = 16;

/// Keys that say nothing about what a list holds.
const GENERIC_KEYS: [&str; 12] =
    ["records", "data", "items", "results", "result", "value", "values", "rows", "nodes", "edges", "entries", "list"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Step<'a> {
    Key(&'a str),
    /// Any item of an array, or any value of an object.
    Each,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place<'a> {
    /// The input whose root the steps start from. With none, they start from every value of every input.
    pub(super) input: Option<usize>,
    pub(super) steps: Vec<Step<'a>>,
}

impl<'a> Place<'a> {
    pub(super) const ANYWHERE: Self = Self { input: None, steps: Vec::new() };

    pub(super) fn then(&self, step: Step<'a>) -> Self {
        match self.steps.len() {
            MAX_STEPS => Self::ANYWHERE,
            _ => Self { input: self.input, steps: self.steps.iter().copied().chain([step]).collect() },
        }
    }

    /// The steps to the innermost record, and the keys from there.
    pub(super) fn split(&self) -> (&[Step<'a>], &[Step<'a>]) {
        self.steps.split_at(self.steps.iter().rposition(|step| *step == Step::Each).map_or(0, |each| each + 1))
    }

    pub(super) fn is_in_record(&self) -> bool {
        self.steps.contains(&Step::Each)
    }

    pub(super) fn last_key(&self) -> Option<&'a str> {
        self.steps.iter().rev().find_map(|step| if let Step::Key(key) = step { Some(*key) } else { None })
    }

    /// `owner.name`, or for an item of a list the list's key.
    pub(super) fn field_name(&self) -> Option<String> {
        let keys: Vec<_> = self
            .split()
            .1
            .iter()
            .filter_map(|step| if let Step::Key(key) = step { Some(field(key)) } else { None })
            .collect();
        if keys.is_empty() { self.last_key().map(field) } else { Some(keys.join(".")) }
    }

    /// What to call the items of the list that is here.
    pub(super) fn noun(&self, inputs: &Inputs) -> Option<String> {
        let telling = self.steps.iter().rev().find_map(|step| match step {
            Step::Key(key) if !GENERIC_KEYS.contains(key) || self.is_in_record() => Some(field(key)),
            _ => None,
        });
        telling.or_else(|| Some(inputs.0[self.input?].name.clone())).map(|name| plural(name, "records"))
    }
}

/// A value of an input.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub(super) document: &'a Document,
    pub(super) node: Node,
}

impl<'a> Found<'a> {
    pub(super) fn root(document: &'a Document) -> Self {
        Self { document, node: document.node(document.root()) }
    }

    pub(super) fn is_null(self) -> bool {
        matches!(self.node, Node::Null)
    }

    pub(super) fn is_array(self) -> bool {
        matches!(self.node, Node::Array(_))
    }

    pub(super) fn is_object(self) -> bool {
        matches!(self.node, Node::Object(_))
    }

    pub(super) fn text(self) -> Option<&'a str> {
        matches!(self.node, Node::Text { .. } | Node::LongText { .. }).then(|| self.document.text_of(self.node).0)
    }

    pub(super) fn number(self) -> Option<f64> {
        match self.node {
            Node::Int(int) => Some(int.into()),
            Node::WideInt(word) => Some(self.document.wide_int(word) as f64),
            Node::Float(word) => Some(self.document.float(word)),
            _ => None,
        }
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self.node, Node::Int(_) | Node::WideInt(_))
    }

    /// Text as it is, and a number or a boolean as JSON has it.
    pub(super) fn scalar_text(self) -> Option<Cow<'a, str>> {
        match self.node {
            Node::Bool(flag) => Some(flag.to_string().into()),
            Node::WideInt(word) => Some(self.document.wide_int(word).to_string().into()),
            _ => self.text().map(Cow::from).or_else(|| self.number().map(|number| number.to_string().into())),
        }
    }

    pub(super) fn children(self) -> impl ExactSizeIterator<Item = Self> {
        self.document.children(self.node).map(move |child| Self { node: self.document.node(child), ..self })
    }

    pub(super) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let keys = match self.node {
            Node::Object(number) => self.document.keys(self.document.container(number).len_or_shape),
            _ => 0..0,
        };
        keys.map(move |key| self.document.text(key)).zip(self.children())
    }

    /// The key at a position of an object. Empty for any other value.
    pub(super) fn key(self, position: u32) -> &'a str {
        let Node::Object(number) = self.node else { return "" };
        self.document.text(self.document.keys(self.document.container(number).len_or_shape).start + position)
    }

    pub(super) fn member(self, key: &str) -> Option<Self> {
        let Node::Object(number) = self.node else { return None };
        let container = self.document.container(number);
        let position = self.document.key_position(container.len_or_shape, key)?;
        Some(Self { node: self.document.node(container.first + position), ..self })
    }

    /// The longest list of records in this object or in the objects nested in it, and the keys that lead there.
    pub(super) fn record_list(self) -> Option<(Vec<&'a str>, Self)> {
        let lists = self.nested_objects().into_iter().flat_map(|(path, object)| {
            let is_list = |value: &Self| value.is_array() && value.children().next().is_some_and(Self::is_object);
            let lists = object.entries().take(ENTRIES_SEARCHED).filter(move |(_, value)| is_list(value));
            lists.map(move |(key, list)| ([&path[..], &[key]].concat(), list))
        });
        lists.min_by_key(|(_, list)| std::cmp::Reverse(list.children().len()))
    }

    /// This object and the first few inside it that are in no list, outermost first, with the keys that lead to each.
    pub(super) fn nested_objects(self) -> Vec<(Vec<&'a str>, Self)> {
        let (mut objects, mut next) = (Vec::from_iter(self.is_object().then_some((Vec::new(), self))), 0);
        while let Some((path, object)) = objects.get(next).cloned() {
            let inner = object.entries().take(ENTRIES_SEARCHED).filter(|(_, value)| value.is_object());
            let room = OBJECTS_SEARCHED - objects.len();
            objects.extend(inner.take(room).map(|(key, value)| ([&path[..], &[key]].concat(), value)));
            next += 1;
        }
        objects
    }
}

pub(super) const ENTRIES_SEARCHED: usize = 64;
const OBJECTS_SEARCHED: usize = 16;

/// Searches the inputs within one allowance.
pub(super) struct Search<'a> {
    pub(super) inputs: &'a Inputs,
    visits_left: Cell<usize>,
}

impl<'a> Search<'a> {
    pub(super) fn new(inputs: &'a Inputs) -> Self {
        Self { inputs, visits_left: Cell::new(MAX_VISITS) }
    }

    /// Counts work besides the visits, in visits.
    pub(super) fn spend(&self, visits: usize) {
        self.visits_left.set(self.visits_left.get().saturating_sub(visits));
    }

    /// Shows `visit` the values at a place while it returns true. False if it did not get to see them all.
    pub(super) fn all(&self, place: &Place, mut visit: impl FnMut(Found<'a>) -> bool) -> bool {
        let mut documents = self.inputs.0.iter().map(|input| &*input.response.0);
        let mut descend = |found| self.descend(found, &place.steps, &mut visit);
        let flow = match place.input {
            Some(input) => documents.nth(input).map(Found::root).into_iter().try_for_each(descend),
            None => documents.try_for_each(|document| {
                (0..=document.root()).try_for_each(|index| descend(Found { document, node: document.node(index) }))
            }),
        };
        flow.is_continue()
    }

    fn descend(&self, found: Found<'a>, steps: &[Step], visit: &mut impl FnMut(Found<'a>) -> bool) -> ControlFlow<()> {
        self.spend(1);
        match steps {
            _ if self.visits_left.get() == 0 => ControlFlow::Break(()),
            [] if visit(found) => ControlFlow::Continue(()),
            [] => ControlFlow::Break(()),
            [Step::Key(key), rest @ ..] => {
                self.spend(key.len() / 16);
                found.member(key).into_iter().try_for_each(|member| self.descend(member, rest, visit))
            }
            [Step::Each, rest @ ..] => found.children().try_for_each(|child| self.descend(child, rest, visit)),
        }
    }

    /// The first few values at a place that are not null.
    pub(super) fn sample(&self, place: &Place, count: usize) -> Vec<Found<'a>> {
        let mut sample = Vec::new();
        self.all(place, |found| {
            sample.extend(Some(found).filter(|found| !found.is_null()));
            sample.len() < count
        });
        sample
    }

    /// One value that is not null, from a place that is known exactly.
    pub(super) fn example(&self, place: &Place) -> Option<Found<'a>> {
        place.input.and_then(|_| self.sample(place, 1).pop())
    }

    /// How many values at a place pass `test`, if there was time to look at them all.
    pub(super) fn count(&self, place: &Place, test: impl Fn(Found<'a>) -> bool) -> Option<usize> {
        let mut count = 0;
        let counted = |found| {
            count += usize::from(test(found));
            true
        };
        self.all(place, counted).then_some(count)
    }
}
