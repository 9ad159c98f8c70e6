//! `groupby`, and the Python types of its result.

mod aggregate;
mod callbacks;
mod keys;
mod rows;

use std::rc::Rc;

use super::objects::{cited_by_columns, is_member, lazily};
use super::prelude::*;
use crate::origin::Unions;
pub(crate) use aggregate::{NAMED_AGG, function_name};
pub(crate) use keys::{GROUPER, Grouping, Key};

/// The members that groups of series and of frames share.
pub(crate) static GROUP_BY: NativeType = NativeType::new(
    "pandas.api.typing",
    "GroupBy",
    &Table {
        natives: &[
            aggregate::REDUCTIONS,
            aggregate::METHODS,
            callbacks::METHODS,
            rows::METHODS,
            PROPERTIES,
            super::windows::METHODS,
            time::RESAMPLE,
            #[cfg(feature = "charts")]
            crate::library::charts::GROUP_METHODS,
        ],
        operators: "len getitem iter",
        lacks: "corrwith keys ohlc level ndim obj take",
    },
);

pub(crate) static SERIES_GROUP_BY: NativeType = NativeType::new(
    "pandas.api.typing",
    "SeriesGroupBy",
    &Table {
        natives: &[aggregate::SERIES_METHODS, callbacks::SERIES_METHODS],
        operators: "",
        lacks: "dtype is_monotonic_decreasing is_monotonic_increasing",
    },
)
.extending(&GROUP_BY);

pub(crate) static FRAME_GROUP_BY: NativeType = NativeType::new(
    "pandas.api.typing",
    "DataFrameGroupBy",
    &Table { natives: &[aggregate::FRAME_METHODS], ..Table::EMPTY },
)
.extending(&GROUP_BY);

pub(super) static METHODS: &[Native] = array_natives! {
    /// Divides the rows by columns, levels, series, arrays, functions of the label or `Grouper`s.
    ///
    /// >>> pandas.DataFrame({"k": ["b", "a", "b"], "x": [1, 2, 3]}).groupby("k")["x"].sum().to_dict()
    /// {'a': 2, 'b': 4}
    "groupby(self, by=None, level=None, *, as_index=True, sort=True, group_keys=True, observed=True, dropna=True)" => keys::group_by;
};

static PROPERTIES: &[Native] = natives! {
    /// The number of groups.
    Getter "ngroups(self)" => |_: &mut Vm, this: &GroupBy| Ok(this.groups.len());
    /// The row labels of each group, by its label.
    ///
    /// Differs: it is a plain dict of indexes, and prints as one.
    Getter "groups(self)" => |vm: &mut Vm, this: &GroupBy| this.by_label(vm, |vm, rows| this.frame.index.take(vm, rows)?.into_value(vm)), Itself;
    /// The row positions of each group, by its label.
    Getter "indices(self)" => |vm: &mut Vm, this: &GroupBy| this.by_label(vm, |vm, rows| Cells::collect(vm, rows.iter().map(|&row| row as i64), Origin::NONE)?.into_value(vm)), Itself;
    /// The rows of one group.
    Subset "get_group(self, name)" => |vm: &mut Vm, this: &GroupBy, label: &Value| {
        let label = label.as_tuple().filter(|parts| this.is_listed && parts.len() == 1).map_or(label, |parts| &parts[0]);
        match this.labels.find(vm, label)? {
            Some(Picked::One(group)) if !this.groups.members(group).is_empty() => this.shown().take_rows(vm, this.groups.members(group)),
            _ => Err(Error::key_error(label)),
        }
    }, Itself;
    /// `func(self, *args, **kwargs)`
    Subset "pipe(self, func, /, *args, **kwargs)" => super::applying::pipe, Itself;
};

#[derive(Clone)]
pub(crate) struct GroupBy {
    /// What is aggregated: the columns that were selected, or else all but the keys.
    pub(crate) frame: Frame,
    /// Every column.
    pub(crate) whole: Frame,
    pub(crate) groups: Rc<Groups>,
    /// One for each group.
    pub(crate) labels: Index,
    pub(crate) as_index: bool,
    is_selection: bool,
    /// Whether the keys were given as a list, which makes even one label a tuple.
    is_listed: bool,
    sorts: bool,
    /// Whether a key has categories, and those that no row has make groups too.
    has_unobserved: bool,
    /// Whether `apply` puts the labels before those of its results.
    adds_keys: bool,
}

