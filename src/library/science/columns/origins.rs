//! What each element of a column cites.

use std::cell::Cell;
use std::rc::Rc;

use super::{Spread, gather};
use crate::origin::Unions;
use crate::runtime::prelude::*;

/// Columns computed from one another share their origins, so `x * 2` copies none.
#[derive(Clone)]
pub(crate) enum Origins {
    Same(Origin),
    Each(Rc<PerElement>),
}

pub(crate) struct PerElement {
    origins: MeteredVec<Origin>,
    /// Their union, once it has been asked for.
    all: Cell<Option<Origin>>,
}

impl From<Origin> for Origins {
    fn from(origin: Origin) -> Self {
        Self::Same(origin)
    }
}

impl From<MeteredVec<Origin>> for Origins {
    fn from(origins: MeteredVec<Origin>) -> Self {
        let first = origins.first().copied().unwrap_or_default();
        if origins.iter().all(|&origin| origin == first) {
            Self::Same(first)
        } else {
            Self::Each(Rc::new(PerElement { origins, all: Cell::new(None) }))
        }
    }
}

impl Origins {
    /// What `make` gives for each position below `len`. It is not asked in a run that has no inputs.
    pub(crate) fn from_fn(vm: &mut Vm, len: usize, mut make: impl FnMut(&mut Vm, usize) -> Origin) -> Result<Self> {
        if vm.inputs.is_empty() {
            return Ok(Origin::NONE.into());
        }
        super::charge_pass(vm, len)?;
        Ok(MeteredVec::from_exact((0..len).map(|position| make(vm, position)))?.into())
    }

    #[inline]
    pub(crate) fn at(&self, position: usize) -> Origin {
        match self {
            Self::Same(origin) => *origin,
            Self::Each(each) => each.origins[position],
        }
    }

    /// Whether the two are one list.
    pub(crate) fn is(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Each(a), Self::Each(b)) if Rc::ptr_eq(a, b))
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::Same(Origin::NONE))
    }

    /// Whether [`all`](Self::all) has nothing to work out.
    pub(crate) fn is_summarised(&self) -> bool {
        !matches!(self, Self::Each(each) if each.all.get().is_none())
    }

    pub(crate) fn all(&self, unions: &mut Unions) -> Origin {
        match self {
            Self::Same(origin) => *origin,
            Self::Each(each) => {
                let join = || each.origins.iter().fold(Origin::NONE, |all, &origin| unions.join(all, origin));
                let all = each.all.get().unwrap_or_else(join);
                each.all.set(Some(all));
                all
            }
        }
    }

    /// What the elements at these positions cite together.
    pub(crate) fn among(&self, unions: &mut Unions, mut positions: impl Iterator<Item = usize>) -> Origin {
        match self {
            Self::Same(origin) => positions.next().map_or(Origin::NONE, |_| *origin),
            Self::Each(each) => positions.fold(Origin::NONE, |all, position| unions.join(all, each.origins[position])),
        }
    }

    /// The same for a run of elements.
    pub(crate) fn within(&self, unions: &mut Unions, range: std::ops::Range<usize>) -> Origin {
        match self {
            Self::Each(each) if range.len() == each.origins.len() => self.all(unions),
            _ => self.among(unions, range),
        }
    }

    pub(crate) fn take(&self, vm: &mut Vm, positions: impl ExactSizeIterator<Item = usize>) -> Result<Self> {
        match self {
            Self::Same(_) => Ok(self.clone()),
            Self::Each(each) => Ok(gather(vm, positions.map(|position| each.origins[position]))?.into()),
        }
    }

    pub(crate) fn spread(&self, vm: &mut Vm, spread: &Spread) -> Result<Self> {
        match spread {
            Spread::Whole => Ok(self.clone()),
            Spread::Single => Ok(self.at(0).into()),
            Spread::Strided(layout) => self.take(vm, layout.positions()),
        }
    }

    /// The origins of `len` results that were each computed from an element of both.
    pub(crate) fn join(&self, vm: &mut Vm, other: &Self, len: usize) -> Result<Self> {
        match (self, other) {
            (Self::Same(a), Self::Same(b)) => Ok(vm.join(*a, *b).into()),
            (Self::Each(a), Self::Each(b)) if Rc::ptr_eq(a, b) || *a.origins == *b.origins => Ok(self.clone()),
            (Self::Same(Origin::NONE), only) | (only, Self::Same(Origin::NONE)) => Ok(only.clone()),
            _ => Self::from_fn(vm, len, |vm, position| vm.join(self.at(position), other.at(position))),
        }
    }

    /// Each of `len` elements keeps its own origin, or else takes its fallback.
    pub(crate) fn or(&self, vm: &mut Vm, fallback: &Self, len: usize) -> Result<Self> {
        match self {
            Self::Same(Origin::NONE) => Ok(fallback.clone()),
            Self::Each(each) if !fallback.is_none() && each.origins.contains(&Origin::NONE) => {
                Self::from_fn(vm, len, |_, position| self.at(position).or(fallback.at(position)))
            }
            _ => Ok(self.clone()),
        }
    }

    pub(super) fn put(
        &mut self,
        vm: &mut Vm,
        len: usize,
        source: &Self,
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> Result<()> {
        match (&*self, source) {
            (Self::Same(own), Self::Same(new)) if own == new => return Ok(()),
            (Self::Each(each), _) if Rc::strong_count(each) == 1 => {}
            _ => {
                let origins = gather(vm, (0..len).map(|position| self.at(position)))?;
                *self = Self::Each(Rc::new(PerElement { origins, all: Cell::new(None) }));
            }
        }
        if let Self::Each(each) = self
            && let Some(each) = Rc::get_mut(each)
        {
            // Filling an array element by element only adds to what it cites, so the union need not start again.
            let mut all = each.all.get();
            for (to, new) in moves.map(|(to, from)| (to, source.at(from))) {
                let old = std::mem::replace(&mut each.origins[to], new);
                all = all.filter(|_| old.is_none() || old == new).map(|all| vm.join(all, new));
            }
            each.all.set(all);
        }
        Ok(())
    }
}
