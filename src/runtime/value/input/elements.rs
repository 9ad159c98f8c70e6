//! An array of an input, read where it lies. A script that only loops over one, or takes one element, needs no list of it.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::{BYTES_PER_MAP_ENTRY, Page, PageIndex, Record};
use crate::response::Node;
use crate::runtime::prelude::*;

pub(in crate::runtime) struct Elements {
    page: Rc<Page>,
    array: u32,
    /// The node of the first element.
    first: u32,
    len: u32,
    /// How many lists the input had made when this array was last known not to be among them.
    checked: Cell<u32>,
    /// Once the script has taken hold of the array it may change it, and then only its list is true.
    list: OnceCell<Rc<List>>,
}

impl Elements {
    /// `None` if the array has become a list.
    #[inline]
    pub(super) fn of(page: &Rc<Page>, array: u32) -> Hook<Self> {
        let (input, container) = (&page.input, page.document().container(array));
        if input.lists.borrow().contains_key(&array) {
            return Ok(None);
        }
        if container.owner == array && !input.has_listed(array) {
            input.held.borrow_mut().grow(BYTES_PER_MAP_ENTRY)?;
            input.indexed.borrow_mut().insert(array);
        }
        let (first, len, checked) = (container.first, container.len_or_shape, input.list_count.clone());
        Ok(Some(Self { page: page.clone(), array, first, len, checked, list: OnceCell::new() }))
    }

    pub(in crate::runtime) fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether the document still tells what the elements are.
    #[inline(always)]
    fn is_unlisted(&self) -> bool {
        self.checked == self.page.input.list_count || self.check()
    }

    #[inline(never)]
    fn check(&self) -> bool {
        match self.page.input.lists.borrow().get(&self.array) {
            Some(Value::List(_, list)) => drop(self.list.set(list.clone())),
            _ => self.checked.set(self.page.input.list_count.get()),
        }
        self.list.get().is_none()
    }

    /// Writes an element, and tells whether there is one at `position`.
    #[inline]
    pub(in crate::runtime) fn read(&self, position: usize, out: &mut Value) -> Result<bool> {
        let holder = self.page.origin_of(self.array);
        if !self.is_unlisted() {
            let item = self.list.get().and_then(|list| list.get(position));
            return Ok(item.map(|item| out.put(item.inheriting(holder))).is_some());
        }
        if position >= self.len() {
            return Ok(false);
        }
        self.page.read_into(self.first + position as u32, holder, out).map(|()| true)
    }

    /// The elements from `position` on, as far as they are known to be the document's.
    #[inline(always)]
    fn nodes_from(&self, position: usize) -> &[Node] {
        if position < self.len() && self.is_unlisted() {
            self.page.document().nodes(self.first + position as u32..self.first + self.len)
        } else {
            &[]
        }
    }

    #[inline(always)]
    fn record(&self, node: &Node) -> Option<Record<'_>> {
        let &Node::Object(number) = node else { return None };
        self.page.holds(number).then_some(Record { page: &self.page, number })
    }

    /// The elements from `position` on, each as a record if it is one.
    #[inline(always)]
    pub(in crate::runtime) fn records_from(
        &self,
        position: usize,
    ) -> impl ExactSizeIterator<Item = Option<Record<'_>>> {
        self.nodes_from(position).iter().map(
            #[inline(always)]
            |node| self.record(node),
        )
    }

    /// Replaces a loop's variable with an element that is a record, if that cites only itself. False, with nothing done, otherwise.
    #[inline(always)]
    pub(in crate::runtime) fn read_over(&self, position: usize, variable: &mut Value) -> bool {
        let (page, document) = (&self.page, self.page.document());
        let Some(&Node::Object(number)) = document.find_node(u64::from(self.first).wrapping_add(position as u64))
        else {
            return false;
        };
        if position >= self.len() || !page.holds(number) || page.has_edits() || !self.is_unlisted() {
            return false;
        }
        document.prefetch_after(number);
        let (index, origin) = (PageIndex::of(number), Origin::record(page.first_record + number));
        match variable {
            Value::Record(old_index, old_origin, old_page) if Rc::ptr_eq(old_page, page) => {
                (*old_index, *old_origin) = (index, origin)
            }
            _ => variable.set(Value::Record(index, origin, page.clone())),
        }
        true
    }
}
