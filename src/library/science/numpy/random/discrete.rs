//! Samples of discrete distributions, each drawing the numbers that numpy draws. Parameters are in range.

use super::Engine;

/// Above this a count would not be exact as a float.
pub(super) const MAX_COUNT: f64 = 9e15;

impl Engine {
    pub(crate) fn poisson(&mut self, mean: f64) -> f64 {
        if mean >= 10.0 {
            return self.large_poisson(mean);
        }
        let (floor, mut product, mut count) = ((-mean).exp(), if mean == 0.0 { 0.0 } else { self.unit() }, 0.0);
        while product > floor {
            (product, count) = (product * self.unit(), count + 1.0);
        }
        count
    }

    /// Hörmann's transformed rejection.
    fn large_poisson(&mut self, mean: f64) -> f64 {
        let b = 0.931 + 2.53 * mean.sqrt();
        let (a, hat, squeeze) = (-0.059 + 0.02483 * b, 1.1239 + 1.1328 / (b - 3.4), 0.9277 - 3.6224 / (b - 2.0));
        loop {
            let (u, v) = (self.unit() - 0.5, self.unit());
            let margin = 0.5 - u.abs();
            let k = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
            let is_under = || {
                v.ln() + hat.ln() - (a / (margin * margin) + b).ln() <= -mean + k * mean.ln() - libm::lgamma(k + 1.0)
            };
            if margin >= 0.07 && v <= squeeze || k >= 0.0 && (margin >= 0.013 || v <= margin) && is_under() {
                return k;
            }
        }
    }

    pub(crate) fn binomial(&mut self, trials: f64, p: f64) -> f64 {
        if !self.is_legacy() && (trials == 0.0 || p == 0.0) {
            return 0.0;
        }
        let rarer = if p <= 0.5 { p } else { 1.0 - p };
        let count = if trials * rarer <= 30.0 {
            self.small_binomial(trials, rarer)
        } else {
            self.large_binomial(trials, rarer)
        };
        if p <= 0.5 { count } else { trials - count }
    }

    /// Inversion, starting again in the far tail.
    fn small_binomial(&mut self, n: f64, p: f64) -> f64 {
        let (q, mean) = (1.0 - p, n * p);
        let bound = n.min(mean + 10.0 * (mean * q + 1.0).sqrt());
        loop {
            let (mut u, mut mass, mut k) = (self.unit(), (n * (-p).ln_1p()).exp(), 0.0);
            while u > mass && k <= bound {
                k += 1.0;
                (u, mass) = (u - mass, (n - k + 1.0) * p * mass / (k * q));
            }
            if k <= bound {
                return k;
            }
        }
    }

    /// Kachitvichyanukul and Schmeiser's BTPE: a triangle, two parallelograms and two exponential tails.
    fn large_binomial(&mut self, n: f64, p: f64) -> f64 {
        let (q, peak) = (1.0 - p, n * p + p);
        let mode = peak.floor();
        let half_width = (2.195 * (n * p * q).sqrt() - 4.6 * q).floor() + 0.5;
        let (middle, height) = (mode + 0.5, 0.134 + 20.5 / (15.3 + mode));
        let (left, right) = (middle - half_width, middle + half_width);
        let [left_rate, right_rate] =
            [(peak - left) / (peak - left * p), (right - peak) / (right * q)].map(|a| a * (1.0 + a / 2.0));
        let body = half_width * (1.0 + 2.0 * height);
        let with_left_tail = body + height / left_rate;
        loop {
            let (u, v) = (self.unit() * (with_left_tail + height / right_rate), self.unit());
            let (k, v) = if u <= half_width {
                return (middle - half_width * v + u).floor();
            } else if u <= body {
                let x = left + (u - half_width) / height;
                (x.floor(), v * height + 1.0 - (mode - x + 0.5).abs() / half_width)
            } else if u <= with_left_tail {
                ((left + v.ln() / left_rate).floor(), v * (u - body) * left_rate)
            } else {
                ((right - v.ln() / right_rate).floor(), v * (u - with_left_tail) * right_rate)
            };
            if v <= 1.0 && (0.0..=n).contains(&k) && (v <= 0.0 || v.ln() <= log_mass_ratio(n, p, k, mode)) {
                return k;
            }
        }
    }

    pub(crate) fn geometric(&mut self, p: f64) -> f64 {
        if p < 1.0 / 3.0 {
            return (-self.exponential() / (-p).ln_1p()).ceil();
        }
        let (u, mut mass, mut total, mut trials) = (self.unit(), p, p, 1.0);
        while u > total && mass > 0.0 {
            mass *= 1.0 - p;
            (total, trials) = (total + mass, trials + 1.0);
        }
        trials
    }

    pub(crate) fn negative_binomial(&mut self, successes: f64, p: f64) -> f64 {
        let mean = self.gamma(successes) * ((1.0 - p) / p);
        self.poisson(mean.min(MAX_COUNT))
    }
}

/// The logarithm of the binomial mass at `k` over that at `mode`.
fn log_mass_ratio(n: f64, p: f64, k: f64, mode: f64) -> f64 {
    // `ln(a! / b!)` by Stirling's series, arranged so that large arguments do not cancel.
    let log_ratio = |a: f64, b: f64| {
        if a.min(b) < 1e4 {
            return libm::lgamma(a + 1.0) - libm::lgamma(b + 1.0);
        }
        (a + 0.5) * ((a - b) / b).ln_1p() + (a - b) * (b.ln() - 1.0) + (1.0 / a - 1.0 / b) / 12.0
    };
    log_ratio(mode, k) + log_ratio(n - mode, n - k) + (k - mode) * (p / (1.0 - p)).ln()
}
