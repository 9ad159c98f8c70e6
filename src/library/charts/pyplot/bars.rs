//! Bars, histograms, and the labels on bars.

use std::rc::Rc;

use super::artists::Container;
use super::lines::{ErrorBars, unzipped};
use super::prelude::*;
use super::texts::format_number;
use crate::library::charts::call_library;
use crate::library::science::columns::Column;
use crate::library::science::numpy::{Array, Floats};

pub(super) static METHODS: &[Native] = natives! {
    /// Upright bars. It takes `align`, `tick_label`, `log`, `yerr`, `xerr`, `ecolor`, `capsize` and `error_kw`.
    /// `color`, `edgecolor`, `linewidth`, `hatch` and `label` may be lists.
    Subset "bar(self, x, height, width=0.8, bottom=None, **kwargs)" => bar::<Y>;
    /// Level bars.
    Subset "barh(self, y, width, height=0.8, left=None, **kwargs)" => bar::<X>;
    /// Level bars in one row, from pairs of a start and a length. `yrange` has the row's bottom and height.
    Subset "broken_barh(self, xranges, yrange, **kwargs)" => |vm: &mut Vm, ax: Ax, spans: Items, row: Data, mut options: Options| {
        let pairs = spans.iter().map(|span| unpack(vm, span)).collect::<Result<Vec<[Value; 2]>>>()?;
        let [starts, lengths] = [0, 1].map(|at| list(pairs.iter().map(|pair| Ok(pair[at].clone()))));
        let (faces, middle) = (options.take("facecolors"), Value::float(row.at(0) + row.at(1) / 2.0));
        bar::<X>(vm, ax, &middle, &lengths?, &Value::float(row.at(1)), Some(&starts?), options.or("facecolor", faces)?)
    };
    /// A histogram of one or more sets of values. It takes `range`, `density`, `weights`, `cumulative`, `stacked`,
    /// `histtype`, `align`, `rwidth`, `orientation` and `log`. It returns the counts, the edges and the bars.
    Subset "hist(self, x, bins=None, **kwargs)" => hist;
    /// Writes each bar's value at its end. It takes `fmt`, `label_type` and `padding`.
    Subset "bar_label(self, container, labels=None, **kwargs)" => bar_label;
};

/// Bars that show their values in the direction `along`.
struct Bars {
    along: usize,
    centres: Numbers,
    widths: Data,
    bases: Data,
    lengths: Data,
}

impl Bars {
    /// Each takes a label, a colour and so on in turn, where the options have a list of them.
    fn draw(&self, vm: &mut Vm, ax: &Ax, mut options: Options) -> Result<MeteredVec<Node<Mark>>> {
        let (along, count) = (self.along, self.centres.len());
        let mut palette = |names: &str| options.take(names).map(|given| colours(vm, &given)).transpose();
        let (fills, faces, edges) =
            (palette("color")?, palette("facecolor fc")?, palette("edgecolor ec")?.unwrap_or_default());
        let faces = match faces.or(fills).filter(|faces| !faces.is_empty()) {
            None => Rc::new(MeteredVec::filled(ax.next_colour(true), 1)?),
            Some(faces) => faces,
        };
        let label = options.take("label");
        if label
            .as_ref()
            .filter(|label| is_sequence(label))
            .map(|labels| vm.len(labels))
            .transpose()?
            .is_some_and(|len| len != count)
        {
            return Err(Error::value_error(format!("number of labels does not match number of bars ({count}).")));
        }
        let (labels, hatches) = (one_or_many(vm, label)?, one_or_many(vm, options.take("hatch"))?);
        let (widths, mut marks) = (one_or_many(vm, options.take("linewidth lw"))?, MeteredVec::new());
        let plain = options.styled(vm, Mark::new(Shape::None, Look::default()))?;
        for at in 0..count {
            let (width, mut mark) = (self.widths.at(at), plain.clone());
            let corner = oriented(along, self.bases.at(at), self.centres[at] - width / 2.0);
            mark.shape = Shape::Rectangle {
                corner,
                size: oriented(along, self.lengths.at(at), width),
                along,
                reach: [f64::NAN; 2],
            };
            mark.look.colour = cycled(&faces, at).unwrap_or(Colour::CLEAR);
            mark.look.edge = cycled(&edges, at).or(mark.look.edge);
            (mark.origin, mark.has_integers[along]) =
                (self.lengths.origins.at(at % self.lengths.len()), self.lengths.are_integers);
            let own = Options::default().or("label", labels.get(at).cloned())?.or("hatch", cycled(&hatches, at))?;
            let mark = own.or("linewidth", cycled(&widths, at))?.styled(vm, mark)?;
            marks.push(ax.add(vm, mark)?)?;
        }
        ax.scale(1 - along).edit().include(&self.centres);
        let scale = ax.scale(along);
        scale.edit().include(&numbers((0..count).map(|at| self.bases.at(at) + self.lengths.at(at)))?);
        scale.edit().stick(&self.bases.values);
        Ok(marks)
    }

