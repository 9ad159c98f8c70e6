//! The things that are drawn, and how they look. Lengths that are not data are in points.

use super::{Colour, Mapping, Node, Numbers, Point, Shared, Words};
use crate::runtime::prelude::*;

#[derive(Clone)]
pub(crate) struct Mark {
    pub(crate) shape: Shape,
    pub(crate) look: Look,
    /// What it cites, for the numbers that a script reads back.
    pub(crate) origin: Origin,
    /// Whether it is a backdrop or a guide, which a legend may cover.
    pub(crate) is_backdrop: bool,
    /// The directions in which its data were integers, which they are again when they are read back.
    pub(crate) has_integers: [bool; 2],
}

impl Mark {
    pub(crate) fn new(shape: Shape, look: Look) -> Self {
        Self { shape, look, origin: Origin::NONE, is_backdrop: false, has_integers: [false; 2] }
    }

    /// A look for something whose shape the layout decides.
    pub(crate) fn bare(look: Look) -> Result<Node<Self>> {
        Node::new(Self::new(Shape::None, look))
    }

    /// Text whose place the layout decides.
    pub(crate) fn label(look: Look) -> Result<Node<Self>> {
        Node::new(Self::new(Shape::text([0.0; 2]), look))
    }
}

#[derive(Clone)]
pub(crate) enum Shape {
    None,
    /// A side of the axes that has been moved out by some points, and by a share of the axes.
    Spine {
        points: f64,
        share: f64,
    },
    /// A point that is not finite breaks the line.
    Line([Numbers; 2]),
    /// Pieces are closed, and points that are not finite separate them.
    Polygon([Numbers; 2]),
    /// `along` is the direction in which a bar shows its value, and `reach` is how far its error bar goes.
    Rectangle {
        corner: Point,
        size: Point,
        along: usize,
        reach: Point,
    },
    /// Angles are in degrees, and `radii` are the inner and the outer.
    Wedge {
        centre: Point,
        radii: Point,
        angles: Point,
    },
    /// Sizes are areas. Each list repeats, and an empty one leaves it to the look.
    Dots {
        points: [Numbers; 2],
        sizes: Numbers,
        fill: Fill,
        edges: Shared<Colour>,
    },
    /// Cells between edges, row by row.
    Cells {
        edges: [Numbers; 2],
        fill: Fill,
    },
    /// `may_move` lets the layout shift it clear of its neighbours.
    Text {
        position: Point,
        offset: Point,
        arrow: Option<Arrow>,
        may_move: bool,
    },
}

#[derive(Clone)]
pub(crate) enum Fill {
    Colours(Shared<Colour>),
    Mapped(Numbers, Node<Mapping>),
}

impl Fill {
    pub(crate) fn at(&self, position: usize) -> Option<Colour> {
        match self {
            Self::Colours(colours) => super::cycled(colours, position),
            Self::Mapped(values, mapping) => values.get(position).map(|&value| mapping.get().colour(value)),
        }
    }
}

impl Shape {
    pub(crate) fn text(position: Point) -> Self {
        Self::Text { position, offset: [0.0; 2], arrow: None, may_move: false }
    }

    pub(crate) fn rectangle(corner: Point, size: Point) -> Self {
        Self::Rectangle { corner, size, along: super::Y, reach: [f64::NAN; 2] }
    }

    pub(crate) fn mapping(&self) -> Option<Node<Mapping>> {
        match self {
            Self::Dots { fill: Fill::Mapped(_, mapping), .. } | Self::Cells { fill: Fill::Mapped(_, mapping), .. } => {
                Some(mapping.clone())
            }
            _ => None,
        }
    }
}

/// The point that an annotation is about.
#[derive(Clone)]
pub(crate) struct Arrow {
    pub(crate) target: Point,
    pub(crate) space: [Space; 2],
    pub(crate) colour: Colour,
    pub(crate) width: f64,
    pub(crate) dashes: Dashes,
    /// Whether it has a head at the text, and at the target.
    pub(crate) heads: [bool; 2],
    pub(crate) is_filled: bool,
    /// How far it bows, as a share of its length.
    pub(crate) bend: f64,
}

/// What a coordinate is measured in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Space {
    Data,
    Axes,
    Figure,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steps {
    None,
    Before,
    Middle,
    After,
}

