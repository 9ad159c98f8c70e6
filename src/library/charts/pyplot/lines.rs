//! Lines, points, error bars and guides.

use std::rc::Rc;

use super::artists::Container;
use super::colours::{mapping, try_colour};
use super::prelude::*;
use super::properties::apply_format;

pub(super) static METHODS: &[Native] = natives! {
    /// Lines and markers from `y`, `x, y` or `x, y, fmt`, as many times over as wanted. A table gives a line for each column.
    Subset "plot(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| plot(vm, &ax, args, options, [false; 2]);
    /// The same with a log scale for x.
    Subset "semilogx(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| plot(vm, &ax, args, options, [true, false]);
    /// The same with a log scale for y.
    Subset "semilogy(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| plot(vm, &ax, args, options, [false, true]);
    /// The same with two log scales.
    Subset "loglog(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| plot(vm, &ax, args, options, [true; 2]);
    /// A line of steps. `where` is `pre`, `mid` or `post`.
    Subset "step(self, *args, where='pre', **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, place: &str, options: Options| {
        plot(vm, &ax, args, options.or("drawstyle", Value::str(&format!("steps-{place:.20}"))?)?, [false; 2])
    };
    /// The share of the values at or below each, as steps.
    Subset "ecdf(self, x, **kwargs)" => |vm: &mut Vm, ax: Ax, data: Data, options: Options| {
        if data.len() == 0 || data.values.iter().any(|value| value.is_nan()) {
            return Err(Error::value_error("ecdf() needs some values, and does not support NaNs"));
        }
        let mut sorted = MeteredVec::from_slice(&data.values)?;
        vm.charge(sorted.len() * (2 + sorted.len().ilog2() as usize))?;
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.insert(0, sorted[0])?;
        let shares = numbers((0..=data.len()).map(|count| count as f64 / data.len() as f64))?;
        let points = [array(vm, &sorted, false, Origin::NONE)?, array(vm, &shares, false, Origin::NONE)?];
        ax.scale(Y).edit().stick(&[0.0, 1.0]);
        Ok(plot(vm, &ax, &points, options.or("drawstyle", Value::str("steps-post")?)?, [false; 2])?.pop())
    };
    /// Markers on stalks. It takes `linefmt`, `markerfmt`, `basefmt`, `bottom` and `label`, and returns those three lines.
    Subset "stem(self, x, y, **kwargs)" => |vm: &mut Vm, ax: Ax, x: &Value, y: &Value, mut options: Options| {
        let (base, points) = (options.take("bottom").unwrap_or(Value::int(0)), ax.read(vm, X, x)?.values);
        let mut format = |name: &str, usual: &str| options.take(name).map_or_else(|| Value::str(usual), Ok);
        let (for_stalks, for_heads, for_base) = (format("linefmt", "C0-")?, format("markerfmt", "C0o")?, format("basefmt", "C3-")?);
        let mut look = ax.line_look();
        apply_format(vm, &mut look, &word(&for_stalks)?)?;
        let stalks = rules::<X>(vm, ax.clone(), x, &base, y, &Value::tuple(look.colour.0.map(Value::float))?, Options::default())?;
        let ends = array(vm, &range_of(points.iter().copied()).unwrap_or([f64::NAN; 2]), false, Origin::NONE)?;
        let floor = plot(vm, &ax, &[ends, Value::pair(base.clone(), base)?, for_base], Options::default(), [false; 2])?.pop();
        Ok((plot(vm, &ax, &[x.clone(), y.clone(), for_heads], options, [false; 2])?.pop(), stalks, floor))
    };
    /// Points. `s` is their area, and `c` their colours or the values for `cmap`, `norm`, `vmin` and `vmax`.
    Subset "scatter(self, x, y, s=None, c=None, **kwargs)" => scatter;
    /// A line or points with error bars. It takes `fmt`, `ecolor`, `elinewidth`, `capsize` and `capthick`.
    Subset "errorbar(self, x, y, yerr=None, xerr=None, **kwargs)" => errorbar;
    /// A level line across the axes.
    Subset "axhline(self, y=0, xmin=0, xmax=1, **kwargs)" => guide::<Y>;
    /// An upright line across the axes.
    Subset "axvline(self, x=0, ymin=0, ymax=1, **kwargs)" => guide::<X>;
    /// A level band across the axes.
    Subset "axhspan(self, ymin, ymax, xmin=0, xmax=1, **kwargs)" => band::<Y>;
    /// An upright band across the axes.
    Subset "axvspan(self, xmin, xmax, ymin=0, ymax=1, **kwargs)" => band::<X>;
    /// Level lines between two ends.
    Subset "hlines(self, y, xmin, xmax, colors=None, **kwargs)" => rules::<Y>;
    /// Upright lines between two ends.
    Subset "vlines(self, x, ymin, ymax, colors=None, **kwargs)" => rules::<X>;
};

