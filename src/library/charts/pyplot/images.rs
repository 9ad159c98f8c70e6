//! Heat maps and colour bars.

use std::rc::Rc;

use super::artists::{ARTIST, Spines};
use super::colours::{Map, Normalizer, coloured, mapping};
use super::handles::handle_argument;
use super::prelude::*;
use super::ticks;
use crate::library::charts::call_library;
use crate::library::science::numpy::Array;

pub(super) static METHODS: &[Native] = natives! {
    /// A table of values as coloured cells, or one of RGB colours. It takes `cmap`, `norm`, `vmin`, `vmax`, `aspect`,
    /// `origin` and `extent`.
    Subset "imshow(self, X, cmap=None, **kwargs)" => |vm: &mut Vm, ax: Ax, data, map: &Value, options: Options| imshow(vm, &ax, data, options.or("cmap", map.clone())?);
    /// The same, with the x labels on top.
    Subset "matshow(self, Z, **kwargs)" => |vm: &mut Vm, ax: Ax, data, options| {
        imshow(vm, &ax, data, options).inspect(|_| ax.axes.edit().axis[X].move_ticks(1))
    };
    /// Coloured cells from `C` or `X, Y, C`, where `X` and `Y` are lists of the cells' edges or centres.
    Subset "pcolormesh(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| mesh(vm, &ax, args, options);
    /// The same.
    Subset "pcolor(self, *args, **kwargs)" => |vm: &mut Vm, ax: Ax, Rest(args): Rest, options| mesh(vm, &ax, args, options);
    /// The counts of points in a grid of bins, as coloured cells. It takes `range`, `density` and `weights`.
    Subset "hist2d(self, x, y, bins=10, **kwargs)" => |vm: &mut Vm, ax: Ax, x: &Value, y: &Value, bins: &Value, mut options: Options| {
        vm.charge(400)?;
        let others = ["range", "density", "weights"].map(|name| options.take(name).unwrap_or(Value::NONE));
        let counted = call_library(vm, "numpy", "histogram2d", &[[x, y, bins].map(Value::clone), others].concat())?;
        let [counts, xs, ys] = unpack(vm, &counted)?;
        let by_row = Value::object(Array::from_value(vm, &counts)?.transposed(vm)?)?;
        let image = mesh(vm, &ax, &[xs.clone(), ys.clone(), by_row], options)?;
        Value::tuple([counts, xs, ys, image])
    };
};

pub(super) static MAPPABLE: NativeType =
    NativeType::new("matplotlib.cm", "ScalarMappable", &MAPPABLE_TABLE).extending(&ARTIST);

static MAPPABLE_TABLE: Table = Table {
    natives: &[natives! {
        /// A colour scale for a colour bar that no image has.
        Subset "ScalarMappable(norm=None, cmap=None)" => |vm: &mut Vm, norm: &Value, map: &Value| {
            let mapping = mapping(vm, &mut Options::default().or("norm", norm.clone())?.or("cmap", map.clone())?, &[])?;
            Artist::loose(Mark::new(Shape::Cells { edges: Default::default(), fill: Fill::Mapped(Rc::default(), mapping) }, Look::default()))
        };
        /// The colour of each value.
        Subset "to_rgba(self, x)" => |vm: &mut Vm, image, data: Data| {
            let mapping = mapping_of(&image)?;
            mapping.edit().norm.fit(&data.values);
            coloured(vm, &data, |value| mapping.get().colour(value))
        };
        /// The values at the ends of the colour scale.
        ///
        /// Differs: they are floats even for an image of integers.
        Subset "get_clim(self)" => |_: &mut Vm, image| Value::tuple(mapping_of(&image)?.get().norm.range().map(Value::float));
        /// A copy of its `Normalize`.
        Getter "norm(self)" => |_: &mut Vm, image| Ok(Normalizer(mapping_of(&image)?.get().norm.into()));
        /// A copy of its colour map.
        Getter "cmap(self)" => |_: &mut Vm, image| Ok(Map(mapping_of(&image)?.get().map.clone().into()));
    }],
    operators: "",
    lacks: "colorbar",
};

