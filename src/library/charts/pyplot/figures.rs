//! Figures, and the grids that place their axes.

use super::axis::Side;
use super::legends::{self, LegendHandle};
use super::options::set_each;
use super::prelude::*;
use super::texts::{Transform, new_text, set_heading};
use super::{images, session};

/// No image is this large. It only keeps the arithmetic in range.
const MAX_INCHES: f64 = 10_000.0;
const MAX_CELLS_A_SIDE: i64 = 1000;

pub(super) static FIGURE: NativeType = NativeType::new("matplotlib.figure", "Figure", &TABLE);

static TABLE: Table = Table {
    natives: &[natives! {
        /// A new figure, as from `pyplot.figure`.
        Subset "Figure(figsize=None, **kwargs)" => |vm: &mut Vm, size: &Value, options: Options| Fig::new(vm, None, options.or("figsize", size.clone())?)?.value();
        /// A grid of axes. It takes `sharex`, `sharey`, `squeeze`, `width_ratios`, `height_ratios` and `gridspec_kw`.
        Subset "subplots(self, nrows=1, ncols=1, **kwargs)" => |vm: &mut Vm, fig: Fig, rows, columns, mut options: Options| {
            let axes = fig.subplots(vm, [columns, rows], &mut options)?;
            options.finish(vm, "subplots").map(|()| axes)
        };
        /// An axes at `rows, columns, number`, at `121`, or in a part of a `GridSpec`. It takes `sharex` and `sharey`.
        Subset "add_subplot(self, *args, **kwargs)" => |vm: &mut Vm, fig: Fig, Rest(args): Rest, options| {
            let place = Place::Cell(cell(vm, &fig, args)?);
            fig.add_with_options(vm, place, options)
        };
        /// An axes at `[left, bottom, width, height]`, in shares of the figure.
        Subset "add_axes(self, rect, **kwargs)" => |vm: &mut Vm, fig: Fig, bounds: &Value, options| {
            let place = Place::Free(shares(vm, bounds)?);
            fig.add_with_options(vm, place, options)
        };
        /// A `GridSpec`.
        Subset "add_gridspec(self, nrows=1, ncols=1, **kwargs)" => |vm: &mut Vm, _: Fig, rows, columns, options| Grid::new(vm, [columns, rows], options);
        /// The current axes, which is made if there is none.
        Subset "gca(self)" => |vm: &mut Vm, fig: Fig| fig.current(vm)?.value();
        /// Takes an axes off the figure.
        Subset "delaxes(self, ax)" => |vm: &mut Vm, fig: Fig, ax: Ax| fig.remove(vm, &ax.axes);
        /// Its axes, as a list.
        Getter "axes(self)" => all_axes;
        /// The same.
        Subset "get_axes(self)" => all_axes;
        /// A title over all the axes.
        Subset "suptitle(self, t, **kwargs)" => |vm: &mut Vm, fig: Fig, text, options| fig.heading(vm, None, text, options);
        /// A label under all the axes.
        Subset "supxlabel(self, t, **kwargs)" => |vm: &mut Vm, fig: Fig, text, options| fig.heading(vm, Some(X), text, options);
        /// A label to their left.
        Subset "supylabel(self, t, **kwargs)" => |vm: &mut Vm, fig: Fig, text, options| fig.heading(vm, Some(Y), text, options);
        /// Text at shares of the figure.
        Subset "text(self, x, y, s, **kwargs)" => |vm: &mut Vm, fig: Fig, x: f64, y: f64, text, options: Options| {
            let theme = fig.0.get().theme.clone();
            let mark = new_text(vm, &theme, text, options.or("transform", Value::object(Transform([Space::Figure; 2]))?)?)?;
            if mark.look.space != [Space::Figure; 2] {
                return Err(Error::unsupported("a figure's text in the coordinates of an axes"));
            }
            let mark = Node::new(Mark { shape: Shape::text([x, y]), ..mark })?;
            fig.0.edit().texts.push(mark.clone())?;
            fig.artist(&mark)
        };
        /// One legend for all the axes. It takes what `Axes.legend` does.
        Subset "legend(self, *args, **kwargs)" => legend;
        /// A colour bar. It takes `label`, `ticks`, `format`, `orientation`, `shrink` and `aspect`.
        Subset "colorbar(self, mappable=None, cax=None, ax=None, **kwargs)" => images::colorbar;
        /// Only `rect` has any effect, since a figure is always laid out tightly.
        Subset "tight_layout(self, *, pad=None, h_pad=None, w_pad=None, rect=None)" => |vm: &mut Vm, fig: Fig, _: &Value, _: &Value, _: &Value, room: Option<&Value>| {
            let Some([left, bottom, right, top]) = room.map(|room| unpack(vm, room)).transpose()? else { return Ok(()) };
            adjust(vm, fig, Options::default().or("left", left)?.or("bottom", bottom)?.or("right", right)?.or("top", top)?)
        };
        /// Sets the least margins (`left`, `right`, `top`, `bottom`) and gaps (`wspace`, `hspace`). Labels get more if they need it.
        Subset "subplots_adjust(self, **kwargs)" => adjust;
        /// Slants the labels on x.
        Subset "autofmt_xdate(self, bottom=0.2, rotation=30, ha='right')" => |vm: &mut Vm, fig: Fig, _: &Value, degrees: &Value, align: &Value| {
            let (options, all) = (Options::default().or("rotation", degrees.clone())?.or("ha", align.clone())?, MeteredVec::from_slice(&fig.0.get().axes)?);
            all.iter().try_for_each(|axes| Side(fig.ax(axes), X).style_labels(vm, 0, &options))
        };
        /// Sets the size, in inches.
        Subset "set_size_inches(self, w, h=None)" => |vm: &mut Vm, fig: Fig, width: &Value, height: Option<&Value>| {
            let both = height.map_or(Ok(width.clone()), |height| Value::pair(width.clone(), height.clone()))?;
            figure_size(vm, &both).map(|size| fig.0.edit().size = size)
        };
        /// The size, in inches.
        Subset "get_size_inches(self)" => |vm: &mut Vm, fig: Fig| array(vm, &fig.0.get().size, false, Origin::NONE);
        /// Sets the resolution of a PNG.
        Subset "set_dpi(self, val)" => |vm: &mut Vm, fig: Fig, dpi: &Value| bounded(vm, dpi, 1.0..=1e5).map(|dpi| fig.0.edit().dpi = dpi);
        /// Sets the width.
        Subset "set_figwidth(self, val)" => |vm: &mut Vm, fig: Fig, width: &Value| bounded(vm, width, 0.5..=MAX_INCHES).map(|width| fig.0.edit().size[X] = width);
        /// Sets the height.
        Subset "set_figheight(self, val)" => |vm: &mut Vm, fig: Fig, height: &Value| bounded(vm, height, 0.5..=MAX_INCHES).map(|height| fig.0.edit().size[Y] = height);
        /// Sets the background.
        Subset "set_facecolor(self, color)" => |vm: &mut Vm, fig: Fig, given: &Value| colour(vm, given).map(|face| fig.0.get().background.edit().look.face = Some(face));
        /// Calls the `set_` method of each keyword.
        Subset "set(self, **kwargs)" => |vm: &mut Vm, (_, this): (Fig, &Value), options| set_each(vm, this, options);
        /// The background.
        Getter "patch(self)" => |_: &mut Vm, fig: Fig| fig.artist(&fig.0.get().background);
        /// Coordinates from 0 to 1 across the figure.
        Getter "transFigure(self)" => |_: &mut Vm, _: Fig| Ok(Transform([Space::Figure; 2]));
        /// Its number.
        Getter "number(self)" => |_: &mut Vm, fig: Fig| Ok(fig.0.get().number);
        /// Takes everything off it. What was there becomes an artifact, if it has not already.
        Subset "clf(self)" => |vm: &mut Vm, Fig(figure): Fig| {
            session::deliver(vm, &figure)?;
            let blank = Figure::new(figure.get().number, &figure.get().theme)?;
            let (size, dpi) = (figure.get().size, figure.get().dpi);
            *figure.edit() = Figure { size, dpi, ..blank };
            Ok(())
        };
        /// Makes an artifact of it under a name, or writes it to a binary file. It takes `format`, `dpi`, `facecolor`
        /// and `transparent`.
        Subset "savefig(self, fname, **kwargs)" => session::save;
        /// Makes an artifact of it now.
        Subset "show(self)" => |vm: &mut Vm, Fig(figure): Fig| session::deliver(vm, &figure);
    }],
    operators: "",
    lacks: "add_artist add_axobserver add_callback add_subfigure align_labels align_titles align_xlabels \
        align_ylabels artists bbox bbox_inches canvas clear clipbox contains convert_xunits convert_yunits dpi \
        dpi_scale_trans draw draw_artist draw_without_rendering figbbox figimage figure findobj \
        format_cursor_data frameon get_agg_filter get_alpha get_animated get_children get_clip_box get_clip_on \
        get_clip_path get_constrained_layout get_constrained_layout_pads get_cursor_data \
        get_default_bbox_extra_artists get_dpi get_edgecolor get_facecolor get_figheight get_figure get_figwidth \
        get_frameon get_gid get_in_layout get_label get_layout_engine get_linewidth get_mouseover \
        get_path_effects get_picker get_rasterized get_sketch_params get_snap get_suptitle get_supxlabel \
        get_supylabel get_tight_layout get_tightbbox get_transform get_transformed_clip_path_and_affine get_url \
        get_visible get_window_extent get_zorder ginput have_units images is_transform_set legends lines \
        mouseover patches pchanged pick pickable properties remove remove_callback sca set_agg_filter set_alpha \
        set_animated set_canvas set_clip_box set_clip_on set_clip_path set_constrained_layout \
        set_constrained_layout_pads set_edgecolor set_figure set_frameon set_gid set_in_layout set_label \
        set_layout_engine set_linewidth set_mouseover set_path_effects set_picker set_rasterized \
        set_sketch_params set_snap set_tight_layout set_transform set_url set_visible set_zorder stale \
        stale_callback sticky_edges subfigs subfigures subplot_mosaic subplotpars suppressComposite texts \
        transSubfigure update update_from waitforbuttonpress zorder",
};

