//! A response as one run sees it. Strings and records are handles into the shared document.
//!
//! An array becomes an ordinary list when it is first touched. A write to a record stores only the
//! written keys, here, where no other run can see them.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::recent::{Recent, TextId};
use super::table::DictTable;
use super::{Number, OwnDict};
use crate::budget::{BYTES_PER_STEP, Limit};
use crate::response::{Document, Node, Response};
use crate::runtime::ops::position_of;
use crate::runtime::prelude::*;

/// A handle has room for 24 bits of a node or container number; its page supplies the rest.
/// Unit tests use small pages, so that they cross them.
const PAGE_BITS: u32 = if cfg!(test) { 4 } else { 24 };

/// What an entry costs in one of the maps of an [`Input`], with the slack of a hash table.
const BYTES_PER_MAP_ENTRY: usize = 64;

/// It is read, written and copied in the same two pieces, so that no load has to wait for two stores.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct PageIndex(u16, u8);

impl PageIndex {
    #[inline(always)]
    fn of(number: u32) -> Self {
        let index = number & ((1 << PAGE_BITS) - 1);
        Self(index as u16, (index >> 16) as u8)
    }
}

pub(crate) struct Input {
    pub(crate) name: String,
    /// Which input of its name this is, once a notebook has been given another.
    pub(crate) replaced_version: Cell<Option<usize>>,
    pub(crate) response: Response,
    /// The global of its name held it when the script began.
    pub(crate) is_global: Cell<bool>,
    /// The record number of the document's first container.
    first_record: u32,
    pages: RefCell<Vec<Rc<Page>>>,
    lists: RefCell<HashMap<u32, Value>>,
    /// The arrays outside any record of which the script has only taken single elements.
    indexed: RefCell<HashSet<u32>>,
    edits: RefCell<HashMap<u32, Edit>>,
    held: RefCell<Held>,
}

/// What a script has written to one record.
#[derive(Clone)]
struct Edit {
    written: Rc<OwnDict>,
    /// How many of the written keys the record did not have.
    added: u32,
    /// `written` holds every entry and the document no longer counts, because a key was removed.
    detached: bool,
}

/// Where a site last found its constant key.
#[derive(Clone, Copy, Default)]
pub(in crate::runtime) struct FieldCache {
    /// Shapes, each in the entry that its last bits pick, and the key's position in them. A document has no more
    /// shapes than containers, so counted from its first record a shape is unique across inputs, and never zero.
    shapes: [(u32, u32); 4],
    /// In the entries of a dict of the script's own.
    pub(super) own_position: u32,
}

/// The position of a key that a shape lacks. It leads past the last node of any document.
const LACKING: u32 = u32::MAX;

/// The `first_shape` of an input in which a script has replaced or removed a value. No cache then knows its shapes.
const OVERWRITTEN: u64 = 1 << 32;

/// What handles point to. It repeats what they need most from the input, to save them a step.
pub(crate) struct Page {
    response: Response,
    base: u32,
    first_record: u32,
    has_edits: Cell<bool>,
    /// Added to a shape, it gives the number by which sites know it. See [`FieldCache`].
    first_shape: Cell<u64>,
    input: Rc<Input>,
    recent: Recent,
}

impl Input {
    pub(crate) fn open(name: &str, response: &Response, first_record: u32) -> Result<Rc<Self>> {
        if response.0.container_count() >= Origin::LAST_RECORD - first_record {
            return Err(Limit::Memory.into());
        }
        let (replaced_version, pages, lists, indexed, edits, held) = Default::default();
        let input = Rc::new(Self {
            name: name.into(),
            replaced_version,
            response: response.clone(),
            is_global: Cell::new(false),
            first_record,
            pages,
            lists,
            indexed,
            edits,
            held,
        });
        let page = |number: u32| {
            Rc::new(Page {
                response: response.clone(),
                base: number << PAGE_BITS,
                first_record,
                has_edits: Cell::new(false),
                first_shape: Cell::new(first_record.into()),
                input: input.clone(),
                recent: Recent::new(first_record, if number == 0 { response.0.node_count() } else { 0 }),
            })
        };
        // The unreachable containers of duplicate keys can outnumber the nodes.
        let numbers = response.0.container_count().max(response.0.node_count() as u32);
        *input.pages.borrow_mut() = (0..=numbers >> PAGE_BITS).map(page).collect();
        Ok(input)
    }