    fn columns(&self) -> Result<Vec<SeriesColumn>> {
        let (along, count, names) = (self.along, self.centres.len(), ["x", "y"]);
        let mut columns = vec![
            (names[1 - along], self.centres.clone(), Some(1 - along)),
            (names[along], self.lengths.stretched(count)?, None),
        ];
        if self.bases.values.iter().any(|&base| base != 0.0) {
            columns.push(("base", self.bases.stretched(count)?, Some(along)));
        }
        Ok(columns)
    }
}

fn record(ax: &Ax, kind: &'static str, bars: &[Node<Mark>], columns: &[SeriesColumn]) -> Result<Value> {
    let key = bars.first().cloned().map_or_else(|| Mark::bare(Look::default()), Ok)?;
    Container::of(ax, &ax.record(kind, &key, bars, columns)?)
}

fn bar<const D: usize>(
    vm: &mut Vm,
    ax: Ax,
    at: &Value,
    lengths: &Value,
    widths: &Value,
    bases: Option<&Value>,
    mut options: Options,
) -> Result<Value> {
    let (at, widths) = (ax.read(vm, 1 - D, at)?, ax.lengths(vm, 1 - D, widths)?);
    let bases = bases.map_or_else(|| Data::of([0.0]), |bases| ax.read(vm, D, bases))?;
    if lengths.with_items(|items| items.iter().any(Value::is_none)).unwrap_or(lengths.is_none()) {
        return Err(Error::type_error("unsupported operand type(s) for +: 'int' and 'NoneType'"));
    }
    let lengths = ax.lengths(vm, D, lengths)?;
    let names = [["y", "width", "height", "left"], ["x", "height", "width", "bottom"]][D];
    let count = Data::common_len(&[(names[0], &at), (names[1], &lengths), (names[2], &widths), (names[3], &bases)])?;
    let shift = options.choice("align", &[("center", 0.0), ("edge", 0.5)])?.unwrap_or(0.0);
    let centres = numbers((0..count).map(|number| at.at(number) + shift * widths.at(number)))?;
    if options.flag(vm, "log")? == Some(true) {
        ax.scale(D).edit().log = Some(10.0);
    }
    if let Some(labels) = options.take("tick_label") {
        let ticks = array(vm, &at.stretched(count)?, false, Origin::NONE)?;
        Options::default().call(vm, &ax.value()?, ["set_yticks", "set_xticks"][D], &[ticks, labels])?;
    }
    let mut for_errors = options.nested(vm, "error_kw")?;
    for name in ["xerr", "yerr", "ecolor", "capsize"] {
        for_errors = for_errors.or(name, options.take(name))?;
    }
    let (width, bars) = (for_errors.take("lw linewidth"), Bars { along: D, centres, widths, bases, lengths });
    let (marks, mut for_errors) = (bars.draw(vm, &ax, options)?, for_errors.or("elinewidth", width)?);
    let tips =
        oriented(D, numbers((0..count).map(|at| bars.bases.at(at) + bars.lengths.at(at)))?, bars.centres.clone());
    let alpha = for_errors.number(vm, "alpha", 0.0..=1.0)?;
    let z = marks.first().map_or(0.0, |bar| bar.get().look.z).max(2.0);
    let errors =
        ErrorBars::draw(vm, &ax, &tips, &Look { colour: ax.theme().ink, alpha, z, ..ax.line_look() }, &mut for_errors)?;
    for_errors.finish(vm, "error_kw")?;
    for (at, bar) in marks.iter().enumerate() {
        if let (Shape::Rectangle { reach, .. }, Some([low, high])) = (&mut bar.edit().shape, &errors.ends[D]) {
            *reach = [low[at], high[at]];
        }
    }
    record(&ax, "bar", &marks, &bars.columns()?.into_iter().chain(errors.columns()).collect::<Vec<_>>())
}

