//! `deque`.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;

use crate::library::iterator::iterator_object;
use crate::runtime::prelude::*;
use crate::runtime::value::Side;

pub(super) static DEQUE: NativeType = NativeType::new(
    "collections",
    "deque",
    &Table {
        natives: &[natives! {
            /// A sequence that grows and shrinks quickly at both ends. Past `maxlen`, items fall off the other end.
            ///
            /// >>> collections.deque(range(5), maxlen=2)
            /// deque([3, 4], maxlen=2)
            C "deque(iterable=..., maxlen=None)" => new, Itself;
            /// The most items that it holds, or `None`.
            Getter "maxlen(self)" => |_: &mut Vm, deque: &Deque| Ok(deque.capacity), Itself;
            /// Adds an item on the right.
            C "append(self, item, /)" => |vm: &mut Vm, deque: &Deque, item: &Value| deque.push(vm.adopt(item.clone()), End::Right), Itself;
            /// Adds an item on the left.
            C "appendleft(self, item, /)" => |vm: &mut Vm, deque: &Deque, item: &Value| deque.push(vm.adopt(item.clone()), End::Left), Itself;
            /// Adds each item on the right.
            C "extend(self, iterable, /)" => |vm: &mut Vm, deque: &Deque, items| deque.extend(vm, items, End::Right), Itself;
            /// Adds each item on the left.
            C "extendleft(self, iterable, /)" => |vm: &mut Vm, deque: &Deque, items| deque.extend(vm, items, End::Left), Itself;
            /// Removes the item on the right and returns it.
            C "pop(self, /)" => |vm: &mut Vm, deque: &Deque| deque.change(VecDeque::pop_back).map(|item| vm.taken(item)).ok_or_else(empty), Itself;
            /// Removes the item on the left and returns it.
            C "popleft(self, /)" => |vm: &mut Vm, deque: &Deque| deque.change(VecDeque::pop_front).map(|item| vm.taken(item)).ok_or_else(empty), Itself;
            /// Adds an item before a position.
            C "insert(self, index, value, /)" => insert, Itself;
            /// Removes the first item equal to `value`.
            C "remove(self, value, /)" => remove, Itself;
            /// The position of the first item equal to `value`.
            C "index(self, value, /, *bounds)" => index, Itself;
            /// How many items equal `value`.
            C "count(self, value, /)" => count, Itself;
            /// Moves `n` items from the right end to the left.
            C "rotate(self, n=1, /)" => rotate, Itself;
            /// Reverses the items in place.
            C "reverse(self, /)" => |vm: &mut Vm, deque: &Deque| vm.charge(deque.size() / 4).map(|()| deque.change(|items| items.make_contiguous().reverse())), Itself;
            /// Removes every item.
            C "clear(self, /)" => |vm: &mut Vm, deque: &Deque| vm.charge(1).map(|()| deque.release()), Itself;
            /// A new `deque` with the same items and `maxlen`.
            C "copy(self, /)" => |vm: &mut Vm, (deque, this): (&Deque, &Value)| deque.to_list(vm).and_then(|items| deque.alike(vm, this, items)), Itself;
        }],
        operators: "len getitem setitem delitem contains iter reversed add mul rmul class_getitem match_sequence",
        lacks: "",
    },
);

static ITERATOR: NativeType = NativeType::subclass("collections", "_deque_iterator", &types::ITERATOR);
static REVERSE_ITERATOR: NativeType = NativeType::subclass("collections", "_deque_reverse_iterator", &types::ITERATOR);

#[derive(Clone, Copy, PartialEq)]
enum End {
    Left,
    Right,
}

#[derive(Default)]
struct Deque {
    items: Stamped<VecDeque<Value>>,
    capacity: Option<usize>,
    /// Counts changes of length or order, which end iteration.
    version: Cell<u64>,
    held: RefCell<Held>,
}

fn empty() -> Error {
    Error::index_error("pop from an empty deque")
}

