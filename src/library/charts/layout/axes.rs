//! Draws one axes, and keeps track of the room that it takes.

use std::ops::Range;

use super::axis::{Ruler, draw_spines};
use super::geometry::{around, centre, corners, grown, holds, overlap, size, slid, union};
use super::legends::{Cover, Key};
use super::marks::Plot;
use super::sheet::{Block, Sheet};
use crate::library::charts::model::{Align, Axes, Extent, Legend, Node, Point, Shape, Space, X, Y};
use crate::runtime::prelude::*;

/// An axes that is placed by itself, together with its twins, insets and colour bars.
pub(super) struct Family {
    pub(super) area: Extent,
    /// What it needs margins for.
    pub(super) reach: Extent,
    /// The boxes of its labels and texts, which titles and legends keep clear of.
    pub(super) taken: MeteredVec<Extent>,
    /// The items that show data or guides, with their weight in a [`Cover`].
    drawn: MeteredVec<(Range<usize>, u32)>,
}

/// What may be done for a legend that would cover data.
pub(super) struct LegendRoom {
    /// The most by which each limit of y may still move out.
    pub(super) widening: Point,
    /// A legend that may go anywhere has found no clear place inside, and stays outside from then on.
    pub(super) is_outside: bool,
    /// The first pass has no margins, so it says nothing about what will fit.
    pub(super) is_provisional: bool,
}

impl Family {
    pub(super) fn new(area: Extent) -> Self {
        Self { area, reach: area, taken: MeteredVec::new(), drawn: MeteredVec::new() }
    }

    /// Takes a box that needs a margin in one direction only, since the axes would not gain by shrinking in the other.
    pub(super) fn take(&mut self, bounds: Extent, direction: usize) -> Result<()> {
        self.reach[direction] = union(self.reach, bounds)[direction];
        Ok(self.taken.push(bounds)?)
    }

    /// Returns the share by which each limit would have to move out, for the labels on the data to fit inside.
    pub(super) fn draw(&mut self, vm: &mut Vm, sheet: &mut Sheet, axes: &Axes, plot: &Plot) -> Result<Extent> {
        let (mut rulers, background) = (Vec::new(), &axes.background.get().look);
        for (direction, view) in plot.views.into_iter().flatten().enumerate() {
            if axes.is_framed && axes.axis[direction].is_visible {
                rulers.push((Ruler::new(vm, &axes.axis[direction], direction, plot, view)?, &axes.axis[direction]));
            }
        }
        sheet.clip = None;
        sheet.include(plot.area);
        if axes.is_framed && background.is_visible {
            sheet.patch(vm, &corners(plot.area), background)?;
        }
        vm.charge(10 * axes.marks.len())?;
        let mut marks = MeteredVec::from_exact(axes.marks.iter().map(Node::get))?;
        marks.retain(|mark| mark.look.is_visible);
        marks.sort_by(|a, b| a.look.z.total_cmp(&b.look.z));
        let (below, above) =
            marks.split_at(marks.partition_point(|mark| mark.look.z < if axes.is_grid_below { 0.5 } else { 2.5 }));
        let is_image = marks.iter().any(|mark| matches!(mark.shape, Shape::Cells { .. }));
        let (mut overflow, mut movable, mut texts) = ([[0.0_f64; 2]; 2], MeteredVec::new(), MeteredVec::new());
        for (layer, marks) in [below, above].into_iter().enumerate() {
            if layer == 1 {
                rulers.iter().try_for_each(|(ruler, axis)| ruler.draw_grid(sheet, axis))?;
            }
            for mark in marks {
                let first = sheet.items.len();
                plot.draw(vm, sheet, mark)?;
                self.drawn
                    .push((first..sheet.items.len(), if mark.is_backdrop { Cover::GUIDE } else { Cover::DATA }))?;
                let Some((anchor, bounds)) = plot.text(vm, sheet, mark, &mut movable)? else { continue };
                texts.push(bounds)?;
                for d in [X, Y] {
                    let is_free = mark.look.space[d] == Space::Data && axes.axis[d].scale.get().limits.is_none();
                    if is_free
                        && axes.is_framed
                        && !is_image
                        && holds(grown(plot.area, 0.1 * size(plot.area)[d]), anchor)
                    {
                        let past = [plot.area[d][0] - bounds[d][0], bounds[d][1] - plot.area[d][1]];
                        for end in [0, 1].into_iter().filter(|&end| past[end] > -1.5) {
                            // The page's y runs down.
                            overflow[d][end ^ d] = overflow[d][end ^ d].max((past[end] + 4.0) / size(plot.area)[d]);
                        }
                    }
                }
            }
        }
        sheet.clip = None;
        if axes.is_framed {
            draw_spines(sheet, axes, plot.area)?;
        }
        self.taken.extend_from_slice(&texts)?;
        let mut own = MeteredVec::new();
        texts.iter().filter(|&&text| !overlap(text, plot.area)).try_for_each(|&text| own.push(text))?;
        rulers.into_iter().try_for_each(|(ruler, _)| ruler.draw(vm, sheet, axes, &mut own))?;
        self.taken.extend_from_slice(&own)?;
        self.reach = own.iter().chain(texts.iter()).copied().fold(self.reach, union);
        Ok(overflow)
    }

