//! From a figure to a scene.
//!
//! The room that labels need depends on where they end up, so a figure is drawn a few times over. Each pass
//! measures the margins for the next, until they settle. Whatever still does not fit makes the image larger.

mod axes;
mod axis;
mod dates;
mod geometry;
mod grid;
mod legends;
mod marks;
mod math_text;
mod sheet;
pub(super) mod ticks;

use super::drawing::Scene;
use super::model::{Align, Aspect, Axes, Extent, Figure, Node, Place, View, X, Y};
use crate::runtime::prelude::*;
use axes::{Family, LegendRoom};
use geometry::{around, centre, grown, part_of, point_in, size, slid, union};
use grid::{GAP, Margins};
use legends::Key;
use marks::Plot;
pub(super) use marks::stepped;
use sheet::{Block, Sheet};

const MAX_PASSES: usize = 7;
/// The most by which a limit moves out for labels, as a share of the axis.
const MAX_WIDENING: f64 = 0.4;

pub(super) fn lay_out(vm: &mut Vm, figure: &Figure) -> Result<Scene> {
    let (page, count) = (figure.size.map(|inches| [0.0, 72.0 * inches]), figure.axes.len());
    let mut layout = Layout {
        figure,
        page,
        pass: 0,
        is_settled: false,
        outer: Margins::default(),
        margins: MeteredVec::filled(Margins::default(), count)?,
        widening: MeteredVec::filled(Extent::default(), count)?,
        has_legend_outside: MeteredVec::filled(false, count)?,
    };
    loop {
        vm.charge(count * (200 + count))?;
        let mut sheet = Sheet { items: MeteredVec::new(), clip: None, bounds: page };
        (layout.pass, layout.is_settled) = (layout.pass + 1, layout.pass > 0);
        layout.draw(vm, &mut sheet)?;
        if layout.is_settled || layout.pass == MAX_PASSES {
            return Ok(Scene {
                bounds: sheet.bounds,
                background: figure.background.get().look.fill(),
                items: sheet.items,
            });
        }
    }
}

/// What the passes so far have found out. The lists have an item for each axes.
struct Layout<'a> {
    figure: &'a Figure,
    page: Extent,
    pass: usize,
    is_settled: bool,
    /// For the figure's own titles, texts and legends.
    outer: Margins,
    margins: MeteredVec<Margins>,
    /// Kept by the first of the axes that share a scale.
    widening: MeteredVec<Extent>,
    has_legend_outside: MeteredVec<bool>,
}

/// An axes that has its place, and the position of its family.
type Placed = Option<(Plot, usize)>;

