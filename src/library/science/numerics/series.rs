//! Peaks of a series, and splines through one.

use super::{Metered, Numbers, Steps, collect, order};
use crate::budget::MeteredVec;

/// The middle of each run of equal values that is higher than the values on both sides.
pub(crate) fn peaks(x: &[f64]) -> Metered<MeteredVec<usize>> {
    let (mut found, mut start) = (MeteredVec::new(), 0);
    for run in x.chunk_by(|a, b| a == b) {
        let end = start + run.len();
        if start > 0 && end < x.len() && x[start - 1] < run[0] && x[end] < run[0] {
            found.push((start + end - 1) / 2)?;
        }
        start = end;
    }
    Ok(found)
}

/// Drops each peak that is less than `distance` from a higher one that stays. Of equal peaks the later one wins.
pub(crate) fn spread_out(steps: &mut Steps, x: &[f64], peaks: &mut MeteredVec<usize>, distance: usize) -> Metered<()> {
    let mut is_kept = MeteredVec::filled(true, x.len())?;
    for peak in order(steps, &collect(peaks.iter().map(|&at| x[at]))?)?.iter().rev().map(|&rank| peaks[rank]) {
        if is_kept[peak] {
            is_kept[(peak + 1).saturating_sub(distance)..peak.saturating_add(distance).min(x.len())].fill(false);
            is_kept[peak] = true;
        }
    }
    peaks.retain(|&at| is_kept[at]);
    Ok(())
}

/// How far a peak rises above the higher of its bases, and where those are.
/// A base is the lowest point before the series rises above the peak.
pub(crate) fn prominence(steps: &mut Steps, x: &[f64], peak: usize) -> Metered<(f64, [usize; 2])> {
    let mut base = |side: &mut dyn Iterator<Item = usize>| {
        let below = side.take_while(|&at| x[at] <= x[peak]);
        let (lowest, walked) =
            below.fold((peak, 0), |(lowest, walked), at| (if x[at] < x[lowest] { at } else { lowest }, walked + 1));
        steps.charge(1 + walked / 2).map(|()| lowest)
    };
    let bases = [base(&mut (0..peak).rev())?, base(&mut (peak..x.len()))?];
    Ok((x[peak] - x[bases[0]].max(x[bases[1]]), bases))
}

/// Where the series falls to `height` on each side of a peak, or else its base.
pub(crate) fn crossings(x: &[f64], peak: usize, [left, right]: [usize; 2], height: f64) -> [f64; 2] {
    let share =
        |outer: usize, inner: usize| if x[outer] < height { (height - x[outer]) / (x[inner] - x[outer]) } else { 0.0 };
    let left = (left..=peak).rev().find(|&at| x[at] <= height).unwrap_or(left);
    let right = (peak..=right).find(|&at| x[at] <= height).unwrap_or(right);
    [left as f64 + share(left, left + 1), right as f64 - share(right, right - 1)]
}

/// The slope at each point of the cubic spline whose first two and last two pieces are one. It takes four points or more.
pub(crate) fn spline_slopes(x: &[f64], y: &[f64]) -> Metered<Numbers> {
    let (last, width) = (x.len() - 1, |at: usize| x[at + 1] - x[at]);
    let chord = |at: usize| (y[at + 1] - y[at]) / width(at);
    let end = |outer: usize, inner: usize| {
        let (g, h) = (width(outer), width(inner));
        [g + h, h, ((3.0 * g + 2.0 * h) * h * chord(outer) + g * g * chord(inner)) / (g + h)]
    };
    // Each row of the tridiagonal system is eliminated as it is made, and keeps its upper entry and its right side.
    let (mut rows, mut before) = (MeteredVec::new(), [0.0; 2]);
    for at in 0..=last {
        let [lower, diagonal, upper, side] = if at == 0 {
            let [near, own, side] = end(0, 1);
            [0.0, own, near, side]
        } else if at == last {
            let [near, own, side] = end(last - 1, last - 2);
            [near, own, 0.0, side]
        } else {
            let (g, h) = (width(at - 1), width(at));
            [h, 2.0 * (g + h), g, 3.0 * (h * chord(at - 1) + g * chord(at))]
        };
        before = [upper, side - lower * before[1]].map(|entry| entry / (diagonal - lower * before[0]));
        rows.push(before)?;
    }
    let mut slopes = MeteredVec::filled(rows[last][1], x.len())?;
    (0..last).rev().for_each(|at| slopes[at] = rows[at][1] - rows[at][0] * slopes[at + 1]);
    Ok(slopes)
}

/// The cubic with these heights and slopes at two points.
pub(crate) fn hermite([a, b]: [f64; 2], [low, high]: [f64; 2], [first, second]: [f64; 2], x: f64) -> f64 {
    let (chord, t) = ((high - low) / (b - a), (x - a) / (b - a));
    low + (x - a) * (first + t * (3.0 * chord - 2.0 * first - second + t * (first + second - 2.0 * chord)))
}
