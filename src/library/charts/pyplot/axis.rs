//! The limits, scale, ticks, label and grid of one direction: as methods of `Axes`, and of `ax.xaxis` and `ax.yaxis`.

use super::handles::handle_argument;
use super::options::pass_over;
use super::prelude::*;
use super::properties::{degrees, font_size, width};
use super::texts::set_heading;
use super::ticks::{self, Ticker, label_texts};
use crate::library::charts::layout;

/// The methods of `Axes` that exist once for x and once for y.
macro_rules! for_direction {
    ($d:ident, $name:literal, $ends:literal) => {
        natives! {
            /// Sets the label. It takes `labelpad`.
            Subset concat!("set_", $name, "label(self, ", $name, "label, fontdict=None, **kwargs)") => |vm: &mut Vm, ax: Ax, text, font: &Value, options: Options| {
                set_label(vm, Side(ax, $d), text, options.or("fontdict", font.clone())?)
            };
            /// The label's text.
            Subset concat!("get_", $name, "label(self)") => |_: &mut Vm, ax: Ax| Value::str(&ax.axes.get().axis[$d].label.get().look.text);
            /// Sets the limits. One that is `None` stays where it is.
            Subset concat!("set_", $name, "lim(self, ", $ends, ", **kwargs)") => |vm: &mut Vm, ax: Ax, first: &Value, last: &Value, mut options: Options| {
                let ends = [options.take(concat!($name, "min")).unwrap_or(first.clone()), options.take(concat!($name, "max")).unwrap_or(last.clone())];
                options.finish(vm, "set_lim").and_then(|()| Side(ax, $d).set_limits(vm, ends))
            };
            /// The limits.
            Subset concat!("get_", $name, "lim(self)") => |vm: &mut Vm, ax: Ax| Side(ax, $d).limits(vm);
            /// `linear`, `log` or `symlog`. It takes `base` and `linthresh`.
            Subset concat!("set_", $name, "scale(self, value, **kwargs)") => |vm: &mut Vm, ax: Ax, name, options| set_scale(vm, &ax.scale($d), name, options);
            /// Places the ticks, and names them. It takes `minor`.
            Subset concat!("set_", $name, "ticks(self, ticks, labels=None, **kwargs)") => |vm: &mut Vm, ax: Ax, ticks, labels, options| {
                set_ticks(vm, Side(ax, $d), ticks, labels, options)
            };
            /// Where the ticks are.
            ///
            /// Differs: on an axis of dates or a log scale they are not matplotlib's.
            Subset concat!("get_", $name, "ticks(self)") => |vm: &mut Vm, ax: Ax| get_ticks(vm, Side(ax, $d));
            /// Names the ticks.
            Subset concat!("set_", $name, "ticklabels(self, labels, **kwargs)") => |vm: &mut Vm, ax: Ax, labels, options| set_labels(vm, Side(ax, $d), labels, options);
            /// The ticks' labels.
            ///
            /// Differs: numbers and dates are written as puffadder draws them.
            Subset concat!("get_", $name, "ticklabels(self)") => |vm: &mut Vm, ax: Ax| get_labels(vm, Side(ax, $d));
            /// The same.
            Subset concat!("get_", $name, "majorticklabels(self)") => |vm: &mut Vm, ax: Ax| get_labels(vm, Side(ax, $d));
            /// The name of the scale.
            Subset concat!("get_", $name, "scale(self)") => |_: &mut Vm, ax: Ax| {
                let Scale { log, linear_within, .. } = *ax.scale($d).get();
                Ok(linear_within.map(|_| "symlog").or(log.map(|_| "log")).unwrap_or("linear"))
            };
            /// Makes it run the other way.
            Subset concat!("invert_", $name, "axis(self)") => |_: &mut Vm, ax: Ax| {
                let scale = ax.scale($d);
                let mut scale = scale.edit();
                (scale.limits, scale.is_inverted) = (scale.limits.map(|[first, last]| [last, first]), !scale.is_inverted);
                Ok(())
            };
            /// The axis.
            Getter concat!($name, "axis(self)") => |_: &mut Vm, ax: Ax| Ok(Side(ax, $d));
            /// The same.
            Subset concat!("get_", $name, "axis(self)") => |_: &mut Vm, ax: Ax| Ok(Side(ax, $d));
        }
    };
}

