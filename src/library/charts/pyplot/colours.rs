//! `matplotlib.colors` and `matplotlib.cm`, and the reading of colours from arguments.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::images;
use super::prelude::*;
use super::properties::opacity;
use crate::library::science::numpy::Floats;

const MAX_COLOURS: f64 = 4096.0;

pub(super) static COLORS: Module = Module {
    name: "matplotlib.colors",
    natives: &[natives! {
        /// Red, green, blue and opacity.
        ///
        /// >>> matplotlib.colors.to_rgba("g", 0.5)
        /// (0.0, 0.5, 0.0, 0.5)
        Subset "to_rgba(c, alpha=None)" => |vm: &mut Vm, given: &Value, alpha: Option<&Value>| {
            let look = Look { alpha: alpha.map(|alpha| opacity(vm, alpha)).transpose()?, ..Look::default() };
            Value::tuple(look.tinted(colour(vm, given)?).0.map(Value::float))
        };
        /// Red, green and blue.
        Subset "to_rgb(c)" => |vm: &mut Vm, given: &Value| colour(vm, given).and_then(rgb);
        /// As `#rrggbb`.
        Subset "to_hex(c)" => |vm: &mut Vm, given: &Value| colour(vm, given).map(Colour::hex);
        /// The same.
        Subset "rgb2hex(c)" => |vm: &mut Vm, given: &Value| colour(vm, given).map(Colour::hex);
        /// The ten default colours, by name.
        Getter "TABLEAU_COLORS()" => |vm: &mut Vm| named_colours(vm, true);
        /// The colours of CSS, by name.
        Getter "CSS4_COLORS()" => |vm: &mut Vm| named_colours(vm, false);
    }],
    types: &[&[&COLOUR_MAP, &LISTED, &BLENDED, &NORMALIZE, &LOG_NORM, &TWO_SLOPE_NORM]],
    lacks: "AsinhNorm BASE_COLORS BivarColormap BivarColormapFromImage BoundaryNorm CenteredNorm ColorConverter \
        ColorSequenceRegistry FuncNorm LightSource MultiNorm MultivarColormap NoNorm Norm PowerNorm \
        SegmentedBivarColormap SymLogNorm XKCD_COLORS cnames colorConverter from_levels_and_colors \
        get_named_colors_mapping hex2color hsv_to_rgb is_color_like make_norm_from_scale rgb_to_hsv same_color \
        to_rgba_array",
};

pub(super) static CM: Module = Module {
    name: "matplotlib.cm",
    natives: &[
        GET_CMAP,
        natives! {
            /// Each colour map is a member, such as `viridis` and `RdBu_r`.
            C "__getattr__(name, /)" => |vm: &mut Vm, name: &str| {
                let is_private = name.starts_with('_');
                if is_private { Ok(None) } else { colour_map(vm, Some(&Value::str(name)?)).map(|map| Some(Map(map.into()))) }
            };
        },
    ],
    types: &[&[&images::MAPPABLE]],
    lacks: "",
};

pub(super) static GET_CMAP: &[Native] = natives! {
    /// A colour map by its name, with `lut` colours if that is given.
    Subset "get_cmap(name=None, lut=None)" => |vm: &mut Vm, name: Option<&Value>, count: Option<&Value>| {
        let map = Map(colour_map(vm, name)?.into());
        match count {
            Some(count) => resampled(vm, &map, count),
            None => Ok(map),
        }
    };
};

pub(super) static REGISTRY: &[Native] = natives! {
    /// The colour maps: `colormaps["viridis"]`, or `colormaps.get_cmap("viridis")`.
    Getter "colormaps()" => |_: &mut Vm| Ok(Registry);
};

pub(super) fn rgb(colour: Colour) -> Result<Value> {
    Value::tuple(colour.0[..3].iter().copied().map(Value::float))
}

fn named_colours(vm: &mut Vm, is_tableau: bool) -> Result<Value> {
    let mut chosen = Colour::names().filter(|(name, _)| name.starts_with("tab:") == is_tableau);
    let text =
        |digits: &str| Value::str(&format!("#{}", if is_tableau { digits.into() } else { digits.to_uppercase() }));
    Value::dict(0, |dict| chosen.try_for_each(|(name, digits)| dict.insert_text(vm, name, text(digits)?)))
}

/// A name, a code, or `C0` and so on for the colours of the cycle.
pub(super) fn named_colour(vm: &mut Vm, name: &str) -> Option<Colour> {
    match name.strip_prefix('C').and_then(|number| number.parse().ok()) {
        Some(number) => Some(Session::theme(vm).colour(number)),
        None => Some(name).filter(|name| name.len() < 40).and_then(Colour::parse),
    }
}

