//! The `Axes` type, and its methods that draw nothing themselves.

use super::artists::{Container, Spines};
use super::axis::{Side, sides};
use super::legends::LegendHandle;
use super::options::set_each;
use super::prelude::*;
use super::{areas, axis, bars, images, legends, lines, spreads, texts};

pub(super) static AXES: NativeType = NativeType::new("matplotlib.axes", "Axes", &TABLE);

static TABLE: Table = Table {
    natives: &[
        lines::METHODS,
        bars::METHODS,
        areas::METHODS,
        spreads::METHODS,
        images::METHODS,
        texts::METHODS,
        legends::METHODS,
        axis::X_METHODS,
        axis::Y_METHODS,
        axis::METHODS,
        METHODS,
    ],
    operators: "",
    lacks: "ArtistList acorr add_callback add_child_axes add_collection add_container add_image add_table \
        angle_spectrum apply_aspect arrow artists autoscale_view axison axline barbs bbox bxp callbacks can_pan \
        can_zoom child_axes cla clabel clear clipbox cohere contains contains_point contour contourf \
        convert_xunits convert_yunits csd dataLim drag_pan draw draw_artist end_pan eventplot findobj fmt_xdata \
        fmt_ydata format_coord format_cursor_data format_xdata format_ydata get_adjustable get_agg_filter \
        get_alpha get_anchor get_animated get_aspect get_autoscale_on get_autoscalex_on get_autoscaley_on \
        get_axes_locator get_axisbelow get_box_aspect get_children get_clip_box get_clip_on get_clip_path \
        get_cursor_data get_data_ratio get_default_bbox_extra_artists get_facecolor get_fc \
        get_forward_navigation_events get_frame_on get_gid get_gridspec get_images get_in_layout get_label \
        get_mouseover get_navigate get_navigate_mode get_path_effects get_picker get_position \
        get_rasterization_zorder get_rasterized get_shared_x_axes get_shared_y_axes get_sketch_params get_snap \
        get_subplotspec get_tightbbox get_transform get_transformed_clip_path_and_affine get_url get_visible \
        get_window_extent get_xaxis_text1_transform get_xaxis_text2_transform get_xbound get_xgridlines \
        get_xinverted get_xmargin get_xminorticklabels get_xticklines get_yaxis_text1_transform \
        get_yaxis_text2_transform get_ybound get_ygridlines get_yinverted get_ymargin get_yminorticklabels \
        get_yticklines get_zorder grouped_bar has_data have_units hexbin ignore_existing_data_limits in_axes \
        indicate_inset indicate_inset_zoom is_transform_set magnitude_spectrum mouseover name pchanged \
        pcolorfast phase_spectrum pick pickable pie_label properties psd quiver quiverkey redraw_in_frame relim \
        remove_callback reset_position secondary_xaxis secondary_yaxis set_adjustable set_agg_filter set_alpha \
        set_anchor set_animated set_autoscale_on set_autoscalex_on set_autoscaley_on set_axes_locator \
        set_axis_on set_box_aspect set_clip_box set_clip_on set_clip_path set_fc set_figure \
        set_forward_navigation_events set_gid set_in_layout set_label set_mouseover set_navigate \
        set_navigate_mode set_path_effects set_picker set_position set_rasterization_zorder set_rasterized \
        set_sketch_params set_snap set_subplotspec set_transform set_url set_xbound set_xinverted set_xmargin \
        set_ybound set_yinverted set_ymargin sharex sharey specgram spy stairs stale stale_callback start_pan \
        sticky_edges streamplot table tables titleOffsetTrans transLimits transScale tricontour tricontourf \
        tripcolor triplot update update_datalim update_from use_sticky_edges viewLim violin xaxis_inverted xcorr \
        yaxis_date yaxis_inverted zorder",
};

