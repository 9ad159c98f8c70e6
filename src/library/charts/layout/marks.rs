//! Draws marks.

use super::geometry::{
    between, centre, clip_line, clip_polygon, corners, distance, grown, holds, overlap, plus, point_in, size, thinned,
    turned,
};
use super::sheet::{Block, Sheet};
use crate::library::charts::drawing::{BREAK, Dot, Item, Path, Stroke, is_finite};
use crate::library::charts::model::{
    Align, Arrow, Colour, Extent, Fill, Look, Mark, Marker, Numbers, Point, Shape, Space, Steps, View, X, Y, cycled,
};
use crate::runtime::prelude::*;

/// Coordinates are cut off here, far outside any page, so that arithmetic on them stays finite.
const FAR: f64 = 1e12;

/// Turns coordinates into points on the page.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub(super) area: Extent,
    pub(super) page: Extent,
    /// `None` for a figure, which has no data of its own.
    pub(super) views: Option<[View; 2]>,
}

impl Plot {
    pub(super) fn along(&self, direction: usize, value: f64, space: Space) -> f64 {
        let (area, share) = match (space, &self.views) {
            _ if !value.is_finite() => return f64::NAN,
            (Space::Data, Some(views)) => (self.area, views[direction].share(value)),
            (Space::Figure, _) => (self.page, value),
            _ => (self.area, value),
        };
        point_in(area, [share; 2])[direction].clamp(-FAR, FAR)
    }

    pub(super) fn point(&self, point: Point, space: [Space; 2]) -> Point {
        [X, Y].map(|d| self.along(d, point[d], space[d]))
    }

    fn path(&self, vm: &mut Vm, [xs, ys]: &[Numbers; 2], look: &Look) -> Result<Path> {
        vm.charge(4 * xs.len())?;
        Ok(Path::from_exact(xs.iter().zip(ys.iter()).map(|(&x, &y)| self.point([x, y], look.space)))?)
    }

    /// Nothing is drawn beyond this.
    fn horizon(&self, look: &Look) -> Extent {
        if look.is_clipped { grown(self.area, 2.0 + 2.0 * look.width) } else { self.surroundings() }
    }

    fn surroundings(&self) -> Extent {
        grown(self.page, size(self.page)[X] / 2.0)
    }

    /// Draws any mark but text.
    pub(super) fn draw(&self, vm: &mut Vm, sheet: &mut Sheet, Mark { shape, look, .. }: &Mark) -> Result<()> {
        vm.charge(30)?;
        sheet.clip = look.is_clipped.then_some(self.area);
        let outline = match shape {
            Shape::None | Shape::Spine { .. } | Shape::Text { .. } => return Ok(()),
            Shape::Line(points) => return self.line(vm, sheet, points, look),
            Shape::Dots { points, sizes, fill, edges } => {
                let (path, marker) = (self.path(vm, points, look)?, look.marker.unwrap_or(Marker('o')));
                let dot = |at: usize| {
                    let fill = look.tinted(look.face.or_else(|| fill.at(at)).unwrap_or(look.colour));
                    let edge = look.edge.or_else(|| cycled(edges, at)).filter(|_| !marker.is_open());
                    let size = cycled(sizes, at).map_or(look.marker_size, f64::sqrt);
                    Dot { centre: path[at], size, fill, edge: edge.map_or(fill, |edge| look.tinted(edge)) }
                };
                return self.dots(sheet, marker, look.width, look, (0..path.len()).map(dot));
            }
            Shape::Cells { edges, fill } => return self.cells(vm, sheet, edges, fill, look),
            Shape::Polygon(points) => thinned(self.path(vm, points, look)?)?,
            Shape::Rectangle { corner, size, .. } => {
                let points =
                    corners([X, Y].map(|d| [corner[d], corner[d] + size[d]])).map(|at| self.point(at, look.space));
                Path::from_slice(if points.iter().all(is_finite) { &points } else { &[] })?
            }
            Shape::Wedge { centre, radii, angles } => {
                let steps = ((angles[1] - angles[0]).abs().min(360.0) / 2.0).ceil().max(1.0) as u32;
                vm.charge(8 * steps as usize)?;
                let at = |radius: f64, step: u32| {
                    let (sin, cos) = (angles[0] + (angles[1] - angles[0]) * f64::from(step) / f64::from(steps))
                        .to_radians()
                        .sin_cos();
                    self.point([centre[X] + radius * cos, centre[Y] + radius * sin], look.space)
                };
                let mut path = Path::new();
                (0..=steps).try_for_each(|step| path.push(at(radii[1], step)))?;
                (0..=if radii[0] > 0.0 { steps } else { 0 })
                    .rev()
                    .try_for_each(|step| path.push(at(radii[0], step)))?;
                path
            }
        };
        let outline = clip_polygon(outline, self.horizon(look))?;
        if outline.iter().any(is_finite) { sheet.patch(vm, &outline, look) } else { Ok(()) }
    }

