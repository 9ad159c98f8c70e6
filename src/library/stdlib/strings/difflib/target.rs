//! The second of two sequences that are compared, with equal elements numbered alike. A number is called a kind.

use std::cell::Cell;
use std::ops::Range;

use crate::runtime::prelude::*;

/// The kind of an element that the target does not have.
const ABSENT: usize = usize::MAX;
/// From this length on, elements that make up more than a hundredth of a sequence do not start a block.
const POPULARITY_MATTERS_FROM: usize = 200;
/// So many positions are quicker to go through than to bisect.
const FEW_POSITIONS: usize = 8;

#[derive(Default)]
pub(super) struct Kind {
    pub(super) count: usize,
    pub(super) is_junk: bool,
    /// Its stretch of the target's `positions`, which is empty if it cannot start a block.
    positions: Range<usize>,
}

pub(super) struct Target {
    /// The kind of each element, apart from those in `ascii`.
    numbers: Value,
    /// For a target that is text, one more than the kind of each ASCII character, or zero. Hashing them would cost
    /// more than the comparison.
    ascii: [u32; 128],
    /// Whether `numbers` lacks those characters.
    is_split: Cell<bool>,
    pub(super) elements: MeteredVec<usize>,
    pub(super) kinds: MeteredVec<Kind>,
    pub(super) has_junk: bool,
    /// The positions of the elements, kind by kind.
    positions: MeteredVec<usize>,
}

impl Target {
    pub(super) fn new(vm: &mut Vm, sequence: &Value, is_junk: Option<&Value>, skips_popular: bool) -> Result<Self> {
        let text = sequence.as_exact_str().filter(|_| is_junk.is_none());
        let len = text.map_or(0, str::len);
        let mut target = Self {
            numbers: Value::empty_dict()?,
            ascii: [0; 128],
            is_split: Cell::new(text.is_some()),
            elements: MeteredVec::with_capacity(len)?,
            kinds: MeteredVec::with_capacity(len.min(64))?,
            has_junk: is_junk.is_some(),
            positions: MeteredVec::new(),
        };
        match text {
            Some(text) => vm.charge(len).and_then(|()| text.chars().try_for_each(|c| target.add_char(vm, c)))?,
            None => vm.for_each(sequence, |vm, element| target.add(vm, &element, is_junk))?,
        }
        target.list_positions(skips_popular).map(|()| target)
    }

    #[inline(always)]
    fn add_char(&mut self, vm: &mut Vm, c: char) -> Result<()> {
        let Some(known) = self.ascii.get_mut(c as usize) else { return self.add(vm, &Value::char(c)?, None) };
        if *known == 0 {
            self.kinds.push(Kind::default())?;
            *known = self.kinds.len() as u32;
        }
        self.kinds[*known as usize - 1].count += 1;
        Ok(self.elements.push(*known as usize - 1)?)
    }

    fn add(&mut self, vm: &mut Vm, element: &Value, is_junk: Option<&Value>) -> Result<()> {
        vm.charge(2)?;
        let kind = self.look_up(vm, element)?.min(self.kinds.len());
        if kind == self.kinds.len() {
            let is_junk = is_junk
                .map_or(Ok(false), |is_junk| vm.call_with(is_junk, element).and_then(|answer| vm.truth(&answer)))?;
            self.number(vm, element, kind)?;
            self.kinds.push(Kind { is_junk, ..Kind::default() })?;
        }
        self.kinds[kind].count += 1;
        Ok(self.elements.push(kind)?)
    }

    fn number(&self, vm: &mut Vm, element: &Value, kind: usize) -> Result<()> {
        self.numbers.as_dict().map_or(Ok(()), |numbers| numbers.insert(vm, element, Value::int(kind as i64)))
    }

    fn look_up(&self, vm: &mut Vm, element: &Value) -> Result<usize> {
        let kind = self.numbers.as_dict().map_or(Ok(None), |numbers| numbers.get(vm, element))?;
        Ok(if let Some(Value::Int(_, kind)) = kind { kind as usize } else { ABSENT })
    }

    fn list_positions(&mut self, skips_popular: bool) -> Result<()> {
        let most =
            if skips_popular && self.len() >= POPULARITY_MATTERS_FROM { self.len() / 100 + 1 } else { usize::MAX };
        let mut start = 0;
        for kind in self.kinds.iter_mut() {
            kind.positions = start..start;
            start += kind.count;
        }
        self.positions = MeteredVec::filled(0, self.len())?;
        for (position, &kind) in self.elements.iter().enumerate() {
            let kind = &mut self.kinds[kind];
            if !kind.is_junk && kind.count <= most {
                self.positions[kind.positions.end] = position;
                kind.positions.end += 1;
            }
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.elements.len()
    }

    /// In order, the positions at which a kind can start a block: all those `within`, and perhaps a few others.
    #[inline(always)]
    pub(super) fn starts(&self, kind: usize, within: &Range<usize>) -> &[usize] {
        let positions = self.kinds.get(kind).map_or(&[][..], |kind| &self.positions[kind.positions.clone()]);
        if positions.len() <= FEW_POSITIONS {
            return positions;
        }
        let positions = &positions[positions.partition_point(|&position| position < within.start)..];
        &positions[..positions.partition_point(|&position| position < within.end)]
    }

    /// The kind of each element of another sequence.
    pub(super) fn kinds_of(&self, vm: &mut Vm, sequence: &Value) -> Result<MeteredVec<usize>> {
        let kind_in_table = |known: u32| known.checked_sub(1).map_or(ABSENT, |kind| kind as usize);
        if let Some(text) = sequence.as_exact_str().filter(|_| self.is_split.get()) {
            vm.charge(text.len())?;
            let mut kinds = MeteredVec::with_capacity(text.len())?;
            for c in text.chars() {
                kinds.push(match self.ascii.get(c as usize) {
                    Some(&known) => kind_in_table(known),
                    None => self.look_up(vm, &Value::char(c)?)?,
                })?;
            }
            return Ok(kinds);
        }
        if self.is_split.take() {
            for (byte, &known) in (0_u8..).zip(&self.ascii).filter(|&(_, &known)| known > 0) {
                self.number(vm, &Value::char(byte.into())?, kind_in_table(known))?;
            }
        }
        let mut kinds = MeteredVec::new();
        vm.for_each(sequence, |vm, element| {
            vm.charge(1)?;
            Ok(kinds.push(self.look_up(vm, &element)?)?)
        })?;
        Ok(kinds)
    }
}
