//! `Series` and `DataFrame` as Python types.

use super::prelude::*;
use super::{construction, export, printing};
use crate::library::iterator::Lazy;
use crate::origin::Unions;

/// The members that series and frames share.
pub(crate) static ND_FRAME: NativeType = NativeType::new(
    "pandas",
    "NDFrame",
    &Table {
        natives: &[
            PROPERTIES,
            super::reductions::REDUCTIONS,
            super::missing::TESTS,
            super::selection::METHODS,
            super::grouping::METHODS,
            super::reductions::METHODS,
            super::values::METHODS,
            super::labels::METHODS,
            super::missing::METHODS,
            super::sorting::METHODS,
            super::applying::METHODS,
            super::statistics::METHODS,
            super::reshaping::METHODS,
            super::operators::METHODS,
            super::assignment::METHODS,
            super::concatenation::METHODS,
            export::METHODS,
            time::METHODS,
            time::RESAMPLE,
            super::windows::METHODS,
            super::formats::TO_CSV,
            super::formats::TO_JSON,
            super::formats::TO_MARKDOWN,
        ],
        operators: "len getitem setitem delitem contains iter add radd sub rsub mul rmul truediv rtruediv floordiv \
            rfloordiv mod rmod pow rpow and rand or ror xor rxor neg pos invert abs bool",
        lacks: "asof at_time attrs between_time combine truncate compare convert_dtypes flags memory_usage reindex_like set_flags \
            to_clipboard to_excel to_hdf to_latex to_pickle to_sql to_xarray __array__",
    },
);

pub(crate) static SERIES: NativeType = NativeType::new(
    "pandas",
    "Series",
    &Table {
        natives: &[
            construction::SERIES_METHODS,
            SERIES_PROPERTIES,
            super::applying::SERIES_METHODS,
            super::counting::SERIES_METHODS,
            super::sorting::SERIES_METHODS,
            super::labels::SERIES_METHODS,
            super::reductions::SERIES_METHODS,
            super::values::SERIES_METHODS,
            super::statistics::SERIES_METHODS,
            super::reshaping::SERIES_METHODS,
            super::categories::SERIES_METHODS,
            super::operators::SERIES_METHODS,
            export::SERIES_METHODS,
            printing::SERIES_METHODS,
            time::SERIES_METHODS,
            super::strings::ACCESSOR,
            #[cfg(feature = "charts")]
            crate::library::charts::SERIES_METHODS,
        ],
        operators: "class_getitem",
        lacks: "array case_when divmod from_arrow info list nbytes rdivmod sparse struct",
    },
)
.extending(&ND_FRAME);

pub(crate) static DATA_FRAME: NativeType = NativeType::new(
    "pandas",
    "DataFrame",
    &Table {
        natives: &[
            construction::FRAME_METHODS,
            FRAME_PROPERTIES,
            super::sorting::FRAME_METHODS,
            super::labels::FRAME_METHODS,
            super::applying::FRAME_METHODS,
            super::assignment::FRAME_METHODS,
            super::merging::FRAME_METHODS,
            super::pivots::FRAME_METHODS,
            super::counting::FRAME_METHODS,
            super::reshaping::FRAME_METHODS,
            super::reductions::FRAME_METHODS,
            super::selection::FRAME_METHODS,
            super::statistics::FRAME_METHODS,
            super::operators::FRAME_METHODS,
            export::FRAME_METHODS,
            printing::FRAME_METHODS,
            super::query::FRAME_METHODS,
            #[cfg(feature = "charts")]
            crate::library::charts::FRAME_METHODS,
        ],
        operators: "",
        lacks: "from_arrow isetitem select sparse style to_feather to_html to_iceberg to_orc to_parquet \
            to_records to_stata to_xml",
    },
)
.extending(&ND_FRAME);

static PROPERTIES: &[Native] = natives! {
    /// The labels of the rows.
    Getter "index(self)" => |_: &mut Vm, (frame, this): This| frame.index.into_axis_of(this, Axis::Rows), Itself;
    /// The length of each axis.
    Getter "shape(self)" => shape, Itself;
    /// The number of cells.
    Getter "size(self)" => |_: &mut Vm, frame: Frame| Ok(frame.len() * frame.width());
    /// The number of axes.
    Getter "ndim(self)" => |_: &mut Vm, frame: Frame| Ok(if frame.is_series { 1_i64 } else { 2 }), Itself;
    /// Whether there are no cells.
    Getter "empty(self)" => |_: &mut Vm, frame: Frame| Ok(frame.len() == 0 || frame.width() == 0);
    /// The transpose.
    Getter "T(self)" => |vm: &mut Vm, frame: Frame| frame.transposed(vm), Itself;
    /// The dtype of each column.
    Getter "dtypes(self)" => dtypes, Itself;
    /// The labels of each axis.
    Getter "axes(self)" => |vm: &mut Vm, frame: Frame| {
        let axes = [&frame.index, &frame.columns];
        try_map(vm, &axes[..if frame.is_series { 1 } else { 2 }], |vm, &labels| labels.clone().into_value(vm))
    }, Itself;
    /// The transpose.
    Subset "transpose(self)" => |vm: &mut Vm, frame: Frame| frame.transposed(vm), Itself;
    /// A copy. Writing to one never changes the other.
    Subset "copy(self, deep=True)" => |_: &mut Vm, frame: Frame, _: bool| Ok(frame), Itself;
    /// For `copy.copy`.
    Subset "__copy__(self)" => |_: &mut Vm, frame: Frame| Ok(frame), Itself;
    /// For `copy.deepcopy`, which does not copy the objects in cells.
    Subset "__deepcopy__(self, memo=None)" => |_: &mut Vm, frame: Frame, _: &Value| Ok(frame), Itself;
};

