//! The properties of marks, by matplotlib's names. Keyword arguments, `set_` methods and `setp` all come here.

use super::options::pass_over;
use super::prelude::*;
use super::texts::Transform;

const FONT_SIZES: [(&str, f64); 7] = [
    ("xx-small", 0.579),
    ("x-small", 0.694),
    ("small smaller", 0.833),
    ("medium", 1.0),
    ("large larger", 1.2),
    ("x-large", 1.44),
    ("xx-large", 1.728),
];

pub(super) fn font_size(vm: &mut Vm, value: &Value) -> Result<f64> {
    match value.as_str() {
        Some(name) if let Ok(size @ 1.0..=300.0) = name.parse() => Ok(size),
        Some(name) => Ok(choose("fontsize", name, &FONT_SIZES)? * Session::theme(vm).font_size),
        None => bounded(vm, value, 1.0..=300.0),
    }
}

pub(super) fn is_bold(vm: &mut Vm, weight: &Value) -> Result<bool> {
    let weights = [
        ("ultralight light normal regular book medium roman", false),
        ("semibold demibold demi bold heavy black", true),
    ];
    match weight.as_str() {
        Some("extra bold") => Ok(true),
        Some(name) if let Ok(number) = name.parse::<u32>() => Ok(number >= 600),
        Some(name) => choose("weight", name, &weights),
        None => Ok(vm.to_float(weight)? >= 600.0),
    }
}

pub(super) fn width(vm: &mut Vm, value: &Value) -> Result<f64> {
    bounded(vm, value, 0.0..=200.0)
}

pub(super) fn opacity(vm: &mut Vm, value: &Value) -> Result<f64> {
    match vm.to_float(value)? {
        alpha @ 0.0..=1.0 => Ok(alpha),
        alpha => Err(Error::value_error(format!("alpha ({alpha}) is outside 0-1 range"))),
    }
}

/// `None` is no line at all.
pub(super) fn dashes(vm: &mut Vm, style: &Value) -> Hook<Dashes> {
    match style.as_str() {
        Some("" | " " | "none" | "None") => Ok(None),
        Some(name) => Dashes::named(name).map(Some).ok_or_else(|| invalid("ls", name)),
        None => unpack(vm, style).and_then(|[_, pattern]| dash_pattern(vm, &pattern)).map(Some),
    }
}

fn dash_pattern(vm: &mut Vm, lengths: &Value) -> Result<Dashes> {
    let mut dashes = Dashes::default();
    for (own, length) in dashes.0.iter_mut().zip(vm.collect(lengths)?.iter()) {
        *own = bounded(vm, length, 0.2..=1000.0)? as f32;
    }
    Ok(dashes)
}

pub(super) fn degrees(vm: &mut Vm, rotation: &Value) -> Result<f64> {
    match rotation.as_str() {
        Some(name) => choose("rotation", name, &[("horizontal", 0.0), ("vertical", 90.0)]),
        None => Ok(bounded(vm, rotation, -1e6..=1e6)? % 360.0),
    }
}

/// The `str` of a value, or nothing for `None`.
pub(crate) fn words(vm: &mut Vm, value: &Value) -> Result<Words> {
    if value.is_none() { Ok(Words::default()) } else { Words::new(&vm.text(value)?) }
}

/// Reads a format such as `"ro--"`. Returns whether it has a colour.
pub(super) fn apply_format(vm: &mut Vm, look: &mut Look, format: &str) -> Result<bool> {
    if let Some(colour) = named_colour(vm, format).filter(|_| !matches!(format, "0" | "1")) {
        look.colour = colour;
        return Ok(true);
    }
    let (mut rest, mut line, mut marker, mut colour) = (format, None, None, None);
    while let Some(c) = rest.chars().next() {
        let pair = rest.get(..2).unwrap_or_default();
        let (length, is_repeated) = match () {
            () if let Some(dashes) = Dashes::named(pair) => (2, line.replace(dashes).is_some()),
            () if c == '-' || c == ':' => (1, std::mem::replace(&mut line, Dashes::named(&rest[..1])).is_some()),
            () if Marker::LETTERS.contains(c) => (1, marker.replace(Marker(c)).is_some()),
            () if "bgrcmykw".contains(c) => (1, std::mem::replace(&mut colour, Colour::parse(&rest[..1])).is_some()),
            () if c == 'C'
                && let Some(numbered) = named_colour(vm, pair) =>
            {
                (2, colour.replace(numbered).is_some())
            }
            () => {
                return Err(Error::value_error(format!(
                    "'{format:.40}' is not a valid format string (unrecognized character '{c}')"
                )));
            }
        };
        if is_repeated {
            return Err(Error::value_error(format!(
                "'{format:.40}' is not a valid format string (two symbols of one kind)"
            )));
        }
        rest = &rest[length..];
    }
    look.dashes = line.or(look.dashes.filter(|_| marker.is_none()));
    (look.marker, look.colour) = (marker, colour.unwrap_or(look.colour));
    Ok(colour.is_some())
}