fn mapping_of(artist: &Artist) -> Result<Node<Mapping>> {
    artist
        .mark
        .get()
        .shape
        .mapping()
        .ok_or_else(|| Error::unsupported("a colour scale for marks whose colours are not mapped from values"))
}

fn add_cells(vm: &mut Vm, ax: &Ax, edges: [Numbers; 2], fill: Fill, options: Options) -> Result<Value> {
    let mut columns = vec![("x_edges", edges[X].clone(), None), ("y_edges", edges[Y].clone(), None)];
    if let Fill::Mapped(values, _) = &fill {
        columns.push(("value", values.clone(), None));
    }
    [X, Y].into_iter().for_each(|d| ax.scale(d).edit().stick(&edges[d]));
    let mark = options.styled(vm, Mark::new(Shape::Cells { edges, fill }, Look { z: 0.0, ..Look::default() }))?;
    ax.axes.edit().axis.iter_mut().for_each(|axis| axis.ticks[0].grid.is_visible = false);
    ax.add_series(vm, "heatmap", mark, &columns)
}

fn imshow(vm: &mut Vm, ax: &Ax, data: Data, mut options: Options) -> Result<Value> {
    let (counts, fill) = match data.shape[..] {
        [rows, columns] => {
            ([columns, rows], Fill::Mapped(data.values.clone(), mapping(vm, &mut options, &data.values)?))
        }
        [rows, columns, channels @ (3 | 4)] => {
            let level = |value: &f64| (value / if data.are_integers { 255.0 } else { 1.0 }).clamp(0.0, 1.0);
            let pixels = data
                .values
                .chunks_exact(channels)
                .map(|pixel| Colour([0, 1, 2, 3].map(|at| pixel.get(at).map_or(1.0, level))));
            ([columns, rows], Fill::Colours(Rc::new(MeteredVec::from_exact(pixels)?)))
        }
        _ => return Err(Error::type_error(format!("Invalid shape {} for image data", data.shape_text()))),
    };
    let starts_low = options.choice("origin", &[("upper", false), ("lower", true)])?.unwrap_or(false);
    let mut extent = counts.map(|count| [-0.5, count as f64 - 0.5]);
    if let Some(given) = options.take("extent") {
        for (at, edge) in unpack::<4>(vm, &given)?.iter().enumerate() {
            extent[at / 2][at % 2] = ax.position(vm, at / 2, edge)?;
        }
    } else if !starts_low {
        extent[Y].reverse();
    }
    if !extent.as_flattened().iter().all(|edge| edge.is_finite()) {
        return Err(Error::value_error("Axis limits cannot be NaN or Inf"));
    }
    let edges = |d: usize| {
        let [from, to] = if d == Y && !starts_low { [extent[Y][1], extent[Y][0]] } else { extent[d] };
        even_edges(from, to, counts[d])
    };
    memory::check(8 * counts[X].saturating_add(counts[Y]))?;
    vm.charge(counts[X] + counts[Y])?;
    let (edges, aspect) = ([edges(X)?, edges(Y)?], options.take("aspect").map_or_else(|| Value::str("equal"), Ok)?);
    super::axes::set_aspect(vm, ax.clone(), &aspect, Options::default())?;
    if let Some(method) =
        options.word("interpolation")?.filter(|method| !is_among(method, "nearest none auto antialiased"))
    {
        remark_ignored(vm, &format!("interpolation='{method}'"));
    }
    for d in [X, Y] {
        let scale = ax.scale(d);
        let mut scale = scale.edit();
        (scale.limits, scale.is_whole) = (Some(extent[d]), (extent[d][1] - extent[d][0]).abs() == counts[d] as f64);
    }
    add_cells(vm, ax, edges, fill, options)
}

/// The edges of `count` equal parts.
fn even_edges(from: f64, to: f64, count: usize) -> Result<Numbers> {
    numbers((0..=count).map(|at| from + (to - from) * at as f64 / count.max(1) as f64))
}