impl Layout<'_> {
    fn draw(&mut self, vm: &mut Vm, sheet: &mut Sheet) -> Result<()> {
        let (all, areas) = (&self.figure.axes, grid::areas(vm, self.figure, self.page, self.outer, &self.margins)?);
        let mut families = MeteredVec::from_exact(areas.iter().map(|&area| Family::new(area)))?;
        let (mut placed, mut order) = (MeteredVec::filled(None, all.len())?, MeteredVec::from_exact(0..all.len())?);
        // A colour bar goes beside all that its hosts' twins take.
        order.sort_by_key(|&index| (all[index].get().depth, all[index].get().host().is_none()));
        let mut widening = MeteredVec::from_slice(&self.widening)?;
        for &index in order.iter() {
            let axes = all[index].get();
            let Some((area, family)) = self.place(&axes, (areas[index], index), &placed, &families) else { continue };
            let owners = [X, Y].map(|d| self.owner(&axes, d));
            let views = [X, Y].map(|d| axes.axis[d].scale.get().view().widened(self.widening[owners[d]][d]));
            let (area, views) = with_aspect(area, views, axes.aspect);
            let plot = Plot { area, page: self.page, views: Some(views) };
            placed[index] = Some((plot, family));
            if family == index {
                families[index] = Family::new(area);
            }
            if !axes.is_visible {
                continue;
            }
            let family = &mut families[family];
            let before = family.reach;
            family.reach = union(before, area);
            let overflow = family.draw(vm, sheet, &axes, &plot)?;
            if let Place::Beside { direction, hosts, .. } = &axes.place {
                vm.charge(hosts.len().saturating_mul(all.len()))?;
                family.taken.push(area)?;
                if hosts.len() > 1 {
                    family.reach[*direction] = before[*direction];
                }
            }
            for (d, end) in [(X, 0), (X, 1), (Y, 0), (Y, 1)].into_iter().filter(|_| self.pass > 1) {
                let wanted = (self.widening[owners[d]][d][end] + 1.2 * overflow[d][end]).min(MAX_WIDENING);
                widening[owners[d]][d][end] = widening[owners[d]][d][end].max(wanted);
            }
        }
        for (axes, &(plot, root)) in
            all.iter().map(Node::get).zip(placed.iter()).filter_map(|(axes, placed)| Some((axes, placed.as_ref()?)))
        {
            let width = size(areas[root])[X] + 2.0 * self.margins[root][X][0].min(self.margins[root][X][1] + GAP);
            if axes.is_visible {
                families[root].draw_titles(vm, sheet, &axes, plot.area, width.max(80.0))?;
            }
        }
        self.draw_legends(vm, sheet, &placed, &mut families, &mut widening)?;
        self.is_settled &= *widening == *self.widening;
        self.widening = widening;
        let outer = self.draw_figure(vm, sheet)?;
        self.outer = self.settle(self.outer, outer, 1.0);
        for (index, Family { area, reach, .. }) in families.iter().enumerate() {
            let needed = [X, Y].map(|d| [area[d][0] - reach[d][0], reach[d][1] - area[d][1]]);
            self.margins[index] = self.settle(self.margins[index], needed, 2.0);
        }
        Ok(())
    }

    /// The first of the axes that share a scale with this one.
    fn owner(&self, axes: &Axes, direction: usize) -> usize {
        self.figure
            .axes
            .iter()
            .position(|other| other.get().axis[direction].scale.is(&axes.axis[direction].scale))
            .unwrap_or(0)
    }

    fn draw_legends(
        &mut self,
        vm: &mut Vm,
        sheet: &mut Sheet,
        placed: &[Placed],
        families: &mut [Family],
        widening: &mut [Extent],
    ) -> Result<()> {
        let all = &self.figure.axes;
        for (index, axes) in all.iter().map(Node::get).enumerate().filter(|(_, axes)| axes.is_visible) {
            let Some((plot, root)) = placed[index].filter(|_| axes.legends().next().is_some()) else { continue };
            // Twins make room together.
            let twins = || {
                all.iter()
                    .zip(placed)
                    .filter(|(_, other)| other.is_some_and(|other| other.0.area == plot.area))
                    .map(|(twin, _)| twin.get())
            };
            vm.charge(4 * all.len() * (1 + twins().count()))?;
            let allowed = |twin: &Axes, end: usize| {
                let scale = twin.axis[Y].scale.get();
                let is_on_base = scale.sticky.is_some() && (end == 0) != scale.is_inverted;
                let is_free = scale.limits.is_none() && twin.is_framed && twin.aspect == Aspect::Auto && !is_on_base;
                if is_free { MAX_WIDENING - self.widening[self.owner(twin, Y)][Y][end] } else { 0.0 }
            };
            let allowed = [0, 1].map(|end| twins().map(|twin| allowed(&twin, end)).fold(MAX_WIDENING, f64::min));
            let mut room = LegendRoom {
                widening: allowed,
                is_outside: self.has_legend_outside[index],
                is_provisional: self.pass == 1,
            };
            for legend in axes.legends() {
                let wanted = families[root].draw_legend(vm, sheet, &legend.get(), &plot, &mut room)?;
                for (owner, end) in twins().map(|twin| self.owner(&twin, Y)).flat_map(|owner| [(owner, 0), (owner, 1)])
                {
                    let known = self.widening[owner][Y];
                    widening[owner][Y][end] =
                        widening[owner][Y][end].max(known[end] + wanted[end] * (1.0 + known[0] + known[1]));
                }
            }
            self.has_legend_outside[index] = room.is_outside;
        }
        Ok(())
    }

    /// Later passes only add to a margin, so that labels cannot flip back and forth.
    fn settle(&mut self, known: Margins, needed: Margins, tolerance: f64) -> Margins {
        let margins =
            [X, Y].map(|d| [0, 1].map(|end| needed[d][end].max(if self.pass > 3 { known[d][end] } else { 0.0 })));
        self.is_settled &=
            margins.as_flattened().iter().zip(known.as_flattened()).all(|(a, b)| (a - b).abs() < tolerance);
        margins
    }

    /// The area and the family of an axes, which are `own` unless others place it. `None` if its host is gone.
    fn place(
        &self,
        axes: &Axes,
        own: (Extent, usize),
        placed: &[Placed],
        families: &[Family],
    ) -> Option<(Extent, usize)> {
        let find = |host: &Node<Axes>| placed[self.figure.axes.iter().position(|other| other.is(host))?];
        match &axes.place {
            Place::Cell(_) | Place::Free(_) => Some(own),
            Place::Within(host, shares) => find(host).map(|(plot, family)| (part_of(plot.area, *shares), family)),
            Place::Beside { hosts, direction, shrink, aspect } => {
                let (along, across, hosts) = (*direction, 1 - *direction, || hosts.iter().filter_map(find));
                let span = hosts().map(|(plot, _)| plot.area).reduce(union)?;
                let edge = |family: usize| families[family].reach[across][1];
                let (_, family) = hosts().max_by(|a, b| edge(a.1).total_cmp(&edge(b.1)))?;
                let mut area = around(centre(span), size(span).map(|side| side * shrink));
                let start = edge(family).max(span[across][1] + GAP / 2.0) + GAP;
                area[across] = [start, start + (size(area)[along] / aspect).clamp(6.0, 18.0)];
                Some((area, family))
            }
        }
    }

    /// Draws what belongs to the figure itself, and returns the margins that keep the axes clear of it.
    fn draw_figure(&self, vm: &mut Vm, sheet: &mut Sheet) -> Result<Margins> {
        let (figure, page) = (self.figure, self.page);
        let (plot, mut taken) = (Plot { area: page, page, views: None }, MeteredVec::new());
        for text in figure.texts.iter().map(Node::get).filter(|text| text.look.is_visible) {
            plot.text(vm, sheet, &text, &mut MeteredVec::new())?.map(|(_, bounds)| taken.push(bounds)).transpose()?;
        }
        for legend in figure.legends.iter().map(Node::get) {
            let Some(key) = Key::new(vm, &legend, size(page)[Y])? else { continue };
            let bounds = key.bounds_at(&plot, legend.corner.unwrap_or([1.0; 2]));
            taken.push(bounds)?;
            key.draw(vm, sheet, bounds)?;
        }
        sheet.clip = None;
        for (heading, d, end) in [(&figure.title, Y, 0), (&figure.labels[X], Y, 1), (&figure.labels[Y], X, 0)] {
            let mut look = heading.get().look.clone();
            look.rotation = look.rotation.or((d == X).then_some(90.0));
            let Some(block) = Block::wrapped(vm, &look, size(page)[1 - d] - 2.0 * GAP)? else { continue };
            let (align, mut at) = (look.align[X].filter(|_| d == Y).unwrap_or(Align::Middle), centre(page));
            at[X] = block.centre_at(point_in(grown(page, -GAP), [align.share(); 2]), [align; 2])[X];
            at[d] = page[d][end] + [1.0, -1.0][end] * (GAP + block.extent()[d] / 2.0);
            let bounds = slid(vm, block.bounds_at(at), d, end, &taken, 4.0)?;
            taken.push(sheet.text(block, centre(bounds), align)?)?;
        }
        let mut margins = Margins::default();
        for bounds in taken.iter() {
            let depth = |&(d, end): &(usize, usize)| (bounds[d][1 - end] - page[d][end]) * [1.0, -1.0][end];
            let share = |side: &(usize, usize)| depth(side) / size(page)[side.0];
            let nearest = [(Y, 0), (Y, 1), (X, 0), (X, 1)].into_iter().min_by(|a, b| share(a).total_cmp(&share(b)));
            if let Some(side @ (d, end)) = nearest.filter(|side| share(side) < 0.3) {
                margins[d][end] = margins[d][end].max(depth(&side));
            }
        }
        Ok(margins)
    }
}

fn with_aspect(area: Extent, mut views: [View; 2], aspect: Aspect) -> (Extent, [View; 2]) {
    let (Aspect::ByBox(ratio) | Aspect::ByLimits(ratio)) = aspect else { return (area, views) };
    let ([width, height], wanted) = (size(area), ratio * views[Y].length() / views[X].length());
    let wanted = if wanted.is_nan() { 1.0 } else { wanted.clamp(1e-3, 1e3) };
    let fitted = [width.min(height / wanted), height.min(width * wanted)];
    if aspect == Aspect::ByBox(ratio) {
        return (around(centre(area), fitted), views);
    }
    for d in [X, Y] {
        views[d] = views[d].widened([(size(area)[d] / fitted[d] - 1.0) / 2.0; 2]);
    }
    (area, views)
}
