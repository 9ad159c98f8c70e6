//! Reads a document column by column. A column is all the values at one path, and each value is in just one.

use num_traits::ToPrimitive;
use serde::Serialize;

use super::layout::{self, Grouping, Objects};
use super::texts::{Texts, kept};
use crate::response::{Document, Node};

/// The columns that are summarised in all, which bounds a profile's memory whatever the document is like.
const MAX_COLUMNS: usize = 10_000;
const MAX_DEPTH: usize = 32;
const MAX_LISTED_NUMBERS: usize = 12;

#[derive(Default)]
pub(super) struct Summary {
    pub(super) count: usize,
    pub(super) nulls: usize,
    /// One for each type other than null, the commonest first, with how many values have it.
    pub(super) kinds: Vec<(usize, Kind)>,
    /// It is a list of records or a map of them, or there is one inside it.
    pub(super) holds_records: bool,
}

pub(super) enum Kind {
    Bool {
        trues: usize,
    },
    Number(Numbers),
    Text(Texts),
    List {
        lengths: Lengths,
        items: Box<Summary>,
    },
    /// Lists of one length, in which each position is a column.
    Rows(Vec<Summary>),
    /// Objects whose keys are data.
    Map {
        lengths: Lengths,
        keys: Texts,
        values: Box<Summary>,
    },
    /// The fields that all variants share, and the variants if there are any.
    Record(Fields, Vec<Variant>),
    /// Containers of this type that lie too deep, or among too many others.
    Unread(&'static str),
}

#[derive(Default)]
pub(super) struct Fields {
    pub(super) fields: Vec<(String, Summary)>,
    pub(super) unread: usize,
}

pub(super) struct Variant {
    pub(super) count: usize,
    /// The key whose `values` tell the variant. With no values, having the key does. With no key, it is all the rest.
    pub(super) key: Option<String>,
    pub(super) values: Vec<String>,
    pub(super) fields: Fields,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Lengths {
    pub(super) min: usize,
    pub(super) max: usize,
    pub(super) total: usize,
}

impl Lengths {
    pub(super) fn of(lengths: impl Iterator<Item = usize>) -> Self {
        let merge = |a: Self, b: Self| Self { min: a.min.min(b.min), max: a.max.max(b.max), total: a.total + b.total };
        lengths.map(|len| Self { min: len, max: len, total: len }).reduce(merge).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub(super) fn as_float(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::Float(float) => float,
        }
    }

    fn order(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            _ => self.as_float().total_cmp(&other.as_float()),
        }
    }

    pub(super) fn widen(self, range: &mut Option<[Self; 2]>) {
        let [min, max] = range.unwrap_or([self; 2]);
        *range = Some([std::cmp::min_by(min, self, Self::order), std::cmp::max_by(max, self, Self::order)]);
    }
}

#[derive(Default)]
pub(super) struct Numbers {
    pub(super) floats: usize,
    pub(super) not_finite: usize,
    pub(super) range: Option<[Number; 2]>,
    /// Every value in ascending order, if there are few.
    pub(super) values: Vec<Number>,
}

impl Numbers {
    fn of(document: &Document, nodes: &[Node]) -> Self {
        let mut numbers = Self::default();
        for &node in nodes {
            numbers.floats += usize::from(matches!(node, Node::Float(_)));
            let number = match node {
                Node::Int(int) => Number::Int(int.into()),
                Node::WideInt(word) => Number::Int(document.wide_int(word)),
                Node::Float(word) => Number::Float(document.float(word)),
                Node::BigInt(index) => {
                    Number::Float(document.big_int(index).to_f64().unwrap_or_default().clamp(f64::MIN, f64::MAX))
                }
                _ => continue,
            };
            if !number.as_float().is_finite() {
                numbers.not_finite += 1;
                continue;
            }
            number.widen(&mut numbers.range);
            if numbers.values.len() <= MAX_LISTED_NUMBERS
                && let Err(position) = numbers.values.binary_search_by(|listed| listed.order(&number))
            {
                numbers.values.insert(position, number);
            }
        }
        if numbers.values.len() > MAX_LISTED_NUMBERS {
            numbers.values.clear();
        }
        numbers
    }
}

/// Which of the types other than null a node has, as an index.
pub(super) fn type_of(node: Node) -> Option<usize> {
    match node {
        Node::Null => None,
        Node::Bool(_) => Some(0),
        Node::Int(_) | Node::WideInt(_) | Node::Float(_) | Node::BigInt(_) => Some(1),
        Node::Text { .. } | Node::LongText { .. } => Some(2),
        Node::Array(_) => Some(3),
        Node::Object(_) => Some(4),
    }
}

impl Summary {
    pub(super) fn of_document(document: &Document) -> Self {
        let root = document.node(document.root());
        let mut summary = Reader { document, depth: 0, columns_left: MAX_COLUMNS }.column(vec![root], false);
        if let [(_, Kind::Text(texts))] = &mut summary.kinds[..] {
            texts.read_lines(document.text_of(root).0);
        }
        summary
    }

    pub(super) fn has_containers(&self) -> bool {
        self.kinds.iter().any(|(_, kind)| !matches!(kind, Kind::Bool { .. } | Kind::Number(_) | Kind::Text(_)))
    }
}

impl Kind {
    fn holds_records(&self) -> bool {
        match self {
            Self::List { items, .. } | Self::Map { values: items, .. } => items.has_containers(),
            Self::Record(shared, variants) => {
                let own = variants.iter().flat_map(|variant| &variant.fields.fields);
                shared.fields.iter().chain(own).any(|(_, field)| field.holds_records)
            }
            _ => false,
        }
    }
}

struct Reader<'a> {
    document: &'a Document,
    depth: usize,
    columns_left: usize,
}

