//! Operators on two columns. Either may be a single cell that stands for all.

use crate::library::science::columns::binary::loops;
use crate::library::science::pandas::na::is_na;
use crate::library::science::pandas::prelude::*;
use BinaryOp::*;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Arithmetic(BinaryOp),
    Compare(Comparison),
}

/// The operands, and the length of the result.
struct Pair<'a> {
    a: &'a Cells,
    b: &'a Cells,
    len: usize,
}

/// The position in an operand of `len` cells for the result's position `at`.
fn within(len: usize, at: usize) -> usize {
    if len == 1 { 0 } else { at }
}

fn zip<T: Copy, R>(vm: &mut Vm, a: &[T], b: &[T], combine: impl Fn(T, T) -> R) -> Result<MeteredVec<R>> {
    match (a, b) {
        (_, &[b]) => gather(vm, a.iter().map(|&a| combine(a, b))),
        (&[a], _) => gather(vm, b.iter().map(|&b| combine(a, b))),
        _ => gather(vm, a.iter().zip(b).map(|(&a, &b)| combine(a, b))),
    }
}

impl Operation {
    pub(crate) fn apply(self, vm: &mut Vm, a: &Cells, b: &Cells) -> Result<Cells> {
        let pair = Pair { a, b, len: if a.len() == 1 { b.len() } else { a.len() } };
        if b.len() != pair.len && b.len() != 1 {
            let (a, b) = (a.len(), b.len());
            return Err(Error::value_error(format!(
                "operands could not be broadcast together with shapes ({a},) ({b},) "
            )));
        }
        vm.charge(24)?;
        let cells = match self {
            Self::Compare(op) => {
                let flags = Cells::of(pair.compare(vm, op)?, Origin::NONE);
                // To nullable numbers, `None` and NaN are values that nothing equals. Only `NA` is unknown.
                let is_value =
                    a.kind.is_masked_number() && b.len() == 1 && !b.kind.is_masked() && !is_na(&b.get(vm, 0)?);
                Pair { b: if is_value { a } else { b }, ..pair }.masked(vm, flags)?
            }
            Self::Arithmetic(op @ (BitAnd | BitOr | BitXor)) => pair.logical(vm, op)?,
            Self::Arithmetic(op) => pair.arithmetic(vm, op)?,
        };
        let [a, b] =
            [a, b].map(|cells| if cells.len() == 1 { cells.origins().at(0).into() } else { cells.origins().clone() });
        Ok(cells.citing(a.join(vm, &b, pair.len)?))
    }
}

impl Cells {
    /// If an operand that this was computed from is of a nullable number, so is this, and it has that operand's gaps.
    pub(crate) fn masked_like(self, vm: &mut Vm, operands: [&Self; 2]) -> Result<Self> {
        let mut nullable = operands.into_iter().filter(|cells| cells.kind.is_masked_number());
        nullable.try_fold(self, |result, operand| {
            let rows =
                (0..result.len()).map(|at| if operand.is_missing(within(operand.len(), at)) { ABSENT } else { at });
            let rows = gather(vm, rows)?;
            Ok(result.cast(vm, &result.kind.masked())?.take(vm, &rows)?.citing(result.origins().clone()))
        })
    }
}