pub(super) static X_METHODS: &[Native] = for_direction!(X, "x", "left=None, right=None");
pub(super) static Y_METHODS: &[Native] = for_direction!(Y, "y", "bottom=None, top=None");

pub(super) static METHODS: &[Native] = natives! {
    /// Shows, hides or styles the grid.
    Subset "grid(self, visible=None, which='major', axis='both', **kwargs)" => |vm: &mut Vm, ax: Ax, is_visible, which: &str, axis: &str, options: Options| {
        sides(&ax, axis)?.try_for_each(|side| grid(vm, side, is_visible, which, options.copy()?))
    };
    /// Styles the ticks and their labels, and chooses the sides that have them.
    Subset "tick_params(self, axis='both', **kwargs)" => |vm: &mut Vm, ax: Ax, axis: &str, options: Options| {
        sides(&ax, axis)?.try_for_each(|side| tick_params(vm, side, options.copy()?))
    };
    /// Writes numbers in full, or with powers of ten.
    Subset "ticklabel_format(self, *, axis='both', style=None, scilimits=None, useOffset=None, useMathText=None)" => |_: &mut Vm, ax: Ax, axis: &str, style: Option<&str>, limits: Option<Data>, _: &Value, _: &Value| {
        let is_plain = style.map(|style| choose("style", style, &[("plain", true), ("sci scientific", false)])).transpose()?;
        let is_forced = limits.is_some_and(|limits| limits.at(0) == limits.at(1));
        for scale in sides(&ax, axis)?.map(|side| side.scale()).filter(|scale| matches!(scale.get().units, Units::Numbers)) {
            if matches!(scale.get().formatters[0], Formatter::Auto) && (is_forced || is_plain == Some(true)) {
                scale.edit().formatters[0] = if is_plain == Some(true) { Formatter::Plain } else { Formatter::Scientific };
            }
        }
        Ok(())
    };
    /// Makes the ticks round numbers, with at most `nbins` intervals between them.
    Subset "locator_params(self, axis='both', *, nbins=None, integer=False)" => |vm: &mut Vm, ax: Ax, axis: &str, most: &Value, is_whole| {
        let most = ticks::intervals(vm, most)?;
        sides(&ax, axis).map(|sides| sides.for_each(|side| side.scale().edit().locators[0] = Locator::Round { most, is_whole }))
    };
    /// Adds minor ticks.
    Subset "minorticks_on(self)" => |_: &mut Vm, ax: Ax| sides(&ax, "both").map(|sides| sides.for_each(|side| side.scale().edit().locators[1] = Locator::Between(None)));
    /// Takes them away.
    Subset "minorticks_off(self)" => |_: &mut Vm, ax: Ax| {
        sides(&ax, "both").map(|sides| sides.for_each(|side| side.scale().edit().locators[1] = Locator::Fixed(Shared::default())))
    };
};

/// One direction of an axes.
#[derive(Clone)]
pub(super) struct Side(pub(super) Ax, pub(super) usize);

handle_argument!(Side, "Axis", |side| Some(&side.0.figure));

