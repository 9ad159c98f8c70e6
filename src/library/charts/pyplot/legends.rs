//! Legends.

use std::rc::Rc;

use super::artists::Container;
use super::handles::handle_argument;
use super::options::set_each;
use super::prelude::*;
use super::properties::font_size;
use super::texts::{Transform, set_heading};
use crate::library::charts::layout::ticks::round_ticks;

pub(super) static METHODS: &[Native] = natives! {
    /// A legend of the marks that have labels, of `labels`, or of `handles, labels`. It takes `loc`, `bbox_to_anchor`,
    /// `bbox_transform`, `ncols`, `title`, `title_fontsize`, `fontsize`, `prop`, `labelcolor`, `frameon`, `framealpha`,
    /// `facecolor`, `edgecolor`, `markerscale`, `reverse`, `borderaxespad`, `labelspacing` and `columnspacing`.
    Subset "legend(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| {
        let (legend, _) = make(vm, &ax.theme(), std::slice::from_ref(&ax.axes), args, options, Space::Axes)?;
        ax.axes.edit().legend = Some(legend.clone());
        LegendHandle::value(&ax.fig(), &legend)
    };
    /// The legend, or `None`.
    Subset "get_legend(self)" => current;
    /// The same.
    Getter "legend_(self)" => current;
    /// The marks that have labels, and those labels.
    Subset "get_legend_handles_labels(self)" => |vm: &mut Vm, ax: Ax| {
        let marks = candidates(vm, &ax.axes, true)?;
        Ok((ax.artists(marks.iter())?, list(marks.iter().map(|mark| Value::str(&mark.get().look.label)))?))
    };
};

const LOCATIONS: [(&str, Option<Point>); 11] = [
    ("best", None),
    ("upper right", Some([1.0, 1.0])),
    ("upper left", Some([0.0, 1.0])),
    ("lower left", Some([0.0, 0.0])),
    ("lower right", Some([1.0, 0.0])),
    ("right", Some([1.0, 0.5])),
    ("center left", Some([0.0, 0.5])),
    ("center right", Some([1.0, 0.5])),
    ("lower center", Some([0.5, 0.0])),
    ("upper center", Some([0.5, 1.0])),
    ("center", Some([0.5, 0.5])),
];

fn current(_: &mut Vm, ax: Ax) -> Hook<Value> {
    let legend = ax.axes.get().legend.clone().filter(|legend| legend.get().is_visible);
    legend.map(|legend| LegendHandle::value(&ax.fig(), &legend)).transpose()
}

/// The marks for a legend, in matplotlib's order: bars and error bars come last.
fn candidates(vm: &mut Vm, axes: &Node<Axes>, needs_label: bool) -> Result<MeteredVec<Node<Mark>>> {
    let (axes, mut marks) = (axes.get(), MeteredVec::new());
    vm.charge(10 * (axes.marks.len() + axes.series.len()))?;
    let _held = Held::items::<[usize; 4]>(axes.marks.len() + axes.series.len())?;
    let containers = axes.series.iter().filter(|series| is_among(series.kind, "bar errorbar"));
    let late: foldhash::HashSet<_> =
        containers.flat_map(|series| series.members.iter().chain([&series.key])).map(Node::address).collect();
    match needs_label {
        true => axes.marks.iter().try_for_each(|mark| marks.push(mark.clone()))?,
        false => axes.series.iter().try_for_each(|series| marks.push(series.key.clone()))?,
    }
    let has_label = |mark: &Mark| !mark.look.label.is_empty() && !mark.look.label.starts_with('_');
    marks.retain(|mark| !needs_label || has_label(&mark.get()) && !matches!(mark.get().shape, Shape::Text { .. }));
    marks.sort_by_key(|mark| late.contains(&mark.address()));
    Ok(marks)
}

