//! The stretch of a scale that an axis shows.

use super::{Point, Scale, Units};

/// Limits beyond this would overflow when they are subtracted.
const LARGEST: f64 = 1e300;
/// Where zero is on a log scale, in decades: far below any limit.
const LOG_OF_ZERO: f64 = -1000.0;

#[derive(Clone, Copy)]
pub(crate) struct View {
    /// From the left or the bottom. They differ.
    pub(crate) limits: Point,
    is_log: bool,
    linear_within: Option<f64>,
}

impl View {
    fn warp(&self, value: f64) -> f64 {
        match self.linear_within {
            _ if !self.is_log || value.is_nan() => value,
            None if value <= 0.0 => LOG_OF_ZERO,
            None => value.log10(),
            Some(within) if value.abs() <= within => value / within,
            Some(within) => (1.0 + (value.abs() / within).log10()).copysign(value),
        }
    }

    fn unwarp(&self, warped: f64) -> f64 {
        let value = match self.linear_within {
            _ if !self.is_log => warped,
            None => 10_f64.powf(warped).max(1.0 / LARGEST),
            Some(within) if warped.abs() <= 1.0 => warped * within,
            Some(within) => (within * 10_f64.powf(warped.abs() - 1.0)).copysign(warped),
        };
        value.clamp(-LARGEST, LARGEST)
    }

    /// From 0 at the first limit to 1 at the second.
    pub(crate) fn share(&self, value: f64) -> f64 {
        let [first, last] = self.limits.map(|limit| self.warp(limit));
        (self.warp(value) - first) / (last - first)
    }

    pub(crate) fn shows(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }

    /// The lesser limit and the greater.
    pub(crate) fn range(&self) -> Point {
        [self.limits[0].min(self.limits[1]), self.limits[0].max(self.limits[1])]
    }

    /// With each limit moved out by a share of the length.
    pub(crate) fn widened(self, shares: Point) -> Self {
        let [first, last] = self.limits.map(|limit| self.warp(limit));
        let moved = [first - shares[0] * (last - first), last + shares[1] * (last - first)];
        Self {
            limits: [0, 1].map(|end| if shares[end] == 0.0 { self.limits[end] } else { self.unwarp(moved[end]) }),
            ..self
        }
    }

    /// In units, or in decades.
    pub(crate) fn length(&self) -> f64 {
        (self.warp(self.limits[1]) - self.warp(self.limits[0])).abs()
    }
}

impl Scale {
    /// The limits that the script set, or else those that matplotlib would choose.
    pub(crate) fn view(&self) -> View {
        let mut view = View { limits: [0.0, 1.0], is_log: self.log.is_some(), linear_within: self.linear_within };
        let is_positive = view.is_log && view.linear_within.is_none();
        view.limits = self.limits.or(self.data).unwrap_or(if is_positive { [1.0, 10.0] } else { [0.0, 1.0] });
        let [mut low, mut high] = view.range().map(|limit| limit.clamp(-LARGEST, LARGEST));
        let is_inverted = self.limits.map_or(self.is_inverted, |[first, last]| first > last);
        if is_positive && high <= 0.0 {
            (low, high) = (1.0, 10.0);
        } else if is_positive && low <= 0.0 {
            // Bars stand on zero, and the shortest should still show.
            low = self.least_positive.min(high) / if self.sticky.is_some() { 1.5 } else { 1.0 };
        }
        if high - low <= 1e-13 * low.abs().max(high.abs()) + 1.0 / LARGEST {
            (low, high) = match self.units {
                _ if is_positive => (low / 10.0, high * 10.0),
                Units::Dates => (low - 1.0, high + 1.0),
                _ if low.abs() < 1e-290 => (-0.05, 0.05),
                _ => (low - 0.05 * low.abs(), high + 0.05 * high.abs()),
            };
        }
        view.limits = [low, high];
        if self.limits.is_none() && self.data.is_some() {
            let sticks =
                |end: usize| self.sticky.is_some_and(|at| (at[end] - view.limits[end]).abs() <= 1e-5 * (high - low));
            view = view.widened([0, 1].map(|end| if sticks(end) { 0.0 } else { self.margin }));
        }
        if let Some([first, last]) =
            self.ticked.filter(|ticked| self.limits.is_none() && (ticked[0] > 0.0 || !is_positive))
        {
            view.limits = [view.limits[0].min(first).max(-LARGEST), view.limits[1].max(last).min(LARGEST)];
        }
        if is_inverted {
            view.limits.reverse();
        }
        view
    }
}