pub(super) static AXIS: NativeType = NativeType::new("matplotlib.axis", "Axis", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// Takes a formatter, a function of the value and the tick's number, or a format with the field `x`.
        Subset "set_major_formatter(self, formatter)" => set_formatter::<0>;
        /// The same for the minor ticks.
        Subset "set_minor_formatter(self, formatter)" => set_formatter::<1>;
        /// Chooses where the ticks go.
        Subset "set_major_locator(self, locator)" => |_: &mut Vm, side: Side, given| ticks::locator(given).map(|locator| side.scale().edit().locators[0] = locator);
        /// The same for the minor ticks.
        Subset "set_minor_locator(self, locator)" => |_: &mut Vm, side: Side, given| ticks::locator(given).map(|locator| side.scale().edit().locators[1] = locator);
        /// The formatter.
        Subset "get_major_formatter(self)" => |_: &mut Vm, side: Side| Ok(Ticker::from(side.scale().get().formatters[0].clone()).of(side.scale()));
        /// The locator.
        Subset "get_major_locator(self)" => |_: &mut Vm, side: Side| Ok(Ticker::from(side.scale().get().locators[0].clone()).of(side.scale()));
        /// Places the ticks, and names them.
        Subset "set_ticks(self, ticks, labels=None, **kwargs)" => set_ticks;
        /// Names the ticks.
        Subset "set_ticklabels(self, labels, **kwargs)" => set_labels;
        /// The ticks' labels.
        Subset "get_ticklabels(self)" => get_labels;
        /// The same.
        Subset "get_majorticklabels(self)" => get_labels;
        /// Styles the ticks.
        Subset "set_tick_params(self, **kwargs)" => tick_params;
        /// Shows, hides or styles the grid.
        Subset "grid(self, visible=None, which='major', **kwargs)" => grid;
        /// Sets the label.
        Subset "set_label_text(self, label, **kwargs)" => set_label;
        /// The label.
        Getter "label(self)" => |_: &mut Vm, Side(ax, d): Side| ax.artist(&ax.axes.get().axis[d].label);
        /// Puts the label on one side.
        Subset "set_label_position(self, position)" => |_: &mut Vm, side: Side, name: &str| choose("position", name, &SIDES).map(|end| side.change(|axis| axis.label_side = end));
        /// Puts the ticks on one side, on both or on none.
        Subset "set_ticks_position(self, position)" => |_: &mut Vm, side: Side, name: &str| match name {
            "none" | "both" => Ok(side.change(|axis| axis.ticks.iter_mut().for_each(|ticks| ticks.marks_on = [name == "both"; 2]))),
            _ => choose("position", name, &SIDES).map(|end| side.change(|axis| axis.move_ticks(end))),
        };
        /// Puts the ticks on top.
        Subset "tick_top(self)" => move_ticks::<1>;
        /// Puts them at the bottom.
        Subset "tick_bottom(self)" => move_ticks::<0>;
        /// Puts them on the left.
        Subset "tick_left(self)" => move_ticks::<0>;
        /// Puts them on the right.
        Subset "tick_right(self)" => move_ticks::<1>;
        /// Does nothing but warn: the layout places the label.
        Subset "set_label_coords(self, x, y)" => |vm: &mut Vm, _: Side, _: f64, _: f64| {
            remark_ignored(vm, "set_label_coords");
            Ok(())
        };
        /// Shows or hides the ticks and the labels.
        Subset "set_visible(self, b)" => |_: &mut Vm, side: Side, is_visible: bool| {
            side.change(|axis| axis.is_visible = is_visible);
            Ok(())
        };
    }],
    operators: "",
    lacks: "OFFSETTEXTPAD add_callback axes axis_date axis_name callbacks clear clipbox contains convert_units \
        convert_xunits convert_yunits converter draw figure findobj format_cursor_data get_agg_filter get_alpha \
        get_animated get_children get_clip_box get_clip_on get_clip_path get_converter get_cursor_data \
        get_data_interval get_figure get_gid get_gridlines get_in_layout get_inverted get_label \
        get_label_position get_label_text get_major_ticks get_majorticklines get_majorticklocs \
        get_minor_formatter get_minor_locator get_minor_ticks get_minorticklabels get_minorticklines \
        get_minorticklocs get_minpos get_mouseover get_offset_text get_path_effects get_picker get_pickradius \
        get_rasterized get_remove_overlapping_locs get_scale get_sketch_params get_snap get_tick_padding \
        get_tick_params get_tick_space get_ticklines get_ticklocs get_ticks_direction get_ticks_position \
        get_tightbbox get_transform get_transformed_clip_path_and_affine get_units get_url get_view_interval \
        get_visible get_window_extent get_zorder have_units isDefault_label isDefault_majfmt isDefault_majloc \
        isDefault_minfmt isDefault_minloc is_transform_set label_position labelpad limit_range_for_scale major \
        majorTicks minor minorTicks minorticks_off minorticks_on mouseover offsetText offset_text_position \
        pchanged pick pickable pickradius properties remove remove_callback remove_overlapping_locs reset_ticks \
        set set_agg_filter set_alpha set_animated set_clip_box set_clip_on set_clip_path set_converter \
        set_data_interval set_default_intervals set_figure set_gid set_in_layout set_inverted set_label \
        set_mouseover set_path_effects set_picker set_pickradius set_rasterized set_remove_overlapping_locs \
        set_sketch_params set_snap set_transform set_units set_url set_view_interval set_zorder stale \
        stale_callback sticky_edges units update update_from update_units zorder",
};

