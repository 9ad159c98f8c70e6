//! What scripts hold: handles on a figure, an axes or a mark.
//!
//! Taking one as an argument enters the [`Session`], and makes the figure cite the arguments of the call.

use std::rc::Rc;

use super::prelude::*;
use super::{artists, axes, figures};

#[derive(Clone)]
pub(crate) struct Fig(pub(crate) Node<Figure>);

#[derive(Clone)]
pub(crate) struct Ax {
    pub(crate) figure: Node<Figure>,
    pub(crate) axes: Node<Axes>,
}

#[derive(Clone)]
pub(crate) struct Artist {
    pub(crate) mark: Node<Mark>,
    /// `None` for one that was made for a legend.
    pub(crate) figure: Option<Node<Figure>>,
    pub(crate) axes: Option<Node<Axes>>,
}

pub(super) fn touch(vm: &mut Vm, figure: Option<&Node<Figure>>) -> Result<()> {
    Session::enter(vm)?;
    if let Some(mut figure) = figure.map(Node::edit) {
        figure.origin = vm.join(figure.origin, vm.cited_by_arguments());
    }
    Ok(())
}

/// Lets natives take a handle by value.
macro_rules! handle_argument {
    ($type:ty, $name:literal, |$handle:ident| $figure:expr) => {
        impl FromArg<'_> for $type {
            fn expected() -> &'static str {
                $name
            }

            fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
                let Some($handle) = value.downcast::<Self>() else { return Ok(None) };
                super::handles::touch(vm, $figure).map(|()| Some($handle.clone()))
            }
        }
    };
}
pub(super) use handle_argument;

handle_argument!(Fig, "Figure", |fig| Some(&fig.0));
handle_argument!(Ax, "Axes", |ax| Some(&ax.figure));
handle_argument!(Artist, "Artist", |artist| artist.figure.as_ref());

/// A handle from among the keyword arguments.
pub(crate) fn handle<'a, T: FromArg<'a>>(vm: &mut Vm, value: &'a Value) -> Result<T> {
    T::from_arg(vm, value)?
        .ok_or_else(|| Error::type_error(format!("expected {}, not {}", T::expected(), value.type_name())))
}

impl Fig {
    pub(crate) fn value(&self) -> Result<Value> {
        self.0.object(|| Value::object(self.clone()))
    }

    pub(crate) fn ax(&self, axes: &Node<Axes>) -> Ax {
        Ax { figure: self.0.clone(), axes: axes.clone() }
    }

    pub(super) fn artist(&self, mark: &Node<Mark>) -> Result<Value> {
        Artist { mark: mark.clone(), figure: Some(self.0.clone()), axes: None }.value()
    }
}

impl Object for Fig {
    fn class() -> &'static NativeType {
        &figures::FIGURE
    }

    fn repr(&self, _: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let figure = self.0.get();
        let [width, height] = figure.size.map(|inches| (inches * figure.dpi).round());
        Ok(Some(write!(out, "<Figure size {width}x{height} with {} Axes>", figure.axes.len())?))
    }
}

impl Ax {
    pub(crate) fn value(&self) -> Result<Value> {
        self.axes.object(|| Value::object(self.clone()))
    }

    pub(crate) fn fig(&self) -> Fig {
        Fig(self.figure.clone())
    }

    pub(crate) fn artist(&self, mark: &Node<Mark>) -> Result<Value> {
        Artist { mark: mark.clone(), figure: Some(self.figure.clone()), axes: Some(self.axes.clone()) }.value()
    }

