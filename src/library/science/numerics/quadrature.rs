//! Integrals of functions, by Gauss and Kronrod's rule, and of samples, by Simpson's.

use super::scalar::Function;

/// Kronrod's 21 points as distances from the middle, with his weights and those of Gauss's 10 points.
const RULE: [[f64; 3]; 11] = [
    [0.0, 0.149_445_554_002_916_9, 0.0],
    [0.973_906_528_517_171_7, 0.032_558_162_307_964_725, 0.066_671_344_308_688_14],
    [0.865_063_366_688_984_5, 0.075_039_674_810_919_96, 0.149_451_349_150_580_6],
    [0.679_409_568_299_024_4, 0.109_387_158_802_297_64, 0.219_086_362_515_982_04],
    [0.433_395_394_129_247_2, 0.134_709_217_311_473_34, 0.269_266_719_309_996_35],
    [0.148_874_338_981_631_22, 0.147_739_104_901_338_49, 0.295_524_224_714_752_87],
    [0.995_657_163_025_808_1, 0.011_694_638_867_371_874, 0.0],
    [0.930_157_491_355_708_2, 0.054_755_896_574_351_995, 0.0],
    [0.780_817_726_586_416_9, 0.093_125_454_583_697_6, 0.0],
    [0.562_757_134_668_604_7, 0.123_491_976_262_065_84, 0.0],
    [0.294_392_862_701_460_2, 0.142_775_938_577_060_09, 0.0],
];
const MOST_PIECES: usize = 500;

#[derive(Clone, Copy)]
struct Piece {
    ends: [f64; 2],
    value: f64,
    error: f64,
}

impl Piece {
    fn of<E>(f: Function<E>, ends: [f64; 2]) -> Result<Self, E> {
        let (middle, half, mut heights) = (0.5 * (ends[0] + ends[1]), 0.5 * (ends[1] - ends[0]), [[0.0; 2]; 11]);
        for (pair, [offset, ..]) in heights.iter_mut().zip(RULE) {
            *pair = [f(middle - half * offset)?, if offset == 0.0 { 0.0 } else { f(middle + half * offset)? }];
        }
        let weighted = |rule: usize, term: &dyn Fn(f64) -> f64| {
            let sides = |at: usize| term(heights[at][0]) + if at == 0 { 0.0 } else { term(heights[at][1]) };
            (0..RULE.len()).map(|at| RULE[at][rule] * sides(at)).sum::<f64>()
        };
        let (fine, coarse) = (weighted(1, &|y| y), weighted(2, &|y| y));
        // The finer rule is much better than the gap between the two, but no better than rounding.
        let spread = weighted(1, &|y| (y - fine / 2.0).abs());
        let error = spread * (200.0 * (fine - coarse).abs() / spread).powf(1.5).min(1.0);
        Ok(Self {
            ends,
            value: fine * half,
            error: error.max(50.0 * f64::EPSILON * weighted(1, &f64::abs)) * half.abs(),
        })
    }
}

/// The integral and a bound on its error, if that comes within an absolute or a relative tolerance. An end may be infinite.
pub(crate) fn integrate<E>(
    f: Function<E>,
    [low, high]: [f64; 2],
    [absolute, relative]: [f64; 2],
) -> Result<Option<[f64; 2]>, E> {
    if low > high {
        return Ok(integrate(f, [high, low], [absolute, relative])?.map(|[value, error]| [-value, error]));
    } else if low == high {
        return Ok(Some([0.0; 2]));
    }
    let mut folded = |t: f64| {
        let reach = (1.0 - t) / t;
        Ok(match (low.is_finite(), high.is_finite()) {
            (true, true) => f(t)?,
            (true, false) => f(low + reach)? / t / t,
            (false, true) => f(high - reach)? / t / t,
            (false, false) => (f(reach)? + f(-reach)?) / t / t,
        })
    };
    let mut pieces =
        vec![Piece::of(&mut folded, if low.is_finite() && high.is_finite() { [low, high] } else { [0.0, 1.0] })?];
    loop {
        let (value, error) =
            pieces.iter().fold((0.0, 0.0), |(value, error), piece| (value + piece.value, error + piece.error));
        let tolerance = absolute.max(relative * f64::abs(value));
        // scipy extrapolates, and so beats its tolerance. Halving goes further instead.
        if error <= if pieces.len() == 1 { tolerance } else { tolerance / 1e3 }
            || pieces.len() == MOST_PIECES
            || !value.is_finite()
        {
            return Ok((error <= tolerance && value.is_finite()).then_some([value, error]));
        }
        let worst = (0..pieces.len()).max_by(|&a, &b| pieces[a].error.total_cmp(&pieces[b].error)).unwrap_or(0);
        let [from, to] = pieces[worst].ends;
        pieces[worst] = Piece::of(&mut folded, [from, 0.5 * (from + to)])?;
        pieces.push(Piece::of(&mut folded, [0.5 * (from + to), to])?);
    }
}

/// A parabola through each three samples, and Cartwright's correction for an interval that is left over.
/// `width` gives the distance from a sample to the next.
pub(crate) fn simpson(y: &[f64], width: impl Fn(usize) -> f64) -> f64 {
    if let [a, b] = y {
        return 0.5 * width(0) * (a + b);
    }
    let over = |a: f64, b: f64| if b == 0.0 { 0.0 } else { a / b };
    let pair = |at: usize| {
        let (g, h) = (width(at), width(at + 1));
        (g + h) / 6.0
            * (y[at] * (2.0 - over(h, g)) + y[at + 1] * (g + h) * over(g + h, g * h) + y[at + 2] * (2.0 - over(g, h)))
    };
    let total = (0..y.len().saturating_sub(2)).step_by(2).map(pair).fold(0.0, |total, part| total + part);
    match *y {
        [.., a, b, c] if y.len().is_multiple_of(2) => {
            let (g, h) = (width(y.len() - 3), width(y.len() - 2));
            total
                + (over(h * (2.0 * h + 3.0 * g), g + h) * c + over(h * (h + 3.0 * g), g) * b
                    - over(h * h * h, g * (g + h)) * a)
                    / 6.0
        }
        _ => total,
    }
}
