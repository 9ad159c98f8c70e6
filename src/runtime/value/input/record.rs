//! An object of an input: reading its keys, with what sites have cached, and keeping what a script writes to it.

use std::ops::Range;
use std::rc::Rc;

use super::{BYTES_PER_MAP_ENTRY, Edit, Elements, OVERWRITTEN, Page, PageIndex};
use crate::budget::BYTES_PER_STEP;
use crate::response::Node;
use crate::runtime::prelude::*;
use crate::runtime::value::table::DictTable;
use crate::runtime::value::{Number, OwnDict};

/// Where a site last found its constant key.
#[derive(Clone, Copy, Default)]
pub(in crate::runtime) struct FieldCache {
    /// Shapes, each in the entry that its last bits pick, and the key's position in them. A document has no more
    /// shapes than containers, so counted from its first record a shape is unique across inputs, and never zero.
    shapes: [(u32, u32); 4],
    /// In the entries of a dict of the script's own.
    pub(in crate::runtime::value) own_position: u32,
}

/// The position of a key that a shape lacks. It leads past the last node of any document.
const LACKING: u32 = u32::MAX;

/// A borrowed object of an input.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(super) page: &'a Rc<Page>,
    pub(super) number: u32,
}

/// A value seen where it lies, for a test that need not take a handle to it.
#[derive(Clone, Copy)]
pub(in crate::runtime) enum Glimpse<'a> {
    None,
    Bool(bool),
    Number(Number),
    Text(&'a [u8]),
}

impl<'a> Glimpse<'a> {
    /// A scalar, and what it cites.
    #[inline(always)]
    pub(in crate::runtime) fn of(value: &'a Value) -> Option<(Self, Origin)> {
        let glimpse = match value {
            Value::None(_) => Self::None,
            Value::Bool(_, flag) => Self::Bool(*flag),
            _ if let Some(number) = value.as_number() => Self::Number(number),
            _ => Self::Text(value.text_bytes()?),
        };
        Some((glimpse, value.origin()))
    }

    #[inline(always)]
    pub(in crate::runtime) fn is_true(self) -> bool {
        match self {
            Self::None => false,
            Self::Bool(flag) => flag,
            Self::Number(number) => !number.is_zero(),
            Self::Text(text) => !text.is_empty(),
        }
    }
}

impl<'a> Record<'a> {
    /// The node of a constant key with its index, and what it cites, if `cache` knows where this record has it.
    #[inline(always)]
    fn cached_node(self, cache: &FieldCache) -> Option<((u32, &'a Node), Origin)> {
        let container = self.page.document().find_container(self.number)?;
        let (shape, position) = cache.shapes[container.len_or_shape as usize % cache.shapes.len()];
        if u64::from(shape) != self.page.first_shape.get() + u64::from(container.len_or_shape) {
            return None;
        }
        let index = u64::from(container.first) + u64::from(position);
        let node = self.page.document().find_node(index)?;
        Some(((index as u32, node), self.page.owner_of(container)))
    }

    #[inline(always)]
    pub(in crate::runtime) fn glimpse_cached(self, cache: &FieldCache) -> Option<(Glimpse<'a>, Origin)> {
        let (document, ((_, node), holder)) = (self.page.document(), self.cached_node(cache)?);
        let glimpse = match *node {
            Node::Null => Glimpse::None,
            Node::Bool(flag) => Glimpse::Bool(flag),
            Node::Int(int) => Glimpse::Number(Number::int(int.into())),
            Node::Float(word) => Glimpse::Number(Number::float(document.float(word))),
            Node::Text { start, len, .. } => Glimpse::Text(document.find_bytes(start, len)?),
            _ => return None,
        };
        Some((glimpse, holder))
    }

    #[inline(always)]
    pub(in crate::runtime) fn to_value(self) -> Value {
        Value::Record(PageIndex::of(self.number), self.page.origin_of(self.number), self.page.clone())
    }

    /// The record under a constant key, where that takes no call.
    #[inline(always)]
    pub(in crate::runtime) fn inner_cached(self, cache: &FieldCache) -> Option<Self> {
        match *self.cached_node(cache)?.0.1 {
            Node::Object(number) if self.page.holds(number) => Some(Self { number, ..self }),
            _ => None,
        }
    }

    /// Reads a constant key where that takes no call. False if it does.
    #[inline(always)]
    pub(in crate::runtime) fn read_quickly(self, cache: &FieldCache, out: &mut Value) -> bool {
        let Some((node, holder)) = self.cached_node(cache) else { return false };
        self.page.read_quickly(node, holder, out)
    }

    /// The same for a key that no site has cached.
    #[inline(never)]
    pub(in crate::runtime) fn read_key_quickly(self, key: &Value, out: &mut Value) -> bool {
        let document = self.page.document();
        if let Some(key) = key.text_bytes()
            && key.len() < BYTES_PER_STEP
            && self.page.first_shape.get() != OVERWRITTEN
            && let Some(container) = document.find_container(self.number)
            && let Some(position) = document.key_position(container.len_or_shape, key)
            && let index = container.first + position
            && let Some(node) = document.find_node(index.into())
        {
            return self.page.read_quickly((index, node), self.page.owner_of(container), out);
        }
        false
    }

    /// Whether it has a key, if the document alone tells that, at no charge.
    #[inline(never)]
    pub(in crate::runtime) fn has_key_quickly(self, key: &Value) -> Option<bool> {
        let key = key.text_bytes().filter(|key| key.len() < BYTES_PER_STEP && !self.page.has_edits())?;
        Some(self.page.document().key_position(self.shape(), key).is_some())
    }

    #[inline(always)]
    pub(super) fn shape(self) -> u32 {
        self.page.document().container(self.number).len_or_shape
    }

    fn keys(self) -> Range<u32> {
        self.page.document().keys(self.shape())
    }

    fn position(self, key: &str) -> Option<u32> {
        self.page.document().key_position(self.shape(), key)
    }

    #[inline(always)]
    pub(super) fn read_at(self, position: u32, out: &mut Value) -> Result<bool> {
        let container = &self.page.document().container(self.number);
        self.page.read_into(container.first + position, self.page.owner_of(container), out).map(|()| true)
    }

    #[inline(always)]
    pub(super) fn edit(self) -> Option<Edit> {
        if self.page.has_edits() { self.page.input.edits.borrow().get(&self.number).cloned() } else { None }
    }

    /// The entries that the script has written.
    pub(in crate::runtime) fn written(self) -> Option<Rc<OwnDict>> {
        self.edit().map(|edit| edit.written)
    }

    /// What each value in the document's version of the record cites, without what is nested in it.
    pub(in crate::runtime) fn member_origins(self) -> impl Iterator<Item = Origin> {
        let document = self.page.document();
        document.children(Node::Object(self.number)).map(move |child| match document.node(child) {
            Node::Array(number) | Node::Object(number) => self.page.origin_of(number),
            _ => self.page.origin_of(self.number),
        })
    }

    /// Looks up a constant key, and keeps `cache` up to date.
    #[inline(always)]
    pub(in crate::runtime) fn read_cached<'k>(
        self,
        cache: &mut FieldCache,
        key: impl FnOnce() -> &'k str,
        out: &mut Value,
    ) -> Result<bool> {
        match self.cached_node(cache) {
            Some(((index, _), holder)) => self.page.read_into(index, holder, out).map(|()| true),
            None => self.read_and_cache(cache, key(), out),
        }
    }

