//! Finds the few records that a report lists, from the root down.
//!
//! A document can name any record from the record up, but first indexes all its values for that, which would cost
//! more than many runs do. This reads only the arrays and objects on the way.

use foldhash::HashMap;

use super::citations::Input;
use super::places::Found;
use crate::response::{Document, Node};

#[derive(Default)]
pub(super) struct Locator {
    /// By the record number of an object or a mixed array that was passed through: the containers in it, ascending, with their positions.
    inner: HashMap<u32, Vec<(u32, u32)>>,
}

impl Locator {
    /// The JSON Pointer and the value of the record with this number.
    pub(super) fn locate<'a>(&mut self, input: &'a Input, number: u32) -> (String, Found<'a>) {
        let (document, wanted) = (&*input.response.0, number - input.records.start);
        let (mut pointer, mut found) = (String::new(), Found::root(document));
        while let Some(container) = found.node.container().filter(|&container| container != wanted) {
            // Containers are numbered in document order, so it is inside the last that starts no later.
            let position = search_elements(found, wanted).or_else(|| {
                let inner = self.inner.entry(input.records.start + container).or_insert_with(|| containers_in(found));
                Some(inner[..inner.partition_point(|&(inner, _)| inner <= wanted)].last()?.1)
            });
            let Some(position) = position else { break };
            pointer.push('/');
            pointer += &match found.node {
                Node::Array(_) => position.to_string(),
                _ => Document::pointer_token(found.key(position)),
            };
            found.node = document.node(document.children(found.node).start + position);
        }
        (pointer, found)
    }
}

/// The last element of an array that starts no later than `wanted`. `None` if a scalar gets in the way of halving.
fn search_elements(array: Found, wanted: u32) -> Option<u32> {
    let Node::Array(_) = array.node else { return None };
    let mut has_met_scalar = false;
    let count = array.document.nodes(array.document.children(array.node)).partition_point(|element| {
        has_met_scalar |= element.container().is_none();
        element.container().is_some_and(|number| number <= wanted)
    });
    (count as u32).checked_sub(1).filter(|_| !has_met_scalar)
}

fn containers_in(parent: Found) -> Vec<(u32, u32)> {
    let numbered = |(position, child): (u32, Found)| Some((child.node.container()?, position));
    let mut inner: Vec<_> = (0..).zip(parent.children()).filter_map(numbered).collect();
    // A repeated key keeps its first position and takes its last value.
    inner.sort_unstable();
    inner
}
