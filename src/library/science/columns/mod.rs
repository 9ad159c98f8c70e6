//! Typed columns whose elements keep their origins, and the kernels over them.
//!
//! A [`Column`] is flat, and cheap to clone: its storage is shared until somebody writes to it.
//! Every kernel charges for its result before it allocates, most of them through [`gather`].

pub(crate) mod binary;
mod cast;
mod dtype;
pub(crate) mod faults;
mod layout;
pub(crate) mod matrices;
pub(crate) mod order;
mod origins;
pub(crate) mod reduce;
pub(crate) mod spectra;
pub(crate) mod summaries;
pub(crate) mod unary;

use std::rc::Rc;

use crate::runtime::prelude::*;

pub(crate) use cast::refuse_cast_of_times;
pub(crate) use dtype::DType;
pub(crate) use layout::{Layout, MAX_DIMENSIONS, Shape, Spread, broadcast_shapes, checked_size, shape_text};
pub(crate) use origins::Origins;

/// How many numbers a simple kernel handles for one step.
const ELEMENTS_PER_STEP: usize = 2;
/// The steps for setting up a pass, however short.
const STEPS_PER_PASS: usize = 4;
/// The steps for making or copying an element that is not a plain number, and for dropping it.
pub(crate) const STEPS_PER_OBJECT: usize = 2;

pub(crate) type Shared<T> = Rc<MeteredVec<T>>;

#[derive(Clone)]
pub(crate) enum Data {
    Bools(Shared<bool>),
    Ints(Shared<i64>),
    Floats(Shared<f64>),
    /// Strings or objects. What they cite is in the column's origins, not on the values.
    Values(Shared<Value>),
}

#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) dtype: DType,
    pub(crate) data: Data,
    pub(crate) origins: Origins,
}

/// Refuses something by name, with the nearest thing that works.
pub(crate) fn refuse(what: impl std::fmt::Display, instead: &str) -> Error {
    Error::unsupported(what).with_hint(Some(instead.into()))
}

/// Charges for one simple pass over `len` elements.
pub(crate) fn charge_pass(vm: &mut Vm, len: usize) -> Result<()> {
    vm.charge(STEPS_PER_PASS + len / ELEMENTS_PER_STEP)
}

/// Collects items, having charged for their memory and for the pass.
pub(crate) fn gather<T>(vm: &mut Vm, items: impl ExactSizeIterator<Item = T>) -> Result<MeteredVec<T>> {
    memory::check(items.len().saturating_mul(size_of::<T>()))?;
    let weight = if std::mem::needs_drop::<T>() { STEPS_PER_OBJECT * ELEMENTS_PER_STEP } else { 1 };
    charge_pass(vm, items.len().saturating_mul(weight))?;
    Ok(MeteredVec::from_exact(items)?)
}

/// Collects what `make` gives for each position below `len`, charging for each.
pub(crate) fn generate<T>(
    vm: &mut Vm,
    len: usize,
    mut make: impl FnMut(&mut Vm, usize) -> Result<T>,
) -> Result<MeteredVec<T>> {
    let mut items = MeteredVec::with_capacity(len)?;
    for position in 0..len {
        vm.charge(STEPS_PER_OBJECT)?;
        items.push(make(vm, position)?)?;
    }
    Ok(items)
}

/// The positions below `len` that pass a test.
pub(crate) fn positions_where(vm: &mut Vm, len: usize, test: impl Fn(usize) -> bool) -> Result<MeteredVec<usize>> {
    charge_pass(vm, 2 * len)?;
    let mut positions = MeteredVec::with_capacity((0..len).filter(|&position| test(position)).count())?;
    (0..len).filter(|&position| test(position)).try_for_each(|position| positions.push(position))?;
    Ok(positions)
}

/// The items for writing, which are copied first if they are shared.
fn unshare<'a, T: Clone>(vm: &mut Vm, items: &'a mut Shared<T>) -> Result<&'a mut [T]> {
    if Rc::strong_count(items) > 1 {
        *items = Rc::new(gather(vm, items.iter().cloned())?);
    }
    Ok(Rc::get_mut(items).map_or(&mut [], |items| items))
}

/// A Rust type that columns store.
pub(crate) trait Element: Clone {
    const DTYPE: DType;
    fn wrap(items: Shared<Self>) -> Data;
    fn unwrap(data: &Data) -> Option<&Shared<Self>>;
}

macro_rules! elements {
    ($($type:ty: $variant:ident, $dtype:ident;)*) => {$(
        impl Element for $type {
            const DTYPE: DType = DType::$dtype;

            fn wrap(items: Shared<Self>) -> Data {
                Data::$variant(items)
            }

            fn unwrap(data: &Data) -> Option<&Shared<Self>> {
                if let Data::$variant(items) = data { Some(items) } else { None }
            }
        }
    )*};
}

elements! {
    bool: Bools, Bool;
    i64: Ints, Int64;
    f64: Floats, Float64;
    Value: Values, Object;
}

/// Evaluates an expression with the storage of `data`, whichever type that has.
macro_rules! with_storage {
    ($data:expr, $items:ident => $work:expr) => {
        match $data {
            Data::Bools($items) => $work,
            Data::Ints($items) => $work,
            Data::Floats($items) => $work,
            Data::Values($items) => $work,
        }
    };
}