/// `None` for what is not one colour.
pub(super) fn try_colour(vm: &mut Vm, value: &Value) -> Hook<Colour> {
    vm.charge(40)?;
    if let Some(name) = value.as_str() {
        vm.charge(if name.starts_with('#') { 0 } else { 400 })?;
        return if name.starts_with("xkcd:") {
            Err(Error::unsupported("an `xkcd:` colour"))
        } else {
            Ok(named_colour(vm, name))
        };
    } else if !is_sequence(value) || vm.len(value)? > 4 {
        return Ok(None);
    }
    let (items, mut channels) = (vm.collect(value)?, [1.0; 4]);
    match &items[..] {
        [row] if is_sequence(row) => return vm.nested(|vm| try_colour(vm, row)),
        [base, alpha] if value.as_tuple().is_some() && alpha.as_float().is_some() && base.as_float().is_none() => {
            let alpha = opacity(vm, alpha)?;
            return Ok(vm.nested(|vm| try_colour(vm, base))?.map(|base| base.with_alpha(alpha)));
        }
        [_, _, _] | [_, _, _, _] => {}
        _ => return Ok(None),
    }
    for (channel, item) in channels.iter_mut().zip(items.iter()) {
        let Some(level @ 0.0..=1.0) = (if is_sequence(item) { None } else { vm.try_float(item)? }) else {
            return Ok(None);
        };
        *channel = level;
    }
    Ok(Some(Colour(channels)))
}

pub(crate) fn colour(vm: &mut Vm, value: &Value) -> Result<Colour> {
    match try_colour(vm, value)? {
        Some(colour) => Ok(colour),
        None => Err(Error::value_error(format!("{:.80} is not a valid value for color", &*vm.repr(value)?))),
    }
}

/// One colour, or a sequence of them.
pub(crate) fn colours(vm: &mut Vm, value: &Value) -> Result<Shared<Colour>> {
    let mut all = MeteredVec::new();
    match try_colour(vm, value)? {
        None if is_sequence(value) => vm.for_each(value, |vm, item| Ok(all.push(colour(vm, &item)?)?))?,
        _ => all.push(colour(vm, value)?)?,
    }
    Ok(Rc::new(all))
}

/// By its name or as an object. The default is the theme's.
pub(crate) fn colour_map(vm: &mut Vm, value: Option<&Value>) -> Result<ColourMap> {
    if let Some(map) = value.and_then(Value::downcast::<Map>) {
        return Ok(map.0.borrow().clone());
    }
    vm.charge(ColourMap::STEPS_TO_MAKE)?;
    let name = value.map_or_else(|| Ok(Session::theme(vm).colour_map.to_string()), word)?;
    // Some that matplotlib has are missing here, so an unknown name is refused rather than raised.
    ColourMap::named(if name.is_empty() { "viridis" } else { &name })?.ok_or_else(|| {
        let hint = crate::runtime::text::suggest(&name, ColourMap::names());
        Error::unsupported(format_args!("the colour map `{name:.60}`")).with_hint(hint)
    })
}

/// From `cmap`, `norm`, `vmin` and `vmax`. Limits that they leave open come from the values.
pub(super) fn mapping(vm: &mut Vm, options: &mut Options, values: &[f64]) -> Result<Node<Mapping>> {
    let (map, given) = (colour_map(vm, options.take("cmap").as_ref())?, options.take("norm"));
    let object = given.as_ref().and_then(Value::downcast::<Normalizer>);
    let mut norm = match (object, &given) {
        (Some(object), _) => object.0.get(),
        (_, Some(name)) => Norm {
            stretch: choose("norm", &word(name)?, &[("linear", Stretch::Linear), ("log", Stretch::Log)])?,
            ..Norm::default()
        },
        _ => Norm::default(),
    };
    for (limit, name) in norm.limits.iter_mut().zip(["vmin", "vmax"]) {
        *limit = options.take(name).map(|given| vm.to_float(&given)).transpose()?.or(*limit);
    }
    vm.charge(values.len())?;
    norm.fit(values);
    object.iter().for_each(|object| object.0.set(norm));
    if norm.range()[0] > norm.range()[1] && norm.limits.iter().all(Option::is_some) {
        return Err(Error::value_error("minvalue must be less than or equal to maxvalue"));
    }
    Node::new(Mapping { map, norm })
}

pub(super) struct Map(pub(super) RefCell<ColourMap>);

