//! The functions of `pyplot`, most of which call a method of the current axes or figure.

use super::axes::for_each_leaf;
use super::axis::{Side, get_labels, get_ticks, set_ticks};
use super::figures::{Grid, cell, shares};
use super::prelude::*;
use super::{images, session};

macro_rules! on_current {
    ($owner:literal, $target:expr, $($name:literal $(as $method:literal)?)*) => {
        natives! { $(
            #[doc = "Calls the current"]
            #[doc = $owner]
            Subset concat!($name, "(*args, **kwargs)") => |vm: &mut Vm, Rest(args): Rest, keywords: Dict| {
                forward(vm, $target, [$($method,)? $name][0], args, keywords)
            }, Itself;
        )* }
    };
}

pub(super) static ON_AXES: &[Native] = on_current! { "axes.", |vm| Fig::open(vm)?.current(vm)?.value(),
    "plot" "bar" "barh" "hist" "scatter" "pie" "boxplot" "violinplot" "imshow" "matshow" "pcolormesh" "pcolor" "hist2d"
    "errorbar" "step" "stackplot" "fill_between" "fill_betweenx" "loglog" "semilogx" "semilogy" "axhline" "axvline" "axhspan"
    "axvspan" "hlines" "vlines" "text" "annotate" "bar_label" "legend" "grid" "axis" "margins" "autoscale" "twinx" "twiny"
    "tick_params" "ticklabel_format" "locator_params" "minorticks_on" "minorticks_off" "fill" "broken_barh" "ecdf" "stem"
    "box" as "set_frame_on" "title" as "set_title"
    "xlabel" as "set_xlabel" "ylabel" as "set_ylabel" "xscale" as "set_xscale" "yscale" as "set_yscale"
};

pub(super) static ON_FIGURE: &[Native] = on_current! { "figure.", |vm| Fig::open(vm)?.value(),
    "gca" "suptitle" "colorbar" "tight_layout" "subplots_adjust" "clf" "delaxes" "figtext" as "text" "figlegend" as "legend"
};

