//! `Counter`. A count cites the items that it counted.

use crate::library::builtins::sum;
use crate::library::iterator::Lazy;
use crate::runtime::prelude::*;
use crate::runtime::value::Side;
use BinaryOp::{Add, BitAnd, BitOr, Subtract};

pub(super) static COUNTER: NativeType = NativeType::new("collections", "Counter", &Table {
    natives: &[natives! {
        /// A dict of counts, in which a missing key counts 0.
        Def "Counter(iterable=None, /, **kwds)" => new, Itself;
        /// Pairs of an item and its count, commonest first.
        ///
        /// >>> collections.Counter("abbccc").most_common(2)
        /// [('c', 3), ('b', 2)]
        Def "most_common(self, n=None)" => most_common, Itself;
        /// The sum of the counts.
        Def "total(self)" => total, Itself;
        /// Each item, as many times as its count.
        Def "elements(self)" => elements, Itself;
        /// Counts more items, or adds the counts of a mapping.
        Def "update(self, iterable=None, /, **kwds)" => |vm: &mut Vm, counts, source, keywords| change(vm, counts, Add, source, keywords), Itself;
        /// The opposite of `update`.
        Def "subtract(self, iterable=None, /, **kwds)" => |vm: &mut Vm, counts, source, keywords| change(vm, counts, Subtract, source, keywords), Itself;
        /// A new `Counter` with the same counts.
        Def "copy(self)" => copy, Itself;
        /// Calls `update`.
        Def "__init__(self, iterable=None, /, **kwds)" => initialize, Itself;
        /// Zero.
        Def "__missing__(self, key)" => |_: &mut Vm, _: &Value, _: &Value| Ok(ZERO), Itself;
        /// Raises `NotImplementedError`, as in CPython.
        Def "fromkeys(cls, iterable, v=None)" => from_keys;
    }],
    operators: "add sub or and pos neg",
    lacks: "",
}).extending(&types::DICT);

struct Counter(Value);

const ZERO: Value = Value::int(0);

fn new(vm: &mut Vm, source: Option<&Value>, keywords: &Value) -> Result<Counter> {
    Value::dict(0, |counts| change(vm, (counts, &Value::NONE), Add, source, keywords)).map(Counter)
}

fn from_keys(_: &mut Vm, _: &Value, _: &Value, _: &Value) -> Result<()> {
    Err(Error::new(
        &exceptions::NOT_IMPLEMENTED_ERROR,
        "Counter.fromkeys() is undefined.  Use Counter(iterable) instead.",
    ))
}

fn initialize(vm: &mut Vm, this: &Value, source: &Value, keywords: Dict) -> Result<()> {
    let update = vm.get_attr(this, "update")?;
    vm.call_spreading(&update, std::slice::from_ref(source), keywords).map(drop)
}

fn copy(vm: &mut Vm, (counts, this): (Dict, &Value)) -> Result<Value> {
    match this.as_instance() {
        Some(_) => super::alike(vm, this, std::slice::from_ref(this)),
        None => Value::object(Counter(counts.copy(vm)?)),
    }
}

fn change(
    vm: &mut Vm,
    (counts, this): (Dict, &Value),
    op: BinaryOp,
    source: Option<&Value>,
    keywords: &Value,
) -> Result<()> {
    let is_subclass = this.as_instance().is_some();
    let apply = |vm: &mut Vm, key: &Value, amount: Value| {
        if let Some(amount) = amount.as_number().filter(|_| !is_subclass)
            && counts.update_number(vm, key, op, amount)?
        {
            return vm.charge(1);
        }
        vm.charge(3)?;
        let count = match counts.get(vm, key)? {
            None if op == Add && !matches!(amount, Value::Bool(..)) => amount,
            count => vm.binary(op, &count.unwrap_or(ZERO), &amount)?,
        };
        if is_subclass { vm.set_item(this, key, count) } else { counts.insert(vm, key, count) }
    };
    for source in source.into_iter().chain([keywords]) {
        // A table has `keys()`, and yet is no `Mapping`.
        let is_table = source.as_object().is_some_and(|object| object.rows().is_some());
        // The first counts are copied in, past the `__setitem__` of a subclass.
        if is_subclass && op == Add && counts.len() == 0 && source.as_dict().is_some() {
            vm.update_dict(counts, source)?;
        } else if is_table || !vm.for_each_entry(source, |vm, key, amount| apply(vm, &key, vm.adopt(amount)))? {
            vm.for_each_while(
                source,
                #[inline(always)]
                |vm, item| {
                    let origin = vm.cited_by(item).or(vm.current_record());
                    if op != Add || is_subclass || !counts.increment(vm, item, origin)? {
                        apply(vm, item, Value::Int(origin, 1))?;
                    }
                    Ok(true)
                },
            )?;
        }
    }
    Ok(())
}

/// The keys, as labels, and their counts.
fn columns(vm: &mut Vm, counts: Dict) -> Result<(Items, Items)> {
    let (mut keys, mut values) = (Items::with_capacity(counts.len())?, Items::with_capacity(counts.len())?);
    vm.charge(2 * counts.len())?;
    let mut cursor = 0;
    while let Some((key, count)) = counts.next_labelled(vm, &mut cursor)? {
        keys.push(key)?;
        values.push(count)?;
    }
    Ok((keys, values))
}

