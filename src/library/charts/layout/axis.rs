//! Draws an axis: its grid, its ticks, and labels that do not run into each other.

use super::geometry::{centre, grown, plus, size, slid, turned, union};
use super::marks::Plot;
use super::sheet::{Block, Sheet};
use super::ticks;
use crate::library::charts::drawing::{BREAK, Path, Stroke};
use crate::library::charts::model::{
    Align, Axes, Axis, Extent, Formatter, Locator, Point, Shape, Space, Units, View, X, Y,
};
use crate::runtime::prelude::*;

const SMALLEST_FONT: f64 = 7.0;
/// Ticks that are closer than this are a smear, so only those with labels are drawn.
const LEAST_TICK_GAP: f64 = 2.5;

/// The major or the minor ticks that are in view.
#[derive(Default)]
struct Row {
    /// Along the axis, on the page.
    positions: MeteredVec<f64>,
    labels: MeteredVec<(f64, Block)>,
    /// A formatter has rounded two ticks to the same label.
    has_repeats: bool,
}

pub(super) struct Ruler {
    direction: usize,
    area: Extent,
    rows: [Row; 2],
}

impl Ruler {
    pub(super) fn new(vm: &mut Vm, axis: &Axis, direction: usize, plot: &Plot, view: View) -> Result<Self> {
        let (scale, length) = (axis.scale.get(), size(plot.area)[direction]);
        let is_chosen =
            matches!(scale.locators[0], Locator::Auto | Locator::AutoDates | Locator::Round { most: None, .. });
        let is_free = is_chosen && !matches!(scale.units, Units::Categories(..));
        // Fewer ticks than matplotlib's, which crowd a short axis.
        let mut room = ticks::room(0.8 * length, axis.ticks[0].look_of(0).font.size, direction);
        let row = |vm: &mut Vm, level: usize, values: &[f64]| -> Result<Row> {
            let (ticks, mut shown) = (&axis.ticks[level], MeteredVec::new());
            values
                .iter()
                .copied()
                .enumerate()
                .filter(|tick| view.shows(tick.1))
                .try_for_each(|tick| shown.push(tick))?;
            let positions =
                MeteredVec::from_exact(shown.iter().map(|tick| plot.along(direction, tick.1, Space::Data)))?;
            let mut labels = MeteredVec::new();
            if !ticks.labels_on.contains(&true) || level == 1 && matches!(scale.formatters[1], Formatter::Auto) {
                return Ok(Row { positions, labels, has_repeats: false });
            }
            let stride = shown.len().div_ceil((length / LEAST_TICK_GAP) as usize + 1).max(1);
            let shown = MeteredVec::from_exact(shown.iter().copied().step_by(stride))?;
            let is_slanted = direction == Y || ticks.look_of(0).rotation.is_some_and(|degrees| degrees != 0.0);
            let texts = ticks::labels(vm, &scale, level, &shown, is_slanted)?;
            for ((&(number, _), text), &position) in
                shown.iter().zip(texts.iter()).zip(positions.iter().step_by(stride))
            {
                let look = ticks.look_of(number);
                if look.is_visible && !text.is_empty() {
                    labels.push((position, Block::new(vm, text, &look)?))?;
                }
            }
            labels.sort_by(|a, b| a.0.total_cmp(&b.0));
            let has_repeats = texts.windows(2).any(|pair| !pair[0].is_empty() && *pair[0] == *pair[1]);
            Ok(Row { positions, labels, has_repeats })
        };
        let (values, major) = loop {
            let values = ticks::major(vm, &scale, view, room, scale.is_whole && scale.data.is_some())?;
            let major = row(vm, 0, &values)?;
            if !is_free || room <= 3 || major.fits(direction, 1, 0.9) && !major.has_repeats {
                break (values, major);
            }
            room -= 1;
        };
        let minor = ticks::minor(vm, &scale, view, &values).and_then(|values| row(vm, 1, &values))?;
        let mut rows = [major, minor];
        rows.iter_mut().try_for_each(|row| row.make_fit(vm, direction, length))?;
        Ok(Self { direction, area: plot.area, rows })
    }

    fn point(&self, along: f64, across: f64) -> Point {
        if self.direction == X { [along, across] } else { [across, along] }
    }

