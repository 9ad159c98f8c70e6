//! Filled areas and pies.

use super::lines::{unzipped, xy};
use super::prelude::*;
use super::texts::format_number;
use crate::library::charts::layout::stepped;

pub(super) static METHODS: &[Native] = natives! {
    /// Fills between two curves. It takes `where`, `interpolate` and `step`.
    Subset "fill_between(self, x, y1, y2=0, **kwargs)" => fill_between::<X>;
    /// The same along y.
    Subset "fill_betweenx(self, y, x1, x2=0, **kwargs)" => fill_between::<Y>;
    /// A filled polygon.
    Subset "fill(self, x, y, color=None, **kwargs)" => |vm: &mut Vm, ax: Ax, x: &Value, y: &Value, given: &Value, options: Options| {
        let (x, y) = (ax.read(vm, X, x)?, ax.read(vm, Y, y)?);
        let count = Data::common_len(&[("x", &x), ("y", &y)])?;
        let (points, look) = ([x.stretched(count)?, y.stretched(count)?], Look { colour: ax.next_colour(true), ..Look::default() });
        let mark = options.or("color", given.clone())?.styled(vm, Mark::new(Shape::Polygon(points.clone()), look))?;
        list([ax.add_series(vm, "area", mark, &xy(&points))])
    };
    /// Areas on top of each other. It takes `labels` and `colors`.
    Subset "stackplot(self, x, *args, **kwargs)" => stackplot;
    /// A pie. It takes `labels`, `colors`, `explode`, `autopct`, `pctdistance`, `labeldistance`, `startangle`,
    /// `counterclock`, `radius`, `center`, `normalize`, `wedgeprops` and `textprops`.
    ///
    /// Differs: the result is a tuple of the wedges, the labels and, with `autopct`, the percentages.
    Subset "pie(self, x, **kwargs)" => pie;
};

/// Each row has the position along the direction, and the two values there.
fn outline(direction: usize, rows: &[[f64; 3]], steps: Steps, points: &mut MeteredVec<Point>) -> Result<()> {
    for side in [1, 2] {
        let mut edge = MeteredVec::from_exact(rows.iter().map(|row| [row[0], row[side]]))?;
        if steps != Steps::None {
            edge = stepped(&edge, steps)?;
        }
        if side == 2 {
            edge.reverse();
        }
        edge.iter().try_for_each(|&[along, across]| points.push(oriented(direction, along, across)))?;
    }
    Ok(points.push([f64::NAN; 2])?)
}

fn fill_between<const D: usize>(
    vm: &mut Vm,
    ax: Ax,
    at: &Value,
    first: &Value,
    second: &Value,
    mut options: Options,
) -> Result<Value> {
    let all = [ax.read(vm, D, at)?, ax.read(vm, 1 - D, first)?, ax.read(vm, 1 - D, second)?];
    let chosen = options.take("where").map_or_else(|| Data::of([1.0]), |chosen| Data::plain(vm, &chosen))?;
    let count = Data::common_len(&[("x", &all[0]), ("y1", &all[1]), ("y2", &all[2]), ("where", &chosen)])?;
    let steps = options
        .choice("step", &[("pre", Steps::Before), ("mid", Steps::Middle), ("post", Steps::After)])?
        .unwrap_or(Steps::None);
    let meets_at_crossings = options.flag(vm, "interpolate")?.unwrap_or(false);
    vm.charge(10 * count)?;
    let row = |at: usize| all.each_ref().map(|data| data.at(at));
    let is_filled = |at: usize| chosen.at(at) != 0.0 && row(at).iter().all(|value| value.is_finite());
    let crossing = |after: usize| {
        let (a, b) = (row(after.checked_sub(1)?), row(after));
        let share = ((a[1] - a[2]) / (a[1] - a[2] - b[1] + b[2])).clamp(0.0, 1.0);
        (meets_at_crossings && after < count && share.is_finite())
            .then(|| [0, 1, 2].map(|at| a[at] + share * (b[at] - a[at])))
    };
    let (mut points, mut start) = (MeteredVec::new(), 0);
    while let Some(first) = (start..count).find(|&at| is_filled(at)) {
        start = (first..count).find(|&at| !is_filled(at)).unwrap_or(count);
        let mut rows = MeteredVec::new();
        crossing(first)
            .into_iter()
            .chain((first..start).map(row))
            .chain(crossing(start))
            .try_for_each(|row| rows.push(row))?;
        outline(D, &rows, steps, &mut points)?;
    }
    let colour = if options.has("color facecolor fc") { Colour::CLEAR } else { ax.next_colour(true) };
    let mark = options.styled(vm, Mark::new(Shape::Polygon(unzipped(&points)?), Look { colour, ..Look::default() }))?;
    let columns = [
        (["x", "y"][D], all[0].values.clone(), Some(D)),
        ("from", all[2].stretched(count)?, Some(1 - D)),
        ("to", all[1].stretched(count)?, Some(1 - D)),
    ];
    ax.add_series(vm, "area", mark, &columns)
}

