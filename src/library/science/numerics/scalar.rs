//! Roots and minima of functions of one number, by Brent's methods.

use super::{INFINITY, Metered, NAN};

pub(crate) type Function<'a, E> = &'a mut dyn FnMut(f64) -> Result<f64, E>;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) value: f64,
}

impl Point {
    pub(crate) fn on<E>(f: Function<E>, x: f64) -> Result<Self, E> {
        Ok(Self { x, value: f(x)? })
    }
}

pub(crate) struct Found {
    pub(crate) point: Point,
    pub(crate) iterations: usize,
    pub(crate) has_converged: bool,
}

/// An absolute and a relative tolerance on `x`, and the most iterations.
#[derive(Clone, Copy)]
pub(crate) struct Patience(pub(crate) f64, pub(crate) f64, pub(crate) usize);

pub(crate) const LAST_DIGIT: Patience = Patience(5e-324, 2.0 * f64::EPSILON, 200);

/// A root between two points at which `f` has opposite signs.
pub(crate) fn root<E>(
    f: Function<E>,
    ends: [Point; 2],
    Patience(absolute, relative, most): Patience,
) -> Result<Found, E> {
    let [mut last, mut best] = ends;
    let (mut opposite, mut step, mut earlier_step) = (last, 0.0_f64, 0.0_f64);
    if let Some(&point) = ends.iter().find(|end| end.value == 0.0) {
        return Ok(Found { point, iterations: 0, has_converged: true });
    }
    for iterations in 1..=most {
        if best.value != 0.0 && (last.value < 0.0) != (best.value < 0.0) {
            (opposite, step, earlier_step) = (last, best.x - last.x, best.x - last.x);
        }
        if opposite.value.abs() < best.value.abs() {
            (last, best, opposite) = (best, opposite, best);
        }
        let (tolerance, half) = ((absolute + relative * best.x.abs()) / 2.0, (opposite.x - best.x) / 2.0);
        if best.value == 0.0 || half.abs() < tolerance {
            return Ok(Found { point: best, iterations, has_converged: true });
        }
        let interpolated = if last.x == opposite.x {
            -best.value * (best.x - last.x) / (best.value - last.value)
        } else {
            let [near, far] = [last, opposite].map(|point| (point.value - best.value) / (point.x - best.x));
            -best.value * (opposite.value * far - last.value * near) / (far * near * (opposite.value - last.value))
        };
        let is_promising = earlier_step.abs() > tolerance
            && best.value.abs() < last.value.abs()
            && 2.0 * interpolated.abs() < earlier_step.abs().min(3.0 * half.abs() - tolerance);
        (earlier_step, step) = if is_promising { (step, interpolated) } else { (half, half) };
        last = best;
        best = Point::on(f, best.x + if step.abs() > tolerance { step } else { tolerance.copysign(half) })?;
    }
    Ok(Found { point: best, iterations: most, has_converged: false })
}

/// Where an increasing function of a positive number crosses zero, at any magnitude.
pub(crate) fn positive_root(guess: f64, mut f: impl FnMut(f64) -> Metered<f64>) -> Metered<f64> {
    let mut near = Point::on(&mut f, if guess.is_normal() { guess.abs() } else { 1.0 })?;
    let (is_above, mut factor, mut far) = (near.value < 0.0, 1.5_f64, near);
    while (far.value < 0.0) == is_above {
        let next = if is_above { far.x * factor } else { far.x / factor }.clamp(f64::MIN_POSITIVE, f64::MAX);
        match far.value {
            0.0 => return Ok(far.x),
            value if value.is_nan() => return Ok(NAN),
            _ if next == far.x => return Ok(if is_above { INFINITY } else { 0.0 }),
            _ => (near, far, factor) = (far, Point::on(&mut f, next)?, factor * factor),
        }
    }
    while !(0.5..=2.0).contains(&(far.x / near.x)) {
        let middle = Point::on(&mut f, far.x.sqrt() * near.x.sqrt())?;
        *if (middle.value < 0.0) == is_above { &mut near } else { &mut far } = middle;
    }
    Ok(root(&mut f, [near, far], LAST_DIGIT)?.point.x)
}

pub(crate) const GOLDEN_SECTION: f64 = 0.381_966_011_250_105_1;

/// Walks downhill from two points until the function rises. It gives three points with the lowest in the middle.
pub(crate) fn bracket<E>(f: Function<E>, start: [f64; 2]) -> Result<Option<[Point; 3]>, E> {
    const GROWTH: f64 = 1.618_034;
    let (mut a, mut b) = (Point::on(f, start[0])?, Point::on(f, start[1])?);
    if a.value < b.value {
        (a, b) = (b, a);
    }
    for _ in 0..1000 {
        let c = Point::on(f, b.x + GROWTH * (b.x - a.x))?;
        if c.value >= b.value || c.value.is_nan() {
            return Ok((c.x.is_finite() && (c.value > b.value || c.value == b.value && a.value > b.value))
                .then_some([a, b, c]));
        }
        (a, b) = (b, c);
    }
    Ok(None)
}

/// A minimum between `low` and `high`, by parabolas where they behave and golden sections where they do not.
pub(crate) fn minimum<E>(
    f: Function<E>,
    [mut low, mut high]: [f64; 2],
    start: Point,
    patience: Patience,
) -> Result<Found, E> {
    let Patience(absolute, relative, most) = patience;
    let (mut best, mut second, mut third, mut step, mut earlier_step) = (start, start, start, 0.0_f64, 0.0_f64);
    for iterations in 0..most {
        let (middle, tolerance) = (0.5 * (low + high), relative * best.x.abs() + absolute);
        if (best.x - middle).abs() <= 2.0 * tolerance - 0.5 * (high - low) {
            return Ok(Found { point: best, iterations, has_converged: true });
        }
        let (r, q) =
            ((best.x - second.x) * (best.value - third.value), (best.x - third.x) * (best.value - second.value));
        let vertex = -((best.x - third.x) * q - (best.x - second.x) * r) / (2.0 * (q - r));
        let target = best.x + vertex;
        if earlier_step.abs() > tolerance && vertex.abs() < 0.5 * earlier_step.abs() && low < target && target < high {
            let is_at_edge = (target - low).min(high - target) < 2.0 * tolerance;
            (earlier_step, step) = (step, if is_at_edge { tolerance.copysign(middle - best.x) } else { vertex });
        } else {
            earlier_step = if best.x >= middle { low } else { high } - best.x;
            step = GOLDEN_SECTION * earlier_step;
        }
        let new = Point::on(f, best.x + step.abs().max(tolerance).copysign(step + 0.0))?;
        if new.value <= best.value {
            *if new.x >= best.x { &mut low } else { &mut high } = best.x;
            (third, second, best) = (second, best, new);
        } else {
            *if new.x < best.x { &mut low } else { &mut high } = new.x;
            if new.value <= second.value || second.x == best.x {
                (third, second) = (second, new);
            } else if new.value <= third.value || third.x == best.x || third.x == second.x {
                third = new;
            }
        }
    }
    Ok(Found { point: best, iterations: most, has_converged: false })
}
