//! `rolling`, `expanding` and `ewm`: which rows each window has. A result cites the rows of its window.

mod kernels;
mod summaries;

use std::ops::Range;
use std::rc::Rc;

use super::grouping::GroupBy;
use super::objects::cited_by_columns;
use super::prelude::*;
use kernels::Decay;

/// The methods of a frame, a series and their groups.
pub(super) static METHODS: &[Native] = array_natives! {
    /// Windows of so many rows, or of a length of time such as `"30D"`.
    ///
    /// >>> pandas.Series([1, 2, 4]).rolling(2).mean().tolist()
    /// [nan, 1.5, 3.0]
    "rolling(self, window, min_periods=None, center=False, *, on=None, closed=None)" => rolling;
    /// Windows from the first row to each.
    "expanding(self, min_periods=1)" => |vm: &mut Vm, source, fewest| Window::growing(vm, source, fewest)?.value(&EXPANDING);
    /// Windows from the first row to each, whose weights fall off with age.
    "ewm(self, com=None, span=None, halflife=None, alpha=None, min_periods=0, adjust=True, ignore_na=False)" => decaying;
};

const OF_EQUAL_WEIGHTS: Table = Table {
    natives: &[summaries::OF_EQUAL_WEIGHTS, summaries::AGGREGATE],
    operators: "getitem",
    lacks: "nunique obj pipe",
};
static ROLLING: NativeType = NativeType::new("pandas.api.typing", "Rolling", &OF_EQUAL_WEIGHTS);
static EXPANDING: NativeType = NativeType::new("pandas.api.typing", "Expanding", &OF_EQUAL_WEIGHTS);
static DECAYING: NativeType = NativeType::new(
    "pandas.api.typing",
    "ExponentialMovingWindow",
    &Table {
        natives: &[summaries::OF_DECAYING_WEIGHTS, summaries::AGGREGATE],
        operators: "getitem",
        lacks: "corr cov online",
    },
);
pub(super) static TYPES: &[&NativeType] = &[&ROLLING, &EXPANDING, &DECAYING];

#[derive(Clone)]
struct Window {
    /// Group by group, under the labels that results have.
    frame: Frame,
    bounds: Rc<MeteredVec<Range<usize>>>,
    fewest: usize,
    /// The labels of the rows as the windows see them, which are the column `on` if there is one.
    times: Index,
    on: Option<Value>,
    decay: Option<Decay>,
    /// How many levels of the labels are the keys of groups.
    key_levels: usize,
}

/// What windows are taken of: rows in runs that no window crosses.
struct Source {
    frame: Frame,
    runs: MeteredVec<Range<usize>>,
    /// The key of each row's group.
    keys: Option<Index>,
    /// Every column, for `on`.
    whole: Frame,
}

impl FromArg<'_> for Source {
    fn expected() -> &'static str {
        "DataFrame, Series or GroupBy"
    }

    fn from_arg(vm: &mut Vm, value: &Value) -> Hook<Self> {
        let Some(grouped) = value.downcast::<GroupBy>() else {
            let Some(frame) = Frame::of(value) else { return Ok(None) };
            let runs = MeteredVec::from_exact(std::iter::once(0..frame.len()))?;
            return Ok(Some(Self { runs, keys: None, whole: frame.clone(), frame }));
        };
        if !grouped.as_index {
            return Err(refuse("windows of groups with `as_index=False`", "Leave it out, and use reset_index()."));
        }
        let (mut end, mut codes) = (0, Positions::with_capacity(grouped.groups.rows.len())?);
        let runs = try_map(vm, grouped.groups.iter().enumerate(), |_, (group, rows)| {
            end += rows.len();
            codes.grow_with(end, || group)?;
            Ok(end - rows.len()..end)
        })?;
        let (frame, whole) =
            (grouped.frame.take_rows(vm, &grouped.groups.rows)?, grouped.whole.take_rows(vm, &grouped.groups.rows)?);
        Ok(Some(Self { frame, runs, keys: Some(grouped.labels.take(vm, &codes)?), whole }))
    }
}