    /// A line across the axis at each tick of a row.
    fn lines(&self, level: usize, ends: Point) -> Result<Path> {
        let mut path = Path::new();
        for &position in self.rows[level].positions.iter() {
            path.extend_from_slice(&[self.point(position, ends[0]), self.point(position, ends[1]), BREAK])?;
        }
        Ok(path)
    }

    pub(super) fn draw_grid(&self, sheet: &mut Sheet, axis: &Axis) -> Result<()> {
        sheet.clip = None;
        for (level, ticks) in axis.ticks.iter().enumerate().rev().filter(|(_, ticks)| ticks.grid.is_visible) {
            sheet.line(&self.lines(level, self.area[1 - self.direction])?, ticks.grid.stroke(ticks.grid.colour))?;
        }
        Ok(())
    }

    /// Draws the ticks and all labels, and adds the room that they take to `taken`.
    pub(super) fn draw(
        self,
        vm: &mut Vm,
        sheet: &mut Sheet,
        axes: &Axes,
        taken: &mut MeteredVec<Extent>,
    ) -> Result<()> {
        let (direction, across, axis) = (self.direction, 1 - self.direction, &axes.axis[self.direction]);
        let mut bands = [0, 1].map(|side| {
            let mut band = self.area;
            band[across] = [spine_position(axes, self.area, direction, side); 2];
            band
        });
        let edges = bands.map(|band| band[across][0]);
        for (level, ticks) in axis.ticks.iter().enumerate() {
            for side in [0, 1].into_iter().filter(|&side| ticks.marks_on[side]) {
                let ends = [-ticks.inward, 1.0 - ticks.inward]
                    .map(|share| edges[side] + outward(direction, side) * share * ticks.length);
                sheet.line(&self.lines(level, ends)?, Stroke::solid(ticks.line.colour, ticks.line.width))?;
                bands[side][across] = [bands[side][across][0].min(ends[1]), bands[side][across][1].max(ends[1])];
            }
        }
        for (row, ticks) in self.rows.iter().zip(&axis.ticks) {
            for side in [0, 1].into_iter().filter(|&side| ticks.labels_on[side]) {
                let marks = if ticks.marks_on[side] { ticks.length * (1.0 - ticks.inward) } else { 0.0 };
                let line = edges[side] + outward(direction, side) * (marks + ticks.text.padding.unwrap_or(3.5));
                for (position, block) in row.labels.iter() {
                    let (at, align) = place_label(block, self.point(*position, line), direction, side);
                    bands[side] = union(bands[side], sheet.text(block.copy()?, at, align)?);
                }
            }
        }
        let mut look = axis.label.get().look.clone();
        look.rotation = look.rotation.or((direction == Y).then_some(90.0));
        let is_along = look.rotation.unwrap_or(0.0).abs() % 180.0 == [0.0, 90.0][direction];
        if let Some(block) =
            Block::wrapped(vm, &look, if is_along { 1.15 * size(self.area)[direction] + 30.0 } else { f64::MAX })?
        {
            let (side, end) = (axis.label_side, usize::from(outward(direction, axis.label_side) > 0.0));
            let line = bands[side][across][end] + outward(direction, side) * look.padding.unwrap_or(4.0).max(2.0);
            let at = self
                .point(centre(self.area)[direction], line + outward(direction, side) * block.extent()[across] / 2.0);
            let bounds = slid(vm, block.bounds_at(at), across, end, taken, 2.0)?;
            let mut bounds = sheet.text(block, centre(bounds), Align::Middle)?;
            // A long label needs no more margin beside it.
            bounds[direction] = self.area[direction];
            taken.push(bounds)?;
        }
        Ok(taken.extend_from_slice(&bands)?)
    }
}

/// The sign of a move away from the axes. Side 0 is the bottom or the left.
fn outward(direction: usize, side: usize) -> f64 {
    if (direction == X) == (side == 0) { 1.0 } else { -1.0 }
}

fn spine_position(axes: &Axes, area: Extent, direction: usize, side: usize) -> f64 {
    let sign = outward(direction, side);
    let edge = area[1 - direction][usize::from(sign > 0.0)];
    match axes.spines[2 * direction + side].get().shape {
        Shape::Spine { points, share } => edge + sign * (points + share * size(area)[1 - direction]),
        _ => edge,
    }
}

