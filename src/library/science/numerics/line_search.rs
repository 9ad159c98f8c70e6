//! Finds a step that meets Wolfe's strong conditions, by Moré and Thuente's method.

/// A step's length, and the function's value and slope there.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) at: f64,
    pub(super) value: f64,
    pub(super) slope: f64,
}

pub(super) struct Search {
    /// The share of the first slope by which the value must fall.
    pub(super) decrease: f64,
    /// The relative width of a bracket that is too narrow to go on with.
    pub(super) narrowest: f64,
    pub(super) longest: f64,
    pub(super) most_trials: usize,
}

#[derive(PartialEq, Eq)]
pub(super) enum Outcome {
    Met,
    /// No better step can be told from the last.
    Stalled,
    Failed,
}

/// The share of the first slope to which the slope must shrink.
const CURVATURE: f64 = 0.9;

/// Where the cubic through two trials has its minimum, if it has one.
fn cubic_minimum(a: Trial, b: Trial) -> Option<f64> {
    let bend = 3.0 * (a.value - b.value) / (b.at - a.at) + a.slope + b.slope;
    let root = (bend * bend - a.slope * b.slope).sqrt().copysign(b.at - a.at);
    Some(a.at + (root - a.slope + bend) / (2.0 * root - a.slope + b.slope) * (b.at - a.at)).filter(|at| at.is_finite())
}

/// The best trial so far and the other end of the interval, which holds a minimum once `is_closed`.
struct Bracket {
    best: Trial,
    other: Trial,
    is_closed: bool,
}

impl Bracket {
    /// Takes in a trial and proposes the next, judging by the function less a line of slope `tilt`.
    fn advance(&mut self, trial: Trial, tilt: f64, [least, most]: [f64; 2]) -> f64 {
        let tilted = |t: Trial| Trial { at: t.at, value: t.value - t.at * tilt, slope: t.slope - tilt };
        let (best, other, new) = (tilted(self.best), tilted(self.other), tilted(trial));
        let (span, distance) = (new.at - best.at, |at: f64| (at - new.at).abs());
        let (cubic, limit) = (cubic_minimum(best, new), if span > 0.0 { most } else { least });
        if new.value > best.value {
            let quadratic = best.at + best.slope / ((best.value - new.value) / span + best.slope) / 2.0 * span;
            let cubic = cubic.unwrap_or(quadratic);
            (self.other, self.is_closed) = (trial, true);
            return if (cubic - best.at).abs() <= (quadratic - best.at).abs() {
                cubic
            } else {
                (cubic + quadratic) / 2.0
            };
        }
        let secant = new.at - new.slope / (new.slope - best.slope) * span;
        let farther = |at: f64| if distance(at) > distance(secant) { at } else { secant };
        let next = if new.slope * best.slope < 0.0 {
            (self.other, self.is_closed) = (self.best, true);
            farther(cubic.unwrap_or(secant))
        } else if new.slope.abs() < best.slope.abs() {
            let cubic = cubic.filter(|at| (at - new.at) * span > 0.0).unwrap_or(limit);
            let (nearer, cap) =
                (if distance(cubic) < distance(secant) { cubic } else { secant }, new.at + 0.66 * (other.at - new.at));
            match self.is_closed {
                true if span > 0.0 => nearer.min(cap),
                true => nearer.max(cap),
                false => farther(cubic).min(most).max(least),
            }
        } else if self.is_closed {
            cubic_minimum(new, other).unwrap_or((new.at + other.at) / 2.0)
        } else {
            limit
        };
        self.best = trial;
        next
    }
}

impl Search {
    /// The step to take is the last that `evaluate` was given.
    pub(super) fn run<E>(
        &self,
        start: Trial,
        first: f64,
        evaluate: &mut dyn FnMut(f64) -> Result<Trial, E>,
    ) -> Result<Outcome, E> {
        if start.slope >= 0.0 || start.slope.is_nan() {
            return Ok(Outcome::Failed);
        }
        let (required, mut bracket) =
            (self.decrease * start.slope, Bracket { best: start, other: start, is_closed: false });
        let (mut at, mut range, mut widths, mut is_early) =
            (first, [0.0, 5.0 * first], [self.longest, 2.0 * self.longest], true);
        for _ in 0..self.most_trials {
            let trial = evaluate(at)?;
            if !(trial.value + trial.slope).is_finite() {
                at = (at + bracket.best.at) / 2.0;
                continue;
            }
            let is_lower = trial.value <= start.value + at * required;
            let is_cornered =
                |at: f64, [least, most]: [f64; 2]| at <= least || at >= most || most - least <= self.narrowest * most;
            if is_lower && trial.slope.abs() <= -CURVATURE * start.slope {
                return Ok(Outcome::Met);
            } else if bracket.is_closed && is_cornered(at, range)
                || at == self.longest && is_lower && trial.slope <= required
            {
                return Ok(Outcome::Stalled);
            }
            is_early &= !(is_lower && trial.slope >= 0.0);
            let is_tilted = is_early && !is_lower && trial.value <= bracket.best.value;
            at = bracket.advance(trial, if is_tilted { required } else { 0.0 }, range);
            let (best, other) = (bracket.best.at, bracket.other.at);
            if bracket.is_closed {
                if (other - best).abs() >= 0.66 * widths[1] {
                    at = best + 0.5 * (other - best);
                }
                (widths, range) = ([(other - best).abs(), widths[0]], [best.min(other), best.max(other)]);
            } else {
                range = [at + 1.1 * (at - best), at + 4.0 * (at - best)];
            }
            at = if bracket.is_closed && is_cornered(at, range) { best } else { at.max(0.0).min(self.longest) };
        }
        Ok(Outcome::Failed)
    }
}
