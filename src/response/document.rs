//! The flat form of a response: eight bytes a value, key lists shared by shape, all text in one buffer.
//!
//! The children of a container are adjacent in `nodes`. Containers are numbered in document order.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashTable;
use num_bigint::BigInt;
use prefetch_index::prefetch_index;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    Null,
    Bool(bool),
    Int(i32),
    /// An index into `words`.
    WideInt(u32),
    /// An index into `words`.
    Float(u32),
    /// An index into `big_ints`.
    BigInt(u32),
    Text {
        ascii: bool,
        len: u16,
        start: u32,
    },
    /// An index into `words`, which holds the start and the length.
    LongText {
        ascii: bool,
        word: u32,
    },
    /// A container number.
    Array(u32),
    /// A container number.
    Object(u32),
}

impl Node {
    /// The number of an array or an object.
    pub(crate) fn container(self) -> Option<u32> {
        if let Self::Array(number) | Self::Object(number) = self { Some(number) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Container {
    /// The node index of the first child.
    pub(crate) first: u32,
    /// An array's length, or an object's shape.
    pub(crate) len_or_shape: u32,
    /// The container that values in this one cite: the innermost array element around it, or else itself.
    pub(crate) owner: u32,
}

/// The keys of every object that has the same keys in the same order.
pub(super) struct Shape {
    /// Node indexes.
    pub(super) keys: Range<u32>,
    /// Key positions by hash. Small shapes are searched instead.
    pub(super) index: Option<Box<HashTable<u32>>>,
    /// By [`guess_for`](Self::guess_for), where to look first, counted from 1. Zero if no key gives that number.
    pub(super) guesses: [u8; GUESSES],
}

pub(super) const GUESSES: usize = 64;

const NODES_IN_A_LINE: usize = 8;

impl Shape {
    /// A hash that takes no loop, and so no branch that is hard to predict.
    #[inline(always)]
    pub(super) fn guess_for(key: &[u8]) -> usize {
        let byte = |position: usize| key.get(position).map_or(0, |&byte| usize::from(byte));
        (byte(0) + 3 * byte(key.len() / 2) + 5 * byte(key.len().wrapping_sub(1)) + 9 * key.len()) % GUESSES
    }
}

/// Where a container sits in its parent.
#[derive(Clone, Copy)]
struct Place {
    /// `Node::Null` for the root.
    parent: Node,
    position: u32,
}

#[derive(Default)]
pub(crate) struct Document {
    /// The root is last.
    pub(super) nodes: Vec<Node>,
    pub(super) containers: Vec<Container>,
    pub(super) shapes: Vec<Shape>,
    pub(super) words: Vec<u64>,
    pub(super) big_ints: Vec<BigInt>,
    pub(super) text: String,
    pub(super) hasher: foldhash::fast::RandomState,
    pub(crate) parse_time: std::time::Duration,
    /// The size of what it was read from, in UTF-8.
    pub(crate) source_bytes: usize,
    /// Built when a record is first named, since only citations look upwards.
    places: OnceLock<Vec<Place>>,
}

impl Document {
    pub(crate) fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn container_count(&self) -> u32 {
        self.containers.len() as u32
    }

    #[inline(always)]
    pub(crate) fn node(&self, index: u32) -> Node {
        self.nodes[index as usize]
    }

    /// The `find_` methods cannot panic, which lets their callers do without a stack frame.
    #[inline(always)]
    pub(crate) fn find_node(&self, index: u64) -> Option<&Node> {
        self.nodes.get(usize::try_from(index).ok()?)
    }

    #[inline(always)]
    pub(crate) fn find_container(&self, number: u32) -> Option<&Container> {
        self.containers.get(number as usize)
    }

    #[inline(always)]
    pub(crate) fn find_bytes(&self, start: u32, len: u16) -> Option<&[u8]> {
        self.text.as_bytes().get(start as usize..start as usize + usize::from(len))
    }

    pub(crate) fn nodes(&self, indexes: Range<u32>) -> &[Node] {
        &self.nodes[indexes.start as usize..indexes.end as usize]
    }

    #[inline(always)]
    pub(crate) fn container(&self, number: u32) -> Container {
        self.containers[number as usize]
    }

    #[inline(always)]
    pub(crate) fn wide_int(&self, word: u32) -> i64 {
        self.words[word as usize] as i64
    }

    #[inline(always)]
    pub(crate) fn float(&self, word: u32) -> f64 {
        f64::from_bits(self.words[word as usize])
    }

    pub(crate) fn big_int(&self, index: u32) -> &BigInt {
        &self.big_ints[index as usize]
    }

    /// The text of a node and whether it is ASCII. Empty for a node that is not text.
    #[inline(always)]
    pub(crate) fn text_of(&self, node: Node) -> (&str, bool) {
        let (start, len, ascii) = match node {
            Node::Text { ascii, len, start } => (start as usize, usize::from(len), ascii),
            Node::LongText { ascii, word } => {
                let bounds = self.words[word as usize];
                ((bounds >> 32) as usize, bounds as u32 as usize, ascii)
            }
            _ => (0, 0, true),
        };
        (self.text.get(start..).and_then(|rest| rest.get(..len)).unwrap_or_default(), ascii)
    }

    /// The same text as bytes, which spares checking its ends.
    #[inline(always)]
    pub(crate) fn bytes_of(&self, node: Node) -> &[u8] {
        match node {
            Node::Text { len, start, .. } => self.find_bytes(start, len).unwrap_or_default(),
            _ => self.long_text_bytes(node),
        }
    }

    #[cold]
    fn long_text_bytes(&self, node: Node) -> &[u8] {
        self.text_of(node).0.as_bytes()
    }

    /// Asks the processor for an object's values and those nested in it, which lie just before, and for later containers.
    #[inline(always)]
    pub(crate) fn prefetch(&self, object: u32) {
        let Some(container) = self.find_container(object) else { return };
        let start = (container.first as usize).wrapping_sub(2 * NODES_IN_A_LINE);
        for line in 0..6 {
            prefetch_index(&self.nodes, start.wrapping_add(line * NODES_IN_A_LINE));
        }
        prefetch_index(&self.containers, object as usize + 64);
    }

    /// The same for the objects that a loop in the document's order reaches some passes after this one.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, object: u32) {
        let Some(container) = self.find_container(object) else { return };
        for line in 0..6 {
            prefetch_index(&self.nodes, container.first as usize + (32 + line) * NODES_IN_A_LINE);
        }
        prefetch_index(&self.containers, object as usize + 96);
    }

    #[inline(always)]
    pub(crate) fn text(&self, index: u32) -> &str {
        self.text_of(self.node(index)).0
    }

    /// The node indexes of a shape's keys.
    #[inline]
    pub(crate) fn keys(&self, shape: u32) -> Range<u32> {
        self.shapes[shape as usize].keys.clone()
    }

    #[inline(always)]
    pub(crate) fn key_position(&self, shape: u32, key: impl AsRef<[u8]>) -> Option<u32> {
        let (key, shape) = (key.as_ref(), &self.shapes[shape as usize]);
        let guess = u32::from(shape.guesses[Shape::guess_for(key)].checked_sub(1)?);
        if self.is_text(self.node(shape.keys.start + guess), key) { Some(guess) } else { self.search_keys(shape, key) }
    }

    #[inline(never)]
    fn search_keys(&self, Shape { keys, index, .. }: &Shape, key: &[u8]) -> Option<u32> {
        let keys = self.nodes(keys.clone());
        match index {
            Some(index) => index.find(self.hasher.hash_one(key), |&at| self.is_text(keys[at as usize], key)).copied(),
            None => keys.iter().position(|&node| self.is_text(node, key)).map(|position| position as u32),
        }
    }

    /// The length is in the node, so most keys are passed over without a look at their text.
    #[inline(always)]
    fn is_text(&self, node: Node, text: &[u8]) -> bool {
        match node {
            Node::Text { len, start, .. } => {
                usize::from(len) == text.len() && self.find_bytes(start, len).is_some_and(|own| same_text(own, text))
            }
            _ => self.long_text_bytes(node) == text,
        }
    }

    /// The node indexes of the values in an array or object. Empty for other nodes.
    #[inline]
    pub(crate) fn children(&self, node: Node) -> Range<u32> {
        let (Node::Array(number) | Node::Object(number)) = node else { return 0..0 };
        let Container { first, len_or_shape, .. } = self.container(number);
        let len = if matches!(node, Node::Array(_)) { len_or_shape } else { self.keys(len_or_shape).len() as u32 };
        first..first + len
    }

    fn places(&self) -> &[Place] {
        self.places.get_or_init(|| {
            let mut places = vec![Place { parent: Node::Null, position: 0 }; self.containers.len()];
            let mut pending = vec![self.node(self.root())];
            while let Some(parent) = pending.pop() {
                for (position, child) in (0..).zip(self.children(parent)) {
                    if let node @ (Node::Array(number) | Node::Object(number)) = self.node(child) {
                        places[number as usize] = Place { parent, position };
                        pending.push(node);
                    }
                }
            }
            places
        })
    }

    /// The containers that a value can cite. One that a duplicate key replaced is not among them.
    pub(crate) fn records(&self) -> impl Iterator<Item = u32> {
        let reachable = |number: u32| number == 0 || !matches!(self.places()[number as usize].parent, Node::Null);
        (0..self.container_count()).filter(move |&number| self.container(number).owner == number && reachable(number))
    }

    /// The node of a container. A document that is one scalar has only its root to cite.
    pub(crate) fn node_of(&self, container: u32) -> Node {
        match self.places().get(container as usize) {
            Some(place) if container > 0 => self.node(self.children(place.parent).start + place.position),
            _ => self.node(self.root()),
        }
    }

    /// What holds a container, and at which position. The root has none.
    pub(crate) fn parent(&self, container: u32) -> Option<(Node, u32)> {
        let Place { parent, position } = *self.places().get(container as usize)?;
        parent.container().map(|_| (parent, position))
    }

    /// The JSON Pointer of a container.
    pub(crate) fn pointer(&self, container: u32) -> String {
        let mut tokens = Vec::new();
        let mut place = self.places().get(container as usize);
        while let Some(&Place { parent: parent @ (Node::Array(number) | Node::Object(number)), position }) = place {
            tokens.push(match parent {
                Node::Array(_) => position.to_string(),
                _ => Self::pointer_token(self.text(self.keys(self.container(number).len_or_shape).start + position)),
            });
            place = self.places().get(number as usize);
        }
        tokens.iter().rev().flat_map(|token| ["/", token]).collect()
    }

    /// Escapes a key for use in a JSON Pointer.
    pub(crate) fn pointer_token(key: &str) -> String {
        key.replace('~', "~0").replace('/', "~1")
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let indexes: usize =
            self.shapes.iter().filter_map(|shape| shape.index.as_ref()).map(|index| index.allocation_size()).sum();
        let digits: usize = self.big_ints.iter().map(|int| int.bits().div_ceil(8) as usize).sum();
        size_of_val(&*self.nodes)
            + size_of_val(&*self.containers)
            + size_of_val(&*self.shapes)
            + size_of_val(&*self.words)
            + size_of_val(&*self.big_ints)
            + self.text.capacity()
            + indexes
            + digits
    }

    /// Appends `text` to the buffer and returns its node.
    #[inline]
    pub(super) fn add_text(&mut self, text: &str) -> Node {
        let (start, ascii) = (self.text.len() as u32, text.is_ascii());
        self.text.push_str(text);
        match u16::try_from(text.len()) {
            Ok(len) => Node::Text { ascii, len, start },
            Err(_) => Node::LongText { ascii, word: self.add_word(u64::from(start) << 32 | text.len() as u64) },
        }
    }

    #[inline]
    pub(super) fn add_word(&mut self, word: u64) -> u32 {
        self.words.push(word);
        self.words.len() as u32 - 1
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.containers.shrink_to_fit();
        self.shapes.shrink_to_fit();
        self.words.shrink_to_fit();
        self.big_ints.shrink_to_fit();
        self.text.shrink_to_fit();
    }
}

/// `a == b`, without a call for short text.
#[inline(always)]
pub(crate) fn same_text(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }

    a.len() == b.len()
        && match a.len() {
            8..=16 => same_ends::<8>(a, b),
            17..=32 => same_ends::<16>(a, b),
            4..8 => same_ends::<4>(a, b),
            2..4 => same_ends::<2>(a, b),
            0..2 => a.first() == b.first(),
            _ => a == b,
        }
}
