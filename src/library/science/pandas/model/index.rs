//! The labels of rows or columns. An index of several levels keeps a whole column for each.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;
use std::rc::Rc;

use crate::library::science::pandas::prelude::*;

#[derive(Clone)]
pub(crate) struct Level {
    pub(crate) cells: Cells,
    /// `None` if it has none.
    pub(crate) name: Value,
    /// The distinct labels in the order in which `unstack` lays them out, if that is not ascending.
    pub(crate) order: Option<Cells>,
    /// In an index of several levels, the labels that these were selected from.
    pub(crate) source: Option<Cells>,
    /// Whether the labels are row numbers that pandas made up, which a result leaves out.
    pub(crate) counts_rows: bool,
    /// Whether it is the only level of a `MultiIndex`, whose labels are still tuples.
    pub(crate) is_lone: bool,
    /// Whether `set_index` made it, which changes how a missing label is printed.
    pub(crate) is_from_column: bool,
}

impl Level {
    pub(crate) fn new(cells: Cells, name: Value) -> Self {
        Self {
            cells,
            name: name.with_origin(Origin::NONE),
            order: None,
            source: None,
            counts_rows: false,
            is_lone: false,
            is_from_column: false,
        }
    }

    /// A level whose labels are laid out in the order in which they appear.
    pub(crate) fn in_given_order(self) -> Self {
        Self { order: self.order.or_else(|| Some(self.cells.clone())), ..self }
    }
}

#[derive(Clone)]
pub(crate) struct Index(Rc<Labels>);

pub(crate) struct Labels {
    /// At least one, all of one length.
    pub(crate) levels: MeteredVec<Level>,
    /// The step of a `RangeIndex`.
    pub(crate) step: Option<i64>,
    /// The offset between the labels of a regular index of times.
    pub(crate) freq: Option<Value>,
    pub(super) lookups: Cell<u8>,
    /// The hashes of the first level's labels in ascending order, each with its position.
    pub(super) hashes: OnceCell<MeteredVec<(u64, usize)>>,
}

impl Deref for Index {
    type Target = Labels;

