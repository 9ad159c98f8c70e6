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
    &Module {
        name: "matplotlib.artist",
        natives: &[],
        types: &[&[&artists::ARTIST]],
        lacks: "ArtistInspector allow_rasterization get getp kwdoc setp",
    },
    &Module {
        name: "matplotlib.axes",
        natives: &[],
        types: &[&[&axes::AXES]],
        lacks: "SubplotBase subplot_class_factory",
    },
    &Module {
        name: "matplotlib.axis",
        natives: &[],
        types: &[&[&axis::AXIS]],
        lacks: "GRIDLINE_INTERPOLATION_STEPS Tick Ticker XAxis XTick YAxis YTick",
    },
    &colours::CM,
    &colours::COLORS,
    &ticks::DATES,
    &Module {
        name: "matplotlib.figure",
        natives: &[],
        types: &[&[&figures::FIGURE]],
        lacks: "FigureBase SubFigure figaspect",
    },
    &Module {
        name: "matplotlib.gridspec",
        natives: &[],
        types: &[&[&figures::GRID]],
        lacks: "GridSpecBase GridSpecFromSubplotSpec SubplotParams SubplotSpec",
    },
    &Module {
        name: "matplotlib.lines",
        natives: &[],
        types: &[&[&artists::LINE]],
        lacks: "AxLine CARETDOWN CARETDOWNBASE CARETLEFT CARETLEFTBASE CARETRIGHT CARETRIGHTBASE CARETUP CARETUPBASE \
        STEP_LOOKUP_MAP TICKDOWN TICKLEFT TICKRIGHT TICKUP VertexSelector drawStyles fillStyles lineMarkers \
        lineStyles ls_mapper ls_mapper_r segment_hits",
    },
    &Module {
        name: "matplotlib.patches",
        natives: &[],
        types: &[&[&artists::PATCH, &artists::RECTANGLE, &artists::CIRCLE, &artists::WEDGE]],
        lacks: "Annulus Arc Arrow ArrowStyle BoxStyle CirclePolygon ConnectionPatch ConnectionStyle Ellipse FancyArrow \
        FancyArrowPatch FancyBboxPatch PathPatch Polygon RegularPolygon Shadow StepPatch bbox_artist draw_bbox",
    },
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
    lacks: "ExecutableNotFoundError MatplotlibDeprecationWarning RcParams backend_bases backend_managers backend_tools \
        backends bezier bivar_colormaps category cbook collections color_sequences colorbar colorizer container \
        contour defaultParams dviread font_manager ft2font get_backend get_cachedir get_configdir get_data_path \
        hatch image inset interactive is_interactive layout_engine legend legend_handler markers mathtext \
        matplotlib_fname mlab multivar_colormaps offsetbox path projections quiver rcParamsDefault rcParamsOrig \
        rc_file rc_file_defaults rc_params rc_params_from_file rcsetup sanitize_sequence scale set_loglevel spines \
        stackplot streamplot table texmanager text textpath transforms tri units validate_backend widgets",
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
    types: &[&[
        &artists::TEXT,
        &artists::COLLECTION,
        &artists::CONTAINER,
        &artists::SPINES,
        &legends::LEGEND,
        &images::COLOUR_BAR,
        &ticks::TICK_HELPER,
        &settings::SETTINGS,
        &super::frames::ACCESSOR,
    ]],
    lacks: "Annotation Arrow AxLine BackendFilter Button Colorizer ColorizingArtist Colormap FigureBase \
        FigureCanvasBase FigureManagerBase Formatter IndexLocator LinearLocator Locator LogFormatter \
        LogFormatterExponent LogFormatterMathtext MouseButton PolarAxes Polygon Slider Subplot SubplotSpec \
        TYPE_CHECKING Widget acorr angle_spectrum arrow autumn available_backends axline backend_registry barbs \
        bone cbook cla clabel cohere color_sequences connect contour contourf cool copper csd disconnect \
        draw_all draw_if_interactive eventplot figaspect figimage fignum_exists findobj flag gci get get_backend \
        get_current_fig_manager get_figlabels get_plot_commands get_scale_names getp ginput gray grouped_bar \
        hexbin hot hsv imread imsave inferno install_repl_displayhook interactive ion isinteractive jet magma \
        magnitude_spectrum matplotlib mlab new_figure_manager nipy_spectral pause phase_spectrum pie_label pink \
        plasma polar prism psd quiver quiverkey rcParamsDefault rcParamsOrig rcsetup requested_backend rgrids \
        sci set_cmap set_loglevel specgram spring spy stairs streamplot subplot_mosaic subplot_tool summer table \
        thetagrids tricontour tricontourf tripcolor triplot uninstall_repl_displayhook viridis \
        waitforbuttonpress winter xcorr xkcd",
};

/// The members that `pyplot` has from other modules.
fn borrowed_member(vm: &mut Vm, name: &str) -> Hook<Value> {
    if is_among(name, "cm style") {
        return vm.module_member(&MATPLOTLIB, name);
    }
    let classes = [
        &axes::AXES,
        &artists::ARTIST,
        &artists::CIRCLE,
        &artists::LINE,
        &artists::RECTANGLE,
        &colours::NORMALIZE,
        &figures::FIGURE,
        &figures::GRID,
    ];
    Ok(classes.iter().chain(ticks::COMMON).find(|class| class.name == name).map(|class| Value::of_type(class)))
}

/// What nearly every file of natives for charts needs.
pub(super) mod prelude {
    pub(super) use super::colours::named_colour;
    pub(crate) use super::colours::{colour, colour_map, colours};
    pub(crate) use super::data::{
        Data, array, datasets, is_sequence, list, object_array, one_or_many, position, scalar,
    };
    pub(crate) use super::handles::{Artist, Ax, Fig, handle, oriented};
    pub(crate) use super::options::{Options, bounded, choose, invalid, is_among, remark_ignored, unpack, word};
    pub(crate) use super::properties::words;
    pub(crate) use super::session::Session;
    pub(crate) use crate::library::charts::model::*;
    pub(crate) use crate::runtime::native::FromArg;
    pub(crate) use crate::runtime::prelude::*;
}
