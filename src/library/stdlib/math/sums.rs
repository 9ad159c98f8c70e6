//! Sums, products and norms that lose less to rounding than the obvious loop.

use smallvec::SmallVec;

use crate::runtime::prelude::*;

pub(super) static FUNCTIONS: &[Native] = natives! {
    /// The sum of floats with only one rounding.
    C "fsum(seq, /)" => fsum;
    /// The sum of the products of two sequences, in extended precision.
    ///
    /// >>> math.sumprod([1, 2], [3, 4])
    /// 11
    C "sumprod(p, q, /)" => sumprod;
    /// The product of the items.
    C "prod(iterable, /, *, start=1)" => prod;
    /// The distance of a point from the origin.
    C "hypot(*coordinates)" => hypot;
    /// The distance between two points.
    C "dist(p, q, /)" => dist;
};

/// The rounded sum, and what the rounding lost.
#[inline]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// The rounded product, and what the rounding lost.
#[inline]
fn two_product(a: f64, b: f64) -> (f64, f64) {
    let product = a * b;
    (product, a.mul_add(b, -product))
}

/// Shewchuk's exact sum: floats that do not overlap, smallest first.
#[derive(Default)]
pub(crate) struct ExactSum {
    partials: SmallVec<[f64; 8]>,
    /// The sum of the infinities, and the sum of those and the NaNs.
    infinities: f64,
    non_finite: f64,
}

impl ExactSum {
    #[inline]
    pub(crate) fn add(&mut self, vm: &mut Vm, addend: f64) -> Result<()> {
        if !addend.is_finite() {
            self.non_finite += addend;
            self.infinities += if addend.is_infinite() { addend } else { 0.0 };
            self.partials.clear();
            return Ok(());
        }
        vm.charge(self.partials.len() / 4)?;
        let (partials, mut carried, mut kept) = (&mut *self.partials, addend, 0);
        for index in 0..partials.len() {
            // Stored even if it is zero, since a branch on that could not be predicted.
            (carried, partials[kept]) = two_sum(carried, partials[index]);
            kept += usize::from(partials[kept] != 0.0);
        }
        self.partials.truncate(kept);
        if !carried.is_finite() {
            return Err(Error::overflow("intermediate overflow in fsum"));
        }
        if carried != 0.0 {
            self.partials.push(carried);
        }
        Ok(())
    }

    pub(crate) fn total(mut self) -> Result<f64> {
        if self.non_finite != 0.0 {
            return if self.infinities.is_nan() {
                Err(Error::value_error("-inf + inf in fsum"))
            } else {
                Ok(self.non_finite)
            };
        }
        let (mut total, mut lost) = (0.0, 0.0);
        while lost == 0.0
            && let Some(partial) = self.partials.pop()
        {
            (total, lost) = two_sum(total, partial);
        }
        // What looked like a tie is not one if the remaining partials lean the same way.
        let leans_on = self.partials.last().is_some_and(|&next| (next < 0.0) == (lost < 0.0));
        Ok(if leans_on && total + 2.0 * lost - total == 2.0 * lost { total + 2.0 * lost } else { total })
    }

    pub(crate) fn of(vm: &mut Vm, floats: impl IntoIterator<Item = f64>) -> Result<f64> {
        let mut sum = Self::default();
        floats.into_iter().try_for_each(|float| sum.add(vm, float))?;
        sum.total()
    }
}

fn fsum(vm: &mut Vm, iterable: &Value) -> Result<f64> {
    let mut sum = ExactSum::default();
    vm.for_each(iterable, |vm, item| vm.to_float(&item).and_then(|float| sum.add(vm, float)))?;
    sum.total()
}

/// A sum of products in three floats, after Ogita, Rump and Oishi.
#[derive(Clone, Copy, Default)]
struct DotProduct([f64; 3]);

impl DotProduct {
    /// `None` if the sum would stop being finite.
    #[inline]
    fn plus(self, a: f64, b: f64) -> Option<Self> {
        let ([high, low, tiny], (product, product_lost)) = (self.0, two_product(a, b));
        let (high, high_lost) = two_sum(high, product);
        let (low, first_lost) = two_sum(low, product_lost);
        let (low, second_lost) = two_sum(low, high_lost);
        high.is_finite().then_some(Self([high, low, tiny + first_lost + second_lost]))
    }

    fn total(self) -> f64 {
        let (sum, lost) = two_sum(self.0[1], self.0[0]);
        self.0[2] + lost + sum
    }
}

/// `sumprod` of floats.
pub(crate) fn dot_product(p: &[f64], q: &[f64]) -> f64 {
    let pairs = || p.iter().zip(q);
    pairs()
        .try_fold(DotProduct::default(), |sum, (&a, &b)| sum.plus(a, b))
        .map_or_else(|| pairs().map(|(a, b)| a * b).sum(), DotProduct::total)
}

