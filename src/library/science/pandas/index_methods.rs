//! The methods of indexes and of pandas' arrays. Most are those of a series of the same cells.

use super::indexes::IndexObject;
use super::prelude::*;
use crate::library::science::columns::refuse_cast_of_times;

/// What becomes of a series that a method gives.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    AsItIs,
    /// An index for an index, and an array for an array.
    Alike,
    Array,
}

macro_rules! of_a_series {
    ($($outcome:ident: $($name:literal)*;)*) => {
        natives! {$($(
            /// The same as for a series of these cells.
            Subset concat!($name, "(self, *args, **kwargs)") => |vm: &mut Vm, this, rest, keywords| as_series(vm, this, $name, Outcome::$outcome, rest, keywords), Itself;
        )*)*}
    };
}

/// Indexes and arrays both have these.
pub(super) static SHARED: &[Native] = of_a_series! {
    AsItIs: "min" "max" "nunique" "value_counts" "to_numpy" "argmin" "argmax" "any" "all" "item" "searchsorted";
    Alike: "astype" "map" "dropna" "fillna" "copy" "round" "where" "take" "repeat" "diff" "unique" "drop_duplicates" "sort_values";
    Array: "isin" "duplicated" "argsort";
};

pub(super) static OF_ARRAYS: &[Native] = of_a_series! {
    AsItIs: "sum" "mean" "std" "median";
};

pub(super) static METHODS: &[Native] = natives! {
    /// The labels in an array.
    Getter "values(self)" => |vm: &mut Vm, index: Index| index.cells(vm), Itself;
    /// Whether no label repeats another.
    Getter "is_unique(self)" => |vm: &mut Vm, index: Index| index.is_unique(vm);
    /// Whether some label repeats another.
    Getter "has_duplicates(self)" => |vm: &mut Vm, index: Index| Ok(!index.is_unique(vm)?);
    /// Whether no label is less than the one before.
    Getter "is_monotonic_increasing(self)" => |vm: &mut Vm, index: Index| super::sorting::is_monotonic(vm, &index.level_cells()?, true);
    /// Whether no label is greater than the one before.
    Getter "is_monotonic_decreasing(self)" => |vm: &mut Vm, index: Index| super::sorting::is_monotonic(vm, &index.level_cells()?, false);
    /// The labels of one level.
    Subset "get_level_values(self, level)" => |vm: &mut Vm, index: Index, level: &Value| index.only_levels(&[index.level_number(vm, level)?]), Itself;
    /// The position of a label that occurs once.
    Subset "get_loc(self, key)" => |vm: &mut Vm, index: Index, label: &Value| match index.require(vm, label)? {
        Picked::One(at) => Ok(at),
        _ => Err(refuse("`get_loc` of a label that repeats", "Compare the index with the label.")),
    }, Itself;
    /// The position of each label, or -1.
    Subset "get_indexer(self, target)" => |vm: &mut Vm, index: Index, wanted: Index| {
        index.positions_of(vm, &wanted).and_then(|places| Cells::collect(vm, places.iter().map(|&at| if at == ABSENT { -1 } else { at as i64 }), Origin::NONE))
    }, Itself;
    /// The labels as the cells of a series.
    Subset "to_series(self, index=None, name=None)" => |vm: &mut Vm, index: Index, labels: Option<Index>, name: Option<&Value>| {
        Series { name: name.cloned().unwrap_or(index.name()), ..index.to_series(vm)? }.framed()?.with_labels(Axis::Rows, labels.unwrap_or(index))
    }, Itself;
    /// A column for each level.
    Subset "to_frame(self, index=True, name=None)" => |vm: &mut Vm, index: Index, keeps: bool, names| {
        let named = index.clone().named(vm, names)?;
        let columns = named.levels.iter().enumerate().map(|(at, level)| (if level.name.is_none() { Value::int(at as i64) } else { level.name.clone() }, level.cells.clone()));
        gather(vm, columns).and_then(|columns| Frame::of_columns(vm, index, &columns))?.renumbered_if(vm, !keeps)
    }, Itself;
    /// Labels of several levels as tuples.
    Subset "to_flat_index(self)" => |vm: &mut Vm, index: Index| Index::new(index.cells(vm)?, index.name()), Itself;
    /// With another name, or one for each level.
    Subset "rename(self, name, *, inplace=False)" => rename, Itself;
    /// The same as `rename`.
    Subset "set_names(self, names, *, inplace=False)" => rename, Itself;
    /// Without some levels.
    Subset "droplevel(self, level=0)" => |vm: &mut Vm, index: Index, level: &Value| index.dropping(vm, level), Itself;
    /// With two levels exchanged.
    Subset "swaplevel(self, i=-2, j=-1)" => |vm: &mut Vm, index: Index, i: &Value, j: &Value| index.swapping(vm, i, j), Itself;
    /// Without these labels.
    Subset "drop(self, labels, *, errors='raise')" => |vm: &mut Vm, index: Index, labels: &Value, errors: &str| {
        index.positions_without(vm, labels, choice("errors", errors, &[("raise", true), ("ignore", false)])?).and_then(|kept| index.take(vm, &kept))
    }, Itself;
    /// With the labels of another after its own.
    Subset "append(self, other)" => |vm: &mut Vm, index: Index, other: &Value| match Index::of(other) {
        Some(other) => Index::concat(vm, &[index, other]),
        None => Err(refuse("`append` of several indexes", "Append each.")),
    }, Itself;
    /// The labels of either.
    Subset "union(self, other, sort=None)" => |vm: &mut Vm, index: Index, other: Index, sorts: Option<bool>| {
        let is_trivial = index.len() == 0 || other.len() == 0 || index.equals(vm, &other)?;
        if !(is_trivial || index.is_unique(vm)? && other.is_unique(vm)?) {
            return Err(refuse("`union` of labels that repeat", "Call `unique()` first."));
        }
        index.union(vm, &other, sorts.unwrap_or(!is_trivial))
    }, Itself;
    /// The labels of both.
    Subset "intersection(self, other, sort=False)" => |vm: &mut Vm, index, other, sorts| shared(vm, index, other, true, sorts), Itself;
    /// The labels that the other lacks.
    Subset "difference(self, other, sort=None)" => |vm: &mut Vm, index, other, sorts: Option<bool>| shared(vm, index, other, false, sorts.unwrap_or(true)), Itself;
    /// Whether the labels are the same, in the same order.
    Subset "equals(self, other)" => |vm: &mut Vm, index: Index, other: &Value| Index::of(other).map_or(Ok(false), |other| index.equals(vm, &other));
};