    #[inline(never)]
    fn read_and_cache(self, cache: &mut FieldCache, key: &str, out: &mut Value) -> Result<bool> {
        let shape = self.page.first_record + self.shape();
        let entry = &mut cache.shapes[self.shape() as usize % cache.shapes.len()];
        if entry.0 != shape {
            *entry = (shape, self.position(key).unwrap_or(LACKING));
        }
        self.read_found(key, Some(entry.1).filter(|&position| position != LACKING), out)
    }

    #[inline(always)]
    fn read_text(self, key: &str, out: &mut Value) -> Result<bool> {
        self.read_found(key, self.position(key), out)
    }

    /// `position` is where the document has the key.
    #[inline(always)]
    fn read_found(self, key: &str, position: Option<u32>, out: &mut Value) -> Result<bool> {
        match position {
            Some(position) if self.page.first_shape.get() != OVERWRITTEN => self.read_at(position, out),
            None if !self.page.has_edits() => Ok(false),
            _ => self.read_with_edits(key, position, out),
        }
    }

    #[inline(never)]
    fn read_with_edits(self, key: &str, position: Option<u32>, out: &mut Value) -> Result<bool> {
        let edit = self.edit().filter(|edit| edit.detached || edit.written.has_text(key));
        match edit.map(|edit| (edit.written.get_text(key), edit.detached)) {
            Some((found @ Some(_), _) | (found, true)) => Ok(found.map(|value| out.put(value)).is_some()),
            _ => position.map_or(Ok(false), |position| self.read_at(position, out)),
        }
    }

    pub(in crate::runtime::value) fn get_text(self, key: &str) -> Result<Option<Value>> {
        let mut value = Value::UNBOUND;
        Ok(self.read_text(key, &mut value)?.then_some(value))
    }

    /// The array under a key. `None` if that is no array, or the script may have changed it.
    pub(in crate::runtime) fn elements(self, key: &[u8]) -> Hook<Elements> {
        let document = self.page.document();
        if self.page.first_shape.get() != OVERWRITTEN
            && key.len() < BYTES_PER_STEP
            && let Some(position) = document.key_position(self.shape(), key)
            && let Node::Array(number) = document.node(document.container(self.number).first + position)
        {
            return Elements::of(self.page, number);
        }
        Ok(None)
    }