fn sumprod(vm: &mut Vm, p: &Value, q: &Value) -> Result<Value> {
    // Machine numbers run no code, so they can be read where they lie.
    let are_plain = |items: &[Value]| items.iter().all(|item| item.as_number().is_some());
    let mut in_place = |p: &[Value], q: &[Value]| {
        (p.len() == q.len() && are_plain(p) && are_plain(q)).then(|| sum_of_products(vm, p, q))
    };
    if p.as_object().or(q.as_object()).is_none()
        && let Some(total) = p.with_items(|p| q.with_items(|q| in_place(p, q))?).flatten()
    {
        return total;
    }
    let (p, q) = (vm.collect(p)?, vm.collect(q)?);
    sum_of_products(vm, &p, &q)
}

#[inline(always)]
fn as_float(value: &Value) -> Option<f64> {
    match value.as_number() {
        Some(number) => Some(number.to_float()),
        None => value.as_int()?.to_float().ok(),
    }
}

/// Like `sum`, it goes from machine integers to floats to general arithmetic, and never back.
pub(crate) fn sum_of_products(vm: &mut Vm, p: &[Value], q: &[Value]) -> Result<Value> {
    if p.len() != q.len() {
        return Err(Error::value_error("Inputs are not the same length"));
    }
    vm.charge(p.len())?;
    let (mut ints, mut int_total) = (0, 0_i64);
    for pair in p.iter().zip(q) {
        let (Value::Int(_, a), Value::Int(_, b)) = pair else { break };
        let Some(sum) = a.checked_mul(*b).and_then(|product| product.checked_add(int_total)) else { break };
        (ints, int_total) = (ints + 1, sum);
    }
    let (mut floats, mut float_total) = (0, DotProduct::default());
    for pair in p.iter().zip(q).skip(ints) {
        let factors = match pair {
            (&Value::Float(_, a), b) | (b, &Value::Float(_, a)) => as_float(b).map(|b| (a, b)),
            _ => None,
        };
        let Some(sum) = factors.and_then(|(a, b)| float_total.plus(a, b)) else { break };
        (floats, float_total) = (floats + 1, sum);
    }
    let so_far = if floats == 0 { Value::int(int_total) } else { Value::float(int_total as f64 + float_total.total()) };
    p.iter().zip(q).skip(ints + floats).try_fold(so_far, |total, (a, b)| {
        vm.binary(BinaryOp::Multiply, a, b).and_then(|product| vm.binary(BinaryOp::Add, &total, &product))
    })
}

fn prod(vm: &mut Vm, iterable: &Value, start: &Value) -> Result<Value> {
    let mut product = start.clone();
    vm.for_each(iterable, |vm, item| {
        vm.charge(2)?;
        vm.binary(BinaryOp::Multiply, &product, &item).map(|next| product = next)
    })?;
    Ok(product)
}

pub(crate) fn to_floats(vm: &mut Vm, values: &[Value]) -> Result<MeteredVec<f64>> {
    vm.charge(2 * values.len())?;
    let mut floats = MeteredVec::with_capacity(values.len())?;
    values.iter().try_for_each(|value| Ok::<_, Error>(floats.push(vm.to_float(value)?)?))?;
    Ok(floats)
}

fn hypot(vm: &mut Vm, Rest(coordinates): Rest) -> Result<f64> {
    Ok(norm(&to_floats(vm, coordinates)?))
}

fn dist(vm: &mut Vm, p: Items, q: Items) -> Result<f64> {
    if p.len() != q.len() {
        return Err(Error::value_error("both points must have the same number of dimensions"));
    }
    let (mut differences, q) = (to_floats(vm, &p)?, to_floats(vm, &q)?);
    differences.iter_mut().zip(q.iter()).for_each(|(p, q)| *p -= q);
    Ok(norm(&differences))
}

/// The Euclidean norm: squares summed without loss at a safe scale, and one correction of the root.
pub(crate) fn norm(coordinates: &[f64]) -> f64 {
    let largest = coordinates.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    if largest.is_infinite() || largest == 0.0 || coordinates.len() == 1 {
        return if largest.is_finite() && coordinates.iter().any(|x| x.is_nan()) { f64::NAN } else { largest };
    }
    let exponent = libm::frexp(largest).1;
    // Starting from 1 keeps the running sum above every square.
    let add = |[sum, products_lost, sums_lost]: [f64; 3], (product, product_lost)| {
        let (sum, sum_lost) = two_sum(sum, product);
        [sum, products_lost + product_lost, sums_lost + sum_lost]
    };
    let value = |[sum, products_lost, sums_lost]: [f64; 3]| sum - 1.0 + (products_lost + sums_lost);
    let factor = libm::ldexp(1.0, -exponent);
    let scaled = |&x: &f64| if factor.is_normal() { x * factor } else { libm::ldexp(x, -exponent) };
    let squares = coordinates.iter().map(scaled).map(|x| two_product(x, x)).fold([1.0, 0.0, 0.0], add);
    let root = value(squares).sqrt();
    libm::ldexp(root + value(add(squares, two_product(-root, root))) / (2.0 * root), exponent)
}