fn mark_of(vm: &mut Vm, handle: &Value) -> Result<Node<Mark>> {
    match (handle.downcast::<Artist>(), handle.downcast::<Container>(), handle.as_tuple().and_then(<[_]>::last)) {
        (Some(artist), ..) => Ok(artist.mark.clone()),
        (_, Some(container), _) => Ok(container.series.key.clone()),
        (.., Some(last)) => vm.nested(|vm| mark_of(vm, last)),
        _ => Err(Error::unsupported(format_args!("a `{}` as a handle in a legend", handle.type_name()))),
    }
}

/// Each swatch with its text.
fn entries(
    vm: &mut Vm,
    all: &[Node<Axes>],
    args: &[Value],
    options: &mut Options,
) -> Result<MeteredVec<(Node<Mark>, Words)>> {
    let (handles, labels) = match args {
        [] => (options.take("handles"), options.take("labels")),
        [labels] => (options.take("handles"), Some(labels.clone())),
        [handles, labels] => (Some(handles.clone()), Some(labels.clone())),
        _ => {
            return Err(Error::type_error(format!(
                "legend() takes 0-2 positional arguments but {} were given",
                args.len()
            )));
        }
    };
    let (mut marks, mut entries) = (MeteredVec::new(), MeteredVec::new());
    match handles {
        Some(handles) => vm.for_each(&handles, |vm, handle| Ok(marks.push(mark_of(vm, &handle)?)?))?,
        None => all.iter().try_for_each(|axes| {
            Ok::<_, Error>(marks.extend_from_slice(&candidates(vm, axes, labels.is_none())?)?)
        })?,
    }
    let labels = labels.map(|labels| vm.collect(&labels)).transpose()?;
    for (at, mark) in marks.iter().enumerate().take(labels.as_ref().map_or(usize::MAX, |labels| labels.len())) {
        let copy = mark.get().clone();
        let text = labels.as_ref().map_or(Ok(copy.look.label.clone()), |labels| words(vm, &labels[at]))?;
        vm.charge(50)?;
        entries.push((Node::new(copy)?, text))?;
    }
    Ok(entries)
}

/// The legend, and what its anchor is measured in.
pub(super) fn make(
    vm: &mut Vm,
    theme: &Theme,
    all: &[Node<Axes>],
    args: &[Value],
    mut options: Options,
    usual: Space,
) -> Result<(Node<Legend>, Space)> {
    let mut found = entries(vm, all, args, &mut options)?;
    if options.flag(vm, "reverse")? == Some(true) {
        found.reverse();
    }
    let plain = |size: f64| Mark::new(Shape::text([0.0; 2]), theme.text(size));
    let font =
        options.nested(vm, "prop")?.or("size", options.take("fontsize"))?.or("color", options.take("labelcolor"))?;
    let (look, mut entries) =
        (font.styled(vm, plain(theme.legend_size.unwrap_or(theme.font_size)))?.look, MeteredVec::new());
    for (mark, text) in found.drain_from(0) {
        entries.push((mark, Mark::label(Look { text, ..look.clone() })?))?;
    }
    let size = options.take("title_fontsize").map_or(Ok(theme.font_size), |size| font_size(vm, &size))?;
    let title = Node::new(
        options.nested(vm, "title_fontproperties")?.or("text", options.take("title"))?.styled(vm, plain(size))?,
    )?;
    let frame = Mark::bare(Look {
        is_visible: options.flag(vm, "frameon")?.unwrap_or(theme.has_legend_frame),
        alpha: options.number(vm, "framealpha", 0.0..=1.0)?.or(Some(0.8)),
        face: options.colour(vm, "facecolor")?.or(Some(theme.axes_face)),
        edge: options.colour(vm, "edgecolor")?.or(Some(Colour::rgb(0xcccccc))),
        ..Look::default()
    })?;
    let space =
        options.take("bbox_transform").map_or(Ok(usual), |given| Transform::of(&given).map(|spaces| spaces[X]))?;
    let (corner, anchor) = placement(vm, &mut options)?;
    let mut spacing = [0.5, 0.5, 2.0];
    for (gap, name) in spacing.iter_mut().zip(["borderaxespad", "labelspacing", "columnspacing"]) {
        *gap = options.number(vm, name, 0.0..=20.0)?.unwrap_or(*gap);
    }
    let columns = options.number(vm, "ncol ncols", 1.0..=1000.0)?.unwrap_or(1.0) as usize;
    let (marker_scale, anchor) =
        (options.number(vm, "markerscale", 0.0..=50.0)?.unwrap_or(1.0), anchor.map(|anchor| (anchor, space)));
    options.finish(vm, "legend")?;
    Ok((
        Node::new(Legend { entries, title, frame, corner, anchor, columns, spacing, marker_scale, is_visible: true })?,
        space,
    ))
}