pub(super) fn set_property(vm: &mut Vm, mark: &mut Mark, name: &str, value: &Value) -> Result<()> {
    vm.charge(20)?;
    let Mark { shape, look, .. } = mark;
    match name {
        "label" => look.label = words(vm, value)?,
        "visible" => look.is_visible = vm.truth(value)?,
        "clip_on" => look.is_clipped = vm.truth(value)?,
        "zorder" => look.z = bounded(vm, value, -1e9..=1e9)?,
        "alpha" if value.is_none() => look.alpha = None,
        "alpha" if is_sequence(value) => return Err(Error::unsupported("an `alpha` for each point")),
        "alpha" => look.alpha = Some(opacity(vm, value)?),
        "transform" => look.space = Transform::of(value)?,
        _ => {
            let is_set = match shape {
                Shape::Text { .. } => set_on_text(vm, shape, look, name, value)?,
                _ => set_on_many(vm, shape, look, name, value)? || set_on_shape(vm, shape, look, name, value)?,
            };
            if !is_set {
                pass_over(vm, name, value, "a part of a figure")?;
            }
        }
    }
    Ok(())
}

/// The properties that differ from point to point, or from cell to cell.
fn set_on_many(vm: &mut Vm, shape: &mut Shape, look: &mut Look, name: &str, value: &Value) -> Result<bool> {
    match (name, shape.mapping(), shape) {
        ("color" | "facecolor" | "facecolors" | "fc", _, Shape::Dots { fill, .. }) => {
            (*fill, look.face) = (Fill::Colours(colours(vm, value)?), None);
        }
        ("edgecolor" | "edgecolors" | "ec", _, Shape::Dots { edges, .. }) => {
            *edges = if value.as_str() == Some("face") { Shared::default() } else { colours(vm, value)? };
        }
        ("sizes", _, Shape::Dots { sizes, .. }) => *sizes = Data::plain(vm, value)?.values,
        ("cmap", Some(mapping), _) => {
            let map = colour_map(vm, Some(value))?;
            mapping.edit().map = map;
        }
        ("clim", Some(mapping), _) => {
            for (end, limit) in unpack::<2>(vm, value)?.iter().enumerate().filter(|(_, limit)| !limit.is_none()) {
                let limit = vm.to_float(limit)?;
                mapping.edit().norm.limits[end] = Some(limit);
            }
        }
        ("array", Some(mapping), Shape::Cells { edges, .. }) if edges[X].is_empty() => {
            let data = Data::plain(vm, value)?;
            mapping.edit().norm.fit(&data.values);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn set_on_shape(vm: &mut Vm, shape: &mut Shape, look: &mut Look, name: &str, value: &Value) -> Result<bool> {
    match name {
        "color" | "c" | "colors" if matches!(shape, Shape::Line(_)) => look.colour = colour(vm, value)?,
        "color" => {
            look.colour = colour(vm, value)?;
            (look.face, look.edge) = (None, Some(look.colour));
        }
        "edgecolor" | "edgecolors" if matches!(shape, Shape::Line(_)) => look.colour = colour(vm, value)?,
        "facecolor" | "facecolors" | "fc" | "markerfacecolor" | "mfc" => look.face = Some(colour(vm, value)?),
        "edgecolor" | "edgecolors" | "ec" | "markeredgecolor" | "mec" => {
            look.edge = Some(if value.as_str() == Some("face") {
                look.face.unwrap_or(look.colour)
            } else {
                colour(vm, value)?
            });
        }
        "fill" if vm.truth(value)? => {}
        "fill" => (look.face, look.edge) = (Some(Colour::CLEAR), look.edge.or(Some(Colour::BLACK))),
        "linewidth" | "linewidths" | "lw" => look.width = width(vm, value)?,
        "linestyle" | "linestyles" | "ls" => look.dashes = dashes(vm, value)?,
        "dashes" => look.dashes = Some(dash_pattern(vm, value)?),
        "drawstyle" | "ds" => {
            let styles = [
                ("default", Steps::None),
                ("steps steps-pre", Steps::Before),
                ("steps-mid", Steps::Middle),
                ("steps-post", Steps::After),
            ];
            look.steps = choose("drawstyle", &word(value)?, &styles)?;
        }
        "hatch" => {
            let patterns = if value.is_none() { String::new() } else { word(value)?.replace('X', "x") };
            let counts = || Look::HATCHES.chars().map(|pattern| patterns.matches(pattern).count().min(8) as u8);
            look.hatch =
                (counts().rev().fold(0, |bits, count| bits << 1 | u16::from(count > 0)), counts().max().unwrap_or(0));
        }
        "marker" => look.marker = marker(vm, value),
        "markersize" | "ms" => look.marker_size = width(vm, value)?,
        "markeredgewidth" | "mew" => look.marker_edge_width = width(vm, value)?,
        "markevery" if let Some(every @ 1..) = vm.try_index(value)? => look.marker_every = every as usize,
        "position" if matches!(shape, Shape::None | Shape::Spine { .. }) => move_spine(vm, shape, value)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn marker(vm: &mut Vm, value: &Value) -> Option<Marker> {
    match value.as_str().map(str::as_bytes) {
        Some(b"" | b" " | b"none" | b"None") => None,
        Some(&[letter]) if Marker::LETTERS.as_bytes().contains(&letter) => Some(Marker(letter.into())),
        _ if value.is_none() => None,
        _ => {
            vm.artifacts.remark("A marker that is not one of matplotlib's letters was drawn as a circle.".into());
            Some(Marker('o'))
        }
    }
}

fn move_spine(vm: &mut Vm, shape: &mut Shape, position: &Value) -> Result<()> {
    match position.as_tuple() {
        Some([kind, amount]) if kind.as_str() == Some("outward") => {
            *shape = Shape::Spine { points: bounded(vm, amount, -500.0..=500.0)?, share: 0.0 };
        }
        Some([kind, amount]) if kind.as_str() == Some("axes") => {
            let share = bounded(vm, amount, -1.0..=2.0)?;
            *shape = Shape::Spine { points: 0.0, share: (share - 1.0).max(-share) };
        }
        _ => remark_ignored(vm, "set_position"),
    }
    Ok(())
}

fn set_on_text(vm: &mut Vm, shape: &mut Shape, look: &mut Look, name: &str, value: &Value) -> Result<bool> {
    let Shape::Text { position, may_move, .. } = shape else { return Ok(false) };
    match name {
        "text" => look.text = words(vm, value)?,
        "color" | "c" => look.colour = colour(vm, value)?,
        "fontsize" | "size" => look.font.size = font_size(vm, value)?,
        "fontweight" | "weight" => look.font.is_bold = is_bold(vm, value)?,
        "fontstyle" | "style" => {
            look.font.is_italic = choose("style", &word(value)?, &[("normal", false), ("italic oblique", true)])?
        }
        "fontfamily" | "family" | "fontname" | "name" => match value.as_str() {
            Some(family @ ("monospace" | "sans-serif" | "DejaVu Sans")) => {
                look.font.is_monospace = family == "monospace"
            }
            _ => remark_ignored(vm, name),
        },
        "horizontalalignment" | "ha" => look.align[X] = Some(alignment(&word(value)?)?),
        "verticalalignment" | "va" => {
            let choices = [
                ("bottom", Align::Low),
                ("center center_baseline", Align::Middle),
                ("top", Align::High),
                ("baseline", Align::Baseline),
            ];
            look.align[Y] = Some(choose("align", &word(value)?, &choices)?);
        }
        "rotation" => look.rotation = Some(degrees(vm, value)?),
        "linespacing" => look.line_spacing = bounded(vm, value, 0.5..=10.0)?,
        "x" | "y" => (position[usize::from(name == "y")], *may_move) = (vm.to_float(value)?, false),
        "position" => {
            let [x, y] = unpack(vm, value)?;
            (*position, *may_move) = ([vm.to_float(&x)?, vm.to_float(&y)?], false);
        }
        "backgroundcolor" => {
            look.frame = Some(Frame {
                face: colour(vm, value)?,
                edge: Colour::CLEAR,
                width: 0.0,
                padding: 0.3,
                is_round: false,
            });
        }
        "bbox" => {
            look.frame = Options::from_arg(vm, value)?.map(|options| frame(vm, options, look.font.size)).transpose()?
        }
        "fontdict" | "font" if let Some(options) = Options::from_arg(vm, value)? => {
            for (name, value) in options.each() {
                if !vm.nested(|vm| set_on_text(vm, shape, look, name, value))? {
                    pass_over(vm, name, value, "`fontdict`")?;
                }
            }
        }
        _ => return Ok(false),
    }
    Ok(true)
}

pub(super) fn alignment(word: &str) -> Result<Align> {
    choose("align", word, &[("left", Align::Low), ("center", Align::Middle), ("right", Align::High)])
}

fn frame(vm: &mut Vm, mut options: Options, font_size: f64) -> Result<Frame> {
    let (style, pad) = (options.word("boxstyle")?, options.number(vm, "pad", 0.0..=100.0)?);
    let padding = match &style {
        None => pad.unwrap_or(4.0) / font_size,
        Some(style) => style
            .split_once("pad=")
            .and_then(|(_, rest)| rest.split(',').next()?.trim().parse().ok())
            .or(pad)
            .unwrap_or(0.3),
    };
    let plain = Look { colour: Session::theme(vm).colour(0), edge: Some(Colour::BLACK), ..Look::default() };
    let look = options.styled(vm, Mark::new(Shape::None, plain))?.look;
    Ok(Frame {
        face: look.fill(),
        edge: look.tinted(look.edge.unwrap_or(Colour::CLEAR)),
        width: look.width,
        padding: if padding.is_finite() { padding.clamp(0.0, 5.0) } else { 0.3 },
        is_round: style.is_some_and(|style| !style.starts_with("square")),
    })
}
