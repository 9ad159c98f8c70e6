//! Frames and series as values. A series is also a frame of one column, so most methods are written once.

use std::rc::Rc;

use crate::library::science::pandas::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Axis {
    Rows,
    Columns,
}

impl Axis {
    pub(crate) fn other(self) -> Self {
        if self == Self::Rows { Self::Columns } else { Self::Rows }
    }
}

/// As the argument of a native, it takes a `DataFrame` or a `Series`, and as a result it is the same again.
#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) index: Index,
    /// For a series, its name.
    pub(crate) columns: Index,
    /// One for each column label, each as long as the index.
    pub(crate) cells: Rc<MeteredVec<Cells>>,
    pub(crate) is_series: bool,
}

#[derive(Clone)]
pub(crate) struct Series {
    pub(crate) index: Index,
    pub(crate) cells: Cells,
    pub(crate) name: Value,
}

pub(crate) fn length_mismatch(values: usize, index: usize) -> Error {
    Error::value_error(format!("Length of values ({values}) does not match length of index ({index})"))
}

impl Series {
    pub(crate) fn new(index: Index, cells: Cells, name: Value) -> Self {
        Self { index, cells, name }
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    /// Other cells under the same labels and name.
    pub(crate) fn with_cells(&self, cells: Cells) -> Self {
        Self { index: self.index.clone(), cells, name: self.name.clone() }
    }

    pub(crate) fn take(&self, vm: &mut Vm, positions: &[usize]) -> Result<Self> {
        Ok(Self::new(self.index.take(vm, positions)?, self.cells.take(vm, positions)?, self.name.clone()))
    }

    /// The cells under the labels of `index`, missing where this series has no such label.
    pub(crate) fn cells_for(&self, vm: &mut Vm, index: &Index) -> Result<Cells> {
        if self.index.equals(vm, index)? {
            return Ok(self.cells.clone());
        }
        let positions = self.index.positions_of(vm, index)?;
        self.cells.take(vm, &positions)
    }

    /// The series as a frame that still is one.
    pub(crate) fn framed(self) -> Result<Frame> {
        let name = Items::from_exact([self.name.with_origin(Origin::NONE)].into_iter())?;
        let (columns, cells) =
            (Index::unnamed(Cells::of(name, Origin::NONE))?, MeteredVec::from_exact([self.cells].into_iter())?);
        Ok(Frame { is_series: true, ..Frame::new(self.index, columns, cells)? })
    }
}

impl Frame {
    pub(crate) fn new(index: Index, columns: Index, cells: MeteredVec<Cells>) -> Result<Self> {
        if let Some(odd) = cells.iter().find(|cells| cells.len() != index.len()) {
            return Err(length_mismatch(odd.len(), index.len()));
        }
        if cells.len() != columns.len() {
            return Err(Error::value_error(format!(
                "{} columns passed, passed data had {} columns",
                columns.len(),
                cells.len()
            )));
        }
        Ok(Self { index, columns, cells: Rc::new(cells), is_series: false })
    }