fn new(vm: &mut Vm, Omittable(items): Omittable<&Value>, capacity: Option<i64>) -> Result<Deque> {
    let capacity =
        capacity.map(usize::try_from).transpose().map_err(|_| Error::value_error("maxlen must be non-negative"))?;
    let deque = Deque { capacity, ..Deque::default() };
    items.map(|items| deque.extend(vm, items, End::Right)).transpose()?;
    Ok(deque)
}

impl Deque {
    fn size(&self) -> usize {
        self.items.borrow().len()
    }

    fn change<T>(&self, change: impl FnOnce(&mut VecDeque<Value>) -> T) -> T {
        self.version.set(self.version.get() + 1);
        change(&mut self.items.borrow_mut())
    }

    fn make_room(&self) -> Result<()> {
        let mut items = self.items.borrow_mut();
        if items.len() == items.capacity() {
            let more = items.len().max(4);
            self.held.borrow_mut().grow(more * size_of::<Value>())?;
            items.reserve_exact(more);
        }
        Ok(())
    }

    fn push(&self, item: Value, end: End) -> Result<()> {
        self.make_room()?;
        self.change(|items| {
            if end == End::Right {
                items.push_back(item)
            } else {
                items.push_front(item)
            }
            if self.capacity.is_some_and(|capacity| items.len() > capacity) {
                drop(if end == End::Right { items.pop_front() } else { items.pop_back() });
            }
        });
        Ok(())
    }

    fn extend(&self, vm: &mut Vm, items: &Value, end: End) -> Result<()> {
        let snapshot = items.downcast::<Self>().map(|other| other.to_list(vm)).transpose()?;
        vm.for_each(snapshot.as_ref().unwrap_or(items), |vm, item| {
            vm.charge(1).and_then(|()| self.push(vm.adopt(item), end))
        })
    }

    fn to_items(&self, vm: &mut Vm) -> Result<Items> {
        vm.charge(self.size() / 2)?;
        Ok(Items::from_exact(self.items.borrow().iter().cloned())?)
    }

    fn to_list(&self, vm: &mut Vm) -> Result<Value> {
        Value::list(self.to_items(vm)?)
    }

    fn alike(&self, vm: &mut Vm, this: &Value, items: Value) -> Result<Value> {
        match self.capacity {
            Some(capacity) => super::alike(vm, this, &[items, Value::int(capacity as i64)]),
            None => super::alike(vm, this, &[items]),
        }
    }

    fn position(&self, vm: &mut Vm, key: &Value) -> Result<usize> {
        let index = vm
            .try_index(key)?
            .ok_or_else(|| Error::type_error(format!("sequence index must be integer, not '{}'", key.type_name())))?;
        vm.sequence_index(&Value::int(index), self.size(), "deque")?
            .ok_or_else(|| Error::index_error("deque index out of range"))
    }

    fn remove_at(&self, vm: &mut Vm, position: usize) -> Result<()> {
        vm.charge_shift(position.min(self.size().saturating_sub(position)))?;
        self.change(|items| items.remove(position));
        Ok(())
    }

    fn iterate(&self, this: &Value, from: End) -> Hook<Iter> {
        let positions = Cell::new(0..self.size());
        let cursor = Cursor { deque: this.clone(), version: self.version.get(), positions, from };
        let class = if from == End::Left { &ITERATOR } else { &REVERSE_ITERATOR };
        Ok(Some(Iter::object(Value::object_of(class, cursor)?)))
    }
}

struct Cursor {
    deque: Value,
    version: u64,
    positions: Cell<Range<usize>>,
    from: End,
}

iterator_object!(Cursor => ITERATOR);

impl Cursor {
    #[inline(always)]
    fn advance(&self, _: &mut Vm) -> Result<Option<Value>> {
        let Some(deque) = self.deque.downcast::<Deque>().filter(|deque| deque.version.get() == self.version) else {
            return Err(Error::runtime_error("deque mutated during iteration"));
        };
        let mut positions = self.positions.take();
        let position = if self.from == End::Left { positions.next() } else { positions.next_back() };
        self.positions.set(positions);
        Ok(position.and_then(|position| deque.items.borrow().get(position).cloned()))
    }
}