/// The edges of the bins, and the count in each for each set of values, without those that are missing.
fn count(
    vm: &mut Vm,
    ax: &Ax,
    across: usize,
    given: &Value,
    bins: Option<&Value>,
    options: &mut Options,
) -> Result<(Value, MeteredVec<Data>)> {
    let (sets, weights) =
        (datasets(vm, given)?, options.take("weights").map(|weights| datasets(vm, &weights)).transpose()?);
    let (mut kept, mut all) = (MeteredVec::new(), MeteredVec::new());
    for (at, set) in sets.iter().enumerate() {
        let values = ax.read(vm, across, set)?.floats()?;
        let present = |vm: &mut Vm, of: &Floats| of.filter(vm, |at| !values[at].is_nan());
        let weights =
            match weights.as_ref().map(|all| Data::plain(vm, all.get(at).unwrap_or(&Value::NONE))).transpose()? {
                Some(weights) if weights.len() != values.len() => {
                    return Err(Error::value_error("weights should have the same shape as x"));
                }
                Some(weights) => present(vm, &weights.floats()?)?.into_result(vm)?,
                None => Value::NONE,
            };
        let values = present(vm, &values)?;
        all.push(values.column())?;
        kept.push((values.into_result(vm)?, weights))?;
    }
    let on_axis = |vm: &mut Vm, value: &Value| {
        if is_sequence(value) { ax.read(vm, across, value)?.floats()?.into_result(vm) } else { Ok(value.clone()) }
    };
    let (bins, range) =
        (on_axis(vm, bins.unwrap_or(&Value::int(10)))?, on_axis(vm, &options.take("range").unwrap_or(Value::NONE))?);
    let all = Column::concatenate(vm, &all).and_then(|all| Array::vector(vm, all))?;
    let edges = call_library(vm, "numpy", "histogram_bin_edges", &[Value::object(all)?, bins, range])?;
    let mut counts = MeteredVec::new();
    for (values, weights) in kept.drain_from(0) {
        let both = call_library(vm, "numpy", "histogram", &[values, edges.clone(), Value::NONE, Value::NONE, weights])?;
        counts.push(Data {
            are_integers: false,
            ..unpack(vm, &both).and_then(|[counts, _]| Data::plain(vm, &counts))?
        })?;
    }
    Ok((edges, counts))
}

