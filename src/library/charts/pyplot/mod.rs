//! The natives of matplotlib, which build the model and read it back.
//!
//! Reading an argument can run script code, and that code can change the figure. So no part is borrowed while one is read.

mod areas;
mod artists;
mod axes;
mod axis;
mod bars;
mod colours;
mod data;
mod figures;
mod functions;
mod handles;
mod images;
mod legends;
mod lines;
mod options;
mod properties;
mod session;
mod settings;
mod spreads;
mod texts;
mod ticks;

pub(super) use axes::for_each_leaf;
pub(super) use colours::call_row;
pub(super) use spreads::{bandwidth, density};

use prelude::*;

pub(crate) static MODULES: &[&Module] = &[
    &MATPLOTLIB,
    &Module { name: "matplotlib.artist", natives: &[], types: &[&[&artists::ARTIST]], lacks: "" },
    &Module { name: "matplotlib.axes", natives: &[], types: &[&[&axes::AXES]], lacks: "" },
    &Module { name: "matplotlib.axis", natives: &[], types: &[&[&axis::AXIS]], lacks: "" },
    &colours::CM,
    &colours::COLORS,
    &ticks::DATES,
    &Module { name: "matplotlib.figure", natives: &[], types: &[&[&figures::FIGURE]], lacks: "" },
    &Module { name: "matplotlib.gridspec", natives: &[], types: &[&[&figures::GRID]], lacks: "" },
    &Module { name: "matplotlib.lines", natives: &[], types: &[&[&artists::LINE]], lacks: "" },
    &Module { name: "matplotlib.patches", natives: &[], types: &[&[&artists::PATCH, &artists::RECTANGLE, &artists::CIRCLE, &artists::WEDGE]], lacks: "" },
    &PYPLOT,
    &settings::STYLE,
    &ticks::TICKER,
];

static MATPLOTLIB: Module = Module {
    name: "matplotlib",
    natives: &[
        natives! {
            /// Does nothing, since there is one way of drawing.
            Subset "use(backend, *, force=True)" => |_: &mut Vm, _: &str, _: bool| Ok(());
        },
        settings::FUNCTIONS,
        colours::REGISTRY,
    ],
    types: &[],
    lacks: "",
};

static PYPLOT: Module = Module {
    name: "matplotlib.pyplot",
    natives: &[
        functions::FUNCTIONS,
        functions::ON_AXES,
        functions::ON_FIGURE,
        settings::FUNCTIONS,
        colours::GET_CMAP,
        colours::REGISTRY,
        natives! {
            /// `cm`, `style`, and classes such as `Rectangle`, `Line2D`, `Normalize` and `FuncFormatter` are members too.
            C "__getattr__(name, /)" => borrowed_member;
        },
    ],
    types: &[&[&artists::TEXT, &artists::COLLECTION, &artists::CONTAINER, &artists::SPINES, &legends::LEGEND, &images::COLOUR_BAR, &ticks::TICK_HELPER, &settings::SETTINGS, &super::frames::ACCESSOR]],
    lacks: "",
};

/// The members that `pyplot` has from other modules.
fn borrowed_member(vm: &mut Vm, name: &str) -> Hook<Value> {
    if is_among(name, "cm style") {
        return vm.module_member(&MATPLOTLIB, name);
    }
    let classes = [&axes::AXES, &artists::ARTIST, &artists::CIRCLE, &artists::LINE, &artists::RECTANGLE, &colours::NORMALIZE, &figures::FIGURE, &figures::GRID];
    Ok(classes.iter().chain(ticks::COMMON).find(|class| class.name == name).map(|class| Value::of_type(class)))
}

/// What nearly every file of natives for charts needs.
pub(super) mod prelude {
    pub(crate) use super::colours::{colour, colour_map, colours};
    pub(super) use super::colours::named_colour;
    pub(crate) use super::data::{Data, array, datasets, is_sequence, list, object_array, one_or_many, position, scalar};
    pub(crate) use super::handles::{Artist, Ax, Fig, handle, oriented};
    pub(crate) use super::options::{Options, bounded, choose, invalid, is_among, remark_ignored, unpack, word};
    pub(crate) use super::properties::words;
    pub(crate) use super::session::Session;
    pub(crate) use crate::library::charts::model::*;
    pub(crate) use crate::runtime::native::FromArg;
    pub(crate) use crate::runtime::prelude::*;
}
