//! Freeing values: deep ones without recursion, and cyclic ones when the run ends.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use crate::budget::{Held, MeteredVec};
use crate::runtime::Result;

/// Drops nested deeper than this wait in a queue.
const MAX_DROP_DEPTH: u32 = 32;

/// A weak reference keeps the allocation of a dead container, though not its contents, until it is swept.
const BYTES_PER_TRACKED: usize = 112;

/// A container that can be part of a cycle.
pub(crate) trait Breakable {
    fn break_cycles(&self);
}

#[derive(Default)]
struct Tracked {
    containers: MeteredVec<Weak<dyn Breakable>>,
    next_sweep: usize,
    held: Held,
}

thread_local! {
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_QUEUED: Cell<bool> = const { Cell::new(false) };
    static QUEUE: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
    static TRACKED: RefCell<Tracked> = RefCell::default();
}

/// Drops the contents of a container. Whatever may free other containers goes through this.
#[inline]
pub(crate) fn drop_nested<T: 'static>(contents: T) {
    let depth = DROP_DEPTH.get();
    if depth >= MAX_DROP_DEPTH {
        return enqueue(Box::new(contents));
    }
    DROP_DEPTH.set(depth + 1);
    drop(contents);
    if HAS_QUEUED.get() && depth.is_multiple_of(MAX_DROP_DEPTH / 2) {
        drain_queue();
    }
    DROP_DEPTH.set(depth);
}

#[cold]
fn enqueue(contents: Box<dyn Any>) {
    HAS_QUEUED.set(true);
    QUEUE.with_borrow_mut(|queue| queue.push(contents));
}

#[cold]
fn drain_queue() {
    while let Some(contents) = QUEUE.with_borrow_mut(Vec::pop) {
        drop(contents);
    }
    HAS_QUEUED.set(false);
    QUEUE.take();
}

/// Has the container emptied when the run ends. A cycle can only be closed by a write to a container
/// that already exists, so only those need tracking.
pub(crate) fn track<T: Breakable + 'static>(container: &Rc<T>) -> Result<()> {
    TRACKED.with_borrow_mut(|tracked| {
        if tracked.containers.len() >= tracked.next_sweep {
            tracked.containers.retain(|container| container.strong_count() > 0);
            tracked.held = Held::default();
            let next_sweep = tracked.containers.len() * 2 + 4;
            tracked.held.grow((next_sweep - tracked.containers.len()) * BYTES_PER_TRACKED)?;
            tracked.next_sweep = next_sweep;
        }
        Ok(tracked.containers.push(Rc::downgrade(container) as Weak<dyn Breakable>)?)
    })
}

/// Tracks a container unless `is_tracked` says that it is already.
#[inline(always)]
pub(super) fn track_once<T: Breakable + 'static>(container: &Rc<T>, is_tracked: &Cell<bool>) -> Result<()> {
    if !is_tracked.get() {
        track(container)?;
        is_tracked.set(true);
    }
    Ok(())
}

/// Breaks the cycles of one run when it is dropped. Runs on one thread can nest.
pub(crate) struct Scope {
    outer: Tracked,
}

impl Scope {
    pub(crate) fn enter() -> Self {
        DROP_DEPTH.set(0);
        Self { outer: TRACKED.take() }
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let tracked = TRACKED.replace(std::mem::take(&mut self.outer));
        tracked.containers.iter().filter_map(Weak::upgrade).for_each(|container| container.break_cycles());
    }
}
