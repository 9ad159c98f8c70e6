//! An axis, and the scale that several of them can share.

use chrono::{DateTime, NaiveDateTime};
use indexmap::IndexSet;

use super::{Look, Mark, Node, Numbers, Point, Shared, Theme, Words};
use crate::runtime::prelude::*;

/// Dates are days since 1970, as in matplotlib.
pub(crate) fn moment(days: f64) -> Option<NaiveDateTime> {
    let is_in_calendar = (-719_162.0..2_932_897.0).contains(&days);
    DateTime::from_timestamp_millis((days * 86_400_000.0).round() as i64)
        .filter(|_| is_in_calendar)
        .map(|at| at.naive_utc())
}

pub(crate) fn day_number(moment: NaiveDateTime) -> f64 {
    moment.and_utc().timestamp_micros() as f64 / 86_400e6
}

#[derive(Default)]
pub(crate) enum Units {
    #[default]
    Numbers,
    Dates,
    /// Each stands at its position in the set.
    Categories(IndexSet<String>, Held),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum DateUnit {
    Second,
    Minute,
    Hour,
    Day,
    Weekday,
    Month,
    Year,
}

#[derive(Clone, Default)]
pub(crate) enum Locator {
    /// Whatever suits the units. For minor ticks that is none, except on a log scale.
    #[default]
    Auto,
    Fixed(Numbers),
    Round {
        most: Option<usize>,
        is_whole: bool,
    },
    Multiples {
        step: f64,
        offset: f64,
    },
    /// This many parts between major ticks, or else four or five.
    Between(Option<usize>),
    Powers,
    AutoDates,
    /// Every so many units, among those whose bit is set.
    Dates {
        unit: DateUnit,
        every: i64,
        chosen: u64,
    },
}

#[derive(Clone, Default)]
pub(crate) enum Formatter {
    #[default]
    Auto,
    /// Whole numbers, never powers of ten.
    Plain,
    Scientific,
    /// One for each tick, in order.
    Fixed(Shared<Words>),
    /// Called with the value and the tick's number. It is a formatter object, which lets go of cycles.
    Callable(Value),
    Percent {
        whole: f64,
        decimals: Option<usize>,
        symbol: Words,
    },
    Engineering {
        unit: Words,
        places: Option<usize>,
        separator: Words,
    },
    Date(Words),
    AutoDates,
}

pub(crate) struct Scale {
    pub(crate) units: Units,
    /// The time zone of the first date that had one, and its offset in days. The axis shows that zone's time.
    pub(crate) zone: Option<(Words, f64)>,
    /// The base, if it is logarithmic.
    pub(crate) log: Option<f64>,
    /// For a log scale that goes through zero, how far from zero it is linear.
    pub(crate) linear_within: Option<f64>,
    /// As the script set them, from the left or the bottom.
    pub(crate) limits: Option<Point>,
    pub(crate) is_inverted: bool,
    pub(crate) margin: f64,
    pub(crate) data: Option<Point>,
    pub(crate) least_positive: f64,
    /// The outermost values that margins do not go past, such as the base of bars.
    pub(crate) sticky: Option<Point>,
    /// The outermost ticks that the script placed, which automatic limits reach.
    pub(crate) ticked: Option<Point>,
    /// Whether all the data are whole numbers, which then get whole ticks.
    pub(crate) is_whole: bool,
    /// For the major and the minor ticks.
    pub(crate) locators: [Locator; 2],
    pub(crate) formatters: [Formatter; 2],
}

impl Scale {
    pub(crate) fn include(&mut self, values: &[f64]) {
        self.cover(values);
        self.is_whole &= values.iter().all(|value| !value.is_finite() || value.fract() == 0.0);
    }

    /// Makes room for positions that are not data themselves, such as the sides of a bar.
    pub(crate) fn cover(&mut self, values: &[f64]) {
        self.data = super::range_of(values.iter().copied().chain(self.data.into_iter().flatten()));
        self.least_positive = values.iter().copied().filter(|&value| value > 0.0).fold(self.least_positive, f64::min);
    }

    pub(crate) fn stick(&mut self, values: &[f64]) {
        self.sticky = super::range_of(values.iter().copied().chain(self.sticky.into_iter().flatten()));
    }