impl GroupBy {
    /// `codes` has the position in `labels` of each row's group, or [`ABSENT`].
    pub(crate) fn new(vm: &mut Vm, frame: Frame, codes: Positions, labels: Index) -> Result<Self> {
        let groups = Rc::new(Groups::from_codes(vm, &codes, labels.len())?);
        Ok(Self {
            whole: frame.clone(),
            frame,
            groups,
            labels,
            is_selection: false,
            is_listed: false,
            as_index: true,
            sorts: true,
            has_unobserved: false,
            adds_keys: true,
        })
    }

    /// The same groups of other columns.
    pub(crate) fn over(&self, frame: Frame) -> Self {
        Self { frame, is_selection: true, ..self.clone() }
    }

    /// The columns that come with a group's rows, which include the keys unless there was a selection.
    fn shown(&self) -> &Frame {
        if self.is_selection { &self.frame } else { &self.whole }
    }

    fn by_label(&self, vm: &mut Vm, value: impl Fn(&mut Vm, &[usize]) -> Result<Value>) -> Result<Value> {
        let labels = self.labels.labels(vm)?;
        super::export::dict_of(vm, &labels, |vm, group| value(vm, self.groups.members(group)))
    }

    /// A result with a row for each group, whose labels become columns unless `as_index`.
    fn finished(&self, vm: &mut Vm, result: Frame) -> Result<Frame> {
        if self.as_index {
            return Ok(result);
        }
        let mut table = match result.series() {
            Some(series) => Frame::of_columns(vm, series.index, &[(series.name, series.cells)])?,
            None => result,
        };
        let labels = table.index.clone();
        for (number, level) in labels.levels.iter().enumerate().rev() {
            let name = super::labels::level_title(&labels, number, "index")?;
            if table.columns.find(vm, &name)?.is_none() {
                table = table.inserting(vm, 0, &name, level.cells.clone())?;
            }
        }
        table.renumbered_if(vm, true)
    }

    fn select(&self, vm: &mut Vm, key: &Value) -> Result<Self> {
        if self.is_selection || self.whole.is_series {
            return Err(Error::index_error("Column(s) already selected"));
        }
        if key.as_tuple().is_some_and(|parts| parts.len() > 1) {
            return Err(Error::value_error(
                "Cannot subset columns with a tuple with more than one element. Use a list instead.",
            ));
        }
        if is_label(key) && self.whole.columns.find(vm, key)?.is_none() {
            return Err(text_key_error(&format!("Column not found: {:.80}", &*vm.text(key)?)));
        }
        Ok(self.over(match is_label(key) {
            true => self.whole.column_position(vm, key).and_then(|at| self.whole.column_at(vm, at))?.framed()?,
            false => vm
                .collect(key)
                .and_then(|labels| self.whole.columns.require_all(vm, &labels))
                .and_then(|positions| self.whole.take_columns(vm, &positions))?,
        }))
    }

    /// The value, of the Python type that suits it.
    pub(crate) fn into_value(self, vm: &mut Vm) -> Result<Value> {
        vm.charge(4)?;
        Value::object_of(if self.frame.is_series { &SERIES_GROUP_BY } else { &FRAME_GROUP_BY }, self)
    }
}

impl Object for GroupBy {
    fn class() -> &'static NativeType {
        &GROUP_BY
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut Unions) -> Option<(Origin, usize)> {
        Some(cited_by_columns(unions, self.labels.levels.iter().map(|level| &level.cells)))
    }

    fn rows(&self) -> Option<usize> {
        Some(self.frame.len())
    }

    fn len(&self, _: &mut Vm, _: &Value) -> Hook<usize> {
        Ok(Some(self.groups.len()))
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        self.select(vm, key)?.into_value(vm).map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        vm.charge(super::objects::STEPS_PER_HANDLE)?;
        if self.frame.is_series || is_member(vm, this, name) {
            return Ok(None);
        }
        let label = Value::str(name)?;
        self.whole.columns.find(vm, &label)?.map(|_| self.select(vm, &label)?.into_value(vm)).transpose()
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        let this = self.clone();
        let pair = move |vm: &mut Vm, group| {
            let label = this.labels.label(vm, group)?;
            let label = if this.is_listed && !this.labels.is_multi() { Value::tuple([label])? } else { label };
            Value::pair(label, this.shown().take_rows(vm, this.groups.members(group))?.into_value(vm)?)
        };
        lazily(0..self.groups.len(), pair).map(Some)
    }
}