/// Up to three pairs of a dash and a gap, in line widths. A solid line has only zeros.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Dashes(pub(crate) [f32; 6]);

impl Dashes {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(Self(match name {
            "-" | "solid" => [0.0; 6],
            "--" | "dashed" => [3.7, 1.6, 0.0, 0.0, 0.0, 0.0],
            ":" | "dotted" => [1.0, 1.65, 0.0, 0.0, 0.0, 0.0],
            "-." | "dashdot" => [6.4, 1.6, 1.0, 1.6, 0.0, 0.0],
            _ => return None,
        }))
    }
}

/// By matplotlib's letter for it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Marker(pub(crate) char);

impl Marker {
    pub(crate) const LETTERS: &str = ".,ov^<>12348spP*hH+xXDd|_";

    /// Whether it is made of strokes, and so has no inside.
    pub(crate) fn is_open(self) -> bool {
        "1234+x|_".contains(self.0)
    }
}

/// Left or bottom, the middle, and right or top. Across, a baseline counts as the left.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Low,
    Middle,
    High,
    Baseline,
}

impl Align {
    pub(crate) fn share(self) -> f64 {
        match self {
            Self::Low | Self::Baseline => 0.0,
            Self::Middle => 0.5,
            Self::High => 1.0,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Font {
    pub(crate) size: f64,
    pub(crate) is_bold: bool,
    pub(crate) is_italic: bool,
    pub(crate) is_monospace: bool,
}

/// A box behind text.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) face: Colour,
    pub(crate) edge: Colour,
    pub(crate) width: f64,
    /// In font sizes.
    pub(crate) padding: f64,
    pub(crate) is_round: bool,
}

/// Every property that a script can set on a mark. Each shape uses those that apply to it.
#[derive(Clone)]
pub(crate) struct Look {
    pub(crate) label: Words,
    pub(crate) is_visible: bool,
    pub(crate) is_clipped: bool,
    pub(crate) z: f64,
    pub(crate) space: [Space; 2],
    pub(crate) alpha: Option<f64>,
    /// Of a line or text, and of a face that has none of its own.
    pub(crate) colour: Colour,
    pub(crate) face: Option<Colour>,
    pub(crate) edge: Option<Colour>,
    pub(crate) width: f64,
    /// `None` for no line.
    pub(crate) dashes: Option<Dashes>,
    pub(crate) steps: Steps,
    /// A bit for each of [`Look::HATCHES`], and how dense they are.
    pub(crate) hatch: (u16, u8),
    pub(crate) marker: Option<Marker>,
    pub(crate) marker_size: f64,
    pub(crate) marker_edge_width: f64,
    pub(crate) marker_every: usize,
    /// The directions in which its swatch shows an error bar.
    pub(crate) has_errors: [bool; 2],
    pub(crate) text: Words,
    pub(crate) font: Font,
    /// Where these are `None`, the layout chooses.
    pub(crate) align: [Option<Align>; 2],
    pub(crate) rotation: Option<f64>,
    pub(crate) padding: Option<f64>,
    pub(crate) line_spacing: f64,
    pub(crate) frame: Option<Frame>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            label: Words::default(),
            is_visible: true,
            is_clipped: true,
            z: 1.0,
            space: [Space::Data; 2],
            alpha: None,
            colour: Colour::BLACK,
            face: None,
            edge: None,
            width: 1.0,
            dashes: Some(Dashes::default()),
            steps: Steps::None,
            hatch: (0, 0),
            marker: None,
            marker_size: 6.0,
            marker_edge_width: 1.0,
            marker_every: 1,
            has_errors: [false; 2],
            text: Words::default(),
            font: Font { size: 10.0, is_bold: false, is_italic: false, is_monospace: false },
            align: [None; 2],
            rotation: None,
            padding: None,
            line_spacing: 1.2,
            frame: None,
        }
    }
}

impl Look {
    pub(crate) const HATCHES: &str = "/\\|-+x.oO*";

    /// A colour at this look's opacity. What is wholly clear stays so.
    pub(crate) fn tinted(&self, colour: Colour) -> Colour {
        self.alpha.filter(|_| !colour.is_clear()).map_or(colour, |alpha| colour.with_alpha(alpha))
    }

    pub(crate) fn fill(&self) -> Colour {
        self.tinted(self.face.unwrap_or(self.colour))
    }
}
