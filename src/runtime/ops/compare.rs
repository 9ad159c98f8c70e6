//! Equality, ordering and membership.

use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use crate::budget::BYTES_PER_STEP;
use crate::response::same_text;
use crate::runtime::prelude::*;
use crate::runtime::value::Number;

/// Longer strings are not compared without a charge.
pub(super) const QUICK_TEXT_BYTES: usize = 4 * BYTES_PER_STEP;
/// The same for the items of tuples.
const FEW_ITEMS: usize = 4;

impl Comparison {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }

    /// The comparison that says the same with its operands swapped.
    pub(crate) fn swapped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessEqual => Self::GreaterEqual,
            Self::Greater => Self::Less,
            Self::GreaterEqual => Self::LessEqual,
            equality => equality,
        }
    }

    #[inline(always)]
    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// Whether the comparison holds for operands in this order. `None` is for NaN.
    #[inline(always)]
    pub(crate) fn holds_for(self, order: Option<Ordering>) -> bool {
        let accepted: u8 = match self {
            Self::Equal => 0b0010,
            Self::NotEqual => 0b1101,
            Self::Less => 0b0001,
            Self::LessEqual => 0b0011,
            Self::Greater => 0b0100,
            Self::GreaterEqual => 0b0110,
        };
        accepted >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }

    /// The answer of a type that has equality and no order.
    pub(crate) fn of_equality(self, is_equal: bool) -> Option<Value> {
        self.is_equality().then(|| Value::bool(is_equal == (self == Self::Equal)))
    }
}

/// Whether two values are the same or equal, if that can be told at once.
#[inline(always)]
pub(crate) fn quick_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Int(_, a), Value::Int(_, b)) => Some(a == b),
        (Value::Bool(_, a), Value::Bool(_, b)) => Some(a == b),
        (Value::None(_), Value::None(_)) => Some(true),
        (Value::None(_), other) | (other, Value::None(_)) => other.as_object().is_none().then_some(false),
        (Value::Object(..), _) => order_of_ranks(a, b).map(Ordering::is_eq),
        _ => same_short_text(a.text_bytes()?, b.text_bytes()?),
    }
}

#[inline(always)]
pub(crate) fn same_short_text(a: &[u8], b: &[u8]) -> Option<bool> {
    (a.len() != b.len() || a.len() <= QUICK_TEXT_BYTES).then(|| same_text(a, b))
}

#[inline(always)]
pub(crate) fn order_of_short_texts(a: &[u8], b: &[u8]) -> Option<Ordering> {
    // Dates and names mostly differ in their first or last eight bytes, which takes no call to find out.
    match (a.first_chunk(), b.first_chunk()) {
        (Some(&a), Some(&b)) if a != b => Some(u64::from_be_bytes(a).cmp(&u64::from_be_bytes(b))),
        (Some(_), Some(_)) if a.len() == b.len() && a.len() <= 16 => {
            Some(u64::from_be_bytes(*a.last_chunk()?).cmp(&u64::from_be_bytes(*b.last_chunk()?)))
        }
        _ => (a.len() <= QUICK_TEXT_BYTES).then(|| a.cmp(b)),
    }
}

/// Whether two keys can be seen to be equal at once. Scripts often group by a pair or a triple.
#[inline(always)]
pub(crate) fn is_plainly_same(a: &Value, b: &Value) -> bool {
    #[inline(never)]
    fn are_plainly_same(a: &[Value], b: &[Value]) -> bool {
        a.len() == b.len() && a.len() <= FEW_ITEMS && a.iter().zip(b).all(|(a, b)| are_same_scalars(a, b))
    }
    match (a, b) {
        (Value::Tuple(_, a), Value::Tuple(_, b)) => are_plainly_same(a, b),
        _ => are_same_scalars(a, b),
    }
}

#[inline(always)]
fn are_same_scalars(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Object(_, a), Value::Object(_, b)) if Rc::ptr_eq(a, b)) || quick_equal(a, b) == Some(true)
}

/// Whether two values can be seen to differ at once. Tuples mostly do in their first items.
#[inline(always)]
fn plainly_differ(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Tuple(_, a), Value::Tuple(_, b)) if let (Some(a), Some(b)) = (a.first(), b.first()) => {
            quick_equal(a, b) == Some(false)
        }
        _ => quick_equal(a, b) == Some(false),
    }
}

