//! Titles, texts and annotations.

use super::prelude::*;
use super::properties::{alignment, dashes};

pub(super) static METHODS: &[Native] = natives! {
    /// Sets the title. It takes `loc` and `pad`.
    Subset "set_title(self, label, fontdict=None, **kwargs)" => |vm: &mut Vm, ax: Ax, label: &Value, font: &Value, mut options: Options| {
        let side = options.word("loc")?.map_or(Ok(Align::Middle), |side| alignment(&side))?;
        let title = ax.axes.get().titles[(2.0 * side.share()) as usize].clone();
        set_heading(vm, &title, label, options.or("fontdict", font.clone())?).and_then(|()| ax.artist(&title))
    };
    /// The title's text.
    Subset "get_title(self)" => |_: &mut Vm, ax: Ax| Value::str(&ax.axes.get().titles[1].get().look.text);
    /// The title.
    Getter "title(self)" => |_: &mut Vm, ax: Ax| ax.artist(&ax.axes.get().titles[1]);
    /// Text at a point.
    Subset "text(self, x, y, s, fontdict=None, **kwargs)" => |vm: &mut Vm, ax: Ax, x: &Value, y: &Value, text: &Value, font: &Value, options: Options| {
        let mut mark = new_text(vm, &ax.theme(), text, options.or("fontdict", font.clone())?)?;
        mark.shape = Shape::text(place(vm, &ax, [x.clone(), y.clone()], mark.look.space)?);
        ax.artist(&ax.add(vm, mark)?)
    };
    /// Text about a point. It takes `xycoords`, `textcoords`, `arrowprops` and `annotation_clip`.
    Subset "annotate(self, text, xy, xytext=None, **kwargs)" => annotate;
    /// Coordinates from 0 to 1 across the axes.
    Getter "transAxes(self)" => |_: &mut Vm, _: Ax| Ok(Transform([Space::Axes; 2]));
    /// The coordinates of the data.
    Getter "transData(self)" => |_: &mut Vm, _: Ax| Ok(Transform([Space::Data; 2]));
    /// Those of the data for x, and of the axes for y.
    Subset "get_xaxis_transform(self)" => |_: &mut Vm, _: Ax| Ok(Transform([Space::Data, Space::Axes]));
    /// Those of the axes for x, and of the data for y.
    Subset "get_yaxis_transform(self)" => |_: &mut Vm, _: Ax| Ok(Transform([Space::Axes, Space::Data]));
};

/// What coordinates are measured in. It always refers to the axes that a mark is on.
pub(super) struct Transform(pub(super) [Space; 2]);

static TRANSFORM: NativeType = NativeType::new(
    "matplotlib.transforms",
    "Transform",
    &Table { lacks: "inverted transform transform_point", ..Table::EMPTY },
);

impl Object for Transform {
    fn class() -> &'static NativeType {
        &TRANSFORM
    }
}

impl Transform {
    /// From a transform, a name, or a pair of those for x and y.
    pub(super) fn of(value: &Value) -> Result<[Space; 2]> {
        let single = |value: &Value| match (value.downcast::<Self>(), value.as_str()) {
            (Some(transform), _) => Ok(transform.0),
            (_, Some("data")) => Ok([Space::Data; 2]),
            (_, Some("axes fraction")) => Ok([Space::Axes; 2]),
            (_, Some("figure fraction")) => Ok([Space::Figure; 2]),
            (_, name) => {
                Err(Error::unsupported(format_args!("the coordinates `{:.60}`", name.unwrap_or(value.type_name()))))
            }
        };
        match value.as_tuple() {
            Some([x, y]) => Ok([single(x)?[X], single(y)?[Y]]),
            _ => single(value),
        }
    }
}

/// Sets the text of a title or an axis label, whose place is for the layout to choose.
pub(super) fn set_heading(vm: &mut Vm, heading: &Node<Mark>, text: &Value, mut options: Options) -> Result<()> {
    let (text, padding) = (words(vm, text)?, options.number(vm, "pad labelpad", -500.0..=500.0)?);
    options.skip("x y");
    if options.word("loc")?.is_some_and(|side| side != "center") {
        remark_ignored(vm, "loc");
    }
    options.apply(vm, heading)?;
    let look = &mut heading.edit().look;
    (look.text, look.padding) = (text, padding.or(look.padding));
    Ok(())
}

pub(super) fn new_text(vm: &mut Vm, theme: &Theme, text: &Value, options: Options) -> Result<Mark> {
    let look = Look { text: words(vm, text)?, ..theme.text(theme.font_size) };
    options.styled(vm, Mark::new(Shape::text([0.0; 2]), look))
}