    /// Its name in citations, which no other input of the run has.
    pub(crate) fn cited_name(&self) -> String {
        self.replaced_version.get().map_or_else(|| self.name.clone(), |version| format!("{}@{version}", self.name))
    }

    /// The record numbers that belong to this input. A document that is one scalar has one too.
    pub(crate) fn records(&self) -> Range<u32> {
        self.first_record..self.first_record + self.response.0.container_count().max(1)
    }

    pub(crate) fn root(&self) -> Result<Value> {
        let page = self.pages.borrow()[0].clone();
        page.read(self.response.0.root(), Origin::record(self.first_record))
    }

    /// Whether the script has reached this array.
    pub(crate) fn has_listed(&self, container: u32) -> bool {
        self.lists.borrow().contains_key(&container) || self.indexed.borrow().contains(&container)
    }

    /// Breaks the cycles between the input, its pages and its values.
    pub(crate) fn close(&self) {
        drop((self.lists.take(), self.indexed.take(), self.edits.take(), self.pages.take(), self.held.take()));
    }
}

impl Page {
    #[inline(always)]
    fn document(&self) -> &Document {
        &self.response.0
    }

    #[inline(always)]
    fn number(&self, PageIndex(low, high): PageIndex) -> u32 {
        self.base | u32::from(high) << 16 | u32::from(low)
    }

    #[inline(always)]
    fn holds(&self, number: u32) -> bool {
        (number ^ self.base) >> PAGE_BITS == 0
    }

    #[inline(always)]
    pub(super) fn text(&self, index: PageIndex) -> (&str, bool) {
        self.document().text_of(self.document().node(self.number(index)))
    }

    #[inline(always)]
    pub(super) fn bytes(&self, index: PageIndex) -> &[u8] {
        self.document().bytes_of(self.document().node(self.number(index)))
    }

    pub(super) fn node_address(&self, index: PageIndex) -> usize {
        self.text(index).0.as_ptr().addr().wrapping_mul(2) + usize::from(self.text(index).0.is_empty())
    }

    /// Odd, so that it is not the address of any allocation.
    pub(super) fn container_address(&self, index: PageIndex) -> usize {
        (self.first_record + self.number(index)) as usize * 2 + 1
    }

    #[inline(always)]
    pub(crate) fn has_edits(&self) -> bool {
        self.has_edits.get()
    }

    #[inline(always)]
    fn origin_of(&self, container: u32) -> Origin {
        Origin::record(self.first_record + self.document().container(container).owner)
    }

    fn read(self: &Rc<Self>, index: u32, holder: Origin) -> Result<Value> {
        let mut value = Value::UNBOUND;
        self.read_into(index, holder, &mut value).map(|()| value)
    }

    /// Writes the value of a node. A scalar cites `holder`, the record around it.
    #[inline(always)]
    fn read_into(self: &Rc<Self>, index: u32, holder: Origin, out: &mut Value) -> Result<()> {
        if self.read_quickly((index, &self.document().node(index)), holder, out) {
            Ok(())
        } else {
            self.read_slowly(index, holder, out)
        }
    }

    /// The same for a value that needs no allocation and lies in this page. False for any other.
    #[inline(always)]
    fn read_quickly(self: &Rc<Self>, (index, node): (u32, &Node), holder: Origin, out: &mut Value) -> bool {
        let document = self.document();
        match *node {
            Node::Null => out.put(Value::None(holder)),
            Node::Bool(flag) => out.put(Value::Bool(holder, flag)),
            Node::Int(int) => out.put(Value::Int(holder, int.into())),
            Node::WideInt(word) => out.put(Value::Int(holder, document.wide_int(word))),
            Node::Float(word) => out.put(Value::Float(holder, document.float(word))),
            Node::Text { .. } | Node::LongText { .. } if self.holds(index) => {
                out.put(Value::InputStr(PageIndex::of(index), holder, self.clone()))
            }
            Node::Object(number) if self.holds(number) => {
                out.put(Value::Record(PageIndex::of(number), self.origin_of(number), self.clone()))
            }
            _ => return false,
        }
        true
    }