impl Fig {
    /// Makes a figure, which becomes the current one.
    pub(crate) fn new(vm: &mut Vm, number: Option<i64>, mut options: Options) -> Result<Self> {
        let session = Session::enter(vm)?;
        let next = session.figures(vm)?.last().map_or(1, |last| last.get().number.saturating_add(1));
        let mut figure = Figure::new(number.unwrap_or(next), &Session::theme(vm))?;
        figure.size = options.take("figsize").map_or(Ok(figure.size), |size| figure_size(vm, &size))?;
        figure.dpi = options.number(vm, "dpi", 1.0..=1e5)?.unwrap_or(figure.dpi);
        Options::default().or("facecolor", options.take("facecolor"))?.apply(vm, &figure.background)?;
        options.skip("edgecolor num");
        options.finish(vm, "figure")?;
        let figure = Node::new(figure)?;
        vm.charge(200).and_then(|()| session.make_current(vm, &figure)).map(|()| Self(figure))
    }

    /// The current figure, which is made if there is none.
    pub(crate) fn open(vm: &mut Vm) -> Result<Self> {
        Session::enter(vm)?.current().map_or_else(|| Self::new(vm, None, Options::default()), |figure| Ok(Self(figure)))
    }

    pub(crate) fn current(&self, vm: &mut Vm) -> Result<Ax> {
        let current = self.0.get().current.clone();
        current.map_or_else(|| self.add_axes(vm, Place::Cell(WHOLE), true), |axes| Ok(self.ax(&axes)))
    }