    fn deref(&self) -> &Labels {
        &self.0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Join {
    Left,
    Right,
    Inner,
    Outer,
}

impl Index {
    fn build(levels: MeteredVec<Level>, step: Option<i64>, freq: Option<Value>) -> Self {
        Self(Rc::new(Labels { levels, step, freq, lookups: 0.into(), hashes: OnceCell::new() }))
    }

    pub(crate) fn new(cells: Cells, name: Value) -> Result<Self> {
        Self::from_levels([Level::new(cells, name)])
    }

    pub(crate) fn unnamed(cells: Cells) -> Result<Self> {
        Self::new(cells, Value::NONE)
    }

    pub(crate) fn from_levels(given: impl IntoIterator<Item = Level>) -> Result<Self> {
        let mut levels = MeteredVec::with_capacity(1)?;
        given.into_iter().try_for_each(|level| levels.push(Level { is_lone: false, ..level }))?;
        match levels.first().map(|first: &Level| first.cells.len()) {
            None => Err(Error::value_error("Must pass non-zero number of levels/codes")),
            Some(len) if levels.iter().all(|level| level.cells.len() == len) => Ok(Self::build(levels, None, None)),
            Some(_) => Err(Error::value_error("all arrays must be same length")),
        }
    }

    /// `RangeIndex(len)`
    pub(crate) fn range(vm: &mut Vm, len: usize) -> Result<Self> {
        let numbers = Level::new(Cells::collect(vm, (0..len).map(|at| at as i64), Origin::NONE)?, Value::NONE);
        Ok(Self::build(MeteredVec::from_slice(&[Level { counts_rows: true, ..numbers }])?, Some(1), None))
    }

    /// The same labels as a `RangeIndex` if they are evenly spaced integers. `step` serves when there are too few to tell.
    pub(crate) fn as_range(&self, step: i64) -> Result<Self> {
        let ints = self.levels[0].cells.ints();
        let step = if let [first, second, ..] = ints { second.wrapping_sub(*first) } else { step };
        let is_even = step != 0 && ints.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
        let is_range = is_even && !self.is_multi() && *self.kind() == Kind::INT;
        Ok(Self::build(MeteredVec::from_slice(&self.levels)?, is_range.then_some(step), self.freq.clone()))
    }

    /// Python values as labels. Tuples of one length make several levels.
    pub(crate) fn of_labels(vm: &mut Vm, labels: &[Value]) -> Result<Self> {
        let width = labels.first().and_then(Value::as_tuple).map_or(0, <[_]>::len);
        if width < 2 || !labels.iter().all(|label| label.as_tuple().is_some_and(|parts| parts.len() == width)) {
            return Self::unnamed(Cells::infer(vm, labels)?);
        }
        let levels = generate(vm, width, |vm, level| {
            let parts = gather(vm, labels.iter().map(|label| label.item_at(level).unwrap_or(Value::NONE)))?;
            Ok(Level::new(Cells::infer(vm, &parts)?, Value::NONE))
        })?;
        Self::from_levels(levels.iter().cloned())
    }

    pub(crate) fn with_freq(&self, freq: Option<Value>) -> Result<Self> {
        Ok(Self::build(MeteredVec::from_slice(&self.levels)?, self.step, freq))
    }

    /// Levels beyond the names keep theirs.
    pub(crate) fn with_names(&self, names: &[Value]) -> Result<Self> {
        let mut levels = MeteredVec::from_slice(&self.levels)?;
        levels.iter_mut().zip(names).for_each(|(level, name)| level.name = name.clone().with_origin(Origin::NONE));
        Ok(Self::build(levels, self.step, self.freq.clone()))
    }

    pub(crate) fn without_origins(&self) -> Result<Self> {
        let mut levels = MeteredVec::from_slice(&self.levels)?;
        levels.iter_mut().for_each(|level| level.cells.column.origins = Origin::NONE.into());
        Ok(Self::build(levels, self.step, self.freq.clone()))
    }

    pub(crate) fn len(&self) -> usize {
        self.levels[0].cells.len()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn is_multi(&self) -> bool {
        self.levels.len() > 1 || self.levels[0].is_lone
    }

    /// The labels as a `MultiIndex`, even of one level.
    pub(crate) fn as_multi(&self) -> Result<Self> {
        let mut levels = MeteredVec::from_slice(&self.levels)?;
        levels[0].is_lone = levels.len() == 1;
        Ok(Self::build(levels, None, None))
    }

    /// The kind of the first level.
    pub(crate) fn kind(&self) -> &Kind {
        &self.levels[0].cells.kind
    }

    /// `None` for an index of several levels.
    pub(crate) fn name(&self) -> Value {
        if self.is_multi() { Value::NONE } else { self.levels[0].name.clone() }
    }

    pub(crate) fn names(&self) -> Result<Items> {
        Ok(Items::from_exact(self.levels.iter().map(|level| level.name.clone()))?)
    }

    pub(crate) fn has_names(&self) -> bool {
        self.levels.iter().any(|level| !level.name.is_none())
    }

    pub(crate) fn level_cells(&self) -> Result<MeteredVec<Cells>> {
        Ok(MeteredVec::from_exact(self.levels.iter().map(|level| level.cells.clone()))?)
    }

    /// The labels as one column, of tuples if there are several levels.
    pub(crate) fn cells(&self, vm: &mut Vm) -> Result<Cells> {
        if !self.is_multi() {
            return Ok(self.levels[0].cells.clone());
        }
        let tuples = self.labels(vm)?;
        Cells::objects(vm, &tuples)
    }

    /// A label as `tolist` gives it.
    pub(crate) fn label(&self, vm: &mut Vm, at: usize) -> Result<Value> {
        match &self.levels[..] {
            [only] if !only.is_lone => only.cells.key(vm, at),
            levels => Value::tuple_from(try_map(vm, levels, |vm, level| level.cells.key(vm, at))?),
        }
    }

    /// A label as indexing gives it.
    pub(crate) fn scalar(&self, vm: &mut Vm, at: usize) -> Result<Value> {
        match &self.levels[..] {
            [only] if self.step.is_some() => only.cells.get(vm, at),
            [only] if !only.is_lone => only.cells.scalar(vm, at),
            levels => Value::tuple_from(try_map(vm, levels, |vm, level| level.cells.scalar(vm, at))?),
        }
    }

    pub(crate) fn labels(&self, vm: &mut Vm) -> Result<Items> {
        generate(vm, self.len(), |vm, at| self.label(vm, at))
    }

    pub(crate) fn take(&self, vm: &mut Vm, positions: &[usize]) -> Result<Self> {
        let levels = try_map(vm, self.levels.iter(), |vm, level| {
            let source = self.is_multi().then(|| level.source.as_ref().unwrap_or(&level.cells).clone());
            Ok(Level { cells: level.cells.take(vm, positions)?, source, ..level.clone() })
        })?;
        let taken = Self::build(levels, None, None);
        match (self.step, &self.freq) {
            (Some(_), _) => taken.as_range(1),
            (_, Some(freq)) => taken.with_freq(time::freq_after_take(vm, freq, positions)?),
            _ => Ok(taken),
        }
    }

    /// The number of the level that has this name or position.
    pub(crate) fn level_number(&self, vm: &mut Vm, key: &Value) -> Result<usize> {
        if let Some(level) = self.level_named(vm, key)? {
            return Ok(level);
        }
        let count = self.levels.len();
        match vm.try_index(key)? {
            Some(number) => position_among(number, count).ok_or_else(|| {
                Error::index_error(format!(
                    "Too many levels: Index has only {count} levels, not {}",
                    number.saturating_add(1)
                ))
            }),
            None => Err(Error::key_error(&Value::str(&format!("Level {:.80} not found", &*vm.text(key)?))?)),
        }
    }

    pub(crate) fn level_named(&self, vm: &mut Vm, name: &Value) -> Hook<usize> {
        for (number, level) in self.levels.iter().enumerate().filter(|(_, level)| !level.name.is_none()) {
            if same_label(vm, &level.name, name)? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// The numbers of one level or of a list of them.
    pub(crate) fn level_numbers(&self, vm: &mut Vm, keys: &Value) -> Result<Positions> {
        let keys = listed(vm, keys)?;
        try_map(vm, keys.iter(), |vm, key| self.level_number(vm, key))
    }

    pub(crate) fn only_levels(&self, numbers: &[usize]) -> Result<Self> {
        Self::from_levels(numbers.iter().map(|&number| self.levels[number].clone()))
    }

    pub(crate) fn without_levels(&self, numbers: &[usize]) -> Result<Self> {
        let kept = self.levels.iter().enumerate().filter(|(number, _)| !numbers.contains(number));
        Self::from_levels(kept.map(|(_, level)| level.clone()))
    }

    /// This index's levels and then those of `inner`, which is as long.
    pub(crate) fn beside(&self, inner: &Self) -> Result<Self> {
        Self::from_levels(self.levels.iter().chain(inner.levels.iter()).cloned())
    }

    /// Every label of this index with every label of `inner`.
    pub(crate) fn product(&self, vm: &mut Vm, inner: &Self) -> Result<Self> {
        let (len, size) = (inner.len(), checked_size(&[self.len(), inner.len()])?);
        let (outers, inners) = (gather(vm, (0..size).map(|at| at / len))?, gather(vm, (0..size).map(|at| at % len))?);
        self.take(vm, &outers)?.beside(&inner.take(vm, &inners)?)
    }

    pub(crate) fn in_given_order(&self) -> Result<Self> {
        Self::from_levels(self.levels.iter().cloned().map(Level::in_given_order))
    }

    /// The labels one after another. A level keeps its name if all agree on it.
    pub(crate) fn concat(vm: &mut Vm, parts: &[Self]) -> Result<Self> {
        let Some(first) = parts.iter().find(|part| part.len() > 0).or(parts.first()) else { return Self::range(vm, 0) };
        let filled = || parts.iter().filter(|part| part.len() > 0 || part.is(first));
        if filled().any(|part| part.levels.len() != first.levels.len()) {
            let flat = try_map(vm, filled(), |vm, part| part.cells(vm))?;
            return Self::unnamed(Cells::concat(vm, &flat)?);
        }
        let levels = generate(vm, first.levels.len(), |vm, number| {
            let (cells, mut name) = (
                try_map(vm, filled(), |_, part| Ok(part.levels[number].cells.clone()))?,
                first.levels[number].name.clone(),
            );
            for part in filled() {
                name = shared_name(vm, &name, &part.levels[number].name)?;
            }
            let counts_rows = filled().all(|part| part.levels[number].counts_rows);
            Ok(Level { counts_rows, ..Level::new(Cells::concat(vm, &cells)?, name) })
        })?;
        let all = Self::build(levels, None, None);
        if filled().all(|part| part.step.is_some()) { all.as_range(1) } else { Ok(all) }
    }

    /// The index with one more label, before the one `at`. On several levels, a short label is padded with empty text.
    pub(crate) fn inserting(&self, vm: &mut Vm, at: usize, label: &Value) -> Result<Self> {
        let parts = label.as_tuple().filter(|_| self.is_multi()).unwrap_or(std::slice::from_ref(label));
        if parts.len() > self.levels.len() {
            return Err(Error::value_error("Item must have length equal to number of levels."));
        }
        let len = self.len();
        let order = gather(vm, (0..len + 1).map(|to| if to == at { len } else { to - usize::from(to > at) }))?;
        let levels = try_map(vm, self.levels.iter().enumerate(), |vm, (number, level)| {
            let part = parts.get(number).cloned().map_or_else(|| Value::str(""), Ok)?;
            let mut new = Cells::single(vm, &part.with_origin(Origin::NONE))?;
            if matches!(level.cells.kind, Kind::Category(_) | Kind::Time(_)) {
                new = new.fitted(vm, &level.cells.kind)?.unwrap_or(new);
            }
            let cells =
                if len == 0 { new } else { Cells::concat(vm, &[level.cells.clone(), new])?.take(vm, &order)? };
            let counts_rows = level.counts_rows && cells.kind == Kind::INT;
            Ok(Level { counts_rows, ..Level::new(cells, level.name.clone()) })
        })?;
        let longer = Self::build(levels, None, None);
        if self.step.is_some() { longer.as_range(1) } else { Ok(longer) }
    }

    /// The distinct labels, numbered in order of appearance.
    pub(crate) fn factors(&self, vm: &mut Vm) -> Result<Factors> {
        Factors::of_rows(vm, &self.level_cells()?, self.len(), true)
    }

    pub(crate) fn is_unique(&self, vm: &mut Vm) -> Result<bool> {
        Ok(self.step.is_some() || self.factors(vm)?.count() == self.len())
    }

    pub(crate) fn sorted_positions(&self, vm: &mut Vm) -> Result<Positions> {
        let keys = gather(vm, self.levels.iter().map(|level| SortKey::ascending(level.cells.clone())))?;
        sorted_positions(vm, &keys, self.len(), true)
    }

    /// The labels of both, numbered together.
    pub(crate) fn joint_factors(&self, vm: &mut Vm, other: &Self) -> Result<(Factors, MeteredVec<Cells>)> {
        if self.levels.len() == other.levels.len() {
            return Factors::jointly(vm, &self.level_cells()?, &other.level_cells()?);
        }
        let (own, theirs) = (self.cells(vm)?, other.cells(vm)?);
        Factors::jointly(vm, &[own], &[theirs])
    }

    /// Whether the labels are equal, in the same order.
    pub(crate) fn equals(&self, vm: &mut Vm, other: &Self) -> Result<bool> {
        if self.is(other) || self.len() != other.len() {
            return Ok(self.is(other));
        }
        charge_pass(vm, self.len() * self.levels.len())?;
        let mut pairs = self.levels.iter().zip(other.levels.iter());
        if self.levels.len() == other.levels.len() && pairs.all(|(a, b)| a.cells.is_plainly(&b.cells)) {
            return Ok(true);
        }
        let codes = self.joint_factors(vm, other)?.0.codes;
        Ok(codes[..self.len()] == codes[self.len()..])
    }

    /// Where each of the `wanted` labels is, or [`ABSENT`]. This index may not repeat a label.
    pub(crate) fn positions_of(&self, vm: &mut Vm, wanted: &Self) -> Result<Positions> {
        if self.equals(vm, wanted)? {
            return gather(vm, 0..self.len());
        }
        let wanted = self.comparable(vm, wanted)?;
        let (factors, len) = (self.joint_factors(vm, &wanted)?.0, self.len());
        if (0..len).any(|at| factors.codes[at] != at) {
            return Err(Error::value_error("cannot reindex on an axis with duplicate labels"));
        }
        gather(vm, factors.codes[len..].iter().map(|&code| if code < len { code } else { ABSENT }))
    }

    /// Labels to look for, with text read as times if this index has times.
    pub(crate) fn comparable(&self, vm: &mut Vm, wanted: &Self) -> Result<Self> {
        if self.kind().time().is_some()
            && matches!(wanted.kind(), Kind::Str | Kind::Object)
            && !wanted.is_multi()
            && let Some(times) = wanted.levels[0].cells.fitted(vm, self.kind())?
        {
            return Self::new(times, wanted.name());
        }
        Ok(wanted.clone())
    }

    /// The labels of either, each once.
    pub(crate) fn union(&self, vm: &mut Vm, other: &Self, sorts: bool) -> Result<Self> {
        let both = Self::concat(vm, &[self.clone(), other.clone()])?;
        let mut factors = both.factors(vm)?;
        if sorts {
            factors = factors.sorted_if_possible(vm, &both.level_cells()?)?;
        }
        let all = both.take(vm, &factors.firsts)?;
        match [self, other].into_iter().find(|part| part.freq.is_some() && part.len() == all.len()) {
            Some(regular) => all.with_freq(regular.freq.clone()),
            None if self.step.is_some() && other.step.is_some() => all.as_range(1),
            None => Ok(all),
        }
    }

    /// The positions of the labels that `other` has, or with `has` false, lacks.
    pub(crate) fn positions_shared(&self, vm: &mut Vm, other: &Self, has: bool) -> Result<Positions> {
        let other = self.comparable(vm, other)?;
        let (factors, len) = (other.joint_factors(vm, self)?.0, other.len());
        positions_where(vm, self.len(), |at| (factors.firsts[factors.codes[len + at]] < len) == has)
    }
}