impl Pair<'_> {
    fn is_missing(&self, at: usize) -> bool {
        self.a.is_missing(within(self.a.len(), at)) || self.b.is_missing(within(self.b.len(), at))
    }

    fn values(&self, vm: &mut Vm, at: usize) -> Result<[Value; 2]> {
        vm.charge(3)?;
        let [a, b] = [self.a.get(vm, within(self.a.len(), at))?, self.b.get(vm, within(self.b.len(), at))?];
        Ok([a.with_origin(Origin::NONE), b.with_origin(Origin::NONE)])
    }

    fn either(&self, test: impl Fn(&Kind) -> bool) -> bool {
        test(&self.a.kind) || test(&self.b.kind)
    }

    fn both(&self, test: impl Fn(&Kind) -> bool) -> bool {
        test(&self.a.kind) && test(&self.b.kind)
    }

    /// The result in a nullable kind, if an operand has one.
    fn masked(&self, vm: &mut Vm, result: Cells) -> Result<Cells> {
        if !self.either(Kind::is_masked) {
            return Ok(result);
        }
        let ints = result.column.to::<i64>(vm)?;
        let ints = gather(vm, (0..self.len).map(|at| if self.is_missing(at) { MISSING } else { ints[at] }))?;
        Ok(Cells::new(result.kind.masked(), ints, Origin::NONE))
    }

    fn invalid_comparison(&self, vm: &mut Vm) -> Result<Error> {
        let other = match self.b.len() {
            1 => self.b.get(vm, 0)?.type_name().into(),
            _ => self.b.kind.array_name().unwrap_or("ndarray").to_owned(),
        };
        Ok(Error::type_error(format!("Invalid comparison between dtype={} and {other}", self.a.kind)))
    }

    fn compare_ints(&self, vm: &mut Vm, op: Comparison) -> Result<MeteredVec<bool>> {
        let (a, b) = (self.a.column.to::<i64>(vm)?, self.b.column.to::<i64>(vm)?);
        let has_gaps = !self.both(|kind| matches!(kind, Kind::Int(_) | Kind::Bool));
        zip(vm, &a, &b, |a, b| op.holds_for((!has_gaps || a != MISSING && b != MISSING).then(|| a.cmp(&b))))
    }

    fn compare(&self, vm: &mut Vm, op: Comparison) -> Result<MeteredVec<bool>> {
        let (a, b) = (self.a, self.b);
        let is_special = |kind: &Kind| matches!(kind, Kind::Category(_) | Kind::Time(_));
        vm.charge(if a.kind.is_numeric() { 0 } else { 2 * self.len })?;
        match (&a.kind, &b.kind) {
            (own, theirs) if !is_special(own) && is_special(theirs) && own.is_text() && b.len() == self.len => {
                Pair { a: b, b: a, len: self.len }.compare(vm, op.swapped())
            }
            (Kind::Category(_), _) | (_, Kind::Category(_)) => self.compare_categories(vm, op),
            (Kind::Time(_), theirs) if !theirs.is_object() || b.len() == 1 => {
                let kind = Some(a.kind.common(theirs)).filter(|kind| kind.time().is_some()).unwrap_or(a.kind.clone());
                let fitted = match b.fitted(vm, &kind) {
                    Err(error) if error.is(&exceptions::VALUE_ERROR) => None,
                    Err(error) if error.is_catchable() && op.is_equality() => None,
                    fitted => fitted?,
                };
                match fitted {
                    Some(b) => Pair { a: &a.cast(vm, &kind)?, b: &b, len: self.len }.compare_ints(vm, op),
                    None if op.is_equality() => gather(vm, std::iter::repeat_n(op == Comparison::NotEqual, self.len)),
                    None => Err(self.invalid_comparison(vm)?),
                }
            }
            _ if self.both(|kind| kind.is_integer() || kind.is_bool()) => self.compare_ints(vm, op),
            _ if self.both(Kind::is_numeric) => {
                let (a, b) = (a.floats(vm)?, b.floats(vm)?);
                zip(vm, &a, &b, |a, b| op.holds_for(a.partial_cmp(&b)))
            }
            _ if self.both(Kind::is_text) => {
                let (a, b) = (a.values(), b.values());
                let texts = if a.len() == 1 { a } else { b };
                let bytes: usize = texts.iter().filter_map(Value::as_str).map(str::len).sum();
                vm.charge(self.len / 2)?;
                vm.charge_bytes(bytes.saturating_mul(if texts.len() == 1 { self.len } else { 1 }))?;
                let order = |at| Some(a[within(a.len(), at)].as_str()?.cmp(b[within(b.len(), at)].as_str()?));
                gather(vm, (0..self.len).map(|at| op.holds_for(order(at))))
            }
            (own, theirs)
                if own.is_numeric()
                    && !op.is_equality()
                    && b.len() == 1
                    && (theirs.is_text() || b.values().iter().any(Value::is_none)) =>
            {
                Err(self.invalid_comparison(vm)?)
            }
            _ => generate(vm, self.len, |vm, at| match self.is_missing(at) {
                true => Ok(op == Comparison::NotEqual),
                false => self.values(vm, at).and_then(|[a, b]| vm.holds(&a, op, &b)),
            }),
        }
    }

    fn compare_categories(&self, vm: &mut Vm, op: Comparison) -> Result<MeteredVec<bool>> {
        let (own, theirs) = (self.a.kind.categories(), self.b.kind.categories());
        if !op.is_equality() && own.or(theirs).is_some_and(|categories| !categories.is_ordered) {
            return Err(Error::type_error("Unordered Categoricals can only compare equality or not"));
        }
        if let Some((own, theirs)) = own.zip(theirs).filter(|_| self.a.kind != self.b.kind) {
            let are_alike = !own.is_ordered && !theirs.is_ordered && own.labels.len() == theirs.labels.len();
            if !are_alike || own.labels.positions_in(vm, &theirs.labels)?.contains(&ABSENT) {
                return Err(Error::type_error("Categoricals can only be compared if 'categories' are the same."));
            }
        }
        if op.is_equality() {
            return Pair { a: &self.a.decoded(vm)?, b: &self.b.decoded(vm)?, len: self.len }.compare(vm, op);
        }
        match self.b.fitted(vm, &self.a.kind)?.filter(|_| own.is_some() && (theirs.is_some() || self.b.len() == 1)) {
            Some(b) => Pair { b: &b, ..*self }.compare_ints(vm, op),
            None => Err(self.invalid_comparison(vm)?),
        }
    }

    fn logical(&self, vm: &mut Vm, op: BinaryOp) -> Result<Cells> {
        let combine = loops(op).1.unwrap_or(|a, _| a);
        if self.both(|kind| *kind == Kind::Bool) {
            let (a, b) = (self.a.column.to::<bool>(vm)?, self.b.column.to::<bool>(vm)?);
            let (both, one) = (op != BitXor, op != BitAnd);
            return Ok(Cells::of(zip(vm, &a, &b, |a, b| a & b & both | (a ^ b) & one)?, Origin::NONE));
        }
        if self.both(Kind::is_integer) {
            return self.numeric(vm, op);
        }
        if self.either(|kind| *kind == Kind::MaskedBool) {
            let (a, b) = (self.a.cast(vm, &Kind::MaskedBool)?, self.b.cast(vm, &Kind::MaskedBool)?);
            let flags = zip(vm, a.ints(), b.ints(), |a, b| match (op, a.min(b), a.max(b)) {
                (BitAnd, MISSING, 0) => 0,
                (BitOr, MISSING, 1) => 1,
                (_, MISSING, _) => MISSING,
                _ => combine(a, b),
            });
            return Ok(Cells::new(Kind::MaskedBool, flags?, Origin::NONE));
        }
        // Beside booleans a text counts by its truth, and a missing one is a NaN, which is true.
        if self.a.kind == Kind::Bool && self.b.kind == Kind::Str && self.b.len() > 1 {
            let truths = try_map(vm, self.b.values(), |vm, text| vm.truth(text))?;
            return Pair { b: &Cells::of(truths, Origin::NONE), ..*self }.logical(vm, op);
        }
        // What is missing on the right counts as false, and on the left makes the result false.
        let flags = generate(vm, self.len, |vm, at| match self.values(vm, at)? {
            [a, _] if is_missing(&a) => Ok(false),
            [a, b] => {
                let is_truth =
                    self.a.kind.is_bool() && (self.b.kind.is_object() || self.b.kind.is_float() && self.b.len() > 1);
                let b = if is_missing(&b) || is_truth { Value::bool(!is_missing(&b) && vm.truth(&b)?) } else { b };
                vm.binary(op, &a, &b).and_then(|result| vm.truth(&result))
            }
        });
        Cells::of(flags?, Origin::NONE).masked_like(vm, [self.a, self.b])
    }

    fn arithmetic(&self, vm: &mut Vm, op: BinaryOp) -> Result<Cells> {
        if self.either(|kind| kind.categories().is_some()) {
            return Err(Error::type_error(format!(
                "Object with dtype category cannot perform the operation {}",
                op.symbol()
            )));
        }
        if self.both(Kind::is_numeric) {
            return self.numeric(vm, op);
        }
        if let Some(times) = time::arithmetic(vm, op, self.a, self.b)? {
            return Ok(times);
        }
        let is_none = |cells: &Cells| matches!(cells.values(), [Value::None(_)]) && self.len != 1;
        let results = generate(vm, self.len, |vm, at| {
            let pair = self.values(vm, at)?;
            vm.charge(1)?;
            match self.is_missing(at) && !is_none(self.a) && !is_none(self.b) {
                true => Ok(pair
                    .into_iter()
                    .find(|cell| is_missing(cell) && !cell.is_none())
                    .unwrap_or(Value::float(f64::NAN))),
                false => vm.binary(op, &pair[0], &pair[1]),
            }
        })?;
        let results = Cells::of(results, Origin::NONE);
        match [self.a, self.b].into_iter().any(|cells| cells.kind.is_text() && cells.len() == self.len) {
            true => results.cast(vm, if self.either(Kind::is_masked) { &Kind::MaskedStr } else { &Kind::Str }),
            false if self.a.kind.is_masked() && results.values().iter().all(is_missing) => {
                Cells::missing(vm, &self.a.kind, self.len)
            }
            false => Ok(results),
        }
    }

    fn numeric(&self, vm: &mut Vm, op: BinaryOp) -> Result<Cells> {
        if self.both(Kind::is_bool) {
            return match op {
                Add => self.logical(vm, BitOr)?.masked_like(vm, [self.a, self.b]),
                Multiply => self.logical(vm, BitAnd)?.masked_like(vm, [self.a, self.b]),
                Subtract => Err(Error::type_error(
                    "numpy boolean subtract, the `-` operator, is not supported, use the bitwise_xor, the `^` operator, or the logical_xor function instead.",
                )),
                _ => Err(refuse(
                    format_args!("`{}` on two columns of booleans", op.symbol()),
                    "Convert them with `astype(int)`.",
                )),
            };
        }
        let ((on_floats, on_ints), is_masked) = (loops(op), self.either(Kind::is_masked));
        vm.charge(if matches!(op, Add | Subtract | Multiply | Divide) { 0 } else { self.len })?;
        if let Some(combine) = on_ints.filter(|_| !self.either(Kind::is_float)) {
            let (a, b) = (self.a.column.to::<i64>(vm)?, self.b.column.to::<i64>(vm)?);
            if op == Power && b.iter().any(|&exponent| exponent < 0 && !(is_masked && exponent == MISSING)) {
                return Err(Error::value_error("Integers to negative integer powers are not allowed."));
            }
            let divides_by_zero = matches!(op, FloorDivide | Modulo) && b.contains(&0);
            // pandas gives 0 for some of these, and an infinity or a gap for others.
            if divides_by_zero && !matches!(self.a.kind, Kind::MaskedInt(_)) && (is_masked || self.b.kind.is_bool()) {
                return Err(refuse("this integer division by zero", "Convert the divisor with `astype(float)`."));
            }
            if is_masked || !divides_by_zero {
                let bits = |cells: &Cells| if let Kind::Int(bits) = cells.kind { bits } else { 8 };
                let kind = if is_masked { Kind::INT } else { Kind::Int(bits(self.a).max(bits(self.b))) };
                let ints = Cells::of(zip(vm, &a, &b, combine)?, Origin::NONE).cast(vm, &kind)?;
                let result = self.masked(vm, ints)?;
                if op != Power || !is_masked {
                    return Ok(result);
                }
                // These powers are 1 whatever the missing operand would be.
                let (is_one, one) = (zip(vm, &a, &b, |a, b| a == 1 || b == 0)?, Cells::single(vm, &Value::int(1))?);
                return result.replaced(vm, &is_one, &one);
            }
        }
        let (a, b) = (self.a.floats(vm)?, self.b.floats(vm)?);
        let floats = match (op, on_floats) {
            (Add, _) => zip(vm, &a, &b, |a, b| a + b),
            (Subtract, _) => zip(vm, &a, &b, |a, b| a - b),
            (Multiply, _) => zip(vm, &a, &b, |a, b| a * b),
            (Divide, _) => zip(vm, &a, &b, |a, b| a / b),
            (Power, _) if b[..] == [0.5] => zip(vm, &a, &b, |a, _| a.sqrt()),
            (_, Some(combine)) => zip(vm, &a, &b, combine),
            _ => {
                Err(Error::type_error(format!("unsupported operand type(s) for {}: 'float' and 'float'", op.symbol())))
            }
        };
        Ok(Cells::new(if is_masked { Kind::MaskedFloat } else { Kind::Float }, floats?, Origin::NONE))
    }
}

