//! Box plots and violin plots.

use std::f64::consts::TAU;

use super::lines::unzipped;
use super::prelude::*;
use super::properties::apply_format;
use crate::library::science::columns::summaries::{Quantile, mean};

pub(super) static METHODS: &[Native] = natives! {
    /// A box for each set of values. It takes `tick_labels` (or `labels`), `positions`, `widths`, `orientation` (or `vert`),
    /// `whis`, `notch`, `sym`, `patch_artist`, `meanline`, `label`, the `show` flags and the `props` dicts.
    Subset "boxplot(self, x, **kwargs)" => boxplot;
    /// A density curve for each set of values. It takes `widths`, `orientation` (or `vert`), `showmeans`, `showmedians`,
    /// `showextrema`, `points`, `bw_method`, `facecolor` and `linecolor`.
    Subset "violinplot(self, dataset, positions=None, **kwargs)" => violinplot;
};

/// Sets of values side by side.
struct Groups {
    along: usize,
    /// Each in order, and what it cites.
    sets: MeteredVec<(MeteredVec<f64>, Origin)>,
    positions: Data,
    widths: Data,
}

impl Groups {
    fn read(vm: &mut Vm, ax: &Ax, given: &Value, options: &mut Options, usual_width: fn(f64) -> f64) -> Result<Self> {
        let (along, mut sets) = (options.orientation(vm)?, MeteredVec::new());
        for set in datasets(vm, given)?.iter() {
            let data = ax.read(vm, along, set)?;
            let mut values = MeteredVec::from_slice(&data.values)?;
            vm.charge(300 + values.len() * (2 + values.len().max(1).ilog2() as usize))?;
            if values.iter().any(|value| value.is_nan()) {
                vm.artifacts.remark(
                    "A group has missing values, so it has no box or violin, as in matplotlib. Drop them first.".into(),
                );
                values = MeteredVec::new();
            }
            values.sort_unstable_by(f64::total_cmp);
            sets.push((values, data.origins.all(&mut vm.unions)))?;
        }
        let positions = options
            .take("positions")
            .map_or_else(|| Data::of((1..=sets.len()).map(|at| at as f64)), |at| ax.read(vm, 1 - along, &at))?;
        let span = range_of(positions.values.iter().copied()).map_or(0.0, |[low, high]| high - low);
        let widths =
            options.take("widths").map_or_else(|| Data::of([usual_width(span)]), |widths| Data::plain(vm, &widths))?;
        if positions.len() != sets.len() || ![1, sets.len()].contains(&widths.len()) {
            return Err(Error::value_error(
                "List of statistics and `positions` or `widths` values must have the same length",
            ));
        }
        ax.scale(1 - along).edit().include(&positions.values);
        Ok(Self { along, sets, positions, widths })
    }

