//! The iterators that gather neighbouring items, or share a stream.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::class;
use crate::library::iterator::{Lazy, iterator_object, key_of, reentered, stop_as_end, whole_pair};
use crate::runtime::ops::is_plainly_same;
use crate::runtime::prelude::*;
use crate::runtime::value::Scratch;
use crate::runtime::value::release::{self, Breakable};

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// Each run of items with equal keys, as the key and an iterator. The key cites the first of them.
    ///
    /// >>> [(key, len(list(run))) for key, run in itertools.groupby("aabc")]
    /// [('a', 2), ('b', 1), ('c', 1)]
    C "groupby(iterable, key=None)" => group_by, Itself;
    /// Tuples of `n` items. The last may be shorter.
    C "batched(iterable, n, *, strict=False)" => batched, Itself;
    /// Each item paired with the next.
    C "pairwise(iterable, /)" => pairwise, Itself;
    /// Independent iterators over the same items.
    C "tee(iterable, n=2, /)" => tee, Itself;
};

static GROUP_BY: NativeType = NativeType::subclass("itertools", "groupby", &types::ITERATOR);
static GROUP: NativeType = NativeType::subclass("itertools", "_grouper", &types::ITERATOR);
static PAIRWISE: NativeType = NativeType::subclass("itertools", "pairwise", &types::ITERATOR);

iterator_object!(GroupBy => GROUP_BY; advance_pair, Group => GROUP, Pairwise => PAIRWISE; advance_pair);

/// What `groupby` and its groups share.
struct Runs {
    items: Iter,
    key: Option<Value>,
    /// The key and the item that have been read and not yet handed out. The item is unbound if there are none.
    pending: RefCell<[Value; 2]>,
    /// The key of the last group.
    last_key: RefCell<Option<Value>>,
    /// The number of the one group that may still hand out items.
    open_group: Cell<u64>,
    _held: Held,
}

impl Breakable for Runs {
    fn break_cycles(&self) {
        drop((self.pending.replace([Value::UNBOUND; 2]), self.last_key.take()));
    }
}

impl Runs {
    /// Reads the next item and its key, unless they are waiting.
    #[inline(always)]
    fn fetch(&self, vm: &mut Vm) -> Result<()> {
        let [key, item] = &mut *Scratch::new();
        if self.pending.borrow()[1].is_unbound() && self.items.next_into(vm, item)? {
            vm.charge(4)?;
            if key.put_answer(stop_as_end(vm.as_pass(item, |vm| key_of(vm, self.key.as_ref(), item))))? {
                let [pending_key, pending_item] = &mut *self.pending.borrow_mut();
                pending_key.set_from(key);
                pending_item.set_from(item);
            }
        }
        Ok(())
    }

    /// Copies the waiting key, if there is one.
    #[inline(always)]
    fn read_key(&self, out: &mut Value) -> bool {
        let [key, item] = &*self.pending.borrow();
        if !item.is_unbound() {
            out.put_copy(key);
        }
        !item.is_unbound()
    }

    /// Writes the next item, if it has this key.
    fn next_with(&self, vm: &mut Vm, wanted: &Value, out: &mut Value) -> Result<bool> {
        self.fetch(vm)?;
        let [key] = &mut *Scratch::new();
        if !self.read_key(key) || !(is_plainly_same(wanted, key) || vm.same_or_equal(wanted, key)?) {
            return Ok(false);
        }
        out.put_from(&mut self.pending.borrow_mut()[1]);
        Ok(!out.is_unbound())
    }
}

struct GroupBy(Rc<Runs>);

fn group_by(_: &mut Vm, items: Iter, key: Option<&Value>) -> Result<GroupBy> {
    let (held, (last_key, open_group)) = (Held::new(memory::shared::<Runs>())?, Default::default());
    let pending = RefCell::new([Value::UNBOUND; 2]);
    let runs = Rc::new(Runs { items, key: key.cloned(), pending, last_key, open_group, _held: held });
    release::track(&runs).map(|()| GroupBy(runs))
}

