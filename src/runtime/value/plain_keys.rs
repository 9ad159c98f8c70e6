//! Looks up the keys of most dicts, short texts, machine integers and rows of those, with no charge and no script code.

use std::rc::Rc;

use super::table::DictTable;
use super::{Text, Value};
use crate::budget::{BYTES_PER_STEP, memory, steps_to_look_up};
use crate::response::same_text;
use crate::runtime::ops::{hash_bytes, hash_plain_row, hash_small, is_plainly_same};

/// The hash of a key, and the position of its entry if there is one.
pub(super) type Place = (i64, Option<usize>);

/// In a [`Place`] that was recalled, and not searched for. No value hashes to this.
pub(super) const UNHASHED: i64 = -1;

// These stand for a position, so that a hash and a position come back in two registers.
const MISSING: usize = usize::MAX;
const UNKNOWN: usize = usize::MAX - 1;

/// `None` if the key or the table takes more.
#[inline(always)]
pub(super) fn locate(table: &DictTable, key: &Value) -> Option<Place> {
    match locate_plain_key(table, key) {
        (_, UNKNOWN) => None,
        (hash, MISSING) => Some((hash, None)),
        (hash, position) => Some((hash, Some(position))),
    }
}

/// Every arm that searches is a tail call.
#[inline(never)]
fn locate_plain_key(table: &DictTable, key: &Value) -> (i64, usize) {
    match key {
        _ if let Some((recent, text)) = key.recent_text()
            && let Some(position) = recent.recall(text, &table.version) =>
        {
            (UNHASHED, position.unwrap_or(MISSING))
        }
        _ if steps_to_look_up(table.len()) > 0 => (0, UNKNOWN),
        Value::Str(_, text) => locate_own_text(table, text),
        Value::InputStr(..) => locate_input_text(table, key),
        Value::Int(_, int) => locate_int(table, *int),
        Value::Tuple(..) => locate_row(table, key),
        _ => (0, UNKNOWN),
    }
}

/// A first entry of this hash that is not plainly the key takes a closer look than this gives.
#[inline(always)]
fn locate_hash(table: &DictTable, hash: i64, is_key: impl FnOnce(&Value) -> bool) -> (i64, usize) {
    match table.find(hash, |_| true) {
        None => (hash, MISSING),
        Some(position) if table.entries.get(position).is_some_and(|entry| is_key(&entry.key)) => (hash, position),
        Some(_) => (hash, UNKNOWN),
    }
}

#[inline(never)]
fn locate_int(table: &DictTable, int: i64) -> (i64, usize) {
    locate_hash(table, hash_small(int), |found| matches!(found, &Value::Int(_, found) if found == int))
}

#[inline(never)]
fn locate_row(table: &DictTable, key: &Value) -> (i64, usize) {
    let Some(hash) = key.as_tuple().and_then(hash_plain_row) else { return (0, UNKNOWN) };
    memory::owe_steps(4);
    locate_hash(table, hash, |found| is_plainly_same(found, key))
}

#[inline(never)]
fn locate_own_text(table: &DictTable, text: &Rc<Text>) -> (i64, usize) {
    if text.as_bytes().len() >= BYTES_PER_STEP {
        return (0, UNKNOWN);
    }
    locate_hash(
        table,
        text.hash(),
        #[inline(always)]
        |found| match found {
            Value::Str(_, found) if Rc::ptr_eq(found, text) => true,
            _ => found.text_bytes().is_some_and(|found| same_text(found, text.as_bytes())),
        },
    )
}

#[inline(never)]
fn locate_input_text(table: &DictTable, key: &Value) -> (i64, usize) {
    let Some(text) = key.text_bytes().filter(|text| text.len() < BYTES_PER_STEP) else { return (0, UNKNOWN) };
    let (hash, position) = locate_hash(
        table,
        hash_bytes(text),
        #[inline(always)]
        |found| found.is_same_input_text(key) || found.text_bytes().is_some_and(|found| same_text(found, text)),
    );
    if let Some((recent, text)) = key.recent_text().filter(|_| position != UNKNOWN) {
        recent.remember(text, &table.version, table.end(), (position != MISSING).then_some(position));
    }
    (hash, position)
}
