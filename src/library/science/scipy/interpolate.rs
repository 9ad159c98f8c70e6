//! `scipy.interpolate`.

use super::prelude::*;
use crate::library::science::numerics::{order, series};

pub(crate) static MODULE: Module =
    Module { name: "scipy.interpolate", natives: &[], types: &[&[&INTERPOLATOR]], lacks: super::lacks::INTERPOLATE };

static INTERPOLATOR: NativeType = NativeType::new(
    "scipy.interpolate",
    "interp1d",
    &Table {
        natives: &[array_natives! {
            /// A function through the points of two vectors: 'linear', 'nearest', 'previous', 'next' or 'cubic'.
            /// A result cites the points on either side, or on a cubic all of them.
            "interp1d(x, y, kind='linear', *, bounds_error=None, fill_value=..., assume_sorted=False)" => Curve::through;
        }],
        operators: "",
        lacks: "axis bounds_error copy dtype fill_value x y",
    },
);

enum Joint {
    Linear,
    Nearest,
    Previous,
    Next,
    /// The slope at each point.
    Cubic(Numbers),
}

/// What happens beyond the points.
enum Outside {
    Error,
    Fill([f64; 2]),
    Extrapolate,
}

struct Curve {
    /// In ascending order, and at least two.
    x: Numbers,
    /// Each cites its `x` too.
    y: Floats,
    joint: Joint,
    outside: Outside,
}

impl Curve {
    fn through(
        vm: &mut Vm,
        x: Floats,
        y: Floats,
        kind: &Value,
        raises: Option<bool>,
        Omittable(fill): Omittable<&Value>,
        is_sorted: bool,
    ) -> Result<Self> {
        flat_only(&y, "interp1d")?;
        require(
            x.shape.len() == 1 && x.shape == y.shape,
            "x and y arrays must be equal in length along interpolation axis.",
        )?;
        if x.len() < 2 || has_nan(&x) || is_sorted && !x.is_sorted() {
            return Err(refuse(
                "`interp1d` through one point, or with `x` missing or wrongly said to be sorted,",
                "Drop the points that have no `x`.",
            ));
        }
        let order = order(&mut vm.steps, &x)?;
        let origins = x.origins.join(vm, &y.origins, x.len())?.take(vm, order.iter().copied())?;
        let (x, mut y) = (
            gather(vm, order.iter().map(|&at| x[at]))?,
            Floats::vector(gather(vm, order.iter().map(|&at| y[at]))?, origins),
        );
        let joint = match kind.as_str() {
            Some("linear") => Joint::Linear,
            Some("nearest") => Joint::Nearest,
            Some("previous") => Joint::Previous,
            Some("next") => Joint::Next,
            Some("cubic") => {
                require(
                    x.len() > 3 && x.is_sorted_by(|a, b| a < b),
                    "A cubic needs four points, and x must not have duplicates.",
                )?;
                y.origins = y.origin(vm).into();
                Joint::Cubic(series::spline_slopes(&x, &y)?)
            }
            _ => return Err(refuse("this `kind` of `interp1d`", "Use 'linear' or 'cubic'.")),
        };
        let outside = match fill {
            Some(fill) if fill.as_str() == Some("extrapolate") => {
                require(raises != Some(true), "Cannot extrapolate and raise at the same time.")
                    .map(|()| Outside::Extrapolate)?
            }
            _ if raises != Some(false) => Outside::Error,
            Some(fill) => Outside::Fill(match fill.as_tuple() {
                Some([below, above]) => [vm.to_float(below)?, vm.to_float(above)?],
                _ => [vm.to_float(fill)?; 2],
            }),
            None => Outside::Fill([f64::NAN; 2]),
        };
        Ok(Self { x, y, joint, outside })
    }

    /// The height at a point, and the two neighbours that give it.
    fn at(&self, point: f64) -> Result<(f64, [usize; 2])> {
        let (x, y, last) = (&self.x, &self.y, self.x.len() - 1);
        let (below, up_to) = (x.partition_point(|&x| x < point), x.partition_point(|&x| x <= point));
        // Between repeats of an `x`, scipy takes the last unless it may have to extrapolate.
        let right = if matches!(self.outside, Outside::Extrapolate) { below } else { up_to }.clamp(1, last);
        let (left, is_above, chosen) = (right - 1, below > last, |at: usize| (y[at], [at; 2]));
        let (side, end) = if is_above {
            ("above the interpolation range's maximum", last)
        } else {
            ("below the interpolation range's minimum", 0)
        };
        Ok(match (&self.outside, &self.joint) {
            _ if point.is_nan() => (point, [0; 2]),
            (Outside::Error, _) if is_above || up_to == 0 => {
                return Err(Error::value_error(format!(
                    "A value ({point:?}) in x_new is {side} value ({:?}).",
                    x[end]
                )));
            }
            (Outside::Fill(fill), _) if is_above || up_to == 0 => (fill[usize::from(is_above)], [end; 2]),
            (Outside::Error | Outside::Fill(_), Joint::Linear) if below < up_to => chosen(up_to - 1),
            (_, Joint::Linear) => {
                ((y[right] - y[left]) / (x[right] - x[left]) * (point - x[left]) + y[left], [left, right])
            }
            (_, Joint::Nearest) => chosen(
                below.min(last)
                    - usize::from(below > 0 && below <= last && point <= x[below - 1] / 2.0 + x[below] / 2.0),
            ),
            (_, Joint::Previous) => up_to.checked_sub(1).map_or((f64::NAN, [0; 2]), chosen),
            (_, Joint::Next) if is_above => (f64::NAN, [last; 2]),
            (_, Joint::Next) => chosen(below),
            (_, Joint::Cubic(slopes)) => (
                series::hermite([x[left], x[right]], [y[left], y[right]], [slopes[left], slopes[right]], point),
                [left, right],
            ),
        })
    }
}

impl Object for Curve {
    fn class() -> &'static NativeType {
        &INTERPOLATOR
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Hook<Value> {
        let ([points], []) = (args.positional, args.keywords) else {
            return Err(Error::type_error("an interp1d takes exactly one argument"));
        };
        let points = Floats::from_value(vm, points)?;
        let found = generate(vm, points.len(), |vm, at| vm.charge(8).and_then(|()| self.at(points[at])))?;
        let origins = Origins::from_fn(vm, found.len(), |vm, at| {
            found[at].1.iter().fold(points.origins.at(at), |all, &near| vm.join(all, self.y.origins.at(near)))
        })?;
        let heights = Floats::new(gather(vm, found.iter().map(|found| found.0))?, &points.shape, origins);
        Value::object(heights.into_array(vm)?).map(Some)
    }
}
