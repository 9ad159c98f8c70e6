//! A scene: what to paint, in order, in points from the top left. It knows nothing of charts.

pub(crate) mod fonts;
mod png;
mod svg;

use super::model::{Colour, Dashes, Extent, Font, Point, X, Y};
use crate::runtime::prelude::*;
pub(crate) use png::to_png;
pub(crate) use svg::to_svg;

/// A point that is not finite separates the pieces of a path.
pub(crate) type Path = MeteredVec<Point>;
pub(crate) const BREAK: Point = [f64::NAN; 2];

pub(crate) fn is_finite(point: &Point) -> bool {
    point[X].is_finite() && point[Y].is_finite()
}

pub(crate) fn pieces(path: &[Point]) -> impl Iterator<Item = &[Point]> {
    path.split(|point| !is_finite(point)).filter(|piece| !piece.is_empty())
}

pub(crate) struct Scene {
    /// What the image shows.
    pub(crate) bounds: Extent,
    pub(crate) background: Colour,
    /// Each with the box that it is clipped to.
    pub(crate) items: MeteredVec<(Item, Option<Extent>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub(crate) colour: Colour,
    pub(crate) width: f64,
    pub(crate) dashes: Dashes,
    pub(crate) is_round: bool,
}

impl Stroke {
    pub(crate) const NONE: Self = Self::solid(Colour::CLEAR, 0.0);

    pub(crate) const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: Dashes([0.0; 6]), is_round: false }
    }

    pub(crate) fn is_visible(&self) -> bool {
        self.width > 0.0 && !self.colour.is_clear()
    }

    /// The lengths of the dashes and gaps in points, which is empty for a solid line.
    fn pattern(&self) -> Vec<f32> {
        let pairs = self.dashes.0.chunks(2).take_while(|pair| pair[1] > 0.0);
        pairs.flatten().map(|length| length * self.width.max(0.5) as f32).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Dot {
    pub(crate) centre: Point,
    pub(crate) size: f64,
    pub(crate) fill: Colour,
    pub(crate) edge: Colour,
}

/// A stretch of a line of text in one font.
#[derive(Clone)]
pub(crate) struct Run {
    pub(crate) text: String,
    pub(crate) font: Font,
    /// How far above the baseline it is.
    pub(crate) rise: f64,
}

pub(crate) enum Item {
    /// A path that has a fill is closed.
    Path { path: Path, fill: Option<Colour>, stroke: Stroke },
    /// Copies of an outline of size 1 around the origin, or of a circle if it is empty.
    Dots { outline: Path, is_closed: bool, edge_width: f64, dots: MeteredVec<Dot> },
    /// Colours row by row, between edges.
    Cells { edges: [MeteredVec<f64>; 2], colours: MeteredVec<[u8; 4]> },
    /// One line. `anchor` is on its baseline, at the share `along` of its width, and it turns around that anticlockwise.
    Text { runs: Vec<Run>, anchor: Point, along: f64, degrees: f64, colour: Colour, _held: Held },
}
