//! The objects that drawing returns, from which scripts read sizes back and on which they set properties.

use super::handles::handle_argument;
use super::prelude::*;
use super::properties::set_property;
use super::{images, legends};

pub(super) static ARTIST: NativeType = NativeType::new("matplotlib.artist", "Artist", &TABLE);
pub(super) static LINE: NativeType = NativeType::new("matplotlib.lines", "Line2D", &LINE_TABLE).extending(&ARTIST);
pub(super) static PATCH: NativeType = NativeType::new("matplotlib.patches", "Patch", &PATCH_TABLE).extending(&ARTIST);
pub(super) static RECTANGLE: NativeType =
    NativeType::new("matplotlib.patches", "Rectangle", &RECTANGLE_TABLE).extending(&PATCH);
pub(super) static CIRCLE: NativeType = NativeType::new("matplotlib.patches", "Circle", &CIRCLE_TABLE).extending(&PATCH);
pub(super) static WEDGE: NativeType = NativeType::new("matplotlib.patches", "Wedge", &WEDGE_TABLE).extending(&PATCH);
pub(super) static TEXT: NativeType = NativeType::new("matplotlib.text", "Text", &TEXT_TABLE).extending(&ARTIST);
pub(super) static COLLECTION: NativeType =
    NativeType::new("matplotlib.collections", "PathCollection", &COLLECTION_TABLE).extending(&images::MAPPABLE);
pub(super) static CONTAINER: NativeType =
    NativeType::new("matplotlib.container", "BarContainer", &CONTAINER_TABLE).extending(&types::TUPLE);
static ERROR_BARS: NativeType =
    NativeType::new("matplotlib.container", "ErrorbarContainer", &CONTAINER_TABLE).extending(&types::TUPLE);
pub(super) static SPINES: NativeType = NativeType::new("matplotlib.spines", "Spines", &SPINES_TABLE);

pub(super) fn class_of(shape: &Shape) -> &'static NativeType {
    match shape {
        Shape::None | Shape::Spine { .. } | Shape::Polygon(_) => &PATCH,
        Shape::Line(_) => &LINE,
        Shape::Rectangle { .. } => &RECTANGLE,
        Shape::Wedge { .. } => &WEDGE,
        Shape::Dots { .. } => &COLLECTION,
        Shape::Cells { .. } => &images::MAPPABLE,
        Shape::Text { .. } => &TEXT,
    }
}

static TABLE: Table = Table {
    natives: &[natives! {
        /// Sets properties, each of which also has a `set_` method. [Charts](../charts.md#properties) lists them.
        Subset "set(self, **kwargs)" => |vm: &mut Vm, artist: Artist, options: Options| options.apply(vm, &artist.mark);
        /// Its label for the legend.
        Subset "get_label(self)" => |_: &mut Vm, artist: Artist| Value::str(&artist.mark.get().look.label);
        /// The colour of a line or a text.
        ///
        /// Differs: it is always a tuple of red, green and blue, however it was given.
        Subset "get_color(self)" => |_: &mut Vm, artist: Artist| Value::tuple(artist.mark.get().look.colour.0[..3].iter().copied().map(Value::float));
        /// Red, green, blue and opacity.
        Subset "get_facecolor(self)" => |_: &mut Vm, artist: Artist| {
            let Mark { shape, look, .. } = &*artist.mark.get();
            let own = if let Shape::Dots { fill, .. } = shape { fill.at(0) } else { None };
            Value::tuple(own.map_or(look.fill(), |own| look.tinted(own)).0.map(Value::float))
        };
        /// Whether it is drawn.
        Subset "get_visible(self)" => |_: &mut Vm, artist: Artist| Ok(artist.mark.get().look.is_visible);
        /// Its place in the order of drawing.
        Subset "get_zorder(self)" => |_: &mut Vm, artist: Artist| Ok(artist.mark.get().look.z);
        /// Takes it off the figure.
        Subset "remove(self)" => |vm: &mut Vm, artist: Artist| {
            vm.charge(artist.axes.iter().map(|axes| axes.get().marks.len()).sum())?;
            artist.mark.edit().look.is_visible = false;
            artist.axes.iter().for_each(|axes| axes.edit().marks.retain(|mark| !mark.is(&artist.mark)));
            Ok(())
        };
        /// The axes that it is on.
        Getter "axes(self)" => |_: &mut Vm, artist: Artist| artist.figure.zip(artist.axes).map(|(figure, axes)| Ax { figure, axes }.value()).transpose();
    }],
    operators: "",
    lacks: "contains draw figure findobj properties sticky_edges update update_from xy zorder",
};

