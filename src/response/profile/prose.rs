//! Text that is too long to be a field's value in any ordinary sense.

use crate::response::quoting::quoted;
use crate::response::{Document, Node};

pub(super) const PROSE_CHARS: usize = 2000;

/// Says where the first prose is.
pub(super) fn find(document: &Document) -> Option<String> {
    let chars = |node| {
        let text = document.text_of(node).0;
        (text.len() >= PROSE_CHARS).then(|| text.chars().count()).filter(|&chars| chars >= PROSE_CHARS)
    };
    let refusal = |pointer: &str, chars| {
        format!(
            "the response holds prose: {chars} characters at {}, where the limit is {}",
            quoted(pointer, 200),
            PROSE_CHARS - 1
        )
    };
    let root = document.node(document.root());
    if let Some(chars) = chars(root) {
        return Some(refusal("", chars));
    }
    let mut pending = vec![root];
    while let Some(parent) = pending.pop() {
        let (Node::Array(number) | Node::Object(number)) = parent else { continue };
        let key = |position| {
            matches!(parent, Node::Object(_))
                .then(|| document.node(document.keys(document.container(number).len_or_shape).start + position))
        };
        for (position, child) in (0..).zip(document.children(parent)) {
            if let Some(chars) = chars(document.node(child)).or_else(|| key(position).and_then(chars)) {
                let token = key(position)
                    .map_or_else(|| position.to_string(), |key| Document::pointer_token(document.text_of(key).0));
                return Some(refusal(&format!("{}/{token}", document.pointer(number)), chars));
            }
        }
        let children = document.children(parent).rev().map(|child| document.node(child));
        pending.extend(children.filter(|child| matches!(child, Node::Array(_) | Node::Object(_))));
    }
    None
}
