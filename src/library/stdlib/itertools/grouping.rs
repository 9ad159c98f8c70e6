//! The iterators that gather neighbouring items, or share a stream.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::class;
use crate::library::iterator::{Lazy, iterator_object, key_of, reentered, stop_as_end, whole_pair};
use crate::runtime::ops::quick_equal;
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
    /// The key and the item that have been read and not yet handed out.
    pending: RefCell<Option<[Value; 2]>>,
    /// The key of the last group.
    last_key: RefCell<Option<Value>>,
    /// The number of the one group that may still hand out items.
    open_group: Cell<u64>,
    _held: Held,
}

impl Breakable for Runs {
    fn break_cycles(&self) {
        drop((self.pending.take(), self.last_key.take()));
    }
}

impl Runs {
    /// Reads the next item and its key, unless they are waiting.
    #[inline(always)]
    fn fetch(&self, vm: &mut Vm) -> Result<()> {
        let [item] = &mut *Scratch::new();
        if self.pending.borrow().is_none() && self.items.next_into(vm, item)? {
            vm.charge(4)?;
            if let Some(key) = stop_as_end(vm.as_pass(item, |vm| key_of(vm, self.key.as_ref(), item)))? {
                self.pending.replace(Some([key, item.take()]));
            }
        }
        Ok(())
    }

    fn pending_key(&self) -> Option<Value> {
        self.pending.borrow().as_ref().map(|[key, _]| key.clone())
    }

    /// The next item, if it has this key.
    fn next_with(&self, vm: &mut Vm, wanted: &Value) -> Result<Option<Value>> {
        self.fetch(vm)?;
        let plainly = self.pending.borrow().as_ref().map_or(Some(false), |[key, _]| quick_equal(wanted, key));
        let has_key = match plainly {
            Some(has_key) => has_key,
            None => self.pending_key().map_or(Ok(false), |key| vm.same_or_equal(wanted, &key))?,
        };
        Ok(if has_key { self.pending.take().map(|[_, item]| item) } else { None })
    }
}

struct GroupBy(Rc<Runs>);

fn group_by(_: &mut Vm, items: Iter, key: Option<&Value>) -> Result<GroupBy> {
    let (held, (pending, last_key, open_group)) = (Held::new(memory::shared::<Runs>())?, Default::default());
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
        let last_key = runs.last_key.borrow().clone();
        match last_key {
            Some(key) => while runs.next_with(vm, &key)?.is_some() {},
            None => runs.fetch(vm)?,
        }
        if runs.open_group.get() != number {
            return Err(reentered(GROUP_BY.name));
        }
        let Some(key) = runs.pending_key() else { return Ok(Some(false)) };
        halves[0].put_copy(&key);
        runs.last_key.replace(Some(key.clone()));
        halves[1].put_result(Value::object(Group { runs: runs.clone(), number, key }))?;
        Ok(Some(true))
    }
}

struct Group {
    runs: Rc<Runs>,
    number: u64,
    key: Value,
}

impl Group {
    fn advance(&self, vm: &mut Vm) -> Result<Option<Value>> {
        if self.runs.open_group.get() == self.number { self.runs.next_with(vm, &self.key) } else { Ok(None) }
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