static LINE_TABLE: Table = Table {
    natives: &[natives! {
        /// A line for a legend, or for `add_line`.
        Subset "Line2D(xdata, ydata, **kwargs)" => |vm: &mut Vm, x: Data, y: Data, options: Options| {
            let (theme, count) = (Session::theme(vm), Data::common_len(&[("xdata", &x), ("ydata", &y)])?);
            let look = Look { z: 2.0, colour: theme.colour(0), width: theme.line_width, ..Look::default() };
            Artist::loose(options.styled(vm, Mark::new(Shape::Line([x.stretched(count)?, y.stretched(count)?]), look))?)
        };
        /// Its x values. It is refused on an axis of dates or categories.
        Subset "get_xdata(self)" => line_data::<X>;
        /// Its y values.
        Subset "get_ydata(self)" => line_data::<Y>;
    }],
    ..Table::EMPTY
};

static PATCH_TABLE: Table = Table {
    natives: &[natives! {
        /// A swatch for a legend.
        Subset "Patch(**kwargs)" => |vm: &mut Vm, options| loose_patch(vm, Shape::None, options);
    }],
    ..Table::EMPTY
};

static RECTANGLE_TABLE: Table = Table {
    natives: &[natives! {
        /// A rectangle for a legend, or for `add_patch`.
        Subset "Rectangle(xy, width, height, **kwargs)" => |vm: &mut Vm, corner: Data, width: Data, height: Data, options| {
            loose_patch(vm, Shape::rectangle([corner.at(X), corner.at(Y)], [width.at(0), height.at(0)]), options)
        };
        /// Its left side.
        Subset "get_x(self)" => |vm: &mut Vm, bar| measure(vm, &bar, X, |corner, _| corner);
        /// Its base.
        Subset "get_y(self)" => |vm: &mut Vm, bar| measure(vm, &bar, Y, |corner, _| corner);
        /// Both of those.
        Subset "get_xy(self)" => |vm: &mut Vm, bar| Ok((measure(vm, &bar, X, |corner, _| corner)?, measure(vm, &bar, Y, |corner, _| corner)?));
        /// Its width, which cites what the bar shows.
        Subset "get_width(self)" => |vm: &mut Vm, bar| measure(vm, &bar, X, |_, size| size);
        /// Its height, which cites what the bar shows.
        Subset "get_height(self)" => |vm: &mut Vm, bar| measure(vm, &bar, Y, |_, size| size);
        /// Its middle.
        Subset "get_center(self)" => |vm: &mut Vm, bar: Artist| {
            let mark = bar.mark.get().clone();
            let Shape::Rectangle { corner, size, .. } = mark.shape else { return Ok(Value::NONE) };
            array(vm, &[X, Y].map(|d| corner[d] + size[d] / 2.0), false, mark.origin)
        };
    }],
    ..Table::EMPTY
};

static CIRCLE_TABLE: Table = Table {
    natives: &[natives! {
        /// A circle for `add_patch`, such as the hole of a doughnut.
        Subset "Circle(xy, radius=5, **kwargs)" => |vm: &mut Vm, centre: Data, radius: f64, options| {
            loose_patch(vm, Shape::Wedge { centre: [centre.at(X), centre.at(Y)], radii: [0.0, radius], angles: [0.0, 360.0] }, options)
        };
    }],
    ..Table::EMPTY
};

static WEDGE_TABLE: Table = Table {
    natives: &[natives! {
        /// The angle at which it starts, in degrees.
        Getter "theta1(self)" => wedge_angle::<0>;
        /// The angle at which it ends.
        Getter "theta2(self)" => wedge_angle::<1>;
    }],
    operators: "",
    lacks: "center r width",
};

static TEXT_TABLE: Table = Table {
    natives: &[natives! {
        /// What it says.
        Subset "get_text(self)" => |_: &mut Vm, text: Artist| Ok(Value::str(&text.mark.get().look.text)?.with_origin(text.mark.get().origin));
        /// Its x and y.
        Subset "get_position(self)" => |_: &mut Vm, text: Artist| match text.mark.get().shape {
            Shape::Text { position, .. } => Value::tuple(position.map(Value::float)),
            _ => Ok(Value::NONE),
        };
    }],
    operators: "",
    lacks: "arrow_patch",
};

static COLLECTION_TABLE: Table = Table {
    natives: &[natives! {
        /// Handles and labels for a legend of a scatter plot's colours or sizes.
        Subset "legend_elements(self, prop='colors', num='auto', **kwargs)" => legends::elements;
    }],
    ..Table::EMPTY
};