const SIDES: [(&str, usize); 2] = [("bottom left default", 0), ("top right", 1)];
const LEVELS: [(&str, &[usize]); 3] = [("major", &[0]), ("minor", &[1]), ("both", &[0, 1])];

impl Object for Side {
    fn class() -> &'static NativeType {
        &AXIS
    }
}

pub(super) fn sides(ax: &Ax, axis: &str) -> Result<impl Iterator<Item = Side>> {
    let directions: &[usize] = choose("axis", axis, &[("x", &[X][..]), ("y", &[Y]), ("both", &[X, Y])])?;
    Ok(directions.iter().map(|&direction| Side(ax.clone(), direction)))
}

impl Side {
    pub(super) fn scale(&self) -> Node<Scale> {
        self.0.scale(self.1)
    }

    fn change(&self, change: impl FnOnce(&mut Axis)) {
        change(&mut self.0.axes.edit().axis[self.1]);
    }

    pub(super) fn limits(&self, vm: &mut Vm) -> Result<(Value, Value)> {
        let ([first, last], origin) = (self.scale().get().view().limits, self.0.figure.get().origin);
        Ok((scalar(vm, first, false, origin)?, scalar(vm, last, false, origin)?))
    }

    pub(super) fn set_limits(&self, vm: &mut Vm, mut ends: [Value; 2]) -> Result<Value> {
        if is_sequence(&ends[0]) && ends[1].is_none() {
            ends = unpack(vm, &ends[0])?;
        }
        let mut limits = self.scale().get().view().limits;
        for (limit, end) in limits.iter_mut().zip(&ends).filter(|(_, end)| !end.is_none()) {
            let given = self.0.position(vm, self.1, end)?;
            let scale = self.scale();
            if !given.is_finite() {
                return Err(Error::value_error("Axis limits cannot be NaN or Inf"));
            } else if given > 0.0 || scale.get().log.is_none() || scale.get().linear_within.is_some() {
                *limit = given;
            }
        }
        self.scale().edit().limits = Some(limits);
        Value::tuple(limits.map(Value::float))
    }

    /// The major ticks as matplotlib would have them before any layout.
    fn ticks(&self, vm: &mut Vm) -> Result<Numbers> {
        let (axes, direction) = (self.0.axes.get(), self.1);
        let [from, to] =
            if let Place::Cell(cell) = axes.host().map_or(axes.place.clone(), |host| host.get().place.clone()) {
                cell[direction]
            } else {
                [0.0, 1.0]
            };
        let length = 72.0 * self.0.figure.get().size[direction] * [0.775, 0.77][direction] / (1.2 / (to - from) - 0.2);
        let (scale, size) = (axes.axis[direction].scale.get(), axes.axis[direction].ticks[0].text.font.size);
        layout::ticks::major(vm, &scale, scale.view(), layout::ticks::room(length, size, direction), false)
    }

    /// Styles the labels that there are, and those to come.
    pub(super) fn style_labels(&self, vm: &mut Vm, level: usize, options: &Options) -> Result<()> {
        let (look, labels) = {
            let ticks = &self.0.axes.get().axis[self.1].ticks[level];
            (ticks.text.clone(), MeteredVec::from_slice(&ticks.labels)?)
        };
        let look = options.styled(vm, Mark::new(Shape::text([0.0; 2]), look))?.look;
        self.change(|axis| axis.ticks[level].text = look);
        labels.iter().try_for_each(|label| options.apply(vm, label))
    }
}

fn move_ticks<const END: usize>(_: &mut Vm, side: Side) -> Result<()> {
    side.change(|axis| axis.move_ticks(END));
    Ok(())
}

