//! `Index` and its subclasses as Python types.

use super::objects::{ambiguous_truth, cited_by_columns, lazily};
use super::prelude::*;
use super::printing;
use crate::origin::Unions;
use crate::runtime::value::Range;

pub(crate) static INDEX: NativeType = NativeType::new(
    "pandas",
    "Index",
    &Table {
        natives: &[
            MEMBERS,
            super::index_methods::METHODS,
            super::index_methods::SHARED,
            super::missing::TESTS,
            super::strings::ACCESSOR,
        ],
        operators: "len getitem contains iter add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod \
            pow rpow and rand or ror xor rxor neg pos invert abs bool",
        lacks: "T array delete factorize hasnans insert replace shift symmetric_difference transpose asof asof_locs get_indexer_for get_indexer_non_unique get_slice_bound groupby identical infer_objects \
            inferred_type is_ join memory_usage nbytes putmask ravel reindex slice_indexer slice_locs sortlevel view",
    },
);

pub(crate) static RANGE_INDEX: NativeType = NativeType::new(
    "pandas",
    "RangeIndex",
    &Table {
        natives: &[array_natives! {
            /// Evenly spaced integers.
            "RangeIndex(start=None, stop=None, step=None, *, name=None)" => range_index;
        }],
        operators: "",
        lacks: "from_range start step stop",
    },
)
.extending(&INDEX);

pub(crate) static MULTI_INDEX: NativeType = NativeType::new(
    "pandas",
    "MultiIndex",
    &Table {
        natives: &[array_natives! {
            /// Refused: use `from_tuples`, `from_arrays` or `from_product`.
            "MultiIndex(*args, **kwargs)" => |_: &mut Vm, _: Rest, _: Dict| Err::<(), _>(refuse("calling `MultiIndex`", "Use `MultiIndex.from_arrays`."));
            /// A label for each tuple.
            "from_tuples(tuples, *, names=None)" => from_tuples;
            /// A level for each list.
            "from_arrays(arrays, *, names=None)" => |vm: &mut Vm, arrays: Items, names| Index::from_arrays(vm, &arrays)?.several()?.named(vm, names);
            /// Every combination of the labels.
            "from_product(iterables, *, names=None)" => from_product;
            /// A level for each column.
            "from_frame(df, *, names=None)" => |vm: &mut Vm, frame: Frame, names| {
                vm.charge(16 * frame.width())?;
                let levels = generate(vm, frame.width(), |vm, at| Ok(Level::new(frame.cells[at].clone(), frame.columns.label(vm, at)?)))?;
                Index::from_levels(levels.iter().cloned())?.several()?.named(vm, names)
            };
        }],
        operators: "",
        lacks: "remove_unused_levels reorder_levels codes dtypes equal_levels get_loc_level get_locs levels levshape set_codes set_levels truncate",
    },
)
.extending(&INDEX);

pub(crate) static CATEGORICAL_INDEX: NativeType = NativeType::new(
    "pandas",
    "CategoricalIndex",
    &Table { natives: &[super::categories::INDEX_CONSTRUCTOR, super::categories::MEMBERS], ..Table::EMPTY },
)
.extending(&INDEX);

pub(crate) static INTERVAL_INDEX: NativeType = NativeType::new(
    "pandas",
    "IntervalIndex",
    &Table {
        natives: &[array_natives! {
            /// Refused: use `cut`.
            "IntervalIndex(*args, **kwargs)" => |_: &mut Vm, _: Rest, _: Dict| Err::<(), _>(refuse("calling `IntervalIndex`", "Use `pd.cut`."));
        }, natives! {
            /// The lower ends.
            Getter "left(self)" => |vm: &mut Vm, index| attribute_of_each(vm, index, "left"), Itself;
            /// The upper ends.
            Getter "right(self)" => |vm: &mut Vm, index| attribute_of_each(vm, index, "right"), Itself;
            /// The middles.
            Getter "mid(self)" => |vm: &mut Vm, index| attribute_of_each(vm, index, "mid"), Itself;
            /// The distances between the ends.
            Getter "length(self)" => |vm: &mut Vm, index| attribute_of_each(vm, index, "length"), Itself;
        }],
        operators: "",
        lacks: "closed closed_left closed_right contains from_arrays from_breaks from_tuples is_empty \
            is_non_overlapping_monotonic is_overlapping open_left open_right overlaps set_closed to_tuples",
    },
)
.extending(&INDEX);