fn most_common(vm: &mut Vm, counts: Dict, limit: Option<Int>) -> Result<Items> {
    let (keys, counts) = columns(vm, counts)?;
    let limit = limit.map_or(usize::MAX, |limit| usize::try_from(limit.saturated()).unwrap_or(0));
    let mut pairs = Items::new();
    for &index in vm.sorted_order(&counts, true)?.iter().take(limit) {
        pairs.push(Value::pair(keys[index as usize].clone(), counts[index as usize].clone())?)?;
    }
    Ok(pairs)
}

fn total(vm: &mut Vm, counts: Dict) -> Result<Value> {
    let counts = Value::list(columns(vm, counts)?.1)?;
    sum(vm, &counts, &ZERO)
}

fn elements(vm: &mut Vm, counts: Dict) -> Result<Value> {
    let ((keys, counts), mut position, mut given) = (columns(vm, counts)?, 0, 0);
    Lazy::create(&types::ITERATOR, move |vm| {
        while let Some(count) = counts.get(position)
            && given >= vm.to_index(count)?
        {
            vm.charge(1)?;
            (position, given) = (position + 1, 0);
        }
        given += 1;
        Ok(keys.get(position).cloned())
    })
}

impl Counter {
    /// Calls `visit` with each key of either counter, this one's first, and its two counts.
    fn zip(
        &self,
        vm: &mut Vm,
        other: &Value,
        mut visit: impl FnMut(&mut Vm, Value, Value, Value) -> Result<()>,
    ) -> Result<()> {
        let mut visit = |vm: &mut Vm, key, own, theirs| vm.charge(6).and_then(|()| visit(vm, key, own, theirs));
        let (Some(own), Some(theirs)) = (self.0.as_dict(), other.as_dict()) else { return Ok(()) };
        own.for_each(vm, |vm, key, count| {
            theirs.get(vm, &key).and_then(|other| visit(vm, key, count, other.unwrap_or(ZERO)))
        })?;
        theirs.for_each(
            vm,
            |vm, key, count| if own.get(vm, &key)?.is_none() { visit(vm, key, ZERO, count) } else { Ok(()) },
        )
    }

    /// The positive counts of `self <op> other`, as a plain dict.
    fn combine(&self, vm: &mut Vm, op: BinaryOp, other: &Value) -> Result<Value> {
        Value::dict(0, |result| {
            self.zip(vm, other, |vm, key, a, b| {
                let count = match op {
                    BitOr | BitAnd => {
                        if vm.holds(&a, Comparison::Less, &b)? == (op == BitOr) {
                            b
                        } else {
                            a
                        }
                    }
                    _ => vm.binary(op, &a, &b)?,
                };
                if vm.holds(&count, Comparison::Greater, &ZERO)? { result.insert(vm, &key, count) } else { Ok(()) }
            })
        })
    }
}

impl Object for Counter {
    fn class() -> &'static NativeType {
        &COUNTER
    }

    fn has_own_attributes() -> bool {
        false
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn has_plain_items(&self) -> bool {
        true
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.0)
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let Some(counts) = self.0.as_dict().filter(|counts| counts.len() > 0) else {
            return Ok(Some(write!(out, "{}()", this.type_name())?));
        };
        let shown = match most_common(vm, counts, None) {
            Err(error) if error.is(&exceptions::TYPE_ERROR) => self.0.clone(),
            pairs => super::new_dict(vm, Some(&Value::list(pairs?)?), None)?,
        };
        out.push_str(this.type_name())?;
        vm.write_items(out, "(", &[shown], ")").map(Some)
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        self.0.as_dict().map(|counts| Ok(counts.get(vm, key)?.unwrap_or(ZERO))).transpose()
    }

    fn set_item(&self, vm: &mut Vm, _: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        // Deleting a missing key is no error.
        self.0.as_dict().filter(|_| value.is_none()).map(|counts| counts.remove(vm, key).map(drop)).transpose()
    }

    fn compare(&self, vm: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        if other.downcast::<Self>().is_none() {
            return Ok(None);
        }
        let (mut any_less, mut any_greater) = (false, false);
        self.zip(vm, other, |vm, _, a, b| {
            if !vm.same_or_equal(&a, &b)? {
                *(if op.is_equality() || vm.holds(&a, Comparison::Less, &b)? {
                    &mut any_less
                } else {
                    &mut any_greater
                }) = true;
            }
            Ok(())
        })?;
        Ok(Some(Value::bool(op.holds_for((!(any_less && any_greater)).then(|| any_greater.cmp(&any_less))))))
    }

    fn binary(&self, vm: &mut Vm, this: &Value, op: BinaryOp, other: &Value, side: Side) -> Hook<Value> {
        match (side, self.0.as_dict()) {
            _ if !matches!(op, Add | Subtract | BitOr | BitAnd) => Ok(None),
            (Side::Left, _) if other.downcast::<Self>().is_some() => {
                Value::object(Self(self.combine(vm, op, other)?)).map(Some)
            }
            (Side::InPlace, Some(counts)) if other.as_dict().is_some() => {
                let combined = self.combine(vm, op, other)?;
                counts.clear(vm)?;
                vm.update_dict(counts, &combined).map(|()| Some(this.clone()))
            }
            _ => Ok(None),
        }
    }

    fn unary(&self, vm: &mut Vm, _: &Value, op: UnaryOp) -> Hook<Value> {
        let op = match op {
            UnaryOp::Plus => Add,
            UnaryOp::Negate => Subtract,
            _ => return Ok(None),
        };
        Value::object(Self(Self(Value::empty_dict()?).combine(vm, op, &self.0)?)).map(Some)
    }
}