fn as_series(
    vm: &mut Vm,
    this: &Value,
    name: &str,
    outcome: Outcome,
    Rest(positional): Rest,
    keywords: Dict,
) -> Result<Value> {
    let (index, cells, keywords) = (Index::of(this), cells_of(vm, this)?, keywords_of(vm, keywords)?);
    let casts_times = name == "astype" && index.is_none() && matches!(cells.kind, Kind::Time(_));
    let series = Series::new(Index::range(vm, cells.len())?, cells, index.as_ref().map_or(Value::NONE, Index::name))
        .into_value(vm)?;
    if let Some(index) = index.as_ref().filter(|_| name == "copy" && positional.is_empty() && keywords.is_empty()) {
        return index.clone().into_value(vm);
    }
    let result = call_method_with(vm, &series, name, Args { positional, keywords: &keywords });
    let casts_alike =
        |result: &Value| Series::of(result).is_some_and(|cast| matches!(cast.cells.kind, Kind::Int(_) | Kind::Time(_)));
    if casts_times && result.as_ref().map_or_else(Error::is_catchable, |result| !casts_alike(result)) {
        return Err(refuse_cast_of_times());
    }
    let result = result?;
    match (outcome, index) {
        (Outcome::AsItIs, _) => Ok(result),
        (Outcome::Alike, Some(index)) if index.is_multi() => {
            let labels = vm.collect(&result).and_then(|labels| Index::of_labels(vm, &labels))?;
            if labels.levels.len() == index.levels.len() { labels.with_names(&index.names()?)? } else { labels }
                .into_value(vm)
        }
        (Outcome::Alike, Some(index)) => Index::new(cells_of(vm, &result)?, index.name())?.into_value(vm),
        _ => cells_of(vm, &result)?.into_value(vm),
    }
}

fn rename(vm: &mut Vm, (index, this): (Index, &Value), names: &Value, inplace: bool) -> Hook<Index> {
    let renamed = index.named(vm, Some(names))?;
    match this.downcast::<IndexObject>() {
        Some(object) if inplace => object.rename(renamed).map(|()| None),
        _ => Ok(Some(renamed)),
    }
}

/// The distinct labels that `other` has, or lacks.
fn shared(vm: &mut Vm, index: Index, (other, source): (Index, &Value), has: bool, sorts: bool) -> Result<Index> {
    let kept = index.positions_shared(vm, &other, has).and_then(|kept| index.take(vm, &kept))?;
    let factors = kept.factors(vm)?;
    let factors = if sorts { factors.sorted_if_possible(vm, &kept.level_cells()?)? } else { factors };
    let name = if is_pandas(source) { shared_name(vm, &index.name(), &other.name())? } else { index.name() };
    kept.take(vm, &factors.firsts)?.with_names(&[name][..usize::from(!index.is_multi())])
}
