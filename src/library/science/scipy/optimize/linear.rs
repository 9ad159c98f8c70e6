//! `linprog`.

use super::super::prelude::*;
use super::Outcome;
use crate::library::science::numerics::dot;
use crate::library::science::numerics::linear::{self, Constraint, Solution};

pub(super) static FUNCTIONS: &[Native] = array_natives! {
    /// The least `c @ x` within linear constraints. By default `x` is not negative.
    ///
    /// Differs: the result has no `nit` or marginals, and a shorter `message`. Where it finds that several `x` are equally
    /// good it warns, since scipy may choose another.
    "linprog(c, A_ub=None, b_ub=None, A_eq=None, b_eq=None, bounds=None, method='highs')" =>
        |vm: &mut Vm, costs, a, b, c, d, bounds, method| solve(vm, costs, [(a, b), (c, d)], bounds, method);
};

/// A matrix and its right side.
type System = (Option<Floats>, Option<Floats>);

fn solve(vm: &mut Vm, costs: Floats, systems: [System; 2], pairs: Option<&Value>, method: &str) -> Result<Value> {
    if !matches!(method, "highs" | "highs-ds" | "highs-ipm") {
        return Err(refuse("this `method` of `linprog`", "Use 'highs'."));
    }
    let (count, mut given, mut constraints) = (costs.len(), vec![costs.clone()], MeteredVec::new());
    require(costs.shape.len() <= 1 && count > 0, "Invalid input for linprog: c must be a 1-D array")?;
    for (system, is_equality) in systems.iter().zip([false, true]) {
        match system {
            (Some(matrix), Some(sides)) if *matrix.shape == [sides.len(), count] => {
                let mut rows = matrix.chunks(count).zip(sides.iter());
                rows.try_for_each(|(coefficients, &limit)| {
                    constraints.push(Constraint { coefficients, limit, is_equality })
                })?;
                given.extend([matrix.clone(), sides.clone()]);
            }
            (None, None) => {}
            _ => {
                return Err(Error::value_error(
                    "Invalid input for linprog: A must have a column for each cost and a row for each of b",
                ));
            }
        }
    }
    let is_finite = given.iter().all(|numbers| numbers.iter().all(|number| number.is_finite()));
    require(is_finite, "Invalid input for linprog: c, A and b must not contain values inf, nan, or None")?;
    let ends = match pairs {
        Some(pairs) => Array::with_dtype(vm, pairs, Some(DType::Float64))?.floats(vm)?,
        None => Floats::vector(MeteredVec::from_slice(&[0.0, f64::INFINITY])?, Origin::NONE),
    };
    require(
        ends.len() == 2 || *ends.shape == [count, 2],
        "Invalid input for linprog: provide a pair of bounds, or a pair for each cost",
    )?;
    // `None` has become NaN, which `max` and `min` pass over.
    let pair = |at: usize| [ends[at % ends.len()].max(f64::NEG_INFINITY), ends[at % ends.len() + 1].min(f64::INFINITY)];
    let bounds = gather(vm, (0..count).map(|at| pair(2 * at)))?;
    given.push(ends);
    let origin = cited(vm, &given);
    let solution =
        match bounds.iter().any(|&[low, high]| low > high || low == f64::INFINITY || high == f64::NEG_INFINITY) {
            true => Solution::Infeasible,
            false => linear::minimise(&mut vm.steps, &costs, &constraints, &bounds)?,
        };
    let (status, values) = match solution {
        Solution::Infeasible => ((2, "The problem is infeasible."), [const { Value::NONE }; 4]),
        Solution::Unbounded => ((3, "The problem is unbounded."), [const { Value::NONE }; 4]),
        Solution::Optimal { x, has_rivals } => {
            if has_rivals {
                warn(vm, "linprog has several optimal solutions, and scipy may choose another.")?;
            }
            let spare = collect(constraints.iter().map(|row| row.limit - dot(row.coefficients, &x)))?;
            let (slack, residuals) = spare.split_at(constraints.partition_point(|row| !row.is_equality));
            let least = Value::Float(origin, dot(&costs, &x) + 0.0);
            (
                (0, "Optimization terminated successfully."),
                [least, vector(vm, &x, origin)?, vector(vm, slack, origin)?, vector(vm, residuals, origin)?],
            )
        }
    };
    let fields: Vec<_> = ["fun", "x", "slack", "con"].into_iter().zip(values).collect();
    Outcome::create(vm, status, origin, &fields)
}
