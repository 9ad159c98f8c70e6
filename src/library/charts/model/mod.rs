//! The figure model.
//!
//! Parts refer only to what they are made of or placed by, so they form no cycles. No part stays borrowed
//! for a change across anything that can run script code.

mod colours;
mod marks;
mod scales;
pub(crate) mod summary;
mod theme;
mod view;

use std::cell::{Ref, RefCell, RefMut};
use std::rc::{Rc, Weak};

use crate::runtime::prelude::*;
use crate::runtime::value::ObjectBox;
pub(crate) use colours::{Colour, ColourMap, Mapping, Norm, Stretch};
pub(crate) use marks::{Align, Arrow, Dashes, Fill, Font, Frame, Look, Mark, Marker, Shape, Space, Steps};
pub(crate) use scales::{Axis, DateUnit, Formatter, Locator, Scale, Ticks, Units, day_number, moment};
pub(crate) use theme::Theme;
pub(crate) use view::View;

/// Positions in a pair of anything that each direction has.
pub(crate) const X: usize = 0;
pub(crate) const Y: usize = 1;

pub(crate) type Point = [f64; 2];
/// For each direction, the low end and the high end.
pub(crate) type Extent = [[f64; 2]; 2];
pub(crate) type Shared<T> = Rc<MeteredVec<T>>;
pub(crate) type Numbers = Shared<f64>;

pub(crate) fn numbers(values: impl IntoIterator<Item = f64>) -> Result<Numbers> {
    let mut all = MeteredVec::new();
    values.into_iter().try_for_each(|value| all.push(value))?;
    Ok(Rc::new(all))
}

/// The least and the greatest of the finite values.
pub(crate) fn range_of(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.fold(None, |range, value| {
        Some(range.map_or([value; 2], |[low, high]: Point| [low.min(value), high.max(value)]))
    })
}

/// The item for a position, in a list that repeats.
pub(crate) fn cycled<T: Clone>(items: &[T], position: usize) -> Option<T> {
    items.get(position.checked_rem(items.len())?).cloned()
}

/// A part of a figure that scripts can hold on to and change.
pub(crate) struct Node<T>(Rc<(RefCell<T>, RefCell<Weak<ObjectBox>>, Held)>);

impl<T> Node<T> {
    pub(crate) fn new(part: T) -> Result<Self> {
        let held = Held::new(size_of::<T>() + 160)?;
        Ok(Self(Rc::new((RefCell::new(part), RefCell::default(), held))))
    }

    pub(crate) fn get(&self) -> Ref<'_, T> {
        self.0.0.borrow()
    }

    pub(crate) fn edit(&self) -> RefMut<'_, T> {
        self.0.0.borrow_mut()
    }

    /// The object that stands for the part. There is one at a time, so that `is` and `==` hold for it.
    pub(crate) fn object(&self, make: impl FnOnce() -> Result<Value>) -> Result<Value> {
        let known = self.0.1.borrow().upgrade();
        let value = known.map_or_else(make, |object| Ok(Value::Object(Origin::NONE, object)))?;
        if let Value::Object(_, object) = &value {
            self.0.1.replace(Rc::downgrade(object));
        }
        Ok(value)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl<T> Clone for Node<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// Text that is cheap to clone.
#[derive(Clone, Default)]
pub(crate) struct Words(Option<Rc<(TextBuffer, Held)>>);

impl Words {
    pub(crate) fn new(text: &str) -> Result<Self> {
        let mut buffer = TextBuffer::new();
        buffer.push_str(text)?;
        Ok(Self(Some(Rc::new((buffer, Held::new(64)?)))))
    }
}

impl std::ops::Deref for Words {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.as_ref().map_or("", |text| &text.0)
    }
}

pub(crate) struct Figure {
    pub(crate) number: i64,
    /// In inches.
    pub(crate) size: Point,
    pub(crate) dpi: f64,
    pub(crate) theme: Theme,
    pub(crate) background: Node<Mark>,
    pub(crate) title: Node<Mark>,
    /// The labels under all the axes, and to their left.
    pub(crate) labels: [Node<Mark>; 2],
    pub(crate) texts: MeteredVec<Node<Mark>>,
    pub(crate) legends: MeteredVec<Node<Legend>>,
    pub(crate) axes: MeteredVec<Node<Axes>>,
    pub(crate) current: Option<Node<Axes>>,
    /// The least gap between axes, as a share of their size.
    pub(crate) gaps: Point,
    /// The part of the figure that the axes may take.
    pub(crate) room: Extent,
    /// What the calls that built it cite.
    pub(crate) origin: Origin,
    /// How many marks it had when it last became an artifact.
    pub(crate) marks_delivered: Option<usize>,
    /// The path that showing it gave it. Saving it afterwards replaces that artifact.
    pub(crate) shown_as: Option<String>,
}

impl Figure {
    pub(crate) fn new(number: i64, theme: &Theme) -> Result<Self> {
        let heading = |size| Mark::label(theme.text(size));
        Ok(Self {
            number,
            size: theme.figure_size,
            dpi: theme.dpi,
            theme: theme.clone(),
            background: Mark::bare(Look { face: Some(theme.figure_face), ..Look::default() })?,
            title: heading(theme.figure_title_size.unwrap_or(1.3 * theme.font_size))?,
            labels: [heading(1.2 * theme.font_size)?, heading(1.2 * theme.font_size)?],
            texts: MeteredVec::new(),
            legends: MeteredVec::new(),
            axes: MeteredVec::new(),
            current: None,
            gaps: [0.0; 2],
            room: [[0.0, 1.0]; 2],
            origin: Origin::NONE,
            marks_delivered: None,
            shown_as: None,
        })
    }

