//! A scene: what to paint, in order, in points from the top left. It knows nothing of charts.

pub(super) mod fonts;
mod png;
mod svg;

use super::model::{Colour, Dashes, Extent, Font, Point, X, Y};
use crate::runtime::prelude::*;
pub(super) use png::to_png;
pub(super) use svg::to_svg;

/// A point that is not finite separates the pieces of a path.
pub(super) type Path = MeteredVec<Point>;
pub(super) const BREAK: Point = [f64::NAN; 2];

pub(super) fn is_finite(point: &Point) -> bool {
    point[X].is_finite() && point[Y].is_finite()
}

pub(super) fn pieces(path: &[Point]) -> impl Iterator<Item = &[Point]> {
    path.split(|point| !is_finite(point)).filter(|piece| !piece.is_empty())
}

pub(super) struct Scene {
    /// What the image shows.
    pub(super) bounds: Extent,
    pub(super) background: Colour,
    /// Each with the box that it is clipped to.
    pub(super) items: MeteredVec<(Item, Option<Extent>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) colour: Colour,
    pub(super) width: f64,
    pub(super) dashes: Dashes,
    pub(super) is_round: bool,
}

impl Stroke {
    pub(super) const NONE: Self = Self::solid(Colour::CLEAR, 0.0);

    pub(super) const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: Dashes([0.0; 6]), is_round: false }
    }

    pub(super) fn is_visible(&self) -> bool {
        self.width > 0.0 && !self.colour.is_clear()
    }

    /// The lengths of the dashes and gaps in points, which is empty for a solid line.
    fn pattern(&self) -> Vec<f32> {
        let pairs = self.dashes.0.chunks(2).take_while(|pair| pair[1] > 0.0);
        pairs.flatten().map(|length| length * self.width.max(0.5) as f32).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dot {
    pub(super) centre: Point,
    pub(super) size: f64,
    pub(super) fill: Colour,
    pub(super) edge: Colour,
}

/// A stretch of a line of text in one font.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) text: String,
    pub(super) font: Font,
    /// How far above the baseline it is.
    pub(super) rise: f64,
}

pub(super) enum Item {
    /// A path that has a fill is closed.
    Path { path: Path, fill: Option<Colour>, stroke: Stroke },
    /// Copies of an outline of size 1 around the origin, or of a circle if it is empty.
    Dots { outline: Vec<Point>, is_closed: bool, edge_width: f64, dots: MeteredVec<Dot> },
    /// Colours row by row, between edges.
    Cells { edges: [MeteredVec<f64>; 2], colours: MeteredVec<[u8; 4]> },
    /// One line. `anchor` is on its baseline, at the share `along` of its width, and it turns around that anticlockwise.
    Text { runs: Vec<Run>, anchor: Point, along: f64, degrees: f64, colour: Colour, _held: Held },
}