impl Column {
    pub(crate) fn new<T: Element>(items: MeteredVec<T>, origins: impl Into<Origins>) -> Self {
        Self { dtype: T::DTYPE, data: T::wrap(Rc::new(items)), origins: origins.into() }
    }

    pub(crate) fn collect<T: Element>(
        vm: &mut Vm,
        items: impl ExactSizeIterator<Item = T>,
        origins: impl Into<Origins>,
    ) -> Result<Self> {
        Ok(Self::new(gather(vm, items)?, origins))
    }

    /// Positions as a column of integers.
    pub(crate) fn of_positions(vm: &mut Vm, positions: &[usize], origins: impl Into<Origins>) -> Result<Self> {
        Self::collect(vm, positions.iter().map(|&position| position as i64), origins)
    }

    pub(crate) fn citing(self, origins: impl Into<Origins>) -> Self {
        Self { origins: origins.into(), ..self }
    }

    pub(crate) fn len(&self) -> usize {
        with_storage!(&self.data, items => items.len())
    }

    /// An element as a plain Python value, with its origin.
    #[inline]
    pub(crate) fn get(&self, position: usize) -> Value {
        let origin = self.origins.at(position);
        match &self.data {
            Data::Bools(items) => Value::Bool(origin, items[position]),
            Data::Ints(items) => Value::Int(origin, items[position]),
            Data::Floats(items) => Value::Float(origin, items[position]),
            Data::Values(items) => items[position].clone().with_origin(origin),
        }
    }

    #[inline]
    pub(crate) fn is_nan(&self, position: usize) -> bool {
        match &self.data {
            Data::Floats(items) => items[position].is_nan(),
            Data::Values(items) => items[position].as_float().is_some_and(f64::is_nan),
            Data::Bools(_) | Data::Ints(_) => false,
        }
    }

    /// The elements at these positions, with their origins.
    pub(crate) fn take(&self, vm: &mut Vm, positions: impl ExactSizeIterator<Item = usize> + Clone) -> Result<Self> {
        let data = with_storage!(&self.data, items => {
            Element::wrap(Rc::new(gather(vm, positions.clone().map(|position| Clone::clone(&items[position])))?))
        });
        Ok(Self { dtype: self.dtype, data, origins: self.origins.take(vm, positions)? })
    }

    pub(crate) fn pick(&self, vm: &mut Vm, positions: &[usize]) -> Result<Self> {
        self.take(vm, positions.iter().copied())
    }

    /// The elements where `mask`, which is as long as the column, is true.
    pub(crate) fn filter(&self, vm: &mut Vm, mask: &[bool]) -> Result<Self> {
        let positions = positions_where(vm, mask.len(), |position| mask[position])?;
        self.pick(vm, &positions)
    }

    /// Copies elements of `source`, which has this column's dtype, for each pair of a target and a source position.
    pub(crate) fn put(
        &mut self,
        vm: &mut Vm,
        source: &Self,
        moves: impl ExactSizeIterator<Item = (usize, usize)> + Clone,
    ) -> Result<()> {
        fn copy<T: Element>(targets: &mut [T], source: &Data, moves: impl Iterator<Item = (usize, usize)>) {
            if let Some(source) = T::unwrap(source) {
                moves.for_each(|(to, from)| targets[to] = source[from].clone());
            }
        }
        charge_pass(vm, 2 * moves.len())?;
        let len = self.len();
        with_storage!(&mut self.data, items => copy(unshare(vm, items)?, &source.data, moves.clone()));
        self.origins.put(vm, len, &source.origins, moves)
    }

    /// The columns one after another, in the dtype that holds them all.
    pub(crate) fn concatenate(vm: &mut Vm, columns: &[Self]) -> Result<Self> {
        let dtype = columns.iter().map(|column| column.dtype).reduce(DType::promote).unwrap_or(DType::Float64);
        let len = columns.iter().fold(0, |len: usize, column| len.saturating_add(column.len()));
        let (mut all, mut start) = (Self::zeros(vm, dtype, len)?, 0);
        for column in columns {
            let (column, first) = (column.cast(vm, dtype)?, start);
            all.put(vm, &column, (0..column.len()).map(|position| (first + position, position)))?;
            start += column.len();
        }
        Ok(all)
    }

    pub(crate) fn zeros(vm: &mut Vm, dtype: DType, len: usize) -> Result<Self> {
        use std::iter::repeat_n;
        let column = match dtype {
            DType::Bool => Self::collect(vm, repeat_n(false, len), Origin::NONE),
            DType::Int32 | DType::Int64 => Self::collect(vm, repeat_n(0_i64, len), Origin::NONE),
            DType::Float64 => Self::collect(vm, repeat_n(0.0, len), Origin::NONE),
            DType::Str(_) => Self::collect(vm, repeat_n(Value::str("")?, len), Origin::NONE),
            DType::Object => Self::collect(vm, repeat_n(Value::int(0), len), Origin::NONE),
        };
        Ok(Self { dtype, ..column? })
    }

    /// What all the elements cite together.
    pub(crate) fn cited(&self, vm: &mut Vm) -> Origin {
        if self.len() == 0 { Origin::NONE } else { self.origins.all(&mut vm.unions) }
    }
}