fn stackplot(vm: &mut Vm, ax: Ax, x: &Value, Rest(groups): Rest, mut options: Options) -> Result<Items> {
    let (x, labels) = (ax.read(vm, X, x)?, one_or_many(vm, options.take("labels"))?);
    let palette = options.take("colors").map(|given| colours(vm, &given)).transpose()?.unwrap_or_default();
    if options.word("baseline")?.is_some_and(|baseline| baseline != "zero") {
        return Err(Error::unsupported("a `baseline` other than zero"));
    }
    let (mut base, mut areas) = (numbers(x.values.iter().map(|_| 0.0))?, Items::new());
    for group in groups {
        let data = Data::plain(vm, group)?;
        if data.shape.last() != Some(&x.len()) {
            return Err(Error::value_error(format!(
                "'x' has size {}, but a series has the shape {}",
                x.len(),
                data.shape_text()
            )));
        }
        for layer in data.values.chunks(x.len().max(1)) {
            let (top, mut points) =
                (numbers(base.iter().zip(layer).map(|(base, value)| base + value))?, MeteredVec::new());
            let rows = MeteredVec::from_exact((0..x.len()).map(|at| [x.at(at), top[at], base[at]]))?;
            rows.split(|row| !row.iter().all(|value| value.is_finite()))
                .try_for_each(|run| outline(X, run, Steps::None, &mut points))?;
            let look = Look {
                colour: cycled(&palette, areas.len()).unwrap_or_else(|| ax.next_colour(true)),
                ..Look::default()
            };
            let mark = Mark::new(Shape::Polygon(unzipped(&points)?), look);
            let mark = options.copy()?.or("label", labels.get(areas.len()).cloned())?.styled(vm, mark)?;
            let columns =
                [("x", x.values.clone(), Some(X)), ("y", numbers(layer.iter().copied())?, None), ("base", base, None)];
            areas.push(ax.add_series(vm, "area", mark, &columns)?)?;
            base = top;
        }
    }
    ax.scale(Y).edit().stick(&[0.0]);
    Ok(areas)
}

/// The share of the pie that each value takes.
fn shares(sizes: &Data, is_normalized: bool) -> Result<Numbers> {
    let total: f64 = sizes.values.iter().sum();
    Err(Error::value_error(match () {
        () if sizes.shape.len() != 1 => "x must be 1D",
        () if sizes.values.iter().any(|&size| size < 0.0) => "Wedge sizes 'x' must be non negative values",
        () if !total.is_finite() => "Wedge sizes must be finite numbers",
        () if total == 0.0 => "All wedge sizes are zero",
        () if !is_normalized && total > 1.0 => "Cannot plot an unnormalized pie with sum(x) > 1",
        () => return numbers(sizes.values.iter().map(|size| if is_normalized { size / total } else { *size })),
    }))
}