static COLOUR_MAP: NativeType = NativeType::new("matplotlib.colors", "Colormap", &MAP_TABLE);
static LISTED: NativeType =
    NativeType::new("matplotlib.colors", "ListedColormap", &LISTED_TABLE).extending(&COLOUR_MAP);
static BLENDED: NativeType =
    NativeType::new("matplotlib.colors", "LinearSegmentedColormap", &BLENDED_TABLE).extending(&COLOUR_MAP);

static MAP_TABLE: Table = Table {
    natives: &[natives! {
        /// The colours of floats from 0 to 1, or of integer positions.
        ///
        /// Differs: the maps from `viridis` to `turbo` are kept to 8 bits a channel, and most others are blended from a few colours.
        Subset "__call__(self, X, alpha=None)" => |vm: &mut Vm, map: &Map, at: Data, alpha: Option<&Value>| {
            let (map, look) = (map.0.borrow().clone(), Look { alpha: alpha.map(|alpha| opacity(vm, alpha)).transpose()?, ..Look::default() });
            coloured(vm, &at, |value| look.tinted(if at.are_integers { map.nth(value as usize) } else { map.at(value) }))
        };
        /// The colours of a map that lists them, as red, green and blue.
        Getter "colors(self)" => |vm: &mut Vm, map: &Map| match &*map.0.borrow() {
            map if map.is_listed => Value::tuple_from(vm.collect(&list(map.colours.iter().copied().map(rgb))?)?),
            _ => Err(Error::attribute_error("'LinearSegmentedColormap' object has no attribute 'colors'")),
        };
        /// How many colours it has.
        Getter "N(self)" => |_: &mut Vm, map: &Map| Ok(map.0.borrow().colours.len());
        /// Its name.
        Getter "name(self)" => |_: &mut Vm, map: &Map| Value::str(&map.0.borrow().name);
        /// The same map with this many colours.
        Subset "resampled(self, lutsize)" => resampled;
        /// The same map from the other end.
        Subset "reversed(self)" => |vm: &mut Vm, map: &Map| {
            let map = map.0.borrow().clone();
            vm.charge(16 * map.colours.len())?;
            Ok(Map(ColourMap { colours: Rc::new(MeteredVec::from_exact(map.colours.iter().rev().copied())?), ..map }.into()))
        };
        /// A copy.
        Subset "copy(self)" => |_: &mut Vm, map: &Map| Ok(Map(map.0.clone()));
        /// Sets the colour of missing values.
        Subset "set_bad(self, color='k')" => |vm: &mut Vm, map: &Map, bad: &Value| colour(vm, bad).map(|bad| map.0.borrow_mut().bad = bad);
    }],
    operators: "",
    lacks: "get_bad get_over get_under is_gray set_extremes set_over set_under with_alpha with_extremes",
};

static LISTED_TABLE: Table = Table {
    natives: &[natives! {
        /// A map of just these colours.
        Subset "ListedColormap(colors, name='unnamed')" => |vm: &mut Vm, given: &Value, name: &str| {
            Ok(Map(ColourMap::listed(name, &colours(vm, given)?)?.into()))
        };
    }],
    ..Table::EMPTY
};

static BLENDED_TABLE: Table = Table {
    natives: &[natives! {
        /// A map that blends colours, or pairs of a position and a colour.
        Subset "from_list(name, colors, N=256)" => blend;
    }],
    ..Table::EMPTY
};

fn blend(vm: &mut Vm, name: &str, given: Items, count: &Value) -> Result<Map> {
    let mut stops = MeteredVec::new();
    for (at, item) in given.iter().enumerate() {
        stops.push(match try_colour(vm, item)? {
            Some(colour) => (at as f64 / (given.len() - 1).max(1) as f64, colour),
            None => unpack(vm, item)
                .and_then(|[position, given]| Ok((bounded(vm, &position, 0.0..=1.0)?, colour(vm, &given)?)))?,
        })?;
    }
    let count = bounded(vm, count, 1.0..=MAX_COLOURS)? as usize;
    let _draft = Held::items::<Colour>(2 * count)?;
    vm.charge(4 * count).and_then(|()| Ok(Map(ColourMap::blended(name, &stops, count)?.into())))
}

fn resampled(vm: &mut Vm, map: &Map, count: &Value) -> Result<Map> {
    let count = bounded(vm, count, 1.0..=MAX_COLOURS)? as usize;
    let _draft = Held::items::<Colour>(2 * count)?;
    vm.charge(4 * count + map.0.borrow().colours.len()).and_then(|()| Ok(Map(map.0.borrow().resampled(count)?.into())))
}

