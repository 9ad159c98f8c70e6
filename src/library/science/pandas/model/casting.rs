//! Conversion between kinds: `astype`, and the stricter rule for storing into a column.

use crate::library::science::pandas::prelude::*;

fn invalid_value(vm: &mut Vm, values: &Cells, kind: &Kind) -> Result<Error> {
    let value = if values.len() == 0 { Value::NONE } else { values.get(vm, 0)? };
    let text = vm.text(&value)?;
    Ok(Error::type_error(match kind {
        Kind::Category(_) => {
            format!("Cannot setitem on a Categorical with a new category ({:.80}), set the categories first", &*text)
        }
        _ => format!("Invalid value '{:.80}' for dtype '{kind}'", &*text),
    }))
}

impl Cells {
    /// pandas' `astype`.
    pub(crate) fn cast(&self, vm: &mut Vm, kind: &Kind) -> Result<Self> {
        let origins = self.origins().clone();
        match (&self.kind, kind) {
            (own, _) if own == kind => Ok(self.clone()),
            (Kind::Category(_) | Kind::Time(_), Kind::Object) => Ok(Self::of(self.to_items(vm)?, origins)),
            (own, Kind::Object) if own.is_masked() => Ok(Self::of(self.to_items(vm)?, origins)),
            (_, Kind::Object) => Ok(Self::from_column(self.column.cast(vm, DType::Object)?)),
            (_, Kind::Category(categories)) => {
                let positions = self.decoded(vm)?.positions_in(vm, &categories.labels)?;
                let codes = gather(vm, positions.iter().map(|&at| if at == ABSENT { MISSING } else { at as i64 }))?;
                Ok(Self::new(kind.clone(), codes, origins))
            }
            (Kind::Category(_), _)
                if kind.is_text()
                    && let Some(shown) = self.with_bins_as_shown(vm)?.kind.categories() =>
            {
                Self { kind: Kind::category(shown.labels.cast(vm, kind)?, false), ..self.clone() }.decoded(vm)
            }
            (Kind::Category(_) | Kind::Time(_), Kind::Bool) if self.kind.time().is_some() || self.has_missing() => {
                Err(refuse("`astype(bool)` of times, or of categories with gaps", "Use `notna()`."))
            }
            (Kind::Category(_), _) => self.decoded(vm)?.cast(vm, kind),
            (Kind::Object, Kind::Time(target)) if let Some(ticks) = self.ticks(vm, target)? => Ok(ticks),
            (Kind::Time(_), _) | (_, Kind::Time(_)) => time::cast(vm, self, kind),
            (_, Kind::Str | Kind::MaskedStr | Kind::Interval { .. }) => {
                let cells = generate(vm, self.len(), |vm, at| match self.get(vm, at)? {
                    value if is_missing(&value) => Ok(Value::float(f64::NAN)),
                    value if value.as_exact_str().is_some() || !kind.is_text() => Ok(value),
                    value => Value::from_buffer(vm.text(&value)?),
                });
                Ok(Self::new(kind.clone(), cells?, origins))
            }
            (_, Kind::Float | Kind::MaskedFloat) => {
                let column = match &self.column.data {
                    Data::Values(values) => Column::new(try_map(vm, values.iter(), to_float)?, origins),
                    _ => Column { dtype: DType::Float64, data: Data::Floats(self.floats(vm)?), origins },
                };
                Ok(Self { kind: kind.clone(), column })
            }
            (own, Kind::Bool | Kind::Int(_)) if own.is_masked() && self.has_missing() => {
                let target = if kind.is_bool() { "float NaN to bool" } else { "NA to integer" };
                Err(Error::value_error(format!("cannot convert {target}")))
            }
            (_, Kind::Bool) => Ok(Self::from_column(self.column.cast(vm, DType::Bool)?)),
            (_, Kind::Int(bits)) => {
                if self.kind.is_float() && !self.floats(vm)?.iter().all(|float| float.is_finite()) {
                    let message = "Cannot convert non-finite values (NA or inf) to integer. Replace or remove non-finite \
                        values or cast to an integer type that supports these values (e.g. 'Int64')";
                    return Err(Error::new(&errors::INT_CASTING, message));
                }
                let (ints, spare) = (self.column.to::<i64>(vm)?, 64 - bits);
                Ok(Self::new(kind.clone(), gather(vm, ints.iter().map(|int| int << spare >> spare))?, origins))
            }
            (_, Kind::MaskedBool | Kind::MaskedInt(_)) => {
                let ints = generate(vm, self.len(), |vm, at| {
                    let int = match plain(&self.get(vm, at)?) {
                        value if is_missing(value) => return Ok(MISSING),
                        Value::Float(_, float) if float.fract() != 0.0 || float.abs() >= i64::MAX as f64 => {
                            return Err(Error::type_error("cannot safely cast non-equivalent float64 to int64"));
                        }
                        value if kind.is_bool() && value.as_str().is_some() => 2,
                        value => vm.call_with(&Value::of_type(&types::INT), value).and_then(|int| vm.to_index(&int))?,
                    };
                    match int {
                        MISSING => Err(Error::unsupported("the lowest integer in a nullable column")),
                        ..0 | 2.. if kind.is_bool() => Err(Error::type_error("Need to pass bool-like values")),
                        _ => Ok(int),
                    }
                });
                Ok(Self::new(kind.clone(), ints?, origins))
            }
        }
    }