    fn line(&self, vm: &mut Vm, sheet: &mut Sheet, points: &[Numbers; 2], look: &Look) -> Result<()> {
        let path = self.path(vm, points, look)?;
        if look.dashes.is_some() {
            let clipped = match look.steps {
                Steps::None => clip_line(&path, self.horizon(look))?,
                steps => clip_line(&stepped(&path, steps)?, self.horizon(look))?,
            };
            sheet.line(&thinned(clipped)?, look.stroke(look.colour))?;
        }
        let Some(marker) = look.marker else { return Ok(()) };
        let dots = path.iter().step_by(look.marker_every.max(1)).map(|&centre| look.marker_at(centre));
        self.dots(sheet, marker, look.marker_edge_width, look, dots)
    }

    fn dots(
        &self,
        sheet: &mut Sheet,
        marker: Marker,
        edge_width: f64,
        look: &Look,
        dots: impl Iterator<Item = Dot>,
    ) -> Result<()> {
        let (mut shown, largest) = (MeteredVec::new(), 2.0 * size(self.page)[X]);
        for dot in dots.filter(|dot| dot.size > 0.0 && holds(grown(self.horizon(look), dot.size), dot.centre)) {
            shown.push(Dot { size: dot.size.min(largest), ..dot })?;
        }
        sheet.dots(marker, edge_width, shown)
    }

    fn cells(&self, vm: &mut Vm, sheet: &mut Sheet, edges: &[Numbers; 2], fill: &Fill, look: &Look) -> Result<()> {
        let count = edges.iter().map(|edges| edges.len().saturating_sub(1)).product();
        vm.charge(2 * count + edges[X].len() + edges[Y].len())?;
        let horizon = grown(self.area, 2.0);
        let placed = |d: usize| {
            MeteredVec::from_exact(
                edges[d].iter().map(|&edge| self.along(d, edge, Space::Data).clamp(horizon[d][0], horizon[d][1])),
            )
        };
        let colours =
            MeteredVec::from_exact((0..count).map(|at| look.tinted(fill.at(at).unwrap_or(Colour::CLEAR)).bytes()))?;
        let mut rules = Path::new();
        for d in [X, Y].into_iter().filter(|_| look.edge.is_some()) {
            for &edge in placed(d)?.iter() {
                let [from, to] = horizon[1 - d].map(|end| if d == X { [edge, end] } else { [end, edge] });
                rules.extend_from_slice(&[from, to, BREAK])?;
            }
        }
        sheet.add(Item::Cells { edges: [placed(X)?, placed(Y)?], colours })?;
        sheet.line(&rules, look.stroke(look.edge.unwrap_or(Colour::CLEAR)))
    }

    /// Draws a text mark, and returns its anchor and its box. `neighbours` are the movable texts so far.
    pub(super) fn text(
        &self,
        vm: &mut Vm,
        sheet: &mut Sheet,
        mark: &Mark,
        neighbours: &mut MeteredVec<Extent>,
    ) -> Hook<(Point, Extent)> {
        let Mark { shape: Shape::Text { position, offset, arrow, may_move }, look, .. } = mark else { return Ok(None) };
        let place = self.point(*position, look.space);
        let (anchor, target) =
            (plus(place, [offset[X], -offset[Y]]), arrow.as_ref().map(|arrow| self.point(arrow.target, arrow.space)));
        if !holds(self.surroundings(), anchor)
            || look.is_clipped && !holds(grown(self.area, 0.5), target.unwrap_or(place))
        {
            return Ok(None);
        }
        sheet.clip = None;
        let align = [look.align[X].unwrap_or(Align::Low), look.align[Y].unwrap_or(Align::Baseline)];
        let mut bounds = None;
        if let Some(block) = Block::of(vm, look)? {
            let mut at = block.centre_at(anchor, align);
            if *may_move {
                let moved = self.clear_place(vm, &block, at, neighbours)?;
                neighbours.push(block.bounds_at(moved))?;
                // A label outside a pie that has left its wedge needs a line back to it.
                if distance(at, moved) > look.font.size / 2.0 && align[X] != Align::Middle {
                    let end = [anchor[X], anchor[Y] + moved[Y] - at[Y]];
                    sheet.line(
                        &[between(anchor, centre(self.area), 0.08), end],
                        Stroke::solid(look.colour.with_alpha(0.5), 0.5),
                    )?;
                }
                at = moved;
            }
            bounds = Some(sheet.text(block, at, align[X])?);
        }
        if let (Some(arrow), Some(target)) = (arrow, target.filter(|&target| holds(self.surroundings(), target))) {
            draw_arrow(sheet, arrow, bounds.unwrap_or(anchor.map(|at| [at; 2])), target)?;
        }
        Ok(bounds.map(|bounds| (place, bounds)))
    }