/// `None` for NaN, and for a float beside an integer that no float holds.
#[inline(always)]
pub(crate) fn order_of_numbers(a: Number, b: Number) -> Option<Ordering> {
    match (a.as_int(), b.as_int()) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        _ => a.to_exact_float()?.partial_cmp(&b.to_exact_float()?),
    }
}

/// The order of two numbers, short strings, truth values or ranked objects. `None` for anything else, NaN included.
#[inline(always)]
pub(crate) fn quick_order(a: &Value, b: &Value) -> Option<Ordering> {
    if let Some(a) = a.as_number() {
        return order_of_numbers(a, b.as_number()?);
    }
    match a.text_bytes() {
        Some(a) => order_of_short_texts(a, b.text_bytes()?),
        None if let (Value::Bool(_, a), Value::Bool(_, b)) = (a, b) => Some(a.cmp(b)),
        None => order_of_ranks(a, b),
    }
}

/// The same for two tuples, if their first few items settle it or are all that they have.
#[inline]
pub(crate) fn quick_order_of_rows(a: &Value, b: &Value) -> Option<Ordering> {
    let (Value::Tuple(_, a), Value::Tuple(_, b)) = (a, b) else { return None };
    for (a, b) in a.iter().zip(b.iter()).take(FEW_ITEMS) {
        if let order @ (Ordering::Less | Ordering::Greater) = quick_order(a, b)? {
            return Some(order);
        }
    }
    (a.len().min(b.len()) <= FEW_ITEMS).then(|| a.len().cmp(&b.len()))
}

#[inline(always)]
fn order_of_ranks(a: &Value, b: &Value) -> Option<Ordering> {
    let ((scale, a), (other_scale, b)) = (a.rank()?, b.rank()?);
    (scale == other_scale).then(|| a.cmp(&b))
}

/// Whether a few scalars include `item`, if that can be told at once.
fn quick_contains(items: &[Value], item: &Value) -> Option<bool> {
    for candidate in Some(items).filter(|items| items.len() <= 16)? {
        if quick_equal(candidate, item)? {
            return Some(true);
        }
    }
    Some(false)
}

