//! What gives a result for each row of the groups, or chooses among their rows.

use super::GroupBy;
use crate::library::science::numpy::random::Stream;
use crate::library::science::pandas::prelude::*;
use crate::library::science::pandas::{reductions, selection};

pub(super) static METHODS: &[Native] = array_natives! {
    /// The running sum within each group.
    "cumsum(self, numeric_only=False, skipna=True)" => |vm: &mut Vm, this: &GroupBy, numeric, skips| this.running(vm, Running::Sum, numeric, skips);
    /// The running product within each group.
    "cumprod(self, numeric_only=False, skipna=True)" => |vm: &mut Vm, this: &GroupBy, numeric, skips| this.running(vm, Running::Product, numeric, skips);
    /// The least so far within each group.
    "cummin(self, numeric_only=False, skipna=True)" => |vm: &mut Vm, this: &GroupBy, numeric, skips| this.running(vm, Running::Min, numeric, skips);
    /// The greatest so far within each group.
    "cummax(self, numeric_only=False, skipna=True)" => |vm: &mut Vm, this: &GroupBy, numeric, skips| this.running(vm, Running::Max, numeric, skips);
    /// The cell `periods` before, within each group.
    "shift(self, periods=1, *, fill_value=None)" => |vm: &mut Vm, this: &GroupBy, Periods(periods), fill: Option<&Value>| this.frame.map(vm, |vm, cells| cells.shifted(vm, &this.groups, periods, fill));
    /// Each cell less the one `periods` before, within each group.
    "diff(self, periods=1)" => |vm: &mut Vm, this: &GroupBy, periods| this.frame.map(vm, |vm, cells| match cells.kind.is_bool() {
        true => Err(refuse("`diff` of booleans in groups", "Convert them with `astype(int)`.")),
        false => cells.differences(vm, &this.groups, periods),
    });
    /// The relative change within each group.
    "pct_change(self, periods=1, fill_method=None)" => |vm: &mut Vm, this: &GroupBy, periods, fill| {
        reductions::no_fill_method(fill).and_then(|()| this.frame.map(vm, |vm, cells| cells.relative_changes(vm, &this.groups, periods)))
    };
    /// Fills each gap from before it, within each group.
    "ffill(self, limit=None)" => |vm: &mut Vm, this: &GroupBy, limit| this.frame.map(vm, |vm, cells| cells.carried(vm, &this.groups, true, limit));
    /// Fills each gap from after it, within each group.
    "bfill(self, limit=None)" => |vm: &mut Vm, this: &GroupBy, limit| this.frame.map(vm, |vm, cells| cells.carried(vm, &this.groups, false, limit));
    /// Each cell's place in its group.
    "rank(self, method='average', ascending=True, na_option='keep', pct=False)" => |vm: &mut Vm, this: &GroupBy, method, ascending, missing, shares| {
        let ranking = Ranking::new(method, ascending, missing, shares)?;
        this.frame.map(vm, |vm, cells| ranking.apply(vm, cells, &this.groups))
    };
    /// Numbers the rows of each group from 0.
    "cumcount(self, ascending=True)" => |vm: &mut Vm, this: &GroupBy, ascending: bool| this.numbered(vm, |_, at, len| if ascending { at } else { len - 1 - at });
    /// The number of each row's group.
    "ngroup(self, ascending=True)" => |vm: &mut Vm, this: &GroupBy, ascending: bool| this.numbered(vm, |group, _, _| if ascending { group } else { this.groups.len() - 1 - group });
    /// The first `n` rows of each group, in their order.
    "head(self, n=5)" => |vm: &mut Vm, this: &GroupBy, n: Option<i64>| this.rows_where(vm, |_, at, len| selection::head(len, n).contains(&at));
    /// The last `n` rows of each group, in their order.
    "tail(self, n=5)" => |vm: &mut Vm, this: &GroupBy, n: Option<i64>| this.rows_where(vm, |_, at, len| selection::tail(len, n).contains(&at));
    /// The rows at one or several positions of each group.
    ///
    /// Differs: it must be called. `nth[0]` raises `TypeError`.
    "nth(self, n)" => |vm: &mut Vm, this: &GroupBy, n: &Value| {
        if !is_label(n) && !is_list_like(n) {
            return Err(refuse("`nth` of a slice", "Use `head` or `tail`."));
        }
        let wanted = listed(vm, n).and_then(|wanted| try_map(vm, wanted.iter(), |vm, at| vm.to_index(at)))?;
        charge_pass(vm, wanted.len().saturating_mul(this.frame.len()))?;
        this.rows_where(vm, |_, at, len| wanted.iter().any(|&own| position_among(own, len) == Some(at)))
    };
    /// Random rows of each group.
    "sample(self, n=None, frac=None, replace=False, *, random_state=None)" => |vm: &mut Vm, this: &GroupBy, count, share, replaces, seed: &Value| {
        let (stream, mut drawn) = (Stream::from_state(vm, seed)?, Positions::new());
        for rows in this.groups.iter() {
            selection::draw(vm, &stream, rows.len(), count, share, replaces)?.iter().try_for_each(|&at| drawn.push(rows[at]))?;
        }
        this.shown().take_rows(vm, &drawn)
    };
};

impl GroupBy {
    fn running(&self, vm: &mut Vm, running: Running, numeric_only: bool, skips: bool) -> Result<Frame> {
        self.frame.numeric_if(vm, numeric_only)?.map(vm, |vm, cells| running.apply(vm, cells, &self.groups, skips))
    }

    /// For each row that is in a group, what `visit` makes of the group, the row's place in it, and its size.
    fn for_each_row<T: Clone>(
        &self,
        vm: &mut Vm,
        absent: T,
        visit: impl Fn(usize, usize, usize) -> T,
    ) -> Result<MeteredVec<T>> {
        let mut results = gather(vm, std::iter::repeat_n(absent, self.frame.len()))?;
        charge_pass(vm, results.len() + self.groups.len())?;
        for (group, rows) in self.groups.iter().enumerate() {
            rows.iter().enumerate().for_each(|(at, &row)| results[row] = visit(group, at, rows.len()));
        }
        Ok(results)
    }

    pub(super) fn rows_where(&self, vm: &mut Vm, test: impl Fn(usize, usize, usize) -> bool) -> Result<Frame> {
        let kept = self.for_each_row(vm, false, test)?;
        positions_where(vm, kept.len(), |row| kept[row]).and_then(|rows| self.shown().take_rows(vm, &rows))
    }

    fn numbered(&self, vm: &mut Vm, number: impl Fn(usize, usize, usize) -> usize) -> Result<Series> {
        let (numbers, every) =
            (self.for_each_row(vm, ABSENT, number)?, Index::range(vm, self.frame.len().max(self.groups.len()))?);
        let cells = every.levels[0].cells.take(vm, &numbers)?.citing(self.whole.row_origins(vm)?);
        Ok(Series::new(self.frame.index.clone(), cells, Value::NONE))
    }
}