    pub(super) fn add_axes(&self, vm: &mut Vm, place: Place, becomes_current: bool) -> Result<Ax> {
        vm.charge(300)?;
        let axes = Node::new(Axes::new(place, &Session::theme(vm))?)?;
        let mut figure = self.0.edit();
        figure.axes.push(axes.clone())?;
        if becomes_current {
            figure.current = Some(axes.clone());
        }
        Ok(self.ax(&axes))
    }

    pub(super) fn add_with_options(&self, vm: &mut Vm, place: Place, mut options: Options) -> Result<Value> {
        refuse_projections(vm, &mut options)?;
        let ax = self.add_axes(vm, place, true)?;
        for (direction, name) in [(X, "sharex"), (Y, "sharey")] {
            options.take(name).map(|other| handle(vm, &other).map(|other| ax.share(direction, &other))).transpose()?;
        }
        let value = ax.value()?;
        set_each(vm, &value, options).map(|()| value)
    }

    pub(super) fn remove(&self, vm: &mut Vm, axes: &Node<Axes>) -> Result<()> {
        let mut figure = self.0.edit();
        figure.axes.retain(|other| !other.is(axes));
        figure.current = figure.current.take().filter(|current| !current.is(axes)).or(figure.axes.last().cloned());
        vm.charge(figure.axes.len())
    }