static METHODS: &[Native] = natives! {
    /// Calls the `set_` method of each keyword.
    Subset "set(self, **kwargs)" => |vm: &mut Vm, (_, this): (Ax, &Value), options| set_each(vm, this, options);
    /// Another axes in the same place, with the same x and a y of its own on the right.
    Subset "twinx(self)" => twin::<X>;
    /// Another with the same y, and an x of its own on top.
    Subset "twiny(self)" => twin::<Y>;
    /// A smaller axes inside, at `[left, bottom, width, height]` in shares.
    Subset "inset_axes(self, bounds)" => |vm: &mut Vm, ax: Ax, bounds: &Value| {
        let place = Place::Within(ax.axes.clone(), super::figures::shares(vm, bounds)?);
        ax.fig().add_axes(vm, place, false)?.value()
    };
    /// `off`, `on`, `equal`, `scaled`, `auto`, `tight`, or the four limits. It returns the limits.
    Subset "axis(self, arg=None, /)" => set_axis;
    /// Hides the background, the spines, the ticks and the axis labels.
    Subset "set_axis_off(self)" => |vm: &mut Vm, ax| set_axis(vm, ax, Some(&Value::bool(false))).map(drop);
    /// Shows or hides the background and the spines.
    Subset "set_frame_on(self, b)" => |_: &mut Vm, ax: Ax, is_on: bool| {
        let axes = ax.axes.get();
        axes.spines.iter().chain([&axes.background]).for_each(|part| part.edit().look.is_visible = is_on);
        Ok(())
    };
    /// `equal`, `auto`, or the length of a unit of y over that of x. It takes `adjustable`.
    Subset "set_aspect(self, aspect, **kwargs)" => set_aspect;
    /// Sets the room around the data, as a share of their range.
    Subset "margins(self, *margins, x=None, y=None)" => |vm: &mut Vm, ax: Ax, Rest(both): Rest, x: Option<&Value>, y: Option<&Value>| {
        for (direction, margin) in [x.or(both.first()), y.or(both.last())].into_iter().enumerate() {
            let Some(margin) = margin.map(|margin| bounded(vm, margin, -0.49..=100.0)).transpose()? else { continue };
            ax.scale(direction).edit().margin = margin;
        }
        Ok(())
    };
    /// Makes the limits follow the data again, or holds them where they are.
    Subset "autoscale(self, enable=True, axis='both', tight=None)" => |_: &mut Vm, ax: Ax, is_enabled: bool, axis: &str, is_tight: bool| {
        for scale in sides(&ax, axis)?.map(|side| side.scale()) {
            let mut scale = scale.edit();
            scale.margin = if is_tight { 0.0 } else { scale.margin };
            scale.limits = (!is_enabled).then(|| scale.view().limits);
        }
        Ok(())
    };
    /// Makes the numbers on x dates.
    Subset "xaxis_date(self)" => |_: &mut Vm, ax: Ax| {
        ax.scale(X).edit().units = Units::Dates;
        Ok(())
    };
    /// Whether the grid is behind the marks, which it is at first.
    Subset "set_axisbelow(self, b)" => |_: &mut Vm, ax: Ax, is_below: bool| {
        ax.axes.edit().is_grid_below = is_below;
        Ok(())
    };
    /// Sets the background.
    Subset "set_facecolor(self, color)" => |vm: &mut Vm, ax: Ax, given: &Value| colour(vm, given).map(|face| ax.axes.get().background.edit().look.face = Some(face));
    /// Sets the colours that marks take in turn.
    Subset "set_prop_cycle(self, *, color)" => |vm: &mut Vm, ax: Ax, given: &Value| {
        let cycle = colours(vm, given)?;
        let mut axes = ax.axes.edit();
        (axes.theme.cycle, axes.colours_taken) = (Some(cycle), [0; 2]);
        Ok(())
    };
    /// Shows or hides it.
    Subset "set_visible(self, b)" => |_: &mut Vm, ax: Ax, is_visible: bool| {
        ax.axes.edit().is_visible = is_visible;
        Ok(())
    };
    /// Takes it off the figure.
    Subset "remove(self)" => |vm: &mut Vm, ax: Ax| ax.fig().remove(vm, &ax.axes);
    /// Leaves tick labels and axis labels only on the outside of the grid.
    Subset "label_outer(self)" => |_: &mut Vm, ax: Ax| {
        for direction in [X, Y].into_iter().filter(|&direction| !ax.is_outermost(direction)) {
            let axis = &mut ax.axes.edit().axis[direction];
            (axis.ticks[0].labels_on, axis.label.edit().look.text) = ([false; 2], Words::default());
        }
        Ok(())
    };
    /// Adds a `Rectangle` or a `Circle`.
    Subset "add_patch(self, p)" => add_artist;
    /// Adds a `Line2D`.
    Subset "add_line(self, line)" => add_artist;
    /// Adds any of those, or keeps a legend when the next is made.
    Subset "add_artist(self, a)" => add_artist;
    /// The sides, by the names `left`, `right`, `top` and `bottom`, a list of them, or `[:]`.
    Getter "spines(self)" => |_: &mut Vm, ax| Ok(Spines(ax, [true; 4]));
    /// The background.
    Getter "patch(self)" => |_: &mut Vm, ax: Ax| ax.artist(&ax.axes.get().background);
    /// The bars and wedges.
    Getter "patches(self)" => |vm: &mut Vm, ax: Ax| children(vm, &ax, |shape| matches!(shape, Shape::Rectangle { .. } | Shape::Wedge { .. }));
    /// The lines.
    Getter "lines(self)" => |vm: &mut Vm, ax: Ax| children(vm, &ax, |shape| matches!(shape, Shape::Line(_)));
    /// The same.
    Subset "get_lines(self)" => |vm: &mut Vm, ax: Ax| children(vm, &ax, |shape| matches!(shape, Shape::Line(_)));
    /// The texts.
    Getter "texts(self)" => |vm: &mut Vm, ax: Ax| children(vm, &ax, |shape| matches!(shape, Shape::Text { .. }));
    /// The scatter plots and the areas.
    Getter "collections(self)" => |vm: &mut Vm, ax: Ax| children(vm, &ax, |shape| matches!(shape, Shape::Dots { .. } | Shape::Polygon(_)));
    /// The heat maps.
    Getter "images(self)" => |vm: &mut Vm, ax: Ax| children(vm, &ax, |shape| matches!(shape, Shape::Cells { .. }));
    /// The bars of each call.
    Getter "containers(self)" => |vm: &mut Vm, ax: Ax| {
        let axes = ax.axes.get();
        vm.charge(10 * axes.marks.len())?;
        let has_container = |series: &&Series| is_among(series.kind, "bar errorbar") || !series.members.is_empty();
        list(axes.series.iter().filter(has_container).map(|series| Container::of(&ax, series)))
    };
    /// The figure that it is on.
    Getter "figure(self)" => |_: &mut Vm, ax: Ax| ax.fig().value();
    /// The same.
    Subset "get_figure(self)" => |_: &mut Vm, ax: Ax| ax.fig().value();
    /// The twin that pandas makes for `secondary_y`.
    Getter "right_ax(self)" => |_: &mut Vm, ax: Ax| ax.twin().ok_or_else(|| Error::attribute_error("'Axes' object has no attribute 'right_ax'"))?.value();
    /// The axes itself.
    Getter "axes(self)" => |_: &mut Vm, ax: Ax| ax.value();
    /// Does nothing but warn: a twin is always drawn over its host.
    Subset "set_zorder(self, level)" => |vm: &mut Vm, _: Ax, _: &Value| {
        remark_ignored(vm, "Axes.set_zorder");
        Ok(())
    };
};