impl GroupBy {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        whole_pair(|halves| self.advance_pair(vm, halves))
    }

    fn advance_pair(&self, vm: &mut Vm, halves: &mut [Value; 2]) -> Hook<bool> {
        let (runs, number) = (&self.0, self.0.open_group.get() + 1);
        vm.charge(12)?;
        runs.open_group.set(number);
        let (last_key, [skipped]) = (runs.last_key.borrow().clone(), &mut *Scratch::new());
        match last_key {
            Some(key) => {
                while runs.next_with(vm, &key, skipped)? {
                    skipped.vacate();
                }
            }
            None => runs.fetch(vm)?,
        }
        if runs.open_group.get() != number {
            return Err(reentered(GROUP_BY.name));
        }
        let [key, group] = halves;
        if !runs.read_key(key) {
            return Ok(Some(false));
        }
        runs.last_key.replace(Some(key.clone()));
        group.put_result(Value::object(Group { runs: runs.clone(), number, key: key.clone() }))?;
        Ok(Some(true))
    }
}

struct Group {
    runs: Rc<Runs>,
    number: u64,
    key: Value,
}

impl Group {
    #[inline(always)]
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        let [item] = &mut *Scratch::new();
        let is_found = self.runs.open_group.get() == self.number && self.runs.next_with(vm, &self.key, item)?;
        Ok(is_found.then(|| item.take()))
    }
}

fn batched(_: &mut Vm, items: Iter, size: i64, strict: bool) -> Result<Value> {
    let size = usize::try_from(size)
        .ok()
        .filter(|&size| size > 0)
        .ok_or_else(|| Error::value_error("n must be at least one"))?;
    Lazy::create(class!("batched"), move |vm| {
        let mut batch = Items::new();
        while batch.len() < size
            && let Some(item) = items.next(vm)?
        {
            vm.charge(1)?;
            batch.push(item)?;
        }
        match batch.len() {
            0 => Ok(None),
            len if strict && len < size => Err(Error::value_error("batched(): incomplete batch")),
            _ => Value::tuple_from(batch).map(Some),
        }
    })
}

struct Pairwise {
    items: Iter,
    /// A list of the last item, if there is one. As a list, it takes care of any cycle through that item.
    previous: Rc<List>,
    progress: Cell<Progress>,
}

#[derive(Clone, Copy)]
enum Progress {
    Waiting,
    Running,
    /// The source has ended or raised, and is not asked again.
    Finished,
}

fn pairwise(_: &mut Vm, items: Iter) -> Result<Pairwise> {
    Ok(Pairwise { items, previous: List::create(Items::new())?, progress: Cell::new(Progress::Waiting) })
}

impl Pairwise {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        whole_pair(|halves| self.advance_pair(vm, halves))
    }

    fn advance_pair(&self, vm: &mut Vm, halves: &mut [Value; 2]) -> Hook<bool> {
        match self.progress.get() {
            Progress::Waiting => self.progress.set(Progress::Running),
            Progress::Running => return Err(reentered(PAIRWISE.name)),
            Progress::Finished => return Ok(Some(false)),
        }
        let is_found = self.read_pair(vm, halves);
        self.progress.set(if matches!(is_found, Ok(true)) { Progress::Waiting } else { Progress::Finished });
        is_found.map(Some)
    }

    #[inline(always)]
    fn read_pair(&self, vm: &mut Vm, [first, second]: &mut [Value; 2]) -> Result<bool> {
        let has_previous = self.previous.items_in_place().pop().map(|previous| first.put(previous)).is_some();
        let is_found = (has_previous || self.items.next_into(vm, first)?) && self.items.next_into(vm, second)?;
        if is_found {
            self.previous.push(second.clone())?;
        }
        Ok(is_found)
    }
}

fn tee(vm: &mut Vm, items: Iter, count: i64) -> Result<Value> {
    let count = usize::try_from(count).map_err(|_| Error::value_error("n must be >= 0"))?;
    let mut copies = Items::with_capacity(count)?;
    vm.charge(4 * count)?;
    let (items, seen) = (items.into_object()?, Value::list(Items::new())?);
    for _ in 0..count {
        let (items, seen, mut position) = (Iter::object(items.clone()), seen.clone(), 0);
        copies.push(Lazy::create(class!("_tee"), move |vm| {
            if let Some(seen) = seen.as_list().filter(|seen| seen.len() == position)
                && let Some(item) = items.next(vm)?
            {
                seen.push(item)?;
            }
            Ok(seen.item_at(position).inspect(|_| position += 1))
        })?)?;
    }
    Value::tuple_from(copies)
}