fn mesh(vm: &mut Vm, ax: &Ax, args: &[Value], mut options: Options) -> Result<Value> {
    let ([data] | [_, _, data]) = args else {
        return Err(Error::type_error("pcolormesh() takes 1 or 3 positional arguments"));
    };
    let data = Data::plain(vm, data)?;
    let [rows @ (1..), columns @ (1..)] = data.shape[..] else {
        return Err(Error::value_error("C must be a 2D array with some values"));
    };
    let mut edges = |d: usize, count: usize| {
        let Some(given) = args.get(d).filter(|_| args.len() == 3) else { return even_edges(0.0, count as f64, count) };
        match ax.read(vm, d, given)? {
            given if given.shape.len() != 1 => Err(Error::unsupported("a grid of coordinates in `pcolormesh`")),
            given if given.len() == count + 1 => Ok(given.values),
            given if given.len() == count => {
                let gap = |at: usize| {
                    if count > 1 {
                        given.at(at.clamp(1, count - 1)) - given.at(at.clamp(1, count - 1) - 1)
                    } else {
                        1.0
                    }
                };
                numbers(
                    (0..count).map(|at| given.at(at) - gap(at) / 2.0).chain([given.at(count - 1) + gap(count) / 2.0]),
                )
            }
            _ => Err(Error::type_error(format!(
                "Dimensions of C {} are incompatible with X and/or Y",
                data.shape_text()
            ))),
        }
    };
    let edges = [edges(X, columns)?, edges(Y, rows)?];
    options.choice("shading", &[("auto flat nearest", ())])?;
    let fill = Fill::Mapped(data.values.clone(), mapping(vm, &mut options, &data.values)?);
    add_cells(vm, ax, edges, fill, options)
}

#[derive(Clone)]
pub(super) struct ColourBar {
    ax: Ax,
    direction: usize,
}

handle_argument!(ColourBar, "Colorbar", |bar| Some(&bar.ax.figure));

pub(super) static COLOUR_BAR: NativeType = NativeType::new("matplotlib.colorbar", "Colorbar", &COLOUR_BAR_TABLE);

static COLOUR_BAR_TABLE: Table = Table {
    natives: &[natives! {
        /// The axes that it is drawn on.
        Getter "ax(self)" => |_: &mut Vm, bar: ColourBar| bar.ax.value();
        /// Its border.
        Getter "outline(self)" => |_: &mut Vm, bar: ColourBar| Ok(Spines(bar.ax, [true; 4]));
        /// Names what the colours show.
        Subset "set_label(self, label, **kwargs)" => |vm: &mut Vm, bar: ColourBar, label: &Value, options| bar.set(vm, "label", label, options);
        /// Places the ticks. It takes `labels`.
        Subset "set_ticks(self, ticks, **kwargs)" => |vm: &mut Vm, bar: ColourBar, ticks: &Value, options| bar.set(vm, "ticks", ticks, options);
        /// Names the ticks.
        Subset "set_ticklabels(self, ticklabels, **kwargs)" => |vm: &mut Vm, bar: ColourBar, labels: &Value, options| bar.set(vm, "ticklabels", labels, options);
    }],
    operators: "",
    lacks: "add_lines cmap formatter get_ticks locator long_axis mappable minorticks_off minorticks_on norm remove set_alpha \
        solids update_normal update_ticks vmax vmin",
};

impl ColourBar {
    fn set(&self, vm: &mut Vm, what: &str, value: &Value, options: Options) -> Result<()> {
        options
            .call(
                vm,
                &self.ax.value()?,
                &format!("set_{}{what}", ["x", "y"][self.direction]),
                std::slice::from_ref(value),
            )
            .map(drop)
    }
}

impl Object for ColourBar {
    fn class() -> &'static NativeType {
        &COLOUR_BAR
    }
}