/// A number through a function, a `{}` format or a `%` format.
pub(super) fn format_number(vm: &mut Vm, format: &Value, number: Value) -> Result<Words> {
    let text = match format.as_str() {
        Some(template) if template.contains('{') => vm.call_method(format, "format", &[number])?,
        Some(_) => vm.binary(BinaryOp::Modulo, format, &number)?,
        None => vm.call_with(format, &number)?,
    };
    words(vm, &text)
}

fn place(vm: &mut Vm, ax: &Ax, coordinates: [Value; 2], space: [Space; 2]) -> Result<Point> {
    let mut along = |d: usize| position(vm, &coordinates[d], Some(&ax.scale(d)).filter(|_| space[d] == Space::Data));
    Ok([along(X)?, along(Y)?])
}

fn annotate(
    vm: &mut Vm,
    ax: Ax,
    text: &Value,
    about: &Value,
    at: Option<&Value>,
    mut options: Options,
) -> Result<Value> {
    let space = options.take("xycoords").map_or(Ok([Space::Data; 2]), |given| Transform::of(&given))?;
    let (target, text_space) =
        (unpack(vm, about).and_then(|about| place(vm, &ax, about, space))?, options.take("textcoords"));
    let is_clipped = options.flag(vm, "annotation_clip")?.unwrap_or(space == [Space::Data; 2]);
    let arrow = options
        .has("arrowprops")
        .then(|| options.nested(vm, "arrowprops").and_then(|own| arrow(vm, own, target, space)))
        .transpose()?;
    let mut mark = new_text(vm, &ax.theme(), text, options)?;
    let unit = match text_space.as_ref().and_then(Value::as_str) {
        Some("offset points") => Some(1.0),
        Some("offset pixels") => Some(72.0 / ax.figure.get().dpi),
        Some("offset fontsize") => Some(mark.look.font.size),
        _ => None,
    };
    let (position, offset, own_space) = match (at.map(|at| unpack(vm, at)).transpose()?, unit) {
        (None, _) => (target, [0.0; 2], space),
        (Some(offset), Some(unit)) => {
            (target, place(vm, &ax, offset, [Space::Axes; 2])?.map(|length| length * unit), space)
        }
        (Some(at), None) => {
            let own = text_space.as_ref().map_or(Ok(space), Transform::of)?;
            (place(vm, &ax, at, own)?, [0.0; 2], own)
        }
    };
    (mark.shape, mark.look.space, mark.look.is_clipped) =
        (Shape::Text { position, offset, arrow, may_move: false }, own_space, is_clipped);
    ax.artist(&ax.add(vm, mark)?)
}

fn arrow(vm: &mut Vm, mut options: Options, target: Point, space: [Space; 2]) -> Result<Arrow> {
    let (style, path) =
        (options.word("arrowstyle")?.unwrap_or("simple".into()), options.word("connectionstyle")?.unwrap_or_default());
    let style = style.split(',').next().unwrap_or_default().trim();
    let bend = path
        .split_once("rad=")
        .filter(|_| path.starts_with("arc3"))
        .and_then(|(_, rest)| rest.trim().parse::<f64>().ok());
    if !path.is_empty() && !path.starts_with("arc3") {
        remark_ignored(vm, "connectionstyle");
    }
    let face = options.colour(vm, "facecolor fc")?;
    let colour = options.colour(vm, "color edgecolor ec")?.or(face).unwrap_or(Session::theme(vm).ink);
    let arrow = Arrow {
        target,
        space,
        colour: options.number(vm, "alpha", 0.0..=1.0)?.map_or(colour, |alpha| colour.with_alpha(alpha)),
        width: options.number(vm, "linewidth lw width", 0.0..=20.0)?.unwrap_or(1.0),
        dashes: options.take("linestyle ls").map(|style| dashes(vm, &style)).transpose()?.flatten().unwrap_or_default(),
        heads: [style.starts_with('<'), style.ends_with('>') || !style.contains('-')],
        is_filled: style.contains('|') || !style.contains('-'),
        bend: bend.filter(|bend| bend.is_finite()).map_or(0.0, |bend| bend.clamp(-2.0, 2.0)),
    };
    // The head follows the width, and the ends always stop just short.
    options.skip("shrink shrinkA shrinkB headwidth headlength mutation_scale");
    options.finish(vm, "arrowprops").map(|()| arrow)
}
