//! A response as one run sees it. Strings and records are handles into the shared document.
//!
//! An array becomes an ordinary list when a script takes hold of it. A write to a record stores only the
//! written keys, here, where no other run can see them.

mod copies;
mod elements;
mod record;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::OwnDict;
use super::recent::{Recent, TextId};
use crate::budget::Limit;
use crate::response::{Container, Document, Node, Response};
use crate::runtime::prelude::*;
pub(in crate::runtime) use elements::Elements;
pub(crate) use record::Record;
pub(in crate::runtime) use record::{FieldCache, Glimpse};

/// A handle has room for 24 bits of a node or container number; its page supplies the rest.
/// Unit tests use small pages, so that they cross them.
const PAGE_BITS: u32 = if cfg!(test) { 4 } else { 24 };

/// What an entry costs in one of the maps of an [`Input`], with the slack of a hash table.
const BYTES_PER_MAP_ENTRY: usize = 64;

/// It is read, written and copied in the same two pieces, so that no load has to wait for two stores.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct PageIndex(pub(super) u16, pub(super) u8);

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
    /// How many there are, which a loop asks on every pass.
    list_count: Cell<u32>,
    /// The arrays outside any record that the script has only read where they lie.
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
        let (replaced_version, pages, lists, list_count, indexed, edits, held) = Default::default();
        let input = Rc::new(Self {
            name: name.into(),
            replaced_version,
            response: response.clone(),
            is_global: Cell::new(false),
            first_record,
            pages,
            lists,
            list_count,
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

    /// The root, unless it is an array, whose listing takes time by its length. An empty slot that cites it stands for that.
    pub(in crate::runtime) fn waiting_root(&self) -> Result<Value> {
        if self.root_array().is_some() { Ok(Value::Unbound(Origin::record(self.first_record))) } else { self.root() }
    }

    fn root_array(&self) -> Option<u32> {
        let document = &self.response.0;
        if let Node::Array(number) = document.node(document.root()) { Some(number) } else { None }
    }

    /// Whether a value is the root, waiting or not. It makes no list.
    pub(in crate::runtime) fn is_root(&self, value: &Value) -> bool {
        match self.root_array() {
            Some(_) if value.is_unbound() => value.origin() == Origin::record(self.first_record),
            Some(array) => self.lists.borrow().get(&array).is_some_and(|list| list.is(value)),
            None => self.root().is_ok_and(|root| root.is(value)),
        }
    }

    /// The root, if it is an array that has not become a list.
    pub(in crate::runtime) fn elements(&self) -> Hook<Elements> {
        self.root_array().map_or(Ok(None), |array| Elements::of(&self.pages.borrow()[0], array))
    }

    pub(in crate::runtime) fn has_edits(&self) -> bool {
        !self.edits.borrow().is_empty()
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
        self.owner_of(&self.document().container(container))
    }

    #[inline(always)]
    fn owner_of(&self, container: &Container) -> Origin {
        Origin::record(self.first_record + container.owner)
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
        self.input.list_count.update(|count| count + 1);
        Ok(list)
    }
}

impl Value {
    /// See [`Input::waiting_root`].
    pub(in crate::runtime) fn is_waiting_input(&self) -> bool {
        self.is_unbound() && !self.origin().is_none()
    }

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

    /// Whether both are handles to one text of an input, which takes no look at the document.
    #[inline(always)]
    pub(super) fn is_same_input_text(&self, other: &Self) -> bool {
        let (Self::InputStr(a, _, page), Self::InputStr(b, _, other_page)) = (self, other) else { return false };
        (a.0, a.1) == (b.0, b.1) && Rc::ptr_eq(page, other_page)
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