impl Ax {
    pub(crate) fn twin(&self) -> Option<Self> {
        let figure = self.figure.get();
        figure
            .axes
            .iter()
            .find(|other| other.get().host().is_some_and(|host| host.is(&self.axes)))
            .map(|twin| self.fig().ax(twin))
    }

    /// Whether its axis of this direction is along the bottom or the left of the grid.
    pub(super) fn is_outermost(&self, direction: usize) -> bool {
        !matches!(self.axes.get().place, Place::Cell(cell) if cell[1 - direction][0] > 1e-9)
    }

    pub(super) fn share(&self, direction: usize, with: &Self) {
        let scale = with.scale(direction);
        self.axes.edit().axis[direction].scale = scale;
    }
}

fn children(vm: &mut Vm, ax: &Ax, is_wanted: fn(&Shape) -> bool) -> Result<Value> {
    let axes = ax.axes.get();
    vm.charge(10 * axes.marks.len())?;
    list(
        axes.marks
            .iter()
            .filter(|mark| is_wanted(&mark.get().shape))
            .map(|mark| Ok(ax.artist(mark)?.with_origin(mark.get().origin))),
    )
}

fn twin<const SHARED: usize>(vm: &mut Vm, ax: Ax) -> Result<Value> {
    let host = ax.axes.get().host().cloned().unwrap_or(ax.axes.clone());
    let twin = ax.fig().add_axes(vm, Place::Within(host, WHOLE), true)?;
    twin.share(SHARED, &ax);
    let mut axes = twin.axes.edit();
    (axes.axis[SHARED].is_visible, axes.background.edit().look.is_visible) = (false, false);
    let own = &mut axes.axis[1 - SHARED];
    own.move_ticks(1);
    // A second grid would not line up with the first, and would cross its marks.
    (own.label_side, own.ticks[0].grid.is_visible) = (1, false);
    drop(axes);
    twin.value()
}