    #[inline(never)]
    fn read_slowly(self: &Rc<Self>, index: u32, holder: Origin, out: &mut Value) -> Result<()> {
        let page_of = |number: u32| self.input.pages.borrow()[(number >> PAGE_BITS) as usize].clone();
        out.put(match self.document().node(index) {
            Node::Array(number) => self.list(number)?,
            Node::BigInt(index) => Value::big(self.document().big_int(index).clone())?.with_origin(holder),
            Node::Object(number) => Value::Record(PageIndex::of(number), self.origin_of(number), page_of(number)),
            _ => Value::InputStr(PageIndex::of(index), holder, page_of(index)),
        });
        Ok(())
    }

    /// The work is not charged as steps: it happens once for each array, so the input's size bounds it.
    #[inline(never)]
    fn list(self: &Rc<Self>, number: u32) -> Result<Value> {
        if let Some(list) = self.input.lists.borrow().get(&number) {
            return Ok(list.clone());
        }
        let (children, origin) = (self.document().children(Node::Array(number)), self.origin_of(number));
        let (first_record, base, mut has_others) = (self.first_record, self.base, false);
        let mut items = Items::from_exact(self.document().nodes(children.clone()).iter().map(|node| match *node {
            // An element of an array is a record of its own.
            Node::Object(number) if (number ^ base) >> PAGE_BITS == 0 => {
                Value::Record(PageIndex::of(number), Origin::record(first_record + number), self.clone())
            }
            _ => {
                has_others = true;
                Value::UNBOUND
            }
        }))?;
        if has_others {
            let mut others = children.zip(items.iter_mut()).filter(|(_, item)| item.is_unbound());
            others.try_for_each(|(child, item)| self.read_into(child, origin, item))?;
        }
        let list = Value::list(items)?.with_origin(origin);
        self.input.held.borrow_mut().grow(BYTES_PER_MAP_ENTRY)?;
        self.input.lists.borrow_mut().insert(number, list.clone());
        Ok(list)
    }
}

