//! The receiver of the methods that a scalar, an index and `.dt` share. Each is written once, for a column.

use super::scalar::{self, Time};
use crate::library::science::pandas::prelude::*;

/// What a column came in, and so what its result goes out in.
#[derive(Clone)]
pub(crate) enum Holder {
    Scalar,
    Index(Index),
    Series(Series),
}

impl Holder {
    /// Anything else that is list-like counts as an index.
    pub(crate) fn of(vm: &mut Vm, value: &Value) -> Result<(Self, Cells)> {
        if let Some(series) = Series::of(value) {
            return Ok((Self::Series(series.clone()), series.cells));
        }
        if !is_list_like(value) {
            return Ok((Self::Scalar, Cells::single(vm, value)?));
        }
        let cells = cells_of(vm, value)?;
        Ok((Self::Index(Index::of(value).map_or_else(|| Index::unnamed(cells.clone()), Ok)?), cells))
    }

    /// An index gives its booleans as an array.
    pub(crate) fn wrap(&self, vm: &mut Vm, cells: Cells) -> Result<Value> {
        match self {
            Self::Scalar => cells.key(vm, 0),
            Self::Index(_) if cells.kind == Kind::Bool => Array::vector(vm, cells.column)?.into_value(vm),
            Self::Index(index) => Index::new(cells, index.name())?.into_value(vm),
            Self::Series(series) => series.with_cells(cells).into_value(vm),
        }
    }

    /// For times that are as regular as those that they came from.
    pub(super) fn wrap_keeping_freq(&self, vm: &mut Vm, cells: Cells) -> Result<Value> {
        match self {
            Self::Index(index) => Index::new(cells, index.name())?.with_freq(index.freq.clone())?.into_value(vm),
            _ => self.wrap(vm, cells),
        }
    }

    /// For times whose frequency pandas works out afresh.
    pub(super) fn wrap_finding_freq(&self, vm: &mut Vm, cells: Cells) -> Result<Value> {
        match self {
            Self::Index(index) => super::ranges::with_found_freq(vm, Index::new(cells, index.name())?)?.into_value(vm),
            _ => self.wrap(vm, cells),
        }
    }

    /// An index gives objects as an array.
    pub(super) fn wrap_objects(&self, vm: &mut Vm, cells: Cells) -> Result<Value> {
        match self {
            Self::Index(_) => Array::vector(vm, cells.column)?.into_value(vm),
            _ => self.wrap(vm, cells),
        }
    }

    /// The rows of a frame that is made from the column.
    pub(crate) fn rows(&self, vm: &mut Vm) -> Result<Index> {
        match self {
            Self::Scalar => Index::range(vm, 1),
            Self::Index(index) | Self::Series(Series { index, .. }) => Ok(index.clone()),
        }
    }
}

pub(super) struct Times {
    pub(super) kind: TimeKind,
    pub(super) cells: Cells,
    pub(super) holder: Holder,
}

impl Times {
    pub(super) fn single(kind: TimeKind, tick: i64, origin: Origin) -> Result<Self> {
        let cells = Cells::new(Kind::Time(kind), MeteredVec::from_slice(&[tick])?, origin);
        Ok(Self { kind, cells, holder: Holder::Scalar })
    }

    pub(super) fn of_index(index: &Index) -> Option<Self> {
        let kind = *index.kind().time().filter(|_| !index.is_multi())?;
        Some(Self { kind, cells: index.levels[0].cells.clone(), holder: Holder::Index(index.clone()) })
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self.holder, Holder::Scalar)
    }
}

impl FromArg<'_> for Times {
    fn expected() -> &'static str {
        "datetime-like"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        vm.charge(20)?;
        if let Some(Accessor(series)) = value.downcast() {
            let (cells, holder) = (series.cells.clone(), Holder::Series(series.clone()));
            return Ok(series.cells.kind.time().map(|&kind| Self { kind, cells, holder }));
        }
        if value.downcast::<Time>().is_some() {
            return scalar::read(vm, value)?.map(|(kind, tick)| Self::single(kind, tick, value.origin())).transpose();
        }
        Ok(Index::of(value).as_ref().and_then(Self::of_index))
    }
}

/// `series.dt`
pub(super) struct Accessor(pub(super) Series);

impl Object for Accessor {
    fn class() -> &'static NativeType {
        &super::types::DATETIME_PROPERTIES
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut crate::origin::Unions) -> Option<(Origin, usize)> {
        let origins = self.0.cells.origins();
        let visited = if origins.is_summarised() { 0 } else { self.0.len() };
        Some((origins.all(unions), visited))
    }
}