impl Window {
    /// `window` gives the rows of a row's window within its run.
    fn new(
        vm: &mut Vm,
        source: Source,
        fewest: i64,
        mut window: impl FnMut(usize, Range<usize>) -> Range<usize>,
    ) -> Result<Self> {
        let fewest = usize::try_from(fewest).map_err(|_| Error::value_error("min_periods must be >= 0"))?;
        let rows = source.runs.iter().flat_map(|run| run.clone().map(move |row| (row, run.clone())));
        let bounds = Rc::new(try_map(vm, rows, |_, (row, run)| Ok(window(row, run)))?);
        let times = source.frame.index.clone();
        let index = source.keys.as_ref().map_or(Ok(times.clone()), |keys| keys.beside(&times))?;
        let frame = source.frame.with_labels(Axis::Rows, index)?;
        Ok(Self {
            frame,
            bounds,
            fewest,
            times,
            on: None,
            decay: None,
            key_levels: source.keys.map_or(0, |keys| keys.levels.len()),
        })
    }

    fn growing(vm: &mut Vm, source: Source, fewest: i64) -> Result<Self> {
        Self::new(vm, source, fewest, |row, run| run.start..row + 1)
    }

    fn value(self, class: &'static NativeType) -> Result<Value> {
        Value::object_of(class, self)
    }

    /// What `kernel` makes of each column as floats, in which infinity is missing. The column `on` is left as it is.
    fn summarised(
        &self,
        vm: &mut Vm,
        numeric_only: bool,
        mut kernel: impl FnMut(&mut Vm, &[f64], &Origins) -> Result<MeteredVec<f64>>,
    ) -> Result<Frame> {
        let mut is_on = |at| {
            self.on
                .as_ref()
                .map_or(Ok(false), |on| self.frame.columns.label(vm, at).and_then(|label| same_label(vm, &label, on)))
        };
        let are_on = (0..self.frame.width()).map(&mut is_on).collect::<Result<Vec<_>>>()?;
        let kept = positions_where(vm, are_on.len(), |at| {
            are_on[at] || !numeric_only || self.frame.cells[at].kind.is_numeric()
        })?;
        let frame = if self.frame.is_series { self.frame.clone() } else { self.frame.take_columns(vm, &kept)? };
        frame.map_numbered(vm, |vm, at, cells| {
            if !frame.is_series && are_on[kept[at]] {
                return Ok(self.times.levels[0].cells.clone());
            }
            let floats = match cells.kind {
                Kind::Time(_) | Kind::Str | Kind::MaskedStr | Kind::Category(_) => {
                    return Err(Error::new(
                        &errors::DATA,
                        format!("Cannot aggregate non-numeric type: {}", cells.kind),
                    ));
                }
                _ => cells.cast(vm, &Kind::Float)?.floats(vm)?,
            };
            let numbers = gather(vm, floats.iter().map(|&float| if float.is_finite() { float } else { f64::NAN }))?;
            let origins = match cells.origins() {
                same @ Origins::Same(_) => same.clone(),
                each => {
                    kernels::fold(vm, &self.bounds, Origin::NONE, |row| each.at(row), |vm, a, b| vm.join(a, b))?.into()
                }
            };
            Ok(Cells::of(kernel(vm, &numbers, cells.origins())?, origins))
        })
    }
}

fn rolling(
    vm: &mut Vm,
    source: Source,
    size: &Value,
    fewest: Option<i64>,
    is_centred: bool,
    on: Option<&Value>,
    closed: Option<&str>,
) -> Result<Value> {
    let sides =
        [("right", (false, true)), ("left", (true, false)), ("both", (true, true)), ("neither", (false, false))];
    let (has_start, has_end) = choice("closed", closed.unwrap_or("right"), &sides)?;
    let times =
        on.map_or(Ok(source.frame.index.clone()), |on| Index::new(source.whole.column_or_level(vm, on)?, on.clone()))?;
    let not_a_size = || Error::value_error("window must be an integer 0 or greater");
    let window = match vm.try_index(size)? {
        Some(size @ 0..) if fewest.is_some_and(|fewest| fewest > size) => {
            return Err(Error::value_error(format!("min_periods {} must be <= window {size}", fewest.unwrap_or(0))));
        }
        Some(size @ 0..) => {
            let (length, lead) = (i128::from(size), if is_centred { i128::from((size - 1).div_euclid(2)) } else { 0 });
            Window::new(vm, source, fewest.unwrap_or(size), |row, run| {
                let within = |at: i128| at.clamp(run.start as i128, run.end as i128) as usize;
                let end = row as i128 + 1 + lead;
                let start = within(end - length - i128::from(has_start));
                start..within(end - i128::from(!has_end)).max(start)
            })?
        }
        None if times.kind().time().is_some() && !times.is_multi() => {
            let length = time::Offset::from_arg(vm, size)?.ok_or_else(not_a_size)?.fixed_length()?;
            let amounts = time::ascending_amounts(vm, &times.levels[0].cells, &source.runs)?;
            crate::library::science::columns::order::charge_sort(vm, amounts.len())?;
            let (back, ahead) = if is_centred { (length.max(0) / 2, length.max(0) / 2) } else { (length.max(0), 0) };
            Window::new(vm, source, fewest.unwrap_or(1), |row, run| {
                let first_beyond = |limit, passes| {
                    run.start + amounts[run.clone()].partition_point(|&own| own < limit || passes && own == limit)
                };
                let end = if has_end && !is_centred { row + 1 } else { first_beyond(amounts[row] + ahead, has_end) };
                first_beyond(amounts[row] - back, !has_start).min(end)..end
            })?
        }
        _ => {
            return Err(not_a_size().with_hint(Some(
                "For a window of time, give `on` a column of datetimes, or set one as the index.".into(),
            )));
        }
    };
    Window { times, on: on.cloned(), ..window }.value(&ROLLING)
}

