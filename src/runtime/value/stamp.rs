//! Which top-level statement last changed a container, so that code citations can follow mutation.
//!
//! A change leaves the running statement's mark on the container, and every access notes the mark that it found.
//! `eval/trace.rs` hands out the marks and reads the notes.

use std::cell::{Cell, Ref, RefCell, RefMut};

/// Stands for a statement. Zero is for contents that nothing has changed.
pub(in crate::runtime) type Mark = u8;

const MARKS: usize = 1 << Mark::BITS;

struct Notes {
    current: Cell<Mark>,
    has_changed: Cell<bool>,
    found: [Cell<bool>; MARKS],
}

thread_local! {
    static NOTES: Notes = const {
        Notes { current: Cell::new(0), has_changed: Cell::new(false), found: [const { Cell::new(false) }; MARKS] }
    };
}

/// What one statement did to containers.
pub(in crate::runtime) struct Activity {
    pub(in crate::runtime) own: Mark,
    pub(in crate::runtime) has_changed: bool,
    /// By mark, whether it used a container that had the mark.
    pub(in crate::runtime) found: [bool; MARKS],
}

impl Activity {
    pub(in crate::runtime) fn new(own: Mark) -> Self {
        Self { own, has_changed: false, found: [false; MARKS] }
    }

    /// Makes this the activity that is being noted, and returns the one that was.
    pub(in crate::runtime) fn swap_in(mut self) -> Self {
        NOTES.with(|notes| {
            self.own = notes.current.replace(self.own);
            self.has_changed = notes.has_changed.replace(self.has_changed);
            notes.found.iter().zip(&mut self.found).for_each(|(noted, found)| *found = noted.replace(*found));
        });
        self
    }
}

/// A flag is nearly always up already. A store whose address is known this late would hold up the loads after it.
#[inline(always)]
fn raise(flag: &Cell<bool>) {
    if !flag.get() {
        std::hint::cold_path();
        flag.set(true);
    }
}

#[derive(Default)]
pub(crate) struct Stamp(Cell<Mark>);

impl Stamp {
    #[inline(always)]
    pub(crate) fn note_use(&self) {
        NOTES.with(|notes| raise(&notes.found[usize::from(self.0.get())]));
    }

    /// A change is a use too, since it keeps some of what was there.
    #[inline(always)]
    pub(crate) fn note_change(&self) {
        NOTES.with(|notes| {
            raise(&notes.found[usize::from(self.0.get())]);
            if self.0.get() != notes.current.get() || !notes.has_changed.get() {
                self.0.set(notes.current.get());
                notes.has_changed.set(true);
            }
        });
    }
}

/// A `RefCell` for state that scripts can change and see.
#[derive(Default)]
pub(crate) struct Stamped<T> {
    contents: RefCell<T>,
    stamp: Stamp,
}

impl<T> Stamped<T> {
    pub(crate) fn new(contents: T) -> Self {
        Self { contents: RefCell::new(contents), stamp: Stamp::default() }
    }

    #[inline(always)]
    pub(crate) fn borrow(&self) -> Ref<'_, T> {
        self.stamp.note_use();
        self.contents.borrow()
    }

    #[inline(always)]
    pub(crate) fn borrow_mut(&self) -> RefMut<'_, T> {
        self.stamp.note_change();
        self.contents.borrow_mut()
    }

    /// For a look that cannot affect what the script computes.
    #[inline(always)]
    pub(crate) fn borrow_unnoted(&self) -> Ref<'_, T> {
        self.contents.borrow()
    }

    /// For a change that scripts cannot see, such as to origins. `None` while the contents are borrowed.
    pub(crate) fn try_borrow_mut_unnoted(&self) -> Option<RefMut<'_, T>> {
        self.contents.try_borrow_mut().ok()
    }

    /// For contents that have moved here from `other`, which is no change to them.
    pub(in crate::runtime) fn copy_stamp<U>(&self, other: &Stamped<U>) {
        self.stamp.0.set(other.stamp.0.get());
    }

    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.contents.get_mut()
    }

    pub(crate) fn replace(&self, contents: T) -> T {
        std::mem::replace(&mut self.borrow_mut(), contents)
    }

    pub(crate) fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
}

impl<T: Copy> Stamped<T> {
    pub(crate) fn get(&self) -> T {
        *self.borrow()
    }

    pub(crate) fn set(&self, contents: T) {
        self.replace(contents);
    }

    pub(crate) fn update(&self, change: impl FnOnce(T) -> T) {
        self.set(change(self.get()));
    }
}