    /// Takes the options that are about the grid. `counts` are of the columns and the rows.
    pub(crate) fn subplots(&self, vm: &mut Vm, counts: [i64; 2], options: &mut Options) -> Result<Value> {
        let mut for_grid = options.nested(vm, "gridspec_kw")?;
        for name in ["width_ratios", "height_ratios"] {
            for_grid = for_grid.or(name, options.take(name))?;
        }
        let (grid, for_axes) = (Grid::new(vm, counts, for_grid)?, options.nested(vm, "subplot_kw")?);
        let [columns, rows] = counts.map(|count| count as usize);
        // Whether axes share along a row, and along a column.
        let mut sharing = |name: &str| match &options.take(name) {
            Some(how) if let Some(how) = how.as_str() => choose(
                name,
                how,
                &[("all", [true; 2]), ("none", [false; 2]), ("row", [true, false]), ("col", [false, true])],
            ),
            how => Ok([how.as_ref().map_or(Ok(false), |how| vm.truth(how))?; 2]),
        };
        let (sharing, mut all) = ([sharing("sharex")?, sharing("sharey")?], Items::new());
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let place = Place::Cell(grid.cell(self, [[column, column + 1], [row, row + 1]]));
            all.push(self.add_with_options(vm, place, for_axes.copy()?)?)?;
            for (direction, [in_row, in_column]) in sharing.into_iter().enumerate() {
                let first = if in_column { 0 } else { row } * columns + if in_row { 0 } else { column };
                let (ax, first): (Ax, Ax) = (handle(vm, &all[all.len() - 1])?, handle(vm, &all[first])?);
                ax.share(direction, &first);
                if sharing[direction][1 - direction] && !ax.is_outermost(direction) {
                    ax.axes.edit().axis[direction].ticks.iter_mut().for_each(|ticks| ticks.labels_on = [false; 2]);
                }
            }
        }
        match (options.flag(vm, "squeeze")?.unwrap_or(true), rows, columns) {
            (true, 1, 1) => Ok(all.remove(0)),
            (true, 1, _) | (true, _, 1) => object_array(vm, &all, &[all.len()]),
            _ => object_array(vm, &all, &[rows, columns]),
        }
    }

    fn heading(&self, vm: &mut Vm, direction: Option<usize>, text: &Value, options: Options) -> Result<Value> {
        let heading = direction.map_or(self.0.get().title.clone(), |direction| self.0.get().labels[direction].clone());
        set_heading(vm, &heading, text, options).and_then(|()| self.artist(&heading))
    }
}

fn refuse_projections(vm: &mut Vm, options: &mut Options) -> Result<()> {
    let polar = options.flag(vm, "polar")?.filter(|&is_polar| is_polar).map(|_| "polar".into());
    match options.word("projection")?.or(polar) {
        Some(name) if name != "rectilinear" => Err(Error::unsupported(format_args!("the projection `{name:.40}`"))),
        _ => Ok(()),
    }
}

fn all_axes(vm: &mut Vm, fig: Fig) -> Result<Value> {
    vm.charge(10 * fig.0.get().axes.len())?;
    list(fig.0.get().axes.iter().map(|axes| fig.ax(axes).value()))
}

