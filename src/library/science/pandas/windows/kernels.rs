//! Summaries of a window that slides over floats. NaN is missing.

use std::ops::Range;

use crate::library::science::pandas::prelude::*;

/// The rows of each window. Neither end goes back, other than where a new group starts.
pub(super) type Bounds = [Range<usize>];

/// A summary that numbers enter and leave one at a time.
pub(super) trait Running: Default {
    fn add(&mut self, number: f64) -> Result<()>;
    fn remove(&mut self, number: f64);

    /// Whether taking numbers out has cost so many digits that the window must be added up afresh.
    fn is_spoilt(&self) -> bool {
        false
    }

    /// What a change costs beyond one step.
    fn steps(&self) -> usize {
        0
    }
}

/// What `read` makes of each window that has at least `fewest` numbers, with how many it has.
pub(super) fn slide<R: Running>(
    vm: &mut Vm,
    numbers: &[f64],
    bounds: &Bounds,
    fewest: usize,
    read: impl Fn(&R, usize, usize) -> f64,
) -> Result<MeteredVec<f64>> {
    let (mut running, mut count, mut held) = (R::default(), 0, 0..0);
    let present = |rows: Range<usize>| numbers[rows].iter().copied().filter(|number| !number.is_nan());
    generate(vm, bounds.len(), |vm, row| {
        let window = &bounds[row];
        if window.start < held.end {
            vm.charge((window.start - held.start) * (1 + running.steps()))?;
            present(held.start..window.start).for_each(|number| (running.remove(number), count -= 1).1);
        }
        if window.start >= held.end || running.is_spoilt() {
            (running, count, held) = (R::default(), 0, window.start..window.start);
        }
        for number in present(held.end..window.end) {
            vm.charge(2 + running.steps())?;
            running.add(number)?;
            count += 1;
        }
        charge_pass(vm, window.end - held.end)?;
        held = window.clone();
        Ok(if count < fewest { f64::NAN } else { read(&running, count, row) })
    })
}

/// How many of the latest numbers were the same. A window of one value has no rounding error.
#[derive(Default)]
pub(super) struct Streak {
    number: f64,
    length: usize,
}

impl Streak {
    fn add(&mut self, number: f64) {
        *self = Self { number, length: if number == self.number { self.length + 1 } else { 1 } };
    }
}

/// A compensated sum. What enters and what leaves each keep their own error.
#[derive(Default)]
pub(super) struct Total {
    sum: f64,
    errors: [f64; 2],
    negatives: usize,
    streak: Streak,
}

impl Total {
    fn change(&mut self, by: f64, side: usize) {
        let (before, corrected) = (self.sum, by - self.errors[side]);
        self.sum += corrected;
        self.errors[side] = self.sum - before - corrected;
    }

    pub(super) fn sum(&self, count: usize) -> f64 {
        match count {
            0 => 0.0,
            _ if self.streak.length >= count => self.streak.number * count as f64,
            _ => self.sum,
        }
    }

    pub(super) fn mean(&self, count: usize) -> f64 {
        match self.sum / count as f64 {
            _ if count == 0 => f64::NAN,
            _ if self.streak.length >= count => self.streak.number,
            mean if mean < 0.0 && self.negatives == 0 || mean > 0.0 && self.negatives == count => 0.0,
            mean => mean,
        }
    }
}

impl Running for Total {
    fn add(&mut self, number: f64) -> Result<()> {
        self.change(number, 0);
        self.negatives += usize::from(number.is_sign_negative());
        self.streak.add(number);
        Ok(())
    }

    fn remove(&mut self, number: f64) {
        self.change(-number, 1);
        self.negatives -= usize::from(number.is_sign_negative());
    }
}

/// Welford's mean and sum of squared deviations.
#[derive(Default)]
pub(super) struct Spread {
    count: f64,
    mean: f64,
    squares: f64,
    errors: [f64; 2],
    streak: Streak,
    is_spoilt: bool,
}

impl Spread {
    fn change(&mut self, number: f64, sign: f64) {
        let error = &mut self.errors[usize::from(sign < 0.0)];
        let (earlier_mean, corrected) = (self.mean - *error, number - *error);
        let gap = corrected - self.mean;
        *error = gap + self.mean - corrected;
        self.count += sign;
        self.mean += sign * gap / self.count;
        self.squares += sign * (number - earlier_mean) * (number - self.mean);
    }