    /// Copies the value of any key to `out`, and tells whether there is one.
    #[inline(never)]
    pub(in crate::runtime) fn read(self, vm: &mut Vm, key: &Value, out: &mut Value) -> Result<bool> {
        match key.as_exact_str() {
            Some(text) => vm.charge_bytes(text.len()).and_then(|()| self.read_text(text, out)),
            None => Ok(self.get(vm, key)?.map(|value| out.put(value)).is_some()),
        }
    }

    pub(in crate::runtime::value) fn get(self, vm: &mut Vm, key: &Value) -> Result<Option<Value>> {
        match (key.as_str(), self.edit()) {
            (Some(text), _) => vm.charge_bytes(text.len()).and_then(|()| self.get_text(text)),
            (None, Some(edit)) => Dict::Own(&edit.written).get(vm, key),
            (None, None) => vm.hash(key).map(|_| None),
        }
    }

    pub(in crate::runtime::value) fn len(self) -> usize {
        match self.edit().map(|edit| (Dict::Own(&edit.written).len(), edit)) {
            Some((len, edit)) if edit.detached => len,
            edit => self.keys().len() + edit.map_or(0, |(_, edit)| edit.added as usize),
        }
    }

    fn is_in_document(self, key: &Value) -> bool {
        key.as_str().and_then(|key| self.position(key)).is_some()
    }

    fn save(self, edit: Edit) -> Result<()> {
        let input = &self.page.input;
        if self.edit().is_none() {
            input.held.borrow_mut().grow(BYTES_PER_MAP_ENTRY)?;
        }
        // Scripts mostly add keys, which leaves the document true for all that it has.
        let overwrites = edit.detached || Dict::Own(&edit.written).len() > edit.added as usize;
        if !self.page.has_edits() || overwrites && self.page.first_shape.get() != OVERWRITTEN {
            for page in input.pages.borrow().iter() {
                page.has_edits.set(true);
                page.first_shape.update(|first| if overwrites { OVERWRITTEN } else { first });
            }
        }
        input.edits.borrow_mut().insert(self.number, edit);
        Ok(())
    }

    pub(in crate::runtime::value) fn insert(self, vm: &mut Vm, key: &Value, mut value: Value) -> Result<()> {
        // Comparing any other key could run script code that edits the record halfway through this.
        if key.as_exact_str().is_none() {
            return Dict::Own(&self.detach(vm)?).insert(vm, key, value);
        }
        vm.charge(2)?;
        let mut edit = match self.edit() {
            Some(edit) if edit.detached => return Dict::Own(&edit.written).insert(vm, key, value),
            Some(edit) => edit,
            None => Edit { written: OwnDict::new(DictTable::with_capacity(1)?)?, added: 0, detached: false },
        };
        let place = edit.written.locate(vm, key)?;
        edit.added += u32::from(place.1.is_none() && !self.is_in_document(key));
        edit.written.store(place, key, &mut value)?;
        self.save(edit)
    }

    /// Copies the record into a table of its own, for changes that a list of written keys cannot express.
    pub(in crate::runtime::value) fn detach(self, vm: &mut Vm) -> Result<Rc<OwnDict>> {
        if let Some(edit) = self.edit().filter(|edit| edit.detached) {
            return Ok(edit.written);
        }
        let written = Dict::Record(self).copy_entries(vm)?;
        self.save(Edit { written: written.clone(), added: 0, detached: true })?;
        Ok(written)
    }

    /// Copies the entry at `position`, if there is one and the script has written to no record of this input.
    #[inline(never)]
    pub(in crate::runtime) fn read_unedited(
        self,
        position: usize,
        key: Option<&mut Value>,
        value: &mut Value,
    ) -> Result<bool> {
        let Some(index) = self.keys().nth(position).filter(|_| !self.page.has_edits()) else { return Ok(false) };
        if let Some(key) = key {
            self.page.read_into(index, self.page.origin_of(self.number), key)?;
        }
        self.read_at(position as u32, value)
    }

    /// The first entry at or after `position`. The document's keys come first, then the added ones.
    pub(in crate::runtime::value) fn entry_from(self, mut position: usize) -> Result<Option<(usize, Value, Value)>> {
        let (keys, edit) = (self.keys(), self.edit());
        if let Some(edit) = edit.as_ref().filter(|edit| edit.detached) {
            return Ok(edit.written.entry_from(position));
        }
        if position < keys.len() {
            let key = self.page.read(keys.start + position as u32, self.page.origin_of(self.number))?;
            let mut value = Value::UNBOUND;
            self.read_found(key.as_str().unwrap_or_default(), Some(position as u32), &mut value)?;
            return Ok(Some((position, key, value)));
        }
        while let Some((found, key, value)) =
            edit.as_ref().and_then(|edit| edit.written.entry_from(position - keys.len()))
        {
            if !self.is_in_document(&key) {
                return Ok(Some((keys.len() + found, key, value)));
            }
            position = keys.len() + found + 1;
        }
        Ok(None)
    }
}