fn placement(vm: &mut Vm, options: &mut Options) -> Result<(Option<Point>, Option<Extent>)> {
    let area = |vm: &mut Vm, given: &Value| match Data::plain(vm, given)?.values[..] {
        [x, y] => Ok([[x; 2], [y; 2]]),
        [x, y, width, height] => Ok([[x, x + width], [y, y + height]]),
        _ => Err(Error::value_error("a legend's place needs 2 or 4 numbers")),
    };
    let anchor = options.take("bbox_to_anchor").map(|given| area(vm, &given)).transpose()?;
    let corner = match &options.take("loc") {
        Some(point) if is_sequence(point) => return Ok((Some([0.0; 2]), Some(area(vm, point)?))),
        Some(name) if let Some(name) = name.as_str() => {
            LOCATIONS
                .iter()
                .find(|known| known.0 == name.trim_start_matches("outside "))
                .ok_or_else(|| invalid("loc", name))?
                .1
        }
        Some(code) => LOCATIONS[bounded(vm, code, 0.0..=10.0)? as usize].1,
        None => None,
    };
    let is_beside = anchor.is_some_and(|anchor| anchor[X][0] >= 1.0);
    Ok((corner.or(is_beside.then_some([0.0, 1.0])), anchor))
}

/// Swatches for the colours or the sizes of a scatter plot: each one if there are few, or else round values.
pub(super) fn elements(
    vm: &mut Vm,
    dots: Artist,
    property: &str,
    count: &Value,
    options: Options,
) -> Result<(Items, Items)> {
    let (Mark { shape, look, .. }, is_size) =
        (dots.mark.get().clone(), choose("prop", property, &[("colors", false), ("sizes", true)])?);
    let mut values = MeteredVec::from_slice(match &shape {
        Shape::Dots { sizes: values, .. } if is_size => values,
        Shape::Dots { fill: Fill::Mapped(values, _), .. } => values,
        _ => &[],
    })?;
    vm.charge(20 * values.len())?;
    values.retain(|value| value.is_finite());
    values.sort_unstable_by(f64::total_cmp);
    let mut shown = numbers(values.chunk_by(|a, b| a == b).map(|same| same[0]))?;
    let most = if count.is_none() { None } else { vm.try_index(count)?.or((shown.len() > 9).then_some(9)) };
    if let (Some(most), &[low, .., high]) = (most, &shown[..]) {
        let ticks = round_ticks([low, high], most.clamp(2, 50) as usize - 1, false)?;
        shown = numbers(ticks.iter().copied().filter(|tick| (low..=high).contains(tick)))?;
    }
    let (mut handles, mut labels, format) = (Items::new(), Items::new(), Value::str("%g")?);
    for &value in shown.iter() {
        let colour = shape.mapping().filter(|_| !is_size).map_or(Colour::BLACK, |mapping| mapping.get().colour(value));
        let (marker, marker_size) =
            (look.marker.or(Some(Marker('o'))), if is_size { value.max(0.0).sqrt() } else { 6.0 });
        let swatch = Mark::new(
            Shape::Line([Rc::default(), Rc::default()]),
            Look { colour, marker, marker_size, dashes: None, alpha: look.alpha, ..Look::default() },
        );
        handles.push(Artist::loose(options.styled(vm, swatch)?)?)?;
        labels.push(Value::str(&super::texts::format_number(vm, &format, Value::float(value))?)?)?;
    }
    Ok((handles, labels))
}

#[derive(Clone)]
pub(super) struct LegendHandle {
    fig: Fig,
    pub(super) legend: Node<Legend>,
}

