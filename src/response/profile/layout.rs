//! Decides how the objects at one path are best described: as a map, as records, or as variants of records.

use std::collections::BTreeSet;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::summary::type_of;
use crate::response::{Document, Node};

/// With more keys than this, objects are maps whatever they hold.
const MAX_FIELDS: usize = 2000;
const MAX_VARIANTS: usize = 64;
/// A tag is chosen on about this many objects. All of them are then sorted by it.
const SAMPLE: usize = 400;
const MAX_TAGS_TRIED: usize = 8;
/// Keys that are taken for tags even where there are too few objects to tell.
const USUAL_TAGS: [&str; 7] = ["type", "kind", "object", "event", "__typename", "@type", "resourceType"];

type Ordered<K, V> = IndexMap<K, V, RandomState>;

pub(super) enum Grouping<'a> {
    Map,
    /// `shared` has the keys that are described once for all groups. With no groups, that is every key.
    Records {
        shared: Option<HashSet<&'a str>>,
        groups: Vec<Group<'a>>,
    },
}

pub(super) struct Group<'a> {
    pub(super) key: Option<&'a str>,
    pub(super) values: Vec<&'a str>,
    pub(super) objects: Vec<Node>,
}

pub(super) fn values(document: &Document, container: Node) -> impl Iterator<Item = Node> {
    document.children(container).map(|child| document.node(child))
}

fn shape(document: &Document, node: Node) -> Option<u32> {
    if let Node::Object(number) = node { Some(document.container(number).len_or_shape) } else { None }
}

pub(super) fn key_nodes(document: &Document, object: Node) -> impl Iterator<Item = Node> {
    shape(document, object).map_or(0..0, |shape| document.keys(shape)).map(|key| document.node(key))
}

fn keys(document: &Document, object: Node) -> impl Iterator<Item = &str> {
    key_nodes(document, object).map(|key| document.text_of(key).0)
}

/// Whether lists of one length are the rows of a table, and not runs of like values.
pub(super) fn are_rows(document: &Document, lists: &[Node]) -> bool {
    let types = || values(document, lists[0]).filter_map(type_of);
    let are_scalars = values(document, lists[0]).all(|value| !matches!(value, Node::Array(_) | Node::Object(_)));
    match document.children(lists[0]).len() {
        _ if lists.len() < 2 => false,
        2..=16 if are_scalars => true,
        len => len <= MAX_FIELDS && types().min() != types().max(),
    }
}

/// Some objects, and their keys.
pub(super) struct Objects<'a, 'n> {
    document: &'a Document,
    nodes: &'n [Node],
    /// The first object of each shape, and how many have it.
    shapes: Ordered<u32, (Node, usize)>,
    /// How many objects have each key. It stops just past [`MAX_FIELDS`].
    keys: Ordered<&'a str, usize>,
}

impl<'a, 'n> Objects<'a, 'n> {
    pub(super) fn new(document: &'a Document, nodes: &'n [Node]) -> Self {
        let mut objects = Self { document, nodes, shapes: Ordered::default(), keys: Ordered::default() };
        for &node in nodes {
            objects.shapes.entry(shape(document, node).unwrap_or_default()).or_insert((node, 0)).1 += 1;
        }
        for (key, count) in
            objects.shapes.values().flat_map(|&(node, count)| keys(document, node).map(move |key| (key, count)))
        {
            if objects.keys.len() > MAX_FIELDS {
                break;
            }
            *objects.keys.entry(key).or_default() += count;
        }
        objects
    }

    /// The values under each wanted key.
    pub(super) fn columns(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(&'a str, Vec<Node>)> {
        let wanted = self.keys.iter().filter(|(key, _)| is_wanted(key));
        let mut columns: Ordered<_, _> = wanted.map(|(&key, &count)| (key, Vec::with_capacity(count))).collect();
        let (mut last_shape, mut places) = (None, Vec::new());
        for &object in self.nodes {
            if shape(self.document, object) != last_shape {
                last_shape = shape(self.document, object);
                places = keys(self.document, object).map(|key| columns.get_index_of(key)).collect();
            }
            for (place, value) in places.iter().zip(values(self.document, object)) {
                place.iter().for_each(|&place| columns[place].push(value));
            }
        }
        columns.into_iter().collect()
    }

    fn text_under(&self, object: Node, key: &str) -> Option<&'a str> {
        let position = self.document.key_position(shape(self.document, object)?, key)?;
        let value = self.document.node(self.document.children(object).start + position);
        matches!(value, Node::Text { .. }).then(|| self.document.text_of(value).0)
    }