fn loose_patch(vm: &mut Vm, shape: Shape, options: Options) -> Result<Value> {
    let look = Look { colour: Session::theme(vm).colour(0), ..Look::default() };
    Artist::loose(options.styled(vm, Mark::new(shape, look))?)
}

fn measure(vm: &mut Vm, bar: &Artist, direction: usize, pick: fn(f64, f64) -> f64) -> Result<Value> {
    let mark = bar.mark.get();
    let Shape::Rectangle { corner, size, .. } = mark.shape else {
        return Err(Error::type_error("expected a Rectangle"));
    };
    scalar(vm, pick(corner[direction], size[direction]), mark.has_integers[direction], mark.origin)
}

fn line_data<const D: usize>(vm: &mut Vm, line: Artist) -> Result<Value> {
    let has_numbers = line.axes.is_none_or(|axes| matches!(axes.get().axis[D].scale.get().units, Units::Numbers));
    match &*line.mark.get() {
        mark @ Mark { shape: Shape::Line(points), .. } if has_numbers => {
            array(vm, &points[D], mark.has_integers[D], mark.origin)
        }
        _ => Err(Error::unsupported("reading dates or categories back from a line")),
    }
}

fn wedge_angle<const END: usize>(_: &mut Vm, wedge: Artist) -> Result<Option<f64>> {
    Ok(if let Shape::Wedge { angles, .. } = wedge.mark.get().shape { Some(angles[END]) } else { None })
}

impl Object for Artist {
    fn class() -> &'static NativeType {
        &ARTIST
    }

    fn repr(&self, vm: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        let Mark { shape: Shape::Text { position: [x, y], .. }, look, .. } = self.mark.get().clone() else {
            return Ok(Some(write!(out, "<{}.{} object>", this.native_type().module, this.type_name())?));
        };
        Ok(Some(write!(out, "Text({x}, {y}, {})", &*vm.repr(&Value::str(&look.text)?)?)?))
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        if name.starts_with("get_") && vm.find_member(this.native_type(), name).is_none() {
            return Err(Error::unsupported(format_args!("`{}.{name:.60}`", this.type_name())));
        }
        Setter::for_method(name, std::slice::from_ref(self))
    }
}

/// A `set_` method, bound to some artists.
struct Setter {
    property: Words,
    artists: MeteredVec<Artist>,
}

static SETTER: NativeType = NativeType::new("builtins", "method", &Table::EMPTY);

impl Setter {
    fn for_method(name: &str, artists: &[Artist]) -> Hook<Value> {
        let Some(property) = name.strip_prefix("set_") else { return Ok(None) };
        Value::object(Self { property: Words::new(property)?, artists: MeteredVec::from_slice(artists)? }).map(Some)
    }
}

impl Object for Setter {
    fn class() -> &'static NativeType {
        &SETTER
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let value = match args {
            Args { keywords: [_, ..], .. } => {
                return Err(Error::unsupported(format_args!("a keyword argument of `set_{:.60}`", &*self.property)));
            }
            Args { positional: [value], .. } => value.clone(),
            _ => Value::tuple(args.positional.iter().cloned())?,
        };
        Session::enter(vm)?;
        for artist in self.artists.iter() {
            let (mut mark, origin) = (artist.mark.get().clone(), vm.cited_by(&value));
            set_property(vm, &mut mark, &self.property, &value)?;
            *artist.mark.edit() = mark;
            if let Some(mut figure) = artist.figure.as_ref().map(Node::edit) {
                figure.origin = vm.join(figure.origin, origin);
            }
        }
        Ok(Some(Value::NONE))
    }
}

/// The bars or the error bars of one call. It is a tuple of their artists.
#[derive(Clone)]
pub(super) struct Container {
    pub(super) ax: Ax,
    pub(super) series: Series,
    items: Value,
}

handle_argument!(Container, "BarContainer", |container| Some(&container.ax.figure));

impl Container {
    pub(super) fn of(ax: &Ax, series: &Series) -> Result<Value> {
        let members = Items::from_exact(std::iter::empty())?;
        let mut members = series.members.iter().try_fold(members, |mut all, mark| {
            all.push(ax.artist(mark)?.with_origin(mark.get().origin)).map(|()| all).map_err(Error::from)
        })?;
        if series.kind == "errorbar" {
            // The members are the bars and their caps, in turn.
            let every_other = |start: usize| Value::tuple(members.iter().skip(start).step_by(2).cloned());
            members = Items::from_slice(&[ax.artist(&series.key)?, every_other(1)?, every_other(0)?])?;
        }
        let container = Self { ax: ax.clone(), series: series.clone(), items: Value::tuple_from(members)? };
        Value::object_of(if series.kind == "errorbar" { &ERROR_BARS } else { &CONTAINER }, container)
    }
}