    /// Points that are each a value, and an offset from a group's position in shares of its width.
    fn points(&self, group: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Result<[Numbers; 2]> {
        let (middle, width, mut all) = (self.positions.at(group), self.widths.at(group), MeteredVec::new());
        points
            .into_iter()
            .try_for_each(|(value, offset)| all.push(oriented(self.along, value, middle + offset * width)))?;
        unzipped(&all)
    }

    /// Adds a mark whose offsets from the group's position do not count as data.
    fn add(&self, vm: &mut Vm, ax: &Ax, mark: Mark) -> Result<Node<Mark>> {
        let scale = ax.scale(1 - self.along);
        let is_whole = scale.get().is_whole;
        ax.add(vm, mark).inspect(|_| scale.edit().is_whole = is_whole)
    }

    fn record<const N: usize>(
        &self,
        ax: &Ax,
        kind: &'static str,
        key: &Node<Mark>,
        names: [&'static str; N],
        rows: &[[f64; N]],
    ) -> Result<()> {
        let mut columns = vec![("position", self.positions.values.clone(), Some(1 - self.along))];
        for (at, name) in names.into_iter().enumerate() {
            columns.push((name, numbers(rows.iter().map(|row| row[at]))?, Some(self.along)));
        }
        ax.record(kind, key, &[], &columns).map(drop)
    }
}

fn percentile(sorted: &[f64], percent: f64) -> f64 {
    Quantile::named("linear")
        .filter(|_| !sorted.is_empty())
        .map_or(f64::NAN, |linear| linear.of(sorted, percent.clamp(0.0, 100.0) / 100.0))
}

/// The low whisker, the quartiles and the high whisker. `reach` is a multiple of the box's length, or two percentiles.
fn five_numbers(sorted: &[f64], reach: &[f64]) -> [f64; 5] {
    let [first, median, third] = [25.0, 50.0, 75.0].map(|percent| percentile(sorted, percent));
    let [low, high] = match *reach {
        [low, high] => [low, high].map(|percent| percentile(sorted, percent)),
        _ => [(first, -1.0), (third, 1.0)]
            .map(|(edge, sign)| edge + sign * reach.first().unwrap_or(&1.5) * (third - first)),
    };
    let lowest = sorted.iter().find(|&&value| value >= low).map_or(first, |value| value.min(first));
    let highest = sorted.iter().rfind(|&&value| value <= high).map_or(third, |value| value.max(third));
    [lowest, first, median, third, highest]
}

const PARTS: [&str; 6] = ["whiskers", "caps", "boxes", "medians", "fliers", "means"];

/// How each of the [`PARTS`] looks, if it is shown.
fn box_parts(vm: &mut Vm, ax: &Ax, options: &mut Options, has_mean_line: bool) -> Result<Vec<Option<Mark>>> {
    let (theme, z) = (ax.theme(), options.number(vm, "zorder", -1e9..=1e9)?.unwrap_or(2.0));
    let (line, is_filled) =
        (Look { colour: theme.ink, z, ..Look::default() }, options.flag(vm, "patch_artist")?.unwrap_or(false));
    let mut flier = Look { dashes: None, marker: Some(Marker('o')), face: Some(Colour::CLEAR), ..line.clone() };
    if let Some(format) = options.word("sym")? {
        apply_format(vm, &mut flier, &format)?;
        flier.face = None;
    }
    let average = Look { colour: theme.colour(2), z: z + 0.1, ..line.clone() };
    let looks = [
        ("whiskerprops", "", line.clone()),
        ("capprops", "showcaps", line.clone()),
        (
            "boxprops",
            "showbox",
            if is_filled {
                Look { face: Some(theme.colour(0)), edge: Some(theme.ink), ..line.clone() }
            } else {
                line.clone()
            },
        ),
        ("medianprops", "", Look { colour: theme.colour(1), z: z + 0.1, ..line }),
        ("flierprops", "showfliers", flier),
        (
            "meanprops",
            "showmeans",
            if has_mean_line {
                Look { dashes: Dashes::named("--"), ..average }
            } else {
                Look { dashes: None, marker: Some(Marker('^')), ..average }
            },
        ),
    ];
    let part = |(name, flag, look): (&str, &str, Look)| {
        let (mut own, is_patch) = (options.nested(vm, name)?, name == "boxprops" && is_filled);
        if is_patch {
            let edge = own.take("color");
            own = own.or("edgecolor", edge)?;
        }
        let mark =
            own.styled(vm, Mark::new(if is_patch { Shape::Polygon } else { Shape::Line }(Default::default()), look))?;
        Ok(options.flag(vm, flag)?.unwrap_or(name != "meanprops").then_some(mark))
    };
    looks.into_iter().map(part).collect()
}

fn boxplot(vm: &mut Vm, ax: Ax, given: &Value, mut options: Options) -> Result<Value> {
    let groups = Groups::read(vm, &ax, given, &mut options, |span| (0.15 * span).clamp(0.15, 0.5))?;
    let reach = options.take("whis").map_or_else(|| Data::of([]), |reach| Data::plain(vm, &reach))?;
    if reach.values.iter().any(|value| value.is_nan()) {
        return Err(Error::value_error("whis must be a float or list of percentiles"));
    }
    let (is_notched, has_mean_line) =
        (options.flag(vm, "notch")? == Some(true), options.flag(vm, "meanline")? == Some(true));
    let (looks, names) = (box_parts(vm, &ax, &mut options, has_mean_line)?, one_or_many(vm, options.take("label"))?);
    let labels = options.take("tick_labels labels").map(|labels| vm.collect(&labels)).transpose()?;
    if let Some(labels) = labels.as_ref().filter(|labels| labels.len() != groups.sets.len()) {
        let (given, needed) = (labels.len(), groups.sets.len());
        return Err(Error::value_error(format!(
            "The number of labels ({given}) must match the number of columns ({needed})."
        )));
    }
    let has_ticks = options.flag(vm, "manage_ticks")?.unwrap_or(true);
    options.finish(vm, "boxplot")?;
    let (mut drawn, mut rows): ([MeteredVec<Node<Mark>>; 6], _) = (Default::default(), MeteredVec::new());
    for (group, (sorted, origin)) in groups.sets.iter().enumerate() {
        let numbers @ [low, first, median, third, high] = five_numbers(sorted, &reach.values);
        let (average, notch) = (mean(sorted), 1.57 * (third - first) / (sorted.len() as f64).sqrt());
        let waist = [(median - notch, 0.5), (median, 0.25), (median + notch, 0.5)];
        let side: Vec<_> =
            [(first, 0.5)].into_iter().chain(waist.into_iter().filter(|_| is_notched)).chain([(third, 0.5)]).collect();
        let outline = [(first, -0.5)]
            .into_iter()
            .chain(side.iter().copied())
            .chain(side.iter().rev().map(|&(value, offset)| (value, -offset)));
        let across = |value: f64, half: f64| groups.points(group, [(value, -half), (value, half)]);
        let shapes = [
            (0, groups.points(group, [(first, 0.0), (low, 0.0)])?),
            (0, groups.points(group, [(third, 0.0), (high, 0.0)])?),
            (1, across(low, 0.25)?),
            (1, across(high, 0.25)?),
            (2, groups.points(group, outline)?),
            (3, across(median, if is_notched { 0.25 } else { 0.5 })?),
            (
                4,
                groups.points(
                    group,
                    sorted.iter().filter(|&&value| value < low || value > high).map(|&value| (value, 0.0)),
                )?,
            ),
            (5, if has_mean_line { across(average, 0.5)? } else { groups.points(group, [(average, 0.0)])? }),
        ];
        for (part, points) in shapes {
            let Some(mut mark) = looks[part].clone() else { continue };
            mark.shape =
                if matches!(mark.shape, Shape::Polygon(_)) { Shape::Polygon(points) } else { Shape::Line(points) };
            drawn[part].push(groups.add(vm, &ax, Mark { origin: *origin, ..mark })?)?;
        }
        rows.push(numbers)?;
    }
    let keys = if drawn[2].first().is_some_and(|first| matches!(first.get().shape, Shape::Polygon(_))) {
        &drawn[2]
    } else {
        &drawn[3]
    };
    for (key, name) in keys.iter().zip(names.iter()) {
        Options::default().or("label", name.clone())?.apply(vm, key)?;
    }
    keys.first().map(|key| groups.record(&ax, "box", key, ["low", "q1", "median", "q3", "high"], &rows)).transpose()?;
    if has_ticks {
        label_boxes(vm, &ax.scale(1 - groups.along), &groups.positions.values, &labels.unwrap_or_default())?;
    }
    Value::dict(6, |dict| {
        PARTS.iter().zip(&drawn).try_for_each(|(name, marks)| dict.insert_text(vm, name, ax.artists(marks.iter())?))
    })
}

/// Adds to the ticks of any boxes that are there already.
fn label_boxes(vm: &mut Vm, scale: &Node<Scale>, positions: &[f64], labels: &[Value]) -> Result<()> {
    let (known, mut texts) = match (&scale.get().locators[0], &scale.get().formatters[0]) {
        (Locator::Fixed(ticks), Formatter::Fixed(texts)) if ticks.len() == texts.len() => {
            (ticks.clone(), MeteredVec::from_slice(texts)?)
        }
        _ => Default::default(),
    };
    vm.charge(2 * known.len())?;
    for (at, position) in positions.iter().enumerate() {
        texts.push(labels.get(at).map_or_else(|| Words::new(&position.to_string()), |label| words(vm, label))?)?;
    }
    let mut scale = scale.edit();
    scale.locators[0] = Locator::Fixed(numbers(known.iter().chain(positions).copied())?);
    scale.formatters[0] = Formatter::Fixed(texts.into());
    if let Some([low, high]) = range_of(positions.iter().copied()) {
        scale.cover(&[low - 0.5, high + 0.5]);
        scale.stick(&[low - 0.5, high + 0.5]);
    }
    Ok(())
}

/// A Gaussian kernel's estimate of the density at each of some values. `factor` is its width in standard deviations.
pub(crate) fn density(vm: &mut Vm, sample: &[f64], factor: f64, at: &[f64]) -> Result<Numbers> {
    vm.charge(sample.len().saturating_mul(2 + at.len()))?;
    let (middle, count) = (mean(sample), sample.len() as f64);
    let width = factor * (sample.iter().map(|value| (value - middle).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    numbers(at.iter().map(|x| {
        sample.iter().map(|value| (-0.5 * ((x - value) / width).powi(2)).exp()).sum::<f64>()
            / (count * width * TAU.sqrt())
    }))
}

/// The factor for a sample of this size: Scott's, Silverman's, or one that is given.
pub(crate) fn bandwidth(vm: &mut Vm, method: Option<&Value>, count: usize) -> Result<f64> {
    match method.map(|method| method.as_str().ok_or(method)) {
        Some(Err(factor)) => vm.to_float(factor),
        Some(Ok(name)) => {
            Ok((choose("bw_method", name, &[("scott", 1.0), ("silverman", 0.75)])? * count as f64).powf(-0.2))
        }
        None => Ok((count as f64).powf(-0.2)),
    }
}

fn violinplot(vm: &mut Vm, ax: Ax, given: &Value, positions: &Value, options: Options) -> Result<Value> {
    let mut options = options.or("positions", positions.clone())?;
    let (groups, method) = (Groups::read(vm, &ax, given, &mut options, |_| 0.5)?, options.take("bw_method"));
    let (steps, colour) =
        (options.number(vm, "points", 2.0..=2000.0)?.unwrap_or(100.0) as usize, ax.next_colour(false));
    let faces = options.take("facecolor").map(|given| colours(vm, &given)).transpose()?.unwrap_or_default();
    let line = Look { colour: options.colour(vm, "linecolor")?.unwrap_or(colour), ..ax.line_look() };
    let mut shows = |name: &str, usual: bool| options.flag(vm, name).map(|flag| flag.unwrap_or(usual));
    let (has_means, has_ends, has_medians) =
        (shows("showmeans", false)?, shows("showextrema", true)?, shows("showmedians", false)?);
    options.finish(vm, "violinplot")?;
    let (mut bodies, mut rows) = (MeteredVec::new(), MeteredVec::new());
    for (group, (sorted, origin)) in groups.sets.iter().enumerate() {
        let [low, median, high] = [0.0, 50.0, 100.0].map(|percent| percentile(sorted, percent));
        let values = numbers((0..steps).map(|at| low + (high - low) * at as f64 / (steps - 1) as f64))?;
        let heights =
            bandwidth(vm, method.as_ref(), sorted.len()).and_then(|factor| density(vm, sorted, factor, &values))?;
        let peak = heights.iter().copied().fold(0.0, f64::max);
        let side = || values.iter().zip(heights.iter()).map(|(&value, height)| (value, 0.5 * height / peak));
        let outline = groups.points(group, side().chain(side().rev().map(|(value, offset)| (value, -offset))))?;
        let look = Look {
            colour: cycled(&faces, group).unwrap_or(colour),
            alpha: faces.is_empty().then_some(0.3),
            ..Look::default()
        };
        bodies.push(groups.add(vm, &ax, Mark { origin: *origin, ..Mark::new(Shape::Polygon(outline), look) })?)?;
        rows.push([low, median, mean(sorted), high])?;
    }
    bodies
        .first()
        .map(|key| groups.record(&ax, "violin", key, ["low", "median", "mean", "high"], &rows))
        .transpose()?;
    // Each line's name, the numbers that it runs between, and how far it reaches to the sides.
    let lines = [
        ("cmeans", has_means, [2, 2], 0.25),
        ("cmaxes", has_ends, [3, 3], 0.25),
        ("cmins", has_ends, [0, 0], 0.25),
        ("cbars", has_ends, [0, 3], 0.0),
        ("cmedians", has_medians, [1, 1], 0.25),
    ];
    Value::dict(6, |dict| {
        dict.insert_text(vm, "bodies", ax.artists(bodies.iter())?)?;
        for (name, _, [from, to], half) in lines.into_iter().filter(|line| line.1) {
            let mut points = MeteredVec::new();
            for (group, row) in rows.iter().enumerate() {
                let [xs, ys] = groups.points(group, [(row[from], -half), (row[to], half), (f64::NAN, 0.0)])?;
                xs.iter().zip(ys.iter()).try_for_each(|(&x, &y)| points.push([x, y]))?;
            }
            let mark = groups.add(vm, &ax, Mark::new(Shape::Line(unzipped(&points)?), line.clone()))?;
            dict.insert_text(vm, name, ax.artist(&mark)?)?;
        }
        Ok(())
    })
}