handle_argument!(LegendHandle, "Legend", |handle| Some(&handle.fig.0));

pub(super) static LEGEND: NativeType = NativeType::new("matplotlib.legend", "Legend", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// The text of each entry.
        Subset "get_texts(self)" => |_: &mut Vm, own: LegendHandle| list(own.legend.get().entries.iter().map(|entry| own.fig.artist(&entry.1)));
        /// The swatch of each entry.
        Getter "legend_handles(self)" => |_: &mut Vm, own: LegendHandle| list(own.legend.get().entries.iter().map(|entry| own.fig.artist(&entry.0)));
        /// The title.
        Subset "get_title(self)" => |_: &mut Vm, own: LegendHandle| own.fig.artist(&own.legend.get().title);
        /// The box behind it.
        Subset "get_frame(self)" => |_: &mut Vm, own: LegendHandle| own.fig.artist(&own.legend.get().frame);
        /// Sets the title.
        Subset "set_title(self, title, prop=None)" => |vm: &mut Vm, own: LegendHandle, text: &Value, font: &Value| {
            let title = own.legend.get().title.clone();
            set_heading(vm, &title, text, Options::default().or("fontdict", font.clone())?)
        };
        /// Moves it next to a point of the axes.
        Subset "set_bbox_to_anchor(self, bbox)" => |vm: &mut Vm, own: LegendHandle, given: &Value| {
            let (corner, anchor) = placement(vm, &mut Options::default().or("bbox_to_anchor", given.clone())?)?;
            let mut legend = own.legend.edit();
            (legend.corner, legend.anchor) = (legend.corner.or(corner), anchor.map(|anchor| (anchor, Space::Axes)));
            Ok(())
        };
        /// Shows or hides it.
        Subset "set_visible(self, b)" => |_: &mut Vm, own: LegendHandle, is_visible: bool| {
            own.legend.edit().is_visible = is_visible;
            Ok(())
        };
        /// Takes it off the figure.
        Subset "remove(self)" => |_: &mut Vm, own: LegendHandle| {
            own.legend.edit().is_visible = false;
            Ok(())
        };
        /// Calls the `set_` method of each keyword.
        Subset "set(self, **kwargs)" => |vm: &mut Vm, (_, this): (LegendHandle, &Value), options| set_each(vm, this, options);
    }],
    operators: "",
    lacks: "add_callback axes borderaxespad borderpad clipbox codes columnspacing contains convert_xunits convert_yunits \
        draw draw_frame figure findobj format_cursor_data get_agg_filter get_alignment get_alpha get_animated \
        get_bbox_to_anchor get_children get_clip_box get_clip_on get_clip_path get_cursor_data \
        get_default_handler_map get_draggable get_figure get_frame_on get_gid get_in_layout get_label \
        get_legend_handler get_legend_handler_map get_lines get_mouseover get_patches get_path_effects get_picker \
        get_rasterized get_sketch_params get_snap get_tightbbox get_transform get_transformed_clip_path_and_affine \
        get_url get_visible get_window_extent get_zorder handleheight handlelength handletextpad have_units \
        is_transform_set isaxes labelspacing legendPatch markerscale mouseover numpoints parent pchanged pick \
        pickable prop properties remove_callback scatterpoints set_agg_filter set_alignment set_alpha set_animated \
        set_clip_box set_clip_on set_clip_path set_default_handler_map set_draggable set_figure set_frame_on set_gid \
        set_in_layout set_label set_loc set_mouseover set_ncols set_path_effects set_picker set_rasterized \
        set_sketch_params set_snap set_transform set_url set_zorder shadow stale stale_callback sticky_edges texts \
        update update_default_handler_map update_from zorder",
};

impl LegendHandle {
    pub(super) fn value(fig: &Fig, legend: &Node<Legend>) -> Result<Value> {
        legend.object(|| Value::object(Self { fig: fig.clone(), legend: legend.clone() }))
    }
}

impl Object for LegendHandle {
    fn class() -> &'static NativeType {
        &LEGEND
    }
}