static MEMBERS: &[Native] = natives! {
    /// Labels for the rows or the columns.
    Subset "Index(data, dtype=None, copy=None, name=None)" => construct, Itself;
    /// The name, or `None`.
    Getter "name(self)" => |_: &mut Vm, index: Index| Ok(index.name()), Itself;
    /// The name of each level.
    ///
    /// Differs: it is a plain list.
    Getter "names(self)" => |_: &mut Vm, index: Index| index.names(), Itself;
    /// The number of levels.
    Getter "nlevels(self)" => |_: &mut Vm, index: Index| Ok(index.levels.len()), Itself;
    /// The type of the labels.
    Getter "dtype(self)" => |vm: &mut Vm, index: Index| if index.is_multi() { Kind::Object } else { index.kind().clone() }.into_value(vm), Itself;
    /// The number of labels, in a tuple.
    Getter "shape(self)" => |_: &mut Vm, index: Index| Value::tuple([Value::int(index.len() as i64)]);
    /// The number of labels.
    Getter "size(self)" => |_: &mut Vm, index: Index| Ok(index.len());
    /// Always 1.
    Getter "ndim(self)" => |_: &mut Vm, _: Index| Ok(1_i64), Itself;
    /// Whether there are no labels.
    Getter "empty(self)" => |_: &mut Vm, index: Index| Ok(index.len() == 0);
    /// The labels as a list.
    Subset "tolist(self)" => |vm: &mut Vm, index: Index| index.labels(vm), Itself;
    /// The same as `tolist`.
    Subset "to_list(self)" => |vm: &mut Vm, index: Index| index.labels(vm), Itself;
};

fn construct(vm: &mut Vm, data: &Value, dtype: Option<Dtype>, _copy: bool, name: &Value) -> Result<Index> {
    let mut index = Index::from_value(vm, data)?;
    if dtype.is_some() {
        index = Index::new(super::construction::typed_cells(vm, data, dtype.as_ref())?, index.name())?;
    }
    if name.is_none() { Ok(index) } else { index.named(vm, Some(name)) }
}

fn range_index(vm: &mut Vm, start: Option<i64>, stop: Option<i64>, step: Option<i64>, name: &Value) -> Result<Index> {
    let (start, stop) = stop.map_or((0, start.unwrap_or(0)), |stop| (start.unwrap_or(0), stop));
    let range = vm.call(&Value::of_type(&types::RANGE), Args::of(&[start, stop, step.unwrap_or(1)].map(Value::int)))?;
    Index::from_value(vm, &range)?.with_names(std::slice::from_ref(name))
}

fn from_tuples(vm: &mut Vm, tuples: Items, names: Option<&Value>) -> Result<Index> {
    let tuples = try_map(vm, tuples.iter(), |vm, parts| Value::tuple_from(vm.collect(parts)?))?;
    Index::of_labels(vm, &tuples)?.several()?.named(vm, names)
}

fn from_product(vm: &mut Vm, lists: Items, names: Option<&Value>) -> Result<Index> {
    let mut all: Option<Index> = None;
    for list in lists.iter() {
        let next = Index::from_value(vm, list)?;
        all = Some(match all {
            Some(outer) => outer.product(vm, &next)?,
            None => next,
        });
    }
    all.map_or_else(|| Index::from_levels([]), Ok)?.several()?.named(vm, names)
}

fn attribute_of_each(vm: &mut Vm, index: Index, name: &str) -> Result<Index> {
    let labels = index.labels(vm)?;
    let ends =
        try_map(
            vm,
            labels.iter(),
            |vm, label| if is_missing(label) { Ok(label.clone()) } else { vm.get_attr(label, name) },
        )?;
    Index::unnamed(Cells::infer(vm, &ends)?)
}

/// An index that a script holds.
pub(crate) struct IndexObject {
    index: Stamped<Option<Index>>,
    /// The frame that it was read from, whose labels are renamed with it.
    owner: Option<(Value, Axis)>,
}

impl Index {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        value.downcast::<IndexObject>()?.index.borrow().clone()
    }

    /// Anything list-like as labels. A list of lists makes several levels.
    pub(crate) fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        if let Some(index) = Self::of(value) {
            return Ok(index);
        }
        if !is_list_like(value) {
            let message = format!(
                "Index(...) must be called with a collection of some kind, {:.80} was passed",
                &*vm.repr(value)?
            );
            return Err(Error::type_error(message));
        }
        if is_pandas(value) || value.downcast::<Array>().is_some() {
            return Self::new(cells_of(vm, value)?, Series::of(value).map_or(Value::NONE, |series| series.name));
        }
        if value.downcast::<Range>().is_some() {
            return Self::unnamed(cells_of(vm, value)?)?.as_range(1);
        }
        let labels = vm.collect(value)?;
        match !labels.is_empty() && labels.iter().all(|label| !is_label(label)) {
            true => Self::from_arrays(vm, &labels),
            false => Self::of_labels(vm, &labels),
        }
    }

    pub(crate) fn from_arrays(vm: &mut Vm, arrays: &[Value]) -> Result<Self> {
        let levels = try_map(vm, arrays, |vm, array| {
            let name =
                Series::of(array).map(|series| series.name).or_else(|| Self::of(array).map(|index| index.name()));
            Ok(Level::new(cells_of(vm, array)?, name.unwrap_or(Value::NONE)))
        })?;
        Self::from_levels(levels.iter().cloned())
    }

    fn several(self) -> Result<Self> {
        self.is_multi().then_some(self).ok_or_else(|| refuse("a `MultiIndex` of one level", "Use `pd.Index`."))
    }

    /// With one name, or a list of a name for each level.
    pub(crate) fn named(self, vm: &mut Vm, names: Option<&Value>) -> Result<Self> {
        let Some(names) = names else { return Ok(self) };
        let names = if self.is_multi() { listed(vm, names)? } else { labels_of(vm, names)? };
        if names.len() != self.levels.len() {
            let (wanted, given) = (self.levels.len(), names.len());
            return Err(Error::value_error(format!("Length of new names must be {wanted}, got {given}")));
        }
        self.with_names(&names)
    }

    pub(crate) fn class(&self) -> &'static NativeType {
        match self.kind() {
            _ if self.is_multi() => &MULTI_INDEX,
            _ if self.step.is_some() => &RANGE_INDEX,
            Kind::Category(_) => &CATEGORICAL_INDEX,
            Kind::Interval { .. } => &INTERVAL_INDEX,
            Kind::Time(kind) => time::index_class(kind),
            _ => &INDEX,
        }
    }

    fn into_object(self, owner: Option<(Value, Axis)>) -> Result<Value> {
        Value::object_of(self.class(), IndexObject { index: Stamped::new(Some(self)), owner })
    }

    pub(crate) fn into_axis_of(self, frame: &Value, axis: Axis) -> Result<Value> {
        self.into_object(Some((frame.clone(), axis)))
    }

    /// The labels as a series under themselves.
    pub(crate) fn to_series(&self, vm: &mut Vm) -> Result<Series> {
        Ok(Series::new(self.clone(), self.cells(vm)?, self.name()))
    }
}