fn forward(
    vm: &mut Vm,
    target: fn(&mut Vm) -> Result<Value>,
    name: &str,
    args: &[Value],
    keywords: Dict,
) -> Result<Value> {
    let method = target(vm).and_then(|target| vm.get_attr(&target, name))?;
    vm.call_spreading(&method, args, keywords)
}

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// A new figure, or the open one with this number. It takes `dpi` and `facecolor`.
    Subset "figure(num=None, figsize=None, **kwargs)" => |vm: &mut Vm, which: &Value, size: &Value, options: Options| match find(vm, which)? {
        Some(figure) => Session::enter(vm)?.make_current(vm, &figure).and_then(|()| Fig(figure).value()),
        None => vm.try_index(which).and_then(|number| Fig::new(vm, number, options.or("figsize", size.clone())?))?.value(),
    };
    /// A new figure and its grid of axes. It takes what `figure` and `Figure.subplots` do.
    Subset "subplots(nrows=1, ncols=1, **kwargs)" => |vm: &mut Vm, rows, columns, mut options: Options| {
        let mut for_figure = Options::default();
        for name in ["figsize", "dpi", "facecolor", "edgecolor", "num"] {
            for_figure = for_figure.or(name, options.take(name))?;
        }
        let fig = Fig::new(vm, None, for_figure)?;
        let axes = fig.subplots(vm, [columns, rows], &mut options)?;
        options.finish(vm, "subplots").and_then(|()| Ok((fig.value()?, axes)))
    };
    /// The axes at a place in a grid, which is made if there is none.
    Subset "subplot(*args, **kwargs)" => |vm: &mut Vm, Rest(args): Rest, options: Options| {
        let fig = Fig::open(vm)?;
        let wanted = cell(vm, &fig, args)?;
        vm.charge(fig.0.get().axes.len())?;
        let known = fig.0.get().axes.iter().find(|axes| matches!(axes.get().place, Place::Cell(own) if own == wanted)).cloned();
        match known.filter(|_| options.is_empty()) {
            Some(axes) => make_current(vm, fig.ax(&axes)).and_then(|()| fig.ax(&axes).value()),
            None => fig.add_with_options(vm, Place::Cell(wanted), options),
        }
    };
    /// An axes that spans cells of a grid.
    Subset "subplot2grid(shape, loc, rowspan=1, colspan=1, **kwargs)" => |vm: &mut Vm, shape: Data, at: Data, rows: f64, columns: f64, options| {
        let (fig, grid) = (Fig::open(vm)?, Grid::new(vm, [shape.at(1) as i64, shape.at(0) as i64], Options::default())?);
        let span = [(at.at(1), columns), (at.at(0), rows)].map(|(first, count)| [first as usize, (first + count.max(1.0)) as usize]);
        match grid.cell(&fig, span) {
            cell if cell.iter().all(|[low, high]| low < high) => fig.add_with_options(vm, Place::Cell(cell), options),
            _ => Err(Error::index_error("index is out of bounds for the grid")),
        }
    };
    /// A new axes, at `[left, bottom, width, height]` if that is given.
    Subset "axes(arg=None, **kwargs)" => |vm: &mut Vm, bounds: Option<&Value>, options| {
        let place = bounds.map_or(Ok(Place::Cell(WHOLE)), |bounds| shares(vm, bounds).map(Place::Free))?;
        Fig::open(vm)?.add_with_options(vm, place, options)
    };
    /// The current figure.
    Subset "gcf()" => |vm: &mut Vm| Fig::open(vm)?.value();
    /// Makes an axes the current one.
    Subset "sca(ax)" => make_current;
    /// The numbers of the open figures.
    Subset "get_fignums()" => |vm: &mut Vm| list(Session::enter(vm)?.figures(vm)?.iter().map(|figure| Ok(Value::int(figure.get().number))));
    /// Makes an artifact of each open figure that is not one yet, and closes them, as a notebook does.
    Subset "show(*, block=None)" => |vm: &mut Vm, _: &Value| Session::enter(vm)?.show(vm);
    /// Saves the current figure, or else the one that was last shown.
    Subset "savefig(fname, **kwargs)" => |vm: &mut Vm, target: &Value, options| {
        let fig = Session::enter(vm)?.current_or_shown().map_or_else(|| Fig::open(vm), |figure| Ok(Fig(figure)))?;
        session::save(vm, fig, target, options)
    };
    /// Closes the current figure, another, or `"all"`. One that was neither shown nor saved still becomes an artifact.
    Subset "close(fig=None)" => |vm: &mut Vm, which: &Value| {
        let session = Session::enter(vm)?;
        let chosen = match which.as_str() {
            Some("all") => session.figures(vm)?,
            _ => MeteredVec::from_slice(if which.is_none() { session.current() } else { find(vm, which)? }.as_slice())?,
        };
        chosen.iter().try_for_each(|figure| session.close(vm, figure))
    };
    /// Gets or sets the limits of x.
    Subset "xlim(*args, **kwargs)" => limits::<X>, Itself;
    /// Gets or sets the limits of y.
    Subset "ylim(*args, **kwargs)" => limits::<Y>, Itself;
    /// Places, names and styles the ticks on x. It returns their places and labels.
    Subset "xticks(ticks=None, labels=None, **kwargs)" => ticks::<X>;
    /// The same on y.
    Subset "yticks(ticks=None, labels=None, **kwargs)" => ticks::<Y>;
    /// Sets the ends of the latest colour scale.
    Subset "clim(vmin=None, vmax=None)" => |vm: &mut Vm, low: &Value, high: &Value| {
        let image = Fig::open(vm).and_then(|fig| images::latest_mapped(vm, &fig))?;
        Options::default().or("clim", Value::pair(low.clone(), high.clone())?)?.apply(vm, &image.mark)
    };
    /// Sets properties on one object or on many.
    Subset "setp(obj, *args, **kwargs)" => |vm: &mut Vm, objects: &Value, Rest(pairs): Rest, options| {
        let options = pairs.chunks(2).try_fold(options, |all: Options, pair| all.or(&word(&pair[0])?, pair.get(1).cloned()))?;
        for_each_leaf(vm, objects, &mut |vm, object| options.call(vm, object, "set", &[]).map(drop))
    };
    /// Does nothing, since there is no window.
    Subset "ioff()" => |_: &mut Vm| Ok(());
    /// Does nothing, since figures are drawn when they are done.
    Subset "draw()" => |_: &mut Vm| Ok(());
    /// Does nothing, since there is one way of drawing.
    Subset "switch_backend(newbackend)" => |_: &mut Vm, _: &str| Ok(());
};

/// The figure that is given, or the open one with a number.
fn find(vm: &mut Vm, which: &Value) -> Hook<Node<Figure>> {
    let (figures, number) = (Session::enter(vm)?.figures(vm)?, vm.try_index(which)?);
    Ok(which
        .downcast::<Fig>()
        .map(|fig| &fig.0)
        .or_else(|| figures.iter().find(|figure| Some(figure.get().number) == number))
        .cloned())
}

fn make_current(vm: &mut Vm, ax: Ax) -> Result<()> {
    ax.figure.edit().current = Some(ax.axes);
    Session::enter(vm)?.make_current(vm, &ax.figure)
}

fn limits<const D: usize>(vm: &mut Vm, Rest(args): Rest, keywords: Dict) -> Result<Value> {
    let name = if args.is_empty() && keywords.len() == 0 { ["get_xlim", "get_ylim"] } else { ["set_xlim", "set_ylim"] };
    forward(vm, |vm| Fig::open(vm)?.current(vm)?.value(), name[D], args, keywords)
}

fn ticks<const D: usize>(
    vm: &mut Vm,
    ticks: Option<&Value>,
    labels: Option<&Value>,
    options: Options,
) -> Result<(Value, Value)> {
    let ax = Fig::open(vm)?.current(vm)?.value()?;
    let side = Side(handle(vm, &ax)?, D);
    match (ticks, labels) {
        (Some(ticks), _) => set_ticks(vm, side.clone(), ticks, labels, options).map(drop)?,
        (None, Some(_)) => {
            return Err(Error::type_error("xticks(): Parameter 'labels' can't be set without setting 'ticks'"));
        }
        (None, None) => side.style_labels(vm, 0, &options)?,
    }
    Ok((get_ticks(vm, side.clone())?, get_labels(vm, side)?))
}