fn set_axis(vm: &mut Vm, ax: Ax, given: Option<&Value>) -> Result<Value> {
    match given.map(|given| (given.as_str(), given)) {
        None | Some((Some("tight"), _)) => {}
        Some((Some(state @ ("on" | "off")), _)) => ax.axes.edit().is_framed = state == "on",
        Some((Some(name), _)) => {
            let aspects =
                [("equal", Aspect::ByLimits(1.0)), ("scaled image square", Aspect::ByBox(1.0)), ("auto", Aspect::Auto)];
            let mut axes = ax.axes.edit();
            // With no frame the two look the same, and a smaller box keeps the title and the legend close.
            axes.aspect =
                if name == "equal" && !axes.is_framed { Aspect::ByBox(1.0) } else { choose("axis", name, &aspects)? };
        }
        Some((_, &Value::Bool(_, is_framed))) => ax.axes.edit().is_framed = is_framed,
        Some((_, limits)) => {
            let [left, right, bottom, top] = unpack(vm, limits)?;
            Side(ax.clone(), X).set_limits(vm, [left, right])?;
            Side(ax.clone(), Y).set_limits(vm, [bottom, top])?;
        }
    }
    let ((left, right), (bottom, top)) = (Side(ax.clone(), X).limits(vm)?, Side(ax, Y).limits(vm)?);
    Value::tuple([left, right, bottom, top])
}

pub(super) fn set_aspect(vm: &mut Vm, ax: Ax, given: &Value, mut options: Options) -> Result<()> {
    let ratio = match given.as_str() {
        Some(name) => choose("aspect", name, &[("equal", Some(1.0)), ("auto", None)])?,
        None => Some(bounded(vm, given, 1e-200..=1e200)?),
    };
    let moves_limits = options.choice("adjustable", &[("box", false), ("datalim", true)])?.unwrap_or(false);
    ax.axes.edit().aspect = ratio.map_or(Aspect::Auto, if moves_limits { Aspect::ByLimits } else { Aspect::ByBox });
    options.finish(vm, "set_aspect")
}

fn add_artist(vm: &mut Vm, ax: Ax, given: &Value) -> Result<Value> {
    match given.downcast::<LegendHandle>() {
        Some(handle) => ax.axes.edit().kept_legends.push(handle.legend.clone())?,
        None => handle::<Artist>(vm, given).and_then(|artist| ax.adopt(vm, &artist.mark))?,
    }
    Ok(given.clone())
}

/// Visits the items of nested sequences.
pub(crate) fn for_each_leaf(
    vm: &mut Vm,
    value: &Value,
    visit: &mut dyn FnMut(&mut Vm, &Value) -> Result<()>,
) -> Result<()> {
    if !is_sequence(value) && value.type_name() != "flatiter" {
        return visit(vm, value);
    }
    vm.nested(|vm| vm.for_each(value, |vm, item| for_each_leaf(vm, &item, visit)))
}