fn insert(vm: &mut Vm, deque: &Deque, index: i64, item: &Value) -> Result<()> {
    let len = deque.size();
    if deque.capacity == Some(len) {
        return Err(Error::index_error("deque already at its maximum size"));
    }
    let position = if index < 0 { len.saturating_sub(index.unsigned_abs() as usize) } else { len.min(index as usize) };
    vm.charge_shift(position.min(len - position))?;
    deque.make_room().map(|()| deque.change(|items| items.insert(position, vm.adopt(item.clone()))))
}

fn index(vm: &mut Vm, deque: &Deque, wanted: &Value, Rest(bounds): Rest) -> Result<Value> {
    let items = deque.to_list(vm)?;
    let search = vm.get_attr(&items, "index")?;
    match vm.call_with_receiver(&search, wanted, Args::of(bounds)) {
        Err(error) if error.is(&exceptions::VALUE_ERROR) => {
            Err(Error::value_error(format!("{} is not in deque", &*vm.repr(wanted)?)))
        }
        position => position,
    }
}

fn count(vm: &mut Vm, deque: &Deque, wanted: &Value) -> Result<Value> {
    deque.to_list(vm).and_then(|items| vm.call_method(&items, "count", std::slice::from_ref(wanted)))
}

fn remove(vm: &mut Vm, deque: &Deque, wanted: &Value) -> Result<()> {
    let position = index(vm, deque, wanted, Rest(&[])).and_then(|position| vm.to_index(&position))?;
    deque.remove_at(vm, position as usize)
}

fn rotate(vm: &mut Vm, deque: &Deque, count: i64) -> Result<()> {
    let count = count.rem_euclid(deque.size().max(1) as i64) as usize;
    vm.charge_shift(count.min(deque.size() - count)).map(|()| deque.change(|items| items.rotate_right(count)))
}

impl Object for Deque {
    fn class() -> &'static NativeType {
        &DEQUE
    }

    fn has_own_attributes() -> bool {
        false
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn release(&self) {
        drop((self.change(std::mem::take), self.held.take()));
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        self.items.borrow().iter().for_each(visit);
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        vm.write_once(out, this, "[...]", |vm, out| {
            let (items, limit) =
                (self.to_list(vm)?, self.capacity.map(|capacity| format!(", maxlen={capacity}")).unwrap_or_default());
            out.push_str(this.type_name())?;
            vm.write_items(out, "(", &[items], &format!("{limit})"))
        })
        .map(Some)
    }

    fn snapshot(&self, vm: &mut Vm) -> Hook<Items> {
        self.to_items(vm).map(Some)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        self.to_list(vm).map(Some)
    }

    fn hash(&self, _: &mut Vm, _: &Value) -> Hook<i64> {
        Err(Error::type_error("unhashable type: 'collections.deque'"))
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        let (own, theirs) = (self.to_list(vm)?, other.to_list(vm)?);
        vm.compare(&own, op, &theirs).map(Some)
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        let operand = match (op, other.downcast::<Self>()) {
            (BinaryOp::Add, _) if side == Side::InPlace => {
                return self.extend(vm, other, End::Right).map(|()| Some(this.clone()));
            }
            (BinaryOp::Add, Some(other)) if side == Side::Left => other.to_list(vm)?,
            (BinaryOp::Multiply, _) if other.as_int().is_some() => other.clone(),
            _ => return Ok(None),
        };
        let items = self.to_list(vm).and_then(|items| vm.binary(op, &items, &operand))?;
        if side == Side::InPlace {
            self.release();
            return self.extend(vm, &items, End::Right).map(|()| Some(this.clone()));
        }
        self.alike(vm, this, items).map(Some)
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.size()))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        self.position(vm, key).map(|position| self.items.borrow().get(position).cloned())
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        let position = self.position(vm, key)?;
        match value {
            Some(value) => Ok(self.items.borrow_mut().get_mut(position).map(|item| item.set(value.clone()))),
            None => self.remove_at(vm, position).map(Some),
        }
    }

    fn iter(&self, _: &mut Vm, this: &Value) -> Hook<Iter> {
        self.iterate(this, End::Left)
    }

    fn reversed(&self, _: &mut Vm, this: &Value) -> Hook<Iter> {
        self.iterate(this, End::Right)
    }
}