/// The latest mark whose colours are mapped, on the current axes if it has one.
pub(super) fn latest_mapped(vm: &mut Vm, fig: &Fig) -> Result<Artist> {
    let figure = fig.0.get();
    vm.charge(figure.mark_count())?;
    let found =
        figure.current.iter().chain(figure.axes.iter().rev()).filter(|axes| !axes.get().is_colour_bar).find_map(
            |axes| {
                let mark = axes.get().marks.iter().rfind(|mark| mark.get().shape.mapping().is_some()).cloned()?;
                Some(Artist { mark, figure: Some(fig.0.clone()), axes: Some(axes.clone()) })
            },
        );
    found.ok_or_else(|| Error::runtime_error("No mappable was found to use for colorbar creation."))
}

pub(super) fn colorbar(
    vm: &mut Vm,
    fig: Fig,
    image: Option<Artist>,
    own: Option<Ax>,
    beside: Option<&Value>,
    mut options: Options,
) -> Result<ColourBar> {
    let image = image.map_or_else(|| latest_mapped(vm, &fig), Ok)?;
    let side = options.choice("location", &[("left right", Y), ("top bottom", X)])?;
    let (mapping, direction) = (mapping_of(&image)?, side.map_or_else(|| options.orientation(vm), Ok)?);
    let shrink = options.number(vm, "shrink", 0.05..=1.0)?.unwrap_or(1.0);
    let aspect = options.number(vm, "aspect", 1.0..=200.0)?.unwrap_or(20.0);
    let mut hosts = MeteredVec::new();
    match beside {
        Some(given) => {
            super::axes::for_each_leaf(vm, given, &mut |vm, host| Ok(hosts.push(handle::<Ax>(vm, host)?.axes)?))?
        }
        None => image.axes.into_iter().try_for_each(|axes| hosts.push(axes))?,
    }
    let ax = match own {
        Some(ax) => ax,
        None if hosts.is_empty() => {
            return Err(Error::value_error(
                "Unable to determine Axes to steal space for Colorbar. Provide the *ax* argument.",
            ));
        }
        None => fig.add_axes(vm, Place::Beside { hosts: Rc::new(hosts), direction, shrink, aspect }, false)?,
    };
    let Mapping { map, norm } = mapping.get().clone();
    let (count, [low, high], is_log) =
        (map.colours.len().min(256), norm.range(), norm.stretch == Stretch::Log && norm.range()[0] > 0.0);
    let value_at = |part: f64| {
        if is_log { low * (high / low).powf(part / count as f64) } else { low + (high - low) * part / count as f64 }
    };
    let edges = oriented(direction, numbers((0..=count).map(|at| value_at(at as f64)))?, numbers([0.0, 1.0])?);
    let fill = Fill::Mapped(numbers((0..count).map(|at| value_at(at as f64 + 0.5)))?, mapping);
    [X, Y].into_iter().for_each(|d| ax.scale(d).edit().stick(&edges[d]));
    let alpha = image.mark.get().look.alpha;
    ax.add(vm, Mark::new(Shape::Cells { edges, fill }, Look { alpha, ..Look::default() }))?;
    {
        let (mut axes, side) = (ax.axes.edit(), usize::from(direction == Y));
        (axes.is_colour_bar, axes.axis[1 - direction].is_visible) = (true, false);
        let axis = &mut axes.axis[direction];
        axis.move_ticks(side);
        (axis.label_side, axis.ticks[0].grid.is_visible) = (side, false);
        let mut scale = axis.scale.edit();
        (scale.log, scale.is_whole) = (is_log.then_some(10.0), false);
    }
    let bar = ColourBar { ax, direction };
    for name in ["label", "ticks"] {
        options.take(name).map(|value| bar.set(vm, name, &value, Options::default())).transpose()?;
    }
    if let Some(format) = options.take("format") {
        let formatter = ticks::formatter(&format, true)?;
        bar.ax.scale(direction).edit().formatters[0] = formatter;
    }
    // The layout finds the room for it.
    options.skip("pad fraction orientation use_gridspec");
    options.finish(vm, "colorbar").map(|()| bar)
}
