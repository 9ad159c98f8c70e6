//! Calling the script with each group: `apply`, `transform` and `filter`.

use super::GroupBy;
use crate::library::science::pandas::concatenation::Stacking;
use crate::library::science::pandas::construction;
use crate::library::science::pandas::prelude::*;

pub(super) static METHODS: &[Native] = array_natives! {
    /// Calls a function with each group, without its keys, and puts the results together.
    "apply(self, func, *args, include_groups=False, **kwargs)" => apply;
    /// A cell for each row, from a name or a function of its group.
    "transform(self, func=None, *args, **kwargs)" => transform;
    /// The rows of the groups that a function accepts.
    "filter(self, func)" => filter;
    /// `corr` of each group.
    "corr(self, *args, **kwargs)" => |vm: &mut Vm, this: &GroupBy, rest, keywords| this.on_each(vm, "corr", rest, keywords);
    /// `cov` of each group.
    "cov(self, *args, **kwargs)" => |vm: &mut Vm, this: &GroupBy, rest, keywords| this.on_each(vm, "cov", rest, keywords);
};

pub(super) static SERIES_METHODS: &[Native] = array_natives! {
    /// `nlargest` of each group.
    "nlargest(self, *args, **kwargs)" => |vm: &mut Vm, this: &GroupBy, rest, keywords| this.on_each(vm, "nlargest", rest, keywords);
    /// `nsmallest` of each group.
    "nsmallest(self, *args, **kwargs)" => |vm: &mut Vm, this: &GroupBy, rest, keywords| this.on_each(vm, "nsmallest", rest, keywords);
    /// `unique` of each group.
    "unique(self, *args, **kwargs)" => |vm: &mut Vm, this: &GroupBy, rest, keywords| this.on_each(vm, "unique", rest, keywords);
};

impl GroupBy {
    /// What `work` makes of each group of `frame`, which it gets named by its label.
    fn results(
        &self,
        vm: &mut Vm,
        frame: &Frame,
        mut work: impl FnMut(&mut Vm, &Value) -> Result<Value>,
    ) -> Result<Items> {
        generate(vm, self.groups.len(), |vm, at| {
            let (rows, label) = (frame.take_rows(vm, self.groups.members(at))?, self.labels.label(vm, at)?);
            let group = match rows.series() {
                Some(series) => Series { name: label, ..series }.into_value(vm)?,
                None => rows.into_group(label)?,
            };
            vm.as_pass(&group, |vm| work(vm, &group))
        })
    }

    fn on_each(&self, vm: &mut Vm, name: &str, Rest(positional): Rest, keywords: Dict) -> Result<Frame> {
        let keywords = keywords_of(vm, keywords)?;
        let results = self.results(vm, &self.frame, |vm, group| {
            call_method_with(vm, group, name, Args { positional, keywords: &keywords })
        })?;
        self.combined(vm, &results)
    }

    /// Puts together what a function gave for each group.
    fn combined(&self, vm: &mut Vm, results: &[Value]) -> Result<Frame> {
        let present = positions_where(vm, results.len(), |at| !results[at].is_none())?;
        let named = |frame: Frame| match frame.series().filter(|_| self.frame.is_series) {
            Some(series) => Series { name: self.frame.name(), ..series }.framed(),
            None => Ok(frame),
        };
        let first = match present.first() {
            Some(&at) => &results[at],
            None if results.is_empty() => return self.frame.rows_onto(vm, self.labels.clone(), &[]),
            None if self.frame.is_series => &results[0],
            None => return construction::frame(vm, &Value::NONE, None, None, None),
        };
        if self.frame.is_series && first.as_dict().is_some() {
            let table = construction::frame(
                vm,
                &Value::list(Items::from_slice(results)?)?,
                Some(self.labels.clone()),
                None,
                None,
            )?;
            return named(table.stacked(vm, &[0])?);
        }
        let Some(first) = Frame::of(first) else {
            let result = Series::new(self.labels.clone(), Cells::infer(vm, results)?, self.frame.name()).framed()?;
            return self.finished(vm, result);
        };
        let parts = try_map(vm, present.iter(), |_, &at| {
            Frame::of(&results[at])
                .ok_or_else(|| Error::type_error("cannot concatenate a series or a frame with another object"))
        })?;
        let are_alike =
            try_map(vm, parts.iter(), |vm, part| Ok(part.is_series && part.index.equals(vm, &first.index)?))?;
        if !self.frame.is_series && !are_alike.contains(&false) {
            let blank = Series::new(first.index.clone(), Cells::missing(vm, &Kind::Float, first.len())?, Value::NONE)
                .into_value(vm)?;
            let rows =
                gather(vm, results.iter().map(|result| if result.is_none() { blank.clone() } else { result.clone() }))?;
            let name = parts.iter().try_fold(first.name(), |name, part| shared_name(vm, &name, &part.name()))?;
            let columns = if first.index.has_names() || first.index.is_multi() {
                first.index.clone()
            } else {
                first.index.with_names(&[name])?
            };
            let table = construction::from_series(vm, &rows, Some(self.labels.clone()), Some(columns))?;
            return self.finished(vm, table);
        }
        let keys = if self.adds_keys && self.as_index { Some(self.labels.take(vm, &present)?) } else { None };
        let mut all = Stacking { keys, ..Stacking::ROWS }.apply(vm, &parts)?;
        if !self.adds_keys && parts.len() == results.len() && self.keep_their_rows(vm, &parts)? {
            let mut places = self.places(vm)?;
            places.retain(|&place| place != ABSENT);
            all = all.take_rows(vm, &places)?;
        }
        named(all)
    }

