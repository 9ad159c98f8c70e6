//! Legends, and the search for a place where one covers no data.

use super::geometry::{around, between, corners, distance, grown, point_in, rounded, sections, size};
use super::marks::Plot;
use super::sheet::{Block, Sheet};
use crate::library::charts::drawing::{BREAK, Dot, Item, Stroke, pieces};
use crate::library::charts::model::{Align, Colour, Extent, Legend, Mark, Marker, Point, Shape, X, Y, cycled};
use crate::runtime::prelude::*;

// In font sizes.
const PADDING: f64 = 0.5;
const SWATCH: Point = [2.0, 0.7];
const SWATCH_GAP: f64 = 0.8;

/// In the order of preference.
const CORNERS: [Point; 9] =
    [[1.0, 1.0], [0.0, 1.0], [0.0, 0.0], [1.0, 0.0], [1.0, 0.5], [0.0, 0.5], [0.5, 0.0], [0.5, 1.0], [0.5, 0.5]];

/// A legend that has been measured.
pub(super) struct Key<'a> {
    legend: &'a Legend,
    title: Option<Block>,
    /// Each text, with the middle of its swatch's left side, from the top left of the first entry.
    texts: MeteredVec<(Block, Point)>,
    font_size: f64,
    entries_size: Point,
    pub(super) size: Point,
}

impl<'a> Key<'a> {
    /// A legend that would be far taller than `height` gets more columns.
    pub(super) fn new(vm: &mut Vm, legend: &'a Legend, height: f64) -> Hook<Self> {
        let Some((_, first)) = legend.entries.first().filter(|_| legend.is_visible) else { return Ok(None) };
        let (font_size, count) = (first.get().look.font.size, legend.entries.len());
        let [_, row_gap, column_gap] = legend.spacing.map(|gap| gap * font_size);
        let most_rows = ((height / (font_size + row_gap)) as usize).max(12);
        let columns = legend.columns.max(count.div_ceil(most_rows)).clamp(1, count);
        let (mut texts, mut entries_size, mut entries) = (MeteredVec::new(), [-column_gap, 0.0], legend.entries.iter());
        for column in 0..columns {
            let (left, mut top) = (entries_size[X] + column_gap, 0.0);
            for (_, text) in entries.by_ref().take(count / columns + usize::from(column < count % columns)) {
                let look = &text.get().look;
                let block = Block::new(vm, &look.text, look)?;
                let right = left + (SWATCH[X] + SWATCH_GAP) * font_size + block.size[X];
                entries_size = [entries_size[X].max(right), entries_size[Y].max(top + block.size[Y])];
                let middle = top + block.size[Y] / 2.0;
                top += block.size[Y] + row_gap;
                texts.push((block, [left, middle]))?;
            }
        }
        let title = Block::of(vm, &legend.title.get().look)?;
        let [title_width, title_height] =
            title.as_ref().map_or([0.0; 2], |title| [title.size[X], title.size[Y] + row_gap]);
        let size = [entries_size[X].max(title_width), entries_size[Y] + title_height]
            .map(|side| side + 2.0 * PADDING * font_size);
        Ok(Some(Self { legend, title, texts, font_size, entries_size, size }))
    }

    /// Its box, when a point of it meets the same point of its anchor.
    pub(super) fn bounds_at(&self, plot: &Plot, corner: Point) -> Extent {
        let anchor = self.legend.anchor.map_or(plot.area, |(anchor, space)| {
            let reach = grown(plot.page, size(plot.page)[X]);
            [X, Y].map(|d| {
                let [a, b] = anchor[d].map(|end| plot.along(d, end, space).max(reach[d][0]).min(reach[d][1]));
                [a.min(b), a.max(b)]
            })
        });
        let inset = [X, Y].map(|d| grown(anchor, -self.legend.spacing[0] * self.font_size - self.size[d] / 2.0)[d]);
        around(point_in(inset, corner), self.size)
    }

