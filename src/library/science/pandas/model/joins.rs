//! Pairing the rows of two sides by their keys, for merges and for alignment.

use crate::library::science::pandas::prelude::*;

/// For each row of a join, its row on the left and on the right, or [`ABSENT`].
pub(crate) struct Matches {
    pub(crate) left: Positions,
    pub(crate) right: Positions,
}

fn or_absent(rows: &[usize], is_kept: bool) -> &[usize] {
    if is_kept && rows.is_empty() { &[ABSENT] } else { rows }
}

impl Matches {
    /// Missing keys match each other. An outer join is always in the order of its keys.
    pub(crate) fn of(vm: &mut Vm, left: &[Cells], right: &[Cells], how: Join, sorts: bool) -> Result<Self> {
        if how == Join::Right {
            return Self::of(vm, right, left, Join::Left, sorts).map(Self::turned);
        }
        let ((mut factors, both), sorts) = (Factors::jointly(vm, left, right)?, sorts || how == Join::Outer);
        if sorts {
            factors = factors.sorted_if_possible(vm, &both)?;
        }
        let (own, theirs) = factors.codes.split_at(left.first().map_or(0, Cells::len));
        let (lefts, rights) =
            (Groups::from_codes(vm, own, factors.count())?, Groups::from_codes(vm, theirs, factors.count())?);
        let sides = |code| {
            (or_absent(lefts.members(code), how == Join::Outer), or_absent(rights.members(code), how != Join::Inner))
        };
        let size = (0..factors.count())
            .map(sides)
            .fold(0, |size: usize, (a, b)| size.saturating_add(a.len().saturating_mul(b.len())));
        let mut matches = Self { left: Positions::with_capacity(size)?, right: Positions::with_capacity(size)? };
        vm.charge(size / 2 + own.len())?;
        let mut pair = |row: usize, others: &[usize]| {
            matches.right.extend_from_slice(others)?;
            matches.left.grow_with(matches.right.len(), || row)
        };
        match sorts {
            true => (0..factors.count())
                .map(sides)
                .try_for_each(|(rows, others)| rows.iter().try_for_each(|&row| pair(row, others)))?,
            false => own.iter().enumerate().try_for_each(|(row, &code)| pair(row, sides(code).1))?,
        }
        Ok(matches)
    }

    fn turned(self) -> Self {
        Self { left: self.right, right: self.left }
    }

    /// A key for each row: the left one, or the right one where there is none.
    pub(crate) fn keys(&self, vm: &mut Vm, left: &Cells, right: &Cells) -> Result<Cells> {
        if !self.left.contains(&ABSENT) {
            return left.take(vm, &self.left);
        }
        if self.left.iter().all(|&row| row == ABSENT) {
            return right.take(vm, &self.right);
        }
        let rows = self
            .left
            .iter()
            .zip(self.right.iter())
            .map(|(&own, &theirs)| if own == ABSENT { left.len() + theirs } else { own });
        let rows = gather(vm, rows)?;
        Cells::concat(vm, &[left.clone(), right.clone()])?.take(vm, &rows)
    }
}

impl Index {
    /// The labels of a join, and where each is on either side. Levels that only one side has are matched by name.
    pub(crate) fn joined(&self, vm: &mut Vm, other: &Self, how: Join, sorts: bool) -> Result<(Self, Matches)> {
        if self.levels.len() < other.levels.len() {
            let how = match how {
                Join::Left => Join::Right,
                Join::Right => Join::Left,
                both => both,
            };
            return other.joined(vm, self, how, sorts).map(|(index, matches)| (index, matches.turned()));
        }
        if self.levels.len() > other.levels.len() {
            let numbers = try_map(vm, other.levels.iter(), |vm, level| {
                self.level_named(vm, &level.name)?
                    .ok_or_else(|| Error::value_error("cannot join with no overlapping index names"))
            })?;
            if other.is_multi() && !numbers.iter().copied().eq(0..numbers.len()) {
                return Err(refuse("aligning on several inner levels", "Use `reset_index` and `merge`."));
            }
            let sorts = other.is_multi() && how == Join::Outer;
            let how = if matches!(how, Join::Inner | Join::Right) { Join::Inner } else { Join::Left };
            let matches =
                Matches::of(vm, &self.only_levels(&numbers)?.level_cells()?, &other.level_cells()?, how, sorts)?;
            return Ok((self.take(vm, &matches.left)?, matches));
        }
        let mut other = other.clone();
        if let Some(numbers) =
            self.levels.iter().map(|level| other.level_named(vm, &level.name)).collect::<Result<Option<Vec<_>>>>()?
            && self.is_multi()
        {
            other = other.only_levels(&numbers)?;
        }
        let matches = Matches::of(vm, &self.level_cells()?, &other.level_cells()?, how, sorts)?;
        let levels = try_map(vm, self.levels.iter().zip(other.levels.iter()), |vm, (own, theirs)| {
            let name = match how {
                Join::Right => theirs.name.clone(),
                Join::Outer if self.len() == 0 && other.len() > 0 => theirs.name.clone(),
                Join::Inner if self.len() > 0 && other.len() == 0 => theirs.name.clone(),
                Join::Inner | Join::Outer if self.is_multi() || self.step.is_some() && other.step.is_some() => {
                    shared_name(vm, &own.name, &theirs.name)?
                }
                _ => own.name.clone(),
            };
            Ok(Level {
                counts_rows: own.counts_rows && theirs.counts_rows,
                ..Level::new(matches.keys(vm, &own.cells, &theirs.cells)?, name)
            })
        })?;
        let mut index = Self::from_levels(levels.iter().cloned())?;
        for regular in [self, &other].into_iter().filter(|side| side.freq.is_some()) {
            if index.equals(vm, regular)? {
                index = index.with_freq(regular.freq.clone())?;
            }
        }
        Ok((if self.step.is_some() { index.as_range(1)? } else { index }, matches))
    }
}

impl Frame {
    /// Both frames under the same labels along their axes.
    pub(crate) fn aligned(
        &self,
        vm: &mut Vm,
        axis: Axis,
        other: &Self,
        theirs: Axis,
        how: Join,
    ) -> Result<(Self, Self)> {
        if self.labels(axis).equals(vm, other.labels(theirs))? {
            return Ok((self.clone(), other.clone()));
        }
        let (labels, matches) = self.labels(axis).joined(vm, other.labels(theirs), how, false)?;
        let own = self.spread_onto(vm, axis, labels.clone(), &matches.left, None)?;
        Ok((own, other.spread_onto(vm, theirs, labels, &matches.right, None)?))
    }
}