fn legend(vm: &mut Vm, fig: Fig, Rest(args): Rest, options: Options) -> Result<Value> {
    let (all, theme) = (MeteredVec::from_slice(&fig.0.get().axes)?, fig.0.get().theme.clone());
    let (legend, space) = legends::make(vm, &theme, &all, args, options, Space::Figure)?;
    match space {
        Space::Figure => fig.0.edit().legends.push(legend.clone())?,
        _ => fig.current(vm)?.axes.edit().kept_legends.push(legend.clone())?,
    }
    LegendHandle::value(&fig, &legend)
}

pub(crate) fn figure_size(vm: &mut Vm, size: &Value) -> Result<Point> {
    let [width, height] = unpack(vm, size)?;
    let size = [vm.to_float(&width)?, vm.to_float(&height)?];
    if !size.iter().all(|side| side.is_finite() && *side >= 0.0) {
        return Err(Error::value_error("figure size must be positive finite"));
    }
    Ok(size.map(|side| side.clamp(0.5, MAX_INCHES)))
}

/// From `[left, bottom, width, height]`.
pub(super) fn shares(vm: &mut Vm, bounds: &Value) -> Result<Extent> {
    let bounds = unpack::<4>(vm, bounds)?;
    let mut along = |d: usize| -> Result<Point> {
        let start = bounded(vm, &bounds[d], -1.0..=2.0)?;
        Ok([start, start + bounded(vm, &bounds[2 + d], 0.005..=2.0)?])
    };
    Ok([along(X)?, along(Y)?])
}

/// The least margins and gaps.
#[derive(Clone, Copy)]
struct Spacing {
    room: [[Option<f64>; 2]; 2],
    gaps: [Option<f64>; 2],
}

impl Spacing {
    fn take(vm: &mut Vm, options: &mut Options) -> Result<Self> {
        let mut share = |name: &str| options.number(vm, name, 0.0..=1.0);
        Ok(Self {
            room: [[share("left")?, share("right")?], [share("bottom")?, share("top")?]],
            gaps: [share("wspace")?, share("hspace")?],
        })
    }

    fn apply(self, fig: &Fig) {
        let mut figure = fig.0.edit();
        figure.room = [X, Y].map(|d| [0, 1].map(|end| self.room[d][end].unwrap_or(figure.room[d][end])));
        figure.gaps = [X, Y].map(|d| self.gaps[d].unwrap_or(figure.gaps[d]));
    }
}

fn adjust(vm: &mut Vm, fig: Fig, mut options: Options) -> Result<()> {
    Spacing::take(vm, &mut options)?.apply(&fig);
    options.finish(vm, "subplots_adjust")
}

/// A `GridSpec`, or with `span` a part of one.
#[derive(Clone)]
pub(super) struct Grid {
    /// The lines between the columns, and between the rows from the top, as shares.
    lines: [Numbers; 2],
    spacing: Spacing,
    span: Option<[[usize; 2]; 2]>,
}

pub(super) static GRID: NativeType = NativeType::new("matplotlib.gridspec", "GridSpec", &GRID_TABLE);

static GRID_TABLE: Table = Table {
    natives: &[natives! {
        /// A grid, whose indices and slices place axes. It takes `width_ratios`, `height_ratios` and what `subplots_adjust` does.
        Subset "GridSpec(nrows, ncols, figure=None, **kwargs)" => |vm: &mut Vm, rows, columns, _: &Value, options| Grid::new(vm, [columns, rows], options);
    }],
    operators: "getitem",
    lacks: "get_geometry ncols new_subplotspec nrows subgridspec subplots tight_layout update",
};