#[allow(clippy::too_many_arguments, reason = "pandas' signature")]
fn decaying(
    vm: &mut Vm,
    source: Source,
    centre: Option<f64>,
    span: Option<f64>,
    half_life: Option<f64>,
    alpha: Option<f64>,
    fewest: i64,
    adjusts: bool,
    ignores_missing: bool,
) -> Result<Value> {
    let centre_of_mass = match (centre, span, half_life, alpha) {
        (Some(centre @ 0.0..), None, None, None) => centre,
        (None, Some(span @ 1.0..), None, None) => (span - 1.0) / 2.0,
        (None, None, Some(half_life), None) if half_life > 0.0 => 1.0 / (1.0 - (0.5_f64.ln() / half_life).exp()) - 1.0,
        (None, None, None, Some(alpha)) if alpha > 0.0 && alpha <= 1.0 => (1.0 - alpha) / alpha,
        _ => {
            return Err(Error::value_error(
                "Must pass exactly one of com >= 0, span >= 1, halflife > 0, or 0 < alpha <= 1",
            ));
        }
    };
    let decay = Decay { alpha: 1.0 / (1.0 + centre_of_mass), adjusts, ignores_missing };
    Window { decay: Some(decay), ..Window::growing(vm, source, fewest)? }.value(&DECAYING)
}

impl Object for Window {
    fn class() -> &'static NativeType {
        &ROLLING
    }

    fn has_unstamped_state() -> bool {
        false
    }

    fn cited(&self, unions: &mut crate::origin::Unions) -> Option<(Origin, usize)> {
        Some(cited_by_columns(unions, self.frame.cells.iter()))
    }

    fn get_item(&self, vm: &mut Vm, this: &Value, key: &Value) -> Hook<Value> {
        let mut frame = self.frame.selection(vm, key)?;
        // One column of groups comes under the times that its windows went by.
        if frame.is_series && self.key_levels > 0 && self.on.is_some() {
            let keys: Vec<_> = (0..self.key_levels).collect();
            frame.index = frame.index.only_levels(&keys)?.beside(&self.times)?;
        }
        if let Some(on) = self.on.as_ref().filter(|_| !frame.is_series)
            && frame.columns.find(vm, on)?.is_none()
        {
            frame = frame.inserting(vm, frame.width(), on, self.times.levels[0].cells.clone())?;
        }
        Self { frame, ..self.clone() }.value(this.native_type()).map(Some)
    }

    fn get_attr(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        self.frame.column_attribute(vm, this, name)
    }

    fn iter(&self, _: &mut Vm, _: &Value) -> Hook<Iter> {
        Err(refuse("looping over windows", "Use apply."))
    }
}

impl Frame {
    /// The column or the columns that a key of windows or bins picks.
    pub(super) fn selection(&self, vm: &mut Vm, key: &Value) -> Result<Self> {
        if self.is_series {
            return Err(Error::index_error("Column(s) already selected"));
        }
        if is_label(key) {
            return self.column_position(vm, key).and_then(|at| self.column_at(vm, at))?.framed();
        }
        let labels = vm.collect(key)?;
        self.columns.require_all(vm, &labels).and_then(|positions| self.take_columns(vm, &positions))
    }

    /// `this.name` as `this[name]`, if a column has that name and no method does.
    pub(super) fn column_attribute(&self, vm: &mut Vm, this: &Value, name: &str) -> Hook<Value> {
        let label = Value::str(name)?;
        let is_column =
            !self.is_series && !super::objects::is_member(vm, this, name) && self.columns.find(vm, &label)?.is_some();
        is_column.then(|| vm.get_item(this, &label)).transpose()
    }
}