fn set_formatter<const LEVEL: usize>(_: &mut Vm, side: Side, given: &Value) -> Result<()> {
    ticks::formatter(given, false).map(|formatter| side.scale().edit().formatters[LEVEL] = formatter)
}

fn set_label(vm: &mut Vm, Side(ax, direction): Side, text: &Value, options: Options) -> Result<Value> {
    let label = ax.axes.get().axis[direction].label.clone();
    set_heading(vm, &label, text, options).and_then(|()| ax.artist(&label))
}

fn set_scale(vm: &mut Vm, scale: &Node<Scale>, name: &str, mut options: Options) -> Result<()> {
    if !is_among(name, "linear log symlog") {
        return Err(Error::unsupported(format_args!("the scale `{name:.40}`")));
    }
    let base = options.number(vm, "base", 1.1..=1e6)?.unwrap_or(10.0);
    let within = options.number(vm, "linthresh", 1e-200..=1e200)?.unwrap_or(2.0);
    options.finish(vm, "set_scale")?;
    let mut scale = scale.edit();
    (scale.log, scale.linear_within) = ((name != "linear").then_some(base), (name == "symlog").then_some(within));
    (scale.locators, scale.formatters) = Default::default();
    Ok(())
}

pub(super) fn get_ticks(vm: &mut Vm, side: Side) -> Result<Value> {
    let (ticks, has_categories) = (side.ticks(vm)?, matches!(side.scale().get().units, Units::Categories(..)));
    if has_categories && matches!(side.scale().get().locators[0], Locator::Auto) {
        return list(ticks.iter().map(|&tick| Ok(Value::int(tick as i64))));
    }
    let is_fixed = matches!(side.scale().get().locators[0], Locator::Fixed(_));
    array(
        vm,
        &ticks,
        is_fixed && !ticks.is_empty() && ticks.iter().all(|tick| tick.fract() == 0.0 && tick.abs() < 1e15),
        Origin::NONE,
    )
}

pub(super) fn set_ticks(
    vm: &mut Vm,
    side: Side,
    ticks: &Value,
    labels: Option<&Value>,
    mut options: Options,
) -> Result<Value> {
    let (level, ticks) =
        (usize::from(options.flag(vm, "minor")?.unwrap_or(false)), side.0.read(vm, side.1, ticks)?.values);
    let scale = side.scale();
    let view = scale.get().view();
    // The view grows to show every tick.
    let is_usable = |tick: f64| view.share(tick).abs() < 1e12 && (tick > 0.0 || scale.get().log.is_none());
    let outside = numbers(ticks.iter().copied().filter(|&tick| is_usable(tick) && !view.shows(tick)))?;
    if let Some([low, high]) = range_of(outside.iter().copied().chain(view.limits)).filter(|_| !outside.is_empty()) {
        let mut scale = scale.edit();
        scale.ticked = range_of(outside.iter().copied().chain(scale.ticked.into_iter().flatten()));
        scale.limits = scale.limits.map(|[first, last]| if first > last { [high, low] } else { [low, high] });
    }
    scale.edit().locators[level] = Locator::Fixed(ticks);
    match labels {
        Some(labels) => set_labels(vm, side, labels, options.or("minor", Value::bool(level == 1))?),
        None => side.style_labels(vm, level, &options).and_then(|()| list([])),
    }
}

fn set_labels(vm: &mut Vm, side: Side, labels: &Value, mut options: Options) -> Result<Value> {
    let (level, texts, scale) =
        (usize::from(options.flag(vm, "minor")?.unwrap_or(false)), label_texts(vm, labels)?, side.scale());
    let locator = scale.get().locators[level].clone();
    match locator {
        Locator::Fixed(ticks) if ticks.len() != texts.len() && !texts.is_empty() => {
            return Err(Error::value_error(format!(
                "The number of FixedLocator locations ({}), usually from a call to set_ticks, does not match the number of labels ({}).",
                ticks.len(),
                texts.len()
            )));
        }
        // The layout would choose other ticks than those that the labels were written for.
        _ if level == 0 && !texts.is_empty() => {
            side.ticks(vm).map(|ticks| scale.edit().locators[0] = Locator::Fixed(ticks))?
        }
        _ => {}
    }
    scale.edit().formatters[level] = Formatter::Fixed(texts);
    side.style_labels(vm, level, &options)?;
    if level == 0 { get_labels(vm, side) } else { list([]) }
}

