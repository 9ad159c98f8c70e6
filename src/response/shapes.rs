//! Finds each object's shape while it is parsed.
//!
//! Key sequences form a trie. Records repeat, so each state remembers the key that followed it last
//! time, and a right guess costs one string comparison and no hashing.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::document::{Document, GUESSES, Node, Shape, same_text};

/// Shapes with more keys than this get a hash index.
const SEARCHED_KEYS: usize = 8;

/// A sequence of keys. The empty sequence is [`Shapes::EMPTY`].
pub(super) type State = u32;

struct Step {
    previous: State,
    key: Node,
    likely_next: State,
    /// The first key of the object that was last found under this key.
    likely_nested: State,
    shape: Option<u32>,
}

pub(super) struct Shapes {
    steps: Vec<Step>,
    transitions: HashTable<State>,
}

impl Shapes {
    pub(super) const EMPTY: State = 0;

    pub(super) fn new() -> Self {
        let empty = Step { previous: State::MAX, key: Node::Null, likely_next: 0, likely_nested: 0, shape: None };
        Self { steps: vec![empty], transitions: HashTable::new() }
    }

    /// The state after the first key of an object that sits under `outer`.
    #[inline]
    pub(super) fn first(&mut self, document: &mut Document, outer: State, key: &str) -> State {
        let state = self.follow(document, Self::EMPTY, self.steps[outer as usize].likely_nested, key);
        self.steps[outer as usize].likely_nested = state;
        state
    }

    #[inline]
    pub(super) fn next(&mut self, document: &mut Document, from: State, key: &str) -> State {
        let state = self.follow(document, from, self.steps[from as usize].likely_next, key);
        self.steps[from as usize].likely_next = state;
        state
    }

    #[inline(always)]
    fn follow(&mut self, document: &mut Document, from: State, guess: State, key: &str) -> State {
        if self.steps[guess as usize].is(document, from, key) { guess } else { self.look_up(document, from, key) }
    }

    #[inline(never)]
    fn look_up(&mut self, document: &mut Document, from: State, key: &str) -> State {
        let steps = &mut self.steps;
        let rehash = |&state: &State| {
            let step = &steps[state as usize];
            document.hasher.hash_one((step.previous, document.text_of(step.key).0))
        };
        let hash = document.hasher.hash_one((from, key));
        match self.transitions.entry(hash, |&state| steps[state as usize].is(document, from, key), rehash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let state = *entry.insert(steps.len() as State).get();
                let key = document.add_text(key);
                steps.push(Step { previous: from, key, likely_next: 0, likely_nested: 0, shape: None });
                state
            }
        }
    }

    /// The shape of an object that ends in `state`, whose values are `values[start..]`.
    ///
    /// As in Python, a repeated key keeps its first position and its last value.
    #[inline]
    pub(super) fn finish(
        &mut self,
        document: &mut Document,
        state: State,
        values: &mut Vec<Node>,
        start: usize,
    ) -> u32 {
        let shape = match self.steps[state as usize].shape {
            Some(shape) => shape,
            None => self.create(document, state),
        };
        let distinct = document.keys(shape).len();
        if distinct < values.len() - start {
            let written = values.split_off(start);
            values.resize(start + distinct, Node::Null);
            for (key, value) in self.keys(state).into_iter().zip(written) {
                let position = document.key_position(shape, document.text_of(key).0).unwrap_or(0);
                values[start + position as usize] = value;
            }
        }
        shape
    }

    fn keys(&self, mut state: State) -> Vec<Node> {
        let mut keys = Vec::new();
        while state != Self::EMPTY {
            keys.push(self.steps[state as usize].key);
            state = self.steps[state as usize].previous;
        }
        keys.reverse();
        keys
    }

    #[cold]
    fn create(&mut self, document: &mut Document, state: State) -> u32 {
        let keys = self.keys(state);
        let first = document.nodes.len() as u32;
        let (mut index, mut guesses) = (HashTable::with_capacity(keys.len()), [0; GUESSES]);
        for key in keys {
            let text = document.bytes_of(key);
            let key_at = |position: &u32| document.bytes_of(document.node(first + position));
            let is_same = |position: &u32| key_at(position) == text;
            let rehash = |position: &u32| document.hasher.hash_one(key_at(position));
            if let Entry::Vacant(entry) = index.entry(document.hasher.hash_one(text), is_same, rehash) {
                let position = *entry.insert(document.nodes.len() as u32 - first).get();
                guesses[Shape::guess_for(text)] = u8::try_from(position + 1).unwrap_or(1);
                document.nodes.push(key);
            }
        }
        let index = (index.len() > SEARCHED_KEYS).then(|| Box::new(index));
        document.shapes.push(Shape { keys: first..document.nodes.len() as u32, index, guesses });
        let shape = document.shapes.len() as u32 - 1;
        self.steps[state as usize].shape = Some(shape);
        shape
    }
}

impl Step {
    #[inline]
    fn is(&self, document: &Document, from: State, key: &str) -> bool {
        self.previous == from && same_text(document.bytes_of(self.key), key.as_bytes())
    }
}