    pub(super) fn artists<'a>(&self, marks: impl IntoIterator<Item = &'a Node<Mark>>) -> Result<Value> {
        list(marks.into_iter().map(|mark| self.artist(mark)))
    }

    pub(crate) fn theme(&self) -> Theme {
        self.axes.get().theme.clone()
    }

    pub(crate) fn scale(&self, direction: usize) -> Node<Scale> {
        self.axes.get().axis[direction].scale.clone()
    }

    pub(crate) fn read(&self, vm: &mut Vm, direction: usize, value: &Value) -> Result<Data> {
        Data::read(vm, value, Some(&self.scale(direction)))
    }

    /// Lengths along a direction, which on an axis of dates may be lengths of time.
    pub(super) fn lengths(&self, vm: &mut Vm, direction: usize, value: &Value) -> Result<Data> {
        Data::read(vm, value, Some(&self.scale(direction)).filter(|scale| matches!(scale.get().units, Units::Dates)))
    }

    pub(super) fn position(&self, vm: &mut Vm, direction: usize, value: &Value) -> Result<f64> {
        position(vm, value, Some(&self.scale(direction)))
    }

    /// Lines go through the cycle of colours, and so do filled shapes, each by themselves.
    pub(super) fn next_colour(&self, is_filled: bool) -> Colour {
        let mut axes = self.axes.edit();
        axes.colours_taken[usize::from(is_filled)] += 1;
        axes.theme.colour(axes.colours_taken[usize::from(is_filled)] - 1)
    }

    pub(super) fn line_look(&self) -> Look {
        let theme = self.theme();
        Look {
            z: 2.0,
            colour: theme.colour(0),
            width: theme.line_width,
            marker_size: theme.marker_size,
            ..Look::default()
        }
    }

    /// Adds a mark, and makes room for it on the scales.
    pub(crate) fn add(&self, vm: &mut Vm, mark: Mark) -> Result<Node<Mark>> {
        let mark = Node::new(Mark { origin: mark.origin.or(vm.cited_by_arguments()), ..mark })?;
        self.adopt(vm, &mark).map(|()| mark)
    }

    pub(super) fn adopt(&self, vm: &mut Vm, node: &Node<Mark>) -> Result<()> {
        let mark = node.get();
        for d in [X, Y].into_iter().filter(|&d| mark.look.space[d] == Space::Data) {
            let scale = self.scale(d);
            match &mark.shape {
                Shape::Line(points) | Shape::Polygon(points) | Shape::Dots { points, .. } => {
                    vm.charge(10 + points[d].len())?;
                    if mark.is_backdrop { scale.edit().cover(&points[d]) } else { scale.edit().include(&points[d]) }
                }
                Shape::Rectangle { corner, size, .. } => scale.edit().cover(&[corner[d], corner[d] + size[d]]),
                Shape::Cells { edges, .. } => scale.edit().cover(&edges[d]),
                Shape::Wedge { centre, radii, .. } => scale.edit().cover(&[centre[d] - radii[1], centre[d] + radii[1]]),
                Shape::None | Shape::Spine { .. } | Shape::Text { .. } => {}
            }
        }
        vm.charge(20)?;
        Ok(self.axes.edit().marks.push(node.clone())?)
    }

    /// Notes what a call drew, for the legend and for the chart's data.
    pub(super) fn record(
        &self,
        kind: &'static str,
        key: &Node<Mark>,
        members: &[Node<Mark>],
        columns: &[SeriesColumn],
    ) -> Result<Series> {
        let (members, columns) = (Rc::new(MeteredVec::from_slice(members)?), Rc::new(MeteredVec::from_slice(columns)?));
        let series = Series { kind, key: key.clone(), members, columns };
        self.axes.edit().series.push(series.clone())?;
        Ok(series)
    }

    /// Adds a mark that is a series by itself.
    pub(super) fn add_series(
        &self,
        vm: &mut Vm,
        kind: &'static str,
        mark: Mark,
        columns: &[SeriesColumn],
    ) -> Result<Value> {
        let mark = self.add(vm, mark)?;
        self.record(kind, &mark, &[], columns).and_then(|_| self.artist(&mark))
    }
}

/// A pair for x and y, from the one for a direction and the other.
pub(crate) fn oriented<T>(direction: usize, own: T, other: T) -> [T; 2] {
    if direction == X { [own, other] } else { [other, own] }
}

impl Object for Ax {
    fn class() -> &'static NativeType {
        &axes::AXES
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let axes = self.axes.get();
        let parts = [
            ("title={'center': ", &axes.titles[1], "}"),
            ("xlabel=", &axes.axis[X].label, ""),
            ("ylabel=", &axes.axis[Y].label, ""),
        ];
        out.push_str("<Axes: ")?;
        for (count, (before, mark, after)) in parts.iter().filter(|part| !part.1.get().look.text.is_empty()).enumerate()
        {
            let text = vm.repr(&Value::str(&mark.get().look.text)?)?;
            write!(out, "{}{before}{}{after}", if count > 0 { ", " } else { "" }, &*text)?;
        }
        Ok(Some(out.push('>')?))
    }
}

impl Artist {
    pub(super) fn value(&self) -> Result<Value> {
        let class = artists::class_of(&self.mark.get().shape);
        self.mark.object(|| Value::object_of(class, self.clone()))
    }

    /// One that belongs to no figure yet.
    pub(super) fn loose(mark: Mark) -> Result<Value> {
        Self { mark: Node::new(mark)?, figure: None, axes: None }.value()
    }
}