    /// The place that it was given, or else the one that covers least. With it comes the share by which each limit of y
    /// has to move out to take the data from under it, which is at most `allowed`. `None` if no place will do.
    pub(super) fn clear_place(&self, plot: &Plot, cover: &Cover, allowed: Point) -> Option<(Extent, Point)> {
        if [X, Y].iter().any(|&d| self.size[d] > size(plot.area)[d]) {
            return None;
        }
        let corners = self.legend.corner.as_ref().map_or(&CORNERS[..], std::slice::from_ref);
        let places = || corners.iter().map(|&corner| (corner, self.bounds_at(plot, corner)));
        let (_, best) = places().min_by_key(|&(_, place)| cover.under(place))?;
        if cover.under(best) < Cover::DATA {
            return Some((best, [0.0; 2]));
        }
        let widened = places().filter(|(corner, _)| corner[Y] != 0.5).filter_map(|(corner, place)| {
            let (end, mut shares) = (corner[Y] as usize, [0.0; 2]);
            shares[end] = cover.widening_for(place, end);
            (shares[end] <= allowed[end]).then_some((place, shares))
        });
        widened.min_by(|a, b| (a.1[0] + a.1[1]).total_cmp(&(b.1[0] + b.1[1])))
    }

    pub(super) fn draw(self, vm: &mut Vm, sheet: &mut Sheet, bounds: Extent) -> Result<()> {
        let (font_size, frame) = (self.font_size, &self.legend.frame.get().look);
        sheet.clip = None;
        sheet.include(bounds);
        if frame.is_visible {
            sheet.patch(vm, &rounded(bounds, 0.2 * font_size), frame)?;
        }
        let ([left, right], [top, bottom]) =
            (grown(bounds, -PADDING * font_size)[X], grown(bounds, -PADDING * font_size)[Y]);
        if let Some(title) = self.title {
            let at = title.centre_at([(left + right) / 2.0, top], [Align::Middle, Align::High]);
            sheet.text(title, at, Align::Middle)?;
        }
        let (start, mut texts) =
            ([(left + right - self.entries_size[X]) / 2.0, bottom - self.entries_size[Y]], self.texts);
        for ((block, [x, y]), (mark, _)) in texts.drain_from(0).zip(self.legend.entries.iter()) {
            let [x, y] = [start[X] + x, start[Y] + y];
            let swatch = around([x + SWATCH[X] * font_size / 2.0, y], SWATCH.map(|side| side * font_size));
            draw_swatch(vm, sheet, &mark.get(), swatch, self.legend.marker_scale)?;
            let at = block.centre_at([swatch[X][1] + SWATCH_GAP * font_size, y], [Align::Low, Align::Middle]);
            sheet.text(block, at, Align::Low)?;
        }
        Ok(())
    }
}

fn draw_swatch(
    vm: &mut Vm,
    sheet: &mut Sheet,
    Mark { shape, look, .. }: &Mark,
    area: Extent,
    marker_scale: f64,
) -> Result<()> {
    let ([x, y], height) = (point_in(area, [0.5; 2]), size(area)[Y]);
    let (dot, edge_width) = match shape {
        Shape::Line(_) => {
            let (solid, half) = (Stroke::solid(look.tinted(look.colour), look.width.min(2.0)), 0.8 * height);
            sheet.line(&area[X].map(|x| [x, y]), look.stroke(look.colour))?;
            let bars = [[[x - half, y], [x + half, y], BREAK], [[x, y - half], [x, y + half], BREAK]];
            bars.iter().zip(look.has_errors).filter(|(_, has)| *has).try_for_each(|(bar, _)| sheet.line(bar, solid))?;
            if look.marker.is_none() {
                return Ok(());
            }
            (look.marker_at([x, y]), look.marker_edge_width)
        }
        Shape::Dots { sizes, fill, edges, .. } => {
            let fill = look.tinted(look.face.or_else(|| fill.at(0)).unwrap_or(look.colour));
            let edge = look.edge.or_else(|| cycled(edges, 0)).map_or(fill, |edge| look.tinted(edge));
            // One size stands for itself, as in a legend of bubble sizes.
            let size = if let [area] = sizes[..] { area.sqrt().min(40.0) } else { height };
            (Dot { centre: [x, y], size, fill, edge }, look.width)
        }
        Shape::Cells { fill, .. } => {
            return sheet.shape(&corners(area), fill.at(0).unwrap_or(Colour::CLEAR), Stroke::NONE);
        }
        _ => return sheet.patch(vm, &corners(area), look),
    };
    let dot = Dot { size: (dot.size * marker_scale).clamp(0.0, 100.0), ..dot };
    sheet.dots(look.marker.unwrap_or(Marker('o')), edge_width, MeteredVec::filled(dot, usize::from(dot.size > 0.0))?)
}

