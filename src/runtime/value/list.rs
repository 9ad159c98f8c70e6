//! Lists and tuples.

use std::cell::{Cell, Ref, RefMut};
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use super::release::{self, Breakable};
use super::scratch::built_in_place;
use crate::runtime::citing::Counted;
use crate::runtime::ops::position_of;
use crate::runtime::prelude::*;

/// Values in a buffer that is charged to the run.
pub(crate) type Items = MeteredVec<Value>;

impl Items {
    /// The same as `push`, without a copy on the way: see `scratch.rs`.
    #[inline(always)]
    pub(crate) fn append_from(&mut self, item: &mut Value) -> Result<()> {
        self.push(Value::UNBOUND)?;
        if let Some(place) = self.last_mut() {
            place.put_from(item);
        }
        Ok(())
    }
}

pub(crate) struct List {
    items: Stamped<Items>,
    pub(in crate::runtime) counted: Cell<Counted>,
    /// What its items cite, if that cannot change while they stay, and has been worked out since they last changed.
    pub(in crate::runtime) cited: Cell<Origin>,
    /// The same for its first items, which outlasts appending. It holds only while no record has been written to.
    pub(in crate::runtime) settled: Cell<Counted>,
    is_tracked: Cell<bool>,
}

impl List {
    #[inline(never)]
    pub(crate) fn create(items: Items) -> Result<Rc<Self>> {
        memory::charge(memory::shared::<Self>())?;
        let (counted, cited, settled, is_tracked) = Default::default();
        Ok(Rc::new(Self { items: Stamped::new(items), counted, cited, settled, is_tracked }))
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.items.borrow().len()
    }

    /// The items. Let go of them before anything that can run script code.
    #[inline(always)]
    pub(crate) fn items(&self) -> Ref<'_, Items> {
        self.items.borrow()
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).cloned()
    }

    /// What the items cite, if that has been worked out since they last changed.
    #[inline]
    pub(in crate::runtime) fn known_origin(&self) -> Option<Origin> {
        // For code citations, this is a use of the list.
        drop(self.items());
        Some(self.cited.get()).filter(|cited| !cited.is_none())
    }

    /// The items, for any change. Let go of them before anything that can run script code.
    pub(crate) fn edit<'a>(self: &'a Rc<Self>) -> Result<RefMut<'a, Items>> {
        release::track_once(self, &self.is_tracked)?;
        Ok(self.items_in_place())
    }

    /// The items, for a change that brings in no new value.
    pub(crate) fn items_in_place(&self) -> RefMut<'_, Items> {
        self.counted.take();
        self.settled.take();
        self.change()
    }

    #[inline(always)]
    fn change(&self) -> RefMut<'_, Items> {
        self.cited.take();
        self.items.borrow_mut()
    }

    #[inline(always)]
    fn admit(self: &Rc<Self>, value: &Value) -> Result<()> {
        if value.can_nest() { release::track_once(self, &self.is_tracked) } else { Ok(()) }
    }

    #[inline(always)]
    pub(crate) fn push(self: &Rc<Self>, mut value: Value) -> Result<()> {
        self.push_from(&mut value)
    }

    /// The same, moving the value from where it lies.
    #[inline(always)]
    pub(in crate::runtime) fn push_from(self: &Rc<Self>, value: &mut Value) -> Result<()> {
        self.admit(value)?;
        self.change().append_from(value)
    }

    /// Moves `value` over an item, and tells whether there is one at `index`, which may count from the end.
    #[inline(always)]
    pub(crate) fn set(self: &Rc<Self>, index: i64, value: &mut Value) -> Result<bool> {
        let Some(position) = position_of(index, self.items.borrow_unnoted().len()) else { return Ok(false) };
        self.admit(value)?;
        self.settled.take();
        self.change()[position].set_from(value);
        Ok(true)
    }
}

impl Breakable for List {
    fn break_cycles(&self) {
        drop(self.items.take());
    }
}

impl Drop for List {
    fn drop(&mut self) {
        memory::refund(memory::shared::<Self>());
        let items = self.items.get_mut();
        if items.iter_mut().all(Value::vacate_if_shallow) {
            // They own nothing now.
            std::mem::forget(items.drain_from(0));
        } else {
            release::drop_nested(std::mem::take(items));
        }
    }
}

const INLINE_ITEMS: usize = 3;

#[derive(Default)]
pub(crate) struct Tuple {
    items: SmallVec<[Value; INLINE_ITEMS]>,
    /// The same as a list's.
    pub(in crate::runtime) cited: Cell<Origin>,
}

impl Tuple {
    fn cost(len: usize) -> usize {
        let spilled = if len > INLINE_ITEMS { memory::block(len.saturating_mul(size_of::<Value>())) } else { 0 };
        spilled.saturating_add(memory::shared::<Self>())
    }