/// A borrowed object of an input.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    page: &'a Rc<Page>,
    number: u32,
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
        Some(((index as u32, node), Origin::record(self.page.first_record + container.owner)))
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
    pub(super) fn read_key_quickly(self, key: &Value, out: &mut Value) -> bool {
        let document = self.page.document();
        let container = document.container(self.number);
        if let Some(key) = key.text_bytes().filter(|key| key.len() < BYTES_PER_STEP)
            && self.page.first_shape.get() != OVERWRITTEN
            && let Some(position) = document.key_position(container.len_or_shape, key)
        {
            let (index, holder) =
                (container.first + position, Origin::record(self.page.first_record + container.owner));
            return self.page.read_quickly((index, &document.node(index)), holder, out);
        }
        false
    }

    #[inline(always)]
    fn shape(self) -> u32 {
        self.page.document().container(self.number).len_or_shape
    }

    fn keys(self) -> Range<u32> {
        self.page.document().keys(self.shape())
    }

    fn position(self, key: &str) -> Option<u32> {
        self.page.document().key_position(self.shape(), key)
    }

    #[inline(always)]
    fn read_at(self, position: u32, out: &mut Value) -> Result<bool> {
        let container = self.page.document().container(self.number);
        self.page
            .read_into(container.first + position, Origin::record(self.page.first_record + container.owner), out)
            .map(|()| true)
    }

    #[inline(always)]
    fn edit(self) -> Option<Edit> {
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

    pub(super) fn get_text(self, key: &str) -> Result<Option<Value>> {
        let mut value = Value::UNBOUND;
        Ok(self.read_text(key, &mut value)?.then_some(value))
    }

    /// Reads `self[key][index]` from the document. False if that is no array, or the script may have changed it.
    pub(in crate::runtime) fn read_element(self, key: &str, index: i64, out: &mut Value) -> Result<bool> {
        let (page, document) = (self.page, self.page.document());
        if page.first_shape.get() != OVERWRITTEN
            && key.len() < BYTES_PER_STEP
            && let Some(position) = self.position(key)
            && let array @ Node::Array(number) = document.node(document.container(self.number).first + position)
            && !page.input.lists.borrow().contains_key(&number)
            && let children = document.children(array)
            && let Some(position) = position_of(index, children.len())
        {
            if document.container(number).owner == number && !page.input.has_listed(number) {
                page.input.held.borrow_mut().grow(BYTES_PER_MAP_ENTRY)?;
                page.input.indexed.borrow_mut().insert(number);
            }
            return page.read_into(children.start + position as u32, page.origin_of(number), out).map(|()| true);
        }
        Ok(false)
    }

    /// Copies the value of any key to `out`, and tells whether there is one.
    #[inline(never)]
    pub(in crate::runtime) fn read(self, vm: &mut Vm, key: &Value, out: &mut Value) -> Result<bool> {
        match key.as_exact_str() {
            Some(text) => vm.charge_bytes(text.len()).and_then(|()| self.read_text(text, out)),
            None => Ok(self.get(vm, key)?.map(|value| out.put(value)).is_some()),
        }
    }

    pub(super) fn get(self, vm: &mut Vm, key: &Value) -> Result<Option<Value>> {
        match (key.as_str(), self.edit()) {
            (Some(text), _) => vm.charge_bytes(text.len()).and_then(|()| self.get_text(text)),
            (None, Some(edit)) => Dict::Own(&edit.written).get(vm, key),
            (None, None) => vm.hash(key).map(|_| None),
        }
    }

    pub(super) fn len(self) -> usize {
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

    pub(super) fn insert(self, vm: &mut Vm, key: &Value, mut value: Value) -> Result<()> {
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
    pub(super) fn detach(self, vm: &mut Vm) -> Result<Rc<OwnDict>> {
        if let Some(edit) = self.edit().filter(|edit| edit.detached) {
            return Ok(edit.written);
        }
        let written = Dict::Record(self).copy_entries(vm)?;
        self.save(Edit { written: written.clone(), added: 0, detached: true })?;
        Ok(written)
    }

    /// The first entry at or after `position`. The document's keys come first, then the added ones.
    pub(super) fn entry_from(self, mut position: usize) -> Result<Option<(usize, Value, Value)>> {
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

impl Value {
    /// Asks the processor for the values of a record that a loop is soon to reach.
    #[inline(always)]
    pub(in crate::runtime) fn prefetch_record(&self) {
        if let Some(record) = self.as_record() {
            record.page.document().prefetch(record.number);
        }
    }

    /// For a text of an input, what stands for it among the recent lookups of that input.
    #[inline(always)]
    pub(super) fn recent_text(&self) -> Option<(&Recent, TextId)> {
        let Self::InputStr(index, _, page) = self else { return None };
        match *page.document().find_node(page.number(*index).into())? {
            Node::Text { start, len, .. } => Some((&page.recent, TextId(start, len))),
            _ => None,
        }
    }

    /// For an object of an input that the script has not written to, a number that all with the same keys share.
    #[cfg(feature = "science")]
    pub(crate) fn record_shape(&self) -> Option<u32> {
        let record = self.as_record().filter(|record| record.edit().is_none())?;
        Some(record.page.first_record + record.shape())
    }

    /// The value of the key at this position, in an object that has a [`record_shape`](Self::record_shape).
    #[cfg(feature = "science")]
    #[inline]
    pub(crate) fn record_field(&self, position: usize) -> Result<Self> {
        let mut value = Self::NONE;
        self.as_record().map(|record| record.read_at(position as u32, &mut value)).transpose().map(|_| value)
    }

    /// Makes this record stand for another in the same page, which spares counting a handle. False if it takes more.
    #[inline(always)]
    pub(in crate::runtime) fn turn_to_record(&mut self, other: &Self) -> bool {
        match (self, other) {
            (Self::Record(index, origin, page), Self::Record(new_index, new_origin, new_page))
                if Rc::ptr_eq(page, new_page) && !page.has_edits() =>
            {
                (*index, *origin) = (*new_index, *new_origin);
                true
            }
            _ => false,
        }
    }

    /// For an object of an input, its number among the containers of all inputs.
    pub(crate) fn record_number(&self) -> Option<u32> {
        self.as_record().map(|record| record.page.first_record + record.number)
    }

    #[inline(always)]
    pub(in crate::runtime) fn as_record(&self) -> Option<Record<'_>> {
        match self {
            Self::Record(index, _, page) => Some(Record { page, number: page.number(*index) }),
            _ => None,
        }
    }
}