/// What is drawn in each cell of a coarse grid over an axes.
pub(super) struct Cover {
    area: Extent,
    cells: MeteredVec<u32>,
}

impl Cover {
    const SIDE: usize = 96;
    /// More than all the cells of guides together.
    pub(super) const DATA: u32 = 10_000;
    pub(super) const GUIDE: u32 = 1;

    pub(super) fn new(vm: &mut Vm, area: Extent) -> Result<Self> {
        vm.charge(Self::SIDE * Self::SIDE / 2)?;
        Ok(Self { area, cells: MeteredVec::filled(0, Self::SIDE * Self::SIDE)? })
    }

    fn cells_of(&self, bounds: Extent) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] = [X, Y].map(|d| {
            let [low, high] = bounds[d].map(|edge| (edge - self.area[d][0]) / size(self.area)[d] * Self::SIDE as f64);
            low as usize..((high + 1.0) as usize).min(Self::SIDE)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| row * Self::SIDE + column))
    }

    fn under(&self, bounds: Extent) -> u32 {
        self.cells_of(bounds).map(|cell| self.cells[cell]).sum()
    }

    /// The share by which the bottom limit or the top one has to move out, for the data to be clear of a box at that end.
    fn widening_for(&self, bounds: Extent, end: usize) -> f64 {
        // Heights are measured from the other end, which stays where it is.
        let height = |share_from_top: f64| if end == 1 { 1.0 - share_from_top } else { share_from_top };
        let rows = self
            .cells_of([bounds[X], self.area[Y]])
            .filter(|&cell| self.cells[cell] >= Self::DATA)
            .map(|cell| cell / Self::SIDE);
        let highest = rows.map(|row| height((row as f64 + 0.5) / Self::SIDE as f64)).fold(0.0, f64::max);
        (highest + 0.025) / height((bounds[Y][end] - self.area[Y][0]) / size(self.area)[Y]).max(0.01) - 1.0
    }

    pub(super) fn add_box(&mut self, vm: &mut Vm, bounds: Extent, weight: u32) -> Result<()> {
        vm.charge(8 + self.cells_of(bounds).map(|cell| self.cells[cell] = self.cells[cell].max(weight)).count() / 4)
    }

    pub(super) fn add(&mut self, vm: &mut Vm, item: &Item, weight: u32) -> Result<()> {
        let step = size(self.area).map(|side| side / Self::SIDE as f64);
        match item {
            // A shaded span is there to be drawn over.
            Item::Path { fill: Some(_), .. } if weight == Self::GUIDE => {}
            Item::Path { path, fill, .. } => {
                for pair in pieces(path).flat_map(|piece| piece.windows(2)) {
                    let count =
                        (distance(pair[0], pair[1]) / step[X].min(step[Y])).clamp(1.0, 4.0 * Self::SIDE as f64) as u32;
                    let mut points = (0..=count).map(|at| between(pair[0], pair[1], f64::from(at) / f64::from(count)));
                    points.try_for_each(|point| self.add_box(vm, around(point, [0.0; 2]), weight))?;
                }
                if fill.is_some() {
                    for [from, to] in sections(vm, path, 0.0, step[Y])?.iter() {
                        self.add_box(vm, [[from[X], to[X]], [from[Y]; 2]], weight)?;
                    }
                }
            }
            Item::Dots { dots, .. } => {
                dots.iter().try_for_each(|dot| self.add_box(vm, around(dot.centre, [dot.size; 2]), weight))?
            }
            Item::Cells { .. } => self.add_box(vm, self.area, weight)?,
            Item::Text { .. } => {}
        }
        Ok(())
    }
}
