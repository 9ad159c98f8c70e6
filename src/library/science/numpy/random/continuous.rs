//! Samples of continuous distributions, each drawing the numbers that numpy draws. Parameters are in range or NaN.

use super::{Engine, layers};

/// A point in a layer of a ziggurat.
enum Landing {
    Under(f64),
    Tail,
    Missed,
}

impl Engine {
    fn land(&mut self, edges: &[f64; 256], layer: usize, fraction: f64, density: fn(f64) -> f64) -> Landing {
        let x = fraction * edges[layer];
        let inner = match layer {
            0 => edges[255],
            1 => 0.0,
            _ => edges[layer - 1],
        };
        if x < inner {
            return Landing::Under(x);
        } else if layer == 0 {
            return Landing::Tail;
        }
        let (top, bottom) = (density(inner), density(edges[layer]));
        if (top - bottom) * self.unit() + bottom < density(x) { Landing::Under(x) } else { Landing::Missed }
    }

    /// Marsaglia's polar method.
    fn polar_normal(&mut self) -> f64 {
        loop {
            let (x, y) = (2.0 * self.unit() - 1.0, 2.0 * self.unit() - 1.0);
            let square = x * x + y * y;
            if square < 1.0 && square > 0.0 {
                let scale = (-2.0 * square.ln() / square).sqrt();
                self.spare_normal = Some(scale * x);
                return scale * y;
            }
        }
    }

    pub(crate) fn normal(&mut self) -> f64 {
        if self.is_legacy() {
            return self.spare_normal.take().unwrap_or_else(|| self.polar_normal());
        }
        loop {
            let bits = self.double_word();
            let signed = |x: f64, bit: u32| if bits >> bit & 1 == 1 { -x } else { x };
            let fraction = (bits << 3 >> 12) as f64 / (1_u64 << 52) as f64;
            match self.land(&layers::NORMAL, bits as usize & 255, fraction, |x| (-0.5 * x * x).exp()) {
                Landing::Under(x) => return signed(x, 8),
                Landing::Tail => return signed(self.normal_tail(), 17),
                Landing::Missed => {}
            }
        }
    }

    fn normal_tail(&mut self) -> f64 {
        const START: f64 = 3.654_152_885_361_009;
        const INVERSE: f64 = 0.273_661_237_329_758_3;
        loop {
            let (x, y) = (-INVERSE * (-self.unit()).ln_1p(), -(-self.unit()).ln_1p());
            if y + y > x * x {
                return START + x;
            }
        }
    }

    pub(crate) fn exponential(&mut self) -> f64 {
        if self.is_legacy() {
            return -(1.0 - self.unit()).ln();
        }
        loop {
            let bits = self.double_word();
            let fraction = (bits >> 11) as f64 / (1_u64 << 53) as f64;
            match self.land(&layers::EXPONENTIAL, (bits >> 3) as usize & 255, fraction, |x| (-x).exp()) {
                Landing::Under(x) => return x,
                Landing::Tail => return 7.697_117_470_131_05 - (-self.unit()).ln_1p(),
                Landing::Missed => {}
            }
        }
    }

    /// With a scale of one.
    pub(crate) fn gamma(&mut self, shape: f64) -> f64 {
        match shape {
            0.0 => 0.0,
            1.0 => self.exponential(),
            ..1.0 => self.small_gamma(shape),
            _ => self.large_gamma(shape),
        }
    }

    fn small_gamma(&mut self, shape: f64) -> f64 {
        loop {
            let (u, allowance) = (self.unit(), self.exponential());
            let (base, excess) = if u <= 1.0 - shape {
                (u, 0.0)
            } else {
                let excess = -((1.0 - u) / shape).ln();
                (1.0 - shape + shape * excess, excess)
            };
            let x = base.powf(1.0 / shape);
            if x <= allowance + excess {
                return x;
            }
        }
    }

    /// Marsaglia and Tsang's method.
    fn large_gamma(&mut self, shape: f64) -> f64 {
        let d = shape - 1.0 / 3.0;
        let c = 1.0 / (9.0 * d).sqrt();
        loop {
            let x = self.normal();
            let root = 1.0 + c * x;
            if root <= 0.0 {
                continue;
            }
            let (v, u) = (root * root * root, self.unit());
            if u < 1.0 - 0.0331 * (x * x) * (x * x) || u.ln() < 0.5 * x * x + d * (1.0 - v + v.ln()) {
                return d * v;
            }
        }
    }

    pub(crate) fn beta(&mut self, a: f64, b: f64) -> f64 {
        if !(a <= 1.0 && b <= 1.0) {
            let (x, y) = (self.gamma(a), self.gamma(b));
            return x / (x + y);
        }
        // Jöhnk's method, in logarithms where the powers underflow.
        loop {
            let (u, v) = (self.unit(), self.unit());
            let (x, y) = (u.powf(1.0 / a), v.powf(1.0 / b));
            if x + y == 0.0 {
                return 1.0 / (1.0 + (v.ln() / b - u.ln() / a).exp());
            } else if x + y <= 1.0 {
                return x / (x + y);
            }
        }
    }

    pub(crate) fn chi_square(&mut self, freedom: f64) -> f64 {
        2.0 * self.gamma(freedom / 2.0)
    }

    pub(crate) fn f(&mut self, numerator: f64, denominator: f64) -> f64 {
        (self.chi_square(numerator) * denominator) / (self.chi_square(denominator) * numerator)
    }

    pub(crate) fn student_t(&mut self, freedom: f64) -> f64 {
        (freedom / 2.0).sqrt() * self.normal() / self.gamma(freedom / 2.0).sqrt()
    }

    pub(crate) fn weibull(&mut self, shape: f64) -> f64 {
        if shape == 0.0 { 0.0 } else { self.exponential().powf(1.0 / shape) }
    }

    pub(super) fn pareto(&mut self, shape: f64) -> f64 {
        let exponent = self.exponential() / shape;
        if self.is_legacy() { exponent.exp() - 1.0 } else { exponent.exp_m1() }
    }

    pub(super) fn triangular(&mut self, left: f64, mode: f64, right: f64) -> f64 {
        let (u, width) = (self.unit(), right - left);
        if u <= (mode - left) / width {
            left + (u * ((mode - left) * width)).sqrt()
        } else {
            right - ((1.0 - u) * ((right - mode) * width)).sqrt()
        }
    }

    pub(super) fn laplace(&mut self) -> f64 {
        let u = self.unit();
        if u >= 0.5 { -(2.0 - u - u).ln() } else { (u + u).ln() }
    }

    pub(super) fn logistic(&mut self) -> f64 {
        let u = self.unit();
        (u / (1.0 - u)).ln()
    }
}