impl FromArg<'_> for Index {
    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        vm.charge(super::objects::STEPS_PER_HANDLE)?;
        Self::from_value(vm, value).map(Some)
    }
}

impl IntoValue for Index {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        vm.charge(2 * super::objects::STEPS_PER_HANDLE)?;
        self.into_object(None)
    }
}

impl IndexObject {
    fn get(&self) -> Result<Index> {
        self.index.borrow().clone().ok_or_else(|| Error::runtime_error("the index is gone"))
    }

    /// Gives the labels new names, also in the frame that still has them.
    pub(crate) fn rename(&self, renamed: Index) -> Result<()> {
        let old = self.index.replace(Some(renamed.clone()));
        if let Some((owner, axis)) = &self.owner
            && let Some(handle) = owner.downcast::<Handle>()
            && let Ok(frame) = handle.get()
            && old.is_some_and(|old| frame.labels(*axis).is(&old))
        {
            handle.set(frame.with_labels(*axis, renamed)?)?;
        }
        Ok(())
    }
}

impl Object for IndexObject {
    fn class() -> &'static NativeType {
        &INDEX
    }

    fn may_form_cycles() -> bool {
        true
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn release(&self) {
        self.index.take();
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        Some(cited_by_columns(unions, self.index.borrow_unnoted().as_ref()?.levels.iter().map(|level| &level.cells)))
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let index = self.get()?;
        vm.write_once(out, this, "...", |vm, out| printing::write_index(vm, &index, out)).map(Some)
    }

    fn to_result(&self, vm: &mut Vm, _: &Value) -> Hook<Value> {
        Value::list(self.get()?.labels(vm)?).map(Some)
    }

    fn truth(&self, _: &mut Vm, this: &Value) -> Hook<bool> {
        Err(ambiguous_truth(this.type_name()))
    }

    super::operators::element_wise_hooks!();

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.get()?.len()))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let index = self.get()?;
        match super::arrays::pick(vm, index.len(), key)? {
            Picked::One(at) => index.scalar(vm, at),
            picked => {
                picked.positions(vm, index.len()).and_then(|positions| index.take(vm, &positions))?.into_value(vm)
            }
        }
        .map(Some)
    }

    fn set_item(&self, _: &mut Vm, _: &Value, _: &Value, _: Option<&Value>) -> Hook<()> {
        Err(Error::type_error("Index does not support mutable operations"))
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        Ok(Some(self.get()?.find(vm, item)?.is_some()))
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        let index = self.get()?;
        lazily(0..index.len(), move |vm, at| index.label(vm, at)).map(Some)
    }

    fn reversed(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        let index = self.get()?;
        lazily((0..index.len()).rev(), move |vm, at| index.scalar(vm, at)).map(Some)
    }

    fn set_attr(&self, vm: &mut Vm, _: &Value, name: &str, value: Option<&Value>) -> Hook<()> {
        let index = self.get()?;
        match (name, value) {
            ("name", Some(name)) if !index.is_multi() => {
                vm.hash(name)?;
                self.rename(index.with_names(std::slice::from_ref(name))?)
            }
            // On several levels, pandas keeps the name and shows it nowhere.
            ("name", Some(Value::None(_))) => Ok(()),
            ("names", Some(names)) => self.rename(index.named(vm, Some(names))?),
            _ => Err(Error::unsupported(format_args!("setting `{name:.80}` of this index"))),
        }
        .map(Some)
    }
}