pub(super) fn get_labels(vm: &mut Vm, side: Side) -> Result<Value> {
    let (ticks, scale) = (side.ticks(vm)?, side.scale());
    let numbered = MeteredVec::from_exact(ticks.iter().copied().enumerate())?;
    let texts = Session::drawing(vm, |vm| layout::ticks::labels(vm, &scale.get(), 0, &numbered, true))?;
    let (origin, mut labels) = (side.0.figure.get().origin, MeteredVec::new());
    {
        let own = &mut side.0.axes.edit().axis[side.1].ticks[0];
        let count = if own.labels_on.contains(&true) { texts.len() } else { 0 };
        for (at, (text, &tick)) in texts.iter().zip(ticks.iter()).enumerate().take(count) {
            if own.labels.len() == at {
                own.labels.push(Mark::label(own.look_of(at))?)?;
            }
            let mut label = own.labels[at].edit();
            (label.shape, label.look.text, label.origin) =
                (Shape::text(oriented(side.1, tick, 0.0)), text.clone(), origin);
            labels.push(own.labels[at].clone())?;
        }
    }
    side.0.artists(labels.iter())
}

fn grid(vm: &mut Vm, side: Side, is_visible: Option<bool>, which: &str, mut options: Options) -> Result<()> {
    let is_visible = is_visible.or(options.flag(vm, "b")?);
    for &level in choose("which", which, &LEVELS)? {
        let look = side.0.axes.get().axis[side.1].ticks[level].grid.clone();
        let is_visible = !options.is_empty() || is_visible.unwrap_or(!look.is_visible);
        let look = options.styled(vm, Mark::new(Shape::Line(Default::default()), look))?.look;
        side.change(|axis| axis.ticks[level].grid = Look { is_visible, ..look });
    }
    Ok(())
}

fn tick_params(vm: &mut Vm, side: Side, mut options: Options) -> Result<()> {
    let levels = options.choice("which", &LEVELS)?.unwrap_or(&[0]);
    let own_sides = [["bottom", "top"], ["left", "right"]][side.1];
    for (name, value) in options.each() {
        let change = |change: &dyn Fn(&mut Ticks)| {
            side.change(|axis| levels.iter().for_each(|&level| change(&mut axis.ticks[level])))
        };
        let relabel = |restyle: &dyn Fn(&mut Look)| change(&|ticks| ticks.change_labels(restyle));
        vm.charge(20 + side.0.axes.get().axis[side.1].ticks[0].labels.len())?;
        match name {
            "labelsize" => font_size(vm, value).map(|size| relabel(&|look| look.font.size = size))?,
            "rotation" | "labelrotation" => {
                degrees(vm, value).map(|degrees| relabel(&|look| look.rotation = Some(degrees)))?
            }
            "pad" => bounded(vm, value, -500.0..=500.0).map(|padding| relabel(&|look| look.padding = Some(padding)))?,
            "labelcolor" | "color" | "colors" => {
                let colour = colour(vm, value)?;
                if name != "color" {
                    relabel(&|look| look.colour = colour);
                }
                if name != "labelcolor" {
                    change(&|ticks| ticks.line.colour = colour);
                }
            }
            "length" | "size" => width(vm, value).map(|length| change(&|ticks| ticks.length = length))?,
            "width" => width(vm, value).map(|width| change(&|ticks| ticks.line.width = width))?,
            "direction" => choose(name, &word(value)?, &[("out", 0.0), ("inout", 0.5), ("in", 1.0)])
                .map(|share| change(&|ticks| ticks.inward = share))?,
            _ if is_among(name.trim_start_matches("label"), "bottom top left right") => {
                let Some(end) = own_sides.iter().position(|own| name.ends_with(own)) else { continue };
                let is_on = vm.truth(value)?;
                change(&|ticks| {
                    *if name.starts_with("label") { &mut ticks.labels_on[end] } else { &mut ticks.marks_on[end] } =
                        is_on
                });
            }
            _ => pass_over(vm, name, value, "`tick_params`")?,
        }
    }
    Ok(())
}