    /// The nearest place that is clear of the neighbours: towards the middle for a centred text, or else up or down.
    fn clear_place(&self, vm: &mut Vm, block: &Block, at: Point, neighbours: &[Extent]) -> Result<Point> {
        let (middle, step) = (centre(self.area), block.look.font.size / 4.0);
        let away = if block.look.align[X] == Some(Align::Middle) {
            [X, Y].map(|d| (at[d] - middle[d]) / distance(at, middle).max(1.0))
        } else {
            [0.0, (at[Y] - middle[Y]).signum()]
        };
        for steps in (0..=24).flat_map(|steps| [steps, -steps]) {
            vm.charge(2 + 4 * neighbours.len())?;
            let moved = plus(at, away.map(|share| share * step * f64::from(steps)));
            if !neighbours.iter().any(|&other| overlap(grown(block.bounds_at(moved), 0.5), other)) {
                return Ok(moved);
            }
        }
        Ok(at)
    }
}

impl Look {
    /// The marker of a line.
    pub(super) fn marker_at(&self, centre: Point) -> Dot {
        Dot { centre, size: self.marker_size, fill: self.fill(), edge: self.tinted(self.edge.unwrap_or(self.colour)) }
    }
}

pub(crate) fn stepped(points: &[Point], steps: Steps) -> Result<Path> {
    let mut path = Path::from_slice(&points[..points.len().min(1)])?;
    for pair in points.windows(2) {
        let x = match steps {
            Steps::Before => pair[0][X],
            Steps::Middle => (pair[0][X] + pair[1][X]) / 2.0,
            Steps::After | Steps::None => pair[1][X],
        };
        path.extend_from_slice(&[[x, pair[0][Y]], [x, pair[1][Y]], pair[1]])?;
    }
    Ok(path)
}

fn draw_arrow(sheet: &mut Sheet, arrow: &Arrow, text: Extent, target: Point) -> Result<()> {
    const STEPS: u32 = 64;
    let start = centre(text);
    let control = plus(between(start, target, 0.5), turned([X, Y].map(|d| arrow.bend * (target[d] - start[d])), -90.0));
    let on_curve = |share: f64| between(between(start, control, share), between(control, target, share), share);
    let curve = (0..=STEPS).map(|step| on_curve(f64::from(step) / f64::from(STEPS)));
    let points: Vec<_> = curve.filter(|&at| !holds(grown(text, 2.0), at) && distance(at, target) >= 2.0).collect();
    let ([first, second, ..], [.., last_but_one, last]) = (&points[..], &points[..]) else { return Ok(()) };
    let solid = Stroke { is_round: true, ..Stroke::solid(arrow.colour, arrow.width) };
    let ends = [*first, *last];
    sheet.line(
        if arrow.bend == 0.0 { &ends } else { &points },
        Stroke { dashes: arrow.dashes, is_round: false, ..solid },
    )?;
    for (tip, from) in [(*first, *second), (*last, *last_but_one)]
        .into_iter()
        .zip(arrow.heads)
        .filter_map(|(end, has)| has.then_some(end))
    {
        let back = [X, Y].map(|d| (from[d] - tip[d]) / distance(from, tip).max(1e-9) * (4.0 + 1.5 * arrow.width));
        let head = [plus(tip, turned(back, 25.0)), tip, plus(tip, turned(back, -25.0))];
        if arrow.is_filled { sheet.shape(&head, arrow.colour, solid)? } else { sheet.line(&head, solid)? }
    }
    Ok(())
}