impl Reader<'_> {
    fn column(&mut self, nodes: Vec<Node>, are_list_items: bool) -> Summary {
        self.columns_left = self.columns_left.saturating_sub(1);
        let mut summary = Summary { count: nodes.len(), ..Summary::default() };
        let mut by_type: [Vec<Node>; 5] = Default::default();
        for node in nodes {
            match type_of(node) {
                Some(index) => by_type[index].push(node),
                None => summary.nulls += 1,
            }
        }
        self.depth += 1;
        for nodes in by_type.into_iter().filter(|nodes| !nodes.is_empty()) {
            summary.kinds.push((nodes.len(), self.kind(&nodes, are_list_items)));
        }
        self.depth -= 1;
        summary.kinds.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        summary.holds_records = summary.kinds.iter().any(|(_, kind)| kind.holds_records());
        summary
    }

    /// Summarises some values of one type.
    fn kind(&mut self, nodes: &[Node], are_list_items: bool) -> Kind {
        let is_spent = self.depth > MAX_DEPTH || self.columns_left == 0;
        match nodes[0] {
            Node::Bool(_) => Kind::Bool { trues: nodes.iter().filter(|node| matches!(node, Node::Bool(true))).count() },
            Node::Text { .. } | Node::LongText { .. } => Kind::Text(Texts::of(self.document, nodes)),
            Node::Array(_) if is_spent => Kind::Unread("list"),
            Node::Object(_) if is_spent => Kind::Unread("dict"),
            Node::Array(_) => self.lists(nodes, are_list_items),
            Node::Object(_) => self.objects(nodes),
            _ => Kind::Number(Numbers::of(self.document, nodes)),
        }
    }

    fn lengths(&self, containers: &[Node]) -> Lengths {
        Lengths::of(containers.iter().map(|&container| self.document.children(container).len()))
    }

    fn children(&self, containers: &[Node]) -> Vec<Node> {
        containers.iter().flat_map(|&container| layout::values(self.document, container)).collect()
    }

    fn lists(&mut self, lists: &[Node], are_list_items: bool) -> Kind {
        let (document, lengths) = (self.document, self.lengths(lists));
        if are_list_items
            && lengths.min == lengths.max
            && lengths.max <= self.columns_left
            && layout::are_rows(document, lists)
        {
            let column =
                |position| lists.iter().map(|&row| document.node(document.children(row).start + position)).collect();
            return Kind::Rows((0..lengths.max as u32).map(|position| self.column(column(position), false)).collect());
        }
        Kind::List { lengths, items: Box::new(self.column(self.children(lists), true)) }
    }

    fn objects(&mut self, nodes: &[Node]) -> Kind {
        let document = self.document;
        let (shared, groups) = match layout::choose(&Objects::new(document, nodes)) {
            Grouping::Map => {
                let keys: Vec<_> = nodes.iter().flat_map(|&object| layout::key_nodes(document, object)).collect();
                let (lengths, keys) = (self.lengths(nodes), Texts::of(document, &keys));
                return Kind::Map { lengths, keys, values: Box::new(self.column(self.children(nodes), false)) };
            }
            Grouping::Records { shared, groups } => (shared, groups),
        };
        let parts = groups.len() + 1;
        let is_shared = |key: &str| shared.as_ref().is_none_or(|shared| shared.contains(key));
        let fields = self.with_share_of(parts, |reader| reader.fields(nodes, &is_shared));
        let variants = groups.into_iter().zip((1..parts).rev()).map(|(group, parts)| Variant {
            count: group.objects.len(),
            key: group.key.map(kept),
            values: group.values.into_iter().map(kept).collect(),
            fields: self.with_share_of(parts, |reader| reader.fields(&group.objects, &|key| !is_shared(key))),
        });
        Kind::Record(fields, variants.collect())
    }

    fn fields(&mut self, nodes: &[Node], is_wanted: &dyn Fn(&str) -> bool) -> Fields {
        let mut columns = Objects::new(self.document, nodes).columns(is_wanted);
        let unread = columns.len().saturating_sub(self.columns_left);
        columns.truncate(self.columns_left);
        // A scalar takes one column, so the rest are divided among the containers.
        let is_nested = |column: &[Node]| column.iter().any(|node| matches!(node, Node::Array(_) | Node::Object(_)));
        let mut nested_left = columns.iter().filter(|(_, column)| is_nested(column)).count();
        self.columns_left -= columns.len();
        let fields = columns.into_iter().map(|(key, column)| {
            let parts = nested_left.max(1);
            nested_left -= usize::from(is_nested(&column));
            let read = |reader: &mut Self| {
                reader.columns_left += 1;
                reader.column(column, false)
            };
            (kept(key), self.with_share_of(parts, read))
        });
        Fields { fields: fields.collect(), unread }
    }

    /// Lets `read` use its share of the columns that are left, so that one vast field does not starve its siblings.
    fn with_share_of<T>(&mut self, parts: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let withheld = self.columns_left - self.columns_left / parts;
        self.columns_left -= withheld;
        let outcome = read(self);
        self.columns_left += withheld;
        outcome
    }
}
