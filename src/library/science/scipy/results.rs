//! The objects that tests return: named fields, the first few of which may unpack as a tuple.

use super::prelude::*;

/// A class of results. Each list of fields is separated by spaces.
pub(super) struct Kind {
    pub(super) class: NativeType,
    /// The fields that unpack, those that are only printed, and the others. Names with an underscore are hidden.
    fields: [&'static str; 3],
}

pub(super) static TUPLE_METHODS: &[Native] = array_natives! {
    /// The printed fields as a dict.
    "_asdict(self)" => |vm: &mut Vm, this: &Record| {
        Value::dict(4, |dict| this.printed().try_for_each(|(name, value)| dict.insert_text(vm, name, value.clone())))
    };
};

pub(super) const TUPLE: Table = Table { natives: &[TUPLE_METHODS], operators: "", lacks: "_fields _make _replace" };

impl Kind {
    pub(super) const fn new(name: &'static str, table: &'static Table, fields: [&'static str; 3]) -> Self {
        let base = if fields[0].is_empty() { &types::OBJECT } else { &types::TUPLE };
        Self { class: NativeType::new("scipy.stats", name, table).extending(base), fields }
    }

    pub(super) const fn tuple(name: &'static str, fields: &'static str) -> Self {
        Self::new(name, &TUPLE, [fields, "", ""])
    }

    pub(super) const fn test(name: &'static str) -> Self {
        Self::tuple(name, "statistic pvalue")
    }

    fn names(&self, lists: usize) -> impl Iterator<Item = &'static str> {
        self.fields[..lists].iter().flat_map(|list| list.split_whitespace())
    }

    /// Fields at the end may be left out.
    pub(super) fn create(&'static self, values: &[Value]) -> Result<Value> {
        let unpacked = self.names(1).count();
        let tuple = (unpacked > 0).then(|| Value::tuple(values.iter().take(unpacked).cloned())).transpose()?;
        Value::object_of(&self.class, Record { kind: self, values: Items::from_slice(values)?, tuple })
    }

    /// The first fields are floats, and `others` follow.
    pub(super) fn of(&'static self, vm: &mut Vm, floats: &[Floats], others: &[Value]) -> Result<Value> {
        let mut values = generate(vm, floats.len(), |vm, at| floats[at].clone().into_result(vm))?;
        values.extend_from_slice(others)?;
        self.create(&values)
    }

    /// The same for single numbers.
    pub(super) fn of_numbers(
        &'static self,
        vm: &mut Vm,
        numbers: &[f64],
        origin: Origin,
        others: &[Value],
    ) -> Result<Value> {
        let floats = generate(vm, numbers.len(), |_, at| number(numbers[at], origin))?;
        self.of(vm, &floats, others)
    }

    /// The same with Python's floats, which scipy gives for degenerate input.
    pub(super) fn of_plain(&'static self, numbers: &[f64], origin: Origin, others: &[Value]) -> Result<Value> {
        let floats = numbers.iter().map(|&number| Value::Float(origin, number));
        self.create(&floats.chain(others.iter().cloned()).collect::<Vec<_>>())
    }

    /// Runs a test on each lane.
    pub(super) fn run(
        &'static self,
        vm: &mut Vm,
        samples: &[Floats],
        along: Along,
        design: Design,
        test: Statistic<2>,
    ) -> Result<Value> {
        let results = along.apply(vm, samples, design, test)?;
        self.of(vm, &results, &[])
    }
}

pub(super) static SIGNIFICANCE: Kind = Kind::new("SignificanceResult", &TUPLE, ["statistic pvalue", "", "correlation"]);
pub(super) static INTERVAL: Kind = Kind::tuple("ConfidenceInterval", "low high");

type Ends<'a> = &'a dyn Fn(&mut Steps, &[f64]) -> Result<[f64; 2]>;

pub(super) struct Record {
    kind: &'static Kind,
    values: Items,
    tuple: Option<Value>,
}

impl Record {
    fn printed(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.kind.names(2).zip(self.values.iter())
    }

    fn find(&self, name: &str) -> Option<&Value> {
        self.kind.names(3).zip(self.values.iter()).find_map(|(field, value)| (field == name).then_some(value))
    }

    /// A field as an argument. A method can be given any kind of result, so the field may be missing.
    pub(super) fn get<'a, T: FromArg<'a>>(&'a self, vm: &mut Vm, name: &str) -> Result<T> {
        let found = self.find(name).map(|value| T::from_arg(vm, value)).transpose()?.flatten();
        found.ok_or_else(|| {
            Error::attribute_error(format!("'{}' object has no attribute '{name}'", self.kind.class.name))
        })
    }

    /// The interval whose ends `ends` works out from some fields, element by element.
    pub(super) fn interval<const N: usize>(&self, vm: &mut Vm, names: [&str; N], ends: Ends) -> Result<Value> {
        let fields = generate(vm, N, |vm, at| self.get::<Floats>(vm, names[at]))?;
        let mut highs = MeteredVec::new();
        let low = Floats::map_any(vm, &fields.iter().collect::<Vec<_>>(), |vm, fields| {
            vm.charge(32)?;
            let [low, high] = ends(&mut vm.steps, fields)?;
            Ok(highs.push(high).map(|()| low)?)
        })?;
        let high = Floats::new(highs, &low.shape, low.origins.clone());
        INTERVAL.of(vm, &[low, high], &[])
    }
}

impl Object for Record {
    fn class() -> &'static NativeType {
        &SIGNIFICANCE.class
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn base(&self) -> Option<&Value> {
        self.tuple.as_ref()
    }

    fn contents(&self, visit: &mut dyn FnMut(&Value)) {
        self.values.iter().for_each(visit);
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        out.push_str(self.kind.class.name)?;
        for (position, (field, value)) in self.printed().enumerate() {
            write!(out, "{}{field}=", if position == 0 { "(" } else { ", " })?;
            match field {
                // scipy gives it a dtype that arrays here do not have.
                "statistic_sign" => out.push_str(&vm.repr(value)?.replace("int64", "int8"))?,
                // These two show their numbers bare.
                "statistic" | "pvalue" if matches!(self.kind.class.name, "BinomTestResult" | "OddsRatioResult") => {
                    vm.write_text(out, value)?
                }
                _ => vm.write_repr(out, value)?,
            }
        }
        Ok(Some(out.push(')')?))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let is_table = std::ptr::eq(self.kind, &super::groups::TUKEY);
        is_table.then(|| super::groups::write_comparisons(vm, self, out)).transpose()
    }

    fn get_attr(&self, _: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        Ok(self.find(name).filter(|_| !name.starts_with('_')).map(|value| value.clone().or_origin(this.origin())))
    }
}

/// An alternative as a field, from which it can be read back.
pub(super) fn word(alternative: Alternative) -> Result<Value> {
    Value::str(match alternative {
        Alternative::TwoSided => "two-sided",
        Alternative::Less => "less",
        Alternative::Greater => "greater",
    })
}