/// A tuple for one value, and otherwise an array with four channels for each.
pub(super) fn coloured(vm: &mut Vm, data: &Data, colour: impl Fn(f64) -> Colour) -> Result<Value> {
    if data.shape.is_empty() {
        return Value::tuple(colour(data.at(0)).0.map(Value::float));
    }
    vm.charge(4 * data.len())?;
    let (mut channels, shape) = (MeteredVec::new(), [&data.shape[..], &[4]].concat());
    data.values.iter().try_for_each(|&value| channels.extend_from_slice(&colour(value).0))?;
    Floats::new(channels, &shape, vm.cited_by_arguments()).into_result(vm)
}

/// Calls an object's `__call__` row.
pub(crate) fn call_row(vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
    let row = vm.find_member(this.native_type(), "__call__");
    row.map(|row| vm.call_with_receiver(&Value::Native(Origin::NONE, row), this, args)).transpose()
}

impl Object for Map {
    fn class() -> &'static NativeType {
        &COLOUR_MAP
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        call_row(vm, this, args)
    }
}

struct Registry;

static REGISTRY_TYPE: NativeType = NativeType::new(
    "matplotlib.cm",
    "ColormapRegistry",
    &Table { natives: &[GET_CMAP], operators: "getitem", lacks: "get items keys register values" },
);

impl Object for Registry {
    fn class() -> &'static NativeType {
        &REGISTRY_TYPE
    }

    fn get_item(&self, vm: &mut Vm, _: &Value, name: &Value) -> Hook<Value> {
        Value::object(Map(colour_map(vm, Some(name))?.into())).map(Some)
    }
}

pub(super) struct Normalizer(pub(super) Cell<Norm>);

pub(super) static NORMALIZE: NativeType = NativeType::new("matplotlib.colors", "Normalize", &NORM_TABLE);
static LOG_NORM: NativeType = NativeType::new("matplotlib.colors", "LogNorm", &LOG_NORM_TABLE).extending(&NORMALIZE);
static TWO_SLOPE_NORM: NativeType =
    NativeType::new("matplotlib.colors", "TwoSlopeNorm", &TWO_SLOPE_TABLE).extending(&NORMALIZE);

fn normalizer(class: &'static NativeType, stretch: Stretch, limits: [Option<f64>; 2]) -> Result<Value> {
    Value::object_of(class, Normalizer(Norm { stretch, limits }.into()))
}

static NORM_TABLE: Table = Table {
    natives: &[natives! {
        /// Maps a range of values to 0 to 1. A limit that is left out comes from the first values that it is given.
        Subset "Normalize(vmin=None, vmax=None)" => |_: &mut Vm, low, high| normalizer(&NORMALIZE, Stretch::Linear, [low, high]);
        /// The share of each value.
        ///
        /// Differs: the result is a plain array, not a masked one.
        Subset "__call__(self, value)" => |vm: &mut Vm, own: &Normalizer, data: Data| {
            let mut norm = own.0.get();
            norm.fit(&data.values);
            own.0.set(norm);
            Data { values: numbers(data.values.iter().map(|&value| norm.share(value)))?, ..data }.floats()?.into_result(vm)
        };
        /// The value that maps to 0.
        Getter "vmin(self)" => |_: &mut Vm, own: &Normalizer| Ok(own.0.get().limits[0]);
        /// The value that maps to 1.
        Getter "vmax(self)" => |_: &mut Vm, own: &Normalizer| Ok(own.0.get().limits[1]);
    }],
    operators: "",
    lacks: "autoscale autoscale_None clip inverse scaled vcenter",
};

static LOG_NORM_TABLE: Table = Table {
    natives: &[natives! {
        /// The same on a log scale.
        Subset "LogNorm(vmin=None, vmax=None)" => |_: &mut Vm, low, high| normalizer(&LOG_NORM, Stretch::Log, [low, high]);
    }],
    ..Table::EMPTY
};

static TWO_SLOPE_TABLE: Table = Table {
    natives: &[natives! {
        /// The same, with one value at the middle.
        Subset "TwoSlopeNorm(vcenter, vmin=None, vmax=None)" => |_: &mut Vm, centre: f64, low: Option<f64>, high: Option<f64>| {
            if low.is_some_and(|low| low >= centre) || high.is_some_and(|high| high <= centre) {
                return Err(Error::value_error("vmin, vcenter, and vmax must be in ascending order"));
            }
            normalizer(&TWO_SLOPE_NORM, Stretch::Centred(centre), [low, high])
        };
    }],
    ..Table::EMPTY
};

impl Object for Normalizer {
    fn class() -> &'static NativeType {
        &NORMALIZE
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, this: &Value, args: Args) -> Hook<Value> {
        call_row(vm, this, args)
    }
}