    #[inline(always)]
    fn unfilled(len: usize) -> Result<Rc<Self>> {
        #[inline(never)]
        fn spilled(len: usize) -> Result<Rc<Tuple>> {
            memory::charge(Tuple::cost(len))?;
            let items = SmallVec::from_vec((0..len).map(|_| Value::UNBOUND).collect());
            Ok(Rc::new(Tuple { items, cited: Cell::default() }))
        }
        if len > INLINE_ITEMS {
            return spilled(len);
        }
        memory::charge(Self::cost(INLINE_ITEMS))?;
        Ok(built_in_place(|| Self {
            items: SmallVec::from_buf_and_len([Value::UNBOUND; INLINE_ITEMS], len),
            cited: Cell::default(),
        }))
    }

    pub(in crate::runtime) fn items_mut(&mut self) -> &mut [Value] {
        self.cited.take();
        &mut self.items
    }
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        memory::refund(Self::cost(self.items.len()));
        if !self.items.iter_mut().all(Value::vacate_if_shallow) {
            release::drop_nested(std::mem::take(&mut self.items));
        } else if !self.items.spilled() {
            // They own nothing now.
            std::mem::forget(std::mem::take(&mut self.items));
        }
    }
}

impl Value {
    #[inline(always)]
    pub(crate) fn list(items: Items) -> Result<Self> {
        List::create(items).map(|list| Self::List(Origin::NONE, list))
    }

    pub(crate) fn tuple(items: impl IntoIterator<Item = Self, IntoIter: ExactSizeIterator>) -> Result<Self> {
        let items = items.into_iter();
        Self::filled_tuple(items.len(), |places| {
            places.iter_mut().zip(items).for_each(|(place, item)| place.put(item));
            Ok(())
        })
    }

    #[inline(always)]
    pub(crate) fn pair(first: Self, second: Self) -> Result<Self> {
        Self::filled_tuple(
            2,
            #[inline(always)]
            |places| {
                if let [first_place, second_place] = places {
                    first_place.put(first);
                    second_place.put(second);
                }
                Ok(())
            },
        )
    }

    /// A tuple whose items `fill` writes where they are to stay. Unless it writes them all, no script may see the tuple.
    #[inline(always)]
    pub(crate) fn filled_tuple(len: usize, fill: impl FnOnce(&mut [Self]) -> Result<()>) -> Result<Self> {
        let mut tuple = Tuple::unfilled(len)?;
        if let Some(tuple) = Rc::get_mut(&mut tuple) {
            fill(&mut tuple.items)?;
        }
        Ok(Self::Tuple(Origin::NONE, tuple))
    }

    pub(crate) fn tuple_from(mut items: Items) -> Result<Self> {
        Self::filled_tuple(items.len(), |places| {
            places.iter_mut().zip(items.iter_mut()).for_each(|(place, item)| place.put_from(item));
            Ok(())
        })
    }

    /// A list of so many items if this is a list, and otherwise a tuple. `fill` writes them all.
    #[inline]
    pub(in crate::runtime) fn filled_alike(&self, len: usize, fill: impl FnOnce(&mut [Self])) -> Result<Self> {
        if self.as_list().is_none() {
            return Self::filled_tuple(len, |places| {
                fill(places);
                Ok(())
            });
        }
        let mut items = Items::from_exact((0..len).map(|_| Self::UNBOUND))?;
        fill(&mut items);
        Self::list(items)
    }

    /// A list of `items` if this is a list, and otherwise a tuple.
    pub(crate) fn same_kind_with(&self, items: Items) -> Result<Self> {
        if self.as_list().is_some() { Self::list(items) } else { Self::tuple_from(items) }
    }

    /// A `list`, or an instance of a subclass.
    #[inline]
    pub(crate) fn as_list(&self) -> Option<&Rc<List>> {
        match self.base_or_self() {
            Self::List(_, list) => Some(list),
            _ => None,
        }
    }

    /// A `tuple`, or an instance of a subclass.
    #[inline]
    pub(crate) fn as_tuple(&self) -> Option<&[Self]> {
        match self.base_or_self() {
            Self::Tuple(_, tuple) => Some(tuple),
            _ => None,
        }
    }

    /// One item of a list or a tuple, for a loop that may run script code between items.
    #[inline]
    pub(crate) fn item_at(&self, index: usize) -> Option<Self> {
        match self.base_or_self() {
            Self::List(_, list) => list.get(index),
            Self::Tuple(_, tuple) => tuple.get(index).cloned(),
            _ => None,
        }
    }

    /// Lends the items of a list or a tuple to `read`, which must not run script code.
    #[inline]
    pub(crate) fn with_items<T>(&self, read: impl FnOnce(&[Self]) -> T) -> Option<T> {
        match self.base_or_self() {
            Self::List(_, list) => Some(read(&list.items())),
            Self::Tuple(_, tuple) => Some(read(tuple)),
            _ => None,
        }
    }
}