/// Turns counts into the heights at which their bars end.
fn accumulate(vm: &mut Vm, counts: &mut [Data], edges: &[f64], is_stacked: bool, options: &mut Options) -> Result<()> {
    let is_density = options.flag(vm, "density")?.unwrap_or(false);
    let running = options.number(vm, "cumulative", -1.0..=1.0)?.unwrap_or(0.0);
    let (mut below, whole): (Option<Data>, f64) = (None, counts.iter().flat_map(|data| data.values.iter()).sum());
    for data in counts {
        let (mut heights, count) = (MeteredVec::from_slice(&data.values)?, data.len());
        let total = if is_stacked { whole } else { heights.iter().sum() };
        let mut origins = MeteredVec::from_exact((0..count).map(|at| data.origins.at(at)))?;
        let (all, mut sum, mut summed) = (data.origins.all(&mut vm.unions), 0.0, Origin::NONE);
        vm.charge(10 * count)?;
        for at in (0..count).map(|at| if running < 0.0 { count - 1 - at } else { at }) {
            let width = edges[at + 1] - edges[at];
            if is_density {
                (heights[at], origins[at]) = (heights[at] / width / total, all);
            }
            if running != 0.0 {
                (sum, summed) =
                    (sum + heights[at] * if is_density { width } else { 1.0 }, vm.join(summed, origins[at]));
                (heights[at], origins[at]) = (sum, summed);
            }
            if let Some(below) = &below {
                (heights[at], origins[at]) = (heights[at] + below.at(at), vm.join(origins[at], below.origins.at(at)));
            }
        }
        (data.values, data.origins) = (Rc::new(heights), origins.into());
        below = is_stacked.then(|| data.clone());
    }
    Ok(())
}

fn hist(
    vm: &mut Vm,
    ax: Ax,
    given: &Value,
    bins: Option<&Value>,
    mut options: Options,
) -> Result<(Value, Value, Value)> {
    let along = options.orientation(vm)?;
    let style = options
        .choice(
            "histtype",
            &[("bar", "bar"), ("barstacked", "barstacked"), ("step", "step"), ("stepfilled", "stepfilled")],
        )?
        .unwrap_or("bar");
    let is_stacked = options.flag(vm, "stacked")?.unwrap_or(false) || style == "barstacked";
    let (edges_value, mut tops) = count(vm, &ax, 1 - along, given, bins, &mut options)?;
    let (edges, sets) = (Data::plain(vm, &edges_value)?.values, tops.len());
    accumulate(vm, &mut tops, &edges, is_stacked, &mut options)?;
    let side_by_side = if is_stacked { 1 } else { sets };
    let filled = options.number(vm, "rwidth", 0.0..=1.0)?.unwrap_or(if side_by_side > 1 { 0.8 } else { 1.0 });
    let shift = options.choice("align", &[("left", -0.5), ("mid", 0.0), ("right", 0.5)])?.unwrap_or(0.0);
    if options.flag(vm, "log")? == Some(true) {
        ax.scale(along).edit().log = Some(10.0);
    }
    let (palette, labels) =
        (options.take("color").map(|given| colours(vm, &given)).transpose()?, one_or_many(vm, options.take("label"))?);
    if let Some(palette) = palette.as_ref().filter(|palette| palette.len() != sets) {
        let counts = format!("{sets} datasets and {} colors were provided", palette.len());
        return Err(Error::value_error(format!(
            "The 'color' keyword argument must have one color per dataset, but {counts}"
        )));
    }
    let (mut drawn, bins) = (Items::new(), || edges.windows(2).map(|pair| (pair[0], pair[1] - pair[0])));
    for (set, top) in tops.iter().enumerate() {
        let bases = if is_stacked && set > 0 { tops[set - 1].clone() } else { Data::of([0.0])? };
        let lengths = Data { values: numbers((0..top.len()).map(|at| top.at(at) - bases.at(at)))?, ..top.clone() };
        let columns = [("edges", edges.clone(), Some(1 - along)), ("heights", lengths.values.clone(), None)];
        let colour = palette.as_ref().map_or_else(|| ax.next_colour(true), |palette| palette[set]);
        let own = options.copy()?.or("label", labels.get(set).cloned())?;
        if style.starts_with("step") {
            let level = |data: &Data, at: usize| {
                [edges[at], edges[at + 1]]
                    .map(|edge| oriented(along, data.at(at), edge + shift * (edges[at + 1] - edges[at])))
            };
            let mut points = MeteredVec::new();
            (0..top.len())
                .flat_map(|at| level(top, at))
                .chain((0..top.len()).flat_map(|at| level(&bases, at)).rev())
                .try_for_each(|at| points.push(at))?;
            let outline = Look { face: Some(Colour::CLEAR), edge: Some(colour), z: 2.0, ..Look::default() };
            let look = if style == "step" { outline } else { Look { colour, ..Look::default() } };
            let mark = own.styled(vm, Mark::new(Shape::Polygon(unzipped(&points)?), look))?;
            drawn.push(list([ax.add_series(vm, "histogram", mark, &columns)])?)?;
            ax.scale(along).edit().stick(&[0.0]);
            continue;
        }
        let offset = 0.5 + shift + filled * (((set % side_by_side) as f64 + 0.5) / side_by_side as f64 - 0.5);
        let centres = numbers(bins().map(|(start, width)| start + offset * width))?;
        let widths = Data::of(bins().map(|(_, width)| width * filled / side_by_side as f64))?;
        let own = own.or("color", Value::tuple(colour.0.map(Value::float))?)?;
        let marks = Bars { along, centres, widths, bases, lengths }.draw(vm, &ax, own)?;
        drawn.push(record(&ax, "histogram", &marks, &columns)?)?;
    }
    let rows = tops.iter().map(|top| top.floats().map(|floats| floats.column())).collect::<Result<Vec<_>>>()?;
    let shape = [sets, edges.len() - 1];
    let counts =
        Column::concatenate(vm, &rows).and_then(|all| Array::new(vm, all, &shape[usize::from(sets == 1)..]))?;
    Ok((Value::object(counts)?, edges_value, if sets == 1 { drawn.remove(0) } else { Value::list(drawn)? }))
}

