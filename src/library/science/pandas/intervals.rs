//! `pd.Interval`, the label of a bin.

use super::prelude::*;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Closed {
    pub(crate) left: bool,
    pub(crate) right: bool,
}

impl Closed {
    const NAMES: [&str; 4] = ["neither", "right", "left", "both"];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[2 * usize::from(self.left) + usize::from(self.right)]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Interval {
    pub(crate) left: f64,
    pub(crate) right: f64,
    pub(crate) closed: Closed,
    /// Whether the ends are floats rather than integers.
    pub(crate) of_floats: bool,
    /// Whether they are numpy's, as those of a bin are.
    pub(crate) is_bin: bool,
}

impl PartialEq for Interval {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

pub(super) static INTERVAL: NativeType = NativeType::new(
    "pandas",
    "Interval",
    &Table {
        natives: &[natives! {
            /// The numbers between two ends.
            Subset "Interval(left, right, closed='right')" => construct;
            /// The lower end.
            Getter "left(self)" => |vm: &mut Vm, this: &Interval| this.number(vm, this.left, this.of_floats);
            /// The upper end.
            Getter "right(self)" => |vm: &mut Vm, this: &Interval| this.number(vm, this.right, this.of_floats);
            /// The middle.
            Getter "mid(self)" => |vm: &mut Vm, this: &Interval| this.number(vm, 0.5 * (this.left + this.right), true);
            /// The distance between the ends.
            Getter "length(self)" => |vm: &mut Vm, this: &Interval| this.number(vm, this.right - this.left, this.of_floats);
            /// Which ends belong to it.
            Getter "closed(self)" => |_: &mut Vm, this: &Interval| Ok(this.closed.name());
        }],
        operators: "contains",
        lacks: "closed_left closed_right is_empty open_left open_right overlaps",
    },
);

/// An end of an interval, as an argument.
struct End(f64);

impl FromArg<'_> for End {
    fn expected() -> &'static str {
        f64::expected()
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        if time::kind_of(vm, value)?.is_some() {
            return Err(refuse("an `Interval` of times", "Compare with each end, or call `between`."));
        }
        Ok(f64::from_arg(vm, value)?.map(Self))
    }
}

fn construct(_: &mut Vm, left: (End, &Value), right: (End, &Value), closed: &str) -> Result<Interval> {
    let [left, right] = [left, right].map(|(End(number), value)| (number, value));
    let number = Closed::NAMES.iter().position(|name| *name == closed);
    let number = number.ok_or_else(|| Error::value_error(format!("invalid option for 'closed': {closed:.40}")))?;
    if left.0 > right.0 || left.0.is_nan() || right.0.is_nan() {
        return Err(Error::value_error("left side of interval must be <= right side"));
    }
    let (closed, of_floats) =
        (Closed { left: number > 1, right: number % 2 == 1 }, left.1.as_float().or(right.1.as_float()).is_some());
    Ok(Interval { left: left.0, right: right.0, closed, of_floats, is_bin: false })
}

impl Interval {
    pub(crate) fn kind(&self) -> Kind {
        Kind::Interval { of_floats: self.of_floats, closed: self.closed }
    }

    fn key(&self) -> (f64, f64, Closed) {
        (self.left, self.right, self.closed)
    }

    pub(crate) fn holds(&self, number: f64) -> bool {
        (self.left < number || self.closed.left && self.left == number)
            && (number < self.right || self.closed.right && self.right == number)
    }

    fn number(&self, vm: &mut Vm, number: f64, is_float: bool) -> Result<Value> {
        let (dtype, value) =
            if is_float { (DType::Float64, Value::float(number)) } else { (DType::Int64, Value::int(number as i64)) };
        if self.is_bin { crate::library::science::numpy::Scalar::create(vm, dtype, value) } else { Ok(value) }
    }

    fn ends(&self, vm: &mut Vm) -> Result<String> {
        let (left, right) = (self.number(vm, self.left, self.of_floats)?, self.number(vm, self.right, self.of_floats)?);
        Ok(format!("{}, {}", &*vm.text(&left)?, &*vm.text(&right)?))
    }
}

impl Object for Interval {
    fn class() -> &'static NativeType {
        &INTERVAL
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn repr(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        Ok(Some(write!(out, "Interval({}, closed='{}')", self.ends(vm)?, self.closed.name())?))
    }

    fn text(&self, vm: &mut Vm, _: &Value, out: &mut TextBuffer) -> Hook<()> {
        let (open, close) = (if self.closed.left { '[' } else { '(' }, if self.closed.right { ']' } else { ')' });
        Ok(Some(write!(out, "{open}{}{close}", self.ends(vm)?)?))
    }

    fn to_result(&self, vm: &mut Vm, this: &Value) -> Hook<Value> {
        Value::from_buffer(vm.text(this)?).map(Some)
    }

    fn hash(&self, vm: &mut Vm, _: &Value) -> Hook<i64> {
        vm.hash_items(&[Value::float(self.left), Value::float(self.right)]).map(Some)
    }

    fn compare(&self, _: &mut Vm, _: &Value, op: Comparison, other: &Value) -> Hook<Value> {
        Ok(other.downcast::<Self>().map(|other| Value::bool(op.holds_for(self.key().partial_cmp(&other.key())))))
    }

    fn binary(
        &self,
        _: &mut Vm,
        _: &Value,
        op: BinaryOp,
        other: &Value,
        _: crate::runtime::value::Side,
    ) -> Hook<Value> {
        match plain(other) {
            Value::Int(..) | Value::Float(..) => {
                Err(Error::unsupported(format_args!("`{}` of an `Interval`", op.symbol())))
            }
            _ => Ok(None),
        }
    }

    fn contains(&self, vm: &mut Vm, _: &Value, item: &Value) -> Hook<bool> {
        Ok(Some(self.holds(vm.to_float(item)?)))
    }
}

impl Cells {
    /// Among categories that are intervals, a missing cell makes the ends floats, as it does integers.
    pub(crate) fn with_bins_as_shown(&self, vm: &mut Vm) -> Result<Self> {
        let Some(own) = self.kind.categories() else { return Ok(self.clone()) };
        let Kind::Interval { of_floats: false, closed } = own.labels.kind else { return Ok(self.clone()) };
        if !self.has_missing() {
            return Ok(self.clone());
        }
        let bins = try_map(vm, own.labels.values(), |_, bin| match bin.downcast::<Interval>() {
            Some(bin) => Value::object(Interval { of_floats: true, ..*bin }),
            None => Ok(bin.clone()),
        })?;
        let labels = Self::new(Kind::Interval { of_floats: true, closed }, bins, own.labels.origins().clone());
        Ok(self.clone().with_kind(Kind::category(labels, own.is_ordered)))
    }
}