pub(super) fn draw_spines(sheet: &mut Sheet, axes: &Axes, area: Extent) -> Result<()> {
    for (number, spine) in axes.spines.iter().enumerate().filter(|(_, spine)| spine.get().look.is_visible) {
        let (direction, look) = (number / 2, &spine.get().look);
        let position = spine_position(axes, area, direction, number % 2);
        let ends = grown(area, look.width / 2.0)[direction]
            .map(|end| if direction == X { [end, position] } else { [position, end] });
        sheet.line(&ends, look.stroke(look.edge.unwrap_or(look.colour)))?;
    }
    Ok(())
}

/// The centre of a tick's label, and how its lines are set. A slanted one points at its tick, however it is aligned.
fn place_label(block: &Block, anchor: Point, direction: usize, side: usize) -> (Point, Align) {
    let (sin, cos) = block.degrees().to_radians().sin_cos();
    if direction == Y {
        let align = [Align::High, Align::Low][side];
        return (block.centre_at(anchor, [align, Align::Middle]), align);
    } else if sin.abs() < 0.01 {
        let align = block.look.align[X].unwrap_or(Align::Middle);
        return (block.centre_at(anchor, [align, [Align::High, Align::Low][side]]), align);
    }
    let (sign, [width, height]) = (outward(direction, side), block.size);
    let ends_at_tick = sin * sign > 0.0;
    let half = turned([if ends_at_tick { -width } else { width } / 2.0, 0.0], block.degrees());
    let near_end = plus(anchor, [0.0, sign * cos.abs() * height / 2.0]);
    (plus(near_end, half), if ends_at_tick { Align::High } else { Align::Low })
}

impl Row {
    /// Whether every `stride`th label is clear of the next, by a share of the font size.
    fn fits(&self, direction: usize, stride: usize, gap: f64) -> bool {
        let kept = || self.labels.iter().step_by(stride);
        kept().zip(kept().skip(1)).all(|((from, first), (to, second))| {
            let (sin, cos) = (first.degrees() + [0.0, 90.0][direction]).to_radians().sin_cos();
            let [width, height] = [X, Y].map(|d| (first.size[d] + second.size[d]) / 2.0);
            let gap = gap * first.look.font.size;
            (to - from) * cos.abs() >= width + gap || (to - from) * sin.abs() >= height + gap / 4.0
        })
    }

    /// Turns the labels, then shrinks them, and at last leaves some out.
    fn make_fit(&mut self, vm: &mut Vm, direction: usize, length: f64) -> Result<()> {
        const GAP: f64 = 0.4;
        let is_turnable = direction == X && self.labels.iter().all(|label| label.1.degrees() == 0.0);
        // A long run of labels is a scale to read off, and is better sparse than upright and tiny.
        let is_scale = self.labels.len() as f64 * SMALLEST_FONT * 1.1 > length;
        for degrees in [30.0, 45.0, 90.0].into_iter().take(if is_scale { 2 } else { 3 }) {
            if is_turnable && !self.fits(direction, 1, GAP) {
                self.labels.iter_mut().for_each(|label| label.1.look.rotation = Some(degrees));
            }
        }
        for _ in 0..8 {
            if is_scale || self.fits(direction, 1, GAP) {
                break;
            }
            for (_, block) in self.labels.iter_mut().filter(|label| label.1.look.font.size > SMALLEST_FONT) {
                block.shrink((SMALLEST_FONT / block.look.font.size).max(0.9));
            }
        }
        let count = self.labels.len();
        vm.charge(count * (20 + count / 20))?;
        let stride = (1..count)
            .find(|&stride| self.fits(direction, stride, if stride == 1 { 0.0 } else { 2.0 * GAP }))
            .unwrap_or(count.max(1));
        let mut numbers = 0..;
        self.labels.retain(|_| numbers.next().is_some_and(|number| number % stride == 0));
        if self.positions.len() as f64 * LEAST_TICK_GAP > length || stride > 1 && is_scale {
            self.positions = MeteredVec::from_exact(self.labels.iter().map(|label| label.0))?;
        }
        Ok(())
    }
}