impl Cells {
    pub(crate) fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Self> {
        use crate::library::science::columns::unary::Unary;
        let changed = |vm: &mut Vm, change: fn(i64) -> i64| {
            let ints = self.ints().iter().map(|&int| if int == MISSING { int } else { change(int) });
            Ok(Self::new(self.kind.clone(), gather(vm, ints)?, self.origins().clone()))
        };
        match (&self.kind, op) {
            (kind, UnaryOp::Plus) if kind.is_numeric() => Ok(self.clone()),
            (Kind::Bool | Kind::MaskedBool, UnaryOp::Abs) => Ok(self.clone()),
            (Kind::Bool, _) => Ok(Self::from_column(Unary::Not.apply(vm, "invert", &self.column)?)),
            (Kind::MaskedBool, _) => changed(vm, |flag| 1 - flag),
            (kind, _) if matches!(kind, Kind::MaskedInt(_)) || kind.time().is_some_and(TimeKind::is_timedelta) => {
                match op {
                    UnaryOp::Negate => changed(vm, i64::wrapping_neg),
                    UnaryOp::Abs => changed(vm, i64::wrapping_abs),
                    UnaryOp::Invert => changed(vm, |int| !int),
                    UnaryOp::Plus => Ok(self.clone()),
                }
            }
            (kind, _) if kind.is_number() || kind.is_object() => {
                let name = if op == UnaryOp::Invert { "invert" } else { "absolute" };
                Ok(Self { kind: kind.clone(), column: Unary::Operator(op).apply(vm, name, &self.column)? })
            }
            (kind, _) => Err(Error::type_error(format!("bad operand type for a unary operator: '{kind}'"))),
        }
    }
}