fn bar_label(vm: &mut Vm, ax: Ax, bars: Container, labels: Option<Items>, mut options: Options) -> Result<Items> {
    let format = options.take("fmt").map_or_else(|| Value::str("%g"), Ok)?;
    let is_centred = options.choice("label_type", &[("edge", false), ("center", true)])?.unwrap_or(false);
    let (padding, mut texts) = (options.number(vm, "padding", -1e3..=1e3)?.unwrap_or(0.0), Items::new());
    for (at, bar) in bars.series.members.iter().enumerate() {
        let Mark { shape: Shape::Rectangle { corner, size, along, reach }, origin, look: own, has_integers, .. } =
            bar.get().clone()
        else {
            continue;
        };
        let (is_positive, tip) = (size[along] >= 0.0 || size[along].is_nan(), corner[along] + size[along]);
        let text = match labels.as_ref().and_then(|labels| labels.get(at)) {
            _ if size[along].is_nan() => Words::default(),
            Some(label) => words(vm, label)?,
            None => scalar(vm, size[along], has_integers[along], origin)
                .and_then(|value| format_number(vm, &format, value))?,
        };
        let [first, last] = ax.scale(along).get().view().limits;
        let (is_outward, mut position) = (is_positive == (first < last), [X, Y].map(|d| corner[d] + size[d] / 2.0));
        let mut look =
            Look { text, is_clipped: true, align: [Some(Align::Middle); 2], ..ax.theme().text(ax.theme().font_size) };
        if is_centred {
            look.colour = own.fill().legible_ink();
        } else {
            position[along] = Some(reach[usize::from(is_positive)]).filter(|end| end.is_finite()).unwrap_or(tip);
            look.align[along] = Some(if is_outward { Align::Low } else { Align::High });
        }
        let gap = if is_centred || along == Y { padding } else { padding + 1.5 };
        let shape = Shape::Text {
            position,
            offset: oriented(along, if is_outward { gap } else { -gap }, 0.0),
            arrow: None,
            may_move: false,
        };
        let text = options.styled(vm, Mark { origin, ..Mark::new(shape, look) })?;
        texts.push(ax.artist(&ax.add(vm, text)?)?)?;
    }
    Ok(texts)
}