pub(super) fn xy(points: &[Numbers; 2]) -> [SeriesColumn; 2] {
    [("x", points[X].clone(), Some(X)), ("y", points[Y].clone(), Some(Y))]
}

/// The coordinates of some points, as a list for each direction.
pub(super) fn unzipped(points: &[Point]) -> Result<[Numbers; 2]> {
    Ok([numbers(points.iter().map(|point| point[X]))?, numbers(points.iter().map(|point| point[Y]))?])
}

fn line_look(vm: &mut Vm, ax: &Ax, format: &str, options: &Options) -> Result<Look> {
    let mut look = ax.line_look();
    if !apply_format(vm, &mut look, format)? && !options.has("color c") {
        look.colour = ax.next_colour(false);
    }
    Ok(look)
}

fn plot(vm: &mut Vm, ax: &Ax, mut args: &[Value], mut options: Options, are_log: [bool; 2]) -> Result<Items> {
    let (given, mut lines) = (options.take("label"), Items::new());
    if options.has("data") {
        return Err(Error::unsupported("the argument `data` of `plot`"));
    }
    while !args.is_empty() {
        let (x, y, format, count) = match args {
            [y] => (None, y, "", 1),
            [y, format, ..] if let Some(format) = format.as_str() => (None, y, format, 2),
            [x, y, format, ..] if let Some(format) = format.as_str() => (Some(x), y, format, 3),
            [x, y, ..] => (Some(x), y, "", 2),
            [] => break,
        };
        args = &args[count..];
        vm.charge(300)?;
        let index = y
            .as_object()
            .filter(|_| x.is_none() && is_among(y.type_name(), "Series DataFrame"))
            .map(|_| vm.get_attr(y, "index"));
        let x = x.or(index.transpose()?.as_ref()).map(|x| ax.read(vm, X, x)).transpose()?;
        let y = ax.read(vm, Y, y)?;
        let rows = |data: &Data| data.shape.first().copied().unwrap_or(1);
        let x = x.map_or_else(|| Data::of((0..rows(&y)).map(|at| at as f64)), Ok)?;
        let (xs, ys) = (x.columns()?, y.columns()?);
        if rows(&x) != rows(&y) || xs.len() != ys.len() && xs.len().min(ys.len()) > 1 {
            let shapes = format!("{} and {}", x.shape_text(), y.shape_text());
            return Err(Error::value_error(format!(
                "x and y must have same first dimension, but have shapes {shapes}"
            )));
        }
        let count = xs.len().max(ys.len());
        let labels = if count > 1 { one_or_many(vm, given.clone())? } else { Items::from_slice(given.as_slice())? };
        for (at, (xs, ys)) in xs.iter().cycle().zip(ys.iter().cycle()).take(count).enumerate() {
            let (points, look) = ([xs.clone(), ys.clone()], line_look(vm, ax, format, &options)?);
            let mark =
                Mark { has_integers: [x.are_integers, y.are_integers], ..Mark::new(Shape::Line(points.clone()), look) };
            let mark = options.copy()?.or("label", cycled(&labels, at))?.styled(vm, mark)?;
            let kind = if mark.look.dashes.is_some() { "line" } else { "scatter" };
            lines.push(ax.add_series(vm, kind, mark, &xy(&points))?)?;
        }
    }
    [X, Y].into_iter().filter(|&d| are_log[d]).for_each(|d| ax.scale(d).edit().log = Some(10.0));
    Ok(lines)
}

fn scatter(
    vm: &mut Vm,
    ax: Ax,
    x: &Value,
    y: &Value,
    sizes: Option<Data>,
    given: Option<&Value>,
    mut options: Options,
) -> Result<Value> {
    let points = [ax.read(vm, X, x)?.values, ax.read(vm, Y, y)?.values];
    let (count, mut columns) = (points[X].len(), xy(&points).to_vec());
    if points[Y].len() != count {
        return Err(Error::value_error("x and y must be the same size"));
    } else if let Some(sizes) = sizes.as_ref().filter(|sizes| sizes.len() != 1 && sizes.len() != count) {
        return Err(Error::value_error(format!(
            "s (size {}) cannot be broadcast to match x and y (size {count})",
            sizes.len()
        )));
    }
    columns.extend(sizes.iter().filter(|sizes| sizes.len() > 1).map(|sizes| ("size", sizes.values.clone(), None)));
    let fill = match given {
        Some(given) => point_colours(vm, given, count, &mut options)?,
        None if options.has("color facecolor facecolors fc") => Fill::Colours(Shared::default()),
        None => Fill::Colours(Rc::new(MeteredVec::filled(ax.next_colour(true), 1)?)),
    };
    if let Fill::Mapped(values, _) = &fill {
        columns.push(("value", values.clone(), None));
    }
    // As in matplotlib, they mean nothing without values to map.
    options.skip("cmap norm vmin vmax");
    let shape = Shape::Dots {
        points,
        sizes: sizes.map(|sizes| sizes.values).unwrap_or_default(),
        fill,
        edges: Shared::default(),
    };
    let mark = options.styled(vm, Mark::new(shape, Look { marker_size: ax.theme().marker_size, ..Look::default() }))?;
    ax.add_series(vm, "scatter", mark, &columns)
}