fn pie(vm: &mut Vm, ax: Ax, sizes: Data, mut options: Options) -> Result<Value> {
    let shares = shares(&sizes, options.flag(vm, "normalize")?.unwrap_or(true))?;
    let mut for_each_wedge = |name: &str| match options.take(name).map(|given| vm.collect(&given)).transpose()? {
        Some(items) if items.len() != shares.len() => {
            Err(Error::value_error(format!("'{name}' must be of length 'x', not {}", items.len())))
        }
        items => Ok(items.unwrap_or_default()),
    };
    let (labels, explode) = (for_each_wedge("labels")?, for_each_wedge("explode")?);
    let palette = options.take("colors").map(|given| colours(vm, &given)).transpose()?.unwrap_or_default();
    let (format, middle) =
        (options.take("autopct"), options.take("center").map_or_else(|| Data::of([0.0]), |at| Data::plain(vm, &at))?);
    let radius = options.number(vm, "radius", 1e-3..=1e3)?.unwrap_or(1.0);
    let has_labels = !options.is_none("labeldistance");
    let label_distance = options.number(vm, "labeldistance", -10.0..=10.0)?.unwrap_or(1.1);
    let share_distance = options.number(vm, "pctdistance", -10.0..=10.0)?.unwrap_or(0.6);
    let mut angle = options.number(vm, "startangle", -1e6..=1e6)?.unwrap_or(0.0);
    let turn = if options.flag(vm, "counterclock")?.unwrap_or(true) { 360.0 } else { -360.0 };
    let (mut for_wedges, for_texts) = (options.nested(vm, "wedgeprops")?, options.nested(vm, "textprops")?);
    let ring = for_wedges.number(vm, "width", 0.0..=radius)?.unwrap_or(radius);
    options.finish(vm, "pie")?;
    let mut parts: [Items; 3] = Default::default();
    for (at, share) in shares.iter().enumerate() {
        let (angles, origin) = ([angle, angle + turn * share], sizes.origins.at(at));
        let (sin, cos) = ((angles[0] + angles[1]) / 2.0).to_radians().sin_cos();
        let out = explode.get(at).map_or(Ok(0.0), |out| bounded(vm, out, -10.0..=10.0))?;
        let towards = |distance: f64| [middle.at(X) + (out + distance) * cos, middle.at(Y) + (out + distance) * sin];
        let (label, colour) = (
            words(vm, labels.get(at).unwrap_or(&Value::NONE))?,
            cycled(&palette, at).unwrap_or_else(|| ax.next_colour(true)),
        );
        let shape = Shape::Wedge {
            centre: towards(0.0),
            radii: [radius - ring, radius],
            angles: [angles[0].min(angles[1]), angles[0].max(angles[1])],
        };
        let wedge = for_wedges.styled(
            vm,
            Mark::new(shape, Look { label: label.clone(), colour, is_clipped: false, ..Look::default() }),
        )?;
        parts[0].push(ax.add_series(
            vm,
            "pie",
            Mark { origin, ..wedge },
            &[("value", numbers([sizes.at(at)])?, None)],
        )?)?;
        let side = if cos > 0.0 { Align::Low } else { Align::High };
        let percentage =
            format.as_ref().map(|format| format_number(vm, format, Value::Float(origin, 100.0 * share))).transpose()?;
        for (part, text, distance, align) in
            [(1, has_labels.then_some(label), label_distance, side), (2, percentage, share_distance, Align::Middle)]
        {
            let Some(text) = text else { continue };
            let mut look =
                Look { text, align: [Some(align), Some(Align::Middle)], ..ax.theme().text(ax.theme().font_size) };
            // On a thin wedge, the text runs over its neighbours.
            if part == 2 && *share > 0.04 && (radius - ring..radius).contains(&(distance * radius)) {
                look.colour = colour.legible_ink();
            }
            let shape =
                Shape::Text { position: towards(distance * radius), offset: [0.0; 2], arrow: None, may_move: true };
            let text = for_texts.styled(vm, Mark { origin, ..Mark::new(shape, look) })?;
            parts[part].push(ax.artist(&ax.add(vm, text)?)?)?;
        }
        angle = angles[1];
    }
    [X, Y].into_iter().for_each(|d| ax.scale(d).edit().cover(&[middle.at(d) - 1.1, middle.at(d) + 1.1]));
    let mut axes = ax.axes.edit();
    (axes.is_framed, axes.aspect) = (false, Aspect::ByBox(1.0));
    let lists: Result<Vec<_>> = parts.into_iter().take(2 + usize::from(format.is_some())).map(Value::list).collect();
    Value::tuple(lists?)
}
