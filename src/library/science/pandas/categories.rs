//! `Categorical`, and the `.cat` of a series.

use super::prelude::*;

pub(super) static CONSTRUCTOR: &[Native] = array_natives! {
    /// Values that each are one of the `categories`, or missing.
    "Categorical(values, categories=None, ordered=None, dtype=None)" => categorical;
};

pub(super) static INDEX_CONSTRUCTOR: &[Native] = array_natives! {
    /// Labels that each are one of the `categories`.
    "CategoricalIndex(data, categories=None, ordered=None, dtype=None, *, name=None)" => |vm: &mut Vm, values, labels, ordered, dtype, name: &Value| Index::new(categorical(vm, values, labels, ordered, dtype)?, name.clone());
};

pub(super) static SERIES_METHODS: &[Native] = natives! {
    /// The categories and the codes of a categorical series.
    Getter "cat(self)" => |_: &mut Vm, (series, this): (Series, &Value)| match series.cells.kind {
        Kind::Category(_) => Ok(Accessor(this.clone())),
        _ => Err(Error::attribute_error("Can only use .cat accessor with a 'category' dtype")),
    }, Itself;
};

pub(super) static ACCESSOR: NativeType = NativeType::new(
    "pandas",
    "CategoricalAccessor",
    &Table { natives: &[MEMBERS], operators: "", lacks: "remove_categories" },
);

pub(super) static MEMBERS: &[Native] = natives! {
    /// The categories, in their order.
    Getter "categories(self)" => |_: &mut Vm, this: Coded| Index::unnamed(this.labels), Itself;
    /// Whether the categories have an order.
    Getter "ordered(self)" => |_: &mut Vm, this: Coded| Ok(this.is_ordered), Itself;
    /// Each cell's position among the categories, or -1.
    Getter "codes(self)" => |vm: &mut Vm, this: Coded| {
        let kind = Kind::Int(this.cells.kind.categories().map_or(64, Categories::code_bits));
        let codes = Cells::new(kind, gather(vm, this.cells.ints().iter().map(|&code| code.max(-1)))?, this.cells.origins().clone());
        match Series::of(&this.source) {
            Some(series) => Series::new(series.index, codes, Value::NONE).into_value(vm),
            None => codes.into_value(vm),
        }
    }, Itself;
    /// With other categories. A cell that is none of them goes missing.
    Subset "set_categories(self, new_categories, ordered=None)" => |vm: &mut Vm, this: Coded, labels, ordered| this.among(vm, labels, ordered), Itself;
    /// With the same categories in another order.
    Subset "reorder_categories(self, new_categories, ordered=None)" => |vm: &mut Vm, this: Coded, labels: Cells, ordered| {
        match labels.len() == this.labels.len() && !labels.positions_in(vm, &this.labels)?.contains(&ABSENT) {
            true => this.among(vm, labels, ordered),
            false => Err(Error::value_error("items in new_categories are not the same as in old categories")),
        }
    }, Itself;
    /// With more categories, after the others.
    Subset "add_categories(self, new_categories)" => |vm: &mut Vm, this: Coded, more: &Value| {
        let more = listed(vm, more).and_then(|more| Cells::infer(vm, &more))?;
        Cells::concat(vm, &[this.labels.clone(), more]).and_then(|labels| this.among(vm, labels, None))
    }, Itself;
    /// Without the categories that no cell has.
    Subset "remove_unused_categories(self)" => |vm: &mut Vm, this: Coded| {
        let places = this.labels.positions_in(vm, &this.cells)?;
        positions_where(vm, places.len(), |at| places[at] != ABSENT).and_then(|used| this.labels.take(vm, &used)).and_then(|labels| this.among(vm, labels, None))
    }, Itself;
    /// With the categories renamed by a list, a dict or a function.
    Subset "rename_categories(self, new_categories)" => |vm: &mut Vm, this: Coded, names: &Value| {
        let labels = if is_list_like(names) && names.as_dict().is_none() { cells_of(vm, names)? } else {
            this.labels.mapped(vm, names, false)?.cast(vm, &Kind::Object)?.filled(vm, &this.labels)?.inferred(vm)?
        };
        match Dtype::category(vm, Some(labels.clone()), this.is_ordered)? {
            Dtype::Kind(kind) if labels.len() == this.labels.len() => this.holding(vm, this.cells.clone().with_kind(kind)),
            _ => Err(Error::value_error("new categories need to have the same number of items as the old categories!")),
        }
    }, Itself;
    /// With the categories in an order.
    Subset "as_ordered(self)" => |vm: &mut Vm, this: Coded| this.among(vm, this.labels.clone(), Some(true)), Itself;
    /// With the categories in no order.
    Subset "as_unordered(self)" => |vm: &mut Vm, this: Coded| this.among(vm, this.labels.clone(), Some(false)), Itself;
};

fn categorical(
    vm: &mut Vm,
    values: &Value,
    labels: Option<Cells>,
    is_ordered: Option<bool>,
    dtype: Option<Dtype>,
) -> Result<Cells> {
    // A gap in a list leaves its integers as they are.
    let values = if values.as_list().is_some() {
        vm.collect(values).and_then(|values| Cells::objects(vm, &values))?
    } else {
        cells_of(vm, values)?
    };
    let is_ordered = is_ordered.unwrap_or(values.kind.categories().is_some_and(|own| own.is_ordered));
    dtype.map_or_else(|| Dtype::category(vm, labels, is_ordered), Ok).and_then(|dtype| values.astype(vm, &dtype))
}

struct Accessor(Value);

impl Object for Accessor {
    fn class() -> &'static NativeType {
        &ACCESSOR
    }

    fn has_unstamped_state() -> bool {
        false
    }
}

/// The categorical cells of a series, an index or an array.
struct Coded {
    source: Value,
    cells: Cells,
    labels: Cells,
    is_ordered: bool,
}

impl FromArg<'_> for Coded {
    fn expected() -> &'static str {
        "Categorical"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let source = value.downcast::<Accessor>().map_or(value, |accessor| &accessor.0).clone();
        let cells = cells_of(vm, &source)?;
        Ok(cells.kind.categories().map(|own| Self {
            source,
            cells: cells.clone(),
            labels: own.labels.clone(),
            is_ordered: own.is_ordered,
        }))
    }
}

impl Coded {
    fn holding(&self, vm: &mut Vm, cells: Cells) -> Result<Value> {
        match (Series::of(&self.source), Index::of(&self.source)) {
            (Some(series), _) => series.with_cells(cells).into_value(vm),
            (_, Some(index)) => Index::new(cells, index.name())?.into_value(vm),
            _ => cells.into_value(vm),
        }
    }

    fn among(&self, vm: &mut Vm, labels: Cells, is_ordered: Option<bool>) -> Result<Value> {
        let dtype = Dtype::category(vm, Some(labels), is_ordered.unwrap_or(self.is_ordered))?;
        self.cells.astype(vm, &dtype).and_then(|cells| self.holding(vm, cells))
    }
}