/// As many numbers as points are values to map, even if they could be the channels of one colour.
fn point_colours(vm: &mut Vm, given: &Value, count: usize, options: &mut Options) -> Result<Fill> {
    let first = if is_sequence(given) { vm.iterate(given)?.next(vm)? } else { Some(given.clone()) };
    let are_numbers = first.is_none_or(|first| first.as_str().is_none() && !is_sequence(&first));
    let len = match are_numbers.then(|| Data::plain(vm, given)).transpose()? {
        Some(data) if data.len() == count => {
            return Ok(Fill::Mapped(data.values.clone(), mapping(vm, options, &data.values)?));
        }
        Some(data) if try_colour(vm, given)?.is_none() => data.len(),
        _ => match colours(vm, given)? {
            all if all.len() == 1 || all.len() == count => return Ok(Fill::Colours(all)),
            all => all.len(),
        },
    };
    Err(Error::value_error(format!(
        "'c' argument has {len} elements, which is inconsistent with 'x' and 'y' with size {count}."
    )))
}

/// The error bars of some points.
#[derive(Default)]
pub(super) struct ErrorBars {
    /// Each bar's line, and then its caps.
    pub(super) marks: Vec<Node<Mark>>,
    /// For each direction, the low ends and the high ends.
    pub(super) ends: [Option<[Numbers; 2]>; 2],
}