fn order_int_and_float(int: Int, float: f64) -> Option<Ordering> {
    if int.bits() > 1024 && float.is_finite() {
        return Some(int.saturated().cmp(&0));
    }
    match BigInt::from_f64(float.trunc()) {
        Some(whole) => Some((*int.to_big()).cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
        None => 0.0.partial_cmp(&float),
    }
}

impl Vm {
    /// The test that containers use: a value is equal to itself, even NaN.
    #[inline]
    pub(crate) fn same_or_equal(&mut self, a: &Value, b: &Value) -> Result<bool> {
        match quick_equal(a, b) {
            Some(is_equal) => Ok(is_equal),
            None => Ok(a.is(b) || self.charge(3).and_then(|()| self.holds(a, Comparison::Equal, b))?),
        }
    }

    /// Whether `a <op> b` is true.
    #[inline(always)]
    pub(crate) fn holds(&mut self, a: &Value, op: Comparison, b: &Value) -> Result<bool> {
        match quick_order(a, b) {
            Some(order) => Ok(op.holds_for(Some(order))),
            None => self.holds_in_general(a, op, b),
        }
    }

    #[inline(never)]
    pub(in crate::runtime) fn holds_in_general(&mut self, a: &Value, op: Comparison, b: &Value) -> Result<bool> {
        let answer = match (a, b) {
            _ if let Some(order) = quick_order_of_rows(a, b) => {
                return self.charge(6).map(|()| op.holds_for(Some(order)));
            }
            (Value::Tuple(_, a), Value::Tuple(_, b)) => return self.nested(|vm| vm.compare_as_tuples(a, op, b)),
            _ => self.compare(a, op, b),
        };
        match answer {
            Ok(Value::Bool(_, truth)) => Ok(truth),
            answer => self.truth(&answer?),
        }
    }

    /// `a <op> b`, which an object may answer with any value. The answer is not given an origin here.
    #[inline]
    pub(crate) fn compare(&mut self, a: &Value, op: Comparison, b: &Value) -> Result<Value> {
        // Two dates, say, have nothing to ask but each other.
        if let (Value::Object(_, left), Value::Object(_, right)) = (a, b)
            && left.is_self_contained
            && right.is_self_contained
            && let Some(answer) = self.charge(2).and_then(|()| left.compare(self, a, op, b))?
        {
            return Ok(answer);
        }
        self.compare_any(a, op, b)
    }

    #[inline(never)]
    fn compare_any(&mut self, a: &Value, op: Comparison, b: &Value) -> Result<Value> {
        if let Some(truth) = self.compare_instances_quickly(a, op, b)? {
            return Ok(Value::bool(truth));
        }
        if let Some(derived) = Self::overriding(a, b)
            && let Some(answer) = self.nested(|vm| derived.compare(vm, b, op.swapped(), a))?
        {
            return Ok(answer);
        }
        if let Some(answer) = self.ask(a, |vm, object| object.compare(vm, a, op, b))? {
            return Ok(answer);
        }
        if self.core_goes_first(a, b)?
            && let Some(answer) = self.compare_core(a.base_or_self(), op, b.base_or_self())?
        {
            return Ok(Value::bool(answer));
        }
        if let Some(answer) = self.ask(b, |vm, object| object.compare(vm, b, op.swapped(), a))? {
            return Ok(answer);
        }
        let answer = self.compare_core(a.base_or_self(), op, b.base_or_self())?.map(Value::bool);
        answer.or_else(|| op.of_equality(a.is(b))).ok_or_else(|| {
            Error::type_error(format!(
                "'{}' not supported between instances of '{}' and '{}'",
                op.symbol(),
                a.type_name(),
                b.type_name()
            ))
            .blaming([a, b])
        })
    }

    /// Compares values of the core types. `None` if these two have no such comparison.
    pub(crate) fn compare_core(&mut self, a: &Value, op: Comparison, b: &Value) -> Hook<bool> {
        if let (Some(a), Some(b)) = (a.as_exact_str(), b.as_exact_str()) {
            self.charge_bytes(a.len().min(b.len()))?;
            return Ok(Some(op.holds_for(Some(a.cmp(b)))));
        }
        let order = match (a, a.as_int(), b, b.as_int()) {
            (_, Some(a), _, Some(b)) => self.charge(a.words().min(b.words()) / 4).map(|()| Some(a.compare(b)))?,
            (Value::Float(_, a), _, Value::Float(_, b), _) => a.partial_cmp(b),
            (_, Some(a), Value::Float(_, b), _) => order_int_and_float(a, *b),
            (Value::Float(_, a), _, _, Some(b)) => order_int_and_float(b, *a).map(Ordering::reverse),
            (Value::List(..), _, Value::List(..), _) | (Value::Tuple(..), _, Value::Tuple(..), _) => {
                return self.nested(|vm| vm.compare_sequences(a, op, b)).map(Some);
            }
            (Value::Set(..), _, Value::Set(..), _) => return self.nested(|vm| vm.compare_as_sets(a, op, b)).map(Some),
            _ => match (a.as_dict(), b.as_dict()) {
                (Some(a), Some(b)) if op.is_equality() => {
                    self.nested(|vm| vm.dicts_equal(a, b))?.then_some(Ordering::Equal)
                }
                _ => return Ok(None),
            },
        };
        Ok(Some(op.holds_for(order)))
    }

    fn compare_sequences(&mut self, a: &Value, op: Comparison, b: &Value) -> Result<bool> {
        if let (Value::Tuple(_, a), Value::Tuple(_, b)) = (a, b) {
            return self.compare_as_tuples(a, op, b);
        }
        if !op.is_equality() || self.len(a)? == self.len(b)? {
            let same =
                |a: &[Value]| b.with_items(|b| a.iter().zip(b).take_while(|(a, b)| are_same_scalars(a, b)).count());
            let start = a.with_items(same).flatten().unwrap_or(0);
            self.charge(2 * start)?;
            for (a, b) in (start..).map_while(|index| a.item_at(index).zip(b.item_at(index))) {
                if let Some(answer) = self.compare_items(&a, op, &b)? {
                    return Ok(answer);
                }
            }
        }
        Ok(op.holds_for(Some(self.len(a)?.cmp(&self.len(b)?))))
    }

    pub(crate) fn compare_as_tuples(&mut self, a: &[Value], op: Comparison, b: &[Value]) -> Result<bool> {
        for (a, b) in a.iter().zip(b) {
            if let Some(answer) = self.compare_items(a, op, b)? {
                return Ok(answer);
            }
        }
        Ok(op.holds_for(Some(a.len().cmp(&b.len()))))
    }

    /// The answer for two sequences, if these items of theirs settle it.
    #[inline]
    fn compare_items(&mut self, a: &Value, op: Comparison, b: &Value) -> Hook<bool> {
        self.charge(2)?;
        match quick_order(a, b) {
            Some(Ordering::Equal) => Ok(None),
            Some(order) => Ok(Some(op.holds_for(Some(order)))),
            None if self.charge(1).and_then(|()| self.same_or_equal(a, b))? => Ok(None),
            None if op.is_equality() => Ok(Some(op == Comparison::NotEqual)),
            None => self.holds(a, op, b).map(Some),
        }
    }

    fn dicts_equal(&mut self, a: Dict, b: Dict) -> Result<bool> {
        if a.len() != b.len() {
            return Ok(false);
        }
        let mut cursor = 0;
        while let Some((key, value)) = a.next_entry(self, &mut cursor)? {
            self.charge(4)?;
            match b.get(self, &key)? {
                Some(other) if self.same_or_equal(&value, &other)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Compares sets or dict views, where `<=` means "is a subset of".
    pub(crate) fn compare_as_sets(&mut self, a: &Value, op: Comparison, b: &Value) -> Result<bool> {
        if op == Comparison::NotEqual {
            return self.compare_as_sets(a, Comparison::Equal, b).map(|is_equal| !is_equal);
        }
        if !op.holds_for(Some(self.len(a)?.cmp(&self.len(b)?))) {
            return Ok(false);
        }
        let (part, whole) = if matches!(op, Comparison::Greater | Comparison::GreaterEqual) { (b, a) } else { (a, b) };
        Ok(self.find_item(part, |vm, item| vm.contains(whole, item).map(|found| !found))?.is_none())
    }

    /// `item in container`
    pub(crate) fn contains(&mut self, container: &Value, item: &Value) -> Result<bool> {
        match container {
            Value::Dict(_, dict) => Ok(dict.locate(self, item)?.1.is_some()),
            Value::Set(_, set) => set.contains(self, item),
            Value::Tuple(_, items) if let Some(found) = quick_contains(items, item) => {
                self.charge(items.len()).map(|()| found)
            }
            _ => self.any_contains(container, item),
        }
    }

    #[inline(never)]
    fn any_contains(&mut self, container: &Value, item: &Value) -> Result<bool> {
        if let Some(found) = self.ask(container, |vm, object| object.contains(vm, container, item))? {
            return Ok(found);
        }
        match container.base_or_self() {
            base @ (Value::Dict(..) | Value::Set(..)) => self.contains(base, item),
            sequence @ (Value::List(..) | Value::Tuple(..)) => {
                Ok(self.position_in(sequence, item, 0..usize::MAX)?.is_some())
            }
            base => match (base.as_dict(), base.as_str(), item.as_str()) {
                (Some(record), ..) => Ok(record.get(self, item)?.is_some()),
                (_, Some(text), Some(part)) => {
                    self.charge_bytes(3 * text.len() + 8 * part.len()).map(|()| text.contains(part))
                }
                (_, Some(_), None) => Err(Error::type_error(format!(
                    "'in <string>' requires string as left operand, not {}",
                    item.type_name()
                ))),
                _ => {
                    let Some(iter) = self.try_iterate(container)? else {
                        return Err(Error::type_error(format!(
                            "argument of type '{}' is not iterable",
                            container.type_name()
                        ))
                        .blaming([container]));
                    };
                    while let Some(candidate) = iter.next(self)? {
                        if self.same_or_equal(&candidate, item)? {
                            return Ok(true);
                        }
                    }
                    Ok(false)
                }
            },
        }
    }

    /// The first index within `range` at which a list or a tuple has `item`.
    pub(crate) fn position_in(
        &mut self,
        sequence: &Value,
        item: &Value,
        range: std::ops::Range<usize>,
    ) -> Result<Option<usize>> {
        let mut start = range.start;
        loop {
            // Skip what is plainly different under one borrow, then look closer at the item that is not.
            let scan = |items: &[Value]| {
                let items = items.get(start..range.end.min(items.len())).unwrap_or_default();
                let skipped = items.iter().take_while(|candidate| plainly_differ(candidate, item)).count();
                (skipped, items.get(skipped).cloned())
            };
            let (skipped, candidate) = sequence.with_items(scan).unwrap_or((0, None));
            self.charge(1 + skipped * if matches!(item, Value::Tuple(..)) { 3 } else { 1 })?;
            match candidate {
                Some(candidate) if self.same_or_equal(&candidate, item)? => return Ok(Some(start + skipped)),
                Some(_) => start += skipped + 1,
                None => return Ok(None),
            }
        }
    }
}
