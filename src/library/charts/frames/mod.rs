//! `plot`, `hist` and `boxplot` of pandas' objects. They read a frame and draw on an axes as a script would.

mod kinds;
mod panels;
mod plotting;
mod table;

use super::call_library;
use super::pyplot::prelude::*;

pub(crate) static SERIES_METHODS: &[Native] = natives! {
    /// Draws it on the current axes: `plot(kind="bar")` or `plot.bar()`. See [Charts](../charts.md#pandas).
    Getter "plot(self)" => accessor, Itself;
    /// A histogram with a grid, or with `by` one for each group.
    Subset "hist(self, by=None, **kwargs)" => panels::hist_of_series;
};

pub(crate) static FRAME_METHODS: &[Native] = natives! {
    /// Draws it on a new figure: `plot(kind="bar")` or `plot.bar()`. See [Charts](../charts.md#pandas).
    Getter "plot(self)" => accessor, Itself;
    /// A histogram of each numeric column, or with `by` of each group.
    Subset "hist(self, column=None, by=None, **kwargs)" => panels::hist;
    /// A box for each numeric column, or with `by` for each group.
    Subset "boxplot(self, column=None, by=None, **kwargs)" => panels::boxplot;
};

pub(crate) static GROUP_METHODS: &[Native] = natives! {
    /// Draws each group.
    Getter "plot(self)" => accessor, Itself;
    /// A histogram of each group.
    Subset "hist(self, **kwargs)" => |vm: &mut Vm, groups: &Value, options| for_each_group(vm, groups, "hist", &options);
};

/// A series, a frame or their groups.
struct Accessor(Value);

fn accessor(_: &mut Vm, data: &Value) -> Result<Accessor> {
    Ok(Accessor(data.clone()))
}

pub(super) static ACCESSOR: NativeType = NativeType::new("pandas.plotting", "PlotAccessor", &TABLE);

macro_rules! kinds {
    ($($(#[doc = $doc:literal])+ $kind:literal;)*) => {
        natives! { $($(#[doc = $doc])+ Subset concat!($kind, "(self, x=None, y=None, **kwargs)") => |vm: &mut Vm, own: &Accessor, x: &Value, y: &Value, options: Options| {
            own.draw(vm, options.or("kind", Value::str($kind)?)?.or("x", x.clone())?.or("y", y.clone())?)
        };)* }
    };
}

static TABLE: Table = Table {
    natives: &[
        natives! {
            /// Draws the chart that `kind` names, or else lines.
            Subset "__call__(self, x=None, y=None, **kwargs)" => |vm: &mut Vm, own: &Accessor, x: &Value, y: &Value, options: Options| {
                own.draw(vm, options.or("x", x.clone())?.or("y", y.clone())?)
            };
        },
        kinds! {
            /// A line for each column.
            "line";
            /// Upright bars, side by side or `stacked`.
            "bar";
            /// Level bars.
            "barh";
            /// Areas, which are `stacked` unless that is false.
            "area";
            /// Histograms with the same `bins`.
            "hist";
            /// A box for each column.
            "box";
            /// Density curves.
            "kde";
            /// The same.
            "density";
            /// A pie.
            "pie";
            /// Points. `s` and `c` may name columns.
            "scatter";
        },
    ],
    operators: "",
    lacks: "hexbin",
};

impl Accessor {
    fn draw(&self, vm: &mut Vm, options: Options) -> Result<Value> {
        if self.0.type_name().ends_with("GroupBy") {
            for_each_group(vm, &self.0, "plot", &options)
        } else {
            plotting::plot(vm, &self.0, options)
        }
    }
}

impl Object for Accessor {
    fn class() -> &'static NativeType {
        &ACCESSOR
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.0);
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        super::pyplot::call_row(vm, this, args)
    }
}

/// Returns a series of what each call gave.
fn for_each_group(vm: &mut Vm, groups: &Value, method: &str, options: &Options) -> Result<Value> {
    let drawn = Value::dict(0, |drawn| {
        vm.for_each(groups, |vm, pair| {
            let [key, group] = unpack(vm, &pair)?;
            let own = options.copy()?.or("label", Some(key.clone()).filter(|_| group.type_name() == "Series"))?;
            own.call(vm, &group, method, &[]).and_then(|axes| drawn.insert(vm, &key, axes))
        })
    })?;
    call_library(vm, "pandas", "Series", &[drawn])
}