    /// A title wraps if it is wider than `width`.
    pub(super) fn draw_titles(
        &mut self,
        vm: &mut Vm,
        sheet: &mut Sheet,
        axes: &Axes,
        area: Extent,
        width: f64,
    ) -> Result<()> {
        let places = [(area[X][0], Align::Low), (centre(area)[X], Align::Middle), (area[X][1], Align::High)];
        for (title, (x, align)) in axes.titles.iter().zip(places) {
            let look = &title.get().look;
            let Some(block) = Block::wrapped(vm, look, width)? else { continue };
            let at = block.centre_at([x, area[Y][0] - look.padding.unwrap_or(6.0).max(4.0)], [align, Align::Baseline]);
            let bounds = slid(vm, block.bounds_at(at), Y, 0, &self.taken, 2.0)?;
            sheet.text(block, centre(bounds), align).and_then(|bounds| self.take(bounds, Y))?;
        }
        Ok(())
    }

    /// Returns the share by which each limit of y should move out, to take the data from under it.
    pub(super) fn draw_legend(
        &mut self,
        vm: &mut Vm,
        sheet: &mut Sheet,
        legend: &Legend,
        plot: &Plot,
        room: &mut LegendRoom,
    ) -> Result<Point> {
        let Some(key) = Key::new(vm, legend, size(plot.area)[Y])? else { return Ok([0.0; 2]) };
        let (mut bounds, mut widening) = (key.bounds_at(plot, legend.corner.unwrap_or([1.0; 2])), [0.0; 2]);
        if legend.anchor.is_none() && !room.is_provisional {
            let mut cover = Cover::new(vm, plot.area)?;
            for (items, weight) in self.drawn.iter() {
                sheet.items[items.clone()].iter().try_for_each(|(item, _)| cover.add(vm, item, *weight))?;
            }
            self.taken.iter().try_for_each(|&text| cover.add_box(vm, text, Cover::DATA))?;
            match key.clear_place(plot, &cover, room.widening).filter(|_| !room.is_outside || legend.corner.is_some()) {
                Some(found) => (bounds, widening) = found,
                None if legend.corner.is_some() => {}
                None => {
                    room.is_outside = true;
                    bounds = around(
                        [plot.area[X][1] + 6.0 + key.size[X] / 2.0, plot.area[Y][0] + key.size[Y] / 2.0],
                        key.size,
                    );
                }
            }
        }
        // How far each side of the legend is past the same side of the axes, as a share of the legend.
        let past = |&(d, end): &(usize, usize)| (bounds[d][end] - plot.area[d][end]) * [-1.0, 1.0][end] / key.size[d];
        let (d, end) =
            [(Y, 0), (Y, 1), (X, 0), (X, 1)].into_iter().max_by(|a, b| past(a).total_cmp(&past(b))).unwrap_or((X, 1));
        if past(&(d, end)) > 0.5 {
            bounds = slid(vm, bounds, d, end, &self.taken, 4.0)?;
            self.take(bounds, d)?;
        } else {
            self.take(bounds, X)?;
        }
        key.draw(vm, sheet, bounds).map(|()| widening)
    }
}