    pub(crate) fn mark_count(&self) -> usize {
        self.texts.len() + self.axes.iter().map(|axes| 1 + axes.get().marks.len()).sum::<usize>()
    }
}

/// Where an axes goes. Shares are counted from the left and from the bottom.
#[derive(Clone)]
pub(crate) enum Place {
    /// A share of the grid, before the margins and gaps are taken out.
    Cell(Extent),
    /// A share of the figure.
    Free(Extent),
    /// A share of another axes, which is all of it for a twin.
    Within(Node<Axes>, Extent),
    /// A colour bar that runs in a direction, next to some axes.
    Beside { hosts: Shared<Node<Axes>>, direction: usize, shrink: f64, aspect: f64 },
}

pub(crate) const WHOLE: Extent = [[0.0, 1.0]; 2];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aspect {
    Auto,
    /// The length of a unit of y over that of a unit of x. The box shrinks to give it.
    ByBox(f64),
    /// The same, but the limits grow.
    ByLimits(f64),
}

pub(crate) struct Axes {
    pub(crate) place: Place,
    /// How many axes it is placed through.
    pub(crate) depth: usize,
    pub(crate) theme: Theme,
    pub(crate) axis: [Axis; 2],
    pub(crate) marks: MeteredVec<Node<Mark>>,
    pub(crate) series: MeteredVec<Series>,
    /// Left, centre and right.
    pub(crate) titles: [Node<Mark>; 3],
    /// Bottom, top, left and right.
    pub(crate) spines: [Node<Mark>; 4],
    pub(crate) background: Node<Mark>,
    pub(crate) legend: Option<Node<Legend>>,
    /// Legends that stay when the next is made.
    pub(crate) kept_legends: MeteredVec<Node<Legend>>,
    pub(crate) aspect: Aspect,
    pub(crate) is_visible: bool,
    /// Whether it has a background, spines, ticks and axis labels.
    pub(crate) is_framed: bool,
    pub(crate) is_grid_below: bool,
    pub(crate) is_colour_bar: bool,
    /// How many colours of the cycle the lines have taken, and how many the filled shapes.
    pub(crate) colours_taken: [usize; 2],
}

impl Axes {
    pub(crate) fn new(place: Place, theme: &Theme) -> Result<Self> {
        let title = || {
            let mut look = theme.text(theme.title_size.unwrap_or(1.2 * theme.font_size));
            look.font.is_bold = theme.is_title_bold;
            Mark::label(look)
        };
        let spine = |side: usize| {
            let is_visible = theme.spines[side];
            Mark::bare(Look { colour: theme.edge, width: theme.edge_width, is_visible, ..Look::default() })
        };
        let depth = match &place {
            Place::Within(host, _) => 1 + host.get().depth,
            Place::Beside { hosts, .. } => 1 + hosts.iter().map(|host| host.get().depth).max().unwrap_or(0),
            _ => 0,
        };
        if depth > 8 {
            return Err(Error::unsupported("placing axes through more than 8 others"));
        }
        Ok(Self {
            place,
            depth,
            theme: theme.clone(),
            axis: [Axis::new(X, theme)?, Axis::new(Y, theme)?],
            marks: MeteredVec::new(),
            series: MeteredVec::new(),
            titles: [title()?, title()?, title()?],
            spines: [spine(0)?, spine(1)?, spine(2)?, spine(3)?],
            background: Mark::bare(Look { face: Some(theme.axes_face), ..Look::default() })?,
            legend: None,
            kept_legends: MeteredVec::new(),
            aspect: Aspect::Auto,
            is_visible: true,
            is_framed: true,
            is_grid_below: true,
            is_colour_bar: false,
            colours_taken: [0; 2],
        })
    }

    pub(crate) fn legends(&self) -> impl Iterator<Item = &Node<Legend>> {
        self.kept_legends
            .iter()
            .chain(self.legend.iter().filter(|own| !self.kept_legends.iter().any(|kept| kept.is(own))))
    }

    /// The axes that this one is a twin of.
    pub(crate) fn host(&self) -> Option<&Node<Self>> {
        if let Place::Within(host, WHOLE) = &self.place { Some(host) } else { None }
    }
}

/// Data by name, with the direction whose units they are in.
pub(crate) type SeriesColumn = (&'static str, Numbers, Option<usize>);

/// What one call drew.
#[derive(Clone)]
pub(crate) struct Series {
    pub(crate) kind: &'static str,
    /// It has the label, and stands for the series in a legend.
    pub(crate) key: Node<Mark>,
    /// The bars, if it has any.
    pub(crate) members: Shared<Node<Mark>>,
    pub(crate) columns: Shared<SeriesColumn>,
}

pub(crate) struct Legend {
    /// What each swatch shows, and its text.
    pub(crate) entries: MeteredVec<(Node<Mark>, Node<Mark>)>,
    pub(crate) title: Node<Mark>,
    pub(crate) frame: Node<Mark>,
    /// The point of the legend that meets the same point of `anchor`, in shares. `None` finds a clear place.
    pub(crate) corner: Option<Point>,
    pub(crate) anchor: Option<(Extent, Space)>,
    pub(crate) columns: usize,
    /// The gap from the anchor, between the rows and between the columns, in font sizes.
    pub(crate) spacing: [f64; 3],
    pub(crate) marker_scale: f64,
    pub(crate) is_visible: bool,
}