    /// The cells as times of this kind, if each is one, is missing, or is the text of one.
    fn ticks(&self, vm: &mut Vm, kind: &TimeKind) -> Hook<Self> {
        let mut ticks = MeteredVec::with_capacity(self.len())?;
        for at in 0..self.len() {
            vm.charge(2)?;
            let value = self.get(vm, at)?;
            let tick = if time::is_blank(&value) { Some(MISSING) } else { time::tick(vm, kind, &value)? };
            let Some(tick) = tick else { return Ok(None) };
            ticks.push(tick)?;
        }
        Ok(Some(Self::new(Kind::Time(*kind), ticks, self.origins().clone())))
    }

    /// The cells in another kind, if that loses nothing.
    pub(crate) fn fitted(&self, vm: &mut Vm, kind: &Kind) -> Hook<Self> {
        if self.kind == *kind || kind.is_object() {
            return self.cast(vm, kind).map(Some);
        }
        charge_pass(vm, self.len())?;
        if (0..self.len()).all(|at| self.is_missing(at)) && (self.len() == 0 || kind.with_missing() == *kind) {
            let missing = Self::missing(vm, kind, self.len())?.citing(self.origins().clone());
            return missing.cast(vm, kind).map(Some);
        }
        let own = self.decoded(vm)?.inferred(vm)?;
        let fits = match kind {
            Kind::Category(_) => {
                let coded = own.cast(vm, kind)?;
                return Ok((0..own.len()).all(|at| coded.is_missing(at) == own.is_missing(at)).then_some(coded));
            }
            Kind::Time(target) => return if own.kind == *kind { Ok(Some(own)) } else { own.ticks(vm, target) },
            _ if own.has_missing() && kind.with_missing() != *kind => false,
            Kind::Int(bits) if *bits < 64 && own.kind.is_number() => {
                own.floats(vm)?.iter().all(|float| float.fract() == 0.0 && float.abs() < f64::from(1_u32 << (bits - 1)))
            }
            _ if kind.is_integer() && own.kind.is_float() => {
                own.floats(vm)?.iter().all(|float| float.is_nan() || float.fract() == 0.0 && float.abs() < 9e18)
            }
            _ if kind.is_number() => own.kind.is_number(),
            _ => own.kind.unmasked() == kind.unmasked(),
        };
        fits.then(|| own.cast(vm, kind)).transpose()
    }

    /// This column and `incoming` in one kind: its own if they fit it, and otherwise a wider one.
    pub(crate) fn widened_for(&self, vm: &mut Vm, incoming: &Self) -> Result<[Self; 2]> {
        if self.kind.is_number() && incoming.len() > 0 && time::is_nat(&incoming.get(vm, 0)?) {
            return Err(refuse("`NaT` in a column of numbers", "Use `np.nan`, or convert the column first."));
        }
        if let Some(fitted) = incoming.fitted(vm, &self.kind)? {
            return Ok([self.clone(), fitted]);
        }
        if self.kind.is_masked() || self.kind.categories().is_some() {
            return Err(invalid_value(vm, incoming, &self.kind)?);
        }
        let kind = match (0..incoming.len()).all(|at| incoming.is_missing(at)) {
            true => self.kind.with_missing(),
            false => self.kind.common(&incoming.decoded(vm)?.kind),
        };
        Ok([self.cast(vm, &kind)?, incoming.cast(vm, &kind)?])
    }

    /// The same for an assignment, which widens only integers, and only for a missing value.
    pub(crate) fn ready_for(&self, vm: &mut Vm, incoming: &Self) -> Result<[Self; 2]> {
        let both = self.widened_for(vm, incoming)?;
        let is_whole = |float: &f64| float.is_nan() || float.fract() == 0.0;
        if both[0].kind == self.kind || both[0].kind.is_float() && both[1].floats(vm)?.iter().all(is_whole) {
            return Ok(both);
        }
        Err(invalid_value(vm, incoming, &self.kind)?)
    }

    /// `astype("category")`: the categories are the distinct cells, sorted if they can be.
    pub(crate) fn categorized(&self, vm: &mut Vm, is_ordered: bool) -> Result<Self> {
        if self.kind.categories().is_some() {
            return Ok(self.clone());
        }
        let factors = Factors::of(vm, self, false)?.sorted_if_possible(vm, std::slice::from_ref(self))?;
        let labels = self.take(vm, &factors.firsts)?.inferred(vm)?;
        let codes = gather(vm, factors.codes.iter().map(|&code| if code == ABSENT { MISSING } else { code as i64 }))?;
        Ok(Self::new(Kind::category(labels, is_ordered), codes, self.origins().clone()))
    }
}

fn to_float(vm: &mut Vm, value: &Value) -> Result<f64> {
    match value {
        Value::Float(_, float) => Ok(*float),
        Value::Int(_, int) => Ok(*int as f64),
        _ if is_missing(value) => Ok(f64::NAN),
        _ => vm.call_with(&Value::of_type(&types::FLOAT), value).and_then(|float| vm.to_float(&float)),
    }
}