    /// Whether the keys are data, such as ids, dates or names, and not the names of fields.
    fn are_maps(&self) -> bool {
        let (document, key_count) = (self.document, self.keys.len());
        let members =
            || self.nodes.iter().flat_map(|&object| values(document, object)).filter(|value| type_of(*value).is_some());
        let are_alike = members().map(type_of).min() == members().map(type_of).max();
        let entries: usize = self.keys.values().sum();
        let keys_recur = self.nodes.len() > 1 && entries * 2 > key_count * self.nodes.len();
        let most_keys = |test: fn(&str) -> bool| self.keys.keys().filter(|key| test(key)).count() * 10 >= key_count * 9;
        match members().next() {
            _ if key_count > MAX_FIELDS => true,
            _ if key_count < 2 => false,
            _ if most_keys(is_id) && (are_alike || key_count > 20) => {
                key_count > 20 || !keys_recur || most_keys(has_no_word)
            }
            _ if keys_recur || !are_alike => false,
            Some(Node::Object(_)) => {
                let inner: Vec<_> = members().take(SAMPLE).collect();
                let inner_keys = Objects::new(document, &inner).keys;
                let are_similar = inner_keys.values().sum::<usize>() * 2 > inner_keys.len() * inner.len();
                let least = if most_keys(has_digit) { 2 } else { 6 };
                key_count >= least && (are_similar || key_count > 100)
            }
            _ if most_keys(has_digit) => key_count >= 12,
            Some(Node::Text { .. } | Node::LongText { .. }) => key_count > 100,
            _ => key_count > 40,
        }
    }