static CONTAINER_TABLE: Table = Table {
    natives: &[natives! {
        /// The bars, as a list.
        Getter "patches(self)" => |vm: &mut Vm, bars: Container| vm.collect(&bars.items);
        /// The same.
        Subset "get_children(self)" => |vm: &mut Vm, bars: Container| vm.collect(&bars.items);
        /// The length of each bar.
        Getter "datavalues(self)" => |vm: &mut Vm, Container { series, .. }: Container| {
            vm.charge(2 * series.members.len())?;
            let lengths = series.members.iter().map(|bar| match bar.get().shape {
                Shape::Rectangle { size, along, .. } => size[along],
                _ => f64::NAN,
            });
            let origin = series.members.iter().fold(Origin::NONE, |all, bar| vm.join(all, bar.get().origin));
            array(vm, &numbers(lengths)?, series.key.get().has_integers.contains(&true), origin)
        };
        /// Its label for the legend.
        Subset "get_label(self)" => |_: &mut Vm, bars: Container| Value::str(&bars.series.key.get().look.label);
        /// Sets that.
        Subset "set_label(self, s)" => |vm: &mut Vm, bars: Container, label: &Value| Options::default().or("label", label.clone())?.apply(vm, &bars.series.key);
    }],
    operators: "",
    lacks: "errorbar has_xerr has_yerr lines orientation remove",
};

impl Object for Container {
    fn class() -> &'static NativeType {
        &CONTAINER
    }

    fn base(&self) -> Option<&Value> {
        Some(&self.items)
    }

    fn to_result(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        vm.repr(this).and_then(Value::from_buffer).map(Some)
    }

    fn repr(&self, _: &mut Vm, this: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(
            out,
            "<{} object of {} artists>",
            this.type_name(),
            self.items.as_tuple().map_or(0, <[_]>::len)
        )?))
    }
}

/// Some of the sides of an axes.
#[derive(Clone)]
pub(super) struct Spines(pub(super) Ax, pub(super) [bool; 4]);

handle_argument!(Spines, "Spines", |spines| Some(&spines.0.figure));

/// With their positions in an axes' spines.
const SIDES: [(&str, usize); 4] = [("left", 2), ("right", 3), ("bottom", 0), ("top", 1)];

static SPINES_TABLE: Table = Table {
    natives: &[natives! {
        /// The names of the sides.
        Subset "keys(self)" => |_: &mut Vm, _: Spines| list(SIDES.map(|(name, _)| Value::str(name)));
        /// The spines.
        Subset "values(self)" => |_: &mut Vm, spines: Spines| list(SIDES.map(|(_, side)| spines.artist(side).value()));
        /// Pairs of those.
        Subset "items(self)" => |_: &mut Vm, spines: Spines| list(SIDES.map(|(name, side)| Value::pair(Value::str(name)?, spines.artist(side).value()?)));
    }],
    operators: "getitem iter",
    lacks: "get set",
};

impl Spines {
    fn artist(&self, side: usize) -> Artist {
        Artist { mark: self.0.axes.get().spines[side].clone(), figure: Some(self.0.figure.clone()), axes: None }
    }
}

impl Object for Spines {
    fn class() -> &'static NativeType {
        &SPINES
    }

    fn get_attr(&self, _: &mut Vm, _: &Value, name: &str) -> Hook<Value> {
        match choose("spine", name, &SIDES) {
            Ok(side) => self.artist(side).value().map(Some),
            Err(_) => Setter::for_method(
                name,
                &(0..4).filter(|&side| self.1[side]).map(|side| self.artist(side)).collect::<Vec<_>>(),
            ),
        }
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, key: &Value) -> Hook<Value> {
        let side =
            |key: &Value| choose("spine", key.as_str().unwrap_or_default(), &SIDES).map_err(|_| Error::key_error(key));
        let mut chosen = [key.native_type().is(&types::SLICE); 4];
        if key.as_list().is_some() {
            vm.for_each(key, |_, name| side(&name).map(|side| chosen[side] = true))?;
        } else if !chosen[0] {
            return self.artist(side(key)?).value().map(Some);
        }
        Value::object(Self(self.0.clone(), chosen)).map(Some)
    }

    fn iter(&self, vm: &mut Vm, _: &Value) -> Hook<Iter> {
        vm.iterate(&list(SIDES.map(|(name, _)| Value::str(name)))?).map(Some)
    }
}