impl Grid {
    pub(super) fn new(vm: &mut Vm, counts: [i64; 2], mut options: Options) -> Result<Self> {
        let mut lines = |d: usize| {
            let (count, name) = (counts[d], ["columns", "rows"][d]);
            if !(1..=MAX_CELLS_A_SIDE).contains(&count) {
                return Err(Error::value_error(format!(
                    "Number of {name} must be a positive integer up to {MAX_CELLS_A_SIDE}, not {count}"
                )));
            }
            vm.charge(4 * count as usize)?;
            let ratios = options.take(["width_ratios", "height_ratios"][d]);
            let ratios =
                ratios.map_or_else(|| Data::of((0..count).map(|_| 1.0)), |ratios| Data::plain(vm, &ratios))?.values;
            if ratios.len() != count as usize || !ratios.iter().all(|ratio| (1e-6..1e15).contains(ratio)) {
                return Err(Error::value_error(format!(
                    "Expected a positive ratio for each of the {name} of the grid"
                )));
            }
            let (total, mut sum) = (ratios.iter().sum::<f64>(), 0.0);
            numbers([0.0].into_iter().chain(ratios.iter().map(|ratio| {
                sum += ratio;
                sum / total
            })))
        };
        let (lines, spacing) = ([lines(X)?, lines(Y)?], Spacing::take(vm, &mut options)?);
        options.finish(vm, "GridSpec").map(|()| Self { lines, spacing, span: None })
    }

    /// `span` has the first column and the one after the last, and the same for rows.
    pub(super) fn cell(&self, fig: &Fig, span: [[usize; 2]; 2]) -> Extent {
        self.spacing.apply(fig);
        let [across, [top, bottom]] =
            [X, Y].map(|d| span[d].map(|line| self.lines[d][line.min(self.lines[d].len() - 1)]));
        [across, [1.0 - bottom, 1.0 - top]]
    }

    /// The span between two cells that are numbered row by row.
    fn between(&self, cells: [usize; 2]) -> [[usize; 2]; 2] {
        let columns = self.lines[X].len() - 1;
        [cells.map(|cell| cell % columns), cells.map(|cell| cell / columns)].map(|[a, b]| [a.min(b), a.max(b) + 1])
    }
}

impl Object for Grid {
    fn class() -> &'static NativeType {
        &GRID
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let [columns, rows] = self.lines.each_ref().map(|lines| lines.len() - 1);
        let mut ends = |key: &Value, count: usize| -> Result<[usize; 2]> {
            let all = super::super::call_library(vm, "numpy", "arange", &[Value::int(count as i64)])?;
            let chosen = vm.get_item(&all, key).and_then(|chosen| Data::plain(vm, &chosen))?;
            let ends = range_of(chosen.values.iter().copied())
                .ok_or_else(|| Error::index_error("GridSpec slice would result in no space allocated"))?;
            Ok(ends.map(|end| end as usize))
        };
        let cells = match key.as_tuple() {
            Some([row, column]) => {
                let (row, column) = (ends(row, rows)?, ends(column, columns)?);
                [0, 1].map(|end| row[end] * columns + column[end])
            }
            _ => ends(key, rows * columns)?,
        };
        Value::object(Self { span: Some(self.between(cells)), ..self.clone() }).map(Some)
    }
}

/// The place that the arguments of `subplot` name.
pub(super) fn cell(vm: &mut Vm, fig: &Fig, args: &[Value]) -> Result<Extent> {
    let (counts, cells) = match args {
        [] => return Ok(WHOLE),
        [part] if let Some(grid @ Grid { span: Some(span), .. }) = part.downcast() => return Ok(grid.cell(fig, *span)),
        [code] => vm.to_index(code).map(|code| ([code / 10 % 10, code / 100], [code % 10; 2]))?,
        [rows, columns, cells] => {
            let [first, last] = if is_sequence(cells) { unpack(vm, cells)? } else { [cells.clone(), cells.clone()] };
            ([vm.to_index(columns)?, vm.to_index(rows)?], [vm.to_index(&first)?, vm.to_index(&last)?])
        }
        _ => {
            return Err(Error::type_error(format!(
                "subplot() takes 1 or 3 positional arguments but {} were given",
                args.len()
            )));
        }
    };
    let (grid, count) = (Grid::new(vm, counts, Options::default())?, counts[X] * counts[Y]);
    match cells.into_iter().find(|cell| !(1..=count).contains(cell)) {
        Some(cell) => Err(Error::value_error(format!("num must be an integer with 1 <= num <= {count}, not {cell}"))),
        None => Ok(grid.cell(fig, grid.between(cells.map(|cell| cell as usize - 1)))),
    }
}