impl ErrorBars {
    /// Takes `xerr`, `yerr` and what styles them from the options.
    pub(super) fn draw(
        vm: &mut Vm,
        ax: &Ax,
        points: &[Numbers; 2],
        like: &Look,
        options: &mut Options,
    ) -> Result<Self> {
        let look = Look {
            colour: options.colour(vm, "ecolor")?.unwrap_or(like.colour),
            width: options.number(vm, "elinewidth", 0.0..=200.0)?.unwrap_or(like.width),
            marker_size: 2.0 * options.number(vm, "capsize", 0.0..=200.0)?.unwrap_or(0.0),
            marker_edge_width: options.number(vm, "capthick", 0.0..=200.0)?.unwrap_or(1.0),
            alpha: like.alpha,
            z: like.z,
            ..Look::default()
        };
        let (mut bars, count) = (Self::default(), points[X].len());
        for (d, name) in [(X, "xerr"), (Y, "yerr")] {
            let Some(errors) = options.take(name).map(|errors| ax.lengths(vm, d, &errors)).transpose()? else {
                continue;
            };
            let (is_pair, len) = (matches!(errors.shape[..], [2, _]), errors.shape.last().copied().unwrap_or(1));
            if errors.len() != len * (1 + usize::from(is_pair)) || len != 1 && len != count {
                return Err(Error::value_error(format!(
                    "'{name}' (shape: {}) must be a scalar or a 1D or (2, n) array-like whose shape matches '{}' (shape: ({count},))",
                    errors.shape_text(),
                    &name[..1]
                )));
            } else if errors.values.iter().any(|&error| error < 0.0) {
                return Err(Error::value_error(format!("'{name}' must not contain negative values")));
            }
            let end = |end: usize, at: usize| points[d][at] + [-1.0, 1.0][end] * errors.at(end * len + at % len);
            let along = numbers((0..count).flat_map(|at| [end(0, at), end(1, at), f64::NAN]))?;
            let shape = Shape::Line(oriented(d, along, numbers(points[1 - d].iter().flat_map(|&at| [at; 3]))?));
            let caps = Look { dashes: None, marker: Some(Marker(['|', '_'][d])), ..look.clone() };
            bars.marks
                .extend([ax.add(vm, Mark::new(shape.clone(), look.clone()))?, ax.add(vm, Mark::new(shape, caps))?]);
            bars.ends[d] = Some([numbers((0..count).map(|at| end(0, at)))?, numbers((0..count).map(|at| end(1, at)))?]);
        }
        Ok(bars)
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = SeriesColumn> {
        let names = [["x_low", "x_high"], ["y_low", "y_high"]];
        let of = move |d: usize| {
            self.ends[d].iter().flatten().zip(names[d]).map(move |(ends, name)| (name, ends.clone(), Some(d)))
        };
        of(X).chain(of(Y))
    }
}

fn errorbar(
    vm: &mut Vm,
    ax: Ax,
    x: &Value,
    y: &Value,
    yerr: &Value,
    xerr: &Value,
    mut options: Options,
) -> Result<Value> {
    vm.charge(600)?;
    let (x, y) = (ax.read(vm, X, x)?, ax.read(vm, Y, y)?);
    if x.len() != y.len() {
        return Err(Error::value_error("'x' and 'y' must have the same size"));
    }
    let (points, format) = ([x.values, y.values], options.word("fmt")?.unwrap_or_default());
    let is_bare = format.eq_ignore_ascii_case("none");
    let mut for_bars = Options::default().or("xerr", xerr.clone())?.or("yerr", yerr.clone())?;
    for name in ["ecolor", "elinewidth", "capsize", "capthick"] {
        for_bars = for_bars.or(name, options.take(name))?;
    }
    let look = line_look(vm, &ax, if is_bare { "" } else { &format }, &options)?;
    let mut mark = options.styled(vm, Mark::new(Shape::Line(points.clone()), look))?;
    let bars = ErrorBars::draw(vm, &ax, &points, &mark.look, &mut for_bars)?;
    (mark.look.has_errors, mark.look.dashes) =
        (bars.ends.each_ref().map(Option::is_some), mark.look.dashes.filter(|_| !is_bare));
    let (line, columns) = (ax.add(vm, mark)?, xy(&points).into_iter().chain(bars.columns()).collect::<Vec<_>>());
    Container::of(&ax, &ax.record("errorbar", &line, &bars.marks, &columns)?)
}

fn add_guide(
    vm: &mut Vm,
    ax: &Ax,
    direction: usize,
    mut mark: Mark,
    positions: &[f64],
    options: Options,
) -> Result<Value> {
    (mark.look.space, mark.is_backdrop) = (oriented(direction, Space::Data, Space::Axes), true);
    let mark = options.styled(vm, mark)?;
    ax.add_series(vm, "guide", mark, &[(["x", "y"][direction], numbers(positions.iter().copied())?, Some(direction))])
}

fn guide<const D: usize>(vm: &mut Vm, ax: Ax, at: &Value, from: f64, to: f64, options: Options) -> Result<Value> {
    let at = ax.position(vm, D, at)?;
    let shape = Shape::Line(oriented(D, numbers([at; 2])?, numbers([from, to])?));
    add_guide(vm, &ax, D, Mark::new(shape, ax.line_look()), &[at], options)
}

fn band<const D: usize>(
    vm: &mut Vm,
    ax: Ax,
    low: &Value,
    high: &Value,
    from: f64,
    to: f64,
    options: Options,
) -> Result<Value> {
    let [low, high] = [ax.position(vm, D, low)?, ax.position(vm, D, high)?];
    let shape = Shape::rectangle(oriented(D, low, from), oriented(D, high - low, to - from));
    add_guide(
        vm,
        &ax,
        D,
        Mark::new(shape, Look { colour: ax.theme().colour(0), ..Look::default() }),
        &[low, high],
        options,
    )
}

fn rules<const D: usize>(
    vm: &mut Vm,
    ax: Ax,
    at: &Value,
    from: &Value,
    to: &Value,
    given: &Value,
    options: Options,
) -> Result<Value> {
    let (at, from, to) = (ax.read(vm, D, at)?, ax.read(vm, 1 - D, from)?, ax.read(vm, 1 - D, to)?);
    let (count, mut options) =
        (Data::common_len(&[("position", &at), ("min", &from), ("max", &to)])?, options.or("color", given.clone())?);
    let palette = options.take("color").map(|given| colours(vm, &given)).transpose()?.unwrap_or_default();
    let mut plain = options.styled(vm, Mark::new(Shape::Line(Default::default()), ax.line_look()))?;
    let mut first = None;
    // One mark for each colour.
    for start in 0..palette.len().clamp(1, count.max(1)) {
        let own = || (start..count).step_by(palette.len().max(1));
        let across = numbers(own().flat_map(|number| [from.at(number), to.at(number), f64::NAN]))?;
        plain.shape = Shape::Line(oriented(D, numbers(own().flat_map(|number| [at.at(number); 3]))?, across));
        plain.look.colour = cycled(&palette, start).unwrap_or(plain.look.colour);
        first.get_or_insert(ax.add(vm, plain.clone())?);
        plain.look.label = Words::default();
    }
    let Some(first) = first else { return Ok(Value::NONE) };
    let columns =
        [(["x", "y"][D], at.values, Some(D)), ("from", from.values, Some(1 - D)), ("to", to.values, Some(1 - D))];
    ax.record("rules", &first, &[], &columns).and_then(|_| ax.artist(&first))
}