static SERIES_PROPERTIES: &[Native] = natives! {
    /// The name, or `None`.
    Getter "name(self)" => |_: &mut Vm, series: Series| Ok(series.name), Itself;
    /// The type of the cells.
    Getter "dtype(self)" => |vm: &mut Vm, series: Series| series.cells.kind.into_value(vm), Itself;
    /// Whether any cell is missing.
    Getter "hasnans(self)" => |vm: &mut Vm, series: Series| charge_pass(vm, series.len()).map(|()| series.cells.has_missing());
};

static FRAME_PROPERTIES: &[Native] = natives! {
    /// The labels of the columns.
    Getter "columns(self)" => |_: &mut Vm, (frame, this): This| frame.columns.into_axis_of(this, Axis::Columns), Itself;
};

fn shape(vm: &mut Vm, (frame, this): This) -> Result<Value> {
    let rows = Value::Int(vm.cited_by(this), frame.len() as i64);
    if frame.is_series { Value::tuple([rows]) } else { Value::pair(rows, Value::int(frame.width() as i64)) }
}

fn dtypes(vm: &mut Vm, frame: Frame) -> Result<Value> {
    let mut dtypes = try_map(vm, frame.cells.iter(), |vm, cells| cells.kind.clone().into_value(vm))?;
    if frame.is_series {
        return Ok(dtypes.remove(0));
    }
    Series::new(frame.columns, Cells::of(dtypes, Origin::NONE), Value::NONE).into_value(vm)
}

/// A series or a frame that a script holds. It is `None` once the run has ended. A group has its label too.
pub(crate) struct Handle(Stamped<Option<Frame>>, Option<Value>);

impl Handle {
    pub(crate) fn get(&self) -> Result<Frame> {
        self.0.borrow().clone().ok_or_else(|| Error::runtime_error("the frame is gone"))
    }

    pub(crate) fn set(&self, frame: Frame) -> Result<()> {
        drop(self.0.replace(Some(frame)));
        Ok(())
    }

    /// Changes the frame where it lies, which copies only what others share. `change` may run no script code.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut Frame) -> Result<()>) -> Result<()> {
        self.0.borrow_mut().as_mut().map_or(Ok(()), change)
    }
}

impl Frame {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        value.downcast::<Handle>()?.get().ok()
    }

    /// The first column, as the series that a frame may stand for.
    pub(crate) fn series(&self) -> Option<Series> {
        self.is_series.then(|| Series::new(self.index.clone(), self.cells[0].clone(), self.name()))
    }

    /// A `DataFrame` whose `name` is the label of its group.
    pub(crate) fn into_group(self, label: Value) -> Result<Value> {
        Value::object_of(&DATA_FRAME, Handle(Stamped::new(Some(self)), Some(label)))
    }

    pub(crate) fn type_name(&self) -> &'static str {
        if self.is_series { "Series" } else { "DataFrame" }
    }
}

impl Series {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        Frame::of(value)?.series()
    }
}

/// The steps for reading the handle of a frame or an index. Making one costs twice that.
pub(super) const STEPS_PER_HANDLE: usize = 16;

impl FromArg<'_> for Frame {
    fn expected() -> &'static str {
        "DataFrame or Series"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        vm.charge(STEPS_PER_HANDLE)?;
        Ok(Self::of(value))
    }
}

impl FromArg<'_> for Series {
    fn expected() -> &'static str {
        "Series"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        vm.charge(STEPS_PER_HANDLE)?;
        Ok(Self::of(value))
    }
}

impl IntoValue for Frame {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        vm.charge(2 * STEPS_PER_HANDLE)?;
        Value::object_of(if self.is_series { &SERIES } else { &DATA_FRAME }, Handle(Stamped::new(Some(self)), None))
    }
}

impl IntoValue for Series {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        self.framed()?.into_value(vm)
    }
}

/// An iterator over what `item` gives for each position.
pub(crate) fn lazily(
    mut positions: impl Iterator<Item = usize> + 'static,
    item: impl Fn(&mut Vm, usize) -> Result<Value> + 'static,
) -> Result<Iter> {
    Lazy::create(&types::ITERATOR, move |vm| positions.next().map(|at| item(vm, at)).transpose()).map(Iter::object)
}

