//! The iterators that gather neighbouring items, or share a stream.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::class;
use crate::library::iterator::{Lazy, key_of};
use crate::runtime::ops::quick_equal;
use crate::runtime::prelude::*;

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

/// What `groupby` and its groups share.
struct Runs {
    items: Iter,
    key: Option<Value>,
    /// The key and the item that have been read and not yet handed out.
    pending: RefCell<Option<(Value, Value)>>,
    /// The number of the one group that may still hand out items.
    open_group: Cell<u64>,
    _held: Held,
}

impl Runs {
    /// Reads the next item and its key, unless they are waiting.
    #[inline(always)]
    fn fetch(&self, vm: &mut Vm) -> Result<()> {
        if self.pending.borrow().is_none()
            && let Some(item) = self.items.next(vm)?
        {
            vm.charge(4)?;
            let key = vm.as_pass(&item, |vm| key_of(vm, self.key.as_ref(), &item))?;
            self.pending.replace(Some((key, item)));
        }
        Ok(())
    }

    fn pending_key(&self) -> Option<Value> {
        self.pending.borrow().as_ref().map(|(key, _)| key.clone())
    }

    /// The next item, if it has this key.
    fn next_with(&self, vm: &mut Vm, wanted: &Value) -> Result<Option<Value>> {
        self.fetch(vm)?;
        let plainly = self.pending.borrow().as_ref().map_or(Some(false), |(key, _)| quick_equal(wanted, key));
        let has_key = match plainly {
            Some(has_key) => has_key,
            None => self.pending_key().map_or(Ok(false), |key| vm.same_or_equal(wanted, &key))?,
        };
        Ok(if has_key { self.pending.take().map(|(_, item)| item) } else { None })
    }
}

fn group_by(_: &mut Vm, items: Iter, key: Option<&Value>) -> Result<Value> {
    let held = Held::new(memory::shared::<Runs>())?;
    let runs =
        Rc::new(Runs { items, key: key.cloned(), pending: RefCell::default(), open_group: Cell::new(0), _held: held });
    let mut last_key: Option<Value> = None;
    Lazy::create(class!("groupby"), move |vm| {
        vm.charge(12)?;
        let number = runs.open_group.get() + 1;
        runs.open_group.set(number);
        while last_key.as_ref().map(|key| runs.next_with(vm, key)).transpose()?.flatten().is_some() {}
        if last_key.is_none() {
            runs.fetch(vm)?;
        }
        let Some(key) = runs.pending_key() else { return Ok(None) };
        let (runs, wanted) = (runs.clone(), last_key.insert(key.clone()).clone());
        let group = Lazy::create(class!("_grouper"), move |vm| {
            if runs.open_group.get() == number { runs.next_with(vm, &wanted) } else { Ok(None) }
        })?;
        Value::pair(key, group).map(Some)
    })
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

fn pairwise(_: &mut Vm, items: Iter) -> Result<Value> {
    let mut previous = None;
    Lazy::create(class!("pairwise"), move |vm| {
        let Some(first) = previous.take().map_or_else(|| items.next(vm), |item| Ok(Some(item)))? else {
            return Ok(None);
        };
        previous = items.next(vm)?;
        previous.clone().map(|second| Value::pair(first, second)).transpose()
    })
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