    pub(super) fn variance(&self, count: usize, lost: i64) -> f64 {
        match count as f64 - lost as f64 {
            freedom if freedom <= 0.0 || count == 0 => f64::NAN,
            _ if self.streak.length >= count => 0.0,
            freedom => self.squares.max(0.0) / freedom,
        }
    }
}

impl Running for Spread {
    fn add(&mut self, number: f64) -> Result<()> {
        self.change(number, 1.0);
        self.streak.add(number);
        Ok(())
    }

    fn remove(&mut self, number: f64) {
        let before = self.squares;
        self.change(number, -1.0);
        self.is_spoilt |= self.count == 0.0 || self.squares < before * 1e3 * f64::EPSILON;
    }

    fn is_spoilt(&self) -> bool {
        self.is_spoilt
    }
}

/// The numbers in ascending order.
#[derive(Default)]
pub(super) struct Sorted(pub(super) MeteredVec<f64>);

impl Running for Sorted {
    fn add(&mut self, number: f64) -> Result<()> {
        Ok(self.0.insert(self.0.partition_point(|&own| own <= number), number)?)
    }

    fn remove(&mut self, number: f64) {
        self.0.remove(self.0.partition_point(|&own| own < number));
    }

    fn steps(&self) -> usize {
        2 + self.0.len() / 256
    }
}

/// Folds each window with an operation that has no inverse, in constant time a row: a window is the end of a block
/// whose suffixes are known, and the start of the next.
pub(super) fn fold<T: Copy>(
    vm: &mut Vm,
    bounds: &Bounds,
    nothing: T,
    item: impl Fn(usize) -> T,
    join: impl Fn(&mut Vm, T, T) -> T,
) -> Result<MeteredVec<T>> {
    let (mut suffixes, mut pivot, mut prefix, mut end) = (MeteredVec::new(), 0, nothing, 0);
    try_map(vm, bounds, |vm, window| {
        if window.start >= pivot {
            (pivot, prefix, end) = (window.end, nothing, window.end);
            let mut suffix = nothing;
            suffixes =
                try_map(vm, window.clone().rev(), |vm, row| Ok((suffix = join(vm, item(row), suffix), suffix).1))?;
        }
        vm.charge(1 + window.end - end)?;
        prefix = (end..window.end).fold(prefix, |prefix, row| join(vm, prefix, item(row)));
        end = window.end;
        let suffix = (pivot - window.start).checked_sub(1).map_or(nothing, |at| suffixes[at]);
        Ok(join(vm, suffix, prefix))
    })
}

/// Weights that fall off by the same factor with each row.
#[derive(Clone, Copy)]
pub(super) struct Decay {
    pub(super) alpha: f64,
    pub(super) adjusts: bool,
    pub(super) ignores_missing: bool,
}

/// The weighted moments of the numbers so far.
#[derive(Default)]
pub(super) struct Weighted {
    pub(super) count: usize,
    pub(super) mean: f64,
    pub(super) sum: f64,
    spread: f64,
    weight: f64,
    squared_weight: f64,
}

impl Weighted {
    pub(super) fn add(&mut self, number: f64, decay: Decay) {
        if self.count == 0 && !number.is_nan() {
            *self = Self { count: 1, mean: number, sum: number, spread: 0.0, weight: 1.0, squared_weight: 1.0 };
            return;
        }
        let factor = if number.is_nan() && decay.ignores_missing { 1.0 } else { 1.0 - decay.alpha };
        (self.weight, self.squared_weight, self.sum) =
            (self.weight * factor, self.squared_weight * (factor * factor), self.sum * factor);
        if number.is_nan() {
            return;
        }
        let (new, before) = (if decay.adjusts { 1.0 } else { decay.alpha }, self.mean);
        let total = self.weight + new;
        if before != number {
            self.mean = (self.weight * before + new * number) / total;
        }
        self.spread =
            (self.weight * (self.spread + (before - self.mean).powi(2)) + new * (number - self.mean).powi(2)) / total;
        (self.count, self.sum, self.weight, self.squared_weight) =
            (self.count + 1, self.sum + number, total, self.squared_weight + new * new);
        if !decay.adjusts {
            (self.weight, self.squared_weight) = (1.0, self.squared_weight / (total * total));
        }
    }

    pub(super) fn variance(&self, is_biased: bool) -> f64 {
        match self.weight * self.weight {
            _ if is_biased => self.spread,
            whole if self.count > 1 && whole > self.squared_weight => {
                whole / (whole - self.squared_weight) * self.spread
            }
            _ => f64::NAN,
        }
    }
}