    fn keep_their_rows(&self, vm: &mut Vm, parts: &[Frame]) -> Result<bool> {
        let same = try_map(vm, parts.iter().zip(self.groups.iter()), |vm, (part, rows)| {
            self.frame.index.take(vm, rows)?.equals(vm, &part.index)
        })?;
        Ok(!same.contains(&false))
    }

    /// For each row of the frame, where it is among the rows of the groups, or [`ABSENT`].
    fn places(&self, vm: &mut Vm) -> Result<Positions> {
        let mut places = gather(vm, std::iter::repeat_n(ABSENT, self.frame.len()))?;
        self.groups.rows.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        Ok(places)
    }
}

fn apply(
    vm: &mut Vm,
    (this, receiver): (&GroupBy, &Value),
    function: &Value,
    Rest(positional): Rest,
    has_keys: bool,
    keywords: Dict,
) -> Result<Value> {
    let keywords = keywords_of(vm, keywords)?;
    let more = Args { positional, keywords: &keywords };
    if has_keys {
        return Err(Error::value_error("include_groups=True is no longer allowed."));
    }
    if let Some(name) = function.as_str() {
        return call_method_with(vm, receiver, name, more);
    }
    let results = this.results(vm, &this.frame, |vm, group| vm.call_with_receiver(function, group, more))?;
    this.combined(vm, &results)?.into_value(vm)
}

fn transform(vm: &mut Vm, this: &GroupBy, function: &Value, Rest(positional): Rest, keywords: Dict) -> Result<Frame> {
    let keywords = keywords_of(vm, keywords)?;
    let more = Args { positional, keywords: &keywords };
    if is_list_like(function) || function.is_none() {
        return Err(refuse("`transform` of several functions", "Call each by itself."));
    }
    if function.as_str().is_some() {
        let result = this.aggregated(vm, function, more)?;
        return match result.index.is(&this.labels) {
            true => this
                .groups
                .codes(vm, this.frame.len())
                .and_then(|codes| result.rows_onto(vm, this.frame.index.clone(), &codes)),
            false if result.index.is(&this.frame.index) => Ok(result),
            false => Err(Error::value_error(format!(
                "{:.60} is not a valid function name for transform(name)",
                &*vm.repr(function)?
            ))),
        };
    }
    let places = this.places(vm)?;
    this.frame.map_numbered(vm, |vm, at, _| {
        let column = this.frame.column_at(vm, at)?.framed()?;
        let results = this.results(vm, &column, |vm, group| {
            if vm.len(group)? == 0 { Ok(Value::NONE) } else { vm.call_with_receiver(function, group, more) }
        })?;
        let parts = try_map(
            vm,
            results.iter().zip(this.groups.iter()).filter(|(_, rows)| !rows.is_empty()),
            |vm, (result, rows)| this.frame.index.take(vm, rows).and_then(|labels| cells_for(vm, result, &labels)),
        )?;
        if parts.is_empty() {
            Cells::missing(vm, &Kind::Float, places.len())
        } else {
            Cells::concat(vm, &parts)?.take(vm, &places)
        }
    })
}

fn filter(vm: &mut Vm, this: &GroupBy, function: &Value) -> Result<Frame> {
    let answers = this.results(vm, this.shown(), |vm, group| vm.call_with(function, group))?;
    let kept = try_map(vm, answers.iter(), |vm, answer| match plain(answer) {
        Value::Bool(_, flag) => Ok(*flag),
        _ if is_missing(answer) => Ok(false),
        _ if this.frame.is_series && !is_list_like(answer) => vm.truth(answer),
        _ => Err(Error::type_error(format!(
            "filter function returned a {}, but expected a scalar bool",
            answer.type_name()
        ))),
    })?;
    this.rows_where(vm, |group, _, _| kept[group])
}