    /// An object's keys, and if `nested`, those of the objects directly in it.
    fn traits(&self, object: Node, nested: bool) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let document = self.document;
        keys(document, object).zip(values(document, object)).flat_map(move |(key, value)| {
            let inner = keys(document, value).take(if nested { 32 } else { 0 });
            [(key, None)].into_iter().chain(inner.map(move |inner| (key, Some(inner))))
        })
    }

    /// The key whose text best tells which other keys an object has.
    fn find_tag(&self, nested: bool) -> Option<&'a str> {
        let spread = self.nodes.iter().step_by(self.nodes.len().div_ceil(SAMPLE)).copied();
        // A rare variant must not be missed, so each shape is in the sample.
        let rare =
            self.shapes.values().map(|&(first, _)| first).take(if self.nodes.len() > SAMPLE { SAMPLE } else { 0 });
        let sample: Vec<_> = spread.chain(rare).collect();
        // How many traits are absent from an object although others with the same tag have them.
        let gaps = |tag: Option<&str>| {
            let mut groups: HashMap<_, (usize, HashSet<_>)> = HashMap::default();
            let mut present = 0;
            for &object in &sample {
                let (count, traits) = groups.entry(tag.and_then(|tag| self.text_under(object, tag))).or_default();
                *count += 1;
                traits.extend(self.traits(object, nested).inspect(|_| present += 1));
            }
            groups.values().map(|(count, traits)| count * traits.len()).sum::<usize>() - present
        };
        let untagged = Some(gaps(None)).filter(|&gaps| gaps > 0)?;
        let could_be_tag = |key: &&str| {
            let tags: Option<HashSet<_>> = sample.iter().map(|&object| self.text_under(object, key)).collect();
            let most = if USUAL_TAGS.contains(key) { sample.len() } else { sample.len() / 4 };
            tags.is_some_and(|tags| (2..=most.min(MAX_VARIANTS)).contains(&tags.len()))
        };
        let mut candidates: Vec<_> = self.keys.keys().copied().filter(could_be_tag).collect();
        candidates.sort_by_key(|key| !USUAL_TAGS.contains(key));
        let scored = candidates.into_iter().take(MAX_TAGS_TRIED).map(|tag| (gaps(Some(tag)), tag));
        scored.min_by_key(|&(gaps, _)| gaps).filter(|&(gaps, _)| gaps * 2 < untagged).map(|(_, tag)| tag)
    }

    fn grouped_by_tag(&self, nested: bool) -> Option<Vec<Group<'a>>> {
        let tag = self.find_tag(nested)?;
        let mut by_value: Ordered<_, Vec<Node>> = Ordered::default();
        for &object in self.nodes {
            let value = self
                .text_under(object, tag)
                .filter(|&value| by_value.len() < MAX_VARIANTS || by_value.contains_key(&Some(value)));
            by_value.entry(value).or_default().push(object);
        }
        // Values whose objects look the same make one variant.
        let mut groups = Ordered::default();
        for (value, objects) in by_value {
            let key = value.map(|_| tag);
            let group = groups.entry((key, self.all_traits(&objects, nested))).or_insert(Group {
                key,
                values: Vec::new(),
                objects: Vec::new(),
            });
            group.values.extend(value);
            group.objects.extend(objects);
        }
        Some(groups.into_values().collect())
    }

    fn all_traits(&self, objects: &[Node], nested: bool) -> BTreeSet<(&'a str, Option<&'a str>)> {
        let mut shapes = HashSet::default();
        let unlike = objects.iter().filter(|&&object| nested || shapes.insert(shape(self.document, object)));
        let mut traits = HashSet::default();
        unlike.for_each(|&object| traits.extend(self.traits(object, nested)));
        traits.into_iter().collect()
    }

    /// Groups untagged objects by keys that never occur together, if nearly every object has one of those.
    fn grouped_by_marker(&self) -> Option<Vec<Group<'a>>> {
        if self.shapes.len() > SAMPLE {
            return None;
        }
        let mut shapes_with: Ordered<&str, Vec<usize>> = Ordered::default();
        for (index, &(object, _)) in self.shapes.values().enumerate() {
            keys(self.document, object).for_each(|key| shapes_with.entry(key).or_default().push(index));
        }
        shapes_with.retain(|_, shapes| shapes.len() < self.shapes.len());
        shapes_with.sort_by_cached_key(|key, _| std::cmp::Reverse(self.keys.get(key)));
        let mut markers = vec![None; self.shapes.len()];
        for (key, shapes) in &shapes_with {
            if shapes.iter().all(|&shape| markers[shape].is_none()) {
                shapes.iter().for_each(|&shape| markers[shape] = Some(*key));
            }
        }
        let mut groups: Ordered<_, Vec<Node>> = Ordered::default();
        for &object in self.nodes {
            let marker = markers[self.shapes.get_index_of(&shape(self.document, object)?)?];
            groups.entry(marker).or_default().push(object);
        }
        let (unmarked, marked) = (groups.get(&None).map_or(0, Vec::len), groups.keys().flatten().count());
        let groups = groups.into_iter().map(|(key, objects)| Group { key, values: Vec::new(), objects });
        ((2..=MAX_VARIANTS).contains(&marked) && unmarked * 10 <= self.nodes.len()).then(|| groups.collect())
    }

    /// The keys that every group has, with the same keys inside them if `nested`.
    fn shared_keys(&self, groups: &[Group], nested: bool) -> HashSet<&'a str> {
        let mut groups_with: HashMap<_, usize> = HashMap::default();
        for group in groups {
            self.all_traits(&group.objects, nested)
                .into_iter()
                .for_each(|found| *groups_with.entry(found).or_default() += 1);
        }
        let mut shared: HashSet<_> = self.keys.keys().copied().collect();
        for ((key, _), _) in groups_with.iter().filter(|&(_, &count)| count < groups.len()) {
            shared.remove(key);
        }
        shared
    }
}

pub(super) fn choose<'a>(objects: &Objects<'a, '_>) -> Grouping<'a> {
    if objects.are_maps() {
        return Grouping::Map;
    }
    let groups = || {
        objects.grouped_by_tag(false).or_else(|| objects.grouped_by_tag(true)).or_else(|| objects.grouped_by_marker())
    };
    match (objects.nodes.len() > 1).then(groups).flatten().filter(|groups| groups.len() > 1) {
        Some(mut groups) => {
            groups.sort_by_key(|group| (group.key.is_none(), std::cmp::Reverse(group.objects.len())));
            Grouping::Records { shared: Some(objects.shared_keys(&groups, true)), groups }
        }
        None => Grouping::Records { shared: None, groups: Vec::new() },
    }
}

fn has_no_word(key: &str) -> bool {
    key.bytes().filter(u8::is_ascii_alphabetic).count() <= 2
}

fn has_digit(key: &str) -> bool {
    key.bytes().any(|byte| byte.is_ascii_digit())
}

/// Whether a key looks like a number, a date, a code or an address more than like a word.
fn is_id(key: &str) -> bool {
    let digits = key.bytes().filter(u8::is_ascii_digit).count();
    digits * 3 > key.len() && (digits > 2 || digits == key.len())
        || (key.contains('@') && key.contains('.') && !key.contains("odata"))
}
