//! Growable buffers that charge the memory meter for their capacity.

use std::ops::{Deref, DerefMut, Range};

use super::{Limit, memory};

/// Charges for growth from `capacity` to at least `needed` items, and returns the new capacity.
fn charge_growth(capacity: usize, needed: usize, item_size: usize) -> Result<usize, Limit> {
    let cost = |items: usize| memory::block(items.saturating_mul(item_size)) - memory::block(capacity * item_size);
    // Near the budget, grow by an eighth so that a script can use most of what it was given.
    let doubled = needed.max(capacity * 2);
    let can_move = |items: usize| memory::check_move(items.saturating_mul(item_size));
    let can_double = cost(doubled) <= memory::available() && can_move(doubled).is_ok();
    let wanted = if can_double { doubled } else { needed.max(capacity + capacity / 8) };
    can_move(wanted)?;
    memory::charge(cost(wanted))?;
    Ok(wanted)
}

/// A `Vec` whose capacity is charged before it is allocated.
#[derive(Debug)]
pub(crate) struct MeteredVec<T>(Vec<T>);

impl<T> MeteredVec<T> {
    pub(crate) const fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub(crate) fn with_capacity(capacity: usize) -> Result<Self, Limit> {
        memory::charge(memory::block(capacity.saturating_mul(size_of::<T>())))?;
        Ok(Self(Vec::with_capacity(capacity)))
    }

    pub(crate) fn from_exact(items: impl ExactSizeIterator<Item = T>) -> Result<Self, Limit> {
        let count = items.len();
        let mut vec = Self::with_capacity(count)?;
        vec.0.extend(items);
        debug_assert!(vec.0.len() <= count);
        Ok(vec)
    }

    #[inline]
    pub(crate) fn reserve(&mut self, additional: usize) -> Result<(), Limit> {
        if self.0.capacity() - self.0.len() < additional { self.grow(additional) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow(&mut self, additional: usize) -> Result<(), Limit> {
        let needed = self.0.len().saturating_add(additional).max(4);
        if self.0.capacity() == 0 {
            *self = Self::with_capacity(needed)?;
            return Ok(());
        }
        let capacity = charge_growth(self.0.capacity(), needed, size_of::<T>())?;
        self.0.reserve_exact(capacity - self.0.len());
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Result<(), Limit> {
        self.reserve(1)?;
        self.0.push(item);
        Ok(())
    }

    /// Replaces `range` with `items`.
    pub(crate) fn splice(&mut self, range: Range<usize>, items: impl ExactSizeIterator<Item = T>) -> Result<(), Limit> {
        self.reserve(items.len().saturating_sub(range.len()))?;
        self.0.splice(range, items);
        Ok(())
    }

    pub(crate) fn insert(&mut self, index: usize, item: T) -> Result<(), Limit> {
        self.reserve(1)?;
        self.0.insert(index, item);
        Ok(())
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    pub(crate) fn remove(&mut self, index: usize) -> T {
        self.0.remove(index)
    }

    /// Appends items until there are `len`.
    #[inline(always)]
    pub(crate) fn grow_with(&mut self, len: usize, item: impl Fn() -> T) -> Result<(), Limit> {
        self.reserve(len.saturating_sub(self.0.len()))?;
        self.0.resize_with(len.max(self.0.len()), item);
        Ok(())
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    /// Moves out the items from `start` on. The capacity stays, and stays charged.
    pub(crate) fn drain_from(&mut self, start: usize) -> std::vec::Drain<'_, T> {
        self.0.drain(start..)
    }
}

impl<T: Clone> MeteredVec<T> {
    pub(crate) fn from_slice(items: &[T]) -> Result<Self, Limit> {
        Self::from_exact(items.iter().cloned())
    }

    pub(crate) fn filled(item: T, count: usize) -> Result<Self, Limit> {
        Self::from_exact(std::iter::repeat_n(item, count))
    }

    pub(crate) fn extend_from_slice(&mut self, items: &[T]) -> Result<(), Limit> {
        self.reserve(items.len())?;
        self.0.extend_from_slice(items);
        Ok(())
    }
}

impl<T> Default for MeteredVec<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for MeteredVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for MeteredVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Drop for MeteredVec<T> {
    #[inline]
    fn drop(&mut self) {
        memory::refund(memory::block(self.0.capacity() * size_of::<T>()));
    }
}

/// A `String` whose capacity is charged before it is allocated.
#[derive(Debug, Default)]
pub(crate) struct TextBuffer(String);

impl TextBuffer {
    pub(crate) const fn new() -> Self {
        Self(String::new())
    }

    #[inline]
    pub(crate) fn reserve(&mut self, additional: usize) -> Result<(), Limit> {
        if self.0.capacity() - self.0.len() < additional { self.grow(additional) } else { Ok(()) }
    }

    #[inline(never)]
    fn grow(&mut self, additional: usize) -> Result<(), Limit> {
        let needed = self.0.len().saturating_add(additional).max(64);
        if self.0.capacity() == 0 {
            memory::charge(memory::block(needed))?;
            self.0 = String::with_capacity(needed);
            return Ok(());
        }
        let capacity = charge_growth(self.0.capacity(), needed, 1)?;
        self.0.reserve_exact(capacity - self.0.len());
        Ok(())
    }

    #[inline]
    pub(crate) fn push_str(&mut self, text: &str) -> Result<(), Limit> {
        self.reserve(text.len())?;
        self.0.push_str(text);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, c: char) -> Result<(), Limit> {
        if c.is_ascii() && self.0.len() < self.0.capacity() {
            self.0.push(c);
            return Ok(());
        }
        self.push_any(c)
    }

    #[inline(never)]
    fn push_any(&mut self, c: char) -> Result<(), Limit> {
        self.reserve(c.len_utf8())?;
        self.0.push(c);
        Ok(())
    }

    pub(crate) fn push_repeated(&mut self, text: &str, count: usize) -> Result<(), Limit> {
        let total = text.len().saturating_mul(count);
        if total == 0 {
            return Ok(());
        }
        self.reserve(total)?;
        let start = self.0.len();
        self.0.push_str(text);
        while self.0.len() - start < total {
            let done = self.0.len() - start;
            self.0.extend_from_within(start..start + done.min(total - done));
        }
        Ok(())
    }

    pub(crate) fn push_fill(&mut self, fill: char, count: usize) -> Result<(), Limit> {
        self.push_repeated(fill.encode_utf8(&mut [0; 4]), count)
    }

    /// Keeps the first `len` bytes, which end a character.
    #[cfg(feature = "science")]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Lets `write!` target the buffer.
    pub(crate) fn write_fmt(&mut self, arguments: std::fmt::Arguments<'_>) -> Result<(), Limit> {
        struct Adapter<'a>(&'a mut TextBuffer);
        impl std::fmt::Write for Adapter<'_> {
            fn write_str(&mut self, text: &str) -> std::fmt::Result {
                self.0.push_str(text).map_err(|_| std::fmt::Error)
            }
        }
        std::fmt::write(&mut Adapter(self), arguments).map_err(|_| Limit::Memory)
    }

    /// Takes the text out of the meter's care.
    pub(crate) fn into_string(mut self) -> String {
        memory::refund(memory::block(self.0.capacity()));
        std::mem::take(&mut self.0)
    }
}

impl Deref for TextBuffer {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Drop for TextBuffer {
    fn drop(&mut self) {
        memory::refund(memory::block(self.0.capacity()));
    }
}