    /// A `DataFrame` of these labels and columns.
    pub(crate) fn of_columns(vm: &mut Vm, index: Index, columns: &[(Value, Cells)]) -> Result<Self> {
        let labels = gather(vm, columns.iter().map(|column| column.0.clone().with_origin(Origin::NONE)))?;
        Self::new(index, Index::of_labels(vm, &labels)?, gather(vm, columns.iter().map(|column| column.1.clone()))?)
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    pub(crate) fn width(&self) -> usize {
        self.cells.len()
    }

    /// The name of a series.
    pub(crate) fn name(&self) -> Value {
        self.columns.levels[0].cells.values().first().filter(|_| self.is_series).cloned().unwrap_or(Value::NONE)
    }

    /// The same, with a series made a `DataFrame`. An unnamed one's column is 0.
    pub(crate) fn as_table(&self, vm: &mut Vm) -> Result<Self> {
        let columns = match self.name() {
            _ if !self.is_series => return Ok(self.clone()),
            Value::None(_) => Index::range(vm, 1)?,
            name => Index::of_labels(vm, &[name])?,
        };
        Ok(Self { columns, is_series: false, ..self.clone() })
    }

    pub(crate) fn labels(&self, axis: Axis) -> &Index {
        if axis == Axis::Rows { &self.index } else { &self.columns }
    }

    /// The axis, if there is one such.
    pub(crate) fn checked(&self, axis: Axis) -> Result<Axis> {
        match axis {
            Axis::Columns if self.is_series => Err(Error::value_error("No axis named 1 for object type Series")),
            _ => Ok(axis),
        }
    }

    pub(crate) fn with_labels(&self, axis: Axis, labels: Index) -> Result<Self> {
        let (old, new) = (self.labels(self.checked(axis)?).len(), labels.len());
        match axis {
            _ if old != new => Err(Error::value_error(format!(
                "Length mismatch: Expected axis has {old} elements, new values have {new} elements"
            ))),
            Axis::Rows => Ok(Self { index: labels, ..self.clone() }),
            Axis::Columns => Ok(Self { columns: labels, ..self.clone() }),
        }
    }

    /// The rows numbered from zero, if `renumbers`.
    pub(crate) fn renumbered_if(self, vm: &mut Vm, renumbers: bool) -> Result<Self> {
        Ok(if renumbers { Self { index: Index::range(vm, self.len())?, ..self } } else { self })
    }

    /// The same columns, with what `kernel` makes of each under a new index.
    pub(crate) fn map_onto(
        &self,
        vm: &mut Vm,
        index: Index,
        kernel: impl FnMut(&mut Vm, &Cells) -> Result<Cells>,
    ) -> Result<Self> {
        self.rebuilt(index, try_map(vm, self.cells.iter(), kernel)?)
    }

    /// The same labels, with what `kernel` makes of each column.
    pub(crate) fn map(&self, vm: &mut Vm, kernel: impl FnMut(&mut Vm, &Cells) -> Result<Cells>) -> Result<Self> {
        self.map_onto(vm, self.index.clone(), kernel)
    }

    /// The same, where the kernel also gets the column's position.
    pub(crate) fn map_numbered(
        &self,
        vm: &mut Vm,
        mut kernel: impl FnMut(&mut Vm, usize, &Cells) -> Result<Cells>,
    ) -> Result<Self> {
        self.rebuilt(self.index.clone(), generate(vm, self.width(), |vm, at| kernel(vm, at, &self.cells[at]))?)
    }

    /// The same column labels over other rows.
    pub(crate) fn rebuilt(&self, index: Index, cells: MeteredVec<Cells>) -> Result<Self> {
        Ok(Self { is_series: self.is_series, ..Self::new(index, self.columns.clone(), cells)? })
    }

    pub(crate) fn take_rows(&self, vm: &mut Vm, positions: &[usize]) -> Result<Self> {
        let index = self.index.take(vm, positions)?;
        self.rows_onto(vm, index, positions)
    }

    /// The rows at these positions, which may be [`ABSENT`], under a new index.
    pub(crate) fn rows_onto(&self, vm: &mut Vm, index: Index, positions: &[usize]) -> Result<Self> {
        // Columns that share their origins go on sharing them.
        let mut last: Option<(Origins, Origins)> = None;
        self.map_onto(vm, index, |vm, cells| {
            if let Some((_, taken)) = last.as_ref().filter(|(source, _)| source.is(cells.origins())) {
                return Ok(cells.clone().citing(Origin::NONE).take(vm, positions)?.citing(taken.clone()));
            }
            let taken = cells.take(vm, positions)?;
            last = Some((cells.origins().clone(), taken.origins().clone()));
            Ok(taken)
        })
    }

    pub(crate) fn take_columns(&self, vm: &mut Vm, positions: &[usize]) -> Result<Self> {
        let cells = gather(vm, positions.iter().map(|&at| self.cells[at].clone()))?;
        Self::new(self.index.clone(), self.columns.take(vm, positions)?, cells)
    }

    pub(crate) fn take(&self, vm: &mut Vm, axis: Axis, positions: &[usize]) -> Result<Self> {
        if self.checked(axis)? == Axis::Rows { self.take_rows(vm, positions) } else { self.take_columns(vm, positions) }
    }

    pub(crate) fn without_columns(&self, vm: &mut Vm, dropped: &[usize]) -> Result<Self> {
        let kept = complement(vm, dropped, self.width())?;
        self.take_columns(vm, &kept)
    }

    /// The columns whose kind passes a test. A series is left as it is.
    pub(crate) fn columns_where(&self, vm: &mut Vm, test: impl Fn(&Kind) -> bool) -> Result<Self> {
        let kept = positions_where(vm, self.width(), |at| test(&self.cells[at].kind))?;
        if self.is_series || kept.len() == self.width() { Ok(self.clone()) } else { self.take_columns(vm, &kept) }
    }

    /// The columns that `numeric_only` leaves.
    pub(crate) fn numeric_if(&self, vm: &mut Vm, numeric_only: bool) -> Result<Self> {
        self.columns_where(vm, |kind| !numeric_only || kind.is_numeric())
    }

    /// The frame under other labels, with `fill` or missing cells where it has no such label.
    pub(crate) fn reindexed(&self, vm: &mut Vm, axis: Axis, labels: &Index, fill: Option<&Value>) -> Result<Self> {
        if self.labels(axis).equals(vm, labels)? {
            return self.with_labels(axis, labels.clone());
        }
        let positions = self.labels(axis).positions_of(vm, labels)?;
        self.spread_onto(vm, axis, labels.clone(), &positions, fill)
    }

    /// The rows or columns at these positions under new labels, with `fill` or missing cells for the [`ABSENT`].
    pub(crate) fn spread_onto(
        &self,
        vm: &mut Vm,
        axis: Axis,
        labels: Index,
        positions: &[usize],
        fill: Option<&Value>,
    ) -> Result<Self> {
        if self.checked(axis)? == Axis::Rows {
            return self.map_onto(vm, labels, |vm, cells| cells.take_or(vm, positions, fill));
        }
        let blank = Cells::single(vm, fill.unwrap_or(&Value::float(f64::NAN)))?.stretched(vm, self.len())?;
        let cells = gather(vm, positions.iter().map(|&at| self.cells.get(at).unwrap_or(&blank).clone()))?;
        Self::new(self.index.clone(), labels, cells)
    }

    pub(crate) fn column_at(&self, vm: &mut Vm, at: usize) -> Result<Series> {
        Ok(Series::new(self.index.clone(), self.cells[at].clone(), self.columns.label(vm, at)?))
    }

    /// The position of the one column with this label.
    pub(crate) fn column_position(&self, vm: &mut Vm, label: &Value) -> Result<usize> {
        match self.columns.require(vm, label)? {
            Picked::One(at) => Ok(at),
            Picked::Many(found, 1..) if self.is_padded(&found) => Ok(found[0]),
            _ => Err(Error::value_error(format!("The column label {:.80} is not unique.", &*vm.repr(label)?))),
        }
    }

    /// Whether these are one column whose innermost label is empty text, as `reset_index` makes under several levels.
    pub(crate) fn is_padded(&self, found: &[usize]) -> bool {
        let innermost = self.columns.levels[self.columns.levels.len() - 1].cells.values();
        matches!(found, [only] if innermost.get(*only).and_then(Value::as_str) == Some(""))
    }

    /// The column with this label, or else the level of the index with this name.
    pub(crate) fn column_or_level(&self, vm: &mut Vm, label: &Value) -> Result<Cells> {
        let has_column = !self.is_series && self.columns.find(vm, label)?.is_some();
        match self.index.level_named(vm, label)? {
            Some(_) if has_column => Err(Error::value_error(format!(
                "{:.80} is both an index level and a column label, which is ambiguous.",
                &*vm.repr(label)?
            ))),
            Some(level) => Ok(self.index.levels[level].cells.clone()),
            None if self.is_series => Err(Error::key_error(label)),
            None => Ok(self.cells[self.column_position(vm, label)?].clone()),
        }
    }

    /// A row's cells in `kind`, which holds those of every column.
    pub(crate) fn row_cells(&self, vm: &mut Vm, at: usize, kind: &Kind, boxes_numbers: bool) -> Result<Cells> {
        let read = if boxes_numbers && kind.is_object() { Cells::scalar } else { Cells::get };
        let values = try_map(vm, self.cells.iter(), |vm, cells| read(cells, vm, at))?;
        let origins = Origins::from_fn(vm, values.len(), |_, column| values[column].origin())?;
        let row = Cells::of(values, origins);
        let kind =
            if matches!(kind, Kind::Int(_) | Kind::Bool) && row.has_missing() { &kind.with_missing() } else { kind };
        row.cast(vm, kind)
    }

    /// A row as `iterrows` gives it.
    pub(crate) fn row_at(&self, vm: &mut Vm, at: usize) -> Result<Series> {
        let cells = self.row_cells(vm, at, &Kind::common_to(self.cells.iter()), false)?;
        Ok(Series::new(self.columns.clone(), cells, self.index.label(vm, at)?))
    }

    pub(crate) fn transposed(&self, vm: &mut Vm) -> Result<Self> {
        if self.is_series {
            return Ok(self.clone());
        }
        let (all, height) = (Cells::as_one_block(vm, &self.cells)?, self.len());
        let cells = generate(vm, height, |vm, row| {
            let positions = gather(vm, (0..self.width()).map(|column| column * height + row))?;
            all.take(vm, &positions)
        })?;
        Self::new(self.columns.clone(), self.index.clone(), cells)
    }

    /// Runs `work` on the frame, or for the columns' axis on its transpose, and turns the result back.
    pub(crate) fn along(
        &self,
        vm: &mut Vm,
        axis: Axis,
        work: impl FnOnce(&mut Vm, &Self) -> Result<Self>,
    ) -> Result<Self> {
        if self.checked(axis)? == Axis::Rows {
            return work(vm, self);
        }
        let turned = self.transposed(vm)?;
        work(vm, &turned)?.transposed(vm)
    }

    /// The frame with one more column, before the one `at`.
    pub(crate) fn inserting(&self, vm: &mut Vm, at: usize, label: &Value, new: Cells) -> Result<Self> {
        let mut cells = gather(vm, self.cells.iter().cloned())?;
        cells.insert(at, new)?;
        let columns = if self.width() == 0 {
            Index::of_labels(vm, std::slice::from_ref(label))?
        } else {
            self.columns.inserting(vm, at, label)?
        };
        Self::new(self.index.clone(), columns, cells)
    }

    /// What each row cites: its cells, or else its label.
    pub(crate) fn row_origins(&self, vm: &mut Vm) -> Result<Origins> {
        let mut all = Origins::from(Origin::NONE);
        for cells in self.cells.iter() {
            vm.charge(1)?;
            all = all.join(vm, cells.origins(), self.len())?;
        }
        self.index.levels.iter().try_fold(all, |all, level| all.or(vm, level.cells.origins(), self.len()))
    }

    /// The values row by row, as `to_numpy` gives them.
    pub(crate) fn to_array(&self, vm: &mut Vm) -> Result<Array> {
        if self.is_series {
            return self.cells[0].to_column(vm).and_then(|column| Array::vector(vm, column));
        }
        let mut all = Cells::as_one_block(vm, &self.cells)?;
        if all.kind.is_masked() && self.width() > 1 {
            all = all.cast(vm, &Kind::Object)?;
        }
        let column = all.to_column(vm)?;
        Array::new(vm, column, &[self.width(), self.len()])?.transposed(vm)
    }
}