    /// The position of a category, which is added if it is new.
    pub(crate) fn category(&mut self, name: &str) -> Result<f64> {
        if !matches!(self.units, Units::Categories(..)) {
            self.units = Units::Categories(IndexSet::new(), Held::default());
        }
        let Units::Categories(names, held) = &mut self.units else { return Ok(f64::NAN) };
        if let Some(position) = names.get_index_of(name) {
            return Ok(position as f64);
        }
        held.grow(name.len() + 128)?;
        Ok(names.insert_full(name.into()).0 as f64)
    }

    /// The category or the fixed label at a position.
    pub(crate) fn name_at(&self, position: f64) -> Option<&str> {
        match (&self.locators[0], &self.formatters[0], &self.units) {
            (_, _, Units::Categories(names, _)) if position.fract() == 0.0 && position >= 0.0 => {
                names.get_index(position as usize).map(String::as_str)
            }
            (Locator::Fixed(ticks), Formatter::Fixed(labels), _) if ticks.len() <= 500 => {
                labels.get(ticks.iter().position(|tick| (tick - position).abs() < 0.5)?).map(|label| &**label)
            }
            _ => None,
        }
    }
}

/// The major or the minor ticks of an axis.
pub(crate) struct Ticks {
    /// Whether the low side has marks, and the high side.
    pub(crate) marks_on: [bool; 2],
    pub(crate) labels_on: [bool; 2],
    pub(crate) length: f64,
    /// The share of each mark that is inside the axes.
    pub(crate) inward: f64,
    pub(crate) line: Look,
    pub(crate) text: Look,
    /// The labels that a script has asked for, which it can change one by one. Further ones look like the first.
    pub(crate) labels: MeteredVec<Node<Mark>>,
    pub(crate) grid: Look,
}

pub(crate) struct Axis {
    pub(crate) scale: Node<Scale>,
    pub(crate) label: Node<Mark>,
    /// The side that the label is on.
    pub(crate) label_side: usize,
    pub(crate) ticks: [Ticks; 2],
    pub(crate) is_visible: bool,
}

impl Axis {
    pub(crate) fn new(direction: usize, theme: &Theme) -> Result<Self> {
        let ticks = |is_major: bool| Ticks {
            marks_on: [theme.has_tick_marks, false],
            labels_on: [true, false],
            length: if is_major { 3.5 } else { 2.0 },
            inward: 0.0,
            line: Look { colour: theme.ticks[direction], width: if is_major { 0.8 } else { 0.6 }, ..Look::default() },
            text: Look {
                colour: theme.ticks[direction],
                ..theme.text(theme.tick_sizes[direction].unwrap_or(theme.font_size))
            },
            labels: MeteredVec::new(),
            grid: Look { is_visible: is_major && theme.grid.is_visible, ..theme.grid.clone() },
        };
        let mut label = Look { colour: theme.label, ..theme.text(theme.label_size.unwrap_or(theme.font_size)) };
        label.font.is_bold = theme.is_label_bold;
        let scale = Scale {
            units: Units::Numbers,
            zone: None,
            log: None,
            linear_within: None,
            limits: None,
            is_inverted: false,
            margin: 0.05,
            data: None,
            least_positive: f64::INFINITY,
            sticky: None,
            ticked: None,
            is_whole: true,
            locators: Default::default(),
            formatters: Default::default(),
        };
        let (scale, label) = (Node::new(scale)?, Mark::label(label)?);
        Ok(Self { scale, label, label_side: 0, ticks: [ticks(true), ticks(false)], is_visible: true })
    }

    /// Puts the ticks and their labels on one side.
    pub(crate) fn move_ticks(&mut self, side: usize) {
        for ticks in &mut self.ticks {
            for sides in [&mut ticks.marks_on, &mut ticks.labels_on] {
                *sides = [0, 1].map(|own| own == side && sides.contains(&true));
            }
        }
    }
}

impl Ticks {
    pub(crate) fn change_labels(&mut self, change: impl Fn(&mut Look)) {
        change(&mut self.text);
        self.labels.iter().for_each(|label| change(&mut label.edit().look));
    }

    pub(crate) fn look_of(&self, position: usize) -> Look {
        self.labels
            .get(position)
            .or(self.labels.first())
            .map_or_else(|| self.text.clone(), |own| own.get().look.clone())
    }
}