/// What columns cite together, and how many origins were visited to find that out.
pub(crate) fn cited_by_columns<'a>(unions: &mut Unions, columns: impl Iterator<Item = &'a Cells>) -> (Origin, usize) {
    columns.filter(|cells| cells.len() > 0).fold((Origin::NONE, 0), |(all, visited), cells| {
        // Reaching a column and joining it to the others costs as much as many cells.
        let cost = 16 + if cells.origins().is_summarised() { 0 } else { 2 * cells.len() };
        let own = cells.origins().all(unions);
        (unions.join(all, own), visited + cost)
    })
}

pub(crate) fn ambiguous_truth(type_name: &str) -> Error {
    Error::value_error(format!(
        "The truth value of a {type_name} is ambiguous. Use a.empty, a.item(), a.any() or a.all()."
    ))
}

impl Frame {
    /// The labels that `in`, iteration and attributes go by.
    fn keys(&self) -> &Index {
        if self.is_series { &self.index } else { &self.columns }
    }

    fn entries(self, positions: impl Iterator<Item = usize> + 'static) -> Hook<Iter> {
        let entry =
            move |vm: &mut Vm, at| if self.is_series { self.cells[0].get(vm, at) } else { self.columns.label(vm, at) };
        lazily(positions, entry).map(Some)
    }
}

/// Whether pandas' own type has an attribute of this name, which hides a column's.
pub(crate) fn is_member(vm: &mut Vm, this: &Value, name: &str) -> bool {
    let class = this.native_type();
    let lacks = |class: &'static NativeType| {
        class.table(&crate::library::LIBRARY).lacks.split_ascii_whitespace().any(|own| own == name)
    };
    name.starts_with("__") || vm.find_member(class, name).is_some() || class.lineage().any(lacks)
}

impl Handle {
    /// The label that `this.name` stands for, if it is one.
    fn label_attribute(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        let keys = self.get()?.keys().clone();
        let may_be_label = matches!(keys.kind(), Kind::Str | Kind::MaskedStr | Kind::Object | Kind::Category(_));
        if !may_be_label || keys.len() > 64 && is_member(vm, this, name) {
            return Ok(None);
        }
        let label = Value::str(name)?;
        Ok((keys.find(vm, &label)?.is_some() && !is_member(vm, this, name)).then_some(label))
    }
}

impl Object for Handle {
    fn class() -> &'static NativeType {
        &ND_FRAME
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn release(&self) {
        self.0.take();
    }

    /// Labels count only where the cells cite nothing.
    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        let frame = self.0.borrow_unnoted();
        let frame = frame.as_ref()?;
        Some(match cited_by_columns(unions, frame.cells.iter()) {
            (Origin::NONE, _) => cited_by_columns(unions, frame.index.levels.iter().map(|level| &level.cells)),
            cited => cited,
        })
    }

    fn rows(&self) -> Option<usize> {
        self.0.borrow_unnoted().as_ref().map(Frame::len)
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let frame = self.get()?;
        vm.write_once(out, this, "...", |vm, out| printing::write_frame(vm, &frame, out)).map(Some)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        export::as_result(vm, &self.get()?).map(Some)
    }

    fn truth(&self, _: &mut Vm, this: &Value) -> Hook<bool> {
        Err(ambiguous_truth(this.type_name()))
    }

    super::operators::element_wise_hooks!();

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        super::selection::get(vm, this, &self.get()?, key).map(Some)
    }

    fn set_item(&self, vm: &mut Vm, this: &Value, key: &Value, value: Option<&Value>) -> Hook<()> {
        super::assignment::set(vm, this, self, key, value).map(Some)
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.get()?.len()))
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        Ok(Some(self.get()?.keys().find(vm, item)?.is_some()))
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        let frame = self.get()?;
        let len = frame.keys().len();
        frame.entries(0..len)
    }

    fn reversed(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Err(refuse("`reversed` of a series or a frame, which goes by label,", "Use `.iloc[::-1]`."))
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        vm.charge(STEPS_PER_HANDLE)?;
        if name == "name" && self.1.is_some() {
            return Ok(self.1.clone());
        }
        self.label_attribute(vm, this, name)?.map(|label| vm.get_item(this, &label)).transpose()
    }

    fn set_attr(&self, vm: &mut Vm, this: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        let (frame, Some(value)) = (self.get()?, value) else { return Ok(None) };
        match (name, frame.series()) {
            ("index", _) => self.set(frame.with_labels(Axis::Rows, Index::from_value(vm, value)?)?),
            ("columns", None) => self.set(frame.with_labels(Axis::Columns, Index::from_value(vm, value)?)?),
            ("name", Some(series)) => {
                vm.hash(value)?;
                self.set(Series { name: value.clone(), ..series }.framed()?)
            }
            _ if let Some(label) = self.label_attribute(vm, this, name)? => vm.set_item(this, &label, value.clone()),
            _ => Err(refuse(
                format_args!("setting the attribute `{name:.80}` of a {}", frame.type_name()),
                "To make a column, write `df[name] = ...`.",
            )),
        }
        .map(Some)
    }
}
