//! Sums, spreads and quantiles of plain floats, rounded at each step as numpy rounds them.

use std::cmp::Ordering;

/// The order of additions, which shows in the last digit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Summation {
    /// Along the axis whose elements are neighbours in memory.
    Pairwise,
    /// Along any other axis.
    InOrder,
}

/// Runs of up to this many terms are added in eight interleaved partial sums.
const BLOCK: usize = 128;

impl Summation {
    pub(crate) fn sum_by(self, values: &[f64], term: impl Fn(f64) -> f64 + Copy) -> f64 {
        let add_to = |start: f64, values: &[f64]| values.iter().fold(start, |sum, &value| sum + term(value));
        if self == Self::InOrder || values.len() < 8 {
            return add_to(0.0, values);
        }
        if values.len() > BLOCK {
            let (front, back) = values.split_at(values.len() / 16 * 8);
            return self.sum_by(front, term) + self.sum_by(back, term);
        }
        let (rows, rest) = values.as_chunks::<8>();
        let [a, b, c, d, e, f, g, h] =
            rows.iter().fold([0.0; 8], |sums, row| std::array::from_fn(|i| sums[i] + term(row[i])));
        add_to(((a + b) + (c + d)) + ((e + f) + (g + h)), rest)
    }

    /// The mean, and the sum of squared deviations from it, of the `count` values that are not `skipped`.
    pub(crate) fn moments(self, values: &[f64], count: usize, skipped: impl Fn(f64) -> bool + Copy) -> (f64, f64) {
        let mean = self.sum_by(values, |value| if skipped(value) { 0.0 } else { value }) / count as f64;
        (mean, self.sum_by(values, |value| if skipped(value) { 0.0 } else { (value - mean) * (value - mean) }))
    }
}

/// `np.sum` of a vector.
pub(crate) fn sum(values: &[f64]) -> f64 {
    Summation::Pairwise.sum_by(values, |value| value)
}

/// `np.mean` of a vector.
pub(crate) fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

/// Ascending, with NaN last.
pub(crate) fn ascending(a: &f64, b: &f64) -> Ordering {
    a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

/// The median of values in ascending order. NaN if there are none.
pub(crate) fn median(sorted: &[f64]) -> f64 {
    mean(sorted.get(sorted.len().saturating_sub(1) / 2..=sorted.len() / 2).unwrap_or_default())
}

/// How a quantile that falls between two values is estimated. The methods are Hyndman and Fan's, and four older ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantile {
    Linear,
    Lower,
    Higher,
    Nearest,
    Midpoint,
    InvertedCdf,
    AveragedInvertedCdf,
    ClosestObservation,
    /// Interpolation between plotting positions with this alpha and beta.
    Plotting(f64, f64),
}

impl Quantile {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "linear" => Self::Linear,
            "lower" => Self::Lower,
            "higher" => Self::Higher,
            "nearest" => Self::Nearest,
            "midpoint" => Self::Midpoint,
            "inverted_cdf" => Self::InvertedCdf,
            "averaged_inverted_cdf" => Self::AveragedInvertedCdf,
            "closest_observation" => Self::ClosestObservation,
            "interpolated_inverted_cdf" => Self::Plotting(0.0, 1.0),
            "hazen" => Self::Plotting(0.5, 0.5),
            "weibull" => Self::Plotting(0.0, 0.0),
            "median_unbiased" => Self::Plotting(1.0 / 3.0, 1.0 / 3.0),
            "normal_unbiased" => Self::Plotting(0.375, 0.375),
            _ => return None,
        })
    }

    /// Whether the estimate is always one of the values.
    pub(crate) fn selects(self) -> bool {
        matches!(self, Self::Lower | Self::Higher | Self::Nearest | Self::InvertedCdf | Self::ClosestObservation)
    }

    /// The quantile `q`, from 0 to 1, of values in ascending order. NaN if there are none.
    pub(crate) fn of(self, sorted: &[f64], q: f64) -> f64 {
        let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
        let (count, linear) = (sorted.len() as f64, last as f64 * q);
        let rank = match self {
            Self::Linear => linear,
            Self::Lower => linear.floor(),
            Self::Higher => linear.ceil(),
            Self::Nearest => linear.round_ties_even(),
            Self::Midpoint => (linear.floor() + linear.ceil()) / 2.0,
            Self::InvertedCdf => (count * q - 1.0).ceil(),
            Self::AveragedInvertedCdf if (count * q).fract() == 0.0 => count * q - 0.5,
            Self::AveragedInvertedCdf => (count * q).floor(),
            Self::ClosestObservation => (count * q).round_ties_even() - 1.0,
            Self::Plotting(alpha, beta) => count * q + (alpha + q * (1.0 - alpha - beta)) - 1.0,
        }
        .clamp(0.0, last as f64);
        let (below, above, weight) = (sorted[rank as usize], sorted[last.min(rank as usize + 1)], rank.fract());
        match weight {
            _ if self.selects() => below,
            // Starting from the nearer end keeps the estimate between the two.
            0.5.. => above - (above - below) * (1.0 - weight),
            _ => below + (above - below) * weight,
        }
    }
}
